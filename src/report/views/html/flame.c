/* The flame graph: the heaviest nodes of the call tree, and their times at each site. */
#include "report/views/html/page_data.h"

#include <stdlib.h>

/* MPI has nodes of its own, so that its graph keeps its detail however small its share. */
enum { MOST_NODES_EACH = 8000, MOST_SITE_SUMS = 20000 };

typedef struct {
    const Tree *tree;
    bool *shown; /* by node; a shown node's parent is shown too */
} Pruning;

static double mpi_ns(const TreeNode *node) { return node->sum.time.sum - node->sampled_ns; }

static Pruning prune(const Tree *tree) {
    double least_in_mpi = CUT_OFF(node, tree->nodes, mpi_ns(node), MOST_NODES_EACH);
    double least_sampled = CUT_OFF(node, tree->nodes, node->sampled_ns, MOST_NODES_EACH);
    Pruning pruning = {tree, allocate(tree->nodes.count, sizeof(bool))};
    for (size_t id = tree->nodes.count; id--;) {
        const TreeNode *node = &tree->nodes.items[id];
        pruning.shown[id] |= mpi_ns(node) > least_in_mpi || node->sampled_ns > least_sampled;
        if (pruning.shown[id] && tree->parents.items[id] != NO_ID)
            pruning.shown[tree->parents.items[id]] = true;
    }
    return pruning;
}

static void lift_to_shown_node(const void *context, size_t place, BreakdownKey *key) {
    const Pruning *pruning = context;
    (void)place;
    while (key->row != NO_ID && !pruning->shown[key->row])
        key->row = pruning->tree->parents.items[key->row];
}

/* A site has its calls, and in column 1 the samples on the way to them. */
static Breakdown sum_by_site(Tree *tree, const Tally *paths, const Summary *summary) {
    const Path *all = summary->profile->paths.items;
    Breakdown sums = {0};
    VEC_EACH (own, paths->sums)
        if (path_leaf(summary->profile, own->row)->kind != KIND_INIT)
            breakdown_add(&sums,
                          (BreakdownKey){all[own->row].site, tree_node_of(tree, own->row), 0},
                          &own->sum);
    VEC_EACH (heap, summary->heaps.heaps)
        if (heap->key.before != NO_ID)
            breakdown_add(
                &sums,
                (BreakdownKey){all[heap->key.before].site, tree_node_of(tree, heap->path), 1},
                &(Cell){.time_ns = whole_number(heap->time_ns)});
    return sums;
}

static void put_nodes(Json *json, const Pruning *pruning, Profile *profile, Index *names) {
    const Tree *tree = pruning->tree;
    Grid grid = grid_within(json, "call_tree",
                            "id|parent|name|is_call|time_ns=time|sampled_ns|wait_ns=wait|most_ns="
                            "max_rank_s|most_rank=max_rank");
    for (Id id = 0; id < tree->nodes.count; id++) {
        const TreeNode *node = &tree->nodes.items[id];
        if (!pruning->shown[id])
            continue;
        grid_set_sum(&grid, profile, node->sum);
        grid_set(&grid, "id", as_id(id));
        grid_set(&grid, "parent", as_id(tree->parents.items[id]));
        grid_set(&grid, "name", name_number(names, node->name));
        grid_set(&grid, "is_call", as_count(node->is_call));
        grid_set(&grid, "sampled_ns", as_time(node->sampled_ns));
        grid_end_row(&grid);
    }
    grid_end(&grid);
}

void put_flame(Json *json, Tree *tree, const Tally *paths, const Summary *summary, Index *names) {
    Breakdown sums = sum_by_site(tree, paths, summary);
    Pruning pruning = prune(tree);
    breakdown_regroup(&sums, lift_to_shown_node, &pruning);
    breakdown_keep_heaviest(&sums, MOST_SITE_SUMS);
    json_open(json, "call_total", '{');
    json_put(json, "time_ns", as_count(tree->total.time_ns));
    json_put(json, "sampled_ns", as_time(tree->sampled_ns));
    json_put(json, "wait_ns", as_count(tree->total.wait_ns));
    json_close(json, '}');
    put_nodes(json, &pruning, summary->profile, names);
    put_breakdown(json, "site_paths", &sums, summary->profile,
                  BREAKDOWN_KEY "time_ns=time|wait_ns=wait");
    breakdown_free(&sums);
    free(pruning.shown);
}
