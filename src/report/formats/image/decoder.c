#include "report/formats/image/decoder.h"

#include "report/formats/image/tables.h"
#include "report/model/files.h"
#include "report/model/scripts.h"

#include <stdlib.h>
#include <string.h>

/* A slot holds one of these, or SLOT_FIRST_ID plus the record's Id. */
enum { SLOT_NO_RECORD, SLOT_UNSEEN, SLOT_TORN, SLOT_FIRST_ID };

/* A stack spans two slots. The second tells how deep it is and whether it is cut. */
#define STACK_FACTS 0x80000000U
enum { IS_CUT = 1, ONE_DEEPER = 2 };

/* Version 1 had no tree of stacks: each path held its whole backtrace, innermost first. */
typedef struct {
    Record record;
    Ref function;
    uint16_t flags, frame_count;
    ImageFrame frames[];
} WholePath;

static const ImageLayout layout_of_version_1 = {.cell_bytes = offsetof(ImageCell, thread),
                                                .region_bytes =
                                                    offsetof(ImageRegion, peak_growth_bytes) + 8};

/* Of those whose size is fixed. */
static const size_t least_bytes[RECORD_TYPE_COUNT] = {
    [RECORD_FACT] = sizeof(ImageFact),
    [RECORD_FUNCTION] = sizeof(ImageFunction),
    [RECORD_MODULE] = sizeof(ImageModule),
    [RECORD_WHOLE_PATH] = sizeof(WholePath),
    [RECORD_GROUP] = sizeof(ImageGroup),
    [RECORD_COMM] = sizeof(ImageComm),
    [RECORD_REQUEST] = sizeof(ImageRequest),
    [RECORD_THREAD] = sizeof(ImageThread),
    [RECORD_TRACE] = sizeof(ImageTrace),
    [RECORD_LAYOUT] = sizeof(ImageLayout),
    [RECORD_STACK] = sizeof(ImageStack),
    [RECORD_PATH] = sizeof(ImagePath),
    [RECORD_SCRIPT_FUNCTION] = sizeof(ImageScriptFunction),
    [RECORD_OVERLAP] = sizeof(ImageOverlap),
    [RECORD_THREAD_TIMES] = sizeof(ImageThreadTimes),
    [RECORD_FILE] = sizeof(ImageFile),
    [RECORD_FILE_BYTES] = sizeof(ImageFileBytes),
    [RECORD_PLACEMENT] = sizeof(ImagePlacement),
    [RECORD_MACHINE] = sizeof(ImageMachine),
    [RECORD_COUNTS] = sizeof(ImageCounts),
    [RECORD_AWAITED] = sizeof(ImageAwaited),
    [RECORD_INTERVALS] = sizeof(ImageIntervals)};

static bool is_whole(const Decoder *decoder, Record head) {
    switch (head.type) {
    case RECORD_CELL:
        return head.bytes >= decoder->layout.cell_bytes;
    case RECORD_REGION:
        return head.bytes > decoder->layout.region_bytes &&
               head.bytes >= sizeof(Record) + sizeof(Ref);
    case RECORD_SAMPLE_CELL:
        return head.bytes >= decoder->layout.sample_cell_bytes;
    default:
        return head.type && head.type < RECORD_TYPE_COUNT && head.bytes >= least_bytes[head.type];
    }
}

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
        if (is_whole(decoder, head)) {
            if (head.type == RECORD_LAYOUT && offset == sizeof(ImageHeader))
                decoder->layout = *(const ImageLayout *)record;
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
    if (decoder->state == RANK_RUNNING)
        extend_to(decoder, taken.ticks);
    else if (decoder->state != RANK_STALE)
        return;
    /* The rank ran on after its clock was last read: until the copy, or until it was killed. */
    DECODER_EACH (ImageThread, thread, decoder, RECORD_THREAD) {
        extend_to(decoder, thread->entered);
        extend_to(decoder, thread->left);
    }
    if (decoder->state == RANK_STALE)
        DECODER_EACH (ImageThreadTimes, thread, decoder, RECORD_THREAD_TIMES)
            extend_to(decoder, thread->seen);
}

bool record_holds_text(const Record *record, const char *text) {
    return memchr(text, '\0', (size_t)((const char *)record + record->bytes - text));
}

/* NULL unless `ref` is a record of this type. */
static uint32_t *slot_of(const Decoder *decoder, Ref ref, RecordType type) {
    if (ref % IMAGE_ALIGNMENT || ref >= decoder->bytes)
        return NULL;
    uint32_t *slot = &decoder->slots[ref / IMAGE_ALIGNMENT];
    bool starts_record = *slot != SLOT_NO_RECORD && *slot < STACK_FACTS;
    return starts_record && record_at(decoder, ref)->type == type ? slot : NULL;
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
    if (function->kind >= KIND_OUTSIDE || !record_holds_text(record, function->name) ||
        !*function->name)
        return NO_ID;
    return profile_leaf(decoder->profile, function->name, function->kind,
                        function->traits & (TRAIT_NONBLOCKING | TRAIT_ROOTED));
}

static Id intern_module(Decoder *decoder, const void *record) {
    const ImageModule *module = record;
    if (!memchr(module->build_id, '\0', sizeof module->build_id) ||
        !record_holds_text(record, module->path))
        return NO_ID;
    return profile_module(decoder->profile, module->path, module->build_id);
}

static const char *text_within(const Record *record, uint32_t at) {
    const char *text = at < record->bytes ? (const char *)record + at : NULL;
    return text && record_holds_text(record, text) ? text : "";
}

static Id intern_script_frame(Decoder *decoder, ImageFrame frame) {
    const Record *record = record_at(decoder, frame.module);
    const ImageScriptFunction *function = (const ImageScriptFunction *)record;
    Id module = profile_module(decoder->profile, text_within(record, function->file_at), "");
    return profile_script_frame(decoder->profile, module, text_within(record, function->name_at),
                                (uint32_t)frame.offset, frame.into_function);
}

static Id intern_frame(Decoder *decoder, FrameKind kind, ImageFrame frame) {
    if (kind == FRAME_PYTHON && slot_of(decoder, frame.module, RECORD_SCRIPT_FUNCTION))
        return intern_script_frame(decoder, frame);
    Id module = resolve(decoder, frame.module, RECORD_MODULE, intern_module);
    return profile_frame(decoder->profile,
                         (Frame){kind, module, frame.offset, .into_function = frame.into_function});
}

/* Callers come first in an image, so one pass needs no recursion and can meet no circle. */
static void intern_stacks(Decoder *decoder) {
    DECODER_EACH (ImageStack, stack, decoder, RECORD_STACK) {
        Ref ref = decoder_ref(decoder, stack);
        uint32_t *slot = slot_of(decoder, ref, RECORD_STACK);
        const uint32_t *caller = slot_of(decoder, stack->caller, RECORD_STACK);
        *slot = SLOT_TORN;
        if (stack->kind >= FRAME_KIND_COUNT || (stack->caller && !(caller && *caller > SLOT_TORN)))
            continue;
        slot[1] = caller ? caller[1] + ONE_DEEPER : STACK_FACTS | (stack->cut ? IS_CUT : 0);
        if ((slot[1] & ~STACK_FACTS) / ONE_DEEPER < MOST_NESTING)
            *slot = SLOT_FIRST_ID + profile_stack(decoder->profile,
                                                  caller ? *caller - SLOT_FIRST_ID : NO_ID,
                                                  intern_frame(decoder, stack->kind, stack->frame));
    }
}

Backtrace decode_stack(const Decoder *decoder, Ref ref) {
    const uint32_t *slot = slot_of(decoder, ref, RECORD_STACK);
    if (!slot || *slot <= SLOT_TORN)
        return (Backtrace){NO_ID, false};
    return (Backtrace){*slot - SLOT_FIRST_ID, slot[1] & IS_CUT};
}

Id decode_leaf(Decoder *decoder, Id leaf, Ref stack) {
    if (!stack)
        return profile_path(decoder->profile, leaf, NO_ID, PATH_OVERFLOW);
    Backtrace backtrace = decode_stack(decoder, stack);
    if (backtrace.stack == NO_ID)
        return NO_ID;
    return path_of(decoder->profile, leaf,
                   decoder->workers ? workers_continue(decoder->workers, backtrace) : backtrace);
}

static Id intern_path(Decoder *decoder, const void *record) {
    const ImagePath *path = record;
    Id function = resolve(decoder, path->function, RECORD_FUNCTION, intern_function);
    return function == NO_ID ? NO_ID : decode_leaf(decoder, function, path->stack);
}

static Id intern_whole_path(Decoder *decoder, const void *record) {
    const WholePath *path = record;
    Id function = resolve(decoder, path->function, RECORD_FUNCTION, intern_function), stack = NO_ID;
    if (function == NO_ID || path->frame_count > IMAGE_MAX_FRAMES ||
        path->frame_count > (path->record.bytes - sizeof *path) / sizeof *path->frames)
        return NO_ID;
    for (size_t i = path->frame_count; i--;)
        stack = profile_stack(decoder->profile, stack,
                              intern_frame(decoder, FRAME_NATIVE, path->frames[i]));
    return profile_path(decoder->profile, function, stack,
                        path->flags & (PATH_CUT | PATH_OVERFLOW));
}

Id decode_path(Decoder *decoder, Ref ref) {
    Id path = resolve(decoder, ref, RECORD_PATH, intern_path);
    return path != NO_ID ? path : resolve(decoder, ref, RECORD_WHOLE_PATH, intern_whole_path);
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
        return merge_comm(decoder->profile, (Comm){profile_group(decoder->profile, NULL, 0), NO_ID,
                                                   comm->ordinal, comm->created_by ? "" : name,
                                                   NO_ID, .instances = comm->instances});
    Id group = resolve(decoder, comm->group, RECORD_GROUP, intern_group);
    Id remote_group = resolve(decoder, comm->remote_group, RECORD_GROUP, intern_group);
    if (group == NO_ID || (comm->remote_group && remote_group == NO_ID))
        return NO_ID;
    const ImageAgreedComm *agreed = record;
    bool is_agreed = comm->record.bytes >= sizeof *agreed;
    return merge_comm(decoder->profile,
                      (Comm){group, remote_group, comm->ordinal, name,
                             decode_path(decoder, comm->created_by), comm->instances,
                             is_agreed ? agreed->lineage : 0, is_agreed ? agreed->latest : 0});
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
        const char *name = (const char *)region + decoder->layout.region_bytes;
        id = profile_region(decoder->profile, id,
                            record_holds_text(&region->record, name) ? name : "");
        *slot_of(decoder, decoder_ref(decoder, region), RECORD_REGION) = SLOT_FIRST_ID + id;
    }
    free(chain.items);
    return id;
}

Id decode_region(Decoder *decoder, Ref ref) {
    return resolve(decoder, ref, RECORD_REGION, intern_region);
}

static Id intern_file(Decoder *decoder, const void *record) {
    const ImageFile *file = record;
    if (!record_holds_text(record, file->name) || !*file->name)
        return NO_ID;
    return files_add(decoder->profile, file->name);
}

Id decode_file(Decoder *decoder, Ref ref) {
    Id file = resolve(decoder, ref, RECORD_FILE, intern_file);
    return file == NO_ID ? NO_FILE : file;
}

Id decode_held_file(Decoder *decoder, Ref ref) {
    if (!slot_of(decoder, ref, RECORD_FILE))
        return NO_FILE;
    const ImageFile *file = (const ImageFile *)record_at(decoder, ref);
    Id id = profile_file(decoder->profile,
                         record_holds_text(&file->record, file->name) ? file->name : "");
    decoder->profile->files.items[id].is_held = true;
    return id;
}

/* Threads that called MPI come first, in the order in which they did. */
static void number_threads(Decoder *decoder) {
    Id next = SLOT_FIRST_ID;
    DECODER_EACH (ImageThread, thread, decoder, RECORD_THREAD)
        *slot_of(decoder, decoder_ref(decoder, thread), RECORD_THREAD) = next++;
    DECODER_EACH (ImageThreadTimes, times, decoder, RECORD_THREAD_TIMES) {
        const uint32_t *caller = slot_of(decoder, times->caller, RECORD_THREAD);
        *slot_of(decoder, decoder_ref(decoder, times), RECORD_THREAD_TIMES) =
            caller ? *caller : next++;
    }
}

uint32_t decode_thread(const Decoder *decoder, Ref ref) {
    const uint32_t *slot = slot_of(decoder, ref, RECORD_THREAD);
    slot = slot ? slot : slot_of(decoder, ref, RECORD_THREAD_TIMES);
    return slot ? *slot - SLOT_FIRST_ID : 0;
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
    *decoder = (Decoder){.profile = profile, .header = header, .layout = layout_of_version_1};
    decoder->bytes = header->used < image->bytes ? header->used : image->bytes;
    calibrate(decoder, image->taken);
    find_records(decoder);
    find_end(decoder, image->taken);
    number_threads(decoder);
    profile_expect(profile, decoder->records[RECORD_STACK].count,
                   decoder->records[RECORD_PATH].count +
                       decoder->records[RECORD_SAMPLE_CELL].count);
    intern_stacks(decoder);
    return true;
}

void decoder_close(Decoder *decoder) {
    for (int type = RECORD_FACT; type < RECORD_TYPE_COUNT; type++)
        free(decoder->records[type].items);
    free(decoder->slots);
    workers_free(decoder->workers);
}
