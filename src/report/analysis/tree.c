#include "report/analysis/tree.h"

#include "report/analysis/forest.h"
#include "report/model/scan.h"
#include "report/model/sites.h"

#include <stdlib.h>

/* The nodes to which a path's time goes. */
typedef struct {
    Id last;             /* NO_ID for a path that is left out */
    Id function, caller; /* `caller` is NO_ID for a path with no frames */
} Route;

/* One rank's sums at a node. */
typedef struct {
    uint64_t time_ns, calls, wait_ns;
    bool touched, has_gap; /* a gap is a rank that never got here */
} Tally;

typedef struct {
    Tree *tree;
    Route *routes; /* by path */
    Tally *tallies;
    VEC(Id) touched; /* each parent before its children */
    VEC(int32_t) ranks;
} Builder;

static Id child_of(Tree *tree, Index *known, Id parent, const char *name) {
    uint64_t key[] = {parent, (uintptr_t)name};
    Id id = index_add(known, key, sizeof key);
    if (id == tree->nodes.count) {
        uint32_t depth = parent == NO_ID ? 0 : tree->nodes.items[parent].depth + 1;
        *VEC_ADD(tree->nodes) = (TreeNode){.name = name, .parent = parent, .depth = depth};
    }
    return id;
}

/* `names` runs from the outermost function to the MPI function. */
static Route add_route(Tree *tree, Index *known, const Names *names, TreeDirection direction) {
    Route route = {NO_ID, NO_ID, NO_ID};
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

static Route *find_routes(Tree *tree, Profile *profile, TreeDirection direction) {
    Route *routes = allocate(profile->paths.count, sizeof *routes);
    Index known = {0};
    Names names = {0};
    for (Id path = 0; path < profile->paths.count; path++) {
        const Leaf *function = path_leaf(profile, path);
        routes[path].last = NO_ID;
        if (function->kind == KIND_INIT)
            continue;
        path_names(profile, path, &names);
        if (profile->paths.items[path].flags & PATH_OVERFLOW)
            *VEC_ADD(names) = profile->sites.items[profile->paths.items[path].site].label;
        *VEC_ADD(names) = function->name;
        routes[path] = add_route(tree, &known, &names, direction);
    }
    free(names.items);
    index_free(&known);
    return routes;
}

static void touch(Builder *builder, Id node) {
    size_t first = builder->touched.count;
    for (; node != NO_ID && !builder->tallies[node].touched;
         node = builder->tree->nodes.items[node].parent) {
        builder->tallies[node].touched = true;
        *VEC_ADD(builder->touched) = node;
    }
    Id *chain = builder->touched.items;
    for (size_t last = builder->touched.count; first + 1 < last; first++) {
        Id outer = chain[--last];
        chain[last] = chain[first];
        chain[first] = outer;
    }
}

static void add_cell(Builder *builder, const Cell *cell) {
    const Route *route = &builder->routes[cell->key.path];
    if (route->last == NO_ID)
        return;
    touch(builder, route->last);
    Tally *tally = &builder->tallies[route->last];
    tally->time_ns += cell->time_ns;
    tally->calls += cell->calls;
    tally->wait_ns += cell->wait_ns;
    builder->tree->time_ns += (double)cell->time_ns;
    builder->tree->nodes.items[route->function].exclusive_ns += cell->time_ns;
    if (route->caller != NO_ID)
        builder->tree->nodes.items[route->caller].exclusive_ns += cell->time_ns;
}

/* Counts the first rank that missed the node, if one of the first `ranks` did. */
static void note_gap(Builder *builder, Id id, size_t ranks) {
    Spread *time = &builder->tree->nodes.items[id].time;
    if (builder->tallies[id].has_gap || time->ranks == ranks)
        return;
    builder->tallies[id].has_gap = true;
    spread_add(time, builder->ranks.items[time->ranks], 0);
}

static void add_rank(void *context, RankDetail *detail) {
    Builder *builder = context;
    VEC_EACH (cell, detail->cells)
        add_cell(builder, cell);
    while (builder->touched.count) {
        Id id = builder->touched.items[--builder->touched.count];
        TreeNode *node = &builder->tree->nodes.items[id];
        Tally *tally = &builder->tallies[id];
        note_gap(builder, id, builder->ranks.count);
        spread_add(&node->time, detail->rank, tally->time_ns);
        node->calls += tally->calls;
        node->wait_ns += tally->wait_ns;
        if (node->parent != NO_ID) {
            builder->tallies[node->parent].time_ns += tally->time_ns;
            builder->tallies[node->parent].calls += tally->calls;
            builder->tallies[node->parent].wait_ns += tally->wait_ns;
        }
        *tally = (Tally){.has_gap = tally->has_gap};
    }
    *VEC_ADD(builder->ranks) = detail->rank;
}

static void finish(Builder *builder) {
    Tree *tree = builder->tree;
    tree->ranks = (uint32_t)builder->ranks.count;
    Branch *branches = allocate(tree->nodes.count, sizeof *branches);
    for (Id id = 0; id < tree->nodes.count; id++) {
        TreeNode *node = &tree->nodes.items[id];
        note_gap(builder, id, tree->ranks);
        node->time.ranks = tree->ranks;
        branches[id] = (Branch){node->parent, node->time.sum};
    }
    tree->order = forest_order(branches, tree->nodes.count);
    free(branches);
}

bool tree_build(Tree *tree, Profile *profile, TreeDirection direction) {
    *tree = (Tree){0};
    Builder builder = {.tree = tree, .routes = find_routes(tree, profile, direction)};
    builder.tallies = allocate(tree->nodes.count, sizeof *builder.tallies);
    bool scanned = profile_scan(profile, add_rank, &builder);
    finish(&builder);
    free(builder.routes);
    free(builder.tallies);
    free(builder.touched.items);
    free(builder.ranks.items);
    return scanned;
}

void tree_free(Tree *tree) {
    free(tree->nodes.items);
    free(tree->order);
}
