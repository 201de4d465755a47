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

INLINE Ref *bucket_of(uint32_t hash) { return &buckets[hash >> (32 - BUCKET_BITS)]; }

INLINE uint32_t hash_on(uint64_t callers_hash, uint64_t offset) {
    return (uint32_t)(scatter((callers_hash << 32) + offset) >> 32);
}

/* Once a stack `is_new`, there is no need to search for those that stand on it. */
INLINE Ref intern_stack(ImageStack stack, uint32_t hash, Need need, bool *is_new) {
    Ref *bucket = bucket_of(hash), head = list_head(bucket);
    for (Ref each = *is_new ? 0 : head; each;) {
        const StackRecord *known = record_at(each);
        if (known->stack.frame.offset == stack.frame.offset &&
            known->stack.caller == stack.caller &&
            known->stack.frame.module == stack.frame.module && known->stack.cut == stack.cut)
            return each;
        each = known->next;
    }
    StackRecord wanted = {stack, head, 0};
    *is_new = true;
    StackRecord *added = store_add(RECORD_STACK, &wanted, sizeof wanted, sizeof wanted, need);
    return added ? list_push(bucket, added, &added->next) : 0;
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
    uint32_t hash = first ? walk->interned[first - 1].hash : 0;
    for (size_t i = first; i < count; i++) {
        const WalkedFrame *frame = &walk->frames[count - 1 - i];
        hash = hash_on(hash, frame->address - frame->span->module->bias);
        walk->interned[i] = (InternedFrame){frame->address, frame->span, 0, hash};
        __builtin_prefetch(bucket_of(walk->interned[i].hash));
    }
    walk->hashed_count = count;
    walk->interned_count = first < walk->interned_count ? first : walk->interned_count;
    walk->interned_cut = walk->cut;
    return hash;
}

static Ref intern_hashed(Walk *walk, Need need) {
    if (walk->out_of_room)
        return 0;
    size_t depth = walk->interned_count;
    /* The hashes do not depend on the table, so its cache misses can overlap. */
    for (size_t i = depth; i < walk->hashed_count; i++)
        __builtin_prefetch(record_at(list_head(bucket_of(walk->interned[i].hash))));
    Ref stack = depth ? walk->interned[depth - 1].stack : 0;
    for (bool is_new = false; depth < walk->hashed_count; depth++) {
        InternedFrame *frame = &walk->interned[depth];
        ImageStack wanted = {.frame = span_frame(frame->span, frame->address),
                             stack,
                             FRAME_NATIVE,
                             !stack && walk->cut};
        frame->stack = stack = intern_stack(wanted, frame->hash, need, &is_new);
        if (!stack)
            break;
    }
    walk->interned_count = depth;
    return stack;
}

static Ref intern_joined(const JoinedWalk *walk, Need need) {
    Ref stack = 0;
    uint32_t hash = 0;
    bool is_new = false;
    for (size_t i = walk->count; i--;) {
        const JoinedFrame *each = &walk->frames[i];
        uint64_t function = each->kind == FRAME_PYTHON ? (uint64_t)each->frame.module << 12 : 0;
        hash = hash_on(hash, each->frame.offset + function);
        ImageStack wanted = {.frame = each->frame, stack, (uint8_t)each->kind, !stack && walk->cut};
        if (!(stack = intern_stack(wanted, hash, need, &is_new)))
            break;
    }
    return stack;
}

Ref paths_intern_walk(Walk *walk) {
    if (walk->joined)
        return intern_joined(walk->joined, SPARE);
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
    Ref known = list_head(&function_records[id]);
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
    Ref known = list_head(&overflow_paths[function]);
    return known ? known
                 : settle(&overflow_paths[function], ref_of(add_path(function, 0, ESSENTIAL)));
}

static Ref intern_path(FunctionId function, Ref stack) {
    Ref *list = &((StackRecord *)record_at(stack))->first_path;
    for (Ref each = list_head(list); each; each = ((const PathRecord *)record_at(each))->next)
        if (paths_function(each) == function)
            return each;
    PathRecord *added = add_path(function, stack, DETAIL);
    return added ? list_push(list, added, &added->next) : 0;
}

static Ref path_or_overflow(FunctionId function, Ref stack) {
    Ref path = stack ? intern_path(function, stack) : 0;
    return path ? path : paths_overflow(function);
}

Ref paths_intern(FunctionId function, Walk *walk) {
    return path_or_overflow(function, intern_hashed(walk, DETAIL));
}

Ref paths_intern_joined(FunctionId function, const JoinedWalk *walk) {
    return path_or_overflow(function, intern_joined(walk, DETAIL));
}
