/* The parts that define this layer's public calls. */
#ifndef RBMVI_TRAIN_PARTS_H
#define RBMVI_TRAIN_PARTS_H

#include "folder.h"
#include "run.h"

#endif
