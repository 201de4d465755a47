#include "report/analysis/sums/calls.h"

#include "report/model/waiting.h"

#include <stdlib.h>
#include <string.h>

enum { TINY_BIN = 10, TINY_CALL_NS = 100000, STRETCHES_PER_RUN = 100 };

/* What a rank's Cell for a call site cannot tell. */
typedef struct {
    Id compute_from;
    uint64_t useful_ns, largest_compute_ns;
    double jitter_ns;
} Approach;

struct CallWork {
    Tally call_sites, functions; /* of this rank */
    VEC(Approach) approaches;    /* beside call_sites.sums */
    uint64_t *longest_awaited;   /* by call site: the time of the cell that set posted_at */
    Id *nodes;                   /* by rank */
};

static void find_call_sites(Summary *summary) {
    const Profile *profile = summary->profile;
    summary->path_call_sites = allocate(profile->paths.count, sizeof(Id));
    Index known = {0};
    for (Id id = 0; id < profile->paths.count; id++) {
        const Path *path = &profile->paths.items[id];
        Id key[] = {path->leaf, path->site};
        summary->path_call_sites[id] = index_add(&known, key, sizeof key);
        if (summary->path_call_sites[id] == summary->call_sites.count)
            *VEC_ADD(summary->call_sites) = (CallSite){.row = {.function = key[0], .site = key[1]},
                                                       .compute_from = NO_ID,
                                                       .posted_at = NO_ID,
                                                       .region = NO_ID};
    }
    index_free(&known);
}

void calls_start(Summary *summary) {
    const Profile *profile = summary->profile;
    find_call_sites(summary);
    VEC_GROW(summary->ranks, profile->ranks.count);
    VEC_GROW(summary->comms, profile->comms.count);
    VEC_GROW(summary->stretches, 1); /* so that its items are never NULL */
    for (Id id = 0; id < profile->leaves.count; id++)
        *VEC_ADD(summary->functions) = (CallRow){.function = id, .site = NO_ID};

    struct CallWork *work = summary->call_work = allocate(1, sizeof *work);
    work->longest_awaited = allocate(summary->call_sites.count, sizeof *work->longest_awaited);
    work->nodes = allocate(profile->ranks.count, sizeof *work->nodes);
    for (size_t i = 0; i < profile->ranks.count; i++) {
        const Rank *rank = &profile->ranks.items[i];
        work->nodes[i] = rank->state == RANK_MISSING ? NO_ID : rank->node;
    }
}

static Id call_site_of(const Summary *summary, Id path) {
    return path == NO_ID ? NO_ID : summary->path_call_sites[path];
}

static void add_traffic(Summary *summary, int32_t rank, const Cell *cell) {
    const Id *nodes = summary->call_work->nodes;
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
    CallSite *origin = &summary->call_sites.items[call_site_of(summary, cell->key.origin)];
    origin->awaited_calls += cell->calls;
    origin->awaited_ns += cell->time_ns;
    origin->awaited_wait_ns += cell->wait_ns;
    if (cell->time_ns >= summary->call_work->longest_awaited[id]) {
        summary->call_work->longest_awaited[id] = cell->time_ns;
        summary->call_sites.items[id].posted_at = call_site_of(summary, cell->key.origin);
    }
}

/* Boyer and Moore's vote finds a majority with no table of regions by call site. */
static void vote_for_region(CallSite *call_site, const Cell *cell) {
    double ns = (double)cell->time_ns;
    call_site->region_lead_ns += cell->key.region == call_site->region ? ns : -ns;
    if (call_site->region_lead_ns < 0) {
        call_site->region = cell->key.region;
        call_site->region_lead_ns = -call_site->region_lead_ns;
    }
}

static void add_to_call_site(Summary *summary, FunctionKind kind, const Cell *cell) {
    Id id = call_site_of(summary, cell->key.path);
    CallSite *call_site = &summary->call_sites.items[id];
    vote_for_region(call_site, cell);
    if (cell->key.origin != NO_ID)
        add_awaited(summary, id, cell);
    if (cell->key.size == SIZE_EMPTY_POLL) {
        call_site->failed_polls += cell->calls;
        call_site->failed_poll_ns += cell->time_ns;
        call_site->failed_poll_wait_ns += cell->wait_ns;
    } else if (is_tiny(kind, cell)) {
        call_site->tiny_calls += cell->calls;
        call_site->tiny_ns += cell_transfer_ns(cell);
    }

    struct CallWork *work = summary->call_work;
    size_t place = tally_add(&work->call_sites, id, cell);
    if (place == work->approaches.count)
        *VEC_ADD(work->approaches) = (Approach){.compute_from = NO_ID};
    Approach *approach = &work->approaches.items[place];
    approach->useful_ns += cell_useful_ns(cell);
    if (cell->key.size != SIZE_EMPTY_POLL)
        approach->jitter_ns += cell_jitter_ns(cell);
    if (cell->compute_ns > approach->largest_compute_ns) {
        approach->largest_compute_ns = cell->compute_ns;
        approach->compute_from = call_site_of(summary, cell->compute_from);
    }
}

static void add_cell(Summary *summary, int32_t rank, const Cell *cell) {
    const Profile *profile = summary->profile;
    FunctionKind kind = path_leaf(profile, cell->key.path)->kind;
    add_to_call_site(summary, kind, cell);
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

static void add_rank_to_call_site(Summary *summary, int32_t rank, const RankSum *own,
                                  const Approach *approach) {
    CallSite *call_site = &summary->call_sites.items[own->row];
    sum_add_rank(&call_site->row.sum, rank, &own->sum);
    tally_add(&summary->call_work->functions, call_site->row.function, &own->sum);
    spread_add(&call_site->calls, rank, own->sum.calls);
    spread_add(&call_site->compute, rank, approach->useful_ns);
    if (call_site->compute.most_rank == rank)
        call_site->compute_from = approach->compute_from;
    double spent = (double)approach->useful_ns + (double)own->sum.time_ns;
    if (spent * STRETCHES_PER_RUN > (double)summary->ranks.items[rank].run_ns &&
        function_at(summary, own->row)->kind != KIND_INIT)
        *VEC_ADD(summary->stretches) = (Stretch){own->row,
                                                 approach->compute_from,
                                                 (float)approach->useful_ns,
                                                 (float)approach->jitter_ns,
                                                 (float)own->sum.time_ns,
                                                 (float)own->sum.wait_ns};
}

static void add_rank_to_rows(Summary *summary, int32_t rank) {
    struct CallWork *work = summary->call_work;
    RankTotals *totals = &summary->ranks.items[rank];
    totals->first_stretch = summary->stretches.count;
    for (size_t i = 0; i < work->approaches.count; i++)
        add_rank_to_call_site(summary, rank, &work->call_sites.sums.items[i],
                              &work->approaches.items[i]);
    totals->stretch_count = summary->stretches.count - totals->first_stretch;
    VEC_EACH (own, work->functions.sums)
        sum_add_rank(&summary->functions.items[own->row].sum, rank, &own->sum);
    tally_clear(&work->call_sites);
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

static uint64_t time_away_ns(const RankDetail *detail) {
    Spread away = {0};
    VEC_EACH (position, detail->positions)
        spread_add(&away, detail->rank, position->state == THREAD_OUTSIDE ? position->for_ns : 0);
    return away.least;
}

void calls_add_rank(Summary *summary, const RankDetail *detail) {
    const Rank *rank = &summary->profile->ranks.items[detail->rank];
    RankTotals *totals = &summary->ranks.items[detail->rank];
    totals->run_ns = rank_run_ns(rank);
    totals->mpi_ns = detail->in_mpi_ns;
    totals->away_ns = time_away_ns(detail);
    Cell room;
    VEC_EACH (cell, detail->cells)
        add_cell(summary, detail->rank, cell_weighed(cell, &room));
    add_rank_to_rows(summary, detail->rank);
    /* A terse log of another tool has each rank's MPI time, but no cells. */
    if (!detail->cells.count)
        totals->transfer_ns = totals->mpi_ns;
    totals->compute_ns = less_by(totals->run_ns, totals->wait_ns + totals->transfer_ns);

    summary->reductions += totals->reductions;
    spread_add(&summary->run, detail->rank, totals->run_ns);
    spread_add(&summary->compute, detail->rank, totals->compute_ns);
    VEC_EACH (call, detail->long_calls)
        add_long_call(summary, detail->rank, call);
}

void calls_finish(Summary *summary) {
    VEC_EACH (row, summary->functions)
        if (summary->profile->leaves.items[row->function].kind != KIND_INIT)
            cell_add(&summary->total, &row->sum.total);
}

void calls_free(Summary *summary) {
    struct CallWork *work = summary->call_work;
    tally_free(&work->call_sites);
    tally_free(&work->functions);
    void *arrays[] = {work->approaches.items,
                      work->longest_awaited,
                      work->nodes,
                      work,
                      summary->ranks.items,
                      summary->functions.items,
                      summary->call_sites.items,
                      summary->path_call_sites,
                      summary->stretches.items,
                      summary->comms.items,
                      summary->long_calls.items};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free(arrays[i]);
}
