/* The account of OpenMP's threads, from samples that are exact: docs/compute.md#threads. */
#include "base/base.h"
#include "named_stacks.h"
#include "report/formats/image/workers.h"
#include "report/model/scan.h"
#include "report/views/banner/banner.h"

#include <math.h>

#define CHECK_MS(actual_ns, expected_ms)                                                           \
    (fabs((actual_ns) / MILLISECONDS - (double)(expected_ms)) <=                                   \
             0.5 + 1e-3 * (double)(expected_ms)                                                    \
         ? (void)0                                                                                 \
         : CHECK_FAIL("%s is %g ms, not %g", #actual_ns, (actual_ns) / MILLISECONDS,               \
                      (double)(expected_ms)))

static Random dice;

/* The frames by which a runtime starts a region, runs a worker and waits. */
typedef struct {
    const char *fork, *root, *wait;
} Runtime;

static const Runtime runtimes[] = {
    {"libgomp.so.1:GOMP_parallel", "libc.so.6:clone;libgomp.so.1:a", "libgomp.so.1:b"},
    {"libiomp5.so:__kmpc_fork_call;libiomp5.so:__kmp_invoke_microtask",
     "libc.so.6:clone;libiomp5.so:a;libiomp5.so:b", "libiomp5.so:c;libc.so.6:sched_yield"},
    {"GOMP_parallel", "libc.so.6:clone;gomp_thread_start", "gomp_barrier_wait_end"}};

static const Runtime *runtime = runtimes;
static bool sleeps;

static Sample *add(Simulation *job, int32_t rank, uint32_t thread, char *names, uint64_t ms) {
    Sample *sample = add_samples(job, rank, thread, names, ms);
    free(names);
    return sample;
}

static char *in_region(uint32_t thread, const char *starter, const char *rest) {
    return thread ? format_text("%s;%s", runtime->root, rest)
                  : format_text("main;%s;%s;%s", starter, runtime->fork, rest);
}

static void work(Simulation *job, int32_t rank, uint32_t thread, const char *starter, uint64_t ms) {
    char *body = format_text("%s_loop;kernel", starter);
    add(job, rank, thread, in_region(thread, starter, body), ms);
    free(body);
}

static void idle(Simulation *job, int32_t rank, uint32_t thread, const char *starter, uint64_t ms) {
    Sample *sample = add(job, rank, thread, in_region(thread, starter, runtime->wait), ms);
    if (sleeps)
        put_to_sleep(job, sample);
}

static const Finding *finding_of(const Summary *summary, FindingKind kind) {
    VEC_EACH (finding, summary->findings)
        if (finding->kind == kind)
            return finding;
    CHECK_FAIL("no finding of kind %d", kind);
}

static void joined_sums_print_the_same(Simulation *job, const Summary *expected) {
    Summary *scanned = summary_new(job->profile), *joined = summary_new(job->profile);
    CHECK(profile_scan(job->profile, summary_add_rank, scanned));
    Bytes packed = {0};
    Parcel parcel = parcel_to_pack(job->profile, (RankRange){0, job->size}, &packed);
    summary_join(scanned, &parcel);
    parcel = parcel_to_unpack(job->profile, parcel.ranks, &packed);
    summary_join(joined, &parcel);
    CHECK(parcel_was_whole(&parcel));
    summary_finish(joined);
    char *texts[] = {printed(joined, banner_print_full), printed(expected, banner_print_full)};
    CHECK_TEXT(texts[0], texts[1]);
    free(texts[0]);
    free(texts[1]);
    free(packed.items);
    summary_free(scanned);
    summary_free(joined);
}

static uint64_t about(uint64_t ms) { return ms + random_below(&dice, ms / 2); }

/* Each rank runs serial code, an even loop and an uneven one, and is then in MPI. */
static void planted_losses_are_found(void) {
    uint32_t threads = 2 + (uint32_t)random_below(&dice, 7);
    uint32_t heavy = (uint32_t)random_below(&dice, threads);
    uint64_t serial = about(3000), even = about(2000), most = about(4000), mpi = about(500);
    uint64_t rest = random_below(&dice, 3) * 300, run = serial + even + most + mpi;
    Simulation *job = simulate(2);
    for (int32_t rank = 0; rank < 2; rank++) {
        add_samples(job, rank, 0, "main;radiation;kernel", serial);
        for (uint32_t thread = 0; thread < threads; thread++) {
            uint64_t own = thread == heavy ? most : rest;
            work(job, rank, thread, "advection", even);
            if (own)
                work(job, rank, thread, "chemistry", own);
            idle(job, rank, thread, "chemistry", most - own + (thread ? serial + mpi : 0));
        }
        compute(job, rank, (double)(run - mpi) * MILLISECONDS);
    }
    collective(job, 2, call_site(job, "MPI_Barrier", KIND_BARRIER, "step", 10), 0,
               (double)mpi * MILLISECONDS);
    Summary *summary = finish(job);
    const Teams *teams = &summary->teams;
    uint64_t uneven = (threads - 1) * (most - rest);
    uint64_t useful = serial + threads * (even + most) - uneven;
    CHECK(teams->threads.least == threads && teams->threads.most == threads);
    CHECK_MS(teams->time.work_ns, 2 * useful);
    CHECK_MS(teams->time.serial_idle_ns, 2 * (threads - 1) * serial);
    CHECK_MS(teams->time.region_idle_ns, 2 * uneven);
    CHECK_MS(teams->time.mpi_ns, 2 * threads * mpi);
    CHECK(fabs(teams->efficiency.hybrid - (double)useful / (double)(threads * run)) < 0.002);
    CHECK_CONTAINS(finding_of(summary, FINDING_SERIAL_CODE)->text, "in radiation");
    CHECK_MS(finding_of(summary, FINDING_SERIAL_CODE)->gain_ns, serial - (double)serial / threads);
    CHECK_CONTAINS(finding_of(summary, FINDING_UNEVEN_LOOP)->text, "region in chemistry");
    CHECK_MS(finding_of(summary, FINDING_UNEVEN_LOOP)->gain_ns, (double)uneven / threads);
    CHECK_EQUAL(summary->findings.count, 2);
    joined_sums_print_the_same(job, summary);
    discard(job, summary);
}

/* In an even region, one thread is in MPI for a third of the time while the other waits for it. */
static void idleness_beside_mpi_counts_once(uint32_t caller) {
    Simulation *job = simulate(1);
    Profile *profile = job->profile;
    char *names = in_region(caller, "step", "step_loop");
    Id path = profile_path(profile, profile_leaf(profile, "MPI_Barrier", KIND_BARRIER, 0),
                           named_stack(profile, names), 0);
    free(names);
    for (uint32_t thread = 0; thread < 2; thread++)
        work(job, 0, thread, "step", 2000);
    idle(job, 0, !caller, "step", 1000);
    if (caller)
        idle(job, 0, caller, "step", 1);
    switch_thread(job, 0, caller, 0);
    compute(job, 0, 2000 * MILLISECONDS);
    call(job, 0, path, 0, 0, 1000 * MILLISECONDS);
    Summary *summary = finish(job);
    CHECK_MS(summary->teams.time.mpi_ns, 2000);
    CHECK_MS(summary->teams.time.region_idle_ns, 0);
    CHECK(summary->teams.efficiency.openmp > 0.999);
    discard(job, summary);
}

/* Only the busier rank's serial code holds the job up, and only until the other is the busier. */
static void the_gain_is_bounded_by_other_ranks(void) {
    Simulation *job = simulate(2);
    add_samples(job, 0, 0, "main;output", 4000);
    for (int32_t rank = 0; rank < 2; rank++) {
        uint64_t parallel = rank ? 4500 : 1000;
        work(job, rank, 0, "step", parallel);
        work(job, rank, 1, "step", parallel);
        idle(job, rank, 1, "step", 5000 - parallel);
        compute(job, rank, (rank ? 4500 : 5000) * MILLISECONDS);
    }
    Summary *summary = finish(job);
    CHECK_MS(finding_of(summary, FINDING_SERIAL_CODE)->gain_ns, 500);
    discard(job, summary);
}

static void code_that_blas_runs_in_parallel_is_not_blamed(void) {
    Simulation *job = simulate(1);
    add_samples(job, 0, 0, "main;solve;libopenblas.so.0:dgemm_", 2000);
    add_samples(job, 0, 2, "libc.so.6:clone;libopenblas.so.0:a;libopenblas.so.0:kernel", 2000);
    for (uint32_t thread = 0; thread < 2; thread++)
        work(job, 0, thread, "step", 1000);
    compute(job, 0, 3000 * MILLISECONDS);
    Summary *summary = finish(job);
    CHECK(has_teams(&summary->teams) && !summary->findings.count);
    CHECK_CONTAINS(summary->verdict, "is not judged");
    discard(job, summary);
}

/* A brief, even region is sampled on the leader of one rank and on the worker of the other. */
static void chance_cancels_between_ranks(void) {
    Simulation *job = simulate(2);
    work(job, 0, 0, "brief", 200);
    work(job, 1, 1, "brief", 200);
    for (int32_t rank = 0; rank < 2; rank++) {
        work(job, rank, 0, "chemistry", rank ? 3100 : 2900);
        work(job, rank, 1, "chemistry", 1000);
        compute(job, rank, 3100 * MILLISECONDS);
    }
    Summary *summary = finish(job);
    CHECK_MS(finding_of(summary, FINDING_UNEVEN_LOOP)->stake_ns, 1000);
    discard(job, summary);
}

static Summary *with_helper(Simulation *job, const char *names, bool is_asleep) {
    for (int32_t rank = 0; rank < 2; rank++) {
        add_samples(job, rank, 0, "main;step", 1000);
        Sample *helper = add_samples(job, rank, 1, names, 1000);
        if (is_asleep)
            put_to_sleep(job, helper);
        compute(job, rank, 1000 * MILLISECONDS);
    }
    collective(job, 2, call_site(job, "MPI_Barrier", KIND_BARRIER, "step", 10), 0, MICROSECONDS);
    return finish(job);
}

static void helpers_are_no_team(const char *names, bool is_asleep, const char *verdict) {
    Simulation *job = simulate(2);
    Summary *summary = with_helper(job, names, is_asleep);
    CHECK(!has_teams(&summary->teams) && !summary->findings.count);
    CHECK_CONTAINS(summary->verdict, verdict);
    discard(job, summary);
}

static void reading_the_clock_is_work(void) {
    Simulation *job = simulate(1);
    for (uint32_t thread = 0; thread < 2; thread++)
        add(job, 0, thread,
            in_region(thread, "step", "step_loop;libgomp.so.1:omp_get_wtime;linux-vdso.so.1:a"),
            1000);
    compute(job, 0, 1000 * MILLISECONDS);
    Summary *summary = finish(job);
    CHECK_MS(summary->teams.time.work_ns, 2000);
    discard(job, summary);
}

/* Two threads work at a time, or three if one runtime's region is within the other's. */
static void runtimes_that_take_turns_are_one_team(bool are_nested) {
    Simulation *job = simulate(1);
    for (uint32_t each = 0; each < 2; each++) {
        runtime = &runtimes[each];
        const char *starter = each ? "solve" : "step";
        work(job, 0, 0, starter, 1000);
        work(job, 0, 1 + each, starter, 1000);
        idle(job, 0, 1 + each, starter, 1000);
    }
    runtime = runtimes;
    if (are_nested)
        add(job, 0, 0, in_region(0, "step", "step_loop;libiomp5.so:__kmpc_fork_call;inner"), 1);
    compute(job, 0, 2000 * MILLISECONDS);
    Summary *summary = finish(job);
    CHECK_EQUAL(summary->teams.threads.most, are_nested ? 3 : 2);
    CHECK(are_nested || (summary->teams.efficiency.openmp > 0.999 && !summary->findings.count));
    discard(job, summary);
}

static void waiting_for_a_mutex_is_idle_in_a_region(void) {
    Simulation *job = simulate(1);
    add_samples(job, 0, 0, "main;setup;libc.so.6:pthread_mutex_lock", 100);
    for (uint32_t thread = 0; thread < 2; thread++) {
        work(job, 0, thread, "step", 1000);
        const char *waits = "step_loop;tally;libc.so.6:pthread_mutex_lock;libc.so.6:a";
        put_to_sleep(job, add(job, 0, thread, in_region(thread, "step", waits), 1000));
    }
    compute(job, 0, 2100 * MILLISECONDS);
    Summary *summary = finish(job);
    CHECK_MS(summary->teams.time.work_ns, 2100);
    CHECK_CONTAINS(finding_of(summary, FINDING_THREAD_WAITING)->text, "100% of that is at tally");
    discard(job, summary);
}

#define FORK ";libgomp.so.1:GOMP_parallel"
#define WORKER "libc.so.6:clone;libgomp.so.1:start"

typedef struct {
    const char *names;
    uint64_t samples;
} Seen;

static Workers *workers_of(Profile *profile, const Seen *seen) {
    for (const Seen *each = seen; each->names; each++)
        named_stack(profile, each->names);
    Workers *workers = workers_new(profile);
    for (Id id = 0; id < profile->stacks.count; id++)
        workers_add_stack(workers, (Backtrace){id, false});
    for (const Seen *each = seen; each->names; each++)
        workers_add_sample(workers, named_stack(profile, each->names), 1e7 * (double)each->samples,
                           each->samples);
    workers_finish(workers, 2);
    return workers;
}

static void check_continues(Workers *workers, Profile *profile, const char *from, const char *to,
                            bool is_cut) {
    Backtrace joined = workers_continue(workers, (Backtrace){named_stack(profile, from), false});
    CHECK_EQUAL(joined.stack, named_stack(profile, to));
    CHECK_EQUAL(joined.is_cut, is_cut);
}

static void count_at(void *context, Backtrace joined, uint64_t count) {
    ((uint64_t *)context)[joined.stack] += count;
}

static void workers_paths_continue(void) {
    Profile *profile = profile_new();
    Workers *workers = workers_of(profile, (Seen[]){{"main;ocean;solve" FORK ";loop", 75},
                                                    {"main;ice;solve" FORK ";loop", 25},
                                                    {WORKER ";loop;exp", 100},
                                                    {"main;land" FORK ";soil", 9},
                                                    {WORKER ";soil;heat", 9},
                                                    {"main;output" FORK ";libgomp.so.1:wait", 40},
                                                    {WORKER ";write", 40},
                                                    {WORKER ";rare", 1},
                                                    {0}});
    check_continues(workers, profile, WORKER ";soil;heat", "main;land" FORK ";soil;heat", false);
    check_continues(workers, profile, WORKER ";loop;exp", "solve" FORK ";loop;exp", true);
    check_continues(workers, profile, WORKER ";write", "main;output;libgomp.so.1:start;write",
                    false);
    check_continues(workers, profile, WORKER ";rare", WORKER ";rare", false);

    uint64_t counts[100] = {0};
    Id stack = named_stack(profile, WORKER ";loop;exp");
    for (int sample = 0; sample < 100; sample++)
        CHECK(workers_deal(workers, stack, 1, count_at, counts));
    CHECK(workers_deal(workers, stack, 900, count_at, counts));
    uint64_t ocean = counts[named_stack(profile, "main;ocean;solve" FORK ";loop;exp")];
    CHECK(ocean >= 747 && ocean <= 753);
    CHECK_EQUAL(counts[named_stack(profile, "main;ice;solve" FORK ";loop;exp")], 1000 - ocean);
    workers_free(workers);
    profile_free(profile);
}

int main(void) {
    dice = (Random){check_seed()};
    workers_paths_continue();
    reading_the_clock_is_work();
    runtimes_that_take_turns_are_one_team(false);
    runtimes_that_take_turns_are_one_team(true);
    waiting_for_a_mutex_is_idle_in_a_region();
    code_that_blas_runs_in_parallel_is_not_blamed();
    chance_cancels_between_ranks();
    the_gain_is_bounded_by_other_ranks();
    helpers_are_no_team("libc.so.6:clone;libopenblas.so.0:a;libc.so.6:sched_yield", false,
                        "healthy");
    helpers_are_no_team("libc.so.6:clone;libopenblas.so.0:a;libc.so.6:futex", true, "healthy");
    helpers_are_no_team(WORKER ";libgomp.so.1:wait", true, "next to no work");
    helpers_are_no_team("libc.so.6:clone;compress", false, "is not judged");
    for (size_t round = 0; round < 4 * LENGTH(runtimes); round++) {
        runtime = &runtimes[round % LENGTH(runtimes)];
        sleeps = round % 2;
        planted_losses_are_found();
        idleness_beside_mpi_counts_once(round / 2 % 2);
    }
    return EXIT_SUCCESS;
}
