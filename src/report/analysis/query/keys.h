/* A key's values in one profile: which one a cell has, their labels, and the patterns they match.
 */
#ifndef MPIPROF_KEYS_H
#define MPIPROF_KEYS_H

#include "report/analysis/query/query.h"

typedef struct {
    const char *name, *help;
} KeyName;

extern const KeyName key_names[KEY_COUNT];

Key key_named(const char *name); /* KEY_COUNT if there is none */

/* Whether its values have a natural order, as ranks and sizes do. */
bool key_is_numeric(Key key);

/* A key is worked out from one number, its source: the rank, or a field of the cell. Sources and
 * values start a little below zero, so arrays of them are indexed by key_slot(). */
static inline size_t key_slot(Id number) { return (Id)(number - VALUE_ABSENT); }

typedef struct {
    Profile *profile;
    Key key;
    size_t source_offset;             /* in a Cell; SIZE_MAX for the rank */
    Id unknown_source;                /* what an overflow cell has in place of its true source */
    size_t source_count, value_count; /* of slots */
    Id *values;                       /* by source */
    const char **labels;              /* by value; NULL for those that no cell can have */
} KeyMap;

KeyMap *key_map_new(Profile *profile, Key key);
void key_map_free(KeyMap *map);

static inline Id key_value(const KeyMap *map, const Cell *cell, int32_t rank, bool overflow) {
    Id source = map->source_offset == SIZE_MAX
                    ? (Id)rank
                    : *(const Id *)((const char *)cell + map->source_offset);
    return map
        ->values[key_slot(overflow && source == map->unknown_source ? VALUE_OVERFLOW : source)];
}

/* Whether a pattern is, or is a shell glob for, the value's label or one of its short forms:
 * docs/tool.md lists them. */
bool key_matches(const KeyMap *map, Id value, const char *pattern);

/* Numeric keys by number, and the others by label. */
int key_compare(const KeyMap *map, Id a, Id b);

#endif
