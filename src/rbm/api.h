/* Restricted Boltzmann machines. */
#ifndef RBMV_RBM_API_H
#define RBMV_RBM_API_H

#include "../io/api.h"
#include "../simd/api.h"
#include "../train/api.h"

typedef enum rbmv_units {
    RBMV_UNITS_BINARY,  /* for data from 0 to 1 */
    RBMV_UNITS_GAUSSIAN /* of deviation 1, for standardised data */
} rbmv_units;

typedef struct rbmv_gated_desc {
    int inputs, outputs;     /* the lengths of x and y, up to 65,536; default 196 */
    int factors;             /* up to 4,096; default 200 */
    int hidden;              /* up to 4,096; default 100 */
    rbmv_units units;        /* of y; default Gaussian */
    float initial_deviation; /* of the weights; default 0.02 */
    uint64_t seed;
} rbmv_gated_desc;

/* A factored gated RBM: its hidden units describe how a row x turns into a row y. Only a trainer changes it, so the
 * calls that take a context of their own may run on many threads at once. */
typedef struct rbmv_gated rbmv_gated;

RBMV_API rbmv_gated_desc rbmv_gated_defaults(void);
RBMV_API rbmv_status rbmv_gated_create(rbmv_context *context, const rbmv_gated_desc *desc, rbmv_gated **gated);
RBMV_API rbmv_status rbmv_gated_load(rbmv_context *context, rbmv_source source, rbmv_gated **gated);
RBMV_API rbmv_status rbmv_gated_save(rbmv_context *context, const rbmv_gated *gated, rbmv_sink sink);
RBMV_API rbmv_gated_desc rbmv_gated_get_desc(const rbmv_gated *gated);
RBMV_API void rbmv_gated_destroy(rbmv_gated *gated);
/* hidden = P(h | x, y), a row for each pair. */
RBMV_API rbmv_status rbmv_gated_infer(rbmv_context *context, const rbmv_gated *gated, rbmv_matrix x, rbmv_matrix y,
                                      rbmv_matrix hidden);
/* y = the mean of P(y | x, hidden). With the code of one pair and the x of another, this is an analogy. */
RBMV_API rbmv_status rbmv_gated_predict(rbmv_context *context, const rbmv_gated *gated, rbmv_matrix x,
                                        rbmv_matrix hidden, rbmv_matrix y);

/* What training a gated RBM needs beside the model, which must outlive it. */
typedef struct rbmv_gated_trainer rbmv_gated_trainer;

RBMV_API rbmv_status rbmv_gated_trainer_create(rbmv_context *context, rbmv_gated *gated, const rbmv_learning *learning,
                                               rbmv_gated_trainer **trainer);
/* One step of contrastive divergence on 1 to `batch` pairs. `error`, unless null, gets the mean squared error of y's
 * reconstruction. A step that fails leaves the model as it was. */
RBMV_API rbmv_status rbmv_gated_trainer_step(rbmv_gated_trainer *trainer, rbmv_matrix x, rbmv_matrix y, float *error);
RBMV_API void rbmv_gated_trainer_destroy(rbmv_gated_trainer *trainer);

#endif
