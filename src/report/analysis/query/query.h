/* Tables: a profile's cells, filtered and summed by any keys. */
#ifndef MPIPROF_QUERY_H
#define MPIPROF_QUERY_H

#include "report/model/profile.h"

/* Each key gives a cell a value, described here. Values that have the same label are one value:
 * the lowest of them. NO_ID stands for none. */
typedef enum {
    KEY_FUNCTION,     /* a function's Id */
    KEY_KIND,         /* FunctionKind */
    KEY_SITE,         /* a site's Id */
    KEY_PATH,         /* a path's Id; its label leaves out the MPI function */
    KEY_POSTED_AT,    /* the Id of the site that posted what a wait or test completed */
    KEY_COMPUTE_FROM, /* the Id of the site at which most of the compute before a call began */
    KEY_RANK,         /* a rank */
    KEY_NODE,         /* a node's Id */
    KEY_PARTNER,      /* a rank or, cast to int32_t, a PARTNER_ constant */
    KEY_PARTNER_NODE, /* a node's Id or, cast to int32_t, a PARTNER_ constant */
    KEY_COMM,         /* a communicator's Id */
    KEY_SIZE,         /* a size bin */
    KEY_REGION,       /* the innermost region's Id */
    KEY_COUNT
} Key;

/* Two more values that any key may have. */
#define VALUE_OVERFLOW ((Id)(PARTNER_NULL - 1)) /* lost past the cap on memory */
#define VALUE_ABSENT ((Id)(PARTNER_NULL - 2))   /* not recorded, or on a missing rank */

enum { QUERY_MAX_KEYS = 6 };

typedef struct {
    Id values[QUERY_MAX_KEYS]; /* in the order of the query's keys */
    Cell total;                /* its key means nothing */
    /* The row's time on each rank that has a cell in it. */
    uint32_t ranks;
    int32_t least_rank, most_rank;
    uint64_t least_ns, most_ns;
    bool untimed_traffic; /* some of its bytes moved during time that is not in the row */
} Row;

typedef struct {
    Profile *profile;
    Key keys[QUERY_MAX_KEYS];
    size_t key_count;
    VEC(Row) rows;      /* in the order first seen; see query_add_rank() */
    uint64_t time_ns;   /* of all rows */
    bool missed_folded; /* a pattern turned away cells whose true value was folded or lost */
    struct QueryWork *work;
} Query;

/* The profile must have its sites. With no keys, one row holds the total. */
Query *query_new(Profile *profile, const Key *keys, size_t key_count);
void query_free(Query *query);

/* Keeps only the cells whose `key` matches `pattern`: see key_matches() in table/keys.h. A cell
 * must match each key that has patterns, and any one pattern of that key. Call it before the scan.
 * Returns whether the profile has such a value. */
bool query_where(Query *query, Key key, const char *pattern);

/* Fills the queries in one scan of their profile. */
bool query_run(Query *const *queries, size_t count);
/* A RankVisitor, to fill a Query from a scan of one's own. The rows are up to date after each rank.
 * If KEY_RANK is among the keys they are also final, and the caller may sort or drop them. */
void query_add_rank(void *context, RankDetail *detail);

/* The label of a row's value for the query's key number `position`: a profile_text() string. */
const char *query_label(const Query *query, const Row *row, size_t position);

/* Orders rows by the query's key number `position`. */
int query_compare(const Query *query, const Row *a, const Row *b, size_t position);

#endif
