/* Tests of walks from a signal's context and of blocked threads.
 *
 *   walks CASE WORKLOAD.so [ANOTHER.so] */
#include "../unit/check.h"
#include "base/side_stack.h"
#include "record/image_memory.h"
#include "record/stacks/paths.h"
#include "record/stacks/stacks.h"
#include "record/stacks/unwinder.h"
#include "record/stacks/walk.h"
#include "workload.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define NOINLINE __attribute__((noinline))
enum { CAP_BYTES = 256 << 20, THREADS = 3 };

static char **libraries;
static Workload *run_workload;
static void (*examine)(const ucontext_t *context);
static _Thread_local Walk walk;
static _Thread_local Trail trail;
static _Thread_local volatile size_t walks;
static _Thread_local timer_t timer;

/* Interrupting */

static void start_timer(void) {
    timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 30000}, NULL);
}

static void check_interned(void) {
    Ref next = paths_intern_walk(&walk);
    for (size_t i = 0; i < walk.count; i++) {
        CHECK(next);
        const ImageStack *stack = record_at(next);
        ImageFrame frame = span_frame(walk.frames[i].span, walk.frames[i].address);
        CHECK(stack->frame.offset == frame.offset && stack->frame.module == frame.module);
        CHECK_EQUAL(stack->cut, i + 1 == walk.count && walk.cut);
        next = stack->caller;
    }
    CHECK(!next);
}

static void on_interruption(int signal, siginfo_t *info, void *context) {
    (void)info;
    int before = errno;
    walk_interrupted(&walk, context);
    check_interned();
    CHECK_EQUAL(errno, before);
    if (examine)
        examine(context);
    walks++;
    if (signal == SIGPROF)
        start_timer();
    errno = before;
}

static void interrupt_by_timer(void) {
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGPROF};
    event._sigev_un._tid = (pid_t)syscall(SYS_gettid);
    CHECK(timer_create(CLOCK_MONOTONIC, &event, &timer) == 0);
    start_timer();
}

#if defined(__x86_64__)
/* The processor's trap flag interrupts every instruction. */
void step_singly(int on);
__asm__(".pushsection .text\n"
        "step_singly: .cfi_startproc\n"
        "pushf; .cfi_def_cfa_offset 16\n"
        "andb $0xfe, 1(%rsp); or %dil, 1(%rsp)\n"
        "popf; .cfi_def_cfa_offset 8\n"
        "ret; .cfi_endproc\n"
        ".popsection");
static void start_interrupting(void) { step_singly(true); }
static void stop_interrupting(void) { step_singly(false); }
enum { ENOUGH_WALKS = 8000 };
#else
static void step_singly(bool on) { (void)on; }
static void start_interrupting(void) { interrupt_by_timer(); }
static void stop_interrupting(void) { timer_delete(timer); }
enum { ENOUGH_WALKS = 1500 };
#endif

static void run_interrupted(void (*bottom)(void)) {
    unsigned seed = (unsigned)check_seed();
    walks = 0;
    start_interrupting();
    for (int round = 0; walks < ENOUGH_WALKS || round < 20; round++)
        run_workload(seed++, 3, bottom, &trail);
    stop_interrupting();
}

/* What is right */

static const char *walk_as_text(void) {
    static char text[IMAGE_MAX_FRAMES * 64];
    char *end = text;
    for (const WalkedFrame *each = walk.frames; each < walk.frames + walk.count; each++) {
        ImageFrame frame = span_frame(each->span, each->address);
        const ImageModule *module = record_at(frame.module);
        end +=
            sprintf(end, " %.30s+%#lx", frame.module ? basename(module->path) : "", frame.offset);
    }
    return text;
}

static void is_whole_and_on_trail(const ucontext_t *context) {
    (void)context;
    size_t found = 0;
    for (size_t i = walk.count; i-- && found < trail.count;)
        found += walk.frames[i].address == trail.addresses[found];
    if (walk.cut || found != trail.count)
        CHECK_FAIL("%zu of %zu callers, cut %d:%s", found, trail.count, walk.cut, walk_as_text());
}

static void agrees_with_libunwind(const ucontext_t *context) {
    static size_t deduced;
    uintptr_t theirs[IMAGE_MAX_FRAMES];
    bool cut, interrupted = true;
    is_whole_and_on_trail(context);
    /* libunwind has no tables there, or wrong ones. */
    if (walk.frames[0].span->kind == SPAN_DEDUCED && ++deduced < ENOUGH_WALKS / 2)
        return;
    size_t count = unwinder_backtrace(walk.frames[0].stack_pointer, theirs, LENGTH(theirs), &cut);
    CHECK(count && (cut ? count <= walk.count : count == walk.count));
    for (size_t i = 0; i < count; i++) {
        CHECK_EQUAL(walk.frames[i].address, theirs[i] + interrupted);
        interrupted = walk.frames[i].span->kind == SPAN_SIGNAL;
    }
}

/* Cases */

static volatile size_t sink;

/* Goes through the PLT, the loader's lazy binding, the vDSO and libc's assembly. */
static void use_libc(void) {
    static char text[300] = "text";
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    memset(text + 8, 1, 200 + sink % 2);
    sink = strlen(text);
}

static void in_handler(int signal) {
    (void)signal;
    step_singly(true);
    run_workload(7, 2, use_libc, &trail);
}

static void raise_signal(void) { sink = (size_t)raise(SIGUSR1); }

static void in_coroutine(void) { run_interrupted(use_libc); }

static void *in_thread(void *unused) {
    run_interrupted(use_libc);
    return unused;
}

static void test_tables(void) {
    examine = agrees_with_libunwind;
    run_interrupted(use_libc);
    pthread_t thread;
    pthread_create(&thread, NULL, in_thread, NULL);
    pthread_join(thread, NULL);

    static char stack[1 << 21];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = in_handler, .sa_flags = SA_ONSTACK}, NULL);
    run_interrupted(raise_signal);
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);

    ucontext_t home, coroutine;
    getcontext(&coroutine);
    coroutine.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    coroutine.uc_link = &home;
    makecontext(&coroutine, in_coroutine, 0);
    swapcontext(&home, &coroutine);
}

void kernel(long rounds);
extern const char kernel_end[];
static void (*generated)(long rounds);
static size_t kernel_walks;

static NOINLINE void call_kernels(void) {
    use_libc(); /* leaves return addresses in the kernel's buffer */
    kernel(8);
    generated(8);
    sink = 0;
}

static void kernel_has_its_caller(const ucontext_t *context) {
    /* A few instructions in the prologue of a realigned frame defeat the deduction. */
    static size_t cut;
    if (walk.cut && walk.count == 1 && !walk.frames[0].span->permanent &&
        walk.frames[0].span->module->record && ++cut < ENOUGH_WALKS / 50)
        return;
    is_whole_and_on_trail(context);
    uintptr_t address = walk.frames[0].address - 1,
              bytes = (uintptr_t)kernel_end - (uintptr_t)kernel;
    if (address - (uintptr_t)kernel >= bytes && address - (uintptr_t)generated >= bytes)
        return;
    CHECK_EQUAL(walk.frames[1].span->function, (uintptr_t)call_kernels);
    CHECK_EQUAL(walk.frames[3].address, trail.addresses[trail.count - 1]);
    kernel_walks++;
}

static void test_no_tables(void) {
    size_t bytes = (uintptr_t)kernel_end - (uintptr_t)kernel;
    char *copy =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    generated = memcpy(copy, kernel, bytes);
    __builtin___clear_cache(copy, copy + bytes);
    examine = kernel_has_its_caller;
    while (kernel_walks < 100)
        run_interrupted(call_kernels);
}

static struct {
    int pipe[2];
    pid_t id;
    bool varies;
    bool haunted; /* by the frames of the thread before, which slept in the same function */
    int count;
    void *callers[IMAGE_MAX_FRAMES];
} sleeper;

INLINE void sleep_in_read(char *array) {
    sleeper.count = backtrace(sleeper.callers, LENGTH(sleeper.callers));
    __atomic_store_n(&sleeper.id, (pid_t)syscall(SYS_gettid), __ATOMIC_RELEASE);
    sink = (size_t)read(sleeper.pipe[0], array, 1);
}

/* The frame pointers of these two are in no slot, and their arrays hold stale return addresses. */
static NOINLINE void sleep_with_varying_frame(void) {
    char array[1 + sink * 997 % 9000];
    sleep_in_read(array);
}

static NOINLINE void sleep_with_fixed_frame(void) {
    char array[5000];
    sink = (size_t)__builtin_frame_address(0);
    sleep_in_read(array);
}

static void go_to_sleep(void) {
    void (*volatile through_pointer)(void) = sleep_with_fixed_frame;
    run_workload(3, 4, use_libc, &trail);
    if (sleeper.varies)
        sleep_with_varying_frame();
    else
        through_pointer();
    sink++;
}

static NOINLINE void wipe_stack(void) {
    char array[1 << 19];
    memset(array, 0, sizeof array);
    __asm__ volatile("" : : "r"(array) : "memory");
}

static void *run_sleeper(void *seed) {
    if (!sleeper.haunted)
        wipe_stack();
    run_workload(*(unsigned *)seed, 4, go_to_sleep, &trail);
    return NULL;
}

static bool find_sleeper(uintptr_t *stack_pointer, uintptr_t *address) {
    char path[64], text[256] = "";
    snprintf(path, sizeof path, "/proc/self/task/%d/syscall",
             __atomic_load_n(&sleeper.id, __ATOMIC_ACQUIRE));
    int file = open(path, O_RDONLY);
    bool in_read = read(file, text, sizeof text - 1) > 0 && strchr(text, ' ') &&
                   strtol(text, NULL, 10) == SYS_read;
    close(file);
    for (char *field = text; in_read && (field = strchr(field + 1, ' '));) {
        *stack_pointer = *address;
        *address = strtoul(field, NULL, 16);
    }
    return in_read;
}

static void test_blocked(void) {
    CHECK(pipe(sleeper.pipe) == 0);
    for (unsigned seed = 0; seed < 90; seed++) {
        pthread_t thread;
        uintptr_t stack_pointer = 0, address = 0;
        sleeper.id = 0;
        sleeper.varies = seed % 3;
        sleeper.haunted = seed % 3 != 1;
        pthread_create(&thread, NULL, run_sleeper, &seed);
        while (!find_sleeper(&stack_pointer, &address))
            usleep(100);
        walk_blocked(&walk, 0, stack_pointer, address);
        CHECK(!walk.cut || (sleeper.varies && sleeper.haunted));
        CHECK_EQUAL(walk.count, walk.cut ? 2 : sleeper.count + 1);
        for (int i = 1; i < sleeper.count && !walk.cut; i++)
            CHECK_EQUAL(walk.frames[i + 1].address, (uintptr_t)sleeper.callers[i]);
        CHECK(write(sleeper.pipe[1], "", 1) == 1);
        pthread_join(thread, NULL);
    }
}

static uintptr_t latest_workload;
static bool loaders_may_stop;

/* Every other library goes without a word, as those that libc unloads do. */
static void *load_in_turn(void *unused) {
    interrupt_by_timer();
    for (unsigned i = 0; i < 100 || !__atomic_load_n(&loaders_may_stop, __ATOMIC_RELAXED); i++) {
        void *library = dlopen(libraries[1], RTLD_NOW);
        Workload *loaded = (Workload *)dlsym(library, "workload");
        __atomic_store_n(&latest_workload, (uintptr_t)loaded, __ATOMIC_RELAXED);
        loaded(i, 3, use_libc, &trail);
        dlclose(library);
        if (i % 2)
            stacks_drop_unloaded();
    }
    timer_delete(timer);
    return unused;
}

static uintptr_t wild_word(Random *random, uintptr_t stack) {
    uintptr_t near[] = {0, stack, __atomic_load_n(&latest_workload, __ATOMIC_RELAXED),
                        (uintptr_t)qsort, random_next(random)};
    return near[random_below(random, LENGTH(near))] + random_below(random, 8192) - 4096;
}

static void walk_wildly(Random *random) {
    static uintptr_t stack[1024];
    ucontext_t context;
    for (size_t i = 0; i < LENGTH(stack); i++)
        stack[i] = wild_word(random, (uintptr_t)&stack[512]);
    for (size_t i = 0; i < sizeof context.uc_mcontext / sizeof(uintptr_t); i++) {
        uintptr_t word = wild_word(random, i % 2 ? (uintptr_t)&stack[512] : (uintptr_t)&context);
        memcpy((char *)&context.uc_mcontext + i * sizeof word, &word, sizeof word);
    }
    walk_interrupted(&walk, &context);
    check_interned();
    walk_blocked(&walk, 0, (uintptr_t)&stack[random_below(random, 512)], wild_word(random, 0));
    check_interned();
}

static void test_unloading(void) {
    pthread_t threads[THREADS];
    Random random = {check_seed()};
    for (size_t i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, load_in_turn, NULL);
    for (int i = 0; i < 1500; i++)
        walk_wildly(&random);
    __atomic_store_n(&loaders_may_stop, true, __ATOMIC_RELAXED);
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

/* Records are added in handlers and by several threads at once. */
static void check_records(void) {
    size_t end = sizeof *image, stacks = 0;
    for (const Record *each = store_next(NULL); each; each = store_next(each)) {
        CHECK(each->type && each->bytes);
        end += each->bytes;
        stacks += each->type == RECORD_STACK;
    }
    CHECK(end == image->used && !((const Record *)record_at((Ref)end))->type);
    CHECK(stacks || !examine);
}

/* On a stack of its own, as in a job. Return addresses into libunwind would otherwise linger in the
 * workload's frames, and a walk gives up where it sees one. */
static void open_stacks(void *unused) {
    (void)unused;
    CHECK(!stacks_open());
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {{"tables", test_tables},
                 {"no-tables", test_no_tables},
                 {"blocked", test_blocked},
                 {"unloading", test_unloading}};
    CHECK(argc > 2);
    libraries = argv + 2;
    store_open(image_memory_open(CAP_BYTES + STORE_RESERVE), CAP_BYTES);
    CHECK(on_side_stack(1 << 20, open_stacks, NULL));
    run_workload = (Workload *)dlsym(dlopen(libraries[0], RTLD_LAZY), "workload");
    struct sigaction action = {.sa_sigaction = on_interruption,
                               .sa_flags = SA_SIGINFO | SA_RESTART};
    sigfillset(&action.sa_mask);
    sigaction(SIGTRAP, &action, NULL);
    sigaction(SIGPROF, &action, NULL);
    size_t i = 0;
    while (i < LENGTH(cases) && strcmp(cases[i].name, argv[1]) != 0)
        i++;
    CHECK(i < LENGTH(cases));
    cases[i].run();
    check_records();
    return 0;
}
