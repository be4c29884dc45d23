/* Template: products too thin to repay packing. Needs functions.inc. */
#include "kernels.h"

RBMVI_KERNEL void RBMVI_V(add_rows)(float *out, int columns, const float *weights, ptrdiff_t step, const float *rows,
                                    ptrdiff_t stride, int count) {
    int p = 0;
    for (; p + 8 <= count; p += 8) {
        const float *w = weights + p * step, *top = rows + p * stride, *bottom = top + 4 * stride;
        rbmvi_vf w0 = rbmvi_vset(w[0]), w1 = rbmvi_vset(w[step]), w2 = rbmvi_vset(w[2 * step]);
        rbmvi_vf w3 = rbmvi_vset(w[3 * step]), w4 = rbmvi_vset(w[4 * step]), w5 = rbmvi_vset(w[5 * step]);
        rbmvi_vf w6 = rbmvi_vset(w[6 * step]), w7 = rbmvi_vset(w[7 * step]);
        int j = 0;
#define RBMVI_EIGHT_ROWS(left)                                                                                         \
    {                                                                                                                  \
        rbmvi_vf x = rbmvi_vfma(w0, rbmvi_vload_up_to(top + j, left), rbmvi_vload_up_to(out + j, left));               \
        x = rbmvi_vfma(w1, rbmvi_vload_up_to(top + stride + j, left), x);                                              \
        x = rbmvi_vfma(w2, rbmvi_vload_up_to(top + 2 * stride + j, left), x);                                          \
        x = rbmvi_vfma(w3, rbmvi_vload_up_to(top + 3 * stride + j, left), x);                                          \
        x = rbmvi_vfma(w4, rbmvi_vload_up_to(bottom + j, left), x);                                                    \
        x = rbmvi_vfma(w5, rbmvi_vload_up_to(bottom + stride + j, left), x);                                           \
        x = rbmvi_vfma(w6, rbmvi_vload_up_to(bottom + 2 * stride + j, left), x);                                       \
        x = rbmvi_vfma(w7, rbmvi_vload_up_to(bottom + 3 * stride + j, left), x);                                       \
        rbmvi_vstore_up_to(out + j, x, left);                                                                          \
    }
        for (; j + RBMVI_LANES <= columns; j += RBMVI_LANES)
            RBMVI_EIGHT_ROWS(RBMVI_LANES)
        if (j < columns)
            RBMVI_EIGHT_ROWS(columns - j)
#undef RBMVI_EIGHT_ROWS
    }
    for (; p < count; p++)
        RBMVI_V(blend)(out, weights[p * step], rows + p * stride, 1, out, columns);
}

RBMVI_KERNEL void RBMVI_V(row_panel)(const rbmvi_strip *strip) {
    const ptrdiff_t a_step = strip->a_step, b_stride = strip->b_stride;
    for (int j = 0; j < strip->columns; j += 2 * RBMVI_LANES) {
        const int second = j + RBMVI_LANES < strip->columns ? RBMVI_LANES : 0;
        const float *a = strip->a, *b = strip->b + j;
        rbmvi_vf x0 = rbmvi_vset(0), x1 = x0, x2 = x0, x3 = x0, y0 = x0, y1 = x0, y2 = x0, y3 = x0;
        int p = 0;
#define RBMVI_CHAIN(i)                                                                                                 \
    x##i = rbmvi_vfma(rbmvi_vset(a[(p + (i)) * a_step]), rbmvi_vload(b + (p + (i)) * b_stride), x##i);                 \
    y##i = rbmvi_vfma(rbmvi_vset(a[(p + (i)) * a_step]), rbmvi_vload(b + (p + (i)) * b_stride + second), y##i);
        for (; p + 4 <= strip->depth; p += 4) {
            RBMVI_CHAIN(0) RBMVI_CHAIN(1) RBMVI_CHAIN(2) RBMVI_CHAIN(3)
        }
        for (; p < strip->depth; p++) {
            RBMVI_CHAIN(0)
        }
#undef RBMVI_CHAIN
        x0 = rbmvi_vadd(rbmvi_vadd(x0, x1), rbmvi_vadd(x2, x3));
        y0 = rbmvi_vadd(rbmvi_vadd(y0, y1), rbmvi_vadd(y2, y3));
        for (int i = j; i <= j + second; i += RBMVI_LANES) {
            int left = strip->columns - i;
            rbmvi_vf bias = strip->bias ? rbmvi_vload_up_to(strip->bias + i, left) : rbmvi_vset(0);
            rbmvi_vf y = rbmvi_vfma(rbmvi_vset(strip->alpha), i == j ? x0 : y0, bias);
            if (strip->beta != 0)
                y = rbmvi_vfma(rbmvi_vset(strip->beta), rbmvi_vload_up_to(strip->c + i, left), y);
            rbmvi_vstore_up_to(strip->c + i, y, left);
        }
    }
    RBMVI_V(activate)(strip->activation, strip->c, 0, 1, strip->columns);
}

#define RBMVI_DOT_COLUMN(j, left)                                                                                      \
    {                                                                                                                  \
        rbmvi_vf y = rbmvi_vload_up_to(b##j + p, left);                                                                \
        s0##j = rbmvi_vfma(x0, y, s0##j);                                                                              \
        s1##j = rows > 1 ? rbmvi_vfma(x1, y, s1##j) : zero;                                                            \
        s2##j = rows > 2 ? rbmvi_vfma(x2, y, s2##j) : zero;                                                            \
    }
#define RBMVI_DOT_STEP(left)                                                                                           \
    {                                                                                                                  \
        rbmvi_vf x0 = rbmvi_vload_up_to(a + p, left), x1 = rows > 1 ? rbmvi_vload_up_to(a + a_row + p, left) : zero;   \
        rbmvi_vf x2 = rows > 2 ? rbmvi_vload_up_to(a + 2 * a_row + p, left) : zero;                                    \
        RBMVI_DOT_COLUMN(0, left) RBMVI_DOT_COLUMN(1, left) RBMVI_DOT_COLUMN(2, left) RBMVI_DOT_COLUMN(3, left)        \
    }

RBMVI_KERNEL_INLINE void RBMVI_V(dot_put)(const rbmvi_strip *strip, float *c, int columns, const float sums[4]) {
    if (strip->beta == 0 && columns == 4) {
        c[0] = strip->alpha * sums[0];
        c[strip->c_column] = strip->alpha * sums[1];
        c[2 * strip->c_column] = strip->alpha * sums[2];
        c[3 * strip->c_column] = strip->alpha * sums[3];
        return;
    }
    for (int j = 0; j < columns; j++) {
        float *to = c + j * strip->c_column;
        *to = strip->beta == 0 ? strip->alpha * sums[j] : strip->alpha * sums[j] + strip->beta * *to;
    }
}

/* Up to three rows and four columns of c, from (r, j). Columns past the last repeat it. */
RBMVI_KERNEL_INLINE void RBMVI_V(dot_tile)(const int rows, int columns, const rbmvi_strip *strip, int r, int j) {
    const ptrdiff_t a_row = strip->a_row;
    const float *a = strip->a + r * a_row, *b0 = strip->b + j * strip->b_stride;
    float *c = strip->c + r * strip->c_row + j * strip->c_column, sums[3][4];
    const float *b1 = columns > 1 ? b0 + strip->b_stride : b0, *b2 = columns > 2 ? b1 + strip->b_stride : b1;
    const float *b3 = columns > 3 ? b2 + strip->b_stride : b2;
    const int whole = strip->depth / RBMVI_LANES * RBMVI_LANES, tail = strip->depth % RBMVI_LANES;
    rbmvi_vf zero = rbmvi_vset(0), s00 = zero, s01 = zero, s02 = zero, s03 = zero, s10 = zero, s11 = zero, s12 = zero;
    rbmvi_vf s13 = zero, s20 = zero, s21 = zero, s22 = zero, s23 = zero;
    ptrdiff_t p = whole;
    if (tail)
        RBMVI_DOT_STEP(tail)
    for (p = 0; p < whole; p += RBMVI_LANES)
        RBMVI_DOT_STEP(RBMVI_LANES)
    rbmvi_vsums(s00, s01, s02, s03, sums[0]);
    rbmvi_vsums(s10, s11, s12, s13, sums[1]);
    rbmvi_vsums(s20, s21, s22, s23, sums[2]);
    RBMVI_V(dot_put)(strip, c, columns, sums[0]);
    if (rows > 1)
        RBMVI_V(dot_put)(strip, c + strip->c_row, columns, sums[1]);
    if (rows > 2)
        RBMVI_V(dot_put)(strip, c + 2 * strip->c_row, columns, sums[2]);
}

#undef RBMVI_DOT_COLUMN
#undef RBMVI_DOT_STEP

RBMVI_KERNEL void RBMVI_V(dots)(const rbmvi_strip *shared) {
    const rbmvi_strip strip = *shared; /* a copy, which stores to c cannot alias */
    int j = 0;
    if (strip.rows == 1)
        for (; j + 4 <= strip.columns; j += 4)
            RBMVI_V(dot_tile)(1, 4, &strip, 0, j);
    for (; j < strip.columns; j += 4) {
        const int columns = rbmvi_min(strip.columns - j, 4);
        for (int r = 0, rows; r < strip.rows; r += rows) {
            rows = strip.rows - r == 4 ? 2 : rbmvi_min(strip.rows - r, 3);
            if (rows == 3)
                RBMVI_V(dot_tile)(3, columns, &strip, r, j);
            else if (rows == 2)
                RBMVI_V(dot_tile)(2, columns, &strip, r, j);
            else
                RBMVI_V(dot_tile)(1, columns, &strip, r, j);
        }
    }
}
