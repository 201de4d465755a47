#include "report/analysis/findings/findings.h"

#include "report/analysis/findings/finders.h"
#include "report/analysis/findings/wording.h"

#include <stdlib.h>

static const double SHORTEST_RUN_NS = 50e6;

static const char *verdict(const Summary *summary) {
    const Profile *profile = summary->profile;
    if ((double)summary->run.most < SHORTEST_RUN_NS)
        return phrase(summary, "The run is too short to judge: %s after MPI_Init.",
                      human_time(spread_mean(&summary->run)).text);
    if (summary->ages_differ)
        return "None, since ranks that were recorded for different times cannot be compared.";
    if (profile->absent & ABSENT_WAITING)
        return "No cause stands out, but this log cannot tell waiting from transfer.";
    if (profile_is_partial(profile))
        return "No cause of lost time stands out in the part of the run that was recorded.";
    const Role *role = &summary->roles.items[0];
    double computing = ratio(role->compute.sum, role->run.sum);
    const char *who = summary->roles.count == 1 ? "the ranks" : ranks_phrase(summary, &role->ranks);
    /* POP takes an efficiency of 80% as acceptable. */
    return phrase(summary, "%s: %s compute%s for %.0f%% of the time and wait%s for %.0f%%.",
                  computing >= 0.8 ? "The run looks healthy" : "No single cause stands out", who,
                  summary->roles.count > 1 && role->ranks.count == 1 ? "s" : "", 100 * computing,
                  summary->roles.count > 1 && role->ranks.count == 1 ? "s" : "",
                  100 * ratio(role->wait.sum, role->run.sum));
}

void make_findings(Summary *summary) {
    if (summary->roles.count)
        find_start_up(summary);
    if ((double)summary->run.most >= SHORTEST_RUN_NS) {
        find_file_io(summary);
        find_trends(summary);
        find_polling(summary);
        if (summary->profile->absent & ABSENT_WAITING) {
            find_uneven_compute(summary);
        } else {
            find_shared_cores(summary, find_late_ranks(summary));
            find_tiny_messages(summary);
            find_transfer(summary);
        }
    }
    while (summary->findings.count > MOST_FINDINGS)
        free(summary->findings.items[--summary->findings.count].ranks.items);
    summary->verdict = verdict(summary);
}
