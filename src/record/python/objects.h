/* Reads the interpreter's objects. Whatever lies at an address, none of this can overrun. */
#ifndef MPIPROF_PYTHON_OBJECTS_H
#define MPIPROF_PYTHON_OBJECTS_H

#include "record/python/interpreter.h"

/* 0 if it cannot be read. */
INLINE uintptr_t word_at(Memory *memory, uintptr_t address) {
    uintptr_t word;
    return memory_read(memory, &word, address, sizeof word) ? word : 0;
}

/* The object's type, if it is a code object; or else 0. */
uintptr_t type_if_code(Memory *memory, uintptr_t object);

/* In UTF-8, with as much of the end cut off as need be. */
bool read_string(Memory *memory, uintptr_t object, char *text, size_t size);

#endif
