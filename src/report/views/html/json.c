#include "report/views/html/json.h"

#include "base/text.h"

#include <inttypes.h>
#include <math.h>

static void start_value(Json *json, const char *key) {
    if (json->needs_comma)
        fputc(',', json->out);
    if (key)
        fprintf(json->out, "\"%s\":", key);
    json->needs_comma = true;
}

void json_open(Json *json, const char *key, char bracket) {
    start_value(json, key);
    fputc(bracket, json->out);
    json->needs_comma = false;
}

void json_close(Json *json, char bracket) {
    fputc(bracket, json->out);
    json->needs_comma = true;
}

void json_text(Json *json, const char *key, const char *text) {
    start_value(json, key);
    put_json(json->out, text);
}

void json_texts(Json *json, const char *key, const char *const *texts, size_t count) {
    json_open(json, key, '[');
    for (size_t i = 0; i < count; i++)
        json_text(json, NULL, texts[i]);
    json_close(json, ']');
}

void json_count(Json *json, const char *key, uint64_t count) { json_known(json, key, true, count); }

void json_real(Json *json, const char *key, double number) {
    start_value(json, key);
    fprintf(json->out, isfinite(number) ? "%.10g" : "null", number);
}

void json_flag(Json *json, const char *key, bool flag) {
    start_value(json, key);
    fputs(flag ? "true" : "false", json->out);
}

void json_known(Json *json, const char *key, bool known, uint64_t count) {
    start_value(json, key);
    fprintf(json->out, known ? "%" PRIu64 : "null", count);
}

void json_id(Json *json, const char *key, Id id) { json_known(json, key, id != NO_ID, id); }

void json_open_table(Json *json, const char *key, const char *fields) {
    json_open(json, key, '{');
    json_text(json, "fields", fields);
    json_open(json, "rows", '[');
}

void json_close_table(Json *json) {
    json_close(json, ']');
    json_close(json, '}');
}
