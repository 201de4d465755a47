#include "preload/process.h"

#include "base/clock.h"
#include "preload/entries.h"
#include "preload/hooks.h"
#include "preload/launcher.h"
#include "preload/lookup.h"
#include "preload/probes.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

HIDES(dlclose);

static char started_in[PATH_MAX], own_path[PATH_MAX];
static uint64_t on_load_ns;

/* Both may be relative to a directory that the program is about to leave. */
static void note_paths(void) {
    Dl_info self;
    if (started_in[0])
        return;
    if (!getcwd(started_in, sizeof started_in))
        started_in[0] = '.';
    if (!dladdr(started_in, &self) || !realpath(self.dli_fname, own_path))
        own_path[0] = '\0';
}

const char *start_directory(void) {
    note_paths();
    const char *launched_in = getenv(START_VARIABLE);
    return launched_in ? launched_in : started_in;
}

const char *own_directory(void) {
    static char directory[PATH_MAX];
    note_paths();
    size_t length = (size_t)(basename(own_path) - own_path);
    return memcpy(directory, own_path, length ? length - 1 : 0);
}

uint64_t start_up_ns(void) { return on_load_ns; }

/* After a failure, dlerror() must still have its message. */
EXPORT int dlclose(void *handle) {
    int result = NEXT(dlclose)(handle);
    if (result != 0)
        return result;
    hooks_forget_unloaded();
    const Backend *backend = loaded_backend();
    if (backend)
        backend->library_closed();
    return 0;
}

/* A program built with AddressSanitizer would otherwise refuse to start under any preload. */
EXPORT const char *__asan_default_options(void) { return "verify_asan_link_order=0"; }

__attribute__((constructor)) static void on_load(void) {
    KEEP_ERRNO;
    uint64_t began = monotonic_ns();
    note_paths();
    restore_references();
    prepare_launcher(own_path, started_in);
    on_load_ns = monotonic_ns() - began;
}
