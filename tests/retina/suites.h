#ifndef TESTS_RETINA_SUITES_H
#define TESTS_RETINA_SUITES_H

#include "layouts.h"
#include "pictures.h"
#include "sampling.h"
#include "sensors.h"

static const test *const retina_suites[] = {layout_tests, retina_sampling_tests, retina_picture_tests, sensor_tests,
                                            NULL};

#endif
