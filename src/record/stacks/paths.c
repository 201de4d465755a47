#include "record/stacks/paths.h"

#include "record/stacks/walk.h"

/* Readers ignore what follows the part of a record that they know. Two threads may add equal
 * records at once, and readers merge them. */
typedef struct {
    ImageStack stack;
    Ref next;       /* in its bucket */
    Ref first_path; /* that ends here */
} StackRecord;

enum { BUCKET_BITS = 15 };
static Ref buckets[1 << BUCKET_BITS];
static Ref function_records[FUNCTION_COUNT], overflow_paths[FUNCTION_COUNT];

INLINE Ref head_of(const Ref *list) { return __atomic_load_n(list, __ATOMIC_ACQUIRE); }

/* NOLINTNEXTLINE(readability-non-const-parameter): the exchange writes to both */
static Ref push(Ref *list, const void *record, Ref *its_next) {
    Ref added = ref_of(record);
    while (!__atomic_compare_exchange_n(list, its_next, added, true, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED))
        continue;
    return added;
}

INLINE Ref *bucket_of(const InternedFrame *frame) {
    return &buckets[frame->hash >> (32 - BUCKET_BITS)];
}

/* Once a stack `is_new`, there is no need to search for those that stand on it. */
INLINE Ref intern_frame(const InternedFrame *walked, Ref caller, bool cut, Need need,
                        bool *is_new) {
    const LoadedModule *module = walked->span->module;
    Ref *bucket = bucket_of(walked), head = head_of(bucket);
    for (Ref each = *is_new ? 0 : head; each;) {
        const StackRecord *known = record_at(each);
        if (known->stack.frame.offset == walked->address - module->bias &&
            known->stack.caller == caller && known->stack.frame.module == module->record &&
            known->stack.cut == cut)
            return each;
        each = known->next;
    }
    StackRecord wanted = {
        {.frame = span_frame(walked->span, walked->address), caller, FRAME_NATIVE, cut}, head, 0};
    *is_new = true;
    StackRecord *added = store_add(RECORD_STACK, &wanted, sizeof wanted, sizeof wanted, need);
    return added ? push(bucket, added, &added->next) : 0;
}

/* One walk mostly has the outer frames of the one before, and those need no search. */
INLINE size_t count_shared_frames(const Walk *walk) {
    if (walk->outer)
        return walk->outer + 1;
    size_t most = walk->interned_cut == walk->cut ? walk->hashed_count : 0, shared = 0;
    for (size_t i = walk->count; i-- && shared < most; shared++)
        if (walk->interned[shared].address != walk->frames[i].address ||
            walk->interned[shared].span != walk->frames[i].span)
            break;
    return shared;
}

uint32_t paths_hash(Walk *walk) {
    size_t first = count_shared_frames(walk), count = walk->outer + walk->count;
    uint64_t hash = first ? walk->interned[first - 1].hash : 0;
    for (size_t i = first; i < count; i++) {
        const WalkedFrame *frame = &walk->frames[count - 1 - i];
        hash = scatter((hash << 32) + frame->address - frame->span->module->bias) >> 32;
        walk->interned[i] = (InternedFrame){frame->address, frame->span, 0, (uint32_t)hash};
        __builtin_prefetch(bucket_of(&walk->interned[i]));
    }
    walk->hashed_count = count;
    walk->interned_count = first < walk->interned_count ? first : walk->interned_count;
    walk->interned_cut = walk->cut;
    return (uint32_t)hash;
}

static Ref intern_hashed(Walk *walk, Need need) {
    if (walk->out_of_room)
        return 0;
    size_t depth = walk->interned_count;
    /* The hashes do not depend on the table, so its cache misses can overlap. */
    for (size_t i = depth; i < walk->hashed_count; i++)
        __builtin_prefetch(record_at(head_of(bucket_of(&walk->interned[i]))));
    Ref stack = depth ? walk->interned[depth - 1].stack : 0;
    for (bool is_new = false; depth < walk->hashed_count; depth++) {
        InternedFrame *frame = &walk->interned[depth];
        frame->stack = stack = intern_frame(frame, stack, !stack && walk->cut, need, &is_new);
        if (!stack)
            break;
    }
    walk->interned_count = depth;
    return stack;
}

Ref paths_intern_walk(Walk *walk) {
    paths_hash(walk);
    return intern_hashed(walk, SPARE);
}

/* Whichever thread comes first decides. */
static Ref settle(Ref *kept, Ref added) {
    Ref before = 0;
    return __atomic_compare_exchange_n(kept, &before, added, false, __ATOMIC_ACQ_REL,
                                       __ATOMIC_ACQUIRE)
               ? added
               : before;
}

static Ref function_record(FunctionId id) {
    Ref known = head_of(&function_records[id]);
    if (known)
        return known;
    ImageFunction head = {.kind = function_info[id].kind, function_info[id].traits};
    return settle(&function_records[id],
                  ref_of(store_add_text(RECORD_FUNCTION, &head, offsetof(ImageFunction, name),
                                        function_name(id), ESSENTIAL)));
}

static PathRecord *add_path(FunctionId function, Ref stack, Need need) {
    PathRecord path = {{.function = function_record(function), stack}, .function = function};
    return store_add(RECORD_PATH, &path, sizeof path, sizeof path, need);
}

Ref paths_overflow(FunctionId function) {
    Ref known = head_of(&overflow_paths[function]);
    return known ? known
                 : settle(&overflow_paths[function], ref_of(add_path(function, 0, ESSENTIAL)));
}

static Ref intern_path(FunctionId function, Ref stack) {
    Ref *list = &((StackRecord *)record_at(stack))->first_path;
    for (Ref each = head_of(list); each; each = ((const PathRecord *)record_at(each))->next)
        if (paths_function(each) == function)
            return each;
    PathRecord *added = add_path(function, stack, DETAIL);
    return added ? push(list, added, &added->next) : 0;
}

Ref paths_intern(FunctionId function, Walk *walk) {
    Ref stack = intern_hashed(walk, DETAIL), path = stack ? intern_path(function, stack) : 0;
    if (!path && !(path = paths_overflow(function)))
        return 0;
    return path;
}
