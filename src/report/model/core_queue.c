#include "report/model/core_queue.h"

#include <math.h>

/* What is left of a rival's time slice, on average. */
static const double REST_OF_SLICE_NS = 1.5e6;
/* A call takes this many turns in the queue to end, its own and its partners'. */
static const double TURNS_PER_CALL = 4;
/* Shares of the run. Less than the first is what any machine does. */
static const double LEAST_QUEUED = 0.05, MOST_QUEUED = 0.95;

/* Linux goes on counting during a pause. */
double rank_queued_ns(const Rank *rank) {
    double run_ns = (double)rank_run_ns(rank);
    return fmin(run_ns,
                (double)rank->runqueue_ns * ratio(run_ns, run_ns + (double)rank->paused_ns));
}

uint64_t rank_asleep_ns(const Rank *rank) {
    return less_by(rank_run_ns(rank), rank->user_ns + rank->system_ns + rank->runqueue_ns);
}

static void add_rank(CoreQueue *queue, const Rank *rank) {
    queue->run_ns += (double)rank_run_ns(rank);
    queue->queued_ns += rank_queued_ns(rank);
    queue->preemptions += (double)rank->involuntary_switches;
    queue->work_ns += (double)rank->work_ns;
    queue->awake_work_ns += (double)less_by(rank->work_ns, rank_asleep_ns(rank));
}

CoreQueue core_queue_of(const Profile *profile) {
    CoreQueue queue = {0};
    VEC_EACH (rank, profile->ranks)
        if (rank->state != RANK_MISSING)
            add_rank(&queue, rank);
    return queue;
}

/* Ranks that yield while they wait have brief turns in the queue, but those that leave a call first
 * then keep their cores for their work. */
static double call_delay_ns(const CoreQueue *job, double queued) {
    double round_ns = REST_OF_SLICE_NS / (1 - queued);
    double turn_ns = fmin(round_ns, job->queued_ns / fmax(1, job->preemptions));
    return queued *
           fmax(TURNS_PER_CALL * turn_ns, round_ns * ratio(job->awake_work_ns, job->work_ns));
}

/* Ranks get their turns in the same way on entering a call as on leaving it. So where those take
 * all the time, about half is before the last rank arrives. */
double core_delay_ns(const CoreQueue *job, const Rank *rank, double calls, double time_ns) {
    double own = ratio(rank_queued_ns(rank), (double)rank_run_ns(rank));
    double queued = fmin(MOST_QUEUED, fmax(own, ratio(job->queued_ns, job->run_ns)));
    if (queued < LEAST_QUEUED)
        return 0;
    return fmin(calls * call_delay_ns(job, queued), time_ns * fmin(0.5, 2 * queued));
}
