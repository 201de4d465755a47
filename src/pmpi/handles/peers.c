#include "pmpi/handles/peers.h"

#include "base/containers.h"
#include "record/table.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

Peers unknown_peers;

/* Past the memory cap. Ranks reach it at different times, yet must agree on `all_in_world`. */
static Peers folded_peers = {.all_in_world = true};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Table known = EMPTY_TABLE;
static MPI_Group world_group;

void peers_open(MPI_Group world) { world_group = world; }

/* Fills the first `size` entries of `ranks`, which has room for twice as many. */
static bool translate(MPI_Group group, int size, int *ranks) {
    int *own = ranks + size, likeness = MPI_UNEQUAL;
    for (int i = 0; i < size; i++)
        ranks[i] = own[i] = i;
    /* Translating costs size squared in some libraries, so skip it where it is the identity. */
    if (group != world_group)
        REAL(MPI_Group_compare)(group, world_group, &likeness);
    if (group == world_group || likeness == MPI_IDENT)
        return true;
    if (REAL(MPI_Group_translate_ranks)(group, size, own, world_group, ranks) != MPI_SUCCESS)
        return false;
    for (int i = 0; i < size; i++)
        if (ranks[i] < 0)
            ranks[i] = PARTNER_OUTSIDE;
    return true;
}

static void find_runs(const int *ranks, int size, ImageGroup *group) {
    RankRun *run = NULL;
    for (int i = 0; i < size; i++) {
        bool alike = run && (ranks[i] < 0) == (run->first < 0);
        if (alike && run->count == 1)
            run->stride = ranks[i] - run->first;
        if (alike && ranks[i] - ranks[i - 1] == run->stride) {
            run->count++;
        } else {
            run = &group->runs[group->run_count++];
            *run = (RankRun){ranks[i], 0, 1};
        }
    }
}

static bool has_runs(const void *item, const void *key) {
    const ImageGroup *own = ((const Peers *)item)->record, *wanted = key;
    return own->run_count == wanted->run_count &&
           !memcmp(own->runs, wanted->runs, own->run_count * sizeof(RankRun));
}

static bool is_in_world(const ImageGroup *group) {
    for (uint32_t i = 0; i < group->run_count; i++)
        if (group->runs[i].first < 0)
            return false;
    return true;
}

static Peers *add(const ImageGroup *group, const int *ranks, uint32_t size) {
    bool even = group->run_count == 1;
    size_t bytes = sizeof(Peers) + (even ? 0 : size * sizeof(int32_t));
    size_t group_bytes = sizeof *group + group->run_count * sizeof(RankRun);
    Peers *peers = store_allocate(bytes);
    const ImageGroup *record =
        peers ? store_add(RECORD_GROUP, group, group_bytes, group_bytes, DETAIL) : NULL;
    if (!record) {
        store_release(peers, bytes);
        return NULL;
    }
    *peers = (Peers){.evenly_spaced = even ? size : 0,
                     .first = group->runs[0].first,
                     .stride = group->runs[0].stride,
                     .size = size,
                     .ranks = even ? NULL : memcpy(peers + 1, ranks, size * sizeof(int32_t)),
                     .all_in_world = is_in_world(group),
                     .record = record};
    return peers;
}

static Peers *intern(const ImageGroup *group, const int *ranks, uint32_t size) {
    uint64_t hash = hash_bytes(group->runs, group->run_count * sizeof(RankRun));
    pthread_mutex_lock(&lock);
    Peers *peers = table_find(&known, hash, has_runs, group);
    if (!peers && table_reserve(&known) && (peers = add(group, ranks, size)))
        table_add(&known, hash, peers);
    pthread_mutex_unlock(&lock);
    return !peers && is_in_world(group) ? &folded_peers : peers;
}

Peers *peers_of(MPI_Group group, int size) {
    int *ranks = calloc(2 * (size_t)size + 1, sizeof *ranks);
    ImageGroup *runs = calloc(1, sizeof *runs + (size_t)size * sizeof(RankRun));
    Peers *peers = NULL;
    if (size > 0 && ranks && runs && translate(group, size, ranks)) {
        find_runs(ranks, size, runs);
        peers = intern(runs, ranks, (uint32_t)size);
    }
    free(ranks);
    free(runs);
    REAL(MPI_Group_free)(&group);
    return peers ? peers : &unknown_peers;
}
