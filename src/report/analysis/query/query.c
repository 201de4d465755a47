#include "report/analysis/query/query.h"

#include "report/analysis/query/keys.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const KeyMap *map;
    bool *accepted; /* by value */
} Filter;

/* A row that the current rank has a cell in. */
typedef struct {
    size_t row;
    uint64_t earlier_ns; /* the row's time before this rank */
} Touched;

typedef enum { IS_OVERFLOW = 1, IS_NONBLOCKING = 2 } PathTrait;

struct QueryWork {
    KeyMap *maps[KEY_COUNT]; /* made when first needed */
    const KeyMap *keys[QUERY_MAX_KEYS];
    VEC(Filter) filters;
    uint8_t *path_traits;
    bool by_rank;      /* so no row goes on from one rank to the next */
    bool splits_calls; /* the messages of one call may go to other rows than its time */
    /* Finding a row: its number counts from first_row. */
    size_t first_row;
    Id *row_plus_one; /* by value, if there is one key */
    Index rows;
    VEC(Touched) touched;
    VEC(bool) is_touched;
};

static const KeyMap *use_key(Query *query, Key key) {
    struct QueryWork *work = query->work;
    if (!work->maps[key])
        work->maps[key] = key_map_new(query->profile, key);
    work->splits_calls |= key == KEY_PARTNER || key == KEY_PARTNER_NODE || key == KEY_SIZE;
    return work->maps[key];
}

static uint8_t *find_path_traits(const Profile *profile) {
    uint8_t *traits = allocate(profile->paths.count, sizeof *traits);
    for (Id path = 0; path < profile->paths.count; path++) {
        if (profile->paths.items[path].flags & PATH_OVERFLOW)
            traits[path] |= IS_OVERFLOW;
        if (only_starts_transfers(path_leaf(profile, path)))
            traits[path] |= IS_NONBLOCKING;
    }
    return traits;
}

Query *query_new(Profile *profile, const Key *keys, size_t key_count) {
    Query *query = allocate(1, sizeof *query);
    struct QueryWork *work = allocate(1, sizeof *work);
    *query = (Query){.profile = profile, .key_count = key_count, .work = work};
    for (size_t i = 0; i < key_count; i++) {
        query->keys[i] = keys[i];
        work->keys[i] = use_key(query, keys[i]);
        work->by_rank |= keys[i] == KEY_RANK;
    }
    if (key_count == 1)
        work->row_plus_one = allocate(work->keys[0]->value_count, sizeof(Id));
    work->path_traits = find_path_traits(profile);
    return query;
}

void query_free(Query *query) {
    struct QueryWork *work = query->work;
    for (Key key = 0; key < KEY_COUNT; key++)
        key_map_free(work->maps[key]);
    VEC_EACH (filter, work->filters)
        free(filter->accepted);
    free(work->filters.items);
    free(work->path_traits);
    free(work->row_plus_one);
    index_free(&work->rows);
    free(work->touched.items);
    free(work->is_touched.items);
    free(work);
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
    Filter *filter = filter_for(query, map);
    bool found = false;
    for (Id value = VALUE_ABSENT; key_slot(value) < map->value_count; value++)
        if (map->labels[key_slot(value)] && key_matches(map, value, pattern))
            found = filter->accepted[key_slot(value)] = true;
    return found;
}

static bool is_folded(Key key, Id value, bool overflow) {
    return value == VALUE_OVERFLOW || value == (Id)PARTNER_FOLDED ||
           (overflow && (key == KEY_SITE || key == KEY_PATH));
}

static bool passes_filters(Query *query, const Cell *cell, int32_t rank, bool overflow) {
    bool in_doubt = false;
    VEC_EACH (filter, query->work->filters) {
        Id value = key_value(filter->map, cell, rank, overflow);
        if (filter->accepted[key_slot(value)])
            continue;
        if (!is_folded(filter->map->key, value, overflow))
            return false;
        in_doubt = true;
    }
    query->missed_folded |= in_doubt;
    return !in_doubt;
}

/* Gives the row's number, which is the next one if the row is new. */
static size_t number_row(Query *query, const Id *values) {
    struct QueryWork *work = query->work;
    if (!work->row_plus_one)
        return index_add(&work->rows, values, query->key_count * sizeof *values);
    Id *known = &work->row_plus_one[key_slot(values[0])];
    if (!*known)
        *known = (Id)(query->rows.count - work->first_row) + 1;
    return *known - 1;
}

static Row *find_row(Query *query, const Id *values) {
    struct QueryWork *work = query->work;
    size_t number = number_row(query, values), row = work->first_row + number;
    if (row == query->rows.count) {
        memcpy(VEC_ADD(query->rows)->values, values, query->key_count * sizeof *values);
        VEC_GROW(work->is_touched, number + 1);
    }
    if (!work->is_touched.items[number]) {
        work->is_touched.items[number] = true;
        *VEC_ADD(work->touched) = (Touched){row, query->rows.items[row].total.time_ns};
    }
    return &query->rows.items[row];
}

static void add_cell(Query *query, const Cell *cell, int32_t rank) {
    struct QueryWork *work = query->work;
    unsigned traits = work->path_traits[cell->key.path];
    if (!passes_filters(query, cell, rank, traits & IS_OVERFLOW))
        return;
    Id values[QUERY_MAX_KEYS] = {0};
    for (size_t i = 0; i < query->key_count; i++)
        values[i] = key_value(work->keys[i], cell, rank, traits & IS_OVERFLOW);
    Row *row = find_row(query, values);
    cell_add(&row->total, cell);
    if (cell->bytes_sent || cell->bytes_received)
        row->untimed_traffic |= traits & IS_NONBLOCKING || (work->splits_calls && !cell->calls);
    query->time_ns += cell->time_ns;
}

static void count_rank(Row *row, int32_t rank, uint64_t time_ns) {
    if (!row->ranks || time_ns < row->least_ns) {
        row->least_ns = time_ns;
        row->least_rank = rank;
    }
    if (!row->ranks || time_ns > row->most_ns) {
        row->most_ns = time_ns;
        row->most_rank = rank;
    }
    row->ranks++;
}

void query_add_rank(void *context, RankDetail *detail) {
    Query *query = context;
    struct QueryWork *work = query->work;
    if (work->by_rank) {
        index_free(&work->rows);
        work->first_row = query->rows.count;
    }
    VEC_EACH (cell, detail->cells)
        add_cell(query, cell, detail->rank);
    VEC_EACH (touched, work->touched) {
        Row *row = &query->rows.items[touched->row];
        count_rank(row, detail->rank, row->total.time_ns - touched->earlier_ns);
        work->is_touched.items[touched->row - work->first_row] = false;
    }
    work->touched.count = 0;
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

const char *query_label(const Query *query, const Row *row, size_t position) {
    return query->work->keys[position]->labels[key_slot(row->values[position])];
}

int query_compare(const Query *query, const Row *a, const Row *b, size_t position) {
    return key_compare(query->work->keys[position], a->values[position], b->values[position]);
}
