#include "record/stacks/own_stack.h"

#include "base/peek.h"

#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The kernel puts its random bytes above the main thread's first frame, and glibc puts any other
 * thread's descriptor at the top of its stack. */
static void start_at_top(OwnStack *stack) {
    bool is_main = syscall(SYS_gettid) == getpid();
    uintptr_t top = is_main ? getauxval(AT_RANDOM) : (uintptr_t)pthread_self();
    *stack = (OwnStack){pthread_self(), top, top, is_main, false};
}

/* Below the main stack is a hole, on which msync() fails; or, under an emulator, a guard page, in
 * which an overflow leaves the stack pointer. */
static void reach_main(OwnStack *stack, uintptr_t stack_pointer) {
    uintptr_t page = stack_pointer & -getauxval(AT_PAGESZ);
    char byte;
    if (syscall(SYS_msync, page, stack->floor - page, MS_ASYNC) == 0 && peek(&byte, page, 1))
        stack->floor = page;
}

/* Only a page that cannot be read parts a thread's stack from what lies below it. */
static void reach_guard(OwnStack *stack, uintptr_t stack_pointer) {
    enum { PAGES_AT_A_TIME = 16, DEEPEST = 64 << 20 };
    if (stack->top - stack_pointer > DEEPEST)
        return;
    for (int i = 0; i < PAGES_AT_A_TIME && !stack->at_guard && stack_pointer < stack->floor; i++) {
        uintptr_t page = (stack->floor - 1) & -(uintptr_t)SMALLEST_PAGE;
        char byte;
        stack->at_guard = !peek(&byte, page, 1);
        stack->floor = stack->at_guard ? stack->floor : page;
    }
}

void own_stack_reach(OwnStack *stack, uintptr_t stack_pointer) {
    if (LIKELY(stack->thread == pthread_self() && stack_pointer >= stack->floor))
        return;
    KEEP_ERRNO;
    if (stack->thread != pthread_self())
        start_at_top(stack);
    if (stack_pointer < stack->floor)
        (stack->is_main ? reach_main : reach_guard)(stack, stack_pointer);
}
