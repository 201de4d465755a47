/* openmp SCENARIO STEPS MILLISECONDS [sleep]: OpenMP whose losses are known. A unit of work takes
 * that long, on a core or asleep. Rank 0 prints what its own clock saw, as "NAME PERCENT":
 *
 *   useful   the part of its threads' time that was work
 *   serial   the part of the run that was serial work
 *   mpi      the part of the run that it was held up in MPI
 * test-flags: -fopenmp -D_GNU_SOURCE */
#include "samples/work.h"

#include <omp.h>

static int rank, threads, sleeps;
static double unit, useful, serial, in_mpi;

static inline __attribute__((always_inline)) void take(double units) {
    double started = now();
    if (sleeps)
        usleep((useconds_t)(1e6 * unit * units));
    while (now() < started + unit * units)
        work(20);
#pragma omp atomic
    useful += now() - started;
}

ROUTINE void kernel(double units) { take(units); }

/* The statements at the ends of these routines keep them in the stack. */
ROUTINE void radiation(double units) {
    double started = now();
    kernel(units);
    serial += now() - started;
}

ROUTINE void advection(double units) {
#pragma omp parallel
    {
        kernel(units);
        __asm__ volatile("");
    }
}

ROUTINE void chemistry(int heavy, double heavy_units, double units) {
#pragma omp parallel
    {
        kernel(omp_get_thread_num() == heavy ? heavy_units : units);
        __asm__ volatile("");
    }
}

static void meet(void) {
    double started = now();
    MPI_Barrier(MPI_COMM_WORLD);
    in_mpi += now() - started;
}

static void even(void) { advection(4); }

static void partly_serial(void) {
    radiation(2);
    advection(2);
}

static void uneven(void) {
    advection(1);
    chemistry(0, 3, 0.5);
}

static void all_losses(void) {
    radiation(1.5);
    advection(1);
    chemistry(threads - 1, 2.5, 0.5);
}

static void only_a_worker(void) {
#pragma omp parallel
    if (omp_get_thread_num() == 1)
        take(4);
}

static void critical(void) {
#pragma omp parallel
    {
#pragma omp critical
        take(2);
        take(0.1);
    }
}

static void single(void) {
#pragma omp parallel
    {
#pragma omp single
        take(2);
        take(2);
    }
}

static void tasks(void) {
#pragma omp parallel
#pragma omp single
    for (int task = 0; task < threads + 1; task++)
#pragma omp task
        take(2);
}

static void nested(void) {
    omp_set_max_active_levels(2);
    radiation(1);
#pragma omp parallel num_threads(2)
#pragma omp parallel num_threads(threads / 2)
    take(3);
}

static void changing(void) {
    advection(2);
#pragma omp parallel num_threads(threads / 2)
    take(2);
}

static void tiny(void) {
    for (double end = now() + 4 * unit; now() < end;)
        for (int i = 0; i < 100; i++)
#pragma omp parallel
            __asm__ volatile("");
}

/* Rank 0 waits for the other, and its workers wait with it. */
static void waits_in_mpi(void) { advection(rank ? 4 : 2); }

static void master_waits_in_mpi(void) {
#pragma omp parallel
    {
        take(rank ? 4 : 2);
#pragma omp barrier
#pragma omp master
        meet();
#pragma omp barrier
    }
}

ROUTINE void halo(void) {
#pragma omp parallel
    {
        MPI_Sendrecv(NULL, 0, MPI_INT, rank, omp_get_thread_num(), NULL, 0, MPI_INT, rank,
                     omp_get_thread_num(), MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        __asm__ volatile("");
    }
    __asm__ volatile("");
}

ROUTINE void ocean(void) {
    advection(3);
    halo();
    __asm__ volatile("");
}

ROUTINE void ice(void) {
    advection(1);
    __asm__ volatile("");
}

static void two_callers(void) {
    ocean();
    ice();
}

static void spins_on_the_clock(void) {
#pragma omp parallel
    for (double end = omp_get_wtime() + 4 * unit; omp_get_wtime() < end;)
        continue;
    useful += 4 * unit * threads;
}

int main(int argc, char **argv) {
    static const Scenario scenarios[] = {SCENARIO(even),
                                         SCENARIO(partly_serial),
                                         SCENARIO(uneven),
                                         SCENARIO(all_losses),
                                         SCENARIO(only_a_worker),
                                         SCENARIO(critical),
                                         SCENARIO(single),
                                         SCENARIO(tasks),
                                         SCENARIO(nested),
                                         SCENARIO(changing),
                                         SCENARIO(tiny),
                                         SCENARIO(waits_in_mpi),
                                         SCENARIO(master_waits_in_mpi),
                                         SCENARIO(two_callers),
                                         SCENARIO(spins_on_the_clock)};
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    threads = omp_get_max_threads();
    unit = atof(argv[3]) / 1000;
    sleeps = argc > 4;
    double started = now();
    for (int step = atoi(argv[2]); step > 0; step--) {
        run_scenario(scenarios, LENGTH(scenarios), argv[1]);
        meet();
    }
    double run = now() - started;
    if (rank == 0)
        printf("useful %f\nserial %f\nmpi %f\n", 100 * useful / run / threads, 100 * serial / run,
               100 * in_mpi / run);
    MPI_Finalize();
}
