/* What the machine code tells where the unwind tables do not, as in the assembly kernels of BLAS
 * and in generated code. All of this reads only through `memory`. */
#ifndef MPIPROF_DEDUCE_H
#define MPIPROF_DEDUCE_H

#include "record/stacks/span.h"

/* Fills in a span by following the code from `address` to a return, with symbols for registers.
 * It needs a large stack. */
void deduce_span(Span *span, Memory *memory, uintptr_t address);

/* How far above its stack pointer a function's frame pointer is, before any allocation. */
uintptr_t deduce_pointer_height(Memory *memory, uintptr_t function);

bool code_returns_from_signal(Memory *memory, uintptr_t address);
bool code_follows_call(Memory *memory, uintptr_t address);

/* Where the call before `address` leads, past any PLT; 0 if that is computed. */
uintptr_t code_callee(Memory *memory, uintptr_t address);

#endif
