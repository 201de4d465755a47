#include "exercise.h"

#include "report/analysis/query/query.h"
#include "report/analysis/tree.h"
#include "report/formats/xml/xml.h"
#include "report/model/scan.h"
#include "report/views/banner/banner.h"
#include "report/views/compare/reports.h"
#include "report/views/exports/exports.h"
#include "report/views/html/html.h"
#include "report/views/jobs/reports.h"
#include "report/views/status.h"

#include <stdlib.h>
#include <unistd.h>

/* Inputs of a few bytes can name a million missing ranks; those would use up the fuzzer's time. */
enum { MOST_EXERCISED_RANKS = 256 };

void fill_file(int descriptor, const uint8_t *data, size_t size) {
    if (ftruncate(descriptor, 0) != 0 || pwrite(descriptor, data, size, 0) != (ssize_t)size)
        abort();
}

static void run_queries(Profile *profile) {
    Query *queries[KEY_COUNT];
    for (Key key = 0; key < KEY_COUNT; key++)
        queries[key] = query_new(profile, key_info[key].subject, &key, 1);
    bool scanned = query_run(queries, KEY_COUNT);
    for (Key key = 0; key < KEY_COUNT; key++) {
        for (size_t i = 0; scanned && i < queries[key]->rows.count; i++)
            query_label(queries[key], &queries[key]->rows.items[i], 0);
        query_free(queries[key]);
    }
}

static void run_exports(Profile *profile, FILE *out) {
    uint64_t dropped;
    html_write(profile, out);
    xml_write(profile, out);
    export_folded(profile, OF_CALLS, WEIGHT_TIME, out);
    export_folded(profile, OF_BOTH, WEIGHT_TIME, out);
    export_ipm(profile, out);
    export_perfetto(profile, out, &dropped);
}

static void run_survey(const Summary *summary, FILE *out) {
    Survey survey = {0};
    VEC_GROW(survey.tables, 1);
    survey_plan_page(&survey);
    Digest digest = digest_of(summary);
    survey_add(&survey, "first", NULL, &digest);
    survey_add(&survey, "second", NULL, &digest);
    survey_finish(&survey);
    survey_write_page(&survey, out);
    digest_free(&digest);
    survey_free(&survey);
}

void exercise(Profile *profile) {
    static FILE *out;
    if (!out)
        out = fopen("/dev/null", "w");
    Summary *summary = profile->ranks.count <= MOST_EXERCISED_RANKS ? summary_of(profile) : NULL;
    if (!summary)
        return;
    banner_print_full(summary, out);
    run_survey(summary, out);
    Comparison comparison;
    if (!comparison_make(&comparison, (Profile *[]){profile, profile}, 2, false)) {
        diff_print(&comparison, SIZE_MAX, true, out);
        scaling_print(&comparison, false, SIZE_MAX, out);
    }
    comparison_free(&comparison);
    summary_free(summary);

    Tree tree = tree_new(profile, OF_BOTH, TREE_BOTTOM_UP | TREE_FOLDS_LIBRARIES);
    profile_scan(profile, tree_add_rank, &tree);
    tree_finish(&tree);
    tree_free(&tree);
    Status *status = status_of(profile);
    if (status) {
        status_print(status, 0, true, out);
        status_free(status);
    }
    run_queries(profile);
    run_exports(profile, out);
}
