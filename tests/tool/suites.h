#ifndef TESTS_TOOL_SUITES_H
#define TESTS_TOOL_SUITES_H

#include "commands.h"

static const test *const tool_suites[] = {command_tests, NULL};

#endif
