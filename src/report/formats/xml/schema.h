/* The elements of the XML and how they map to the model. The writer and the reader share this. */
#ifndef MPIPROF_XML_SCHEMA_H
#define MPIPROF_XML_SCHEMA_H

#include "report/model/profile.h"

typedef enum {
    FIELD_COUNT,       /* uint64_t */
    FIELD_SQUARES,     /* double, stored as a whole number */
    FIELD_BOOL,        /* bool */
    FIELD_BELOW,       /* uint32_t or an enumeration, below `limit` */
    FIELD_SIGNED,      /* int32_t */
    FIELD_PARTNER,     /* int32_t */
    FIELD_ID,          /* an Id, below the count that lies `limit` bytes into the Profile */
    FIELD_OPTIONAL_ID, /* the same, or NO_ID */
    FIELD_ID_OR_ZERO,  /* the same as FIELD_ID, in a table whose first entry stands for none */
    FIELD_UNKNOWN,     /* a number in a column that a later release added */
    /* The rest appear only as attributes. */
    FIELD_TEXT,  /* a profile_text() string */
    FIELD_HEX,   /* uint64_t */
    FIELD_WORD,  /* an enumeration, as one of `limit` words */
    FIELD_FLAGS, /* unsigned, as the words for the lowest `limit` bits */
} FieldType;

typedef struct {
    const char *name;
    FieldType type;
    size_t offset; /* in the record */
    size_t limit;
    const char *const *words;
    bool optional; /* as an attribute, it is left out when it is zero */
    Quantity quantity;
} Field;

/* A record's fields are an element's attributes, or the numbers in each row of its text. */
typedef struct {
    const char *name;
    const Field *fields;
    size_t field_count;
    size_t record_bytes;
} Element;

/* Records that the model has no type for. */
typedef struct {
    const char *producer, *mpi_library;
    uint32_t ranks;
    unsigned flags, absent;
} RootRecord;

typedef struct {
    const char *program, *line;
} CommandRecord;

typedef struct {
    Rank rank;
    uint32_t command;
} RankRecord;

typedef struct {
    uint32_t rank;
    uint64_t dropped_events;
} DetailRecord;

typedef struct {
    uint32_t ranks;
    uint64_t report_ns;
} TotalsRecord;

typedef struct {
    const char *function;
    Cell sum;
} TotalRecord;

extern const Element root_element, setting_element, note_element, node_element, machine_element,
    counter_element, command_element, rank_element, function_element, module_element, frame_element,
    symbol_element, stack_element, path_element, group_element, run_element, comm_element,
    region_element, file_element, floor_element, columns_element, detail_element, totals_element,
    total_element;

typedef struct {
    const char *of, *names;
} ColumnsRecord;

/* An array of a RankDetail, stored as rows. */
typedef struct {
    Element element;
    size_t offset;     /* of its VEC in the RankDetail */
    const char *order; /* its columns in format 1, which are still the first; or "" */
} RowTable;

enum { ROW_TABLE_COUNT = 12, MOST_ROW_FIELDS = 64 };
extern const RowTable row_tables[ROW_TABLE_COUNT];

/* A table's fields in the order of one file: its `count` columns, then those that it lacks. */
typedef struct {
    size_t count, field_count;
    Field fields[2 * MOST_ROW_FIELDS];
} Columns;

/* `names` are parted by spaces. Fails if they repeat a field, or are too many. */
bool columns_from_names(Columns *columns, const RowTable *table, const char *names);

/* Any VEC, whatever its items. */
typedef struct __attribute__((may_alias)) {
    char *items;
    size_t count, capacity;
} AnyVec;

static inline AnyVec *detail_array(RankDetail *detail, const RowTable *table) {
    return (AnyVec *)((char *)detail + table->offset);
}

/* The values that a field of 32 bits or fewer may have. NO_ID counts as -1. */
typedef struct {
    int64_t least, most;
} Bounds;

Bounds field_bounds(const Field *field, const Profile *profile);

#endif
