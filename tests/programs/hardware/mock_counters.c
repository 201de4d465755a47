/* A preload that imitates a processor with two counters, by page faults. Each fault is 10 cycles,
 * 25 instructions and 5 branches. With more than one group of them, each runs half of the time.
 * With MOCK_ERRNO, the kernel refuses every event with that error.
 * test-flags: -D_GNU_SOURCE -shared -fPIC -ldl */
#include <dlfcn.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

enum { COUNTERS = 2, MOST_GROUPS = 1024 };

typedef long Syscall(long number, ...);

static struct Group {
    uint64_t id;
    int size, factors[COUNTERS];
} groups[MOST_GROUPS];
static int group_count, takes_turns;

static struct Group *group_of(int file) {
    uint64_t id;
    int kept = errno, failed = ioctl(file, PERF_EVENT_IOC_ID, &id);
    errno = kept;
    for (int i = 0; !failed && i < MOST_GROUPS; i++)
        if (groups[i].id == id)
            return &groups[i];
    return NULL;
}

static long refuse(int error) {
    errno = error;
    return -1;
}

static long open_event(Syscall *real, struct perf_event_attr event, long thread, int leader) {
    static const int factors[] = {[PERF_COUNT_HW_CPU_CYCLES] = 10,
                                  [PERF_COUNT_HW_INSTRUCTIONS] = 25,
                                  [PERF_COUNT_HW_BRANCH_INSTRUCTIONS] = 5};
    const char *error = getenv("MOCK_ERRNO");
    if (error)
        return refuse(atoi(error));
    if (event.type == PERF_TYPE_SOFTWARE)
        return real(SYS_perf_event_open, &event, thread, -1, leader, 0);
    int is_known = event.type == PERF_TYPE_HARDWARE && event.config < sizeof factors / sizeof(int);
    int factor = is_known ? factors[event.config] : 0;
    struct Group *group = leader < 0 ? NULL : group_of(leader);
    if (!factor)
        return refuse(ENOENT);
    if (group && group->size == COUNTERS) {
        takes_turns = 1;
        return refuse(EINVAL);
    }
    event.type = PERF_TYPE_SOFTWARE;
    event.config = PERF_COUNT_SW_PAGE_FAULTS;
    long file = real(SYS_perf_event_open, &event, thread, -1, leader, 0);
    if (file >= 0 && !group) {
        group = &groups[__atomic_fetch_add(&group_count, 1, __ATOMIC_RELAXED) % MOST_GROUPS];
        ioctl((int)file, PERF_EVENT_IOC_ID, &group->id);
    }
    if (file >= 0)
        group->factors[group->size++] = factor;
    return file;
}

static void imitate_values(const struct Group *group, uint64_t *values) {
    for (int i = 0; i < group->size; i++)
        values[3 + i] = values[3 + i] * (uint64_t)group->factors[i] >> takes_turns;
    values[2] >>= takes_turns;
}

long syscall(long number, ...) {
    static Syscall *real;
    long words[6];
    va_list list;
    va_start(list, number);
    for (int i = 0; i < 6; i++)
        words[i] = va_arg(list, long);
    va_end(list);
    if (!real)
        real = (Syscall *)dlsym(RTLD_NEXT, "syscall");
    if (number == SYS_perf_event_open)
        return open_event(real, *(struct perf_event_attr *)words[0], words[1], (int)words[3]);
    long result = real(number, words[0], words[1], words[2], words[3], words[4], words[5]);
    const struct Group *group = number == SYS_read && result > 0 ? group_of((int)words[0]) : NULL;
    if (group)
        imitate_values(group, (uint64_t *)words[1]);
    return result;
}
