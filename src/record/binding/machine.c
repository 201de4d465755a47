#include "record/binding/machine.h"

#include "base/log.h"
#include "base/process.h"
#include "record/job/node.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysinfo.h>

#define CPU_DIRECTORY "/sys/devices/system/cpu/"

static ImageMachine facts;
static ImageMachine *machine; /* once they are complete */
static bool is_surveyor;

/* One launcher may start another, so the innermost come first. */
static Launcher find_launcher(void) {
    static const struct {
        const char *variable;
        Launcher launcher;
    } signs[] = {{"OMPI_COMM_WORLD_LOCAL_SIZE", LAUNCHER_OPEN_MPI},
                 {"I_MPI_HYDRA_TOPOLIB", LAUNCHER_INTEL},
                 {"I_MPI_PIN_INFO", LAUNCHER_INTEL},
                 {"MPI_LOCALNRANKS", LAUNCHER_HYDRA},
                 {"SLURM_STEP_ID", LAUNCHER_SRUN}};
    for (size_t i = 0; i < LENGTH(signs); i++)
        if (getenv(signs[i].variable))
            return signs[i].launcher;
    return LAUNCHER_UNKNOWN;
}

static bool has_any(const char *const *variables) {
    for (; *variables; variables++) {
        const char *value = getenv(*variables);
        if (value && *value && strcmp(value, "NoDevFiles") != 0)
            return true;
    }
    return false;
}
#define HAS_ANY(...) has_any((const char *const[]){__VA_ARGS__, NULL})

void machine_start(void) {
    is_surveyor = own_seat == node->seats;
    if (!is_surveyor)
        return;
    const char *granted = getenv("SLURM_CPUS_ON_NODE");
    facts.launcher = find_launcher();
    facts.granted_cpus = granted ? (uint32_t)strtoul(granted, NULL, 10) : 0;
    if (HAS_ANY("SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID"))
        facts.flags |= MACHINE_IN_BATCH_JOB;
    if (HAS_ANY("SLURM_GPUS_ON_NODE", "CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES",
                "HIP_VISIBLE_DEVICES", "ZE_AFFINITY_MASK"))
        facts.flags |= MACHINE_WITH_GPUS;
}

static CpuSet read_cpus(const char *path) {
    char list[CPU_LIST_BYTES];
    read_small_file(path, list, sizeof list);
    return cpu_set_of_list(list);
}

/* The kernel cuts a request for all CPUs down to those of the job's cpuset. */
static void find_allowed_cpus(void) {
    CpuSet own, all;
    memset(&all, 0xff, sizeof all);
    if (sched_getaffinity(0, sizeof own, (cpu_set_t *)(void *)&own) != 0 ||
        sched_setaffinity(0, sizeof all, (cpu_set_t *)(void *)&all) != 0)
        return;
    sched_getaffinity(0, sizeof facts.allowed, (cpu_set_t *)(void *)&facts.allowed);
    sched_setaffinity(0, sizeof own, (cpu_set_t *)(void *)&own);
}

/* Returns false if the core's hardware threads are not spaced as those of the others are. */
static bool add_siblings(size_t first) {
    char path[128];
    JOIN(path, CPU_DIRECTORY "cpu", decimal((int64_t)first).text, "/topology/thread_siblings_list");
    CpuSet core = read_cpus(path);
    size_t previous = first;
    CPU_SET_EACH (cpu, &core) {
        if (cpu <= first)
            continue;
        if (facts.sibling_stride && facts.sibling_stride != cpu - previous)
            return false;
        facts.sibling_stride = (uint32_t)(cpu - previous);
        cpu_set_add(&facts.siblings, previous = cpu);
    }
    return true;
}

static void find_siblings(void) {
    char active[4];
    if (read_small_file(CPU_DIRECTORY "smt/active", active, sizeof active) && *active == '0')
        return;
    CPU_SET_EACH (cpu, &facts.online)
        if (!cpu_set_has(&facts.siblings, cpu) && !add_siblings(cpu)) {
            facts.siblings = (CpuSet){0};
            facts.sibling_stride = 0;
            return;
        }
}

/* Reads a limit in one directory of the tree of control groups; 0 for none. */
typedef uint64_t LimitReader(const char *directory, bool is_version_1);

/* Up to two numbers. "max" and -1 are 0. */
static void read_numbers(const char *directory, const char *name, uint64_t numbers[2]) {
    char path[PATH_MAX], text[64] = "", *end;
    if (JOIN(path, directory, "/", name))
        read_small_file(path, text, sizeof text);
    numbers[0] = strtoull(*text == '-' ? "" : text, &end, 10);
    numbers[1] = strtoull(end, NULL, 10);
}

static uint64_t read_quota_percent(const char *directory, bool is_version_1) {
    uint64_t quota[2], period[2];
    read_numbers(directory, is_version_1 ? "cpu.cfs_quota_us" : "cpu.max", quota);
    period[0] = quota[1];
    if (is_version_1 && quota[0])
        read_numbers(directory, "cpu.cfs_period_us", period);
    return period[0] ? 100 * quota[0] / period[0] : 0;
}

static uint64_t read_memory_limit(const char *directory, bool is_version_1) {
    uint64_t limit[2];
    read_numbers(directory, is_version_1 ? "memory.limit_in_bytes" : "memory.max", limit);
    return limit[0];
}

/* In the lines "NUMBER:CONTROLLER,...:PATH" of /proc/self/cgroup; NULL if none has it. */
static const char *group_path(const char *groups, const char *controller) {
    size_t length = strlen(controller);
    for (const char *at = groups; (at = strstr(at, controller)); at++)
        if (at > groups && strchr(":,", at[-1]) && at[length] && strchr(":,", at[length]))
            return strchr(at, ':') ? strchr(at, ':') + 1 : NULL;
    return NULL;
}

static uint64_t tighter(uint64_t limit, uint64_t other) {
    return other && (!limit || other < limit) ? other : limit;
}

/* The tightest in the process's group and those above it. A container shows only the last few. */
static uint64_t group_limit(const char *groups, const char *controller, LimitReader *read_limit) {
    const char *own = group_path(groups, controller), *unified = strstr(groups, "0::");
    const char *path = own ? own : unified ? unified + strlen("0::") : "";
    char directory[PATH_MAX];
    JOIN(directory, "/sys/fs/cgroup", own ? "/" : "", own ? controller : "");
    char *root_end = directory + strlen(directory);
    JOIN(directory, "/sys/fs/cgroup", own ? "/" : "", own ? controller : "", path);
    directory[strcspn(directory, "\n")] = '\0';
    if (!strcmp(root_end, "/"))
        *root_end = '\0';
    uint64_t limit = read_limit(directory, own);
    for (char *slash; (slash = strrchr(root_end, '/'));) {
        *slash = '\0';
        limit = tighter(limit, read_limit(directory, own));
    }
    return limit;
}

static void find_limits(void) {
    char groups[4096];
    read_small_file("/proc/self/cgroup", groups, sizeof groups);
    facts.quota_percent = (uint32_t)group_limit(groups, "cpu", read_quota_percent);
    struct sysinfo system;
    if (facts.flags & MACHINE_IN_BATCH_JOB && sysinfo(&system) == 0)
        facts.memory_bytes = tighter((uint64_t)system.totalram * system.mem_unit,
                                     group_limit(groups, "memory", read_memory_limit));
}

/* In hundredths of a second. `idle` is summed over the CPUs. */
typedef struct {
    uint64_t up, idle;
} Uptime;

static Uptime uptime_at_start;

static uint64_t take_hundredths(char **text) {
    uint64_t seconds = strtoull(*text, text, 10);
    return 100 * seconds + (**text == '.' ? strtoull(*text + 1, text, 10) : 0);
}

static Uptime read_uptime(void) {
    char text[64], *next = text;
    read_small_file("/proc/uptime", text, sizeof text);
    uint64_t up = take_hundredths(&next);
    return (Uptime){up, take_hundredths(&next)};
}

void machine_survey(void) {
    if (!is_surveyor)
        return;
    facts.online = read_cpus(CPU_DIRECTORY "online");
    find_allowed_cpus();
    find_siblings();
    find_limits();
    if (facts.flags & MACHINE_IN_BATCH_JOB)
        uptime_at_start = read_uptime();
    machine = store_add(RECORD_MACHINE, &facts, sizeof facts, sizeof facts, ESSENTIAL);
}

void machine_update(void) {
    if (!machine || !uptime_at_start.up)
        return;
    Uptime now = read_uptime();
    if (now.up > uptime_at_start.up && now.idle >= uptime_at_start.idle)
        machine->idle_percent =
            (uint32_t)(100 * (now.idle - uptime_at_start.idle) / (now.up - uptime_at_start.up));
}
