#include "report/analysis/region_table.h"

#include "report/analysis/forest.h"
#include "report/analysis/tally.h"
#include "report/model/threads.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* What one rank adds to a row. */
typedef struct {
    RegionTotals totals;
    uint64_t inclusive_ns, exclusive_ns, children_ns, longest_child_ns, reductions;
} RankRegion;

struct RegionWork {
    const Profile *profile;
    Id *name_row;  /* by region */
    bool *repeats; /* by region: it lies within one of the same name, which holds its time */
    RankRegion *by_region, *by_name;
    Tally calls, calls_by_name; /* they have a sum for each row that the rank has */
};

static bool repeats_a_name(const Profile *profile, Id id) {
    enum { MOST_STEPS = 1024 }; /* keeps absurd nesting from taking quadratic time */
    const Region *regions = profile->regions.items;
    Id outer = regions[id].parent;
    for (int step = 0; outer != NO_ID && step < MOST_STEPS; step++, outer = regions[outer].parent)
        if (regions[outer].name == regions[id].name)
            return true;
    return false;
}

RegionTable region_table_new(const Profile *profile) {
    size_t count = profile->regions.count;
    RegionTable table = {.work = allocate(1, sizeof *table.work)};
    struct RegionWork *work = table.work;
    *work = (struct RegionWork){profile, allocate(count, sizeof(Id)), allocate(count, sizeof(bool)),
                                allocate(count, sizeof(RankRegion)),
                                .by_name = allocate(count, sizeof(RankRegion))};
    Index names = {0};
    for (Id id = 0; id < count; id++) {
        const Region *region = &profile->regions.items[id];
        uint32_t depth = region->parent == NO_ID ? 0 : table.tree.items[region->parent].depth + 1;
        *VEC_ADD(table.tree) = (RegionRow){.region = id, .depth = depth};
        work->repeats[id] = repeats_a_name(profile, id);
        work->name_row[id] = index_add(&names, &region->name, sizeof region->name);
        if (work->name_row[id] == table.by_name.count)
            VEC_ADD(table.by_name)->region = id;
    }
    index_free(&names);
    return table;
}

static uint64_t larger(uint64_t a, uint64_t b) { return a > b ? a : b; }
static uint64_t smaller(uint64_t a, uint64_t b) { return a < b ? a : b; }

/* Threads in a region count as side by side, unless that leaves no room for what it holds. */
static uint64_t time_of_rank(const RankRegion *own, const Cell *mpi) {
    const RegionTotals *totals = &own->totals;
    if (totals->threads < 2)
        return totals->time_ns;
    return larger(larger(totals->time_ns / totals->threads, totals->longest_ns),
                  larger(own->longest_child_ns, mpi->time_ns));
}

static void add_to_name(struct RegionWork *work, Id id, RankRegion own, const Cell *mpi) {
    if (work->repeats[id]) {
        own.inclusive_ns = own.reductions = own.totals.time_ns = own.totals.flops = 0;
        own.totals.cpu_ns = own.totals.peak_growth_bytes = 0;
    }
    RankRegion *sum = &work->by_name[work->name_row[id]];
    region_totals_add(&sum->totals, &own.totals);
    sum->inclusive_ns += own.inclusive_ns;
    sum->exclusive_ns += own.exclusive_ns;
    sum->reductions += own.reductions;
    tally_add(&work->calls_by_name, work->name_row[id], work->repeats[id] ? &(Cell){0} : mpi);
}

/* Only sums over threads can outlast their rank. */
static void move_to_row(RegionRow *row, int32_t rank, uint64_t wall_ns, RankRegion *own,
                        const Cell *mpi) {
    uint64_t most_growth = larger(row->totals.peak_growth_bytes, own->totals.peak_growth_bytes);
    region_totals_add(&row->totals, &own->totals);
    row->totals.peak_growth_bytes = most_growth;
    spread_add(&row->inclusive, rank, smaller(own->inclusive_ns, wall_ns));
    spread_add(&row->exclusive, rank, smaller(own->exclusive_ns, wall_ns));
    cell_add(&row->mpi, mpi);
    row->reductions += own->reductions;
    *own = (RankRegion){0};
}

/* Format 1 does not tell how many threads entered a region: take as many as communicated. */
static uint32_t usual_threads(const Rank *rank, const RankDetail *detail) {
    return (uint32_t)fmin(rank->threads,
                          round(ratio((double)rank->mpi_ns, (double)detail->in_mpi_ns)));
}

static void gather(struct RegionWork *work, const RankDetail *detail) {
    VEC_EACH (totals, detail->regions) {
        RegionTotals *own = &work->by_region[totals->region].totals;
        region_totals_add(own, totals);
        if (!own->threads)
            own->threads = usual_threads(rank_of(work->profile, detail), detail);
        tally_add(&work->calls, totals->region, &(Cell){0});
    }
    Cell room;
    VEC_EACH (cell, detail->cells) {
        if (cell->key.region == NO_ID)
            continue;
        tally_add(&work->calls, cell->key.region, cell_weighed(cell, &room));
        if (path_leaf(work->profile, cell->key.path)->kind == KIND_REDUCTION)
            work->by_region[cell->key.region].reductions += cell->calls;
    }
}

static uint64_t gstats_total_ns(const RegionTable *table) {
    const Profile *profile = table->work->profile;
    uint64_t ns = 0;
    VEC_EACH (row, table->by_name) {
        const char *name = profile->regions.items[row->region].name;
        if (!strcmp(name, "GSTATS 0") || !strncmp(name, "0 ", 2))
            ns = larger(ns, row->inclusive.most);
    }
    return ns;
}

void region_table_add_rank(RegionTable *table, const RankDetail *detail) {
    struct RegionWork *work = table->work;
    uint64_t wall_ns = rank_of(work->profile, detail)->wall_ns;
    gather(work, detail);
    for (Id id = (Id)table->tree.count; id--;) {
        if (!tally_of(&work->calls, id))
            continue;
        Cell mpi = *tally_of(&work->calls, id);
        RankRegion *own = &work->by_region[id];
        own->inclusive_ns = time_of_rank(own, &mpi);
        own->exclusive_ns = less_by(own->inclusive_ns, own->children_ns);
        Id parent = work->profile->regions.items[id].parent;
        if (parent != NO_ID) {
            RankRegion *outer = &work->by_region[parent];
            tally_add(&work->calls, parent, &mpi);
            outer->reductions += own->reductions;
            outer->children_ns += own->inclusive_ns;
            outer->longest_child_ns = larger(outer->longest_child_ns, own->inclusive_ns);
        }
        add_to_name(work, id, *own, &mpi);
        move_to_row(&table->tree.items[id], detail->rank, wall_ns, own, &mpi);
    }
    VEC_EACH (name, work->calls_by_name.sums)
        move_to_row(&table->by_name.items[name->row], detail->rank, wall_ns,
                    &work->by_name[name->row], &name->sum);
    if (detail->rank == 0 && work->profile->flags & IMAGE_GSTATS)
        table->gstats_total_ns = gstats_total_ns(table); /* no other rank is in the rows yet */
    tally_clear(&work->calls);
    tally_clear(&work->calls_by_name);
}

static void join_rows(Parcel *parcel, RegionRows *rows) {
    VEC_EACH (row, *rows) {
        uint64_t most_growth = row->totals.peak_growth_bytes;
        join_most(parcel, &most_growth);
        JOIN_FIELD(parcel, row->totals);
        row->totals.peak_growth_bytes = most_growth;
        JOIN_FIELD(parcel, row->inclusive);
        JOIN_FIELD(parcel, row->exclusive);
        JOIN_FIELD(parcel, row->mpi);
        JOIN_FIELD(parcel, row->reductions);
    }
}

void region_table_join(RegionTable *table, Parcel *parcel) {
    join_rows(parcel, &table->tree);
    join_rows(parcel, &table->by_name);
    join_most(parcel, &table->gstats_total_ns);
}

static void put_in_order(const Profile *profile, RegionRows *rows, bool nested) {
    Branch *branches = allocate(rows->count, sizeof *branches);
    for (Id id = 0; id < rows->count; id++)
        branches[id] = (Branch){nested ? profile->regions.items[id].parent : NO_ID,
                                rows->items[id].inclusive.sum};
    Id *order = forest_order(branches, rows->count);
    RegionRows ordered = {0};
    for (size_t i = 0; i < rows->count; i++)
        if (rows->items[order[i]].inclusive.ranks)
            *VEC_ADD(ordered) = rows->items[order[i]];
    free(order);
    free(branches);
    free(rows->items);
    *rows = ordered;
}

void region_table_finish(RegionTable *table) {
    put_in_order(table->work->profile, &table->tree, true);
    put_in_order(table->work->profile, &table->by_name, false);
}

void region_table_free(RegionTable *table) {
    free(table->work->name_row);
    free(table->work->repeats);
    free(table->work->by_region);
    free(table->work->by_name);
    tally_free(&table->work->calls);
    tally_free(&table->work->calls_by_name);
    free(table->work);
    free(table->tree.items);
    free(table->by_name.items);
}
