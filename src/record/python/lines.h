/* Finds the line of an instruction in the table that CPython keeps with its code. */
#ifndef MPIPROF_PYTHON_LINES_H
#define MPIPROF_PYTHON_LINES_H

#include "base/base.h"

typedef enum {
    LINES_BY_START,    /* 3.9 */
    LINES_BY_RANGE,    /* 3.10 */
    LINES_WITH_COLUMNS /* from 3.11 on */
} LineFormat;

typedef struct {
    LineFormat format;
    int32_t first_line;
    const uint8_t *start, *end;
} LineTable;

/* `offset` is in bytes, and negative before the first instruction. An instruction with no line of
 * its own gets that of the one before. The table may hold anything; the result is at least 1. */
uint32_t line_of_instruction(LineTable table, int64_t offset);

#endif
