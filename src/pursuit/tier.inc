/* Template: one tier's kernels for this layer, and their table. */
#ifndef RBMVI_TIER
#define RBMVI_TIER rbmvi_scalar /* when an editor or a linter opens this file alone */
#endif

#include "fourier.inc"
#include "texture.inc"
#include "colour.inc"
#include "relax.inc"

static const rbmvi_pursuit_kernels RBMVI_V(pursuit_kernels) = {
    RBMVI_V(fourier), RBMVI_V(correlate), RBMVI_V(add_turned), RBMVI_V(temper),    RBMVI_V(spots),
    RBMVI_V(pool),    RBMVI_V(sort),      RBMVI_V(odds),       RBMVI_V(flow_step), RBMVI_V(dual_step)};

#undef RBMVI_TIER
