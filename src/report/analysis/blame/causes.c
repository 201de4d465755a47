/* Four sorts of evidence each say how much waiting they could account for. The firmest goes first,
 * and none gets more than is left of the estimate of waiting. What remains is charged to nothing.
 */
#include "report/analysis/blame/causes.h"

#include "report/analysis/blame/acquittal.h"
#include "report/analysis/blame/cohorts.h"
#include "report/analysis/blame/contrast.h"
#include "report/analysis/blame/roles.h"
#include "report/model/poll_work.h"

#include <math.h>
#include <stdlib.h>

/* Where compute differs by less than this part of the waiting, that began in an earlier stretch. */
static const double OWN_DOING = 1.0 / 3;
/* Passes that differ by less of their length are kept apart, since they are mostly noise. */
static const double MARKED = 0.05;
/* Counts of passes are sampled, and late passes wait a little too. */
static const double LEEWAY = 1.5;
static const double NEXT_TO_NONE = 0.1, MOST_CALLS = 0.75;

typedef enum {
    SEEN,   /* passes waited while others of their cohort computed for longer */
    UNSEEN, /* ranks waited with next to no compute of their own, as while a root works */
    STEADY, /* the busiest ranks outworked the rest, in stretches that have no other evidence */
    SPREAD, /* a delay that was seen went on to hold up all other ranks, as behind a halo */
    EVIDENCE_COUNT
} Evidence;

/* A cohort whose late passes are longer than those that waited. */
typedef struct {
    double seen_ns, spread_ns; /* the waiting that it could account for */
    double extra_ns;           /* by which one pass is longer */
} Gap;

/* All the passes through one stretch of code. */
typedef struct {
    double calls, wait_ns;              /* as measured */
    double compute_ns, compute_squares; /* measured too, from the call before of any sort */
    double sampled_ns;
    double sampled_wait_ns; /* of the passes that compute for long enough to be sampled */
    double sampled_passes, late_wait_ns; /* of those; and the late ones' part of their waiting */
    bool spares_a_rank;                  /* one spends next to no time in its calls */
    double late_ns, late_squares;        /* the late passes' lengths, and their squares */
    double could_ns[EVIDENCE_COUNT];     /* the waiting that it could account for */
    double spread_part; /* of its gaps' spread_ns: the rest is the same waiting as the unseen */
    double polled_ns, polled_lead_ns; /* work before failed polls; and the busiest ranks' excess */
    Contrast slight, marked, alone, polled;
} StretchPasses;

typedef struct {
    Summary *summary;
    Cohorts cohorts;
    Gap *gaps; /* by cohort */
    VEC(StretchPasses) stretches;
    Index stretch_ids;
    double others;                  /* ranks that one can hold up */
    double per_busiest;             /* other ranks for each of the busiest */
    double outworked_ns;            /* the busiest rank's compute less each other's, summed */
    double granted[EVIDENCE_COUNT]; /* the part of what each could account for */
    double left_ns;
} Inquiry;

static StretchPasses *stretch_of(Inquiry *inquiry, Id first_path) {
    return VEC_FOR_KEY(inquiry->stretches, inquiry->stretch_ids, first_path);
}

static StretchPasses *stretch_of_heap(Inquiry *inquiry, const Heap *heap) {
    return stretch_of(inquiry, heap->key.before == NO_ID
                                   ? NO_ID
                                   : inquiry->cohorts.stretch_of_path[heap->key.before]);
}

/* The time between polls is waiting, though it is spent outside MPI, unless it is seen to be work.
 */
static double steady_factor(const Inquiry *inquiry, const Heap *heap) {
    if (heap->key.before != NO_ID && !heap->key.span && !heap->key.works_before_poll)
        return 0;
    return (heap->key.is_busiest ? inquiry->per_busiest : -1) * heap->weighed_ns / heap->time_ns;
}

/* Servers are meant to wait. */
static void measure_ranks(Inquiry *inquiry) {
    const Summary *summary = inquiry->summary;
    Spread busiest = {0}, rest = {0};
    VEC_EACH (role, summary->roles) {
        bool serves = is_server(summary, role);
        inquiry->left_ns += serves ? 0 : role->wait.sum;
        VEC_EACH (rank, role->ranks)
            if (is_busiest(&summary->heaps, &summary->profile->ranks.items[*rank]))
                spread_add(&busiest, *rank, summary->ranks.items[*rank].compute_ns);
            else if (!serves)
                spread_add(&rest, *rank, summary->ranks.items[*rank].compute_ns);
    }
    inquiry->others = (double)summary->run.ranks - 1;
    inquiry->per_busiest = ratio(summary->run.ranks - busiest.ranks, busiest.ranks);
    inquiry->outworked_ns = summary->ages_differ ? 0 : (double)busiest.most * rest.ranks - rest.sum;
}

static bool spares_a_rank(const Summary *summary, Id path) {
    const Spread *time = &stop_at(summary, stop_of_path(summary, path))->row.sum.time;
    return (double)time->least < NEXT_TO_NONE * spread_mean(time);
}

static void add_calls(StretchPasses *stretch, const Inquiry *inquiry, Id path) {
    const Summary *summary = inquiry->summary;
    const PathCalls *calls = &summary->heaps.calls[path];
    stretch->calls += calls->calls;
    stretch->wait_ns += calls->wait_ns;
    stretch->compute_ns += calls->compute_ns;
    stretch->compute_squares += calls->compute_squares;
    stretch->polled_ns += calls->busiest_polled_ns + calls->others_polled_ns;
    stretch->polled_lead_ns +=
        inquiry->per_busiest * calls->busiest_polled_ns - calls->others_polled_ns;
    stretch->spares_a_rank |= spares_a_rank(summary, path);
}

static void measure_stretches(Inquiry *inquiry) {
    const Heaps *heaps = &inquiry->summary->heaps;
    VEC_EACH (heap, heaps->heaps) {
        StretchPasses *stretch = stretch_of_heap(inquiry, heap);
        stretch->could_ns[STEADY] += steady_factor(inquiry, heap) * heap->time_ns;
        stretch->sampled_ns += heap->time_ns;
        if (heap->key.span && heap->key.waited + 1 < WAITED_BINS) {
            stretch->sampled_wait_ns += heap_wait_ns(heap);
            stretch->sampled_passes += heap->passes;
        }
    }
    for (Id path = 0; path < inquiry->summary->profile->paths.count; path++) {
        Id id =
            index_find(&inquiry->stretch_ids, &inquiry->cohorts.stretch_of_path[path], sizeof(Id));
        if (id != NO_ID)
            add_calls(&inquiry->stretches.items[id], inquiry, path);
    }
}

static double per_pass(const Passes *passes, double ns) { return ratio(ns, passes->passes); }

/* False if all its passes do little but wait. */
static bool has_late(const Cohort *cohort) { return cohort->late_bins < WAITED_BINS; }

static Gap gap_of(const Inquiry *inquiry, const Cohort *cohort, const StretchPasses *stretch) {
    const Passes *late = &cohort->late, *waiting = &cohort->waiting;
    double extra_ns = per_pass(late, late->time_ns) - per_pass(waiting, waiting->time_ns);
    double wait_ns = per_pass(waiting, waiting->wait_ns) - per_pass(late, late->wait_ns);
    if (!waiting->passes || extra_ns <= OWN_DOING * wait_ns)
        return (Gap){0};
    double held_up = fmin(late->passes * inquiry->others,
                          stretch->calls * inquiry->others / (inquiry->others + 1));
    double seen_ns = fmin(waiting->passes, held_up) * extra_ns;
    return (Gap){seen_ns, LEEWAY * held_up * extra_ns - seen_ns, extra_ns};
}

static void measure_gaps(Inquiry *inquiry) {
    inquiry->gaps = allocate(inquiry->cohorts.cohorts.count, sizeof(Gap));
    for (size_t i = 0; i < inquiry->cohorts.cohorts.count; i++) {
        const Cohort *cohort = &inquiry->cohorts.cohorts.items[i];
        StretchPasses *stretch = stretch_of(inquiry, cohort->stretch);
        Gap gap = inquiry->gaps[i] = gap_of(inquiry, cohort, stretch);
        stretch->could_ns[SEEN] += gap.seen_ns;
        stretch->could_ns[SPREAD] += gap.spread_ns;
        double late_ns = has_late(cohort) ? cohort->late.time_ns : 0;
        stretch->late_ns += late_ns;
        stretch->late_wait_ns += has_late(cohort) ? cohort->late.wait_ns : 0;
        stretch->late_squares += late_ns * per_pass(&cohort->late, late_ns);
    }
}

/* A rank can be late for these calls, and then at once wait in another for a second cause. Its
 * passes then show waiting, but not that of these calls, which is in passes with no samples. */
static double sampled_here_ns(const StretchPasses *stretch) {
    bool wait_later =
        stretch->spares_a_rank && stretch->sampled_passes < MOST_CALLS * stretch->calls;
    return stretch->sampled_wait_ns - wait_later * stretch->late_wait_ns;
}

/* Compute that always takes equally long makes nobody late: the longest of n is at most sqrt(n - 1)
 * deviations above their mean. What came before a call that cannot wait may be as uneven as any. */
static double most_from_unevenness_ns(const Inquiry *inquiry, const StretchPasses *stretch) {
    double excess = stretch->calls * stretch->compute_squares - pow(stretch->compute_ns, 2);
    return sqrt(fmax(0, excess) * inquiry->others) +
           inquiry->others * fmax(0, stretch->sampled_ns - stretch->compute_ns);
}

/* The calls show waiting that the samples lack. A late pass can hold up all other ranks, but a call
 * can wait for no more than one such pass. */
static double unseen_ns(const Inquiry *inquiry, const StretchPasses *stretch) {
    double sampled_ns = sampled_here_ns(stretch);
    if (2 * sampled_ns > stretch->wait_ns)
        return 0;
    double most_ns = fmin(inquiry->others * stretch->late_ns,
                          stretch->calls * ratio(stretch->late_squares, stretch->late_ns));
    most_ns = fmin(most_ns, most_from_unevenness_ns(inquiry, stretch));
    double lacking_ns = stretch->wait_ns - fmax(stretch->could_ns[SEEN], sampled_ns);
    return fmax(0, fmin(lacking_ns, LEEWAY * most_ns));
}

/* Work between polls is measured, and so can show that an excess of samples there is chance. */
static bool polls_deny_lead(const StretchPasses *stretch) {
    return 2 * stretch->polled_ns > stretch->sampled_ns &&
           2 * fabs(stretch->polled_lead_ns) < fabs(stretch->could_ns[STEADY]);
}

static void weigh_evidence(Inquiry *inquiry) {
    double all_ns[EVIDENCE_COUNT] = {0};
    VEC_EACH (stretch, inquiry->stretches) {
        double *could_ns = stretch->could_ns;
        could_ns[UNSEEN] = unseen_ns(inquiry, stretch);
        stretch->spread_part =
            ratio(fmax(0, could_ns[SPREAD] - could_ns[UNSEEN]), could_ns[SPREAD]);
        could_ns[SPREAD] *= stretch->spread_part;
        if (2 * (could_ns[SEEN] + could_ns[UNSEEN] + could_ns[SPREAD]) > fabs(could_ns[STEADY]) ||
            polls_deny_lead(stretch))
            could_ns[STEADY] = 0;
        for (Evidence evidence = 0; evidence < EVIDENCE_COUNT; evidence++)
            all_ns[evidence] += could_ns[evidence];
    }
    all_ns[STEADY] = fmax(0, fmin(all_ns[STEADY], inquiry->outworked_ns));
    for (Evidence evidence = 0; evidence < EVIDENCE_COUNT; evidence++) {
        inquiry->granted[evidence] = fmin(1, ratio(inquiry->left_ns, all_ns[evidence]));
        inquiry->left_ns = fmax(0, inquiry->left_ns - all_ns[evidence]);
    }
}

static double contrast_ns(const Contrast *contrast) {
    double ns = 0;
    VEC_EACH (term, *contrast)
        ns += term->factor * term->heap->time_ns;
    return ns;
}

/* The factors make each cohort's terms add up to what it was granted. */
static void add_to_contrasts(const Inquiry *inquiry, StretchPasses *stretch, Id id, Heap *heap) {
    const Cohort *cohort = &inquiry->cohorts.cohorts.items[id];
    const Gap *gap = &inquiry->gaps[id];
    bool late = is_late(cohort, heap);
    double granted_ns = inquiry->granted[SEEN] * gap->seen_ns +
                        inquiry->granted[SPREAD] * stretch->spread_part * gap->spread_ns;
    bool is_marked = gap->extra_ns > MARKED * per_pass(&cohort->late, cohort->late.time_ns);
    Contrast *contrast = is_marked ? &stretch->marked : &stretch->slight;
    if (granted_ns)
        *VEC_ADD(*contrast) =
            (Term){heap, granted_ns / gap->extra_ns /
                             (late ? cohort->late.passes : -cohort->waiting.passes)};
    if (stretch->could_ns[UNSEEN] && late && has_late(cohort))
        *VEC_ADD(stretch->alone) = (Term){heap, 1};
}

/* What ranks get done while they poll is no extra work of those that they poll for. */
static void charge_beyond_polled(const Inquiry *inquiry, Ledger *ledger,
                                 const StretchPasses *stretch, Contrast *contrast, double wait_ns) {
    double late_ns = 0, weighed_ns = 0;
    VEC_EACH (term, *contrast) {
        late_ns += term->factor > 0 ? term->heap->time_ns : 0;
        weighed_ns += fmax(0, term->factor) * term->heap->time_ns;
    }
    double factor = ratio(weighed_ns, late_ns) / fmax(1, inquiry->per_busiest);
    VEC_EACH (term, stretch->polled)
        *VEC_ADD(*contrast) = (Term){term->heap, factor * term->factor};
    charge_contrast(ledger, contrast, wait_ns);
}

static void charge_all(Inquiry *inquiry, Ledger *ledger) {
    Heaps *heaps = &inquiry->summary->heaps;
    Contrast steady = {0};
    for (size_t i = 0; i < heaps->heaps.count; i++) {
        Heap *heap = &heaps->heaps.items[i];
        StretchPasses *stretch = stretch_of_heap(inquiry, heap);
        Id id = inquiry->cohorts.of_heap[i];
        if (id != NO_ID)
            add_to_contrasts(inquiry, stretch, id, heap);
        if (heap->key.works_before_poll && !heap->key.is_busiest &&
            is_between_polls(heap->key.span, heap->key.waited))
            *VEC_ADD(stretch->polled) = (Term){heap, -1};
        if (inquiry->granted[STEADY] && stretch->could_ns[STEADY])
            *VEC_ADD(steady) = (Term){heap, steady_factor(inquiry, heap)};
    }
    VEC_EACH (stretch, inquiry->stretches) {
        charge_beyond_polled(inquiry, ledger, stretch, &stretch->marked,
                             contrast_ns(&stretch->marked));
        charge_contrast(ledger, &stretch->slight, contrast_ns(&stretch->slight));
        charge_beyond_polled(inquiry, ledger, stretch, &stretch->alone,
                             inquiry->granted[UNSEEN] * stretch->could_ns[UNSEEN]);
        free(stretch->marked.items);
        free(stretch->slight.items);
        free(stretch->alone.items);
        free(stretch->polled.items);
    }
    charge_contrast(ledger, &steady,
                    inquiry->granted[STEADY] * fmin(inquiry->outworked_ns, contrast_ns(&steady)));
    free(steady.items);
}

void find_causes(Summary *summary) {
    if (!has_enough_samples(&summary->heaps) || summary->profile->absent & ABSENT_WAITING)
        return;
    Inquiry inquiry = {.summary = summary, .cohorts = cohorts_of(&summary->heaps)};
    measure_ranks(&inquiry);
    measure_stretches(&inquiry);
    measure_gaps(&inquiry);
    weigh_evidence(&inquiry);
    Ledger ledger = ledger_new(&summary->heaps.code);
    charge_all(&inquiry, &ledger);
    summary->charges = ledger.charges;
    acquit_queued_code(summary);
    free(ledger.excesses);
    cohorts_free(&inquiry.cohorts);
    free(inquiry.gaps);
    free(inquiry.stretches.items);
    index_free(&inquiry.stretch_ids);
}

void charge_samples(Summary *summary, RankDetail *detail) {
    VEC_EACH (sample, detail->samples) {
        const Heap *heap =
            heap_of(&summary->heaps, &summary->profile->ranks.items[detail->rank], sample);
        double part = heap && !sample->is_dormant ? (double)sample->time_ns / heap->time_ns : 0;
        sample->caused =
            part ? (Charge){part * heap->caused.ns, part * heap->caused.variance} : (Charge){0};
    }
}
