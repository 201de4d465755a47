/* MPI time after MPI_Init, by the functions on the way to each call. */
#ifndef MPIPROF_TREE_H
#define MPIPROF_TREE_H

#include "report/model/profile.h"
#include "report/model/spread.h"

typedef enum {
    TREE_TOP_DOWN, /* from main to the MPI functions */
    TREE_BOTTOM_UP /* from the MPI functions to their callers */
} TreeDirection;

typedef struct {
    const char *name;
    Id parent; /* lower than the node's own index, or NO_ID */
    uint32_t depth;
    uint64_t calls, wait_ns;
    uint64_t exclusive_ns; /* in the MPI function itself, or in those that it calls directly */
    Spread time;           /* inclusive, over all ranks: one that never gets here counts as 0 */
} TreeNode;

typedef struct {
    VEC(TreeNode) nodes;
    Id *order; /* all nodes, depth first, with the heaviest sibling first */
    double time_ns;
    uint32_t ranks;
} Tree;

/* Scans the profile, which must have its sites. Free the tree even if this fails. */
bool tree_build(Tree *tree, Profile *profile, TreeDirection direction);
void tree_free(Tree *tree);

#endif
