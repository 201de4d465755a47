#include "report/model/poll_loops.h"

#include "report/model/core_queue.h"
#include "report/model/spread.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A loop that does less than this between two polls does nothing but poll. */
static const double IDLE_GAP_NS = 2e3, LEAST_POLLS_PER_LOOP = 2;
/* A wrapper's timers and checks may take this long for each poll. */
static const double WRAPPER_COST_NS = 400;
/* A loop that works for this much of the time between its polls has no time left to wait. */
static const double BUSY_LOOP = 0.9;

/* A loop that waits for a message goes on to receive it. Probes that find the same ones again and
 * again were not waiting for them. */
static void drop_probes_in_passing(const Profile *profile, PollLoops *loops, uint64_t received) {
    for (Id id = 0; id < loops->counts.count; id++) {
        Id path;
        memcpy(&path, index_key(&loops->paths, id), sizeof path);
        if (path_leaf(profile, path)->traits & TRAIT_PROBES &&
            loops->counts.items[id] > 2 * (received + 1))
            loops->counts.items[id] = 0;
    }
}

static void count_loops(const Profile *profile, const RankDetail *detail, PollLoops *loops) {
    uint64_t received = 0;
    VEC_EACH (cell, detail->cells) {
        received += cell->messages_received;
        if (path_leaf(profile, cell->key.path)->kind != KIND_POLL ||
            cell->key.size == SIZE_EMPTY_POLL)
            continue;
        Id id = index_add(&loops->paths, &cell->key.path, sizeof(Id));
        VEC_GROW(loops->counts, id + 1);
        loops->counts.items[id] += cell->calls;
    }
    drop_probes_in_passing(profile, loops, received);
}

double poll_loops_at(const PollLoops *loops, Id path) {
    Id id = index_find(&loops->paths, &path, sizeof path);
    return id == NO_ID ? 0 : (double)loops->counts.items[id];
}

/* The gaps between a cell's failed polls. There are none if the polls never succeed, or often do:
 * those are made in passing by a loop that has other work. */
typedef struct {
    double count, each_ns, shortfall_ns;
} Gaps;

/* The stretch before a loop's first poll is real work in the same cell: mean and variance tell the
 * two lengths apart. */
static Gaps gaps_of(const PollLoops *loops, const Cell *cell) {
    double firsts = poll_loops_at(loops, cell->key.path) + (loops->rank->state != RANK_FINALIZED);
    Gaps gaps = {0};
    if (firsts && (double)cell->calls - firsts >= LEAST_POLLS_PER_LOOP * firsts) {
        gaps.count = (double)cell->calls - firsts;
        gaps.shortfall_ns = cell_jitter_ns(cell) * sqrt(firsts / gaps.count);
    }
    gaps.each_ns =
        ratio(fmax(0, (double)cell->compute_ns - gaps.shortfall_ns), (double)cell->calls);
    return gaps;
}

PollLoops poll_loops_find(const Profile *profile, const Rank *rank, RankDetail *detail,
                          size_t cells) {
    const RankDetail first = {.cells = {detail->cells.items, cells, 0}};
    PollLoops loops = {.rank = rank};
    count_loops(profile, &first, &loops);
    Index quick = {0};
    VEC_EACH (cell, first.cells)
        if (cell->key.size == SIZE_EMPTY_POLL && gaps_of(&loops, cell).each_ns <= WRAPPER_COST_NS)
            index_add(&quick, &cell->key.path, sizeof(Id));
    loops.work = poll_work_find(profile, detail, &quick);
    index_free(&quick);
    return loops;
}

void poll_loops_free(PollLoops *loops) {
    index_free(&loops->paths);
    free(loops->counts.items);
    poll_work_free(&loops->work);
}

double poll_loops_idle_ns(const PollLoops *loops, const Cell *cell) {
    Gaps gaps = cell->key.size == SIZE_EMPTY_POLL ? gaps_of(loops, cell) : (Gaps){0};
    if (!gaps.count)
        return 0;
    double all_ns = gaps.count * gaps.each_ns;
    PollSamples sampled = poll_work_at(&loops->work, cell);
    if (gaps.each_ns < IDLE_GAP_NS)
        return all_ns * (1 - ratio(sampled.work_ns, sampled.all_ns));
    if (2 * (double)rank_asleep_ns(loops->rank) <= all_ns)
        return 0;
    /* A rank that wakes may have to queue for a core, which also makes a few gaps long. */
    return all_ns + fmin(gaps.shortfall_ns, (double)loops->rank->runqueue_ns);
}

bool poll_loops_only_work(const PollLoops *loops, const Cell *cell) {
    PollSamples sampled = poll_work_at(&loops->work, cell);
    return sampled.work_ns > fmax(BUSY_LOOP * sampled.all_ns, (double)cell->time_ns);
}
