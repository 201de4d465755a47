/* Terms that the recorder, the rank image and the profile share. Their values are stored in
 * snapshots and profiles: add to the end, and never renumber. */
#ifndef MPIPROF_VOCABULARY_H
#define MPIPROF_VOCABULARY_H

#include <stdbool.h>
#include <stdint.h>

/* What an MPI function does: the first word of its meaning in wrappers.def. */
typedef enum {
    KIND_LOCAL,      /* queries and bookkeeping that involve no other rank */
    KIND_INIT,       /* starting MPI */
    KIND_FINALIZE,   /* ending MPI; its time is spent waiting for the last rank */
    KIND_SEND,       /* blocking send */
    KIND_RECEIVE,    /* blocking receive, send-receive or probe */
    KIND_POST,       /* nonblocking or persistent point-to-point call, and MPI_Start(all) */
    KIND_WAIT,       /* MPI_Wait and its family */
    KIND_POLL,       /* MPI_Test and its family, nonblocking probes */
    KIND_BARRIER,    /* MPI_Barrier, MPI_Ibarrier */
    KIND_COLLECTIVE, /* any collective that moves data without reducing it */
    KIND_REDUCTION,  /* reduce, allreduce, reduce-scatter, scan */
    KIND_RMA,        /* one-sided transfer */
    KIND_RMA_SYNC,   /* fence, lock, flush and the like */
    KIND_IO,         /* MPI-IO */
    KIND_MANAGE,     /* collective making and freeing of communicators and windows; spawn; abort */
    KIND_OUTSIDE,    /* no MPI function, but an Activity */
    KIND_COUNT
} FunctionKind;

/* Whether a blocking call of this kind can wait for other ranks. */
static inline bool kind_can_wait(FunctionKind kind) {
    return kind != KIND_LOCAL && kind != KIND_INIT && kind != KIND_POST && kind != KIND_RMA;
}

typedef enum {
    TRAIT_NONBLOCKING = 1, /* returns a request, so its time shows in the call that completes it */
    TRAIT_ROOTED = 2,      /* a collective with a root */
    TRAIT_SENDS = 4,       /* its only part in a message is the sender's */
    TRAIT_PROBES = 8,      /* looks for a message, and takes no requests */
    TRAIT_AWAITS_ANY = 16  /* returns once any one of its requests is complete */
} FunctionTrait;

/* What a thread does outside MPI. */
typedef enum {
    ACTIVITY_COMPUTE, /* it runs, or is ready to */
    ACTIVITY_IO,      /* it works on a file, in the kernel or in a library */
    ACTIVITY_IDLE,    /* its runtime has no work for it */
    ACTIVITY_BLOCKED, /* it is in any other system call */
    ACTIVITY_COUNT
} Activity;

typedef enum {
    FRAME_NATIVE, /* machine code */
    FRAME_PYTHON, /* a line of a script, which is the frame's module */
    FRAME_KIND_COUNT
} FrameKind;

/* A partner is a rank of MPI_COMM_WORLD or one of these. */
enum {
    PARTNER_NONE = -1,    /* the call has no single partner, or it failed */
    PARTNER_ANY = -2,     /* MPI_ANY_SOURCE, not matched */
    PARTNER_SEVERAL = -3, /* a wait for requests with different partners */
    PARTNER_OUTSIDE = -4, /* a process of another job: spawned or connected */
    PARTNER_FOLDED = -5,  /* past the limit on partners or on memory */
    PARTNER_NULL = -6     /* MPI_PROC_NULL */
};

enum { TAG_NONE = -1, TAG_ANY = -2 };

/* Size bin 0 holds empty messages, and bin b those of 2^(b-1) to 2^b - 1 bytes. */
enum {
    SIZE_NONE = 65,       /* the call has no size */
    SIZE_EMPTY_POLL = 66, /* a test or probe that found nothing */
    SIZE_COUNT
};

static inline uint32_t size_bin(uint64_t bytes) {
    return __builtin_expect(bytes != 0, 1) ? 64 - (uint32_t)__builtin_clzll(bytes) : 0;
}

typedef enum {
    PATH_CUT = 1,     /* outer frames are missing: too deep, or no unwind data */
    PATH_OVERFLOW = 2 /* no frames: stands for all detail past the memory cap */
} PathFlag;

typedef enum {
    RANK_MISSING,   /* nothing is known of it */
    RANK_RUNNING,   /* alive when the snapshot was taken */
    RANK_FINALIZED, /* reached MPI_Finalize */
    RANK_ABORTED,   /* by MPI_Abort or a fatal MPI error; the end code is the error code */
    RANK_EXITED,    /* left without MPI_Finalize; the end code is its exit status */
    RANK_SIGNALLED, /* got a fatal signal; the end code is its number */
    RANK_STALE,     /* stopped updating its tables with no word, as after SIGKILL */
    RANK_STATE_COUNT
} RankState;

typedef enum {
    REQUEST_UNUSED,
    REQUEST_SEND,
    REQUEST_RECEIVE,
    REQUEST_COLLECTIVE,
    REQUEST_FILE_READ,
    REQUEST_OTHER /* one-sided, or a file write */
} RequestKind;

/* World ranks first, first + stride, ...; `first` is PARTNER_OUTSIDE for foreign processes. */
typedef struct {
    int32_t first, stride, count;
} RankRun;

typedef enum {
    IMAGE_SYNCHRONISED = 1,  /* MPIPROF_SYNC was on */
    IMAGE_CYCLE_COUNTER = 2, /* ticks come from the processor, not from clock_gettime */
    IMAGE_SPAWNED = 4,       /* the job was started by MPI_Comm_spawn */
    IMAGE_SERIALIZED = 8,    /* the level of thread support lets one thread into MPI at a time */
    IMAGE_SAMPLED = 16,      /* the sampler ran */
    IMAGE_AARCH64 = 32,      /* system calls have that processor's numbers */
    IMAGE_FILES = 64,        /* samples tell their work on files */
    IMAGE_FILE_BYTES = 128,  /* the bytes read and written were counted */
    IMAGE_GSTATS = 256       /* the region that is numbered 0 is the total of GSTATS */
} ImageFlag;

/* What started the ranks, and so binds them. */
typedef enum {
    LAUNCHER_UNKNOWN,
    LAUNCHER_OPEN_MPI,
    LAUNCHER_HYDRA,
    LAUNCHER_INTEL,
    LAUNCHER_SRUN,
    LAUNCHER_COUNT
} Launcher;

typedef enum { MACHINE_IN_BATCH_JOB = 1, MACHINE_WITH_GPUS = 2 } MachineFlag;

#endif
