/* Reporting on long work. */
#ifndef RBMVI_TRAIN_PROGRESS_H
#define RBMVI_TRAIN_PROGRESS_H

#include "../core/context.h"

/* `progress` may be null. */
static rbmv_status rbmvi_report(rbmv_context *context, const rbmv_progress *progress, const char *stage, int64_t done,
                                int64_t total) {
    if (progress && progress->report && progress->report(progress->user, stage, done, total))
        return RBMVI_FAIL(context, RBMV_CANCELLED, "cancelled during the %s stage", stage);
    return RBMV_OK;
}

#endif
