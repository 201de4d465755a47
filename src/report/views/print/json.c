#include "report/views/print/json.h"

#include <inttypes.h>

static void start_value(Json *json, const char *key) {
    if (json->needs_comma)
        fputs(json->is_packed || json->needs_line ? "," : ", ", json->out);
    if (json->needs_line)
        fputs(json->is_packed ? "\n" : "\n  ", json->out);
    if (key)
        fprintf(json->out, json->is_packed ? "\"%s\":" : "\"%s\": ", key);
    json->needs_comma = true;
    json->needs_line = false;
}

void json_open(Json *json, const char *key, char bracket) {
    start_value(json, key);
    fputc(bracket, json->out);
    json->needs_comma = false;
}

void json_close(Json *json, char bracket) {
    if (json->needs_line)
        fputc('\n', json->out);
    fputc(bracket, json->out);
    json->needs_comma = true;
    json->needs_line = false;
}

Brief exact_figure(Figure number) {
    if (number.unit == UNIT_HOURS)
        return brief("%.9f", number.real);
    if (number.unit == UNIT_NS)
        return number.type == FIGURE_REAL ? brief("%.9f", number.real / 1e9)
                                          : exact_seconds(number.whole);
    return number.type == FIGURE_REAL ? brief("%.3f", number.real)
                                      : brief("%" PRIu64, number.whole);
}

void json_put(Json *json, const char *key, Figure figure) {
    start_value(json, key);
    if (figure.type == FIGURE_TEXT)
        put_json(json->out, figure.text);
    else if (figure.type == FIGURE_ABSENT || figure.type == FIGURE_FLAG)
        fputs(figure.type == FIGURE_ABSENT ? "null" : figure.whole ? "true" : "false", json->out);
    else if (!json->is_packed)
        fputs(exact_figure(figure).text, json->out);
    else if (figure.type == FIGURE_WHOLE)
        fprintf(json->out, "%" PRIu64, figure.whole);
    else
        fprintf(json->out, figure.unit == UNIT_NS ? "%.0f" : "%.15g", figure.real);
}

void json_texts(Json *json, const char *key, const char *const *texts, size_t count) {
    json_open(json, key, '[');
    for (size_t i = 0; i < count; i++)
        json_put(json, NULL, as_text(texts[i]));
    json_close(json, ']');
}
