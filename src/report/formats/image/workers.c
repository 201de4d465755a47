#include "report/formats/image/workers.h"

#include "base/libraries.h"
#include "report/model/layers.h"
#include "report/model/spread.h"

#include <stdlib.h>

typedef enum { C_LIBRARY, PROGRAM, RUNTIME } Owner;

/* One of the rank's stacks. The Ids of other stacks here are those of their Nodes. */
typedef struct {
    Backtrace own;
    Id caller;
    Owner owner; /* the C library's frames count as their caller's */
    bool is_workers;
    uint32_t depth;   /* how often it has called the runtime */
    Id start;         /* the stack that did so last; or NO_ID */
    Id entry;         /* the stack at which the runtime called the program: on a worker, first */
    double time;      /* of the samples at or below it */
    double idle_time; /* of those in the runtime that it called */
    uint64_t samples;
} Node;

typedef struct {
    Id start;
    Id caller; /* of the body; NO_ID if the starter was never seen in that */
    Id next;   /* of the same body; or NO_ID */
    double time;
} Way;

/* A function that the runtime calls. */
typedef struct {
    Id first_way;
    uint32_t depth; /* of its ways: deeper ones are those of tasks within tasks */
    double worker_time, worker_samples;
    double phase;
} Body;

struct Workers {
    Profile *profile;
    Index node_ids, body_ids, way_ids;
    VEC(Owner) owners; /* by module */
    VEC(Node) nodes;
    VEC(Body) bodies;
    VEC(Way) ways;
    VEC(Id) frames;
};

Workers *workers_new(Profile *profile) {
    Workers *workers = allocate(1, sizeof *workers);
    workers->profile = profile;
    VEC_EACH (module, profile->modules)
        *VEC_ADD(workers->owners) = is_openmp_library(module->path) ? RUNTIME
                                    : is_c_library(module->path) || is_own_library(module->path)
                                        ? C_LIBRARY
                                        : PROGRAM;
    return workers;
}

void workers_free(Workers *workers) {
    if (!workers)
        return;
    index_free(&workers->node_ids);
    index_free(&workers->body_ids);
    index_free(&workers->way_ids);
    free(workers->owners.items);
    free(workers->nodes.items);
    free(workers->bodies.items);
    free(workers->ways.items);
    free(workers->frames.items);
    free(workers);
}

static Node *node_of(const Workers *workers, Id stack) {
    Id id = index_find(&workers->node_ids, &stack, sizeof stack);
    return id == NO_ID ? NULL : &workers->nodes.items[id];
}

static Id frame_at(const Workers *workers, Id node) {
    return workers->profile->stacks.items[workers->nodes.items[node].own.stack].frame;
}

void workers_add_stack(Workers *workers, Backtrace backtrace) {
    Id id = index_add(&workers->node_ids, &backtrace.stack, sizeof(Id));
    if (id < workers->nodes.count)
        return;
    const Stack *stack = &workers->profile->stacks.items[backtrace.stack];
    const Node *caller = node_of(workers, stack->caller);
    Node node = {backtrace, NO_ID, C_LIBRARY, .start = NO_ID, .entry = NO_ID};
    if (caller) {
        node = *caller;
        node.own = backtrace;
        node.caller = (Id)(caller - workers->nodes.items);
    }
    Id module = workers->profile->frames.items[stack->frame].module;
    Owner owner = module == NO_ID ? PROGRAM : workers->owners.items[module];
    if (owner == RUNTIME && node.owner == C_LIBRARY)
        node.is_workers = !backtrace.is_cut;
    if (owner == RUNTIME && node.owner == PROGRAM) {
        node.start = node.caller;
        node.depth++;
    }
    if (owner == PROGRAM && node.owner == RUNTIME && !(node.is_workers && node.entry != NO_ID))
        node.entry = id;
    node.owner = owner == C_LIBRARY ? node.owner : owner;
    *VEC_ADD(workers->nodes) = node;
}

static void add_time(Node *node, double time, uint64_t samples) {
    node->time += time;
    node->samples += samples;
}

void workers_add_sample(Workers *workers, Id stack, double time, uint64_t count) {
    Node *node = node_of(workers, stack);
    if (!node || !time)
        return;
    add_time(node, time, count);
    if (node->owner == RUNTIME && node->start != NO_ID && !node->is_workers)
        workers->nodes.items[node->start].idle_time += time;
}

/* Bodies go by the addresses at which they start. */
static Body *body_at(Workers *workers, Id entry) {
    const Frame *frame = &workers->profile->frames.items[frame_at(workers, entry)];
    uint64_t key[] = {frame->module, frame->offset - frame->into_function};
    Id id = index_add(&workers->body_ids, key, sizeof key);
    if (id == workers->bodies.count)
        *VEC_ADD(workers->bodies) = (Body){.first_way = NO_ID, .depth = UINT32_MAX};
    return &workers->bodies.items[id];
}

/* While the starter waits for its team, the workers are still in the body. */
static Way *way_to(Workers *workers, Body *body, Id start, Id caller) {
    Id key[] = {(Id)(body - workers->bodies.items), start};
    Id id = index_add(&workers->way_ids, key, sizeof key);
    if (id == workers->ways.count) {
        *VEC_ADD(workers->ways) =
            (Way){start, caller, body->first_way, 1 + workers->nodes.items[start].idle_time};
        body->first_way = id;
    }
    return &workers->ways.items[id];
}

static void note_entry(Workers *workers, const Node *node) {
    Body *body = body_at(workers, node->entry);
    if (node->is_workers) {
        body->worker_time += node->time;
        body->worker_samples += (double)node->samples;
    } else if (node->start != NO_ID && node->depth <= body->depth) {
        body->first_way = node->depth < body->depth ? NO_ID : body->first_way;
        body->depth = node->depth;
        way_to(workers, body, node->start, node->caller)->time += node->time;
    }
}

/* A starter that has no part in a body waits for as long as the workers are in it. That tells the
 * region, if it has waited so long in only one. */
static void find_ways_by_waiting(Workers *workers, Body *body, size_t thread_count) {
    Index frames = {0};
    VEC(double) waited = {0};
    Id found = NO_ID;
    bool is_only = true;
    for (Id id = 0; id < workers->nodes.count; id++) {
        double time = workers->nodes.items[id].idle_time;
        Id frame = frame_at(workers, id);
        if (time &&
            2 * (*VEC_FOR_KEY(waited, frames, frame) += time) * (double)(thread_count - 1) >=
                body->worker_time) {
            is_only &= found == NO_ID || found == frame;
            found = frame;
        }
    }
    for (Id id = 0; is_only && id < workers->nodes.count; id++)
        if (workers->nodes.items[id].idle_time && frame_at(workers, id) == found)
            way_to(workers, body, id, NO_ID);
    index_free(&frames);
    free(waited.items);
}

void workers_finish(Workers *workers, size_t thread_count) {
    enum { FEWEST_SAMPLES = 10 };
    Node *nodes = workers->nodes.items;
    for (size_t id = workers->nodes.count; id--;)
        if (nodes[id].caller != NO_ID && nodes[id].time)
            add_time(&nodes[nodes[id].caller], nodes[id].time, nodes[id].samples);
    for (Id id = 0; id < workers->nodes.count; id++)
        if (nodes[id].entry == id)
            note_entry(workers, &nodes[id]);
    VEC_EACH (body, workers->bodies)
        if (body->first_way == NO_ID && body->worker_samples >= FEWEST_SAMPLES)
            find_ways_by_waiting(workers, body, thread_count);
}

bool is_workers_stack(const Workers *workers, Id stack) {
    const Node *node = node_of(workers, stack);
    return node && node->is_workers;
}

static Body *body_with_ways(Workers *workers, const Node *node) {
    Body *body =
        node && node->is_workers && node->entry != NO_ID ? body_at(workers, node->entry) : NULL;
    return body && body->first_way != NO_ID ? body : NULL;
}

/* Lists the worker's frames, innermost first, that follow the way's. Returns the way's last. */
static Id take_frames(Workers *workers, const Node *node, const Way *way) {
    const Node *nodes = workers->nodes.items;
    Id end = nodes[node->entry].caller;
    while (way->caller == NO_ID && nodes[end].owner == RUNTIME && nodes[end].caller != NO_ID)
        end = nodes[end].caller;
    workers->frames.count = 0;
    for (Id id = (Id)(node - nodes); id != end; id = nodes[id].caller)
        *VEC_ADD(workers->frames) = frame_at(workers, id);
    return way->caller == NO_ID ? way->start : way->caller;
}

static Backtrace put_frames(Workers *workers, Backtrace outer) {
    while (workers->frames.count)
        outer.stack = profile_stack(workers->profile, outer.stack,
                                    workers->frames.items[--workers->frames.count]);
    return outer;
}

static size_t shared_frames(const Workers *workers, Id a, Id b) {
    size_t count = 0;
    for (; a != NO_ID && b != NO_ID && frame_at(workers, a) == frame_at(workers, b); count++) {
        a = workers->nodes.items[a].caller;
        b = workers->nodes.items[b].caller;
    }
    return count;
}

Backtrace workers_continue(Workers *workers, Backtrace backtrace) {
    const Node *node = node_of(workers, backtrace.stack);
    const Body *body = body_with_ways(workers, node);
    if (!body)
        return backtrace;
    const Way *ways = workers->ways.items, *first = &ways[body->first_way];
    Id last = take_frames(workers, node, first);
    if (first->next == NO_ID)
        return put_frames(workers, workers->nodes.items[last].own);
    size_t shared = SIZE_MAX;
    for (Id id = first->next; id != NO_ID; id = ways[id].next) {
        size_t count = shared_frames(workers, last,
                                     ways[id].caller == NO_ID ? ways[id].start : ways[id].caller);
        shared = count < shared ? count : shared;
    }
    for (; shared--; last = workers->nodes.items[last].caller)
        *VEC_ADD(workers->frames) = frame_at(workers, last);
    return put_frames(workers, (Backtrace){NO_ID, true});
}

/* Most stacks have one sample. A phase that moves by the golden ratio deals those out evenly. */
bool workers_deal(Workers *workers, Id stack, uint64_t count, TakeShare *take, void *context) {
    const Node *node = node_of(workers, stack);
    Body *body = body_with_ways(workers, node);
    if (!body)
        return false;
    const Way *ways = workers->ways.items;
    double all_time = 0, time = 0;
    for (Id id = body->first_way; id != NO_ID; id = ways[id].next)
        all_time += ways[id].time;
    body->phase = fmod(body->phase + 0.6180339887, 1);
    uint64_t dealt = 0;
    for (Id id = body->first_way; id != NO_ID && dealt < count; id = ways[id].next) {
        time += ways[id].time;
        uint64_t due = whole_number((double)count * time / all_time + body->phase);
        due = due > count || ways[id].next == NO_ID ? count : due;
        if (due <= dealt)
            continue;
        Id last = take_frames(workers, node, &ways[id]);
        take(context, put_frames(workers, workers->nodes.items[last].own), due - dealt);
        dealt = due;
    }
    return true;
}
