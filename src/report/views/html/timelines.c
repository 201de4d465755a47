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

static Figure mean_of(const Spread *spread) {
    return known_if(spread->ranks, as_count(whole_number(spread_mean(spread))));
}

static void put_spread(Grid *grid, const Spread *spread) {
    GRID_PUT(grid, known_if(spread->ranks, as_count(spread->least)), mean_of(spread),
             known_if(spread->ranks, as_count(spread->most)));
}

static void put_long_calls(Json *json, const Summary *summary) {
    Profile *profile = summary->profile;
    uint64_t job_started_at = UINT64_MAX;
    VEC_EACH (rank, profile->ranks)
        if (rank->state != RANK_MISSING && rank->started_at + rank->init_ns < job_started_at)
            job_started_at = rank->started_at + rank->init_ns;
    Grid grid = grid_within(json, "long_calls", "site|call|rank|partner|at_ns|time_ns");
    VEC_EACH (each, summary->long_calls)
        GRID_PUT(&grid, site_of_path(profile, each->call.path),
                 as_text(path_leaf(profile, each->call.path)->name), as_id(each->rank),
                 as_text(partner_label(each->call.partner).text),
                 as_count(less_by(each->call.started_at, job_started_at)),
                 as_count(each->call.time_ns));
    grid_end(&grid);
}

void put_timelines(Json *json, const Timelines *timelines, const Summary *summary) {
    json_open(json, "timeline", '{');
    json_put(json, "span_ns", as_count(summary->timeline.span_ns));
    json_put(json, "coarsest_ns", as_count(summary->timeline.coarsest_ns));
    Grid grid =
        grid_within(json, "slices",
                    "least_mpi_ns|mpi_ns|most_mpi_ns|least_memory|memory|most_memory|bytes_sent|"
                    "ranks|paused_ranks");
    for (size_t i = 0; i < TIMELINE_SLICES; i++) {
        const Slice *slice = &summary->timeline.slices[i];
        put_spread(&grid, &slice->mpi_ns);
        put_spread(&grid, &slice->peak_bytes);
        GRID_PUT(&grid, known_if(slice->mpi_ns.ranks, as_count(whole_number(slice->bytes_sent))),
                 as_count(slice->mpi_ns.ranks), as_count(slice->paused_ranks));
    }
    grid_end(&grid);

    json_put(json, "group_width", as_count(UINT64_C(1) << timelines->shift));
    json_open(json, "group_mpi_ns", '[');
    VEC_EACH (group, timelines->groups)
        for (const Slice *slice = group->slices; slice < group->slices + TIMELINE_SLICES; slice++)
            json_put(json, NULL, mean_of(&slice->mpi_ns));
    json_close(json, ']');
    put_long_calls(json, summary);
    json_close(json, '}');
}
