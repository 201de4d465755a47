#include "report/analysis/findings/case_wording.h"

#include "report/analysis/findings/stop_names.h"
#include "report/analysis/findings/wording.h"
#include "report/model/sites.h"

#include <math.h>
#include <string.h>

const Leaf *operation_at(const Summary *summary, Id stop) {
    Id origin = summary->stops.items[stop].posted_at;
    return stop_function(summary, origin == NO_ID ? stop : origin);
}

bool awaits_messages(const Summary *summary, Id stop) {
    FunctionKind kind = operation_at(summary, stop)->kind;
    return kind == KIND_RECEIVE || kind == KIND_POST || kind == KIND_WAIT || kind == KIND_POLL;
}

/* Symptoms that are worded as one. */
typedef struct {
    Id stops[MOST_SYMPTOMS];
    size_t count;
    double wait_ns;
} Kin;

/* The stop alone; or, if it is only one of many ways to a call, all of the blame's there. */
static Kin kin_of(const Summary *summary, const Blame *blame, Id stop) {
    const Id *families = summary->stop_map.families.items;
    Kin all = {{stop}, .count = 1}, alone = all;
    for (const Symptom *each = blame->symptoms; each < blame->symptoms + blame->symptom_count;
         each++) {
        if (families[each->stop] != families[stop])
            continue;
        all.wait_ns += each->wait_ns;
        if (each->stop == stop)
            alone.wait_ns = each->wait_ns;
        else
            all.stops[all.count++] = each->stop;
    }
    return 2 * alone.wait_ns >= all.wait_ns ? alone : all;
}

/* "at MPI_Wait (a.c:9) for MPI_Irecv (a.c:5)" */
static const char *where_phrase(const Summary *summary, const Kin *kin) {
    const CallSite *stop = stop_at(summary, kin->stops[0]);
    double failed_polls = 0;
    for (size_t i = 0; i < kin->count; i++)
        failed_polls += (double)stop_at(summary, kin->stops[i])->failed_polls;
    const char *detail = "";
    if (stop->failed_polls > stop->row.sum.total.calls / 2)
        detail = phrase(summary, ", polling %s times in vain", human_count(failed_polls).text);
    else if (stop->posted_at != NO_ID)
        detail =
            phrase(summary, " for %.60s (%.100s)", stop_function(summary, stop->posted_at)->name,
                   name_stops(summary, &stop->posted_at, 1).place);
    return phrase(summary, "at %s%s", calls_phrase(summary, kin->stops, kin->count), detail);
}

/* The same for all of a blame, with the space or comma before it. */
static const char *symptoms_phrase(const Summary *summary, const Blame *blame) {
    Kin first = kin_of(summary, blame, blame->symptom);
    Kin largest = kin_of(summary, blame, blame->symptoms[0].stop);
    const char *where = where_phrase(summary, &first);
    const char *then = calls_phrase(summary, largest.stops, largest.count);
    if (then != calls_phrase(summary, first.stops, first.count))
        return phrase(summary, ", first %s and then at %s", where, then);
    return phrase(summary, "%s %s", largest.wait_ns < 0.85 * blame->wait_ns ? ", most of all" : "",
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
    const char *name = routine_name(summary, culprit->routine);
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
        [ACTIVITY_IO] = "in input or output",
        [ACTIVITY_IDLE] = "waiting for its threads",
        [ACTIVITY_BLOCKED] = "asleep or blocked"};
    const char *aside = activities[culprit->activity], *name = routine_phrase(summary, culprit);
    if (culprit->caller != NO_ID)
        aside = phrase(summary, "called from %s%s%s", routine_name(summary, culprit->caller),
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
                      : phrase(summary, " %s",
                               where_phrase(summary, &(Kin){{accused->symptom}, .count = 1})));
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
        text = phrase(
            summary, "%s%s %s accounts for %s%s", text, i ? " and" : "; by the samples,",
            culprit_phrase(summary, &one->accused.items[i].culprit),
            share_of_run(summary, fmin(one->blame.wait_ns, accused_ns(one, &one->accused.items[i])))
                .text,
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
    const char *start = stop_function(summary, blame->from)->kind == KIND_INIT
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
