/* The functions of scripts: a record for each, and a map to those from the addresses of their code
 * objects. Python frees code and puts other code at the same address, so we stand in for the
 * destructor of code objects. That pointer is all that we ever write to in the interpreter. */
#ifndef MPIPROF_PYTHON_CODES_H
#define MPIPROF_PYTHON_CODES_H

#include "record/python/interpreter.h"
#include "record/store.h"

#include <limits.h>

/* It lives in the image, behind the part that snapshots read. */
typedef struct {
    ImageScriptFunction shown;
    uint64_t hash;        /* of its names and its lines */
    uint64_t latest_line; /* with the offset of the instruction in the upper half */
    Ref next;             /* in its bucket */
    int32_t first_line;
    uint32_t body_line; /* of its first statement, after its decorators, head and docstring */
    uint32_t table_bytes;
    bool is_hidden; /* the interpreter's own machinery, which its tracebacks leave out too */
    uint8_t table[];
} ScriptFunction;

typedef struct {
    char name[512], file[PATH_MAX];
} CodeNames;

extern HIDDEN uint64_t code_deaths;

INLINE uint64_t codes_freed(void) { return __atomic_load_n(&code_deaths, __ATOMIC_SEQ_CST); }

/* Sets `function`, to 0 if there is no room. Returns false if this is no code object. */
bool code_read(Memory *memory, uintptr_t object, CodeNames *scratch, Need need, Ref *function);

/* The code must have been alive when codes_freed() gave `freed`. */
void code_remember(uintptr_t code, Ref function, uint64_t freed);

Ref code_remembered(uintptr_t code); /* or 0 */

Ref function_of_no_script(void); /* stands for the interpreter itself; 0 if there is no room */

uint32_t function_line(Ref function, int32_t offset);

ImageFrame function_frame(Ref function, uint32_t line);

#endif
