/* Pastes the retina's kernels once for each tier in this build. */
#ifndef RBMVI_RETINA_TIERS_H
#define RBMVI_RETINA_TIERS_H

#include "../core/context.h"
#include "kernels.h"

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

static const rbmvi_retina_kernels *rbmvi_retina_kernels_for(const rbmv_context *context) {
    return RBMVI_TABLE_FOR(context->desc.isa, retina_kernels);
}

#endif
