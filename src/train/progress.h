/* Reporting on long work. */
#ifndef RBMVI_TRAIN_PROGRESS_H
#define RBMVI_TRAIN_PROGRESS_H

#include "../core/context.h"

/* `progress` may be null. */
static RBMVI_NO_INLINE rbmv_status rbmvi_report(rbmv_context *context, const rbmv_progress *progress, const char *stage,
                                                int64_t done, int64_t total) {
    if (progress && progress->report && progress->report(progress->user, stage, done, total))
        return RBMVI_FAIL(context, RBMV_CANCELLED, "cancelled during the %s stage", stage);
    return RBMV_OK;
}

/* What a data callback's answer means to the call that asked it. */
static rbmv_status rbmvi_callback_verdict(rbmv_context *context, int answer, int row, int epoch) {
    if (answer == RBMV_ERROR_MEMORY)
        return RBMVI_FAIL(context, RBMV_ERROR_MEMORY, "the data's callback ran out of memory at row %d", row);
    return answer ? RBMVI_FAIL(context, RBMV_ERROR_IO, "the data's callback failed at row %d of epoch %d", row, epoch)
                  : RBMV_OK;
}

#endif
