/* Filters as a picture: a square grid of them, each at full contrast, with zero as mid-grey. */
#ifndef RBMVI_RBM_PICTURE_H
#define RBMVI_RBM_PICTURE_H

#include "../simd/matrix.h"

static int rbmvi_grid_columns(int count) { return (int)ceil(sqrt(count) - 1e-6); }

/* In pixels, with a line round each filter. */
static int rbmvi_grid_width(int count, int side) { return rbmvi_grid_columns(count) * (side + 1) + 1; }
static int rbmvi_grid_height(int count, int side) {
    return rbmvi_divide_up(count, rbmvi_grid_columns(count)) * (side + 1) + 1;
}

/* Each row of `filters` is side x side values. The lines between them are left as they are. */
static void rbmvi_grid_draw(rbmv_matrix filters, int side, unsigned char *pixels, ptrdiff_t stride) {
    const int columns = rbmvi_grid_columns(filters.rows);
    for (int f = 0; f < filters.rows; f++) {
        unsigned char *corner = pixels + (1 + f / columns * (side + 1)) * stride + (1 + f % columns * (side + 1));
        float most = 1e-20f;
        for (int i = 0; i < filters.columns; i++)
            most = fmaxf(most, fabsf(*rbmvi_at(filters, f, i)));
        for (int i = 0; i < filters.columns; i++)
            corner[i / side * stride + i % side] = (unsigned char)(128.5f + 127 * *rbmvi_at(filters, f, i) / most);
    }
}

#endif
