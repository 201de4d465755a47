#include "report/analysis/summary.h"

#include "report/analysis/findings.h"
#include "report/analysis/roles.h"
#include "report/model/scan.h"
#include "report/model/waiting.h"

#include <stdlib.h>
#include <string.h>

enum { TINY_BIN = 10, TINY_CALL_NS = 100000, STAYS_PER_RUN = 100 };

/* What a rank's Cell for a spot cannot tell. */
typedef struct {
    Id compute_from;
    uint64_t useful_ns, largest_compute_ns;
    double jitter_ns;
} Approach;

struct SummaryWork {
    Tally spots, functions;    /* of this rank */
    VEC(Approach) approaches;  /* beside spots.sums */
    uint64_t *longest_awaited; /* by spot: the time of the cell that set posted_at */
    Id *nodes;                 /* by rank */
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
    work->longest_awaited = allocate(summary->spots.count, sizeof *work->longest_awaited);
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

    struct SummaryWork *work = summary->work;
    size_t place = tally_add(&work->spots, id, cell);
    if (place == work->approaches.count)
        *VEC_ADD(work->approaches) = (Approach){.compute_from = NO_ID};
    Approach *approach = &work->approaches.items[place];
    approach->useful_ns += cell_useful_ns(cell);
    if (cell->key.size != SIZE_EMPTY_POLL)
        approach->jitter_ns += cell_jitter_ns(cell);
    if (cell->compute_ns > approach->largest_compute_ns) {
        approach->largest_compute_ns = cell->compute_ns;
        approach->compute_from = spot_of(summary, cell->compute_from);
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

static void add_rank_to_spot(Summary *summary, int32_t rank, const RankSum *own,
                             const Approach *approach) {
    Spot *spot = &summary->spots.items[own->row];
    sum_add_rank(&spot->row.sum, rank, &own->sum);
    tally_add(&summary->work->functions, spot->row.function, &own->sum);
    spread_add(&spot->compute, rank, approach->useful_ns);
    if (spot->compute.most_rank == rank)
        spot->compute_from = approach->compute_from;
    double spent = (double)approach->useful_ns + (double)own->sum.time_ns;
    if (spent * STAYS_PER_RUN > (double)summary->ranks.items[rank].run_ns &&
        spot_function(summary, own->row)->kind != KIND_INIT)
        *VEC_ADD(summary->stays) = (Stay){own->row,
                                          approach->compute_from,
                                          (float)approach->useful_ns,
                                          (float)approach->jitter_ns,
                                          (float)own->sum.time_ns,
                                          (float)own->sum.wait_ns};
}

static void add_rank_to_rows(Summary *summary, int32_t rank) {
    struct SummaryWork *work = summary->work;
    RankTotals *totals = &summary->ranks.items[rank];
    totals->first_stay = summary->stays.count;
    for (size_t i = 0; i < work->approaches.count; i++)
        add_rank_to_spot(summary, rank, &work->spots.sums.items[i], &work->approaches.items[i]);
    totals->stay_count = summary->stays.count - totals->first_stay;
    VEC_EACH (own, work->functions.sums)
        sum_add_rank(&summary->functions.items[own->row].sum, rank, &own->sum);
    tally_clear(&work->spots);
    tally_clear(&work->functions);
    work->approaches.count = 0;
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
    totals->run_ns = rank_run_ns(rank);
    totals->mpi_ns = detail->in_mpi_ns;
    Cell room;
    VEC_EACH (cell, detail->cells)
        add_cell(summary, detail->rank, cell_weighed(cell, &room));
    add_rank_to_rows(summary, detail->rank);
    /* A terse log of another tool has each rank's MPI time, but no cells. */
    if (!detail->cells.count)
        totals->transfer_ns = totals->mpi_ns;
    totals->compute_ns = less_by(totals->run_ns, totals->wait_ns + totals->transfer_ns);
    totals->memory = timeline_add_rank(&summary->timeline, rank, detail);

    summary->reductions += totals->reductions;
    spread_add(&summary->run, detail->rank, totals->run_ns);
    spread_add(&summary->compute, detail->rank, totals->compute_ns);
    VEC_EACH (call, detail->long_calls)
        add_long_call(summary, detail->rank, call);
    region_table_add_rank(&summary->regions, detail);
}

void summary_finish(Summary *summary) {
    VEC_EACH (row, summary->functions)
        if (summary->profile->leaves.items[row->function].kind != KIND_INIT)
            cell_add(&summary->total, &row->sum.total);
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
    tally_free(&work->spots);
    tally_free(&work->functions);
    void *arrays[] = {work->approaches.items,    work->longest_awaited,    work->nodes,
                      summary->ranks.items,      summary->functions.items, summary->spots.items,
                      summary->path_spots,       summary->stays.items,     summary->comms.items,
                      summary->long_calls.items, summary->roles.items,     summary->findings.items};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free(arrays[i]);
    free(work);
    free(summary);
}
