/* Frames of every shape. descend() goes down through random ones to reach_bottom(). */
#ifndef SHAPES_H
#define SHAPES_H

#include <alloca.h>
#include <stddef.h>

#define NOINLINE __attribute__((noinline))

static _Thread_local unsigned seed;
static volatile int keep_frame;

static void reach_bottom(void);
static void descend(int depth);

static inline size_t choose(size_t count) {
    seed = seed * 1103515245 + 12345;
    return (seed >> 16) % count;
}

static NOINLINE void fixed(int depth) {
    descend(depth);
    keep_frame = 1;
}

static NOINLINE void tail_call(int depth) { descend(depth); }

/* The arrays are left unwritten, so whatever the stack held stays there. */
static NOINLINE void with_alloca(int depth) {
    char *array = alloca(16 * choose(40) + 1);
    __asm__ volatile("" : : "r"(array) : "memory");
    descend(depth);
    keep_frame = 2;
}

static NOINLINE void aligned(int depth) {
    _Alignas(64) char array[64];
    __asm__ volatile("" : : "r"(array) : "memory");
    descend(depth);
    keep_frame = 3;
}

static NOINLINE void aligned_and_variable(int depth) {
    _Alignas(64) char array[64];
    char variable[choose(500) + 1];
    __asm__ volatile("" : : "r"(array), "r"(variable) : "memory");
    descend(depth);
    keep_frame = 4;
}

static NOINLINE void large(int depth) {
    char array[70000];
    __asm__ volatile("" : : "r"(array) : "memory");
    descend(depth);
    keep_frame = 5;
}

#if defined(__x86_64__)
/* As Intel's compilers make them. The first is located by rbx. The second saves rbx at a distance
 * from its frame pointer rounded down to 64, and then overwrites it. */
void by_other_register(int depth, void (*next)(int));
__asm__(".pushsection .text\n"
        "by_other_register: .cfi_startproc\n"
        "push %rbx; .cfi_def_cfa_offset 16; .cfi_offset %rbx, -16\n"
        "mov %rsp, %rbx; .cfi_def_cfa_register %rbx\n"
        "and $-32, %rsp; sub $64, %rsp\n"
        "call saves_when_aligned\n"
        "mov %rbx, %rsp; .cfi_def_cfa_register %rsp\n"
        "pop %rbx; .cfi_def_cfa_offset 8; .cfi_restore %rbx\n"
        "ret; .cfi_endproc\n"
        "saves_when_aligned: .cfi_startproc\n"
        "push %rbp; .cfi_def_cfa_offset 16; .cfi_offset %rbp, -16\n"
        "mov %rsp, %rbp; .cfi_def_cfa_register %rbp\n"
        "and $-64, %rsp; push %rbx\n"
        /* rbx is at ((top - 16) & -64) - 8 */
        ".cfi_escape 0x10, 3, 7, 0x40, 0x1c, 0x09, 0xc0, 0x1a, 0x38, 0x1c\n"
        "push %rbx; xor %ebx, %ebx\n"
        "call *%rsi\n"
        "pop %rbx; pop %rbx; .cfi_restore %rbx\n"
        "leave; .cfi_def_cfa %rsp, 8; .cfi_restore %rbp\n"
        "ret; .cfi_endproc\n"
        ".popsection");
#else
void by_other_register(int depth, void (*next)(int));
__asm__(".pushsection .text\n"
        ".balign 4\n"
        "by_other_register: .cfi_startproc\n"
        "stp x19, x30, [sp, -16]!; .cfi_def_cfa_offset 16; .cfi_offset x19, -16\n"
        ".cfi_offset x30, -8\n"
        "mov x19, sp; .cfi_def_cfa_register x19\n"
        "sub sp, sp, 64; blr x1\n"
        "mov sp, x19; .cfi_def_cfa_register sp\n"
        "ldp x19, x30, [sp], 16; .cfi_def_cfa_offset 0; .cfi_restore x19; .cfi_restore x30\n"
        "ret; .cfi_endproc\n"
        ".popsection");
#endif

static NOINLINE void irregular(int depth) {
    by_other_register(depth, descend);
    keep_frame = 6;
}

enum { SHAPES = 7 };
static void (*const shapes[SHAPES])(int) = {fixed, tail_call, with_alloca,         aligned,
                                            large, irregular, aligned_and_variable};

static NOINLINE void descend(int depth) {
    if (depth)
        shapes[choose(SHAPES)](depth - 1);
    else
        reach_bottom();
}

#endif
