/* Sampled code as a tree in which routines and their lines alternate, from the outermost routine
 * inwards. It is coarser than the tree of stacks, which has a node for each address. */
#ifndef MPIPROF_CODE_TREE_H
#define MPIPROF_CODE_TREE_H

#include "report/model/profile.h"

enum { CODE_ROOT = 0 };

typedef struct {
    Id parent; /* lower than its own Id; NO_ID for the root */
    Id place;  /* NO_ID for the root, and for samples with no stack */
    bool is_line;
} Code;

typedef struct {
    const Profile *profile;
    VEC(Code) nodes;
    Index known;
    Id *of_caller, *of_path; /* by stack and by path; CODE_ROOT until first needed */
} CodeTree;

CodeTree code_tree_new(const Profile *profile);
void code_tree_free(CodeTree *tree);

/* The line at which a sampled path ends. It is a leaf: the same line's calls have a node apart. */
Id code_of_path(CodeTree *tree, Id path);

/* The node's place, if it is in the user's own code; otherwise NULL. */
const Place *own_place(const CodeTree *tree, Id code);

/* The innermost routine of the user's at or above the node; or CODE_ROOT. */
Id own_routine_of(const CodeTree *code, Id node);

/* The user's routine that `caller` called on the way to the node; or NULL. */
const char *callee_towards(const CodeTree *code, Id node, const char *caller);

#endif
