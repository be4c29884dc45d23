/* rbmvision.h: vision that teaches itself, in one C header.
 *
 * Matrix kernels for SSE2, AVX2, AVX-512 and NEON, readers for Netpbm, Y4M and raw video, gated restricted Boltzmann
 * machines, and a tracker that learns to follow motion with no labels. It is C99 that also compiles as C++11, and it
 * needs libc and libm alone. This file is generated: make changes in src/.
 *
 * BUILDING
 *
 * In one source file, define RBMV_IMPLEMENTATION before including this header. Build with `cc -O2 app.c -lm`; the
 * kernels are chosen at run time. Before glibc 2.34, add -pthread. On 32-bit ARM, clang needs -mfpu=neon to use NEON.
 *
 *     RBMV_IMPLEMENTATION  compile the library here
 *     RBMV_STATIC          keep it private to this source file
 *     RBMV_NO_STDIO        no paths or FILEs: sources and sinks are memory and callbacks
 *     RBMV_NO_THREADS      start no threads; a scheduler of the host's still works
 *     RBMV_NO_SIMD         scalar kernels only
 *
 * TRACKING
 *
 *     rbmv_context_create(NULL, &context);
 *     rbmv_video_open(context, NULL, rbmv_source_path("clip.y4m"), &video);
 *     rbmv_tracker_create(context, NULL, &tracker);
 *     rbmv_video_read(video, &frame);
 *     rbmv_tracker_start(tracker, frame, box);
 *     while (rbmv_video_read(video, &frame) == RBMV_OK) {
 *         rbmv_tracker_update(tracker, frame, &target);
 *         printf("%g %g %g\n", target.box.x, target.box.y, target.confidence);
 *     }
 *
 * A camera's buffer needs no reader: rbmv_image_view(pixels, RBMV_FORMAT_NV12, width, height, stride) is a frame.
 *
 * CONVENTIONS
 *
 * - A call that can fail returns a status, and rbmv_context_error then names the cause. The library never prints,
 *   exits or aborts.
 * - Start a descriptor from its rbmv_*_defaults(), because fields may be added. A null descriptor means the defaults.
 * - A create, load or open that fails leaves a null object, and destroying or closing a null object does nothing.
 * - Images and matrices are borrowed views. No call keeps one, and results go into the caller's memory.
 * - One build on one tier gives the same bits for the same seed at any number of threads, unless -ffast-math
 *   lets the compiler reorder sums.
 *
 * The declarations below are the reference, and docs/ in the source tree is the manual.
 *
 * LICENCE
 *
 * MIT or public domain (the Unlicense), as you choose. See LICENSE in the source tree.
 * SPDX-License-Identifier: MIT OR Unlicense */
#ifndef RBMVISION_H
#define RBMVISION_H

/* Contexts, statuses and progress. */
#ifndef RBMV_CORE_API_H
#define RBMV_CORE_API_H

#include <stddef.h>
#include <stdint.h>

#define RBMV_VERSION "0.1.0"

#if defined(RBMV_STATIC) && defined(__GNUC__)
#define RBMV_API static __attribute__((unused))
#elif defined(RBMV_STATIC)
#define RBMV_API static
#elif defined(__cplusplus)
#define RBMV_API extern "C"
#else
#define RBMV_API extern
#endif

typedef enum rbmv_status {
    RBMV_OK,
    RBMV_END,              /* a video has no more frames */
    RBMV_CANCELLED,        /* the progress callback asked to stop */
    RBMV_ERROR_ARGUMENT,   /* the call itself is wrong */
    RBMV_ERROR_MEMORY,     /* the allocator refused, or a thread would not start */
    RBMV_ERROR_IO,         /* a read or a write failed */
    RBMV_ERROR_FORMAT,     /* the input is cut, damaged or of another kind */
    RBMV_ERROR_LIMIT,      /* the input is past a stated limit */
    RBMV_ERROR_NUMERIC,    /* NaN or infinity in the data, or a diverging run */
    RBMV_ERROR_UNSUPPORTED /* this build or this release cannot do it */
} rbmv_status;

/* The tiers of kernels. */
typedef enum rbmv_isa {
    RBMV_ISA_BEST,
    RBMV_ISA_SCALAR,
    RBMV_ISA_SSE2,
    RBMV_ISA_AVX2, /* with FMA */
    RBMV_ISA_AVX512,
    RBMV_ISA_NEON
} rbmv_isa;

/* Only the thread that called the library allocates. Any alignment will do. */
typedef struct rbmv_allocator {
    void *(*allocate)(void *user, size_t size);
    void (*release)(void *user, void *memory);
    void *user;
} rbmv_allocator;

/* The host's own parallel-for: call task(job, i) once for each i in [0, count), then return. */
typedef struct rbmv_scheduler {
    void (*run)(void *user, int count, void (*task)(void *job, int index), void *job);
    void *user;
} rbmv_scheduler;

/* Long work calls `report` now and then, on the calling thread. A nonzero result cancels the work. */
typedef struct rbmv_progress {
    int (*report)(void *user, const char *stage, int64_t done, int64_t total);
    void *user;
} rbmv_progress;

typedef struct rbmv_context_desc {
    rbmv_isa isa;             /* the highest tier to use; the CPU may allow only a lower one */
    int threads;              /* 1 to 256; default 1 */
    rbmv_allocator allocator; /* default malloc and free */
    rbmv_scheduler scheduler; /* default: the context starts its own threads */
} rbmv_context_desc;

/* Holds the allocator, the kernels, the threads and the last error. One thread at a time may use a context and the
 * objects made from it, and it must outlive them. Separate contexts are independent. */
typedef struct rbmv_context rbmv_context;

RBMV_API rbmv_context_desc rbmv_context_defaults(void);
/* A failure leaves no context to hold a message: pass the status to rbmv_status_text. */
RBMV_API rbmv_status rbmv_context_create(const rbmv_context_desc *desc, rbmv_context **context);
RBMV_API void rbmv_context_destroy(rbmv_context *context);
/* Why the last failed call on this context or one of its objects failed. */
RBMV_API const char *rbmv_context_error(const rbmv_context *context);
/* The tier in use. */
RBMV_API rbmv_isa rbmv_context_isa(const rbmv_context *context);

RBMV_API const char *rbmv_status_text(rbmv_status status);
/* "best", "scalar", "sse2", "avx2", "avx512" or "neon"; null for any other value. */
RBMV_API const char *rbmv_isa_name(rbmv_isa isa);

#endif

/* Matrices and their product. */
#ifndef RBMV_SIMD_API_H
#define RBMV_SIMD_API_H


/* A borrowed view. Element (r, c) is data[r * stride + c], or data[c * stride + r] if `transposed`. */
typedef struct rbmv_matrix {
    float *data; /* written only where the matrix is a call's result */
    int rows, columns;
    ptrdiff_t stride; /* in floats */
    int transposed;
} rbmv_matrix;

/* Rows that follow each other with no gap. Set `stride` afterwards if there is one. */
RBMV_API rbmv_matrix rbmv_matrix_view(const float *data, int rows, int columns);
/* The same memory with rows and columns exchanged. */
RBMV_API rbmv_matrix rbmv_matrix_transpose(rbmv_matrix matrix);

typedef enum rbmv_activation {
    RBMV_ACTIVATION_NONE,
    RBMV_ACTIVATION_LOGISTIC,
    RBMV_ACTIVATION_TANH,
    RBMV_ACTIVATION_RELU,
    RBMV_ACTIVATION_SOFTPLUS,
    RBMV_ACTIVATION_EXP,
    RBMV_ACTIVATION_LOG
} rbmv_activation;

typedef struct rbmv_multiply_desc {
    float alpha;       /* default 1 */
    float beta;        /* default 0, and then c is not read */
    const float *bias; /* one value a column of c, or null */
    rbmv_activation activation;
} rbmv_multiply_desc;

RBMV_API rbmv_multiply_desc rbmv_multiply_defaults(void);
/* c = activation(alpha a b + beta c + bias). Either of a and b may be transposed; c may not, nor overlap them. */
RBMV_API rbmv_status rbmv_matrix_multiply(rbmv_context *context, const rbmv_multiply_desc *desc, rbmv_matrix a,
                                          rbmv_matrix b, rbmv_matrix c);

/* A copy of a right-hand matrix in the order that the kernels read it, for weights that are used many times. It is
 * read-only, and any context on the same tier may multiply by it. */
typedef struct rbmv_packed rbmv_packed;

RBMV_API rbmv_status rbmv_packed_create(rbmv_context *context, rbmv_matrix b, rbmv_packed **packed);
RBMV_API void rbmv_packed_destroy(rbmv_packed *packed);
RBMV_API rbmv_status rbmv_matrix_multiply_packed(rbmv_context *context, const rbmv_multiply_desc *desc, rbmv_matrix a,
                                                 const rbmv_packed *b, rbmv_matrix c);

#endif

/* Images. */
#ifndef RBMV_IMAGE_API_H
#define RBMV_IMAGE_API_H


#define RBMV_MAX_SIDE 65536
#define RBMV_MAX_PIXELS (1L << 28)

/* Samples of 16 bits are in the CPU's byte order and use the whole range. Floats run from 0 to 1. Alpha is ignored
 * when read, and written opaque. */
typedef enum rbmv_format {
    RBMV_FORMAT_GREY8,
    RBMV_FORMAT_GREY16,
    RBMV_FORMAT_GREY_FLOAT,
    RBMV_FORMAT_RGB8,
    RBMV_FORMAT_RGB16,
    RBMV_FORMAT_RGB_FLOAT,
    RBMV_FORMAT_BGR8,
    RBMV_FORMAT_RGBA8,
    RBMV_FORMAT_BGRA8,
    RBMV_FORMAT_YUYV, /* a row holds a whole number of pixel pairs */
    RBMV_FORMAT_NV12, /* a plane of Y, and one of U and V by turns */
    RBMV_FORMAT_I420, /* this and the rest: planes of Y, U and V, with chroma sizes rounded up */
    RBMV_FORMAT_I411,
    RBMV_FORMAT_I422,
    RBMV_FORMAT_I444,
    RBMV_FORMAT_I420_16,
    RBMV_FORMAT_I422_16,
    RBMV_FORMAT_I444_16
} rbmv_format;

/* A borrowed view. Set the planes by hand where a camera keeps them apart. */
typedef struct rbmv_image {
    rbmv_format format;
    int width, height;
    void *planes[3];      /* written only where the image is a call's result */
    ptrdiff_t strides[3]; /* bytes from a row to the next; negative if rows run upwards */
    int limited_range;    /* grey and YUV only: black is 16 and white is 235 */
    int bt709;            /* YUV only: BT.709 in place of BT.601 */
} rbmv_image;

/* In pixels, from the top left corner of the top left pixel. It may be fractional, and overhang the image. */
typedef struct rbmv_box {
    float x, y, width, height;
} rbmv_box;

/* In pixels, with y downwards. A fixation is measured as a box is, so the first pixel's middle is (0.5, 0.5). */
typedef struct rbmv_point {
    float x, y;
} rbmv_point;

/* A view of planes that follow each other in memory. `stride` is the first plane's, or 0 for rows with no padding;
 * the others' follow from it. YUV formats get limited range. Calls that take the view check it. */
RBMV_API rbmv_image rbmv_image_view(const void *pixels, rbmv_format format, int width, int height, ptrdiff_t stride);
/* The bytes that such a view covers, or 0 if the arguments are invalid. */
RBMV_API size_t rbmv_image_size(rbmv_format format, int width, int height, ptrdiff_t stride);
/* "grey8", "rgb_float", "nv12" and so on; null for any other value. */
RBMV_API const char *rbmv_format_name(rbmv_format format);

/* Copies between two images of one size and any formats. Grey is 0.299 R + 0.587 G + 0.114 B. */
RBMV_API rbmv_status rbmv_image_convert(rbmv_context *context, rbmv_image from, rbmv_image to);
/* Draws the part of the box's outline that is inside the image. `colour` is 0xRRGGBB. */
RBMV_API rbmv_status rbmv_image_draw_box(rbmv_context *context, rbmv_image image, rbmv_box box, uint32_t colour);

#endif

/* Reading and writing images, video, arrays and models. */
#ifndef RBMV_IO_API_H
#define RBMV_IO_API_H


#ifndef RBMV_NO_STDIO
#include <stdio.h>
#endif

/* Where bytes come from. Make one with a call below; what it points to must last as long as it is read. Readers
 * never seek, and never wait for bytes beyond the frame that was asked for. */
typedef struct rbmv_source {
    const char *path;
    const void *memory;
    size_t size;
    ptrdiff_t (*read)(void *user, void *bytes, size_t size);
    void *user;
} rbmv_source;

/* Where bytes go. */
typedef struct rbmv_sink {
    const char *path;
    int (*write)(void *user, const void *bytes, size_t size);
    void *user;
} rbmv_sink;

RBMV_API rbmv_source rbmv_source_memory(const void *bytes, size_t size);
/* `read` gives from 1 to `size` bytes and returns how many; or 0 at the end; or -1 on failure. */
RBMV_API rbmv_source rbmv_source_callback(ptrdiff_t (*read)(void *user, void *bytes, size_t size), void *user);
/* `write` takes all `size` bytes and returns 0, or returns anything else on failure. */
RBMV_API rbmv_sink rbmv_sink_callback(int (*write)(void *user, const void *bytes, size_t size), void *user);

#ifndef RBMV_NO_STDIO
RBMV_API rbmv_source rbmv_source_path(const char *path);
/* A model is written beside the path and then renamed, so a failed save leaves the old file whole. */
RBMV_API rbmv_sink rbmv_sink_path(const char *path);
/* An open file or pipe, in binary mode. It is left open. */
RBMV_API rbmv_source rbmv_source_file(FILE *file);
RBMV_API rbmv_sink rbmv_sink_file(FILE *file);
#endif

typedef enum rbmv_container {
    RBMV_CONTAINER_Y4M,
    RBMV_CONTAINER_PGM, /* when reading, any grey Netpbm image */
    RBMV_CONTAINER_PPM, /* when reading, any colour Netpbm image */
    RBMV_CONTAINER_RAW,
    RBMV_CONTAINER_NPY /* written only */
} rbmv_container;

typedef struct rbmv_video_desc {
    int bt709;     /* YUV is BT.709; default 0, for BT.601. Y4M does not say which. */
    int raw_width; /* not 0 for raw video, which has no header and is described here */
    int raw_height;
    int raw_stride;         /* bytes a row of the first plane, or 0 if rows are not padded */
    rbmv_format raw_format; /* default I420 */
    int raw_full_range;     /* raw YUV runs from 0 to 255; default 0 */
} rbmv_video_desc;

typedef struct rbmv_video_info {
    rbmv_container container;
    int rate_numerator, rate_denominator; /* frames a second; both 0 if the file does not say */
    int64_t frames, bytes;                /* read so far */
} rbmv_video_info;

/* Y4M, Netpbm images one after another, or raw frames. A single image is a video of one frame. */
typedef struct rbmv_video rbmv_video;

RBMV_API rbmv_video_desc rbmv_video_defaults(void);
RBMV_API rbmv_status rbmv_video_open(rbmv_context *context, const rbmv_video_desc *desc, rbmv_source source,
                                     rbmv_video **video);
/* The frames of several sources, in order. The array is copied, and each source is opened when its turn comes. */
RBMV_API rbmv_status rbmv_video_open_list(rbmv_context *context, const rbmv_video_desc *desc,
                                          const rbmv_source *sources, int count, rbmv_video **video);
/* The next frame, valid until the next call; or RBMV_END. After an error, every call returns that error. */
RBMV_API rbmv_status rbmv_video_read(rbmv_video *video, rbmv_image *frame);
RBMV_API rbmv_video_info rbmv_video_get_info(const rbmv_video *video);
RBMV_API void rbmv_video_close(rbmv_video *video);

typedef struct rbmv_writer_desc {
    rbmv_container container;             /* default Y4M */
    int rate_numerator, rate_denominator; /* for Y4M; default 25 and 1 */
    rbmv_format raw_format;               /* for raw video; default I420 */
} rbmv_writer_desc;

/* Converts each frame to what the container holds, and writes it at once. */
typedef struct rbmv_writer rbmv_writer;

RBMV_API rbmv_writer_desc rbmv_writer_defaults(void);
RBMV_API rbmv_status rbmv_writer_open(rbmv_context *context, const rbmv_writer_desc *desc, rbmv_sink sink,
                                      rbmv_writer **writer);
RBMV_API rbmv_status rbmv_writer_write(rbmv_writer *writer, rbmv_image frame);
/* Ends the file and frees the writer. Fails if any write failed. */
RBMV_API rbmv_status rbmv_writer_close(rbmv_writer *writer);

#define RBMV_MAX_RANK 8

typedef enum rbmv_type {
    RBMV_TYPE_UINT8,
    RBMV_TYPE_INT8,
    RBMV_TYPE_UINT16,
    RBMV_TYPE_INT16,
    RBMV_TYPE_UINT32,
    RBMV_TYPE_INT32,
    RBMV_TYPE_UINT64,
    RBMV_TYPE_INT64,
    RBMV_TYPE_FLOAT16,
    RBMV_TYPE_FLOAT32,
    RBMV_TYPE_FLOAT64
} rbmv_type;

/* A borrowed view of data as they are stored. The first side counts rows. A model reads the other sides as one row of
 * floats, with the last side running fastest. Images are rows x height x width x channels. */
typedef struct rbmv_array {
    const void *data;
    rbmv_type type;
    int rank;
    int shape[RBMV_MAX_RANK];
    ptrdiff_t strides[RBMV_MAX_RANK]; /* in bytes */
    float range;                      /* the stored value that is read as 1; labels ignore it */
    int binarize;                     /* read what is above half the range as 1, and the rest as 0 */
} rbmv_array;

/* Rows with no gaps. The range is 255 for uint8, 65535 for uint16, and otherwise 1. */
RBMV_API rbmv_array rbmv_array_view(const void *data, rbmv_type type, int rows, int columns);
RBMV_API rbmv_array rbmv_array_from_matrix(rbmv_matrix matrix);
/* Those of rows [begin, end) that exist. */
RBMV_API rbmv_array rbmv_array_rows(rbmv_array array, int begin, int end);
/* The values in a row, or 0 if the shape is invalid. */
RBMV_API int rbmv_array_columns(rbmv_array array);
/* out = the rows as a model reads them. */
RBMV_API rbmv_status rbmv_array_read(rbmv_context *context, rbmv_array array, rbmv_matrix out);
/* Writes the stored values as a NumPy .npy file of the same type and shape. */
RBMV_API rbmv_status rbmv_array_save(rbmv_context *context, rbmv_array array, rbmv_sink sink);

typedef enum rbmv_dataset_format {
    RBMV_DATASET_BY_MAGIC, /* IDX or .npy */
    RBMV_DATASET_CIFAR10,  /* the binary version: one batch, or several joined */
    RBMV_DATASET_STL10,
    RBMV_DATASET_STL10_LABELS /* stored as 1 to 10, and given as 0 to 9 */
} rbmv_dataset_format;

/* A file's array, held in memory as it is stored. */
typedef struct rbmv_dataset rbmv_dataset;

RBMV_API rbmv_status rbmv_dataset_load(rbmv_context *context, rbmv_dataset_format format, rbmv_source source,
                                       rbmv_dataset **dataset);
/* Whatever the type, the range is 255 if the values are whole numbers from 0 to 255 and not only 0 and 1. It is 65535
 * for any other uint16 beyond 1, and otherwise 1. */
RBMV_API rbmv_array rbmv_dataset_get_values(const rbmv_dataset *dataset);
/* CIFAR-10's labels. For any other format, `data` is null. */
RBMV_API rbmv_array rbmv_dataset_get_labels(const rbmv_dataset *dataset);
/* Writes the format, type, shape and range as `name value` lines. */
RBMV_API rbmv_status rbmv_dataset_describe(const rbmv_dataset *dataset, rbmv_sink sink);
RBMV_API void rbmv_dataset_destroy(rbmv_dataset *dataset);

/* Reads an image, a video, an array or any safetensors file to its end, and writes what it holds as `name value` lines.
 */
RBMV_API rbmv_status rbmv_source_describe(rbmv_context *context, const rbmv_video_desc *desc, rbmv_source source,
                                          rbmv_sink sink);

#endif

/* How a network learns. */
#ifndef RBMV_TRAIN_API_H
#define RBMV_TRAIN_API_H


/* velocity = momentum velocity + rate (the batch's mean gradient - decay weight), and then weight += velocity. */
typedef struct rbmv_learning {
    int batch;           /* the most rows in a step; default 100 */
    float rate;          /* default 0.001 */
    float momentum;      /* default 0.9 */
    float decay;         /* on weights, not biases; default 0 */
    float sparsity;      /* the mean activation that each hidden unit is drawn to; default 0.2 */
    float sparsity_rate; /* each step adds this times the shortfall to the unit's bias; default 0.01 */
    float longest_step;  /* the velocity is cut to this Euclidean length, or 0 for no limit; default 0 */
} rbmv_learning;

RBMV_API rbmv_learning rbmv_learning_defaults(void);

typedef enum rbmv_descent {
    RBMV_DESCENT_SGD,
    RBMV_DESCENT_ADAM, /* the squared gradient's mean decays by 0.999 a step */
    RBMV_DESCENT_ADAMW /* the same, but `decay` shrinks the weights directly */
} rbmv_descent;

/* How a network that has a loss learns. */
typedef struct rbmv_optimiser {
    rbmv_descent descent;
    int batch; /* the most rows in a step */
    float rate;
    float momentum; /* Adam's first beta */
    float decay;    /* on weights, not on biases or gains */
    float clip;     /* the gradient is cut to this Euclidean length, or 0 for no limit */
} rbmv_optimiser;

typedef enum rbmv_curve {
    RBMV_CURVE_CONSTANT,
    RBMV_CURVE_LINEAR,
    RBMV_CURVE_COSINE,
    RBMV_CURVE_EXPONENTIAL,
    RBMV_CURVE_STEP,   /* the rate is cut every `period` epochs */
    RBMV_CURVE_PLATEAU /* the rate is cut after `period` epochs with no gain */
} rbmv_curve;

/* How long a run is, and how its rate changes on the way. */
typedef struct rbmv_schedule {
    int epochs;
    rbmv_curve curve; /* from the rate to `final_rate` times it */
    float final_rate;
    float warmup; /* epochs over which the rate and the momentum rise from zero */
    int shuffle;  /* each epoch takes an array's rows in a new order */
    float factor; /* what a cut multiplies the rate by, down to `final_rate` */
    int period;
    /* An epoch gains if it lowers the best loss so far by this share. The loss is the log's first figure, on the
     * monitor's validation data if there is any, and otherwise on the training data. */
    float gain;
    int patience; /* stop after this many epochs with no gain, or 0 for never */
} rbmv_schedule;

/* What a model does to every row that it is given, in training and ever after. */
typedef enum rbmv_binarize {
    RBMV_BINARIZE_NONE,
    RBMV_BINARIZE_THRESHOLD, /* above one half is 1, and the rest is 0 */
    RBMV_BINARIZE_SAMPLE     /* a value is the chance of a 1, which training draws afresh each time */
} rbmv_binarize;

typedef struct rbmv_batch {
    rbmv_matrix values;
    int32_t *labels;   /* for a model with classes */
    float *importance; /* holds ones to begin with */
} rbmv_batch;

#define RBMV_MAX_HEADS 4

/* An image of any size and format, or a clip, and what is known of it. */
typedef struct rbmv_example {
    const rbmv_image *frames;
    int frame_count;                /* 1 for an image. A clip gets one glimpse a frame. */
    int32_t labels[RBMV_MAX_HEADS]; /* a class for each head of the model */
    const rbmv_point *fixations;    /* one a step, for a model whose fixations are given; or null */
} rbmv_example;

/* What a model learns from: arrays, or a callback. An array whose `data` is null is absent. */
typedef struct rbmv_data {
    rbmv_array values;
    rbmv_array labels;     /* a class for each row, counted from 0 */
    rbmv_array importance; /* a weight for each row, which scales its whole update */
    /* In place of the arrays: writes rows from `first` on of an epoch that is `rows` long, and returns 0. It is called
     * on the calling thread, and may be asked for the same rows again. */
    int (*fill)(void *user, int epoch, int first, rbmv_batch batch);
    void *user;
    int rows;
    /* For models that take whole images, in place of the arrays: `rows` examples, or a callback that gives those whose
     * numbers are in `which`, and returns 0. What it points them to must last until its next call. */
    const rbmv_example *examples;
    int (*fetch)(void *user, int epoch, const int *which, int count, rbmv_example *examples);
} rbmv_data;

/* Data with `values` and nothing else. */
RBMV_API rbmv_data rbmv_data_of(rbmv_array values);

#ifndef RBMV_NO_STDIO
/* A folder that holds a folder for each class, whose files are Netpbm images or Y4M clips of any sizes; or one that
 * holds only files, whose labels are then -1. Classes are numbered in order of name. All is held in memory. */
typedef struct rbmv_folder rbmv_folder;

RBMV_API rbmv_status rbmv_folder_load(rbmv_context *context, const char *path, rbmv_folder **folder);
/* Its examples, which last as long as it does. */
RBMV_API rbmv_data rbmv_folder_get_data(const rbmv_folder *folder);
/* A class's name, and an example's path; null past the last. */
RBMV_API const char *rbmv_folder_get_class(const rbmv_folder *folder, int label);
RBMV_API const char *rbmv_folder_get_path(const rbmv_folder *folder, int row);
RBMV_API void rbmv_folder_destroy(rbmv_folder *folder);
#endif

/* What a run reports. Each part is optional. */
typedef struct rbmv_monitor {
    rbmv_progress progress;
    rbmv_sink log;               /* CSV, a row an epoch; a resumed run adds to the end of a path */
    const rbmv_data *validation; /* for the log, and for a schedule that looks for gains */
    rbmv_sink checkpoint;        /* written after each epoch, and on cancelling */
} rbmv_monitor;

RBMV_API rbmv_monitor rbmv_monitor_defaults(void);

/* What training needs beside the model, which must outlive it. Each kind of model has a call that makes one. Arrays
 * are checked before anything is learned, and a step that fails leaves the model as it was. */
typedef struct rbmv_trainer rbmv_trainer;

/* Trains from where the trainer stands to the end of its schedule. After RBMV_CANCELLED, another call carries on. */
RBMV_API rbmv_status rbmv_trainer_run(rbmv_trainer *trainer, const rbmv_data *data, const rbmv_monitor *monitor);
/* One step on all of `data`, from 1 row to a batch, at `pace` times the rate. The schedule plays no part. */
RBMV_API rbmv_status rbmv_trainer_step(rbmv_trainer *trainer, const rbmv_data *data, float pace);
/* A checkpoint: the model's own file, with the trainer's state added. */
RBMV_API rbmv_status rbmv_trainer_save(const rbmv_trainer *trainer, rbmv_sink sink);
/* Puts the trainer and its model where a checkpoint left off, so that the run ends with the bits of an unbroken one.
 * Both must have been made with the checkpoint's settings; only the number of epochs may differ. */
RBMV_API rbmv_status rbmv_trainer_resume(rbmv_trainer *trainer, rbmv_source source);
RBMV_API void rbmv_trainer_destroy(rbmv_trainer *trainer);

#endif

/* Restricted Boltzmann machines. */
#ifndef RBMV_RBM_API_H
#define RBMV_RBM_API_H


typedef enum rbmv_units {
    RBMV_UNITS_BINARY,  /* for data from 0 to 1 */
    RBMV_UNITS_GAUSSIAN /* of deviation 1, for standardised data */
} rbmv_units;

typedef struct rbmv_gated_desc {
    int inputs, outputs;     /* the lengths of x and y, up to 65,536; default 196 */
    int factors;             /* up to 4,096; default 200 */
    int hidden;              /* up to 4,096; default 100 */
    rbmv_units units;        /* of y; default Gaussian */
    float initial_deviation; /* of the weights; default 0.02 */
    uint64_t seed;
} rbmv_gated_desc;

/* A factored gated RBM: its hidden units describe how a row x turns into a row y. Only a trainer changes it, so the
 * calls that take a context of their own may run on many threads at once. */
typedef struct rbmv_gated rbmv_gated;

RBMV_API rbmv_gated_desc rbmv_gated_defaults(void);
RBMV_API rbmv_status rbmv_gated_create(rbmv_context *context, const rbmv_gated_desc *desc, rbmv_gated **gated);
RBMV_API rbmv_status rbmv_gated_load(rbmv_context *context, rbmv_source source, rbmv_gated **gated);
RBMV_API rbmv_status rbmv_gated_save(rbmv_context *context, const rbmv_gated *gated, rbmv_sink sink);
RBMV_API rbmv_gated_desc rbmv_gated_get_desc(const rbmv_gated *gated);
RBMV_API void rbmv_gated_destroy(rbmv_gated *gated);
/* hidden = P(h | x, y), a row for each pair. */
RBMV_API rbmv_status rbmv_gated_infer(rbmv_context *context, const rbmv_gated *gated, rbmv_matrix x, rbmv_matrix y,
                                      rbmv_matrix hidden);
/* y = the mean of P(y | x, hidden). With the code of one pair and the x of another, this is an analogy. */
RBMV_API rbmv_status rbmv_gated_predict(rbmv_context *context, const rbmv_gated *gated, rbmv_matrix x,
                                        rbmv_matrix hidden, rbmv_matrix y);

/* What training a gated RBM needs beside the model, which must outlive it. */
typedef struct rbmv_gated_trainer rbmv_gated_trainer;

RBMV_API rbmv_status rbmv_gated_trainer_create(rbmv_context *context, rbmv_gated *gated, const rbmv_learning *learning,
                                               rbmv_gated_trainer **trainer);
/* One step of contrastive divergence on 1 to `batch` pairs. `error`, unless null, gets the mean squared error of y's
 * reconstruction. A step that fails leaves the model as it was. */
RBMV_API rbmv_status rbmv_gated_trainer_step(rbmv_gated_trainer *trainer, rbmv_matrix x, rbmv_matrix y, float *error);
RBMV_API void rbmv_gated_trainer_destroy(rbmv_gated_trainer *trainer);

#endif

/* The self-taught tracker. */
#ifndef RBMV_PURSUIT_API_H
#define RBMV_PURSUIT_API_H


typedef enum rbmv_scaling { RBMV_SCALING_STANDARD, RBMV_SCALING_MAXIMUM } rbmv_scaling;

typedef enum rbmv_gaze_code {
    RBMV_GAZE_AXIS,   /* a one-hot group for each axis */
    RBMV_GAZE_FULL,   /* one unit for each saccade */
    RBMV_GAZE_ANALOG, /* one binary unit for each axis, holding a fraction */
    RBMV_GAZE_REAL    /* one Gaussian unit for each axis */
} rbmv_gaze_code;

typedef enum rbmv_readout { RBMV_READOUT_FREE_ENERGY, RBMV_READOUT_ONE_PASS } rbmv_readout;
typedef enum rbmv_saccade { RBMV_SACCADE_RANDOM, RBMV_SACCADE_MOTION } rbmv_saccade;
typedef enum rbmv_constancy { RBMV_CONSTANCY_PIXELS, RBMV_CONSTANCY_FEATURES } rbmv_constancy;

/* A model and how it learns. docs/teaching.md gives each field's limits and default, and what changing it does. */
typedef struct rbmv_pursuit_desc {
    int range;        /* the longest saccade along an axis, in pixels */
    int motion_delay; /* frames between the two that the encoder compares */
    int gaze_delay;   /* frames from the second of them to the saccade */

    int surround; /* the centre-surround filter's radius; 0 for raw pixels */
    int rectify;  /* keep only its positive part */
    float blur;   /* the deviation of a 3x3 blur; 0 for none */
    rbmv_scaling scaling;

    int factors, hidden; /* of the motion encoder, a gated RBM */
    rbmv_units units;
    float initial_deviation; /* of its weights */
    int pooling;             /* average the codes of the window and its eight neighbours */
    rbmv_learning encoder;

    rbmv_gaze_code code;
    int gaze_hidden;
    rbmv_readout readout;
    float conditional; /* the share of the gaze RBM's updates that model the gaze given the code, not both together */
    rbmv_learning gaze;

    rbmv_saccade saccade;
    int saccades;    /* tried in each scene */
    float stillness; /* the share of random saccades that stay put */
    rbmv_constancy constancy;
    float alpha;     /* a saccade's reward is 1 - alpha times its mean squared error */
    float tolerance; /* in real video, the share of a window's variance that is forgiven as well */

    int64_t samples;  /* pairs of windows that the encoder learns from */
    float gaze_share; /* scenes that the gaze RBM learns from, for each of those pairs */
    float real_share; /* the share of scenes that take two frames of a video, not one frame twice */
    int drift;        /* shift those scenes as well, so that a still video shows every motion */
    float noise;      /* each scene's looks get sensor noise of a deviation up to this many grey levels */
    float tremor;     /* and each look is off by up to this share of a pixel, as real motion always is */
    float final_rate; /* rates fall in a line to this share of their first values */
    uint64_t seed;
} rbmv_pursuit_desc;

RBMV_API rbmv_pursuit_desc rbmv_pursuit_defaults(void);
/* "default", or "printed": the recipe as it was published, which does not learn. */
RBMV_API rbmv_status rbmv_pursuit_preset(rbmv_context *context, const char *name, rbmv_pursuit_desc *desc);
/* Sets a field from text, as a model file spells it: ("code", "full") or ("encoder.rate", "0.002"). */
RBMV_API rbmv_status rbmv_pursuit_set(rbmv_context *context, rbmv_pursuit_desc *desc, const char *name,
                                      const char *value);

/* The two networks that follow motion. Only rbmv_pursuit_teach changes one, so any number of trackers, on any
 * threads and contexts, may share it. */
typedef struct rbmv_pursuit rbmv_pursuit;

/* An untrained model. */
RBMV_API rbmv_status rbmv_pursuit_create(rbmv_context *context, const rbmv_pursuit_desc *desc, rbmv_pursuit **model);
/* A copy of the model that is compiled in. */
RBMV_API rbmv_status rbmv_pursuit_builtin(rbmv_context *context, rbmv_pursuit **model);
RBMV_API rbmv_status rbmv_pursuit_load(rbmv_context *context, rbmv_source source, rbmv_pursuit **model);
RBMV_API rbmv_status rbmv_pursuit_save(rbmv_context *context, const rbmv_pursuit *model, rbmv_sink sink);
RBMV_API rbmv_pursuit_desc rbmv_pursuit_get_desc(const rbmv_pursuit *model);
RBMV_API void rbmv_pursuit_destroy(rbmv_pursuit *model);
/* Writes the encoder's filters as one frame: those for the earlier window on the left, the later on the right. */
RBMV_API rbmv_status rbmv_pursuit_draw_filters(rbmv_context *context, const rbmv_pursuit *model, rbmv_writer *writer);

typedef struct rbmv_footage_desc {
    size_t
        memory; /* bytes of pixels to keep; default 128 MiB. Past that, a fair sample of all that is added is kept. */
    uint64_t seed;
} rbmv_footage_desc;

/* Photographs and video to learn from, copied as 8-bit grey. */
typedef struct rbmv_footage rbmv_footage;

RBMV_API rbmv_footage_desc rbmv_footage_defaults(void);
RBMV_API rbmv_status rbmv_footage_create(rbmv_context *context, const rbmv_footage_desc *desc, rbmv_footage **footage);
/* The image must be at least 24 pixels a side. `follows` says that it is the next frame after the last one added. */
RBMV_API rbmv_status rbmv_footage_add(rbmv_footage *footage, rbmv_image image, int follows);
RBMV_API void rbmv_footage_destroy(rbmv_footage *footage);

/* Trains the model on from where it stands, with no labels. `progress` may be null. If teaching fails or is
 * cancelled, the model is as it was. */
RBMV_API rbmv_status rbmv_pursuit_teach(rbmv_context *context, rbmv_pursuit *model, const rbmv_footage *footage,
                                        const rbmv_progress *progress);

typedef struct rbmv_score_desc {
    int patches; /* default 1000 */
    int range;   /* the longest saccade that is called for; default 0, for the model's own range */
    uint64_t seed;
    rbmv_progress progress;
} rbmv_score_desc;

RBMV_API rbmv_score_desc rbmv_score_defaults(void);
/* Shifts patches whose grey-level variance is above 5, and gives the share for which the model's saccade is exact. */
RBMV_API rbmv_status rbmv_pursuit_score(rbmv_context *context, const rbmv_pursuit *model, const rbmv_footage *footage,
                                        const rbmv_score_desc *desc, float *accuracy);

typedef struct rbmv_tracker_desc {
    const rbmv_pursuit *model; /* must outlive the tracker; default null, for the built-in model */
    int samples;               /* not 0: learn as it runs, from this many pairs a frame, in a copy of the model */
    float plasticity;          /* the share of the model's rates that it learns at; default 0.1 */
    uint64_t seed;
} rbmv_tracker_desc;

typedef struct rbmv_target {
    rbmv_box box;
    float confidence; /* from 0 to 1: how much the middle of the box looks as it did */
    int lost;
} rbmv_target;

/* Moves a box of fixed size by whole pixels, up to the model's range in each frame. */
typedef struct rbmv_tracker rbmv_tracker;

RBMV_API rbmv_tracker_desc rbmv_tracker_defaults(void);
RBMV_API rbmv_status rbmv_tracker_create(rbmv_context *context, const rbmv_tracker_desc *desc, rbmv_tracker **tracker);
/* The box must overlap the frame. Starting again forgets everything, what was learned included. */
RBMV_API rbmv_status rbmv_tracker_start(rbmv_tracker *tracker, rbmv_image frame, rbmv_box box);
/* Frames may change format but not size. Neither this call nor rbmv_tracker_start allocates, or keeps the frame. */
RBMV_API rbmv_status rbmv_tracker_update(rbmv_tracker *tracker, rbmv_image frame, rbmv_target *target);
/* The model in use, with all that the tracker has learned. */
RBMV_API const rbmv_pursuit *rbmv_tracker_get_model(const rbmv_tracker *tracker);
RBMV_API void rbmv_tracker_destroy(rbmv_tracker *tracker);

#endif

/* The software retina, and the sensors that attention models look through. docs/retina.md has the formulas. */
#ifndef RBMV_RETINA_API_H
#define RBMV_RETINA_API_H


typedef enum rbmv_tessellation {
    RBMV_TESSELLATION_SPIRAL,    /* golden angles; outside the fovea, density falls as 1/r */
    RBMV_TESSELLATION_NETWORK,   /* a self-similar network, which finds much the same density and is slow to make */
    RBMV_TESSELLATION_LOG_POLAR, /* rings and spokes; density falls as 1/r^2 */
    RBMV_TESSELLATION_POINTS     /* the caller's own */
} rbmv_tessellation;

typedef struct rbmv_retina_desc {
    rbmv_tessellation tessellation;
    int nodes;    /* 6 to 2^22; default 8192 */
    float width;  /* of the whole field, up to 32768 pixels; default 0: what puts the central nodes a pixel apart */
    float fovea;  /* as a share of the radius; default 0: the usual one, or the one that suits `width` */
    float spread; /* a node's deviation over its spacing; default 0.5 */
    float window; /* the side of a node's window over its spacing; default 2.4 */

    int iterations; /* of the network; default 20000 */
    uint64_t seed;
    rbmv_progress progress;

    const rbmv_point *points; /* the caller's `nodes` points, about the fixation; they are copied */
    int in_pixels;            /* with no `width`, do not scale them */
} rbmv_retina_desc;

/* A Gaussian receptive field. */
typedef struct rbmv_node {
    rbmv_point centre;
    float spacing; /* the mean distance to the five nearest nodes */
    float deviation;
    int window; /* the side of the square of pixels that it weighs */
} rbmv_node;

/* It is read-only, so any number of threads and contexts may share it. The same goes for a cortex. */
typedef struct rbmv_retina rbmv_retina;

RBMV_API rbmv_retina_desc rbmv_retina_defaults(void);
RBMV_API rbmv_status rbmv_retina_create(rbmv_context *context, const rbmv_retina_desc *desc, rbmv_retina **retina);
RBMV_API rbmv_status rbmv_retina_load(rbmv_context *context, rbmv_source source, rbmv_retina **retina);
RBMV_API rbmv_status rbmv_retina_save(rbmv_context *context, const rbmv_retina *retina, rbmv_sink sink);
/* With the width and the fovea that it came to have, and with no points or progress. */
RBMV_API rbmv_retina_desc rbmv_retina_get_desc(const rbmv_retina *retina);
/* All its nodes, about the fixation, in the order of an image vector's rows. */
RBMV_API const rbmv_node *rbmv_retina_get_nodes(const rbmv_retina *retina);
RBMV_API void rbmv_retina_destroy(rbmv_retina *retina);

/* Fills the image vector: a row a node, and one column of grey or three of RGB, from 0 to 1. A node that lies wholly
 * outside the image gives 0. The fixation may be anywhere. No call that samples or draws allocates. */
RBMV_API rbmv_status rbmv_retina_sample(rbmv_context *context, const rbmv_retina *retina, rbmv_image image,
                                        rbmv_point fixation, rbmv_matrix values);
/* Draws an image vector where it was seen, and black where no node reaches. */
RBMV_API rbmv_status rbmv_retina_backproject(rbmv_context *context, const rbmv_retina *retina, rbmv_matrix values,
                                             rbmv_point fixation, rbmv_image image);

/* The columns that rbmv_retina_sample_opponents fills. Yellow is the mean of red and green. */
typedef enum rbmv_opponent {
    RBMV_OPPONENT_CENTRE_RED_GREEN,
    RBMV_OPPONENT_CENTRE_BLUE_YELLOW,
    RBMV_OPPONENT_SURROUND_GREEN_RED,
    RBMV_OPPONENT_SURROUND_YELLOW_BLUE,
    RBMV_OPPONENT_DOUBLE_RED_GREEN,
    RBMV_OPPONENT_DOUBLE_BLUE_YELLOW
} rbmv_opponent;

#define RBMV_OPPONENTS 6

RBMV_API rbmv_status rbmv_retina_sample_opponents(rbmv_context *context, const rbmv_retina *retina, rbmv_image image,
                                                  rbmv_point fixation, rbmv_matrix cells);
/* Turns one column of signed values into three of RGB to draw: blue at -limit, near white at 0, and red at limit. */
RBMV_API rbmv_status rbmv_retina_tint(rbmv_context *context, rbmv_matrix values, float limit, rbmv_matrix colours);

typedef struct rbmv_cortex_desc {
    float alpha;   /* how far each half's pole lies beyond the fixation, in pixels; default 15 */
    float spacing; /* of the tightest nodes in the cortical image, in pixels; default 1 */
} rbmv_cortex_desc;

/* Lays an image vector out as an image for a convolutional network, with the fovea in the middle. */
typedef struct rbmv_cortex rbmv_cortex;

RBMV_API rbmv_cortex_desc rbmv_cortex_defaults(void);
RBMV_API rbmv_status rbmv_cortex_create(rbmv_context *context, const rbmv_cortex_desc *desc, const rbmv_retina *retina,
                                        rbmv_cortex **cortex);
RBMV_API int rbmv_cortex_get_width(const rbmv_cortex *cortex);
RBMV_API int rbmv_cortex_get_height(const rbmv_cortex *cortex);
/* Where each of the retina's nodes lies in the cortical image. */
RBMV_API const rbmv_node *rbmv_cortex_get_nodes(const rbmv_cortex *cortex);
/* The image must have the cortex's size. */
RBMV_API rbmv_status rbmv_cortex_draw(rbmv_context *context, const rbmv_cortex *cortex, rbmv_matrix values,
                                      rbmv_image image);
RBMV_API void rbmv_cortex_destroy(rbmv_cortex *cortex);

typedef struct rbmv_pyramid_desc {
    int levels;   /* the retina itself is the first, and each has a quarter of the nodes before it; default 4 */
    float spread; /* a node's deviation over its spacing; default 1.7321 */
    float reach;  /* the radius that it takes in, over its spacing; default 2.4 */
    float ratio;  /* of the deviations whose difference is taken; default 1.6 */
} rbmv_pyramid_desc;

/* Coarser and coarser retinas, each of which samples the image vector of the one before. */
typedef struct rbmv_pyramid rbmv_pyramid;

RBMV_API rbmv_pyramid_desc rbmv_pyramid_defaults(void);
/* The retina must outlive the pyramid. */
RBMV_API rbmv_status rbmv_pyramid_create(rbmv_context *context, const rbmv_pyramid_desc *desc,
                                         const rbmv_retina *retina, rbmv_pyramid **pyramid);
/* The retina that backprojects a level, or null past the last. The pyramid keeps it. */
RBMV_API const rbmv_retina *rbmv_pyramid_get_level(const rbmv_pyramid *pyramid, int level);
/* Each array holds an image vector for each level, all with the same columns. Either may be null. */
RBMV_API rbmv_status rbmv_pyramid_sample(rbmv_pyramid *pyramid, rbmv_image image, rbmv_point fixation,
                                         const rbmv_matrix *gaussians, const rbmv_matrix *differences);
RBMV_API void rbmv_pyramid_destroy(rbmv_pyramid *pyramid);

/* With no retina, a sensor cuts concentric square patches, which are zero outside the image. */
typedef struct rbmv_sensor_desc {
    int channels;              /* 1 for grey or 3 for RGB; default 3 */
    int side;                  /* of every patch once it is shrunk; default 37 */
    int patches;               /* default 1, at full resolution */
    float zoom;                /* each patch covers this many times the side of the one before; default 2 */
    const rbmv_retina *retina; /* gives its image vector in place of patches; must outlive the sensor */
    const rbmv_cortex *cortex; /* the retina's, to give the cortical image; the same */
} rbmv_sensor_desc;

/* An observation is floats from 0 to 1, in the order [view][channel][row][column]. */
typedef struct rbmv_sensor_shape {
    int views; /* one a patch, finest first; a retina gives one */
    int channels;
    int height, width; /* an image vector is one row */
    int size;          /* the product of those four */
    float field;       /* the width that the widest view covers in the image, in pixels */
} rbmv_sensor_shape;

/* Turns an image and a fixation into a small observation. */
typedef struct rbmv_sensor rbmv_sensor;

RBMV_API rbmv_sensor_desc rbmv_sensor_defaults(void);
RBMV_API rbmv_status rbmv_sensor_create(rbmv_context *context, const rbmv_sensor_desc *desc, rbmv_sensor **sensor);
RBMV_API rbmv_sensor_shape rbmv_sensor_get_shape(const rbmv_sensor *sensor);
/* `observation` is one row of the shape's size. */
RBMV_API rbmv_status rbmv_sensor_observe(rbmv_sensor *sensor, rbmv_image image, rbmv_point fixation,
                                         rbmv_matrix observation);
RBMV_API void rbmv_sensor_destroy(rbmv_sensor *sensor);

#endif


#endif

#if defined(RBMV_IMPLEMENTATION) && !defined(RBMVI_IMPLEMENTED)
#define RBMVI_IMPLEMENTED

#if defined(__cplusplus) && defined(__GNUC__) && !defined(__clang__) /* G++ 12 warns about its own AVX-512 intrinsics  \
                                                                      */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

/* The parts that define this layer's public calls. */
#ifndef RBMVI_SIMD_PARTS_H
#define RBMVI_SIMD_PARTS_H

/* Making a context. It lies in this layer because it chooses the kernels. */
#ifndef RBMVI_SIMD_STARTUP_H
#define RBMVI_SIMD_STARTUP_H

/* The context's own threads, which sleep when idle. They are one implementation of rbmv_scheduler. */
#ifndef RBMVI_CORE_POOL_H
#define RBMVI_CORE_POOL_H

/* Allocation through the context: zeroed, aligned to a cache line, and checked. */
#ifndef RBMVI_CORE_MEMORY_H
#define RBMVI_CORE_MEMORY_H

/* The context's contents, and how a call reports failure. */
#ifndef RBMVI_CORE_CONTEXT_H
#define RBMVI_CORE_CONTEXT_H

/* What the compiler and the system offer, and the small helpers that every part uses. */
#ifndef RBMVI_CORE_BASE_H
#define RBMVI_CORE_BASE_H


#include <math.h>
#include <stdlib.h>
#include <string.h>

#if defined(__GNUC__)
#define RBMVI_INLINE static inline __attribute__((always_inline, unused))
#define RBMVI_PRINTF(text, first) __attribute__((format(printf, text, first)))
#define RBMVI_NO_INLINE __attribute__((noinline))
#else
#define RBMVI_INLINE static inline
#define RBMVI_PRINTF(text, first)
#define RBMVI_NO_INLINE
#endif

#if defined(__unix__) || defined(__APPLE__)
#define RBMVI_POSIX 1
#else
#define RBMVI_POSIX 0
#endif

#define RBMVI_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define RBMVI_CLEAR(object) memset(&(object), 0, sizeof(object))

/* Returns from the enclosing function unless the call succeeds. */
#define RBMVI_TRY(call)                                                                                                \
    do {                                                                                                               \
        rbmv_status rbmvi_tried = (call);                                                                              \
        if (rbmvi_tried != RBMV_OK)                                                                                    \
            return rbmvi_tried;                                                                                        \
    } while (0)

RBMVI_INLINE int rbmvi_min(int a, int b) { return a < b ? a : b; }
RBMVI_INLINE int rbmvi_max(int a, int b) { return a > b ? a : b; }
RBMVI_INLINE int rbmvi_clamp(int x, int low, int high) { return rbmvi_min(rbmvi_max(x, low), high); }
RBMVI_INLINE int rbmvi_divide_up(int x, int step) { return x / step + (x % step != 0); }
RBMVI_INLINE float rbmvi_clampf(float x, float low, float high) { return x < low ? low : x > high ? high : x; }

/* Sizes saturate at SIZE_MAX, which no allocation grants, so one check at the end covers a whole sum. */
RBMVI_INLINE size_t rbmvi_size_add(size_t a, size_t b) { return a > SIZE_MAX - b ? SIZE_MAX : a + b; }
RBMVI_INLINE size_t rbmvi_size_multiply(size_t a, size_t b) { return b && a > SIZE_MAX / b ? SIZE_MAX : a * b; }

RBMVI_INLINE uint32_t rbmvi_float_bits(float x) {
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

RBMVI_INLINE float rbmvi_bits_float(uint32_t bits) {
    float x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* -ffast-math folds isfinite to true, and a clever compiler does the same to a plain test of the bits. */
RBMVI_INLINE int rbmvi_is_finite(float x) {
    volatile uint32_t bits = rbmvi_float_bits(x);
    return (bits & 0x7f800000u) != 0x7f800000u;
}

#endif


#include <stdarg.h>
#include <stdio.h>

#define RBMVI_MAX_THREADS 256
#define RBMVI_ERROR_SIZE 1024
#define RBMVI_SPARE_FLOATS 65536

/* Memory that is handed out piece by piece. `size` is how much has gone. */
typedef struct rbmvi_block {
    unsigned char *base;
    size_t size;
} rbmvi_block;

/* What one thread computes with. A function that needs room for a while copies the worker, takes from the copy's
 * `spare`, and passes the copy on. The limits on a model's settings keep the total within RBMVI_SPARE_FLOATS. */
typedef struct rbmvi_worker {
    const struct rbmvi_kernels *kernels;
    float *scratch; /* the matrix product's own */
    rbmvi_block spare;
} rbmvi_worker;

struct rbmv_context {
    rbmv_context_desc desc; /* with the tier that was chosen */
    rbmvi_worker *workers;  /* one a thread; the first is the caller's */
    float *scratch;
    struct rbmvi_pool *pool;
    char error[RBMVI_ERROR_SIZE];
};

RBMVI_PRINTF(2, 3) static void rbmvi_explain(rbmv_context *context, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context->error, sizeof context->error, format, arguments);
    va_end(arguments);
}

/* A macro, so that compilers and analysers see which status comes back. */
#define RBMVI_FAIL(context, status, ...) (rbmvi_explain(context, __VA_ARGS__), (status))

/* Refuses a null argument by name. */
#define RBMVI_REQUIRE(context, argument)                                                                               \
    do {                                                                                                               \
        if (!(context))                                                                                                \
            return RBMV_ERROR_ARGUMENT;                                                                                \
        if (!(argument))                                                                                               \
            return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT, "%s: %s is null", __func__, #argument);                    \
    } while (0)

/* The same for where a new object goes, which is null from here until the call succeeds. */
#define RBMVI_REQUIRE_OUT(context, out)                                                                                \
    do {                                                                                                               \
        if (out)                                                                                                       \
            *(out) = NULL;                                                                                             \
        RBMVI_REQUIRE(context, out);                                                                                   \
    } while (0)

/* Puts "subject: " before the message of a failure, and passes the status on. */
static rbmv_status rbmvi_blame(rbmv_context *context, rbmv_status status, const char *subject) {
    char cause[RBMVI_ERROR_SIZE];
    if (status == RBMV_OK || status == RBMV_END || !subject)
        return status;
    memcpy(cause, context->error, sizeof cause);
    rbmvi_explain(context, "%.400s: %.600s", subject, cause);
    return status;
}

RBMV_API const char *rbmv_context_error(const rbmv_context *context) {
    return context ? context->error : "there is no context";
}

RBMV_API rbmv_isa rbmv_context_isa(const rbmv_context *context) {
    return context ? context->desc.isa : RBMV_ISA_SCALAR;
}

RBMV_API const char *rbmv_status_text(rbmv_status status) {
    static const char *const texts[] = {"success",          "no more frames",       "cancelled",
                                        "invalid argument", "out of memory",        "a read or write failed",
                                        "malformed input",  "input beyond a limit", "NaN or infinity",
                                        "not supported"};
    return (unsigned)status < (unsigned)RBMVI_COUNT(texts) ? texts[status] : "unknown status";
}

RBMV_API const char *rbmv_isa_name(rbmv_isa isa) {
    static const char *const names[] = {"best", "scalar", "sse2", "avx2", "avx512", "neon"};
    return (unsigned)isa < (unsigned)RBMVI_COUNT(names) ? names[isa] : NULL;
}

#endif


#define RBMVI_LINE 64

static void *rbmvi_libc_allocate(void *user, size_t size) {
    (void)user;
    return malloc(size);
}

static void rbmvi_libc_release(void *user, void *memory) {
    (void)user;
    free(memory);
}

/* Not zeroed, so pages that are never written cost nothing. The byte before the result says how far it was moved. */
static void *rbmvi_reserve(rbmv_context *context, size_t size) {
    const rbmv_allocator *allocator = &context->desc.allocator;
    unsigned char *start = NULL, *aligned;
    if (size <= SIZE_MAX / 2)
        start = (unsigned char *)allocator->allocate(allocator->user, size + RBMVI_LINE);
    if (!start) {
        rbmvi_explain(context, "out of memory: could not allocate %.0f bytes", (double)size);
        return NULL;
    }
    aligned = start + (RBMVI_LINE - (uintptr_t)start % RBMVI_LINE);
    aligned[-1] = (unsigned char)(aligned - start);
    return aligned;
}

/* Null, with the context's message set, if there is no room. */
static void *rbmvi_allocate(rbmv_context *context, size_t size) {
    void *memory = rbmvi_reserve(context, size);
    return memory ? memset(memory, 0, size) : NULL;
}

static void rbmvi_release(rbmv_context *context, void *memory) {
    unsigned char *aligned = (unsigned char *)memory;
    if (aligned)
        context->desc.allocator.release(context->desc.allocator.user, aligned - aligned[-1]);
}

/* An object lies in one block with all its arrays. Its layout function runs twice: with no base, to add up the size,
 * and then to hand out the pieces. */
typedef void rbmvi_layout_function(void *object, rbmvi_block *block);

static void *rbmvi_block_take(rbmvi_block *block, size_t count, size_t item_size) {
    void *piece = block->base ? block->base + block->size : NULL;
    size_t size = rbmvi_size_add(rbmvi_size_multiply(count, item_size), RBMVI_LINE - 1);
    block->size = rbmvi_size_add(block->size, size / RBMVI_LINE * RBMVI_LINE);
    return piece;
}

static float *rbmvi_block_floats(rbmvi_block *block, size_t count) {
    return (float *)rbmvi_block_take(block, count, sizeof(float));
}

/* A copy of the `size` bytes of `plan`, followed by its zeroed arrays; or null. One rbmvi_release frees it all. */
static void *rbmvi_object_create(rbmv_context *context, rbmvi_layout_function *layout, void *plan, size_t size) {
    rbmvi_block block = {NULL, 0};
    rbmvi_block_take(&block, 1, size);
    layout(plan, &block);
    block.base = (unsigned char *)rbmvi_allocate(context, block.size);
    block.size = 0;
    if (block.base)
        layout(memcpy(rbmvi_block_take(&block, 1, size), plan, size), &block);
    return block.base;
}

/* Bytes that grow as they are needed. */
typedef struct rbmvi_buffer {
    unsigned char *bytes;
    size_t size, capacity;
} rbmvi_buffer;

/* Makes room for `capacity` bytes, and keeps the first `size`. */
static rbmv_status rbmvi_buffer_reserve(rbmv_context *context, rbmvi_buffer *buffer, size_t capacity) {
    unsigned char *bytes;
    if (buffer->bytes && capacity <= buffer->capacity)
        return RBMV_OK;
    bytes = (unsigned char *)rbmvi_reserve(context, capacity);
    if (!bytes)
        return RBMV_ERROR_MEMORY;
    if (buffer->bytes)
        memcpy(bytes, buffer->bytes, buffer->size);
    rbmvi_release(context, buffer->bytes);
    buffer->bytes = bytes;
    buffer->capacity = capacity;
    return RBMV_OK;
}

static rbmv_status rbmvi_buffer_append(rbmv_context *context, rbmvi_buffer *buffer, const void *bytes, size_t size) {
    size_t needed = rbmvi_size_add(buffer->size, size);
    if (!buffer->bytes || needed > buffer->capacity)
        RBMVI_TRY(rbmvi_buffer_reserve(context, buffer, rbmvi_size_add(needed, needed / 2 + 256)));
    memcpy(buffer->bytes + buffer->size, bytes, size);
    buffer->size = needed;
    return RBMV_OK;
}

#endif


#if RBMVI_POSIX && !defined(RBMV_NO_THREADS)
#include <pthread.h>
#include <sched.h>

/* A training step is several jobs, each about as long as waking a thread takes. So a thread that has to wait first
 * offers its core to others this many times, which is some tens of microseconds, and only then sleeps. */
#define RBMVI_PATIENCE 256

typedef struct rbmvi_pool {
    pthread_mutex_t lock;
    pthread_cond_t work, finished;
    pthread_t threads[RBMVI_MAX_THREADS];
    int started, stopping;
    void (*task)(void *job, int index);
    void *job;
    int next, count, unfinished;
} rbmvi_pool;

static void rbmvi_pool_lock(rbmvi_pool *pool) {
    for (int attempt = 0; attempt < RBMVI_PATIENCE; attempt++)
        if (pthread_mutex_trylock(&pool->lock) == 0)
            return;
    pthread_mutex_lock(&pool->lock);
}

/* Lets go of the lock for a while. `waits` counts the calls since there was last something to do. */
static void rbmvi_pool_wait(rbmvi_pool *pool, pthread_cond_t *condition, int waits) {
    if (waits >= RBMVI_PATIENCE) {
        pthread_cond_wait(condition, &pool->lock);
        return;
    }
    pthread_mutex_unlock(&pool->lock);
    sched_yield();
    rbmvi_pool_lock(pool);
}

/* Runs tasks until none is left to claim. The lock is held on entry and on return. */
static void rbmvi_pool_drain(rbmvi_pool *pool) {
    while (pool->next < pool->count) {
        int index = pool->next++;
        pthread_mutex_unlock(&pool->lock);
        pool->task(pool->job, index);
        rbmvi_pool_lock(pool);
        if (--pool->unfinished == 0)
            pthread_cond_signal(&pool->finished);
    }
}

static void *rbmvi_pool_serve(void *user) {
    rbmvi_pool *pool = (rbmvi_pool *)user;
    pthread_mutex_lock(&pool->lock);
    while (!pool->stopping) {
        rbmvi_pool_drain(pool);
        for (int waits = 0; pool->next == pool->count && !pool->stopping; waits++)
            rbmvi_pool_wait(pool, &pool->work, waits);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static void rbmvi_pool_run(void *user, int count, void (*task)(void *job, int index), void *job) {
    rbmvi_pool *pool = (rbmvi_pool *)user;
    rbmvi_pool_lock(pool);
    pool->task = task;
    pool->job = job;
    pool->next = 0;
    pool->count = pool->unfinished = count;
    pthread_cond_broadcast(&pool->work);
    rbmvi_pool_drain(pool);
    for (int waits = 0; pool->unfinished; waits++)
        rbmvi_pool_wait(pool, &pool->finished, waits);
    pthread_mutex_unlock(&pool->lock);
}

/* After a failure, rbmvi_pool_stop ends the threads that did start. */
static rbmv_status rbmvi_pool_start(rbmv_context *context) {
    rbmvi_pool *pool = context->pool = (rbmvi_pool *)rbmvi_allocate(context, sizeof *pool);
    if (!pool)
        return RBMV_ERROR_MEMORY;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->work, NULL);
    pthread_cond_init(&pool->finished, NULL);
    for (; pool->started < context->desc.threads - 1; pool->started++)
        if (pthread_create(&pool->threads[pool->started], NULL, rbmvi_pool_serve, pool))
            return RBMV_ERROR_MEMORY;
    context->desc.scheduler.run = rbmvi_pool_run;
    context->desc.scheduler.user = pool;
    return RBMV_OK;
}

static void rbmvi_pool_stop(rbmv_context *context) {
    rbmvi_pool *pool = context->pool;
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->stopping = 1;
    pthread_cond_broadcast(&pool->work);
    pthread_mutex_unlock(&pool->lock);
    for (int i = 0; i < pool->started; i++)
        pthread_join(pool->threads[i], NULL);
    pthread_cond_destroy(&pool->finished);
    pthread_cond_destroy(&pool->work);
    pthread_mutex_destroy(&pool->lock);
    rbmvi_release(context, pool);
}

#else

/* With no threads to start, the caller does all the work, which gives the same bits. */
static rbmv_status rbmvi_pool_start(rbmv_context *context) {
    context->desc.threads = 1;
    return RBMV_OK;
}

static void rbmvi_pool_stop(rbmv_context *context) { (void)context; }

#endif
#endif

/* The matrix product's driver: which kernel a shape gets, and in what order blocks are visited. */
#ifndef RBMVI_SIMD_GEMM_H
#define RBMVI_SIMD_GEMM_H

/* Matrix views. */
#ifndef RBMVI_SIMD_MATRIX_H
#define RBMVI_SIMD_MATRIX_H

/* The table of kernels that each tier fills in, and their contracts. */
#ifndef RBMVI_SIMD_KERNELS_H
#define RBMVI_SIMD_KERNELS_H

/* The vocabulary that kernels are written in. A template (a .inc file) is pasted once a tier with RBMVI_TIER set to
 * the tier's prefix, and every name below then means that tier's own. */
#ifndef RBMVI_SIMD_VECTOR_H
#define RBMVI_SIMD_VECTOR_H

/* The scalar tier: a vector of one lane. It also defines what each primitive means for all the tiers. */
#ifndef RBMVI_SIMD_SCALAR_H
#define RBMVI_SIMD_SCALAR_H


#define rbmvi_scalar_target
#define rbmvi_scalar_lanes 1
#define rbmvi_scalar_tile_vectors 2 /* across a GEMM tile: 2 with 16 registers, 4 with 32 */

typedef float rbmvi_scalar_floats;
typedef uint32_t rbmvi_scalar_ints;

RBMVI_INLINE float rbmvi_scalar_set(float x) { return x; }
RBMVI_INLINE float rbmvi_scalar_load(const float *p) { return *p; }
RBMVI_INLINE void rbmvi_scalar_store(float *p, float x) { *p = x; }

/* The first `count` lanes, where 0 < count < lanes. The rest load as zero, and their memory is not touched. */
RBMVI_INLINE float rbmvi_scalar_load_part(const float *p, int count) { return count ? *p : 0; }
RBMVI_INLINE void rbmvi_scalar_store_part(float *p, float x, int count) {
    if (count)
        *p = x;
}

/* A byte for each lane, as a number from 0 to 255. */
RBMVI_INLINE float rbmvi_scalar_load_bytes(const unsigned char *p) { return *p; }

/* Two bytes for each lane, in the CPU's order and at any alignment, as a number from 0 to 65535. */
RBMVI_INLINE float rbmvi_scalar_load_shorts(const unsigned char *p) {
    uint16_t sample;
    memcpy(&sample, p, sizeof sample);
    return sample;
}

/* Lane i of columns[j] is p[i * stride + j]. */
RBMVI_INLINE void rbmvi_scalar_load_columns(const float *p, ptrdiff_t stride, float columns[4]) {
    (void)stride;
    memcpy(columns, p, 4 * sizeof *p);
}

/* The sum of the lanes of each of four vectors. */
RBMVI_INLINE void rbmvi_scalar_sums(float a, float b, float c, float d, float sums[4]) {
    sums[0] = a;
    sums[1] = b;
    sums[2] = c;
    sums[3] = d;
}

RBMVI_INLINE float rbmvi_scalar_add(float a, float b) { return a + b; }
RBMVI_INLINE float rbmvi_scalar_sub(float a, float b) { return a - b; }
RBMVI_INLINE float rbmvi_scalar_mul(float a, float b) { return a * b; }
RBMVI_INLINE float rbmvi_scalar_div(float a, float b) { return a / b; }
RBMVI_INLINE float rbmvi_scalar_sqrt(float x) { return sqrtf(x); }
/* a b + c, rounded once or twice. */
RBMVI_INLINE float rbmvi_scalar_fma(float a, float b, float c) { return a * b + c; }
/* A NaN in b comes through. */
RBMVI_INLINE float rbmvi_scalar_min(float a, float b) { return a < b ? a : b; }
RBMVI_INLINE float rbmvi_scalar_max(float a, float b) { return a > b ? a : b; }
RBMVI_INLINE float rbmvi_scalar_if_less(float a, float b, float yes, float no) { return a < b ? yes : no; }

/* Conversions treat the integers as signed. Rounding is to the nearest, and means nothing beyond 2^22. */
RBMVI_INLINE uint32_t rbmvi_scalar_round(float x) {
    return fabsf(x) < 4194304.0f ? (uint32_t)(int32_t)(x + (x < 0 ? -0.5f : 0.5f)) : 0;
}
RBMVI_INLINE float rbmvi_scalar_to_float(uint32_t x) { return (float)(int32_t)x; }
RBMVI_INLINE uint32_t rbmvi_scalar_bits(float x) { return rbmvi_float_bits(x); }
RBMVI_INLINE float rbmvi_scalar_from_bits(uint32_t x) { return rbmvi_bits_float(x); }

/* Integers are unsigned and wrap. iramp is each lane's number. */
RBMVI_INLINE uint32_t rbmvi_scalar_iset(uint32_t x) { return x; }
RBMVI_INLINE uint32_t rbmvi_scalar_iramp(void) { return 0; }
RBMVI_INLINE uint32_t rbmvi_scalar_iadd(uint32_t a, uint32_t b) { return a + b; }
RBMVI_INLINE uint32_t rbmvi_scalar_imul(uint32_t a, uint32_t b) { return a * b; }
RBMVI_INLINE uint32_t rbmvi_scalar_iand(uint32_t a, uint32_t b) { return a & b; }
RBMVI_INLINE uint32_t rbmvi_scalar_ixor(uint32_t a, uint32_t b) { return a ^ b; }
RBMVI_INLINE uint32_t rbmvi_scalar_ileft(uint32_t x, int bits) { return x << bits; }
RBMVI_INLINE uint32_t rbmvi_scalar_iright(uint32_t x, int bits) { return x >> bits; }

#endif

/* The SSE2 tier. scalar.h says what each primitive means. */
#ifndef RBMVI_SIMD_SSE2_H
#define RBMVI_SIMD_SSE2_H

/* Which tiers this build holds, and which of them the CPU runs. */
#ifndef RBMVI_SIMD_CPU_H
#define RBMVI_SIMD_CPU_H


#if defined(__GNUC__) && !defined(__TINYC__) && !defined(RBMV_NO_SIMD)
#if defined(__x86_64__) || defined(__i386__)
#define RBMVI_X86
#elif defined(__ARM_NEON)
#define RBMVI_NEON
#elif defined(__arm__) && defined(__ARM_FP) && defined(__linux__) && !defined(__clang__) && __GNUC__ >= 8 &&           \
    __ARM_ARCH >= 7
/* GCC compiles NEON functions into a program whose flags leave it off. Clang needs -mfpu=neon. */
#define RBMVI_NEON
#define RBMVI_NEON_OPTIONAL
#endif
#endif

#if defined(RBMVI_X86)
#include <cpuid.h>
#include <immintrin.h>

/* The highest tier that both the CPU and the system support. Some virtual machines advertise AVX-512 and do not save
 * its registers, so XCR0 has the last word. */
static rbmv_isa rbmvi_cpu_best(void) {
    const unsigned sse2 = 1u << 26, fma_osxsave_avx = 1u << 12 | 1u << 27 | 1u << 28, avx2 = 1u << 5, avx512 = 1u << 16;
    const unsigned ymm_saved = 0x06, zmm_saved = 0xe6;
    unsigned a, b, c, d, xcr0;
    if (!__get_cpuid(1, &a, &b, &c, &d) || !(d & sse2))
        return RBMV_ISA_SCALAR;
    if ((c & fma_osxsave_avx) != fma_osxsave_avx || __get_cpuid_max(0, NULL) < 7)
        return RBMV_ISA_SSE2;
    __asm__ __volatile__("xgetbv" : "=a"(xcr0), "=d"(d) : "c"(0));
    __cpuid_count(7, 0, a, b, c, d);
    if ((xcr0 & ymm_saved) != ymm_saved || !(b & avx2))
        return RBMV_ISA_SSE2;
    return (xcr0 & zmm_saved) == zmm_saved && (b & avx512) ? RBMV_ISA_AVX512 : RBMV_ISA_AVX2;
}

#elif defined(RBMVI_NEON_OPTIONAL)
#include <sys/auxv.h>
static rbmv_isa rbmvi_cpu_best(void) { return getauxval(AT_HWCAP) & 1u << 12 ? RBMV_ISA_NEON : RBMV_ISA_SCALAR; }
#elif defined(RBMVI_NEON)
static rbmv_isa rbmvi_cpu_best(void) { return RBMV_ISA_NEON; }
#else
static rbmv_isa rbmvi_cpu_best(void) { return RBMV_ISA_SCALAR; }
#endif

/* The best tier under `cap`. A cap from another family of CPUs leaves only the scalar tier. */
static rbmv_isa rbmvi_cpu_choose(rbmv_isa best, rbmv_isa cap) {
#if defined(__MINGW32__) && !defined(__clang__)
    if (cap == RBMV_ISA_BEST) /* MinGW's GCC misaligns the AVX registers that it spills */
        cap = RBMV_ISA_SSE2;
#endif
    if (cap == RBMV_ISA_BEST)
        return best;
    if ((cap == RBMV_ISA_NEON) != (best == RBMV_ISA_NEON))
        return RBMV_ISA_SCALAR;
    return cap < best ? cap : best;
}

#endif


#ifdef RBMVI_X86
#define rbmvi_sse2_target __attribute__((target("sse2")))
#define rbmvi_sse2_lanes 4
#define rbmvi_sse2_tile_vectors 2
#define RBMVI_SSE2 RBMVI_INLINE rbmvi_sse2_target

typedef __m128 rbmvi_sse2_floats;
typedef __m128i rbmvi_sse2_ints;

RBMVI_SSE2 __m128 rbmvi_sse2_set(float x) { return _mm_set1_ps(x); }
RBMVI_SSE2 __m128 rbmvi_sse2_load(const float *p) { return _mm_loadu_ps(p); }
RBMVI_SSE2 void rbmvi_sse2_store(float *p, __m128 x) { _mm_storeu_ps(p, x); }

RBMVI_SSE2 __m128 rbmvi_sse2_load_part(const float *p, int count) {
    return _mm_setr_ps(p[0], count > 1 ? p[1] : 0, count > 2 ? p[2] : 0, 0);
}

RBMVI_SSE2 void rbmvi_sse2_store_part(float *p, __m128 x, int count) {
    _mm_store_ss(p, x);
    if (count > 1)
        _mm_store_ss(p + 1, _mm_shuffle_ps(x, x, 1));
    if (count > 2)
        _mm_store_ss(p + 2, _mm_movehl_ps(x, x));
}

RBMVI_SSE2 __m128 rbmvi_sse2_load_bytes(const unsigned char *p) {
    const __m128i zero = _mm_setzero_si128();
    int bytes;
    memcpy(&bytes, p, sizeof bytes);
    return _mm_cvtepi32_ps(_mm_unpacklo_epi16(_mm_unpacklo_epi8(_mm_cvtsi32_si128(bytes), zero), zero));
}

RBMVI_SSE2 __m128 rbmvi_sse2_load_shorts(const unsigned char *p) {
    const __m128i shorts = _mm_loadl_epi64((const __m128i *)(const void *)p);
    return _mm_cvtepi32_ps(_mm_unpacklo_epi16(shorts, _mm_setzero_si128()));
}

RBMVI_SSE2 void rbmvi_sse2_load_columns(const float *p, ptrdiff_t stride, __m128 columns[4]) {
    columns[0] = _mm_loadu_ps(p);
    columns[1] = _mm_loadu_ps(p + stride);
    columns[2] = _mm_loadu_ps(p + 2 * stride);
    columns[3] = _mm_loadu_ps(p + 3 * stride);
    _MM_TRANSPOSE4_PS(columns[0], columns[1], columns[2], columns[3]);
}

RBMVI_SSE2 void rbmvi_sse2_sums(__m128 a, __m128 b, __m128 c, __m128 d, float sums[4]) {
    _MM_TRANSPOSE4_PS(a, b, c, d);
    _mm_storeu_ps(sums, _mm_add_ps(_mm_add_ps(a, b), _mm_add_ps(c, d)));
}

RBMVI_SSE2 __m128 rbmvi_sse2_add(__m128 a, __m128 b) { return _mm_add_ps(a, b); }
RBMVI_SSE2 __m128 rbmvi_sse2_sub(__m128 a, __m128 b) { return _mm_sub_ps(a, b); }
RBMVI_SSE2 __m128 rbmvi_sse2_mul(__m128 a, __m128 b) { return _mm_mul_ps(a, b); }
RBMVI_SSE2 __m128 rbmvi_sse2_div(__m128 a, __m128 b) { return _mm_div_ps(a, b); }
RBMVI_SSE2 __m128 rbmvi_sse2_min(__m128 a, __m128 b) { return _mm_min_ps(a, b); }
RBMVI_SSE2 __m128 rbmvi_sse2_max(__m128 a, __m128 b) { return _mm_max_ps(a, b); }
RBMVI_SSE2 __m128 rbmvi_sse2_sqrt(__m128 x) { return _mm_sqrt_ps(x); }
RBMVI_SSE2 __m128 rbmvi_sse2_fma(__m128 a, __m128 b, __m128 c) { return _mm_add_ps(_mm_mul_ps(a, b), c); }
RBMVI_SSE2 __m128 rbmvi_sse2_if_less(__m128 a, __m128 b, __m128 yes, __m128 no) {
    __m128 less = _mm_cmplt_ps(a, b);
    return _mm_or_ps(_mm_and_ps(less, yes), _mm_andnot_ps(less, no));
}

RBMVI_SSE2 __m128i rbmvi_sse2_round(__m128 x) { return _mm_cvtps_epi32(x); }
RBMVI_SSE2 __m128 rbmvi_sse2_to_float(__m128i x) { return _mm_cvtepi32_ps(x); }
RBMVI_SSE2 __m128i rbmvi_sse2_bits(__m128 x) { return _mm_castps_si128(x); }
RBMVI_SSE2 __m128 rbmvi_sse2_from_bits(__m128i x) { return _mm_castsi128_ps(x); }

RBMVI_SSE2 __m128i rbmvi_sse2_iset(uint32_t x) { return _mm_set1_epi32((int)x); }
RBMVI_SSE2 __m128i rbmvi_sse2_iramp(void) { return _mm_set_epi32(3, 2, 1, 0); }
RBMVI_SSE2 __m128i rbmvi_sse2_iadd(__m128i a, __m128i b) { return _mm_add_epi32(a, b); }
RBMVI_SSE2 __m128i rbmvi_sse2_iand(__m128i a, __m128i b) { return _mm_and_si128(a, b); }
RBMVI_SSE2 __m128i rbmvi_sse2_ixor(__m128i a, __m128i b) { return _mm_xor_si128(a, b); }
RBMVI_SSE2 __m128i rbmvi_sse2_ileft(__m128i x, int bits) { return _mm_slli_epi32(x, bits); }
RBMVI_SSE2 __m128i rbmvi_sse2_iright(__m128i x, int bits) { return _mm_srli_epi32(x, bits); }

/* SSE2 multiplies only the even lanes. */
RBMVI_SSE2 __m128i rbmvi_sse2_imul(__m128i a, __m128i b) {
    __m128i even = _mm_mul_epu32(a, b), odd = _mm_mul_epu32(_mm_srli_epi64(a, 32), _mm_srli_epi64(b, 32));
    return _mm_unpacklo_epi32(_mm_shuffle_epi32(even, 0x08), _mm_shuffle_epi32(odd, 0x08));
}

#endif
#endif

/* The AVX2 tier, with FMA. scalar.h says what each primitive means. */
#ifndef RBMVI_SIMD_AVX2_H
#define RBMVI_SIMD_AVX2_H


#ifdef RBMVI_X86
#define rbmvi_avx2_target __attribute__((target("avx2,fma")))
#define rbmvi_avx2_lanes 8
#define rbmvi_avx2_tile_vectors 2
#define RBMVI_AVX2 RBMVI_INLINE rbmvi_avx2_target

typedef __m256 rbmvi_avx2_floats;
typedef __m256i rbmvi_avx2_ints;

RBMVI_AVX2 __m256 rbmvi_avx2_set(float x) { return _mm256_set1_ps(x); }
RBMVI_AVX2 __m256 rbmvi_avx2_load(const float *p) { return _mm256_loadu_ps(p); }
RBMVI_AVX2 void rbmvi_avx2_store(float *p, __m256 x) { _mm256_storeu_ps(p, x); }

RBMVI_AVX2 __m256i rbmvi_avx2_mask(int count) {
    return _mm256_cmpgt_epi32(_mm256_set1_epi32(count), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
}

RBMVI_AVX2 __m256 rbmvi_avx2_load_part(const float *p, int count) {
    return _mm256_maskload_ps(p, rbmvi_avx2_mask(count));
}

/* In pieces, because the masked store is microcoded on AMD's CPUs. */
RBMVI_AVX2 void rbmvi_avx2_store_part(float *p, __m256 x, int count) {
    __m128 rest = _mm256_castps256_ps128(x);
    if (count & 4) {
        _mm_storeu_ps(p, rest);
        rest = _mm256_extractf128_ps(x, 1);
    }
    if (count & 2) {
        memcpy(p + (count & 4), &rest, 2 * sizeof *p);
        rest = _mm_movehl_ps(rest, rest);
    }
    if (count & 1)
        _mm_store_ss(p + count - 1, rest);
}

RBMVI_AVX2 __m256 rbmvi_avx2_load_bytes(const unsigned char *p) {
    return _mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)(const void *)p)));
}

RBMVI_AVX2 __m256 rbmvi_avx2_load_shorts(const unsigned char *p) {
    return _mm256_cvtepi32_ps(_mm256_cvtepu16_epi32(_mm_loadu_si128((const __m128i *)(const void *)p)));
}

/* Four floats from each of rows 0 and 4. */
RBMVI_AVX2 __m256 rbmvi_avx2_load_rows(const float *p, ptrdiff_t stride) {
    return _mm256_insertf128_ps(_mm256_castps128_ps256(_mm_loadu_ps(p)), _mm_loadu_ps(p + 4 * stride), 1);
}

RBMVI_AVX2 void rbmvi_avx2_load_columns(const float *p, ptrdiff_t stride, __m256 columns[4]) {
    __m256 r0 = rbmvi_avx2_load_rows(p, stride), r1 = rbmvi_avx2_load_rows(p + stride, stride);
    __m256 r2 = rbmvi_avx2_load_rows(p + 2 * stride, stride), r3 = rbmvi_avx2_load_rows(p + 3 * stride, stride);
    __m256 low01 = _mm256_unpacklo_ps(r0, r1), low23 = _mm256_unpacklo_ps(r2, r3);
    __m256 high01 = _mm256_unpackhi_ps(r0, r1), high23 = _mm256_unpackhi_ps(r2, r3);
    columns[0] = _mm256_shuffle_ps(low01, low23, 0x44);
    columns[1] = _mm256_shuffle_ps(low01, low23, 0xee);
    columns[2] = _mm256_shuffle_ps(high01, high23, 0x44);
    columns[3] = _mm256_shuffle_ps(high01, high23, 0xee);
}

RBMVI_AVX2 void rbmvi_avx2_sums(__m256 a, __m256 b, __m256 c, __m256 d, float sums[4]) {
    __m256 ab = _mm256_add_ps(_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
    __m256 cd = _mm256_add_ps(_mm256_unpacklo_ps(c, d), _mm256_unpackhi_ps(c, d));
    __m256 halves = _mm256_add_ps(_mm256_shuffle_ps(ab, cd, 0x44), _mm256_shuffle_ps(ab, cd, 0xee));
    _mm_storeu_ps(sums, _mm_add_ps(_mm256_castps256_ps128(halves), _mm256_extractf128_ps(halves, 1)));
}

RBMVI_AVX2 __m256 rbmvi_avx2_add(__m256 a, __m256 b) { return _mm256_add_ps(a, b); }
RBMVI_AVX2 __m256 rbmvi_avx2_sub(__m256 a, __m256 b) { return _mm256_sub_ps(a, b); }
RBMVI_AVX2 __m256 rbmvi_avx2_mul(__m256 a, __m256 b) { return _mm256_mul_ps(a, b); }
RBMVI_AVX2 __m256 rbmvi_avx2_div(__m256 a, __m256 b) { return _mm256_div_ps(a, b); }
RBMVI_AVX2 __m256 rbmvi_avx2_min(__m256 a, __m256 b) { return _mm256_min_ps(a, b); }
RBMVI_AVX2 __m256 rbmvi_avx2_max(__m256 a, __m256 b) { return _mm256_max_ps(a, b); }
RBMVI_AVX2 __m256 rbmvi_avx2_sqrt(__m256 x) { return _mm256_sqrt_ps(x); }
RBMVI_AVX2 __m256 rbmvi_avx2_fma(__m256 a, __m256 b, __m256 c) { return _mm256_fmadd_ps(a, b, c); }
RBMVI_AVX2 __m256 rbmvi_avx2_if_less(__m256 a, __m256 b, __m256 yes, __m256 no) {
    return _mm256_blendv_ps(no, yes, _mm256_cmp_ps(a, b, _CMP_LT_OQ));
}

RBMVI_AVX2 __m256i rbmvi_avx2_round(__m256 x) { return _mm256_cvtps_epi32(x); }
RBMVI_AVX2 __m256 rbmvi_avx2_to_float(__m256i x) { return _mm256_cvtepi32_ps(x); }
RBMVI_AVX2 __m256i rbmvi_avx2_bits(__m256 x) { return _mm256_castps_si256(x); }
RBMVI_AVX2 __m256 rbmvi_avx2_from_bits(__m256i x) { return _mm256_castsi256_ps(x); }

RBMVI_AVX2 __m256i rbmvi_avx2_iset(uint32_t x) { return _mm256_set1_epi32((int)x); }
RBMVI_AVX2 __m256i rbmvi_avx2_iramp(void) { return _mm256_set_epi32(7, 6, 5, 4, 3, 2, 1, 0); }
RBMVI_AVX2 __m256i rbmvi_avx2_iadd(__m256i a, __m256i b) { return _mm256_add_epi32(a, b); }
RBMVI_AVX2 __m256i rbmvi_avx2_iand(__m256i a, __m256i b) { return _mm256_and_si256(a, b); }
RBMVI_AVX2 __m256i rbmvi_avx2_ixor(__m256i a, __m256i b) { return _mm256_xor_si256(a, b); }
RBMVI_AVX2 __m256i rbmvi_avx2_ileft(__m256i x, int bits) { return _mm256_slli_epi32(x, bits); }
RBMVI_AVX2 __m256i rbmvi_avx2_iright(__m256i x, int bits) { return _mm256_srli_epi32(x, bits); }
RBMVI_AVX2 __m256i rbmvi_avx2_imul(__m256i a, __m256i b) { return _mm256_mullo_epi32(a, b); }

#endif
#endif

/* The AVX-512 tier, which needs only the foundation instructions. scalar.h says what each primitive means. */
#ifndef RBMVI_SIMD_AVX512_H
#define RBMVI_SIMD_AVX512_H


#ifdef RBMVI_X86
#define rbmvi_avx512_target __attribute__((target("avx512f,avx2,fma")))
#define rbmvi_avx512_lanes 16
#define rbmvi_avx512_tile_vectors 4
#define RBMVI_AVX512 RBMVI_INLINE rbmvi_avx512_target

typedef __m512 rbmvi_avx512_floats;
typedef __m512i rbmvi_avx512_ints;

RBMVI_AVX512 __m512 rbmvi_avx512_set(float x) { return _mm512_set1_ps(x); }
RBMVI_AVX512 __m512 rbmvi_avx512_load(const float *p) { return _mm512_loadu_ps(p); }
RBMVI_AVX512 void rbmvi_avx512_store(float *p, __m512 x) { _mm512_storeu_ps(p, x); }

RBMVI_AVX512 __m512 rbmvi_avx512_load_part(const float *p, int count) {
    return _mm512_maskz_loadu_ps((__mmask16)((1u << count) - 1), p);
}

RBMVI_AVX512 void rbmvi_avx512_store_part(float *p, __m512 x, int count) {
    _mm512_mask_storeu_ps(p, (__mmask16)((1u << count) - 1), x);
}

RBMVI_AVX512 __m512 rbmvi_avx512_load_bytes(const unsigned char *p) {
    return _mm512_cvtepi32_ps(_mm512_cvtepu8_epi32(_mm_loadu_si128((const __m128i *)(const void *)p)));
}

RBMVI_AVX512 __m512 rbmvi_avx512_load_shorts(const unsigned char *p) {
    return _mm512_cvtepi32_ps(_mm512_cvtepu16_epi32(_mm256_loadu_si256((const __m256i *)(const void *)p)));
}

/* Four floats from each of rows 0, 4, 8 and 12. */
RBMVI_AVX512 __m512 rbmvi_avx512_load_rows(const float *p, ptrdiff_t stride) {
    __m512 rows = _mm512_broadcast_f32x4(_mm_loadu_ps(p));
    rows = _mm512_insertf32x4(rows, _mm_loadu_ps(p + 4 * stride), 1);
    rows = _mm512_insertf32x4(rows, _mm_loadu_ps(p + 8 * stride), 2);
    return _mm512_insertf32x4(rows, _mm_loadu_ps(p + 12 * stride), 3);
}

RBMVI_AVX512 void rbmvi_avx512_load_columns(const float *p, ptrdiff_t stride, __m512 columns[4]) {
    __m512 r0 = rbmvi_avx512_load_rows(p, stride), r1 = rbmvi_avx512_load_rows(p + stride, stride);
    __m512 r2 = rbmvi_avx512_load_rows(p + 2 * stride, stride), r3 = rbmvi_avx512_load_rows(p + 3 * stride, stride);
    __m512 low01 = _mm512_unpacklo_ps(r0, r1), low23 = _mm512_unpacklo_ps(r2, r3);
    __m512 high01 = _mm512_unpackhi_ps(r0, r1), high23 = _mm512_unpackhi_ps(r2, r3);
    columns[0] = _mm512_shuffle_ps(low01, low23, 0x44);
    columns[1] = _mm512_shuffle_ps(low01, low23, 0xee);
    columns[2] = _mm512_shuffle_ps(high01, high23, 0x44);
    columns[3] = _mm512_shuffle_ps(high01, high23, 0xee);
}

RBMVI_AVX512 void rbmvi_avx512_sums(__m512 a, __m512 b, __m512 c, __m512 d, float sums[4]) {
    __m512 ab = _mm512_add_ps(_mm512_unpacklo_ps(a, b), _mm512_unpackhi_ps(a, b));
    __m512 cd = _mm512_add_ps(_mm512_unpacklo_ps(c, d), _mm512_unpackhi_ps(c, d));
    __m512 quarters = _mm512_add_ps(_mm512_shuffle_ps(ab, cd, 0x44), _mm512_shuffle_ps(ab, cd, 0xee));
    __m512 halves = _mm512_add_ps(quarters, _mm512_shuffle_f32x4(quarters, quarters, 0x4e));
    _mm_storeu_ps(sums, _mm_add_ps(_mm512_castps512_ps128(halves), _mm512_extractf32x4_ps(halves, 1)));
}

RBMVI_AVX512 __m512 rbmvi_avx512_add(__m512 a, __m512 b) { return _mm512_add_ps(a, b); }
RBMVI_AVX512 __m512 rbmvi_avx512_sub(__m512 a, __m512 b) { return _mm512_sub_ps(a, b); }
RBMVI_AVX512 __m512 rbmvi_avx512_mul(__m512 a, __m512 b) { return _mm512_mul_ps(a, b); }
RBMVI_AVX512 __m512 rbmvi_avx512_div(__m512 a, __m512 b) { return _mm512_div_ps(a, b); }
RBMVI_AVX512 __m512 rbmvi_avx512_min(__m512 a, __m512 b) { return _mm512_min_ps(a, b); }
RBMVI_AVX512 __m512 rbmvi_avx512_max(__m512 a, __m512 b) { return _mm512_max_ps(a, b); }
RBMVI_AVX512 __m512 rbmvi_avx512_sqrt(__m512 x) { return _mm512_sqrt_ps(x); }
RBMVI_AVX512 __m512 rbmvi_avx512_fma(__m512 a, __m512 b, __m512 c) { return _mm512_fmadd_ps(a, b, c); }
RBMVI_AVX512 __m512 rbmvi_avx512_if_less(__m512 a, __m512 b, __m512 yes, __m512 no) {
    return _mm512_mask_blend_ps(_mm512_cmp_ps_mask(a, b, _CMP_LT_OQ), no, yes);
}

RBMVI_AVX512 __m512i rbmvi_avx512_round(__m512 x) { return _mm512_cvtps_epi32(x); }
RBMVI_AVX512 __m512 rbmvi_avx512_to_float(__m512i x) { return _mm512_cvtepi32_ps(x); }
RBMVI_AVX512 __m512i rbmvi_avx512_bits(__m512 x) { return _mm512_castps_si512(x); }
RBMVI_AVX512 __m512 rbmvi_avx512_from_bits(__m512i x) { return _mm512_castsi512_ps(x); }

RBMVI_AVX512 __m512i rbmvi_avx512_iset(uint32_t x) { return _mm512_set1_epi32((int)x); }
RBMVI_AVX512 __m512i rbmvi_avx512_iramp(void) {
    return _mm512_set_epi32(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
}
RBMVI_AVX512 __m512i rbmvi_avx512_iadd(__m512i a, __m512i b) { return _mm512_add_epi32(a, b); }
RBMVI_AVX512 __m512i rbmvi_avx512_iand(__m512i a, __m512i b) { return _mm512_and_si512(a, b); }
RBMVI_AVX512 __m512i rbmvi_avx512_ixor(__m512i a, __m512i b) { return _mm512_xor_si512(a, b); }
RBMVI_AVX512 __m512i rbmvi_avx512_ileft(__m512i x, int bits) { return _mm512_slli_epi32(x, (unsigned char)bits); }
RBMVI_AVX512 __m512i rbmvi_avx512_iright(__m512i x, int bits) { return _mm512_srli_epi32(x, (unsigned char)bits); }
RBMVI_AVX512 __m512i rbmvi_avx512_imul(__m512i a, __m512i b) { return _mm512_mullo_epi32(a, b); }

#endif
#endif

/* The NEON tier, for AArch64 and ARMv7. scalar.h says what each primitive means. */
#ifndef RBMVI_SIMD_NEON_H
#define RBMVI_SIMD_NEON_H


#ifdef RBMVI_NEON
#include <arm_neon.h>

#ifdef RBMVI_NEON_OPTIONAL
#define rbmvi_neon_target __attribute__((target("fpu=neon")))
#else
#define rbmvi_neon_target
#endif
#define rbmvi_neon_lanes 4
#define RBMVI_ARM RBMVI_INLINE rbmvi_neon_target

typedef float32x4_t rbmvi_neon_floats;
typedef uint32x4_t rbmvi_neon_ints;

RBMVI_ARM float32x4_t rbmvi_neon_set(float x) { return vdupq_n_f32(x); }
RBMVI_ARM float32x4_t rbmvi_neon_load(const float *p) { return vld1q_f32(p); }
RBMVI_ARM void rbmvi_neon_store(float *p, float32x4_t x) { vst1q_f32(p, x); }

RBMVI_ARM float32x4_t rbmvi_neon_load_part(const float *p, int count) {
    float32x4_t x = vld1q_lane_f32(p, vdupq_n_f32(0), 0);
    if (count > 1)
        x = vld1q_lane_f32(p + 1, x, 1);
    if (count > 2)
        x = vld1q_lane_f32(p + 2, x, 2);
    return x;
}

RBMVI_ARM void rbmvi_neon_store_part(float *p, float32x4_t x, int count) {
    vst1q_lane_f32(p, x, 0);
    if (count > 1)
        vst1q_lane_f32(p + 1, x, 1);
    if (count > 2)
        vst1q_lane_f32(p + 2, x, 2);
}

RBMVI_ARM float32x4_t rbmvi_neon_load_bytes(const unsigned char *p) {
    uint32_t bytes;
    memcpy(&bytes, p, sizeof bytes);
    return vcvtq_f32_u32(vmovl_u16(vget_low_u16(vmovl_u8(vreinterpret_u8_u32(vdup_n_u32(bytes))))));
}

RBMVI_ARM float32x4_t rbmvi_neon_load_shorts(const unsigned char *p) {
    uint16_t shorts[4];
    memcpy(shorts, p, sizeof shorts);
    return vcvtq_f32_u32(vmovl_u16(vld1_u16(shorts)));
}

RBMVI_ARM void rbmvi_neon_load_columns(const float *p, ptrdiff_t stride, float32x4_t columns[4]) {
    float32x4x2_t top = vtrnq_f32(vld1q_f32(p), vld1q_f32(p + stride));
    float32x4x2_t bottom = vtrnq_f32(vld1q_f32(p + 2 * stride), vld1q_f32(p + 3 * stride));
    columns[0] = vcombine_f32(vget_low_f32(top.val[0]), vget_low_f32(bottom.val[0]));
    columns[1] = vcombine_f32(vget_low_f32(top.val[1]), vget_low_f32(bottom.val[1]));
    columns[2] = vcombine_f32(vget_high_f32(top.val[0]), vget_high_f32(bottom.val[0]));
    columns[3] = vcombine_f32(vget_high_f32(top.val[1]), vget_high_f32(bottom.val[1]));
}

RBMVI_ARM float32x2_t rbmvi_neon_fold(float32x4_t x) { return vadd_f32(vget_low_f32(x), vget_high_f32(x)); }

RBMVI_ARM void rbmvi_neon_sums(float32x4_t a, float32x4_t b, float32x4_t c, float32x4_t d, float sums[4]) {
    vst1_f32(sums, vpadd_f32(rbmvi_neon_fold(a), rbmvi_neon_fold(b)));
    vst1_f32(sums + 2, vpadd_f32(rbmvi_neon_fold(c), rbmvi_neon_fold(d)));
}

RBMVI_ARM float32x4_t rbmvi_neon_add(float32x4_t a, float32x4_t b) { return vaddq_f32(a, b); }
RBMVI_ARM float32x4_t rbmvi_neon_sub(float32x4_t a, float32x4_t b) { return vsubq_f32(a, b); }
RBMVI_ARM float32x4_t rbmvi_neon_mul(float32x4_t a, float32x4_t b) { return vmulq_f32(a, b); }
RBMVI_ARM float32x4_t rbmvi_neon_min(float32x4_t a, float32x4_t b) { return vminq_f32(a, b); }
RBMVI_ARM float32x4_t rbmvi_neon_max(float32x4_t a, float32x4_t b) { return vmaxq_f32(a, b); }
RBMVI_ARM float32x4_t rbmvi_neon_if_less(float32x4_t a, float32x4_t b, float32x4_t yes, float32x4_t no) {
    return vbslq_f32(vcltq_f32(a, b), yes, no);
}

#ifdef __aarch64__
#define rbmvi_neon_tile_vectors 4
RBMVI_ARM float32x4_t rbmvi_neon_fma(float32x4_t a, float32x4_t b, float32x4_t c) { return vfmaq_f32(c, a, b); }
RBMVI_ARM float32x4_t rbmvi_neon_div(float32x4_t a, float32x4_t b) { return vdivq_f32(a, b); }
RBMVI_ARM float32x4_t rbmvi_neon_sqrt(float32x4_t x) { return vsqrtq_f32(x); }
RBMVI_ARM uint32x4_t rbmvi_neon_round(float32x4_t x) { return vreinterpretq_u32_s32(vcvtnq_s32_f32(x)); }
#else
#define rbmvi_neon_tile_vectors 2
RBMVI_ARM float32x4_t rbmvi_neon_fma(float32x4_t a, float32x4_t b, float32x4_t c) { return vmlaq_f32(c, a, b); }

/* ARMv7 has only 8-bit estimates of 1/x and 1/sqrt(x). Each Newton step doubles the bits. */
RBMVI_ARM float32x4_t rbmvi_neon_div(float32x4_t a, float32x4_t b) {
    float32x4_t inverse = vrecpeq_f32(b);
    inverse = vmulq_f32(inverse, vrecpsq_f32(b, inverse));
    return vmulq_f32(a, vmulq_f32(inverse, vrecpsq_f32(b, inverse)));
}

RBMVI_ARM float32x4_t rbmvi_neon_sqrt(float32x4_t x) {
    float32x4_t positive = vmaxq_f32(x, vdupq_n_f32(1e-37f)), inverse = vrsqrteq_f32(positive);
    inverse = vmulq_f32(inverse, vrsqrtsq_f32(vmulq_f32(positive, inverse), inverse));
    return vmulq_f32(x, vmulq_f32(inverse, vrsqrtsq_f32(vmulq_f32(positive, inverse), inverse)));
}

RBMVI_ARM uint32x4_t rbmvi_neon_round(float32x4_t x) {
    float32x4_t half = vbslq_f32(vdupq_n_u32(0x80000000u), x, vdupq_n_f32(0.5f));
    return vreinterpretq_u32_s32(vcvtq_s32_f32(vaddq_f32(x, half)));
}
#endif

RBMVI_ARM float32x4_t rbmvi_neon_to_float(uint32x4_t x) { return vcvtq_f32_s32(vreinterpretq_s32_u32(x)); }
RBMVI_ARM uint32x4_t rbmvi_neon_bits(float32x4_t x) { return vreinterpretq_u32_f32(x); }
RBMVI_ARM float32x4_t rbmvi_neon_from_bits(uint32x4_t x) { return vreinterpretq_f32_u32(x); }

RBMVI_ARM uint32x4_t rbmvi_neon_iset(uint32_t x) { return vdupq_n_u32(x); }
RBMVI_ARM uint32x4_t rbmvi_neon_iramp(void) {
    const uint32_t ramp[4] = {0, 1, 2, 3};
    return vld1q_u32(ramp);
}
RBMVI_ARM uint32x4_t rbmvi_neon_iadd(uint32x4_t a, uint32x4_t b) { return vaddq_u32(a, b); }
RBMVI_ARM uint32x4_t rbmvi_neon_imul(uint32x4_t a, uint32x4_t b) { return vmulq_u32(a, b); }
RBMVI_ARM uint32x4_t rbmvi_neon_iand(uint32x4_t a, uint32x4_t b) { return vandq_u32(a, b); }
RBMVI_ARM uint32x4_t rbmvi_neon_ixor(uint32x4_t a, uint32x4_t b) { return veorq_u32(a, b); }
RBMVI_ARM uint32x4_t rbmvi_neon_ileft(uint32x4_t x, int bits) { return vshlq_u32(x, vdupq_n_s32(bits)); }
RBMVI_ARM uint32x4_t rbmvi_neon_iright(uint32x4_t x, int bits) { return vshlq_u32(x, vdupq_n_s32(-bits)); }

#endif
#endif


#define RBMVI_PASTE(a, b) a##b
#define RBMVI_JOIN(a, b) RBMVI_PASTE(a, b)
#define RBMVI_V(name) RBMVI_JOIN(RBMVI_TIER, _##name)

/* The address of a tier's table, which a template defined as RBMVI_V(name). */
#if defined(RBMVI_X86)
#define RBMVI_TABLE_FOR(isa, name)                                                                                     \
    ((isa) == RBMV_ISA_AVX512 ? &rbmvi_avx512_##name                                                                   \
     : (isa) == RBMV_ISA_AVX2 ? &rbmvi_avx2_##name                                                                     \
     : (isa) == RBMV_ISA_SSE2 ? &rbmvi_sse2_##name                                                                     \
                              : &rbmvi_scalar_##name)
#elif defined(RBMVI_NEON)
#define RBMVI_TABLE_FOR(isa, name) ((isa) == RBMV_ISA_NEON ? &rbmvi_neon_##name : &rbmvi_scalar_##name)
#else
#define RBMVI_TABLE_FOR(isa, name) ((void)(isa), &rbmvi_scalar_##name)
#endif

#define RBMVI_KERNEL static RBMVI_V(target)
#define RBMVI_KERNEL_INLINE RBMVI_INLINE RBMVI_V(target)
#define RBMVI_LANES RBMVI_V(lanes)
#define RBMVI_MAX_LANES 16

#define rbmvi_vf RBMVI_V(floats)
#define rbmvi_vi RBMVI_V(ints)
#define rbmvi_vset RBMVI_V(set)
#define rbmvi_vload RBMVI_V(load)
#define rbmvi_vstore RBMVI_V(store)
#define rbmvi_vload_part RBMVI_V(load_part)
#define rbmvi_vstore_part RBMVI_V(store_part)
#define rbmvi_vload_bytes RBMVI_V(load_bytes)
#define rbmvi_vload_shorts RBMVI_V(load_shorts)
#define rbmvi_vload_columns RBMVI_V(load_columns)
#define rbmvi_vsums RBMVI_V(sums)
#define rbmvi_vadd RBMVI_V(add)
#define rbmvi_vsub RBMVI_V(sub)
#define rbmvi_vmul RBMVI_V(mul)
#define rbmvi_vdiv RBMVI_V(div)
#define rbmvi_vsqrt RBMVI_V(sqrt)
#define rbmvi_vfma RBMVI_V(fma)
#define rbmvi_vmin RBMVI_V(min)
#define rbmvi_vmax RBMVI_V(max)
#define rbmvi_vif_less RBMVI_V(if_less)
#define rbmvi_vround RBMVI_V(round)
#define rbmvi_vto_float RBMVI_V(to_float)
#define rbmvi_vbits RBMVI_V(bits)
#define rbmvi_vfrom_bits RBMVI_V(from_bits)
#define rbmvi_viset RBMVI_V(iset)
#define rbmvi_viramp RBMVI_V(iramp)
#define rbmvi_viadd RBMVI_V(iadd)
#define rbmvi_vimul RBMVI_V(imul)
#define rbmvi_viand RBMVI_V(iand)
#define rbmvi_vixor RBMVI_V(ixor)
#define rbmvi_vileft RBMVI_V(ileft)
#define rbmvi_viright RBMVI_V(iright)

/* For the step of a loop with `left` floats to go, so that the body and the tail are the same code. */
#define rbmvi_vload_up_to(p, left) ((left) >= RBMVI_LANES ? rbmvi_vload(p) : rbmvi_vload_part(p, left))
#define rbmvi_vstore_up_to(p, x, left) ((left) >= RBMVI_LANES ? rbmvi_vstore(p, x) : rbmvi_vstore_part(p, x, left))

#endif


#define RBMVI_TILE_ROWS 6
#define RBMVI_MAX_PANEL 64

/* One call's share of c = activation(alpha a b + beta c + bias). With beta 0, c is not read. */
typedef struct rbmvi_strip {
    const float *a, *b, *bias; /* bias may be null */
    float *c;
    ptrdiff_t a_row, a_step; /* a(i, p) is a[i * a_row + p * a_step] */
    ptrdiff_t b_stride;
    ptrdiff_t c_row, c_column; /* only `dots` allows c_column other than 1 */
    int rows, columns, depth;
    float alpha, beta;
    rbmv_activation activation;
} rbmvi_strip;

/* Unless it says otherwise, a kernel takes any length and alignment, and its output may be one of its inputs. */
typedef struct rbmvi_kernels {
    int lanes;
    int panel; /* columns of b that `tiles` takes at once */
    int depth; /* the most rows of such a panel that stay in the first cache */

    /* columns <= panel. b(p, j) is b[p * b_stride + j], and its rows can be read up to a whole number of vectors. Each
     * element is one chain of multiply-adds in order of p, whichever tile it falls in. */
    void (*tiles)(const rbmvi_strip *strip);
    /* The same for one row of a, whose few sums need several chains each to keep the multipliers busy. */
    void (*row_panel)(const rbmvi_strip *strip);
    /* Inner products: a_step is 1, and b(p, j) is b[j * b_stride + p]. Leaves bias and activation to the caller. */
    void (*dots)(const rbmvi_strip *strip);
    /* out[j] += the sum over p of weights[p * step] rows[p * stride + j]. */
    void (*add_rows)(float *out, int columns, const float *weights, ptrdiff_t step, const float *rows, ptrdiff_t stride,
                     int count);
    /* Both copy a rows x columns block, `transpose` to columns x rows, and pad each written row with zeros to a whole
     * number of vectors. */
    void (*copy)(float *to, ptrdiff_t to_stride, const float *from, ptrdiff_t from_stride, int rows, int columns);
    void (*transpose)(float *to, ptrdiff_t to_stride, const float *from, ptrdiff_t from_stride, int rows, int columns);

    void (*activate)(rbmv_activation activation, float *x, ptrdiff_t stride, int rows, int columns);
    /* out = a x + b y */
    void (*blend)(float *out, float a, const float *x, float b, const float *y, int count);
    /* out = a x + b */
    void (*affine)(float *out, float a, const float *x, float b, int count);
    /* out = a x y, and out += a x y */
    void (*product)(float *out, float a, const float *x, const float *y, int count);
    void (*add_product)(float *out, float a, const float *x, const float *y, int count);
    /* The sum of x - origin, and the sum of its squares. */
    void (*moments)(const float *x, int count, float origin, float sums[2]);
    /* Whether every |x| < limit. NaN is not. */
    int (*bounded)(const float *x, int count, float limit);

    /* Element i's draw depends on `key` and i alone. out = 1 with probability p; out = mean + deviation N(0, 1). */
    void (*bernoulli)(float *out, const float *p, int count, uint64_t key);
    void (*normal)(float *out, const float *mean, float deviation, int count, uint64_t key);
} rbmvi_kernels;

#endif


#define RBMVI_LINE_FLOATS (RBMVI_LINE / (int)sizeof(float))
#define RBMVI_MAX_MATRIX_SIDE (1 << 30)

RBMV_API rbmv_matrix rbmv_matrix_view(const float *data, int rows, int columns) {
    rbmv_matrix matrix = {(float *)(uintptr_t)data, rows, columns, columns, 0};
    return matrix;
}

RBMV_API rbmv_matrix rbmv_matrix_transpose(rbmv_matrix matrix) {
    rbmv_matrix transposed = {matrix.data, matrix.columns, matrix.rows, matrix.stride, !matrix.transposed};
    return transposed;
}

RBMVI_INLINE ptrdiff_t rbmvi_row_step(rbmv_matrix matrix) { return matrix.transposed ? 1 : matrix.stride; }
RBMVI_INLINE ptrdiff_t rbmvi_column_step(rbmv_matrix matrix) { return matrix.transposed ? matrix.stride : 1; }

RBMVI_INLINE float *rbmvi_row(rbmv_matrix matrix, int row) { return matrix.data + row * rbmvi_row_step(matrix); }

RBMVI_INLINE float *rbmvi_at(rbmv_matrix matrix, int row, int column) {
    return rbmvi_row(matrix, row) + column * rbmvi_column_step(matrix);
}

/* Rows [begin, end). */
RBMVI_INLINE rbmv_matrix rbmvi_rows(rbmv_matrix matrix, int begin, int end) {
    matrix.data = rbmvi_row(matrix, begin);
    matrix.rows = end - begin;
    return matrix;
}

RBMVI_INLINE rbmv_matrix rbmvi_columns(rbmv_matrix matrix, int begin, int end) {
    matrix.data = rbmvi_at(matrix, 0, begin);
    matrix.columns = end - begin;
    return matrix;
}

/* An odd number of cache lines. A column of such rows spreads over all of a cache's sets. */
RBMVI_INLINE int rbmvi_roomy_stride(int columns) {
    return (rbmvi_divide_up(columns, RBMVI_LINE_FLOATS) | 1) * RBMVI_LINE_FLOATS;
}

/* A matrix that the product can read where it lies, with no packing. */
static rbmv_matrix rbmvi_block_matrix(rbmvi_block *block, int rows, int columns) {
    rbmv_matrix matrix = {NULL, rows, columns, rbmvi_roomy_stride(columns), 0};
    matrix.data = rbmvi_block_floats(block, rbmvi_size_multiply((size_t)rows, (size_t)matrix.stride));
    return matrix;
}

static rbmv_matrix rbmvi_row_view(const float *row, int columns) { return rbmv_matrix_view(row, 1, columns); }

/* `to` is not transposed. */
static void rbmvi_matrix_copy(rbmv_matrix to, rbmv_matrix from) {
    for (int r = 0; r < from.rows; r++) {
        if (!from.transposed)
            memcpy(rbmvi_row(to, r), rbmvi_row(from, r), (size_t)from.columns * sizeof(float));
        else
            for (int c = 0; c < from.columns; c++)
                rbmvi_row(to, r)[c] = *rbmvi_at(from, r, c);
    }
}

/* Whether every element's magnitude is below `limit`. */
static int rbmvi_matrix_bounded(const rbmvi_kernels *kernels, rbmv_matrix matrix, float limit) {
    if (matrix.transposed)
        matrix = rbmv_matrix_transpose(matrix);
    for (int r = 0; r < matrix.rows; r++)
        if (!kernels->bounded(rbmvi_row(matrix, r), matrix.columns, limit))
            return 0;
    return 1;
}

/* Checks a caller's view, which must be rows x columns. */
static rbmv_status rbmvi_matrix_check(rbmv_context *context, const char *name, rbmv_matrix matrix, int rows,
                                      int columns) {
    int length = matrix.transposed ? matrix.rows : matrix.columns;
    if (matrix.rows < 0 || matrix.columns < 0 || rbmvi_max(matrix.rows, matrix.columns) > RBMVI_MAX_MATRIX_SIDE)
        return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT, "%s is %d x %d; a side must be from 0 to 2^30", name,
                          matrix.rows, matrix.columns);
    if (matrix.rows != rows || matrix.columns != columns)
        return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT, "%s is %d x %d but must be %d x %d", name, matrix.rows,
                          matrix.columns, rows, columns);
    if (!matrix.data && rows && columns)
        return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT, "%s.data is null", name);
    if (matrix.stride < length)
        return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT, "%s.stride is %ld, less than the %d floats of a stored row",
                          name, (long)matrix.stride, length);
    return RBMV_OK;
}

/* The same for data that a model takes in. */
static rbmv_status rbmvi_data_check(rbmv_context *context, const char *name, rbmv_matrix matrix, int rows,
                                    int columns) {
    RBMVI_TRY(rbmvi_matrix_check(context, name, matrix, rows, columns));
    if (rows && !rbmvi_matrix_bounded(context->workers->kernels, matrix, 1e6f))
        return RBMVI_FAIL(context, RBMV_ERROR_NUMERIC, "%s holds NaN, infinity or a value beyond 1e6", name);
    return RBMV_OK;
}

static rbmv_status rbmvi_result_check(rbmv_context *context, const char *name, rbmv_matrix matrix, int rows,
                                      int columns) {
    if (matrix.transposed)
        return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT, "%s is a result, so it cannot be a transposed view", name);
    return rbmvi_matrix_check(context, name, matrix, rows, columns);
}

#endif


/* A block of a, this many rows by the tier's depth, stays in the second cache while panels of b pass. */
#define RBMVI_BLOCK_ROWS 240
/* The floats of b that a thin product turns round at a time. */
#define RBMVI_THIN_FLOATS 8192

/* c = activation(alpha a b + beta c + bias) */
typedef struct rbmvi_gemm {
    rbmv_matrix a, b, c;
    rbmv_multiply_desc desc;
    int packed; /* b.data holds panel after panel, each b.rows x the tier's panel width */
} rbmvi_gemm;

static rbmvi_gemm rbmvi_gemm_of(rbmv_matrix a, rbmv_matrix b, rbmv_matrix c) {
    rbmvi_gemm gemm = {a, b, c, {1, 0, NULL, RBMV_ACTIVATION_NONE}, 0};
    return gemm;
}

/* c = activation(a b + bias) */
static rbmvi_gemm rbmvi_layer_of(rbmv_matrix a, rbmv_matrix b, const float *bias, rbmv_activation activation,
                                 rbmv_matrix c) {
    rbmvi_gemm gemm = {a, b, c, {1, 0, bias, activation}, 0};
    return gemm;
}

/* Each worker's scratch: a panel of b, then a block of a. */
static size_t rbmvi_gemm_scratch(const rbmvi_kernels *kernels) {
    return (size_t)kernels->depth * (size_t)kernels->panel +
           (size_t)RBMVI_BLOCK_ROWS * (size_t)rbmvi_roomy_stride(kernels->depth);
}

/* The size of equal pieces of `total`, none above `most`, which is a multiple of `unit`. */
static int rbmvi_even_piece(int total, int most, int unit) {
    return total <= most ? total : rbmvi_divide_up(rbmvi_divide_up(total, rbmvi_divide_up(total, most)), unit) * unit;
}

static void rbmvi_pack_panel(const rbmvi_kernels *kernels, float *panel, rbmv_matrix b) {
    if (b.transposed)
        kernels->transpose(panel, kernels->panel, b.data, b.stride, b.columns, b.rows);
    else
        kernels->copy(panel, kernels->panel, b.data, b.stride, b.rows, b.columns);
}

/* Rows a multiple of 512 bytes apart crowd into an eighth of a cache's sets. */
static int rbmvi_stride_crowds(ptrdiff_t stride) { return stride % 128 == 0; }

/* Whether the tiles do as well reading b where it lies. */
static int rbmvi_reads_in_place(const rbmvi_kernels *kernels, rbmv_matrix b, int rows) {
    int aligned = (uintptr_t)b.data % RBMVI_LINE == 0 && b.stride % (2 * RBMVI_LINE_FLOATS) == RBMVI_LINE_FLOATS;
    if (b.transposed || b.columns % kernels->lanes)
        return 0;
    return aligned || rows <= RBMVI_TILE_ROWS || (rows <= 4 * RBMVI_TILE_ROWS && !rbmvi_stride_crowds(b.stride));
}

/* One block of a, against rows [p, p + depth) of every panel of b. */
static void rbmvi_gemm_block(const rbmvi_worker *worker, const rbmvi_gemm *gemm, rbmvi_strip strip, int p,
                             int one_row) {
    const rbmvi_kernels *kernels = worker->kernels;
    const float *bias = strip.bias;
    float *c = strip.c;
    for (int j = 0; j < gemm->c.columns; j += kernels->panel) {
        strip.columns = rbmvi_min(gemm->c.columns - j, kernels->panel);
        strip.c = c + j;
        strip.bias = bias ? bias + j : NULL;
        strip.b_stride = kernels->panel;
        if (gemm->packed) {
            strip.b = gemm->b.data + (ptrdiff_t)j * gemm->b.rows + (ptrdiff_t)p * kernels->panel;
        } else {
            rbmv_matrix b = rbmvi_columns(rbmvi_rows(gemm->b, p, p + strip.depth), j, j + strip.columns);
            if (rbmvi_reads_in_place(kernels, b, strip.rows)) {
                strip.b = b.data;
                strip.b_stride = b.stride;
            } else {
                rbmvi_pack_panel(kernels, worker->scratch, b);
                strip.b = worker->scratch;
            }
        }
        (one_row ? kernels->row_panel : kernels->tiles)(&strip);
    }
}

static void rbmvi_gemm_tiles(const rbmvi_worker *worker, const rbmvi_gemm *gemm, int one_row) {
    const rbmvi_kernels *kernels = worker->kernels;
    const int rows = gemm->c.rows, depth = gemm->a.columns;
    const int block_rows = rbmvi_even_piece(rows, RBMVI_BLOCK_ROWS, RBMVI_TILE_ROWS);
    const int block_depth = one_row && gemm->packed ? depth : rbmvi_even_piece(depth, kernels->depth, 16);
    float *turned = worker->scratch + (ptrdiff_t)kernels->depth * kernels->panel;
    for (int r = 0; r < rows; r += block_rows) {
        for (int p = 0; p < depth; p += block_depth) {
            const int last = p + block_depth >= depth;
            rbmvi_strip strip;
            strip.a = rbmvi_at(gemm->a, r, p);
            strip.a_row = rbmvi_row_step(gemm->a);
            strip.a_step = rbmvi_column_step(gemm->a);
            strip.b = NULL;
            strip.b_stride = 0;
            strip.c = rbmvi_row(gemm->c, r);
            strip.c_row = gemm->c.stride;
            strip.c_column = 1;
            strip.rows = rbmvi_min(rows - r, block_rows);
            strip.columns = 0;
            strip.depth = rbmvi_min(depth - p, block_depth);
            strip.alpha = gemm->desc.alpha;
            strip.beta = p ? 1 : gemm->desc.beta;
            strip.bias = last ? gemm->desc.bias : NULL;
            strip.activation = last ? gemm->desc.activation : RBMV_ACTIVATION_NONE;
            if (gemm->a.transposed && !one_row && gemm->c.columns > 2 * kernels->panel &&
                (strip.depth > 128 || rbmvi_stride_crowds(gemm->a.stride))) {
                strip.a_row = rbmvi_roomy_stride(strip.depth);
                strip.a_step = 1;
                kernels->transpose(turned, strip.a_row, strip.a, gemm->a.stride, strip.depth, strip.rows);
                strip.a = turned;
            }
            rbmvi_gemm_block(worker, gemm, strip, p, one_row);
        }
    }
}

/* Bias and activation, for the kernels that leave them out. */
static void rbmvi_gemm_finish(const rbmvi_kernels *kernels, const rbmvi_gemm *gemm) {
    rbmv_matrix c = gemm->c;
    for (int r = 0; gemm->desc.bias && r < c.rows; r++)
        kernels->blend(rbmvi_row(c, r), 1, rbmvi_row(c, r), 1, gemm->desc.bias, c.columns);
    kernels->activate(gemm->desc.activation, c.data, c.stride, c.rows, c.columns);
}

/* c = alpha a b + beta c by inner products, for few rows of a and a transposed b. Any layout of a and c will do. */
static void rbmvi_gemm_dots(const rbmvi_worker *worker, const rbmv_multiply_desc *desc, rbmv_matrix a, rbmv_matrix b,
                            rbmv_matrix c, int most_rows) {
    const int turn = rbmvi_column_step(a) != 1;
    const int most_depth = RBMVI_THIN_FLOATS / most_rows / RBMVI_LINE_FLOATS * RBMVI_LINE_FLOATS;
    const int block_depth = rbmvi_even_piece(a.columns, most_depth, RBMVI_LINE_FLOATS);
    for (int p = 0; p < a.columns; p += block_depth) {
        rbmvi_strip strip = {rbmvi_at(a, 0, p),
                             rbmvi_at(b, p, 0),
                             NULL,
                             c.data,
                             rbmvi_row_step(a),
                             1,
                             rbmvi_column_step(b),
                             rbmvi_row_step(c),
                             rbmvi_column_step(c),
                             c.rows,
                             c.columns,
                             rbmvi_min(a.columns - p, block_depth),
                             desc->alpha,
                             p ? 1 : desc->beta,
                             RBMV_ACTIVATION_NONE};
        if (turn) {
            strip.a_row = rbmvi_roomy_stride(strip.depth);
            worker->kernels->transpose(worker->scratch, strip.a_row, strip.a, a.stride, strip.depth, strip.rows);
            strip.a = worker->scratch;
        } else if (c.rows > 1 && c.columns >= 32 &&
                   ((uintptr_t)strip.a | (uintptr_t)a.stride * sizeof(float)) % RBMVI_LINE) {
            strip.a_row = rbmvi_roomy_stride(strip.depth); /* loads that straddle cache lines cost double */
            worker->kernels->copy(worker->scratch, strip.a_row, strip.a, a.stride, strip.rows, strip.depth);
            strip.a = worker->scratch;
        }
        worker->kernels->dots(&strip);
    }
}

/* One row of c = alpha a b + beta c as a sum of b's rows, which streams b in order. Any layout of a and c will do. */
static void rbmvi_gemm_row(const rbmvi_worker *worker, const rbmv_multiply_desc *desc, rbmv_matrix a, rbmv_matrix b,
                           rbmv_matrix c) {
    const rbmvi_kernels *kernels = worker->kernels;
    const ptrdiff_t step = rbmvi_column_step(c);
    float *sum = worker->scratch;
    for (int j = 0; j < c.columns; j += RBMVI_THIN_FLOATS / 2) {
        int columns = rbmvi_min(c.columns - j, RBMVI_THIN_FLOATS / 2);
        float *out = rbmvi_at(c, 0, j);
        memset(sum, 0, (size_t)columns * sizeof *sum);
        if (a.columns)
            kernels->add_rows(sum, columns, a.data, rbmvi_column_step(a), b.data + j, b.stride, a.columns);
        if (step == 1)
            kernels->blend(out, desc->alpha, sum, desc->beta, desc->beta == 0 ? sum : out, columns);
        else
            for (int i = 0; i < columns; i++)
                out[i * step] = desc->alpha * sum[i] + (desc->beta == 0 ? 0 : desc->beta * out[i * step]);
    }
}

/* Whether a result this narrow would leave too much of each tile empty. */
static int rbmvi_is_narrow(const rbmvi_kernels *kernels, int depth, int columns) {
    return columns == 1 || (columns < 2 * kernels->lanes && columns <= 12 && depth >= 8 * kernels->lanes);
}

/* A piece of a product whose whole result is rows x columns. The whole shape alone chooses the kernel, and so the
 * order of the sums: pieces cut at any row, or at any multiple of RBMVI_MAX_PANEL columns, give the whole's bits. */
static void rbmvi_gemm_piece(const rbmvi_worker *worker, const rbmvi_gemm *gemm, int rows, int columns) {
    const rbmv_matrix a = gemm->a, b = gemm->b, c = gemm->c;
    if (!c.rows || !c.columns)
        return;
    if (!a.columns) {
        for (int r = 0; r < c.rows; r++)
            rbmvi_gemm_row(worker, &gemm->desc, a, b, rbmvi_rows(c, r, r + 1));
    } else if (gemm->packed) {
        rbmvi_gemm_tiles(worker, gemm, rows == 1);
        return;
    } else if (b.transposed && (rows == 1 || (rows <= 12 && a.columns >= 8 * worker->kernels->lanes))) {
        rbmvi_gemm_dots(worker, &gemm->desc, a, b, c, rows);
    } else if (!a.transposed && rbmvi_is_narrow(worker->kernels, a.columns, columns)) {
        rbmvi_gemm_dots(worker, &gemm->desc, rbmv_matrix_transpose(b), rbmv_matrix_transpose(a),
                        rbmv_matrix_transpose(c), columns);
    } else if (rows == 1) {
        rbmvi_gemm_row(worker, &gemm->desc, a, b, c);
    } else if (columns == 1) {
        rbmvi_gemm_row(worker, &gemm->desc, rbmv_matrix_transpose(b), rbmv_matrix_transpose(a),
                       rbmv_matrix_transpose(c));
    } else {
        rbmvi_gemm_tiles(worker, gemm, 0);
        return;
    }
    rbmvi_gemm_finish(worker->kernels, gemm);
}

/* Rows [begin, end) of a product, on one worker. */
static void rbmvi_gemm_rows(const rbmvi_worker *worker, rbmvi_gemm gemm, int begin, int end) {
    int rows = gemm.c.rows;
    gemm.a = rbmvi_rows(gemm.a, begin, end);
    gemm.c = rbmvi_rows(gemm.c, begin, end);
    rbmvi_gemm_piece(worker, &gemm, rows, gemm.c.columns);
}

/* All of a product, on one worker. */
static void rbmvi_gemm_run(const rbmvi_worker *worker, rbmvi_gemm gemm) {
    rbmvi_gemm_piece(worker, &gemm, gemm.c.rows, gemm.c.columns);
}

#endif

/* Pastes the kernels once for each tier in this build. */
#ifndef RBMVI_SIMD_TIERS_H
#define RBMVI_SIMD_TIERS_H


#define RBMVI_TIER rbmvi_scalar
/* Template: all of one tier's kernels, and its table. */
#ifndef RBMVI_TIER
#define RBMVI_TIER rbmvi_scalar /* when an editor or a linter opens this file alone */
#endif

/* Template: arithmetic on whole arrays. */

/* out[i] = `value`, in which RBMVI_AT(x) is x[i]. */
#define RBMVI_EACH(value)                                                                                              \
    int i = 0;                                                                                                         \
    for (; i + RBMVI_LANES <= count; i += RBMVI_LANES) {                                                               \
        const int left = RBMVI_LANES;                                                                                  \
        rbmvi_vstore(out + i, value);                                                                                  \
    }                                                                                                                  \
    if (i < count) {                                                                                                   \
        const int left = count - i;                                                                                    \
        rbmvi_vstore_part(out + i, value, left);                                                                       \
    }
#define RBMVI_AT(x) rbmvi_vload_up_to((x) + i, left)

RBMVI_KERNEL void RBMVI_V(blend)(float *out, float a, const float *x, float b, const float *y, int count) {
    RBMVI_EACH(rbmvi_vfma(rbmvi_vset(a), RBMVI_AT(x), rbmvi_vmul(rbmvi_vset(b), RBMVI_AT(y))))
}

RBMVI_KERNEL void RBMVI_V(affine)(float *out, float a, const float *x, float b, int count) {
    RBMVI_EACH(rbmvi_vfma(rbmvi_vset(a), RBMVI_AT(x), rbmvi_vset(b)))
}

RBMVI_KERNEL void RBMVI_V(product)(float *out, float a, const float *x, const float *y, int count) {
    RBMVI_EACH(rbmvi_vmul(rbmvi_vmul(rbmvi_vset(a), RBMVI_AT(x)), RBMVI_AT(y)))
}

RBMVI_KERNEL void RBMVI_V(add_product)(float *out, float a, const float *x, const float *y, int count) {
    RBMVI_EACH(rbmvi_vfma(rbmvi_vmul(rbmvi_vset(a), RBMVI_AT(x)), RBMVI_AT(y), RBMVI_AT(out)))
}

#undef RBMVI_EACH
#undef RBMVI_AT

RBMVI_KERNEL void RBMVI_V(moments)(const float *x, int count, float origin, float sums[2]) {
    rbmvi_vf sum = rbmvi_vset(0), squares = sum;
    float totals[4];
    for (int i = 0; i < count; i += RBMVI_LANES) {
        rbmvi_vf d = rbmvi_vsub(rbmvi_vload_up_to(x + i, count - i), rbmvi_vset(origin));
        if (count - i < RBMVI_LANES)
            d = rbmvi_vif_less(rbmvi_vto_float(rbmvi_viramp()), rbmvi_vset((float)(count - i)), d, rbmvi_vset(0));
        sum = rbmvi_vadd(sum, d);
        squares = rbmvi_vfma(d, d, squares);
    }
    rbmvi_vsums(sum, squares, sum, squares, totals);
    sums[0] = totals[0];
    sums[1] = totals[1];
}

/* On the bits, so that -ffast-math cannot assume NaN away: a magnitude at or over the limit carries into bit 31. */
RBMVI_KERNEL int RBMVI_V(bounded)(const float *x, int count, float limit) {
    rbmvi_vi headroom = rbmvi_viset(0x80000000u - rbmvi_float_bits(limit)), over = rbmvi_viset(0);
    rbmvi_vf counts;
    float totals[4];
    for (int i = 0; i < count; i += RBMVI_LANES) {
        rbmvi_vi magnitude = rbmvi_viand(rbmvi_vbits(rbmvi_vload_up_to(x + i, count - i)), rbmvi_viset(0x7fffffff));
        over = rbmvi_viadd(over, rbmvi_viright(rbmvi_viadd(magnitude, headroom), 31));
    }
    counts = rbmvi_vto_float(over);
    rbmvi_vsums(counts, counts, counts, counts, totals);
    return totals[0] < 0.5f;
}

/* Template: exp, log and the activations built on them. docs/kernels.md states their error. */

/* exp(x) = 2^n (1 + e). Returns e, from the series of exp(r) - 1 for r = x - n ln 2, which is at most ln 2 / 2. The
 * first part of ln 2 has few enough bits that n times it is exact. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(exp_reduce)(rbmvi_vf x, rbmvi_vi *n) {
    rbmvi_vf whole, r, series;
    *n = rbmvi_vround(rbmvi_vmul(x, rbmvi_vset(1.44269504f)));
    whole = rbmvi_vto_float(*n);
    r = rbmvi_vfma(whole, rbmvi_vset(-0.693145751953125f), x);
    r = rbmvi_vfma(whole, rbmvi_vset(-1.42860682e-6f), r);
    series = rbmvi_vfma(r, rbmvi_vset(1.0f / 5040), rbmvi_vset(1.0f / 720));
    series = rbmvi_vfma(r, series, rbmvi_vset(1.0f / 120));
    series = rbmvi_vfma(r, series, rbmvi_vset(1.0f / 24));
    series = rbmvi_vfma(r, series, rbmvi_vset(1.0f / 6));
    series = rbmvi_vfma(r, series, rbmvi_vset(1.0f / 2));
    return rbmvi_vfma(rbmvi_vmul(r, r), series, r);
}

/* 2^n for n from -126 to 127, and 0 for -127. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(power_of_two)(rbmvi_vi n) {
    return rbmvi_vfrom_bits(rbmvi_vileft(rbmvi_viadd(n, rbmvi_viset(127)), 23));
}

RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(clamp)(rbmvi_vf x, float low, float high) {
    return rbmvi_vmin(rbmvi_vset(high), rbmvi_vmax(rbmvi_vset(low), x));
}

/* exp(x), with x held below `high`, which is at most 88. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(exp_below)(rbmvi_vf x, float high) {
    rbmvi_vi n;
    rbmvi_vf e = RBMVI_V(exp_reduce)(RBMVI_V(clamp)(x, -88, high), &n);
    return rbmvi_vmul(rbmvi_vadd(e, rbmvi_vset(1)), RBMVI_V(power_of_two)(n));
}

/* 2^128 is no float, so large results take a last factor of two on the other side. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(exp)(rbmvi_vf x) {
    rbmvi_vi n;
    rbmvi_vf e = RBMVI_V(exp_reduce)(RBMVI_V(clamp)(x, -88, 89), &n);
    rbmvi_vf factor = rbmvi_vif_less(x, rbmvi_vset(1), rbmvi_vset(1), rbmvi_vset(2));
    n = rbmvi_viadd(n, rbmvi_vround(rbmvi_vsub(rbmvi_vset(1), factor)));
    return rbmvi_vmul(rbmvi_vfma(e, factor, factor), RBMVI_V(power_of_two)(n));
}

/* log(1 + x) = 2 atanh(s) with s = x / (2 + x), for |s| <= 1/3. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(log_near_one)(rbmvi_vf x) {
    rbmvi_vf twice = rbmvi_vdiv(x, rbmvi_vfma(x, rbmvi_vset(0.5f), rbmvi_vset(1)));
    rbmvi_vf s2 = rbmvi_vmul(rbmvi_vmul(twice, twice), rbmvi_vset(0.25f));
    rbmvi_vf series = rbmvi_vfma(s2, rbmvi_vset(1.0f / 13), rbmvi_vset(1.0f / 11));
    series = rbmvi_vfma(s2, series, rbmvi_vset(1.0f / 9));
    series = rbmvi_vfma(s2, series, rbmvi_vset(1.0f / 7));
    series = rbmvi_vfma(s2, series, rbmvi_vset(1.0f / 5));
    series = rbmvi_vfma(s2, series, rbmvi_vset(1.0f / 3));
    return rbmvi_vfma(rbmvi_vmul(twice, s2), series, twice);
}

/* For a positive normal x = 2^n m. The offset to the bits puts m between the square roots of 1/2 and 2. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(log_positive)(rbmvi_vf x) {
    const uint32_t root_half = 0x3f3504f3u, one = 0x3f800000u;
    rbmvi_vi bits = rbmvi_viadd(rbmvi_vbits(x), rbmvi_viset(one - root_half));
    rbmvi_vf n = rbmvi_vto_float(rbmvi_viadd(rbmvi_viright(bits, 23), rbmvi_viset(0u - 127)));
    rbmvi_vf m = rbmvi_vfrom_bits(rbmvi_viadd(rbmvi_viand(bits, rbmvi_viset(0x7fffff)), rbmvi_viset(root_half)));
    return rbmvi_vfma(n, rbmvi_vset(0.693147181f), RBMVI_V(log_near_one)(rbmvi_vsub(m, rbmvi_vset(1))));
}

RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(log)(rbmvi_vf x) {
    rbmvi_vf y = rbmvi_vif_less(x, rbmvi_vfrom_bits(rbmvi_viset(0x7f800000u)), RBMVI_V(log_positive)(x), x);
    y = rbmvi_vif_less(x, rbmvi_vset(1.17549435e-38f), rbmvi_vfrom_bits(rbmvi_viset(0xff800000u)), y);
    return rbmvi_vif_less(x, rbmvi_vset(0), rbmvi_vfrom_bits(rbmvi_viset(0x7fc00000u)), y);
}

RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(logistic)(rbmvi_vf x) {
    rbmvi_vf one = rbmvi_vset(1);
    return rbmvi_vdiv(one, rbmvi_vadd(one, RBMVI_V(exp_below)(rbmvi_vsub(rbmvi_vset(0), x), 87)));
}

/* From exp(2x) - 1, which keeps the relative error small near zero. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(tanh)(rbmvi_vf x) {
    rbmvi_vi n;
    rbmvi_vf e = RBMVI_V(exp_reduce)(RBMVI_V(clamp)(rbmvi_vadd(x, x), -20, 20), &n);
    rbmvi_vf scale = RBMVI_V(power_of_two)(n);
    e = rbmvi_vif_less(rbmvi_vmul(x, x), rbmvi_vset(0.03f), e, rbmvi_vfma(e, scale, rbmvi_vsub(scale, rbmvi_vset(1))));
    return rbmvi_vdiv(e, rbmvi_vadd(e, rbmvi_vset(2)));
}

RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(relu)(rbmvi_vf x) { return rbmvi_vmax(rbmvi_vset(0), x); }

/* max(x, 0) + log(1 + exp(-|x|)) neither overflows nor loses the negative tail. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(softplus)(rbmvi_vf x) {
    rbmvi_vf tail = RBMVI_V(exp_below)(rbmvi_vmin(rbmvi_vsub(rbmvi_vset(0), x), x), 0);
    return rbmvi_vadd(RBMVI_V(relu)(x), RBMVI_V(log_near_one)(tail));
}

#define RBMVI_MAP(function)                                                                                            \
    for (int r = 0; r < rows; r++)                                                                                     \
        for (int i = 0; i < columns; i += RBMVI_LANES) {                                                               \
            rbmvi_vf y = RBMVI_V(function)(rbmvi_vload_up_to(x + r * stride + i, columns - i));                        \
            rbmvi_vstore_up_to(x + r * stride + i, y, columns - i);                                                    \
        }

RBMVI_KERNEL void RBMVI_V(activate)(rbmv_activation activation, float *x, ptrdiff_t stride, int rows, int columns) {
    switch (activation) {
    case RBMV_ACTIVATION_NONE: break;
    case RBMV_ACTIVATION_LOGISTIC: RBMVI_MAP(logistic) break;
    case RBMV_ACTIVATION_TANH: RBMVI_MAP(tanh) break;
    case RBMV_ACTIVATION_RELU: RBMVI_MAP(relu) break;
    case RBMV_ACTIVATION_SOFTPLUS: RBMVI_MAP(softplus) break;
    case RBMV_ACTIVATION_EXP: RBMVI_MAP(exp) break;
    case RBMV_ACTIVATION_LOG: RBMVI_MAP(log) break;
    }
}

#undef RBMVI_MAP

/* Template: Bernoulli and normal draws. Needs functions.inc. */

RBMVI_KERNEL_INLINE rbmvi_vi RBMVI_V(stir)(rbmvi_vi x, uint32_t odd) {
    x = rbmvi_vimul(x, rbmvi_viset(odd));
    return rbmvi_vixor(x, rbmvi_viright(x, 15));
}

/* Uniform draws in [0, 1) for elements first, first + 1, ...: a keyed hash of the index, with 24 bits kept. Half the
 * key enters between two rounds, so that two keys do not give one sequence at two offsets. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(uniform)(uint64_t key, int first) {
    rbmvi_vi x = rbmvi_viadd(rbmvi_viramp(), rbmvi_viset((uint32_t)first + (uint32_t)key));
    x = rbmvi_viadd(RBMVI_V(stir)(x, 0x9e3779b1u), rbmvi_viset((uint32_t)(key >> 32)));
    x = RBMVI_V(stir)(RBMVI_V(stir)(x, 0x85ebca6bu), 0xc2b2ae35u);
    return rbmvi_vmul(rbmvi_vto_float(rbmvi_viright(x, 8)), rbmvi_vset(1.0f / 16777216));
}

RBMVI_KERNEL void RBMVI_V(bernoulli)(float *out, const float *p, int count, uint64_t key) {
    for (int i = 0; i < count; i += RBMVI_LANES) {
        rbmvi_vf chance = rbmvi_vload_up_to(p + i, count - i);
        rbmvi_vf state = rbmvi_vif_less(RBMVI_V(uniform)(key, i), chance, rbmvi_vset(1), rbmvi_vset(0));
        rbmvi_vstore_up_to(out + i, state, count - i);
    }
}

/* Box and Muller's transform. Half a turn gives the sine every value once, so one short series is enough. */
RBMVI_KERNEL void RBMVI_V(normal)(float *out, const float *mean, float deviation, int count, uint64_t key) {
    uint64_t angle_key = key * 0x9e3779b97f4a7c15u + 0x6a09e667f3bcc909u;
    for (int i = 0; i < count; i += RBMVI_LANES) {
        rbmvi_vf logarithm = RBMVI_V(log_positive)(rbmvi_vsub(rbmvi_vset(1), RBMVI_V(uniform)(key, i)));
        rbmvi_vf radius = rbmvi_vsqrt(rbmvi_vmax(rbmvi_vset(1e-30f), rbmvi_vmul(logarithm, rbmvi_vset(-2))));
        rbmvi_vf angle = rbmvi_vfma(RBMVI_V(uniform)(angle_key, i), rbmvi_vset(3.14159265f), rbmvi_vset(-1.57079633f));
        rbmvi_vf square = rbmvi_vmul(angle, angle), draw;
        rbmvi_vf sine = rbmvi_vfma(square, rbmvi_vset(-1.0f / 39916800.0f), rbmvi_vset(1.0f / 362880));
        sine = rbmvi_vfma(square, sine, rbmvi_vset(-1.0f / 5040));
        sine = rbmvi_vfma(square, sine, rbmvi_vset(1.0f / 120));
        sine = rbmvi_vfma(square, sine, rbmvi_vset(-1.0f / 6));
        sine = rbmvi_vfma(rbmvi_vmul(square, angle), sine, angle);
        draw = rbmvi_vfma(rbmvi_vmul(radius, sine), rbmvi_vset(deviation), rbmvi_vload_up_to(mean + i, count - i));
        rbmvi_vstore_up_to(out + i, draw, count - i);
    }
}

/* Template: copies that put a block of a matrix in the order that the product kernels read. */

RBMVI_KERNEL void RBMVI_V(copy)(float *to, ptrdiff_t to_stride, const float *from, ptrdiff_t from_stride, int rows,
                                int columns) {
    for (int j = 0; j < columns; j += 2 * RBMVI_LANES) {
        int left = columns - j;
        if (left >= 2 * RBMVI_LANES) {
            for (int r = 0; r < rows; r++) {
                rbmvi_vstore(to + r * to_stride + j, rbmvi_vload(from + r * from_stride + j));
                rbmvi_vstore(to + r * to_stride + j + RBMVI_LANES,
                             rbmvi_vload(from + r * from_stride + j + RBMVI_LANES));
            }
            continue;
        }
        for (int i = j; i < columns; i += RBMVI_LANES)
            for (int r = 0; r < rows; r++)
                rbmvi_vstore(to + r * to_stride + i, rbmvi_vload_up_to(from + r * from_stride + i, columns - i));
    }
}

RBMVI_KERNEL void RBMVI_V(transpose)(float *to, ptrdiff_t to_stride, const float *from, ptrdiff_t from_stride, int rows,
                                     int columns) {
    float edge[RBMVI_LANES * 4] = {0};
    for (int r = 0; r < rows; r += RBMVI_LANES) {
        const float *band = from + r * from_stride;
        int height = rbmvi_min(rows - r, RBMVI_LANES), j = 0;
        rbmvi_vf four[4];
        if (height < RBMVI_LANES)
            memset(edge, 0, sizeof edge);
        for (; j + 4 <= columns; j += 4) {
            if (height == RBMVI_LANES) {
                rbmvi_vload_columns(band + j, from_stride, four);
            } else {
                for (int i = 0; i < height; i++)
                    memcpy(edge + 4 * i, band + i * from_stride + j, 4 * sizeof *edge);
                rbmvi_vload_columns(edge, 4, four);
            }
            rbmvi_vstore(to + j * to_stride + r, four[0]);
            rbmvi_vstore(to + (j + 1) * to_stride + r, four[1]);
            rbmvi_vstore(to + (j + 2) * to_stride + r, four[2]);
            rbmvi_vstore(to + (j + 3) * to_stride + r, four[3]);
        }
        for (; j < columns; j++)
            for (int i = 0; i < RBMVI_LANES; i++)
                to[j * to_stride + r + i] = i < height ? band[i * from_stride + j] : 0;
    }
}

/* Template: the register tile of the matrix product, up to 6 rows by 2 or 4 vectors. Needs functions.inc.
 *
 * The accumulators have names because -O2 leaves a looped array of them in memory. `rows` and `vectors` are constants
 * wherever the tile is inlined, so the tests on them cost nothing. */

#define RBMVI_ROW_START(i) rbmvi_vf c##i##0 = zero, c##i##1 = zero, c##i##2 = zero, c##i##3 = zero;
#define RBMVI_ROW_STEP(i, address)                                                                                     \
    if (rows > (i)) {                                                                                                  \
        rbmvi_vf x = rbmvi_vset(*(address));                                                                           \
        c##i##0 = rbmvi_vfma(x, b0, c##i##0);                                                                          \
        c##i##1 = vectors > 1 ? rbmvi_vfma(x, b1, c##i##1) : zero;                                                     \
        c##i##2 = vectors > 2 ? rbmvi_vfma(x, b2, c##i##2) : zero;                                                     \
        c##i##3 = vectors > 3 ? rbmvi_vfma(x, b3, c##i##3) : zero;                                                     \
    }
#define RBMVI_TILE_STEP()                                                                                              \
    {                                                                                                                  \
        rbmvi_vf b0 = rbmvi_vload(b + at_b), b1 = vectors > 1 ? rbmvi_vload(b + at_b + RBMVI_LANES) : zero;            \
        rbmvi_vf b2 = vectors > 2 ? rbmvi_vload(b + at_b + 2 * RBMVI_LANES) : zero;                                    \
        rbmvi_vf b3 = vectors > 3 ? rbmvi_vload(b + at_b + 3 * RBMVI_LANES) : zero;                                    \
        RBMVI_ROW_STEP(0, a + at_a)                                                                                    \
        RBMVI_ROW_STEP(1, a + at_a + a_row)                                                                            \
        RBMVI_ROW_STEP(2, a + at_a + 2 * a_row)                                                                        \
        RBMVI_ROW_STEP(3, a + at_a + 3 * a_row)                                                                        \
        RBMVI_ROW_STEP(4, a + at_a + 4 * a_row)                                                                        \
        RBMVI_ROW_STEP(5, a + at_a + 5 * a_row)                                                                        \
        at_a += a_step;                                                                                                \
        at_b += b_stride;                                                                                              \
    }
#define RBMVI_PUT(i, j, old)                                                                                           \
    if (rows > (i) && vectors > (j)) {                                                                                 \
        float *to = c + (i)*c_row + (j)*RBMVI_LANES;                                                                   \
        rbmvi_vf y = rbmvi_vfma(alpha, c##i##j, rbmvi_vload(bias + (j)*RBMVI_LANES));                                  \
        rbmvi_vstore(to, (old) ? rbmvi_vfma(beta, rbmvi_vload(to), y) : y);                                            \
    }
#define RBMVI_ROW_PUT(i, old) RBMVI_PUT(i, 0, old) RBMVI_PUT(i, 1, old) RBMVI_PUT(i, 2, old) RBMVI_PUT(i, 3, old)
#define RBMVI_TILE_PUT(old)                                                                                            \
    RBMVI_ROW_PUT(0, old)                                                                                              \
    RBMVI_ROW_PUT(1, old) RBMVI_ROW_PUT(2, old) RBMVI_ROW_PUT(3, old) RBMVI_ROW_PUT(4, old) RBMVI_ROW_PUT(5, old)

/* Reads and writes whole vectors of c and bias. */
RBMVI_KERNEL_INLINE void RBMVI_V(tile)(const int rows, const int vectors, const rbmvi_strip *strip, const float *a,
                                       const float *bias, float *c, ptrdiff_t c_row) {
    const ptrdiff_t a_row = strip->a_row, a_step = strip->a_step, b_stride = strip->b_stride;
    const float *b = strip->b;
    rbmvi_vf zero = rbmvi_vset(0), alpha, beta;
    ptrdiff_t at_a = 0, at_b = 0;
    int left = strip->depth;
    RBMVI_ROW_START(0)
    RBMVI_ROW_START(1)
    RBMVI_ROW_START(2)
    RBMVI_ROW_START(3)
    RBMVI_ROW_START(4)
    RBMVI_ROW_START(5)
    if (rows == RBMVI_TILE_ROWS && vectors == RBMVI_V(tile_vectors))
        for (; left >= 2; left -= 2) {
            RBMVI_TILE_STEP()
            RBMVI_TILE_STEP()
        }
    for (; left > 0; left--)
        RBMVI_TILE_STEP()
    alpha = rbmvi_vset(strip->alpha);
    beta = rbmvi_vset(strip->beta);
    if (strip->beta == 0) {
        RBMVI_TILE_PUT(0)
    } else {
        RBMVI_TILE_PUT(1)
    }
}

#define RBMVI_TILE_CASE(rows, vectors)                                                                                 \
    case (vectors)*8 + (rows):                                                                                         \
        RBMVI_V(tile)(rows, vectors, strip, a, bias, c, c_row);                                                        \
        break;
#define RBMVI_TILE_CASES(vectors)                                                                                      \
    RBMVI_TILE_CASE(1, vectors)                                                                                        \
    RBMVI_TILE_CASE(2, vectors)                                                                                        \
    RBMVI_TILE_CASE(3, vectors) RBMVI_TILE_CASE(4, vectors) RBMVI_TILE_CASE(5, vectors) RBMVI_TILE_CASE(6, vectors)

RBMVI_KERNEL RBMVI_NO_INLINE void RBMVI_V(any_tile)(int rows, int vectors, const rbmvi_strip *strip, const float *a,
                                                    const float *bias, float *c, ptrdiff_t c_row) {
    switch (vectors * 8 + rows) {
        RBMVI_TILE_CASES(1)
        RBMVI_TILE_CASES(2)
#if RBMVI_V(tile_vectors) == 4
        RBMVI_TILE_CASES(3)
        RBMVI_TILE_CASES(4)
#endif
    default: break;
    }
}

RBMVI_KERNEL void RBMVI_V(tiles)(const rbmvi_strip *strip) {
    enum { panel = RBMVI_V(tile_vectors) * RBMVI_LANES };
    const int columns = strip->columns, vectors = rbmvi_divide_up(columns, RBMVI_LANES);
    float bias[panel] = {0}, edge[RBMVI_TILE_ROWS * panel];
    if (strip->bias)
        memcpy(bias, strip->bias, (size_t)columns * sizeof *bias);
    for (int r = 0, rows; r < strip->rows; r += rows) {
        const float *a = strip->a + r * strip->a_row;
        float *c = strip->c + r * strip->c_row;
        int left = strip->rows - r;
        /* Two middling tiles beat a full one and a sliver, which would wait on its few chains. */
        rows = left <= RBMVI_TILE_ROWS ? left : left < 2 * RBMVI_TILE_ROWS - 2 ? (left + 1) / 2 : RBMVI_TILE_ROWS;
        if (columns % RBMVI_LANES == 0) {
            RBMVI_V(any_tile)(rows, vectors, strip, a, bias, c, strip->c_row);
        } else {
            if (strip->beta != 0)
                RBMVI_V(copy)(edge, panel, c, strip->c_row, rows, columns);
            RBMVI_V(any_tile)(rows, vectors, strip, a, bias, edge, panel);
            for (int i = 0; i < rows; i++)
                for (int j = 0; j < columns; j += RBMVI_LANES)
                    rbmvi_vstore_up_to(c + i * strip->c_row + j, rbmvi_vload(edge + i * panel + j), columns - j);
        }
        if (strip->activation != RBMV_ACTIVATION_NONE)
            RBMVI_V(activate)(strip->activation, c, strip->c_row, rows, columns);
    }
}

#undef RBMVI_ROW_START
#undef RBMVI_ROW_STEP
#undef RBMVI_TILE_STEP
#undef RBMVI_PUT
#undef RBMVI_ROW_PUT
#undef RBMVI_TILE_PUT
#undef RBMVI_TILE_CASE
#undef RBMVI_TILE_CASES

/* Template: products too thin to repay packing. Needs functions.inc. */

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

#define RBMVI_DOT_ROWS(each, x) each(0, x) each(1, x) each(2, x) each(3, x) each(4, x)
#define RBMVI_DOT_START(i, x) rbmvi_vf s##i##0 = (x), s##i##1 = (x), s##i##2 = (x), s##i##3 = (x);
#define RBMVI_DOT_LOAD(i, left) rbmvi_vf x##i = rows > (i) ? rbmvi_vload_up_to(a + (i)*a_row + p, left) : zero;
#define RBMVI_DOT_ADD(i, j) s##i##j = rows > (i) ? rbmvi_vfma(x##i, y, s##i##j) : zero;
#define RBMVI_DOT_COLUMN(j, left)                                                                                      \
    y = rbmvi_vload_up_to(b##j + p, left);                                                                             \
    RBMVI_DOT_ROWS(RBMVI_DOT_ADD, j)
#define RBMVI_DOT_STEP(left)                                                                                           \
    {                                                                                                                  \
        RBMVI_DOT_ROWS(RBMVI_DOT_LOAD, left)                                                                           \
        RBMVI_DOT_COLUMN(0, left) RBMVI_DOT_COLUMN(1, left) RBMVI_DOT_COLUMN(2, left) RBMVI_DOT_COLUMN(3, left)        \
    }
#define RBMVI_DOT_PUT(i, sums)                                                                                         \
    if (rows > (i)) {                                                                                                  \
        rbmvi_vsums(s##i##0, s##i##1, s##i##2, s##i##3, sums);                                                         \
        RBMVI_V(dot_put)(strip, c + (i)*strip->c_row, columns, sums);                                                  \
    }

RBMVI_KERNEL_INLINE void RBMVI_V(dot_put)(const rbmvi_strip *strip, float *c, int columns, const float sums[4]) {
    if (strip->beta == 0 && columns == 4 && strip->c_column == 1 && strip->alpha == 1) {
        memcpy(c, sums, 4 * sizeof *c);
        return;
    }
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

/* Up to five rows and four columns of c, from (r, j). Columns past the last repeat it. */
RBMVI_KERNEL_INLINE void RBMVI_V(dot_tile)(const int rows, int columns, const rbmvi_strip *strip, int r, int j) {
    const ptrdiff_t a_row = strip->a_row;
    const float *a = strip->a + r * a_row, *b0 = strip->b + j * strip->b_stride;
    float *c = strip->c + r * strip->c_row + j * strip->c_column, sums[4];
    const float *b1 = columns > 1 ? b0 + strip->b_stride : b0, *b2 = columns > 2 ? b1 + strip->b_stride : b1;
    const float *b3 = columns > 3 ? b2 + strip->b_stride : b2;
    const int whole = strip->depth / RBMVI_LANES * RBMVI_LANES, tail = strip->depth % RBMVI_LANES;
    rbmvi_vf zero = rbmvi_vset(0), y;
    ptrdiff_t p = whole;
    RBMVI_DOT_ROWS(RBMVI_DOT_START, zero)
    if (tail)
        RBMVI_DOT_STEP(tail)
    for (p = 0; p < whole; p += RBMVI_LANES)
        RBMVI_DOT_STEP(RBMVI_LANES)
    RBMVI_DOT_ROWS(RBMVI_DOT_PUT, sums)
}

#undef RBMVI_DOT_ROWS
#undef RBMVI_DOT_START
#undef RBMVI_DOT_LOAD
#undef RBMVI_DOT_ADD
#undef RBMVI_DOT_COLUMN
#undef RBMVI_DOT_STEP
#undef RBMVI_DOT_PUT

RBMVI_KERNEL void RBMVI_V(dots)(const rbmvi_strip *shared) {
    const rbmvi_strip strip = *shared; /* a copy, which stores to c cannot alias */
    const int most_rows = RBMVI_V(tile_vectors) + 1;
    int j = 0;
    if (strip.rows == 1)
        for (; j + 4 <= strip.columns; j += 4)
            RBMVI_V(dot_tile)(1, 4, &strip, 0, j);
    for (; j < strip.columns; j += 4) {
        const int columns = rbmvi_min(strip.columns - j, 4);
        for (int r = 0, rows; r < strip.rows; r += rows) {
            const int left = strip.rows - r;
            rows = left <= most_rows ? left : rbmvi_min((left + 1) / 2, most_rows);
            if (most_rows > 3 && rows == 5)
                RBMVI_V(dot_tile)(5, columns, &strip, r, j);
            else if (most_rows > 3 && rows == 4)
                RBMVI_V(dot_tile)(4, columns, &strip, r, j);
            else if (rows == 3)
                RBMVI_V(dot_tile)(3, columns, &strip, r, j);
            else if (rows == 2)
                RBMVI_V(dot_tile)(2, columns, &strip, r, j);
            else
                RBMVI_V(dot_tile)(1, columns, &strip, r, j);
        }
    }
}


static const rbmvi_kernels RBMVI_V(kernels) = {
    RBMVI_LANES,
    RBMVI_V(tile_vectors) * RBMVI_LANES,
    RBMVI_LANES == 16 ? 128 : 320,
    RBMVI_V(tiles),
    RBMVI_V(row_panel),
    RBMVI_V(dots),
    RBMVI_V(add_rows),
    RBMVI_V(copy),
    RBMVI_V(transpose),
    RBMVI_V(activate),
    RBMVI_V(blend),
    RBMVI_V(affine),
    RBMVI_V(product),
    RBMVI_V(add_product),
    RBMVI_V(moments),
    RBMVI_V(bounded),
    RBMVI_V(bernoulli),
    RBMVI_V(normal),
};

#undef RBMVI_TIER

#ifdef RBMVI_X86
#define RBMVI_TIER rbmvi_sse2
/* Template: all of one tier's kernels, and its table. */
#ifndef RBMVI_TIER
#define RBMVI_TIER rbmvi_scalar /* when an editor or a linter opens this file alone */
#endif

/* Template: arithmetic on whole arrays. */

/* out[i] = `value`, in which RBMVI_AT(x) is x[i]. */
#define RBMVI_EACH(value)                                                                                              \
    int i = 0;                                                                                                         \
    for (; i + RBMVI_LANES <= count; i += RBMVI_LANES) {                                                               \
        const int left = RBMVI_LANES;                                                                                  \
        rbmvi_vstore(out + i, value);                                                                                  \
    }                                                                                                                  \
    if (i < count) {                                                                                                   \
        const int left = count - i;                                                                                    \
        rbmvi_vstore_part(out + i, value, left);                                                                       \
    }
#define RBMVI_AT(x) rbmvi_vload_up_to((x) + i, left)

RBMVI_KERNEL void RBMVI_V(blend)(float *out, float a, const float *x, float b, const float *y, int count) {
    RBMVI_EACH(rbmvi_vfma(rbmvi_vset(a), RBMVI_AT(x), rbmvi_vmul(rbmvi_vset(b), RBMVI_AT(y))))
}

RBMVI_KERNEL void RBMVI_V(affine)(float *out, float a, const float *x, float b, int count) {
    RBMVI_EACH(rbmvi_vfma(rbmvi_vset(a), RBMVI_AT(x), rbmvi_vset(b)))
}

RBMVI_KERNEL void RBMVI_V(product)(float *out, float a, const float *x, const float *y, int count) {
    RBMVI_EACH(rbmvi_vmul(rbmvi_vmul(rbmvi_vset(a), RBMVI_AT(x)), RBMVI_AT(y)))
}

RBMVI_KERNEL void RBMVI_V(add_product)(float *out, float a, const float *x, const float *y, int count) {
    RBMVI_EACH(rbmvi_vfma(rbmvi_vmul(rbmvi_vset(a), RBMVI_AT(x)), RBMVI_AT(y), RBMVI_AT(out)))
}

#undef RBMVI_EACH
#undef RBMVI_AT

RBMVI_KERNEL void RBMVI_V(moments)(const float *x, int count, float origin, float sums[2]) {
    rbmvi_vf sum = rbmvi_vset(0), squares = sum;
    float totals[4];
    for (int i = 0; i < count; i += RBMVI_LANES) {
        rbmvi_vf d = rbmvi_vsub(rbmvi_vload_up_to(x + i, count - i), rbmvi_vset(origin));
        if (count - i < RBMVI_LANES)
            d = rbmvi_vif_less(rbmvi_vto_float(rbmvi_viramp()), rbmvi_vset((float)(count - i)), d, rbmvi_vset(0));
        sum = rbmvi_vadd(sum, d);
        squares = rbmvi_vfma(d, d, squares);
    }
    rbmvi_vsums(sum, squares, sum, squares, totals);
    sums[0] = totals[0];
    sums[1] = totals[1];
}

/* On the bits, so that -ffast-math cannot assume NaN away: a magnitude at or over the limit carries into bit 31. */
RBMVI_KERNEL int RBMVI_V(bounded)(const float *x, int count, float limit) {
    rbmvi_vi headroom = rbmvi_viset(0x80000000u - rbmvi_float_bits(limit)), over = rbmvi_viset(0);
    rbmvi_vf counts;
    float totals[4];
    for (int i = 0; i < count; i += RBMVI_LANES) {
        rbmvi_vi magnitude = rbmvi_viand(rbmvi_vbits(rbmvi_vload_up_to(x + i, count - i)), rbmvi_viset(0x7fffffff));
        over = rbmvi_viadd(over, rbmvi_viright(rbmvi_viadd(magnitude, headroom), 31));
    }
    counts = rbmvi_vto_float(over);
    rbmvi_vsums(counts, counts, counts, counts, totals);
    return totals[0] < 0.5f;
}

/* Template: exp, log and the activations built on them. docs/kernels.md states their error. */

/* exp(x) = 2^n (1 + e). Returns e, from the series of exp(r) - 1 for r = x - n ln 2, which is at most ln 2 / 2. The
 * first part of ln 2 has few enough bits that n times it is exact. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(exp_reduce)(rbmvi_vf x, rbmvi_vi *n) {
    rbmvi_vf whole, r, series;
    *n = rbmvi_vround(rbmvi_vmul(x, rbmvi_vset(1.44269504f)));
    whole = rbmvi_vto_float(*n);
    r = rbmvi_vfma(whole, rbmvi_vset(-0.693145751953125f), x);
    r = rbmvi_vfma(whole, rbmvi_vset(-1.42860682e-6f), r);
    series = rbmvi_vfma(r, rbmvi_vset(1.0f / 5040), rbmvi_vset(1.0f / 720));
    series = rbmvi_vfma(r, series, rbmvi_vset(1.0f / 120));
    series = rbmvi_vfma(r, series, rbmvi_vset(1.0f / 24));
    series = rbmvi_vfma(r, series, rbmvi_vset(1.0f / 6));
    series = rbmvi_vfma(r, series, rbmvi_vset(1.0f / 2));
    return rbmvi_vfma(rbmvi_vmul(r, r), series, r);
}

/* 2^n for n from -126 to 127, and 0 for -127. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(power_of_two)(rbmvi_vi n) {
    return rbmvi_vfrom_bits(rbmvi_vileft(rbmvi_viadd(n, rbmvi_viset(127)), 23));
}

RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(clamp)(rbmvi_vf x, float low, float high) {
    return rbmvi_vmin(rbmvi_vset(high), rbmvi_vmax(rbmvi_vset(low), x));
}

/* exp(x), with x held below `high`, which is at most 88. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(exp_below)(rbmvi_vf x, float high) {
    rbmvi_vi n;
    rbmvi_vf e = RBMVI_V(exp_reduce)(RBMVI_V(clamp)(x, -88, high), &n);
    return rbmvi_vmul(rbmvi_vadd(e, rbmvi_vset(1)), RBMVI_V(power_of_two)(n));
}

/* 2^128 is no float, so large results take a last factor of two on the other side. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(exp)(rbmvi_vf x) {
    rbmvi_vi n;
    rbmvi_vf e = RBMVI_V(exp_reduce)(RBMVI_V(clamp)(x, -88, 89), &n);
    rbmvi_vf factor = rbmvi_vif_less(x, rbmvi_vset(1), rbmvi_vset(1), rbmvi_vset(2));
    n = rbmvi_viadd(n, rbmvi_vround(rbmvi_vsub(rbmvi_vset(1), factor)));
    return rbmvi_vmul(rbmvi_vfma(e, factor, factor), RBMVI_V(power_of_two)(n));
}

/* log(1 + x) = 2 atanh(s) with s = x / (2 + x), for |s| <= 1/3. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(log_near_one)(rbmvi_vf x) {
    rbmvi_vf twice = rbmvi_vdiv(x, rbmvi_vfma(x, rbmvi_vset(0.5f), rbmvi_vset(1)));
    rbmvi_vf s2 = rbmvi_vmul(rbmvi_vmul(twice, twice), rbmvi_vset(0.25f));
    rbmvi_vf series = rbmvi_vfma(s2, rbmvi_vset(1.0f / 13), rbmvi_vset(1.0f / 11));
    series = rbmvi_vfma(s2, series, rbmvi_vset(1.0f / 9));
    series = rbmvi_vfma(s2, series, rbmvi_vset(1.0f / 7));
    series = rbmvi_vfma(s2, series, rbmvi_vset(1.0f / 5));
    series = rbmvi_vfma(s2, series, rbmvi_vset(1.0f / 3));
    return rbmvi_vfma(rbmvi_vmul(twice, s2), series, twice);
}

/* For a positive normal x = 2^n m. The offset to the bits puts m between the square roots of 1/2 and 2. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(log_positive)(rbmvi_vf x) {
    const uint32_t root_half = 0x3f3504f3u, one = 0x3f800000u;
    rbmvi_vi bits = rbmvi_viadd(rbmvi_vbits(x), rbmvi_viset(one - root_half));
    rbmvi_vf n = rbmvi_vto_float(rbmvi_viadd(rbmvi_viright(bits, 23), rbmvi_viset(0u - 127)));
    rbmvi_vf m = rbmvi_vfrom_bits(rbmvi_viadd(rbmvi_viand(bits, rbmvi_viset(0x7fffff)), rbmvi_viset(root_half)));
    return rbmvi_vfma(n, rbmvi_vset(0.693147181f), RBMVI_V(log_near_one)(rbmvi_vsub(m, rbmvi_vset(1))));
}

RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(log)(rbmvi_vf x) {
    rbmvi_vf y = rbmvi_vif_less(x, rbmvi_vfrom_bits(rbmvi_viset(0x7f800000u)), RBMVI_V(log_positive)(x), x);
    y = rbmvi_vif_less(x, rbmvi_vset(1.17549435e-38f), rbmvi_vfrom_bits(rbmvi_viset(0xff800000u)), y);
    return rbmvi_vif_less(x, rbmvi_vset(0), rbmvi_vfrom_bits(rbmvi_viset(0x7fc00000u)), y);
}

RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(logistic)(rbmvi_vf x) {
    rbmvi_vf one = rbmvi_vset(1);
    return rbmvi_vdiv(one, rbmvi_vadd(one, RBMVI_V(exp_below)(rbmvi_vsub(rbmvi_vset(0), x), 87)));
}

/* From exp(2x) - 1, which keeps the relative error small near zero. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(tanh)(rbmvi_vf x) {
    rbmvi_vi n;
    rbmvi_vf e = RBMVI_V(exp_reduce)(RBMVI_V(clamp)(rbmvi_vadd(x, x), -20, 20), &n);
    rbmvi_vf scale = RBMVI_V(power_of_two)(n);
    e = rbmvi_vif_less(rbmvi_vmul(x, x), rbmvi_vset(0.03f), e, rbmvi_vfma(e, scale, rbmvi_vsub(scale, rbmvi_vset(1))));
    return rbmvi_vdiv(e, rbmvi_vadd(e, rbmvi_vset(2)));
}

RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(relu)(rbmvi_vf x) { return rbmvi_vmax(rbmvi_vset(0), x); }

/* max(x, 0) + log(1 + exp(-|x|)) neither overflows nor loses the negative tail. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(softplus)(rbmvi_vf x) {
    rbmvi_vf tail = RBMVI_V(exp_below)(rbmvi_vmin(rbmvi_vsub(rbmvi_vset(0), x), x), 0);
    return rbmvi_vadd(RBMVI_V(relu)(x), RBMVI_V(log_near_one)(tail));
}

#define RBMVI_MAP(function)                                                                                            \
    for (int r = 0; r < rows; r++)                                                                                     \
        for (int i = 0; i < columns; i += RBMVI_LANES) {                                                               \
            rbmvi_vf y = RBMVI_V(function)(rbmvi_vload_up_to(x + r * stride + i, columns - i));                        \
            rbmvi_vstore_up_to(x + r * stride + i, y, columns - i);                                                    \
        }

RBMVI_KERNEL void RBMVI_V(activate)(rbmv_activation activation, float *x, ptrdiff_t stride, int rows, int columns) {
    switch (activation) {
    case RBMV_ACTIVATION_NONE: break;
    case RBMV_ACTIVATION_LOGISTIC: RBMVI_MAP(logistic) break;
    case RBMV_ACTIVATION_TANH: RBMVI_MAP(tanh) break;
    case RBMV_ACTIVATION_RELU: RBMVI_MAP(relu) break;
    case RBMV_ACTIVATION_SOFTPLUS: RBMVI_MAP(softplus) break;
    case RBMV_ACTIVATION_EXP: RBMVI_MAP(exp) break;
    case RBMV_ACTIVATION_LOG: RBMVI_MAP(log) break;
    }
}

#undef RBMVI_MAP

/* Template: Bernoulli and normal draws. Needs functions.inc. */

RBMVI_KERNEL_INLINE rbmvi_vi RBMVI_V(stir)(rbmvi_vi x, uint32_t odd) {
    x = rbmvi_vimul(x, rbmvi_viset(odd));
    return rbmvi_vixor(x, rbmvi_viright(x, 15));
}

/* Uniform draws in [0, 1) for elements first, first + 1, ...: a keyed hash of the index, with 24 bits kept. Half the
 * key enters between two rounds, so that two keys do not give one sequence at two offsets. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(uniform)(uint64_t key, int first) {
    rbmvi_vi x = rbmvi_viadd(rbmvi_viramp(), rbmvi_viset((uint32_t)first + (uint32_t)key));
    x = rbmvi_viadd(RBMVI_V(stir)(x, 0x9e3779b1u), rbmvi_viset((uint32_t)(key >> 32)));
    x = RBMVI_V(stir)(RBMVI_V(stir)(x, 0x85ebca6bu), 0xc2b2ae35u);
    return rbmvi_vmul(rbmvi_vto_float(rbmvi_viright(x, 8)), rbmvi_vset(1.0f / 16777216));
}

RBMVI_KERNEL void RBMVI_V(bernoulli)(float *out, const float *p, int count, uint64_t key) {
    for (int i = 0; i < count; i += RBMVI_LANES) {
        rbmvi_vf chance = rbmvi_vload_up_to(p + i, count - i);
        rbmvi_vf state = rbmvi_vif_less(RBMVI_V(uniform)(key, i), chance, rbmvi_vset(1), rbmvi_vset(0));
        rbmvi_vstore_up_to(out + i, state, count - i);
    }
}

/* Box and Muller's transform. Half a turn gives the sine every value once, so one short series is enough. */
RBMVI_KERNEL void RBMVI_V(normal)(float *out, const float *mean, float deviation, int count, uint64_t key) {
    uint64_t angle_key = key * 0x9e3779b97f4a7c15u + 0x6a09e667f3bcc909u;
    for (int i = 0; i < count; i += RBMVI_LANES) {
        rbmvi_vf logarithm = RBMVI_V(log_positive)(rbmvi_vsub(rbmvi_vset(1), RBMVI_V(uniform)(key, i)));
        rbmvi_vf radius = rbmvi_vsqrt(rbmvi_vmax(rbmvi_vset(1e-30f), rbmvi_vmul(logarithm, rbmvi_vset(-2))));
        rbmvi_vf angle = rbmvi_vfma(RBMVI_V(uniform)(angle_key, i), rbmvi_vset(3.14159265f), rbmvi_vset(-1.57079633f));
        rbmvi_vf square = rbmvi_vmul(angle, angle), draw;
        rbmvi_vf sine = rbmvi_vfma(square, rbmvi_vset(-1.0f / 39916800.0f), rbmvi_vset(1.0f / 362880));
        sine = rbmvi_vfma(square, sine, rbmvi_vset(-1.0f / 5040));
        sine = rbmvi_vfma(square, sine, rbmvi_vset(1.0f / 120));
        sine = rbmvi_vfma(square, sine, rbmvi_vset(-1.0f / 6));
        sine = rbmvi_vfma(rbmvi_vmul(square, angle), sine, angle);
        draw = rbmvi_vfma(rbmvi_vmul(radius, sine), rbmvi_vset(deviation), rbmvi_vload_up_to(mean + i, count - i));
        rbmvi_vstore_up_to(out + i, draw, count - i);
    }
}

/* Template: copies that put a block of a matrix in the order that the product kernels read. */

RBMVI_KERNEL void RBMVI_V(copy)(float *to, ptrdiff_t to_stride, const float *from, ptrdiff_t from_stride, int rows,
                                int columns) {
    for (int j = 0; j < columns; j += 2 * RBMVI_LANES) {
        int left = columns - j;
        if (left >= 2 * RBMVI_LANES) {
            for (int r = 0; r < rows; r++) {
                rbmvi_vstore(to + r * to_stride + j, rbmvi_vload(from + r * from_stride + j));
                rbmvi_vstore(to + r * to_stride + j + RBMVI_LANES,
                             rbmvi_vload(from + r * from_stride + j + RBMVI_LANES));
            }
            continue;
        }
        for (int i = j; i < columns; i += RBMVI_LANES)
            for (int r = 0; r < rows; r++)
                rbmvi_vstore(to + r * to_stride + i, rbmvi_vload_up_to(from + r * from_stride + i, columns - i));
    }
}

RBMVI_KERNEL void RBMVI_V(transpose)(float *to, ptrdiff_t to_stride, const float *from, ptrdiff_t from_stride, int rows,
                                     int columns) {
    float edge[RBMVI_LANES * 4] = {0};
    for (int r = 0; r < rows; r += RBMVI_LANES) {
        const float *band = from + r * from_stride;
        int height = rbmvi_min(rows - r, RBMVI_LANES), j = 0;
        rbmvi_vf four[4];
        if (height < RBMVI_LANES)
            memset(edge, 0, sizeof edge);
        for (; j + 4 <= columns; j += 4) {
            if (height == RBMVI_LANES) {
                rbmvi_vload_columns(band + j, from_stride, four);
            } else {
                for (int i = 0; i < height; i++)
                    memcpy(edge + 4 * i, band + i * from_stride + j, 4 * sizeof *edge);
                rbmvi_vload_columns(edge, 4, four);
            }
            rbmvi_vstore(to + j * to_stride + r, four[0]);
            rbmvi_vstore(to + (j + 1) * to_stride + r, four[1]);
            rbmvi_vstore(to + (j + 2) * to_stride + r, four[2]);
            rbmvi_vstore(to + (j + 3) * to_stride + r, four[3]);
        }
        for (; j < columns; j++)
            for (int i = 0; i < RBMVI_LANES; i++)
                to[j * to_stride + r + i] = i < height ? band[i * from_stride + j] : 0;
    }
}

/* Template: the register tile of the matrix product, up to 6 rows by 2 or 4 vectors. Needs functions.inc.
 *
 * The accumulators have names because -O2 leaves a looped array of them in memory. `rows` and `vectors` are constants
 * wherever the tile is inlined, so the tests on them cost nothing. */

#define RBMVI_ROW_START(i) rbmvi_vf c##i##0 = zero, c##i##1 = zero, c##i##2 = zero, c##i##3 = zero;
#define RBMVI_ROW_STEP(i, address)                                                                                     \
    if (rows > (i)) {                                                                                                  \
        rbmvi_vf x = rbmvi_vset(*(address));                                                                           \
        c##i##0 = rbmvi_vfma(x, b0, c##i##0);                                                                          \
        c##i##1 = vectors > 1 ? rbmvi_vfma(x, b1, c##i##1) : zero;                                                     \
        c##i##2 = vectors > 2 ? rbmvi_vfma(x, b2, c##i##2) : zero;                                                     \
        c##i##3 = vectors > 3 ? rbmvi_vfma(x, b3, c##i##3) : zero;                                                     \
    }
#define RBMVI_TILE_STEP()                                                                                              \
    {                                                                                                                  \
        rbmvi_vf b0 = rbmvi_vload(b + at_b), b1 = vectors > 1 ? rbmvi_vload(b + at_b + RBMVI_LANES) : zero;            \
        rbmvi_vf b2 = vectors > 2 ? rbmvi_vload(b + at_b + 2 * RBMVI_LANES) : zero;                                    \
        rbmvi_vf b3 = vectors > 3 ? rbmvi_vload(b + at_b + 3 * RBMVI_LANES) : zero;                                    \
        RBMVI_ROW_STEP(0, a + at_a)                                                                                    \
        RBMVI_ROW_STEP(1, a + at_a + a_row)                                                                            \
        RBMVI_ROW_STEP(2, a + at_a + 2 * a_row)                                                                        \
        RBMVI_ROW_STEP(3, a + at_a + 3 * a_row)                                                                        \
        RBMVI_ROW_STEP(4, a + at_a + 4 * a_row)                                                                        \
        RBMVI_ROW_STEP(5, a + at_a + 5 * a_row)                                                                        \
        at_a += a_step;                                                                                                \
        at_b += b_stride;                                                                                              \
    }
#define RBMVI_PUT(i, j, old)                                                                                           \
    if (rows > (i) && vectors > (j)) {                                                                                 \
        float *to = c + (i)*c_row + (j)*RBMVI_LANES;                                                                   \
        rbmvi_vf y = rbmvi_vfma(alpha, c##i##j, rbmvi_vload(bias + (j)*RBMVI_LANES));                                  \
        rbmvi_vstore(to, (old) ? rbmvi_vfma(beta, rbmvi_vload(to), y) : y);                                            \
    }
#define RBMVI_ROW_PUT(i, old) RBMVI_PUT(i, 0, old) RBMVI_PUT(i, 1, old) RBMVI_PUT(i, 2, old) RBMVI_PUT(i, 3, old)
#define RBMVI_TILE_PUT(old)                                                                                            \
    RBMVI_ROW_PUT(0, old)                                                                                              \
    RBMVI_ROW_PUT(1, old) RBMVI_ROW_PUT(2, old) RBMVI_ROW_PUT(3, old) RBMVI_ROW_PUT(4, old) RBMVI_ROW_PUT(5, old)

/* Reads and writes whole vectors of c and bias. */
RBMVI_KERNEL_INLINE void RBMVI_V(tile)(const int rows, const int vectors, const rbmvi_strip *strip, const float *a,
                                       const float *bias, float *c, ptrdiff_t c_row) {
    const ptrdiff_t a_row = strip->a_row, a_step = strip->a_step, b_stride = strip->b_stride;
    const float *b = strip->b;
    rbmvi_vf zero = rbmvi_vset(0), alpha, beta;
    ptrdiff_t at_a = 0, at_b = 0;
    int left = strip->depth;
    RBMVI_ROW_START(0)
    RBMVI_ROW_START(1)
    RBMVI_ROW_START(2)
    RBMVI_ROW_START(3)
    RBMVI_ROW_START(4)
    RBMVI_ROW_START(5)
    if (rows == RBMVI_TILE_ROWS && vectors == RBMVI_V(tile_vectors))
        for (; left >= 2; left -= 2) {
            RBMVI_TILE_STEP()
            RBMVI_TILE_STEP()
        }
    for (; left > 0; left--)
        RBMVI_TILE_STEP()
    alpha = rbmvi_vset(strip->alpha);
    beta = rbmvi_vset(strip->beta);
    if (strip->beta == 0) {
        RBMVI_TILE_PUT(0)
    } else {
        RBMVI_TILE_PUT(1)
    }
}

#define RBMVI_TILE_CASE(rows, vectors)                                                                                 \
    case (vectors)*8 + (rows):                                                                                         \
        RBMVI_V(tile)(rows, vectors, strip, a, bias, c, c_row);                                                        \
        break;
#define RBMVI_TILE_CASES(vectors)                                                                                      \
    RBMVI_TILE_CASE(1, vectors)                                                                                        \
    RBMVI_TILE_CASE(2, vectors)                                                                                        \
    RBMVI_TILE_CASE(3, vectors) RBMVI_TILE_CASE(4, vectors) RBMVI_TILE_CASE(5, vectors) RBMVI_TILE_CASE(6, vectors)

RBMVI_KERNEL RBMVI_NO_INLINE void RBMVI_V(any_tile)(int rows, int vectors, const rbmvi_strip *strip, const float *a,
                                                    const float *bias, float *c, ptrdiff_t c_row) {
    switch (vectors * 8 + rows) {
        RBMVI_TILE_CASES(1)
        RBMVI_TILE_CASES(2)
#if RBMVI_V(tile_vectors) == 4
        RBMVI_TILE_CASES(3)
        RBMVI_TILE_CASES(4)
#endif
    default: break;
    }
}

RBMVI_KERNEL void RBMVI_V(tiles)(const rbmvi_strip *strip) {
    enum { panel = RBMVI_V(tile_vectors) * RBMVI_LANES };
    const int columns = strip->columns, vectors = rbmvi_divide_up(columns, RBMVI_LANES);
    float bias[panel] = {0}, edge[RBMVI_TILE_ROWS * panel];
    if (strip->bias)
        memcpy(bias, strip->bias, (size_t)columns * sizeof *bias);
    for (int r = 0, rows; r < strip->rows; r += rows) {
        const float *a = strip->a + r * strip->a_row;
        float *c = strip->c + r * strip->c_row;
        int left = strip->rows - r;
        /* Two middling tiles beat a full one and a sliver, which would wait on its few chains. */
        rows = left <= RBMVI_TILE_ROWS ? left : left < 2 * RBMVI_TILE_ROWS - 2 ? (left + 1) / 2 : RBMVI_TILE_ROWS;
        if (columns % RBMVI_LANES == 0) {
            RBMVI_V(any_tile)(rows, vectors, strip, a, bias, c, strip->c_row);
        } else {
            if (strip->beta != 0)
                RBMVI_V(copy)(edge, panel, c, strip->c_row, rows, columns);
            RBMVI_V(any_tile)(rows, vectors, strip, a, bias, edge, panel);
            for (int i = 0; i < rows; i++)
                for (int j = 0; j < columns; j += RBMVI_LANES)
                    rbmvi_vstore_up_to(c + i * strip->c_row + j, rbmvi_vload(edge + i * panel + j), columns - j);
        }
        if (strip->activation != RBMV_ACTIVATION_NONE)
            RBMVI_V(activate)(strip->activation, c, strip->c_row, rows, columns);
    }
}

#undef RBMVI_ROW_START
#undef RBMVI_ROW_STEP
#undef RBMVI_TILE_STEP
#undef RBMVI_PUT
#undef RBMVI_ROW_PUT
#undef RBMVI_TILE_PUT
#undef RBMVI_TILE_CASE
#undef RBMVI_TILE_CASES

/* Template: products too thin to repay packing. Needs functions.inc. */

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

#define RBMVI_DOT_ROWS(each, x) each(0, x) each(1, x) each(2, x) each(3, x) each(4, x)
#define RBMVI_DOT_START(i, x) rbmvi_vf s##i##0 = (x), s##i##1 = (x), s##i##2 = (x), s##i##3 = (x);
#define RBMVI_DOT_LOAD(i, left) rbmvi_vf x##i = rows > (i) ? rbmvi_vload_up_to(a + (i)*a_row + p, left) : zero;
#define RBMVI_DOT_ADD(i, j) s##i##j = rows > (i) ? rbmvi_vfma(x##i, y, s##i##j) : zero;
#define RBMVI_DOT_COLUMN(j, left)                                                                                      \
    y = rbmvi_vload_up_to(b##j + p, left);                                                                             \
    RBMVI_DOT_ROWS(RBMVI_DOT_ADD, j)
#define RBMVI_DOT_STEP(left)                                                                                           \
    {                                                                                                                  \
        RBMVI_DOT_ROWS(RBMVI_DOT_LOAD, left)                                                                           \
        RBMVI_DOT_COLUMN(0, left) RBMVI_DOT_COLUMN(1, left) RBMVI_DOT_COLUMN(2, left) RBMVI_DOT_COLUMN(3, left)        \
    }
#define RBMVI_DOT_PUT(i, sums)                                                                                         \
    if (rows > (i)) {                                                                                                  \
        rbmvi_vsums(s##i##0, s##i##1, s##i##2, s##i##3, sums);                                                         \
        RBMVI_V(dot_put)(strip, c + (i)*strip->c_row, columns, sums);                                                  \
    }

RBMVI_KERNEL_INLINE void RBMVI_V(dot_put)(const rbmvi_strip *strip, float *c, int columns, const float sums[4]) {
    if (strip->beta == 0 && columns == 4 && strip->c_column == 1 && strip->alpha == 1) {
        memcpy(c, sums, 4 * sizeof *c);
        return;
    }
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

/* Up to five rows and four columns of c, from (r, j). Columns past the last repeat it. */
RBMVI_KERNEL_INLINE void RBMVI_V(dot_tile)(const int rows, int columns, const rbmvi_strip *strip, int r, int j) {
    const ptrdiff_t a_row = strip->a_row;
    const float *a = strip->a + r * a_row, *b0 = strip->b + j * strip->b_stride;
    float *c = strip->c + r * strip->c_row + j * strip->c_column, sums[4];
    const float *b1 = columns > 1 ? b0 + strip->b_stride : b0, *b2 = columns > 2 ? b1 + strip->b_stride : b1;
    const float *b3 = columns > 3 ? b2 + strip->b_stride : b2;
    const int whole = strip->depth / RBMVI_LANES * RBMVI_LANES, tail = strip->depth % RBMVI_LANES;
    rbmvi_vf zero = rbmvi_vset(0), y;
    ptrdiff_t p = whole;
    RBMVI_DOT_ROWS(RBMVI_DOT_START, zero)
    if (tail)
        RBMVI_DOT_STEP(tail)
    for (p = 0; p < whole; p += RBMVI_LANES)
        RBMVI_DOT_STEP(RBMVI_LANES)
    RBMVI_DOT_ROWS(RBMVI_DOT_PUT, sums)
}

#undef RBMVI_DOT_ROWS
#undef RBMVI_DOT_START
#undef RBMVI_DOT_LOAD
#undef RBMVI_DOT_ADD
#undef RBMVI_DOT_COLUMN
#undef RBMVI_DOT_STEP
#undef RBMVI_DOT_PUT

RBMVI_KERNEL void RBMVI_V(dots)(const rbmvi_strip *shared) {
    const rbmvi_strip strip = *shared; /* a copy, which stores to c cannot alias */
    const int most_rows = RBMVI_V(tile_vectors) + 1;
    int j = 0;
    if (strip.rows == 1)
        for (; j + 4 <= strip.columns; j += 4)
            RBMVI_V(dot_tile)(1, 4, &strip, 0, j);
    for (; j < strip.columns; j += 4) {
        const int columns = rbmvi_min(strip.columns - j, 4);
        for (int r = 0, rows; r < strip.rows; r += rows) {
            const int left = strip.rows - r;
            rows = left <= most_rows ? left : rbmvi_min((left + 1) / 2, most_rows);
            if (most_rows > 3 && rows == 5)
                RBMVI_V(dot_tile)(5, columns, &strip, r, j);
            else if (most_rows > 3 && rows == 4)
                RBMVI_V(dot_tile)(4, columns, &strip, r, j);
            else if (rows == 3)
                RBMVI_V(dot_tile)(3, columns, &strip, r, j);
            else if (rows == 2)
                RBMVI_V(dot_tile)(2, columns, &strip, r, j);
            else
                RBMVI_V(dot_tile)(1, columns, &strip, r, j);
        }
    }
}


static const rbmvi_kernels RBMVI_V(kernels) = {
    RBMVI_LANES,
    RBMVI_V(tile_vectors) * RBMVI_LANES,
    RBMVI_LANES == 16 ? 128 : 320,
    RBMVI_V(tiles),
    RBMVI_V(row_panel),
    RBMVI_V(dots),
    RBMVI_V(add_rows),
    RBMVI_V(copy),
    RBMVI_V(transpose),
    RBMVI_V(activate),
    RBMVI_V(blend),
    RBMVI_V(affine),
    RBMVI_V(product),
    RBMVI_V(add_product),
    RBMVI_V(moments),
    RBMVI_V(bounded),
    RBMVI_V(bernoulli),
    RBMVI_V(normal),
};

#undef RBMVI_TIER

#define RBMVI_TIER rbmvi_avx2
/* Template: all of one tier's kernels, and its table. */
#ifndef RBMVI_TIER
#define RBMVI_TIER rbmvi_scalar /* when an editor or a linter opens this file alone */
#endif

/* Template: arithmetic on whole arrays. */

/* out[i] = `value`, in which RBMVI_AT(x) is x[i]. */
#define RBMVI_EACH(value)                                                                                              \
    int i = 0;                                                                                                         \
    for (; i + RBMVI_LANES <= count; i += RBMVI_LANES) {                                                               \
        const int left = RBMVI_LANES;                                                                                  \
        rbmvi_vstore(out + i, value);                                                                                  \
    }                                                                                                                  \
    if (i < count) {                                                                                                   \
        const int left = count - i;                                                                                    \
        rbmvi_vstore_part(out + i, value, left);                                                                       \
    }
#define RBMVI_AT(x) rbmvi_vload_up_to((x) + i, left)

RBMVI_KERNEL void RBMVI_V(blend)(float *out, float a, const float *x, float b, const float *y, int count) {
    RBMVI_EACH(rbmvi_vfma(rbmvi_vset(a), RBMVI_AT(x), rbmvi_vmul(rbmvi_vset(b), RBMVI_AT(y))))
}

RBMVI_KERNEL void RBMVI_V(affine)(float *out, float a, const float *x, float b, int count) {
    RBMVI_EACH(rbmvi_vfma(rbmvi_vset(a), RBMVI_AT(x), rbmvi_vset(b)))
}

RBMVI_KERNEL void RBMVI_V(product)(float *out, float a, const float *x, const float *y, int count) {
    RBMVI_EACH(rbmvi_vmul(rbmvi_vmul(rbmvi_vset(a), RBMVI_AT(x)), RBMVI_AT(y)))
}

RBMVI_KERNEL void RBMVI_V(add_product)(float *out, float a, const float *x, const float *y, int count) {
    RBMVI_EACH(rbmvi_vfma(rbmvi_vmul(rbmvi_vset(a), RBMVI_AT(x)), RBMVI_AT(y), RBMVI_AT(out)))
}

#undef RBMVI_EACH
#undef RBMVI_AT

RBMVI_KERNEL void RBMVI_V(moments)(const float *x, int count, float origin, float sums[2]) {
    rbmvi_vf sum = rbmvi_vset(0), squares = sum;
    float totals[4];
    for (int i = 0; i < count; i += RBMVI_LANES) {
        rbmvi_vf d = rbmvi_vsub(rbmvi_vload_up_to(x + i, count - i), rbmvi_vset(origin));
        if (count - i < RBMVI_LANES)
            d = rbmvi_vif_less(rbmvi_vto_float(rbmvi_viramp()), rbmvi_vset((float)(count - i)), d, rbmvi_vset(0));
        sum = rbmvi_vadd(sum, d);
        squares = rbmvi_vfma(d, d, squares);
    }
    rbmvi_vsums(sum, squares, sum, squares, totals);
    sums[0] = totals[0];
    sums[1] = totals[1];
}

/* On the bits, so that -ffast-math cannot assume NaN away: a magnitude at or over the limit carries into bit 31. */
RBMVI_KERNEL int RBMVI_V(bounded)(const float *x, int count, float limit) {
    rbmvi_vi headroom = rbmvi_viset(0x80000000u - rbmvi_float_bits(limit)), over = rbmvi_viset(0);
    rbmvi_vf counts;
    float totals[4];
    for (int i = 0; i < count; i += RBMVI_LANES) {
        rbmvi_vi magnitude = rbmvi_viand(rbmvi_vbits(rbmvi_vload_up_to(x + i, count - i)), rbmvi_viset(0x7fffffff));
        over = rbmvi_viadd(over, rbmvi_viright(rbmvi_viadd(magnitude, headroom), 31));
    }
    counts = rbmvi_vto_float(over);
    rbmvi_vsums(counts, counts, counts, counts, totals);
    return totals[0] < 0.5f;
}

/* Template: exp, log and the activations built on them. docs/kernels.md states their error. */

/* exp(x) = 2^n (1 + e). Returns e, from the series of exp(r) - 1 for r = x - n ln 2, which is at most ln 2 / 2. The
 * first part of ln 2 has few enough bits that n times it is exact. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(exp_reduce)(rbmvi_vf x, rbmvi_vi *n) {
    rbmvi_vf whole, r, series;
    *n = rbmvi_vround(rbmvi_vmul(x, rbmvi_vset(1.44269504f)));
    whole = rbmvi_vto_float(*n);
    r = rbmvi_vfma(whole, rbmvi_vset(-0.693145751953125f), x);
    r = rbmvi_vfma(whole, rbmvi_vset(-1.42860682e-6f), r);
    series = rbmvi_vfma(r, rbmvi_vset(1.0f / 5040), rbmvi_vset(1.0f / 720));
    series = rbmvi_vfma(r, series, rbmvi_vset(1.0f / 120));
    series = rbmvi_vfma(r, series, rbmvi_vset(1.0f / 24));
    series = rbmvi_vfma(r, series, rbmvi_vset(1.0f / 6));
    series = rbmvi_vfma(r, series, rbmvi_vset(1.0f / 2));
    return rbmvi_vfma(rbmvi_vmul(r, r), series, r);
}

/* 2^n for n from -126 to 127, and 0 for -127. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(power_of_two)(rbmvi_vi n) {
    return rbmvi_vfrom_bits(rbmvi_vileft(rbmvi_viadd(n, rbmvi_viset(127)), 23));
}

RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(clamp)(rbmvi_vf x, float low, float high) {
    return rbmvi_vmin(rbmvi_vset(high), rbmvi_vmax(rbmvi_vset(low), x));
}

/* exp(x), with x held below `high`, which is at most 88. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(exp_below)(rbmvi_vf x, float high) {
    rbmvi_vi n;
    rbmvi_vf e = RBMVI_V(exp_reduce)(RBMVI_V(clamp)(x, -88, high), &n);
    return rbmvi_vmul(rbmvi_vadd(e, rbmvi_vset(1)), RBMVI_V(power_of_two)(n));
}

/* 2^128 is no float, so large results take a last factor of two on the other side. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(exp)(rbmvi_vf x) {
    rbmvi_vi n;
    rbmvi_vf e = RBMVI_V(exp_reduce)(RBMVI_V(clamp)(x, -88, 89), &n);
    rbmvi_vf factor = rbmvi_vif_less(x, rbmvi_vset(1), rbmvi_vset(1), rbmvi_vset(2));
    n = rbmvi_viadd(n, rbmvi_vround(rbmvi_vsub(rbmvi_vset(1), factor)));
    return rbmvi_vmul(rbmvi_vfma(e, factor, factor), RBMVI_V(power_of_two)(n));
}

/* log(1 + x) = 2 atanh(s) with s = x / (2 + x), for |s| <= 1/3. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(log_near_one)(rbmvi_vf x) {
    rbmvi_vf twice = rbmvi_vdiv(x, rbmvi_vfma(x, rbmvi_vset(0.5f), rbmvi_vset(1)));
    rbmvi_vf s2 = rbmvi_vmul(rbmvi_vmul(twice, twice), rbmvi_vset(0.25f));
    rbmvi_vf series = rbmvi_vfma(s2, rbmvi_vset(1.0f / 13), rbmvi_vset(1.0f / 11));
    series = rbmvi_vfma(s2, series, rbmvi_vset(1.0f / 9));
    series = rbmvi_vfma(s2, series, rbmvi_vset(1.0f / 7));
    series = rbmvi_vfma(s2, series, rbmvi_vset(1.0f / 5));
    series = rbmvi_vfma(s2, series, rbmvi_vset(1.0f / 3));
    return rbmvi_vfma(rbmvi_vmul(twice, s2), series, twice);
}

/* For a positive normal x = 2^n m. The offset to the bits puts m between the square roots of 1/2 and 2. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(log_positive)(rbmvi_vf x) {
    const uint32_t root_half = 0x3f3504f3u, one = 0x3f800000u;
    rbmvi_vi bits = rbmvi_viadd(rbmvi_vbits(x), rbmvi_viset(one - root_half));
    rbmvi_vf n = rbmvi_vto_float(rbmvi_viadd(rbmvi_viright(bits, 23), rbmvi_viset(0u - 127)));
    rbmvi_vf m = rbmvi_vfrom_bits(rbmvi_viadd(rbmvi_viand(bits, rbmvi_viset(0x7fffff)), rbmvi_viset(root_half)));
    return rbmvi_vfma(n, rbmvi_vset(0.693147181f), RBMVI_V(log_near_one)(rbmvi_vsub(m, rbmvi_vset(1))));
}

RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(log)(rbmvi_vf x) {
    rbmvi_vf y = rbmvi_vif_less(x, rbmvi_vfrom_bits(rbmvi_viset(0x7f800000u)), RBMVI_V(log_positive)(x), x);
    y = rbmvi_vif_less(x, rbmvi_vset(1.17549435e-38f), rbmvi_vfrom_bits(rbmvi_viset(0xff800000u)), y);
    return rbmvi_vif_less(x, rbmvi_vset(0), rbmvi_vfrom_bits(rbmvi_viset(0x7fc00000u)), y);
}

RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(logistic)(rbmvi_vf x) {
    rbmvi_vf one = rbmvi_vset(1);
    return rbmvi_vdiv(one, rbmvi_vadd(one, RBMVI_V(exp_below)(rbmvi_vsub(rbmvi_vset(0), x), 87)));
}

/* From exp(2x) - 1, which keeps the relative error small near zero. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(tanh)(rbmvi_vf x) {
    rbmvi_vi n;
    rbmvi_vf e = RBMVI_V(exp_reduce)(RBMVI_V(clamp)(rbmvi_vadd(x, x), -20, 20), &n);
    rbmvi_vf scale = RBMVI_V(power_of_two)(n);
    e = rbmvi_vif_less(rbmvi_vmul(x, x), rbmvi_vset(0.03f), e, rbmvi_vfma(e, scale, rbmvi_vsub(scale, rbmvi_vset(1))));
    return rbmvi_vdiv(e, rbmvi_vadd(e, rbmvi_vset(2)));
}

RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(relu)(rbmvi_vf x) { return rbmvi_vmax(rbmvi_vset(0), x); }

/* max(x, 0) + log(1 + exp(-|x|)) neither overflows nor loses the negative tail. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(softplus)(rbmvi_vf x) {
    rbmvi_vf tail = RBMVI_V(exp_below)(rbmvi_vmin(rbmvi_vsub(rbmvi_vset(0), x), x), 0);
    return rbmvi_vadd(RBMVI_V(relu)(x), RBMVI_V(log_near_one)(tail));
}

#define RBMVI_MAP(function)                                                                                            \
    for (int r = 0; r < rows; r++)                                                                                     \
        for (int i = 0; i < columns; i += RBMVI_LANES) {                                                               \
            rbmvi_vf y = RBMVI_V(function)(rbmvi_vload_up_to(x + r * stride + i, columns - i));                        \
            rbmvi_vstore_up_to(x + r * stride + i, y, columns - i);                                                    \
        }

RBMVI_KERNEL void RBMVI_V(activate)(rbmv_activation activation, float *x, ptrdiff_t stride, int rows, int columns) {
    switch (activation) {
    case RBMV_ACTIVATION_NONE: break;
    case RBMV_ACTIVATION_LOGISTIC: RBMVI_MAP(logistic) break;
    case RBMV_ACTIVATION_TANH: RBMVI_MAP(tanh) break;
    case RBMV_ACTIVATION_RELU: RBMVI_MAP(relu) break;
    case RBMV_ACTIVATION_SOFTPLUS: RBMVI_MAP(softplus) break;
    case RBMV_ACTIVATION_EXP: RBMVI_MAP(exp) break;
    case RBMV_ACTIVATION_LOG: RBMVI_MAP(log) break;
    }
}

#undef RBMVI_MAP

/* Template: Bernoulli and normal draws. Needs functions.inc. */

RBMVI_KERNEL_INLINE rbmvi_vi RBMVI_V(stir)(rbmvi_vi x, uint32_t odd) {
    x = rbmvi_vimul(x, rbmvi_viset(odd));
    return rbmvi_vixor(x, rbmvi_viright(x, 15));
}

/* Uniform draws in [0, 1) for elements first, first + 1, ...: a keyed hash of the index, with 24 bits kept. Half the
 * key enters between two rounds, so that two keys do not give one sequence at two offsets. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(uniform)(uint64_t key, int first) {
    rbmvi_vi x = rbmvi_viadd(rbmvi_viramp(), rbmvi_viset((uint32_t)first + (uint32_t)key));
    x = rbmvi_viadd(RBMVI_V(stir)(x, 0x9e3779b1u), rbmvi_viset((uint32_t)(key >> 32)));
    x = RBMVI_V(stir)(RBMVI_V(stir)(x, 0x85ebca6bu), 0xc2b2ae35u);
    return rbmvi_vmul(rbmvi_vto_float(rbmvi_viright(x, 8)), rbmvi_vset(1.0f / 16777216));
}

RBMVI_KERNEL void RBMVI_V(bernoulli)(float *out, const float *p, int count, uint64_t key) {
    for (int i = 0; i < count; i += RBMVI_LANES) {
        rbmvi_vf chance = rbmvi_vload_up_to(p + i, count - i);
        rbmvi_vf state = rbmvi_vif_less(RBMVI_V(uniform)(key, i), chance, rbmvi_vset(1), rbmvi_vset(0));
        rbmvi_vstore_up_to(out + i, state, count - i);
    }
}

/* Box and Muller's transform. Half a turn gives the sine every value once, so one short series is enough. */
RBMVI_KERNEL void RBMVI_V(normal)(float *out, const float *mean, float deviation, int count, uint64_t key) {
    uint64_t angle_key = key * 0x9e3779b97f4a7c15u + 0x6a09e667f3bcc909u;
    for (int i = 0; i < count; i += RBMVI_LANES) {
        rbmvi_vf logarithm = RBMVI_V(log_positive)(rbmvi_vsub(rbmvi_vset(1), RBMVI_V(uniform)(key, i)));
        rbmvi_vf radius = rbmvi_vsqrt(rbmvi_vmax(rbmvi_vset(1e-30f), rbmvi_vmul(logarithm, rbmvi_vset(-2))));
        rbmvi_vf angle = rbmvi_vfma(RBMVI_V(uniform)(angle_key, i), rbmvi_vset(3.14159265f), rbmvi_vset(-1.57079633f));
        rbmvi_vf square = rbmvi_vmul(angle, angle), draw;
        rbmvi_vf sine = rbmvi_vfma(square, rbmvi_vset(-1.0f / 39916800.0f), rbmvi_vset(1.0f / 362880));
        sine = rbmvi_vfma(square, sine, rbmvi_vset(-1.0f / 5040));
        sine = rbmvi_vfma(square, sine, rbmvi_vset(1.0f / 120));
        sine = rbmvi_vfma(square, sine, rbmvi_vset(-1.0f / 6));
        sine = rbmvi_vfma(rbmvi_vmul(square, angle), sine, angle);
        draw = rbmvi_vfma(rbmvi_vmul(radius, sine), rbmvi_vset(deviation), rbmvi_vload_up_to(mean + i, count - i));
        rbmvi_vstore_up_to(out + i, draw, count - i);
    }
}

/* Template: copies that put a block of a matrix in the order that the product kernels read. */

RBMVI_KERNEL void RBMVI_V(copy)(float *to, ptrdiff_t to_stride, const float *from, ptrdiff_t from_stride, int rows,
                                int columns) {
    for (int j = 0; j < columns; j += 2 * RBMVI_LANES) {
        int left = columns - j;
        if (left >= 2 * RBMVI_LANES) {
            for (int r = 0; r < rows; r++) {
                rbmvi_vstore(to + r * to_stride + j, rbmvi_vload(from + r * from_stride + j));
                rbmvi_vstore(to + r * to_stride + j + RBMVI_LANES,
                             rbmvi_vload(from + r * from_stride + j + RBMVI_LANES));
            }
            continue;
        }
        for (int i = j; i < columns; i += RBMVI_LANES)
            for (int r = 0; r < rows; r++)
                rbmvi_vstore(to + r * to_stride + i, rbmvi_vload_up_to(from + r * from_stride + i, columns - i));
    }
}

RBMVI_KERNEL void RBMVI_V(transpose)(float *to, ptrdiff_t to_stride, const float *from, ptrdiff_t from_stride, int rows,
                                     int columns) {
    float edge[RBMVI_LANES * 4] = {0};
    for (int r = 0; r < rows; r += RBMVI_LANES) {
        const float *band = from + r * from_stride;
        int height = rbmvi_min(rows - r, RBMVI_LANES), j = 0;
        rbmvi_vf four[4];
        if (height < RBMVI_LANES)
            memset(edge, 0, sizeof edge);
        for (; j + 4 <= columns; j += 4) {
            if (height == RBMVI_LANES) {
                rbmvi_vload_columns(band + j, from_stride, four);
            } else {
                for (int i = 0; i < height; i++)
                    memcpy(edge + 4 * i, band + i * from_stride + j, 4 * sizeof *edge);
                rbmvi_vload_columns(edge, 4, four);
            }
            rbmvi_vstore(to + j * to_stride + r, four[0]);
            rbmvi_vstore(to + (j + 1) * to_stride + r, four[1]);
            rbmvi_vstore(to + (j + 2) * to_stride + r, four[2]);
            rbmvi_vstore(to + (j + 3) * to_stride + r, four[3]);
        }
        for (; j < columns; j++)
            for (int i = 0; i < RBMVI_LANES; i++)
                to[j * to_stride + r + i] = i < height ? band[i * from_stride + j] : 0;
    }
}

/* Template: the register tile of the matrix product, up to 6 rows by 2 or 4 vectors. Needs functions.inc.
 *
 * The accumulators have names because -O2 leaves a looped array of them in memory. `rows` and `vectors` are constants
 * wherever the tile is inlined, so the tests on them cost nothing. */

#define RBMVI_ROW_START(i) rbmvi_vf c##i##0 = zero, c##i##1 = zero, c##i##2 = zero, c##i##3 = zero;
#define RBMVI_ROW_STEP(i, address)                                                                                     \
    if (rows > (i)) {                                                                                                  \
        rbmvi_vf x = rbmvi_vset(*(address));                                                                           \
        c##i##0 = rbmvi_vfma(x, b0, c##i##0);                                                                          \
        c##i##1 = vectors > 1 ? rbmvi_vfma(x, b1, c##i##1) : zero;                                                     \
        c##i##2 = vectors > 2 ? rbmvi_vfma(x, b2, c##i##2) : zero;                                                     \
        c##i##3 = vectors > 3 ? rbmvi_vfma(x, b3, c##i##3) : zero;                                                     \
    }
#define RBMVI_TILE_STEP()                                                                                              \
    {                                                                                                                  \
        rbmvi_vf b0 = rbmvi_vload(b + at_b), b1 = vectors > 1 ? rbmvi_vload(b + at_b + RBMVI_LANES) : zero;            \
        rbmvi_vf b2 = vectors > 2 ? rbmvi_vload(b + at_b + 2 * RBMVI_LANES) : zero;                                    \
        rbmvi_vf b3 = vectors > 3 ? rbmvi_vload(b + at_b + 3 * RBMVI_LANES) : zero;                                    \
        RBMVI_ROW_STEP(0, a + at_a)                                                                                    \
        RBMVI_ROW_STEP(1, a + at_a + a_row)                                                                            \
        RBMVI_ROW_STEP(2, a + at_a + 2 * a_row)                                                                        \
        RBMVI_ROW_STEP(3, a + at_a + 3 * a_row)                                                                        \
        RBMVI_ROW_STEP(4, a + at_a + 4 * a_row)                                                                        \
        RBMVI_ROW_STEP(5, a + at_a + 5 * a_row)                                                                        \
        at_a += a_step;                                                                                                \
        at_b += b_stride;                                                                                              \
    }
#define RBMVI_PUT(i, j, old)                                                                                           \
    if (rows > (i) && vectors > (j)) {                                                                                 \
        float *to = c + (i)*c_row + (j)*RBMVI_LANES;                                                                   \
        rbmvi_vf y = rbmvi_vfma(alpha, c##i##j, rbmvi_vload(bias + (j)*RBMVI_LANES));                                  \
        rbmvi_vstore(to, (old) ? rbmvi_vfma(beta, rbmvi_vload(to), y) : y);                                            \
    }
#define RBMVI_ROW_PUT(i, old) RBMVI_PUT(i, 0, old) RBMVI_PUT(i, 1, old) RBMVI_PUT(i, 2, old) RBMVI_PUT(i, 3, old)
#define RBMVI_TILE_PUT(old)                                                                                            \
    RBMVI_ROW_PUT(0, old)                                                                                              \
    RBMVI_ROW_PUT(1, old) RBMVI_ROW_PUT(2, old) RBMVI_ROW_PUT(3, old) RBMVI_ROW_PUT(4, old) RBMVI_ROW_PUT(5, old)

/* Reads and writes whole vectors of c and bias. */
RBMVI_KERNEL_INLINE void RBMVI_V(tile)(const int rows, const int vectors, const rbmvi_strip *strip, const float *a,
                                       const float *bias, float *c, ptrdiff_t c_row) {
    const ptrdiff_t a_row = strip->a_row, a_step = strip->a_step, b_stride = strip->b_stride;
    const float *b = strip->b;
    rbmvi_vf zero = rbmvi_vset(0), alpha, beta;
    ptrdiff_t at_a = 0, at_b = 0;
    int left = strip->depth;
    RBMVI_ROW_START(0)
    RBMVI_ROW_START(1)
    RBMVI_ROW_START(2)
    RBMVI_ROW_START(3)
    RBMVI_ROW_START(4)
    RBMVI_ROW_START(5)
    if (rows == RBMVI_TILE_ROWS && vectors == RBMVI_V(tile_vectors))
        for (; left >= 2; left -= 2) {
            RBMVI_TILE_STEP()
            RBMVI_TILE_STEP()
        }
    for (; left > 0; left--)
        RBMVI_TILE_STEP()
    alpha = rbmvi_vset(strip->alpha);
    beta = rbmvi_vset(strip->beta);
    if (strip->beta == 0) {
        RBMVI_TILE_PUT(0)
    } else {
        RBMVI_TILE_PUT(1)
    }
}

#define RBMVI_TILE_CASE(rows, vectors)                                                                                 \
    case (vectors)*8 + (rows):                                                                                         \
        RBMVI_V(tile)(rows, vectors, strip, a, bias, c, c_row);                                                        \
        break;
#define RBMVI_TILE_CASES(vectors)                                                                                      \
    RBMVI_TILE_CASE(1, vectors)                                                                                        \
    RBMVI_TILE_CASE(2, vectors)                                                                                        \
    RBMVI_TILE_CASE(3, vectors) RBMVI_TILE_CASE(4, vectors) RBMVI_TILE_CASE(5, vectors) RBMVI_TILE_CASE(6, vectors)

RBMVI_KERNEL RBMVI_NO_INLINE void RBMVI_V(any_tile)(int rows, int vectors, const rbmvi_strip *strip, const float *a,
                                                    const float *bias, float *c, ptrdiff_t c_row) {
    switch (vectors * 8 + rows) {
        RBMVI_TILE_CASES(1)
        RBMVI_TILE_CASES(2)
#if RBMVI_V(tile_vectors) == 4
        RBMVI_TILE_CASES(3)
        RBMVI_TILE_CASES(4)
#endif
    default: break;
    }
}

RBMVI_KERNEL void RBMVI_V(tiles)(const rbmvi_strip *strip) {
    enum { panel = RBMVI_V(tile_vectors) * RBMVI_LANES };
    const int columns = strip->columns, vectors = rbmvi_divide_up(columns, RBMVI_LANES);
    float bias[panel] = {0}, edge[RBMVI_TILE_ROWS * panel];
    if (strip->bias)
        memcpy(bias, strip->bias, (size_t)columns * sizeof *bias);
    for (int r = 0, rows; r < strip->rows; r += rows) {
        const float *a = strip->a + r * strip->a_row;
        float *c = strip->c + r * strip->c_row;
        int left = strip->rows - r;
        /* Two middling tiles beat a full one and a sliver, which would wait on its few chains. */
        rows = left <= RBMVI_TILE_ROWS ? left : left < 2 * RBMVI_TILE_ROWS - 2 ? (left + 1) / 2 : RBMVI_TILE_ROWS;
        if (columns % RBMVI_LANES == 0) {
            RBMVI_V(any_tile)(rows, vectors, strip, a, bias, c, strip->c_row);
        } else {
            if (strip->beta != 0)
                RBMVI_V(copy)(edge, panel, c, strip->c_row, rows, columns);
            RBMVI_V(any_tile)(rows, vectors, strip, a, bias, edge, panel);
            for (int i = 0; i < rows; i++)
                for (int j = 0; j < columns; j += RBMVI_LANES)
                    rbmvi_vstore_up_to(c + i * strip->c_row + j, rbmvi_vload(edge + i * panel + j), columns - j);
        }
        if (strip->activation != RBMV_ACTIVATION_NONE)
            RBMVI_V(activate)(strip->activation, c, strip->c_row, rows, columns);
    }
}

#undef RBMVI_ROW_START
#undef RBMVI_ROW_STEP
#undef RBMVI_TILE_STEP
#undef RBMVI_PUT
#undef RBMVI_ROW_PUT
#undef RBMVI_TILE_PUT
#undef RBMVI_TILE_CASE
#undef RBMVI_TILE_CASES

/* Template: products too thin to repay packing. Needs functions.inc. */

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

#define RBMVI_DOT_ROWS(each, x) each(0, x) each(1, x) each(2, x) each(3, x) each(4, x)
#define RBMVI_DOT_START(i, x) rbmvi_vf s##i##0 = (x), s##i##1 = (x), s##i##2 = (x), s##i##3 = (x);
#define RBMVI_DOT_LOAD(i, left) rbmvi_vf x##i = rows > (i) ? rbmvi_vload_up_to(a + (i)*a_row + p, left) : zero;
#define RBMVI_DOT_ADD(i, j) s##i##j = rows > (i) ? rbmvi_vfma(x##i, y, s##i##j) : zero;
#define RBMVI_DOT_COLUMN(j, left)                                                                                      \
    y = rbmvi_vload_up_to(b##j + p, left);                                                                             \
    RBMVI_DOT_ROWS(RBMVI_DOT_ADD, j)
#define RBMVI_DOT_STEP(left)                                                                                           \
    {                                                                                                                  \
        RBMVI_DOT_ROWS(RBMVI_DOT_LOAD, left)                                                                           \
        RBMVI_DOT_COLUMN(0, left) RBMVI_DOT_COLUMN(1, left) RBMVI_DOT_COLUMN(2, left) RBMVI_DOT_COLUMN(3, left)        \
    }
#define RBMVI_DOT_PUT(i, sums)                                                                                         \
    if (rows > (i)) {                                                                                                  \
        rbmvi_vsums(s##i##0, s##i##1, s##i##2, s##i##3, sums);                                                         \
        RBMVI_V(dot_put)(strip, c + (i)*strip->c_row, columns, sums);                                                  \
    }

RBMVI_KERNEL_INLINE void RBMVI_V(dot_put)(const rbmvi_strip *strip, float *c, int columns, const float sums[4]) {
    if (strip->beta == 0 && columns == 4 && strip->c_column == 1 && strip->alpha == 1) {
        memcpy(c, sums, 4 * sizeof *c);
        return;
    }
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

/* Up to five rows and four columns of c, from (r, j). Columns past the last repeat it. */
RBMVI_KERNEL_INLINE void RBMVI_V(dot_tile)(const int rows, int columns, const rbmvi_strip *strip, int r, int j) {
    const ptrdiff_t a_row = strip->a_row;
    const float *a = strip->a + r * a_row, *b0 = strip->b + j * strip->b_stride;
    float *c = strip->c + r * strip->c_row + j * strip->c_column, sums[4];
    const float *b1 = columns > 1 ? b0 + strip->b_stride : b0, *b2 = columns > 2 ? b1 + strip->b_stride : b1;
    const float *b3 = columns > 3 ? b2 + strip->b_stride : b2;
    const int whole = strip->depth / RBMVI_LANES * RBMVI_LANES, tail = strip->depth % RBMVI_LANES;
    rbmvi_vf zero = rbmvi_vset(0), y;
    ptrdiff_t p = whole;
    RBMVI_DOT_ROWS(RBMVI_DOT_START, zero)
    if (tail)
        RBMVI_DOT_STEP(tail)
    for (p = 0; p < whole; p += RBMVI_LANES)
        RBMVI_DOT_STEP(RBMVI_LANES)
    RBMVI_DOT_ROWS(RBMVI_DOT_PUT, sums)
}

#undef RBMVI_DOT_ROWS
#undef RBMVI_DOT_START
#undef RBMVI_DOT_LOAD
#undef RBMVI_DOT_ADD
#undef RBMVI_DOT_COLUMN
#undef RBMVI_DOT_STEP
#undef RBMVI_DOT_PUT

RBMVI_KERNEL void RBMVI_V(dots)(const rbmvi_strip *shared) {
    const rbmvi_strip strip = *shared; /* a copy, which stores to c cannot alias */
    const int most_rows = RBMVI_V(tile_vectors) + 1;
    int j = 0;
    if (strip.rows == 1)
        for (; j + 4 <= strip.columns; j += 4)
            RBMVI_V(dot_tile)(1, 4, &strip, 0, j);
    for (; j < strip.columns; j += 4) {
        const int columns = rbmvi_min(strip.columns - j, 4);
        for (int r = 0, rows; r < strip.rows; r += rows) {
            const int left = strip.rows - r;
            rows = left <= most_rows ? left : rbmvi_min((left + 1) / 2, most_rows);
            if (most_rows > 3 && rows == 5)
                RBMVI_V(dot_tile)(5, columns, &strip, r, j);
            else if (most_rows > 3 && rows == 4)
                RBMVI_V(dot_tile)(4, columns, &strip, r, j);
            else if (rows == 3)
                RBMVI_V(dot_tile)(3, columns, &strip, r, j);
            else if (rows == 2)
                RBMVI_V(dot_tile)(2, columns, &strip, r, j);
            else
                RBMVI_V(dot_tile)(1, columns, &strip, r, j);
        }
    }
}


static const rbmvi_kernels RBMVI_V(kernels) = {
    RBMVI_LANES,
    RBMVI_V(tile_vectors) * RBMVI_LANES,
    RBMVI_LANES == 16 ? 128 : 320,
    RBMVI_V(tiles),
    RBMVI_V(row_panel),
    RBMVI_V(dots),
    RBMVI_V(add_rows),
    RBMVI_V(copy),
    RBMVI_V(transpose),
    RBMVI_V(activate),
    RBMVI_V(blend),
    RBMVI_V(affine),
    RBMVI_V(product),
    RBMVI_V(add_product),
    RBMVI_V(moments),
    RBMVI_V(bounded),
    RBMVI_V(bernoulli),
    RBMVI_V(normal),
};

#undef RBMVI_TIER

#define RBMVI_TIER rbmvi_avx512
/* Template: all of one tier's kernels, and its table. */
#ifndef RBMVI_TIER
#define RBMVI_TIER rbmvi_scalar /* when an editor or a linter opens this file alone */
#endif

/* Template: arithmetic on whole arrays. */

/* out[i] = `value`, in which RBMVI_AT(x) is x[i]. */
#define RBMVI_EACH(value)                                                                                              \
    int i = 0;                                                                                                         \
    for (; i + RBMVI_LANES <= count; i += RBMVI_LANES) {                                                               \
        const int left = RBMVI_LANES;                                                                                  \
        rbmvi_vstore(out + i, value);                                                                                  \
    }                                                                                                                  \
    if (i < count) {                                                                                                   \
        const int left = count - i;                                                                                    \
        rbmvi_vstore_part(out + i, value, left);                                                                       \
    }
#define RBMVI_AT(x) rbmvi_vload_up_to((x) + i, left)

RBMVI_KERNEL void RBMVI_V(blend)(float *out, float a, const float *x, float b, const float *y, int count) {
    RBMVI_EACH(rbmvi_vfma(rbmvi_vset(a), RBMVI_AT(x), rbmvi_vmul(rbmvi_vset(b), RBMVI_AT(y))))
}

RBMVI_KERNEL void RBMVI_V(affine)(float *out, float a, const float *x, float b, int count) {
    RBMVI_EACH(rbmvi_vfma(rbmvi_vset(a), RBMVI_AT(x), rbmvi_vset(b)))
}

RBMVI_KERNEL void RBMVI_V(product)(float *out, float a, const float *x, const float *y, int count) {
    RBMVI_EACH(rbmvi_vmul(rbmvi_vmul(rbmvi_vset(a), RBMVI_AT(x)), RBMVI_AT(y)))
}

RBMVI_KERNEL void RBMVI_V(add_product)(float *out, float a, const float *x, const float *y, int count) {
    RBMVI_EACH(rbmvi_vfma(rbmvi_vmul(rbmvi_vset(a), RBMVI_AT(x)), RBMVI_AT(y), RBMVI_AT(out)))
}

#undef RBMVI_EACH
#undef RBMVI_AT

RBMVI_KERNEL void RBMVI_V(moments)(const float *x, int count, float origin, float sums[2]) {
    rbmvi_vf sum = rbmvi_vset(0), squares = sum;
    float totals[4];
    for (int i = 0; i < count; i += RBMVI_LANES) {
        rbmvi_vf d = rbmvi_vsub(rbmvi_vload_up_to(x + i, count - i), rbmvi_vset(origin));
        if (count - i < RBMVI_LANES)
            d = rbmvi_vif_less(rbmvi_vto_float(rbmvi_viramp()), rbmvi_vset((float)(count - i)), d, rbmvi_vset(0));
        sum = rbmvi_vadd(sum, d);
        squares = rbmvi_vfma(d, d, squares);
    }
    rbmvi_vsums(sum, squares, sum, squares, totals);
    sums[0] = totals[0];
    sums[1] = totals[1];
}

/* On the bits, so that -ffast-math cannot assume NaN away: a magnitude at or over the limit carries into bit 31. */
RBMVI_KERNEL int RBMVI_V(bounded)(const float *x, int count, float limit) {
    rbmvi_vi headroom = rbmvi_viset(0x80000000u - rbmvi_float_bits(limit)), over = rbmvi_viset(0);
    rbmvi_vf counts;
    float totals[4];
    for (int i = 0; i < count; i += RBMVI_LANES) {
        rbmvi_vi magnitude = rbmvi_viand(rbmvi_vbits(rbmvi_vload_up_to(x + i, count - i)), rbmvi_viset(0x7fffffff));
        over = rbmvi_viadd(over, rbmvi_viright(rbmvi_viadd(magnitude, headroom), 31));
    }
    counts = rbmvi_vto_float(over);
    rbmvi_vsums(counts, counts, counts, counts, totals);
    return totals[0] < 0.5f;
}

/* Template: exp, log and the activations built on them. docs/kernels.md states their error. */

/* exp(x) = 2^n (1 + e). Returns e, from the series of exp(r) - 1 for r = x - n ln 2, which is at most ln 2 / 2. The
 * first part of ln 2 has few enough bits that n times it is exact. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(exp_reduce)(rbmvi_vf x, rbmvi_vi *n) {
    rbmvi_vf whole, r, series;
    *n = rbmvi_vround(rbmvi_vmul(x, rbmvi_vset(1.44269504f)));
    whole = rbmvi_vto_float(*n);
    r = rbmvi_vfma(whole, rbmvi_vset(-0.693145751953125f), x);
    r = rbmvi_vfma(whole, rbmvi_vset(-1.42860682e-6f), r);
    series = rbmvi_vfma(r, rbmvi_vset(1.0f / 5040), rbmvi_vset(1.0f / 720));
    series = rbmvi_vfma(r, series, rbmvi_vset(1.0f / 120));
    series = rbmvi_vfma(r, series, rbmvi_vset(1.0f / 24));
    series = rbmvi_vfma(r, series, rbmvi_vset(1.0f / 6));
    series = rbmvi_vfma(r, series, rbmvi_vset(1.0f / 2));
    return rbmvi_vfma(rbmvi_vmul(r, r), series, r);
}

/* 2^n for n from -126 to 127, and 0 for -127. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(power_of_two)(rbmvi_vi n) {
    return rbmvi_vfrom_bits(rbmvi_vileft(rbmvi_viadd(n, rbmvi_viset(127)), 23));
}

RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(clamp)(rbmvi_vf x, float low, float high) {
    return rbmvi_vmin(rbmvi_vset(high), rbmvi_vmax(rbmvi_vset(low), x));
}

/* exp(x), with x held below `high`, which is at most 88. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(exp_below)(rbmvi_vf x, float high) {
    rbmvi_vi n;
    rbmvi_vf e = RBMVI_V(exp_reduce)(RBMVI_V(clamp)(x, -88, high), &n);
    return rbmvi_vmul(rbmvi_vadd(e, rbmvi_vset(1)), RBMVI_V(power_of_two)(n));
}

/* 2^128 is no float, so large results take a last factor of two on the other side. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(exp)(rbmvi_vf x) {
    rbmvi_vi n;
    rbmvi_vf e = RBMVI_V(exp_reduce)(RBMVI_V(clamp)(x, -88, 89), &n);
    rbmvi_vf factor = rbmvi_vif_less(x, rbmvi_vset(1), rbmvi_vset(1), rbmvi_vset(2));
    n = rbmvi_viadd(n, rbmvi_vround(rbmvi_vsub(rbmvi_vset(1), factor)));
    return rbmvi_vmul(rbmvi_vfma(e, factor, factor), RBMVI_V(power_of_two)(n));
}

/* log(1 + x) = 2 atanh(s) with s = x / (2 + x), for |s| <= 1/3. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(log_near_one)(rbmvi_vf x) {
    rbmvi_vf twice = rbmvi_vdiv(x, rbmvi_vfma(x, rbmvi_vset(0.5f), rbmvi_vset(1)));
    rbmvi_vf s2 = rbmvi_vmul(rbmvi_vmul(twice, twice), rbmvi_vset(0.25f));
    rbmvi_vf series = rbmvi_vfma(s2, rbmvi_vset(1.0f / 13), rbmvi_vset(1.0f / 11));
    series = rbmvi_vfma(s2, series, rbmvi_vset(1.0f / 9));
    series = rbmvi_vfma(s2, series, rbmvi_vset(1.0f / 7));
    series = rbmvi_vfma(s2, series, rbmvi_vset(1.0f / 5));
    series = rbmvi_vfma(s2, series, rbmvi_vset(1.0f / 3));
    return rbmvi_vfma(rbmvi_vmul(twice, s2), series, twice);
}

/* For a positive normal x = 2^n m. The offset to the bits puts m between the square roots of 1/2 and 2. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(log_positive)(rbmvi_vf x) {
    const uint32_t root_half = 0x3f3504f3u, one = 0x3f800000u;
    rbmvi_vi bits = rbmvi_viadd(rbmvi_vbits(x), rbmvi_viset(one - root_half));
    rbmvi_vf n = rbmvi_vto_float(rbmvi_viadd(rbmvi_viright(bits, 23), rbmvi_viset(0u - 127)));
    rbmvi_vf m = rbmvi_vfrom_bits(rbmvi_viadd(rbmvi_viand(bits, rbmvi_viset(0x7fffff)), rbmvi_viset(root_half)));
    return rbmvi_vfma(n, rbmvi_vset(0.693147181f), RBMVI_V(log_near_one)(rbmvi_vsub(m, rbmvi_vset(1))));
}

RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(log)(rbmvi_vf x) {
    rbmvi_vf y = rbmvi_vif_less(x, rbmvi_vfrom_bits(rbmvi_viset(0x7f800000u)), RBMVI_V(log_positive)(x), x);
    y = rbmvi_vif_less(x, rbmvi_vset(1.17549435e-38f), rbmvi_vfrom_bits(rbmvi_viset(0xff800000u)), y);
    return rbmvi_vif_less(x, rbmvi_vset(0), rbmvi_vfrom_bits(rbmvi_viset(0x7fc00000u)), y);
}

RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(logistic)(rbmvi_vf x) {
    rbmvi_vf one = rbmvi_vset(1);
    return rbmvi_vdiv(one, rbmvi_vadd(one, RBMVI_V(exp_below)(rbmvi_vsub(rbmvi_vset(0), x), 87)));
}

/* From exp(2x) - 1, which keeps the relative error small near zero. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(tanh)(rbmvi_vf x) {
    rbmvi_vi n;
    rbmvi_vf e = RBMVI_V(exp_reduce)(RBMVI_V(clamp)(rbmvi_vadd(x, x), -20, 20), &n);
    rbmvi_vf scale = RBMVI_V(power_of_two)(n);
    e = rbmvi_vif_less(rbmvi_vmul(x, x), rbmvi_vset(0.03f), e, rbmvi_vfma(e, scale, rbmvi_vsub(scale, rbmvi_vset(1))));
    return rbmvi_vdiv(e, rbmvi_vadd(e, rbmvi_vset(2)));
}

RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(relu)(rbmvi_vf x) { return rbmvi_vmax(rbmvi_vset(0), x); }

/* max(x, 0) + log(1 + exp(-|x|)) neither overflows nor loses the negative tail. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(softplus)(rbmvi_vf x) {
    rbmvi_vf tail = RBMVI_V(exp_below)(rbmvi_vmin(rbmvi_vsub(rbmvi_vset(0), x), x), 0);
    return rbmvi_vadd(RBMVI_V(relu)(x), RBMVI_V(log_near_one)(tail));
}

#define RBMVI_MAP(function)                                                                                            \
    for (int r = 0; r < rows; r++)                                                                                     \
        for (int i = 0; i < columns; i += RBMVI_LANES) {                                                               \
            rbmvi_vf y = RBMVI_V(function)(rbmvi_vload_up_to(x + r * stride + i, columns - i));                        \
            rbmvi_vstore_up_to(x + r * stride + i, y, columns - i);                                                    \
        }

RBMVI_KERNEL void RBMVI_V(activate)(rbmv_activation activation, float *x, ptrdiff_t stride, int rows, int columns) {
    switch (activation) {
    case RBMV_ACTIVATION_NONE: break;
    case RBMV_ACTIVATION_LOGISTIC: RBMVI_MAP(logistic) break;
    case RBMV_ACTIVATION_TANH: RBMVI_MAP(tanh) break;
    case RBMV_ACTIVATION_RELU: RBMVI_MAP(relu) break;
    case RBMV_ACTIVATION_SOFTPLUS: RBMVI_MAP(softplus) break;
    case RBMV_ACTIVATION_EXP: RBMVI_MAP(exp) break;
    case RBMV_ACTIVATION_LOG: RBMVI_MAP(log) break;
    }
}

#undef RBMVI_MAP

/* Template: Bernoulli and normal draws. Needs functions.inc. */

RBMVI_KERNEL_INLINE rbmvi_vi RBMVI_V(stir)(rbmvi_vi x, uint32_t odd) {
    x = rbmvi_vimul(x, rbmvi_viset(odd));
    return rbmvi_vixor(x, rbmvi_viright(x, 15));
}

/* Uniform draws in [0, 1) for elements first, first + 1, ...: a keyed hash of the index, with 24 bits kept. Half the
 * key enters between two rounds, so that two keys do not give one sequence at two offsets. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(uniform)(uint64_t key, int first) {
    rbmvi_vi x = rbmvi_viadd(rbmvi_viramp(), rbmvi_viset((uint32_t)first + (uint32_t)key));
    x = rbmvi_viadd(RBMVI_V(stir)(x, 0x9e3779b1u), rbmvi_viset((uint32_t)(key >> 32)));
    x = RBMVI_V(stir)(RBMVI_V(stir)(x, 0x85ebca6bu), 0xc2b2ae35u);
    return rbmvi_vmul(rbmvi_vto_float(rbmvi_viright(x, 8)), rbmvi_vset(1.0f / 16777216));
}

RBMVI_KERNEL void RBMVI_V(bernoulli)(float *out, const float *p, int count, uint64_t key) {
    for (int i = 0; i < count; i += RBMVI_LANES) {
        rbmvi_vf chance = rbmvi_vload_up_to(p + i, count - i);
        rbmvi_vf state = rbmvi_vif_less(RBMVI_V(uniform)(key, i), chance, rbmvi_vset(1), rbmvi_vset(0));
        rbmvi_vstore_up_to(out + i, state, count - i);
    }
}

/* Box and Muller's transform. Half a turn gives the sine every value once, so one short series is enough. */
RBMVI_KERNEL void RBMVI_V(normal)(float *out, const float *mean, float deviation, int count, uint64_t key) {
    uint64_t angle_key = key * 0x9e3779b97f4a7c15u + 0x6a09e667f3bcc909u;
    for (int i = 0; i < count; i += RBMVI_LANES) {
        rbmvi_vf logarithm = RBMVI_V(log_positive)(rbmvi_vsub(rbmvi_vset(1), RBMVI_V(uniform)(key, i)));
        rbmvi_vf radius = rbmvi_vsqrt(rbmvi_vmax(rbmvi_vset(1e-30f), rbmvi_vmul(logarithm, rbmvi_vset(-2))));
        rbmvi_vf angle = rbmvi_vfma(RBMVI_V(uniform)(angle_key, i), rbmvi_vset(3.14159265f), rbmvi_vset(-1.57079633f));
        rbmvi_vf square = rbmvi_vmul(angle, angle), draw;
        rbmvi_vf sine = rbmvi_vfma(square, rbmvi_vset(-1.0f / 39916800.0f), rbmvi_vset(1.0f / 362880));
        sine = rbmvi_vfma(square, sine, rbmvi_vset(-1.0f / 5040));
        sine = rbmvi_vfma(square, sine, rbmvi_vset(1.0f / 120));
        sine = rbmvi_vfma(square, sine, rbmvi_vset(-1.0f / 6));
        sine = rbmvi_vfma(rbmvi_vmul(square, angle), sine, angle);
        draw = rbmvi_vfma(rbmvi_vmul(radius, sine), rbmvi_vset(deviation), rbmvi_vload_up_to(mean + i, count - i));
        rbmvi_vstore_up_to(out + i, draw, count - i);
    }
}

/* Template: copies that put a block of a matrix in the order that the product kernels read. */

RBMVI_KERNEL void RBMVI_V(copy)(float *to, ptrdiff_t to_stride, const float *from, ptrdiff_t from_stride, int rows,
                                int columns) {
    for (int j = 0; j < columns; j += 2 * RBMVI_LANES) {
        int left = columns - j;
        if (left >= 2 * RBMVI_LANES) {
            for (int r = 0; r < rows; r++) {
                rbmvi_vstore(to + r * to_stride + j, rbmvi_vload(from + r * from_stride + j));
                rbmvi_vstore(to + r * to_stride + j + RBMVI_LANES,
                             rbmvi_vload(from + r * from_stride + j + RBMVI_LANES));
            }
            continue;
        }
        for (int i = j; i < columns; i += RBMVI_LANES)
            for (int r = 0; r < rows; r++)
                rbmvi_vstore(to + r * to_stride + i, rbmvi_vload_up_to(from + r * from_stride + i, columns - i));
    }
}

RBMVI_KERNEL void RBMVI_V(transpose)(float *to, ptrdiff_t to_stride, const float *from, ptrdiff_t from_stride, int rows,
                                     int columns) {
    float edge[RBMVI_LANES * 4] = {0};
    for (int r = 0; r < rows; r += RBMVI_LANES) {
        const float *band = from + r * from_stride;
        int height = rbmvi_min(rows - r, RBMVI_LANES), j = 0;
        rbmvi_vf four[4];
        if (height < RBMVI_LANES)
            memset(edge, 0, sizeof edge);
        for (; j + 4 <= columns; j += 4) {
            if (height == RBMVI_LANES) {
                rbmvi_vload_columns(band + j, from_stride, four);
            } else {
                for (int i = 0; i < height; i++)
                    memcpy(edge + 4 * i, band + i * from_stride + j, 4 * sizeof *edge);
                rbmvi_vload_columns(edge, 4, four);
            }
            rbmvi_vstore(to + j * to_stride + r, four[0]);
            rbmvi_vstore(to + (j + 1) * to_stride + r, four[1]);
            rbmvi_vstore(to + (j + 2) * to_stride + r, four[2]);
            rbmvi_vstore(to + (j + 3) * to_stride + r, four[3]);
        }
        for (; j < columns; j++)
            for (int i = 0; i < RBMVI_LANES; i++)
                to[j * to_stride + r + i] = i < height ? band[i * from_stride + j] : 0;
    }
}

/* Template: the register tile of the matrix product, up to 6 rows by 2 or 4 vectors. Needs functions.inc.
 *
 * The accumulators have names because -O2 leaves a looped array of them in memory. `rows` and `vectors` are constants
 * wherever the tile is inlined, so the tests on them cost nothing. */

#define RBMVI_ROW_START(i) rbmvi_vf c##i##0 = zero, c##i##1 = zero, c##i##2 = zero, c##i##3 = zero;
#define RBMVI_ROW_STEP(i, address)                                                                                     \
    if (rows > (i)) {                                                                                                  \
        rbmvi_vf x = rbmvi_vset(*(address));                                                                           \
        c##i##0 = rbmvi_vfma(x, b0, c##i##0);                                                                          \
        c##i##1 = vectors > 1 ? rbmvi_vfma(x, b1, c##i##1) : zero;                                                     \
        c##i##2 = vectors > 2 ? rbmvi_vfma(x, b2, c##i##2) : zero;                                                     \
        c##i##3 = vectors > 3 ? rbmvi_vfma(x, b3, c##i##3) : zero;                                                     \
    }
#define RBMVI_TILE_STEP()                                                                                              \
    {                                                                                                                  \
        rbmvi_vf b0 = rbmvi_vload(b + at_b), b1 = vectors > 1 ? rbmvi_vload(b + at_b + RBMVI_LANES) : zero;            \
        rbmvi_vf b2 = vectors > 2 ? rbmvi_vload(b + at_b + 2 * RBMVI_LANES) : zero;                                    \
        rbmvi_vf b3 = vectors > 3 ? rbmvi_vload(b + at_b + 3 * RBMVI_LANES) : zero;                                    \
        RBMVI_ROW_STEP(0, a + at_a)                                                                                    \
        RBMVI_ROW_STEP(1, a + at_a + a_row)                                                                            \
        RBMVI_ROW_STEP(2, a + at_a + 2 * a_row)                                                                        \
        RBMVI_ROW_STEP(3, a + at_a + 3 * a_row)                                                                        \
        RBMVI_ROW_STEP(4, a + at_a + 4 * a_row)                                                                        \
        RBMVI_ROW_STEP(5, a + at_a + 5 * a_row)                                                                        \
        at_a += a_step;                                                                                                \
        at_b += b_stride;                                                                                              \
    }
#define RBMVI_PUT(i, j, old)                                                                                           \
    if (rows > (i) && vectors > (j)) {                                                                                 \
        float *to = c + (i)*c_row + (j)*RBMVI_LANES;                                                                   \
        rbmvi_vf y = rbmvi_vfma(alpha, c##i##j, rbmvi_vload(bias + (j)*RBMVI_LANES));                                  \
        rbmvi_vstore(to, (old) ? rbmvi_vfma(beta, rbmvi_vload(to), y) : y);                                            \
    }
#define RBMVI_ROW_PUT(i, old) RBMVI_PUT(i, 0, old) RBMVI_PUT(i, 1, old) RBMVI_PUT(i, 2, old) RBMVI_PUT(i, 3, old)
#define RBMVI_TILE_PUT(old)                                                                                            \
    RBMVI_ROW_PUT(0, old)                                                                                              \
    RBMVI_ROW_PUT(1, old) RBMVI_ROW_PUT(2, old) RBMVI_ROW_PUT(3, old) RBMVI_ROW_PUT(4, old) RBMVI_ROW_PUT(5, old)

/* Reads and writes whole vectors of c and bias. */
RBMVI_KERNEL_INLINE void RBMVI_V(tile)(const int rows, const int vectors, const rbmvi_strip *strip, const float *a,
                                       const float *bias, float *c, ptrdiff_t c_row) {
    const ptrdiff_t a_row = strip->a_row, a_step = strip->a_step, b_stride = strip->b_stride;
    const float *b = strip->b;
    rbmvi_vf zero = rbmvi_vset(0), alpha, beta;
    ptrdiff_t at_a = 0, at_b = 0;
    int left = strip->depth;
    RBMVI_ROW_START(0)
    RBMVI_ROW_START(1)
    RBMVI_ROW_START(2)
    RBMVI_ROW_START(3)
    RBMVI_ROW_START(4)
    RBMVI_ROW_START(5)
    if (rows == RBMVI_TILE_ROWS && vectors == RBMVI_V(tile_vectors))
        for (; left >= 2; left -= 2) {
            RBMVI_TILE_STEP()
            RBMVI_TILE_STEP()
        }
    for (; left > 0; left--)
        RBMVI_TILE_STEP()
    alpha = rbmvi_vset(strip->alpha);
    beta = rbmvi_vset(strip->beta);
    if (strip->beta == 0) {
        RBMVI_TILE_PUT(0)
    } else {
        RBMVI_TILE_PUT(1)
    }
}

#define RBMVI_TILE_CASE(rows, vectors)                                                                                 \
    case (vectors)*8 + (rows):                                                                                         \
        RBMVI_V(tile)(rows, vectors, strip, a, bias, c, c_row);                                                        \
        break;
#define RBMVI_TILE_CASES(vectors)                                                                                      \
    RBMVI_TILE_CASE(1, vectors)                                                                                        \
    RBMVI_TILE_CASE(2, vectors)                                                                                        \
    RBMVI_TILE_CASE(3, vectors) RBMVI_TILE_CASE(4, vectors) RBMVI_TILE_CASE(5, vectors) RBMVI_TILE_CASE(6, vectors)

RBMVI_KERNEL RBMVI_NO_INLINE void RBMVI_V(any_tile)(int rows, int vectors, const rbmvi_strip *strip, const float *a,
                                                    const float *bias, float *c, ptrdiff_t c_row) {
    switch (vectors * 8 + rows) {
        RBMVI_TILE_CASES(1)
        RBMVI_TILE_CASES(2)
#if RBMVI_V(tile_vectors) == 4
        RBMVI_TILE_CASES(3)
        RBMVI_TILE_CASES(4)
#endif
    default: break;
    }
}

RBMVI_KERNEL void RBMVI_V(tiles)(const rbmvi_strip *strip) {
    enum { panel = RBMVI_V(tile_vectors) * RBMVI_LANES };
    const int columns = strip->columns, vectors = rbmvi_divide_up(columns, RBMVI_LANES);
    float bias[panel] = {0}, edge[RBMVI_TILE_ROWS * panel];
    if (strip->bias)
        memcpy(bias, strip->bias, (size_t)columns * sizeof *bias);
    for (int r = 0, rows; r < strip->rows; r += rows) {
        const float *a = strip->a + r * strip->a_row;
        float *c = strip->c + r * strip->c_row;
        int left = strip->rows - r;
        /* Two middling tiles beat a full one and a sliver, which would wait on its few chains. */
        rows = left <= RBMVI_TILE_ROWS ? left : left < 2 * RBMVI_TILE_ROWS - 2 ? (left + 1) / 2 : RBMVI_TILE_ROWS;
        if (columns % RBMVI_LANES == 0) {
            RBMVI_V(any_tile)(rows, vectors, strip, a, bias, c, strip->c_row);
        } else {
            if (strip->beta != 0)
                RBMVI_V(copy)(edge, panel, c, strip->c_row, rows, columns);
            RBMVI_V(any_tile)(rows, vectors, strip, a, bias, edge, panel);
            for (int i = 0; i < rows; i++)
                for (int j = 0; j < columns; j += RBMVI_LANES)
                    rbmvi_vstore_up_to(c + i * strip->c_row + j, rbmvi_vload(edge + i * panel + j), columns - j);
        }
        if (strip->activation != RBMV_ACTIVATION_NONE)
            RBMVI_V(activate)(strip->activation, c, strip->c_row, rows, columns);
    }
}

#undef RBMVI_ROW_START
#undef RBMVI_ROW_STEP
#undef RBMVI_TILE_STEP
#undef RBMVI_PUT
#undef RBMVI_ROW_PUT
#undef RBMVI_TILE_PUT
#undef RBMVI_TILE_CASE
#undef RBMVI_TILE_CASES

/* Template: products too thin to repay packing. Needs functions.inc. */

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

#define RBMVI_DOT_ROWS(each, x) each(0, x) each(1, x) each(2, x) each(3, x) each(4, x)
#define RBMVI_DOT_START(i, x) rbmvi_vf s##i##0 = (x), s##i##1 = (x), s##i##2 = (x), s##i##3 = (x);
#define RBMVI_DOT_LOAD(i, left) rbmvi_vf x##i = rows > (i) ? rbmvi_vload_up_to(a + (i)*a_row + p, left) : zero;
#define RBMVI_DOT_ADD(i, j) s##i##j = rows > (i) ? rbmvi_vfma(x##i, y, s##i##j) : zero;
#define RBMVI_DOT_COLUMN(j, left)                                                                                      \
    y = rbmvi_vload_up_to(b##j + p, left);                                                                             \
    RBMVI_DOT_ROWS(RBMVI_DOT_ADD, j)
#define RBMVI_DOT_STEP(left)                                                                                           \
    {                                                                                                                  \
        RBMVI_DOT_ROWS(RBMVI_DOT_LOAD, left)                                                                           \
        RBMVI_DOT_COLUMN(0, left) RBMVI_DOT_COLUMN(1, left) RBMVI_DOT_COLUMN(2, left) RBMVI_DOT_COLUMN(3, left)        \
    }
#define RBMVI_DOT_PUT(i, sums)                                                                                         \
    if (rows > (i)) {                                                                                                  \
        rbmvi_vsums(s##i##0, s##i##1, s##i##2, s##i##3, sums);                                                         \
        RBMVI_V(dot_put)(strip, c + (i)*strip->c_row, columns, sums);                                                  \
    }

RBMVI_KERNEL_INLINE void RBMVI_V(dot_put)(const rbmvi_strip *strip, float *c, int columns, const float sums[4]) {
    if (strip->beta == 0 && columns == 4 && strip->c_column == 1 && strip->alpha == 1) {
        memcpy(c, sums, 4 * sizeof *c);
        return;
    }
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

/* Up to five rows and four columns of c, from (r, j). Columns past the last repeat it. */
RBMVI_KERNEL_INLINE void RBMVI_V(dot_tile)(const int rows, int columns, const rbmvi_strip *strip, int r, int j) {
    const ptrdiff_t a_row = strip->a_row;
    const float *a = strip->a + r * a_row, *b0 = strip->b + j * strip->b_stride;
    float *c = strip->c + r * strip->c_row + j * strip->c_column, sums[4];
    const float *b1 = columns > 1 ? b0 + strip->b_stride : b0, *b2 = columns > 2 ? b1 + strip->b_stride : b1;
    const float *b3 = columns > 3 ? b2 + strip->b_stride : b2;
    const int whole = strip->depth / RBMVI_LANES * RBMVI_LANES, tail = strip->depth % RBMVI_LANES;
    rbmvi_vf zero = rbmvi_vset(0), y;
    ptrdiff_t p = whole;
    RBMVI_DOT_ROWS(RBMVI_DOT_START, zero)
    if (tail)
        RBMVI_DOT_STEP(tail)
    for (p = 0; p < whole; p += RBMVI_LANES)
        RBMVI_DOT_STEP(RBMVI_LANES)
    RBMVI_DOT_ROWS(RBMVI_DOT_PUT, sums)
}

#undef RBMVI_DOT_ROWS
#undef RBMVI_DOT_START
#undef RBMVI_DOT_LOAD
#undef RBMVI_DOT_ADD
#undef RBMVI_DOT_COLUMN
#undef RBMVI_DOT_STEP
#undef RBMVI_DOT_PUT

RBMVI_KERNEL void RBMVI_V(dots)(const rbmvi_strip *shared) {
    const rbmvi_strip strip = *shared; /* a copy, which stores to c cannot alias */
    const int most_rows = RBMVI_V(tile_vectors) + 1;
    int j = 0;
    if (strip.rows == 1)
        for (; j + 4 <= strip.columns; j += 4)
            RBMVI_V(dot_tile)(1, 4, &strip, 0, j);
    for (; j < strip.columns; j += 4) {
        const int columns = rbmvi_min(strip.columns - j, 4);
        for (int r = 0, rows; r < strip.rows; r += rows) {
            const int left = strip.rows - r;
            rows = left <= most_rows ? left : rbmvi_min((left + 1) / 2, most_rows);
            if (most_rows > 3 && rows == 5)
                RBMVI_V(dot_tile)(5, columns, &strip, r, j);
            else if (most_rows > 3 && rows == 4)
                RBMVI_V(dot_tile)(4, columns, &strip, r, j);
            else if (rows == 3)
                RBMVI_V(dot_tile)(3, columns, &strip, r, j);
            else if (rows == 2)
                RBMVI_V(dot_tile)(2, columns, &strip, r, j);
            else
                RBMVI_V(dot_tile)(1, columns, &strip, r, j);
        }
    }
}


static const rbmvi_kernels RBMVI_V(kernels) = {
    RBMVI_LANES,
    RBMVI_V(tile_vectors) * RBMVI_LANES,
    RBMVI_LANES == 16 ? 128 : 320,
    RBMVI_V(tiles),
    RBMVI_V(row_panel),
    RBMVI_V(dots),
    RBMVI_V(add_rows),
    RBMVI_V(copy),
    RBMVI_V(transpose),
    RBMVI_V(activate),
    RBMVI_V(blend),
    RBMVI_V(affine),
    RBMVI_V(product),
    RBMVI_V(add_product),
    RBMVI_V(moments),
    RBMVI_V(bounded),
    RBMVI_V(bernoulli),
    RBMVI_V(normal),
};

#undef RBMVI_TIER

#endif
#ifdef RBMVI_NEON
#define RBMVI_TIER rbmvi_neon
/* Template: all of one tier's kernels, and its table. */
#ifndef RBMVI_TIER
#define RBMVI_TIER rbmvi_scalar /* when an editor or a linter opens this file alone */
#endif

/* Template: arithmetic on whole arrays. */

/* out[i] = `value`, in which RBMVI_AT(x) is x[i]. */
#define RBMVI_EACH(value)                                                                                              \
    int i = 0;                                                                                                         \
    for (; i + RBMVI_LANES <= count; i += RBMVI_LANES) {                                                               \
        const int left = RBMVI_LANES;                                                                                  \
        rbmvi_vstore(out + i, value);                                                                                  \
    }                                                                                                                  \
    if (i < count) {                                                                                                   \
        const int left = count - i;                                                                                    \
        rbmvi_vstore_part(out + i, value, left);                                                                       \
    }
#define RBMVI_AT(x) rbmvi_vload_up_to((x) + i, left)

RBMVI_KERNEL void RBMVI_V(blend)(float *out, float a, const float *x, float b, const float *y, int count) {
    RBMVI_EACH(rbmvi_vfma(rbmvi_vset(a), RBMVI_AT(x), rbmvi_vmul(rbmvi_vset(b), RBMVI_AT(y))))
}

RBMVI_KERNEL void RBMVI_V(affine)(float *out, float a, const float *x, float b, int count) {
    RBMVI_EACH(rbmvi_vfma(rbmvi_vset(a), RBMVI_AT(x), rbmvi_vset(b)))
}

RBMVI_KERNEL void RBMVI_V(product)(float *out, float a, const float *x, const float *y, int count) {
    RBMVI_EACH(rbmvi_vmul(rbmvi_vmul(rbmvi_vset(a), RBMVI_AT(x)), RBMVI_AT(y)))
}

RBMVI_KERNEL void RBMVI_V(add_product)(float *out, float a, const float *x, const float *y, int count) {
    RBMVI_EACH(rbmvi_vfma(rbmvi_vmul(rbmvi_vset(a), RBMVI_AT(x)), RBMVI_AT(y), RBMVI_AT(out)))
}

#undef RBMVI_EACH
#undef RBMVI_AT

RBMVI_KERNEL void RBMVI_V(moments)(const float *x, int count, float origin, float sums[2]) {
    rbmvi_vf sum = rbmvi_vset(0), squares = sum;
    float totals[4];
    for (int i = 0; i < count; i += RBMVI_LANES) {
        rbmvi_vf d = rbmvi_vsub(rbmvi_vload_up_to(x + i, count - i), rbmvi_vset(origin));
        if (count - i < RBMVI_LANES)
            d = rbmvi_vif_less(rbmvi_vto_float(rbmvi_viramp()), rbmvi_vset((float)(count - i)), d, rbmvi_vset(0));
        sum = rbmvi_vadd(sum, d);
        squares = rbmvi_vfma(d, d, squares);
    }
    rbmvi_vsums(sum, squares, sum, squares, totals);
    sums[0] = totals[0];
    sums[1] = totals[1];
}

/* On the bits, so that -ffast-math cannot assume NaN away: a magnitude at or over the limit carries into bit 31. */
RBMVI_KERNEL int RBMVI_V(bounded)(const float *x, int count, float limit) {
    rbmvi_vi headroom = rbmvi_viset(0x80000000u - rbmvi_float_bits(limit)), over = rbmvi_viset(0);
    rbmvi_vf counts;
    float totals[4];
    for (int i = 0; i < count; i += RBMVI_LANES) {
        rbmvi_vi magnitude = rbmvi_viand(rbmvi_vbits(rbmvi_vload_up_to(x + i, count - i)), rbmvi_viset(0x7fffffff));
        over = rbmvi_viadd(over, rbmvi_viright(rbmvi_viadd(magnitude, headroom), 31));
    }
    counts = rbmvi_vto_float(over);
    rbmvi_vsums(counts, counts, counts, counts, totals);
    return totals[0] < 0.5f;
}

/* Template: exp, log and the activations built on them. docs/kernels.md states their error. */

/* exp(x) = 2^n (1 + e). Returns e, from the series of exp(r) - 1 for r = x - n ln 2, which is at most ln 2 / 2. The
 * first part of ln 2 has few enough bits that n times it is exact. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(exp_reduce)(rbmvi_vf x, rbmvi_vi *n) {
    rbmvi_vf whole, r, series;
    *n = rbmvi_vround(rbmvi_vmul(x, rbmvi_vset(1.44269504f)));
    whole = rbmvi_vto_float(*n);
    r = rbmvi_vfma(whole, rbmvi_vset(-0.693145751953125f), x);
    r = rbmvi_vfma(whole, rbmvi_vset(-1.42860682e-6f), r);
    series = rbmvi_vfma(r, rbmvi_vset(1.0f / 5040), rbmvi_vset(1.0f / 720));
    series = rbmvi_vfma(r, series, rbmvi_vset(1.0f / 120));
    series = rbmvi_vfma(r, series, rbmvi_vset(1.0f / 24));
    series = rbmvi_vfma(r, series, rbmvi_vset(1.0f / 6));
    series = rbmvi_vfma(r, series, rbmvi_vset(1.0f / 2));
    return rbmvi_vfma(rbmvi_vmul(r, r), series, r);
}

/* 2^n for n from -126 to 127, and 0 for -127. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(power_of_two)(rbmvi_vi n) {
    return rbmvi_vfrom_bits(rbmvi_vileft(rbmvi_viadd(n, rbmvi_viset(127)), 23));
}

RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(clamp)(rbmvi_vf x, float low, float high) {
    return rbmvi_vmin(rbmvi_vset(high), rbmvi_vmax(rbmvi_vset(low), x));
}

/* exp(x), with x held below `high`, which is at most 88. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(exp_below)(rbmvi_vf x, float high) {
    rbmvi_vi n;
    rbmvi_vf e = RBMVI_V(exp_reduce)(RBMVI_V(clamp)(x, -88, high), &n);
    return rbmvi_vmul(rbmvi_vadd(e, rbmvi_vset(1)), RBMVI_V(power_of_two)(n));
}

/* 2^128 is no float, so large results take a last factor of two on the other side. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(exp)(rbmvi_vf x) {
    rbmvi_vi n;
    rbmvi_vf e = RBMVI_V(exp_reduce)(RBMVI_V(clamp)(x, -88, 89), &n);
    rbmvi_vf factor = rbmvi_vif_less(x, rbmvi_vset(1), rbmvi_vset(1), rbmvi_vset(2));
    n = rbmvi_viadd(n, rbmvi_vround(rbmvi_vsub(rbmvi_vset(1), factor)));
    return rbmvi_vmul(rbmvi_vfma(e, factor, factor), RBMVI_V(power_of_two)(n));
}

/* log(1 + x) = 2 atanh(s) with s = x / (2 + x), for |s| <= 1/3. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(log_near_one)(rbmvi_vf x) {
    rbmvi_vf twice = rbmvi_vdiv(x, rbmvi_vfma(x, rbmvi_vset(0.5f), rbmvi_vset(1)));
    rbmvi_vf s2 = rbmvi_vmul(rbmvi_vmul(twice, twice), rbmvi_vset(0.25f));
    rbmvi_vf series = rbmvi_vfma(s2, rbmvi_vset(1.0f / 13), rbmvi_vset(1.0f / 11));
    series = rbmvi_vfma(s2, series, rbmvi_vset(1.0f / 9));
    series = rbmvi_vfma(s2, series, rbmvi_vset(1.0f / 7));
    series = rbmvi_vfma(s2, series, rbmvi_vset(1.0f / 5));
    series = rbmvi_vfma(s2, series, rbmvi_vset(1.0f / 3));
    return rbmvi_vfma(rbmvi_vmul(twice, s2), series, twice);
}

/* For a positive normal x = 2^n m. The offset to the bits puts m between the square roots of 1/2 and 2. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(log_positive)(rbmvi_vf x) {
    const uint32_t root_half = 0x3f3504f3u, one = 0x3f800000u;
    rbmvi_vi bits = rbmvi_viadd(rbmvi_vbits(x), rbmvi_viset(one - root_half));
    rbmvi_vf n = rbmvi_vto_float(rbmvi_viadd(rbmvi_viright(bits, 23), rbmvi_viset(0u - 127)));
    rbmvi_vf m = rbmvi_vfrom_bits(rbmvi_viadd(rbmvi_viand(bits, rbmvi_viset(0x7fffff)), rbmvi_viset(root_half)));
    return rbmvi_vfma(n, rbmvi_vset(0.693147181f), RBMVI_V(log_near_one)(rbmvi_vsub(m, rbmvi_vset(1))));
}

RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(log)(rbmvi_vf x) {
    rbmvi_vf y = rbmvi_vif_less(x, rbmvi_vfrom_bits(rbmvi_viset(0x7f800000u)), RBMVI_V(log_positive)(x), x);
    y = rbmvi_vif_less(x, rbmvi_vset(1.17549435e-38f), rbmvi_vfrom_bits(rbmvi_viset(0xff800000u)), y);
    return rbmvi_vif_less(x, rbmvi_vset(0), rbmvi_vfrom_bits(rbmvi_viset(0x7fc00000u)), y);
}

RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(logistic)(rbmvi_vf x) {
    rbmvi_vf one = rbmvi_vset(1);
    return rbmvi_vdiv(one, rbmvi_vadd(one, RBMVI_V(exp_below)(rbmvi_vsub(rbmvi_vset(0), x), 87)));
}

/* From exp(2x) - 1, which keeps the relative error small near zero. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(tanh)(rbmvi_vf x) {
    rbmvi_vi n;
    rbmvi_vf e = RBMVI_V(exp_reduce)(RBMVI_V(clamp)(rbmvi_vadd(x, x), -20, 20), &n);
    rbmvi_vf scale = RBMVI_V(power_of_two)(n);
    e = rbmvi_vif_less(rbmvi_vmul(x, x), rbmvi_vset(0.03f), e, rbmvi_vfma(e, scale, rbmvi_vsub(scale, rbmvi_vset(1))));
    return rbmvi_vdiv(e, rbmvi_vadd(e, rbmvi_vset(2)));
}

RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(relu)(rbmvi_vf x) { return rbmvi_vmax(rbmvi_vset(0), x); }

/* max(x, 0) + log(1 + exp(-|x|)) neither overflows nor loses the negative tail. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(softplus)(rbmvi_vf x) {
    rbmvi_vf tail = RBMVI_V(exp_below)(rbmvi_vmin(rbmvi_vsub(rbmvi_vset(0), x), x), 0);
    return rbmvi_vadd(RBMVI_V(relu)(x), RBMVI_V(log_near_one)(tail));
}

#define RBMVI_MAP(function)                                                                                            \
    for (int r = 0; r < rows; r++)                                                                                     \
        for (int i = 0; i < columns; i += RBMVI_LANES) {                                                               \
            rbmvi_vf y = RBMVI_V(function)(rbmvi_vload_up_to(x + r * stride + i, columns - i));                        \
            rbmvi_vstore_up_to(x + r * stride + i, y, columns - i);                                                    \
        }

RBMVI_KERNEL void RBMVI_V(activate)(rbmv_activation activation, float *x, ptrdiff_t stride, int rows, int columns) {
    switch (activation) {
    case RBMV_ACTIVATION_NONE: break;
    case RBMV_ACTIVATION_LOGISTIC: RBMVI_MAP(logistic) break;
    case RBMV_ACTIVATION_TANH: RBMVI_MAP(tanh) break;
    case RBMV_ACTIVATION_RELU: RBMVI_MAP(relu) break;
    case RBMV_ACTIVATION_SOFTPLUS: RBMVI_MAP(softplus) break;
    case RBMV_ACTIVATION_EXP: RBMVI_MAP(exp) break;
    case RBMV_ACTIVATION_LOG: RBMVI_MAP(log) break;
    }
}

#undef RBMVI_MAP

/* Template: Bernoulli and normal draws. Needs functions.inc. */

RBMVI_KERNEL_INLINE rbmvi_vi RBMVI_V(stir)(rbmvi_vi x, uint32_t odd) {
    x = rbmvi_vimul(x, rbmvi_viset(odd));
    return rbmvi_vixor(x, rbmvi_viright(x, 15));
}

/* Uniform draws in [0, 1) for elements first, first + 1, ...: a keyed hash of the index, with 24 bits kept. Half the
 * key enters between two rounds, so that two keys do not give one sequence at two offsets. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(uniform)(uint64_t key, int first) {
    rbmvi_vi x = rbmvi_viadd(rbmvi_viramp(), rbmvi_viset((uint32_t)first + (uint32_t)key));
    x = rbmvi_viadd(RBMVI_V(stir)(x, 0x9e3779b1u), rbmvi_viset((uint32_t)(key >> 32)));
    x = RBMVI_V(stir)(RBMVI_V(stir)(x, 0x85ebca6bu), 0xc2b2ae35u);
    return rbmvi_vmul(rbmvi_vto_float(rbmvi_viright(x, 8)), rbmvi_vset(1.0f / 16777216));
}

RBMVI_KERNEL void RBMVI_V(bernoulli)(float *out, const float *p, int count, uint64_t key) {
    for (int i = 0; i < count; i += RBMVI_LANES) {
        rbmvi_vf chance = rbmvi_vload_up_to(p + i, count - i);
        rbmvi_vf state = rbmvi_vif_less(RBMVI_V(uniform)(key, i), chance, rbmvi_vset(1), rbmvi_vset(0));
        rbmvi_vstore_up_to(out + i, state, count - i);
    }
}

/* Box and Muller's transform. Half a turn gives the sine every value once, so one short series is enough. */
RBMVI_KERNEL void RBMVI_V(normal)(float *out, const float *mean, float deviation, int count, uint64_t key) {
    uint64_t angle_key = key * 0x9e3779b97f4a7c15u + 0x6a09e667f3bcc909u;
    for (int i = 0; i < count; i += RBMVI_LANES) {
        rbmvi_vf logarithm = RBMVI_V(log_positive)(rbmvi_vsub(rbmvi_vset(1), RBMVI_V(uniform)(key, i)));
        rbmvi_vf radius = rbmvi_vsqrt(rbmvi_vmax(rbmvi_vset(1e-30f), rbmvi_vmul(logarithm, rbmvi_vset(-2))));
        rbmvi_vf angle = rbmvi_vfma(RBMVI_V(uniform)(angle_key, i), rbmvi_vset(3.14159265f), rbmvi_vset(-1.57079633f));
        rbmvi_vf square = rbmvi_vmul(angle, angle), draw;
        rbmvi_vf sine = rbmvi_vfma(square, rbmvi_vset(-1.0f / 39916800.0f), rbmvi_vset(1.0f / 362880));
        sine = rbmvi_vfma(square, sine, rbmvi_vset(-1.0f / 5040));
        sine = rbmvi_vfma(square, sine, rbmvi_vset(1.0f / 120));
        sine = rbmvi_vfma(square, sine, rbmvi_vset(-1.0f / 6));
        sine = rbmvi_vfma(rbmvi_vmul(square, angle), sine, angle);
        draw = rbmvi_vfma(rbmvi_vmul(radius, sine), rbmvi_vset(deviation), rbmvi_vload_up_to(mean + i, count - i));
        rbmvi_vstore_up_to(out + i, draw, count - i);
    }
}

/* Template: copies that put a block of a matrix in the order that the product kernels read. */

RBMVI_KERNEL void RBMVI_V(copy)(float *to, ptrdiff_t to_stride, const float *from, ptrdiff_t from_stride, int rows,
                                int columns) {
    for (int j = 0; j < columns; j += 2 * RBMVI_LANES) {
        int left = columns - j;
        if (left >= 2 * RBMVI_LANES) {
            for (int r = 0; r < rows; r++) {
                rbmvi_vstore(to + r * to_stride + j, rbmvi_vload(from + r * from_stride + j));
                rbmvi_vstore(to + r * to_stride + j + RBMVI_LANES,
                             rbmvi_vload(from + r * from_stride + j + RBMVI_LANES));
            }
            continue;
        }
        for (int i = j; i < columns; i += RBMVI_LANES)
            for (int r = 0; r < rows; r++)
                rbmvi_vstore(to + r * to_stride + i, rbmvi_vload_up_to(from + r * from_stride + i, columns - i));
    }
}

RBMVI_KERNEL void RBMVI_V(transpose)(float *to, ptrdiff_t to_stride, const float *from, ptrdiff_t from_stride, int rows,
                                     int columns) {
    float edge[RBMVI_LANES * 4] = {0};
    for (int r = 0; r < rows; r += RBMVI_LANES) {
        const float *band = from + r * from_stride;
        int height = rbmvi_min(rows - r, RBMVI_LANES), j = 0;
        rbmvi_vf four[4];
        if (height < RBMVI_LANES)
            memset(edge, 0, sizeof edge);
        for (; j + 4 <= columns; j += 4) {
            if (height == RBMVI_LANES) {
                rbmvi_vload_columns(band + j, from_stride, four);
            } else {
                for (int i = 0; i < height; i++)
                    memcpy(edge + 4 * i, band + i * from_stride + j, 4 * sizeof *edge);
                rbmvi_vload_columns(edge, 4, four);
            }
            rbmvi_vstore(to + j * to_stride + r, four[0]);
            rbmvi_vstore(to + (j + 1) * to_stride + r, four[1]);
            rbmvi_vstore(to + (j + 2) * to_stride + r, four[2]);
            rbmvi_vstore(to + (j + 3) * to_stride + r, four[3]);
        }
        for (; j < columns; j++)
            for (int i = 0; i < RBMVI_LANES; i++)
                to[j * to_stride + r + i] = i < height ? band[i * from_stride + j] : 0;
    }
}

/* Template: the register tile of the matrix product, up to 6 rows by 2 or 4 vectors. Needs functions.inc.
 *
 * The accumulators have names because -O2 leaves a looped array of them in memory. `rows` and `vectors` are constants
 * wherever the tile is inlined, so the tests on them cost nothing. */

#define RBMVI_ROW_START(i) rbmvi_vf c##i##0 = zero, c##i##1 = zero, c##i##2 = zero, c##i##3 = zero;
#define RBMVI_ROW_STEP(i, address)                                                                                     \
    if (rows > (i)) {                                                                                                  \
        rbmvi_vf x = rbmvi_vset(*(address));                                                                           \
        c##i##0 = rbmvi_vfma(x, b0, c##i##0);                                                                          \
        c##i##1 = vectors > 1 ? rbmvi_vfma(x, b1, c##i##1) : zero;                                                     \
        c##i##2 = vectors > 2 ? rbmvi_vfma(x, b2, c##i##2) : zero;                                                     \
        c##i##3 = vectors > 3 ? rbmvi_vfma(x, b3, c##i##3) : zero;                                                     \
    }
#define RBMVI_TILE_STEP()                                                                                              \
    {                                                                                                                  \
        rbmvi_vf b0 = rbmvi_vload(b + at_b), b1 = vectors > 1 ? rbmvi_vload(b + at_b + RBMVI_LANES) : zero;            \
        rbmvi_vf b2 = vectors > 2 ? rbmvi_vload(b + at_b + 2 * RBMVI_LANES) : zero;                                    \
        rbmvi_vf b3 = vectors > 3 ? rbmvi_vload(b + at_b + 3 * RBMVI_LANES) : zero;                                    \
        RBMVI_ROW_STEP(0, a + at_a)                                                                                    \
        RBMVI_ROW_STEP(1, a + at_a + a_row)                                                                            \
        RBMVI_ROW_STEP(2, a + at_a + 2 * a_row)                                                                        \
        RBMVI_ROW_STEP(3, a + at_a + 3 * a_row)                                                                        \
        RBMVI_ROW_STEP(4, a + at_a + 4 * a_row)                                                                        \
        RBMVI_ROW_STEP(5, a + at_a + 5 * a_row)                                                                        \
        at_a += a_step;                                                                                                \
        at_b += b_stride;                                                                                              \
    }
#define RBMVI_PUT(i, j, old)                                                                                           \
    if (rows > (i) && vectors > (j)) {                                                                                 \
        float *to = c + (i)*c_row + (j)*RBMVI_LANES;                                                                   \
        rbmvi_vf y = rbmvi_vfma(alpha, c##i##j, rbmvi_vload(bias + (j)*RBMVI_LANES));                                  \
        rbmvi_vstore(to, (old) ? rbmvi_vfma(beta, rbmvi_vload(to), y) : y);                                            \
    }
#define RBMVI_ROW_PUT(i, old) RBMVI_PUT(i, 0, old) RBMVI_PUT(i, 1, old) RBMVI_PUT(i, 2, old) RBMVI_PUT(i, 3, old)
#define RBMVI_TILE_PUT(old)                                                                                            \
    RBMVI_ROW_PUT(0, old)                                                                                              \
    RBMVI_ROW_PUT(1, old) RBMVI_ROW_PUT(2, old) RBMVI_ROW_PUT(3, old) RBMVI_ROW_PUT(4, old) RBMVI_ROW_PUT(5, old)

/* Reads and writes whole vectors of c and bias. */
RBMVI_KERNEL_INLINE void RBMVI_V(tile)(const int rows, const int vectors, const rbmvi_strip *strip, const float *a,
                                       const float *bias, float *c, ptrdiff_t c_row) {
    const ptrdiff_t a_row = strip->a_row, a_step = strip->a_step, b_stride = strip->b_stride;
    const float *b = strip->b;
    rbmvi_vf zero = rbmvi_vset(0), alpha, beta;
    ptrdiff_t at_a = 0, at_b = 0;
    int left = strip->depth;
    RBMVI_ROW_START(0)
    RBMVI_ROW_START(1)
    RBMVI_ROW_START(2)
    RBMVI_ROW_START(3)
    RBMVI_ROW_START(4)
    RBMVI_ROW_START(5)
    if (rows == RBMVI_TILE_ROWS && vectors == RBMVI_V(tile_vectors))
        for (; left >= 2; left -= 2) {
            RBMVI_TILE_STEP()
            RBMVI_TILE_STEP()
        }
    for (; left > 0; left--)
        RBMVI_TILE_STEP()
    alpha = rbmvi_vset(strip->alpha);
    beta = rbmvi_vset(strip->beta);
    if (strip->beta == 0) {
        RBMVI_TILE_PUT(0)
    } else {
        RBMVI_TILE_PUT(1)
    }
}

#define RBMVI_TILE_CASE(rows, vectors)                                                                                 \
    case (vectors)*8 + (rows):                                                                                         \
        RBMVI_V(tile)(rows, vectors, strip, a, bias, c, c_row);                                                        \
        break;
#define RBMVI_TILE_CASES(vectors)                                                                                      \
    RBMVI_TILE_CASE(1, vectors)                                                                                        \
    RBMVI_TILE_CASE(2, vectors)                                                                                        \
    RBMVI_TILE_CASE(3, vectors) RBMVI_TILE_CASE(4, vectors) RBMVI_TILE_CASE(5, vectors) RBMVI_TILE_CASE(6, vectors)

RBMVI_KERNEL RBMVI_NO_INLINE void RBMVI_V(any_tile)(int rows, int vectors, const rbmvi_strip *strip, const float *a,
                                                    const float *bias, float *c, ptrdiff_t c_row) {
    switch (vectors * 8 + rows) {
        RBMVI_TILE_CASES(1)
        RBMVI_TILE_CASES(2)
#if RBMVI_V(tile_vectors) == 4
        RBMVI_TILE_CASES(3)
        RBMVI_TILE_CASES(4)
#endif
    default: break;
    }
}

RBMVI_KERNEL void RBMVI_V(tiles)(const rbmvi_strip *strip) {
    enum { panel = RBMVI_V(tile_vectors) * RBMVI_LANES };
    const int columns = strip->columns, vectors = rbmvi_divide_up(columns, RBMVI_LANES);
    float bias[panel] = {0}, edge[RBMVI_TILE_ROWS * panel];
    if (strip->bias)
        memcpy(bias, strip->bias, (size_t)columns * sizeof *bias);
    for (int r = 0, rows; r < strip->rows; r += rows) {
        const float *a = strip->a + r * strip->a_row;
        float *c = strip->c + r * strip->c_row;
        int left = strip->rows - r;
        /* Two middling tiles beat a full one and a sliver, which would wait on its few chains. */
        rows = left <= RBMVI_TILE_ROWS ? left : left < 2 * RBMVI_TILE_ROWS - 2 ? (left + 1) / 2 : RBMVI_TILE_ROWS;
        if (columns % RBMVI_LANES == 0) {
            RBMVI_V(any_tile)(rows, vectors, strip, a, bias, c, strip->c_row);
        } else {
            if (strip->beta != 0)
                RBMVI_V(copy)(edge, panel, c, strip->c_row, rows, columns);
            RBMVI_V(any_tile)(rows, vectors, strip, a, bias, edge, panel);
            for (int i = 0; i < rows; i++)
                for (int j = 0; j < columns; j += RBMVI_LANES)
                    rbmvi_vstore_up_to(c + i * strip->c_row + j, rbmvi_vload(edge + i * panel + j), columns - j);
        }
        if (strip->activation != RBMV_ACTIVATION_NONE)
            RBMVI_V(activate)(strip->activation, c, strip->c_row, rows, columns);
    }
}

#undef RBMVI_ROW_START
#undef RBMVI_ROW_STEP
#undef RBMVI_TILE_STEP
#undef RBMVI_PUT
#undef RBMVI_ROW_PUT
#undef RBMVI_TILE_PUT
#undef RBMVI_TILE_CASE
#undef RBMVI_TILE_CASES

/* Template: products too thin to repay packing. Needs functions.inc. */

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

#define RBMVI_DOT_ROWS(each, x) each(0, x) each(1, x) each(2, x) each(3, x) each(4, x)
#define RBMVI_DOT_START(i, x) rbmvi_vf s##i##0 = (x), s##i##1 = (x), s##i##2 = (x), s##i##3 = (x);
#define RBMVI_DOT_LOAD(i, left) rbmvi_vf x##i = rows > (i) ? rbmvi_vload_up_to(a + (i)*a_row + p, left) : zero;
#define RBMVI_DOT_ADD(i, j) s##i##j = rows > (i) ? rbmvi_vfma(x##i, y, s##i##j) : zero;
#define RBMVI_DOT_COLUMN(j, left)                                                                                      \
    y = rbmvi_vload_up_to(b##j + p, left);                                                                             \
    RBMVI_DOT_ROWS(RBMVI_DOT_ADD, j)
#define RBMVI_DOT_STEP(left)                                                                                           \
    {                                                                                                                  \
        RBMVI_DOT_ROWS(RBMVI_DOT_LOAD, left)                                                                           \
        RBMVI_DOT_COLUMN(0, left) RBMVI_DOT_COLUMN(1, left) RBMVI_DOT_COLUMN(2, left) RBMVI_DOT_COLUMN(3, left)        \
    }
#define RBMVI_DOT_PUT(i, sums)                                                                                         \
    if (rows > (i)) {                                                                                                  \
        rbmvi_vsums(s##i##0, s##i##1, s##i##2, s##i##3, sums);                                                         \
        RBMVI_V(dot_put)(strip, c + (i)*strip->c_row, columns, sums);                                                  \
    }

RBMVI_KERNEL_INLINE void RBMVI_V(dot_put)(const rbmvi_strip *strip, float *c, int columns, const float sums[4]) {
    if (strip->beta == 0 && columns == 4 && strip->c_column == 1 && strip->alpha == 1) {
        memcpy(c, sums, 4 * sizeof *c);
        return;
    }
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

/* Up to five rows and four columns of c, from (r, j). Columns past the last repeat it. */
RBMVI_KERNEL_INLINE void RBMVI_V(dot_tile)(const int rows, int columns, const rbmvi_strip *strip, int r, int j) {
    const ptrdiff_t a_row = strip->a_row;
    const float *a = strip->a + r * a_row, *b0 = strip->b + j * strip->b_stride;
    float *c = strip->c + r * strip->c_row + j * strip->c_column, sums[4];
    const float *b1 = columns > 1 ? b0 + strip->b_stride : b0, *b2 = columns > 2 ? b1 + strip->b_stride : b1;
    const float *b3 = columns > 3 ? b2 + strip->b_stride : b2;
    const int whole = strip->depth / RBMVI_LANES * RBMVI_LANES, tail = strip->depth % RBMVI_LANES;
    rbmvi_vf zero = rbmvi_vset(0), y;
    ptrdiff_t p = whole;
    RBMVI_DOT_ROWS(RBMVI_DOT_START, zero)
    if (tail)
        RBMVI_DOT_STEP(tail)
    for (p = 0; p < whole; p += RBMVI_LANES)
        RBMVI_DOT_STEP(RBMVI_LANES)
    RBMVI_DOT_ROWS(RBMVI_DOT_PUT, sums)
}

#undef RBMVI_DOT_ROWS
#undef RBMVI_DOT_START
#undef RBMVI_DOT_LOAD
#undef RBMVI_DOT_ADD
#undef RBMVI_DOT_COLUMN
#undef RBMVI_DOT_STEP
#undef RBMVI_DOT_PUT

RBMVI_KERNEL void RBMVI_V(dots)(const rbmvi_strip *shared) {
    const rbmvi_strip strip = *shared; /* a copy, which stores to c cannot alias */
    const int most_rows = RBMVI_V(tile_vectors) + 1;
    int j = 0;
    if (strip.rows == 1)
        for (; j + 4 <= strip.columns; j += 4)
            RBMVI_V(dot_tile)(1, 4, &strip, 0, j);
    for (; j < strip.columns; j += 4) {
        const int columns = rbmvi_min(strip.columns - j, 4);
        for (int r = 0, rows; r < strip.rows; r += rows) {
            const int left = strip.rows - r;
            rows = left <= most_rows ? left : rbmvi_min((left + 1) / 2, most_rows);
            if (most_rows > 3 && rows == 5)
                RBMVI_V(dot_tile)(5, columns, &strip, r, j);
            else if (most_rows > 3 && rows == 4)
                RBMVI_V(dot_tile)(4, columns, &strip, r, j);
            else if (rows == 3)
                RBMVI_V(dot_tile)(3, columns, &strip, r, j);
            else if (rows == 2)
                RBMVI_V(dot_tile)(2, columns, &strip, r, j);
            else
                RBMVI_V(dot_tile)(1, columns, &strip, r, j);
        }
    }
}


static const rbmvi_kernels RBMVI_V(kernels) = {
    RBMVI_LANES,
    RBMVI_V(tile_vectors) * RBMVI_LANES,
    RBMVI_LANES == 16 ? 128 : 320,
    RBMVI_V(tiles),
    RBMVI_V(row_panel),
    RBMVI_V(dots),
    RBMVI_V(add_rows),
    RBMVI_V(copy),
    RBMVI_V(transpose),
    RBMVI_V(activate),
    RBMVI_V(blend),
    RBMVI_V(affine),
    RBMVI_V(product),
    RBMVI_V(add_product),
    RBMVI_V(moments),
    RBMVI_V(bounded),
    RBMVI_V(bernoulli),
    RBMVI_V(normal),
};

#undef RBMVI_TIER

#endif

#endif


RBMV_API rbmv_context_desc rbmv_context_defaults(void) {
    rbmv_context_desc desc = {RBMV_ISA_BEST, 1, {rbmvi_libc_allocate, rbmvi_libc_release, NULL}, {NULL, NULL}};
    return desc;
}

static rbmv_status rbmvi_context_start(rbmv_context *context) {
    const rbmvi_kernels *kernels = RBMVI_TABLE_FOR(context->desc.isa, kernels);
    const size_t floats = rbmvi_gemm_scratch(kernels) + RBMVI_SPARE_FLOATS;
    if (context->desc.threads > 1 && !context->desc.scheduler.run)
        RBMVI_TRY(rbmvi_pool_start(context));
    context->workers = (rbmvi_worker *)rbmvi_allocate(context, (size_t)context->desc.threads * sizeof(rbmvi_worker));
    context->scratch = (float *)rbmvi_reserve(context, (size_t)context->desc.threads * floats * sizeof(float));
    if (!context->workers || !context->scratch)
        return RBMV_ERROR_MEMORY;
    for (int i = 0; i < context->desc.threads; i++) {
        float *scratch = context->scratch + (size_t)i * floats;
        rbmvi_worker worker = {kernels, scratch, {(unsigned char *)(scratch + rbmvi_gemm_scratch(kernels)), 0}};
        context->workers[i] = worker;
    }
    return RBMV_OK;
}

RBMV_API rbmv_status rbmv_context_create(const rbmv_context_desc *desc, rbmv_context **context) {
    rbmv_context first;
    rbmv_status status;
    if (!context)
        return RBMV_ERROR_ARGUMENT;
    *context = NULL;
    RBMVI_CLEAR(first);
    first.desc = desc ? *desc : rbmv_context_defaults();
    if (!rbmv_isa_name(first.desc.isa) || first.desc.threads < 1 || first.desc.threads > RBMVI_MAX_THREADS ||
        !first.desc.allocator.allocate || !first.desc.allocator.release)
        return RBMV_ERROR_ARGUMENT;
    first.desc.isa = rbmvi_cpu_choose(rbmvi_cpu_best(), first.desc.isa);
    *context = (rbmv_context *)rbmvi_allocate(&first, sizeof first);
    if (!*context)
        return RBMV_ERROR_MEMORY;
    **context = first;
    status = rbmvi_context_start(*context);
    if (status != RBMV_OK) {
        rbmv_context_destroy(*context);
        *context = NULL;
    }
    return status;
}

RBMV_API void rbmv_context_destroy(rbmv_context *context) {
    if (!context)
        return;
    rbmvi_pool_stop(context);
    rbmvi_release(context, context->scratch);
    rbmvi_release(context, context->workers);
    rbmvi_release(context, context);
}

#endif

/* The public matrix product: checks, threads and packed weights. */
#ifndef RBMVI_SIMD_MULTIPLY_H
#define RBMVI_SIMD_MULTIPLY_H

/* The parallel-for. */
#ifndef RBMVI_CORE_PARALLEL_H
#define RBMVI_CORE_PARALLEL_H

/* Denormals are flushed to zero while the library computes: decaying velocities reach them, and many CPUs then run
 * a hundred times slower. The caller's mode is put back afterwards. */
#ifndef RBMVI_CORE_DENORMALS_H
#define RBMVI_CORE_DENORMALS_H


#if defined(__GNUC__) && defined(__SSE2__)
typedef uint32_t rbmvi_float_mode;
#define RBMVI_FLUSH_BITS 0x8040u
#define RBMVI_MODE_READ(mode) __asm__ __volatile__("stmxcsr %0" : "=m"(mode))
#define RBMVI_MODE_WRITE(mode) __asm__ __volatile__("ldmxcsr %0" : : "m"(mode) : "memory")
#elif defined(__GNUC__) && defined(__aarch64__)
typedef uint64_t rbmvi_float_mode;
#define RBMVI_FLUSH_BITS 0x1000000u
#define RBMVI_MODE_READ(mode) __asm__ __volatile__("mrs %0, fpcr" : "=r"(mode))
#define RBMVI_MODE_WRITE(mode) __asm__ __volatile__("msr fpcr, %0" : : "r"(mode) : "memory")
#elif defined(__GNUC__) && defined(__arm__) && defined(__ARM_FP)
typedef uint32_t rbmvi_float_mode;
#define RBMVI_FLUSH_BITS 0x1000000u
#define RBMVI_MODE_READ(mode) __asm__ __volatile__("vmrs %0, fpscr" : "=r"(mode))
#define RBMVI_MODE_WRITE(mode) __asm__ __volatile__("vmsr fpscr, %0" : : "r"(mode) : "memory")
#else
typedef uint32_t rbmvi_float_mode;
#define RBMVI_FLUSH_BITS 0u
#define RBMVI_MODE_READ(mode) ((mode) = 0)
#define RBMVI_MODE_WRITE(mode) ((void)(mode))
#endif

static rbmvi_float_mode rbmvi_denormals_flush(void) {
    rbmvi_float_mode before, flushing;
    RBMVI_MODE_READ(before);
    flushing = before | RBMVI_FLUSH_BITS;
    if (flushing != before)
        RBMVI_MODE_WRITE(flushing);
    return before;
}

static void rbmvi_denormals_restore(rbmvi_float_mode before) {
    if ((before | RBMVI_FLUSH_BITS) != before)
        RBMVI_MODE_WRITE(before);
}

#endif


/* Does items [begin, end). An item's result must not depend on which items share the call. */
typedef void rbmvi_task(void *job, const rbmvi_worker *worker, int begin, int end);

/* Waking a thread takes about as long as this many multiply-adds, so no thread is given less. */
#define RBMVI_LEAST_WORK 1500000.0

typedef struct rbmvi_loop {
    const rbmvi_worker *workers;
    rbmvi_task *task;
    void *job;
    int count, parts;
} rbmvi_loop;

static void rbmvi_loop_part(void *user, int part) {
    const rbmvi_loop *loop = (const rbmvi_loop *)user;
    int64_t count = loop->count;
    rbmvi_float_mode mode = rbmvi_denormals_flush();
    loop->task(loop->job, &loop->workers[part], (int)(count * part / loop->parts),
               (int)(count * (part + 1) / loop->parts));
    rbmvi_denormals_restore(mode);
}

/* Runs `task` over [0, count) with denormals flushed. `work` is the whole loop's cost, in multiply-adds. */
static void rbmvi_parallel(rbmv_context *context, int count, double work, rbmvi_task *task, void *job) {
    rbmvi_loop loop = {context->workers, task, job, count, rbmvi_min(context->desc.threads, count)};
    if (loop.parts > 1 && work < loop.parts * RBMVI_LEAST_WORK)
        loop.parts = rbmvi_max((int)(work / RBMVI_LEAST_WORK), 1);
    if (loop.parts > 1)
        context->desc.scheduler.run(context->desc.scheduler.user, loop.parts, rbmvi_loop_part, &loop);
    else if (count > 0)
        rbmvi_loop_part(&loop, 0);
}

#endif


struct rbmv_packed {
    rbmv_context *context;
    rbmv_isa isa;
    rbmv_matrix weights;
    int in_panels; /* a narrow matrix is kept transposed instead, for inner products */
};

static void rbmvi_multiply_rows(void *job, const rbmvi_worker *worker, int begin, int end) {
    const rbmvi_gemm *gemm = (const rbmvi_gemm *)job;
    rbmvi_gemm_rows(worker, *gemm, begin * RBMVI_TILE_ROWS, rbmvi_min(end * RBMVI_TILE_ROWS, gemm->c.rows));
}

static void rbmvi_multiply_columns(void *job, const rbmvi_worker *worker, int begin, int end) {
    rbmvi_gemm piece = *(const rbmvi_gemm *)job;
    const int columns = piece.c.columns, first = begin * RBMVI_MAX_PANEL;
    const int last = rbmvi_min(end * RBMVI_MAX_PANEL, columns);
    if (piece.packed)
        piece.b.data += (ptrdiff_t)first * piece.b.rows;
    else
        piece.b = rbmvi_columns(piece.b, first, last);
    piece.c = rbmvi_columns(piece.c, first, last);
    if (piece.desc.bias)
        piece.desc.bias += first;
    rbmvi_gemm_piece(worker, &piece, piece.c.rows, columns);
}

/* Checks a product, and shares the longer side of its result among the threads. */
static rbmv_status rbmvi_multiply(rbmv_context *context, const rbmv_multiply_desc *desc, rbmvi_gemm gemm) {
    const int rows = gemm.a.rows, depth = gemm.a.columns, columns = gemm.b.columns;
    const double work = (double)rows * columns * depth;
    RBMVI_TRY(rbmvi_matrix_check(context, "a", gemm.a, rows, depth));
    RBMVI_TRY(rbmvi_matrix_check(context, "b", gemm.b, depth, columns));
    RBMVI_TRY(rbmvi_result_check(context, "c", gemm.c, rows, columns));
    if (desc)
        gemm.desc = *desc;
    if ((unsigned)gemm.desc.activation > RBMV_ACTIVATION_LOG)
        return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT, "activation %d is unknown", (int)gemm.desc.activation);
    if (!rows || !columns)
        return RBMV_OK;
    if (!depth) /* empty views may be null, and nothing is read through these */
        gemm.a.data = gemm.b.data = gemm.c.data;
    else if (gemm.c.data == gemm.a.data || gemm.c.data == gemm.b.data)
        return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT, "c shares its memory with a or b");
    if (rows >= columns)
        rbmvi_parallel(context, rbmvi_divide_up(rows, RBMVI_TILE_ROWS), work, rbmvi_multiply_rows, &gemm);
    else
        rbmvi_parallel(context, rbmvi_divide_up(columns, RBMVI_MAX_PANEL), work, rbmvi_multiply_columns, &gemm);
    return RBMV_OK;
}

RBMV_API rbmv_multiply_desc rbmv_multiply_defaults(void) {
    rbmv_multiply_desc desc = {1, 0, NULL, RBMV_ACTIVATION_NONE};
    return desc;
}

RBMV_API rbmv_status rbmv_matrix_multiply(rbmv_context *context, const rbmv_multiply_desc *desc, rbmv_matrix a,
                                          rbmv_matrix b, rbmv_matrix c) {
    return context ? rbmvi_multiply(context, desc, rbmvi_gemm_of(a, b, c)) : RBMV_ERROR_ARGUMENT;
}

static void rbmvi_packed_layout(void *object, rbmvi_block *block) {
    rbmv_packed *packed = (rbmv_packed *)object;
    const int panel = packed->context->workers->kernels->panel;
    const int rows = packed->weights.rows, columns = packed->weights.columns;
    if (packed->in_panels)
        packed->weights.data = (float *)rbmvi_block_take(
            block, (size_t)rows,
            rbmvi_size_multiply((size_t)rbmvi_divide_up(columns, panel), (size_t)panel * sizeof(float)));
    else
        packed->weights = rbmv_matrix_transpose(rbmvi_block_matrix(block, columns, rows));
}

RBMV_API rbmv_status rbmv_packed_create(rbmv_context *context, rbmv_matrix b, rbmv_packed **packed) {
    const rbmvi_kernels *kernels;
    rbmv_packed plan;
    RBMVI_REQUIRE_OUT(context, packed);
    RBMVI_TRY(rbmvi_matrix_check(context, "b", b, b.rows, b.columns));
    kernels = context->workers->kernels;
    plan.context = context;
    plan.isa = context->desc.isa;
    plan.weights = rbmv_matrix_view(NULL, b.rows, b.columns);
    plan.in_panels = !rbmvi_is_narrow(kernels, b.rows, b.columns);
    *packed = (rbmv_packed *)rbmvi_object_create(context, rbmvi_packed_layout, &plan, sizeof plan);
    if (!*packed)
        return RBMV_ERROR_MEMORY;
    if (b.rows && !plan.in_panels)
        rbmvi_matrix_copy(rbmv_matrix_transpose((*packed)->weights), rbmv_matrix_transpose(b));
    for (int j = 0; b.rows && plan.in_panels && j < b.columns; j += kernels->panel)
        rbmvi_pack_panel(kernels, (*packed)->weights.data + (ptrdiff_t)j * b.rows,
                         rbmvi_columns(b, j, rbmvi_min(j + kernels->panel, b.columns)));
    return RBMV_OK;
}

RBMV_API void rbmv_packed_destroy(rbmv_packed *packed) {
    if (packed)
        rbmvi_release(packed->context, packed);
}

RBMV_API rbmv_status rbmv_matrix_multiply_packed(rbmv_context *context, const rbmv_multiply_desc *desc, rbmv_matrix a,
                                                 const rbmv_packed *b, rbmv_matrix c) {
    rbmvi_gemm gemm;
    RBMVI_REQUIRE(context, b);
    if (b->isa != context->desc.isa)
        return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT, "b was packed for %s, and this context runs %s",
                          rbmv_isa_name(b->isa), rbmv_isa_name(context->desc.isa));
    gemm = rbmvi_gemm_of(a, b->weights, c);
    gemm.packed = b->in_panels;
    return rbmvi_multiply(context, desc, gemm);
}

#endif


#endif

/* The parts that define this layer's public calls. */
#ifndef RBMVI_IMAGE_PARTS_H
#define RBMVI_IMAGE_PARTS_H

/* Conversion between pixel formats. */
#ifndef RBMVI_IMAGE_CONVERT_H
#define RBMVI_IMAGE_CONVERT_H

/* Runs of pixels, read from any format as floats from 0 to 255 and written back. */
#ifndef RBMVI_IMAGE_PIXELS_H
#define RBMVI_IMAGE_PIXELS_H

/* How each pixel format lies in memory, and the making and checking of views. */
#ifndef RBMVI_IMAGE_VIEW_H
#define RBMVI_IMAGE_VIEW_H


typedef enum rbmvi_colour { RBMVI_GREY, RBMVI_RGB, RBMVI_YUV } rbmvi_colour;

/* Sample i of a channel's row is number `offset + i * step` in the row of its plane. */
typedef struct rbmvi_channel {
    int plane, offset, step;
} rbmvi_channel;

typedef struct rbmvi_layout {
    const char *name;
    rbmvi_colour colour;
    int sample_size;
    int shift_x, shift_y; /* channels 1 and 2 have a sample for each 2^shift pixels */
    rbmvi_channel channels[3];
} rbmvi_layout;

static const rbmvi_layout rbmvi_layouts[] = {
    {"grey8", RBMVI_GREY, 1, 0, 0, {{0, 0, 1}, {0, 0, 1}, {0, 0, 1}}},
    {"grey16", RBMVI_GREY, 2, 0, 0, {{0, 0, 1}, {0, 0, 1}, {0, 0, 1}}},
    {"grey_float", RBMVI_GREY, 4, 0, 0, {{0, 0, 1}, {0, 0, 1}, {0, 0, 1}}},
    {"rgb8", RBMVI_RGB, 1, 0, 0, {{0, 0, 3}, {0, 1, 3}, {0, 2, 3}}},
    {"rgb16", RBMVI_RGB, 2, 0, 0, {{0, 0, 3}, {0, 1, 3}, {0, 2, 3}}},
    {"rgb_float", RBMVI_RGB, 4, 0, 0, {{0, 0, 3}, {0, 1, 3}, {0, 2, 3}}},
    {"bgr8", RBMVI_RGB, 1, 0, 0, {{0, 2, 3}, {0, 1, 3}, {0, 0, 3}}},
    {"rgba8", RBMVI_RGB, 1, 0, 0, {{0, 0, 4}, {0, 1, 4}, {0, 2, 4}}},
    {"bgra8", RBMVI_RGB, 1, 0, 0, {{0, 2, 4}, {0, 1, 4}, {0, 0, 4}}},
    {"yuyv", RBMVI_YUV, 1, 1, 0, {{0, 0, 2}, {0, 1, 4}, {0, 3, 4}}},
    {"nv12", RBMVI_YUV, 1, 1, 1, {{0, 0, 1}, {1, 0, 2}, {1, 1, 2}}},
    {"i420", RBMVI_YUV, 1, 1, 1, {{0, 0, 1}, {1, 0, 1}, {2, 0, 1}}},
    {"i411", RBMVI_YUV, 1, 2, 0, {{0, 0, 1}, {1, 0, 1}, {2, 0, 1}}},
    {"i422", RBMVI_YUV, 1, 1, 0, {{0, 0, 1}, {1, 0, 1}, {2, 0, 1}}},
    {"i444", RBMVI_YUV, 1, 0, 0, {{0, 0, 1}, {1, 0, 1}, {2, 0, 1}}},
    {"i420_16", RBMVI_YUV, 2, 1, 1, {{0, 0, 1}, {1, 0, 1}, {2, 0, 1}}},
    {"i422_16", RBMVI_YUV, 2, 1, 0, {{0, 0, 1}, {1, 0, 1}, {2, 0, 1}}},
    {"i444_16", RBMVI_YUV, 2, 0, 0, {{0, 0, 1}, {1, 0, 1}, {2, 0, 1}}},
};

#define RBMVI_MAX_STRIDE (1L << 28)

RBMV_API const char *rbmv_format_name(rbmv_format format) {
    return (unsigned)format < (unsigned)RBMVI_COUNT(rbmvi_layouts) ? rbmvi_layouts[format].name : NULL;
}

static int rbmvi_plane_count(rbmv_format format) { return rbmvi_layouts[format].channels[2].plane + 1; }

static int rbmvi_plane_rows(rbmv_format format, int plane, int height) {
    return plane ? rbmvi_divide_up(height, 1 << rbmvi_layouts[format].shift_y) : height;
}

/* The bytes of one row of a plane, with no padding. */
static ptrdiff_t rbmvi_plane_bytes(rbmv_format format, int plane, int width) {
    const rbmvi_layout *layout = &rbmvi_layouts[format];
    int channel = layout->channels[2].plane == plane ? 2 : plane;
    int samples = channel ? rbmvi_divide_up(width, 1 << layout->shift_x) : width;
    return (ptrdiff_t)samples * layout->channels[channel].step * layout->sample_size;
}

static int rbmvi_size_allowed(int64_t width, int64_t height) {
    return width > 0 && height > 0 && width <= RBMV_MAX_SIDE && height <= RBMV_MAX_SIDE &&
           width * height <= RBMV_MAX_PIXELS;
}

/* `empty` is the status for a side that is not positive: the caller's fault, or a file's. */
static rbmv_status rbmvi_size_check(rbmv_context *context, const char *name, int64_t width, int64_t height,
                                    rbmv_status empty) {
    if (width < 1 || height < 1)
        return RBMVI_FAIL(context, empty, "%s is %.0fx%.0f pixels, which is empty", name, (double)width,
                          (double)height);
    if (!rbmvi_size_allowed(width, height))
        return RBMVI_FAIL(context, RBMV_ERROR_LIMIT, "%s is %.0fx%.0f pixels; the limit is %d a side and 2^28 in all",
                          name, (double)width, (double)height, RBMV_MAX_SIDE);
    return RBMV_OK;
}

/* Fills in the strides of planes that follow each other, and their planes if the first is set. Returns their bytes. */
static size_t rbmvi_image_arrange(rbmv_image *image) {
    size_t size = 0;
    ptrdiff_t tight;
    if (!rbmv_format_name(image->format) || !rbmvi_size_allowed(image->width, image->height))
        return 0;
    tight = rbmvi_plane_bytes(image->format, 0, image->width);
    if (!image->strides[0])
        image->strides[0] = tight;
    if (image->strides[0] < tight || image->strides[0] > RBMVI_MAX_STRIDE)
        return 0;
    for (int p = 0; p < rbmvi_plane_count(image->format); p++) {
        size_t rows = (size_t)rbmvi_plane_rows(image->format, p, image->height);
        if (p) {
            int samples = (int)(image->strides[0] / rbmvi_layouts[image->format].sample_size);
            image->strides[p] = rbmvi_plane_bytes(image->format, p, samples);
            image->planes[p] = image->planes[0] ? (unsigned char *)image->planes[0] + size : NULL;
        }
        size = rbmvi_size_add(size, rbmvi_size_multiply(rows, (size_t)image->strides[p]));
    }
    return size == SIZE_MAX ? 0 : size;
}

RBMV_API rbmv_image rbmv_image_view(const void *pixels, rbmv_format format, int width, int height, ptrdiff_t stride) {
    rbmv_image image = {format, width, height, {(void *)(uintptr_t)pixels, NULL, NULL}, {stride, 0, 0}, 0, 0};
    image.limited_range = rbmv_format_name(format) && rbmvi_layouts[format].colour == RBMVI_YUV;
    rbmvi_image_arrange(&image);
    return image;
}

RBMV_API size_t rbmv_image_size(rbmv_format format, int width, int height, ptrdiff_t stride) {
    rbmv_image image = {format, width, height, {NULL, NULL, NULL}, {stride, 0, 0}, 0, 0};
    return rbmvi_image_arrange(&image);
}

static rbmv_status rbmvi_image_check(rbmv_context *context, const char *name, const rbmv_image *image) {
    if (!rbmv_format_name(image->format))
        return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT, "%s.format %d is unknown", name, (int)image->format);
    RBMVI_TRY(rbmvi_size_check(context, name, image->width, image->height, RBMV_ERROR_ARGUMENT));
    for (int p = 0; p < rbmvi_plane_count(image->format); p++) {
        ptrdiff_t bytes = rbmvi_plane_bytes(image->format, p, image->width);
        if (!image->planes[p])
            return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT, "%s.planes[%d] is null", name, p);
        if (image->strides[p] < bytes && image->strides[p] > -bytes)
            return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT,
                              "%s.strides[%d] is %ld, but a row of %d %s pixels needs %ld", name, p,
                              (long)image->strides[p], image->width, rbmv_format_name(image->format), (long)bytes);
    }
    return RBMV_OK;
}

static unsigned char *rbmvi_plane_row(const rbmv_image *image, int plane, int row) {
    return (unsigned char *)image->planes[plane] + row * image->strides[plane];
}

#define RBMVI_MAX_COORDINATE 1e6f

static rbmv_status rbmvi_box_check(rbmv_context *context, rbmv_box box) {
    const float values[4] = {box.x, box.y, box.width, box.height};
    for (int i = 0; i < 4; i++)
        if (!rbmvi_is_finite(values[i]) || fabsf(values[i]) > RBMVI_MAX_COORDINATE)
            return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT, "box holds %g; each number must be finite and within 1e6",
                              (double)values[i]);
    if (box.width <= 0 || box.height <= 0)
        return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT, "box is empty: its size is %g by %g", (double)box.width,
                          (double)box.height);
    return RBMV_OK;
}

#endif


#define RBMVI_RUN 128 /* a multiple of every chroma block's width */

typedef struct rbmvi_run {
    float channels[3][RBMVI_RUN];
} rbmvi_run;

/* Where one channel's samples lie in a row, and what they mean: value = sample * gain + offset. Chroma values are
 * centred on zero. */
typedef struct rbmvi_samples {
    unsigned char *row;
    ptrdiff_t step;
    int size, shift;
    float gain, offset;
} rbmvi_samples;

static rbmvi_samples rbmvi_samples_of(const rbmv_image *image, int channel, int y) {
    const rbmvi_layout *layout = &rbmvi_layouts[image->format];
    const rbmvi_channel *where = &layout->channels[channel];
    const int size = layout->sample_size, chroma = layout->colour == RBMVI_YUV && channel;
    const int limited = image->limited_range && layout->colour != RBMVI_RGB;
    const float stretch = !limited ? 1 : chroma ? 255.0f / 224 : 255.0f / 219;
    const float unit = size == 1 ? 1 : size == 4 ? 255 : limited || chroma ? 1.0f / 256 : 1.0f / 257;
    rbmvi_samples samples;
    samples.row = rbmvi_plane_row(image, where->plane, chroma ? y >> layout->shift_y : y);
    samples.row += (ptrdiff_t)where->offset * size;
    samples.step = (ptrdiff_t)where->step * size;
    samples.size = size;
    samples.shift = chroma ? layout->shift_x : 0;
    samples.gain = unit * stretch;
    samples.offset = chroma ? -128 * stretch : limited ? -16 * stretch : 0;
    return samples;
}

/* The channel's value at each of `count` pixels from x. Returns 0 if a float is NaN, infinite or absurd. */
static int rbmvi_samples_read(rbmvi_samples samples, int x, int count, float *values) {
    int sane = 1, done = 0;
    for (; samples.step == 1 && !samples.shift && done + 16 <= count; done += 16) {
        unsigned char bytes[16]; /* a fixed count from a local array is what compilers vectorise at -O2 */
        memcpy(bytes, samples.row + x + done, sizeof bytes);
        for (int i = 0; i < 16; i++)
            values[done + i] = (float)bytes[i] * samples.gain + samples.offset;
    }
    for (int i = done; samples.size == 1 && i < count; i++)
        values[i] = (float)samples.row[((x + i) >> samples.shift) * samples.step] * samples.gain + samples.offset;
    for (int i = 0; samples.size == 2 && i < count; i++) {
        uint16_t sample;
        memcpy(&sample, samples.row + ((x + i) >> samples.shift) * samples.step, sizeof sample);
        values[i] = (float)sample * samples.gain + samples.offset;
    }
    for (int i = 0; samples.size == 4 && i < count; i++) {
        uint32_t bits;
        memcpy(&bits, samples.row + (x + i) * samples.step, sizeof bits);
        sane &= (bits & 0x7fffffffu) < rbmvi_float_bits(1e9f);
        values[i] = rbmvi_bits_float(bits) * samples.gain + samples.offset;
    }
    return sane;
}

/* Writes `count` samples, the first of which covers pixel x. Integers are rounded and clipped. */
static void rbmvi_samples_write(rbmvi_samples samples, int x, int count, const float *values) {
    const float inverse = 1 / samples.gain;
    unsigned char *to = samples.row + (x >> samples.shift) * samples.step;
    for (int i = 0; samples.size == 1 && i < count; i++)
        to[i * samples.step] = (unsigned char)rbmvi_clampf((values[i] - samples.offset) * inverse + 0.5f, 0, 255);
    for (int i = 0; samples.size == 2 && i < count; i++) {
        uint16_t sample = (uint16_t)rbmvi_clampf((values[i] - samples.offset) * inverse + 0.5f, 0, 65535);
        memcpy(to + i * samples.step, &sample, sizeof sample);
    }
    for (int i = 0; samples.size == 4 && i < count; i++) {
        float sample = (values[i] - samples.offset) / samples.gain;
        memcpy(to + i * samples.step, &sample, sizeof sample);
    }
}

/* The shares of red and blue in luma. */
static float rbmvi_red_share(int bt709) { return bt709 ? 0.2126f : 0.299f; }
static float rbmvi_blue_share(int bt709) { return bt709 ? 0.0722f : 0.114f; }

/* Nothing is clipped between formats, so YUV passes through RGB unchanged. */
static void rbmvi_run_to_rgb(rbmvi_run *run, int count, int bt709) {
    const float red = rbmvi_red_share(bt709), blue = rbmvi_blue_share(bt709), green = 1 - red - blue;
    for (int i = 0; i < count; i++) {
        float luma = run->channels[0][i];
        float more_blue = run->channels[1][i] * (2 - 2 * blue), more_red = run->channels[2][i] * (2 - 2 * red);
        run->channels[0][i] = luma + more_red;
        run->channels[1][i] = luma - (red / green * more_red + blue / green * more_blue);
        run->channels[2][i] = luma + more_blue;
    }
}

static void rbmvi_run_to_yuv(rbmvi_run *run, int count, int bt709) {
    const float red = rbmvi_red_share(bt709), blue = rbmvi_blue_share(bt709);
    for (int i = 0; i < count; i++) {
        float r = run->channels[0][i], g = run->channels[1][i], b = run->channels[2][i];
        float luma = g + red * (r - g) + blue * (b - g);
        run->channels[0][i] = luma;
        run->channels[1][i] = (b - luma) * (0.5f / (1 - blue));
        run->channels[2][i] = (r - luma) * (0.5f / (1 - red));
    }
}

/* Up to RBMVI_RUN pixels from (x, y), inside the image, as `colour`. Grey fills the first channel alone. */
static int rbmvi_run_read(const rbmv_image *image, int x, int y, int count, rbmvi_colour colour, int bt709,
                          rbmvi_run *run) {
    const rbmvi_colour stored = rbmvi_layouts[image->format].colour;
    const int same_luma =
        stored == RBMVI_YUV && colour != RBMVI_RGB && !image->bt709 == !(colour == RBMVI_YUV && bt709);
    int sane = rbmvi_samples_read(rbmvi_samples_of(image, 0, y), x, count, run->channels[0]);
    if (colour == RBMVI_GREY && (stored == RBMVI_GREY || same_luma))
        return sane;
    for (int c = 1; c < 3; c++) {
        if (stored != RBMVI_GREY)
            sane &= rbmvi_samples_read(rbmvi_samples_of(image, c, y), x, count, run->channels[c]);
        else
            memcpy(run->channels[c], run->channels[0], (size_t)count * sizeof(float));
    }
    if (stored == RBMVI_YUV && !same_luma)
        rbmvi_run_to_rgb(run, count, image->bt709);
    if (colour != RBMVI_RGB && !same_luma)
        rbmvi_run_to_yuv(run, count, colour == RBMVI_YUV && bt709);
    return sane;
}

static rbmv_status rbmvi_pixels_not_finite(rbmv_context *context, int y) {
    return RBMVI_FAIL(context, RBMV_ERROR_NUMERIC, "row %d of the image holds NaN, infinity or a value beyond 1e9", y);
}

/* The grey of a width x height window at (x, y), which may overhang the image: the edge pixels repeat. Returns 0 if a
 * float is NaN, infinite or absurd. */
static int rbmvi_window_read(const rbmv_image *image, int x, int y, int width, int height, float *grey) {
    const int first = rbmvi_clamp(x, 0, image->width - 1), last = rbmvi_clamp(x + width - 1, 0, image->width - 1);
    const int before = rbmvi_clamp(first - x, 0, width - 1), inside = last - first + 1;
    const int is_luma = rbmvi_layouts[image->format].colour == RBMVI_GREY ||
                        (rbmvi_layouts[image->format].colour == RBMVI_YUV && !image->bt709);
    const rbmvi_samples top = rbmvi_samples_of(image, 0, 0);
    int sane = 1;
    for (int r = 0; r < height; r++, grey += width) {
        const int row = rbmvi_clamp(y + r, 0, image->height - 1);
        rbmvi_samples luma = top;
        luma.row += row * image->strides[0];
        if (is_luma)
            sane &= rbmvi_samples_read(luma, first, inside, grey + before);
        for (int i = 0; !is_luma && i < inside; i += RBMVI_RUN) {
            const int count = rbmvi_min(inside - i, RBMVI_RUN);
            rbmvi_run run;
            sane &= rbmvi_run_read(image, first + i, row, count, RBMVI_GREY, 0, &run);
            memcpy(grey + before + i, run.channels[0], (size_t)count * sizeof *grey);
        }
        for (int i = 0; i < before; i++)
            grey[i] = grey[before];
        for (int i = before + inside; i < width; i++)
            grey[i] = grey[i - 1];
    }
    return sane;
}

#endif


static int rbmvi_same_encoding(const rbmv_image *a, const rbmv_image *b) {
    const rbmvi_colour colour = rbmvi_layouts[a->format].colour;
    return a->format == b->format && (colour == RBMVI_RGB || !a->limited_range == !b->limited_range) &&
           (colour != RBMVI_YUV || !a->bt709 == !b->bt709);
}

/* Converts `count` pixels from x, in the rows that share the chroma row of y. A chroma sample is its block's mean. */
static rbmv_status rbmvi_convert_block(rbmv_context *context, const rbmv_image *from, const rbmv_image *to, int x,
                                       int y, int count) {
    const rbmvi_layout *layout = &rbmvi_layouts[to->format];
    const int rows = rbmvi_min(1 << layout->shift_y, to->height - y), block = 1 << layout->shift_x;
    rbmvi_run runs[2];
    for (int r = 0; r < rows; r++) {
        if (!rbmvi_run_read(from, x, y + r, count, layout->colour, to->bt709, &runs[r]))
            return rbmvi_pixels_not_finite(context, y + r);
        if (layout->channels[0].step == 4) /* alpha */
            memset(rbmvi_plane_row(to, 0, y + r) + (ptrdiff_t)4 * x, 255, 4 * (size_t)count);
        rbmvi_samples_write(rbmvi_samples_of(to, 0, y + r), x, count, runs[r].channels[0]);
    }
    for (int c = 1; c < 3 && layout->colour != RBMVI_GREY; c++) {
        float *top = runs[0].channels[c], *bottom = runs[rows - 1].channels[c];
        for (int i = 0; block > 1 && i < count; i += block) {
            const int end = rbmvi_min(i + block, count);
            float sum = 0;
            for (int j = i; j < end; j++)
                sum += top[j] + bottom[j];
            top[i >> layout->shift_x] = sum / (float)(2 * (end - i));
        }
        rbmvi_samples_write(rbmvi_samples_of(to, c, y), x, rbmvi_divide_up(count, block), top);
    }
    return RBMV_OK;
}

RBMV_API rbmv_status rbmv_image_convert(rbmv_context *context, rbmv_image from, rbmv_image to) {
    if (!context)
        return RBMV_ERROR_ARGUMENT;
    RBMVI_TRY(rbmvi_image_check(context, "from", &from));
    RBMVI_TRY(rbmvi_image_check(context, "to", &to));
    if (from.width != to.width || from.height != to.height)
        return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT, "from is %dx%d but to is %dx%d", from.width, from.height,
                          to.width, to.height);
    if (rbmvi_same_encoding(&from, &to)) {
        for (int p = 0; p < rbmvi_plane_count(to.format); p++)
            for (int r = 0; r < rbmvi_plane_rows(to.format, p, to.height); r++)
                memmove(rbmvi_plane_row(&to, p, r), rbmvi_plane_row(&from, p, r),
                        (size_t)rbmvi_plane_bytes(to.format, p, to.width));
        return RBMV_OK;
    }
    for (int y = 0; y < to.height; y += 1 << rbmvi_layouts[to.format].shift_y)
        for (int x = 0; x < to.width; x += RBMVI_RUN)
            RBMVI_TRY(rbmvi_convert_block(context, &from, &to, x, y, rbmvi_min(to.width - x, RBMVI_RUN)));
    return RBMV_OK;
}

#endif

/* Drawing on an image of any format. */
#ifndef RBMVI_IMAGE_DRAW_H
#define RBMVI_IMAGE_DRAW_H


/* Paints the pixels [left, right) x [top, bottom) that are in the image with the first colour of `ink`. */
static void rbmvi_fill(const rbmv_image *image, int left, int top, int right, int bottom, const rbmvi_run *ink) {
    const int channels = rbmvi_layouts[image->format].colour == RBMVI_GREY ? 1 : 3;
    for (int y = rbmvi_max(top, 0); y < rbmvi_min(bottom, image->height); y++) {
        for (int c = 0; c < channels; c++) {
            rbmvi_samples samples = rbmvi_samples_of(image, c, y);
            for (int x = rbmvi_max(left, 0); x < rbmvi_min(right, image->width); x++)
                rbmvi_samples_write(samples, x, 1, ink->channels[c]);
        }
    }
}

RBMV_API rbmv_status rbmv_image_draw_box(rbmv_context *context, rbmv_image image, rbmv_box box, uint32_t colour) {
    int left, top, right, bottom, line;
    rbmvi_colour model;
    rbmvi_run ink;
    if (!context)
        return RBMV_ERROR_ARGUMENT;
    RBMVI_TRY(rbmvi_image_check(context, "image", &image));
    RBMVI_TRY(rbmvi_box_check(context, box));
    model = rbmvi_layouts[image.format].colour;
    for (int c = 0; c < 3; c++)
        ink.channels[c][0] = (float)(colour >> (16 - 8 * c) & 255);
    if (model != RBMVI_RGB)
        rbmvi_run_to_yuv(&ink, 1, model == RBMVI_YUV && image.bt709);
    left = (int)floorf(box.x + 0.5f);
    top = (int)floorf(box.y + 0.5f);
    right = rbmvi_max((int)floorf(box.x + box.width + 0.5f), left + 1);
    bottom = rbmvi_max((int)floorf(box.y + box.height + 0.5f), top + 1);
    line = rbmvi_min(1 + rbmvi_min(image.width, image.height) / 400, rbmvi_min(right - left, bottom - top));
    rbmvi_fill(&image, left, top, right, top + line, &ink);
    rbmvi_fill(&image, left, bottom - line, right, bottom, &ink);
    rbmvi_fill(&image, left, top, left + line, bottom, &ink);
    rbmvi_fill(&image, right - line, top, right, bottom, &ink);
    return RBMV_OK;
}

#endif


#endif

/* The parts that define this layer's public calls. */
#ifndef RBMVI_IO_PARTS_H
#define RBMVI_IO_PARTS_H

/* One reader over every container and a list of sources. */
#ifndef RBMVI_IO_VIDEO_H
#define RBMVI_IO_VIDEO_H

/* Naming a file of a kind that is not read here, and the command that converts it. */
#ifndef RBMVI_IO_FOREIGN_H
#define RBMVI_IO_FOREIGN_H

/* Bytes from a source, with a little lookahead. */
#ifndef RBMVI_IO_INPUT_H
#define RBMVI_IO_INPUT_H


#include <errno.h>

#define RBMVI_LOOKAHEAD 16
#define RBMVI_NO_BYTE (-1)
#define RBMVI_MAX_HEADER 65536

typedef struct rbmvi_input {
    rbmv_context *context;
    rbmv_source source; /* with a path, `user` is the file that was opened */
    unsigned char ahead[RBMVI_LOOKAHEAD];
    size_t ahead_count;
    int64_t position; /* bytes handed over */
    int ended, failed, error_number;
} rbmvi_input;

RBMV_API rbmv_source rbmv_source_memory(const void *bytes, size_t size) {
    rbmv_source source = {NULL, bytes, size, NULL, NULL};
    return source;
}

RBMV_API rbmv_source rbmv_source_callback(ptrdiff_t (*read)(void *user, void *bytes, size_t size), void *user) {
    rbmv_source source = {NULL, NULL, 0, read, user};
    return source;
}

#ifndef RBMV_NO_STDIO
static ptrdiff_t rbmvi_file_read(void *user, void *bytes, size_t size) {
    size_t count = fread(bytes, 1, size, (FILE *)user);
    return count == 0 && ferror((FILE *)user) ? -1 : (ptrdiff_t)count;
}

RBMV_API rbmv_source rbmv_source_file(FILE *file) { return rbmv_source_callback(file ? rbmvi_file_read : NULL, file); }

RBMV_API rbmv_source rbmv_source_path(const char *path) {
    rbmv_source source = {path, NULL, 0, NULL, NULL};
    return source;
}
#endif

/* rbmvi_input_close is safe after this, whatever it returns. */
static rbmv_status rbmvi_input_open(rbmvi_input *input, rbmv_context *context, rbmv_source source) {
    RBMVI_CLEAR(*input);
    input->context = context;
    input->source = source;
#ifndef RBMV_NO_STDIO
    if (source.path) {
        input->source.read = rbmvi_file_read;
        input->source.user = fopen(source.path, "rb");
        return input->source.user ? RBMV_OK : RBMVI_FAIL(context, RBMV_ERROR_IO, "cannot open: %s", strerror(errno));
    }
#endif
    if (!source.read && !source.memory)
        return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT, "source has no path, memory, file or callback");
    return RBMV_OK;
}

static void rbmvi_input_close(rbmvi_input *input) {
#ifndef RBMV_NO_STDIO
    if (input->source.path && input->source.user)
        fclose((FILE *)input->source.user);
#endif
    input->source.user = NULL;
}

/* Fewer than `size` bytes come only at the end, or on failure. */
static size_t rbmvi_input_fetch(rbmvi_input *input, unsigned char *bytes, size_t size) {
    rbmv_source *source = &input->source;
    size_t done = 0;
    if (!source->read) {
        done = size < source->size ? size : source->size;
        memcpy(bytes, source->memory, done);
        source->memory = (const unsigned char *)source->memory + done;
        source->size -= done;
    }
    while (source->read && done < size && !input->ended) {
        ptrdiff_t count;
        errno = 0;
        count = source->read(source->user, bytes + done, size - done);
        input->error_number = errno;
        input->failed = count < 0 || (size_t)count > size - done;
        input->ended = input->failed || count == 0;
        done += input->ended ? 0 : (size_t)count;
    }
    return done;
}

/* Fills `ahead` up to `size` bytes, and returns how many it holds. */
static size_t rbmvi_input_look(rbmvi_input *input, size_t size) {
    if (input->ahead_count < size)
        input->ahead_count += rbmvi_input_fetch(input, input->ahead + input->ahead_count, size - input->ahead_count);
    return input->ahead_count;
}

static size_t rbmvi_input_read(rbmvi_input *input, void *bytes, size_t size) {
    size_t done = size < input->ahead_count ? size : input->ahead_count;
    memcpy(bytes, input->ahead, done);
    input->ahead_count -= done;
    memmove(input->ahead, input->ahead + done, input->ahead_count);
    done += rbmvi_input_fetch(input, (unsigned char *)bytes + done, size - done);
    input->position += (int64_t)done;
    return done;
}

static int rbmvi_input_peek(rbmvi_input *input) { return rbmvi_input_look(input, 1) ? input->ahead[0] : RBMVI_NO_BYTE; }

static int rbmvi_input_get(rbmvi_input *input) {
    unsigned char byte;
    return rbmvi_input_read(input, &byte, 1) ? byte : RBMVI_NO_BYTE;
}

/* Whether `text` comes next. It looks no further than the first byte that differs. */
static int rbmvi_input_sees(rbmvi_input *input, const char *text) {
    for (size_t i = 0; text[i]; i++)
        if (rbmvi_input_look(input, i + 1) <= i || input->ahead[i] != (unsigned char)text[i])
            return 0;
    return 1;
}

/* Takes `text` if it comes next. */
static int rbmvi_input_accept(rbmvi_input *input, const char *text) {
    unsigned char taken[RBMVI_LOOKAHEAD];
    return rbmvi_input_sees(input, text) && rbmvi_input_read(input, taken, strlen(text));
}

/* The next capacity for a buffer that a header says will reach `claimed` bytes. Each step is at most eight times what
 * has really arrived, so a lying header costs little, and the last copy is an eighth of the whole. */
static size_t rbmvi_next_capacity(size_t arrived, size_t claimed) {
    while (claimed > 65536 && claimed / 8 > arrived)
        claimed /= 8;
    return claimed;
}

/* Replaces the buffer's contents with the next `size` bytes, or with fewer if the input ends. */
static rbmv_status rbmvi_input_fill(rbmvi_input *input, rbmvi_buffer *buffer, size_t size) {
    buffer->size = 0;
    do {
        size_t goal = buffer->capacity >= size ? size : rbmvi_next_capacity(buffer->size, size);
        RBMVI_TRY(rbmvi_buffer_reserve(input->context, buffer, goal));
        buffer->size += rbmvi_input_read(input, buffer->bytes + buffer->size, goal - buffer->size);
        if (buffer->size < goal)
            break;
    } while (buffer->size < size);
    return RBMV_OK;
}

/* The same, where fewer is an error. */
static rbmv_status rbmvi_input_require(rbmvi_input *input, rbmvi_buffer *buffer, size_t size, const char *what) {
    RBMVI_TRY(rbmvi_input_fill(input, buffer, size));
    if (buffer->size < size)
        return RBMVI_FAIL(input->context, RBMV_ERROR_FORMAT,
                          "%s is cut short: the input ends after %.0f of its %.0f bytes", what, (double)buffer->size,
                          (double)size);
    return RBMV_OK;
}

/* Parsers take a failed read for the end of the input. This puts the true cause in their verdict's place, and names
 * the file. */
static rbmv_status rbmvi_input_verdict(rbmvi_input *input, rbmv_status status) {
    if (input->failed)
        status = RBMVI_FAIL(input->context, RBMV_ERROR_IO, "cannot read: %s",
                            input->error_number ? strerror(input->error_number) : "the source reported a failure");
    return rbmvi_blame(input->context, status, input->source.path);
}

#endif


typedef struct rbmvi_signature {
    size_t offset;
    const char *magic, *kind, *advice;
} rbmvi_signature;

#define RBMVI_AS_IMAGE "convert it with: ffmpeg -i FILE image.ppm"
#define RBMVI_AS_VIDEO "convert it with: ffmpeg -i FILE -f yuv4mpegpipe video.y4m"

static const rbmvi_signature rbmvi_signatures[] = {
    {0, "\x1f\x8b", "gzip data", "unpack it with: gzip -dk FILE"},
    {0, "\3757zXZ", "xz data", "unpack it with: xz -dk FILE"},
    {0, "PK\3\4", "a zip archive", "unpack it with: unzip FILE"},
    {0, "\x89PNG", "a PNG image", RBMVI_AS_IMAGE},
    {0, "\xff\xd8\xff", "a JPEG image", RBMVI_AS_IMAGE},
    {0, "GIF8", "a GIF image", RBMVI_AS_IMAGE},
    {0, "II*", "a TIFF image", RBMVI_AS_IMAGE},
    {8, "WEBP", "a WebP image", RBMVI_AS_IMAGE},
    {4, "ftyp", "an MP4 or QuickTime video", RBMVI_AS_VIDEO},
    {0, "\x1a\x45\xdf\xa3", "a Matroska or WebM video", RBMVI_AS_VIDEO},
    {8, "AVI ", "an AVI video", RBMVI_AS_VIDEO},
    {0, "BM", "a BMP image", RBMVI_AS_IMAGE},
    {0, "\x93NUMPY", "a NumPy array", "check the order of the arguments"},
    {2, "\10\3", "an IDX array", "check the order of the arguments"},
    {0, "\x80\4\x95", "a Python pickle", "load it there, and write the array with numpy.save"},
    {0, "\xff\xfeP", "UTF-16 text", "convert it with: iconv -f UTF-16 -t UTF-8 FILE"},
    {0, "\xff\xfeY", "UTF-16 text", "a shell's redirection has changed the bytes, so let ffmpeg write the file itself"},
    {0, "YUV4MPEG2", "a Y4M video", "check the order of the arguments"},
    {0, "P5\n", "a PGM image", "check the order of the arguments"},
    {0, "P6\n", "a PPM image", "check the order of the arguments"},
    {8, "{\"", "a safetensors model", "check the order of the arguments"},
};

/* Refuses the input at its start. `wanted` is what it should have been. */
static rbmv_status rbmvi_refuse_foreign(rbmvi_input *input, const char *wanted, const char *hint) {
    const size_t seen = rbmvi_input_look(input, RBMVI_LOOKAHEAD);
    if (!seen)
        return RBMVI_FAIL(input->context, RBMV_ERROR_FORMAT, "the input is empty");
    for (int i = 0; i < RBMVI_COUNT(rbmvi_signatures); i++) {
        const rbmvi_signature *signature = &rbmvi_signatures[i];
        const size_t size = strlen(signature->magic);
        if (signature->offset + size <= seen && memcmp(input->ahead + signature->offset, signature->magic, size) == 0)
            return RBMVI_FAIL(input->context, RBMV_ERROR_FORMAT, "this is %s, not %s; %s", signature->kind, wanted,
                              signature->advice);
    }
    return RBMVI_FAIL(input->context, RBMV_ERROR_FORMAT, "this is not %s%s", wanted, hint);
}

#endif

/* The pixels of a Netpbm image, brought to full range in the buffer that they were read into. */
#ifndef RBMVI_IO_NETPBM_H
#define RBMVI_IO_NETPBM_H

/* The header of a Netpbm image: P1 to P7, Pf and PF. */
#ifndef RBMVI_IO_NETPBM_HEADER_H
#define RBMVI_IO_NETPBM_HEADER_H

/* Byte order, and numbers as text that the locale cannot change. */
#ifndef RBMVI_IO_BYTES_H
#define RBMVI_IO_BYTES_H


#include <stdio.h>

static int rbmvi_little_endian(void) {
    const uint16_t one = 1;
    return *(const unsigned char *)&one;
}

static uint64_t rbmvi_load_little(const unsigned char *bytes, int size) {
    uint64_t value = 0;
    while (size--)
        value = value << 8 | bytes[size];
    return value;
}

static uint32_t rbmvi_load_big(const unsigned char *bytes, int size) {
    uint32_t value = 0;
    for (int i = 0; i < size; i++)
        value = value << 8 | bytes[i];
    return value;
}

static void rbmvi_store_little(unsigned char *bytes, int size, uint64_t value) {
    for (int i = 0; i < size; i++)
        bytes[i] = (unsigned char)(value >> 8 * i);
}

static int rbmvi_is_digit(int c) { return c >= '0' && c <= '9'; }
static int rbmvi_is_space(int c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

/* Reads digits. Returns what follows them, or null if there are none or they overflow. */
static const char *rbmvi_parse_whole(const char *text, uint64_t *value) {
    if (!rbmvi_is_digit(*text))
        return NULL;
    for (*value = 0; rbmvi_is_digit(*text); text++) {
        if (*value > (UINT64_MAX - (uint64_t)(*text - '0')) / 10)
            return NULL;
        *value = *value * 10 + (uint64_t)(*text - '0');
    }
    return text;
}

/* Whether all of `text` is a whole number, which is held at 2^62 if it is larger. */
static int rbmvi_parse_count(const char *text, int64_t *count) {
    const uint64_t most = (uint64_t)1 << 62;
    uint64_t value = 0;
    if (!*text || text[strspn(text, "0123456789")])
        return 0;
    *count = (int64_t)(rbmvi_parse_whole(text, &value) && value < most ? value : most);
    return 1;
}

#define RBMVI_NUMBER_SIZE 40

/* The locale's decimal point, which strtof expects and printf writes. */
static void rbmvi_decimal_point(char point[8]) {
    char half[RBMVI_NUMBER_SIZE];
    int length = snprintf(half, sizeof half, "%.1f", 0.5);
    snprintf(point, 8, "%.*s", rbmvi_clamp(length - 2, 1, 7), half + 1);
}

/* Whether all of `text` is a finite decimal number. */
static int rbmvi_parse_float(const char *text, float *value) {
    const size_t length = strlen(text), whole = strcspn(text, ".");
    char local[RBMVI_NUMBER_SIZE + 8], point[8], *end;
    if (!length || length >= RBMVI_NUMBER_SIZE || strspn(text, "0123456789+-.eE") != length)
        return 0;
    rbmvi_decimal_point(point);
    snprintf(local, sizeof local, "%.*s%s%s", (int)whole, text, text[whole] ? point : "", text + whole + !!text[whole]);
    *value = strtof(local, &end);
    return !*end && rbmvi_is_finite(*value);
}

/* With few digits, and enough to read back exactly. */
static void rbmvi_format_float(char text[RBMVI_NUMBER_SIZE], float value) {
    char point[8], *found;
    int digits = 6;
    do
        snprintf(text, RBMVI_NUMBER_SIZE, "%.*g", digits++, (double)value);
    while (digits <= 9 && strtof(text, NULL) != value);
    rbmvi_decimal_point(point);
    found = strstr(text, point);
    if (found) {
        *found = '.';
        memmove(found + 1, found + strlen(point), strlen(found + strlen(point)) + 1);
    }
}

#endif


typedef struct rbmvi_netpbm {
    rbmvi_input *input;
    int64_t start;  /* of the header, in the input */
    int last, crlf; /* the last byte taken, and whether the last line ended in CR LF */
    int kind;       /* the letter after P */
    int64_t width, height, depth, maxval;
    float scale; /* of PFM */
} rbmvi_netpbm;

static int rbmvi_netpbm_is_next(rbmvi_input *input) {
    return rbmvi_input_peek(input) == 'P' && rbmvi_input_look(input, 2) >= 2 && input->ahead[1] &&
           strchr("1234567fF", input->ahead[1]);
}

static int rbmvi_netpbm_is_plain(int kind) { return kind >= '1' && kind <= '3'; }
static int rbmvi_netpbm_is_bitmap(int kind) { return kind == '1' || kind == '4'; }
static int rbmvi_netpbm_is_float(int kind) { return kind == 'f' || kind == 'F'; }

static int rbmvi_netpbm_too_long(const rbmvi_netpbm *header) {
    return header->input->position - header->start > RBMVI_MAX_HEADER;
}

/* The next byte, with a comment read as the line end that closes it. */
static int rbmvi_netpbm_get(rbmvi_netpbm *header) {
    int c, comment = 0;
    do {
        c = rbmvi_netpbm_too_long(header) ? RBMVI_NO_BYTE : rbmvi_input_get(header->input);
        if (c == '\n')
            header->crlf = header->last == '\r';
        header->last = c;
        comment |= c == '#';
    } while (comment && c != '\n' && c != '\r' && c != RBMVI_NO_BYTE);
    return c;
}

/* The next field, and the one byte of whitespace that ends it. */
static rbmv_status rbmvi_netpbm_word(rbmvi_netpbm *header, const char *name, char word[RBMVI_NUMBER_SIZE]) {
    int c, length = 0;
    do
        c = rbmvi_netpbm_get(header);
    while (rbmvi_is_space(c));
    for (; c != RBMVI_NO_BYTE && !rbmvi_is_space(c); c = rbmvi_netpbm_get(header))
        if (length < RBMVI_NUMBER_SIZE - 1)
            word[length++] = (char)(c > ' ' && c < 127 ? c : '?');
    word[length] = 0;
    if (rbmvi_netpbm_too_long(header))
        return RBMVI_FAIL(header->input->context, RBMV_ERROR_LIMIT, "the Netpbm header is over the limit of 64 KiB");
    if (c == RBMVI_NO_BYTE)
        return RBMVI_FAIL(header->input->context, RBMV_ERROR_FORMAT, "the Netpbm header is cut short at its %s", name);
    return RBMV_OK;
}

static rbmv_status rbmvi_netpbm_number(rbmvi_netpbm *header, const char *name, int64_t *value) {
    char word[RBMVI_NUMBER_SIZE];
    RBMVI_TRY(rbmvi_netpbm_word(header, name, word));
    if (!rbmvi_parse_count(word, value))
        return RBMVI_FAIL(header->input->context, RBMV_ERROR_FORMAT, "the Netpbm %s is \"%s\", not a whole number",
                          name, word);
    return RBMV_OK;
}

static void rbmvi_netpbm_end_line(rbmvi_netpbm *header) {
    while (header->last != '\n' && header->last != RBMVI_NO_BYTE)
        rbmvi_netpbm_get(header);
}

static rbmv_status rbmvi_pam_fields(rbmvi_netpbm *header) {
    static const char *const names[] = {"WIDTH", "HEIGHT", "DEPTH", "MAXVAL"};
    int64_t *const values[] = {&header->width, &header->height, &header->depth, &header->maxval};
    char word[RBMVI_NUMBER_SIZE];
    header->width = header->height = header->depth = header->maxval = -1;
    do {
        int known;
        RBMVI_TRY(rbmvi_netpbm_word(header, "ENDHDR", word));
        known = strcmp(word, "TUPLTYPE") == 0 || strcmp(word, "ENDHDR") == 0;
        if (known)
            rbmvi_netpbm_end_line(header);
        for (int i = 0; i < 4; i++) {
            if (strcmp(word, names[i]) == 0) {
                RBMVI_TRY(rbmvi_netpbm_number(header, names[i], values[i]));
                known = 1;
            }
        }
        if (!known)
            return RBMVI_FAIL(header->input->context, RBMV_ERROR_FORMAT, "the PAM header has an unknown field, \"%s\"",
                              word);
    } while (strcmp(word, "ENDHDR") != 0);
    for (int i = 0; i < 4; i++)
        if (*values[i] < 0)
            return RBMVI_FAIL(header->input->context, RBMV_ERROR_FORMAT, "the PAM header has no %s", names[i]);
    return RBMV_OK;
}

static rbmv_status rbmvi_pnm_fields(rbmvi_netpbm *header) {
    char word[RBMVI_NUMBER_SIZE];
    header->depth = header->kind == '3' || header->kind == '6' || header->kind == 'F' ? 3 : 1;
    header->maxval = 1;
    RBMVI_TRY(rbmvi_netpbm_number(header, "width", &header->width));
    RBMVI_TRY(rbmvi_netpbm_number(header, "height", &header->height));
    if (rbmvi_netpbm_is_float(header->kind)) {
        RBMVI_TRY(rbmvi_netpbm_word(header, "scale", word));
        if (!rbmvi_parse_float(word, &header->scale) || fabsf(header->scale) < 1e-30f)
            return RBMVI_FAIL(header->input->context, RBMV_ERROR_FORMAT,
                              "the PFM scale is \"%s\", not a nonzero number", word);
    } else if (!rbmvi_netpbm_is_bitmap(header->kind)) {
        RBMVI_TRY(rbmvi_netpbm_number(header, "maxval", &header->maxval));
    }
    /* After a lone CR, an LF would be the first pixel. */
    if (header->last == '\r' && header->crlf)
        rbmvi_input_accept(header->input, "\n");
    return RBMV_OK;
}

/* The magic is next. Leaves the input at the first pixel. */
static rbmv_status rbmvi_netpbm_header(rbmvi_input *input, rbmvi_netpbm *header) {
    RBMVI_CLEAR(*header);
    header->input = input;
    header->start = input->position;
    rbmvi_input_get(input);
    header->kind = rbmvi_input_get(input);
    RBMVI_TRY(header->kind == '7' ? rbmvi_pam_fields(header) : rbmvi_pnm_fields(header));
    RBMVI_TRY(rbmvi_size_check(input->context, "the image", header->width, header->height, RBMV_ERROR_FORMAT));
    if (header->maxval < 1 || header->maxval > 65535)
        return RBMVI_FAIL(input->context, RBMV_ERROR_FORMAT, "the Netpbm maxval is %.0f; it must be from 1 to 65535",
                          (double)header->maxval);
    if (header->depth < 1 || header->depth > 4)
        return RBMVI_FAIL(input->context, RBMV_ERROR_FORMAT,
                          "the PAM depth is %.0f; grey and RGB, with or without alpha, have 1 to 4",
                          (double)header->depth);
    return RBMV_OK;
}

#endif


/* A comment, or whitespace, between plain samples or between images. */
static void rbmvi_netpbm_skip_blanks(rbmvi_input *input) {
    for (int c, comment = 0; (c = rbmvi_input_peek(input)) != RBMVI_NO_BYTE; rbmvi_input_get(input)) {
        comment = c == '#' || (comment && c != '\n' && c != '\r');
        if (!comment && !rbmvi_is_space(c))
            break;
    }
}

static rbmv_status rbmvi_netpbm_over_maxval(const rbmvi_netpbm *header, size_t index) {
    return RBMVI_FAIL(header->input->context, RBMV_ERROR_FORMAT, "a sample in row %.0f is above the maxval of %d",
                      floor((double)index / (double)(header->width * header->depth)), (int)header->maxval);
}

/* Reads samples written as text, and stores them as a raw file would, but with a byte for each bit. */
static rbmv_status rbmvi_netpbm_plain(const rbmvi_netpbm *header, rbmvi_buffer *buffer, size_t count, size_t size) {
    rbmvi_input *input = header->input;
    buffer->size = 0;
    for (size_t i = 0; i < count; i++) {
        int value = 0, digits = 0;
        rbmvi_netpbm_skip_blanks(input);
        while (rbmvi_is_digit(rbmvi_input_peek(input)) && !(digits && header->kind == '1')) {
            value = rbmvi_min(value * 10 + rbmvi_input_get(input) - '0', 65536);
            digits = 1;
        }
        if (!digits)
            return RBMVI_FAIL(input->context, RBMV_ERROR_FORMAT, "%s after %.0f of its %.0f samples",
                              rbmvi_input_peek(input) == RBMVI_NO_BYTE ? "the image is cut short: the input ends"
                                                                       : "the image holds text that is not a number",
                              (double)i, (double)count);
        if (value > header->maxval)
            return rbmvi_netpbm_over_maxval(header, i);
        if (buffer->size + size > buffer->capacity)
            RBMVI_TRY(
                rbmvi_buffer_reserve(input->context, buffer, rbmvi_next_capacity(buffer->size + size, count * size)));
        if (size == 2)
            buffer->bytes[buffer->size++] = (unsigned char)(value >> 8);
        buffer->bytes[buffer->size++] = (unsigned char)(header->kind == '1' ? !value : value);
    }
    return RBMV_OK;
}

/* Spreads bits to bytes, from the last pixel back, so that none is overwritten before it is read. 1 is black. */
static rbmv_status rbmvi_netpbm_bits(const rbmvi_netpbm *header, rbmvi_buffer *buffer) {
    const size_t width = (size_t)header->width, height = (size_t)header->height, row = (width + 7) / 8;
    RBMVI_TRY(rbmvi_input_require(header->input, buffer, row * height, "the image"));
    RBMVI_TRY(rbmvi_buffer_reserve(header->input->context, buffer, width * height));
    for (size_t y = height; y--;)
        for (size_t x = width; x--;)
            buffer->bytes[y * width + x] = !(buffer->bytes[y * row + x / 8] & 0x80 >> x % 8);
    return RBMV_OK;
}

/* Scales to full range, takes the CPU's byte order, and drops alpha. */
static rbmv_status rbmvi_netpbm_scale(const rbmvi_netpbm *header, unsigned char *bytes, size_t count, size_t size) {
    const uint32_t maxval = (uint32_t)header->maxval, full = size == 1 ? 255 : 65535;
    const size_t depth = (size_t)header->depth, kept = depth < 3 ? 1 : 3;
    unsigned char *to = bytes;
    if (maxval == 255 && kept == depth)
        return RBMV_OK;
    for (size_t pixel = 0; pixel < count; pixel += depth) {
        for (size_t i = pixel; i < pixel + kept; i++, to += size) {
            const uint32_t value = rbmvi_load_big(bytes + i * size, (int)size);
            const uint16_t scaled = (uint16_t)((value * full + maxval / 2) / maxval);
            if (value > maxval)
                return rbmvi_netpbm_over_maxval(header, i);
            if (size == 1)
                *to = (unsigned char)scaled;
            else
                memcpy(to, &scaled, sizeof scaled);
        }
    }
    return RBMV_OK;
}

/* The scale's sign gives the byte order, and its size is the value of white. */
static void rbmvi_netpbm_floats(const rbmvi_netpbm *header, unsigned char *bytes, size_t count) {
    for (size_t i = 0; i < count; i++, bytes += 4) {
        uint32_t bits = header->scale < 0 ? (uint32_t)rbmvi_load_little(bytes, 4) : rbmvi_load_big(bytes, 4);
        float value = rbmvi_bits_float(bits) / fabsf(header->scale);
        memcpy(bytes, &value, sizeof value);
    }
}

/* The magic is next. `*plain` says whether the samples were text. */
static rbmv_status rbmvi_netpbm_read(rbmvi_input *input, rbmvi_buffer *buffer, rbmv_image *frame, int *plain) {
    static const rbmv_format formats[2][3] = {{RBMV_FORMAT_GREY8, RBMV_FORMAT_GREY16, RBMV_FORMAT_GREY_FLOAT},
                                              {RBMV_FORMAT_RGB8, RBMV_FORMAT_RGB16, RBMV_FORMAT_RGB_FLOAT}};
    rbmvi_netpbm header;
    size_t count, size;
    RBMVI_TRY(rbmvi_netpbm_header(input, &header));
    count = (size_t)(header.width * header.height * header.depth);
    size = rbmvi_netpbm_is_float(header.kind) ? 4 : header.maxval > 255 ? 2 : 1;
    *plain = rbmvi_netpbm_is_plain(header.kind);
    if (*plain)
        RBMVI_TRY(rbmvi_netpbm_plain(&header, buffer, count, size));
    else if (rbmvi_netpbm_is_bitmap(header.kind))
        RBMVI_TRY(rbmvi_netpbm_bits(&header, buffer));
    else
        RBMVI_TRY(rbmvi_input_require(input, buffer, count * size, "the image"));
    if (size == 4)
        rbmvi_netpbm_floats(&header, buffer->bytes, count);
    else
        RBMVI_TRY(rbmvi_netpbm_scale(&header, buffer->bytes, count, size));
    *frame =
        rbmv_image_view(buffer->bytes, formats[header.depth > 2][size / 2], (int)header.width, (int)header.height, 0);
    if (size == 4) { /* PFM rows run upwards */
        frame->planes[0] = rbmvi_plane_row(frame, 0, frame->height - 1);
        frame->strides[0] = -frame->strides[0];
    }
    return RBMV_OK;
}

#endif

/* Reading YUV4MPEG2. */
#ifndef RBMVI_IO_Y4M_H
#define RBMVI_IO_Y4M_H


#define RBMVI_Y4M_MAGIC "YUV4MPEG2"
#define RBMVI_Y4M_TAG_SIZE 64

typedef struct rbmvi_y4m_space {
    const char *name;
    rbmv_format format;
    int bits;
} rbmvi_y4m_space;

/* The writer takes the first name of a format. */
static const rbmvi_y4m_space rbmvi_y4m_spaces[] = {
    {"420jpeg", RBMV_FORMAT_I420, 8},    {"420", RBMV_FORMAT_I420, 8},        {"420mpeg2", RBMV_FORMAT_I420, 8},
    {"420paldv", RBMV_FORMAT_I420, 8},   {"411", RBMV_FORMAT_I411, 8},        {"422", RBMV_FORMAT_I422, 8},
    {"444", RBMV_FORMAT_I444, 8},        {"444alpha", RBMV_FORMAT_I444, 8},   {"mono", RBMV_FORMAT_GREY8, 8},
    {"mono9", RBMV_FORMAT_GREY16, 9},    {"mono10", RBMV_FORMAT_GREY16, 10},  {"mono12", RBMV_FORMAT_GREY16, 12},
    {"mono16", RBMV_FORMAT_GREY16, 16},  {"420p9", RBMV_FORMAT_I420_16, 9},   {"420p10", RBMV_FORMAT_I420_16, 10},
    {"420p12", RBMV_FORMAT_I420_16, 12}, {"420p14", RBMV_FORMAT_I420_16, 14}, {"420p16", RBMV_FORMAT_I420_16, 16},
    {"422p9", RBMV_FORMAT_I422_16, 9},   {"422p10", RBMV_FORMAT_I422_16, 10}, {"422p12", RBMV_FORMAT_I422_16, 12},
    {"422p14", RBMV_FORMAT_I422_16, 14}, {"422p16", RBMV_FORMAT_I422_16, 16}, {"444p9", RBMV_FORMAT_I444_16, 9},
    {"444p10", RBMV_FORMAT_I444_16, 10}, {"444p12", RBMV_FORMAT_I444_16, 12}, {"444p14", RBMV_FORMAT_I444_16, 14},
    {"444p16", RBMV_FORMAT_I444_16, 16},
};

typedef struct rbmvi_y4m {
    const rbmvi_y4m_space *space;
    int64_t width, height; /* -1 until their tags are read, as is `limited` */
    int limited;
    int rate_numerator, rate_denominator;
} rbmvi_y4m;

/* The next tag of a line that began at `start`, perhaps empty. `*last` says whether the line has ended. */
static rbmv_status rbmvi_y4m_tag(rbmvi_input *input, int64_t start, char tag[RBMVI_Y4M_TAG_SIZE], int *last) {
    int length = 0, c;
    do {
        c = rbmvi_input_get(input);
        if (c == RBMVI_NO_BYTE)
            return RBMVI_FAIL(input->context, RBMV_ERROR_FORMAT, "a Y4M header is cut short");
        if (input->position - start > RBMVI_MAX_HEADER)
            return RBMVI_FAIL(input->context, RBMV_ERROR_LIMIT, "a Y4M header is over the limit of 64 KiB");
        if (!rbmvi_is_space(c) && length < RBMVI_Y4M_TAG_SIZE - 1)
            tag[length++] = (char)(c > ' ' && c < 127 ? c : '?');
    } while (!rbmvi_is_space(c));
    tag[length] = 0;
    *last = c == '\n';
    return RBMV_OK;
}

/* A rate that makes no sense is taken as unknown: nothing that is read depends on it. */
static void rbmvi_y4m_rate(rbmvi_y4m *y4m, const char *text) {
    uint64_t numerator = 0, denominator = 0;
    text = rbmvi_parse_whole(text, &numerator);
    if (text && *text == ':' && rbmvi_parse_whole(text + 1, &denominator) && numerator && denominator &&
        numerator <= INT32_MAX && denominator <= INT32_MAX) {
        y4m->rate_numerator = (int)numerator;
        y4m->rate_denominator = (int)denominator;
    }
}

static rbmv_status rbmvi_y4m_apply(rbmv_context *context, rbmvi_y4m *y4m, const char *tag) {
    if ((*tag == 'W' || *tag == 'H') && !rbmvi_parse_count(tag + 1, *tag == 'W' ? &y4m->width : &y4m->height))
        return RBMVI_FAIL(context, RBMV_ERROR_FORMAT, "the Y4M tag \"%s\" does not hold a whole number", tag);
    if (*tag == 'F')
        rbmvi_y4m_rate(y4m, tag + 1);
    if (strcmp(tag, "XCOLORRANGE=FULL") == 0 || strcmp(tag, "XCOLORRANGE=LIMITED") == 0)
        y4m->limited = strcmp(tag, "XCOLORRANGE=FULL") != 0;
    if (*tag != 'C')
        return RBMV_OK;
    for (int i = 0; i < RBMVI_COUNT(rbmvi_y4m_spaces); i++) {
        y4m->space = &rbmvi_y4m_spaces[i];
        if (strcmp(tag + 1, y4m->space->name) == 0)
            return RBMV_OK;
    }
    return RBMVI_FAIL(context, RBMV_ERROR_FORMAT,
                      "the Y4M colour space \"%s\" is unknown; give ffmpeg -pix_fmt yuv420p", tag + 1);
}

/* The magic is next. */
static rbmv_status rbmvi_y4m_header(rbmvi_input *input, rbmvi_y4m *y4m) {
    const rbmvi_y4m unread = {rbmvi_y4m_spaces, -1, -1, -1, 0, 0};
    const int64_t start = input->position;
    char tag[RBMVI_Y4M_TAG_SIZE];
    *y4m = unread;
    rbmvi_input_accept(input, RBMVI_Y4M_MAGIC);
    for (int last = 0; !last;) {
        RBMVI_TRY(rbmvi_y4m_tag(input, start, tag, &last));
        RBMVI_TRY(rbmvi_y4m_apply(input->context, y4m, tag));
    }
    if (y4m->width < 0 || y4m->height < 0)
        return RBMVI_FAIL(input->context, RBMV_ERROR_FORMAT, "the Y4M header has no %s",
                          y4m->width < 0 ? "width (W)" : "height (H)");
    if (y4m->limited < 0)
        y4m->limited = rbmvi_layouts[y4m->space->format].colour == RBMVI_YUV;
    return rbmvi_size_check(input->context, "the video", y4m->width, y4m->height, RBMV_ERROR_FORMAT);
}

/* Brings wide samples to 16 bits in the CPU's byte order. Video levels scale by shifting, and full-range luma so that
 * white stays white. */
static void rbmvi_y4m_widen(const rbmvi_y4m *y4m, rbmvi_buffer *buffer) {
    const uint32_t most = (1u << y4m->space->bits) - 1;
    const size_t stretched = y4m->limited ? 0 : (size_t)(y4m->width * y4m->height);
    for (size_t i = 0; i < buffer->size / 2; i++) {
        uint32_t value = (uint32_t)rbmvi_load_little(buffer->bytes + 2 * i, 2);
        uint16_t wide;
        value = value < most ? value : most;
        wide = (uint16_t)(i < stretched ? (value * 65535 + most / 2) / most : value << (16 - y4m->space->bits));
        memcpy(buffer->bytes + 2 * i, &wide, sizeof wide);
    }
}

static rbmv_status rbmvi_y4m_marker(rbmvi_input *input) {
    const int64_t start = input->position;
    char tag[RBMVI_Y4M_TAG_SIZE];
    int last = 0;
    if (rbmvi_input_sees(input, RBMVI_Y4M_MAGIC))
        return RBMVI_FAIL(input->context, RBMV_ERROR_FORMAT, "a second Y4M header stands where FRAME should");
    if (rbmvi_input_look(input, 6) < 6)
        return RBMVI_FAIL(input->context, RBMV_ERROR_FORMAT, "the FRAME marker is cut short");
    if (!rbmvi_input_accept(input, "FRAME") || !rbmvi_is_space(rbmvi_input_peek(input)))
        return RBMVI_FAIL(input->context, RBMV_ERROR_FORMAT,
                          "the FRAME marker is missing: the stream is damaged, or its header gives the wrong size");
    while (!last)
        RBMVI_TRY(rbmvi_y4m_tag(input, start, tag, &last));
    return RBMV_OK;
}

static rbmv_status rbmvi_y4m_read(rbmvi_input *input, const rbmvi_y4m *y4m, rbmvi_buffer *buffer, rbmv_image *frame) {
    const rbmv_format format = y4m->space->format;
    const int width = (int)y4m->width, height = (int)y4m->height, wide = y4m->space->bits > 8;
    const size_t alpha = strcmp(y4m->space->name, "444alpha") == 0 ? (size_t)width * (size_t)height : 0;
    rbmv_status status;
    if (rbmvi_input_peek(input) == RBMVI_NO_BYTE)
        return RBMV_END;
    status = rbmvi_y4m_marker(input);
    if (status == RBMV_OK)
        status = rbmvi_input_require(input, buffer, rbmv_image_size(format, width, height, 0) + alpha, "the frame");
    if (status == RBMV_ERROR_FORMAT && wide && width % 2 && rbmvi_layouts[format].shift_x)
        return rbmvi_blame(input->context, status, "ffmpeg 5.1 writes short chroma rows at odd widths above 8 bits");
    RBMVI_TRY(status);
    if (wide)
        rbmvi_y4m_widen(y4m, buffer);
    *frame = rbmv_image_view(buffer->bytes, format, width, height, 0);
    frame->limited_range = y4m->limited;
    return RBMV_OK;
}

#endif


struct rbmv_video {
    rbmv_context *context;
    rbmv_video_desc desc;
    rbmv_video_info info;
    rbmv_source *sources;
    int count, opened;
    rbmvi_input input;
    int64_t earlier_bytes, frames_in_source;
    rbmvi_y4m y4m;
    int plain; /* the last Netpbm image was text */
    rbmvi_buffer pixels;
    rbmv_status ended; /* how, once it has */
};

RBMV_API rbmv_video_desc rbmv_video_defaults(void) {
    rbmv_video_desc desc = {0, 0, 0, 0, RBMV_FORMAT_I420, 0};
    return desc;
}

static int rbmvi_video_is_raw(const rbmv_video_desc *desc) { return desc->raw_width || desc->raw_height; }

static size_t rbmvi_raw_size(const rbmv_video_desc *desc) {
    return rbmv_image_size(desc->raw_format, desc->raw_width, desc->raw_height, desc->raw_stride);
}

static rbmv_status rbmvi_raw_check(rbmv_context *context, const rbmv_video_desc *desc) {
    if (!rbmv_format_name(desc->raw_format))
        return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT, "raw_format %d is unknown", (int)desc->raw_format);
    RBMVI_TRY(rbmvi_size_check(context, "the raw video", desc->raw_width, desc->raw_height, RBMV_ERROR_ARGUMENT));
    if (!rbmvi_raw_size(desc))
        return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT,
                          "the raw stride is %d; it must be from a row's %ld bytes to 2^28", desc->raw_stride,
                          (long)rbmvi_plane_bytes(desc->raw_format, 0, desc->raw_width));
    return RBMV_OK;
}

static rbmv_status rbmvi_raw_read(rbmv_video *video, rbmv_image *frame) {
    const rbmv_video_desc *desc = &video->desc;
    if (rbmvi_input_peek(&video->input) == RBMVI_NO_BYTE)
        return RBMV_END;
    RBMVI_TRY(rbmvi_input_require(&video->input, &video->pixels, rbmvi_raw_size(desc), "the raw frame"));
    *frame =
        rbmv_image_view(video->pixels.bytes, desc->raw_format, desc->raw_width, desc->raw_height, desc->raw_stride);
    frame->limited_range = frame->limited_range && !desc->raw_full_range;
    return RBMV_OK;
}

/* Only whitespace may lie between raw images. The plain formats allow any text after the last. */
static rbmv_status rbmvi_video_netpbm(rbmv_video *video, rbmv_image *frame) {
    rbmvi_input *input = &video->input;
    if (video->plain)
        rbmvi_netpbm_skip_blanks(input);
    while (rbmvi_is_space(rbmvi_input_peek(input)))
        rbmvi_input_get(input);
    if (!rbmvi_netpbm_is_next(input)) {
        const int next = rbmvi_input_peek(input);
        if (next == RBMVI_NO_BYTE || (video->plain && !rbmvi_is_digit(next)))
            return RBMV_END;
        return RBMVI_FAIL(video->context, RBMV_ERROR_FORMAT,
                          "bytes are left over that begin no image: the last header may give the wrong size");
    }
    RBMVI_TRY(rbmvi_netpbm_read(input, &video->pixels, frame, &video->plain));
    video->info.container = rbmvi_layouts[frame->format].colour == RBMVI_GREY ? RBMV_CONTAINER_PGM : RBMV_CONTAINER_PPM;
    return RBMV_OK;
}

/* Finds out what the open input holds, and reads its header if it has one for all frames. */
static rbmv_status rbmvi_video_begin(rbmv_video *video) {
    rbmvi_input *input = &video->input;
    video->frames_in_source = video->plain = 0;
    if (rbmvi_video_is_raw(&video->desc)) {
        video->info.container = RBMV_CONTAINER_RAW;
        if (rbmvi_input_sees(input, RBMVI_Y4M_MAGIC))
            return RBMVI_FAIL(video->context, RBMV_ERROR_FORMAT, "this is Y4M, not raw video: leave out the raw size");
        return RBMV_OK;
    }
    if (rbmvi_input_sees(input, RBMVI_Y4M_MAGIC)) {
        RBMVI_TRY(rbmvi_y4m_header(input, &video->y4m));
        video->info.container = RBMV_CONTAINER_Y4M;
        video->info.rate_numerator = video->y4m.rate_numerator;
        video->info.rate_denominator = video->y4m.rate_denominator;
        return RBMV_OK;
    }
    rbmvi_input_accept(input, "\xef\xbb\xbf"); /* the byte-order mark of a plain image that was typed */
    video->info.container = RBMV_CONTAINER_PGM;
    if (rbmvi_netpbm_is_next(input))
        return RBMV_OK;
    return rbmvi_refuse_foreign(input, "Netpbm or Y4M", "; raw video needs its size and format to be given");
}

static rbmv_status rbmvi_video_next_source(rbmv_video *video) {
    rbmv_status status;
    video->earlier_bytes += video->input.position;
    rbmvi_input_close(&video->input);
    status = rbmvi_input_open(&video->input, video->context, video->sources[video->opened++]);
    return rbmvi_input_verdict(&video->input, status == RBMV_OK ? rbmvi_video_begin(video) : status);
}

static rbmv_status rbmvi_video_frame(rbmv_video *video, rbmv_image *frame) {
    char place[RBMVI_NUMBER_SIZE];
    rbmv_status status;
    if (video->info.container == RBMV_CONTAINER_Y4M)
        status = rbmvi_y4m_read(&video->input, &video->y4m, &video->pixels, frame);
    else if (video->info.container == RBMV_CONTAINER_RAW)
        status = rbmvi_raw_read(video, frame);
    else
        status = rbmvi_video_netpbm(video, frame);
    if (status == RBMV_OK) {
        video->frames_in_source++;
    } else if (video->frames_in_source) {
        snprintf(place, sizeof place, "frame %.0f", (double)video->frames_in_source);
        rbmvi_blame(video->context, status, place);
    }
    return rbmvi_input_verdict(&video->input, status);
}

static void rbmvi_video_layout(void *object, rbmvi_block *block) {
    rbmv_video *video = (rbmv_video *)object;
    video->sources = (rbmv_source *)rbmvi_block_take(block, (size_t)video->count, sizeof(rbmv_source));
}

/* A reader with no source open yet. */
static rbmv_status rbmvi_video_create(rbmv_context *context, const rbmv_video_desc *desc, int count,
                                      rbmv_video **video) {
    rbmv_video plan;
    RBMVI_CLEAR(plan);
    plan.context = context;
    plan.desc = desc ? *desc : rbmv_video_defaults();
    plan.count = count;
    if (rbmvi_video_is_raw(&plan.desc))
        RBMVI_TRY(rbmvi_raw_check(context, &plan.desc));
    *video = (rbmv_video *)rbmvi_object_create(context, rbmvi_video_layout, &plan, sizeof plan);
    return *video ? RBMV_OK : RBMV_ERROR_MEMORY;
}

RBMV_API rbmv_status rbmv_video_open_list(rbmv_context *context, const rbmv_video_desc *desc,
                                          const rbmv_source *sources, int count, rbmv_video **video) {
    rbmv_status status;
    RBMVI_REQUIRE_OUT(context, video);
    RBMVI_REQUIRE(context, sources);
    if (count < 1)
        return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT, "count is %d; a video needs at least one source", count);
    RBMVI_TRY(rbmvi_video_create(context, desc, count, video));
    memcpy((*video)->sources, sources, (size_t)count * sizeof *sources);
    status = rbmvi_video_next_source(*video);
    if (status != RBMV_OK) {
        rbmv_video_close(*video);
        *video = NULL;
    }
    return status;
}

RBMV_API rbmv_status rbmv_video_open(rbmv_context *context, const rbmv_video_desc *desc, rbmv_source source,
                                     rbmv_video **video) {
    return rbmv_video_open_list(context, desc, &source, 1, video);
}

RBMV_API rbmv_status rbmv_video_read(rbmv_video *video, rbmv_image *frame) {
    if (!video)
        return RBMV_ERROR_ARGUMENT;
    RBMVI_REQUIRE(video->context, frame);
    while (video->ended == RBMV_OK) {
        video->ended = rbmvi_video_frame(video, frame);
        if (video->ended == RBMV_OK) {
            frame->bt709 = video->desc.bt709;
            video->info.frames++;
            video->info.bytes = video->earlier_bytes + video->input.position;
            return RBMV_OK;
        }
        if (video->ended == RBMV_END && video->opened < video->count)
            video->ended = rbmvi_video_next_source(video);
    }
    RBMVI_CLEAR(*frame);
    if (video->ended == RBMV_END)
        rbmvi_explain(video->context, video->info.frames ? "the video has no more frames" : "the video has no frames");
    return video->ended;
}

RBMV_API rbmv_video_info rbmv_video_get_info(const rbmv_video *video) {
    const rbmv_video_info none = {RBMV_CONTAINER_RAW, 0, 0, 0, 0};
    return video ? video->info : none;
}

RBMV_API void rbmv_video_close(rbmv_video *video) {
    if (!video)
        return;
    rbmvi_input_close(&video->input);
    rbmvi_release(video->context, video->pixels.bytes);
    rbmvi_release(video->context, video);
}

#endif

/* Writing frames as Y4M, Netpbm, raw video or a NumPy array. */
#ifndef RBMVI_IO_WRITER_H
#define RBMVI_IO_WRITER_H

/* NumPy's .npy: a magic, a version, the length of a header that is a Python dictionary, and the values. */
#ifndef RBMVI_IO_NPY_H
#define RBMVI_IO_NPY_H

/* Array views: rows of any numeric type and any strides, read as floats. */
#ifndef RBMVI_IO_ARRAY_H
#define RBMVI_IO_ARRAY_H


typedef struct rbmvi_type {
    const char *name;
    char letter; /* NumPy's */
    int size;
} rbmvi_type;

static const rbmvi_type rbmvi_types[] = {
    {"uint8", 'u', 1},   {"int8", 'i', 1},    {"uint16", 'u', 2},  {"int16", 'i', 2},
    {"uint32", 'u', 4},  {"int32", 'i', 4},   {"uint64", 'u', 8},  {"int64", 'i', 8},
    {"float16", 'f', 2}, {"float32", 'f', 4}, {"float64", 'f', 8},
};

RBMV_API rbmv_array rbmv_array_view(const void *data, rbmv_type type, int rows, int columns) {
    rbmv_array array = {data, type, 2, {rows, columns}, {0}, 1, 0};
    array.strides[1] = (unsigned)type <= RBMV_TYPE_FLOAT64 ? rbmvi_types[type].size : 0;
    array.strides[0] = array.strides[1] * columns;
    array.range = type == RBMV_TYPE_UINT8 ? 255.0f : type == RBMV_TYPE_UINT16 ? 65535.0f : 1.0f;
    return array;
}

RBMV_API rbmv_array rbmv_array_from_matrix(rbmv_matrix matrix) {
    rbmv_array array = rbmv_array_view(matrix.data, RBMV_TYPE_FLOAT32, matrix.rows, matrix.columns);
    array.strides[0] = rbmvi_row_step(matrix) * (ptrdiff_t)sizeof(float);
    array.strides[1] = rbmvi_column_step(matrix) * (ptrdiff_t)sizeof(float);
    return array;
}

RBMV_API rbmv_array rbmv_array_rows(rbmv_array array, int begin, int end) {
    end = rbmvi_max(rbmvi_min(end, array.shape[0]), 0);
    begin = rbmvi_clamp(begin, 0, end);
    if (array.data && begin < end)
        array.data = (const unsigned char *)array.data + begin * array.strides[0];
    array.shape[0] = end - begin;
    return array;
}

RBMV_API int rbmv_array_columns(rbmv_array array) {
    int64_t columns = array.rank >= 1 && array.rank <= RBMV_MAX_RANK;
    for (int side = 1; columns && side < array.rank; side++) {
        columns *= array.shape[side];
        columns = columns < 0 || columns > RBMVI_MAX_MATRIX_SIDE ? 0 : columns;
    }
    return (int)columns;
}

/* Checks a caller's view. `columns` is what a row must hold, or 0 for anything. */
static rbmv_status rbmvi_array_check(rbmv_context *context, const char *name, const rbmv_array *array, int columns) {
    const int found = rbmv_array_columns(*array);
    if (!array->data && (array->shape[0] || !array->rank))
        return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT, "%s.data is null", name);
    if ((unsigned)array->type > RBMV_TYPE_FLOAT64)
        return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT, "%s.type %d is unknown", name, (int)array->type);
    if (!found || array->shape[0] < 0 || array->shape[0] > RBMVI_MAX_MATRIX_SIDE)
        return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT,
                          "%s must have 1 to 8 sides, at most 2^30 rows, and 1 to 2^30 values in a row", name);
    if (!rbmvi_is_finite(array->range) || array->range <= 0)
        return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT, "%s.range is %g; it must be positive", name,
                          (double)array->range);
    if (columns && found != columns)
        return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT, "%s has rows of %d, but they must be rows of %d", name, found,
                          columns);
    return RBMV_OK;
}

static float rbmvi_half_float(uint32_t half) {
    const uint32_t sign = (half & 0x8000u) << 16, rest = half & 0x7fffu;
    if (rest < 0x400u)
        return rbmvi_bits_float(sign | rbmvi_float_bits((float)rest / 16777216));
    return rbmvi_bits_float(sign | ((rest << 13) + (rest >= 0x7c00u ? 0x70000000u : 0x38000000u)));
}

#define RBMVI_CONVERT(type, value)                                                                                     \
    for (int i = 0; i < count; i++) {                                                                                  \
        type x;                                                                                                        \
        memcpy(&x, from + i * step, sizeof x);                                                                         \
        out[i] = (value);                                                                                              \
    }                                                                                                                  \
    break

/* `count` stored values, which lie `step` bytes apart at any alignment. */
static RBMVI_NO_INLINE void rbmvi_values_convert(rbmv_type type, const unsigned char *from, ptrdiff_t step, int count,
                                                 float *out) {
    switch (type) {
    case RBMV_TYPE_UINT8: RBMVI_CONVERT(uint8_t, (float)x);
    case RBMV_TYPE_INT8: RBMVI_CONVERT(int8_t, (float)x);
    case RBMV_TYPE_UINT16: RBMVI_CONVERT(uint16_t, (float)x);
    case RBMV_TYPE_INT16: RBMVI_CONVERT(int16_t, (float)x);
    case RBMV_TYPE_UINT32: RBMVI_CONVERT(uint32_t, (float)x);
    case RBMV_TYPE_INT32: RBMVI_CONVERT(int32_t, (float)x);
    case RBMV_TYPE_UINT64: RBMVI_CONVERT(uint64_t, (float)x);
    case RBMV_TYPE_INT64: RBMVI_CONVERT(int64_t, (float)x);
    case RBMV_TYPE_FLOAT16: RBMVI_CONVERT(uint16_t, rbmvi_half_float(x));
    case RBMV_TYPE_FLOAT32: RBMVI_CONVERT(float, x);
    case RBMV_TYPE_FLOAT64: RBMVI_CONVERT(double, (float)x);
    }
}

#undef RBMVI_CONVERT

/* How many of a row's values lie evenly spaced, as its last sides often do. `*outer` is the sides that are left. */
static int rbmvi_array_run(const rbmv_array *array, int *outer) {
    int run = 1, side = array->rank - 1;
    for (; side > 0 && array->strides[side] == run * array->strides[array->rank - 1]; side--)
        run *= array->shape[side];
    *outer = side;
    return run;
}

/* Where a row's run number `index` starts. */
static const unsigned char *rbmvi_array_at(const rbmv_array *array, int row, int outer, int index) {
    const unsigned char *at = (const unsigned char *)array->data + row * array->strides[0];
    for (int side = outer; side > 0; index /= array->shape[side--])
        at += index % array->shape[side] * array->strides[side];
    return at;
}

/* The stored value of an array that has one a row. */
static float rbmvi_array_item(const rbmv_array *array, int row) {
    float value = 0;
    rbmvi_values_convert(array->type, rbmvi_array_at(array, row, 0, 0), 0, 1, &value);
    return value;
}

/* Loops of this fixed length, on arrays of their own, become vector code at -O2. */
#define RBMVI_STRETCH 16

/* The commonest data, in one pass. Returns how many values it has read: whole stretches only. */
static int rbmvi_bytes_read(const rbmv_array *array, const unsigned char *from, int count, float *out) {
    const float range = array->range;
    const unsigned char half = (unsigned char)(range < 510 ? range / 2 : 255);
    int done = 0;
    for (; done + RBMVI_STRETCH <= count; done += RBMVI_STRETCH) {
        unsigned char bytes[RBMVI_STRETCH];
        memcpy(bytes, from + done, sizeof bytes);
        if (array->binarize)
            for (int i = 0; i < RBMVI_STRETCH; i++)
                out[done + i] = (float)(unsigned char)(bytes[i] > half);
        else
            for (int i = 0; i < RBMVI_STRETCH; i++)
                out[done + i] = (float)bytes[i] / range;
    }
    return done;
}

/* One row of `columns` values as a model reads it. */
static void rbmvi_array_row(const rbmv_array *array, int row, int columns, float *out) {
    const ptrdiff_t step = array->strides[array->rank - 1];
    int outer, done = 0;
    const int run = rbmvi_array_run(array, &outer);
    if (array->type == RBMV_TYPE_UINT8 && step == 1 && !outer)
        done = rbmvi_bytes_read(array, rbmvi_array_at(array, row, 0, 0), columns, out);
    for (int index = 0; done < run && index * run < columns; index++)
        rbmvi_values_convert(array->type, rbmvi_array_at(array, row, outer, index) + done, step, run - done,
                             out + index * run + done);
    for (int i = done; array->binarize && i < columns; i++)
        out[i] = (float)(out[i] > array->range / 2);
    for (int i = done; !array->binarize && array->range != 1 && i < columns; i++)
        out[i] /= array->range;
}

RBMV_API rbmv_status rbmv_array_read(rbmv_context *context, rbmv_array array, rbmv_matrix out) {
    if (!context)
        return RBMV_ERROR_ARGUMENT;
    RBMVI_TRY(rbmvi_array_check(context, "array", &array, 0));
    RBMVI_TRY(rbmvi_result_check(context, "out", out, array.shape[0], rbmv_array_columns(array)));
    for (int r = 0; r < out.rows; r++)
        rbmvi_array_row(&array, r, out.columns, rbmvi_row(out, r));
    return RBMV_OK;
}

#endif

/* Saving that never leaves half a file: write beside the target, flush to the disk, then rename over it. */
#ifndef RBMVI_IO_REPLACE_H
#define RBMVI_IO_REPLACE_H

/* Bytes to a sink. The first failure sticks, so a writer checks once, at the end. */
#ifndef RBMVI_IO_OUTPUT_H
#define RBMVI_IO_OUTPUT_H


#include <errno.h>

typedef struct rbmvi_output {
    rbmv_context *context;
    rbmv_sink sink; /* with a path, `user` is the file that was opened */
    int failed, error_number;
} rbmvi_output;

RBMV_API rbmv_sink rbmv_sink_callback(int (*write)(void *user, const void *bytes, size_t size), void *user) {
    rbmv_sink sink = {NULL, write, user};
    return sink;
}

#ifndef RBMV_NO_STDIO
static int rbmvi_file_write(void *user, const void *bytes, size_t size) {
    return fwrite(bytes, 1, size, (FILE *)user) != size;
}

RBMV_API rbmv_sink rbmv_sink_file(FILE *file) { return rbmv_sink_callback(file ? rbmvi_file_write : NULL, file); }

RBMV_API rbmv_sink rbmv_sink_path(const char *path) {
    rbmv_sink sink = {path, NULL, NULL};
    return sink;
}
#endif

/* Notes the outcome of a call that sets errno. */
static void rbmvi_output_note(rbmvi_output *output, int failed) {
    if (failed && !output->failed) {
        output->failed = 1;
        output->error_number = errno;
    }
}

static rbmv_status rbmvi_output_status(const rbmvi_output *output) {
    if (!output->failed)
        return RBMV_OK;
    rbmvi_explain(output->context, "cannot write: %s",
                  output->error_number ? strerror(output->error_number) : "the sink reported a failure");
    return rbmvi_blame(output->context, RBMV_ERROR_IO, output->sink.path);
}

/* `mode` is fopen's, for a path. */
static rbmv_status rbmvi_output_open_as(rbmvi_output *output, rbmv_context *context, rbmv_sink sink, const char *mode) {
    rbmvi_output opened = {context, sink, 0, 0};
    *output = opened;
#ifndef RBMV_NO_STDIO
    if (sink.path) {
        output->sink.write = rbmvi_file_write;
        output->sink.user = fopen(sink.path, mode);
        rbmvi_output_note(output, !output->sink.user);
        return rbmvi_output_status(output);
    }
#endif
    (void)mode;
    return sink.write ? RBMV_OK : RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT, "sink has no path, file or callback");
}

static rbmv_status rbmvi_output_open(rbmvi_output *output, rbmv_context *context, rbmv_sink sink) {
    return rbmvi_output_open_as(output, context, sink, "wb");
}

static int rbmvi_sink_is_given(rbmv_sink sink) { return sink.path || sink.write; }

static void rbmvi_output_write(rbmvi_output *output, const void *bytes, size_t size) {
    errno = 0;
    if (!output->failed && size)
        rbmvi_output_note(output, output->sink.write(output->sink.user, bytes, size));
}

static void rbmvi_output_text(rbmvi_output *output, const char *text) {
    rbmvi_output_write(output, text, strlen(text));
}

/* For short lines: the text is cut at 255 bytes. */
RBMVI_PRINTF(2, 3) static void rbmvi_output_print(rbmvi_output *output, const char *format, ...) {
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    rbmvi_output_text(output, text);
}

/* Moves within a file that this output opened. Returns 0 for any other sink, and for a pipe. */
static int rbmvi_output_rewind(rbmvi_output *output) {
#ifndef RBMV_NO_STDIO
    if (output->sink.path)
        return fseek((FILE *)output->sink.user, 0, SEEK_SET) == 0;
#endif
    (void)output;
    return 0;
}

/* Whether this output opened a file that already holds something. */
static int rbmvi_output_continues(rbmvi_output *output) {
#ifndef RBMV_NO_STDIO
    if (output->sink.path)
        return fseek((FILE *)output->sink.user, 0, SEEK_END) == 0 && ftell((FILE *)output->sink.user) > 0;
#endif
    (void)output;
    return 0;
}

static rbmv_status rbmvi_output_flush(rbmvi_output *output) {
#ifndef RBMV_NO_STDIO
    if (output->sink.write == rbmvi_file_write)
        rbmvi_output_note(output, fflush((FILE *)output->sink.user));
#endif
    return rbmvi_output_status(output);
}

static rbmv_status rbmvi_output_close(rbmvi_output *output) {
#ifndef RBMV_NO_STDIO
    if (output->sink.path) {
        rbmvi_output_note(output, fclose((FILE *)output->sink.user));
        return rbmvi_output_status(output);
    }
#endif
    return rbmvi_output_flush(output);
}

#endif


typedef void rbmvi_contents(rbmvi_output *output, const void *user);

#if !defined(RBMV_NO_STDIO) && RBMVI_POSIX
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#ifndef __cplusplus /* -std=c99 hides it, and the program may have included libc's headers before this one */
extern char *(realpath)(const char *, char *); /* NOLINT(readability-redundant-declaration) */
#endif

/* A device or a pipe must be written to, never replaced. */
static int rbmvi_path_is_special(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

/* The file that a link leads to, from malloc; or null. */
static char *rbmvi_path_resolve(const char *path) { return realpath(path, NULL); }

static int rbmvi_path_commit(const char *temporary, const char *target) {
    struct stat old;
    int file = open(temporary, O_RDONLY), failed = file < 0 || (fsync(file) != 0 && errno != EINVAL);
    if (file >= 0)
        close(file);
    if (!failed && stat(target, &old) == 0)
        chmod(temporary, old.st_mode & 0777);
    return failed || rename(temporary, target) != 0;
}

#elif !defined(RBMV_NO_STDIO)
static int rbmvi_path_is_special(const char *path) { return !*path; }
static char *rbmvi_path_resolve(const char *path) { return (void)path, (char *)NULL; }

#ifdef _WIN32 /* whose rename refuses to replace */
#include <windows.h>
static int rbmvi_path_commit(const char *temporary, const char *target) {
    return !MoveFileExA(temporary, target, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH);
}
#else
static int rbmvi_path_commit(const char *temporary, const char *target) { return rename(temporary, target) != 0; }
#endif
#endif

#ifndef RBMV_NO_STDIO
static rbmv_status rbmvi_replace(rbmv_context *context, const char *path, rbmvi_contents *contents, const void *user) {
    char *resolved = rbmvi_path_resolve(path);
    const char *target = resolved ? resolved : path;
    const size_t size = strlen(target) + 32;
    char *temporary = (char *)rbmvi_allocate(context, size);
    rbmvi_output output = {context, {path, rbmvi_file_write, NULL}, 0, 0};
    rbmv_status status = RBMV_ERROR_MEMORY;
    if (temporary) {
        int attempt = 0;
        do {
            snprintf(temporary, size, "%s.%d.tmp", target, attempt++);
            output.sink.user = fopen(temporary, "wbx");
        } while (!output.sink.user && errno == EEXIST && attempt < 1000);
        rbmvi_output_note(&output, !output.sink.user);
        if (output.sink.user) {
            contents(&output, user);
            if (rbmvi_output_close(&output) == RBMV_OK)
                rbmvi_output_note(&output, rbmvi_path_commit(temporary, target));
            if (output.failed)
                remove(temporary);
        }
        status = rbmvi_output_status(&output);
    }
    rbmvi_release(context, temporary);
    free(resolved);
    return status;
}
#endif

static rbmv_status rbmvi_save(rbmv_context *context, rbmv_sink sink, rbmvi_contents *contents, const void *user) {
    rbmvi_output output;
#ifndef RBMV_NO_STDIO
    if (sink.path && !rbmvi_path_is_special(sink.path))
        return rbmvi_replace(context, sink.path, contents, user);
#endif
    RBMVI_TRY(rbmvi_output_open(&output, context, sink));
    contents(&output, user);
    return rbmvi_output_close(&output);
}

#endif


#define RBMVI_NPY_MAGIC "\x93NUMPY"

/* What the header of an array's file says. */
typedef struct rbmvi_array_header {
    rbmv_type type;
    int rank, big_endian, column_major;
    uint64_t shape[RBMV_MAX_RANK];
} rbmvi_array_header;

/* Version 1.0. The header takes 128 bytes if the rank is at most 4. */
static void rbmvi_npy_write_header(rbmvi_output *output, rbmv_type type, const int64_t *shape, int rank) {
    const int size = rank <= 4 ? 128 : 192;
    const unsigned char start[10] = {0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, (unsigned char)(size - 10), 0};
    const char *order = rbmvi_types[type].size == 1 ? "|" : rbmvi_little_endian() ? "<" : ">";
    char fields[192];
    snprintf(fields, sizeof fields, "{'descr': '%s%c%d', 'fortran_order': False, 'shape': (", order,
             rbmvi_types[type].letter, rbmvi_types[type].size);
    for (int side = 0; side < rank; side++)
        snprintf(fields + strlen(fields), sizeof fields - strlen(fields), "%.0f%s", (double)shape[side],
                 side < rank - 1 ? ", "
                 : side          ? "), }"
                                 : ",), }");
    rbmvi_output_write(output, start, sizeof start);
    rbmvi_output_print(output, "%-*s\n", size - (int)sizeof start - 1, fields);
}

static void rbmvi_npy_write(rbmvi_output *output, const void *user) {
    const rbmv_array *array = (const rbmv_array *)user;
    const ptrdiff_t step = array->strides[array->rank - 1], size = rbmvi_types[array->type].size;
    int64_t shape[RBMV_MAX_RANK] = {0};
    int outer;
    const int run = rbmvi_array_run(array, &outer), runs = rbmv_array_columns(*array) / run;
    const int together = step == size ? run : 1;
    for (int side = 0; side < array->rank; side++)
        shape[side] = array->shape[side];
    rbmvi_npy_write_header(output, array->type, shape, array->rank);
    for (int row = 0; row < array->shape[0]; row++)
        for (int index = 0; index < runs; index++)
            for (int i = 0; i < run; i += together)
                rbmvi_output_write(output, rbmvi_array_at(array, row, outer, index) + i * step,
                                   (size_t)(together * size));
}

RBMV_API rbmv_status rbmv_array_save(rbmv_context *context, rbmv_array array, rbmv_sink sink) {
    if (!context)
        return RBMV_ERROR_ARGUMENT;
    RBMVI_TRY(rbmvi_array_check(context, "array", &array, 0));
    return rbmvi_save(context, sink, rbmvi_npy_write, &array);
}

/* Where the value under `key` starts, or an empty text. */
static const char *rbmvi_npy_field(const char *text, const char *key) {
    const char *found = strstr(text, key);
    return found ? found + strlen(key) + strspn(found + strlen(key), "'\": \t") : "";
}

static rbmv_status rbmvi_npy_type(rbmv_context *context, const char *descr, rbmvi_array_header *header) {
    const char *name = descr + (*descr && strchr("<>|=", *descr));
    uint64_t size = 0;
    header->big_endian = *descr == '>' || (*descr != '<' && !rbmvi_little_endian());
    if (*name)
        rbmvi_parse_whole(name + 1, &size);
    for (int type = 0; type < RBMVI_COUNT(rbmvi_types); type++) {
        header->type = (rbmv_type)type;
        if (rbmvi_types[type].letter == (*name == 'b' ? 'u' : *name) && (uint64_t)rbmvi_types[type].size == size)
            return RBMV_OK;
    }
    return RBMVI_FAIL(context, RBMV_ERROR_FORMAT,
                      "the array's dtype, \"%.*s\", is not a plain number of up to 64 bits; save "
                      "array.astype(numpy.float32)",
                      *descr == '[' ? 1 : rbmvi_min((int)strcspn(descr, "'\""), 20), descr);
}

static rbmv_status rbmvi_npy_parse(rbmv_context *context, const char *text, rbmvi_array_header *header) {
    const char *descr = rbmvi_npy_field(text, "descr"), *order = rbmvi_npy_field(text, "fortran_order");
    const char *at = rbmvi_npy_field(text, "shape");
    if (!*descr || (*order != 'T' && *order != 'F') || *at++ != '(')
        return RBMVI_FAIL(context, RBMV_ERROR_FORMAT, "the .npy header lacks its descr, fortran_order or shape");
    header->column_major = *order == 'T';
    for (header->rank = 0; *(at += strspn(at, "L, ")) != ')'; header->rank++) {
        if (header->rank == RBMV_MAX_RANK)
            return RBMVI_FAIL(context, RBMV_ERROR_LIMIT, "the array has more than %d sides", RBMV_MAX_RANK);
        at = rbmvi_parse_whole(at, &header->shape[header->rank]);
        if (!at)
            return RBMVI_FAIL(context, RBMV_ERROR_FORMAT, "the .npy header's shape is not a list of whole numbers");
    }
    return rbmvi_npy_type(context, descr, header);
}

/* The magic is next. `text` is room to read the header into. */
static rbmv_status rbmvi_npy_read_header(rbmvi_input *input, rbmvi_buffer *text, rbmvi_array_header *header) {
    uint64_t length;
    int version;
    RBMVI_TRY(rbmvi_input_require(input, text, 8, "the .npy header"));
    version = text->bytes[6];
    if (version < 1 || version > 3)
        return RBMVI_FAIL(input->context, RBMV_ERROR_UNSUPPORTED, ".npy version %d is unknown", version);
    RBMVI_TRY(rbmvi_input_require(input, text, version == 1 ? 2 : 4, "the .npy header"));
    length = rbmvi_load_little(text->bytes, (int)text->size);
    if (length > RBMVI_MAX_HEADER)
        return RBMVI_FAIL(input->context, RBMV_ERROR_LIMIT, "the .npy header claims %.0f bytes; the limit is 64 KiB",
                          (double)length);
    RBMVI_TRY(rbmvi_input_require(input, text, (size_t)length, "the .npy header"));
    RBMVI_TRY(rbmvi_buffer_append(input->context, text, "", 1));
    return rbmvi_npy_parse(input->context, (const char *)text->bytes, header);
}

#endif


struct rbmv_writer {
    rbmv_context *context;
    rbmv_writer_desc desc;
    rbmvi_output output;
    rbmv_image stored; /* how frames go into the file */
    rbmvi_buffer pixels;
    int64_t frames;
    int holding; /* an array's header gives its length, so on a sink that cannot seek its frames wait in `held` */
    rbmvi_buffer held;
};

RBMV_API rbmv_writer_desc rbmv_writer_defaults(void) {
    rbmv_writer_desc desc = {RBMV_CONTAINER_Y4M, 25, 1, RBMV_FORMAT_I420};
    return desc;
}

/* The format in which the container holds such a frame, losing the least. */
static rbmv_format rbmvi_writer_format(const rbmv_writer_desc *desc, rbmv_format given) {
    const rbmvi_layout *layout = &rbmvi_layouts[given];
    switch (desc->container) {
    case RBMV_CONTAINER_PGM: return RBMV_FORMAT_GREY8;
    case RBMV_CONTAINER_PPM: return RBMV_FORMAT_RGB8;
    case RBMV_CONTAINER_RAW: return desc->raw_format;
    case RBMV_CONTAINER_NPY:
        if (layout->colour == RBMVI_GREY || given == RBMV_FORMAT_RGB_FLOAT)
            return given;
        return layout->sample_size == 2 ? RBMV_FORMAT_RGB16 : RBMV_FORMAT_RGB8;
    case RBMV_CONTAINER_Y4M: break;
    }
    if (layout->colour == RBMVI_GREY)
        return RBMV_FORMAT_GREY8;
    if (layout->shift_x == 1)
        return layout->shift_y ? RBMV_FORMAT_I420 : RBMV_FORMAT_I422;
    return layout->shift_x ? RBMV_FORMAT_I411 : RBMV_FORMAT_I444;
}

/* Chooses how to store frames like this one, and makes room to convert them. */
static rbmv_status rbmvi_writer_prepare(rbmv_writer *writer, const rbmv_image *frame) {
    const rbmv_format format = rbmvi_writer_format(&writer->desc, frame->format);
    const size_t size = rbmv_image_size(format, frame->width, frame->height, 0);
    writer->pixels.size = 0;
    RBMVI_TRY(rbmvi_buffer_reserve(writer->context, &writer->pixels, size));
    memset(writer->pixels.bytes, 0, size);
    writer->pixels.size = size;
    writer->stored = rbmv_image_view(writer->pixels.bytes, format, frame->width, frame->height, 0);
    if (rbmvi_layouts[format].colour == RBMVI_YUV) {
        writer->stored.bt709 = frame->bt709;
        if (rbmvi_layouts[frame->format].colour == RBMVI_YUV && writer->desc.container == RBMV_CONTAINER_Y4M)
            writer->stored.limited_range = frame->limited_range;
    }
    return RBMV_OK;
}

/* The header's size does not depend on `frames`, so it can be rewritten in place once they have been counted. */
static void rbmvi_writer_npy_header(rbmv_writer *writer, int64_t frames) {
    const rbmvi_layout *layout = &rbmvi_layouts[writer->stored.format];
    const int64_t shape[4] = {frames, writer->stored.height, writer->stored.width, 3};
    const rbmv_type whole = layout->sample_size == 1 ? RBMV_TYPE_UINT8 : RBMV_TYPE_UINT16;
    rbmvi_npy_write_header(&writer->output, layout->sample_size == 4 ? RBMV_TYPE_FLOAT32 : whole, shape,
                           layout->colour == RBMVI_RGB ? 4 : 3);
}

static void rbmvi_writer_preamble(rbmv_writer *writer) {
    const rbmv_image *stored = &writer->stored;
    const rbmvi_y4m_space *space = rbmvi_y4m_spaces;
    switch (writer->desc.container) {
    case RBMV_CONTAINER_PGM:
    case RBMV_CONTAINER_PPM:
        rbmvi_output_print(&writer->output, "P%c\n%d %d\n255\n", stored->format == RBMV_FORMAT_GREY8 ? '5' : '6',
                           stored->width, stored->height);
        break;
    case RBMV_CONTAINER_Y4M:
        while (space->format != stored->format)
            space++;
        if (!writer->frames)
            rbmvi_output_print(&writer->output, RBMVI_Y4M_MAGIC " W%d H%d F%d:%d Ip A1:1 C%s XCOLORRANGE=%s\n",
                               stored->width, stored->height, writer->desc.rate_numerator,
                               writer->desc.rate_denominator, space->name, stored->limited_range ? "LIMITED" : "FULL");
        rbmvi_output_text(&writer->output, "FRAME\n");
        break;
    case RBMV_CONTAINER_NPY:
        if (!writer->frames && !writer->holding)
            rbmvi_writer_npy_header(writer, 0);
        break;
    case RBMV_CONTAINER_RAW: break;
    }
}

RBMV_API rbmv_status rbmv_writer_open(rbmv_context *context, const rbmv_writer_desc *desc, rbmv_sink sink,
                                      rbmv_writer **writer) {
    const rbmv_writer_desc chosen = desc ? *desc : rbmv_writer_defaults();
    rbmv_status status;
    RBMVI_REQUIRE_OUT(context, writer);
    if ((unsigned)chosen.container > RBMV_CONTAINER_NPY || !rbmv_format_name(chosen.raw_format))
        return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT, "container %d or raw_format %d is unknown",
                          (int)chosen.container, (int)chosen.raw_format);
    if (chosen.rate_numerator < 1 || chosen.rate_denominator < 1)
        return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT, "the rate is %d/%d; both parts must be positive",
                          chosen.rate_numerator, chosen.rate_denominator);
    *writer = (rbmv_writer *)rbmvi_allocate(context, sizeof **writer);
    if (!*writer)
        return RBMV_ERROR_MEMORY;
    (*writer)->context = context;
    (*writer)->desc = chosen;
    status = rbmvi_output_open(&(*writer)->output, context, sink);
    if (status != RBMV_OK) {
        rbmvi_release(context, *writer);
        *writer = NULL;
        return status;
    }
    (*writer)->holding = chosen.container == RBMV_CONTAINER_NPY && !rbmvi_output_rewind(&(*writer)->output);
    return RBMV_OK;
}

RBMV_API rbmv_status rbmv_writer_write(rbmv_writer *writer, rbmv_image frame) {
    int resized, netpbm;
    if (!writer)
        return RBMV_ERROR_ARGUMENT;
    RBMVI_TRY(rbmvi_image_check(writer->context, "frame", &frame));
    resized = frame.width != writer->stored.width || frame.height != writer->stored.height;
    netpbm = writer->desc.container == RBMV_CONTAINER_PGM || writer->desc.container == RBMV_CONTAINER_PPM;
    if (writer->frames && resized && !netpbm)
        return RBMVI_FAIL(writer->context, RBMV_ERROR_FORMAT,
                          "frame %.0f is %dx%d, but those before it were %dx%d; only Netpbm can hold both",
                          (double)writer->frames, frame.width, frame.height, writer->stored.width,
                          writer->stored.height);
    if (resized || !writer->frames)
        RBMVI_TRY(rbmvi_writer_prepare(writer, &frame));
    RBMVI_TRY(rbmv_image_convert(writer->context, frame, writer->stored));
    rbmvi_writer_preamble(writer);
    if (writer->holding)
        RBMVI_TRY(rbmvi_buffer_append(writer->context, &writer->held, writer->pixels.bytes, writer->pixels.size));
    else
        rbmvi_output_write(&writer->output, writer->pixels.bytes, writer->pixels.size);
    writer->frames++;
    return rbmvi_output_flush(&writer->output);
}

RBMV_API rbmv_status rbmv_writer_close(rbmv_writer *writer) {
    rbmv_status status;
    if (!writer)
        return RBMV_OK;
    if (writer->desc.container == RBMV_CONTAINER_NPY) {
        rbmvi_output_note(&writer->output, !writer->holding && !rbmvi_output_rewind(&writer->output));
        rbmvi_writer_npy_header(writer, writer->frames);
        rbmvi_output_write(&writer->output, writer->held.bytes, writer->held.size);
    }
    status = rbmvi_output_close(&writer->output);
    rbmvi_release(writer->context, writer->held.bytes);
    rbmvi_release(writer->context, writer->pixels.bytes);
    rbmvi_release(writer->context, writer);
    return status;
}

#endif

/* Reading IDX, .npy, CIFAR-10 and STL-10. The bytes stay as they are stored, and a view's strides put them in order. */
#ifndef RBMVI_IO_DATASET_H
#define RBMVI_IO_DATASET_H


struct rbmv_dataset {
    rbmv_context *context;
    const char *container;
    rbmvi_buffer stored;
    rbmv_array values, labels;
};

/* IDX's third byte, from 8 to 14. There is no 10. */
static const rbmv_type rbmvi_idx_types[] = {RBMV_TYPE_UINT8, RBMV_TYPE_INT8,    RBMV_TYPE_UINT8,  RBMV_TYPE_INT16,
                                            RBMV_TYPE_INT32, RBMV_TYPE_FLOAT32, RBMV_TYPE_FLOAT64};

static int rbmvi_idx_is_next(rbmvi_input *input) {
    const unsigned char *magic = input->ahead;
    return rbmvi_input_look(input, 4) >= 4 && !magic[0] && !magic[1] && magic[2] >= 8 && magic[2] <= 14 &&
           magic[2] != 10 && magic[3] >= 1 && magic[3] <= RBMV_MAX_RANK;
}

static int rbmvi_array_is_next(rbmvi_input *input) {
    return rbmvi_input_sees(input, RBMVI_NPY_MAGIC) || rbmvi_idx_is_next(input);
}

static rbmv_status rbmvi_idx_read_header(rbmvi_input *input, rbmvi_buffer *room, rbmvi_array_header *header) {
    header->type = rbmvi_idx_types[input->ahead[2] - 8];
    header->rank = input->ahead[3];
    header->big_endian = 1;
    RBMVI_TRY(rbmvi_input_require(input, room, 4 + 4 * (size_t)header->rank, "the IDX header"));
    for (int side = 0; side < header->rank; side++)
        header->shape[side] = rbmvi_load_big(room->bytes + 4 + 4 * side, 4);
    return RBMV_OK;
}

static void rbmvi_bytes_reverse(rbmvi_buffer *buffer, size_t size) {
    for (unsigned char *item = buffer->bytes; size > 1 && item < buffer->bytes + buffer->size; item += size) {
        for (size_t i = 0; i < size / 2; i++) {
            const unsigned char kept = item[i];
            item[i] = item[size - 1 - i];
            item[size - 1 - i] = kept;
        }
    }
}

static rbmv_status rbmvi_dataset_read_values(rbmv_dataset *dataset, rbmvi_input *input,
                                             const rbmvi_array_header *header) {
    rbmv_array *values = &dataset->values;
    const size_t item = (size_t)rbmvi_types[header->type].size;
    size_t size = item;
    if (!header->rank)
        return RBMVI_FAIL(input->context, RBMV_ERROR_FORMAT, "the file holds one number, not rows of them");
    values->type = header->type;
    values->rank = header->rank;
    for (int i = 0; i < header->rank; i++) {
        const int side = header->column_major ? i : header->rank - 1 - i;
        if (!header->shape[side])
            return RBMVI_FAIL(input->context, RBMV_ERROR_FORMAT, "the array is empty: its side %d is 0", side);
        values->shape[side] = header->shape[side] > RBMVI_MAX_MATRIX_SIDE ? 0 : (int)header->shape[side];
        values->strides[side] = (ptrdiff_t)size;
        size = rbmvi_size_multiply(size, (size_t)values->shape[side]);
    }
    if (!size || size > SIZE_MAX / 2 || !rbmv_array_columns(*values))
        return RBMVI_FAIL(input->context, RBMV_ERROR_LIMIT,
                          "the array's shape is beyond the limit of 2^30 rows of 2^30 values, or of memory");
    RBMVI_TRY(rbmvi_input_require(input, &dataset->stored, size, "the array"));
    if (rbmvi_input_peek(input) != RBMVI_NO_BYTE)
        return RBMVI_FAIL(input->context, RBMV_ERROR_FORMAT,
                          "bytes are left over after the array's %.0f: its header gives the wrong shape, or the file "
                          "holds a second array",
                          (double)size);
    if (header->big_endian == rbmvi_little_endian())
        rbmvi_bytes_reverse(&dataset->stored, item);
    return RBMV_OK;
}

/* The size of the file that a source names, or 0 if it cannot be known. */
static size_t rbmvi_source_size(rbmv_source source) {
#if !defined(RBMV_NO_STDIO) && RBMVI_POSIX
    struct stat status;
    if (source.path && stat(source.path, &status) == 0 && (uint64_t)status.st_size < SIZE_MAX / 2)
        return (size_t)status.st_size;
#endif
    return source.size;
}

static rbmv_status rbmvi_input_read_all(rbmvi_input *input, rbmvi_buffer *buffer) {
    size_t capacity = rbmvi_source_size(input->source) + 65536;
    for (; buffer->size == buffer->capacity; capacity = rbmvi_size_multiply(capacity, 4)) {
        RBMVI_TRY(rbmvi_buffer_reserve(input->context, buffer, capacity));
        buffer->size += rbmvi_input_read(input, buffer->bytes + buffer->size, capacity - buffer->size);
    }
    return RBMV_OK;
}

/* A format of fixed records with no header. The image's strides are those of its height, width and channels. */
typedef struct rbmvi_record_format {
    const char *container, *title;
    int size, side, strides[3];
    int first_label; /* in a record's first byte, or -1 if there is none */
} rbmvi_record_format;

static const rbmvi_record_format rbmvi_record_formats[] = {
    {"cifar10", "CIFAR-10", 3073, 32, {32, 1, 1024}, 0},
    {"stl10", "STL-10", 27648, 96, {1, 96, 9216}, -1},
    {"stl10_labels", "STL-10's labels", 1, 0, {0, 0, 0}, 1},
};

static rbmv_status rbmvi_dataset_read_records(rbmv_dataset *dataset, rbmvi_input *input,
                                              const rbmvi_record_format *format) {
    const size_t size = (size_t)format->size;
    rbmvi_buffer *stored = &dataset->stored;
    rbmvi_input start;
    size_t rows;
    RBMVI_TRY(rbmvi_input_read_all(input, stored));
    rows = stored->size / size;
    if (!rows || stored->size % size || rows > RBMVI_MAX_MATRIX_SIDE) {
        char hint[100];
        snprintf(hint, sizeof hint, ": its %.0f bytes are not whole records of %d", (double)stored->size, format->size);
        RBMVI_TRY(rbmvi_input_open(&start, input->context, rbmv_source_memory(stored->bytes, stored->size)));
        return rbmvi_refuse_foreign(&start, format->title, hint);
    }
    for (size_t r = 0; format->first_label >= 0 && r < rows; r++) {
        const int label = stored->bytes[r * size], first = format->first_label;
        if (label < first || label > first + 9)
            return RBMVI_FAIL(input->context, RBMV_ERROR_FORMAT,
                              "this is not %s: record %.0f has the label %d, not one from %d to %d", format->title,
                              (double)r, label, first, first + 9);
        stored->bytes[r * size] = (unsigned char)(label - first);
    }
    dataset->container = format->container;
    dataset->values = rbmv_array_view(stored->bytes, RBMV_TYPE_UINT8, (int)rows, format->size);
    dataset->values.rank = 1;
    if (!format->side)
        return RBMV_OK;
    if (format->first_label >= 0) {
        dataset->labels = dataset->values;
        dataset->values.data = stored->bytes + 1;
    }
    dataset->values.rank = 4;
    for (int side = 1; side < 4; side++) {
        dataset->values.shape[side] = side < 3 ? format->side : 3;
        dataset->values.strides[side] = format->strides[side - 1];
    }
    return RBMV_OK;
}

/* Pixels keep their meaning when a program saves them as int64 or float32, and so does data that is already 0 or 1
 * when it is saved as bytes. So the range goes by the values, and not by the type. */
static float rbmvi_dataset_range(const rbmv_dataset *dataset) {
    const rbmv_type type = dataset->values.type;
    const size_t size = (size_t)rbmvi_types[type].size, count = dataset->stored.size / size;
    float values[256] = {0}, most = 0;
    for (size_t first = 0; first < count && !(type == RBMV_TYPE_UINT8 && most > 1); first += 256) {
        const int part = (int)(count - first < 256 ? count - first : 256);
        rbmvi_values_convert(type, dataset->stored.bytes + first * size, (ptrdiff_t)size, part, values);
        for (int i = 0; i < part; i++) {
            if (!rbmvi_is_finite(values[i]) || values[i] < 0 || values[i] > 255 || values[i] != (float)(int)values[i])
                return type == RBMV_TYPE_UINT16 ? 65535.0f : 1.0f;
            most = values[i] > most ? values[i] : most;
        }
    }
    return most > 1 ? 255.0f : 1.0f;
}

/* `dataset->stored` is to be released after this, whatever it returns. */
static rbmv_status rbmvi_dataset_read(rbmv_dataset *dataset, rbmvi_input *input, rbmv_dataset_format format) {
    rbmvi_array_header header;
    RBMVI_CLEAR(header);
    RBMVI_CLEAR(*dataset);
    dataset->context = input->context;
    /* Only .npy's magic is too long to turn up among pixels. */
    if (rbmvi_input_sees(input, RBMVI_NPY_MAGIC)) {
        dataset->container = "npy";
        RBMVI_TRY(rbmvi_npy_read_header(input, &dataset->stored, &header));
    } else if (format != RBMV_DATASET_BY_MAGIC) {
        return rbmvi_dataset_read_records(dataset, input, &rbmvi_record_formats[format - 1]);
    } else if (rbmvi_idx_is_next(input)) {
        dataset->container = "idx";
        RBMVI_TRY(rbmvi_idx_read_header(input, &dataset->stored, &header));
    } else {
        return rbmvi_refuse_foreign(input, "an IDX or .npy array",
                                    "; CIFAR-10 and STL-10 need their format to be named, and a table of text needs "
                                    "numpy.loadtxt and numpy.save");
    }
    RBMVI_TRY(rbmvi_dataset_read_values(dataset, input, &header));
    dataset->values.data = dataset->stored.bytes;
    dataset->values.range = rbmvi_dataset_range(dataset);
    return RBMV_OK;
}

RBMV_API rbmv_status rbmv_dataset_load(rbmv_context *context, rbmv_dataset_format format, rbmv_source source,
                                       rbmv_dataset **dataset) {
    rbmvi_input input;
    rbmv_status status;
    RBMVI_REQUIRE_OUT(context, dataset);
    if ((unsigned)format > RBMV_DATASET_STL10_LABELS)
        return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT, "format %d is unknown", (int)format);
    *dataset = (rbmv_dataset *)rbmvi_allocate(context, sizeof **dataset);
    if (!*dataset)
        return RBMV_ERROR_MEMORY;
    (*dataset)->context = context;
    status = rbmvi_input_open(&input, context, source);
    if (status == RBMV_OK)
        status = rbmvi_dataset_read(*dataset, &input, format);
    rbmvi_input_close(&input);
    status = rbmvi_input_verdict(&input, status);
    if (status != RBMV_OK) {
        rbmv_dataset_destroy(*dataset);
        *dataset = NULL;
    }
    return status;
}

RBMV_API rbmv_array rbmv_dataset_get_values(const rbmv_dataset *dataset) {
    return dataset ? dataset->values : rbmv_array_view(NULL, RBMV_TYPE_UINT8, 0, 1);
}

RBMV_API rbmv_array rbmv_dataset_get_labels(const rbmv_dataset *dataset) {
    return dataset ? dataset->labels : rbmv_dataset_get_values(NULL);
}

RBMV_API void rbmv_dataset_destroy(rbmv_dataset *dataset) {
    if (!dataset)
        return;
    rbmvi_release(dataset->context, dataset->stored.bytes);
    rbmvi_release(dataset->context, dataset);
}

#endif

/* What a file holds, as `name value` lines. */
#ifndef RBMVI_IO_DESCRIBE_H
#define RBMVI_IO_DESCRIBE_H

/* Reading a safetensors file: 8 bytes of length, a JSON header, and the tensors' bytes. */
#ifndef RBMVI_IO_SAFETENSORS_H
#define RBMVI_IO_SAFETENSORS_H

/* A pull parser for the JSON of a safetensors header. Strings are decoded where they lie. The first fault sticks and
 * ends every loop, so callers check once. */
#ifndef RBMVI_IO_JSON_H
#define RBMVI_IO_JSON_H


#define RBMVI_JSON_DEPTH 32

typedef struct rbmvi_json {
    char *at; /* the text ends in a zero byte */
    int depth;
    const char *fault;
} rbmvi_json;

static int rbmvi_json_fail(rbmvi_json *json, const char *fault) {
    if (!json->fault)
        json->fault = fault;
    return 0;
}

static char rbmvi_json_peek(rbmvi_json *json) {
    while (rbmvi_is_space(*json->at))
        json->at++;
    return (char)(json->fault ? 0 : *json->at);
}

static int rbmvi_json_accept(rbmvi_json *json, char c) {
    const int found = rbmvi_json_peek(json) == c;
    json->at += found;
    return found;
}

static uint32_t rbmvi_json_hex(rbmvi_json *json) {
    uint32_t value = 0;
    for (int i = 0; i < 4; i++, json->at++) {
        const int c = (unsigned char)*json->at, letter = c | 32;
        if (!rbmvi_is_digit(c) && (letter < 'a' || letter > 'f'))
            return (uint32_t)rbmvi_json_fail(json, "a \\u escape is malformed");
        value = value * 16 + (uint32_t)(rbmvi_is_digit(c) ? c - '0' : letter - 'a' + 10);
    }
    return value;
}

/* Decodes the escape after a backslash to UTF-8, which is never longer than the escape. Returns the new end. */
static char *rbmvi_json_escape(rbmvi_json *json, char *to) {
    static const char escapes[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *simple = *json->at ? strchr(escapes, *json->at) : NULL;
    uint32_t point;
    int more;
    if (!simple && *json->at != 'u')
        return to + rbmvi_json_fail(json, "a string has an unknown escape");
    json->at++;
    point = simple ? (uint32_t)meanings[simple - escapes] : rbmvi_json_hex(json);
    if (point >> 10 == 0xd800 >> 10 && json->at[0] == '\\' && json->at[1] == 'u') {
        json->at += 2;
        point = 0x10000 + ((point & 0x3ff) << 10) + (rbmvi_json_hex(json) & 0x3ff);
    }
    more = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    *to++ = (char)(more ? (0xff80u >> more & 0xff) | point >> 6 * more : point);
    while (more--)
        *to++ = (char)(0x80 | (point >> 6 * more & 0x3f));
    return to;
}

static const char *rbmvi_json_string(rbmvi_json *json) {
    char *start, *to;
    if (!rbmvi_json_accept(json, '"'))
        return rbmvi_json_fail(json, "a string was expected"), "";
    start = to = json->at;
    while (!json->fault && *json->at != '"') {
        if ((unsigned char)*json->at < ' ')
            return rbmvi_json_fail(json, "a string is not closed"), "";
        if (*json->at++ == '\\')
            to = rbmvi_json_escape(json, to);
        else
            *to++ = json->at[-1];
    }
    if (json->fault)
        return "";
    json->at++;
    *to = 0;
    return start;
}

static uint64_t rbmvi_json_whole(rbmvi_json *json) {
    uint64_t value = 0;
    const char *end = rbmvi_json_peek(json) ? rbmvi_parse_whole(json->at, &value) : NULL;
    if (!end)
        return (uint64_t)rbmvi_json_fail(json, "a whole number of at most 64 bits was expected");
    json->at += end - json->at;
    return value;
}

/* The test of `for (int i = 0; rbmvi_json_item(json, "[]", i); i++)`: whether item i follows. */
static int rbmvi_json_item(rbmvi_json *json, const char *brackets, int index) {
    if (!index && !rbmvi_json_accept(json, brackets[0]))
        return rbmvi_json_fail(json, brackets[0] == '{' ? "an object was expected" : "a list was expected");
    if (!index && ++json->depth > RBMVI_JSON_DEPTH)
        return rbmvi_json_fail(json, "it nests deeper than the limit of 32");
    if (rbmvi_json_accept(json, brackets[1])) {
        json->depth--;
        return 0;
    }
    return !index || rbmvi_json_accept(json, ',') || rbmvi_json_fail(json, "a comma or a closing bracket was expected");
}

/* The same for an object. Reads the member's name and colon. */
static int rbmvi_json_member(rbmvi_json *json, int index, const char **name) {
    if (!rbmvi_json_item(json, "{}", index))
        return 0;
    *name = rbmvi_json_string(json);
    return rbmvi_json_accept(json, ':') || rbmvi_json_fail(json, "a colon was expected");
}

static void rbmvi_json_skip(rbmvi_json *json) {
    const char next = rbmvi_json_peek(json), *name;
    if (next == '{') {
        for (int i = 0; rbmvi_json_member(json, i, &name); i++)
            rbmvi_json_skip(json);
    } else if (next == '[') {
        for (int i = 0; rbmvi_json_item(json, "[]", i); i++)
            rbmvi_json_skip(json);
    } else if (next == '"') {
        rbmvi_json_string(json);
    } else {
        const size_t length = strspn(json->at, "0123456789+-.Eaeflnrstu");
        json->at += length;
        if (!length)
            rbmvi_json_fail(json, "a value was expected");
    }
}

#endif


#define RBMVI_MAX_MODEL_HEADER (16L << 20)

typedef struct rbmvi_stored_tensor {
    const char *name, *type;
    int rank;
    uint64_t shape[RBMV_MAX_RANK], begin, end;
} rbmvi_stored_tensor;

typedef struct rbmvi_stored_text {
    const char *key, *value;
} rbmvi_stored_text;

/* A whole file in memory. Names point into `header`. */
typedef struct rbmvi_archive {
    rbmv_context *context;
    rbmvi_buffer header, data, tensors, metadata;
} rbmvi_archive;

static const rbmvi_stored_tensor *rbmvi_archive_tensor(const rbmvi_archive *archive, size_t index) {
    const rbmvi_stored_tensor *tensors = (const rbmvi_stored_tensor *)(const void *)archive->tensors.bytes;
    return index < archive->tensors.size / sizeof *tensors ? tensors + index : NULL;
}

static const rbmvi_stored_text *rbmvi_archive_text(const rbmvi_archive *archive, size_t index) {
    const rbmvi_stored_text *texts = (const rbmvi_stored_text *)(const void *)archive->metadata.bytes;
    return index < archive->metadata.size / sizeof *texts ? texts + index : NULL;
}

static const rbmvi_stored_tensor *rbmvi_archive_find(const rbmvi_archive *archive, const char *name) {
    const rbmvi_stored_tensor *tensor;
    size_t index = 0;
    while ((tensor = rbmvi_archive_tensor(archive, index++)) != NULL && strcmp(tensor->name, name) != 0)
        continue;
    return tensor;
}

/* The metadata under `key`, or null. */
static const char *rbmvi_archive_get(const rbmvi_archive *archive, const char *key) {
    const rbmvi_stored_text *text;
    for (size_t i = 0; (text = rbmvi_archive_text(archive, i)) != NULL; i++)
        if (strcmp(text->key, key) == 0)
            return text->value;
    return NULL;
}

/* The CRC-32 of zlib, continued from `crc`. */
static uint32_t rbmvi_crc32(uint32_t crc, const unsigned char *bytes, size_t size) {
    uint32_t table[256] = {0}, term = 1;
    for (int bit = 128; bit; bit /= 2) {
        term = term >> 1 ^ (term & 1 ? 0xedb88320u : 0);
        for (int i = 0; i < 256; i += 2 * bit)
            table[i + bit] = table[i] ^ term;
    }
    crc = ~crc;
    for (size_t i = 0; i < size; i++)
        crc = table[(crc ^ bytes[i]) & 255] ^ crc >> 8;
    return ~crc;
}

static void rbmvi_checksum_text(char text[RBMVI_NUMBER_SIZE], uint32_t crc) {
    snprintf(text, RBMVI_NUMBER_SIZE, "crc32:%08lx", (unsigned long)crc);
}

/* The bits of one element, from the first number in a name such as F32, BF16 or F8_E4M3. */
static uint64_t rbmvi_type_bits(const char *type) {
    uint64_t bits = 8; /* BOOL */
    rbmvi_parse_whole(type + strcspn(type, "0123456789"), &bits);
    return bits;
}

static rbmv_status rbmvi_archive_parse_tensor(rbmvi_archive *archive, rbmvi_json *json, const char *name) {
    rbmvi_stored_tensor tensor = {name, NULL, -1, {0}, 0, 0};
    const char *field;
    int offsets = 0;
    double size;
    for (int i = 0; rbmvi_json_member(json, i, &field); i++) {
        if (strcmp(field, "dtype") == 0) {
            tensor.type = rbmvi_json_string(json);
        } else if (strcmp(field, "shape") == 0) {
            for (tensor.rank = 0; rbmvi_json_item(json, "[]", tensor.rank); tensor.rank++)
                tensor.shape[tensor.rank % RBMV_MAX_RANK] = rbmvi_json_whole(json);
        } else if (strcmp(field, "data_offsets") == 0) {
            for (offsets = 0; rbmvi_json_item(json, "[]", offsets); offsets++)
                *(offsets ? &tensor.end : &tensor.begin) = rbmvi_json_whole(json);
        } else {
            rbmvi_json_skip(json);
        }
    }
    if (json->fault)
        return RBMV_OK;
    if (!tensor.type || tensor.rank < 0 || tensor.rank > RBMV_MAX_RANK || offsets != 2)
        return RBMVI_FAIL(archive->context, RBMV_ERROR_FORMAT,
                          "tensor \"%.99s\" needs a dtype, a shape of at most 8 sides and two data_offsets", name);
    size = (double)rbmvi_type_bits(tensor.type) / 8;
    for (int i = 0; i < tensor.rank; i++)
        size *= (double)tensor.shape[i];
    if (tensor.end < tensor.begin || size != (double)(tensor.end - tensor.begin))
        return RBMVI_FAIL(archive->context, RBMV_ERROR_FORMAT,
                          "tensor \"%.99s\" has a shape of %.0f bytes, but offsets from %.0f to %.0f", name, size,
                          (double)tensor.begin, (double)tensor.end);
    return rbmvi_buffer_append(archive->context, &archive->tensors, &tensor, sizeof tensor);
}

static rbmv_status rbmvi_archive_parse(rbmvi_archive *archive) {
    char *start = (char *)archive->header.bytes;
    rbmvi_json json = {start, 0, NULL};
    rbmvi_stored_text text;
    const char *name;
    for (int i = 0; rbmvi_json_member(&json, i, &name); i++) {
        if (strcmp(name, "__metadata__") != 0) {
            RBMVI_TRY(rbmvi_archive_parse_tensor(archive, &json, name));
        } else if (rbmvi_json_peek(&json) == 'n') {
            rbmvi_json_skip(&json);
        } else {
            for (int j = 0; rbmvi_json_member(&json, j, &text.key); j++) {
                text.value = rbmvi_json_string(&json);
                RBMVI_TRY(rbmvi_buffer_append(archive->context, &archive->metadata, &text, sizeof text));
            }
        }
    }
    if (rbmvi_json_peek(&json))
        rbmvi_json_fail(&json, "text follows the closing brace");
    if (json.fault)
        return RBMVI_FAIL(archive->context, json.depth > RBMVI_JSON_DEPTH ? RBMV_ERROR_LIMIT : RBMV_ERROR_FORMAT,
                          "the model's JSON header is refused at byte %ld: %s", (long)(json.at - start), json.fault);
    return RBMV_OK;
}

static int rbmvi_archive_is_next(rbmvi_input *input) {
    return rbmvi_input_look(input, 9) >= 9 && input->ahead[8] == '{' && !input->ahead[7];
}

static rbmv_status rbmvi_archive_verify(const rbmvi_archive *archive) {
    const char *claimed = rbmvi_archive_get(archive, "checksum");
    char actual[RBMVI_NUMBER_SIZE];
    if (!claimed || !rbmvi_archive_get(archive, "format_version")) /* another program's checksum is its own affair */
        return RBMV_OK;
    rbmvi_checksum_text(actual, rbmvi_crc32(0, archive->data.bytes, archive->data.size));
    if (strcmp(claimed, actual) != 0)
        return RBMVI_FAIL(archive->context, RBMV_ERROR_FORMAT,
                          "the tensors do not match their checksum, so the file is damaged; if they were edited on "
                          "purpose, drop the \"checksum\" key from the metadata");
    return RBMV_OK;
}

/* rbmvi_archive_release is due after this, whatever it returns. */
static rbmv_status rbmvi_archive_read(rbmvi_archive *archive, rbmvi_input *input) {
    const rbmvi_stored_tensor *tensor;
    unsigned char bytes[8] = {0};
    uint64_t length, end = 0;
    RBMVI_CLEAR(*archive);
    archive->context = input->context;
    if (!rbmvi_archive_is_next(input))
        return rbmvi_refuse_foreign(input, "a safetensors model", "");
    rbmvi_input_read(input, bytes, sizeof bytes);
    length = rbmvi_load_little(bytes, 8);
    if (length > RBMVI_MAX_MODEL_HEADER)
        return RBMVI_FAIL(input->context, RBMV_ERROR_LIMIT, "the model's header claims %.0f bytes; the limit is 16 MiB",
                          (double)length);
    RBMVI_TRY(rbmvi_input_require(input, &archive->header, (size_t)length, "the model's header"));
    RBMVI_TRY(rbmvi_buffer_append(input->context, &archive->header, "", 1));
    RBMVI_TRY(rbmvi_archive_parse(archive));
    for (size_t i = 0; (tensor = rbmvi_archive_tensor(archive, i)) != NULL; i++)
        end = tensor->end > end ? tensor->end : end;
    if (end > SIZE_MAX / 2 || end >> 40)
        return RBMVI_FAIL(input->context, RBMV_ERROR_LIMIT, "the model claims %.0f bytes of tensors, over the limit",
                          (double)end);
    RBMVI_TRY(rbmvi_input_require(input, &archive->data, (size_t)end, "the model's tensor data"));
    return rbmvi_archive_verify(archive);
}

static void rbmvi_archive_release(rbmvi_archive *archive) {
    rbmvi_release(archive->context, archive->header.bytes);
    rbmvi_release(archive->context, archive->data.bytes);
    rbmvi_release(archive->context, archive->tensors.bytes);
    rbmvi_release(archive->context, archive->metadata.bytes);
}

#endif


/* Text from a file, with nothing that would break the line or steer a terminal. */
static void rbmvi_describe_text(rbmvi_output *output, const char *text, const char *after) {
    for (; *text; text++)
        rbmvi_output_write(output, (unsigned char)*text < ' ' || *text == 127 ? "?" : text, 1);
    rbmvi_output_text(output, after);
}

static rbmv_status rbmvi_describe_archive(rbmvi_input *input, rbmvi_output *output) {
    const rbmvi_stored_tensor *tensor;
    const rbmvi_stored_text *text;
    rbmvi_archive archive;
    const rbmv_status status = rbmvi_input_verdict(input, rbmvi_archive_read(&archive, input));
    if (status == RBMV_OK) {
        rbmvi_output_text(output, "container safetensors\n");
        for (size_t i = 0; (text = rbmvi_archive_text(&archive, i)) != NULL; i++) {
            rbmvi_describe_text(output, text->key, " ");
            rbmvi_describe_text(output, text->value, "\n");
        }
        for (size_t i = 0; (tensor = rbmvi_archive_tensor(&archive, i)) != NULL; i++) {
            rbmvi_output_text(output, "tensor ");
            rbmvi_describe_text(output, tensor->name, " ");
            rbmvi_describe_text(output, tensor->type, " [");
            for (int side = 0; side < tensor->rank; side++)
                rbmvi_output_print(output, "%s%.0f", side ? "," : "", (double)tensor->shape[side]);
            rbmvi_output_text(output, "]\n");
        }
    }
    rbmvi_archive_release(&archive);
    return status;
}

static void rbmvi_describe_dataset(const rbmv_dataset *dataset, rbmvi_output *output) {
    const rbmv_array *values = &dataset->values;
    rbmvi_output_print(output, "container %s\ntype %s\nshape ", dataset->container, rbmvi_types[values->type].name);
    for (int side = 0; side < values->rank; side++)
        rbmvi_output_print(output, "%s%d", side ? "x" : "", values->shape[side]);
    rbmvi_output_print(output, "\nrows %d\ncolumns %d\nrange %.0f\n", values->shape[0], rbmv_array_columns(*values),
                       (double)values->range);
}

RBMV_API rbmv_status rbmv_dataset_describe(const rbmv_dataset *dataset, rbmv_sink sink) {
    rbmvi_output output;
    if (!dataset)
        return RBMV_ERROR_ARGUMENT;
    RBMVI_TRY(rbmvi_output_open(&output, dataset->context, sink));
    rbmvi_describe_dataset(dataset, &output);
    return rbmvi_output_close(&output);
}

static rbmv_status rbmvi_describe_array(rbmvi_input *input, rbmvi_output *output) {
    rbmv_dataset dataset;
    const rbmv_status status = rbmvi_input_verdict(input, rbmvi_dataset_read(&dataset, input, RBMV_DATASET_BY_MAGIC));
    if (status == RBMV_OK)
        rbmvi_describe_dataset(&dataset, output);
    rbmvi_release(input->context, dataset.stored.bytes);
    return status;
}

/* The size and the format are the first frame's. */
static rbmv_status rbmvi_describe_video(rbmv_video *video, rbmvi_output *output) {
    static const char *const containers[] = {"y4m", "netpbm", "netpbm", "raw"};
    rbmv_image first, frame;
    rbmv_status status;
    RBMVI_TRY(rbmvi_input_verdict(&video->input, rbmvi_video_begin(video)));
    status = rbmv_video_read(video, &first);
    if (status == RBMV_END)
        return rbmvi_blame(video->context, RBMV_ERROR_FORMAT, video->input.source.path);
    while (status == RBMV_OK)
        status = rbmv_video_read(video, &frame);
    if (status != RBMV_END)
        return status;
    rbmvi_output_print(output, "container %s\nwidth %d\nheight %d\nformat %s\nrange %s\nframes %.0f\n",
                       containers[video->info.container], first.width, first.height, rbmv_format_name(first.format),
                       first.limited_range ? "limited" : "full", (double)video->info.frames);
    if (video->info.rate_numerator)
        rbmvi_output_print(output, "rate %d/%d\n", video->info.rate_numerator, video->info.rate_denominator);
    return RBMV_OK;
}

RBMV_API rbmv_status rbmv_source_describe(rbmv_context *context, const rbmv_video_desc *desc, rbmv_source source,
                                          rbmv_sink sink) {
    rbmvi_output output;
    rbmv_video *video;
    rbmv_status status;
    if (!context)
        return RBMV_ERROR_ARGUMENT;
    RBMVI_TRY(rbmvi_video_create(context, desc, 0, &video));
    status = rbmvi_blame(context, rbmvi_input_open(&video->input, context, source), source.path);
    if (status == RBMV_OK)
        status = rbmvi_output_open(&output, context, sink);
    if (status == RBMV_OK) {
        rbmvi_input *input = &video->input;
        const int raw = rbmvi_video_is_raw(&video->desc);
        const rbmv_status read = !raw && rbmvi_array_is_next(input)     ? rbmvi_describe_array(input, &output)
                                 : !raw && rbmvi_archive_is_next(input) ? rbmvi_describe_archive(input, &output)
                                                                        : rbmvi_describe_video(video, &output);
        status = rbmvi_output_close(&output);
        status = status == RBMV_OK ? read : status;
    }
    rbmv_video_close(video);
    return status;
}

#endif


#endif

/* The parts that define this layer's public calls. */
#ifndef RBMVI_TRAIN_PARTS_H
#define RBMVI_TRAIN_PARTS_H

/* A folder for each class, read into memory as examples. */
#ifndef RBMVI_TRAIN_FOLDER_H
#define RBMVI_TRAIN_FOLDER_H


#ifndef RBMV_NO_STDIO

/* Each buffer is an array of pointers to what the folder owns, except `examples`. */
struct rbmv_folder {
    rbmv_context *context;
    rbmvi_buffer classes, paths, pixels, clips;
    rbmvi_buffer examples;
};

static int rbmvi_list_count(const rbmvi_buffer *list) { return (int)(list->size / sizeof(void *)); }

static char *rbmvi_list_item(const rbmvi_buffer *list, int index) {
    return index >= 0 && index < rbmvi_list_count(list) ? ((char **)(void *)list->bytes)[index] : NULL;
}

static void rbmvi_list_release(rbmv_context *context, rbmvi_buffer *list) {
    for (int i = 0; i < rbmvi_list_count(list); i++)
        rbmvi_release(context, rbmvi_list_item(list, i));
    rbmvi_release(context, list->bytes);
}

#if RBMVI_POSIX || defined(__MINGW32__)
#include <dirent.h>
#include <sys/stat.h>

/* Memory that the list owns, or null. */
static char *rbmvi_list_add(rbmv_context *context, rbmvi_buffer *list, size_t size) {
    char *item = (char *)rbmvi_reserve(context, size);
    if (item && rbmvi_buffer_append(context, list, (const void *)&item, sizeof item) == RBMV_OK)
        return item;
    rbmvi_release(context, item);
    return NULL;
}

static rbmv_status rbmvi_list_add_path(rbmv_context *context, rbmvi_buffer *list, const char *folder,
                                       const char *name) {
    const size_t size = strlen(folder) + strlen(name) + 2;
    char *path = rbmvi_list_add(context, list, size);
    if (path)
        snprintf(path, size, "%s%s%s", folder, *folder && folder[strlen(folder) - 1] != '/' ? "/" : "", name);
    return path ? RBMV_OK : RBMV_ERROR_MEMORY;
}

/* By their bytes, except that names which are numbers come first and in order of value. */
static int rbmvi_path_order(const void *a, const void *b) {
    const char *names[2] = {strrchr(*(const char *const *)a, '/') + 1, strrchr(*(const char *const *)b, '/') + 1};
    size_t digits[2];
    for (int i = 0; i < 2; i++)
        digits[i] = names[i][strspn(names[i], "0123456789")] ? SIZE_MAX : strlen(names[i] + strspn(names[i], "0"));
    return digits[0] == digits[1] ? strcmp(names[0], names[1]) : digits[0] < digits[1] ? -1 : 1;
}

/* What desktops and archivers leave in folders. */
static int rbmvi_name_is_litter(const char *name) {
    return name[0] == '.' || !strcmp(name, "Thumbs.db") || !strcmp(name, "desktop.ini") || !strcmp(name, "__MACOSX");
}

static int rbmvi_path_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* Adds the paths of a folder's entries, in order. */
static rbmv_status rbmvi_folder_entries(rbmv_context *context, const char *path, rbmvi_buffer *list) {
    const int first = rbmvi_list_count(list);
    DIR *folder = opendir(path);
    rbmv_status status = RBMV_OK;
    if (!folder)
        return RBMVI_FAIL(context, RBMV_ERROR_IO, "%.400s: cannot open the folder: %s", path, strerror(errno));
    for (const struct dirent *entry; status == RBMV_OK && (entry = readdir(folder)) != NULL;)
        if (!rbmvi_name_is_litter(entry->d_name))
            status = rbmvi_list_add_path(context, list, path, entry->d_name);
    closedir(folder);
    if (status == RBMV_OK && rbmvi_list_count(list) == first)
        return RBMVI_FAIL(context, RBMV_ERROR_FORMAT, "%.400s: the folder holds no images", path);
    if (status == RBMV_OK)
        qsort(list->bytes + (size_t)first * sizeof(char *), (size_t)(rbmvi_list_count(list) - first), sizeof(char *),
              rbmvi_path_order);
    return status;
}

/* Appends a copy of each of the video's frames to `frames`. */
static rbmv_status rbmvi_folder_frames(rbmv_folder *folder, rbmv_video *video, rbmvi_buffer *frames) {
    rbmv_status status;
    rbmv_image frame;
    while ((status = rbmv_video_read(video, &frame)) == RBMV_OK) {
        const size_t size = rbmv_image_size(frame.format, frame.width, frame.height, 0);
        const char *pixels = rbmvi_list_add(folder->context, &folder->pixels, size);
        rbmv_image copy = rbmv_image_view(pixels, frame.format, frame.width, frame.height, 0);
        if (!pixels)
            return RBMV_ERROR_MEMORY;
        copy.limited_range = frame.limited_range;
        copy.bt709 = frame.bt709;
        for (int p = 0; p < rbmvi_plane_count(frame.format); p++)
            for (int y = 0; y < rbmvi_plane_rows(frame.format, p, frame.height); y++)
                memcpy(rbmvi_plane_row(&copy, p, y), rbmvi_plane_row(&frame, p, y),
                       (size_t)rbmvi_plane_bytes(frame.format, p, frame.width));
        RBMVI_TRY(rbmvi_buffer_append(folder->context, frames, &copy, sizeof copy));
    }
    return status == RBMV_END ? RBMV_OK : status;
}

/* Reads the files that have been listed and not yet read. `frames` is room to work in. */
static rbmv_status rbmvi_folder_read(rbmv_folder *folder, int label, rbmvi_buffer *frames) {
    rbmv_context *context = folder->context;
    for (const char *path; (path = rbmvi_list_item(&folder->paths, rbmvi_list_count(&folder->clips))) != NULL;) {
        rbmv_example example = {NULL, 0, {label, -1, -1, -1}, NULL};
        rbmv_status status;
        rbmv_video *video;
        char *clip;
        if (rbmvi_path_is_folder(path))
            return RBMVI_FAIL(context, RBMV_ERROR_FORMAT,
                              "%.400s is a folder inside a class; name the folder that holds the classes' own", path);
        frames->size = 0;
        RBMVI_TRY(rbmv_video_open(context, NULL, rbmv_source_path(path), &video));
        status = rbmvi_folder_frames(folder, video, frames);
        rbmv_video_close(video);
        RBMVI_TRY(status);
        if (!frames->size)
            return RBMVI_FAIL(context, RBMV_ERROR_FORMAT, "%.400s: the video has no frames", path);
        if (!(clip = rbmvi_list_add(context, &folder->clips, frames->size)))
            return RBMV_ERROR_MEMORY;
        example.frames = (const rbmv_image *)memcpy(clip, frames->bytes, frames->size);
        example.frame_count = (int)(frames->size / sizeof(rbmv_image));
        RBMVI_TRY(rbmvi_buffer_append(context, &folder->examples, &example, sizeof example));
    }
    return RBMV_OK;
}

/* Files that lie beside the classes' folders, such as a licence, are passed over. */
static rbmv_status rbmvi_folder_walk(rbmv_folder *folder, const char *root, rbmvi_buffer *entries,
                                     rbmvi_buffer *frames) {
    rbmv_context *context = folder->context;
    RBMVI_TRY(rbmvi_folder_entries(context, root, entries));
    for (int i = 0; i < rbmvi_list_count(entries); i++) {
        const char *path = rbmvi_list_item(entries, i);
        if (!rbmvi_path_is_folder(path))
            continue;
        RBMVI_TRY(rbmvi_list_add_path(context, &folder->classes, "", strrchr(path, '/') + 1));
        RBMVI_TRY(rbmvi_folder_entries(context, path, &folder->paths));
        RBMVI_TRY(rbmvi_folder_read(folder, rbmvi_list_count(&folder->classes) - 1, frames));
    }
    if (folder->classes.size)
        return RBMV_OK;
    RBMVI_TRY(rbmvi_folder_entries(context, root, &folder->paths));
    return rbmvi_folder_read(folder, -1, frames);
}

#else
static rbmv_status rbmvi_folder_walk(rbmv_folder *folder, const char *root, rbmvi_buffer *entries,
                                     rbmvi_buffer *frames) {
    (void)entries, (void)frames;
    return RBMVI_FAIL(folder->context, RBMV_ERROR_UNSUPPORTED, "%.400s: listing a folder needs POSIX or MinGW", root);
}
#endif

RBMV_API rbmv_status rbmv_folder_load(rbmv_context *context, const char *path, rbmv_folder **folder) {
    rbmvi_buffer entries = {NULL, 0, 0}, frames = {NULL, 0, 0};
    rbmv_status status;
    RBMVI_REQUIRE_OUT(context, folder);
    RBMVI_REQUIRE(context, path);
    *folder = (rbmv_folder *)rbmvi_allocate(context, sizeof **folder);
    if (!*folder)
        return RBMV_ERROR_MEMORY;
    (*folder)->context = context;
    status = rbmvi_folder_walk(*folder, path, &entries, &frames);
    rbmvi_list_release(context, &entries);
    rbmvi_release(context, frames.bytes);
    if (status != RBMV_OK) {
        rbmv_folder_destroy(*folder);
        *folder = NULL;
    }
    return status;
}

RBMV_API rbmv_data rbmv_folder_get_data(const rbmv_folder *folder) {
    rbmv_data data;
    RBMVI_CLEAR(data);
    if (folder) {
        data.examples = (const rbmv_example *)(const void *)folder->examples.bytes;
        data.rows = rbmvi_list_count(&folder->paths);
    }
    return data;
}

RBMV_API const char *rbmv_folder_get_class(const rbmv_folder *folder, int label) {
    return folder ? rbmvi_list_item(&folder->classes, label) : NULL;
}

RBMV_API const char *rbmv_folder_get_path(const rbmv_folder *folder, int row) {
    return folder ? rbmvi_list_item(&folder->paths, row) : NULL;
}

RBMV_API void rbmv_folder_destroy(rbmv_folder *folder) {
    if (!folder)
        return;
    rbmvi_list_release(folder->context, &folder->classes);
    rbmvi_list_release(folder->context, &folder->paths);
    rbmvi_list_release(folder->context, &folder->pixels);
    rbmvi_list_release(folder->context, &folder->clips);
    rbmvi_release(folder->context, folder->examples.bytes);
    rbmvi_release(folder->context, folder);
}

#endif
#endif

/* A whole run: stage after stage, epoch after epoch. */
#ifndef RBMVI_TRAIN_RUN_H
#define RBMVI_TRAIN_RUN_H

/* Saving a trainer, and resuming one. */
#ifndef RBMVI_TRAIN_CHECKPOINT_H
#define RBMVI_TRAIN_CHECKPOINT_H

/* What every kind of trainer shares: its stages, its place in them, and the batch that it is fed. A kind's own struct
 * begins with rbmv_trainer, and lies in one block. */
#ifndef RBMVI_TRAIN_TRAINER_H
#define RBMVI_TRAIN_TRAINER_H

/* How data enter a model: checked, then read and binarised. Training and every later use come this one way. */
#ifndef RBMVI_TRAIN_INTAKE_H
#define RBMVI_TRAIN_INTAKE_H

/* Random streams. A stream is a counter under a hash (SplitMix64), so the stream of sample i can be had without
 * drawing those before it, and results do not depend on which thread takes which sample. */
#ifndef RBMVI_CORE_RANDOM_H
#define RBMVI_CORE_RANDOM_H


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

/* Where `index` goes in the shuffle of [0, count) that `key` names. It is a Feistel network on the least even number
 * of bits, repeated until it lands in range, so a shuffle needs no memory and can be entered anywhere. */
RBMVI_INLINE int rbmvi_shuffled(uint64_t key, int index, int count) {
    uint32_t place = (uint32_t)index, mask;
    int half = 1;
    while ((uint32_t)(count - 1) >> half >> half)
        half++;
    mask = (1u << half) - 1;
    do {
        for (uint64_t round = 0; round < 4; round++) {
            rbmvi_random random = {key + (round << 32 | (place & mask))};
            place = (place & mask) << half | ((place >> half ^ (uint32_t)rbmvi_random_next(&random)) & mask);
        }
    } while (place >= (uint32_t)count);
    return (int)place;
}

#endif


/* A row of this many inputs fits in a worker's spare room. */
#define RBMVI_MAX_INPUTS 61440

static const char *const rbmvi_binarize_names[] = {"none", "threshold", "sample"};

/* What a model takes. */
typedef struct rbmvi_intake {
    int inputs, classes;
    int chances; /* every value is from 0 to 1 */
    int group;   /* not 0: each run of this many values sums to 1 */
    rbmv_binarize binarize;
} rbmvi_intake;

RBMV_API rbmv_data rbmv_data_of(rbmv_array values) {
    rbmv_data data;
    RBMVI_CLEAR(data);
    data.values = values;
    return data;
}

/* `row` is spoiled. Rounding may leave a chance a little outside its range. */
static rbmv_status rbmvi_row_verify(rbmv_context *context, const rbmvi_intake *intake, const rbmv_array *values,
                                    int number, float *row) {
    const rbmvi_kernels *kernels = context->workers->kernels;
    const float middle = intake->chances ? 0.5f : 0, reach = intake->chances ? 0.5001f : 1e6f;
    int column = 0;
    for (int first = 0; intake->group && first < intake->inputs; first += intake->group) {
        float sums[2];
        kernels->moments(row + first, intake->group, 0, sums);
        if (rbmvi_is_finite(sums[0]) && fabsf(sums[0] - 1) > 0.01f)
            return RBMVI_FAIL(
                context, RBMV_ERROR_ARGUMENT,
                "in row %d of the data, the group from column %d sums to %g; a one-hot group must sum to 1", number,
                first, (double)sums[0]);
    }
    kernels->affine(row, 1, row, -middle, intake->inputs);
    if (kernels->bounded(row, intake->inputs, reach))
        return RBMV_OK;
    while (kernels->bounded(row + column, 1, reach))
        column++;
    if (!kernels->bounded(row + column, 1, 1e6f))
        return RBMVI_FAIL(context, RBMV_ERROR_NUMERIC,
                          "row %d, column %d of the data is NaN, infinity or beyond 1e6; mend or drop that row", number,
                          column);
    return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT,
                      "row %d, column %d of the data is %g, but binary units take 0 to the range of %g; give the true "
                      "range, or use Gaussian units",
                      number, column, (double)((row[column] + middle) * values->range), (double)values->range);
}

/* Messages count rows from `first`. */
static rbmv_status rbmvi_values_verify(rbmv_context *context, const rbmvi_intake *intake, rbmv_array values,
                                       int first) {
    rbmvi_block spare = context->workers->spare;
    float *row = rbmvi_block_floats(&spare, (size_t)intake->inputs);
    RBMVI_TRY(rbmvi_array_check(context, "the data", &values, intake->inputs));
    if (values.type == RBMV_TYPE_UINT8 && values.range >= 255 && !intake->group)
        return RBMV_OK;
    values.binarize = 0;
    for (int r = 0; r < values.shape[0]; r++) {
        rbmvi_array_row(&values, r, intake->inputs, row);
        RBMVI_TRY(rbmvi_row_verify(context, intake, &values, first + r, row));
    }
    return RBMV_OK;
}

/* Labels, which are whole numbers below `classes`; or, with no classes, importance weights. */
static rbmv_status rbmvi_column_verify(rbmv_context *context, const char *name, const rbmv_array *column, int rows,
                                       int classes) {
    RBMVI_TRY(rbmvi_array_check(context, name, column, 1));
    if (column->shape[0] != rows)
        return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT, "%s has %d rows, but the data has %d", name, column->shape[0],
                          rows);
    for (int r = 0; r < rows; r++) {
        const float value = rbmvi_array_item(column, r);
        const int sound = rbmvi_is_finite(value) && value >= 0 && value < (classes ? (float)classes : 1e6f);
        if (!sound || (classes && value != (float)(int)value))
            return RBMVI_FAIL(context, rbmvi_is_finite(value) ? RBMV_ERROR_ARGUMENT : RBMV_ERROR_NUMERIC,
                              "row %d of %s is %g; it must be a %snumber from 0 to %d", r, name, (double)value,
                              classes ? "whole " : "", classes ? classes - 1 : 999999);
    }
    return RBMV_OK;
}

/* Checks every value of the arrays. Labels are needed if the intake has classes, and otherwise ignored. */
static rbmv_status rbmvi_data_verify(rbmv_context *context, const rbmvi_intake *intake, const rbmv_data *data,
                                     int first) {
    const int rows = data->values.shape[0];
    RBMVI_TRY(rbmvi_values_verify(context, intake, data->values, first));
    if (intake->classes && !data->labels.data && rows)
        return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT, "the model has %d classes, so the data needs labels",
                          intake->classes);
    if (intake->classes && rows)
        RBMVI_TRY(rbmvi_column_verify(context, "the label array", &data->labels, rows, intake->classes));
    return data->importance.data ? rbmvi_column_verify(context, "the importance array", &data->importance, rows, 0)
                                 : RBMV_OK;
}

/* Reads a row of data that has been verified. What is sampled depends on `key` and the row's number alone. */
static void rbmvi_intake_row(const rbmvi_kernels *kernels, const rbmvi_intake *intake, rbmv_array values, int row,
                             uint64_t key, float *out) {
    values.binarize |= intake->binarize == RBMV_BINARIZE_THRESHOLD;
    rbmvi_array_row(&values, row, intake->inputs, out);
    if (intake->binarize == RBMV_BINARIZE_SAMPLE)
        kernels->bernoulli(out, out, intake->inputs, rbmvi_random_stream(key, (uint64_t)row).counter);
}

#endif

/* The rate and the momentum along a run. */
#ifndef RBMVI_TRAIN_SCHEDULE_H
#define RBMVI_TRAIN_SCHEDULE_H

/* Gradient ascent with momentum. A step first brings the velocity up to date and only then moves the parameters, so
 * one that diverges leaves them as they were. */
#ifndef RBMVI_TRAIN_LEARNING_H
#define RBMVI_TRAIN_LEARNING_H

/* A model as a safetensors file: its kind, the format version, its settings, a checksum, and float32 tensors. */
#ifndef RBMVI_IO_MODEL_FILE_H
#define RBMVI_IO_MODEL_FILE_H

/* A descriptor's fields as a table, which checks them, saves them and loads them. */
#ifndef RBMVI_IO_SETTINGS_H
#define RBMVI_IO_SETTINGS_H


typedef struct rbmvi_setting {
    const char *name; /* null ends a table */
    size_t offset, size;
    int is_float;
    double low, high;
    const char *const *choices; /* the names of the values from 0 to `high`, or null */
} rbmvi_setting;

#define RBMVI_FIELD(type, field) #field, offsetof(type, field), sizeof(((type *)0)->field)
#define RBMVI_WHOLE(type, field, low, high)                                                                            \
    { RBMVI_FIELD(type, field), 0, low, high, NULL }
#define RBMVI_REAL(type, field, low, high)                                                                             \
    { RBMVI_FIELD(type, field), 1, low, high, NULL }
#define RBMVI_CHOICE(type, field, names)                                                                               \
    { RBMVI_FIELD(type, field), 0, 0, RBMVI_COUNT(names) - 1, names }
#define RBMVI_SEED(type, field) RBMVI_WHOLE(type, field, 0, 2e19)
#define RBMVI_LAST_SETTING                                                                                             \
    { NULL, 0, 0, 0, 0, 0, NULL }

/* Fields of 8 bytes are taken as unsigned, so a negative count is simply too large. Some ABIs give an enum 1 byte. */
static uint64_t rbmvi_setting_whole(const rbmvi_setting *setting, const void *desc) {
    const unsigned char *field = (const unsigned char *)desc + setting->offset;
    uint64_t wide = *field;
    uint32_t narrow;
    if (setting->size == sizeof narrow) {
        memcpy(&narrow, field, sizeof narrow);
        wide = narrow;
    } else if (setting->size == sizeof wide) {
        memcpy(&wide, field, sizeof wide);
    }
    return wide;
}

static float rbmvi_setting_float(const rbmvi_setting *setting, const void *desc) {
    return rbmvi_bits_float((uint32_t)rbmvi_setting_whole(setting, desc));
}

static rbmv_status rbmvi_settings_check(rbmv_context *context, const rbmvi_setting *setting, const void *desc) {
    for (; setting->name; setting++) {
        const uint64_t whole = rbmvi_setting_whole(setting, desc);
        const float real = rbmvi_setting_float(setting, desc);
        const double signed_whole = setting->size == 8 ? (double)(int64_t)whole : (double)(int32_t)whole;
        if (setting->is_float ? !rbmvi_is_finite(real) || real < (float)setting->low || real > (float)setting->high
                              : (double)whole < setting->low || (double)whole > setting->high)
            return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT, "%s is %g; it must be from %g to %g", setting->name,
                              setting->is_float ? (double)real : signed_whole, setting->low, setting->high);
    }
    return RBMV_OK;
}

static void rbmvi_setting_format(const rbmvi_setting *setting, const void *desc, char text[RBMVI_NUMBER_SIZE]) {
    if (setting->is_float)
        rbmvi_format_float(text, rbmvi_setting_float(setting, desc));
    else if (setting->choices)
        snprintf(text, RBMVI_NUMBER_SIZE, "%s", setting->choices[rbmvi_setting_whole(setting, desc)]);
    else
        snprintf(text, RBMVI_NUMBER_SIZE, "%llu", (unsigned long long)rbmvi_setting_whole(setting, desc));
}

/* Whether `text` is a value of the setting's type. Its range is for rbmvi_settings_check. */
static int rbmvi_setting_parse(const rbmvi_setting *setting, void *desc, const char *text) {
    unsigned char *field = (unsigned char *)desc + setting->offset;
    uint64_t wide = 0;
    uint32_t narrow;
    float real;
    if (setting->is_float) {
        if (!rbmvi_parse_float(text, &real))
            return 0;
        wide = rbmvi_float_bits(real);
    } else if (setting->choices) {
        while (strcmp(text, setting->choices[wide]) != 0)
            if ((double)++wide > setting->high)
                return 0;
    } else if (!(text = rbmvi_parse_whole(text, &wide)) || *text || (setting->size < 8 && wide > INT32_MAX)) {
        return 0;
    }
    narrow = (uint32_t)wide;
    if (setting->size == 1)
        *field = (unsigned char)wide;
    else
        memcpy(field, setting->size == sizeof narrow ? (const void *)&narrow : (const void *)&wide, setting->size);
    return 1;
}

/* Sets one field by name. `desc` is left as it was on failure. */
static rbmv_status rbmvi_settings_set(rbmv_context *context, const rbmvi_setting *setting, void *desc, const char *name,
                                      const char *value) {
    rbmvi_setting alone[2] = {RBMVI_LAST_SETTING, RBMVI_LAST_SETTING};
    char choices[200] = "";
    uint64_t field = 0;
    while (setting->name && strcmp(setting->name, name) != 0)
        setting++;
    if (!setting->name)
        return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT, "there is no setting named \"%.99s\"", name);
    alone[0] = *setting;
    alone[0].offset = 0;
    if (rbmvi_setting_parse(alone, &field, value)) {
        RBMVI_TRY(rbmvi_settings_check(context, alone, &field));
        memcpy((unsigned char *)desc + setting->offset, &field, setting->size);
        return RBMV_OK;
    }
    if (!setting->choices)
        return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT, "%s is \"%.99s\"; it must be a %snumber from %g to %g", name,
                          value, setting->is_float ? "" : "whole ", setting->low, setting->high);
    for (int i = 0; i <= (int)setting->high; i++)
        snprintf(choices + strlen(choices), sizeof choices - strlen(choices), " %s", setting->choices[i]);
    return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT, "%s is \"%.99s\"; it must be one of:%s", name, value, choices);
}

#endif


#define RBMVI_FORMAT_VERSION 1
#define RBMVI_MAX_TENSORS 96
#define RBMVI_MAX_SECTIONS 6
#define RBMVI_NAME_SIZE 48
/* No sound model holds a weight this large, and products of such weights would overflow. */
#define RBMVI_MAX_WEIGHT 1e6f

typedef struct rbmvi_tensor {
    char name[RBMVI_NAME_SIZE];
    int rank; /* 1 for a single row that is stored as a vector, else 2 */
    rbmv_matrix values;
} rbmvi_tensor;

/* A descriptor in the metadata. Resuming a checkpoint restores a section that is `state`, and compares the others. */
typedef struct rbmvi_section {
    const char *prefix;
    const rbmvi_setting *settings;
    const void *desc;
    int state;
} rbmvi_section;

/* What a model puts in its file. Tensors are kept in order of name, as the Python package writes them, so that the
 * checksum survives being loaded and saved there. */
typedef struct rbmvi_manifest {
    const char *kind;
    int section_count, count;
    rbmvi_section sections[RBMVI_MAX_SECTIONS];
    rbmvi_tensor tensors[RBMVI_MAX_TENSORS];
} rbmvi_manifest;

typedef void rbmvi_lister(const void *model, rbmvi_manifest *manifest);

static void rbmvi_manifest_section(rbmvi_manifest *manifest, const char *prefix, const rbmvi_setting *settings,
                                   const void *desc, int state) {
    const rbmvi_section section = {prefix, settings, desc, state};
    manifest->sections[manifest->section_count++] = section;
}

static void rbmvi_manifest_start(rbmvi_manifest *manifest, const char *kind, const rbmvi_setting *settings,
                                 const void *desc) {
    manifest->kind = kind;
    manifest->section_count = manifest->count = 0;
    rbmvi_manifest_section(manifest, "", settings, desc, 0);
}

static void rbmvi_manifest_add(rbmvi_manifest *manifest, const char *prefix, const char *name, int rank,
                               rbmv_matrix values) {
    rbmvi_tensor tensor = {"", rank, values};
    int place = manifest->count++;
    snprintf(tensor.name, sizeof tensor.name, "%s%s", prefix, name);
    for (; place && strcmp(manifest->tensors[place - 1].name, tensor.name) > 0; place--)
        manifest->tensors[place] = manifest->tensors[place - 1];
    manifest->tensors[place] = tensor;
}

static void rbmvi_manifest_data(rbmvi_output *output, const rbmvi_manifest *manifest) {
    unsigned char bytes[4096];
    size_t size = 0;
    for (int t = 0; t < manifest->count; t++) {
        const rbmv_matrix values = manifest->tensors[t].values;
        for (int r = 0; r < values.rows; r++) {
            for (int c = 0; c < values.columns; c++, size += 4) {
                if (size == sizeof bytes) {
                    rbmvi_output_write(output, bytes, size);
                    size = 0;
                }
                rbmvi_store_little(bytes + size, 4, rbmvi_float_bits(*rbmvi_at(values, r, c)));
            }
        }
    }
    rbmvi_output_write(output, bytes, size);
}

static void rbmvi_manifest_header(rbmvi_output *output, const rbmvi_manifest *manifest, uint32_t crc) {
    char text[RBMVI_NUMBER_SIZE];
    double offset = 0;
    rbmvi_checksum_text(text, crc);
    rbmvi_output_print(output, "{\"__metadata__\":{\"kind\":\"%s\",\"format_version\":\"%d\",\"checksum\":\"%s\"",
                       manifest->kind, RBMVI_FORMAT_VERSION, text);
    for (int s = 0; s < manifest->section_count; s++) {
        const rbmvi_section *section = &manifest->sections[s];
        for (const rbmvi_setting *setting = section->settings; setting->name; setting++) {
            rbmvi_setting_format(setting, section->desc, text);
            rbmvi_output_print(output, ",\"%s%s\":\"%s\"", section->prefix, setting->name, text);
        }
    }
    rbmvi_output_text(output, "}");
    for (int t = 0; t < manifest->count; t++) {
        const rbmvi_tensor *tensor = &manifest->tensors[t];
        const double end = offset + 4.0 * tensor->values.rows * tensor->values.columns;
        rbmvi_output_print(output, ",\"%s\":{\"dtype\":\"F32\",\"shape\":[", tensor->name);
        if (tensor->rank == 2)
            rbmvi_output_print(output, "%d,", tensor->values.rows);
        rbmvi_output_print(output, "%d],\"data_offsets\":[%.0f,%.0f]}", tensor->values.columns, offset, end);
        offset = end;
    }
    rbmvi_output_text(output, "}");
}

typedef struct rbmvi_tally {
    size_t size;
    uint32_t crc;
} rbmvi_tally;

static int rbmvi_tally_write(void *user, const void *bytes, size_t size) {
    rbmvi_tally *tally = (rbmvi_tally *)user;
    tally->size += size;
    tally->crc = rbmvi_crc32(tally->crc, (const unsigned char *)bytes, size);
    return 0;
}

/* The checksum and the header's length come before what they measure, so each part is first written to a tally. */
static void rbmvi_manifest_write(rbmvi_output *output, const void *user) {
    const rbmvi_manifest *manifest = (const rbmvi_manifest *)user;
    rbmvi_tally data = {0, 0}, header = {0, 0};
    rbmvi_output rehearsal = {output->context, {NULL, rbmvi_tally_write, &data}, 0, 0};
    unsigned char length[8];
    size_t padding;
    rbmvi_manifest_data(&rehearsal, manifest);
    rehearsal.sink.user = &header;
    rbmvi_manifest_header(&rehearsal, manifest, data.crc);
    padding = (8 - header.size % 8) % 8;
    rbmvi_store_little(length, 8, header.size + padding);
    rbmvi_output_write(output, length, sizeof length);
    rbmvi_manifest_header(output, manifest, data.crc);
    rbmvi_output_write(output, "        ", padding);
    rbmvi_manifest_data(output, manifest);
}

static rbmv_status rbmvi_model_save(rbmv_context *context, const rbmvi_manifest *manifest, rbmv_sink sink) {
    return rbmvi_save(context, sink, rbmvi_manifest_write, manifest);
}

static rbmv_status rbmvi_model_kind(const rbmvi_archive *archive, const char *kind) {
    const char *stored = rbmvi_archive_get(archive, "kind"), *text = rbmvi_archive_get(archive, "format_version");
    rbmv_context *context = archive->context;
    int64_t version = 0;
    if (!stored || !text || !rbmvi_parse_count(text, &version) || !version)
        return RBMVI_FAIL(context, RBMV_ERROR_FORMAT,
                          "this safetensors file is no rbmvision model: its metadata lacks a kind or a format_version");
    if (strcmp(stored, kind) != 0)
        return RBMVI_FAIL(context, RBMV_ERROR_FORMAT, "this model's kind is \"%.99s\", not \"%s\"", stored, kind);
    if (version > RBMVI_FORMAT_VERSION)
        return RBMVI_FAIL(context, RBMV_ERROR_UNSUPPORTED, "format_version %.20s needs a newer release than %s", text,
                          RBMV_VERSION);
    return RBMV_OK;
}

static const char *rbmvi_model_text(const rbmvi_archive *archive, const char *prefix, const char *name) {
    char key[2 * RBMVI_NAME_SIZE];
    snprintf(key, sizeof key, "%s%s", prefix, name);
    return rbmvi_archive_get(archive, key);
}

static rbmv_status rbmvi_model_section(const rbmvi_archive *archive, const char *prefix, const rbmvi_setting *settings,
                                       void *desc) {
    rbmv_context *context = archive->context;
    for (const rbmvi_setting *setting = settings; setting->name; setting++) {
        const char *text = rbmvi_model_text(archive, prefix, setting->name);
        if (!text)
            return RBMVI_FAIL(context, RBMV_ERROR_FORMAT, "the model's metadata lacks \"%s%s\"", prefix, setting->name);
        if (!rbmvi_setting_parse(setting, desc, text))
            return RBMVI_FAIL(context, RBMV_ERROR_FORMAT, "the model's %s cannot be \"%.99s\"", setting->name, text);
    }
    return rbmvi_settings_check(context, settings, desc) == RBMV_OK ? RBMV_OK : RBMV_ERROR_FORMAT;
}

/* Checks the kind and the version, and fills in `desc`. */
static rbmv_status rbmvi_model_settings(const rbmvi_archive *archive, const char *kind, const rbmvi_setting *settings,
                                        void *desc) {
    RBMVI_TRY(rbmvi_model_kind(archive, kind));
    return rbmvi_model_section(archive, "", settings, desc);
}

/* Checks the stored tensor, and copies it if `tensor` has memory. */
static rbmv_status rbmvi_model_tensor(const rbmvi_archive *archive, const rbmvi_tensor *tensor) {
    const rbmv_matrix values = tensor->values;
    const rbmvi_stored_tensor *stored = rbmvi_archive_find(archive, tensor->name);
    const unsigned char *bytes;
    if (!stored)
        return RBMVI_FAIL(archive->context, RBMV_ERROR_FORMAT, "the model lacks the tensor \"%s\"", tensor->name);
    if (strcmp(stored->type, "F32") != 0)
        return RBMVI_FAIL(archive->context, RBMV_ERROR_FORMAT, "tensor \"%s\" is %.20s; it must be F32", tensor->name,
                          stored->type);
    if (stored->rank != tensor->rank || stored->shape[tensor->rank - 1] != (uint64_t)values.columns ||
        (tensor->rank == 2 && stored->shape[0] != (uint64_t)values.rows))
        return RBMVI_FAIL(archive->context, RBMV_ERROR_FORMAT,
                          "tensor \"%s\" has the wrong shape: the model's settings call for %d x %d", tensor->name,
                          values.rows, values.columns);
    bytes = archive->data.bytes + stored->begin;
    for (int r = 0; r < values.rows; r++) {
        for (int c = 0; c < values.columns; c++, bytes += 4) {
            const uint32_t bits = (uint32_t)rbmvi_load_little(bytes, 4);
            if ((bits & 0x7fffffffu) >= rbmvi_float_bits(RBMVI_MAX_WEIGHT))
                return RBMVI_FAIL(archive->context, RBMV_ERROR_NUMERIC,
                                  "tensor \"%s\" holds NaN, infinity or a value beyond 1e6", tensor->name);
            if (values.data)
                *rbmvi_at(values, r, c) = rbmvi_bits_float(bits);
        }
    }
    return RBMV_OK;
}

/* Fills the tensors that `list` names. Those with no memory yet are only checked. */
static rbmv_status rbmvi_model_tensors(const rbmvi_archive *archive, rbmvi_lister *list, const void *model) {
    rbmvi_manifest manifest;
    list(model, &manifest);
    for (int t = 0; t < manifest.count; t++)
        RBMVI_TRY(rbmvi_model_tensor(archive, &manifest.tensors[t]));
    return RBMV_OK;
}

/* Makes the object that `plan` describes, and fills it. Nothing is allocated until the file has shown that it holds
 * tensors of the size that its settings claim. */
static rbmv_status rbmvi_model_fill(const rbmvi_archive *archive, rbmvi_layout_function *layout, rbmvi_lister *list,
                                    void *plan, size_t size, void **model) {
    rbmvi_block nowhere = {NULL, 0};
    layout(plan, &nowhere);
    RBMVI_TRY(rbmvi_model_tensors(archive, list, plan));
    *model = rbmvi_object_create(archive->context, layout, plan, size);
    return *model ? rbmvi_model_tensors(archive, list, *model) : RBMV_ERROR_MEMORY;
}

typedef rbmv_status rbmvi_archive_user(const rbmvi_archive *archive, void **object);

/* Reads a source, and hands it to `use` along with `object`. */
static rbmv_status rbmvi_archive_use(rbmv_context *context, rbmv_source source, rbmvi_archive_user *use,
                                     void **object) {
    rbmvi_archive archive;
    rbmvi_input input;
    rbmv_status status = rbmvi_input_open(&input, context, source);
    if (status == RBMV_OK) {
        status = rbmvi_archive_read(&archive, &input);
        if (status == RBMV_OK && !input.failed)
            status = use(&archive, object);
        rbmvi_archive_release(&archive);
    }
    rbmvi_input_close(&input);
    return rbmvi_input_verdict(&input, status);
}

/* Reads a source, and has `build` make a model of it. `*model` is null after a failure. */
static rbmv_status rbmvi_model_load(rbmv_context *context, rbmv_source source, rbmvi_archive_user *build,
                                    void **model) {
    rbmv_status status;
    *model = NULL;
    status = rbmvi_archive_use(context, source, build, model);
    if (status != RBMV_OK) {
        rbmvi_release(context, *model);
        *model = NULL;
    }
    return status;
}

#endif

/* A network's parameters as one flat run of floats, which its matrices and vectors are views of. */
#ifndef RBMVI_TRAIN_PARAMETERS_H
#define RBMVI_TRAIN_PARAMETERS_H


typedef struct rbmvi_parameters {
    float *values; /* the padding between rows stays zero */
    int count;
} rbmvi_parameters;

/* Everything that was taken from `block` since its size was `start`. */
static rbmvi_parameters rbmvi_parameters_since(const rbmvi_block *block, size_t start) {
    rbmvi_parameters parameters = {block->base ? (float *)(void *)(block->base + start) : NULL,
                                   (int)((block->size - start) / sizeof(float))};
    return parameters;
}

static void rbmvi_parameters_copy(rbmvi_parameters to, rbmvi_parameters from) {
    memcpy(to.values, from.values, (size_t)from.count * sizeof(float));
}

static void rbmvi_parameters_clear(rbmvi_parameters parameters) {
    memset(parameters.values, 0, (size_t)parameters.count * sizeof(float));
}

/* Adds normal draws to weights. */
static void rbmvi_weights_scatter(const rbmvi_kernels *kernels, rbmv_matrix weights, float deviation,
                                  rbmvi_random *random) {
    if (weights.transposed)
        weights = rbmv_matrix_transpose(weights);
    for (int r = 0; r < weights.rows; r++)
        kernels->normal(rbmvi_row(weights, r), rbmvi_row(weights, r), deviation, weights.columns,
                        rbmvi_random_next(random));
}

#endif


/* The rows of a settings table for a descriptor's rbmv_learning. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `field` is a member's name */
#define RBMVI_LEARNING_SETTINGS(type, field)                                                                           \
    RBMVI_WHOLE(type, field.batch, 1, 65536), RBMVI_REAL(type, field.rate, 0, 1000),                                   \
        RBMVI_REAL(type, field.momentum, 0, 0.9999), RBMVI_REAL(type, field.decay, 0, 1),                              \
        RBMVI_REAL(type, field.sparsity, 0, 1), RBMVI_REAL(type, field.sparsity_rate, 0, 1),                           \
        RBMVI_REAL(type, field.longest_step, 0, 1e6)
/* NOLINTEND(bugprone-macro-parentheses) */

RBMV_API rbmv_learning rbmv_learning_defaults(void) {
    rbmv_learning learning = {100, 0.001f, 0.9f, 0, 0.2f, 0.01f, 0};
    return learning;
}

static rbmv_status rbmvi_learning_check(rbmv_context *context, const rbmv_learning *learning) {
    typedef struct {
        rbmv_learning learning;
    } holder;
    static const rbmvi_setting settings[] = {RBMVI_LEARNING_SETTINGS(holder, learning), RBMVI_LAST_SETTING};
    return rbmvi_settings_check(context, settings, learning);
}

static rbmv_status rbmvi_diverged(rbmv_context *context) {
    return RBMVI_FAIL(context, RBMV_ERROR_NUMERIC, "training diverged; lower the rate or the momentum");
}

/* A weight matrix whose gradient, summed over a batch, is the transpose of `left` times `right`. */
typedef struct rbmvi_gradient {
    rbmv_matrix weights, velocity, left, right;
} rbmvi_gradient;

/* Brings those of rows [begin, end) of the velocity that exist up to date. */
static void rbmvi_weights_accelerate(const rbmvi_worker *worker, const rbmv_learning *learning, int batch,
                                     const rbmvi_gradient *gradient, int begin, int end) {
    const rbmv_matrix velocity = gradient->velocity;
    rbmvi_gemm gemm = rbmvi_gemm_of(rbmv_matrix_transpose(gradient->left), gradient->right, velocity);
    begin = rbmvi_max(begin, 0);
    end = rbmvi_min(end, velocity.rows);
    if (begin >= end)
        return;
    gemm.desc.alpha = learning->rate / (float)batch;
    gemm.desc.beta = learning->momentum;
    rbmvi_gemm_rows(worker, gemm, begin, end);
    for (int r = begin; learning->decay > 0 && r < end; r++)
        worker->kernels->blend(rbmvi_row(velocity, r), -learning->rate * learning->decay,
                               rbmvi_row(gradient->weights, r), 1, rbmvi_row(velocity, r), velocity.columns);
}

/* out += scale times the sum of the rows. */
static void rbmvi_rows_add(const rbmvi_kernels *kernels, float *out, float scale, rbmv_matrix rows) {
    kernels->add_rows(out, rows.columns, &scale, 0, rows.data, rows.stride, rows.rows);
}

/* For a bias whose units' states are `phases`: a row for each datum, then a row for each reconstruction. `shares`
 * holds what each row counts for, with its sign. */
static void rbmvi_bias_accelerate(const rbmvi_kernels *kernels, const rbmv_learning *learning, float *velocity,
                                  rbmv_matrix phases, const float *shares) {
    kernels->affine(velocity, learning->momentum, velocity, 0, phases.columns);
    kernels->add_rows(velocity, phases.columns, shares, 1, phases.data, phases.stride, phases.rows);
}

/* Target sparsity: bias += rate (target - the mean of `hidden`). */
static void rbmvi_sparsity_pull(const rbmvi_kernels *kernels, const rbmv_learning *learning, float *bias,
                                rbmv_matrix hidden) {
    if (learning->sparsity_rate <= 0)
        return;
    kernels->affine(bias, 1, bias, learning->sparsity_rate * learning->sparsity, hidden.columns);
    rbmvi_rows_add(kernels, bias, -learning->sparsity_rate / (float)hidden.rows, hidden);
}

/* parameters += velocity, unless that could take one past what a model file may hold. */
static rbmv_status rbmvi_parameters_move(rbmv_context *context, const rbmv_learning *learning,
                                         rbmvi_parameters parameters, rbmvi_parameters velocity) {
    const rbmvi_kernels *kernels = context->workers->kernels;
    float sums[2], length;
    kernels->moments(velocity.values, velocity.count, 0, sums);
    if (!kernels->bounded(sums + 1, 1, RBMVI_MAX_WEIGHT * RBMVI_MAX_WEIGHT / 16) ||
        !kernels->bounded(parameters.values, parameters.count, RBMVI_MAX_WEIGHT / 2)) {
        rbmvi_parameters_clear(velocity);
        return rbmvi_diverged(context);
    }
    length = sqrtf(sums[1]);
    if (learning->longest_step > 0 && length > learning->longest_step)
        kernels->affine(velocity.values, learning->longest_step / length, velocity.values, 0, velocity.count);
    kernels->blend(parameters.values, 1, parameters.values, 1, velocity.values, parameters.count);
    return RBMV_OK;
}

#endif


static const char *const rbmvi_curve_names[] = {"constant", "linear", "cosine", "exponential", "step", "plateau"};

/* The rows of a settings table for a descriptor whose rbmv_schedule is called `schedule`. */
#define RBMVI_SCHEDULE_SETTINGS(type)                                                                                  \
    RBMVI_WHOLE(type, schedule.epochs, 0, 1e9), RBMVI_CHOICE(type, schedule.curve, rbmvi_curve_names),                 \
        RBMVI_REAL(type, schedule.final_rate, 0, 1), RBMVI_REAL(type, schedule.warmup, 0, 1e9),                        \
        RBMVI_WHOLE(type, schedule.shuffle, 0, 1), RBMVI_REAL(type, schedule.factor, 0, 1),                            \
        RBMVI_WHOLE(type, schedule.period, 0, 1e9), RBMVI_REAL(type, schedule.gain, 0, 1),                             \
        RBMVI_WHOLE(type, schedule.patience, 0, 1e9)

/* How the loss has gone in a stage. */
typedef struct rbmvi_standing {
    float best;
    int judged; /* whether there is a best */
    int stale;  /* epochs since it */
    int cuts;   /* that plateaus have caused */
} rbmvi_standing;

static int rbmvi_schedule_watches(const rbmv_schedule *schedule) {
    return schedule->curve == RBMV_CURVE_PLATEAU || schedule->patience;
}

/* Takes in the loss after an epoch. */
static void rbmvi_schedule_judge(const rbmv_schedule *schedule, rbmvi_standing *standing, float loss) {
    if (!standing->judged || loss < standing->best - schedule->gain * fabsf(standing->best)) {
        standing->best = rbmvi_is_finite(loss) ? rbmvi_clampf(loss, -1e30f, 1e30f) : 1e30f;
        standing->judged = 1;
        standing->stale = 0;
    } else {
        standing->stale++;
        standing->cuts += schedule->period && standing->stale % schedule->period == 0;
    }
}

static rbmv_status rbmvi_schedule_check(rbmv_context *context, const rbmv_schedule *schedule) {
    if (schedule->curve >= RBMV_CURVE_STEP && (!schedule->period || schedule->factor <= 0))
        return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT,
                          "the %s curve needs a schedule.period and a schedule.factor above 0",
                          rbmvi_curve_names[schedule->curve]);
    return RBMV_OK;
}

/* For the step that spans epochs `from` to `to`. The curve goes by its start and the warmup by its end, so that
 * neither the last step nor the first is wasted. */
static rbmv_learning rbmvi_schedule_apply(const rbmv_schedule *schedule, const rbmvi_standing *standing,
                                          rbmv_learning learning, double from, double to) {
    const double done = from / schedule->epochs, last = schedule->final_rate;
    const double warmth = to < schedule->warmup ? to / schedule->warmup : 1;
    double pace = 1;
    switch (schedule->curve) {
    case RBMV_CURVE_CONSTANT: break;
    case RBMV_CURVE_LINEAR: pace = last + (1 - last) * (1 - done); break;
    case RBMV_CURVE_COSINE: pace = last + (1 - last) * (1 + cos(3.141592653589793 * done)) / 2; break;
    case RBMV_CURVE_EXPONENTIAL: pace = pow(last > 1e-6 ? last : 1e-6, done); break;
    case RBMV_CURVE_STEP: pace = fmax(last, pow(schedule->factor, floor(from / schedule->period))); break;
    case RBMV_CURVE_PLATEAU: pace = fmax(last, pow(schedule->factor, standing->cuts)); break;
    }
    learning.rate *= (float)(pace * warmth);
    learning.momentum *= (float)warmth;
    return learning;
}

#endif


#define RBMVI_MAX_STAGES 8
#define RBMVI_MAX_FIGURES 4

typedef struct rbmvi_stage {
    const char *name;
    rbmv_learning learning;
    rbmv_schedule schedule;
    unsigned figures; /* a bit for each of the kind's figures that means something in this stage */
} rbmvi_stage;

/* Every draw follows from the seed and the place, so a checkpoint needs no other random state. */
typedef struct rbmvi_place {
    int stage, epoch, row;
    int rows;       /* in the epoch that is under way */
    uint64_t steps; /* in this stage */
    rbmvi_standing standing;
} rbmvi_place;

/* The calls that take `rows` find them in the trainer's batch, which they may spoil. */
typedef struct rbmvi_trainer_kind {
    /* Shown some batches before a stage's first step, `seen` rows so far, until it returns 0. */
    int (*survey)(rbmv_trainer *trainer, int rows, int seen);
    rbmv_status (*step)(rbmv_trainer *trainer, const rbmv_learning *learning, int rows, rbmvi_random random);
    /* Adds each figure's sum over the rows. */
    rbmv_status (*measure)(rbmv_trainer *trainer, int rows, double *sums);
    const char *figures[RBMVI_MAX_FIGURES];
    /* The model's manifest, with the trainer's settings and tensors added. */
    rbmvi_lister *list;
    /* Rebuilds whatever follows from the tensors, after a checkpoint has filled them. */
    void (*resumed)(rbmv_trainer *trainer);
} rbmvi_trainer_kind;

/* Which rows of which epoch make a batch. */
typedef struct rbmvi_serving {
    int epoch, first, rows, shuffled;
} rbmvi_serving;

/* For a kind whose batch is not rows of floats, in place of the trainer's intake and batch. */
typedef struct rbmvi_feeder {
    rbmv_status (*verify)(rbmv_trainer *trainer, const rbmv_data *data);
    rbmv_status (*feed)(rbmv_trainer *trainer, const rbmv_data *data, rbmvi_serving serving);
    void (*release)(rbmv_trainer *trainer);
} rbmvi_feeder;

struct rbmv_trainer {
    rbmv_context *context;
    const rbmvi_trainer_kind *kind;
    rbmvi_intake intake;
    uint64_t seed;
    int stage_count;
    rbmvi_stage stages[RBMVI_MAX_STAGES];
    rbmvi_place place;
    rbmv_batch batch;           /* with room for any stage's */
    const rbmvi_feeder *feeder; /* or null */
};

RBMVI_INLINE void rbmvi_trainer_add_stage(rbmv_trainer *trainer, const char *name, rbmv_learning learning,
                                          rbmv_schedule schedule, unsigned figures) {
    const rbmvi_stage stage = {name, learning, schedule, figures};
    trainer->stages[trainer->stage_count++] = stage;
}

/* `values` is where the kind wants its rows. */
RBMVI_INLINE void rbmvi_trainer_layout(rbmv_trainer *trainer, rbmvi_block *block, rbmv_matrix values) {
    trainer->batch.values = values;
    trainer->batch.labels = (int32_t *)rbmvi_block_take(block, (size_t)values.rows, sizeof(int32_t));
    trainer->batch.importance = rbmvi_block_floats(block, (size_t)values.rows);
}

typedef enum rbmvi_purpose { RBMVI_FOR_ORDER, RBMVI_FOR_INTAKE, RBMVI_FOR_STEP } rbmvi_purpose;

static rbmvi_random rbmvi_trainer_random(const rbmv_trainer *trainer, rbmvi_purpose purpose, uint64_t index) {
    const uint64_t stream = (uint64_t)(trainer->place.stage + 1) << 8 | (uint64_t)purpose;
    return rbmvi_random_stream(rbmvi_random_stream(trainer->seed, stream).counter, index);
}

static int rbmvi_data_rows(const rbmv_data *data) {
    return data->fill || data->examples || data->fetch ? data->rows : data->values.shape[0];
}

static rbmv_status rbmvi_trainer_verify(rbmv_trainer *trainer, const rbmv_data *data) {
    if (trainer->feeder)
        RBMVI_TRY(trainer->feeder->verify(trainer, data));
    else if (data->examples || data->fetch)
        return RBMVI_FAIL(trainer->context, RBMV_ERROR_ARGUMENT, "this model takes rows of values, not examples");
    else if (!data->fill)
        RBMVI_TRY(rbmvi_data_verify(trainer->context, &trainer->intake, data, 0));
    if (rbmvi_data_rows(data) < 1 || rbmvi_data_rows(data) > RBMVI_MAX_MATRIX_SIDE)
        return RBMVI_FAIL(trainer->context, RBMV_ERROR_ARGUMENT, "the data has %d rows; it must have from 1 to 2^30",
                          rbmvi_data_rows(data));
    return RBMV_OK;
}

typedef struct rbmvi_feeding {
    const rbmv_trainer *trainer;
    rbmv_data data;
    rbmvi_serving serving;
    uint64_t order, key;
} rbmvi_feeding;

static void rbmvi_feed_task(void *job, const rbmvi_worker *worker, int begin, int end) {
    const rbmvi_feeding *feeding = (const rbmvi_feeding *)job;
    const rbmv_trainer *trainer = feeding->trainer;
    const rbmv_data *data = &feeding->data;
    for (int r = begin; r < end; r++) {
        const int place = feeding->serving.first + r;
        const int row =
            feeding->serving.shuffled ? rbmvi_shuffled(feeding->order, place, data->values.shape[0]) : place;
        rbmvi_intake_row(worker->kernels, &trainer->intake, data->values, row, feeding->key,
                         rbmvi_row(trainer->batch.values, r));
        trainer->batch.labels[r] = trainer->intake.classes ? (int32_t)rbmvi_array_item(&data->labels, row) : 0;
        trainer->batch.importance[r] = data->importance.data ? rbmvi_array_item(&data->importance, row) : 1;
    }
}

/* The first rows of the trainer's batch, as arrays. */
static rbmv_data rbmvi_batch_data(const rbmv_trainer *trainer, int rows) {
    rbmv_data data = rbmv_data_of(rbmv_array_from_matrix(rbmvi_rows(trainer->batch.values, 0, rows)));
    data.labels = rbmv_array_view(trainer->batch.labels, RBMV_TYPE_INT32, rows, 1);
    data.importance = rbmv_array_view(trainer->batch.importance, RBMV_TYPE_FLOAT32, rows, 1);
    return data;
}

/* Fills the trainer's batch. What a callback writes there is then checked and taken in where it lies. */
static rbmv_status rbmvi_trainer_feed(rbmv_trainer *trainer, const rbmv_data *data, rbmvi_serving serving) {
    const uint64_t order = rbmvi_trainer_random(trainer, RBMVI_FOR_ORDER, (uint64_t)serving.epoch).counter;
    const uint64_t key = rbmvi_trainer_random(trainer, RBMVI_FOR_INTAKE, trainer->place.steps).counter;
    rbmvi_feeding feeding = {trainer, *data, serving, order, key};
    if (trainer->feeder)
        return trainer->feeder->feed(trainer, data, serving);
    if (data->fill) {
        rbmv_batch batch = trainer->batch;
        batch.values.rows = serving.rows;
        for (int r = 0; r < serving.rows; r++) {
            batch.labels[r] = -1;
            batch.importance[r] = 1;
        }
        if (data->fill(data->user, serving.epoch, serving.first, batch))
            return RBMVI_FAIL(trainer->context, RBMV_ERROR_IO, "the data's callback failed at row %d of epoch %d",
                              serving.first, serving.epoch);
        feeding.data = rbmvi_batch_data(trainer, serving.rows);
        feeding.serving.first = feeding.serving.shuffled = 0;
        RBMVI_TRY(rbmvi_data_verify(trainer->context, &trainer->intake, &feeding.data, serving.first));
    }
    rbmvi_parallel(trainer->context, serving.rows, 64.0 * serving.rows * trainer->intake.inputs, rbmvi_feed_task,
                   &feeding);
    return RBMV_OK;
}

/* One step on the batch. */
static rbmv_status rbmvi_trainer_learn(rbmv_trainer *trainer, const rbmv_learning *learning, int rows) {
    const rbmvi_random random = rbmvi_trainer_random(trainer, RBMVI_FOR_STEP, trainer->place.steps);
    const rbmvi_float_mode mode = rbmvi_denormals_flush();
    const rbmv_status status = trainer->kind->step(trainer, learning, rows, random);
    rbmvi_denormals_restore(mode);
    trainer->place.steps += status == RBMV_OK;
    return status;
}

RBMV_API rbmv_status rbmv_trainer_step(rbmv_trainer *trainer, const rbmv_data *data, float pace) {
    rbmvi_serving serving = {0, 0, 0, 0};
    rbmv_learning learning;
    if (!trainer)
        return RBMV_ERROR_ARGUMENT;
    RBMVI_REQUIRE(trainer->context, data);
    learning = trainer->stages[trainer->place.stage].learning;
    learning.rate *= pace;
    serving.rows = rbmvi_data_rows(data);
    RBMVI_TRY(rbmvi_learning_check(trainer->context, &learning));
    RBMVI_TRY(rbmvi_trainer_verify(trainer, data));
    if (serving.rows > learning.batch)
        return RBMVI_FAIL(trainer->context, RBMV_ERROR_ARGUMENT,
                          "the data has %d rows; a step takes from 1 to the batch of %d", serving.rows, learning.batch);
    RBMVI_TRY(rbmvi_trainer_feed(trainer, data, serving));
    return rbmvi_trainer_learn(trainer, &learning, serving.rows);
}

RBMV_API void rbmv_trainer_destroy(rbmv_trainer *trainer) {
    if (trainer && trainer->feeder)
        trainer->feeder->release(trainer);
    if (trainer)
        rbmvi_release(trainer->context, trainer);
}

#endif


#define RBMVI_PLACE_PREFIX "place."

static const rbmvi_setting rbmvi_place_settings[] = {
    RBMVI_WHOLE(rbmvi_place, stage, 0, RBMVI_MAX_STAGES - 1),
    RBMVI_WHOLE(rbmvi_place, epoch, 0, 1e9),
    RBMVI_WHOLE(rbmvi_place, row, 0, RBMVI_MAX_MATRIX_SIDE),
    RBMVI_WHOLE(rbmvi_place, rows, 0, RBMVI_MAX_MATRIX_SIDE),
    RBMVI_WHOLE(rbmvi_place, steps, 0, 1e18),
    RBMVI_REAL(rbmvi_place, standing.best, -1e30, 1e30),
    RBMVI_WHOLE(rbmvi_place, standing.judged, 0, 1),
    RBMVI_WHOLE(rbmvi_place, standing.stale, 0, 1e9),
    RBMVI_WHOLE(rbmvi_place, standing.cuts, 0, 1e9),
    RBMVI_LAST_SETTING,
};

RBMV_API rbmv_status rbmv_trainer_save(const rbmv_trainer *trainer, rbmv_sink sink) {
    rbmvi_manifest manifest;
    if (!trainer)
        return RBMV_ERROR_ARGUMENT;
    trainer->kind->list(trainer, &manifest);
    rbmvi_manifest_section(&manifest, RBMVI_PLACE_PREFIX, rbmvi_place_settings, &trainer->place, 1);
    return rbmvi_model_save(trainer->context, &manifest, sink);
}

/* Checks that settings are the checkpoint's, or that state could be restored. */
static rbmv_status rbmvi_section_compare(const rbmvi_archive *archive, const rbmvi_section *section) {
    for (const rbmvi_setting *setting = section->settings; setting->name; setting++) {
        const char *stored = rbmvi_model_text(archive, section->prefix, setting->name);
        rbmvi_setting alone[2] = {*setting, RBMVI_LAST_SETTING};
        char given[RBMVI_NUMBER_SIZE];
        uint64_t field;
        alone[0].offset = 0;
        if (!stored || section->state) {
            RBMVI_TRY(rbmvi_model_section(archive, section->prefix, alone, &field));
            continue;
        }
        rbmvi_setting_format(setting, section->desc, given);
        if (strcmp(given, stored) != 0 && strcmp(setting->name, "schedule.epochs") != 0)
            return RBMVI_FAIL(archive->context, RBMV_ERROR_ARGUMENT,
                              "the checkpoint's %s is %.40s, not %s; resume with the settings that made it",
                              setting->name, stored, given);
    }
    return RBMV_OK;
}

/* Nothing is changed until the whole file has been checked. */
static rbmv_status rbmvi_checkpoint_restore(const rbmvi_archive *archive, void **object) {
    rbmv_trainer *trainer = (rbmv_trainer *)*object;
    rbmvi_place place = {0, 0, 0, 0, 0, {0, 0, 0, 0}};
    rbmvi_manifest manifest;
    trainer->kind->list(trainer, &manifest);
    RBMVI_TRY(rbmvi_model_kind(archive, manifest.kind));
    if (!rbmvi_model_text(archive, RBMVI_PLACE_PREFIX, "steps"))
        return RBMVI_FAIL(archive->context, RBMV_ERROR_FORMAT,
                          "this is a model with no training state, not a checkpoint");
    RBMVI_TRY(rbmvi_model_section(archive, RBMVI_PLACE_PREFIX, rbmvi_place_settings, &place));
    for (int s = 0; s < manifest.section_count; s++)
        RBMVI_TRY(rbmvi_section_compare(archive, &manifest.sections[s]));
    if (place.stage >= trainer->stage_count || (place.row && place.row >= place.rows))
        return RBMVI_FAIL(archive->context, RBMV_ERROR_FORMAT, "the checkpoint's place lies outside its run");
    for (int t = 0; t < manifest.count; t++) {
        rbmvi_tensor nowhere = manifest.tensors[t];
        nowhere.values.data = NULL;
        RBMVI_TRY(rbmvi_model_tensor(archive, &nowhere));
    }
    for (const rbmvi_section *section = manifest.sections; section < manifest.sections + manifest.section_count;
         section++)
        if (section->state)
            RBMVI_TRY(
                rbmvi_model_section(archive, section->prefix, section->settings, (void *)(uintptr_t)section->desc));
    RBMVI_TRY(rbmvi_model_tensors(archive, trainer->kind->list, trainer));
    trainer->place = place;
    trainer->kind->resumed(trainer);
    return RBMV_OK;
}

RBMV_API rbmv_status rbmv_trainer_resume(rbmv_trainer *trainer, rbmv_source source) {
    void *object = trainer;
    return trainer ? rbmvi_archive_use(trainer->context, source, rbmvi_checkpoint_restore, &object)
                   : RBMV_ERROR_ARGUMENT;
}

#endif

/* The CSV of a run: after each epoch, a row of figures on some of the training data and on the validation data. */
#ifndef RBMVI_TRAIN_LOG_H
#define RBMVI_TRAIN_LOG_H


/* The training data's figures come from this many rows, the same ones each time. */
#define RBMVI_LOGGED_ROWS 2000

static rbmv_status rbmvi_log_open(const rbmv_trainer *trainer, rbmvi_output *log, rbmv_sink sink) {
    const int begun = trainer->place.stage || trainer->place.epoch || trainer->place.row;
    RBMVI_TRY(rbmvi_output_open_as(log, trainer->context, sink, begun ? "ab" : "wb"));
    if (sink.path ? rbmvi_output_continues(log) : begun)
        return RBMV_OK;
    rbmvi_output_text(log, "stage,epoch,rate");
    for (int i = 0; i < 2 * RBMVI_MAX_FIGURES; i++)
        rbmvi_output_print(log, ",%s_%s", i < RBMVI_MAX_FIGURES ? "training" : "validation",
                           trainer->kind->figures[i % RBMVI_MAX_FIGURES]);
    rbmvi_output_text(log, "\n");
    return RBMV_OK;
}

/* The means over at most `most` rows. */
static rbmv_status rbmvi_log_measure(rbmv_trainer *trainer, const rbmv_data *data, int most, double *means) {
    const int rows = rbmvi_min(rbmvi_data_rows(data), most);
    rbmvi_serving serving = {0, 0, 0, rows < rbmvi_data_rows(data)};
    for (; serving.first < rows; serving.first += serving.rows) {
        serving.rows = rbmvi_min(rows - serving.first, trainer->stages[trainer->place.stage].learning.batch);
        RBMVI_TRY(rbmvi_trainer_feed(trainer, data, serving));
        RBMVI_TRY(trainer->kind->measure(trainer, serving.rows, means));
    }
    for (int i = 0; i < RBMVI_MAX_FIGURES; i++)
        means[i] /= rows;
    return RBMV_OK;
}

static void rbmvi_log_cell(rbmvi_output *log, int known, double value) {
    char text[RBMVI_NUMBER_SIZE] = "";
    if (known)
        rbmvi_format_float(text, (float)value);
    rbmvi_output_print(log, ",%s", text);
}

/* `means` are the training data's, then the validation data's. A figure that means nothing for the model is left empty.
 */
static rbmv_status rbmvi_log_epoch(rbmv_trainer *trainer, rbmvi_output *log, const double *means, int validation,
                                   float rate) {
    const rbmvi_stage *stage = &trainer->stages[trainer->place.stage];
    rbmvi_output_print(log, "%s,%d", stage->name, trainer->place.epoch);
    rbmvi_log_cell(log, 1, rate);
    for (int i = 0; i < 2 * RBMVI_MAX_FIGURES; i++)
        rbmvi_log_cell(log, (i < RBMVI_MAX_FIGURES || validation) && stage->figures >> i % RBMVI_MAX_FIGURES & 1,
                       means[i]);
    rbmvi_output_text(log, "\n");
    return rbmvi_output_flush(log);
}

#endif

/* Reporting on long work. */
#ifndef RBMVI_TRAIN_PROGRESS_H
#define RBMVI_TRAIN_PROGRESS_H


/* `progress` may be null. */
static rbmv_status rbmvi_report(rbmv_context *context, const rbmv_progress *progress, const char *stage, int64_t done,
                                int64_t total) {
    if (progress && progress->report && progress->report(progress->user, stage, done, total))
        return RBMVI_FAIL(context, RBMV_CANCELLED, "cancelled during the %s stage", stage);
    return RBMV_OK;
}

#endif


#define RBMVI_SURVEYED_ROWS 5000

RBMV_API rbmv_monitor rbmv_monitor_defaults(void) {
    rbmv_monitor monitor;
    RBMVI_CLEAR(monitor);
    return monitor;
}

static rbmv_status rbmvi_run_survey(rbmv_trainer *trainer, const rbmv_data *data) {
    const int rows = rbmvi_min(rbmvi_data_rows(data), RBMVI_SURVEYED_ROWS);
    rbmvi_serving serving = {0, 0, 0, !data->fill};
    for (int wanted = 1; wanted && serving.first < rows; serving.first += serving.rows) {
        serving.rows = rbmvi_min(rows - serving.first, trainer->stages[trainer->place.stage].learning.batch);
        RBMVI_TRY(rbmvi_trainer_feed(trainer, data, serving));
        wanted = trainer->kind->survey(trainer, serving.rows, serving.first);
    }
    return RBMV_OK;
}

/* Measures an epoch that has ended, if the log or the schedule wants to know. */
static rbmv_status rbmvi_run_review(rbmv_trainer *trainer, const rbmv_data *data, const rbmv_data *validation,
                                    rbmvi_output *log, float rate) {
    const rbmvi_stage *stage = &trainer->stages[trainer->place.stage];
    const int watched = rbmvi_schedule_watches(&stage->schedule);
    double means[2 * RBMVI_MAX_FIGURES] = {0};
    int first = 0;
    if (log || (watched && !validation))
        RBMVI_TRY(rbmvi_log_measure(trainer, data, RBMVI_LOGGED_ROWS, means));
    if (validation && (log || watched))
        RBMVI_TRY(rbmvi_log_measure(trainer, validation, RBMVI_MAX_MATRIX_SIDE, means + RBMVI_MAX_FIGURES));
    while (first < RBMVI_MAX_FIGURES - 1 && !(stage->figures >> first & 1))
        first++;
    if (watched)
        rbmvi_schedule_judge(&stage->schedule, &trainer->place.standing,
                             (float)means[validation ? RBMVI_MAX_FIGURES + first : first]);
    return log ? rbmvi_log_epoch(trainer, log, means, validation != NULL, rate) : RBMV_OK;
}

/* Takes the next step of the stage, and ends the epoch if that was its last. */
static rbmv_status rbmvi_run_step(rbmv_trainer *trainer, const rbmv_data *data, const rbmv_monitor *monitor,
                                  rbmvi_output *log) {
    rbmvi_place *place = &trainer->place;
    const rbmvi_stage *stage = &trainer->stages[place->stage];
    const int rows = place->rows, count = rbmvi_min(rows - place->row, stage->learning.batch);
    const rbmvi_serving serving = {place->epoch, place->row, count, stage->schedule.shuffle};
    const double from = place->epoch + (double)place->row / rows;
    const rbmv_learning learning =
        rbmvi_schedule_apply(&stage->schedule, &place->standing, stage->learning, from, from + (double)count / rows);
    rbmv_status status;
    if (!place->steps)
        RBMVI_TRY(rbmvi_run_survey(trainer, data));
    RBMVI_TRY(rbmvi_trainer_feed(trainer, data, serving));
    RBMVI_TRY(rbmvi_trainer_learn(trainer, &learning, count));
    place->row = (place->row + count) % rows;
    place->epoch += !place->row;
    if (!place->row)
        RBMVI_TRY(rbmvi_run_review(trainer, data, monitor->validation, log, learning.rate));
    status = rbmvi_report(trainer->context, &monitor->progress, stage->name, (int64_t)place->epoch * rows + place->row,
                          (int64_t)stage->schedule.epochs * rows);
    if (rbmvi_sink_is_given(monitor->checkpoint) && (status != RBMV_OK || !place->row))
        RBMVI_TRY(rbmv_trainer_save(trainer, monitor->checkpoint));
    return status;
}

static rbmv_status rbmvi_run_stages(rbmv_trainer *trainer, const rbmv_data *data, const rbmv_monitor *monitor,
                                    rbmvi_output *log) {
    rbmvi_place *place = &trainer->place;
    for (;;) {
        const rbmvi_place next = {place->stage + 1, 0, 0, place->rows, 0, {0, 0, 0, 0}};
        const rbmv_schedule *schedule = &trainer->stages[place->stage].schedule;
        while (place->epoch < schedule->epochs && (!schedule->patience || place->standing.stale < schedule->patience))
            RBMVI_TRY(rbmvi_run_step(trainer, data, monitor, log));
        if (next.stage == trainer->stage_count)
            return RBMV_OK;
        *place = next;
    }
}

RBMV_API rbmv_status rbmv_trainer_run(rbmv_trainer *trainer, const rbmv_data *data, const rbmv_monitor *monitor) {
    const rbmv_monitor chosen = monitor ? *monitor : rbmv_monitor_defaults();
    rbmv_status status, closed;
    rbmvi_output log;
    if (!trainer)
        return RBMV_ERROR_ARGUMENT;
    RBMVI_REQUIRE(trainer->context, data);
    for (int s = 0; s < trainer->stage_count; s++)
        RBMVI_TRY(rbmvi_schedule_check(trainer->context, &trainer->stages[s].schedule));
    RBMVI_TRY(rbmvi_trainer_verify(trainer, data));
    if (chosen.validation)
        RBMVI_TRY(rbmvi_blame(trainer->context, rbmvi_trainer_verify(trainer, chosen.validation), "validation"));
    if (trainer->place.row && trainer->place.rows != rbmvi_data_rows(data))
        return RBMVI_FAIL(trainer->context, RBMV_ERROR_ARGUMENT,
                          "the data has %d rows, but the epoch under way has %d; resume with the same data",
                          rbmvi_data_rows(data), trainer->place.rows);
    trainer->place.rows = rbmvi_data_rows(data);
    if (!rbmvi_sink_is_given(chosen.log))
        return rbmvi_run_stages(trainer, data, &chosen, NULL);
    RBMVI_TRY(rbmvi_log_open(trainer, &log, chosen.log));
    status = rbmvi_run_stages(trainer, data, &chosen, &log);
    closed = rbmvi_output_close(&log);
    return closed == RBMV_OK ? status : closed;
}

#endif


#endif

/* The parts that define this layer's public calls. */
#ifndef RBMVI_RBM_PARTS_H
#define RBMVI_RBM_PARTS_H

/* Making, saving and loading a gated RBM. */
#ifndef RBMVI_RBM_GATED_MODEL_H
#define RBMVI_RBM_GATED_MODEL_H

/* The factored gated RBM. With fx = x Wx, fy = y Wy and fh = h Wh, its energy is -sum(fx fy fh) - c.h - b.y, plus
 * |y|^2 / 2 if y is Gaussian. */
#ifndef RBMVI_RBM_GATED_H
#define RBMVI_RBM_GATED_H

/* Kinds of unit, and the rows that a chain keeps of them. */
#ifndef RBMVI_RBM_UNITS_H
#define RBMVI_RBM_UNITS_H


static const char *const rbmvi_units_names[] = {"binary", "gaussian"};

/* From a unit's input to its mean. */
static rbmv_activation rbmvi_units_activation(rbmv_units units) {
    return units == RBMV_UNITS_BINARY ? RBMV_ACTIVATION_LOGISTIC : RBMV_ACTIVATION_NONE;
}

/* The first of the largest. */
static int rbmvi_strongest(const float *x, int count) {
    int best = 0;
    for (int i = 1; i < count; i++)
        best = x[i] > x[best] ? i : best;
    return best;
}

static void rbmvi_softmax(const rbmvi_kernels *kernels, float *x, int count) {
    float sums[2];
    kernels->affine(x, 1, x, -x[rbmvi_strongest(x, count)], count);
    kernels->activate(RBMV_ACTIVATION_EXP, x, 0, 1, count);
    kernels->moments(x, count, 0, sums);
    kernels->affine(x, 1 / sums[0], x, 0, count);
}

/* Binary states for rows [begin, end). A row's draws depend on `key` and its number alone. */
static void rbmvi_states_sample(const rbmvi_kernels *kernels, rbmv_matrix states, rbmv_matrix chances, uint64_t key,
                                int begin, int end) {
    for (int r = begin; r < end; r++)
        kernels->bernoulli(rbmvi_row(states, r), rbmvi_row(chances, r), states.columns,
                           rbmvi_random_stream(key, (uint64_t)r).counter);
}

/* A chain keeps the data phase of a batch and then its model phase in one matrix, so that a single product gives the
 * difference of their statistics. */
static rbmv_matrix rbmvi_data_phase(rbmv_matrix phases, int rows) { return rbmvi_rows(phases, 0, rows); }
static rbmv_matrix rbmvi_model_phase(rbmv_matrix phases, int rows) { return rbmvi_rows(phases, rows, 2 * rows); }
static rbmv_matrix rbmvi_both_phases(rbmv_matrix phases, int rows) { return rbmvi_rows(phases, 0, 2 * rows); }

#endif


#define RBMVI_MAX_FACTORS 4096

struct rbmv_gated {
    rbmv_context *context;
    rbmv_gated_desc desc;
    rbmvi_parameters parameters;
    rbmv_matrix input_weight, output_weight, hidden_weight; /* a row for each unit, a column for each factor */
    float *output_bias, *hidden_bias;
};

static const rbmvi_setting rbmvi_gated_settings[] = {
    RBMVI_WHOLE(rbmv_gated_desc, inputs, 1, 65536),
    RBMVI_WHOLE(rbmv_gated_desc, outputs, 1, 65536),
    RBMVI_WHOLE(rbmv_gated_desc, factors, 1, RBMVI_MAX_FACTORS),
    RBMVI_WHOLE(rbmv_gated_desc, hidden, 1, 4096),
    RBMVI_CHOICE(rbmv_gated_desc, units, rbmvi_units_names),
    RBMVI_REAL(rbmv_gated_desc, initial_deviation, 0, 10),
    RBMVI_SEED(rbmv_gated_desc, seed),
    RBMVI_LAST_SETTING,
};

static void rbmvi_gated_layout(void *object, rbmvi_block *block) {
    rbmv_gated *gated = (rbmv_gated *)object;
    const rbmv_gated_desc *desc = &gated->desc;
    const size_t start = block->size;
    gated->input_weight = rbmvi_block_matrix(block, desc->inputs, desc->factors);
    gated->output_weight = rbmvi_block_matrix(block, desc->outputs, desc->factors);
    gated->hidden_weight = rbmvi_block_matrix(block, desc->hidden, desc->factors);
    gated->output_bias = rbmvi_block_floats(block, (size_t)desc->outputs);
    gated->hidden_bias = rbmvi_block_floats(block, (size_t)desc->hidden);
    gated->parameters = rbmvi_parameters_since(block, start);
}

static void rbmvi_gated_scatter(const rbmvi_kernels *kernels, rbmv_gated *gated, rbmvi_random *random) {
    rbmvi_weights_scatter(kernels, gated->input_weight, gated->desc.initial_deviation, random);
    rbmvi_weights_scatter(kernels, gated->output_weight, gated->desc.initial_deviation, random);
    rbmvi_weights_scatter(kernels, gated->hidden_weight, gated->desc.initial_deviation, random);
}

static void rbmvi_gated_list(const rbmv_gated *gated, const char *prefix, rbmvi_manifest *manifest) {
    rbmvi_manifest_add(manifest, prefix, "input_weight", 2, gated->input_weight);
    rbmvi_manifest_add(manifest, prefix, "output_weight", 2, gated->output_weight);
    rbmvi_manifest_add(manifest, prefix, "hidden_weight", 2, gated->hidden_weight);
    rbmvi_manifest_add(manifest, prefix, "output_bias", 1, rbmvi_row_view(gated->output_bias, gated->desc.outputs));
    rbmvi_manifest_add(manifest, prefix, "hidden_bias", 1, rbmvi_row_view(gated->hidden_bias, gated->desc.hidden));
}

/* out = scale a b, element by element, in rows [begin, end). */
static void rbmvi_factors_join(const rbmvi_kernels *kernels, rbmv_matrix out, float scale, rbmv_matrix a, rbmv_matrix b,
                               int begin, int end) {
    for (int r = begin; r < end; r++)
        kernels->product(rbmvi_row(out, r), scale, rbmvi_row(a, r), rbmvi_row(b, r), out.columns);
}

/* One side's means given x and the other side: activation((x Wx)(given Wg) W' + bias). */
typedef struct rbmvi_gating {
    rbmv_matrix x, input_weight, given, given_weight, result, result_weight;
    const float *bias;
    rbmv_activation activation;
} rbmvi_gating;

static rbmvi_gating rbmvi_gated_up(const rbmv_gated *gated, rbmv_matrix x, rbmv_matrix y, rbmv_matrix hidden) {
    rbmvi_gating up = {x,
                       gated->input_weight,
                       y,
                       gated->output_weight,
                       hidden,
                       gated->hidden_weight,
                       gated->hidden_bias,
                       RBMV_ACTIVATION_LOGISTIC};
    return up;
}

static rbmvi_gating rbmvi_gated_down(const rbmv_gated *gated, rbmv_matrix x, rbmv_matrix hidden, rbmv_matrix y) {
    rbmvi_gating down = {x,
                         gated->input_weight,
                         hidden,
                         gated->hidden_weight,
                         y,
                         gated->output_weight,
                         gated->output_bias,
                         rbmvi_units_activation(gated->desc.units)};
    return down;
}

/* The rows whose two sets of factors fit in a worker's spare room. */
static int rbmvi_gating_rows(const rbmvi_gating *gating) {
    return RBMVI_SPARE_FLOATS / 2 / rbmvi_roomy_stride(gating->input_weight.columns);
}

static void rbmvi_gating_run(const rbmvi_worker *worker, const rbmvi_gating *gating, int begin, int end) {
    rbmvi_block spare = worker->spare;
    const rbmv_matrix fx = rbmvi_block_matrix(&spare, end - begin, gating->input_weight.columns);
    const rbmv_matrix other = rbmvi_block_matrix(&spare, end - begin, gating->input_weight.columns);
    rbmvi_gemm_run(worker, rbmvi_gemm_of(rbmvi_rows(gating->x, begin, end), gating->input_weight, fx));
    rbmvi_gemm_run(worker, rbmvi_gemm_of(rbmvi_rows(gating->given, begin, end), gating->given_weight, other));
    rbmvi_factors_join(worker->kernels, fx, 1, fx, other, 0, fx.rows);
    rbmvi_gemm_run(worker, rbmvi_layer_of(fx, rbmv_matrix_transpose(gating->result_weight), gating->bias,
                                          gating->activation, rbmvi_rows(gating->result, begin, end)));
}

static void rbmvi_gating_task(void *job, const rbmvi_worker *worker, int begin, int end) {
    const rbmvi_gating *gating = (const rbmvi_gating *)job;
    const int rows = rbmvi_gating_rows(gating);
    for (int i = begin; i < end; i++)
        rbmvi_gating_run(worker, gating, i * rows, rbmvi_min((i + 1) * rows, gating->x.rows));
}

static rbmv_status rbmvi_gating_apply(rbmv_context *context, rbmvi_gating gating, const char *given,
                                      const char *result) {
    const int rows = gating.x.rows;
    const double units = gating.input_weight.rows + gating.given_weight.rows + gating.result_weight.rows;
    RBMVI_TRY(rbmvi_data_check(context, "x", gating.x, rows, gating.input_weight.rows));
    RBMVI_TRY(rbmvi_data_check(context, given, gating.given, rows, gating.given_weight.rows));
    RBMVI_TRY(rbmvi_result_check(context, result, gating.result, rows, gating.result_weight.rows));
    rbmvi_parallel(context, rbmvi_divide_up(rows, rbmvi_gating_rows(&gating)),
                   units * rows * gating.input_weight.columns, rbmvi_gating_task, &gating);
    return RBMV_OK;
}

RBMV_API rbmv_status rbmv_gated_infer(rbmv_context *context, const rbmv_gated *gated, rbmv_matrix x, rbmv_matrix y,
                                      rbmv_matrix hidden) {
    RBMVI_REQUIRE(context, gated);
    return rbmvi_gating_apply(context, rbmvi_gated_up(gated, x, y, hidden), "y", "hidden");
}

RBMV_API rbmv_status rbmv_gated_predict(rbmv_context *context, const rbmv_gated *gated, rbmv_matrix x,
                                        rbmv_matrix hidden, rbmv_matrix y) {
    RBMVI_REQUIRE(context, gated);
    return rbmvi_gating_apply(context, rbmvi_gated_down(gated, x, hidden, y), "hidden", "y");
}

#endif


#define RBMVI_GATED_KIND "gated_rbm"

RBMV_API rbmv_gated_desc rbmv_gated_defaults(void) {
    rbmv_gated_desc desc = {196, 196, 200, 100, RBMV_UNITS_GAUSSIAN, 0.02f, 0};
    return desc;
}

RBMV_API rbmv_status rbmv_gated_create(rbmv_context *context, const rbmv_gated_desc *desc, rbmv_gated **gated) {
    rbmvi_random random;
    rbmv_gated plan;
    RBMVI_REQUIRE_OUT(context, gated);
    plan.context = context;
    plan.desc = desc ? *desc : rbmv_gated_defaults();
    RBMVI_TRY(rbmvi_settings_check(context, rbmvi_gated_settings, &plan.desc));
    *gated = (rbmv_gated *)rbmvi_object_create(context, rbmvi_gated_layout, &plan, sizeof plan);
    if (!*gated)
        return RBMV_ERROR_MEMORY;
    random = rbmvi_random_stream(plan.desc.seed, 0);
    rbmvi_gated_scatter(context->workers->kernels, *gated, &random);
    return RBMV_OK;
}

RBMV_API rbmv_gated_desc rbmv_gated_get_desc(const rbmv_gated *gated) {
    return gated ? gated->desc : rbmv_gated_defaults();
}

RBMV_API void rbmv_gated_destroy(rbmv_gated *gated) {
    if (gated)
        rbmvi_release(gated->context, gated);
}

static void rbmvi_gated_manifest(const void *object, rbmvi_manifest *manifest) {
    const rbmv_gated *gated = (const rbmv_gated *)object;
    rbmvi_manifest_start(manifest, RBMVI_GATED_KIND, rbmvi_gated_settings, &gated->desc);
    rbmvi_gated_list(gated, "", manifest);
}

RBMV_API rbmv_status rbmv_gated_save(rbmv_context *context, const rbmv_gated *gated, rbmv_sink sink) {
    rbmvi_manifest manifest;
    RBMVI_REQUIRE(context, gated);
    rbmvi_gated_manifest(gated, &manifest);
    return rbmvi_model_save(context, &manifest, sink);
}

static rbmv_status rbmvi_gated_build(const rbmvi_archive *archive, void **model) {
    rbmv_gated plan;
    RBMVI_CLEAR(plan);
    plan.context = archive->context;
    RBMVI_TRY(rbmvi_model_settings(archive, RBMVI_GATED_KIND, rbmvi_gated_settings, &plan.desc));
    return rbmvi_model_fill(archive, rbmvi_gated_layout, rbmvi_gated_manifest, &plan, sizeof plan, model);
}

RBMV_API rbmv_status rbmv_gated_load(rbmv_context *context, rbmv_source source, rbmv_gated **gated) {
    rbmv_status status;
    void *model;
    RBMVI_REQUIRE_OUT(context, gated);
    status = rbmvi_model_load(context, source, rbmvi_gated_build, &model);
    *gated = (rbmv_gated *)model;
    return status;
}

#endif

/* One-step contrastive divergence for the gated RBM, with x clamped. */
#ifndef RBMVI_RBM_GATED_TRAINING_H
#define RBMVI_RBM_GATED_TRAINING_H

/* Filters and statistics on small windows of floats. A window's rows follow each other, so a pass treats it as one
 * long line; what wraps round the ends of rows falls in columns that the result leaves out. */
#ifndef RBMVI_IMAGE_FILTER_H
#define RBMVI_IMAGE_FILTER_H


/* out[i] = the sum over t of taps[t] in[i + t step]. There are at least two taps. */
static void rbmvi_filter_line(const rbmvi_kernels *kernels, float *out, const float *in, int count, const float *taps,
                              int tap_count, ptrdiff_t step) {
    kernels->blend(out, taps[0], in, taps[1], in + step, count);
    for (int t = 2; t < tap_count; t++)
        kernels->blend(out, taps[t], in + t * step, 1, out, count);
}

/* The floats from a window's first pixel to its last. */
static int rbmvi_window_span(rbmv_matrix window) { return (window.rows - 1) * (int)window.stride + window.columns; }

/* Filters along rows and then columns. The result is smaller by tap_count - 1 each way, keeps the stride, and lies in
 * `out`, which may be the window's own memory. */
static rbmv_matrix rbmvi_filter_both_ways(const rbmvi_worker *worker, rbmv_matrix window, const float *across,
                                          const float *down, int tap_count, float *out) {
    rbmvi_block spare = worker->spare;
    const float *in = window.data;
    float *half = rbmvi_block_floats(&spare, (size_t)rbmvi_window_span(window));
    window.columns -= tap_count - 1;
    rbmvi_filter_line(worker->kernels, half, in, rbmvi_window_span(window), across, tap_count, 1);
    window.rows -= tap_count - 1;
    rbmvi_filter_line(worker->kernels, out, half, rbmvi_window_span(window), down, tap_count, window.stride);
    window.data = out;
    return window;
}

/* Three samples of a Gaussian, scaled to sum 1. */
static void rbmvi_gaussian_taps(float deviation, float taps[3]) {
    const float side = deviation > 0.1f ? expf(-0.5f / (deviation * deviation)) : 0;
    taps[1] = 1 / (1 + 2 * side);
    taps[0] = taps[2] = side * taps[1];
}

typedef struct rbmvi_spread {
    float mean, variance;
} rbmvi_spread;

static rbmvi_spread rbmvi_spread_of(const rbmvi_kernels *kernels, const float *x, int count) {
    rbmvi_spread spread;
    float sums[2], offset;
    kernels->moments(x, count, x[0], sums); /* about a sample, so that a bright flat patch loses no digits */
    offset = sums[0] / (float)count;
    spread.mean = x[0] + offset;
    spread.variance = rbmvi_clampf(sums[1] / (float)count - offset * offset, 0, 1e30f);
    return spread;
}

/* x = (x - mean) / sqrt(variance + noise). `noise` keeps a flat patch from being stretched to full contrast. */
static void rbmvi_standardise(const rbmvi_kernels *kernels, float *x, int count, float noise) {
    const rbmvi_spread spread = rbmvi_spread_of(kernels, x, count);
    const float gain = 1 / sqrtf(spread.variance + noise);
    kernels->affine(x, gain, x, -gain * spread.mean, count);
}

/* The mean of (x - y)^2. It spoils x. */
static float rbmvi_mean_square_error(const rbmvi_kernels *kernels, float *x, const float *y, int count) {
    float sums[2];
    kernels->blend(x, 1, x, -1, y, count);
    kernels->moments(x, count, 0, sums);
    return sums[1] / (float)count;
}

#endif


struct rbmv_gated_trainer {
    rbmv_context *context;
    rbmv_gated *gated, velocity;
    rbmv_learning learning;
    rbmvi_random random;
    uint64_t key; /* of this step's draws */
    int rows;     /* in this step */
    rbmv_matrix x, states, fx, fy, fh, fy_fh;
    rbmv_matrix y, hidden, fx_fy, fx_fh; /* both phases; the model phase's factors are negated */
    float *shares;
};

/* `velocity.desc` and `learning` are set. */
static void rbmvi_gated_trainer_layout(void *object, rbmvi_block *block) {
    rbmv_gated_trainer *trainer = (rbmv_gated_trainer *)object;
    const rbmv_gated_desc *desc = &trainer->velocity.desc;
    const int batch = trainer->learning.batch;
    rbmvi_gated_layout(&trainer->velocity, block);
    trainer->x = rbmvi_block_matrix(block, batch, desc->inputs);
    trainer->states = rbmvi_block_matrix(block, batch, desc->hidden);
    trainer->fx = rbmvi_block_matrix(block, batch, desc->factors);
    trainer->fy = rbmvi_block_matrix(block, batch, desc->factors);
    trainer->fh = rbmvi_block_matrix(block, batch, desc->factors);
    trainer->fy_fh = rbmvi_block_matrix(block, batch, desc->factors);
    trainer->y = rbmvi_block_matrix(block, 2 * batch, desc->outputs);
    trainer->hidden = rbmvi_block_matrix(block, 2 * batch, desc->hidden);
    trainer->fx_fy = rbmvi_block_matrix(block, 2 * batch, desc->factors);
    trainer->fx_fh = rbmvi_block_matrix(block, 2 * batch, desc->factors);
    trainer->shares = rbmvi_block_floats(block, 2 * (size_t)batch);
}

/* A trainer that is ready to be laid out. */
static rbmv_gated_trainer rbmvi_gated_trainer_plan(rbmv_context *context, rbmv_gated *gated, rbmv_learning learning) {
    rbmv_gated_trainer plan;
    RBMVI_CLEAR(plan);
    plan.context = context;
    plan.gated = gated;
    plan.velocity.desc = gated->desc;
    plan.learning = learning;
    plan.random = rbmvi_random_stream(gated->desc.seed, 1);
    return plan;
}

/* Takes pairs [begin, end) from y up to the hidden units and back to the factors, in the data phase (sign 1) or the
 * model phase (-1). Only the data phase samples h: the model phase is the chain's end, where sampling only adds noise.
 */
static void rbmvi_gated_phase(const rbmvi_worker *worker, const rbmv_gated_trainer *trainer, float sign, int begin,
                              int end) {
    const rbmvi_kernels *kernels = worker->kernels;
    const rbmv_gated *gated = trainer->gated;
    const int rows = trainer->rows, first = sign > 0 ? 0 : rows;
    const rbmv_matrix y = rbmvi_rows(trainer->y, first, first + rows);
    const rbmv_matrix hidden = rbmvi_rows(trainer->hidden, first, first + rows);
    const rbmv_matrix fx_fy = rbmvi_rows(trainer->fx_fy, first, first + rows);
    const rbmv_matrix fx_fh = rbmvi_rows(trainer->fx_fh, first, first + rows);
    const rbmv_matrix fy = rbmvi_rows(trainer->fy, 0, rows), fh = rbmvi_rows(trainer->fh, 0, rows);
    const rbmv_matrix states = sign > 0 ? rbmvi_rows(trainer->states, 0, rows) : hidden;
    rbmvi_gemm up = rbmvi_layer_of(fx_fy, rbmv_matrix_transpose(gated->hidden_weight), gated->hidden_bias,
                                   RBMV_ACTIVATION_LOGISTIC, hidden);
    up.desc.alpha = sign;
    rbmvi_gemm_rows(worker, rbmvi_gemm_of(y, gated->output_weight, fy), begin, end);
    rbmvi_factors_join(kernels, fx_fy, sign, trainer->fx, fy, begin, end);
    rbmvi_gemm_rows(worker, up, begin, end);
    if (sign > 0)
        rbmvi_states_sample(kernels, states, hidden, trainer->key, begin, end);
    rbmvi_gemm_rows(worker, rbmvi_gemm_of(states, gated->hidden_weight, fh), begin, end);
    rbmvi_factors_join(kernels, fx_fh, sign, trainer->fx, fh, begin, end);
    for (int r = begin; r < end; r++)
        (sign > 0 ? kernels->product : kernels->add_product)(rbmvi_row(trainer->fy_fh, r), sign, rbmvi_row(fy, r),
                                                             rbmvi_row(fh, r), fy.columns);
}

/* Pairs do not meet until the update, so each thread takes its own through the whole chain. */
static void rbmvi_gated_chain(void *job, const rbmvi_worker *worker, int begin, int end) {
    const rbmv_gated_trainer *trainer = (const rbmv_gated_trainer *)job;
    const rbmv_gated *gated = trainer->gated;
    const int rows = trainer->rows;
    const rbmv_matrix x = rbmvi_rows(trainer->x, 0, rows), fx = rbmvi_rows(trainer->fx, 0, rows);
    rbmvi_gemm_rows(worker, rbmvi_gemm_of(x, gated->input_weight, fx), begin, end);
    rbmvi_gated_phase(worker, trainer, 1, begin, end);
    rbmvi_gemm_rows(worker,
                    rbmvi_layer_of(rbmvi_data_phase(trainer->fx_fh, rows), rbmv_matrix_transpose(gated->output_weight),
                                   gated->output_bias, rbmvi_units_activation(gated->desc.units),
                                   rbmvi_model_phase(trainer->y, rows)),
                    begin, end);
    rbmvi_gated_phase(worker, trainer, -1, begin, end);
}

/* Item i is row i of the three weight matrices, taken one after another. x is the same in both phases, so its
 * gradient needs only their difference. */
static void rbmvi_gated_accelerate(void *job, const rbmvi_worker *worker, int begin, int end) {
    const rbmv_gated_trainer *trainer = (const rbmv_gated_trainer *)job;
    const rbmv_gated *gated = trainer->gated, *velocity = &trainer->velocity;
    const int rows = trainer->rows;
    const rbmvi_gradient gradients[3] = {
        {gated->input_weight, velocity->input_weight, rbmvi_rows(trainer->x, 0, rows),
         rbmvi_rows(trainer->fy_fh, 0, rows)},
        {gated->output_weight, velocity->output_weight, rbmvi_both_phases(trainer->y, rows),
         rbmvi_both_phases(trainer->fx_fh, rows)},
        {gated->hidden_weight, velocity->hidden_weight, rbmvi_both_phases(trainer->hidden, rows),
         rbmvi_both_phases(trainer->fx_fy, rows)},
    };
    for (int i = 0, first = 0; i < 3; first += gradients[i++].weights.rows)
        rbmvi_weights_accelerate(worker, &trainer->learning, rows, &gradients[i], begin - first, end - first);
}

/* The pairs are in the first `rows` rows of the trainer's x and y. */
static rbmv_status rbmvi_gated_step(rbmv_gated_trainer *trainer, int rows) {
    const rbmvi_kernels *kernels = trainer->context->workers->kernels;
    const rbmv_learning *learning = &trainer->learning;
    rbmv_gated *gated = trainer->gated, *velocity = &trainer->velocity;
    const int units = gated->desc.inputs + gated->desc.outputs + gated->desc.hidden;
    const double work = 2.0 * rows * units * gated->desc.factors;
    trainer->rows = rows;
    trainer->key = rbmvi_random_next(&trainer->random);
    rbmvi_parallel(trainer->context, rows, work, rbmvi_gated_chain, trainer);
    rbmvi_parallel(trainer->context, units, work, rbmvi_gated_accelerate, trainer);
    for (int r = 0; r < 2 * rows; r++)
        trainer->shares[r] = (r < rows ? learning->rate : -learning->rate) / (float)rows;
    rbmvi_bias_accelerate(kernels, learning, velocity->output_bias, rbmvi_both_phases(trainer->y, rows),
                          trainer->shares);
    rbmvi_bias_accelerate(kernels, learning, velocity->hidden_bias, rbmvi_both_phases(trainer->hidden, rows),
                          trainer->shares);
    RBMVI_TRY(rbmvi_parameters_move(trainer->context, learning, gated->parameters, velocity->parameters));
    rbmvi_sparsity_pull(kernels, learning, gated->hidden_bias, rbmvi_data_phase(trainer->hidden, rows));
    return RBMV_OK;
}

RBMV_API rbmv_status rbmv_gated_trainer_create(rbmv_context *context, rbmv_gated *gated, const rbmv_learning *learning,
                                               rbmv_gated_trainer **trainer) {
    rbmv_gated_trainer plan;
    RBMVI_REQUIRE_OUT(context, trainer);
    RBMVI_REQUIRE(context, gated);
    plan = rbmvi_gated_trainer_plan(context, gated, learning ? *learning : rbmv_learning_defaults());
    RBMVI_TRY(rbmvi_learning_check(context, &plan.learning));
    *trainer = (rbmv_gated_trainer *)rbmvi_object_create(context, rbmvi_gated_trainer_layout, &plan, sizeof plan);
    return *trainer ? RBMV_OK : RBMV_ERROR_MEMORY;
}

RBMV_API rbmv_status rbmv_gated_trainer_step(rbmv_gated_trainer *trainer, rbmv_matrix x, rbmv_matrix y, float *error) {
    const int rows = x.rows;
    rbmvi_float_mode mode;
    rbmv_status status;
    float sum = 0;
    if (!trainer)
        return RBMV_ERROR_ARGUMENT;
    if (rows < 1 || rows > trainer->learning.batch)
        return RBMVI_FAIL(trainer->context, RBMV_ERROR_ARGUMENT,
                          "x has %d rows; a step takes from 1 to the batch of %d", rows, trainer->learning.batch);
    RBMVI_TRY(rbmvi_data_check(trainer->context, "x", x, rows, trainer->x.columns));
    RBMVI_TRY(rbmvi_data_check(trainer->context, "y", y, rows, trainer->y.columns));
    rbmvi_matrix_copy(trainer->x, x);
    rbmvi_matrix_copy(trainer->y, y);
    mode = rbmvi_denormals_flush();
    status = rbmvi_gated_step(trainer, rows);
    for (int r = 0; error && r < rows; r++)
        sum += rbmvi_mean_square_error(trainer->context->workers->kernels, rbmvi_row(trainer->y, rows + r),
                                       rbmvi_row(trainer->y, r), y.columns);
    rbmvi_denormals_restore(mode);
    if (error)
        *error = sum / (float)rows;
    return status;
}

RBMV_API void rbmv_gated_trainer_destroy(rbmv_gated_trainer *trainer) {
    if (trainer)
        rbmvi_release(trainer->context, trainer);
}

#endif


#endif

/* The parts that define this layer's public calls. */
#ifndef RBMVI_PURSUIT_PARTS_H
#define RBMVI_PURSUIT_PARTS_H

/* Teaching: the lessons in order, at a falling rate. */
#ifndef RBMVI_PURSUIT_COURSE_H
#define RBMVI_PURSUIT_COURSE_H

/* A copy of a model with all that it needs to learn, and one lesson for each of its networks. */
#ifndef RBMVI_PURSUIT_TEACHER_H
#define RBMVI_PURSUIT_TEACHER_H

/* One-step contrastive divergence for an RBM, with an importance weight for each row. */
#ifndef RBMVI_RBM_RBM_TRAINING_H
#define RBMVI_RBM_RBM_TRAINING_H

/* An RBM with binary hidden units, whose visible row is some inputs followed, if wanted, by label units. Its energy is
 * -b.v - c.h - h W v, plus v^2 / 2 for each Gaussian unit. */
#ifndef RBMVI_RBM_RBM_H
#define RBMVI_RBM_RBM_H


typedef struct rbmvi_rbm_shape {
    int inputs, labels, hidden;
    rbmv_units input_units, label_units;
    int label_groups; /* not 0: the labels are this many one-hot groups of equal size */
    int choices;      /* how many settings of the labels mean something */
} rbmvi_rbm_shape;

typedef struct rbmvi_rbm {
    rbmvi_rbm_shape shape;
    rbmvi_parameters parameters;
    rbmv_matrix weight; /* hidden x visible */
    float *visible_bias, *hidden_bias;
    rbmv_matrix choices; /* a setting of the labels in each row, which the owner fills in */
} rbmvi_rbm;

static void rbmvi_rbm_layout(rbmvi_rbm *rbm, rbmvi_block *block) {
    const rbmvi_rbm_shape *shape = &rbm->shape;
    const size_t start = block->size;
    rbm->weight = rbmvi_block_matrix(block, shape->hidden, shape->inputs + shape->labels);
    rbm->visible_bias = rbmvi_block_floats(block, (size_t)rbm->weight.columns);
    rbm->hidden_bias = rbmvi_block_floats(block, (size_t)shape->hidden);
    rbm->parameters = rbmvi_parameters_since(block, start);
    rbm->choices = rbmvi_block_matrix(block, shape->choices, shape->labels);
}

static void rbmvi_rbm_list(const rbmvi_rbm *rbm, const char *prefix, rbmvi_manifest *manifest) {
    rbmvi_manifest_add(manifest, prefix, "weight", 2, rbm->weight);
    rbmvi_manifest_add(manifest, prefix, "visible_bias", 1, rbmvi_row_view(rbm->visible_bias, rbm->weight.columns));
    rbmvi_manifest_add(manifest, prefix, "hidden_bias", 1, rbmvi_row_view(rbm->hidden_bias, rbm->weight.rows));
}

static rbmv_matrix rbmvi_rbm_inputs(const rbmvi_rbm *rbm, rbmv_matrix visible) {
    return rbmvi_columns(visible, 0, rbm->shape.inputs);
}

static rbmv_matrix rbmvi_rbm_labels(const rbmvi_rbm *rbm, rbmv_matrix visible) {
    return rbmvi_columns(visible, rbm->shape.inputs, visible.columns);
}

/* hidden = P(h | v) */
static void rbmvi_rbm_up(const rbmvi_worker *worker, const rbmvi_rbm *rbm, rbmv_matrix visible, rbmv_matrix hidden) {
    rbmvi_gemm_run(worker, rbmvi_layer_of(visible, rbmv_matrix_transpose(rbm->weight), rbm->hidden_bias,
                                          RBMV_ACTIVATION_LOGISTIC, hidden));
}

/* visible = the mean of P(v | h) */
static void rbmvi_rbm_down(const rbmvi_worker *worker, const rbmvi_rbm *rbm, rbmv_matrix hidden, rbmv_matrix visible) {
    const rbmvi_rbm_shape *shape = &rbm->shape;
    const rbmvi_kernels *kernels = worker->kernels;
    const int group = shape->label_groups ? shape->labels / shape->label_groups : 0;
    rbmvi_gemm_run(worker, rbmvi_layer_of(hidden, rbm->weight, rbm->visible_bias, RBMV_ACTIVATION_NONE, visible));
    kernels->activate(rbmvi_units_activation(shape->input_units), visible.data, visible.stride, visible.rows,
                      shape->inputs);
    if (!group)
        kernels->activate(rbmvi_units_activation(shape->label_units), visible.data + shape->inputs, visible.stride,
                          visible.rows, shape->labels);
    for (int r = 0; r < visible.rows; r++)
        for (int g = 0; g < shape->label_groups; g++)
            rbmvi_softmax(kernels, rbmvi_at(visible, r, shape->inputs + g * group), group);
}

/* The labels' own share of minus the free energy. A binary unit that holds a fraction stands for that chance of being
 * on, and brings its entropy. */
static float rbmvi_rbm_label_prior(const rbmvi_rbm *rbm, const float *labels) {
    const float *bias = rbm->visible_bias + rbm->shape.inputs;
    float prior = 0;
    for (int i = 0; i < rbm->shape.labels; i++) {
        const float on = labels[i];
        prior += bias[i] * on;
        if (rbm->shape.label_units == RBMV_UNITS_GAUSSIAN)
            prior -= on * on / 2;
        else if (on > 0 && on < 1)
            prior -= on * logf(on) + (1 - on) * logf(1 - on);
    }
    return prior;
}

/* belief = P(choice | inputs), exactly: the softmax of minus each choice's free energy. */
static void rbmvi_rbm_believe(const rbmvi_worker *worker, const rbmvi_rbm *rbm, const float *inputs, float *belief) {
    const rbmvi_rbm_shape *shape = &rbm->shape;
    rbmvi_block spare = worker->spare;
    const rbmv_matrix drive = rbmvi_block_matrix(&spare, 1, shape->hidden);
    const rbmv_matrix terms = rbmvi_block_matrix(&spare, shape->choices, shape->hidden);
    rbmvi_gemm_run(worker, rbmvi_layer_of(rbmvi_row_view(inputs, shape->inputs),
                                          rbmv_matrix_transpose(rbmvi_rbm_inputs(rbm, rbm->weight)), rbm->hidden_bias,
                                          RBMV_ACTIVATION_NONE, drive));
    rbmvi_gemm_run(worker, rbmvi_layer_of(rbm->choices, rbmv_matrix_transpose(rbmvi_rbm_labels(rbm, rbm->weight)),
                                          drive.data, RBMV_ACTIVATION_SOFTPLUS, terms));
    for (int k = 0; k < shape->choices; k++) {
        float sums[2];
        worker->kernels->moments(rbmvi_row(terms, k), shape->hidden, 0, sums);
        belief[k] = sums[0] + rbmvi_rbm_label_prior(rbm, rbmvi_row(rbm->choices, k));
    }
    rbmvi_softmax(worker->kernels, belief, shape->choices);
}

#endif


typedef struct rbmvi_rbm_trainer {
    rbmv_context *context;
    rbmvi_rbm *rbm, velocity;
    rbmv_learning learning;
    /* The share of rows whose model phase keeps the inputs and draws only the labels, from their exact conditional.
     * Those rows climb log P(labels | inputs), and the others log P(labels, inputs). */
    float conditional;
    rbmvi_random random;
    rbmv_matrix visible, hidden, weighted; /* both phases */
    float *importance, *shares, *belief;
} rbmvi_rbm_trainer;

static rbmvi_rbm_trainer rbmvi_rbm_trainer_plan(rbmv_context *context, rbmvi_rbm *rbm, rbmv_learning learning,
                                                rbmvi_random random) {
    rbmvi_rbm_trainer plan;
    RBMVI_CLEAR(plan);
    plan.context = context;
    plan.rbm = rbm;
    plan.velocity.shape = rbm->shape;
    plan.learning = learning;
    plan.random = random;
    return plan;
}

static void rbmvi_rbm_trainer_layout(rbmvi_rbm_trainer *trainer, rbmvi_block *block) {
    const rbmvi_rbm_shape *shape = &trainer->velocity.shape;
    const int batch = trainer->learning.batch;
    rbmvi_rbm_layout(&trainer->velocity, block);
    trainer->visible = rbmvi_block_matrix(block, 2 * batch, shape->inputs + shape->labels);
    trainer->hidden = rbmvi_block_matrix(block, 2 * batch, shape->hidden);
    trainer->weighted = rbmvi_block_matrix(block, 2 * batch, shape->hidden);
    trainer->importance = rbmvi_block_floats(block, (size_t)batch);
    trainer->shares = rbmvi_block_floats(block, 2 * (size_t)batch);
    trainer->belief = rbmvi_block_floats(block, (size_t)shape->choices);
}

/* Fills the model phase of `visible` from the data phase. */
static void rbmvi_rbm_dream(const rbmvi_worker *worker, rbmvi_rbm_trainer *trainer, int rows) {
    const rbmvi_rbm *rbm = trainer->rbm;
    const rbmv_matrix dream = rbmvi_model_phase(trainer->visible, rows);
    if (trainer->conditional < 1) {
        const rbmv_matrix states = rbmvi_model_phase(trainer->hidden, rows);
        rbmvi_states_sample(worker->kernels, states, trainer->hidden, rbmvi_random_next(&trainer->random), 0, rows);
        rbmvi_rbm_down(worker, rbm, states, dream);
    }
    for (int r = 0; r < rows; r++) {
        const float *inputs = rbmvi_row(trainer->visible, r);
        int choice;
        if (rbmvi_random_uniform(&trainer->random) >= trainer->conditional)
            continue;
        rbmvi_rbm_believe(worker, rbm, inputs, trainer->belief);
        choice = rbmvi_random_pick(&trainer->random, trainer->belief, rbm->shape.choices);
        memcpy(rbmvi_row(dream, r), inputs, (size_t)rbm->shape.inputs * sizeof(float));
        memcpy(rbmvi_at(dream, r, rbm->shape.inputs), rbmvi_row(rbm->choices, choice),
               (size_t)rbm->shape.labels * sizeof(float));
    }
}

/* The data are in the first `rows` rows of the trainer's `visible` and `importance`. */
static rbmv_status rbmvi_rbm_step(rbmvi_rbm_trainer *trainer, int rows) {
    const rbmvi_worker *worker = trainer->context->workers;
    const rbmv_learning *learning = &trainer->learning;
    rbmvi_rbm *rbm = trainer->rbm, *velocity = &trainer->velocity;
    const rbmv_matrix visible = rbmvi_both_phases(trainer->visible, rows);
    const rbmv_matrix hidden = rbmvi_both_phases(trainer->hidden, rows);
    const rbmvi_gradient gradient = {rbm->weight, velocity->weight, rbmvi_both_phases(trainer->weighted, rows),
                                     visible};
    rbmvi_rbm_up(worker, rbm, rbmvi_data_phase(visible, rows), rbmvi_data_phase(hidden, rows));
    rbmvi_rbm_dream(worker, trainer, rows);
    rbmvi_rbm_up(worker, rbm, rbmvi_model_phase(visible, rows), rbmvi_model_phase(hidden, rows));
    for (int r = 0; r < 2 * rows; r++) {
        const float weight = r < rows ? trainer->importance[r] : -trainer->importance[r - rows];
        worker->kernels->affine(rbmvi_row(gradient.left, r), weight, rbmvi_row(hidden, r), 0, hidden.columns);
        trainer->shares[r] = weight * learning->rate / (float)rows;
    }
    rbmvi_weights_accelerate(worker, learning, rows, &gradient, 0, hidden.columns);
    rbmvi_bias_accelerate(worker->kernels, learning, velocity->visible_bias, visible, trainer->shares);
    rbmvi_bias_accelerate(worker->kernels, learning, velocity->hidden_bias, hidden, trainer->shares);
    RBMVI_TRY(rbmvi_parameters_move(trainer->context, learning, rbm->parameters, velocity->parameters));
    rbmvi_sparsity_pull(worker->kernels, learning, rbm->hidden_bias, rbmvi_data_phase(hidden, rows));
    return RBMV_OK;
}

#endif

/* Retinal constancy: how still the picture stayed across a saccade. It is the only reward that the model gets. */
#ifndef RBMVI_PURSUIT_CONSTANCY_H
#define RBMVI_PURSUIT_CONSTANCY_H

/* The world that a model learns in. A scene is one place at three moments. Learning only ever reads its pixels: the
 * shift that made it stays in this file, and is told to the scorer alone. */
#ifndef RBMVI_PURSUIT_SCENE_H
#define RBMVI_PURSUIT_SCENE_H

/* What a model learns from: short shots of grey frames, as a reservoir sample within a budget of memory. */
#ifndef RBMVI_PURSUIT_FOOTAGE_H
#define RBMVI_PURSUIT_FOOTAGE_H

/* The pursuit model's settings: their limits, their presets, and the sizes that follow from them. */
#ifndef RBMVI_PURSUIT_RECIPE_H
#define RBMVI_PURSUIT_RECIPE_H


#define RBMVI_FIELD_SIDE 14
#define RBMVI_FIELD_PIXELS (RBMVI_FIELD_SIDE * RBMVI_FIELD_SIDE)
#define RBMVI_MAX_RANGE 4
#define RBMVI_MAX_SACCADES ((2 * RBMVI_MAX_RANGE + 1) * (2 * RBMVI_MAX_RANGE + 1))
#define RBMVI_MAX_SURROUND 3
#define RBMVI_MAX_DELAY 4 /* both delays together */

static const char *const rbmvi_scaling_names[] = {"standard", "maximum"};
static const char *const rbmvi_gaze_code_names[] = {"axis", "full", "analog", "real"};
static const char *const rbmvi_readout_names[] = {"free_energy", "one_pass"};
static const char *const rbmvi_saccade_names[] = {"random", "motion"};
static const char *const rbmvi_constancy_names[] = {"pixels", "features"};

static const rbmvi_setting rbmvi_pursuit_settings[] = {
    RBMVI_WHOLE(rbmv_pursuit_desc, range, 1, RBMVI_MAX_RANGE),
    RBMVI_WHOLE(rbmv_pursuit_desc, motion_delay, 1, RBMVI_MAX_DELAY),
    RBMVI_WHOLE(rbmv_pursuit_desc, gaze_delay, 0, RBMVI_MAX_DELAY - 1),
    RBMVI_WHOLE(rbmv_pursuit_desc, surround, 0, RBMVI_MAX_SURROUND),
    RBMVI_WHOLE(rbmv_pursuit_desc, rectify, 0, 1),
    RBMVI_REAL(rbmv_pursuit_desc, blur, 0, 10),
    RBMVI_CHOICE(rbmv_pursuit_desc, scaling, rbmvi_scaling_names),
    RBMVI_WHOLE(rbmv_pursuit_desc, factors, 1, 1024),
    RBMVI_WHOLE(rbmv_pursuit_desc, hidden, 1, 512),
    RBMVI_CHOICE(rbmv_pursuit_desc, units, rbmvi_units_names),
    RBMVI_REAL(rbmv_pursuit_desc, initial_deviation, 0, 10),
    RBMVI_WHOLE(rbmv_pursuit_desc, pooling, 0, 1),
    RBMVI_LEARNING_SETTINGS(rbmv_pursuit_desc, encoder),
    RBMVI_CHOICE(rbmv_pursuit_desc, code, rbmvi_gaze_code_names),
    RBMVI_WHOLE(rbmv_pursuit_desc, gaze_hidden, 1, 512),
    RBMVI_CHOICE(rbmv_pursuit_desc, readout, rbmvi_readout_names),
    RBMVI_REAL(rbmv_pursuit_desc, conditional, 0, 1),
    RBMVI_LEARNING_SETTINGS(rbmv_pursuit_desc, gaze),
    RBMVI_CHOICE(rbmv_pursuit_desc, saccade, rbmvi_saccade_names),
    RBMVI_WHOLE(rbmv_pursuit_desc, saccades, 1, 1000),
    RBMVI_REAL(rbmv_pursuit_desc, stillness, 0, 1),
    RBMVI_CHOICE(rbmv_pursuit_desc, constancy, rbmvi_constancy_names),
    RBMVI_REAL(rbmv_pursuit_desc, alpha, 1e-6, 1e6),
    RBMVI_REAL(rbmv_pursuit_desc, tolerance, 0, 10),
    RBMVI_WHOLE(rbmv_pursuit_desc, samples, 0, 1e12),
    RBMVI_REAL(rbmv_pursuit_desc, gaze_share, 0, 100),
    RBMVI_REAL(rbmv_pursuit_desc, real_share, 0, 1),
    RBMVI_WHOLE(rbmv_pursuit_desc, drift, 0, 1),
    RBMVI_REAL(rbmv_pursuit_desc, noise, 0, 100),
    RBMVI_REAL(rbmv_pursuit_desc, tremor, 0, 0.5),
    RBMVI_REAL(rbmv_pursuit_desc, final_rate, 0, 1),
    RBMVI_SEED(rbmv_pursuit_desc, seed),
    RBMVI_LAST_SETTING,
};

/* With no sparsity where `sparsity` is 0. */
static rbmv_learning rbmvi_pursuit_learning(int batch, float rate, float momentum, float sparsity) {
    rbmv_learning learning = rbmv_learning_defaults();
    learning.batch = batch;
    learning.rate = rate;
    learning.momentum = momentum;
    learning.decay = learning.longest_step = 0;
    learning.sparsity = sparsity;
    learning.sparsity_rate = sparsity > 0 ? 0.01f : 0;
    return learning;
}

RBMV_API rbmv_pursuit_desc rbmv_pursuit_defaults(void) {
    rbmv_pursuit_desc desc;
    RBMVI_CLEAR(desc);
    desc.range = 2;
    desc.motion_delay = 1;
    desc.surround = 1;
    desc.blur = 1;
    desc.factors = 200;
    desc.hidden = 100;
    desc.units = RBMV_UNITS_GAUSSIAN;
    desc.initial_deviation = 0.05f;
    desc.pooling = 1;
    desc.encoder = rbmvi_pursuit_learning(100, 0.006f, 0.9f, 0.2f);
    desc.encoder.longest_step = 0.2f;
    desc.gaze_hidden = 64;
    desc.conditional = 1;
    desc.gaze = rbmvi_pursuit_learning(10, 0.1f, 0.9f, 0);
    desc.saccades = 50;
    desc.stillness = 0.5f;
    desc.alpha = 5;
    desc.tolerance = 0.1f;
    desc.samples = 1000000;
    desc.gaze_share = 0.1f;
    desc.real_share = 0.5f;
    desc.drift = 1;
    desc.noise = 8;
    desc.tremor = 0.5f;
    desc.final_rate = 0.02f;
    return desc;
}

static rbmv_pursuit_desc rbmvi_pursuit_printed(void) {
    rbmv_pursuit_desc desc = rbmv_pursuit_defaults();
    desc.rectify = 1;
    desc.blur = 1;
    desc.scaling = RBMV_SCALING_MAXIMUM;
    desc.units = RBMV_UNITS_BINARY;
    desc.initial_deviation = 0.02f;
    desc.encoder = rbmvi_pursuit_learning(100, 0.01f, 0, 0.2f);
    desc.gaze_hidden = 25;
    desc.readout = RBMV_READOUT_ONE_PASS;
    desc.conditional = 0;
    desc.gaze = rbmvi_pursuit_learning(1, 0.01f, 0, 0);
    desc.saccades = 1;
    desc.tolerance = 0;
    desc.samples = 5000000;
    desc.gaze_share = 0.05f;
    desc.real_share = 1;
    desc.drift = 0;
    desc.noise = desc.tremor = 0;
    desc.final_rate = 1;
    return desc;
}

RBMV_API rbmv_status rbmv_pursuit_preset(rbmv_context *context, const char *name, rbmv_pursuit_desc *desc) {
    RBMVI_REQUIRE(context, name);
    RBMVI_REQUIRE(context, desc);
    if (strcmp(name, "default") == 0)
        *desc = rbmv_pursuit_defaults();
    else if (strcmp(name, "printed") == 0)
        *desc = rbmvi_pursuit_printed();
    else
        return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT, "the preset is \"%.99s\"; it must be default or printed", name);
    return RBMV_OK;
}

RBMV_API rbmv_status rbmv_pursuit_set(rbmv_context *context, rbmv_pursuit_desc *desc, const char *name,
                                      const char *value) {
    RBMVI_REQUIRE(context, desc);
    RBMVI_REQUIRE(context, name);
    RBMVI_REQUIRE(context, value);
    return rbmvi_settings_set(context, rbmvi_pursuit_settings, desc, name, value);
}

/* Frames from the first look to the saccade. */
static int rbmvi_cycle(const rbmv_pursuit_desc *desc) { return desc->motion_delay + desc->gaze_delay; }

/* The longest shift between the two looks that a saccade of `range` can catch up with. */
static int rbmvi_longest_shift(const rbmv_pursuit_desc *desc, int range) {
    return range * desc->motion_delay / rbmvi_cycle(desc);
}

static rbmv_status rbmvi_range_check(rbmv_context *context, const rbmv_pursuit_desc *desc, int range) {
    if (!rbmvi_longest_shift(desc, range))
        return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT,
                          "range is %d, too short to catch up with any motion after a gaze_delay of %d", range,
                          desc->gaze_delay);
    return RBMV_OK;
}

static rbmv_status rbmvi_pursuit_check(rbmv_context *context, const rbmv_pursuit_desc *desc) {
    RBMVI_TRY(rbmvi_settings_check(context, rbmvi_pursuit_settings, desc));
    if (rbmvi_cycle(desc) > RBMVI_MAX_DELAY)
        return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT, "motion_delay and gaze_delay add up to %d; the most is %d",
                          rbmvi_cycle(desc), RBMVI_MAX_DELAY);
    return rbmvi_range_check(context, desc, desc->range);
}

#endif


#define RBMVI_SHOT_FRAMES (RBMVI_MAX_DELAY + 1)
#define RBMVI_LEAST_SIDE 24

/* Frames that follow each other, or one photograph. Rows have no padding. */
typedef struct rbmvi_shot {
    int width, height, count;
    unsigned char *frames[RBMVI_SHOT_FRAMES];
} rbmvi_shot;

typedef struct rbmvi_reel {
    rbmvi_shot *shots;
    int count;
} rbmvi_reel;

struct rbmv_footage {
    rbmv_context *context;
    rbmv_footage_desc desc;
    rbmvi_random random;
    rbmvi_buffer shots;
    size_t bytes;
    double shots_offered;
    rbmvi_shot latest; /* the size and length of the shot that was last offered, kept or not */
    int keeping;       /* whether it was kept, as the last of `shots` */
};

static rbmvi_reel rbmvi_footage_reel(const rbmv_footage *footage) {
    rbmvi_reel reel = {(rbmvi_shot *)(void *)footage->shots.bytes, (int)(footage->shots.size / sizeof(rbmvi_shot))};
    return reel;
}

static size_t rbmvi_frame_bytes(const rbmvi_shot *shot) { return (size_t)shot->width * (size_t)shot->height; }

RBMV_API rbmv_footage_desc rbmv_footage_defaults(void) {
    rbmv_footage_desc desc = {(size_t)128 << 20, 0};
    return desc;
}

RBMV_API rbmv_status rbmv_footage_create(rbmv_context *context, const rbmv_footage_desc *desc, rbmv_footage **footage) {
    RBMVI_REQUIRE_OUT(context, footage);
    *footage = (rbmv_footage *)rbmvi_allocate(context, sizeof **footage);
    if (!*footage)
        return RBMV_ERROR_MEMORY;
    (*footage)->context = context;
    (*footage)->desc = desc ? *desc : rbmv_footage_defaults();
    (*footage)->random = rbmvi_random_stream((*footage)->desc.seed, 0);
    return RBMV_OK;
}

/* The last shot stays last. */
static void rbmvi_footage_drop(rbmv_footage *footage, int index) {
    const rbmvi_reel reel = rbmvi_footage_reel(footage);
    rbmvi_shot *shot = &reel.shots[index];
    for (int i = 0; i < shot->count; i++)
        rbmvi_release(footage->context, shot->frames[i]);
    footage->bytes -= (size_t)shot->count * rbmvi_frame_bytes(shot);
    footage->shots.size -= sizeof *shot;
    if (index < reel.count - 1) {
        *shot = reel.shots[reel.count - 2];
        reel.shots[reel.count - 2] = reel.shots[reel.count - 1];
    }
}

/* Copies a frame onto the last shot, or into a new one, and drops other shots until the budget is met. */
static rbmv_status rbmvi_footage_keep(rbmv_footage *footage, const rbmv_image *image, int continues) {
    const rbmvi_shot fresh = {image->width, image->height, 0, {NULL}};
    unsigned char *pixels = (unsigned char *)rbmvi_reserve(footage->context, rbmvi_frame_bytes(&fresh));
    const rbmv_image grey = rbmv_image_view(pixels, RBMV_FORMAT_GREY8, image->width, image->height, 0);
    rbmv_status status = pixels ? rbmv_image_convert(footage->context, *image, grey) : RBMV_ERROR_MEMORY;
    rbmvi_reel reel;
    if (status == RBMV_OK && !continues)
        status = rbmvi_buffer_append(footage->context, &footage->shots, &fresh, sizeof fresh);
    if (status != RBMV_OK) {
        rbmvi_release(footage->context, pixels);
        return status;
    }
    reel = rbmvi_footage_reel(footage);
    reel.shots[reel.count - 1].frames[reel.shots[reel.count - 1].count++] = pixels;
    footage->bytes += rbmvi_frame_bytes(&fresh);
    while (footage->bytes > footage->desc.memory && --reel.count)
        rbmvi_footage_drop(footage, rbmvi_random_below(&footage->random, reel.count));
    return RBMV_OK;
}

RBMV_API rbmv_status rbmv_footage_add(rbmv_footage *footage, rbmv_image image, int follows) {
    rbmvi_shot *latest;
    int continues, length;
    if (!footage)
        return RBMV_ERROR_ARGUMENT;
    latest = &footage->latest;
    length = latest->count;
    latest->count = 0; /* no frame follows one that is refused */
    RBMVI_TRY(rbmvi_image_check(footage->context, "image", &image));
    if (image.width < RBMVI_LEAST_SIDE || image.height < RBMVI_LEAST_SIDE)
        return RBMVI_FAIL(footage->context, RBMV_ERROR_ARGUMENT, "the image is %dx%d; patches need at least %dx%d",
                          image.width, image.height, RBMVI_LEAST_SIDE, RBMVI_LEAST_SIDE);
    continues = follows && length % RBMVI_SHOT_FRAMES && image.width == latest->width && image.height == latest->height;
    if (!continues) {
        const int kept = rbmvi_footage_reel(footage).count;
        const size_t last_size = (size_t)length * rbmvi_frame_bytes(latest);
        latest->width = image.width;
        latest->height = image.height;
        footage->shots_offered++;
        footage->keeping = !kept || rbmvi_size_add(footage->bytes, last_size) <= footage->desc.memory ||
                           (double)rbmvi_random_uniform(&footage->random) * footage->shots_offered < kept;
    }
    if (footage->keeping)
        RBMVI_TRY(rbmvi_footage_keep(footage, &image, continues));
    latest->count = continues ? length + 1 : 1;
    return RBMV_OK;
}

RBMV_API void rbmv_footage_destroy(rbmv_footage *footage) {
    if (!footage)
        return;
    for (int i = rbmvi_footage_reel(footage).count; i--;)
        rbmvi_footage_drop(footage, i);
    rbmvi_release(footage->context, footage->shots.bytes);
    rbmvi_release(footage->context, footage);
}

#endif

/* Running the model: from two windows to a code of their motion, and from the code to a belief about the saccade. */
#ifndef RBMVI_PURSUIT_PERCEIVE_H
#define RBMVI_PURSUIT_PERCEIVE_H

/* The receptive field: from grey pixels to the rows that the networks see. */
#ifndef RBMVI_PURSUIT_FIELD_H
#define RBMVI_PURSUIT_FIELD_H


/* The pixels that the filters use up on each side. */
static int rbmvi_field_margin(const rbmv_pursuit_desc *desc) { return desc->surround + (desc->blur > 0); }

/* The side of the window that holds `across` x `across` fields. */
static int rbmvi_window_side(const rbmv_pursuit_desc *desc, int across) {
    return across * RBMVI_FIELD_SIDE + 2 * rbmvi_field_margin(desc);
}

static int rbmvi_pooled_across(const rbmv_pursuit_desc *desc) { return desc->pooling ? 3 : 1; }

/* Each pixel times its number of neighbours, minus their sum. */
static rbmv_matrix rbmvi_centre_surround(const rbmvi_worker *worker, rbmv_matrix window, int radius, float *out) {
    const float ones[2 * RBMVI_MAX_SURROUND + 1] = {1, 1, 1, 1, 1, 1, 1};
    const int side = 2 * radius + 1;
    const rbmv_matrix sums = rbmvi_filter_both_ways(worker, window, ones, ones, side, out);
    worker->kernels->blend(out, (float)(side * side), rbmvi_at(window, radius, radius), -1, out,
                           rbmvi_window_span(sums));
    return sums;
}

static void rbmvi_field_scale(const rbmvi_kernels *kernels, rbmv_scaling scaling, float *field) {
    float most = 1e-6f;
    if (scaling == RBMV_SCALING_STANDARD) {
        rbmvi_standardise(kernels, field, RBMVI_FIELD_PIXELS, 1);
        return;
    }
    for (int i = 0; i < RBMVI_FIELD_PIXELS; i++)
        most = fmaxf(most, fabsf(field[i]));
    kernels->affine(field, 1 / most, field, 0, RBMVI_FIELD_PIXELS);
}

/* Filters a window of `across` x `across` fields, and puts each field in a row of `fields`. */
static void rbmvi_fields_see(const rbmvi_worker *outer, const rbmv_pursuit_desc *desc, const float *pixels, int across,
                             rbmv_matrix fields) {
    const int side = rbmvi_window_side(desc, across);
    rbmvi_worker worker = *outer;
    float *filtered = rbmvi_block_floats(&worker.spare, (size_t)side * (size_t)side), taps[3];
    rbmv_matrix window = rbmv_matrix_view(pixels, side, side);
    if (desc->surround) {
        window = rbmvi_centre_surround(&worker, window, desc->surround, filtered);
        if (desc->rectify)
            worker.kernels->activate(RBMV_ACTIVATION_RELU, filtered, 0, 1, rbmvi_window_span(window));
    }
    if (desc->blur > 0) {
        rbmvi_gaussian_taps(desc->blur, taps);
        window = rbmvi_filter_both_ways(&worker, window, taps, taps, 3, filtered);
    }
    for (int f = 0; f < across * across; f++) {
        const float *corner = rbmvi_at(window, f / across * RBMVI_FIELD_SIDE, f % across * RBMVI_FIELD_SIDE);
        for (int r = 0; r < RBMVI_FIELD_SIDE; r++)
            memcpy(rbmvi_at(fields, f, r * RBMVI_FIELD_SIDE), corner + r * window.stride,
                   RBMVI_FIELD_SIDE * sizeof(float));
        rbmvi_field_scale(worker.kernels, desc->scaling, rbmvi_row(fields, f));
    }
}

#endif

/* The pursuit model: making, copying, saving, loading and drawing it. */
#ifndef RBMVI_PURSUIT_MODEL_H
#define RBMVI_PURSUIT_MODEL_H

/* Filters as a picture: a square grid of them, each at full contrast, with zero as mid-grey. */
#ifndef RBMVI_RBM_PICTURE_H
#define RBMVI_RBM_PICTURE_H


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

/* Saccades, and how the gaze units spell them. */
#ifndef RBMVI_PURSUIT_GAZE_CODE_H
#define RBMVI_PURSUIT_GAZE_CODE_H


/* A Gaussian gaze unit moves this many deviations for a pixel. */
#define RBMVI_REAL_GAZE_STEP 1.0f

typedef struct rbmvi_offset {
    int x, y;
} rbmvi_offset;

/* The saccades within a range are numbered row by row, so the middle one stays put. */
static int rbmvi_saccade_count(int range) { return (2 * range + 1) * (2 * range + 1); }

static rbmvi_offset rbmvi_saccade_offset(int range, int saccade) {
    rbmvi_offset offset = {saccade % (2 * range + 1) - range, saccade / (2 * range + 1) - range};
    return offset;
}

static rbmvi_rbm_shape rbmvi_gaze_shape(const rbmv_pursuit_desc *desc) {
    rbmvi_rbm_shape shape = {
        desc->hidden, 2, desc->gaze_hidden, RBMV_UNITS_BINARY, RBMV_UNITS_BINARY, 0, rbmvi_saccade_count(desc->range)};
    switch (desc->code) {
    case RBMV_GAZE_AXIS:
        shape.labels = 2 * (2 * desc->range + 1);
        shape.label_groups = 2;
        break;
    case RBMV_GAZE_FULL:
        shape.labels = shape.choices;
        shape.label_groups = 1;
        break;
    case RBMV_GAZE_ANALOG: break;
    case RBMV_GAZE_REAL: shape.label_units = RBMV_UNITS_GAUSSIAN; break;
    }
    return shape;
}

/* How far an analog or real unit moves for a pixel. */
static float rbmvi_gaze_step(const rbmv_pursuit_desc *desc) {
    return desc->code == RBMV_GAZE_REAL ? RBMVI_REAL_GAZE_STEP : 0.5f / (float)desc->range;
}

/* Writes each saccade's gaze units into its row of `choices`, which is zero. */
static void rbmvi_gaze_spell(const rbmv_pursuit_desc *desc, rbmv_matrix choices) {
    const float middle = desc->code == RBMV_GAZE_ANALOG ? 0.5f : 0;
    for (int saccade = 0; saccade < choices.rows; saccade++) {
        const rbmvi_offset offset = rbmvi_saccade_offset(desc->range, saccade);
        float *units = rbmvi_row(choices, saccade);
        if (desc->code == RBMV_GAZE_FULL) {
            units[saccade] = 1;
        } else if (desc->code == RBMV_GAZE_AXIS) {
            units[offset.x + desc->range] = units[choices.columns / 2 + offset.y + desc->range] = 1;
        } else {
            units[0] = middle + (float)offset.x * rbmvi_gaze_step(desc);
            units[1] = middle + (float)offset.y * rbmvi_gaze_step(desc);
        }
    }
}

/* What the means of the gaze units say of each saccade. One-hot groups give the product of their units' chances;
 * the others give a bell round the point that they name, half a pixel in deviation. */
static void rbmvi_gaze_interpret(const rbmvi_kernels *kernels, const rbmv_pursuit_desc *desc, const rbmvi_rbm *gaze,
                                 const float *means, float *belief) {
    const float step = rbmvi_gaze_step(desc);
    for (int saccade = 0; saccade < gaze->shape.choices; saccade++) {
        const float *units = rbmvi_row(gaze->choices, saccade);
        belief[saccade] = 0;
        for (int i = 0; i < gaze->shape.labels; i++) {
            const float miss = (units[i] - means[i]) / step;
            if (!gaze->shape.label_groups)
                belief[saccade] -= 2 * miss * miss;
            else if (units[i] > 0)
                belief[saccade] += logf(means[i] + 1e-30f);
        }
    }
    rbmvi_softmax(kernels, belief, gaze->shape.choices);
}

#endif


#define RBMVI_PURSUIT_KIND "pursuit"
#define RBMVI_PATCH_FEATURES 100

struct rbmv_pursuit {
    rbmv_context *context;
    rbmv_pursuit_desc desc;
    rbmvi_parameters everything;
    rbmv_gated encoder;
    rbmvi_rbm gaze;
    float *gaze_mean;  /* each gaze unit's average activity, where a one-pass readout starts */
    rbmvi_rbm patches; /* whose features constancy compares; with constancy from pixels it has no hidden units */
};

static void rbmvi_pursuit_layout(void *object, rbmvi_block *block) {
    rbmv_pursuit *model = (rbmv_pursuit *)object;
    const rbmv_pursuit_desc *desc = &model->desc;
    const size_t start = block->size;
    model->encoder.context = model->context;
    model->encoder.desc = rbmv_gated_defaults();
    model->encoder.desc.inputs = model->encoder.desc.outputs = RBMVI_FIELD_PIXELS;
    model->encoder.desc.factors = desc->factors;
    model->encoder.desc.hidden = desc->hidden;
    model->encoder.desc.units = desc->units;
    model->encoder.desc.initial_deviation = desc->initial_deviation;
    model->gaze.shape = rbmvi_gaze_shape(desc);
    model->patches.shape.inputs = RBMVI_FIELD_PIXELS;
    model->patches.shape.hidden = desc->constancy == RBMV_CONSTANCY_FEATURES ? RBMVI_PATCH_FEATURES : 0;
    model->patches.shape.input_units = desc->units;
    rbmvi_gated_layout(&model->encoder, block);
    rbmvi_rbm_layout(&model->gaze, block);
    model->gaze_mean = rbmvi_block_floats(block, (size_t)model->gaze.shape.labels);
    rbmvi_rbm_layout(&model->patches, block);
    model->everything = rbmvi_parameters_since(block, start);
    if (block->base)
        rbmvi_gaze_spell(desc, model->gaze.choices);
}

static rbmv_pursuit rbmvi_pursuit_plan(rbmv_context *context, const rbmv_pursuit_desc *desc) {
    rbmv_pursuit plan;
    RBMVI_CLEAR(plan);
    plan.context = context;
    plan.desc = *desc;
    return plan;
}

/* A model whose weights are all zero. */
static rbmv_status rbmvi_pursuit_blank(rbmv_context *context, const rbmv_pursuit_desc *desc, rbmv_pursuit **model) {
    rbmv_pursuit plan = rbmvi_pursuit_plan(context, desc);
    RBMVI_TRY(rbmvi_pursuit_check(context, desc));
    *model = (rbmv_pursuit *)rbmvi_object_create(context, rbmvi_pursuit_layout, &plan, sizeof plan);
    return *model ? RBMV_OK : RBMV_ERROR_MEMORY;
}

RBMV_API rbmv_status rbmv_pursuit_create(rbmv_context *context, const rbmv_pursuit_desc *desc, rbmv_pursuit **model) {
    const rbmv_pursuit_desc chosen = desc ? *desc : rbmv_pursuit_defaults();
    rbmvi_random random = rbmvi_random_stream(chosen.seed, 0);
    const rbmvi_kernels *kernels;
    rbmv_matrix choices;
    RBMVI_REQUIRE_OUT(context, model);
    RBMVI_TRY(rbmvi_pursuit_blank(context, &chosen, model));
    kernels = context->workers->kernels;
    choices = (*model)->gaze.choices;
    rbmvi_gated_scatter(kernels, &(*model)->encoder, &random);
    rbmvi_weights_scatter(kernels, (*model)->gaze.weight, 0.05f, &random);
    rbmvi_weights_scatter(kernels, (*model)->patches.weight, 0.02f, &random);
    rbmvi_rows_add(kernels, (*model)->gaze_mean, 1 / (float)choices.rows, choices);
    return RBMV_OK;
}

RBMV_API rbmv_pursuit_desc rbmv_pursuit_get_desc(const rbmv_pursuit *model) {
    return model ? model->desc : rbmv_pursuit_defaults();
}

RBMV_API void rbmv_pursuit_destroy(rbmv_pursuit *model) {
    if (model)
        rbmvi_release(model->context, model);
}

static void rbmvi_pursuit_manifest(const void *object, rbmvi_manifest *manifest) {
    const rbmv_pursuit *model = (const rbmv_pursuit *)object;
    rbmvi_manifest_start(manifest, RBMVI_PURSUIT_KIND, rbmvi_pursuit_settings, &model->desc);
    rbmvi_gated_list(&model->encoder, "encoder.", manifest);
    rbmvi_rbm_list(&model->gaze, "gaze.", manifest);
    rbmvi_manifest_add(manifest, "gaze.", "mean", 1, rbmvi_row_view(model->gaze_mean, model->gaze.shape.labels));
    if (model->patches.shape.hidden)
        rbmvi_rbm_list(&model->patches, "patches.", manifest);
}

RBMV_API rbmv_status rbmv_pursuit_save(rbmv_context *context, const rbmv_pursuit *model, rbmv_sink sink) {
    rbmvi_manifest manifest;
    RBMVI_REQUIRE(context, model);
    rbmvi_pursuit_manifest(model, &manifest);
    return rbmvi_model_save(context, &manifest, sink);
}

static rbmv_status rbmvi_pursuit_build(const rbmvi_archive *archive, void **model) {
    const rbmv_pursuit_desc defaults = rbmv_pursuit_defaults();
    rbmv_pursuit plan = rbmvi_pursuit_plan(archive->context, &defaults);
    RBMVI_TRY(rbmvi_model_settings(archive, RBMVI_PURSUIT_KIND, rbmvi_pursuit_settings, &plan.desc));
    if (rbmvi_pursuit_check(archive->context, &plan.desc) != RBMV_OK)
        return RBMV_ERROR_FORMAT;
    return rbmvi_model_fill(archive, rbmvi_pursuit_layout, rbmvi_pursuit_manifest, &plan, sizeof plan, model);
}

RBMV_API rbmv_status rbmv_pursuit_load(rbmv_context *context, rbmv_source source, rbmv_pursuit **model) {
    rbmv_status status;
    void *loaded;
    RBMVI_REQUIRE_OUT(context, model);
    status = rbmvi_model_load(context, source, rbmvi_pursuit_build, &loaded);
    *model = (rbmv_pursuit *)loaded;
    return status;
}

RBMV_API rbmv_status rbmv_pursuit_draw_filters(rbmv_context *context, const rbmv_pursuit *model, rbmv_writer *writer) {
    unsigned char *pixels;
    int grid, width, height;
    rbmv_status status;
    RBMVI_REQUIRE(context, model);
    RBMVI_REQUIRE(context, writer);
    grid = rbmvi_grid_width(model->desc.factors, RBMVI_FIELD_SIDE);
    width = 2 * grid + RBMVI_FIELD_SIDE;
    height = rbmvi_grid_height(model->desc.factors, RBMVI_FIELD_SIDE);
    pixels = (unsigned char *)rbmvi_allocate(context, (size_t)width * (size_t)height);
    if (!pixels)
        return RBMV_ERROR_MEMORY;
    rbmvi_grid_draw(rbmv_matrix_transpose(model->encoder.input_weight), RBMVI_FIELD_SIDE, pixels, width);
    rbmvi_grid_draw(rbmv_matrix_transpose(model->encoder.output_weight), RBMVI_FIELD_SIDE, pixels + width - grid,
                    width);
    status = rbmv_writer_write(writer, rbmv_image_view(pixels, RBMV_FORMAT_GREY8, width, height, 0));
    rbmvi_release(context, pixels);
    return status;
}

#endif


/* The side of the window that the encoder takes, with every field that it pools. */
static int rbmvi_look_side(const rbmv_pursuit_desc *desc) { return rbmvi_window_side(desc, rbmvi_pooled_across(desc)); }

static float *rbmvi_look_take(rbmvi_block *block, const rbmv_pursuit_desc *desc) {
    return rbmvi_block_floats(block, (size_t)rbmvi_look_side(desc) * (size_t)rbmvi_look_side(desc));
}

/* `before` and `after` are the same window in two frames. */
static void rbmvi_motion_encode(const rbmvi_worker *outer, const rbmv_pursuit *model, const float *before,
                                const float *after, float *code) {
    const int across = rbmvi_pooled_across(&model->desc), count = across * across;
    rbmvi_worker worker = *outer;
    const rbmv_matrix x = rbmvi_block_matrix(&worker.spare, count, RBMVI_FIELD_PIXELS);
    const rbmv_matrix y = rbmvi_block_matrix(&worker.spare, count, RBMVI_FIELD_PIXELS);
    const rbmv_matrix codes = rbmvi_block_matrix(&worker.spare, count, model->desc.hidden);
    const rbmvi_gating up = rbmvi_gated_up(&model->encoder, x, y, codes);
    rbmvi_fields_see(&worker, &model->desc, before, across, x);
    rbmvi_fields_see(&worker, &model->desc, after, across, y);
    rbmvi_gating_run(&worker, &up, 0, count);
    memset(code, 0, (size_t)codes.columns * sizeof *code);
    rbmvi_rows_add(worker.kernels, code, 1 / (float)count, codes);
}

/* Up and down once, from the gaze units' average activity. */
static void rbmvi_gaze_one_pass(const rbmvi_worker *worker, const rbmv_pursuit *model, const float *code,
                                float *belief) {
    const rbmvi_rbm *gaze = &model->gaze;
    rbmvi_block spare = worker->spare;
    const rbmv_matrix visible = rbmvi_block_matrix(&spare, 1, gaze->weight.columns);
    const rbmv_matrix hidden = rbmvi_block_matrix(&spare, 1, gaze->shape.hidden);
    float *units = visible.data + gaze->shape.inputs;
    memcpy(visible.data, code, (size_t)gaze->shape.inputs * sizeof *code);
    memcpy(units, model->gaze_mean, (size_t)gaze->shape.labels * sizeof *units);
    rbmvi_rbm_up(worker, gaze, visible, hidden);
    rbmvi_rbm_down(worker, gaze, hidden, visible);
    rbmvi_gaze_interpret(worker->kernels, &model->desc, gaze, units, belief);
}

/* A chance for each saccade. */
static void rbmvi_gaze_believe(const rbmvi_worker *worker, const rbmv_pursuit *model, const float *code,
                               float *belief) {
    if (model->desc.readout == RBMV_READOUT_FREE_ENERGY)
        rbmvi_rbm_believe(worker, &model->gaze, code, belief);
    else
        rbmvi_gaze_one_pass(worker, model, code, belief);
}

/* The saccade that the model believes in most. */
static rbmvi_offset rbmvi_gaze_choose(const rbmvi_worker *outer, const rbmv_pursuit *model, const float *before,
                                      const float *after) {
    rbmvi_worker worker = *outer;
    float *code = rbmvi_block_floats(&worker.spare, (size_t)model->desc.hidden), belief[RBMVI_MAX_SACCADES] = {0};
    rbmvi_motion_encode(&worker, model, before, after, code);
    rbmvi_gaze_believe(&worker, model, code, belief);
    return rbmvi_saccade_offset(model->desc.range, rbmvi_strongest(belief, model->gaze.shape.choices));
}

#endif


/* A field whose grey levels vary less than this shows no motion worth learning or scoring. */
#define RBMVI_LEAST_VARIANCE 5.0f

typedef enum rbmvi_moment { RBMVI_FIRST_LOOK, RBMVI_SECOND_LOOK, RBMVI_LANDING, RBMVI_MOMENTS } rbmvi_moment;

/* How a look falls short of the picture. */
typedef struct rbmvi_flaws {
    float x, y;  /* it is off by this, in pixels */
    float noise; /* a deviation, in grey levels */
    uint64_t key;
} rbmvi_flaws;

typedef struct rbmvi_scene {
    int width, height;
    const unsigned char *frames[RBMVI_MOMENTS];
    rbmvi_offset centres[RBMVI_MOMENTS];
    rbmvi_flaws flaws[RBMVI_MOMENTS];
    int real;       /* the frames differ */
    float variance; /* of the middle field at the first look */
} rbmvi_scene;

/* The side x side pixels round the scene's centre. Past the frame's edge, the edge repeats. */
static void rbmvi_scene_read(const rbmvi_scene *scene, rbmvi_moment moment, int side, float *pixels) {
    const rbmv_image frame = rbmv_image_view(scene->frames[moment], RBMV_FORMAT_GREY8, scene->width, scene->height, 0);
    const rbmvi_offset centre = scene->centres[moment];
    rbmvi_window_read(&frame, centre.x - side / 2, centre.y - side / 2, side, side, pixels);
}

/* The same as the eye gets them, flaws and all. */
static void rbmvi_scene_view(const rbmvi_worker *worker, const rbmvi_scene *scene, rbmvi_moment moment, int side,
                             float *pixels) {
    const rbmvi_flaws flaws = scene->flaws[moment];
    if (flaws.x == 0 && flaws.y == 0) {
        rbmvi_scene_read(scene, moment, side, pixels);
    } else {
        const float across[3] = {fmaxf(-flaws.x, 0), 1 - fabsf(flaws.x), fmaxf(flaws.x, 0)};
        const float down[3] = {fmaxf(-flaws.y, 0), 1 - fabsf(flaws.y), fmaxf(flaws.y, 0)};
        rbmvi_worker inner = *worker;
        float *wider = rbmvi_block_floats(&inner.spare, (size_t)(side + 2) * (size_t)(side + 2));
        rbmvi_scene_read(scene, moment, side + 2, wider);
        rbmvi_matrix_copy(
            rbmv_matrix_view(pixels, side, side),
            rbmvi_filter_both_ways(&inner, rbmv_matrix_view(wider, side + 2, side + 2), across, down, 3, wider));
    }
    if (flaws.noise > 0)
        worker->kernels->normal(pixels, pixels, flaws.noise, side * side, flaws.key);
}

/* A centre that keeps `reach` pixels on each side inside the frame, as far as the frame allows. */
static int rbmvi_scene_place(rbmvi_random *random, int length, int reach) {
    reach = rbmvi_min(reach, rbmvi_max(length / 2 - RBMVI_FIELD_SIDE / 2, RBMVI_LEAST_SIDE / 2));
    return reach + rbmvi_random_below(random, length - 2 * reach + 1);
}

/* Any place in any shot, not yet shifted. */
static void rbmvi_scene_pick(const rbmvi_kernels *kernels, const rbmv_pursuit_desc *desc, rbmvi_reel reel,
                             rbmvi_random *random, rbmvi_scene *scene) {
    const rbmvi_shot *shot = &reel.shots[rbmvi_random_below(random, reel.count)];
    const int delays[RBMVI_MOMENTS] = {0, desc->motion_delay, rbmvi_cycle(desc)};
    const int reach = rbmvi_look_side(desc) / 2 + desc->range;
    float field[RBMVI_FIELD_PIXELS];
    rbmvi_offset centre;
    int first;
    RBMVI_CLEAR(scene->flaws);
    scene->width = shot->width;
    scene->height = shot->height;
    scene->real = shot->count > rbmvi_cycle(desc) && rbmvi_random_uniform(random) < desc->real_share;
    first = rbmvi_random_below(random, shot->count - (scene->real ? rbmvi_cycle(desc) : 0));
    centre.x = rbmvi_scene_place(random, shot->width, reach);
    centre.y = rbmvi_scene_place(random, shot->height, reach);
    for (int m = 0; m < RBMVI_MOMENTS; m++) {
        scene->frames[m] = shot->frames[first + (scene->real ? delays[m] : 0)];
        scene->centres[m] = centre;
    }
    rbmvi_scene_read(scene, RBMVI_FIRST_LOOK, RBMVI_FIELD_SIDE, field);
    scene->variance = rbmvi_spread_of(kernels, field, RBMVI_FIELD_PIXELS).variance;
}

/* Picks places until one has texture. Returns whether one of `tries` had; the scene is usable either way. */
static int rbmvi_scene_find(const rbmvi_kernels *kernels, const rbmv_pursuit_desc *desc, rbmvi_reel reel,
                            rbmvi_random *random, int tries, rbmvi_scene *scene) {
    do
        rbmvi_scene_pick(kernels, desc, reel, random, scene);
    while (scene->variance <= RBMVI_LEAST_VARIANCE && --tries);
    return scene->variance > RBMVI_LEAST_VARIANCE;
}

/* Sets the picture moving at a steady random speed. Returns how far it has gone at the landing, at most `range`. */
static rbmvi_offset rbmvi_scene_shift(const rbmv_pursuit_desc *desc, int range, rbmvi_random *random,
                                      rbmvi_scene *scene) {
    const int longest = rbmvi_longest_shift(desc, range);
    const rbmvi_offset seen = rbmvi_saccade_offset(longest, rbmvi_random_below(random, rbmvi_saccade_count(longest)));
    const double onward = (double)rbmvi_cycle(desc) / desc->motion_delay;
    const rbmvi_offset landed = {(int)lround(seen.x * onward), (int)lround(seen.y * onward)};
    scene->centres[RBMVI_SECOND_LOOK].x -= seen.x;
    scene->centres[RBMVI_SECOND_LOOK].y -= seen.y;
    scene->centres[RBMVI_LANDING].x -= landed.x;
    scene->centres[RBMVI_LANDING].y -= landed.y;
    return landed;
}

/* A photograph shifted by whole pixels is cleaner than any video, and a model that knows nothing else leans on detail
 * that video lacks. */
static void rbmvi_scene_roughen(const rbmv_pursuit_desc *desc, rbmvi_random *random, rbmvi_scene *scene) {
    const float noise = desc->noise * rbmvi_random_uniform(random);
    for (int look = 0; look < 2; look++) {
        scene->flaws[look].x = desc->tremor * (2 * rbmvi_random_uniform(random) - 1);
        scene->flaws[look].y = desc->tremor * (2 * rbmvi_random_uniform(random) - 1);
        scene->flaws[look].noise = noise;
        scene->flaws[look].key = rbmvi_random_next(random);
    }
}

/* A scene to learn from. */
static rbmvi_scene rbmvi_scene_draw(const rbmvi_kernels *kernels, const rbmv_pursuit_desc *desc, rbmvi_reel reel,
                                    rbmvi_random *random) {
    rbmvi_scene scene;
    rbmvi_scene_find(kernels, desc, reel, random, 32, &scene);
    if (!scene.real || desc->drift)
        rbmvi_scene_shift(desc, desc->range, random, &scene);
    if (!scene.real)
        rbmvi_scene_roughen(desc, random, &scene);
    return scene;
}

/* The middle field as the networks see it. */
static void rbmvi_scene_field(const rbmvi_worker *outer, const rbmv_pursuit_desc *desc, const rbmvi_scene *scene,
                              rbmvi_moment moment, float *field) {
    const int side = rbmvi_window_side(desc, 1);
    rbmvi_worker worker = *outer;
    float *pixels = rbmvi_block_floats(&worker.spare, (size_t)side * (size_t)side);
    rbmvi_scene_view(&worker, scene, moment, side, pixels);
    rbmvi_fields_see(&worker, desc, pixels, 1, rbmvi_row_view(field, RBMVI_FIELD_PIXELS));
}

/* Both looks, in room that is taken from the worker. */
static void rbmvi_scene_look(rbmvi_worker *worker, const rbmv_pursuit_desc *desc, const rbmvi_scene *scene,
                             float *looks[2]) {
    for (int m = RBMVI_FIRST_LOOK; m <= RBMVI_SECOND_LOOK; m++) {
        looks[m] = rbmvi_look_take(&worker->spare, desc);
        rbmvi_scene_view(worker, scene, (rbmvi_moment)m, rbmvi_look_side(desc), looks[m]);
    }
}

/* Refuses footage in which a search of 100,000 places finds no texture. */
static rbmv_status rbmvi_reel_check(rbmv_context *context, const rbmv_pursuit_desc *desc, rbmvi_reel reel) {
    rbmvi_random random = {0};
    rbmvi_scene scene;
    if (!reel.count)
        return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT, "the footage is empty");
    if (!rbmvi_scene_find(context->workers->kernels, desc, reel, &random, 100000, &scene))
        return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT,
                          "the pictures are flat: no patch was found with a grey-level variance above 5");
    return RBMV_OK;
}

#endif


typedef struct rbmvi_constancy {
    const rbmv_pursuit *model;
    rbmvi_scene scene;               /* without its flaws */
    float first[RBMVI_FIELD_PIXELS]; /* what the first look held */
    int count;
    float worst; /* the error at which the reward reaches zero */
} rbmvi_constancy;

/* What is compared: raw grey levels, or the patch RBM's features. Returns how many values there are. */
static int rbmvi_constancy_sense(const rbmvi_worker *worker, const rbmv_pursuit *model, const rbmvi_scene *scene,
                                 rbmvi_moment moment, float *values) {
    float field[RBMVI_FIELD_PIXELS];
    if (model->desc.constancy == RBMV_CONSTANCY_PIXELS) {
        rbmvi_scene_read(scene, moment, RBMVI_FIELD_SIDE, values);
        return RBMVI_FIELD_PIXELS;
    }
    rbmvi_scene_field(worker, &model->desc, scene, moment, field);
    rbmvi_rbm_up(worker, &model->patches, rbmvi_row_view(field, RBMVI_FIELD_PIXELS),
                 rbmvi_row_view(values, RBMVI_PATCH_FEATURES));
    return RBMVI_PATCH_FEATURES;
}

static void rbmvi_constancy_start(const rbmvi_worker *worker, const rbmv_pursuit *model, const rbmvi_scene *scene,
                                  rbmvi_constancy *constancy) {
    constancy->model = model;
    constancy->scene = *scene;
    RBMVI_CLEAR(constancy->scene.flaws);
    constancy->count = rbmvi_constancy_sense(worker, model, &constancy->scene, RBMVI_FIRST_LOOK, constancy->first);
    constancy->worst = 1 / model->desc.alpha;
    if (scene->real) /* noise and motion between pixels leave an error after even the best saccade */
        constancy->worst +=
            model->desc.tolerance * rbmvi_spread_of(worker->kernels, constancy->first, constancy->count).variance;
}

/* From 0 to 1. */
static float rbmvi_constancy_after(const rbmvi_worker *worker, const rbmvi_constancy *constancy, rbmvi_offset saccade) {
    rbmvi_scene moved = constancy->scene;
    float landing[RBMVI_FIELD_PIXELS], error;
    moved.centres[RBMVI_LANDING].x += saccade.x;
    moved.centres[RBMVI_LANDING].y += saccade.y;
    rbmvi_constancy_sense(worker, constancy->model, &moved, RBMVI_LANDING, landing);
    error = rbmvi_mean_square_error(worker->kernels, landing, constancy->first, constancy->count);
    return rbmvi_clampf(1 - error / constancy->worst, 0, 1);
}

#endif


/* Scenes that are explored, on all threads, before the gaze RBM learns from them. */
#define RBMVI_ROUND_SCENES 128

typedef struct rbmvi_teacher {
    rbmv_pursuit model;
    rbmv_gated_trainer encoder;
    rbmvi_rbm_trainer gaze, patches;
    int gaze_rows;              /* rewarded saccades that wait for a full batch */
    rbmv_matrix codes, rewards; /* a row for each scene of a round */
    rbmvi_reel reel;
    rbmvi_random random;
    uint64_t key; /* scene i of a lesson comes from stream i under this */
} rbmvi_teacher;

static void rbmvi_teacher_layout(void *object, rbmvi_block *block) {
    rbmvi_teacher *teacher = (rbmvi_teacher *)object;
    rbmv_pursuit *model = &teacher->model;
    const rbmvi_random unseeded = {0};
    rbmvi_pursuit_layout(model, block);
    teacher->encoder = rbmvi_gated_trainer_plan(model->context, &model->encoder, model->desc.encoder);
    teacher->gaze = rbmvi_rbm_trainer_plan(model->context, &model->gaze, model->desc.gaze, unseeded);
    teacher->gaze.conditional = model->desc.conditional;
    teacher->patches = rbmvi_rbm_trainer_plan(model->context, &model->patches, model->desc.encoder, unseeded);
    rbmvi_gated_trainer_layout(&teacher->encoder, block);
    rbmvi_rbm_trainer_layout(&teacher->gaze, block);
    if (model->patches.shape.hidden)
        rbmvi_rbm_trainer_layout(&teacher->patches, block);
    teacher->codes = rbmvi_block_matrix(block, RBMVI_ROUND_SCENES, model->desc.hidden);
    teacher->rewards = rbmvi_block_matrix(block, RBMVI_ROUND_SCENES, model->gaze.shape.choices);
}

/* Null if there is no room. rbmvi_teacher_start is due next, and rbmvi_release frees it. */
static rbmvi_teacher *rbmvi_teacher_create(rbmv_context *context, const rbmv_pursuit_desc *desc) {
    rbmvi_teacher plan;
    RBMVI_CLEAR(plan);
    plan.model = rbmvi_pursuit_plan(context, desc);
    return (rbmvi_teacher *)rbmvi_object_create(context, rbmvi_teacher_layout, &plan, sizeof plan);
}

static void rbmvi_teacher_start(rbmvi_teacher *teacher, const rbmv_pursuit *model, rbmvi_reel reel, uint64_t seed) {
    rbmvi_parameters_copy(teacher->model.everything, model->everything);
    rbmvi_parameters_clear(teacher->encoder.velocity.parameters);
    rbmvi_parameters_clear(teacher->gaze.velocity.parameters);
    teacher->encoder.random = rbmvi_random_stream(seed, 1);
    teacher->gaze.random = rbmvi_random_stream(seed, 2);
    teacher->patches.random = rbmvi_random_stream(seed, 3);
    teacher->random = rbmvi_random_stream(seed, 4);
    teacher->gaze_rows = 0;
    teacher->reel = reel;
}

/* A lesson takes `count` scenes, no more than its batch or its round, at `pace` times the model's rate. */
typedef rbmv_status rbmvi_lesson(rbmvi_teacher *teacher, int count, float pace);

/* Runs `task` on a lesson's scenes, which cost about `work` multiply-adds each. */
static void rbmvi_teacher_gather(rbmvi_teacher *teacher, int count, double work, rbmvi_task *task) {
    teacher->key = rbmvi_random_next(&teacher->random);
    rbmvi_parallel(teacher->model.context, count, count * work, task, teacher);
}

static void rbmvi_pairs_gather(void *job, const rbmvi_worker *worker, int begin, int end) {
    const rbmvi_teacher *teacher = (const rbmvi_teacher *)job;
    const rbmv_pursuit_desc *desc = &teacher->model.desc;
    for (int i = begin; i < end; i++) {
        rbmvi_random random = rbmvi_random_stream(teacher->key, (uint64_t)i);
        const rbmvi_scene scene = rbmvi_scene_draw(worker->kernels, desc, teacher->reel, &random);
        rbmvi_scene_field(worker, desc, &scene, RBMVI_FIRST_LOOK, rbmvi_row(teacher->encoder.x, i));
        rbmvi_scene_field(worker, desc, &scene, RBMVI_SECOND_LOOK, rbmvi_row(teacher->encoder.y, i));
    }
}

static rbmv_status rbmvi_encoder_lesson(rbmvi_teacher *teacher, int count, float pace) {
    rbmvi_teacher_gather(teacher, count, 1e5, rbmvi_pairs_gather);
    teacher->encoder.learning.rate = pace * teacher->model.desc.encoder.rate;
    return rbmvi_gated_step(&teacher->encoder, count);
}

static rbmv_status rbmvi_patches_lesson(rbmvi_teacher *teacher, int count, float pace) {
    rbmvi_teacher_gather(teacher, count, 1e5, rbmvi_pairs_gather);
    rbmvi_matrix_copy(teacher->patches.visible, rbmvi_rows(teacher->encoder.x, 0, count));
    for (int i = 0; i < count; i++)
        teacher->patches.importance[i] = 1;
    teacher->patches.learning.rate = pace * teacher->model.desc.encoder.rate;
    return rbmvi_rbm_step(&teacher->patches, count);
}

static void rbmvi_scene_encode(const rbmvi_worker *outer, const rbmv_pursuit *model, const rbmvi_scene *scene,
                               float *code) {
    rbmvi_worker worker = *outer;
    float *looks[2];
    rbmvi_scene_look(&worker, &model->desc, scene, looks);
    rbmvi_motion_encode(&worker, model, looks[0], looks[1], code);
}

/* Tries saccades in one scene and notes what each earned; one that was not tried earns 0, and a repeat adds nothing.
 * Random saccades need no code, so a scene in which none is rewarded is never encoded. */
static void rbmvi_scene_explore(const rbmvi_worker *worker, const rbmv_pursuit *model, const rbmvi_scene *scene,
                                rbmvi_random *random, float *code, float *rewards) {
    const rbmv_pursuit_desc *desc = &model->desc;
    const int choices = model->gaze.shape.choices, guided = desc->saccade == RBMV_SACCADE_MOTION;
    unsigned char tried[RBMVI_MAX_SACCADES] = {0};
    float belief[RBMVI_MAX_SACCADES] = {0};
    rbmvi_constancy constancy;
    int rewarded = 0;
    if (guided) {
        rbmvi_scene_encode(worker, model, scene, code);
        rbmvi_gaze_believe(worker, model, code, belief);
    }
    for (int i = 0; i < desc->saccades; i++) {
        if (guided)
            tried[rbmvi_random_pick(random, belief, choices)] = 1;
        else
            tried[rbmvi_random_uniform(random) < desc->stillness ? choices / 2 : rbmvi_random_below(random, choices)] =
                1;
    }
    rbmvi_constancy_start(worker, model, scene, &constancy);
    for (int k = 0; k < choices; k++) {
        rewards[k] = tried[k] ? rbmvi_constancy_after(worker, &constancy, rbmvi_saccade_offset(desc->range, k)) : 0;
        rewarded |= rewards[k] > 0;
    }
    if (rewarded && !guided)
        rbmvi_scene_encode(worker, model, scene, code);
}

static void rbmvi_saccades_gather(void *job, const rbmvi_worker *worker, int begin, int end) {
    const rbmvi_teacher *teacher = (const rbmvi_teacher *)job;
    for (int i = begin; i < end; i++) {
        rbmvi_random random = rbmvi_random_stream(teacher->key, (uint64_t)i);
        const rbmvi_scene scene = rbmvi_scene_draw(worker->kernels, &teacher->model.desc, teacher->reel, &random);
        rbmvi_scene_explore(worker, &teacher->model, &scene, &random, rbmvi_row(teacher->codes, i),
                            rbmvi_row(teacher->rewards, i));
    }
}

/* Adds a row to the gaze RBM's batch, and steps when the batch is full. */
static rbmv_status rbmvi_gaze_reinforce(rbmvi_teacher *teacher, const float *code, int saccade, float reward) {
    const rbmvi_rbm *gaze = &teacher->model.gaze;
    const float *units = rbmvi_row(gaze->choices, saccade), recent = 0.001f * reward;
    float *row = rbmvi_row(teacher->gaze.visible, teacher->gaze_rows), *mean = teacher->model.gaze_mean;
    memcpy(row, code, (size_t)gaze->shape.inputs * sizeof *row);
    memcpy(row + gaze->shape.inputs, units, (size_t)gaze->shape.labels * sizeof *row);
    teacher->gaze.importance[teacher->gaze_rows] = reward;
    teacher->model.context->workers->kernels->blend(mean, 1 - recent, mean, recent, units, gaze->shape.labels);
    if (++teacher->gaze_rows < teacher->gaze.learning.batch)
        return RBMV_OK;
    teacher->gaze_rows = 0;
    return rbmvi_rbm_step(&teacher->gaze, teacher->gaze.learning.batch);
}

static rbmv_status rbmvi_gaze_lesson(rbmvi_teacher *teacher, int count, float pace) {
    rbmvi_teacher_gather(teacher, count, 1e6, rbmvi_saccades_gather);
    teacher->gaze.learning.rate = pace * teacher->model.desc.gaze.rate;
    for (int i = 0; i < count; i++) {
        const float *rewards = rbmvi_row(teacher->rewards, i);
        for (int k = 0; k < teacher->rewards.columns; k++)
            if (rewards[k] > 0)
                RBMVI_TRY(rbmvi_gaze_reinforce(teacher, rbmvi_row(teacher->codes, i), k, rewards[k]));
    }
    return RBMV_OK;
}

#endif


typedef struct rbmvi_course {
    int64_t samples;
    float first_pace, last_pace; /* shares of the model's rates */
    int with_patches;
    const rbmv_progress *progress;
} rbmvi_course;

static rbmv_status rbmvi_course_stage(rbmvi_teacher *teacher, const rbmvi_course *course, const char *name,
                                      rbmvi_lesson *lesson, int64_t total, int step) {
    rbmv_context *context = teacher->model.context;
    for (int64_t done = 0; done < total;) {
        const int count = total - done < step ? (int)(total - done) : step;
        const float gone = (float)((double)done / (double)total);
        const rbmvi_float_mode mode = rbmvi_denormals_flush();
        const rbmv_status status =
            lesson(teacher, count, course->first_pace + gone * (course->last_pace - course->first_pace));
        rbmvi_denormals_restore(mode);
        RBMVI_TRY(rbmvi_blame(context, status, name));
        done += count;
        RBMVI_TRY(rbmvi_report(context, course->progress, name, done, total));
    }
    return RBMV_OK;
}

static rbmv_status rbmvi_course_run(rbmvi_teacher *teacher, const rbmvi_course *course) {
    const rbmv_pursuit_desc *desc = &teacher->model.desc;
    const int64_t scenes = (int64_t)ceil((double)course->samples * (double)desc->gaze_share - 0.5);
    if (course->with_patches && teacher->model.patches.shape.hidden)
        RBMVI_TRY(rbmvi_course_stage(teacher, course, "patches", rbmvi_patches_lesson, course->samples / 4,
                                     desc->encoder.batch));
    RBMVI_TRY(
        rbmvi_course_stage(teacher, course, "encoder", rbmvi_encoder_lesson, course->samples, desc->encoder.batch));
    return rbmvi_course_stage(teacher, course, "gaze", rbmvi_gaze_lesson, scenes, RBMVI_ROUND_SCENES);
}

RBMV_API rbmv_status rbmv_pursuit_teach(rbmv_context *context, rbmv_pursuit *model, const rbmv_footage *footage,
                                        const rbmv_progress *progress) {
    rbmvi_course course = {0, 1, 1, 1, progress};
    rbmvi_teacher *teacher;
    rbmv_status status;
    RBMVI_REQUIRE(context, model);
    RBMVI_REQUIRE(context, footage);
    if (!model->desc.samples)
        return RBMV_OK;
    RBMVI_TRY(rbmvi_reel_check(context, &model->desc, rbmvi_footage_reel(footage)));
    teacher = rbmvi_teacher_create(context, &model->desc);
    if (!teacher)
        return RBMV_ERROR_MEMORY;
    course.samples = model->desc.samples;
    course.last_pace = model->desc.final_rate;
    rbmvi_teacher_start(teacher, model, rbmvi_footage_reel(footage), model->desc.seed);
    status = rbmvi_course_run(teacher, &course);
    if (status == RBMV_OK)
        rbmvi_parameters_copy(model->everything, teacher->model.everything);
    rbmvi_release(context, teacher);
    return status;
}

#endif

/* Scoring a model on shifted patches. Nothing else looks at the true shift. */
#ifndef RBMVI_PURSUIT_SCORE_H
#define RBMVI_PURSUIT_SCORE_H


#define RBMVI_SCORE_ROUND 250

typedef enum rbmvi_mark { RBMVI_WRONG, RBMVI_RIGHT, RBMVI_NO_PATCH } rbmvi_mark;

typedef struct rbmvi_exam {
    const rbmv_pursuit *model;
    rbmv_pursuit_desc world; /* the model's, with no real video: its true motion is unknown */
    rbmv_score_desc desc;
    rbmvi_reel reel;
    int first;
    rbmvi_mark marks[RBMVI_SCORE_ROUND];
} rbmvi_exam;

static rbmvi_mark rbmvi_exam_question(const rbmvi_exam *exam, const rbmvi_worker *outer, int number) {
    rbmvi_random random = rbmvi_random_stream(exam->desc.seed, (uint64_t)number);
    rbmvi_worker worker = *outer;
    rbmvi_offset truth, answer;
    rbmvi_scene scene;
    float *looks[2];
    if (!rbmvi_scene_find(worker.kernels, &exam->world, exam->reel, &random, 20000, &scene))
        return RBMVI_NO_PATCH;
    truth = rbmvi_scene_shift(&exam->world, exam->desc.range, &random, &scene);
    rbmvi_scene_look(&worker, &exam->world, &scene, looks);
    answer = rbmvi_gaze_choose(&worker, exam->model, looks[0], looks[1]);
    return answer.x == truth.x && answer.y == truth.y ? RBMVI_RIGHT : RBMVI_WRONG;
}

static void rbmvi_exam_task(void *job, const rbmvi_worker *worker, int begin, int end) {
    rbmvi_exam *exam = (rbmvi_exam *)job;
    for (int i = begin; i < end; i++)
        exam->marks[i] = i > begin && exam->marks[i - 1] == RBMVI_NO_PATCH
                             ? RBMVI_NO_PATCH
                             : rbmvi_exam_question(exam, worker, exam->first + i);
}

RBMV_API rbmv_score_desc rbmv_score_defaults(void) {
    rbmv_score_desc desc = {1000, 0, 0, {NULL, NULL}};
    return desc;
}

RBMV_API rbmv_status rbmv_pursuit_score(rbmv_context *context, const rbmv_pursuit *model, const rbmv_footage *footage,
                                        const rbmv_score_desc *desc, float *accuracy) {
    static const rbmvi_setting settings[] = {RBMVI_WHOLE(rbmv_score_desc, patches, 1, 1e9), RBMVI_LAST_SETTING};
    rbmvi_exam exam;
    int right = 0;
    RBMVI_REQUIRE(context, model);
    RBMVI_REQUIRE(context, footage);
    RBMVI_REQUIRE(context, accuracy);
    exam.model = model;
    exam.world = model->desc;
    exam.world.real_share = 0;
    exam.desc = desc ? *desc : rbmv_score_defaults();
    exam.desc.range = exam.desc.range ? exam.desc.range : model->desc.range;
    exam.reel = rbmvi_footage_reel(footage);
    RBMVI_TRY(rbmvi_settings_check(context, settings, &exam.desc));
    if (exam.desc.range < 0 || exam.desc.range > model->desc.range)
        return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT, "range is %d; this model's saccades reach from 1 to %d",
                          exam.desc.range, model->desc.range);
    RBMVI_TRY(rbmvi_range_check(context, &exam.world, exam.desc.range));
    RBMVI_TRY(rbmvi_reel_check(context, &exam.world, exam.reel));
    for (exam.first = 0; exam.first < exam.desc.patches;) {
        const int count = rbmvi_min(exam.desc.patches - exam.first, RBMVI_SCORE_ROUND);
        rbmvi_parallel(context, count, count * 1e6, rbmvi_exam_task, &exam);
        for (int i = 0; i < count; i++) {
            if (exam.marks[i] == RBMVI_NO_PATCH)
                return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT,
                                  "the pictures are nearly flat: too few patches have a grey-level variance above 5");
            right += exam.marks[i] == RBMVI_RIGHT;
        }
        exam.first += count;
        RBMVI_TRY(rbmvi_report(context, &exam.desc.progress, "score", exam.first, exam.desc.patches));
    }
    *accuracy = (float)((double)right / exam.desc.patches);
    return RBMV_OK;
}

#endif

/* The classic tracker. It holds its gaze for one cycle of frames: it looks, looks again motion_delay frames later, and
 * makes the saccade gaze_delay frames after that. The frame of the saccade is the next cycle's first look. */
#ifndef RBMVI_PURSUIT_TRACKER_H
#define RBMVI_PURSUIT_TRACKER_H

/* The tracker's confidence: the correlation between what lies round its gaze and a slow average of what lay there.
 * This is made by hand, not learned, and never steers the box. */
#ifndef RBMVI_PURSUIT_APPEARANCE_H
#define RBMVI_PURSUIT_APPEARANCE_H


#define RBMVI_APPEARANCE_SIDE 32
#define RBMVI_APPEARANCE_PIXELS (RBMVI_APPEARANCE_SIDE * RBMVI_APPEARANCE_SIDE)
#define RBMVI_APPEARANCE_RATE 0.1f
#define RBMVI_LOST_BELOW 0.4f

typedef struct rbmvi_appearance {
    float average[RBMVI_APPEARANCE_PIXELS], seen[RBMVI_APPEARANCE_PIXELS]; /* standardised */
    int blank;                                                             /* whether `seen` is flat */
} rbmvi_appearance;

static void rbmvi_appearance_see(const rbmvi_kernels *kernels, rbmvi_appearance *appearance, const rbmv_image *frame,
                                 rbmvi_offset gaze) {
    const int side = RBMVI_APPEARANCE_SIDE;
    rbmvi_window_read(frame, gaze.x - side / 2, gaze.y - side / 2, side, side, appearance->seen);
    appearance->blank = rbmvi_spread_of(kernels, appearance->seen, RBMVI_APPEARANCE_PIXELS).variance < 1;
    rbmvi_standardise(kernels, appearance->seen, RBMVI_APPEARANCE_PIXELS, 1);
}

static void rbmvi_appearance_start(const rbmvi_kernels *kernels, rbmvi_appearance *appearance, const rbmv_image *frame,
                                   rbmvi_offset gaze) {
    rbmvi_appearance_see(kernels, appearance, frame, gaze);
    memcpy(appearance->average, appearance->seen, sizeof appearance->average);
}

/* From 0 to 1. The average learns only while the target is held, so whatever covers it does not become it. */
static float rbmvi_appearance_judge(const rbmvi_kernels *kernels, rbmvi_appearance *appearance, const rbmv_image *frame,
                                    rbmvi_offset gaze) {
    const int count = RBMVI_APPEARANCE_PIXELS;
    float products[RBMVI_APPEARANCE_PIXELS], correlation;
    rbmvi_appearance_see(kernels, appearance, frame, gaze);
    kernels->product(products, 1, appearance->seen, appearance->average, count);
    correlation = rbmvi_spread_of(kernels, products, count).mean /
                  sqrtf(rbmvi_spread_of(kernels, appearance->average, count).variance + 1e-6f);
    if (correlation >= RBMVI_LOST_BELOW)
        kernels->blend(appearance->average, 1 - RBMVI_APPEARANCE_RATE, appearance->average, RBMVI_APPEARANCE_RATE,
                       appearance->seen, count);
    return rbmvi_clampf(correlation, 0, 1);
}

#endif

/* The model that is compiled in. */
#ifndef RBMVI_PURSUIT_BUILTIN_H
#define RBMVI_PURSUIT_BUILTIN_H

/* Generated by `make model`. Taught from photographs 01-18 of Eastman Kodak's lossless true colour suite,
 * which was released for unrestricted use. builtin.h says how the weights are spelled. */
#ifndef RBMVI_PURSUIT_BUILTIN_DATA_H
#define RBMVI_PURSUIT_BUILTIN_DATA_H

/* clang-format off */
static const char *const rbmvi_builtin_settings[][2] = {
    {"range", "2"},
    {"motion_delay", "1"},
    {"gaze_delay", "0"},
    {"surround", "1"},
    {"rectify", "0"},
    {"blur", "1"},
    {"scaling", "standard"},
    {"factors", "200"},
    {"hidden", "100"},
    {"units", "gaussian"},
    {"initial_deviation", "0.05"},
    {"pooling", "1"},
    {"encoder.batch", "100"},
    {"encoder.rate", "0.006"},
    {"encoder.momentum", "0.9"},
    {"encoder.decay", "0"},
    {"encoder.sparsity", "0.2"},
    {"encoder.sparsity_rate", "0.01"},
    {"encoder.longest_step", "0.2"},
    {"code", "axis"},
    {"gaze_hidden", "64"},
    {"readout", "free_energy"},
    {"conditional", "1"},
    {"gaze.batch", "10"},
    {"gaze.rate", "0.1"},
    {"gaze.momentum", "0.9"},
    {"gaze.decay", "0"},
    {"gaze.sparsity", "0"},
    {"gaze.sparsity_rate", "0"},
    {"gaze.longest_step", "0"},
    {"saccade", "random"},
    {"saccades", "50"},
    {"stillness", "0.5"},
    {"constancy", "pixels"},
    {"alpha", "5"},
    {"tolerance", "0.1"},
    {"samples", "10000000"},
    {"gaze_share", "0.1"},
    {"real_share", "0.5"},
    {"drift", "1"},
    {"noise", "8"},
    {"tremor", "0.5"},
    {"final_rate", "0.02"},
    {"seed", "0"},
};

static const float rbmvi_builtin_steps[] = {
    4.00891434e-03f, /* encoder.hidden_bias */
    4.49711224e-04f, /* encoder.hidden_weight */
    3.06500646e-04f, /* encoder.input_weight */
    2.21231153e-06f, /* encoder.output_bias */
    1.20265271e-04f, /* encoder.output_weight */
    1.02504552e-03f, /* gaze.hidden_bias */
    1.15095092e-04f, /* gaze.mean */
    4.40754200e-04f, /* gaze.visible_bias */
    2.01817648e-03f, /* gaze.weight */
};

static const char *const rbmvi_builtin_weights[] = {
"2N0F1A0:7d09<<8Z8@75.R3X9K)[6-2F/D2Z7H<U;C(B1$:26Z6'1(9..F;#3I6C*Y0L.V3183580U3-:H6d1b4T./0-1Q7(1A:03W8]7;6,<N449A+d7O5@<*$R8d8V#$/J7F5/7><b1W0^:O.b;+9<7F6`7^8Z982M8K/C7$8]592O2'8Q0=6//&*L6K98:^8U:c:FD&DAD8EHCVD+C_DSDb@4:[DcE%E9D)D=DRC,CSE$C-CK>HD]D%DJD$DOB.CSD/C*CLCSDWI@D$F+D2D7DHD-D4B[E#AQCJE(E%MIK8C8F[DREDDKC$D)H@AAFEJID%DECOBbD9DdD<C`D5GSDTBFBTCK;HCCEBD'LQLJDdD$E8CFDLD:CB9%E@A^D;CSJ,D;BaBdD-DGFYCZCIC4D9F)D7CTD#DcC;D,BZDQB[E*CaE'E;D5T-FTEY<_E)C=B5DKC`D]D]B>E=EON7I^B_C`E*D6D&AID7DZCZBQBBCUBBD^D]BJGdGYCPD9DLC6E'DNDAE021CICED'C'C2C<E)GbD-B*C:CZDNC[D[E6BcE)D>D=C^D>DLCRC#CdI(C6F<D+>BEOBYD`E*H@BICUBWE7D]CVC*E9DLCN=#NaF@H.@XCUD6DWB]BZC8F)DGBaEQCSE9E>C<C;D6C@C#C`CTF.@`BMB<CPB>CJD6CDEZB^B5D+E9DG>OK-DdB@DWE'DDDSCNEVDFC/IBDHC;EFF7ETB_DBD;D#LNC,B=E1BCR2BYD)CG=`8ZCGF-DaEFE:D$BXI+BK@;E6C*FADbCPCZCKH&H%BTDaA;D$BRCcD5E'C5EBCLD#AXD)FcC;E4B[Bb>$C5D>CHD7EWB]CODTD]D8B[G=9=G`>DE5E0B8CQCcCGCcD:D$ALDMC_CXE4D(E`=VB]D`D%E#BaB/EQC3C+LZC[DMD2DDBbD<E/C'CHPZE5BbCOBACGBPJ9F,D(EQDAC_EDDSC]B`AXE3CbDJ>SC/E^DMC.>/B(BKDXD9D=DIC)BNDTDTEMD]CTDNC>D$D&D&C2<cDHEME%9*D4E:D=DMCbD%D#C:C<BaE.F%C2DVOZC^DE>FD/F/D5D,K)B_ETENCMC]FY:OE=DUBMC]CRDYH%LEB/DBCFC0D%E=J9DUBQB+D7DPR>F&I@D;KTCGC%CNC4DI;CD)COD@CFCCCPE+C4CdC]A(D@CYD+BSCMCCC^CGBXC^@ZE@C-C(D&E(FSE(>FC2DQPTE$DBD6A-BYD8D@EY08DXCaD3DKD0BCAFCGDFDDD^E4D2BdD#D;CbD8D3D2EBD2D-6dD@A=D5GQCZE%FBBNECCRC-E,CdDACYD=B[C6C$E)94BED*D@AaD.P8@_C&E-D^D]9JELC<B0C(CKDDDKCGC<D%CEEaB^CIC#D#C=BSC7CbHHC[ISE0G$H6F=DKBVD+ESERD&C*FSD%BGE8B&D:D*D`CBDKB]BWH(C/CbCHCKD-DDBID*E6HJB&C;CC=VB=EHD9E#EQD6B=9VCSD;DIF=DRCLC4CXDUB6D'A9AC7a:MEFDZCLDK@^CXE34ZBKBRC)ENDHCHE:C3E%EK87FdD@BQD4FdEDCZEED3>>ABBVMPCHCY@.DLEJDDC;CDDaDFCWFGCYD.=VDQENC1D]BID:D#ETC#BbDHCMB$D+D9CcC9C+G<E3B:AZDICZ=EDGCKE0D.E1CcC^5^8[B>CFB;BKC@D/O`B_CWDFH-E^>&DQD*DR@EAB9E;4>;F<D3EEBaBADCDXE4B(E_B8Bb=2C5=_CNDYEKD6JDBaC_DCD;CLB7ELD,Q@CDG<CQC[DTDEDCE,DAD5DOBLC`C=E.DOCYD(D&CZBUC/CID8C]D,DAD)CUBdE<C0CBD=CCD)E-C.DSENCcD(C=C=CVD5D#C_D@E.Da>EF2DYD7DZ=JC6EZD.=4IGA;D.D/CFCdD5CHC;D4CQDAEOD-E%E2C0,4E'C4D6@ZEODDC6DRC8C_EPCBFID$E$COCE<TC`CJCAD&CDD8C=D>CcDW@,CcE)D1C_CUCJC[D`CaD^D[D>B^D7FGD8C.DF",
"CFCXD<C2D%D@D)C0C'E-;(EdC_DCCED#CI@<D4E(D=DAE2D2D'C(D&BECOCTD@C_BGC[D>C0C`DA7UD]COD8CCC=B]D1E;CMIaDRDZDQE:C=NKE1DaB`CTDUC>>CCTCGD(AID1DVD-Q9CHD9B)DQ>^K2@OB*E'DTD#BZF-E$ECI,C;CaCDJ1JJC/DJC)DHC]DY@RDFB6BTE7:VC-CRCGGFE]B9D#AUB5E$BWCOCbDV7ZCTDJDCC@D+DZDNB&A5D=DBE-D;BAEWDID8CNCUEEDJD&@>E2E%BRE7D#D/@JD>B6EQB]CcC-E7@^A*B]@LDbDHD7JPD=E,DYK5BdD<DCD<8CCUEZBEEGCMC>PWG7GdD=DRDID#BVD)CXCdB6A%D<C1ENAJB/DRG;F3F1BWF7B@D+ARJLHN;$E^CIE#F'E.DcBTCUD+B_COGQD-G)EaDaE9E0C<DZDLCUB`D:F(B`CJC9D0D=BWC[CQE_CHCcBbE]DOE*CUE,C'>_BFD.D#ED=JF(DPH(D:E2D[CSCFDRF7BVEPC]2]KVD>CSD#BUDMCID6BSDLD#D3C^DNBPB2D7D+BVDACUD@CSC)CZD1CYE%COE&C[CaCbB^E1CPCcCXE$BRA[CLA^CcCbDJC`EWC=CYCHB[G^C`C7@WHcDdD&@bDQ3dD:E>F%A/CV5%FWD(CICaC&D=>NCWEP=dDJD1CPCID9BdD1E0DKD-CcG*C=DME1D$F%DBD2D8C[A[CJC:A0E)CNE-F.CQCPD8DMCEF.BID.DcELCSC]EMD1D:CQD)C`C_AMEaC.D5DID@COC0D#DFCXDZD7C:E+D)DDE2A'DEDVCPD_D(DS>/>BCNC8CIC0D#B:F4@;CdW]D(D)D,D<D=EOD&DcD)CKCUCXD5EC>^COC]D@CCC6D@C5C,RAE9CL:PBUD$CbD7C^D*E%F;D2D2CVBaB[BCE#D/D$CcCMDQCNC^D4C0D)D'D@DNC[D3C@CLCHD%D.CXCaCJD)D^D0D>CcCPD3D'C^C;E9CMD1D.D-D;D9C=CQ'*CND/D,D3E,DYD;C`CDCPD*DSCdD&D$DHEZDBD5D3DDD,CZCRDcDID*E#C]CVCdCCD-D1C]CFCLD,C(D,D^DIC[DJE/D4CdD'CLCGCcDRDICEDFD4DDD'D,D=CPDJC(DCC^BICYD#=/D%C:DDDNC>D,DID#C[CSD1C`CbCXCZCAC,C^D,CJD:COC_D@D$DXD&D,C%D(X1E4E4D(CbCZCaD)CcD(CVD2C]D3D1BYCVCTCLD3D'D-CGC_C=C0CWCPDCDMCJD1DLCGC:CSD.DSD+D-C`D.D+D+CUC@D#D#D6D5CPD'D2D,B]CYD2D7D-D&D/CND6CYDSD;COCHD2DBDJCFD1BbCGCND(C]CNC]CWD$CWD)D/C]CbCdD*CYC='$CUCMD)D5D(D5D(CPE9CWD/DCCBE'DZDRD'C2D'DFDJC[C_D)BYCIDODBCXDYD+CaCWD,DBCaF6D9CUD-CDD9D5C=CNCND/D,D+D-D]CVD9D&CYD4D)CABVCcE_D&C@D<D3C8D.D&CbCRDEA@D,C(Q'CUC`E_CJCRCPDWD(C^CaD;DFD$D.C[D/C'CRCTBZD+D,CFD,CTCbDGCdD5C^D8S9CGE9E.D0CGD+CWC[CFCcE'D'D=CCD5D8CBCbCNCUDGD5C3C:CQCFC3COD-CbDLC`D-CcD&D&CVD,DZCZD9C^D;C[D&CZC<D%CQD/D>C4CHD@CcD3D#D3CPC.C<D1C`D%D<CTD<D@M2CWD,JAANC`D*CBWGD3CED<D=D7EFC(D)D:BSF:CEBFE)E*CYIKD%02D<DCDWD#C'C`CPBQCLD$DaD_DOALD=D.D=D-F2E8D&DAC`D[CODGBWDTD:D/CbCOD*CO6:D#E'D@DUCME$9RD,L4E;D8C4DEC1C$D8BDDDD8H+C)9#B_DdC;DMCL@ZB=CVE%D&E2DCE#DOCQ7BC#CTCACJO)>/D/D+D:CZE$B4BJD)CVCGB`C[D-DNE-CQE)C#CDCUCBDGC[CaD(E-CbDXC_BcBXDN",
"DNC.C_C]=ED)D2CdCDC0D1BcCa58D,CGC^D_CBC8B[D/C4A#7GCbD*C@DBD0C*C<D4BWCdCLDCD6DCB_CUCKD=DbC_D8C_DGD*CcDTD4E,DLEOE*D-B)F=CHDcC#CSCXD@CcBGD>DRBXD=P`85E)CQD5@FD^C/ATD9E+D@D=CUD2C/D0E7C8D_JLD2C(D#6CECA&CXD`F0D$CKAFDQE8D9C2=.D(D7DOD@DZD7C2D'CPEDC]DGG#B[D6SDBE@CD,CWBUC6C<C(CSDVFCD=A4C:DJDKCcC=BKCHD>CGDFBW:UBcD/D2FUCIC[D-D#FIC<D'Db9*C[=bE$CcDbBRC>G=E6D-CYD4DND0EIE.D%CVCLDNC,EFD1E2E98*ENPICUC`BQD)DMD(DBAPACC1EVMTD<EME$FRD=E3C)E#B`BBE%C#D'6ADFC<A';5CXDYCWDCBUB-P)@`D3DND_Db@%D/8YUaEHCE62D]D.B^CR@.D9E#BGD1C3DEC&;&9dCYCPD-R*C^G@F9CKDUE+D=C5GMC4<PC3D<D=BYC%C`DYBYD-BcD0C.+*E(D5B]D*D8C$CADKDKDJE@ACDLC*D)CRCGDMDYDSDJCQBbD9C;FGD@CPE%DED&CNDMD8<7CWDWD)DQD=C<C+CRDFBFD2E)DcEO@TD*CIB^B^D>CZDQD7C3ECJ]CFC9CUC7E/C.CJ9_CYD[D7EbB0E'C`DcCDC^BbB/D#CUDBE'DDDaEQD*D#C+D`D)C<28B_BNCQCIETC9B/CVC0D4C&C8D*DPD(CUC^CEF6D)B8CUE'U;DODMDLCSD8BGD,5PC(B>DGD5D/DOE0BVC4ASC.CL;4BYDVDIDBDZEYC0E/C&CMA5D5C'DMD<C0DQC9B^C@JIEJBWC[C0CTC^C#D$BWCcDZ>]DKC]E2E)B2C/E'DaDUDRD:D$D&ESB_D(BJCDD0C8D[EQC,D8Z5CMC3D,D9C*D'DJD%D-DHCY6UCcC`D0C>D/CZC+E5D#DED9E.DUD3D7D2:7C_C_D:DCCME(>^CZEMD$DODG>AD@CLN'D-C^D3DGC<D'CNE#D8D,CMD6Z^D7DKCcCQD4BdD2C`D%D9CGDcDSCOCTD)CZC>DSD8BTB;CLCZEED/BaD1D4E%D'D6CLCXCLDHE)C*DCC>CGD&CYD/D2C9CaBSDID5D[C_BBCKD#D(D-EOD+CMD6H&C=C=BTC;D$DZCVD0DTBWC8CFD'DTD,CKE/DTE;CXT7DYD@CQCNBJENDWDNC&D)E6DHB9Cc8OJCCKCbE4D6D4D^D'BPE)C[D6C'DACWCbAZC/B,A]D0D+DEE+CdEMB4CKI@C7C3D'D1D@GQD`DGFIE4EEEI:9E_CIEdB1BbALBUCSE%D.C]@SR9FO<_C@C[DTCTC-D9F+C[G$B$E8GT40BdBB@SCbBYDNH6B2S+B)ERE3D7J2DNH7CLDGBDH;DCBaC.EIC^AHC5GcDYFdVXDTCLD'EOB`C)E7<$=3C6EHF=E1BAC>B*CHDSBOEKB9B.BPD:A_FVD*G:@:BTCS@%EL@UCcE`AcDSBGBQAYD_C^DCEIDUALGL@Q@2E4CVBMB_T7CbSQD)EMCOEHEXF)DG>NCI@X>@H=CZ-YE*HaCGDY=+C;G.E*C0FXB-@1C6F5C9ACBIE4BTE7FY>M<cCYFMBVCR>=F5J>B6E#DVE(ENB9@dDFDQE8D%A3E'MI-,BdD,B-D=23D5D8D%A<D[DVD>DDF(CVGKC)DSD9D]C^D/D7CcDKE'CDCOAaCdDFC2DIC]D/D(D5D+D5C%CDDGC]COD,C(DWDRC6DDE>C:DHCHEMD#D,D'CRC^CdDAE[F1DSBbC*EKC<D5FICWBSF8D>D/CbD^53CVC9CDD+DGD0D0D5CcC3G-CDC[CZCCCaCID#2DD:D[CdCbD2CDE;DUE>C.CJD%DLD=CZDSD@C.F.CSD6B^EWD>D6=*E;CHCND/D$H6BRCRCADWCPCND+C,C_CZCQD5E<C`BUDWASFIE*C0D@D$D4D@D(JCC2C[C8C>D8CKC#C2D%BCBVCHV:DOD2",
"DEDBC'C9DTE;C2DCC3D)CTCMCFD0CbC;E;DQOXDAD8DVCbD0D5C.CHB_CWC7D_CaCcC9D>D]C_E0DRDPDHDQE(CLCFC&OKC]CHC9GOC_D_CXC[CLC8D6D=DdC#EKD/AdC_A%D^D771C0FGC@D'E,C8E'E=E/BED%QWD1DLD1F#D8D5F'LLF$E)DBDJC1D=PVD.DTB]COD(<`F.@2CL;YD4B.C_GECKO*E7BVCXDXC0D#D0CXC>D%AGCXC(CACFC%CJDPD8DTD5BYDXE[C3C$E<F.D8<^CXDX1]DPC3CQH(CdD1ETCII2COD%CME'CXC(I3CIBND'D)D*C^E.DLD<D'DECQD]CVB[DIE`CK;VD(LcDOC^E+C5CSC7D&D+DdBADLCFC3C+B_CaP6E%BHBUD)C,C8@8C=DXC8C9JQE;DLO.D3CZC^F1DND(E%DKBVDVDBCLG7CECaC(DdCXC^DDD@E0D,CKE8D2DDEECRD'C;DUP:CZDdBVQYC,C(E-BaBdB[BLDWEABTDEC6=UC#@,CdDBD7B^DCDKDDF)D.E:DZ:`9/D.RBDQA1DSB:D)BBCJB]T9DMCWC(D/CKC0CbD$D8F1C@;_CLCGK&CWEKD0<<:UCTC2DWC5CBC`CXA>D%@UC^DHH:DOC'C]CLBRAIDWDMCSDRDVE1D1D>CAC0D1DOC9B`E+>XB6B@DDMCD@DaS>C'I4CKD%C`DMBTC0BIB0P<D,DZE<C=CECRBODDDUD+E*DUE1DCDFB<G$Ec@&C+D8BHBTC0C,CdDQ=WEICCCFCBC2BFC-H;D@@HE)CJD7DCD:B^EMBOE=V%CNCHF_DHCCCFKID&BED&HXBTC^E%D6J6@bE%CB8CCHD+C$D>AVD>BICQD9DRD.C8D5CdC;D8>OCPCUD1CKCRD)C>O:DBBED6C[C3CaDLD3D:D2FRP<DJC6CX9@DdDWC]DEE=D1D)DSDPB]DLBSMSD4D:D'BXE;CdGLDK/ODBBPD5IWC/F2;FC%HAD]D^DQC`CNDICADTBKD8<*B_D(C^DCCJBXC^D$DSD,F$G^AbCFCcFTD'E-DID@DJE/D4D>BZCQCEE.C'DVDcCZD/DRDQDVC4D<DCD-DACTD@D-DKC<B&C7DXDQA#B3DXD%D&COC`DYD/CUD$@9BZC^B>E:DCCbD+DWDbC0D6CG<BDYD$>,N#C;B`=bB2DHD,CBB].NHG=.D<E-BaD3DN@RE/JGAUBbCLAMGZCCC^DSEACIDBBdCYBdD;BQC]C]F+BMD&E%BFDRC^E1D*D1DOCUD&C9CXCKD#W]B7CICJC1<MEPC:D2C-CZD%D;C$D6C/CTD)@bD#CGD8CDD.BQD#<OC:D[EABWD*CDCXEHB/DJD(CWBBCXB-D)DCE*D$CBC3C_D>3WF3CBK@CNBcCEDCD9CYBECdD/CcCAD2CSD3DACYCJC`CECKC[E+CJC%JbD_D(CC59CZD-D-D4E-DMCZCQ=FD(BVEGDBDRDKCFF>D/DWCBD[C[C%CPD0D$C8D6CFCBH]C0D#CYC-D#>]CTD$D(C]DXCcD1C4D*D2DEMWCaCRD&BRD-D3C4CJC7D<D@DHE1EGD2CNCBB<C[D7D]D/A&1&CDDWD[C=D'C9ENC`E`;NCaCXC7C[DbDACY<BEUBXD=D*C9B[C0D@D@CCDOCECUC<>ABDD/BID3EIBSD2D8D]C[EXD5D7D-EJD<C6BFD2BZD>A*D&D5C(CAE%BOCW@cG&C6C9CFC2DMDOBQCL9H>3D*E`EFD^:9E7@d@HD)C;C2DPD(DVB>D2F.CdC6DUCTFXF1GFDGD6C&CbCbC/DKA-DRD_GdJ5DYC.A>C:E6C[BXC;B*D@F+M9B=@PG&EAD6D,C-B9CSAFAGDdC9D=C2D7B=ASC2AFDPCRD/E0AFD8C.B7FKCcCcD.DLC`BSFYCNCLE)E*ESCPP:CSF4D(C-C[E,GKG<C]D4CICADRDUB,;ZA,J$BGCL<LD-D-E`D;DXG(GHDECTD*CAHCD0CGFOALC7EQCZD8D>D>A&FTI,CUCWF)D6D@B>CDC1D'D-",
"D`DaCIH=D7D;D1C_D-BbD5DOB>ALCSD8E<X^D*C<BED;DEDBCTBCCQBCDND+DXD5CKE<D8B$NVDG<FD[CDCZD+D2D/D)E:C]DTDCB8E$D4BdDNCUC>D(C3B$DXD)FIE'DSDDD9EECMCBCJCWDHD-DMEZD1D+C^C[CNC4F'CUF5C6DWD;D4CcE,D@<SDWD+C>CJD9@]DcCNDGD.CS=CD8CCA7DYE#D/CDC$H$D/DVCNCC@*EUD:D&D#C^CcJIB7DCC1CRCcD&C+CTD#C_CXCLD%C>CTDCC6CZD7D#CME>CaRRE.C*CKDXCDCHD)D+C:D.C[CND&B-Cb;CCBDMCHB=C*CACDD/D%Q8BaCcCPD'CSD)D$B]CED1D5E)D3DM@FC>C`B,D2=OCJCRDQD/C7DKCIC`D)EIB0EYD3B$@TBcDHD<AYCAD>AbD7D;DLC4D&BNC3DdOJF$EPD/EPF*EUDNC;B-COD9FDD-E<:&E&F/HFDWD1CcE)B6CbHLEH;BB%BHC:DFC4D(G4CZC9D66NGPJNE3BYA:Eb3HEOF/CJAF@K8>EADbETF5@ZC+CJ;8EaC>GUCDF-C@C/B^F^C&C-DQBWD>D&CYBLA3B0F4B;ACBHC9E&E[DJE[E7D.G/F*G$E;F1EUD1E<BWDWC(I%D:PdC&CMDBB9E3CWCMD-F-EQBUB-C4C'D/B(D,D-CFA0B8CKB*FPA<Q8E)5HBKEBE59CF0D,B_F1C)A.F$E<C<BXC8EM@2BOBJASFEAa@`H=;@D-E6BRKaF0C,@4BADUE3EACMDIFFC:FBC/DYCbA^8NBXDUBcD-D$DTD=CCD$H3DZD&DN9&C@D6E$>(COB5EbK(B^DcEIBTCOE#B#@NCR>ZB%CNI_BOHNE)EADVCQDVCXEdQ8D^D9DPE+AMA:EQC3CBCd@6CED+CQCDEODADZBUFDD0DNCVE]C=D1@4C^E<EHE'E]DX8YC&>+B+R@BWD(DaEVD'DREbDSCEBGH7D^K%D9DKADCEAVCBBU:*C$D5C]CGD2O*EQCIE6BJJ8IGDXDKBDD`B_@_CSCCA-BVJ)C`DDCFG'BEDdC$DXCcDMBSC6CbC_EHCPDQC[;UD:F3D(B<CVDLC<D:CDCaAMC5DC;8BIQSD]CXE0B3CCBVCZDZAW<>F7E#CECWE@C=B7D`E5ECCOE(B`D$7IEZE0BRDIAOC-DFDTC&C9C&AFCcD,D.CYC>DFDSE1D-C*C<D6D&D;BcD1BdCDD)DMC/D$D2CaCXB`D<CdD$D'D0CLD0CHI+C.C7CdD=D<D;C[CNFJC[CTD#CXDbDMC>C^CGBQCdDLD5D;DHDb-RDJECDHE2D,D#CLB5D;D*B#DXD7D,CGE^D<C[C]C:D)BWD&B[DDCUD*C:D6EKCaCTDYD#A[C[C8DTDCB3CYD+D3CUD<.3D.DT:UC^BEH+B_D/DIDODFCZCZD'HTC&DDD0D&E1DMCdB&C`C_CVDFC]CEDQD=CYC[D>I<D*ECDbD)D.BFCWD#DBD'D=CYE4C=D>D-C2CNCdCbDAD)D=CGDdCRC>C`D*DPDPCRD$DOD#D(E#D`D:CCD1CND;D,DND#CdC`CZC]EHBIC>D;C_CQCbD)DYA(SI:N@bD'@'D32HB*BPEBDXD:D6DQD1I4C4D6BTFBCWCQD<DCC<DcLED4CPD[D-C8CVC(C^D#C@E<FaC#CFD0F_DSARDOD_DVE;DKA5CFCIC`CdFbCTC(CZE(D0DNKIC3=MDODYG/CGD*CPCVE8E/CUE/DCD3AYDVBaCZD+CaF]B7D9E)D(EaC4C1DMCUE3O,BS>3DID,CDDdD&>:D6D,EJD=D5E=COCQCRCWE(CZD;CJE3BXC&DPC0A+C:CLD+D/=[E/E[F2B`D,CQD1DQC>C6CbD^D#BYD)EGGMG1D^C.CTD%C_DM9$D2D'C/OECd6aE$DdD1EdE5EGB`H;D>BaCBCNEIBGF,DZC+C#E(C]LVCMO;C3E(D,C6RRCa@PCXCID<DJDKCC@4DTCbD3CFE4C^CMD9:RDDDSD(D;D8DID7D)CBDHC6C].8",
"L(C%CHB[JUDWC7CQC]D@D*DYC>D,CWD)D.D3D<D7@QC<D$C:D&F4CSDYE6DTDVC6D'D`CNCNDMD-D4C=D8DEDBETD+D;CaD+DGDYCUCNAOCREJDIDCCcCIBUE.DDCcCPD5C`DKD@D&CFD9C<C@CdE=CYC,HLD/D+D&CSD*CXD*D[E'E3D8CWM<D+X[@cD*DGCNCO81D6DWCPD1C+CTCWCbCZC8D7D6C6DUC5DED0BQCU;^D%C`CYC`DKD5D8CIAaDdC*=&C_CWD9D'D+DUCAD.C:C_DDC]B6DBD0CDC5BOC+DECcCTBSP#;4H,BcCDD@CFBJCdC5B$D%D/C0D#DFD>DEFYCLC3CaCJD#D*C-CND(;[E=CEC>BEDQDBE&D(DFE+C[DBD=BDCKD0B*EdC'D<CNMQ:`C,D8EaD8DMCEBPCWD7DPCVE&K^K6@JC,CHE(DLITDPD*G9A8BFAPDA=GE0EPE*D,C[B_F<E.DFC/CWCXDAE/DCBVD^AP6cD_DPI;DdEbBXE)BKC/C^D^CYD;D/D2C*BSE'CN8*CTCBC6E<E2CdBJBBC=D$DVDLDJE^D$C-CQH@CFF/:6FKD[B^D*D1E+DHE0C5E]D#C2CDD5CND-DUC#G(BUDID76).54)DDD&DKC^DVC]C%E%DSD3>@40D6C2CDC[D5C*C7DZE,@[E,D8BLFbE6C&B%D(C2BXDWD1BFC0>>G0C`C7DDC<F;E$GF63F#DUI&D5DJBDCJG'COD5C>CJDWC6CND+D5CZCXD-C]D)DED,CKD;DDDICQD<C]D4CEC[D5AYD#CYCTEU27CbD]DAD0D<D1C2EMD*DHCX>3CUD5C<CcDbCOD(<`B^E/D@E4DbEFCQD8B4C:F'C_BGE-B'CPDACYCYBaD7D5DGA9*VCdFLD`CEE%D&DOD5D(DODFC`EUD5C`DXEXCRC<D(C=L6CUD2CNBXD4D'DRD$A.CKCcDGBZ2_DICbCPE#DRDBC(BYDEC)D3COD&D#C<C`CCD-DcDWD#D&D#D.C@JCC-D0C_D+DLA7CWCVEUCbDcD#DBC)D:D(ADDBC<CTDAC[CMD7D.D*CND=D<D+E.D%D;C7C0CYD*D2CZD8CWF*CEBTAYD*CTD,C<C2D[D*FOD%D$D+D6DHC:D4F2D1CMAaCPDKFPE.A&E2D,D$@ZDOKF;GFXD(E6G%BTE/DDF5CTCODNCQFBC.FLB9DZHZDGF0HcC4B_AECQG)E;C-E<D9D2E2EDCEDVA$ATB:EAE+EJE1D:B%DTDRBAAACYCJCPC>BFDWH-K1DBE+BA6PBICdCIDLD_D,DHE+E6C>@FE7C>AXDPDYD[F2D#B@D-CFCDC,@TC_Da=JD$E:C>DDB2O&@JTbC8EXE6D3;1B)CKBZENC8CUE:I=D@3(B+D@A(AFH.C`D'D(D[UTIR<TDIBHD.B^C6DKC;CRCZD=CZJaC^B'D5B<ABEHE;E>B_D$B9CdKKB[7OE7HS=JDLE=CWC+HUD%B>FNAYBICdDSCVC6B2F6B0BUH>F9BXC]C)B/D(BW6UB;FZDPDJCYAGJ[D(C,CMBGCdCK4*D4D.E0C/CBC*D$D=E'E.D0DBC]B_C,D'B7F]C]CED3E>C&D,BCC=DBD9D;C*CHD(D.CXBb@5BND(CUD8A8D3>9D#EN0AEUD6FICU5ACLCXF.D=EGDECFC>DND6CXDWDEDIDH9cDEDAKSDUDJC>D9CTDHDUD`DZCcE2F&C.D:E`CbCYD@C-D_D5C+D.I-CFEEB]CK;,CcC<E8DNAFD9D'C^F(D,FaGFC5E0CID;B$D9C[D&DABLDLD(C_D)CJD>D4C.DLBFD#C`DN6UM9D4D0D5C]F0D(CQB;D-C1CCUSC=CIDXCVD7C`BMCWCKBEDXD<DGABC_DFFVSXD>CbCcCHC[BVEABLC%DID8C[E)C8FcB9D+D/OYD=D'D'D-C$COD3C[BdD#D8DZCPC:DABSCSC7E4DAC-C+E%DLE%CLD=CNCDCZ8MFDB3D8:/E*C-C`C_C(D+E7E&CUBUE0C>F.CBL`DZD<M]BXF5D+",
"C`F3CKE,E#EXCTE(@RCaB'E+B5C_E>A_>TF'E/CBEYDVC62ND@C[B=AYDcE1CKFGEbHWC-CLC^>YBY9XD0CZC_D7DEC#C,C_DXCOB3CGCcEVD)CTDVCND.D5D0J8D%D^BLCDC.FTDDHRF4D^VME*B,DDC)D(D5BSAbB+C+CECYD;DYC<;JC;D5BbC3D+C'CZE%E/D,DUCZCCD=D@D+C^C8N^CB@SCRD7B7BQC%D`CADJE&E^C9DAC#C7C(Cb5dD3CHE%C5CJEOG(@_CQDEDNDdBFDM5BDRC'DMBcDFE<B4D+BCE%C@CRDdB^DbE-D-_PD38%C-DbDJBODZD6DOCICaCWEXCXCNC+C<COC`CRC4D;CXHVCET*DCDVC5D9C1DNCZDTDODBCJCZDNDPD:D&CBDSE(E+DP<SE0D4B4CJE4D;DOD-E8CcDJJ*D8=)P#DZD@CWD-E@CdDBGLCBDBCLDCCYCZD<CWE*D2B`CXDCD6D,CWC*CQD'C1D4AKD[H5DAD=D)CXD#DNDWDQS7CJD+C)DJDOCWCFDMDCD;D*DAD5C.D9CcDZBPD(CNC=D3D2C4DDC#D;C;C3C5DLD-D(CVCZE/CYDB6cBZC2CID4CED&D.>JD9DbC;DKCNDFDPD79@E8CdC7B-C<C8CXDHDbCJE+DECIC1C6CaD=E+D6F=CUDcD3CZC>CEC3D$C$D(D8CGCKP7DQBWCVBND0C'D=E#CBDcE8=^E<F2G-E=DRD+CFD6D:D0C%AU='B;C6D%AaBdEDD;EFE(BVCIB2G^A7GVC(E+C6BJC(BDCVCND3E'DNMGKPD.BaECC2F@D-CY@^D)I>>$K;D%B6C+B>F'D+BWD1E0E&IUC*DDIVG1D[EBMaDMB@C=FZBFD4D;C*C%DNE*BU@M@OB9CKBQE6@+FVDEDYEBDCCVDLD@E.CAAJC1B`D+EDCEDIA^EEDO=NF)A=8dE;A9CICGDBDOB7C%D19I=.A(B@C`E6EPD%K5D)D)D'CUBOC$E_B^DbD]8cIQD`=SD>A@D-DWCWDUOEDMCKBaC*CPB_AX=#FLB+C$E(C=E$DF;4B.@QD9@>D]D$EPEKBSD+@HCMKQEdG(AUCbF7D`D_CKD_C`D%CTD.D&B[DED*HDK$H7FaBXC0COB^=ED0CFCUDRDBD.DOD(CDCZ@=D4CJCUC&CcEU2XD%EDD7DSC[C,D;B_DBE3CEE'D[>6:;B`CWD8E/B3DKD.DNDBDPEME$DcD-CDC&C7DAC`CQD3CdCFBTD7H/E5DQD)8+BdDIC5D3C<D)D$C5D+C@=%C1E-5<DFC8DKD)UdAaD3D(C_DDE1DMC@B^CYD$D0D$CBAHGNE%CKDWD`C&C:J(G%D`C8D^CVCFCVD2C:CF<WG:K5CWD9CTCZD(CaCTE-D%C7C<CNCXDXC1E-CcCaC1DIDGBKDECXC[DED1D)C=F5B^C/C(C:C:CRF'C5D[CEDEE5BAP7DFC`C>DGD'C5CJC&D@S=CT/6CVE5DZBYCDDaBFB>E-CVDDD9D2D<CNE-D6;PERN6LdG1CNDPDSBGD6BTD/<SD$C8EKD-DLF-@HFCMJMT6RD0>UC+9%EQCAC8B7BWD$D&AaF*D0DSE'BP@XB=F0EYC3OYE7CAC+CdE.EJCWD=D5C3DIFNCEDRD$K9D%AcB[B_D8AbM)FI@`D.6PDQE.E1J#Ec<dC'CKC/EU=EDS>.BFCSF_DEDHE;ECBEF7D/BNEYD'45F-D.EdC<F2GNB=E*BPC@F+M=E/GQFPCW=;D&D_EAD2C&B/B7ESC%E$BODCDUD%ASD,E<D/<^B.B[B:CUBbCXBVDBDVE)DDC)B^DKDWASB^CZF<APCYC>D0CSF7O=CGAcE>C1E&B:E#DREGC>E.DIDKDGN'FBC*ETC7D$E*D6CNDND,C]F-B=D=BZF/<FDHF*CIFTE4C.CKD7DGC,CNC%CWC7D4C5DNDOCaDGCQDCC*71D#@HDCCYC.E%DMCFD@DUD>EFB]CBE4@WDMEBB`DbE2DID[R*DHE#B/D9=_CYD3DIDGD%D>5<D_EJ=#E3",
"DDDDCHDdCDCc4WC+D)BcCJC@D'D(D3DKD48^D6E@C]C^C>BdCRD)CaD^A%E=BaC$D2DKC[BTDPE8E);KC3C]D#E.DLC*E(DPC_C@D&D/CcD4D5CaC[C5D+CaC6DHD<CFCICAD;DBDGD6C+CbD5C*CEEICZC$G5X2CaCRBBBaD@D=<AD;D/C<D*CGC9DYCX_9=6D(AF@:>aCODcCZD8F6D&I^DRC.CYDHCHFBCSACD(D,C>D7CRDLD'E$;]DLCaC%CZDJDSBOD-CaD.CL&UC6D6D@C^CKCOD<D[CTDEC+D.CVCcCUCZD*D4D#D5D>D5C`CPDQCPD)C,E>CKCdC]D1D@D3D&C;E`CbD-D,CKE/DCD:D*CFD&D-LcCDD1CdBbG9D2D$DLD9D@D$C_D]DCD&D:D=CVCSCVCIDCDQC>CSD.D(D(DADJC`D^C3CbD3D'CDD&D#IQD%C7E)CbD.DMD/D#C6D7D'D-C$B2CWCTE9C2CHC]DRC^C_DDD.CECTD,CRCaC>CdPAC-D0D7COD<COCLDSCWCbD.C[D/DYD9E14-CVDCCbCVD$C[DICVD+D#D%D1C;C`CTCWDEDRC4C>CFC;BdCKD7CTDBC@CdDFD<CaCaDPE9CSDHCMDJD2D.CUCJD/DKD;D1C-E]DDD+D$D#D-ETCOCMD+C9D2E)DID6DWCJ2_CNF2B=CNC;D0DAD1D8C9D,D2DdD&D3C.CHOcC,D#BcBTD#CTN/CcCXD7DKC,B_D3CHD6D2C9E,DdE2D/D5D6DCDBBMD5D5DVDcE6B[D/D=DGC]C@E,D5D<DECUCZC[DCD(C&D#:VCTE*EKD(CdDTC6DGDXE>:.D5BFC#Ca;]D;C7D3D97.EQD:DFC(DADOE;D8BcCQCXD4CQBHK+F8C<D=CVD=DJD)-]CPC'CTBQD$C-D:DAC4D^AaCFFHCTDBCOD%DPCZCYE.CaBFCOCJDKCVCWC,C)D:D2D,CFC<D9DVD$DXCVCBCX:4C7C<B_CNE%BYCaCXD,CRDaC]CY5`DICPD#CMD6EDCMC*D0BKCcP;D#DDCACQD+C^DOCDA73<D`52CH<1B5PBCAEc>^ALF1CFCVD.@8E.CIBcBPEVCVCLF6BYC0<OG-D`C2CKCACNC*DaE1D*CBD4CTBOC;BJD,H+DIEIE6DDC8BMF0E>D8@5CaD$CBCDE'DOD#I&D'I^B.E8D2H9CbBGE.E,EUE&A6D&AR>^CBG1E-B(E-C=@RC@Ed@YE]EcD'APDLE1@7AH<[CEAaHDE<EXE*C=BPD/DFCPEKCAF-AbBMD.DPDKCdCJH5>$DFDXB;B1E^D7D(ELF>B0B8D`BQFLCABJEWC2C>D2D.E;CQHEF=F<G=A8@[B9C(D5;WCQFBCH5)C)D_D(BSA`D`GZ@+A_C$E`DGBACWATF+E:F(AaF0BdE:BRDVB9IBDQBZE0:LFEJQAOE;C&>GGACF7KE2FCO5I9DBI&C_<0D<C>K=F'C:D+D3C(D`DA5;C1DTE8B0E3DSCUBEDTC1C'DKITD4D3CUDOD#C=DFBcDAD0E*C]D,C]DLC:C<DVDYC[C<D]DID.D#C2E3DLCQD-BXE5D<G-F<C4D7C=E;D*CFAaD9B_CXDUDSDPB9>-DFD#DKCUD+BUD2C^D7D6CJC$C_D,CDC]C;D/C(BMB^E3C%CLCaD:E(C0C7DFB2DMCMF)E(DJC7D*D)DcE-CKC[E4J;ECEDC]D2D[FNA^B@CLDPD`C4D#E=C>CdCAD0EJD'CHE(7Z:9DVD)DNDFD2K+D<NZC.T;COCHDVD0D`CSDU<NBCCC;6D@CZC7D'DMD>C,EYCDDFCM<;D$=;DJCNC[C@IMD0.YD4C:D[E2BAD*HQDUB]BLDaD>D/CdD`E8E+E6A$E$CPDKEZDTC[DOD/7+C`D&C7H5AQCTD9CNCYDHAMB)E<BNCbC1GJD)D[DPC_CTCHCMC5BZC8C<DPDEB(F#DXBBC[IXI;>dCLEKD];VD/D4B%DTCIC`DbD8DI@NHBCbD7DMBbE8DYIXE+D*DNDSBVDKC;D[CNDRB4F8CP",
"D^C>>>D3CJD4C'E(CHD9D,C'D)B2DR>JD=CCDAC>ARI)BcD6BACRD8D%DbG:D#CRCSDTE^D-D/D3D`CMAFCFCXDCCSD&EYD3CNCTCcDRD8BGFWG$C<DCDPCMCQ5TCVD6AbC6E%C7D/DWD]CICID[C_CRCMD^DFCEG$CRCGB+E+D:C+E/B*F&FcA/DA=KDSC>B]AbB]B#ED@`C0D-DKD4@CC%CYD&DLD[D'BUDMD>D;C_DOD_DED<D&D#E&B^D8D%BUCVCVCZF`C,D%CJDGC]D`DAC=COCXD+CYDJD1CNCJC4CKVFDSCKC=E(DEEZE9B`CPD9DcC_@3D8CKC`DYCMDEDKCSE+DXD[DOCCD*CUF*DQECCBD_CGD<C:D[DRCPC-DADED.D0DJD0DTC1DBD4CMDHC$DFBRDFDLD6CcC:D=D4BID9DDD,JWCWCECbCKDVC`DMC'DUCcD(D>C.D4C;CTC]D&D0D8C'D;B^DMD)QN=ZD>C[CDD)CdD`D&D(E;C+COC8CKC<CZDPD-D3E$C5D$CJCODOD@AT[=D`C3BRC+DcD&CAD.>^EACIE,BXCVD@DECQC-@/E;D7CaW$D)C^DXCTCUD:D-C[C0CRD`CODXC+C_CdC_DAU]DTDAD:DZD1DCC/CZC[C)C*C8@6UAD_CUEI44DcD#CPC[DBCXCdC+D<C[DBDADKE5C>@<CQCaF0DCC[CXE9E5C7E#D4B;CcDBCKBaD6D2DID*B2D6B6C;C]CUDJDW>:DFB]@FE4C*<UC]C)CID8DPD#DEM3DUCdD.DID.D0D]BLEPDMC7DZCaGID@DCD.9]C6B_D0DKBdB^D(DI@%D#>5=AD#E9D$DF3cE#B0CBD$C,DRCKC=CdCAD-DUB_I-C7CQC4P9P^7ID&C_CND-DYCCCGC^D9CSF$C,C,DCCYE&DYDUB[CMCHB)E7D#DIAICEBbB)D4C>CLC]D2HB55D2>CBED,C_DYC7BHB2:OCaD*C6D,C>C@Cc@7E@ESBEDICMBOC=C:CLR(D3D1B>B_GSC+D@D1E/DYC/D]D/C_BNC@@_E1C8C]C/B5E$D+<%D,E:DJDCC*CdD5CVD.D;B%54CDC,CdE8C_E8D@E2C8CBDOFGCBESD#C/Q.D)D-CGD(E4DcKWD4XWD*D2D-M8D1B-4QB:FOB2DJC(CGD9DKC)C/D9DSP+CKD)D#E%DaC+D2D$BYC]:`E#CGCcE)CID=D<DIE%D^K&C]CJD4CTDSBNCPDOC,C]C_DFD)C8C9CYD/DbD4C_D<D,DJCGD0C-E+D*I=J8A`CTCWBcD;DJD&CR<6:OCGDUBZDUD+C9DYCYC`C2BQC0L]DGC>BPGSC9F6EJDJDGD<CWCNAYEa@@D0CBD*CaB`@KD6N(=GDCCBD+;cBXCYE7FSD-CKDOCUDLC8BYD,CYD:E=D2A(BUEHC:DRCJCCF#B>C2D7EKE<DOBLFLDUCZEEB5H1E]CdE(E<B]ATBdDJEBEXC<A$ERDRSIE4C`E]BP9(DQE+I.G[ECE(CLFcBLD,H'C]CBDH:EBLDGG>CQDRE^=_DKD,=<AJE)A_E'L;D^ISAMBUH6E>CL>;D:D]EFC@CDCJD&CB=ZD%DRD4CFD`BV@TD2F_CcB(D=C;OaF_C3C9:YD/6(RXFPF(F.DGQMBKC/C:ADAADJH+C0D*DEEID#B8>9BRDABJBHDbOPC[C_CJCNE0D8C=C-C9BOL(KVG*C*E*B$D:EPBdBOE^B_D5DXE9E%BOBKB5BOEGDHC>@ZE:C%C#7LSVALB=EUD'BKG_EJ<bCVB5CSBQE4G5D%E6E'D]DPC+E=A7EOCNEFCaCXDcA2D:E%A_BbBOD9C:CACcC4D%C)DCBXD[CYEY>0RACaC4CECbBRBXCEE<E1CXE6HT>,D>>3CJD(D[C^LBC@E%I(B#DKD8CHN7DDG&C6D.E/D/I$C8D7B:EACIB>F'DO@Y>PG%B;C(C]6JCC;ZE6EDA0D+E9F#D`BXD8DLB9EWDMBWSRDTDCDVC$C9E2F+GQAKC-BYD:CJG)BYB@DYDJD<II;*ENE=",
"CUDKA1E(C1ESAWC.D]B)C=D2C_D,F5BXC1DcCbC)F*EX;>D9D7A&C,DJD$B/E2DNCCMA>-C,F&C2DdD*C0CODEDLC[E/C:D/C3A0C/C:B5BFD6DMGbEaDMDPG'A0E-B<E0EWCUE7@-DYCHCJD>B:B^D^CcBZEMBOC%E@AJAdGO=1DA:RCMSMDJGNIcDVD8DMCbD6BND=<<BRDKD(DJDLD/CPCIE,B6@PD9@QE0DBC(CaD=D$DDB1CCD(DFCPD-E/EF@aC_DIDJB;BYBLDFDODPAL>ED+D%CaC*DJDC6bD(C.1OBJDUCHD-C^DSBQDGDBDBCaBXP#BRBGD=EHD@@3D.D8D8C7=2BUD)D7E0D$C3CYODDMC<CTD#D0DAD)E#>JD#CPBdD)BSF,BUDDCRC&DWD6C7D*D>EDG.ENDaCdDUD==<C0DCCOE6DNCHDLE(C[D(C:C[E7CdD2DFHZOKDbE'E,DZD(JdD6;0C$EaC8C8DYC2A2D7DQ<TBLC=2LCVC=CFE-C0C;B.E6C=E.D=G8DUB^D8D_CKB]F#D_>;BKDICMD)BXD(M5CPBLD:C[DDCSD&DVD:DHDD9LA$/1=dB.CPCXC7F7D<C@C=D+D$CMD*DJCbCBD&D5BGE0HBD&G]D+U0D0DMD@DOC3DID$C8CcCQD[E+C;NKC[C/DMCMR;E.C^D.CYE0CVD<DECWCLCFDHD/DAE%LPCVC3DMD6BWBaIZDUL*DVDZDLD*C-E'D'>KEDD:BMCRMbCGC/CYD%D[FYI%D*CcC=E)DaDHCaCSJICGD4C-D+M8HHC.DQD@DdD@EBB]D2D'DFDACYCcC-DTD9CWI^D&DACQD[DFCACdC)D-E%D'A.D3D4CKDTD3C8K/D;C>CbCBCKD>A<C8F4C%COC`BdC9C'BcCbE)EAG-C`E'D3BOD9D5A2E)D<BQEDD2E$BVBZD+B@C:FcCaD=DHCECRD*CRC:B<C>DdDACbBBD_DQBGEWCDCUE)B]B6CPAFD7CQC`DRH[C>2&C'E>@(C%F9C)QLE,>*D)=YDXCLFOD,CbC%A=D)D5Q5E6C*D@E.G&DXDKD<E.CKC,C>D0DcD[DWC;D=EY@TDRCDE=E'CFCR>WDECODQB8CXB`CTDCHWECCKDLD=CV6[DFLBB;@EBNE6DVC;L@CGE[ADC'D6C>CQGMD0C[D.D&CPD>D+D4CXBRC*F+BT@DC9ETDO81AZB]CSCbZVD.C9DF;UC,CLB^DSD4DOE1CGD:CdBKC`F5CbLdEHCZD^DJCcC'D:DKB;DABcC(CTBUD#IHC1DcC@D-C.C,C#D-E<@8@&D_CMA5D%C6E%C^B/E%CPD]D1CFC'C9CYE$D+EDDKCOB%BKCND`E^C@D4D$D)CRE:D<F#D)B]C<C^D7DOC'D.C$C-CZC=DPC5CdC@CSD_C^D,CSD&D/CUCbCLETCFC`CXDID/D,DTCRFVCDCdD.C@DTD2CRD(CPDTD+;5C^DODT*DKdD@D#DFD8D3D0C@CHD<DIDUDGCPCJCZD>F]DUCGCUD8CBCbD5D.CZD)DbD8CZC^C^CBCVBMCXCPDTDGCYD=CRCcCODCAHD]DM>JD'F@G@D)C^D<DGDYCYF=D'CZC`DYDFCEDDD)CAB4D0D1CPC`D$C`CaD)DTCGD0DaD)E,DdD@C>D2D3CWDJCJD,D*D$CBD3C_CZCUC]CTDDDCCaC<DCCVC9CVCPE:DICGD+E%CIC`D3D:CVC=D*CcCOD:CcCSDZD0D7D:CaC.+#D6D#BZD3CcD-DBCZD*CYD0C:CVDID%FQC*DHDAD%D.CNBaCC7PC;D*DL=QDVD,CMCYCME(C`DZDbC,CZC@6'D&E=DHDRBCC.D;D$DGE.CRE=E#6dE-C;/OD<<_C0D8D<C[B4C];<D`CHCZC@C[D1DGCJD#@DCGE,D(DSHVCFBPCa><7ACIE/D/C,CCCTDQPCD<C;BaD3LODPCJDVCVCRAXCJCJD#D2F$D=EVCaD)C^D5D4C-DDE(DAD,D'E*1;BdD#='DYBBD(C[CCCOD/CFD&B@DXD'CID)CICJ",
"COD]CdDWCHDdCQCHC/CUC^DdC$7_DBCaDVC,D0C7C8DZG/D[C`E&B]B]C8D1@)CJIbD)DLD/D%D(A7D4D,CQ:8C_C<BND2CbDOBbCDB$C#E`DJC:C.C^0dBACdD'D0CHD9D$D=D>FBDBCGD:D@CHD_C)GZCSD6D+CJD#C^CbCOD6DcCPD*D(D4C`CKD;CbC^CMD&D/D6CMC:DLD#D9D8D,D]DOD2C`C+C[D2C-CRCP)dCNCdD7D3DGD%C]D=D&D7DOD+D4CSCXCdCGCcD7CaCOCaD>D%D+CZD'CdDCDGC`D9D;C8CVD,CTC[CAD]D&D#D@D1D:CMD<CFDFD*CMCYCODVDCCYCQDPCSD7CFDAD0D'D*C^DED#D)CW^WD&DHC)CXCGCcDLCcD0DAD)D5CVD$EUD9C^DECOCUC[CSCYD%D4DGD5DFCBDECVCWD3D0CXCXD&CFC%CCCQD6D,CAD#DCC@D-CaCWD/CECZCKCaCRD/D-CVD-CID;D:CDCGD/CcC:CLD7CRCHCYDNDOD,DFDcDFD7D*D9D@D:CJD6CZC`C9D,DGC(C^CTD7Fb>#CVCcD@BVDKDGCHE,D5D)D/C9D;D(A4CRDHDQDJA'C>E7C2DXDXE&C+BSB7C5E&CVJ+Dc@^CcDICXD4D,D7D(DCD%YIC7CPD<Da8,D+<EDEDGE=DDCdCGD;CdCTD8C^C_D@C(BND5E*CVC/C9CWE(DED#C_D5D6D64IDZ=dCaIJEXB*I>C-DJCID8CGCdDDC)CXC:CTC8CLD0CZD9E(C>A:C'D$D)CQE5DLC>D_CCC9DaCdD1D@CVCY;6DMBaD(DED@CcC)CJD&CACNDMD@E0D#DBC6C.CGD=C.D&C$DQDHDKFA1;E,DCC_BUCBCCCLA)C[BYC`CXCLCQD*BMD%CLBYD,C_DEQLE4DAD#C]D.CAEGDTAEETDAD&DK;XBUDBCWCbC8EPE#CNCEENCXF_E(CWBWCbDDCHCQCXD+CcD&D;D<B^BQCTD3CLDFD/D_D_EFCPCbE.D0CBCIB[C:C-CJDZBJDIBZIQBXCQDFD-CKDAG[D`E,E'C5DPCCCW;FC[C-CXDLCcCaCbDGE5CYEaCSC-DCD.DYC:DQC'D]CWC/D`B^E5D,DPDVDFCaE8COD*BLCLDOD<P'D3D$B&C]E'C#@OC%EDCWC0F+L8BED[CCD=CJC[C;C6CWCaE2CYEUCLDSCFF*09COD&CNCMD=C7D4H>C3D8CUCaDGD8BKD7DaC7C;C0J-C$C'D+CbBPC+D;B^C)E/W1G]E'G,D,E&DCDACQD3=KC4CbDdLN>BC2D7D'D/D(D'D>CXD&D&D:D>CND+C:B2B6<&D.C7CUBOC+DBC3D,C.D;DHC^DXCE@6CJC6F'PDD8IdD<FDD8D-D4CDEGDTC*EHEOBdDaE-CED;BKF-DWD1CBD&D#DYDZD$C9D:E%D)DYC`D&>=D>CaD9D6D>C%D/CTD5E]C$=7D=F,D6DbD/D,CJHK@S@GDSCH7FAVDEC'D,Ca<&<*CLC:CJIZDFD4D5CE=CCdDKCEC:A>5[C9CQD)B_CK8GF.C>CVDDD&CdC3CA@cFHBOD/CXC(CFCZC:DAC^DFD'CKCbG8DFC1CXCCCECGC2CcCXD8DUC:D.E[Cc/WCXDFC0B3BLC*CDD2D&7bJYCMCdD,D'C[CZBBCYEDEKEVD6CBG2CJDJFKD1CPCDDCE#D&CWCQC/D<DLB_DI:JDQBNC1DXDTCQCXDSDHC#E5C;D]BXCHC/E[C(C/CGC0D_C0C:C-C#D8D.C$D.CbCLD=DND,C(C$C5DLT0D8D5BYE,D]D]CZM`D%DQBGCbHTD+DWCaDWCcDFJ+CbH:J0DdDFC;CYD`@7C#U5B]E&C'C`DADBCZCUDJDMG&D-DVD<CLDBC/DBCWC-D(CKOZB1C2C5CPC[CTD4DCD1F[CKD0BbDTCUC7D2DECWDPD4D5CJD%DOC6C%CHD(C_C:D*D)COD4BVD`D2D-DaBZCcD/C9D(E4D$C,Q@D%D/DDCKCUCTD(=)D=BFC/C3B`AODbD%D2",
"A:D+C1@dD:C4D^CZCAW^BU8.D7CNC9D.B[D>CZHF>`DIC5CPD(DED*C`C2D%CIC=D44JD$B9AXD`C_E.C_D$D67B@JH;DFC]D&D:FSCOBACXD:DUD(ENCQD:DOCMGOCLCJ@_C1CdCZD'CSD2D;C@D^E.DXV_D2C5CMG/@4E0E.C#DbHPCXD6CbBOB5CcE>D;DTDGD;DQ9&DEB3D,IMCZCB<VDSD`I>CdDMD/BDD>D<C.D8D<D,D(MFDCCVCMKUC*CEE4D55YF_FEAHDGC]CO0dF5;QD:D6E/CNDIE8D3C>BRDHE8D3F5CUF'C4D'DXD9A&CREJD,CP4VB;O[BBC5D'C_D:CXC$CMD2D0CVD-C_D@E/F[B/CcCGCYD<D;@_D1@*CCC<D*@WD2DCBCCMDHJcCBB]G-C5DAD]C=C.ABC$D(C8DGC4B>D-@=D/DBD'D@HFCcCEC]CUD,HHBCCNFSCZCGDQG5EUFND*BOC_E/B2J%F(CdBNF;ELD3EGDTAUCdAXAS=NE#E1G*F2F]@SG>CLF-C$BXAXBaCULT;LC)AdD0BWBVBLJ'DKL,D6Dc@WC(AWK_D%Ac>KCIBDBbIKB58aCRDKB2E'H%D;B)E-AYF6CBA(BGC'>&G5D#B5F4BO@G=)DaFQB-CVD]D^B>J(HOEGAH=d@NETFZB-C3DbCFE*C,@ZF%E4CaF2BcEWAS=GG$F-E:B*C$D%E<EcE#EW<T@CCBDBEFD_Aa@RD'EGBIE$DEDE2ZCR5dD<DbC[Da>ABCAYCEE&>&EIH#EGSdF)<LDWD[IKE,A+DNEBBNDdD%C5E;I+F3BFA8F.G#IH@SQMDSD4BE>M=$D,AGG#DPAZD/C'><DXBTD1EAF&E0EJDZBYPCDPIPC_J_D.DK+aE5CbDBDXD(D6D/B]C5D5D'C6D>D)E5C>D<F^D$D%BRE-C`CJD'D`CED.C^DAD:CRF[CPCdDRDAC^E+E)CED%DdCKDBD^CACBD/D$CbD/E+D;B%AUE4VRD_DDCKCSB9D(CJBQCMDMCFCdDXD_DJCbC9DGE#D+DMC:DTBVCFD%D)C>CZCED*HNDSD5D4BND2D_D0DTB%C=CRC[D$EJDCCLDdC(C9BQBYE8E&CGD$DAC`C,D8D$D/@4BaC1C6D7D4DZD#CLCYC`CYC]E=C]C+AVCS<GD6CFDGCWDCEcD2C;C6;UD*C5DDD8CTE2CTBMB`C=LMCMC[C#BLDXC6DGCWC0D=C3C0CDC(CBCaD/DEDcC`H;CbDGD2E,EPCC6-C>C&CFD,DLBKCYCSE#D.D2E2D,D8DNB<D9C6C@CHECD1D<DB;MCKD%D$C1CPDNE$D=CIBbDBD5RGD&E)D@D)D:C&DAC[DDE$CbE(DcQ;EIE/CQD:@=E4COD8B$BME86RDJE#E.D'C(GKD1D$D<C7D.E+E;C-D>CCDNDTF,RTD/D:D;CbD3D/C7E7CTB7CXD/F1D'CSCRD@E,D4D/D:CODDD[CVD[CUCLCTDQCKCUDLDaBVD=CVDLC9CSDQ8PC/AOE1D'C5D6E/CCC9BOE$COCFD,D6C[CTCWD)DHCaC#DUBcD6D`D;BED8ROD<D)B:C@DJCLCRDHCbD=D%E9C5C/C5D)C]DACDC^CGDMC&D$BZC[DADF5ND#CYD6CACFDQ3NCNC'C<FUCQC:CMCIG-BCD_D]CLBXD9BNC_81ABCUD3DMDSC8D*CECVCAD-CPBRD%CED8DICZDJDKCSEXD3D<C&D3D/C1C]DPC>BKD(D/DQDaD2BECWEFD(F;CC83D>DJB7CcD[D1E+D:D-D:D92UCIC[DGD1D3D@D)EJCDCd@-CQD2CUD(D=D6CUC`CZDKDODSD`CLD.D)C:D<D&C,D+D.DADMCOC[D6D9C+E2DJC=DRC>C`DcDHC^F'CID_D)D#C]CHD2CNDUC-DcCCC[D#C#CDC`DLCEC0DBD6D9CVDRCbD$CPCREYD.CUFdAHCICPDKCGD$D<TUD'DICVB8CPJ0DGCaB>DLD1[&JVEQCBD<DABVD7ERF'D5C>CdD9D+DPD4EPD<C.C]DH",
"7)DAC9D;ACD*D/D>BXB(E;CJEYC%CPDMDIEC@HD-EFBaEGD`DHF%B%D-BcBCC'D(D1D1B8B$DYAAAKC0BTDVE[E0BcD&C%BPD<KOK@DMCSBLC7B[EEKQDWK2L(A_D&CJC#D'C5C+D4D.EKC&F`C]N7CPC_CAB^ENE#DTC+GNDVG8AUK>F+P=EUEYAMC@CU>-M^BNAaH'EAF:AWC+6AD)DDCcCQB#EdEdD6H,D%EdCWC_McD@C;C^C&CIF8C2A.D_HIB6EGELBXCCF#C[EM>>F:C_D/C=BSC*<NC#E0CRC(D,FPDBC^K$C_D9CdFMA5BJD)=5B_GcD/D$EU>]D%9ZDJBACRE+DUD<CBE*BPC.CXAW@9C=F/C1CRD0HUJ97-E3D0C5B_C0EC@FCLC/E$C'BMB#EdAWC0BDGcETAX<cDDD3D%C=O)D#D<D1CCD'CdD%DHCODDC@D&D%CXD'CbD4D%CZD>D1D*CYC`DJCND%C/F&CFCYC_CaD8D+DACRH8C6D%D,BSDcDCD1CXC&D&D-U>CSD&D4D0HUCdD-D2D]DFD9C]E1D9D8E+D0D(C%CGD@CVD5D$CcD6D*D/DADGD*D1DUD4CLD9CJCMD(O,D/C@E'DNDZE$D%CRCED@BaD/C+AECSD.H&C0C<CRDNCRC^C^C`CPCMCPCHD+C_D#,/BbD(D&CcD1CRD*DID.D*D.CXD]C=DRE$7'CGD7CLD1CQCXEaD,D5C;D+D6CQCYCSCaD8DFC,C:CHCEC&C_D%C+D5D&CJD)D#CED@E5E0CKD2CJDFD-D4D%D$D1D[DPCQC/H^CdCaD'C[C[F*E.F+D)D%D,DQD+DKO]DLC:D@DMD(E[9OY+C[D7DbBVDZD&CUCED&WDC_CbD'D@D0C]D=DQBYD'D8D+D;D2CVD6CRDJD>C@DTDGC;DNCUC_D7CSCAD7F/DQDXD9DCDKCUC5DFD/DEDdCZC^C$CPD)D&D$D>CDD#CaD_DND'D-C[D,C=D&C0E@C<CKCWCcBQCcCVE#D<DGD-D'CMDcD8DFD6CMCZCUC@D8D^D<C5DMCHFIB[CcDbDFD,DBD8D+E;D+6WD<BBC3BNCOC]D,C]D*C_CND$CZCcELCcCPDNCQD@CaCNCdD$D,D;D'DSCBE+D#CDD'D3DCCaC^CZC0CVC6CFCYC`CHC]C,CNCLC^CXDIBKCLC5D*CcD:C`D(CLGFC=CDD1L,NGCXD*CYCLB/B2F,BRDJBXN+EXDKA^E'EYE8ECETCdCcC6HDAYCdBHIUCA<JO:C5CBB2D&EaEQB6D+C%C6BY3>EGD+G;B(E'DND/53CXM2N8CSE6CHE:K^C'D:D,CPF[E$@@E*HTE/C)CdD^@/D3C]FbFQD7:&D@>RDS@EFXBQCGCKBIP@H[C@D@BUCKDcDEA^DSD:A<B[AICYB1ENEP<_E+DSDUE9NTD@B:C5=OE.7^E>AZEA8UDRD.DUDEDSD8CLANP(B[C=D0E&CUBHP%B3EICSCCG*BM>;DU<dC'DHD4DEC4COC^QTHYHPD@BWC=IPBc7>BCCFD*DcC'BCC^BDC'B*B.E]E]E7F5DIF'C432M(@8D7BZC2EVC6CXMTE)@<C0CRE&D=DSD*A4E,A-A`CP9@E3D8BXE0C]CZB]CcDP@5D(KcGIJ2BPD>C=:^D;D;C'CPC2B9DACICQCW;$DAJ=UB:ZC]2cDDDHCLE$E=EACYD#B]GSCaCID[DDDJG7C_C7C=CC@`B^D*C<C@CXC6D8C>E1B`D=B@DMCVC]LLD%E8C<EBDRE4ONC+CDCZAKBQD7BGA0CFKEDLBUC2BRC;FQDVD.DSD$HLH0D0C3EGDWCZDSD9D7>cBbD+D4Cc4]FJENC&E/DNC+A6MPB.DcCYE<CbD)CdDaC0D(B,C2CRBbBcC`C<C]E'C]E7CVLZC)C]C2BcCFD,C8E/DDC[EPCFDc25CBH3E.D0C<EVBSC;CPCPB(JMH;C6DCBPCGDIBGCWE#D=BYCED;C2DdCdE3C%BBD'D7C_E[BAC>DSC3CYCbCFE0D>CRD9A@DBDFB6B^EM",
"=,E3C]D#CXB]9UCaC]Cd;+CXBGCRCBC&C4COD:D/C5CWD`FJC3G<B/D$CMCED6DQD3CHCMDaBGC4FIAZA`DXF@AJGDCdGHE3B6AN04CZC*DZCWDbDACcC[CQD5EHCLBKBbDHA/B(BDEaD&CV6DCRD-DTBcB9C_ERDBKAA_D$BXDCD,E5FGC3CQCUDPBFBcC;DBCUBWDHEAF5DcEOEbCdE4DXC'CFDD:]C5A'D*D1CMC]C#C;A8T8CNBQE-E&C:5VD-C*CNE%CaEHE7DMDAB[D.BdR4BVCWRUE2H,D(CIDGDMC$C'CEC_C2C=BRCND;D<H4E1D0D:DMB;HMAUC^A*B5D2D5@#CWCcD;C(D8ECBR@JC<D%CMDJ;YH1CJCMD#CFCbDKC&DBA;D:D4D/D]ARTPB7@ED)D@D5CA4BD#ISD0CUFIC0C[D/EbC;B`D'D%DICRD]DBDEBQBUD5C%CJE#C0D_D>E7D&CLDAD&CZDBC&E-D5C[DRBWDACDCWCcCCDQF%DCC>A^D,E,CHDKCDD;CHC*E2DZAUCVD>C7NdD>C8B@LKC;C1D4C<>MC^CQD`BMD;D@D$<<C&DID`C&CUCIC2C^D&CODPE#D$OLDWDcC1C;D#C`D0C&.5C[AaD(L/BAC7C)COCSC3D<DJCVC`D<CTE+D%ARE4DXDIC2D#CFCPD>CKD6D`C/CECaCYDZCZDNCNCbC5CHCND.CDDZBdC6D4DJE@C_C,D/@KCXD'C+DLC`CGC(D3D]D5E2C^DM:1N#CJD&DVCIC9CPIYD_CcE2C7DbD%C/C5D:DBC@CXC>CHBbDYCGGaD(D6D#F=FGCMCCCKCcDEC^C3D/D8CFDRF2.G7;B^C:D+C>DEHECWDT4YC9CcA^C_L+D0DJCbD+BSCKBPCUC)CPD1ALDYC;DYOJD/DWAAD_CIEECYDRD;DHDID=CXAA=RA@D;E6CADPC4BWODDJD6CQ>HDTDdC]CRS=DAD+DED+9-CKD1C]H-D*EMG&D7E%EADPBPD<D4D8D&DKCLBTD#D0C_D+CcC,;RC/D^DSH[E6J;<VC^COC[EBD)C,DAD^CdB88aBND)DHC9E<C,CFC[C)L4DQC4BVBHC=C>GVIWD+DZD5CHDH>OA^GFCaEOD*E6D4CRD,M%@'C0H@C.C_CNCaE*E%C8D:A@C[C]E;D@CJD<CWC[D#CGE-CZF,D;Eb2`D[CcCDC[E]D4D#DDDHCdG.C&D4E1C_HZD>DVF>S0CcD(CP>^DNDIDZCUEVD/CLCSC)CQDYDVE.=%DVC4DEC%IUCCD/C[CVD3COD>D#A2C`CRCZEOD&D=H)DEDAC_C=CNC`M$C4</C8BYC2C^C[B*D4ERELFMEND#N[E;@bCQELD9FMGODDC_I)8#DdD5E6CaQTC(D5D%C,>R=3CbCNDKB^C5F+@'CCD3D2@_D-CEB&C`E5ERG*C@DZCaD,D)CPC^CED$=-D'BCB$DBCQD0COC@EZCZCJD3E'C9CVD-C8C#D=D1C,E&C#C)C(CUD(ACD+D4CDB7DPC^DNE+CPC3CYBODIC5FRCOC]BGC^D[D(D;D<DPC:CdE#D)B_C<CDCGC`EJ1cDOD%CYC>DME,D3D=CcCbD#E5G]/7CbDZD6MXBSD/CJDSAPDFD%BKC@DZDbC;DcD`E/H8BPCa@TCYI,CZE>E<D8CACIEFD;D2C-A`D%DAD)E@C`DIBZELDUBAENDDLTD8E%CHD>AUK%D#D7DEBbCcEFC37dDBD3DWC,CNB3C#CRA>CcE2D<BD>9CEC_C5R<EKBKD0D.DNBRD+B;CBCOFPH)BOE+BcE6S+CMECDKCdEMC0C0CLD4D(D^D(C2:PBPC]D$;3>.OAC>D(DTCSDTCdD$B9EXD&@I>SBLBZDTCbD*D-C$CJDBD<CQD2D:CIDUC@BLCZD_DDCKCC@ISDISI5E8C>C[E%EBDZCEL0D5DDAcC[D]E*CPC7D5B;E3C,E.ERD1EIAFCVBXCRBcB8DdIAA#E>DLDYDJEWA2F<CDD=D#C&BRCKBGE@CK4'C0CCE2FBD]BMC]C.DF",
"CADYDWE%C:9LD(B`DVE'BXDSE(DLDOC&BcD(CUDID#E6CZC[D]C*DcB_22CUC=CQFPE7C6F0CTE9BAE0DcD]B1PLD<C>B4C;D%C(DJD=CCCPE*CRC+CBCPARCWCQDCDIE9E8HKF2G>DNE/C@CPC2D#CZD:CQFCDBD_2BEKG[BKDFCVB=>^B`D1D)>aG_52;:C1C'D3BOC8D'EAC^CVDSD+J6CZCXB4CBDXC$D-CVCCDKE'CX2GC3D'CCC4D<DXC[D*BaBIC-C4B#BREVDNBVDPD%E-D,BFCR/U=>C,=-E#CVD2CEDHCWD+DbD.E%7=@]BPC`CKC=D<D#D'D2D$CWD)DDD)E$DDDAE+DOCdCOD%B<MKCbCWD&NACTCQCLCTD%C/CaC]DHCFCcDLI4DX@aDND_CXCcDOCKCSD$C:B;DM>AA3BMCCD2A3CWEdD/G-DBAcA.DSD=C-CJD*D_DLD2D*B%D/CZC,CMBJB]C6CXBZEZD&D>F8CHCNF]CK;WD1XYCJ@<E]C`C:DLCUDPDWC=C_DED<CWD-C`CbCcCNDPD$D8E&A(BbD$CACWB[D+C`SKDOD/D9CbCRDKCWC6B_J)AJE$C>C>CJI3C`D^CGE/CID=E(DDD$CEC]CI4=D/C28EE)O;D0C.C^D@DSD:CDC7C9C3C>CND7CXA1C^DECVC0C2E`EJD/C9C/EPD:E5D%CYD(EMCbD*CJB8CTC_AYD'O+G(C.DGC^E$CTB#AJDTC6MX=JA9EQDMF(CdF,9LDbBOD&B]D%CMFJD<E<E)G/D8DDC<C2D)B]F<O4E3CPC;E;C:CADGCBD`CUE7E9F_9TC]E4E$C]D/EECDBGDDAHFJCaD=C7D9ENC0E:CGBc4aCbDEE2D^EDDSB<BLH$D$C$AFDKEHDHD*CA9YDE5&DXIRD@ACAJCUB>559JE+DEF4C9BTCXEZDEELEAC=E&G)E:KTF-DcE<D;F.DDC:I=A_B:B[D'D4D&CKBL@6ABJLQLCDB1E=C_D3B>C`DED'D1B^C)CHA3C^C7O/EJD;EaC7B+BaD3D2F@>TBUF#FIC9AYDAEMD'E`5$BXE/C#DFB4D6KLB6CHCaDXCE@)C=ESCLK;EDGWE9D]CJE9C<C7KHB/D4C]C]C:C6D4CYD0BaD(D2D$D:E(D4C@BcC`CTC[CdD*CFCCDPCBD&C`BVE*D+C`CSDPB.CID$D1D8D3C`CaEHCBD/CdBND%D_DSCRBODTD4>cC.D<D#GCF:CYC@EQDWCZC[C6D)DAD=D*B,D<D0C4D&C[E)C6D'C_CMD(E#A_D)BW#$ETCcCLC]CGD1ACE0C7DOE&B&BdCcCZC[D7A=D2CRC%CACdDdD/BaD+D[B6D%D.CUC/T_EKD$CUD&DWC`C8D3CUCNDKCbCVD#D$D)Cd@YD*DMD@D^DI3[DDD,D7C@CaC7D%D(C,C'D)B.CSD0D@C[D,CcCTDICFCYCYCWD%D'C]CDD)C^C4CWD8CWCKD<DNE#DRCdD@C]D3D6CbE+C9D)D(C[BPD%DNDaC`D#DTD(CdB*E5D6CBE9C0CaDYCWDDC`BED7CcE(BBA-CYEFCQD3G#D$CYDN0*CWEBCcC;CACFDcD0D0CCTFC_CS/PDKB/E3DcC)BBBUD8DPCBB=D1CYD8D4DOCCDEDIC;D;D1DGCPD'CWD'D8CVBVD,CJCNB(F6B@D(CXD.D=D/7SD8D9D>>$CECXE;C`O$C8E#BLF5F_D8>EDQD@D4DXDID*CJC8C_D8C4D5E^CYD[BK7-CB@IE%E+C:CL>ID+C_B1=OJ-CdC-D.CHCIC^DHC]D'C`D-FJCbFRD9C_BRCQD(CPCMD%CJD(@UC9CcDZCDB4CDDXCTDJCSB^BdE6DACYC]C^DKB%D>CQC8C(D:DWD,E,DXD-DDCND.D7C5D^DADbDUF'CICXCbC(C_CND5C2C`E3CVD`C_CTDKD/DYF`DYC8CHC5CIB)F)4$C=49CQDDCWC^C'D2DCD@B5D5B:D&D0CMD<D0DLC2DODdD+C$D8DTDNB]D=DIC^D1CUC%DZCLDXD0",
"CWD$DCD-@TC0D*C6D@C`CAD[CECQEED=DGD9C8B,CPC=CcCLD)C27VD6D-D>E'C8CdCOD24NC09*EEDHCHCaD:^#DXE.DQCZC:CKC0DJC:DRD0DME)BVD^D;CCE)C[CRD#CHC[D#CQD8@VC7CbC5D7CPC6D.CYCVC[CdD9ECC^F*E&C3DaDICaDCC^C`DZD'EHC=D(C4D#E;D-C:D1C'C*C7CDC7C>E$DbE(C`SLD7E$C)D7A>B:D=CHD,CWCaC/CZC]D1Bc>GD:CAD2CSC(BSC.CFDGD8C;D(C1BaDCBMB&CXCME=F$D.CJBSC_D%CKDTXNCGWHCUD.F`CZDSE63ZB&BcD%DPDED_DIDAD9C+BUD1DLBQD<D_E-DYD]D4D(DND7CLECDKD+CaC>D'CED=E(AdCFCODPD/CLC_E3C+C,D0DTCTD1FFC:DbD3R$C^D:C>GRD@C#B@ECC-C:C@D1A(CHA1DDCID/C^DaC<EEDcDdD4COCJC6DGDDDAC*D[B]D^D^DSCNF-C/D/DPDID0CaCID7C7C8C/C8D;DNC3D+CYCOC`C[D,EPD*D9ENB^DFCLCLCPD/D1D/D1D_C9CYDcCJD]C2E*D+CLC1C1C9CFE2CUBRDKCXGMDWDLCQD0E#DWDcE)C+D'C'C%DCD_D,E,C0C[GcCKCMCZDNC$DXD.D>E1DFD[DEDABVGWD4D4D-BO-cBUBHCED8CcC;C^D%D5CIDCC`CLC[@WCVD2C@D2DPD.D>E&D$D+DLCHDcD/DBCUBSDVDFD8C6A]CJDFC:CTCBDTD_D;D@E.DBF7R#C^CKCZD;C`D:@/CRD$B6CRDDD'C_T]DNC^DZC0D$CGF)DJD'C]6'C>CSD>BQEaCWCGA^BLCTCUC)>UE1EUDWESCBD*CUDVC#C]C0DQBK<+CcD.E4C/D&CJY'E/CPD#A`E2D%BFE#CMD,DGCUD4CdCXD#CYCMF2D$B^BJBRCHD-C`C^D4D*C:D2H^CBC_CNCBD]D8E'CDC[C'C7CJCQCaC>BCDGDSEGD%D,C@D[Q9C9CYBOCTCIC]C<D-CRCCE)C6E&EMCPC1E'CdC9D9D$C]CQDGCRDID:CQCFCZD2DQCVD9C@CIC^D$D3CKD6C^D9C_D9DCCQCQD5D1D%CBD/CZD%D#D>D2D=D2CQ=CCOD3D5CNE'DBD@D2CBDHD8E3CYD(DID2C^DRCaD;DKD:D0CLD$D9DJD=D4CGD)CSDYDEDbC3CHD4DUC]CHD@D%C_EZD#COC_CHC[C]E:D$C9D4D5CWDACbD1D2DHC>D1CZC0C[DG($CCCHD#DVB[D4CKD'C$C_DBCRCdCND(CKC6D.DACPDECLC^D;D*D7CcD+DUD.-XE;D&C^CAC/D5C&CXCcC[DFCPD3DFB<D&D'D%DADECXC8D0CCC4CFCaDaD8C[D(DDD3D+C*D%DHCYD4D)D=CZD&CZC[D/C]DDDECJCND<C_BLD*D-D2C[DHDOD#CYCOD3DLDKE<>:1BB<D)D(D-DLWQD*D>CQC^DKDGD$D4DGC*BICTB$6)F]Cb9RBJBcC`DLDXBPC^D1C2BdE&D#E*EGA(A+DSD/DYD7;=D4CMBTC2CcCJCZD.CbCVD+DFDHCSCJF9D1D^D)D6B<CIEcC5;^DPE)D)DAC9DCDAH`E[CTP(C_CJE*CIB`D0C*GFCKD1D4CVDdD]DPD%D(D^CBCbD=B^8SBJCQDJCFD-E$C(DNDcC_CGC9D'D)D0CWC0D)RHC(C^C+DCCPC^CQD=D+ELD#DbD3CJCJC-C7C'E[CIDDDBDQC<DFPQD(ACC:DSBSB[C'B[BEDMD&G8H(DFCHD$E%C1D*>FDFCZD/C_CQCXCLBVD+CQD%@-C[DRDAD)CTD(B$DAC)C2E5CKD.D&EDE4DUKcE&F`E^CQC^C:DW<KCOD>D,C#C2E0C7E.CEC)G&B]DGG>AZD7=TF4GIDRCXCVB]B]CcD*D(CMCRDWDMF(C>EPD5DVD$30D6C[DVCWELD2D6D/BKDMD9EUD6C@CY<HC<C6CaBZC`B;8]CEE6DbCUD1",
"DLCIC3DdONBVE&CLE5EIDQC0CBD-C;=Q7,CSDEF'DVE-D&C*CIEND,D)CAC[=VG;CBB5C3DGDO@$QJC+BWC:ADC[CXD4BUCQD<D2D'H8DFE&C9D&D6B`D4E#CcG8CYC7E-EQCSC<D9D4DSD3CAC:C1:#D1HDCUDJC/VVCVCQC3C^E):(B'E.CVD2DMD7DdIIASCaCPD8C>E0>QC5C)BXE(;:CMCDBQD<D#CID^CcCaCVD$CLE'D#D4DACNCcC_D/DNCJD>C8C7CQD#D%CWCdCUD-CMD<D*CaC@DID(C`C@EKCOD*D(D;DJD;D'CBEOD#C_D3CQE4D`D8D,CQD-DADMCBD:DDBQAEDGD*D7DFD'D3CbD+DDD#FID0CYC(CEC_DLB4C+CDD;CBD.C`DGD0D:D*CXD$D9CHC-D'CVD%C9CcDACWD7D+D,CZDBB%CUCL]LCWDVE;C@D(DBDWD(C^D'D)CbC[DBCZCYD8C]CNB`D1D9CKC`CFCZDOD&D7CTD'*;CFD-E5D8D&C6CID5DLCJC9D-D5D$D1D+CPD)D#C[DID0CSC@CRC/C0CIC_DIDKC7D=D=CZD/C&D-D6CSD.C[E%CJD0CJCQD#D)D5DcCUCAD8CYCVCTC^CWCICQOOBLC]B@E&FFDBDAD*DZDPD/CPDRDdDXD+D[E]D'C<E*BZCPE4:0D8C1D8CNC9C+DHDXBJERD#C%EHC>CCC8C0DWDGDcG`E)CRCCBHGAE'E0=>D*D%CGCaBKD[DIE+L9B9B5CE6XDUCAL0E*IFFCDHEaD5CWD-C`BS@bCYC0D5CQC1D3C#DMBDD,DKE);KFaA0CZCaBAE9BBDRC(DR:ZDQC#B/C0BcFKDQDOEBDIDEC>BLD]BMC=E0CSBGCdD8DTDDD-@YC0BQC;D<NdEQCICPECD)CaD$C1PQF]B^C.FcDIB,D2@^CGE,CFCLE)E9CHEV@S76B_C7=;8QEMB6C]C]O)@VFBD`E:B6C8EGNCC-I9>XAUE$9#B>C#DMD)>,C-CRE4B;D/D<D/CMD'D'D8CPBTC>DDDZIGDND/DJCZDLD9D'E'DcD3DbCEE+D8CGDGD:CBD'DLC`DACCCMDEC+BUC:DIDGC(CEC<D4C^DWC:E0DbE1;MD>DBD9F@CBD&CUG+C*D,<'D)DDD.D'D=DBDID,C_=QC^EYCWD'8NCXDYD=BdG*CTC`D<C:C^D<CEABD(CHD-E<FLCWCHD-C.C_@TDHDDD(DFD)D=BRDGCcD1CED>D2C%F-D6DZCbD4A%D#DaFBDYC'C9CTD8D;D7C%C>D<-Q3:CFDED,CLC^EACSE(CcC^DNCECJCUCTC>D@D,D'D,D8CRDHDOCNDLN8D;CFE-C.C2C1DBBbD&<*DABKD2DKCKCS3GD3C[DLC^D/DKDcBSD4G.C5@bCPA<E,C7CZD)G5E8DcDADIBODMD>D$D0CBDFD,D9D<C]D+BcD+CPD:E%B4CZCUD,D>D4CVD9C7CXD8CZC5DHC*D>CaCdDID.D.C=E7BND;C3C#DWD_E0E^=TDQD2C:DTJ]D2EED=D2CdD1CDDMC]CFD2D@MND9DD@aC_@4CdD%D+BRC$D5CDC_D0DCD@DLDBD,C8CUC4CUCdC3CWB3/;DKCTD3D#D/CLD4DGD<G`C#CQDGE7D9D^EWDMDWD,CCCdC@C-E(COCHC2D%CZBKD,C_CLC>CCDDCEC_C2D1D9D.COCWDcCcC[=YCWD,CZD6C=D3D7D=D;DHCNC^D$CYDICYB(E1DHC>B2C)C0DODBEAA+D9:JC`D3CVCPCY8$DT>>J7D-CODMD2D<D$D'_JE,D#C^CBBcDNC.DAC:D3CID$D%CDD4DX>WBOC3FYC(C9D&CaBED-DPCQDJCdCWC<D8COC1S;CcCa.:BbD+VFCSFLC<D*DSCCCDCbC=D0DSC=E#DWD(D7C,EDDRC+FdC#D>DQCFD.DcDAD6D0D2C:DIDLDCDBDcCYCLCHD:C>CGB`CaDIDYDED+DIC;CJDFAED*CAC@B_BWENF2CHDFCOB1DICWC_ADDNDBE3CA",
"CCC]CSD#DBC1GZECC=D-D'D;EADXAKE+D@D(D^CWC;D3CbC9CVCZD)D]C8D>CDC]C`C>D0EKD<AWD6D/CRD>CDCGD4D9CUD@DHC0D.G`D$DcC>CMC,R=C3C9C.CQD>3+CJD6CYC7D-DTCSC`DdDTE'CJCcDS2XB^D>D6D(F5D8C<DUC-C_D'E$C+DWCMC]BYD0C/DdD3D1=7S8I[F)DcCRCFB_D^DCDDC`DCD2CMCECKC$C.4.E8D(C]C#D0BSBW<VALE/DVB_C1D2CbD*CRCGE6DcEALFCbD,C]DMF9C5D>E'E,C>AVE*DOCbC`CSD$DCD,D@G;C^DMDcCcDSD=H)BSI#CED(DdD-C6D,D:FASID0CFC(D+>PD*CTE%DLMJSWCNCMD#D=DFDSC.C4CQD&D8C^C]AQFTD#D&BRD_@NCRCd@6DGD9DRD%C>D-DKC0D/A'BG4AC^D+C;C]D0DMC_E,D#E>E%D%CAC&CMCHA8D7CBCOE_C:DCCFC;DPF4C#Cc1[BaC,C2CcCWB)GPD*C;D*D5C&C/CND%CECaBcC`E)C0CCDS4WCMKZC2DFC4CYB]C3AUD'D%D)D@CbC^H/C/DLFbI4E:DHCT@,CRAUG4C,DID6BVG,D<E0C=DA;3CaE<N>D_DICICND(CEDCBdD=D>E7<RC[CMDaC,B@D`DVB2B&C&D>D3D9B5DLD1DJD1BAELDND_J@C,CTBcH=D-C=>0C[C2BODdD^D[D4B@C&BGDCCHD5C$;]CKECCOBaC/CQDDC`Q.CZB)Q`B]BUDO;O=^F5D2E-CSD'D0BYD'CFE]A^DHCdFBE&Q=D>>>DAF8DCD]F0Ca@aBDHV<4C*C@DCD#CAD2DWC@C`C^C^GGCGE9CbAdC]DGCbE<D,CGE&D(F0C*DRCCCFDID2DPB_EYBcCLC8DFC<B9BXDIDZF6C.E=BbE;G)A-ELB.CbC0D'C'D>DQDECbCcD'LZ3KD)DHD1BZDRD.CdCNKZC7DFDECPD,C;D2DPCJD>C)C_C_CbCOCCD3D7CdD*D5D)C]D)DFCZD3C<F=C:C]CcCbD3D%D+D/FaCXD$D+B^E-DCD3C]B[CbD&Q'C[DVD2C`H&D0D9D7DUD9D<CYDHDHDEDLD*CPCICTD(DDE*CGCXD;CYD.DTD]D$DJDGD0CUC`CRD%C^MID0CADKDIDPD]D*C[C@D=CKD=BZAMC_CZG;C#CMD*D[CdD'CQC[C=C`CLCRCNCSCHSMB[D,D/CSD'CPC^DWCNCNC_D:D.DID;E*[ECYD;CVDCCSCHEWCZD.C9DFD)CBC[CRCQD@E*C'CGCBC@C,CUC`C0D7CACaD4CQCAD1CDDdCXDGCOD@D0D>D,CID0DLD-CZC-H2D-CRD3CXD2DPC7G,DBD4D1AKE]AcD7=_C/C4AbD>F;DPD[D_C;E/CKA)CID.AMEEG2C,B+D[=Q@aH&D)EXDOD'DZDHD2BSG9CMD(E>B(EKDTELE&EEBQC[E-DJE.B@CMBXC2E.A`C^BBE-DFE5F*R/CRDII4E*C*AdBWBDBUE->dBZF6K2F%D_C>JBDHAPF3HXB;DSHKC^B$E%B7BLF*DUB68J><9]CWDIC]D=MDA@C>B2CNCSFOC7G/D-QCCZH+C/A<C(C-@AD,E'2PJ;EOEHCRCUB8C.E&D:D)D#B>D.FZD)@TC4C6C&E>F1BTE=DHE]DcFdBcH%GAAQIGBWDLC*@S@GBXC1E:F:D`F7D`CPFDC3CZEJAFE*BXBCA=DJDaD(B6IKAJCPBLC>CTKa>)D7C%BMCXD%CHD@C:D,C6DMDVDLE*DDDIDaAWD:D(D7D8CZDECUC4CZF,C;DXD9C:AIDBC]FDBXD,O8D^C:D$D8DAD*C;D4CWC1C`CZE)DGD,EHDCCLD7C;F$D#C_D%CYDGC>DQCcD9CVC3CQDSDIDL@ZCTDMD3DBCdDHC%BKDPD&C9D,D4C4ELD51<DNCVCSCJEAE8COCYC^C^C,DUD6DBBWD;D;D`D)CFD7C;D2D-COGNFUD<D;CRD4C*D_=-BbC(CEA>CdD)D7D*C1",
"DJCED&B;C_D^D%CTD)D8D/E7CX@HD1C`D(D5CAD0CTD0D*D1D;B`D*XTCcEYD1D.D(9bCDCOC+CNC.M4DYCVC^C]D'D]C1C(DHCbC9CYD)DIZ.BaCYBGCcF1D,DGCaD%CWD%C>C*INBHDBE>CSCbD=E=G/;.B>CIE/E%:,CN>AD@C_A+G9DAD.DDF#BE9XE$C:C0E;BcBHCJE,FUC`A[D)D;CL:*CHEZEYDRCAEXC0EYH2FQBOBaD'IKHBD3CQCUC]@cBYBVFVDLEJD1G7BAE7J,>TEZH3C8B2C'G<EdE]EGD3C:E>E=<]CQCDD:6VC3DSD`E:F<A[ILC2CBGAC3D#GbF=B`@TEQD_D<G,C@E7C,FBF$E865B.K`BPEMAGA0GIBCD6D8CFE_9B<2CaCdA]BOEGC@>[BdCdECCdH4D0CaDUFGE[C)A:BBD@D/B;E)EOC`F[DWC%F*D6B*F*@NA3@AC%:aCOC<FBCaC<;HE8B0FLA3@YINBINF=CDHCEF$Db@Y>3GLE;C$CY:5DOC_C8HDEOBEDWCVD5FdE5D>E+DBBLC_CW@%A`D-BPBCG9DVDZEZD2C:C6EKB%BIEHB$DTC;CLD0D#F#E]BOD/DGB;B`CYCAE7CdD0I:E&HBD[DVE2D[B]C2A+D0BHBBHIDAB4B@D'D6B#FXDLB=D#>NDP99C7D&CR<M>aF,H(ETDOEKDGBGA->WDXBIA5B+D[DOBME(D@D2E=A6BRC#D&EBCaE-DLASC=D_C>CKD@@7F]DT>QB9BFE3Ed@VC2EDCVC^FKCLD<CdBPC$GBC5E8E7D-E>Bc<XCW6=D8DBDBC&ESEDDGHSC^D,DdG0D0N6AO8WD7C4C0ECBJEGBFE%C&COBLA_K$BD@BD`B5E+CaE%FWCNDSH&C$E$B^I'BPBMDUC>C2E=BICSC_B@A5ENI88GCID*D=D6E'D2E(DFD4C@C]DKDKD=D2D2CCC<D-C[C#COEWCLC)D<C;CaDBCHD8DKC2CUCECIC_@VD8DHE1C;DZCLD;A8E(ELDOB%D1D2CTD3G2D_EMD4CY;'>YBGDBCVD@CUCPGXD0D-CICPCNQ7DIF4DZ><C3E%D9F2D<CBD4CVCaFHD@D6D6CDDDCZD7CKC;DEC[D'CDCCD;D3DAQ[D8DQCSCRB_D(F)G*E-DFC)D5AbD5D.D9CME/CT@bD5C+D;D6E$C<C<CTCQCDD+CACRCNCGI<D1DQD=D=E(D+D2B-D90WD0BFD&DdC)CFDCC[D%DDD#E*CCD6C9C4C,C]H%CXD4D0DXC^B_@dL6CJD+BLD2D/D+B<DCDUCbD3CRD,CV>cC^CUC0DMC,R4BdD:D%D-DKE=B9DBD'D[CACLEa=LC(CKC2CbD5C.ELI4DIEJCYCNDZC/CRC#F_C1D7CbEIDTDGC1D,D.C5CDD;C744E(D1DcDNCbASDXD>DED#@&BZCYDAC(D3E=DL>^F5D&D<D=CZDRD2D[BTDGE^D;CQDCB3BFC@E21%D<D)C*G]E<B&D9EZCcC.@2E3F+C9>RD/C/<DCbD:<2E+D]D6B@CGD-C0CcD[BUA_A]CZC8E&D&F_CN@XDZBGCTGNCcC^DKI3CQC_C5C1COCDC6C8CVC`DTD$E6Cc>6C]G&DEC&CACICJC[DJCZCQCRDLC/D3C[D&A&Ca@FCNCDC=CXD+DEB[C:CBHYD4CMCWC;D:BLD&AHC5D>BAC]C^C.D#=1CWC0B,F.C+CaDaDSCQCYCUDMDDDcCDD4D'CFD=CdDNB]D(COD/CUD'CBDFD/D#CbD,DECdCZCXCaCWC]CCHRC;CQD6D1D/D8CMCcDGD$CRD;C4C6DEE0D9<FCED=:$CAE4DEBPB>D<CVD<FOC`E/D&D;D9DHDUD1CKCc>NC,C8CRCaC`DZD&D-DOETDOD2FFCRCGDKCVD)CSC2CZC]E#D@CcD@D1C_CQD<H@CV25@&CPD3D1BTCcCCDBE$D%DICaC9C-D1COD+CYD1CKCCD(D:CSCICUCXD%D%D1D3F+ETCJCDDdC]CQGMDEC_CCC_C4C]CIA3D[",
"CbBEC^C>C:D/D+9VCNC^CZC-CTD+EADJCRDDD,CXCOC[D<D4CTC_CPDaD3D-COD'CbD>D-D>B[G:D,CZc+DHDHD*CaCUD*CXCcDGCdD9G#CZCQDGD@CQD2bFGSCID5D+CWD-CbD/D:D7D'C_C^D;D8D6CQD&D,D%C^CbD>D.CbC8DLCYD.D@CWD[DPD$D&CcD)D2C`CECaT5D,DID8D'DECWDAD'D)D1DAD=CQCQCFD,CJC`DIC^D*CSD;D7D+D1D,D)C^DJD*D0C_CKD.D%CGD8C1D.DDCKCdCTD*C^E%C6DRDECGC]D'DdD9CYCADXC_D>CEDCD$C^D/D(CQCKD9D.PaDND6C-CXCAD.D;CWD)C`D1DLC]D<F$D(CaCaD>DBC_C]CTCbD=C[D2D6C8D3C`C`D9D9D,CRCdCLC.CND3D*CVD.D#C]D2CcC=D$D'D&CTC]CZCbD+CaCOC_CHCcD+D(CTCUEOC8CHD4CVE(F5D#CMD#DOBPCX@C:OCUD>DdD-D)C`FCD&DYC5DVE#E]EaDLD5EQD9B]G'E^C2CUCYA>D+CC@WD+CJCXL:CdD1E<DMCaE&E)AVD*JOD,DdCTH:GCC@CLC8CXDVD;FMHSC,B)D=3NE&DaFMD&C9GJC<C>D*D>E0B,D8COC&DKCNC#DUE`B+<&COCbBYDbHA@`AdG6F5D9E<F%@RK]E.CaD;C^D,DRDECJA/H>D'E&DSE@5=E=D@FCE+G4BYBHCdD$L@C(K<F1C+CVE)CACTCbD.D0CUD.@0D%C`@]@0CHC@BRCJCVC^D;D1F[CBA+E)J2D1C`CZD:EBI$G)DGD0E0D>EZC[CHGJE+C1C_E-E@;/CK>2DUFBD5CZ=]E[E+BLBIDaDaDND*F(C4CBC]DLC]C4D=B]C7D5ADDADFCdD=BACNC9B3CLCXDTCGCQCDD+D/DBE3CbCVD9D8CHCUDLCLCKD:D-D9D'DOC$ESA-DFD+aFDYDDD)EOD*D:D(BUD,B+DUH6GHD:D'DADHE/D=BCD=D=D;BLCbCUDJD<CSC]B_DZCKE3CJCaCCD)DMCVD.C5CSCRCID)D,BaD.CAFCC'BFC@CZL5D.D@BPD>DFBcCRDGE3D7CMC'DUCVC,D8E1C=B[DKD9C*C]CQCNBWD1CaB`CcCED7CTDPD2CRC_D9CaC/DUD/COD0CVD$C]CNC_D)D4CbD1CSCID/C_CWD.C`C/CBDCC6C<CRC7C6E$D,CRD&B5C%CKD:CZD%C)DKA0DID;C4D&D%DLCBDFC`C/EKC`C:DYD5D$BPTbEQJbCK<&JRR'S%D#M1;XBaAbCaF`F2T]>N6+E+UKL1I$L9PHI<;UNEI9Q'I.3-Bb8MOS9(KNUA8G47NCB@@)VKH4I1A[7a>$A9<P6>H-A:CHKa@LBa>EH^<Y:N;`CLT=8a<RJ$Kb5[F/G8NcM3/>3G3E</A#D9N_H`@.NSO+JQCFMaBWAU8E0G8;K(D580Q7R'9b>4B4@D:VP/:`I7D[G5A4U<A[TMP#=G8<I8NNQC7ES^ABQ[;Q=A9]OO<GB-R1>]R1;^75I:;MR6R28(O(D$;OAHJ'<4H9NI6<IAUKN&CWGKKKHb@(;c6XJUO$@G6,QA@C2V@_Fc>48/TCGQB6FQOU:55=K*5V9UU(8TM7L9D[>O>_U]E-:I87Y&@IEY>M=A5CAWTOB-35Wa5EN%P8C1V[C,D&F:=I3+RPA_K-/3H.OO;5<3J=IZ7cC>Q*>&D8119G0_JV0]O[L2CJS46a;`B]A*E=C)40ND9R;KHZK=C-H=OBI2KREBGV@WN5>WCRF[LY=TNDGQA[K07N]cEDF*;SQ'<4C4>41@GAI<I&P'R%:;DQR'H>B<.#@>I`@=7AB7>FF4BL3dLFB0:H5WKJRRE0U9Q_>M;PAaM@:GMH=3F':$D9F<ELGIC$8JJ<>UBTA0DZL;DQ+*K6J-6OK==,JWHdKU8`8dDFIOEF:cC4NGC&KM;ZALS+)9>9=O>9:`@$28A*D4D_KQ1$JAAH7->-K+6(P3=ANQ.XF<PbES17P$T1IDJUHd;9",
"S<5#<G9)JM>D:]L&N4Bc)99TL*@06YOED'7'9KGP,A<DHY7(E]8':-FTDLK)@KF=@H93X/:L49DBD#B<H^7AEV3%AUS[GVC@@&5FBK<AB0K$>_=VB+GBRV:-;#C9DH@'A;=5B6@D>SFcI-FUA4KTE=90A4CT=-<ZG<EF9^N<8QD`>$>FG`B60'J:G^MJE`;B=75<BA5UF2G,@)<ZJdDc:IDI:*A(M:;A8O:RNb5$=RC7ABL:F@9Z>H<9MUI7>*;6G9H%JKDSGKEcL*=2F`4WM`G#D-L49;H/BH=7K`>:7@ISB-K@:^=;G]E5K8N&BdM'Md@RC-KJAPF/>.B`QcPJ=GFQC#G=NUAUMN8cHDB7E3<ZF8FM@cJcI=;WBC=VE`5^=5AUG%GOBO1Q9X@<C5CXDdG:IRA4<ILVH^GNGIJDG.L6P^J^<B;REJ7BE$=6J99]@,:7BT;78%D#=VJ.=PD^GOL6@Q:'A$Id>1JYBK=8@BG0IVK-JQDH@T:#M+Fb;%=9ESGFFIH8<*<O<NL.8SEaJ2A8FII)D5MLABKECA=2>CBFK.G%BNLDDX>&G+6.9FANBc>2F*ET:ID$FVD4E%CN99G0G@EO=(DVG*<VP=H+HIFE8*=(CU<bH]G2C<7<O;F-:4F`CC:'E<A4BPB[D`J0@H5.<1I]A$D>JVMT=6M3B2;%>,II8K=&O-DIK.9E<5;`BAHGMHE=7N>SI3JdG:<DG$G0C:LFF`9_NZFbA_=]86B9I7=V6Q=W<,HJK@FQ9BLKS'OPG'<ONBN&J#@d>Q=JF6@bKDBYG-;O48HGA^M3@W>F<[HOM1J3CYMI6&D&H_DIC7DJEM@AU7J8EJI9HOMKAN9CCN>OCQET=.L:3PH'@88+CbM:A/M-@TL&;dLKI.KYK,S#MC=>M(B:E<A5LUC`H&I0@^D_FZMQBaAL:H@`GaDT=I>3I(LNDDN$KP<RBFCDB_K'C,;KLD@`=+D]>BDVC'@M>UE4KXFEJIB6EDQ.IZA49FABFaIZD'O.L+H2EZDMBTA0=ZNXFcF[HC<K=7G3<0OTD';%=AC;>YD*;GIF=;BH:cG[FcNX=EGZ9D@.HZI+LHC.E/D0B_>6ME;QC,KaFQL0;W==KMK8<%@1C/G>G8<QF<D^<UFBA=A1;>B>:O=bA;>V96JdL6KX84DBG[EE@W=5KJLPH;LVB%H_II>,CS>ZDE8NG;I8;8@.>.@MG5EYI'LaHUC)@C;>B):#EXN1G_@S@HPb=PM&=QLM>*><JH@>L77_<D>'B#BdG_F;H4E&;UF,B=K[=9LWCAH/IW<dO8J.BbBSGQK6M=FKJGI<CSPUG#GUR-;,J2@]F:<X@#:-G9L$A3GCIIC,@'BaDPH;@2GP8TLNG7DZ=WI_FG@/GLEHF0G=I::YK(97DE>ZE1='I`QH6<I1C$J;N6F&@YA+D;8DH%N)6(:1CAE#8UE>CGRP:CDXCQ=Y@2EM>2D&FdEVGN7bEA>::GNHP+D-I#@U>AM#>;F+CWC0<'G(B/LWAP=IE4K)AM@TEJH7K,>JJTHQ9#FNCLAB@IEK@c@NQ2;JDOJcI@I6=]8C:Y>19OA1DK<3E$G,I]OQ>8>><a95@0D-OW=E@:8)B7BIPVAR@/CRO3:CJAF^<(<.>CKEK8<<8BAY;1EYCU7TJ&C4O^IcKJ<U@N@5R0>TGDIIFQD/;]4L<@AZ@,D$6W>4;N5.@dK/BBAKJ2J%CGDa>KO+A,@GF(CcG5B`I<@UK0A9B(K<LZJ7JI=*3XBTJY91BIG6I:JaCdI-PZEY;0J4J]E-H[A447H5JVFHH*AL;>>EL2>WGQDOK5H/7.J69>FcGVCVG,A5JWC;A'I8MZI:L-93A1EZC^K4I48O7=D%@]B]O.JMGK;=<><A<;>&DWB=:PA=6#;=B7E2:B:/C&MTF;E#8L2#C>LDE@9EF4AY8KKa>BI8AVC#J(9#;&>CJE9#=:>>KG<=KcJT9;A]AO;5<TD>GE3HLB@MK9G@:RCbH-FcMOIN==;G:5L<BOA6E/9$<EBF4G<=AQCM;aHb;N9(DIBFBK>:8a;.",
"G:;PD9LNKTI*Ga>G=`FSC[Ea@9K#GJ;NG`DDCb5:I'MdC_:Z:DK;:,G@95D18@I#BbEGHaC_H)GSET9TGQ>#J'A-H7;(J]GSIKLA=::LGO=,B8OUBZA.<N>*LGNDATGb>7<)==ORG%D@E)RMLUD:4EK8B;8SO/=TF]GCJZDdJ#=>A]P%F$GS4RHbKDEEScHNH+E6G:A[:>A@6%;P=d@YF1;@CL>>;_K-G(O<BZ=X;Y=%>[;b@UEKTMEY>,K#J9KaD7G97O>/LGE0C_JI@RB+I9D2IQGU<<7PVKDdD]E9IaDDHNAd9_<.O-7;HC=CBaIL5F>AD&F(7IPAEF;)@HFO<cJO786T>DK]81LS@bH*M@A_<@<<;(9]@bEYKHJaM3O$ET<=ES>1HP4Z<K;LM<PIO^K*8.;KC0EDERJ9:7IA8XM&J$:PL_M)>KI%Fb>_Kc<+C%Ob:F73<aF9BOG:7'FL<YFcC06*CE;c4F@4D<@aKXATI<:+H=G$CTMPIGA@@]=0CK@KJ]=]<I=S;2F=B<>JIc<G>5<SI>DIE2;dE*J'B=CY=&>0J+4[=WOXGM>%Q&GPJ9H[CWKMJ7@^C/H1>'C>M-P[@_D(CW8HG:@EBbOGF(A3=%HXGRJI>TF5DBH/9%A@RW=[GL=3F)GbJ[CXA>F7@M:KBQ<99(KXFW8D;U<OE)8Y<GGBA-<]LE7]DD@[<+7VK6>DFFH.ED@-DcAaI)NdH'J@@&IZEKF]@W60DLD>DbH/MRJ`EbH=DAC*CcB`:[:)@%;DJALcADA;H`B'C$DMALBCK6FQ>1GE@DK[K*K#<d=L;@O)Db9:>KK.>+@1EDEXH0H:BEK)HWENHRGBLN9QH1<&@GF9H,;M=&D*B,=AI=<GHME`>'BBC(ADHNE2>_HDIYH%BaJEF/=_LIBEAd<)CXJ'=$9)=:GYE%D%D(9I;ZB%K2KLFIE.NR5YK->':`>(GT=]:,NKHT:P;WMaH0IYMP4]I==W3Z>d<5=LAR>[=(O3>SFCG&JDF[9cNa<^F]J6DL9FG(KcE0HECI<*<>FV@Y7NEaFG6TI8G(DE9:<@N'GD>WJTJU=MN@>17RGFOFL=7NCYDG>GKPC>@Q=5M2=<:%I;DF9KI/E*K6KKN8IQ8Y@dG$LbA;=BG0AF9J@UF*C4O9=A@<<)<9BSC4=3G+D%L'EO:ABV@c9F@<K^:S@18$NUFRL=;02^>9B9IbK48&K@F.CNR:A=A.;UC@DSFdA/GIGVK^ERAKNXKI78N-G7H(D,I'8DBAEaAC:1KEHT;WJdKUBCC<APIJE7>FD*BLGAAc;W=]CaGT>SA);@C+FSPM=PGCL$J#FBAdKdE,A5A1M5DY@]B$F<J_>/@.B7FEH2P<G1<X<;<4JCILKN=NB_HBJ&GM:GBW<19>5F<V:[;GP1><MGJDA@GA>WIFH7Ia;1KVJ6G1<8PD@,7ZF3<bMQAZ>cI*J&H<>68]>+O-P+BPI3=H>1@U<`FEM6L[=ZA7>V<[C0MYD6MK=>3`>c=^Ja@c<FKGCCH;>PKXK0:N8<C@BIC#F-GK<47*<ODd:8>W>cFPD%C'>]O[D/L-F[F_;5A7E2;Q>6C*K-=0B:88GXJSM:IJB:HD<(FGJTF-EJLZN$GRB6M8A1I2F3IR4DAW9ZB(7W80E[CBQMI:H<I'J%@dH$EQF=9$A*GQC]@QIUE-E,9NA=IdK,B>7;>b@P=N:d>CB&8<J>DG@=P2=Q@'ALUQE.GWI[RBH&FU8&6N<I:-:a>JTP>]P_B4J/MED#GZH)7,K<Qb<bI5GUI(U/AJM;TYCIE#A-=dR$KI@3H=Ba=^CQC3@@BWC$G<AJJHP4=@D*MW@DH:NKUL:5=RI5>)D1N1<GDM=FGDIR>HDMD/LWCN7(BO=:M88R4K>FL&83B+4*DTE=D-3VCL=CAVFN=_H:JU7CJ2@^BaJ-I9>;@57CJCASK(;NJKP3P^@Z6-GCN9M+@NC9I9H<I_JB:XBLG,HN=UFEI';HETC$T1CRH5-XCBW6D5:GX*6B>1EXD77A08Ed@=4>;<R379RZHZ<TKOJ^D1NW",
"56GX@OPROJ9X5<<IP]CKET9PH$R4Q4M.TbE0KcC/F'GL;QP)DbFZG<P*KODSN$>d@Z:+;7AB<)JK='H@K#C+C2A:G+GIE4K/EOE1=_1'B_<aWQ;3A%W#2QM3]7HZ;#KQD:KSBL2;FVBd4:J7OcB:ALD)9&DJ;86WMRN.MBN/RB>P4&G[A]GUNY@KIRMC@-=]=,N#Y>>HH[8A5LH:Ka>C6NLFNNS&I9D1FKD@HU@b@'FE<0IOMLH:<THBP;BL8SE]T]B+Q..MA<DVM=L%:T7DEPH.<YX-FcJ=J*TXFQPM2999=:4,OYHc=O>CH6@K=MI6MCOD@)>WOH>NO5S&7432<GASB%3WM>F+A/7149:a8YE2Qb59N6HHMPHR:bO[FY:)>>D^I5Q4;c3JL*20FQ6%6'4UDRHMQ,Q4F(H:6cG4M_:Y:46:2;H3E,ASI0<GNWAT1J<S>6B+A+<TB@CZF7J;S/I*NBNC6/MKE9B5N#<9CG2`K@;W8569M$IL@bQ^@0W&O*<QO`GL8dJLD13LM1E%BcH-<8<=C.H%;GI$J]:LS8C]G%HdAC5FAL6&4SJMN$9SS66VC=9aJ6;H;XKM<*:N7XDA<1HOM%5FD#<2QaFd4>@+H,O<D^5LDSA7BBGUL1DZ3K5'F/5Y<NNAI-0Z4U>LLHKO:>QFD.G7;JPE4EH#Q_9#8;ID;>>86SA<JUM4TJOUF+>WSbB:EFA`:@O^A@:]N<M-:(C=Eb;MI)SDR8G0@<=&L[D1G;GI&/E0CDL6M3<5K2;QK8D#DV<;OLJWMS:)6a5G,BL9EH=YHdA8FI4;CMAW@4@UPb:,@S>MX,DRFS7W<b04C$@dO'A5FKKUNANH@#8:>LCGE<B)D569>HDI=);YL0BCD(9(L-IFGKE'9/^1IBABC@C)I_0]:b<*<N7.=>G69;RUG#NMQYFO>c9JD<7d<GN(>46NAT@^D9QQ0,K3B*=N1MI8(]-)MFBT3(<F=9F-61J32-P*D'K3I;F$F>D*CED8BXAA/CXN;7CdPABWC$W1C7CcJ`C.@bLJBV0<-)XJM58^<UO7E7JPG_G_H)I;K/DbG6W0I[AYK=@0/O76;F2LSaWP/>@T;56XD)78D&<KR5RH86PGK9V>@DR^MUJDH*GYEd:cQ8MAE*@R7(3QHb<MMT8c4S@RK^@9B%JN=_:,BKJVGYO70TQ[JIOCE.4_E8T5R3=DE;G1E5>a@,URAJJ&<3N8E3@3C%YBG%>R<;DbEM1d69B4;K9WBGJ:;=B7MSAdM<;_F1N(Kc;K8.@WDQEYLLEI9>EKIQA%<NC68`FIM/LDCU>EDWK/OVJWRIJ2=&BAHXEBB@M`H69#D=0X4NKPF;B6BF1dHD3WO$D;9V0)KBF<49EIDDLVEBD)P870V]6WC:@GIDC<7,@SCD@S;2C7F^;b:%/ID7>OD1=3REBGG)JL6FD/J,DFJ=@6CZO.N(AGBXC;98KF@TD-FRLbUS@C;1HED0DKI2KbIEH,;C7:>IH&G/R)>>L-KDT*7;FPO[5NBa9$AWA)-_BXB]@;JQ@5H>BG=$NOE1Hd@TB_CXI*L]:YIa<LGMFBD::.B*I>E9DcBBDZE%E'>DH8F9DPCUHaL&I&;L>7I'LUCYB`C3B=Q^L_B&I$KLC8A`B,IC=I>&7CBXLbB:L,NU=I;FC;F*9O>$:(>)J.:1BECbFOF99F=cDQP6WTB2G(K[>:<F@4D[Ab@6K]<)KGAHD)I-H$P6B+O6B9B]LEKb;cHTMH;,J@I+EV9'BHLI=H;cMU69;-DY>S7(CP7,@BH8J#M3:)E$H6@25^7)K2FXIUIT<I8ZBJA&B@JVE3NKRK48G)8295L468Fb19EUQ)MMD+H'N0FOH>GPGAE[B&Nb>a=Q92DdBNB:NU7-F0MBO8BR8O9SI6</JSEFM1GW@H:7LHL,BKBS:+UY6)@T=(C&=`B9Q/@2JVO,FQ:OPA8>MKM]AGBXGWAcH,D=:FA&D.P6HGC2A$>-<BJ'F`HX9`>&CQ43IK=2LDD)D`IKD#;0D6:aK^M8@)C9H-EH>EQSB^H`C%IcD^",
"A4=,=*CXJRKBJdFLJa<0DE=YBJGEM6>*E>N^JIE;KVGQAOH:<8C)O'G29'JZLO=RC+H^A(A0=,8>CX@HIWDX6S=KE:SU>AJ[UPG_K'@9AENYE*LHCJF%@:S9J6:GNPCS9aA*D5B%N)G=AD9WDLEb;LJ5I*@IA;B7EEA5D)90DM8R=MB+;KF1<(C:9NF#L+J57d;NM(KCF2HQ4/DY@PD^AQ6SD%@@K->X:%7V>aF)BV@2A&D_I-NO9W:>7_Gd@PJYG1B8GL7cAGJWB)6VA]9/</87HI=)=2DT>'G.9_C:<JAJ<>DdHECLQ.FMLKK^98IEC5F*I<;*<IFS@B:KA;=<L*<NL9:E@L=V9b:Z:&B<CTES>^>(<3G`=6E(K]BZCa:R=8EWA#C7FWHVO[BF9&A-CQ6@<ZG`HB@VJ7B(B-MMFBK4Nb<IC`HW@&KbNPHL6@GU:QH58@E)=9M*FOBC@UCdKSJI@K9ZAd>-N)C):NF#E`I1:SPbGYD3D-B(F8<-E#HW2`F3H&CTOGCUE;B/;YB<EWD:QG;c8%>&D+B0FIL.;.E-E0E4G#=_H*7LH,B&74@B9=J:@@EET9Ka>UMWCc:QMdH`CdJ%GRH]F8D[IK=CBKA<GY=48]GMCGF#=V8%DA;RA/GH9GJ%=OL9>KF6C.55N*@3GDI39J95>P:X=&LWPMC3FZIWK@;%9ZE<:M=EF0=3KQ88KEIOE$B-:<J5D)H(FG;-D(;X:Q6BRaFBH*:IQUD.HM8GJ&>NG-6TDCIY:[6CBXD.BX<(KXCX<@2O@[IMBbAYF%QKI&JQ9SF.7;FC76E*7FKAHXCB=(EHBKF@CK:bE)8PKHELE*Ic=NOU@=Fa9+>9HOI.=`F`AH=PA^H)I'=OF`AcIZB'M.EOBB:'KOLW8;>=F5ERB$;^>_=XK:EOM+1^G0<J:DBG<<FI@RC]K1C.8BJ^APB>O%B2@9CbE<GQM&A`FdA#L%Q@=<DDT(N+K%E#I_<R9O:TMG9.G(Q6GJE'MIL3CGF<IMHLF0A3HGEQ:TPcHFD/;VIU@,>+3]8UCUQ8B)G8;.;2=:F=H:N,OEHF<RG@DPKTD$U>FYIVIbD1D<<Y<6FCOL=EBO;OPFG6K7BD7:68=9H/A8C[7_L5AC=I=%<ZN5NNKFQ]S>3MDdEWM/Q`A3A%J></Hb99F#E>9^F_HA<7I9E`<XG6>TC1D)Ja;CK:9E7JQKRCL%BNEc/FI0JBD6;DEG7@<O:UAX6cGE78:PL<K4>V;VFXNIK8R8L[@&I<B^90A`U(KTDYCD9EF1DFFNFUC%<OLU7@6A:bD;HZEXC#M/;@L^GSR1I6R[FQ<LCS@5K0I[G9LCH'H$HIE1AOA.,9GRAEDH=<I>B]O$HUL2H`;BBADIANGbC`6W@GCK;ZEAC5B@HJ<XK/>[AH@5AO;4I]A2G4B%R1PAJ-D$FBBWH`GVR(@N76FB@9@CK==R7DGVS>F*LFH(HXF<=-C+O,A-E49CBT@^@SB&B^Bd=bGUIcMQE54)MLD7DD=EIWDSBRBF;-H+@]K$<2;dJGIL>,F2E'E8DJEMG1MCC>R+I+EaLXI9B=KPEbE65PK$K:C(D3M.JcJ4BTF6I58<>*:]G27G>dN4K-B+N7KFO^=V@XDb>J7I:6DKEYAK@>83I+QbB<G<>bL8@0E$G*>KJLA/BF@JIA<3N<AcBUJ)A=ED:8C`=):<7GB*;9:GB%D%>2CNGU2SB<MD=KJ;FLR%C#==9aJ)E.=XG,SXOPCWA$=&R]G'EcC7HXFbH+J2M9K=X$D1@M@6QYJFE,HJHHR^IG<c7b=bL4@WEG=BOWGbI7=DK@D)EC=1C;IZ>$I)E#A]Fc>ZB.Kc>CRTB6F<KJ;0:`IG=NBV276BF_ONR%I2MVL<5Q<QNMDWA7EbPLIEG<=.HCHDQ:A`AF=E@&EMM3N,:<B*JVFW2CD1DF=KOB@a9*DE@+F=8.@)M18N;.>dKIDLK2E=JFKVCT>SBaE7B8CLSKG0HEGAB7>DF2=S=aCU:O<]7d;4L+:dDTHMJ#=OM6BC<(N+7[BNKJB9MJEDP2<S:,",
"E)IE<TD2;ODCJ]MBBNH+JFG2:`S.GM@-ATC,J*ID@(Kb=MI;RK>-E:>UD'K2LXJHG7AWI%O]HTGDGCD/=aBaGaBDC%9FH_I9F$A_@6O$>4BZG->_IbE8JZM3DBJ%M<E,M;C;22COL]FbFKI^<TFA51J4>ODXEUC]E$>VA4:XC6Gb=):)NK3UALD6G>7$M,<YNCHHK572FOK59MC.@89G=(AM<KHQFGJXG0L0D78T=&=I==AUC>H]K=<,>_HKI+C_E-834*@MH;A>L==<A<EPD/<:LZLMBQL]7&F-DU=C>,@WAEHS55A&@LG2CND`8)P;C)F6BQC*F^G-@OKRF.J_A<BMCU82OJH/BA@RD_EI9SK#OTIJHaOOAQCJDBJ9LE;aCaL>H:J+OTL-7Y;6HNBP85CR8Q@II;P$B4N0AMJOI)IWA*A4C+C^BPF8C>MOJKO_M@FdBRK.D%III^LILE>_E3:W>-LA87E)C[J;K`AL8JH^:#F=>E=CK+>#@IDWA,D3DIIHI'F0@3H)NUB2OdHUN/C$</;_>L<_MNA6<AHN<AF@KAG2@2DFD9;DB$EZ8aDS=X@'B3DRH]H-GR<bE+P>BXA]KQK;=bIO@GD-=FM3H;E7=7J^C);T:#H$M)IMF[JA@G;GPIC[HP<QI,9TE9I%:SB7L.6RIKD*C,:>=CG5<JGXG9FD:PKP<[ET8DB#G3=@B&N%@/=E@6.EB>NO>WEBEO>DD0FHFY=XAXJ%O,C+B8;$M.CYHCD4KaNbGP<_D@=UM=MQ>D<2G'MVBU7>D^A;9R6BI<K,B);DMaC<IWG)=->TFIO4B(Ic>=JPO9>`BVIWE/BW:T<cBNCCJ#L'=bM@F.AOAB2SGc79A=CW@_B+8(LKA0E]>^Bc=0A^6OHQ74B$F.;=KL<)DECaH.G<@>J@E8>W;[FVO5AF,%M&EPCQC1G%5CAUGHA8E+H7AaBG>KLCDIECMCA4D3@]:-Dd5,O@AbC<GdI^FNK0;4LL=cP*R+L-:&OTH%K$<cG6K8KN:3QbE`62E1OcO]>6IJEGD0:>KFA]G*;Y=&<5B^N%CTDN47B1AAA<D0L<FQSJGNICABE)9ACCAEMT>A;7HC>@J]F;<N4NCcMPSD>#AFB.BKP$;29^===F7/E>@1B4:_=VDWI+RZ8I8GEcM16I8EM&E-=`<0DW>3CV;%85CW9(EA:_A/RAJG2IEYHUP*CSL/7(<-D6B0>HH(IB8Y:[KTC`;<GBH9GMA98M<+C9;>K&G<C2EWN.P43-99AF=cA.AQI0K&E39IA5EQCZ=M:]@[4&IbBL84IXDXDBDA<^BdB/>C;N6d2PE[FdB[=ZFAAaH&ERB)IA>6LbGRFHEJ;R<<>>H^;UBXM3A6GIB7E)ASNN<PCCJ'CORKL-;_@8;WO4LZHZ;KGLC/G]6,<5K_GQ>@=b=A<MD%H7E`O`BD>RF+Ca:N:>G8E'F'D*H$9X3-G)A,ZL9)Q2B2@&F^G=D&E.MY5'@:;[>S<^8:FCB+9$SX18T7L$<*D=:->P3FI5G,@OKIF:GI3VKPE6;LD=F/8#EOJ:A.J5F;15>[<MI-=0KQKSF3MQG/J33[D*D$@9B.VB<.EHS2C9O3@[81<1OU<';'S=EUA(EI;=:;/W9FJaEJ=A<LAaCa2,9S0c7=K[CK@cA*EGD3TCL>DU;2F%4)LXL+E5L=BCD0E^5EHUUCA<4P82CJER@$DH>FIQ9.N,D)2C>FBFC9@UM%N8>.C`L9BS]2H+>*>=NHG+=6I$KVLa;dJ,>dQ'ET9:95R)9-C/EFC5DMCF@51.8'@80`B.O5HEA6JUD-6QDU;GA<FKW`GVAO6TIH;K/78^@0@-B]SWIEFa<EK(6AS;GV@=ULI_D:6P<;F4DNDCB`7CEM66J0>8XWG/3OB5B%BF@PK@7<O:B1JBJ8A8A85,O,;QH`M-1ID7@)KHJ4:3G/B.6LXU6N4B_P:bLOMOA(BRI)J5B_-@5D<^D@4+V2*HECEc8#@ZC1WQ6U9#@GR$BJN+=Q<PLK7Z=>:4@cDUM^KdHJK35%HUE_E)B@SZS;JI",
"TU9LBKH3A'A]U,CX@bKH:aCJBA;/9)H31bHX4]EOM=BYBFELM_;UI8<3<3A%HJE%@#;D1LNABd1C7GBO>4A0DFB^>ICd9=;cHGP5E.E$PF-<EYETDT9C<Q5;D<DUR01_V@6YH3@P>c@9^MJBU]6;R87ZR.K>3*/W@:FU:,J)A&LB=`/.ASZG>P;#F]J8BFF0DIAB.^29KAN#L-POHKK%YVO.Td;P97=*FHD=@.CKJAHW6'K5=TIDH@B]J9CYEI9N5KN<M4C38-HFFH6$E@D;M:>&<JKGGDCQO6XCKG=8DdT<J[BLEVLADcGYDTD]D*<>9$UOB7<PDYI_JOKbK#C&E.:G8c5*>%>ZJ<Q7K'C-7JF.E'R%K#>RBI;E>(5<@<C)CW>%F/@Y;1D5GaJ@S:U&C%@IN+<:BcJXA`=TBOCZF:RPH29TL[HK2M9D=RG4AZBJ>FI0IZCMA%M4>GP8PW@&CbA6;YEUFWLED-DDG)I7H0A(G9D_=]A$P]6+H[BO<&E9<_BPP<H/E_<X>`BcFP<1N=:DE<LRH'@XI.A%E9@^S_PUGd;5A0D*7<B`9%3RFUF:D:A=N[7^@Y8d=N;9@VJN3SIKJa8EDP>03)B+F=CP>GM9KBH>BV>$<@G#FIJTI*48E#H;;RMZS<GF8bF+Mb9.;-LJCHI.:@CX8P:`GWFZA(8<6%H*H9DDKUC:<CIML0AVIZCAD.8GGMH$C5=T>6@`@KL+H9>^ENFFF/NM65L`N<J`J(6=8Z=X8:JUE.B^QTD>DPD)M+=_N-IBC39C81=^>FJ^@UQ(:VI=<X<+S-B<@V=WM^93C9J8Vc5CSdC'C(B)C=F1T7F]D'<RGKO>I;G:<'HXKW;YJ8@+H&<XJ]C3N#JH5MIPI5<IHQE.9IMCAFAF;'PJJ&GDAa=TMa=XGJ;NAHBIH.;QI(A1:8H/H:=aD&50D(G'6VOG3P7TE&:^@bK>GbJBB3E;C_EPJ)@8FMHM-dO9CMA=9dI'9,:]JM9D:T:)P(B[O=<cJ.A3I8CN<AHKE0JFK5T'5>>(BFD@GA61>.:=D,G2CA<U>ED`>N>9C0E0K(;[DO@bIc@==O>1E:6$:NKX5M:HMcGOC/M%G5RXI%K8B%F04aKE;,LdAF<)=#@^E+J`G8BWMIEHHZ80:dB0L:N2HG<XLA<`@3N2F&9M6%AJ<BF#L0D/F==VA:>)BOA[JNG(>_>OC`LGK'B;:QMT73FCCCHSEIM>B3;SM58D<#H^8DF99MME=TELC09&S;C5E=I=BdDRB5FR<=GY>BL18`G'B$J#@49)J1A=J@CdG<;ZC+>I=^G;D6ERL0<FNb>J;4BSDXH>L_8@O,AdD$E0<86AHIO(RVL8GN8_E_93;B=GK%;+7XPSQ+N-C`K$L@G[M=NG@+B3I-K,J@BUA&<.COF->A:S26</EcG<>O=`FS:LE[C`K8@:JNG';[>XGPG7J$N8GVH>@#@GI^<<@4IKAP<3G-K(>b=NUSG9>RFP;P@UBJ;U6YF1K:EOB2E_B)SbGNDZ:0Dd@2DNCa;U:KL8C*:J=7<AE6ADCS9XA<CCDWH<NE>ZBDJPE;FEJ&BED/M$9A:4=6;BGT@XF[==GF9&9:7>D]:2CJNOGL>]KXJ]L$ONH7JCB$APFDKFL3L;=5H<GVF;=TK4J`H<N*9I:c;NEK>'D6G<E5GNB@JbFcAVB.GNKAH0>bH#KcKP9M@B>FA7BF>R<5:F5bG,K2BHD,EbEJF;AX>1GaN5C]@]DGC8G.L%I=@<C$C.90BM>VEEN:@7D9BdG9GFD#BBI,PEHdBV:/E-P+@0KHJN@dFXF=GH9$:WD<E_ISFM=cB89<;%B4;LLRDLFSLA;JGDA7GIHEHNKDBCK;>5L%A)BELMFG<cE>HT=9E<K6F.BRDE6c<[H=9U:6@PM:L$Q8AU>JA;M<8b<7A)>`HZM.DF=IKP=J:R3WB.;)>FIB:2C8C=D*H9AX=/:dG;E<KJI2L^H9HbD:@]Cd>:GdJKI59N>a<#F.;H;)B`DT;1D3;-NGG_D:CWBFHNHXD5I*KCKXGC=E=*KAB[",
"K;I$H:IA8*AFK@<.=QEaGPDLDHB<H8LcI<>6PPH+KXHGAFC7<9KC:1DC=Y@.G=AUE]AI<OHcM$HLARAEEXD&;2AEE2G,A#ERMWD&HIDVKU@XEOGOC]H[=-JWE/ABE8D'E[B0K[9W9J<<B2;-=OL<K;B7>OO`C@JI@=BB<4BOL,I/CCBY=aIcD.E;MW@RIHP#@%BN@3H<6RDOAd@2<7A/M6EQECGGGKHEJ&@.DJEZ<_ND9+F)JAC)E^<<OT82F]GAHcOG7X>TGQ5&@%ST;0CADUB5:0J@G;L+=6EaP>H18d;-D8>6G-I@EK;L8cA,>@G8FEH#:QC;A7B%MID=F(<0;=BaKS>dA(GbP3Da:VM-CR:*@/F;DW=O<W2Z@3LQGEBKEV;8BX@2AND6D>7QC%JN>ID+7FD>EOBQ;QGDB7D#=->IM,LXI8EBI`G]A'A%N3@8;dF):I<0<SB@C`C7H6BDJ>F@MWID<GAbIF>:=YBAF[>&A,F9P3A&K.<JM4J%I'A]LVE_BbE%9U@&I<H%BH=;LH9,:S>::><%<-FBB:HTA+BQ2TAXI)BS8VEUDUE#F#<J<N@GL'NAO)F;M]H1>^@*BQG'<UJ%8aFXB,B)BcI2G;=0C*GWGU>1D3JW>8BHJ3KEM'ADA==N>U;JPFA&HQ@QK;H+N58]A75K;Y9:<V>'@_F6J4M.;=K:=(IcGC>5EU=1D$Aa=5Dc8XB+O3B%E3FMF`D`F8;3;<BI9-C8@,>YL8OTG(J-H1GSL)<N<9LdG6G=;X>;ATQ4:OD$;1K%D<@ZH@=4BOEZE5;U@<L-;I@YCND::8;6<ZDW=UB9GR@OP+LE0G@68-B-FdCPA)E[FUJb=ID<@=A'B4:]A_7VD1B(G)L#H)EV>#>G;WH49F<2@OB`<>ODG`=PGR:@AGGd==DbJ/7V<K@RG<9+7X9$23I*IP:a<[HIDa<YCG>6B=8=EF@81$BV;LM)Kc9PE-BH;aA(DFFD:KH5J/H*9;=VA]6a6*B>C;6VDJEO>=EI7RBMB[ALAKA+>$<d;-DIDM<IC_:;G]=YR.FYJL=dEXQ)DWD,6SE@H9R8<(>[G8J1LWJSAMK2=^N1>4<@M+;@;P=]F#GCHOGEH'H,HD@ZGWA7F(>C>'<$B=IXN/B5H9B8L&FcEUJ+=dKQF<=b>VFF>(>>E]:F24I^9KFRGaGTEQH^AK>4IGD];`:]AYF5L*MWH8N0HdKA8$MBFZ@@;[::ESN=G6BV=LCK:cEC<FH.M8G-G^=T>0EKA3C)<0FDT:A5GKAM;^:$A-KZH+JG>NK-<L@$9T@5<>CRLOIALFG8=D9ZHWGJE(CJBcF#A)A8D'OPF&IOM;OT><AC8-J)D@<,:E=3IMJ9@JJ5=1BR=SAOB/EPADOO3QGZEK@C>*LIIXGTBaGGL/FKEUF28S@QAT>BC26UBK>JB$C^AY9YAdD#;cA;@(<.E+E^@*KJ@S@6RBE>BC7+@E:H:/<;>0D@>4<E=bOFAS>:F&@_J^>JE.JECLJMCaFDR4A5G.=JDS==HFJ8I<9XMMHD=HI,B0LKK&CC@N;-:DL%KcI#<R=PE`;NEG@UCR=8<'B@CLL/C_I/C&EFG:=YDR=_N^OYGO5IBHEJI:DJ@FEB<7A`HX@`EJKW>[B&C,<S<7I=CWBTBdKHK7F2F8F4FF<EL<9LB6>+B(C0HdE^AEE>JEK59XHc@[G3:MFP9LJ.C&9$D%@QC'H&HCJKOA<b:R8=A`FLLLC[IX7_H/ATAYBL9VATLQE_EbGJN%=UK3H:=6O_D1EAASIa<UB$B$G'DI7+I2FVFTG(DIC<GHEJIL=XD`;=;MJCEGA7=L>2>+<=;d;453>W;E8O2L>OFVP[6SJ=;IE176@%J%BAD9<7=P@_Cd@B>]=N>#J;F)8YGVI=<_;EGcE[E%F*C@<1IPKV:D8LF1AP:)CXA[F%>CJXC]H@=0>*EIA&DX8_=PGJC5H8=%E,AaF9EUFbBD<F=:>.FMKAC#A':'LUKAE'G6J49<I4E09F=dFC9WHY<.GPB$CBF$EG;LL(O#@T@I>+Cb:XKa=C",
"9dE<MTCREbFEEB>.CD@%87K#@,:XF*H=BDG6LKKY=U=Y;XCEI&A4>@F)E4B:F[D#KPKcP3D0H&EYC,EAI<IOG#;]CFOY>U:FE<L`=1CO;3NELFK7G]AIP1=SN5CdB)MABG9KMQ<N<[B[>Y@dL,B%HAG^GXB7A<FHEXD(O4GGB6:R@bD$:^@3=_;W;RG-H-B%G692D+>8L0LK>+97;%FBJSD#EbNTK/<^:,BLF=C5KbC[G<I/HZ>9A_Fc8G=$E1CKC`C]C%J3A<IZ:Q8=G4F'FXF+E]M<@,I&JFI(L4<#F(;&FKE<M9@I9W:P>0<aB`D6B)H6A'M3F;<>COIPBa:%@4IZK;KPI,L[@OJ-;cC=L4A^GPH9@2I:CcAd@cE255J^4EAF:.<=G'F1BOF%@SEWL6A+E;G$BD>F8ZC=D3HN>b;QB^@*G0A1JVK3E1:I:MCGO`:aD0BUA`CZJTC&BVB%IE>E=Z=ZNTCSN'MRH.<G9;;-<;@%9EHOBYHQ;-HaATB_5QJcJ(;`L)8ID&DMK+FPF982HE:K>%CSG:@+LMCSKJI(9MM]8XK(CTE2N:K0JLCSLT>NC5D;D[HSIIOKJ2>E@d<_<%BYDJCG5[;IHaJ^CKUc@CW_<PCT=>FVA^@0M<P3I^I%CR@.@$C'C&N`E7M2DGJ59O@YK<7JEPJdLK@PG)J>K0IW8^N'R@ND>KEYD;KaMK:O@XD2DUN4F%Ad<+LGKOJDQT;4@TI7E-LVG%C8G)5`@SIZO5U2BGI+L[=.JG@)H5<>;FJKN)H=>aJ]FYCIF/<A70N#B5HHMQLGDKM0OHL,B$<8JY50AB=$;JCPN_B)HV;$A#GB@aDLB8LLI9JFGY:a2763>G9U:9<&D>><:I>1=.=$GbJN<MBB>)K(@8GL@09-L%=)NY<'O5@EFG;$Fc8YPQBEIME]D/G78M@`=UF8@F9ZS'CCD47$CB<&Db<FHL:^F@H@G,:&;;S6A';R;@=/<0MdJ7=AL$8_ALBELFHRO%@G=WDPD5AL8,Hc4R=R@SO6HDBJAENP>7A_I@LcN><:HL6JA(E0@E>3F1:+6YR7IC>6DVG;6ZD&<`K-@`A/M&I@7E@-C&SaDXJ4<;5R@;NdAH>9>KN@MPH:CLC*9A<TGPDX>^G<8^@aEIKCB/LJ:=CYN]G,D5>F<,E,BEEDL6B=<dG/:bHEH<<UL6A&KM5-FJ;AEQ:(=+=0CJD8JF=-DKF$V9FI>HDF<cC]ABK=A'HbK3NB7W6WBB=UH]4%GBG]MUKQI:E6IbN]=VGGJ@M_M$9=CIMECLB@NMQAD^F4KUK+AP7@D*B5BEIXI#@E9dI*A[@#MC>'GOH[<8A%3VX.5YKXV#OAJ6GOKM>+AbEa5LA`M7CSFDBIJXFCB1HTHb<OGMH[;ML)F9>8@//ICSD99.>M9XE6L3GR=ZI$=&J[F+BVIPE^><V=EcDNA3FNG<A%ALI7HBF.C]H<P%8)JV8ZJ=ANJYEZL+8*C#C'@UJ-EI@.;RB)A/<]=<ETKX8LNX@<CA6`D->+IGCdXHC^BLAdD598OP:@:]AZC#3<D:]CB-A%E:DWIR6VOW>(AVCGFaHHP=LBBbEHG[@*@bL<8>HD8YL':2LDI7Qb<L:P>T::FV=[<DNLF&A5BNDR7SDFH1;(8GM:7UJUJ3QM,&77F>BAHWI/7TAIH47+:9DO<::1K5BFP:EYFE=JBJE=I9EKCb@^H9=VGJE-O5E1F5@Z;bCBL@FYH4>QDQ:.APHV9/>IP18#HC;5IYF^>2A2L=9`>95XI]J*L]R%;EIQ6dIcG*L(@F=)8=>VQ24Z5FNX5`JaG_KO;;IHD$EXQKC)E]J0=@7SH`=#FHK4PXCDEZF2@Z;FM6E$IIFSIEJZ7K;0<b;N=^GU;P@,F9P+NKGIKE=MD3;<>E:NBG<aAMDKGR@HA=BbJ_8[E5D.VQK<BL@`I1EBM4>EK;F;@d5LBS7`J=>HH7IEBEHa2-I=B)A-7#7,7CD%=$G(CYF_CA=8;WHNCbI;JR=)IbOGEBJa@0M%JTBSKZH);ILLOMA8I>>.O<FKIHC]",
"I]@3<bAGF/H2KW=<=4CIMaKTA#EH8ODDL/:XFM=C8UH_E)>[C(8]D(L_@S=G97;6--<R0[:[9=F@L_:5Bc:%:@>3B@J%>/:)MUP/D)NH;HH@;$N$K->_DGAdBBA_7C9VF=G=@DFbHD;J9>CZKZ@_LGBPDQLOK^6CF]@Y9S8<N`I;GFKDD,AU@KBVMcDG6+B'E29[9NABFLD'R(O;C8=PBUDd8b8AJc>6B6MYNDDSI8D]<0DGD&C6EdF*H<L'F2O*Ic=8JH=;CbXK@O9b;RFbCOEA2cA%MVCAB%H3BVFL:0DT=OF:JDCRH3P0ED<`E%A;C%>C7;Q2O7H-O.@`;HJ#7aBG:)L;I^;CB1>&5DN;HG@/JZGNHPD=;SM`B;A5MR>+93PY>JG9>R;,9R<6GRM^I$DU>=93:^@YF@Fd>[<0O3BZMB=;DCN0>JG:MFJS<.DFF2I`<$B[>CI=AHIZO9H1F2EQF5DTBa@RJBO:HDE1BTE6;bI'@D<<M'E/AT6+E#D,D.KHEVH->#L+KLGHEVO19)JL8/IHN(HCF/:AC$A$OcEIF>HG:NE*M;E/>_<`DNH(M-E9I^8.;XC[G';'G#APW.H@A:DH=)<EH;F-;G>)@`JNB^;0@EEC<FLOCYCNL[J9NEDb9>HCF8>FG<B^CCAN<FM2K-91E/QK6,=5;IB8J/E(;%=FG(<DJbB]LY:@M3=@@`:7:J9Z=#KdE_J':OD@DF>49)51D%C*=AEaMMJXL)A3GNGEHZEa>-<4JbJ%5_HOD3M$I#BOIdB[@aH1F;;IEEB1G+JFK5K6DLC[C^DNCDI>MAF2I;>RGZB8D>B'G3;3H:>KP`B]AH>2G:ESNYH8=>MJG2EA81I`K5I&>'>>D_E/J2A+DHBJGMB<GMJT:PE]E:BcH-B.A)BbDAD%EXC*@0HSASH*F7Aa>aNV@$E*C7=5E=>EDEA,S;@9CCM-N2>[>@@KAZJM@4<I<ALFKSC7=[LIC:K:H9>&DEAYA#EI<&D0B=GSB`B5ELH9A.@IJG<=@SKV@cJ2C#BW>^C&BZABOO:>F]CN<JCFA&JZI<<aD6LAFcCYQ_HFC;AM>DD-A8@:I&EKBAF#B8K$G2IACA:HD;G3:K<A>'A&=B<+<DE%OVFDK$C+U^HTJJE#K==*AQI:@@C/E@HEK&BOFWJW>3FL>W@KDG>2LP>a:b@8>$F%8YC;>dC*;VGVF0H5A1B9>HH::AAXBZEG=*A9FG;P@aDc@$G<C7GcBPCVG@EH@AFMD5E'@MCXE;=S>WDVN);<CDH=CM<1AXPX8_I-<[A(G_BND3ASD;><D6:Q<'=.<LGAG(<,A7E3;5K1<&@EBVCW=M=->6<$D^AdG;IMAJ@cAT>%JCD&EJ<AHB32HICJEJEYJ@IaJZ>FB5GMA.=SBWES>aJG@MF*KSHHK5A_DS=I@UABKKIaAUH6CC@$H$@:DTF:HQF/CRE0CDJ^>>BHFcD%EM@7QaG%FIC<;L=HJ9A3C<H8>'FNEIC'AHJ.II>7GD8<H#D>I#ASD>=2>1@+IUI-I-A%GXK%=]G6;`JO@K>,AJAXCJEWH#CRL@H0FdG.FG<CEAA>K%AV@T@HAaG-<M<dCTB8=8>XDJ;S>RA5B`G@F9GFA>G.@2BN@&CCA#IMC%C'C60UE5D;AC<@E1G[@#@.GFAL><B[H/F.H*EJ>,LVC]J9B,G:C.@-ATE1B&E>D/@%I28[H=;Q>DF]H&<#F3DUCIB@='LW:(@8@MGA@JA`>+;8JP@#H(DR;IM6E+>/7'BBG*PHGSJdL(E-E%;<=b@aF_=dB+K:RCBaJcDAAGDYAGGBB3>9I.CT:M;#@#8UA#CNBCCTI.=VE9BF9cGVG'GXIYCXFIFG@QI(C`@$HME00dEUB`BUD=<ZE8>TK$B%B<BKE@=6=$H8>>;5HS9bT2E)DLD[@HA*H];%B2EbA;B]7*D,CBGc4YBOA.ALETEXKdAXBWBO=OINDcJcL@D)EGDPDaJ>JOD@EHF>AKEFIc><C4;NBDA6<QDdHME_E<I.<MA]C(BV:_D6C.@ODOAF@%PCFaBX",
"D;>KJ7J$F0@JAO9GJ-F2E%G=;AN0@%G0@&EbD)7FD5;XA+F1B`KD<PL]EGH1>@JPGEI1E'<_JKOT@EI&GVK$D&;BHO@3IPE:E+A8@7@[<QC[=+<,G]<7A@;2DDU+;I6dHWG':JD6CO=+7[C>>IB<=@I]F-E9O&J3=+C.90F+B->_F$>c@HCBB@@MK4GQAJ;:>^=P=BB#C+C4DHD3AAG^H4DYB%NYEIBO6_H'HFJMB3>FAIC]G6DR@VBQB2C^C0I+D.=@B>T@Ib@_@I=#H#:YBRD/P1TN;QC;>JMKG,AW[]B0G(F`G(APKPH%G-CKA,L&A=B@;RI`A&FHK+J8BXK*C/IQ8[C5@)I:MLEQDDI[<.AN9M>dD@:+;&;;G1C-CLJ'=ID.>WC3J9JW<ZB.COE&HZCdEJC;R=Lb4QFSOPDEB%>MA0F$@,>2GA1VA_=SE1>VEQ:>>DAXK25IB#D*GZ@OK'E)DZMFH:AFFYIP92;XBMHI>$JFJ8A[B`>]Ib<0EJ;bK;=25GNY<:O6CQK8IGC0F(H#K6=[B$=0@P<49+E@EIE1AEB:=%GOK3H+<VD+@>=_=I=/A8Da@dBL>;;#JFB,T^>IG7FB@$H-GY@6==C#B#LDN;I'N$>)I@FDF>;@@HBCEUAZ;$D'FIJKBA@^C7@;=BL2<SI2F_H;JVFJLTC28YDAA^@d]OB6@'FU>_@1DIHAA;E`F8@::)=FGNG>@[J;G(I^CCG^D#<]NbGZI6F+LMG7L*DbH>>DA$=A<*CRI#>9D4D2;(J9L=A@KdKPJaCQL>D6>.T+FVF*AIN]GWG0@7H_GSJ2H3@^FNCH<c=DAa>7>IATB@JdJ)@#IRC_B:BU:0AOIXGCESOHFQA(@HK`CQ7AF0DcL@L;FUA]I+>^BTHdF@BEIAA$8#==MCG(GE=<XID@D2;`DKE[J]FL;IF.=I@[J9DZB;=)E#;F:6CA@9GGC7@]G5AH;PCOLEDIB8MLKdO$C8AHL:AT<4A,C#HM=YBICHBSBP@AH>BPAS/&E)IJHZB*G0<:F&A.GbF_MDGRCBCB@0=:N1B#HX9MF45*G5E`GXC4FLCCFNHJEVN4<AE&8`KAJaA959L>ED=_B@C'ECG%@MC.J5K_JdC[;:@d@-F1@1D5<]=KDNFdCa>Y>=EEAXMdADF:=ECO<1<Z>EHZBEEM@OEUHNL_D2@WE>E0DG/@DMCDC;DII/FFH:FaI5@(CdB_I>>Y=>B)HH<;@&I$@-E/STG$I[D[I*F^=PBB@-DGDME:@<Dc>WG<ABK/>8A%G:JID]C#IUBCE(C;A_HVD>@4A`=aIdDMO+<:3W=XL8D18)HWG@DK@#:QASJ6J#B3BVFUHYA:@7E#@UD,A0EWBK>EFMCRE+D)A*K/=M@FABCL@6>:>#CH9TD]D#DOG9EPE$:MCMIL@)D+K$C]3`>JF+@&J,>.GFG6E<E1ASD0DQ@NE>:d;4A1GdJ-DTD6=[DQM5GPIGHN<PC8B+B;9;I/K(>UO7@5;VB:FBC6@dAa<a>9>4H4@HCQBb<)ARD9A=G>=N<>BSF<KPH9H2=C<TG#I.FI=BD[@]B#HGDX<B@W<L>ZBDI'GPF#<UCZH6O[D^C<Ea:.=SD6>5AGI&@EB9F%DF>QGVL$K^<V@VAUF]S6F2MVHAD(AZE,@=C<BZ;+G':3<XHTC@=A='J4@TA>AFJD>HHDJ&G[DI>5AGIMISAKA9CS<`=LJ@@ND2@.>H9_ES@5GAB;B8F2M#K1@@E5G%K`8TL<HXE7DL;EC(B(>9IYL4E^BIF#>QCK=4I)DdBD>;BVE,D6@E<N@XD3G5DADT;@>;ABAKIHJ0:XB^CE>]CJEVCXAUF/H/<.DSE`BRKI;[:6F4>MFXYXH$E5H8J1M%J:L(H*7b7*HNCOP5BYCMCFW6=X;DJ[C:FT82B99]A7>TH[>OFLJcD*>R>H<5>_D3EO@(DNM9CBG_>]=I@.C`@c>UF;D/G<G1=YC,A*AcCH;^CdGCE@EGBC>K4GF$CbB<A=<#DGB:D0:F<P8cI25XFY74G:@(F4Ba<<I(:1O%CVOOBB",
">YFL@#L]=,OS@VBaDM>^@8AMDXT)FEF'A7MNOBHbQL<G=+=C@*KZLZ@D6`EYB0M<C=>PA,J,@=H]I+INJaH#7BL4<TDN;dH^F$Fc>HH1HRAGMbI:Lc@-A4AQIEDdD0S/BAD.NVEOMP@6O+KD9TFMC1FC=7C;:#=[B)E)F$<CFFD0DVD,<IF]F)>N@_HR;JJ@PRH(L>D^<[>cD^G^Jd7/=66C:AC(G4=1E@HS>6<PHbE<I8E(I<P,;%<I2ZN/Q'CbHK@->ZF2FNF+HQLKLFB<>YA&A%C-;*JU9JE3@HC>AQE1:LP3CYH9=BD:F,@)93GB:Z@9L3D`DdD&@PCS<[@Z@CB3CYK4=SA+BJCWDGG0M(=+DIL0XR<SP+AbC44@L*G(APLS9ZDEE=J5A/M,K89&Da7.BN<7A(86E6@BOF:;@0:ZJ'BY9PI(@FJ2B$J8CW>`G^KUIFCBDFK&:X;$J(C*G%DBH$B*D/6ZA[6NF0<+D7BO@^@PFd@/DW4DJcJ;9Y8^AEH=ND@<B3DE;UA#B:75;,ID2:P5;#DZBDC6;&F0CHJNGNO>GWF%A2LN=<9+M'GKB@EV9MD1G(B.M%EZCWFU<HDOP&CB:IAW8AA:D7CMDT@:<UI#N>ITG;F+7%4.L]A+5DA2F3C7WV;LA'=9=WI=:^=G<F=+E*F-<8EWG^S&DP:TEU6QOdM;B*C%J=H#S%:QO.3>T3H3FWKMDDH=ION9D.I#OE<PIc:IEYP6F_K(N4A_GCH_<SP*7#>,=GG[7JH1ETDC3`IR8CL[8HN,EM>1H7HcGG8YR3@A8UKI@OF-EPNcHMMOJ)IVC(N<I7E&:dF%DOL+OKH]RIB'>2L8J.H`CA@G7)C(K^H.6CA:Fb>0CF>8RLH#MRHR4IF>F68YLRK<F&<W;>Lb<cBdF&J1NHBR:OJ^@#E%KMV[><CSDJJ*J)=OH0OJ9JH]Fd@/=<8KI+<:@)L1H'=LGBEZCJ<DE`J5H%8$=1M:BEHNU.@ALI>U<dFZO_P4H;3`IRFIHCC3ID>U='FA:a94N9EPD^D=FWM2FDAKC]DOBSG,D2C(LGF@KVL`A[LUC4>a9O=ZBUDM=UE7EH<OBJ@':]>$>6@Q@-IV5/F+JW>]87BNC;=6S><ICWHHJ^;O;3;ZCQ@]:LCGD2@G>Y@%P@D7I`>/BS@5A8H)28DXN,GC=3I$K&K[G:IFBa9:TZ:bAD8F4c:9C;9$FLGbC-B>E;@VE4E/LAMAHV3O9>LMM3H1D@O1@&3UCE>>KX>(GVHDI7BZCQH,GcGB>CAPBK<SM0HEA8;CGb>FH5DDHDI9KDK$G7;@A_;7@&G$L-G);98S@F=^<#B_@4MLBWI'B:II@@@6DQJZ=;>G8[6-D-FXG^=SMGC;;.</C7CTD(1*<BBG;#A`W7>WIUA>H=MaAVFCC<HaI#F[A#J]D-LILd:2G*:%FBDP>-8ZITFKG`>`BUHF<6L=5&GR>Y@LE>AH=IJPNF;DKZJ+:7MREG<QM'<KK(AcFGG49,MB;$;P4J:SM-FGBGJGGSEUI`S*9T5ZKdD$B]H[B8A`E%BRD$<US2Db>IA(>NC-<,9FFH>c>5;]BF;BC288:$CN7=H0C7I*N_Q$I@G[=]IC<cF/<P@]IJ;E>)A*9B>-GaESIT=dGG;ME^6;J[F$NQDJ<=:36U;V<@BM:ICVBCC1F@==F@MOBG8]J+L$8BG;ES=c5#;L99:)DEO+MNNNO(EWGFEAGbN4FIPSLL;2>580BRFdF:A%C0D+D/BdL+B_N#O`M:9XCLDQBRFTB.C`=_Od5'D[N2BcG3M-//DL>9L_8968IFC:M<G0DO@6HL@JEV@I<'LJIZN;G`FO;0I<81EOA.DAK]5GGS97I'<;I4K1F3B[J/AD9]ODBS>ABM7H7OL1@2E%7W;ND%74LUA_NWL0JLN4E(72CA8QD99I>5CGDPJNB6<Y9P7.KcD(;ID@9*JWA0HFCcED@,H5MQJ,A[>aF@ENE<C/IFHaI<FDE*CQLXCJ=LAHC7IFHL8JFHD%J[LPCOE^@$M@DSEEDM9E8DLEN'FKB@HO",
"EEB$C;=EH3>;CcK9GZ@INdA'>Q@SNZ7QD%A9L2GZ@GAcG<CNE8DKH,BKB6I)=A:&AX;K<S>]@^G1CF:F=N@`@YC[OVBPH[FP;aEYF7JAH3B0DDDSDDDb=bN.J9:%QcF.GR>@IG@JHQ8BB&=V9_:MM$E@DP7.I;@$:=IE<3<(A[FZF#K$J1H1I=@AF[=aGSE5Q/6OH[HcB-JTAQO7F`M5D0FNB#GN;C@P@0I$G@D^M&C)=cF`H4BNF0>@HVM3E.N1FVE0@UB34V:GM.GbG(H4F;M8@1OOIR8WIMA5L3DJ=[C%JTETA9F(CBB:K8GHBbEL=MEbGYA^=-H_E'><FIG9E=G*KLH<G/H1B1=OF@A9DFH8Bb@TF.=`AQF'C/AEF+AAD:<DE^=cI+>N:D<JE`B5KTA/A3B9E5G-BMAb@ABOBD=55CNRE)H`EJI#BKJJE:BJD3K%;5J#D`@C@=EGJ;D:BcJ`>'F'I'DLC[HN=W<:>+B'>/IOC7@RJL<2GA=P@>IUD-H8G%C&CPI%C+>8I'EVD@6V>a<aBQA:=WH2>9FYBMI6Cd<YG3E#A[FCD-=Z=d>&HIAC>*J>EUNLA2G'JAEWJ@G-C-9aB.CPA4A1J3=bKGHZJ&CG@@E-;]CYG==CBA@S@1HP=&ED<2DDD.D$H>@HG-BECFF.GQ>]@2D=F$C[=CM+EJK[@DG$AHG^>SP`ALDH<@D>=(GLAaF.BLD4<->JKBC6HED-J,CbC9;K>GU)DJFZAJGCBKBOKTA/AZE6C+=NE'@==dGVEG7NF0=X@B@6D,@&IGC2=aAX>UJ'BF@QA3FHM<G@>[A]D.HXIP9KBYB'FKESCQ=FIGFFEYAV>NF^;GEQH0BWG$CLGAD.GLC->VBTDYD5A$@`H@=D@VA(C$D]@HA.8=BSH6ITC-D9B_E,@8;`FYD[H$DI@$I3C6K)E=DBDM@*@^FR<AFa@.JVEH@3G>D@DbI6EGCCG_@VHP>=<WG=E)I_<BDI4OA.5FH5D@E[F9:G@UDSKCBZH@H[E>EPJ[F'GA>XFXAWEbG_G;AdARFH<K@HCIA%@5@UDDBHAHD;GdD6BDH'E2AYDLH,C0H]@HD*C;GQEG<;EACL;*BW;cF3A/B3F>@77EAPF5H&GN:'ECH/D1BYG@G2F;FW@V@.>BAWI0>PFc@^H<B*@^E(EVA*EM;CA3F-<A=@<PD_KcI[NXL>@JI(E@=YEOJ'EGIA>V@+<%DGF[J;VTM%EHBRKE>>=T;=AYA-AP@*F<='H@FQGO=7B3<cEC><JSD`=/EIAH9@FVB.EEE;JYAb<J>X=ZJ@G,F]I%;D=2@RAbHQ@`B0KcDbE'C7F0R5G1AAEC@<=+@QGOB(D$;.HCHS=%E/G2;EO`C)FYE`M&BCB6>*@#BJ>GGP7&=(<PFU3GL2G5FbE/HLDICTF*HU<P>K>^G%K-=_H+D[F@I2J&==C9EHFIBZD-D5;.CU>$AE@d<cJOJ.F*@UIC@HLILO=_E;CZH)D=A2H=MCBcB(:3@8>VD=DUA3HJA^O8H*H)H=F>D'CJI0>QIGA&FD8T@*=)F$B@M[L8LW<YO$=+FMD]H0G&@BJWC4=SBNCL>LM=71EK=9RE@TFAI[D3@b<7H#@48Q:=E7P)=$7$=0:)K_EPCE@1I_BaD<<2;R<^@A<A>&@W>=D)F4K>CSCEJBJ2AMBSI^BSI0AOEZFdHM>>GTAOA2IbABGW<^CaGKG@:bGVC_AW>W<_@`KdH(@N71DVHHH>E5CMFB>cCQD9B`>YF&ER@5F,>T>1DB=F;+F2>.9a@J=[JdA#ETM*IG_;C[I7@YFQF^IJ@.BA@(J$EQD0H>C<F.A0I:A=EaF[74@GGcGdHA;MEXA]@0C6DY@4JOI%H;FFETB5:]F'DIF$H*C=PL=EGR;YC%@67N=,B[J;IDC7M%HQ@TI@KAE^FWDBC`H6M1>QFX@>E8G:<L;G@b:E>1HY92K[BNG_@KD]G=>(A`HN>]C7AAJ5G#C,A+;YH'K0HY+aL<DLKOA)@2CdG.;QG0>J=J;`GXIc9ZDa;7GQB/LPG'H4<cH%BG",
"@A>S@RLY<CG-<=Ed;5G2>REbEd=BA$HFBOA6@:<JC<EZD598;I=aANA9DXGB=aBTGN>E@SF#BQL.MA<JNC<aC76-H0H*<3B,@R@SGM@[B^GSB(K'F$G';->B5ZK2H)K(H1@5BSB$>K8DCOGGJ<;G6CDP@_>4>cBc>5K5<>G,>$H7GJ=]CHFQIOI+B]H7JL9ZGNBEGIIGM0EMG8J,G_H#E1B;@);XJ[CTF#P7BMKWBZI0ED<%J=B7Jb='IT@UJ`K>E4GdI$BCA3H0EDDALU<]B1FHCEC'B*F$>X8>E&KA=Q<,<6AEF@E<GOBT98L&D+EXKX=N>HIEEc<cBcI4IX<9Kb>YD*=V=4;bJ*H`F`>:@/DbB/MYA8CNP:E;G0G,O=68E(D_A+<;@,GHF&:NB_IbKaG$CD=ID@<]EU;(F9@%=PD0M+I%ANKVKXBEC/E2I*C9=cC89JD:D&<cDQI-B8=:H[9,=b8a>'GV=<C8@WN[B^I^DHG-@1H)DHCZF&EBDXJ+F4A3F3<'I^CRFHA[C^CWBI@+>JBSFVDJ:9H:30>KI=K/I/=%CF<_><=9FEAdC*H=J`ES;EC&A.F/FcKR9>J)GaF2C>=Q@&BXK&F&F&EMK8E8FSBb>SA=CD@)<IHWIXHICd@:D:HU>a6FA7AC9cAFH]K&C1G^F/C]9aA6D8>dJ[9R@c<Y=KLF>I=#DND8<XIXBKBIDJ>QF2HMC`C$D6H5>.FCA#G(G8D&IV@IE`H$CR@9V1AL@)G`>HA2>7=%H-CL@IDW=HD(C;OC;UMMG5A;GMA[D*I(EZ=+COI-BD:OF>E)E@DD@ICJG]EJ<`=GF9GdBYGcC)AP@5B9>P=_>GC8G<JY@cBPLEF<B>F`B)MLB$MRB4B-72@#@/O]HMMOG[GHBLDFH$HFC4<9E>BI;XA+G_O8J3GY:OGDA.BHDSFR@$<-K)GY9bBXETA.BCEWAWH*AaGH<MD>=]ER<SD0:IH9CHB0=[EIH,G(CCDDE6G$I+C6CZAMDBBFF=BaF:BWI0>'GF>[=Q=+BJIaB<>UH*B=@_HB@SVdD=D`C5BRLEI*C]@dA9A5A4JY=d>]L_BCD*=d@bG/DcK)9#HUBTE7DaI%D9E>F_E*DJ<X@]GNDBAd<_7[@$@OD)>UE1J@FdGCB0CLB5E9@M@1B*<BK[A]FL>AHFEb@.:N;^HYHTBUFHKAI1DdBO@$FYAG9`>4I]D@G.JA<JIAC%L1B'@4@6J-CG=D:_B)CN>RC-=-@:C`NY:HB)H7>c@)@FJE>-F/@IF5IO9$XO@RE9=OC@I4DCGJB,>5GXEVFUG^F]B=I-FVGUDSC7CYK0Ha=[E/F#H]DK:dMWDULFB]N]>6F97(DJH'FHE(BcEW>UBNE:A@C`C8K9>bA^@'H#;cH-=MBCEcI=@OF5@N=F=TEH@^Ed<EG;>BFKC,;(G8KDJO@R9@H>A0DaA_CX:VECDVC;C$H`E3CECY>P=R>AD$D;Ad@<O^FaEcB+62J4AQIWBA@J@PFYI:<JM]C_N^A[CMFN<_C&DRGLId=DD;BC;#NGC59XA@8:@dB=@,@V>a=.D+F&JVI[L#AZ<#>48VMJ:[ERHT@@B1=3E7;<5@G'A3ECK9CH:QFBAZG%:J=;<$DNHHD9D:@bF2KW<OQ@BMIcIUF;IIF)CC<GF(=]>7@`J4D#7UEOG557T4C^HaC=BC:ZINBbI[<%ER<YC1AVHEF(=BG^;%@O.::YATD;==;'J(J`AXGXLU@VG7H+H.=+>$'GNBQ/<5IN;WK==>B1;&JYK$MWG[@EA^@#B;;dLX@aC-@)@X<NK.<AJRA(CIBU>NR-I^JOF1;9G)AOK(F<K:A^Fd>FBPALAFAQG3>(>DH;F^=NP*LX;ICTN7M3::KA@QDOB7H,<RC(N):P;<=3O<F>Q#6U7;C4<NKACOC'>:;PD/JP7L=^@]T29T@[Ca@SJ8F0JYS(N@D$DMBPBXEX;7;A>9Jd@4B&P$MEKP/@JYI,@TI.;JGc@CGXEYFT:XH6J*9dJT:EF0;BIaJcDMO';b<==ME,9<BVG163@[<:;.",
";'CCHFJ#CP@dK*E=MYK`>bN$AN>(J0<0;]CKIRP&TKJMA:EG>XDaMQDIC78+:89B7IL=>NE3APB(>VGQ;OBaD_L:F]<<GIDb=2A+DJAPL;B<6#B^9)LSJZI;=PFc;a>&97E$M2LRC5>ZH%<)N>FR@CF:IYBPG<GF>1B)F-O$8<:&D1ADJaDO60:dCCHBA$:TF>J(HN;TLcAQJ9MD:,KAC6AG9MH6<cAW64I4<RIcDc=CDdMVE]A=GXHO@%=7HP6+IHI65+B#@_L1EEM*JPG'B2M1M1=.8'KK>G68O]=^:=B/A9CML&58LN@K>ZS:CHN6NaK]A#=+>[CJ@MAQANHL@;H:E'<WHF23FTIBHC:4D::>G_F$GQ>DC+H$;UN%N&DWB3HAAA;_HXJPF;MOGXKDA1=X>/CJAIH#@#;JEJADHBK,7WJ$GWKOE%@V6C<aG1J%<'B*=&@.E>IaGPI2ME:3KcHQEMBQI3=,:3JJJ=;EK[OG6RG#@LICF*@LAHBCKCH*FS:(H8>AEI2NE+K)G_G1:;BHCQC`8RMX:UG)E;>)7^<[>P<ILQKC:`:UR,H.J@J*BT@4F<EH=AM<KYH7;bCOA=J7:)D[D,A=>6:^8bO@JPA]<RAWEKD^<IC_BAF`HdK<K$GTE_CbM:C#6C:MPb>5COA7FKFZH*I7H7@JI(LCAKB-FO@G=)C]>5KGGNKYD*C8@6T%K[@%D,V;N;7.Ia<9HL>(LQ@UEJF'66A&JKD/CQ@IB$HZIG:a<(CG@;GOL.F&5Z=H9UH<7J@_;-M(@cEXB%GHH2C`D8@O3XJ%BPD_EcL:>9IOF,P9B>E]IQF,O1Ac@1:=MV=a6(I`>/A>@%Da9H;7D/;PR.K1B9K1@ZI>DLJNB=LOSNH[Od8YQIJAN,BS@+99JPG`ILHAD:>):8G1EbI$<P6OI^<:<YBaK6=CK*I3GICJ7;;aId@'CaE'>8LHC*M1G6DVGT:8AARE@EBE;a9]H846F1<WKKGREDFcOTAQ@I;-AIC<8R6M;P@)ILJ(K*>QXFA#AIAF7E>_E,@D:ZID>YASGSQ':<M1BDB=D0K#8.:U6AI+I#:]=.8&F&L@I]C5KU;'798ME65YP7GBNMAdC$AHEHGTAGLL@EP]6+=WDbBQBdG9<3;FG$LVCJ@bDYL6FIH*B'F%8E6FINDTO6C%JXOHIQD#A,EFEUFN7bCW@/GPC=B<H%=XD-8OL#:;>(A&L7>EDb7(<$IFK8E#@CBOTBJ=D2AKJdIcB-H'N]PZ:8H;L$><O[>%>K=dEF@[BUBUD^=>;*LR8=DC@1E)=_DLH57JJDGBH;H&MG;,I8F474JDO1E,<2EKGQ<J<L4*CM<0C%B=AH:`Q,:(:B55I'L0L<I_B4:YFN;^IGIW9bCB>+P-D<:H:3>V>@B=;6GNMLJ:M.DQFD=ZA=@ZFHJ+;B=PDKA:@ZG*LO>SK(AY:_@_D6@:GK<S8bFJH&JADaFSC4B+>>DMC#Fd<;=9BYA4<^IRI.EU<MF@=`IP0B@'D[FNAMDTGS:YO#9.GCJbBBBL:3E.I2MW<d;TH)IPH7D[AD>HHHI/@8H1<#:.A:BMH`<CD&K@>6>YDSJ[JZCUK^AS4^G3I;IVJ.C6>4K(HPECCJHKGTCDJ^BKI)=MM=@3:bKQJP>QC&7]D1DZ>.:I=IL.8_IW:;83J+DAD`H]HDG9N,D&J@K1AcB5Q<;'EdJ<;#RR6RK+E6G$E]Jd>=:QHN<G:5C%GABKN,FLC4N4G1L(DEB-F&E4;[DJA`BGBJB&FD7A@.B<H#I):ME[G[:'A_G7LFJ,DZE-CX;QJKK@E->*Hd6NH<E9E5CCIE@LCP<%BVE`>^AaEUL^E05#@)BVGYD)CJDD=ID3<NK,I)>WG8CHA_A1@NGNEBA2HPBDI/;W>';]N`B1C'I@>J>CD/=E:U>PF.IUF3>OF*UHA(NV:BG<BECHCIGTA)E&C<CY@;D2I4F]J#D>JUFO=VK:H8GGF4J4=DCJA@G8E5B^=*GCBUB8AO>bI:FHD$E[D29FH;CJD9G%<Y7;<cHS=_H#E,K=CJ=]",
"G>I5>MIcEF@D>TB=F@EJE,>SH5:,=T<TAJD]F`F1;&F6@%D(;2@=G&F<H'=G@.9`DKGV@+BJDWACK=EQA-E9<VHVFJ=a7YB5K:K^=OEE>]GQKDF4G$9TBW=9J;AaFC:)9cI>EXFTJ::ZE>O>A`B2D2D=>2F5F8@2I_CQK^D5AVJ.FQA8JSCIF,DJFVI2E+>;EFA_>L/&D5G1N%I6=PD]:A@UAFJ:G5E8L1CHB>CKE@O1FGCHF2BCDQA0@9E2@9MZB4B:@&@dBS<&>0D_EcDG7FJBH4HJCC=%=1I.DZ;UKBAd@$H(@B@$AMH7C-FEIIA6HTA5AN@R@ZH7CFG=A*CBE<@8B=CBC6E$@P>B7_AIJ.BGF5AS@S;W:1@0FWH_A]Fd:+GX@;G%GQIR:_>GF'K+E'FMBaJPH_@;JNFVGDMP5GDCIH>]>)C:F@L/9b>^D.D_EZ@49-G>TG<HHHC2@.D:>=@ZFQBQ=RC5K@E@CDH2F[@=;;H2JHG]<$HDEBARI)F4KaDLBTE4I;C%DP;dE'>3CR9FHRAPHWI.@@DdKZB3CQ8`B5>LDXERHL=cE$C]AHD,;<GH<^D<E0E'M'CKF/>YA_<`P<EZK+CdDJCH>HDD=3KMB_IEGOHDFMHTHFN5FODJAM@V@+GREIKd;YMd@/D)DG>OC'>DIb:DIM=$EUGS>BH*M%.'90HBFKGN<F=OF0J#@<<N:XE'=1E(F5KOH*A1H@AA87A#<'G#<>BZEYDCCQGQK>C6<O@KI9GIL-FNC^A@@OA)>FH+A_JcD0H<B6ECC<E]A/J.DJ<dBA<:DI@M<3BKN5<-<4JBCOF&DLD8CbD%=$C7CLJBAM:.KA@ARI;,D]HO<RKZGZL)A4BI9[F9A#AY>&>GANAXJb@&F&F'@$AZC::ACFIaFTAFA]DGH5OdDKF.DP=-C2EVK_>1A7B5Ca;LDb>RAKEL@CGQGBT%B,=KJ2DIA_;X@0B>G6H>JCD$FSKEB'8NJ#E=@(D1J$G4HSD/LA=`C8H'>cDTA@GU9MC<8_A8E_CXH%C<>ED5C-CKKY:Y<;@=KY@aJE@KDN=`E7@[IK<KEbMbV_A7;NAI6AHB<>F&B%F]AbL*C6GR<QGVJ6=]A`DP;B>0LJB4KXFZCTD@IYBU>BJ.AAEOAIB`=8H2J`=MMIB<E1CSB(D$JREAI`DNB%1$7]I>EZHc787$D(FTQ-CSADE4C^>b@.@#B+;#E8GUFC8@BJCD>(;9;bC)>KER6[8[GOE:E`@)SH@Y@3CP>TD=H^E,>d;2I]F/L7J@BNH9Aa>%>HDR;E9F;H<bCGJ=A/BQMR=N=1E7>W<.JJG#KJI%<1GFFMPR=_@;@.CR<AEO=a;^>B;I9>G2<XI#>OEND`:%>OCJGIB;AbFR8>GdGCCS@NJECDQUHQGHN)CRDQ>$B/E0FDK#CAEO=+B`FI=&C`<=CcFA@UAB=8MSD[GJ@4AZD]<,@HA+B/EYH<NcCd:78F:ULX1#JLIJ;6G>ERBLM,@#IYK#=ZF;>QAHC*AY=IN(FTB%61H)HPAR@bCJ><B[@FGVGcBR@<>W;N=;CbA*H9DID2BTA7KF@>D(>2K/DN=_CE<OJ_K7CaFL<4@KE$E>ENCT;=E'@=C+FcE>>3IUBPLHHEJF8'=L;W=GH^;PK2B:8J<P:<E]KH<V=)<ZGH>^F^EDDAHNDM;B@Q>7K7E/BNI$GRHT:;B#IJKUJDK%=WFY:VL%DKJ=FM;3@LK)CDHIH>=;='AMA%7GI'=QHCD)IKHVN2J:BJ<a<C:SE*FaD.=O@OD;GRF2:THcA*J;=A:UBET&EFA%EMDQH,G(G4BYBTG-J@B%EHDJ@_CDE7OP@'G8A)C:I-AD=];%C%6$F`>#Qb=UD=J-=CBWCDKB5,IWF;:RJA@J9a=BDQ=5>#IL@OG#B&H-AAKKJSF:H3B^FZAXD.;NKCBSJQ>,<4EEIQJ[GVEOMBGUMKBOFcBcAQB6ENGKGdIdK#>'@]@4:%AB>LBG;RJBG*@2@LI1>9H/F8CZEFL19L>4CIJPGaP[I[G6H1DE@4Db;6;MAO<2E=D(",
"P.;W@V>$O]E<AIC1AAD*F<<<DKEY@&H,K^IK:[HU;WEWEZIRB0N5H+HL@8G&KND1BT7'G9B6DTI;LWITA(@DES=3G(<SFD=4DGF%I)EXALM=F*AUD<B4:CE(EMG'ARC=-3EIB]AKD]Eb;WF*=CAL>R7'C><`E2A*B]C_JKDMN.EDGC@OKTG$A7D^>3S7K'AbEX@ZD3D`C&AJOJC-@G9ZFG@ZE.IH;,:/>9D*G_Ia;&J[7KCW='ANCMJ#@OD$=PIdDT@Q@9F'G4A@L)L9CNFIIdD.EOA=C+@S@EA'C>E4A^@+>FCOH@@dD8J'A6BdBND;AYHDANIJ>,E&><>)<R@-IbI$A.>'C-EBC3B>D(H@D+9'GML#<_HYCKD7@-DK>VFc<G@B;5;2L'F,A:C.IS=BJ:=d,:N#C`K=@7BDKMA[GFHRCHB6=2A8A%B5=OC(I+A#K,HAFLHICB>*EMIWJ::$>Y>dFa>TGOAVI*=+I8G$J;AZG7;'JBA$F(Db:QLLB.;NKSG0B7@^;8FDA@F=H0G]C]:<FZ;_:B>*=TNBI*CDH^E]@aG3C^C:HHBbGIGVBIE-G`CUDXCZ=:13DCC*H$B#BEIRBMFIC&L5@*:ZH@A'B*I=D&Ac:dAGEL>[Fc<5<<LB8W>`E`G3LU;QE+I>H%=#FA<T<]BMC#HBCB@.F1JB>T>Q>C@S>U@%=P=d=&B%A$=OC#C7B_>@>CH/C4@^A>DM=-DQ>%4R>UG'K`A%J`;[GB>'IFGYD(<(FCH:D%>HKEL:I;EIDX>c<1C:FKIUB<@@;.C>PDIF9bC)<.='G=@1FN>)I=B9BO>>LQBPAdHVHSA;@6C]H0G1=HA1MM>AK]@6ALE>D,@QB;<]J0E+G:D'A@CbE=:UEHH*JTEBC8<HE0<WK'D)E*CBL.47@IBA9VDJF^A+CYHQG5G0IB=)MREAHF>6DDI7@*9NGOM;HI@H;7G#IPI$NLGI@Q===KGJE7=VCcMbEADO58C2C#C)Jd;+<dDE>LEWG3@999>7H;B:DMC4A2LVBF=3G#8YZ)5%9K9UCF<8=VFLE_E(I4B*M^=+A.D%:5;E=)B'@,A3=8FKH6:==9G,H`E8J[J#KMHTP-HZB*@N;:JLAQGcE88ZC5;KEHWC<%OY;bJb>BHOBE8,FEMT=,J`<aCAQWQQIDEJG'MEEFBA@Y=aH:>*IUJQDDFPB,KA@3C#A.;X<9<)H)>`D#9bN)@6@'8KC]FKEBI5L'IPAY=L@4=UHZA^FM@J@BA(=ZIDKW=5H&AUMDCAA`L(O>A=9)J*AJG.D<;CH=K#>2II=IE9H^IK=JE0CQG;G*F$HU6S=#GbL^EV.L=9C;O.B>8LA*FV9FBE;KE^C-CA4Y9VGZ=cGZFHADE05<I>Ia7dA4NRPDA0LY@$=CKRK[M'D#PJDU;#8@C3=b@'P>AG5_:1G0I&CHNY=LIJBAGGC#G0DU;WIYMPHCJ==WOBA0=[>dO,@T@:<+E#A4>5=LI`AP>9BWCdES:;@Q;DCRDS@1L$@*50KZ<'Dc>HA'Lb@7=TC.//@FDUL.@5DMAS6SD'M;G%QCAT;_7GBAJB>cDDA5H_K(@+@;G_@Q;(>MLPLKIA:;CNHG@_BRBMSQL]2TNX<*@@H[I)F&K`;W<H<';(O^@Z@HA0K);XD27Q<^C`E(B@9AR'9(P21MI%=c;$AS6&JT;(H3:N:$EN5_A6F;>0H;:&;;=@L%MJCDA2Q/@6>@D+JQ9(IBI1L'I&=><9OSHZD=E(H&CK=dGS1ZB'J+J4S&D)=8:KM,E<ERCVBUD'IGBJB9E&:]GAHD;%<V=G;,8MH)J>IH>cJ);a:_ITE^L'@&E[@.JWJ5G395=&F@DdELKa=OG#FTHFJ%<JJ1B&KL9(<b@JLJF0J&F>J194@EN<A>JS<6MaDRF=Q,Hb@6<I;WL2='N%G%;0L*>>KD=C<]G$BGH_>I@BAP=@KbJ=:5;W:Y;UP@G8:/56FKQZI[<HH*C7G;92ScMWN6FP9`L2LYBZBC:WBE@_A)<]L.A#C+=^4R8^<VG$G-H4F@KB=%K'DFB`B_LD",
"6KP)Aa=@B;@aHF;:E*F`JT>H<LMIQANCE]Fc8]IYFP4SKASV9ZJRGPIOFHE,E(<>BU@M=DI6E.8d8>5^@6<.M%<(C4BLN'M_G5C-H*:9=c@W@:ObG*8`P_AJ;dK<IdPQOY:B@NJ$JA@XBJ9V<DR[8,JVB;I9LJ>X9(C:C<D#@R:X8$9A@O7PCA;E:KHKANF#QMARK0CC>B>B9AG$FZCKBQB9:T;3HIRcBMCZC4JaEC3_<5FE;QL8=`@dM<CcDAA&C]L#<JEYI):'C4JNG(FEACLSI>BX=b=JBK@/AFHI;GMJKXJ7J0D=0.>/5a=cAJ4QD@Ab>@E0=6ITATJ,5TIU8FN/FDJ*A2>W@UJ5F_G[B7HA=]A$Ad1dJUN08UN_H88d=ABDF=:NJQLULH=(B*OWD3BSC$>W2VJ-OBA+RUNGHGFS<@CL=>:a@7CY;SDABUJVLNN6AMGBD%<'F^@:78>B<SC-8DJ+B5KT7ZE+A(A2;7O=>RALDWN:9O8^@X:7AWER3HK&@_>1C29<;S@V=5MKJ_5%>CD1NVNBO3DVB]>QG&<<B8KBIH98K`EDG4H1K<TDEbD%F(LNE-;-C[;&F)3)HHC8K6K0@@;.E:GOT#K5MKK19KB+FAA(@89,A<A`BC4/E/I[E3<22VQP@2NDN@DSM%;$H6A&K`>*6&:(L$8ACZJ%@OF1>+@$=UG2NF:P5:B`7>L'V2CbKaHFIFLNH5D#NaHM84@0F*AH@NI)Dc<c5E41D2B`=2C`C-CJ>Y7YG&H.MBG;9bJ<G-:^<;EEMTJ5:%G)>NCV@)H7PP:c:NId<bF<AE>O>Y@.5C517/A@KJFCD(Q#FcOHH<Ea6GC6;$FbGXK83cF791AM@$O^E;LTK:GR67HO5'J8I>@AE<;_M'B>HP4/GcN%L1F59`EK@TFdO=MW:`K+DcDbI;D<ELDKBaDS:4I:DMQE<`F&>8GM7CI)CKA>A3DK:%E)ET;4>T5;9RD0K`7/B=A$MZ>VM8H.@dI_GBC3FdA986AZ@D<XNZQ:>OHHJ5G;@9@VB2F.@;JFI)>RIHBdI)DIB`L#5KNQHPI<<0;FE&E'@LK&KPH[@GC@>E=D=#=JAMHQLPG#I::U6PCLD5F>G*<P=>>M<TEX=5HNF$JR7QH::@EDJYF<DE=.=5L$;OJ[9TK>A1DV>Y3DEDLA@MH-IA:):bAZH7IZE8G<N+L9<2C+A-G^9_KD7L@CDUMXCC@_IdH^:YH#JKC8GE:]C2C/LE=aF/@NM8:cCYJKI)F)6=CH=dB*B6J&G%I4MVC0FcJ:GO9Z=G=UGUL5HKQ9I-AD:b=(E%AXHGCVCL;R@`5];H=dBFED@)6VD'KZJ2L6BI8;E#;CHJD,K8=ZLbE@AQFHGG<Q@/@d<RF6H.;OA(KENE9BI/@G@[J=K%@_DUA5IA8GCDH)BSDQA6D5F/GVEHE%L#<HAP=Y:Y@4IODKA^ONKTF;C2@UF6P=@CCILIE>GBG8E,DQD4B(H_AH<NSUH]B(FHBRAVFLIUFVP-9aD&H6J8B#B67YDF>V>.AaAZILEV<#<d7aGE@*@EED9DG1B]F-EQ=G=8;@CJJ-INB3FMENF;J8CIEV@J@AGQ99CX<IAZI4;)=L@ZHT@JF'<&@R>.KFEPFA<#B%BV;MFJD*F7<S:(<NAQ9NL9M%@<GdEPC;A[FT>:>.H+=MPc:^F8HCG4HC>O;]H=H3AcMPFIKF=I:#DQ>@EC@*J[B.D;@G<7B->`H;@`;@GcD6D2K*E+=%D^D+AWAZAF<ZD8E*=cFGCPG9CI<@EM>$7Y<.E6G'K.=_IN>=IN=>H4>@@YB1Q)F#AGF+=LG4AVEA>]A(G%FYF^;<AQ8NESD,><<8AMIOE&EHI1<6DEB;HZM7J7G.AQ=UF#2BA0JQOLF&@_=(H(=DB9@;AZG)MOH9M7HO=BFbE5A]DD9#G5AJG<A4A^CEFA@%E+B_E3=[ISG9HFHODY95FNI+GHA6B-LaKHB+:AA`HWF<JKA:@c>%E`CV@$D:G3J/>C@'<LC`>aDQ<2Ha@UF;A*CEBb9DF#GdAJC+G#=8",
"AP9A=FG0HSFcH$C34G97E`F;Fb9SGG;C([FYEJFD><K'A:CYH5:&B9QW>EK;;H>*M;C5C5C'J3F7JcI=LLGP>9IECUGJC/:R;BNYDW@Y@TI%A[=I:`>F@NDA9UEZ>WHHA%;%E(C&>,A*@ZACNPE=LDI_A=90:/@MA8G#:-LN>JE>APJEB.J.>=C@FLHQ@HCdA0@:I3LdC,9_JID_FLFOO5LUB*<>G8P=DHGa;bDWE8M3BK<dF1DPI`<8EXC6BEA5ERBJ>aC7JWF^APE3:0>3E;VCJ.E*H#EM@%A]DLC&K[L0AD@6IKJIF=HQ=THV=`E$FX96KML;IKBNG`>A;TE`FJ=S>HCKG2A:;RNCH0GQE&H4>YCGGaE8F:LLE7K$>S@XF@G6@8IS<SCIBJC5H2E7>OK[D^H'G#CbA8BVD,D-CZH/UAGFJUI%DZF;DNCK@*J2C4G(A`9E7YDcC$DNN/MU@$F+OW6Q>,FYDbGFHG=3H1A`C^;=<'I3I7:SGa@6<=>GEM>>F:F.BCD;D1I#DDFM<2O-Q1PGC7E3L(E5H`DDA5B79a@[=IFNJ^EdH+M@C2=V@]E_KJG$@IKdB1=1AFFDC1DXC9A5>[JQJ*@16-CE>(CSAL;159C-IPEB@>@OH<@b;BK,IZHZKN;.>.>6DWF2P@B<MN@UD[H8H:E#J^7dJ*AH=#;4HKBVL0F6B(CTBH>G7IB%41D4AKGQE/>1H>C.F$MPL<AcECGGF1M<;1B>>7=JA[F&K%DWJbEXK%GQC8>,E19%M`B#8LJ'CR;9CWS)CQD]DbD'=CBNBBF7I0I'Ad7&:;<7@=P^GEEIE;E#C^L%L(A%>^<9H78RELGCFbHCI7BQ9C@4A_KGAH>'=GIMFVITAKN:HR<'H,<cHS,aAM>VB`JNHKLT@dJJP#E]BEA+;4CU6FCXE%JaDL9)E1<`DBQKHAO_JVNKI(=,K.=:L2=F>6GVJ67HGODKL2CZH2DbDQFM>aKN<SD(@]I*>)>[HGGVC=<Y@7Aa9cC$>/9JAQ<c@[A.=9H@C.MF@ZICBcBUI4W&>,<ELT>7DS=*BWAJAM;SKJAOFR@/:FA`L*IXH;ICGT8OD+G^N^RW=:>G10LQB6EIIaDEMRA189;FECI2J<<=D@>UEKC#D>G%@MJ@A6NLCAA'BYDUJR=a>XGVH(E5HQC1G<K]<'@REQ5X>,5.FPA[>]F-NCMbK#B38,EBG*J]D;D[F5D'B<M<KDG7J.@/@.@PO#E_I.KG>QCND9JYBN=]J/ON>_AZ;5A5IX9*DF@]=1C+GKCSF:F9F'>NBJMVJ5E4I*>QCNIVK`DWKGF+AN=#F<74FUHWHa>X>R=bL6F*NKKcJ3CJ<YO'IaD/A^<1D:@VB]NHBS;`C@I)B$=>D$E.J5EHADL^H*ETBdK-I:>&G8>0IJ@+<*MDF.BLI`B.I<:'@%FKJaHNT2EZHB2%D.CdC$A)H&GREdB/A$K2F3D4@_C$D'B[H'E8F,B'JM@:L(GE>6G:D->VT=BaQ;ABI4:MA#J^F#F8BZN#C4G;=*FZH%KC>%LbB8E=='@%KM>3EA>]M_=9G&D,@UALKW<R<LJUD&CP=-AS>IG6G[D;L'HYD1L&=.4OFTFJD;EGC%A*GGC_BEBICA<FCLDb>Y=9JaKAG]CIA9<A@.59F_<4K1F+;^A6:J>CCSA]CF<,=CH@>/IBF$LGE4MML9I^M%K<D,@R2(J5FGF>DFCa<RDTFQB%HLD-D$FL;&C4A959H&O;H3JFD%IVF%A+BNAG@&N.@@I.>F;ZFcDU>VHHE)FbHLG-B,D;HTAKC[KK@^=KB)>7@<I/=8JRIBH4NJ=NE>FV>_LMH1>9BS=JIH;9=M=Z>YBIEAFXBMF9:[D*>B>_A5>2GN783^G2<YGJK0=QF%EKDZH7D;@JQ3F3=Y@W;%L+B=EYG7AEA$IODK=aH%EC<(IOJQB-B`I>@9:TBQCZ<Y>aIDE=DPD->;KT=C=aD.JK>XH1G9DMC0L`C`A<G8HRD+D$<TA*H9>OF3D7@(;JB^BZD<9M6,=8GSG]@UD2>7D6E);K",
"@aK$C0;UCZA*I`C59IEE@$C]9,EdH6>5F%D8ADEU>1F6HdOFM4M:K-O(F6E]D.Bc=/K.>;E09XAY>RObHCBaG(G*FMRdB[MRM0MIFZAZKbD*=I>6EPH&KOGJAGH&CF6PIF@UEHITE5FSC*G'AR<P9`C]=FFKA@;M@A>P@QDR@A@0@OLDB-AT;%M$B_;IF/G%6%<IE&IN=JE8BbBUER<S=UGW8M;+@4=]Jd>UF&=*H'G-I<I+IH;[AH@OBOGODR@B6MJ@<DA5A+DAG:;YGZAYBAG&BXD(H$C:FWD;JO<+D`F@=>JT9WGE<-@(D2HEAOD[F,K&;.N)HWLc=CFTJOG:@KBX@:DI=aJU@:;(D.N6Ha8[G&D39XD9@'B[LIEECKD>6AARD]K-C/9HF^B8<@DaI[P<<`JIN8F8;<M;A+J9B389@c:WD1<WATC<B+AZ9XB)=1MXL)@:HU=:Va>0EYL=BXDSI,BUCDBLE<P@BWE8LdC`H7J;MIA$Ka;6;TDY6cK7FXD#E2:IESRGB=:N>cN9LO8-I^6^E^ECAX>3FdGPEM>SK0>$D'AIM,8[@Y90A<HBAHG/F27UD'SbN+AJE2E>=NUNJWHPKVGEJ;FFI(D<:bM'>8C/>0C=FXQ1P>B=E=@CI-HcG0C04`7'K&A1@a<,E><TH+7Z=`E*BTO6@ALL6UH]<KHcKQPT==B^H0@,B.D7D1L8FV;F@IF1PH8.>E=*<KN/=DGXD6I&:)EdDZ=&BDC-E5Ec;8ABE/ISD@G$:X<(E*PKDY@OA,@I6cMZ;DB4>5EUB*HL6^<$C2<W<UAW<*D8GJ+TPS5c<)CO:6M&@<MDJ,J(IJ==;9BIH3I8IJGYL6IABIL.8YAd;<F&I-DP;cM0C.DFF7CM@=;P9,:33JIXB*J5B6LLFH6APO8$F_JG<W=YL&CBMM>(P4AU9%K+;<GP8dMPE+>aG%;=MX;Z<@CR=H=cFFN<DHDAI06B4*<'=5I=>B1<C4;JL,=2D6:+-N=UAaC^CNE]47Ec>5=[P7J'>]6&72DU<LAP>EHcJ>@9:U8dL7H.DdA6J6N6E`B4<.Q/FRKB8N;X=]B]E(9aEHF48.BUD[@CE`A]@.GD<@;NAaC6<2;^BESTN>I4;:5:U-JT;RA6I*9^L+D=F#>d8;B*Bb7LK&ES5MBTGBM0F*Aa;9Cd@-O`D9B%IMCKQ-LBB]H&FFGc=BHKFVCAP.K@NFL^KXF&E0<4A*=LF%I<AOAbH<ATF7>BE+5C79N9JB9AIMBJD:@>N2LLF2D+I7:-EA>GA<Q7@@H>G&8&AZEPPJ3[H]BEEID$DDJdG=7MEbNZB'UDA0:`<TPLFBD[J`3+H%CU=TI1>XAW9d;3F;D1>JGO@)>XDNG0C3B+NOObGPE*E]HdNSM'GYMI;9>3PGMcAcKQL+BNBE@%B6D#A)D$I`B>L_=T:<@WHN>*@AKN>VJP9U5`HWC(CA<LFC@$D1>YI<=<MHS7H`JZ9)ONH6G_IHMQ6;LEI#<1I[>OKUD$M'<Q;KERSR9_;I6=Q=F`@@GUAQ<5BQG#BTE3KPFUM:@2@CL;9:7^IEAND]BU@7@3KF<)Ld;X>8G9G-D&O<>%@2:'HbC5G2;XG9A@M1M+QTL,6`:O;:B==>N5FZBIE(DL@PK+JG@d:+D7:25bMZ@N;cIQC396:=5]DbCF68:,B#:9>C=SD9C.@CHHF<C>D:UF>W<IB'K)C$C;H3LcDd=IKN9d>27,D'O8GXIOJbS+<;A=ASJ&A';HK^69E.6V:bL;DKFCI8@TE/>ZL48EBQGdHN:Q@$FEL5@07FAEU$;cH[G;IHA=MD=PCND)A9A3G(=S:PD1DHH;CZK3>;<E@*JJC@N67Y=6I`H@DNG7J(J;H>B)8^CVDS00@'MB>'>MC>8:ISG[L@L[Jb7c<HIZH>BD85=BP4BI=4@9=PE)FaT9;AA`C=C1F&F*B&PWOXJ1K65A9A6GA^G_CRA#FIIEJS@I85D@NKM-IaF>-CC#>7CWDLJ>G,OD=5CP@0>IC^.DN4E]GG96JWAP;S44EbIBPIF;;1BHO^8@",
"CU@dJ=;9R)9CPWF`MCHVHZC8E2J@DGTJN,L'T=>cO.QDAYEDA4HGBQJ6FZFOKaQBF9>8G5;ME;E.=`BT:#AV7#;':,9SB;O$CN7)BYN`>YBF=FDS<HC,Qa<@B7RIETQYH/F<P#<:A'CJKaI<A)@(J5B5:UD;:$AIH&IFM^FS9X=EPG=6A8NRPV>VOF;QC7>^I^FKP67=DK>=J$DJ>(;%R=DCAE=HAHLFL$KHASEXB@IE@ODSLWCG9;6XD6>T@KNRH77&B%BbH*>YB)LYJPB_8=:->@=(E1N_DUJQ4%@&L7DV;:>GBMM%@:M#GM@a;^EADOCD8H;DL5>KDa8JF6C=JE;M<EO+>&GGIF:+I=@@EDE:L1EMI,I)C2L4ERM/G`H]=::R@JC%BZOA;D=a<=56LdAA=:G'DI=dE(:35NB`7,C:EW8YDVA382Id:_OPHLK<BWP)<>EY@<;*E2E6E1C85#T.Dd76EN9;FJO.L(JBGJHEE<C&=B@$L9DaB/@2L.5cE=I3;cJMKPAU@FBG=E;:=KE]I`A#=%8OAN>0>D>AC-84E;B@H:<7CLD[<&M6;KD,;T@[BWA<LHG4HPJ^I5>2DYC==^LQB)B'N^F[I-IPE9DH=<=8C<C]=E1J:QIKO$<%4>7,AAF9LEGUBA;dE=GH@FEO@8IGK28$Aa;PH^K^J'R5@[@[DL8QA.@<E&N*C(O<GPDEA0FVK)BHL(HFHO;2BBD+H4I+NR>_FC>#=UAOJGE.A1J#IKBBD'@K8%:<IWDaK+ANC^F0MIF;F5E;B@BbEV=-<XEFC)BNFM;UK3C+HJ@+>BL6F-CMC2BJF3FSE/IHJIM5BKBSA^K*F,;a@WEUE[<G@F=[=6J,CP>a>8E*<Q>/GZ;8<@FQF4I0D=;JF^G`A.@T:YBHEcK0>0D[@'E)J`CKH><3FcA%9AEQHTJ8BdH,ED<_JWCKO9P>DT=.FYATGNFdHSGc77<@=TENL*FV=BD@L4;`<U;dGEJDK+A`>$B*G&B'JU=`35FEFOK-F(@>F3NJ@2AM;IGM;Q>(IbB7@9B#FF=E>WC>JbH+=]F(N_E7BSG)@WCRM%M2C7=]B_B`>L@&A/BaALL]>MH`@8KQH$IXGI<)C3@%UTC-F+<=@+J,I*DIM9GT@ED<IB8+@$AJGHL;=UE_FU;CAJG8D>@4J4@[I(GUC>KOGNLN=2=GAWD^F>I*LP9]KNE:DBC:IJK(CBG-/MBICFEJBOE(HCJSUJ=LAPEXH'D_@T>LA(EaJ>@L<WIX@MG:LX9,Bb@1G6:ECQB:@';2G%:(GaFE@5G>BX@'EWM+B:F6A/BOGB=-GO<0Gb:MBJGG@A=,DE<OBSN9K(F,MO4G=M@EHX=ZELI$BYEG;0AIC>H*E.EYCF<KI>B(F%@KKCILG*BW@#A0HBD%LY@VW5FJK/@%GSII;QJUE9=`>0Dc@]A_J$@HG,JbCb>+<YL_C>H0@)HbL/ACAbFDC@K9H^@8G6DXD,>/E<LN>&Ma@&I]C]B*@:L=JV=*8G9O@EAL<ML>B5@2DZ>^<FIA1=FKB;H.CHEDDH<;GR;.FQD(P+EQE+KU@#@-Jd@#<VJaBLKYK6B:A*FXH-ANBYLMJ'9:JLM+>VJ*M<A@9@F>C/BK>$>W=77%BIFbAbCLI1@BFKFTA,>F@'I9A$FFF9FB@YJ.:8@bK16_DO:JG^J>B1H,I%>a<RE%=aO;K2<aECH$I(EXG]Ad;JH7ITBV@R>NK]AcB<C[AAL`;@A'85G2D@H&@4=D@R@1JR<U>MA6B_JUF5C`=5D;CC_'>/ENGFD,KXF6CdK:B%A5E5A,5<CIK[GKLPB4F;CaA<HFB@8X@aF;KE:H:S8HK^GOEDBd=25';9GUC^I&FQ=5E`EMDRGIH.:]H2G-Aa<UGJFaIIC5E.L%LPG#A(<3<)6a:&@KC,BSP/I2J>B3BcB>F0K=O.C`=bJ9:UK_Ga>PCVD$FZ6BLXGF=#KS:BKdJ^D#D8B`>-:GBI=4I'IQFIRaFTL.DP=)FZG<GT=)43EDHDJ6Z.A4P#@.D;GdEEQ28AK/J*@@=[50",
"C%8_JFA(>bMJM%IE=Q>$C.J^C(>E7c@NE*C]D(D+A$9XC^GL@1E.@=7&<*BEB)L[AA@.@WC9D8N0=5LKK(JYG8F2CLCBG]CKA;J+JFDJ;5EI<:@VEcF,<HD'@GA_LGEJD^CHM><>5@D:<9<=H-OZD^G4BM57H%B$R5;B1RARCBE#:<BGN:NCF6F'>`A^CR@3EPF,@a>L<TAS@$C1CI:CFGI9KUJ,:,BTI7EDC$AZGd:'F<D-=6=VCQ6NGWJNEH8PBE<H>9FBJ<M$=DD*>[>XH.;WFJ:S29;@9BA1HUD&8+C+I@@(CRC:B.97I0K,:c>P;4AcL)J*8.K(E<BFA2FQFAE3H8G>B6D4CS<8IcM^;]H/MY8HB7KWAKCA>B@0E'FdBUG4S4@-4GP:;PARB$7E;3>^J+DHG[D:@<@aEcJdG):BI@8]K1D%K$FK@KC,@bA5>9EWA^F&G7=`@`K-ID@.Q$C7DPE5I-N9CVCD>XFV@)B(7JA9D*B%>)HLBRH*OC>TD8CO=UABP#>XD'@;JVF1;#=aE-L;GYJMIUBR@aDPD]EbC@D;A#D;J7E+9PHbE,CS@)I@E3:,KJCD>/=<DD8FGd:2A'J,>=G&:=BRICJR<1H'CPBBCM@,:2=9G1E>D/HRGL;AHEK_HEI;<6DTI0<5IMM$C_AaNTK[F57UBcEMGSIE>`:E8>D(D,D<66<.FVE<>9I0DKF[K]IW<b<LBLC-I<Dd@CAXH99P<0FXEG<^GaCJB&>]:.8]A]CdC]<>HTD:KdH9G+AVP.C[I)<$<5M,C$B.BWEFBcIBD$:]KaF`C5GK90FbB>AX@H;A<L;/E`JPF`IY@F:*AFB#HTCE>9;8CDB(A'6dJ2K5E%>]Fc<9AHDcGI>A;7A>G`;NAM4$EX<FFVC;G@3PECE.CNENGOG3>^EbH(EP;*Bd:bC/CDLBC=EGGYBUA3H^<<CGI8;@>N@AH[<RSL>U@P<&<PI'D5KLJLEVG1>ZD0;,F1DF8.E2<;FUGUBaK4C$F>F1@3F]:C@PB+<T7[M%DC7`CaFbA6G>JbH9CdKO@`:SFK@*FXK[J)CRB]<RD/EYEP;Z=;J;;%H:FAIRH&@,I/C^D)M)=Y9QAACFCZB`8];7J5@HGO>%:XC-CcD7FNG/@a>PA;F/AR9P;b<SC(B#B$B67bEYD.HZ3)C:IMBADcEZAFJ@3ABCO[71F.=&CX<dDdI0>K:3<.DJE7D`:><FBL<$IEB6HUD:>#IGGBG'J9@T=T:dK/C+JWA+B3J&L$A$@5M4=Z>I@T:E8HD'B/FM@7K:>0C+;:>P:-FEAML,>NCIE*Bb>cG*OQI$A3>0CZH0D@L4=VD*=2F0CUBa>T<=HJE1B[B@;D@45*>9NPG-MWA,>CIT@FCRJdA/IB>'=*A>BZHO<cF/CO@[H=J-DMF79^:T;_I'@]@8E)GbE6>-GKHEFIP(B^BJ@JK#C=>_IJGGG3@RG<I9>0@&J[MV@(D&<aD'>2I@QGCPK+;BFLK/<ZH*>WF%EMA=LM<=@,>IPXD9BY@::VG&@[O<K.=5;0CS@;NDI_<NG29ID#A-:[HbK6GG<OEE@&BRGKGVA4FcA2F*EHH:G@NWE+>7E>B1BD;)J^6>L1F&G2ETD%KFF;;L='D7HbEIF^HBH_IYA.<-A/D';4<aBQG[@2FWGZA=D3B;>L<Q=aB=KC;P=bJF>$A=<'S):I=)8:DHGXH'C_EEA'>:B,FcO<8KHZB^L/GZIO5`J%CXGdI^@<=4<];HG'KID$B(EQB4L'>RC+K/G-@0HVF6>X@/O5A9CF=IEa=/IRFHA3E>FZG8D&HJ>'DB90D.>HHCASFVJ,BOB%A#D4ETF8>#FZ<VBMKSGCFOGUN6Aa9%9=D<F)G:EJC4@+CPKGDYOVH,=E96@`D4E`Ec@ZFb:XKJH7G#HHAAC`E_D5O5:]IEO-<NCaEPCKAAG0H8@Y<0CRB$C>7B9;8(KTBNT^N6EC<7JPBURMI#C3<#>>K#J`HL<]J8>NBEC9I+OYDE@,IBG3DMI,G-><I@C(A);7U2A_K;IW:>@=DIEFDD",
"=FH^D-DY8XGXJ_@$FWCaBW;&<EDMI]CbLPDGFN9>F)KUHL6ZI(G(DLLVEFIMD_J:FAGXLI@aB(F<CcH2='CLHEJ5T^>)GW<T6bB*=*G&HBDTA5>_F==6N+=;D*9`5JH`JCM,F'OKB3@5<[96I)FGD,I0A5;ZN+;_JW@[A=>BCLN56S94G1G*DQ<J>c0,F.9Q:89BC,=4AVOKM&<'@+J9>,<2=2K(AHBcK#E[D6<=B&6`AU=,CXLKV[@C:[69AZCIC45S;aDJ=@:>=1I.OX9[HKH@B&CRAcL8ICL@ELJb@$=):GOJO*A9CFBF5PK1*`<d=LJ<FDC3ADD/;.M/J^@H>=8`=;J-K#FJG[I+>1IBF&@8IcCdF:<AGb;ZFS9RLY>=DG>[>MKTF>PL:d1YAXJZJO>@RXR/>YCKM&D`F)K,=TP6F]R`DAI<=#G$Ca;<8]E7GCAC@0;:J$L<L@BL:ED38TBZK5I&N4:-F+N[77C/A^Dc@ZGGC<;)GD<W>]PaL7EGBcB@1.BIE3IVK-Ba:T@9=B;cNAE1J&@1;;=&K>4MA:Cb@2L;4NA7:+D*>G<4@MHZH*K$T^:J=GHMHWFSLUHc:aQ9L+FL;VT)A@EMI@P$I&J;LSK`@#5-=+JOA$HLPc;AH1Eb9`KdG9I:E-:J>NI]F7CR:<JaLNO90bDO4B;UP:;`IA8A6+@)IV:[FcB]K>G9EM5R8H=GHO>=C7ATMQ65B=CJQ&JBP$>Q:IE_F3K#JJE-LKCNDaTTPY>1CUR(7YDCG3GJG(B%<(<UACT1<HEPD#AT8OEQHSE`@ZG1=MC`=b<NE/8'E)EVC8AJA2B%<C=%<`CaK,EcHNIGHGDYAVK^H$DAJ>FQ;'K6G7>bU>=W6L=a:/R*F4B*KUBDB/B,GB<63]@RBLO/>_@N=&=ZCZ<UD<A+G`CZ@^BXFVHYK>NV<,@6@L:3I:Ec<]HFH3;QN+BJE%A3HM<*L7AP2-H:B0@P;OLK@=0QF49YC#IMJa@4:5QD><AX<c8;EVA^J2EcB-=$@EI'L9<WC'=+;[=->-<(=%:O=bKb;@A,C2>KF,IS<5L6>5>c>;@W;)J`K#BMITH&;F@>=:F^J.FI;FMF=YCVH&AOCJM.@2D5<6I-B5H$:JJQKWKUB+@M<CIDD&<+FI>=78<X>WC_@)H#9(58Gb>EM*MIGHLD=M=RP;C[K%I<C6IODU:XA]M5E3D/F9J6EU=FR7IY>dJBJO@YGL<a:RB`>/K5KND;71DJALD]D@J+FZ:8FWKN8JEdN#;>PEG:7ORYFP@^<3KbE4M4B=M&S3:N:TG=2<;1Q+>ND8MX<ZHGFBD2B$H;C;NB5FEBF./D>:A0C&<.==GEEXH.>@CaN.G@<PI6:Y@>IP=-;5909L=7=P@CH;6L=-I6P-I%LV7TJcM#F,>`AFF$7[D>C_<E=OG<MSQ@95L.JWL=JdK8HSEaJH6>NIN'DAK/9GL_7`9;C,BFQ7B^ES8GG%BU:I@5R5LAJ>G.AF>]O#;-COH3<-DG;P92GIS:EWI7E'E9M18O8IH*2ZFPI^98GY@c6LEFELB:K/J]J3A5K8@'EH:.<Y7^6QB$K2R+@ND<>=9LL0=2<9HRBA;Q<1I(H^>-<_FCC7F+E%7'EPICECI1MJKQO.@>DdKCG<AM5&@3Q'BR4$IZK0D9LXK]-BE6>X7SI`<9E_7RJL7/JW>SD.ADADL_;&MCLPB<EP@,1DF5F'C=B<FBC%DML;</J:J'=5HIM)E=I;KGE*9)A`FWMcT(E%LM@:GDJNIB=*SaGTPMQ(GcPI<->,F>DM=:LY9,=G@R;Z9V=[IWOX<^OS9^8SC<:YGVHcASN>DY<aF2;GD$G=@]AYJ)H;>]G.A`F<>FP>F'F-G5;JEB8EIdG>@)A<D%D3@AB7:BJ0KGD1IdFEG>KE=/C9EDK4A4=EL[C5H4:#@1B759A=B$=3H*>KHNIEE>:SB_;Y;WA@ITD=7NHJE@Q$C.A>MFK09UI&ADA&M6=4IVD29VB5JMKD7]5#H7LLBYNdLR:]M4H)=T>FDNA#N[AMCDL@CW9cB6",
"B*A&@aF5N-HT<RKB:d9SL4EBN`P;GDB]@bB6@:F=@cG[G`HJJ3>^<-EX9M;CKL;dK:M&J>K_D$9SGD9M<,NIFFB*HI=VCKED;-<HE9ICB%K#Fd8a@JAT@cKU:'C_N68dGLE%@%B/:OA5E3CQLDCTI/ILA-94A`DXCd=(BIF=;UH>HYKc@$B-GYL^<[DYH.BR/S@SBcJ/FNGDI0FSFN=KK]=HFIABD+F@@DDOALBL>W>aF2@QB5B=GVE;='F`=+B1D-EWAOCM@^;T0XD3J=KHVIGaGAB5GAK@<,CQC-G>>K:-DaD=A#E_G]@G@)>aFT<MCIM'8UJ=FIFY>[IQA:A(D'Bd<UD2D%A4BY;I@FB6I9@W@$BdIFHNM)BPD(@GE;F3EPF$FOI#E*K0G6M$Ib>CI8EVB-K)A=D'C(EQ=RHDDT>#LN<>J7=QG4Q*3Z<6<bAOD(Gb=d@LN6>.>O=aJ&IU)`FI<PL0L-Hd@-C+NQG:>-DU<FC+I;F$F2E5<cCFM=E+:#8`B^I<FJ=_B>@3HEM$A2C^CW=LA5LB9GEJD<GZ<d9XDR5=<ZEBBSDXA.O8E6CbEXA9=9GR@7@KE:>cS`D/BLK%@MCDDYA)IJI;@W@OIOBQKVDCFSD3;UF3<R=XGQF@<NF(C)B2@GD$D2>/GWH4D*DYE/C;DN<&F%FAAYFXCRDFIcG=A%E&E(F&KICM7OEV@MI;E.I^K[>.CT=bA8E9I8EEI-DY;OFC=cC,KU<7>UD*G/BdAbALB0K6G<AX@&E#E8H6C->+AIHJFHEUCMB_=;A>H.C-DUHX='A1;R5Q>^MbGRCLCdJ8A9HXB$=#@M9a>K@^Bc06>9CYHK@>=cF`DF=0L]F$;7==>HHXT5IF>(AUAHJ:K5BFHVDED&IHEUBZFYD,H^FP>RAdL=CX;8@ZHQHHDXE2DQI2C(C$E[DOAEA@A*K=B/GZA<@KG8=:GH<6D;DG@^DAFT@*HMBN9Z@X;-EdI';`C1B=CAFYEUADB.<V=/><IKGZ>3GN:CG.JDDU>4B4<RDTAQ<LHZHW;4EH<CH1C<7EF&E4ECD^K0A9G9L#UN7V>;FI=;HQ>,KIKFE5EYDF7d@ME8A`>BQ>=bI4@8DY><BO=5>$@>=MF_@;FBJ4>RAB=DA:C<IcBYFTHC>)ATHFFTF,DFCFN.F&M7IV4LG/@OFEC0AZBa>):<C1D69)C::X<9E[>2PCG[K2ITBV>&B[FdBZDFKD9WGA>XB-CCL@BGC6HAD(>GCBF&:aC^G7@;;a*-KHKAI1M+=#:M;AEbHLCZBGFLF1IVFD<)@C@FEF;cBOFFBNE%GJFOI)AHFaJdCH:36;@D@,:*B'D$DSHcA`=U@QL5;:FRD=G,C@>bC9D>F2B3>3GMF8>@K+B+ITIDJOJACBCSFIH.Dc9ZE-FA;UE)Q>7-F)J8C#F+E<@a=I=D>%:0BMI_B]GEFS@c9YG)B+ANF&;TJRF;AP3SJ.E2AU@8GYJ9J]=KN9F0C`D`<U>:+QM=FJ=KIFKE>#@CC&D`=@<:B<I%=N@8ASNaQ8:`CI7VENN9BB@KBMC:@dEWB/@AF3;EB[=EB:I<E);L>LCZDWBc81I9ET@2E<K]<^Q0F]AQ>UA3JJ<A=IB9BJB6=O<DBJAPDSJ'>WIL;PAIBK;M;'95GaHS@$S/L<9d>NJ8JC3;C)D_H6H3@:D0;9BUCE>GK*A-=^GVHE@a=U@*=<HHOVL@JdK*B)N3F]AOF3>XCLD,L$D%@Z<3=VCG9^<,>IBW<<BA<GF>H1L*CIF+HI91ANBZK,;cB2AOE#=[A3HDBEH9;NK(LD@IC$I<CQILF,8RCMMWB4E_F-AKHIE=8c@NIMNGA]A6B.J=H:>$C.BAE^MGC0K(I3=/G-<7>C44GM</FX;8=2GEE-L8OQB@FVA%E@@aFF=[AYM^G*G_DW=c>XGXKS;<I/GD@H<DE1KZC^H_B)A8BWA`MJ@1D1D@CUBAI)KLD0GGE-<cI:C^B2G]@7BGF)@GRQF0NZI)GI:E@=GdGK@V>YD6AJF/B2@[A*G%K)DRCOAZ9@AbJ3H4J*",
":+C#O5G*<CM#G`;MP2G)GaFE>0H_NcG;<GGX<;BPJNKc>2GCF8@*CKDB@KEH>ZD]IOK'@/Bd<N9`M-=/G`>_C%>U8LE1E:;HBaM.:*MGAN>MAXO_IWC;FP=JBP90I(L1B:=UHPJ5EQJQF%F>L+C'C-A7M/@OCMG/CMMcAD@PIOGMG7DSG5DOF=C*C.C4G=<&E8F>J^<JE3GTDAI;>UG7A4GZHI<SK.PMI9>.DMHNG*EY>V<EM,E$;>DAI@OUI^@d:'H+H7MY<ZF)C<<+AcJJKREHDVAH>EIbA/=>H6A&@.EOCZF*A3>;D7BLGJD-K8B(;#>d6_>0;a>CG,C_AFA&LLB#=/@`L6@<>'F,B]KX@CG(GV>>@<HJD<A&=*A:OGI><0=:E9FIQ_E[GaCD=NBTGWK/E&IPG6>'AGK9EK>-PI;V=FIEFd<I:%A0A2F:G>@ACDECD3F+CBBLA&6dG7:3DL<cH[Cb@FG3KaLKHLDaERC@;G:]=&G0=QA$;);=@5EVC2A[<VDGE'@@FZEc=&D[EMBOBC>QB6@ODGG3FBB)M-;ZJ2GUD:=$=PT):%>PG4FBD)A5H)DHGP>#G9B#<XD+C5EbGY;ID^C(CDEZE&ETI,=%7cDFF&:_>AFQDZ=DG+L8E^C_=E=&C,=cJ(Q0>R@BC7@2@4E5E2F8BGG>I2<9GKG#;$H*D#D`AIK$;S>TBUE<C<CWHKF3E,EEA*EQ@W=bC^GY>,BEB.HLHFDXDQB5>EIOK(FBB`BTA3LDH5B4I)>&CZGMGNHXBPJ^DKG+H8@BBOK`I<GK>@HQ;DD>JDM-=0HcJW=L<CH9,b@IMTA=EQ:6HGBDCE@bF)JcJ0D(>AB%JLGDE]I7;bC::Q;X<S=FC4E(IaE<H7LWD>GQ@RD>>&A_H]<F@E<aB@<<J1L7B3F>@SGP@dO[G&@YA+B>LQC8EM:W>1@(@_DYIdE,>#F9NcFDAW:NEVP>=&>^AYH'C&AKLLC+KG=1GGFN>.BCE2FOD4EFC[D'EKGII[@BLdH9DH;*C%<LIHGb>4;)LdI$G)FdRWA2>2;,>6B2::@IC*9RK^Ba>cAQG-DADbBcGdE^BWC<DRF=@YCM=7AdGBHBA[CaB5E]DLA5A,G3Ec=]RZG[@%H*B,AXBTNS9)I%A.>:IOEEGM>,GV0HH(A>B)@_G37IB/GbE#C%<bCCGH@(A<))F=E[F;J<B=ALK1F66NB^IQ>)I(G>VSA,'#P+@SAPC4EcDT@JFdE.:]EMJCD(F8BTDUH^:$M-;(F3@0=G;LEIK#EN>cCQG'<+AMEVCGK@JLB,CKG@IR:^DcME=AAEE9@%D<8CB=AJG$C_K>F>L<HAH(L^>0>S9ELQJBHdC1>B<)RMJX4]::FA:):^BUIAN@A:G4F>=7<`=DB@A2CQ@cNNH0GCF&E9<%DKCH@JN;B0F_=ZI+H,K)>/E<>MDSB>H#LF=,D]8Y:J:&EOIHNVAIBDBE<[GXA;=PGAG59ILcJaMG9V>8<8JGFBG2LQAN>)@EIa9S>WI7>54M>+AE:2DMCcGdAR>DD'DPA@DF=*NT2);MD@OcC];`:#8,E[CFI(AVES@*9Y=M;=9];2LUEG5]ADGP@.G[AP:6BGFC<dD->8IQJ=LO<0C8<I<)QFAC6<HFA@AH@`B(=@B]D6AECSK'AN@0@OA(EAId:-I]EI8X>8>LE49VBPM,D66_Dc8^CCIPIUHI8;C2>0>6<'EUEO@HDA:;>,;JL>@.>T8%CB<P@MBHH[LDG;9HE5J1GWBP;H:(<7FY;8DFRM>W@2H)J3@,=]=RO7Q=J#A]H`>dA*7C:EF[FULW@<LMM9:=5S:Y<*9GE<=N:KD;EAAVG6>3BVNAAWD9J=A[4d>1C>B.=YJ;IaG8<CHSFQ8DN6HA6(EWE^PaL,J=<U>.E]D4J;HY@7LdH6B]JCG9@5D`LPCIFQC3JSKIK&<=D>>0NKG+SCBA<*<GB=VFBdPHBOJEJNMcDYNAOaB3A0HdDC9YHX<^>Y@_H]>8DSIR<B51;EA8@=;5BZ:8BLEI@ZWP9C@=L@NU@/HKILLAI^",
"=PBY<T;$EWE^>,F)D.QPBRB6:M:*Q:@Q:;5KO[Kb:)GREbQ#F;MN@LA@B$A[B.GPA,PLG;C1PdI3HZO4E1:bHNCMERJaIcD_IYAI37HGK;>H4H<@:UD4G-AJFKJV2E8#C4BIM6=/C%KAK@=aEY=<JP:$=bA,J@HXC6DM<CC)FPA1K1P)F_@9G6GHISMO79=#H7BQ@0>H>_FX6$HV4WDRI>ADFLH[>[:LGVIZ:A@#HB;5;%G_R==S:0A8CLG[@aMXA%CKA]@-B_C&C3=H4=A.;>A.G(;<C)>2=(5TM&DbG#AIKd@-I`G/K]GB5C1+AXH7@^<dB&;ADE=5OH:WC);@GF;7G]>OFJ;:S9AI2H:cMN;`;b>*EHM7I=>=B0HJ8)E-KB9T>BAL@456A:=7H9E/A%J)I^;_D4:bO$84LF@'I;J3<VI<PPCP7)B,M>E45<:^F&8aHV>FBR4TA$66E<>0<`E,9,>6GIA;A/HC1)@SDW;JFcI)BcAS7`;D=>MO:a9B@%ASHDF(DKI9:H6`JJ@<PSH,I>6aH<</<GE`9+=)O-=<A&G=GANEOV76QJHHFTKG;%K8A,HI<ILOG^M%SBIWKBGbGXE%FA@FMM;9<;G%>RMVA4Q7H#<=JPH1:-JL@EGcG]A&C3HI99<VDFF<DbG$DS@R;[LXDTCPJ5H1PMHWIMMOGaD)<2OXBDHOILC4GW=cK6H-J<B;::Q#=<LN>WCCFN>HF#J1D$=UI$SS:[CJEPI^BRJB</:QIM<*BN9FE`>MFR=#HNG0AE@5CdH,@QH<NGKCKLI/BKGbFM@PCRMDEbI`8CD%JI=JA:GN:W<)CX9NL,E`>@;Y9N9:OQBR@5H[1[B>A(B&GS<SFWHA;_IBETBSF-B&IBKH2aJ):7K5EME4ROIQT]EWB2<QGHLQF:Bb:d>cB$F)ETT5AO@#Cb7d;%I.<9AVIFEEM=NW@#J*=XGG8XBQ>LHY;Z;UB/@ODd:(HLDRE`CZG*7]CCAFP5@_<O>8<&L4G2JEGVE]H6;YM/:XFMPc=@G<IT<]MV@bF)F4I+87J)N-<Y<CF/8M<5>BVR:*>A>R=1CcIM;IB2;A>7<(H&<PM6APAQB[G(B[C_=V>OAFN$AGM`D$<XK[:9DRC@8S=-KF<)B^JC<]:V<+D#A3<GE@;NJCLIIP9=E6H5G<A$DdK&P[AZ<UM,<ZGJ;5;]=dLR=,G9B5=::(A@DDGPG*7*M9A[E)KcHQC)P%7OKOP/Q)EIOBA==UCC6MM=@0<FH2H&AH>B7[KV:XIUI/:NBED^:MKCD3KVC%HH;OESBB8BB'>%<B@EAaAcKAH>=QK)EF9F>[EIK<LOKFDC6^EHELAN<5B.@dFQDCM_B0E)J`R4<KSCFMP+C>D:B88NI<>:HTD6C%JJM@@=CAC%E-LE9BLb=(=Q;GADD]>NP)DKEBTC9$G2I+;^A-HF8U=4L:H-AED>J#E*G4NGK:7GC.J)BCF]K+EXHEH7F+ABH:G5>(@A@@J(HMIEC9F1CDFXFc=ZFK=0JZ@<;)JRE(C/GCGPHZDZO1ECN3@RHUGAK';=<,FCC=A%=I;K>aF0<8Q:ICK'7/EDF4@AG<FBK_IA@<:DGE:3AT@=DXC]H7:[8RG*B1<5H^@=GV<<@CB^>#@WA@=19OP6BMH:JJ>GJ-DLE2A#A:@=G*A0D6BC>5I;GU@7@dCDL$E%HcF;C,52>KCPHCL`G#I@KNHR9&DFKKBM@T@BEJA_C[HIG.=+FJC7F9J;FEI%D/@S2:@K@1<bH;B2ILF0=C7^AAI_;>NPFdF1>494L.A%E<A`DLF@@-E4MMK&E.EKHV>M<[@SDNE5C.B7BcJCAJBBHSGHH<CdD&HZG2E0GdEM@<@JA*CIA6B%>%<#GDA>JGCMBIJ8IGFY:AGJL]DLJ%GHGSP1=.>DA,@IDAC[EYBRG3@4G2G#KDG(DUI3HH@^G8F'>%>K>R<QEG;%IILRJ-@bA=APGO<dG/9YG&GSHXBL>8=5BD;[@MBa@/JXA<G<@dANC>H)Eb=IF%G6GML&BBE`C/F#F^FQ@8EOGLCLB=",
"<SH(J^E3K=GIAK@[A/B]F@C>>9C+C/D:DSG`J5D>@FC,COF>Q$IdIHGUDVJ_GdIIF'ETA0E[H&<B=VH:A:@#EUBUCGBVD8K2B%Ic@T>R=@H_@1B8F;EKGQHQFaBcP*>3E9;BE@H9Ea<b>8;O>KG7F0FXG`HVCC9JJ'FCC`H#I=BWCXE9>)=X<%M#C%CbCDHaF<F^F1;RBFF4I4H#ESH4:.;QGTB$A%BSBcGL;Z:'AEGBCVAX>;;Y>QBHG7J#I2@EF;BUBcG5D'<TE]CcA=HN;YG0C49CH'EBA]F3>c/,JUB0CN>V@MG6<[COF6J(G#B6N:CEKHH/=[M.8]AZDUCC9dAa=D=YJGBWFWB1G-D&>XA(E'F0EZA(E-FCHLAHE`BIIA=9B8BGG(E%GXFBDOAVKM>3J&F)>8E(BGC[C<GXEF>2B`B[G]EdM*HTDW;8B#F2;2D+G'EVA:DICZ@7H`GRDD66@)>[=%@BD6A8DDCEIF:(F*DC@X=H<&>;E,UZB%CHJXJ`JMD:IPK8MKH5=(=E@)GQC'@<GNC4@ILM=PC0AbaHH5;GK,A/>/>-B=LABXGHAB=AACDb9JH-D)A.DA=7E]IA;DD0BWIJD]N@P6:,CDIaH-DJEYH-IDFYBAJ#=^C*>VFA@;;%A5D,J4<=1XDcFSP/GUA2DdD^A%>,GGBUE8BOB$<M>]L<B5KTOEDEHZF'B@E8Cd@<<0C&HB@DGQ@J@DFaG]:>BJ@NBGE$@PHHD7@+C-E+:GAQEFJS@aB(F->*MT@^FPE8Ab@<A>BTJ&<&@3C7EO>OLQG-GU@(GO@U=`DEHYK.E7JI=%F=F/CZF&BJFIGOAcIPC1FO>`E55-A.J$DEAN6QCXA2FXCAE^I)EYE-C>>%BBE_AX;`@XO_Ad>0E&BDG)I+@c9HIbB@E'G(=,O8=)<<4MG;CE=_EVH;J@>'K(F-=,B'OK><9/JCK858M-F`HBB0>TA9K2A2=EHCCD:MCQB#J@F&EYG'@@B^>NCIA7EGDO<H=U;OF,DSF5B36KCBQ3D.=W@UCKB]GVEUI5GEBF<VD@J1JNG;BZ9FF-<&IA>^@&F8>EBMB1I)B9>QG_E4N/P4N_B2@#:-GCJ/:3@(I;Q+LDA;@`JP><C_>>D<L.GOK.@7>5B':N@(>-;IGE>QB9CFAB;bK5Kc<aF7I8C7H@J[G6JH>KMZ=NBWI2IG@aFM@$BNM6ML>LG$GUH1I+E^L:>CAZEH<=AU>*<<CLHFE9CK>7>7EL@KC4>FA3H2B2@'HU=-CVABANETC<ECH1I1<YO.M/:@@U@AB7EPD)GJJ#E[ARIKG8FBK@<BI%IKBKGE@c>X>@G4C;ESI(<R:bM<CRJ6LW9I9EN<H>DX@&E7I<K%@;E9>*I63JB<FLI0>@E0<HATBHF5F(@NB&KEE4GLDcA0@UFR=MIbI0F3AGH#>&BFJCC-CcL,<5I4C&JDK[J#B4FNH39II+=A:T@aC:BMIKB^ASC8@d>_I/HQ>J=86WL9DJIZFCI)H.Ad6L<2FKB&DZ>DJ_E8AHGcA7G`<.GQHEH3E`@CCWG:GdDLA.@(@RGOFW=RJ9INB@C=9HA]@`@$:V=cE`HRHO;(M)E:GHM1G@CF><DYCaIGG'BXE+@OGYK)HPKPEcAX>MFPGTI$@KCCK/H8G_AQA(LP;Q=UC;I.G:9RMXHZDQ@#I6@B>)CT@RJMH:@UIPFWJ-B_FTJDFXETB%H$<8GB9b>_USC#J5CcWHHEIHH,>7>A@5AN8'B@FO=J@7<`NSD%FAIWAQ=b@9BGB:DD=8KPK0ATD;@TE>B9E/<:K&AQAOA9DV;>>4FS@1F'JTD7<=@NBE8L@BDMAWK*I$GHHH<d>bG=D#:`BEF7D7JUEO<<FN>a<HDcA'B5CV9UG^@#9*JR@6=`3IE/IcD1K5FIC&@)D3G)G<@1I9JVHcA0ETGR@:BaC2>GF.@ICXE-KP;G@*<(>[@RD,CRF,>19<B,B7@4C6BPEcC$AWKbG5C:H-I^D`>,@WAGBM=IK.E*>OFcF&B9@dF&B5COE2@'C5HW;2L';*C_B2Ec",
"4HF2>R@^GC@dB[FLDHG[@dAFF9I1IWGD@N@#;PCdE@GBCQGWC#AZC2==F4<@>QCM<[H.C<>#CMA28@>_G<E;C6GUFcK9<YN@A]GEL1CAA#FS@:G2I;E2FS:QB]<)AJ@0CNC8AHE9DUEL@dC_=YD$G_JCHL@MK0G-DPA=KE>2FI@'API*>*B:L2HZ>N=<@FE,B&H5C=AJ@QCAE0DOJ1BQGOE@I'>LH/@P@LDYIbGLA3JYF8HEH0F_A]N0E]F3<,E#IZG=G+E7=_=>>DAQEYEQ@D>U@4:.F];5FRDTKHG(DZC+@>B(BAF%H#DKCLG8FOF+@OCQ@b>Y=RASD#A0FVC=E+@NHXA]FW>TE_=CDLB7IXFHA'E7B_@_C@FI<VK[BRCY>XG-A`H7D7AJE5E<3=>4A#EA:)=PGNJ7D>80D/H&N3ALLUITA1CV9@<TISA1CGJTBO@,<VCSD`6cBcDH>MFDE.:L>_F&B-A]A2Fa>TG%F4JaA#@3C$FKKCD)CLA`G.=YN*D6ACD%J*D<G+D7E`9&;Y=P</FYFbCD<7A$B&C5@N@>DMETEJK8@@>KJ%@6@*H`BK@1BcI0AJI+D8>c<6Ad<5M8AYD1ICF5P8=PEC9aEYB+DE@AB7A`J:G,A;I`BLHQK-G/H;C(HDF`GGK4HbDZJ4J==/8H=TBQ>)B-KKA*4%E$=cMFGSEXJ-FDI3HF<=BCHR>8E,G9F=I[D6H3H,BO<=@#=NIIBcH;J$<6DJCQF`AEH.A9G4EF;QE)DAG3F`>S>6@=D(F&F8:3FNCGJdD3BHFPKUCPFbFIILAFDUGYKOAPA(DY;bJ(H05A8NB1JHAOHcJ_C'D;6@RWCDC3@]HAEJ>J<ZJZPMA2E@Mb90GG9BA$=_CTF(O&C#HWF-B&EdA3HT=Q9R@5B`CWD1@*N,D3HDN#=EB:F]AcHKD7@#>WA8@+KC:KIB@:=#=3<AG'EH:ACHAA<;@>;DDGK5A[<J==2Q8<DCH0JHBSD0=/G(>8C/DT=8:&7:B#=WA@:cEE@7D<8>EQ<dB>GR5:EVF_9ML,KGUE5@=/H*==KD>1EU@CLMIEBD>3@`OO;;<@Y7MOG+D7C]:D<=9[G_J@LX:BCX@1F&G&I]>9=ZC$>G>.J>>:IOHIEMJ/E&G/Kc@UI[NPBOB<;&IN<5JWB_DMDV>ICFHNEJCWHXDL<OABCTCPHdM@:WAFFD9OI&Lc5]G*6:L^N]K3FSEI>/I)FZ>NKcKI3_C%:TOaL6=QALEUAZDM@%OBCaA(86<PASA7G[9YI5JG=@D>89B-AZE(H#F2NADW=[J6@bM:K-;LUdEdEWC9D)7>DYK2BDB:G'II;^K9ADJ2:XL&9cKRM1K7@6:S=.M0FEN:LKDFB4;T<]I%D1BXC6H<C-<'<[A(J6:-<`A`B.LIH`S`C3>*BCFI@*@3E+@aGVCdO%E*<)MG:9MNJ7<97@DA>TDF<ZI+F`FBIYL0@=7K9]C`@P@MBGA]O-7@I/9D<ML1DUNBE:DPC'G0@AG@A8C9D+I2DV@SM$M#@2CT=&9_D955B$:#7NNQI=9LG*GMJ=@+G*9%98GEM5<J=JAIGd6MD'HAIDIUB'9JKRD3DHM;GFGNDS<XNRH6P,>#>(<F;<>bF#FLCV@<I<8GN3<:J39*DUORF.;]HX@KJ_@<@)DdF#GcMIQF:cJ17DBMA>JGL-U`L4H7C630@K@TLa<6M1<<<dDVI7AOQ`D2GLHFF,E8@dD>G>B;D)B<JW@.CNA2L#B(@,>ZMNJ+C]7=D$=&>FCIJ3N+EX>)@4@OE)DOGCFPDQKWBDHCH-H:HD=#=-85BMF_EPGL95P`F*GS:ABR3&>IJ3A+I@97DaMVG0@[DAANHA=0Fb9bFZ8LM<M`R'B4H^LS84A1A(JE:(J:J&;Y7R:%HOR]A<83H[;A@<;`K-:)8WB;B=B>N@@-KMFdFSL>;<K;Cb;.HVMXEIGAB*D#6KH=L%DD9PA;FWJI@3MR>=GICPB0C)M*H:M+BP<MO0L>:VF4Eb;_=d7$D;8*AZD_G;7S>,DPP2D+PXD8@>J%E@@8F.69",
"BBJN=3:NKMABEZ;aN:;INZ:>D>HDHXJ+<'7(D;GOF#658/O1>AP-C(CQG/M)<G>6G$FG9`GJ@LH(JMNTFLMRCW6JFQC<CFH&:a@M;AEVH-;[DdUPDG;bG8C$9:A`FWIS9>GH8BGDI@KcH1J[Hc:2>#D$IA<&PBIXBWH5J+K`8TA`=1IQU^BD4>@6<*G9NY5HIQ:S@:GE>aICB5IV;a>ZNa:WLQCN7$<P@$9^B>F^BJ>*FYE:C1@=H<F=OWUFD^Q(IZG'>;MADUFZB/MZA69KA)HcEX;N>&<(H3LMNJGDT>C$C:LUAS>X;><M=AO1DB9*E$IR:OC`P`5RD&@CD0FSC'9YA=H[DZC-;#J+C/F>GcTC=VD@EX88<.5U@0L^F0HH53:cA(8L=YLa<QIb>%@;JGNIBCSI75O@9b=&ABKEF+<GFW6[BJDAL=D5FXOZP9.8P[D$>SJ[:WGD:@IK=LGNA5;GJ*7GK(HYD7A67&S0JWEaI274I/GBO#=K6SKJ9N@H>I;@9R@IQ%I.;N;3AJG0:@>)C77*;9:V9(<KNVH7B7AG@2A;7`</6UKWP)<aGJD3A_J^UBF'N5BN8JG+<DKJF,L66X<DCa>MJd<cD*EGDOP#G^B6L,F.@5C=C4L5Ec;LJ5I[8_:YCJCDEdBZALA#EOBVF=G_BA8=:*HbCGCcJ,KDQHFHE4=#;5F5:dH0A&;@D'E(6`LGM5EPN9JRD9;#I]CS7*U(<OD7@)9B;TBRJ(BAHU::@3:/@`@+@M@4AOC$F'RGHAC2D&E2K4C9FKK`C^F@GB@)G(F3C^=bDNEDGYC0NT@&C2:1JZ@WB*GB9QF;G6;(ACG.GUCQE4W>ENO->&<9GFCYJ479@ZD59(D>@8A9<cL/G;BL:5C)E2D89<O4=_DW@KNCF3=]H(PJD]D#MF;+@-CJN7BR=NH-E3D2GIDPFWFQGY=4:L:3JAS/P%HXCNC,KC5<9;=]H-HaSE:68PCb=@=XC-@9D]=$K'@JHMI&JLJFE6=NMO>AE`>>D)>SF<82CNIbC)=(ECIFANB1>XG9HRNV;KO6>0E$=7=_@^HA=&D+JaB_>5JTH2@C>NJY>]B)D/C6Sb@:FPDTG6HL:EC@HOJO@2@X@KFc=%CDDU9_L$H=<IC@>D:/AMG4B&@ZHKC)MHF`KN;-AOHLE6;CF-V77`FNHZE7D9EXB=HBF&KPENNDFYG-G'D;=64cC'E8<&;VAUO`>]A3=G@*FLE3G%GQIWI7H0DbNFF<;bAMH`=.6UJG@ZFN>II.@(<P=LH_B`:/C`<<>8DXD3=NIJC=>`AKJ&EYB4C]@<HTAa@H@KA'=d:X@UGcF/H.D,E^H@D:EWEQH:JCD'3B>XCDH9=<A0>)IZ:VBMD^HUH<A>F[B;K`@aJ4J#D'B$;MNb<.:,>%KP;cEHG>A:P]N)@%7EAT@NF$ANB-A`FbD=G#9,@&AYF0G*DCJ^AYFa>1B)EO:OK_DTK:A_FZK/DTH^@9;C=:A`B*GcE@D^<><FB2;V@5GLJQA-OCB/@^J`BGB&M*AV@VA6EMEPE8>PES=YJML&IVDLGCEOFZF,KJI^>VB9NZKF>WC`A$=<>(HdB$C4I0A_EbK9F>A&>%>]CMATDaA5;`B-I>@/C)ETGWFFEZ:bDcI@HD>S=VM0I=IBGa=R1ADMHC>=CW=+C0M+HGBEIQBHC)DDBF<SEFJ$=EH5AaC=>EI]H1I9CJA9KJ>LJKC0D.@.;*<GGV@$A>BCB*B1F=C'K,A8FHCX6-DR>HIUARE&GQI`@-=@CaFMGALSE]FM@=E=K%<RERA%F2=RDJJ4C&JbA+BUKW<@CaI6@>F(@;D@E^L7J2CZ;RBDE/E*Cc>QC2KDG[C5A+I4E0AM@^B6A=G`G,EKFNF-B_F]@$B,AL>`BaHLC_EC>LDD>'A)A4;=GV@#KUC<C'E=D[B]P=CHBQBcN=DJ>#GV=L=UJKC9DOC@DAB*I4JNFCGYLJA:KAC<95CHD6CaBGIYCKCbF;FT<HA(@Y;B<CC^TSB:@0IQ:bEHE(<dGa4MM4=.H1I`H^LC<37ZF`",
"GIL6ESH$@6;LCWKSA&E[:J;]=-N,I4L'@UI47FI)B_ASEbESEG=WF>MHGOB4GZE6C7IZF'FZF>A^N*CJ>SGSJNB'BGB(BVBKAHHO>W@;D*YAI/DND-F=H8B0CO@LDaD9M/@NAIAI><A<L:DBFP@SCd>LE/DIE4C<J=E4A`E[A=>=FN@ARR:/63HM>8B-I1BSE7COH;D>>CFI<dKV>GDLB8J2=7Ad@VEIG,:OE7I->c@d=ICdL(KXE*F+K7@,DLF+G#AAASF9<4K7BWAHC3EO<,FPFYBWC&CE8PD5IC=9@8CK6LB1C(A0BRF.A/C&GB@/GbARG7EWCPBC>YB:I@C0IO<2>3NW=>A'B,@VG]F7A68]C`ECJ2<=7TL&>'ADE#A.BQJ4IJEWGHATDWB=F,<BB]@RE^CZGMAJ=BBa=aF9@GATMWJa@CI)L)G[KUFPD9<ZLDDZJQAF<%GW<G>W>O<4E-K=J(D+;49HC&EB;]FMA#F6C2ACE/L$I8E^@#;`8$KcC1E-<T91GDCQL)>TG[F8HcC9GFE@BWEXF;I%JGBRFBAd<a>WI5B(<_E>;$C@F0=P9>DWOI@QD'>LI2I=GUG0G/=C<-@*@Y@6G,;)F5H$B4=LA5A2:GCCH3BBAHIOJYJ6J#E/E>B+D*GQHNH$@XLQF:JHH&H1LbMbI*D%FE@]CF>%@4BMG.7ZKNF6F;BaB380U'Ca;#@R@2<8E&A1HL>VCFK1B/A':1D8@,J=L$JS@dD>DK;Q;)IBCcL'IVBcI'D0HA<SDC8=<CFUC(EZ@<K<@KG^O,<CJPE.DZN@@W<'I%<6BRRGBDD%<.IcL=G'8XGH@>E*AQ:#GX@09^H6C3@I9E@[;=E1B+AHB[ANCKD6;KFUB+I5<2D55]E>@/A,I$D_B9>F=PEbBD=MI>:58IIXF+A]@TD_A)B3GdBYEcCKA4K>=)@>CJ@RB`<0DRKDG1J2J3MM;_AXAA1L<Z@`7.:/I5FCL+CT:]CTAB@XJQEY<F>[IKMBF;Fb=O@Q>RE/K59-CE@9DFE-7%B&>D@.G)HAE)HMId@6C6F4EP>:L7:=G@I.H#6aD=ETDYF,EaNNIKI#HdB+BE;bGHH:>GD%BTI+B8AAJbBaC$;:E$CJA.F'B#IEBPFaE>AIHAD0AGKZFXH#H'EcKMD0FQDN@AC2G-<;95B7A^=IDS:7J'I/QbGBE1<-MOH1=%;QIHJ3@89/M`C^@+@J<K@)AT8A@8L9C,9cG3C@@aF`E%B(GFEMCIEQD8BRB[@MA@9`=L>9F,D=J;F$GBAS=B@>A*ANCHD/I,ERHXE+A9B;8$@SB3DU=&N/C=IP>L@-KYH&E=D1F#:AC*>7=3EDBGGE<6D9HTA.B&G:=W;3C@C0>I>#ABA(:d>IHRLFB^;$AEF$I8B.AKAXFIAV>/=3BP;8B)COC+HQ>(LCE8A:<XD:H5D*9T>6F'@_A-ERIZIA>@A'J,D>JIKJ=VCRFVFFD$@#>I:HCZA/E<IGH%GD<BG#F8KSBVD6=/BYL;KY=UARD<J'BC6I:bKY8KCIC&B<H,A*D)GcC)KCIAA>B8@'G>K^B0HB=I;7<E;`<dB=93A1GHI3<MF^J(C,B&GV=XBSBWHH;BN[EdAXC=DA=K<T<N=&F*J$Cd@1I/JDA+B]J,F'DM@XILH<G`D;H<:QA<EcIOE0EaE-BNG3C$@VR5C@@JF/=$D2AI9EB+=WAKH[@]FTK5C3A/<S;(J(DY@9FBE4EVF7D;B3BS:@I^GLCW@E>RET>0G_D4J^<=B<G>=E=J@BUN@M:+@S=@=GHFE>G/C:@YDSAI=`=HDaCD=>H$C8E;IOK2IYF%G+A:A:>I@#@_BB=K<Y@L@-B.B)F7ASG,C9J#J&BNHZ<;9<D<@`DGDCA4>@@`A]@3H^;3B0EdB,K#F>AT=.=QCU=GDb@bI$BF@]D]DCOKFV<@DQAPBMF=D%A-E3D@H=D^=U=/<PEK>H>YEM<7<M>98P>OIbPRI$@OFJ7QFRH6F_<_7O;ZDFIL@dJ1H]INF+@GCE>'IWL.HBF-G)FKI=I6CP>2>JC#J.",
">NDAF'A0J]BFG'<EBTL4HM>0E;DS>(N9C/A'C$JD@8FHFCF+C/8`=JEc@<BAALBJE:A8EII%>9HYGIALE&;H@KEaDNK_H$B<D(E)D(I6H8CIEUHM@KLQ>9D[J4@W>K>UC2=<L3B,F%@`@KLHEO@1=IBGEN=4AUHKJ+DIAUJ5B$H8L_@PM.Bb@SA]@FGOBAD*E7@JD=H.C;B3E8<5H1GPM]B(;1I&D(8]>=CK>aGQJ2=<E.F:H1DA;3A*N4>RI)F$Q-E=P5E(MQ<Y@$F>=O=YHKF'7RAXEMJPG)E;<V<WEPK(A_E*FGK_GBC/>'Q8J7A1BW7[8aHAD/>]GLBGD<>+@SH,B9KB=5FQ</6A>#:]G,DM5FRKB<;@>&H8@TB]NDL#GHD,OBBbBNL,F3@DFNIU;:A,C_=CAL:.A[F%8/BYH-F4L,GJJ=<NDA=RE.G.IAF/E8GXI_IVDAH'4HEO3A>J<XDdI=N1GAC$IVG=C;B%J#;PNdG0:4HdK^:_G(@#I[>576BJG&@+FQP@H@=VESDTCb=AKXOYN*;CACHdC;E.J*D:M2=9>389IbGPI-B:>N:`=(;+D/>0K.E_MHKcICFLH^D@5cGQM^DD;TENC<AdASO,G>J>CMF(@dA<GTP]@1B4HR9^D)N08TC#L(8#D7H%>dHF9`B6HLM,C'L/:ER<@&A5;R6S@OJRDFQ)Q*=&B*@P:%B3;+HcBR:RC+HO>,A0@Q=.:aJ`ONNa<:HFE`D-F@L3AdG(EZDPDaNR;.@V5YF2B;M>AA84C_N$;%AOEZM+8Q>WNa8Y4dO.9D;9D4K@:JH>BU9T@cJEN'=#7):E>6HOF]DCIDD9>=:'='88<9>(<L95Bb;LHQFdHbA.S3E3:0F*7SC7>AH6;aDE;5D47ZCaN6GL=96HMLBQ>'G]DaH:A<P-H,CSK8C>=Z:XP8D*1.9]:5A=D6<A7GDDEB:V;JEJF&Ba<_G2BHFONTBGN;D*B[A7FE<35a9-M/CN5DBPEZ;KC[71HL:TFWB3G'C5M=<N=<9CGMAP9`<MJ5J[@AAB8G;;GUG1BYGOC'ASR'F$F6GHICC5;,>7Ga<[Fb:;M9J'G';$8G=(;dF)IY;(GD@(NEG8<4BL>a;.M*7-;_OOD=@>9a@5HB7MCXH9=)DaO#I:7d5*@SA,FGI+DTA$FR;T<bJRF<AT<WL2F&<&P*FO<8HbM+=*C<FXG^>J@$=B=`:BBB:'@VA:N#G3DAGBM3=*C/FBGIJaD[M+N)P9J&I=FdD-6):<H]E$AX>6T1N)KaFUI><bC[>4K=E_EJON=2IVAYADBXB3GJ=Q/P=3LWACB[O[E.:;DAC@@bAYC8GPDHJ$EWE[P_C4NcI#DKB)D7:5C(9.J-;I=)ID6MG9ISA)NKHSKWH(<.L@M`B82(G8MFNEE#I;D&GKE%S%<CQUFEL6C_@dIK@FCC>.FWLXR0LE<]EYDF@2@-A'SY@+<N=XCWFV8/MNH1NI;L<`AHVC82M=:DOS;BCUK%GUEVCE:6>_F>CYLW7OGRB/@,FJ0NNFF`JEIZFA7]JNJNA>E$Na,bHMDLAQ:b:1IHC194C1LAED>c@W=c&HH[AZC.A]HH:]K@HQ@CE3BNBPOD>1R45'K>C4N%@V@M<HB_L1AO=`GCK[F,1QG8JXJ&<[>.EAMZQ$H;A+GGO1CHGKM(8%F6JJ>1IE;+9-<C>LCcS5DT0=D<I'HRPU@QP%N:IUBZAIFP@#L@HbF<B>>CIIF4@%G.A6LJ8T53J+E<2AJ&B4H(J]5a>:;K;*EdP4D3DJ6WKNH`DU6,H;7OJ6M`SJJaHOG%EB:%=)_8D^JY9];*AW8ZI=D2F4AXD[E4;&<PD;WEEAE>QZ8U>(F2Ed=RLCM%KQ=%CRC$7$52WFG(DN<<:@>O6'G#@BK5Ca:$L=;6A%@]E3J,>c6DE<B2L^;:M#GD9HL^>Q8AL=O(EOCB:O7(7Y;C;+HMJPHc1$@_G*H(3,JX>'JTA2AEC/H<8[YbAN<3L3C/G>M%>ZF]<[DG6E<`A$HCJ`4]F%EOSY>@D4KLF/PIA,AEHC;QF>",
"9%P,Q$L.B(>+6VBBM@DMG,DFB0Jd=HG(B^K:H@CQEMM=>):3:5BA7W<8G4=+GbD#EZEI>$DD6ZB6N]D.H0I;N'D;ARFEB;D,E_HKF,Q0B;DR=8>*=BE6H5I*=EIb>>4`E`B`ECF1C-N$;<9IOa<:3]26B+:<HK;cFQO9FCKUF6=2I.K9<HQBT+MC6RIC4RATGaAQB=PGJCC_E0L+HRA_KIHNG9EEK=@#9bK*F;GANO>RD(A[@aCB>Y@<8&F5;5;JLZH7=29cMTACM<JXN[H<C`=25(A<4-I,;CM-FULAKa=>B6F-6DKCF)<RJ0J2L3O/@8AWJQFS><NcA_/IFcAd6MLB;#=)D`G_=[J&E-MR9PBGC77GJdG[IC>+B_EUL<Qc:[FR<A;XBQI-K[:.ADL)E;8OO%G9LdH4C+K%@]8OJ'F$M+O1@L:;@<G:G&7'EY<HO47CFD9[G+H>DQI@HBH@=II+QXB8JZCE<YE$D>KY8]GAG/H$6U7dFLG8L]A]B`IQE<O=H&E1;BFdLNLM;SKdCJIVA2>I<`JRJMNBA_;/BZJb>:F3O2A0MT:]=W:O=J7,>E@O>c=GB73+GZNAObO0E#=Q:T>8;LITKPIHE4LAGUA[CU>NC:G3N65BG(JTD1@(CAG<>3C6F[BGG/APELG1MVGGF2LcD1N'AAFR<IF`CN91K&<0FWI/L$H4AXE$MY=;<W<$<LEIC^WS@*;KCC<@G8F->bE%Lc:6EHH.C3DS>-HIBMBcG$AKB7;08%Ad:a9@I<BaIV@VD2I4=EB9J4H8PSL);MMbA6<SELO;GKF7DF=S>;DE5,;,>XP(JNL)AQIR@WB@N#KJL@HCI>;KAa@<Jc@;I[;]=,@]@L>TCcC(=&DA@JF.C@EE@JGOLR>0A3A`D/BYR@L(HRERI>AcJdE,N$HS<3K7E&:7A[>&M$DO>+:R=*A_FC@/A(C_<3DbHcD>8,>G@'<P9):FJ0FTD&>V=U:=N>M/ITH0B*@R:LJJBT9>==<*A[B*79H+8^<_D<BZC#<N@@2=BTI5F];TLWIJ=.I9<5D5LJ@&<T<DK]JABPCT<FG=@&J[A$A2DHD#SBA&K`I/=KKdCaI3McAaA:=FHLEW:HN2E>3UBH>NJ(A.M3D/D@<X>YN4OS9[JME%<3F^F1E2BD@6>D@RCA;HLJA&=]AcE]@AA8E(CdJX:WFH<7FO>AKKPJC89_KVIMJABQ:S=C<J<MQABTMO@[IdCPL)J]JGGXF7G&=(9d=RB0Xc;6>3G6<5@LABBcAAEa@b:aBaA,G6D/JPS_E);PB`MT@YMFJ&HOJ-@0DC;bJ7A+=Z=^I*C3@MES<QM*C%;1GO;UDC;D>QAJGV9*ELC5DH@5@a9bJKAY=5H&@]JL;X>Q@UHWGDHB>$LP:X9;IJJ,CRJ^@0;LAF<I=-<FD5CUH:ECG7<2F`8PF$L.@^LFCN<=M#A:CTF(>_CCE:=ZBa>I=AL7@,=>FJ@Z8WDbNH:cG-K+A[N*K'F$O8H*J5FDDO@-D*BT8GC2K1A[I>J]B;=JBU=a6,@1HN=ZBVNdCHH^I%A9K_E9KQMIH8PG=FKF=_B>2`@R7:K%CN=WK7LK9U:E;MF]OGH=;a8I:PDaQKIU@+KL@%;a;><$IBD;J4B[EQEXB/Ga<BC+GQI%;9<c=T;KFGIDDV<>ADCFA>JaD,9(B^K+FBEaH7;/H%BOG+EZ:'EHH$H8HH@IHUC8L/8a>b>4B@H4IYF7D>FA@K>SM<C5F#5LB6GXL><;LDB]FdI)I=<@J)L&:R=E;YI=<>EWFSE$5K@H;^D0CD>.A8H6NP@B@RE6C9;,=1H.R=BHG`H5B^E/D-C=C*J7KHG+9#=K7WN_=_<%MaA@F0>8@b9HHN;b<<@PG,B:D1ONBLR3@QB8CKBKL*8RK`:/:8K46UE_FWOKAQFK9-C9EWDTGJA/9]=AB#9M8#D1QDC1HcH%F.CKFQH@=UN*F6ECAKL&CbF]=BF9<^AZ</O0I<=;E8;_@AEdCA918@HAC<A&99>#G2E/>YA#DI=RL-GGC;EB;LJQ=4FKEY;QJ`",
"DF=3C&>C=#A,;$81;N:9K/@N:7J79(E4IOB=O*F+>*DPF(DA;>D^DIN5F*KMFSA9I7BSASAdE4>$>1E:H<GBF*;N>8CL>a@>C*>2KWEL7IF'JIB7H,KT36<dKX=A@5KBKYC4SaMA<Z@&6[@]E`G0@NNK>8K^R+KaK1GFH2;AAO86@%H(J1GVLKKHUQA,M5HQD1I)BSE-DRE0:aC+G-BA8C<WD(L,Fd;%B$I[CW92E$J)JHNB:6=_:2IPD1F]4Q=QO/CF@)>TB9IR3R>C@TK=KcE7J=HMB&:[=';&=8>D;YCDC$>LE.F'=6A6GSKVG+;HL4GNI6CJA[@J>@>,:-K7W,KT:W>+@S<H;P:WE.EX@CBDLW@1DQHLH.H)==HXCZCQ@cBb=G<*CABQF@HcC%>5J[>(SaM@FSI3:BC/A5B)MMF_CPB=LUIVF6E%EV=HAGD6=X;%9FDD@WJ:EHHWDUMA=JK<EX<KED@OEdF.6T;GGb:`@BD_L#IZHQ;D<2N<>(@R>A:'7A;WEU<;DV<*@bK$<+E:9)L=HZO^BBO4J&A4C:B]E<GJ.bBOEAABJHA>D>E/J#<:C>VFKT=/F`NH9#I&BGBbPM>CIaJ,M*A@JJE>AJ66C*@%HODYETG2OQ;,:.A@=A<_J+LI:;EDAYNRO1<CMNEI<#EBG_>N@NLcCW@1A)AUL;=Q>ZG2G+<1:<J3B/DZ>5J@DGFV7RH76bE'K+J(8/E'HcG0L;:[HLEdC^=5B7NYBT:*BN;ZNFK/;IIQDTLEAFHNHME)C1E9Bc=`EEJZDYB0A-E<F]L[<1<8I'RAR[FZK)E+;a<AM6DF;[HYDXDF6VB.6C>P=JIbLB@dL[FB:.LWB_E4D0EA;VD[LUFIK%=[AMDI>GG8<W:4H4EZE6G<QcH/C*<0:FFSI:D[<X>09bEK67;GGAK=>%IV7[7ME,H0J8HbER=.H]I'C>8ZHC=JH%=ZJ-J3D4E3BB@:IOJ%:C@NANB2H`AM>MF8H7M^KDBcI_@L>+@1J]H(K#C:E#DdHQJOF&E;KF<T6]C=H7<QA[IR9Y9SOE@QLa;c6CG_E3GG>/J6>UHbEXDd>HKGEU>IB_K2>*BGD(EV=*>cDJH`DGFV;.HNA+F]KNGOG(;Z=HM(A2>/B;E3AR>#B]NPFEH'P#G%CM9+>#=cF+CQH/K*N^9$AAC2@]>#E-EV90J5>;>PIZF9LV9[=92[G8Ha:*I*=RC:CLECBdHbNOC>G=F(E]A-85A,:@H;K#Ad;ZGV=,H#=^EGI8FMK(CTK9B&@(G9>S<EA4:9HSJXD(AECAGB@DAEA]K2C7>.JCK`@JJL<S;ZHZH4:DK7Cc;TMW74I,>ZKd>2O=F;L7=UI5=6ADG&KKK;.[F<D$@dJ1DRG+F)FXF'D$<TB:8dJbC&BbF/F<:E>^K@GPGVK0K=EYKPDBH*G`E+L:BYETAHI^<EIGJ/C%8/N#@UJ>F:B[AXC];MD';8><J5I#GYLEK);C@LH5KH<KJ[P5F/K79KDdBED);cD=FWHDJ3KCCQJY@MABJ=>-@K<XC36HMHFQ=;GIO`I]JS;EG'<a<KKH5^FdCaKQFFBS@RH@=<HO;*;$K';AH=C(=3BY;[:0O]=%E2G&K;BSGGB7G(G@BDO:CZKIF[D=<RM4>*;REN>F@5@GF8;#EBH(GNG6Ic=8>2L-JcC]@J@5<EB>=,LNJJBA@06cCZ;IIG@TLJA@A+HWC[C,EKG<;>DFCD9aCbGTI,F,C/=1:PFYDWJABGFKL,7bGY@4G8C0LdCGG>MJ>CC09bJWG:F(EN<VC(:P@6J23TJM:F;bD-GYD<Ab>ID3KS=@JQILG(IaNPQ=E/2$:7K4<KG9Kb3;;(D1G1CR:LGLBBI*AcF%C1>%FF>BAPAO9UC@A,HMC$CCFGH;K7E>C5;CM'I^E'KG><INP,K9:K8[;0M2AKJ`E>M/=3M#>RK^7_CGF7=YJd=bKbCQXKDLK`A_B9H8:$L<:,I(<LK#FAF8G+<,FE<M;(8S8cNFG/E9=OJ,A/F4BNMWE07;C2F4DCJ.=T<<<BC$J'SN:d",
"=GM/J$M_EO>`I4F$<VA^<J;DM1F%>OC1F[N3PZAYE,=<EaIb<46c8LMEBbBXKBKJ8<C/IA9cIC7.6ULXH+;ZHDM4@/J59.@KF`FI@DI13NNbEKC#91A5J<H<>H:E<9BaH&NP>$FdLEKH@.5/SKObONLM0ML';A>-87:#9I>EH_:]I8KF9WL#H[B8EbN;K'NE<6CC=#EdGD<29&C_FMIEM&BM@/B;Ga;8B;DdIQC=@UH$;PCbI&70<:9$D%AMB/48N(@05cG6P]GEK<HTIDC]G,>::(HD@PE)43B1A&@8G`CR<FDK76MZ:M:K>47>K->V<_=8F=LbBWDC9]A(D)JS8@C9DD;KB,66N+A]H0E2DZA[:4HOE/KE6OD4N+;IIKBA4QK'>K@>=RA>8AL6IG9DK6<P:OG^;IHBFQKE6-MCGYMLGIF,JD=)HcC+EC<<C_>QB'J8IJ9JD>O^9U=WE)A-E/GYOM@FHH9<A_@:A'NY:BB4I9R*C$L^>P>2QQF+9#JRM3AY7a>(S#I)H]I1@T<bA#BSJ,AZ7/MJDA<0F$F]8EDML8L-Q2KHE)F396Hc@-9)A<BOMAG*V)BK=[AB9V8RF6KK9DR2>8E;;bE,>^H6C><WNEL.5S8NCOC#GV9<PX=*HJE&FZK+;&QXCQ;;@9L<M.>(<K5]79W9N,B2F0G@F^2,D(J]DQ;/C#HTM=GNM$5WE06*O/G]H6D]D,I7CS9Y2MBXJ,,=GE=@Md>LSM9E=DI7GKFK=G3D:KGM;:=1IN8]P9G=G7>[>NAb2CHEJTD*BD=.P$B]L)<AJ+QbG>Q(E^2.HCEQE,D^K5E=HJC'@KB8@AM&JLIA;[PbHIC;N[ARJ<C5HECdH2J&G^CZS-C&;P4CH6DZO`>>8b4EG(FRIdCDE8=Q4[J-E6@^O^UQD.NI8ZA/<cK1V'@KBSCJ@^=DK09V=`=Y7'BRNdDR9;RFA+6#R<QT<:7^L$E-N-T@PGI]G,AYU=COB29-<,H1K>E%M-T8Qa0`bMO^E*:-D<M^>YA:KMR)B0;M@#D)T*TQD5AZ..OS=YA%K>6R7ORDCWEc1b[QD2<3AT59AA=,;[=>G,N[1SG7@*A#G4E/GX62D`MEA.AMF:BUK$K>>%GD/OG9N8N0M#H(5<@M^]F$M0DOJFA`LG_UA'G=D7E0BNDV@@I+@7N(R(PNE1<G@2E0C^DODBCQI8;2>XI8KH-MKHE[ETP`LGMQDME#FHGAV,@T2$KFEbETJY<&Z0EaG6I[.B5U+@S&21L$HMIL0PJ&@UF<9M<&G'-)<R5-5LCLC=G$D:GO.W2OAP>@A44a>`D4:cAKD--':F7#H.@]I8C-@UT-J<35X^=-D-<EOU>WE+NH:*3YKYFU@Q8M3a14@=<YHCDBIb@0C&;5B*8QL*CL>H@c=AEaBMAZBaJaM8I2:&B[E'NN7`EHJ@;<DUK9D)KJO1.`D$>(.^IU<`C@8%<NQA=H8LP#A(F/DNA;CI5G<a;UFED[MFG3C<Xa4)S)P'>8J:G(>dB<C%@OLB:NM)CA3<D52aB=LAD@:IEF6NFJMdD:7ND6F@ELB^<5C7=N8H5FTP0O;9FD4RE-F-9YB^B;CWCT;PNSH5DdM&ATIbJc8BCG=Q:(D_Q9FXH*8<0UMN2'BOCLB'G)@]4E:13#JWA9I^@;IWN,AOC+=O6J;^KGT_O'GIG9B8FPUZ@XG1D`</2>J4@=BLEbJ;:9CV8*@FA4=.JK=>HIB5EEFH;'<;D3C<G7IQOGF%E[C:S5J7FR8a>EJHPYB1E#C59M<8CM=GL&PVKW=UEROI>T1JDdNXIBEOVcN5KKF$M,:6=6OXL]H5N1HAKSA6;P;[LLCWK/9ACELI<JBG8*@-M4N^KdMaMMI$FFDX@@H:E;Sa<0IADd7ID&0DA4E8>@JZIMBQ;.6V=0Ha6MBKD[EGCO=)=(CcC5E,F-;2D+K0BE<b:U<8QKE]PcNDG)@6L^I)JSB/F9EW=;CHNG;NAdD=FLCHGAJBIRB6E$K/HQBM4(BL:dL(H7B-KD7=9-ACB:EEQ(G8@b=OG2P2C_OGRd",
":@A3I8R7<0O.8PB%=7:ZHCE&DCHMF6K:=AFCAGHSL.;&GLA3JWD/I`<1IaIJ<<BdGMFB=bDMM3RG94E7F>H=<QJQ=AGY>NHQH1D1L0L)MWFEC3MN>SMZAEDBA^a<L8;9@-D6F(HRN)B@B`L9DI:.EMETE6=<5RBJDZET:c=<;7<]N>C3FLG19R@TBJCc8&MNDLFA7)PIK&=YIO=G=]FdJ$COH0>9GZM>A5MbC5KJ:aHUA[@RE[F]O#I#E]6dM5C:637,JBIEAHMHBK:'3@B9L9C_;)@KN<DABaHc@dA]7JHU6(E/HFKD;*C6@9=,>V@P@#:XNG@28DA6<S@_Q8;:C_CF@_9Z>Q;'AALC=J;7HKAaH,IMF_B-FP<FE9Db:8J;P9M=BWE@C2JBFGF:L3>;LbM^F5BGC*=3EHB;ITJ9IcJO=OM$DHOWMDO%BMH@<F>)E]MLK/9`E&H1>bNG<>N(E>E5E^>L</JAG69SB-@&Q=C(BHJGC#9LFHA4M0JU<LE9PDD[<:;`@<9dGcDT<U@(A=G,JXCFCNPS@T;U6ACSH254:[DA=>F+MM8YH=ED9J:WI)BT>W:EG@K;FFI/C%9TEIFSE)=^P&@>F<F69CB+D':<H8O/AJNL;aGF:IP@B><RA4DW<X>=C):):<899=:DFEE.B:LW>ZH2MAA`P7B:9V<ZF,CAC-AC8)CF;0J.>3B$@[HR=GF,DRE_F8CcC0=.J&G:8>A/FYBF@O>`D.C8HCH8O,BO:aJ>76<LA3AM=$F$DOAcI.CCBFA793H9G-R)A;EWCdA,G9:PNGK_Jc@EJXBWBA8UHBO3LQK-N^IS:.J)@dQSCCBC8'H7@bH+>5K6M-<%;%@/@,JZC)@_QKGVB)9-I>JMD4FBJ`RGF69Y;1OL8KDYHW<KJ0P)DH99P9;0>W8^DQ-Q8CQ3F`E+<aI;D[Db<(I5>SD6=IECM.;aKBA8;+G)><G[MS@[<:XEEA<;BbHFBOJJQ>HSCD8$GF9]9T;JBV8OG2G`;ZE76/@<C@K,B9A3K#C7H[O3H.@N<_E7PGARCXE7=a88H*DbBU<3E&3I<CN]N7I7L_>JFG<T9WCT>S=R9AC-BK9OPM>8E'LFJI9IN_F'DAG/JND;CVP&A7AXO.BH43@TBYF@4RHGPMKVH8M59A8B=];0=cFbCCG)DEI>A1@H=2;R8]DBDQF:DW7dGR@LI0T4F(7XKDF&<P:MCIERQW9BCKGa@OC0@@BH;15`8Y@OINH9ANA8E';@BP:C9c:CDd93MEDSKFC1I6COG`J[DU=J5a=B<NF`60CJF:@cFNCXE8=7A;@6H4F#D*L^A$NVINC2EB=:@Z<*H,;[;c=WC%DAC4=WN=Ca7LCAHNQ%AbAZGTGXHU8.6LJ`BPGcF=CZDDGN:V9Z8Y=72%@6K$B^K9I)<E6/90KK@MBCD=F2KRK4A[AcJbCQ//KWC_N>K/KbO_IYLbK$>Z;M@7GU4.B=V`I;IN;Z</B)@:LX6WE_C-F=P@8$C=H^HQCI;7>DDE=WF2@XCPKH:T3]M_AG@$:%C`@/DO;8:VCZI;N,A]@'D:>+L<JY=&@$MAM`D`D1:>7*:X6^HZD;7`JW@UHHA(B[<D>$P=83F[DR9G4TO+8F7`H7NDD,J1=<Cb<8K4B<C$BcMc6Z>S9[GMC+E,<@D^H'KTE;9CQ0NA@DD9@H;A3+=7APC)<*@KOYA_ME:8Q)GQ<b8'O#H>IKIGPINaHTJ_AR8-A`D@G^;K8CIIE@G;E*NYBYM#MQ7(Dd>Z9Z3$J+CB=7I_6+E1@$G$<&<%GCC$KJD$RQG9<MC$7^N_B5M5C9H[9KE+LD@c6]B[;H@b=BBJ>/ADD`K2>^B#L:JDS.LQNB7EB)E^['8&8PJ1J.@_B5J1>EUDC]B=CU@ZH(JUFaB+@AI2J/DcE39cI,COJ8JLH7;<FTKSAFM&BYV7BB;+F,JJD093:_G'KZFC<;9-CAGCCMM7F.:EB>>2DL@QJV8T9@EcDTC*H.EDKD4VDP8;B`IVAN=8J#K/@YK4Q)<AK'H.9&B#98G.IFI2EJHGC6",
"B.C&=2>KJFG,A.BdAWNK@SA3I3B,L&;8D'<.DX7bABF'>H6bD=7IC3DG9>BdD*Jb88ELGYL)FW6-C[E0I9E<B)<4;BBYE'8MH@F-C[E5B>KX<SJ]6U@/GW<+GFJaH2>)H;949:8HB`9b;6BcE>KSK>G>PZ9^K*F[JWC49T@IOA@4C=H$C,@S@4@^;B9#GIHGJ/A_9@C7C_@.;(EZ7%H%F)EBBA@I<4C-I*A5E5JOHG;^CUBJ==>WDCC.J)Gc4H=d=(K/7[KF<9@.FB>QKdIA9HAKGS:HGD@N<@9ND/A]FVG5I3AP7XKOI,B1D'B39+I`>VA$A@9ODZFZEIO7H.HVG8Da:JA%9`<O=Y438LObO76NEHLaE-PUIPL(J-FXD(=IKD8)HFT1N1C8>;<XC9LS:V:J7`I^GMMWU1>6EQ>@Gc:1=Y@#C6HUIZBWBaK+E*@+OO=_<Q<10WEd=DKIIG9Q@D@CD3JU>[9.@XA+>K</>ECRJPIIH5EX;QEJH>MX7H9b<XC88ZE,PcE]BIW4JD:8A)LUCN@,F%CbD.=TF3;.FR<KNF@cL^@J:`IIGSATL[E-A2HbHaALER7)AODUJ5C$G9CKBX6A=,9+5IIECFA5CX9[;QC$65A+5F=ILDCU98C5>OBWFGC,P'73:NFTF8LXF5(cH=DBBDCYGTII:F5VM+A]=@A:9B>6M*B&;6JIH5QCCdIRPA=3@^FF@=F8A/CDF'</BKGNF@A9P]OQA-C`CF9N@1=0J,8KHZNHH'=<DNK/A$G;>/9:M)JB8S9_EIC]F;EaAUE)<XE1H=JB;O>FA[F_K(LNG09-C9D[K]CX;8CFBMHcA;LOFSK[JXCBMcL+:bC$82HGCJG)R0BY:D7GEUK3=U6/<[BT96B]:OKEH)O]@5J-HKD2G(Lb=#9JC^@-TANVBZ@a<`>:L1@aA.L7F@DdN0C;DJ6:KD=K>1=V>KD#HOCNK^Cb<5F,G'@$A6IAFRLFK&>ZB-F4GND(E`F`@W<MMF8:FWC4>bC%D4<D9FFN9`C(3KD9GUEb@<B`;(FWM2B=M_G&L9M4G0K$MAK<EOD@D_H%FYJ%9Z8MLbK5;=BPFT>PEXE0L`95I[@6MPJOIZBaANH[PSD0IWC7BSK4B6F>IR5dL,L(C2C&FTG#>bH%O]GTM-=LJY;ECYDZC;9O;Q9>K&K[<4>5A,L1:[3Y7KH*J`KTR#AIE<A9O+88C>5Q4,L]8L>%P,MH<WJ6@c91BGBU4YA0EMG1CSCKA+D/G(7VG)IDI%NUG[BL<(A6FK=R<RG2DHD+6c<:@3M+<(JDA&FC>GJ'KWRMEF<`:_CA8XIc@GB#H8I::23DAJI`J#=(EJD@AJJa<%7@3;U7>.DDLABZ8^LA;4=CC`N$9I:-H/G8J0M%R>=YL)E1EBG9DYB7N/6IM>M3COL-@IRLK/<.=ABF=4DSM<CP6VD`M0@9ECLAN%L4>5JNCSKIIVAWHI<.IGHC>$E2ASEV:I=JI%6(C;@`<dFVB<6(AAG$@`EYHcE1@;HT>5>KOcK+E`B1O5G=HK>PB'D5C%JX4JIWG9JMFY8(O^1/K:<'CH::@SHR=RGMKQEZF1K>BC63:[GEE$CDLW3LH:;4B`@_LP='A3EPG`I'6d@$4`I.CAG,A4;<>:F`Q[QSKBJ66@R*8$LWG35><_=SB$G-C<B7PGA%>0:P:)E+D'EBG#HFC<A/;JCDGb=KN>=dCNC(<C4_BIPWJKF+K$A:ELF*DUO04/G:D$B>L6J+6WEMHE>GJ:C;:0G$>PDbAU>HA%B2LML#65R/=:AIEDEd7,<@>4XZ;NWcT'>UB[6IE*;&9T1c>/DF1PKFJ6FUIMC0FL@TIaDVNC7SP>NGFMGD<*D8INEH@DH':_F;>7<LLBRO7,FR;IH%><E1AHJ]2JP+@-G[G]ASB$LY8>A+G)C:A-JAAICZBYH`13-a>bB5LN=SI;E1:LU.U`:X>'FSAJ6NISPX9ANc7KM`NEG(:ZT4IaHTQWG.EY>GH5K$SSG><ZIQ<#JPLW@'=SF^F'>JR,IO=YF&H=A%FA5CFQDM",
"0V:UJ#9Oc7/)A+Bd5HAUJGLLAZ;$6TVXK$N2CKKU02BFHN2+JFV[NLF3:.6<@J=WS[8#=AM>K&IM:LE:O6^U8PJNEP;AD0=VDaN+JV8WQ^0WKTdd0cFKB=C;L2TGE+3CAc:dB$;bI`IXEIK%U_@:C(I[E.:5E^AA4+C5B/JLD]>-D>BAKWG_PGDF0cS18^F>1:D+>aE.6,GY.K55CZO&E,9TBIDGFHD2F2AaJVXa27E$T5;QD'/OH*D&C@>BJ%DLDUA@1NF[N+NSKdF`C*<)AT5PGJ<7OQA5@DLEIJB<D8Ac/P<*@<892)QDOK-[P5=D@3C73d;CFZGc>dNbEa5RFVONG3<5@)BLJBIID):O92I^<-6D:RH]>BBG<PIR8YQ^8WEcN'Fb<P@(IH:3P^Q7>PJDS0KTK)R1:C:5CWOG='A$BHC[9G@042R&G)QHGF>BS=>75[HKJd7)8-BX7:=4FTL=FTD6A$FcCJ3]V$D4>R6VFGFZH4EbOKC#F=QI:#F#T4>_KJ6ZJ.4ET/S]N5E%OUBEP>R0AEBQML9;BMCCB^KY5WG9:;>'7S9OQaD)1bB8FTLLO)A+5#A)B]D,QNE)9b8=Jd9O8^;W>-8,M;HAIFU8;[QbC8NW7#Gc46HL=dN*BCQ2E`J<D+J5=VIQRON_CMQ=7(M.=74GLLHL2R7(7S4_>K9<KbEd5@LCKJEdB$O&I96$GPBMS67#G+46:OCVAK@OD1F)C&T35+P.BSLXJ#<WG,;BCB4<J)U#M]MY=-=RFT0'SBN,TUH+Qa>EA4IX/0E2FE7YA]RK;b7@AULX=_=`9ZC`R*@*1].XP@HcT'L)RXDXF5=(3J6BCUT2/-HcV'E>@EIMMNU(C`D/G05M<XI%CD=;@;F:C<K,P7Q%-O80H^A9<3O5F@@MI^F'<cD$@5NY;&M6B(9HDbRV93C'-]@`=INJEHFUEYOa@J4JQP:=DSB$Y3WR=^CZIEA,BRI@L3NEMY@YOcI(>QRC8;DWGQOIG]IM<4>9.<DVKP79Kc@.K)H2>IL'EV7,LS>`FZC`>4BVF/2ICSB+>7=V;SCGJ^;:LLKT/ZHKSIHPB'KON`W+HGM4K<B59YQ:D%<FALNAMGQ(GcBc>PH]DG<KL7E&I*@B4S:SD/9RV::#D+J31KB(=9R`C$>KI#D&;SSLG5PH@'JHCUA^I7BG:<6*F`AJP0CVEGGF<+>7DB7-GZI%<`@YGDU#ERB*HR=P5YKdFMB>7WJDI7BOHYCXAYAM1@HHH$C3D36FEM;NDLDJCCIBCVB.CL;&Q=<V9%FGK:J<Gb>CMO@X>_SJNR>9I_<2>,FX<TA$BHKAK/B2<QC[I;JWP4FMK7>_>Q0V=[@]JWC)E6E6AX60O08(75G#F0K*@=@XB4BU<>HBL'54H:F&NUAOI$9ASLAYJ4F.E#JLETL;EDJN:IH-;NBDF$KV<ONZG(KGJ<S&JQ<Q75O5BFJH@MN$Ea7PP>H1C.K9:;AAGbEY=dBIDUHLBG9>GW<7J-H[>F:]HY<HCVD@R`J@5GIcF4D@HdE(<(AN9EBN7PDSJMN0L,N+:XNc8$:L@&I4F/M:K=J:IA7;I-:[=cL&Q@OG=5E)H^B,@FEX=2@'>A>OFP::@L=4IQFMKPKA@^@^J8AYB09-6N:B>OE$>PIWPPGQ@JH*IP8GEG@P=5K]J@=BC<M]A.IWJJ>^@^M1N+=bDR>VC(7>@_EJC8I7>)>8BI6TFNJ*7QA+JTETQE@:Jd7];;MbJBF<JSIS<@G$2CJ*MCGNF8=CF7I$CR>E<b@^L#CXFPC><(J]FU=P9.MEF4:EM,G$<,<cL=6FHQ;88:>EG_H#A9=SG18cKQDZI7I@BNH/:;BOBLFKE=@EBQG2KVE1;$EUJTJ-NcI^=NM-MG2a>B8DNQAR8(8UBBF]:WH/@a<7JA<7APME9,GA@<A1D6C$LY:MHQ;X=X>:A]<dHbHaFS<YC%E^AN9:E6:WB$5:H6D,=$L@CL:VAEIBC1=L9WL@DCC_>IM]CcK;<U>ALM:K8@5'O'K1DF=5I&=ZD[C2BZ9;<&C;>L=A",
"L4GVB-H%>9LWF:KAJ,=HK1FEEdF(<1=#>BL-I(L9P&C$F,BJ@EF0GIIQ@=G`8dHF:<BXNFG2F>LBA5>CI]9OD<;3D[96>PIWGRHQ;%OE;EK5CNISE&J,;#NUGCI_DOJDF5<T=$D3HNE7J+J*F8OJE7J*C`Fd@=IG7VAWERF#@:>;KJ=LG]ACF_:EM,@:G4E`@;H2=HI6@.:*EXL*Q/BVFTEEL^C%CPDG3`HaAU@EA]KLJ=Bc:Y<NM4>D:8HdFJJ7<)G(>)@YFdB,@EK+9d>@@U;)=3B0HF7;M3>a@THFGFC)I1<YJ]9SBKEGH0GLH=;JH2<6>-<,9MLU:PD/B$9@71BF<RM_G_A2CGD[B5Kc9<CGFXE@@QK3DUK,>6D9IO<T7dAU>3@VG,OIPR5dQbCY:@I&AFD`<>J3JP:PEL;L='LVG/H[CHHKNPF`;E8H<4H]>1I:K-KHD+N#AO>N@U:AD%NWH]FDPNB.LF8D7'CS>(CCO2C<J+GSI]8H<GH8RWD:;1G+6'E6DS:A=HC_D3<@6SMYJ8EMKYJ<GQH>OJB4D,JO6IE;Q]B:<4@EIWEGI=C>A:@&F@;LGcGZ@%HFD(N@DXHTFPGN<c=dF`F`L*F<I4IUM:<dG3H_3S9[B>C9F7K$>TL`C7@<DUNcGPE0GB9T=<GQ@B@HADB/K(=V7bE_>`DGAEB-GHIAJNJFJ]CL>H;3H7C@D)KAPCM7K8A@;cR1=/:.JR6=;dKVFPC)C=;(EWC%G77KKY4UDa@0:C6];%M/JJP&96:P:RH<>>;W<QB7I3749HC:>LGU>_ILDSI29XC5;YCcK+BU@F<R=CLNH]<X>9OTH)8.>.=Z81Ba;-H(>a>4O2B2GWOd7P>U6H;2FPIEH';UKDI)F]A`<OAD>XGEHZKZ:N>H>Z<>AH>^@5B7Jc;C@4ITLV8,9Y;O@=F]@KHI>0F^F%8VFK;Y9&=&B1I#CWBB8JL:DG@[8L8_DP=RL_@JNBBBAFBJA5F#A<CYG6J-=+;F4987E%D1LbCS>aK<M(L4F/>NG+D(FEF1O)IZA@;$@WBJBR70E9:H@RI^B_@W=J=RLYE_AVJHIXD-8B9BKLL`N]DBCdC+6H@KG.KOJ0@D8;M+L/N`HWF^=$A0J5DZ=dITH:L^QSH+MaB8B-IIK#FAF28AA+AU<*KMN^8A9:8X>J@Z>7GK>8BRA>HXI-J]5`E9=-B%G9GL<`CBF=AKI)9-<ZPNNdA)@SJX@6I5K2FVN(A0FLHO<O@NMC>;B=L%O%H7A(FTGQ;L:^EVIBB=JMG:O5AFLCJC;:96IDIVKNJR@<Bb5M8KDA=XB5@1@1H#@cF)Q.GT1$7SC:CN;&G)G8=bN;<8</<>KcEF9NB#Qd=.EFNdFMK9B`6HMMG.ERQ*;9G@J8KZ=6F=A)A6O:LVB7EOF,D+E[A0<;=4A(ET>$L&IX8`9[HQG*HL:B;KN05/KBH2L/C0LEF0B:EBCU:7<VP$CICcG4B8AIIX;#FE9Z8;DCC_JLQAG8MHF4KJ>&<FIXHI@A52C@BIMFEHD@N&I8@6CcDUC#9LF<C:HHIFEXE-FW:/I;F_B,8BGUE;>(4=BLG`CWAJL,D-A;8VJ:QC8WF5D&JC:=9ZHOAVG'CQG;E;G=B.=;A[A.HJJFIYAPL_McFK@G;aI&C/>9Da>$KHA.>^KJP[ASA=5=<*M^Q=:SF:H-LQO0>QBRH8@SIWE'==F=KZM+C2OcS<=X8TN.N7O(FKF*F+>`L8H^@cG1P;C$B5<_NGLEA-CPC*IKF'DKGFN(BR<V>GJ%M%DaHCA/EIC1I)JH>CD=;cG@I#N.9ACdANC;F+E7I*7CM1R'M(JF<`@>=5L(9[;:=2IVDVH7FUBAG]I(@9=]EV;K:Q70;8C%85EaE@N*E9='H5:-@/9N@YHWF^U;>aH&A6JD8IDG=*FBB;=TLc>SIWN/AEJV<14;G1@,:+@&K.>*L=J=NaKE;-J`;C>DNDM8HKITR9MLKAO4C<GdKLC-;9KYH*F<DL88GI:<><H1=ZD]@V@7:c94DDM:H5@%D:F8F'9]LYH/G(",
"B_D7@-K9B-EH;*JLB0D:CUE9DV@,<C>RIJE,;$B.>PECBH<*G5GYG%5cFCFbRTIIG8;:F(;7<6GAI`A.6SMcC/JD>FDNM3AaF6GXHOJd9&AAE9@`PEA`>N@:DMG:9)I]CT;(KZJ]=.IHC(ETFbF-C*@=D:L8;K;QL[>D<4CVAO>-O(E+OMG=HUC6LQ>A8_:Q>$=4CT=5K'PFG9J.=<M0F.:aB*CHAAF#M+:(K5D_@@BbI6LE:M=HD@GN>_JcH1=CC=8PE;D(OUB1@Q;U@cO`D1MR7J@BJZ8IJ+L9F+<E@PE1=-K0;a:0G$F9N*@*D_8[:<K/I:IbMaDHF@IEL6B%H8OWJ%F;4G;#MY=aB-H(<HBQELO0<==_G&@;B0F/F;7*=M=aI`;0NBF5;7G2H6ICM+Bd>AHND6J)IcGI;,6AHK;3J.D2JQ;5P`E;8AB,:484D(EX>aEUHFNP>#G9=WAX8+:E<1M6Ea@BB9IRES>cC(D#@5A<IH4[CaL&CB:Y:R<>8ZB98QJ(B%D8E0L(@C=,G3E7:@J8D<E$@3Id9'>IECE9CB=*8RALB)BZ<M@:@JC$H#GV8K;;K8G'8^J'5DC6J5A%KHG9L3:D>FI8B=AF=9FRALJ6N*K1JIL3;>AHCONZ;]:]I%LLJ6F`=_=CF[E@=PG.=[DT<@>+<+F5IRE>A`:#F=DBGWE%V5@a<'EME(=%F%2PF&4DHG;d=UAEAS7NE1FJCS:[29D#CB@+R@@_@D@6B5CFH,B4ABIO;7A4:GFZC+L>;cLGF]Ac>BEPCM@'FKA%BCC_6WH=I3Cb5.:GJ,>%ELD'J<;:AULOIB@WC@;XO+A[B95/K+@6MdEd;:>+:`PYL1EK4FB'9DI<EBQGF27cV8A$I4=dV3AZAIJ+8L99G4C>45D3F2KC7;>0<,FWC0A8<Y=bLQ<a;#LV;7BYCA;(LMIEDUF9F.;R<59S@:NZ683WAV;D;7F65*LF4]NMEE:3H*IFDBJ3C1L2J.G5;73IEF9'CYC-A7FL8)L$7:EA4=H^CME9HOG;=9B%KC@]N%IEH];W6N:6L/J)B#;112Z4<4ZaN:1N@7L#KJOOIW4+GN<d4:CIO=ME8<HS6#XWI@A6O9@.6EBYV_A]4Y0;OHJCLL<7HBF^BdNcH,S)G&1,E,CKC1D:AaNQBE71=b<GELELKCAXLcA@<[<6F9TL>:4.MEAIH`K;K@I<J4H_P9IOE;K0ODGGAK;_VBH:D73$:'K9M'5B>W;JI$F;CU5TFK84TX64C*A&58>/;0JN@J@;C$E^C.KTB>>=N(DcDGTHI<F3A9ARLNDCS[@(Z%E4@c>B:9L*JK<[I<7V57DFGVAKHSD.<]BDObL@MUD1W7I;<bGW>W8GWZ>QMGB<1CI&HaKa8d<&@/P`PSAQH4C>G[V-K%67:0R*H=@2I>V-BS@;O38%DJ<E48MDD@<@7860FWI5JSXARLQ58THSW#9)A&:N>HN,O,5PN[@J1^MdDPGSB^=:DSJRFZ80OCA#>2P`;^ECP,Q4=<LMBbG_7bE5GT;T2&;>S@8>F7@:>CQ@396OEMI5AIF>G(J[7CQ4Fc<b;,A2B=E>Ac6RH/6=H+D#KGHNG^9G=`E&<_B=8.4[Qc7@<N<Y@YB13ZA2Q&QGK<BA7HKVCaKJ2::>F]H>K&C/BKMEKXK&Q.B5K_;OSGLCB^2DRbB>O*D6D)8RJZ8.8c7;T4BTKXKO8FE[3;FX;H@NI<5V9%SZ0#<NKP9>B#K4FJJOAR=RDYA(DP:XB86[PU9K;#F+<LM'B]P5S]NBCMI*K[AIP[4PA^MC6EQ5H3:9B*BcEO8L3)Q$2_6CKM@3FPH8GSGVTZ9TQ@R4@bE$8^FIK%@.N/4IJY;aHR:ND`1R*9DRR^0c*36*6Q@bKS.LPS2^2#3M9T<S:88SWBWF9.90L^D+5O(5/#D(T#DV/b18OaMO-a61G.@d5=.a59Q1ZFAD3'-c;N9=)H5*9<74N2N%O`_#T=IdQ]>L-T'd,.@EFGH2[VX]NMO.<OG:_5O*8:64;YODV9T_Q@GQ=VPbH)I%R9Fa",
"79<A@FO(M^<dP0D82TK*H0=8I+Y7UBT2KAK`<*+VUOYGK$K23b.>9UP1Q;S2HFLbCP;_IbP<Q'PR7-2&*c@-M.J5:KP0RQR,:0DWN]H880FJ:H9>@NC=A8Q5OAQD;6N)_5BZ,dCVP:ERANBQGEDT>AJ5_VdddH=6.>C+O-4]-92<F5@>50FTZ)EN8E5RF(W7V*:#-Q63T4P39_;a@bK*Td>><OP1</MTU=F_>BH@:_O*90F:-S1GP<@R8;>8H&6(VMRIA[U5G_B0F,S7O$BXE/6DPVE9M77A5:BCT+R7R;TS0^:I:GODJ)P(NTW5EJJ>HK:Y3OU*6`0WB0JM8S2>5`NRILP.PAB#H;6DHF5%1PAbI(JR=d5:19BWSVCE9)WMOM8<G`LUV7N(B`8&N43IRS:%PO=GRZD6RLRV=J3#JT1-6_@@OPGDO*2(RW5<T91@:WH'R3Cb7C@(SWO@91A`IO2SMULS=cP</.BD=#:PIZ4JPbH/>XIN2KS5,_:$5IHDV>649;QSIAP&>L6)V>=05$>3I6OA95JDGE5I1'Q'N0/;59OCS7.RGBVABb:SP+Q.N,M2A21c/VDA(_D:@NCUTKS_GOVMP+OTULXVL`RV:$HTF,=<KL8/4BR>6SAaPbJY1^5SSbJ(6PRFNW67PRN'UDDZU6PF4cO@BIBL5dA'C9BMO'4I6&SAV]TLS]Q_7F<D>XG>PYD-KNTPBI8XN`E&18V1646`D]6)HU4R39NAQTI*PZ8P<*6ZPW6V92@UO7ILJK5'B#D8Q@S-@QZ.MU5bL0R7T<GE@JLFGFC9:[J=MV7DD]OEH.UA;&K.L;4R@6ANR7DLE84$R<C*MC4VD[JOM29cI#>BAQP1=H6.6`9QN,CUHBA67N9HFZ;XL97=T9MS@S:(;:BK@>:+9/E[SC7;70O-7@O@P#G_SE4W2FM,7J=212NG<dRQ4(@cJ5>1<KS%S50TE+Q(5`L:OLHXQ[OQ3&2M818E:XR/PBBS@bOTHRCKQFO#DQN#CUNW8Z5#N13V:I@O5[Q^4Z6WI^FMJ>B]S'Oc<1JPR:LLIBIGLR4^L&B(5+<U7[BZ@'MA6F@^PX6'8WS*T=HDD>N#JZ=2CD:ZJV5TG1R=<#9WA9L558L86/>ZF:==MECCIEMQS0:^QSF65H7.E/9WAQ=O=V7'RJ8/QXGDPMSCQ+Yb84=D6^SURSAE<9J-B)SF6)TN;87U7$<&@5R18HS)KK>LH,DNRVAC4I7>R3T+DMC%L>:/:I55M5=M4)MTHT4)GKANNE<-O(55C,4bO4<7KI8YTGR0CaB4O@4%U^8HCQD+MX:IMTMYF@O@S&ROOW4'35O;2>3J3aQ=6TP56D6+;1P7H'CDSB2WC`CDK8NEMZ6EIPQ9:%7HE44LT+O-Q*A<4,;@Fc1`JVNM2V:':S9O8_@NS'265/Pd@4HN4&IZ39<OT*N3O4NXF)5PR2P<AbF#7Y3O7H4bDF3P44CbP<RB3X@YRA;8;]GdR`8$5*J=QX=;FO44:57@BXP17,O.40D=9S@V66FQG3Q:8)OMTbL<P+5.RDQI>56@6*>+H+=I45A`K+<WQ>JNPYFcAbZC78J@D4RZQH;';J4N;YP#O7JN13>S3H7X9]P_6WA_IFJDNKE@OE=C@+;CR8BH;BO2P2;Q3G8[8F;XD@LdJ];CNNJYO/7-RN40KS56P[<-I^9OT5S+DaQ1N9FQG577LbA[FQ=3N[M)PKOLGIJ%J=:`6UAL<;>:=<RL5#4P7`Ed3AURNd3`RD4_B;77PY:,KE<*:UQ3LY@'P(;MQ/:X@*A`@;6)FG<:@]O+F:3a564D9.SZRZ8c>@H2K>;U58Nc>B<+I2S1JMF_O(:RPA;Q9[BO5L>%3.H=Q8=H73EBI2MZ:;AIS#Dc@.:]Qb1M62F[Jc=PI*5H3GIS<RM*6/NcCL8^=Q6Z6GM&HGG2D`R/F8J]HI>JP^C,NJ5O:KBXN+=1HOQ1;(CLC&M=P>8A5O[+LZR$P+O;OR60=,A[7#>)NZ7O=$HY:_O84aPY6%6SFMR@QTEQHX:_S#BAQc3U6CS>",
"R.O:@,BC=d:ERYLSBNHV6@ROO,3dSR:MR=9_Ja;SIT:ZSTQ7G%B6=>Q21J7&PI><=^AA8IL#:(OL7L9ECKF[<B4`LENBJ8Q;8#6&9^P]<NLYPJ8.PW7(@J3(:)4GG#Q65/P=RKICU'H:=W1Y3BBZP#E(G4Q$8>ONRO>$5-E[7_E'O#G$MC4bR]4&9E7ZRIGM83NWEI:JR`NcM/5#55=`F,L2AQQSOTNCA^FR7FD/G7B5R2MLD75NNU8bF*BXD$>(K+;3>&PB7SIZ7]7%TI=@D:0`7GS-J75>R4J@4cHc=9N(NF6*S+6+L/G4R6<CT*=C6(J#4_OdOX3PL_[bPYQ*8)IKL>3[AVSA4:4F4J3aP[O,GcJ&2`P>5P@-E+R0P`G2A<9EHNHSQ4IM5;KFQCF*O9J%RP:>G]J1;[TM@<S-MC3_R9G.U'BRBI;.I[<9QCM=KC5'5O>$=E6;M]<77HEK:TJS9^O]4F5V<AO]D6><TNPBRDMX@XO,;]CEM_=(JII#OG9I>$7A:$J%@:MV@'P$F&R(PBPa49A3:GB<N^R1G)ON65OSA^NR:6RC602.H/QYQV>@Q<5@@H;cF-MD4cCL>d3XLJO5H7Fb5@;-Q[RMP%9T@RP[M)G(<)9<Q9BVP_RQH3;YL9HZRX=bA_>6M'CHNVBQ4JFR8Q7IFQJLJZ128RUYL#CK;'<T9DFN3ZQ#MUG=F17#P_KFS2<D>16ZB@Na7XR(OK;DMI^(<;GR>#C3HZ4/HF>-49:N:dB/RSPdO2474AOb5FMRF*IGL1G3:.9;3YM`PUT,6d=.M+45PdN0BF:Z6)G(AdXRPRL0J777N+QGQbKC::;AIT=^NGGPNSK<@*8&RK5UGB:94*IbN`I_QPP=@=Bd7TR<JGOBO6E.QWHSISPI>'64QL39=3Q^Md<E<FD+PLS)8O64N]OE6AU]DLQbBNQWJ2@M=dL*FA<W8;P#5_RcC7JH64F3>cS:FMTNGG@FFaR14BE>CT7c9J7D>Q<$BSR(9Q8TI)L6P=5J3GBWS1G<Na4<R4C0OFS4K>HbK:SJNX:dB5>GNFK(RK8A4HCC7aOc2WKUO*6A:$T,LdPM@=61KIDc.6DQKWTW6)7OB^N_Q0<F2TOQP^Q,HVS'O4JI4A_*5':QQZ;QE]6POa6A6AIcU-O5CDMUJcDS7QON6/Q[G/<SEHEB4Z:;>NQHPJ=R:R5BF8FKBROG5A:@;5DdJPR&9MA#FP<UGMR>JRR05`;cIU@)L:A7P/OWQ6L$K85^@/8;3.MII5HZE4PEN.PY3ZM:OcKI@:7$I,BEP[9aB'B1F:704)L/JcA-;.O)MV=_4;7AP9NL6MT(8,K)S+OLQ9A45E95FT4.>#P;C]E6Ka9(6-Td7&LF71JF;LM#L0EWB49OQ.476GCI535A=LE-@-617.=OA)OA9*4IQ6GXME7`I=C$M3NbMZQ;I^Q@=98XG4>]O6PEG=>W6[@.:XO/>F@CR:=@:INaN$ANSJ;NR6CY.G6SGGB#6E8(5UP]LK<$H=J/R(P^S1R8O%R#@:^LHY3D;(6;BO:XQ_NZ;HRTH]Mb4aE5<XR==/PP8%@FFI3^>)CM2N<0RYRKPG4dB<9;>FQ23EL>M]95N_CII>EY;Q6XBMD7@-JEA+TH6&;QISA1Ib:GQW8<ORM95R6I7J6T5%O_8$GD3+P2QKO(2$B>S6='4+7E<D;4S]3TE5Pd8-E_5;<UGCDH9ZRN7L392QN3B9N;F_N(3%>HL7@#J[B%B/5VG9@-G6P/Pc4SQ`6:5)=J3NA'6K0451T&PG6,Q:=5M]9M61N24#GD:[4'E%40775$3*N=JD8=GPI,9(D%;QBDJ)F5P4NcG/Da2J7CO'@&OMPb8EG^;N;PBG6XS)9/UPD+;DG>OV8%>6H;D:B%4Y8DCD/IFb8X=aQ[F6;8T83cDRNDM+ORO<MVRP]0T:6-944-=YAFM@JBC-J[1Z@a8&9`28<<E6RO:>1'EK319[B`6+@7I)PbP@KWIEG&7T;)7aDRL[7YOMBP>Q9TR;4b<aK58d>U75QQ=<:bIYB^F+5`",
"Sd>77D9M7d7M47589WP,B2E^J^PME]=Q3S6_SD965-Ga4G69Q$H8GYH+6ZR&>U3XCMG@8;N#<QF-3aOL5:N3SEDT6D5(8T5G:-B+QCG$GXPbO1OSF65WSEGV464-4D5WER965dQ4R_H%C1KL=*F07/Sa:&S<9'=5HY3KI%7N9:5GTGJ;:XJ[7VOG3GALFP<IRABTDM6Y8S7JOQ>dO0JV5BL=C(8XH)7aJ$B=TJGd<9=JQ7I'9cQK2V>R><G*A-CMQ+9@OUQ+@%9X@IDI5FIS<7LBO6AA>aZ<@7AKR$4S:ZGID`58Ha7NC:5KI&4(5'8`L8QD<PD3DT;:8/C@=5D%5.M@PVS)NJS$3N:.K9;,3b6-9RBD:@51=U:;85P:4Z5U2WJOJ(:JJGDRBO3KV2Q(26;HMZ979F3[A=O)O/D_Q2Q25b2^7V2KPR>WA^S-4]3cIcS-J24VB.ROK^</=SId7GC3RBQ*7S;2:.N$Mc9aA:4&77;[1@AHM-STGEOWQ>OF5^G`P[SB2XL=8124R_UIA&F8RLM)4SMN4LQ(8IP7G6BV7UR[KY3AR'E3KZ<*LWT:2EKJN.R940A>CL6GSD4HAQ3`L;:DFb@0NA@V@-I$J+6aQ+N977L/PAIC<B5VQDM]QbPV:&=.GcNY=#WPKC:0P4P+948)2RQ'5#BY1dHIN'4K6BZ=.dMdAZ7I86LY;IC`MO1cTc:7R674E6O,PKO:@5X)C5H<8PD5ECHP<]H[Q8;1Q,UO4,NCS=6ZAG444YB8C=7Z6OBd6'RQ3=3c4%A0R,:.JHF#AO4GX9CNJ'MRP7:bEL2KH1M/DECb6`Q)3S<-<P5WK,HSO,Jd<a3`ADA5M1;JMNG2T8N#8VL@6_6GJCC)=G7YH>MQ:+2HLd=YH:J0<bAa9CISG4:HL`OE@[UWHaFE2(PZ>K84OPLIO,78Q*<GGSA'>QT899C4S%1L6GL_N62cEMR>Q+R'7SI*1_JRQ=JO>+Bc>H3VR^2,>K@1W`A6@C>HN(7OM,9MQ,4A[GN:;GI4N'IT;]0-Rd=KC`C;Q&<TN5IW8ND0@<;B@,N0486.D8;1B-:&;.BWM^5;L[[;CJTR5]==4bQ<5MP8R8BCAcJOG*AGUHI,Q[O3CIG@A[SW:0DCL5LMO,CGR467P/Ja8(GNFb8CRZ22KVACMO@BQ(JQ7<RQ4V<c;&5bQ/99I>H.@T8*XA7;S3IL:8<GN81ZNRI^9LAc;OQBCPP3C+AEBbN+R;9:K25[6J2XQ-Q>P37ZQ*QB49N2592.4@8RE6GHN,LQ1K0'UAMCPTN-P1C(3]3VH,2CD5OEO9O]<%2P6F98H_FX=J+RVH/;N)@GTP8=L1LA9Y65SM@&525'N'3`4@S=EcJ>.#42;HHY9Z>@N#E89#6YPUD4@/ODMFF]C]=,KU5KQ74>V92*YP9PJ$@MLAHK<9.2V49^3=3GSW=LRDAO7L(:;5<D65Ia1d1]T67TMb3BQR;CORDVL]Y#W]QOPSG'0VUC65<dU3Q529RI4bIKR$5CVFM&H*0_B&X<>^DaQCMNKL<)S<PEJE5;>D8>5b=T@E1(V1@_MGR%DCU=;^P59-K@G//AJ.8$H;JT@B:DScH@C:9Y31@8P'0CU8F<D[>DTaSAWBU,IPPG93FKH94EUX:308BZV-MBHG2dD,E71)Q82]99@DA_K*M'J8J)@I55UbVQAADPR(E,FT4OI6E$;.OQD8O9KAI;B-QSURFRSEP4Q9:WCGMa8*EQ,b9a6IOZ8[8$4A<ECK<E@-J261IXL7IWR->>N3;YTMO'TG35S#AQN-SFL6<;+V6-GMJ18<G,FZO8M'PCM-9UA8K^J;>P6Q=Q7U2a23H=H5>[N&MX6RLXQ2GM5X.Y:UL49`J316TRPcO6;<HXE[J_G;>7MQR6FP4FI1EZL[84@99[Q<<MP]Ld3->$I)6:P.;WR@2DHO5J<#6D;U3Y4[B*F%PZ7VRGSQNR79C%K359LWTT0[T+>O5UPPC%E379I.G'9;O<5BLO..1RF5V#OMH.3VPQGGE8EC4(RUEEIWKJ68QD5%ND",
";I9AB6P3B6A^E'O9HWC7V<GEDTKJ=MGXKR49LA6&4.QL*b47PQ<*SIQ0F&N`;T<(ScUQATQT@^A&U-8aFTE+DTH3=,K9O[L,764V;_O.C>N<5:4;:&:3S-9*HaM&:9QLHd>);`5)N/PER&7_SCQUPREISA9H3E8YI]QGAH8JK#K1O@FAC.FBD]MRH88+9I6^HI@3=7HYO&8*LZ>P:QJ%HYKX3c3&MEH_7*B6;PS2N>R]:0ICR-@2MQFBI0L.E5I8BPR46H7#O<ALD7Q1GcL[5EQHJ'51RV:5JF52PD5`<_A[6:6I48P&QSP'J+Q_GFQ0<Y9@5@;YHWO,6TQ6JZ68OUB]FB7OHbKU7@>FJV78E#5cMFSRR4BbCaOT79F6Q)<YMb:KAZOR4JM$37P278S8>$IZM0QEMaA*ETFHR`Q85AM^Bd9QA*4_;$@3>bM6B$@=N8::AaNKFH9JD[>R>TG59WD4>E68OK4[9,7<9$P#9A6>JJH+N+8YBXGEL_NZ7ZGW608'L*3`S/9<4bG`>B>L7c8;B8Q2Q&>ASTQGPO5_IE8.L'91KTR7N47#M9H(LI5(6OOLIRJAG,5:;;JaO2MCPIJ)P:;2K=9,G`Gc8)NH4O4ON67PAP:TLPQBN9I4PFHICK6R5QL&F%G1AWP3=_M;>HECPBK#8=BZAcHI7-G4IX:AQ8;NAR90@K6Z=ZS)4EBE85CXK)H-KTQS5JQ<K$7DF-ARDFI0=RF_QL:>HJBKF/8(HOP(8I8NQ^;LU)8UP9RFR2=US[OBHGGDNWM.IZ5^:EE<@X<-9SPW7=K7<J7aOUSPOB3YC.ISQ'Q.J5=GF`;Q7B5Z5RHGIZA[S1QM<F:M66=)DM6@M4A74<8(6067>0JOG_6[9(A/5IOF68@*4/;CQ_C,H-=)P<:)<6RD5_6Q9b;ZIJ:A>M8K8.@[IWCb8.P`P0FUS>H7Q0309_72UD95MJKPP6E5O%EDGA@)@UE_LGDcFY5;<AOQ7VQ'MYKdN0H/JMH4P_F.8LPX7L5d8LD@N-7@QJNCNV;TG3H*4K7%C=P#C1B8>+6a:3:WS6R.@*PX5=4&<QG/8P5DG`D$M-;%9><X4Z8V@*C26=LK=:5b:J=87KQ8=cQcM>=(OQI5@DBZD[;'RdB&>&AcD47aI+Q58XN)B#QABH;(L=R2OJ:UB4O1O6HOBUO_DY8-6N82N+5bCWOc:T3>:Q<'E;HTI7;=@%KbOGHXQE5`K&M_:K6.BFNQP/77K:P_3(=Q@Z88D$H>PaBEJS8#6P=->@QF>M>8D0Md:>GV5(S*=;9DDVLdLJ6VM%7.C.C%816&7KH]9(ObLc6[6VB;OHM<5FP$N5N&R><cQY<;5H6bL(:$NABQDER&O(BDC6RNQ'6`N2=GF97X=B:%D4K+;IMUH/Q&G6N8L1D5HRQP<X6b7/P=OW6SH0J:N25;3BH*B/@5Q>QL@:;V;5:C6`36E0MH20N_;5K,89FZ;#<YD[M2FY9'53A7FP=-A;48;EQ%D8J)5;8)AVP]O`QZAWH%65P2;7;PJM5*PEI;7SA;BF7<HDO^9CL*7@IT2B=AC[QLJ;9-3TNa84ID7#DQ>(A'5':FRE@.LbM'B2:Y8>MH7S:2@FLd;TMON.<b;MFSNLN@H+6TOKRWPc5Y;K=L=;CTN)DEEHR'NGD%O`C`;SM;<]:)8+JVN4DDF3<27-ATQ6Gc6JQ6P06_CRI>HJ5@=Y5KE9P75VK#PRD/<8CP@;P[;4O/KMR/Pa7YPHJ_@X8GB,:BNa:/73IBL_>UAaGVI:<6ON8'E3=7>S8aS#@K6WNc>RKNB5=T=3BFP3R#D/7INL:DD/829@FCML9<H1HTQaKD77P/<I7O94SQ65=N2B<F9SG#FcO163FO=ULPBDQ0>d8B4OELR6CFB6HBC'JcJPON@(7GRRP<KdO]8DQd@$PT7]74OL7AJ3O&7Q@RAE6aF#LB<_4.@@6(C9@B:NPSD#7dG^NS=&J28L859=J26BK5KELKPXHFJ9PA6YK^7b4J7UR'98O/M85=9QQQPQ9PP37RN-RMJ4<@742d",
"N4G&MHOYFIF7H1E@<cO=D;NB;J634-QMN#4MO955;,4WG%PV7UM<R6@F7]Q%LUA%Ec6&P&M=AV4+F.OLF_D*6XM;GDNaI(Q#NR<XO]RTN];Y>:::O$6.8R7NHT<A@[3U5%MGP+55D+D`A%MV:)7dDNP$6U<H>b5G5B@bEZPRJA7[P%8*7H;]6;BUMQFUR&I#HTRA=)LC:%5]<*DP8.MRF=4UL&=LMN5d7.FI@^N2B=M>9P7R7-I]@dHNC'S;I0>.O@7DN+:D=QP>9OM@@<ULQDK#6.5IR,B/A,QQ<3@cAD6ZD(GFAE@@L9BPR4BX6KOC<d7aP+NZS9K6E-:,6QO[::P1=EOULZCNP#Ka5d;1E9:;5KGa7MPRL95bN[BdP76EJ,8@@VM3>NH9Ec<MQBGQ@+K6F47*>YFF8#NPKN@X;YOF46O9B4@NP`6`@_M)5:FLGbCQQSL63cC5OJP-JU6UI1B#OK>F7NL,N]DZE'D#P2O0FOK8L$HFOVNaPEA*@Q:JNC7%FJ:3CU:8;9>N:_OOM>69CQKCB'J@>6:FP2Q52#6P=YGH=R>F6bN-OL8+9&P]8GB3C.=QMIP17FIS5^PKS&Fc8+62EC3%;KR(TN=<RN7]IW=G9_FUC%CdA[DK7L6&<9M,4MM6C`@0NI6`Q&<1PTAX66P77<LOLPPI94Ab6a67Q]L=8,PTDCA:B47#B]B(CXS1NdQ,FYEC8RN77_9G;_NLBBKbO/H;5HO<@ZA(4RE:D%=JQO815<9AP9HA=$9T5bQ`Ja>/N)47MEKM;R8M6+E%6^Q#QPM6FZHN7=;5E`9`8(GSFN@`PO6J:^OQ84Fd7-R_KRA,E^O'A)67Q(9*O)R'::5@Q'K(LM7U9279P-T#7&<bQ3F)P[8KPDO;C]C6H[O`N_B.D+ELFE:UM:<PP+HH=98@8YR>P$>AJA;-C8P2C.8&T)EZK'RF2+@Y:HQJLL<U:PK+R2887,G(F4G[O6:$M>MV:'II;*FP:A@W6M86M<J>AVGN=)LVGS5U=9R_>GG6F#4D@59[9*4[DPO)E^P4DK5]QQ:1P-RCC9J0POO]ITLGK:FG;T9$939GNKQ*3PKOL-A)BQ7$@Q<)E;@N@*B;56G_>`LX4_<[8SN/45LBMVP`65H%G.7O7X7L9P8cNc7Q5@JFMdQFJ56/5ARIIJIU93BVH[Q87C8[;c;d5`QFGVP@9(I)B$7QFEIY5cHcNW5`Q$>Z8;6)@/;[;;GHBOL>K)7DP^9dJ-5XKIO/FDA9Oc7AL^9P867cAdE&CS50KKHFD55,H=OQ@K:8EPMML06C6UJDO::TKNFTMPL#8_7$;MH&M04%I5A9B[R8D`A/=JN39_S175L_75=`OL:_L7H0QT8SME4,P[M/O+77MQCAR.HNQ,:W7b:L5*<0P'NZGI784'Q/6a:'5'B%E1H+IJ:X>$5)<14JKOPRQFP`DZJKPKF#KaD.5.O]J:O<R6K/<_;bSO78<B>bI;NN4HC:Q@@IC/70<#8,Gd7=2-6N;_J+H_K64UADLJMLMZMQA.IZ9V=*M&@LDG8:5O66GQJO5PP-A`OVQ_A.64R8H*PQ<.QNCO=QB:8FKE5N<,IR8<E#6/GZO;EOG>PS97J.C);1LUO86J:[G/5PI^1H8)RPNX>YDTLb;@:[G3FHOcR<ML7]KQ<GGFB65$2`O`=MA`J$4@;,<AP#<55[B_CKI+6*6EO0OH:VI/NMB:G=5I6E<d5U9'@*E5CQB`QAF>P$98Nd5MSF@9N/6a14D79APZDHNU8RPQHONFQ.CL58M^8.ECGAN#4^R17&4+B&N%7-L44aM'F'58E67;5cK%H#LJST>P87@T4^P%P+BCNdE,RRL2OWF%639GO22^O;@ZIU6/8==D<.AOEPCDER:8:(P6@PDX7I945bK6LYBQH(N_L:PYIO7GEHK7MONEO(6,:.>O69PYJ,O2GH9]60><Oa6#=D7&DRQ:O>7@QTFaPLPaFF=$6&N08(Q[3DG1<^;C8%BVE+L>Q&FbDbAWK>6UK:F)NX49RFM86YQV<,5#PBP6O05FPB",
"7GF6BD:.S%HaKMN3Hd@5P;MX:6F4P/NG8$ITB>G-4GO^9F6'>^7CE7AIE@QRDE;$FIPd7N>+3F6cA'=791N1>'DGC_N3FPEKR6F^G-T:GAD87*EX8S8;BEA<IV8D;dO^B3RL5D48L_5552GO4W7JAJ5$3bFJJ;>1O+DQPW7:E[O(D5K;N<GGO;QY@ZAID^5]P[LR5'L.EG<*F,RV@-IFJPH[D^P$38J/A':X6RCBGNK-<X9RCd4aGZ@GFN7T8:6MMRJQU`O@LLN6Q<H8<3J8:-N%5'OK985TDK4YR,L9PSQ3CP7a8S=(6W4K8S7_HdP(9IQ3EaHHJH6=79F3N*7LFZ6TOO4HJ#9SPTAd;'IYE]4QJWLTD5SG<T;P33IJQ_>`J@S$<%E-Q2BcG0>UC`Q&=$33L:3[J/PUE,C3EAQ[J.RB@4Q:2IHQS/P$4WNJ6/:2;43TC+O7U)Pa;L:<CQLW8H7N3D7AI(N1JAJX<IEVELGRGL9+C=8QS`UILA:^6&U#:R7$6$==C$8F6H8J7:PS6J3YLF@DH9I)7&CK6&564(JRCIP3Q:S88:8SR*QKS,L0N#H<RR4ZA,LTI>89N(FZAWI+EU6N=5K+9,LIQ;@6Q:PVETI^Nc@=RFHXLcPH7$40MF4$<,@3FM7Y7J:8N88-I:=Z8AP<IMFTC+O%>cMb@PPUHUDQI,:6Q1EXFEJ<M:;)595.7THDEO5&:WA5=;PIDJ:V5$@/2XNRCP7958@&Rb5NMSGPOc>75,5NF,;%PKN=O&ID4V3&7(3GSBL:96J^Ia5OQ;:UT>4AN+TU9R7Q>;::G`9+=UH#4VI(P:>`/SA65WGBF7QJ@BLH1OC37PC1C9T#S*M=A98S>.E/D&@b6.88LTIGN9>X@/FJH1=QJ(D:3U3)H9V=PR;D7>C2D844<a:A:/95I%;a8TK`JJ4%N9P1NSJ/RcP`Q_8O4$PG<`A@RcO=7PHPK#L6QE6]R2H3W$0VA;V+O$<8H<@XO*D$F$PJ5H7;3Q8YFb8':NQ>VWG>P'O;C[R]NbU+2&8<U99)6a>LF56^9A<9LaBb3V7C7[T1@YD-K.R=O,N#U,SSW2T^NUI%M^947]:VSGA16;G@8FTHOK>(2]5>BWQ&BQ2&@[MQ0QDS;;794]KLOMA1<^O*AZ>QFb5@G,P.P7Q(HGS;@BQ8K(N+K'@1PXEGR54CI(D&79DX.HF`>QJEJ34KJ]E%5<2]>A=O4NOSPV>1R[@GPVP=O=4`S[6EH9AB;GDIE^7a0Z3ROX4+B&9G7WETIIFWBN:DND3aN3RY5[5U7S9X4^8(H#8)B^IUA^R%NTS.I$B>5$MRMaRY3Z=JN9T<B)@,94OcE^5`=)S^G,4aD%R+C$M/3IN=PV6YOD>a9:KN@5;ZP.@H6*K/7X9)8c7;0<4ZGD8K6S=O:9AVOV>B8bBNLT683&Qa85DHPV7#E&HA;OHX:4GG>PN2BX>_1CFdQ%F*DENB::IDC:<<JM:&PCKCU%S:3RD@2VR;4.@2R+GN7USJPR<F4;ScOC5#ECO>9T7;7LG'R'CW8RE5.a>NK7=JRFOYE;C-:G1NPVRT8cKUMA9BA)5bBQN:Q+=(C&R+N=KQ=A;49J@6P'HHE<5*7_5DR&5/8DF/A@N-M'@AG8E9Qa5JO9@QFHQ&8;5>Qc<26Y66O/9J7F6*:>C0N+QA7QFYU04:NZKV7JCAG'IPI07VN0B@@RKJMAP^;7PMA+D%>$FNB*Q67S;PL`LN6-APN6PQN=;K;,NXHVC0=IJR7.;d:QQ*D0O:GO<R=GLd=76CI+>#2QN,L=7D9(@77R7*>7K0G3H,KcB'L#>A=E:'5A<14+R&5^OZS'>-;^G':DF&4$L.<]I[QS6UIKHXJWGOJ`O1PaJC86>NQA77Jd@FP$GHB;PT5TR76PS6NKP(97SOLL3B50Q`NBBT5(@O8[9_78EJF)K`DEOJG,3G:X<JB9N9Da4W5=58:7BA6M:-LL<@7b5W8MDAH#Hd=6@BJTHUOM6D6C7WM8Q,=_B*<K7#L89aJ-6&64O$DB@D7+8AKT6[M2H@",
"D4Q48545MVBKK760O&E%8SCR=@A#PRB#ASPIU%<aP%E$8QRFO@P<QB8$OIN=>A=2P2P+6@M(:@DVRW8a6#LUGC::M1>WKXAVN8Gc6=B^:8JSJGRa:G7cIT3>N*LN97I_B:;5AM8D=K7`C%=;3FO[PD6U8aQBB7B19HMMQ5P%HEC/8]AMKG88DSAD6NOY6*R'OZFO6UFC;-E&2*P=;A69FXJMR2JS@=HSO7NNL4K#K&A6JWD/F:8.J(99OdKK=OQ@;XF*LcARFVF,BK>#7-Q*NBN1HW618GMRC:D@7WOcL7Q=Q4<43S=B7K>(C9@&6Z7+7Q7E8#8NLNP`4::0<F6c<8O^8U5$58<)N%9>5W7/D[@Y9.QNBN83;LF3R)DF:SB;;N@7>458AT7HK4N)B/Hc:,@C@0G0R.5cOAMZG&P]B&>&P%33QPG7QMH#PS>I95C(8<L-CE8AMLP9=H8DDOP&FGI`7ADTK*H:8*G`P@8bMD7FLD@5::;<B^Hc9%F8K+<Z7P37PL@<T,CL6>3a<Z;XD*7->(>5=)<P8#P5:G7A8KCHJBL$7B7#I^PQ78D29/CdMI=>P1HY9dKF7aK#ILLH8)E[:ND73;QP9YCA5SP,=$L<7QJ4Q4M443K6KOB<=NODA.6cD5:@QV<)FdO#C,3MK^7)R&7]8APM8NPANGQ4Q2F@94P2O/Cc95P7OWIOF<OPAY@U@]9+BFO_>]7PM^;C=3GVM8I/4VCNH=AJ63O;5_M/<R9,A,CC6;=]:65V6OHTGG:%8ANBH`QTH,6Z6`@1NB:]7c7BH6PZ@(=S<@Lb6_JNI-6PNUQQQVN+Eb;`M)DPJI6]O&N.P^9`9Y4SCJBJ6%8TH)E&;#HT6#P+P_Fd6/DQ4,N@GGBGL*7QM+8]4^>@7W4XQNN,7^@OF;5;6$B7:0Q)E3:%;OD08A;ZFZJK=[HF9K;M>VOK5=:F8+5-ONP>7S=-:OKLENE5K<E1A2GC7LO@=9F%<'@LB(P8@TEA95C+46P:70SE<E9R4`M76OKFPHK8<[KZ6NCA6PM0;&;V=*I&HM6JN&JFJM@VJ'D/MU4P5]Qc:9OTN/LV=(S';J:BO;D.G8M:MF=H9VR_QYDCLQCMCEM7IN8RL%GWEGO_L#4@8CMBOGPb88GT62N)OHG46OLO84IS4YC05>7YKL<2DPN;9[@[O`:59%@6J:E)6378D_O3<]8N=PQc;_MI@Y71MQOaMB;KJ':/LHS=5,;8JYPTPX6L:EH#R;9I='9'@/6_8*P75WOEGdD<79E=;;87Q^;Y>17;LbB`A1>1J/7-7YPX7B:V<UOC77P17ZQ(4K5;FSR:6a<=J)OW=JO>9+;,FbN%KH>]7IGAQNJR:OS35XC`PAF(O0F'7ZPd>dP)BJ@=BZ7<9UP7J=E&9$AZ4YL>5b=ALP8JGON@;TLTM7H)RILEBZDG<.@379E<8-Q;;A@(NGDWP;PIH&NY>6<J;8CU=(NGN7CF9TC&@a4DC-C^PGG3EJ5[9QC'PZG[LTN=Dc<@P=:+:FOSLDF^K.A7>UPWK>F=AL<:8:4;G;PS;@P@<*R47ZP,5K;/MG@%O:E46,4`J/HcAb>U9YM_<b7OB0IE:U=A@5KXJ8OG>D7/L1Id>06'M[96N'BO92N+D-NFPO5_;-PF:=93LO9X7H7O7N=dD]NJ8GAG;9F5RE<=L+7J6A7XM8MOS[=<P8A]<[PM7;7X6DKR:DO^P(A[7,7#L];M7U<6L5C]>KON;T::L_JbPUDJ77R8PM>M@HC=@M;C9MFY@-G+@VTMQ$JUG;:BH:6$4NL6P8E,9=@N6KG'6G3bO$O$PRO]DJMJGdD&D`M3RZETHH726'LX6/FG5*M)H->IQ:GHF2E<6IJ3G,6:A/LXNM9%M&2@F@Jc6JCWJS>X;168HV4ZBIJ>@LK(EG7$QB;*;GJPPP8VL*S]GVKT>C3*J]6';b>U6AFcK*L>B#Q*D,HY7JL5L1BNIL9LB>J3<$P;JH=d:,Q9HQ8(>^AU99HCC'>:Q+OWAH76J0B45XEQP+8aL&2XP-QS:MJ(P<8Z;Q<.",
">7BZNY:F2dG>9/3VQUMa8)=OB'G.L-Q8;(6L=A8:MDOC>A=N@EM0REN(7Y6S5@4A>]CCLc5OG`>5I*86:5;PMH6a>9IG@O9MQ8FL;9IK7IA7M67ZEM4/NU6V:1G<6$I6N/P*9ZB5KL7/M1<J4,EWPTE=9B>P9LA[6@N#CGJ>BcP@LcNBAX>N4,Mb=3FCNQ>46aOO6D6^:/P&>D:9M`7=D#7F=AQRPW7NCLJSNC5UN+AIK;S69XDB;A8160>SO]9A5aK'80<@DZCSMR<,I;<6PN9HLME-N9BB81>;P87PAPS1@/6KO6C(FOG<OZ7b;AO5ITE-:D76PCQ:6NH7OS=BL(L/PD8&<K9T80N_F>58I]N*F(73Gd9M;*NTO[8MFbCdNE@Z4PG&P/=[<@8TS=LVB+;13%QX9bG5M]M.HI;>GPG[59B23$7ZJd:CM>F-62=]4QRL:XIR9.7,9SD1E&6)4=:<RIHZ=DP0>[:CNd7U=H>RE2:XR>B<5^M]7>6:G*;$K&JHP876R[GdCPK-M5FK<I9XNB6DP,GI87=GL9E.9&=S<X;d3aLC5.6+64P&Q6O/;;;*EQNC7PG5IEL59:KU90<XGLDR7J71GD;>Aa>DK0MMRAF+FXHaN4:W;(S=NW>FITE(615%84JFCLJ-8MJ.AT8ODMOUF9=;LB7;KbHPL&4'Q$8PA.S_O6ABGIA(P8:6E_9FJO;;T-;-@9=4F[H99#>_P-9^=T9IMH>4NQAEP$7d:46(7)L+GL7:<0KAM*7&E@5XIbGDN79,BDRK843b3HDSO]D<=ELc=YO>6.<-7PJd:.SC<JKbQB9QL4H>:06':c:ROM>$M>:GN@=BEROE8KD,;#9KBcQDJ67C<NJ1K]PT6CH,E:9aPOL+=17;HS<ZNd>1JVPJ6^I(>cFANWMCB0<OEKHMQ]K0>H<(S:7cP68DP5O3AJ7]CODU9B<Q@(7W2H6+;S@4A.OQO>P/7Q8GP9N[PRHG;dOZ=GC#>0L&PX7,6`6>>DL;>^OVQTB4K&R)J/FHN'D[;YH3PY4:R+D[@b6IA;QM8IQMHAHBN#DWE*K,<H>E@H@bDSPEJWF;PB5bMOH^GDK`LF6BF3MA9c6cMM4WONNPD45ACFKVF_JS@U7%K.6BE`>=:P7.GY7Z866]6MB^G[CO6VH$LU7+B58BQd=0K5:S:0DQ7-@:2NA&P-IF>>KQ:DI&=`=:@@;U<:>H43K*D_8+O0HbPILIK7@4H:A_MP6*L%=DTRENQ_=L<Q=WK7<TN9I$S+RB:%R>8[53K):HQHTG>a7#JX<VI3:SQ-P96BR=9ZOEOW7R4EF#3JIJG2J`728W=@<[PM<0N)PZJ/6%9'E#:F;BA>513dBDQaP[O5O0GDQ#6,75=UOAI_J%6-EOCL9VDcN/P-8Y=N7^8;LS<SJ9K76_>#N8LWC`MaM>OI59Q8FIJ.DYN=<8K.Q#@@H:SaEdL&O8Dd:F6-@G8cN8<NEOHRR4N$:2PV2B;YR(O4JJ5bPd9W;UP06$CYN%HWH3>TNDO_Q+4RNQQ)Ca<8<a6;5Z<,7Y7);@768LG<OC@8BWA[73>:B5KR9_F(<W194NK.NZ0I>*O_NH>V9JQO<OOR>6GA72@L1A=>JD5=7@PDI-N/L.QaFV9GE8M4;D7/=cD'8QA;8^>RC4R2:HP.S]G1IB4ZK@CYEBNX:-Q^=7BT<:KQ<)C&7]=`NF6#=)7+QRNN>U9]N-IBK#4GLHA-<%8)DNO3B+J=JEP>8_4OE#<0:BB#5R5#P(P/EUH+NB;[Q]7*6V8*P,4`J_=P7JH=5HJ,ESF*H+Ga:X6D:@;(6D<H5N4K=9O,AUMSQ8Jc;TOKR&;QE0OLEIQ$G6KE97M/AN<+IPDD6/6.ANGbQH6^6IGR>8H:D;F*=)4bO)Q;J%EO>ZF_GWR>AB5Y8NM0R`;]Q0ERL(<@LXFPQ`4D<8Kd=[42776%D08V4NG>QOQ#;`996X;+L:<%B'>$@..;A>ObJB3-@0N=RI>Z>JBZ4VN[>PKY@SB=FcL'I_;@7>P'Ia986]J0Mb3bJ6LXJ*B]>+",
"2M2F6Z57BYG+SINFPBK+4M8YD3@@Q@N]M]93QS0;DOG1K>=V;77-6>LR4O6E6EJYK.NdKMQ^NKLH=VLcMRA+R]I6J[H@E(=#RZ@M8@E6=<9)AC9;59@$8*7/6^MY56S)9V77J:Q1E8L%LU93L36]O^:181Q+O8>V9'888T<,5FA,4D4WR->7N*KN6(NDKCE,7QF#@>NEP<8@KM9/;H<<5V6DDOFW<8BVMDD/4[;EG54B>POQ6dU$8.BSSD9+S74.O6S<RYN52)6BO,A,9=UA4U=8M>6D3^Mc2F>)Q@JJ4b6^4XMT:4B$FcG5V98*>`5968Qa4COC7HCa4WPHBV=c8[B4LaRN>VO-6D:2;;>QOOI_CUXJNbGVLK8(L8MX8BBR<GSYB^N[MLSGP8@GDY8WPV2MG#LTL_G>Ob:+CF6GRB8'Q4;&P^:dQSFFD8RQICA85E91F@IJ3SP%9Q8<CHAbR8NG7+MXSNION%N8BUR-DSP#<I32PVJGAZE`@+5UAI;I93;(4SBa<PMX74TL>I99NNSNQZN2UTKLPOB*U17.4/IBQUEHA=KK4(R[;7O3>[<`TB;GOF=RA$NMET7A>-F_1LTaIc1I;JF14Z<3G+5-DaSBF>D=MMV$7(RKL#G&1):YM06&B>6(M[7N6`E'0KOYTN83Q.4&O,K)=9:(>45FBQP5Ra7%R&D=J[MUE-C2K=A93bAX:E5$>[SA673`QWE/QI25CP;-;C6*6C9^H72.4[JJ;99582D,=1C_H/K)9):,Q7@PB$DJS;R2BWNAJ6>d7c6)HcQQHAAc4==#E24_3AT+B299>)Gb9VQ8E*JAP[56O3>ZIVN`=0B0@_H85,P+3Z=%N`8$I@4SR=6`5P7<=A6%Ja4:9=BBLU65FcHIJZ4;SEC45*MN<3U+>WG<J.E'MN6^4_T0;65Y9M7UHH=C>;7$NbDULDOdLWN:B^6a2:SC4UF5Hb<=JaS]G'69ETJ@=[59FE@,MA9_<KQ&P:P:=(4c2cR78[J>RLOLFD8WQL7=N1N_6cC>N]772E4P=bBcMW6_GINCMKK]C*EYS&66HHBUR(7(EG>;Q_6Z5<>#FDFIOMEdO.QCN=BBG/J(44Pc5:5AO3S]:46,N_;2LU>I>;:d:+K>@)EZHc/Y4ONZ;/N`EWORPBC+NOP%8CH8K,C'56@BNdN]5.BDQ4G55H8VHQCV61E&D^IMN86M5XQ(C)<I:A8N<#O95KAHD1J`H,>_K@B99`8M;SJ.=WKT;+96MN>AO^6SOb>A9=4QM^66OS0@='9B64;ZK(M;CWA)KUK(9`KG:UQ[:3L4L4Q-L6B&MSQ.5[82A(;[R2@[:991Pd7LGEDcP&9+O@G&7cQF<VRZJSO7>)EX;_AQHCFWA:6%5M7*I,JBJMQ(MIQ)GU<-K'D'69K;BNO%ET6RKB8)7G=/9X6:NZEH8Z6a8KPRPO>_BRLcJ_I2P1;+O[<d<GQKRS;@J(B@LRBa;/8A8%P6H6FA=$KOP2B/DONU50Q+31BVP5R#J863M)5,<;OD;.:8=%QBQ6PLC26`5RP/;#LDNYNZM'B4P+H]9ZM0<FD[AW<^IPNEDG9$KCL9C&;WHS8<F=F4R>PO7-:28(McI)Q@8@66P.=W8D7_9FN@C7B1LM5P9I6a:YJ$G]FBQ975M$P^RSA`K.Q=IU9:DF6P=S1*K97_D6A.N=O`<ZLFC(OCDWJX;JPL8^P9K/=B8aRUO7OI7*97FdAC;[B&N;:HG(:`BV;,P^6MP2Q&A8O:E<AKKSK65J7871QRJaD0C3>_HCE.D8P9Q.PN>CN+MbHMP14*F%I:8#>WE/HG@17d;@76@%>MP)QDB'=2@JGQJbJ+<J426+<PJB6aL*GI6XFYQNNVL+E)<<M)K7L37WJX@'E)6ZAWJAB;BAP)6KI%3VNBDSNcO$6+Kc623QP)9U9XA$:aLTGT;dCC66NM:H609;EE:DA:N*;0::>M58F'Q/;9DJNKT4L%;NO4NH>SHO7YPFD[ECNKBF@.98J5P/DQ6[EdIO3KK@5Q6B72=>DBMQE3;N:X;<J@",
"N<AJLD6SLaD+PcL/E5A^PUC0726-6L2@MJ=>OSHMP]OY8ZPO;#OOM,J5=$P&:/QCI-7/7HD*9FNU@$:/KXEJ46BZH):^:9IG<J79OOETFEJ.I9KSK84DL_90<'5V:9P>L,B6DLIUQ%S,@1=6I+PQ6@HRO>PMCC8RS_EZ@G92D@Q36@78OW>AG3M^Q<@BIEGSKP7:ARPC8D@L<L9==#:QFaO77`6XO#LYLTGU8AO7PaM<C6<I8(C'G%92@3B9>bMU7d=C4`Q.9,JZG)6AIX=Y<,AH8F9FA@4+6J5[:7N(6EK#:1=@C[:^6G@(HC6(:E8(=HGKL49U>5McE/KP44OcN6C)HE@29dD@65EaQ&F*:VE(QI3_74RV5V<XT1;@;Q=68IE'NIQT>8Cd=DKPQ3<65O8/L65_KMPK>D3bHHKEJ35[G/4)@QG:8'O,QIM>7/MK66L>PEI`=^O4;8P7EEPBI43I7LM3Ic;&O1IAM3CR5:;:6ZPA8>8cKcPZ:Q;INdFBOWD`MU:TJ[>;D.>SM@@ZEDOV=KF1;53I9aPW<`A:JJPE8PL(NTB*L'C7D)E`5'7%HbJ[M1MAP85NNZOUP1AA9+O)6JTONQFN7KDT@_QE@T=>K3:[K:J4D;HPGO8$MY6D7/AAOF6[7GB6<3G]9@8@4:JD9@EY@H6MG7GXM35Y8@9OCYK>7W9;9QUW75EV9dRUQL80ER=L@;>)<1HMM,I-;)9*:%MZ3.60=1N$C4FRHNJE:;D-@;:R8OK@<E>`L^IJ:(MLB1N$I+E^F9RF7BF2OUGHA>LMBSMHP^9*9R;*K#G'E'JL:$L=:OP3N76*Q16(6SQ,>KP-PHH_7aE)5VF>N5IP@+N7<CLABSL4OUFPJ]KLPG<FP@M.OIDRG0<<@6HD67A2F/J=5[6`Ld@LPOP8MYK6PZK1N34^O3>,FDO39Y258(H.5UP,Ka:$ARHG<5S7=)>KLONADU7D:&7-9EO;P8>KO0JAQLOTHNRQ7FFL6F=_G;P;@NM6:OJUKSN&FM8,H6L_OB<T9+:[M+@<=)@>C6;070BB:=@:;I=;4-=7EF@b@a6IDYNJRWA1:[:UI7RBO<M#7KW:80@)9QF-;2>RP2<<7DM$>=QEQ5J7749:7aM^B>BCMLIB7VJ&HaOUQ^CDO=4S=AN[>B:^F6Pd=]=]SEQM8MN*K_Bd83F3P'9ID/P7GENQMQ74P5@*J'Qd=S>P7`O26KO[6/6CE78=@'U,OcK+N6C7:Q:Y9<><F`I]@YM)>HG/A^1WFAQ<O)J%P^=WNQOO6=EXQ'=>K$:+6NIR@^9E:d@YDQ:YM%D7MaLGI'QLR0:MPK<0GUGALC=A6CTOA&O7P17&8P<XKXG:4;>T@ZKLEM;OBQ7+>.FOOD6ZOQPTQ0HD;MGP=.;L8Y356QG(MCOb7*=9RHLAA#H%DKN^IR7*6HP]AFMbFI>A6bEZ>IBX959+>NH16T55OY;DC46KB1QLHWO1>[<(N<;]P_Qc5+Rd8G:O9F4M@GJ,I=;+2]PUB'>CF)K9DZ9X7NMSSPQQR9DE:,LBI%J,F+COJR8#QPP0AT7`;Y88CN51C3F>5_R(HB5,:.DTO68DF#LdJ2OMH66DLaE3J'Aa8J807Q4OADJO>B6;6U:OMTP::%B2J<=-@<6R@b8D<_J,@WK_BdB2@&BM9&<6@#GRL#>`JIP3:SG69+=dMW8'9&O+;48=H-M8;57[F26`N#=$;)LdL1I9PH:JH_<CN=S,6YACN[O:E$6c6:6#NM7%:[>S89<YE-KMJ[7'J_9>J^A2QH:VM8=W9$2SG)5]<SN->)76M,K>5/5/P-;*;8POA9P+:><(D#J<7OO(M^<MB.O-J*BY8666C%N<:B85MA7LF66L>OO591JBCS=9OH4:9PB-5_LH8[8<9PEFRUOA:09U2UDGEG3Q7cLJQ-:O9JM4F^<BGI>XF[O)I'=J45CI8@C>;3O<DB6>43<WHS;(3E8<C<OV=IKU>8AaMcF-G&C`KMQSAL7X7OJ4I[6;5U;9:A<TO1B=SW60>,<PM9F><P9GE&9=ER9O",
"H1606QIV@:K&H7<79dT`8U7J7+E<BJA.EEO:Q=H=;]>JF#D+<XN27XI3P`NW6Y6>=W>DMc7R6IA.@aR<P+9_J,6a;dJT8_2COMO97F;';06Y@.78K+>QAN8PDEP.P_7(J#8JD&O'S`83G:6KDO>#N785BbLDOF:aB3B64Z6&FG7C8/CD<^Q58aGNQ$52:OBXO.:1PVQ3PGBc7R8$EbKI<LDWAA5;KE6:</G`5>=2H:@EN1I)5Q5_:[Fa9A809]PY>(KM8%8J7)6@GJI$8#MLJ=<(>#Lc4:8:7Q:4O%PaI571HMC#9cN%9]L0GR7850QRM0K@H17:Q(G:6BMaD^A&LDSOGB9]KAT2:]:X:HN7I7H*6PF]@0QTO69$@96%O`>/@5;UQM7>>K7PJDC'NQ8B5HIC@*J;MM7Z5M==K5LXDUCP8&BR@@L^GTI7RY@@9,NcBFG%6LP/N_C+9'7:8CN&MAH,@b7&79K_NB96K38(;94`<PD8B%Nb8KCQE>>Y8<FBS_A)MLDFD4C@R)7(<ND@<JLVU(NEAT6cOJU:PEBFHB5SFWM@8M9@6(=[:EIM6657:DR0FNO;NC@2G265IW8]FPJ'N_BP8(=@H@B=@2OK754_KL639P=7@I:VM1CAICQQJHAcA(AP:39J9P>7<2A=GE7O@%9)I=UJFWNQ80>#D,M&@9O+486SKLPLIQ9YPPCOOURFQ9GEJ@:;;SD;P&SbRZETO%;F8X6`J]B#JWG-H866I]S+7Q>@OCP.H_R>:JO`E9A#@:5)595VL)@G818;<W<;9W8'MQL^Q9>8;,IW>*I(P-5-4=7>S@L%OJA]4/C`:TIA54J8DZAH6JMHGJ=186G.DY6<B5:=7>IVLAPWN#6^4O:0KU8VL'>^O%:JC0S+5UN`FSKCMVK3C+PUJLCFL+O%D@65LF7*:ZP<85;MU-M#;T=ONOJSK*LXLBB;5YP@;7768ZJ84'PQ59B<:HRDObNO>FR3P=99AN8(4-=JG%C(90E5K:8HC@Q';96OB1657d6IN-A<Q3F+@^@:P`OPE.@(9^=*9E85QH7(Qb6AGGH$LWA:Q,OK7XAUI-M'QdG)@867=VOVISE.:^D<P&MI@_B:L@>8FO7@POHG<IQ3=H4TCP>3O2@KI#0HI29)FPP=6dD-NBP)I/=S@dQ:J-6B458TN64]7HB;AF<#8bDa61:&O5QWOEF]FJIZ=]GTPW5F30N[@98HCS>c8KE$7QE&BIK86'BAB1@9L$7(;:<<919JK6>J9V7JKM@:PKAC:Y56HD8JLJIdKTN7IaFU:=NZQJPIP`RBLAJ68.E1<FINDT<LB<7=K,O8766+UL7V68HFAM38>7R-OGO=DE@#I$=4<<S&7J=`5@RP>:R.F4Cc6YEBKBJQ7<89>a5T:SD/:QLWN[4<ESF3L3:W:75d6:63PcKIS4I%716]A4J'IAAG8CE#8]JJB77JFV4dKROaO;2;L9Q3IYDbNKM:IX56MX943XORIJP4<=C58@@E7Q;bO2B^PUJ*OS6<5^K*5&6DQ'P3NN;/EZ=(IQB6B&O28cId;QOKI,6(H*J<O.K;;dB]K_3L8WC1M%ADR%I`47=WOJL0I-N1OHJB>@FLO`8c1KIA3/=%5C<LC_Fc6(>XO9LaJ=C,OV5NO,5&B%:@6=I)P^D$A4:WJc5:F7NII:CUDY7KMTPR6_M'P978HLN(K%QQMFNdI3<'5JF15A6EE,N:7>77K<>2;FEHR2;:3,R94b9R4RN@R_>2RG4QO3JL@KQ2E63;6%HIDYR-4L6R@05(9ET51E:[SR6W1HE#=#S,Q<@cE46VVX@S@O4N3E<-G-OBRLM_7JFP7#<RIVC$86M(6VMW8aEK5K3_O&K4N;D4@&S)QRH+RcO67FG0PC@#;<O1I[ObOLBB6Z4:OO5,SDGOQQM#MB5FKW:H@)>5QVB$Pb:$B%WRH0N-:YL`>)N69TN3HcO;Od8MQMLAMCK`5,2AOMBTL<MTA1Qa59DVMC>N@7S9QUL%@DDdLD;25'71EANTB&8WM;J)5B:;BHP)N@CFSJ>F",
"R*;*J0C$@GPIObI[KCNRI0I&92SGS^P8@S5JPbN9A<=_T5<MO$LU7'MSDHC::283C[F;FH4OE6OJ3S6.Q2V>4'M2C<=B=_7HHIA>4%>/R34L6JEG4'R';[8HB95U4GOJJ>K'=E37O9K%SB4ZOEC]@59U9aPA@CLBCZANIN4D9AD:6V63M,RM@D88P1578O5T=c8X;aL6G&6DFdEd9VMMHJO`GVN&::=+C#6F5B67L+JdPbN]554@=MLNB<HVL]@S8#6JE&:[9&RP>c@(9N786-<DS=5;Q(6HNJCPSPH]FLH-8MHbQ>3_CXCXKG9*V&5%CM@_BCOF@`J@EX;`7`BHKb66RO<5T'5XG6OHHRQFF-Q@M[FDLM9$O:8;9,Fc8R@14[=URD4>;B7KR2M]FMS&:Z=IQ27+39R1<RK.7&5:M2E36]D<R&7T2YE@Ga5RLEL0P25cH`R5B_@E7HK*7EOYRSO1G;4HF]GQJDJ(9c:`C*98HE4c::6T@T6IL9C=M/L@GAN&AaCR7d</74:DL<M(QA<Y@38FK2<(Q$E`PGDUF2P1=6PaEZPAJ&BDJ^>F:D7]I3RDN+MMN;7R4-:ON+DR7SJdFK=[DZPdF7Q^R;O:N)BX;R:Q7B8/;87QOKH5=C=M>X6T5&NBC&9492B'9N84MM7F=GQ`:_9=7[8cD9M.I'68DBE[H%D^QP9BEV<D;aL%T63)4$=CJS>.O-6ZJ]6C6;GQO+ILQa8C;V9^77;_NRD<OO6'=7PSP$O;FcPEP,KIQ%NXADM)PYDQB==V8$:,H/7.<d8GN]=(B6J/CX2[P-9^;TN>G;P];%GZQ,7A8,P3P'8[5b9%6$C#NTOENW5VPZKEK=7>NAR,F]R.B[O*FT=IOVE95K9EA885C8L8O'9T9*B_KQ7;GdS[K7I.PBDFG+MC7_OT;86ML_NYLJJ25Z>`;8KHL+GNGMN(NNP);9PJH5PRI0O<Q':.JA8=F1K#Q^QOJW8`57PQLIPT2]D6F-F.CB=SNGISEHNMOV7'>[H_9P9BNG9DP9GQ5/9FN0;5=<O<C#5>AXBXN(B-766JA_P0<1M_7DIJQ#QB6I>^9RP/D#FdP.=)DF7E@8LaRI4_BD:0JEP_FOAKO.L3<&<8A$HbDF6[K18FDRA/IHJ8J<>,7WM;PaNOG:PEQJOXQHJB6#N$L)BLLI<R<M7=2`8GPU9>Bd67=&@ZISA3DRI/EYK)MQ<:=9P]G-66B)M3ML8W7H63HDRENc=T@T5JHMCHO67(NXF=SAO#81@.G1NRRKCX@@7_H'G8E)M#Q6BEC[QWP4@RB]>%6M;^G@:5L#O^@HL'A1J2J[P<<NO_<WPJ6PP$DJGA6MO`P%P(9MLPJPI>HAQ6HJ7LOE8LCX@OF/D*H':-8UN#8@H,/C>OE^K%B45O9P=+68NWN(9XB'O(H39GO@:RNNGLIBNKR:AIKKONBZ;dQGB/N=L:B17]D:MaDHJS7TS@A5C<5SJA6,;G>CGXN^OXF*8'CJL_MC7ST&7UK8DR=bKSO<N)J]6#8%G^5a6(N1=aO)HDD;N8E:Hc60GTJ8NCI/PVR3PXP[3`DE7572A,QA;]Bd6.B49AD5908;@N8`9:MWO59SP^LRFQP668@,Aa7G@FKV;EK$898O;_Q/H;N63N4L5U:7;LN%@C@G4XK`IU@:9CG@MKMKBFQ)BbN/P2F39)P8KIMZGTMdJT<[5,<G8b:D6ZOAJ[J=9;F5OSFSQ:84KFKMF+>,F0;%F*<^J=IJOT8LF9L.>-G0I>;Y62G,8EA/8(6a66DW;W9E73645;1N>3EHN,A/L6D'72<&O/HKH5DZ@2RE:%>7;PK'FGRUH+F@G#OOOIC%Gc@IB3;cQAP-;HFSJ$KS5M:-KY7&4ZG0Pd;88L94GNM9LTHW>*GHM(FF;&G*6]L,628CPCM54bP$6BN<G#B'6=@KG07aNW>8P2>VOH8V@b@^N,K&Q,Q(OTOHD$P0;d:S>FNI:aHF6FT::64Y8`8LMQ6N76P4LI73I;OAA8OMHZB-7/40K>PV3]H`8<9QEZ=[4DLLEZ",
"946>726cFXK88R649dC$KXC)FH<cDEA<F6MDPGGGF3;4M*PMNJ4;EPP=8`PYNVFU8`;BQJA:Q:9AK@@'B0QMCTA&P955J[876UD>M0A5>3O87a>(LV8VD$=)8067@/84=E5;65;3@T=W9V9@MQ8Q7DA&DdOB@.O@Q$;IM.O-@LQ(H25`M0;16->6FCEL>H4U63L#G=NXC:O56KB'9(N/8UAaHZE(PGC4>6<,J_9ARRQ>E^P-7WI:K`;@J.H7K6NW@0A'3M7aL4FL5WJ_I1>^GV<NKWF:PN6<5ZPK>:P)9BO/9XO@@E9[8RMYL$Q9O$L:O;TCH7R%MC<RFH:;M+8OAA;9Jb9.CdOA6V<%Oa<L<F:cJM;BKQOCCUD,AJQ-NL=RF@8S:IMK9T<ZIcT0IY7=C:7-<LQ,A+H)4[;ALbN6F*6>;-@78LN2NT8BF(O$H#M:DE@0;5N46NMNH/PZD-EXR,6RPSJTO`6R=ZQOO08+FMCSNS7X9ICWJ_7d7)NT8(88MC=QA35M@c8DAP81;@7aC_MF<%A<;HP5RWLT=5CKD3N&>/7>;6G4OSN_7ZKAJ'HH<Z<4A1B4AJDR3]G*5;N^:DM(CLLPM6B4H_CM=AG>K%@2T.R/CR6FP=IGLWKbK'I,8IK9IY8WKPO,LQP':GG&@M:bL>Q_5d@1D*UO9XEa4$E^IU6#>>T^O>K06>K]7+HUH/6]5RN,LPQ@LWGDOc:K;<G4M,;(=%:(OP;K41<@NI99M0C68]EEM=5dHA7)A28/E.A'E<O&O3LLDBL)CH9/;FOLL7SAF+C9R+7LOO;A6VNZN,R(>S7QA3KXFQCV5^>*A$C-I<9(F&HUA7D@9<T=79EU6c2G76G*N7M]PN45GRO&QRC9;;Q'IU9c87QHESF(A_DS:b5_7IN:8S6/N'H<@<8]LV</Cc879S>RPAO-9RCT@DO1;#Q<CQDXCTJ1=8:HA2O3A`N_39;ZKFS.4C<aNcDO;>D&G-PQECOI89JHCKASK&BcOJ8.PXL>L_:UO,<AHE>1:7Q)<KBTH(4R::KIG1CXM.OFKEP;7.KTRV@EM=BP8d8I=FA96WMHCYDa9453M&P+::B#5JG47,>=NA7T8,NLM5Q=JTBWOT6-8W54<&9`7;9]OY@IJ[=Q6/9>LF72<BL[I4D(P=B*8V6^<b6TG1G/OC@b8&P'@J:(<UJ>NVMKAN1MI]7BMOBF7^F*L4IKLN6Q8@=#F_PR54<WLB8<B<I&Fa5R:N:+;@HG:9:D9)B@=G6MJYP:M);P;M@MQ7Od9dOX:=DY73AV9JP+JGE;9/<H@9N69O8JN1N>=UEGO'A;EK8;84HbP$@,81EcD]854FA,J:D6CAE7<VPARFMX6FNc375(N&>G=b=aMcG17VCXR_8IS7N8BdH&CT7A4CBLB+5.;,OVN97BC$7>L^M%8;IT5&8@>$FD>3J0D:PLM8I%H`P26(O5H)E9N06P>];39;4,CUQOS/D*:Y4UL@F+<U9.6/Ac917KQ3<T@]N3LdQIJ==)MJR;E3E67V99609MMJE2P8>GA59NB`;$B)O@CQPEMJNA6c7/7VBRHb81C27C4*H.=2;L>3A/<F6:<>B*8P7%>bI`@5;(<>9bQ18HAJ8>F;KW:-;WGd;(;=Q9I%@J7[5XH@2(C*5K<FSMO#:;>@K#HAGb5-68OTH.:CN'8_N)E;5P8FK1O;CCJYHAJBN[;->RMRL#;PODE<FLJ-8*6`P`C:9*8*HcJY7'K:5BQ,CWC<@><)G`=dDK=YNX7A>dN;3KNG@/=,Ic7=C[AS;^Q-K#MKE<D$7_B=A^5&:J:#PGOY6<9#O+OSQaO9:5>24*6AQWDPJKA@M^L3>>DKP'8QQS5&IaN1GLFZF:7EN2POOV:<COLT4P>3;dP;728#<7=C7YP,DQJMMWKdQcJJ8]KQH^R<P0GP8c;N98I:I;9K@DS19O7]I5G$K'<VI@C+NL<$9Q76O4J4=.6D8C9U8B;,=7@88P;#9&8TSR3Q6]6IOQII5M9*6=Fd=.MED9EO;$DP:W9YG_7_F&JdQU7,9K",
"Oc@7L49<BQ=bG4M(8)A/C7P36DDOM-6^>&K_F;OFQ)H6C1<AMFAdOPP,PFN]=;GBLBC0<6Ob8RKNL)7T6)RN6.Ab9$L#P9M)R[A^U(CPCD;C:`5a<a95N0N;@*NEMUJ<R(AD6-KU9(C03aQFBDEZN0BMD3B-RNBICBEHP@N^PR7G4CI_P@EXM:5ZO*838;:JJELE=Y7(KF7=@%N1=2RB>7MWMSR9L=O@8TL`NCH)7JCMOD5*7C8Y<)<5<-9&CT@-K2K/Q>N%JRR)I167JI2]H%=GNd8DGA8cCcL^:6AP>Q9W8XP@KPBW8C<+8MAFF0>0;EF=KFO#6GBFE.4<9^@-A46INVO/6+FKA+6R=#Q-OC8+EKC:6#D9L@O0EP7/Mb9Q=&Q=7X6.L.EL8%C-K0T_PdCYGL9D6<P#>,8&=9QN@bQ=IH;QDFILONGIL`PGNF5OF`BH;TO=O-O&@ZMdJa9(>JFB7cP;DA7R6+L37GId;bN)RbOc@2OOW/EECS8N9^C7Q<6ANZN7G<P)O%U0E>B@D@M7<)BDDCC%6,@#C8>JD3MJ@;C>S9O=@UKQP@:(5*5]O,5J6aC(P7D1C<8YNNMR;Y39JI61;%L/BZPRP^OcN5>=OMQ);J5O>7=%Q5C*<+6&A.<+91D_C<7#I%J6CROEPRN/IPQ]GL6CI-F23T7<>W8=PS8F=GPCNXB^7R9cF.HYO#9d6&;)6d69MaD1B35dL^K(D<MXOMD<9%AcB-<3L4O*5G4aOJ69LJN3OOC0L]O/5(J:<cJ(F'F=RK8YMdL/<5:=M`5G<4LY<2GWLbN4KNNADL>NKY6M8ZIAMcD@E]OHJ[F>FN:><b=:N[@[<(C65YFBF+OJC[QUIW4A@Y8`F9S8<Q7F6FA4F'L4B.P8P.<-6*IdX;G`D37U8LOBAH@D=GNMK.CdP<>*7OCQP4O2B.B$R65b8X8Z5C:dD9QP8%BbE:QY8QF_P+<I=5CaM%8:;-P.@LO#PTN[N$K,8bMFI1;I8TK0I-M6IXQ-OM6*Q%JKAKB35157H/B<5b66M5AKQHIVID6JN7P_9UPYHKNaHDR&Fd9OFRPM<1J>5Y88RF8%88RYIHD=N>9OQM8SPO4J5]D%A-;bP_HWIZ>bNZ6ZPYQES8RP7JCOBPH56d;:7->9O55KQLGDIcO6F4L)G)NW4b6XE`R&P07_HQ9KF7LXLTCIEGSd3K0WB&TMP#HQRI5*N)=b5Y;0TK2QB3N(O_BN4M4d5G7X@FR,2^BXKM:47HN^HAPZH8@R@d48TKRTB)6C6K7+PbD5HOTCK+8$B]<>TGGXEL9[5NA99PO;5SNLNB8GMW.D7+EPHMQ,I9@AF)KZE_4-6R7IDCGPM%B%2=ITO+>DP9A7F8ObI8I+O;LT4PRXR-GSObF`5RU5GLGQ8OJ&P0HO8#Q<PbNcN[9,I$QU=[4,4N@ZJ78DL6M1@PQ0MZ86S0O&36MD>NQ&FLS0FL<#DT;2RQNCF]6cM,7.3+S26MFMJY8%P)5JR56-8IM#NAK@LKN9R>QHR7;/OXHUKOM05OF&D5QTA;6Z:DNOD75XCI=8>0S^8V=RRYNEEN4EE]H:H(5CRVT@7bD@<&6bU;5(D#R+6IJ-TH<G64E;9MLV7VK$5F9ZDLR9MYT]<:8*PSBQQb:%K:=N6,9J4`566ZR[P-@LLIAY5Q3a5c;,CB9I65JRB@7JESFbNZ9&>H['RC8]QIPF;%S=P9AIF^99ECOL6CE%6&>b;X:+N2N0BMF,DRM*:Q<KNN<KBTGdDQF:IPNNFODA6=:Q8@4XFMCdQ;9#MW@(NNAVO#M^>NB/Q$C(R<IU7b9a>/5;3bM-O3J*C`N]>VJ`7EBBK=6:4X4IKWF*6dPbP^QcJ1A>JZERD=58GNCI>M4WP,QE7NS[R-2,8R@DSWRL@_S_3*/`Q`C>6#ONH8NX:-4V6>6.;MNc@18H8.R,HSDL7PONEBC[=[FIH=PG=27*I#DGRQNBF<6'3KQ&EBE&B.649;>cS+617TE`7#<OP.8JLNL]KVQ,5TP-:_7V@2ADI2S-PXG-M%6_O55K",
"PX=*K%6R<.5&79Q,NJOSOINDEW7.9M<%@JD%6OT7H.;_E05_L%E,=7^LRE60N,I:F^N,N^BDM.7CFUAI@/BXHcCDCD;=L^:T7%=d5dIV;d3:;=<53U</M@>7L:OT@b7D6CJ2L&:(R+LODTA<GG=BJP9bQ8BFDcBRH4H/>]CX9$=[8*6d8C7R@&Q9O,N-PEL+;a:R7I;c2L:>N<:G5]IdH`P(K<C,MKJLE`E:81PLR>7,R)N<5]QT:d4:@c>HK`FO<5NV72:[E>6HABJHO1M19F<0C06CGHI^<`<)8YGM50Q3<K@>9BD&N1=IN]HKPCG&QAE7C#NdEEG.5XNK4c78I:=P93OFLE=::54>>)5[L[P7KbI2NaM(4NL=G.KA:C53EKR'L@OG=:GP@bBBO#>(P)='GB5_7DKZMBP=Q0POP@<-J><G=#N;DOF^KA>=FQ@^93Q0>ZR&R%7ML94bN[AB<UBSO6B_HB7(N]AHR&EPI8:Q8T<$7'9a8cFO<#8,;E<7Cd6S7;9@MaO^94IB7]RDLAL;J7R%:-PdC]<JGKHBOB9IHRB^@2M:5G>J9%Q%5HA@@4AC5WR*<NMaICK,KZ9;DBA*31A:OH6W8MB(<<OIJJD]OHNbFERI<aA7GL8%L2Lc6UMN7>5.QF>7>38&8cEc;XO>8::RJ1F7Q78F9AOYP_B'NZ:#:_>18R;UGXH[BK4/6LCAOV8IOG<'KWR,H>F,8G@HEUQ+@,M:Dc:#NXN':.D`E5FNFJ=;H77[H8K^76;=C&CF5)C-N`O76dE3@dPW<bMJ5NP27GO#I0@==DH&O46=7TD:LVIbQDH4L(BHP]<_:XRWQA7DMIAOJ#RV6XHAA(C>R);+K9AI:)7T6HCFM`OKJ1E`Q<>_CQF[M,:/85P8F58SGMD3;cDUOW<6R0:_A`6NO-OL6JNb9VHM80R_7`O263Ac>S:NE#PNN:6aK)@]9>PPHO:49+EW6@K8EaSH=&KS:0N.74ITO;>=NZHD54F[O,;1=T;H52OSJMF%O9OcG>;/NZ4^5J8MAZK^9VI%P<5H@8=>7E8E6J<EAZN[7+J7NXANOL9/97K4P0LBN44W9C@W8;6`QN51FDD'BWBdCJ71K66C<QI87%HE@29XFAF[K&LEQ8FOQ,NT:O6D>,M]NGR)O.A0B^2Z<(8^8/9C6P98PL=/5+P];-NV8ACd=Q=2;6MK@6AI7.N^P(6E8K;bKD@0PN<(@0GOH6<K8cOEOP7aNTD2IEHdKE65C07%RA@dJ7S.D895D_D>HTP*M#Q>D.=O5OHAO.9UM'CbS>9%ObA]<BN7EZ<7F#E6P*68O^MM8,8N=B9D;WF(4PEN;85K9S8dBPAGMa::Kb=16%QWRQ7)9K6M:UP-K4>RKIB.Q&NL;QH1A<G58<O&8QK_KcDYF$8F6/OJJ5G2LaNdHD6_L<J6>09=8)J4>LDDMB6#6;<V;9F(6O74GI@6>:PWMb;SJML29A9:A:P/G5AR92BW8.8R>S;^IMSYOcB[7E:0BS9@:+7T5PIEKJBYEZ7)Q/K_C<O%NF>^;XDP9[OJKMH@O-K$<SD*NNGG;+75:.5GK=7$4WE,8cL@C-9BLa79GI@#8.A1F8O9H96d9_71I>9+OX5S8$LN@3<47GG/@dGGNCFVE)4cRT9aF[0BR'FMI(B-QQD*Q4E,A*CTN9@a5U<T<:K3O.9VO.5*OK;2K&>4<[NS5-;_7JMa9'8TObId>U<8CM8;PO7%C=:YF4L47`:I@W6]L+CJJL<-68QT@>6:9dE]AEJXN]3SOU9<G@O%MLE`6-P.>RP==,O2FaLUM18M=AO0I1H>JHL.JQRB<bP8Nc:05(H;E5@%4R6MN5<;GBP^8^8YL:5RIPGVF^8/CYMA9M;L5$K9<XN89$E/7`A@9JR]L^EAOcC1:#A]9LBOEA5ID-GZM:MWE&9YQ6K/8=K^HD5;<XP47@IN@F2AH1P*8cVOI/Q:G2<W@395@DFQ687-:%J'NE8DPSKAO&4b7F@bNTHV=27A<#6JG-=LO<9K<2PVAQ<66[=-44QCL;IM@->4",
"<UMRJ91/QIK:G[43;PMJJDE_8O6WM44.7F;WKdLaL]9U9`K0>>@9>$;X=4E+H8<$@DPM<`<dO_E>K`Q9HFCDI67PO`5IK>NS8O=G=L@CJBL3FO;%:+P.478+9^QWG*@*OBPDF75W2bOAMBCA>_TJOLK;CTP6AOP0PW<JG9O9HdIKG1GHLNI39-9'IY;*9/FZJR:A@37*Jb;KN6L<<KA$O8=PP`9D<P6_<2<N9dKZ85>d5WN+8VG(7CJYKFOOO>1QB&C)I,HV6PL,N_D1O]E3B#KQEDK+L(J2C<>`A2@*<H@J6S@$8D=Y=ZMB7+<48#F^M8FQE`DO6+PK9B=@<NGBIGB(EPN0IX;Z<bC0D$=S7$74>+9bD[H6MUFDI6RRCU<76R6282F)ISL';.S'2DQBL[7>Q@N;FJJ'@XO(9DFV4+8CKbH3F^:^O*M3HX9R6`ME4*E;8%:$=C9%O)<VNNK.P;CMO5@BR_B]LTN#5EE-N(6&H>6O:J>[;TK_H_P:B=9+>cL>FN;29dCWL78=M1O.8a7CH6O5<ZA8M]P1:WB/ILNZ<'L-P>CUNDOLI.JOB<B^NI1GAc:Z9<<IB`EFNZ6cSc724T:ZJ=<6AdIEP9NVMC7<7.7H7_7E:YN3FQ6X79CD90HQ73P4NZ7VP*>C4_BaQON,:`Q$H>P)NZCU8R=4F@PbC0I+MI8C:$O2;O5R9&78>WTD7<DB6a5X=.5TGFN@JMNV5RF(=OMSABD[:JL;7G99<WKQFWG*6W6W7b6^ARA9B<NJIQP+O_R(D=<+6`4TH181FNN$84J.HT@=NQ=TQHO)EBPXRDGB76GO4(H%KZSQR>:9BAMJCZ:'Ka5N9ZIb>38P=U687.<SKTA6;AIBM`;&P64VOCO6@POL@=;^>E@I>P>[:COaF0M5=I7%DUGER5@$:77$OZ:[I,3U81>NPSO27U=`M$F><^9DN4JU8RBIL(J;QPOJH=KO<`=<PaFBNTPK9d>8L+D-P<5:CW7<EZ:9>U6GFTO9N]MDA:C[8<9Q7EF);V>/Q794B)8,:9JI79MR<a86O+Sa8>C.I$Q&DNM[:BLYCDC=AC8DF9CZ8dHDE5>674N#;;H;=a6_KZHM7P9c87PRNI:(<CO`NCQP=&71CFLSFQB89/P)7`9:75P2N(HW@O7@@]6TDSHW>dLJFAO@I[OdI8;W7<9NRH=MBbP1:@47U;4AM_BRQ_M(D=:2>7<)FPHI8$R)J+>5M)9L5WMI=^:OOSANI_MAJU8'=Y=U;_<08U819FN%L77aIEK#P8C<Q_L=4aG*6TRaDdA)9FA6CSDD:25BIPBGAIDX:JFZO_EQCRBHE1I56@O>GV;I=a<<PM7NQ$ER7C9$E4N9NUOGGRLP9&9DSXQCMZG-JXA3R#BBO>5L5*8#QQ9D7;A6K%N:JN<a7'OC@V=Y;ZO-<B6;MZD.Ld77<'L>73EA:9N1LIIMI:CZ9[O7LVE.;1=36#CUM:D9EV5d42GU7^JT84<V;TPNC[=]OD30>P6,<7IRGKMR9-IKQ2L2H_>XHA:@KZ>^F<J5F>MR=TF1OKHTPd@=K+6'GON^<QD$E+E<<6L/M5;C8JD*M=IT=9Q[B'<$A4@QIdF(R1IJBb9U<O6CQ$I<@5JSGY4-<'8c>*KV:%9X:GR^R_OIOL8E=UJWR,<A7R6,O=P9J76K@ENPO$4LEA=.;2Q#82A&JLCY8V2-CA:89F4TMC<[4#J&:BR*MENP>0S1PVP[;:OPQ69c6296<a<ARQ@@8D6A=BO+EFO]H5N$5R6aU'8F8b5*M1C+Q.A)L77-HN8G:&8R;]N)NVG>E=857<MIITDCD(B>=OG%=SN%R;EB>AMQ7>:dN+OCHH3^S(C_6UIVOM:MH'6$6aDHLLO<EH<:5]FOAVP@<T5X;A=GHLH%GC=3I3:#B)5H6MPJC#>CS4ABQFP8M+7@N7<@OG=:P^K%KE8+KNIbH=K$Q*53J+QO:A9QCH9)6@F]G%;D:9M]=EL>9+R4JHPZ2BNDE0HaRKE/AHNFQ';IGDJOG.;2FEH;4]85NLI18#8O5I>R",
"LBO:G_9M=IQWE2<TN.<R@VPaGT735<8$K[805U6:L/S6B]5^N2HK8UC3BP54;H58NW8(CYMV:D@+I6PX:9<^MERBRHOcBR9Y@:<.9JDTRR:9;U;98*LQ:%O]H<O/3M7&UT:B4:CF;6E$HH>bGQ:<PF90:381IMO>P==a@&ASA@@KO=I>JW5a@-R&44PGN^Q9B;N87K6FLS;=CJ:YJbD)CDBQLX6&LO@aGFDN==JYEANB><E8P'GJEHD,<.7RN`P,9APDPVE0FFEVDI>2N666SR5[Q+J*PbK,MW91F^5&JE8%Pb7ZBRJ]54QAO-5<M2O_8/4RAM6M@H@D>#;8<AS94TF15VR]P#JPBaIQC8I_R;>%@CILAXIY6JL9J_7#EDR3>c79KbG$718BI=8S<ZK>8-:H=FL95X<YP;J;9$OMDU812F=[H5K%D9ALP+L;P*KGM'L98SU;A*7'@W6ZN.4dP&PF:C6<B8Ja7.85='L[CKQ25'8cMQA=Q8I5O[6/ALGU5@G14LPOG4PB48::U)P$J`P97XGA;a=<AT>0<^9]PE7(QKB#P:6.99K+MS7,O4M2PQDWA/@V;#GEBVJEEDOB6I:0707-<FO(:KDDQ;:*E%;NCBNFQdDJ4c7FDXPCK4DEDU6&O(R#>PJ+SPSc51J:PZQRKSP'RW4bL&5(R#41FE5ERFQNJK5Y4F93:6=#F6HN6/H4>&N1DH5XR1H35W@HA`@FP`:9A):G@8Q):49I4bTWMZ7SQU=$E$H]Q-7$=,63:$SV9^MGN4>bC6B(LG5P;WE)9;7:PHOZ5GDL3M;N=&;_I(=#7US>NPK@A@:08WP8C+R)PMNBC:B0R2L/NTK]9*EYABA;GR:SJT4RD5Rc:HNc8>9G6LNU4GC#5CR/D%9^M/LQA*PCJd3$H.R28&>$7LS>E9RO8a<ZPPEPR`B5KIJX5&:89BCM7]:+F543JT3aPA3A49MGR>=EGYQUT#R0C+2bI=8W5O9dHERB55ETA&F>6IN=5aECNa4G8NI08DMGJ$E2ED4:E&=MS1C=RJQ%B@;1>a6dI&3]@7D8G+QcS]Ia5XD_@bBLR^Q<A8@OR$S)D#O#;TBTE=:%N(DRF.=*3SKT7>@X4QQaAP>T=[O'4#OQ42Bd8*8ZN$Y:46B$L<R$K^8OE#HB79M%VDQb;FR2S363F-<6O^J=IKR^C:M34V7_@-LLQdR1J(8^5K4$OQ@1NaPcCUPES0I:K9H>4cL'A&ET6#R'QQ;YMY@E@H@:J:QaLa=X7,SGO/NI>W:-0T5)@<RLPP3EH)9.9TMD8BB(L+6.>I4a:RRH4DE]9)O`D/5V:(E=<@:c>&NaDY;AG5M;BM@SG-8C6%JaS;Q%:*R.<M11E0O=9OK3Q6PdM^=3>254NJH-7FK_IHO$HbS&;B=R5>Q%5]8QL[IICK9GQQ7(R^MJFR</IUJV@Q@5KD68=BH%@<847(RL;NG6QS5PL1LINcM3P1GUL)6,ROH6=.K@PPO;PI:AQS5`NJ:E@O@S6FA67XJG>^OT<BO]@XS(84B^7Y3^@+L16;F+M+AG:YE)FSK,6aDaSS=@F.E.GA6dM%J&P,Q$PIP1Q,MR7,;&Oc8KMLN18Q7P7R4V>6@]7#L=N$IIQFL*K36S6bPPPJ6aD3LRDV;UGb>[=>B7K]GIMZ<Q4SP^N>I$@,=>7]6A9_@bL`8.MS:+M)Q4<R:K8#;LEF5cB:I9<%=94PNDCZ8%6UI[:=:G8YJCR(>V=*MN;aE^5*8dD;H^HCNU7VQ&8CKO8T@_E;EPRDHdI<5652BGP,:.:(L<G4Q'4MJ28$52<&QVFO7LP=OMP47@Ga4ICBO+ERN5>,JX5`6=P6EZ=DM]9BAU<aH$76;IOTD;LCI5L*P_L5;QP'FAQ]6E9@HNL>OdKHM`Ea9*OU8dQG7;=>A`:0BM=0PG=5F6N4S7IbB[7,603]6^9MH<M,4_7DPVL)J96S=dR97$Na8R6c7@OOQ7NF@CK-NRI2M[;J;`HFA%=9I26G7a8.AP7UA/8(A[7IC/P*N1F>D29KE3D@8PR2AU:=OW",
"D*>O;VN4IJ=/MF=/7'L29CD=>AP_@_A/7c7-<XCa97;7M1QRL08TCZ@RK$8CHN=7E'947dN+A_9W76N8:@QKHN5TB^B75`NA88JQE@8SP_GS;*@969J/6AT#7*5PLBA/O=6,FXH$:+N>I)7N<KM9ENJFG;5F7&DDKNQQQ@:SN(LQGbF4708A8^@dDZNK5CK)HO=$Q6Q4<b;.7-I_I.3*:U6;LHSE7H;N=OL3G_6OJQPRP+@#8HEb=$G$<%JB9NHGL=9cH77aHJAZ<<:A;HIR>D:BNYQ/Q3C&6K>W9F6_=LJMNVEKKBGAP%GD6Z:/QRMA:@7G:]7NN6I@M:47;DML7DMTA@=#5PQ,3NDMC=8D8'M(ME@dN/9/A-<UN]OU<,Q1<a6O4TJ0LN7#6RG@>M=:::H@G$8#JA;[:[G%7/>6>4FFG8KD8%NO5:MF=L;M:LQ5O@=CO'H7NW<1Lb7=KE92BVN@@$:G7POQ;aHSOM=.53DC5aO$6PN&T484;>F3786K62AA72CD@D<3N];cIX<9DQQ&J<P0>6Da>7N,D+@AR,8F7`SQR'Q=K]@[GWD+;1RA6/B<>c9WDS=C4SKIO;I_N5Hc<*8R7BO,N3=dD58LGU:T;&8^70BIB<97ARC1L_OQ:UC'8M;J5L7#9,PGDT<-7=@TOcAL>V5Z9Z>X@,5`DBN'I1BX6KJ&K6DRBNL^MUR;S-5TO^B/748/Q)M.C@@dLF78H^9ZM/G,4ALS95MAFT>#;W>F;+>ONB8X8:P/Jb@SNR7PPH8KLcOB3Q<[BN7YE$RI;03b;C4*9U;>9P8+E)88D]:,>`AJL-9O>;6SLHP8;3L/=RQIRX;J8%PPA-Fd90N[Q4BJO281OT<FLVNL<G;777N_=@2V@cQJBZF0=/O37QP6=X7^9IE4>6<D8=9):C6;K1K'K386BBM_BYAQS.I97@P5ACNUBL7N@9O]9>G>H3P`<aGM>+:H;bL>F-JVK%BHDb5+:`L+>`NcGC8-<ALV:*MBH>T;LWB8BD5BN&GR>;9D;cBd8R6UGdJB@'@=C)79>V==CTI#;7<D=/IdO&B(B;62898FBY;+9/J,A(BE7*PGS`NTFBNJJYB*>V:*M:;M7O8KPE51QVKEPM7*A95JKQS0>>K<IELRKK@%P+7DLB:'MZ9O8RI05Q@'<0<Q:)6KJRM71F84H'ELREI/5B8TFCFQ8#;-9O<JB0>=>/9NDZ;KO/7)>6DZOHJWAH1dL$OaBI<1I6O75`P9>LP%R(H;OE@3P1C#QTNK:G<-9%L.>VGO73CYO>H#G[O:;8Q04F7PPZDPJ2L%<)7D>b;2P^OXB^6E:JJ.A#74L;=67AM/DAO3AC7%9$O:;Q378PP-5YM=8*6UH4<(Q7P(M/M;D^B$E.LF8^H4>d7Y<cM;><EC<NH5P6KC<cR[IbQFJG8-8/LY5KB*BJ:,E8=>N4=>MKP9MV9'7C<8LaOFG8BTE1;,78<[F]H59@E;A1BJ86QMK/J%IIP1IX3321N4JI:J8:;7OY=N<'OOB07K9$A=Ha>WO,J%OTJINJ@XJTO8T*7XC;;S8[<,C^@$8GGK<K6^HQIX96O]L;N`A(9d>KC&K]Q^8E:K9DJ5>IHI9S9.J(7N9c6d=<Q:OO>^F]BFOJII3^=6OCM]@,TbOcK0Q-M-M@JGL4I%PCNX99<^:cG6@CSX@84AFDIXO8OFAJP6ND78F+CKN&QRAY<:E7K.LOFA:$746d9`>'C7<%5W>Q@`G>O%@8=8JI7T@<=05bOQ>]OL8:;#N*6*MWS8B%KMDXPEMFLVF,;O9;HB<;9.D%;C9(1`KXOU9<JZ8FFYLA=*66QJ:aOU=#9SJ];VIIIQP:G<M%6(:&=AKVN><dBMGVC)7>GDHWQ$E8@+BGBB9[M2:=9]L;Q@G5DNE<QVG.A/8JA*NKSb>[I^5)7T46NYEJ3cQ;HdEXG8P1@W6IIUJd8>93>Q8_6'R.@TGUOTPF9AFBE4E4I&O3L^5U6cL@L>I#:$:29.9aLE<4OI8$7`MP5-6-88<ID;MU82KEUGEU@8LW=]B'M=",
"O&PH;;B;N8OWI:POESMPIVNU8@=K;RBCB07^K#I*8'K7QdO;G*MLOP694>B3G=F3F:ESJNQ*@P8c769X7_9L<_O$4%9KJ+74J-NM>5H2O'59DKS(C)O`N^NI>ZE:D@AE@KT.8>=:E+LJR#LZN%9%70Q1:d:IHY6BBZ>1BILb7'2-<K5JDBFc55N3F_JH9,J*NL:9;1P*DO5GB$C^BPA);1F]6YBQJQJ'8&N:HWNGO1:ECOB-;WE94#9MNDQ^>HS0TC@.BXF]8LFEMIEaRF>8<S773dP&C8H_C]H)7BD8OP@O;P4M:-:O;-B69$;/;QA+Q2P,<<>3CY@>MO4UP0A[I/B2OJQ]>`:H>F84;3EK9NO[9'7*N=4TKU:W<'6NIF:PNK<T8B7;M0>H6,L:N0FU<A9VIPOCDDNH=BOM@GNS7F>G<;=3E=8%NBQ*=ALDN.O*KEIR615KJ.A%;[7aJTMXNTB<6@7L;J=@<PIN<#GW<7F,Q$:QL+N>==OA=GLHHNL%PFP>OBJCHYMN8aO=6%P'A/8@E4;;POM/B.BQ91FA9LNVM19;MET69TC_6IEGN@:J:VNN5ZE,OC9=6=P(O'969WLA6PA97PODK(C#7M<188B`MIO292LOIBCTMH6ZJ<A_=d:Y=HHCO+Q[8/C>D_4K;`H'9&K#M*4H@27PMP7,7WBJAER]5,FQ:3AEKQA2P@FF4)>HG)DB8ZGI7F@IC_I(9;E,@_:`QFF%O568PAO#D/PY7/Q_D`7T=&6U8;I(<[7*M*69PR@(<#E`C-EDNX657E4;4>@2B(KB>4<JPY7WD&M:>@F28'MM7LO57Y@D<=9MHCRKA99XMYN.DIN]N]EA=&5CO#>_7Q8dMdOdP6597ZD1E0C=DaN(:O6ZM#O&P:H`M7N&<)P%9ZP1L&6(OdPXB1D#O#PA==NT:$I(M@D0E06BJ*MN70M*>K6[8QK1OaC.McI.739B8QQNH/O,:FOE8(:@QD:N4c@=LJ9(F9AQ7LP59[LcO;CUJ46EAYBHOWPG:XCXI,7YAa4CO4APAE4>MVM9MdQ%7@413/AM6.GJ9FM]L3FR<'9^NM7(@65#>`>K6`E&L8=XF-A@KMQI=^E#OUFD8OPEO=@@43>6O(JB=.7[O=QML39R<KNP6$I$8IFWJK7&@%:::->QCZ85JN9Q;GE1;[RC<<N:LTOWE:8DAI@9Q(JI5U9.>-<C=9IC:*;Q6;I#5'Oc92AG<06cJ)G)3>92K$OJ8SNSP0A$R85-7.=Z@5G+P(K%OS=VC)OOL<I.Ka=R9=;XRWO]H-R8MdM$:dI2ML;#NQ:CAVPP6;=%NTLAJ+>`J&B(M$O<D[E/@,M_F:NIF_:H6F7JOTKVCP47;/5[</:c6DQ`EOI*<.5_JaM>4V5EG`8^O>6QG#CRGR>BNKD4PK92KNB0Q6MS<Y9@F<5L6P3QH5AUD'5AR5G+K[ON:JBV@QO90SFT9JO8JcP>PJED=^6^G98c<@4bG(C8PG;IA/AJ7C;0M6JML4I98PO&J3>UCC7-A9NE:a6ZF:<=GRIc8M@`9<<:B]5NN/8+B3RM;D7)I;:HF<>658IC;C@c8<PSHMIBQ2CFR%@%H>IS@V;U95DO7SD/7W5a8LBI:ROR:>B9<E7$L;5.B4O:8HP/3UN5Nd;<F85$>;<`L>QFOTC(M3J;N2MHO:MCPA7*8FPUHRG);<J)NBKB:+>.M<5.PKNZ56PN:+8ZI/B*L*6*Q89Z=YK5DWR(60MUPcBSN3M&5*=FL1QK79<ZFR:CA3:MD&>QMZ=OA[:N=&NK5_FBA_8@G&6RP[6)Q^5'G`DF<`DVQGB_S)G3>I4GD#@K:R5+=1AWFZ>LGG=DH-NF>HP$ObJ%.YDL8]N+JA==B`PV4M6DK)I)9IG-R1AQA#9=:1BJ:M;bQ#O)<)L]8DB46M=KTF808SQJ8-62<4:KC(PHL87#K&41P'GDLZ;cDPP';]4_M<<5>BE*H>MF:66;56K0BR67L,NI=P@=5bGTO%@XP3I%3J=G6d96@%:>FEP,;7C+=(:8N>G=S6JC:3P`7KN*",
"KJ6:6(4IQ*;DP<K[N-94H,K^Q7>RLMP$QZI,7%LQ9+924#8YO/IZ826%7GGFQ*M09VPKJR7J>^7&@T@6F:3b5.8+E*IN39NA@H3bSAQS7dO9DYQ]8-P8QKG6FLO<S-4^GT4@F$GP3^:58BST:)8a4=D2J7DSK]<O:]C-5$O;O8CBV'<,@^@)D$N'L#8d=`ABJbJ@9/78CBM(AFEEI_=@4RD*8%I-Id7E:0Q-BO62N=Q%8[RZMH>06V7)5-D1M<Q9GWQY27O`723LDF=8EIC:N%Rb4Y5c:SNK<5E-NE>TQK4FRaNGN4A)H13`=]:]Q4>66aJDPHR/9/N`5.:$9VD^:YSd7OA7<QEFN=KbADP22N728,E;I654O&Ra<MD#>X<NM4NVFP6;NRS6A6McE_3HD<2YAD9&D[9aLP3)A+F(HM5aB^RdNFQ/4,6&4Y488072OaH@5>5_@DQ&O5<BH0PDT(:U4+5W8XMV7J5JEI4/EX5Y8PO_Q<LSMH6$G`<^3T40;J1'R>R7PEQ/5GD6F18,CHB2PPFS7ZPP6H>U;HL9716OHTN1@;GJ:>NW@ZPW;0JT6J>39aPV3_J$2TI82dR[MEV7GaM6F=J`887FDL0,C-PGS#Gd;KJPPdIFF.PIO*4+M`IKO.K5>9IW7>IQ=IECO':34D1PP1B:U6D4C&T1MYCYFbM)5IPHIQQU<5;:R4A+N.GQ6<B5;3T/O;C&6096>FQDPS:HDb57Q'M*CYE<L<996PC28QAHLY65SL<O41NHBO8a;,KZ=K<,9ZE>>+F,<:QQI7P7489'M]3X83E,5>QIQ8IE51NZN(BG71O)=UETT]QEP@K%SFBHP-9XI]QaRV>9I+H0R73_F06a3[7;O_8,I#K;F)<JRaL_HKEGQ`:c<(:_R$;+I.NN5I;>72@4IBO5PQ;RKXKQO]DCG.7MNE6):]M*8+=%PXQWFRBYQ_<IJOH16GO97'PW@;A#8XP%6#EC:WDS7NHK5GKLSK:aALO$CHMU62D@C7/)CcP;R376D;:R=WH)M9N`MZGABRJRM1Hc9cJNF,7%KOKK=>=S6a<DCbC2CVMIO<Q0I]H(L&879%CKO;GV5L53E;8/HRKU84H<8VLFI:C/>@5QP>LdOW<MLU61K0J;PJ:9J]9II)E)<>:(80;GR[8#7-Q/J^8OE9JY<X<:5EIC</6+BY><PNO:7G<9G&3K9dC1HQOHD^R+4bQ=FOU;7.M,H^@>OHE%Na6AKBNHD69;KHNaP>K;4O7AM'B9OQ6Q<5=WP@BFOH<67_8UCZOAHKQQT9=&7b6<QCLLI9HC:+E7AEUW=bF:P@8,L_I<H[MNK(7KE&A0@;8b;;;LLVJIQ*PCId5@O'FYJcFM7(P>CN9-:VPY428`J.>/IbH47->LIC2Y;'Oa@2;3JQPRE;8ND9M_Q[CVO%5U5:G+P&A:J(S562KM:7F]7ZKDPZE_QcN@6FC57MK,6=CS3(O#87LcG,KDPP>5<B5F;Q6SC15Q:NLUDFP'9KK;7/C-CUE%G'4-I1HcNDP0PV@TDJ6%L94d6B:0OaF.KO8'BK@ENV61<)KNO9;^O$JZ;H<B5@MW;>H%OC6@>2O3BH>HA)4bQ$B&N[NS8aI%5IM:>WIMB&>[N$;9H65QN/;]:(P190GUM5M;O#PYFb9]G<SRMV6>L>F3KMLMDC6J998=8`A@GEH>M^>IKOA9M(OMG[66@,LBLFJB7`;NO@QK7S<Q;/P.N1@.:APEE&9cB=::=1>)J`BB<.>ZNPFMP0;>>7O`F>60</I14-69P/9=PYH28G5_8BCO8<Q1>166T'G[HdFdDHI@QTQb:`<GC+FNN@5&FPA78bLF5UDF7PK_C8PbHCNN>7F=73P]JIC2BcHW@,GaDGNCN%QXAT8X836UQO=(6TL@>CQW:L<U6Y:Q=+F-K`4c4_D*NPF]PQK/=RC#<66<C(9Z@JFLNQ<NO%G_I.6WARB3OcAER;K2:7;T60O:;SQdGNKU6MOLL^@N:X7>K1A(7PME8+:.7<ET:#68LM7*N$80@bA(M`O43TG36CQ.",
"N$KRN#M-R/NTC&I->a65P4L&C_P6:HCKHU<0>U9[F`73CLA&L`LVF#A&Ec@7EFO=N22V8K6;L8I@9c978GK/OOJ$62HAHbL*I<9E8W7J;D5d7<M@I-GO=[7+ICO8I'7:=E>43]=)I86*HVH#:@4`4,O/7<R*<IJ%@V5dI(O-DTCJQV@$AbHWQ'EOHU9SD<38HZMDF7A[9cKL5#:'7KLUK%H/77L3NdC(QO>NPCB+ALP)EIBHFcGZM<FXO&HA:a569RP.<B827X7G9.G7NB7&;'=^N]6TMYP59ZS>5^=>SN8c7$HJ@GFM9NN@C.9LFT8aLUG;MJKA97;%6bNK<G897BNQFEO3Q_B$7E;/3Y@'=DLABL78:d<3799)PJ=2Gb6;9NN`M`K6><;A;@K9N0IVM)D,@MP+>,3Q4T6JF*P':_KU>-Q1Q>A+JUBLGT8N:.B3<$N;=A5JE#Q*JZJSEI=H@K9YGR18M;G;CSA<P#Q2908)L>M[MI9%C9:55WFU>@OS@7F^7)9JP%O(K<<W@.8H4TJ(<*4NA<GR<;9^@bKI7GR'=9OY2:9>F&PLDJ=0R)4*Q@OAK8DFA+I^B5GCRPMdPL>6><KJCT:,3LI#NaJ#7QA<7=BbFP7N:N;`>&OH:H59KDOENJPb@)PIE_@U87N5>VHS7c:T8DI>NX:OP/9UNZD&H`K'8,;^>CH#=B8BDaJ35<PA=QOK<C=^KS6CFJLSCWKM9W:L:4KY;X9B<86cO%N[OcC]6d@@AL>'R4KcLOCO@L7F6PH9JcK/>)6L6[G$M9:.N^5ZF]=bNCG_L=:T8M8::A<':M6T7]OW7BB<JLNZK$D6M3MGH>JB5IC3:$DL8H>_DPFMNLAL:NU(J;CVBVF5JBQ=MN8bOaP5C@<AOU=^NV9HN7ES@$P)K5B_8HE;EEB+NMO%M>E+Aa<V7@Qa7O5(@EGQ>RBaO0=397QDF%;9C`M>CJNHD,92R8L5<WLX9JD68XRK@.T,L=NEI'<$D-KaR<QEA<D;GDL)7F7.=`C27A7E<47c<(M*52LANEJD90K85dQUKSR98^K$AJO)8:D2:XL'M,@^K.7LNTQ/C*@-8M57LLOb7-8<OaJc>JU)O^K&8$D6NX<M>BO/:4L0:-:,@&G/9YT_JH;^C;N<H2EW8bD[T_=2A9K7M'PDES9-8SPM>*OY8,8d8O8#KV:9R::FP)7YN;E[KF6TJ.3V8@RIK5777BKB:G9%M/>4=$I6B,L#H(QH6,DGH^967DO-Ca6;OJ9+:bJ=P+L;=+T@8PG2K67ZN*G%MWLZQT7-N<:FILNbMA>*O$5V7OD'N_K=FbNMO.KBD7G':1MN@X7CAIGFB5KAQO6;<6P<M35@SBR%@YN'CF7AQ_Q+>3B@62C]45JO<5A4;/NY:/9`I7KbENDbPM@+;=MM7382S3CW<P@7Q/5Z:II/6BM^Oc=I;<=/;JL9I1>5:<G`CBEL9LM/@.MZIYF95b7*O%DZ<X83;ZQ+OJR)PR8,G%L0N`PH<%BG55IZOJGY8;N-5SL/9]9LE-B>9DFSLcRI7>MB=[G6<EI<A`<'6/J/D1N2J%A-<UHA60FU8;<[>:<%JIIXFUGUQ0<^MCCWJS:2ORJ[7YLYRE7WG*E<CF6XAB576&Md8-=MGJE%<=EMMQ:M:QN/BTCSN86dF43HNSPD949B;U6.AU=UJ$;AR;MPQ1E=K&;@;DNROb7,F;:G=/B[D_PD<(NVPdOEFBN-='AELF;aD%G3E)QRF+CYA(N`KZJ(E0A)=0LFBd8/QO8IRI8GF%Ba3_:/:-4Q3cO/8*8VMUK`5X4RRJ;*8QN*74C]B@CXN4J2=N6a9BDI=;62O97<Oc6:K/Bb>Y7%>AG'EI:2:YPdENOJD^K@:d8$NP678^:KAOK4DXMcHV7_7<MUN2FZ;I9]49MYNLOR5IJ26TKd9J9GJ_=+:B1,DGFBAUL/6UHSB7M.4$:]N;I(9b>UMRJ7BZ739:8N@-B;FILUIINF7MP7J5JBKLAMJ#D0>7RB8E61Ha7MPb=bL5<&8K=E<EMD@L8@GR6`G1F;",
"=:F+A`=FB-QFK4<1N7=bG>LB7&8DN':V9MHBD_5WN@<9NaQEE-<S9UE,D'J%9UIJF`A+6@MK6FOEQXP2H=LKA67,O@B-KVG'GXQ^7POLD_LZFaQ+4I5;;PGUBI;[R1;C@]8CQ4B67O4G9RGb>3OTH38DOOL.C.J+EN8FBEN(6^NL4^C1MTOG90:N8=>VG=@>LJ>&JI>6QW8@7%NGDTEDH'85;TM.J^Q)>PP(PZ;)N0E*6dEIG%3F73E74+7b</O=>)<TP>7J5<OdKFPP7LD<=ILL9a9ENa9L:/I>6K4FOdK24bJ>H)OHK_9UK9HA9H6;OSOKGa8cDC7-I&GBM0L>H;>K5=NL@/QPIE>PHVMB9J=@:48_8$7+JO90P,F+@]M;L=IUM2C^GY;ROWGC6LNGHT5QATC3FWFQKBS0=,B@6aQPH9O,<MOH>C7DD@7)K-EX@3@(EG9663O.74P%M[>_@4D38cP&QZL=IbCFB066F0GWOHFdJ5K$6(I2H+J%Cc>#AGBA<HB1B/A`RHQ+;-B&HGAP@;A%9]R(N]P+Rc9/NaLAQbMM7'8/MdMT6HP2K(C794N=O,@Z7_:TO,QNH.M77)MYG+4&8SK3J<@IJYI6>IDLMVR9:KS9M,@;MGRU7:N1KaDY7Z:SG>8)NUQ)5D9/>^<68BOPFOJL<`=BI+MH:;9/PM7+9=RK;DFWHAIP:1L%M)Q)P_8A5RGLD7=FOVMaLKJ#N8DAN.L9PG:1FY5DB7EN6KHMGc=%GKQ-ME53<VNA4J6Z;d8(LRNAKTOUR1EdM7O,G%LKS'H^J<L-NPBR@#5Z@DN5>bJ26O898FH968R*HFOP9)AL86HbEW5.;]B6Nc6(85<-BZGdP:=XPV9,B4P8QRE:KP97@L@/8)MDG;G'L=>;C;=MK8GD@26%R5P-=7>:A^GHR*GKP&M57_@_G8O)9;AFQ-O[FC:DM$M/G/7[7(:6ORM(6YFUNFC%8-FUBIF7897aR3ANC1Q%@%Ob6_8)C06XMd9AL`U&BN:CM4S>7_Sa7YDQM4A<:RP;NTQZFV4>PS7RM>QDA#;U8;DT=.LZA;>aE$8bP_M=;J8MR16c:99.Q8QT6RGOFDL^OVQ@8b7ED*FMNPM/MHG[P)N,PUPBNEOBP;8OE/G)OI9L5284E];HFWM*N(FbA5O&B,64649WE#P6K'B/E[B.>*K3G4P6NWJ%P6=IR0QG<bFN7bQR5c7(895$;46HCB@-LPHD4SMV3bQ0@GA09'DKG@>UHW9DPM8ZLK<`HM5;LQPLQ@<,MJ4L@+M&6aR*;_G8NM4`P(:SN^E-;(F^H^JI=6<WA`M8R<60D,R)91>^J[O88O6HD>O^64;MH:N37P@;D_>`B5L%6N7_9<AIO%:28KL68C5IO+8L=XD0PIB,9CC(P<B]LV6YO#>PDa4:JAS#6[RB:0I6M-5`BJK&OU<UQ*4c::6`9,P(O;@SO,I)D(H[:^6/M47NPXM==87`QE:%<W;;N^=L=YEAPNN3PYOW:/61P8EGN;QPJV=PQAEEGML]IAPFLDLRCGRNOd5b>N7ZBd9:EcB#8#P=FT;_OW5FA,@V:CHE='6[5b<45)86I*@=D2KJ:T3GQ7KL=0P=2MN-;L:KC/:A@DFERT4`C3;E3'SA;M@0</SU7:HD4>O$RVL+PN5LAQ=75+;OS>OcQ(4,OD>QA.QPF3SW<MG^R(2WP&>7QE@a:TPT8<=W>T=MB;QdSbB[9aI*L'>#N8CN9XC/7.PN=$=*A_PD@HPMO_F^2`J84P29>FA#QN47M<RF863@I2K=8G6MG>71J%KdS[NdN'9$RD-RE:5TFGO+9GO<NINZMQNOKW:@M68PJU<9<(6/8+LPN:K6BOP9IUBH5T52SJ;6IaO@>H6:MF<(A#PL5P6CQ[C2S-Q-OULOOP3&<-D,>5DKH.4JP3<=9-<_=>Q@D8O0@EBLDQ>aMNGL>[5_DL5M@;E:M*7PP;6*PZI_1X;)9Y<d8$:aE43SIc2b9)MbNRG]T'5_KAE*<G5^8'E&M,JaKXNI51D1JW3M5A4JJ;Kd=`KM",
"<=4Y;8RL6Q8(C%S/96M)GS<aL.8OGI>^E`=`I6EW6+3K3]Ma5]G&4MD9TATJD/;2526BE'77QP>/H&9K;O@$HXPKF4F_B_<':$7BPI=WMZS(<=E&6P4bS-O'6,71O-A9P16*B<NT=A=/<GPE7Q@^O,FcNJ8)RXESN,D&;#D48*TJ@7E/L^;J4XRYE>:]U(6#J_B<5CR&OCPR5X8P7VA,MH6&:>IA>>=_Q27YQ&FLA,M)JXEEE0NC@^GOM.PZH&6PSLN`4,OE6_Q3N`=]25IdSOSJ6]B[CI@HPVPU=4S5BaO8;]9JPFAFK&41I-4YJ#C&OFAE8bC(Qb::N#NY5AM@RDLDH>MA7S3O8@74QAD9N'P<F.@A8609P&Q1N0G:K5K6P':-5E:7=L7A;]P2DW7%P]N69'J7P7G.E4Q24PJ->66^J>7ZGAOXJ98W784)9aM*:7OFBA0^T+S3B1MdFYC:A;4_QZFFI';UC65-6FP,M.:J@)2^7&:IAF<KGZP79N6:4_:HD&O<8+H-HcADP+=4P-Q3;FBd>Y;K<14XIKQ3=ZB%F;6@HbF4>RI*3ZP2:IF&P.AUD1OVF2;QO_6KNIP.EbQMG>O4D57-;7:,8@;E6=AR9YJ(Q1>)PVEWB(JUL@IEEA:4JK6=N2LdP27cNbJSH-L+M'ONAZNc4AP4Q:PUBEN[LO;*G*A'A]@/OZOP5;H0M6@+K><L4=8HNaQ0FBB45AJ.O]6CMdL)8UKaCVO<H[P-A_5;:*7MKOPZNIAZK6HdE(=WJdNbOF4BM-I2EZEE6KFC7%;:9b=>JQ8cM:ARHUN7ME7RL[RP@-PC6V65LW5MI0Q#I:6^E38;K:Ld=,R$Q#=4PER3@*KMS,Q3=7:`QKKXIPPAP%9+8LOBOX7+<IGWAA<=42;0B,O+JGJHBWAW8%OW8JQ=6*B&81I29/Q<:<F]I.:$A5;J76IP4;M=;6H`DFJcBFCM3*GU7cGLO>GOR'M+FNOFI^@ON->/Q^K'4dN&PJ7SK&8CAJ@J45;@8&P6LME^I-EdC&I@M'MPD+;AL4B1;9J+S39%J'E$RBJ9KSO<7dOO6POIM+8[MXLNOJ8*=a6LC_4aPLE^9*PdJA=KK_HQF)O@QYI08@B-C=N*I%<#@R<,JHF&8`A<H-@LK`65N%DaD*I]M`6IMNN9N^W&BAF&PCFZ7_=#9`N$7XNH8@NC7O6^NX:@==7NQ8:9A(7ZORR&QCLY6b6KNB8$K(I<Gb@$O7=ZPGM'@DMFQOP5LDQK='7SBQIR=bFLQQN*JOKM;YEbJKOJN<B0:JU:Nc=E@E9:<IMGP)O0QTFZ;+OD8$NPE]AK7;OJ>LO69%JaR1PCE_KY@`8F>YRY6VP>>4N3DX826@>&8EH7L_LVDVI/G*G5C[J]KY7LKbA3GGMFEU8*NN<]O:G^4E847ZN*FRJ^=OF=D;H*L8O;C6R7;UR&9@H/MD8]D7@%;EI752O.:6C&:%I[H&4TP-@&LS648>E>F$FYC@:.CCHLG_;VLNO.R&S$Q]4+6TA[OGNH@>G69O4TR;@E>c9MH95VQP7*J<NY;@9BLQH*O/N=M-K/:6:JO:S59497:VP79TP*@bLP5LG%OL<-8A8.J49I75EMLPQ9HFD%>I6dOQ>4LT><ECJNM(CbGVLWC4DbCHN_H%P38P9P1M7%>5N<R$N'Ka59A@O7PPODH_OO95AIPF>bP5819*KU=I6BQ8J`G8ND8-D#QIAILINRP0K:8(NBT7GJJVQ#QE5FO3P+:P8N9FMQGOAG;B81<UI(I:O`4EC`FH6V<^P-H;P`<97cR/M>7V:CA2FG:@NL6B6O9YEQ@'N76BFLFSFQJ<NSC;D[81B4J8F4C$8N=K;65dH;C'NbF17U>RA4BREYI&7)D>666GO7HTPS5W6NLV9bE::CM3NFA&;UOX9WDKB'MaL38GOEAD@6H49BK/B3I/A>Pa7Z9^La7#8CL2PCN<G:BB1>8-6OL$8bM1G.G.Ib=.JCK.:C5UO2LG>*C%B3:aM9:7PJD=P%7O:@J372PGG4Ma8dAcPZA'I+A3L=",
"EJ;,5AAAC,N86PO$BI9.=6P<QRL-L^>HQUO+C=O0A4Oc9H31C=A>L78c7ZK$6S>%B6MXO%L]8E8T:XA`O$G9:CFB7MP#M(3cMXH9F5C]ONH2EM:Q8-LdJ:OH>L83C7JWD-QYBD=TF5C>8>K:C4K96.5.9%M*@7=365P><^P#9Q7#>%;.97NP58FHJ1EAI3KcAG1MHE4bN%DF9)8J958'O<G:R>NcN4:WD[9,<CP==#=E:a899FCYJQCE6Z<<QU7.BP9VMKH%863`LRQGP[Aa@3FE7dPRLaNb9Q3>MVM<I_P1Ia8;;aA77CH+L>=cJN=)9:=G<^:ZGE8+K-QJNB@7CD>IQ`8;8LCCGUAHN8M+5LK-GCL#:YN@<A66P-7EQ.MBNJ=->%L<7FM]A3L<G^5K5c6L>#L%<AM;T0M:>9M(Q:HHMRS'=>Ed5[O+8UC+:>H66@BY<D:A8RJXI@RX4:N^K)JY8:6H8;B'=:;T;/@]7YO/AWG;O1;16(OZC3=7KIQD8cL:L)I9BI>THGLU>-R>S)9cF_QA6a@T=%2F>Q8b;+LGN=>X>RU0OGKD>>:'D)6^6CK;:OF_M1D7HVGE=_K'O4JO>ZBD4^8Z6b5dMEFE<4NbK7IJIM7>8RKM6JKX78;^@^6_KE8*DKI&MY@_@$90M_=OIOJ+I9MdNKB&5+>`=QI]KIO95d2FBGL-IbM,>c9:KU86;WQ(L280E27E=TV=FQD:BUSP8[GWH08DH;5UOTHQ<M6CBYD*I_P&>^81O7;46FLUKc9`N87=Q)P,O+G2<I@);[Q-BKL:J25_DK=H:CI=E;7HF4Rc@9HWQ[CUN/D&=1:)<%N^446[:3TO9'CS6c<';PJCQV@;6CMV>4H08->]Q,B.6:5JPa:C8NLL8+Q=O&6=DTMQ785NI4DZ:PL8M8<$FWI4LNMA:CP<FM7OH$EY7`8A9WDaLLAaSCKWKG@dN=PD<PBYE7@8HY:)7-EAD7G+NVC.I#BU<ES$F3P:6c@:7#966V5W4[EF9>NHA$Q8M.;]6R;7:[PR:&A=H9>^L<AXPJPQB[L0<C8NN97DP,SdE(6$@+B&<G9dG3>C=3AS>c6O84=WII<17(:6M/=ECNGHKOKD@082I[JUNDM-=,GY;963=G8'LA5NFFP1A[@'<WF=;CHBMD<ZJ85<9)JWL8D-Ed7%PPO6N_NB<V6PI#RSE'L-L<<,Q7ND82F[I'7d3&ANB,DLR8=ANW4WR.78M,NM4&:3:FAAHQDUC1>FA(J1@:65E`J37ME18,K]H,B1E:89>67=:$I&4N9[LV@_QP@):&45>Z53>6NCNF9^J-P0NANT86LK437#H;6F;.:D8@TAO%JPCdJY:MBXM`FN;09[JPF)LPCa;[>7LDG3O5B4J&=8;256:*7TDD=E@/9c977/>7DBQ7N/8QHbOLEK7+5NFYFAC@F5N9NWM7NQOTMG8*OQ::86NO8->Y@a@Y6X4UB'LD7PN=7C9A5IN#<H@681I16Q4K:H:;IGJM80LONS:J@SNG4&P6PO972bMb9W9=>SOY=.;YAdFPPH9DI'9,;_O]OA=;@FB:GN;bM9;&6TO'K,M`M,=U8-P#R<KCK_MOFNOSN)7^D4K7N0@+44E@@.R79LP/IZA7>GOUNK7`IP<45-RIF=QSB7F7IV5OMPQCE6=<B97JQ#3TA^Q0A[8M6F;^DA7A:EH4OUAa5+I9:56NIQD+P,OMDPK7OZM)OC8;H<@N8IHNDGASEG9/;-D4PO4CIb8;D5>5<KPA7=NSK7O$LLDN9`Q-GPNTA#JH9Y8Q:E8c:9P6<2JE:J=a9OSdC2G$N=;W:8O_MC:*EINS8/K]K4Q'I:N>I6B&CK53E$8]8BO#@3905#<'M.:,B4P191O;7-DD:`QWD)LbC2I@Ca7F;07VNRO99>M$;%7'J6HT=IK+KV6_H+HMM]@TICR+HF6-53K2K59ZL$DU6)CFI=6LM]K9EI8-PV5T6GM*D%K_D-=(B7J=P,MBK_NBOH@b@'8MA+MIOJR`@TJG:ZRL7bQOQ7:BJAA#NB@GS->$FY",
"L%H)L)DMJWHcG'I`N@>YJR>Y70J7E.AGCUK'N]8*>E>N@COMBdRB64;LS+F=87NEIPNPP@QBL8HYI/O6;.C8RZ;FI(R`GGN*=+8N70Q9KFI=JMFU5T9$A$<*QTNUNbPPK>8@OYH4Mb>=I@786GT-JcR&DA:PQL;AD<=VDTAW5GN:G67JMbOM@(PRO'75NQNcO56UO:7E509-:.5U8K9$O3IOM5G#9.O:K8BbED>*I2=>M/L,D3K)M@NRHJPU@<<;NQHLQ6J4L49d6@Ob<=PPA=A^6LQa6PQ,KYP#R;P:8.CDNT6`;DN:Nc;15J81<VOAPKDCJ+K8836*KB;<IR9Y<7M8;BL&E(K]N^RT5-:%:/=PJd;'KVO3NR:WS18<R1:PO.Q#5VNUG6K%A1P<;MI57QFaN@HaQB67@(:'Q9;X78<1Q*Ac3^PCCL;^B4:<K'EE=HCbGWL&I3P7BV90MJJaP-IEM/>CDFN;A&;WI(@1ISA^LXP;C/Q.8JK7MKH^PWHC@_;O8DDUSIOcL<M+ON:GFXH0M`=0I>6]5JEBTFIB5<9>QC<-IBC`44@<H@McNTD)JFL@EcG]F[EZL;P1JU;6OQ;.8Z6CF=7>8+9TO<PBN8RB7&<AS0Bb7YE+@@ICIHPH5KQ]>6K8HIJLK:=;NQ9[O[Q5K6M29]P,6MJJ7<7(7H:cC;>FL0OQQ,OJC^Q[QX:=>%PSH,IH9IA-LaBBP/C6P4>CCA5NI75QG^4S=:PV4dFE;%L-OBN[9c@d=4;;DO8d9/K(P.=NSI;.S78WD0M%AaO/J^:ID0BP5FJK7:IYP:I+BPD:5+6QGZ8R6c3=='B1B]LN8DBGDX6DQU7I:<5dO:O=8*R6O]==LVGIOM2%N*5^>IMPH76/6=DDJ%58R#KCI+HIH%@D8$HX=OHQO6@[OHI@S<OdH$BRPOB$:AH4Md<$I9:#6)5W@156C-7[II<VNGI8F=>#N8MTJVPTG+D'L:<99@Q+E-OKCWP$PAN`HO@<Q;Hd7>:)P'O'7^DY6985I6B38%LV7*R';AC+:2T$4R8CJ67]S9=d5[4LI=BdIFJQAZI(AE9-4a3P9F9dRQ4N@FG/N7EBP%EOS/P;DdT'4LTTK<OIS64MH&Ba=L5<OU5SET3EF2>3@7GL@1A#<YMEPUF2H+I7B*6[A*LU:`>OM-@^SCB;V6MK9:=PR<O=NI57F$5]>7M<K@MKP,I26<OH9A5U5R6V4Y7c:%BIT8A,L7J6GS2MP'GL6):+=BCb73L@S_NRN8DOOR9FKb2K8OKTP;3B=GI`JHMHT0;$Od4%R56MB-H_5#G>N=K*DAP^Q$L_BN5BM9JW4TIGK/9EH2<@9GI80'A>T#4S>J=[R^M@Q;;+8GN#9-McCX7dR6;:4BKB8bNK9EL'R0MSQ@NFR<Qa7>:+QMDd>O6R7AG29JA^GOR^1PP7<65EJ3OCDJ3)K'66S4>MK9BHRa:HG,J^QO9R6b[L=9>5EXE,4KDbOC7GM_A>6RPIODE6M`:5:bR7DC<8;XPZ4-AER95&T2@LQ)5YQ+=WO66K9bIA6`Q&>B4E>,0/:KTHE>6KHQ6>HIO8985E:_5(:N6L>87KF<7B7OWG=_:YG%9BQDD1HT>XO+=QU9L(9aB>K3A8C$>GBCC23M7d<(P`;;3FQ06(P2ObR8IQNU:=J3EIHFRK4NB4PPQd<7R>4E:KEY5b998]6N:+P>J:679`6[ARNU5L:GRVNa5#Q(C5D5@dF8UDM`F4I;O^FK9*P@<7P8J7QHKA=DR@9<IWK=5%2*CZG[XTCU7KI3;/F;NA5.Q%4*QA40J:;a4G:+:1IF9d14Q#<-Q<D[O/RJM=Q@A*;,OURILQDVQO<6;0675,JNKdH#MGQGEL;PG4J,KEITO[K&K[OE5UKELW5c;#OMQVO0>/PSFL6:O5L]O$>KAR;K7RI]@SPS5/NJOTSQ5d5;N(<:ObCW7Q4,4OB+PEGWC#R,D+G1Nc8/7_=-H'BS684S96M3<F5&>1J4:W7(;2OdB48^7#A(8FIZHC;9P+LHAFTE6JP7IY5b<F5T@O",
"Aa;_BED<PKR;F268I'6-L%E^HHR&9CA^IKR&7.Q-5G;+<C6EAUN47ZDDC$J5=J7`:c:>87;*@+L+GT<CI&IN:K@IGOS5R6JHJGDTK/:1JT;`INGKQFN9Q&OUP:I@=FE]67M/M%BCNCEMP#8.<$;J7WJQ8'F'>AQH:A7;<S6/42L*52J264Q`5cP+MKB#K&MdK;QPD$OED1IS5U:X=4:FC&P$HY:MM>M'Hd-bOTP^LB:4MWIRAL;cH@P4>=7<O$D%M`BZMV9E9HHVOV>ZI(D+6#C1=GA(Q;8IL+QIURA,@GQ@KUOaF-AS8>N#H3M^L)R1DBRWCNJ18$<<>>QdPXB8AF:HOWJA6F1-PW:S;&=2M$A5<<MG3d7.:VDC;GPU7/B/D`7`9.MW7VAA7[6QF,O46<Q_@.M4;8C]C`6+M@<JGAKQ@*B1BYO=J'Od6YOH8/@IGJJ#H.M^4cI[O&7cK:85A:@:EIF=A.H@@3M[5.@[HFRAT9NPHc4PB%NN8>;(=[F+P#ONFZN@H0I^7<PU9YP(P#1.P%P6OH6R7K7_9%64Gd97K%FK9J8^>I;&E=Q[;H5P=,QS:DM3E%7R<'MIQDN78_A>C/8Q5X:4ORHV;CAJI`:6HGO>OK=YM7MVO6978>=38#FQDAKEH]J5M,6%JFEP=B6^IE6$E`5bN^D@JDM46EAJQK>MJ)J4USL3LbR7OSP#H6K>I*S'M*KHN6GT2[JIA^E:81BA@d=J<-M=O_;YNAPA85H;I1:>MV@#I@@>O2K28.8G8NA%;'G/@3Aa3TAE>@OJ9+F#C<M/J3RVHEL[3MBU6;RU=O7HNH<IIQC2F,@J<KK,RFMD7.H'6CJ^KI4>R6QTK:J(J87FO0<RP*H%J]A+:dO89%NY79A7IQR%S-P1H'IE6XKD</:)5ZD`LBP&3IMY4ZJO<cK2>@M/PG>SGML8IA6J7$IA:';5RD72PH6Z8W9IA#E=R<=,B58(L;QEJ%H#;G7&9N>(E_IF>T9ECM95<49JG^OJ6Z6'J_N7CSKcJHWLE^D8P:R>8`9:<bN_@-BBOIORIRAZE%H67^>.Q^@I9N<*O;C+ObPP75AGPUGMGb>XT5P*O6P_G-OKJHPXS8E<P&HPJW51@76O>a@V8:GLBc7[A<PDKH<]I)HJ9<UJ9_:3P+B.D9>TLd4*Hb;KB`=E;5:LRKB#AdKKP>P%:dJ[M:L_M_ESPM;[;/8>:7=Y8^7YOCK8M':EK<=08^F;@+I&6H6c79P@N4F,K7N8N`J]9F77AKFH:MO6O/:X7OO-6)LB@<ADK_Q,O@OHHFOLBc64M,9E5:CFG8ODD>M=GHK@I;=-E+EQO#P&;4=5>d8K::NX;DMYN2>@NE6H8M:OB:LdA[3:G-ODQVQ^Q0A56Y>8DG4X6RBPK6AdCdIYFX8_8dIU72>GL%KD=6C4>6HR<I:4N_FVM(G,J;OV;'8AP]@$E^O8>BJUBBJ=IWP&7VK4I4C#@'L/@VA<OAN:E(8RQ<JVEFN3ACO3L%P4M_8RQ$EaE7@<TZ8/<[=57`KVD(MZRBIL;2>*AA:.<6>I5@:-@FEA>$>U8IC]R[@aMB;$;E5TAGB8PYQB:EN<=,N;OD51O58*<K6.K54`ED7)719*ORLHN,7%MS;W6^AL4SCY6LBY;6KQN(SW;#F35$KC;%7N6EPE<*PYQ<6d6IHM7*FYIYA2MVP&K/LSH#4UP5@3L+99;XAMA[MBS3LbPHL$N57/J7<0K$M`5`5[88<)B*@T<=KF>dJ4F3D#9(<4CMO67dH>KRO^G$QKI'9`9@I3NR<>6^9;MaM:D9PUNY88>D<7<KMNLZ7I8D9Y900)7_7.KZ1OKSQbN5ID8D55IW6YB,HS:UL_NIP7:0C_B_P[@'C^80BCJXAUN@PHB(<LMV=a98J8B]O6M)JD=@:*PAC<B*R^J(LW>,;X7dN@E)M(=Y=17H@18M7$@_2%AC9`6;H+:$>K8`R_L`F0N/8c;E;P4FAbH*NN::J0@OOKLWA>NZ7J7:@PPV86KLO77c;OO4<TNX:IMO:F82<(H%>577QMB@@d",
"KB9.55<]>OK]K87V>BU@ODL+QG6$8,>B;J@CP1A'OJO>F$H1F[;CINR_;L8bF&@$;^J8<WLH8ZLSH'@LMb7GEJA,;E=Y7XANIA78=<;`4NP^:/N[:#=YD`JZI'TVO57N7cP`9=7.BJP6HTL:CV3VBGLFDTEGQ<8.MX7PDYMSM/=D646QA^=[9T;#GWH`9-H$D2@+6T;;<aD,<Y8A92NOJHK55U6HM^EU7cD^DU8GP.B,LZNB>^FUJD5d9$E9C^OAN&B:3OJ5Ma@`@)I&35S&A;:O8YO2F#64<B7)E/A'3UC%C0GPO89Y>WIU7X>'N3;Y<SK#C=8*;HHHLOA^7cDRP4DIC9O)H#RbLEC1L-MOG7A1I=K&9d=`NE8XP5D6KN7M;Q89SP:>7OFZH;8>H(7'@27ET$L1NE7>N8PZ=%C*P.7Y;L7BC4:-P`A-Q*O(@ZC3EVU@;IC=7Z8VN'>+8*F)4JKa=%M3<:MYOF8]>U6;H+L[=)F=NXCX@):(8cLb4@N3;;@:F.AbPBB:PW576SPA668-K+P09TQ.OQ3)81>8DR7_N$7^K6ACKP@,MIP<7<:aLRTZBRDPC.RL;35a:D7d6YG65;Q%8_:$9aO_;F@+AIEDM/7>6IE8NM5^N'B#JPI(=0N5HQ95E&@HE3O:NA9H9BPdJ'=K=74';KAKC9:S9%M(G1=FQT<$P2AU3BOBF#S7P;:.NTKG7W=FO=984-N68@8.;@P&MVBS;K:%>+><EGM5@B@/HEOWN9Oc7`JA@+5*=LB9MMBMPOM;G/6:A66FA27]7H6]Lb:1C=R]M[6V>]LK@$7$N7Fc;#9ZM);JA172JS7UKGANQJNL;I=CE#C=8^3*GX96R(=56]AAMWK3QaMM7^OBO^@G9^@/P(P3G<JaPIO`AUH:I>AG8:B9=NB4G78N@#3NPCLGDIP^CZ<3OEI,;)E[OM6&@,88D2;.FV6Z7OL/O^6`O6GD;*EEN,I_KWME=<7'N%8]:M868VOa6DGQ6XLJ<XQ%8F7.OKONB=8)<:DFE.;5E0AMGOB(;NMDG]DKO8;;J1O3MT4XI`C)EX;V@D<`QY3@D)=#8XH/HYRCA@GYILBD7GO*HVAJCE:;OBM@:C=G9KP9:WOP:&8*:TM$5KBSMJ67879OH0IH9&7@C-OE9QCY5IP^6JCOCDG$L4MUOPP`AS5^FR602N777UCWOdE><BH>OO;(62M$6@6:>T<OPG75HBA_FH=dP599B^B)P.MK8K9ID328D`I.OO:GOB;N7`<6NQJSBIN=>=CMN2ID7,PHNRE=MdN_N5E+C5NcR]7PC64O@_D>HX608<D'N:Q/Q.QAOOCXLd>,H864A2;3LXBbD`Jd<Y6(:3MRP>A3OF6BA2M[E_52PGP=9%9;I0LVDN@Y<9QR>56.6*O9B)QLDK8WPB@W7DF4FSE26PFL9WA=DQ:L9WDSEdNUN+7CKIOELH6=R981AK9cEZRRL$>8F(>a9ABVJ7EW:6O`91C,@(B9J%6%6::;<[N1>T=86]F8JXNLF,8_:5AK>YA;Ld9CO$6[K8DK7(M:=)@T:E5bF8Q/7YPGI+KGJ6MPN&LT<C4^LF6[E@858IRUPBNC9#3[C*DNN&M:E:7'5c8EA;;QC(G;K=HTQ0>09KB-O,L<5E6dC,K)S)RB@*;SF(:/:[9;5XJ*6KO7IS7FJWO(6[LFEE7&MPPZHY4/D]@QL36VMC8+CAF=Id:_LIQ_K)<`P/R%M2JJDR6>MO8>3+C8MENVDDP45F5_R(D+MQOQOGB-GWPI:3;aN(K06^Qb6`O`N-J/ABJSJ8<U6N;&F.QGO8D>A_7^8LPVN<GL@3OO4aA.B96@829SEPQKA=4JCUOEK+>NJZ@M<F8bI*L&7ZN&H,D-9b<RK'4QOHO-8+D0F]64KbDG8Z:W3<N9DK=7K@67Q0K4PJ:I:(6,RFA,8NC^D+6WMV>];0J&9C4KMM9XR_IIBA=#M6OGGa:XJMD6:A2GP,8]SG:T99B_M@Q87dG46/N=IEM>R%80A%:W8AD'<'L0N>P0N+F$5^B'NMKM3_6B",
"AEP)I[:S5<<^:-94@F7+;&I8K;OZM<:6FNOC8J;;9-8-H]OXBG@.F55P;X@3R%J=F*H1JXE_NIFKG>6HBER2>XO.:_74F]IS9cKa>9KVC]BL4D5_K.6*GVL.PJOEO#MC84NTD5@+6)G5BY=GJCPRFU<ER+P/9B5ZK0Q6HCP+4SGcGXK2QLH<P7Q%9VA+>C5a7,3cFbGb5(3E;=OKIUK3;DHb8d7^HF74:>JRHRJ:9Q7=LJDEDBD*J#DZK*:DO@O,H.:cD,N]J7='NUGRH@EZM#<_916$BXB67HN_8A8`OZ:5C[7P77;TIFJ4JC<^P#9VM*R;E23`HM9B9_2NPZ=%C6>A8T5EG@LA8APM:=SC6@N.DI98O;@<O^I36KPFO`P*FZMD9_B:N)K.4^9F@58N306ZGO>-4T7WFZ5LP1H]KEPME_J#B_IW<Q:P5CHE@/MJ:HR.H#E%5<MRL6RDH^J;L0OZ7`8:B]G'5YR/5VP]4UBR:(Q-MMR)4<8XD]4M;+5&1:6;=&8^O$AWS>CMFYN;6V5,5F5AS#4H<ROTK=3.OKKX=3J=QdPY4_R;:dM%SH:'MQG5I0HbFHA29B:>64=LG%8)9:5/>)Q=HHR[6AKE5U59Fa;XKT>JFdL59]45OGPI8`5#S&DbO3H`OGF;R.:bS6NaPT:O;VMQ;<=U;&@_6`CL6JC*MJR;LB>'RR4SH7CP47K(7FQ#9.5XTDMaO.OLAbM)G#20:57YN+C(3BD/7DL4>);N=#:KKTPGE/O+49;CNdK)DHQ53RR=P@F&;ZR.CTB]KJJA9=<2@b;a:>LbS_>d7354MX5AHLGV7'RF4ARK>3=ID5DG>LRB5#J^4/FbL#QV<JS7>9G@KXMWO<RE=8=O</OR8)QF<SM13&NU>bFDS+PbD+2NF:@'F633G^<EJaBa@OP0M1>+7aDU4]4@>E;H48E;R`C.HAQ`86T/;V=ZPBKE:`KEQ$Cc6AG>1d1USYGQSEOHT83<>%>&>X3S@$NK8*R7IAHKR0,/4bM>=2A;P@65EYR+A2D#4P>F9T3_6^8TFWFa;;M`NVNS8CE5F54dNA;5LRQXU-4=@QLTD^BZ6&Q@BW7&9[4TG0N`@]>^PT;^<1H7R#MMOHB'S,C=V(N>>UAJ;EAZL`P&G7:X1T5;8b7.EI9XPJ2P8QCK6ZBEOJ5YQASYRL;RBbO.6):DF%M3=2F_HEJ.JE6,QF479:ScH$43LcK`<4=HFF3_42=)6@LKPG9+M[86:3JZE(G0J*FYGJQb6b@Q3/JJJ6LSC&GB:Q9NOaPPQ=OZS27$O[A[S*L_E9Q4QFJ.6C4VA-PG>$H+E+J#A+W[<WAQD&Q&JZKBMR8II]NdE^AY=RQ4I'L^PC<DAXQ+HRQJ:C*dH,:-QDOSPQ9U<LP,>P@W45J(<4PMKQ>@IBFH2LHE=-7^FED9F.RBBG<97OOVC1=*8J8_MRO<:PTCN&K47VG<K07'D`9dRBK'NX58A`R8N6C6O1GIP5>Q>88M=#F*FbNb:Y5-M*=[EQ96I5=NQ%A=Z9R-G6A.7>;Y9NPEF';A4P5[8(FG6P64=S3P8HCP;I:W7J;(REQJQ&7*:LO>:H:RF5MC<UKNI3MKEDH2F-7^57R/M$6ULdK6Q>@&9a:a9^I1=S3LP,9:QC6O5Z7cA_Qc;+9VQ5F.:AC05F=K4bOM;K8LEI89=4JAIVPQH&>dQ^CdD]ObEL@_L$GZB8=a:+Jb>F5N=%OUL7G5H0L%G5ETN/I-<U72KaD*OZ5JB9I4B3NSM^6:40AEPII$DW+Z4#4OH.O2O4B4:]R*BRMN;.D2K2PCL87=9AW12dEDDbGT6/RMF4JTC]8U8^F2Q(K(JE8POdLb>O<(ASI+JQIJN07D6HOIIbCZ>E6>BAJ1:]C_OZ:78=E<BD<(5$5PJOQ-8[B7R-6.:U=KCa;GOW='WMN`LbB&7&7U9+PSEAOW:H@,:NPI8_8R754QK[C_KN7UB&>]P*NGM#;<6HLSE5:TD'M_@NP+Ga7*9+PO67:C7:PJOY:;7-K%CGA878KN>FNQEB7PF7G'MM6I",
"759S@.@94S7>P>5S>QE`7#76E7<b7':-ON806>CG@7I&9MN&B0H<9&AcE'4`BAFBP*KS7A9<@+A584O'Nb/+N;P&KB3+9$=&7=<cMa9cP@ECFL6I<=P/=>;Q9b5FJ%:/L1-T=@:=<MO&N,H[98JWDUP[J)=^O;PEM&6I4-I@5PB^LdR@>6I@F9A.DJ8F9S5I;$P2PQ8;NF>PD%0S5TG^SRK;O98*@RF@9@=<7I7@B#=5:%D)9#5)>LIbDVA*6+H2MZB,O)QOD25Z5VR;=X;+NPG6U9G[OV@M8;5@M_P;D_HAA;JV>39^IRA'O45HN#C7NF<*Q2GAL&J5H3E,6IH(N7;-A8NMA^QDHA<[<4=1>T<(@WP/P5>Z9:K+59BD@YP0D_N`JSMW:=Q(E985;NL$=U4K=%@`GH7PC*GV7A9LRC2.4HNGL`80@a<M8'=K:XP443LR>59GDN@V8RE/DcO*8@75@UR76*HFG4=CN8LLNMH^8^9H@OGTO'65J>Q@J,<,9(PW7JGGKHHA=*7.P%-DOQFI6;NUKVNT8>@%EXIYP+9SGSP&MJ<'=Q94:,@2P&B/Qd56D37_DD:K;'EM@;K_CX7`I/61F5GH9NFKE:L9N88LPd3T3M9I=M99Ab6/PPD*718<Q7N=F`FB<UQEP,5+LUOd5N<B9[DQ8F;EM'O2S%>+N_=:;Z5NOZMJD@6cGTPRD89dRQIPK26/<FA<@8F::)O+GYDFC;M%:_B+Q);4>aO6A.PIJVS6N/81N3=EJ>OdNFDFPXK=K3CUKKF:JLIcNNP]5IK*:_<1CWLQ<IDIL;L);aG`F6I77QAYB/DU45P7>J8KMR8F6;6FGDCN8WN@K#A_CcOA5=CP8JF+=OF[B/D>7;>$;PT[H`CEOGQ>LTFPLUO@NW98@WE3M6M]7aPXB<O8RSOW6bBKM%.4I6O;8#N>HdQ$7@8:GU=FIE6[B5OPM>F#M@9C@Z<VO#4>K66cA>5SCY=U;bRdR1AK717ZA;<(H9RSI*E)5IM;K$9/HHHD=77;JH;>B&9(GaD7K=C+:XPII<K2DJ9<O^8c6W@V8aFFE84F6J;YJZBaO87JJQ<>BE7`9SI-D9B+MLL,I4R^J,OK306A84>'5RP<;OPVBT=a=2P1C<;2N%;=<TOYADM8K^B.N$N:IF@;PEO(JaHXI%K[M7DYM%9@N`A0PCC*:d;<6KA_K1<B;-O5R9QE5'QII=Jb8:J07aS26K:#6>8LO<8';T62O'6RHNN]MRMFCJL>8UBNAF97F4OUCF4P;R7C:6G-@29YNK5UKdPJMEO`M>D/6H7-OaLW9;PCNaM9Hb;X=CNcDO0[8cQ-AAN;FOMb6W<#J/5D<#50BLO_LNMTRSE^FH;$KCER5RK:AW8OC>C(<S=Y=C8=<U7X86J;K8=CQ)CA:^N0FE9`5,PILc7QP9=SAZE:3BD8P=M]:9OXL#N7Ld:3MIG=<c5VHEN>KVJK7;;JH:6HKE7YEV;%H^;260DCD9QNPQA6LHF<9TP>CZ6YGE<+>;UAP(L)<B9M9/L3J;8:G';;:HP:A=HCKO2C=6M,9LBCPMN$F(L>2^LC6LEbD<9#PK8bOX8+H=5L94F_Oa8/:%DUI]LU5cLEL(LH9/OEHbBG:;5G=+8.CT;dF=>9E99VQKMJB4L_CF<WAIAZN08bL]G>D(F,B77*E5197W6aKd9^9EFOAIH[J3Nc5*>BPA;d=:P#K,C-9;8SK4M[;84.;1JOK5N<DNGQ7@FIKU8N6[5YAUP0KOQOI&PdK&9dDWS]:UQ^Cd<UC9H+=@5.<@9ZL.7S3*OdMc3:IUB2L%MRA>:J<L8DQ]9aH<B$APN[F[CT@YR9PCLcMaObS&QTI2P]Q<;3QUQHIDPD93:HF,@:H1>O@`79M9@dM$>PC`GMPG8LNR1+5VK^RH76OS:KNXQ:<_C6857(7(BJO39*=Q;=9:Q(@1C7KSLX8$5,9dDJJ_MD@NNQBdLVA`F`99EaOY73LR<4PN@&B#K>Q%G:9P7b:2A+@R=QMaMR9cM]PZ2.>aL8K]7`6`C-N/K&7FIU",
"LSJ27_>OCA7DI_@XH<E4PI9<DRR,H(>=NG=I76;1H)T&;46D9)=aFER9<[O1O*7'D3NY<&9#6HLbN]@:6060KF@>P]NKB/@98SN=LTEC@X9/CCP/J>P&8NHKNK9+<DC7P0AVE*AOBOL@>GLNR0DOO#7P2JG=OcG&:;AAQ7L,;c:QQO=*HL>);%E[AEN9R4D#6MMO=KHBNXP(R%F'D*L,H0K@JKN@@(7J<a:@D'KPD_IF;)5BO<FRQA:NC17&MM:3NdGMB3Cb;=7aD[9(NWGM:Q:(5a6S798CQ-=+73;T8%QX>'=DM$P0B,<GK7F<AQLU;)OFTHLZPTGU8+OdN-;8GTM;NFMRK<N^MWP79G>F5,6`L65)OGNO:PEP@/B-E/RJP_8.:BIHO7Qa=/S(<.DA>W8/CJC)OW>45^N;P'9MF,>XMAIRL^RD>-EIC>DDN6:U<57^B8M9H5LALKGOIBLa8I8*C/LFF56)8-6OM=71M`N[>791:+MUM.OVMC=-IbP>HBHP3c6aPF8c:<2ZM(57B1G.ATN2@MNNA>MLAS7`6^8WOSQX5F@5BaJM8b;PKAQ@97DZ8.HN@ZE-9DD=E3D57]B,OJMMJM5B=K;36@R@86F(6><UC);MAJM-BJPI876$O$K:9Z8*B3BcH:E/K*RBOT;$9Z8W6U6^>X<_P^755@90:'6)NVD%6F<%6'R4=d9+O#4WNXT'NNH88CK;7VO*@%M7=AHVBTK[JdD[B1P_DFPLO&P_G8A=8YN=>G6cR'<&P7O.;F;@84QMJ;=YG27_I-N3ICP(JVHS2><^LRBODPOUQC<]=:L>KaHYFF6PPGOKC%IaHPNG=22@IcN(GM8^<TC@O>9FHJQ@M@JLDMA#PR8a9M<'AE95</5SCYO0;T6K;JDWL8QCP'B-L:Q&F%=M@8;'P29F=*C^8EA/>JJYA-NAA76d:3ON5N8&>A54N=BX@N=R3RHM84<=5YC-5^JIAaKB@:9>97C@QI9QO1;HP5ID@2IG8_2ZC2GB32;S75Q3HY><=cBL@NP*8C6'L>Nc4+6UAFRDB7NQF%9POL6/P.9[>X515J8:@d;I6N=8>J:`HRIT<*;T6<RF=160O2<NNHF;;<J,4^Ib6JMM3#M[8WIbLD=9F8LZ<4>J8/D6K@P>@C3P8.J3N'A(OAM^POO7<560L-E>MP5Y8F7GPDOR@DG0LF6>;]7:MJN_E5KJMC;IS[@4E8PVFTIVOKO@816cP%PV9@H>7#P3NRA%7R8JP+8*C#A;P+H4OELNOQ;R66K=JZ=[78<a8SOa9a7K=U9+L]H0ENGHDOQ,CY5:NIJ4N9:@B;SR8=N$<>MB@&L`AJ:IPLH;>Z8:F0@UMX7%MF<N<NE-94<#:88=B/O#NMO)@)5KQcB,DD56CP8#P9E)6ONJ6*=:PI7VC.6>B'C(L`C0;N5V;cIA:a3UFLRKJA7C@`CO;)QcAB98AY7VF,:FPQ4R@<:C7GCN8]CGD`EbA4MWFU;R7DR_<35YN5S)9^2$6GKL95HO89K$JDN3M&J[L866ASPM815D4H66E(M>:)D]8=8+PGMDE3S7P`OB=388NR6TONFV6377I%MD8#;1C-67N:4F>4L1EN9TCM:KFa4&<ACVH&M]K)J19R;MP=Ib6]PCA`=FFTK:4L54H)L/<V3NP)EBHWR;>/L_BOPAQ(A.I1J]5JQ07F<@A;3(M]816KMG<UQ*A;3XP+JKKd:cE6DWJ$I5:0PS=RH-B>OQD[:*PT8=JPNFMWC]NX;-P,A1<9;*O6JKNRQ`PUR'>.=^HSBA5+;37X5VO]@L5K9F52N6C'9(QW8;PC6bM,G,8cA[:3>.A^31=IU(PS:+@86$5GL^:JO05Q@b7,;/J,5BN>@6OAHL<XI`K$PT7[NcO/<)8:T'<P9%M:D<36C@K8M[D]G<<PG(PXO+GbL9AG@[=-N05/B[>b:8;1J#6-S@8@;&E8RP7[DZPIO[>.C[88@aP`O;B;7<:'GK455)8IH8Q.6%428dFO6O7Z9)/R:(4A33H/:)D<=MJZMVG/=C3X:[Rc4M",
"8_R74R<':dPR9,D7K9A95BJK2GFMQcE0QHAZP^S':dQ;3>FGC^=8KY274^R#@9S1=49PF4DBHW;-FI3RNG=2:EPW=7@UCNIJ8124N,7cO9P_K5P)DP82MT;YC49AM1JDOaQ_B2S4;dN;4IB`BVHKMO5bO;9A:P>048P(7NH%NNAIU/K:OQH%5IVV;d3`J`7Z60TT=8=5@#KZ2R<$4aHK;dJCG];65M8(MaK4C6PUBVP+QMTF1FL,Q&;H;<V8>P;MK`4TL*R9Q@QHN*ERCOB4;,PD74O+16P+9WDC4GL=O_K`2aEN6&Ad8CN`90I-3=5.O>PY@9Q.<LN,PSDKN38&6(=96&8RBDS,CT;3C[2EG$JM356DD&82@<L$>cRW6JC@9H*@;41L977F4PDTTaN-7-IRMIU(=97U@)V&;&A5PDLJ2T:Y2.9RJ7TXJB:@QF8M5(=U4<B0F_9%1dPSPMOFBJ=aS*BX:WM8C(5T>HB%P@S361M*81833&S[G0NEJ40UE4RP43MT5b>aG>8+5*L$R(=_F%SY>9C<2CK_CP2)K63GN_K%E)Q:JbOR3d5^S$P5ORK8N.>dKLHaQREF5N8TP:K<Q>;3>85;KB<4P[P5PED;=VH_7*B&OS6%BBLXFTKd4%Q:J#7'BI;C6ZFUC[@_E`B=QcE`:ZC':[FNQ:AF@M59A3;T7.842=5@Q[E;PA694)G.TU9IP=7.SFC/OVR#;7T.J`M5VH81L>>DTAF3NU:FT7B;P<86S+L@FZKKCDR67'5L8=Q$=;@/5FM8DRB26:7S>MJ+JMJ]JUA>7W<6QcGQ;UNb:-RdP=5]OVNHCVMP705(Q]O8RH8WL#CU85P30LO55$6H6VNZOMPZNJW1MO>H4N:@8GCQ=UAOPPN#89K]CIGQAJRNMaFIK0JH:KQKDIMV<JC&OF>;A#PWR/BcFKNNO;C3C:RaPM6OM76IKUL(JQN[5E>C7N7`F,>1I-M=I=A@M]Q/OTFC;c<_HIM_PC;9GP5WBR=#C8Id:/CT5;JD<$:I5d;><#P<LT>D58J7PB7aBC>23GKOC_Oa=*PRBDGGE[EUCFBJ@JBYPO8$7S5A=OE23`1IEN6[PP6H6>63PJQ$PC64L$5_PGO^:aM/5H>TU0:KNN@5H3=-E^GIE37QA*7UE5P(I@70KSOaEVB768BN=A4I7OPRMcYK:2CUC.N`NEI-9E8'9050L.5<:9NG7DQ4N182>[9'OSP/@<4I<LB8P-7THWK];3R,2AQC7#7QI>NVNPKKP4P&FE<B5'7b@FQRA.A_PGGF8d87Q1P]Q+P`OW8LMCTB72PPSYLVD'CDA7Q/P*Q@CUG5G5A=AZBUSNN[7.;IO$9%C&7#MP=M@F4NK7B/:;8SD-M[F+E'KLQ;LHG]CaCC6$OIP%OLM_@3;_OB5B@U;>C(G6K9KL7LBO>W8*Q3OX73:.BbPM7]>F@L5#P5BbAH;'E768ITO+F^IG=&51C2=@9>95B5C]LG7HI38N8IJC7Q<7<[NEL<DUAJ>S9ZP`OW:WAOE/4TQGMFEMAB8/8R;MPI7K<C36=[8`B1K,6HP$NKOOM`875X<$I[<%M'MFG*CdM%GP7F9B=F8171:^84AL@@9&9*81P%=DD+3M:@LaCAH<614<7)Fa7JFQP%=^J43UHLF3;-PJN]N$BWE79>>W:H;-KJP2HRDCALPHAX8S;39aN9KcOLNE6.P7<+B1P;JbKEI8DM5'A=R=O98-J@FZ756.BbF'DQ>OAWP*;Y;JA;O^3HR]>QSFLb5PO.>BMRCJMEH&L;H)H8IHH$;SPdO]I0P8JU87EL9b9%R_BRPMK3N(;`R<FT6DOaPE88Aa<#IU7b:5AY6IQ]D/5aI36*C>KOQSH-MO:0I0CT7>:0DEO=I1OF<3SN6&HcA<:KD1N*L]6Z71MC5aJXPLOG:-88RECKL7Q+8)AY7U7^6BP_<JL,:1E]=b9)J@I8N4M`AYN.>F=V:IQBC>D@D2/9L.PSL*;a8H:2D%=N=1B+8&QF7a7Q;JN&7EN+;2P#AN7@N[71G%5G;[7_CVQ,",
"B'>K4>;QOP@(IdN7LH9b7<709O95B=O^J>5DF+@LPM<)8HPD@0DP:FNEI<D#P41[O5P)76I2M^ELDU5*EdKK:1M#FE79L$C>4Z9+R&GRP6Ad9>SSPL;#DUO*H=R/:'K$9%McACH8D2CaB3I4N1KQOZO`OF7%P&PG7W5:K)7FFVB0B$J5@#F69ANQ7&LMO>@OJ&8T@#7U7aC88PPZFRMJQ:EPO$M*LUIMP78WP`DUO+;;MIN0N,MMBUE`<WR28'@UL(J2K59I5EQb5(R4OCNU9)6CB1R3F*;M7JANEA:V8'HGJ:Q`L*KBK,AOHaQ-G<M88%C(G8MQ;-:OJ*:H9ZA'O^KdNUSDLHF=N4HXA;L#4^JK8(JAA]K:BQOGLZJ,749KO/77OW<-6-8A@>N0E58*7I5KM4D.B^N.JF6_6&D-6685Fc;J5C7DF.BUPM8`8SINRd:'75M0A2P9MZI*NXO[75FPPKF)R5M#7AFJFAO*FBAGMSD0@a4<:LLHPBG6;/@ZNYJI47PR89P>EF3d6bLN>C8*A1:,:`K;P7NRK<LTO.A<M%L):/IJS.;^31A16aHM5WP3;PPF8ZH)L*J5P^8>898+5WDb=BM4G>OCC*Q<F@N6DKJ`PT7]:+F%I9<CKJALQ-ETHD7cI8J16AF4Q-9@IDLKAWL&<KIUMdN/8,;Y7MDa@<4]EOA7P0AV@E;.NPG6RDQdN,MSH3E*=LL^CM7cMNN1<170NZ7#;[UcLcB)OECJL7NPKYOKE&QD9O9,:8ORG_HSO*G#R95G9SGHH[7^A`H%8K8c<TG0H1;V;X9O@`H6@%NLH/8]BVNI4X8.I35X9*JRF@G:PR8%8a5)=N7dD`KX7dMXLJT%AROKHHDcPKF^CcLS5MA-PAP4F5M(4VDWPd9(:UOPPCKQC)51K%Q.FTD%6DI]L%CV7TIP<C:`=>6W6XLNNVP66'HUO2R+G6A0=XQ;I(DKI2@HBaGK>QU9PVKV;XBQFUPVRI;A6X8:3DF)C:H7G$5+6C=)7dO3;TL2NL898SGB5A=7AD7.Q#;]MF:*Q/:0;_K*Q'9.GFM;OE>PIL:=L;ML7GFWI%2>:6JIP3@bLXHDI[4$BI7PI3V;BELYH27/7PL8N3;[PY@<;VN6P>9DH>GQCX8QNE2:8aE+>>NXHFN-F6:2>$ALM5FFK-:aG(>XH'P*@H9E6ROYBW9&;2>0K>G,@5F@6*L@=9NZEa@5P1L/4^8cGPJYOWPdGQJMQ)9(8bBI<W@XP%JA2b>MLN@B6KO(QHBDM_GQ3K53B=:ZL`PEEXOd>_C3J=E6R*Q#OPO%JLN9EIIIR-6-Dd@cI,S]96FQ:UK%:I:Z60KRJUP*:.C^OGHCA184C:7,8LKAP(@,OYG.NHQW<+C8A)</@MOQO>B19]8A2+G+FNC1H(>(>T52<LOb6UMKJ7:KQ9HEFb>+8A<,NC7GPFH^N#5UE`NXM<J2E_=$Q>5cR94QJ-L27.ONQ>>[63T>K]A$=JMcOW7.7(6M9BU37O>=HG:]7*KWD:I*OT7#;8N3O3C;O13L986NKRJJ:-7K8`G:L2CWP9K<CC6/PcD'<&7)7]Q<P#IC7c9QB^PMM;8V9F81MZO'BWP@;AOGB>NRCVHJPQ;.7S9dD`QGNQBKHSK1QQ<J93S#S4K=I^I1285>K65P:ENBGI=EIBG3C%A[P87>>IOYELH9TLB$85NF=YOJN4PWP8L]@19@>@7WS'8,>9<D<RC=9DME8UDd8[KLE_N6PU>)OO6E;4:&I-936)O/7R><J/FbN&H'9`:<Ea8/:MG:I.HXAL8M05HBIc=AIHT(LBM<NBP$6UN7DV>1L3I4Oc@+:<JFKF8FPOQdBAALN5PWFFOKD_87E*8.Q5>VFdJH6OQ2@+R]4A@6=<A=6MPJN'AL@NG+3_O_>77[H`JJ;)K,4BO3JP@P;Z8%KALFJ;>F5a<=GEPJMc=D>K<[Nb9#QdO[GbBZP]@b8*=&5^EMJ>:X628(P)IRQK8=8#6.O/MTDSPTJ/ObKUO1A2OcC<6d<E;UD6<1917FF*K`R.BI9@A/",
"AOOF9PH46Q:NGTGBI%M_65:+CFG<SZPLPH6Q7$MZE.<.@=B[:MQR78JZL4P'Q$54:$4673G_N_5M627AC#>18JDG8]N)>.M[@:JOMM:5O9B/7ID[M,RECNO7>5=38VD`=`=$QL77J-6O7I<-AFM:J$8K.BI_MX8cK9AKNbPSLYOY=0N^=DC,4.J::8A&F9P0GB@=NAE16QOJO+PX>'<XC*H268CWH3P(CFH;6%JI8'I@62375;A,>[O%F/KALKS=@]HCLYBHI,PCCPJ=B/J%D(NF<,<$EWOM>ZQJ:,GYB47IJ$P%J)6POT4ZKV>7L%QdMM=0D2I-D+6+<c6W<@8<G/=RL^81728DP'DFE4FCPQNTO>P#=GRW5QH+BW>4D'4U8-BLCAKFR(H/924(9SJX7LG)>8I@E<Q2Q-M98E8'=)GQEQ>*C&8;<RK5DY5[3aCRMNLbOIE0I_MAJbB^6.B5K5R5;%:+7'O_H_;08-9M9EQ0EQO1:;FU6175O&RL6ZN@O#GEQ(J1R,<.9LBY4C8VA$;KMG776R5O9JNROS8*/QK#OV6'L,46Ad6^8.OEGSOL8FFK@9KJ<1AYNHFdB#IEJ64P4TPII'N+8b4>@[P)6HOC<0R;@4F25T>dL/6.9GDC;4@JM8J/<9QTK,KBR/=dMdO:J(CJLOIATC;Y<)L0;1OM=cMC7=JEDRP+<T;%6IQ'M^8%NN9<A54cO<G;H&:dOaQ]R4DC5@BJFL:16@5$B@7Z6Z=]Q/8dED7=I^MEF`P#;[NB7RN[GKA7C=I:J>MZAPH;QPM)97I=Q#>3I2EdF#P>CLC3J,LMLL5B8MG13=:d6c<.K9HUDI9_MLBTN<AMCC>ZGOIB>RQ>5)PcNHJ22_DEABI;LR8W7b<1:#M>K_N'7EBb7`6ENbCP9QQdOT45O7A'Bd;,MWBF>K:Y6QC;P6:$8(6_5'M6N`821YL.PB6+LMK53I8K8_O$O6P&68J,SXLNNVBbJ[8I<VOSDR<A@%B5AAIb6]IJ>CA)DaR[56B[;]DC5Q6FNa<G=MQ'J*@EObCK6,P&>d8WQQ3_>)LWK45+QbHRB34(62:/:`HA7VFT=*7MOLQ'8YOaA@=RC#B(L0FG6=FBQE3Z=S8)I7OJN-Nc<SORNP:C>'6:7A7P5OFbR*2^E@239ZKK<XOV9ED0EKD6L1C+C2P]MBI/>`DLQ_Pb98PQE,49RTELJDIP@H7@;#KXQ^3F5*GBB%M99TCQR1E^D+HNN/B.:U5b6P9=DcE<7#=S6/N9<)9^@RMJPD5]LW7-7VNU;)D9RPM+7d=-Md7LOE5C@HLaMMEI=Q7X8X:DO<BRNT>`OCGQRc@9;`B;45HGGB8>2BN2PF9BMMNF@JPPO*NUP&Q.6SMSEONLD7Db<G8):8P;<KL]OW5+7TEY87S6<P69P-H_7N4)89B/4J6$8FMdCBECPd@4CC;B46E28M5H>S/34%8XJN=HP'H./M@L4250=:785#9&OC9>T5I`3MG'S&4-7:MGH=Q14cS0Q@<R1P3U52@;:;>.NRO#SA;MQ2A(3E7H44PZRE=8D^=G2+H2=GQ_5D9NN7=)P*EbCQ@'@a>6>TC:R;R-8E<'6^7-D)EEOJ<2<QA<5)JR@63W3NIbScFPEGK)H(B^C#TU5%B+7Y4JNA4Q@L>^7Y8K7:@I<W6bPCQRUCE[OQ9L7_QR=77SWMKO;C83OF8>PYKXGR;SF_PT2R5MK09I9@AON[JHC@O]S`GIC=Q$90AH=W6_6HQ:M@;DM+8XV/KBNOO#JUSB8_OY52R(7SG50/G97PIT5+K<V%;726>_@8;c8TF1N/7ICd9%5F=L1U@I<DMEHV8DJT>[5(5X9O80FSD'3Y3_D*1ZH&Q`H7G]@=4N5cT/DQO,7TH9;>BaLL7M5Q7Z4GDCV>TPI&7DO*RUO<2Z3VO5:[5c@VRa0&263^QH:[C;<.>DIQD1MJ<Z@-QdNYC.*aLTRY:J6$VaLW7IJ5N/8Y5`>T8-<(JY@4PT6UCD5WG-G0=cR=9Q:`=*@YER3aS7984V@03MLcUdJ7SG:4BX",
"8U55D[6%V^4>J%F5ITKE>dMbGLEST<PHPJB.=ABC53B&NNGUJ#KbA^EZ96:YT$5:SNENMHFMNLU>E;FP6XA@P$4Y9I@Z6.S_5<FVMH76B/2NE8FL@@83=3N`QQTON-022<QWG_7<EB4>:`I>:,3DA/+OD/P5SD4a3aBGHY15:&4[C_4^N2N1L2KCJV>W;J;YGbOEP;6OK%42V#O;:b@CR[L0;(@L6`K77X7.5)KDEL7DA5PTHB/,@32P;6=JJ]JDG^KLG06dDIL^NHJW9'JNPU5%PBFY<)C+3GV*RdNOKb@ZDGM5OJPM>WR48EHM13K#N_C3:$V$Q#7@EKHZ@_C>>R8*9NO[>V@ODOP5LIG7N882R=3T>%A'P^CW3XS(KHC^5A;8T`SaITE.O7BU65B-P>4RT'5WMMPNN5;]4]O46=MTG4CdIKC;:WFC1aN8E6H<NWO5OaJ79W:6R:5)QE7`O;Lb6LTZ3]G4;N9F4U:Z;_I*=SMc>F=-G+8[C(5AEGKH>]JM<XKW=;R#P32J8LQA7b:6ON6[6`7(AU>d8cA=7JC'O:78<<4HJ[GNG+A.7a<FIdJTHdRM4X83C*JX>2P*Q<5&AR5*B&DM3^>%E,P0<`2988L*HRF58Y7JFI:7HWPQO>D-6Q8C@1PcO5I+69@%DH@$9&6^M'SE>@GDOD@YO`4MMOQ7:-T^L(Q`S,AaA'Q_PbS=@XFL33MWG]JZL=KGH7:CS:79=/7EOJQ5A2>c84QR><6VR&Q#R`GBP2<TPFL[IXB]MT@V6<R7O=QL8QD6I5QKIc7UH/AaMGMK5`6&RX74La:&P+5'J0A86_QK9R5&D4EF8`IC3'RJ<]H)P)OYESMF:_OMNC@5M6GIB8O9@9Sb@`G=Jc7(C0@/ATN*F$B^H=8F;W9%C*6FD'O_=HK)F*7O6=Q$JJ3d@6O=B8;*987K=$76G>IT4SV#6=5EF-:*E]A_LXTGPDND5`MLE4H,G7O_D=E>J.OQ8)P1Ad8H8I=b4Q7:>V=a81B0A6@6>LL@NcP<@&7ADdR.N4IUK&X(6bDCD>C<9&>58F76ANJ+5=9JJL>NEaDO=GLJ=dDdPXMVD+SD5VK$P:B5=TQ8Q3JF><95@APUR`J`JTP5QH2>SO7%929`JXIaBVG07UP5=DI59PGKB)H=NZJ5NHU*OcDC9A=F:=RT<>;5G/JW9ZNOIO6344A2R/RK>M8cQW9-I792P`@VPO5@GNMZ4`J'>5FY7<HQ43P47EH:NWMM4ZP1;YJEH4KWG3N;4]L@T<S;Q6H.N(;LR`G4FOPRKH8MO'7<5<8ZBR7'B>QT=T6=O@<8H&P'@+5GF6M8QK;N:V7SI&GBLKO_3TJ*@C96;U=ZLOQ4N,C@M_QX;OP_A+E>F&EPSER9O_=Z=TPA5->762K->V9&NO=5=<7cA-QbHIM#=1LRHLI,B^J6Q:>T>`G6>/NFIH4@6L;4F[6J=bP39*NOGI4=LXAM5bP]2HRWFV>2M/S`:;>KG+B.;GLMPG=T;T5)MTPUM&J>H/NWMVC,QL7L9DM76Y8EDGK97HL2</O.@L;N4FI`IGPQK&=FHZF/4@;%@YS'5H7:QdO;6RJ^I5=bF)A7<YN+R$=7OG=BD%RYOWN19/:>R3DH9^P<8VGE6T;F4bHY4HJ/J]J9>ZPc;Y69@KQG@T929BDBA3R]G_IFA5F=8UO4JIQGOF6'R@:/6Q8MCV7QBZQ#>PA:G7P%PLNI7/7&L'JADN=-R>88OBQ8PCQ(556UL0I]5DD>QBGUO/50A2INF:DU</BDDC:,BRF[R`4cKBPI:;F7;1R]N%GEP==5KJ@T>_MDO/N.7H>3O-Q8BE3NOS767R3;HZQGMCK`L>FLO$>#;MO/CBO3CYE%R2=MAcJ@;->B8F5JPdS8NB6<;+B/9-EAOD7';:;UPYO+C3J>E4H5A.N&M:8Q;ZLO8R9WF0M`7FG-;@:PSS6[=*JcA$GYE^4D:GH'E>83G/R9I/QBO4QNA9GAH^JZR[B/6RC19^D#L_C7=MGbL8O=7dIVKV;DE^686=GN6L7C72=I4PLJ",
"D&FAR#O8;W>J9.LK:P<TK1;J4%R77-J/6dP_;OQ3MGP(R(:cQ*@9=L8^EA8IDGMP>*SN6RF[BSLP608/PFF.5T>`DW8]IHK4R*J]9,9&QdQa7.J-Q25`P)C16><(O`7X8]>cBS5/6$4ISJHMOTPHJBLNECP>M`PdDP@`NbM_@,;0OQO$GZ6JQ7GFBGA(J66U>(B]PJKdOGP=MbN%I;I99IF>Ma<@@'Q=T1;*OX=5LQ415[<UM=QXLa6^5-B27L<IN4;6;*IPF*LD=<J_BJ>E64KbH5:A>67bNPJ;F*O/7IB$:U9V=d<<M@KW7D9DB1J77PI_Q@66M#Q(RAI@@ZQ>NUD,HSQC93BaH47P:>I]J>H;:/2AG6E1PNP_;V7YM+;H7,G66QGZ9O6_8]N(<4B+H-L1<CRd5ZA&7OSWR:82NBQc<.K8>CV(Q4L2O4K[QZF1JIFAF[8aF^93E#HN<^@@:a4@56J@:N9]R>B/I3A;4H8W<Q;dPBA@@8F[L>I'@CN>Kc:dPUPH9.4<RL7E6`<GAE8#H@>7R4T4EYPBQ[O_MTF)>9K(7JCCBPM,@S6(JJO-Oa>]O^8NA&T#D3<RL6TOPPAIP$5c8NEA;PP.8;:8R;6>;PGCQG95L'68Q,J5C3L(E>P@:U>A8ABF7)6KM%GU9]Q_72I#=-K,@58/95>^BA<PAA7]P$OcECM>7J;39cP$<TI*O5LG247J@9S/C+K.IV52PcP.>-3Q4_N4PA@FH=KS7_AAPY4aRNNTGNM%8bH;AN8bLTHB5887J$T&8aGL7(OZ<;77A;NQ8;<M4.GV=FJ$5Z7+6;EGGT9EMDQ`MSLQLHRC<#C1OVEBN.P;ANLIM98`HZ9XDZC>=>4/KVDE@DHCBN;dQB=ZRPB4KE8`7C6XLZ96FdOS>Z9aJ=P_DRNHPdH,G%8UK%D%6+:/@HB]S#RANWBQ8IP]HROJP[:A6]::70D*6_=`@OC_CFOR@*LPJ49D>SDM>5H,ObI'H87ONF<+8D9)8IO9964WM/FT8Z6DKB7];S:AF)PNO]Oc:SMS8LIED(B;6J5$JYP+96Nb78DOD4K5=,6<H,69;`>^EYMT:HB_EYH08%709=K@SLP5@KM01<D-='A`NRL+9(4FREO'4&FE:'I'C^;VH6>PS*@=BE:/>@Q>DOP-=1R;;`826-8(AN<b>DCd<HFE8.E,@/>BIdP#7I9$>LB`>+5B8Y8]8D3;7c>14BQUNdN8L1H39>9SNB>9HVS$8MP8Ob9(I5:TF:=C=JMINPTRQ5FMJD=-Ma:c;,C2O&9I=GAYI%6SL;IG586;PdQ,;^NBQ@80PZFR=KPS5=8G>-M_@7K.HW3B8cQF94L$L#5-CA4UF.F_=M6J>NQ&;IPH3OOVB.ID>B469NOdFb6,<M63JYSMN%>+B3G/;H7TBcR^6H;]C#6N6KFJ7):HN`E-5@IbJ>PBN&B.6U8<H&NF9NC2E6@4NEK`:Z9]R3C.7XBUJ@ND717RF#CP8>638Y5=B;M/4YM[6#O<:,79NOM46_5APLN[HQPDIdBM6c8=H&66GAA75LEI74Q$A.Q'EB8*7]G&=U4dQKFP6543B`CW9c:2C$IFQ'RP8T6QS`=(>UA0=ZD(=,I:50F>BPQ><(N#=Q<JQ[6BK39@BdL&4@OCM48VHU;SHM90=JNVD7A+I-DRP7>GGX8^6YDU7E:/JAO#D6;.P/7H5cALO'O36c88Q4=XLdQW5VO15J7'<8R06^7VBFC.EDQW6DEYB67LNOC#T#L'MQAT=1KH6`PcGHFQ:XPR>GF)6cPJ:8@163<`E[EMJ^NcLR;L>DA>9CEG5cP69865COPW5@7^BL7O8BH#O`POQ[B78.@%E3Db975ZPG;ARVL@8VBBLAQ(66EYJ%8RJNA7FGAY8I827W>U99B/@GN9>6NU9XF.CDNTHA8HL(OMRF:aQS;98/5OG]7[1IBBC5O#P#N1<YP&J^:G5=S0Q'D$Q;NB6PKSI)AX</;@E9P+U0SX<,6.I68Q@RSRE4N6C_QQC4MMR5P]56MM4Q80AI:bG#61<J@P",
"4BK-Eb8%I></HZ6H=]727N2M41BSOSA<A)7[P4F:@D:LP1O1=LE7QO8,BWO8FNK+6C5WP;Nd=WRJ5c=H6H5U:XN2L6<U<.PJO<QED)>98HB*I@R<ORNBOBP4=B8U6]Q<U,7G7,C><IQ68'K[6SQ#6IHQA75M69OPLC5>D5Kb6X3L8@M]2Y66Q9R)DdMP5A8HA;FM=^GdLbAR9CGKB_8F8;2RO'7aI3L87XL$=/HH6MH0EJ8(O>LZH,<>91;Y78S&P*5MR@NEFICF9DO<80OWSX<AEZPJ>E=)Jc69FI3IGLD7FRA]R,Q>DNIA:9LVIZQ'6#L;FKPGA7OR@aO3M/>->AH[I$P9THS`B[6P4O6NARDIKZRSJ.9bQFQ,>+P)I+O$>W9V6>BUBL537T5c85EA<>80JN<VI<6Z>G>P;:J'<(@IH+Bb:M7cNHGRPQ;MH0AD:0MLPGKWQCP#<:FQ97NZO9K+63G9>-3P7Z5*97DAO^M48dE_M]QaQ.954#MO;3N.<FK`=_N%=*6%=*Q]<F4_6G5#::@7<VB)C:H_@DR4;>FbA+=K>B7JJ3R1;O>V=36P/Z6>J5FKR[L^7GH>K9CN6D:_A9>d:7O9@N1b7^>M>b5/;`L76BQW6J<57aK0B@L-@KJXIc5-:KBd6>F%E64TM`N_KM8F6cC)9VQ#G&B2=GQV5WO9=<3_RG2JGUQTQYAAFHIK6<B`7MICE(D`8L:D75K@5/IbPb8/MF:&BSQGK0J#O2UIJ37I=`6#B64SQ1MFP<:&N$M]9ZOXS'O;PA=POFG]=<6]3^37AP=D7/8)Hc=KKP9]B'PKNaS9S-<M<QDO6M9I7-J+AL<d7P4_8JR,LdOJTR@D4-B4A)R@NP8T=D7$K5=S9>4D6`7G8AJE6]9<BCRGM47B5>R_95;]4)H)2U888bI8H=R`0*G*;5>9</8ID+3YU,6TN=Sa4RN'Sb4M75BGMMMVG;S:C75R1K6T414JM.71IBS8TVAYHL4+4:=-;dU==F=&:FQZ1#3Z:MN53DP8<SA49cO]B1N18GBFIR44<%K.424D6-CL6<O=PW8L5Y6REPS@4MH85ST5GMCM814`NE3*HDT+9WAL4c<RM>:J30E0AX5.;76#E@=&:dBIV==]P>:5G6BKIa=,DVSPP997Q94MB`K&S::bT+M@;5D]N:OT@@K$Q]J:E4Q)9T:^2_<$M07S8H5PF9>,K3;HD[DSR4;.K_8F7(G33Q<Q<>MV7Y=@/V:d6ROKFNAEHE3M2_:OK[6XM9:XIJ1ERHN9;@2K3.19;A=A5X@Z7QR;;39O@/MMK`4J>GF;CS0.60TNOYU@<I1D1;TGH9F4N/O8=<b8UAF<2,<R4'DGUBSBK];H:TNZ@P0/C`;.:K1*1GR4/11X7TVJ1@0@0[M(;>ObO(;VLPRGU4LB.LH,MK</J'[)/-2+T=CN@=90D[=`@d29P$HG6YO3Aa0UG`<]J.XPF^1&NT;>EPP+5W3QU37#G(BKOLJ[7:A/DI8LF(B1OJ6GAPBHO,9+6$:(U.P2UaOQR.6#18IF1Z9.6$E*OLHG3)>I;,9QJ33L>0KL=^5;J68VJ7B/9/ACO.2,JB2U1KING@5T:#6dDJ=4NEG^A[7*=IP5NcGMG+Ac1]7K;./IJU:/5-SKAR/RU78Z4NNJW&4A:B<0-5278cBI3R>72`7EVU6BJ<9]1RH*;*=3EX1MEPKCUUIA4,IXT5MG.>4JJ25):%9E7Y@JJ/4VP]U9LG@IP]6D5O5^KGHNCOT'KLHK3WQ%B/DIL98XQM;3A#<_445Q0W_,J:7X>&N68HT,JGQ<P>EF>2K^3PG$H37*<+D52+4MU,Q@M,CDF4=XB^8YM:9-EQScU62+PFEAH.8<M-2PO`8c<FKY<cGTL/2dVa<7N;8JM*AJ1J3<OU:,JI4LD=RDS&5a:aJbJ[K@I-H-J'333JI6-cHP2PD5I^BDHEEB;[9(@`21GL8KN<804D9=4YA,=#76488+Na:[1^RRP'4*6#86F#=AQcMbAEC+EC@]8LD<<_@b1c;N;#1_N):D6+@I",
"HJ7DM)R65<PEMO8IGE2b1L:35UNX7`O,2d6_U'Ed3VCF0:N6;<:`TH9V:G=T<@O:A>J)EDQ5-158B&7ZKTKLBG1MKJE5O,P8QG,YDL1C9]K4PIGW3%K7K.Q,8(;FDTTPQ-8$QNKPR_6/HXJ)4)]3U+G8M4O#7)QaFbVHQ*6J0SGYF_FCDD7H6'.:7>75MLF0M4N-EdCIE%BXKE@cQBJ4M)2]S'P&DX46LQ3N=)6O6EI(PbP8:C2HPM9(M[2TM%ARA77E6-6)GK4:HB>$S%D:R5Q18D@18Q4JB^4M5UE$1^R73ABVBd;.S*JP;>OV9`=`O8>/P]A$CT:Z:0@9I/4PCM@+O:CO5UQ^S,8;8Y8NGH<QOARA>QNcLZ6S6GBE5C=a5:B-M`2=6b9^BC2NN0DAD#Q[BBBP@3=YP$EA5IQM=CQLE)PP4:61T;R.C,QR0EABF<8cM^DY473`1VG&RKEU6GB*/OLO9A:&M^S@K-@7K;TRJ<E(H@F68G7Y>6L&92A#96>:KGP7CA5LG+F$SO6V=LRIPaM`T-TG=;YHA8R(T-O;6/KAD%LKN34988C'Q2F3Ad>3<N;I=T9FF%3E9GIICcHFF%K(IbOV:%<-5`30PYNbA,P0@;4I1W5S3BF9MX7b2I5I=F7BMN:W4[@ITFD*@&4DDb54KQ4UQ=RRIZF-4L5^2:E-;L5R7C<X64T*76Ac<&7G@INZ:HL.6BM<SRP%A#J,ST;dO*A<L#9WR8H]LOJ@;.GdQ0>DC<8-J8;_KZT7=:<cI'IGL:>a6*<L:<G7LX2R>#9,N.:URHN<;79&NX3]5SD)SFSJ98O4K>GPNZ@J6Q5ZS`S0TGJ,3'4ZQ-83:=LM5_5EB[8NPP>.;P6%/ZU@7.;K:<J/R)R6JK@)C`8[:/X]4ODcE.6$4c>'J95KL6I.LaI)J'4%R]5H3DMP<cO8MNJ@IKY34BR5Q`O95YB:@L<[J[>'JE>$LREd>$HDK=OSE'<9B=>'6'<bC#J.EbP<G_DU@d5@4@3NJ9@U<`TG4J5G@-6B2`D+7D:#;L:N3=5_M3Ha>5@.ICO0Q+5#A48TJ8NXN.OY3=6IBO428(S16#5b9]6U90N<>DAN7A6V3IQJ9X6$56T5S7B@1^NO<H<ZM'C@B:E[8GQ.I)P&B%;AK'FMM*7aMY:_J$SJ=38%9*O_QT<#>@;>B.JO8V4#S/8OPMM,T_S'504+RP7d2UJ+R4DL<C9NQ]8_QJ4)955ZS<K#D,6&8#CaN88%39Q/>TALRA5T@E9;L->A.aDK;/=R8M9%SbN=JI2S;a3D6@D#8WP%J_AQL&FXP<59LI=aR2QOM-=[MZ5@@Z@Z2-6&<(8/Q7XEEBI0G0NZ5N8L<U4TI5LJT*;0CZF,:`O/SDM7Ja@M@/RAM#<SC3I>EMRQF45^RM9/H)4+@O4V99:(9G6;QB8<5YBV9'S0LUAZ:*5,LJRDSH@`5KRb:+8T<I=BD[M+I#AQBH6=Q&:<EW;O387`<RB:<`C1H]A<5T71GPR-9F<_81N;O'6+8CL^6H=R9aD@9NR-;:SCEYS4I#4CB6M'Pa8+PP9TGbP'<dNJ6G:F=R9UI595IOLV=45:A,87E`RQT=OR1PE[K,IN8AOWK^2I@(8QL(2cM@:*;_5dRA>I4K:R>BT0>E8+>`QWJSN'LIC)5073PFO5/T4;D2@ML:4PP@<1J+K;7M6OB`1ODBSSO)SaOOLTFQ=]K25ROYB2OTP;E&64QE53;K9`3-4[QVW%QQ=#9(Mb673G:J9MFASZL@8`@9FI8TOcL7APP=D$=$H1T&H&B2GbE1RZD^F4>.FGS<4b5_:d7241JC70MP;/;XAXPaF6S-HSK75CLFP)@QAB<9L<:2>Q:+D/<O3bBV7)U[EFP;D>NT7I4(:c@DQ@B'7`R&@S898KT4P99GSA>@@ZIFLCKQGIQ3>67<E>>LX9P=M_AcR`OL5[8RQ#O'7XR^8XCOJD;VI_H88B3,85OI7SO[N]R86.5%7H7=FTPIFP22OV;NR)DYS3C>=PBOK4<M9YBRI;>Y62QA57G*Q<F`FD",
"5_82OYN=QRSR:(Q<:&5VB^O809:_KEAWPEBYI]5#HTRX7FA_PVD<O6MCQ5@>92FV88JPH16;E;4>PAM#9^73N&7-M1RF<>CAK;UGE<5N2aM_7I3B8GGLA8MS:;7PARFd73LD:d8RT$G,<P3C=(L[@CDPD<O3CFQK<HQCI66@/<K_6HJaQZ8&;CA&CcB/O546IVN^RX6`LUB04V@XP,A(P`F@8(J-63B(<*:^C(QE>`K[L$Q06I>>C0JYF`3@WGA$=A;Q@3LK9VK1EC58B5NLS0AAJI>EI=FQIAT=<_C#<WO<S1AD3+Q[IW7;Ub7^>#DG:S3YQ@P>D27FPH7<SEOWG26WMX6a5H7>K6;>5dJa3/J,OPT-:6RQDDOV4)I`6RR.Bd7;P:43T,O9NP31>+8IQ9G_Q$Oa6PNcI05051=]/<MMO8C7;7PRA#AXGR989_N6P;U.RX@SQL4:7;<A82R'DU@T9,A'NU8;2R8X;+DVRNJ5MKPc@&S%5`6#7]MJ9#8D6+Q=<U>@3]85FJG=5dF04-=JT;I_BC>A3CCV@-=VCSH^B5=XR#PP6%7X.#RJ7%QVI38c5DG)K,CK6-J49KRHI,9'L]5;NK@WM:6V>KLQ6+O#5GS#7EIZ31L/2ROE@1IQ;+B$F)9FJD7`W6B$C_A22<G^9=4;JT7%9_6UH=:]3S>cR$HMJ.HZ:,7L9FJ:S=Ma23N/BB7KWd6_;P=G:5C+E`MdSN7$Lb6QTCM^2882LY6SA^7^F&4Z;P<G8$:2SXRD4CKTES>0</T14(LOF994N_=*@X85SR@%M^8ZB_@0H-EFGH<6T*:C<741-)REO5E64FPM7QQ<G56H=8TCBcE2ME5XO8L(N:>2E-PIA*K-4ZS:K15Z/d;:43PXG:3RRJN_5RP8@F>)D:MC;%Ab42P8;@3==_;>MLH+5#<Z@#MLQ#M:GVS;HE9YAQ9SBSB/@a6RB^E05>9-3'HL7`=1:8:#D-LQP`D^71Ob4DRN8^<3LL5)M1A&8R4_7TQ94ER+;;=645SKH8;+:YNZ564MB,DPI)9*L+C]QIC6HSF0GOB48_@)NPCS5%=06#7%E3AJA_ICA-;<PQ3Q88CbPWSA7&FY9^7FX(6$:T8A:)S#7[4QE168E>64QWJFBS:&5I6EO7G4@,6-CW6;FI4$N#NA4C3NG86PN+QG;L:EJC:YM<IV5L7WT;SDQQ8W4B8T;89TQR2BM5FJO$@(*_B<K,FULAB;41M9GBNEBUQ;5C45C74,K/NOLFIbO2GJ;YQ,9$L'F9L*2&>DC8SJ5D>AGa>044O@Q+K8OSN<>-JS30EK:P4&NH@@PaHX4X51N^MQKZP=GJHFS6>aC-;BAK;P>,LG9b6QK.:d<C93:75C6D;OR]Q3SPEDO%99>@O_4,AULEA84HA58];<O0S:3ZS4EB7>3.JLQT4RNUHD4ZEMHaFcK`E`LWN6HNBIL2JTT5;J8:TXO[P13aQ.2[7ZPPC^34J'9.5<A]8B8X<1L2PQ@@=`6F6RWC5#8'5>9`A'9[:b1J5R;A6DL,GQS`;*B'5]Q>R>9<>NJMENSF@HB:H7:#86IJG#S/C[GU15NY<8L-R0KcMRQ=IKG<828X5W3)3FG;>b8ZPOQSQ=*42BB8H;Sb285d8SF2M2GbH16YB&7';WFN9a6[JTJc:V8/ODCb5=@=S'9`B@SEJ$3TR[6D3(:#NVI*S=T6OLB6Pd2_6W9NB'SRC`I/Ha5W3ZPR<XFCRDCG5#BWICEG<Q@U6`<YP&N;2%VC<XF=6+;NGL@`=3L$T;S,DON<>JM<JZ@QF4LPP,@IA'N.HHF%R=42QPKUMS5>7J<@@XSc=_@WPUN#GcN@OBOPS5;]B=M+NOBC7R8'F.M9V,5JDWDG@<;@E@C@L)A%6B6^AG9M6PE_FMIT7_:S6RWY4,70568d7WJTSVA%526C6ME;DD@R;]P=5>CEKW6PJBP3RJU(Q66IB@BUSHKTPNH%4NP0>>R]>GK'S9Q-O:N(6-:*86KF6a1R7#7+Pc2#UX=GOO(5=)7_IQ7b6.<,4aD'8,LF:1",
"ICO-1`JW@Z=Y@'=^;32[73EGNR8F9L<>GTF;K^85FdFb2S<6FDL*6LPPN%P2E`SG2b/[9#R_F4GU=8I*7+:IEH<CA5TcAS=a6cIUI29>>K3J;299EQ<dDD>%M6A9;ANTM->G7:URP=B,9MP%P/CHQPI]MPU_Q8A0OUR*7RN=4dOOL7IW9_5#75N&E67,S.<ROZF8Q_I)P[PH/cF5KMRL6@4V754AH/O@:/89T+K<:aFQScM'N8<*N%I>9P2K<H6XR`4bDS66V)2T;+7>::IKSXISV-4I9@5S=5>D4&=9><4^1G8d5=SPU)G/F=P*06<&L-PKNNB':822P`RRV4BIJ5I49*<'J-=07O98SH=$8KDI:.OaB]V30-7[#$S74`K$0UM5FcIWCI=2NY.RYVE/9QUF84L@SS7[6T598Y7ZSHOS6#1SU8K$4'.@U;4>BKOKSWHK<8E>@$PVJ6QK2T<@;-XH2JL(<)JD7SES;BJ8:YWbC7NXB=C_JB9-<.4;8S8772Q1.6@4RQL^<+@XPTA^4SUQJB>E8GBHGV:aTIL0OLKNA-AS;-QXKEG`5>L,H%6[@(D[LTN/5C7dXZ9FRODSUc4:M8EA&>I$HIV&E<1G6-I#AX:HC/ENMcPKO=HHGTINP-K*F)T5:50X43.NX<6DL73dP50M@C96=_K6DE1VHX2YBN4P6)9LJB@.7a3H/V3=4]UGW(7331=Q465^TX23RU6+8V>KH8SIX+DbIK7_9Y70E&NR>V;1GBF0G=PZOZABS1R_AQ.)#'QZ9ZMQ3E8P-c8M4X(C(0608.7,6=AK;b3S:K0D5A=15(#$9#&V2d4M888_'1/E5E:T6'271'-%3]798^1G:U'X$^924O6]1&.[5.1N6F2c9@859F-,67'@0%6R%H6](38&/:.+_0]*dd_:`)_0_9`Q`Ea#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#D#4-N[`=F_(O#$JUW2Z12TT`4W0.4<AI@a;:BHC`=SCFCU@>@WM5G&G%O6;7A:H0ND:BBSL`@>AE>G=LCLAFA>=J7%;b6EE=L$@L<QCK@F//<'V#2C4QN766E)0&CC7X>';OD'K36L>ZDE@'B9ENB]B58P=WCE58ANLB<P>KM7CP<(AXBB8/EI>`5,Bc6O>^J3D#=*<_CcAZD)>WE8<;AIA7EdAGD>7]8T2NL.Y)3$O,Q:FA/2@82B@]B/C@I7FMF&FUC$9GF_DW=:M*@94dFD;S>CE=>><`Ed>VD9FADS@SF;4RFR7b5T2,-LEAHKI*>^:)GK:'La;,8[/B;MQHC0;3BLB82A@HGN>UA#EHKOCS:@ADA,C9:)M8B8HGA:7CGXD.JQ>]:HO_453UD.<TS7D=4]E*KE;14S;AFK2T;]6dBdE76TE#AO4=B'CaREMU5>2`UAN&7U1:A%@AAO7DM^@UKWC0AaBUBS<YMH>$AGEKNcFWGbBXG`DCB1>)BQBVL[KPD:A0ED4'@M4LB(BEF8BHD0EOD6@^E4ASBP8MBXH2B+9FA3<ED%D7<MD:BQA&>P@U7a@c;7@TB>E=;3<*IH<>E/:0B@FS>[D1C6>ACd<^A8E%A-C];H;LHGEb:0C&BD>4BMCAB^@$JSASE#BHC/HcJbBH4R;G9dCW<P;XP5A:B@@TF@B.=bB>CCBW@GF2A=@`BR;b=,C.CFAMA&A>CQETC1@=@7A#@V=<A$F4B6CWF@>ZDJD/CGA0F;DL@Q>+>EA'>)FGBXCcC1CLC$ACBNB8@@@=@V@.>IBKA4D+A.A7B1AR=7>SBGDNBMA4BUBBA>@'BPI5C.B,DBC=B0@TGRE$@OF@CdA1@`B8>Z@BBJBUCR@+C5;::9HcKdB$;aCbIFFW;)H_F0/V9BF)0^B5E.",
"CECb;V;[B<6-KCF1G-R^@CANIdJd/NE:J.A(=7>1>1BN9AI$9d7&EE-(AC>R1W9>G#>T=:>-NRB052E366D>;]@O>N;IGH<1H]ETKBCaDT>1C)C,J:8_F[>c=0M[FV@R@N8G>TLSBU5c3MB.F#32D&0#A:N91^G[1*@9A)H<5OF^E>DDEY>QI]@FJ$=$4$5dY+H=K>L5;U.N<5GCB59SA,81<X>K@.@C7&B2GODYBTB1IN33C9L,A6JGHaA47a>0>-I);#H)KS#FN2JZ7ZF(CRAZE1':H&:4DEE<@a92;+GT7_D>A8@+H&+(A6>TT]7QA>LHO(JYC*FbE9&'80JTDNJ3=D8.>HTMJ1MU@5M45NBS=]JJB_E8C-98KO:E2$B@:-=M0X;bFdD(BcB]EWF%@.:L3O8$]4034BC<K4PA/ED)I(I`DL=3FVBXA<A=@cED@.A4BX7U5=5dB&CHD*7#ELDM@,B,2_BS=G@J=`AaD'<Q=OMSA3;<<DG+F4CKP)CH3BQSG`EW;N@%E0BGD]IcCUCQF0F<ANEMAL93A9DZ7XBBQ'A&I1LH7/=2C4.EBDFK>]FKEUB-LD8(@4J[J>:[<cK,DEB=M2G+F640D`AEE3F@=0C[3$50CYJdMXQWH)0M48CU@_@ZFUC=C4@KCSC=CQA6>Y=[A`C(@7>W<^DL@UDPDS=+>ICSD-D&C.A,A)BPFcH<CBA0A4A<B;AQA3E:B5B$@&AU>5A;>(@bC^CdFUBAAaE1D#A'<'@TCEB(AZDDC-A.@LH#B*<IA-AFE1@+E1=%AGBW@[=bDdBRCL>7BLB#CNETA#D3BbAH@U@4EBA$AO@dDRCHB8Bb>A<$FIJb@H>L;S=9K4GWED;^=I>`@GI%B`DaEO<ECWJ-@SA.GTD=FKAKG*@bI;H1<UDYA#@3AS@J8^BEE@@)@'EOCbBGC9=DB(9>HCA2:-<_BF;:>J@BB&E8ARAR>E<,A0F[CQF5>Z=dAAE2E6ASDQFA@;A_@;D>BZD5A[G%DC<GMJ>R:)CD@LDGD,@0ALBW<I>a<aE)<Y<9@Z@`@NA%D/C2;%D37aPVMb8V;%AJE#HRDS:D>GFVFYBVB+BKB@C6CSAKC(C_@d>+B+9X=:AV>V>OBO>3E.C'>`Ad>;>5B,@NJ#CaC*F=B'EZC4B6D9C8EDAP=%A%AH>PB<AAC>D-HFCTA%BCB%A%=J>N@AB(BcAVCMBYA-E/AZBcAB@`D=D;@=>6A[AOBWB&EHCEB1CdB,CDA`DcBED3DLCZA,B1DA@3>CC]D&CAAXCJ=cFAE8FB<;>R:@J3LB;9D]<RM_=VBKE#BOAcD6BSD-D`Eb4$CL6;8bAM>0=4BL7RC:C7@`>G9$=NECE2N5CRE.DQF1D8A9F>D@B_CUC#9#=WD4=M=GC*C<E0CQDDB7C6>6@>BMB>E%LBH/@OC;D98GF-F:J`Db@PI:EP:DHJAbAEFEA5D$BJ>UD^D)EUA[CLBIAYC+B3BPD1@bA:>bD<EUE8A9C5E^F2>N@4>UL<5b@.Jd=3>#9)3HH7;A3VB3GGG,=FNC<C>bA;.K87O9APIF:cEXKWHMJ'>a3Y3>;_6=<,Ba>3>7P97ZB1IN<^8MHTJJ9>4;4AJC5NI#:JG7HOB^H'8MB)FC7'>5A-A%26E(9:HFEQH'BU4%4'3H@>GBEX=LD@@_CIH1@<SZI%>`S9H-8L:[N%H08`MKHK>$7X9I9P6YE5C`MI<dEP-;@3K1OIHW/1MRT<KN2_J1;K:#;7>42c;OH,E38`KB:AD]A4IFD+EdI%AIAJAdK6QCDPR#BADXCJ0[G1IKD4;UE,3+5WHVF$8GFZBWA[2<4<IM850(O#5ZFPB^D.@aEX>>96Y0@6FK>9E7I(DPH#Id/_;=HS3)K5AM+>8(N@E0CU8NJ#E%DCAO=XGU6.9+HRL85VHXIbJ*BG/=H#>YD4E.E9<QF]/`+#E-TUZT9XF,I7FS>K>:>HFEAND1B1C&CIC@BG@'EIA&C7>9AI@(>MA4B-C1@;C(B/AND[B-C<BPBJ@+AaD<@ZB>DCAZB>CR@dC-B@",
"@CC1>MDCJ(B2HbBO>TBSD0@CCCD4@=AV@WDa@HD7BBA'@#B,E<=YD6AEAHKKD';_CFB/G4A%GHBIB:A6BOASAaA5B6A[D5D%E0C*KQCFE8>FD%B_ALB4<JAMJ=E7<9EY>,>GATFX=_FU6Z@dA4FKC(FZC_0JK5RVC@>ICd0M=08XNa;HNMI)8BF4=35#9#>T30A<EP=-85HYESR/H8:&>%;RTN=`=/8,K&=ZLD>[=>GBLYF(=D82@YA'A<G6=D4MB9=UI*D<F:JT7[AM8-GH>IMC7K@UC7@IPI>B@RJ7C1@]EAD$8ZBc4FDZ8]G4>L6C@V<R8%A:H-D1AOEZ=MLdQZDG,/43H:R*JM3CG@CD;,BGEd9NF;D%B<7AGB@.B^BFA.M&H=E[<*F^FC@a;]@V=3DSJ]F$B%E)5#:%4CI$B^MJCN3RKE=,E>9O4O7=77<2C(A575Cc;'C#F(J4M)>(>NC$C]63D-=<D:CM@8AHBR3ZC-EVN$;FCcAZD&J';1I2J4AEKY;cDSCI0XCE@T<;=(B`<<:[9#E@B>DaF;DJPKC<SJK:6G9*8EF%F54[<QKN=$D5G.E3B&D&C`A:C#CS@SHbD_A4E-;&='A,<VF,BR=DDKC.D@FZE:C4@CD5H_=PC&A+CbCdBTB:B(@%EUD]A3@&;.A.A>B$>,C1EYB<F,=*>YA5Gc@PAN>EDRDAC3E'>0@GBVM*CYDVBJD.>SB*C(CYABA^>1BXA'A9CO@:AQB'@:BC>EC'BUF$@4@=COFaCXCc@)C=:'G=>KA8I0D.97>PJ+DS6;La*]G;@:GXGJBYA_=*DFA/DG7ODO.KBSB#J==*<MH<E+EC>.:U50A:I[C)>,D+01;RDS=#<V:*CcL#SbD+GHGXES;PGL@NBB@1C9E:=9D0>5H<<LA#@03QC7/6C^D@E58d9>FUA'=N5@A)A$<FB9:M:A@%H@B7<Z<6C5=@:#G7F;>=LYDNDVB$IH:#<GB6E.E>H.DLG7C0=HD`Bc5EL2X7<P7A.#P504:J9_I;BTD$GLE99DK$<-5PHG3cD+5aXR7RE7G#83H:9aFd9U:NFI84F&E/=(@SFH@+B&E_618[O2@%P4R[DJC]:A<X9+DHPZI_4)CHGBO)BH2Z;/9TAbA2H1@ZPA;'0RB%9TEN+CBMA.1[DQA6GEC;A>DaBR:6GPHKB9D)@KQ@;DDd7ZHc>25080A>>aGcDVE&PORAG3/Z1V01LIT,H;1&KE=:D#IAEVJ3FABH@R=+>]2]K.<TG]DCB9=.:8AaG=@3>5CV@X9G>+D_=WL.3GGH=^L$WI5GBZ=3:EB+<^;F/`7Q026^2M>`=cD8=/C)E,GMA7.=BSK/EPDAJ4<V>-IE;8P9O4NFI'@cAP=dBJSaB7CCH#:[=PE)AMK)D.1G>]G_>.<I9bB^<@<D,WEZE1HLAcD>KDDHU=KJ4N.S>8U)LL3$.4<bC)@OAM>ZD5EZC0D@E9@[A9F+@I@,H5E-C$@cD'A:G$Aa>CD9B*B*A.B&>E>C@W@FA;AE;G=GE]@TE_>4ANAGCKGQ@.Ed:a@EH=C5BHC:C`<=BHFFC7E'A*BR@JC$CJ@>FSB#H2@GCODN=IB0AaB7B$@bIR=,;,D+BUH;CYANBTBY>-B5>ED';;>>=DD@E==&C>DO;BC:9YO&KM9B>NHQGSCE<5;RFNGR$ADaDLI:GYD>CbJbA(D)D>>1@d[I=W;.J_Y:@9=T=+F.EW3[-)Gb>IVT)CBN<#>PK*=LE7D_6'Ad;>AINE:.8/;-I8C;J#BS/BC-FFC+>T;=BK7QA^LdCK+I=)C-B4H@80F8;&>S-PF6S#<.EGBXDLBY>DBSACKFC;5GE7DI@<HbIRC*O%F+FLD5H+F4GVF1@$E,4,@)C:E:HA;-H-5T4+T9<8;ABH/GDK7cBcFDE9=P,HN@>W8D;QG];P3L>A@C91-)MNDX8VJ0:#DN>2=^:'1_7/1A/.S1BUI*D,6J=OC'I;I3/RD&JYRZKaDKB>GOCF;`ELQ(=_<Z>DE)Ca:AH);`6(4DK693M`B(9:EW=V<RE)Ab",
"4dK9UIBKDHB*B9FI<Y>UQS>J>XE%:bHbO=BY<8@]FaA*=&@d.`B@NMM+<;WTNb=Y1S1d=6W9.P@F=),A>NBbC2IUC%7%HZ=18]EC<[A<:U=L;ML$<QC2AMIC:XAED'@/><GLC<6c<S9:EHK/6IF4CDGMCQK&DRHUC[G,;ZC3HbC7=`E$GY:5@%;>CV@DI8DQEXD'FZ6&;Z7HG&>Y6X<SA`20@CJ%72FVN4E:>J4-A04]==LHIZG4DEC8B$G_DAI/;:@JANCcO>CQTX:Z4cF#@8>:KcJ2>^5VC2CB80DAB2=QBEB/ATC6G`=&DG>W>BA#E%DKAcA0A1E$A>C[C5>#;WB>ALD0C3DN@#C8AdC<A_DI@^GPD&C2B%BCD]@2EHBLA3CN<XBRBQD>CCA9BHCbB-A.E2A=CGAOC;AXA9>+CTAFBc=ABOBXB/CE@MB)MWC5AZ@2C`CH@@F8DCA7HAD`BOBXD[AQAXCGD$CVDSCRE&85DQFbCVAJH8J<9_=*CX520J9_BQ55D%I:G0<=<>JJAI8Q9IF#KJ2QNT@QA%>BG4Fa;5;Q4,D(:KA$=%<*25F66.T<FOEG:F;.A6=LHJ:::<CDPa;2R-G+6DGT>I;:G,HH;2CO<;@#E3@<HZA)H/<#A::*;1=+2CE$B9L%@@=AD@A0MdHa;RI7GbF5=L;UJW9&EGG07$<IJ.Ha@aAcD[Ha9SG;+PFHR0N&<4K;QEHd6[1/8dD^GM'<DP5SC0EMC80QN27UK#T8BXBW922NG5STF>6EV4BYDJ9.>.H5@TI77d80EdIK4)K,CX2]Q&4*BXEV@aCC7Q:B8+A/GQ@[F`BD>]G3M=K,G68.I^E;I3FOECCI=/H);+,7;]E<A70BGU;]A(G+<]EKEPB@G2MO@JR=9U9,CTBA>5C>A$,/<;=#AB3YBJC9L:EAQ@-a*UIaP>4-3b:,K$V&4A9HC75BDY=NB[F'DKDC.;>W@SE@>4=O7&CY<&C<I9=_=6DPH]IMBODC>:D=8LU@HF5cLH>cC&FR<DD-B`I`7$C#:;A#DAI#J`CQ3^Ba;OEGAUMK95:KEbF5=2AaDN=[8&IKD[13AYA7;^G=J^0-G8A_IP=WT7D*F005CA@+CdBMBIK1>DD>C)LL[E9SEc99CaALCUC;5'@:HGK1>GI52X1)JHPY>DFIFPF@>TC7@OCTDDB@@QM=C'E'EM=-<OB)<aG,CS<N>'C;B.C3DBCc;SD'FR>_Dd=VCFGEBG@@=$>^FHBQ>2=0<DA;D4C'<,CYE/BCCY<H=,A<D'>/@YE3C>E#D6@]>.BU=bJ9A+@LDJKb>5@'EZA;CH>d>+C4;B@5B5B%BVDTA4FI=LE8A&H3>RACCDF&D6D%=_B:;7MVI3;&<A<H9XCbIOH>G9@<79E,B29PDDCQC&D$EGABD-AT9CE7HEC@G9C[@`BEDRCIC#>]@ZD$@)EU>ND]=BB9=<D@D7DRB2BX>BCFF4@=AI=]H9D4HQCP<;C#A1=TD5B$AQ=cA3=YD3@JD%A#E9=1@1;b=c@ZA3CEF)GHA.B3C1>^E]B$A_H%B*BCB/C-F_>`DSBI>L@TE1F^B@B@BOA<B.BP>4:]M2GN>`=)KbII8LC1;K:6AH@W>&ESE5ECE9J&FPT8F,A3>Y):0U5cHcBWH37X2#I];26:3CC;9.DZV^9`Jb64C4Q;D$>;@/61KW@&4b1QG[5XE]AXBLG=HZE0B)<^=[8FAF8@BKGWG)>3D;C6AO8>:QK;;CA;CaJ$:664EL@_G9AP@7E@60:_DYGTCVC_9BP38AH(;LH>E(89;OC=D#I3A<DLHdQ-K_2-2D4B/@L8ROI#:):RKQI3CUD7JKBPA%D.><FJDOC%BK3C9'@E@aB'DU=YC3BaCXB.B)F=EEGXCGC0AbAC@AFBB/>&GPFQFYB%=Y@I;G>$H0=0B+C%ELB]F^E5E+@7E#ALBc=GE(@RB,E<7cE2JGG1JHC)F]FTDTDDC>CFDCC8CVB&FaCdANFLC2@$>`=dFRBBBN@HE':>CUEXD%CGC@C%>$@*AZDYEFQ;7H:%F=A#",
"8-I%GI40;/9R>;D8E'<>/,9^QYIRA2>#44=G>-S7@N9QRHC6V3ISJ*GJ5.VcCMHTA#G>E(7%C8>N0^>G=bO0G;;,,b9)2MA#H8CRNCD<B6GD;KJ'M852F8H.GW@7CMC.>BM)5S<T8->O0&7Z@3AFBMB@='EcF,G-2TDQE>5=>D=5I7J,B`G,H^<CG0:_=-;GD;Cc<3DL,%1UE7Q<U5,23LD0N,UGFPMJA1A/D+/ZAGCTD6FIAM;%G=<M68FdGN=.:UAQ=NCbA$AJ@TBOAZD+<KIG;;@LBQIEM,D2BD>24PC6BE=0;06<8ZG/D(E6:0A9DTA7FQJ#F/60@FC/@1>[IWBOBEA1C2BRG-<5F5C)A[=E>H=^GNMJ9JJVR%CGAF41A4<L;9@HCcI>B%BWD]L7APH#DPEWC$C%ONB^QN7F6TH->$NZJF@d1&;:=-FH@X36;a<UA8GTGPI<3;3ZOQ21Dd9>CG5(KG7GI^E82ZEI=4AG4b<WSdK*ILLG:0@)Vc32C#>((:;(E(CHGNN0K7>8.18M.VE%B_G:ALEODDE7@QNQFWG=TEBPF_G+JM:3>3DNM%A15=159.>YFBFD<d@CF$F`5A5,EIC5A_@<;=H87`DD9#L;2:BJ>;G1E4BERIA$aUT(.<1+5#I(K>H`=41C=WE`;0BRA]F1B]@QB*BO@cC%A>@&F2MBGT@^;/EYE'=<@KALA@I$BdB&CT>O:WBH>GEHFHCVCP@DCQAF=9B9D^E96_C_>KBW>^C#@LD%A%FBFUC4BM=&CX;MB<AJADF9BKA^@^CX@+E8<ZB[D1<;D*F0B+EAF7C/E>A5B3>W>dEDC5BWA=C2@YD4@S<3@1EaA'FEIKC2K6G<=D:_@1D9L_>b6^ESC]>N>7GFB)F#CJDMCUB6>`G+@ZB0>]E=FDB>D7B4E4D7=>D;>YBYDFCKA$BOB)>^D$C+Eb@WD7BEA8=EC8B2CIBE@5A5F#A<DdC^B/BaB@;5BUEBA$C'>O>9A0EVDK@^DWB9A]A%@VB`B/HFD-C#Bc@+J,=-<9B#APB_B$>QB-BN@KCV>(D/=TB)DED8C[A_D$BO<RCM9cILOE:a=5A:D&G)=UDH4N:3G:80G`=,E;CB@)='>GF2GB<bK=2>.a@%>%A:>U@GJ*B;A%AW=bBJGFC`=VF0@b8/,d9KD;IcQF>EAIE,3ML-A1=b7PK7M7B;BbB6A#=SBI=VB@:PFDJ#DK>FAXD>84=]N+ABH+FE=9E->+<P>,@RHHCD9E@2ES@S@:;LBbH7F'>2BO@YBD<RDa4VEU8ZBGD#>CCT;AI#J3BT7%W1B(;;9:9B86B$/V6+<*K;AdE8H6<W7(JBA%9@K7U%Q+8LF4BZN/Ab@GFGAGC)9KAW:,</4`;C2DMBDMDHI#:HF7<>51BaJ,F32%AD9/;3E.GM30J<<<B7F]Q%G#>GB(/M=#JSE_GaJHGP<:DS>LB</P=SBIDc@]B,K7>Y>8JVBXL1DF@L@%=%C]4P>[H]/_:#8AL>9UFODAH0CWKXIUNKFQ>7.9IWT)HN-S9_:O88CE4@B-6EEWGRF7N5>YI7:1JYI=:Z.=5QK4G-HTBD:;G39M<Y8(CYR<:$MK=bGS6N*dQ*H4GNQF;%I&:D8Q:%E^5*6FCX9[G<CSEB@LC]R4EXAU3Q:HF*@EC6F<CZC<.G8`C44<C3A359Kd55C,I,=MIND^DLN#=SESO#BQCIO%>_9KFA91>;1/9_=NF[CKGTGGDRZQP92#1E5'+..2F+SXP,=_-IH'FTHV=$FWCXE4O1C.BZ4aLKG=F=;_DGA-K9CH988QBS7&E^K&D2H#:a:T<S4E9W0/JMESKZR;C)=1<%7JA0C4;:D.@1;JCS3'BY>BCOUdB3:;6$DcA2=W<BA=BM8X/T9I@P8CB[J#A=TD;,D'IC:GG;D3B0Tb@RBdK7A]E>KH/#;]AM8];c;.>PC/M1@]D,FJA[VPK+CL.6-^/M/Q:,O5Xa@TDFHSBNBO@OCSCHD;=P<9:3>UAa<3=_;1BS=#C'EB9d@=D(@CEDAJ>B='B-HZI#B]FW",
"@L=TC9@9>9D;BJAS=6AV:I@TA$@FE^BcKaC(BZ>dDb@J9@@3AN>RB&EUDLAP>;KSB[8_BVA0E-D<B`<^>YB:C==1F-D&CKDJBD<7B8II=]E)D0CR=3=*F)A'A5>XDRB[AcBU:=;XLUKV<M<>;=D+LbC]F`;D8F;CDVAPGUC%BNI->K:-E9>N>WH'D4B,F-CbES>;7=DEG;Ac=/B@BRF;:QM+:89(G5=GC@KC<RGN>BE[E<A==KADA^B(GLB66'@2>`C8BTJ>A,@'B:A#>19PB<=^A%=]>#8R=a@#8MB`K<A<C1ABG/:<L%CRDI<7B9@$B19VAJ91DaCJD&F)MAF>CI>DBaA)AFDX9U>VMdL.6_@QCQ:Z7=S:@175HTUX=0<@<6BMCCKc6aINAB@84L:[80BJ>2DAG-8Q38Da=@GGIaF<0;E6=;@=A(8QJ)=DF,G>(C@->BAd=I4F3Z>@KG>Y1[C-@c>^F40>@(6#AV=`=^>JFHA1F8<H7A3U:dLW:1AP9)S3E.87J%==H0;==>EQ9/8%C[1#BFHY=4=66`G=:5RSCQ>ND1IGDbCb9=@U6RRER(@V/M231dEAM6T3<b5ZH=6YA_3)E%D2CcL'9N)VDaCW;T1H4[@#MV=OC*F9BbEIAA>V=L@<F]E;P&ICGR;*-Q5TBOFP<6C)>BCHI4GQK=B&>$>4BHB)=`D]>GH2JJL.D]@[CTM6I2H&AD>OGJ6Z@,.$B>@`:L71IUE-B+G:<`E.E_C2CHA#CMKTOY>UGB1bEFAV=02<CYATBB:@@E@3ACBEXX<X5G<==V7.9QJ>MN=aB:9NB<S+C-AC@<F^G#SM/[E46^FX=MF:7BMT6HEOG/:2,CDI:NR[V)EM9)AX7WM<B93dC`9aA*HH=TG*@Z>`8/<`2E=+D>>_@_D);RJ/<L8/C5>G51=X=TG%B0BKENC35,;J<$K58XA)CDRML-96H0AHEN<DB@E5B%:BCb20FXNN>WE`;CDd;NOJIJ>@C<I9BDBABFD^@6L,KQC3,06Q0J5JP1Y_3VA8H&>T=:>NAGIHI,8R<59$@MED6T:O;5H`9>>7L+<E9WB7C=EFE&E47d=8LaT)GdK$D0;>FE8@=OMIFL>]4I=38468=15<KWGTQ#HK>dH6E;>$478RCI9_DVK`F0@GJEU89^/S9X>:F8GNC%4Y<]C/Q17OR)EABSAIE.5L='QP7;D1F:GE;A8/DV2_;A=G@<GQ@&C;/-@TMEM^A:/21DJ,S7M<:,CCCAN:A'>2FUC-CdAHN/=a@;A4IJE%=*COI)D'Ka=J4^DCGV@6;>DK<P@-@RH8FJBT<^9YBB0X8/BI>G>:KKBEA0D]<T2)9UC)H_>JDU9HE%<IIOK6CI>ECOAaAHC[IS=GI6FPEENM=E>8F@6S=KJ6I>0H+WCJG]DSCRF4HaF;-QB2:4A[E+9>1A=dFdASD'A$>aB-:Y:K4,FMX/QaK&;94Q:^817T<U;/AO@VEFC;CQCH--@@@)8,D.1DN<GI;E5+G]RbE'E6L0S8R3:;=E:dTV>=8@BY>:>CB;DM>@A#LYCR8VCB:.3%:0AKB3IJA+E5<cB=@=IYR_;C=71LDG=2A(>3:V.%=`D,>RE,Cd9$B0SKCWC$@LD+B-A8D:<IE+<P=*@7EU3*DDEA;KGGA::L8YCUBKDI@TCb9;8'3HM/W;2F<OO/RZ9a:XA$Da>>E=C6D+BHA1@YADG%E>>AF)8.92@XA.A6@7AdE'AVA-@S@GB>FJBNC$CGC,=^;(=NB,G.I=A.E8Bd8ZE>C5=`=OFVF(C,D,A[@%@+AP>$A+>ECFE_D,ANA-BG@4>`JADCE8CYA@Fd>`@bA4@EE[AV=>A=CQ@6@UA&CMFTC3C8B$B+A_A#E@<5BV>IB<CLA<B3<:HAH0B7;MN8<NB&@`;Z9@>OH3CWA3@%D2C%BEA]=[A2=#8AAE9(@=CH=W:/B=CCE$D]>bFRC4;P@.:(K7C:=(E$=#AcC7>:@NF4EC=^;%BaA]=;B@B&CGD@F2E%>0FFE8AHC1=&BA:RAAB@B8Cc@';E@EB7",
"B%C-DX>0A+A*ABCI@DFPFWC%E4B.AKBDA*DXF.<OH(D'E$C8DX>4=`D5B/E(@WD)<N98B(H-LI<_9'JJOd;<D+Ab;ZA8B=DIC^CPB2@J@TE:BS>7B+C+DZA4E.AOCUC8@ZCO@S@b@8C'CdB8A;AR>7BFD(B/CGAQC<@2C*BaD8DFA%@_DPC,F3C=ASCGA->YCTEJA1A]B0=IBEA;B6BTDEAWAJ@]@]BN=UEbC7CbAdBBF%AF@GANB)CXA]B)AYB<C#C.A0CB@1AOD^BY@NBICDBNA^C4@1G)J7=1=Z@OHIJH:V==AGC[HbC[D1@ZC5CVCH>V@9=[@$C9;3=N<WB[@8B.Bd=^DMDW=DE/C4@C>:A1HFE2C]E5>_D.C;CCC%E<A[B6@CBa>LD2DLDNE9B`HXBQC5B/DaB+9TAI@_AQAYEUCVAYA=FcDV:9D-C&FTC'AU=>A5C%@AB%I)C%D`B:B_AYAZGMD;D,EQCC@*@#H+C.BD@ME.B0B+BK=::DIWKE>*E7;=BLG`B<CP2<F'15D>DOAdC`DP:J.HHSN;4C<X@QC39F4Y=A=2=IHRE49IQB;>E`@3PI81<;6cA2J^E5E%CSET85@_NP8*LE29>b<&C/HWHD6/E_L#<X>LGa9,GD>1EBJY;JBNAd1[@SXDE%`K:ODMG(:>NYCK@7A@E[GTF09NHFB*8%7IHBHH84>+CG4(D3JL;7>=BNH'FLJ)E#JAM1FE;I-,Z]NY:+/#3aBNB';`AZ@#K&BZD6E-@IA-I4>.>FJdP#J<A9C]DIK7>)>>CTBbBXC2BY@H@^;A>a=)JKDPD;D)=VAX@.;(>aDBDN8a>+9)@R@'C$;@EK=2>;CAH;D-<MB*:H=PCaC$B^GdFa<-DA;LEb;[<QF8EKC-ABGTAV=;DIE&F>D3AaBJARAR>9>dE9=E@=9d@W>GD$@NCR<YD9F4MOC#7'>.DRKNC'7GAFL[<#G`DPGCC+IOC&@C=,G;;2E$A87*6'AA>8DRE^DE=#A(B9BG1/AaGUE)P8<b=6=*JNH%F%B/8Y<X>MGD0^8:*1:D1)B.AaA]Bc>)CSD)HVDQ57BQEB>;DTHX=4BEAP<@PBFIB(>OAQM*@NBGO.G3E,DHCcF^AKAdKAB9A^:<7R>+A^B*A[@a>09$C@GFFKAMA@G6BAS.@35W:<@%V=7,7(;2A_D[>^@HQFBZ:=DVDbE7AVK<:/<L<Y=QGJ3[6TKQ@*EQ1:9$D[AW=d;>B0<`>B<WCN@c8P@ZHKCC<d3;H8=@;XL68d4PM7=QF-.8C`BWG-@8J3FV89F-I%>%EPDa<)C5DIDZ>-IR@5A>KO:&7$C$5ECV@=CDC6IXDJG,68A@CbE,>V@0@ZCTAGMXA87BAS=TE4EJEEA9BR898P1>O^T+OZOD6.7E;Y>%A2I,E6CHA)EcBLB5CPB)B$BZBZB6<C@UBBA.BdCVA'C>BPERFIEDC6B$CNF_B@BTB&B$BMB;A6BWC.CED<C%ACAPC;AP=3A1BKF/BRFSB+C$A^ELCDCF>QBYD$BbCTA:AMD]DXF+CQD2A]D$C:C7C_BDAI@GC,DZ@bBJD$DFA1@AAOBVB]AVB/Cc@IC`B_BYA_AOB,@V@-@>DGH+I+<#@+G6>=#$F^J6Ab:#:;K]D5B(BH08AHJ>Jc>S1R7.79B]KTF06+P.DVMBCO41J*:(NF:R;$D6FY=bQ*B'2@8:D3FIJ^Q-AL3-D,C*7b@Z=HL+=YKcPd=dE*LX>Q>P;dBE7_CJFR5JL;ET=[M/HA/7-&Ed5;BBCL:$G=CDC=DWGZBWK^HR7H9WMLG#C-D;CWC`3@BaA$BHCb90EF2F0DAMM1PXNV.M+.I3Q(DHBVCXBIC@@8D&CBB5ARB7>2CFC]A&AOA[BYA`D-BUALD*BOCOBNB-D.A]D_@'D<B0BXBQD&AVB7A1E%B<B6CB@X@AC<CYDBA`BPAJC&C_GOC,A'C5DFBOCPD:A]B&D'A:CRD-@1CGCQB<>5C9CKBZDK>ID`H#BID*AEBPCWA]A6CHB=DJBbE&BLCDC6CZBZCOC#DEC9E]<8",
">@HMB'EICJ>b=GEVBV6M@dY:GcDJL,D.>-7]K&@c@)=MF1@[:MH8D:D2Hd;d:%BKBCA[C,G7D;G-3^H43dCQ<1GG><0DM+F4E'7X;#6,1J8SEG3$=OD>EBD5J<E5M)4EC(J.D36aG18/=[HF8:G*GMC8EDF2E+A8H/HTB7DbDc;6<`AHL$N+CY@;7XHM9A7KA+@X=Z/`/<>8E+G-EBB/KLBaIVH'6P17J9N^D'4^1bK,A8B);]D(Ca=PCAD'BPA5FS=&B,AG;0@dD)DHA<AD>KD;FTD2BX>9=GB->#BDF'DE@@F4=XCRC[D[A7G-D/AP@MA-C9>_E&C;C1D;>CCEB.ERCFA/=GDL@S@TCAANDG@&AZBTBD=2B0B,D.<#B*B^A[AQ>5B2QSCMBID8C4C;@SFVF,@3I$DL>F@<D7@PBFC5C3D#B.D#=M7;FJM:B3B]CEHB@T=>L85-;II[D[5<D(D@H,;cL$@M3>.WD*EA8G@:L,4SHU6R8QDb@TCU1'>$0+2c9NL64U4D.%MWGGNM7>J7;@=<KA9,BKK0JJSY>.ES8LD'<aB@DPB$FBDO>EB4>>BGD5D_GR3%W*@IAQT#7^<4</0DC+H#>VGHG8G%RB3*H.D.D/E(E/9(AXE%MLG>HJBS:TAHA@DO9+B*)),5EXSHX]WOUQFR*U(;C6>/=EH:CTFGCYD2BJ>X@9GVCPBTCdI@=JC2>1G5B4@0A6A9@WG[F^DTC<F:8U>97$AO<+H^A6D<J$A$B,CB;Y@P<&>MFTC$=^C8>.BXG=ATE(>^AECBD7>)DJ<2>dEI=7=OC]I+B]C;BKB]CAF2B7BK@+DV>2B@DbF'BN>X;'G2DW:_@ABI@@>T;]A`C1GHCACWF^C&G`I6;c8c@-AE<T9d>_O=",
};
/* clang-format on */

#endif


/* A weight is two digits in base 64, counted from '#' and leaving out the question mark, which could start a
 * trigraph, and the backslash. 2048 stands for zero, and each tensor has a step of its own. */
#define RBMVI_BUILTIN_ZERO 2048

static int rbmvi_builtin_digit(char c) { return c - '#' - (c > '?') - (c > '\\'); }

RBMV_API rbmv_status rbmv_pursuit_builtin(rbmv_context *context, rbmv_pursuit **model) {
    rbmv_pursuit_desc desc = rbmv_pursuit_defaults();
    const char *const *line = rbmvi_builtin_weights, *digits = *line;
    rbmvi_manifest manifest;
    RBMVI_REQUIRE_OUT(context, model);
    for (int i = 0; i < RBMVI_COUNT(rbmvi_builtin_settings); i++)
        RBMVI_TRY(rbmv_pursuit_set(context, &desc, rbmvi_builtin_settings[i][0], rbmvi_builtin_settings[i][1]));
    RBMVI_TRY(rbmvi_pursuit_blank(context, &desc, model));
    rbmvi_pursuit_manifest(*model, &manifest);
    for (int t = 0; t < RBMVI_COUNT(rbmvi_builtin_steps); t++) {
        const rbmv_matrix values = manifest.tensors[t].values;
        for (int r = 0; r < values.rows; r++) {
            for (int c = 0; c < values.columns; c++, digits += 2) {
                int level;
                digits = *digits ? digits : *++line;
                level = 64 * rbmvi_builtin_digit(digits[0]) + rbmvi_builtin_digit(digits[1]);
                rbmvi_row(values, r)[c] = rbmvi_builtin_steps[t] * (float)(level - RBMVI_BUILTIN_ZERO);
            }
        }
    }
    return RBMV_OK;
}

#endif


/* A tracker that learns takes its scenes from this many pixels a side round its gaze. */
#define RBMVI_STUDY_SIDE 96

struct rbmv_tracker {
    rbmv_context *context;
    rbmv_tracker_desc desc; /* `model` is never null */
    rbmv_pursuit *builtin;  /* null if the caller gave a model */
    rbmvi_teacher *teacher; /* null unless it learns */
    rbmvi_shot study;       /* this cycle's frames */
    float *before, *after;
    int width, height; /* of the frames; 0 until it has started */
    rbmv_box box;
    rbmvi_offset gaze, moved, saccade;
    int age; /* of the cycle, in frames */
    rbmvi_appearance appearance;
};

static void rbmvi_tracker_layout(void *object, rbmvi_block *block) {
    rbmv_tracker *tracker = (rbmv_tracker *)object;
    const rbmv_pursuit_desc *desc = &tracker->desc.model->desc;
    tracker->before = rbmvi_look_take(block, desc);
    tracker->after = rbmvi_look_take(block, desc);
    tracker->study.width = tracker->study.height = RBMVI_STUDY_SIDE;
    tracker->study.count = tracker->teacher ? rbmvi_cycle(desc) + 1 : 0;
    for (int i = 0; i < tracker->study.count; i++)
        tracker->study.frames[i] = (unsigned char *)rbmvi_block_take(block, RBMVI_STUDY_SIDE, RBMVI_STUDY_SIDE);
}

static void rbmvi_tracker_release_parts(rbmv_tracker *tracker) {
    rbmvi_release(tracker->context, tracker->teacher);
    rbmv_pursuit_destroy(tracker->builtin);
}

RBMV_API rbmv_tracker_desc rbmv_tracker_defaults(void) {
    rbmv_tracker_desc desc = {NULL, 0, 0.1f, 0};
    return desc;
}

static void rbmvi_tracker_forget(rbmv_tracker *tracker) {
    const rbmvi_reel reel = {&tracker->study, 1};
    if (tracker->teacher)
        rbmvi_teacher_start(tracker->teacher, tracker->desc.model, reel, tracker->desc.seed);
}

RBMV_API rbmv_status rbmv_tracker_create(rbmv_context *context, const rbmv_tracker_desc *desc, rbmv_tracker **tracker) {
    static const rbmvi_setting settings[] = {RBMVI_WHOLE(rbmv_tracker_desc, samples, 0, 1e6),
                                             RBMVI_REAL(rbmv_tracker_desc, plasticity, 0, 1), RBMVI_LAST_SETTING};
    rbmv_tracker plan;
    RBMVI_REQUIRE_OUT(context, tracker);
    RBMVI_CLEAR(plan);
    plan.context = context;
    plan.desc = desc ? *desc : rbmv_tracker_defaults();
    RBMVI_TRY(rbmvi_settings_check(context, settings, &plan.desc));
    if (!plan.desc.model) {
        RBMVI_TRY(rbmv_pursuit_builtin(context, &plan.builtin));
        plan.desc.model = plan.builtin;
    }
    if (plan.desc.samples)
        plan.teacher = rbmvi_teacher_create(context, &plan.desc.model->desc);
    if (plan.teacher || !plan.desc.samples)
        *tracker = (rbmv_tracker *)rbmvi_object_create(context, rbmvi_tracker_layout, &plan, sizeof plan);
    if (!*tracker) {
        rbmvi_tracker_release_parts(&plan);
        return RBMV_ERROR_MEMORY;
    }
    rbmvi_tracker_forget(*tracker);
    return RBMV_OK;
}

RBMV_API const rbmv_pursuit *rbmv_tracker_get_model(const rbmv_tracker *tracker) {
    return !tracker ? NULL : tracker->teacher ? &tracker->teacher->model : tracker->desc.model;
}

RBMV_API void rbmv_tracker_destroy(rbmv_tracker *tracker) {
    if (!tracker)
        return;
    rbmvi_tracker_release_parts(tracker);
    rbmvi_release(tracker->context, tracker);
}

/* Checks every pixel that this frame's work may read, so that a frame which is refused changes nothing. */
static rbmv_status rbmvi_tracker_admit(const rbmv_tracker *tracker, const rbmv_image *frame, rbmvi_offset gaze) {
    const int side = RBMVI_STUDY_SIDE + 2 * RBMVI_MAX_RANGE;
    float row[RBMVI_STUDY_SIDE + 2 * RBMVI_MAX_RANGE];
    for (int y = gaze.y - side / 2; rbmvi_layouts[frame->format].sample_size == 4 && y < gaze.y + side / 2; y++)
        if (!rbmvi_window_read(frame, gaze.x - side / 2, y, side, 1, row))
            return rbmvi_pixels_not_finite(tracker->context, rbmvi_clamp(y, 0, frame->height - 1));
    return RBMV_OK;
}

static void rbmvi_tracker_look(const rbmv_tracker *tracker, const rbmv_image *frame, int side, float *pixels) {
    rbmvi_window_read(frame, tracker->gaze.x - side / 2, tracker->gaze.y - side / 2, side, side, pixels);
}

/* Keeps what lies round the gaze, to learn from when the cycle ends. */
static void rbmvi_tracker_record(const rbmv_tracker *tracker, const rbmv_image *frame) {
    float *pixels = (float *)(void *)tracker->context->workers->spare.base;
    if (!tracker->teacher)
        return;
    rbmvi_tracker_look(tracker, frame, RBMVI_STUDY_SIDE, pixels);
    for (int i = 0; i < RBMVI_STUDY_SIDE * RBMVI_STUDY_SIDE; i++)
        tracker->study.frames[tracker->age][i] = (unsigned char)rbmvi_clampf(pixels[i] + 0.5f, 0, 255);
}

static void rbmvi_tracker_begin_cycle(rbmv_tracker *tracker, const rbmv_image *frame) {
    tracker->age = 0;
    rbmvi_tracker_look(tracker, frame, rbmvi_look_side(&tracker->desc.model->desc), tracker->before);
    rbmvi_tracker_record(tracker, frame);
}

/* The middle of the part of [start, start + size) that lies in [0, length). */
static int rbmvi_visible_middle(float start, float size, int length) {
    return (int)floorf((rbmvi_clampf(start, 0, (float)length) + rbmvi_clampf(start + size, 0, (float)length)) / 2 +
                       0.5f);
}

RBMV_API rbmv_status rbmv_tracker_start(rbmv_tracker *tracker, rbmv_image frame, rbmv_box box) {
    const rbmvi_offset none = {0, 0};
    rbmvi_offset gaze;
    if (!tracker)
        return RBMV_ERROR_ARGUMENT;
    RBMVI_TRY(rbmvi_image_check(tracker->context, "frame", &frame));
    RBMVI_TRY(rbmvi_box_check(tracker->context, box));
    if (box.x >= (float)frame.width || box.y >= (float)frame.height || box.x + box.width <= 0 ||
        box.y + box.height <= 0)
        return RBMVI_FAIL(tracker->context, RBMV_ERROR_ARGUMENT, "the box %g,%g,%g,%g lies outside the %dx%d frame",
                          (double)box.x, (double)box.y, (double)box.width, (double)box.height, frame.width,
                          frame.height);
    gaze.x = rbmvi_visible_middle(box.x, box.width, frame.width);
    gaze.y = rbmvi_visible_middle(box.y, box.height, frame.height);
    RBMVI_TRY(rbmvi_tracker_admit(tracker, &frame, gaze));
    tracker->width = frame.width;
    tracker->height = frame.height;
    tracker->box = box;
    tracker->gaze = gaze;
    tracker->moved = tracker->saccade = none;
    rbmvi_tracker_forget(tracker);
    rbmvi_tracker_begin_cycle(tracker, &frame);
    rbmvi_appearance_start(tracker->context->workers->kernels, &tracker->appearance, &frame, gaze);
    return RBMV_OK;
}

/* A window that has not changed, or that shows nothing in either look, calls for no saccade. */
static void rbmvi_tracker_decide(rbmv_tracker *tracker, const rbmv_image *frame) {
    const rbmvi_worker *worker = tracker->context->workers;
    const rbmv_pursuit *model = rbmv_tracker_get_model(tracker);
    const int side = rbmvi_look_side(&model->desc), count = side * side;
    const rbmvi_offset none = {0, 0};
    rbmvi_tracker_look(tracker, frame, side, tracker->after);
    if (memcmp(tracker->before, tracker->after, (size_t)count * sizeof(float)) == 0 ||
        rbmvi_spread_of(worker->kernels, tracker->before, count).variance < 0.01f ||
        rbmvi_spread_of(worker->kernels, tracker->after, count).variance < 0.01f)
        tracker->saccade = none;
    else
        tracker->saccade = rbmvi_gaze_choose(worker, model, tracker->before, tracker->after);
}

/* The gaze stops at the frame's edge, and the box with it. */
static void rbmvi_tracker_jump(rbmv_tracker *tracker) {
    const rbmvi_offset from = tracker->gaze;
    tracker->gaze.x = rbmvi_clamp(from.x + tracker->saccade.x, 0, tracker->width);
    tracker->gaze.y = rbmvi_clamp(from.y + tracker->saccade.y, 0, tracker->height);
    tracker->moved.x += tracker->gaze.x - from.x;
    tracker->moved.y += tracker->gaze.y - from.y;
}

static rbmv_status rbmvi_tracker_advance(rbmv_tracker *tracker, const rbmv_image *frame) {
    const rbmv_pursuit_desc *desc = &tracker->desc.model->desc;
    const rbmvi_course course = {tracker->desc.samples, tracker->desc.plasticity, tracker->desc.plasticity, 0, NULL};
    rbmv_status status = RBMV_OK;
    if (++tracker->age == desc->motion_delay)
        rbmvi_tracker_decide(tracker, frame);
    rbmvi_tracker_record(tracker, frame);
    if (tracker->age < rbmvi_cycle(desc))
        return RBMV_OK;
    if (tracker->teacher && !tracker->appearance.blank)
        status = rbmvi_course_run(tracker->teacher, &course);
    rbmvi_tracker_jump(tracker);
    rbmvi_tracker_begin_cycle(tracker, frame);
    return status;
}

RBMV_API rbmv_status rbmv_tracker_update(rbmv_tracker *tracker, rbmv_image frame, rbmv_target *target) {
    rbmvi_float_mode mode;
    rbmv_status status;
    if (!tracker)
        return RBMV_ERROR_ARGUMENT;
    RBMVI_REQUIRE(tracker->context, target);
    if (!tracker->width)
        return RBMVI_FAIL(tracker->context, RBMV_ERROR_ARGUMENT, "the tracker has no target: call rbmv_tracker_start");
    RBMVI_TRY(rbmvi_image_check(tracker->context, "frame", &frame));
    if (frame.width != tracker->width || frame.height != tracker->height)
        return RBMVI_FAIL(tracker->context, RBMV_ERROR_ARGUMENT, "the frame is %dx%d, but tracking started at %dx%d",
                          frame.width, frame.height, tracker->width, tracker->height);
    RBMVI_TRY(rbmvi_tracker_admit(tracker, &frame, tracker->gaze));
    mode = rbmvi_denormals_flush();
    status = rbmvi_tracker_advance(tracker, &frame);
    target->confidence = 0;
    if (tracker->gaze.x % frame.width && tracker->gaze.y % frame.height) /* a gaze on the edge has seen it leave */
        target->confidence =
            rbmvi_appearance_judge(tracker->context->workers->kernels, &tracker->appearance, &frame, tracker->gaze);
    rbmvi_denormals_restore(mode);
    target->lost = target->confidence < RBMVI_LOST_BELOW;
    target->box = tracker->box;
    target->box.x += (float)tracker->moved.x;
    target->box.y += (float)tracker->moved.y;
    return status;
}

#endif


#endif

/* The parts that define this layer's public calls. */
#ifndef RBMVI_RETINA_PARTS_H
#define RBMVI_RETINA_PARTS_H

/* A retina as a model file: its settings, and its nodes' centres in pixels. */
#ifndef RBMVI_RETINA_FILE_H
#define RBMVI_RETINA_FILE_H

/* Making a retina: its settings, and the scaling of a tessellation to pixels. */
#ifndef RBMVI_RETINA_RETINA_H
#define RBMVI_RETINA_RETINA_H

/* A mosaic: Gaussian fields, filed twice over so that they are quick to sample with and quick to draw. */
#ifndef RBMVI_RETINA_MOSAIC_H
#define RBMVI_RETINA_MOSAIC_H

/* The retina's kernels and their contracts.
 *
 * No weight is stored. A Gaussian is separable, so a node of side w has only 2w distinct factors, and one vector works
 * them out for many nodes at once in less time than memory would take to deliver them. That also makes a fixation
 * between pixels exact and free. */
#ifndef RBMVI_RETINA_KERNELS_H
#define RBMVI_RETINA_KERNELS_H


#define RBMVI_BUNDLE 16
#define RBMVI_LEAST_DEVIATION 0.25f /* a narrower Gaussian could fall between the pixels */
#define RBMVI_SWATH 48              /* a wider window is sampled in squares of this side */
#define RBMVI_SWATH_STRIDE (4 * RBMVI_SWATH + RBMVI_MAX_LANES)
#define RBMVI_GATHER_FLOATS (RBMVI_MAX_LANES + RBMVI_BUNDLE * (RBMVI_SWATH_STRIDE + 6 * RBMVI_SWATH))
#define RBMVI_PANE 96 /* pictures are drawn in squares of this side */
#define RBMVI_PANE_STRIDE (4 * RBMVI_PANE)

/* Nodes that are worked on together. Here and below, an array of two is x and then y. */
typedef struct rbmvi_bundle {
    float centre[2][RBMVI_BUNDLE], spacing[RBMVI_BUNDLE], window[RBMVI_BUNDLE];
    int node[RBMVI_BUNDLE];
    int count;  /* the places after these have a window of 0 */
    int widest; /* of the windows */
} rbmvi_bundle;

/* Where nodes look, and through what. Kernels count pixels from `anchor`, so that floats keep their fractions. */
typedef struct rbmvi_pose {
    int anchor[2];   /* a multiple of every chroma block's side */
    float offset[2]; /* from there to the fixation: at least 0, and at most 4 */
    float spread;    /* deviation over spacing; or 0 for a box whose side is the spacing */
    int widening;    /* multiplies every window */
} rbmvi_pose;

/* Channels of an image that lie side by side, and so are summed down their columns together. */
typedef struct rbmvi_weave {
    const unsigned char *samples;
    ptrdiff_t stride;
    int size, step; /* bytes a sample, and samples from one of a channel's to its next */
    int length;     /* samples a row */
    int shift[2];   /* a channel has one sample for 2^shift pixels */
    int first, end; /* its channels */
} rbmvi_weave;

/* An image as it lies in memory. Means are taken of its raw samples and turned into colours afterwards, which comes to
 * the same because both steps are linear. */
typedef struct rbmvi_sight {
    rbmvi_pose pose;
    int size[2];
    rbmvi_weave weaves[3];
    int weave_count;
    int offsets[3];  /* of each raw channel within its weave's step */
    int channels;    /* of the result */
    float mix[3][4]; /* result c is mix[c] times the three raw means and a 1 */
} rbmvi_sight;

/* Rows of bytes or floats to draw on: sample = gain value + offset. */
typedef struct rbmvi_canvas {
    unsigned char *first[3]; /* each channel's first sample */
    ptrdiff_t stride, step;  /* in bytes */
    int size, channels;
    float gain, offset;
} rbmvi_canvas;

/* Stores `count` pixels at (x, y). Each sample is a byte's value or a float's bits. */
static void rbmvi_canvas_write(const rbmvi_canvas *canvas, int x, int y, uint32_t samples[3][RBMVI_PANE], int count) {
    const ptrdiff_t step = canvas->step, start = y * canvas->stride + x * step;
    const int green = canvas->channels / 2, blue = canvas->channels - 1; /* grey is stored three times over */
    unsigned char *r = canvas->first[0] + start, *g = canvas->first[green] + start, *b = canvas->first[blue] + start;
    if (canvas->size == 1)
        for (int i = 0; i < count; i++) {
            r[i * step] = (unsigned char)samples[0][i];
            g[i * step] = (unsigned char)samples[green][i];
            b[i * step] = (unsigned char)samples[blue][i];
        }
    else
        for (int i = 0; i < count; i++) {
            memcpy(r + i * step, &samples[0][i], sizeof(float));
            memcpy(g + i * step, &samples[green][i], sizeof(float));
            memcpy(b + i * step, &samples[blue][i], sizeof(float));
        }
}

typedef struct rbmvi_retina_kernels {
    int lanes;
    /* means[c] is each node's weighted mean of the pixels inside the image, or 0 if there are none, and means[3] is the
     * sum of those weights. Every weave's length is at least `lanes`. `room` is RBMVI_GATHER_FLOATS. */
    void (*gather)(const rbmvi_sight *sight, const rbmvi_bundle *bundle, float means[4][RBMVI_BUNDLE], float *room);
    /* Adds (red, green, blue, 1) times each node's weights to the pixels from `from` up to `to`, which a pane holds as
     * four floats each. `room` is RBMVI_PANE * RBMVI_BUNDLE floats. */
    void (*splat)(const rbmvi_pose *pose, const rbmvi_bundle *bundle, float colours[3][RBMVI_BUNDLE], const int from[2],
                  const int to[2], float *pane, float *room);
    /* Divides a row of a pane by its weights, and draws `count` pixels of it at (x, y). */
    void (*develop)(const float *row, int count, const rbmvi_canvas *canvas, int x, int y);
} rbmvi_retina_kernels;

/* One axis of a bundle. Pixel p lies p - centre from a node, which weighs it if low <= p < high. */
typedef struct rbmvi_extent {
    float centre[RBMVI_BUNDLE], low[RBMVI_BUNDLE], high[RBMVI_BUNDLE];
} rbmvi_extent;

#endif


#define RBMVI_NODE_BITS 22
#define RBMVI_MAX_NODES (1 << RBMVI_NODE_BITS)
#define RBMVI_MAX_FIELD 32768

typedef struct rbmvi_mosaic {
    int count;
    float spread;
    double taps;
    rbmv_node *nodes;
    /* For sampling: by window, so that a bundle's loops are all one length, and then by place. */
    int bundle_count;
    rbmvi_bundle *bundles;
    /* For drawing: the nodes that may touch each pane. Pane (0, 0) begins at a pose's anchor. */
    int first_pane[2], panes[2];
    size_t member_count;
    size_t *starts;
    int *members;
} rbmvi_mosaic;

static void rbmvi_mosaic_layout(void *object, rbmvi_block *block) {
    rbmvi_mosaic *mosaic = (rbmvi_mosaic *)object;
    const size_t panes = (size_t)mosaic->panes[0] * (size_t)mosaic->panes[1];
    mosaic->nodes = (rbmv_node *)rbmvi_block_take(block, (size_t)mosaic->count, sizeof(rbmv_node));
    mosaic->bundles = (rbmvi_bundle *)rbmvi_block_take(block, (size_t)mosaic->bundle_count, sizeof(rbmvi_bundle));
    mosaic->starts = (size_t *)rbmvi_block_take(block, panes + 1, sizeof(size_t));
    mosaic->members = (int *)rbmvi_block_take(block, mosaic->member_count, sizeof(int));
}

static int rbmvi_pane_of(float pixel) { return (int)floorf(pixel / RBMVI_PANE); }

/* The first and last panes that a node touches at any offset that a pose can have. */
static void rbmvi_node_panes(const rbmv_node *node, int first[2], int last[2]) {
    const float centre[2] = {node->centre.x, node->centre.y}, half = 0.5f * (float)node->window;
    for (int a = 0; a < 2; a++) {
        first[a] = rbmvi_pane_of(centre[a] - half);
        last[a] = rbmvi_pane_of(centre[a] + half + 4);
    }
}

static void rbmvi_bundle_add(rbmvi_bundle *bundle, const rbmv_node *node, int index) {
    const int n = bundle->count++;
    bundle->centre[0][n] = node->centre.x;
    bundle->centre[1][n] = node->centre.y;
    bundle->spacing[n] = node->spacing;
    bundle->window[n] = (float)node->window;
    bundle->node[n] = index;
    bundle->widest = rbmvi_max(bundle->widest, node->window);
}

static int rbmvi_greater_key(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* The window, a band of 32 rows, a column of 2 pixels and the index. */
static uint64_t rbmvi_node_key(const rbmv_node *node, int index) {
    const uint64_t band = (uint64_t)(node->centre.y + RBMVI_MAX_FIELD) / 32 % 2048;
    const uint64_t column = (uint64_t)(node->centre.x + RBMVI_MAX_FIELD) / 2 % 32768;
    return (((uint64_t)node->window << 11 | band) << 15 | column) << RBMVI_NODE_BITS | (uint64_t)index;
}

/* A counting sort, which runs twice: to count each pane's members, and to list them from the pane's end backwards. */
static void rbmvi_mosaic_enrol(rbmvi_mosaic *mosaic, int listing) {
    for (int i = mosaic->count; i--;) {
        const int index = mosaic->bundles[i / RBMVI_BUNDLE].node[i % RBMVI_BUNDLE];
        int first[2], last[2];
        rbmvi_node_panes(&mosaic->nodes[index], first, last);
        for (int y = first[1] - mosaic->first_pane[1]; y <= last[1] - mosaic->first_pane[1]; y++)
            for (int x = first[0] - mosaic->first_pane[0]; x <= last[0] - mosaic->first_pane[0]; x++) {
                if (listing)
                    mosaic->members[--mosaic->starts[y * mosaic->panes[0] + x]] = index;
                else
                    mosaic->starts[y * mosaic->panes[0] + x]++;
            }
    }
}

static void rbmvi_mosaic_fill(rbmvi_mosaic *mosaic, const rbmv_node *nodes, uint64_t *keys) {
    memcpy(mosaic->nodes, nodes, (size_t)mosaic->count * sizeof *nodes);
    for (int i = 0; i < mosaic->count; i++)
        keys[i] = rbmvi_node_key(&nodes[i], i);
    qsort(keys, (size_t)mosaic->count, sizeof *keys, rbmvi_greater_key);
    for (int i = 0; i < mosaic->count; i++) {
        const int index = (int)(keys[i] % RBMVI_MAX_NODES);
        rbmvi_bundle_add(&mosaic->bundles[i / RBMVI_BUNDLE], &nodes[index], index);
    }
    rbmvi_mosaic_enrol(mosaic, 0);
    for (int pane = 0; pane < mosaic->panes[0] * mosaic->panes[1]; pane++)
        mosaic->starts[pane + 1] += mosaic->starts[pane];
    rbmvi_mosaic_enrol(mosaic, 1);
}

/* Gives the nodes, which have their centres and spacings, their deviations and windows, and files a copy of them. All
 * their windows lie within RBMVI_MAX_FIELD of (0, 0). One rbmvi_release frees the result. */
static rbmv_status rbmvi_mosaic_create(rbmv_context *context, rbmv_node *nodes, int count, float spread, float window,
                                       rbmvi_mosaic **mosaic) {
    uint64_t *keys = (uint64_t *)rbmvi_reserve(context, (size_t)count * sizeof *keys);
    int first[2], last[2], last_pane[2] = {0, 0};
    rbmvi_mosaic plan;
    RBMVI_CLEAR(plan);
    plan.count = count;
    plan.spread = spread;
    plan.bundle_count = rbmvi_divide_up(count, RBMVI_BUNDLE);
    for (int i = 0; i < count; i++) {
        nodes[i].deviation = rbmvi_clampf(spread * nodes[i].spacing, RBMVI_LEAST_DEVIATION, 1e9f);
        nodes[i].window = rbmvi_max((int)ceilf(window * nodes[i].spacing), 3);
        plan.taps += (double)nodes[i].window * nodes[i].window;
        rbmvi_node_panes(&nodes[i], first, last);
        plan.member_count =
            rbmvi_size_add(plan.member_count, (size_t)(last[0] - first[0] + 1) * (size_t)(last[1] - first[1] + 1));
        for (int a = 0; a < 2; a++) {
            plan.first_pane[a] = rbmvi_min(plan.first_pane[a], first[a]);
            last_pane[a] = rbmvi_max(last_pane[a], last[a]);
            plan.panes[a] = last_pane[a] - plan.first_pane[a] + 1;
        }
    }
    *mosaic = keys ? (rbmvi_mosaic *)rbmvi_object_create(context, rbmvi_mosaic_layout, &plan, sizeof plan) : NULL;
    if (*mosaic)
        rbmvi_mosaic_fill(*mosaic, nodes, keys);
    rbmvi_release(context, keys);
    return *mosaic ? RBMV_OK : RBMV_ERROR_MEMORY;
}

#endif

/* The self-similar network (Clippingdale and Wilson): nodes that learn from turned, scaled and shifted copies of
 * themselves, and so settle into a layout that looks the same after any such change. */
#ifndef RBMVI_RETINA_NETWORK_H
#define RBMVI_RETINA_NETWORK_H

/* Finding the nodes near a place, with a k-d tree, which is quick however unevenly they lie. */
#ifndef RBMVI_RETINA_NEIGHBOURS_H
#define RBMVI_RETINA_NEIGHBOURS_H


#define RBMVI_NEIGHBOURS 5
#define RBMVI_LEAF 4

typedef struct rbmvi_site {
    float at[2];
    int node;
} rbmvi_site;

/* A range of sites is cut in two at a multiple of RBMVI_LEAF, so every such run of sites is a cell of the plane. */
typedef struct rbmvi_tree {
    rbmvi_site *sites;
    rbmvi_site *cuts; /* for the cut before each leaf: a site on it, whose `node` is the axis */
    int count;
} rbmvi_tree;

static int rbmvi_tree_middle(int begin, int end) {
    return begin + (end - begin + RBMVI_LEAF) / (2 * RBMVI_LEAF) * RBMVI_LEAF;
}

/* Hoare's selection: puts at `middle` the site that sorting [low, high] along the axis would. */
static void rbmvi_sites_select(rbmvi_site *sites, int low, int high, int middle, int axis) {
    rbmvi_random random = {(uint64_t)middle};
    while (low < high) {
        const float pivot = sites[low + rbmvi_random_below(&random, high - low + 1)].at[axis];
        int i = low, j = high;
        while (i <= j) {
            while (sites[i].at[axis] < pivot)
                i++;
            while (sites[j].at[axis] > pivot)
                j--;
            if (i <= j) {
                const rbmvi_site kept = sites[i];
                sites[i++] = sites[j];
                sites[j--] = kept;
            }
        }
        low = j < middle ? i : low;
        high = middle < i ? j : high;
    }
}

static void rbmvi_tree_cut(rbmvi_tree *tree, int begin, int end) {
    const int middle = rbmvi_tree_middle(begin, end);
    float low[2] = {1e30f, 1e30f}, high[2] = {-1e30f, -1e30f};
    int axis;
    if (end - begin <= RBMVI_LEAF)
        return;
    for (int i = begin; i < end; i++)
        for (int a = 0; a < 2; a++) {
            low[a] = tree->sites[i].at[a] < low[a] ? tree->sites[i].at[a] : low[a];
            high[a] = tree->sites[i].at[a] > high[a] ? tree->sites[i].at[a] : high[a];
        }
    axis = high[1] - low[1] > high[0] - low[0];
    rbmvi_sites_select(tree->sites, begin, end - 1, middle, axis);
    tree->cuts[middle / RBMVI_LEAF] = tree->sites[middle];
    tree->cuts[middle / RBMVI_LEAF].node = axis;
    rbmvi_tree_cut(tree, begin, middle);
    rbmvi_tree_cut(tree, middle, end);
}

/* Releasing `sites` frees it all. */
static rbmv_status rbmvi_tree_build(rbmv_context *context, const rbmv_node *nodes, int count, rbmvi_tree *tree) {
    tree->sites = (rbmvi_site *)rbmvi_allocate(context, (size_t)(count + count / RBMVI_LEAF + 1) * sizeof(rbmvi_site));
    if (!tree->sites)
        return RBMV_ERROR_MEMORY;
    tree->cuts = tree->sites + count;
    tree->count = count;
    for (int i = 0; i < count; i++) {
        const rbmvi_site site = {{nodes[i].centre.x, nodes[i].centre.y}, i};
        tree->sites[i] = site;
    }
    rbmvi_tree_cut(tree, 0, count);
    return RBMV_OK;
}

/* `found` hears of each node whose squared distance is under `limit`, and may lower the limit. */
typedef struct rbmvi_search {
    double at[2], limit;
    void (*found)(struct rbmvi_search *search, int node, double square);
    void *user;
} rbmvi_search;

static void rbmvi_tree_search(const rbmvi_tree *tree, int begin, int end, rbmvi_search *search) {
    if (end - begin > RBMVI_LEAF) {
        const int middle = rbmvi_tree_middle(begin, end);
        const rbmvi_site *cut = &tree->cuts[middle / RBMVI_LEAF];
        const double beyond = search->at[cut->node] - cut->at[cut->node];
        rbmvi_tree_search(tree, beyond < 0 ? begin : middle, beyond < 0 ? middle : end, search);
        if (beyond * beyond < search->limit)
            rbmvi_tree_search(tree, beyond < 0 ? middle : begin, beyond < 0 ? end : middle, search);
        return;
    }
    for (int i = begin; i < end; i++) {
        const double dx = tree->sites[i].at[0] - search->at[0], dy = tree->sites[i].at[1] - search->at[1];
        if (dx * dx + dy * dy < search->limit)
            search->found(search, tree->sites[i].node, dx * dx + dy * dy);
    }
}

#define RBMVI_MOST_NEAREST 20

/* The nearest nodes to a place, in order. */
typedef struct rbmvi_nearest {
    int count, nodes[RBMVI_MOST_NEAREST];
    double squares[RBMVI_MOST_NEAREST];
} rbmvi_nearest;

static void rbmvi_nearest_found(rbmvi_search *search, int node, double square) {
    rbmvi_nearest *nearest = (rbmvi_nearest *)search->user;
    int place = nearest->count - 1;
    for (; place && nearest->squares[place - 1] > square; place--) {
        nearest->squares[place] = nearest->squares[place - 1];
        nearest->nodes[place] = nearest->nodes[place - 1];
    }
    nearest->squares[place] = square;
    nearest->nodes[place] = node;
    search->limit = nearest->squares[nearest->count - 1];
}

static void rbmvi_tree_nearest(const rbmvi_tree *tree, const float at[2], int count, rbmvi_nearest *nearest) {
    rbmvi_search search = {{at[0], at[1]}, 1e300, rbmvi_nearest_found, nearest};
    nearest->count = rbmvi_min(count, tree->count);
    for (int i = 0; i < RBMVI_MOST_NEAREST; i++) {
        nearest->squares[i] = search.limit;
        nearest->nodes[i] = 0;
    }
    rbmvi_tree_search(tree, 0, tree->count, &search);
}

typedef struct rbmvi_survey {
    float central; /* the least spacing among the 20 nodes nearest (0, 0) */
    int twins[2];  /* two nodes in one place, or two zeros */
} rbmvi_survey;

/* Sets every node's spacing. There are more than RBMVI_NEIGHBOURS of them. */
static rbmv_status rbmvi_nodes_survey(rbmv_context *context, rbmv_node *nodes, int count, rbmvi_survey *survey) {
    const float origin[2] = {0, 0};
    rbmvi_nearest nearest;
    rbmvi_tree tree;
    RBMVI_CLEAR(*survey);
    RBMVI_TRY(rbmvi_tree_build(context, nodes, count, &tree));
    for (int i = 0; i < count; i++) {
        double sum = 0;
        rbmvi_tree_nearest(&tree, tree.sites[i].at, 1 + RBMVI_NEIGHBOURS, &nearest); /* itself comes first */
        for (int k = 1; k < nearest.count; k++)
            sum += sqrt(nearest.squares[k]);
        nodes[tree.sites[i].node].spacing = (float)(sum / RBMVI_NEIGHBOURS);
        if (nearest.squares[1] <= 0) {
            survey->twins[0] = rbmvi_min(nearest.nodes[0], nearest.nodes[1]);
            survey->twins[1] = rbmvi_max(nearest.nodes[0], nearest.nodes[1]);
        }
    }
    rbmvi_tree_nearest(&tree, origin, RBMVI_MOST_NEAREST, &nearest);
    for (int k = 0; k < nearest.count; k++)
        if (!k || nodes[nearest.nodes[k]].spacing < survey->central)
            survey->central = nodes[nearest.nodes[k]].spacing;
    rbmvi_release(context, tree.sites);
    return RBMV_OK;
}

#endif

/* The tessellations that have a formula. They lie in the unit disc, in order from the centre outwards. */
#ifndef RBMVI_RETINA_PATTERNS_H
#define RBMVI_RETINA_PATTERNS_H


#define RBMVI_TURN 6.283185307179586
#define RBMVI_GOLDEN_ANGLE 2.399963229728653

static rbmv_point rbmvi_polar(double radius, double angle) {
    const rbmv_point point = {(float)(radius * cos(angle)), (float)(radius * sin(angle))};
    return point;
}

static double rbmvi_eccentricity(rbmv_point point) {
    return sqrt((double)point.x * point.x + (double)point.y * point.y);
}

/* The share of the nodes within r is r tanh(r / fovea), scaled to reach 1. Newton's method inverts that. */
static rbmv_point rbmvi_spiral_point(int index, int count, double fovea) {
    const double share = (index + 0.5) / count * tanh(1 / fovea);
    double radius = share > fovea ? share : sqrt(share * fovea);
    for (int step = 0; step < 4; step++) {
        const double t = tanh(radius / fovea);
        radius -= (radius * t - share) / (t + radius / fovea * (1 - t * t));
    }
    return rbmvi_polar(radius, index * RBMVI_GOLDEN_ANGLE);
}

/* Rings with square cells, from the rim in to the fovea. They could never reach the centre, so the nodes that are left
 * fill it evenly, at about the innermost ring's density. */
static rbmv_point rbmvi_log_polar_point(int index, int count, double fovea) {
    const double depth = fovea < 1 ? -log(fovea) : 0;
    const int spokes = rbmvi_max((int)sqrt(RBMVI_TURN * count / (depth + 0.5)), 3);
    const double step = RBMVI_TURN / spokes;
    const int rings = rbmvi_clamp((int)(count / (double)spokes - 0.5 / step + 0.5), 0, (count - 1) / spokes);
    const int core = count - rings * spokes, ring = (index - core) / spokes;
    if (index < core)
        return rbmvi_polar(exp(step * (0.5 - rings)) * sqrt((index + 0.5) / core), index * RBMVI_GOLDEN_ANGLE);
    return rbmvi_polar(exp(step * (ring + 1 - rings)), ((index - core) % spokes + 0.5) * step);
}

/* The first `count` nodes of a spiral or log-polar retina. */
static void rbmvi_pattern_place(const rbmv_retina_desc *desc, int count, rbmv_node *nodes) {
    for (int i = 0; i < count; i++)
        nodes[i].centre = desc->tessellation == RBMV_TESSELLATION_SPIRAL
                              ? rbmvi_spiral_point(i, desc->nodes, desc->fovea)
                              : rbmvi_log_polar_point(i, desc->nodes, desc->fovea);
}

static int rbmvi_further_out(const void *a, const void *b) {
    const double difference =
        rbmvi_eccentricity(((const rbmv_node *)a)->centre) - rbmvi_eccentricity(((const rbmv_node *)b)->centre);
    return (difference > 0) - (difference < 0);
}

#endif


typedef struct rbmvi_network {
    int count;
    rbmv_point *nodes;
    rbmv_point *copies;
    int *winners; /* the node nearest each copy, or -1 for a copy outside the disc */
    /* A grid over the unit square about the centre. Nodes move every iteration, and a grid is quick to refill. */
    int side;
    int *starts; /* of each cell's sites, row after row */
    rbmvi_site *sites;
} rbmvi_network;

static void rbmvi_network_layout(void *object, rbmvi_block *block) {
    rbmvi_network *network = (rbmvi_network *)object;
    const size_t count = (size_t)network->count;
    network->nodes = (rbmv_point *)rbmvi_block_take(block, count, sizeof(rbmv_point));
    network->copies = (rbmv_point *)rbmvi_block_take(block, count, sizeof(rbmv_point));
    network->winners = (int *)rbmvi_block_take(block, count, sizeof(int));
    network->starts = (int *)rbmvi_block_take(block, (size_t)network->side * (size_t)network->side + 1, sizeof(int));
    network->sites = (rbmvi_site *)rbmvi_block_take(block, count, sizeof(rbmvi_site));
}

static int rbmvi_network_line(const rbmvi_network *network, float coordinate) {
    return rbmvi_clamp((int)((coordinate + 1) * 0.5f * (float)network->side), 0, network->side - 1);
}

static int rbmvi_network_cell(const rbmvi_network *network, rbmv_point point) {
    return rbmvi_network_line(network, point.y) * network->side + rbmvi_network_line(network, point.x);
}

static void rbmvi_network_file(rbmvi_network *network) {
    const int cells = network->side * network->side;
    memset(network->starts, 0, (size_t)(cells + 1) * sizeof(int));
    for (int i = 0; i < network->count; i++)
        network->starts[rbmvi_network_cell(network, network->nodes[i])]++;
    for (int cell = 0; cell < cells; cell++)
        network->starts[cell + 1] += network->starts[cell];
    for (int i = 0; i < network->count; i++) {
        const rbmvi_site site = {{network->nodes[i].x, network->nodes[i].y}, i};
        network->sites[--network->starts[rbmvi_network_cell(network, network->nodes[i])]] = site;
    }
}

/* Searches the cells that a square about the point touches, and widens it until it holds the nearest one's circle. */
static int rbmvi_network_winner(const rbmvi_network *network, rbmv_point point) {
    float reach = (0.5f + sqrtf(point.x * point.x + point.y * point.y)) * 1.6f / (float)network->side;
    for (;;) {
        const int left = rbmvi_network_line(network, point.x - reach);
        const int right = rbmvi_network_line(network, point.x + reach);
        const int bottom = rbmvi_network_line(network, point.y + reach);
        uint64_t best = UINT64_MAX; /* the squared distance's bits and then the node, so that one minimum finds both */
        for (int row = rbmvi_network_line(network, point.y - reach); row <= bottom; row++) {
            const int *starts = network->starts + row * network->side;
            for (int i = starts[left]; i < starts[right + 1]; i++) {
                const float dx = network->sites[i].at[0] - point.x, dy = network->sites[i].at[1] - point.y;
                const uint64_t key =
                    (uint64_t)rbmvi_float_bits(dx * dx + dy * dy) << 32 | (uint32_t)network->sites[i].node;
                best = key < best ? key : best;
            }
        }
        if (best >> 32 <= rbmvi_float_bits(reach * reach))
            return (int)(uint32_t)best;
        reach *= 2;
    }
}

/* Takes the copies in the grid's order, so that one search leaves the next one's cells in the cache. */
static void rbmvi_network_compete(void *job, const rbmvi_worker *worker, int begin, int end) {
    rbmvi_network *network = (rbmvi_network *)job;
    (void)worker;
    for (int i = begin; i < end; i++) {
        const rbmv_point copy = network->copies[i];
        const int winner = copy.x * copy.x + copy.y * copy.y <= 1 ? rbmvi_network_winner(network, copy) : -1;
        network->winners[i] = winner;
        if (winner >= 0) {
            network->copies[i].x -= network->nodes[winner].x;
            network->copies[i].y -= network->nodes[winner].y;
        }
    }
}

static void rbmvi_network_step(rbmv_context *context, rbmvi_network *network, rbmvi_random *random, float fovea,
                               float rate) {
    const rbmv_point turn = rbmvi_polar(1, RBMVI_TURN * rbmvi_random_uniform(random));
    const float scale = powf(8, 2 * rbmvi_random_uniform(random) - 1), distance = fovea * rbmvi_random_uniform(random);
    const rbmv_point shift = rbmvi_polar(distance, RBMVI_TURN * rbmvi_random_uniform(random));
    rbmvi_network_file(network);
    for (int i = 0; i < network->count; i++) {
        const float x = scale * network->sites[i].at[0] + shift.x, y = scale * network->sites[i].at[1] + shift.y;
        network->copies[i].x = turn.x * x - turn.y * y;
        network->copies[i].y = turn.y * x + turn.x * y;
    }
    rbmvi_parallel(context, network->count, 1000.0 * network->count, rbmvi_network_compete, network);
    for (int i = 0; i < network->count; i++) {
        if (network->winners[i] >= 0) { /* a node that wins a crowd overshoots, but never leaves the grid */
            rbmv_point *node = &network->nodes[network->winners[i]];
            node->x = rbmvi_clampf(node->x + rate * network->copies[i].x, -1, 1);
            node->y = rbmvi_clampf(node->y + rate * network->copies[i].y, -1, 1);
        }
    }
}

/* Leaves the nodes in order from the centre outwards. */
static rbmv_status rbmvi_network_place(rbmv_context *context, const rbmv_retina_desc *desc, rbmv_node *nodes) {
    rbmvi_network plan = {desc->nodes, NULL, NULL, NULL, (int)sqrt(3.0 * desc->nodes), NULL, NULL};
    rbmvi_network *network = (rbmvi_network *)rbmvi_object_create(context, rbmvi_network_layout, &plan, sizeof plan);
    rbmvi_random random = rbmvi_random_stream(desc->seed, 0);
    const rbmv_progress progress = desc->progress;
    int done = 0;
    if (!network)
        return RBMV_ERROR_MEMORY;
    for (int i = 0; i < desc->nodes; i++) {
        const float radius = rbmvi_random_uniform(&random);
        network->nodes[i] = rbmvi_polar(radius, RBMVI_TURN * rbmvi_random_uniform(&random));
    }
    for (; done < desc->iterations; done++) {
        const float cooling = rbmvi_clampf(((float)(done + 1) / (float)desc->iterations - 0.25f) / 0.75f, 0, 1);
        rbmvi_network_step(context, network, &random, desc->fovea, 0.1f + (0.0005f - 0.1f) * cooling);
        if (progress.report && progress.report(progress.user, "tessellating", done + 1, desc->iterations))
            break;
    }
    for (int i = 0; i < desc->nodes; i++)
        nodes[i].centre = network->nodes[i];
    rbmvi_release(context, network);
    if (done < desc->iterations)
        return RBMVI_FAIL(context, RBMV_CANCELLED, "cancelled after %d iterations", done + 1);
    qsort(nodes, (size_t)desc->nodes, sizeof *nodes, rbmvi_further_out);
    return RBMV_OK;
}

#endif


#define RBMVI_LEAST_NODES (RBMVI_NEIGHBOURS + 1)
#define RBMVI_LEAST_FOVEA 1e-4f
#define RBMVI_MAX_FOVEA 10.0f

struct rbmv_retina {
    rbmv_context *context;
    rbmv_retina_desc desc;
    rbmvi_mosaic *mosaic;
};

static const char *const rbmvi_tessellation_names[] = {"spiral", "network", "log_polar", "points"};

static const rbmvi_setting rbmvi_retina_settings[] = {
    RBMVI_CHOICE(rbmv_retina_desc, tessellation, rbmvi_tessellation_names),
    RBMVI_WHOLE(rbmv_retina_desc, nodes, RBMVI_LEAST_NODES, RBMVI_MAX_NODES),
    RBMVI_REAL(rbmv_retina_desc, width, 0, RBMVI_MAX_FIELD),
    RBMVI_REAL(rbmv_retina_desc, fovea, 0, RBMVI_MAX_FOVEA),
    RBMVI_REAL(rbmv_retina_desc, spread, 0.1, 10),
    RBMVI_REAL(rbmv_retina_desc, window, 1, 16),
    RBMVI_WHOLE(rbmv_retina_desc, iterations, 1, 1e7),
    RBMVI_SEED(rbmv_retina_desc, seed),
    RBMVI_LAST_SETTING,
};

RBMV_API rbmv_retina_desc rbmv_retina_defaults(void) {
    rbmv_retina_desc desc;
    RBMVI_CLEAR(desc);
    desc.nodes = 8192;
    desc.spread = 0.5f;
    desc.window = 2.4f;
    desc.iterations = 20000;
    return desc;
}

/* The diameter of the circle that the windows' sides reach, before they are rounded to pixels. */
static double rbmvi_field_width(const rbmv_node *nodes, int count, float window) {
    double width = 0;
    for (int i = 0; i < count; i++)
        width = fmax(width, 2 * rbmvi_eccentricity(nodes[i].centre) + (double)window * nodes[i].spacing);
    return width;
}

/* Refuses nodes that lie in one place. */
static rbmv_status rbmvi_retina_survey(rbmv_context *context, rbmv_node *nodes, int count, rbmvi_survey *survey) {
    RBMVI_TRY(rbmvi_nodes_survey(context, nodes, count, survey));
    if (survey->twins[1])
        return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT,
                          "points %d and %d, counting from 0, are both (%g, %g); no point may be repeated",
                          survey->twins[0], survey->twins[1], (double)nodes[survey->twins[0]].centre.x,
                          (double)nodes[survey->twins[0]].centre.y);
    return RBMV_OK;
}

static rbmv_status rbmvi_field_check(rbmv_context *context, double width) {
    if (width > RBMVI_MAX_FIELD * 1.001)
        return RBMVI_FAIL(context, RBMV_ERROR_LIMIT,
                          "the field would be %.6g pixels wide; the limit is %d: set a width", width, RBMVI_MAX_FIELD);
    return RBMV_OK;
}

/* A retina of nodes whose centres are in pixels. All else follows from those, so a file need hold no more. */
static rbmv_status rbmvi_retina_assemble(rbmv_context *context, const rbmv_retina_desc *desc, rbmv_node *nodes,
                                         rbmv_retina **retina) {
    rbmv_retina plan = {context, *desc, NULL};
    rbmvi_survey survey;
    double width;
    RBMVI_TRY(rbmvi_retina_survey(context, nodes, desc->nodes, &survey));
    width = rbmvi_field_width(nodes, desc->nodes, desc->window);
    RBMVI_TRY(rbmvi_field_check(context, width));
    RBMVI_TRY(rbmvi_mosaic_create(context, nodes, desc->nodes, desc->spread, desc->window, &plan.mosaic));
    plan.desc.width = (float)fmin(width, RBMVI_MAX_FIELD);
    plan.desc.points = NULL;
    plan.desc.in_pixels = 0;
    RBMVI_CLEAR(plan.desc.progress);
    *retina = (rbmv_retina *)rbmvi_allocate(context, sizeof plan);
    if (!*retina) {
        rbmvi_release(context, plan.mosaic);
        return RBMV_ERROR_MEMORY;
    }
    **retina = plan;
    return RBMV_OK;
}

/* The spiral's is 0.18 up to 16,384 nodes and 0.08 from 50,000, as in the published retinas. */
static float rbmvi_usual_fovea(const rbmv_retina_desc *desc) {
    const float way = rbmvi_clampf(logf((float)desc->nodes / 16384) / logf(50000.0f / 16384), 0, 1);
    if (desc->tessellation == RBMV_TESSELLATION_SPIRAL)
        return 0.18f * powf(0.08f / 0.18f, way);
    return desc->tessellation == RBMV_TESSELLATION_POINTS ? 0 : 0.1f;
}

/* Finds the fovea that puts a pattern's central nodes a pixel apart in a field of the width wanted. A smaller fovea
 * makes a wider field. The rim hardly changes with it, so each trial needs only the nodes at the centre. */
static rbmv_status rbmvi_fovea_solve(rbmv_context *context, rbmv_retina_desc *desc, rbmv_node *nodes) {
    const int central = rbmvi_min(desc->nodes, 5 * RBMVI_MOST_NEAREST);
    float low = RBMVI_LEAST_FOVEA, high = RBMVI_MAX_FOVEA;
    rbmvi_survey survey;
    double width;
    rbmvi_pattern_place(desc, desc->nodes, nodes);
    RBMVI_TRY(rbmvi_nodes_survey(context, nodes, desc->nodes, &survey));
    width = rbmvi_field_width(nodes, desc->nodes, desc->window);
    for (int step = 0; step < 20; step++) {
        desc->fovea = sqrtf(low * high);
        rbmvi_pattern_place(desc, central, nodes);
        RBMVI_TRY(rbmvi_nodes_survey(context, nodes, central, &survey));
        *(width > (double)desc->width * survey.central ? &low : &high) = desc->fovea;
    }
    return RBMV_OK;
}

static rbmv_status rbmvi_points_copy(rbmv_context *context, const rbmv_retina_desc *desc, rbmv_node *nodes) {
    if (!desc->points)
        return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT, "the tessellation is the caller's points, but points is null");
    for (int i = 0; i < desc->nodes; i++) {
        const rbmv_point point = nodes[i].centre = desc->points[i];
        if (!rbmvi_is_finite(point.x) || !rbmvi_is_finite(point.y) || rbmvi_eccentricity(point) > 1e9)
            return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT,
                              "point %d, counting from 0, is (%g, %g); it must be finite and within 1e9", i,
                              (double)point.x, (double)point.y);
    }
    return RBMV_OK;
}

/* Places the nodes, in any unit, and settles the fovea. */
static rbmv_status rbmvi_tessellate(rbmv_context *context, rbmv_retina_desc *desc, rbmv_node *nodes) {
    const int solve = desc->fovea <= 0 && desc->width > 0;
    if (desc->fovea > 0 && desc->fovea < RBMVI_LEAST_FOVEA)
        return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT, "fovea is %g; it must be 0, or at least 1e-4",
                          (double)desc->fovea);
    desc->fovea = desc->fovea > 0 ? desc->fovea : rbmvi_usual_fovea(desc);
    if (desc->tessellation == RBMV_TESSELLATION_POINTS)
        return rbmvi_points_copy(context, desc, nodes);
    if (desc->points)
        return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT, "points is set, but the tessellation is %s",
                          rbmvi_tessellation_names[desc->tessellation]);
    if (desc->tessellation == RBMV_TESSELLATION_NETWORK)
        return rbmvi_network_place(context, desc, nodes);
    if (solve)
        RBMVI_TRY(rbmvi_fovea_solve(context, desc, nodes));
    rbmvi_pattern_place(desc, desc->nodes, nodes);
    return RBMV_OK;
}

static rbmv_status rbmvi_retina_make(rbmv_context *context, rbmv_retina_desc desc, rbmv_node *nodes,
                                     rbmv_retina **retina) {
    rbmvi_survey survey;
    double width, scale = 1;
    RBMVI_TRY(rbmvi_tessellate(context, &desc, nodes));
    RBMVI_TRY(rbmvi_retina_survey(context, nodes, desc.nodes, &survey));
    width = rbmvi_field_width(nodes, desc.nodes, desc.window);
    if (desc.width > 0)
        scale = desc.width / width;
    else if (!desc.points || !desc.in_pixels)
        scale = 1 / fmax(survey.central, 1e-37);
    RBMVI_TRY(rbmvi_field_check(context, scale * width));
    for (int i = 0; i < desc.nodes; i++) {
        nodes[i].centre.x = (float)(scale * nodes[i].centre.x);
        nodes[i].centre.y = (float)(scale * nodes[i].centre.y);
    }
    return rbmvi_retina_assemble(context, &desc, nodes, retina);
}

/* Room to work on nodes in, or null. */
static rbmv_node *rbmvi_nodes_allocate(rbmv_context *context, int count) {
    return (rbmv_node *)rbmvi_allocate(context, (size_t)count * sizeof(rbmv_node));
}

RBMV_API rbmv_status rbmv_retina_create(rbmv_context *context, const rbmv_retina_desc *desc, rbmv_retina **retina) {
    const rbmv_retina_desc chosen = desc ? *desc : rbmv_retina_defaults();
    rbmv_status status;
    rbmv_node *nodes;
    RBMVI_REQUIRE_OUT(context, retina);
    RBMVI_TRY(rbmvi_settings_check(context, rbmvi_retina_settings, &chosen));
    nodes = rbmvi_nodes_allocate(context, chosen.nodes);
    status = nodes ? rbmvi_retina_make(context, chosen, nodes, retina) : RBMV_ERROR_MEMORY;
    rbmvi_release(context, nodes);
    return status;
}

RBMV_API rbmv_retina_desc rbmv_retina_get_desc(const rbmv_retina *retina) {
    return retina ? retina->desc : rbmv_retina_defaults();
}

RBMV_API const rbmv_node *rbmv_retina_get_nodes(const rbmv_retina *retina) {
    return retina ? retina->mosaic->nodes : NULL;
}

RBMV_API void rbmv_retina_destroy(rbmv_retina *retina) {
    if (!retina)
        return;
    rbmvi_release(retina->context, retina->mosaic);
    rbmvi_release(retina->context, retina);
}

#endif


#define RBMVI_RETINA_KIND "retina"

typedef struct rbmvi_retina_record {
    rbmv_retina_desc desc;
    rbmv_node *nodes;
} rbmvi_retina_record;

static void rbmvi_retina_manifest(const void *object, rbmvi_manifest *manifest) {
    const rbmvi_retina_record *record = (const rbmvi_retina_record *)object;
    rbmv_matrix centres = rbmv_matrix_view((const float *)(const void *)record->nodes, record->desc.nodes, 2);
    centres.stride = sizeof(rbmv_node) / (sizeof(float));
    rbmvi_manifest_start(manifest, RBMVI_RETINA_KIND, rbmvi_retina_settings, &record->desc);
    rbmvi_manifest_add(manifest, "", "points", 2, centres);
}

RBMV_API rbmv_status rbmv_retina_save(rbmv_context *context, const rbmv_retina *retina, rbmv_sink sink) {
    rbmvi_retina_record record;
    rbmvi_manifest manifest;
    RBMVI_REQUIRE(context, retina);
    record.desc = retina->desc;
    record.nodes = retina->mosaic->nodes;
    rbmvi_retina_manifest(&record, &manifest);
    return rbmvi_model_save(context, &manifest, sink);
}

static void rbmvi_retina_record_layout(void *object, rbmvi_block *block) {
    rbmvi_retina_record *record = (rbmvi_retina_record *)object;
    record->nodes = (rbmv_node *)rbmvi_block_take(block, (size_t)record->desc.nodes, sizeof(rbmv_node));
}

static rbmv_status rbmvi_retina_record_build(const rbmvi_archive *archive, void **record) {
    rbmvi_retina_record plan = {rbmv_retina_defaults(), NULL};
    RBMVI_TRY(rbmvi_model_settings(archive, RBMVI_RETINA_KIND, rbmvi_retina_settings, &plan.desc));
    return rbmvi_model_fill(archive, rbmvi_retina_record_layout, rbmvi_retina_manifest, &plan, sizeof plan, record);
}

RBMV_API rbmv_status rbmv_retina_load(rbmv_context *context, rbmv_source source, rbmv_retina **retina) {
    const rbmvi_retina_record *record;
    rbmv_status status;
    void *loaded;
    RBMVI_REQUIRE_OUT(context, retina);
    RBMVI_TRY(rbmvi_model_load(context, source, rbmvi_retina_record_build, &loaded));
    record = (const rbmvi_retina_record *)loaded;
    status = rbmvi_retina_assemble(context, &record->desc, record->nodes, retina);
    rbmvi_release(context, loaded);
    return rbmvi_blame(context, status == RBMV_ERROR_ARGUMENT ? RBMV_ERROR_FORMAT : status, source.path);
}

#endif

/* Colour-opponent cells, and the colour map that shows signed values. */
#ifndef RBMVI_RETINA_OPPONENCY_H
#define RBMVI_RETINA_OPPONENCY_H

/* Sampling: from an image to an image vector. */
#ifndef RBMVI_RETINA_SAMPLE_H
#define RBMVI_RETINA_SAMPLE_H

/* Aiming at an image: the checks that every look shares, and the description of it that the kernels take. */
#ifndef RBMVI_RETINA_SIGHT_H
#define RBMVI_RETINA_SIGHT_H

/* Pastes the retina's kernels once for each tier in this build. */
#ifndef RBMVI_RETINA_TIERS_H
#define RBMVI_RETINA_TIERS_H


#define RBMVI_TIER rbmvi_scalar
/* Template: one tier's retina kernels, and its table. */
#ifndef RBMVI_TIER
#define RBMVI_TIER rbmvi_scalar /* when an editor or a linter opens this file alone */
#endif

/* Template: where a bundle's windows fall along one axis, and their weights there. A lane is a node. */

/* Exact, whichever way the tier rounds a half. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(floor)(rbmvi_vf x) {
    const rbmvi_vf nearest = rbmvi_vto_float(rbmvi_vround(x));
    return rbmvi_vif_less(x, nearest, rbmvi_vsub(nearest, rbmvi_vset(1)), nearest);
}

/* The windows, cut to the pixels [from, to). One that misses them has low >= high. */
RBMVI_KERNEL void RBMVI_V(extent)(const rbmvi_pose *pose, const rbmvi_bundle *bundle, int axis, float from, float to,
                                  rbmvi_extent *extent) {
    for (int n = 0; n < RBMVI_BUNDLE; n += RBMVI_LANES) {
        const rbmvi_vf window = rbmvi_vmul(rbmvi_vload(bundle->window + n), rbmvi_vset((float)pose->widening));
        const rbmvi_vf centre = rbmvi_vadd(rbmvi_vload(bundle->centre[axis] + n), rbmvi_vset(pose->offset[axis]));
        const rbmvi_vf slack = rbmvi_vfma(window, rbmvi_vset(-0.5f), rbmvi_vset(0.5f));
        const rbmvi_vf first = RBMVI_V(floor)(rbmvi_vadd(centre, slack));
        rbmvi_vstore(extent->centre + n, rbmvi_vsub(centre, rbmvi_vset(0.5f)));
        rbmvi_vstore(extent->low + n, rbmvi_vmax(first, rbmvi_vset(from)));
        rbmvi_vstore(extent->high + n, rbmvi_vmin(rbmvi_vadd(first, window), rbmvi_vset(to)));
    }
}

/* s, such that the Gaussian is 2^(s u^2) at a distance of u. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(steepness)(rbmvi_vf spacing, float spread) {
    const rbmvi_vf deviation = rbmvi_vmax(rbmvi_vmul(spacing, rbmvi_vset(spread)), rbmvi_vset(RBMVI_LEAST_DEVIATION));
    return rbmvi_vdiv(rbmvi_vset(-0.72134752f), rbmvi_vmul(deviation, deviation));
}

/* Within 4e-6 of itself, and never under 2^-40, so that a product of two stays a normal number. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(gaussian)(rbmvi_vf u, rbmvi_vf steepness) {
    const rbmvi_vf power = rbmvi_vmax(rbmvi_vmul(rbmvi_vmul(u, u), steepness), rbmvi_vset(-40));
    const rbmvi_vi whole = rbmvi_vround(power);
    const rbmvi_vf rest = rbmvi_vsub(power, rbmvi_vto_float(whole));
    rbmvi_vf series = rbmvi_vfma(rest, rbmvi_vset(0.00957010f), rbmvi_vset(0.05591786f));
    series = rbmvi_vfma(rest, series, rbmvi_vset(0.24024745f));
    series = rbmvi_vfma(rest, series, rbmvi_vset(0.69312181f));
    series = rbmvi_vfma(rest, series, rbmvi_vset(0.99999926f));
    return rbmvi_vfrom_bits(rbmvi_viadd(rbmvi_vbits(series), rbmvi_vileft(whole, 23)));
}

RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(only_within)(rbmvi_vf weight, rbmvi_vf pixel, rbmvi_vf low, rbmvi_vf high) {
    return rbmvi_vif_less(pixel, low, rbmvi_vset(0), rbmvi_vif_less(pixel, high, weight, rbmvi_vset(0)));
}

/* Row k of `taps` is each node's weight for pixel first + k, and `totals` is the sum of the rows. */
RBMVI_KERNEL void RBMVI_V(taps)(const rbmvi_extent *extent, const float *spacings, float spread, const float *first,
                                int count, float *taps, float *totals) {
    for (int n = 0; n < RBMVI_BUNDLE; n += RBMVI_LANES) {
        const rbmvi_vf centre = rbmvi_vload(extent->centre + n), spacing = rbmvi_vload(spacings + n);
        const rbmvi_vf low = rbmvi_vload(extent->low + n), high = rbmvi_vload(extent->high + n);
        const rbmvi_vf steepness = RBMVI_V(steepness)(spacing, spread);
        const rbmvi_vf edge = rbmvi_vfma(spacing, rbmvi_vset(0.5f), rbmvi_vset(0.5f));
        rbmvi_vf pixel = rbmvi_vload(first + n), total = rbmvi_vset(0);
        for (int k = 0; k < count; k++) {
            const rbmvi_vf u = rbmvi_vsub(pixel, centre);
            rbmvi_vf weight = spread > 0 ? RBMVI_V(gaussian)(u, steepness)
                                         : RBMVI_V(clamp)(rbmvi_vmin(rbmvi_vsub(edge, u), rbmvi_vadd(edge, u)), 0, 1);
            weight = RBMVI_V(only_within)(weight, pixel, low, high);
            rbmvi_vstore(taps + k * RBMVI_BUNDLE + n, weight);
            total = rbmvi_vadd(total, weight);
            pixel = rbmvi_vadd(pixel, rbmvi_vset(1));
        }
        rbmvi_vstore(totals + n, total);
    }
}

/* Template: sampling. Each node's window is summed down its columns, straight from the image, with a lane for each
 * sample. The sums are then turned over, and summed across with a lane for each node. Needs taps.inc. */

RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(load_samples)(const unsigned char *p, int size) {
    rbmvi_vf floats;
    if (size != 4)
        return size == 1 ? rbmvi_vload_bytes(p) : rbmvi_vload_shorts(p);
    memcpy(&floats, p, sizeof floats);
    return floats;
}

/* Row n of `sums` gets `length` weighted sums of `rows` rows, from corner[.][n]. Four nodes go at once, to keep the
 * multipliers busy. A vector that would pass the end of the image's row steps back, so it may write before its row. */
RBMVI_KERNEL_INLINE void RBMVI_V(sum_down)(const rbmvi_weave *weave, int size, int corner[2][RBMVI_BUNDLE], int length,
                                           int rows, const float *taps, float *sums) {
    const ptrdiff_t stride = weave->stride;
    const int last = weave->length - RBMVI_LANES;
    for (int n = 0; n < RBMVI_BUNDLE; n += 4) {
        for (int i = 0; i < length; i += RBMVI_LANES) {
#define RBMVI_START(j)                                                                                                 \
    const int at##j = rbmvi_min(corner[0][n + (j)] + i, last);                                                         \
    const unsigned char *top##j = weave->samples + corner[1][n + (j)] * stride + (ptrdiff_t)at##j * size;              \
    rbmvi_vf sum##j = rbmvi_vset(0)
#define RBMVI_ADD(j) sum##j = rbmvi_vfma(rbmvi_vset(tap[j]), RBMVI_V(load_samples)(top##j + down, size), sum##j)
#define RBMVI_KEEP(j) rbmvi_vstore(sums + (n + (j)) * RBMVI_SWATH_STRIDE + at##j - corner[0][n + (j)], sum##j)
            const float *tap = taps + n;
            ptrdiff_t down = 0;
            RBMVI_START(0);
            RBMVI_START(1);
            RBMVI_START(2);
            RBMVI_START(3);
            for (int r = 0; r < rows; r++, down += stride, tap += RBMVI_BUNDLE)
                RBMVI_ADD(0), RBMVI_ADD(1), RBMVI_ADD(2), RBMVI_ADD(3);
            RBMVI_KEEP(0), RBMVI_KEEP(1), RBMVI_KEEP(2), RBMVI_KEEP(3);
#undef RBMVI_START
#undef RBMVI_ADD
#undef RBMVI_KEEP
        }
    }
}

/* Adds to each of the weave's channels in `raw` its `count` column sums, weighted. */
RBMVI_KERNEL void RBMVI_V(sum_across)(const rbmvi_sight *sight, const rbmvi_weave *weave, const float *sums, int count,
                                      const float *taps, float *turned, float raw[4][RBMVI_BUNDLE]) {
    const int step = weave->step;
    for (int n = 0; n < RBMVI_BUNDLE; n += RBMVI_LANES) {
        for (int i = 0; i < count * step; i += 4) {
            rbmvi_vf four[4];
            rbmvi_vload_columns(sums + n * RBMVI_SWATH_STRIDE + i, RBMVI_SWATH_STRIDE, four);
            rbmvi_vstore(turned + i * RBMVI_LANES, four[0]);
            rbmvi_vstore(turned + (i + 1) * RBMVI_LANES, four[1]);
            rbmvi_vstore(turned + (i + 2) * RBMVI_LANES, four[2]);
            rbmvi_vstore(turned + (i + 3) * RBMVI_LANES, four[3]);
        }
        for (int c = weave->first; c < weave->end; c++) {
            const float *column = turned + sight->offsets[c] * RBMVI_LANES;
            rbmvi_vf sum = rbmvi_vload(raw[c] + n);
            for (int k = 0; k < count; k++, column += step * RBMVI_LANES)
                sum = rbmvi_vfma(rbmvi_vload(taps + k * RBMVI_BUNDLE + n), rbmvi_vload(column), sum);
            rbmvi_vstore(raw[c] + n, sum);
        }
    }
}

/* Every node takes the same number of samples along an axis, so a window at the image's edge slides inwards and the
 * samples that are not its own weigh 0. Gives each node's first sample and the weights for the swath that begins after
 * `done` samples. Returns the swath's samples, or 0 after the last. */
RBMVI_KERNEL int RBMVI_V(swath)(const rbmvi_sight *sight, const rbmvi_bundle *bundle, const rbmvi_extent *extent,
                                int axis, int shift, int done, int *corner, float *taps, float *totals) {
    const int block = 1 << shift, there = (sight->size[axis] + block - 1) >> shift;
    const int all = rbmvi_min(((bundle->widest * sight->pose.widening + block - 2) >> shift) + 1, there);
    const int count = rbmvi_min(all - done, RBMVI_SWATH >> shift);
    const rbmvi_vf anchor = rbmvi_vset((float)sight->pose.anchor[axis]);
    float first[RBMVI_BUNDLE];
    if (count <= 0)
        return 0;
    for (int n = 0; n < RBMVI_BUNDLE; n += RBMVI_LANES) {
        rbmvi_vf sample = rbmvi_vadd(rbmvi_vload(extent->low + n), anchor);
        rbmvi_vi whole;
        if (shift)
            sample = rbmvi_vto_float(rbmvi_viright(rbmvi_vround(sample), shift));
        sample = rbmvi_vadd(rbmvi_vmin(sample, rbmvi_vset((float)(there - all))), rbmvi_vset((float)done));
        whole = rbmvi_vround(sample);
        memcpy(corner + n, &whole, sizeof whole);
        rbmvi_vstore(first + n, rbmvi_vsub(rbmvi_vmul(sample, rbmvi_vset((float)block)), anchor));
    }
    RBMVI_V(taps)(extent, bundle->spacing, sight->pose.spread, first, count << shift, taps, totals);
    for (int k = 0; shift && k < count; k++) /* a chroma sample weighs what its pixels do together */
        for (int n = 0; n < RBMVI_BUNDLE; n += RBMVI_LANES) {
            rbmvi_vf sum = rbmvi_vset(0);
            for (int p = k << shift; p < (k + 1) << shift; p++)
                sum = rbmvi_vadd(sum, rbmvi_vload(taps + p * RBMVI_BUNDLE + n));
            rbmvi_vstore(taps + k * RBMVI_BUNDLE + n, sum);
        }
    return count;
}

/* Adds the weave's weighted sums to `raw`. The first weave adds the weights too. */
RBMVI_KERNEL void RBMVI_V(gather_weave)(const rbmvi_sight *sight, const rbmvi_weave *weave, const rbmvi_bundle *bundle,
                                        const rbmvi_extent extents[2], float raw[4][RBMVI_BUNDLE], float *room) {
    float *across = room, *down = across + RBMVI_SWATH * RBMVI_BUNDLE, *turned = down + RBMVI_SWATH * RBMVI_BUNDLE;
    float *sums = turned + 4 * RBMVI_SWATH * RBMVI_BUNDLE + RBMVI_MAX_LANES, totals[2][RBMVI_BUNDLE];
    int corner[2][RBMVI_BUNDLE], columns, rows;
    for (int x = 0;
         (columns = RBMVI_V(swath)(sight, bundle, &extents[0], 0, weave->shift[0], x, corner[0], across, totals[0]));
         x += columns) {
        for (int n = 0; n < RBMVI_BUNDLE; n++)
            corner[0][n] *= weave->step;
        for (int y = 0;
             (rows = RBMVI_V(swath)(sight, bundle, &extents[1], 1, weave->shift[1], y, corner[1], down, totals[1]));
             y += rows) {
            if (weave->size == 1)
                RBMVI_V(sum_down)(weave, 1, corner, columns * weave->step, rows, down, sums);
            else if (weave->size == 2)
                RBMVI_V(sum_down)(weave, 2, corner, columns * weave->step, rows, down, sums);
            else
                RBMVI_V(sum_down)(weave, 4, corner, columns * weave->step, rows, down, sums);
            RBMVI_V(sum_across)(sight, weave, sums, columns, across, turned, raw);
            for (int n = 0; !weave->first && n < RBMVI_BUNDLE; n += RBMVI_LANES)
                rbmvi_vstore(raw[3] + n, rbmvi_vfma(rbmvi_vload(totals[0] + n), rbmvi_vload(totals[1] + n),
                                                    rbmvi_vload(raw[3] + n)));
        }
    }
}

RBMVI_KERNEL_INLINE int RBMVI_V(any_inside)(const rbmvi_extent extents[2]) {
    rbmvi_vf inside = rbmvi_vset(0);
    float counts[4];
    for (int n = 0; n < RBMVI_BUNDLE; n += RBMVI_LANES) {
        const rbmvi_vf columns = rbmvi_vsub(rbmvi_vload(extents[0].high + n), rbmvi_vload(extents[0].low + n));
        const rbmvi_vf rows = rbmvi_vsub(rbmvi_vload(extents[1].high + n), rbmvi_vload(extents[1].low + n));
        inside = rbmvi_vmax(inside, rbmvi_vmin(columns, rows));
    }
    rbmvi_vsums(inside, inside, inside, inside, counts);
    return counts[0] > 0;
}

RBMVI_KERNEL void RBMVI_V(gather)(const rbmvi_sight *sight, const rbmvi_bundle *bundle, float means[4][RBMVI_BUNDLE],
                                  float *room) {
    const int *anchor = sight->pose.anchor;
    const rbmvi_vf zero = rbmvi_vset(0);
    rbmvi_extent extents[2];
    for (int a = 0; a < 2; a++)
        RBMVI_V(extent)(&sight->pose, bundle, a, (float)-anchor[a], (float)(sight->size[a] - anchor[a]), &extents[a]);
    for (int n = 0; n < RBMVI_BUNDLE; n += RBMVI_LANES) {
        rbmvi_vstore(means[0] + n, zero), rbmvi_vstore(means[1] + n, zero);
        rbmvi_vstore(means[2] + n, zero), rbmvi_vstore(means[3] + n, zero);
    }
    if (!RBMVI_V(any_inside)(extents))
        return;
    for (int w = 0; w < sight->weave_count; w++)
        RBMVI_V(gather_weave)(sight, &sight->weaves[w], bundle, extents, means, room);
    for (int n = 0; n < RBMVI_BUNDLE; n += RBMVI_LANES) {
        const rbmvi_vf raw[3] = {rbmvi_vload(means[0] + n), rbmvi_vload(means[1] + n), rbmvi_vload(means[2] + n)};
        const rbmvi_vf weight = rbmvi_vload(means[3] + n);
        const rbmvi_vf scale = rbmvi_vdiv(rbmvi_vset(1), rbmvi_vmax(weight, rbmvi_vset(1e-30f)));
        for (int c = 0; c < sight->channels; c++) {
            const float *mix = sight->mix[c];
            rbmvi_vf sum = rbmvi_vmul(raw[0], rbmvi_vset(mix[0]));
            sum = rbmvi_vfma(raw[2], rbmvi_vset(mix[2]), rbmvi_vfma(raw[1], rbmvi_vset(mix[1]), sum));
            rbmvi_vstore(means[c] + n, rbmvi_vif_less(zero, weight, rbmvi_vfma(sum, scale, rbmvi_vset(mix[3])), zero));
        }
    }
}

/* Template: drawing nodes on a pane, and a pane on a canvas. Needs taps.inc. */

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


static const rbmvi_retina_kernels RBMVI_V(retina_kernels) = {RBMVI_LANES, RBMVI_V(gather), RBMVI_V(splat),
                                                             RBMVI_V(develop)};

#undef RBMVI_TIER

#ifdef RBMVI_X86
#define RBMVI_TIER rbmvi_sse2
/* Template: one tier's retina kernels, and its table. */
#ifndef RBMVI_TIER
#define RBMVI_TIER rbmvi_scalar /* when an editor or a linter opens this file alone */
#endif

/* Template: where a bundle's windows fall along one axis, and their weights there. A lane is a node. */

/* Exact, whichever way the tier rounds a half. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(floor)(rbmvi_vf x) {
    const rbmvi_vf nearest = rbmvi_vto_float(rbmvi_vround(x));
    return rbmvi_vif_less(x, nearest, rbmvi_vsub(nearest, rbmvi_vset(1)), nearest);
}

/* The windows, cut to the pixels [from, to). One that misses them has low >= high. */
RBMVI_KERNEL void RBMVI_V(extent)(const rbmvi_pose *pose, const rbmvi_bundle *bundle, int axis, float from, float to,
                                  rbmvi_extent *extent) {
    for (int n = 0; n < RBMVI_BUNDLE; n += RBMVI_LANES) {
        const rbmvi_vf window = rbmvi_vmul(rbmvi_vload(bundle->window + n), rbmvi_vset((float)pose->widening));
        const rbmvi_vf centre = rbmvi_vadd(rbmvi_vload(bundle->centre[axis] + n), rbmvi_vset(pose->offset[axis]));
        const rbmvi_vf slack = rbmvi_vfma(window, rbmvi_vset(-0.5f), rbmvi_vset(0.5f));
        const rbmvi_vf first = RBMVI_V(floor)(rbmvi_vadd(centre, slack));
        rbmvi_vstore(extent->centre + n, rbmvi_vsub(centre, rbmvi_vset(0.5f)));
        rbmvi_vstore(extent->low + n, rbmvi_vmax(first, rbmvi_vset(from)));
        rbmvi_vstore(extent->high + n, rbmvi_vmin(rbmvi_vadd(first, window), rbmvi_vset(to)));
    }
}

/* s, such that the Gaussian is 2^(s u^2) at a distance of u. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(steepness)(rbmvi_vf spacing, float spread) {
    const rbmvi_vf deviation = rbmvi_vmax(rbmvi_vmul(spacing, rbmvi_vset(spread)), rbmvi_vset(RBMVI_LEAST_DEVIATION));
    return rbmvi_vdiv(rbmvi_vset(-0.72134752f), rbmvi_vmul(deviation, deviation));
}

/* Within 4e-6 of itself, and never under 2^-40, so that a product of two stays a normal number. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(gaussian)(rbmvi_vf u, rbmvi_vf steepness) {
    const rbmvi_vf power = rbmvi_vmax(rbmvi_vmul(rbmvi_vmul(u, u), steepness), rbmvi_vset(-40));
    const rbmvi_vi whole = rbmvi_vround(power);
    const rbmvi_vf rest = rbmvi_vsub(power, rbmvi_vto_float(whole));
    rbmvi_vf series = rbmvi_vfma(rest, rbmvi_vset(0.00957010f), rbmvi_vset(0.05591786f));
    series = rbmvi_vfma(rest, series, rbmvi_vset(0.24024745f));
    series = rbmvi_vfma(rest, series, rbmvi_vset(0.69312181f));
    series = rbmvi_vfma(rest, series, rbmvi_vset(0.99999926f));
    return rbmvi_vfrom_bits(rbmvi_viadd(rbmvi_vbits(series), rbmvi_vileft(whole, 23)));
}

RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(only_within)(rbmvi_vf weight, rbmvi_vf pixel, rbmvi_vf low, rbmvi_vf high) {
    return rbmvi_vif_less(pixel, low, rbmvi_vset(0), rbmvi_vif_less(pixel, high, weight, rbmvi_vset(0)));
}

/* Row k of `taps` is each node's weight for pixel first + k, and `totals` is the sum of the rows. */
RBMVI_KERNEL void RBMVI_V(taps)(const rbmvi_extent *extent, const float *spacings, float spread, const float *first,
                                int count, float *taps, float *totals) {
    for (int n = 0; n < RBMVI_BUNDLE; n += RBMVI_LANES) {
        const rbmvi_vf centre = rbmvi_vload(extent->centre + n), spacing = rbmvi_vload(spacings + n);
        const rbmvi_vf low = rbmvi_vload(extent->low + n), high = rbmvi_vload(extent->high + n);
        const rbmvi_vf steepness = RBMVI_V(steepness)(spacing, spread);
        const rbmvi_vf edge = rbmvi_vfma(spacing, rbmvi_vset(0.5f), rbmvi_vset(0.5f));
        rbmvi_vf pixel = rbmvi_vload(first + n), total = rbmvi_vset(0);
        for (int k = 0; k < count; k++) {
            const rbmvi_vf u = rbmvi_vsub(pixel, centre);
            rbmvi_vf weight = spread > 0 ? RBMVI_V(gaussian)(u, steepness)
                                         : RBMVI_V(clamp)(rbmvi_vmin(rbmvi_vsub(edge, u), rbmvi_vadd(edge, u)), 0, 1);
            weight = RBMVI_V(only_within)(weight, pixel, low, high);
            rbmvi_vstore(taps + k * RBMVI_BUNDLE + n, weight);
            total = rbmvi_vadd(total, weight);
            pixel = rbmvi_vadd(pixel, rbmvi_vset(1));
        }
        rbmvi_vstore(totals + n, total);
    }
}

/* Template: sampling. Each node's window is summed down its columns, straight from the image, with a lane for each
 * sample. The sums are then turned over, and summed across with a lane for each node. Needs taps.inc. */

RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(load_samples)(const unsigned char *p, int size) {
    rbmvi_vf floats;
    if (size != 4)
        return size == 1 ? rbmvi_vload_bytes(p) : rbmvi_vload_shorts(p);
    memcpy(&floats, p, sizeof floats);
    return floats;
}

/* Row n of `sums` gets `length` weighted sums of `rows` rows, from corner[.][n]. Four nodes go at once, to keep the
 * multipliers busy. A vector that would pass the end of the image's row steps back, so it may write before its row. */
RBMVI_KERNEL_INLINE void RBMVI_V(sum_down)(const rbmvi_weave *weave, int size, int corner[2][RBMVI_BUNDLE], int length,
                                           int rows, const float *taps, float *sums) {
    const ptrdiff_t stride = weave->stride;
    const int last = weave->length - RBMVI_LANES;
    for (int n = 0; n < RBMVI_BUNDLE; n += 4) {
        for (int i = 0; i < length; i += RBMVI_LANES) {
#define RBMVI_START(j)                                                                                                 \
    const int at##j = rbmvi_min(corner[0][n + (j)] + i, last);                                                         \
    const unsigned char *top##j = weave->samples + corner[1][n + (j)] * stride + (ptrdiff_t)at##j * size;              \
    rbmvi_vf sum##j = rbmvi_vset(0)
#define RBMVI_ADD(j) sum##j = rbmvi_vfma(rbmvi_vset(tap[j]), RBMVI_V(load_samples)(top##j + down, size), sum##j)
#define RBMVI_KEEP(j) rbmvi_vstore(sums + (n + (j)) * RBMVI_SWATH_STRIDE + at##j - corner[0][n + (j)], sum##j)
            const float *tap = taps + n;
            ptrdiff_t down = 0;
            RBMVI_START(0);
            RBMVI_START(1);
            RBMVI_START(2);
            RBMVI_START(3);
            for (int r = 0; r < rows; r++, down += stride, tap += RBMVI_BUNDLE)
                RBMVI_ADD(0), RBMVI_ADD(1), RBMVI_ADD(2), RBMVI_ADD(3);
            RBMVI_KEEP(0), RBMVI_KEEP(1), RBMVI_KEEP(2), RBMVI_KEEP(3);
#undef RBMVI_START
#undef RBMVI_ADD
#undef RBMVI_KEEP
        }
    }
}

/* Adds to each of the weave's channels in `raw` its `count` column sums, weighted. */
RBMVI_KERNEL void RBMVI_V(sum_across)(const rbmvi_sight *sight, const rbmvi_weave *weave, const float *sums, int count,
                                      const float *taps, float *turned, float raw[4][RBMVI_BUNDLE]) {
    const int step = weave->step;
    for (int n = 0; n < RBMVI_BUNDLE; n += RBMVI_LANES) {
        for (int i = 0; i < count * step; i += 4) {
            rbmvi_vf four[4];
            rbmvi_vload_columns(sums + n * RBMVI_SWATH_STRIDE + i, RBMVI_SWATH_STRIDE, four);
            rbmvi_vstore(turned + i * RBMVI_LANES, four[0]);
            rbmvi_vstore(turned + (i + 1) * RBMVI_LANES, four[1]);
            rbmvi_vstore(turned + (i + 2) * RBMVI_LANES, four[2]);
            rbmvi_vstore(turned + (i + 3) * RBMVI_LANES, four[3]);
        }
        for (int c = weave->first; c < weave->end; c++) {
            const float *column = turned + sight->offsets[c] * RBMVI_LANES;
            rbmvi_vf sum = rbmvi_vload(raw[c] + n);
            for (int k = 0; k < count; k++, column += step * RBMVI_LANES)
                sum = rbmvi_vfma(rbmvi_vload(taps + k * RBMVI_BUNDLE + n), rbmvi_vload(column), sum);
            rbmvi_vstore(raw[c] + n, sum);
        }
    }
}

/* Every node takes the same number of samples along an axis, so a window at the image's edge slides inwards and the
 * samples that are not its own weigh 0. Gives each node's first sample and the weights for the swath that begins after
 * `done` samples. Returns the swath's samples, or 0 after the last. */
RBMVI_KERNEL int RBMVI_V(swath)(const rbmvi_sight *sight, const rbmvi_bundle *bundle, const rbmvi_extent *extent,
                                int axis, int shift, int done, int *corner, float *taps, float *totals) {
    const int block = 1 << shift, there = (sight->size[axis] + block - 1) >> shift;
    const int all = rbmvi_min(((bundle->widest * sight->pose.widening + block - 2) >> shift) + 1, there);
    const int count = rbmvi_min(all - done, RBMVI_SWATH >> shift);
    const rbmvi_vf anchor = rbmvi_vset((float)sight->pose.anchor[axis]);
    float first[RBMVI_BUNDLE];
    if (count <= 0)
        return 0;
    for (int n = 0; n < RBMVI_BUNDLE; n += RBMVI_LANES) {
        rbmvi_vf sample = rbmvi_vadd(rbmvi_vload(extent->low + n), anchor);
        rbmvi_vi whole;
        if (shift)
            sample = rbmvi_vto_float(rbmvi_viright(rbmvi_vround(sample), shift));
        sample = rbmvi_vadd(rbmvi_vmin(sample, rbmvi_vset((float)(there - all))), rbmvi_vset((float)done));
        whole = rbmvi_vround(sample);
        memcpy(corner + n, &whole, sizeof whole);
        rbmvi_vstore(first + n, rbmvi_vsub(rbmvi_vmul(sample, rbmvi_vset((float)block)), anchor));
    }
    RBMVI_V(taps)(extent, bundle->spacing, sight->pose.spread, first, count << shift, taps, totals);
    for (int k = 0; shift && k < count; k++) /* a chroma sample weighs what its pixels do together */
        for (int n = 0; n < RBMVI_BUNDLE; n += RBMVI_LANES) {
            rbmvi_vf sum = rbmvi_vset(0);
            for (int p = k << shift; p < (k + 1) << shift; p++)
                sum = rbmvi_vadd(sum, rbmvi_vload(taps + p * RBMVI_BUNDLE + n));
            rbmvi_vstore(taps + k * RBMVI_BUNDLE + n, sum);
        }
    return count;
}

/* Adds the weave's weighted sums to `raw`. The first weave adds the weights too. */
RBMVI_KERNEL void RBMVI_V(gather_weave)(const rbmvi_sight *sight, const rbmvi_weave *weave, const rbmvi_bundle *bundle,
                                        const rbmvi_extent extents[2], float raw[4][RBMVI_BUNDLE], float *room) {
    float *across = room, *down = across + RBMVI_SWATH * RBMVI_BUNDLE, *turned = down + RBMVI_SWATH * RBMVI_BUNDLE;
    float *sums = turned + 4 * RBMVI_SWATH * RBMVI_BUNDLE + RBMVI_MAX_LANES, totals[2][RBMVI_BUNDLE];
    int corner[2][RBMVI_BUNDLE], columns, rows;
    for (int x = 0;
         (columns = RBMVI_V(swath)(sight, bundle, &extents[0], 0, weave->shift[0], x, corner[0], across, totals[0]));
         x += columns) {
        for (int n = 0; n < RBMVI_BUNDLE; n++)
            corner[0][n] *= weave->step;
        for (int y = 0;
             (rows = RBMVI_V(swath)(sight, bundle, &extents[1], 1, weave->shift[1], y, corner[1], down, totals[1]));
             y += rows) {
            if (weave->size == 1)
                RBMVI_V(sum_down)(weave, 1, corner, columns * weave->step, rows, down, sums);
            else if (weave->size == 2)
                RBMVI_V(sum_down)(weave, 2, corner, columns * weave->step, rows, down, sums);
            else
                RBMVI_V(sum_down)(weave, 4, corner, columns * weave->step, rows, down, sums);
            RBMVI_V(sum_across)(sight, weave, sums, columns, across, turned, raw);
            for (int n = 0; !weave->first && n < RBMVI_BUNDLE; n += RBMVI_LANES)
                rbmvi_vstore(raw[3] + n, rbmvi_vfma(rbmvi_vload(totals[0] + n), rbmvi_vload(totals[1] + n),
                                                    rbmvi_vload(raw[3] + n)));
        }
    }
}

RBMVI_KERNEL_INLINE int RBMVI_V(any_inside)(const rbmvi_extent extents[2]) {
    rbmvi_vf inside = rbmvi_vset(0);
    float counts[4];
    for (int n = 0; n < RBMVI_BUNDLE; n += RBMVI_LANES) {
        const rbmvi_vf columns = rbmvi_vsub(rbmvi_vload(extents[0].high + n), rbmvi_vload(extents[0].low + n));
        const rbmvi_vf rows = rbmvi_vsub(rbmvi_vload(extents[1].high + n), rbmvi_vload(extents[1].low + n));
        inside = rbmvi_vmax(inside, rbmvi_vmin(columns, rows));
    }
    rbmvi_vsums(inside, inside, inside, inside, counts);
    return counts[0] > 0;
}

RBMVI_KERNEL void RBMVI_V(gather)(const rbmvi_sight *sight, const rbmvi_bundle *bundle, float means[4][RBMVI_BUNDLE],
                                  float *room) {
    const int *anchor = sight->pose.anchor;
    const rbmvi_vf zero = rbmvi_vset(0);
    rbmvi_extent extents[2];
    for (int a = 0; a < 2; a++)
        RBMVI_V(extent)(&sight->pose, bundle, a, (float)-anchor[a], (float)(sight->size[a] - anchor[a]), &extents[a]);
    for (int n = 0; n < RBMVI_BUNDLE; n += RBMVI_LANES) {
        rbmvi_vstore(means[0] + n, zero), rbmvi_vstore(means[1] + n, zero);
        rbmvi_vstore(means[2] + n, zero), rbmvi_vstore(means[3] + n, zero);
    }
    if (!RBMVI_V(any_inside)(extents))
        return;
    for (int w = 0; w < sight->weave_count; w++)
        RBMVI_V(gather_weave)(sight, &sight->weaves[w], bundle, extents, means, room);
    for (int n = 0; n < RBMVI_BUNDLE; n += RBMVI_LANES) {
        const rbmvi_vf raw[3] = {rbmvi_vload(means[0] + n), rbmvi_vload(means[1] + n), rbmvi_vload(means[2] + n)};
        const rbmvi_vf weight = rbmvi_vload(means[3] + n);
        const rbmvi_vf scale = rbmvi_vdiv(rbmvi_vset(1), rbmvi_vmax(weight, rbmvi_vset(1e-30f)));
        for (int c = 0; c < sight->channels; c++) {
            const float *mix = sight->mix[c];
            rbmvi_vf sum = rbmvi_vmul(raw[0], rbmvi_vset(mix[0]));
            sum = rbmvi_vfma(raw[2], rbmvi_vset(mix[2]), rbmvi_vfma(raw[1], rbmvi_vset(mix[1]), sum));
            rbmvi_vstore(means[c] + n, rbmvi_vif_less(zero, weight, rbmvi_vfma(sum, scale, rbmvi_vset(mix[3])), zero));
        }
    }
}

/* Template: drawing nodes on a pane, and a pane on a canvas. Needs taps.inc. */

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


static const rbmvi_retina_kernels RBMVI_V(retina_kernels) = {RBMVI_LANES, RBMVI_V(gather), RBMVI_V(splat),
                                                             RBMVI_V(develop)};

#undef RBMVI_TIER

#define RBMVI_TIER rbmvi_avx2
/* Template: one tier's retina kernels, and its table. */
#ifndef RBMVI_TIER
#define RBMVI_TIER rbmvi_scalar /* when an editor or a linter opens this file alone */
#endif

/* Template: where a bundle's windows fall along one axis, and their weights there. A lane is a node. */

/* Exact, whichever way the tier rounds a half. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(floor)(rbmvi_vf x) {
    const rbmvi_vf nearest = rbmvi_vto_float(rbmvi_vround(x));
    return rbmvi_vif_less(x, nearest, rbmvi_vsub(nearest, rbmvi_vset(1)), nearest);
}

/* The windows, cut to the pixels [from, to). One that misses them has low >= high. */
RBMVI_KERNEL void RBMVI_V(extent)(const rbmvi_pose *pose, const rbmvi_bundle *bundle, int axis, float from, float to,
                                  rbmvi_extent *extent) {
    for (int n = 0; n < RBMVI_BUNDLE; n += RBMVI_LANES) {
        const rbmvi_vf window = rbmvi_vmul(rbmvi_vload(bundle->window + n), rbmvi_vset((float)pose->widening));
        const rbmvi_vf centre = rbmvi_vadd(rbmvi_vload(bundle->centre[axis] + n), rbmvi_vset(pose->offset[axis]));
        const rbmvi_vf slack = rbmvi_vfma(window, rbmvi_vset(-0.5f), rbmvi_vset(0.5f));
        const rbmvi_vf first = RBMVI_V(floor)(rbmvi_vadd(centre, slack));
        rbmvi_vstore(extent->centre + n, rbmvi_vsub(centre, rbmvi_vset(0.5f)));
        rbmvi_vstore(extent->low + n, rbmvi_vmax(first, rbmvi_vset(from)));
        rbmvi_vstore(extent->high + n, rbmvi_vmin(rbmvi_vadd(first, window), rbmvi_vset(to)));
    }
}

/* s, such that the Gaussian is 2^(s u^2) at a distance of u. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(steepness)(rbmvi_vf spacing, float spread) {
    const rbmvi_vf deviation = rbmvi_vmax(rbmvi_vmul(spacing, rbmvi_vset(spread)), rbmvi_vset(RBMVI_LEAST_DEVIATION));
    return rbmvi_vdiv(rbmvi_vset(-0.72134752f), rbmvi_vmul(deviation, deviation));
}

/* Within 4e-6 of itself, and never under 2^-40, so that a product of two stays a normal number. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(gaussian)(rbmvi_vf u, rbmvi_vf steepness) {
    const rbmvi_vf power = rbmvi_vmax(rbmvi_vmul(rbmvi_vmul(u, u), steepness), rbmvi_vset(-40));
    const rbmvi_vi whole = rbmvi_vround(power);
    const rbmvi_vf rest = rbmvi_vsub(power, rbmvi_vto_float(whole));
    rbmvi_vf series = rbmvi_vfma(rest, rbmvi_vset(0.00957010f), rbmvi_vset(0.05591786f));
    series = rbmvi_vfma(rest, series, rbmvi_vset(0.24024745f));
    series = rbmvi_vfma(rest, series, rbmvi_vset(0.69312181f));
    series = rbmvi_vfma(rest, series, rbmvi_vset(0.99999926f));
    return rbmvi_vfrom_bits(rbmvi_viadd(rbmvi_vbits(series), rbmvi_vileft(whole, 23)));
}

RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(only_within)(rbmvi_vf weight, rbmvi_vf pixel, rbmvi_vf low, rbmvi_vf high) {
    return rbmvi_vif_less(pixel, low, rbmvi_vset(0), rbmvi_vif_less(pixel, high, weight, rbmvi_vset(0)));
}

/* Row k of `taps` is each node's weight for pixel first + k, and `totals` is the sum of the rows. */
RBMVI_KERNEL void RBMVI_V(taps)(const rbmvi_extent *extent, const float *spacings, float spread, const float *first,
                                int count, float *taps, float *totals) {
    for (int n = 0; n < RBMVI_BUNDLE; n += RBMVI_LANES) {
        const rbmvi_vf centre = rbmvi_vload(extent->centre + n), spacing = rbmvi_vload(spacings + n);
        const rbmvi_vf low = rbmvi_vload(extent->low + n), high = rbmvi_vload(extent->high + n);
        const rbmvi_vf steepness = RBMVI_V(steepness)(spacing, spread);
        const rbmvi_vf edge = rbmvi_vfma(spacing, rbmvi_vset(0.5f), rbmvi_vset(0.5f));
        rbmvi_vf pixel = rbmvi_vload(first + n), total = rbmvi_vset(0);
        for (int k = 0; k < count; k++) {
            const rbmvi_vf u = rbmvi_vsub(pixel, centre);
            rbmvi_vf weight = spread > 0 ? RBMVI_V(gaussian)(u, steepness)
                                         : RBMVI_V(clamp)(rbmvi_vmin(rbmvi_vsub(edge, u), rbmvi_vadd(edge, u)), 0, 1);
            weight = RBMVI_V(only_within)(weight, pixel, low, high);
            rbmvi_vstore(taps + k * RBMVI_BUNDLE + n, weight);
            total = rbmvi_vadd(total, weight);
            pixel = rbmvi_vadd(pixel, rbmvi_vset(1));
        }
        rbmvi_vstore(totals + n, total);
    }
}

/* Template: sampling. Each node's window is summed down its columns, straight from the image, with a lane for each
 * sample. The sums are then turned over, and summed across with a lane for each node. Needs taps.inc. */

RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(load_samples)(const unsigned char *p, int size) {
    rbmvi_vf floats;
    if (size != 4)
        return size == 1 ? rbmvi_vload_bytes(p) : rbmvi_vload_shorts(p);
    memcpy(&floats, p, sizeof floats);
    return floats;
}

/* Row n of `sums` gets `length` weighted sums of `rows` rows, from corner[.][n]. Four nodes go at once, to keep the
 * multipliers busy. A vector that would pass the end of the image's row steps back, so it may write before its row. */
RBMVI_KERNEL_INLINE void RBMVI_V(sum_down)(const rbmvi_weave *weave, int size, int corner[2][RBMVI_BUNDLE], int length,
                                           int rows, const float *taps, float *sums) {
    const ptrdiff_t stride = weave->stride;
    const int last = weave->length - RBMVI_LANES;
    for (int n = 0; n < RBMVI_BUNDLE; n += 4) {
        for (int i = 0; i < length; i += RBMVI_LANES) {
#define RBMVI_START(j)                                                                                                 \
    const int at##j = rbmvi_min(corner[0][n + (j)] + i, last);                                                         \
    const unsigned char *top##j = weave->samples + corner[1][n + (j)] * stride + (ptrdiff_t)at##j * size;              \
    rbmvi_vf sum##j = rbmvi_vset(0)
#define RBMVI_ADD(j) sum##j = rbmvi_vfma(rbmvi_vset(tap[j]), RBMVI_V(load_samples)(top##j + down, size), sum##j)
#define RBMVI_KEEP(j) rbmvi_vstore(sums + (n + (j)) * RBMVI_SWATH_STRIDE + at##j - corner[0][n + (j)], sum##j)
            const float *tap = taps + n;
            ptrdiff_t down = 0;
            RBMVI_START(0);
            RBMVI_START(1);
            RBMVI_START(2);
            RBMVI_START(3);
            for (int r = 0; r < rows; r++, down += stride, tap += RBMVI_BUNDLE)
                RBMVI_ADD(0), RBMVI_ADD(1), RBMVI_ADD(2), RBMVI_ADD(3);
            RBMVI_KEEP(0), RBMVI_KEEP(1), RBMVI_KEEP(2), RBMVI_KEEP(3);
#undef RBMVI_START
#undef RBMVI_ADD
#undef RBMVI_KEEP
        }
    }
}

/* Adds to each of the weave's channels in `raw` its `count` column sums, weighted. */
RBMVI_KERNEL void RBMVI_V(sum_across)(const rbmvi_sight *sight, const rbmvi_weave *weave, const float *sums, int count,
                                      const float *taps, float *turned, float raw[4][RBMVI_BUNDLE]) {
    const int step = weave->step;
    for (int n = 0; n < RBMVI_BUNDLE; n += RBMVI_LANES) {
        for (int i = 0; i < count * step; i += 4) {
            rbmvi_vf four[4];
            rbmvi_vload_columns(sums + n * RBMVI_SWATH_STRIDE + i, RBMVI_SWATH_STRIDE, four);
            rbmvi_vstore(turned + i * RBMVI_LANES, four[0]);
            rbmvi_vstore(turned + (i + 1) * RBMVI_LANES, four[1]);
            rbmvi_vstore(turned + (i + 2) * RBMVI_LANES, four[2]);
            rbmvi_vstore(turned + (i + 3) * RBMVI_LANES, four[3]);
        }
        for (int c = weave->first; c < weave->end; c++) {
            const float *column = turned + sight->offsets[c] * RBMVI_LANES;
            rbmvi_vf sum = rbmvi_vload(raw[c] + n);
            for (int k = 0; k < count; k++, column += step * RBMVI_LANES)
                sum = rbmvi_vfma(rbmvi_vload(taps + k * RBMVI_BUNDLE + n), rbmvi_vload(column), sum);
            rbmvi_vstore(raw[c] + n, sum);
        }
    }
}

/* Every node takes the same number of samples along an axis, so a window at the image's edge slides inwards and the
 * samples that are not its own weigh 0. Gives each node's first sample and the weights for the swath that begins after
 * `done` samples. Returns the swath's samples, or 0 after the last. */
RBMVI_KERNEL int RBMVI_V(swath)(const rbmvi_sight *sight, const rbmvi_bundle *bundle, const rbmvi_extent *extent,
                                int axis, int shift, int done, int *corner, float *taps, float *totals) {
    const int block = 1 << shift, there = (sight->size[axis] + block - 1) >> shift;
    const int all = rbmvi_min(((bundle->widest * sight->pose.widening + block - 2) >> shift) + 1, there);
    const int count = rbmvi_min(all - done, RBMVI_SWATH >> shift);
    const rbmvi_vf anchor = rbmvi_vset((float)sight->pose.anchor[axis]);
    float first[RBMVI_BUNDLE];
    if (count <= 0)
        return 0;
    for (int n = 0; n < RBMVI_BUNDLE; n += RBMVI_LANES) {
        rbmvi_vf sample = rbmvi_vadd(rbmvi_vload(extent->low + n), anchor);
        rbmvi_vi whole;
        if (shift)
            sample = rbmvi_vto_float(rbmvi_viright(rbmvi_vround(sample), shift));
        sample = rbmvi_vadd(rbmvi_vmin(sample, rbmvi_vset((float)(there - all))), rbmvi_vset((float)done));
        whole = rbmvi_vround(sample);
        memcpy(corner + n, &whole, sizeof whole);
        rbmvi_vstore(first + n, rbmvi_vsub(rbmvi_vmul(sample, rbmvi_vset((float)block)), anchor));
    }
    RBMVI_V(taps)(extent, bundle->spacing, sight->pose.spread, first, count << shift, taps, totals);
    for (int k = 0; shift && k < count; k++) /* a chroma sample weighs what its pixels do together */
        for (int n = 0; n < RBMVI_BUNDLE; n += RBMVI_LANES) {
            rbmvi_vf sum = rbmvi_vset(0);
            for (int p = k << shift; p < (k + 1) << shift; p++)
                sum = rbmvi_vadd(sum, rbmvi_vload(taps + p * RBMVI_BUNDLE + n));
            rbmvi_vstore(taps + k * RBMVI_BUNDLE + n, sum);
        }
    return count;
}

/* Adds the weave's weighted sums to `raw`. The first weave adds the weights too. */
RBMVI_KERNEL void RBMVI_V(gather_weave)(const rbmvi_sight *sight, const rbmvi_weave *weave, const rbmvi_bundle *bundle,
                                        const rbmvi_extent extents[2], float raw[4][RBMVI_BUNDLE], float *room) {
    float *across = room, *down = across + RBMVI_SWATH * RBMVI_BUNDLE, *turned = down + RBMVI_SWATH * RBMVI_BUNDLE;
    float *sums = turned + 4 * RBMVI_SWATH * RBMVI_BUNDLE + RBMVI_MAX_LANES, totals[2][RBMVI_BUNDLE];
    int corner[2][RBMVI_BUNDLE], columns, rows;
    for (int x = 0;
         (columns = RBMVI_V(swath)(sight, bundle, &extents[0], 0, weave->shift[0], x, corner[0], across, totals[0]));
         x += columns) {
        for (int n = 0; n < RBMVI_BUNDLE; n++)
            corner[0][n] *= weave->step;
        for (int y = 0;
             (rows = RBMVI_V(swath)(sight, bundle, &extents[1], 1, weave->shift[1], y, corner[1], down, totals[1]));
             y += rows) {
            if (weave->size == 1)
                RBMVI_V(sum_down)(weave, 1, corner, columns * weave->step, rows, down, sums);
            else if (weave->size == 2)
                RBMVI_V(sum_down)(weave, 2, corner, columns * weave->step, rows, down, sums);
            else
                RBMVI_V(sum_down)(weave, 4, corner, columns * weave->step, rows, down, sums);
            RBMVI_V(sum_across)(sight, weave, sums, columns, across, turned, raw);
            for (int n = 0; !weave->first && n < RBMVI_BUNDLE; n += RBMVI_LANES)
                rbmvi_vstore(raw[3] + n, rbmvi_vfma(rbmvi_vload(totals[0] + n), rbmvi_vload(totals[1] + n),
                                                    rbmvi_vload(raw[3] + n)));
        }
    }
}

RBMVI_KERNEL_INLINE int RBMVI_V(any_inside)(const rbmvi_extent extents[2]) {
    rbmvi_vf inside = rbmvi_vset(0);
    float counts[4];
    for (int n = 0; n < RBMVI_BUNDLE; n += RBMVI_LANES) {
        const rbmvi_vf columns = rbmvi_vsub(rbmvi_vload(extents[0].high + n), rbmvi_vload(extents[0].low + n));
        const rbmvi_vf rows = rbmvi_vsub(rbmvi_vload(extents[1].high + n), rbmvi_vload(extents[1].low + n));
        inside = rbmvi_vmax(inside, rbmvi_vmin(columns, rows));
    }
    rbmvi_vsums(inside, inside, inside, inside, counts);
    return counts[0] > 0;
}

RBMVI_KERNEL void RBMVI_V(gather)(const rbmvi_sight *sight, const rbmvi_bundle *bundle, float means[4][RBMVI_BUNDLE],
                                  float *room) {
    const int *anchor = sight->pose.anchor;
    const rbmvi_vf zero = rbmvi_vset(0);
    rbmvi_extent extents[2];
    for (int a = 0; a < 2; a++)
        RBMVI_V(extent)(&sight->pose, bundle, a, (float)-anchor[a], (float)(sight->size[a] - anchor[a]), &extents[a]);
    for (int n = 0; n < RBMVI_BUNDLE; n += RBMVI_LANES) {
        rbmvi_vstore(means[0] + n, zero), rbmvi_vstore(means[1] + n, zero);
        rbmvi_vstore(means[2] + n, zero), rbmvi_vstore(means[3] + n, zero);
    }
    if (!RBMVI_V(any_inside)(extents))
        return;
    for (int w = 0; w < sight->weave_count; w++)
        RBMVI_V(gather_weave)(sight, &sight->weaves[w], bundle, extents, means, room);
    for (int n = 0; n < RBMVI_BUNDLE; n += RBMVI_LANES) {
        const rbmvi_vf raw[3] = {rbmvi_vload(means[0] + n), rbmvi_vload(means[1] + n), rbmvi_vload(means[2] + n)};
        const rbmvi_vf weight = rbmvi_vload(means[3] + n);
        const rbmvi_vf scale = rbmvi_vdiv(rbmvi_vset(1), rbmvi_vmax(weight, rbmvi_vset(1e-30f)));
        for (int c = 0; c < sight->channels; c++) {
            const float *mix = sight->mix[c];
            rbmvi_vf sum = rbmvi_vmul(raw[0], rbmvi_vset(mix[0]));
            sum = rbmvi_vfma(raw[2], rbmvi_vset(mix[2]), rbmvi_vfma(raw[1], rbmvi_vset(mix[1]), sum));
            rbmvi_vstore(means[c] + n, rbmvi_vif_less(zero, weight, rbmvi_vfma(sum, scale, rbmvi_vset(mix[3])), zero));
        }
    }
}

/* Template: drawing nodes on a pane, and a pane on a canvas. Needs taps.inc. */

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


static const rbmvi_retina_kernels RBMVI_V(retina_kernels) = {RBMVI_LANES, RBMVI_V(gather), RBMVI_V(splat),
                                                             RBMVI_V(develop)};

#undef RBMVI_TIER

#define RBMVI_TIER rbmvi_avx512
/* Template: one tier's retina kernels, and its table. */
#ifndef RBMVI_TIER
#define RBMVI_TIER rbmvi_scalar /* when an editor or a linter opens this file alone */
#endif

/* Template: where a bundle's windows fall along one axis, and their weights there. A lane is a node. */

/* Exact, whichever way the tier rounds a half. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(floor)(rbmvi_vf x) {
    const rbmvi_vf nearest = rbmvi_vto_float(rbmvi_vround(x));
    return rbmvi_vif_less(x, nearest, rbmvi_vsub(nearest, rbmvi_vset(1)), nearest);
}

/* The windows, cut to the pixels [from, to). One that misses them has low >= high. */
RBMVI_KERNEL void RBMVI_V(extent)(const rbmvi_pose *pose, const rbmvi_bundle *bundle, int axis, float from, float to,
                                  rbmvi_extent *extent) {
    for (int n = 0; n < RBMVI_BUNDLE; n += RBMVI_LANES) {
        const rbmvi_vf window = rbmvi_vmul(rbmvi_vload(bundle->window + n), rbmvi_vset((float)pose->widening));
        const rbmvi_vf centre = rbmvi_vadd(rbmvi_vload(bundle->centre[axis] + n), rbmvi_vset(pose->offset[axis]));
        const rbmvi_vf slack = rbmvi_vfma(window, rbmvi_vset(-0.5f), rbmvi_vset(0.5f));
        const rbmvi_vf first = RBMVI_V(floor)(rbmvi_vadd(centre, slack));
        rbmvi_vstore(extent->centre + n, rbmvi_vsub(centre, rbmvi_vset(0.5f)));
        rbmvi_vstore(extent->low + n, rbmvi_vmax(first, rbmvi_vset(from)));
        rbmvi_vstore(extent->high + n, rbmvi_vmin(rbmvi_vadd(first, window), rbmvi_vset(to)));
    }
}

/* s, such that the Gaussian is 2^(s u^2) at a distance of u. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(steepness)(rbmvi_vf spacing, float spread) {
    const rbmvi_vf deviation = rbmvi_vmax(rbmvi_vmul(spacing, rbmvi_vset(spread)), rbmvi_vset(RBMVI_LEAST_DEVIATION));
    return rbmvi_vdiv(rbmvi_vset(-0.72134752f), rbmvi_vmul(deviation, deviation));
}

/* Within 4e-6 of itself, and never under 2^-40, so that a product of two stays a normal number. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(gaussian)(rbmvi_vf u, rbmvi_vf steepness) {
    const rbmvi_vf power = rbmvi_vmax(rbmvi_vmul(rbmvi_vmul(u, u), steepness), rbmvi_vset(-40));
    const rbmvi_vi whole = rbmvi_vround(power);
    const rbmvi_vf rest = rbmvi_vsub(power, rbmvi_vto_float(whole));
    rbmvi_vf series = rbmvi_vfma(rest, rbmvi_vset(0.00957010f), rbmvi_vset(0.05591786f));
    series = rbmvi_vfma(rest, series, rbmvi_vset(0.24024745f));
    series = rbmvi_vfma(rest, series, rbmvi_vset(0.69312181f));
    series = rbmvi_vfma(rest, series, rbmvi_vset(0.99999926f));
    return rbmvi_vfrom_bits(rbmvi_viadd(rbmvi_vbits(series), rbmvi_vileft(whole, 23)));
}

RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(only_within)(rbmvi_vf weight, rbmvi_vf pixel, rbmvi_vf low, rbmvi_vf high) {
    return rbmvi_vif_less(pixel, low, rbmvi_vset(0), rbmvi_vif_less(pixel, high, weight, rbmvi_vset(0)));
}

/* Row k of `taps` is each node's weight for pixel first + k, and `totals` is the sum of the rows. */
RBMVI_KERNEL void RBMVI_V(taps)(const rbmvi_extent *extent, const float *spacings, float spread, const float *first,
                                int count, float *taps, float *totals) {
    for (int n = 0; n < RBMVI_BUNDLE; n += RBMVI_LANES) {
        const rbmvi_vf centre = rbmvi_vload(extent->centre + n), spacing = rbmvi_vload(spacings + n);
        const rbmvi_vf low = rbmvi_vload(extent->low + n), high = rbmvi_vload(extent->high + n);
        const rbmvi_vf steepness = RBMVI_V(steepness)(spacing, spread);
        const rbmvi_vf edge = rbmvi_vfma(spacing, rbmvi_vset(0.5f), rbmvi_vset(0.5f));
        rbmvi_vf pixel = rbmvi_vload(first + n), total = rbmvi_vset(0);
        for (int k = 0; k < count; k++) {
            const rbmvi_vf u = rbmvi_vsub(pixel, centre);
            rbmvi_vf weight = spread > 0 ? RBMVI_V(gaussian)(u, steepness)
                                         : RBMVI_V(clamp)(rbmvi_vmin(rbmvi_vsub(edge, u), rbmvi_vadd(edge, u)), 0, 1);
            weight = RBMVI_V(only_within)(weight, pixel, low, high);
            rbmvi_vstore(taps + k * RBMVI_BUNDLE + n, weight);
            total = rbmvi_vadd(total, weight);
            pixel = rbmvi_vadd(pixel, rbmvi_vset(1));
        }
        rbmvi_vstore(totals + n, total);
    }
}

/* Template: sampling. Each node's window is summed down its columns, straight from the image, with a lane for each
 * sample. The sums are then turned over, and summed across with a lane for each node. Needs taps.inc. */

RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(load_samples)(const unsigned char *p, int size) {
    rbmvi_vf floats;
    if (size != 4)
        return size == 1 ? rbmvi_vload_bytes(p) : rbmvi_vload_shorts(p);
    memcpy(&floats, p, sizeof floats);
    return floats;
}

/* Row n of `sums` gets `length` weighted sums of `rows` rows, from corner[.][n]. Four nodes go at once, to keep the
 * multipliers busy. A vector that would pass the end of the image's row steps back, so it may write before its row. */
RBMVI_KERNEL_INLINE void RBMVI_V(sum_down)(const rbmvi_weave *weave, int size, int corner[2][RBMVI_BUNDLE], int length,
                                           int rows, const float *taps, float *sums) {
    const ptrdiff_t stride = weave->stride;
    const int last = weave->length - RBMVI_LANES;
    for (int n = 0; n < RBMVI_BUNDLE; n += 4) {
        for (int i = 0; i < length; i += RBMVI_LANES) {
#define RBMVI_START(j)                                                                                                 \
    const int at##j = rbmvi_min(corner[0][n + (j)] + i, last);                                                         \
    const unsigned char *top##j = weave->samples + corner[1][n + (j)] * stride + (ptrdiff_t)at##j * size;              \
    rbmvi_vf sum##j = rbmvi_vset(0)
#define RBMVI_ADD(j) sum##j = rbmvi_vfma(rbmvi_vset(tap[j]), RBMVI_V(load_samples)(top##j + down, size), sum##j)
#define RBMVI_KEEP(j) rbmvi_vstore(sums + (n + (j)) * RBMVI_SWATH_STRIDE + at##j - corner[0][n + (j)], sum##j)
            const float *tap = taps + n;
            ptrdiff_t down = 0;
            RBMVI_START(0);
            RBMVI_START(1);
            RBMVI_START(2);
            RBMVI_START(3);
            for (int r = 0; r < rows; r++, down += stride, tap += RBMVI_BUNDLE)
                RBMVI_ADD(0), RBMVI_ADD(1), RBMVI_ADD(2), RBMVI_ADD(3);
            RBMVI_KEEP(0), RBMVI_KEEP(1), RBMVI_KEEP(2), RBMVI_KEEP(3);
#undef RBMVI_START
#undef RBMVI_ADD
#undef RBMVI_KEEP
        }
    }
}

/* Adds to each of the weave's channels in `raw` its `count` column sums, weighted. */
RBMVI_KERNEL void RBMVI_V(sum_across)(const rbmvi_sight *sight, const rbmvi_weave *weave, const float *sums, int count,
                                      const float *taps, float *turned, float raw[4][RBMVI_BUNDLE]) {
    const int step = weave->step;
    for (int n = 0; n < RBMVI_BUNDLE; n += RBMVI_LANES) {
        for (int i = 0; i < count * step; i += 4) {
            rbmvi_vf four[4];
            rbmvi_vload_columns(sums + n * RBMVI_SWATH_STRIDE + i, RBMVI_SWATH_STRIDE, four);
            rbmvi_vstore(turned + i * RBMVI_LANES, four[0]);
            rbmvi_vstore(turned + (i + 1) * RBMVI_LANES, four[1]);
            rbmvi_vstore(turned + (i + 2) * RBMVI_LANES, four[2]);
            rbmvi_vstore(turned + (i + 3) * RBMVI_LANES, four[3]);
        }
        for (int c = weave->first; c < weave->end; c++) {
            const float *column = turned + sight->offsets[c] * RBMVI_LANES;
            rbmvi_vf sum = rbmvi_vload(raw[c] + n);
            for (int k = 0; k < count; k++, column += step * RBMVI_LANES)
                sum = rbmvi_vfma(rbmvi_vload(taps + k * RBMVI_BUNDLE + n), rbmvi_vload(column), sum);
            rbmvi_vstore(raw[c] + n, sum);
        }
    }
}

/* Every node takes the same number of samples along an axis, so a window at the image's edge slides inwards and the
 * samples that are not its own weigh 0. Gives each node's first sample and the weights for the swath that begins after
 * `done` samples. Returns the swath's samples, or 0 after the last. */
RBMVI_KERNEL int RBMVI_V(swath)(const rbmvi_sight *sight, const rbmvi_bundle *bundle, const rbmvi_extent *extent,
                                int axis, int shift, int done, int *corner, float *taps, float *totals) {
    const int block = 1 << shift, there = (sight->size[axis] + block - 1) >> shift;
    const int all = rbmvi_min(((bundle->widest * sight->pose.widening + block - 2) >> shift) + 1, there);
    const int count = rbmvi_min(all - done, RBMVI_SWATH >> shift);
    const rbmvi_vf anchor = rbmvi_vset((float)sight->pose.anchor[axis]);
    float first[RBMVI_BUNDLE];
    if (count <= 0)
        return 0;
    for (int n = 0; n < RBMVI_BUNDLE; n += RBMVI_LANES) {
        rbmvi_vf sample = rbmvi_vadd(rbmvi_vload(extent->low + n), anchor);
        rbmvi_vi whole;
        if (shift)
            sample = rbmvi_vto_float(rbmvi_viright(rbmvi_vround(sample), shift));
        sample = rbmvi_vadd(rbmvi_vmin(sample, rbmvi_vset((float)(there - all))), rbmvi_vset((float)done));
        whole = rbmvi_vround(sample);
        memcpy(corner + n, &whole, sizeof whole);
        rbmvi_vstore(first + n, rbmvi_vsub(rbmvi_vmul(sample, rbmvi_vset((float)block)), anchor));
    }
    RBMVI_V(taps)(extent, bundle->spacing, sight->pose.spread, first, count << shift, taps, totals);
    for (int k = 0; shift && k < count; k++) /* a chroma sample weighs what its pixels do together */
        for (int n = 0; n < RBMVI_BUNDLE; n += RBMVI_LANES) {
            rbmvi_vf sum = rbmvi_vset(0);
            for (int p = k << shift; p < (k + 1) << shift; p++)
                sum = rbmvi_vadd(sum, rbmvi_vload(taps + p * RBMVI_BUNDLE + n));
            rbmvi_vstore(taps + k * RBMVI_BUNDLE + n, sum);
        }
    return count;
}

/* Adds the weave's weighted sums to `raw`. The first weave adds the weights too. */
RBMVI_KERNEL void RBMVI_V(gather_weave)(const rbmvi_sight *sight, const rbmvi_weave *weave, const rbmvi_bundle *bundle,
                                        const rbmvi_extent extents[2], float raw[4][RBMVI_BUNDLE], float *room) {
    float *across = room, *down = across + RBMVI_SWATH * RBMVI_BUNDLE, *turned = down + RBMVI_SWATH * RBMVI_BUNDLE;
    float *sums = turned + 4 * RBMVI_SWATH * RBMVI_BUNDLE + RBMVI_MAX_LANES, totals[2][RBMVI_BUNDLE];
    int corner[2][RBMVI_BUNDLE], columns, rows;
    for (int x = 0;
         (columns = RBMVI_V(swath)(sight, bundle, &extents[0], 0, weave->shift[0], x, corner[0], across, totals[0]));
         x += columns) {
        for (int n = 0; n < RBMVI_BUNDLE; n++)
            corner[0][n] *= weave->step;
        for (int y = 0;
             (rows = RBMVI_V(swath)(sight, bundle, &extents[1], 1, weave->shift[1], y, corner[1], down, totals[1]));
             y += rows) {
            if (weave->size == 1)
                RBMVI_V(sum_down)(weave, 1, corner, columns * weave->step, rows, down, sums);
            else if (weave->size == 2)
                RBMVI_V(sum_down)(weave, 2, corner, columns * weave->step, rows, down, sums);
            else
                RBMVI_V(sum_down)(weave, 4, corner, columns * weave->step, rows, down, sums);
            RBMVI_V(sum_across)(sight, weave, sums, columns, across, turned, raw);
            for (int n = 0; !weave->first && n < RBMVI_BUNDLE; n += RBMVI_LANES)
                rbmvi_vstore(raw[3] + n, rbmvi_vfma(rbmvi_vload(totals[0] + n), rbmvi_vload(totals[1] + n),
                                                    rbmvi_vload(raw[3] + n)));
        }
    }
}

RBMVI_KERNEL_INLINE int RBMVI_V(any_inside)(const rbmvi_extent extents[2]) {
    rbmvi_vf inside = rbmvi_vset(0);
    float counts[4];
    for (int n = 0; n < RBMVI_BUNDLE; n += RBMVI_LANES) {
        const rbmvi_vf columns = rbmvi_vsub(rbmvi_vload(extents[0].high + n), rbmvi_vload(extents[0].low + n));
        const rbmvi_vf rows = rbmvi_vsub(rbmvi_vload(extents[1].high + n), rbmvi_vload(extents[1].low + n));
        inside = rbmvi_vmax(inside, rbmvi_vmin(columns, rows));
    }
    rbmvi_vsums(inside, inside, inside, inside, counts);
    return counts[0] > 0;
}

RBMVI_KERNEL void RBMVI_V(gather)(const rbmvi_sight *sight, const rbmvi_bundle *bundle, float means[4][RBMVI_BUNDLE],
                                  float *room) {
    const int *anchor = sight->pose.anchor;
    const rbmvi_vf zero = rbmvi_vset(0);
    rbmvi_extent extents[2];
    for (int a = 0; a < 2; a++)
        RBMVI_V(extent)(&sight->pose, bundle, a, (float)-anchor[a], (float)(sight->size[a] - anchor[a]), &extents[a]);
    for (int n = 0; n < RBMVI_BUNDLE; n += RBMVI_LANES) {
        rbmvi_vstore(means[0] + n, zero), rbmvi_vstore(means[1] + n, zero);
        rbmvi_vstore(means[2] + n, zero), rbmvi_vstore(means[3] + n, zero);
    }
    if (!RBMVI_V(any_inside)(extents))
        return;
    for (int w = 0; w < sight->weave_count; w++)
        RBMVI_V(gather_weave)(sight, &sight->weaves[w], bundle, extents, means, room);
    for (int n = 0; n < RBMVI_BUNDLE; n += RBMVI_LANES) {
        const rbmvi_vf raw[3] = {rbmvi_vload(means[0] + n), rbmvi_vload(means[1] + n), rbmvi_vload(means[2] + n)};
        const rbmvi_vf weight = rbmvi_vload(means[3] + n);
        const rbmvi_vf scale = rbmvi_vdiv(rbmvi_vset(1), rbmvi_vmax(weight, rbmvi_vset(1e-30f)));
        for (int c = 0; c < sight->channels; c++) {
            const float *mix = sight->mix[c];
            rbmvi_vf sum = rbmvi_vmul(raw[0], rbmvi_vset(mix[0]));
            sum = rbmvi_vfma(raw[2], rbmvi_vset(mix[2]), rbmvi_vfma(raw[1], rbmvi_vset(mix[1]), sum));
            rbmvi_vstore(means[c] + n, rbmvi_vif_less(zero, weight, rbmvi_vfma(sum, scale, rbmvi_vset(mix[3])), zero));
        }
    }
}

/* Template: drawing nodes on a pane, and a pane on a canvas. Needs taps.inc. */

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


static const rbmvi_retina_kernels RBMVI_V(retina_kernels) = {RBMVI_LANES, RBMVI_V(gather), RBMVI_V(splat),
                                                             RBMVI_V(develop)};

#undef RBMVI_TIER

#endif
#ifdef RBMVI_NEON
#define RBMVI_TIER rbmvi_neon
/* Template: one tier's retina kernels, and its table. */
#ifndef RBMVI_TIER
#define RBMVI_TIER rbmvi_scalar /* when an editor or a linter opens this file alone */
#endif

/* Template: where a bundle's windows fall along one axis, and their weights there. A lane is a node. */

/* Exact, whichever way the tier rounds a half. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(floor)(rbmvi_vf x) {
    const rbmvi_vf nearest = rbmvi_vto_float(rbmvi_vround(x));
    return rbmvi_vif_less(x, nearest, rbmvi_vsub(nearest, rbmvi_vset(1)), nearest);
}

/* The windows, cut to the pixels [from, to). One that misses them has low >= high. */
RBMVI_KERNEL void RBMVI_V(extent)(const rbmvi_pose *pose, const rbmvi_bundle *bundle, int axis, float from, float to,
                                  rbmvi_extent *extent) {
    for (int n = 0; n < RBMVI_BUNDLE; n += RBMVI_LANES) {
        const rbmvi_vf window = rbmvi_vmul(rbmvi_vload(bundle->window + n), rbmvi_vset((float)pose->widening));
        const rbmvi_vf centre = rbmvi_vadd(rbmvi_vload(bundle->centre[axis] + n), rbmvi_vset(pose->offset[axis]));
        const rbmvi_vf slack = rbmvi_vfma(window, rbmvi_vset(-0.5f), rbmvi_vset(0.5f));
        const rbmvi_vf first = RBMVI_V(floor)(rbmvi_vadd(centre, slack));
        rbmvi_vstore(extent->centre + n, rbmvi_vsub(centre, rbmvi_vset(0.5f)));
        rbmvi_vstore(extent->low + n, rbmvi_vmax(first, rbmvi_vset(from)));
        rbmvi_vstore(extent->high + n, rbmvi_vmin(rbmvi_vadd(first, window), rbmvi_vset(to)));
    }
}

/* s, such that the Gaussian is 2^(s u^2) at a distance of u. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(steepness)(rbmvi_vf spacing, float spread) {
    const rbmvi_vf deviation = rbmvi_vmax(rbmvi_vmul(spacing, rbmvi_vset(spread)), rbmvi_vset(RBMVI_LEAST_DEVIATION));
    return rbmvi_vdiv(rbmvi_vset(-0.72134752f), rbmvi_vmul(deviation, deviation));
}

/* Within 4e-6 of itself, and never under 2^-40, so that a product of two stays a normal number. */
RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(gaussian)(rbmvi_vf u, rbmvi_vf steepness) {
    const rbmvi_vf power = rbmvi_vmax(rbmvi_vmul(rbmvi_vmul(u, u), steepness), rbmvi_vset(-40));
    const rbmvi_vi whole = rbmvi_vround(power);
    const rbmvi_vf rest = rbmvi_vsub(power, rbmvi_vto_float(whole));
    rbmvi_vf series = rbmvi_vfma(rest, rbmvi_vset(0.00957010f), rbmvi_vset(0.05591786f));
    series = rbmvi_vfma(rest, series, rbmvi_vset(0.24024745f));
    series = rbmvi_vfma(rest, series, rbmvi_vset(0.69312181f));
    series = rbmvi_vfma(rest, series, rbmvi_vset(0.99999926f));
    return rbmvi_vfrom_bits(rbmvi_viadd(rbmvi_vbits(series), rbmvi_vileft(whole, 23)));
}

RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(only_within)(rbmvi_vf weight, rbmvi_vf pixel, rbmvi_vf low, rbmvi_vf high) {
    return rbmvi_vif_less(pixel, low, rbmvi_vset(0), rbmvi_vif_less(pixel, high, weight, rbmvi_vset(0)));
}

/* Row k of `taps` is each node's weight for pixel first + k, and `totals` is the sum of the rows. */
RBMVI_KERNEL void RBMVI_V(taps)(const rbmvi_extent *extent, const float *spacings, float spread, const float *first,
                                int count, float *taps, float *totals) {
    for (int n = 0; n < RBMVI_BUNDLE; n += RBMVI_LANES) {
        const rbmvi_vf centre = rbmvi_vload(extent->centre + n), spacing = rbmvi_vload(spacings + n);
        const rbmvi_vf low = rbmvi_vload(extent->low + n), high = rbmvi_vload(extent->high + n);
        const rbmvi_vf steepness = RBMVI_V(steepness)(spacing, spread);
        const rbmvi_vf edge = rbmvi_vfma(spacing, rbmvi_vset(0.5f), rbmvi_vset(0.5f));
        rbmvi_vf pixel = rbmvi_vload(first + n), total = rbmvi_vset(0);
        for (int k = 0; k < count; k++) {
            const rbmvi_vf u = rbmvi_vsub(pixel, centre);
            rbmvi_vf weight = spread > 0 ? RBMVI_V(gaussian)(u, steepness)
                                         : RBMVI_V(clamp)(rbmvi_vmin(rbmvi_vsub(edge, u), rbmvi_vadd(edge, u)), 0, 1);
            weight = RBMVI_V(only_within)(weight, pixel, low, high);
            rbmvi_vstore(taps + k * RBMVI_BUNDLE + n, weight);
            total = rbmvi_vadd(total, weight);
            pixel = rbmvi_vadd(pixel, rbmvi_vset(1));
        }
        rbmvi_vstore(totals + n, total);
    }
}

/* Template: sampling. Each node's window is summed down its columns, straight from the image, with a lane for each
 * sample. The sums are then turned over, and summed across with a lane for each node. Needs taps.inc. */

RBMVI_KERNEL_INLINE rbmvi_vf RBMVI_V(load_samples)(const unsigned char *p, int size) {
    rbmvi_vf floats;
    if (size != 4)
        return size == 1 ? rbmvi_vload_bytes(p) : rbmvi_vload_shorts(p);
    memcpy(&floats, p, sizeof floats);
    return floats;
}

/* Row n of `sums` gets `length` weighted sums of `rows` rows, from corner[.][n]. Four nodes go at once, to keep the
 * multipliers busy. A vector that would pass the end of the image's row steps back, so it may write before its row. */
RBMVI_KERNEL_INLINE void RBMVI_V(sum_down)(const rbmvi_weave *weave, int size, int corner[2][RBMVI_BUNDLE], int length,
                                           int rows, const float *taps, float *sums) {
    const ptrdiff_t stride = weave->stride;
    const int last = weave->length - RBMVI_LANES;
    for (int n = 0; n < RBMVI_BUNDLE; n += 4) {
        for (int i = 0; i < length; i += RBMVI_LANES) {
#define RBMVI_START(j)                                                                                                 \
    const int at##j = rbmvi_min(corner[0][n + (j)] + i, last);                                                         \
    const unsigned char *top##j = weave->samples + corner[1][n + (j)] * stride + (ptrdiff_t)at##j * size;              \
    rbmvi_vf sum##j = rbmvi_vset(0)
#define RBMVI_ADD(j) sum##j = rbmvi_vfma(rbmvi_vset(tap[j]), RBMVI_V(load_samples)(top##j + down, size), sum##j)
#define RBMVI_KEEP(j) rbmvi_vstore(sums + (n + (j)) * RBMVI_SWATH_STRIDE + at##j - corner[0][n + (j)], sum##j)
            const float *tap = taps + n;
            ptrdiff_t down = 0;
            RBMVI_START(0);
            RBMVI_START(1);
            RBMVI_START(2);
            RBMVI_START(3);
            for (int r = 0; r < rows; r++, down += stride, tap += RBMVI_BUNDLE)
                RBMVI_ADD(0), RBMVI_ADD(1), RBMVI_ADD(2), RBMVI_ADD(3);
            RBMVI_KEEP(0), RBMVI_KEEP(1), RBMVI_KEEP(2), RBMVI_KEEP(3);
#undef RBMVI_START
#undef RBMVI_ADD
#undef RBMVI_KEEP
        }
    }
}

/* Adds to each of the weave's channels in `raw` its `count` column sums, weighted. */
RBMVI_KERNEL void RBMVI_V(sum_across)(const rbmvi_sight *sight, const rbmvi_weave *weave, const float *sums, int count,
                                      const float *taps, float *turned, float raw[4][RBMVI_BUNDLE]) {
    const int step = weave->step;
    for (int n = 0; n < RBMVI_BUNDLE; n += RBMVI_LANES) {
        for (int i = 0; i < count * step; i += 4) {
            rbmvi_vf four[4];
            rbmvi_vload_columns(sums + n * RBMVI_SWATH_STRIDE + i, RBMVI_SWATH_STRIDE, four);
            rbmvi_vstore(turned + i * RBMVI_LANES, four[0]);
            rbmvi_vstore(turned + (i + 1) * RBMVI_LANES, four[1]);
            rbmvi_vstore(turned + (i + 2) * RBMVI_LANES, four[2]);
            rbmvi_vstore(turned + (i + 3) * RBMVI_LANES, four[3]);
        }
        for (int c = weave->first; c < weave->end; c++) {
            const float *column = turned + sight->offsets[c] * RBMVI_LANES;
            rbmvi_vf sum = rbmvi_vload(raw[c] + n);
            for (int k = 0; k < count; k++, column += step * RBMVI_LANES)
                sum = rbmvi_vfma(rbmvi_vload(taps + k * RBMVI_BUNDLE + n), rbmvi_vload(column), sum);
            rbmvi_vstore(raw[c] + n, sum);
        }
    }
}

/* Every node takes the same number of samples along an axis, so a window at the image's edge slides inwards and the
 * samples that are not its own weigh 0. Gives each node's first sample and the weights for the swath that begins after
 * `done` samples. Returns the swath's samples, or 0 after the last. */
RBMVI_KERNEL int RBMVI_V(swath)(const rbmvi_sight *sight, const rbmvi_bundle *bundle, const rbmvi_extent *extent,
                                int axis, int shift, int done, int *corner, float *taps, float *totals) {
    const int block = 1 << shift, there = (sight->size[axis] + block - 1) >> shift;
    const int all = rbmvi_min(((bundle->widest * sight->pose.widening + block - 2) >> shift) + 1, there);
    const int count = rbmvi_min(all - done, RBMVI_SWATH >> shift);
    const rbmvi_vf anchor = rbmvi_vset((float)sight->pose.anchor[axis]);
    float first[RBMVI_BUNDLE];
    if (count <= 0)
        return 0;
    for (int n = 0; n < RBMVI_BUNDLE; n += RBMVI_LANES) {
        rbmvi_vf sample = rbmvi_vadd(rbmvi_vload(extent->low + n), anchor);
        rbmvi_vi whole;
        if (shift)
            sample = rbmvi_vto_float(rbmvi_viright(rbmvi_vround(sample), shift));
        sample = rbmvi_vadd(rbmvi_vmin(sample, rbmvi_vset((float)(there - all))), rbmvi_vset((float)done));
        whole = rbmvi_vround(sample);
        memcpy(corner + n, &whole, sizeof whole);
        rbmvi_vstore(first + n, rbmvi_vsub(rbmvi_vmul(sample, rbmvi_vset((float)block)), anchor));
    }
    RBMVI_V(taps)(extent, bundle->spacing, sight->pose.spread, first, count << shift, taps, totals);
    for (int k = 0; shift && k < count; k++) /* a chroma sample weighs what its pixels do together */
        for (int n = 0; n < RBMVI_BUNDLE; n += RBMVI_LANES) {
            rbmvi_vf sum = rbmvi_vset(0);
            for (int p = k << shift; p < (k + 1) << shift; p++)
                sum = rbmvi_vadd(sum, rbmvi_vload(taps + p * RBMVI_BUNDLE + n));
            rbmvi_vstore(taps + k * RBMVI_BUNDLE + n, sum);
        }
    return count;
}

/* Adds the weave's weighted sums to `raw`. The first weave adds the weights too. */
RBMVI_KERNEL void RBMVI_V(gather_weave)(const rbmvi_sight *sight, const rbmvi_weave *weave, const rbmvi_bundle *bundle,
                                        const rbmvi_extent extents[2], float raw[4][RBMVI_BUNDLE], float *room) {
    float *across = room, *down = across + RBMVI_SWATH * RBMVI_BUNDLE, *turned = down + RBMVI_SWATH * RBMVI_BUNDLE;
    float *sums = turned + 4 * RBMVI_SWATH * RBMVI_BUNDLE + RBMVI_MAX_LANES, totals[2][RBMVI_BUNDLE];
    int corner[2][RBMVI_BUNDLE], columns, rows;
    for (int x = 0;
         (columns = RBMVI_V(swath)(sight, bundle, &extents[0], 0, weave->shift[0], x, corner[0], across, totals[0]));
         x += columns) {
        for (int n = 0; n < RBMVI_BUNDLE; n++)
            corner[0][n] *= weave->step;
        for (int y = 0;
             (rows = RBMVI_V(swath)(sight, bundle, &extents[1], 1, weave->shift[1], y, corner[1], down, totals[1]));
             y += rows) {
            if (weave->size == 1)
                RBMVI_V(sum_down)(weave, 1, corner, columns * weave->step, rows, down, sums);
            else if (weave->size == 2)
                RBMVI_V(sum_down)(weave, 2, corner, columns * weave->step, rows, down, sums);
            else
                RBMVI_V(sum_down)(weave, 4, corner, columns * weave->step, rows, down, sums);
            RBMVI_V(sum_across)(sight, weave, sums, columns, across, turned, raw);
            for (int n = 0; !weave->first && n < RBMVI_BUNDLE; n += RBMVI_LANES)
                rbmvi_vstore(raw[3] + n, rbmvi_vfma(rbmvi_vload(totals[0] + n), rbmvi_vload(totals[1] + n),
                                                    rbmvi_vload(raw[3] + n)));
        }
    }
}

RBMVI_KERNEL_INLINE int RBMVI_V(any_inside)(const rbmvi_extent extents[2]) {
    rbmvi_vf inside = rbmvi_vset(0);
    float counts[4];
    for (int n = 0; n < RBMVI_BUNDLE; n += RBMVI_LANES) {
        const rbmvi_vf columns = rbmvi_vsub(rbmvi_vload(extents[0].high + n), rbmvi_vload(extents[0].low + n));
        const rbmvi_vf rows = rbmvi_vsub(rbmvi_vload(extents[1].high + n), rbmvi_vload(extents[1].low + n));
        inside = rbmvi_vmax(inside, rbmvi_vmin(columns, rows));
    }
    rbmvi_vsums(inside, inside, inside, inside, counts);
    return counts[0] > 0;
}

RBMVI_KERNEL void RBMVI_V(gather)(const rbmvi_sight *sight, const rbmvi_bundle *bundle, float means[4][RBMVI_BUNDLE],
                                  float *room) {
    const int *anchor = sight->pose.anchor;
    const rbmvi_vf zero = rbmvi_vset(0);
    rbmvi_extent extents[2];
    for (int a = 0; a < 2; a++)
        RBMVI_V(extent)(&sight->pose, bundle, a, (float)-anchor[a], (float)(sight->size[a] - anchor[a]), &extents[a]);
    for (int n = 0; n < RBMVI_BUNDLE; n += RBMVI_LANES) {
        rbmvi_vstore(means[0] + n, zero), rbmvi_vstore(means[1] + n, zero);
        rbmvi_vstore(means[2] + n, zero), rbmvi_vstore(means[3] + n, zero);
    }
    if (!RBMVI_V(any_inside)(extents))
        return;
    for (int w = 0; w < sight->weave_count; w++)
        RBMVI_V(gather_weave)(sight, &sight->weaves[w], bundle, extents, means, room);
    for (int n = 0; n < RBMVI_BUNDLE; n += RBMVI_LANES) {
        const rbmvi_vf raw[3] = {rbmvi_vload(means[0] + n), rbmvi_vload(means[1] + n), rbmvi_vload(means[2] + n)};
        const rbmvi_vf weight = rbmvi_vload(means[3] + n);
        const rbmvi_vf scale = rbmvi_vdiv(rbmvi_vset(1), rbmvi_vmax(weight, rbmvi_vset(1e-30f)));
        for (int c = 0; c < sight->channels; c++) {
            const float *mix = sight->mix[c];
            rbmvi_vf sum = rbmvi_vmul(raw[0], rbmvi_vset(mix[0]));
            sum = rbmvi_vfma(raw[2], rbmvi_vset(mix[2]), rbmvi_vfma(raw[1], rbmvi_vset(mix[1]), sum));
            rbmvi_vstore(means[c] + n, rbmvi_vif_less(zero, weight, rbmvi_vfma(sum, scale, rbmvi_vset(mix[3])), zero));
        }
    }
}

/* Template: drawing nodes on a pane, and a pane on a canvas. Needs taps.inc. */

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


static const rbmvi_retina_kernels RBMVI_V(retina_kernels) = {RBMVI_LANES, RBMVI_V(gather), RBMVI_V(splat),
                                                             RBMVI_V(develop)};

#undef RBMVI_TIER

#endif

static const rbmvi_retina_kernels *rbmvi_retina_kernels_for(const rbmv_context *context) {
    return RBMVI_TABLE_FOR(context->desc.isa, retina_kernels);
}

#endif


static rbmv_status rbmvi_look_check(rbmv_context *context, const rbmv_image *image, rbmv_point fixation) {
    if (!rbmvi_is_finite(fixation.x) || !rbmvi_is_finite(fixation.y))
        return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT, "fixation is (%g, %g); it must be finite", (double)fixation.x,
                          (double)fixation.y);
    return rbmvi_image_check(context, "image", image);
}

/* An image vector's columns are grey or RGB. */
static rbmv_status rbmvi_channels_check(rbmv_context *context, const char *name, int channels) {
    if (channels != 1 && channels != 3)
        return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT, "%s is %d; it must be 1 for grey or 3 for RGB", name, channels);
    return RBMV_OK;
}

/* Whether a checked matrix is free of NaN, infinity and values beyond 1e6. Short rows with no gaps go as one. */
static int rbmvi_values_sane(const rbmvi_kernels *kernels, rbmv_matrix values) {
    if (!values.transposed && values.stride == values.columns)
        values = rbmvi_row_view(values.data, values.rows * values.columns);
    return rbmvi_matrix_bounded(kernels, values, 1e6f);
}

/* Only floats can hold such things, and they show in what was made of them. */
static rbmv_status rbmvi_seen_check(rbmv_context *context, const rbmv_image *image, rbmv_matrix values) {
    if (rbmvi_layouts[image->format].sample_size == 4 && !rbmvi_values_sane(context->workers->kernels, values))
        return RBMVI_FAIL(context, RBMV_ERROR_NUMERIC, "the image holds NaN, infinity or a value beyond 1e6");
    return RBMV_OK;
}

/* Nothing reaches an image from as far as RBMVI_MAX_COORDINATE, so a fixation beyond it may as well be there. */
static rbmvi_pose rbmvi_pose_at(rbmv_point fixation, float spread) {
    const float at[2] = {fixation.x, fixation.y};
    rbmvi_pose pose = {{0, 0}, {0, 0}, spread, 1};
    for (int a = 0; a < 2; a++) {
        const float held = rbmvi_clampf(at[a], -RBMVI_MAX_COORDINATE, RBMVI_MAX_COORDINATE);
        pose.anchor[a] = 4 * (int)floorf(held / 4);
        pose.offset[a] = held - (float)pose.anchor[a];
    }
    return pose;
}

/* Sends each raw channel's unit, and then black, through the conversion that a pixel would get. */
static void rbmvi_sight_mix(rbmvi_sight *sight, const rbmv_image *image, int raw_channels) {
    rbmvi_run run;
    for (int c = 0; c < 3; c++) {
        const int from = raw_channels == 1 ? 0 : c;
        const rbmvi_samples samples = rbmvi_samples_of(image, from, 0);
        for (int i = 0; i < 4; i++)
            run.channels[c][i] = (i == 3 ? samples.offset : i == from ? samples.gain : 0) / 255;
    }
    if (raw_channels == 3 && rbmvi_layouts[image->format].colour == RBMVI_YUV)
        rbmvi_run_to_rgb(&run, 4, image->bt709);
    if (sight->channels == 1)
        rbmvi_run_to_yuv(&run, 4, 0);
    for (int c = 0; c < 3; c++)
        memcpy(sight->mix[c], run.channels[c], sizeof sight->mix[c]);
}

static void rbmvi_sight_start(rbmvi_sight *sight, const rbmv_image *image, rbmvi_pose pose, int channels) {
    const rbmvi_layout *layout = &rbmvi_layouts[image->format];
    const int yuv = layout->colour == RBMVI_YUV;
    const int raw_channels = layout->colour == RBMVI_GREY || (yuv && channels == 1 && !image->bt709) ? 1 : 3;
    sight->pose = pose;
    sight->size[0] = image->width;
    sight->size[1] = image->height;
    sight->channels = channels;
    sight->weave_count = 0;
    for (int c = 0; c < raw_channels; c++) {
        const rbmvi_channel *where = &layout->channels[c];
        const int plane = where->plane, chroma = yuv && c, size = layout->sample_size;
        const rbmvi_weave weave = {(const unsigned char *)image->planes[plane],
                                   image->strides[plane],
                                   size,
                                   where->step,
                                   (int)rbmvi_plane_bytes(image->format, plane, image->width) / size,
                                   {chroma ? layout->shift_x : 0, chroma ? layout->shift_y : 0},
                                   c,
                                   c};
        if (!c || where[-1].plane != plane || where[-1].step != where->step)
            sight->weaves[sight->weave_count++] = weave;
        sight->weaves[sight->weave_count - 1].end++;
        sight->offsets[c] = where->offset;
    }
    rbmvi_sight_mix(sight, image, raw_channels);
}

/* The given tier's, unless the image has rows shorter than one of its vectors. */
static const rbmvi_retina_kernels *rbmvi_sight_kernels(const rbmvi_sight *sight, const rbmvi_retina_kernels *kernels) {
    for (int w = 0; w < sight->weave_count; w++)
        if (sight->weaves[w].length < kernels->lanes)
            return &rbmvi_scalar_retina_kernels;
    return kernels;
}

#endif


typedef struct rbmvi_sampling {
    const rbmvi_retina_kernels *kernels;
    const rbmvi_mosaic *mosaic;
    rbmvi_sight sight;
    rbmv_matrix values; /* may be transposed */
    float *seen;        /* if not null, gets 1 or 0 for each node, as far apart as the rows of `values` */
} rbmvi_sampling;

static void rbmvi_sampling_start(rbmvi_sampling *sampling, const rbmv_context *context, const rbmv_retina *retina,
                                 const rbmv_image *image, rbmv_point fixation, rbmv_matrix values) {
    rbmvi_sight_start(&sampling->sight, image, rbmvi_pose_at(fixation, retina->desc.spread), values.columns);
    sampling->kernels = rbmvi_sight_kernels(&sampling->sight, rbmvi_retina_kernels_for(context));
    sampling->mosaic = retina->mosaic;
    sampling->values = values;
    sampling->seen = NULL;
}

/* An item is a bundle. */
static void rbmvi_sampling_task(void *job, const rbmvi_worker *worker, int begin, int end) {
    const rbmvi_sampling *sampling = (const rbmvi_sampling *)job;
    const ptrdiff_t row_step = rbmvi_row_step(sampling->values), next = rbmvi_column_step(sampling->values);
    const int colour = sampling->values.columns == 3;
    rbmvi_block spare = worker->spare;
    float *room = rbmvi_block_floats(&spare, RBMVI_GATHER_FLOATS), means[4][RBMVI_BUNDLE];
    for (int b = begin; b < end; b++) {
        const rbmvi_bundle *bundle = &sampling->mosaic->bundles[b];
        sampling->kernels->gather(&sampling->sight, bundle, means, room);
        for (int n = 0; n < bundle->count; n++) {
            float *row = sampling->values.data + bundle->node[n] * row_step;
            row[0] = means[0][n];
            if (colour) {
                row[next] = means[1][n];
                row[2 * next] = means[2][n];
            }
        }
        for (int n = 0; sampling->seen && n < bundle->count; n++)
            sampling->seen[bundle->node[n] * row_step] = means[3][n] > 0 ? 1.0f : 0.0f;
    }
}

static void rbmvi_sampling_run(rbmv_context *context, rbmvi_sampling *sampling) {
    const double work = 10 * sampling->mosaic->taps * sampling->sight.pose.widening;
    rbmvi_parallel(context, sampling->mosaic->bundle_count, work, rbmvi_sampling_task, sampling);
}

RBMV_API rbmv_status rbmv_retina_sample(rbmv_context *context, const rbmv_retina *retina, rbmv_image image,
                                        rbmv_point fixation, rbmv_matrix values) {
    rbmvi_sampling sampling;
    RBMVI_REQUIRE(context, retina);
    RBMVI_TRY(rbmvi_look_check(context, &image, fixation));
    RBMVI_TRY(rbmvi_channels_check(context, "values.columns", values.columns));
    RBMVI_TRY(rbmvi_result_check(context, "values", values, retina->desc.nodes, values.columns));
    rbmvi_sampling_start(&sampling, context, retina, &image, fixation, values);
    rbmvi_sampling_run(context, &sampling);
    return rbmvi_seen_check(context, &image, values);
}

#endif


#define RBMVI_CENTRE_SPREAD 0.93f
#define RBMVI_SURROUND_WIDENING 3
#define RBMVI_SURROUND_WEIGHT 0.9f

/* The centre's RGB and then the surround's go into the six columns, and are turned into cells where they lie. */
RBMV_API rbmv_status rbmv_retina_sample_opponents(rbmv_context *context, const rbmv_retina *retina, rbmv_image image,
                                                  rbmv_point fixation, rbmv_matrix cells) {
    rbmvi_sampling sampling;
    RBMVI_REQUIRE(context, retina);
    RBMVI_TRY(rbmvi_look_check(context, &image, fixation));
    RBMVI_TRY(rbmvi_result_check(context, "cells", cells, retina->desc.nodes, RBMV_OPPONENTS));
    rbmvi_sampling_start(&sampling, context, retina, &image, fixation, rbmvi_columns(cells, 0, 3));
    sampling.sight.pose.spread = RBMVI_CENTRE_SPREAD;
    rbmvi_sampling_run(context, &sampling);
    sampling.values = rbmvi_columns(cells, 3, 6);
    sampling.sight.pose.spread *= RBMVI_SURROUND_WIDENING;
    sampling.sight.pose.widening = RBMVI_SURROUND_WIDENING;
    rbmvi_sampling_run(context, &sampling);
    for (int i = 0; i < cells.rows; i++) {
        float *cell = rbmvi_row(cells, i);
        const float red_green = cell[0] - cell[1], blue_yellow = cell[2] - (cell[0] + cell[1]) / 2;
        const float green_red = cell[4] - cell[3], yellow_blue = (cell[3] + cell[4]) / 2 - cell[5];
        cell[RBMV_OPPONENT_CENTRE_RED_GREEN] = red_green;
        cell[RBMV_OPPONENT_CENTRE_BLUE_YELLOW] = blue_yellow;
        cell[RBMV_OPPONENT_SURROUND_GREEN_RED] = green_red;
        cell[RBMV_OPPONENT_SURROUND_YELLOW_BLUE] = yellow_blue;
        cell[RBMV_OPPONENT_DOUBLE_RED_GREEN] = red_green + RBMVI_SURROUND_WEIGHT * green_red;
        cell[RBMV_OPPONENT_DOUBLE_BLUE_YELLOW] = blue_yellow + RBMVI_SURROUND_WEIGHT * yellow_blue;
    }
    return rbmvi_seen_check(context, &image, cells);
}

RBMV_API rbmv_status rbmv_retina_tint(rbmv_context *context, rbmv_matrix values, float limit, rbmv_matrix colours) {
    static const float middle = 0.95f, ends[2][3] = {{0.1f, 0.3f, 0.75f}, {0.75f, 0.05f, 0.1f}};
    if (!context)
        return RBMV_ERROR_ARGUMENT;
    if (!rbmvi_is_finite(limit) || limit < 1e-30f)
        return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT, "limit is %g; it must be finite and above 0", (double)limit);
    RBMVI_TRY(rbmvi_data_check(context, "values", values, values.rows, 1));
    RBMVI_TRY(rbmvi_result_check(context, "colours", colours, values.rows, 3));
    for (int i = 0; i < values.rows; i++) {
        const float value = *rbmvi_row(values, i), strength = rbmvi_clampf(fabsf(value) / limit, 0, 1);
        for (int c = 0; c < 3; c++)
            rbmvi_row(colours, i)[c] = middle + strength * (ends[value > 0][c] - middle);
    }
    return RBMV_OK;
}

#endif

/* Gaussian and difference-of-Gaussians pyramids. */
#ifndef RBMVI_RETINA_PYRAMID_H
#define RBMVI_RETINA_PYRAMID_H

/* A level of a pyramid: its retina, and the links by which it takes in the level before. */
#ifndef RBMVI_RETINA_LEVELS_H
#define RBMVI_RETINA_LEVELS_H


/* What a node holds, in the narrow pyramid and in the wide: grey or RGB, and then 1 if it saw the image. One that did
 * not holds zeros, so a weighted sum of responses ends in the weight to divide by. */
typedef struct rbmvi_response {
    float narrow[4], wide[4];
} rbmvi_response;

typedef struct rbmvi_link {
    int node;
    float narrow, wide;
} rbmvi_link;

typedef struct rbmvi_level {
    const rbmv_retina *retina;
    rbmv_retina *own; /* the same, unless it is the caller's */
    rbmvi_response *responses;
    size_t *starts; /* of each node's links */
    rbmvi_link *links;
} rbmvi_level;

/* A disc becomes a spiral with the same density at each radius, since its nodes run outwards. The caller's points may
 * have any shape, so each of the tree's cells becomes one node. */
static void rbmvi_level_place(const rbmv_retina *finer, const rbmvi_tree *tree, rbmv_node *nodes, int count) {
    const rbmv_node *fine = finer->mosaic->nodes;
    for (int i = 0; i < count; i++) {
        double x = 0, y = 0, radius = 0;
        for (int k = RBMVI_LEAF * i; k < RBMVI_LEAF * (i + 1); k++) {
            x += tree->sites[k].at[0];
            y += tree->sites[k].at[1];
            radius += rbmvi_eccentricity(fine[k].centre);
        }
        nodes[i].centre.x = (float)(x / RBMVI_LEAF);
        nodes[i].centre.y = (float)(y / RBMVI_LEAF);
        if (finer->desc.tessellation != RBMV_TESSELLATION_POINTS)
            nodes[i].centre = rbmvi_polar(radius / RBMVI_LEAF, i * RBMVI_GOLDEN_ANGLE);
    }
}

typedef struct rbmvi_linking {
    rbmvi_link *links; /* null while they are only counted */
    size_t count;
    double narrow, wide; /* each Gaussian is exp(this times the squared distance) */
} rbmvi_linking;

static void rbmvi_link_found(rbmvi_search *search, int node, double square) {
    rbmvi_linking *linking = (rbmvi_linking *)search->user;
    if (linking->links) {
        const rbmvi_link link = {node, expf((float)(linking->narrow * square)), expf((float)(linking->wide * square))};
        linking->links[linking->count] = link;
    }
    linking->count++;
}

/* Runs twice: to count the links, and to list them. */
static void rbmvi_level_link(rbmvi_level *level, const rbmv_pyramid_desc *desc, const rbmvi_tree *finer) {
    const rbmvi_mosaic *mosaic = level->retina->mosaic;
    rbmvi_linking linking = {level->links, 0, 0, 0};
    for (int i = 0; i < mosaic->count; i++) {
        const rbmv_node *node = &mosaic->nodes[i];
        const double reach = (double)desc->reach * node->spacing, deviation = (double)desc->spread * node->spacing;
        rbmvi_search search = {{node->centre.x, node->centre.y}, reach * reach, rbmvi_link_found, &linking};
        linking.narrow = -0.5 / (deviation * deviation);
        linking.wide = linking.narrow / ((double)desc->ratio * desc->ratio);
        rbmvi_tree_search(finer, 0, finer->count, &search);
        level->starts[i + 1] = linking.count;
    }
}

static rbmv_status rbmvi_level_wire(rbmv_context *context, const rbmv_pyramid_desc *desc, const rbmv_retina *finer,
                                    const rbmvi_tree *tree, rbmvi_level *level) {
    rbmv_retina_desc coarse = finer->desc;
    rbmv_status status;
    rbmv_node *nodes;
    coarse.nodes /= RBMVI_LEAF;
    if (coarse.tessellation != RBMV_TESSELLATION_POINTS)
        coarse.tessellation = RBMV_TESSELLATION_SPIRAL;
    nodes = rbmvi_nodes_allocate(context, coarse.nodes);
    if (!nodes)
        return RBMV_ERROR_MEMORY;
    rbmvi_level_place(finer, tree, nodes, coarse.nodes);
    status = rbmvi_retina_assemble(context, &coarse, nodes, &level->own);
    rbmvi_release(context, nodes);
    RBMVI_TRY(status);
    level->retina = level->own;
    level->starts = (size_t *)rbmvi_allocate(context, (size_t)(coarse.nodes + 1) * sizeof(size_t));
    if (!level->starts)
        return RBMV_ERROR_MEMORY;
    rbmvi_level_link(level, desc, tree);
    level->links =
        (rbmvi_link *)rbmvi_reserve(context, rbmvi_size_multiply(level->starts[coarse.nodes], sizeof(rbmvi_link)));
    if (!level->links)
        return RBMV_ERROR_MEMORY;
    rbmvi_level_link(level, desc, tree);
    return RBMV_OK;
}

/* The level after `finer`. Whatever it got before a failure is left for rbmvi_level_release. */
static rbmv_status rbmvi_level_build(rbmv_context *context, const rbmv_pyramid_desc *desc, const rbmv_retina *finer,
                                     rbmvi_level *level) {
    rbmv_status status;
    rbmvi_tree tree;
    RBMVI_TRY(rbmvi_tree_build(context, finer->mosaic->nodes, finer->desc.nodes, &tree));
    status = rbmvi_level_wire(context, desc, finer, &tree, level);
    rbmvi_release(context, tree.sites);
    return status;
}

static void rbmvi_level_release(rbmv_context *context, rbmvi_level *level) {
    rbmv_retina_destroy(level->own);
    rbmvi_release(context, level->responses);
    rbmvi_release(context, level->starts);
    rbmvi_release(context, level->links);
}

/* The job is the level, and the one before it lies before it. An item is a node. */
static void rbmvi_level_task(void *job, const rbmvi_worker *worker, int begin, int end) {
    const rbmvi_level *level = (const rbmvi_level *)job;
    (void)worker;
    for (int i = begin; i < end; i++) {
        float narrow[4] = {0, 0, 0, 0}, wide[4] = {0, 0, 0, 0};
        for (size_t k = level->starts[i]; k < level->starts[i + 1]; k++) {
            const rbmvi_link link = level->links[k];
            const rbmvi_response *finer = &level[-1].responses[link.node];
            for (int c = 0; c < 4; c++) {
                narrow[c] += link.narrow * finer->narrow[c];
                wide[c] += link.wide * finer->wide[c];
            }
        }
        for (int c = 0; c < 4; c++) {
            level->responses[i].narrow[c] = narrow[c] / rbmvi_clampf(narrow[3], 1e-30f, 1e30f);
            level->responses[i].wide[c] = wide[c] / rbmvi_clampf(wide[3], 1e-30f, 1e30f);
        }
    }
}

#endif


#define RBMVI_MAX_RETINA_LEVELS 10

struct rbmv_pyramid {
    rbmv_context *context;
    rbmv_pyramid_desc desc;
    rbmvi_level levels[RBMVI_MAX_RETINA_LEVELS];
};

static const rbmvi_setting rbmvi_pyramid_settings[] = {
    RBMVI_WHOLE(rbmv_pyramid_desc, levels, 1, RBMVI_MAX_RETINA_LEVELS),
    RBMVI_REAL(rbmv_pyramid_desc, spread, 0.5, 10),
    RBMVI_REAL(rbmv_pyramid_desc, reach, 1, 5),
    RBMVI_REAL(rbmv_pyramid_desc, ratio, 1, 10),
    RBMVI_LAST_SETTING,
};

RBMV_API rbmv_pyramid_desc rbmv_pyramid_defaults(void) {
    const rbmv_pyramid_desc desc = {4, 1.7321f, 2.4f, 1.6f};
    return desc;
}

static rbmv_status rbmvi_levels_build(rbmv_pyramid *pyramid) {
    for (int l = 0; l < pyramid->desc.levels; l++) {
        rbmvi_level *level = &pyramid->levels[l];
        if (l)
            RBMVI_TRY(rbmvi_level_build(pyramid->context, &pyramid->desc, level[-1].retina, level));
        level->responses = (rbmvi_response *)rbmvi_allocate(pyramid->context,
                                                            (size_t)level->retina->desc.nodes * sizeof(rbmvi_response));
        if (!level->responses)
            return RBMV_ERROR_MEMORY;
    }
    return RBMV_OK;
}

RBMV_API rbmv_status rbmv_pyramid_create(rbmv_context *context, const rbmv_pyramid_desc *desc,
                                         const rbmv_retina *retina, rbmv_pyramid **pyramid) {
    const rbmv_pyramid_desc chosen = desc ? *desc : rbmv_pyramid_defaults();
    rbmv_status status;
    int needed;
    RBMVI_REQUIRE_OUT(context, pyramid);
    RBMVI_REQUIRE(context, retina);
    RBMVI_TRY(rbmvi_settings_check(context, rbmvi_pyramid_settings, &chosen));
    needed = RBMVI_LEAST_NODES << 2 * (chosen.levels - 1);
    if (retina->desc.nodes < needed)
        return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT, "levels is %d, which needs %d nodes; the retina has %d",
                          chosen.levels, needed, retina->desc.nodes);
    *pyramid = (rbmv_pyramid *)rbmvi_allocate(context, sizeof **pyramid);
    if (!*pyramid)
        return RBMV_ERROR_MEMORY;
    (*pyramid)->context = context;
    (*pyramid)->desc = chosen;
    (*pyramid)->levels[0].retina = retina;
    status = rbmvi_levels_build(*pyramid);
    if (status != RBMV_OK) {
        rbmv_pyramid_destroy(*pyramid);
        *pyramid = NULL;
    }
    return status;
}

RBMV_API const rbmv_retina *rbmv_pyramid_get_level(const rbmv_pyramid *pyramid, int level) {
    return pyramid && level >= 0 && level < pyramid->desc.levels ? pyramid->levels[level].retina : NULL;
}

/* Fills the first level from the image: the narrow pyramid, and the wide one if it is wanted. */
static rbmv_status rbmvi_levels_start(rbmv_pyramid *pyramid, const rbmv_image *image, rbmv_point fixation, int channels,
                                      int both) {
    const rbmvi_level *first = pyramid->levels;
    const int nodes = first->retina->desc.nodes, floats = (int)(sizeof(rbmvi_response) / (sizeof(float)));
    const rbmv_matrix all = rbmv_matrix_view((const float *)(const void *)first->responses, nodes, floats);
    rbmvi_sampling sampling;
    memset(first->responses, 0, (size_t)nodes * sizeof(rbmvi_response));
    for (int wide = 0; wide <= both; wide++) {
        const rbmv_matrix values = rbmvi_columns(all, 4 * wide, 4 * wide + channels);
        rbmvi_sampling_start(&sampling, pyramid->context, first->retina, image, fixation, values);
        sampling.seen = values.data + 3;
        sampling.sight.pose.spread *= wide ? pyramid->desc.ratio : 1;
        rbmvi_sampling_run(pyramid->context, &sampling);
    }
    return rbmvi_seen_check(pyramid->context, image, all);
}

/* out = narrow - share * wide */
static void rbmvi_level_read(const rbmvi_level *level, float share, rbmv_matrix out) {
    for (int i = 0; i < out.rows; i++)
        for (int c = 0; c < out.columns; c++)
            rbmvi_row(out, i)[c] = level->responses[i].narrow[c] - share * level->responses[i].wide[c];
}

static rbmv_status rbmvi_levels_check(const rbmv_pyramid *pyramid, const char *name, const rbmv_matrix *vectors,
                                      int channels) {
    for (int l = 0; vectors && l < pyramid->desc.levels; l++) {
        char element[32];
        snprintf(element, sizeof element, "%s[%d]", name, l);
        RBMVI_TRY(
            rbmvi_result_check(pyramid->context, element, vectors[l], pyramid->levels[l].retina->desc.nodes, channels));
    }
    return RBMV_OK;
}

RBMV_API rbmv_status rbmv_pyramid_sample(rbmv_pyramid *pyramid, rbmv_image image, rbmv_point fixation,
                                         const rbmv_matrix *gaussians, const rbmv_matrix *differences) {
    const int channels = gaussians ? gaussians->columns : differences ? differences->columns : 1;
    if (!pyramid)
        return RBMV_ERROR_ARGUMENT;
    RBMVI_TRY(rbmvi_look_check(pyramid->context, &image, fixation));
    RBMVI_TRY(rbmvi_channels_check(pyramid->context, "the number of columns", channels));
    RBMVI_TRY(rbmvi_levels_check(pyramid, "gaussians", gaussians, channels));
    RBMVI_TRY(rbmvi_levels_check(pyramid, "differences", differences, channels));
    RBMVI_TRY(rbmvi_levels_start(pyramid, &image, fixation, channels, differences != NULL));
    for (int l = 0; l < pyramid->desc.levels; l++) {
        rbmvi_level *level = &pyramid->levels[l];
        const int nodes = level->retina->desc.nodes;
        if (l)
            rbmvi_parallel(pyramid->context, nodes, 50.0 * (double)level->starts[nodes], rbmvi_level_task, level);
        if (gaussians)
            rbmvi_level_read(level, 0, gaussians[l]);
        if (differences)
            rbmvi_level_read(level, 1, differences[l]);
    }
    return RBMV_OK;
}

RBMV_API void rbmv_pyramid_destroy(rbmv_pyramid *pyramid) {
    if (!pyramid)
        return;
    for (int l = 0; l < pyramid->desc.levels; l++)
        rbmvi_level_release(pyramid->context, &pyramid->levels[l]);
    rbmvi_release(pyramid->context, pyramid);
}

#endif

/* One interface over patches, the image vector and the cortical image. */
#ifndef RBMVI_RETINA_SENSOR_H
#define RBMVI_RETINA_SENSOR_H

/* The cortical image: each half of the field in polar coordinates about a pole beyond the fixation. Eccentricity runs
 * outwards from the middle column, and angle downwards. */
#ifndef RBMVI_RETINA_CORTEX_H
#define RBMVI_RETINA_CORTEX_H

/* Backprojection: from an image vector to an image, a pane at a time, so that the sums stay in the cache. */
#ifndef RBMVI_RETINA_BACKPROJECT_H
#define RBMVI_RETINA_BACKPROJECT_H


typedef struct rbmvi_painting {
    rbmv_context *context;
    const rbmvi_mosaic *mosaic;
    rbmv_matrix values;
    rbmvi_pose pose;
    int size[2];
    int first_pane[2], panes[2]; /* those that cover the picture */
    rbmvi_canvas canvas;
    const rbmv_image *image; /* if not null, the canvas only says what is drawn on the way to this */
} rbmvi_painting;

/* Leaves the canvas to the caller. */
static void rbmvi_painting_start(rbmvi_painting *painting, rbmv_context *context, const rbmvi_mosaic *mosaic,
                                 rbmv_matrix values, rbmv_point fixation, int width, int height) {
    RBMVI_CLEAR(*painting);
    painting->context = context;
    painting->mosaic = mosaic;
    painting->values = values;
    painting->pose = rbmvi_pose_at(fixation, mosaic->spread);
    painting->size[0] = width;
    painting->size[1] = height;
    for (int a = 0; a < 2; a++) {
        const int anchor = painting->pose.anchor[a];
        painting->first_pane[a] = rbmvi_pane_of(0.5f - (float)anchor);
        painting->panes[a] = rbmvi_pane_of((float)(painting->size[a] - anchor) - 0.5f) - painting->first_pane[a] + 1;
    }
}

/* For a grey or RGB image of bytes or floats. */
static rbmvi_canvas rbmvi_canvas_of(const rbmv_image *image) {
    const rbmvi_samples samples = rbmvi_samples_of(image, 0, 0);
    rbmvi_canvas canvas;
    for (int c = 0; c < 3; c++)
        canvas.first[c] = rbmvi_samples_of(image, c, 0).row;
    canvas.stride = image->strides[0];
    canvas.step = samples.step;
    canvas.size = samples.size;
    canvas.channels = rbmvi_layouts[image->format].colour == RBMVI_GREY ? 1 : 3;
    canvas.gain = 255 / samples.gain;
    canvas.offset = -samples.offset / samples.gain;
    return canvas;
}

/* Adds the nodes that touch pane (column, row), whose pixels in the picture are [from, to) from the anchor. */
static void rbmvi_pane_fill(const rbmvi_painting *painting, int column, int row, const int from[2], const int to[2],
                            float *pane, float *room) {
    const rbmvi_mosaic *mosaic = painting->mosaic;
    const int x = column - mosaic->first_pane[0], y = row - mosaic->first_pane[1];
    const ptrdiff_t next = painting->values.columns == 3 ? rbmvi_column_step(painting->values) : 0;
    const int to_grey = next && painting->canvas.channels == 1;
    const size_t *start;
    if (x < 0 || y < 0 || x >= mosaic->panes[0] || y >= mosaic->panes[1])
        return;
    start = mosaic->starts + y * mosaic->panes[0] + x;
    for (size_t member = start[0]; member < start[1];) {
        float colours[3][RBMVI_BUNDLE];
        rbmvi_bundle bundle;
        RBMVI_CLEAR(bundle);
        for (int n = 0; n < RBMVI_BUNDLE && member < start[1]; n++, member++) {
            const int index = mosaic->members[member];
            const float *value = rbmvi_row(painting->values, index);
            const float red = value[0], green = value[next], blue = value[2 * next];
            rbmvi_bundle_add(&bundle, &mosaic->nodes[index], index);
            colours[0][n] =
                to_grey ? green + rbmvi_red_share(0) * (red - green) + rbmvi_blue_share(0) * (blue - green) : red;
            colours[1][n] = green;
            colours[2][n] = blue;
        }
        rbmvi_retina_kernels_for(painting->context)->splat(&painting->pose, &bundle, colours, from, to, pane, room);
    }
}

/* YUV and 16-bit images take a pane by way of floats, a row of chroma at a time. x and y begin a chroma block. */
static void rbmvi_pane_convert(const rbmvi_painting *painting, const float *pane, int x, int y, int width, int height,
                               float *room) {
    const rbmv_format format = painting->image->format;
    const int block = 1 << rbmvi_layouts[format].shift_y;
    const rbmv_image floats = rbmv_image_view(
        room, painting->canvas.channels == 1 ? RBMV_FORMAT_GREY_FLOAT : RBMV_FORMAT_RGB_FLOAT, width, 2, 0);
    const rbmvi_canvas canvas = rbmvi_canvas_of(&floats);
    for (int top = 0; top < height; top += block) {
        rbmv_image part = *painting->image;
        part.height = rbmvi_min(block, height - top);
        for (int p = 0; p < rbmvi_plane_count(format); p++)
            part.planes[p] =
                rbmvi_plane_row(&part, p, p ? (y + top) / block : y + top) + rbmvi_plane_bytes(format, p, x);
        for (int r = 0; r < part.height; r++)
            rbmvi_retina_kernels_for(painting->context)
                ->develop(pane + (top + r) * RBMVI_PANE_STRIDE, width, &canvas, 0, r);
        rbmvi_convert_block(painting->context, &floats, &part, 0, 0, width); /* cannot fail: the values were checked */
    }
}

/* An item is a pane. */
static void rbmvi_painting_task(void *job, const rbmvi_worker *worker, int begin, int end) {
    const rbmvi_painting *painting = (const rbmvi_painting *)job;
    const int *anchor = painting->pose.anchor;
    rbmvi_block spare = worker->spare;
    float *pane = rbmvi_block_floats(&spare, RBMVI_PANE * RBMVI_PANE_STRIDE);
    float *room = rbmvi_block_floats(&spare, RBMVI_PANE * RBMVI_BUNDLE);
    for (int item = begin; item < end; item++) {
        const int place[2] = {painting->first_pane[0] + item % painting->panes[0],
                              painting->first_pane[1] + item / painting->panes[0]};
        int from[2], to[2], x, y, width, height;
        for (int a = 0; a < 2; a++) {
            from[a] = rbmvi_max(place[a] * RBMVI_PANE, -anchor[a]);
            to[a] = rbmvi_min((place[a] + 1) * RBMVI_PANE, painting->size[a] - anchor[a]);
        }
        x = anchor[0] + from[0], y = anchor[1] + from[1], width = to[0] - from[0], height = to[1] - from[1];
        memset(pane, 0, (size_t)height * RBMVI_PANE_STRIDE * sizeof *pane);
        rbmvi_pane_fill(painting, place[0], place[1], from, to, pane, room);
        if (painting->image)
            rbmvi_pane_convert(painting, pane, x, y, width, height, room);
        for (int r = 0; !painting->image && r < height; r++)
            rbmvi_retina_kernels_for(painting->context)
                ->develop(pane + r * RBMVI_PANE_STRIDE, width, &painting->canvas, x, y + r);
    }
}

static int rbmvi_painting_panes(const rbmvi_painting *painting) { return painting->panes[0] * painting->panes[1]; }

static void rbmvi_painting_run(rbmvi_painting *painting) {
    const double work = 20 * painting->mosaic->taps + 20.0 * painting->size[0] * painting->size[1];
    rbmvi_parallel(painting->context, rbmvi_painting_panes(painting), work, rbmvi_painting_task, painting);
}

/* Checks a caller's arguments, and draws. */
static rbmv_status rbmvi_mosaic_draw(rbmv_context *context, const rbmvi_mosaic *mosaic, rbmv_matrix values,
                                     rbmv_point fixation, const rbmv_image *image) {
    const rbmvi_layout *layout;
    rbmvi_painting painting;
    RBMVI_TRY(rbmvi_look_check(context, image, fixation));
    RBMVI_TRY(rbmvi_channels_check(context, "values.columns", values.columns));
    RBMVI_TRY(rbmvi_matrix_check(context, "values", values, mosaic->count, values.columns));
    if (!rbmvi_values_sane(context->workers->kernels, values))
        return RBMVI_FAIL(context, RBMV_ERROR_NUMERIC, "values holds NaN, infinity or a value beyond 1e6");
    layout = &rbmvi_layouts[image->format];
    rbmvi_painting_start(&painting, context, mosaic, values, fixation, image->width, image->height);
    painting.canvas = rbmvi_canvas_of(image);
    painting.image = layout->colour == RBMVI_YUV || layout->sample_size == 2 ? image : NULL;
    for (int y = 0; layout->channels[0].step == 4 && y < image->height; y++) /* alpha */
        memset(rbmvi_plane_row(image, 0, y), 255, 4 * (size_t)image->width);
    rbmvi_painting_run(&painting);
    return RBMV_OK;
}

RBMV_API rbmv_status rbmv_retina_backproject(rbmv_context *context, const rbmv_retina *retina, rbmv_matrix values,
                                             rbmv_point fixation, rbmv_image image) {
    RBMVI_REQUIRE(context, retina);
    return rbmvi_mosaic_draw(context, retina->mosaic, values, fixation, &image);
}

#endif


#define RBMVI_CORTEX_SPREAD 1.0f
#define RBMVI_CORTEX_WINDOW 4.0f

struct rbmv_cortex {
    rbmv_context *context;
    int width, height;
    rbmvi_mosaic *mosaic;
};

static const rbmvi_setting rbmvi_cortex_settings[] = {
    RBMVI_REAL(rbmv_cortex_desc, alpha, 0.1, 10000),
    RBMVI_REAL(rbmv_cortex_desc, spacing, 0.01, 100),
    RBMVI_LAST_SETTING,
};

RBMV_API rbmv_cortex_desc rbmv_cortex_defaults(void) {
    const rbmv_cortex_desc desc = {15, 1};
    return desc;
}

/* (rho - alpha, theta), with the first negative in the left half. */
static rbmv_point rbmvi_cortex_map(rbmv_point point, double alpha) {
    const double across = fabs((double)point.x) + alpha, rho = sqrt(across * across + (double)point.y * point.y);
    const rbmv_point mapped = {(float)(point.x < 0 ? alpha - rho : rho - alpha), (float)atan2(point.y, across)};
    return mapped;
}

/* The sum of |a - b| over all pairs of values. Once they are in order, each counts for those below it and against those
 * above. The values ride in the nodes' x, and are not negative. */
static double rbmvi_sum_of_gaps(rbmv_node *values, int count) {
    double sum = 0;
    qsort(values, (size_t)count, sizeof *values, rbmvi_further_out);
    for (int i = 0; i < count; i++)
        sum += (2.0 * i + 1 - count) * values[i].centre.x;
    return sum;
}

/* Maps the retina's nodes, with angles stretched to differ as much as radii do. */
static void rbmvi_cortex_unfold(const rbmvi_mosaic *retina, double alpha, rbmv_node *nodes) {
    double gaps[2];
    for (int a = 0; a < 2; a++) {
        for (int i = 0; i < retina->count; i++) {
            const rbmv_point mapped = rbmvi_cortex_map(retina->nodes[i].centre, alpha);
            nodes[i].centre.x = a ? mapped.y + 2 : fabsf(mapped.x);
        }
        gaps[a] = rbmvi_sum_of_gaps(nodes, retina->count);
    }
    for (int i = 0; i < retina->count; i++) {
        nodes[i].centre = rbmvi_cortex_map(retina->nodes[i].centre, alpha);
        nodes[i].centre.y *= (float)(gaps[0] > 0 && gaps[1] > 0 ? gaps[0] / gaps[1] : alpha);
    }
}

static rbmv_status rbmvi_cortex_make(rbmv_cortex *cortex, const rbmv_cortex_desc *desc, const rbmvi_mosaic *retina,
                                     rbmv_node *nodes) {
    double tightest = 1e30, half[2] = {0, 0}, scale;
    rbmvi_survey survey;
    rbmvi_cortex_unfold(retina, desc->alpha, nodes);
    RBMVI_TRY(rbmvi_nodes_survey(cortex->context, nodes, retina->count, &survey));
    for (int i = 0; i < retina->count; i++) {
        const double margin = RBMVI_CORTEX_WINDOW / 2 * nodes[i].spacing;
        tightest = fmin(tightest, nodes[i].spacing);
        half[0] = fmax(half[0], fabsf(nodes[i].centre.x) + margin);
        half[1] = fmax(half[1], fabsf(nodes[i].centre.y) + margin);
    }
    scale = desc->spacing / fmax(tightest, 1e-30);
    for (int a = 0; a < 2; a++)
        half[a] = fmax(ceil(scale * half[a]), 1);
    if (2 * fmax(half[0], half[1]) > RBMVI_MAX_FIELD / 2.0)
        return RBMVI_FAIL(cortex->context, RBMV_ERROR_LIMIT,
                          "the cortical image would be %.6gx%.6g pixels; the limit is %d a side: lower its spacing",
                          2 * half[0], 2 * half[1], RBMVI_MAX_FIELD / 2);
    cortex->width = 2 * (int)half[0];
    cortex->height = 2 * (int)half[1];
    for (int i = 0; i < retina->count; i++) {
        nodes[i].centre.x = (float)(half[0] + scale * nodes[i].centre.x);
        nodes[i].centre.y = (float)(half[1] + scale * nodes[i].centre.y);
        nodes[i].spacing = (float)(scale * nodes[i].spacing);
    }
    return rbmvi_mosaic_create(cortex->context, nodes, retina->count, RBMVI_CORTEX_SPREAD, RBMVI_CORTEX_WINDOW,
                               &cortex->mosaic);
}

RBMV_API rbmv_status rbmv_cortex_create(rbmv_context *context, const rbmv_cortex_desc *desc, const rbmv_retina *retina,
                                        rbmv_cortex **cortex) {
    const rbmv_cortex_desc chosen = desc ? *desc : rbmv_cortex_defaults();
    rbmv_status status;
    rbmv_cortex *made;
    rbmv_node *nodes;
    RBMVI_REQUIRE_OUT(context, cortex);
    RBMVI_REQUIRE(context, retina);
    RBMVI_TRY(rbmvi_settings_check(context, rbmvi_cortex_settings, &chosen));
    made = (rbmv_cortex *)rbmvi_allocate(context, sizeof *made);
    if (!made)
        return RBMV_ERROR_MEMORY;
    made->context = context;
    nodes = rbmvi_nodes_allocate(context, retina->desc.nodes);
    status = nodes ? rbmvi_cortex_make(made, &chosen, retina->mosaic, nodes) : RBMV_ERROR_MEMORY;
    rbmvi_release(context, nodes);
    if (status == RBMV_OK)
        *cortex = made;
    else
        rbmv_cortex_destroy(made);
    return status;
}

RBMV_API int rbmv_cortex_get_width(const rbmv_cortex *cortex) { return cortex ? cortex->width : 0; }
RBMV_API int rbmv_cortex_get_height(const rbmv_cortex *cortex) { return cortex ? cortex->height : 0; }

RBMV_API const rbmv_node *rbmv_cortex_get_nodes(const rbmv_cortex *cortex) {
    return cortex ? cortex->mosaic->nodes : NULL;
}

RBMV_API rbmv_status rbmv_cortex_draw(rbmv_context *context, const rbmv_cortex *cortex, rbmv_matrix values,
                                      rbmv_image image) {
    const rbmv_point corner = {0, 0};
    RBMVI_REQUIRE(context, cortex);
    if (image.width != cortex->width || image.height != cortex->height)
        return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT, "image is %dx%d but this cortex's is %dx%d", image.width,
                          image.height, cortex->width, cortex->height);
    return rbmvi_mosaic_draw(context, cortex->mosaic, values, corner, &image);
}

RBMV_API void rbmv_cortex_destroy(rbmv_cortex *cortex) {
    if (!cortex)
        return;
    rbmvi_release(cortex->context, cortex->mosaic);
    rbmvi_release(cortex->context, cortex);
}

#endif

/* Concentric patches, shrunk by area. Each of a patch's pixels is a node whose field is a box, so the retina's kernel
 * reads them, from any format. */
#ifndef RBMVI_RETINA_PATCHES_H
#define RBMVI_RETINA_PATCHES_H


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


struct rbmv_sensor {
    rbmv_context *context;
    rbmv_sensor_desc desc;
    rbmv_sensor_shape shape;
    size_t room_floats; /* what one observation needs on its way */
    float *room;
};

static const rbmvi_setting rbmvi_sensor_settings[] = {
    RBMVI_WHOLE(rbmv_sensor_desc, channels, 1, 3),
    RBMVI_WHOLE(rbmv_sensor_desc, side, 1, 4096),
    RBMVI_WHOLE(rbmv_sensor_desc, patches, 1, 16),
    RBMVI_REAL(rbmv_sensor_desc, zoom, 1, 1000),
    RBMVI_LAST_SETTING,
};

RBMV_API rbmv_sensor_desc rbmv_sensor_defaults(void) {
    const rbmv_sensor_desc desc = {3, 37, 1, 2, NULL, NULL};
    return desc;
}

static rbmv_status rbmvi_sensor_measure(rbmv_context *context, const rbmv_sensor_desc *desc, rbmv_sensor_shape *shape) {
    const double field = desc->retina ? desc->retina->desc.width : desc->side * pow(desc->zoom, desc->patches - 1);
    if (field > RBMVI_MAX_FIELD)
        return RBMVI_FAIL(context, RBMV_ERROR_LIMIT, "the widest patch would cover %.6g pixels; the limit is %d", field,
                          RBMVI_MAX_FIELD);
    if (desc->cortex && (!desc->retina || desc->cortex->mosaic->count != desc->retina->desc.nodes))
        return RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT,
                          "cortex is set, so retina must be the one that it was made for");
    shape->views = desc->retina ? 1 : desc->patches;
    shape->channels = desc->channels;
    shape->height = desc->cortex ? desc->cortex->height : desc->retina ? 1 : desc->side;
    shape->width = desc->cortex ? desc->cortex->width : desc->retina ? desc->retina->desc.nodes : desc->side;
    shape->size = shape->views * shape->channels * shape->height * shape->width;
    shape->field = (float)field;
    return RBMV_OK;
}

static void rbmvi_sensor_layout(void *object, rbmvi_block *block) {
    rbmv_sensor *sensor = (rbmv_sensor *)object;
    sensor->room = rbmvi_block_floats(block, sensor->room_floats);
}

RBMV_API rbmv_status rbmv_sensor_create(rbmv_context *context, const rbmv_sensor_desc *desc, rbmv_sensor **sensor) {
    rbmv_sensor plan;
    RBMVI_REQUIRE_OUT(context, sensor);
    RBMVI_CLEAR(plan);
    plan.context = context;
    plan.desc = desc ? *desc : rbmv_sensor_defaults();
    RBMVI_TRY(rbmvi_channels_check(context, "channels", plan.desc.channels));
    RBMVI_TRY(rbmvi_settings_check(context, rbmvi_sensor_settings, &plan.desc));
    RBMVI_TRY(rbmvi_sensor_measure(context, &plan.desc, &plan.shape));
    plan.room_floats = plan.desc.cortex ? (size_t)plan.desc.cortex->mosaic->count * (size_t)plan.desc.channels : 0;
    *sensor = (rbmv_sensor *)rbmvi_object_create(context, rbmvi_sensor_layout, &plan, sizeof plan);
    return *sensor ? RBMV_OK : RBMV_ERROR_MEMORY;
}

RBMV_API rbmv_sensor_shape rbmv_sensor_get_shape(const rbmv_sensor *sensor) {
    const rbmv_sensor_shape none = {0, 0, 0, 0, 0, 0};
    return sensor ? sensor->shape : none;
}

static void rbmvi_sense_patches(const rbmv_sensor *sensor, const rbmvi_worker *worker, const rbmv_image *image,
                                rbmv_point fixation, float *observation) {
    const rbmv_sensor_desc *desc = &sensor->desc;
    const rbmvi_retina_kernels *kernels;
    rbmvi_block spare = worker->spare;
    float *room = rbmvi_block_floats(&spare, RBMVI_GATHER_FLOATS), box = 1;
    rbmvi_sight sight;
    rbmvi_sight_start(&sight, image, rbmvi_pose_at(rbmvi_patch_snap(fixation, desc->side), 0), desc->channels);
    kernels = rbmvi_sight_kernels(&sight, rbmvi_retina_kernels_for(sensor->context));
    for (int view = 0; view < desc->patches; view++) {
        rbmvi_patch_cut(kernels, &sight, desc->side, box, room,
                        observation + view * (sensor->shape.size / desc->patches));
        box *= desc->zoom;
    }
}

static void rbmvi_sense_cortex(const rbmv_sensor *sensor, const rbmvi_worker *worker, rbmv_matrix values,
                               float *observation) {
    const rbmv_sensor_shape shape = sensor->shape;
    const rbmv_image plane = rbmv_image_view(observation, RBMV_FORMAT_GREY_FLOAT, shape.width, shape.height, 0);
    const rbmv_point corner = {0, 0};
    rbmvi_painting painting;
    rbmvi_painting_start(&painting, sensor->context, sensor->desc.cortex->mosaic, values, corner, shape.width,
                         shape.height);
    painting.canvas = rbmvi_canvas_of(&plane);
    painting.canvas.channels = shape.channels;
    for (int c = 1; c < shape.channels; c++)
        painting.canvas.first[c] += c * shape.height * plane.strides[0];
    rbmvi_painting_task(&painting, worker, 0, rbmvi_painting_panes(&painting));
}

/* One observation on one worker, of an image and a fixation that have been checked. It changes nothing but `room`,
 * which is the sensor's room_floats, so the workers of a batch can share a sensor. */
static void rbmvi_sense(const rbmv_sensor *sensor, const rbmvi_worker *worker, const rbmv_image *image,
                        rbmv_point fixation, float *room, float *observation) {
    const rbmv_sensor_desc *desc = &sensor->desc;
    rbmvi_sampling sampling;
    rbmv_matrix values;
    if (!desc->retina) {
        rbmvi_sense_patches(sensor, worker, image, fixation, observation);
        return;
    }
    values = desc->cortex ? rbmv_matrix_view(room, desc->retina->desc.nodes, desc->channels)
                          : rbmv_matrix_transpose(rbmv_matrix_view(observation, desc->channels, sensor->shape.width));
    rbmvi_sampling_start(&sampling, sensor->context, desc->retina, image, fixation, values);
    rbmvi_sampling_task(&sampling, worker, 0, sampling.mosaic->bundle_count);
    if (desc->cortex)
        rbmvi_sense_cortex(sensor, worker, values, observation);
}

RBMV_API rbmv_status rbmv_sensor_observe(rbmv_sensor *sensor, rbmv_image image, rbmv_point fixation,
                                         rbmv_matrix observation) {
    rbmvi_float_mode mode;
    if (!sensor)
        return RBMV_ERROR_ARGUMENT;
    RBMVI_TRY(rbmvi_look_check(sensor->context, &image, fixation));
    RBMVI_TRY(rbmvi_result_check(sensor->context, "observation", observation, 1, sensor->shape.size));
    mode = rbmvi_denormals_flush();
    rbmvi_sense(sensor, sensor->context->workers, &image, fixation, sensor->room, observation.data);
    rbmvi_denormals_restore(mode);
    return rbmvi_seen_check(sensor->context, &image, observation);
}

RBMV_API void rbmv_sensor_destroy(rbmv_sensor *sensor) {
    if (sensor)
        rbmvi_release(sensor->context, sensor);
}

#endif


#endif


#if defined(__cplusplus) && defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif

#endif
