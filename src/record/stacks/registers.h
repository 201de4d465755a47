/* The registers, as unwind tables and libunwind number them. */
#ifndef MPIPROF_REGISTERS_H
#define MPIPROF_REGISTERS_H

#include "base/base.h"

#include <signal.h>
#include <ucontext.h>

/* `kept_registers` are those that survive a call, with the frame pointer first. */
#if defined(__x86_64__)

enum { FRAME_POINTER = 6, STACK_POINTER = 7, REGISTER_COUNT = 16 };
static const uint8_t kept_registers[] = {FRAME_POINTER, 3, 12, 13, 14, 15};

#define CONTEXT_ADDRESS offsetof(ucontext_t, uc_mcontext.gregs[REG_RIP])
#define CONTEXT_IN_SIGNAL_FRAME 0

INLINE size_t context_offset(unsigned number) {
    static const uint8_t order[] = {REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI,
                                    REG_RBP, REG_RSP, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                    REG_R12, REG_R13, REG_R14, REG_R15};
    return offsetof(ucontext_t, uc_mcontext.gregs) + order[number] * sizeof(greg_t);
}

INLINE uintptr_t plain_address(uintptr_t stored) { return stored; }

#elif defined(__aarch64__)

enum { FRAME_POINTER = 29, LINK_REGISTER = 30, STACK_POINTER = 31, REGISTER_COUNT = 32 };
static const uint8_t kept_registers[] = {FRAME_POINTER, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28};

#define CONTEXT_ADDRESS offsetof(ucontext_t, uc_mcontext.pc)
#define CONTEXT_IN_SIGNAL_FRAME sizeof(siginfo_t)

INLINE size_t context_offset(unsigned number) {
    return offsetof(ucontext_t, uc_mcontext.regs) + number * sizeof(uint64_t);
}

/* A return address as stored, without the signature that may have been added. */
INLINE uintptr_t plain_address(uintptr_t stored) {
    register uintptr_t link __asm__("x30") = stored;
    __asm__("hint 7" : "+r"(link)); /* xpaclri */
    return link;
}

#else
#error "mpiprof supports x86-64 and aarch64"
#endif

enum { KEPT_COUNT = LENGTH(kept_registers) };

#endif
