/* Tracks on a Cortex-M with no system, no heap and no threads. CI runs it under an emulator of Linux processes, so it
 * starts and ends as one, and uses nothing else of Linux. It exits 0 if the target was kept on a stack of 48 KiB. */
#define RBMV_NO_STDIO
#define RBMV_NO_THREADS
#include "pan.h"

enum { ALLOWED_STACK = 48 << 10, WATCHED_STACK = 128 << 10, PAINT = 0xa5 };

static unsigned char block[1600000];

static void leave(int code) {
#ifdef __arm__
    __asm__ __volatile__("mov r0, %0; mov r7, #1; svc 0" : : "r"(code) : "r0", "memory");
#endif
    (void)code;
}

/* Newlib's malloc gets all its memory here. */
void *_sbrk(ptrdiff_t size) { return leave(3), (void)size, NULL; } /* NOLINT(bugprone-reserved-identifier) */

/* Paints the stack below the caller's, or counts how much of the paint has gone. */
static __attribute__((noinline)) int stack_used(int painting) {
    volatile unsigned char *const floor = (unsigned char *)__builtin_frame_address(0) - WATCHED_STACK;
    int clean = 0;
    for (int i = 0; painting && i < WATCHED_STACK - 256; i++)
        floor[i] = PAINT;
    while (clean < WATCHED_STACK && floor[clean] == PAINT)
        clean++;
    return WATCHED_STACK - clean;
}

static __attribute__((noinline)) int tracks(void) {
    rbmv_context_desc desc = rbmv_context_defaults();
    const size_t size = rbmv_tracker_block_size(&desc, NULL, 1);
    rbmv_context *context;
    rbmv_tracker *tracker;
    paint_scene();
    desc.allocator = rbmv_allocator_from_block(block, size <= sizeof block ? size : 0);
    return rbmv_context_create(&desc, &context) == RBMV_OK && rbmv_tracker_create(context, NULL, &tracker) == RBMV_OK &&
           follow_pan(context, &tracker, 1);
}

void start(void) {
    stack_used(1);
    leave(!tracks() ? 1 : stack_used(0) > ALLOWED_STACK ? 2 : 0);
}
