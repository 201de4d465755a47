/* The events that the kernel can count for a thread, by the names that users know. */
#ifndef MPIPROF_EVENTS_H
#define MPIPROF_EVENTS_H

#include "base/base.h"

enum { EVENT_NAME_BYTES = 128 };

typedef enum { IN_USER_MODE = 1, IN_KERNEL_MODE = 2 } EventMode;

typedef struct {
    char name[EVENT_NAME_BYTES]; /* as the user gave it */
    uint32_t type;               /* with `config`, as in perf_event_attr */
    uint64_t config[3];
    unsigned modes;       /* EventMode */
    bool modes_are_given; /* by a suffix of the name */
} KernelEvent;

/* Fills in the rest from `event->name`: one of perf's, a PAPI preset, or one of libpfm4's. Returns
 * NULL, or why it cannot. */
const char *event_resolve(KernelEvent *event);

bool event_is_software(const KernelEvent *event);
bool event_is_clock(const KernelEvent *event);
bool event_is_kernel_only(const KernelEvent *event); /* it would count 0 in user mode */

typedef enum { COUNTS_OTHER, COUNTS_CYCLES, COUNTS_INSTRUCTIONS, COUNTS_NS } EventMeaning;

/* What a name counts, as far as can be told on any machine. */
EventMeaning event_meaning(const char *name);

/* Whether two names are equal, or both stand for one of perf's generic events. */
bool events_are_same(const char *first, const char *second);

/* The ":u", ":k", ":uk" or ":u:k" that ends a name, or "". */
const char *event_suffix(const char *name);

#endif
