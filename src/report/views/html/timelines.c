#include "report/model/labels.h"
#include "report/views/html/page_data.h"

#include <stdlib.h>

enum { MOST_GROUPS = 256 };

struct Timelines {
    const Profile *profile;
    unsigned shift;
    VEC(Timeline) groups;
};

Timelines *timelines_new(const Profile *profile) {
    Timelines *timelines = allocate(1, sizeof *timelines);
    timelines->profile = profile;
    timelines->shift = grouping_shift(profile->ranks.count, MOST_GROUPS);
    Timeline empty = timeline_new(profile);
    while (timelines->groups.count << timelines->shift < profile->ranks.count)
        *VEC_ADD(timelines->groups) = empty;
    return timelines;
}

void timelines_add_rank(Timelines *timelines, const RankDetail *detail) {
    timeline_add_rank(&timelines->groups.items[detail->rank >> timelines->shift],
                      &timelines->profile->ranks.items[detail->rank], detail);
}

void timelines_free(Timelines *timelines) {
    free(timelines->groups.items);
    free(timelines);
}

static void put_spread(Json *json, const Spread *spread) {
    json_known(json, NULL, spread->ranks, spread->least);
    json_known(json, NULL, spread->ranks, whole_number(spread_mean(spread)));
    json_known(json, NULL, spread->ranks, spread->most);
}

static void put_long_calls(Json *json, const Summary *summary) {
    Profile *profile = summary->profile;
    uint64_t job_started_at = UINT64_MAX;
    VEC_EACH (rank, profile->ranks)
        if (rank->state != RANK_MISSING && rank->started_at + rank->init_ns < job_started_at)
            job_started_at = rank->started_at + rank->init_ns;
    json_open_table(json, "long_calls", "site call rank partner at_ns time_ns");
    VEC_EACH (each, summary->long_calls) {
        json_open(json, NULL, '[');
        json_id(json, NULL, profile->paths.items[each->call.path].site);
        json_text(json, NULL, path_leaf(profile, each->call.path)->name);
        json_count(json, NULL, (uint64_t)each->rank);
        json_text(json, NULL, partner_label(each->call.partner).text);
        json_count(json, NULL, less_by(each->call.started_at, job_started_at));
        json_count(json, NULL, each->call.time_ns);
        json_close(json, ']');
    }
    json_close_table(json);
}

void put_timelines(Json *json, const Timelines *timelines, const Summary *summary) {
    json_open(json, "timeline", '{');
    json_count(json, "span_ns", summary->timeline.span_ns);
    json_count(json, "coarsest_ns", summary->timeline.coarsest_ns);
    json_open_table(json, "slices",
                    "least_mpi_ns mpi_ns most_mpi_ns least_memory memory most_memory bytes_sent");
    for (size_t i = 0; i < TIMELINE_SLICES; i++) {
        const Slice *slice = &summary->timeline.slices[i];
        json_open(json, NULL, '[');
        put_spread(json, &slice->mpi_ns);
        put_spread(json, &slice->resident_bytes);
        json_count(json, NULL, whole_number(slice->bytes_sent));
        json_close(json, ']');
    }
    json_close_table(json);

    json_count(json, "group_width", UINT64_C(1) << timelines->shift);
    json_open(json, "group_mpi_ns", '[');
    VEC_EACH (group, timelines->groups)
        for (const Slice *slice = group->slices; slice < group->slices + TIMELINE_SLICES; slice++)
            json_known(json, NULL, slice->mpi_ns.ranks, whole_number(spread_mean(&slice->mpi_ns)));
    json_close(json, ']');
    put_long_calls(json, summary);
    json_close(json, '}');
}
