/* A number with its unit, or a name: what one place in a table holds. */
#ifndef MPIPROF_FIGURE_H
#define MPIPROF_FIGURE_H

#include "base/containers.h"

#include <math.h>

typedef enum {
    UNIT_COUNT,
    UNIT_RANK,
    UNIT_NS,
    UNIT_BYTES,
    UNIT_BYTES_PER_S,
    UNIT_PERCENT,
    UNIT_RATIO,
    UNIT_HOURS
} Unit;

/* All zeros is one that was not recorded. */
typedef struct {
    enum { FIGURE_ABSENT, FIGURE_WHOLE, FIGURE_REAL, FIGURE_FLAG, FIGURE_TEXT } type;
    Unit unit;
    uint64_t whole;   /* of text: how far to indent it for people */
    double real;      /* also set for a whole number */
    const char *text; /* raw bytes; of a number: what people see in its place, or NULL */
} Figure;

static inline Figure as_whole(Unit unit, uint64_t number) {
    return (Figure){FIGURE_WHOLE, unit, number, (double)number, NULL};
}

static inline Figure as_real(Unit unit, double number) {
    return (Figure){isfinite(number) ? FIGURE_REAL : FIGURE_ABSENT, unit, 0, number, NULL};
}

static inline Figure known_if(bool known, Figure figure) { return known ? figure : (Figure){0}; }
static inline Figure as_count(uint64_t count) { return as_whole(UNIT_COUNT, count); }
static inline Figure as_id(Id id) { return known_if(id != NO_ID, as_whole(UNIT_RANK, id)); }
static inline Figure as_time(double ns) { return as_real(UNIT_NS, ns); }
static inline Figure as_hours(double ns) { return as_real(UNIT_HOURS, ns / 3600e9); }
static inline Figure as_flag(bool flag) { return (Figure){FIGURE_FLAG, .whole = flag}; }
static inline Figure as_text(const char *text) { return (Figure){FIGURE_TEXT, .text = text}; }
static inline Figure text_if_any(const char *text) { return known_if(text, as_text(text)); }

static inline Figure as_indented(const char *text, uint32_t depth, uint32_t deepest) {
    return (Figure){FIGURE_TEXT, .whole = depth < deepest ? depth : deepest, .text = text};
}

/* Programs still get the number. */
static inline Figure dash_unless(bool means_something, Figure figure) {
    figure.text = means_something ? figure.text : "-";
    return figure;
}

static inline Figure as_percent(double part, double whole) {
    return dash_unless(whole > 0, as_real(UNIT_PERCENT, whole > 0 ? 100 * part / whole : 0));
}

#endif
