#ifndef TESTS_TRAIN_SUITES_H
#define TESTS_TRAIN_SUITES_H

#include "folder.h"
#include "optimiser.h"

static const test *const train_suites[] = {folder_tests, optimiser_tests, NULL};

#endif
