/* The kernel's own signal mask. glibc's functions leave out two signals, one of which we use. */
#ifndef MPIPROF_SIGNAL_MASK_H
#define MPIPROF_SIGNAL_MASK_H

#include <signal.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Blocks every signal, and returns the mask for signals_unblock(). */
static inline uint64_t signals_block(void) {
    uint64_t all = UINT64_MAX, previous = 0;
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &all, &previous, sizeof all);
    return previous;
}

static inline void signals_unblock(uint64_t mask) {
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &mask, NULL, sizeof mask);
}

#endif
