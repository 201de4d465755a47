#include "report/analysis/sums/calls.h"

#include "base/base.h"
#include "report/model/census.h"
#include "report/model/waiting.h"

#include <stdlib.h>
#include <string.h>

enum { TINY_BIN = 10, TINY_CALL_NS = 100000, STRETCHES_PER_RUN = 400, MOST_STRETCHES = 64 };

/* What a rank's Cell for a call site cannot tell. */
typedef struct {
    Id compute_from;
    uint64_t useful_ns, largest_compute_ns;
    double jitter_ns;
} Approach;

/* What fills the call sites, or the stops. */
typedef struct {
    CallSites *rows;
    const Id *of_path;
    Tally rank;
    VEC(Approach) approaches;  /* beside rank.sums */
    uint64_t *longest_awaited; /* by row: the time of the cell that set posted_at */
} Table;

typedef struct {
    Id stop, region;
    uint64_t time_ns;
} StopInRegion;

struct CallWork {
    Table call_sites, stops;
    Tally functions; /* of this rank */
    VEC(StopInRegion) in_regions;
    Index region_keys;
};

static Table table_new(const Profile *profile, CallSites *rows, const Id *of_path) {
    for (Id path = 0; path < profile->paths.count; path++)
        if (of_path[path] == rows->count)
            *VEC_ADD(*rows) = (CallSite){.row = {profile->paths.items[path].leaf, .site = NO_ID},
                                         .compute_from = NO_ID,
                                         .posted_at = NO_ID,
                                         .region = NO_ID};
    return (Table){rows, of_path, .longest_awaited = allocate(rows->count, sizeof(uint64_t))};
}

static void table_free(Table *table) {
    free(table->rows->items);
    tally_free(&table->rank);
    free(table->approaches.items);
    free(table->longest_awaited);
}

static Table find_call_sites(Summary *summary) {
    const Profile *profile = summary->profile;
    Id *of_path = summary->path_call_sites = allocate(profile->paths.count, sizeof(Id));
    Index known = {0};
    for (Id id = 0; id < profile->paths.count; id++) {
        Id key[] = {profile->paths.items[id].leaf, profile->paths.items[id].site};
        of_path[id] = index_add(&known, key, sizeof key);
    }
    index_free(&known);
    Table table = table_new(profile, &summary->call_sites, of_path);
    for (Id id = 0; id < profile->paths.count; id++)
        summary->call_sites.items[of_path[id]].row.site = profile->paths.items[id].site;
    return table;
}

void calls_start(Summary *summary) {
    const Profile *profile = summary->profile;
    /* The rows of ranks that others sum then take only address space. */
    summary->ranks.items = allocate(profile->ranks.count, sizeof(RankTotals));
    summary->ranks.count = summary->ranks.capacity = profile->ranks.count;
    VEC_GROW(summary->comms, profile->comms.count);
    VEC_GROW(summary->stretches, 1); /* so that its items are never NULL */
    for (Id id = 0; id < profile->leaves.count; id++)
        *VEC_ADD(summary->functions) = (CallRow){.function = id, .site = NO_ID};

    struct CallWork *work = summary->call_work = allocate(1, sizeof *work);
    work->call_sites = find_call_sites(summary);
    summary->stop_map = map_stops(profile);
    work->stops = table_new(profile, &summary->stops, summary->stop_map.of_path);
}

static Id row_of(const Table *table, Id path) {
    return path == NO_ID ? NO_ID : table->of_path[path];
}

static void add_traffic(Summary *summary, int32_t rank, const Cell *cell) {
    size_t partner = (size_t)cell->key.partner;
    Id node = partner < summary->ranks.count ? node_of_rank(summary->profile, partner) : NO_ID;
    Traffic *traffic = &summary->unplaced;
    if (node != NO_ID)
        traffic = node == node_of_rank(summary->profile, (size_t)rank) ? &summary->within_nodes
                                                                       : &summary->between_nodes;
    traffic->messages += cell->messages_sent;
    traffic->bytes += cell->bytes_sent;
}

/* Calls whose cost is their number, not their bytes. */
static bool is_tiny(FunctionKind kind, const Cell *cell) {
    if (kind == KIND_IO || cell->time_ns > TINY_CALL_NS * cell->calls)
        return false;
    return cell->key.size <= TINY_BIN || kind == KIND_BARRIER || kind == KIND_RMA_SYNC;
}

static void add_awaited(Table *table, Id id, const Cell *cell) {
    CallSite *origin = &table->rows->items[row_of(table, cell->key.origin)];
    origin->awaited_calls += cell->calls;
    origin->awaited_ns += cell->time_ns;
    origin->awaited_wait_ns += cell->wait_ns;
    if (cell->time_ns >= table->longest_awaited[id]) {
        table->longest_awaited[id] = cell->time_ns;
        table->rows->items[id].posted_at = row_of(table, cell->key.origin);
    }
}

static void add_to_region(struct CallWork *work, StopInRegion more) {
    Id key[] = {more.stop, more.region};
    StopInRegion *sum = VEC_FOR_KEY(work->in_regions, work->region_keys, key);
    more.time_ns += sum->time_ns;
    *sum = more;
}

static void add_to_table(Table *table, FunctionKind kind, const Cell *cell) {
    Id id = row_of(table, cell->key.path);
    CallSite *call_site = &table->rows->items[id];
    if (cell->key.origin != NO_ID)
        add_awaited(table, id, cell);
    if (cell->key.size == SIZE_EMPTY_POLL) {
        call_site->failed_polls += cell->calls;
        call_site->failed_poll_ns += cell->time_ns;
        call_site->failed_poll_wait_ns += cell->wait_ns;
    } else if (is_tiny(kind, cell)) {
        call_site->tiny_calls += cell->calls;
        call_site->tiny_ns += cell_transfer_ns(cell);
    }

    size_t place = tally_add(&table->rank, id, cell);
    if (place == table->approaches.count)
        *VEC_ADD(table->approaches) = (Approach){.compute_from = NO_ID};
    Approach *approach = &table->approaches.items[place];
    approach->useful_ns += cell_useful_ns(cell);
    if (cell->key.size != SIZE_EMPTY_POLL)
        approach->jitter_ns += cell_jitter_ns(cell);
    if (cell->compute_ns > approach->largest_compute_ns) {
        approach->largest_compute_ns = cell->compute_ns;
        approach->compute_from = row_of(table, cell->compute_from);
    }
}

static void add_cell(Summary *summary, int32_t rank, const Cell *cell) {
    const Profile *profile = summary->profile;
    FunctionKind kind = path_leaf(profile, cell->key.path)->kind;
    add_to_table(&summary->call_work->call_sites, kind, cell);
    add_to_table(&summary->call_work->stops, kind, cell);
    if (cell->key.region != NO_ID)
        add_to_region(summary->call_work, (StopInRegion){stop_of_path(summary, cell->key.path),
                                                         cell->key.region, cell->time_ns});
    if (profile->absent & (ABSENT_INIT | ABSENT_SIDES))
        summary->call_sites.items[summary->path_call_sites[cell->key.path]].row.unrecorded |=
            cell_unrecorded(profile, cell);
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

static void end_rank(Table *table, int32_t rank) {
    VEC_EACH (approach, table->approaches) {
        const RankSum *own = &table->rank.sums.items[approach - table->approaches.items];
        CallSite *row = &table->rows->items[own->row];
        sum_add_rank(&row->row.sum, rank, &own->sum);
        spread_add(&row->calls, rank, own->sum.calls);
        spread_add(&row->compute, rank, approach->useful_ns);
        if (row->compute.most_rank == rank)
            row->compute_from = approach->compute_from;
    }
    tally_clear(&table->rank);
    table->approaches.count = 0;
}

static int longest_first(const void *first, const void *second) {
    const Stretch *a = first, *b = second;
    float gap = (a->compute_ns + a->time_ns) - (b->compute_ns + b->time_ns);
    return gap ? (gap < 0) - (gap > 0) : (a->stop > b->stop) - (a->stop < b->stop);
}

static void keep_stretches(Summary *summary, RankTotals *totals) {
    const Table *stops = &summary->call_work->stops;
    size_t first = totals->first_stretch = summary->stretches.count;
    VEC_EACH (approach, stops->approaches) {
        const RankSum *own = &stops->rank.sums.items[approach - stops->approaches.items];
        double spent = (double)approach->useful_ns + (double)own->sum.time_ns;
        if (spent * STRETCHES_PER_RUN > (double)totals->run_ns &&
            stop_function(summary, own->row)->kind != KIND_INIT)
            *VEC_ADD(summary->stretches) = (Stretch){own->row,
                                                     approach->compute_from,
                                                     (float)approach->useful_ns,
                                                     (float)approach->jitter_ns,
                                                     (float)own->sum.time_ns,
                                                     (float)own->sum.wait_ns};
    }
    size_t count = summary->stretches.count - first;
    qsort(summary->stretches.items + first, count, sizeof(Stretch), longest_first);
    totals->stretch_count = count < MOST_STRETCHES ? count : MOST_STRETCHES;
    summary->stretches.count = first + totals->stretch_count;
}

static void add_rank_to_rows(Summary *summary, int32_t rank) {
    struct CallWork *work = summary->call_work;
    keep_stretches(summary, &summary->ranks.items[rank]);
    VEC_EACH (own, work->call_sites.rank.sums)
        tally_add(&work->functions, summary->call_sites.items[own->row].row.function, &own->sum);
    VEC_EACH (own, work->functions.sums)
        sum_add_rank(&summary->functions.items[own->row].sum, rank, &own->sum);
    tally_clear(&work->functions);
    end_rank(&work->call_sites, rank);
    end_rank(&work->stops, rank);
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

/* `posted_at` and `compute_from` go with the longest wait and the most compute. */
static void join_row(Parcel *parcel, const Table *table, CallSite *row, uint64_t *longest_awaited) {
    CallSite other = *row;
    uint64_t awaited_ns = carry_number(parcel, *longest_awaited, UINT64_MAX);
    carry_optional_id(parcel, &other.posted_at, table->rows->count);
    carry_optional_id(parcel, &other.compute_from, table->rows->count);
    if (other.posted_at != NO_ID && awaited_ns >= *longest_awaited) {
        *longest_awaited = awaited_ns;
        row->posted_at = other.posted_at;
    }
    JOIN_FIELD(parcel, row->compute);
    if (row->compute.ranks && row->compute.most_rank >= parcel->ranks.first)
        row->compute_from = other.compute_from;
    join_sum(parcel, &row->row.sum);
    row->row.unrecorded |= (unsigned)carry_number(parcel, row->row.unrecorded, UINT8_MAX);
    JOIN_FIELD(parcel, row->calls);
    JOIN_FIELD(parcel, row->awaited_calls);
    JOIN_FIELD(parcel, row->awaited_ns);
    JOIN_FIELD(parcel, row->awaited_wait_ns);
    JOIN_FIELD(parcel, row->failed_polls);
    JOIN_FIELD(parcel, row->failed_poll_ns);
    JOIN_FIELD(parcel, row->failed_poll_wait_ns);
    JOIN_FIELD(parcel, row->tiny_calls);
    JOIN_FIELD(parcel, row->tiny_ns);
}

static void join_table(Parcel *parcel, Table *table) {
    parcel_agree(parcel, hash_bytes(table->of_path, parcel->profile->paths.count * sizeof(Id)));
    for (Id id = 0; id < table->rows->count; id++)
        join_row(parcel, table, &table->rows->items[id], &table->longest_awaited[id]);
}

static void join_stretches(Parcel *parcel, Summary *summary, RankTotals *totals) {
    totals->stretch_count = carry_number(parcel, totals->stretch_count, MOST_STRETCHES + 1);
    if (!parcel->packed) {
        totals->first_stretch = summary->stretches.count;
        VEC_GROW(summary->stretches, totals->first_stretch + totals->stretch_count);
    }
    for (size_t i = 0; i < totals->stretch_count; i++) {
        Stretch *stretch = &summary->stretches.items[totals->first_stretch + i];
        carry_id(parcel, &stretch->stop, summary->stops.count);
        carry_optional_id(parcel, &stretch->compute_from, summary->stops.count);
        JOIN_FIELD(parcel, stretch->compute_ns);
        JOIN_FIELD(parcel, stretch->jitter_ns);
        JOIN_FIELD(parcel, stretch->time_ns);
        JOIN_FIELD(parcel, stretch->wait_ns);
    }
}

static void join_rank(Parcel *parcel, Summary *summary, RankTotals *totals) {
    JOIN_FIELD(parcel, totals->run_ns);
    JOIN_FIELD(parcel, totals->mpi_ns);
    JOIN_FIELD(parcel, totals->compute_ns);
    JOIN_FIELD(parcel, totals->wait_ns);
    JOIN_FIELD(parcel, totals->transfer_ns);
    JOIN_FIELD(parcel, totals->io_ns);
    JOIN_FIELD(parcel, totals->messages_sent);
    JOIN_FIELD(parcel, totals->bytes_sent);
    JOIN_FIELD(parcel, totals->reductions);
    JOIN_FIELD(parcel, totals->away_ns);
    for (size_t i = 0; i < LENGTH(totals->memory.bytes); i++)
        JOIN_FIELD(parcel, totals->memory.bytes[i]);
    join_stretches(parcel, summary, totals);
}

static void join_long_calls(Parcel *parcel, Summary *summary) {
    const Profile *profile = summary->profile;
    PARCEL_ROWS (row, parcel, summary->long_calls) {
        carry_rank(parcel, &row.rank);
        JOIN_FIELD(parcel, row.call.started_at);
        JOIN_FIELD(parcel, row.call.time_ns);
        carry_id(parcel, &row.call.path, profile->paths.count);
        carry_optional_id(parcel, &row.call.comm, profile->comms.count);
        Id partner = (Id)(row.call.partner - PARTNER_NULL);
        carry_id(parcel, &partner, profile->ranks.count + (size_t)-PARTNER_NULL);
        row.call.partner = (int32_t)partner + PARTNER_NULL;
        if (is_unpacking(parcel))
            add_long_call(summary, row.rank, &row.call);
    }
}

static void join_regions(Parcel *parcel, Summary *summary) {
    PARCEL_ROWS (row, parcel, summary->call_work->in_regions) {
        carry_id(parcel, &row.stop, summary->stops.count);
        carry_id(parcel, &row.region, summary->profile->regions.count);
        JOIN_FIELD(parcel, row.time_ns);
        if (is_unpacking(parcel))
            add_to_region(summary->call_work, row);
    }
}

void calls_join(Summary *summary, Parcel *parcel) {
    join_table(parcel, &summary->call_work->call_sites);
    join_table(parcel, &summary->call_work->stops);
    join_regions(parcel, summary);
    join_long_calls(parcel, summary);
    PARCEL_RANKS (rank, parcel)
        join_rank(parcel, summary, &summary->ranks.items[rank]);
    VEC_EACH (row, summary->functions)
        join_sum(parcel, &row->sum);
    VEC_EACH (comm, summary->comms)
        JOIN_FIELD(parcel, *comm);
    for (size_t size = 0; size < SIZE_COUNT; size++)
        JOIN_FIELD(parcel, summary->sizes[size]);
    JOIN_FIELD(parcel, summary->within_nodes);
    JOIN_FIELD(parcel, summary->between_nodes);
    JOIN_FIELD(parcel, summary->unplaced);
    JOIN_FIELD(parcel, summary->reductions);
    JOIN_FIELD(parcel, summary->overflow_calls);
    JOIN_FIELD(parcel, summary->run);
    JOIN_FIELD(parcel, summary->compute);
}

static void find_leading_regions(Summary *summary) {
    VEC_EACH (part, summary->call_work->in_regions) {
        CallSite *stop = &summary->stops.items[part->stop];
        double lead_ns = 2 * (double)part->time_ns - (double)stop->row.sum.total.time_ns;
        if (lead_ns > 0) {
            stop->region = part->region;
            stop->region_lead_ns = lead_ns;
        }
    }
}

static void find_main_paths(Summary *summary) {
    const PathCalls *calls = summary->heaps.calls;
    Id *best = summary->main_paths = allocate(summary->stops.count, sizeof(Id));
    for (Id path = (Id)summary->profile->paths.count; path--;) {
        Id stop = stop_of_path(summary, path);
        if (stop_of_path(summary, best[stop]) != stop ||
            calls[path].spent_ns >= calls[best[stop]].spent_ns)
            best[stop] = path;
    }
}

void calls_finish(Summary *summary) {
    VEC_EACH (call_site, summary->call_sites)
        summary->functions.items[call_site->row.function].unrecorded |= call_site->row.unrecorded;
    find_main_paths(summary);
    find_leading_regions(summary);
    VEC_EACH (row, summary->functions)
        if (summary->profile->leaves.items[row->function].kind != KIND_INIT)
            cell_add(&summary->total, &row->sum.total);
}

void calls_free(Summary *summary) {
    struct CallWork *work = summary->call_work;
    table_free(&work->call_sites);
    table_free(&work->stops);
    tally_free(&work->functions);
    index_free(&work->region_keys);
    void *arrays[] = {work->in_regions.items,    work,
                      summary->ranks.items,      summary->functions.items,
                      summary->stop_map.of_path, summary->stop_map.families.items,
                      summary->main_paths,       summary->path_call_sites,
                      summary->stretches.items,  summary->comms.items,
                      summary->long_calls.items};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free(arrays[i]);
}
