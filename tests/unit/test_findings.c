/* Waiting and findings on simulated programs, whose true waiting is known. */
#include "check.h"
#include "simulator.h"

#include <math.h>

enum { STEPS = 60, SMALL = 8, LARGE = 8 << 20 };

static Random dice;

/* From `ns` up to `ns` x (1 + `noise`). */
static double about(double ns, double noise) {
    return ns * (1 + noise * (double)random_below(&dice, 1000) / 1000);
}

static void compute_all(Simulation *job, int32_t count, double ns) {
    for (int32_t rank = 0; rank < count; rank++)
        compute(job, rank, about(ns, 0.005));
}

#define CHECK_WAITING(job, summary)                                                                \
    CHECK(fabs((double)(summary)->total.wait_ns / (job)->waited_ns - 1) < 0.1)

static const char *first_finding(const Summary *summary) {
    return summary->findings.count ? summary->findings.items[0].text : summary->verdict;
}

static void check_nobody_is_blamed(const Summary *summary) {
    CHECK((double)summary->total.wait_ns < 0.02 * summary->run.sum);
    VEC_EACH (finding, summary->findings)
        CHECK(finding->kind == FINDING_TRANSFER || finding->kind == FINDING_TINY_MESSAGES);
}

static void fixed_stragglers_beside_a_noisy_transpose(void) {
    Simulation *job = simulate(32);
    Id transpose = call_site(job, "MPI_Alltoall", KIND_COLLECTIVE, "advect", 88);
    Id barrier = call_site(job, "MPI_Barrier", KIND_BARRIER, "chem", 212);
    for (int step = 0; step < STEPS; step++) {
        compute_all(job, 32, 4 * MILLISECONDS);
        collective(job, 32, transpose, LARGE, about(2 * MILLISECONDS, 2));
        compute_all(job, 32, 7 * MILLISECONDS);
        for (int32_t rank = 14; rank < 18; rank++)
            compute(job, rank, 8 * MILLISECONDS);
        collective(job, 32, barrier, 0, about(5 * MICROSECONDS, 1));
    }
    Summary *summary = finish(job);
    CHECK_WAITING(job, summary);
    CHECK_CONTAINS(first_finding(summary), "Load imbalance: 3");
    CHECK_CONTAINS(first_finding(summary),
                   "% of the run is waiting at MPI_Barrier (model.F90:212); ranks 14-17 arrive "
                   "last, after 1.9 x the average compute since model.F90:88.");
    discard(job, summary);
}

static void a_straggler_that_moves(int32_t size, uint64_t bytes, double transfer_ns) {
    Simulation *job = simulate(size);
    Id sum = call_site(job, "MPI_Allreduce", KIND_REDUCTION, "radiation", 40);
    for (int step = 0; step < STEPS; step++) {
        compute_all(job, size, MILLISECONDS);
        compute(job, step * size / STEPS, 800 * MICROSECONDS + 10 * transfer_ns);
        collective(job, size, sum, bytes, about(transfer_ns, 0.5));
    }
    Summary *summary = finish(job);
    CHECK_WAITING(job, summary);
    CHECK_CONTAINS(first_finding(summary), "Moving load imbalance: ");
    CHECK_CONTAINS(first_finding(summary), "MPI_Allreduce (model.F90:40)");
    discard(job, summary);
}

/* Every rank computes as much as any other in all, so only the sites tell them apart. */
static void a_different_straggler_in_each_phase(void) {
    Simulation *job = simulate(2);
    Id ends[] = {call_site(job, "MPI_Barrier", KIND_BARRIER, "ocean", 10),
                 call_site(job, "MPI_Barrier", KIND_BARRIER, "ice", 20)};
    for (int step = 0; step < 10 * STEPS; step++) {
        compute_all(job, 2, 500 * MICROSECONDS);
        compute(job, step % 2, 500 * MICROSECONDS);
        collective(job, 2, ends[step % 2], 0, 2 * MICROSECONDS);
    }
    Summary *summary = finish(job);
    CHECK_WAITING(job, summary);
    CHECK_EQUAL(summary->findings.count, 2);
    VEC_EACH (finding, summary->findings)
        CHECK(strstr(finding->text, "(model.F90:10); rank 0 arrives last") ||
              strstr(finding->text, "(model.F90:20); rank 1 arrives last"));
    discard(job, summary);
}

static void a_late_sender_holds_up_the_whole_ring(void) {
    Simulation *job = simulate(16);
    Id halo = call_site(job, "MPI_Sendrecv", KIND_RECEIVE, "halo", 30);
    for (int step = 0; step < STEPS; step++) {
        compute_all(job, 16, 2 * MILLISECONDS);
        compute(job, 9, MILLISECONDS);
        exchange(job, halo, 4096, about(20 * MICROSECONDS, 1));
    }
    Summary *summary = finish(job);
    CHECK_WAITING(job, summary);
    CHECK_CONTAINS(first_finding(summary), "Late sender: ");
    CHECK_CONTAINS(first_finding(summary), "MPI_Sendrecv (model.F90:30); rank 9 sends late");
    discard(job, summary);
}

/* Ranks pass a token round, each working while it has it. With no work, the time is latency. */
static Summary *pass_token(Simulation *job, double work_ns, double latency_ns) {
    Id send = call_site(job, "MPI_Send", KIND_SEND, "sweep", 60);
    Id receive = call_site(job, "MPI_Recv", KIND_RECEIVE, "sweep", 50);
    for (int turn = 0; turn < STEPS * job->size; turn++) {
        int32_t rank = turn % job->size;
        compute(job, rank, work_ns);
        call(job, rank, send, SMALL, 0, 200);
        call(job, (rank + 1) % job->size, receive, SMALL, job->ranks[rank].now_ns, latency_ns);
    }
    return finish(job);
}

static void ranks_that_take_turns(double work_ns) {
    Simulation *job = simulate(4);
    Summary *summary = pass_token(job, work_ns, 2 * MICROSECONDS);
    CHECK_WAITING(job, summary);
    CHECK_CONTAINS(first_finding(summary), "Ranks take turns: 7");
    discard(job, summary);
}

static void a_ping_pong_on_a_slow_network_is_not_waiting(void) {
    Simulation *job = simulate(2);
    Summary *summary = pass_token(job, 100, 5 * MILLISECONDS);
    check_nobody_is_blamed(summary);
    discard(job, summary);
}

static void balanced_work_is_not_waiting(uint64_t bytes, double transfer_ns) {
    Simulation *job = simulate(8);
    Id halo = call_site(job, "MPI_Sendrecv", KIND_RECEIVE, "halo", 30);
    Id sum = call_site(job, "MPI_Allreduce", KIND_REDUCTION, "norm", 40);
    for (int step = 0; step < STEPS; step++) {
        compute_all(job, 8, 10 * MILLISECONDS);
        exchange(job, halo, bytes, about(transfer_ns, 2));
        collective(job, 8, sum, bytes, about(transfer_ns, 2));
    }
    Summary *summary = finish(job);
    check_nobody_is_blamed(summary);
    if (transfer_ns < MILLISECONDS)
        CHECK_CONTAINS(first_finding(summary), "The run looks healthy");
    discard(job, summary);
}

/* Even work for a second, on ranks that have the figures in `each`. */
static void health_is_doubted(int32_t size, Rank each, const char *reason) {
    Simulation *job = simulate(size);
    Id sum = call_site(job, "MPI_Allreduce", KIND_REDUCTION, "norm", 40);
    for (int32_t rank = 0; rank < size; rank++)
        compute(job, rank, 1000 * MILLISECONDS);
    collective(job, size, sum, SMALL, MICROSECONDS);
    summary_free(finish(job));
    VEC_EACH (rank, job->profile->ranks) {
        rank->cost_ns = each.cost_ns;
        rank->user_ns = each.user_ns;
        rank->wall_ns += rank->paused_ns = each.paused_ns;
    }
    Summary *summary = summary_of(job->profile);
    CHECK_CONTAINS(first_finding(summary), reason);
    CHECK(!strstr(first_finding(summary), "healthy"));
    discard(job, summary);
}

static void health_needs_evidence(void) {
    const uint64_t second = 1000000000;
    health_is_doubted(2, (Rank){.user_ns = second, .cost_ns = second / 4}, "an estimated 25%");
    health_is_doubted(2, (Rank){.user_ns = second, .paused_ns = 2 * second}, "was paused");
    health_is_doubted(2, (Rank){.user_ns = 2 * second}, "threads is not judged");
    health_is_doubted(2, (Rank){.user_ns = second / 10}, "for 90% of the run the ranks sleep");
    health_is_doubted(1, (Rank){.user_ns = second}, "no ranks communicate");
}

static void a_deadlock_is_a_stall(void) {
    Simulation *job = simulate(2);
    Id receive = call_site(job, "MPI_Recv", KIND_RECEIVE, "halo", 30);
    compute_all(job, 2, 1000 * MILLISECONDS);
    for (int32_t rank = 0; rank < 2; rank++) {
        call(job, rank, receive, 0, 10000 * MILLISECONDS, 0);
        job->profile->ranks.items[rank].state = RANK_SIGNALLED;
    }
    Summary *summary = finish(job);
    CHECK_WAITING(job, summary);
    CHECK_CONTAINS(first_finding(summary), "Stall: 90% of the run is waiting at MPI_Recv");
    discard(job, summary);
}

/* Only rank 2's neighbours wait in the exchange; the rest meet its delay at the reduction. */
static void a_delay_is_named_where_it_first_shows(void) {
    Simulation *job = simulate(12);
    Id halo = call_site(job, "MPI_Sendrecv", KIND_RECEIVE, "halo", 30);
    Id sum = call_site(job, "MPI_Allreduce", KIND_REDUCTION, "norm", 40);
    for (int step = 0; step < STEPS; step++) {
        compute_all(job, 12, 5 * MILLISECONDS);
        compute(job, 2, 5 * MILLISECONDS);
        exchange(job, halo, SMALL, MICROSECONDS);
        collective(job, 12, sum, SMALL, MICROSECONDS);
    }
    Summary *summary = finish(job);
    CHECK_CONTAINS(first_finding(summary), "first at MPI_Sendrecv (model.F90:30) and then at "
                                           "MPI_Allreduce (model.F90:40); rank 2 sends late");
    discard(job, summary);
}

/* Ranks 1 and 2 take twice as long as rank 0. The shares are of the run, spent queueing. */
static void crowded(double first_queued, double queued, const char *expected) {
    Simulation *job = simulate(3);
    Id sum = call_site(job, "MPI_Allreduce", KIND_REDUCTION, "norm", 40);
    for (int step = 0; step < STEPS; step++) {
        for (int32_t rank = 0; rank < 3; rank++) {
            compute(job, rank, (rank ? 20 : 10) * MILLISECONDS);
            job->profile->ranks.items[rank].runqueue_ns +=
                (uint64_t)((rank ? queued : first_queued) * 20 * MILLISECONDS);
        }
        collective(job, 3, sum, SMALL, MICROSECONDS);
    }
    Summary *summary = finish(job);
    bool found = false;
    VEC_EACH (finding, summary->findings)
        found |= finding->kind == FINDING_IMBALANCE;
    CHECK_EQUAL(found, !strcmp(expected, "Load imbalance"));
    CHECK_CONTAINS(first_finding(summary), expected);
    discard(job, summary);
}

static void a_slow_node(void) {
    Simulation *job = simulate(16);
    Id sum = call_site(job, "MPI_Allreduce", KIND_REDUCTION, "norm", 40);
    for (int step = 0; step < STEPS; step++) {
        for (int32_t rank = 0; rank < 16; rank++)
            compute(job, rank, (rank / 4 == 2 ? 15 : 10) * MILLISECONDS);
        collective(job, 16, sum, SMALL, MICROSECONDS);
    }
    Summary *summary = finish(job);
    CHECK_CONTAINS(first_finding(summary), "Slow node: 25% of the run");
    CHECK_CONTAINS(first_finding(summary), "ranks 8-11 on node node2 arrive last");
    const Efficiency *efficiency = &summary->efficiency;
    CHECK_EQUAL(lround(100 * efficiency->parallel), 75);
    CHECK_EQUAL(lround(100 * efficiency->between_nodes), 75);
    CHECK_EQUAL(lround(100 * efficiency->within_nodes), 100);
    CHECK_EQUAL(lround(100 * efficiency->communication), 100);
    CHECK_EQUAL(lround(summary->imbalance_ns / MILLISECONDS), STEPS * 15 / 4);
    discard(job, summary);
}

static void idle_servers_are_no_imbalance(double delay_ns, const char *expected) {
    Simulation *job = simulate(8);
    Id sum = call_site(job, "MPI_Allreduce", KIND_REDUCTION, "norm", 40);
    Id receive = call_site(job, "MPI_Recv", KIND_RECEIVE, "serve", 70);
    for (int step = 0; step < STEPS; step++) {
        compute_all(job, 6, 10 * MILLISECONDS);
        compute(job, 3, delay_ns);
        collective(job, 6, sum, SMALL, MICROSECONDS);
        for (int32_t server = 6; server < 8; server++) {
            call(job, server, receive, 4096, job->ranks[0].now_ns, MICROSECONDS);
            compute(job, server, MILLISECONDS);
        }
    }
    Summary *summary = finish(job);
    CHECK_EQUAL(summary->roles.count, 2);
    CHECK_EQUAL(summary->roles.items[1].ranks.items[0], 6);
    CHECK_EQUAL(summary->findings.count, delay_ns > 0);
    CHECK_CONTAINS(first_finding(summary), expected);
    discard(job, summary);
}

/* Rank 5's memory grows by `growth` in each of the first `growing_steps`. */
static void trend(double slowing, uint64_t growth, int growing_steps, const char *expected) {
    Simulation *job = simulate(8);
    Id sum = call_site(job, "MPI_Allreduce", KIND_REDUCTION, "norm", 40);
    for (int step = 0; step < STEPS; step++) {
        compute_all(job, 8, 50 * MILLISECONDS * (1 + slowing * step));
        collective(job, 8, sum, SMALL, MICROSECONDS);
        job->ranks[5].totals.resident_bytes += step < growing_steps ? growth : 0;
        take_readings(job);
    }
    Summary *summary = finish(job);
    CHECK_CONTAINS(first_finding(summary), expected);
    discard(job, summary);
}

/* All ranks stop once, from about 60% of the run to 85%, and then go on at the same pace. */
static void one_long_stop_is_no_slowdown(double last_stop_ms) {
    Simulation *job = simulate(4);
    Id sum = call_site(job, "MPI_Allreduce", KIND_REDUCTION, "norm", 40);
    for (int step = 0; step < 200; step++) {
        compute_all(job, 4, (step == 165 ? 350 : 5) * MILLISECONDS);
        collective(job, 4, sum, SMALL, MICROSECONDS);
        take_readings(job);
    }
    compute_all(job, 4, last_stop_ms * MILLISECONDS);
    Summary *summary = finish(job);
    CHECK_EQUAL(summary->findings.count, 0);
    discard(job, summary);
}

/* Two members of an ensemble, each at a steady pace. The first ends early, and the calls thin out.
 */
static void ranks_that_end_early_are_no_slowdown(void) {
    Simulation *job = simulate(8);
    Id sum = call_site(job, "MPI_Allreduce", KIND_REDUCTION, "norm", 40);
    for (int step = 0; step < STEPS; step++) {
        for (int32_t rank = 0; rank < 8; rank++) {
            compute(job, rank, (rank % 2 ? 20 : 50) * MILLISECONDS);
            call(job, rank, sum, SMALL, 0, MICROSECONDS);
        }
        take_readings(job);
    }
    collective(job, 8, call_site(job, "MPI_Barrier", KIND_BARRIER, "stop", 9), 0, MICROSECONDS);
    Summary *summary = finish(job);
    CHECK_EQUAL(summary->findings.count, 1);
    CHECK_EQUAL(summary->findings.items[0].kind, FINDING_IMBALANCE);
    discard(job, summary);
}

/* Each step makes thousands of sums that take 80 to 640 ns, after even work. */
static void the_noise_of_quick_calls_is_not_waiting(void) {
    Simulation *job = simulate(2);
    Id sum = call_site(job, "MPI_Allreduce", KIND_REDUCTION, "norm", 40);
    for (int step = 0; step < STEPS; step++) {
        compute_all(job, 2, MILLISECONDS);
        for (int i = 0; i < 5000; i++)
            collective(job, 2, sum, SMALL, about(80, 7));
    }
    Summary *summary = finish(job);
    check_nobody_is_blamed(summary);
    discard(job, summary);
}

static void one_cost(const char *function, FunctionKind kind, uint64_t bytes, int calls,
                     const char *expected) {
    Simulation *job = simulate(2);
    Id path = call_site(job, function, kind, "output", 77);
    for (int i = 0; i < calls; i++) {
        compute_all(job, 2, 600 * MILLISECONDS / calls);
        collective(job, 2, path, bytes, 400 * MILLISECONDS / calls);
    }
    Summary *summary = finish(job);
    CHECK_EQUAL(summary->findings.count, 1);
    CHECK_CONTAINS(first_finding(summary), expected);
    CHECK_CONTAINS(first_finding(summary), "40% of the run");
    CHECK_CONTAINS(first_finding(summary), "(model.F90:77)");
    discard(job, summary);
}

/* Reductions take 40 ns, and all but the first `more_ns` longer by the clock. */
static void quick_calls_save(double more_ns, double each_ns) {
    enum { CALLS = 400000 };
    Simulation *job = simulate(2);
    Id sum = call_site(job, "MPI_Allreduce", KIND_REDUCTION, "norm", 40);
    for (int i = 0; i < CALLS; i++) {
        compute(job, 0, 150);
        compute(job, 1, 150);
        collective(job, 2, sum, SMALL, 40 + (i > 0) * more_ns);
    }
    Summary *summary = finish(job);
    CHECK_CONTAINS(first_finding(summary), "Many tiny messages");
    CHECK_EQUAL(lround(summary->findings.items[0].gain_ns / CALLS), lround(each_ns));
    discard(job, summary);
}

static void machine(double init_ns, double queued_ns, double run_ns, const char *expected) {
    Simulation *job = simulate(4);
    VEC_EACH (rank, job->profile->ranks) {
        rank->init_ns = (uint64_t)init_ns;
        rank->runqueue_ns = (uint64_t)queued_ns;
        rank->cpus = profile_text(job->profile, "0,2");
    }
    compute_all(job, 4, run_ns);
    collective(job, 4, call_site(job, "MPI_Barrier", KIND_BARRIER, "step", 40), 0, MICROSECONDS);
    Summary *summary = finish(job);
    CHECK_CONTAINS(first_finding(summary), expected);
    discard(job, summary);
}

/* The ranks queue for 3% of the time, of which only the last tenth is not paused. */
static void queueing_in_a_pause_is_not_the_runs(void) {
    Simulation *job = simulate(4);
    compute_all(job, 4, 10e9);
    collective(job, 4, call_site(job, "MPI_Barrier", KIND_BARRIER, "step", 40), 0, MICROSECONDS);
    VEC_EACH (rank, job->profile->ranks) {
        rank->paused_ns = 9e9;
        rank->runqueue_ns = 0.3e9;
    }
    Summary *summary = finish(job);
    CHECK_EQUAL(summary->findings.count, 0);
    discard(job, summary);
}

/* Rank 1's node wrote its last snapshot when the run was `age` of the way through. */
static void ranks_of_different_ages(double age) {
    Simulation *job = simulate(2);
    Id barrier = call_site(job, "MPI_Barrier", KIND_BARRIER, "step", 40);
    for (int step = 0; step < 20 * STEPS; step++) {
        int32_t known = step < age * 20 * STEPS ? 2 : 1;
        for (int32_t rank = 0; rank < known; rank++)
            compute(job, rank, 5 * MILLISECONDS);
        collective(job, known, barrier, 0, step ? 600 * MICROSECONDS : MICROSECONDS);
        take_readings(job);
    }
    job->profile->ranks.items[0].state = RANK_ABORTED;
    job->profile->ranks.items[1].state = RANK_RUNNING;
    Summary *summary = cut_short(job);
    CHECK_EQUAL(summary->ages_differ, age < 1);
    CHECK_EQUAL(isnan(summary->efficiency.load_balance) != 0, age < 1);
    CHECK_EQUAL(summary->findings.count, 0);
    CHECK_CONTAINS(summary->verdict, age < 1 ? "cannot be compared" : "No cause");
    check_nobody_is_blamed(summary);
    discard(job, summary);
}

/* The barrier is in one region for `steps_there` steps, and then in another. */
static void a_region_is_named_if_it_has_the_call(int steps_there, bool is_named) {
    Simulation *job = simulate(2);
    Id barrier = call_site(job, "MPI_Barrier", KIND_BARRIER, "step", 40);
    for (int step = 0; step < STEPS; step++) {
        job->ranks[0].region = job->ranks[1].region =
            profile_region(job->profile, NO_ID, step < steps_there ? "ocean" : "ice");
        compute(job, 1, 10 * MILLISECONDS);
        collective(job, 2, barrier, 0, MICROSECONDS);
    }
    Summary *summary = finish(job);
    CHECK_CONTAINS(first_finding(summary), is_named ? "in the region ocean." : "rank 1");
    CHECK_EQUAL(strstr(first_finding(summary), "region") != NULL, is_named);
    discard(job, summary);
}

/* Rank 1 has nothing to receive until late in the run, so its work ends at another call till then.
 */
static void one_stretch_ends_at_different_calls(double extra_ms) {
    Simulation *job = simulate(2);
    Id barrier = call_site(job, "MPI_Barrier", KIND_BARRIER, "step", 10);
    Id post = call_site(job, "MPI_Irecv", KIND_POST, "halo", 20);
    Id sum = call_site(job, "MPI_Allreduce", KIND_REDUCTION, "norm", 30);
    for (int step = 0; step < STEPS; step++) {
        collective(job, 2, barrier, 0, MICROSECONDS);
        for (int32_t rank = 0; rank < 2; rank++) {
            compute(job, rank, (20 + rank * extra_ms) * MILLISECONDS);
            if (!rank || step >= STEPS * 3 / 5)
                call(job, rank, post, SMALL, 0, 100);
        }
        collective(job, 2, sum, SMALL, MICROSECONDS);
    }
    Summary *summary = finish(job);
    CHECK_EQUAL(lround(summary->imbalance_ns / MILLISECONDS), lround(STEPS * extra_ms / 2));
    CHECK(summary->call_sites.items[summary->path_call_sites[post]].shares_stretch);
    CHECK_CONTAINS(first_finding(summary), extra_ms ? "rank 1 arrives last" : "looks healthy");
    discard(job, summary);
}

/* The same call begins both phases, but all ranks go the same ways from it. */
static void two_stretches_begin_at_one_call(void) {
    Simulation *job = simulate(2);
    Id sum = call_site(job, "MPI_Allreduce", KIND_REDUCTION, "norm", 30);
    for (int step = 0; step < STEPS; step++) {
        collective(job, 2, sum, SMALL, MICROSECONDS);
        compute_all(job, 2, MILLISECONDS);
        compute(job, step % 2, 10 * MILLISECONDS);
        collective(job, 2, call_site(job, "MPI_Barrier", KIND_BARRIER, "step", 10 + step % 2), 0,
                   MICROSECONDS);
    }
    Summary *summary = finish(job);
    CHECK(fabs(summary->imbalance_ns / MILLISECONDS - STEPS * 5) < 1);
    CHECK_EQUAL(summary->findings.count, 2);
    VEC_EACH (finding, summary->findings)
        CHECK_EQUAL(finding->ranks.count, 1);
    discard(job, summary);
}

int main(void) {
    dice = (Random){check_seed()};
    fixed_stragglers_beside_a_noisy_transpose();
    a_straggler_that_moves(2, SMALL, 3 * MICROSECONDS);
    a_straggler_that_moves(12, SMALL, 3 * MICROSECONDS);
    a_straggler_that_moves(60, LARGE, 2 * MILLISECONDS);
    a_different_straggler_in_each_phase();
    a_late_sender_holds_up_the_whole_ring();
    ranks_that_take_turns(2 * MILLISECONDS);
    ranks_that_take_turns(250 * MICROSECONDS);
    a_ping_pong_on_a_slow_network_is_not_waiting();
    balanced_work_is_not_waiting(SMALL, 5 * MICROSECONDS);
    balanced_work_is_not_waiting(SMALL, 5 * MILLISECONDS);
    balanced_work_is_not_waiting(LARGE, 5 * MILLISECONDS);
    the_noise_of_quick_calls_is_not_waiting();
    health_needs_evidence();
    a_deadlock_is_a_stall();
    a_delay_is_named_where_it_first_shows();
    crowded(0, 0.5, "Ranks share cores");
    crowded(0.1, 0.1, "Load imbalance");
    crowded(0.95, 0.95, "Ranks share cores");
    one_stretch_ends_at_different_calls(0);
    one_stretch_ends_at_different_calls(10);
    two_stretches_begin_at_one_call();
    a_slow_node();
    a_region_is_named_if_it_has_the_call(STEPS - 1, true);
    a_region_is_named_if_it_has_the_call(STEPS / 2, false);
    ranks_of_different_ages(1);
    ranks_of_different_ages(about(0.3, 1.5));
    idle_servers_are_no_imbalance(0, "The run looks healthy: ranks 0-5 compute for 100%");
    idle_servers_are_no_imbalance(5 * MILLISECONDS, "rank 3 arrives last");
    trend(0, 1 << 20, STEPS, "Memory growth: the memory of rank 5 keeps growing");
    trend(0, 10 << 20, STEPS / 2, "The run looks healthy");
    trend(0.04, 0, 0, "Slowdown: ");
    one_long_stop_is_no_slowdown(0);
    one_long_stop_is_no_slowdown(80);
    ranks_that_end_early_are_no_slowdown();
    one_cost("MPI_Allreduce", KIND_REDUCTION, SMALL, 20000, "Many tiny messages: ");
    one_cost("MPI_Alltoall", KIND_COLLECTIVE, LARGE, 50, "Data transfer: ");
    one_cost("MPI_File_write_all", KIND_IO, LARGE, 50, "MPI-IO: ");
    one_cost("MPI_Comm_split", KIND_MANAGE, 0, 50, "Start-up: ");
    quick_calls_save(10, 50);
    quick_calls_save(35, 63);
    queueing_in_a_pause_is_not_the_runs();
    machine(20e9, 0, 30e9, "Start-up: MPI_Init takes 20.0 s");
    machine(0.4e9, 0, 0.3e9, "The run looks healthy");
    machine(0.4e9, 0, 0.001e9, "The run is too short to judge");
    machine(0, 5e9, 10e9, "4 ranks have only 2 cores on node0");
    return EXIT_SUCCESS;
}
