#include "report/views/compare/teams.h"

#include "base/text.h"
#include "report/views/compare/lists.h"

#include <stdlib.h>
#include <string.h>

/* Lines move between builds, so a routine's parallel regions count as one. */
typedef struct {
    const char *routine;
    bool is_serial;
    double lost_ns[2], variance;
} Loss;

typedef VEC(Loss) Losses;

static const Teams *teams_of(const Comparison *comparison, size_t run) {
    return &comparison->runs[run].summary->teams;
}

static void add_losses(const Comparison *comparison, size_t number, Index *names, Losses *losses) {
    const Run *run = &comparison->runs[number];
    const Teams *teams = &run->summary->teams;
    for (Id id = 0; id < teams->code.parts.count; id++) {
        const TeamPart *part = &teams->code.parts.items[id];
        const char *routine = part_routine(teams->profile, part);
        Id known = index_add(&names[part->is_serial], routine, strlen(routine));
        Id key[] = {known, part->is_serial};
        Loss *loss = VEC_FOR_KEY(*losses, names[2], key);
        loss->routine = routine;
        loss->is_serial = part->is_serial;
        loss->lost_ns[number] += mean_of(run, teams->times[id].saving_ns);
        loss->variance += mean_of(run, mean_of(run, teams->times[id].variance));
    }
}

static double change_of(const Loss *loss) {
    return fmax(0, loss->lost_ns[1]) - fmax(0, loss->lost_ns[0]);
}

static int largest_first(const void *a, const void *b) {
    double first = fabs(change_of(a)), second = fabs(change_of(b));
    return (first < second) - (first > second);
}

static size_t put_losses(const Comparison *comparison, double least_ns, size_t top, FILE *out) {
    Index names[3] = {0};
    Losses losses = {0};
    add_losses(comparison, 0, names, &losses);
    add_losses(comparison, 1, names, &losses);
    if (losses.count)
        qsort(losses.items, losses.count, sizeof(Loss), largest_first);
    Grid grid = {0};
    size_t listed = 0;
    VEC_EACH (loss, losses) {
        double noise_ns = BEYOND_CHANCE * sqrt(loss->variance);
        if (fabs(change_of(loss)) < fmax(least_ns, noise_ns) || listed++ >= top)
            continue;
        if (listed == 1) {
            fputs("\nTime lost to idle threads, sampled (mean per rank)\n", out);
            grid = grid_start(out, FORMAT_TEXT, "    change|A|B|noise|<in|<");
        }
        GRID_PUT(&grid, as_text(signed_time(change_of(loss)).text),
                 as_time(fmax(0, loss->lost_ns[0])), as_time(fmax(0, loss->lost_ns[1])),
                 as_time(noise_ns), as_text(loss->is_serial ? "serial code" : "parallel regions"),
                 as_text(loss->routine));
    }
    if (listed && top)
        grid_end(&grid);
    for (size_t i = 0; i < 3; i++)
        index_free(&names[i]);
    free(losses.items);
    return listed;
}

static Brief share_in(const Teams *teams, double ns) {
    return has_teams(teams) ? brief("%.0f%%", 100 * ratio(ns, teams->time.all_ns)) : brief("-");
}

static Brief threads_in(const Teams *teams) {
    return has_teams(teams) ? brief("%.3g", spread_mean(&teams->threads)) : brief("-");
}

static void put_pair(FILE *out, const char *name, Brief before, Brief after) {
    fprintf(out, "%-22s %10s %10s\n", name, before.text, after.text);
}

size_t put_team_changes(const Comparison *comparison, double least_ns, size_t top, FILE *out) {
    const Teams *a = teams_of(comparison, 0), *b = teams_of(comparison, 1);
    if (!has_teams(a) && !has_teams(b))
        return 0;
    put_pair(out, "OpenMP threads", threads_in(a), threads_in(b));
    put_pair(out, "  useful", share_in(a, a->time.work_ns), share_in(b, b->time.work_ns));
    put_pair(out, "  idle, serial code", share_in(a, a->time.serial_idle_ns),
             share_in(b, b->time.serial_idle_ns));
    put_pair(out, "  idle in regions", share_in(a, a->time.region_idle_ns),
             share_in(b, b->time.region_idle_ns));
    return comparison->has_routines ? put_losses(comparison, least_ns, top, out) : 0;
}
