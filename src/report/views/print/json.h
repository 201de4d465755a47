/* Writes JSON. A `key` is NULL for an item of an array. */
#ifndef MPIPROF_JSON_H
#define MPIPROF_JSON_H

#include "base/text.h"
#include "report/analysis/query/figure.h"

typedef struct {
    FILE *out;
    /* For a viewer: no spaces, and times in nanoseconds, not seconds. */
    bool is_packed;
    bool needs_comma, needs_line;
} Json;

void json_open(Json *json, const char *key, char bracket);
void json_close(Json *json, char bracket);
void json_put(Json *json, const char *key, Figure figure);
void json_texts(Json *json, const char *key, const char *const *texts, size_t count);

/* What comes next starts a line. */
static inline void json_break(Json *json) { json->needs_line = true; }

/* A number as JSON and CSV have it: with every digit, and in seconds if it is a time. */
Brief exact_figure(Figure number);

#endif
