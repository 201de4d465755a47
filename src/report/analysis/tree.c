#include "report/analysis/tree.h"

#include "report/analysis/forest.h"
#include "report/analysis/forks.h"
#include "report/model/threads.h"

#include <stdlib.h>

/* The nodes to which a path's time goes. */
typedef struct {
    bool is_known;
    Id last;
    Id innermost, caller; /* their exclusive time has it; `caller` may be NO_ID */
} Targets;

/* A node's time on the rank that is being read. */
typedef struct {
    uint64_t inclusive_ns, exclusive_ns;
    bool is_reached;
} Visit;

struct TreeWork {
    Profile *profile;
    unsigned options;
    Index children, joined_ids;
    Targets *of_path;    /* by path */
    VEC(Targets) joined; /* by fork and path */
    Forks *forks;
    Names names;
    Places places;
    VEC(Visit) visits; /* by node */
    VEC(Id) reached;   /* the first `reached_count` are that rank's, parents before children */
    size_t reached_count;
};

Tree tree_new(Profile *profile, Subject subject, unsigned options) {
    struct TreeWork *work = allocate(1, sizeof *work);
    *work = (struct TreeWork){profile, options,
                              .of_path = allocate(profile->paths.count, sizeof(Targets)),
                              .forks = forks_new(profile)};
    return (Tree){subject, .work = work};
}

static Id child_of(Tree *tree, Id parent, const char *name) {
    uint64_t key[] = {parent, (uintptr_t)name};
    Id id = index_add(&tree->work->children, key, sizeof key);
    if (id == tree->nodes.count) {
        uint32_t depth = parent == NO_ID ? 0 : tree->nodes.items[parent].depth + 1;
        *VEC_ADD(tree->nodes) = (TreeNode){.name = name, .depth = depth};
        *VEC_ADD(tree->parents) = parent;
        VEC_GROW(tree->work->visits, tree->nodes.count);
        VEC_GROW(tree->work->reached, tree->nodes.count);
    }
    return id;
}

/* Drops the names of what a library has called for itself. The addresses of a stripped one mean
 * nothing to its users, so they share a name. */
static void fold_library(struct TreeWork *work, Id path) {
    path_places(work->profile, path, &work->places);
    size_t foreign = 0;
    while (foreign < work->places.count &&
           work->profile->places.items[work->places.items[foreign]].layer <= LAYER_RUNTIME)
        foreign++;
    if (!foreign || foreign == work->places.count)
        return;
    work->names.count -= foreign - 1;
    const Place *entry = &work->profile->places.items[work->places.items[foreign - 1]];
    if (!place_is_named(work->profile, entry))
        work->names.items[work->names.count - 1] =
            unnamed_code_label(work->profile, work->profile->frames.items[entry->frame].module);
}

/* Fills work->names, outermost first. It leaves at least one. */
static void name_steps(struct TreeWork *work, Id fork, Id id) {
    Profile *profile = work->profile;
    const Path *path = &profile->paths.items[id];
    const Leaf *leaf = path_leaf(profile, id);
    path_names(profile, id, &work->names);
    if (leaf->kind != KIND_OUTSIDE) {
        if (path->flags & PATH_OVERFLOW)
            *VEC_ADD(work->names) = profile->sites.items[path->site].label;
        *VEC_ADD(work->names) = leaf->name;
    } else if (!work->names.count) {
        *VEC_ADD(work->names) = profile_text(profile, NOT_SAMPLED);
    } else {
        if (fork != NO_ID)
            forks_join_names(work->forks, fork, id, &work->names);
        if (work->options & TREE_FOLDS_LIBRARIES)
            fold_library(work, id);
    }
}

static Targets targets_of(Tree *tree, Id fork, Id path) {
    struct TreeWork *work = tree->work;
    Id key[] = {fork, path};
    Targets *targets =
        fork == NO_ID ? &work->of_path[path] : VEC_FOR_KEY(work->joined, work->joined_ids, key);
    if (targets->is_known)
        return *targets;
    name_steps(work, fork, path);
    *targets = (Targets){true, NO_ID, NO_ID, NO_ID};
    for (size_t step = 0, count = work->names.count; step < count; step++) {
        size_t i = work->options & TREE_BOTTOM_UP ? count - 1 - step : step;
        targets->last = child_of(tree, targets->last, work->names.items[i]);
        if (i + 1 == count)
            targets->innermost = targets->last;
        else if (i + 2 == count && tree->subject == OF_CALLS)
            targets->caller = targets->last;
    }
    tree->nodes.items[targets->innermost].is_call |=
        path_leaf(work->profile, path)->kind != KIND_OUTSIDE;
    return *targets;
}

Id tree_node_of(Tree *tree, Id path) { return targets_of(tree, NO_ID, path).last; }

static void reach(Tree *tree, Id node) {
    struct TreeWork *work = tree->work;
    const Id *parents = tree->parents.items;
    size_t first = work->reached_count;
    for (Id id = node; id != NO_ID && !work->visits.items[id].is_reached; id = parents[id]) {
        work->visits.items[id].is_reached = true;
        work->reached_count++;
    }
    for (size_t place = work->reached_count; place > first; node = parents[node])
        work->reached.items[--place] = node;
}

/* Only times are nested rank by rank. The other sums go to the ancestors once, at the end. */
static void add_cell(Tree *tree, Targets targets, const Cell *cell, bool is_sampled) {
    Visit *visits = tree->work->visits.items;
    reach(tree, targets.last);
    cell_add(&tree->nodes.items[targets.last].sum.total, cell);
    visits[targets.last].inclusive_ns += cell->time_ns;
    visits[targets.innermost].exclusive_ns += cell->time_ns;
    if (targets.caller != NO_ID)
        visits[targets.caller].exclusive_ns += cell->time_ns;
    if (is_sampled)
        tree->nodes.items[targets.last].sampled_ns += (double)cell->time_ns;
}

static void add_calls(Tree *tree, const RankDetail *detail) {
    Cell room;
    VEC_EACH (cell, detail->cells)
        if (path_leaf(tree->work->profile, cell->key.path)->kind != KIND_INIT)
            add_cell(tree, targets_of(tree, NO_ID, cell->key.path), cell_weighed(cell, &room),
                     false);
}

/* What they leave of the rank's time outside MPI gets a node too, so that a share of the tree is
 * a share of the run, also where the sampler had to stay off. */
static void add_samples(Tree *tree, const RankDetail *detail) {
    struct TreeWork *work = tree->work;
    uint64_t rest_ns = less_by(rank_run_ns(rank_of(work->profile, detail)), detail->in_mpi_ns);
    forks_survey_rank(work->forks, detail);
    VEC_EACH (sample, detail->samples) {
        if (!sample->weight)
            continue;
        Cell whole = cell_of_sample(sample), room;
        const Cell *cell = cell_weighed(&whole, &room);
        const SampleParts *parts = forks_split(work->forks, cell);
        VEC_EACH (part, *parts)
            add_cell(tree, targets_of(tree, part->row, sample->path), &part->sum, true);
        rest_ns = less_by(rest_ns, cell->time_ns);
    }
    Id rest = child_of(tree, NO_ID, profile_text(work->profile, NOT_SAMPLED));
    add_cell(tree, (Targets){true, rest, rest, NO_ID}, &(Cell){.time_ns = rest_ns}, true);
}

/* The first of the ranks that have passed a node by stands for them all. */
static void count_absent_ranks(const Tree *tree, TreeNode *node) {
    uint32_t counted = node->sum.time.ranks;
    if (counted == tree->ranks.count)
        return;
    spread_add(&node->sum.time, tree->ranks.items[counted], 0);
    spread_add(&node->exclusive, tree->ranks.items[counted], 0);
    node->sum.time.ranks = node->exclusive.ranks = (uint32_t)tree->ranks.count;
}

void tree_add_rank(void *context, RankDetail *detail) {
    Tree *tree = context;
    struct TreeWork *work = tree->work;
    if (tree->subject & OF_CALLS)
        add_calls(tree, detail);
    if (tree->subject & OF_SAMPLES)
        add_samples(tree, detail);
    while (work->reached_count) {
        Id id = work->reached.items[--work->reached_count], parent = tree->parents.items[id];
        TreeNode *node = &tree->nodes.items[id];
        Visit *visit = &work->visits.items[id];
        count_absent_ranks(tree, node);
        spread_add(&node->sum.time, detail->rank, visit->inclusive_ns);
        spread_add(&node->exclusive, detail->rank, visit->exclusive_ns);
        if (parent != NO_ID)
            work->visits.items[parent].inclusive_ns += visit->inclusive_ns;
        *visit = (Visit){0};
    }
    *VEC_ADD(tree->ranks) = detail->rank;
}

void tree_finish(Tree *tree) {
    Branch *branches = allocate(tree->nodes.count, sizeof *branches);
    for (size_t id = tree->nodes.count; id--;) {
        TreeNode *node = &tree->nodes.items[id];
        Id parent = tree->parents.items[id];
        count_absent_ranks(tree, node);
        cell_add(parent == NO_ID ? &tree->total : &tree->nodes.items[parent].sum.total,
                 &node->sum.total);
        *(parent == NO_ID ? &tree->sampled_ns : &tree->nodes.items[parent].sampled_ns) +=
            node->sampled_ns;
        branches[id] = (Branch){parent, node->sum.time.sum};
    }
    tree->order = forest_order(branches, tree->nodes.count);
    free(branches);
}

void tree_free(Tree *tree) {
    struct TreeWork *work = tree->work;
    index_free(&work->children);
    index_free(&work->joined_ids);
    forks_free(work->forks);
    free(work->visits.items);
    free(work->reached.items);
    void *arrays[] = {work->of_path, work->joined.items, work->names.items,   work->places.items,
                      work,          tree->nodes.items,  tree->parents.items, tree->ranks.items,
                      tree->order};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free(arrays[i]);
}
