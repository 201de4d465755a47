/* Input and output by plain system calls and stdio: plain SCENARIO [ARGUMENT...]
 * Rank 0 prints the seconds that it took over each routine. */
#include "../samples/work.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>

static int rank;
static char **arguments;
static char buffer[1 << 22];

static double number(int index) { return strtod(arguments[index], NULL); }

static void print_time(const char *routine, double seconds) {
    if (rank == 0)
        printf("%s %.6f\n", routine, seconds);
}

#define TIMED(routine, ...)                                                                        \
    do {                                                                                           \
        double started = now();                                                                    \
        routine(__VA_ARGS__);                                                                      \
        print_time(#routine, now() - started);                                                     \
    } while (0)

ROUTINE void make_file(const char *name, size_t bytes) {
    int file = open(name, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    CHECK(write(file, buffer, bytes) == (ssize_t)bytes && close(file) == 0);
}

#define READER(routine)                                                                            \
    ROUTINE void routine(const char *name) {                                                       \
        int file = open(name, O_RDONLY);                                                           \
        while (read(file, buffer, 1 << 16) > 0)                                                    \
            continue;                                                                              \
        CHECK(close(file) == 0);                                                                   \
    }
READER(read_met)
READER(read_emissions)

/* Rank 0 reads two files, under one descriptor, and the others wait. */
static void root_reads(void) {
    if (rank == 0) {
        TIMED(read_met, arguments[0]);
        TIMED(read_emissions, arguments[1]);
    }
    MPI_Bcast(buffer, 8, MPI_CHAR, 0, MPI_COMM_WORLD);
}

static void all_read(void) { TIMED(read_met, arguments[rank]); }

ROUTINE void await_pipe(void) {
    int ends[2];
    CHECK(pipe(ends) == 0);
    if (fork() == 0)
        _exit(usleep(100000));
    close(ends[1]);
    CHECK(read(ends[0], buffer, 1) == 0 && wait(NULL) > 0);
}

ROUTINE void reread(const char *name, double seconds) {
    int file = open(name, O_RDONLY);
    for (double end = now() + seconds; now() < end;)
        CHECK(pread(file, buffer, sizeof buffer, 0) == sizeof buffer);
    close(file);
}

ROUTINE void look_for(int directory, const char *name, double seconds) {
    struct stat status;
    for (double end = now() + seconds; now() < end;)
        fstatat(directory, name, &status, 0);
}

ROUTINE void print_table(FILE *out, double seconds) {
    for (double end = now() + seconds; now() < end;)
        for (int i = 0; i < 1000; i++)
            fprintf(out, "%.17g\n", end / (i + 1));
    fflush(out);
}

/* Nothing here waits for a disk. The arguments are a file's name and the seconds for each part. */
static void cached(void) {
    make_file(arguments[0], sizeof buffer);
    TIMED(reread, arguments[0], number(1));
    CHECK(mkdir("inner", 0700) == 0);
    TIMED(look_for, open("inner", O_RDONLY), "./../absent.rc", number(1));
    TIMED(print_table, fopen("table.txt", "w"), number(1));
    await_pipe();
}

ROUTINE void read_days(double seconds) {
    char name[64];
    for (int day = 0; day < (int)number(0); day++) {
        snprintf(name, sizeof name, "MERRA2.%d.A%d.nc4", 20190000 + day / 2, day % 2 ? 3 : 1);
        CHECK(link("data", name) == 0 || access(name, F_OK) == 0);
        reread(name, seconds / number(0));
    }
}

/* The arguments are the number of dated files and the seconds for all of them. */
static void dated(void) {
    char own[32];
    if (rank == 0)
        make_file("data", sizeof buffer);
    MPI_Barrier(MPI_COMM_WORLD);
    read_days(number(1));
    snprintf(own, sizeof own, "out.%04d", rank);
    CHECK(link("data", own) == 0);
    reread(own, number(1) / 4);
}

static void *copy_in_thread(void *unused) {
    char bytes[1000] = "";
    int file = open("/dev/zero", O_RDWR);
    CHECK(read(file, bytes, 700) == 700 && write(file, bytes, 30) == 30 && close(file) == 0);
    return unused;
}

/* Each rank reads 1,000,000 x (rank + 1) + 2,100 bytes and writes 2,000,090, but for those in a
 * pause and in a child. It then runs for the seconds in the argument. */
static void counted(void) {
    char name[32];
    snprintf(name, sizeof name, "counted.%d", rank);
    make_file(name, 2000000);
    int file = open(name, O_RDONLY);
    for (int i = 0; i < 1000 * (rank + 1); i++)
        CHECK(read(file, buffer, 1000) == 1000);
    run_threads(3, copy_in_thread, NULL);
    MPI_Pcontrol(0);
    read_met(name);
    MPI_Pcontrol(1);
    if (fork() == 0) {
        make_file("/dev/null", 12345);
        _exit(0);
    }
    CHECK(wait(NULL) > 0);
    work_until(now() + number(0));
    MPI_Allreduce(MPI_IN_PLACE, buffer, 1000000, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
}

ROUTINE void probe_inputs(const char *pattern, int count) {
    char name[4096];
    for (int i = 0; i < count; i++) {
        snprintf(name, sizeof name, "%s.%d", pattern, i);
        CHECK(access(name, F_OK) != 0);
    }
}

static void probes(void) { TIMED(probe_inputs, arguments[0], (int)number(1)); }

ROUTINE void touch_pages(const volatile char *pages, size_t bytes) {
    for (size_t at = 0; at < bytes; at += 4096)
        (void)pages[at];
}

static void mapped(void) {
    int file = open(arguments[0], O_RDONLY);
    size_t bytes = (size_t)lseek(file, 0, SEEK_END);
    char *pages = mmap(NULL, bytes, PROT_READ, MAP_PRIVATE, file, 0);
    CHECK(pages != MAP_FAILED && madvise(pages, bytes, MADV_RANDOM) == 0);
    TIMED(touch_pages, pages, bytes);
}

static void restart(void) {
    memset(buffer, 1, sizeof buffer);
    TIMED(make_file, arguments[0], sizeof buffer);
}

static void prints(void) { print_table(stdout, number(0)); }

int main(int argc, char **argv) {
    static const Scenario scenarios[] = {
        SCENARIO(root_reads), SCENARIO(all_read), SCENARIO(cached),
        SCENARIO(dated),      SCENARIO(counted),  SCENARIO(probes),
        SCENARIO(mapped),     SCENARIO(restart),  SCENARIO(prints)};
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    arguments = argv + 2;
    CHECK(access("run begins", F_OK) != 0); /* for a trace of system calls */
    run_scenario(scenarios, LENGTH(scenarios), argv[1]);
    CHECK(access("run ends", F_OK) != 0);
    MPI_Finalize();
}
