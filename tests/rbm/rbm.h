/* The RBM with label units, against exact enumeration. */
#ifndef TESTS_RBM_RBM_H
#define TESTS_RBM_RBM_H

#include "../check.h"

/* Three inputs, one group of four labels, and five hidden units. */
typedef struct small_rbm {
    rbmvi_rbm rbm;
    rbmvi_rbm_trainer trainer;
} small_rbm;

static small_rbm *random_small_rbm(fixture *t, rbmv_learning learning) {
    small_rbm *small = keep(t, sizeof *small);
    rbmvi_block block = {keep(t, 1 << 16), 0};
    small->rbm.shape = (rbmvi_rbm_shape){3, 4, 5, RBMV_UNITS_BINARY, RBMV_UNITS_BINARY, 1, 4};
    rbmvi_rbm_layout(&small->rbm, &block);
    small->trainer = rbmvi_rbm_trainer_plan(t->context, &small->rbm, learning, t->random);
    rbmvi_rbm_trainer_layout(&small->trainer, &block);
    for (int i = 0; i < 5 * 7; i++)
        *rbmvi_at(small->rbm.weight, i / 7, i % 7) = between(t, -1, 1);
    for (int i = 0; i < 7; i++)
        small->rbm.visible_bias[i] = small->rbm.hidden_bias[i % 5] = between(t, -1, 1);
    for (int k = 0; k < 4; k++)
        *rbmvi_at(small->rbm.choices, k, k) = 1;
    return small;
}

/* exp(-energy), summed over every state of the hidden units. */
static double summed_over_hidden(const rbmvi_rbm *rbm, const float *inputs, int label) {
    double total = 0;
    for (int state = 0; state < 1 << 5; state++) {
        double sum = 0;
        for (int i = 0; i < 7; i++) {
            const double v = i < 3 ? inputs[i] : (float)(i - 3 == label);
            sum += v * rbm->visible_bias[i];
            for (int k = 0; k < 5; k++)
                sum += (state >> k & 1) * v * element(rbm->weight, k, i);
        }
        for (int k = 0; k < 5; k++)
            sum += (state >> k & 1) * (double)rbm->hidden_bias[k];
        total += exp(sum);
    }
    return total;
}

static void belief_is_the_exact_conditional(fixture *t) {
    const rbmvi_rbm *rbm = &random_small_rbm(t, rbmv_learning_defaults())->rbm;
    const float *inputs = random_floats(t, 3, 0, 1);
    double total = 0;
    float belief[4];
    rbmvi_rbm_believe(t->context->workers, rbm, inputs, belief);
    for (int label = 0; label < 4; label++)
        total += summed_over_hidden(rbm, inputs, label);
    for (int label = 0; label < 4; label++)
        CHECK_NEAR(belief[label], summed_over_hidden(rbm, inputs, label) / total, 1e-5);
}

/* Four labels come equally often with the same inputs, so only their importance can tell them apart. */
static void importance_weighs_as_frequency_does(fixture *t) {
    static const float inputs[3] = {1, 0, 1}, importance[4] = {0.6f, 0.3f, 0.1f, 0};
    for (int conditional = 0; conditional < 2; conditional++) {
        small_rbm *small = random_small_rbm(t, (rbmv_learning){4, 0.05f, 0, 0, 0, 0, 0});
        double mean[4] = {0};
        float belief[4];
        small->trainer.conditional = (float)conditional;
        for (int r = 0; r < 4; r++) {
            memcpy(rbmvi_row(small->trainer.visible, r), inputs, sizeof inputs);
            *rbmvi_at(small->trainer.visible, r, 3 + r) = 1;
            small->trainer.importance[r] = importance[r];
        }
        for (int step = -4000; step < 2000; step++) {
            CHECK_OK(rbmvi_rbm_step(&small->trainer, 4));
            rbmvi_rbm_believe(t->context->workers, &small->rbm, inputs, belief);
            for (int label = 0; step >= 0 && label < 4; label++)
                mean[label] += belief[label] / 2000.0;
        }
        for (int label = 0; label < 4; label++)
            CHECK_NEAR(mean[label], importance[label], 0.05);
    }
}

static const test rbm_tests[] = {
    TIER_TEST(belief_is_the_exact_conditional),
    TEST(importance_weighs_as_frequency_does),
    NO_MORE_TESTS,
};

#endif
