/* Says so when MPI has run and its start did not come to us. */
#include "base/log.h"
#include "base/process.h"
#include "base/streams.h"
#include "preload/entries.h"
#include "preload/lookup.h"

#include <link.h>
#include <string.h>
#include <unistd.h>

static pid_t first_process;

__attribute__((constructor)) static void note_process(void) { first_process = getpid(); }

static int is_named_as_mpi(struct dl_phdr_info *object, size_t size, void *unused) {
    (void)size, (void)unused;
    const char *name = basename(object->dlpi_name);
    return starts_with(name, "libmpi") && !starts_with(name, "libmpiprof");
}

/* Not an exit handler: by then, looking in a library would run its constructors again. */
__attribute__((destructor)) static void tell_if_mpi_ran_unseen(void) {
    KEEP_ERRNO;
    const Backend *backend = loaded_backend();
    bool accounted_for = backend ? backend->saw_start() : mpi_was_found();
    if (accounted_for || getpid() != first_process || launched_rank() != 0 ||
        !dl_iterate_phdr(is_named_as_mpi, NULL))
        return;
    int (*ask)(int *) = (int (*)(int *))lookup_anywhere("PMPI_Initialized"), initialized = 0;
    if (!ask || ask(&initialized) != 0 || !initialized)
        return;
    streams_keep();
    SAY("no profile: MPI ran, but its calls went round the preload, as they do from a library "
        "that is opened with RTLD_DEEPBIND");
}
