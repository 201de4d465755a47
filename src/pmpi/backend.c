/* The back end's one exported function. */
#include "pmpi/real.h"
#include "pmpi/run/run.h"
#include "pmpi/run/world.h"
#include "record/regions/adopt.h"
#include "record/regions/api.h"
#include "record/run/ending.h"
#include "record/run/handlers.h"
#include "record/stacks/stacks.h"

/* Other code may next be loaded at the same addresses. */
static void library_closed(void) {
    KEEP_ERRNO;
    if (recorders_first() && stacks_drop_unloaded())
        recorders_alert(ALERT_CODE_UNLOADED);
}

static void mpi_failed(int code, bool fatal) {
    if (fatal)
        ending_now(RANK_ABORTED, code);
    else
        ending_may_come(RANK_ABORTED, code);
}

#define AS_WRAPPER(name, ...) (void *)wrap_##name,
static void *const wrappers[FUNCTION_COUNT] = {MPI_FUNCTIONS(AS_WRAPPER)};

EXPORT BackendOpen mpiprof_open_backend;

const Backend *mpiprof_open_backend(const Front *given) {
    static const Backend backend = {
        wrappers, signal_call_begins, signal_call_ends, handler_resets, adopt,
        api_mark, mpi_failed,         library_closed,   world_exiting,  run_has_begun};
    streams = given->streams;
    streams_keep();
    return real_open(given) ? &backend : NULL;
}
