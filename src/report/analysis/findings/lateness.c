/* Findings about waiting: puts each blame into words. */
#include "report/analysis/blame/blame.h"
#include "report/analysis/blame/queueing.h"
#include "report/analysis/findings/finders.h"
#include "report/analysis/findings/wording.h"

#include <math.h>

/* Shares of the run. Every machine makes some jitter, so that must be larger to be told. */
static const double STEADY_LOSS = 0.05, UNSTEADY_LOSS = 0.1;
static const double SHORTEST_STALL_NS = 1e9;
enum { MOST_ROLES = 16 };

/* What a wait or test waits for is decided by the call that posted the request. */
static const Leaf *operation_at(const Summary *summary, Id call_site) {
    Id origin = summary->call_sites.items[call_site].posted_at;
    return function_at(summary, origin == NO_ID ? call_site : origin);
}

static bool awaits_messages(const Summary *summary, Id call_site) {
    FunctionKind kind = operation_at(summary, call_site)->kind;
    return kind == KIND_RECEIVE || kind == KIND_POST || kind == KIND_WAIT || kind == KIND_POLL;
}

static const char *symptom_phrase(const Summary *summary, const Role *role, const Blame *blame) {
    const CallSite *call_site = &summary->call_sites.items[blame->symptom];
    const char *who = "", *detail = "";
    if (summary->roles.count > 1)
        who = phrase(summary, "on %s, ", ranks_phrase(summary, &role->ranks));
    if (call_site->failed_polls > call_site->row.sum.total.calls / 2)
        detail = phrase(summary, ", polling %s times in vain",
                        human_count((double)call_site->failed_polls).text);
    else if (call_site->posted_at != NO_ID)
        detail = phrase(summary, " for %s", call_phrase(summary, call_site->posted_at));
    const char *how = blame->largest_ns < 0.85 * blame->wait_ns ? ", most of all" : "";
    if (blame->largest != blame->symptom) {
        how = ", first";
        detail = phrase(summary, "%s and then at %s", detail, call_phrase(summary, blame->largest));
    }
    return phrase(summary, "%s%s of the run is waiting%s at %s%s", who,
                  share_of_run(summary, blame->wait_ns).text, how,
                  call_phrase(summary, blame->symptom), detail);
}

static const char *stretch_phrase(const Summary *summary, const Blame *blame) {
    if (blame->to == NO_ID)
        return "over the whole run";
    const char *end = place_phrase(summary, blame->to);
    if (blame->from == blame->to && blame->to == blame->symptom)
        return "between one call and the next";
    if (blame->from == NO_ID || blame->from == blame->to)
        return phrase(summary, "on the way to %s", end);
    const char *start = function_at(summary, blame->from)->kind == KIND_INIT
                            ? "MPI_Init"
                            : place_phrase(summary, blame->from);
    if (blame->to == blame->symptom)
        return phrase(summary, "since %s", start);
    return start == end ? phrase(summary, "in %s", end)
                        : phrase(summary, "between %s and %s", start, end);
}

static bool works_alone(const Blame *blame) {
    return blame->late.count == 1 && blame->others_ns < blame->late_ns / 20;
}

static const char *work_phrase(const Summary *summary, const Blame *blame) {
    if (works_alone(blame))
        return phrase(summary, "%s of compute %s, where the others have next to none",
                      human_time(blame->late_ns).text, stretch_phrase(summary, blame));
    double factor = ratio(blame->late_ns, blame->mean_ns);
    return phrase(summary, "%.*f x the average compute %s", factor < 1.25 ? 2 : 1, factor,
                  stretch_phrase(summary, blame));
}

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

static bool is_rooted(const Summary *summary, Id call_site) {
    return call_site != NO_ID && operation_at(summary, call_site)->traits & TRAIT_ROOTED;
}

static size_t callers_of(const Summary *summary, Id call_site) {
    return call_site == NO_ID ? 0 : summary->call_sites.items[call_site].row.sum.time.ranks;
}

static bool is_serial_root(const Summary *summary, const Role *role, const Blame *blame) {
    if (blame->late.count != 1)
        return false;
    bool is_first = blame->late.items[0] == role->ranks.items[0];
    size_t waiting = 0;
    VEC_EACH (rank, role->ranks)
        waiting += rank_stretch(summary, *rank, blame->symptom).wait_ns > blame->largest_ns / 2;
    if (2 * waiting < role->ranks.count)
        return false;
    /* Only a late root holds up most ranks in a broadcast or scatter. */
    if (is_rooted(summary, blame->symptom))
        return is_first || operation_at(summary, blame->symptom)->kind != KIND_REDUCTION;
    if (is_first && (is_rooted(summary, blame->to) || is_rooted(summary, blame->from)))
        return true;
    return role->ranks.count > 2 &&
           (callers_of(summary, blame->to) == 1 || callers_of(summary, blame->from) == 1);
}

static void tell_late_ranks(Summary *summary, const Role *role, const Blame *blame) {
    bool one = blame->late.count == 1, sends = awaits_messages(summary, blame->symptom);
    const char *who = ranks_phrase(summary, &blame->late);
    FindingKind kind = sends ? FINDING_LATE_SENDER : FINDING_IMBALANCE;
    Id node = common_node(summary, role, blame);
    if (node != NO_ID)
        who = phrase(summary, "%s on node %.60s", who, summary->profile->nodes.items[node]);
    if (is_serial_root(summary, role, blame))
        kind = FINDING_SERIAL_ROOT;
    else if (node != NO_ID && !one)
        kind = FINDING_SLOW_NODE;
    bool is_serial = kind == FINDING_IMBALANCE && works_alone(blame) &&
                     blame->late.items[0] == role->ranks.items[0];
    Finding *finding = add_finding(
        summary, kind, blame->wait_ns, blame->symptom,
        phrase(summary, "%s; %s %s%s %s, after %s%s", symptom_phrase(summary, role, blame), who,
               sends ? "send" : "arrive", one ? "s" : "", sends ? "late" : "last",
               work_phrase(summary, blame), is_serial ? " (serial work)" : ""));
    blame_ranks(finding, blame->late.items, blame->late.count);
}

static void tell_jitter(Summary *summary, const Role *role, const Blame *blame) {
    add_finding(
        summary, FINDING_MOVING_IMBALANCE, blame->wait_ns, blame->symptom,
        phrase(summary,
               "%s; the %s changes from step to step, as the compute %s varies by "
               "%s around %s",
               symptom_phrase(summary, role, blame),
               awaits_messages(summary, blame->symptom) ? "late sender" : "rank that arrives last",
               stretch_phrase(summary, blame), human_time(blame->deviation_ns).text,
               human_time(blame->pass_ns).text));
}

/* The other role with the most compute, if that leaves this one `wait_ns` idle. */
static const Role *busier_role(const Summary *summary, const Role *role, double wait_ns) {
    const Role *busiest = role;
    VEC_EACH (other, summary->roles)
        if (other->compute.most > busiest->compute.most)
            busiest = other;
    return (double)(busiest->compute.most - role->compute.most) > wait_ns / 2 ? busiest : NULL;
}

/* A few ranks that wait for the many are servers, doing as they should. */
static void tell_other_role(Summary *summary, const Role *role, const Role *busier,
                            const Blame *blame) {
    if (role->ranks.count < busier->ranks.count)
        return;
    add_finding(summary, FINDING_OTHER_ROLE, blame->wait_ns, blame->symptom,
                phrase(summary, "%s; on %s, other code computes for %s against their %s",
                       symptom_phrase(summary, role, blame), ranks_phrase(summary, &busier->ranks),
                       human_time(spread_mean(&busier->compute)).text,
                       human_time(spread_mean(&role->compute)).text));
}

static bool has_threads(const Summary *summary, const Role *role) {
    double of_threads = 0, of_ranks = 0;
    VEC_EACH (rank, role->ranks) {
        of_threads += (double)summary->profile->ranks.items[*rank].mpi_ns;
        of_ranks += (double)summary->ranks.items[*rank].mpi_ns;
    }
    return of_threads > 1.5 * of_ranks;
}

static void tell_dependency(Summary *summary, const Role *role, const Blame *blame) {
    /* A run that was cut short waits for a rank that has died, and threads wait for each other. */
    if (profile_is_partial(summary->profile) || role != summary->roles.items ||
        has_threads(summary, role))
        return;
    add_finding(summary, FINDING_DEPENDENCY, blame->wait_ns, blame->symptom,
                phrase(summary,
                       "%s, yet no rank computes much more than the rest, so they seem to work "
                       "one after another",
                       symptom_phrase(summary, role, blame)));
}

static bool is_file_io_to_blame(const Summary *summary, const Role *role, const Blame *blame) {
    Spread io = {0};
    VEC_EACH (rank, role->ranks)
        spread_add(&io, *rank, summary->ranks.items[*rank].io_ns);
    return spread_excess(&io) > blame->wait_ns / 2;
}

/* One long call in a run that was cut short, which no finished stretch of compute explains. */
static bool tell_stall(Summary *summary, const Role *role, const Blame *blame) {
    double longest_ns = (double)summary->call_sites.items[blame->largest].row.sum.total.longest_ns;
    if (!profile_is_partial(summary->profile) || role != summary->roles.items ||
        (blame->kind == BLAME_RANKS && blame->to != NO_ID) ||
        longest_ns < fmax(SHORTEST_STALL_NS, blame->longest_wait_ns / 2) ||
        !is_worth_telling(summary, blame->wait_ns, UNSTEADY_LOSS))
        return false;
    add_finding(summary, FINDING_STALL, blame->wait_ns, blame->largest,
                phrase(summary, "%s; a single call lasted %s, as in a hang or a deadlock",
                       symptom_phrase(summary, role, blame), human_time(longest_ns).text));
    return true;
}

/* Returns the waiting that is due to a lack of cores. */
static double tell(Summary *summary, const Role *role, const Blame *blame) {
    if (tell_stall(summary, role, blame) || summary->ages_differ)
        return 0;
    if (blame->kind == BLAME_RANKS) {
        if (queueing_explains(summary, role, blame))
            return blame->wait_ns;
        if (is_worth_telling(summary, blame->explained_ns, STEADY_LOSS))
            tell_late_ranks(summary, role, blame);
        return 0;
    }
    const Role *busier = busier_role(summary, role, blame->wait_ns);
    bool worth = is_worth_telling(summary, blame->wait_ns, UNSTEADY_LOSS);
    if (busier) {
        if (worth)
            tell_other_role(summary, role, busier, blame);
        return 0;
    }
    if (is_file_io_to_blame(summary, role, blame))
        return 0;
    if (queueing_explains(summary, role, blame))
        return blame->wait_ns;
    if (worth && blame->kind == BLAME_JITTER)
        tell_jitter(summary, role, blame);
    else if (worth)
        tell_dependency(summary, role, blame);
    return 0;
}

double find_late_ranks(Summary *summary) {
    double queueing_ns = 0;
    for (size_t i = 0; i < summary->roles.count && i < MOST_ROLES; i++) {
        const Role *role = &summary->roles.items[i];
        Blames blames = blame_waiting(summary, role);
        double role_ns = 0;
        VEC_EACH (blame, blames)
            role_ns += tell(summary, role, blame);
        queueing_ns = fmax(queueing_ns, role_ns);
        blames_free(&blames);
    }
    return queueing_ns;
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
