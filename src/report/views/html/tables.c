#include "report/analysis/findings/kinds.h"
#include "report/model/ownership.h"
#include "report/model/waiting.h"
#include "report/views/html/page_data.h"
#include "report/views/print/regions.h"
#include "report/views/print/teams.h"

#define SPREAD_FIELDS "ranks|most_ns=max_rank_s|most_rank=max_rank|"
#define ROW_FIELDS "call|is_start_up|" SPREAD_FIELDS CALL_FIELDS "|bytes_received"

static void add_call_row(Grid *grid, Profile *profile, const CallRow *row) {
    if (!row->sum.time.ranks)
        return;
    const Leaf *function = &profile->leaves.items[row->function];
    grid_set_calls(grid, profile, row->sum, row->unrecorded);
    grid_set(grid, "site", as_id(row->site));
    grid_set(grid, "call", as_text(function->name));
    grid_set(grid, "is_start_up", as_count(function->kind == KIND_INIT));
    grid_end_row(grid);
}

static void put_functions(Json *json, const Summary *summary) {
    Grid grid = grid_within(json, "functions", ROW_FIELDS);
    VEC_EACH (row, summary->functions)
        add_call_row(&grid, summary->profile, row);
    grid_end(&grid);
}

static void put_sites(Json *json, const Summary *summary) {
    Profile *profile = summary->profile;
    Index listed = {0};
    json_open(json, "sites", '{'); /* by Id; those of samples are left out */
    VEC_EACH (path, profile->paths) {
        size_t known = index_count(&listed);
        if (profile->leaves.items[path->leaf].kind != KIND_OUTSIDE &&
            index_add(&listed, &path->site, sizeof(Id)) == known)
            json_put(json, brief("%u", path->site).text,
                     as_text(profile->sites.items[path->site].label));
    }
    json_close(json, '}');
    index_free(&listed);
    Grid grid = grid_within(json, "call_sites", "site|compute_ns|" ROW_FIELDS);
    VEC_EACH (each, summary->call_sites) {
        grid_set(&grid, "compute_ns",
                 known_if(!(profile->absent & ABSENT_COMPUTE), as_time(each->compute.sum)));
        add_call_row(&grid, profile, &each->row);
    }
    grid_end(&grid);
}

static void put_regions(Json *json, const Summary *summary) {
    Grid grid = grid_within(
        json, "regions",
        "id|parent|name|entries|inclusive_ns=inclusive_s|exclusive_ns=exclusive_s|" SPREAD_FIELDS
            CALL_FIELDS);
    VEC_EACH (row, summary->regions.tree)
        grid_add_region(&grid, summary, row);
    grid_end(&grid);
}

static Figure routine_of(const Summary *summary, Id code) {
    Id place = code == NO_ID ? NO_ID : summary->heaps.code.nodes.items[code].place;
    return place == NO_ID ? (Figure){0} : as_text(summary->profile->places.items[place].routine);
}

static void put_findings(Json *json, const Summary *summary) {
    json_put(json, "verdict", as_text(summary->verdict ? summary->verdict : ""));
    Grid grid = grid_within(json, "findings", "sentence|remedy|site|routine");
    VEC_EACH (finding, summary->findings)
        GRID_PUT(&grid, as_text(finding->text), as_text(remedy_of(summary, finding)),
                 as_id(finding->site), routine_of(summary, finding->code));
    grid_end(&grid);
}

/* Several for a job of coupled programs. */
static void put_commands(Json *json, const Profile *profile) {
    enum { MOST_COMMANDS = 8 };
    Index seen = {0};
    Grid grid = grid_within(json, "commands", "program|command");
    VEC_EACH (rank, profile->ranks) {
        size_t known = index_count(&seen);
        if (rank->state != RANK_MISSING && known < MOST_COMMANDS &&
            index_add(&seen, &rank->program, sizeof rank->program) == known)
            GRID_ADD(&grid, rank->program, rank->command);
    }
    grid_end(&grid);
    index_free(&seen);
}

static void put_run(Json *json, const Summary *summary) {
    const Profile *profile = summary->profile;
    Spread started = {0}, init = {0}, cost = {0}, paused = {0};
    VEC_EACH (rank, profile->ranks) {
        if (rank->state == RANK_MISSING)
            continue;
        spread_add(&started, 0, rank->started_at);
        spread_add(&init, 0, rank->init_ns);
        spread_add(&cost, 0, rank->cost_ns + profile->report_ns);
        spread_add(&paused, 0, rank->paused_ns);
    }
    json_open(json, "run", '{');
    put_commands(json, profile);
    for (BatchFact fact = 0; fact < BATCH_FACT_COUNT; fact++)
        json_put(json, batch_fact_names[fact], text_if_any(profile_batch_fact(profile, fact)));
    json_put(json, "producer", as_text(profile->producer));
    json_put(json, "mpi_library", as_text(profile->mpi_library));
    json_put(json, "partial", as_flag(profile_is_partial(profile)));
    json_put(json, "started_at_ms", as_count(started.least / 1000000));
    json_put(json, "run_ns", as_count(summary->run.most));
    json_put(json, "thread_ns", as_time(summary->run.sum));
    json_put(json, "init_ns", known_if(!(profile->absent & ABSENT_INIT), as_count(init.most)));
    json_put(
        json, "cost_ns",
        known_if(!(profile->absent & ABSENT_COST), as_count(whole_number(spread_mean(&cost)))));
    json_put(json, "paused_ns", as_count(paused.most));
    json_put(json, "calls", as_count(summary->total.calls));
    json_put(json, "overflow_calls", as_count(summary->overflow_calls));
    json_put(json, "parallel_efficiency", as_real(UNIT_RATIO, summary->efficiency.parallel));
    json_put(json, "load_balance", as_real(UNIT_RATIO, summary->efficiency.load_balance));
    json_put(json, "communication_efficiency",
             as_real(UNIT_RATIO, summary->efficiency.communication));
    json_put(json, "waiting_caveat", text_if_any(waiting_caveat(summary->profile)));
    json_texts(json, "settings", profile->settings.items, profile->settings.count);
    json_texts(json, "notes", profile->notes.items, profile->notes.count);
    json_close(json, '}');
}

void put_summary(Json *json, const Summary *summary) {
    const Profile *profile = summary->profile;
    json_open(json, "absent", '{');
    json_put(json, "paths", as_flag(profile->absent & ABSENT_PATHS));
    json_put(json, "partners", as_flag(profile->absent & ABSENT_PARTNERS));
    json_put(json, "sizes", as_flag(profile->absent & ABSENT_SIZES));
    json_put(json, "comms", as_flag(profile->absent & ABSENT_COMMS));
    json_put(json, "waiting", as_flag(profile->absent & ABSENT_WAITING));
    json_close(json, '}');
    put_run(json, summary);
    json_texts(json, "nodes", profile->nodes.items, profile->nodes.count);
    put_findings(json, summary);
    put_teams(json, summary);
    put_functions(json, summary);
    put_sites(json, summary);
    put_regions(json, summary);
}
