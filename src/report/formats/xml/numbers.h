/* Numeric fields and rows of them, to and from decimal text. A large profile is almost all rows, so
 * this is written for speed; it also keeps the locale out. */
#ifndef MPIPROF_XML_NUMBERS_H
#define MPIPROF_XML_NUMBERS_H

#include "report/formats/xml/schema.h"

enum {
    MOST_FIELD_BYTES = 48,                               /* that format_field() may touch */
    MOST_ROW_BYTES = MOST_ROW_FIELDS * MOST_FIELD_BYTES, /* that format_row() may touch */
};

/* How a row of a compressed profile may be shortened. All zeros is not at all. */
typedef struct {
    uint64_t redundant; /* the quantities that are written as "*": see model/redundancy.h */
    bool has_base;
    Id base; /* the path that starts the row above; those near it are written as "+N" or "~N" */
} Abbreviations;

Abbreviations abbreviations_for(const RowTable *table, const Columns *columns, const void *above,
                                const void *record);

/* These give the end of what they wrote. */
char *format_field(char *to, const Field *field, const void *record);
char *format_row(char *to, const Columns *columns, const void *record, Abbreviations signs);

/* Gives the end of the number, or NULL if there is none or it is out of bounds. */
const char *parse_field(const char *text, const Field *field, Bounds bounds, void *record);

/* Parses a row, up to a semicolon that must be there, into a zeroed record. `above` is the record
 * of the row before, or NULL. Gives what follows the row, or NULL and the index of the field at
 * fault, which is columns->count if there are too many. */
const char *parse_row(const char *text, const Columns *columns, const Bounds *bounds,
                      const void *above, void *record, size_t *fault);

/* Gives a zeroed field the value that its absence stands for, if it may be absent. */
bool default_field(const Field *field, void *record);

#endif
