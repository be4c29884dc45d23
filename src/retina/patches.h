/* Concentric patches, shrunk by area. Each of a patch's pixels is a node whose field is a box, so the retina's kernel
 * reads them, from any format. */
#ifndef RBMVI_RETINA_PATCHES_H
#define RBMVI_RETINA_PATCHES_H

#include "sight.h"

/* The nearest fixation that puts a patch of this side on whole pixels. */
static rbmv_point rbmvi_patch_snap(rbmv_point fixation, int side) {
    const float half = side % 2 ? 0.5f : 0;
    const rbmv_point snapped = {floorf(fixation.x + 0.5f - half) + half, floorf(fixation.y + 0.5f - half) + half};
    return snapped;
}

/* Fills [channel][side][side] with the means of boxes of `box` pixels a side. The sight's spread is 0. */
static void rbmvi_patch_cut(const rbmvi_retina_kernels *kernels, const rbmvi_sight *sight, int side, float box,
                            float *room, float *patch) {
    const float first = box * (float)(1 - side) / 2, share = 1 / (box * box);
    const float corner = sight->pose.offset[0] - box * (float)side / 2;
    const int on_pixels = box <= floorf(box) && corner <= floorf(corner), area = side * side;
    float means[4][RBMVI_BUNDLE];
    rbmvi_bundle bundle;
    int column = 0, row = 0;
    bundle.widest = (int)ceilf(box) + !on_pixels;
    for (int n = 0; n < RBMVI_BUNDLE; n++) {
        bundle.spacing[n] = box;
        bundle.window[n] = (float)bundle.widest;
    }
    for (int done = 0; done < area; done += RBMVI_BUNDLE) {
        bundle.count = rbmvi_min(area - done, RBMVI_BUNDLE);
        for (int n = 0; n < RBMVI_BUNDLE; n++) {
            bundle.centre[0][n] = first + box * (float)column;
            bundle.centre[1][n] = first + box * (float)row;
            if (++column == side) {
                column = 0;
                row = rbmvi_min(row + 1, side - 1);
            }
        }
        kernels->gather(sight, &bundle, means, room);
        for (int c = 0; c < sight->channels; c++) /* what lies outside the image counts as 0 */
            for (int n = 0; n < bundle.count; n++)
                patch[c * area + done + n] = means[c][n] * means[3][n] * share;
    }
}

#endif
