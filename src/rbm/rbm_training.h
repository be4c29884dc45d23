/* One-step contrastive divergence for an RBM, with an importance weight for each row. */
#ifndef RBMVI_RBM_RBM_TRAINING_H
#define RBMVI_RBM_RBM_TRAINING_H

#include "rbm.h"

typedef struct rbmvi_rbm_trainer {
    rbmv_context *context;
    rbmvi_rbm *rbm, velocity;
    rbmv_learning learning;
    /* The share of rows whose model phase keeps the inputs and draws only the labels, from their exact conditional.
     * Those rows climb log P(labels | inputs), and the others log P(labels, inputs). */
    float conditional;
    rbmvi_random random;
    rbmv_matrix visible, hidden, weighted; /* both phases */
    float *importance, *shares, *belief;
} rbmvi_rbm_trainer;

static rbmvi_rbm_trainer rbmvi_rbm_trainer_plan(rbmv_context *context, rbmvi_rbm *rbm, rbmv_learning learning,
                                                rbmvi_random random) {
    rbmvi_rbm_trainer plan;
    RBMVI_CLEAR(plan);
    plan.context = context;
    plan.rbm = rbm;
    plan.velocity.shape = rbm->shape;
    plan.learning = learning;
    plan.random = random;
    return plan;
}

static void rbmvi_rbm_trainer_layout(rbmvi_rbm_trainer *trainer, rbmvi_block *block) {
    const rbmvi_rbm_shape *shape = &trainer->velocity.shape;
    const int batch = trainer->learning.batch;
    rbmvi_rbm_layout(&trainer->velocity, block);
    trainer->visible = rbmvi_block_matrix(block, 2 * batch, shape->inputs + shape->labels);
    trainer->hidden = rbmvi_block_matrix(block, 2 * batch, shape->hidden);
    trainer->weighted = rbmvi_block_matrix(block, 2 * batch, shape->hidden);
    trainer->importance = rbmvi_block_floats(block, (size_t)batch);
    trainer->shares = rbmvi_block_floats(block, 2 * (size_t)batch);
    trainer->belief = rbmvi_block_floats(block, (size_t)shape->choices);
}

/* Fills the model phase of `visible` from the data phase. */
static void rbmvi_rbm_dream(const rbmvi_worker *worker, rbmvi_rbm_trainer *trainer, int rows) {
    const rbmvi_rbm *rbm = trainer->rbm;
    const rbmv_matrix dream = rbmvi_model_phase(trainer->visible, rows);
    if (trainer->conditional < 1) {
        const rbmv_matrix states = rbmvi_model_phase(trainer->hidden, rows);
        rbmvi_states_sample(worker->kernels, states, trainer->hidden, rbmvi_random_next(&trainer->random), 0, rows);
        rbmvi_rbm_down(worker, rbm, states, dream);
    }
    for (int r = 0; r < rows; r++) {
        const float *inputs = rbmvi_row(trainer->visible, r);
        int choice;
        if (rbmvi_random_uniform(&trainer->random) >= trainer->conditional)
            continue;
        rbmvi_rbm_believe(worker, rbm, inputs, trainer->belief);
        choice = rbmvi_random_pick(&trainer->random, trainer->belief, rbm->shape.choices);
        memcpy(rbmvi_row(dream, r), inputs, (size_t)rbm->shape.inputs * sizeof(float));
        memcpy(rbmvi_at(dream, r, rbm->shape.inputs), rbmvi_row(rbm->choices, choice),
               (size_t)rbm->shape.labels * sizeof(float));
    }
}

/* The data are in the first `rows` rows of the trainer's `visible` and `importance`. */
static rbmv_status rbmvi_rbm_step(rbmvi_rbm_trainer *trainer, int rows) {
    const rbmvi_worker *worker = trainer->context->workers;
    const rbmv_learning *learning = &trainer->learning;
    rbmvi_rbm *rbm = trainer->rbm, *velocity = &trainer->velocity;
    const rbmv_matrix visible = rbmvi_both_phases(trainer->visible, rows);
    const rbmv_matrix hidden = rbmvi_both_phases(trainer->hidden, rows);
    const rbmvi_gradient gradient = {rbm->weight, velocity->weight, rbmvi_both_phases(trainer->weighted, rows),
                                     visible};
    rbmvi_rbm_up(worker, rbm, rbmvi_data_phase(visible, rows), rbmvi_data_phase(hidden, rows));
    rbmvi_rbm_dream(worker, trainer, rows);
    rbmvi_rbm_up(worker, rbm, rbmvi_model_phase(visible, rows), rbmvi_model_phase(hidden, rows));
    for (int r = 0; r < 2 * rows; r++) {
        const float weight = r < rows ? trainer->importance[r] : -trainer->importance[r - rows];
        worker->kernels->affine(rbmvi_row(gradient.left, r), weight, rbmvi_row(hidden, r), 0, hidden.columns);
        trainer->shares[r] = weight * learning->rate / (float)rows;
    }
    rbmvi_weights_accelerate(worker, learning, rows, &gradient, 0, hidden.columns);
    rbmvi_bias_accelerate(worker->kernels, learning, velocity->visible_bias, visible, trainer->shares);
    rbmvi_bias_accelerate(worker->kernels, learning, velocity->hidden_bias, hidden, trainer->shares);
    RBMVI_TRY(rbmvi_parameters_move(trainer->context, learning, rbm->parameters, velocity->parameters));
    rbmvi_sparsity_pull(worker->kernels, learning, rbm->hidden_bias, rbmvi_data_phase(hidden, rows));
    return RBMV_OK;
}

#endif
