/* kernel(rounds), in the manner of OpenBLAS: no unwind data, registers saved by moves and then used,
 * and the stack pointer kept in one of them while it points at an aligned buffer that is never
 * cleared. It can be copied anywhere. */
    .text
    .globl kernel, kernel_end
    .type kernel, %function
    .balign 16
kernel:
#if defined(__x86_64__)
    sub $96, %rsp
    mov %rbx, (%rsp)
    mov %rbp, 8(%rsp)
    mov %r12, 16(%rsp)
    mov %rsp, %rbx
    sub $8192, %rsp
    and $-4096, %rsp
    mov %rdi, %r12
1:  test %r12, %r12
    jle 3f
    mov $3, %ebp
2:  movups %xmm0, 64(%rsp, %rbp, 8)
    pshufd $0xc3, %xmm0, %xmm0
    dec %rbp
    jnz 2b
    dec %r12
    jmp 1b
3:  mov %rbx, %rsp
    mov (%rsp), %rbx
    mov 8(%rsp), %rbp
    mov 16(%rsp), %r12
    add $96, %rsp
#else
    sub sp, sp, 176
    stp d8, d9, [sp]
    stp x19, x20, [sp, 80]
    stp x29, x30, [sp, 160]
    mov x19, x0
    mov x30, 0
1:  cbz x19, 3f
    mov x29, 3
2:  fadd d8, d8, d9
    subs x29, x29, 1
    b.ne 2b
    sub x19, x19, 1
    b 1b
3:  ldp d8, d9, [sp]
    ldp x19, x20, [sp, 80]
    ldp x29, x30, [sp, 160]
    add sp, sp, 176
#endif
    ret
kernel_end:
    .size kernel, . - kernel

    .section .note.GNU-stack, "", %progbits
