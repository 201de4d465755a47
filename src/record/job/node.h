/* The memory that a job's ranks on one node share: a Node, then each rank's image. It is an
 * anonymous file, so it needs no room in /dev/shm, leaves nothing behind, and keeps a dead rank's
 * image for as long as any rank lives. A rank that cannot share is a node by itself. */
#ifndef MPIPROF_NODE_H
#define MPIPROF_NODE_H

#include "record/store.h"

#include <limits.h>

enum { MOST_SEATS = 2048 };

typedef struct {
    uint64_t offset; /* of the rank's image */
    Ticks last_progress;
    bool waiting; /* in MPI, or polling */
    bool lost;    /* its process was gone before any rank of the node had ended */
} Seat;

typedef enum { UNDECIDED, ALL_PRESENT, SOME_ABSENT } Verdict;

typedef struct {
    uint64_t job, bytes;
    uint32_t seats_taken, ranks_started, ranks_finished;
    int32_t world_size, lowest_rank;
    char program[NAME_MAX + 1]; /* of the lowest rank */
    bool named, ending;
    char xml[PATH_MAX], directory[PATH_MAX], snapshot[PATH_MAX], unfinished_snapshot[PATH_MAX];
    char signpost[PATH_MAX]; /* leads the job's other nodes to `xml` */
    Verdict verdict;
    uint64_t snapshots_wanted, snapshots_served;
    uint64_t snapshot_due_ns, snapshot_interval_ns;
    bool said_failure, said_snapshots, said_ending, said_stall;
    Seat seats[MOST_SEATS];
} Node;

extern Node *node;
extern Seat *own_seat;

/* Meets the node's other ranks and returns this rank's zeroed image, or NULL without memory. */
void *node_join(size_t image_bytes);

/* The first rank hands the memory to the others. The socket is -1 in the rest. */
int node_socket(void);
void node_serve(void);
void node_close_socket(void);

/* The rest are safe in a signal handler. A lock dies with its process. */
bool node_lock(uint64_t patience_ns);
void node_unlock(void);
bool node_has_lost(const Seat *seat); /* whether the rank's process is gone */
bool node_read(const Seat *seat, size_t offset, void *data, size_t bytes);

static inline uint32_t node_ranks(void) {
    return __atomic_load_n(&node->seats_taken, __ATOMIC_ACQUIRE);
}

static inline bool node_holds_job(void) { return node_ranks() == (uint32_t)node->world_size; }

/* Whether this is the first call on the node with this flag. */
static inline bool node_first_to(bool *flag) {
    return !__atomic_exchange_n(flag, true, __ATOMIC_ACQ_REL);
}

#endif
