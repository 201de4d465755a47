/* The banner's figures as JSON. Tables have all their rows, and times are sums over the ranks. */
#include "report/analysis/ending.h"
#include "report/analysis/findings/kinds.h"
#include "report/model/labels.h"
#include "report/model/ownership.h"
#include "report/views/banner/banner.h"
#include "report/views/banner/sections.h"
#include "report/views/print/files.h"
#include "report/views/print/regions.h"
#include "report/views/print/teams.h"

#include <stdlib.h>

#define CALL_COLUMNS "calls|time_s|wait_s|messages_sent|bytes_sent|messages_received|bytes_received"

static void put_member(Json *json, const char *key, Figure figure) {
    json_break(json);
    json_put(json, key, figure);
}

static void put_ranks(Json *json, const RankSet *ranks) {
    json_open(json, "ranks", '[');
    VEC_EACH (rank, *ranks)
        json_put(json, NULL, as_id((Id)*rank));
    json_close(json, ']');
}

static void put_code(Json *json, const Summary *summary, Id code) {
    if (code == NO_ID) {
        json_put(json, "code", (Figure){0});
        return;
    }
    const Profile *profile = summary->profile;
    const Code *node = &summary->heaps.code.nodes.items[code];
    const Place *place = &profile->places.items[node->place];
    Symbol symbol = {.file = ""};
    if (place->symbol != NO_ID)
        symbol = profile->symbols.items[place->symbol];
    json_open(json, "code", '{');
    json_put(json, "routine", as_text(place->routine));
    json_put(json, "file", known_if(*symbol.file, as_text(symbol.file)));
    json_put(json, "line", known_if(node->is_line && symbol.line, as_count(symbol.line)));
    json_close(json, '}');
}

static void put_finding(Json *json, const Summary *summary, const Finding *finding) {
    const FindingKindInfo *kind = &finding_kinds[finding->kind];
    const Site *sites = summary->profile->sites.items;
    json_break(json);
    json_open(json, NULL, '{');
    json_put(json, "kind", as_text(kind->key));
    json_put(json, "text", as_text(finding->text));
    json_put(json, "advice", as_text(advice_of(finding)));
    json_put(json, "gain_s", as_time(finding->gain_ns));
    json_put(json, "gain_is_upper_bound", as_flag(kind->is_bound));
    put_ranks(json, &finding->ranks);
    put_code(json, summary, finding->code);
    json_put(json, "file", known_if(finding->file, as_text(finding->file)));
    json_put(json, "site",
             finding->site == NO_ID ? (Figure){0} : as_text(sites[finding->site].label));
    json_put(json, "caller", finding->caller ? as_text(finding->caller) : (Figure){0});
    json_put(json, "region",
             finding->region == NO_ID ? (Figure){0}
                                      : as_text(region_label(summary->profile, finding->region)));
    json_close(json, '}');
}

static void put_findings(Json *json, const Summary *summary) {
    Sentences ending = {0};
    describe_ending(summary->profile, &ending);
    put_member(json, "partial", as_flag(profile_is_partial(summary->profile)));
    json_texts(json, "ending", ending.items, ending.count);
    free(ending.items);
    put_member(json, "verdict", known_if(!summary->findings.count, as_text(summary->verdict)));
    json_break(json);
    json_open(json, "findings", '[');
    VEC_EACH (finding, summary->findings)
        put_finding(json, summary, finding);
    json_close(json, ']');
}

static void put_job(Json *json, const Summary *summary) {
    const Profile *profile = summary->profile;
    const RankSet *first = summary->roles.count ? &summary->roles.items[0].ranks : NULL;
    put_member(json, "command",
               first ? as_text(profile->ranks.items[first->items[0]].command) : (Figure){0});
    for (BatchFact fact = 0; fact < BATCH_FACT_COUNT; fact++)
        put_member(json, batch_fact_names[fact], text_if_any(profile_batch_fact(profile, fact)));
    put_member(json, "mpi_library", as_text(profile->mpi_library));
    put_member(json, "ranks", as_count(profile->ranks.count));
    put_member(json, "recorded_ranks", as_count(summary->run.ranks));
    put_member(json, "nodes", as_count(profile->nodes.count));
    json_break(json);
    json_texts(json, "notes", profile->notes.items, profile->notes.count);
}

static void put_balance(Json *json, const Summary *summary) {
    const Efficiency *efficiency = &summary->efficiency;
    json_break(json);
    json_open(json, "balance", '{');
    json_put(json, "parallel_percent", as_real(UNIT_PERCENT, 100 * efficiency->parallel));
    json_put(json, "load_balance_percent", as_real(UNIT_PERCENT, 100 * efficiency->load_balance));
    json_put(json, "between_nodes_percent", as_real(UNIT_PERCENT, 100 * efficiency->between_nodes));
    json_put(json, "within_nodes_percent", as_real(UNIT_PERCENT, 100 * efficiency->within_nodes));
    json_put(json, "communication_percent", as_real(UNIT_PERCENT, 100 * efficiency->communication));
    json_put(json, "imbalance_s", known_if(!summary->ages_differ, as_time(summary->imbalance_ns)));
    json_close(json, '}');
}

static void put_role(Json *json, const Summary *summary, const Role *role) {
    const Profile *profile = summary->profile;
    bool has_site = role->main_call_site != NO_ID && !(profile->absent & ABSENT_PATHS);
    json_break(json);
    json_open(json, NULL, '{');
    put_ranks(json, &role->ranks);
    json_put(json, "program", as_text(profile->ranks.items[role->ranks.items[0]].program));
    json_put(json, "site",
             has_site ? as_text(site_at(summary, role->main_call_site)->label) : (Figure){0});
    json_put(json, "run_s", as_time(role->run.sum));
    json_put(json, "compute_s", as_time(role->compute.sum));
    json_put(json, "wait_s",
             known_if(!(profile->absent & ABSENT_WAITING), as_time(role->wait.sum)));
    json_put(json, "load_balance_percent",
             as_real(UNIT_PERCENT, 100 * role->efficiency.load_balance));
    json_put(json, "unbal_percent",
             known_if(!summary->ages_differ,
                      as_percent(spread_excess(&role->compute), (double)role->run.most)));
    json_close(json, '}');
}

static void put_roles(Json *json, const Summary *summary) {
    json_break(json);
    json_open(json, "groups", '[');
    VEC_EACH (role, summary->roles)
        put_role(json, summary, role);
    json_close(json, ']');
}

static Grid start_table(Json *json, const char *key, const char *layout) {
    json_break(json);
    Grid grid = grid_within(json, key, layout);
    json->needs_line = false;
    return grid;
}

static void put_routines(Json *json, const Summary *summary) {
    Grid grid =
        start_table(json, "routines",
                    "routine|time_s|samples|max_rank_s|max_rank|caused_wait_s|caused_error_s");
    VEC_EACH (row, summary->routines.rows)
        GRID_PUT(&grid, as_text(row->site->routine), as_time(row->sum.time.sum),
                 as_count(row->sum.total.samples), as_whole(UNIT_NS, row->sum.time.most),
                 as_id((Id)row->sum.time.most_rank),
                 known_if(summary->charges, as_time(row->caused.ns)),
                 known_if(summary->charges, as_time(sqrt(row->caused.variance))));
    grid_end(&grid);
}

static void add_calls(Grid *grid, Profile *profile, const CallRow *row) {
    const Leaf *function = &profile->leaves.items[row->function];
    if (!row->sum.total.calls)
        return;
    grid_set(grid, "function", as_text(function->name));
    if (row->site != NO_ID)
        grid_set(grid, "site",
                 known_if(!(profile->absent & ABSENT_PATHS),
                          as_text(profile->sites.items[row->site].label)));
    grid_set_calls(grid, profile, row->sum, row->unrecorded);
    grid_end_row(grid);
}

static void put_calls(Json *json, const Summary *summary) {
    Grid grid = start_table(json, "functions", "function|" CALL_COLUMNS);
    VEC_EACH (row, summary->functions)
        add_calls(&grid, summary->profile, row);
    grid_end(&grid);
    grid = start_table(json, "sites", "site|function|" CALL_COLUMNS);
    VEC_EACH (call_site, summary->call_sites)
        add_calls(&grid, summary->profile, &call_site->row);
    grid_end(&grid);
}

static void put_sizes(Json *json, const Summary *summary) {
    put_member(json, "sizes_cover_all_ranks", as_flag(!(summary->profile->absent & ABSENT_SIZES)));
    Grid grid = start_table(json, "sizes", "size|least_bytes|messages_sent|bytes_sent");
    for (uint32_t bin = 0; bin < SIZE_NONE; bin++) {
        const Cell *sum = &summary->sizes[bin];
        if (sum->messages_sent)
            GRID_PUT(&grid, as_text(size_label(bin).text),
                     as_whole(UNIT_BYTES, bin ? UINT64_C(1) << (bin - 1) : 0),
                     as_count(sum->messages_sent), as_whole(UNIT_BYTES, sum->bytes_sent));
    }
    grid_end(&grid);
}

static void put_regions(Json *json, const Summary *summary) {
    Grid grid = start_table(json, "regions", REGION_COLUMNS);
    VEC_EACH (row, summary->regions.tree) {
        grid_set(&grid, "region", as_text(region_label(summary->profile, row->region)));
        grid_add_region(&grid, summary, row);
    }
    grid_end(&grid);
}

void banner_print_json(const Summary *summary, FILE *out) {
    Json json = {.out = out};
    json_open(&json, NULL, '{');
    put_findings(&json, summary);
    put_job(&json, summary);
    put_over_ranks(&(Report){summary, summary->profile, out, true}, &json);
    put_balance(&json, summary);
    put_hardware(&(Report){summary, summary->profile, out, true}, &json);
    put_roles(&json, summary);
    json_break(&json);
    put_teams(&json, summary);
    put_routines(&json, summary);
    json_break(&json);
    put_files(&json, summary);
    put_calls(&json, summary);
    put_sizes(&json, summary);
    put_regions(&json, summary);
    json_break(&json);
    json_close(&json, '}');
    fputc('\n', out);
}
