#ifndef TESTS_RBM_SUITES_H
#define TESTS_RBM_SUITES_H

#include "gated.h"
#include "rbm.h"

static const test *const rbm_suites[] = {gated_tests, rbm_tests, NULL};

#endif
