/* The memory that a job's ranks on one node share: a Node, then each rank's image. It is an
 * anonymous file, so it needs no room in /dev/shm, leaves nothing behind, and keeps a dead rank's
 * image for as long as any rank lives. A rank that cannot share is a node by itself. */
#ifndef MPIPROF_NODE_H
#define MPIPROF_NODE_H

#include "record/job/destination.h"
#include "record/store.h"

#include <limits.h>

enum { MOST_SEATS = 2048 };

typedef struct {
    uint64_t offset; /* of the rank's image */
    int32_t rank, pid;
    Ticks last_progress;
    bool waiting;  /* in MPI, or polling */
    bool lost;     /* its process was gone before any rank of the node had ended */
    bool finished; /* its image is final */
} Seat;

/* The outcome of the roll call. */
typedef enum { UNDECIDED, APART, TOGETHER, SYNCHRONISED } Verdict;

/* A duty that falls to the first rank of the node to ask for it: its seat, counted from 1. */
typedef uint32_t Duty;

typedef struct {
    uint64_t job, bytes;
    int32_t world_size;
    uint32_t seats_taken;
    Duty lock;

    /* The profile's name: see directory.h. */
    Duty naming;
    bool has_rank_0, named;
    char program[NAME_MAX + 1]; /* of rank 0, or else of the first rank to join */
    bool leads;                 /* it chose the name, and speaks for the nodes that took it over */
    bool cut_off;               /* it could not learn the name that another node chose */
    bool cleaned_up;            /* the XML is written, and the snapshots are gone */
    int32_t preloaded_ranks;    /* in the whole job; 0 if that is not known */
    int64_t clock_shift_ns;     /* to rank 0's time of day */
    char xml[PATH_MAX], directory[PATH_MAX], snapshot[PATH_MAX], unfinished_snapshot[PATH_MAX];
    char signpost[PATH_MAX]; /* empty if there is none */
    Privacy privacy;
    bool has_given_name; /* the user chose the file's name */
    MadeDirectories made;
    uint64_t keep_after_ns; /* MPIPROF_MIN_TIME; rank 0's, if the ranks are together */
    bool has_lasted;        /* for that long */

    /* The roll call. */
    Duty answering;
    uint32_t ranks_answering;
    Verdict verdict;

    /* Snapshots. */
    uint64_t snapshots_wanted, snapshots_served;
    uint64_t snapshot_due_ns, snapshot_interval_ns;
    uint32_t ranks_saved; /* that had joined when the last one was due */

    /* The end. */
    bool ending, enlisted, withdrawn, saved_for_last_call;
    bool has_writer;       /* a thread of rank 0 makes the profile while MPI ends */
    uint32_t outcome;      /* of that; 0 until it is done */
    uint32_t ranks_closed; /* that were in the final snapshot */
    uint64_t listen_due_ns, count_due_ns, withdrawal_due_ns, linger_until_ns;

    bool said_failure, said_snapshots, said_ending, said_stall;
    Seat seats[MOST_SEATS];
} Node;

/* Until node_join(), an empty node with no name. */
extern Node *node;
extern Seat *own_seat;

/* Once the image has its rank: moves it among those of the node's other ranks. */
void node_join(uint64_t job);

/* The first rank hands the memory to the others. The socket is -1 in the rest. */
int node_socket(void);
void node_serve(void);
void node_close_socket(void);

/* Wakes the watcher, which then closes the socket. */
void node_expect_no_more(void);

/* The rest are safe in a signal handler. A duty passes on when its holder dies; so does the lock,
 * which is one. */
bool node_take_duty(Duty *duty);
bool node_lock(uint64_t patience_ns);
void node_unlock(void);
bool node_has_lost(const Seat *seat); /* whether the rank's process is gone */
bool node_read(const Seat *seat, size_t offset, void *data, size_t bytes);

/* Sees that node->directory is there and, in a spool, that it is ours. */
bool node_make_directory(void);

/* Whether the job has not yet run for MPIPROF_MIN_TIME. Once false, it stays so on the node. */
bool job_is_short(void);

/* Whether `due_ns` has come, for one caller only, who puts it off by `interval_ns`. */
bool node_take_turn(uint64_t *due_ns, uint64_t interval_ns);

static inline uint32_t node_ranks(void) {
    return __atomic_load_n(&node->seats_taken, __ATOMIC_ACQUIRE);
}

static inline bool node_holds_job(void) { return node_ranks() == (uint32_t)node->world_size; }

static inline bool node_has_rank_0(void) {
    return __atomic_load_n(&node->has_rank_0, __ATOMIC_ACQUIRE);
}

static inline bool node_is_named(void) { return __atomic_load_n(&node->named, __ATOMIC_ACQUIRE); }

static inline bool node_is_writing(void) {
    return __atomic_load_n(&node->has_writer, __ATOMIC_ACQUIRE) &&
           !__atomic_load_n(&node->outcome, __ATOMIC_ACQUIRE);
}

static inline Verdict node_verdict(void) {
    return __atomic_load_n(&node->verdict, __ATOMIC_ACQUIRE);
}

/* Whether this is the first call on the node with this flag. */
static inline bool node_first_to(bool *flag) {
    return !__atomic_exchange_n(flag, true, __ATOMIC_ACQ_REL);
}

#endif
