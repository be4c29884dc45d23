#ifndef TESTS_NN_SUITES_H
#define TESTS_NN_SUITES_H

#include "operations.h"

static const test *const nn_suites[] = {operation_tests, NULL};

#endif
