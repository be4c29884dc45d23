/* The gated RBM, against its energy in double precision. */
#ifndef TESTS_RBM_GATED_H
#define TESTS_RBM_GATED_H

#include "../check.h"

static rbmv_gated *random_gated(fixture *t, rbmv_gated_desc desc) {
    rbmv_gated *gated;
    CHECK_OK(rbmv_gated_create(t->context, &desc, &gated));
    for (int j = 0; j < desc.outputs; j++)
        gated->output_bias[j] = between(t, -0.5f, 0.5f);
    for (int k = 0; k < desc.hidden; k++)
        gated->hidden_bias[k] = between(t, -0.5f, 0.5f);
    return gated;
}

static double factor(rbmv_matrix weights, const float *units, int f) {
    double sum = 0;
    for (int i = 0; i < weights.rows; i++)
        sum += units[i] * element(weights, i, f);
    return sum;
}

/* Minus the energy, less the Gaussian term. It is linear in each unit and in each parameter. */
static double harmony(const rbmv_gated *gated, const float *x, const float *y, const float *h) {
    double sum = 0;
    for (int f = 0; f < gated->desc.factors; f++)
        sum +=
            factor(gated->input_weight, x, f) * factor(gated->output_weight, y, f) * factor(gated->hidden_weight, h, f);
    for (int j = 0; j < gated->desc.outputs; j++)
        sum += (double)gated->output_bias[j] * y[j];
    for (int k = 0; k < gated->desc.hidden; k++)
        sum += (double)gated->hidden_bias[k] * h[k];
    return sum;
}

/* The harmony's slope along one unit or parameter, by a finite difference. */
static double harmony_slope(const rbmv_gated *gated, const float *x, const float *y, const float *h, float *along) {
    const float kept = *along;
    double slope;
    *along = 1;
    slope = harmony(gated, x, y, h);
    *along = 0;
    slope -= harmony(gated, x, y, h);
    *along = kept;
    return slope;
}

static void gated_conditionals_follow_the_energy(fixture *t) {
    for (int units = RBMV_UNITS_BINARY; units <= RBMV_UNITS_GAUSSIAN; units++) {
        rbmv_gated *gated = random_gated(t, (rbmv_gated_desc){7, 19, 21, 5, (rbmv_units)units, 0.3f, 1});
        const rbmv_matrix x = random_matrix(t, 8, 7, -1, 1), y = random_matrix(t, 8, 19, 0, 1);
        const rbmv_matrix h = random_matrix(t, 8, 5, 0, 1), guess = random_matrix(t, 8, 19, 0, 1);
        CHECK_OK(rbmv_gated_infer(t->context, gated, x, y, h));
        CHECK_OK(rbmv_gated_predict(t->context, gated, x, h, guess));
        for (int r = 0; r < 8; r++) {
            float *xr = rbmvi_row(x, r), *yr = rbmvi_row(y, r), *hr = rbmvi_row(h, r);
            for (int k = 0; k < 5; k++)
                CHECK_NEAR(hr[k], logistic(harmony_slope(gated, xr, yr, hr, hr + k)), 1e-5);
            for (int j = 0; j < 19; j++) {
                const double drive = harmony_slope(gated, xr, yr, hr, yr + j);
                CHECK_NEAR(element(guess, r, j), units == RBMV_UNITS_BINARY ? logistic(drive) : drive, 2e-5);
            }
        }
        rbmv_gated_destroy(gated);
    }
}

/* Checks how a matrix of `before` has moved in `after`, given the chain that the trainer has just run. */
static void check_contrast(rbmv_gated *before, const rbmv_gated_trainer *trainer, rbmv_matrix parameters) {
    const int rows = trainer->rows;
    for (int i = 0; i < parameters.rows * parameters.columns; i++) {
        float *old = rbmvi_at(parameters, i / parameters.columns, i % parameters.columns);
        const int is_weight = old < before->output_bias;
        double gradient = is_weight ? -trainer->learning.decay * *old : 0;
        for (int r = 0; r < rows; r++) {
            const float *x = rbmvi_row(trainer->x, r);
            /* Of the data phase, only the hidden weights and bias see chances in place of states. */
            const int sees_chances = old >= before->hidden_bias || (is_weight && old >= before->hidden_weight.data);
            const float *h = rbmvi_row(sees_chances ? trainer->hidden : trainer->states, r);
            gradient += harmony_slope(before, x, rbmvi_row(trainer->y, r), h, old) / rows;
            gradient -=
                harmony_slope(before, x, rbmvi_row(trainer->y, rows + r), rbmvi_row(trainer->hidden, rows + r), old) /
                rows;
        }
        CHECK_NEAR(trainer->gated->parameters.values[old - before->parameters.values] - *old,
                   trainer->learning.rate * gradient, 2e-6);
    }
}

static void a_gated_step_is_the_contrast_of_two_phases(fixture *t) {
    const rbmv_gated_desc desc = {5, 6, 7, 4, RBMV_UNITS_GAUSSIAN, 0.3f, 2};
    const rbmv_learning learning = {8, 0.1f, 0.5f, 0.2f, 0, 0, 0};
    const rbmv_matrix x = random_matrix(t, 5, 5, -1, 1), y = random_matrix(t, 5, 6, -1, 1);
    const rbmv_matrix dream = random_matrix(t, 5, 6, 0, 1), code = random_matrix(t, 5, 4, 0, 1);
    rbmv_gated *gated = random_gated(t, desc), *before = random_gated(t, desc);
    rbmv_gated_trainer *trainer;
    double squares = 0;
    float error;
    rbmvi_parameters_copy(before->parameters, gated->parameters);
    CHECK_OK(rbmv_gated_trainer_create(t->context, gated, &learning, &trainer));
    CHECK_OK(rbmv_gated_trainer_step(trainer, x, y, &error));
    CHECK_OK(rbmv_gated_predict(t->context, before, x, rbmvi_rows(trainer->states, 0, 5), dream));
    CHECK_OK(rbmv_gated_infer(t->context, before, x, dream, code));
    rbmvi_matrix_copy(rbmvi_model_phase(trainer->y, 5), dream); /* measuring the error spoiled the trainer's own */
    for (int i = 0; i < 5 * 6; i++)
        squares += pow(dream.data[i] - y.data[i], 2);
    for (int i = 0; i < 5 * 4; i++)
        CHECK_NEAR(element(trainer->hidden, 5 + i / 4, i % 4), code.data[i], 1e-5);
    CHECK_NEAR(error, squares / 30, 1e-5);
    check_contrast(before, trainer, before->input_weight);
    check_contrast(before, trainer, before->output_weight);
    check_contrast(before, trainer, before->hidden_weight);
    check_contrast(before, trainer, rbmvi_row_view(before->output_bias, 6));
    check_contrast(before, trainer, rbmvi_row_view(before->hidden_bias, 4));
    rbmv_gated_trainer_destroy(trainer);
    rbmv_gated_destroy(gated);
    rbmv_gated_destroy(before);
}

/* Row r of y is fresh noise in x, turned one place left or right as r is even or odd. */
static void turn_noise(fixture *t, rbmv_matrix x, rbmv_matrix y) {
    for (int r = 0; r < x.rows; r++)
        for (int i = 0; i < x.columns; i++)
            *rbmvi_at(y, r, (i + (r % 2 ? 1 : x.columns - 1)) % x.columns) = *rbmvi_at(x, r, i) =
                between(t, -1.7f, 1.7f);
}

static void a_gated_rbm_learns_analogies(fixture *t) {
    const rbmv_gated_desc desc = {8, 8, 24, 8, RBMV_UNITS_GAUSSIAN, 0.1f, 0};
    const rbmv_learning learning = {50, 0.01f, 0.9f, 0, 0, 0, 0};
    const rbmv_matrix x = random_matrix(t, 50, 8, 0, 1), y = random_matrix(t, 50, 8, 0, 1);
    const rbmv_matrix code = random_matrix(t, 50, 8, 0, 1), guess = random_matrix(t, 50, 8, 0, 1);
    rbmv_gated *gated = random_gated(t, desc);
    rbmv_gated_trainer *trainer;
    CHECK_OK(rbmv_gated_trainer_create(t->context, gated, &learning, &trainer));
    for (int step = 0; step < 1500; step++) {
        turn_noise(t, x, y);
        CHECK_OK(rbmv_gated_trainer_step(trainer, x, y, NULL));
    }
    CHECK_OK(rbmv_gated_infer(t->context, gated, x, y, code));
    turn_noise(t, x, y);
    CHECK_OK(rbmv_gated_predict(t->context, gated, x, code, guess));
    CHECK(rbmvi_mean_square_error(t->kernels, guess.data, y.data, 50 * 8) < 0.25f); /* blind to the code: 0.48 */
    rbmv_gated_trainer_destroy(trainer);
    rbmv_gated_destroy(gated);
}

static void gated_training_gives_the_same_bits_on_any_threads(fixture *t) {
    const rbmv_matrix x = random_matrix(t, 100, 196, -1, 1), y = random_matrix(t, 100, 196, -1, 1);
    rbmv_context *contexts[2] = {t->context, threaded_context(t, 3)};
    rbmv_gated *models[2];
    for (int i = 0; i < 2; i++) {
        rbmv_gated_trainer *trainer;
        CHECK_OK(rbmv_gated_create(contexts[i], NULL, &models[i]));
        CHECK_OK(rbmv_gated_trainer_create(contexts[i], models[i], NULL, &trainer));
        for (int rows = 100; rows > 70; rows -= 23)
            CHECK_OK(rbmv_gated_trainer_step(trainer, rbmvi_rows(x, 0, rows), rbmvi_rows(y, 0, rows), NULL));
        rbmv_gated_trainer_destroy(trainer);
    }
    CHECK(same_bits(models[0]->parameters.values, models[1]->parameters.values, models[0]->parameters.count));
    rbmv_gated_destroy(models[0]);
    rbmv_gated_destroy(models[1]);
    rbmv_context_destroy(contexts[1]);
}

static void a_bad_gated_step_leaves_the_model(fixture *t) {
    const rbmv_learning learning = {4, 100, 0.9f, 0, 0, 0, 0};
    const rbmv_matrix x = random_matrix(t, 5, 6, -3, 3), four = rbmvi_rows(x, 0, 4);
    rbmv_gated *gated = random_gated(t, (rbmv_gated_desc){6, 6, 9, 3, RBMV_UNITS_GAUSSIAN, 0.5f, 0});
    const rbmvi_parameters last = {random_floats(t, gated->parameters.count, 0, 1), gated->parameters.count};
    rbmv_gated_trainer *trainer;
    rbmv_status status = RBMV_OK;
    CHECK_OK(rbmv_gated_trainer_create(t->context, gated, &learning, &trainer));
    for (int step = 0; step < 50 && status == RBMV_OK; step++) {
        rbmvi_parameters_copy(last, gated->parameters);
        status = rbmv_gated_trainer_step(trainer, four, four, NULL);
    }
    CHECK_FAILS(status, RBMV_ERROR_NUMERIC, "diverged");
    CHECK_FAILS(rbmv_gated_trainer_step(trainer, x, x, NULL), RBMV_ERROR_ARGUMENT, "5 rows");
    CHECK_FAILS(rbmv_gated_trainer_step(trainer, four, x, NULL), RBMV_ERROR_ARGUMENT, "must be 4 x 6");
    x.data[7] = not_a_number();
    CHECK_FAILS(rbmv_gated_trainer_step(trainer, four, four, NULL), RBMV_ERROR_NUMERIC, "x holds NaN");
    CHECK(same_bits(last.values, gated->parameters.values, last.count));
    rbmv_gated_trainer_destroy(trainer);
    rbmv_gated_destroy(gated);
}

static const test gated_tests[] = {
    TIER_TEST(gated_conditionals_follow_the_energy),
    TIER_TEST(a_gated_step_is_the_contrast_of_two_phases),
    TEST(a_gated_rbm_learns_analogies),
    TIER_TEST(gated_training_gives_the_same_bits_on_any_threads),
    TEST(a_bad_gated_step_leaves_the_model),
    NO_MORE_TESTS,
};

#endif
