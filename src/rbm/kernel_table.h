/* The table of this layer's kernels, and their contracts. */
#ifndef RBMVI_RBM_KERNEL_TABLE_H
#define RBMVI_RBM_KERNEL_TABLE_H

#include "../simd/matrix.h"
#include "api.h"

#define RBMVI_WORD_BITS 64

/* velocity = momentum velocity + gradient - decay weights - the outer product of `offsets` and `totals` */
typedef struct rbmvi_nudge {
    rbmv_matrix weights, gradient;
    float *velocity;               /* laid out as the weights are. With a limit and no momentum, it is not used. */
    const float *offsets, *totals; /* one a row and one a column, or both null */
    float momentum, decay;
    float limit; /* not 0: the weights move by the velocity at once, but no further than this from zero */
} rbmvi_nudge;

/* Output line o, place x = scales[o][x] times the sum over k of mix[k][o] products[k][x], plus the bias, through the
 * activation, which is none, ReLU or the logistic. A place has RBMVI_MAX_PANEL floats in `products`, and whole vectors
 * of its columns are used. */
typedef struct rbmvi_mixing {
    const float *products, *mix, *scales, *bias;
    float *out;
    int points, places, columns;
    ptrdiff_t scales_line, out_line, out_place;
    rbmv_activation activation;
} rbmvi_mixing;

/* The lines of an image that are filtered at once. */
#define RBMVI_MIXED_LINES 3

typedef struct rbmvi_rbm_kernels {
    /* Row r of c becomes, or with `add` gains, the sum of the rows of b that words[r] has bits for. The rows of both
     * are used up to a whole number of vectors. */
    void (*add_chosen)(const uint64_t *words, const rbmv_matrix *b, const rbmv_matrix *c, int add);
    /* Bit i % 64 of words[i / 64 * step] says whether x[i] is over a half. Returns whether every x is 0 or 1. */
    int (*pack)(uint64_t *words, ptrdiff_t step, const float *x, int count);
    /* means = logistic(gain sums + bias), and `states`, unless null, are drawn from them. All three may be one. */
    void (*fire)(float *means, float *states, float gain, const float *sums, const float *bias, int count,
                 uint64_t key);
    /* The sum of softplus(a x + b y). */
    double (*softplus_sum)(float a, const float *x, float b, const float *y, int count);
    float (*dot)(const float *x, const float *y, int count);
    void (*nudge)(const rbmvi_nudge *nudge);
    void (*mix)(const rbmvi_mixing *mixing);
    /* Takes the rows into `pool`: as their maximum, their squares' sum, or their sum. Whole vectors are used. */
    void (*pool)(rbmv_reduction pooling, float *pool, const float *rows, ptrdiff_t stride, int count, int columns);
    /* x = the square root of max(x + offset, 0) */
    void (*root)(float *x, float offset, int count);
} rbmvi_rbm_kernels;

/* `word` is not 0. */
RBMVI_INLINE int rbmvi_lowest_bit(uint64_t word) {
#if defined(__GNUC__)
    return __builtin_ctzll(word);
#else
    int bit = 0;
    for (; !(word & 1); word >>= 1)
        bit++;
    return bit;
#endif
}

#endif
