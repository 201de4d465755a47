/* What the sampler left in an image. */
#include "report/formats/image/decoder.h"

/* The leaf of each activity, plus one; made when first needed. */
typedef Id Leaves[ACTIVITY_COUNT];

static Id leaf_of(Decoder *decoder, Leaves leaves, Activity activity) {
    if (!leaves[activity])
        leaves[activity] = profile_activity(decoder->profile, activity) + 1;
    return leaves[activity] - 1;
}

static Id sampled_path(Decoder *decoder, Leaves leaves, uint32_t activity, Ref stack) {
    return activity < ACTIVITY_COUNT
               ? decode_leaf(decoder, leaf_of(decoder, leaves, activity), stack)
               : NO_ID;
}

static void add_sample(Decoder *decoder, Leaves leaves, const ImageSampleCell *record,
                       RankDetail *detail) {
    ImageSampleCell room;
    const ImageSampleCell *from = with_all_quantities(record, decoder->layout.sample_cell_bytes,
                                                      &room, IMAGE_SAMPLE_CELL_BYTES);
    const ImageSampleKey *key = &from->key;
    if (!from->time || key->activity >= ACTIVITY_COUNT)
        return;
    Sample sample = {0}, *to = &sample;
    to->before = decode_path(decoder, key->before);
    to->region = decode_region(decoder, key->region);
    to->thread = decode_thread(decoder, key->thread);
    to->span = key->span < SPAN_BINS ? key->span : 0;
    to->waited = key->waited < WAITED_BINS ? key->waited : 0;
    to->work = (key->file & FILE_WORK_MASK) < WORK_COUNT ? key->file & FILE_WORK_MASK : WORK_NONE;
    to->file = to->work ? decode_file(decoder, key->file & FILE_REF_MASK) : NO_FILE;
    to->time_ns = decode_ticks(decoder, from->time);
    SAMPLE_QUANTITIES(AS_DECODING)
    Id leaf = leaf_of(decoder, leaves, key->activity);
    if (decoder->workers && deal_worker_samples(decoder, sample, leaf, key->stack, detail))
        return;
    sample.path = decode_leaf(decoder, leaf, key->stack);
    if (sample.path != NO_ID)
        *VEC_ADD(detail->samples) = sample;
}

static void add_thread(Decoder *decoder, Leaves leaves, const ImageThreadTimes *times,
                       RankDetail *detail) {
    Thread thread = {.thread = decode_thread(decoder, decoder_ref(decoder, times)),
                     .id = times->id,
                     .watched_ns = decode_ticks(decoder, times->watched),
                     .cpu_ns = times->cpu_ns,
                     .last_path = NO_ID,
                     .fault = NO_ID,
                     .common_path = NO_ID};
    if (decoder->state != RANK_FINALIZED && times->stack) {
        thread.last_path = sampled_path(decoder, leaves, times->activity, times->stack);
        thread.age_ns = decode_age(decoder, times->seen);
        thread.for_ns = decode_age(decoder, times->since);
        thread.system_call = times->system_call;
        if (times->activity == ACTIVITY_IO)
            thread.file = decode_held_file(decoder, times->file);
        thread.stretch_ns = decode_age(decoder, times->stretch_since);
        if (times->common)
            thread.common_path = sampled_path(decoder, leaves, times->activity, times->common);
    }
    if (decoder->state != RANK_FINALIZED && times->fault)
        thread.fault = sampled_path(decoder, leaves, ACTIVITY_COMPUTE, times->fault);
    *VEC_ADD(detail->threads) = thread;
}

void decode_samples(Decoder *decoder, RankDetail *detail) {
    Leaves leaves = {0};
    DECODER_EACH (ImageSampleCell, cell, decoder, RECORD_SAMPLE_CELL)
        add_sample(decoder, leaves, cell, detail);
    DECODER_EACH (ImageThreadTimes, times, decoder, RECORD_THREAD_TIMES)
        add_thread(decoder, leaves, times, detail);
    if (decoder->workers)
        mark_worker_threads(decoder, detail);
}
