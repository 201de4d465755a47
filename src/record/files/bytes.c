#include "record/files/bytes.h"

#include "base/clock.h"
#include "base/own_io.h"
#include "record/files/descriptors.h"
#include "record/store.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Reading a thread's counters takes some ten microseconds. */
#define REST_PER_THREAD_NS (100 * NS_PER_MS)

static ImageFileBytes *totals; /* NULL unless they are being kept */
static bool is_counting;

static pid_t own_id(void) { return (pid_t)syscall(SYS_gettid); }
static ImageFileBytes *kept_totals(void) { return __atomic_load_n(&totals, __ATOMIC_ACQUIRE); }

static void count_own(Direction direction, uint64_t bytes) {
    ProgramThread *thread = front->this_thread();
    if (thread)
        __atomic_add_fetch(&thread->bytes.ours[direction], bytes, __ATOMIC_RELAXED);
}

/* The file starts with "rchar: N\nwchar: N\n". It does not yet count this reading of it. */
static bool read_counters(const ProgramThread *thread, pid_t id, uint64_t *bytes) {
    char text[64], *next = text;
    for (Direction direction = 0; direction < DIRECTION_COUNT; direction++)
        bytes[direction] = -__atomic_load_n(&thread->bytes.ours[direction], __ATOMIC_RELAXED);
    if (!task_read(id, "io", text, sizeof text))
        return false;
    for (Direction direction = 0; direction < DIRECTION_COUNT; direction++)
        bytes[direction] += strtoull(next + strcspn(next, " "), &next, 10);
    return true;
}

uint64_t file_bytes_of_this_thread(void) {
    uint64_t bytes[DIRECTION_COUNT];
    const ProgramThread *thread = front->this_thread();
    return thread && read_counters(thread, thread->id, bytes)
               ? bytes[BYTES_READ] + bytes[BYTES_WRITTEN]
               : 0;
}

/* Not for ever: a handler may have interrupted the holder. */
static bool hold(ProgramThread *thread) {
    enum { TRIES = 1000, NAP_NS = 50000 };
    for (int tries = 0; __atomic_exchange_n(&thread->bytes.is_held, true, __ATOMIC_ACQUIRE);
         tries++) {
        if (tries == TRIES)
            return false;
        syscall(SYS_nanosleep, &(struct timespec){0, NAP_NS}, NULL);
    }
    return true;
}

static void release(ProgramThread *thread) {
    __atomic_store_n(&thread->bytes.is_held, false, __ATOMIC_RELEASE);
}

/* A reading that falls within a read() of ours is too high, and the next one takes that back. */
static void collect(ImageFileBytes *sums, ProgramThread *thread, pid_t id) {
    uint64_t bytes[DIRECTION_COUNT], *seen = thread->bytes.seen;
    if (!id || !read_counters(thread, id, bytes))
        return;
    if (__atomic_load_n(&is_counting, __ATOMIC_RELAXED)) {
        __atomic_add_fetch(&sums->read, bytes[BYTES_READ] - seen[BYTES_READ], __ATOMIC_RELAXED);
        __atomic_add_fetch(&sums->written, bytes[BYTES_WRITTEN] - seen[BYTES_WRITTEN],
                           __ATOMIC_RELAXED);
    }
    memcpy(seen, bytes, sizeof bytes);
}

/* Returns the number of threads. */
static uint64_t collect_all(void) {
    KEEP_ERRNO;
    uint64_t count = 0;
    for (ProgramThread *each = front->first_thread(); each; each = each->next) {
        if (!kept_totals() || !__atomic_load_n(&each->id, __ATOMIC_RELAXED) || !hold(each))
            continue;
        ImageFileBytes *sums = kept_totals();
        if (sums)
            collect(sums, each, __atomic_load_n(&each->id, __ATOMIC_SEQ_CST));
        release(each);
        count++;
    }
    return count;
}

void file_bytes_thread_changed(ProgramThread *thread) {
    ImageFileBytes *sums = kept_totals();
    if (!sums || thread->id || !hold(thread))
        return;
    collect(sums, thread, own_id());
    for (Direction direction = 0; direction < DIRECTION_COUNT; direction++) {
        thread->bytes.seen[direction] = 0;
        __atomic_store_n(&thread->bytes.ours[direction], 0, __ATOMIC_RELAXED);
    }
    release(thread);
}

/* A thread of the program's comes here only when the rank is about to end. */
void file_bytes_update(void) {
    static uint64_t due_ns;
    uint64_t now_ns = monotonic_ns();
    if (front->this_thread() || now_ns >= __atomic_load_n(&due_ns, __ATOMIC_RELAXED))
        __atomic_store_n(&due_ns, now_ns + collect_all() * REST_PER_THREAD_NS, __ATOMIC_RELAXED);
}

void file_bytes_pause(bool paused) {
    if (is_counting != paused)
        return;
    collect_all();
    __atomic_store_n(&is_counting, !paused, __ATOMIC_RELAXED);
}

/* A kernel may be built without these counters. */
void file_bytes_start(void) {
    KEEP_ERRNO;
    const ProgramThread *thread = front->this_thread();
    if (totals || !thread || !read_counters(thread, thread->id, (uint64_t[DIRECTION_COUNT]){0}))
        return;
    __atomic_store_n(&own_io_observer, count_own, __ATOMIC_RELEASE);
    ImageFileBytes *added =
        store_add(RECORD_FILE_BYTES, &(Record){0}, sizeof(Record), sizeof *added, ESSENTIAL);
    image->flags |= added ? IMAGE_FILE_BYTES : 0;
    __atomic_store_n(&totals, added, __ATOMIC_RELEASE);
    file_bytes_pause(image->paused_since != 0);
}

static bool add_tcp_bytes(void *sum, int descriptor) {
    /* Headers from before Linux 4.1, and glibc's own, lack these fields of tcp_info. */
    struct {
        char earlier[120];
        uint64_t bytes_acked, bytes_received;
    } info = {0};
    if (getsockopt(descriptor, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){sizeof info}) == 0)
        *(uint64_t *)sum += info.bytes_acked + info.bytes_received;
    return true;
}

/* The counters have what readv() and writev() move on sockets, though not what recv() does. */
static void note_messages_over_tcp(uint64_t counted) {
    enum { NOTABLE_BYTES = 1 << 20, NOTABLE_PART = 100 };
    uint64_t tcp_bytes = 0;
    if (counted >= NOTABLE_BYTES)
        descriptors_visit(own_id(), add_tcp_bytes, &tcp_bytes);
    if (tcp_bytes >= NOTABLE_BYTES && tcp_bytes >= counted / NOTABLE_PART)
        NOTE_ONCE("The bytes read and written may include messages, since these go over TCP.");
}

void file_bytes_stop(void) {
    KEEP_ERRNO;
    collect_all();
    const ImageFileBytes *sums = __atomic_exchange_n(&totals, NULL, __ATOMIC_ACQ_REL);
    if (sums)
        note_messages_over_tcp(__atomic_load_n(&sums->read, __ATOMIC_RELAXED) +
                               __atomic_load_n(&sums->written, __ATOMIC_RELAXED));
}

void file_bytes_disown(void) { totals = NULL; }
