/* Queries over random profiles agree with a plain sum over the cells. */
#include "random_profile.h"
#include "report/analysis/query/columns.h"
#include "report/analysis/query/keys.h"
#include "report/model/labels.h"

enum { QUERIES = 6 };

static const char *site_of(const Profile *profile, Id path) {
    return path == NO_ID ? "none" : profile->sites.items[profile->paths.items[path].site].label;
}

static const char *related_site(const Profile *profile, Id path) {
    bool is_lost = path != NO_ID && profile->paths.items[path].flags & PATH_OVERFLOW;
    return is_lost ? "(overflow)" : site_of(profile, path);
}

static const char *node_of(Profile *profile, int32_t number) {
    if (number < 0)
        return profile_text(profile, partner_label(number).text);
    const Rank *rank = &profile->ranks.items[number];
    return rank->state == RANK_MISSING ? "(absent)" : profile->nodes.items[rank->node];
}

/* What docs/tool.md says of each key, without the look-up tables. */
static const char *plain_label(Profile *profile, Key key, const Cell *cell, int32_t rank) {
    const CellKey *at = &cell->key;
    const char *labels[KEY_COUNT] = {
        [KEY_FUNCTION] = path_leaf(profile, at->path)->name,
        [KEY_KIND] = kind_names[path_leaf(profile, at->path)->kind],
        [KEY_SITE] = site_of(profile, at->path),
        [KEY_POSTED_AT] = related_site(profile, at->origin),
        [KEY_COMPUTE_FROM] = related_site(profile, cell->compute_from),
        [KEY_RANK] = profile_text(profile, partner_label(rank).text),
        [KEY_NODE] = node_of(profile, rank),
        [KEY_PARTNER] = profile_text(profile, partner_label(at->partner).text),
        [KEY_PARTNER_NODE] = node_of(profile, at->partner),
        [KEY_COMM] = comm_label(profile, at->comm),
        [KEY_SIZE] = profile_text(profile, size_label(at->size).text),
        [KEY_REGION] = region_label(profile, at->region),
        [KEY_THREAD] = profile_text(profile, brief("%u", at->thread).text),
        [KEY_OWN_ROUTINE] = profile->sites.items[profile->paths.items[at->path].site].routine};
    bool overflow = profile->paths.items[at->path].flags & PATH_OVERFLOW;
    return overflow && !strcmp(labels[key], "none") ? "(overflow)" : labels[key];
}

static bool is_in_row(const Query *query, const Row *row, const Cell *cell, int32_t rank) {
    for (size_t i = 0; i < query->key_count; i++)
        if (strcmp(query_label(query, row, i),
                   plain_label(query->profile, query->keys[i], cell, rank)) != 0)
            return false;
    return true;
}

/* Counts the even ranks only, if `filtered`. */
static void check_row(const Query *query, const Row *row, bool filtered) {
    uint64_t calls = 0, bytes = 0, least = UINT64_MAX, most = 0, ranks = 0;
    for (int32_t rank = 0; (size_t)rank < query->profile->ranks.count; rank += 1 + filtered) {
        uint64_t time = 0;
        bool has_cell = false;
        VEC_EACH (cell, random_detail(query->profile, (size_t)rank)->cells)
            if (is_in_row(query, row, cell, rank)) {
                has_cell = true;
                calls += cell->calls;
                bytes += cell->bytes_received;
                time += cell->time_ns;
            }
        ranks += has_cell;
        least = has_cell && time < least ? time : least;
        most = time > most ? time : most;
        if (rank == row->sum.time.least_rank)
            CHECK_EQUAL(time, row->sum.time.least);
        if (rank == row->sum.time.most_rank)
            CHECK_EQUAL(time, row->sum.time.most);
    }
    CHECK_EQUAL(row->sum.total.calls, calls);
    CHECK_EQUAL(row->sum.total.bytes_received, bytes);
    CHECK_EQUAL(row->sum.time.ranks, ranks);
    CHECK_EQUAL(row->sum.time.least, least);
    CHECK_EQUAL(row->sum.time.most, most);
}

static void check_nothing_is_lost(const Query *query, bool filtered) {
    uint64_t in_rows = 0, in_cells = 0;
    VEC_EACH (row, query->rows)
        in_rows += row->sum.total.time_ns;
    for (size_t rank = 0; rank < query->profile->ranks.count; rank += 1 + filtered)
        VEC_EACH (cell, random_detail(query->profile, rank)->cells)
            in_cells += cell->time_ns;
    CHECK_EQUAL(in_rows, in_cells);
    CHECK_EQUAL(query->time_ns, in_cells);
}

static void test_random_queries(Random *random) {
    Profile *profile = random_profile(random, 40);
    Query *queries[QUERIES];
    for (size_t i = 0; i < QUERIES; i++) {
        Key keys[QUERY_MAX_KEYS];
        for (size_t k = 0; k < QUERY_MAX_KEYS; k += !!(key_info[keys[k]].subject & OF_CALLS))
            keys[k] = (Key)random_below(random, KEY_COUNT);
        queries[i] = query_new(profile, OF_CALLS, keys, random_below(random, 4));
        if (i % 2) {
            CHECK(query_where(queries[i], KEY_RANK, "0,2-2"));
            query_where(queries[i], KEY_RANK, "[468]");
        }
    }
    CHECK(query_run(queries, QUERIES));
    for (size_t i = 0; i < QUERIES; i++) {
        Query *query = queries[i];
        check_nothing_is_lost(query, i % 2);
        sort_rows(query, column_named(OF_CALLS, "calls"), 0);
        for (size_t row = 1; row < query->rows.count; row++)
            CHECK(query->rows.items[row - 1].sum.total.calls >=
                  query->rows.items[row].sum.total.calls);
        bool has_path = false;
        for (size_t k = 0; k < query->key_count; k++)
            has_path |= query->keys[k] == KEY_PATH;
        if (query->rows.count && !has_path)
            check_row(query, &query->rows.items[random_below(random, query->rows.count)], i % 2);
        query_free(query);
    }
    profile_free(profile);
}

int main(void) {
    Random random = {check_seed()};
    for (int i = 0; i < 150; i++)
        test_random_queries(&random);
}
