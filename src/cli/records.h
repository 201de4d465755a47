/* Rows of named figures as CSV or JSON. */
#ifndef MPIPROF_RECORDS_H
#define MPIPROF_RECORDS_H

#include "cli/cli.h"

typedef enum { FORMAT_TEXT, FORMAT_CSV, FORMAT_JSON } Format;

#define FORMAT_OPTION                                                                              \
    { "format", "text|csv|json", "csv and json have exact numbers (default text)", 0 }

Format option_format(const Arguments *arguments);

typedef struct Records Records;

/* Calls `fields` for rows 0 to count - 1. It gives each field of the row with the functions below,
 * in the same order for all rows. CSV's headings come from one more call, with row HEADINGS. */
#define HEADINGS SIZE_MAX
typedef void RowFields(Records *records, void *context, size_t row);
void print_records(Format format, size_t count, RowFields *fields, void *context);

/* Its steps, for rows that are never all in memory. */
void start_records(Format format, RowFields *fields, void *context);
void print_record(Format format, bool is_first, RowFields *fields, void *context, size_t row);
void end_records(Format format);

void field_text(Records *records, const char *name, const char *text);
/* A number that is already text, or NULL if it is not recorded. */
void field_literal(Records *records, const char *name, const char *number);
void field_count(Records *records, const char *name, uint64_t count);
/* These two take NAN for a figure that is not recorded. */
void field_seconds(Records *records, const char *name, double ns);
void field_real(Records *records, const char *name, double value);

#endif
