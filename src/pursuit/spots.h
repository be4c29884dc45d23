/* What the texture RBM learns from: spots of the footage at several sizes, turned every way. */
#ifndef RBMVI_PURSUIT_SPOTS_H
#define RBMVI_PURSUIT_SPOTS_H

#include "eye.h"
#include "footage.h"

#define RBMVI_SPOT_NOISE 25.0f /* a variance, in grey levels */
#define RBMVI_SPOT_COARSEST 3.0f

/* A standardised spot. */
static void rbmvi_spot_draw(const rbmvi_worker *worker, rbmvi_reel reel, rbmvi_random *random, float *spot) {
    const rbmvi_shot *shot = &reel.shots[rbmvi_random_below(random, reel.count)];
    const rbmv_image frame = rbmv_image_view(shot->frames[rbmvi_random_below(random, shot->count)], RBMV_FORMAT_GREY8,
                                             shot->width, shot->height, 0);
    const int ways = rbmvi_random_below(random, 8), last = RBMVI_SPOT_SIDE - 1;
    rbmvi_lattice lattice = {{0, 0}, {0, 0}, RBMVI_SPOT_SIDE, RBMVI_SPOT_SIDE};
    float pixels[RBMVI_SPOT_PIXELS];
    lattice.centre.x = (float)shot->width * rbmvi_random_uniform(random);
    lattice.centre.y = (float)shot->height * rbmvi_random_uniform(random);
    lattice.step.x = lattice.step.y = RBMVI_SPOT_COARSEST * (0.3f + 0.7f * rbmvi_random_uniform(random));
    rbmvi_resample(worker, &frame, 0, lattice, pixels);
    for (int i = 0; i < RBMVI_SPOT_PIXELS; i++) {
        const int x = ways & 1 ? last - i % RBMVI_SPOT_SIDE : i % RBMVI_SPOT_SIDE, y = i / RBMVI_SPOT_SIDE;
        const float pixel = pixels[ways & 2 ? x * RBMVI_SPOT_SIDE + y : y * RBMVI_SPOT_SIDE + x];
        spot[i] = ways & 4 ? -pixel : pixel;
    }
    rbmvi_standardise(worker->kernels, spot, RBMVI_SPOT_PIXELS, RBMVI_SPOT_NOISE);
}

#endif
