#include "report/analysis/findings/wording.h"

#include "report/analysis/findings/kinds.h"
#include "report/analysis/findings/stop_names.h"
#include "report/model/labels.h"

#include <math.h>

/* In less time than this, one interruption by the system looks like a pattern. */
static const double LEAST_LOSS_NS = 10e6;
/* A region with this lead has 80% of a stop's time. */
static const double CLEAR_LEAD = 0.6;

const char *ranks_phrase(const Summary *summary, const RankSet *ranks) {
    enum { WORTH_COUNTING = 20 };
    const char *label = ranks_label(summary->profile, ranks);
    return ranks->count > WORTH_COUNTING ? phrase(summary, "%s (%zu in all)", label, ranks->count)
                                         : label;
}

const char *place_phrase(const Summary *summary, Id stop) {
    StopName name = name_stops(summary, &stop, 1);
    return name.is_caller_named
               ? phrase(summary, "%.100s (called from %.100s)", name.place, name.caller)
               : phrase(summary, "%.100s", name.place);
}

static const char *named_call_phrase(const Summary *summary, Id stop, StopName name) {
    const char *function = stop_function(summary, stop)->name;
    if (summary->profile->absent & ABSENT_PATHS)
        return phrase(summary, "%.60s", function);
    return phrase(summary, "%.60s (%.100s%s%.100s)", function, name.place,
                  name.caller ? ", called from " : "", name.caller ? name.caller : "");
}

const char *calls_phrase(const Summary *summary, const Id *stops, size_t count) {
    return named_call_phrase(summary, stops[0], name_stops(summary, stops, count));
}

const char *call_phrase(const Summary *summary, Id stop) { return calls_phrase(summary, &stop, 1); }

const char *costly_call_phrase(const Summary *summary, Id stop) {
    return named_call_phrase(summary, stop, name_with_caller(summary, stop));
}

const char *routine_name(const Summary *summary, Id code) {
    return phrase(summary, "%.100s", own_place(&summary->heaps.code, code)->routine);
}

Brief share_of_run(const Summary *summary, double ns) {
    return brief("%.0f%%", fmin(100, 100 * ratio(ns, (double)summary->run.most)));
}

bool is_worth_telling(const Summary *summary, double lost_ns, double share) {
    return lost_ns >= LEAST_LOSS_NS && lost_ns >= share * (double)summary->run.most;
}

static void place_finding(const Summary *summary, Finding *finding, Id id) {
    const CallSite *stop = stop_at(summary, id);
    finding->site = summary->profile->paths.items[summary->main_paths[id]].site;
    finding->caller = name_with_caller(summary, id).caller;
    if (stop->region == NO_ID ||
        stop->region_lead_ns < CLEAR_LEAD * (double)stop->row.sum.total.time_ns)
        return;
    finding->region = stop->region;
    finding->text =
        phrase(summary, "%s %.60s is called in the region %.100s.", finding->text,
               stop_function(summary, id)->name, region_label(summary->profile, stop->region));
}

Finding *add_finding(Summary *summary, FindingKind kind, double stake_ns, Id stop,
                     const char *evidence) {
    Finding *place = VEC_ADD(summary->findings);
    for (; place > summary->findings.items && place[-1].stake_ns < stake_ns; place--)
        place[0] = place[-1];
    *place =
        (Finding){kind,          phrase(summary, "%s: %s.", finding_kinds[kind].name, evidence),
                  stake_ns,      .gain_ns = stake_ns,
                  .site = NO_ID, .region = NO_ID,
                  .code = NO_ID};
    if (stop != NO_ID)
        place_finding(summary, place, stop);
    return place;
}

void blame_ranks(Finding *finding, const int32_t *ranks, size_t count) {
    for (size_t i = 0; i < count; i++)
        *VEC_ADD(finding->ranks) = ranks[i];
}
