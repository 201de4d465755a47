/* A key's values in one profile: which one a cell has, their labels, and the patterns they match.
 */
#ifndef MPIPROF_KEYS_H
#define MPIPROF_KEYS_H

#include "report/model/profile.h"

/* What a query sums, as a set. */
typedef enum { OF_CALLS = 1, OF_SAMPLES = 2, OF_BOTH = 3 } Subject;

/* Each key gives a cell a value, described here. Values that have the same label are one value:
 * the lowest of them. NO_ID stands for none. */
typedef enum {
    KEY_FUNCTION,     /* a leaf's Id */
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
    KEY_THREAD,       /* a thread's number within its rank */
    KEY_ROUTINE,      /* the Id of a place: where a sample was, at the innermost */
    KEY_LINE,         /* the same */
    KEY_LIBRARY,      /* the Id of that place's module */
    KEY_OWN_ROUTINE,  /* a site's Id, labelled with its routine */
    KEY_BEFORE,       /* the Id of the site of the next call that can wait */
    KEY_ACTIVITY,     /* a leaf's Id */
    KEY_FILE,         /* a file's Id; NO_FILE where that of input or output is not known */
    KEY_OPERATION,    /* FileWork */
    KEY_COUNT
} Key;

/* More values that any key may have. */
#define VALUE_OVERFLOW ((Id)(PARTNER_NULL - 1))  /* lost past the cap on memory */
#define VALUE_UNSAMPLED ((Id)(PARTNER_NULL - 2)) /* of time outside MPI that has no stack */
#define VALUE_ABSENT ((Id)(PARTNER_NULL - 3))    /* not recorded, or on a missing rank */

/* A key is worked out from one number, its source. */
typedef enum {
    SOURCE_PATH,
    SOURCE_ORIGIN,
    SOURCE_COMPUTE_FROM,
    SOURCE_RANK,
    SOURCE_PARTNER,
    SOURCE_COMM,
    SOURCE_SIZE,
    SOURCE_REGION,
    SOURCE_THREAD,
    SOURCE_PLACE,
    SOURCE_FILE,
    SOURCE_WORK,
    SOURCE_COUNT
} Source;

typedef struct {
    const char *name;
    Subject subject; /* to which it applies */
    Source source;
    unsigned absent; /* Absent: what it cannot do without */
    const char *help;
} KeyInfo;

extern const KeyInfo key_info[KEY_COUNT];

Key key_named(const char *name); /* KEY_COUNT if there is none */

/* Whether its values have a natural order, as ranks and sizes do. */
bool key_is_numeric(Key key);

/* Sources and values start a little below zero, so arrays of them are indexed by key_slot(). */
static inline size_t key_slot(Id number) { return (Id)(number - VALUE_ABSENT); }

typedef struct {
    Profile *profile;
    Key key;
    size_t source_count, value_count; /* of slots */
    Id *values;                       /* by source */
    const char **labels;              /* by value; NULL for those that no cell can have */
} KeyMap;

KeyMap *key_map_new(Profile *profile, Key key);
void key_map_free(KeyMap *map);

/* Fills in all sources of a cell. */
void key_sources(const Profile *profile, const Cell *cell, int32_t rank, Id *sources);

void key_sample_sources(const Sample *sample, Id *sources); /* those that its cell lacks */

static inline Id key_value(const KeyMap *map, const Id *sources) {
    return map->values[key_slot(sources[key_info[map->key].source])];
}

/* Whether a pattern is, or is a shell glob for, the value's label or one of its short forms:
 * docs/tool.md lists them. */
bool key_matches(const KeyMap *map, Id value, const char *pattern);

/* Marks the values that match in `accepted`, which is by slot. Returns whether any do. */
bool key_accept(const KeyMap *map, const char *pattern, bool *accepted);

/* Numeric keys by number, and the others by label. */
int key_compare(const KeyMap *map, Id a, Id b);

#endif
