/* The header of a NumPy .npy file, version 1.0. */
#ifndef RBMVI_IO_NPY_H
#define RBMVI_IO_NPY_H

#include "../image/view.h"
#include "bytes.h"
#include "output.h"

#define RBMVI_NPY_HEADER 128

/* For `frames` grey or RGB images like `image`. The size is fixed, so the header can be rewritten in place once the
 * frames have been counted. */
static void rbmvi_npy_header(rbmvi_output *output, const rbmv_image *image, int64_t frames) {
    const rbmvi_layout *layout = &rbmvi_layouts[image->format];
    const char *order = layout->sample_size == 1 ? "|" : rbmvi_little_endian() ? "<" : ">";
    const unsigned char start[10] = {0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, RBMVI_NPY_HEADER - 10, 0};
    char fields[RBMVI_NPY_HEADER];
    snprintf(fields, sizeof fields, "{'descr': '%s%c%d', 'fortran_order': False, 'shape': (%.0f, %d, %d%s), }", order,
             layout->sample_size == 4 ? 'f' : 'u', layout->sample_size, (double)frames, image->height, image->width,
             layout->colour == RBMVI_RGB ? ", 3" : "");
    rbmvi_output_write(output, start, sizeof start);
    rbmvi_output_print(output, "%-*s\n", RBMVI_NPY_HEADER - (int)sizeof start - 1, fields);
}

#endif
