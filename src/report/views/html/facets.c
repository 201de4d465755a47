#include "report/model/waiting.h"
#include "report/views/html/page_data.h"

#include <stdlib.h>

typedef enum {
    RANK_TIME,
    NODE_TIME,
    RANK_PAIRS,
    NODE_PAIRS,
    ALL_RANK_PAIRS,
    ALL_NODE_PAIRS,
    SIZES,
    COMMS,
    REGIONS,
    FACET_COUNT
} Facet;

#define SPLIT BREAKDOWN_KEY "wait_ns=wait|transfer_ns|compute_ns"
#define PAIR BREAKDOWN_KEY "time_ns=time|messages_sent|bytes_sent"

/* The limits on entries keep the page under 10 MB. A facet past its limit puts neighbouring ranks
 * or nodes together, or else keeps its heaviest entries. */
static const struct {
    const char *name, *layout;
    size_t grouped_past, heaviest;
} specs[FACET_COUNT] = {
    [RANK_TIME] = {"rank_time", SPLIT, 30000, 0},
    [NODE_TIME] = {"node_time", SPLIT, 8000, 0},
    [RANK_PAIRS] = {"rank_pairs", PAIR, 30000, 0},
    [NODE_PAIRS] = {"node_pairs", PAIR, 8000, 0},
    [ALL_RANK_PAIRS] = {"all_rank_pairs", PAIR, 70000, 0},
    [ALL_NODE_PAIRS] = {"all_node_pairs", PAIR, 17000, 0},
    [SIZES] = {"sizes", PAIR "|messages_received|bytes_received", 0, 0},
    [COMMS] = {"comms", BREAKDOWN_KEY CALL_FIELDS, 0, 5000},
    [REGIONS] = {"regions", BREAKDOWN_KEY CALL_FIELDS, 0, 5000},
};

struct Facets {
    Profile *profile;
    Breakdown of[FACET_COUNT];
    /* What goes to the last three is first summed over many ranks. The key is a path, a comm's
     * value, and a region and size. */
    Breakdown by_path;
    KeyMap *comms;
    unsigned unrecorded_by_size[SIZE_NONE];
    bool any_folded;
};

Facets *facets_new(Profile *profile) {
    Facets *facets = allocate(1, sizeof *facets);
    facets->profile = profile;
    facets->comms = key_map_new(profile, KEY_COMM);
    facets->of[SIZES].unrecorded = facets->unrecorded_by_size;
    size_t sites = 0; /* of calls, at most */
    for (Id path = 0; path < profile->paths.count && sites < profile->sites.count; path++)
        sites += path_leaf(profile, path)->kind != KIND_OUTSIDE;
    for (Facet facet = 0; facet < FACET_COUNT; facet++)
        if (specs[facet].grouped_past) /* grouping cannot go below one entry for each site */
            facets->of[facet].limit = specs[facet].grouped_past + 2 * sites;
    return facets;
}

void facets_free(Facets *facets) {
    for (Facet facet = 0; facet < FACET_COUNT; facet++)
        breakdown_free(&facets->of[facet]);
    breakdown_free(&facets->by_path);
    key_map_free(facets->comms);
    free(facets);
}

/* As CALL_FAMILIES in page/sizes.js. */
static Id call_family(FunctionKind kind) {
    if (kind == KIND_RMA || kind == KIND_RMA_SYNC || kind == KIND_IO)
        return 2;
    return kind == KIND_BARRIER || kind == KIND_COLLECTIVE || kind == KIND_REDUCTION;
}

/* These sums get only what the page shows of them. */
static inline void add_traffic(Breakdown *pairs, BreakdownKey key, const Cell *cell) {
    Cell *sum = breakdown_sum(pairs, key);
    sum->calls += cell->calls;
    sum->time_ns += cell->time_ns;
    sum->messages_sent += cell->messages_sent;
    sum->bytes_sent += cell->bytes_sent;
}

/* With the waiting between polls as time in MPI, a sum splits as its cells do. */
static inline void add_split(Breakdown *times, BreakdownKey key, const Cell *cell) {
    Cell *sum = breakdown_sum(times, key);
    sum->time_ns += cell_transfer_ns(cell) + cell->wait_ns;
    sum->wait_ns += cell->wait_ns;
    sum->compute_ns += cell_useful_ns(cell);
}

static void add_pair(Facets *facets, Id site, Id rank, const Cell *cell) {
    const Rank *ranks = facets->profile->ranks.items;
    Id partner = (Id)cell->key.partner;
    add_traffic(&facets->of[RANK_PAIRS], (BreakdownKey){site, rank, partner}, cell);
    add_traffic(&facets->of[ALL_RANK_PAIRS], (BreakdownKey){0, rank, partner}, cell);
    if (ranks[partner].state == RANK_MISSING)
        return;
    Id from = ranks[rank].node, to = ranks[partner].node;
    add_traffic(&facets->of[NODE_PAIRS], (BreakdownKey){site, from, to}, cell);
    add_traffic(&facets->of[ALL_NODE_PAIRS], (BreakdownKey){0, from, to}, cell);
}

static void share_out_paths(Facets *facets) {
    const Profile *profile = facets->profile;
    VEC_EACH (own, facets->by_path.tally.sums) {
        BreakdownKey key = breakdown_key(&facets->by_path, own);
        Id site = profile->paths.items[key.site].site;
        Id size = key.column % SIZE_COUNT, region = key.column / SIZE_COUNT - 1;
        Id family = call_family(path_leaf(profile, key.site)->kind);
        if (size < SIZE_NONE)
            breakdown_add(&facets->of[SIZES], (BreakdownKey){site, size, family}, &own->sum);
        if (key.row != NO_ID)
            breakdown_add(&facets->of[COMMS], (BreakdownKey){site, key.row, 0}, &own->sum);
        if (region != NO_ID)
            breakdown_add(&facets->of[REGIONS], (BreakdownKey){site, region, 0}, &own->sum);
    }
    breakdown_free(&facets->by_path);
}

static void add_cell(Facets *facets, Id rank, const Cell *cell) {
    const Profile *profile = facets->profile;
    const CellKey *key = &cell->key;
    Id site = profile->paths.items[key->path].site, node = profile->ranks.items[rank].node;
    add_split(&facets->of[RANK_TIME], (BreakdownKey){site, rank, 0}, cell);
    add_split(&facets->of[NODE_TIME], (BreakdownKey){site, node, 0}, cell);
    if (key->partner >= 0 && (size_t)key->partner < profile->ranks.count &&
        (cell->calls || cell->messages_sent))
        add_pair(facets, site, rank, cell);
    facets->any_folded |= key->partner == PARTNER_FOLDED;
    if (key->size < SIZE_NONE && profile->absent)
        facets->unrecorded_by_size[key->size] |= cell_unrecorded(profile, cell);
    Id comm = key->comm == NO_ID ? NO_ID : facets->comms->values[key_slot(key->comm)];
    breakdown_add(&facets->by_path,
                  (BreakdownKey){key->path, comm, (key->region + 1) * SIZE_COUNT + key->size},
                  cell);
}

void facets_add_rank(Facets *facets, const RankDetail *detail) {
    enum { MOST_UNSHARED = 50000 };
    Cell room;
    VEC_EACH (cell, detail->cells)
        add_cell(facets, (Id)detail->rank, cell_weighed(cell, &room));
    if (facets->by_path.tally.sums.count > MOST_UNSHARED)
        share_out_paths(facets);
}

static void put_comms(Json *json, const Facets *facets) {
    const Profile *profile = facets->profile;
    bool *listed = allocate(profile->comms.count, sizeof *listed);
    Grid grid = grid_within(json, "comms", "id|label|size|instances|created_at");
    VEC_EACH (own, facets->of[COMMS].tally.sums) {
        Id id = breakdown_key(&facets->of[COMMS], own).row;
        if (id == NO_ID || listed[id])
            continue;
        listed[id] = true;
        const Comm *comm = &profile->comms.items[id];
        GRID_PUT(&grid, as_id(id), as_text(facets->comms->labels[key_slot(id)]),
                 as_count(profile->groups.items[comm->group].size), as_count(comm->instances),
                 site_of_path(profile, comm->created_by));
    }
    grid_end(&grid);
    free(listed);
}

void put_facets(Json *json, Facets *facets) {
    share_out_paths(facets);
    for (Facet facet = 0; facet < FACET_COUNT; facet++)
        if (specs[facet].heaviest)
            breakdown_keep_heaviest(&facets->of[facet], specs[facet].heaviest);
    put_comms(json, facets);
    json_put(json, "folded_partners", as_flag(facets->any_folded));
    json_open(json, "breakdowns", '{');
    for (Facet facet = 0; facet < FACET_COUNT; facet++)
        put_breakdown(json, specs[facet].name, &facets->of[facet], facets->profile,
                      specs[facet].layout);
    json_close(json, '}');
}
