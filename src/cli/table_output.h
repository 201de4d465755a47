/* A query's rows on standard output. */
#ifndef MPIPROF_TABLE_OUTPUT_H
#define MPIPROF_TABLE_OUTPUT_H

#include "cli/records.h"
#include "report/analysis/query/columns.h"

typedef struct {
    Query *query;
    ColumnList columns;
} Table;

/* On a terminal, text shortens its keys to fit. */
void print_table(Table *table, Format format);

/* Prints CSV or JSON in the order of the ranks, holding one rank's rows at a time. The query must
 * have KEY_RANK, and have been run once, which checks the input and sums the time. */
bool stream_table(Table *table, Format format);

#endif
