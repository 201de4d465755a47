/* From the call tree: each routine's time with all that it calls, and who calls whom. */
#include "report/model/sites.h"
#include "report/views/html/page_data.h"

#include <stdlib.h>

enum { MOST_ROUTINES = 3000, MOST_CALLS = 10000 };

typedef struct {
    const char *name;
    const Place *place; /* one of its own; NULL for an MPI function */
    double total_ns, sampled_ns;
    uint32_t open; /* how often it is on the way to the node at hand */
} Routine;

typedef struct {
    Id caller, callee;
    double ns;
} Edge;

typedef struct {
    Index routine_ids, edge_ids;
    VEC(Routine) routines;
    VEC(Edge) edges;
} CallGraph;

static Id routine_named(CallGraph *graph, const char *name) {
    Routine *routine = VEC_FOR_KEY(graph->routines, graph->routine_ids, name);
    routine->name = name;
    return (Id)(routine - graph->routines.items);
}

/* A routine that calls itself has its time once, where it is outermost. */
static void add_nodes(CallGraph *graph, const Tree *tree) {
    VEC(Id) way = {0};
    for (size_t i = 0; i < tree->nodes.count; i++) {
        const TreeNode *node = &tree->nodes.items[tree->order[i]];
        while (way.count > node->depth)
            graph->routines.items[way.items[--way.count]].open--;
        Id key[] = {way.count ? way.items[way.count - 1] : NO_ID, routine_named(graph, node->name)};
        Routine *routine = &graph->routines.items[key[1]];
        *VEC_ADD(way) = key[1];
        if (routine->open++)
            continue;
        routine->total_ns += node->sum.time.sum;
        routine->sampled_ns += node->sampled_ns;
        Edge *edge = key[0] == NO_ID ? NULL : VEC_FOR_KEY(graph->edges, graph->edge_ids, key);
        if (edge)
            *edge = (Edge){key[0], key[1], edge->ns + node->sum.time.sum};
    }
    free(way.items);
}

static void put_totals(Json *json, const CallGraph *graph, const Profile *profile, Index *names) {
    double least_ns =
        CUT_OFF(routine, graph->routines, routine->place ? routine->total_ns : 0, MOST_ROUTINES);
    Grid grid = grid_within(json, "totals", "name|library|is_own|total_ns|mpi_ns");
    VEC_EACH (routine, graph->routines) {
        if (!routine->place || routine->total_ns <= least_ns)
            continue;
        Id module = profile->frames.items[routine->place->frame].module;
        GRID_PUT(&grid, name_number(names, routine->name),
                 name_number(names, module_name(profile, module)),
                 as_count(routine->place->layer == LAYER_USER), as_time(routine->total_ns),
                 as_time(routine->total_ns - routine->sampled_ns));
    }
    grid_end(&grid);
}

static void put_edges(Json *json, const CallGraph *graph, Index *names) {
    double least_ns = CUT_OFF(edge, graph->edges, edge->ns, MOST_CALLS);
    Grid grid = grid_within(json, "calls", "caller|callee|time_ns");
    VEC_EACH (edge, graph->edges)
        if (edge->ns > least_ns)
            GRID_PUT(&grid, name_number(names, graph->routines.items[edge->caller].name),
                     name_number(names, graph->routines.items[edge->callee].name),
                     as_time(edge->ns));
    grid_end(&grid);
}

void put_callers(Json *json, const Tree *tree, const Profile *profile, Index *names) {
    CallGraph graph = {0};
    VEC_EACH (place, profile->places) {
        Id id = routine_named(&graph, place->routine);
        const Place **best = &graph.routines.items[id].place;
        *best = !*best || place->layer > (*best)->layer ? place : *best;
    }
    add_nodes(&graph, tree);
    put_totals(json, &graph, profile, names);
    put_edges(json, &graph, names);
    index_free(&graph.routine_ids);
    index_free(&graph.edge_ids);
    free(graph.routines.items);
    free(graph.edges.items);
}
