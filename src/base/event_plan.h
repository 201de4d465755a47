/* Which of the events in a list this machine will count, found out by trying them. */
#ifndef MPIPROF_EVENT_PLAN_H
#define MPIPROF_EVENT_PLAN_H

#include "base/events.h"

#include <sys/types.h>

enum { MOST_EVENTS = 16 };

/* Events that the kernel counts at the same times, and gives in one read. Groups for which the
 * processor has no room together take turns. */
typedef struct {
    uint8_t size, members[MOST_EVENTS];
    bool is_software;
} EventGroup;

typedef struct {
    size_t event_count, group_count, hardware_group_count;
    KernelEvent events[MOST_EVENTS];
    EventGroup groups[MOST_EVENTS];
    bool lacks_kernel_mode; /* for software events that would have had it */
    bool allows_rdpmc;      /* as far as the kernel's page for an event does not tell */
    char trouble[1024];     /* the names that are left out, with the reasons; or "" */
} EventPlan;

/* What read() gives for a group. */
typedef struct {
    uint64_t size, enabled_ns, running_ns;
    uint64_t counts[MOST_EVENTS];
} GroupValues;

/* `names` are parted by commas. */
void event_plan_make(EventPlan *plan, const char *names);

/* Returns a descriptor, or -1 and sets errno. With a `leader` of -1 the event leads a new group,
 * which waits for event_group_start(). */
int event_open(const KernelEvent *event, pid_t thread, int leader);
bool event_group_start(int leader);
bool event_group_read(int leader, GroupValues *values);

#endif
