/* Tables: a profile's cells or samples, filtered and summed by any keys. */
#ifndef MPIPROF_QUERY_H
#define MPIPROF_QUERY_H

#include "report/analysis/query/keys.h"
#include "report/analysis/tally.h"

enum { QUERY_MAX_KEYS = 6 };

typedef struct {
    Id values[QUERY_MAX_KEYS]; /* in the order of the query's keys */
    Sum sum;
    uint64_t total_ns; /* with the time in its callees: see query_count_callees() */
    Charge caused;
    bool untimed_traffic; /* some of its bytes moved during time that is not in the row */
    unsigned unrecorded;  /* Unrecorded: of any of its cells */
} Row;

typedef struct {
    Profile *profile;
    Subject subject;
    bool weighs;     /* set it to sum times as their ranks', not their threads': see threads.h */
    bool has_causes; /* set it if the samples come with their `caused` */
    Key keys[QUERY_MAX_KEYS];
    size_t key_count;
    VEC(Row) rows; /* in the order first seen; see query_add_rank() */
    Tally latest;  /* the sums of the rank that was added last; its rows count from `first_row` */
    size_t first_row;
    uint64_t time_ns; /* of all rows */
    bool has_totals;
    bool missed_folded; /* a pattern turned away cells whose true value was folded or lost */
    struct QueryWork *work;
} Query;

/* The profile must have its sites. With no keys, one row holds the total. */
Query *query_new(Profile *profile, Subject subject, const Key *keys, size_t key_count);
void query_free(Query *query);

/* Keeps only the cells whose `key` matches `pattern`: see key_matches() in keys.h. A cell
 * must match each key that has patterns, and any one pattern of that key. Call it before the scan.
 * Returns whether the profile has such a value. */
bool query_where(Query *query, Key key, const char *pattern);

/* Has the scan fill in total_ns, if the keys allow: a routine, line or library then also has the
 * samples in all that it calls, and a row even if it has none of its own. Call it last. */
void query_count_callees(Query *query);

/* Fills the queries in one scan of their profile. */
bool query_run(Query *const *queries, size_t count);
/* A RankVisitor, to fill a Query from a scan of one's own. The rows are up to date after each rank.
 * If KEY_RANK is among the keys they are also final, and the caller may sort or drop them. */
void query_add_rank(void *context, RankDetail *detail);

/* The rank of which the row has everything; or NULL. */
const Rank *query_whole_rank(const Query *query, const Row *row);

/* The label of a row's value for the query's key number `position`: a profile_text() string. */
const char *query_label(const Query *query, const Row *row, size_t position);

/* Orders rows by the query's key number `position`. */
int query_compare(const Query *query, const Row *a, const Row *b, size_t position);

#endif
