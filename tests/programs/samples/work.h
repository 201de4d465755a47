/* What the programs that test the sampler share. */
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#if defined(__clang__)
#define ROUTINE static __attribute__((noinline))
#else
#define ROUTINE static __attribute__((noipa))
#endif
#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define CHECK(condition) ((condition) ? (void)0 : failed(#condition, __LINE__))

static inline void failed(const char *condition, int line) {
    fprintf(stderr, "line %d: not so: %s\n", line, condition);
    _exit(1);
}

static inline double seconds_on(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static inline double now(void) { return seconds_on(CLOCK_MONOTONIC); }

/* About a microsecond for each unit, all of it in the caller's own code. */
static inline __attribute__((always_inline)) void work(long units) {
    unsigned long state = 1;
    for (long i = 0; i < units * 1000; i++) {
        state = state * 3 + 1;
        __asm__ volatile("" : "+r"(state));
    }
}

static inline __attribute__((always_inline)) void work_until(double deadline) {
    while (now() < deadline)
        continue;
}

static inline __attribute__((always_inline)) void use_cpu(double seconds) {
    for (double end = seconds_on(CLOCK_THREAD_CPUTIME_ID) + seconds;
         seconds_on(CLOCK_THREAD_CPUTIME_ID) < end;)
        work(500);
}

static inline void run_threads(int count, void *(*function)(void *), void *argument) {
    pthread_t threads[count];
    for (int i = 0; i < count; i++)
        CHECK(pthread_create(&threads[i], NULL, function, argument) == 0);
    for (int i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
}

typedef struct {
    const char *name;
    void (*run)(void);
} Scenario;

#define SCENARIO(name)                                                                             \
    { #name, name }

static inline void run_scenario(const Scenario *scenarios, size_t count, const char *name) {
    while (count && strcmp(scenarios[count - 1].name, name) != 0)
        count--;
    CHECK(count > 0);
    scenarios[count - 1].run();
}
