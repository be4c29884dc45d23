/* Random streams. A stream is a counter under a hash (SplitMix64), so the stream of sample i can be had without
 * drawing those before it, and results do not depend on which thread takes which sample. */
#ifndef RBMVI_CORE_RANDOM_H
#define RBMVI_CORE_RANDOM_H

#include "base.h"

typedef struct rbmvi_random {
    uint64_t counter;
} rbmvi_random;

RBMVI_INLINE uint64_t rbmvi_random_next(rbmvi_random *random) {
    uint64_t x = random->counter += 0x9e3779b97f4a7c15u;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9u;
    x = (x ^ x >> 27) * 0x94d049bb133111ebu;
    return x ^ x >> 31;
}

/* The stream numbered `index` under `seed`. Neighbouring seeds and indices give unrelated streams. */
RBMVI_INLINE rbmvi_random rbmvi_random_stream(uint64_t seed, uint64_t index) {
    rbmvi_random random = {seed};
    random.counter = rbmvi_random_next(&random) ^ index;
    random.counter = rbmvi_random_next(&random);
    return random;
}

/* A whole number in [0, count). */
RBMVI_INLINE int rbmvi_random_below(rbmvi_random *random, int count) {
    return (int)((rbmvi_random_next(random) >> 32) * (uint64_t)count >> 32);
}

/* A number in [0, 1). */
RBMVI_INLINE float rbmvi_random_uniform(rbmvi_random *random) {
    return (float)(int32_t)(rbmvi_random_next(random) >> 40) * (1.0f / 16777216);
}

/* An index drawn by `shares`, which sum to 1. */
RBMVI_INLINE int rbmvi_random_pick(rbmvi_random *random, const float *shares, int count) {
    float left = rbmvi_random_uniform(random);
    int index = 0;
    while (index < count - 1 && left >= shares[index])
        left -= shares[index++];
    return index;
}

#endif
