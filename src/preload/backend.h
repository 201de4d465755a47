/* What the front library and a back end know of each other. */
#ifndef MPIPROF_BACKEND_H
#define MPIPROF_BACKEND_H

#include "base/functions.h"
#include "base/streams.h"
#include "preload/hook_list.h"

#include <signal.h>
#include <stdbool.h>

#define AS_HOOK_ID(name, ...) HOOK_##name,
typedef enum { HOOKS(AS_HOOK_ID) HOOK_COUNT } HookId;

/* The sampler's signal is the one by which glibc has all threads change their user id. glibc lets
 * no program block it, wait for it or set its action, so none can clash with us over it. */
enum { SAMPLE_SIGNAL = 33 };

/* For record/files/bytes.c: what a thread has read, and what it has written. */
typedef struct {
    uint64_t seen[2], ours[2];
    bool is_held;
} ThreadBytes;

/* One of the program's threads. The list only grows: later threads take over the entries of those
 * that have ended. */
typedef struct ProgramThread {
    struct ProgramThread *next;
    pid_t id; /* the kernel's; 0 while no thread has the entry */
    pthread_t handle;
    struct Recorder *recorder; /* the rest are the back end's */
    struct SampledThread *sampled;
    struct PlacedThread *placed;
    struct CountedThread *counted;
    ThreadBytes bytes;
} ProgramThread;

typedef struct {
    void (*changed)(ProgramThread *thread); /* on a thread that begins or ends */
    bool (*is_in_mpi)(void);                /* the threads that MPI starts are its own */
} ThreadObserver;

/* Other definitions of an MPI function than MPI's and ours; NULL where there is none. */
typedef struct {
    const void *before_us, *after_us;
} OtherWrappers;

typedef struct {
    /* A symbol of the process's libraries, whatever their scope, that is not the front's own. */
    void *(*find)(const char *name);
    /* A symbol of the library that holds `address`, or of one that it needs. */
    void *(*find_from)(const void *address, const char *name);
    void *const *real_functions;         /* by FunctionId; NULL where the MPI lacks one */
    const OtherWrappers *other_wrappers; /* by FunctionId; filled in once the back end is open */
    const char *start_directory;
    Streams *streams;
    /* See threads.h and signal_stacks.h. */
    ProgramThread *(*this_thread)(void), *(*adopt_this_thread)(void), *(*first_thread)(void);
    void (*observe_threads)(const ThreadObserver *observer);
    bool (*has_own_signal_stack)(void);
    uint64_t loading_ns; /* of both libraries; filled in once the back end is open */
} Front;

typedef struct {
    void *const *wrappers; /* by FunctionId */
    /* Around each call of sigaction() or its like. */
    void (*signal_call_begins)(int signal), (*signal_call_ends)(int signal);
    /* In place of a call that sets the default action, if it returns true. */
    bool (*signal_reset)(int signal, struct sigaction *old);
    /* The function to call in place of `definition`, which is in a library that we know. */
    void *(*adopt)(HookId hook, void *definition);
    void (*mark)(int action, const char *name, uint64_t amount); /* see include/mpiprof.h */
    /* MPI has met an error, and will end the job or, if not `fatal`, may. */
    void (*mpi_failed)(int code, bool fatal);
    void (*library_closed)(void);
    void (*exiting)(int status, bool in_handler);
    bool (*saw_start)(void); /* of MPI, or of a session */
} Backend;

/* The one name that a back end exports. Returns NULL if it cannot serve this MPI. */
typedef const Backend *BackendOpen(const Front *front);
#define BACKEND_OPEN "mpiprof_open_backend"

#endif
