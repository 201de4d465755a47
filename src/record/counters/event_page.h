/* Reading a counter with no system call, by the page that the kernel keeps for its event. Only the
 * thread that is counted can. The method is that of <linux/perf_event.h>. */
#ifndef MPIPROF_EVENT_PAGE_H
#define MPIPROF_EVENT_PAGE_H

#include "base/base.h"

#include <linux/perf_event.h>

typedef volatile struct perf_event_mmap_page EventPage;

/* The processor's two instructions, which a test can imitate. */
typedef struct {
    uint64_t (*counter)(uint32_t number);
    uint64_t (*time_stamp)(void);
} Registers;

typedef struct {
    uint64_t count, enabled_ns, running_ns;
} PageValues;

/* In `capabilities`; older headers have other names for them. */
enum { MAY_READ_COUNTER = 1 << 2, MAY_READ_TIME = 1 << 3 };

INLINE uint64_t ns_since_update(const EventPage *page, uint64_t stamp) {
    unsigned shift = page->time_shift;
    uint64_t whole = stamp >> shift, rest = stamp - (whole << shift);
    return page->time_offset + whole * page->time_mult + (rest * page->time_mult >> shift);
}

/* Returns false where only the kernel knows: while the event waits for its turn, and for one that
 * takes turns on a machine whose time stamps cannot be converted. */
INLINE bool event_page_read(const EventPage *page, Registers registers, PageValues *values) {
    uint32_t sequence;
    do {
        sequence = page->lock;
        uint64_t abilities = page->capabilities;
        uint32_t index = page->index;
        *values = (PageValues){(uint64_t)page->offset, page->time_enabled, page->time_running};
        if (!(abilities & MAY_READ_COUNTER) || !index)
            return false;
        if (abilities & MAY_READ_TIME) {
            uint64_t ns = ns_since_update(page, registers.time_stamp());
            values->enabled_ns += ns;
            values->running_ns += ns;
        } else if (values->enabled_ns != values->running_ns) {
            return false;
        }
        unsigned spare_bits = 64 - page->pmc_width;
        values->count +=
            (uint64_t)((int64_t)(registers.counter(index - 1) << spare_bits) >> spare_bits);
    } while (page->lock != sequence);
    return true;
}

#endif
