/* Even work lets every rank go on when the average one would, so it saves the average rank's
 * waiting. The rest of this file is about where that is too simple. */
#include "report/analysis/findings/gains.h"

#include "report/analysis/findings/members.h"
#include "report/analysis/findings/wording.h"

#include <stdlib.h>

/* Standard errors. By chance alone, one rank of a million is nearly so far above the mean. */
static const double BEYOND_CHANCE = 5;

const Role *busier_role(const Summary *summary, const Role *role, double wait_ns) {
    const Role *busiest = role;
    VEC_EACH (other, summary->roles)
        if (other->compute.most > busiest->compute.most)
            busiest = other;
    return (double)(busiest->compute.most - role->compute.most) > wait_ns / 2 ? busiest : NULL;
}

/* The job cannot end before its other roles have done their work. */
static double within_other_roles(const Summary *summary, const Role *role, double gain_ns) {
    VEC_EACH (other, summary->roles)
        if (other != role)
            gain_ns = fmin(gain_ns, (double)less_by(summary->run.most, other->compute.most));
    return fmax(0, gain_ns);
}

/* If ranks were moved until both roles take equally long. */
static double regrouping_gain_ns(const Summary *summary, const Case *one) {
    const Role *idle = one->role, *busy = busier_role(summary, idle, one->blame.wait_ns);
    double even_ns = ratio(idle->compute.sum + busy->compute.sum,
                           (double)(idle->ranks.count + busy->ranks.count));
    return fmax(0, fmin(one->blame.wait_ns, spread_mean(&busy->compute) - even_ns));
}

double case_gain_ns(const Summary *summary, const Case *one, FindingKind kind) {
    if (kind == FINDING_STALL)
        return NAN;
    if (kind == FINDING_OTHER_ROLE)
        return regrouping_gain_ns(summary, one);
    double ns = one->blame.wait_ns, ranks = (double)one->role->ranks.count;
    /* A sound node takes the delay away, and adds nothing to the other ranks' work. */
    if (kind == FINDING_SLOW_NODE)
        ns *= ratio(ranks, ranks - (double)one->blame.late.count);
    return within_other_roles(summary, one->role, ns);
}

static bool is_within(const CodeTree *code, Id node, const char *routine) {
    for (; node != CODE_ROOT; node = code->nodes.items[node].parent)
        if (own_place(code, node) && own_place(code, node)->routine == routine)
            return true;
    return false;
}

/* By how much the routine's slowest rank surely exceeds the role's average; or 0. */
static double sure_excess_ns(const Summary *summary, const Role *role, const OwnTime *row) {
    const Spread *time = &row->time;
    double excess_ns = (double)time->most - time->sum / (double)role->ranks.count;
    double sample_ns = ratio(time->sum, row->samples);
    bool is_sure = excess_ns > BEYOND_CHANCE * sqrt((double)time->most * sample_ns);
    return is_sure && &summary->roles.items[summary->ranks.items[time->most_rank].role] == role
               ? excess_ns
               : 0;
}

/* Whether it runs mostly on the way to the same call as the culprit, and not as a part of it. */
static bool runs_beside(const Summary *summary, const OwnTime *row, const Culprit *culprit) {
    const CodeTree *code = &summary->heaps.code;
    double lead_ns = 0;
    VEC_EACH (heap, summary->heaps.heaps) {
        Id before = heap->key.before;
        if (own_routine_name(code, heap->key.code) != row->routine)
            continue;
        bool is_beside =
            before != NO_ID && stop_of_path(summary, before) == culprit->stop &&
            !is_within(code, heap->key.code, own_place(code, culprit->routine)->routine);
        lead_ns += is_beside ? heap->time_ns : -heap->time_ns;
    }
    return lead_ns > 0;
}

/* The waiting that would remain, because another uneven routine then makes its own rank the last.
 * That rank's measured lead bounds it, for it may do less of something else. */
static double remaining_ns(const Summary *summary, const Case *one, const Accused *accused) {
    double most_ns = 0;
    VEC_EACH (row, summary->heaps.own_times.rows) {
        Stretch own = rank_stretch(summary, row->time.most_rank, accused->symptom);
        double ns =
            fmin(sure_excess_ns(summary, one->role, row), one->blame.longest_wait_ns - own.wait_ns);
        if (ns > most_ns && runs_beside(summary, row, &accused->culprit))
            most_ns = ns;
    }
    return most_ns;
}

/* The case's waiting is measured, and the charge only sampled. So a routine that may well have it
 * all, and has no rival, gets it all. */
static double likeliest_ns(const Case *one, const Accused *accused) {
    double ns = accused_ns(one, accused);
    double error_ns = sqrt(accused->culprit.charge.variance) / (double)one->role->ranks.count;
    bool has_all = one->accused.count == 1 && has_whole_case(one, accused) &&
                   ns + 2 * error_ns >= one->blame.wait_ns;
    return has_all ? fmax(ns, one->blame.wait_ns) : ns;
}

double accused_gain_ns(const Summary *summary, const Case *one, const Accused *accused) {
    double ns = likeliest_ns(one, accused), all_ns = fmax(ns, one->blame.wait_ns);
    return within_other_roles(summary, one->role,
                              fmin(ns, all_ns - remaining_ns(summary, one, accused)));
}

/* The most compute of the role's ranks outside the member. Both are ascending. */
static uint64_t most_beside(const Summary *summary, const Role *role, const RankSet *member) {
    Spread compute = {0};
    size_t next = 0;
    VEC_EACH (rank, role->ranks)
        if (next < member->count && member->items[next] == *rank)
            next++;
        else
            spread_add(&compute, *rank, summary->ranks.items[*rank].compute_ns);
    return compute.most;
}

void keep_within_member(const Summary *summary, const Case *one, Finding *finding) {
    RankSet member = member_of(summary, one);
    if (member.count) {
        double late = (double)one->blame.late.count;
        double part =
            (1 - late / (double)member.count) / (1 - late / (double)one->role->ranks.count);
        uint64_t room_ns = less_by(summary->run.most, most_beside(summary, one->role, &member));
        finding->gain_ns = fmin(part * finding->gain_ns, (double)room_ns);
        finding->advice =
            phrase(summary, "Share that work evenly between %s, which have their own communicator.",
                   ranks_phrase(summary, &member));
    }
    free(member.items);
}
