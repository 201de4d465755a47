/* Findings about waiting: decides what each case shows. */
#include "report/analysis/blame/queueing.h"
#include "report/analysis/findings/case_wording.h"
#include "report/analysis/findings/finders.h"
#include "report/analysis/findings/gains.h"
#include "report/analysis/findings/main_routine.h"
#include "report/analysis/findings/serial_work.h"
#include "report/analysis/findings/wording.h"

#include <math.h>
#include <stdlib.h>

/* Shares of the run. Every machine makes some jitter, so that must be larger to be told. */
static const double STEADY_LOSS = 0.05, UNSTEADY_LOSS = 0.1;
static const double SHORTEST_STALL_NS = 1e9;
/* No machine makes a routine cause waiting of this much of its own time by mere jitter. */
static const double BEYOND_JITTER = 0.3;
/* Extra compute with this many samples would have shown its routine. */
static const double AMPLE_SAMPLES = 30;

/* The node on which all the late ranks are, if nearly all of the role's ranks there are late. */
static Id common_node(const Summary *summary, const Role *role, const Blame *blame) {
    const Rank *ranks = summary->profile->ranks.items;
    Id node = ranks[blame->late.items[0]].node;
    VEC_EACH (rank, blame->late)
        if (ranks[*rank].node != node)
            return NO_ID;
    size_t there = 0;
    VEC_EACH (rank, role->ranks)
        there += ranks[*rank].node == node;
    return there < role->ranks.count && 4 * blame->late.count >= 3 * there ? node : NO_ID;
}

/* What a case says of the late ranks. */
typedef struct {
    FindingKind kind;
    const char *who; /* "; rank 2 arrives last" */
} Lateness;

/* `culprit` is NULL if no code is accused. */
static Lateness lateness_of(const Summary *summary, const Case *one, const Culprit *culprit,
                            Id symptom) {
    const Blame *blame = &one->blame;
    bool alone = blame->late.count == 1, sends = awaits_messages(summary, symptom);
    if (blame->kind == BLAME_NOBODY)
        return (Lateness){sends ? FINDING_LATE_SENDER : FINDING_IMBALANCE, ""};
    if (blame->kind == BLAME_JITTER)
        return (Lateness){
            FINDING_MOVING_IMBALANCE,
            phrase(summary, "; the late %s changes from step to step", sends ? "sender" : "rank")};
    const char *who = ranks_phrase(summary, &blame->late);
    FindingKind kind = sends ? FINDING_LATE_SENDER : FINDING_IMBALANCE;
    Id node = common_node(summary, one->role, blame);
    if (node != NO_ID)
        who = phrase(summary, "%s on node %.60s", who, summary->profile->nodes.items[node]);
    if (culprit ? is_serial_root(summary, one, culprit) : calls_show_serial_root(summary, one))
        kind = FINDING_SERIAL_ROOT;
    else if (node != NO_ID && !alone && !culprit)
        kind = FINDING_SLOW_NODE;
    bool is_always = blame->explained_ns > 0.7 * blame->wait_ns ||
                     (one->accused.count && one->accused.items[0].culprit.is_steady);
    return (Lateness){kind, phrase(summary, "; %s %s%s %s%s", who, sends ? "send" : "arrive",
                                   alone ? "s" : "", sends ? "late" : "last",
                                   is_always ? "" : " most often")};
}

static Id code_of(const Accused *accused) {
    return accused->culprit.line == NO_ID ? accused->culprit.routine : accused->culprit.line;
}

/* One finding for the whole case: its waiting, then `evidence`, then any code. */
static Finding *tell_case(Summary *summary, const Case *one, FindingKind kind, Id symptom,
                          const char *evidence) {
    Finding *finding = add_finding(summary, kind, one->blame.wait_ns, symptom,
                                   phrase(summary, "%s%s%s", waiting_phrase(summary, one), evidence,
                                          accused_phrase(summary, one)));
    blame_ranks(finding, one->blame.late.items, one->blame.late.count);
    finding->gain_ns = case_gain_ns(summary, one, kind);
    if (kind != FINDING_SLOW_NODE && kind != FINDING_STALL)
        keep_within_member(summary, one, finding);
    finding->code = one->accused.count ? code_of(one->accused.items) : NO_ID;
    return finding;
}

static bool deserves_finding(const Summary *summary, const Case *one, const Accused *accused) {
    const Culprit *culprit = &accused->culprit;
    return is_worth_telling(summary, accused_ns(one, accused), STEADY_LOSS) &&
           (one->blame.kind == BLAME_RANKS ||
            culprit->charge.ns > BEYOND_JITTER * culprit->time_ns ||
            is_worth_telling(summary, one->blame.wait_ns, UNSTEADY_LOSS));
}

/* A finding for each routine, if they account for much of the case. A slow node or a lack of cores
 * slows all routines alike, so then one must stand out. */
static bool tell_accused(Summary *summary, const Case *one, bool is_queueing) {
    double told_ns = 0;
    VEC_EACH (accused, one->accused)
        told_ns += deserves_finding(summary, one, accused) * accused_ns(one, accused);
    bool is_machine = is_queueing ||
                      lateness_of(summary, one, NULL, one->blame.symptom).kind == FINDING_SLOW_NODE;
    if (2 * told_ns < one->blame.wait_ns ||
        (is_machine && !one->accused.items[0].culprit.stands_out))
        return false;
    VEC_EACH (accused, one->accused) {
        if (!deserves_finding(summary, one, accused))
            continue;
        Id symptom = accused_symptom(one, accused);
        Lateness lateness = lateness_of(summary, one, &accused->culprit, symptom);
        Finding *finding =
            add_finding(summary, lateness.kind, accused_ns(one, accused), symptom,
                        phrase(summary, "%s%s%s", accusation_phrase(summary, one, accused),
                               lateness.who, error_phrase(summary, one, accused)));
        blame_ranks(finding, one->blame.late.items, one->blame.late.count);
        finding->gain_ns = accused_gain_ns(summary, one, accused);
        keep_within_member(summary, one, finding);
        finding->code = code_of(accused);
    }
    return true;
}

static void tell_late_ranks(Summary *summary, const Case *one) {
    const Blame *blame = &one->blame;
    Lateness lateness = lateness_of(summary, one, NULL, blame->symptom);
    bool is_serial = lateness.kind == FINDING_IMBALANCE && works_alone(blame) &&
                     stretch_has_most(blame) && blame->late.items[0] == one->role->ranks.items[0] &&
                     !others_seem_empty(summary, one);
    tell_case(summary, one, lateness.kind, blame->symptom,
              phrase(summary, "%s, after %s%s", lateness.who, work_phrase(summary, blame),
                     is_serial ? " (serial work)" : ""));
}

static void tell_jitter(Summary *summary, const Case *one) {
    const Blame *blame = &one->blame;
    tell_case(summary, one, FINDING_MOVING_IMBALANCE, blame->symptom,
              phrase(summary, "%s, as the compute %s varies by %s around %s",
                     lateness_of(summary, one, NULL, blame->symptom).who,
                     stretch_phrase(summary, blame), human_time(blame->deviation_ns).text,
                     human_time(blame->pass_ns).text));
}

/* A few ranks that wait for the many are servers, doing as they should. */
static void tell_other_role(Summary *summary, const Case *one, const Role *busier) {
    if (one->role->ranks.count >= busier->ranks.count)
        tell_case(summary, one, FINDING_OTHER_ROLE, one->blame.symptom,
                  phrase(summary, "; on %s, other code computes for %s against their %s",
                         ranks_phrase(summary, &busier->ranks),
                         human_time(spread_mean(&busier->compute)).text,
                         human_time(spread_mean(&one->role->compute)).text));
}

static bool has_threads(const Summary *summary, const Role *role) {
    double of_threads = 0, of_ranks = 0;
    VEC_EACH (rank, role->ranks) {
        of_threads += (double)summary->profile->ranks.items[*rank].mpi_ns;
        of_ranks += (double)summary->ranks.items[*rank].mpi_ns;
    }
    return of_threads > 1.5 * of_ranks;
}

static void tell_dependency(Summary *summary, const Case *one) {
    /* A run that was cut short waits for a rank that has died, and threads wait for each other. */
    if (profile_is_partial(summary->profile) || one->role != summary->roles.items ||
        has_threads(summary, one->role))
        return;
    Id code = one->accused.count ? NO_ID : routine_in_turn(summary, one);
    Finding *finding = tell_case(
        summary, one, FINDING_DEPENDENCY, one->blame.symptom,
        phrase(summary,
               ", yet no rank computes much more than the rest, so they seem to work one after "
               "another%s%s",
               code == NO_ID ? "" : " in ", code == NO_ID ? "" : routine_name(summary, code)));
    finding->code = code == NO_ID ? finding->code : code;
}

static bool is_file_io_to_blame(const Summary *summary, const Role *role, const Blame *blame) {
    Spread io = {0};
    VEC_EACH (rank, role->ranks)
        spread_add(&io, *rank, summary->ranks.items[*rank].io_ns);
    return spread_excess(&io) > blame->wait_ns / 2;
}

/* Finds the ranks that stayed outside MPI during a stall, and says so. */
static const char *name_absentees(const Summary *summary, double stall_ns, RankSet *ranks) {
    Spread away = {0};
    for (int32_t rank = 0; rank < (int32_t)summary->ranks.count; rank++) {
        uint64_t ns = summary->ranks.items[rank].away_ns;
        if ((double)ns < stall_ns / 2 ||
            summary->profile->ranks.items[rank].state == RANK_FINALIZED)
            continue;
        *VEC_ADD(*ranks) = rank;
        spread_add(&away, rank, ns);
    }
    if (!ranks->count)
        return "";
    return phrase(summary, "; %s made no MPI call in the last %s", ranks_phrase(summary, ranks),
                  human_time((double)away.least).text);
}

/* One long call in a run that was cut short, which no finished stretch of compute explains. */
static bool tell_stall(Summary *summary, const Case *one) {
    const Blame *blame = &one->blame;
    Id largest = blame->symptoms[0].stop;
    double longest_ns = (double)summary->stops.items[largest].row.sum.total.longest_ns;
    if (!profile_is_partial(summary->profile) || one->role != summary->roles.items ||
        (blame->kind == BLAME_RANKS && blame->to != NO_ID) ||
        longest_ns < fmax(SHORTEST_STALL_NS, blame->longest_wait_ns / 2) ||
        !is_worth_telling(summary, blame->wait_ns, UNSTEADY_LOSS))
        return false;
    RankSet absent = {0};
    const char *who = name_absentees(summary, longest_ns, &absent);
    Case stall = *one;
    stall.blame.late = absent;
    tell_case(summary, &stall, FINDING_STALL, largest,
              phrase(summary, "; a single call lasted %s, as in a hang%s",
                     human_time(longest_ns).text, *who ? who : " or a deadlock"));
    free(absent.items);
    return true;
}

/* Ranks that end one stretch at different calls each seem to be late on the way to their own. If
 * they compute no more in all, only the samples can tell that from taking turns at being late. */
static bool samples_deny(const Summary *summary, const Case *one) {
    double lead_ns = -spread_mean(&one->role->compute), charged_ns = 0;
    VEC_EACH (rank, one->blame.late)
        lead_ns += (double)summary->ranks.items[*rank].compute_ns / (double)one->blame.late.count;
    VEC_EACH (accused, one->accused)
        charged_ns += accused_ns(one, accused);
    double extra_ns = (one->blame.late_ns - one->blame.others_ns) * (double)one->blame.late.count;
    return !is_worth_telling(summary, charged_ns, STEADY_LOSS) &&
           summary->heaps.samples * ratio(extra_ns, summary->compute.sum) >= AMPLE_SAMPLES &&
           2 * fmax(lead_ns, charged_ns) < one->blame.explained_ns;
}

/* `open_ns` is the part of its waiting that other cases' code cannot have caused. Returns the
 * waiting that is due to a lack of cores. */
static double tell(Summary *summary, const Case *one, double open_ns) {
    const Blame *blame = &one->blame;
    if (tell_stall(summary, one) || summary->ages_differ)
        return 0;
    bool worth = is_worth_telling(summary, open_ns, UNSTEADY_LOSS);
    if (blame->kind != BLAME_RANKS) {
        const Role *busier = busier_role(summary, one->role, blame->wait_ns);
        if (busier && worth)
            tell_other_role(summary, one, busier);
        if (busier || is_file_io_to_blame(summary, one->role, blame))
            return 0;
    }
    bool is_queueing = queueing_explains(summary, one->role, blame);
    if (tell_accused(summary, one, is_queueing))
        return 0;
    if (is_queueing)
        return blame->wait_ns;
    if (blame->kind == BLAME_RANKS &&
        is_worth_telling(summary, fmin(open_ns, blame->explained_ns), STEADY_LOSS) &&
        !samples_deny(summary, one))
        tell_late_ranks(summary, one);
    else if (blame->kind == BLAME_JITTER && worth)
        tell_jitter(summary, one);
    else if (blame->kind == BLAME_NOBODY && worth)
        tell_dependency(summary, one);
    return 0;
}

/* One routine's delay can show in several cases, and is told only with one. */
static double open_waiting_ns(const Cases *cases, const Case *own) {
    double ns = spread_mean(&own->role->wait);
    VEC_EACH (other, *cases)
        VEC_EACH (accused, other->accused)
            ns -= other != own && other->role == own->role ? accused_ns(other, accused) : 0;
    return fmin(ns, own->blame.wait_ns);
}

double find_late_ranks(Summary *summary) {
    Cases cases = cases_of(summary, STEADY_LOSS);
    double most_queueing_ns = 0, role_ns = 0;
    VEC_EACH (one, cases) {
        role_ns *= one > cases.items && one[-1].role == one->role;
        role_ns += tell(summary, one, open_waiting_ns(&cases, one));
        most_queueing_ns = fmax(most_queueing_ns, role_ns);
    }
    cases_free(&cases);
    return most_queueing_ns;
}

/* All that can be said of a log that has no waiting: who spends the least time in MPI. */
void find_uneven_compute(Summary *summary) {
    const Spread *compute = &summary->roles.items[0].compute;
    if (summary->ages_differ || !is_worth_telling(summary, spread_excess(compute), 0.05))
        return;
    Finding *finding =
        add_finding(summary, FINDING_IMBALANCE, spread_excess(compute), NO_ID,
                    phrase(summary,
                           "rank %d computes %.2f x as long as the average rank; even work would "
                           "save %s of the run",
                           compute->most_rank, ratio((double)compute->most, spread_mean(compute)),
                           share_of_run(summary, spread_excess(compute)).text));
    blame_ranks(finding, &compute->most_rank, 1);
}
