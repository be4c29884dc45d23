#ifndef TESTS_PURSUIT_SUITES_H
#define TESTS_PURSUIT_SUITES_H

#include "classic.h"
#include "field.h"
#include "footage.h"
#include "full.h"
#include "likeness.h"
#include "motion.h"
#include "teaching.h"
#include "tracker.h"

static const test *const pursuit_suites[] = {field_tests,    footage_tests, teaching_tests,
                                             likeness_tests, classic_tests, full_tests,
                                             tracker_tests,  motion_tests,  NULL};

#endif
