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

static void append(EventPlan *plan, const char *first, const char *second, const char *third) {
    size_t used = strlen(plan->trouble);
    join(plan->trouble + used, sizeof plan->trouble - used,
         (const char *const[]){first, second, third, NULL});
}

static void close_reason(EventPlan *plan, const Reason *reason) {
    if (*reason->text)
        append(plan, " (", reason->text, ")");
}

/* Names in a row that have one reason share it. */
static void leave_out(EventPlan *plan, const char *name, const Reason *reason, Reason *last) {
    bool is_same = !strcmp(reason->text, last->text);
    if (!is_same)
        close_reason(plan, last);
    append(plan, is_same ? ", " : *last->text ? "; " : "", name, "");
    *last = *reason;
}

static bool has_event(const EventPlan *plan, const char *name) {
    for (size_t i = 0; i < plan->event_count; i++)
        if (!strcmp(plan->events[i].name, name))
            return true;
    return false;
}

static KernelEvent next_name(const char *names, size_t length) {
    KernelEvent event = {0};
    for (size_t i = 0; i < length && i < sizeof event.name - 1; i++)
        event.name[i] = names[i] > ' ' && names[i] <= '~' ? names[i] : '?';
    return event;
}

void event_plan_make(EventPlan *plan, const char *names) {
    static const Reason too_many = {"the limit is 16 events"};
    Reason last = {""};
    memset(plan, 0, sizeof *plan);
    for (size_t length; *(names += strspn(names, ", ")); names += length) {
        KernelEvent event = next_name(names, length = strcspn(names, ", "));
        if (has_event(plan, event.name))
            continue;
        Reason reason = plan->event_count < MOST_EVENTS ? try_event(plan, &event) : too_many;
        if (*reason.text) {
            leave_out(plan, event.name, &reason, &last);
            continue;
        }
        plan->events[plan->event_count] = event;
        join_a_group(plan, (uint8_t)plan->event_count++);
    }
    close_reason(plan, &last);
}
