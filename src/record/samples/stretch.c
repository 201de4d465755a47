#include "record/samples/stretch.h"

#include "base/passes.h"
#include "record/samples/cells.h"
#include "record/samples/latest.h"

/* Each call of a burst leaves the fast path. */
enum { LONGEST_BURST = 100 };

static void raise_alert(SampledThread *thread, uint32_t alert) {
    if (thread->recorder)
        __atomic_or_fetch(&thread->recorder->alerts, alert, __ATOMIC_RELEASE);
}

static void move_open_part(SampleCell *from, const ImageSampleKey *pass, Ticks compute) {
    ImageSampleKey key = from->counts.key;
    key.before = pass->before;
    key.span = pass->span;
    key.waited = pass->waited;
    /* Past the memory cap, a sample keeps its stack and goes without the call. */
    SampleCell *to = key.before ? sample_cell(&key) : NULL;
#define MOVE(name, ...) from->counts.name -= from->open.name, to->counts.name += from->open.name;
    if (to) {
        SAMPLE_COUNTS(MOVE)
        to->counts.passes += passes_in(from->open.time, compute);
    }
    from->open = (SampleCounts){0};
}

static SampleCell *next_in_stretch(const SampleCell *cell) {
    return cell->next_in_stretch ? record_at(cell->next_in_stretch) : NULL;
}

static void close_stretch(SampledThread *thread, Lapse waited) {
    Stretch *stretch = &thread->stretch;
    ImageSampleKey pass = {.before = stretch->call};
    if (stretch->call) {
        Ticks span = stretch->compute + (Ticks)most(waited, 0);
        pass.span = span_bin(lapse_ns((Lapse)span));
        pass.waited = waited_bin((Ticks)most(waited, 0), span);
    }
    for (SampleCell *cell = stretch->cells; cell; cell = next_in_stretch(cell))
        move_open_part(cell, &pass, stretch->compute);
    *stretch = (Stretch){0};
}

static Lapse time_in_mpi(const SampledThread *thread) {
    return (Lapse)(__atomic_load_n(&thread->recorder->mpi_time, __ATOMIC_ACQUIRE) -
                   thread->stretch.mpi_before);
}

/* The time between polls counts as waiting only once the loop is known to have had an end. */
static void close_burst(SampledThread *thread) {
    const Stretch *stretch = &thread->stretch;
    Ticks polled_until = __atomic_load_n(&thread->recorder->polled_until, __ATOMIC_RELAXED);
    bool has_polled = stretch->stage == STRETCH_POLLING && polled_until;
    close_stretch(thread,
                  has_polled ? (Lapse)(polled_until - stretch->ended) : time_in_mpi(thread));
}

/* Returns whether the call that ended the stretch has returned. No other has begun before this is
 * asked, for it would have come through stretch_call_begins(). */
static bool note_return(SampledThread *thread) {
    Stretch *stretch = &thread->stretch;
    Recorder *own = thread->recorder;
    if (stretch->stage == STRETCH_OPEN || !time_in_mpi(thread))
        return false;
    if (!stretch->call)
        stretch->call = own->thread.path;
    if (stretch->stage == STRETCH_IN_BURST && own->thread.polling_since) {
        stretch->stage = STRETCH_POLLING;
        stretch->polling_since = own->thread.polling_since;
        __atomic_store_n(&own->polled_until, 0, __ATOMIC_RELAXED);
    }
    return true;
}

static bool burst_is_over(const SampledThread *thread) {
    const Stretch *stretch = &thread->stretch;
    const Recorder *own = thread->recorder;
    if (stretch->stage == STRETCH_POLLING &&
        (own->polled_until || own->thread.polling_since != stretch->polling_since))
        return true;
    return !own->thread.entered &&
           (Lapse)(clock_now() - own->thread.left) > (Lapse)(stretch->compute / BURST_GAP_PART);
}

void stretch_review(SampledThread *thread) {
    if (note_return(thread) && burst_is_over(thread))
        close_burst(thread);
}

/* Before a thread's first such call, its samples are all that tells how long it has computed. */
static void end_compute(SampledThread *thread) {
    Stretch *stretch = &thread->stretch;
    const Recorder *own = thread->recorder;
    stretch->stage = STRETCH_IN_BURST;
    stretch->ended = clock_now();
    stretch->mpi_before = own->mpi_time;
    stretch->compute =
        own->pass_began ? (Ticks)most((Lapse)(stretch->ended - own->pass_began), 1) : 0;
    for (SampleCell *cell = stretch->cells; cell && !own->pass_began; cell = next_in_stretch(cell))
        stretch->compute += cell->open.time;
}

void stretch_call_begins(SampledThread *thread, bool can_wait) {
    Stretch *stretch = &thread->stretch;
    if (!note_return(thread))
        stretch->stage = STRETCH_OPEN; /* any call that ended it was not recorded */
    else if (burst_is_over(thread) || ++stretch->later_calls > LONGEST_BURST)
        close_burst(thread);
    if (stretch->cells && stretch->stage == STRETCH_OPEN && can_wait)
        end_compute(thread);
    if (stretch->cells && stretch->stage != STRETCH_POLLING)
        raise_alert(thread,
                    stretch->stage == STRETCH_OPEN ? ALERT_SAMPLES_OPEN : ALERT_STRETCH_ENDED);
}

void stretch_abandon(SampledThread *thread) {
    if (note_return(thread))
        close_burst(thread);
    else
        close_stretch(thread, 0);
}

/* A sample between the polls of a loop is part of the waiting, and so is in no pass. Any other
 * sample starts a new stretch. Returns whether it is the former. */
static bool falls_between_polls(SampledThread *thread) {
    stretch_review(thread);
    if (thread->stretch.stage == STRETCH_POLLING)
        return true;
    if (thread->stretch.call)
        close_burst(thread);
    return false;
}

void stretch_add(SampledThread *thread, Sample sample) {
    if (sample.time <= 0)
        return;
    Ref poll = falls_between_polls(thread) ? thread->recorder->thread.path : 0;
    Ref region = thread->recorder ? thread->recorder->thread.region : 0;
    SampleCell *cell = sample_cell_or_fold(&(ImageSampleKey){.stack = sample.stack,
                                                             .before = poll,
                                                             .region = region,
                                                             .thread = ref_of(thread),
                                                             .activity = sample.activity,
                                                             .file = sample.file});
    if (!cell)
        return;
    SampleCounts added = {
        .time = (Ticks)sample.time, .samples = sample.count, .cpu = (Ticks)sample.cpu};
#define ADD(name, ...) cell->counts.name += added.name;
    SAMPLE_COUNTS(ADD)
    thread->booked += sample.time;
    if (poll)
        return;
    if (!cell->open.time) {
        cell->next_in_stretch = ref_of(thread->stretch.cells);
        thread->stretch.cells = cell;
    }
#define ADD_TO_OPEN(name, ...) cell->open.name += added.name;
    SAMPLE_COUNTS(ADD_TO_OPEN)
    raise_alert(thread, ALERT_SAMPLES_OPEN);
}

void stretch_add_seen(SampledThread *thread, Sample sample, Ticks now) {
    Activity activity =
        is_running(sample.activity, sample.file) ? ACTIVITY_COMPUTE : sample.activity;
    latest_note(thread, sample.stack, activity, sample.time, now);
    stretch_add(thread, sample);
}
