#include "base/text.h"

#include "base/clock.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* One character, or one byte that is not valid UTF-8. */
typedef struct {
    uint32_t code;
    unsigned bytes;
} Character;

enum { INVALID = 0x110000, BYTE_ESCAPE_WIDTH = 4 };

/* The C library's decoder depends on the locale, which inside a job belongs to the program. */
static Character decode(const char *text) {
    static const uint32_t least_code[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    const Character invalid = {INVALID, 1};
    if (bytes[0] < 0x80)
        return (Character){bytes[0], 1};
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return invalid;
    unsigned length = 2 + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    uint32_t code = bytes[0] & (0x7fU >> length);
    for (unsigned i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return invalid;
        code = code << 6 | (bytes[i] & 0x3f);
    }
    if (code < least_code[length] || code >= INVALID || (code >= 0xd800 && code <= 0xdfff))
        return invalid;
    return (Character){code, length};
}

typedef struct {
    uint32_t first, last;
} CodeRange;

static bool in_ranges(uint32_t code, const CodeRange *ranges, size_t count) {
    for (size_t i = 0; i < count && code >= ranges[i].first; i++)
        if (code <= ranges[i].last)
            return true;
    return false;
}

static bool is_shown(Character character) {
    /* Controls, line separators, marks that reorder text, and what XML forbids. */
    static const CodeRange hidden[] = {{0, 0x1f},        {0x7f, 0x9f},     {0x2028, 0x202e},
                                       {0x2066, 0x2069}, {0xfffe, 0xffff}, {INVALID, INVALID}};
    return !in_ranges(character.code, hidden, sizeof hidden / sizeof *hidden);
}

static size_t character_width(Character character) {
    /* East Asian scripts and emoji. */
    static const CodeRange wide[] = {{0x1100, 0x115f},  {0x2e80, 0xa4cf}, {0xac00, 0xd7a3},
                                     {0xf900, 0xfaff},  {0xff00, 0xff60}, {0x1f300, 0x1faff},
                                     {0x20000, 0x3fffd}};
    if (!is_shown(character))
        return (size_t)BYTE_ESCAPE_WIDTH * character.bytes;
    return 1 + in_ranges(character.code, wide, sizeof wide / sizeof *wide);
}

/* Gives the replacement in some syntax for the ASCII character at `at`, or NULL to keep it. */
typedef const char *Replace(const char *at);

static void put_escaped(FILE *out, const char *text, const char *end, Replace *replace,
                        const char *byte_prefix) {
    const char *unwritten = text;
    while (text < end) {
        Character character = decode(text);
        const char *replacement = replace ? replace(text) : NULL;
        if (replacement || !is_shown(character)) {
            fwrite(unwritten, 1, (size_t)(text - unwritten), out);
            unwritten = text + character.bytes;
            if (replacement)
                fputs(replacement, out);
            else
                for (const char *byte = text; byte < unwritten; byte++)
                    fprintf(out, "%s%02x", byte_prefix, (unsigned char)*byte);
        }
        text += character.bytes;
    }
    fwrite(unwritten, 1, (size_t)(end - unwritten), out);
}

void put_terminal(FILE *out, const char *text) {
    put_escaped(out, text, strchr(text, 0), NULL, "\\x");
}

static const char *replace_for_xml(const char *at) {
    switch (*at) {
    case '&':
        return "&amp;";
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    case '"':
        return "&quot;";
    case '\\':
        return at[1] == 'x' ? "\\x5c" : NULL;
    default:
        return NULL;
    }
}

void put_xml(FILE *out, const char *text) {
    put_escaped(out, text, strchr(text, 0), replace_for_xml, "\\x");
}

void restore_bytes(char *text) {
    char *to = text;
    for (const char *from = text; *from;) {
        if (from[0] == '\\' && from[1] == 'x' && isxdigit((unsigned char)from[2]) &&
            isxdigit((unsigned char)from[3])) {
            *to++ = (char)strtoul((char[]){from[2], from[3], 0}, NULL, 16);
            from += BYTE_ESCAPE_WIDTH;
        } else {
            *to++ = *from++;
        }
    }
    *to = 0;
}

static const char *replace_for_json(const char *at) {
    switch (*at) {
    case '"':
        return "\\\"";
    case '\\':
        return "\\\\";
    case '<':
        return "\\u003c";
    default:
        return NULL;
    }
}

void put_json(FILE *out, const char *text) {
    fputc('"', out);
    put_escaped(out, text, strchr(text, 0), replace_for_json, "\\\\x");
    fputc('"', out);
}

static const char *replace_for_csv(const char *at) { return *at == '"' ? "\"\"" : NULL; }

void put_csv(FILE *out, const char *text) {
    char first = text[strspn(text, " ")];
    /* Spreadsheets in much of Europe split at semicolons. */
    bool quoted = strpbrk(text, ",;\"");
    if (quoted)
        fputc('"', out);
    if (first && strchr("=+-@", first))
        fputc('\'', out);
    put_escaped(out, text, strchr(text, 0), replace_for_csv, "\\x");
    if (quoted)
        fputc('"', out);
}

/* Moves `*text` past as many characters as fit in `limit` columns, and gives their width. */
static size_t advance(const char **text, size_t limit) {
    size_t width = 0;
    while (**text) {
        Character character = decode(*text);
        if (character_width(character) > limit - width)
            break;
        width += character_width(character);
        *text += character.bytes;
    }
    return width;
}

size_t text_width(const char *text) { return advance(&text, SIZE_MAX); }

size_t put_shortened(FILE *out, const char *text, size_t width, Shortening how) {
    size_t whole = text_width(text);
    if (whole <= width) {
        put_terminal(out, text);
        return whole;
    }
    size_t dots = width < 3 ? width : 3, room = width - dots;
    const size_t head_room[] = {[KEEP_START] = room, [KEEP_END] = 0, [KEEP_BOTH] = room / 2};
    const char *rest = text;
    size_t head = advance(&rest, head_room[how]), tail = whole - head;
    put_escaped(out, text, rest, NULL, "\\x");
    fwrite("...", 1, dots, out);
    while (tail > room - head_room[how]) {
        Character character = decode(rest);
        tail -= character_width(character);
        rest += character.bytes;
    }
    put_terminal(out, rest);
    return head + dots + tail;
}

Brief brief(const char *format, ...) {
    Brief result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

typedef struct {
    const char *suffix;
    double size;
    double limit; /* the next unit takes over at this many; 0 in the last */
} Unit;

static Brief in_best_unit(double amount, const Unit *units) {
    const Unit *unit = units;
    while (unit->limit > 0 && fabs(amount) >= (unit->limit - 0.5) * unit->size)
        unit++;
    double scaled = amount / unit->size, size = fabs(scaled);
    int decimals = (size < 99.95) + (size < 9.995);
    if (unit == units && scaled == floor(scaled))
        decimals = 0;
    return brief("%.*f%s", decimals, scaled, unit->suffix);
}

Brief human_time(double ns) {
    static const Unit units[] = {{" ns", 1, 1000}, {" us", 1e3, 1000},  {" ms", 1e6, 1000},
                                 {" s", 1e9, 600}, {" min", 60e9, 120}, {" h", 3600e9, 0}};
    return ns == 0 ? brief("0 s") : in_best_unit(round(ns), units);
}

Brief human_bytes(double bytes) {
    static const Unit units[] = {{" B", 1, 1024},        {" KiB", 0x1p10, 1024},
                                 {" MiB", 0x1p20, 1024}, {" GiB", 0x1p30, 1024},
                                 {" TiB", 0x1p40, 1024}, {" PiB", 0x1p50, 1024},
                                 {" EiB", 0x1p60, 0}};
    return in_best_unit(bytes, units);
}

Brief human_rate(double bytes, double ns) {
    return bytes > 0 && ns > 0 ? brief("%s/s", human_bytes(bytes * 1e9 / ns).text) : brief("-");
}

Brief human_count(double count) {
    static const Unit units[] = {{"", 1, 100000},   {" k", 1e3, 1000},  {" M", 1e6, 1000},
                                 {" G", 1e9, 1000}, {" T", 1e12, 1000}, {" P", 1e15, 1000},
                                 {" E", 1e18, 0}};
    return in_best_unit(count, units);
}

Brief human_hours(double hours) {
    enum { MOST_DECIMALS = 6 };
    if (hours >= 99.95 || hours <= 0)
        return grouped_digits(hours > 0 && hours < 1e19 ? (uint64_t)(hours + 0.5) : 0);
    int decimals = 1;
    double least = 9.995;
    for (; hours < least && decimals < MOST_DECIMALS; decimals++)
        least /= 10;
    return brief("%.*f", decimals, hours);
}

Brief human_percent(double part, double whole) {
    return whole != 0 ? brief("%.1f%%", 100 * part / whole) : brief("-");
}

Brief grouped_digits(uint64_t count) {
    if (count < 1000)
        return brief("%" PRIu64, count);
    return brief("%s,%03" PRIu64, grouped_digits(count / 1000).text, count % 1000);
}

Brief exact_seconds(uint64_t ns) {
    return brief("%" PRIu64 ".%09" PRIu64, ns / 1000000000, ns % 1000000000);
}

Brief utc_time(uint64_t unix_ns, bool with_date) {
    struct tm parts = utc_parts(unix_ns);
    Brief clock = brief("%02d:%02d:%02d", parts.tm_hour, parts.tm_min, parts.tm_sec);
    if (!with_date)
        return brief("%s.%03d", clock.text, (int)(unix_ns / 1000000 % 1000));
    return brief("%d-%02d-%02d %s UTC", 1900 + parts.tm_year, parts.tm_mon + 1, parts.tm_mday,
                 clock.text);
}
