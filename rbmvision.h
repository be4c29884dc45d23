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
 * - One build on one tier gives the same bits for the same seed at any number of threads.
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

/* Reading and writing images, video and models. */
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

/* Reads an image, a video or any safetensors file to its end, and writes what it holds as `name value` lines. */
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


#endif

#if defined(RBMV_IMPLEMENTATION) && !defined(RBMVI_IMPLEMENTED)
#define RBMVI_IMPLEMENTED

/* Making a context. It lies in this layer because it chooses the kernels. */
#ifndef RBMVI_SIMD_STARTUP_H
#define RBMVI_SIMD_STARTUP_H

/* The context's own threads, which sleep between jobs. They are one implementation of rbmv_scheduler. */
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

typedef struct rbmvi_pool {
    pthread_mutex_t lock;
    pthread_cond_t work, finished;
    pthread_t threads[RBMVI_MAX_THREADS];
    int started, stopping;
    void (*task)(void *job, int index);
    void *job;
    int next, count, unfinished;
} rbmvi_pool;

/* Runs tasks until none is left to claim. The lock is held on entry and on return. */
static void rbmvi_pool_drain(rbmvi_pool *pool) {
    while (pool->next < pool->count) {
        int index = pool->next++;
        pthread_mutex_unlock(&pool->lock);
        pool->task(pool->job, index);
        pthread_mutex_lock(&pool->lock);
        if (--pool->unfinished == 0)
            pthread_cond_signal(&pool->finished);
    }
}

static void *rbmvi_pool_serve(void *user) {
    rbmvi_pool *pool = (rbmvi_pool *)user;
    pthread_mutex_lock(&pool->lock);
    for (rbmvi_pool_drain(pool); !pool->stopping; rbmvi_pool_drain(pool))
        pthread_cond_wait(&pool->work, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static void rbmvi_pool_run(void *user, int count, void (*task)(void *job, int index), void *job) {
    rbmvi_pool *pool = (rbmvi_pool *)user;
    pthread_mutex_lock(&pool->lock);
    pool->task = task;
    pool->job = job;
    pool->next = 0;
    pool->count = pool->unfinished = count;
    pthread_cond_broadcast(&pool->work);
    rbmvi_pool_drain(pool);
    while (pool->unfinished)
        pthread_cond_wait(&pool->finished, &pool->lock);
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
#ifdef RBMVI_EMULATED_AVX512 /* the tests' stand-in for a CPU that has it */
    b |= avx512;
    xcr0 |= zmm_saved;
#endif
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
#ifdef RBMVI_EMULATED_AVX512
#define rbmvi_avx512_target __attribute__((target("avx2,fma")))
#else
#define rbmvi_avx512_target __attribute__((target("avx512f,avx2,fma")))
#endif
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
        rbmvi_vf sine = rbmvi_vfma(square, rbmvi_vset(-1.0f / 39916800), rbmvi_vset(1.0f / 362880));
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
        rbmvi_vf sine = rbmvi_vfma(square, rbmvi_vset(-1.0f / 39916800), rbmvi_vset(1.0f / 362880));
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
        rbmvi_vf sine = rbmvi_vfma(square, rbmvi_vset(-1.0f / 39916800), rbmvi_vset(1.0f / 362880));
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


#if defined(__cplusplus) && !defined(__clang__) /* G++ 12 warns about its own AVX-512 intrinsics */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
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
        rbmvi_vf sine = rbmvi_vfma(square, rbmvi_vset(-1.0f / 39916800), rbmvi_vset(1.0f / 362880));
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

#if defined(__cplusplus) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif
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
        rbmvi_vf sine = rbmvi_vfma(square, rbmvi_vset(-1.0f / 39916800), rbmvi_vset(1.0f / 362880));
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

static const rbmvi_kernels *rbmvi_kernels_for(rbmv_isa isa) {
    switch (isa) {
#ifdef RBMVI_X86
    case RBMV_ISA_SSE2: return &rbmvi_sse2_kernels;
    case RBMV_ISA_AVX2: return &rbmvi_avx2_kernels;
    case RBMV_ISA_AVX512: return &rbmvi_avx512_kernels;
#endif
#ifdef RBMVI_NEON
    case RBMV_ISA_NEON: return &rbmvi_neon_kernels;
#endif
    default: return &rbmvi_scalar_kernels;
    }
}

#endif


RBMV_API rbmv_context_desc rbmv_context_defaults(void) {
    rbmv_context_desc desc = {RBMV_ISA_BEST, 1, {rbmvi_libc_allocate, rbmvi_libc_release, NULL}, {NULL, NULL}};
    return desc;
}

static rbmv_status rbmvi_context_start(rbmv_context *context) {
    const rbmvi_kernels *kernels = rbmvi_kernels_for(context->desc.isa);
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
    RBMVI_REQUIRE(context, packed);
    *packed = NULL;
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
    {0, "\x93NUMPY", "a NumPy array", "this release writes those but does not read them"},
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
    RBMVI_REQUIRE(context, video);
    *video = NULL;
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

/* The header of a NumPy .npy file, version 1.0. */
#ifndef RBMVI_IO_NPY_H
#define RBMVI_IO_NPY_H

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

static rbmv_status rbmvi_output_open(rbmvi_output *output, rbmv_context *context, rbmv_sink sink) {
    rbmvi_output opened = {context, sink, 0, 0};
    *output = opened;
#ifndef RBMV_NO_STDIO
    if (sink.path) {
        output->sink.write = rbmvi_file_write;
        output->sink.user = fopen(sink.path, "wb");
        rbmvi_output_note(output, !output->sink.user);
        return rbmvi_output_status(output);
    }
#endif
    return sink.write ? RBMV_OK : RBMVI_FAIL(context, RBMV_ERROR_ARGUMENT, "sink has no path, file or callback");
}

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
            rbmvi_npy_header(&writer->output, stored, 0);
        break;
    case RBMV_CONTAINER_RAW: break;
    }
}

RBMV_API rbmv_status rbmv_writer_open(rbmv_context *context, const rbmv_writer_desc *desc, rbmv_sink sink,
                                      rbmv_writer **writer) {
    const rbmv_writer_desc chosen = desc ? *desc : rbmv_writer_defaults();
    rbmv_status status;
    RBMVI_REQUIRE(context, writer);
    *writer = NULL;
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
        rbmvi_npy_header(&writer->output, &writer->stored, writer->frames);
        rbmvi_output_write(&writer->output, writer->held.bytes, writer->held.size);
    }
    status = rbmvi_output_close(&writer->output);
    rbmvi_release(writer->context, writer->held.bytes);
    rbmvi_release(writer->context, writer->pixels.bytes);
    rbmvi_release(writer->context, writer);
    return status;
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
#define RBMVI_MAX_RANK 8

typedef struct rbmvi_stored_tensor {
    const char *name, *type;
    int rank;
    uint64_t shape[RBMVI_MAX_RANK], begin, end;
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
                tensor.shape[tensor.rank % RBMVI_MAX_RANK] = rbmvi_json_whole(json);
        } else if (strcmp(field, "data_offsets") == 0) {
            for (offsets = 0; rbmvi_json_item(json, "[]", offsets); offsets++)
                *(offsets ? &tensor.end : &tensor.begin) = rbmvi_json_whole(json);
        } else {
            rbmvi_json_skip(json);
        }
    }
    if (json->fault)
        return RBMV_OK;
    if (!tensor.type || tensor.rank < 0 || tensor.rank > RBMVI_MAX_RANK || offsets != 2)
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
        const int model = !rbmvi_video_is_raw(&video->desc) && rbmvi_archive_is_next(&video->input);
        const rbmv_status read =
            model ? rbmvi_describe_archive(&video->input, &output) : rbmvi_describe_video(video, &output);
        status = rbmvi_output_close(&output);
        status = status == RBMV_OK ? read : status;
    }
    rbmv_video_close(video);
    return status;
}

#endif

/* Making, saving and loading a gated RBM. */
#ifndef RBMVI_RBM_GATED_MODEL_H
#define RBMVI_RBM_GATED_MODEL_H

/* The factored gated RBM. With fx = x Wx, fy = y Wy and fh = h Wh, its energy is -sum(fx fy fh) - c.h - b.y, plus
 * |y|^2 / 2 if y is Gaussian. */
#ifndef RBMVI_RBM_GATED_H
#define RBMVI_RBM_GATED_H

/* Gradient ascent with momentum. A step first brings the velocity up to date and only then moves the parameters, so
 * one that diverges leaves them as they were. */
#ifndef RBMVI_TRAIN_LEARNING_H
#define RBMVI_TRAIN_LEARNING_H

/* A model as a safetensors file: its kind, the format version, its settings, a checksum, and float32 tensors. */
#ifndef RBMVI_IO_MODEL_FILE_H
#define RBMVI_IO_MODEL_FILE_H

/* Saving that never leaves half a file: write beside the target, flush to the disk, then rename over it. */
#ifndef RBMVI_IO_REPLACE_H
#define RBMVI_IO_REPLACE_H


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
#define RBMVI_MAX_TENSORS 16
#define RBMVI_NAME_SIZE 48
/* No sound model holds a weight this large, and products of such weights would overflow. */
#define RBMVI_MAX_WEIGHT 1e6f

typedef struct rbmvi_tensor {
    char name[RBMVI_NAME_SIZE];
    int rank; /* 1 for a single row that is stored as a vector, else 2 */
    rbmv_matrix values;
} rbmvi_tensor;

/* What a model puts in its file. Tensors are kept in order of name, as the Python package writes them, so that the
 * checksum survives being loaded and saved there. */
typedef struct rbmvi_manifest {
    const char *kind;
    const rbmvi_setting *settings;
    const void *desc;
    int count;
    rbmvi_tensor tensors[RBMVI_MAX_TENSORS];
} rbmvi_manifest;

typedef void rbmvi_lister(const void *model, rbmvi_manifest *manifest);

static void rbmvi_manifest_start(rbmvi_manifest *manifest, const char *kind, const rbmvi_setting *settings,
                                 const void *desc) {
    manifest->kind = kind;
    manifest->settings = settings;
    manifest->desc = desc;
    manifest->count = 0;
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
    for (const rbmvi_setting *setting = manifest->settings; setting->name; setting++) {
        rbmvi_setting_format(setting, manifest->desc, text);
        rbmvi_output_print(output, ",\"%s\":\"%s\"", setting->name, text);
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

/* Checks the kind and the version, and fills in `desc`. */
static rbmv_status rbmvi_model_settings(const rbmvi_archive *archive, const char *kind, const rbmvi_setting *settings,
                                        void *desc) {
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
    for (const rbmvi_setting *setting = settings; setting->name; setting++) {
        text = rbmvi_archive_get(archive, setting->name);
        if (!text)
            return RBMVI_FAIL(context, RBMV_ERROR_FORMAT, "the model's metadata lacks \"%s\"", setting->name);
        if (!rbmvi_setting_parse(setting, desc, text))
            return RBMVI_FAIL(context, RBMV_ERROR_FORMAT, "the model's %s cannot be \"%.99s\"", setting->name, text);
    }
    return rbmvi_settings_check(context, settings, desc) == RBMV_OK ? RBMV_OK : RBMV_ERROR_FORMAT;
}

static rbmv_status rbmvi_model_tensor(const rbmvi_archive *archive, const rbmvi_tensor *tensor) {
    const rbmv_matrix values = tensor->values;
    const rbmvi_stored_tensor *stored;
    const unsigned char *bytes;
    size_t index = 0;
    while ((stored = rbmvi_archive_tensor(archive, index++)) != NULL && strcmp(stored->name, tensor->name) != 0)
        continue;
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
    for (int r = 0; values.data && r < values.rows; r++)
        for (int c = 0; c < values.columns; c++, bytes += 4)
            *rbmvi_at(values, r, c) = rbmvi_bits_float((uint32_t)rbmvi_load_little(bytes, 4));
    if (values.data && !rbmvi_matrix_bounded(archive->context->workers->kernels, values, RBMVI_MAX_WEIGHT))
        return RBMVI_FAIL(archive->context, RBMV_ERROR_NUMERIC,
                          "tensor \"%s\" holds NaN, infinity or a value beyond 1e6", tensor->name);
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

/* Reads a source, and has `build` make a model of it. `*model` is null after a failure. */
static rbmv_status rbmvi_model_load(rbmv_context *context, rbmv_source source,
                                    rbmv_status (*build)(const rbmvi_archive *archive, void **model), void **model) {
    rbmvi_archive archive;
    rbmvi_input input;
    rbmv_status status = rbmvi_input_open(&input, context, source);
    *model = NULL;
    if (status == RBMV_OK) {
        status = rbmvi_archive_read(&archive, &input);
        if (status == RBMV_OK && !input.failed)
            status = build(&archive, model);
        rbmvi_archive_release(&archive);
    }
    rbmvi_input_close(&input);
    if (status != RBMV_OK) {
        rbmvi_release(context, *model);
        *model = NULL;
    }
    return rbmvi_input_verdict(&input, status);
}

#endif

/* A network's parameters as one flat run of floats, which its matrices and vectors are views of. */
#ifndef RBMVI_TRAIN_PARAMETERS_H
#define RBMVI_TRAIN_PARAMETERS_H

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

#endif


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
    typedef struct holder {
        rbmv_learning learning;
    } holder;
    static const rbmvi_setting settings[] = {RBMVI_LEARNING_SETTINGS(holder, learning), RBMVI_LAST_SETTING};
    return rbmvi_settings_check(context, settings, learning);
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
        return RBMVI_FAIL(context, RBMV_ERROR_NUMERIC, "training diverged; lower the rate or the momentum");
    }
    length = sqrtf(sums[1]);
    if (learning->longest_step > 0 && length > learning->longest_step)
        kernels->affine(velocity.values, learning->longest_step / length, velocity.values, 0, velocity.count);
    kernels->blend(parameters.values, 1, parameters.values, 1, velocity.values, parameters.count);
    return RBMV_OK;
}

#endif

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
    RBMVI_REQUIRE(context, gated);
    *gated = NULL;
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
    RBMVI_REQUIRE(context, gated);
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
    RBMVI_REQUIRE(context, trainer);
    *trainer = NULL;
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

/* Teaching: the lessons in order, at a falling rate. */
#ifndef RBMVI_PURSUIT_COURSE_H
#define RBMVI_PURSUIT_COURSE_H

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

RBMV_API rbmv_pursuit_desc rbmv_pursuit_defaults(void) {
    const rbmv_learning encoder = {100, 0.006f, 0.9f, 0, 0.2f, 0.01f, 0.2f}, gaze = {10, 0.1f, 0.9f, 0, 0, 0, 0};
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
    desc.encoder = encoder;
    desc.gaze_hidden = 64;
    desc.conditional = 1;
    desc.gaze = gaze;
    desc.saccades = 50;
    desc.stillness = 0.5f;
    desc.alpha = 5;
    desc.tolerance = 0.1f;
    desc.samples = 1000000;
    desc.gaze_share = 0.1f;
    desc.real_share = 0.5f;
    desc.drift = 1;
    desc.final_rate = 0.02f;
    return desc;
}

static rbmv_pursuit_desc rbmvi_pursuit_printed(void) {
    const rbmv_learning encoder = {100, 0.01f, 0, 0, 0.2f, 0.01f, 0}, gaze = {1, 0.01f, 0, 0, 0, 0, 0};
    rbmv_pursuit_desc desc = rbmv_pursuit_defaults();
    desc.rectify = 1;
    desc.blur = 1;
    desc.scaling = RBMV_SCALING_MAXIMUM;
    desc.units = RBMV_UNITS_BINARY;
    desc.initial_deviation = 0.02f;
    desc.encoder = encoder;
    desc.gaze_hidden = 25;
    desc.readout = RBMV_READOUT_ONE_PASS;
    desc.conditional = 0;
    desc.gaze = gaze;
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
    RBMVI_REQUIRE(context, footage);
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
    const int features = desc->constancy == RBMV_CONSTANCY_FEATURES ? RBMVI_PATCH_FEATURES : 0;
    const rbmvi_rbm_shape patches = {RBMVI_FIELD_PIXELS, 0, features, desc->units, desc->units, 0, 0};
    const size_t start = block->size;
    model->encoder.context = model->context;
    model->encoder.desc = rbmv_gated_defaults();
    model->encoder.desc.inputs = model->encoder.desc.outputs = RBMVI_FIELD_PIXELS;
    model->encoder.desc.factors = desc->factors;
    model->encoder.desc.hidden = desc->hidden;
    model->encoder.desc.units = desc->units;
    model->encoder.desc.initial_deviation = desc->initial_deviation;
    model->gaze.shape = rbmvi_gaze_shape(desc);
    model->patches.shape = patches;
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
    RBMVI_REQUIRE(context, model);
    *model = NULL;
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
    RBMVI_REQUIRE(context, model);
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
#define RBMVI_APPEARANCE_RATE 0.02f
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

#ifndef RBMVI_PURSUIT_BUILTIN_DATA_H
#define RBMVI_PURSUIT_BUILTIN_DATA_H
static const char *const rbmvi_builtin_settings[][2] = {{"range", "2"}};
static const float rbmvi_builtin_steps[] = {1};
static const char *const rbmvi_builtin_weights[] = {"##"};
#endif


/* A weight is two digits in base 64, counted from '#' and leaving out the question mark, which could start a
 * trigraph, and the backslash. 2048 stands for zero, and each tensor has a step of its own. */
#define RBMVI_BUILTIN_ZERO 2048

static int rbmvi_builtin_digit(char c) { return c - '#' - (c > '?') - (c > '\\'); }

RBMV_API rbmv_status rbmv_pursuit_builtin(rbmv_context *context, rbmv_pursuit **model) {
    rbmv_pursuit_desc desc = rbmv_pursuit_defaults();
    const char *const *line = rbmvi_builtin_weights, *digits = *line;
    rbmvi_manifest manifest;
    RBMVI_REQUIRE(context, model);
    *model = NULL;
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
    RBMVI_REQUIRE(context, tracker);
    *tracker = NULL;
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
