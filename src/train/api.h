/* How a network learns. */
#ifndef RBMV_TRAIN_API_H
#define RBMV_TRAIN_API_H

#include "../core/api.h"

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

#endif
