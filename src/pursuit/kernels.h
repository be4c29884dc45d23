/* Pastes this layer's kernels once for each tier in this build. */
#ifndef RBMVI_PURSUIT_KERNELS_H
#define RBMVI_PURSUIT_KERNELS_H

#include "kernel_table.h"

#define RBMVI_TIER rbmvi_scalar
#include "tier.inc"
#ifdef RBMVI_X86
#define RBMVI_TIER rbmvi_sse2
#include "tier.inc"
#define RBMVI_TIER rbmvi_avx2
#include "tier.inc"
#define RBMVI_TIER rbmvi_avx512
#include "tier.inc"
#endif
#ifdef RBMVI_NEON
#define RBMVI_TIER rbmvi_neon
#include "tier.inc"
#endif

static const rbmvi_pursuit_kernels *rbmvi_pursuit_kernels_for(const rbmv_context *context) {
    return RBMVI_TABLE_FOR(context->desc.isa, pursuit_kernels);
}

#endif
