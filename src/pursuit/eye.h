/* What the full tracker looks with during one frame, and where it looks. */
#ifndef RBMVI_PURSUIT_EYE_H
#define RBMVI_PURSUIT_EYE_H

#include "../image/resample.h"
#include "kernels.h"

typedef struct rbmvi_eye {
    rbmvi_worker worker; /* copy the eye to take room from it */
    const rbmvi_pursuit_kernels *kernels;
    const rbmv_image *frame;
    int *sane; /* cleared once a pixel has been NaN, infinite or absurd */
} rbmvi_eye;

/* A box by its middle. */
typedef struct rbmvi_aim {
    rbmv_point centre, size;
} rbmvi_aim;

static rbmv_point rbmvi_point(float x, float y) {
    const rbmv_point point = {x, y};
    return point;
}

/* a + times b */
static rbmv_point rbmvi_point_add(rbmv_point a, float times, rbmv_point b) {
    return rbmvi_point(a.x + times * b.x, a.y + times * b.y);
}

static rbmv_point rbmvi_point_scale(rbmv_point a, float times) { return rbmvi_point(a.x * times, a.y * times); }
static float rbmvi_point_dot(rbmv_point a, rbmv_point b) { return a.x * b.x + a.y * b.y; }

static rbmv_point rbmvi_point_confine(rbmv_point point, const rbmv_image *frame) {
    return rbmvi_point(rbmvi_clampf(point.x, 0, (float)frame->width), rbmvi_clampf(point.y, 0, (float)frame->height));
}

static rbmvi_aim rbmvi_visible_part(rbmv_box box, const rbmv_image *frame) {
    const rbmv_point low = rbmvi_point_confine(rbmvi_point(box.x, box.y), frame);
    const rbmv_point high = rbmvi_point_confine(rbmvi_point(box.x + box.width, box.y + box.height), frame);
    const rbmvi_aim aim = {{(low.x + high.x) / 2, (low.y + high.y) / 2}, {high.x - low.x, high.y - low.y}};
    return aim;
}

/* Checks a frame that must be as large as those before it. */
static rbmv_status rbmvi_frame_check(rbmv_context *context, const char *name, const rbmv_image *frame, int width,
                                     int height) {
    RBMVI_TRY(rbmvi_image_check(context, name, frame));
    if (frame->width != width || frame->height != height)
        return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT, "%s is %dx%d, but the frames must stay %dx%d", name,
                          frame->width, frame->height, width, height);
    return RBMV_OK;
}

static void rbmvi_eye_read(const rbmvi_eye *eye, int channel, rbmv_point centre, rbmv_point step, int side,
                           float *out) {
    const rbmvi_lattice lattice = {centre, step, side, side};
    *eye->sane &= rbmvi_resample(&eye->worker, eye->frame, channel, lattice, out);
}

static rbmvi_complex rbmvi_complex_take(rbmvi_block *block, int count) {
    rbmvi_complex numbers;
    numbers.re = rbmvi_block_floats(block, 2 * (size_t)count);
    numbers.im = numbers.re ? numbers.re + count : NULL;
    return numbers;
}

static rbmvi_complex rbmvi_complex_at(rbmvi_complex numbers, int index) {
    numbers.re += index;
    numbers.im += index;
    return numbers;
}

/* Where the parabola through three evenly spaced values tops out, from -1 to 1. */
static float rbmvi_summit(float before, float middle, float after) {
    const float bend = 2 * middle - before - after;
    return rbmvi_clampf((after - before) / (2 * fmaxf(bend, 1e-6f)), -1, 1);
}

#endif
