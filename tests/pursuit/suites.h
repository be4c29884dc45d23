#ifndef TESTS_PURSUIT_SUITES_H
#define TESTS_PURSUIT_SUITES_H

#include "field.h"
#include "footage.h"
#include "teaching.h"
#include "tracker.h"

static const test *const pursuit_suites[] = {field_tests, footage_tests, teaching_tests, tracker_tests, NULL};

#endif
