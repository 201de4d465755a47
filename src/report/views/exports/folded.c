#include "base/text.h"
#include "report/analysis/query/query.h"
#include "report/analysis/tree.h"
#include "report/model/scan.h"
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

static void put_line(FILE *out, const Names *names, uint64_t weight) {
    for (size_t i = 0; i < names->count; i++)
        put_frame(out, names->items[i], i + 1 < names->count ? ';' : ' ');
    fprintf(out, "%" PRIu64 "\n", weight);
}

static bool fold_calls(Profile *profile, Weight weight, FILE *out) {
    Query *query = query_new(profile, OF_CALLS, (Key[]){KEY_PATH, KEY_FUNCTION}, 2);
    bool scanned = query_run(&query, 1);
    Names names = {0};
    VEC_EACH (row, query->rows) {
        if (!scanned || !weigh(&row->sum.total, weight))
            continue;
        names.count = 0;
        if (!(profile->absent & ABSENT_PATHS))
            path_names(profile, row->values[0], &names);
        *VEC_ADD(names) = query_label(query, row, 1);
        put_line(out, &names, weigh(&row->sum.total, weight));
    }
    free(names.items);
    query_free(query);
    return scanned;
}

static bool fold_tree(Profile *profile, Subject subject, FILE *out) {
    Tree tree = tree_new(profile, subject, 0);
    bool scanned = profile_scan(profile, tree_add_rank, &tree);
    tree_finish(&tree);
    Names names = {0};
    for (size_t i = 0; scanned && i < tree.nodes.count; i++) {
        const TreeNode *node = &tree.nodes.items[tree.order[i]];
        names.count = node->depth;
        *VEC_ADD(names) = node->name;
        if (node->exclusive.most)
            put_line(out, &names, whole_number(node->exclusive.sum));
    }
    free(names.items);
    tree_free(&tree);
    return scanned;
}

bool export_folded(Profile *profile, Subject subject, Weight weight, FILE *out) {
    if (weight == WEIGHT_WAIT && profile->absent & ABSENT_WAITING)
        return profile_fail(profile, "%s does not record waiting", profile->location);
    return subject == OF_CALLS ? fold_calls(profile, weight, out)
                               : fold_tree(profile, subject, out);
}
