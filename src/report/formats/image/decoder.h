/* Checked access to a rank image: finds its records, turns their Refs into a profile's Ids and
 * their ticks into nanoseconds. Whatever is torn or out of range gives NO_ID. */
#ifndef MPIPROF_DECODER_H
#define MPIPROF_DECODER_H

#include "report/formats/image/merge.h"
#include "report/formats/image/workers.h"

#include <string.h>

typedef struct {
    Profile *profile;
    const ImageHeader *header;
    size_t bytes;
    ImageLayout layout;
    RankState state;
    Ticks end;                             /* of the rank's record */
    uint64_t ns_per_tick, ns_per_tick_low; /* 64.64 fixed point */
    VEC(const void *)
    records[RECORD_TYPE_COUNT]; /* by RecordType; each is as long as it should be */
    uint32_t *slots;            /* one for each aligned offset: what is known of the record there */
    Workers *workers;           /* NULL unless the rank has threads and an OpenMP runtime */
} Decoder;

/* On failure it sets profile->error, and there is nothing to close. */
bool decoder_open(Decoder *decoder, Profile *profile, const Image *image);
void decoder_close(Decoder *decoder);

/* Loops over the records of one type. */
#define DECODER_EACH(Type, item, decoder, type)                                                    \
    VEC_EACH (record_, (decoder)->records[type])                                                   \
        for (const Type *item = *record_; item; item = NULL)

Id decode_path(Decoder *decoder, Ref ref);
Backtrace decode_stack(const Decoder *decoder, Ref ref); /* as it was recorded */
Id decode_leaf(Decoder *decoder, Id leaf, Ref stack);    /* gives a path */
Id decode_comm(Decoder *decoder, Ref ref);
Id decode_region(Decoder *decoder, Ref ref);
Id decode_file(Decoder *decoder, Ref ref); /* or the pattern for it; or NO_FILE */
Id decode_held_file(Decoder *decoder, Ref ref);
uint32_t decode_thread(const Decoder *decoder, Ref ref); /* either record of a thread */
Ref decoder_ref(const Decoder *decoder, const void *record);

/* Whether `text`, the tail of `record`, ends within it. */
bool record_holds_text(const Record *record, const char *text);

static inline int32_t decode_partner(const Decoder *decoder, int32_t partner) {
    return partner >= PARTNER_NULL && partner < decoder->header->world_size ? partner
                                                                            : PARTNER_NONE;
}

static inline uint64_t decode_ticks(const Decoder *decoder, Ticks ticks) {
    return ticks * decoder->ns_per_tick +
           (uint64_t)((unsigned __int128)ticks * decoder->ns_per_tick_low >> 64);
}

/* Clocks of different cores, and a copy and its clock reading, can be slightly out of order. */
static inline uint64_t decode_span(const Decoder *decoder, Ticks from, Ticks to) {
    return to > from ? decode_ticks(decoder, to - from) : 0;
}

/* From `since` to the end of the record; 0 if `since` is 0. */
static inline uint64_t decode_age(const Decoder *decoder, Ticks since) {
    return since ? decode_span(decoder, since, decoder->end) : 0;
}

static inline bool is_in_recorded_call(const Decoder *decoder, const ImageThread *thread) {
    Ticks paused_since = decoder->header->paused_since;
    return thread->entered && (!paused_since || thread->entered < paused_since);
}

static inline double decode_squares(const Decoder *decoder, TickSquares squares) {
    double scale = (double)decoder->ns_per_tick + (double)decoder->ns_per_tick_low * 0x1p-64;
    double ticks = (double)(uint64_t)(squares >> 64) * 0x1p64 + (double)(uint64_t)squares;
    return whole_squares(ticks * scale * scale);
}

/* Copies a record whose quantities end at `bytes`, as the image's layout says, to one of today's.
 */
static inline const void *with_all_quantities(const void *record, size_t bytes, void *room,
                                              size_t room_bytes) {
    if (bytes >= room_bytes)
        return record;
    return memcpy(memset(room, 0, room_bytes), record, bytes);
}

/* For a list of quantities: sets each in `to`, from the image's record `from`. */
#define DECODE_COUNT(value) value
#define DECODE_BYTES(value) value
#define DECODE_TIME(value) decode_ticks(decoder, value)
#define DECODE_SQUARES(value) decode_squares(decoder, value)
#define DECODE_PATH(value) decode_path(decoder, value)
#define DECODE_FIELD(field, name, unit, ...) to->field = DECODE_##unit(from->name);
#define AS_DECODING(...) STORED(DECODE_FIELD, __VA_ARGS__)

static inline Id path_of(Profile *profile, Id leaf, Backtrace backtrace) {
    return profile_path(profile, leaf, backtrace.stack, backtrace.is_cut ? PATH_CUT : 0);
}

/* Sets decoder->workers, before any path is decoded. */
void decode_workers(Decoder *decoder);
/* Adds a worker's samples under the ways into their region; or returns false. */
bool deal_worker_samples(Decoder *decoder, Sample sample, Id leaf, Ref stack, RankDetail *detail);
void mark_worker_threads(const Decoder *decoder, RankDetail *detail);

/* Each of these appends to `detail`. Only calls under way may repeat the key of another cell. */
void decode_finished_calls(Decoder *decoder, RankDetail *detail);
void decode_calls_under_way(Decoder *decoder, RankDetail *detail);
void decode_history(Decoder *decoder,
                    RankDetail *detail); /* readings, long calls, regions, trace */
void decode_samples(Decoder *decoder, RankDetail *detail);   /* and their threads */
void decode_positions(Decoder *decoder, RankDetail *detail); /* and requests and collectives */
void decode_counts(Decoder *decoder, RankDetail *detail);

/* Fills in a rank that has its node, and adds that node's machine. */
void decode_binding(const Decoder *decoder, Rank *rank);

void sum_equal_cells(RankDetail *detail);

/* Leaves a cell for each function, communicator and partner, with its numbers of messages. */
void keep_only_traffic(const Profile *profile, RankDetail *detail);

#endif
