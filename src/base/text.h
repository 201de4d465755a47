/* Users' raw bytes and our numbers as text. Names of partners, sizes and so on are in labels.h.
 *
 * Names may hold any bytes. A byte that the output cannot show (a control character, or one that is
 * not part of valid UTF-8) is written as \xNN, so all output is valid UTF-8. */
#ifndef MPIPROF_TEXT_H
#define MPIPROF_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

void put_terminal(FILE *out, const char *text);
/* For the content or a double-quoted attribute of an XML or HTML element. A backslash before an x
 * becomes \x5c, so that restore_bytes() can undo it exactly. */
void put_xml(FILE *out, const char *text);
/* With its quotes. Safe inside an HTML script element. */
void put_json(FILE *out, const char *text);
/* Quoted if need be, and with an apostrophe first if a spreadsheet would run it as a formula. */
void put_csv(FILE *out, const char *text);

/* Turns each \xNN back into its byte, in place. */
void restore_bytes(char *text);

typedef enum {
    KEEP_START, /* "a_long_na..." */
    KEEP_END,   /* "...long_name" */
    KEEP_BOTH   /* "a_lo...name" */
} Shortening;

/* The columns that put_terminal() fills. */
size_t text_width(const char *text);
/* Like put_terminal(), in at most `width` columns. Returns the columns that it filled. */
size_t put_shortened(FILE *out, const char *text, size_t width, Shortening how);

/* A short string by value, as in printf("%8s", human_time(ns).text). Its `text` lasts to the end
 * of the statement, unless the Brief is kept in a variable. */
typedef struct {
    char text[48];
} Brief;

Brief brief(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Three significant digits, or all digits of a whole number under 1,000 or 1,024. */
Brief human_time(double ns);               /* "850 ns", "12.3 ms", "125 s", "14.0 min", "2.50 h" */
Brief human_bytes(double bytes);           /* "512 B", "1.50 MiB"; at most 8 columns */
Brief human_rate(double bytes, double ns); /* "1.50 GiB/s"; "-" without bytes or time */
Brief human_count(double count);           /* "99999", "123 k", "1.23 M"; at most 6 columns */
Brief human_percent(double part, double whole); /* "12.3%"; "-" if `whole` is 0 */

Brief human_hours(double hours); /* "0.00123", "12.3", "1,234,567"; with no unit */

Brief grouped_digits(uint64_t count); /* "1,234,567" */
Brief exact_seconds(uint64_t ns);     /* "1.500000000" */
/* "2026-03-01 14:05:09 UTC", or without the date "14:05:09.250". */
Brief utc_time(uint64_t unix_ns, bool with_date);

#endif
