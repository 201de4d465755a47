#include "cli/records.h"

#include "base/text.h"

#include <inttypes.h>
#include <math.h>

struct Records {
    Format format;
    bool headings, started;
};

Format option_format(const Arguments *arguments) {
    static const char *const formats[] = {"text", "csv", "json", NULL};
    return (Format)option_choice(arguments, "format", formats);
}

void start_records(Format format, RowFields *fields, void *context) {
    if (format == FORMAT_JSON)
        putchar('[');
    else
        fields(&(Records){.format = format, .headings = true}, context, HEADINGS);
}

void print_record(Format format, bool is_first, RowFields *fields, void *context, size_t row) {
    bool json = format == FORMAT_JSON;
    fputs(!json ? "\n" : is_first ? "\n  {" : ",\n  {", stdout);
    fields(&(Records){.format = format}, context, row);
    fputs(json ? "}" : "", stdout);
}

void end_records(Format format) { puts(format == FORMAT_JSON ? "\n]" : ""); }

void print_records(Format format, size_t count, RowFields *fields, void *context) {
    start_records(format, fields, context);
    for (size_t row = 0; row < count; row++)
        print_record(format, row == 0, fields, context, row);
    end_records(format);
}

/* Returns whether a value follows. */
static bool start_field(Records *records, const char *name) {
    if (records->format == FORMAT_JSON)
        printf("%s\"%s\": ", records->started ? ", " : "", name);
    else if (records->started)
        putchar(',');
    if (records->headings)
        fputs(name, stdout);
    records->started = true;
    return !records->headings;
}

void field_text(Records *records, const char *name, const char *text) {
    if (start_field(records, name))
        (records->format == FORMAT_JSON ? put_json : put_csv)(stdout, text);
}

void field_literal(Records *records, const char *name, const char *number) {
    if (start_field(records, name))
        fputs(number ? number : records->format == FORMAT_JSON ? "null" : "", stdout);
}

void field_count(Records *records, const char *name, uint64_t count) {
    field_literal(records, name, brief("%" PRIu64, count).text);
}

static void field_number(Records *records, const char *name, double value, int decimals) {
    field_literal(records, name, isfinite(value) ? brief("%.*f", decimals, value).text : NULL);
}

void field_seconds(Records *records, const char *name, double ns) {
    field_number(records, name, ns / 1e9, 9);
}

void field_real(Records *records, const char *name, double value) {
    field_number(records, name, value, 3);
}
