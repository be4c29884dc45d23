/* Adam's kernel, pasted once for each tier in this build. */
#ifndef RBMVI_TRAIN_ADAM_H
#define RBMVI_TRAIN_ADAM_H

#include "../simd/kernels.h"

#define RBMVI_ADAM_BETA 0.999f

/* g = scale gradient + penalty weight, and weight = kept weight - rate mean(g) / (root mean square(g) + epsilon). */
typedef struct rbmvi_adam {
    float scale, penalty, kept, momentum, rate, epsilon;
} rbmvi_adam;

/* `count` is a whole number of cache lines. */
typedef void rbmvi_adam_kernel(rbmvi_adam adam, float *weights, const float *gradients, float *means, float *roots,
                               int count);

#define RBMVI_TIER rbmvi_scalar
#include "adam.inc"
#ifdef RBMVI_X86
#define RBMVI_TIER rbmvi_sse2
#include "adam.inc"
#define RBMVI_TIER rbmvi_avx2
#include "adam.inc"
#define RBMVI_TIER rbmvi_avx512
#include "adam.inc"
#endif
#ifdef RBMVI_NEON
#define RBMVI_TIER rbmvi_neon
#include "adam.inc"
#endif

#endif
