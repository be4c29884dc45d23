/* A whole run: stage after stage, epoch after epoch. */
#ifndef RBMVI_TRAIN_RUN_H
#define RBMVI_TRAIN_RUN_H

#include "checkpoint.h"
#include "log.h"
#include "progress.h"

#define RBMVI_SURVEYED_ROWS 5000

RBMV_API rbmv_monitor rbmv_monitor_defaults(void) {
    rbmv_monitor monitor;
    RBMVI_CLEAR(monitor);
    return monitor;
}

static rbmv_status rbmvi_run_survey(rbmv_trainer *trainer, const rbmv_data *data) {
    const int rows = rbmvi_min(rbmvi_data_rows(data), RBMVI_SURVEYED_ROWS);
    rbmvi_serving serving = {0, 0, 0, !data->fill};
    for (int wanted = 1; wanted && serving.first < rows; serving.first += serving.rows) {
        serving.rows = rbmvi_min(rows - serving.first, trainer->stages[trainer->place.stage].learning.batch);
        RBMVI_TRY(rbmvi_trainer_feed(trainer, data, serving));
        wanted = trainer->kind->survey(trainer, serving.rows, serving.first);
    }
    return RBMV_OK;
}

/* Takes the next step of the stage, and ends the epoch if that was its last. */
static rbmv_status rbmvi_run_step(rbmv_trainer *trainer, const rbmv_data *data, const rbmv_monitor *monitor,
                                  rbmvi_output *log) {
    rbmvi_place *place = &trainer->place;
    const rbmvi_stage *stage = &trainer->stages[place->stage];
    const int rows = place->rows, count = rbmvi_min(rows - place->row, stage->learning.batch);
    const rbmvi_serving serving = {place->epoch, place->row, count, stage->schedule.shuffle};
    const double from = place->epoch + (double)place->row / rows;
    const rbmv_learning learning =
        rbmvi_schedule_apply(&stage->schedule, stage->learning, from, from + (double)count / rows);
    rbmv_status status;
    if (!place->steps)
        RBMVI_TRY(rbmvi_run_survey(trainer, data));
    RBMVI_TRY(rbmvi_trainer_feed(trainer, data, serving));
    RBMVI_TRY(rbmvi_trainer_learn(trainer, &learning, count));
    place->row = (place->row + count) % rows;
    place->epoch += !place->row;
    if (log && !place->row)
        RBMVI_TRY(rbmvi_log_epoch(trainer, log, data, monitor->validation, learning.rate));
    status = rbmvi_report(trainer->context, &monitor->progress, stage->name, (int64_t)place->epoch * rows + place->row,
                          (int64_t)stage->schedule.epochs * rows);
    if (rbmvi_sink_is_given(monitor->checkpoint) && (status != RBMV_OK || !place->row))
        RBMVI_TRY(rbmv_trainer_save(trainer, monitor->checkpoint));
    return status;
}

static rbmv_status rbmvi_run_stages(rbmv_trainer *trainer, const rbmv_data *data, const rbmv_monitor *monitor,
                                    rbmvi_output *log) {
    rbmvi_place *place = &trainer->place;
    for (;;) {
        const rbmvi_place next = {place->stage + 1, 0, 0, place->rows, 0};
        while (place->epoch < trainer->stages[place->stage].schedule.epochs)
            RBMVI_TRY(rbmvi_run_step(trainer, data, monitor, log));
        if (next.stage == trainer->stage_count)
            return RBMV_OK;
        *place = next;
    }
}

RBMV_API rbmv_status rbmv_trainer_run(rbmv_trainer *trainer, const rbmv_data *data, const rbmv_monitor *monitor) {
    const rbmv_monitor chosen = monitor ? *monitor : rbmv_monitor_defaults();
    rbmv_status status, closed;
    rbmvi_output log;
    if (!trainer)
        return RBMV_ERROR_ARGUMENT;
    RBMVI_REQUIRE(trainer->context, data);
    RBMVI_TRY(rbmvi_trainer_verify(trainer, data));
    if (chosen.validation)
        RBMVI_TRY(rbmvi_blame(trainer->context, rbmvi_trainer_verify(trainer, chosen.validation), "validation"));
    if (trainer->place.row && trainer->place.rows != rbmvi_data_rows(data))
        return RBMVI_FAIL(trainer->context, RBMV_ERROR_ARGUMENT,
                          "the data has %d rows, but the epoch under way has %d; resume with the same data",
                          rbmvi_data_rows(data), trainer->place.rows);
    trainer->place.rows = rbmvi_data_rows(data);
    if (!rbmvi_sink_is_given(chosen.log))
        return rbmvi_run_stages(trainer, data, &chosen, NULL);
    RBMVI_TRY(rbmvi_log_open(trainer, &log, chosen.log));
    status = rbmvi_run_stages(trainer, data, &chosen, &log);
    closed = rbmvi_output_close(&log);
    return closed == RBMV_OK ? status : closed;
}

#endif
