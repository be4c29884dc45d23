#ifndef TESTS_ATTENTION_SUITES_H
#define TESTS_ATTENTION_SUITES_H

#include "photographs.h"
#include "policies.h"
#include "stages.h"

static const test *const attention_suites[] = {stage_tests, policy_tests, photograph_tests, NULL};

#endif
