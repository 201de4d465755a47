#include "record/samples/stretch.h"

#include "record/samples/cells.h"

static void raise_alert(SampledThread *thread, uint32_t alert) {
    if (thread->recorder)
        __atomic_or_fetch(&thread->recorder->alerts, alert, __ATOMIC_RELEASE);
}

static void move_open_part(SampleCell *from, Ref before, uint32_t waited) {
    ImageSampleKey key = from->counts.key;
    key.before = before;
    key.waited = waited;
    /* Past the memory cap, a sample keeps its stack and goes without the call. */
    SampleCell *to = before ? sample_cell(&key) : NULL;
#define MOVE(name, ...) from->counts.name -= from->open.name, to->counts.name += from->open.name;
    if (to) {
        SAMPLE_COUNTS(MOVE)
    }
    from->open = (SampleCounts){0};
}

static void close_stretch(SampledThread *thread, Ref before) {
    Stretch *stretch = &thread->stretch;
    Ticks waited = before ? thread->recorder->mpi_time - stretch->mpi_before : 0;
    uint32_t bin = size_bin(lapse_ns((Lapse)waited));
    for (SampleCell *cell = stretch->cells; cell;) {
        move_open_part(cell, before, bin);
        cell = cell->next_in_stretch ? record_at(cell->next_in_stretch) : NULL;
    }
    *stretch = (Stretch){0};
}

/* No other call has begun since, for it would have come through here. */
static void call_has_returned(SampledThread *thread) {
    thread->stretch.call = thread->recorder->thread.path;
    if (thread->recorder->mpi_time == thread->stretch.mpi_before)
        thread->stretch.stage = STRETCH_OPEN; /* it was not recorded */
    else if (thread->recorder->thread.polling_since)
        thread->stretch.stage = STRETCH_POLLING; /* the waiting goes on in the tests that follow */
    else
        close_stretch(thread, thread->stretch.call);
}

void stretch_review(SampledThread *thread) {
    const Stretch *stretch = &thread->stretch;
    if (stretch->stage == STRETCH_POLLING)
        close_stretch(thread, stretch->call);
    else if (stretch->stage == STRETCH_IN_CALL &&
             __atomic_load_n(&thread->recorder->mpi_time, __ATOMIC_ACQUIRE) != stretch->mpi_before)
        close_stretch(thread, thread->recorder->thread.path);
}

void stretch_call_begins(SampledThread *thread, bool can_wait) {
    Stretch *stretch = &thread->stretch;
    if (stretch->stage == STRETCH_IN_CALL)
        call_has_returned(thread);
    uint32_t alerts = 0;
    if (stretch->cells && stretch->stage == STRETCH_OPEN)
        alerts = can_wait ? ALERT_STRETCH_ENDED : ALERT_SAMPLES_OPEN;
    if (alerts == ALERT_STRETCH_ENDED) {
        stretch->stage = STRETCH_IN_CALL;
        stretch->mpi_before = thread->recorder->mpi_time;
    }
    if (alerts)
        raise_alert(thread, alerts);
}

void stretch_abandon(SampledThread *thread) {
    stretch_review(thread);
    close_stretch(thread, 0);
}

void stretch_add(SampledThread *thread, Sample sample) {
    if (sample.time <= 0)
        return;
    stretch_review(thread);
    Ref region = thread->recorder ? thread->recorder->thread.region : 0;
    SampleCell *cell = sample_cell_or_fold(&(ImageSampleKey){.stack = sample.stack,
                                                             .region = region,
                                                             .thread = ref_of(thread),
                                                             .activity = sample.activity});
    if (!cell)
        return;
    if (!cell->open.time) {
        cell->next_in_stretch = ref_of(thread->stretch.cells);
        thread->stretch.cells = cell;
    }
    SampleCounts added = {
        .time = (Ticks)sample.time, .samples = sample.count, .cpu = (Ticks)sample.cpu};
#define ADD(name, ...) cell->counts.name += added.name, cell->open.name += added.name;
    SAMPLE_COUNTS(ADD)
    thread->booked += sample.time;
    raise_alert(thread, ALERT_SAMPLES_OPEN);
}

void stretch_add_seen(SampledThread *thread, Sample sample, Ticks now) {
    ImageThreadTimes *times = &thread->times;
    if (!times->seen || times->activity != sample.activity)
        times->since = now - (Ticks)most(sample.time, 0);
    times->stack = sample.stack;
    times->activity = sample.activity;
    times->seen = now;
    stretch_add(thread, sample);
}
