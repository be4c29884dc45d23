/* The rate and the momentum along a run. */
#ifndef RBMVI_TRAIN_SCHEDULE_H
#define RBMVI_TRAIN_SCHEDULE_H

#include "learning.h"

static const char *const rbmvi_curve_names[] = {"constant", "linear", "cosine", "exponential"};

/* The rows of a settings table for a descriptor whose rbmv_schedule is called `schedule`. */
#define RBMVI_SCHEDULE_SETTINGS(type)                                                                                  \
    RBMVI_WHOLE(type, schedule.epochs, 0, 1e9), RBMVI_CHOICE(type, schedule.curve, rbmvi_curve_names),                 \
        RBMVI_REAL(type, schedule.final_rate, 0, 1), RBMVI_REAL(type, schedule.warmup, 0, 1e9),                        \
        RBMVI_WHOLE(type, schedule.shuffle, 0, 1)

/* For the step that spans epochs `from` to `to`. The curve goes by its start and the warmup by its end, so that
 * neither the last step nor the first is wasted. */
static rbmv_learning rbmvi_schedule_apply(const rbmv_schedule *schedule, rbmv_learning learning, double from,
                                          double to) {
    const double done = from / schedule->epochs, last = schedule->final_rate;
    const double warmth = to < schedule->warmup ? to / schedule->warmup : 1;
    double pace = 1;
    switch (schedule->curve) {
    case RBMV_CURVE_CONSTANT: break;
    case RBMV_CURVE_LINEAR: pace = last + (1 - last) * (1 - done); break;
    case RBMV_CURVE_COSINE: pace = last + (1 - last) * (1 + cos(3.141592653589793 * done)) / 2; break;
    case RBMV_CURVE_EXPONENTIAL: pace = pow(last > 1e-6 ? last : 1e-6, done); break;
    }
    learning.rate *= (float)(pace * warmth);
    learning.momentum *= (float)warmth;
    return learning;
}

#endif
