/* One-step contrastive divergence for the gated RBM, with x clamped. */
#ifndef RBMVI_RBM_GATED_TRAINING_H
#define RBMVI_RBM_GATED_TRAINING_H

#include "../image/filter.h"
#include "gated.h"

struct rbmv_gated_trainer {
    rbmv_context *context;
    rbmv_gated *gated, velocity;
    rbmv_learning learning;
    rbmvi_random random;
    uint64_t key; /* of this step's draws */
    int rows;     /* in this step */
    rbmv_matrix x, states, fx, fy, fh, fy_fh;
    rbmv_matrix y, hidden, fx_fy, fx_fh; /* both phases; the model phase's factors are negated */
    float *shares;
};

/* `velocity.desc` and `learning` are set. */
static void rbmvi_gated_trainer_layout(void *object, rbmvi_block *block) {
    rbmv_gated_trainer *trainer = (rbmv_gated_trainer *)object;
    const rbmv_gated_desc *desc = &trainer->velocity.desc;
    const int batch = trainer->learning.batch;
    rbmvi_gated_layout(&trainer->velocity, block);
    trainer->x = rbmvi_block_matrix(block, batch, desc->inputs);
    trainer->states = rbmvi_block_matrix(block, batch, desc->hidden);
    trainer->fx = rbmvi_block_matrix(block, batch, desc->factors);
    trainer->fy = rbmvi_block_matrix(block, batch, desc->factors);
    trainer->fh = rbmvi_block_matrix(block, batch, desc->factors);
    trainer->fy_fh = rbmvi_block_matrix(block, batch, desc->factors);
    trainer->y = rbmvi_block_matrix(block, 2 * batch, desc->outputs);
    trainer->hidden = rbmvi_block_matrix(block, 2 * batch, desc->hidden);
    trainer->fx_fy = rbmvi_block_matrix(block, 2 * batch, desc->factors);
    trainer->fx_fh = rbmvi_block_matrix(block, 2 * batch, desc->factors);
    trainer->shares = rbmvi_block_floats(block, 2 * (size_t)batch);
}

/* A trainer that is ready to be laid out. */
static rbmv_gated_trainer rbmvi_gated_trainer_plan(rbmv_context *context, rbmv_gated *gated, rbmv_learning learning) {
    rbmv_gated_trainer plan;
    RBMVI_CLEAR(plan);
    plan.context = context;
    plan.gated = gated;
    plan.velocity.desc = gated->desc;
    plan.learning = learning;
    plan.random = rbmvi_random_stream(gated->desc.seed, 1);
    return plan;
}

/* Takes pairs [begin, end) from y up to the hidden units and back to the factors, in the data phase (sign 1) or the
 * model phase (-1). Only the data phase samples h: the model phase is the chain's end, where sampling only adds noise.
 */
static void rbmvi_gated_phase(const rbmvi_worker *worker, const rbmv_gated_trainer *trainer, float sign, int begin,
                              int end) {
    const rbmvi_kernels *kernels = worker->kernels;
    const rbmv_gated *gated = trainer->gated;
    const int rows = trainer->rows, first = sign > 0 ? 0 : rows;
    const rbmv_matrix y = rbmvi_rows(trainer->y, first, first + rows);
    const rbmv_matrix hidden = rbmvi_rows(trainer->hidden, first, first + rows);
    const rbmv_matrix fx_fy = rbmvi_rows(trainer->fx_fy, first, first + rows);
    const rbmv_matrix fx_fh = rbmvi_rows(trainer->fx_fh, first, first + rows);
    const rbmv_matrix fy = rbmvi_rows(trainer->fy, 0, rows), fh = rbmvi_rows(trainer->fh, 0, rows);
    const rbmv_matrix states = sign > 0 ? rbmvi_rows(trainer->states, 0, rows) : hidden;
    rbmvi_gemm up = rbmvi_layer_of(fx_fy, rbmv_matrix_transpose(gated->hidden_weight), gated->hidden_bias,
                                   RBMV_ACTIVATION_LOGISTIC, hidden);
    up.desc.alpha = sign;
    rbmvi_gemm_rows(worker, rbmvi_gemm_of(y, gated->output_weight, fy), begin, end);
    rbmvi_factors_join(kernels, fx_fy, sign, trainer->fx, fy, begin, end);
    rbmvi_gemm_rows(worker, up, begin, end);
    if (sign > 0)
        rbmvi_states_sample(kernels, states, hidden, trainer->key, begin, end);
    rbmvi_gemm_rows(worker, rbmvi_gemm_of(states, gated->hidden_weight, fh), begin, end);
    rbmvi_factors_join(kernels, fx_fh, sign, trainer->fx, fh, begin, end);
    for (int r = begin; r < end; r++)
        (sign > 0 ? kernels->product : kernels->add_product)(rbmvi_row(trainer->fy_fh, r), sign, rbmvi_row(fy, r),
                                                             rbmvi_row(fh, r), fy.columns);
}

/* Pairs do not meet until the update, so each thread takes its own through the whole chain. */
static void rbmvi_gated_chain(void *job, const rbmvi_worker *worker, int begin, int end) {
    const rbmv_gated_trainer *trainer = (const rbmv_gated_trainer *)job;
    const rbmv_gated *gated = trainer->gated;
    const int rows = trainer->rows;
    const rbmv_matrix x = rbmvi_rows(trainer->x, 0, rows), fx = rbmvi_rows(trainer->fx, 0, rows);
    rbmvi_gemm_rows(worker, rbmvi_gemm_of(x, gated->input_weight, fx), begin, end);
    rbmvi_gated_phase(worker, trainer, 1, begin, end);
    rbmvi_gemm_rows(worker,
                    rbmvi_layer_of(rbmvi_data_phase(trainer->fx_fh, rows), rbmv_matrix_transpose(gated->output_weight),
                                   gated->output_bias, rbmvi_units_activation(gated->desc.units),
                                   rbmvi_model_phase(trainer->y, rows)),
                    begin, end);
    rbmvi_gated_phase(worker, trainer, -1, begin, end);
}

/* Item i is row i of the three weight matrices, taken one after another. x is the same in both phases, so its
 * gradient needs only their difference. */
static void rbmvi_gated_accelerate(void *job, const rbmvi_worker *worker, int begin, int end) {
    const rbmv_gated_trainer *trainer = (const rbmv_gated_trainer *)job;
    const rbmv_gated *gated = trainer->gated, *velocity = &trainer->velocity;
    const int rows = trainer->rows;
    const rbmvi_gradient gradients[3] = {
        {gated->input_weight, velocity->input_weight, rbmvi_rows(trainer->x, 0, rows),
         rbmvi_rows(trainer->fy_fh, 0, rows)},
        {gated->output_weight, velocity->output_weight, rbmvi_both_phases(trainer->y, rows),
         rbmvi_both_phases(trainer->fx_fh, rows)},
        {gated->hidden_weight, velocity->hidden_weight, rbmvi_both_phases(trainer->hidden, rows),
         rbmvi_both_phases(trainer->fx_fy, rows)},
    };
    for (int i = 0, first = 0; i < 3; first += gradients[i++].weights.rows)
        rbmvi_weights_accelerate(worker, &trainer->learning, rows, &gradients[i], begin - first, end - first);
}

/* The pairs are in the first `rows` rows of the trainer's x and y. */
static rbmv_status rbmvi_gated_step(rbmv_gated_trainer *trainer, int rows) {
    const rbmvi_kernels *kernels = trainer->context->workers->kernels;
    const rbmv_learning *learning = &trainer->learning;
    rbmv_gated *gated = trainer->gated, *velocity = &trainer->velocity;
    const int units = gated->desc.inputs + gated->desc.outputs + gated->desc.hidden;
    const double work = 2.0 * rows * units * gated->desc.factors;
    trainer->rows = rows;
    trainer->key = rbmvi_random_next(&trainer->random);
    rbmvi_parallel(trainer->context, rows, work, rbmvi_gated_chain, trainer);
    rbmvi_parallel(trainer->context, units, work, rbmvi_gated_accelerate, trainer);
    for (int r = 0; r < 2 * rows; r++)
        trainer->shares[r] = (r < rows ? learning->rate : -learning->rate) / (float)rows;
    rbmvi_bias_accelerate(kernels, learning, velocity->output_bias, rbmvi_both_phases(trainer->y, rows),
                          trainer->shares);
    rbmvi_bias_accelerate(kernels, learning, velocity->hidden_bias, rbmvi_both_phases(trainer->hidden, rows),
                          trainer->shares);
    RBMVI_TRY(rbmvi_parameters_move(trainer->context, learning, gated->parameters, velocity->parameters));
    rbmvi_sparsity_pull(kernels, learning, gated->hidden_bias, rbmvi_data_phase(trainer->hidden, rows));
    return RBMV_OK;
}

RBMV_API rbmv_status rbmv_gated_trainer_create(rbmv_context *context, rbmv_gated *gated, const rbmv_learning *learning,
                                               rbmv_gated_trainer **trainer) {
    rbmv_gated_trainer plan;
    RBMVI_REQUIRE_OUT(context, trainer);
    RBMVI_REQUIRE(context, gated);
    plan = rbmvi_gated_trainer_plan(context, gated, learning ? *learning : rbmv_learning_defaults());
    RBMVI_TRY(rbmvi_learning_check(context, &plan.learning));
    *trainer = (rbmv_gated_trainer *)rbmvi_object_create(context, rbmvi_gated_trainer_layout, &plan, sizeof plan);
    return *trainer ? RBMV_OK : RBMV_ERROR_MEMORY;
}

RBMV_API rbmv_status rbmv_gated_trainer_step(rbmv_gated_trainer *trainer, rbmv_matrix x, rbmv_matrix y, float *error) {
    const int rows = x.rows;
    rbmvi_float_mode mode;
    rbmv_status status;
    float sum = 0;
    if (!trainer)
        return RBMV_ERROR_ARGUMENT;
    if (rows < 1 || rows > trainer->learning.batch)
        return RBMVI_FAIL(trainer->context, RBMV_ERROR_ARGUMENT,
                          "x has %d rows; a step takes from 1 to the batch of %d", rows, trainer->learning.batch);
    RBMVI_TRY(rbmvi_data_check(trainer->context, "x", x, rows, trainer->x.columns));
    RBMVI_TRY(rbmvi_data_check(trainer->context, "y", y, rows, trainer->y.columns));
    rbmvi_matrix_copy(trainer->x, x);
    rbmvi_matrix_copy(trainer->y, y);
    mode = rbmvi_denormals_flush();
    status = rbmvi_gated_step(trainer, rows);
    for (int r = 0; error && r < rows; r++)
        sum += rbmvi_mean_square_error(trainer->context->workers->kernels, rbmvi_row(trainer->y, rows + r),
                                       rbmvi_row(trainer->y, r), y.columns);
    rbmvi_denormals_restore(mode);
    if (error)
        *error = sum / (float)rows;
    return status;
}

RBMV_API void rbmv_gated_trainer_destroy(rbmv_gated_trainer *trainer) {
    if (trainer)
        rbmvi_release(trainer->context, trainer);
}

#endif
