/* How a network learns. */
#ifndef RBMV_TRAIN_API_H
#define RBMV_TRAIN_API_H

#include "../io/api.h"

/* velocity = momentum velocity + rate (the batch's mean gradient - decay weight), and then weight += velocity. */
typedef struct rbmv_learning {
    int batch;           /* the most rows in a step; default 100 */
    float rate;          /* default 0.001 */
    float momentum;      /* default 0.9 */
    float decay;         /* on weights, not biases; default 0 */
    float sparsity;      /* the mean activation that each hidden unit is drawn to; default 0.2 */
    float sparsity_rate; /* each step adds this times the shortfall to the unit's bias; default 0.01 */
    float longest_step;  /* the velocity is cut to this Euclidean length, or 0 for no limit; default 0 */
} rbmv_learning;

RBMV_API rbmv_learning rbmv_learning_defaults(void);

typedef enum rbmv_curve {
    RBMV_CURVE_CONSTANT,
    RBMV_CURVE_LINEAR,
    RBMV_CURVE_COSINE,
    RBMV_CURVE_EXPONENTIAL
} rbmv_curve;

/* How long a run is, and how its rate changes on the way. */
typedef struct rbmv_schedule {
    int epochs;
    rbmv_curve curve; /* from the rate to `final_rate` times it */
    float final_rate;
    float warmup; /* epochs over which the rate and the momentum rise from zero */
    int shuffle;  /* each epoch takes an array's rows in a new order */
} rbmv_schedule;

/* What a model does to every row that it is given, in training and ever after. */
typedef enum rbmv_binarize {
    RBMV_BINARIZE_NONE,
    RBMV_BINARIZE_THRESHOLD, /* above one half is 1, and the rest is 0 */
    RBMV_BINARIZE_SAMPLE     /* a value is the chance of a 1, which training draws afresh each time */
} rbmv_binarize;

typedef struct rbmv_batch {
    rbmv_matrix values;
    int32_t *labels;   /* for a model with classes */
    float *importance; /* holds ones to begin with */
} rbmv_batch;

/* What a model learns from: arrays, or a callback. An array whose `data` is null is absent. */
typedef struct rbmv_data {
    rbmv_array values;
    rbmv_array labels;     /* a class for each row, counted from 0 */
    rbmv_array importance; /* a weight for each row, which scales its whole update */
    /* In place of the arrays: writes rows from `first` on of an epoch that is `rows` long, and returns 0. It is called
     * on the calling thread, and may be asked for the same rows again. */
    int (*fill)(void *user, int epoch, int first, rbmv_batch batch);
    void *user;
    int rows;
} rbmv_data;

/* Data with `values` and nothing else. */
RBMV_API rbmv_data rbmv_data_of(rbmv_array values);

/* What a run reports. Each part is optional, and none changes what is learned. */
typedef struct rbmv_monitor {
    rbmv_progress progress;
    rbmv_sink log;               /* CSV, a row an epoch; a resumed run adds to the end of a path */
    const rbmv_data *validation; /* for the log */
    rbmv_sink checkpoint;        /* written after each epoch, and on cancelling */
} rbmv_monitor;

RBMV_API rbmv_monitor rbmv_monitor_defaults(void);

/* What training needs beside the model, which must outlive it. Each kind of model has a call that makes one. Arrays
 * are checked before anything is learned, and a step that fails leaves the model as it was. */
typedef struct rbmv_trainer rbmv_trainer;

/* Trains from where the trainer stands to the end of its schedule. After RBMV_CANCELLED, another call carries on. */
RBMV_API rbmv_status rbmv_trainer_run(rbmv_trainer *trainer, const rbmv_data *data, const rbmv_monitor *monitor);
/* One step on all of `data`, from 1 row to a batch, at `pace` times the rate. The schedule plays no part. */
RBMV_API rbmv_status rbmv_trainer_step(rbmv_trainer *trainer, const rbmv_data *data, float pace);
/* A checkpoint: the model's own file, with the trainer's state added. */
RBMV_API rbmv_status rbmv_trainer_save(const rbmv_trainer *trainer, rbmv_sink sink);
/* Puts the trainer and its model where a checkpoint left off, so that the run ends with the bits of an unbroken one.
 * Both must have been made with the checkpoint's settings; only the number of epochs may differ. */
RBMV_API rbmv_status rbmv_trainer_resume(rbmv_trainer *trainer, rbmv_source source);
RBMV_API void rbmv_trainer_destroy(rbmv_trainer *trainer);

#endif
