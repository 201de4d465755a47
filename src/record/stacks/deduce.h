/* What the machine code tells where the unwind tables do not, as in the assembly kernels of BLAS
 * and in generated code. All of this reads only through `memory`. */
#ifndef MPIPROF_DEDUCE_H
#define MPIPROF_DEDUCE_H

#include "record/stacks/span.h"

/* Fills in a span by following the code from `address` to a return, with symbols for registers.
 * It needs a large stack. */
void deduce_span(Span *span, Memory *memory, uintptr_t address);

/* Replaces the layout, and narrows the span to `address`, if the function is about to end there. */
void deduce_epilogue(Span *span, Memory *memory, uintptr_t address);

/* How far above its stack pointer a function's frame pointer is, before any allocation. */
uintptr_t deduce_pointer_height(Memory *memory, uintptr_t function);

/* Whether any of it moves the stack pointer down by an amount that is known only as it runs. */
bool code_allocates(Memory *memory, uintptr_t start, uintptr_t end);

/* Whether its first or second instruction moves the stack pointer, and is not its last. */
bool code_starts_by_pushing(Memory *memory, uintptr_t start, uintptr_t end);

bool code_returns_from_signal(Memory *memory, uintptr_t address);
bool code_follows_call(Memory *memory, uintptr_t address);

/* Where the call before `address` leads, past any PLT; 0 if that is computed. */
uintptr_t code_callee(Memory *memory, uintptr_t address);

#endif
