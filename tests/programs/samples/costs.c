/* costs SCENARIO SECONDS [NUMBER]: routines that time themselves. Rank 0 prints "NAME SECONDS" for
 * each, summed over its threads, so the right answer is known on a busy machine too.
 * test-flags: -pthread -D_GNU_SOURCE */
#include "work.h"

#include <fcntl.h>
#include <glob.h>
#include <mpiprof.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/stat.h>

static int rank;
static double seconds, number, deadline;

static struct {
    const char *name;
    double seconds;
} timers[8];
static pthread_mutex_t timers_lock = PTHREAD_MUTEX_INITIALIZER;

static void add_time(const char *name, double time) {
    pthread_mutex_lock(&timers_lock);
    size_t i = 0;
    while (timers[i].name && strcmp(timers[i].name, name) != 0)
        i++;
    timers[i].name = name;
    timers[i].seconds += time;
    pthread_mutex_unlock(&timers_lock);
}

#define TIMED(routine, argument)                                                                   \
    do {                                                                                           \
        double started = now();                                                                    \
        routine(argument);                                                                         \
        add_time(#routine, now() - started);                                                       \
    } while (0)

/* The statement at the end keeps each in the stack. */
#define DEFINE(name, statement)                                                                    \
    ROUTINE void name(double amount) {                                                             \
        statement;                                                                                 \
        __asm__ volatile("");                                                                      \
    }

DEFINE(dynamics, work((long)amount))
DEFINE(chemistry, work((long)amount))
DEFINE(radiation, work((long)amount))
DEFINE(first_part, work_until(amount))
DEFINE(second_part, work_until(amount))
DEFINE(nap, usleep((useconds_t)amount))
DEFINE(read_input, CHECK(read((int)amount, &(char){0}, 1) == 1))

static char block[1 << 20];
DEFINE(copy_zeros, CHECK(read((int)amount, block, sizeof block) == sizeof block))

static int goes_on(void) {
    int going = now() < deadline;
    MPI_Allreduce(MPI_IN_PLACE, &going, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    return going;
}

/* A short routine follows each wait, where it would lose time to a careless weighting. On a
 * busy machine it goes on until there are enough samples. */
static void shares(void) {
    for (int turn = 0; goes_on() || turn < 100 * (seconds >= 1); turn++) {
        TIMED(radiation, 1000);
        TIMED(dynamics, rank ? 16000 : 6000);
        TIMED(chemistry, 3000);
    }
}

static void many_calls(void) {
    while (now() < deadline)
        for (int i = 0; i < 1000; i++)
            MPI_Barrier(MPI_COMM_SELF);
}

/* Returns the part of the time in which the thread had a core. */
static inline __attribute__((always_inline)) double spin_until(double end) {
    double on_core = 0, last = now();
    while (last < end) {
        double time = now();
        on_core += time - last < 1e-4 ? time - last : 0;
        last = time;
    }
    return on_core;
}

DEFINE(tick, add_time("tick", spin_until(amount)))
DEFINE(tock, add_time("tock", spin_until(amount)))

/* Locked to the clock, with a period of NUMBER milliseconds. */
static void in_step(void) {
    double period = number / 1000, start = now();
    for (long turn = 0; turn < (long)(seconds / period); turn++) {
        tick(start + ((double)turn + 0.3) * period);
        tock(start + ((double)turn + 1) * period);
    }
}

/* The same, by the thread's processor time, which takes a system call to read. */
DEFINE(cpu_tick, while (seconds_on(CLOCK_THREAD_CPUTIME_ID) < amount) continue)
DEFINE(cpu_tock, while (seconds_on(CLOCK_THREAD_CPUTIME_ID) < amount) continue)

static void in_step_by_cpu(void) {
    while (now() < deadline) {
        TIMED(cpu_tick, seconds_on(CLOCK_THREAD_CPUTIME_ID) + 0.3 * number / 1000);
        TIMED(cpu_tock, seconds_on(CLOCK_THREAD_CPUTIME_ID) + 0.7 * number / 1000);
    }
}

/* It sleeps only while it starts. Each turn then spins for NUMBER milliseconds. */
static void in_step_after_naps(void) {
    for (int nap = 0; nap < 100; nap++)
        usleep(200);
    for (double next = now(); next < deadline;) {
        MPI_Barrier(MPI_COMM_SELF);
        next += number / 1000;
        while (now() < next)
            continue;
    }
}

/* Each turn of NUMBER milliseconds works for three quarters of that, and sleeps for the rest. */
static void in_step_asleep(void) {
    for (double next = now(); next < deadline;) {
        MPI_Barrier(MPI_COMM_SELF);
        TIMED(first_part, next + 0.75 * number / 1000);
        next += number / 1000;
        struct timespec until = {(time_t)next, (long)(1e9 * (next - (double)(time_t)next))};
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
    }
}

static void *write_slowly(void *unused) {
    int file = open("input", O_WRONLY);
    while (usleep(30000), now() < deadline + 1 && write(file, "", 1) == 1)
        continue;
    return unused;
}

static void waits(void) {
    pthread_t writer;
    CHECK(mkfifo("input", 0600) == 0);
    int file = open("input", O_RDWR);
    pthread_create(&writer, NULL, write_slowly, NULL);
    while (goes_on()) {
        TIMED(dynamics, 4000);
        TIMED(nap, 8000);
        TIMED(read_input, file);
    }
}

static void long_waits(void) {
    TIMED(nap, seconds * 4e5);
    MPI_Barrier(MPI_COMM_WORLD);
    TIMED(first_part, now() + seconds * 0.2);
    TIMED(nap, seconds * 4e5);
}

static void system_time(void) {
    int zeros = open("/dev/zero", O_RDONLY);
    while (goes_on()) {
        for (int i = 0; i < number; i++)
            TIMED(copy_zeros, zeros);
        TIMED(dynamics, 30 * number);
    }
}

static void *do_chemistry(void *units) {
    TIMED(chemistry, *(double *)units);
    return NULL;
}

/* NUMBER threads at a time, which share SECONDS of work. */
static void threads(void) {
    TIMED(dynamics, seconds * 5e5);
    run_threads((int)number, do_chemistry, &(double){seconds * 1e6 / number});
}

static void short_threads(void) {
    while (now() < deadline) {
        run_threads(1, do_chemistry, &(double){700});
        TIMED(dynamics, 300);
    }
}

static void *compete(void *unused) {
    work_until(now() + seconds / 2);
    return unused;
}

/* The first routine has to share its core with three threads. */
static void starved(void) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    sched_setaffinity(0, sizeof one, &one);
    for (int i = 0; i < 3; i++)
        pthread_create(&(pthread_t){0}, NULL, compete, NULL);
    TIMED(first_part, now() + seconds / 2);
    TIMED(second_part, now() + seconds / 2);
}

static void pauses(void) {
    while (goes_on()) {
        TIMED(dynamics, 30000);
        MPI_Pcontrol(0);
        chemistry(20000);
        nap(20000);
        MPI_Pcontrol(1);
    }
}

/* Rank 1 is late for the barrier, and the local call between does not end the stretch. */
static void stretches(void) {
    mpiprof_begin("physics");
    first_part(now() + (rank ? seconds / 2 : seconds / 8));
    mpiprof_end("physics");
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Barrier(MPI_COMM_WORLD);
    second_part(now() + seconds / 4);
}

ROUTINE void descend(unsigned turns, int depth) {
    if (!depth) {
        work(200);
    } else if (turns & 1) {
        descend(turns >> 1, depth - 1);
        __asm__ volatile("nop");
    } else {
        descend(turns >> 1, depth - 1);
        __asm__ volatile("nop; nop");
    }
}

/* Nearly every sample has a stack of its own. */
static void many_stacks(void) {
    double end = seconds_on(CLOCK_THREAD_CPUTIME_ID) + seconds;
    for (unsigned turns = 1; seconds_on(CLOCK_THREAD_CPUTIME_ID) < end;
         turns = turns * 1664525 + 1013904223)
        descend(turns, 120);
    MPI_Barrier(MPI_COMM_WORLD);
}

static double cpu_seconds(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           1e-6 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

/* Of the profiler's own thread. */
static double watcher_seconds(void) {
    glob_t tasks;
    double time = 0;
    CHECK(glob("/proc/self/task/*/comm", 0, NULL, &tasks) == 0);
    for (size_t i = 0; i < tasks.gl_pathc; i++) {
        char name[32] = "";
        FILE *file = fopen(tasks.gl_pathv[i], "r");
        unsigned id = (unsigned)strtoul(tasks.gl_pathv[i] + strlen("/proc/self/task/"), NULL, 10);
        if (file && fgets(name, sizeof name, file) && !strcmp(name, "mpiprof\n"))
            time = seconds_on((clockid_t)(~id << 3 | 6));
        if (file)
            fclose(file);
    }
    globfree(&tasks);
    return time;
}

int main(int argc, char **argv) {
    static const Scenario scenarios[] = {
        SCENARIO(shares),         SCENARIO(many_calls),     SCENARIO(in_step),
        SCENARIO(waits),          SCENARIO(long_waits),     SCENARIO(system_time),
        SCENARIO(threads),        SCENARIO(short_threads),  SCENARIO(starved),
        SCENARIO(pauses),         SCENARIO(stretches),      SCENARIO(many_stacks),
        SCENARIO(in_step_by_cpu), SCENARIO(in_step_asleep), SCENARIO(in_step_after_naps)};
    CHECK(argc > 2);
    seconds = strtod(argv[2], NULL);
    number = argc > 3 ? strtod(argv[3], NULL) : 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    double cpu_before = cpu_seconds();
    deadline = now() + seconds;
    run_scenario(scenarios, LENGTH(scenarios), argv[1]);
    add_time("cpu", cpu_seconds() - cpu_before);
    add_time("cpu_of_mpiprof", watcher_seconds());
    MPI_Finalize();
    for (size_t i = 0; rank == 0 && timers[i].name; i++)
        printf("%s %.6f\n", timers[i].name, timers[i].seconds);
}
