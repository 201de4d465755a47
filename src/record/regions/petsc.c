/* PETSc's stages and events. Events are macros that call through pointers, so we put ours there. */
#include "record/regions/adopt.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

enum { MOST_STAGES = 1024, MOST_EVENTS = 8192, HANDLER_COUNT = 4 };

/* PetscLogHandlerHot, from 3.20 on. With no handler object, PETSc regards it as free and logging
 * as off, yet calls its functions. PerfStubs would serve only builds that have it. */
typedef struct {
    void *object;
    int (*begin)(void *object, int event), (*end)(void *object, int event);
    void *other_functions[3];
} Handler;

static Handler *handlers;
static PetscCallback **begin_callback, **end_callback; /* up to 3.19 */
static PetscCallback *own_begin, *own_end;             /* what PETSc had put there */
static const int *synchronises;
static const void *petsc_base;
static const double *flop_count;
static double flops_booked;

/* The main stage, which is the whole run, is not registered in the public way and has no name. */
static RegionName stages[MOST_STAGES], events[MOST_EVENTS];
static int pushed[DEEPEST_REGION];
static unsigned pushed_count;

/* As in PETSc's own log, an event counts only at depth 0, and muting it takes it one deeper. */
static unsigned depths[MOST_EVENTS];
static bool is_thread_safe; /* its threads would share these depths, and they share the flops */

static const void *base_of(const void *address) {
    Dl_info found;
    return dladdr(address, &found) ? found.dli_fbase : NULL;
}

static bool has_size(const void *variable, size_t bytes) {
    Dl_info found;
    const ElfW(Sym) *symbol = NULL;
    return dladdr1(variable, &found, (void **)&symbol, RTLD_DL_SYMENT) && symbol &&
           symbol->st_size == bytes;
}

void adopt_petsc(const void *library) {
    petsc_base = base_of(library);
    Handler *found = library_symbol(library, "PetscLogHandlers");
    handlers = has_size(found, HANDLER_COUNT * sizeof *found) ? found : NULL;
    /* A build with MPE compares the callbacks with its own. */
    if (!library_symbol(library, "PetscLogMPEBegin")) {
        end_callback = library_symbol(library, "PetscLogPLE");
        begin_callback = library_symbol(library, "PetscLogPLB");
        synchronises = library_symbol(library, "PetscLogSyncOn");
    }
    is_thread_safe = library_symbol(library, "PetscAddLogDouble");
    if (!is_thread_safe)
        flop_count = library_symbol(library, "petsc_TotalFlops");
}

INLINE void book_flops(void) {
    if (!flop_count || *flop_count == flops_booked)
        return;
    if (*flop_count > flops_booked)
        region_add_flops((uint64_t)(int64_t)(*flop_count - flops_booked));
    flops_booked = *flop_count;
}

INLINE void mark(const RegionName *names, size_t count, int id, bool begins) {
    if ((size_t)id >= count || !names[id].text)
        return;
    book_flops();
    if (begins)
        region_begin(&names[id]);
    else
        region_end(&names[id], OVERLAPPING);
}

/* Returns whether the step was one from depth 0, or back to it. */
INLINE bool step_depth(int event, bool deeper) {
    if (is_thread_safe || (size_t)event >= MOST_EVENTS)
        return true;
    if (deeper)
        return !depths[event]++;
    return !depths[event] || !--depths[event];
}

INLINE void mark_event(int event, bool begins) {
    if (step_depth(event, begins))
        mark(events, MOST_EVENTS, event, begins);
}

static int handle_begin(void *object, int event) {
    (void)object;
    mark_event(event, true);
    return 0;
}

static int handle_end(void *object, int event) {
    (void)object;
    mark_event(event, false);
    return 0;
}

static int call_back_begin(int event, int unused, void *a, void *b, void *c, void *d) {
    mark_event(event, true);
    return own_begin ? own_begin(event, unused, a, b, c, d) : 0;
}

static int call_back_end(int event, int unused, void *a, void *b, void *c, void *d) {
    mark_event(event, false);
    return own_end ? own_end(event, unused, a, b, c, d) : 0;
}

static bool has_our_callbacks(void) { return begin_callback && *begin_callback == call_back_begin; }

static bool may_take_callbacks(void) {
    if (!begin_callback || !end_callback || has_our_callbacks())
        return false;
    /* A program's own callback may be one that goes on to call ours. */
    if (*begin_callback)
        return base_of((void *)*begin_callback) == petsc_base;
    /* With any callback at all, -log_sync adds barriers. */
    return !*end_callback && !(synchronises && *synchronises);
}

static void listen_to_events(void) {
    if (handlers && !handlers[HANDLER_COUNT - 1].object)
        handlers[HANDLER_COUNT - 1] = (Handler){.begin = handle_begin, .end = handle_end};
    if (!may_take_callbacks())
        return;
    own_begin = *begin_callback;
    own_end = *end_callback;
    *begin_callback = call_back_begin;
    *end_callback = call_back_end;
}

/* PETSc pads some names with blanks. */
static void keep_name(RegionName *names, size_t count, int id, const char *text) {
    KEEP_ERRNO;
    text += strspn(text, " ");
    size_t length = strlen(text);
    while (length && text[length - 1] == ' ')
        length--;
    RegionName name = region_name(text, length);
    if ((size_t)id >= count || names[id].hash == name.hash)
        return;
    name.text = strndup(text, length);
    names[id] = name;
    listen_to_events();
}

int hook_stage_register(const char *name, int *stage) {
    int error = HOOKED(stage_register)(name, stage);
    if (!error)
        keep_name(stages, MOST_STAGES, *stage, name);
    return error;
}

int hook_event_register(const char *name, int class_id, int *event) {
    int error = HOOKED(event_register)(name, class_id, event);
    if (!error)
        keep_name(events, MOST_EVENTS, *event, name);
    return error;
}

int hook_stage_push(int stage) {
    int error = HOOKED(stage_push)(stage);
    if (error)
        return error;
    listen_to_events();
    pushed[pushed_count++ % LENGTH(pushed)] = stage;
    mark(stages, MOST_STAGES, stage, true);
    return 0;
}

int hook_stage_pop(void) {
    if (pushed_count)
        mark(stages, MOST_STAGES, pushed[--pushed_count % LENGTH(pushed)], false);
    return HOOKED(stage_pop)();
}

/* PCSetUp mutes KSPSolve and PCApply, to keep the solves that it makes out of their figures. */
int hook_event_mute(int event) {
    step_depth(event, true);
    return HOOKED(event_mute)(event);
}

int hook_event_unmute(int event) {
    step_depth(event, false);
    return HOOKED(event_unmute)(event);
}

/* PetscFinalize clears the callbacks, and frees what the macros would then look at. */
int hook_log_set(PetscCallback *begin, PetscCallback *end) {
    int error = HOOKED(log_set)(begin, end);
    if (begin)
        listen_to_events();
    return error;
}

int hook_log_is_active(int *active) {
    int error = HOOKED(log_is_active)(active);
    if (!error && has_our_callbacks())
        *active = own_begin && own_end;
    return error;
}
