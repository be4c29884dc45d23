/* Template: drawing nodes on a pane, and a pane on a canvas. Needs taps.inc. */
#include "kernels.h"

/* Multiplies `weights` by the sum of each node's taps along an axis, over its whole window. */
RBMVI_KERNEL void RBMVI_V(weigh)(const rbmvi_pose *pose, const rbmvi_bundle *bundle, int axis, float *weights,
                                 float *room) {
    float first[RBMVI_BUNDLE], totals[RBMVI_BUNDLE], sums[RBMVI_BUNDLE] = {0};
    rbmvi_extent whole;
    RBMVI_V(extent)(pose, bundle, axis, -1e9f, 1e9f, &whole);
    for (int done = 0; done < bundle->widest; done += RBMVI_PANE) {
        const int count = rbmvi_min(bundle->widest - done, RBMVI_PANE);
        for (int n = 0; n < RBMVI_BUNDLE; n += RBMVI_LANES)
            rbmvi_vstore(first + n, rbmvi_vadd(rbmvi_vload(whole.low + n), rbmvi_vset((float)done)));
        RBMVI_V(taps)(&whole, bundle->spacing, pose->spread, first, count, room, totals);
        for (int n = 0; n < RBMVI_BUNDLE; n += RBMVI_LANES)
            rbmvi_vstore(sums + n, rbmvi_vadd(rbmvi_vload(sums + n), rbmvi_vload(totals + n)));
    }
    for (int n = 0; n < RBMVI_BUNDLE; n += RBMVI_LANES)
        rbmvi_vstore(weights + n, rbmvi_vmul(rbmvi_vload(weights + n), rbmvi_vload(sums + n)));
}

/* What a node adds to the floats of a pane's row from i on, before its taps. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(ink)(float colours[3][RBMVI_BUNDLE], int n, int i) {
    static const float pattern[3 + RBMVI_MAX_LANES + 3] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0,
                                                           1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0};
    const float *is_weight = pattern + (RBMVI_LANES < 4 ? i % 4 : 0);
    rbmvi_vf ink = rbmvi_vfma(rbmvi_vset(colours[2][n]), rbmvi_vload(is_weight + 1), rbmvi_vload(is_weight));
    ink = rbmvi_vfma(rbmvi_vset(colours[1][n]), rbmvi_vload(is_weight + 2), ink);
    return rbmvi_vfma(rbmvi_vset(colours[0][n]), rbmvi_vload(is_weight + 3), ink);
}

/* Vectors start at multiples of their length, so a load finds the last node's store whole and need not wait for it. */
RBMVI_KERNEL void RBMVI_V(splat)(const rbmvi_pose *pose, const rbmvi_bundle *bundle, float colours[3][RBMVI_BUNDLE],
                                 const int from[2], const int to[2], float *pane, float *room) {
    float shares[RBMVI_BUNDLE], steepness[RBMVI_BUNDLE], totals[RBMVI_BUNDLE];
    const int left = from[0], top = from[1];
    rbmvi_extent across, down;
    for (int n = 0; n < RBMVI_BUNDLE; n += RBMVI_LANES)
        rbmvi_vstore(shares + n, rbmvi_vset(1));
    RBMVI_V(weigh)(pose, bundle, 0, shares, room);
    RBMVI_V(weigh)(pose, bundle, 1, shares, room);
    for (int n = 0; n < RBMVI_BUNDLE; n += RBMVI_LANES) {
        rbmvi_vstore(shares + n, rbmvi_vdiv(rbmvi_vset(1), rbmvi_vmax(rbmvi_vload(shares + n), rbmvi_vset(1e-30f))));
        rbmvi_vstore(steepness + n, RBMVI_V(steepness)(rbmvi_vload(bundle->spacing + n), pose->spread));
    }
    RBMVI_V(extent)(pose, bundle, 0, (float)left, (float)to[0], &across);
    RBMVI_V(extent)(pose, bundle, 1, (float)top, (float)to[1], &down);
    RBMVI_V(taps)(&down, bundle->spacing, pose->spread, down.low, rbmvi_min(bundle->widest, RBMVI_PANE), room, totals);
    for (int n = 0; n < bundle->count; n++) {
        const int first_row = (int)down.low[n] - top, rows = (int)down.high[n] - top - first_row;
        const int end = rows > 0 ? 4 * ((int)across.high[n] - left) : 0;
        for (int i = 4 * ((int)across.low[n] - left) & -RBMVI_LANES; i < end; i += RBMVI_LANES) {
            const rbmvi_vi column = rbmvi_viright(rbmvi_viadd(rbmvi_viramp(), rbmvi_viset((uint32_t)i)), 2);
            const rbmvi_vf pixel = rbmvi_vadd(rbmvi_vto_float(column), rbmvi_vset((float)left));
            const rbmvi_vf u = rbmvi_vsub(pixel, rbmvi_vset(across.centre[n]));
            rbmvi_vf line = rbmvi_vmul(RBMVI_V(ink)(colours, n, i), rbmvi_vset(shares[n]));
            float *sum = pane + first_row * RBMVI_PANE_STRIDE + i;
            line = rbmvi_vmul(line, RBMVI_V(gaussian)(u, rbmvi_vset(steepness[n])));
            line = RBMVI_V(only_within)(line, pixel, rbmvi_vset(across.low[n]), rbmvi_vset(across.high[n]));
            for (int r = 0; r < rows; r++, sum += RBMVI_PANE_STRIDE)
                rbmvi_vstore(sum, rbmvi_vfma(rbmvi_vset(room[r * RBMVI_BUNDLE + n]), line, rbmvi_vload(sum)));
        }
    }
}

RBMVI_KERNEL void RBMVI_V(develop)(const float *row, int count, const rbmvi_canvas *canvas, int x, int y) {
    uint32_t samples[3][RBMVI_PANE];
    for (int i = 0; i < count; i += RBMVI_LANES) {
        rbmvi_vf sums[4], scale;
        rbmvi_vload_columns(row + 4 * i, 4, sums);
        scale = rbmvi_vdiv(rbmvi_vset(canvas->gain), rbmvi_vmax(sums[3], rbmvi_vset(1e-35f)));
        for (int c = 0; c < 3; c++) {
            const rbmvi_vf sample = rbmvi_vfma(sums[c], scale, rbmvi_vset(canvas->offset));
            const rbmvi_vi bits =
                canvas->size == 1 ? rbmvi_vround(RBMVI_V(clamp)(sample, 0, 255)) : rbmvi_vbits(sample);
            memcpy(samples[c] + i, &bits, sizeof bits);
        }
    }
    rbmvi_canvas_write(canvas, x, y, samples, count);
}
