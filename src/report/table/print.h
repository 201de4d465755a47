/* A query's rows as text, CSV or JSON. */
#ifndef MPIPROF_PRINT_H
#define MPIPROF_PRINT_H

#include "report/table/columns.h"

#include <stdio.h>

typedef struct {
    const Query *query;
    VEC(const Column *) columns;
    size_t width; /* text shortens its keys to fit in this many columns, unless it is 0 */
} Table;

void print_text_table(FILE *out, const Table *table);
void print_csv_table(FILE *out, const Table *table);
void print_json_table(FILE *out, const Table *table);

#endif
