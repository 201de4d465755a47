#include "record/job/node.h"

#include "base/clock.h"
#include "base/log.h"
#include "base/own_io.h"
#include "base/peek.h"
#include "base/program_name.h"
#include "record/image_memory.h"
#include "record/job/handover.h"
#include "record/job/identity.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

static Node alone;
Node *node = &alone;
Seat *own_seat = alone.seats;

static Descriptor memory;

int node_socket(void) { return handover_socket(); }
void node_close_socket(void) { handover_stop(); }
void node_expect_no_more(void) { shutdown(handover_socket(), SHUT_RDWR); }
void node_serve(void) { handover_serve(descriptor_number(&memory)); }

/* Going past the limit on file size would raise SIGXFSZ. */
static bool resize(int file, uint64_t bytes) {
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes <= limit.rlim_cur &&
           ftruncate(file, (off_t)bytes) == 0;
}

static bool make_room_for_node(int file) { return resize(file, in_pages(sizeof(Node))); }

/* Byte 0 of the file is locked to take a seat. Each rank holds the first of its image for life. */
static struct flock file_lock(short type, uint64_t byte) {
    return (struct flock){.l_type = type, .l_start = (off_t)byte, .l_len = 1};
}

static bool lock_byte(short type, uint64_t byte) {
    struct flock lock = file_lock(type, byte);
    int result;
    do
        result = fcntl(memory.number, F_SETLKW, &lock);
    while (result != 0 && errno == EINTR);
    return result == 0;
}

static void sit_down(Node *at, uint64_t job, uint64_t offset) {
    node = at;
    node->job = job;
    node->world_size = image->world_size;
    if (image->rank == 0 || !node->seats_taken)
        JOIN(node->program, program_name().text);
    if (image->rank == 0)
        __atomic_store_n(&node->has_rank_0, true, __ATOMIC_RELEASE);
    own_seat = &node->seats[node->seats_taken];
    *own_seat = (Seat){.offset = offset, .rank = image->rank, .pid = getpid()};
    __atomic_add_fetch(&node->seats_taken, 1, __ATOMIC_RELEASE);
}

/* Two ranks of one number are not of one job, whatever the launcher says. */
static bool has_seat_for_us(const Node *shared) {
    for (uint32_t i = 0; i < shared->seats_taken; i++)
        if (shared->seats[i].rank == image->rank)
            return false;
    return shared->seats_taken < MOST_SEATS;
}

static bool take_seat(Node *shared, uint64_t job) {
    uint64_t offset = shared->bytes ? shared->bytes : in_pages(sizeof(Node));
    if (!has_seat_for_us(shared) || !resize(memory.number, offset + image_memory_bytes()))
        return false;
    shared->bytes = offset + image_memory_bytes();
    if (!lock_byte(F_WRLCK, offset) || !image_memory_share(memory.number, offset, image->used))
        return false;
    sit_down(shared, job, offset);
    return true;
}

static bool enter(uint64_t job) {
    Node *shared = mmap(NULL, sizeof(Node), PROT_READ | PROT_WRITE, MAP_SHARED, memory.number, 0);
    if (shared == MAP_FAILED)
        return false;
    madvise(shared, sizeof(Node), MADV_DONTDUMP);
    bool seated = lock_byte(F_WRLCK, 0) && take_seat(shared, job);
    lock_byte(F_UNLCK, 0);
    if (!seated)
        munmap(shared, sizeof(Node));
    return seated;
}

void node_join(uint64_t job) {
    if (image->world_size > 1 && job_is_identified() && !descriptors_are_scarce())
        memory = handover_find(node_identity(job), make_room_for_node);
    if (memory.open && enter(job))
        return;
    handover_stop();
    descriptor_close(&memory);
    sit_down(&alone, job, 0);
}

/* A rank also loses its lock if the program closes our descriptor, so its process must be gone too.
 * The id alone would not do: in a PID namespace of its own, it may have the same as we do. */
bool node_has_lost(const Seat *seat) {
    KEEP_ERRNO;
    if (seat == own_seat || (seat->pid != own_seat->pid && kill(seat->pid, 0) == 0))
        return false;
    struct flock lock = file_lock(F_WRLCK, seat->offset);
    return fcntl(descriptor_number(&memory), F_GETLK, &lock) != 0 || lock.l_type == F_UNLCK;
}

bool node_take_duty(Duty *duty) {
    Duty holder = __atomic_load_n(duty, __ATOMIC_ACQUIRE);
    return (!holder || node_has_lost(&node->seats[holder - 1])) &&
           __atomic_compare_exchange_n(duty, &holder, (Duty)(own_seat - node->seats) + 1, false,
                                       __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
}

bool node_take_turn(uint64_t *due_ns, uint64_t interval_ns) {
    uint64_t due = __atomic_load_n(due_ns, __ATOMIC_ACQUIRE), now = monotonic_ns();
    return now >= due && __atomic_compare_exchange_n(due_ns, &due, now + interval_ns, false,
                                                     __ATOMIC_ACQ_REL, __ATOMIC_RELAXED);
}

bool node_lock(uint64_t patience_ns) {
    for (uint64_t deadline = monotonic_ns() + patience_ns; !node_take_duty(&node->lock);
         sleep_ns(NS_PER_MS / 4))
        if (monotonic_ns() >= deadline)
            return false;
    return true;
}

void node_unlock(void) { __atomic_store_n(&node->lock, 0, __ATOMIC_RELEASE); }

/* A shared mapping can be copied at a greater length, which needs no descriptor. */
static bool read_through_mapping(uint64_t offset, void *data, size_t bytes) {
    char *whole = mremap(node, 0, offset + bytes, MREMAP_MAYMOVE);
    if (whole == MAP_FAILED)
        return false;
    memcpy(data, whole + offset, bytes);
    munmap(whole, offset + bytes);
    return true;
}

bool node_read(const Seat *seat, size_t offset, void *data, size_t bytes) {
    /* A copy by the kernel keeps the padding of records from troubling valgrind. */
    if (seat == own_seat)
        return peek(data, (uintptr_t)image + offset, bytes) == bytes ||
               memcpy(data, (const char *)image + offset, bytes);
    int file = descriptor_number(&memory);
    if (file < 0)
        return read_through_mapping(seat->offset + offset, data, bytes);
    return own_read(pread(file, data, bytes, (off_t)(seat->offset + offset))) == (ssize_t)bytes;
}

bool node_make_directory(void) {
    return make_directory_with(node->privacy, node->directory) ||
           (errno == EEXIST && !(node->privacy && is_strangers(node->directory)));
}

bool job_is_short(void) {
    uint64_t keep_after_ns = __atomic_load_n(&node->keep_after_ns, __ATOMIC_RELAXED);
    if (!keep_after_ns || __atomic_load_n(&node->has_lasted, __ATOMIC_ACQUIRE))
        return false;
    bool is_short = monotonic_ns() < image->started.monotonic_ns + keep_after_ns;
    if (!is_short)
        __atomic_store_n(&node->has_lasted, true, __ATOMIC_RELEASE);
    return is_short;
}
