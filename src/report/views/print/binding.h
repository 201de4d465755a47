/* The table of alike nodes, for every view that has it. */
#ifndef MPIPROF_PRINT_BINDING_H
#define MPIPROF_PRINT_BINDING_H

#include "report/analysis/binding.h"
#include "report/views/print/grid.h"

/* A row for each kind of node. People may also see the ranges rank_threads and rank_cores. */
void grid_add_node_kinds(Grid *grid, Profile *profile, const Binding *binding);
#define NODE_KIND_FIELDS                                                                           \
    "first_node|nodes|ranks|threads|min_rank_threads|max_rank_threads|bound_ranks|min_rank_cores|" \
    "max_rank_cores|used_cores|given_cores|node_cores|node_cpus|quota_cpus|crowding"

/* One word, on which scripts rely. */
extern const char *const crowding_names[CROWDING_COUNT];

#endif
