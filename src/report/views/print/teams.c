#include "report/views/print/teams.h"

static void put_time(Json *json, const Teams *teams) {
    const ThreadTime *time = &teams->time;
    json_put(json, "ranks", as_count(teams->threads.ranks));
    json_put(json, "min_threads", as_count(teams->threads.least));
    json_put(json, "max_threads", as_count(teams->threads.most));
    json_put(json, "thread_s", as_time(time->all_ns));
    json_put(json, "useful_s", as_time(time->work_ns));
    json_put(json, "serial_idle_s", as_time(time->serial_idle_ns));
    json_put(json, "region_idle_s", as_time(time->region_idle_ns));
    json_put(json, "mpi_s", as_time(time->mpi_ns));
    json_put(json, "serial_s", as_time(time->serial_wall_ns));
    json_put(json, "queued_percent", as_percent(part_without_core(&teams->in_regions), 1));
    json_put(json, "error_percent", as_real(UNIT_PERCENT, thread_time_error(teams)));
}

static void put_efficiency(Json *json, const HybridEfficiency *efficiency) {
    json_put(json, "hybrid_percent", as_real(UNIT_PERCENT, 100 * efficiency->hybrid));
    json_put(json, "openmp_percent", as_real(UNIT_PERCENT, 100 * efficiency->openmp));
    json_put(json, "serial_percent", as_real(UNIT_PERCENT, 100 * efficiency->serial));
    json_put(json, "regions_percent", as_real(UNIT_PERCENT, 100 * efficiency->regions));
}

static void put_parts(Json *json, const Summary *summary) {
    const Teams *teams = &summary->teams;
    Grid grid = grid_within(
        json, "parts", "code|routine|serial|time_s|useful_s|idle_s|busiest_percent|gain_s|error_s");
    for (Id id = 0; id < teams->code.parts.count; id++) {
        const TeamPart *part = &teams->code.parts.items[id];
        const PartTimes *times = &teams->times[id];
        if (times->wall_ns <= 0)
            continue;
        GRID_PUT(&grid, as_text(part_label(summary->profile, part)),
                 as_text(part_routine(summary->profile, part)), as_flag(part->is_serial),
                 as_time(times->wall_ns), as_time(times->work_ns), as_time(fmax(0, times->idle_ns)),
                 as_percent(times->busiest_ns, times->net_ns),
                 as_time(ratio(fmax(0, times->saving_ns), summary->run.ranks)),
                 as_time(ratio(sqrt(times->variance), summary->run.ranks)));
    }
    grid_end(&grid);
}

void put_teams(Json *json, const Summary *summary) {
    if (!has_teams(&summary->teams)) {
        json_put(json, "openmp", (Figure){0});
        return;
    }
    json_open(json, "openmp", '{');
    put_time(json, &summary->teams);
    put_efficiency(json, &summary->teams.efficiency);
    put_parts(json, summary);
    json_close(json, '}');
}
