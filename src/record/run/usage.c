#include "record/run/usage.h"

#include "base/clock.h"
#include "base/descriptor.h"
#include "base/own_io.h"
#include "record/cells.h"
#include "record/counters/counters.h"
#include "record/files/bytes.h"
#include "record/stacks/paths.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

typedef struct {
    uint64_t user_ns, system_ns, involuntary_switches, runqueue_ns;
} Counters;

static Counters at_start;
static ImageInterval *intervals;
static uint64_t recent_peak_bytes; /* since the latest reading */

/* Looks for the number that follows a label, in a text that comes in pieces. */
typedef struct {
    const char *label;
    uint64_t number;
    size_t matched;
    enum { SEEKING, READING, FOUND } stage;
} Field;

static void feed(Field *field, char next) {
    if (field->stage == FOUND)
        return;
    if (field->label[field->matched]) {
        field->matched =
            next == field->label[field->matched] ? field->matched + 1 : next == field->label[0];
    } else if (next >= '0' && next <= '9') {
        field->number = 10 * field->number + (uint64_t)(next - '0');
        field->stage = READING;
    } else if (field->stage == READING) {
        field->stage = FOUND;
    }
}

/* The fields are in the file's order. A user's groups can make the status any length. */
static bool read_fields(const char *path, Field *fields, size_t count) {
    int file = clear_of_standard_streams(open(path, O_RDONLY | O_CLOEXEC));
    if (file < 0)
        return false;
    char piece[1024];
    const Field *last = &fields[count - 1];
    for (ssize_t got;
         last->stage != FOUND && (got = own_read(read(file, piece, sizeof piece))) > 0;)
        for (ssize_t i = 0; i < got; i++)
            for (size_t k = 0; k < count; k++)
                feed(&fields[k], piece[i]);
    close(file);
    return last->stage == FOUND;
}

static Counters read_counters(void) {
    struct rusage usage = {0};
    Field queued = {.label = " "};
    getrusage(RUSAGE_SELF, &usage);
    read_fields("/proc/self/schedstat", &queued, 1);
    return (Counters){timeval_ns(usage.ru_utime), timeval_ns(usage.ru_stime),
                      (uint64_t)usage.ru_nivcsw, queued.number};
}

/* The watcher and a thread that ends or writes a snapshot may update the figures at once. */
#define POST(field, value) __atomic_store_n(&(field), value, __ATOMIC_RELAXED)

static uint64_t larger(uint64_t a, uint64_t b) { return a > b ? a : b; }

/* The kernel's peak shows what came and went between two looks, but only if that was a new one. */
static void note_memory(uint64_t peak_bytes, uint64_t resident_bytes) {
    bool is_new = peak_bytes > __atomic_load_n(&image->peak_resident_bytes, __ATOMIC_RELAXED);
    uint64_t recent = __atomic_load_n(&recent_peak_bytes, __ATOMIC_RELAXED);
    __atomic_store_n(&recent_peak_bytes, larger(recent, is_new ? peak_bytes : resident_bytes),
                     __ATOMIC_RELAXED);
}

/* The peak that getrusage() gives may be the launcher's, from before exec. */
static bool read_memory(const char *status) {
    Field kib[] = {{.label = "\nVmHWM:"}, {.label = "\nVmRSS:"}};
    if (!read_fields(status, kib, LENGTH(kib)))
        return false;
    note_memory(1024 * kib[0].number, 1024 * kib[1].number);
    POST(image->peak_resident_bytes, 1024 * kib[0].number);
    POST(image->resident_bytes, 1024 * kib[1].number);
    return true;
}

void usage_start(void) {
    ImageIntervals *record =
        store_add(RECORD_INTERVALS, &(Record){0}, sizeof(Record), sizeof *record, ESSENTIAL);
    intervals = record->intervals; /* the image is still empty, so there is room */
    at_start = read_counters();
    image->started = image->updated = clock_reading();
}

void usage_restart_queue(void) { POST(at_start.runqueue_ns, read_counters().runqueue_ns); }

void usage_update(void) {
    if (__atomic_load_n(&image->state, __ATOMIC_ACQUIRE) != RANK_RUNNING)
        return;
    counters_gather();
    Counters now = read_counters();
    POST(image->user_ns, now.user_ns - at_start.user_ns);
    POST(image->system_ns, now.system_ns - at_start.system_ns);
    POST(image->involuntary_switches, now.involuntary_switches - at_start.involuntary_switches);
    uint64_t queued_before = __atomic_load_n(&at_start.runqueue_ns, __ATOMIC_RELAXED);
    if (now.runqueue_ns && now.runqueue_ns >= queued_before)
        POST(image->runqueue_ns, now.runqueue_ns - queued_before);
    /* The first has no memory in it once the main thread has ended; old kernels lack the second. */
    if (!read_memory("/proc/self/status"))
        read_memory("/proc/thread-self/status");
    file_bytes_update();
    ClockReading time = clock_reading();
    POST(image->updated.ticks, time.ticks);
    POST(image->updated.monotonic_ns, time.monotonic_ns);
    POST(image->updated.unix_ns, time.unix_ns);
}

static bool is_timed(Ref path) {
    return path && function_info[paths_function(path)].kind != KIND_INIT;
}

static void add_call_under_way(ImageReading *reading, const Recorder *of) {
    Ticks entered = __atomic_load_n(&of->thread.entered, __ATOMIC_RELAXED);
    if (entered && entered < reading->at && !image->paused_since && is_timed(of->thread.path))
        reading->mpi += reading->at - entered;
}

static ImageInterval end_interval(Ticks now) {
    Ticks since = __atomic_load_n(&image->paused_since, __ATOMIC_RELAXED);
    Ticks paused = __atomic_load_n(&image->paused, __ATOMIC_RELAXED);
    uint64_t peak_bytes = __atomic_exchange_n(&recent_peak_bytes, 0, __ATOMIC_RELAXED);
    return (ImageInterval){now, paused + (since && since < now ? now - since : 0),
                           larger(peak_bytes, image->resident_bytes)};
}

/* Keeps every second reading, and the peaks of all. */
static void thin_readings(void) {
    for (size_t i = 0; i < IMAGE_READINGS / 2; i++) {
        uint64_t peak_bytes = larger(intervals[2 * i].peak_bytes, intervals[2 * i + 1].peak_bytes);
        image->readings[i] = image->readings[2 * i + 1];
        intervals[i] = intervals[2 * i + 1];
        intervals[i].peak_bytes = peak_bytes;
    }
}

bool usage_take_reading(Ticks now) {
    ImageReading reading = {.at = now, .resident_bytes = image->resident_bytes};
    uint64_t threads = 0;
    for (const Recorder *each = recorders_first(); each; each = each->next, threads++) {
        cells_add_up(each, &reading);
        add_call_under_way(&reading, each);
    }
    uint32_t count = image->reading_count;
    if (count) {
        /* The threads run on meanwhile, so a call can be seen twice or not at all. */
        const ImageReading *last = &image->readings[count - 1];
        Ticks most = last->mpi + threads * (now - last->at);
        reading.mpi = larger(reading.mpi < most ? reading.mpi : most, last->mpi);
        reading.bytes_sent = larger(reading.bytes_sent, last->bytes_sent);
    }
    intervals[count] = end_interval(now);
    image->readings[count++] = reading;
    bool full = count == IMAGE_READINGS;
    if (full)
        thin_readings();
    image->reading_count = full ? IMAGE_READINGS / 2 : count;
    return full;
}

void usage_end_timeline(Ticks end) {
    while (image->reading_count && image->readings[image->reading_count - 1].at >= end)
        recent_peak_bytes = larger(recent_peak_bytes, intervals[--image->reading_count].peak_bytes);
    usage_take_reading(end);
}
