#include "report/analysis/summary.h"

#include "analysis_edition.h"
#include "report/analysis/blame/causes.h"
#include "report/analysis/blame/roles.h"
#include "report/analysis/blame/routine_errors.h"
#include "report/analysis/findings/findings.h"
#include "report/analysis/sums/calls.h"
#include "report/analysis/sums/namesakes.h"
#include "report/formats/appendix.h"
#include "report/model/census.h"
#include "report/model/scan.h"

#include <stdlib.h>

enum { SUMS_APPENDIX = 'S' };

Summary *summary_new(Profile *profile) {
    Census census = census_of(profile);
    Summary *summary = allocate(1, sizeof *summary);
    *summary = (Summary){.profile = profile,
                         .age = census.ages,
                         .ages_differ = census.ages_differ,
                         .routines = routines_new(profile),
                         .teams = teams_new(profile),
                         .file_time = file_time_new(profile),
                         .heaps = heaps_new(profile),
                         .counters = counters_new(profile),
                         .timeline = timeline_new(profile),
                         .regions = region_table_new(profile)};
    summary->plain = allocate(profile->ranks.count, sizeof *summary->plain);
    calls_start(summary);
    return summary;
}

void summary_add_rank(void *context, RankDetail *detail) {
    Summary *summary = context;
    if (summary->is_stored)
        return;
    calls_add_rank(summary, detail);
    plain_sums_add_rank(summary->plain, summary->profile, detail);
    summary->ranks.items[detail->rank].memory =
        timeline_add_rank(&summary->timeline, rank_of(summary->profile, detail), detail);
    routines_add_rank(&summary->routines, detail);
    file_time_add_rank(&summary->file_time, detail);
    RankTotals *totals = &summary->ranks.items[detail->rank];
    totals->team = teams_add_rank(&summary->teams, detail, totals->compute_ns);
    heaps_add_rank(&summary->heaps, detail);
    counters_add_rank(&summary->counters, detail);
    region_table_add_rank(&summary->regions, detail);
}

/* Sums hold only for the code that made them, and for the same choice of sites. */
static void agree_on_method(const Profile *profile, Parcel *parcel) {
    uint64_t hash[2] = {ANALYSIS_EDITION};
    VEC_EACH (place, profile->places) {
        hash[1] = place->layer;
        hash[0] = hash_bytes(hash, sizeof hash);
    }
    VEC_EACH (path, profile->paths) {
        hash[1] = path->site;
        hash[0] = hash_bytes(hash, sizeof hash);
    }
    parcel_agree(parcel, hash[0]);
}

static void join_faults(Profile *profile, Parcel *parcel) {
    PARCEL_ROWS (fault, parcel, profile->faults) {
        carry_rank(parcel, &fault.rank);
        carry_id(parcel, &fault.path, profile->paths.count);
        if (is_unpacking(parcel))
            *VEC_ADD(profile->faults) = fault;
    }
}

void summary_join(Summary *summary, Parcel *parcel) {
    agree_on_method(summary->profile, parcel);
    calls_join(summary, parcel);
    plain_sums_join(summary->plain, parcel);
    timeline_join(&summary->timeline, parcel);
    routines_join(&summary->routines, parcel);
    file_time_join(&summary->file_time, parcel);
    teams_join(&summary->teams, parcel);
    PARCEL_RANKS (rank, parcel)
        team_totals_join(&summary->ranks.items[rank].team, parcel);
    heaps_join(&summary->heaps, parcel);
    counters_join(&summary->counters, parcel);
    region_table_join(&summary->regions, parcel);
    join_faults(summary->profile, parcel);
    JOIN_FIELD(parcel, summary->profile->report_ns);
}

void summary_finish(Summary *summary) {
    calls_finish(summary);
    file_time_finish(&summary->file_time);
    region_table_finish(&summary->regions);
    counters_finish(&summary->counters);
    summary->binding = binding_of(summary->profile);
    tell_namesakes_apart(summary);
    find_roles(summary);
    teams_finish(&summary->teams, summary->efficiency.parallel);
    find_causes(summary);
    routines_finish(&summary->routines, &summary->heaps);
    narrow_routine_errors(summary);
    make_findings(summary);
}

static RankRange all_ranks(const Profile *profile) {
    return (RankRange){0, (int32_t)profile->ranks.count};
}

void summary_store(Summary *summary, Sink *sink) {
    Bytes packed = {0};
    Parcel parcel = parcel_to_pack(summary->profile, all_ranks(summary->profile), &packed);
    summary_join(summary, &parcel);
    appendix_write(sink, SUMS_APPENDIX, &packed);
    free(packed.items);
}

static Summary *unpack_sums(Profile *profile, const Bytes *packed) {
    Summary *summary = summary_new(profile);
    Parcel parcel = parcel_to_unpack(profile, all_ranks(profile), packed);
    profile->faults.count = 0;
    profile->report_ns = 0;
    summary_join(summary, &parcel);
    summary->is_stored = parcel_was_whole(&parcel);
    if (summary->is_stored)
        return summary;
    summary_free(summary);
    return NULL;
}

Summary *summary_open(Profile *profile) {
    Bytes packed = {0};
    bool is_there = appendix_read(profile->descriptor, SUMS_APPENDIX, &packed) &&
                    appendix_follows_whole_file(profile->descriptor, SUMS_APPENDIX);
    Summary *summary = is_there ? unpack_sums(profile, &packed) : NULL;
    free(packed.items);
    return summary ? summary : summary_new(profile);
}

Summary *summary_of(Profile *profile) {
    Summary *summary = summary_open(profile);
    if (!summary->is_stored && !profile_scan(profile, summary_add_rank, summary)) {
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
    counters_free(&summary->counters);
    binding_free(&summary->binding);
    teams_free(&summary->teams);
    routines_free(&summary->routines);
    file_time_free(&summary->file_time);
    calls_free(summary);
    free(summary->plain);
    free(summary);
}
