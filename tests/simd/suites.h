#ifndef TESTS_SIMD_SUITES_H
#define TESTS_SIMD_SUITES_H

#include "arrays.h"
#include "functions.h"
#include "multiply.h"
#include "sampling.h"

static const test *const simd_suites[] = {array_tests, function_tests, multiply_tests, sampling_tests, NULL};

#endif
