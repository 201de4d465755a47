/* What OpenMP's threads did: in all, by code and by rank. */
#include "report/views/print/teams.h"
#include "report/views/banner/sections.h"

#include <stdlib.h>

static const double SMALLEST_SHOWN = 0.001; /* of the run */

static Brief count_range(const Spread *counts) {
    return counts->least == counts->most
               ? brief("%.0f", (double)counts->most)
               : brief("%.0f to %.0f", (double)counts->least, (double)counts->most);
}

static Brief which_ranks(const Report *report, const Spread *counts) {
    return counts->ranks == report->summary->run.ranks
               ? brief("per rank")
               : brief("on %u of %u ranks", counts->ranks, report->summary->run.ranks);
}

static double percent_of_time(const Teams *teams, double ns) {
    return 100 * ratio(ns, teams->time.all_ns);
}

void print_teams(const Report *report) {
    const Summary *summary = report->summary;
    const Teams *teams = &summary->teams;
    const ThreadTime *time = &teams->time;
    if (!has_teams(teams) && teams->unused.ranks)
        page_paragraph(report->out, "OpenMP    ", "%s more thread%s %s, with next to no work",
                       count_range(&teams->unused).text, teams->unused.most == 1 ? "" : "s",
                       which_ranks(report, &teams->unused).text);
    if (!has_teams(teams))
        return;
    page_paragraph(
        report->out, "OpenMP    ",
        "%s threads %s. Of their time, %.0f%% is useful, %.0f%% idle beside serial code, %.0f%% "
        "idle "
        "in parallel regions and %.0f%% in or beside MPI (sampled, +/-%.0f). Serial code takes "
        "%.0f%% of the run",
        count_range(&teams->threads).text, which_ranks(report, &teams->threads).text,
        percent_of_time(teams, time->work_ns), percent_of_time(teams, time->serial_idle_ns),
        percent_of_time(teams, time->region_idle_ns), percent_of_time(teams, time->mpi_ns),
        ceil(thread_time_error(teams)), 100 * ratio(time->serial_wall_ns, summary->run.sum));
    const HybridEfficiency *efficiency = &teams->efficiency;
    if (!summary->ages_differ)
        page_paragraph(
            report->out, "          ",
            "hybrid efficiency %.0f%% = MPI %.0f%% x OpenMP %.0f%% (serial code %.0f%% x "
            "parallel regions %.0f%%)",
            100 * efficiency->hybrid, 100 * summary->efficiency.parallel, 100 * efficiency->openmp,
            100 * efficiency->serial, 100 * efficiency->regions);
    if (is_crowded(&teams->in_regions))
        page_paragraph(
            report->out, "          ",
            "threads queued for a core for %.0f%% of their work, which also keeps the others idle",
            100 * part_without_core(&teams->in_regions));
}

static double idle_weight(const Summary *summary, Id id) {
    const PartTimes *times = &summary->teams.times[id];
    return times->wall_ns > SMALLEST_SHOWN * summary->run.sum ? fmax(1, times->idle_ns) : 0;
}

static void print_parts(const Report *report) {
    const Teams *teams = &report->summary->teams;
    Ranking ranking = rank_rows(report, teams->code.parts.count, 0, idle_weight);
    Grid grid = grid_new("^Code|<Runs|Of run|Threads idle|Busiest thread|Could save|+/-");
    VEC_EACH (id, ranking) {
        const TeamPart *part = &teams->code.parts.items[*id];
        const PartTimes *times = &teams->times[*id];
        double idle_ns = fmax(0, times->idle_ns);
        GRID_ADD(&grid, part_label(report->profile, part), part->is_serial ? "serial" : "parallel",
                 run_share(report, whole_number(times->wall_ns)).text,
                 human_percent(idle_ns, idle_ns + times->work_ns).text,
                 human_percent(times->busiest_ns, times->net_ns).text,
                 mean_time(report, whole_number(times->saving_ns)).text,
                 mean_time(report, whole_number(2 * sqrt(times->variance))).text);
    }
    grid_print(&grid, report->out, "OpenMP: serial routines and parallel regions");
    free(ranking.items);
}

static void print_team_ranks(const Report *report) {
    Grid grid = grid_new("Rank|Threads|Useful|Idle in regions|Serial, of run");
    VEC_EACH (rank, report->summary->ranks) {
        const TeamTotals *team = &rank->team;
        double all_ns = (double)rank->run_ns * team->threads;
        if (team->threads)
            GRID_ADD(&grid, brief("%td", rank - report->summary->ranks.items).text,
                     brief("%u", team->threads).text,
                     human_percent(fmin(team->work_ns, all_ns), all_ns).text,
                     human_percent(fmax(0, team->region_idle_ns), all_ns).text,
                     human_percent(team->serial_ns, (double)rank->run_ns).text);
    }
    grid_print(&grid, report->out, "OpenMP: ranks");
}

void print_team_tables(const Report *report) {
    if (!has_teams(&report->summary->teams))
        return;
    print_parts(report);
    print_team_ranks(report);
}
