/* For ThreadSanitizer: the pool at work, and threads whose contexts share one tracking model and one RBM. */
#include "pan.h"

enum { THREADS = 3, TRACKERS = 4, ROWS = PAN_HEIGHT, HIDDEN = 700 };

static rbmv_pursuit *model;
static rbmv_rbm *rbm;

static rbmv_context *pooled_context(void) {
    rbmv_context_desc desc = rbmv_context_defaults();
    rbmv_context *context;
    desc.threads = THREADS;
    return rbmv_context_create(&desc, &context) == RBMV_OK ? context : NULL;
}

static rbmv_array scene_rows(void) { return rbmv_array_view(scene, RBMV_TYPE_UINT8, ROWS, sizeof scene[0]); }

/* Returns null if anything failed. */
static void *share(void *hidden) {
    rbmv_tracker_desc desc = rbmv_tracker_defaults();
    rbmv_context *context = pooled_context();
    rbmv_tracker *trackers[TRACKERS] = {NULL};
    int failed = 0;
    desc.model = model;
    for (int i = 0; i < TRACKERS; i++, desc.classic ^= 1)
        failed |= rbmv_tracker_create(context, &desc, &trackers[i]) != RBMV_OK;
    failed = failed || !follow_pan(context, trackers, TRACKERS) ||
             rbmv_rbm_infer(context, rbm, scene_rows(), rbmv_matrix_view(hidden, ROWS, HIDDEN));
    for (int i = 0; i < TRACKERS; i++)
        rbmv_tracker_destroy(trackers[i]);
    rbmv_context_destroy(context);
    return failed ? NULL : hidden;
}

int main(void) {
    static float hidden[THREADS][ROWS * HIDDEN];
    const rbmv_data data = rbmv_data_from_array(scene_rows());
    rbmv_context *context = pooled_context();
    rbmv_rbm_desc desc = rbmv_rbm_defaults();
    rbmv_trainer *trainer = NULL;
    pthread_t threads[THREADS];
    int failed, started = 0;
    paint_scene();
    desc.inputs = sizeof scene[0];
    desc.hidden = HIDDEN;
    failed = rbmv_pursuit_load_builtin(context, &model) || rbmv_rbm_create(context, &desc, &rbm) ||
             rbmv_rbm_trainer_create(context, rbm, NULL, &trainer) || rbmv_trainer_run(trainer, &data, NULL);
    while (!failed && started < THREADS && pthread_create(&threads[started], NULL, share, hidden[started]) == 0)
        started++;
    for (int i = 0; i < started; i++) {
        void *result = NULL;
        failed |= pthread_join(threads[i], &result) || !result;
    }
    rbmv_trainer_destroy(trainer);
    rbmv_rbm_destroy(rbm);
    rbmv_pursuit_destroy(model);
    rbmv_context_destroy(context);
    return failed || started < THREADS;
}
