#ifndef TESTS_PROMISES_SUITES_H
#define TESTS_PROMISES_SUITES_H

#include "promises.h"

static const test *const promises_suites[] = {promise_tests, NULL};

#endif
