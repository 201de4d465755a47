/* The findings that OpenMP's threads are idle: beside serial code, or in a parallel region. */
#include "report/analysis/findings/finders.h"
#include "report/analysis/findings/wording.h"
#include "report/model/sites.h"

#include <stdlib.h>

static const double LEAST_SAVING = 0.05; /* of the run */
/* Of a loss, for a second routine or a line to be named. */
static const double NOTABLE = 0.2;
enum { MOST_REGIONS = 2 };

/* The sum of all serial parts or of all regions, and the two of them that would save most. */
typedef struct {
    PartTimes all;
    Id worst[2];
    size_t count;
} Losses;

static double saving_at(const Teams *teams, Id part) {
    return part == NO_ID ? 0 : teams->times[part].saving_ns;
}

static Losses losses_in(const Teams *teams, bool is_serial) {
    Losses losses = {.worst = {NO_ID, NO_ID}};
    for (Id id = 0; id < teams->code.parts.count; id++) {
        if (teams->code.parts.items[id].is_serial != is_serial)
            continue;
        part_times_add(&losses.all, &teams->times[id]);
        losses.count += teams->times[id].wall_ns > 0;
        if (saving_at(teams, id) > saving_at(teams, losses.worst[1]))
            losses.worst[1] = id;
        if (saving_at(teams, id) > saving_at(teams, losses.worst[0])) {
            losses.worst[1] = losses.worst[0];
            losses.worst[0] = id;
        }
    }
    return losses;
}

static double per_rank(const Summary *summary, double ns) {
    return ratio(ns, summary->teams.threads.ranks);
}

static bool is_sure_loss(const Summary *summary, double saving_ns, double variance) {
    return is_worth_telling(summary, per_rank(summary, saving_ns), LEAST_SAVING) &&
           is_beyond_chance(saving_ns, variance);
}

static double rank_saving_ns(const RankTotals *rank, bool is_serial) {
    const TeamTotals *team = &rank->team;
    return ratio(is_serial ? team->serial_ns * ((double)team->threads - 1) : team->region_idle_ns,
                 team->threads);
}

/* What the busiest ranks would save, until another becomes the busiest. `share` is the part of
 * each rank's loss of that sort which is mended. */
static double gain_ns(const Summary *summary, bool is_serial, double share) {
    static const double BUSIEST = 0.95;
    double most_ns = (double)summary->compute.most, room_ns = most_ns, saved_ns = 0, busiest = 0;
    VEC_EACH (rank, summary->ranks) {
        double ns = share * rank_saving_ns(rank, is_serial);
        if ((double)rank->compute_ns >= BUSIEST * most_ns && rank->team.threads) {
            saved_ns += ns;
            busiest++;
        } else {
            room_ns = fmin(room_ns, most_ns - (double)rank->compute_ns + fmax(0, ns));
        }
    }
    return fmax(0, fmin(ratio(saved_ns, busiest), room_ns));
}

/* The part's path with the most time in Teams.path_ns, at the site with the most. */
typedef struct {
    Id path;
    double site_ns;
} Hottest;

static Hottest hottest_in(const Summary *summary, Id part, bool only_in_body) {
    const Profile *profile = summary->profile;
    double *site_ns = allocate(profile->sites.count, sizeof *site_ns);
    Hottest hottest = {NO_ID, 0};
    for (Id id = 0; id < profile->paths.count; id++) {
        const Path *path = &profile->paths.items[id];
        if (part_of_path(&summary->teams.code, id) != part ||
            path_leaf(profile, id)->kind != KIND_OUTSIDE ||
            (only_in_body && path->team.body == NO_ID))
            continue;
        double ns = site_ns[path->site] += summary->teams.path_ns[id];
        if (hottest.path == NO_ID || ns > hottest.site_ns)
            hottest = (Hottest){id, ns};
    }
    free(site_ns);
    return hottest;
}

/* The outermost line of the part's routine on one of its paths, or that routine as a whole. */
static Id code_of_part(Summary *summary, Id id) {
    const TeamPart *part = &summary->teams.code.parts.items[id];
    Id path = hottest_in(summary, id, part->body != NO_ID).path, found = NO_ID;
    if (part->place == NO_ID || path == NO_ID)
        return NO_ID;
    CodeTree *tree = &summary->heaps.code;
    const Place *places = summary->profile->places.items;
    for (Id code = code_of_path(tree, path); code != CODE_ROOT;
         code = tree->nodes.items[code].parent) {
        const Code *node = &tree->nodes.items[code];
        if (node->is_line && places[node->place].routine == places[part_place(part)].routine)
            found = code;
    }
    return found;
}

static const char *label_of(const Summary *summary, Id part) {
    return phrase(summary, "%.120s",
                  part_label(summary->profile, &summary->teams.code.parts.items[part]));
}

static const char *site_label(const Summary *summary, Id path) {
    const Profile *profile = summary->profile;
    return phrase(summary, "%.120s", profile->sites.items[profile->paths.items[path].site].label);
}

static Brief share_of_rank(const Summary *summary, double ns) {
    return share_of_run(summary, per_rank(summary, ns));
}

static Brief team_size(const Summary *summary) {
    const Spread *threads = &summary->teams.threads;
    return threads->least == threads->most ? brief("its %.0f threads", (double)threads->most)
                                           : brief("its threads");
}

static const char *serial_part_phrase(const Summary *summary, Id part) {
    const PartTimes *times = &summary->teams.times[part];
    Hottest hottest = hottest_in(summary, part, false);
    const char *name = label_of(summary, part), *site = site_label(summary, hottest.path);
    const char *where = 2 * hottest.site_ns > times->wall_ns && strcmp(name, site) != 0
                            ? phrase(summary, ", mostly at %s", site)
                            : "";
    return phrase(summary, "%s in %s%s", share_of_rank(summary, times->wall_ns).text, name, where);
}

static void find_serial_code(Summary *summary) {
    const Teams *teams = &summary->teams;
    Losses losses = losses_in(teams, true);
    /* Code that calls a threaded BLAS is serial to OpenMP, but leaves no core idle. */
    if (2 * teams->outsiders_ns > losses.all.idle_ns ||
        !is_sure_loss(summary, losses.all.saving_ns, losses.all.variance))
        return;
    const char *parts = serial_part_phrase(summary, losses.worst[0]);
    double named_ns = saving_at(teams, losses.worst[0]);
    if (saving_at(teams, losses.worst[1]) >= NOTABLE * losses.all.saving_ns) {
        parts = phrase(summary, "%s; and %s", parts, serial_part_phrase(summary, losses.worst[1]));
        named_ns += saving_at(teams, losses.worst[1]);
    }
    bool is_scattered = 2 * named_ns < losses.all.saving_ns;
    double mended_ns = is_scattered ? losses.all.saving_ns : named_ns;
    Id code = code_of_part(summary, losses.worst[0]);
    Finding *finding = add_finding(
        summary, FINDING_SERIAL_CODE, per_rank(summary, mended_ns), NO_ID,
        phrase(summary, "for %s of the run a rank works on only one of %s%s: %s",
               share_of_rank(summary, teams->time.serial_wall_ns).text, team_size(summary).text,
               is_scattered ? ", in many routines. The longest" : "", parts));
    finding->code = code;
    finding->gain_ns = is_crowded(&teams->in_regions)
                           ? NAN
                           : gain_ns(summary, true, ratio(mended_ns, losses.all.saving_ns));
}

/* Whether one thread has so much more work that this explains most of the idleness. */
static bool is_uneven(const PartTimes *times) {
    double excess_ns = times->busiest_ns - times->average_ns;
    if (is_crowded(times))
        return 4 * excess_ns > times->busiest_ns;
    return 2 * excess_ns > times->saving_ns;
}

static const char *cause_phrase(const Summary *summary, Id part) {
    const PartTimes *times = &summary->teams.times[part];
    double manned = round(ratio(times->manned_ns, times->wall_ns));
    if (is_uneven(times) && manned > 1 && manned < (double)summary->teams.threads.least)
        return phrase(summary, "only %.0f of %s are seen at work there", manned,
                      team_size(summary).text);
    if (is_uneven(times))
        return phrase(summary, "one of %s does %.0f%% of the work", team_size(summary).text,
                      100 * ratio(times->busiest_ns, times->net_ns));
    Hottest hottest = hottest_in(summary, part, true);
    if (hottest.site_ns > NOTABLE * fmax(0, times->idle_ns))
        return phrase(summary, "%.0f%% of that is at %s",
                      fmin(100, 100 * ratio(hottest.site_ns, times->idle_ns)),
                      site_label(summary, hottest.path));
    return "no one thread has most of the work";
}

static bool tell_of_region(Summary *summary, Id part, double all_saving_ns) {
    const PartTimes *times = part == NO_ID ? NULL : &summary->teams.times[part];
    if (!times || (is_crowded(times) && !is_uneven(times)))
        return false;
    double saving_ns = is_crowded(times) ? times->busiest_ns - times->average_ns : times->saving_ns;
    if (!is_sure_loss(summary, saving_ns, times->variance))
        return false;
    Id code = code_of_part(summary, part);
    Finding *finding = add_finding(
        summary, is_uneven(times) ? FINDING_UNEVEN_LOOP : FINDING_THREAD_WAITING,
        per_rank(summary, saving_ns), NO_ID,
        phrase(summary,
               "threads are idle for %.0f%% of the parallel region in %s, which takes %s of the "
               "run; %s",
               100 * ratio(times->idle_ns, times->idle_ns + times->work_ns),
               label_of(summary, part), share_of_rank(summary, times->wall_ns).text,
               cause_phrase(summary, part)));
    finding->code = code;
    finding->gain_ns =
        is_crowded(times) ? NAN : gain_ns(summary, false, ratio(saving_ns, all_saving_ns));
    return true;
}

static void tell_of_all_regions(Summary *summary, const Losses *losses) {
    const PartTimes *all = &losses->all;
    if (is_crowded(all) || !is_sure_loss(summary, all->saving_ns / 2, all->variance / 4))
        return;
    Id code = code_of_part(summary, losses->worst[0]);
    Finding *finding = add_finding(
        summary, FINDING_THREAD_WAITING, per_rank(summary, all->saving_ns), NO_ID,
        phrase(summary,
               "threads are idle for %.0f%% of %zu parallel regions, which take %s of the run; "
               "longest in %s",
               100 * ratio(all->idle_ns, all->idle_ns + all->work_ns), losses->count,
               share_of_rank(summary, all->wall_ns).text, label_of(summary, losses->worst[0])));
    finding->code = code;
    finding->gain_ns = gain_ns(summary, false, 1);
}

void find_idle_threads(Summary *summary) {
    if (!has_teams(&summary->teams))
        return;
    find_serial_code(summary);
    Losses losses = losses_in(&summary->teams, false);
    bool is_told = false;
    for (size_t i = 0; i < MOST_REGIONS; i++)
        is_told |= tell_of_region(summary, losses.worst[i], losses.all.saving_ns);
    if (!is_told)
        tell_of_all_regions(summary, &losses);
}
