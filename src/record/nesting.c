#include "record/nesting.h"

#include "record/cells.h"
#include "record/stacks/paths.h"
#include "record/stacks/walk.h"

static bool jumps_expected, request_callbacks_expected;
/* MPI-IO makes many nested calls, and finding their callers takes a walk. So its flag is apart. */
static bool unwatched_handlers_expected[2];
static _Thread_local int running_handlers __attribute__((tls_model("initial-exec")));
_Thread_local int handled_error;

void nesting_expect_jumps(void) { __atomic_store_n(&jumps_expected, true, __ATOMIC_RELAXED); }

void nesting_expect_unwatched_handlers(bool of_files) {
    __atomic_store_n(&unwatched_handlers_expected[of_files], true, __ATOMIC_RELAXED);
}

void nesting_expect_request_callbacks(void) {
    __atomic_store_n(&request_callbacks_expected, true, __ATOMIC_RELAXED);
}

bool nesting_handler_begins(void) {
    running_handlers += recorder->open_call != NULL;
    return recorder->open_call;
}

void nesting_handler_returns(int error) {
    running_handlers -= running_handlers > 0;
    handled_error = recorder->open_call ? error : 0;
}

bool nesting_in_handler(void) { return running_handlers; }

int nesting_take_error(int result) {
    int error = handled_error;
    handled_error = 0;
    return result ? result : error;
}

static FunctionKind open_kind(const Recorder *own) {
    return own->thread.entered && own->thread.path
               ? function_info[paths_function(own->thread.path)].kind
               : KIND_OUTSIDE;
}

static bool completes_requests(FunctionKind kind) { return kind == KIND_WAIT || kind == KIND_POLL; }

static bool moves_data(FunctionKind kind) {
    return kind == KIND_SEND || kind == KIND_RECEIVE || kind == KIND_POST ||
           kind == KIND_COLLECTIVE || kind == KIND_REDUCTION || kind == KIND_RMA || kind == KIND_IO;
}

/* A frame that is gone can leave its return address behind, in memory that nothing has written. */
static COLD bool walk_skips_open_call(Recorder *own, Entry entry) {
    Walk *walk = own->routes.walk;
    uintptr_t open_slot = (uintptr_t)(own->open_call + 1);
    walk_from_entry(walk, entry);
    /* Beyond a signal frame may lie another stack. */
    for (size_t i = 0; i < walk->count && walk->frames[i].span->kind != SPAN_SIGNAL; i++)
        if (walk->frames[i].return_slot >= open_slot)
            return walk->frames[i].return_slot != open_slot;
    return false;
}

static bool was_left(Recorder *own, Entry entry) {
    if (own->open_call <= entry.record ||
        plain_address(own->open_call[1]) != plain_address(own->routes.last->steps[0].expected))
        return true;
    return __atomic_load_n(&jumps_expected, __ATOMIC_RELAXED) && walk_skips_open_call(own, entry);
}

void nesting_close_left_call(Recorder *own) {
    ImageThread *thread = &own->thread;
    own->open_call = NULL;
    running_handlers = handled_error = 0;
    if (!thread->entered)
        return;
    if (completes_requests(open_kind(own)))
        NOTE_ONCE("A wait or test was left for good, as by an error handler that jumps or throws. "
                  "Its receives have no bytes, and any sends that failed keep theirs.");
    ImageCellKey key = {.path = thread->path,
                        .comm = thread->comm,
                        .region = thread->region | own->paused,
                        .partner = PARTNER_NONE,
                        .size = SIZE_NONE};
    cell_count_call(own, cell_for(own, key), thread->entered, 0, 0, 0);
    __atomic_store_n(&thread->entered, 0, __ATOMIC_RELAXED);
}

/* Whether code that is neither MPI's nor ours lies between the open call and this one. */
static COLD bool program_runs_in_open_call(Recorder *own, Entry entry) {
    Walk *walk = own->routes.walk;
    walk_from_entry(walk, entry);
    for (size_t i = 0; i < walk->count && walk->frames[i].return_slot < (uintptr_t)own->open_call;
         i++) {
        const LoadedModule *module = walk->frames[i].span->module;
        if (!module->is_mpi && !object_is_own(module))
            return true;
    }
    return false;
}

/* Whether a nested call is the program's own, and leaves bytes uncounted. The requests that the
 * callbacks of attributes complete are followed. */
static bool hides_bytes(Recorder *own, FunctionKind kind, Entry entry) {
    if (nesting_in_callback(own))
        return moves_data(kind);
    if (!moves_data(kind) && !completes_requests(kind))
        return false;
    return running_handlers ||
           (__atomic_load_n(&request_callbacks_expected, __ATOMIC_RELAXED) &&
            completes_requests(open_kind(own))) ||
           (__atomic_load_n(&unwatched_handlers_expected[open_kind(own) == KIND_IO],
                            __ATOMIC_RELAXED) &&
            program_runs_in_open_call(own, entry));
}

bool nesting_is_inside(Recorder *own, FunctionId function, Entry entry) {
    if (own->open_call && was_left(own, entry))
        nesting_close_left_call(own);
    if (own->open_call && hides_bytes(own, function_info[function].kind, entry))
        NOTE_ONCE("Some of the program's callbacks, such as those of attributes or errors, made "
                  "MPI calls that move data. Those calls and their bytes are not counted.");
    return own->open_call;
}

bool nesting_in_callback(const Recorder *own) {
    FunctionKind kind = own->open_call ? open_kind(own) : KIND_OUTSIDE;
    return kind == KIND_MANAGE || kind == KIND_LOCAL;
}
