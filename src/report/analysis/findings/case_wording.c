#include "report/analysis/findings/case_wording.h"

#include "report/analysis/findings/wording.h"
#include "report/model/sites.h"

#include <math.h>
#include <string.h>

const Leaf *operation_at(const Summary *summary, Id call_site) {
    Id origin = summary->call_sites.items[call_site].posted_at;
    return function_at(summary, origin == NO_ID ? call_site : origin);
}

bool awaits_messages(const Summary *summary, Id call_site) {
    FunctionKind kind = operation_at(summary, call_site)->kind;
    return kind == KIND_RECEIVE || kind == KIND_POST || kind == KIND_WAIT || kind == KIND_POLL;
}

/* "at MPI_Wait (a.c:9) for MPI_Irecv (a.c:5)" */
static const char *where_phrase(const Summary *summary, Id symptom) {
    const CallSite *call_site = &summary->call_sites.items[symptom];
    const char *detail = "";
    if (call_site->failed_polls > call_site->row.sum.total.calls / 2)
        detail = phrase(summary, ", polling %s times in vain",
                        human_count((double)call_site->failed_polls).text);
    else if (call_site->posted_at != NO_ID)
        detail = phrase(summary, " for %s", call_phrase(summary, call_site->posted_at));
    return phrase(summary, "at %s%s", call_phrase(summary, symptom), detail);
}

/* The same for all of a blame, with the space or comma before it. */
static const char *symptoms_phrase(const Summary *summary, const Blame *blame) {
    const Symptom *largest = blame->symptoms;
    const char *where = where_phrase(summary, blame->symptom);
    if (call_phrase(summary, largest->call_site) != call_phrase(summary, blame->symptom))
        return phrase(summary, ", first %s and then at %s", where,
                      call_phrase(summary, largest->call_site));
    return phrase(summary, "%s %s", largest->wait_ns < 0.85 * blame->wait_ns ? ", most of all" : "",
                  where);
}

static const char *role_phrase(const Summary *summary, const Role *role) {
    return summary->roles.count > 1
               ? phrase(summary, "on %s, ", ranks_phrase(summary, &role->ranks))
               : "";
}

const char *waiting_phrase(const Summary *summary, const Case *one) {
    return phrase(summary, "%s%s of the run is waiting%s", role_phrase(summary, one->role),
                  share_of_run(summary, one->blame.wait_ns).text,
                  symptoms_phrase(summary, &one->blame));
}

static const char *routine_phrase(const Summary *summary, const Culprit *culprit) {
    const CodeTree *code = &summary->heaps.code;
    const char *name = phrase(summary, "%.100s", own_place(code, culprit->routine)->routine);
    if (culprit->line == NO_ID)
        return name;
    Id place = code->nodes.items[culprit->line].place;
    const char *line = place_line(summary->profile, place);
    return line == summary->profile->places.items[place].routine
               ? name
               : phrase(summary, "%s (%.100s)", name, line);
}

/* With the commas that it needs as a sentence's subject. */
static const char *culprit_phrase(const Summary *summary, const Culprit *culprit) {
    static const char *const activities[ACTIVITY_COUNT] = {
        [ACTIVITY_COMPUTE] = "",
        [ACTIVITY_IO] = "waiting for a file",
        [ACTIVITY_IDLE] = "waiting for its threads",
        [ACTIVITY_BLOCKED] = "asleep or blocked"};
    const char *aside = activities[culprit->activity], *name = routine_phrase(summary, culprit);
    if (culprit->caller != NO_ID)
        aside = phrase(summary, "called from %.100s%s%s",
                       own_place(&summary->heaps.code, culprit->caller)->routine,
                       *aside ? " and " : "", aside);
    return *aside ? phrase(summary, "%s, %s,", name, aside) : name;
}

const char *accusation_phrase(const Summary *summary, const Case *one, const Accused *accused) {
    double ns = accused_ns(one, accused);
    return phrase(summary, "%s%s makes other ranks wait for %s of the run%s",
                  role_phrase(summary, one->role), culprit_phrase(summary, &accused->culprit),
                  share_of_run(summary, ns).text,
                  has_whole_case(one, accused)
                      ? symptoms_phrase(summary, &one->blame)
                      : phrase(summary, " %s", where_phrase(summary, accused->symptom)));
}

/* Two standard errors either way. */
const char *error_phrase(const Summary *summary, const Case *one, const Accused *accused) {
    const Charge *charge = &accused->culprit.charge;
    double ns = accused_ns(one, accused), error_ns = 2 * ns * sqrt(charge->variance) / charge->ns;
    Brief least = share_of_run(summary, ns - error_ns), most = share_of_run(summary, ns + error_ns);
    return strcmp(least.text, most.text) != 0
               ? phrase(summary, " (sampled: %s to %s)", least.text, most.text)
               : " (sampled)";
}

const char *accused_phrase(const Summary *summary, const Case *one) {
    enum { MOST_NAMED = 2 };
    const char *text = "";
    for (size_t i = 0; i < one->accused.count && i < MOST_NAMED; i++)
        text = phrase(summary, "%s%s %s accounts for %s%s", text, i ? " and" : "; by the samples,",
                      culprit_phrase(summary, &one->accused.items[i].culprit),
                      share_of_run(summary, accused_ns(one, &one->accused.items[i])).text,
                      i ? "" : " of the run");
    return text;
}

const char *stretch_phrase(const Summary *summary, const Blame *blame) {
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

bool works_alone(const Blame *blame) {
    return blame->late.count == 1 && blame->others_ns < blame->late_ns / 20;
}

const char *work_phrase(const Summary *summary, const Blame *blame) {
    if (works_alone(blame))
        return phrase(summary, "%s of compute %s, where the others have next to none",
                      human_time(blame->late_ns).text, stretch_phrase(summary, blame));
    double factor = ratio(blame->late_ns, blame->mean_ns);
    return phrase(summary, "%.*f x the average compute %s", factor < 1.25 ? 2 : 1, factor,
                  stretch_phrase(summary, blame));
}
