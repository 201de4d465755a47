/* Gives an image's stacks and samples to workers.h, and takes the joined paths back. */
#include "base/libraries.h"
#include "report/formats/image/decoder.h"
#include "report/model/spread.h"

#include <stdlib.h>

static bool may_have_workers(const Decoder *decoder) {
    if (decoder->records[RECORD_THREAD_TIMES].count < 2 &&
        decoder->records[RECORD_THREAD].count < 2)
        return false;
    DECODER_EACH (ImageModule, module, decoder, RECORD_MODULE)
        if (record_holds_text(&module->record, module->path) && is_openmp_library(module->path))
            return true;
    return false;
}

static ImageSampleCell whole_cell(const Decoder *decoder, const ImageSampleCell *record) {
    ImageSampleCell room = {0};
    size_t bytes = decoder->layout.sample_cell_bytes;
    memcpy(&room, record, bytes < sizeof room ? bytes : sizeof room);
    return room;
}

void decode_workers(Decoder *decoder) {
    if (!may_have_workers(decoder))
        return;
    Workers *workers = decoder->workers = workers_new(decoder->profile);
    DECODER_EACH (ImageStack, stack, decoder, RECORD_STACK) {
        Backtrace backtrace = decode_stack(decoder, decoder_ref(decoder, stack));
        if (backtrace.stack != NO_ID)
            workers_add_stack(workers, backtrace);
    }
    DECODER_EACH (ImageSampleCell, record, decoder, RECORD_SAMPLE_CELL) {
        ImageSampleCell cell = whole_cell(decoder, record);
        workers_add_sample(workers, decode_stack(decoder, cell.key.stack).stack, (double)cell.time,
                           cell.samples);
    }
    workers_finish(workers, decoder->records[RECORD_THREAD_TIMES].count);
}

/* Once its paths are joined, they no longer show what a thread is. */
void mark_worker_threads(const Decoder *decoder, RankDetail *detail) {
    Index found = {0};
    DECODER_EACH (ImageSampleCell, record, decoder, RECORD_SAMPLE_CELL) {
        ImageSampleKey key = whole_cell(decoder, record).key;
        uint32_t thread = decode_thread(decoder, key.thread);
        if (is_workers_stack(decoder->workers, decode_stack(decoder, key.stack).stack))
            index_add(&found, &thread, sizeof thread);
    }
    VEC_EACH (thread, detail->threads)
        thread->is_worker = index_find(&found, &thread->thread, sizeof thread->thread) != NO_ID;
    index_free(&found);
}

typedef struct {
    Decoder *decoder;
    RankDetail *detail;
    Id leaf;
    Sample left;
    uint64_t count_left;
} Dealing;

static uint64_t take_part(uint64_t *left, double share) {
    uint64_t part = whole_number(share * (double)*left + 0.5);
    part = share < 1 && part < *left ? part : *left;
    *left -= part;
    return part;
}

static void take_share(void *context, Backtrace joined, uint64_t count) {
    Dealing *dealing = context;
    double share = (double)count / (double)dealing->count_left;
    Sample part = dealing->left;
    part.path = path_of(dealing->decoder->profile, dealing->leaf, joined);
    part.time_ns = take_part(&dealing->left.time_ns, share);
#define TAKE(field, ...) part.field = take_part(&dealing->left.field, share);
#define AS_TAKING(...) STORED(TAKE, __VA_ARGS__)
    SAMPLE_QUANTITIES(AS_TAKING)
    dealing->count_left -= count;
    *VEC_ADD(dealing->detail->samples) = part;
}

bool deal_worker_samples(Decoder *decoder, Sample sample, Id leaf, Ref stack, RankDetail *detail) {
    Dealing dealing = {decoder, detail, leaf, sample, sample.samples ? sample.samples : 1};
    return workers_deal(decoder->workers, decode_stack(decoder, stack).stack, dealing.count_left,
                        take_share, &dealing);
}
