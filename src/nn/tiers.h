/* Pastes the tape's kernels once for each tier in this build. */
#ifndef RBMVI_NN_TIERS_H
#define RBMVI_NN_TIERS_H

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

#endif
