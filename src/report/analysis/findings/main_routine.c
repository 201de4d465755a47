#include "report/analysis/findings/main_routine.h"

#include "report/analysis/findings/case_wording.h"

#include <stdlib.h>

static const double MOST_OF_IT = 0.6;

typedef struct {
    Charge charge;
    Id node;
} Share;

/* The routine with most of the heaps' time, each of which counts its factor times; or NO_ID. */
static Share largest_share(const Heaps *heaps, const double *factors) {
    Index names = {0};
    VEC(Share) shares = {0};
    double all_ns = 0;
    VEC_EACH (heap, heaps->heaps) {
        double ns = factors[heap - heaps->heaps.items] * heap->weighed_ns;
        Id node = ns ? own_routine_of(&heaps->code, heap->key.code) : CODE_ROOT;
        all_ns += ns;
        if (node == CODE_ROOT)
            continue;
        Share *share = VEC_FOR_KEY(shares, names, own_place(&heaps->code, node)->routine);
        charge_add(&share->charge, (Charge){ns, ns * ns / fmax(1, heap->samples)});
        share->node = node;
    }
    Share largest = {.node = NO_ID};
    VEC_EACH (share, shares)
        if (share->charge.ns > fmax(largest.charge.ns, MOST_OF_IT * all_ns) &&
            charge_is_sure(share->charge))
            largest = *share;
    index_free(&names);
    free(shares.items);
    return largest;
}

/* The passes that end at one stop. */
typedef struct {
    double passes, spans; /* the spans are bins, summed */
    double long_passes;   /* with a span above the mean */
} Lengths;

static bool is_long(const Lengths *lengths, const Heap *heap) {
    return heap->key.span * lengths->passes > lengths->spans;
}

/* NULL for a heap that is in no pass. */
static Lengths *lengths_of(const Summary *summary, Lengths *all, const Heap *heap) {
    return heap->key.span ? &all[stop_of_path(summary, heap->key.before)] : NULL;
}

/* With these factors, the heaps add up to what the long passes take more than the short. */
static double *contrast_lengths(const Summary *summary) {
    const Heaps *heaps = &summary->heaps;
    Lengths *all = allocate(summary->stops.count, sizeof *all), *own;
    VEC_EACH (heap, heaps->heaps)
        if ((own = lengths_of(summary, all, heap)))
            *own = (Lengths){own->passes + heap->passes, own->spans + heap->passes * heap->key.span,
                             0};
    VEC_EACH (heap, heaps->heaps)
        if ((own = lengths_of(summary, all, heap)))
            own->long_passes += is_long(own, heap) * heap->passes;
    double *factors = allocate(heaps->heaps.count, sizeof *factors);
    VEC_EACH (heap, heaps->heaps)
        if ((own = lengths_of(summary, all, heap)) && own->long_passes < 0.99 * own->passes)
            factors[heap - heaps->heaps.items] =
                is_long(own, heap) ? 1 : -ratio(own->long_passes, own->passes - own->long_passes);
    free(all);
    return factors;
}

/* Some code's time in the long passes, and in as many short ones. */
typedef struct {
    Charge longer, shorter;
} Growth;

/* A heap with no factor is in passes that all have one length. */
static void add_to_growth(Growth *growth, const Heap *heap, double factor) {
    double ns = (factor ? fabs(factor) : 0.5) * heap->weighed_ns;
    Charge time = {ns, ns * ns / fmax(1, heap->samples)};
    if (factor >= 0)
        charge_add(&growth->longer, time);
    if (factor <= 0)
        charge_add(&growth->shorter, time);
}

/* As a logarithm. Code that only one sort of pass has is given one sample in the other. */
static Charge growth_rate(const Growth *growth) {
    Charge a = growth->longer, b = growth->shorter;
    double sample_ns = fmax(1, ratio(a.variance + b.variance, a.ns + b.ns));
    charge_add(&a, (Charge){sample_ns, sample_ns * sample_ns});
    charge_add(&b, (Charge){sample_ns, sample_ns * sample_ns});
    return (Charge){log(a.ns / b.ns), a.variance / (a.ns * a.ns) + b.variance / (b.ns * b.ns)};
}

/* A machine that slows down slows all running code, and no sleep. So the routine's growth is the
 * program's doing if it is asleep, or if other running code has surely grown far less. */
static bool outgrows_the_rest(const Summary *summary, const double *factors, Share share,
                              double errors) {
    const Heaps *heaps = &summary->heaps;
    const char *name = own_routine_name(&heaps->code, share.node);
    Growth own = {0}, rest = {0};
    double asleep_ns = 0;
    VEC_EACH (heap, heaps->heaps) {
        double factor = factors[heap - heaps->heaps.items];
        bool is_own = own_routine_name(&heaps->code, heap->key.code) == name;
        Activity activity = path_activity(summary->profile, heap->path);
        if (heap->key.span && activity == ACTIVITY_COMPUTE)
            add_to_growth(is_own ? &own : &rest, heap, factor);
        else if (is_own && activity == ACTIVITY_BLOCKED)
            asleep_ns += factor * heap->weighed_ns;
    }
    Charge rate = growth_rate(&own), others = growth_rate(&rest);
    return 2 * asleep_ns > share.charge.ns ||
           (rate.ns > 2 * fmax(0, others.ns) &&
            rate.ns - others.ns > errors * sqrt(rate.variance + others.variance));
}

/* Steady growth makes that half of the loss. Far more or less has some other reason. */
Id growing_routine(const Summary *summary, double lost_ns, double errors) {
    double *factors = contrast_lengths(summary);
    Share share = largest_share(&summary->heaps, factors);
    double part = ratio(share.charge.ns, lost_ns * summary->run.ranks);
    bool is_cause = part > 0.2 && part < 1.5 && outgrows_the_rest(summary, factors, share, errors);
    free(factors);
    return is_cause ? share.node : NO_ID;
}

/* By stop: whether it ends compute that begins where the case's ranks wait for a message. */
static bool *find_turns(const Summary *summary, const Case *one) {
    bool *begins = allocate(summary->stops.count, sizeof *begins);
    bool *ends = allocate(summary->stops.count, sizeof *ends);
    for (size_t i = 0; i < one->blame.symptom_count; i++)
        begins[one->blame.symptoms[i].stop] = awaits_messages(summary, one->blame.symptoms[i].stop);
    VEC_EACH (rank, one->role->ranks)
        RANK_STRETCHES(stretch, summary, *rank)
    ends[stretch->stop] |= stretch->compute_from != NO_ID && begins[stretch->compute_from];
    free(begins);
    return ends;
}

Id routine_in_turn(const Summary *summary, const Case *one) {
    const Heaps *heaps = &summary->heaps;
    bool *ends_turn = find_turns(summary, one);
    double *factors = allocate(heaps->heaps.count, sizeof *factors);
    VEC_EACH (heap, heaps->heaps)
        factors[heap - heaps->heaps.items] =
            heap->key.before != NO_ID && ends_turn[stop_of_path(summary, heap->key.before)];
    Share share = largest_share(heaps, factors);
    free(factors);
    free(ends_turn);
    /* A rank waits for no more than all the others spend in it. */
    return 2 * share.charge.ns > one->blame.wait_ns ? share.node : NO_ID;
}
