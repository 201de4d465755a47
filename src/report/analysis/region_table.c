#include "report/analysis/region_table.h"

#include "report/analysis/forest.h"

#include <math.h>
#include <stdlib.h>

/* One rank's part of a row. */
typedef struct {
    RegionTotals totals;
    uint64_t exclusive_ns, children_ns, reductions;
    Cell mpi;
    bool present;
} Part;

struct RegionWork {
    const Profile *profile;
    Id *name_row;  /* by region */
    bool *repeats; /* by region: it lies within one of the same name, which holds its time */
    Part *by_region, *by_name;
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
                                allocate(count, sizeof(Part)), allocate(count, sizeof(Part))};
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

static void add_entries(RegionTotals *sum, const RegionTotals *more) {
    if (more->entries && (!sum->entries || more->shortest_ns < sum->shortest_ns))
        sum->shortest_ns = more->shortest_ns;
    if (more->longest_ns > sum->longest_ns)
        sum->longest_ns = more->longest_ns;
    sum->entries += more->entries;
    sum->time_squares += more->time_squares;
    sum->misnested += more->misnested;
}

static void add_amounts(RegionTotals *sum, const RegionTotals *more) {
    sum->time_ns += more->time_ns;
    sum->flops += more->flops;
    sum->cpu_ns += more->cpu_ns;
}

static void add_calls(Part *sum, const Part *more) {
    cell_add(&sum->mpi, &more->mpi);
    sum->reductions += more->reductions;
}

static void add_to_name(Part *sum, const Part *part, bool repeats) {
    sum->present = true;
    sum->exclusive_ns += part->exclusive_ns;
    add_entries(&sum->totals, &part->totals);
    if (repeats)
        return;
    add_amounts(&sum->totals, &part->totals);
    sum->totals.peak_growth_bytes += part->totals.peak_growth_bytes;
    add_calls(sum, part);
}

static void move_to_row(RegionRow *row, int32_t rank, Part *part) {
    if (!part->present)
        return;
    add_entries(&row->totals, &part->totals);
    add_amounts(&row->totals, &part->totals);
    if (part->totals.peak_growth_bytes > row->totals.peak_growth_bytes)
        row->totals.peak_growth_bytes = part->totals.peak_growth_bytes;
    spread_add(&row->inclusive, rank, part->totals.time_ns);
    spread_add(&row->exclusive, rank, part->exclusive_ns);
    cell_add(&row->mpi, &part->mpi);
    row->reductions += part->reductions;
    *part = (Part){0};
}

static void gather_parts(struct RegionWork *work, const RankDetail *detail) {
    VEC_EACH (totals, detail->regions) {
        Part *part = &work->by_region[totals->region];
        part->present = true;
        add_entries(&part->totals, totals);
        add_amounts(&part->totals, totals);
        part->totals.peak_growth_bytes += totals->peak_growth_bytes;
    }
    VEC_EACH (cell, detail->cells) {
        if (cell->key.region == NO_ID)
            continue;
        Part *part = &work->by_region[cell->key.region];
        part->present = true;
        cell_add(&part->mpi, cell);
        if (path_leaf(work->profile, cell->key.path)->kind == KIND_REDUCTION)
            part->reductions += cell->calls;
    }
}

void region_table_add_rank(RegionTable *table, const RankDetail *detail) {
    struct RegionWork *work = table->work;
    if (!table->tree.count)
        return;
    gather_parts(work, detail);
    for (size_t id = table->tree.count; id--;) {
        Part *part = &work->by_region[id];
        if (!part->present)
            continue;
        part->exclusive_ns = less_by(part->totals.time_ns, part->children_ns);
        Id parent = work->profile->regions.items[id].parent;
        if (parent != NO_ID) {
            work->by_region[parent].present = true;
            work->by_region[parent].children_ns += part->totals.time_ns;
            add_calls(&work->by_region[parent], part);
        }
        add_to_name(&work->by_name[work->name_row[id]], part, work->repeats[id]);
        move_to_row(&table->tree.items[id], detail->rank, part);
    }
    for (size_t id = 0; id < table->by_name.count; id++)
        move_to_row(&table->by_name.items[id], detail->rank, &work->by_name[id]);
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
    free(table->work);
    free(table->tree.items);
    free(table->by_name.items);
}

double region_deviation_ns(const RegionRow *row) {
    double entries = (double)row->totals.entries;
    double mean = ratio((double)row->totals.time_ns, entries);
    return sqrt(fmax(0, ratio(row->totals.time_squares, entries) - mean * mean));
}
