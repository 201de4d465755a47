/* The tables of who and when: groups of ranks, nodes, ranks, the timeline and the longest calls. */
#include "report/model/labels.h"
#include "report/views/banner/sections.h"

#include <stdlib.h>

enum { LIST_WIDTH = 28 };

void print_roles(const Report *report) {
    enum { BRIEF_ROLES = 4 };
    const Summary *summary = report->summary;
    if (summary->roles.count < 2)
        return;
    Grid grid = grid_new("<Group of ranks|Size|<Program|>Mostly at|Compute|Waiting|Balance|UNBAL");
    for (size_t i = 0; i < summary->roles.count && (report->full || i < BRIEF_ROLES); i++) {
        const Role *role = &summary->roles.items[i];
        char *list = rank_list(role->ranks.items, role->ranks.count, LIST_WIDTH);
        char *name = format_text("%zu: %s", i + 1, list);
        GRID_ADD(
            &grid, name, brief("%zu", role->ranks.count).text,
            report->profile->ranks.items[role->ranks.items[0]].program,
            place_name(report, role->main_call_site),
            human_percent(role->compute.sum, role->run.sum).text,
            if_recorded(report, ABSENT_WAITING, human_percent(role->wait.sum, role->run.sum)).text,
            summary->ages_differ ? ABSENT : human_percent(role->efficiency.load_balance, 1).text,
            summary->ages_differ
                ? ABSENT
                : human_percent(spread_excess(&role->compute), (double)role->run.most).text);
        free(name);
        free(list);
    }
    grid_print(&grid, report->out, report->full ? "Groups of ranks with different roles" : NULL);
}

/* Totals for one rank, or for the ranks of a node. */
typedef struct {
    VEC(int32_t) ranks;
    double run_ns, compute_ns, wait_ns, transfer_ns, bytes_sent, memory_bytes;
} Load;

static void add_load(const Report *report, Load *load, size_t rank) {
    const RankTotals *totals = &report->summary->ranks.items[rank];
    load->run_ns += (double)totals->run_ns;
    load->compute_ns += (double)totals->compute_ns;
    load->wait_ns += (double)totals->wait_ns;
    load->transfer_ns += (double)totals->transfer_ns;
    load->bytes_sent += (double)totals->bytes_sent;
    load->memory_bytes += (double)report->profile->ranks.items[rank].peak_resident_bytes;
}

#define LOAD_HEADINGS "Compute|Waiting|Transfer|Sent|Peak memory"

static void add_load_cells(const Report *report, Grid *grid, const Load *load) {
    GRID_ADD(
        grid, human_percent(load->compute_ns, load->run_ns).text,
        if_recorded(report, ABSENT_WAITING, human_percent(load->wait_ns, load->run_ns)).text,
        if_recorded(report, ABSENT_WAITING, human_percent(load->transfer_ns, load->run_ns)).text,
        bytes_or_dash(load->bytes_sent).text, human_bytes(load->memory_bytes).text);
}

void print_nodes(const Report *report) {
    const Profile *profile = report->profile;
    Load *loads = allocate(profile->nodes.count, sizeof *loads);
    for (size_t i = 0; i < profile->ranks.count; i++) {
        const Rank *rank = &profile->ranks.items[i];
        if (rank->state == RANK_MISSING || rank->node == NO_ID)
            continue;
        add_load(report, &loads[rank->node], i);
        *VEC_ADD(loads[rank->node].ranks) = (int32_t)i;
    }
    Grid grid = grid_new(">Node|<Ranks|" LOAD_HEADINGS);
    for (size_t node = 0; node < profile->nodes.count; node++) {
        char *list = rank_list(loads[node].ranks.items, loads[node].ranks.count, LIST_WIDTH);
        GRID_ADD(&grid, profile->nodes.items[node], list);
        add_load_cells(report, &grid, &loads[node]);
        free(list);
        free(loads[node].ranks.items);
    }
    grid_print(&grid, report->out, "Nodes");
    free(loads);
}

void print_ranks(const Report *report) {
    const Profile *profile = report->profile;
    Grid grid = grid_new("Rank|>Node|<Cores|Wall|CPU|" LOAD_HEADINGS);
    for (size_t i = 0; i < profile->ranks.count; i++) {
        const Rank *rank = &profile->ranks.items[i];
        if (rank->state == RANK_MISSING)
            continue;
        Load load = {0};
        add_load(report, &load, i);
        GRID_ADD(&grid, brief("%zu", i).text,
                 rank->node == NO_ID ? "-" : profile->nodes.items[rank->node],
                 *rank->cpus ? rank->cpus : ABSENT, human_time((double)rank->wall_ns).text,
                 human_time((double)rank->user_ns + (double)rank->system_ns).text);
        add_load_cells(report, &grid, &load);
    }
    grid_print(&grid, report->out, "Ranks");
}

/* Why the slice's figures do not cover all ranks. */
static Brief slice_remark(const Report *report, const Slice *slice) {
    uint32_t paused = slice->paused_ranks;
    uint32_t ended = report->summary->run.ranks - slice->mpi_ns.ranks - paused;
    if (paused && ended)
        return brief("%u paused, %u ended", paused, ended);
    return paused || ended ? brief("%u %s", paused + ended, paused ? "paused" : "ended")
                           : brief("%s", "");
}

#define SLICE_HEADINGS "Until|In MPI|Least|on|Most|on|Calls|Sent|Peak memory|Most|on|<"

static void add_slice(Grid *grid, const Slice *slice, double slice_ns) {
    const Spread *mpi = &slice->mpi_ns, *memory = &slice->peak_bytes;
    if (mpi->ranks)
        GRID_ADD(grid, human_percent(spread_mean(mpi), slice_ns).text,
                 human_percent((double)mpi->least, slice_ns).text,
                 brief("%d", mpi->least_rank).text, human_percent((double)mpi->most, slice_ns).text,
                 brief("%d", mpi->most_rank).text, human_count(slice->calls).text,
                 bytes_or_dash(slice->bytes_sent).text);
    else
        GRID_ADD(grid, ABSENT, ABSENT, "", ABSENT, "", ABSENT, ABSENT);
    if (memory->ranks)
        GRID_ADD(grid, human_bytes(spread_mean(memory)).text,
                 human_bytes((double)memory->most).text, brief("%d", memory->most_rank).text);
    else
        GRID_ADD(grid, ABSENT, ABSENT, "");
}

void print_timeline(const Report *report) {
    const Timeline *timeline = &report->summary->timeline;
    double slice_ns = (double)timeline->span_ns / TIMELINE_SLICES;
    if (!timeline->slices[0].peak_bytes.ranks)
        return;
    bool has_gaps = false;
    for (int i = 0; i < TIMELINE_SLICES; i++)
        has_gaps |= *slice_remark(report, &timeline->slices[i]).text != '\0';
    Grid grid = grid_new(has_gaps ? SLICE_HEADINGS "Not measured" : SLICE_HEADINGS);
    for (int i = 0; i < TIMELINE_SLICES; i++) {
        GRID_ADD(&grid, human_time(slice_ns * (i + 1)).text);
        add_slice(&grid, &timeline->slices[i], slice_ns);
        GRID_ADD(&grid, slice_remark(report, &timeline->slices[i]).text);
    }
    char *title = format_text("Timeline from the end of MPI_Init, interpolated between readings up "
                              "to %s apart",
                              human_time((double)timeline->coarsest_ns).text);
    grid_print(&grid, report->out, title);
    free(title);
}

void print_long_calls(const Report *report) {
    const Summary *summary = report->summary;
    Grid grid = grid_new("Time|Usually|Began (UTC)|Rank|<Function|>Call site|Partner");
    VEC_EACH (entry, summary->long_calls) {
        const LongCall *call = &entry->call;
        Id call_site = summary->path_call_sites[call->path];
        const Cell *total = &summary->call_sites.items[call_site].row.sum.total;
        GRID_ADD(&grid, human_time((double)call->time_ns).text,
                 human_time(ratio((double)total->time_ns, (double)total->calls)).text,
                 utc_time(call->started_at, false).text, brief("%d", entry->rank).text,
                 function_at(summary, call_site)->name, site_name(report, call_site),
                 call->partner == PARTNER_NONE ? "-" : partner_label(call->partner).text);
    }
    grid_print(&grid, report->out, "Longest calls");
}
