/* Recognises an interpreter by what its module exports, when a walk first comes to that. So it may
 * be the program or a library, and may be loaded at any time. */
#ifndef MPIPROF_PYTHON_INTERPRETER_H
#define MPIPROF_PYTHON_INTERPRETER_H

#include "record/python/layouts.h"
#include "record/python/python.h"

typedef struct {
    PythonLayout layout;
    uintptr_t runtime;
    uintptr_t (*own_thread_state)(void); /* needs no GIL, but is not for signal handlers */
    const LoadedModule *module;
    bool is_proven; /* a whole chain of frames has made sense, so it is what it claims to be */
} Interpreter;

/* Filled in once python_is_present(). */
extern HIDDEN Interpreter python;

void note_unknown_interpreter(void);

#endif
