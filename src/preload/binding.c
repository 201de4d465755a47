/* On the first MPI call, finds the MPI, loads its back end and points all the entries at it. */
#include "base/clock.h"
#include "base/log.h"
#include "base/process.h"
#include "base/side_stack.h"
#include "preload/entries.h"
#include "preload/family.h"
#include "preload/hooks.h"
#include "preload/lookup.h"
#include "preload/probes.h"
#include "preload/process.h"
#include "preload/signal_stacks.h"
#include "preload/threads.h"

#include <dlfcn.h>
#include <limits.h>
#include <sched.h>
#include <unistd.h>

static void *mpi_library;
static void *real_functions[FUNCTION_COUNT];
static OtherWrappers other_wrappers[FUNCTION_COUNT];
static Front front;
static const Backend *backend;
static enum { UNBOUND, BINDING, BOUND } state;

typedef struct {
    const char *name;
    bool fatal;
    void *real; /* found beforehand, since a recorded call must not take the loader's lock */
} ErrorExit;

static ErrorExit open_mpi_abort = {.name = "ompi_mpi_abort", .fatal = true},
                 mpich_error = {.name = "MPIR_Err_return_comm"};

const Backend *loaded_backend(void) { return __atomic_load_n(&backend, __ATOMIC_ACQUIRE); }

bool mpi_was_found(void) { return __atomic_load_n(&state, __ATOMIC_ACQUIRE) != UNBOUND; }

/* The global scope comes first, so that a tool loaded after us is not cut off. */
static void *find(const char *name) {
    void *found = lookup_next(name);
    if (!found && !(found = real_dlsym()(mpi_library, name)))
        dlerror();
    return found;
}

static bool library_defines(const char *symbol, void *unused) {
    (void)unused;
    return find(symbol);
}

static void explain(const char *const *parts) {
    if (launched_rank() == 0)
        say(parts);
}
#define STEP_ASIDE(...)                                                                            \
    explain((const char *const[]){"mpiprof: the job runs unprofiled: ", __VA_ARGS__, NULL})

static const Backend *open_backend(const char *family, const char *library) {
    char path[PATH_MAX];
    JOIN(path, own_directory(), "/mpiprof/", family, ".so");
    if (access(path, F_OK) != 0) {
        STEP_ASIDE("there is no back end for ", library,
                   "; build one with `make MPICC=mpicc`, naming this MPI's mpicc");
        return NULL;
    }
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    BackendOpen *open = handle ? (BackendOpen *)real_dlsym()(handle, BACKEND_OPEN) : NULL;
    if (!open) {
        STEP_ASIDE(dlerror());
        return NULL;
    }
    front = (Front){find,
                    lookup_from,
                    real_functions,
                    other_wrappers,
                    start_directory(),
                    streams,
                    this_thread,
                    adopt_this_thread,
                    first_thread,
                    observe_threads,
                    has_own_signal_stack,
                    .loading_ns = start_up_ns()};
    const Backend *opened = open(&front);
    if (!opened)
        STEP_ASIDE(library, " lacks parts of MPI 3");
    return opened;
}

/* Another PMPI tool's MPI_X gets the call first, and its call to PMPI_X then comes to us. */
static void bind_function(FunctionId id, void *wrapper) {
    void *real = real_functions[id], *named = find(function_name(id));
    bool other_tool = named && named != real && !same_object(named, real);
    void *first = real_dlsym()(RTLD_DEFAULT, function_name(id));
    other_wrappers[id] = (OtherWrappers){is_entry(first) ? NULL : first, other_tool ? named : NULL};
    set_slot(2 * (size_t)id, other_tool ? named : wrapper);
    set_slot(2 * (size_t)id + 1, wrapper);
}

static void bind_to_backend(void) {
    Dl_info library;
    if (!dladdr(real_dlsym()(mpi_library, SIGN_OF_MPI), &library))
        return;
    const char *family = mpi_family(library.dli_fname, library_defines, NULL);
    if (!family) {
        STEP_ASIDE(library.dli_fname, " is not Open MPI, of the MPICH family, or the standard ABI");
        return;
    }
    for (FunctionId id = 0; id < FUNCTION_COUNT; id++)
        real_functions[id] = find(function_info[id].name);
    open_mpi_abort.real = find(open_mpi_abort.name);
    mpich_error.real = find(mpich_error.name);
    const Backend *opened = open_backend(family, library.dli_fname);
    __atomic_store_n(&backend, opened, __ATOMIC_RELEASE);
    for (FunctionId id = 0; opened && id < FUNCTION_COUNT; id++)
        if (real_functions[id])
            bind_function(id, opened->wrappers[id]);
}

static void bind_if_first(void *unused) {
    (void)unused;
    uint64_t began = monotonic_ns();
    void *library = lookup_library(SIGN_OF_MPI);
    __typeof__(state) expected = UNBOUND;
    if (library && __atomic_compare_exchange_n(&state, &expected, BINDING, false, __ATOMIC_ACQ_REL,
                                               __ATOMIC_ACQUIRE)) {
        mpi_library = library;
        bind_to_backend();
        hooks_forget();
        front.loading_ns += monotonic_ns() - began;
        __atomic_store_n(&state, BOUND, __ATOMIC_RELEASE);
    }
}

/* The first call may come from a fiber, with little stack. */
const Backend *load_backend(void) {
    if (!mpi_was_found() && !on_side_stack(256 << 10, bind_if_first, NULL))
        bind_if_first(NULL);
    while (__atomic_load_n(&state, __ATOMIC_ACQUIRE) == BINDING)
        sched_yield();
    return loaded_backend();
}

/* Without us, the program would have failed to load or to find the function. */
static int missing_function(void) {
    enum { AN_ERROR_IN_EVERY_MPI = 15 };
    return AN_ERROR_IN_EVERY_MPI;
}

/* After a fatal error, the launcher may kill every rank with no warning. */
static void *watch_error(ErrorExit *way, void *code) {
    if (loaded_backend())
        backend->mpi_failed((int)(intptr_t)code, way->fatal);
    void *real = way->real ? way->real : lookup_anywhere(way->name);
    return real ? real : (void *)missing_function;
}

void *entry_resolve(size_t entry, void *const *arguments, void *caller) {
    if (entry == ENTRY_DLSYM)
        return choose_dlsym(arguments[0], arguments[1], caller);
    KEEP_ERRNO;
    if (entry == ENTRY_OPEN_MPI_ABORT)
        return watch_error(&open_mpi_abort, arguments[1]);
    if (entry == ENTRY_MPICH_ERROR)
        return watch_error(&mpich_error, arguments[2]);
    if (entry == ENTRY_MARK)
        return mark_resolve();
    if (entry >= ENTRY_HOOKS)
        return hook_resolve((HookId)(entry - ENTRY_HOOKS), caller);
    if (load_backend() && real_functions[entry / 2])
        return entry_slots[entry];
    void *real = lookup_anywhere(entry_name(entry));
    static bool said;
    if (real)
        set_slot(entry, real);
    else if (!__atomic_exchange_n(&said, true, __ATOMIC_RELAXED))
        SAY("the program called ", entry_name(entry), ", which none of its libraries has");
    return real ? real : (void *)missing_function;
}
