#include "record/counters/meter.h"

#include "base/descriptor.h"

#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifndef PERF_EVENT_IOC_ID
#define PERF_EVENT_IOC_ID _IOR('$', 7, uint64_t *)
#endif

static uint64_t descriptors_taken;

/* Three quarters stay the program's, however many threads it has. */
static bool take_descriptors(uint64_t count) {
    struct rlimit limit;
    uint64_t taken = __atomic_add_fetch(&descriptors_taken, count, __ATOMIC_RELAXED);
    errno = EMFILE;
    return getrlimit(RLIMIT_NOFILE, &limit) == 0 && taken <= limit.rlim_cur / 4;
}

/* Not through close(), at which a thread can be cancelled. */
static void close_file(int file) {
    KEEP_ERRNO;
    syscall(SYS_close, file);
}

static bool map_page(Meter *meter, size_t event, int file) {
    void *page = mmap(NULL, (size_t)getpagesize(), PROT_READ, MAP_SHARED, file, 0);
    meter->pages[event] = page == MAP_FAILED ? NULL : page;
    return page != MAP_FAILED;
}

static bool add_member(Meter *meter, size_t event, pid_t thread, int leader) {
    int file = event_open(&meter->plan->events[event], thread, leader);
    bool mapped = file >= 0 && map_page(meter, event, file);
    if (file >= 0)
        close_file(file);
    return mapped;
}

static bool open_group(Meter *meter, size_t number, pid_t thread) {
    const EventGroup *group = &meter->plan->groups[number];
    Descriptor leader =
        descriptor_adopt(event_open(&meter->plan->events[group->members[0]], thread, -1));
    if (!leader.open)
        return false;
    meter->groups[number].file = leader.number;
    if (ioctl(leader.number, PERF_EVENT_IOC_ID, &meter->groups[number].id) != 0) {
        close_file(leader.number);
        return false;
    }
    bool opened = map_page(meter, group->members[0], leader.number);
    for (size_t i = 1; opened && i < group->size; i++)
        opened = add_member(meter, group->members[i], thread, leader.number);
    return opened && event_group_start(leader.number);
}

bool meter_open(Meter *meter, const EventPlan *plan, pid_t thread) {
    memset(meter, 0, sizeof *meter);
    meter->plan = plan;
    bool opened = take_descriptors(plan->group_count);
    for (size_t i = 0; opened && i < plan->group_count; i++)
        opened = open_group(meter, i, thread);
    if (!opened)
        meter_close(meter);
    return opened;
}

/* The program may have closed our descriptor, and used its number again. All events have one
 * inode, so only their ids tell them apart. */
static bool has_descriptor(Meter *meter, size_t group) {
    uint64_t id = 0;
    if (meter->groups[group].id)
        ioctl(meter->groups[group].file, PERF_EVENT_IOC_ID, &id);
    if (id != meter->groups[group].id)
        meter->groups[group].id = 0;
    return meter->groups[group].id;
}

void meter_disown(Meter *meter) {
    KEEP_ERRNO;
    for (size_t i = 0; meter->plan && i < meter->plan->group_count; i++)
        if (has_descriptor(meter, i))
            close_file(meter->groups[i].file);
    meter->plan = NULL;
}

void meter_close(Meter *meter) {
    if (!meter->plan)
        return;
    KEEP_ERRNO;
    for (size_t i = 0; i < meter->plan->event_count; i++)
        if (meter->pages[i])
            munmap((void *)meter->pages[i], (size_t)getpagesize());
    __atomic_sub_fetch(&descriptors_taken, meter->plan->group_count, __ATOMIC_RELAXED);
    meter_disown(meter);
}

/* A page's times can be a little behind those that the kernel gave before. */
INLINE void grow(uint64_t *sum, uint64_t *last, uint64_t now) {
    if (now > *last) {
        *sum += now - *last;
        *last = now;
    }
}

INLINE void add_growth(ImageCount *sum, ImageCount *last, PageValues now) {
    grow(&sum->count, &last->count, now.count);
    grow(&sum->enabled_ns, &last->enabled_ns, now.enabled_ns);
    if (now.enabled_ns > now.running_ns)
        grow(&sum->missed_ns, &last->missed_ns, now.enabled_ns - now.running_ns);
}

#if defined(__x86_64__)
static uint64_t read_counter(uint32_t number) {
    uint32_t low, high;
    __asm__ volatile("rdpmc" : "=a"(low), "=d"(high) : "c"(number) : "memory");
    return (uint64_t)high << 32 | low;
}

static uint64_t read_time_stamp(void) { return __builtin_ia32_rdtsc(); }

static bool read_directly(Meter *meter, const EventGroup *group, ImageCount *sums) {
    for (const uint8_t *event = group->members; event < group->members + group->size; event++) {
        PageValues now;
        if (!event_page_read(meter->pages[*event], (Registers){read_counter, read_time_stamp},
                             &now))
            return false;
        add_growth(&sums[*event], &meter->last[*event], now);
    }
    return true;
}
#else
static bool read_directly(Meter *meter, const EventGroup *group, ImageCount *sums) {
    (void)meter, (void)group, (void)sums;
    return false;
}
#endif

static bool read_through_kernel(Meter *meter, size_t number, unsigned reader, ImageCount *sums) {
    KEEP_ERRNO;
    const EventGroup *group = &meter->plan->groups[number];
    bool is_ours = (reader & READ_JUST_NOW && meter->groups[number].was_checked) ||
                   has_descriptor(meter, number);
    GroupValues values;
    if (!is_ours || !event_group_read(meter->groups[number].file, &values) ||
        values.size != group->size)
        return false;
    for (size_t i = 0; i < group->size; i++)
        add_growth(&sums[group->members[i]], &meter->last[group->members[i]],
                   (PageValues){values.counts[i], values.enabled_ns, values.running_ns});
    return true;
}

bool meter_read(Meter *meter, unsigned reader, ImageCount *sums) {
    bool whole = true;
    bool may_be_direct = reader & READ_BY_ITSELF && meter->plan && meter->plan->allows_rdpmc;
    for (size_t i = 0; meter->plan && i < meter->plan->group_count; i++) {
        const EventGroup *group = &meter->plan->groups[i];
        bool needs_kernel = group->is_software
                                ? !(reader & READ_HARDWARE_ONLY)
                                : !(may_be_direct && read_directly(meter, group, sums));
        meter->groups[i].was_checked = needs_kernel && read_through_kernel(meter, i, reader, sums);
        whole &= !needs_kernel || meter->groups[i].was_checked;
    }
    return whole;
}
