/* The call tree, and the views that are drawn from it. */
#include "base/text.h"
#include "named_stacks.h"
#include "random_profile.h"
#include "report/analysis/query/query.h"
#include "report/analysis/tree.h"
#include "report/model/scan.h"
#include "report/model/sites.h"
#include "report/model/threads.h"
#include "report/views/exports/exports.h"
#include "report/views/html/html.h"

#include <math.h>

static Tree tree_of(Profile *profile, Subject subject, unsigned options) {
    Tree tree = tree_new(profile, subject, options);
    CHECK(profile_scan(profile, tree_add_rank, &tree));
    tree_finish(&tree);
    return tree;
}

static void check_node(const Tree *tree, size_t place, const char *name, uint32_t depth,
                       double time_ns, uint64_t exclusive_ns) {
    const TreeNode *node = &tree->nodes.items[tree->order[place]];
    CHECK_TEXT(node->name, name);
    CHECK_EQUAL(node->depth, depth);
    CHECK_EQUAL(node->sum.time.sum, time_ns);
    CHECK_EQUAL(node->exclusive.sum, exclusive_ns);
}

static void test_calls_add_up(void) {
    Simulation *job = simulate(3);
    Id ocean = call_site(job, "MPI_Send", KIND_SEND, "ocean", 10);
    Id ice = call_site(job, "MPI_Send", KIND_SEND, "ice", 20);
    call(job, 0, ocean, 8, 0, 70000);
    call(job, 2, ocean, 8, 0, 50000);
    call(job, 1, ice, 8, 0, 70000);
    call(job, 2, ice, 8, 0, 20000);
    Summary *summary = finish(job);
    Tree tree = tree_of(job->profile, OF_CALLS, 0);
    check_node(&tree, 0, "main", 0, 213000, 0);
    check_node(&tree, 1, "ocean", 1, 120000, 120000);
    check_node(&tree, 2, "MPI_Send", 2, 120000, 120000);
    check_node(&tree, 3, "ice", 1, 90000, 90000);
    const Spread *time = &tree.nodes.items[tree.order[1]].sum.time;
    CHECK(time->least == 0 && time->least_rank == 1 && time->most_rank == 0);
    CHECK_EQUAL(spread_mean(time), 40000);
    tree_free(&tree);
    tree = tree_of(job->profile, OF_CALLS, TREE_BOTTOM_UP);
    check_node(&tree, 0, "MPI_Send", 0, 210000, 210000);
    check_node(&tree, 1, "ocean", 1, 120000, 120000);
    check_node(&tree, 2, "main", 2, 120000, 0);
    tree_free(&tree);
    discard(job, summary);
}

static char *folded(Profile *profile, Subject subject) {
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    CHECK(export_folded(profile, subject, WEIGHT_TIME, out));
    fclose(out);
    return text;
}

static const TreeNode *node_named(const Tree *tree, const char *name) {
    VEC_EACH (node, tree->nodes)
        if (!strcmp(node->name, name))
            return node;
    return NULL;
}

static void check_selected_time(Profile *profile, Key key, const char *value, uint64_t ms) {
    Query *query = query_new(profile, OF_SAMPLES, &key, 1);
    CHECK(query_where(query, key, value));
    CHECK(query_run(&query, 1));
    CHECK_EQUAL(query->time_ns, ms * 1000000);
    CHECK(!query->missed_folded);
    query_free(query);
}

static void test_time_without_a_stack_is_no_overflow(void) {
    Simulation *job = simulate(1);
    Profile *profile = job->profile;
    add_samples(job, 0, 0, "main;step", 40);
    Id no_stack =
        profile_path(profile, profile_activity(profile, ACTIVITY_COMPUTE), NO_ID, PATH_OVERFLOW);
    add_samples(job, 0, 0, "main", 50)->path = no_stack;
    compute(job, 0, 90 * MILLISECONDS);
    Summary *summary = finish(job);
    check_selected_time(profile, KEY_ROUTINE, "(not sampled)", 50);
    check_selected_time(profile, KEY_LIBRARY, "(not sampled)", 50);
    check_selected_time(profile, KEY_SITE, "step", 40);
    discard(job, summary);
}

/* Rank 2 has no samples at all. */
static void test_the_whole_run_has_spreads(void) {
    Simulation *job = simulate(3);
    Id barrier = call_site(job, "MPI_Barrier", KIND_BARRIER, "step", 10);
    add_samples(job, 0, 0, "main;step", 40);
    add_samples(job, 0, 0, "main;step;libm.so.6:exp;libm.so.6:exp_kernel", 10);
    add_samples(job, 1, 0, "main;step", 20);
    add_samples(job, 1, 0, "main;step;libm.so.6:exp", 80);
    for (int32_t rank = 0; rank < 3; rank++) {
        compute(job, rank, (rank == 1 ? 100 : 50) * MILLISECONDS);
        call(job, rank, barrier, 0, 100 * MILLISECONDS, 0);
    }
    Summary *summary = finish(job);
    Tree tree = tree_of(job->profile, OF_BOTH, TREE_FOLDS_LIBRARIES);
    CHECK_EQUAL(tree.total.time_ns, summary->run.sum);
    const TreeNode *step = node_named(&tree, "step");
    CHECK(step->sum.time.sum == 250e6 && step->sampled_ns == 150e6 && step->sum.total.calls == 3);
    CHECK(step->sum.time.least == 50e6 && step->sum.time.least_rank == 2);
    CHECK(step->exclusive.most == 40e6 && step->exclusive.most_rank == 0);
    CHECK(step->exclusive.least_rank == 2 && spread_mean(&step->exclusive) == 20e6);
    CHECK_EQUAL(node_named(&tree, "exp")->exclusive.sum, 90e6);
    CHECK(!node_named(&tree, "exp_kernel"));
    CHECK(node_named(&tree, "(not sampled)")->sum.time.most_rank == 2);
    tree_free(&tree);

    char *text = folded(job->profile, OF_SAMPLES);
    CHECK_TEXT(text,
               "main;step 60000000\nmain;step;exp 80000000\nmain;step;exp;exp_kernel 10000000\n"
               "(not sampled) 50000000\n");
    free(text);
    discard(job, summary);
}

/* Four threads run one loop for 300 ms on behalf of the ocean and 100 ms for the ice, and a fifth
 * only sleeps. */
static void test_workers_count_under_those_who_forked(void) {
    Simulation *job = simulate(1);
    add_samples(job, 0, 0, "main;ocean;libgomp.so.1:GOMP_parallel;loop", 300);
    add_samples(job, 0, 0, "main;ice;libgomp.so.1:GOMP_parallel;loop", 100);
    for (uint32_t thread = 1; thread < 4; thread++)
        add_samples(job, 0, thread, "libgomp.so.1:worker;loop", 400);
    put_to_sleep(job, add_samples(job, 0, 4, "logger", 400));
    compute(job, 0, 400 * MILLISECONDS);
    Summary *summary = finish(job);
    Tree tree = tree_of(job->profile, OF_BOTH, 0);
    CHECK(fabs(node_named(&tree, "ocean")->sum.time.sum - 300e6) < 1e6);
    CHECK(fabs(node_named(&tree, "ice")->sum.time.sum - 100e6) < 1e6);
    CHECK_EQUAL(tree.total.samples, 1600);
    CHECK(!node_named(&tree, "worker") && !node_named(&tree, "logger"));
    tree_free(&tree);
    discard(job, summary);
}

/* The first thread takes 400 ms over its part of a loop. Seven others take 100 ms, and then spin.
 */
static void test_an_uneven_loop_keeps_its_time(void) {
    Simulation *job = simulate(1);
    add_samples(job, 0, 0, "main;libgomp.so.1:GOMP_parallel;loop", 400);
    add_samples(job, 0, 0, "main;serial", 100);
    for (uint32_t thread = 1; thread < 8; thread++) {
        add_samples(job, 0, thread, "libgomp.so.1:worker;loop", 100);
        add_samples(job, 0, thread, "libgomp.so.1:worker;libgomp.so.1:spin", 400);
    }
    compute(job, 0, 500 * MILLISECONDS);
    Summary *summary = finish(job);
    Tree tree = tree_of(job->profile, OF_BOTH, 0);
    CHECK(fabs(node_named(&tree, "loop")->sum.time.sum - 400e6) < 1e6);
    CHECK(fabs(node_named(&tree, "serial")->sum.time.sum - 100e6) < 1e6);
    CHECK_EQUAL(summary->heaps.samples, 1200); /* the spinning adds nothing to their precision */
    tree_free(&tree);
    discard(job, summary);
}

static void test_a_stripped_library_is_one_row(void) {
    Simulation *job = simulate(1);
    add_samples(job, 0, 0, "main;libgfortran.so.5:a", 30);
    add_samples(job, 0, 0, "main;libgfortran.so.5:b;libc.so.6:write", 20);
    VEC_EACH (frame, job->profile->frames)
        frame->symbol_count = !strstr(module_name(job->profile, frame->module), "libgfortran");
    compute(job, 0, 50 * MILLISECONDS);
    Summary *summary = finish(job);
    Tree tree = tree_of(job->profile, OF_SAMPLES, TREE_FOLDS_LIBRARIES);
    check_node(&tree, 1, "libgfortran.so.5 (unnamed code)", 1, 50e6, 50000000);
    tree_free(&tree);
    discard(job, summary);
}

static char *page_of(Profile *profile, size_t *length) {
    char *page;
    FILE *out = open_memstream(&page, length);
    CHECK(html_write(profile, out));
    fclose(out);
    return page;
}

static void test_a_routine_that_calls_itself_has_its_time_once(void) {
    Simulation *job = simulate(1);
    add_samples(job, 0, 0, "main;sort;split;sort;split;sort", 70);
    add_samples(job, 0, 0, "main;sort", 7);
    compute(job, 0, 77 * MILLISECONDS);
    Summary *summary = finish(job);
    size_t length;
    char *page = page_of(job->profile, &length), *totals = strstr(page, "\"totals\":");
    *strchr(totals, '}') = '\0';
    CHECK_CONTAINS(totals, "[2,1,1,77000000,0],[3,1,1,70000000,0]"); /* sort and split */
    free(page);
    discard(job, summary);
}

static void test_the_page_stays_small(void) {
    enum { ROUTINES = 30000 };
    Simulation *job = simulate(1);
    for (int i = 0; i < ROUTINES; i++)
        add_samples(job, 0, 0, brief("main;part_%d;routine_%d", i % 100, i).text, i + 1);
    Summary *summary = finish(job);
    size_t length;
    char *page = page_of(job->profile, &length);
    CHECK(length < 3000000);
    CHECK(strstr(page, "\"routine_29999\"") && !strstr(page, "\"routine_0\""));
    free(page);
    discard(job, summary);
}

static void check_parts_make_the_whole(const Tree *tree, bool is_top_down) {
    double exclusive_ns = 0, *children_ns = allocate(tree->nodes.count, sizeof(double));
    for (size_t id = tree->nodes.count; id--;) {
        const TreeNode *node = &tree->nodes.items[id];
        CHECK(children_ns[id] <= node->sum.time.sum && node->sampled_ns <= node->sum.time.sum);
        CHECK(!is_top_down || children_ns[id] + node->exclusive.sum == node->sum.time.sum);
        CHECK_EQUAL(node->sum.time.ranks, tree->ranks.count);
        exclusive_ns += node->exclusive.sum;
        if (tree->parents.items[id] != NO_ID)
            children_ns[tree->parents.items[id]] += node->sum.time.sum;
    }
    CHECK_EQUAL(exclusive_ns, tree->total.time_ns);
    free(children_ns);
}

static void test_all_shapes_hold_the_same_time(Random *random) {
    Profile *profile = random_profile(random, 24);
    char *text = folded(profile, OF_BOTH);
    uint64_t folded_ns = 0;
    for (char *rest = text, *line; (line = strsep(&rest, "\n")) && *line;)
        folded_ns += strtoull(strrchr(line, ' '), NULL, 10);
    for (unsigned options = 0; options < 4; options++) {
        Tree whole = tree_of(profile, OF_BOTH, options),
             calls = tree_of(profile, OF_CALLS, options);
        check_parts_make_the_whole(&whole, !(options & TREE_BOTTOM_UP));
        CHECK_EQUAL(whole.total.time_ns, folded_ns);
        CHECK_EQUAL(whole.total.time_ns - whole.sampled_ns, calls.total.time_ns);
        tree_free(&whole);
        tree_free(&calls);
    }
    free(text);
    profile_free(profile);
}

/* A routine at the start of a cut path is no root, and must not be taken for one. */
static void test_cut_paths_say_so(void) {
    Simulation *job = simulate(1);
    Id send = call_site(job, "MPI_Send", KIND_SEND, "ocean", 10);
    Id work = add_samples(job, 0, 0, "solve;kernel", 40)->path;
    job->profile->paths.items[send].flags = job->profile->paths.items[work].flags = PATH_CUT;
    compute(job, 0, 40 * MILLISECONDS);
    call(job, 0, send, 8, 0, 70000);
    Summary *summary = finish(job);
    Tree tree = tree_of(job->profile, OF_BOTH, TREE_FOLDS_LIBRARIES);
    check_node(&tree, 0, "...", 0, 40070000, 0);
    check_node(&tree, 1, "solve", 1, 40000000, 0);
    tree_free(&tree);
    char *samples = folded(job->profile, OF_SAMPLES), *calls = folded(job->profile, OF_CALLS);
    CHECK_TEXT(samples, "...;solve;kernel 40000000\n");
    CHECK_CONTAINS(calls, "...;main;ocean;MPI_Send 70000\n");
    CHECK(!strstr(calls, "...;main;stop"));
    free(samples);
    free(calls);
    discard(job, summary);
}

int main(void) {
    Random random = {check_seed()};
    for (int trial = 0; trial < 40; trial++)
        test_all_shapes_hold_the_same_time(&random);
    test_calls_add_up();
    test_cut_paths_say_so();
    test_the_whole_run_has_spreads();
    test_time_without_a_stack_is_no_overflow();
    test_workers_count_under_those_who_forked();
    test_an_uneven_loop_keeps_its_time();
    test_a_stripped_library_is_one_row();
    test_a_routine_that_calls_itself_has_its_time_once();
    test_the_page_stays_small();
    return 0;
}
