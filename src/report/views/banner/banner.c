#include "report/views/banner/banner.h"

#include "report/views/banner/sections.h"

static void print_top(const Report *report) {
    page_rule(report->out, '=', "mpiprof " MPIPROF_VERSION);
    print_ending(report);
    print_findings(report);
    fputc('\n', report->out);
    print_job(report);
    print_roles(report);
    print_routines(report);
    print_files(report);
    print_over_ranks(report);
    print_counters(report);
    print_functions(report);
    print_sites(report);
    print_sizes(report);
}

static void print_bottom(const Report *report) {
    print_notes(report);
    if (*report->profile->location)
        page_path(report->out, "Profile   ", report->profile->location);
    if (*report->profile->location && !report->full)
        page_paragraph(report->out, "          ",
                       "for more, give that to `mpiprof report --full`, `mpiprof tree` or "
                       "`mpiprof html`");
    page_rule(report->out, '=', "");
}

static void print_settings(const Report *report) {
    if (!report->profile->settings.count)
        return;
    fputc('\n', report->out);
    page_rule(report->out, '-', "Settings");
    VEC_EACH (setting, report->profile->settings)
        page_paragraph(report->out, "", "%s", *setting);
}

void banner_print(const Summary *summary, FILE *out) {
    Report report = {summary, summary->profile, out, false};
    print_top(&report);
    print_top_regions(&report);
    print_bottom(&report);
}

void banner_print_full(const Summary *summary, FILE *out) {
    Report report = {summary, summary->profile, out, true};
    print_top(&report);
    print_team_tables(&report);
    print_posting_sites(&report);
    print_stretches(&report);
    print_comms(&report);
    print_regions(&report);
    print_region_counters(&report);
    print_nodes(&report);
    print_node_kinds(&report);
    print_ranks(&report);
    print_timeline(&report);
    print_long_calls(&report);
    print_settings(&report);
    print_bottom(&report);
}
