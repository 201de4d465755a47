#include "base/text.h"
#include "report/analysis/query/query.h"
#include "report/model/sites.h"
#include "report/views/exports/exports.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static uint64_t weigh(const Cell *cell, Weight weight) {
    const uint64_t weights[] = {[WEIGHT_TIME] = cell->time_ns,
                                [WEIGHT_WAIT] = cell->wait_ns,
                                [WEIGHT_CALLS] = cell->calls,
                                [WEIGHT_BYTES] = cell->bytes_sent};
    return weights[weight];
}

/* The format has no way to quote its separator. */
static void put_frame(FILE *out, const char *name, char ending) {
    char *text = format_text("%s", name);
    for (char *at = text; (at = strchr(at, ';'));)
        *at = ':';
    put_terminal(out, text);
    fputc(ending, out);
    free(text);
}

bool export_folded(Profile *profile, Weight weight, FILE *out) {
    if (weight == WEIGHT_WAIT && profile->absent & ABSENT_WAITING)
        return profile_fail(profile, "%s does not record waiting", profile->location);
    Query *query = query_new(profile, OF_CALLS, (Key[]){KEY_PATH, KEY_FUNCTION}, 2);
    bool scanned = query_run(&query, 1);
    Names callers = {0};
    VEC_EACH (row, query->rows) {
        if (!scanned || !weigh(&row->sum.total, weight))
            continue;
        if (!(profile->absent & ABSENT_PATHS))
            path_names(profile, row->values[0], &callers);
        VEC_EACH (caller, callers)
            put_frame(out, *caller, ';');
        put_frame(out, profile->leaves.items[row->values[1]].name, ' ');
        fprintf(out, "%" PRIu64 "\n", weigh(&row->sum.total, weight));
    }
    free(callers.items);
    query_free(query);
    return scanned;
}
