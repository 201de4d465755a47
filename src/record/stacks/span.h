/* A span is a stretch of code throughout which the frame has one layout. */
#ifndef MPIPROF_SPAN_H
#define MPIPROF_SPAN_H

#include "record/stacks/layout.h"
#include "record/stacks/object_file.h"

typedef enum {
    SPAN_OPAQUE,    /* its callers could only be guessed */
    SPAN_DESCRIBED, /* by the unwind tables */
    SPAN_DEDUCED,   /* from the instructions, for want of tables */
    SPAN_TAIL_CALL, /* the same, if a jump to a computed address leaves the function */
    SPAN_SIGNAL,    /* a handler returns here, with the interrupted registers on the stack */
    SPAN_OUTERMOST
} SpanKind;

/* The loop is the function of the interpreter that runs a script's frames. */
typedef enum { NOT_PYTHON, PYTHON_INTERNALS, PYTHON_LOOP } PythonPart;

/* A walk of the usual frame reads only its first 64 bytes. */
typedef struct Span {
    uintptr_t start;
    uint32_t bytes;
    uint8_t kind;   /* SpanKind */
    bool permanent; /* as its module is */
    uint8_t python; /* PythonPart */
    bool is_plain;  /* see layout_is_plain() */
    const struct Span *next;
    const LoadedModule *module;
    const struct Span *last_caller; /* a guess, by which a walk saves the search */
    FrameLayout layout;
    uintptr_t function; /* where it starts; 0 if that is not known */
    const char *symbol; /* NULL until someone has looked it up */
} Span;

INLINE ImageFrame span_frame(const Span *span, uintptr_t address) {
    return (ImageFrame){address - span->module->bias, span->module->record,
                        span->function ? (uint32_t)(address - span->function) : 0};
}

#endif
