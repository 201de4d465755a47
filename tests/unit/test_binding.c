/* The binding of jobs larger than any test could run, and the findings that follow from it. */
#include "report/analysis/findings/kinds.h"
#include "report/views/banner/banner.h"
#include "simulator.h"

#include <stdbool.h>

#define GIB (UINT64_C(1) << 30)
static const double RUN_NS = 10e9;

typedef struct {
    int32_t nodes, ranks; /* the ranks of each node */
    uint32_t threads;
    /* A node's rank r has `width` CPUs from r * step on, and their siblings if it has whole cores.
     */
    uint32_t width, step;
    bool has_whole_cores;
    double queued;  /* the share of the run, for each thread */
    double working; /* the same, on a core; 1 if it is left out */
    uint64_t peak_bytes;
    Machine machine;
    const char *setting;
} Layout;

static const Machine PLAIN = {.launcher = LAUNCHER_OPEN_MPI, .online = "0-15"};
static const Machine SMT = {
    .launcher = LAUNCHER_OPEN_MPI, .online = "0-31", .siblings = "16-31", .sibling_stride = 16};
static const Machine BATCH = {.launcher = LAUNCHER_SRUN,
                              .flags = MACHINE_IN_BATCH_JOB,
                              .online = "0-15",
                              .granted_cpus = 16,
                              .idle_percent = 1200,
                              .memory_bytes = 64 * GIB};

static Machine with_launcher(Machine machine, Launcher launcher) {
    machine.launcher = launcher;
    return machine;
}

static const char *mask_of(Profile *profile, const Layout *layout, int32_t rank) {
    CpuSet cpus = {0};
    char list[CPU_LIST_BYTES];
    for (uint32_t i = 0; i < layout->width; i++) {
        size_t cpu = (size_t)rank * layout->step + i;
        cpu_set_add(&cpus, cpu);
        cpu_set_add(&cpus, cpu + (layout->has_whole_cores ? layout->machine.sibling_stride : 0));
    }
    cpu_set_list(&cpus, list);
    return profile_text(profile, list);
}

static Simulation *lay_out(Layout layout) {
    int32_t size = (layout.nodes ?: 1) * layout.ranks;
    Simulation *job = simulate(size);
    Profile *profile = job->profile;
    Machine machine = layout.machine;
    machine.allowed = machine.allowed ?: machine.online;
    machine.siblings = machine.siblings ?: "";
    if (layout.setting)
        *VEC_ADD(profile->settings) = layout.setting;
    for (int32_t number = 0; number < size; number++) {
        Rank *rank = &profile->ranks.items[number];
        machine.node = profile_node(profile, brief("node%d", number / layout.ranks).text);
        profile_machine(profile, machine);
        rank->node = machine.node;
        rank->cpus = mask_of(profile, &layout, number % layout.ranks);
        rank->busy_threads = layout.threads;
        rank->runqueue_ns = (uint64_t)(layout.queued * RUN_NS);
        rank->worker_queue_ns = (layout.threads - 1) * rank->runqueue_ns;
        rank->worker_cpu_ns = (uint64_t)((layout.threads - 1) * (layout.working ?: 1) * RUN_NS);
        rank->system_ns = rank->worker_cpu_ns;
        rank->peak_resident_bytes = layout.peak_bytes;
        compute(job, number, RUN_NS);
    }
    collective(job, size, call_site(job, "MPI_Barrier", KIND_BARRIER, "step", 40), 0, MICROSECONDS);
    return job;
}

static const Finding *finding_on_cores(const Summary *summary) {
    VEC_EACH (finding, summary->findings)
        if (finding->kind == FINDING_BINDING || finding->kind == FINDING_SHARED_CORES ||
            finding->kind == FINDING_UNUSED_CORES)
            return finding;
    return NULL;
}

/* Returns the gain, as a share of the run. */
static double expect(Layout layout, const char *text, const char *remedy) {
    Simulation *job = lay_out(layout);
    Summary *summary = finish(job);
    const Finding *finding = finding_on_cores(summary);
    CHECK_CONTAINS(finding ? finding->text : "no finding", text);
    CHECK_CONTAINS(finding ? remedy_of(summary, finding) : "", remedy);
    double gain = finding ? finding->gain_ns / RUN_NS : 0;
    discard(job, summary);
    return gain;
}

static void expect_none(Layout layout, const char *description) {
    Simulation *job = lay_out(layout);
    Summary *summary = finish(job);
    CHECK_TEXT(finding_on_cores(summary) ? finding_on_cores(summary)->text : "", "");
    CHECK_CONTAINS(describe_node_kind(job->profile, summary->binding.kinds.items), description);
    discard(job, summary);
}

static void threads_on_one_core(void) {
    Layout layout = {1, 4, 4, 1, 1, .queued = 0.4, .working = 0.25, .machine = PLAIN};
    double gain =
        expect(layout, "Binding: 4 threads are bound to 1 core in rank 0 on node0",
               "Give each rank 4 cores, with `mpirun --map-by slot:PE=4 --bind-to core`.");
    CHECK(fabs(gain - 0.75) < 0.01);
    layout.machine = with_launcher(PLAIN, LAUNCHER_HYDRA);
    expect(layout, "Binding", "`mpiexec -bind-to core:4`");
    layout.machine = with_launcher(PLAIN, LAUNCHER_INTEL);
    expect(layout, "Binding", "I_MPI_PIN_DOMAIN=4`");
    layout.machine = with_launcher(PLAIN, LAUNCHER_SRUN);
    expect(layout, "Binding", "`srun --cpus-per-task=4 --cpu-bind=cores`");
    layout.setting = "OMP_PROC_BIND=MASTER";
    expect(layout, "Binding", "and without OMP_PROC_BIND=MASTER");
    layout = (Layout){1, 8, 4, 1, 1, .queued = 0.4, .working = 0.25, .machine = PLAIN};
    expect(layout, "4 threads are bound to 1 core",
           "Set OMP_NUM_THREADS=2 and use `mpirun --map-by slot:PE=2 --bind-to core`, to fit");
}

static void threads_that_take_turns_lose_nothing(void) {
    expect_none((Layout){1, 4, 2, 1, 1, .working = 0.5, .machine = PLAIN}, "4 ranks of 2 threads");
}

static void hardware_threads(void) {
    Layout layout = {1, 4, 2, 1, 1, true, .machine = SMT};
    double gain = expect(layout, "2 threads are bound to 1 core (2 hardware threads)",
                         "--map-by slot:PE=2 --bind-to core`. That would save up to");
    CHECK(fabs(gain - 0.5) < 0.01);
    layout.machine = with_launcher(SMT, LAUNCHER_INTEL);
    expect(layout, "Binding", "I_MPI_PIN_DOMAIN=4`");
    layout.machine = with_launcher(SMT, LAUNCHER_SRUN);
    expect(layout, "Binding", "--cpus-per-task=2 --threads-per-core=1`");
    expect((Layout){1, 2, 1, 1, 16, .machine = SMT},
           "ranks overlap, as 2 ranks are bound to the same core (2 hardware threads)",
           "a core of its own");
    expect((Layout){1, 8, 4, 1, 1, true, 0.5, 0.5, .machine = SMT}, "4 threads are bound to 1 core",
           "`mpirun --use-hwthread-cpus --map-by slot:PE=4`");
    expect_none((Layout){1, 16, 2, 1, 1, true, .machine = SMT},
                "1 node of 16 cores has 16 ranks of 2 threads, each rank bound to 1 core");
    expect_none((Layout){1, 16, 1, 1, 1, .machine = SMT}, "16 ranks of 1 thread");
}

static void ranks_that_overlap(void) {
    expect(
        (Layout){3, 8, 1, 2, 0, .queued = 0.75, .machine = PLAIN},
        "Binding: ranks overlap, as 8 ranks are bound to the same 2 cores on node0, and likewise "
        "on 2 more nodes",
        "`mpirun --map-by core --bind-to core`");
    expect((Layout){1, 4, 4, 4, 1, .queued = 0.5, .working = 0.5, .machine = PLAIN},
           "4 ranks with 16 threads in all are bound to the same 7 cores", "slot:PE=4");
}

static void too_few_cores(void) {
    expect((Layout){1, 32, 1, 16, 0, .queued = 0.5, .machine = PLAIN},
           "Ranks share cores: the average rank queues for a core for 50% of the run, and rank 0 "
           "for 50%; 32 ranks have only 16 cores on node0",
           "Run at most 16 ranks on each node");
    expect((Layout){1, 8, 16, 16, 0, .queued = 0.8, .working = 0.125, .machine = PLAIN},
           "8 ranks with 128 threads in all have only 16 cores", "Set OMP_NUM_THREADS=2,");
    expect((Layout){1, 8, 3, 16, 0, .queued = 0.33, .working = 0.66, .machine = PLAIN,
                    .setting = "OMP_NUM_THREADS=2"},
           "24 threads in all have only 16 cores", "OPENBLAS_NUM_THREADS=1");
    Layout layout = {1, 8, 1, 1, 1, .queued = 0.7, .machine = PLAIN};
    layout.machine.quota_percent = 250;
    expect(layout, "8 ranks have a CPU quota of only 2.5 cores", "Raise the quota");
}

static void a_neighbour_is_no_fault_of_the_binding(void) {
    expect((Layout){1, 4, 4, 4, 4, .queued = 0.3, .working = 0.7, .machine = PLAIN},
           "its threads have cores enough, so other processes compete for them on node0",
           "Look for other work on that node");
    /* Two threads share a core, of which other processes take 80%. */
    Simulation *job =
        lay_out((Layout){1, 4, 2, 1, 1, .queued = 0.9, .working = 0.1, .machine = PLAIN});
    Summary *summary = finish(job);
    CHECK_CONTAINS(summary->findings.items[0].text, "more than the binding explains");
    CHECK_CONTAINS(summary->findings.items[1].text, "Binding: 2 threads are bound to 1 core");
    CHECK(fabs(summary->findings.items[1].gain_ns / RUN_NS - 0.1) < 0.01);
    discard(job, summary);
    /* Each rank also has a helper that works for 2% of the time. */
    expect((Layout){1, 16, 2, 1, 1, .queued = 0.3, .working = 0.02, .machine = PLAIN},
           "other processes compete", "Look for other work");
}

static void unused_cores(void) {
    Layout layout = {2, 4, 1, 4, 4, .peak_bytes = GIB, .machine = BATCH}, other = layout;
    double gain = expect(layout, "Unused cores: 24 of the 32 cores that the job was given stand",
                         "OMP_NUM_THREADS=4 with `srun --cpus-per-task=4 --cpu-bind=cores`");
    CHECK(fabs(gain - 0.75) < 0.01);
    other.peak_bytes = 10 * GIB;
    expect_none(other, "; 12 cores unused");
    other = layout;
    other.machine.flags = 0;
    expect_none(other, "; 12 cores unused");
    other.machine.flags = MACHINE_IN_BATCH_JOB | MACHINE_WITH_GPUS;
    expect_none(other, "; 12 cores unused");
    other = layout;
    other.machine.idle_percent = 100; /* other steps of the job use them */
    expect_none(other, "; 12 cores unused");
    other = (Layout){2, 4, 1, 1, 1, .machine = BATCH};
    other.machine.granted_cpus = 4;
    expect_none(other, "2 nodes of 16 cores (4 for the job) each have 4 ranks");
    other.machine.granted_cpus = 0; /* its share of the node is not known */
    expect_none(other, "2 nodes of 16 cores each have");
    other.machine.allowed = "0-3";
    expect_none(other, "(4 for the job)");
    other.machine.allowed = "0-11";
    expect(other, "16 of the 24 cores", "");
}

static void check_binding_line(Layout layout, const char *text) {
    Simulation *job = lay_out(layout);
    Summary *summary = finish(job);
    char *banner = printed(summary, banner_print);
    CHECK_CONTAINS(banner, text);
    free(banner);
    discard(job, summary);
}

static void the_line_tells_what_is_no_finding(void) {
    check_binding_line((Layout){1, 4, 2, 2, 2, .machine = PLAIN}, "room for 8 ranks\n");
    check_binding_line((Layout){1, 12, 1, 1, 1, .machine = PLAIN}, "; 4 cores unused\n");
    check_binding_line((Layout){1, 2, 1, 1, 0, .machine = PLAIN}, "1 core; ranks overlap;");
}

static void alike_nodes_fold(void) {
    Simulation *job = lay_out((Layout){500, 4, 4, 4, 4, .machine = PLAIN});
    job->profile->ranks.items[1234].cpus = profile_text(job->profile, "8");
    job->profile->ranks.items[1234].worker_queue_ns = (uint64_t)(2 * RUN_NS);
    Summary *summary = finish(job);
    CHECK_EQUAL(summary->binding.kinds.count, 2);
    CHECK_CONTAINS(finding_on_cores(summary)->text, "1 core in rank 1234 on node308");
    CHECK_EQUAL(finding_on_cores(summary)->ranks.count, 1);
    char *banner = printed(summary, banner_print);
    CHECK_CONTAINS(banner, "Binding   499 nodes of 16 cores each have 4 ranks of 4 threads");
    free(banner);
    discard(job, summary);
}

static void lists_of_cpus_come_back(void) {
    Random random = {check_seed()};
    char list[CPU_LIST_BYTES];
    for (int round = 0; round < 200; round++) {
        CpuSet set = {0};
        for (size_t i = 0; i < CPU_WORDS; i++)
            set.words[i] =
                random_below(&random, 2) ? random_next(&random) : -random_below(&random, 2);
        cpu_set_list(&set, list);
        CpuSet read = cpu_set_of_list(list);
        CHECK(!memcmp(&set, &read, sizeof set));
    }
    CpuSet set = cpu_set_of_list("0,1,2,5,7-8,1023-99999\n");
    cpu_set_list(&set, list);
    CHECK_TEXT(list, "0-2,5,7-8,1023");
}

int main(void) {
    threads_on_one_core();
    threads_that_take_turns_lose_nothing();
    hardware_threads();
    ranks_that_overlap();
    too_few_cores();
    a_neighbour_is_no_fault_of_the_binding();
    unused_cores();
    the_line_tells_what_is_no_finding();
    alike_nodes_fold();
    lists_of_cpus_come_back();
    return EXIT_SUCCESS;
}
