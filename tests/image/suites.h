#ifndef TESTS_IMAGE_SUITES_H
#define TESTS_IMAGE_SUITES_H

#include "convert.h"

static const test *const image_suites[] = {image_tests, NULL};

#endif
