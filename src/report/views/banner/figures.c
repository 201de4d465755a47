/* Figures that several sections write in the same way. */
#include "report/analysis/forest.h"
#include "report/views/banner/sections.h"

#include <stdlib.h>
#include <string.h>

bool is_tight(const Report *report) {
    return !report->full && has_enough_samples(&report->summary->heaps);
}

Brief if_recorded(const Report *report, unsigned needs, Brief figure) {
    return report->profile->absent & needs ? brief("%s", ABSENT) : figure;
}

Brief mean_time(const Report *report, uint64_t ns) {
    return human_time(ratio((double)ns, report->summary->run.ranks));
}

Brief run_share(const Report *report, uint64_t ns) {
    return human_percent((double)ns, report->summary->run.sum);
}

Brief waiting_share(const Report *report, uint64_t ns) {
    return if_recorded(report, ABSENT_WAITING, run_share(report, ns));
}

Brief bytes_or_dash(double bytes) { return bytes ? human_bytes(bytes) : brief("-"); }

Brief factor(double larger, double smaller) {
    double value = ratio(larger, smaller);
    if (!smaller)
        return brief("-");
    return value < 100 ? brief("%.2f", value) : human_count(value);
}

/* Without a line, the library's name would crowd out the function's. */
const char *site_name(const Report *report, Id call_site) {
    const Site *site = site_at(report->summary, call_site);
    const char *offset = strrchr(site->place, '+');
    if (site->line || !*site->function || !offset)
        return site->label;
    return profile_format(report->profile, "%s (%s)", place_at(report->summary, call_site),
                          offset + 1);
}

const char *place_name(const Report *report, Id call_site) {
    if (call_site == NO_ID)
        return "-";
    return place_at(report->summary, call_site);
}

Ranking rank_rows(const Report *report, size_t count, size_t brief_count,
                  double (*weight)(const Summary *summary, Id id)) {
    Branch *branches = allocate(count, sizeof *branches);
    for (Id id = 0; id < count; id++)
        branches[id] = (Branch){NO_ID, weight(report->summary, id)};
    Ranking ranking = {forest_order(branches, count), 0, count};
    size_t most = report->full || count < brief_count ? count : brief_count;
    while (ranking.count < most && branches[ranking.items[ranking.count]].weight > 0)
        ranking.count++;
    free(branches);
    return ranking;
}
