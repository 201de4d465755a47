/* What the samples show of the time outside MPI: routines, libraries and activities. */
#include "report/views/banner/sections.h"

#include <math.h>
#include <stdlib.h>

enum { BRIEF_ROUTINES = 6, BRIEF_CULPRITS = 2, BRIEF_LIBRARIES = 4, FEWEST_IN_ROW = 5 };
/* Shares of the run. */
static const double SMALLEST_IN_FULL = 0.001, SMALLEST_IN_BRIEF = 0.01;
/* Of a routine's time. */
static const double NOTABLE_CALLEE = 0.1;

static bool is_notable(const Report *report, double ns) {
    return ns > (report->full ? SMALLEST_IN_FULL : SMALLEST_IN_BRIEF) * report->summary->run.sum;
}

static double library_weight(const Summary *summary, Id id) {
    return summary->routines.libraries.items[id].time_ns;
}

static const char *libraries_phrase(const Report *report) {
    const Summary *summary = report->summary;
    Ranking ranking =
        rank_rows(report, summary->routines.libraries.count, BRIEF_LIBRARIES, library_weight);
    const char *text = "";
    VEC_EACH (id, ranking) {
        const LibraryRow *library = &summary->routines.libraries.items[*id];
        if (is_notable(report, library->time_ns))
            text = profile_format(report->profile, "%s%s %s in %s", text, *text ? "," : ":",
                                  human_percent(library->time_ns, summary->run.sum).text,
                                  library->name);
    }
    free(ranking.items);
    return text;
}

static const char *activities_phrase(const Report *report) {
    const Routines *routines = &report->summary->routines;
    const struct {
        double ns;
        const char *words;
    } parts[] = {{report->profile->flags & IMAGE_FILES ? 0 : routines->activity_ns[ACTIVITY_IO],
                  "waiting for files"},
                 {routines->activity_ns[ACTIVITY_IDLE], "idle"},
                 {routines->activity_ns[ACTIVITY_BLOCKED], "asleep or blocked"},
                 {routines->unplaced_ns, "in no known routine"}};
    const char *text = "";
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        if (is_notable(report, parts[i].ns))
            text = profile_format(report->profile, "%s%s %s is %s", text, *text ? "," : ";",
                                  human_percent(parts[i].ns, report->summary->run.sum).text,
                                  parts[i].words);
    return text;
}

void print_outside(const Report *report) {
    const Summary *summary = report->summary;
    double samples = summary->heaps.samples, ns = 0;
    for (Activity activity = 0; activity < ACTIVITY_COUNT; activity++)
        ns += summary->routines.activity_ns[activity];
    if (has_enough_samples(&summary->heaps))
        page_paragraph(report->out, "Outside   ", "%s of the run, by %s samples%s%s",
                       human_percent(fmin(ns, summary->run.sum), summary->run.sum).text,
                       human_count(samples).text, libraries_phrase(report),
                       activities_phrase(report));
    else if (samples)
        page_paragraph(report->out, "Outside   ", "too few samples to name routines: %.0f",
                       samples);
}

static double routine_weight(const Summary *summary, Id id) {
    return summary->routines.rows.items[id].sum.time.sum;
}

static bool causes_waiting(const Report *report, const RoutineRow *row) {
    return charge_is_sure(row->caused) && is_notable(report, row->caused.ns);
}

static Brief caused_share(const Report *report, const RoutineRow *row) {
    double run_ns = report->summary->run.sum;
    if (!causes_waiting(report, row))
        return brief("%s", is_notable(report, row->caused.ns) ? "unsure" : "-");
    return brief("%s +/-%.1f", human_percent(row->caused.ns, run_ns).text,
                 200 * ratio(sqrt(row->caused.variance), run_ns));
}

static const char *remark_on(const Report *report, const RoutineRow *row) {
    double callee_share = ratio(row->callee_ns, row->sum.time.sum);
    if (row->caller)
        return profile_format(report->profile, "under %s", row->caller);
    if (callee_share < NOTABLE_CALLEE)
        return "";
    return profile_format(report->profile, "%.0f%% in %s", 100 * fmin(1, callee_share),
                          row->callee);
}

static void add_routine(const Report *report, Grid *grid, const RoutineRow *row) {
    const Summary *summary = report->summary;
    const Spread *time = &row->sum.time;
    double run_ns = spread_mean(&summary->run);
    double least_ns = time->ranks < summary->run.ranks ? 0 : (double)time->least;
    GRID_ADD(grid, row->site->routine, human_percent(time->sum, summary->run.sum).text,
             human_percent(fmin(least_ns, run_ns), run_ns).text,
             human_percent(fmin((double)time->most, run_ns), run_ns).text,
             brief("%d", time->most_rank).text, caused_share(report, row).text,
             remark_on(report, row));
}

static void print_hot_lines(const Report *report, const Ranking *shown) {
    Grid grid = grid_new("^Routine|Time/rank|Samples|Ranks|>Hottest line");
    VEC_EACH (id, *shown) {
        const RoutineRow *row = &report->summary->routines.rows.items[*id];
        GRID_ADD(&grid, row->site->routine, mean_time(report, row->sum.total.time_ns).text,
                 grouped_digits(row->sum.total.samples).text, brief("%u", row->sum.time.ranks).text,
                 row->site->line ? row->site->place : "-");
    }
    grid_print(&grid, report->out, "Routines: samples and lines");
}

/* A small routine gets a row if it causes waiting. */
void print_routines(const Report *report) {
    const Summary *summary = report->summary;
    if (!has_enough_samples(&summary->heaps))
        return;
    size_t count = summary->routines.rows.count;
    Ranking all = rank_rows(report, count, count, routine_weight), shown = {0};
    Grid grid = grid_new("^Routine (sampled)|Of run|Min|Max|on|Causes waiting|^");
    VEC_EACH (id, all) {
        const RoutineRow *row = &summary->routines.rows.items[*id];
        bool is_large =
            is_notable(report, row->sum.time.sum) && row->sum.total.samples >= FEWEST_IN_ROW;
        size_t room = causes_waiting(report, row) ? BRIEF_ROUTINES + BRIEF_CULPRITS
                                                  : is_large * BRIEF_ROUTINES;
        if (shown.count < room || (report->full && room)) {
            add_routine(report, &grid, row);
            *VEC_ADD(shown) = *id;
        }
    }
    grid_print(&grid, report->out,
               report->full ? "Routines, with the libraries that they call" : NULL);
    if (shown.count && !*summary->routines.rows.items[shown.items[0]].site->function)
        fputs("Stripped code has addresses for names; `mpiprof symbols` adds them from debug "
              "files.\n",
              report->out);
    if (report->full)
        print_hot_lines(report, &shown);
    free(all.items);
    free(shown.items);
}
