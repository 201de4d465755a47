#include "record/stacks/spans.h"

#include "base/side_stack.h"
#include "record/python/python.h"
#include "record/stacks/deduce.h"
#include "record/stacks/modules.h"
#include "record/stacks/stacks.h"
#include "record/stacks/trail.h"
#include "record/stacks/unwinder.h"
#include "record/store.h"

#include <pthread.h>

const Span *span_buckets[1 << SPAN_BUCKET_BITS];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local volatile bool holds_lock __attribute__((tls_model("initial-exec")));
static struct { uintptr_t start, end; } unwinder;
static uintptr_t coroutine_end;
static bool out_of_room;

typedef struct {
    void (*function)(void *context);
    void *context;
} Task;

static void run_with_lock(void *given) {
    const Task *task = given;
    holds_lock = true;
    pthread_mutex_lock(&lock);
    task->function(task->context);
    pthread_mutex_unlock(&lock);
    holds_lock = false;
}

static void exclusively(void (*function)(void *context), void *context) {
    enum { STACK_BYTES = 192 << 10 }; /* a cursor of libunwind's takes up to 32 KB */
    on_side_stack_alone(STACK_BYTES, run_with_lock, &(Task){function, context});
}

/* The bounds themselves are no code, and this very test may leave them on a stack. */
static bool is_in_unwinder(uintptr_t address) {
    return address > unwinder.start && address < unwinder.end;
}

/* libunwind blocks signals while it holds a lock, but cannot block the sampler's. Its locks cover
 * only its own code and shallow calls of libc. */
bool spans_may_be_locked(uintptr_t address, const uintptr_t *registers, Memory *stack) {
    uintptr_t words[16];
    bool locked = holds_lock || is_in_unwinder(address);
#if defined(__aarch64__)
    locked |= is_in_unwinder(plain_address(registers[LINK_REGISTER]));
#endif
    if (memory_read(stack, words, registers[STACK_POINTER], sizeof words))
        for (size_t i = 0; i < LENGTH(words); i++)
            locked |= is_in_unwinder(plain_address(words[i]));
    return locked;
}

static void find_unwinder(void *unused) {
    (void)unused;
    const LoadedModule *module = modules_find(unwinder_address());
    if (module) {
        unwinder.start = module->start;
        unwinder.end = module->end;
    }
}

/* The return address that makecontext() gives a function follows no call. */
static uintptr_t find_coroutine_end(void) {
    _Alignas(STACK_ALIGNMENT) char stack[256];
    ucontext_t context = {.uc_stack = {.ss_sp = stack, .ss_size = sizeof stack}};
    makecontext(&context, modules_open, 0);
#if defined(__x86_64__)
    return *(const uintptr_t *)context.uc_mcontext.gregs[REG_RSP];
#else
    return context.uc_mcontext.regs[LINK_REGISTER];
#endif
}

const char *stacks_open(void) {
    modules_open();
    trails_open();
    coroutine_end = find_coroutine_end();
    const char *trouble = unwinder_load();
    if (trouble)
        return trouble;
    exclusively(find_unwinder, NULL);
    /* Version 1.6 changed how a table is described to it, and kept its name. */
    const Span *own = spans_find((uintptr_t)stacks_open + 1, true, false);
    return own && own->kind != SPAN_DESCRIBED ? "it is not the version that mpiprof was built with"
                                              : NULL;
}

typedef struct {
    uintptr_t address;
    bool interrupted, trusting;
    const Span *found;
} Lesson;

/* At the end of a realigned frame, GCC's tables go on locating the saved frame pointer by the frame
 * pointer, after it has been restored. */
static bool may_be_stale(const Span *span) {
    return span->kind == SPAN_DESCRIBED && span->layout.top.base != FRAME_POINTER &&
           place_is(span->layout.kept[0], PLACE_SLOT, FRAME_POINTER);
}

/* Some assembly, such as glibc's for printf() and strtod(), has tables that ignore its pushes. */
static bool ignores_pushes(const Span *span, Memory *code) {
    return span->start == span->function && place_is(span->layout.top, PLACE_SUM, STACK_POINTER) &&
           code_starts_by_pushing(code, span->start, span->start + span->bytes);
}

static void describe_by_code(Span *span, Memory *code, uintptr_t address) {
    span->kind = SPAN_OPAQUE;
    span->start = address;
    span->bytes = 1;
    deduce_span(span, code, address);
}

static void describe(Span *span, const Lesson *lesson) {
    uintptr_t resumes_at = lesson->address - lesson->interrupted;
    Memory tables, code;
    object_read_tables(span->module, &tables);
    object_read_code(span->module, &code);
    if (resumes_at == coroutine_end) {
        span->kind = SPAN_OUTERMOST;
    } else if (code_returns_from_signal(&code, resumes_at)) {
        span->kind = SPAN_SIGNAL;
    } else if (unwinder_describe(span, &tables)) {
        if (lesson->interrupted && may_be_stale(span))
            deduce_epilogue(span, &code, resumes_at);
        else if (lesson->interrupted && ignores_pushes(span, &code))
            describe_by_code(span, &code, resumes_at);
    } else if (lesson->interrupted || code_follows_call(&code, resumes_at)) {
        deduce_span(span, &code, resumes_at);
    }
}

static void learn(void *context) {
    Lesson *lesson = context;
    uintptr_t inside = lesson->address - 1;
    LoadedModule *module = modules_find(inside);
    if (!module)
        return;
    if (lesson->trusting)
        __atomic_store_n(&module->trusted, true, __ATOMIC_RELAXED);
    lesson->found = spans_known(inside);
    if (lesson->found)
        return;
    Span *span = store_allocate_lasting(sizeof *span, DETAIL);
    if (!span) {
        __atomic_store_n(&out_of_room, true, __ATOMIC_RELAXED);
        return;
    }
    const Span **bucket = spans_bucket(inside);
    *span = (Span){.start = inside, 1, .permanent = module->permanent, .next = *bucket, module};
    describe(span, lesson);
    span->python = (uint8_t)python_part_of(span, module);
    span->kind = python_ends_stack(module) ? SPAN_OUTERMOST : span->kind;
    span->is_plain = span->kind == SPAN_DESCRIBED && layout_is_plain(&span->layout);
    __atomic_store_n(bucket, span, __ATOMIC_RELEASE);
    lesson->found = span;
}

const Span *spans_learn(uintptr_t address, bool interrupted, bool trusting) {
    Lesson lesson = {address, interrupted, trusting, NULL};
    /* Past the cap, calls on new paths must stay cheap. */
    if (!__atomic_load_n(&out_of_room, __ATOMIC_RELAXED) || spans_known(address - 1))
        exclusively(learn, &lesson);
    return lesson.found;
}

static void drop_unloaded(void *dropped) {
    *(bool *)dropped = modules_drop_unloaded();
    python_drop_unloaded();
}

bool stacks_drop_unloaded(void) {
    bool dropped = false;
    exclusively(drop_unloaded, &dropped);
    if (dropped)
        unwinder_forget_code();
    return dropped;
}
