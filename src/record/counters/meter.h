/* The kernel's events for one thread. All of this is safe in a signal handler. */
#ifndef MPIPROF_METER_H
#define MPIPROF_METER_H

#include "base/event_plan.h"
#include "record/counters/event_page.h"
#include "record/image.h"

/* Each event is kept alive by the mapping of its page, so only a group's first needs to take one of
 * the program's descriptors. */
typedef struct {
    const EventPlan *plan; /* NULL while it is closed */
    struct {
        int file;
        bool was_checked; /* at the last reading */
        uint64_t id;      /* the kernel's; 0 once the descriptor is lost */
    } groups[MOST_EVENTS];
    EventPage *pages[MOST_EVENTS];
    ImageCount last[MOST_EVENTS];
} Meter;

typedef enum {
    READ_BY_ITSELF = 1,
    /* None of the program's code has had the time to close a descriptor since the last reading. */
    READ_JUST_NOW = 2,
    READ_HARDWARE_ONLY = 4
} MeterReader;

/* On failure it sets errno, and stays closed. */
bool meter_open(Meter *meter, const EventPlan *plan, pid_t thread);
void meter_close(Meter *meter);
void meter_disown(Meter *meter); /* in a forked child, which has the descriptors and no pages */

/* Adds to `sums`, by event, what was counted since the last reading. `reader` holds MeterReader
 * flags. Returns false if some events could not be read. */
bool meter_read(Meter *meter, unsigned reader, ImageCount *sums);

#endif
