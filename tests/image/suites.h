#ifndef TESTS_IMAGE_SUITES_H
#define TESTS_IMAGE_SUITES_H

#include "convert.h"
#include "resample.h"

static const test *const image_suites[] = {image_tests, resample_tests, NULL};

#endif
