/* An RBM with binary hidden units, whose visible row is some inputs followed, if wanted, by label units. Its energy is
 * -b.v - c.h - h W v, plus v^2 / 2 for each Gaussian unit. */
#ifndef RBMVI_RBM_RBM_H
#define RBMVI_RBM_RBM_H

#include "../train/learning.h"
#include "units.h"

typedef struct rbmvi_rbm_shape {
    int inputs, labels, hidden;
    rbmv_units input_units, label_units;
    int label_groups; /* not 0: the labels are this many one-hot groups of equal size */
    int choices;      /* how many settings of the labels mean something */
} rbmvi_rbm_shape;

typedef struct rbmvi_rbm {
    rbmvi_rbm_shape shape;
    rbmvi_parameters parameters;
    rbmv_matrix weight; /* hidden x visible */
    float *visible_bias, *hidden_bias;
    rbmv_matrix choices; /* a setting of the labels in each row, which the owner fills in */
} rbmvi_rbm;

static void rbmvi_rbm_layout(rbmvi_rbm *rbm, rbmvi_block *block) {
    const rbmvi_rbm_shape *shape = &rbm->shape;
    const size_t start = block->size;
    rbm->weight = rbmvi_block_matrix(block, shape->hidden, shape->inputs + shape->labels);
    rbm->visible_bias = rbmvi_block_floats(block, (size_t)rbm->weight.columns);
    rbm->hidden_bias = rbmvi_block_floats(block, (size_t)shape->hidden);
    rbm->parameters = rbmvi_parameters_since(block, start);
    rbm->choices = rbmvi_block_matrix(block, shape->choices, shape->labels);
}

static void rbmvi_rbm_list(const rbmvi_rbm *rbm, const char *prefix, rbmvi_manifest *manifest) {
    rbmvi_manifest_add(manifest, prefix, "weight", 2, rbm->weight);
    rbmvi_manifest_add(manifest, prefix, "visible_bias", 1, rbmvi_row_view(rbm->visible_bias, rbm->weight.columns));
    rbmvi_manifest_add(manifest, prefix, "hidden_bias", 1, rbmvi_row_view(rbm->hidden_bias, rbm->weight.rows));
}

static rbmv_matrix rbmvi_rbm_inputs(const rbmvi_rbm *rbm, rbmv_matrix visible) {
    return rbmvi_columns(visible, 0, rbm->shape.inputs);
}

static rbmv_matrix rbmvi_rbm_labels(const rbmvi_rbm *rbm, rbmv_matrix visible) {
    return rbmvi_columns(visible, rbm->shape.inputs, visible.columns);
}

/* hidden = P(h | v) */
static void rbmvi_rbm_up(const rbmvi_worker *worker, const rbmvi_rbm *rbm, rbmv_matrix visible, rbmv_matrix hidden) {
    rbmvi_gemm_run(worker, rbmvi_layer_of(visible, rbmv_matrix_transpose(rbm->weight), rbm->hidden_bias,
                                          RBMV_ACTIVATION_LOGISTIC, hidden));
}

/* visible = the mean of P(v | h) */
static void rbmvi_rbm_down(const rbmvi_worker *worker, const rbmvi_rbm *rbm, rbmv_matrix hidden, rbmv_matrix visible) {
    const rbmvi_rbm_shape *shape = &rbm->shape;
    const rbmvi_kernels *kernels = worker->kernels;
    const int group = shape->label_groups ? shape->labels / shape->label_groups : 0;
    rbmvi_gemm_run(worker, rbmvi_layer_of(hidden, rbm->weight, rbm->visible_bias, RBMV_ACTIVATION_NONE, visible));
    kernels->activate(rbmvi_units_activation(shape->input_units), visible.data, visible.stride, visible.rows,
                      shape->inputs);
    if (!group)
        kernels->activate(rbmvi_units_activation(shape->label_units), visible.data + shape->inputs, visible.stride,
                          visible.rows, shape->labels);
    for (int r = 0; r < visible.rows; r++)
        for (int g = 0; g < shape->label_groups; g++)
            rbmvi_softmax(kernels, rbmvi_at(visible, r, shape->inputs + g * group), group);
}

/* The labels' own share of minus the free energy. A binary unit that holds a fraction stands for that chance of being
 * on, and brings its entropy. */
static float rbmvi_rbm_label_prior(const rbmvi_rbm *rbm, const float *labels) {
    const float *bias = rbm->visible_bias + rbm->shape.inputs;
    float prior = 0;
    for (int i = 0; i < rbm->shape.labels; i++) {
        const float on = labels[i];
        prior += bias[i] * on;
        if (rbm->shape.label_units == RBMV_UNITS_GAUSSIAN)
            prior -= on * on / 2;
        else if (on > 0 && on < 1)
            prior -= on * logf(on) + (1 - on) * logf(1 - on);
    }
    return prior;
}

/* belief = P(choice | inputs), exactly: the softmax of minus each choice's free energy. */
static void rbmvi_rbm_believe(const rbmvi_worker *worker, const rbmvi_rbm *rbm, const float *inputs, float *belief) {
    const rbmvi_rbm_shape *shape = &rbm->shape;
    rbmvi_block spare = worker->spare;
    const rbmv_matrix drive = rbmvi_block_matrix(&spare, 1, shape->hidden);
    const rbmv_matrix terms = rbmvi_block_matrix(&spare, shape->choices, shape->hidden);
    rbmvi_gemm_run(worker, rbmvi_layer_of(rbmvi_row_view(inputs, shape->inputs),
                                          rbmv_matrix_transpose(rbmvi_rbm_inputs(rbm, rbm->weight)), rbm->hidden_bias,
                                          RBMV_ACTIVATION_NONE, drive));
    rbmvi_gemm_run(worker, rbmvi_layer_of(rbm->choices, rbmv_matrix_transpose(rbmvi_rbm_labels(rbm, rbm->weight)),
                                          drive.data, RBMV_ACTIVATION_SOFTPLUS, terms));
    for (int k = 0; k < shape->choices; k++) {
        float sums[2];
        worker->kernels->moments(rbmvi_row(terms, k), shape->hidden, 0, sums);
        belief[k] = sums[0] + rbmvi_rbm_label_prior(rbm, rbmvi_row(rbm->choices, k));
    }
    rbmvi_softmax(worker->kernels, belief, shape->choices);
}

#endif
