/* The parts that define this layer's public calls. */
#ifndef RBMVI_IO_PARTS_H
#define RBMVI_IO_PARTS_H

#include "video.h"
#include "writer.h"
#include "dataset.h"
#include "describe.h"

#endif
