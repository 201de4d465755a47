#include "base/event_plan.h"

#include "base/descriptor.h"
#include "base/log.h"
#include "base/own_io.h"
#include "base/process.h"

#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#if defined(__x86_64__)
#include <cpuid.h>
#endif

int event_open(const KernelEvent *event, pid_t thread, int leader) {
    struct perf_event_attr attributes = {.type = event->type,
                                         .size = PERF_ATTR_SIZE_VER1,
                                         .config = event->config[0],
                                         .config1 = event->config[1],
                                         .config2 = event->config[2],
                                         .read_format = PERF_FORMAT_GROUP |
                                                        PERF_FORMAT_TOTAL_TIME_ENABLED |
                                                        PERF_FORMAT_TOTAL_TIME_RUNNING,
                                         .disabled = leader < 0,
                                         .exclude_user = !(event->modes & IN_USER_MODE),
                                         .exclude_kernel = !(event->modes & IN_KERNEL_MODE),
                                         .exclude_hv = !(event->modes & IN_KERNEL_MODE)};
    return clear_of_standard_streams(
        (int)syscall(SYS_perf_event_open, &attributes, thread, -1, leader, 0));
}

bool event_group_start(int leader) { return ioctl(leader, PERF_EVENT_IOC_ENABLE, 0) == 0; }

/* Not through read(), at which a thread can be cancelled. */
bool event_group_read(int leader, GroupValues *values) {
    return own_read(syscall(SYS_read, leader, values, sizeof *values)) > 0;
}

/* A group that the kernel accepts may still never run, as when its watchdog holds a counter. */
static bool runs_together(const EventPlan *plan, const EventGroup *group) {
    int files[MOST_EVENTS] = {-1};
    size_t opened = 0;
    while (opened < group->size &&
           (files[opened] = event_open(&plan->events[group->members[opened]], 0, files[0])) >= 0)
        opened++;
    GroupValues values;
    bool runs = opened == group->size && event_group_start(files[0]) &&
                event_group_read(files[0], &values) && values.running_ns;
    while (opened)
        close(files[--opened]);
    return runs;
}

/* Software events have a group of their own, so that they never wait for a turn. */
static void join_a_group(EventPlan *plan, uint8_t member) {
    bool is_software = event_is_software(&plan->events[member]);
    for (EventGroup *group = plan->groups; group < plan->groups + plan->group_count; group++) {
        if (group->is_software != is_software)
            continue;
        group->members[group->size++] = member;
        if (is_software || runs_together(plan, group))
            return;
        group->size--;
    }
    plan->groups[plan->group_count++] = (EventGroup){1, {member}, is_software};
    plan->hardware_group_count += !is_software;
}

/* 0, or the error. */
static int try_alone(const KernelEvent *event) {
    int file = event_open(event, 0, -1);
    if (file < 0)
        return errno;
    close(file);
    return 0;
}

static bool is_forbidden(int error) { return error == EACCES || error == EPERM; }

typedef struct {
    char text[160];
} Reason;

static Reason why_forbidden(const KernelEvent *event) {
    char level[16];
    read_small_file("/proc/sys/kernel/perf_event_paranoid", level, sizeof level);
    long paranoia = strtol(level, NULL, 10), needed = event->modes & IN_KERNEL_MODE ? 1 : 2;
    Reason reason = {"the kernel forbids perf_event_open here, as it does in many containers"};
    if (paranoia > needed)
        snprintf(reason.text, sizeof reason.text,
                 "kernel.perf_event_paranoid is %ld, and must be %ld or less", paranoia, needed);
    return reason;
}

static Reason why_refused(const KernelEvent *event, int error) {
    static const KernelEvent cycles = {.type = PERF_TYPE_HARDWARE, .modes = IN_USER_MODE};
    if (is_forbidden(error))
        return why_forbidden(event);
    if (error == ENOSYS)
        return (Reason){"this system has no perf_event_open"};
    bool is_missing = error == ENOENT || error == EOPNOTSUPP || error == ENODEV || error == EINVAL;
    if (is_missing && !event_is_software(event))
        return try_alone(&cycles)
                   ? (Reason){"this machine has no hardware counters, or hides them"}
                   : (Reason){
                         "this processor has no such event, or cannot count it for one thread"};
    Reason reason;
    JOIN(reason.text, "perf_event_open failed: ", strerror(error));
    return reason;
}

/* The reason is empty if the event can be counted. */
static Reason try_event(EventPlan *plan, KernelEvent *event) {
    Reason reason = {""};
    const char *unknown = event_resolve(event);
    if (unknown) {
        JOIN(reason.text, unknown);
        return reason;
    }
    int error = try_alone(event);
    if (is_forbidden(error) && event_is_software(event) && !event->modes_are_given &&
        !event_is_kernel_only(event)) {
        event->modes = IN_USER_MODE;
        error = try_alone(event);
        plan->lacks_kernel_mode |= !error && !event_is_clock(event);
    }
    return error ? why_refused(event, error) : reason;
}

/* The names that are left out, and their reasons. */
typedef struct {
    char *text;
    size_t room;
    Reason reason;          /* of the last names, and still to be written */
    int64_t named, unnamed; /* for that reason; and for want of room */
} Omissions;

static void append(Omissions *list, const char *first, const char *second, const char *third) {
    size_t used = strlen(list->text);
    join(list->text + used, list->room - used, (const char *const[]){first, second, third, NULL});
}

static void close_reason(Omissions *list) {
    if (list->named)
        append(list, " (", list->reason.text, ")");
    list->named = 0;
}

/* Names in a row that have one reason share it. Room is kept for the reasons. */
static void leave_out(Omissions *list, const char *name, const Reason *reason) {
    bool is_same = !strcmp(reason->text, list->reason.text);
    bool has_room = strlen(list->text) + EVENT_NAME_BYTES + 2 * sizeof *reason + 64 < list->room;
    if (!has_room || (is_same && list->named == MOST_EVENTS)) {
        list->unnamed++;
        return;
    }
    if (!is_same)
        close_reason(list);
    append(list, is_same ? ", " : *list->text ? "; " : "", name, "");
    list->reason = *reason;
    list->named++;
}

static const char SEPARATORS[] = ", ";

static bool is_repeated(const char *names, const char *name, size_t length) {
    for (size_t each; (names += strspn(names, SEPARATORS)) < name; names += each) {
        each = strcspn(names, SEPARATORS);
        if (each == length && !strncasecmp(names, name, length))
            return true;
    }
    return false;
}

static KernelEvent next_name(const char *names, size_t length) {
    KernelEvent event = {0};
    for (size_t i = 0; i < length && i < sizeof event.name - 1; i++)
        event.name[i] = names[i] > ' ' && names[i] <= '~' ? names[i] : '?';
    return event;
}

/* Valgrind does not know the instruction. With two kinds of core it faults, if the thread has just
 * moved to the kind that lacks its counter. */
static bool is_rdpmc_safe(void) {
#if defined(__x86_64__)
    enum { FEATURES = 7, HYBRID = 1 << 15 };
    unsigned unused, features = 0;
    __get_cpuid_count(FEATURES, 0, &unused, &unused, &unused, &features);
    return !(features & HYBRID) && !is_under_valgrind();
#else
    return false;
#endif
}

void event_plan_make(EventPlan *plan, const char *names) {
    static const Reason too_many = {"the limit is 16 events"};
    Omissions omissions = {.text = plan->trouble, .room = sizeof plan->trouble};
    const char *name = names;
    memset(plan, 0, sizeof *plan);
    for (size_t length; *(name += strspn(name, SEPARATORS)); name += length) {
        KernelEvent event = next_name(name, length = strcspn(name, SEPARATORS));
        if (is_repeated(names, name, length))
            continue;
        Reason reason = plan->event_count < MOST_EVENTS ? try_event(plan, &event) : too_many;
        if (*reason.text) {
            leave_out(&omissions, event.name, &reason);
            continue;
        }
        plan->events[plan->event_count] = event;
        join_a_group(plan, (uint8_t)plan->event_count++);
    }
    plan->allows_rdpmc = is_rdpmc_safe();
    close_reason(&omissions);
    if (omissions.unnamed)
        append(&omissions, "; and ", decimal(omissions.unnamed).text, " more");
}
