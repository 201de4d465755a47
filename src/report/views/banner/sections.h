/* The parts of the text report. */
#ifndef MPIPROF_SECTIONS_H
#define MPIPROF_SECTIONS_H

#include "report/analysis/summary.h"
#include "report/views/banner/page.h"

typedef struct {
    const Summary *summary;
    Profile *profile;
    FILE *out;
    bool full; /* all rows, under titles */
} Report;

/* job.c */
void print_ending(const Report *report);
void print_findings(const Report *report);
void print_job(const Report *report);
void print_over_ranks(const Report *report);
void put_over_ranks(const Report *report, Json *json);
void print_notes(const Report *report);

/* calls.c */
void print_functions(const Report *report);
void print_sites(const Report *report);
void print_sizes(const Report *report);
void print_posting_sites(const Report *report);
void print_stretches(const Report *report);
void print_comms(const Report *report);

/* routines.c */
void print_outside(const Report *report);
void print_routines(const Report *report);

/* teams.c */
void print_teams(const Report *report);
void print_team_tables(const Report *report);

/* files.c */
void print_file_totals(const Report *report);
void print_files(const Report *report);

/* regions.c */
void print_top_regions(const Report *report);
void print_regions(const Report *report);

/* ranks.c */
void print_roles(const Report *report);
void print_nodes(const Report *report);
void print_ranks(const Report *report);
void print_timeline(const Report *report);
void print_long_calls(const Report *report);

/* hardware.c */
void print_binding(const Report *report);
void print_node_kinds(const Report *report);
void print_counters(const Report *report);
void print_region_counters(const Report *report);
void put_hardware(const Report *report, Json *json);

/* figures.c */
static const char *const ABSENT = "n/a";

/* Whether rows that say little are left out, to make room for the routines. */
bool is_tight(const Report *report);

/* The figure, or ABSENT if the profile lacks any of `needs`, which are Absent flags. */
Brief if_recorded(const Report *report, unsigned needs, Brief figure);
/* Time summed over ranks: per rank, and as a share of the run. */
Brief mean_time(const Report *report, uint64_t ns);
Brief run_share(const Report *report, uint64_t ns);
Brief waiting_share(const Report *report, uint64_t ns);
Brief bytes_or_dash(double bytes);
Brief factor(double larger, double smaller); /* "1.25"; "-" if `smaller` is 0 */

/* A call site's site in a table: with its function, or as briefly as still tells where it is. */
const char *site_name(const Report *report, Id call_site);
const char *place_name(const Report *report, Id call_site); /* "-" for NO_ID */

/* The indexes 0 to count - 1 that have a weight, heaviest first: at most `brief_count` of them
 * unless the report is full. Free `items`. */
typedef VEC(Id) Ranking;
Ranking rank_rows(const Report *report, size_t count, size_t brief_count,
                  double (*weight)(const Summary *summary, Id id));

#endif
