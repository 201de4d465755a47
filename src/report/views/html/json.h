/* Writes JSON. A `key` is NULL for an item of an array. */
#ifndef MPIPROF_JSON_H
#define MPIPROF_JSON_H

#include "base/containers.h"

#include <stdio.h>

typedef struct {
    FILE *out;
    bool needs_comma;
} Json;

void json_open(Json *json, const char *key, char bracket);
void json_close(Json *json, char bracket);

void json_text(Json *json, const char *key, const char *text);
void json_texts(Json *json, const char *key, const char *const *texts, size_t count);
void json_count(Json *json, const char *key, uint64_t count);
void json_real(Json *json, const char *key, double number);
void json_flag(Json *json, const char *key, bool flag);
/* These write null for what is not known, and for NO_ID. */
void json_known(Json *json, const char *key, bool known, uint64_t count);
void json_id(Json *json, const char *key, Id id);

/* A table is {"fields": "a b", "rows": [[1, 2], ...]}, which spares each row the names. */
void json_open_table(Json *json, const char *key, const char *fields);
void json_close_table(Json *json);

#endif
