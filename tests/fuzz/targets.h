/* A fuzz target for each of the library's parsers. Whatever comes of the bytes is then used, so that a wrong size or
 * stride is met. */
#ifndef TESTS_FUZZ_TARGETS_H
#define TESTS_FUZZ_TARGETS_H

#include "../models/kinds.h"

#include <stdlib.h>

typedef struct fuzz_target {
    const char *name; /* null ends a list */
    void (*run)(rbmv_context *context, const unsigned char *data, size_t size);
} fuzz_target;

/* It reads every byte, so that a sanitizer sees them. */
static int fuzz_write(void *user, const void *data, size_t size) {
    static volatile unsigned char sum;
    for (size_t i = 0; i < size; i++)
        sum = (unsigned char)(sum + ((const unsigned char *)data)[i]);
    return user != NULL;
}

static rbmv_sink fuzz_sink(void) { return rbmv_sink_callback(fuzz_write, NULL); }

static void fuzz_frames(rbmv_context *context, const rbmv_video_desc *desc, const unsigned char *data, size_t size) {
    rbmv_writer_desc writing = rbmv_writer_defaults();
    rbmv_writer *writer = NULL;
    rbmv_video *video = NULL;
    rbmv_image frame;
    writing.container = (rbmv_container)(size % (RBMV_CONTAINER_NPY + 1));
    if (rbmv_video_open(context, desc, rbmv_source_memory(data, size), &video) == RBMV_OK &&
        rbmv_writer_open(context, &writing, fuzz_sink(), &writer) == RBMV_OK)
        while (rbmv_video_read(video, &frame) == RBMV_OK)
            rbmv_writer_write(writer, frame);
    rbmv_writer_close(writer);
    rbmv_video_close(video);
}

static void fuzz_netpbm(rbmv_context *context, const unsigned char *data, size_t size) {
    if (size && *data == 'P')
        fuzz_frames(context, NULL, data, size);
}

/* Also raw video, which the bytes after an R describe; and the naming of files that are neither. */
static void fuzz_y4m(rbmv_context *context, const unsigned char *data, size_t size) {
    if (size > 5 && *data == 'R') {
        const rbmv_video_desc raw = {data[1] & 1, data[2], data[3], data[4], (rbmv_format)(data[5] % 20), data[1] & 2};
        fuzz_frames(context, &raw, data + 6, size - 6);
    } else if (size && *data != 'P') {
        fuzz_frames(context, NULL, data, size);
    }
}

static void fuzz_array(rbmv_context *context, rbmv_dataset_format format, const unsigned char *data, size_t size) {
    static float row[96 * 96 * 3];
    rbmv_dataset *dataset;
    rbmv_array values;
    if (rbmv_dataset_load(context, format, rbmv_source_memory(data, size), &dataset) != RBMV_OK)
        return;
    values = rbmv_dataset_get_values(dataset);
    rbmv_array_save(context, values, fuzz_sink());
    rbmv_array_save(context, rbmv_dataset_get_labels(dataset), fuzz_sink());
    if ((size_t)rbmv_array_columns(values) <= sizeof row / sizeof *row)
        rbmv_array_read(context, rbmv_array_rows(values, values.shape[0] - 1, values.shape[0]),
                        rbmv_matrix_view(row, 1, rbmv_array_columns(values)));
    rbmv_dataset_destroy(dataset);
}

static void fuzz_npy(rbmv_context *context, const unsigned char *data, size_t size) {
    if (size && *data == 0x93)
        fuzz_array(context, RBMV_DATASET_BY_MAGIC, data, size);
}

/* Also CIFAR-10 and STL-10. */
static void fuzz_idx(rbmv_context *context, const unsigned char *data, size_t size) {
    for (int format = 0; size && *data != 0x93 && format <= RBMV_DATASET_STL10_LABELS; format++)
        fuzz_array(context, (rbmv_dataset_format)format, data, size);
}

/* The JSON header, and the readers of other programs' tensors. */
static void fuzz_safetensors(rbmv_context *context, const unsigned char *data, size_t size) {
    const rbmv_source source = rbmv_source_memory(data, size);
    rbmv_classifier *classifier;
    rbmv_rbm *rbm;
    if (size < 9 || data[8] != '{' || rbmv_source_describe(context, NULL, RBMV_DATASET_BY_MAGIC, source, fuzz_sink()))
        return;
    rbmv_classifier_load(context, NULL, source, &classifier);
    rbmv_classifier_destroy(classifier);
    rbmv_rbm_load(context, source, &rbm);
    rbmv_rbm_destroy(rbm);
}

/* A line that names one of model_kinds, and then its file. The checksum is dropped and the header's length is mended,
 * or few changes would get past them. */
static void fuzz_model(rbmv_context *context, const unsigned char *data, size_t size) {
    const unsigned char *line_end = memchr(data, '\n', size);
    const size_t named = line_end ? (size_t)(line_end - data) : 0, length = size - named - 1;
    const model_kind *kind = model_kinds;
    char *file, *found;
    while (kind->name && (strlen(kind->name) != named || memcmp(kind->name, data, named) != 0))
        kind++;
    if (!kind->name || length < 9 || !(file = calloc(length + 1, 1)))
        return;
    memcpy(file, line_end + 1, length);
    if ((found = strstr(file + 8, "checksum")) != NULL)
        *found = 'C';
    if ((found = strstr(file + 8, "]}}")) != NULL)
        for (size_t i = 0, header = (size_t)(found - file) - 5 + strspn(found + 3, " "); i < 4; i++)
            file[i] = (char)(header >> 8 * i);
    try_kind(context, kind, OPEN, rbmv_source_memory(file, length), fuzz_sink());
    if (kind->making == MAKE_CHECKPOINT)
        try_kind(context, kind, RESUME, rbmv_source_memory(file, length), fuzz_sink());
    free(file);
}

static const fuzz_target library_targets[] = {
    {"netpbm", fuzz_netpbm},           {"y4m", fuzz_y4m},     {"npy", fuzz_npy}, {"idx", fuzz_idx},
    {"safetensors", fuzz_safetensors}, {"model", fuzz_model}, {NULL, NULL},
};

#endif
