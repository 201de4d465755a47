#include "report/analysis/query/query.h"

#include "report/model/scan.h"
#include "report/model/sites.h"
#include "report/model/threads.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const KeyMap *map;
    bool *accepted; /* by value */
} Filter;

struct QueryWork {
    KeyMap *maps[KEY_COUNT]; /* made when first needed */
    const KeyMap *keys[QUERY_MAX_KEYS];
    VEC(Filter) filters;
    bool by_rank;      /* so no row goes on from one rank to the next */
    bool splits_calls; /* the messages of one call may go to other rows than its time */
    bool by_callers;   /* a sample counts for each place on its path */
    /* Finding a row: its number counts from first_row. */
    Id *row_plus_one; /* by value, if there is one key */
    Index rows;
    Places places;
    VEC(Id) counted; /* the rows that have had the present sample */
};

static const KeyMap *use_key(Query *query, Key key) {
    struct QueryWork *work = query->work;
    if (!work->maps[key])
        work->maps[key] = key_map_new(query->profile, key);
    work->splits_calls |= key == KEY_PARTNER || key == KEY_PARTNER_NODE || key == KEY_SIZE;
    return work->maps[key];
}

Query *query_new(Profile *profile, Subject subject, const Key *keys, size_t key_count) {
    Query *query = allocate(1, sizeof *query);
    struct QueryWork *work = allocate(1, sizeof *work);
    *query = (Query){.profile = profile, .subject = subject, .key_count = key_count, .work = work};
    for (size_t i = 0; i < key_count; i++) {
        query->keys[i] = keys[i];
        work->keys[i] = use_key(query, keys[i]);
        work->by_rank |= keys[i] == KEY_RANK;
    }
    if (key_count == 1)
        work->row_plus_one = allocate(work->keys[0]->value_count, sizeof(Id));
    return query;
}

void query_free(Query *query) {
    struct QueryWork *work = query->work;
    for (Key key = 0; key < KEY_COUNT; key++)
        key_map_free(work->maps[key]);
    VEC_EACH (filter, work->filters)
        free(filter->accepted);
    free(work->filters.items);
    free(work->row_plus_one);
    index_free(&work->rows);
    free(work->places.items);
    free(work->counted.items);
    free(work);
    tally_free(&query->latest);
    free(query->rows.items);
    free(query);
}

static Filter *filter_for(Query *query, const KeyMap *map) {
    VEC_EACH (filter, query->work->filters)
        if (filter->map == map)
            return filter;
    Filter *filter = VEC_ADD(query->work->filters);
    *filter = (Filter){map, allocate(map->value_count, sizeof *filter->accepted)};
    return filter;
}

bool query_where(Query *query, Key key, const char *pattern) {
    const KeyMap *map = use_key(query, key);
    return key_accept(map, pattern, filter_for(query, map)->accepted);
}

/* Whether the key looks at callers, and not only at the innermost place. */
static bool follows_path(Key key) {
    return key == KEY_SITE || key == KEY_PATH || key == KEY_OWN_ROUTINE;
}

void query_count_callees(Query *query) {
    bool by_path = false, by_place = false;
    for (Key key = 0; key < KEY_COUNT; key++) {
        if (!query->work->maps[key])
            continue;
        by_place |= key_info[key].source == SOURCE_PLACE;
        by_path |= follows_path(key);
    }
    query->has_totals = !by_path;
    query->work->by_callers = by_place && !by_path;
}

static bool is_folded(const Query *query, Key key, Id value, const Id *sources) {
    return value == VALUE_OVERFLOW || value == (Id)PARTNER_FOLDED ||
           (follows_path(key) &&
            path_leaf(query->profile, sources[SOURCE_PATH])->kind != KIND_OUTSIDE &&
            query->profile->paths.items[sources[SOURCE_PATH]].flags & PATH_OVERFLOW);
}

static bool passes_filters(Query *query, const Id *sources) {
    bool in_doubt = false;
    VEC_EACH (filter, query->work->filters) {
        Id value = key_value(filter->map, sources);
        if (filter->accepted[key_slot(value)])
            continue;
        if (!is_folded(query, filter->map->key, value, sources))
            return false;
        in_doubt = true;
    }
    query->missed_folded |= in_doubt;
    return !in_doubt;
}

/* Gives the row's number, which is the next one if the row is new. */
static Id number_row(Query *query, const Id *values) {
    struct QueryWork *work = query->work;
    if (!work->row_plus_one)
        return index_add(&work->rows, values, query->key_count * sizeof *values);
    Id *known = &work->row_plus_one[key_slot(values[0])];
    if (!*known)
        *known = (Id)(query->rows.count - query->first_row) + 1;
    return *known - 1;
}

/* NO_ID for a cell that the filters turn away. */
static Id find_row(Query *query, const Id *sources) {
    if (!passes_filters(query, sources))
        return NO_ID;
    Id values[QUERY_MAX_KEYS] = {0};
    for (size_t i = 0; i < query->key_count; i++)
        values[i] = key_value(query->work->keys[i], sources);
    Id number = number_row(query, values);
    if (query->first_row + number == query->rows.count)
        memcpy(VEC_ADD(query->rows)->values, values, query->key_count * sizeof *values);
    return number;
}

static Row *row_numbered(const Query *query, Id number) {
    return &query->rows.items[query->first_row + number];
}

/* A routine that calls itself has the sample once. */
static void add_to_callers(Query *query, const Cell *cell, Id *sources, Id own_row) {
    struct QueryWork *work = query->work;
    work->counted.count = 0;
    *VEC_ADD(work->counted) = own_row;
    path_places(query->profile, cell->key.path, &work->places);
    VEC_EACH (place, work->places) {
        sources[SOURCE_PLACE] = *place;
        Id number = find_row(query, sources);
        size_t i = 0;
        while (i < work->counted.count && work->counted.items[i] != number)
            i++;
        if (number == NO_ID || i < work->counted.count)
            continue;
        *VEC_ADD(work->counted) = number;
        tally_add(&query->latest, number, &(Cell){0});
        row_numbered(query, number)->total_ns += cell->time_ns;
    }
}

/* Returns the number of its row, or NO_ID. `sample` is that of the cell, or NULL. */
static Id add_cell(Query *query, const Cell *cell, const Sample *sample, int32_t rank) {
    Id sources[SOURCE_COUNT];
    key_sources(query->profile, cell, rank, sources);
    if (sample)
        key_sample_sources(sample, sources);
    Id number = find_row(query, sources);
    if (number != NO_ID) {
        Row *row = row_numbered(query, number);
        tally_add(&query->latest, number, cell);
        row->total_ns += cell->time_ns;
        query->time_ns += cell->time_ns;
        if (query->profile->absent & (ABSENT_INIT | ABSENT_SIDES))
            row->unrecorded |= cell_unrecorded(query->profile, cell);
        if (cell->bytes_sent || cell->bytes_received)
            row->untimed_traffic |=
                only_starts_transfers(path_leaf(query->profile, cell->key.path)) ||
                (query->work->splits_calls && !cell->calls);
    }
    if (query->work->by_callers)
        add_to_callers(query, cell, sources, number);
    return number;
}

static void add_sample(Query *query, const Sample *sample, int32_t rank) {
    if (query->weighs && !sample->weight)
        return;
    Cell cell = cell_of_sample(sample), room;
    Id number = add_cell(query, query->weighs ? cell_weighed(&cell, &room) : &cell, sample, rank);
    if (number != NO_ID)
        charge_add(&row_numbered(query, number)->caused, sample->caused);
}

void query_add_rank(void *context, RankDetail *detail) {
    Query *query = context;
    tally_clear(&query->latest);
    if (query->work->by_rank) {
        index_free(&query->work->rows);
        query->first_row = query->rows.count;
    }
    Cell room;
    for (size_t i = 0; query->subject & OF_CALLS && i < detail->cells.count; i++) {
        const Cell *cell = &detail->cells.items[i];
        add_cell(query, query->weighs ? cell_weighed(cell, &room) : cell, NULL, detail->rank);
    }
    for (size_t i = 0; query->subject & OF_SAMPLES && i < detail->samples.count; i++)
        if (!detail->samples.items[i].is_dormant)
            add_sample(query, &detail->samples.items[i], detail->rank);
    VEC_EACH (own, query->latest.sums)
        sum_add_rank(&row_numbered(query, own->row)->sum, detail->rank, &own->sum);
}

typedef struct {
    Query *const *queries;
    size_t count;
} Batch;

static void add_rank_to_all(void *context, RankDetail *detail) {
    const Batch *batch = context;
    for (size_t i = 0; i < batch->count; i++)
        query_add_rank(batch->queries[i], detail);
}

bool query_run(Query *const *queries, size_t count) {
    return profile_scan(queries[0]->profile, add_rank_to_all, &(Batch){queries, count});
}

const Rank *query_whole_rank(const Query *query, const Row *row) {
    VEC_EACH (filter, query->work->filters)
        if (key_info[filter->map->key].source != SOURCE_RANK)
            return NULL;
    for (size_t i = 0; i < query->key_count; i++)
        if (key_info[query->keys[i]].source != SOURCE_RANK)
            return NULL;
    return query->work->by_rank ? &query->profile->ranks.items[row->sum.time.most_rank] : NULL;
}

const char *query_label(const Query *query, const Row *row, size_t position) {
    return query->work->keys[position]->labels[key_slot(row->values[position])];
}

int query_compare(const Query *query, const Row *a, const Row *b, size_t position) {
    return key_compare(query->work->keys[position], a->values[position], b->values[position]);
}
