/* GSTATS, the numbered timers of ECMWF's fiat library. */
#include "base/log.h"
#include "record/recorder.h"
#include "record/regions/adopt.h"

#include <string.h>

enum { START, STOP, SUSPEND, RESUME };
enum { MOST_TIMERS = 10000, LONGEST_LABEL = 50, NAME_BYTES = 56 };

/* A label often comes after the timer's first use, so a name is padded and hashed by number. */
static char names[MOST_TIMERS][NAME_BYTES];
static int (*openmp_thread)(void);

void adopt_fiat(const void *library) {
    openmp_thread = (int (*)(void))library_symbol(library, "omp_get_thread_num");
}

INLINE RegionName timer_name(int number) {
    if (UNLIKELY(!names[number][0]))
        JOIN(names[number], "GSTATS ", decimal(number).text);
    return (RegionName){names[number], NAME_BYTES - 1, scatter((uint64_t)number + 1)};
}

INLINE void mark(int number, int action) {
    RegionName name = timer_name(number);
    if (action == START)
        region_begin(&name);
    else if (action == STOP)
        region_end(&name, OVERLAPPING);
    else if (action == SUSPEND)
        region_suspend(&name);
    else if (action == RESUME)
        region_resume(&name);
}

/* It ends before GSTATS prints its table, for which it needs MPI. */
static void note_total(void) {
    if (recorder_get())
        __atomic_or_fetch(&image->flags, IMAGE_GSTATS, __ATOMIC_RELAXED);
}

/* Like GSTATS, this heeds only the first thread of an OpenMP team. */
void hook_gstats(const int *number, const int *action) {
    if ((unsigned)*number < MOST_TIMERS && !(openmp_thread && openmp_thread()))
        mark(*number, *action);
    if (UNLIKELY(*number == 0) && *action == STOP)
        note_total();
    HOOKED(gstats)(number, action);
}

/* Labels are laid out in columns; the name has single blanks, after the timer's number. */
static void label_timer(int number, const char *label, int length) {
    char text[NAME_BYTES] = "";
    JOIN(text, decimal(number).text);
    char *start = text + strlen(text), *end = start;
    for (int i = 0; i < length && i < LONGEST_LABEL; i++) {
        if (label[i] == ' ')
            continue;
        if (i == 0 || label[i - 1] == ' ')
            *end++ = ' ';
        *end++ = label[i];
    }
    if (end == start)
        return;
    if (names[number][0] && strcmp(names[number], text) != 0) {
        RegionName old = timer_name(number);
        region_rename(&old, text);
    }
    memcpy(names[number], text, sizeof text);
}

/* Older compilers pass the lengths of strings in 32 bits. */
void hook_gstats_label(const int *number, const char *type, const char *label, size_t type_length,
                       size_t label_length) {
    if ((unsigned)*number < MOST_TIMERS)
        label_timer(*number, label, (int)label_length);
    HOOKED(gstats_label)(number, type, label, type_length, label_length);
}
