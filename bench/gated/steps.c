/* steps PAIRS COUNT: trains a default gated RBM on a file of float32 pairs, 196 + 196 values each. For each line on
 * standard input it makes one pass over them, and prints the mean reconstruction error. */
#include "../../rbmvision.h"

#include <stdlib.h>

enum { SIDE = 196, BATCH = 100 };

static rbmv_status train(rbmv_gated_trainer *trainer, const float *pairs, int count) {
    for (char line[8]; fgets(line, sizeof line, stdin);) {
        float error = 0, sum = 0;
        for (int first = 0; first + BATCH <= count; first += BATCH) {
            rbmv_matrix x = {(float *)pairs + (size_t)first * 2 * SIDE, BATCH, SIDE, 2 * SIDE, 0}, y = x;
            rbmv_status status;
            y.data += SIDE;
            status = rbmv_gated_trainer_step(trainer, x, y, &error);
            if (status != RBMV_OK)
                return status;
            sum += error * BATCH;
        }
        printf("%g\n", (double)sum / count);
        fflush(stdout);
    }
    return RBMV_OK;
}

int main(int argc, char **argv) {
    const size_t count = argc == 3 ? strtoul(argv[2], NULL, 10) : 0;
    FILE *file = count ? fopen(argv[1], "rb") : NULL;
    float *pairs = file ? calloc(count, sizeof *pairs * 2 * SIDE) : NULL;
    rbmv_context *context = NULL;
    rbmv_gated *gated = NULL;
    rbmv_gated_trainer *trainer = NULL;
    int failed = 1;
    if (!pairs || fread(pairs, sizeof *pairs * 2 * SIDE, count, file) != count)
        fputs("usage: steps PAIRS COUNT\n", stderr);
    else if (rbmv_context_create(NULL, &context) || rbmv_gated_create(context, NULL, &gated) ||
             rbmv_gated_trainer_create(context, gated, NULL, &trainer) || train(trainer, pairs, (int)count))
        fprintf(stderr, "steps: %s\n", rbmv_context_error(context));
    else
        failed = 0;
    rbmv_gated_trainer_destroy(trainer);
    rbmv_gated_destroy(gated);
    rbmv_context_destroy(context);
    free(pairs);
    if (file)
        fclose(file);
    return failed;
}
