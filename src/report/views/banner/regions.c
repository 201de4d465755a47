/* The tables of regions. */
#include "report/views/banner/sections.h"

#include <stdlib.h>

enum { BRIEF_REGIONS = 6, DEEPEST_INDENT = 12 };

static void add_name(const Report *report, Grid *grid, const RegionRow *row) {
    int indent = row->depth < DEEPEST_INDENT ? (int)row->depth : DEEPEST_INDENT;
    char *name = format_text("%*s%s", indent, "", report->profile->regions.items[row->region].name);
    GRID_ADD(grid, name);
    free(name);
}

static Brief unbalance(const Spread *time) {
    return human_percent(spread_excess(time), spread_mean(time));
}

static Brief region_share(const Report *report, double ns) {
    return human_percent(ns, report->summary->run.sum);
}

static Brief waiting_within(const Report *report, const RegionRow *row) {
    return if_recorded(report, ABSENT_WAITING,
                       human_percent((double)row->mpi.wait_ns, row->inclusive.sum));
}

/* The time of the last region that makes the brief report. A child never outweighs its parent. */
static double brief_threshold(const RegionRows *rows) {
    double top[BRIEF_REGIONS] = {0};
    VEC_EACH (row, *rows) {
        double ns = row->inclusive.sum;
        for (int i = 0; i < BRIEF_REGIONS; i++) {
            double displaced = top[i] < ns ? top[i] : ns;
            top[i] = top[i] < ns ? ns : top[i];
            ns = displaced;
        }
    }
    return top[BRIEF_REGIONS - 1];
}

void print_top_regions(const Report *report) {
    const RegionRows *rows = &report->summary->regions.tree;
    double threshold = brief_threshold(rows);
    size_t shown = 0;
    Grid grid = grid_new("<Region|Entries|Time/rank|Of run|UNBAL|MPI in it|Waiting in it|Sent");
    VEC_EACH (row, *rows) {
        if (row->inclusive.sum < threshold || shown++ >= BRIEF_REGIONS)
            continue;
        add_name(report, &grid, row);
        GRID_ADD(&grid, human_count((double)row->totals.entries).text,
                 mean_time(report, row->totals.time_ns).text,
                 region_share(report, row->inclusive.sum).text, unbalance(&row->inclusive).text,
                 human_percent((double)row->mpi.time_ns, row->inclusive.sum).text,
                 waiting_within(report, row).text, bytes_or_dash((double)row->mpi.bytes_sent).text);
    }
    grid_print(&grid, report->out, NULL);
}

static void add_time(const Report *report, Grid *grid, const RegionRow *row) {
    GRID_ADD(grid, human_count((double)row->totals.entries).text,
             human_time(spread_mean(&row->inclusive)).text,
             region_share(report, row->inclusive.sum).text,
             human_time(spread_mean(&row->exclusive)).text,
             region_share(report, row->exclusive.sum).text,
             human_percent((double)row->mpi.time_ns, row->inclusive.sum).text,
             waiting_within(report, row).text);
}

static void add_entries(const Report *report, Grid *grid, const RegionRow *row) {
    const RegionTotals *totals = &row->totals;
    GRID_ADD(grid, human_time(ratio((double)totals->time_ns, (double)totals->entries)).text,
             if_recorded(report, ABSENT_SPREAD, human_time(region_deviation_ns(row))).text,
             if_recorded(report, ABSENT_SPREAD, human_time((double)totals->shortest_ns)).text,
             if_recorded(report, ABSENT_SPREAD, human_time((double)totals->longest_ns)).text,
             totals->misnested ? human_count((double)totals->misnested).text : "-");
}

static void add_balance(const Report *report, Grid *grid, const RegionRow *row) {
    const Spread *time = &row->inclusive;
    (void)report;
    GRID_ADD(grid, brief("%u", time->ranks).text, human_time((double)time->least).text,
             brief("%d", time->least_rank).text, human_time(spread_mean(time)).text,
             human_time((double)time->most).text, brief("%d", time->most_rank).text,
             factor((double)time->most, (double)time->least).text, unbalance(time).text);
}

static void add_traffic(const Report *report, Grid *grid, const RegionRow *row) {
    const Summary *summary = report->summary;
    double messages = (double)row->mpi.messages_sent, bytes = (double)row->mpi.bytes_sent;
    GRID_ADD(grid, human_count(messages).text,
             human_percent(messages, (double)summary->total.messages_sent).text,
             bytes_or_dash(ratio(bytes, messages)).text, bytes_or_dash(bytes).text,
             human_percent(bytes, (double)summary->total.bytes_sent).text,
             human_rate(bytes, (double)row->mpi.time_ns).text,
             human_count((double)row->reductions).text,
             human_percent((double)row->reductions, (double)summary->reductions).text);
}

static void add_resources(const Report *report, Grid *grid, const RegionRow *row) {
    const RegionTotals *totals = &row->totals;
    double flops = (double)totals->flops;
    (void)report;
    GRID_ADD(grid,
             totals->cpu_ns ? human_time(ratio((double)totals->cpu_ns, row->inclusive.ranks)).text
                            : "-",
             bytes_or_dash((double)totals->peak_growth_bytes).text,
             flops ? human_count(flops).text : "-",
             flops ? human_count(1e9 * ratio(flops, (double)row->inclusive.most)).text : "-");
}

static bool has_traffic(const RegionRow *row) { return row->mpi.messages_sent || row->reductions; }

static bool has_resources(const RegionRow *row) {
    return row->totals.cpu_ns || row->totals.peak_growth_bytes || row->totals.flops;
}

void print_regions(const Report *report, const RegionRows *rows) {
    static const struct {
        const char *title, *headings;
        void (*add)(const Report *report, Grid *grid, const RegionRow *row);
        bool (*wanted)(const RegionRow *row);
    } tables[] = {
        {"Regions: time per rank",
         "<Region|Entries|Inclusive|Of run|Exclusive|Of run|MPI in it|Waiting in it", add_time,
         NULL},
        {"Regions: one entry", "<Region|Mean|Std dev|Shortest|Longest|Misnested", add_entries,
         NULL},
        {"Regions: time over ranks", "<Region|Ranks|Min|on|Mean|Max|on|Max/min|UNBAL", add_balance,
         NULL},
        {"Regions: messages sent",
         "<Region|Messages|Of all|Length|Bytes|Of all|Bandwidth|Reduct|Of all", add_traffic,
         has_traffic},
        {"Regions: processor and memory", "<Region|CPU/rank|Peak growth|Flop|Flop/s", add_resources,
         has_resources},
    };
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++) {
        Grid grid = grid_new(tables[i].headings);
        VEC_EACH (row, *rows) {
            if (tables[i].wanted && !tables[i].wanted(row))
                continue;
            add_name(report, &grid, row);
            tables[i].add(report, &grid, row);
        }
        grid_print(&grid, report->out, tables[i].title);
    }
}
