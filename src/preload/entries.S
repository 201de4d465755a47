/* The exported entry points. Each is a jump through its slot in entry_slots, which touches no
 * argument and leaves no frame, so the same entries serve every MPI's ABI. A slot first leads to
 * `entry_unbound`, which asks entry_resolve() where to go. The order is that of entries.h. */
#include "hook_list.h"

#include <function_list.h>

    .set count, 0

    .macro entry name
    .text
    .balign 16
    .globl \name
    .type \name, %function
\name:
#if defined(__x86_64__)
    movl $count, %r11d
    jmp *entry_slots + 8 * count(%rip)
#else
    mov x17, #count
    adrp x16, entry_slots + 8 * count
    ldr x16, [x16, #:lo12:entry_slots + 8 * count]
    br x16
#endif
    .size \name, . - \name
    .data
    .quad entry_unbound
    .set count, count + 1
    .endm

    .data
    .balign 8
    .globl entry_slots, entries_start, entry_unbound
    .hidden entry_slots, entries_start, entry_unbound, entry_resolve
entry_slots:

    .text
    .balign 16
    .cfi_startproc
entries_start:
#define BOTH_NAMES(name, ...) entry name; entry P##name;
    MPI_FUNCTIONS(BOTH_NAMES)
#define ITS_SYMBOL(name, library, symbol) entry symbol;
    HOOKS(ITS_SYMBOL)
    entry mpiprof_mark
    entry dlsym
    entry ompi_mpi_abort
    entry MPIR_Err_return_comm
    .text
    .cfi_endproc

/* Calls entry_resolve(entry, integer arguments, return address) and jumps to its result. */
    .type entry_unbound, %function
entry_unbound:
    .cfi_startproc
#if defined(__x86_64__)
    subq $200, %rsp
    .cfi_adjust_cfa_offset 200
    .set at, 0
    .irp reg, rdi, rsi, rdx, rcx, r8, r9, rax, r10
    movq %\reg, at(%rsp)
    .set at, at + 8
    .endr
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    movaps %xmm\n, 64 + 16 * \n(%rsp)
    .endr
    movl %r11d, %edi
    movq %rsp, %rsi
    movq 200(%rsp), %rdx
    call entry_resolve
    movq %rax, %r11
    .set at, 0
    .irp reg, rdi, rsi, rdx, rcx, r8, r9, rax, r10
    movq at(%rsp), %\reg
    .set at, at + 8
    .endr
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    movaps 64 + 16 * \n(%rsp), %xmm\n
    .endr
    addq $200, %rsp
    .cfi_adjust_cfa_offset -200
    jmp *%r11
#else
    stp x29, x30, [sp, #-224]!
    .cfi_def_cfa_offset 224
    .cfi_offset x29, -224
    .cfi_offset x30, -216
    mov x29, sp
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8
    str x\n, [sp, #16 + 8 * \n]
    .endr
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    str q\n, [sp, #96 + 16 * \n]
    .endr
    mov x0, x17
    add x1, sp, #16
    mov x2, x30
    bl entry_resolve
    mov x16, x0
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8
    ldr x\n, [sp, #16 + 8 * \n]
    .endr
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    ldr q\n, [sp, #96 + 16 * \n]
    .endr
    ldp x29, x30, [sp], #224
    .cfi_def_cfa_offset 0
    .cfi_restore x29
    .cfi_restore x30
    br x16
#endif
    .cfi_endproc
    .size entry_unbound, . - entry_unbound

    .section .note.GNU-stack, "", %progbits
