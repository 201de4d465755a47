/* The stack of a fault, which is recorded even while the sampler is off. */
#ifndef MPIPROF_FAULT_H
#define MPIPROF_FAULT_H

#include <ucontext.h>

/* For the fault's handler, with signals blocked. Only the latest fault is kept. */
void fault_note(const ucontext_t *context);

/* The program has survived it. */
void fault_forget(void);

#endif
