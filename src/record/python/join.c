/* Each native frame of the interpreter's loop stands for the Python frames that it is running. */
#include "record/python/join.h"

static bool is_in_interpreter(const Walk *walk) {
    for (const WalkedFrame *frame = walk->frames; frame < walk->frames + walk->count; frame++)
        if (frame->span->python != NOT_PYTHON)
            return true;
    return false;
}

bool python_may_be_in(Walk *walk) {
    if (walk->out_of_room || !(walk->cut || is_in_interpreter(walk)))
        return false;
    if (!walk->python && (walk->python = store_allocate_lasting(sizeof *walk->python, DETAIL)))
        walk->python->calls = (Table)EMPTY_TABLE;
    return walk->python;
}

static void add(JoinedWalk *joined, ImageFrame frame, FrameKind kind) {
    if (joined->count < LENGTH(joined->frames))
        joined->frames[joined->count++] = (JoinedFrame){frame, kind};
    else
        joined->cut = true;
}

static void add_native(JoinedWalk *joined, const OutlineFrame *frame) {
    add(joined, span_frame(frame->span, frame->address), FRAME_NATIVE);
}

/* Those of one call of the loop, from `next` on. Returns where the next call's begin. */
static size_t add_python_frames(PythonWalk *own, size_t next, bool all_the_rest) {
    while (next < own->chain.count) {
        const PythonFrame *frame = &own->chain.frames[next++];
        if (frame->line)
            add(&own->joined, function_frame(frame->function, frame->line), FRAME_PYTHON);
        if (frame->is_entry && !all_the_rest)
            break;
    }
    return next;
}

/* A sample may catch the loop before it has linked its frame in, or after it has taken it out. */
static bool has_idle_loop(const PythonWalk *own) {
    size_t entries = 0;
    for (size_t i = 0; i < own->chain.count; i++)
        entries += own->chain.frames[i].is_entry;
    return own->outline.loops == entries + 1 && !own->joined.cut;
}

/* Where the native walk was cut short, as in code with no unwind tables, the Python frames that are
 * left are still its callers. */
static void interleave(PythonWalk *own, size_t idle_loops) {
    const Outline *outline = &own->outline;
    size_t next = 0, loops = 0;
    for (const OutlineFrame *frame = outline->frames; frame < outline->frames + outline->count;
         frame++) {
        if (frame->span->python == NOT_PYTHON)
            add_native(&own->joined, frame);
        if (frame->span->python != PYTHON_LOOP || loops++ < idle_loops)
            continue;
        next = add_python_frames(own, next, loops == outline->loops && !outline->cut);
        if (own->chain.cut && next == own->chain.count)
            return;
    }
    add_python_frames(own, next, true);
}

/* While the interpreter starts or ends, its frames stand as one. If it has never been read, they
 * are all that there is to show. */
static void add_without_script(PythonWalk *own) {
    Ref itself = __atomic_load_n(&python.is_proven, __ATOMIC_RELAXED) ? function_of_no_script() : 0;
    for (size_t i = 0; i < own->outline.count; i++) {
        const OutlineFrame *frame = &own->outline.frames[i];
        if (frame->span->python == NOT_PYTHON || !itself)
            add_native(&own->joined, frame);
        else if (!i || frame[-1].span->python == NOT_PYTHON)
            add(&own->joined, (ImageFrame){.module = itself}, FRAME_PYTHON);
    }
}

/* Up to 3.11, the state that a thread calls its own is not that of a subinterpreter in it. */
static void read_chain(PythonWalk *own, const Walk *walk, pthread_t thread) {
    if (walk->trusting)
        chain_read_own(&own->chain);
    if (!walk->trusting || (own->outline.loops && !own->chain.count))
        chain_read_any(&own->chain, thread, walk->trusting ? NULL : &walk->memory);
}

const JoinedWalk *python_join(Walk *walk, pthread_t thread) {
    if (!python_may_be_in(walk))
        return NULL;
    PythonWalk *own = walk->python;
    outline_walk(&own->outline, walk);
    read_chain(own, walk, thread);
    own->joined.count = 0;
    own->joined.cut = own->outline.cut || own->chain.cut;
    if (!own->chain.count)
        add_without_script(own);
    else if (!own->chain.out_of_room)
        interleave(own, !walk->trusting && has_idle_loop(own));
    if (walk->trusting && own->outline.loops && !own->chain.count &&
        !(python.is_proven && may_be_freed(0)))
        note_unknown_interpreter();
    return &own->joined;
}
