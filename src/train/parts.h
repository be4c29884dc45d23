/* The parts that define this layer's public calls. */
#ifndef RBMVI_TRAIN_PARTS_H
#define RBMVI_TRAIN_PARTS_H

#include "run.h"

#endif
