/* steps IMAGES LABELS BATCHES: for each line on standard input, trains the digits preset on the next BATCHES batches,
 * and then prints a line. */
#include "../../rbmvision.h"

#include <stdlib.h>

static rbmv_status train(rbmv_trainer *trainer, rbmv_array images, rbmv_array labels, int batches) {
    const int batch = rbmv_attention_training_defaults().optimiser.batch;
    int first = 0;
    for (char line[8]; fgets(line, sizeof line, stdin);) {
        for (int i = 0; i < batches; i++, first = (first + batch) % (images.shape[0] - batch)) {
            rbmv_data data = rbmv_data_from_array(rbmv_array_rows(images, first, first + batch));
            rbmv_status status;
            data.labels = rbmv_array_rows(labels, first, first + batch);
            status = rbmv_trainer_step(trainer, &data, 1);
            if (status != RBMV_OK)
                return status;
        }
        puts("done");
        fflush(stdout);
    }
    return RBMV_OK;
}

int main(int argc, char **argv) {
    rbmv_context *context = NULL;
    rbmv_dataset *images = NULL, *labels = NULL;
    rbmv_attention *model = NULL;
    rbmv_trainer *trainer = NULL;
    int failed = 1;
    if (argc != 4)
        fputs("usage: steps IMAGES LABELS BATCHES\n", stderr);
    else if (rbmv_context_create(NULL, &context) ||
             rbmv_dataset_load(context, RBMV_DATASET_BY_MAGIC, rbmv_source_path(argv[1]), &images) ||
             rbmv_dataset_load(context, RBMV_DATASET_BY_MAGIC, rbmv_source_path(argv[2]), &labels) ||
             rbmv_attention_create(context, NULL, &model) ||
             rbmv_attention_trainer_create(context, model, NULL, &trainer) ||
             train(trainer, rbmv_dataset_get_values(images), rbmv_dataset_get_values(labels),
                   (int)strtol(argv[3], NULL, 10)))
        fprintf(stderr, "steps: %s\n", rbmv_context_get_error(context));
    else
        failed = 0;
    rbmv_trainer_destroy(trainer);
    rbmv_attention_destroy(model);
    rbmv_dataset_destroy(labels);
    rbmv_dataset_destroy(images);
    rbmv_context_destroy(context);
    return failed;
}
