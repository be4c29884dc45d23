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

#endif
#ifdef RBMV_IMPLEMENTATION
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

/* What one thread computes with. */
typedef struct rbmvi_worker {
    int index;
    rbmv_isa isa;
    const struct rbmvi_kernels *kernels;
    float *scratch;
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

/* An object lies in one block with all its arrays. Its layout function runs twice: with no base, to add up the size, and
 * then to hand out the pieces. */
typedef struct rbmvi_block {
    unsigned char *base;
    size_t size;
} rbmvi_block;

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
static void *rbmvi_object_create(rbmv_context *context, void (*layout)(void *object, rbmvi_block *block), void *plan,
                                 size_t size) {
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
RBMVI_AVX512 __m512i rbmvi_avx512_iramp(void) { return _mm512_set_epi32(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0); }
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
static void rbmvi_gemm_block(const rbmvi_worker *worker, const rbmvi_gemm *gemm, rbmvi_strip strip, int p, int one_row) {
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
                rbmvi_vstore(to + r * to_stride + j + RBMVI_LANES, rbmvi_vload(from + r * from_stride + j + RBMVI_LANES));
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
    RBMVI_ROW_START(0) RBMVI_ROW_START(1) RBMVI_ROW_START(2) RBMVI_ROW_START(3) RBMVI_ROW_START(4) RBMVI_ROW_START(5)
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
    case (vectors)*8 + (rows): RBMVI_V(tile)(rows, vectors, strip, a, bias, c, c_row); break;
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
    for (int j = 0; j < columns; j++)
        c[j * strip->c_column] = strip->alpha * sums[j] + (strip->beta == 0 ? 0 : strip->beta * c[j * strip->c_column]);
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
                rbmvi_vstore(to + r * to_stride + j + RBMVI_LANES, rbmvi_vload(from + r * from_stride + j + RBMVI_LANES));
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
    RBMVI_ROW_START(0) RBMVI_ROW_START(1) RBMVI_ROW_START(2) RBMVI_ROW_START(3) RBMVI_ROW_START(4) RBMVI_ROW_START(5)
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
    case (vectors)*8 + (rows): RBMVI_V(tile)(rows, vectors, strip, a, bias, c, c_row); break;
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
    for (int j = 0; j < columns; j++)
        c[j * strip->c_column] = strip->alpha * sums[j] + (strip->beta == 0 ? 0 : strip->beta * c[j * strip->c_column]);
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
                rbmvi_vstore(to + r * to_stride + j + RBMVI_LANES, rbmvi_vload(from + r * from_stride + j + RBMVI_LANES));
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
    RBMVI_ROW_START(0) RBMVI_ROW_START(1) RBMVI_ROW_START(2) RBMVI_ROW_START(3) RBMVI_ROW_START(4) RBMVI_ROW_START(5)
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
    case (vectors)*8 + (rows): RBMVI_V(tile)(rows, vectors, strip, a, bias, c, c_row); break;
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
    for (int j = 0; j < columns; j++)
        c[j * strip->c_column] = strip->alpha * sums[j] + (strip->beta == 0 ? 0 : strip->beta * c[j * strip->c_column]);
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
                rbmvi_vstore(to + r * to_stride + j + RBMVI_LANES, rbmvi_vload(from + r * from_stride + j + RBMVI_LANES));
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
    RBMVI_ROW_START(0) RBMVI_ROW_START(1) RBMVI_ROW_START(2) RBMVI_ROW_START(3) RBMVI_ROW_START(4) RBMVI_ROW_START(5)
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
    case (vectors)*8 + (rows): RBMVI_V(tile)(rows, vectors, strip, a, bias, c, c_row); break;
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
    for (int j = 0; j < columns; j++)
        c[j * strip->c_column] = strip->alpha * sums[j] + (strip->beta == 0 ? 0 : strip->beta * c[j * strip->c_column]);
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
                rbmvi_vstore(to + r * to_stride + j + RBMVI_LANES, rbmvi_vload(from + r * from_stride + j + RBMVI_LANES));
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
    RBMVI_ROW_START(0) RBMVI_ROW_START(1) RBMVI_ROW_START(2) RBMVI_ROW_START(3) RBMVI_ROW_START(4) RBMVI_ROW_START(5)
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
    case (vectors)*8 + (rows): RBMVI_V(tile)(rows, vectors, strip, a, bias, c, c_row); break;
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
    for (int j = 0; j < columns; j++)
        c[j * strip->c_column] = strip->alpha * sums[j] + (strip->beta == 0 ? 0 : strip->beta * c[j * strip->c_column]);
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
    const size_t floats = rbmvi_gemm_scratch(kernels);
    if (context->desc.threads > 1 && !context->desc.scheduler.run)
        RBMVI_TRY(rbmvi_pool_start(context));
    context->workers = (rbmvi_worker *)rbmvi_allocate(context, (size_t)context->desc.threads * sizeof(rbmvi_worker));
    context->scratch = (float *)rbmvi_reserve(context, (size_t)context->desc.threads * floats * sizeof(float));
    if (!context->workers || !context->scratch)
        return RBMV_ERROR_MEMORY;
    for (int i = 0; i < context->desc.threads; i++) {
        rbmvi_worker worker = {i, context->desc.isa, kernels, context->scratch + (size_t)i * floats};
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
        packed->weights.data = (float *)rbmvi_block_take(block, (size_t)rows,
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

#endif
