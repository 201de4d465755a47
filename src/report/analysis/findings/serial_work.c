#include "report/analysis/findings/serial_work.h"

#include "report/analysis/findings/case_wording.h"

/* Of the late rank's time. */
static const double NEXT_TO_NONE = 0.05, FAIR_PART = 1.0 / 3;
/* With fewer samples of the other ranks, their absence from a routine shows nothing. */
static const double FEWEST_SAMPLES = 8;

static bool is_rooted(const Summary *summary, Id stop) {
    return stop != NO_ID && operation_at(summary, stop)->traits & TRAIT_ROOTED;
}

static size_t callers_of(const Summary *summary, Id stop) {
    return stop == NO_ID ? 0 : stop_at(summary, stop)->row.sum.time.ranks;
}

static bool is_first_alone(const Case *one) {
    return one->blame.late.count == 1 && one->blame.late.items[0] == one->role->ranks.items[0];
}

static double late_compute_ns(const Summary *summary, const Case *one) {
    return (double)summary->ranks.items[one->blame.late.items[0]].compute_ns;
}

static double others_compute_ns(const Summary *summary, const Case *one) {
    return one->role->compute.sum - late_compute_ns(summary, one);
}

static bool all_meet(const Summary *summary, const Case *one) {
    return callers_of(summary, one->blame.symptom) >= one->role->ranks.count;
}

bool others_seem_empty(const Summary *summary, const Case *one) {
    double others = (double)one->role->ranks.count - 1;
    return all_meet(summary, one) &&
           others_compute_ns(summary, one) < NEXT_TO_NONE * others * late_compute_ns(summary, one);
}

static bool most_ranks_wait(const Summary *summary, const Case *one) {
    const Blame *blame = &one->blame;
    size_t waiting = 0;
    VEC_EACH (rank, one->role->ranks)
        waiting +=
            rank_stretch(summary, *rank, blame->symptom).wait_ns > blame->symptoms[0].wait_ns / 2;
    return 2 * waiting >= one->role->ranks.count;
}

bool calls_show_serial_root(const Summary *summary, const Case *one) {
    const Blame *blame = &one->blame;
    if (blame->late.count != 1 || !most_ranks_wait(summary, one))
        return false;
    /* Only a late root holds up most ranks in a broadcast or scatter. */
    if (is_rooted(summary, blame->symptom))
        return is_first_alone(one) || operation_at(summary, blame->symptom)->kind != KIND_REDUCTION;
    if (!stretch_has_most(blame))
        return false;
    if (is_first_alone(one) && (is_rooted(summary, blame->to) || is_rooted(summary, blame->from)))
        return true;
    /* Ranks with no data may skip their empty messages. */
    return one->role->ranks.count > 2 && !others_seem_empty(summary, one) &&
           (callers_of(summary, blame->to) == 1 || callers_of(summary, blame->from) == 1);
}

/* The others have a fair part both of the late rank's stretch and of the routine. */
static bool is_common_work(const Summary *summary, const Case *one, const Culprit *culprit) {
    const char *name = own_routine_name(&summary->heaps.code, culprit->routine);
    double others = (double)one->role->ranks.count - 1;
    if (one->blame.others_ns < FAIR_PART * one->blame.late_ns)
        return false;
    VEC_EACH (row, summary->heaps.own_times.rows)
        if (row->routine == name)
            return row->time.sum > (1 + FAIR_PART * others) * (double)row->time.most;
    return false;
}

static bool others_would_have_been_seen(const Summary *summary, const Case *one) {
    double part = ratio(others_compute_ns(summary, one), summary->compute.sum);
    return !others_seem_empty(summary, one) && summary->heaps.samples * part >= FEWEST_SAMPLES;
}

bool is_serial_root(const Summary *summary, const Case *one, const Culprit *culprit) {
    if (calls_show_serial_root(summary, one))
        return !is_common_work(summary, one, culprit);
    return culprit->is_theirs_alone && is_first_alone(one) &&
           (!all_meet(summary, one) || others_would_have_been_seen(summary, one));
}
