#include "record/stacks/walk.h"

#include "record/stacks/modules.h"

#include <gnu/libc-version.h>
#include <string.h>

typedef struct {
    uintptr_t address;
    ImageFrame frame;
    FrameLayout layout;
} KnownFrame;

typedef struct {
    Walk *walk;
    Table *layouts;
    Unwinder *unwinder; /* moves only when a frame needs it */
    uintptr_t address, stack_pointer;
    const uintptr_t *pointer_slot; /* where this frame's frame pointer was saved */
} Walker;

static void release_frame(void *item) { store_release(item, sizeof(KnownFrame)); }

void walk_forget_layouts(Table *layouts) { table_clear(layouts, release_frame); }

static bool has_address(const void *item, const void *key) {
    return ((const KnownFrame *)item)->address == *(const uintptr_t *)key;
}

static KnownFrame know_frame(Walker *walker) {
    uint64_t hash = scatter(walker->address);
    KnownFrame *kept = table_find(walker->layouts, hash, has_address, &walker->address);
    if (kept)
        return *kept;
    KnownFrame known = {walker->address, modules_locate(walker->address), {.shape = FRAME_NO_DATA}};
    if (!walker->unwinder ||
        !unwinder_seek(walker->unwinder, walker->address, walker->stack_pointer))
        return known;
    known.layout = unwinder_layout(walker->unwinder);
    kept = table_reserve(walker->layouts) ? store_allocate(sizeof known) : NULL;
    if (kept) {
        *kept = known;
        table_add(walker->layouts, hash, kept);
    }
    return known;
}

static uintptr_t read_slot(Walk *walk, StepKind kind, uintptr_t address) {
    const uintptr_t *slot = (const uintptr_t *)address;
    walk->kinds[walk->step_count] = (uint8_t)kind;
    walk->steps[walk->step_count++] = (Step){slot, *slot};
    return *slot;
}

static void step_out(Walker *walker, const FrameLayout *layout) {
    uintptr_t top = walker->stack_pointer + (uintptr_t)layout->top;
    if (layout->shape != FRAME_FIXED) {
        uintptr_t pointer = read_slot(walker->walk, STEP_POINTER, (uintptr_t)walker->pointer_slot);
        top = pointer + (uintptr_t)layout->top;
        if (layout->shape == FRAME_REALIGNED)
            top = read_slot(walker->walk, STEP_TOP, top);
        walker->pointer_slot = (const uintptr_t *)pointer;
    } else if (layout->saves_pointer) {
        walker->pointer_slot = (const uintptr_t *)(top + (uintptr_t)layout->pointer_slot);
    }
    walker->address =
        plain_address(read_slot(walker->walk, STEP_RETURN, top + (uintptr_t)layout->return_slot));
    walker->stack_pointer = top;
}

/* Adds the callers of the frame at `address` by plain unwinding. */
static void unwind_rest(Backtrace *backtrace, Unwinder *unwinder, uintptr_t address,
                        uintptr_t stack_pointer) {
    uintptr_t callers[IMAGE_MAX_FRAMES];
    size_t room = IMAGE_MAX_FRAMES - backtrace->path.frame_count, count = 0;
    bool cut = true;
    if (unwinder_seek(unwinder, address, stack_pointer))
        count = unwinder_callers(unwinder, callers, room, &cut);
    for (size_t i = 0; i < count; i++)
        backtrace->frames[backtrace->path.frame_count++] = modules_locate(callers[i]);
    backtrace->path.flags = cut ? PATH_CUT : 0;
}

/* Only the program's entry point calls libc's start-up code, and only clone() calls libc's thread
 * function. So the frames beyond the innermost of those follow from it, and need no steps. */
static void drop_start_up_steps(Walk *walk) {
    Ref libc = modules_locate((uintptr_t)gnu_get_libc_version + 1).module;
    const ImageFrame *frames = walk->backtrace.frames;
    size_t count = walk->backtrace.path.frame_count, kept = count;
    size_t most_dropped = frames[count - 1].module == libc ? 1 : 2;
    while (libc && kept > 1 && count - kept < most_dropped && frames[kept - 2].module == libc)
        kept--;
    for (walk->step_count = 0; kept; walk->step_count++)
        kept -= walk->kinds[walk->step_count] == STEP_RETURN;
}

static void walk_frames(Unwinder *unwinder, void *context) {
    Walker *walker = context;
    Backtrace *backtrace = &walker->walk->backtrace;
    walker->unwinder = unwinder;
    /* A return address of zero marks the outermost frame of some threads and coroutines. */
    while (walker->address) {
        KnownFrame known = know_frame(walker);
        backtrace->frames[backtrace->path.frame_count++] = known.frame;
        if (known.layout.shape == FRAME_OUTERMOST) {
            drop_start_up_steps(walker->walk);
            return;
        }
        if (known.layout.shape == FRAME_IRREGULAR) {
            walker->walk->repeatable = false;
            unwind_rest(backtrace, unwinder, walker->address, walker->stack_pointer);
            return;
        }
        if (known.layout.shape == FRAME_NO_DATA ||
            backtrace->path.frame_count == IMAGE_MAX_FRAMES) {
            backtrace->path.flags = PATH_CUT;
            return;
        }
        step_out(walker, &known.layout);
    }
}

void walk_stack(Walk *walk, Table *layouts, Entry entry) {
    walk->backtrace.path.flags = walk->backtrace.path.frame_count = 0;
    walk->repeatable = true;
    walk->step_count = 0;
    uintptr_t address = plain_address(read_slot(walk, STEP_RETURN, (uintptr_t)(entry.record + 1)));
    Walker walker = {walk, layouts, NULL, address, entry.stack_pointer, entry.record};
    if (unwinder_is_loaded())
        unwinder_run(walk_frames, &walker);
    else
        walk_frames(NULL, &walker);
}

typedef struct {
    Entry entry;
    Backtrace backtrace;
} PlainWalk;

static void walk_plainly(Unwinder *unwinder, void *context) {
    PlainWalk *plain = context;
    uintptr_t address = plain_address(plain->entry.record[1]);
    plain->backtrace.frames[plain->backtrace.path.frame_count++] = modules_locate(address);
    unwind_rest(&plain->backtrace, unwinder, address, plain->entry.stack_pointer);
}

bool walk_confirms(Ref path, Entry entry) {
    PlainWalk plain = {.entry = entry};
    unwinder_run(walk_plainly, &plain);
    return paths_has_backtrace(path, &plain.backtrace);
}
