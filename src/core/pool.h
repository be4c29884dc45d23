/* The context's own threads, which sleep between jobs. They are one implementation of rbmv_scheduler. */
#ifndef RBMVI_CORE_POOL_H
#define RBMVI_CORE_POOL_H

#include "memory.h"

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
