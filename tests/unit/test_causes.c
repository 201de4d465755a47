/* Charging waiting to code, on simulated programs with planted causes. With FIGURES=1 in the
 * environment it prints what each gives. */
#include "base/text.h"
#include "report/analysis/blame/causes.h"
#include "report/analysis/query/columns.h"
#include "simulator.h"

#include <math.h>

enum { SMALL = 8 };

static Random dice;

typedef struct Model Model;
typedef void Pattern(Model *model);

/* In each step the ranks run dynamics and chemistry, and then communicate. */
struct Model {
    const char *name;
    int32_t ranks;
    Pattern *communicate;
    double extra_ms;  /* of chemistry on the late ranks, beside 30 of dynamics and 3 of its own */
    bool is_fixed;    /* rank 1 is late; otherwise 1% of the ranks, and others in each step */
    int steps, every; /* 100; and the late ranks are late in one step of so many */
    double noise;     /* by how much any piece of work may take longer */
    /* While it runs. */
    Simulation *job;
    int step;
    Id dynamics, chemistry;
};

static void all_work(Model *model, Id path, double ms) {
    for (int32_t rank = 0; rank < model->ranks; rank++)
        spend(model->job, rank, path,
              ms * MILLISECONDS * (1 + model->noise * (double)random_below(&dice, 1000) / 1000));
}

static int32_t any_rank(const Model *model) {
    return (int32_t)random_below(&dice, (uint64_t)model->ranks);
}

static void barrier(Model *model) {
    collective(model->job, model->ranks,
               call_site(model->job, "MPI_Barrier", KIND_BARRIER, "step", 40), 0, 5 * MICROSECONDS);
}

static void halo(Model *model) {
    exchange(model->job, call_site(model->job, "MPI_Sendrecv", KIND_RECEIVE, "halo", 30), 4096,
             20 * MICROSECONDS);
}

static void transpose(Model *model) {
    Id path = call_site(model->job, "MPI_Alltoall", KIND_COLLECTIVE, "transpose", 35);
    collective(model->job, model->ranks, path, 8 << 20,
               (double)(100 + random_below(&dice, 20)) * 100 * MICROSECONDS);
}

/* Most ranks meet the delay only after more work, which is innocent. */
static void halo_then_barrier(Model *model) {
    halo(model);
    all_work(model, routine(model->job, "advection", ACTIVITY_COMPUTE), 40);
    barrier(model);
}

static void pass_right(Model *model, int32_t first, int32_t stride) {
    Simulation *job = model->job;
    Id send = call_site(job, "MPI_Send", KIND_SEND, "halo", 50 + (uint32_t)first);
    Id receive = call_site(job, "MPI_Recv", KIND_RECEIVE, "halo", 60 + (uint32_t)first);
    double *sent_ns = allocate((size_t)job->size, sizeof *sent_ns);
    for (int32_t rank = first; rank < job->size; rank += stride) {
        call(job, rank, send, SMALL, 0, MICROSECONDS);
        sent_ns[(rank + 1) % job->size] = job->ranks[rank].now_ns;
    }
    for (int32_t rank = 0; rank < job->size; rank++)
        if (sent_ns[rank])
            call(job, rank, receive, SMALL, sent_ns[rank], 2 * MICROSECONDS);
    free(sent_ns);
}

/* The stretch ends at a call that never waits. */
static void send_first(Model *model) { pass_right(model, 0, 1); }

/* It ends at different calls. */
static void even_odd(Model *model) {
    pass_right(model, 0, 2);
    pass_right(model, 1, 2);
}

/* Every third step is far longer on all ranks alike, which makes nobody wait. */
static void radiation_then_barrier(Model *model) {
    if (model->step % 3 == 1)
        all_work(model, routine(model->job, "radiation", ACTIVITY_COMPUTE), 100);
    barrier(model);
}

static void local_call_then_barrier(Model *model) {
    Id ask = call_site(model->job, "MPI_Comm_size", KIND_LOCAL, "step", 20);
    for (int32_t rank = 0; rank < model->ranks; rank++)
        call(model->job, rank, ask, 0, 0, 20);
    all_work(model, routine(model->job, "advection", ACTIVITY_COMPUTE), 10);
    barrier(model);
}

static void root_writes(Model *model, Activity activity) {
    barrier(model);
    spend(model->job, 0, routine(model->job, "output;libc.so", activity), 20 * MILLISECONDS);
}

static void broadcast(Model *model) {
    Simulation *job = model->job;
    Id path = call_site(job, "MPI_Bcast", KIND_COLLECTIVE, "step", 70);
    collective(job, job->size, path, SMALL, 5 * MICROSECONDS);
}

static void root_then_broadcast(Model *model) {
    root_writes(model, ACTIVITY_IO);
    broadcast(model);
}

/* The others wait only after their next step's work. */
static void root_then_next_step(Model *model) { root_writes(model, ACTIVITY_BLOCKED); }

/* The root never makes the call at which the others wait. */
static void root_then_sends(Model *model) {
    Simulation *job = model->job;
    Id send = call_site(job, "MPI_Send", KIND_SEND, "step", 80);
    Id receive = call_site(job, "MPI_Recv", KIND_RECEIVE, "step", 81);
    root_writes(model, ACTIVITY_COMPUTE);
    for (int32_t rank = 1; rank < job->size; rank++) {
        call(job, 0, send, SMALL, 0, 100);
        call(job, rank, receive, SMALL, job->ranks[0].now_ns, MICROSECONDS);
    }
}

static void any_rank_writes(Model *model) {
    barrier(model);
    spend(model->job, model->step % model->ranks, routine(model->job, "output", ACTIVITY_COMPUTE),
          20 * MILLISECONDS);
    broadcast(model);
}

static void second_cause(Model *model) {
    barrier(model);
    all_work(model, routine(model->job, "advection", ACTIVITY_COMPUTE), 20);
    spend(model->job, any_rank(model), routine(model->job, "clouds", ACTIVITY_COMPUTE),
          10 * MILLISECONDS);
    collective(model->job, model->ranks,
               call_site(model->job, "MPI_Allreduce", KIND_REDUCTION, "norm", 90), SMALL,
               5 * MICROSECONDS);
}

static Summary *run(Model *model) {
    Simulation *job = model->job = simulate(model->ranks);
    model->dynamics = routine(job, "step;dynamics", ACTIVITY_COMPUTE);
    model->chemistry = routine(job, "step;chemistry", ACTIVITY_COMPUTE);
    Id exp = routine(job, "step;chemistry;libm.so", ACTIVITY_COMPUTE);
    model->noise = model->noise ? model->noise : 0.01;
    for (model->step = 0; model->step < (model->steps ? model->steps : 100); model->step++) {
        all_work(model, model->dynamics, 30);
        all_work(model, model->chemistry, 3);
        bool is_uneven = !model->every || model->step % model->every == 0;
        int32_t first = model->is_fixed ? 1 : any_rank(model);
        for (int32_t rank = 0; is_uneven && rank < (model->is_fixed ? 1 : model->ranks);
             rank += 100) {
            spend(job, (first + rank) % model->ranks, model->chemistry,
                  model->extra_ms * MILLISECONDS / 2);
            spend(job, (first + rank) % model->ranks, exp, model->extra_ms * MILLISECONDS / 2);
        }
        model->communicate(model);
    }
    return finish(job);
}

/* As a part of all the waiting that there truly was. */
static double caused_by(const Model *model, const Summary *summary, const char *name) {
    VEC_EACH (row, summary->routines.rows)
        if (!strcmp(row->site->routine, name))
            return row->caused.ns / model->job->waited_ns;
    return 0;
}

static const char *first_finding(const Summary *summary) {
    return summary->findings.count ? summary->findings.items[0].text : summary->verdict;
}

static void show(const Model *model, const Summary *summary, const char *name) {
    if (!getenv("FIGURES"))
        return;
    printf("%-26s %5d ranks: %-10s %3.0f%% of the waiting, all code %3.0f%%\n", model->name,
           model->ranks, name, 100 * caused_by(model, summary, name),
           summary->charges ? 100 * summary->charges[CODE_ROOT].ns / model->job->waited_ns : 0);
    VEC_EACH (finding, summary->findings)
        printf("    %s\n", finding->text);
    fflush(stdout);
}

static void is_blamed(Model model, const char *name, const char *words) {
    Summary *summary = run(&model);
    show(&model, summary, name);
    double part = caused_by(&model, summary, name);
    if (part < 0.8 || part > 1.1)
        CHECK_FAIL("%s on %d ranks: %s has %.2f of the waiting", model.name, model.ranks, name,
                   part);
    CHECK_EQUAL(summary->findings.count, 1 + (model.communicate == transpose));
    CHECK_CONTAINS(first_finding(summary),
                   profile_format(summary->profile, ": %s (model.F90:", name));
    CHECK_CONTAINS(first_finding(summary), words);
    CHECK(summary->heaps.heaps.count < 1000); /* however many ranks there are */
    discard(model.job, summary);
}

static void nothing_is_blamed(Model model) {
    Summary *summary = run(&model);
    show(&model, summary, "dynamics");
    CHECK_CONTAINS(first_finding(summary), "The run looks healthy");
    discard(model.job, summary);
}

static void two_causes_get_a_finding_each(int32_t ranks) {
    Model model = {"two causes", ranks, second_cause, 20, .steps = 200};
    Summary *summary = run(&model);
    show(&model, summary, "clouds");
    CHECK(fabs(caused_by(&model, summary, "chemistry") - 2.0 / 3) < 0.12);
    CHECK(fabs(caused_by(&model, summary, "clouds") - 1.0 / 3) < 0.12);
    CHECK_EQUAL(summary->findings.count, 2);
    CHECK_CONTAINS(summary->findings.items[0].text, "chemistry");
    CHECK_CONTAINS(summary->findings.items[0].text, "at MPI_Barrier (model.F90:40);");
    CHECK_CONTAINS(summary->findings.items[1].text, "clouds");
    CHECK_CONTAINS(summary->findings.items[1].text, "at MPI_Allreduce (model.F90:90);");
    discard(model.job, summary);
}

/* Rank 0 has no sooner finished the first routine than it waits for rank 1's in the second. */
static void late_and_then_waiting(void) {
    Simulation *job = simulate(2);
    const char *const names[] = {"photolysis", "sedimentation"};
    for (int step = 0; step < 200; step++)
        for (int32_t late = 0; late < 2; late++) {
            for (int32_t rank = 0; rank < 2; rank++)
                spend(job, rank, routine(job, names[late], ACTIVITY_COMPUTE),
                      (rank == late ? 8 - 2 * late : 0.2) * MILLISECONDS);
            collective(job, 2, call_site(job, "MPI_Barrier", KIND_BARRIER, "step", 40 + late), 0,
                       MICROSECONDS);
        }
    Summary *summary = finish(job);
    Model model = {.job = job};
    CHECK(fabs(caused_by(&model, summary, names[0]) - 7.8 / 13.6) < 0.1);
    CHECK(fabs(caused_by(&model, summary, names[1]) - 5.8 / 13.6) < 0.1);
    discard(job, summary);
}

/* The delay comes before a send that never waits, and is met after a little even work. */
static void even_work_before_a_long_wait_is_innocent(void) {
    Simulation *job = simulate(2);
    job->sample_ns = MILLISECONDS / 4;
    for (int step = 0; step < 100; step++) {
        for (int32_t rank = 0; rank < 2; rank++) {
            spend(job, rank, routine(job, "tracers", ACTIVITY_COMPUTE),
                  (1 + 20 * rank) * MILLISECONDS);
            call(job, rank, call_site(job, "MPI_Send", KIND_SEND, "step", 30), SMALL, 0, 100);
            spend(job, rank, routine(job, "dynamics", ACTIVITY_COMPUTE), 2 * MILLISECONDS);
        }
        collective(job, 2, call_site(job, "MPI_Barrier", KIND_BARRIER, "step", 40), 0,
                   MICROSECONDS);
    }
    Summary *summary = finish(job);
    Model model = {.job = job};
    CHECK(caused_by(&model, summary, "dynamics") < 0.05);
    CHECK_EQUAL(summary->findings.count, 1);
    CHECK_CONTAINS(first_finding(summary), ": tracers (model.F90:");
    discard(job, summary);
}

/* The ranks have a core for a fifth of the time, and lose it for some time slices at once. */
static void work_in_a_crowd(Simulation *job, int32_t rank, const char *name, int ms) {
    Id path = routine(job, name, ACTIVITY_COMPUTE);
    for (int i = 0; i < ms; i++) {
        double queued_ns =
            random_below(&dice, 4) ? 0 : (double)random_below(&dice, 33) * MILLISECONDS;
        spend(job, rank, path, MILLISECONDS + queued_ns);
        job->profile->ranks.items[rank].runqueue_ns += (uint64_t)queued_ns;
    }
}

/* Equal ranks that sleep. They take turns at queueing, on waking in MPI and then from the sleep. */
static void queueing_on_waking_is_no_imbalance(double sleep_ns, double in_mpi_ns) {
    Simulation *job = simulate(2);
    Id asleep = routine(job, "rest", ACTIVITY_BLOCKED),
       queued = routine(job, "rest", ACTIVITY_COMPUTE);
    Id barrier = call_site(job, "MPI_Barrier", KIND_BARRIER, "step", 40);
    for (int step = 0; step < 200; step++) {
        for (int32_t rank = 0; rank < 2; rank++)
            spend(job, rank, asleep, sleep_ns);
        spend(job, step % 2, queued, 120 * MILLISECONDS);
        double ready_ns = fmax(job->ranks[0].now_ns, job->ranks[1].now_ns);
        for (int32_t rank = 0; rank < 2; rank++) {
            call(job, rank, barrier, 0, ready_ns,
                 rank == step % 2 || !step ? MICROSECONDS : in_mpi_ns);
            job->profile->ranks.items[rank].runqueue_ns +=
                (uint64_t)(70 * MILLISECONDS + in_mpi_ns);
        }
    }
    summary_free(finish(job));
    for (int32_t rank = 0; rank < 2; rank++)
        VEC_EACH (sample, job->ranks[rank].detail.samples)
            sample->cpu_ns = 0;
    Summary *summary = summary_of(job->profile);
    CHECK_CONTAINS(first_finding(summary), "Ranks share cores");
    CHECK_EQUAL(summary->findings.count, 1);
    discard(job, summary);
}

static void queueing_is_no_routines_fault(int extra_ms) {
    Simulation *job = simulate(2);
    job->sample_ns = 50 * MILLISECONDS;
    for (int step = 0; step < 60; step++) {
        for (int32_t rank = 0; rank < 2; rank++) {
            work_in_a_crowd(job, rank, "dynamics", 12);
            work_in_a_crowd(job, rank, "chemistry", 1 + extra_ms * (step % 2 == rank));
        }
        collective(job, 2, call_site(job, "MPI_Barrier", KIND_BARRIER, "step", 40), 0,
                   MICROSECONDS);
    }
    summary_free(finish(job));
    for (int32_t rank = 0; rank < 2; rank++)
        VEC_EACH (sample, job->ranks[rank].detail.samples)
            sample->cpu_ns = sample->time_ns / 5;
    Summary *summary = summary_of(job->profile);
    CHECK(caused_by(&(Model){.job = job}, summary, "dynamics") < 0.01);
    CHECK_CONTAINS(first_finding(summary), "Ranks share cores");
    VEC_EACH (finding, summary->findings)
        CHECK(!strstr(finding->text, "dynamics"));
    discard(job, summary);
}

/* The ranks can run dynamics at the same time, but solve only one after another. */
static void turns_have_their_routine(void) {
    Simulation *job = simulate(4);
    Id send = call_site(job, "MPI_Send", KIND_SEND, "sweep", 60);
    Id receive = call_site(job, "MPI_Recv", KIND_RECEIVE, "sweep", 50);
    double sent_ns = 0;
    for (int turn = 0; turn < 160; turn++) {
        int32_t rank = turn % 4;
        call(job, rank, receive, SMALL, sent_ns, MICROSECONDS);
        spend(job, rank, routine(job, "solve", ACTIVITY_COMPUTE), 20 * MILLISECONDS);
        call(job, rank, send, SMALL, 0, 200);
        sent_ns = job->ranks[rank].now_ns;
        spend(job, rank, routine(job, "dynamics", ACTIVITY_COMPUTE), 30 * MILLISECONDS);
    }
    Summary *summary = finish(job);
    CHECK_CONTAINS(first_finding(summary), "one after another in solve.");
    discard(job, summary);
}

/* Drift starts small. With `all_grow`, dynamics grows as much, and neither may be singled out. */
/* Each of the two routines ends up taking so many times as long as at first. `expected` is NULL for
 * no finding. */
static void slows_down(double dynamics, double drift, Activity of_drift, const char *expected) {
    Simulation *job = simulate(8);
    job->sample_ns = 2 * MILLISECONDS;
    for (int step = 0; step < 100; step++) {
        for (int32_t rank = 0; rank < 8; rank++) {
            spend(job, rank, routine(job, "dynamics", ACTIVITY_COMPUTE),
                  15 * (1 + (dynamics - 1) * step / 100) * MILLISECONDS);
            spend(job, rank, routine(job, "drift", of_drift),
                  45 * (1 + (drift - 1) * step / 100) * MILLISECONDS);
        }
        collective(job, 8, call_site(job, "MPI_Barrier", KIND_BARRIER, "step", 40), 0,
                   MICROSECONDS);
        take_readings(job);
    }
    Summary *summary = finish(job);
    CHECK_EQUAL(summary->findings.count, expected != NULL);
    VEC_EACH (finding, summary->findings) {
        CHECK_EQUAL(finding->kind, FINDING_SLOWDOWN);
        CHECK_CONTAINS(finding->text, expected);
        CHECK_EQUAL(isnan(finding->gain_ns) != 0, dynamics == drift);
        CHECK_EQUAL(finding->code == NO_ID, dynamics == drift);
    }
    discard(job, summary);
}

static void a_slowdown_is_the_programs_only_if_one_routine_outgrows_the_rest(void) {
    slows_down(1, 2, ACTIVITY_COMPUTE, "the longer steps have more of drift.");
    slows_down(1, 2, ACTIVITY_BLOCKED, "the longer steps have more of drift.");
    slows_down(1.7, 1.7, ACTIVITY_COMPUTE, NULL);
    slows_down(3, 3, ACTIVITY_COMPUTE, "whether the work grew or the machine slowed.");
}

/* Rank 0 has 20 ms of `forces` in each step. The others have so much of that, and all of `common`.
 */
static void first_rank_is_late(int32_t ranks, Pattern *communicate, double forces_ms,
                               double common_ms, FindingKind kind) {
    Model model = {.ranks = ranks, .job = simulate(ranks)};
    Simulation *job = model.job;
    job->sample_ns = 2 * MILLISECONDS;
    for (int step = 0; step < 100; step++) {
        all_work(&model, routine(job, "dynamics", ACTIVITY_COMPUTE), common_ms);
        for (int32_t rank = 0; rank < ranks; rank++)
            spend(job, rank, routine(job, "forces", ACTIVITY_COMPUTE),
                  (rank ? forces_ms : 20) * MILLISECONDS);
        communicate(&model);
    }
    Summary *summary = finish(job);
    CHECK_CONTAINS(first_finding(summary), "forces");
    CHECK_EQUAL(summary->findings.items[0].kind, kind);
    discard(job, summary);
}

static void a_rank_with_more_data_is_no_serial_root(int32_t ranks) {
    first_rank_is_late(ranks, barrier, 0, 0.2, FINDING_IMBALANCE);
    first_rank_is_late(ranks, halo, 0, 0.2, FINDING_LATE_SENDER);
    first_rank_is_late(ranks, broadcast, 11, 5, FINDING_IMBALANCE);
    first_rank_is_late(ranks, barrier, 0, 10, FINDING_SERIAL_ROOT);
    first_rank_is_late(ranks, broadcast, 0, 0.2, FINDING_SERIAL_ROOT);
    first_rank_is_late(ranks, broadcast, 0, 30, FINDING_SERIAL_ROOT);
}

static void too_few_samples_name_no_code(void) {
    Model model = {"few samples", 2, barrier, 10, true, .steps = 4};
    Summary *summary = run(&model);
    show(&model, summary, "chemistry");
    CHECK_CONTAINS(first_finding(summary), "rank 1 arrives last");
    CHECK_EQUAL(summary->findings.items[0].code, NO_ID);
    discard(model.job, summary);
}

/* The caller of a shared helper is what tells its uses apart. */
static void helper_for_all(Model *model) {
    all_work(model, routine(model->job, "ocean;solve", ACTIVITY_COMPUTE), 30);
    spend(model->job, any_rank(model), routine(model->job, "ice;solve", ACTIVITY_COMPUTE),
          30 * MILLISECONDS);
    barrier(model);
}

/* No one of them is worth naming, but their caller is. */
static void many_small_routines(Model *model) {
    int32_t rank = any_rank(model);
    for (int i = 0; i < 20; i++)
        spend(model->job, rank,
              routine(model->job, brief("aerosols;species%d", i).text, ACTIVITY_COMPUTE),
              MILLISECONDS);
    barrier(model);
}

static void one_node_is_slow(Model *model) {
    for (int32_t rank = 4; rank < 8; rank++) {
        spend(model->job, rank, model->dynamics, 15 * MILLISECONDS);
        spend(model->job, rank, model->chemistry, 1.5 * MILLISECONDS);
    }
    barrier(model);
}

static void is_told(Model model, const char *words) {
    Summary *summary = run(&model);
    show(&model, summary, "dynamics");
    CHECK_EQUAL(summary->findings.count, 1);
    CHECK_CONTAINS(first_finding(summary), words);
    discard(model.job, summary);
}

/* A routine whose time is all in the many routines of a library. */
static void solver_then_barrier(Model *model) {
    for (int i = 0; i < 10; i++) {
        Id path = routine(model->job, brief("solver;libblas.so.%d", i).text, ACTIVITY_COMPUTE);
        all_work(model, path, 10);
        spend(model->job, 1, path, 10 * MILLISECONDS);
    }
    barrier(model);
}

static void the_table_is_as_sure_as_the_finding(void) {
    Model model = {"solver", 2, solver_then_barrier, .steps = 20};
    Summary *summary = run(&model);
    CHECK_CONTAINS(first_finding(summary), ": solver ");
    Charge accused = summary->charges[summary->findings.items[0].code];
    VEC_EACH (row, summary->routines.rows)
        CHECK(strcmp(row->site->routine, "solver") != 0 ||
              fabs(row->caused.variance / accused.variance - 1) < 0.01);
    discard(model.job, summary);
}

static void a_hang_is_charged_to_the_loop(void) {
    Simulation *job = simulate(2);
    spend(job, 1, routine(job, "converge", ACTIVITY_COMPUTE), 5000 * MILLISECONDS);
    call(job, 0, call_site(job, "MPI_Allreduce", KIND_REDUCTION, "norm", 90), 0,
         job->ranks[1].now_ns, 0);
    job->ranks[0].unfinished_cells = 1;
    VEC_EACH (rank, job->profile->ranks)
        rank->state = RANK_SIGNALLED;
    Summary *summary = cut_short(job);
    CHECK_CONTAINS(first_finding(summary), "Stall: 50% of the run is waiting at MPI_Allreduce");
    CHECK_CONTAINS(first_finding(summary), "converge");
    discard(job, summary);
}

static void any_keys_share_out_the_same_waiting(void) {
    Model model = {"keys", 6, halo_then_barrier, 20, .is_fixed = true};
    Summary *summary = run(&model);
    for (int32_t rank = 0; rank < model.ranks; rank++)
        charge_samples(summary, &model.job->ranks[rank].detail);
    const Column *caused = column_named(OF_SAMPLES, "caused_wait_s");
    const char *const culprits[KEY_COUNT] = {[KEY_RANK] = "1",
                                             [KEY_OWN_ROUTINE] = "chemistry",
                                             [KEY_NODE] = "node0",
                                             [KEY_BEFORE] = "halo (model.F90:30)"};
    for (Key key = 0; key < KEY_COUNT; key++) {
        if (!(key_info[key].subject & OF_SAMPLES))
            continue;
        Query *query = query_new(summary->profile, OF_SAMPLES, &key, 1);
        query->has_causes = true;
        CHECK(query_run(&query, 1));
        sort_rows(query, caused, 0);
        double sum = 0;
        VEC_EACH (row, query->rows)
            sum += column_figure(caused, query, row).real;
        CHECK(fabs(sum / (double)summary->total.wait_ns - 1) < 0.01);
        if (culprits[key]) {
            CHECK_TEXT(query_label(query, query->rows.items, 0), culprits[key]);
            CHECK(query->rows.items[0].caused.ns > 0.8 * sum);
        }
        query_free(query);
    }
    discard(model.job, summary);
}

#define MODEL(ranks, pattern, ...) ((Model){#pattern, ranks, pattern, .extra_ms = __VA_ARGS__})

static void a_small_routine_beside_a_large_one(int32_t ranks) {
    int steps = 150;
    is_blamed(MODEL(ranks, barrier, 20, .steps = steps), "chemistry",
              "at MPI_Barrier (model.F90:40); the late rank changes");
    is_blamed(MODEL(ranks, halo, 20, .steps = steps), "chemistry", "the late sender changes");
    is_blamed(MODEL(ranks, halo_then_barrier, 30, .steps = steps), "chemistry",
              "changes from step to step");
    is_blamed(MODEL(ranks, halo_then_barrier, 30, .is_fixed = true, .steps = steps), "chemistry",
              "rank 1 ");
    is_blamed(MODEL(ranks, root_then_broadcast, 0, .steps = steps), "output", "Serial root: ");
    nothing_is_blamed(MODEL(ranks, halo_then_barrier, 0, .steps = steps));
}

static void other_ways_to_wait(int32_t ranks) {
    is_blamed(MODEL(ranks, barrier, 20, .is_fixed = true), "chemistry", "rank 1 arrives last");
    is_blamed(MODEL(ranks, barrier, 60, .every = 4, .steps = 200), "chemistry", "MPI_Barrier");
    is_blamed(MODEL(ranks, barrier, 20, .noise = 0.1, .steps = 200), "chemistry", "MPI_Barrier");
    is_blamed(MODEL(ranks, transpose, 30), "chemistry", "MPI_Alltoall");
    is_blamed(MODEL(ranks, send_first, 20, .steps = 200), "chemistry", "MPI_Recv");
    is_blamed(MODEL(ranks, even_odd, 20, .steps = 200), "chemistry", "MPI_Recv");
    is_blamed(MODEL(ranks, radiation_then_barrier, 60, .every = 3, .steps = 200), "chemistry",
              "MPI_Barrier");
    is_blamed(MODEL(ranks, local_call_then_barrier, 20, .steps = 200), "chemistry", "MPI_Barrier");
    is_blamed(MODEL(ranks, root_then_next_step, 0), "output",
              "asleep or blocked, makes other ranks wait");
    is_blamed(MODEL(ranks, root_then_sends, 0), "output", "Serial root: ");
    is_blamed(MODEL(ranks, any_rank_writes, 0), "output", "MPI_Bcast");
    is_told(MODEL(ranks, helper_for_all, 0), ", called from ice, makes other ranks wait");
    is_told(MODEL(ranks, many_small_routines, 0), ": aerosols (model.F90:");
    two_causes_get_a_finding_each(ranks);
    nothing_is_blamed(MODEL(ranks, barrier, 0, .noise = 0.1));
    nothing_is_blamed(MODEL(ranks, radiation_then_barrier, 0));
    nothing_is_blamed(MODEL(ranks, even_odd, 0));
}

int main(void) {
    dice = (Random){check_seed()};
    a_small_routine_beside_a_large_one(2);
    a_small_routine_beside_a_large_one(1000);
    other_ways_to_wait(2);
    other_ways_to_wait(4 + 2 * (int32_t)random_below(&dice, 15));
    is_told(MODEL(16, one_node_is_slow, 0), "Slow node: ");
    late_and_then_waiting();
    even_work_before_a_long_wait_is_innocent();
    turns_have_their_routine();
    a_slowdown_is_the_programs_only_if_one_routine_outgrows_the_rest();
    a_rank_with_more_data_is_no_serial_root(2);
    a_rank_with_more_data_is_no_serial_root(6);
    queueing_on_waking_is_no_imbalance(200 * MILLISECONDS, 40 * MILLISECONDS);
    queueing_on_waking_is_no_imbalance(40 * MILLISECONDS, 150 * MILLISECONDS);
    queueing_is_no_routines_fault(0);
    queueing_is_no_routines_fault(3);
    too_few_samples_name_no_code();
    the_table_is_as_sure_as_the_finding();
    a_hang_is_charged_to_the_loop();
    any_keys_share_out_the_same_waiting();
    return EXIT_SUCCESS;
}
