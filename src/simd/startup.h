/* Making a context. It lies in this layer because it chooses the kernels. */
#ifndef RBMVI_SIMD_STARTUP_H
#define RBMVI_SIMD_STARTUP_H

#include "../core/pool.h"
#include "gemm.h"
#include "tiers.h"

RBMV_API rbmv_context_desc rbmv_context_defaults(void) {
    rbmv_context_desc desc = {RBMV_ISA_BEST, 1, {rbmvi_libc_allocate, rbmvi_libc_release, NULL}, {NULL, NULL}};
    return desc;
}

static rbmv_status rbmvi_context_start(rbmv_context *context) {
    const rbmvi_kernels *kernels = RBMVI_TABLE_FOR(context->desc.isa, kernels);
    const size_t floats = rbmvi_gemm_scratch(kernels) + RBMVI_SPARE_FLOATS;
    if (context->desc.threads > 1 && !context->desc.scheduler.run)
        RBMVI_TRY(rbmvi_pool_start(context));
    context->workers = (rbmvi_worker *)rbmvi_allocate(context, (size_t)context->desc.threads * sizeof(rbmvi_worker));
    context->scratch = (float *)rbmvi_reserve(context, (size_t)context->desc.threads * floats * sizeof(float));
    if (!context->workers || !context->scratch)
        return RBMV_ERROR_MEMORY;
    for (int i = 0; i < context->desc.threads; i++) {
        float *scratch = context->scratch + (size_t)i * floats;
        rbmvi_worker worker = {kernels, scratch, {(unsigned char *)(scratch + rbmvi_gemm_scratch(kernels)), 0}};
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
