/* The parts that define this layer's public calls. */
#ifndef RBMVI_SIMD_PARTS_H
#define RBMVI_SIMD_PARTS_H

#include "startup.h"
#include "multiply.h"

#endif
