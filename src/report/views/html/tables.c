#include "report/views/html/page_data.h"

#define CALL_FIELDS "calls time_ns wait_ns messages_sent bytes_sent bytes_received"

static void put_calls(Json *json, const Profile *profile, const Cell *calls) {
    json_count(json, NULL, calls->calls);
    json_count(json, NULL, calls->time_ns);
    json_known(json, NULL, !(profile->absent & ABSENT_WAITING), calls->wait_ns);
    json_count(json, NULL, calls->messages_sent);
    json_count(json, NULL, calls->bytes_sent);
    json_count(json, NULL, calls->bytes_received);
}

#define ROW_FIELDS "call is_start_up " CALL_FIELDS " ranks most_ns most_rank"

static void put_call_row(Json *json, const Profile *profile, const CallRow *row) {
    json_text(json, NULL, profile->leaves.items[row->function].name);
    json_count(json, NULL, profile->leaves.items[row->function].kind == KIND_INIT);
    put_calls(json, profile, &row->sum.total);
    json_count(json, NULL, row->sum.time.ranks);
    json_count(json, NULL, row->sum.time.most);
    json_count(json, NULL, (uint64_t)row->sum.time.most_rank);
}

static void put_functions(Json *json, const Summary *summary) {
    json_open_table(json, "functions", ROW_FIELDS);
    VEC_EACH (row, summary->functions) {
        if (!row->sum.time.ranks)
            continue;
        json_open(json, NULL, '[');
        put_call_row(json, summary->profile, row);
        json_close(json, ']');
    }
    json_close_table(json);
}

static void put_sites(Json *json, const Summary *summary) {
    json_open(json, "sites", '[');
    VEC_EACH (site, summary->profile->sites)
        json_text(json, NULL, site->label);
    json_close(json, ']');
    json_open_table(json, "spots", "site " ROW_FIELDS " compute_ns");
    VEC_EACH (spot, summary->call_sites) {
        if (!spot->row.sum.time.ranks)
            continue;
        json_open(json, NULL, '[');
        json_id(json, NULL, spot->row.site);
        put_call_row(json, summary->profile, &spot->row);
        json_known(json, NULL, !(summary->profile->absent & ABSENT_COMPUTE),
                   whole_number(spot->compute.sum));
        json_close(json, ']');
    }
    json_close_table(json);
}

static void put_regions(Json *json, const Summary *summary) {
    json_open_table(json, "regions",
                    "id parent name entries ranks inclusive_ns exclusive_ns most_ns " CALL_FIELDS);
    VEC_EACH (row, summary->regions.tree) {
        json_open(json, NULL, '[');
        json_id(json, NULL, row->region);
        json_id(json, NULL, summary->profile->regions.items[row->region].parent);
        json_text(json, NULL, summary->profile->regions.items[row->region].name);
        json_count(json, NULL, row->totals.entries);
        json_count(json, NULL, row->inclusive.ranks);
        json_count(json, NULL, whole_number(row->inclusive.sum));
        json_count(json, NULL, whole_number(row->exclusive.sum));
        json_count(json, NULL, row->inclusive.most);
        put_calls(json, summary->profile, &row->mpi);
        json_close(json, ']');
    }
    json_close_table(json);
}

static void put_findings(Json *json, const Summary *summary) {
    json_text(json, "verdict", summary->verdict ? summary->verdict : "");
    json_open_table(json, "findings", "sentence stake_ns site");
    VEC_EACH (finding, summary->findings) {
        json_open(json, NULL, '[');
        json_text(json, NULL, finding->text);
        json_real(json, NULL, finding->stake_ns);
        json_id(json, NULL, finding->site);
        json_close(json, ']');
    }
    json_close_table(json);
}

/* Several for a job of coupled programs. */
static void put_commands(Json *json, const Profile *profile) {
    enum { MOST_COMMANDS = 8 };
    Index seen = {0};
    json_open_table(json, "commands", "program command");
    VEC_EACH (rank, profile->ranks) {
        size_t known = index_count(&seen);
        if (rank->state == RANK_MISSING || known == MOST_COMMANDS ||
            index_add(&seen, &rank->program, sizeof rank->program) < known)
            continue;
        json_open(json, NULL, '[');
        json_text(json, NULL, rank->program);
        json_text(json, NULL, rank->command);
        json_close(json, ']');
    }
    json_close_table(json);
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
        spread_add(&cost, 0, rank->cost_ns);
        spread_add(&paused, 0, rank->paused_ns);
    }
    json_open(json, "run", '{');
    put_commands(json, profile);
    json_text(json, "producer", profile->producer);
    json_text(json, "mpi_library", profile->mpi_library);
    json_flag(json, "partial", profile_is_partial(profile));
    json_count(json, "started_at_ms", started.least / 1000000);
    json_count(json, "run_ns", summary->run.most);
    json_real(json, "thread_ns", summary->run.sum);
    json_known(json, "init_ns", !(profile->absent & ABSENT_INIT), init.most);
    json_known(json, "cost_ns", !(profile->absent & ABSENT_COST), whole_number(spread_mean(&cost)));
    json_count(json, "paused_ns", paused.most);
    json_count(json, "calls", summary->total.calls);
    json_count(json, "overflow_calls", summary->overflow_calls);
    json_real(json, "parallel_efficiency", summary->efficiency.parallel);
    json_real(json, "load_balance", summary->efficiency.load_balance);
    json_real(json, "communication_efficiency", summary->efficiency.communication);
    json_texts(json, "settings", profile->settings.items, profile->settings.count);
    json_texts(json, "notes", profile->notes.items, profile->notes.count);
    json_close(json, '}');
}

void put_summary(Json *json, const Summary *summary) {
    const Profile *profile = summary->profile;
    json_open(json, "absent", '{');
    json_flag(json, "paths", profile->absent & ABSENT_PATHS);
    json_flag(json, "partners", profile->absent & ABSENT_PARTNERS);
    json_flag(json, "sizes", profile->absent & ABSENT_SIZES);
    json_flag(json, "comms", profile->absent & ABSENT_COMMS);
    json_flag(json, "waiting", profile->absent & ABSENT_WAITING);
    json_close(json, '}');
    put_run(json, summary);
    json_texts(json, "nodes", profile->nodes.items, profile->nodes.count);
    put_findings(json, summary);
    put_functions(json, summary);
    put_sites(json, summary);
    put_regions(json, summary);
}
