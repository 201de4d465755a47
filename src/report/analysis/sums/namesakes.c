#include "report/analysis/sums/namesakes.h"

#include <stdlib.h>

static const double FEWEST_SAMPLES = 5;

/* By call site. The caller frees it. */
static bool *find_namesakes(const Summary *summary) {
    bool *has_namesake = allocate(summary->call_sites.count, sizeof *has_namesake);
    Index names = {0};
    VEC(Id) first_plus_one = {0};
    for (Id id = 0; id < summary->call_sites.count; id++) {
        const Site *site = site_at(summary, id);
        const CallRow *row = &summary->call_sites.items[id].row;
        if (site->line || !*site->function || !row->sum.total.calls)
            continue;
        uintptr_t key[] = {(uintptr_t)site->function, row->function};
        Id *first = VEC_FOR_KEY(first_plus_one, names, key);
        if (*first)
            has_namesake[id] = has_namesake[*first - 1] = true;
        else
            *first = id + 1;
    }
    index_free(&names);
    free(first_plus_one.items);
    return has_namesake;
}

void tell_namesakes_apart(Summary *summary) {
    bool *has_namesake = find_namesakes(summary);
    double *most = allocate(summary->call_sites.count, sizeof *most);
    Index pairs = {0};
    VEC(double) samples = {0};
    VEC_EACH (heap, summary->heaps.heaps) {
        Id id = heap->key.before == NO_ID ? NO_ID : summary->path_call_sites[heap->key.before];
        if (id == NO_ID || !has_namesake[id])
            continue;
        const char *callee =
            callee_towards(&summary->heaps.code, heap->key.code, site_at(summary, id)->routine);
        uintptr_t key[] = {id, (uintptr_t)callee};
        double count = *VEC_FOR_KEY(samples, pairs, key) += heap->samples;
        if (callee && count >= FEWEST_SAMPLES && count > most[id]) {
            most[id] = count;
            summary->call_sites.items[id].after = callee;
        }
    }
    index_free(&pairs);
    free(samples.items);
    free(most);
    free(has_namesake);
}
