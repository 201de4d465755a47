#include "record/python/outline.h"

#include "record/store.h"

enum { MOST_FURTHER_WALKS = 7 };

typedef struct Further {
    Walk walk;
    Step steps[MOST_FURTHER_WALKS * IMAGE_MAX_FRAMES * MOST_STEPS_OVER];
} Further;

/* Returns whether there is room for more. */
static bool add_frames(Outline *outline, const Walk *walk, size_t first) {
    outline->cut = walk->cut;
    for (size_t i = first; i < walk->count; i++) {
        const WalkedFrame *frame = &walk->frames[i];
        if (i && frame->span->python == PYTHON_INTERNALS && frame[-1].span->python != NOT_PYTHON)
            continue;
        if (outline->count == LENGTH(outline->frames) || outline->loops == IMAGE_MAX_FRAMES) {
            outline->cut = true;
            return false;
        }
        outline->frames[outline->count++] = (OutlineFrame){frame->address, frame->span};
        outline->loops += frame->span->python == PYTHON_LOOP;
    }
    return true;
}

static void add_steps(Outline *outline, Further *further) {
    outline->steps = further->steps;
    for (size_t i = 1; i < further->walk.count; i++) {
        size_t count =
            steps_write_over(&further->walk.frames[i - 1], further->steps + outline->step_count,
                             (uint8_t[MOST_STEPS_OVER]){0});
        outline->step_count += count;
        outline->lacks_steps |= !count;
    }
}

/* It starts again with the last frame of `walk`, which may be itself. */
static const Walk *walk_further(Outline *outline, const Walk *walk) {
    if (!outline->further && !(outline->further = store_allocate_lasting(sizeof(Further), DETAIL)))
        return NULL;
    Walk *next = &outline->further->walk;
    next->trusting = walk->trusting;
    memory_trust(&next->memory, walk->memory.start, walk->memory.end);
    next->frames[0] = walk->frames[IMAGE_MAX_FRAMES - 1];
    walker_go(next, next->frames, walk->frames[IMAGE_MAX_FRAMES - 2].span->kind == SPAN_SIGNAL);
    if (next->trusting)
        add_steps(outline, outline->further);
    return next;
}

void outline_walk(Outline *outline, const Walk *walk) {
    outline->count = outline->loops = outline->step_count = 0;
    outline->lacks_steps = false;
    for (size_t walks = 0; walk && add_frames(outline, walk, walks > 0); walks++) {
        bool is_full = walk->cut && walk->count == IMAGE_MAX_FRAMES;
        walk = is_full && outline->loops && walks < MOST_FURTHER_WALKS ? walk_further(outline, walk)
                                                                       : NULL;
    }
}
