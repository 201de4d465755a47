/* The ranks' time after MPI_Init, by the functions on the way to each MPI call or sample. */
#ifndef MPIPROF_TREE_H
#define MPIPROF_TREE_H

#include "report/analysis/query/keys.h"
#include "report/analysis/tally.h"

typedef enum {
    TREE_BOTTOM_UP = 1, /* from the innermost functions to their callers, not from main */
    TREE_FOLDS_LIBRARIES =
        2 /* samples end at the function through which a runtime library was entered */
} TreeOption;

/* Spreads cover all ranks: one that never gets here counts as 0. */
typedef struct {
    const char *name;
    uint32_t depth;
    bool is_call;      /* an MPI function */
    Sum sum;           /* inclusive */
    double sampled_ns; /* the part of that outside MPI */
    /* In the function itself. In a tree of MPI calls alone, also in those that it makes. */
    Spread exclusive;
} TreeNode;

typedef struct {
    Subject subject;
    VEC(TreeNode) nodes;
    VEC(Id) parents;    /* by node: lower than itself, or NO_ID */
    VEC(int32_t) ranks; /* that have been added */
    /* Once it is finished. */
    Cell total;
    double sampled_ns;
    Id *order; /* all nodes, depth first, with the heaviest sibling first */
    struct TreeWork *work;
} Tree;

/* The profile must have its sites. */
Tree tree_new(Profile *profile, Subject subject, unsigned options);
void tree_add_rank(void *tree, RankDetail *detail); /* a RankVisitor */
void tree_finish(Tree *tree);
void tree_free(Tree *tree);

/* The node at which the path ends, which is made if it is new. */
Id tree_node_of(Tree *tree, Id path);

#endif
