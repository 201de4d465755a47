#include "record/run/usage.h"

#include "base/clock.h"
#include "base/process.h"
#include "record/stacks/paths.h"

#include <string.h>
#include <sys/resource.h>

typedef struct {
    uint64_t user_ns, system_ns, involuntary_switches, runqueue_ns;
} Counters;

static Counters at_start;

static uint64_t number_after(const char *text, const char *label) {
    const char *next = strstr(text, label);
    uint64_t number = 0;
    if (!next)
        return 0;
    next += strlen(label);
    for (next += strspn(next, " \t"); *next >= '0' && *next <= '9'; next++)
        number = 10 * number + (uint64_t)(*next - '0');
    return number;
}

static Counters read_counters(void) {
    struct rusage usage = {0};
    char schedule[128];
    getrusage(RUSAGE_SELF, &usage);
    read_small_file("/proc/self/schedstat", schedule, sizeof schedule);
    return (Counters){timeval_ns(usage.ru_utime), timeval_ns(usage.ru_stime),
                      (uint64_t)usage.ru_nivcsw, number_after(schedule, " ")};
}

void usage_start(void) {
    at_start = read_counters();
    image->started = image->updated = clock_reading();
}

void usage_restart_queue(void) { at_start.runqueue_ns = read_counters().runqueue_ns; }

void usage_update(void) {
    if (__atomic_load_n(&image->state, __ATOMIC_ACQUIRE) != RANK_RUNNING)
        return;
    Counters now = read_counters();
    image->user_ns = now.user_ns - at_start.user_ns;
    image->system_ns = now.system_ns - at_start.system_ns;
    image->involuntary_switches = now.involuntary_switches - at_start.involuntary_switches;
    if (now.runqueue_ns >= at_start.runqueue_ns)
        image->runqueue_ns = now.runqueue_ns - at_start.runqueue_ns;
    /* The peak that getrusage() gives may be the launcher's, from before exec. */
    char status[2048];
    if (read_small_file("/proc/self/status", status, sizeof status)) {
        image->resident_bytes = 1024 * number_after(status, "VmRSS:");
        image->peak_resident_bytes = 1024 * number_after(status, "VmHWM:");
    }
    image->updated = clock_reading();
}

static bool is_timed(Ref path) {
    return path && function_info[paths_function(path)].kind != KIND_INIT;
}

static void add_record(ImageReading *reading, const Record *record) {
    if (record->type == RECORD_CELL) {
        const ImageCell *cell = (const ImageCell *)record;
        reading->mpi += is_timed(cell->key.path) ? cell->time : 0;
        reading->calls += cell->calls;
        reading->bytes_sent += cell->bytes_sent;
        reading->bytes_received += cell->bytes_received;
    } else if (record->type == RECORD_THREAD && !image->paused_since) {
        const ImageThread *thread = (const ImageThread *)record;
        Ticks entered = __atomic_load_n(&thread->entered, __ATOMIC_RELAXED);
        if (entered && entered < reading->at && is_timed(thread->path))
            reading->mpi += reading->at - entered;
    }
}

static uint64_t larger(uint64_t a, uint64_t b) { return a > b ? a : b; }

bool usage_take_reading(Ticks now) {
    ImageReading reading = {.at = now, .resident_bytes = image->resident_bytes};
    uint64_t threads = 0;
    for (const Record *record = NULL; (record = store_next(record));) {
        add_record(&reading, record);
        threads += record->type == RECORD_THREAD;
    }
    uint32_t count = image->reading_count;
    if (count) {
        /* The threads run on meanwhile, so a call can be seen twice or not at all. */
        const ImageReading *last = &image->readings[count - 1];
        Ticks most = last->mpi + threads * (now - last->at);
        reading.mpi = larger(reading.mpi < most ? reading.mpi : most, last->mpi);
        reading.bytes_sent = larger(reading.bytes_sent, last->bytes_sent);
    }
    image->readings[count++] = reading;
    bool full = count == IMAGE_READINGS;
    if (full)
        for (count = 0; count < IMAGE_READINGS / 2; count++)
            image->readings[count] = image->readings[2 * count + 1];
    image->reading_count = count;
    return full;
}

void usage_end_timeline(Ticks end) {
    while (image->reading_count && image->readings[image->reading_count - 1].at >= end)
        image->reading_count--;
    usage_take_reading(end);
}
