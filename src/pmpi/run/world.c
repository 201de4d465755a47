#include "pmpi/run/world.h"

#include "base/log.h"
#include "base/settings.h"
#include "pmpi/clauses/collectives.h"
#include "pmpi/run/apart.h"
#include "pmpi/run/roll_call.h"
#include "pmpi/run/run.h"
#include "record/binding/placement.h"
#include "record/counters/counters.h"
#include "record/files/bytes.h"
#include "record/job/node.h"
#include "record/regions/regions.h"
#include "record/run/ending.h"
#include "record/samples/sampler.h"

#include <pthread.h>
#include <unistd.h>

bool synchronise_collectives;

enum { LAUNCHER_KILLS_WITHIN_S = 5 };

static bool world_is_open;
static MPI_Group world_group;
static Call *finalize_call;

/* While a session is open, MPI_Finalize may leave all its work to the last MPI_Session_finalize.
 * Ranks without one already wait for us in the reduction, so the run must go on until then. */
static bool end_is_put_off;

/* While the program has sessions but no MPI_COMM_WORLD, one of our own gives the ranks. */
static struct {
    pthread_mutex_t lock;
    int open;
    bool has_own;
    MPI_Session own;
    MPI_Group group;
} sessions = {.lock = PTHREAD_MUTEX_INITIALIZER};

static int never_copy(MPI_Comm comm, int key, void *state, void *in, void *out, int *copy) {
    (void)comm, (void)key, (void)state, (void)in, (void)out;
    *copy = 0;
    return MPI_SUCCESS;
}

static int on_self_freed(MPI_Comm comm, int key, void *value, void *state) {
    (void)comm, (void)key, (void)value, (void)state;
    MPI_Errhandler handler;
    REAL(MPI_Comm_get_errhandler)(MPI_COMM_WORLD, &handler);
    run_finish(finalize_call);
    REAL(MPI_Comm_set_errhandler)(MPI_COMM_WORLD, handler);
    REAL(MPI_Errhandler_free)(&handler);
    REAL(MPI_Group_free)(&world_group);
    return MPI_SUCCESS;
}

/* MPI_Finalize first deletes the attributes of MPI_COMM_SELF, newest first. Ours is the oldest,
 * so the program's callbacks have run, and MPI still works. */
static void hook_finalize(void) {
    int key;
    REAL(MPI_Comm_create_keyval)((CALLBACK)never_copy, (CALLBACK)on_self_freed, &key, NULL);
    REAL(MPI_Comm_set_attr)(MPI_COMM_SELF, key, NULL);
    REAL(MPI_Comm_free_keyval)(&key);
}

static void find_instant_request(void) {
    MPI_Request pair[2];
    MPI_Status statuses[2];
    for (size_t i = 0; i < LENGTH(pair); i++)
        REAL(MPI_Isend)(NULL, 0, MPI_BYTE, MPI_PROC_NULL, 0, MPI_COMM_SELF, &pair[i]);
    if (pair[0] == pair[1])
        requests.instant = HANDLE(pair[0]);
    REAL(MPI_Waitall)(LENGTH(pair), pair, statuses);
}

static void choose_synchronisation(void) {
    synchronise_collectives = node_verdict() == SYNCHRONISED;
    if (synchronise_collectives)
        image->flags |= IMAGE_SYNCHRONISED;
    else if (setting_number(SETTING_SYNC))
        NOTE_ONCE("MPIPROF_SYNC was left off, because not all ranks were sure to take part.");
}

static void open_world(void) {
    KEEP_ERRNO;
    int level = MPI_THREAD_MULTIPLE;
    MPI_Comm parent = MPI_COMM_NULL;
    REAL(MPI_Query_thread)(&level);
    REAL(MPI_Comm_get_parent)(&parent);
    REAL(MPI_Comm_group)(MPI_COMM_WORLD, &world_group);
    requests.threaded |= level == MPI_THREAD_MULTIPLE;
    if (level != MPI_THREAD_MULTIPLE && !sessions.has_own)
        image->flags |= IMAGE_SERIALIZED;
    world_is_open = true;
    run_start(world_group, parent != MPI_COMM_NULL, true);
    comms_name(comms_create(MPI_COMM_WORLD, NULL, (Creation){0}), "MPI_COMM_WORLD");
    comms_name(comms_create(MPI_COMM_SELF, NULL, (Creation){0}), "MPI_COMM_SELF");
    find_instant_request();
    hook_finalize();
    choose_synchronisation();
}

/* Times a wrapper against the function that it wraps, with the counts thrown away. */
static __attribute__((noinline)) Ticks time_calls(type_of_MPI_Comm_rank *function, int calls) {
    Ticks fastest = UINT64_MAX;
    for (int round = 0, rank; round < 5; round++) {
        Ticks started = clock_now();
        for (int i = 0; i < calls; i++)
            function(MPI_COMM_WORLD, &rank);
        Ticks time = clock_now() - started;
        fastest = time < fastest ? time : fastest;
    }
    return fastest;
}

static void measure_own_cost(Recorder *own) {
    enum { CALLS = 100 };
    ImageThread position = own->thread;
    Ref paused = own->paused;
    own->paused = REGION_PAUSED;
    Ticks wrapped = time_calls(wrap_MPI_Comm_rank, CALLS);
    Ticks bare = time_calls(REAL(MPI_Comm_rank), CALLS);
    image->cost_per_1000_calls = wrapped > bare ? (wrapped - bare) * (1000 / CALLS) : 0;
    own->paused = paused;
    own->thread = position;
}

static void begin_init(Call *call) {
    call_start(call);
    roll_call_prepare();
}

/* Our own start-up counts as part of the call, so that it is not taken for the program's work. */
static int end_init(Call *call, int result, void (*open)(void)) {
    Ticks began = clock_now();
    if (result == MPI_SUCCESS)
        with_ample_stack(open);
    if (result == MPI_SUCCESS && run_is_active())
        with_ample_stack(counters_open);
    call_stop(call, result);
    call_end(call);
    if (open == open_world && result == MPI_SUCCESS && !setting_number(SETTING_CHECK_PATHS))
        measure_own_cost(call->own);
    regions_start();
    if (result == MPI_SUCCESS && run_is_active()) {
        placement_start();
        sampler_start(setting_number(SETTING_SAMPLE));
        file_bytes_start();
        counters_start();
    }
    store_add_cost(clock_now() - began);
    return result;
}

int wrap_MPI_Init(int *argc, char ***argv) {
    Call call;
    if (!run_prepare() || !CALL_BEGIN(&call, FUNCTION_MPI_Init, KIND_INIT))
        return REAL(MPI_Init)(argc, argv);
    begin_init(&call);
    return end_init(&call, REAL(MPI_Init)(argc, argv), open_world);
}

int wrap_MPI_Init_thread(int *argc, char ***argv, int required, int *provided) {
    Call call;
    if (!run_prepare() || !CALL_BEGIN(&call, FUNCTION_MPI_Init_thread, KIND_INIT))
        return REAL(MPI_Init_thread)(argc, argv, required, provided);
    begin_init(&call);
    return end_init(&call, REAL(MPI_Init_thread)(argc, argv, required, provided), open_world);
}

/* The calls that the program's callbacks make are recorded as its own. */
static void begin_finalize(Call *call) {
    call->own->open_call = NULL;
    finalize_call = call;
}

static int end_finalize(int result) {
    Call *call = finalize_call;
    finalize_call = NULL;
    run_await_profile();
    if (result != MPI_SUCCESS)
        return result;
    end_is_put_off = run_is_active() && sessions.open;
    if (!end_is_put_off) {
        run_close();
    } else if (call) {
        call_start(call);
        call_stop(call, result);
        call_end(call);
    }
    return result;
}

int wrap_MPI_Finalize(void) {
    Call call;
    if (CALL_BEGIN(&call, FUNCTION_MPI_Finalize, KIND_FINALIZE))
        begin_finalize(&call);
    return end_finalize(REAL(MPI_Finalize)());
}

int wrap_MPI_Abort(MPI_Comm comm, int code) {
    Call call;
    /* From a signal handler it is not safe to learn a call path. */
    bool recorded =
        run_is_active() && !ending_is_near() && CALL_BEGIN(&call, FUNCTION_MPI_Abort, KIND_MANAGE);
    if (recorded)
        call_start(&call);
    ending_now(RANK_ABORTED, code);
    int result = REAL(MPI_Abort)(comm, code);
    /* MPICH 5 returns once it has asked the launcher to kill the job. A program that ran on in the
     * meantime could reach MPI_Finalize, and its profile would tell of a clean end. */
    if (result == MPI_SUCCESS)
        sleep(LAUNCHER_KILLS_WITHIN_S);
    if (recorded) {
        call_stop(&call, result);
        call_end(&call);
    }
    return result;
}

static void open_session(void) {
    KEEP_ERRNO;
    pthread_mutex_lock(&sessions.lock);
    requests.threaded = true; /* each session has its own level, and they may run side by side */
    sessions.open++;
    if (!world_is_open && !sessions.has_own &&
        REAL(MPI_Session_init)(MPI_INFO_NULL, MPI_ERRORS_RETURN, &sessions.own) == MPI_SUCCESS) {
        sessions.has_own = true;
        REAL(MPI_Group_from_session_pset)(sessions.own, "mpi://WORLD", &sessions.group);
        run_start(sessions.group, false, false);
    }
    pthread_mutex_unlock(&sessions.lock);
}

static void close_session(void) {
    KEEP_ERRNO;
    pthread_mutex_lock(&sessions.lock);
    if (--sessions.open == 0 && sessions.has_own) {
        sessions.has_own = false;
        REAL(MPI_Group_free)(&sessions.group);
        REAL(MPI_Session_finalize)(&sessions.own);
        types_forget_all();
    }
    pthread_mutex_unlock(&sessions.lock);
}

int wrap_MPI_Session_init(MPI_Info info, MPI_Errhandler handler, MPI_Session *session) {
    Call call;
    if (!run_prepare() || !CALL_BEGIN(&call, FUNCTION_MPI_Session_init, KIND_INIT))
        return REAL(MPI_Session_init)(info, handler, session);
    begin_init(&call);
    return end_init(&call, REAL(MPI_Session_init)(info, handler, session), open_session);
}

int wrap_MPI_Session_finalize(MPI_Session *session) {
    Call call;
    bool recorded = CALL_BEGIN(&call, FUNCTION_MPI_Session_finalize, KIND_FINALIZE);
    if (recorded)
        (end_is_put_off ? begin_finalize : call_start)(&call);
    int result = REAL(MPI_Session_finalize)(session);
    if (result == MPI_SUCCESS)
        close_session();
    if (end_is_put_off)
        return end_finalize(result);
    if (recorded) {
        call_stop(&call, result);
        call_end(&call);
    }
    return result;
}

/* A program may open another session at any time, so only its exit tells that it is done.
 * A signal handler cannot make the report, and leaves the snapshots instead. */
void world_exiting(int status, bool in_handler) {
    if (!ending_is_armed())
        return;
    bool is_done = end_is_put_off || (!world_is_open && !sessions.open);
    if (is_done && !in_handler && !ending_is_near())
        run_close();
    else
        ending_now(RANK_EXITED, status);
}
