#include "record/job/snapshot.h"

#include "base/clock.h"
#include "base/descriptor.h"
#include "base/log.h"
#include "record/job/marks.h"
#include "record/job/node.h"
#include "record/run/usage.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define PATIENCE_NS (5 * NS_PER_SECOND)

/* Guarded by the node's lock. */
static union {
    ImageHeader header;
    char bytes[1 << 15];
} buffer;

static bool copy_image(const Descriptor *file, const Seat *seat) {
    if (!node_read(seat, 0, &buffer, sizeof buffer.header))
        return false;
    if (seat->lost && buffer.header.state == RANK_RUNNING)
        buffer.header.state = RANK_STALE;
    size_t used = buffer.header.used, done = sizeof buffer.header;
    if (!write_all(descriptor_number(file), &buffer, done))
        return false;
    for (size_t part; done < used; done += part) {
        part = used - done < sizeof buffer ? used - done : sizeof buffer;
        if (!node_read(seat, done, &buffer, part) ||
            !write_all(descriptor_number(file), &buffer, part))
            return false;
    }
    return true;
}

/* Once a rank has ended, the launcher kills the others, and their loss is no longer news. */
static void find_lost_ranks(void) {
    for (Seat *seat = node->seats; !node->ending && seat < node->seats + node_ranks(); seat++)
        seat->lost = node_has_lost(seat);
    node->ending |= image->state != RANK_RUNNING && image->state != RANK_FINALIZED;
}

/* The clock is read first, so that a slow write does not lengthen the calls under way. */
static bool write_images(const Descriptor *file) {
    SnapshotHeader header = {.version = IMAGE_VERSION,
                             .ranks = node_ranks(),
                             .job = node->job,
                             .taken = clock_reading(),
                             .interval_ns =
                                 __atomic_load_n(&node->snapshot_interval_ns, __ATOMIC_RELAXED)};
    memcpy(header.magic, SNAPSHOT_MAGIC, sizeof header.magic);
    bool whole = write_all(descriptor_number(file), &header, sizeof header);
    for (uint32_t i = 0; whole && i < header.ranks; i++)
        whole = copy_image(file, &node->seats[i]);
    return whole;
}

static bool replace_snapshot(void) {
    if (access(node->directory, F_OK) != 0)
        node_make_directory();
    if (node->privacy && is_strangers(node->directory)) {
        errno = EPERM;
        return false;
    }
    Descriptor file = descriptor_adopt(
        open_with(node->privacy, node->unfinished_snapshot, O_WRONLY | O_CREAT | O_TRUNC));
    if (!file.open)
        return false;
    bool whole = write_images(&file);
    if (descriptor_close(&file) && whole && rename(node->unfinished_snapshot, node->snapshot) == 0)
        return true;
    KEEP_ERRNO;
    unlink(node->unfinished_snapshot);
    return false;
}

/* strerror() is not safe in a signal handler. */
static const char *describe(int error) {
    switch (error) {
    case ENOSPC:
    case EDQUOT:
        return "no space left";
    case EFBIG:
        return "past the limit on file size";
    case ENOENT:
    case ESTALE:
        return "the directory is gone";
    case EACCES:
    case EPERM:
    case EROFS:
        return "permission denied";
    default:
        return "input/output error";
    }
}

static bool serve_requests(void) {
    uint64_t wanted = __atomic_load_n(&node->snapshots_wanted, __ATOMIC_ACQUIRE);
    find_lost_ranks();
    bool written = replace_snapshot();
    const char *trouble = describe(errno);
    if (written)
        __atomic_store_n(&node->snapshots_served, wanted, __ATOMIC_RELEASE);
    else if (node->leads && node_first_to(&node->said_failure))
        SAY("cannot write in ", node->directory, ": ", trouble);
    if (!written && !log_is_wanted()) /* an empty file still fits on a full disk */
        mark_set(UNSAVED_MARK);
    return written;
}

/* When a signal reaches all ranks at once, one snapshot serves many of them. */
static bool await_snapshot(void) {
    uint64_t ticket = __atomic_add_fetch(&node->snapshots_wanted, 1, __ATOMIC_ACQ_REL);
    for (uint64_t deadline = monotonic_ns() + PATIENCE_NS; monotonic_ns() < deadline;) {
        bool own_turn = node_lock(NS_PER_MS);
        bool served = __atomic_load_n(&node->snapshots_served, __ATOMIC_ACQUIRE) >= ticket;
        if (own_turn) {
            served = served || serve_requests();
            node_unlock();
        }
        if (own_turn || served)
            return served;
    }
    return false;
}

bool snapshot_now(void) {
    if (!node_is_named() || node->cleaned_up || (job_is_short() && image->state != RANK_FINALIZED))
        return false;
    KEEP_ERRNO;
    /* A handler must not interrupt a thread that holds the lock. */
    sigset_t previous, all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &previous);
    usage_update();
    bool written = await_snapshot();
    unshield_writes(&previous);
    return written;
}

void snapshot_newcomers(void) {
    uint32_t ranks = node_ranks();
    if (node_is_named() && !job_is_short() &&
        __atomic_load_n(&node->ranks_saved, __ATOMIC_ACQUIRE) < ranks &&
        __atomic_exchange_n(&node->ranks_saved, ranks, __ATOMIC_ACQ_REL) < ranks)
        snapshot_now();
}

void snapshot_announce(const char *event, const char *command) {
    const char *quote = strpbrk(node->directory, " \t\"#$&()*;<>?[\\]`{|}~!") ? "'" : "";
    if (strchr(node->directory, '\''))
        SAY(event, "run `mpiprof ", command, "` on the directory ", node->directory);
    else
        SAY(event, "mpiprof ", command, " ", quote, node->directory, quote);
}
