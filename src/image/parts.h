/* The parts that define this layer's public calls. */
#ifndef RBMVI_IMAGE_PARTS_H
#define RBMVI_IMAGE_PARTS_H

#include "convert.h"
#include "draw.h"

#endif
