/* Findings about what MPI itself costs: messages, polling, files and setting up. */
#include "report/analysis/blame/queueing.h"
#include "report/analysis/findings/finders.h"
#include "report/analysis/findings/wording.h"
#include "report/model/waiting.h"

#include <math.h>

/* MPI_Init may take this long on any machine. */
static const double USUAL_INIT_NS = 1e9;
static const double MANY_CALLS = 5000; /* per rank */

/* One sort of cost, over all stops. */
typedef struct {
    double wall_ns;    /* for the average thread */
    double calls;      /* per rank */
    double overlap_ns; /* of wall_ns */
    Id worst;
    double worst_ns;
} Cost;

/* A call's clock starts while the processor is still finishing the work before it. Where a very
 * quick call's mean is above its shortest by more than calls vary, a little of it is that work. */
static double overlap_ns(const Cell *total, double mean_ns) {
    enum { QUICK_NS = 100, USUAL_VARIATION_NS = 20, MOST_NS = 12, PARTS_OF_WORK = 10 };
    double excess_ns = mean_ns - (double)total->shortest_ns - USUAL_VARIATION_NS;
    double work_ns = ratio((double)total->compute_ns, (double)total->calls);
    return mean_ns > QUICK_NS ? 0
                              : fmax(0, fmin(excess_ns, fmin(MOST_NS, work_ns / PARTS_OF_WORK)));
}

static void add_cost(const Summary *summary, Cost *cost, const CallSite *stop, uint64_t ns,
                     uint64_t calls) {
    cost->wall_ns += ratio((double)ns, summary->run.sum) * spread_mean(&summary->run);
    cost->calls += ratio((double)calls, summary->run.ranks);
    cost->overlap_ns += ratio((double)calls, summary->run.ranks) *
                        overlap_ns(&stop->row.sum.total, ratio((double)ns, (double)calls));
    if ((double)ns > cost->worst_ns) {
        cost->worst_ns = (double)ns;
        cost->worst = (Id)(stop - summary->stops.items);
    }
}

static FunctionKind kind_at(const Summary *summary, const CallSite *stop) {
    return summary->profile->leaves.items[stop->row.function].kind;
}

static bool is_file_io(const Summary *summary, const CallSite *stop) {
    return kind_at(summary, stop) == KIND_IO ||
           (stop->posted_at != NO_ID && stop_function(summary, stop->posted_at)->kind == KIND_IO);
}

/* The time of calls holds about half of what it costs to profile them, which no fix would save. */
static double saving_ns(const Summary *summary, const Cost *cost) {
    double cost_ns = 0;
    VEC_EACH (rank, summary->profile->ranks)
        cost_ns += rank->state == RANK_MISSING ? 0 : (double)rank->cost_ns;
    double ours_ns = cost->calls * ratio(cost_ns, (double)summary->total.calls) / 2;
    return fmax(cost->wall_ns / 2, cost->wall_ns - ours_ns - cost->overlap_ns);
}

void find_tiny_messages(Summary *summary) {
    Cost cost = {0};
    VEC_EACH (stop, summary->stops)
        add_cost(summary, &cost, stop, stop->tiny_ns, stop->tiny_calls);
    if (cost.calls < MANY_CALLS || !is_worth_telling(summary, cost.wall_ns, 0.05))
        return;
    Finding *finding = add_finding(
        summary, FINDING_TINY_MESSAGES, cost.wall_ns, cost.worst,
        phrase(summary,
               "%s of the run goes to %s calls per rank that move under 1 KiB each, most "
               "of all at %s",
               share_of_run(summary, cost.wall_ns).text, human_count(cost.calls).text,
               costly_call_phrase(summary, cost.worst)));
    finding->gain_ns = saving_ns(summary, &cost);
}

/* Polling for a late rank is that rank's fault, and is told with it. */
void find_polling(Summary *summary) {
    Cost cost = {0}, wasted = {0};
    VEC_EACH (stop, summary->stops) {
        add_cost(summary, &cost, stop, stop->failed_poll_ns, stop->failed_polls);
        add_cost(summary, &wasted, stop, less_by(stop->failed_poll_ns, stop->failed_poll_wait_ns),
                 0);
    }
    if (cost.calls < MANY_CALLS || !is_worth_telling(summary, wasted.wall_ns, 0.05))
        return;
    Finding *finding =
        add_finding(summary, FINDING_POLLING, wasted.wall_ns, cost.worst,
                    phrase(summary,
                           "%s of the run goes to %s tests and probes per rank that find nothing, "
                           "most of all at %s",
                           share_of_run(summary, cost.wall_ns).text, human_count(cost.calls).text,
                           costly_call_phrase(summary, cost.worst)));
    finding->gain_ns = saving_ns(summary, &cost) * ratio(wasted.wall_ns, cost.wall_ns);
}

static bool moves_data(FunctionKind kind) {
    return kind != KIND_LOCAL && kind != KIND_INIT && kind != KIND_FINALIZE &&
           kind != KIND_BARRIER && kind != KIND_MANAGE;
}

void find_transfer(Summary *summary) {
    enum { LARGE_BIN = 13 };
    Cost cost = {0};
    VEC_EACH (stop, summary->stops) {
        const Cell *total = &stop->row.sum.total;
        uint64_t transfer_ns = less_by(less_by(total->time_ns, stop->failed_poll_ns),
                                       less_by(total->wait_ns, stop->failed_poll_wait_ns));
        if (moves_data(kind_at(summary, stop)) && !is_file_io(summary, stop))
            add_cost(summary, &cost, stop, less_by(transfer_ns, stop->tiny_ns), 0);
    }
    /* Slow small messages are latency or descheduled ranks: this cannot tell which. */
    double large_ns = 0, bytes = 0;
    for (uint32_t bin = LARGE_BIN; bin < SIZE_NONE; bin++) {
        large_ns += (double)cell_transfer_ns(&summary->sizes[bin]);
        bytes += (double)summary->sizes[bin].bytes_sent;
    }
    double wall_ns = ratio(large_ns, summary->run.sum) * spread_mean(&summary->run);
    wall_ns = fmin(wall_ns, cost.wall_ns);
    /* Nothing moves until the ranks have had their turns on a core, or while either end queues. */
    double turns_ns = ratio(waiting_error_ns(summary->profile), summary->run.ranks);
    double stake_ns =
        (wall_ns - turns_ns) * pow(1 - queued_share(summary, summary->roles.items), 2);
    /* A wait for many small messages has a large size too. */
    if (bytes <= 0 || !is_worth_telling(summary, stake_ns, 0.15))
        return;
    bytes = ratio(bytes, summary->run.ranks);
    add_finding(summary, FINDING_TRANSFER, stake_ns, cost.worst,
                phrase(summary,
                       "%s of the run goes to moving large messages, most of all at %s; the "
                       "average rank sends %s at %s",
                       share_of_run(summary, wall_ns).text, costly_call_phrase(summary, cost.worst),
                       human_bytes(bytes).text, human_rate(bytes, wall_ns).text));
}

/* The others wait for the slowest writer, so its time is at stake, not the average. */
void find_file_io(Summary *summary) {
    Cost cost = {0};
    double bytes = 0;
    VEC_EACH (stop, summary->stops) {
        if (!is_file_io(summary, stop))
            continue;
        add_cost(summary, &cost, stop, stop->row.sum.total.time_ns, 0);
        bytes +=
            (double)stop->row.sum.total.bytes_sent + (double)stop->row.sum.total.bytes_received;
    }
    Spread io = {0};
    VEC_EACH (rank, summary->roles.items[0].ranks)
        spread_add(&io, *rank, summary->ranks.items[*rank].io_ns);
    if (!cost.worst_ns || !is_worth_telling(summary, (double)io.most, 0.05))
        return;
    add_finding(summary, FINDING_FILE_IO, (double)io.most, cost.worst,
                phrase(summary,
                       "rank %d spends %s of the run on files (the average rank %s), most of all "
                       "at %s; together the ranks read and write %s at %s",
                       io.most_rank, share_of_run(summary, (double)io.most).text,
                       share_of_run(summary, spread_mean(&io)).text,
                       costly_call_phrase(summary, cost.worst), human_bytes(bytes).text,
                       human_rate(bytes, (double)io.most).text));
}

void find_start_up(Summary *summary) {
    Spread init = {0};
    for (size_t i = 0; i < summary->ranks.count; i++)
        if (summary->profile->ranks.items[i].state != RANK_MISSING)
            spread_add(&init, (int32_t)i, summary->profile->ranks.items[i].init_ns);
    double init_ns = spread_mean(&init);
    if (is_worth_telling(summary, init_ns - USUAL_INIT_NS, 0.1))
        add_finding(summary, FINDING_START_UP, init_ns - USUAL_INIT_NS, NO_ID,
                    phrase(summary, "MPI_Init takes %s (%s on rank %d), against %s for the rest",
                           human_time(init_ns).text, human_time((double)init.most).text,
                           init.most_rank, human_time((double)summary->run.most).text));
    Cost cost = {0};
    VEC_EACH (stop, summary->stops)
        if (kind_at(summary, stop) == KIND_MANAGE)
            add_cost(summary, &cost, stop, cell_transfer_ns(&stop->row.sum.total),
                     stop->row.sum.total.calls);
    if (cost.wall_ns > USUAL_INIT_NS / 10 && is_worth_telling(summary, cost.wall_ns, 0.1))
        add_finding(summary, FINDING_START_UP, cost.wall_ns, cost.worst,
                    phrase(summary,
                           "%s of the run goes to calls that set up or free communicators, "
                           "windows or processes (%s per rank), most of all at %s",
                           share_of_run(summary, cost.wall_ns).text, human_count(cost.calls).text,
                           costly_call_phrase(summary, cost.worst)));
}
