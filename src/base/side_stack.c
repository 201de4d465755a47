#include "base/side_stack.h"

#include "base/pages.h"
#include "base/signal_mask.h"

#include <pthread.h>

/* Valgrind takes a jump to a stack that it was not told of for one huge frame. */
#if defined(__has_include)
#if __has_include(<valgrind/valgrind.h>)
#include <valgrind/valgrind.h>
#endif
#endif
#ifndef VALGRIND_STACK_REGISTER
#define VALGRIND_STACK_REGISTER(start, end) 0
#endif

enum { GUARD_BYTES = 64 << 10 }; /* the largest size of a page */

/* Lies at the top of its stack. */
typedef struct SideStack {
    _Alignas(64) struct SideStack *next;
    size_t bytes;
    bool busy;
} SideStack;

static SideStack *stacks;

/* The frame pointer keeps the old stack, for the return and for unwinders. */
HIDDEN void side_stack_call(void *context, void (*function)(void *), void *top);
__asm__(".pushsection .text.side_stack_call, \"ax\", %progbits\n"
        ".balign 16\n"
        ".globl side_stack_call\n"
        ".hidden side_stack_call\n"
        ".type side_stack_call, %function\n"
        "side_stack_call:\n"
        ".cfi_startproc\n"
#if defined(__x86_64__)
        "push %rbp\n"
        ".cfi_def_cfa_offset 16\n"
        ".cfi_offset %rbp, -16\n"
        "mov %rsp, %rbp\n"
        ".cfi_def_cfa_register %rbp\n"
        "mov %rdx, %rsp\n"
        "call *%rsi\n"
        "leave\n"
        ".cfi_def_cfa %rsp, 8\n"
        ".cfi_restore %rbp\n"
#else
        "stp x29, x30, [sp, #-16]!\n"
        ".cfi_def_cfa_offset 16\n"
        ".cfi_offset x29, -16\n"
        ".cfi_offset x30, -8\n"
        "mov x29, sp\n"
        ".cfi_def_cfa_register x29\n"
        "mov sp, x2\n"
        "blr x1\n"
        "mov sp, x29\n"
        "ldp x29, x30, [sp], #16\n"
        ".cfi_def_cfa sp, 0\n"
        ".cfi_restore x29\n"
        ".cfi_restore x30\n"
#endif
        "ret\n"
        ".cfi_endproc\n"
        ".size side_stack_call, . - side_stack_call\n"
        ".popsection");

static SideStack *add_stack(size_t bytes) {
    KEEP_ERRNO;
    size_t usable = (bytes + GUARD_BYTES - 1) & -(size_t)GUARD_BYTES;
    char *guard = map_pages(GUARD_BYTES + usable, MAP_STACK | MAP_NORESERVE);
    if (!guard)
        return NULL;
    mprotect(guard, GUARD_BYTES, PROT_NONE);
    SideStack *stack = (SideStack *)(guard + GUARD_BYTES + usable) - 1;
    (void)VALGRIND_STACK_REGISTER(guard + GUARD_BYTES, stack);
    *stack = (SideStack){__atomic_load_n(&stacks, __ATOMIC_RELAXED), bytes, true};
    while (!__atomic_compare_exchange_n(&stacks, &stack->next, stack, true, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED))
        continue;
    return stack;
}

static SideStack *claim_stack(size_t bytes) {
    for (SideStack *stack = __atomic_load_n(&stacks, __ATOMIC_ACQUIRE); stack; stack = stack->next)
        if (stack->bytes >= bytes && !__atomic_exchange_n(&stack->busy, true, __ATOMIC_ACQUIRE))
            return stack;
    return add_stack(bytes);
}

bool on_side_stack(size_t bytes, void (*function)(void *context), void *context) {
    SideStack *stack = claim_stack(bytes);
    if (!stack)
        return false;
    side_stack_call(context, function, stack);
    __atomic_store_n(&stack->busy, false, __ATOMIC_RELEASE);
    return true;
}

typedef struct {
    void (*function)(void *);
    void *context;
} Errand;

/* Once we are off an alternate stack, the kernel would put the next signal's frame over ours. */
static void run_without_alternate_stack(void *given) {
    const Errand *errand = given;
    stack_t alternate;
    bool disabled = syscall(SYS_sigaltstack, &(stack_t){.ss_flags = SS_DISABLE}, &alternate) == 0;
    errand->function(errand->context);
    signals_block();
    if (disabled)
        syscall(SYS_sigaltstack, &alternate, NULL);
}

bool on_side_stack_alone(size_t bytes, void (*function)(void *context), void *context) {
    KEEP_ERRNO;
    int cancelling;
    uint64_t mask = signals_block();
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancelling);
    bool called = on_side_stack(bytes, run_without_alternate_stack, &(Errand){function, context});
    pthread_setcancelstate(cancelling, NULL);
    signals_unblock(mask);
    return called;
}
