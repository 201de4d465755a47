#include "report/analysis/blame/blame.h"

#include "report/analysis/blame/imbalance.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SUSPECTS = 24, LONGEST_CHAIN = 6 };

/* A cause must account for this much of a stop's waiting to take the blame. */
static const double CONVINCING = 0.4;
/* One that accounts for this much of what the best does is as good. */
static const double NEARLY = 0.7;
/* Ranks that differ by less than this per call differ in the cost of calling, not in work. */
static const double LEAST_STRETCH_NS = 1e3;
/* Shares of the run. A symptom below the first cannot be a finding by itself. One below the second,
 * or so slight an excess of compute, is not worth the time of looking into. */
static const double SMALL = 0.05, NEGLIGIBLE = 0.0005;

typedef struct {
    const Summary *summary;
    const Role *role;
    double ranks;
    RoleStretches stretches;
    Blames suspects;     /* stretches in which some ranks compute more than the rest */
    Stretch *at_symptom; /* by rank: for the one that is being looked into */
} Inquiry;

/* Ranks can end one stretch at different stops, as when one sends first and another receives.
 */
static double compute_in(const Summary *summary, int32_t rank, const Blame *blame) {
    if (blame->to == NO_ID)
        return (double)summary->ranks.items[rank].compute_ns;
    double ns = 0;
    RANK_STRETCHES(stretch, summary, rank)
    if (stretch->stop == blame->to ||
        (stretch->compute_from == blame->from && ranks_diverge_after(summary, blame->from) &&
         stretch->stop != blame->from))
        ns += stretch->compute_ns;
    return ns;
}

/* The late ranks are those nearer to the slowest than to the average. */
static Blame suspect_of(const Inquiry *inquiry, Id to, Id from) {
    const Summary *summary = inquiry->summary;
    Blame blame = {.to = to, .from = from};
    Spread compute = {0};
    VEC_EACH (rank, inquiry->role->ranks) {
        double ns = compute_in(summary, *rank, &blame);
        if (ns || rank_stretch(summary, *rank, to).time_ns)
            spread_add(&compute, *rank, whole_number(ns));
    }
    /* Where only some ranks run this code and they differ, the rest are no yardstick. */
    bool differ = spread_excess(&compute) > 0.1 * spread_mean(&compute);
    blame.mean_ns = differ ? spread_mean(&compute) : compute.sum / inquiry->ranks;
    double threshold = (blame.mean_ns + (double)compute.most) / 2;
    VEC_EACH (rank, inquiry->role->ranks) {
        double ns = compute_in(summary, *rank, &blame);
        bool late = ns > threshold;
        if (late)
            *VEC_ADD(blame.late) = *rank;
        *(late ? &blame.late_ns : &blame.others_ns) += ns;
    }
    double late = (double)blame.late.count, others = inquiry->ranks - late;
    blame.late_ns = ratio(blame.late_ns, late);
    blame.others_ns = ratio(blame.others_ns, others);
    return blame;
}

static int by_most_compute(const void *first, const void *second, void *ranks) {
    const Spread *a = &((const RoleStretch *)first)->compute,
                 *b = &((const RoleStretch *)second)->compute;
    double gap = (double)a->most - (double)b->most - (a->sum - b->sum) / *(double *)ranks;
    return (gap < 0) - (gap > 0);
}

static int by_most_waiting(const void *first, const void *second) {
    const RoleStretch *a = first, *b = second;
    return (a->wait.sum < b->wait.sum) - (a->wait.sum > b->wait.sum);
}

static double pass_ns(const Summary *summary, Id to) {
    const CallSite *stop = &summary->stops.items[to];
    return ratio(stop->compute.sum, (double)(stop->row.sum.total.calls - stop->failed_polls));
}

/* `ns` is summed over the ranks. */
static bool is_below(const Inquiry *inquiry, double ns, double share) {
    return ns < share * inquiry->role->run.sum;
}

static bool is_mostly_in_small_stretches(const Inquiry *inquiry) {
    double kept_ns = 0;
    VEC_EACH (stretch, inquiry->stretches)
        kept_ns += stretch->compute.sum;
    double calls = (double)inquiry->summary->total.calls;
    return 2 * kept_ns < inquiry->role->compute.sum &&
           inquiry->summary->compute.sum > LEAST_STRETCH_NS * calls;
}

static void find_suspects(Inquiry *inquiry) {
    if (inquiry->stretches.count)
        qsort_r(inquiry->stretches.items, inquiry->stretches.count, sizeof(RoleStretch),
                by_most_compute, &inquiry->ranks);
    bool any_work = is_mostly_in_small_stretches(inquiry);
    VEC_EACH (stretch, inquiry->stretches) {
        const CallSite *stop = &inquiry->summary->stops.items[stretch->stop];
        if (inquiry->suspects.count == MOST_SUSPECTS ||
            stop->compute.sum < LEAST_STRETCH_NS * (double)stop->row.sum.total.calls)
            continue;
        any_work = true;
        if (is_below(inquiry, (double)stretch->compute.most * inquiry->ranks - stretch->compute.sum,
                     NEGLIGIBLE))
            break;
        Stretch longest = rank_stretch(inquiry->summary, stretch->compute.most_rank, stretch->stop);
        Blame suspect = {.to = stretch->stop, .from = longest.compute_from};
        if (2 * longest.compute_ns <
            compute_in(inquiry->summary, stretch->compute.most_rank, &suspect))
            continue; /* another stop ends most of what begins there */
        suspect = suspect_of(inquiry, suspect.to, suspect.from);
        *VEC_ADD(inquiry->suspects) = suspect;
    }
    if (any_work) {
        Blame whole_run = suspect_of(inquiry, NO_ID, NO_ID);
        *VEC_ADD(inquiry->suspects) = whole_run;
    }
}

double nearness(const Summary *summary, Id symptom, Id stop) {
    for (int step = 0; step < LONGEST_CHAIN && symptom != NO_ID; step++) {
        if (symptom == stop)
            return 2 - (double)step / LONGEST_CHAIN;
        symptom = summary->stops.items[symptom].compute_from;
    }
    return stop == NO_ID ? 0.5 : 1;
}

/* Late ranks must both compute more in the stretch and wait less at the symptom. */
static double explained_ns(const Inquiry *inquiry, const RoleStretch *symptom,
                           const Blame *suspect) {
    const Summary *summary = inquiry->summary;
    double late = (double)suspect->late.count, wait = 0, time = 0, compute = 0;
    VEC_EACH (rank, suspect->late) {
        Stretch stretch = inquiry->at_symptom[*rank];
        wait += stretch.wait_ns / late;
        time += stretch.time_ns;
        compute += (double)summary->ranks.items[*rank].compute_ns / late;
    }
    double explained =
        fmin(suspect->late_ns - suspect->mean_ns, symptom->wait.sum / inquiry->ranks - wait);
    /* Ranks that never come here may just run other lines for the same work, as even and odd
     * ranks do. One rank against several is a root. */
    bool all_come = stop_at(summary, symptom->stop)->calls.ranks >= inquiry->ranks;
    if (!time && !all_come && (late > 1 || inquiry->ranks < 3))
        explained = fmin(explained, compute - spread_mean(&inquiry->role->compute));
    return explained;
}

static const Blame *likeliest_suspect(const Inquiry *inquiry, const RoleStretch *symptom) {
    const Blame *best = NULL;
    double best_score = 0;
    VEC_EACH (suspect, inquiry->suspects) {
        double explained = explained_ns(inquiry, symptom, suspect);
        double score = explained * nearness(inquiry->summary, symptom->stop, suspect->to);
        if (explained >= CONVINCING * symptom->wait.sum / inquiry->ranks && score > best_score) {
            best = suspect;
            best_score = score;
        }
    }
    return best;
}

/* One imbalance can show at many stops, at each of which chance picks somewhat other late ranks. So
 * ranks that are already blamed come first for a small symptom. */
static const Blame *usual_suspect(const Inquiry *inquiry, const RoleStretch *symptom,
                                  const Blames *blames, const Blame *likeliest) {
    if (!is_below(inquiry, symptom->wait.sum, SMALL))
        return likeliest;
    double enough_ns = fmax(CONVINCING * symptom->wait.sum / inquiry->ranks,
                            likeliest ? NEARLY * explained_ns(inquiry, symptom, likeliest) : 0);
    VEC_EACH (blame, *blames)
        if (blame->kind == BLAME_RANKS && explained_ns(inquiry, symptom, blame) >= enough_ns)
            return blame;
    return likeliest;
}

static Blame blame_jitter(const Inquiry *inquiry, const RoleStretch *symptom) {
    const Summary *summary = inquiry->summary;
    const RoleStretch *best = symptom;
    double best_score = 0, jitter_ns = 0;
    VEC_EACH (stretch, inquiry->stretches) {
        double score = stretch->jitter_ns * nearness(summary, symptom->stop, stretch->stop);
        jitter_ns += stretch->jitter_ns;
        if (score > best_score) {
            best = stretch;
            best_score = score;
        }
    }
    if (jitter_ns * sqrt(inquiry->ranks - 1) < CONVINCING * symptom->wait.sum || !best_score)
        return (Blame){.kind = BLAME_NOBODY, .to = NO_ID, .from = NO_ID};
    double pass = pass_ns(summary, best->stop);
    return (Blame){.kind = BLAME_JITTER,
                   .to = best->stop,
                   .from = summary->stops.items[best->stop].compute_from,
                   .pass_ns = pass,
                   .deviation_ns = pass * ratio(best->jitter_ns, best->compute.sum)};
}

static bool is_same_cause(const Blame *a, const Blame *b) {
    if (a->kind != b->kind || a->late.count != b->late.count)
        return false;
    if (!a->late.items || !b->late.items)
        return true;
    return !memcmp(a->late.items, b->late.items, a->late.count * sizeof *a->late.items);
}

/* A receive tells more than the send just before it, which only waits for its own receiver. */
static double earliness(const Summary *summary, Id symptom, const Blame *blame) {
    bool sends = stop_function(summary, symptom)->kind == KIND_SEND;
    return nearness(summary, symptom, blame->to) - sends * 1.5 / LONGEST_CHAIN;
}

/* Symptoms come largest first. Returns the blame that gets it. */
static Blame *charge(const Inquiry *inquiry, Blames *blames, const Blame *cause,
                     const RoleStretch *symptom) {
    double wait_ns = symptom->wait.sum / inquiry->ranks;
    VEC_EACH (blame, *blames) {
        if (!is_same_cause(blame, cause))
            continue;
        blame->wait_ns += wait_ns;
        blame->symptoms[blame->symptom_count++] = (Symptom){symptom->stop, wait_ns};
        blame->explained_ns += cause->explained_ns;
        /* A delay spreads, so the ranks that meet it first can be few among those that wait. */
        if (2 * (double)symptom->wait.most > blame->longest_wait_ns &&
            earliness(inquiry->summary, symptom->stop, blame) >
                earliness(inquiry->summary, blame->symptom, blame))
            blame->symptom = symptom->stop;
        return blame;
    }
    Blame *blame = VEC_ADD(*blames);
    *blame = *cause;
    blame->wait_ns = wait_ns;
    blame->symptoms[blame->symptom_count++] = (Symptom){symptom->stop, wait_ns};
    blame->symptom = symptom->stop;
    blame->longest_wait_ns = (double)symptom->wait.most;
    memset(&blame->late, 0, sizeof blame->late);
    VEC_EACH (rank, cause->late)
        *VEC_ADD(blame->late) = *rank;
    return blame;
}

/* Where the first stretch is only one of many, the ranks' whole compute describes them better. */
static void widen(const Inquiry *inquiry, Blame *blame) {
    if (blame->kind != BLAME_RANKS || stretch_has_most(blame))
        return;
    const Blame *whole_run = &inquiry->suspects.items[inquiry->suspects.count - 1];
    if (!is_same_cause(blame, whole_run) ||
        whole_run->late_ns - whole_run->mean_ns < 2 * (blame->late_ns - blame->mean_ns))
        return;
    blame->from = blame->to = NO_ID;
    blame->late_ns = whole_run->late_ns;
    blame->others_ns = whole_run->others_ns;
    blame->mean_ns = whole_run->mean_ns;
}

static Blame cause_of(const Inquiry *inquiry, const Blames *blames, const RoleStretch *symptom) {
    const Blame *suspect =
        usual_suspect(inquiry, symptom, blames, likeliest_suspect(inquiry, symptom));
    Blame cause = suspect ? *suspect : blame_jitter(inquiry, symptom);
    cause.explained_ns = suspect ? explained_ns(inquiry, symptom, suspect) : 0;
    return cause;
}

/* Of the stops that are not among the first `told` stretches. */
static Id next_largest_symptom(const Inquiry *inquiry, size_t told) {
    const Summary *summary = inquiry->summary;
    Id best = NO_ID;
    uint64_t most_ns = 0;
    for (Id id = 0; id < summary->stops.count; id++) {
        const Sum *sum = &stop_at(summary, id)->row.sum;
        bool is_open =
            sum->total.wait_ns > most_ns &&
            &summary->roles.items[summary->ranks.items[sum->time.most_rank].role] == inquiry->role;
        for (size_t i = 0; is_open && i < told; i++)
            is_open = inquiry->stretches.items[i].stop != id;
        best = is_open ? id : best;
        most_ns = is_open ? sum->total.wait_ns : most_ns;
    }
    return best;
}

/* In a large program much of the waiting is at stops that each have next to none. `tail_ns` is by
 * rank. It is blamed as one, on ranks that wait less in it, or else on a straggler that moves. */
static void charge_tail(const Inquiry *inquiry, Blames *blames, const double *tail_ns,
                        size_t told) {
    RoleStretch tail = {.stop = next_largest_symptom(inquiry, told)};
    VEC_EACH (rank, inquiry->role->ranks) {
        inquiry->at_symptom[*rank] = (Stretch){.time_ns = 1, .wait_ns = (float)tail_ns[*rank]};
        spread_add(&tail.wait, *rank, whole_number(tail_ns[*rank]));
    }
    if (tail.stop == NO_ID || is_below(inquiry, tail.wait.sum, NEGLIGIBLE))
        return;
    Blame cause = cause_of(inquiry, blames, &tail);
    if (cause.kind == BLAME_NOBODY)
        return;
    const Sum *sum = &stop_at(inquiry->summary, tail.stop)->row.sum;
    RoleStretch largest = {tail.stop, .wait.sum = fmin(tail.wait.sum, (double)sum->total.wait_ns)};
    charge(inquiry, blames, &cause, &largest)->wait_ns +=
        (tail.wait.sum - largest.wait.sum) / inquiry->ranks;
}

static void charge_symptoms(Inquiry *inquiry, Blames *blames) {
    const Summary *summary = inquiry->summary;
    if (inquiry->stretches.count)
        qsort(inquiry->stretches.items, inquiry->stretches.count, sizeof(RoleStretch),
              by_most_waiting);
    inquiry->at_symptom = allocate(summary->ranks.count, sizeof(Stretch));
    double *tail_ns = allocate(summary->ranks.count, sizeof *tail_ns);
    VEC_EACH (rank, inquiry->role->ranks)
        tail_ns[*rank] = (double)summary->ranks.items[*rank].wait_ns;
    size_t told = 0;
    for (; told < inquiry->stretches.count && told + 1 < MOST_SYMPTOMS; told++) {
        const RoleStretch *symptom = &inquiry->stretches.items[told];
        if (!symptom->wait.sum || is_below(inquiry, symptom->wait.sum, NEGLIGIBLE))
            break;
        VEC_EACH (rank, inquiry->role->ranks) {
            inquiry->at_symptom[*rank] = rank_stretch(summary, *rank, symptom->stop);
            tail_ns[*rank] -= inquiry->at_symptom[*rank].wait_ns;
        }
        Blame cause = cause_of(inquiry, blames, symptom);
        charge(inquiry, blames, &cause, symptom);
    }
    charge_tail(inquiry, blames, tail_ns, told);
    free(tail_ns);
    free(inquiry->at_symptom);
}

Blames blame_waiting(const Summary *summary, const Role *role) {
    Inquiry inquiry = {summary, role, (double)role->ranks.count,
                       .stretches = role_stretches(summary, role)};
    Blames blames = {0};
    find_suspects(&inquiry);
    charge_symptoms(&inquiry, &blames);
    VEC_EACH (blame, blames)
        widen(&inquiry, blame);
    VEC_EACH (suspect, inquiry.suspects)
        free(suspect->late.items);
    free(inquiry.suspects.items);
    free(inquiry.stretches.items);
    return blames;
}
