#include "report/analysis/compare/shared_cores.h"

#include "report/model/files.h"
#include "report/model/waiting.h"

#include <math.h>

/* Less is the usual jitter of a short run. */
static const double LEAST_QUEUED_NS = 20e6;
static const double TIME_SLICE_NS = 4e6;

/* The queueing outside MPI that the samples saw, or -1 if they saw too little of the compute. */
static double sampled_queueing_ns(const Profile *profile, const RankDetail *detail,
                                  double compute_ns) {
    double seen_ns = 0, queued_ns = 0;
    VEC_EACH (sample, detail->samples) {
        if (!sample->samples)
            continue;
        seen_ns += sample->weight * (double)sample->time_ns;
        if (sample_needs_core(profile, sample))
            queued_ns += sample->weight * (double)less_by(sample->time_ns, sample->cpu_ns);
    }
    return seen_ns > compute_ns / 2 ? compute_ns * queued_ns / seen_ns : -1;
}

/* Without samples, when a rank queued is not known. If it yields its core in MPI, it was there
 * first; if not, it was all through the time that it was awake. */
void crowding_add_rank(Crowding *crowding, const Summary *summary, const RankDetail *detail) {
    const Rank *rank = &summary->profile->ranks.items[detail->rank];
    const RankTotals *totals = &summary->ranks.items[detail->rank];
    double compute = (double)totals->compute_ns, run = (double)totals->run_ns;
    double queued = rank_queued_ns(rank);
    double asleep = fmin(compute, (double)rank_asleep_ns(rank));
    double least = fmax(0, queued - (run - compute));
    double most = fmax(least, queued * ratio(compute - asleep, run - asleep));
    double sampled = sampled_queueing_ns(summary->profile, detail, compute);
    if (sampled >= 0)
        least = most = fmax(least, fmin(sampled, queued));
    spread_add(&crowding->least_own, detail->rank, whole_number(compute - most));
    spread_add(&crowding->most_own, detail->rank, whole_number(compute - least));
    spread_add(&crowding->queued, detail->rank, whole_number(queued));
    crowding->compute_ns += compute;
    crowding->asleep_ns += asleep;
    if (compute >= crowding->busiest_ns) {
        crowding->busiest_ns = compute;
        crowding->busiest_queued_ns = least;
    }
}

/* Any rank that queues may hold up the others, but sleep takes no longer for it, and no run is
 * shorter than the compute of one rank. */
static double shortest_ns(const Run *run, const Crowding *crowding) {
    double awake = 1 - ratio(crowding->asleep_ns, crowding->compute_ns);
    return fmax((double)crowding->least_own.most,
                measured_ns(run) - fmax(crowding->busiest_queued_ns, awake * crowding->queued.sum));
}

/* Only the queueing in the busiest rank's compute is sure to have cost time. */
static double longest_ns(const Run *run, const Crowding *crowding) {
    return fmax((double)crowding->most_own.most, measured_ns(run) - crowding->busiest_queued_ns);
}

/* How a run's times change without queueing. */
typedef struct {
    double factors[TIME_KINDS], compute_doubt;
    double most_mpi_ns; /* that queueing can have added */
    double spell_ns;    /* of one turn in the queue, as a mean over the ranks */
} Correction;

static void correct(Amounts *amounts, const Correction *by) {
    /* Queueing comes in spells, and it is chance how many fall on one piece of compute. */
    double queued_ns = amounts->ns[TIME_COMPUTE] * fmax(0, 1 - by->factors[TIME_COMPUTE]);
    double chance_ns = BEYOND_CHANCE * by->factors[TIME_COMPUTE] * sqrt(by->spell_ns * queued_ns);
    for (TimeKind kind = 0; kind < TIME_KINDS; kind++) {
        double ns = amounts->ns[kind];
        amounts->ns[kind] *= by->factors[kind];
        amounts->doubt_ns[kind] =
            kind == TIME_COMPUTE ? ns * by->compute_doubt + chance_ns : fmin(ns, by->most_mpi_ns);
        amounts->queued_ns += ns - amounts->ns[kind];
    }
}

/* The turns on a core that calls needed in order to end are in their transfer, so they go first. */
static void shrink_mpi(const Run *run, double own_mpi_ns, Correction *by) {
    double transfer_ns = run->whole.ns[TIME_TRANSFER], mpi_ns = amounts_ns(&run->whole, INSIDE_MPI);
    double turns_ns = fmin(transfer_ns, mean_of(run, waiting_error_ns(run->summary->profile)));
    by->factors[TIME_WAIT] = fmin(1, ratio(own_mpi_ns, mpi_ns - turns_ns));
    by->factors[TIME_TRANSFER] = by->factors[TIME_WAIT] * (1 - ratio(turns_ns, transfer_ns));
}

static void correct_run(Comparison *comparison, size_t number, const Crowding *crowding) {
    Run *run = &comparison->runs[number];
    double shortest = shortest_ns(run, crowding), longest = longest_ns(run, crowding);
    double own_ns = (crowding->least_own.sum + crowding->most_own.sum) / 2;
    double most_own_ns = ((double)crowding->least_own.most + (double)crowding->most_own.most) / 2;
    double mpi_ns = amounts_ns(&run->whole, INSIDE_MPI);
    run->is_corrected = comparison->is_corrected = true;
    run->ns = (shortest + longest) / 2;
    run->doubt_ns = fabs(longest - shortest) / 2;
    if (!run->summary->ages_differ) {
        run->load_balance = ratio(mean_of(run, own_ns), most_own_ns);
        run->communication = ratio(most_own_ns, run->ns);
    }
    double compute = ratio(own_ns, crowding->compute_ns);
    Correction by = {.factors[TIME_COMPUTE] = compute,
                     .compute_doubt = ratio(crowding->most_own.sum - own_ns, crowding->compute_ns),
                     .most_mpi_ns =
                         fmax(0, mpi_ns - shortest + mean_of(run, crowding->most_own.sum))};
    shrink_mpi(run, fmax(0, run->ns - mean_of(run, own_ns)), &by);
    correct(&run->whole, &by);
    by.spell_ns = mean_of(run, TIME_SLICE_NS * fmax(1, ratio(1 - compute, compute)));
    for (Grouping grouping = 0; grouping < BY_ROUTINE; grouping++)
        VEC_EACH (item, comparison->items[grouping])
            if (!item->is_start_up)
                correct(&item->runs[number], &by);
}

void comparison_weigh_queueing(Comparison *comparison, const Crowding *crowdings, bool corrects) {
    double least = 1, most = 0;
    for (size_t i = 0; i < comparison->run_count; i++) {
        Run *run = &comparison->runs[i];
        double queued_ns = fmin((double)crowdings[i].queued.most,
                                measured_ns(run) - shortest_ns(run, &crowdings[i]));
        /* Queueing does not set the length of a run that was cut short. */
        bool matters = queued_ns >= LEAST_QUEUED_NS && !profile_is_partial(run->summary->profile);
        run->queued_share = !matters ? 0 : ratio(queued_ns, measured_ns(run));
        least = fmin(least, run->queued_share);
        most = fmax(most, run->queued_share);
    }
    if (!corrects || 1 - most > (1 - NOTABLE_QUEUEING) * (1 - least))
        return;
    for (size_t i = 0; i < comparison->run_count; i++) {
        if (comparison->runs[i].queued_share >= NOTABLE_QUEUEING)
            correct_run(comparison, i, &crowdings[i]);
        /* The rank that seems slowest at a site may just have queued longest. */
        VEC_EACH (item, comparison->items[BY_SITE])
            item->runs[i].most_compute_ns = 0;
    }
}
