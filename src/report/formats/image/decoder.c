#include "report/formats/image/decoder.h"

#include "report/formats/image/tables.h"

#include <stdlib.h>
#include <string.h>

/* A slot holds one of these, or SLOT_FIRST_ID plus the record's Id. */
enum { SLOT_NO_RECORD, SLOT_UNSEEN, SLOT_TORN, SLOT_FIRST_ID };

static const size_t least_bytes[] = {
    [RECORD_FACT] = sizeof(ImageFact),     [RECORD_FUNCTION] = sizeof(ImageFunction),
    [RECORD_MODULE] = sizeof(ImageModule), [RECORD_PATH] = sizeof(ImagePath),
    [RECORD_GROUP] = sizeof(ImageGroup),   [RECORD_COMM] = sizeof(ImageComm),
    [RECORD_CELL] = sizeof(ImageCell),     [RECORD_REQUEST] = sizeof(ImageRequest),
    [RECORD_THREAD] = sizeof(ImageThread), [RECORD_REGION] = sizeof(ImageRegion),
    [RECORD_TRACE] = sizeof(ImageTrace)};

static const Record *record_at(const Decoder *decoder, size_t offset) {
    return (const Record *)((const char *)decoder->header + offset);
}

Ref decoder_ref(const Decoder *decoder, const void *record) {
    return (Ref)((const char *)record - (const char *)decoder->header);
}

static void find_records(Decoder *decoder) {
    decoder->slots = allocate(decoder->bytes / IMAGE_ALIGNMENT + 1, sizeof *decoder->slots);
    for (size_t offset = sizeof(ImageHeader); decoder->bytes - offset >= IMAGE_ALIGNMENT;) {
        const Record *record = record_at(decoder, offset);
        Record head = *record;
        if (!head.bytes || head.bytes % IMAGE_ALIGNMENT || head.bytes > decoder->bytes - offset)
            break;
        if (head.type >= RECORD_FACT && head.type <= RECORD_TRACE &&
            head.bytes >= least_bytes[head.type]) {
            *VEC_ADD(decoder->records[head.type]) = record;
            decoder->slots[offset / IMAGE_ALIGNMENT] = SLOT_UNSEEN;
        }
        offset += head.bytes;
    }
}

static void calibrate(Decoder *decoder, ClockReading taken) {
    const ImageHeader *header = decoder->header;
    ClockReading first = header->started;
    ClockReading last = taken.ticks >= header->updated.ticks ? taken : header->updated;
    decoder->ns_per_tick = 1;
    if (header->flags & IMAGE_CYCLE_COUNTER && last.ticks > first.ticks &&
        last.monotonic_ns > first.monotonic_ns) {
        uint64_t ticks = last.ticks - first.ticks, ns = last.monotonic_ns - first.monotonic_ns;
        decoder->ns_per_tick = ns / ticks;
        /* Rounded up, so that a whole number of nanoseconds does not come out one short. */
        decoder->ns_per_tick_low =
            (uint64_t)((((unsigned __int128)(ns % ticks) << 64) + ticks - 1) / ticks);
    }
}

static void extend_to(Decoder *decoder, Ticks moment) {
    if (moment > decoder->end)
        decoder->end = moment;
}

static void find_end(Decoder *decoder, ClockReading taken) {
    static const uint64_t stale_after_ns = 10000000000U;
    const ImageHeader *header = decoder->header;
    decoder->state = header->state;
    if (decoder->state == RANK_RUNNING &&
        decode_span(decoder, header->updated.ticks, taken.ticks) > stale_after_ns)
        decoder->state = RANK_STALE;
    decoder->end = header->updated.ticks;
    if (decoder->state != RANK_RUNNING)
        return;
    extend_to(decoder, taken.ticks);
    /* The rank ran on between the reading of the clock and the copy. */
    DECODER_EACH (ImageThread, thread, decoder, RECORD_THREAD) {
        extend_to(decoder, thread->entered);
        extend_to(decoder, thread->left);
    }
}

bool decoder_open(Decoder *decoder, Profile *profile, const Image *image) {
    const ImageHeader *header = image->header;
    if (image->bytes < sizeof *header || image->bytes > UINT32_MAX || header->used < sizeof *header)
        return profile_fail(profile, "a rank's tables have an impossible size");
    if (header->rank < 0 || header->rank >= header->world_size)
        return profile_fail(profile, "rank %d of %d is impossible", header->rank,
                            header->world_size);
    if (header->world_size > MOST_RANKS)
        return profile_fail(profile, "%d ranks are more than the limit of %d", header->world_size,
                            MOST_RANKS);
    if (header->state < RANK_RUNNING || header->state > RANK_STALE)
        return profile_fail(profile, "rank %d is in an unknown state", header->rank);
    *decoder = (Decoder){.profile = profile, .header = header};
    decoder->bytes = header->used < image->bytes ? header->used : image->bytes;
    calibrate(decoder, image->taken);
    find_records(decoder);
    find_end(decoder, image->taken);
    return true;
}

void decoder_close(Decoder *decoder) {
    for (int type = RECORD_FACT; type <= RECORD_TRACE; type++)
        free(decoder->records[type].items);
    free(decoder->slots);
}

bool record_holds_text(const Record *record, const char *text) {
    return memchr(text, '\0', (size_t)((const char *)record + record->bytes - text));
}

/* NULL unless `ref` is a record of this type. */
static uint32_t *slot_of(const Decoder *decoder, Ref ref, RecordType type) {
    if (ref % IMAGE_ALIGNMENT || ref >= decoder->bytes)
        return NULL;
    uint32_t *slot = &decoder->slots[ref / IMAGE_ALIGNMENT];
    return *slot != SLOT_NO_RECORD && record_at(decoder, ref)->type == type ? slot : NULL;
}

static inline Id resolve(Decoder *decoder, Ref ref, RecordType type,
                         Id (*intern)(Decoder *decoder, const void *record)) {
    uint32_t *slot = slot_of(decoder, ref, type);
    if (!slot)
        return NO_ID;
    if (*slot == SLOT_UNSEEN) {
        Id id = intern(decoder, record_at(decoder, ref));
        *slot = id == NO_ID ? SLOT_TORN : SLOT_FIRST_ID + id;
    }
    return *slot == SLOT_TORN ? NO_ID : *slot - SLOT_FIRST_ID;
}

static Id intern_function(Decoder *decoder, const void *record) {
    const ImageFunction *function = record;
    if (function->kind >= KIND_COUNT || !record_holds_text(record, function->name) ||
        !*function->name)
        return NO_ID;
    return profile_function(decoder->profile, function->name, function->kind,
                            function->traits & (TRAIT_NONBLOCKING | TRAIT_ROOTED));
}

static Id intern_module(Decoder *decoder, const void *record) {
    const ImageModule *module = record;
    if (!memchr(module->build_id, '\0', sizeof module->build_id) ||
        !record_holds_text(record, module->path))
        return NO_ID;
    return profile_module(decoder->profile, module->path, module->build_id);
}

static Id intern_stack(Decoder *decoder, const ImagePath *path) {
    Id stack = NO_ID;
    for (size_t depth = 0; depth < path->frame_count; depth++) {
        const ImageFrame *frame = &path->frames[path->frame_count - 1 - depth];
        struct Step *step = &decoder->last_steps[depth];
        if (!step->frame || step->caller != stack || step->frame->offset != frame->offset ||
            step->frame->module != frame->module) {
            Id module = resolve(decoder, frame->module, RECORD_MODULE, intern_module);
            Id id = profile_frame(decoder->profile, module, frame->offset);
            *step = (struct Step){frame, stack, profile_stack(decoder->profile, stack, id)};
        }
        stack = step->stack;
    }
    return stack;
}

static Id intern_path(Decoder *decoder, const void *record) {
    const ImagePath *path = record;
    Id function = resolve(decoder, path->function, RECORD_FUNCTION, intern_function);
    if (function == NO_ID || path->frame_count > IMAGE_MAX_FRAMES ||
        path->frame_count > (path->record.bytes - sizeof *path) / sizeof *path->frames)
        return NO_ID;
    return profile_path(decoder->profile, function, intern_stack(decoder, path),
                        path->flags & (PATH_CUT | PATH_OVERFLOW));
}

Id decode_path(Decoder *decoder, Ref ref) {
    return resolve(decoder, ref, RECORD_PATH, intern_path);
}

static bool is_in_world(const Decoder *decoder, int64_t rank) {
    return rank >= 0 && rank < decoder->header->world_size;
}

static Id intern_group(Decoder *decoder, const void *record) {
    const ImageGroup *group = record;
    if (group->run_count > (group->record.bytes - sizeof *group) / sizeof *group->runs)
        return NO_ID;
    int64_t inside = 0, outside = 0;
    for (const RankRun *run = group->runs; run < group->runs + group->run_count; run++) {
        int64_t last = run->first + (int64_t)run->stride * ((int64_t)run->count - 1);
        bool is_outside = run->first == PARTNER_OUTSIDE;
        if (run->count < 1 || !(is_outside || run->stride || run->count == 1) ||
            !(is_outside || (is_in_world(decoder, run->first) && is_in_world(decoder, last))))
            return NO_ID;
        *(is_outside ? &outside : &inside) += run->count;
    }
    if (!group->run_count || inside > decoder->header->world_size || inside + outside > MOST_RANKS)
        return NO_ID;
    return profile_group(decoder->profile, group->runs, group->run_count);
}

/* In a large job the ranks' communicators of one are folded together. Kept apart, they would make
 * the tables that every rank must hold grow with the job. */
static bool is_folded(const Decoder *decoder, const ImageComm *comm) {
    enum { MOST_RANKS_UNFOLDED = 256 };
    if (decoder->header->world_size <= MOST_RANKS_UNFOLDED || comm->remote_group ||
        !slot_of(decoder, comm->group, RECORD_GROUP))
        return false;
    const ImageGroup *group = (const ImageGroup *)record_at(decoder, comm->group);
    return group->run_count == 1 && group->record.bytes >= sizeof *group + sizeof(RankRun) &&
           group->runs[0].count == 1;
}

static Id intern_comm(Decoder *decoder, const void *record) {
    const ImageComm *comm = record;
    char name[sizeof comm->name + 1] = "";
    memcpy(name, comm->name, sizeof comm->name);
    if (is_folded(decoder, comm))
        return merge_comm(decoder->profile,
                          (Comm){profile_group(decoder->profile, NULL, 0), NO_ID, comm->ordinal,
                                 comm->created_by ? "" : name, NO_ID, comm->instances});
    Id group = resolve(decoder, comm->group, RECORD_GROUP, intern_group);
    Id remote_group = resolve(decoder, comm->remote_group, RECORD_GROUP, intern_group);
    if (group == NO_ID || (comm->remote_group && remote_group == NO_ID))
        return NO_ID;
    return merge_comm(decoder->profile,
                      (Comm){group, remote_group, comm->ordinal, name,
                             decode_path(decoder, comm->created_by), comm->instances});
}

Id decode_comm(Decoder *decoder, Ref ref) {
    return resolve(decoder, ref, RECORD_COMM, intern_comm);
}

/* Goes by a loop, since a chain of parents can be as long as the image, or a circle. */
static Id intern_region(Decoder *decoder, const void *record) {
    VEC(const ImageRegion *) chain = {0};
    Ref ref = decoder_ref(decoder, record);
    for (uint32_t *slot; (slot = slot_of(decoder, ref, RECORD_REGION)) && *slot == SLOT_UNSEEN;) {
        const ImageRegion *region = (const ImageRegion *)record_at(decoder, ref);
        *slot = SLOT_TORN;
        *VEC_ADD(chain) = region;
        ref = region->parent;
    }
    Id id = decode_region(decoder, ref);
    while (chain.count--) {
        const ImageRegion *region = chain.items[chain.count];
        bool has_name = record_holds_text(&region->record, region->name);
        id = profile_region(decoder->profile, id, has_name ? region->name : "");
        *slot_of(decoder, decoder_ref(decoder, region), RECORD_REGION) = SLOT_FIRST_ID + id;
    }
    free(chain.items);
    return id;
}

Id decode_region(Decoder *decoder, Ref ref) {
    return resolve(decoder, ref, RECORD_REGION, intern_region);
}
