/* The self-similar network (Clippingdale and Wilson): nodes that learn from turned, scaled and shifted copies of
 * themselves, and so settle into a layout that looks the same after any such change. */
#ifndef RBMVI_RETINA_NETWORK_H
#define RBMVI_RETINA_NETWORK_H

#include "../core/parallel.h"
#include "neighbours.h"
#include "patterns.h"

typedef struct rbmvi_network {
    int count;
    rbmv_point *nodes;
    rbmv_point *copies;
    int *winners; /* the node nearest each copy, or -1 for a copy outside the disc */
    /* A grid over the unit square about the centre. Nodes move every iteration, and a grid is quick to refill. */
    int side;
    int *starts; /* of each cell's sites, row after row */
    rbmvi_site *sites;
} rbmvi_network;

static void rbmvi_network_layout(void *object, rbmvi_block *block) {
    rbmvi_network *network = (rbmvi_network *)object;
    const size_t count = (size_t)network->count;
    network->nodes = (rbmv_point *)rbmvi_block_take(block, count, sizeof(rbmv_point));
    network->copies = (rbmv_point *)rbmvi_block_take(block, count, sizeof(rbmv_point));
    network->winners = (int *)rbmvi_block_take(block, count, sizeof(int));
    network->starts = (int *)rbmvi_block_take(block, (size_t)network->side * (size_t)network->side + 1, sizeof(int));
    network->sites = (rbmvi_site *)rbmvi_block_take(block, count, sizeof(rbmvi_site));
}

static int rbmvi_network_line(const rbmvi_network *network, float coordinate) {
    return rbmvi_clamp((int)((coordinate + 1) * 0.5f * (float)network->side), 0, network->side - 1);
}

static int rbmvi_network_cell(const rbmvi_network *network, rbmv_point point) {
    return rbmvi_network_line(network, point.y) * network->side + rbmvi_network_line(network, point.x);
}

static void rbmvi_network_file(rbmvi_network *network) {
    const int cells = network->side * network->side;
    memset(network->starts, 0, (size_t)(cells + 1) * sizeof(int));
    for (int i = 0; i < network->count; i++)
        network->starts[rbmvi_network_cell(network, network->nodes[i])]++;
    for (int cell = 0; cell < cells; cell++)
        network->starts[cell + 1] += network->starts[cell];
    for (int i = 0; i < network->count; i++) {
        const rbmvi_site site = {{network->nodes[i].x, network->nodes[i].y}, i};
        network->sites[--network->starts[rbmvi_network_cell(network, network->nodes[i])]] = site;
    }
}

/* Searches the cells that a square about the point touches, and widens it until it holds the nearest one's circle. */
static int rbmvi_network_winner(const rbmvi_network *network, rbmv_point point) {
    float reach = (0.5f + sqrtf(point.x * point.x + point.y * point.y)) * 1.6f / (float)network->side;
    for (;;) {
        const int left = rbmvi_network_line(network, point.x - reach);
        const int right = rbmvi_network_line(network, point.x + reach);
        const int bottom = rbmvi_network_line(network, point.y + reach);
        uint64_t best = UINT64_MAX; /* the squared distance's bits and then the node, so that one minimum finds both */
        for (int row = rbmvi_network_line(network, point.y - reach); row <= bottom; row++) {
            const int *starts = network->starts + row * network->side;
            for (int i = starts[left]; i < starts[right + 1]; i++) {
                const float dx = network->sites[i].at[0] - point.x, dy = network->sites[i].at[1] - point.y;
                const uint64_t key =
                    (uint64_t)rbmvi_float_bits(dx * dx + dy * dy) << 32 | (uint32_t)network->sites[i].node;
                best = key < best ? key : best;
            }
        }
        if (best >> 32 <= rbmvi_float_bits(reach * reach))
            return (int)(uint32_t)best;
        reach *= 2;
    }
}

/* Takes the copies in the grid's order, so that one search leaves the next one's cells in the cache. */
static void rbmvi_network_compete(void *job, const rbmvi_worker *worker, int begin, int end) {
    rbmvi_network *network = (rbmvi_network *)job;
    (void)worker;
    for (int i = begin; i < end; i++) {
        const rbmv_point copy = network->copies[i];
        const int winner = copy.x * copy.x + copy.y * copy.y <= 1 ? rbmvi_network_winner(network, copy) : -1;
        network->winners[i] = winner;
        if (winner >= 0) {
            network->copies[i].x -= network->nodes[winner].x;
            network->copies[i].y -= network->nodes[winner].y;
        }
    }
}

static void rbmvi_network_step(rbmv_context *context, rbmvi_network *network, rbmvi_random *random, float fovea,
                               float rate) {
    const rbmv_point turn = rbmvi_polar(1, RBMVI_TURN * rbmvi_random_uniform(random));
    const float scale = powf(8, 2 * rbmvi_random_uniform(random) - 1), distance = fovea * rbmvi_random_uniform(random);
    const rbmv_point shift = rbmvi_polar(distance, RBMVI_TURN * rbmvi_random_uniform(random));
    rbmvi_network_file(network);
    for (int i = 0; i < network->count; i++) {
        const float x = scale * network->sites[i].at[0] + shift.x, y = scale * network->sites[i].at[1] + shift.y;
        network->copies[i].x = turn.x * x - turn.y * y;
        network->copies[i].y = turn.y * x + turn.x * y;
    }
    rbmvi_parallel(context, network->count, 1000.0 * network->count, rbmvi_network_compete, network);
    for (int i = 0; i < network->count; i++) {
        if (network->winners[i] >= 0) { /* a node that wins a crowd overshoots, but never leaves the grid */
            rbmv_point *node = &network->nodes[network->winners[i]];
            node->x = rbmvi_clampf(node->x + rate * network->copies[i].x, -1, 1);
            node->y = rbmvi_clampf(node->y + rate * network->copies[i].y, -1, 1);
        }
    }
}

/* Leaves the nodes in order from the centre outwards. */
static rbmv_status rbmvi_network_place(rbmv_context *context, const rbmv_retina_desc *desc, rbmv_node *nodes) {
    rbmvi_network plan = {desc->nodes, NULL, NULL, NULL, (int)sqrt(3.0 * desc->nodes), NULL, NULL};
    rbmvi_network *network = (rbmvi_network *)rbmvi_object_create(context, rbmvi_network_layout, &plan, sizeof plan);
    rbmvi_random random = rbmvi_random_stream(desc->seed, 0);
    const rbmv_progress progress = desc->progress;
    int done = 0;
    if (!network)
        return RBMV_ERROR_MEMORY;
    for (int i = 0; i < desc->nodes; i++) {
        const float radius = rbmvi_random_uniform(&random);
        network->nodes[i] = rbmvi_polar(radius, RBMVI_TURN * rbmvi_random_uniform(&random));
    }
    for (; done < desc->iterations; done++) {
        const float cooling = rbmvi_clampf(((float)(done + 1) / (float)desc->iterations - 0.25f) / 0.75f, 0, 1);
        rbmvi_network_step(context, network, &random, desc->fovea, 0.1f + (0.0005f - 0.1f) * cooling);
        if (progress.report && progress.report(progress.user, "tessellating", done + 1, desc->iterations))
            break;
    }
    for (int i = 0; i < desc->nodes; i++)
        nodes[i].centre = network->nodes[i];
    rbmvi_release(context, network);
    if (done < desc->iterations)
        return RBMVI_FAIL(context, RBMV_CANCELLED, "cancelled after %d iterations", done + 1);
    qsort(nodes, (size_t)desc->nodes, sizeof *nodes, rbmvi_further_out);
    return RBMV_OK;
}

#endif
