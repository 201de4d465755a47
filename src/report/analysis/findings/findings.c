#include "report/analysis/findings/findings.h"

#include "report/analysis/findings/finders.h"
#include "report/analysis/findings/wording.h"
#include "report/model/waiting.h"

#include <stdlib.h>

static const double SHORTEST_RUN_NS = 50e6;

/* Shares of the wall time, and of the run. */
static const double LARGE_OVERHEAD = 0.05, LARGE_BLIND_SPOT = 0.2;

/* Sums over the ranks of what the findings cannot judge. */
typedef struct {
    double wall_ns, cost_ns, paused_ns, asleep_ns, cpu_ns;
} Unjudged;

static Unjudged sum_unjudged(const Summary *summary) {
    Unjudged sums = {0};
    for (size_t i = 0; i < summary->ranks.count; i++) {
        const Rank *rank = &summary->profile->ranks.items[i];
        if (rank->state == RANK_MISSING)
            continue;
        sums.wall_ns += (double)rank->wall_ns;
        sums.cost_ns += (double)rank->cost_ns;
        sums.paused_ns += (double)rank->paused_ns;
        sums.asleep_ns += (double)less_by(rank_asleep_ns(rank), summary->ranks.items[i].mpi_ns);
        sums.cpu_ns += (double)rank->user_ns + (double)rank->system_ns;
    }
    return sums;
}

static bool ranks_communicate(const Summary *summary) {
    VEC_EACH (row, summary->functions) {
        FunctionKind kind = summary->profile->leaves.items[row->function].kind;
        if (row->sum.total.calls && kind != KIND_LOCAL && kind != KIND_INIT &&
            kind != KIND_FINALIZE)
            return summary->run.ranks > 1;
    }
    return false;
}

/* Why a lack of findings does not show that the run is healthy; or NULL. */
static const char *doubt(const Summary *summary) {
    Unjudged sums = sum_unjudged(summary);
    double blind_ns = LARGE_BLIND_SPOT * summary->run.sum;
    if (sums.cost_ns >= LARGE_OVERHEAD * sums.wall_ns)
        return phrase(summary, "profiling itself took an estimated %.0f%% of the wall time",
                      100 * ratio(sums.cost_ns, sums.wall_ns));
    if (sums.paused_ns >= summary->run.sum)
        return "most of the run was paused";
    bool is_sampled = summary->profile->flags & IMAGE_SAMPLED;
    if (is_sampled ? summary->routines.worker_ns >= blind_ns
                   : sums.cpu_ns >= sums.wall_ns + blind_ns)
        return "the balance between a rank's threads is not judged (`mpiprof table --of compute "
               "--by thread,activity` shows it)";
    if (summary->teams.unused.sum >= LARGE_BLIND_SPOT * summary->run.ranks)
        return "OpenMP threads were started that had next to no work";
    if (sums.asleep_ns >= blind_ns)
        return phrase(summary, "for %.0f%% of the run the ranks sleep or are blocked outside MPI",
                      100 * ratio(sums.asleep_ns, summary->run.sum));
    if (!ranks_communicate(summary))
        return "no ranks communicate, so MPI shows nothing of how well the run goes";
    return NULL;
}

static const char *verdict(const Summary *summary) {
    const Profile *profile = summary->profile;
    if ((double)summary->run.most < SHORTEST_RUN_NS)
        return phrase(summary, "The run is too short to judge: %s after MPI_Init.",
                      human_time(spread_mean(&summary->run)).text);
    if (summary->ages_differ)
        return "None, since ranks that were recorded for different times cannot be compared.";
    if (profile->absent & ABSENT_WAITING)
        return "No cause stands out, but this log cannot tell waiting from transfer.";
    if (profile_is_partial(profile))
        return "No cause of lost time stands out in the part of the run that was recorded.";
    const Role *role = &summary->roles.items[0];
    double computing = ratio(role->compute.sum, role->run.sum);
    const char *who = summary->roles.count == 1 ? "the ranks" : ranks_phrase(summary, &role->ranks);
    const char *ending = summary->roles.count > 1 && role->ranks.count == 1 ? "s" : "";
    const char *shares =
        phrase(summary, "%s compute%s for %.0f%% of the time and wait%s for %.0f%%", who, ending,
               100 * computing, ending, 100 * ratio(role->wait.sum, role->run.sum));
    if (has_teams(&summary->teams)) {
        computing *= summary->teams.efficiency.openmp;
        shares = phrase(summary, "%s; outside MPI, their threads are busy for %.0f%%", shares,
                        100 * summary->teams.efficiency.openmp);
    }
    const char *reason = doubt(summary);
    if (reason)
        return phrase(summary, "No single cause stands out: %s. But %s.", shares, reason);
    /* POP takes an efficiency of 80% as acceptable. */
    return phrase(summary, "%s: %s.",
                  computing >= 0.8 ? "The run looks healthy" : "No single cause stands out",
                  shares);
}

void make_findings(Summary *summary) {
    if (summary->roles.count)
        find_start_up(summary);
    if ((double)summary->run.most >= SHORTEST_RUN_NS) {
        find_file_io(summary);
        find_trends(summary);
        find_unused_cores(summary);
        find_polling(summary);
        find_idle_threads(summary);
        if (summary->profile->absent & ABSENT_WAITING) {
            find_uneven_compute(summary);
        } else {
            find_shared_cores(summary, find_late_ranks(summary));
            find_tiny_messages(summary);
            find_transfer(summary);
        }
        find_input_output(summary);
    }
    while (summary->findings.count > MOST_FINDINGS)
        free(summary->findings.items[--summary->findings.count].ranks.items);
    summary->verdict = verdict(summary);
}
