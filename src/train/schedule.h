/* The rate and the momentum along a run. */
#ifndef RBMVI_TRAIN_SCHEDULE_H
#define RBMVI_TRAIN_SCHEDULE_H

#include "learning.h"

static const char *const rbmvi_curve_names[] = {"constant", "linear", "cosine", "exponential", "step", "plateau"};

/* The rows of a settings table for a descriptor whose rbmv_schedule is called `schedule`. */
#define RBMVI_SCHEDULE_SETTINGS(type)                                                                                  \
    RBMVI_WHOLE(type, schedule.epochs, 0, 1e9), RBMVI_CHOICE(type, schedule.curve, rbmvi_curve_names),                 \
        RBMVI_REAL(type, schedule.final_rate, 0, 1), RBMVI_REAL(type, schedule.warmup, 0, 1e9),                        \
        RBMVI_WHOLE(type, schedule.shuffle, 0, 1), RBMVI_REAL(type, schedule.factor, 0, 1),                            \
        RBMVI_WHOLE(type, schedule.period, 0, 1e9), RBMVI_REAL(type, schedule.gain, 0, 1),                             \
        RBMVI_WHOLE(type, schedule.patience, 0, 1e9)

/* How the loss has gone in a stage. */
typedef struct rbmvi_standing {
    float best;
    int judged; /* whether there is a best */
    int stale;  /* epochs since it */
    int cuts;   /* that plateaus have caused */
} rbmvi_standing;

static int rbmvi_schedule_watches(const rbmv_schedule *schedule) {
    return schedule->curve == RBMV_CURVE_PLATEAU || schedule->patience;
}

/* Takes in the loss after an epoch. */
static void rbmvi_schedule_judge(const rbmv_schedule *schedule, rbmvi_standing *standing, float loss) {
    if (!standing->judged || loss < standing->best - schedule->gain * fabsf(standing->best)) {
        standing->best = rbmvi_is_finite(loss) ? rbmvi_clampf(loss, -1e30f, 1e30f) : 1e30f;
        standing->judged = 1;
        standing->stale = 0;
    } else {
        standing->stale++;
        standing->cuts += schedule->period && standing->stale % schedule->period == 0;
    }
}

static rbmv_status rbmvi_schedule_check(rbmv_context *context, const rbmv_schedule *schedule) {
    if (schedule->curve >= RBMV_CURVE_STEP && (!schedule->period || schedule->factor <= 0))
        return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT,
                          "the %s curve needs a schedule.period and a schedule.factor above 0",
                          rbmvi_curve_names[schedule->curve]);
    return RBMV_OK;
}

/* For the step that spans epochs `from` to `to`. The curve goes by its start and the warmup by its end, so that
 * neither the last step nor the first is wasted. */
static rbmv_learning rbmvi_schedule_apply(const rbmv_schedule *schedule, const rbmvi_standing *standing,
                                          rbmv_learning learning, double from, double to) {
    const double done = from / schedule->epochs, last = schedule->final_rate;
    const double warmth = to < schedule->warmup ? to / schedule->warmup : 1;
    double pace = 1;
    switch (schedule->curve) {
    case RBMV_CURVE_CONSTANT: break;
    case RBMV_CURVE_LINEAR: pace = last + (1 - last) * (1 - done); break;
    case RBMV_CURVE_COSINE: pace = last + (1 - last) * (1 + cos(3.141592653589793 * done)) / 2; break;
    case RBMV_CURVE_EXPONENTIAL: pace = pow(last > 1e-6 ? last : 1e-6, done); break;
    case RBMV_CURVE_STEP: pace = fmax(last, pow(schedule->factor, floor(from / schedule->period))); break;
    case RBMV_CURVE_PLATEAU: pace = fmax(last, pow(schedule->factor, standing->cuts)); break;
    }
    learning.rate *= (float)(pace * warmth);
    learning.momentum *= (float)warmth;
    return learning;
}

#endif
