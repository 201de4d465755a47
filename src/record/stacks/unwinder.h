/* All use of libunwind: reading the unwind tables, and plain walks by which to check ours. */
#ifndef MPIPROF_UNWINDER_H
#define MPIPROF_UNWINDER_H

#include "base/libraries.h"
#include "record/stacks/span.h"

/* Loads libunwind with local scope, as its _Unwind_* must not replace libgcc's.
 * Returns NULL, or the reason that it failed. */
const char *unwinder_load(void);
bool unwinder_is_loaded(void);
uintptr_t unwinder_address(void); /* of some of its code */
void unwinder_forget_code(void);

/* Fills in a span that has its module and one address. Returns false if the tables do not cover it.
 * This takes no loader lock, and reads only through `memory`. It needs a large stack. */
bool unwinder_describe(Span *span, Memory *memory);

/* The return addresses of this thread by libunwind alone, from the frame with this stack pointer.
 * `cut` tells if more were left out. Not for a signal handler. */
size_t unwinder_backtrace(uintptr_t stack_pointer, uintptr_t *addresses, size_t room, bool *cut);

#endif
