/* Findings from the timeline: a run that slows down, and memory that keeps growing. */
#include "report/analysis/blame/queueing.h"
#include "report/analysis/findings/finders.h"
#include "report/analysis/findings/main_routine.h"
#include "report/analysis/findings/wording.h"

#include <math.h>

static const double LEAST_GROWTH_BYTES = 4 << 20, LEAST_GROWTH_SHARE = 0.1;
static const double SHORTEST_GROWTH_NS = 0.4e9; /* a briefer run is all start-up */
static const double SHORTEST_TREND_NS = 0.8e9, LEAST_SLOWDOWN = 1.25, LEAST_PERIOD_CALLS = 4;
/* A machine's own speed can drift by this factor in a run as short as this. */
static const double MACHINE_DRIFT = 1.5, LONGEST_DRIFT_NS = 60e9;

/* The first quarter is left out, for that is when programs allocate. */
static double steady_growth(const MemoryCourse *memory) {
    double growth = (double)less_by(memory->bytes[3], memory->bytes[0]);
    for (int quarter = 1; quarter < 4; quarter++)
        if ((double)less_by(memory->bytes[quarter], memory->bytes[quarter - 1]) < growth / 8)
            return 0;
    bool large = growth >= fmax(LEAST_GROWTH_BYTES, LEAST_GROWTH_SHARE * (double)memory->bytes[3]);
    return large ? growth : 0;
}

/* Memory is not recorded by site, but nearly all of a rank's own code may lie in one stretch. */
static Id main_stretch(const Summary *summary, int32_t rank) {
    RANK_STRETCHES(stretch, summary, rank)
    if (stretch->compute_ns > 0.8 * (double)summary->ranks.items[rank].compute_ns)
        return stretch->stop;
    return NO_ID;
}

static void find_memory_growth(Summary *summary) {
    if ((double)summary->timeline.span_ns < SHORTEST_GROWTH_NS)
        return;
    RankSet ranks = {0};
    Spread growth = {0};
    for (int32_t rank = 0; rank < (int32_t)summary->ranks.count; rank++) {
        double bytes = steady_growth(&summary->ranks.items[rank].memory);
        if (!bytes)
            continue;
        *VEC_ADD(ranks) = rank;
        spread_add(&growth, rank, whole_number(bytes));
    }
    if (!ranks.count)
        return;
    const MemoryCourse *memory = &summary->ranks.items[growth.most_rank].memory;
    double span_ns = 0.75 * (double)summary->timeline.span_ns;
    Id stop = main_stretch(summary, growth.most_rank);
    /* It costs no time until it costs the whole run, so its stake is its share of the memory. */
    double stake_ns =
        (double)summary->run.most * fmin(1, ratio((double)growth.most, 0.75 * memory->bytes[3]));
    Finding *finding = add_finding(
        summary, FINDING_MEMORY_GROWTH, stake_ns, stop,
        phrase(summary,
               "the memory of %s keeps growing, as with a leak: from %s to %s%s in the "
               "last %s%s",
               ranks_phrase(summary, &ranks), human_bytes((double)memory->bytes[0]).text,
               human_bytes((double)memory->bytes[3]).text,
               ranks.count > 1 ? brief(" on rank %d", growth.most_rank).text : "",
               human_time(span_ns).text,
               stop == NO_ID ? ""
                             : phrase(summary, "; it computes mostly on the way to %s",
                                      call_phrase(summary, stop))));
    finding->gain_ns = NAN;
    finding->ranks = ranks;
}

/* A fifth of the run. The first and last tenths, where programs set up and write out, are in none.
 */
typedef struct {
    double calls, bytes, mpi_ns;
} Period;

enum { PERIODS = 4, PERIOD_SLICES = TIMELINE_SLICES / 5, SKIPPED_SLICES = TIMELINE_SLICES / 10 };

static Period period_of(const Timeline *timeline, int first, int count) {
    Period period = {0};
    for (const Slice *slice = &timeline->slices[first]; count--; slice++)
        period = (Period){period.calls + slice->lasting_calls, period.bytes + slice->lasting_bytes,
                          period.mpi_ns + spread_mean(&slice->mpi_ns)};
    return period;
}

static bool has_same_messages(const Period *period, const Period *model) {
    double length = ratio(model->bytes, model->calls);
    return fabs(ratio(period->bytes, period->calls) - length) <= 0.2 * length;
}

/* Calls measure progress only while the program repeats one pattern, which also keeps the bytes
 * per call the same. */
static bool slows_down(const Period *periods, double ranks) {
    for (int i = 1; i < PERIODS; i++)
        if (periods[i].calls < LEAST_PERIOD_CALLS * ranks ||
            periods[i].calls > 1.05 * periods[i - 1].calls ||
            !has_same_messages(&periods[i], periods))
            return false;
    /* A burst of calls, or a lull, changes one period only. */
    return periods[0].calls >= LEAST_SLOWDOWN * periods[3].calls &&
           periods[1].calls >= 1.12 * periods[3].calls &&
           periods[0].calls >= 1.12 * periods[2].calls;
}

/* A spell of slow steps, or one long stop, is over if some tenth near the end has won back half of
 * the pace. One that is far quicker than the start is another phase. */
static bool recovers(const Timeline *timeline, const Period *periods) {
    for (int first = TIMELINE_SLICES - PERIOD_SLICES; first <= TIMELINE_SLICES - SKIPPED_SLICES;
         first++) {
        Period tenth = period_of(timeline, first, SKIPPED_SLICES);
        double calls = tenth.calls * PERIOD_SLICES / SKIPPED_SLICES;
        if (2 * calls > periods[0].calls + periods[3].calls &&
            calls < LEAST_SLOWDOWN * periods[0].calls && has_same_messages(&tenth, periods))
            return true;
    }
    return false;
}

/* The square of the slices that a call takes. Work that grows by the same in each step makes that
 * a straight line in time. */
static double pace_squared(const Period *period, int slices) {
    return pow(ratio(slices, period->calls), 2);
}

/* The slices that it would save to keep the pace at which the pattern began: with the run, if the
 * first tenth has that pattern too. The last tenth is taken to be like the period before it. */
static double lost_slices(const Timeline *timeline, const Period *periods) {
    Period start = period_of(timeline, 0, SKIPPED_SLICES);
    double faster = ratio(start.calls * PERIOD_SLICES, periods[0].calls * SKIPPED_SLICES);
    bool counts = faster >= 1 && faster <= 2 && has_same_messages(&start, periods);
    int width = counts ? SKIPPED_SLICES : PERIOD_SLICES;
    double early = pace_squared(counts ? &start : periods, width);
    double rise =
        (pace_squared(&periods[!counts], PERIOD_SLICES) - early) * width / (width + PERIOD_SLICES);
    double calls =
        counts * start.calls + periods[PERIODS - 1].calls * SKIPPED_SLICES / PERIOD_SLICES;
    for (int i = 0; i < PERIODS; i++)
        calls += periods[i].calls;
    return TIMELINE_SLICES - !counts * SKIPPED_SLICES -
           calls * sqrt(fmax(early - fmax(0, rise), early / 4));
}

static void find_slowdown(Summary *summary) {
    const Timeline *timeline = &summary->timeline;
    Period periods[PERIODS];
    double calls = 0, failed_polls = 0, paused_ns = 0;
    for (int i = 0; i < PERIODS; i++) {
        periods[i] = period_of(timeline, SKIPPED_SLICES + i * PERIOD_SLICES, PERIOD_SLICES);
        calls += periods[i].calls;
    }
    for (int i = 0; i < PERIODS * PERIOD_SLICES; i++)
        paused_ns += ratio(timeline->slices[SKIPPED_SLICES + i].paused_ns, summary->run.ranks);
    VEC_EACH (stop, summary->stops)
        failed_polls += (double)stop->failed_polls;
    double span_ns = (double)timeline->span_ns;
    double period_ns = span_ns * PERIOD_SLICES / TIMELINE_SLICES;
    if (span_ns < SHORTEST_TREND_NS || failed_polls > calls / 10 || paused_ns > period_ns / 20 ||
        !slows_down(periods, summary->run.ranks) || recovers(timeline, periods))
        return;
    /* On a crowded machine, the pace follows what else runs there. */
    double lost = 1 - ratio(calls, PERIODS * periods[0].calls);
    if (queued_share(summary, summary->roles.items) >= lost)
        return;
    double lost_ns = span_ns * fmax(lost, lost_slices(timeline, periods) / TIMELINE_SLICES);
    double factor = ratio(periods[0].calls, periods[3].calls);
    /* The less likely the machine is as a cause, the less it takes to rule it out. */
    Id code = growing_routine(summary, lost_ns, factor < MACHINE_DRIFT ? 3 : 2);
    if (code == NO_ID && factor < MACHINE_DRIFT && span_ns < LONGEST_DRIFT_NS)
        return;
    const char *where =
        code == NO_ID ? "; the profile does not show whether the work grew or the machine slowed"
                      : phrase(summary, "; by the samples, the longer steps have more of %s",
                               routine_name(summary, code));
    Finding *finding = add_finding(
        summary, FINDING_SLOWDOWN, lost_ns, NO_ID,
        phrase(summary,
               "the same pattern of calls takes %.1f x as long late in the run as early "
               "in it, while the share of time in MPI goes from %.0f%% to %.0f%%%s",
               factor, 100 * ratio(periods[0].mpi_ns, period_ns),
               100 * ratio(periods[3].mpi_ns, period_ns), where));
    finding->code = code;
    if (code == NO_ID) {
        finding->gain_ns = NAN;
        finding->advice = "Run it again: if the same steps are slow, look for work that grows.";
    }
}

void find_trends(Summary *summary) {
    /* Between readings far apart, one step looks like a slope. */
    if (summary->timeline.coarsest_ns > summary->timeline.span_ns / 3)
        return;
    find_memory_growth(summary);
    if (!summary->ages_differ)
        find_slowdown(summary);
}
