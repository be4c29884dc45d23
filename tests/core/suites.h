#ifndef TESTS_CORE_SUITES_H
#define TESTS_CORE_SUITES_H

#include "context.h"

static const test *const core_suites[] = {context_tests, NULL};

#endif
