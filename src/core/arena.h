/* An allocator within one block of the caller's: first fit, and free neighbours merge. */
#ifndef RBMVI_CORE_ARENA_H
#define RBMVI_CORE_ARENA_H

#include "memory.h"

/* The block is a row of pieces, each a whole number of lines, of which the first holds this. */
typedef struct rbmvi_piece {
    size_t size; /* 0 ends the row */
    int taken;
} rbmvi_piece;

/* For the block's alignment, and for the piece that ends it. */
#define RBMVI_ARENA_OVERHEAD ((size_t)2 * RBMVI_LINE)

static size_t rbmvi_piece_size(size_t request) {
    return rbmvi_size_add(request, 2 * RBMVI_LINE - 1) / RBMVI_LINE * RBMVI_LINE;
}

/* The bytes of a block that one call of rbmvi_allocate or rbmvi_reserve takes. */
static size_t rbmvi_arena_share(size_t size) { return rbmvi_piece_size(rbmvi_size_add(size, RBMVI_LINE)); }

static rbmvi_piece *rbmvi_piece_at(void *start, size_t offset) {
    return (rbmvi_piece *)(void *)((unsigned char *)start + offset);
}

static void *rbmvi_arena_allocate(void *user, size_t request) {
    const size_t size = rbmvi_piece_size(request);
    for (rbmvi_piece *piece = (rbmvi_piece *)user; piece && piece->size; piece = rbmvi_piece_at(piece, piece->size)) {
        while (!piece->taken && !rbmvi_piece_at(piece, piece->size)->taken)
            piece->size += rbmvi_piece_at(piece, piece->size)->size;
        if (piece->taken || piece->size < size)
            continue;
        if (piece->size > size) {
            const rbmvi_piece rest = {piece->size - size, 0};
            *rbmvi_piece_at(piece, size) = rest;
        }
        piece->size = size;
        piece->taken = 1;
        return (unsigned char *)piece + RBMVI_LINE;
    }
    return NULL;
}

static void rbmvi_arena_release(void *user, void *memory) {
    (void)user;
    rbmvi_piece_at((unsigned char *)memory - RBMVI_LINE, 0)->taken = 0;
}

RBMV_API rbmv_allocator rbmv_allocator_from_block(void *block, size_t size) {
    rbmv_allocator allocator = {rbmvi_arena_allocate, rbmvi_arena_release, NULL};
    if (block && size >= RBMVI_ARENA_OVERHEAD + RBMVI_LINE) {
        const rbmvi_piece all = {(size - RBMVI_ARENA_OVERHEAD) / RBMVI_LINE * RBMVI_LINE, 0}, end = {0, 1};
        allocator.user = rbmvi_piece_at(block, RBMVI_LINE - (uintptr_t)block % RBMVI_LINE);
        *rbmvi_piece_at(allocator.user, 0) = all;
        *rbmvi_piece_at(allocator.user, all.size) = end;
    }
    return allocator;
}

#endif
