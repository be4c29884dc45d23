/* Pastes this layer's kernels once for each tier in this build. */
#ifndef RBMVI_RBM_KERNELS_H
#define RBMVI_RBM_KERNELS_H

#include "../simd/tiers.h"
#include "kernel_table.h"

#define RBMVI_TIER rbmvi_scalar
#include "kernels.inc"
#ifdef RBMVI_X86
#define RBMVI_TIER rbmvi_sse2
#include "kernels.inc"
#define RBMVI_TIER rbmvi_avx2
#include "kernels.inc"
#define RBMVI_TIER rbmvi_avx512
#include "kernels.inc"
#endif
#ifdef RBMVI_NEON
#define RBMVI_TIER rbmvi_neon
#include "kernels.inc"
#endif

/* The table of the tier that `kernels` belongs to. */
static const rbmvi_rbm_kernels *rbmvi_rbm_kernels_of(const rbmvi_kernels *kernels) {
    int isa = RBMV_ISA_NEON;
    while (isa > RBMV_ISA_SCALAR && RBMVI_TABLE_FOR(isa, kernels) != kernels)
        isa--;
    return RBMVI_TABLE_FOR(isa, rbm_kernels);
}

#endif
