#include "record/nesting.h"

#include "record/cells.h"
#include "record/stacks/paths.h"
#include "record/stacks/walk.h"

static bool jumps_expected;

void nesting_expect_jumps(void) { __atomic_store_n(&jumps_expected, true, __ATOMIC_RELAXED); }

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

/* When it was left is not known, so it gets no time. */
static void close_left_call(Recorder *own) {
    ImageThread *thread = &own->thread;
    own->open_call = NULL;
    if (!thread->entered)
        return;
    ImageCellKey key = {.path = thread->path,
                        .comm = thread->comm,
                        .region = thread->region | own->paused,
                        .partner = PARTNER_NONE,
                        .size = SIZE_NONE};
    cell_count_call(own, cell_for(own, key), thread->entered, 0, 0, 0);
    __atomic_store_n(&thread->entered, 0, __ATOMIC_RELAXED);
}

bool nesting_is_inside(Recorder *own, Entry entry) {
    if (own->open_call && was_left(own, entry))
        close_left_call(own);
    return own->open_call;
}

bool nesting_in_callback(const Recorder *own) {
    if (!own->open_call || !own->thread.entered || !own->thread.path)
        return false;
    FunctionKind kind = function_info[paths_function(own->thread.path)].kind;
    return kind == KIND_MANAGE || kind == KIND_LOCAL;
}
