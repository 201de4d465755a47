#include "record/overlap.h"

#include "record/cells.h"
#include "record/stacks/paths.h"

static Ticks counted_until;
static Ticks shortest_timed;

static void add(Ticks *sum, Ticks more) { __atomic_add_fetch(sum, more, __ATOMIC_RELAXED); }

static void open_record(Recorder *of, Ticks alone) {
    ImageOverlap head = {.thread = ref_of(of), .timed = alone, .held = alone, .alone = alone};
    __atomic_store_n(&of->overlap,
                     store_add(RECORD_OVERLAP, &head, sizeof head, sizeof head, ESSENTIAL),
                     __ATOMIC_RELEASE);
}

/* Looking at the other threads takes time, which must stay a small part of the call's. */
void overlap_add_thread(Recorder *added) {
    enum { THREADS_PER_NOTABLE = 8 };
    Recorder *earlier = added->next;
    if (!earlier || image->flags & IMAGE_SERIALIZED)
        return;
    if (!earlier->next) {
        ImageReading so_far = {0};
        cells_add_up(earlier, &so_far);
        counted_until = __atomic_load_n(&earlier->thread.left, __ATOMIC_RELAXED);
        shortest_timed = added->notable;
        open_record(earlier, so_far.mpi);
    }
    add(&shortest_timed, added->notable / THREADS_PER_NOTABLE);
    open_record(added, 0);
}

/* The thread whose open call began first, and when the next one joined it. */
typedef struct {
    const Recorder *first;
    Ticks began, joined;
} OpenCalls;

static OpenCalls open_calls(const Recorder *own, Ticks started, Ticks ended) {
    OpenCalls calls = {own, started, ended};
    for (const Recorder *each = recorders_first(); each; each = each->next) {
        Ticks entered = __atomic_load_n(&each->thread.entered, __ATOMIC_RELAXED);
        if (each == own || !entered || entered >= calls.joined)
            continue;
        if (entered < calls.began)
            calls = (OpenCalls){each, entered, calls.began};
        else
            calls.joined = entered;
    }
    return calls;
}

void overlap_note_call(Recorder *own, Ticks started, Ticks time) {
    if (time < __atomic_load_n(&shortest_timed, __ATOMIC_RELAXED) || own->thread.entered != started)
        return;
    FunctionKind kind = function_info[paths_function(own->thread.path)].kind;
    if (kind == KIND_INIT || kind == KIND_FINALIZE)
        return;
    own->overlap->timed += time;
    Ticks ended = started + time, from = __atomic_load_n(&counted_until, __ATOMIC_RELAXED);
    OpenCalls calls = open_calls(own, started, ended);
    while (from < ended && !__atomic_compare_exchange_n(&counted_until, &from, ended, true,
                                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        continue;
    from = from > calls.began ? from : calls.began;
    if (from < ended)
        own->overlap->held += ended - from;
    ImageOverlap *first = __atomic_load_n(&calls.first->overlap, __ATOMIC_ACQUIRE);
    if (from < calls.joined && first)
        add(&first->alone, calls.joined - from);
}
