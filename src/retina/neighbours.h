/* Finding the nodes near a place, with a k-d tree, which is quick however unevenly they lie. */
#ifndef RBMVI_RETINA_NEIGHBOURS_H
#define RBMVI_RETINA_NEIGHBOURS_H

#include "../core/memory.h"
#include "../core/random.h"
#include "api.h"

#define RBMVI_NEIGHBOURS 5
#define RBMVI_LEAF 4

typedef struct rbmvi_site {
    float at[2];
    int node;
} rbmvi_site;

/* A range of sites is cut in two at a multiple of RBMVI_LEAF, so every such run of sites is a cell of the plane. */
typedef struct rbmvi_tree {
    rbmvi_site *sites;
    rbmvi_site *cuts; /* for the cut before each leaf: a site on it, whose `node` is the axis */
    int count;
} rbmvi_tree;

static int rbmvi_tree_middle(int begin, int end) {
    return begin + (end - begin + RBMVI_LEAF) / (2 * RBMVI_LEAF) * RBMVI_LEAF;
}

/* Hoare's selection: puts at `middle` the site that sorting [low, high] along the axis would. */
static void rbmvi_sites_select(rbmvi_site *sites, int low, int high, int middle, int axis) {
    rbmvi_random random = {(uint64_t)middle};
    while (low < high) {
        const float pivot = sites[low + rbmvi_random_below(&random, high - low + 1)].at[axis];
        int i = low, j = high;
        while (i <= j) {
            while (sites[i].at[axis] < pivot)
                i++;
            while (sites[j].at[axis] > pivot)
                j--;
            if (i <= j) {
                const rbmvi_site kept = sites[i];
                sites[i++] = sites[j];
                sites[j--] = kept;
            }
        }
        low = j < middle ? i : low;
        high = middle < i ? j : high;
    }
}

static void rbmvi_tree_cut(rbmvi_tree *tree, int begin, int end) {
    const int middle = rbmvi_tree_middle(begin, end);
    float low[2] = {1e30f, 1e30f}, high[2] = {-1e30f, -1e30f};
    int axis;
    if (end - begin <= RBMVI_LEAF)
        return;
    for (int i = begin; i < end; i++)
        for (int a = 0; a < 2; a++) {
            low[a] = tree->sites[i].at[a] < low[a] ? tree->sites[i].at[a] : low[a];
            high[a] = tree->sites[i].at[a] > high[a] ? tree->sites[i].at[a] : high[a];
        }
    axis = high[1] - low[1] > high[0] - low[0];
    rbmvi_sites_select(tree->sites, begin, end - 1, middle, axis);
    tree->cuts[middle / RBMVI_LEAF] = tree->sites[middle];
    tree->cuts[middle / RBMVI_LEAF].node = axis;
    rbmvi_tree_cut(tree, begin, middle);
    rbmvi_tree_cut(tree, middle, end);
}

/* Releasing `sites` frees it all. */
static rbmv_status rbmvi_tree_build(rbmv_context *context, const rbmv_node *nodes, int count, rbmvi_tree *tree) {
    tree->sites = (rbmvi_site *)rbmvi_allocate(context, (size_t)(count + count / RBMVI_LEAF + 1) * sizeof(rbmvi_site));
    if (!tree->sites)
        return RBMV_ERROR_MEMORY;
    tree->cuts = tree->sites + count;
    tree->count = count;
    for (int i = 0; i < count; i++) {
        const rbmvi_site site = {{nodes[i].centre.x, nodes[i].centre.y}, i};
        tree->sites[i] = site;
    }
    rbmvi_tree_cut(tree, 0, count);
    return RBMV_OK;
}

/* `found` hears of each node whose squared distance is under `limit`, and may lower the limit. */
typedef struct rbmvi_search {
    double at[2], limit;
    void (*found)(struct rbmvi_search *search, int node, double square);
    void *user;
} rbmvi_search;

static void rbmvi_tree_search(const rbmvi_tree *tree, int begin, int end, rbmvi_search *search) {
    if (end - begin > RBMVI_LEAF) {
        const int middle = rbmvi_tree_middle(begin, end);
        const rbmvi_site *cut = &tree->cuts[middle / RBMVI_LEAF];
        const double beyond = search->at[cut->node] - cut->at[cut->node];
        rbmvi_tree_search(tree, beyond < 0 ? begin : middle, beyond < 0 ? middle : end, search);
        if (beyond * beyond < search->limit)
            rbmvi_tree_search(tree, beyond < 0 ? middle : begin, beyond < 0 ? end : middle, search);
        return;
    }
    for (int i = begin; i < end; i++) {
        const double dx = tree->sites[i].at[0] - search->at[0], dy = tree->sites[i].at[1] - search->at[1];
        if (dx * dx + dy * dy < search->limit)
            search->found(search, tree->sites[i].node, dx * dx + dy * dy);
    }
}

#define RBMVI_MOST_NEAREST 20

/* The nearest nodes to a place, in order. */
typedef struct rbmvi_nearest {
    int count, nodes[RBMVI_MOST_NEAREST];
    double squares[RBMVI_MOST_NEAREST];
} rbmvi_nearest;

static void rbmvi_nearest_found(rbmvi_search *search, int node, double square) {
    rbmvi_nearest *nearest = (rbmvi_nearest *)search->user;
    int place = nearest->count - 1;
    for (; place && nearest->squares[place - 1] > square; place--) {
        nearest->squares[place] = nearest->squares[place - 1];
        nearest->nodes[place] = nearest->nodes[place - 1];
    }
    nearest->squares[place] = square;
    nearest->nodes[place] = node;
    search->limit = nearest->squares[nearest->count - 1];
}

static void rbmvi_tree_nearest(const rbmvi_tree *tree, const float at[2], int count, rbmvi_nearest *nearest) {
    rbmvi_search search = {{at[0], at[1]}, 1e300, rbmvi_nearest_found, nearest};
    nearest->count = rbmvi_min(count, tree->count);
    for (int i = 0; i < RBMVI_MOST_NEAREST; i++) {
        nearest->squares[i] = search.limit;
        nearest->nodes[i] = 0;
    }
    rbmvi_tree_search(tree, 0, tree->count, &search);
}

typedef struct rbmvi_survey {
    float central; /* the least spacing among the 20 nodes nearest (0, 0) */
    int twins[2];  /* two nodes in one place, or two zeros */
} rbmvi_survey;

/* Sets every node's spacing. There are more than RBMVI_NEIGHBOURS of them. */
static rbmv_status rbmvi_nodes_survey(rbmv_context *context, rbmv_node *nodes, int count, rbmvi_survey *survey) {
    const float origin[2] = {0, 0};
    rbmvi_nearest nearest;
    rbmvi_tree tree;
    RBMVI_CLEAR(*survey);
    RBMVI_TRY(rbmvi_tree_build(context, nodes, count, &tree));
    for (int i = 0; i < count; i++) {
        double sum = 0;
        rbmvi_tree_nearest(&tree, tree.sites[i].at, 1 + RBMVI_NEIGHBOURS, &nearest); /* itself comes first */
        for (int k = 1; k < nearest.count; k++)
            sum += sqrt(nearest.squares[k]);
        nodes[tree.sites[i].node].spacing = (float)(sum / RBMVI_NEIGHBOURS);
        if (nearest.squares[1] <= 0) {
            survey->twins[0] = rbmvi_min(nearest.nodes[0], nearest.nodes[1]);
            survey->twins[1] = rbmvi_max(nearest.nodes[0], nearest.nodes[1]);
        }
    }
    rbmvi_tree_nearest(&tree, origin, RBMVI_MOST_NEAREST, &nearest);
    for (int k = 0; k < nearest.count; k++)
        if (!k || nodes[nearest.nodes[k]].spacing < survey->central)
            survey->central = nodes[nearest.nodes[k]].spacing;
    rbmvi_release(context, tree.sites);
    return RBMV_OK;
}

#endif
