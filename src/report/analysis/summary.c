#include "report/analysis/summary.h"

#include "report/analysis/findings.h"
#include "report/analysis/roles.h"
#include "report/model/waiting.h"

#include <stdlib.h>
#include <string.h>

enum { TINY_BIN = 10, TINY_CALL_NS = 100000, STAYS_PER_RUN = 100 };

/* One rank's sums at a spot. */
typedef struct {
    bool touched;
    Id compute_from;
    uint64_t time_ns, wait_ns, useful_ns, largest_compute_ns;
    double jitter_ns;
} Visit;

struct SummaryWork {
    Visit *visits;             /* by spot */
    uint64_t *longest_awaited; /* by spot: the time of the cell that set posted_at */
    uint64_t *function_ns;     /* by function, on this rank, plus one */
    Id *nodes;                 /* by rank */
    VEC(Id) spots, functions;  /* that this rank has touched */
};

static void find_spots(Summary *summary) {
    const Profile *profile = summary->profile;
    summary->path_spots = allocate(profile->paths.count, sizeof(Id));
    Index known = {0};
    for (Id id = 0; id < profile->paths.count; id++) {
        const Path *path = &profile->paths.items[id];
        Id key[] = {path->leaf, path->site};
        summary->path_spots[id] = index_add(&known, key, sizeof key);
        if (summary->path_spots[id] == summary->spots.count)
            *VEC_ADD(summary->spots) = (Spot){.row = {.function = key[0], .site = key[1]},
                                              .compute_from = NO_ID,
                                              .posted_at = NO_ID};
    }
    index_free(&known);
}

Summary *summary_new(Profile *profile) {
    Summary *summary = allocate(1, sizeof *summary);
    summary->profile = profile;
    summary->timeline = timeline_new(profile);
    summary->regions = region_table_new(profile);
    find_spots(summary);
    VEC_GROW(summary->ranks, profile->ranks.count);
    VEC_GROW(summary->comms, profile->comms.count);
    VEC_GROW(summary->stays, 1); /* so that its items are never NULL */
    for (Id id = 0; id < profile->leaves.count; id++)
        *VEC_ADD(summary->functions) = (CallRow){.function = id, .site = NO_ID};

    struct SummaryWork *work = summary->work = allocate(1, sizeof *work);
    work->visits = allocate(summary->spots.count, sizeof *work->visits);
    work->longest_awaited = allocate(summary->spots.count, sizeof *work->longest_awaited);
    work->function_ns = allocate(profile->leaves.count, sizeof *work->function_ns);
    work->nodes = allocate(profile->ranks.count, sizeof *work->nodes);
    for (size_t i = 0; i < profile->ranks.count; i++) {
        const Rank *rank = &profile->ranks.items[i];
        work->nodes[i] = rank->state == RANK_MISSING ? NO_ID : rank->node;
    }
    return summary;
}

static Id spot_of(const Summary *summary, Id path) {
    return path == NO_ID ? NO_ID : summary->path_spots[path];
}

static void add_traffic(Summary *summary, int32_t rank, const Cell *cell) {
    const Id *nodes = summary->work->nodes;
    size_t partner = (size_t)cell->key.partner;
    Traffic *traffic = &summary->unplaced;
    if (partner < summary->ranks.count && nodes[partner] != NO_ID)
        traffic = nodes[partner] == nodes[rank] ? &summary->within_nodes : &summary->between_nodes;
    traffic->messages += cell->messages_sent;
    traffic->bytes += cell->bytes_sent;
}

/* Calls whose cost is their number, not their bytes. */
static bool is_tiny(FunctionKind kind, const Cell *cell) {
    if (kind == KIND_IO || cell->time_ns > TINY_CALL_NS * cell->calls)
        return false;
    return cell->key.size <= TINY_BIN || kind == KIND_BARRIER || kind == KIND_RMA_SYNC;
}

static void add_awaited(Summary *summary, Id id, const Cell *cell) {
    Spot *origin = &summary->spots.items[spot_of(summary, cell->key.origin)];
    origin->awaited_calls += cell->calls;
    origin->awaited_ns += cell->time_ns;
    origin->awaited_wait_ns += cell->wait_ns;
    if (cell->time_ns >= summary->work->longest_awaited[id]) {
        summary->work->longest_awaited[id] = cell->time_ns;
        summary->spots.items[id].posted_at = spot_of(summary, cell->key.origin);
    }
}

static void add_to_spot(Summary *summary, FunctionKind kind, const Cell *cell) {
    Id id = spot_of(summary, cell->key.path);
    Spot *spot = &summary->spots.items[id];
    cell_add(&spot->row.total, cell);
    if (cell->key.origin != NO_ID)
        add_awaited(summary, id, cell);
    if (cell->key.size == SIZE_EMPTY_POLL) {
        spot->failed_polls += cell->calls;
        spot->failed_poll_ns += cell->time_ns;
        spot->failed_poll_wait_ns += cell->wait_ns;
    } else if (is_tiny(kind, cell)) {
        spot->tiny_calls += cell->calls;
        spot->tiny_ns += cell_transfer_ns(cell);
    }

    Visit *visit = &summary->work->visits[id];
    if (!visit->touched) {
        *visit = (Visit){.touched = true, .compute_from = NO_ID};
        *VEC_ADD(summary->work->spots) = id;
    }
    visit->time_ns += cell->time_ns;
    visit->wait_ns += cell->wait_ns;
    visit->useful_ns += cell_useful_ns(cell);
    if (cell->key.size != SIZE_EMPTY_POLL)
        visit->jitter_ns += cell_jitter_ns(cell);
    if (cell->compute_ns > visit->largest_compute_ns) {
        visit->largest_compute_ns = cell->compute_ns;
        visit->compute_from = spot_of(summary, cell->compute_from);
    }
}

static void add_cell(Summary *summary, int32_t rank, const Cell *cell) {
    const Profile *profile = summary->profile;
    FunctionKind kind = path_leaf(profile, cell->key.path)->kind;
    add_to_spot(summary, kind, cell);
    if (cell->key.comm != NO_ID)
        cell_add(&summary->comms.items[cell->key.comm], cell);
    if (profile->paths.items[cell->key.path].flags & PATH_OVERFLOW)
        summary->overflow_calls += cell->calls;
    RankTotals *totals = &summary->ranks.items[rank];
    if (kind != KIND_INIT) {
        totals->wait_ns += cell->wait_ns;
        totals->transfer_ns += cell_transfer_ns(cell);
    }
    totals->reductions += kind == KIND_REDUCTION ? cell->calls : 0;
    if (kind == KIND_IO) {
        totals->io_ns += cell->time_ns;
        return; /* what it moves are not messages */
    }
    cell_add(&summary->sizes[cell->key.size], cell);
    totals->messages_sent += cell->messages_sent;
    totals->bytes_sent += cell->bytes_sent;
    add_traffic(summary, rank, cell);
}

static void end_visit(Summary *summary, int32_t rank, Id id, double threads) {
    struct SummaryWork *work = summary->work;
    Visit *visit = &work->visits[id];
    Spot *spot = &summary->spots.items[id];
    visit->touched = false;
    spread_add(&spot->row.time, rank, visit->time_ns);
    spread_add(&spot->compute, rank, visit->useful_ns);
    if (spot->compute.most_rank == rank)
        spot->compute_from = visit->compute_from;

    uint64_t *function_ns = &work->function_ns[spot->row.function];
    if (!*function_ns)
        *VEC_ADD(work->functions) = spot->row.function;
    *function_ns += visit->time_ns + !*function_ns;

    double spent = ((double)visit->useful_ns + (double)visit->time_ns) / threads;
    if (spent * STAYS_PER_RUN > (double)summary->ranks.items[rank].run_ns &&
        spot_function(summary, id)->kind != KIND_INIT)
        *VEC_ADD(summary->stays) = (Stay){id,
                                          visit->compute_from,
                                          (float)((double)visit->useful_ns / threads),
                                          (float)(visit->jitter_ns / threads),
                                          (float)((double)visit->time_ns / threads),
                                          (float)((double)visit->wait_ns / threads)};
}

static void end_visits(Summary *summary, int32_t rank, double threads) {
    struct SummaryWork *work = summary->work;
    RankTotals *totals = &summary->ranks.items[rank];
    totals->first_stay = summary->stays.count;
    VEC_EACH (spot, work->spots)
        end_visit(summary, rank, *spot, threads);
    totals->stay_count = summary->stays.count - totals->first_stay;
    VEC_EACH (function, work->functions) {
        spread_add(&summary->functions.items[*function].time, rank,
                   less_by(work->function_ns[*function], 1));
        work->function_ns[*function] = 0;
    }
    work->spots.count = work->functions.count = 0;
}

static void add_long_call(Summary *summary, int32_t rank, const LongCall *call) {
    size_t place = summary->long_calls.count;
    while (place && summary->long_calls.items[place - 1].call.time_ns < call->time_ns)
        place--;
    if (place == MOST_LONG_CALLS || path_leaf(summary->profile, call->path)->kind == KIND_INIT)
        return;
    if (summary->long_calls.count < MOST_LONG_CALLS)
        VEC_GROW(summary->long_calls, summary->long_calls.count + 1);
    RankLongCall *slot = &summary->long_calls.items[place];
    memmove(slot + 1, slot, (summary->long_calls.count - 1 - place) * sizeof *slot);
    *slot = (RankLongCall){*call, rank};
}

void summary_add_rank(void *context, RankDetail *detail) {
    Summary *summary = context;
    const Rank *rank = &summary->profile->ranks.items[detail->rank];
    RankTotals *totals = &summary->ranks.items[detail->rank];
    uint32_t threads = rank->threads ? rank->threads : 1;
    totals->run_ns = rank_run_ns(rank);
    VEC_EACH (cell, detail->cells)
        add_cell(summary, detail->rank, cell);
    end_visits(summary, detail->rank, threads);
    totals->wait_ns /= threads;
    totals->io_ns /= threads;
    totals->transfer_ns /= threads;
    /* A terse log of another tool has each rank's MPI time, but no cells. */
    if (!detail->cells.count)
        totals->transfer_ns = rank->mpi_ns / threads;
    totals->compute_ns = less_by(totals->run_ns, totals->wait_ns + totals->transfer_ns);
    totals->memory = timeline_add_rank(&summary->timeline, rank, detail);

    summary->thread_ns += (double)totals->run_ns * threads;
    summary->reductions += totals->reductions;
    spread_add(&summary->run, detail->rank, totals->run_ns);
    spread_add(&summary->compute, detail->rank, totals->compute_ns);
    VEC_EACH (call, detail->long_calls)
        add_long_call(summary, detail->rank, call);
    region_table_add_rank(&summary->regions, detail);
}

void summary_finish(Summary *summary) {
    for (Id id = 0; id < summary->spots.count; id++) {
        const CallRow *row = &summary->spots.items[id].row;
        cell_add(&summary->functions.items[row->function].total, &row->total);
        if (spot_function(summary, id)->kind != KIND_INIT)
            cell_add(&summary->total, &row->total);
    }
    region_table_finish(&summary->regions);
    summary_find_roles(summary);
    summary_find_causes(summary);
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

Stay rank_stay(const Summary *summary, int32_t rank, Id spot) {
    RANK_STAYS (stay, summary, rank)
        if (stay->spot == spot)
            return *stay;
    return (Stay){.spot = spot, .compute_from = NO_ID};
}

void summary_free(Summary *summary) {
    if (!summary)
        return;
    struct SummaryWork *work = summary->work;
    VEC_EACH (role, summary->roles)
        free(role->ranks.items);
    region_table_free(&summary->regions);
    void *arrays[] = {work->visits,
                      work->longest_awaited,
                      work->function_ns,
                      work->nodes,
                      work->spots.items,
                      work->functions.items,
                      summary->ranks.items,
                      summary->functions.items,
                      summary->spots.items,
                      summary->path_spots,
                      summary->stays.items,
                      summary->comms.items,
                      summary->long_calls.items,
                      summary->roles.items,
                      summary->findings.items};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free(arrays[i]);
    free(work);
    free(summary);
}
