#include "report/analysis/findings.h"

#include "report/analysis/cores.h"
#include "report/model/waiting.h"

#include <math.h>

/* In less time than this, one interruption by the system looks like a pattern. */
static const double LEAST_LOSS_NS = 10e6, SHORTEST_RUN_NS = 50e6;
/* MPI_Init may take this long on any machine. */
static const double USUAL_INIT_NS = 1e9;
static const double MANY_CALLS = 5000; /* per rank */

static const char *const cause_names[CAUSE_COUNT] = {
    [CAUSE_IMBALANCE] = "Load imbalance",
    [CAUSE_MOVING_IMBALANCE] = "Moving load imbalance",
    [CAUSE_LATE_SENDER] = "Late sender",
    [CAUSE_SLOW_NODE] = "Slow node",
    [CAUSE_SERIAL_ROOT] = "Serial root",
    [CAUSE_OTHER_ROLE] = "Waiting for another group",
    [CAUSE_DEPENDENCY] = "Ranks take turns",
    [CAUSE_STALL] = "Stall",
    [CAUSE_TINY_MESSAGES] = "Many tiny messages",
    [CAUSE_POLLING] = "Polling",
    [CAUSE_TRANSFER] = "Data transfer",
    [CAUSE_FILE_IO] = "MPI-IO",
    [CAUSE_START_UP] = "Start-up",
    [CAUSE_SHARED_CORES] = "Ranks share cores",
    [CAUSE_SLOWDOWN] = "Slowdown",
    [CAUSE_MEMORY_GROWTH] = "Memory growth",
};

const char *ranks_phrase(const Summary *summary, const RankSet *ranks) {
    enum { WORTH_COUNTING = 20 };
    const char *label = ranks_label(summary->profile, ranks);
    return ranks->count > WORTH_COUNTING ? phrase(summary, "%s (%zu in all)", label, ranks->count)
                                         : label;
}

const char *place_phrase(const Summary *summary, Id spot) {
    return phrase(summary, "%.100s", spot_place(summary, spot));
}

const char *spot_phrase(const Summary *summary, Id spot) {
    const char *name = spot_function(summary, spot)->name;
    if (summary->profile->absent & ABSENT_PATHS)
        return phrase(summary, "%.60s", name);
    return phrase(summary, "%.60s (%s)", name, place_phrase(summary, spot));
}

Brief share_of_run(const Summary *summary, double ns) {
    return brief("%.0f%%", fmin(100, 100 * ratio(ns, (double)summary->run.most)));
}

bool is_worth_telling(const Summary *summary, double lost_ns, double share) {
    return lost_ns >= LEAST_LOSS_NS && lost_ns >= share * (double)summary->run.most;
}

void add_finding(Summary *summary, Cause cause, double stake_ns, Id spot, const char *evidence) {
    Finding finding = {cause, stake_ns, spot == NO_ID ? NO_ID : summary->spots.items[spot].row.site,
                       phrase(summary, "%s: %s.", cause_names[cause], evidence)};
    *VEC_ADD(summary->findings) = finding;
    Finding *place = &summary->findings.items[summary->findings.count - 1];
    for (; place > summary->findings.items && place[-1].stake_ns < stake_ns; place--)
        place[0] = place[-1];
    *place = finding;
    if (summary->findings.count > MOST_FINDINGS)
        summary->findings.count = MOST_FINDINGS;
}

/* One sort of cost, over all spots. */
typedef struct {
    double wall_ns; /* for the average thread */
    double calls;   /* per rank */
    Id worst;
    double worst_ns;
} Cost;

static void add_cost(const Summary *summary, Cost *cost, const Spot *spot, uint64_t ns,
                     uint64_t calls) {
    cost->wall_ns += ratio((double)ns, summary->run.sum) * spread_mean(&summary->run);
    cost->calls += ratio((double)calls, summary->run.ranks);
    if ((double)ns > cost->worst_ns) {
        cost->worst_ns = (double)ns;
        cost->worst = (Id)(spot - summary->spots.items);
    }
}

static FunctionKind kind_at(const Summary *summary, const Spot *spot) {
    return summary->profile->leaves.items[spot->row.function].kind;
}

static bool is_file_io(const Summary *summary, const Spot *spot) {
    return kind_at(summary, spot) == KIND_IO ||
           (spot->posted_at != NO_ID && spot_function(summary, spot->posted_at)->kind == KIND_IO);
}

static void find_tiny_messages(Summary *summary) {
    Cost cost = {0};
    VEC_EACH (spot, summary->spots)
        add_cost(summary, &cost, spot, spot->tiny_ns, spot->tiny_calls);
    if (cost.calls < MANY_CALLS || !is_worth_telling(summary, cost.wall_ns, 0.05))
        return;
    add_finding(summary, CAUSE_TINY_MESSAGES, cost.wall_ns, cost.worst,
                phrase(summary,
                       "%s of the run goes to %s calls per rank that move under 1 KiB each, most "
                       "of all at %s; fewer, larger messages would cost less",
                       share_of_run(summary, cost.wall_ns).text, human_count(cost.calls).text,
                       spot_phrase(summary, cost.worst)));
}

/* Polling for a late rank is that rank's fault, and is told with it. */
static void find_polling(Summary *summary) {
    Cost cost = {0}, wasted = {0};
    VEC_EACH (spot, summary->spots) {
        add_cost(summary, &cost, spot, spot->failed_poll_ns, spot->failed_polls);
        add_cost(summary, &wasted, spot, less_by(spot->failed_poll_ns, spot->failed_poll_wait_ns),
                 0);
    }
    if (cost.calls < MANY_CALLS || !is_worth_telling(summary, wasted.wall_ns, 0.05))
        return;
    add_finding(summary, CAUSE_POLLING, wasted.wall_ns, cost.worst,
                phrase(summary,
                       "%s of the run goes to %s tests and probes per rank that find nothing, "
                       "most of all at %s",
                       share_of_run(summary, cost.wall_ns).text, human_count(cost.calls).text,
                       spot_phrase(summary, cost.worst)));
}

static bool moves_data(FunctionKind kind) {
    return kind != KIND_LOCAL && kind != KIND_INIT && kind != KIND_FINALIZE &&
           kind != KIND_BARRIER && kind != KIND_MANAGE;
}

static void find_transfer(Summary *summary) {
    enum { LARGE_BIN = 13 };
    Cost cost = {0};
    VEC_EACH (spot, summary->spots) {
        const Cell *total = &spot->row.sum.total;
        uint64_t transfer_ns = less_by(less_by(total->time_ns, spot->failed_poll_ns),
                                       less_by(total->wait_ns, spot->failed_poll_wait_ns));
        if (moves_data(kind_at(summary, spot)) && !is_file_io(summary, spot))
            add_cost(summary, &cost, spot, less_by(transfer_ns, spot->tiny_ns), 0);
    }
    /* Slow small messages are latency or descheduled ranks: this cannot tell which. */
    double large_ns = 0, bytes = 0;
    for (uint32_t bin = LARGE_BIN; bin < SIZE_NONE; bin++) {
        large_ns += (double)cell_transfer_ns(&summary->sizes[bin]);
        bytes += (double)summary->sizes[bin].bytes_sent;
    }
    double wall_ns = ratio(large_ns, summary->run.sum) * spread_mean(&summary->run);
    wall_ns = fmin(wall_ns, cost.wall_ns);
    /* A rank that queues for a core in the middle of a call moves nothing meanwhile. */
    double stake_ns = wall_ns * (1 - queued_share(summary, summary->roles.items));
    /* A wait for many small messages has a large size too. */
    if (bytes <= 0 || !is_worth_telling(summary, stake_ns, 0.15))
        return;
    bytes = ratio(bytes, summary->run.ranks);
    add_finding(summary, CAUSE_TRANSFER, stake_ns, cost.worst,
                phrase(summary,
                       "%s of the run goes to moving large messages, most of all at %s; the "
                       "average rank sends %s at %s",
                       share_of_run(summary, wall_ns).text, spot_phrase(summary, cost.worst),
                       human_bytes(bytes).text, human_rate(bytes, wall_ns).text));
}

/* The others wait for the slowest writer, so its time is at stake, not the average. */
static void find_file_io(Summary *summary) {
    Cost cost = {0};
    double bytes = 0;
    VEC_EACH (spot, summary->spots) {
        if (!is_file_io(summary, spot))
            continue;
        add_cost(summary, &cost, spot, spot->row.sum.total.time_ns, 0);
        bytes +=
            (double)spot->row.sum.total.bytes_sent + (double)spot->row.sum.total.bytes_received;
    }
    Spread io = {0};
    VEC_EACH (rank, summary->roles.items[0].ranks)
        spread_add(&io, *rank, summary->ranks.items[*rank].io_ns);
    if (!cost.worst_ns || !is_worth_telling(summary, (double)io.most, 0.05))
        return;
    add_finding(summary, CAUSE_FILE_IO, (double)io.most, cost.worst,
                phrase(summary,
                       "rank %d spends %s of the run on files (the average rank %s), most of all "
                       "at %s; together the ranks read and write %s at %s",
                       io.most_rank, share_of_run(summary, (double)io.most).text,
                       share_of_run(summary, spread_mean(&io)).text,
                       spot_phrase(summary, cost.worst), human_bytes(bytes).text,
                       human_rate(bytes, (double)io.most).text));
}

static void find_start_up(Summary *summary) {
    Spread init = {0};
    for (size_t i = 0; i < summary->ranks.count; i++)
        if (summary->profile->ranks.items[i].state != RANK_MISSING)
            spread_add(&init, (int32_t)i, summary->profile->ranks.items[i].init_ns);
    double init_ns = spread_mean(&init);
    if (is_worth_telling(summary, init_ns - USUAL_INIT_NS, 0.1))
        add_finding(summary, CAUSE_START_UP, init_ns - USUAL_INIT_NS, NO_ID,
                    phrase(summary, "MPI_Init takes %s (%s on rank %d), against %s for the rest",
                           human_time(init_ns).text, human_time((double)init.most).text,
                           init.most_rank, human_time((double)summary->run.most).text));
    Cost cost = {0};
    VEC_EACH (spot, summary->spots)
        if (kind_at(summary, spot) == KIND_MANAGE)
            add_cost(summary, &cost, spot, cell_transfer_ns(&spot->row.sum.total),
                     spot->row.sum.total.calls);
    if (cost.wall_ns > USUAL_INIT_NS / 10 && is_worth_telling(summary, cost.wall_ns, 0.1))
        add_finding(summary, CAUSE_START_UP, cost.wall_ns, cost.worst,
                    phrase(summary,
                           "%s of the run goes to %s calls per rank that set up or free "
                           "communicators, windows or processes, most of all at %s",
                           share_of_run(summary, cost.wall_ns).text, human_count(cost.calls).text,
                           spot_phrase(summary, cost.worst)));
}

/* All that can be said of a log that has no waiting: who spends the least time in MPI. */
static void find_uneven_compute(Summary *summary) {
    const Spread *compute = &summary->roles.items[0].compute;
    if (!is_worth_telling(summary, spread_excess(compute), 0.05))
        return;
    add_finding(summary, CAUSE_IMBALANCE, spread_excess(compute), NO_ID,
                phrase(summary,
                       "rank %d computes %.2f x as long as the average rank; even work would "
                       "save %s of the run",
                       compute->most_rank, ratio((double)compute->most, spread_mean(compute)),
                       share_of_run(summary, spread_excess(compute)).text));
}

static const char *verdict(const Summary *summary) {
    const Profile *profile = summary->profile;
    if ((double)summary->run.most < SHORTEST_RUN_NS)
        return phrase(summary, "The run is too short to judge: %s after MPI_Init.",
                      human_time(spread_mean(&summary->run)).text);
    if (profile->absent & ABSENT_WAITING)
        return "No cause stands out, but this log cannot tell waiting from transfer.";
    if (profile_is_partial(profile))
        return "No cause of lost time stands out in the part of the run that was recorded.";
    const Role *role = &summary->roles.items[0];
    double computing = ratio(role->compute.sum, role->run.sum);
    const char *who = summary->roles.count == 1 ? "the ranks" : ranks_phrase(summary, &role->ranks);
    /* POP takes an efficiency of 80% as acceptable. */
    return phrase(summary, "%s: %s compute%s for %.0f%% of the time and wait%s for %.0f%%.",
                  computing >= 0.8 ? "The run looks healthy" : "No single cause stands out", who,
                  summary->roles.count > 1 && role->ranks.count == 1 ? "s" : "", 100 * computing,
                  summary->roles.count > 1 && role->ranks.count == 1 ? "s" : "",
                  100 * ratio(role->wait.sum, role->run.sum));
}

void summary_find_causes(Summary *summary) {
    if (summary->roles.count)
        find_start_up(summary);
    if ((double)summary->run.most >= SHORTEST_RUN_NS) {
        find_file_io(summary);
        find_trends(summary);
        find_polling(summary);
        if (summary->profile->absent & ABSENT_WAITING) {
            find_uneven_compute(summary);
        } else {
            find_shared_cores(summary, find_late_ranks(summary));
            find_tiny_messages(summary);
            find_transfer(summary);
        }
    }
    summary->verdict = verdict(summary);
}
