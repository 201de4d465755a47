#include "report/model/labels.h"
#include "report/model/sites.h"
#include "report/views/html/breakdown.h"
#include "report/views/html/page_data.h"

#include <stdlib.h>
#include <string.h>

typedef enum {
    RANK_TIME,
    NODE_TIME,
    RANK_PAIRS,
    NODE_PAIRS,
    ALL_RANK_PAIRS,
    ALL_NODE_PAIRS,
    SIZES,
    PATHS,
    COMMS,
    REGIONS,
    FACET_COUNT
} Facet;

enum {
    SPLIT = 1 << MEASURE_COMPUTE | 1 << MEASURE_TRANSFER | 1 << MEASURE_WAIT,
    SENT = 1 << MEASURE_MESSAGES_SENT | 1 << MEASURE_BYTES_SENT,
    RECEIVED = 1 << MEASURE_MESSAGES_RECEIVED | 1 << MEASURE_BYTES_RECEIVED,
    PAIR = SENT | 1 << MEASURE_TIME,
    TIMES = 1 << MEASURE_TIME | 1 << MEASURE_WAIT,
    CALLS = TIMES | SENT | 1 << MEASURE_CALLS
};

/* The limits on entries keep the page under 10 MB. A facet past its limit puts neighbouring ranks
 * or nodes together, or else keeps its heaviest entries. */
static const struct {
    const char *name;
    unsigned measures;
    size_t grouped_past, heaviest;
} specs[FACET_COUNT] = {
    [RANK_TIME] = {"rank_time", SPLIT, 30000, 0},
    [NODE_TIME] = {"node_time", SPLIT, 8000, 0},
    [RANK_PAIRS] = {"rank_pairs", PAIR, 30000, 0},
    [NODE_PAIRS] = {"node_pairs", PAIR, 8000, 0},
    [ALL_RANK_PAIRS] = {"all_rank_pairs", PAIR, 70000, 0},
    [ALL_NODE_PAIRS] = {"all_node_pairs", PAIR, 17000, 0},
    [SIZES] = {"sizes", PAIR | RECEIVED, 0, 0},
    [PATHS] = {"paths", TIMES, 0, 4000},
    [COMMS] = {"comms", CALLS, 0, 5000},
    [REGIONS] = {"regions", CALLS, 0, 5000},
};

struct Facets {
    Profile *profile;
    Breakdown of[FACET_COUNT];
    Id *comm_rows; /* by communicator: the first with its label */
    bool any_folded;
};

Facets *facets_new(Profile *profile) {
    Facets *facets = allocate(1, sizeof *facets);
    facets->profile = profile;
    for (Facet facet = 0; facet < FACET_COUNT; facet++)
        if (specs[facet].grouped_past) /* grouping cannot go below one entry for each site */
            facets->of[facet].limit = specs[facet].grouped_past + 2 * profile->sites.count;

    facets->comm_rows = allocate(profile->comms.count, sizeof(Id));
    Index labels = {0};
    VEC(Id) firsts = {0};
    for (Id comm = 0; comm < profile->comms.count; comm++) {
        const char *label = comm_label(profile, comm);
        Id id = index_add(&labels, &label, sizeof label);
        if (id == firsts.count)
            *VEC_ADD(firsts) = comm;
        facets->comm_rows[comm] = firsts.items[id];
    }
    index_free(&labels);
    free(firsts.items);
    return facets;
}

void facets_free(Facets *facets) {
    for (Facet facet = 0; facet < FACET_COUNT; facet++)
        breakdown_free(&facets->of[facet]);
    free(facets->comm_rows);
    free(facets);
}

/* As CALL_FAMILIES in page/sizes.js. */
static Id call_family(FunctionKind kind) {
    if (kind == KIND_RMA || kind == KIND_RMA_SYNC || kind == KIND_IO)
        return 2;
    return kind == KIND_BARRIER || kind == KIND_COLLECTIVE || kind == KIND_REDUCTION;
}

static void add_pair(Facets *facets, Id site, Id rank, const Cell *cell) {
    const Rank *ranks = facets->profile->ranks.items;
    Id partner = (Id)cell->key.partner;
    breakdown_add(&facets->of[RANK_PAIRS], (BreakdownKey){site, rank, partner}, cell);
    breakdown_add(&facets->of[ALL_RANK_PAIRS], (BreakdownKey){0, rank, partner}, cell);
    if (ranks[partner].state == RANK_MISSING)
        return;
    Id from = ranks[rank].node, to = ranks[partner].node;
    breakdown_add(&facets->of[NODE_PAIRS], (BreakdownKey){site, from, to}, cell);
    breakdown_add(&facets->of[ALL_NODE_PAIRS], (BreakdownKey){0, from, to}, cell);
}

static void add_cell(Facets *facets, Id rank, const Cell *cell) {
    const Profile *profile = facets->profile;
    const CellKey *key = &cell->key;
    Id site = profile->paths.items[key->path].site;
    FunctionKind kind = path_leaf(profile, key->path)->kind;
    breakdown_add(&facets->of[RANK_TIME], (BreakdownKey){site, rank, 0}, cell);
    breakdown_add(&facets->of[NODE_TIME], (BreakdownKey){site, profile->ranks.items[rank].node, 0},
                  cell);
    if (key->partner >= 0 && (size_t)key->partner < profile->ranks.count &&
        (cell->calls || cell->messages_sent))
        add_pair(facets, site, rank, cell);
    facets->any_folded |= key->partner == PARTNER_FOLDED;
    if (key->size < SIZE_NONE)
        breakdown_add(&facets->of[SIZES], (BreakdownKey){site, key->size, call_family(kind)}, cell);
    if (kind != KIND_INIT)
        breakdown_add(&facets->of[PATHS], (BreakdownKey){site, key->path, 0}, cell);
    if (key->comm != NO_ID)
        breakdown_add(&facets->of[COMMS], (BreakdownKey){site, facets->comm_rows[key->comm], 0},
                      cell);
    if (key->region != NO_ID)
        breakdown_add(&facets->of[REGIONS], (BreakdownKey){site, key->region, 0}, cell);
}

void facets_add_rank(Facets *facets, const RankDetail *detail) {
    VEC_EACH (cell, detail->cells)
        add_cell(facets, (Id)detail->rank, cell);
}

static void put_facet(Json *json, const Facets *facets, Facet facet) {
    static const char *const names[MEASURE_COUNT] = {[MEASURE_CALLS] = " calls",
                                                     [MEASURE_TIME] = " time_ns",
                                                     [MEASURE_WAIT] = " wait_ns",
                                                     [MEASURE_TRANSFER] = " transfer_ns",
                                                     [MEASURE_COMPUTE] = " compute_ns",
                                                     [MEASURE_MESSAGES_SENT] = " messages_sent",
                                                     [MEASURE_BYTES_SENT] = " bytes_sent",
                                                     [MEASURE_MESSAGES_RECEIVED] =
                                                         " messages_received",
                                                     [MEASURE_BYTES_RECEIVED] = " bytes_received"};
    unsigned measures = specs[facet].measures;
    if (facets->profile->absent & ABSENT_WAITING)
        measures &= ~(1U << MEASURE_WAIT);
    char fields[256], *end = stpcpy(fields, "site row column");
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        if (measures >> measure & 1)
            end = stpcpy(end, names[measure]);

    json_open(json, specs[facet].name, '{');
    json_count(json, "width", UINT64_C(1) << facets->of[facet].shift);
    json_open_table(json, "entries", fields);
    VEC_EACH (entry, facets->of[facet].entries) {
        json_open(json, NULL, '[');
        json_id(json, NULL, entry->key.site);
        json_id(json, NULL, entry->key.row);
        json_id(json, NULL, entry->key.column);
        for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
            if (measures >> measure & 1)
                json_count(json, NULL, entry->sums[measure]);
        json_close(json, ']');
    }
    json_close_table(json);
    json_close(json, '}');
}

/* Writes the tree of the paths' function names, and turns each row from a path into its leaf. */
static void put_call_tree(Json *json, Profile *profile, Breakdown *paths) {
    Index names = {0}, nodes = {0};
    Names frames = {0};
    json_open_table(json, "call_tree", "parent name");
    VEC_EACH (entry, paths->entries) {
        frames.count = 0;
        if (entry->key.row != NO_ID)
            path_names(profile, entry->key.row, &frames);
        const char *leaf =
            entry->key.row == NO_ID ? "(smaller paths)" : path_leaf(profile, entry->key.row)->name;
        *VEC_ADD(frames) = leaf;
        entry->key.row = NO_ID;
        VEC_EACH (frame, frames) {
            Id node[] = {entry->key.row, index_add(&names, *frame, strlen(*frame))};
            size_t known = index_count(&nodes);
            entry->key.row = index_add(&nodes, node, sizeof node);
            if (entry->key.row < known)
                continue;
            json_open(json, NULL, '[');
            json_id(json, NULL, node[0]);
            json_id(json, NULL, node[1]);
            json_close(json, ']');
        }
    }
    json_close_table(json);
    json_open(json, "frame_names", '[');
    for (Id id = 0; id < index_count(&names); id++)
        json_text(json, NULL, index_key(&names, id));
    json_close(json, ']');
    free(frames.items);
    index_free(&names);
    index_free(&nodes);
}

static void put_comms(Json *json, Profile *profile, const Breakdown *comms) {
    bool *listed = allocate(profile->comms.count, sizeof *listed);
    json_open_table(json, "comms", "id label size instances created_at");
    VEC_EACH (entry, comms->entries) {
        Id id = entry->key.row;
        if (id == NO_ID || listed[id])
            continue;
        listed[id] = true;
        const Comm *comm = &profile->comms.items[id];
        json_open(json, NULL, '[');
        json_id(json, NULL, id);
        json_text(json, NULL, comm_label(profile, id));
        json_count(json, NULL, profile->groups.items[comm->group].size);
        json_count(json, NULL, comm->instances);
        json_id(json, NULL,
                comm->created_by == NO_ID ? NO_ID : profile->paths.items[comm->created_by].site);
        json_close(json, ']');
    }
    json_close_table(json);
    free(listed);
}

void put_facets(Json *json, Facets *facets) {
    for (Facet facet = 0; facet < FACET_COUNT; facet++)
        if (specs[facet].heaviest)
            breakdown_keep_heaviest(&facets->of[facet], specs[facet].heaviest);
    put_call_tree(json, facets->profile, &facets->of[PATHS]);
    put_comms(json, facets->profile, &facets->of[COMMS]);
    json_flag(json, "folded_partners", facets->any_folded);
    json_open(json, "breakdowns", '{');
    for (Facet facet = 0; facet < FACET_COUNT; facet++)
        put_facet(json, facets, facet);
    json_close(json, '}');
}
