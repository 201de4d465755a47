#include "report/analysis/compare/comparison.h"

#include "report/analysis/compare/match_files.h"
#include "report/analysis/compare/match_routines.h"
#include "report/analysis/compare/match_sites.h"
#include "report/analysis/compare/shared_cores.h"
#include "report/analysis/summary.h"
#include "report/model/labels.h"
#include "report/model/scan.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static Item *find_item(Comparison *comparison, Grouping grouping, Index *labels,
                       const char *label) {
    Id id = index_add(labels, label, strlen(label));
    if (id == comparison->items[grouping].count)
        comparison_add_item(comparison, grouping, format_text("%s", label));
    return &comparison->items[grouping].items[id];
}

static void add_whole(Comparison *comparison, size_t number) {
    Run *run = &comparison->runs[number];
    const Summary *summary = run->summary;
    Cell calls = {.calls = summary->total.calls};
    VEC_EACH (rank, summary->ranks)
        cell_add(&calls, &(Cell){.time_ns = rank->transfer_ns + rank->wait_ns,
                                 .wait_ns = rank->wait_ns,
                                 .messages_sent = rank->messages_sent,
                                 .bytes_sent = rank->bytes_sent});
    comparison_add_calls(comparison, number, &calls, &run->whole);
    run->whole.ns[TIME_COMPUTE] = mean_of(run, summary->compute.sum);
    run->ns = measured_ns(run);
    run->load_balance = summary->efficiency.load_balance;
    run->communication = summary->efficiency.communication;
}

static void add_functions(Comparison *comparison, size_t run, Index *labels) {
    const Summary *summary = comparison->runs[run].summary;
    VEC_EACH (row, summary->functions) {
        const Leaf *function = &summary->profile->leaves.items[row->function];
        if (!row->sum.time.ranks)
            continue;
        Item *item = find_item(comparison, BY_FUNCTION, labels, function->name);
        item->is_start_up = function->kind == KIND_INIT;
        comparison_add_calls(comparison, run, &row->sum.total, &item->runs[run]);
    }
}

/* The MPI calls of each region, by Id, without those of its children. */
static Cell *exclusive_calls(const Summary *summary) {
    Cell *own = allocate(summary->profile->regions.count, sizeof *own);
    VEC_EACH (row, summary->regions.tree) {
        own[row->region] = row->mpi;
        Id parent = summary->profile->regions.items[row->region].parent;
        if (parent == NO_ID)
            continue;
        own[parent].time_ns = less_by(own[parent].time_ns, row->mpi.time_ns);
        own[parent].wait_ns = less_by(own[parent].wait_ns, row->mpi.wait_ns);
        own[parent].messages_sent = less_by(own[parent].messages_sent, row->mpi.messages_sent);
        own[parent].bytes_sent = less_by(own[parent].bytes_sent, row->mpi.bytes_sent);
    }
    return own;
}

static void add_regions(Comparison *comparison, size_t run, Index *labels) {
    const Summary *summary = comparison->runs[run].summary;
    Cell *own = exclusive_calls(summary);
    VEC_EACH (row, summary->regions.tree) {
        const char *label = region_label(summary->profile, row->region);
        Amounts *amounts = &find_item(comparison, BY_REGION, labels, label)->runs[run];
        Cell calls = own[row->region];
        calls.calls = row->totals.entries;
        comparison_add_calls(comparison, run, &calls, amounts);
        amounts->ns[TIME_COMPUTE] +=
            mean_of(&comparison->runs[run], fmax(0, row->exclusive.sum - (double)calls.time_ns));
    }
    free(own);
}

static void match_summaries(Comparison *comparison) {
    bool all_have_regions = true;
    for (size_t run = 0; run < comparison->run_count; run++)
        all_have_regions &= comparison->runs[run].summary->regions.tree.count > 0;
    Index functions = {0}, regions = {0};
    for (size_t run = 0; run < comparison->run_count; run++) {
        add_whole(comparison, run);
        add_functions(comparison, run, &functions);
        if (all_have_regions)
            add_regions(comparison, run, &regions);
    }
    index_free(&functions);
    index_free(&regions);
    if (!(comparison->absent & ABSENT_PATHS))
        comparison_match_sites(comparison);
}

typedef struct {
    Comparison *comparison;
    size_t run;
    Crowding *crowdings;
    RoutineMatcher *routines; /* or NULL */
} Reader;

static void add_rank(void *context, RankDetail *detail) {
    const Reader *reader = context;
    Summary *summary = reader->comparison->runs[reader->run].summary;
    summary_add_rank(summary, detail);
    crowding_add_rank(&reader->crowdings[reader->run], summary, detail);
    if (reader->routines)
        routine_matcher_add_rank(reader->routines, reader->run, detail);
}

Profile *comparison_make(Comparison *comparison, Profile *const *profiles, size_t count,
                         bool as_measured) {
    *comparison = (Comparison){allocate(count, sizeof(Run)), count, .has_routines = true};
    for (size_t run = 0; run < count; run++) {
        comparison->runs[run].summary = summary_open(profiles[run]);
        comparison->absent |= profiles[run]->absent;
        comparison->has_routines &= (profiles[run]->flags & IMAGE_SAMPLED) != 0;
    }
    Reader reader = {comparison, 0, allocate(count, sizeof(Crowding)),
                     comparison->has_routines ? routine_matcher_new(comparison) : NULL};
    for (; reader.run < count && profile_scan(profiles[reader.run], add_rank, &reader);
         reader.run++)
        summary_finish(comparison->runs[reader.run].summary);
    if (reader.run == count) {
        match_summaries(comparison);
        comparison_weigh_queueing(comparison, reader.crowdings, !as_measured);
        comparison_match_files(comparison);
    }
    if (reader.routines)
        routine_matcher_finish(reader.routines);
    free(reader.crowdings);
    return reader.run < count ? profiles[reader.run] : NULL;
}

void comparison_free(Comparison *comparison) {
    for (Grouping grouping = 0; grouping < GROUPING_COUNT; grouping++) {
        VEC_EACH (item, comparison->items[grouping]) {
            free(item->label);
            free(item->runs);
        }
        free(comparison->items[grouping].items);
    }
    for (size_t run = 0; run < comparison->run_count; run++)
        summary_free(comparison->runs[run].summary);
    free(comparison->runs);
}
