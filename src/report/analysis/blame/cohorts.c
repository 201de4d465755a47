#include "report/analysis/blame/cohorts.h"

#include "report/model/spread.h"

#include <math.h>
#include <stdlib.h>

/* Two calls end one stretch if this much of the code before one of them is before the other too. */
static const double SHARED_CODE = 0.25;
/* A late pass is at most this far on the way from the least waiting of its cohort to the mean. */
static const double LATE = 1.0 / 3;

/* The time of some code on the way to one call. */
typedef struct {
    Id routine, before;
    double ns;
} Lead;

typedef VEC(Lead) Leads;

static Leads leads_of(const Heaps *heaps, double *ns_before) {
    Leads leads = {0};
    Index known = {0};
    VEC_EACH (heap, heaps->heaps) {
        if (!heap->key.span)
            continue;
        Id key[] = {heaps->code.nodes.items[heap->key.code].parent, heap->key.before};
        Lead *lead = VEC_FOR_KEY(leads, known, key);
        *lead = (Lead){key[0], key[1], lead->ns + heap->time_ns};
        ns_before[heap->key.before] += heap->time_ns;
    }
    index_free(&known);
    return leads;
}

static Id first_of(Id *links, Id path) {
    while (links[path] != path)
        path = links[path] = links[links[path]];
    return path;
}

/* One rank sends first where another receives, or skips a call that it has no data for. Each
 * routine ties the calls that follow it to the one that does so most. */
static Id *link_calls(const Heaps *heaps) {
    size_t path_count = heaps->code.profile->paths.count;
    Id *links = allocate(path_count, sizeof *links);
    for (Id path = 0; path < path_count; path++)
        links[path] = path;
    double *ns_before = allocate(path_count, sizeof *ns_before);
    Leads leads = leads_of(heaps, ns_before);
    Lead *longest = allocate(heaps->code.nodes.count, sizeof *longest);
    VEC_EACH (lead, leads)
        if (lead->ns > longest[lead->routine].ns)
            longest[lead->routine] = *lead;
    Index pairs = {0};
    VEC(double) shared = {0};
    VEC_EACH (lead, leads) {
        Id a = lead->before, b = longest[lead->routine].before;
        Id pair[] = {a < b ? a : b, a < b ? b : a};
        if ((*VEC_FOR_KEY(shared, pairs, pair) += lead->ns) <
            SHARED_CODE * fmin(ns_before[a], ns_before[b]))
            continue;
        a = first_of(links, a);
        b = first_of(links, b);
        links[a > b ? a : b] = a > b ? b : a;
    }
    for (Id path = 0; path < path_count; path++)
        links[path] = first_of(links, path);
    index_free(&pairs);
    free(shared.items);
    free(longest);
    free(leads.items);
    free(ns_before);
    return links;
}

static double waited_part(uint32_t bin) { return pow((bin + 0.5) / WAITED_BINS, 2); }

double heap_wait_ns(const Heap *heap) {
    double span_ns = 1.09 * (double)span_bin_ns(heap->key.span); /* the middle of the bin */
    return heap->passes * waited_part(heap->key.waited) * span_ns;
}

typedef struct {
    Passes in[WAITED_BINS];
} Bins;

static void add_passes(Passes *sum, Passes more) {
    *sum = (Passes){sum->passes + more.passes, sum->time_ns + more.time_ns,
                    sum->wait_ns + more.wait_ns};
}

/* Even the last rank spends time in transfer, so lateness is relative to the cohort's least. */
static void divide(Cohort *cohort, const Bins *bins) {
    double least = 1, sum = 0, passes = 0;
    for (uint32_t bin = WAITED_BINS; bin--;) {
        least = bins->in[bin].passes ? waited_part(bin) : least;
        sum += bins->in[bin].passes * waited_part(bin);
        passes += bins->in[bin].passes;
    }
    double limit = least + LATE * fmax(0, ratio(sum, passes) - least);
    for (uint32_t bin = 0; bin < WAITED_BINS; bin++) {
        cohort->late_bins += waited_part(bin) <= limit;
        add_passes(bin < cohort->late_bins ? &cohort->late : &cohort->waiting, bins->in[bin]);
    }
}

Cohorts cohorts_of(const Heaps *heaps) {
    Cohorts all = {link_calls(heaps), .of_heap = allocate(heaps->heaps.count, sizeof(Id))};
    Index known = {0};
    VEC(Bins) bins = {0};
    for (size_t i = 0; i < heaps->heaps.count; i++) {
        const Heap *heap = &heaps->heaps.items[i];
        all.of_heap[i] = NO_ID;
        if (!heap->key.span)
            continue;
        uint32_t key[] = {all.stretch_of_path[heap->key.before], heap->key.span};
        Bins *own = VEC_FOR_KEY(bins, known, key);
        add_passes(&own->in[heap->key.waited],
                   (Passes){heap->passes, heap->time_ns, heap_wait_ns(heap)});
        all.of_heap[i] = (Id)(own - bins.items);
        if (all.of_heap[i] == all.cohorts.count)
            *VEC_ADD(all.cohorts) = (Cohort){.stretch = key[0], .span = key[1]};
    }
    for (size_t i = 0; i < bins.count; i++)
        divide(&all.cohorts.items[i], &bins.items[i]);
    index_free(&known);
    free(bins.items);
    return all;
}

void cohorts_free(Cohorts *cohorts) {
    free(cohorts->stretch_of_path);
    free(cohorts->cohorts.items);
    free(cohorts->of_heap);
}
