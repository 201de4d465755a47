#include "record/job/node.h"

#include "base/clock.h"
#include "base/containers.h"
#include "base/log.h"
#include "base/process.h"
#include "record/job/job.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#define PATIENCE_NS (10 * NS_PER_SECOND)

Node *node;
Seat *own_seat;

static int memory = -1, listener = -1;
static bool locked; /* the file lock is per process; this one is for its threads */

/* A message whose only cargo is a file descriptor. */
typedef struct {
    struct msghdr message;
    struct iovec data;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
    char byte;
} Parcel;

static struct cmsghdr *prepare_parcel(Parcel *parcel) {
    *parcel = (Parcel){.message = {.msg_iov = &parcel->data,
                                   .msg_iovlen = 1,
                                   .msg_control = parcel->control,
                                   .msg_controllen = sizeof parcel->control},
                       .data = {&parcel->byte, 1}};
    return (struct cmsghdr *)parcel->control;
}

static void close_file(int *file) {
    if (*file >= 0)
        close(*file);
    *file = -1;
}

static bool is_same_user(int connection) {
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
           peer.uid == geteuid();
}

int node_socket(void) { return listener; }
void node_close_socket(void) { close_file(&listener); }

void node_serve(void) {
    int connection = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    if (connection < 0)
        node_close_socket();
    if (connection >= 0 && is_same_user(connection)) {
        Parcel parcel;
        struct cmsghdr *cargo = prepare_parcel(&parcel);
        *cargo = (struct cmsghdr){CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS};
        memcpy(CMSG_DATA(cargo), &memory, sizeof memory);
        sendmsg(connection, &parcel.message, MSG_NOSIGNAL);
    }
    close_file(&connection);
}

static void receive_memory(int connection) {
    Parcel parcel;
    const struct cmsghdr *cargo = prepare_parcel(&parcel);
    ssize_t received;
    do
        received = recvmsg(connection, &parcel.message, MSG_CMSG_CLOEXEC);
    while (received < 0 && errno == EINTR);
    if (received == 1 && cargo->cmsg_type == SCM_RIGHTS && is_same_user(connection))
        memcpy(&memory, CMSG_DATA(cargo), sizeof memory);
}

static size_t in_pages(size_t bytes) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    return (bytes + page - 1) / page * page;
}

/* Going past the limit on file size would raise SIGXFSZ. */
static bool resize_memory(uint64_t bytes) {
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes <= limit.rlim_cur &&
           ftruncate(memory, (off_t)bytes) == 0;
}

static void create_memory(int bound_socket) {
    listener = bound_socket;
    memory = memfd_create("mpiprof", MFD_CLOEXEC);
    if (memory < 0 || !resize_memory(in_pages(sizeof(Node))) || listen(listener, MOST_SEATS) != 0)
        close_file(&memory);
}

/* The rank that first takes the job's name among the node's abstract sockets makes the memory. */
static void find_memory(uint64_t job) {
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host - 1);
    struct sockaddr_un address = {AF_UNIX, ""};
    snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "mpiprof.%u.%llx.%llx", geteuid(),
             (unsigned long long)job, (unsigned long long)hash_bytes(host, strlen(host)));
    struct timeval patience = {PATIENCE_NS / NS_PER_SECOND, 0};
    for (uint64_t deadline = monotonic_ns() + PATIENCE_NS; monotonic_ns() < deadline;) {
        int link = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
        if (bind(link, (struct sockaddr *)&address, sizeof address) == 0) {
            create_memory(link);
            return;
        }
        bool taken = errno == EADDRINUSE;
        setsockopt(link, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
        setsockopt(link, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
        bool connected = taken && connect(link, (struct sockaddr *)&address, sizeof address) == 0;
        if (connected)
            receive_memory(link);
        close_file(&link);
        if (connected || !taken)
            return;
        sleep_ns(NS_PER_MS); /* its owner is not listening yet */
    }
}

/* Maps the shared file, or private memory if there is none. Core dumps leave it out. */
static void *map(uint64_t offset, size_t bytes) {
    int sharing = memory >= 0 ? MAP_SHARED : MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    void *mapped =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, sharing, memory, memory >= 0 ? (off_t)offset : 0);
    if (mapped == MAP_FAILED)
        return NULL;
    madvise(mapped, bytes, MADV_DONTDUMP);
    /* Huge pages would make a few kilobytes of tables cost megabytes. */
    madvise(mapped, bytes, MADV_NOHUGEPAGE);
    return mapped;
}

/* Byte 0 of the file is the node's lock. Each rank holds the first byte of its image for life. */
static struct flock file_lock(short type, uint64_t byte) {
    return (struct flock){.l_type = type, .l_start = (off_t)byte, .l_len = 1};
}

static bool lock_file(short type, uint64_t byte) {
    struct flock lock = file_lock(type, byte);
    return memory < 0 || fcntl(memory, F_SETLK, &lock) == 0;
}

static void *take_seat(uint64_t job, size_t image_bytes) {
    uint64_t offset = node->bytes ? node->bytes : in_pages(sizeof(Node));
    bool room =
        node->seats_taken < MOST_SEATS && (memory < 0 || resize_memory(offset + image_bytes));
    void *mapped = room ? map(offset, image_bytes) : NULL;
    if (!mapped)
        return NULL;
    int rank = launched_rank();
    if (!node->seats_taken || rank < node->lowest_rank) {
        node->lowest_rank = rank;
        JOIN(node->program, program_invocation_short_name);
    }
    node->job = job;
    node->bytes = offset + image_bytes;
    own_seat = &node->seats[node->seats_taken];
    own_seat->offset = offset;
    lock_file(F_WRLCK, offset);
    __atomic_add_fetch(&node->seats_taken, 1, __ATOMIC_RELEASE);
    return mapped;
}

static void *enter(uint64_t job, size_t image_bytes) {
    void *mapped = NULL;
    node = map(0, sizeof(Node));
    if (node && node_lock(PATIENCE_NS)) {
        mapped = take_seat(job, in_pages(image_bytes));
        node_unlock();
    }
    if (node && !mapped)
        munmap(node, sizeof(Node));
    return mapped;
}

void *node_join(size_t image_bytes) {
    uint64_t job = job_identity();
    find_memory(job);
    void *mapped = memory >= 0 ? enter(job, image_bytes) : NULL;
    if (mapped)
        return mapped;
    close_file(&listener);
    close_file(&memory);
    return enter(job, image_bytes);
}

bool node_lock(uint64_t patience_ns) {
    for (uint64_t deadline = monotonic_ns() + patience_ns;; sleep_ns(NS_PER_MS / 4)) {
        if (!__atomic_exchange_n(&locked, true, __ATOMIC_ACQUIRE)) {
            if (lock_file(F_WRLCK, 0))
                return true;
            __atomic_store_n(&locked, false, __ATOMIC_RELEASE);
        }
        if (monotonic_ns() >= deadline)
            return false;
    }
}

void node_unlock(void) {
    lock_file(F_UNLCK, 0);
    __atomic_store_n(&locked, false, __ATOMIC_RELEASE);
}

bool node_has_lost(const Seat *seat) {
    struct flock lock = file_lock(F_WRLCK, seat->offset);
    return seat != own_seat && fcntl(memory, F_GETLK, &lock) == 0 && lock.l_type == F_UNLCK;
}

bool node_read(const Seat *seat, size_t offset, void *data, size_t bytes) {
    if (seat == own_seat)
        return memcpy(data, (const char *)image + offset, bytes);
    return pread(memory, data, bytes, (off_t)(seat->offset + offset)) == (ssize_t)bytes;
}
