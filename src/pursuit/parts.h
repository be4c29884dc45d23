/* The parts that define this layer's public calls. */
#ifndef RBMVI_PURSUIT_PARTS_H
#define RBMVI_PURSUIT_PARTS_H

#include "course.h"
#include "flow.h"
#include "peaks.h"
#include "score.h"
#include "tracker_file.h"

#endif
