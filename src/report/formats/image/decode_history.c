/* What an image says about the course of the run: readings, long calls, regions and the trace. */
#include "report/formats/image/decoder.h"

#include <stdlib.h>

static uint64_t since_start(const Decoder *decoder, Ticks at) {
    return decode_span(decoder, decoder->header->started.ticks, at);
}

/* Version 1 has none, and one that was copied while being thinned may be another reading's. */
static void follow_interval(const Decoder *decoder, uint32_t index, ImageInterval *interval) {
    interval->peak_bytes = 0;
    DECODER_EACH (ImageIntervals, all, decoder, RECORD_INTERVALS)
        if (all->intervals[index].at == decoder->header->readings[index].at)
            *interval = all->intervals[index];
}

static void decode_readings(const Decoder *decoder, RankDetail *detail) {
    const ImageHeader *header = decoder->header;
    Ticks previous = 0;
    ImageInterval interval = {0};
    for (uint32_t i = 0; i < header->reading_count && i < IMAGE_READINGS; i++) {
        ImageReading reading = header->readings[i];
        if (reading.at <= previous) /* copied while the readings were being thinned */
            continue;
        previous = reading.at;
        follow_interval(decoder, i, &interval);
        *VEC_ADD(detail->readings) = (Reading){since_start(decoder, reading.at),
                                               decode_ticks(decoder, reading.mpi),
                                               reading.calls,
                                               reading.bytes_sent,
                                               reading.bytes_received,
                                               reading.resident_bytes,
                                               interval.peak_bytes,
                                               decode_ticks(decoder, interval.paused)};
    }
}

static void add_long_call(Decoder *decoder, ImageLongCall call, RankDetail *detail) {
    Id path = call.time ? decode_path(decoder, call.path) : NO_ID;
    if (path == NO_ID)
        return;
    *VEC_ADD(detail->long_calls) =
        (LongCall){decoder->header->started.unix_ns + since_start(decoder, call.started),
                   decode_ticks(decoder, call.time), path, decode_comm(decoder, call.comm),
                   decode_partner(decoder, call.partner)};
}

static int longest_first(const void *left, const void *right) {
    const LongCall *a = left, *b = right;
    return (a->time_ns < b->time_ns) - (a->time_ns > b->time_ns);
}

static void decode_long_calls(Decoder *decoder, RankDetail *detail) {
    DECODER_EACH (ImageThread, thread, decoder, RECORD_THREAD) {
        for (int i = 0; i < IMAGE_LONG_CALLS; i++)
            add_long_call(decoder, thread->long_calls[i], detail);
        if (is_in_recorded_call(decoder, thread) && thread->entered < decoder->end)
            add_long_call(decoder,
                          (ImageLongCall){thread->entered, decoder->end - thread->entered,
                                          thread->path, thread->comm, thread->partner},
                          detail);
    }
    if (detail->long_calls.count)
        qsort(detail->long_calls.items, detail->long_calls.count, sizeof(LongCall), longest_first);
    if (detail->long_calls.count > IMAGE_LONG_CALLS)
        detail->long_calls.count = IMAGE_LONG_CALLS;
}

/* An entry that is still open counts with its time so far, but may yet become longer. */
static RegionTotals decode_totals(const Decoder *decoder, const ImageRegion *record) {
    ImageRegion room;
    const ImageRegion *from =
        with_all_quantities(record, decoder->layout.region_bytes, &room, IMAGE_REGION_BYTES);
    RegionTotals totals = {.threads = 1}, *to = &totals;
    REGION_QUANTITIES(AS_DECODING)
    uint64_t open_ns = decode_age(decoder, from->open_since);
    totals.time_ns += open_ns;
    totals.time_squares += (double)open_ns * (double)open_ns;
    totals.longest_ns = open_ns > totals.longest_ns ? open_ns : totals.longest_ns;
    if (from->shortest > from->longest)
        totals.shortest_ns = UINT64_MAX;
    return totals;
}

static void decode_regions(Decoder *decoder, RankDetail *detail) {
    Index seen = {0};
    DECODER_EACH (ImageRegion, region, decoder, RECORD_REGION) {
        Id id = decode_region(decoder, decoder_ref(decoder, region));
        Id place = index_add(&seen, &id, sizeof id);
        if (place == detail->regions.count)
            VEC_ADD(detail->regions)->region = id;
        RegionTotals totals = decode_totals(decoder, region);
        region_totals_add(&detail->regions.items[place], &totals);
    }
    index_free(&seen);
    VEC_EACH (totals, detail->regions)
        if (totals->shortest_ns > totals->longest_ns || !totals->entries) /* none has ended */
            totals->shortest_ns = totals->longest_ns;
}

static void decode_trace(Decoder *decoder, const ImageTrace *trace, uint32_t thread,
                         RankDetail *detail) {
    size_t room = (trace->record.bytes - sizeof *trace) / sizeof *trace->events;
    for (size_t i = 0; i < trace->count && i < room; i++) {
        const ImageEvent *traced = &trace->events[i];
        Event event = {since_start(decoder, traced->started),
                       decode_ticks(decoder, traced->time),
                       traced->bytes,
                       decode_path(decoder, traced->subject),
                       decode_region(decoder, traced->subject),
                       decode_partner(decoder, traced->partner),
                       thread};
        if (event.path != NO_ID || event.region != NO_ID)
            *VEC_ADD(detail->events) = event;
    }
    detail->dropped_events += trace->dropped;
}

void decode_history(Decoder *decoder, RankDetail *detail) {
    decode_readings(decoder, detail);
    decode_long_calls(decoder, detail);
    decode_regions(decoder, detail);
    uint32_t thread = 0;
    DECODER_EACH (ImageTrace, trace, decoder, RECORD_TRACE)
        decode_trace(decoder, trace, thread++, detail);
}
