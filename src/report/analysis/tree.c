#include "report/analysis/tree.h"

#include "report/analysis/forest.h"
#include "report/model/sites.h"
#include "report/model/threads.h"

#include <stdlib.h>

static Id child_of(Tree *tree, Index *known, Id parent, const char *name) {
    uint64_t key[] = {parent, (uintptr_t)name};
    Id id = index_add(known, key, sizeof key);
    if (id == tree->nodes.count) {
        uint32_t depth = parent == NO_ID ? 0 : tree->nodes.items[parent].depth + 1;
        *VEC_ADD(tree->nodes) = (TreeNode){.name = name, .depth = depth};
        *VEC_ADD(tree->parents) = parent;
    }
    return id;
}

/* `names` runs from the outermost function to the MPI function. */
static TreeRoute add_route(Tree *tree, Index *known, const Names *names, TreeDirection direction) {
    TreeRoute route = {NO_ID, NO_ID, NO_ID};
    for (size_t step = 0; step < names->count; step++) {
        size_t i = direction == TREE_TOP_DOWN ? step : names->count - 1 - step;
        route.last = child_of(tree, known, route.last, names->items[i]);
        if (i + 1 == names->count)
            route.function = route.last;
        else if (i + 2 == names->count)
            route.caller = route.last;
    }
    return route;
}

Tree tree_new(Profile *profile, TreeDirection direction) {
    Tree tree = {.routes = allocate(profile->paths.count, sizeof *tree.routes)};
    Index known = {0};
    Names names = {0};
    for (Id path = 0; path < profile->paths.count; path++) {
        const Leaf *function = path_leaf(profile, path);
        tree.routes[path].last = NO_ID;
        if (function->kind == KIND_INIT)
            continue;
        path_names(profile, path, &names);
        if (profile->paths.items[path].flags & PATH_OVERFLOW)
            *VEC_ADD(names) = profile->sites.items[profile->paths.items[path].site].label;
        *VEC_ADD(names) = function->name;
        tree.routes[path] = add_route(&tree, &known, &names, direction);
    }
    free(names.items);
    index_free(&known);
    return tree;
}

static void add_cell(Tree *tree, const Cell *cell) {
    const TreeRoute *route = &tree->routes[cell->key.path];
    if (route->last == NO_ID)
        return;
    tally_add(&tree->tally, route->last, cell);
    tree->time_ns += (double)cell->time_ns;
    tree->nodes.items[route->function].exclusive_ns += cell->time_ns;
    if (route->caller != NO_ID)
        tree->nodes.items[route->caller].exclusive_ns += cell->time_ns;
}

/* The first of the ranks that have passed a node by stands for them all. */
static void count_absent_ranks(const Tree *tree, Spread *time) {
    if (time->ranks < tree->ranks.count)
        spread_add(time, tree->ranks.items[time->ranks], 0);
    time->ranks = (uint32_t)tree->ranks.count;
}

void tree_add_rank(void *context, RankDetail *detail) {
    Tree *tree = context;
    Cell room;
    VEC_EACH (cell, detail->cells)
        add_cell(tree, cell_weighed(cell, &room));
    tally_nest(&tree->tally, tree->parents.items);
    VEC_EACH (own, tree->tally.sums) {
        Sum *sum = &tree->nodes.items[own->row].sum;
        count_absent_ranks(tree, &sum->time);
        sum_add_rank(sum, detail->rank, &own->sum);
    }
    tally_clear(&tree->tally);
    *VEC_ADD(tree->ranks) = detail->rank;
}

void tree_finish(Tree *tree) {
    Branch *branches = allocate(tree->nodes.count, sizeof *branches);
    for (Id id = 0; id < tree->nodes.count; id++) {
        count_absent_ranks(tree, &tree->nodes.items[id].sum.time);
        branches[id] = (Branch){tree->parents.items[id], tree->nodes.items[id].sum.time.sum};
    }
    tree->order = forest_order(branches, tree->nodes.count);
    free(branches);
}

void tree_free(Tree *tree) {
    free(tree->nodes.items);
    free(tree->parents.items);
    free(tree->routes);
    free(tree->ranks.items);
    tally_free(&tree->tally);
    free(tree->order);
}
