/* The ranks' MPI time after MPI_Init, by the functions on the way to each call. */
#ifndef MPIPROF_TREE_H
#define MPIPROF_TREE_H

#include "report/analysis/tally.h"
#include "report/model/profile.h"

typedef enum {
    TREE_TOP_DOWN, /* from main to the MPI functions */
    TREE_BOTTOM_UP /* from the MPI functions to their callers */
} TreeDirection;

typedef struct {
    const char *name;
    uint32_t depth;
    Sum sum;               /* inclusive, over all ranks: one that never gets here counts as 0 */
    uint64_t exclusive_ns; /* in the MPI function itself, or in those that it calls directly */
} TreeNode;

/* The nodes to which a path's time goes. */
typedef struct {
    Id last;             /* NO_ID for a path that is left out */
    Id function, caller; /* `caller` is NO_ID for a path with no frames */
} TreeRoute;

typedef struct {
    VEC(TreeNode) nodes;
    VEC(Id) parents;   /* by node: lower than itself, or NO_ID */
    TreeRoute *routes; /* by path */
    double time_ns;
    VEC(int32_t) ranks; /* that have been added */
    Tally tally;
    Id *order; /* once finished: all nodes, depth first, with the heaviest sibling first */
} Tree;

/* The profile must have its sites. */
Tree tree_new(Profile *profile, TreeDirection direction);
void tree_add_rank(void *tree, RankDetail *detail); /* a RankVisitor */
void tree_finish(Tree *tree);
void tree_free(Tree *tree);

#endif
