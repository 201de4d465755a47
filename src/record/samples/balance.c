#include "record/samples/balance.h"

#include "record/samples/cells.h"
#include "record/samples/stretch.h"

enum { RUNNING, BLOCKED };

static Shortfall *shortfall_of(const ImageSampleCell *cell) {
    SampledThread *thread = record_at(cell->key.thread);
    return &thread->shortfalls[is_running(cell->key.activity, cell->key.file) ? RUNNING : BLOCKED];
}

static ImageSampleCell *next_cell(const ImageSampleCell *previous) {
    const Record *record = previous ? &previous->record : NULL;
    do
        record = store_next(record);
    while (record && record->type != RECORD_SAMPLE_CELL);
    return (ImageSampleCell *)record;
}

/* The thread's samples of that kind stand for it, if there are any. */
static void set_shortfall(SampledThread *thread, Activity activity, Lapse lacking) {
    Shortfall *shortfall = &thread->shortfalls[activity == ACTIVITY_COMPUTE ? RUNNING : BLOCKED];
    shortfall->lacking = most(lacking, -shortfall->held);
    if (!shortfall->held)
        stretch_add(thread, (Sample){.activity = activity, .time = lacking});
}

static void find_shortfalls(SampledThread *thread) {
    enum { NEGLIGIBLE_PART = 32 };
    Lapse outside = thread->outside.stopped_at, lacking = outside - thread->booked;
    Lapse running = thread->shortfalls[RUNNING].held;
    Lapse blocked =
        within(thread->unplaced, -thread->shortfalls[BLOCKED].held, most(lacking + running, 0));
    if (!thread->shortfalls[BLOCKED].held && blocked < outside / NEGLIGIBLE_PART)
        blocked = 0;
    /* Time since a thread's last signal is not like the rest if that was long ago. */
    Lapse unsampled = lapse_of(thread->signal.cpu_ns);
    if (unsampled > lapse_of(pace.longest_gap_ns)) {
        unsampled = within(lacking - blocked, 0, unsampled);
        stretch_add(thread, (Sample){.activity = ACTIVITY_COMPUTE, .time = unsampled});
        lacking -= unsampled;
    }
    set_shortfall(thread, ACTIVITY_COMPUTE, lacking - blocked);
    set_shortfall(thread, ACTIVITY_BLOCKED, blocked + least(lacking - blocked + running, 0));
}

/* Time with no stack is measured, and stays as it is. */
void samples_balance(void) {
    for (ImageSampleCell *cell = NULL; (cell = next_cell(cell));)
        if (cell->key.stack)
            shortfall_of(cell)->held += (Lapse)cell->time;
    for (SampledThread *each = sampled_threads(); each; each = each->next)
        find_shortfalls(each);
    for (ImageSampleCell *cell = NULL; (cell = next_cell(cell));) {
        const Shortfall *shortfall = shortfall_of(cell);
        if (!cell->key.stack || !shortfall->held)
            continue;
        cell->time += (Ticks)scaled((Lapse)cell->time, shortfall->lacking, shortfall->held);
        cell->passes +=
            (uint64_t)scaled((int64_t)cell->passes, shortfall->lacking, shortfall->held);
        cell->cpu = cell->cpu < cell->time ? cell->cpu : cell->time;
    }
}
