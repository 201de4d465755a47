/* The sampled time: by routine, with each one's ranks, lines and libraries and the calls that
 * follow it; by library; and by activity. */
#include "report/model/sites.h"
#include "report/views/html/page_data.h"

#include <stdlib.h>

enum { MOST_ROUTINES = 2000, MOST_ASPECTS = 12000, MOST_CHARTS = 100, MOST_GROUPS = 256 };

/* Time in a library goes to the user's routine that called it, or to the library's own. */
enum { OWN, INNERMOST, LISTING_COUNT };

typedef struct {
    Query *query;
    VEC(float) group_ns; /* for each row, its time on each group of ranks */
} Listing;

struct RoutineTables {
    Profile *profile;
    Listing listings[LISTING_COUNT];
    Query *libraries, *activities;
    unsigned shift;
    size_t group_count;
};

/* As in page/routines.js. ASPECT_WHOLE is all of the routine. */
enum { ASPECT_LINE, ASPECT_LIBRARY, ASPECT_BEFORE, ASPECT_WHOLE };

/* The part of a routine's time that has one line, library or next call. */
typedef struct {
    const char *routine, *name;
    Id kind, site;
} AspectKey;

typedef struct {
    AspectKey key;
    double ns, samples;
    Charge caused;
} Aspect;

typedef struct {
    Index ids;
    VEC(Aspect) all;
} Aspects;

static Query *query_by(Profile *profile, Key key) {
    Query *query = query_new(profile, OF_SAMPLES, &key, 1);
    query->weighs = true;
    return query;
}

RoutineTables *routine_tables_new(Profile *profile) {
    RoutineTables *tables = allocate(1, sizeof *tables);
    unsigned shift = grouping_shift(profile->ranks.count, MOST_GROUPS);
    *tables = (RoutineTables){profile,
                              {[OWN].query = query_by(profile, KEY_OWN_ROUTINE),
                               [INNERMOST].query = query_by(profile, KEY_ROUTINE)},
                              query_by(profile, KEY_LIBRARY),
                              query_by(profile, KEY_ACTIVITY),
                              shift,
                              (profile->ranks.count + ((size_t)1 << shift) - 1) >> shift};
    return tables;
}

void routine_tables_free(RoutineTables *tables) {
    for (Listing *listing = tables->listings; listing < tables->listings + LISTING_COUNT;
         listing++) {
        query_free(listing->query);
        free(listing->group_ns.items);
    }
    query_free(tables->libraries);
    query_free(tables->activities);
    free(tables);
}

void routine_tables_add_rank(RoutineTables *tables, RankDetail *detail) {
    query_add_rank(tables->libraries, detail);
    query_add_rank(tables->activities, detail);
    for (Listing *listing = tables->listings; listing < tables->listings + LISTING_COUNT;
         listing++) {
        query_add_rank(listing->query, detail);
        VEC_GROW(listing->group_ns, listing->query->rows.count * tables->group_count);
        VEC_EACH (own, listing->query->latest.sums)
            listing->group_ns
                .items[own->row * tables->group_count + (detail->rank >> tables->shift)] +=
                (float)own->sum.time_ns;
    }
}

static Aspect *aspect_for(Aspects *aspects, AspectKey key) {
    Aspect *aspect = VEC_FOR_KEY(aspects->all, aspects->ids, key);
    aspect->key = key;
    return aspect;
}

static void add_heap(Aspects *aspects, AspectKey key, const Heap *heap, double ns) {
    Aspect *aspect = aspect_for(aspects, key);
    aspect->ns += ns;
    aspect->samples += heap->samples;
    charge_add(&aspect->caused, heap->caused);
}

static const char *label_of(const KeyMap *map, const Id *sources) {
    return map->labels[key_slot(key_value(map, sources))];
}

/* The heaps hold all ranks' samples, and the waiting that they cause. A team's workers have no next
 * call, so the time before one is that of the thread that makes it. */
static Aspects share_out_heaps(Profile *profile, const Heaps *heaps, Key key) {
    KeyMap *routines = key_map_new(profile, key), *libraries = key_map_new(profile, KEY_LIBRARY);
    Aspects aspects = {0};
    VEC_EACH (heap, heaps->heaps) {
        const Path *path = &profile->paths.items[heap->path];
        Id sources[SOURCE_COUNT], before = heap->key.before;
        key_sources(profile, &(Cell){.key.path = heap->path}, 0, sources);
        const char *routine = label_of(routines, sources);
        add_heap(&aspects, (AspectKey){routine, NULL, ASPECT_WHOLE, NO_ID}, heap, 0);
        if (before != NO_ID)
            add_heap(&aspects,
                     (AspectKey){routine, NULL, ASPECT_BEFORE, profile->paths.items[before].site},
                     heap, heap->time_ns);
        if ((int32_t)sources[SOURCE_PLACE] < 0)
            continue;
        add_heap(&aspects,
                 (AspectKey){routine, label_of(libraries, sources), ASPECT_LIBRARY, NO_ID}, heap,
                 heap->weighed_ns);
        const char *line = key == KEY_ROUTINE ? place_line(profile, sources[SOURCE_PLACE])
                                              : profile->sites.items[path->site].place;
        if (line != routine)
            add_heap(&aspects, (AspectKey){routine, line, ASPECT_LINE, NO_ID}, heap,
                     heap->weighed_ns);
    }
    key_map_free(routines);
    key_map_free(libraries);
    return aspects;
}

/* The summary knows the errors of whole routines better than their heaps do. */
static void take_charges(Aspects *aspects, const Routines *routines) {
    VEC_EACH (row, routines->rows)
        aspect_for(aspects, (AspectKey){row->site->routine, NULL, ASPECT_WHOLE, NO_ID})->caused =
            row->caused;
}

/* Waiting is charged to code only where chance cannot explain it. */
static Figure as_caused(const Summary *summary, Charge caused) {
    return known_if(summary->charges && caused.ns > 0 && charge_is_sure(caused),
                    as_time(caused.ns));
}

static double least_of_rows(const Query *query, size_t most) {
    return CUT_OFF(row, query->rows, row->sum.time.sum, most);
}

#define SAMPLED_FIELDS                                                                             \
    "name|time_ns=time|samples|ranks|least_ns=min_rank_s|most_ns=max_rank_s|most_rank=max_rank"

/* With `aspects`, the rows are routines. */
static void put_rows(Json *json, const char *key, const Query *query, const Summary *summary,
                     Aspects *aspects, Index *names) {
    double least_ns = least_of_rows(query, MOST_ROUTINES);
    Grid grid = grid_within(json, key, aspects ? SAMPLED_FIELDS "|caused_ns" : SAMPLED_FIELDS);
    VEC_EACH (row, query->rows) {
        if (row->sum.time.sum <= least_ns)
            continue;
        AspectKey whole = {query_label(query, row, 0), NULL, ASPECT_WHOLE, NO_ID};
        bool is_placed = (int32_t)row->values[0] >= 0;
        grid_set_row(&grid, query, row);
        grid_set(&grid, "name", name_number(names, is_placed ? whole.routine : NOT_SAMPLED));
        if (aspects)
            grid_set(&grid, "caused_ns", as_caused(summary, aspect_for(aspects, whole)->caused));
        grid_end_row(&grid);
    }
    grid_end(&grid);
}

static void put_aspects(Json *json, const Aspects *aspects, const Summary *summary, Index *names) {
    double least_ns = CUT_OFF(aspect, aspects->all, aspect->ns, MOST_ASPECTS);
    Grid grid = grid_within(json, "aspects", "routine|kind|value|time_ns|samples|caused_ns");
    VEC_EACH (aspect, aspects->all) {
        const AspectKey *key = &aspect->key, whole = {key->routine, NULL, ASPECT_WHOLE, NO_ID};
        /* Among thousands of parts, chance would make a few look sure. */
        Charge of_whole =
            aspects->all.items[index_find(&aspects->ids, &whole, sizeof whole)].caused;
        if (aspect->ns > least_ns)
            GRID_PUT(&grid, name_number(names, key->routine), as_id(key->kind),
                     key->name ? name_number(names, key->name) : as_id(key->site),
                     as_time(aspect->ns), as_real(UNIT_COUNT, aspect->samples),
                     known_if(as_caused(summary, of_whole).type != FIGURE_ABSENT,
                              as_caused(summary, aspect->caused)));
    }
    grid_end(&grid);
}

/* {"name's number": [time on each group], ...} */
static void put_charts(Json *json, const Listing *listing, size_t group_count, Index *names) {
    const Query *query = listing->query;
    double least_ns = least_of_rows(query, MOST_CHARTS);
    json_open(json, "group_ns", '{');
    for (size_t i = 0; i < query->rows.count; i++) {
        const Row *row = &query->rows.items[i];
        if (row->sum.time.sum <= least_ns)
            continue;
        json_open(json, exact_figure(name_number(names, query_label(query, row, 0))).text, '[');
        for (size_t group = 0; group < group_count; group++)
            json_put(json, NULL, as_time(listing->group_ns.items[i * group_count + group]));
        json_close(json, ']');
    }
    json_close(json, '}');
}

void put_routine_tables(Json *json, const RoutineTables *tables, const Summary *summary,
                        Index *names) {
    json_put(json, "has_causes", as_flag(summary->charges));
    json_put(json, "group_width", as_count(UINT64_C(1) << tables->shift));
    put_rows(json, "libraries", tables->libraries, summary, NULL, names);
    put_rows(json, "activities", tables->activities, summary, NULL, names);
    for (int i = 0; i < LISTING_COUNT; i++) {
        const Query *query = tables->listings[i].query;
        Aspects aspects = share_out_heaps(tables->profile, &summary->heaps, query->keys[0]);
        if (i == OWN)
            take_charges(&aspects, &summary->routines);
        json_open(json, i == OWN ? "own" : "innermost", '{');
        put_rows(json, "routines", query, summary, &aspects, names);
        put_aspects(json, &aspects, summary, names);
        put_charts(json, &tables->listings[i], tables->group_count, names);
        json_close(json, '}');
        index_free(&aspects.ids);
        free(aspects.all.items);
    }
}
