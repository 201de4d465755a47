/* Who does what at the end of a run. One rank in eight is a *scribe*: it takes the images of the
 * ranks after it, and writes their part of the profile. The others then need no memory, and a small
 * job shares no tables. The scribes form a binomial tree, with rank 0 at its root. */
#ifndef MPIPROF_SCRIBES_H
#define MPIPROF_SCRIBES_H

#include "report/model/parcel.h"

enum { RANKS_PER_SCRIBE = 8 };

static inline int32_t scribe_of(int32_t rank) { return rank - rank % RANKS_PER_SCRIBE; }

static inline int32_t parent_of(int32_t scribe) { return scribe & (scribe - 1); }

static inline RankRange ranks_from(int32_t first, int32_t most, int32_t world_size) {
    return (RankRange){first, most < world_size - first ? first + most : world_size};
}

/* Those whose images a scribe takes, itself first. */
static inline RankRange own_ranks(int32_t scribe, int32_t world_size) {
    return ranks_from(scribe, RANKS_PER_SCRIBE, world_size);
}

/* Its own, and those of all scribes below it. */
static inline RankRange subtree_ranks(int32_t scribe, int32_t world_size) {
    return ranks_from(scribe, scribe ? scribe & -scribe : world_size, world_size);
}

/* Their subtrees cover the ranks after the scribe's own in order, and double in size. */
#define EACH_CHILD(child, scribe, world_size)                                                      \
    for (int32_t child = (scribe) + RANKS_PER_SCRIBE;                                              \
         child < subtree_ranks(scribe, world_size).end; child += child - (scribe))

#endif
