/* The tables of MPI calls. */
#include "report/model/labels.h"
#include "report/model/waiting.h"
#include "report/views/banner/sections.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BRIEF_FUNCTIONS = 6, BRIEF_SITES = 5, BAR_WIDTH = 24 };
/* A share of the run, or of all messages and of all bytes. */
static const double SLIGHT = 0.005;

static const char *title(const Report *report, const char *text) {
    return report->full ? text : NULL;
}

/* MPI_Init comes before the run: it has no share of it, and only the full report lists it. */
static bool is_init(const Summary *summary, const CallRow *row) {
    return summary->profile->leaves.items[row->function].kind == KIND_INIT;
}

static bool is_left_out(const Report *report, const CallRow *row, bool is_first) {
    bool is_slight = (double)row->sum.total.time_ns < SLIGHT * report->summary->run.sum;
    return (!report->full && is_init(report->summary, row)) ||
           (is_tight(report) && is_slight && !is_first);
}

static double row_weight(const Summary *summary, const CallRow *row) {
    if (!row->sum.time.ranks)
        return 0;
    return is_init(summary, row) ? 0.5 : 1 + (double)row->sum.total.time_ns;
}

static double function_weight(const Summary *summary, Id id) {
    return row_weight(summary, &summary->functions.items[id]);
}

static double call_site_weight(const Summary *summary, Id id) {
    return row_weight(summary, &summary->call_sites.items[id].row);
}

static void add_times(const Report *report, Grid *grid, const CallRow *row) {
    bool before = is_init(report->summary, row);
    bool timed = profile_times(report->profile, &report->profile->leaves.items[row->function]);
    GRID_ADD(grid,
             report->full ? grouped_digits(row->sum.total.calls).text
                          : human_count((double)row->sum.total.calls).text,
             timed ? mean_time(report, row->sum.total.time_ns).text : ABSENT,
             before  ? "-"
             : timed ? run_share(report, row->sum.total.time_ns).text
                     : ABSENT,
             before ? "-" : waiting_share(report, row->sum.total.wait_ns).text);
}

static Brief bandwidth(const Leaf *function, const Cell *total) {
    if (only_starts_transfers(function))
        return brief("-");
    return human_rate((double)traffic_of(total).bytes, (double)total->time_ns);
}

void print_functions(const Report *report) {
    const Summary *summary = report->summary;
    Ranking ranking = rank_rows(report, summary->functions.count, BRIEF_FUNCTIONS, function_weight);
    Grid grid = grid_new("<Function|Calls|Time/rank|Of run|Waiting|Bytes|Avg length|Bandwidth");
    VEC_EACH (id, ranking) {
        const CallRow *row = &summary->functions.items[*id];
        const Leaf *function = &report->profile->leaves.items[*id];
        if (is_left_out(report, row, id == ranking.items))
            continue;
        Traffic traffic = traffic_of(&row->sum.total);
        GRID_ADD(&grid, function->name);
        add_times(report, &grid, row);
        GRID_ADD(&grid, bytes_or_dash((double)traffic.bytes).text,
                 bytes_or_dash(ratio((double)traffic.bytes, (double)traffic.messages)).text,
                 bandwidth(function, &row->sum.total).text);
    }
    grid_print(&grid, report->out, title(report, "Functions"));
    free(ranking.items);
}

static void add_call_site(const Report *report, Grid *grid, Id call_site) {
    GRID_ADD(grid, site_name(report, call_site), function_at(report->summary, call_site)->name);
}

void print_sites(const Report *report) {
    const Summary *summary = report->summary;
    if (report->profile->absent & ABSENT_PATHS)
        return;
    Ranking ranking = rank_rows(report, summary->call_sites.count, BRIEF_SITES, call_site_weight);
    Grid grid = grid_new(report->full ? ">Call site|<Function|Calls|Time/rank|Of run|Waiting|Bytes"
                                      : ">Call site|<Function|Calls|Time/rank|Of run|Waiting");
    VEC_EACH (id, ranking) {
        const CallRow *row = &summary->call_sites.items[*id].row;
        if (is_left_out(report, row, id == ranking.items))
            continue;
        add_call_site(report, &grid, *id);
        add_times(report, &grid, row);
        if (report->full)
            GRID_ADD(&grid, bytes_or_dash((double)traffic_of(&row->sum.total).bytes).text);
    }
    grid_print(&grid, report->out, title(report, "Call sites"));
    free(ranking.items);
}

static Brief bar(double part, double whole) {
    Brief marks = {0};
    memset(marks.text, '#', (size_t)ceil(BAR_WIDTH * fmin(1, ratio(part, whole))));
    return marks;
}

void print_sizes(const Report *report) {
    /* The brief report joins the bins five at a time: 0-31 B, 32 B to 1 KiB, and so on. */
    static const uint32_t ends[] = {6, 11, 16, 21, 26, SIZE_NONE};
    static const char *const names[] = {"under 32 B",      "32 B to 1 KiB", "1 to 32 KiB",
                                        "32 KiB to 1 MiB", "1 to 32 MiB",   "32 MiB and over"};
    const Cell *sizes = report->summary->sizes;
    Cell all = {0}, row = {0};
    for (uint32_t bin = 0; bin < SIZE_NONE; bin++)
        cell_add(&all, &sizes[bin]);
    if (is_tight(report) && (double)cell_transfer_ns(&all) < 2 * SLIGHT * report->summary->run.sum)
        return;
    Grid grid = grid_new(report->profile->absent & ABSENT_SIZES
                             ? "<Message size (some ranks only)|Sent|Of all|<|Bytes|Of all"
                             : "<Message size|Sent|Of all|<|Bytes|Of all");
    for (uint32_t bin = 0, band = 0; bin < SIZE_NONE; bin++) {
        cell_add(&row, &sizes[bin]);
        if (!report->full && bin + 1 < ends[band])
            continue;
        double sent = (double)row.messages_sent;
        bool is_slight = sent < SLIGHT * (double)all.messages_sent &&
                         (double)row.bytes_sent < SLIGHT * (double)all.bytes_sent;
        if (sent && !(is_tight(report) && is_slight))
            GRID_ADD(&grid, report->full ? size_label(bin).text : names[band],
                     human_count(sent).text, human_percent(sent, (double)all.messages_sent).text,
                     bar(sent, (double)all.messages_sent).text,
                     human_bytes((double)row.bytes_sent).text,
                     human_percent((double)row.bytes_sent, (double)all.bytes_sent).text);
        row = (Cell){0};
        band++;
    }
    grid_print(&grid, report->out, title(report, "Message sizes"));
}

static double awaited_weight(const Summary *summary, Id id) {
    return (double)summary->call_sites.items[id].awaited_ns;
}

void print_posting_sites(const Report *report) {
    const Summary *summary = report->summary;
    Ranking ranking = rank_rows(report, summary->call_sites.count, 0, awaited_weight);
    Grid grid = grid_new(">Posted at|<Function|Waits|Time/rank|Of run|Waiting");
    VEC_EACH (id, ranking) {
        const CallSite *call_site = &summary->call_sites.items[*id];
        add_call_site(report, &grid, *id);
        GRID_ADD(&grid, grouped_digits(call_site->awaited_calls).text,
                 mean_time(report, call_site->awaited_ns).text,
                 run_share(report, call_site->awaited_ns).text,
                 waiting_share(report, call_site->awaited_wait_ns).text);
    }
    grid_print(&grid, report->out, "Time in waits and tests, by the site that posted the request");
    free(ranking.items);
}

static double stretch_weight(const Summary *summary, Id id) {
    return summary->call_sites.items[id].compute.sum;
}

void print_stretches(const Report *report) {
    const Summary *summary = report->summary;
    Ranking ranking = rank_rows(report, summary->call_sites.count, 0, stretch_weight);
    Grid grid = grid_new(">Mostly from|>To|Of run|Mean|Min|on|Max|on|UNBAL");
    VEC_EACH (id, ranking) {
        const CallSite *call_site = &summary->call_sites.items[*id];
        const Spread *compute = &call_site->compute;
        GRID_ADD(&grid, place_name(report, call_site->compute_from), place_name(report, *id),
                 run_share(report, whole_number(compute->sum)).text,
                 human_time(spread_mean(compute)).text, human_time((double)compute->least).text,
                 brief("%d", compute->least_rank).text, human_time((double)compute->most).text,
                 brief("%d", compute->most_rank).text,
                 call_site->shares_stretch
                     ? "shared"
                     : human_percent(spread_excess(compute), (double)summary->run.most).text);
    }
    grid_print(&grid, report->out, "Compute between MPI calls, over the ranks that get there");
    free(ranking.items);
}

static double comm_weight(const Summary *summary, Id id) {
    const Cell *total = &summary->comms.items[id];
    bool made = summary->profile->comms.items[id].created_by != NO_ID;
    return total->calls || made ? 1 + (double)total->time_ns : 0;
}

void print_comms(const Report *report) {
    const Summary *summary = report->summary;
    Profile *profile = report->profile;
    if (profile->absent & ABSENT_COMMS)
        return;
    Ranking ranking = rank_rows(report, summary->comms.count, 0, comm_weight);
    Grid grid = grid_new("<Name and members|Size|>Made at|Times|Calls|Of run|Waiting|Sent");
    VEC_EACH (id, ranking) {
        const Comm *comm = &profile->comms.items[*id];
        const Cell *total = &summary->comms.items[*id];
        Id made = comm->created_by == NO_ID ? NO_ID : summary->path_call_sites[comm->created_by];
        GRID_ADD(&grid, comm_label(profile, *id),
                 brief("%u", profile->groups.items[comm->group].size).text,
                 place_name(report, made), human_count((double)comm->instances).text,
                 human_count((double)total->calls).text, run_share(report, total->time_ns).text,
                 waiting_share(report, total->wait_ns).text,
                 bytes_or_dash((double)total->bytes_sent).text);
    }
    grid_print(&grid, report->out, "Communicators");
    free(ranking.items);
}
