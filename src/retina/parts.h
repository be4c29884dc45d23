/* The parts that define this layer's public calls. */
#ifndef RBMVI_RETINA_PARTS_H
#define RBMVI_RETINA_PARTS_H

#include "file.h"
#include "opponency.h"
#include "pyramid.h"
#include "sensor.h"

#endif
