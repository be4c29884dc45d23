/* The parts that define this layer's public calls. */
#ifndef RBMVI_NN_PARTS_H
#define RBMVI_NN_PARTS_H

#include "classifier.h"

#endif
