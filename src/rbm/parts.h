/* The parts that define this layer's public calls. */
#ifndef RBMVI_RBM_PARTS_H
#define RBMVI_RBM_PARTS_H

#include "gated_model.h"
#include "gated_training.h"

#endif
