#include "report/model/openmp.h"

#include "base/libraries.h"
#include "report/model/layers.h"

#include <stdlib.h>
#include <string.h>

/* Whose code a stack has come to. The C library's counts as its caller's. */
typedef enum {
    AT_THREAD_START,
    AT_POOL, /* the function with which a library such as BLAS starts its threads */
    AT_OPENMP,
    AT_ENQUIRY, /* omp_get_wtime() and its like, which wait for no other thread */
    AT_MUTEX,
    AT_WORK
} Stage;

typedef struct {
    PathInTeam team;
    Stage stage;
} Reached;

static const char *module_path(const Profile *profile, const Frame *frame) {
    return frame->module == NO_ID ? "" : profile->modules.items[frame->module].path;
}

static bool is_enquiry(const char *routine) {
    const char *name = strstr(routine, "omp_get_");
    return name && (name == routine || name[-1] == '_');
}

static bool takes_mutex(const char *routine) {
    return !strcmp(routine + strspn(routine, "_"), "pthread_mutex_lock") ||
           !strcmp(routine, "__lll_lock_wait");
}

static Stage stage_of(const Profile *profile, const Frame *frame) {
    const Place *place = outermost_place(profile, frame);
    const char *path = module_path(profile, frame);
    if (takes_mutex(place->routine))
        return AT_MUTEX;
    if (place->layer == LAYER_STARTUP || (place->layer == LAYER_MPI && is_own_library(path)))
        return AT_THREAD_START;
    if (place->layer != LAYER_RUNTIME)
        return AT_WORK;
    if (is_openmp_library(path) || is_openmp_function(place->routine))
        return is_enquiry(place->routine) ? AT_ENQUIRY : AT_OPENMP;
    /* A spinning thread reads the clock, and goes through the PLT of a static runtime's program. */
    if (strstr(path, "vdso") || !strcmp(place->routine, LINKER_STUB))
        return AT_THREAD_START;
    return AT_POOL;
}

static void note_runtime(PathInTeam *team, Id module) {
    if (team->runtime == NO_ID)
        team->runtime = module;
    team->has_two_runtimes |= team->runtime != module;
}

static Reached go_into(const Profile *profile, Reached from, Id stack, Stage stage) {
    Reached to = from;
    bool is_in_body = from.stage == AT_WORK && from.team.body != NO_ID;
    if (stage == AT_THREAD_START || from.stage == AT_ENQUIRY || (stage == AT_MUTEX && !is_in_body))
        return to;
    if (stage == AT_OPENMP)
        note_runtime(&to.team, profile->frames.items[profile->stacks.items[stack].frame].module);
    bool is_first = from.stage == AT_THREAD_START;
    /* An outermost frame that is not the C library's is where a path was cut. */
    bool starts_thread = is_first && profile->stacks.items[stack].caller != NO_ID;
    to.stage = stage == AT_POOL && !starts_thread ? AT_WORK : stage;
    if (stage == AT_ENQUIRY && from.stage == AT_OPENMP)
        to.stage = AT_OPENMP;
    if (to.stage == AT_OPENMP && starts_thread)
        to.team.is_workers = true;
    if (to.stage == AT_OPENMP && !is_first && !to.team.is_workers && to.team.start == NO_ID &&
        to.team.body == NO_ID && from.stage != AT_OPENMP)
        to.team.start = profile->stacks.items[stack].caller;
    if (to.stage == AT_WORK && from.stage == AT_OPENMP && to.team.body == NO_ID)
        to.team.body = profile->stacks.items[stack].frame;
    to.team.is_idle = to.stage == AT_OPENMP || to.stage == AT_POOL || to.stage == AT_MUTEX;
    return to;
}

/* A wait for the lock of a Fortran unit or of HDF5 stays with the time on files. */
static bool is_at_lock_of_files(const Reached *reached, const Path *path) {
    return reached->stage == AT_MUTEX && path->work;
}

static bool is_outlined(const Place *place) {
    static const char prefix[] = ".omp_outlined";
    return !strncmp(place->routine, prefix, strlen(prefix));
}

typedef struct {
    Index functions;
    VEC(const char *) names;
} BodyNames;

static const char **name_of_body(BodyNames *bodies, const Frame *frame) {
    uint64_t key[] = {frame->module, frame->offset - frame->into_function};
    return VEC_FOR_KEY(bodies->names, bodies->functions, key);
}

/* Before version 17, clang gives the bodies of all parallel regions one name. */
static void name_bodies(Profile *profile) {
    BodyNames bodies = {0};
    VEC_EACH (stack, profile->stacks) {
        const Frame *frame = &profile->frames.items[stack->frame];
        Id caller = is_outlined(outermost_place(profile, frame))
                        ? own_place_under(profile, stack->caller)
                        : NO_ID;
        if (caller == NO_ID)
            continue;
        const Place *outer = &profile->places.items[caller];
        const char *name = is_outlined(outer)
                               ? *name_of_body(&bodies, &profile->frames.items[outer->frame])
                               : outer->routine;
        if (name)
            *name_of_body(&bodies, frame) = name;
    }
    for (Id id = 0; bodies.names.count && id < profile->places.count; id++) {
        Place *place = &profile->places.items[id];
        const char *name = is_outlined(place)
                               ? *name_of_body(&bodies, &profile->frames.items[place->frame])
                               : NULL;
        place->routine = name ? name : place->routine;
    }
    index_free(&bodies.functions);
    free(bodies.names.items);
}

Id own_place_under(const Profile *profile, Id stack) {
    for (; stack != NO_ID; stack = profile->stacks.items[stack].caller) {
        const Frame *frame = &profile->frames.items[profile->stacks.items[stack].frame];
        for (Id at = frame->first_place; at < frame->first_place + frame_place_count(frame); at++)
            if (place_is_own(&profile->places.items[at]))
                return at;
    }
    return NO_ID;
}

void openmp_mark_paths(Profile *profile) {
    static const Reached nowhere = {{.start = NO_ID, .body = NO_ID, .runtime = NO_ID},
                                    AT_THREAD_START};
    Stage *stages = allocate(profile->frames.count, sizeof *stages);
    for (Id id = 0; id < profile->frames.count; id++)
        stages[id] = stage_of(profile, &profile->frames.items[id]);
    Reached *reached = allocate(profile->stacks.count, sizeof *reached);
    bool has_bodies = false;
    for (Id id = 0; id < profile->stacks.count; id++) {
        const Stack *stack = &profile->stacks.items[id];
        reached[id] = go_into(profile, stack->caller == NO_ID ? nowhere : reached[stack->caller],
                              id, stages[stack->frame]);
        has_bodies |= reached[id].team.body != NO_ID;
    }
    VEC_EACH (path, profile->paths) {
        const Reached *end = path->stack == NO_ID ? &nowhere : &reached[path->stack];
        path->team = end->team;
        path->team.is_idle &= profile->leaves.items[path->leaf].kind == KIND_OUTSIDE &&
                              !is_at_lock_of_files(end, path);
    }
    if (has_bodies)
        name_bodies(profile);
    free(reached);
    free(stages);
}
