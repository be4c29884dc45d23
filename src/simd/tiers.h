/* Pastes the kernels once for each tier in this build. */
#ifndef RBMVI_SIMD_TIERS_H
#define RBMVI_SIMD_TIERS_H

#include "kernels.h"

#define RBMVI_TIER rbmvi_scalar
#include "tier.inc"

#ifdef RBMVI_X86
#define RBMVI_TIER rbmvi_sse2
#include "tier.inc"
#define RBMVI_TIER rbmvi_avx2
#include "tier.inc"

#if defined(__cplusplus) && !defined(__clang__) /* G++ 12 warns about its own AVX-512 intrinsics */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#define RBMVI_TIER rbmvi_avx512
#include "tier.inc"
#if defined(__cplusplus) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif
#endif

#ifdef RBMVI_NEON
#define RBMVI_TIER rbmvi_neon
#include "tier.inc"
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
