#include "report/analysis/compare/comparison.h"

#include "report/model/labels.h"
#include "report/model/waiting.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

Item *comparison_add_item(Comparison *comparison, Grouping grouping, char *label) {
    Item *item = VEC_ADD(comparison->items[grouping]);
    item->label = label;
    item->runs = allocate(comparison->run_count, sizeof *item->runs);
    return item;
}

static Item *find_item(Comparison *comparison, Grouping grouping, Index *labels,
                       const char *label) {
    Id id = index_add(labels, label, strlen(label));
    if (id == comparison->items[grouping].count)
        comparison_add_item(comparison, grouping, format_text("%s", label));
    return &comparison->items[grouping].items[id];
}

static void add_time(const Comparison *comparison, Part part, double ns, Amounts *to) {
    to->ns[part == PART_WAIT && comparison->absent & ABSENT_WAITING ? PART_TRANSFER : part] += ns;
}

void comparison_add_calls(const Comparison *comparison, size_t run, const Cell *calls,
                          Amounts *to) {
    const Summary *summary = comparison->runs[run];
    uint64_t wait_ns = calls->wait_ns < calls->time_ns ? calls->wait_ns : calls->time_ns;
    add_time(comparison, PART_TRANSFER, mean_ns(summary, (double)cell_transfer_ns(calls)), to);
    add_time(comparison, PART_WAIT, mean_ns(summary, (double)wait_ns), to);
    to->calls += ratio((double)calls->calls, summary->run.ranks);
    to->messages += ratio((double)calls->messages_sent, summary->run.ranks);
    to->bytes += ratio((double)calls->bytes_sent, summary->run.ranks);
}

static void add_whole(Comparison *comparison, size_t run) {
    const Summary *summary = comparison->runs[run];
    Amounts *whole = &comparison->whole[run];
    double share = ratio(1, summary->run.ranks);
    VEC_EACH (rank, summary->ranks) {
        add_time(comparison, PART_COMPUTE, share * (double)rank->compute_ns, whole);
        add_time(comparison, PART_TRANSFER, share * (double)rank->transfer_ns, whole);
        add_time(comparison, PART_WAIT, share * (double)rank->wait_ns, whole);
        whole->messages += share * (double)rank->messages_sent;
        whole->bytes += share * (double)rank->bytes_sent;
    }
    whole->calls = share * (double)summary->total.calls;
}

static void add_functions(Comparison *comparison, size_t run, Index *labels) {
    const Summary *summary = comparison->runs[run];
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
    const Summary *summary = comparison->runs[run];
    Cell *own = exclusive_calls(summary);
    VEC_EACH (row, summary->regions.tree) {
        const char *label = region_label(summary->profile, row->region);
        Amounts *amounts = &find_item(comparison, BY_REGION, labels, label)->runs[run];
        Cell calls = own[row->region];
        calls.calls = row->totals.entries;
        comparison_add_calls(comparison, run, &calls, amounts);
        amounts->ns[PART_COMPUTE] +=
            mean_ns(summary, fmax(0, row->exclusive.sum - (double)calls.time_ns));
    }
    free(own);
}

Comparison comparison_new(Summary *const *runs, size_t run_count) {
    Comparison comparison = {
        .runs = runs, .run_count = run_count, .whole = allocate(run_count, sizeof(Amounts))};
    bool all_have_regions = true;
    for (size_t run = 0; run < run_count; run++) {
        comparison.absent |= runs[run]->profile->absent;
        all_have_regions &= runs[run]->regions.tree.count > 0;
    }
    Index functions = {0}, regions = {0};
    for (size_t run = 0; run < run_count; run++) {
        add_whole(&comparison, run);
        add_functions(&comparison, run, &functions);
        if (all_have_regions)
            add_regions(&comparison, run, &regions);
    }
    index_free(&functions);
    index_free(&regions);
    if (!(comparison.absent & ABSENT_PATHS))
        comparison_match_sites(&comparison);
    return comparison;
}

void comparison_free(Comparison *comparison) {
    for (Grouping grouping = 0; grouping < GROUPING_COUNT; grouping++) {
        VEC_EACH (item, comparison->items[grouping]) {
            free(item->label);
            free(item->runs);
        }
        free(comparison->items[grouping].items);
    }
    free(comparison->whole);
}

void put_item_label(FILE *out, Grouping grouping, const Item *item) {
    enum { SITE_WIDTH = 120, REGION_WIDTH = 72 };
    fputs("  ", out);
    if (grouping == BY_REGION)
        put_shortened(out, item->label, REGION_WIDTH, KEEP_END);
    else
        put_shortened(out, item->label, SITE_WIDTH, KEEP_BOTH);
    fputc('\n', out);
}

static int by_falling_weight(const void *left, const void *right) {
    const Item *a = left, *b = right;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    return strcmp(a->label, b->label);
}

void items_sort(Items *items) {
    if (items->count)
        qsort(items->items, items->count, sizeof(Item), by_falling_weight);
}
