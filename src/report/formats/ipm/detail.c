#include "report/formats/ipm/detail.h"

#include <stdlib.h>

static Cell cell_of(const IpmDetail *log, const IpmEntry *entry) {
    const IpmKey *key = &entry->key;
    Cell cell = {.key = {key->path, NO_ID, NO_ID, key->region, key->partner, key->size, 0},
                 .calls = entry->calls,
                 .time_ns = entry->time_ns,
                 .shortest_ns = entry->shortest_ns,
                 .longest_ns = entry->longest_ns,
                 .compute_from = NO_ID};
    IpmTraffic traffic = key->partner == PARTNER_NULL ? IPM_NOTHING : log->traffic.items[key->path];
    if (traffic == IPM_SENDS || traffic == IPM_CONTRIBUTES) {
        cell.messages_sent = entry->calls;
        cell.bytes_sent = entry->bytes;
    } else if (traffic == IPM_RECEIVES || traffic == IPM_OBTAINS) {
        cell.messages_received = entry->calls;
        cell.bytes_received = entry->bytes;
    }
    return cell;
}

static int by_rank(const void *left, const void *right) {
    const IpmTask *a = left, *b = right;
    return (a->rank > b->rank) - (a->rank < b->rank);
}

static bool scan(Profile *profile, void *state, RankVisitor *visit, void *context) {
    (void)profile;
    IpmDetail *log = state;
    RankDetail detail = {0};
    qsort(log->tasks.items, log->tasks.count, sizeof(IpmTask), by_rank);
    VEC_EACH (task, log->tasks) {
        rank_detail_clear(&detail);
        detail.rank = task->rank;
        for (size_t i = 0; i < task->entry_count; i++)
            *VEC_ADD(detail.cells) = cell_of(log, &log->entries.items[task->first_entry + i]);
        for (size_t i = 0; i < task->region_count; i++)
            *VEC_ADD(detail.regions) = log->regions.items[task->first_region + i];
        visit(context, &detail);
    }
    rank_detail_free(&detail);
    return true;
}

static void close_log(void *state) {
    IpmDetail *log = state;
    free(log->tasks.items);
    free(log->entries.items);
    free(log->regions.items);
    free(log->traffic.items);
    free(log);
}

DetailSource ipm_detail_source(IpmDetail *detail) {
    return (DetailSource){scan, close_log, detail};
}
