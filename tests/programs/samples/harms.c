/* harms SCENARIO SECONDS: things that samplers have broken. Each passes without a profiler, and
 * ends with status 0 after printing "unharmed".
 * test-flags: -pthread -D_GNU_SOURCE -lm -Wl,-z,now */
#include "work.h"

#include <alloca.h>
#include <errno.h>
#include <fcntl.h>
#include <fenv.h>
#include <poll.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <spawn.h>
#include <sys/auxv.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/select.h>
#include <sys/signalfd.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <ucontext.h>

enum { PAGE = 64 << 10, SMALL_STACK = 4 * PAGE, LEFT_FREE = 512 };

static double seconds, deadline;
static char *program;
static volatile sig_atomic_t signals_taken, stop;

ROUTINE void busy(double time) { use_cpu(time); }

/* Most of its time is in the kernel, on the way to sleeps that a pending signal would cut short. */
static void sleeps(void) {
    static char block[1 << 20];
    static struct pollfd idle[200];
    int ends[2], zeros = open("/dev/zero", O_RDONLY), events = epoll_create1(0);
    sem_t never;
    CHECK(pipe(ends) == 0 && sem_init(&never, 0, 0) == 0);
    for (size_t i = 0; i < LENGTH(idle); i++)
        idle[i] = (struct pollfd){ends[0], POLLIN, 0};
    for (int turn = 0; now() < deadline; turn++) {
        struct timespec brief = {0, 1000}, soon;
        work(100);
        CHECK(read(zeros, block, sizeof block) == sizeof block);
        CHECK(nanosleep(&brief, NULL) == 0);
        CHECK(ppoll(idle, LENGTH(idle), &brief, NULL) == 0 && poll(idle, LENGTH(idle), 0) == 0);
        CHECK(select(0, NULL, NULL, NULL, &(struct timeval){0, 1}) == 0);
        CHECK(epoll_wait(events, &(struct epoll_event){0}, 1, turn % 16 == 0) == 0);
        clock_gettime(CLOCK_REALTIME, &soon);
        CHECK(sem_timedwait(&never, &soon) != 0 && errno == ETIMEDOUT);
    }
}

/* Reading the clock makes the sampler put its samples off. */
static void sleeps_by_the_clock(void) {
    static struct pollfd idle[20];
    for (size_t i = 0; i < LENGTH(idle); i++)
        idle[i] = (struct pollfd){STDOUT_FILENO, 0, 0};
    while (now() < deadline) {
        work_until(now() + 2e-6);
        CHECK(poll(idle, LENGTH(idle), 0) == 0);
    }
}

static void await_success(pid_t child) {
    int status = -1;
    CHECK(child > 0 && waitpid(child, &status, 0) == child && status == 0);
}

/* SECONDS is GiB here. A fork takes many periods, and a pending signal would start it again. */
static void forks(void) {
    size_t bytes = (size_t)(seconds * (1 << 30));
    char *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(memory != MAP_FAILED);
    madvise(memory, bytes, MADV_NOHUGEPAGE);
    memset(memory, 1, bytes);
    for (int i = 0; i < 5; i++) {
        pid_t child = fork();
        if (child == 0) {
            run_threads(1, (void *(*)(void *))(void (*)(void))getpid, NULL);
            use_cpu(0.02);
            _exit(0);
        }
        await_success(child);
    }
}

/* SECONDS is a count here. */
static void spawns(void) {
    char *arguments[] = {program, "newly_run", NULL};
    for (int i = 0; i < seconds; i++) {
        pid_t child = 0;
        busy(0.002);
        if (i % 2)
            CHECK(posix_spawn(&child, program, NULL, NULL, arguments, environ) == 0);
        else if ((child = fork()) == 0)
            _exit(execv(program, arguments));
        await_success(child);
    }
}

/* The kernel takes milliseconds to copy the arguments, so a timer expires on the way. */
static void replaces_itself(void) {
    static char *arguments[100000];
    arguments[0] = program;
    for (size_t i = 1; i < LENGTH(arguments) - 1; i++)
        arguments[i] = i == 1 ? "newly_run" : "";
    busy(seconds);
    CHECK(execv(program, arguments) == 0);
}

static void resets_signals(void) {
    for (int signal = 1; signal < NSIG; signal++)
        sigaction(signal, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    busy(seconds);
}

static void count_signal(int signal) { signals_taken += signal > 0; }

static void handles_all_signals(void) {
    for (int signal = 1; signal < NSIG; signal++)
        sigaction(signal, &(struct sigaction){.sa_handler = count_signal}, NULL);
    busy(seconds);
    CHECK(signals_taken == 0);
}

static void waits_for_signals(void) {
    sigset_t all, none;
    sigfillset(&all);
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &all, NULL);
    int file = signalfd(-1, &all, SFD_NONBLOCK);
    while (now() < deadline) {
        busy(0.02);
        CHECK(sigtimedwait(&all, NULL, &(struct timespec){0}) < 0 && errno == EAGAIN);
        CHECK(read(file, &(struct signalfd_siginfo){0}, sizeof(struct signalfd_siginfo)) < 0);
        CHECK(ppoll(NULL, 0, &(struct timespec){0, 1000}, &none) == 0);
    }
}

static void *spin_until_stopped(void *unused) {
    while (!stop)
        work(10);
    return unused;
}

/* glibc signals every thread, and waits for each to answer. */
static void changes_user(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, spin_until_stopped, NULL);
    while (now() < deadline) {
        CHECK(setuid(getuid()) == 0 && setegid(getegid()) == 0);
        work(1000);
    }
    stop = 1;
    pthread_join(thread, NULL);
}

static void *spin_until_cancelled(void *unused) {
    /* NOLINTNEXTLINE(cert-pos47-c): programs do it. */
    pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL);
    return spin_until_stopped(unused);
}

static void cancels_threads(void) {
    while (now() < deadline) {
        pthread_t thread;
        void *result;
        pthread_create(&thread, NULL, spin_until_cancelled, NULL);
        busy(0.01);
        pthread_cancel(thread);
        CHECK(pthread_join(thread, &result) == 0 && result == PTHREAD_CANCELED);
    }
}

/* A profiler of the program's own, and a timer like ESMF's. */
static void has_own_timers(void) {
    enum { INTERVAL_US = 20000 };
    struct itimerval profiling = {{0, INTERVAL_US}, {0, INTERVAL_US}};
    signal(SIGPROF, count_signal);
    setitimer(ITIMER_PROF, &profiling, NULL);
    busy(seconds);
    setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);
    double due = seconds * 1e6 / INTERVAL_US;
    CHECK(signals_taken > due / 4 && signals_taken < 2 * due);
    for (int signal = SIGRTMIN; signal <= SIGRTMAX; signal++) {
        struct sigaction old;
        sigaction(signal, &(struct sigaction){.sa_handler = count_signal}, &old);
        CHECK(old.sa_handler == SIG_DFL);
        signals_taken = 0;
        raise(signal);
        busy(0.002);
        CHECK(signals_taken == 1);
    }
}

static void keeps_state(void) {
    fesetround(FE_UPWARD);
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
    feclearexcept(FE_ALL_EXCEPT);
    errno = EDOM;
    work((long)(1e6 * seconds));
    CHECK(errno == EDOM && fegetround() == FE_UPWARD);
    fedisableexcept(FE_ALL_EXCEPT);
}

/* A stack with a guard page below it. */
static char *new_stack(size_t bytes) {
    char *guard =
        mmap(NULL, PAGE + bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(guard != MAP_FAILED && mprotect(guard, PAGE, PROT_NONE) == 0);
    return guard + PAGE;
}

ROUTINE void work_at_the_edge(long units) { work(units); }

ROUTINE void *fill_stack(void *bottom) {
    long units = (long)(1e6 * seconds);
    char *filler = alloca((size_t)((char *)&units - (char *)bottom) - LEFT_FREE);
    __asm__ volatile("" : : "r"(filler) : "memory");
    work_at_the_edge(units);
    __asm__ volatile("");
    return NULL;
}

static pthread_barrier_t mpi_started;

static void *fill_stack_later(void *bottom) {
    pthread_barrier_wait(&mpi_started);
    return fill_stack(bottom);
}

static pthread_t start_on_small_stack(void *(*function)(void *)) {
    pthread_t thread;
    pthread_attr_t attributes;
    char *bottom = new_stack(SMALL_STACK);
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, bottom, SMALL_STACK);
    CHECK(pthread_create(&thread, &attributes, function, bottom) == 0);
    return thread;
}

static pthread_t early_thread;
static char *fiber_stack;
static void run_fiber(void) { fill_stack(fiber_stack); }

/* On a thread from before MPI_Init, on one from after it, and on a fiber of the main thread. */
static void fills_stacks(void) {
    pthread_barrier_wait(&mpi_started);
    pthread_join(early_thread, NULL);
    pthread_join(start_on_small_stack(fill_stack), NULL);
    ucontext_t fiber, caller;
    getcontext(&fiber);
    fiber.uc_stack = (stack_t){fiber_stack = new_stack(PAGE), 0, PAGE};
    fiber.uc_link = &caller;
    makecontext(&fiber, run_fiber, 0);
    swapcontext(&caller, &fiber);
}

static stack_t alternate;

static void fill_alternate_stack(int signal) {
    CHECK((size_t)((char *)&signal - (char *)alternate.ss_sp) < alternate.ss_size);
    fill_stack(alternate.ss_sp);
    signals_taken++;
}

static void set_alternate_stack(size_t bytes) {
    stack_t seen;
    alternate = (stack_t){new_stack(bytes), 0, bytes};
    CHECK(sigaltstack(&alternate, NULL) == 0 && sigaltstack(NULL, &seen) == 0);
    CHECK(seen.ss_sp == alternate.ss_sp && seen.ss_size == bytes && !seen.ss_flags);
}

static void *use_alternate_stacks(void *unused) {
#if defined(__x86_64__)
    enum { LEAST_ALLOWED = 2048 };
#else
    enum { LEAST_ALLOWED = 5120 };
#endif
    stack_t seen;
    CHECK(sigaltstack(NULL, &seen) == 0 && seen.ss_flags == SS_DISABLE);
    set_alternate_stack(LEAST_ALLOWED);
    busy(seconds);
    set_alternate_stack(PAGE / 2);
    struct sigaction action = {.sa_handler = fill_alternate_stack, .sa_flags = SA_ONSTACK}, old;
    CHECK(sigaction(SIGUSR1, &action, NULL) == 0 && sigaction(SIGUSR1, NULL, &old) == 0);
    CHECK(!memcmp(&old.sa_mask, &action.sa_mask, NSIG / 8));
    signals_taken = 0;
    raise(SIGUSR1);
    CHECK(signals_taken == 1);
    CHECK(sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL) == 0);
    CHECK(sigaltstack(NULL, &seen) == 0 && seen.ss_flags == SS_DISABLE);
    return unused;
}

static void has_alternate_stacks(void) {
    use_alternate_stacks(NULL);
    run_threads(1, use_alternate_stacks, NULL);
}

static sigjmp_buf recovery;

static void jump_out(int signal) { siglongjmp(recovery, signal); }

/* glibc has every thread take part, by the sampler's signal. */
static void *change_group(void *unused) {
    CHECK(setegid(getegid()) == 0);
    return unused;
}

/* The handler blocks no signal, so the program has no mask to restore. */
static void jumps_out_of_a_handler(void) {
    struct sigaction action = {.sa_handler = jump_out, .sa_flags = SA_ONSTACK | SA_NODEFER};
    CHECK(sigaction(SIGUSR1, &action, NULL) == 0 && sigaction(SIGSEGV, &action, NULL) == 0);
    if (!sigsetjmp(recovery, 0))
        raise(SIGUSR1);
    if (!sigsetjmp(recovery, 0))
        raise(SIGSEGV);
    busy(seconds);
    run_threads(1, change_group, NULL);
}

static void unblock(int signal) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, signal);
    CHECK(sigprocmask(SIG_UNBLOCK, &set, NULL) == 0);
}

static void *unseen_recovery[5];

/* Like an exception, this jump calls nothing in the C library. */
static void throw_out(int signal) {
    unblock(signal);
    __builtin_longjmp(unseen_recovery, 1);
}

/* These handlers block their own signals. The program unblocks one later, one never, and one in
 * the handler. */
static void jumps_out_of_blocking_handlers(void) {
    struct sigaction action = {.sa_handler = jump_out, .sa_flags = SA_ONSTACK};
    CHECK(sigaction(SIGUSR1, &action, NULL) == 0 && sigaction(SIGUSR2, &action, NULL) == 0);
    if (!sigsetjmp(recovery, 0))
        raise(SIGUSR1);
    unblock(SIGUSR1);
    run_threads(1, change_group, NULL);
    if (!sigsetjmp(recovery, 0))
        raise(SIGUSR2);
    run_threads(1, change_group, NULL);
    action.sa_handler = throw_out;
    CHECK(sigaction(SIGUSR1, &action, NULL) == 0);
    if (!__builtin_setjmp(unseen_recovery))
        raise(SIGUSR1);
    run_threads(1, change_group, NULL);
    busy(seconds);
}

static void work_and_jump_out(int signal) {
    char *room = alloca(3 << 10);
    __asm__ volatile("" : : "r"(room) : "memory");
    work(50);
    jump_out(signal);
}

/* A sample that was held back comes as the jump begins, on top of the handler's frames. */
static void jumps_off_a_small_stack(void) {
    set_alternate_stack(8 << 10);
    struct sigaction action = {.sa_handler = work_and_jump_out, .sa_flags = SA_ONSTACK};
    CHECK(sigaction(SIGUSR1, &action, NULL) == 0);
    while (now() < deadline)
        if (!sigsetjmp(recovery, 1))
            raise(SIGUSR1);
}

static void just_works(void) { busy(seconds); }

static int count_timers(void) {
    int count = 0;
    char line[256];
    FILE *file = fopen("/proc/self/timers", "r");
    while (file && fgets(line, sizeof line, file))
        count += !strncmp(line, "ID:", 3);
    if (file)
        fclose(file);
    return count;
}

int main(int argc, char **argv) {
    static const Scenario scenarios[] = {SCENARIO(sleeps),
                                         SCENARIO(forks),
                                         SCENARIO(spawns),
                                         SCENARIO(replaces_itself),
                                         SCENARIO(resets_signals),
                                         SCENARIO(handles_all_signals),
                                         SCENARIO(changes_user),
                                         SCENARIO(waits_for_signals),
                                         SCENARIO(cancels_threads),
                                         SCENARIO(has_own_timers),
                                         SCENARIO(keeps_state),
                                         SCENARIO(has_alternate_stacks),
                                         SCENARIO(jumps_out_of_a_handler),
                                         SCENARIO(jumps_out_of_blocking_handlers),
                                         SCENARIO(jumps_off_a_small_stack),
                                         SCENARIO(fills_stacks),
                                         SCENARIO(just_works),
                                         SCENARIO(sleeps_by_the_clock)};
    CHECK(argc > 1 && count_timers() == 0);
    if (!strcmp(argv[1], "newly_run")) {
        busy(argc > 2 ? 0.03 : 0.003);
        return argc > 2 && puts("unharmed") < 0;
    }
    program = argv[0];
    seconds = strtod(argv[2], NULL);
    pthread_barrier_init(&mpi_started, NULL, 2);
    if (!strcmp(argv[1], "fills_stacks"))
        early_thread = start_on_small_stack(fill_stack_later);
    MPI_Init(&argc, &argv);
    deadline = now() + seconds;
    run_scenario(scenarios, LENGTH(scenarios), argv[1]);
    busy(0.02);
    MPI_Finalize();
    CHECK(count_timers() == 0);
    busy(0.03);
    puts("unharmed");
}
