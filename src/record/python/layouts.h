/* Where each version of CPython keeps what a walk reads. `make test-python` checks all of it
 * against the headers of those versions. */
#ifndef MPIPROF_PYTHON_LAYOUTS_H
#define MPIPROF_PYTHON_LAYOUTS_H

#include "record/python/lines.h"

/* A frame whose owner is this or higher runs no code: it marks where C called the interpreter. */
enum { OWNED_BY_C = 3 };

/* The low bits of a frame's reference to its code may be flags. */
enum { REFERENCE_FLAGS = 3 };

/* How to tell the outermost of the frames that one call of the interpreter's loop is running. */
typedef enum { EVERY_FRAME_ENTERS, ENTRY_HAS_FLAG, ENTRY_HAS_OWNER } EntryMark;

/* The numbers in the inner structs are offsets in bytes. */
typedef struct {
    struct {
        uint32_t finalizing, first_interpreter;
    } runtime;
    struct {
        uint32_t next, first_thread;
    } interpreter;
    struct {
        uint32_t next, handle, frame;
    } thread;
    struct {
        uint32_t caller, code, instruction;
        uint32_t entry; /* the flag or the owner */
        uint32_t copy;  /* which copy of the instructions it runs; 0 if there is only one */
    } frame;
    struct {
        uint32_t file, name, first_line, lines;
        uint32_t instructions; /* 0 if a frame holds an index, and not an address */
        uint32_t copies;
    } code;
    struct {
        uint32_t type, type_name, type_destructor;
    } object;
    struct {
        uint32_t length, data;
    } bytes;
    struct {
        uint32_t length, state, ascii_data, data;
    } string;
    uint32_t string_kind_bit; /* in its state; the bits for compact and ASCII follow the three */
    bool has_c_frames;        /* a thread's `frame` is one of those, and the true frame is in it */
    uint32_t frame_in_c_frame;
    bool has_base_frame; /* every chain ends in a mark that belongs to no call */
    EntryMark entry_mark;
    LineFormat line_format;
} PythonLayout;

/* The first words of _PyRuntime, in which versions from 3.13 on describe themselves. */
typedef struct {
    uint64_t words[64];
} DebugOffsets;

/* For Python 3.`minor`. Returns false for a version that it does not know. */
bool python_layout(unsigned minor, const DebugOffsets *offsets, PythonLayout *layout);

#endif
