#include "report/analysis/findings/wording.h"

#include "report/analysis/findings/kinds.h"
#include "report/model/labels.h"

#include <math.h>

/* In less time than this, one interruption by the system looks like a pattern. */
static const double LEAST_LOSS_NS = 10e6;
/* A region with this lead has 80% of a call site's time. */
static const double CLEAR_LEAD = 0.6;

const char *ranks_phrase(const Summary *summary, const RankSet *ranks) {
    enum { WORTH_COUNTING = 20 };
    const char *label = ranks_label(summary->profile, ranks);
    return ranks->count > WORTH_COUNTING ? phrase(summary, "%s (%zu in all)", label, ranks->count)
                                         : label;
}

const char *place_phrase(const Summary *summary, Id call_site) {
    return phrase(summary, "%.100s", place_at(summary, call_site));
}

const char *call_phrase(const Summary *summary, Id call_site) {
    const char *name = function_at(summary, call_site)->name;
    if (summary->profile->absent & ABSENT_PATHS)
        return phrase(summary, "%.60s", name);
    return phrase(summary, "%.60s (%s)", name, place_phrase(summary, call_site));
}

Brief share_of_run(const Summary *summary, double ns) {
    return brief("%.0f%%", fmin(100, 100 * ratio(ns, (double)summary->run.most)));
}

bool is_worth_telling(const Summary *summary, double lost_ns, double share) {
    return lost_ns >= LEAST_LOSS_NS && lost_ns >= share * (double)summary->run.most;
}

static const char *region_sentence(const Summary *summary, Id id) {
    const CallSite *call_site = id == NO_ID ? NULL : &summary->call_sites.items[id];
    if (!call_site || call_site->region == NO_ID ||
        call_site->region_lead_ns < CLEAR_LEAD * (double)call_site->row.sum.total.time_ns)
        return "";
    return phrase(summary, " %.60s is called in the region %.100s.", function_at(summary, id)->name,
                  region_label(summary->profile, call_site->region));
}

Finding *add_finding(Summary *summary, FindingKind kind, double stake_ns, Id call_site,
                     const char *evidence) {
    Finding *place = VEC_ADD(summary->findings);
    for (; place > summary->findings.items && place[-1].stake_ns < stake_ns; place--)
        place[0] = place[-1];
    *place = (Finding){kind,
                       phrase(summary, "%s: %s.%s", finding_kinds[kind].name, evidence,
                              region_sentence(summary, call_site)),
                       stake_ns,
                       .gain_ns = stake_ns,
                       .code = NO_ID,
                       .site = call_site == NO_ID ? NO_ID
                                                  : summary->call_sites.items[call_site].row.site};
    return place;
}

void blame_ranks(Finding *finding, const int32_t *ranks, size_t count) {
    for (size_t i = 0; i < count; i++)
        *VEC_ADD(finding->ranks) = ranks[i];
}
