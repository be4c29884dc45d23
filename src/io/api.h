/* Reading and writing images, video and models. */
#ifndef RBMV_IO_API_H
#define RBMV_IO_API_H

#include "../image/api.h"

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
