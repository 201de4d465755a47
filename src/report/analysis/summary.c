#include "report/analysis/summary.h"

#include "report/analysis/blame/causes.h"
#include "report/analysis/blame/roles.h"
#include "report/analysis/blame/routine_errors.h"
#include "report/analysis/findings/findings.h"
#include "report/analysis/sums/calls.h"
#include "report/analysis/sums/namesakes.h"
#include "report/model/ages.h"
#include "report/model/scan.h"
#include "report/model/threads.h"

#include <stdlib.h>

Summary *summary_new(Profile *profile) {
    Summary *summary = allocate(1, sizeof *summary);
    *summary = (Summary){.profile = profile,
                         .age = ranks_ages(profile),
                         .ages_differ = ages_differ(profile),
                         .routines = routines_new(profile),
                         .heaps = heaps_new(profile),
                         .timeline = timeline_new(profile),
                         .regions = region_table_new(profile)};
    calls_start(summary);
    return summary;
}

void summary_add_rank(void *context, RankDetail *detail) {
    Summary *summary = context;
    calls_add_rank(summary, detail);
    summary->ranks.items[detail->rank].memory =
        timeline_add_rank(&summary->timeline, rank_of(summary->profile, detail), detail);
    routines_add_rank(&summary->routines, detail);
    heaps_add_rank(&summary->heaps, detail);
    region_table_add_rank(&summary->regions, detail);
}

void summary_finish(Summary *summary) {
    calls_finish(summary);
    region_table_finish(&summary->regions);
    tell_namesakes_apart(summary);
    find_roles(summary);
    find_causes(summary);
    routines_finish(&summary->routines, &summary->heaps);
    narrow_routine_errors(summary);
    make_findings(summary);
}

Summary *summary_of(Profile *profile) {
    Summary *summary = summary_new(profile);
    if (!profile_scan(profile, summary_add_rank, summary)) {
        summary_free(summary);
        return NULL;
    }
    summary_finish(summary);
    return summary;
}

void summary_free(Summary *summary) {
    if (!summary)
        return;
    VEC_EACH (finding, summary->findings)
        free(finding->ranks.items);
    free(summary->findings.items);
    VEC_EACH (role, summary->roles)
        free(role->ranks.items);
    free(summary->roles.items);
    region_table_free(&summary->regions);
    free(summary->charges);
    heaps_free(&summary->heaps);
    routines_free(&summary->routines);
    calls_free(summary);
    free(summary);
}
