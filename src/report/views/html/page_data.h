/* The parts of the JSON that page/data.js reads. */
#ifndef MPIPROF_PAGE_DATA_H
#define MPIPROF_PAGE_DATA_H

#include "report/analysis/summary.h"
#include "report/analysis/tree.h"
#include "report/views/html/breakdown.h"

#include <string.h>

#define CALL_FIELDS "calls|time_ns=time|wait_ns=wait|messages_sent|bytes_sent"

static inline Figure site_of_path(const Profile *profile, Id path) {
    return as_id(path == NO_ID ? NO_ID : profile->paths.items[path].site);
}

/* Names of code are written once, as "names", and go by their numbers elsewhere. */
static inline Figure name_number(Index *names, const char *name) {
    return as_id(index_add(names, name, strlen(name)));
}

/* The run, its findings, and the tables of sites, functions and regions. */
void put_summary(Json *json, const Summary *summary);

/* Totals by rank and by node. */
void put_rank_groups(Json *json, const Summary *summary);

/* How many neighbours to put together, as a power of two, for at most `limit` groups. */
unsigned grouping_shift(size_t count, size_t limit);

/* The timeline, of the whole job and of groups of ranks. */
typedef struct Timelines Timelines;
Timelines *timelines_new(const Profile *profile);
void timelines_add_rank(Timelines *timelines, const RankDetail *detail);
void put_timelines(Json *json, const Timelines *timelines, const Summary *summary);
void timelines_free(Timelines *timelines);

/* The counters of each group of neighbouring ranks. Free `sums`. */
typedef struct {
    size_t counters, groups;
    unsigned shift;
    CounterSum *sums;
} RankCounters;
RankCounters rank_counters_new(const Profile *profile);
void rank_counters_add_rank(RankCounters *ranks, const RankDetail *detail);
void put_hardware_views(Json *json, const RankCounters *ranks, const Summary *summary);

/* The breakdowns that let the page filter its views by site. */
typedef struct Facets Facets;
Facets *facets_new(Profile *profile);
void facets_add_rank(Facets *facets, const RankDetail *detail);
void put_facets(Json *json, Facets *facets);
void facets_free(Facets *facets);

/* `paths` has the calls of all ranks by path. The tree must be finished, and may gain nodes. */
void put_flame(Json *json, Tree *tree, const Tally *paths, const Summary *summary, Index *names);

void put_file_tables(Json *json, const Summary *summary);

/* The parts of the Routines view. */
void put_callers(Json *json, const Tree *tree, const Profile *profile, Index *names);
typedef struct RoutineTables RoutineTables;
RoutineTables *routine_tables_new(Profile *profile);
void routine_tables_add_rank(RoutineTables *tables, RankDetail *detail);
void put_routine_tables(Json *json, const RoutineTables *tables, const Summary *summary,
                        Index *names);
void routine_tables_free(RoutineTables *tables);

#endif
