#include "report/analysis/jobs/slow_nodes.h"

#include "report/analysis/jobs/median.h"

#include <stdlib.h>
#include <string.h>

enum { SLOW_PACE = EVEN_PACE * 115 / 100, LEAST_JOBS = 3 };

/* That any node of the survey is named by chance. */
static const double RISK = 0.05;

typedef struct Run {
    const char *name, *program;
    uint64_t ranks;
} Run;

/* One node's part in one run. */
typedef struct Stint {
    Id node, run, place;
    uint32_t pace;
    bool is_programs; /* its seat is mostly slow on other nodes too */
} Stint;

void slow_nodes_add(SlowNodes *slow, const Job *job) {
    const Digest *digest = job->digest;
    for (Id place = 0; place < digest->nodes.count; place++) {
        const NodeShare *node = &digest->nodes.items[place];
        if (node->pace && *node->name)
            *VEC_ADD(slow->stints) =
                (Stint){index_add(&slow->names, node->name, strlen(node->name)),
                        (Id)slow->runs.count, place, .pace = (uint32_t)node->pace};
    }
    *VEC_ADD(slow->runs) =
        (Run){job->labels[JOB_KEY_JOB], job->labels[JOB_KEY_PROGRAM], digest->ranks};
}

typedef int Order(const void *a, const void *b, void *runs);

static int compare(uint64_t a, uint64_t b) { return (a > b) - (a < b); }

static int by_program(const void *a, const void *b, void *runs) {
    const Run *all = runs;
    return compare((uintptr_t)all[((const Stint *)a)->run].program,
                   (uintptr_t)all[((const Stint *)b)->run].program);
}

static int by_size(const void *a, const void *b, void *runs) {
    const Run *all = runs;
    return by_program(a, b, runs)
               ?: compare(all[((const Stint *)a)->run].ranks, all[((const Stint *)b)->run].ranks);
}

static int by_seat(const void *a, const void *b, void *runs) {
    return by_size(a, b, runs) ?: compare(((const Stint *)a)->place, ((const Stint *)b)->place);
}

static int by_node(const void *a, const void *b, void *runs) {
    (void)runs;
    return compare(((const Stint *)a)->node, ((const Stint *)b)->node);
}

static int by_seat_and_node(const void *a, const void *b, void *runs) {
    return by_seat(a, b, runs) ?: by_node(a, b, runs);
}

static int by_node_and_seat(const void *a, const void *b, void *runs) {
    return by_node(a, b, runs) ?: by_seat(a, b, runs);
}

typedef struct {
    Stint *first, *end;
} Stints;

/* The stints from `first` on that `order` does not tell from it. */
static Stints alike(const SlowNodes *slow, Stints all, Stint *first, Order *order) {
    Stint *end = first;
    while (end < all.end && !order(first, end, slow->runs.items))
        end++;
    return (Stints){first, end};
}

#define EACH_GROUP(group, slow, all, order)                                                        \
    for (Stints group = alike(slow, all, (all).first, order); group.first < (all).end;             \
         group = alike(slow, all, group.end, order))

static Stints sorted(SlowNodes *slow, Order *order) {
    qsort_r(slow->stints.items, slow->stints.count, sizeof(Stint), order, slow->runs.items);
    return (Stints){slow->stints.items, slow->stints.items + slow->stints.count};
}

typedef struct {
    size_t slow, all;
} Score;

static Score score_of(Stints stints) {
    Score score = {0, (size_t)(stints.end - stints.first)};
    for (const Stint *stint = stints.first; stint < stints.end; stint++)
        score.slow += stint->pace >= SLOW_PACE;
    return score;
}

static bool is_mostly_slow(Score score) { return 2 * score.slow > score.all; }

/* Gives the score of the seats that remain, over all nodes. */
static Score discount_slow_seats(SlowNodes *slow) {
    Stints all = sorted(slow, by_seat_and_node);
    Score seats = {0};
    EACH_GROUP (seat, slow, all, by_seat) {
        Score everywhere = score_of(seat);
        EACH_GROUP (own, slow, seat, by_node) {
            Score here = score_of(own);
            bool is_programs =
                is_mostly_slow((Score){everywhere.slow - here.slow, everywhere.all - here.all});
            for (Stint *stint = own.first; stint < own.end; stint++)
                stint->is_programs = is_programs;
            seats.all += !is_programs;
            seats.slow += !is_programs && is_mostly_slow(here);
        }
    }
    return seats;
}

typedef struct {
    Score seats, jobs;
    size_t programs;
    bool has_moved; /* it was slow in two seats of one program and size */
    const Stint *latest, *slowest;
    VEC(double) paces;
} Evidence;

static void note_slow_stint(const SlowNodes *slow, Evidence *evidence, const Stint *stint) {
    const Stint *slowest = evidence->slowest;
    *VEC_ADD(evidence->paces) = stint->pace;
    if (!slowest || stint->pace > slowest->pace ||
        (stint->pace == slowest->pace &&
         strcmp(slow->runs.items[stint->run].name, slow->runs.items[slowest->run].name) < 0))
        evidence->slowest = stint;
}

static void weigh_seat(const SlowNodes *slow, Evidence *evidence, Stints seat) {
    Score score = score_of(seat);
    evidence->jobs = (Score){evidence->jobs.slow + score.slow, evidence->jobs.all + score.all};
    evidence->seats.all++;
    for (const Stint *stint = seat.first; stint < seat.end; stint++)
        if (stint->pace >= SLOW_PACE)
            note_slow_stint(slow, evidence, stint);
    if (!is_mostly_slow(score))
        return;
    const Stint *latest = evidence->latest;
    evidence->seats.slow++;
    evidence->programs += !latest || by_program(latest, seat.first, slow->runs.items);
    evidence->has_moved |= latest && !by_size(latest, seat.first, slow->runs.items);
    evidence->latest = seat.first;
}

/* Of at least so many slow seats, if each is slow as often as those of the other nodes. */
static double chance_of(Score own, Score all) {
    double rate = ((double)(all.slow - own.slow) + 0.1) / ((double)(all.all - own.all) + 1);
    double n = (double)own.all, chance = 0;
    for (size_t count = own.slow; count <= own.all; count++) {
        double k = (double)count;
        chance += exp(lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1) + k * log(rate) +
                      (n - k) * log1p(-rate));
    }
    return chance;
}

static void judge_node(SlowNodes *slow, Stints node, Score all_seats) {
    Evidence evidence = {0};
    EACH_GROUP (seat, slow, node, by_seat)
        if (!seat.first->is_programs)
            weigh_seat(slow, &evidence, seat);
    if (evidence.jobs.slow >= LEAST_JOBS && is_mostly_slow(evidence.jobs) &&
        (evidence.programs > 1 || evidence.has_moved) &&
        chance_of(evidence.seats, all_seats) * (double)index_count(&slow->names) < RISK)
        *VEC_ADD(slow->rows) =
            (SlowNode){index_key(&slow->names, node.first->node),
                       evidence.jobs.slow,
                       evidence.jobs.all,
                       evidence.programs,
                       median_of(evidence.paces.items, evidence.paces.count) / EVEN_PACE,
                       slow->runs.items[evidence.slowest->run].name};
    free(evidence.paces.items);
}

static int slowest_first(const void *left, const void *right) {
    const SlowNode *a = left, *b = right;
    return largest_first(a->slowdown, b->slowdown) ?: strverscmp(a->name, b->name);
}

void slow_nodes_finish(SlowNodes *slow) {
    if (!slow->stints.count)
        return;
    Score all_seats = discount_slow_seats(slow);
    Stints all = sorted(slow, by_node_and_seat);
    EACH_GROUP (node, slow, all, by_node)
        judge_node(slow, node, all_seats);
    if (slow->rows.count)
        qsort(slow->rows.items, slow->rows.count, sizeof(SlowNode), slowest_first);
}

void slow_nodes_free(SlowNodes *slow) {
    free(slow->rows.items);
    free(slow->stints.items);
    free(slow->runs.items);
    index_free(&slow->names);
}
