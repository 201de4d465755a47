#include "record/regions/adopt.h"

#include "base/clock.h"
#include "record/recorder.h"

#include <dlfcn.h>

#define AS_HOOK(name, library, ...) {(void *)hook_##name, adopt_##library},
static const struct {
    void *function;
    void (*adopt_library)(const void *library);
} hooks[HOOK_COUNT] = {HOOKS(AS_HOOK)};

void *hooked[HOOK_COUNT];

void *library_symbol(const void *library, const char *name) {
    void *own = front->find_from(library, name);
    void *global = own ? dlsym(RTLD_DEFAULT, name) : NULL;
    dlerror();
    return global ? global : own;
}

/* A process may hold two builds of one library. Only the first to be used is adopted. */
static bool claim_library(HookId hook, const Dl_info *library, void *definition) {
    static const void *adopted[HOOK_COUNT]; /* by the library's first hook */
    HookId first = 0;
    while (hooks[first].adopt_library != hooks[hook].adopt_library)
        first++;
    /* It is kept loaded, since we keep pointers into it. */
    if (!adopted[first] && dlopen(library->dli_fname, RTLD_LAZY | RTLD_NOLOAD)) {
        hooks[hook].adopt_library(definition);
        __atomic_store_n(&adopted[first], library->dli_fbase, __ATOMIC_RELEASE);
    }
    return __atomic_load_n(&adopted[first], __ATOMIC_ACQUIRE) == library->dli_fbase;
}

/* Threads that get here together all write the same values. */
static void *stand_in_for(HookId hook, void *definition) {
    Dl_info library;
    if (!dladdr(definition, &library) || !claim_library(hook, &library, definition))
        return definition;
    hooked[hook] = definition;
    return hooks[hook].function;
}

/* dladdr() goes through all of a library's symbols. Without recorders there may be no image. */
void *adopt(HookId hook, void *definition) {
    bool is_recording = recorders_first();
    Ticks began = clock_now();
    void *function = stand_in_for(hook, definition);
    if (is_recording)
        store_add_cost(clock_now() - began);
    return function;
}
