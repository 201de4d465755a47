/* Decodes a machine instruction, as far as it bears on the stack and on the flow of control. */
#ifndef MPIPROF_INSTRUCTIONS_H
#define MPIPROF_INSTRUCTIONS_H

#include "record/stacks/registers.h"

#if defined(__x86_64__)
enum { LONGEST_INSTRUCTION = 15, SHORTEST_CALL = 2, LONGEST_CALL = 8, SYSTEM_CALL_BYTES = 2 };
#define SIGNAL_RETURN "\x48\xc7\xc0\x0f\x00\x00\x00\x0f\x05" /* mov $15, %rax; syscall */
#else
enum { LONGEST_INSTRUCTION = 4, SHORTEST_CALL = 4, LONGEST_CALL = 4, SYSTEM_CALL_BYTES = 4 };
#define SIGNAL_RETURN "\x68\x11\x80\xd2\x01\x00\x00\xd4" /* mov x8, 139; svc 0 */
#endif

typedef enum {
    GOES_NOWHERE, /* not an instruction, or a trap */
    GOES_ON,
    GOES_EITHER_WAY,
    GOES_TO_TARGET,
    GOES_TO_CALLEE,   /* `target`, or 0 if that is computed */
    GOES_THROUGH_PLT, /* to the address that is stored at `target`, or at a computed one if 0 */
    GOES_ANYWHERE,    /* by a table of jumps, or by a tail call through a pointer */
    GOES_BACK
} Course;

typedef enum {
    EFFECT_SET,   /* subject = base + offset */
    EFFECT_LOAD,  /* subject = the word at base + offset */
    EFFECT_STORE, /* the word at base + offset = subject */
    EFFECT_SPOIL  /* subject = something else */
} EffectKind;

typedef struct {
    uint8_t kind, subject, base;
    int32_t offset;
} Effect;

/* The effects leave out all arithmetic but that on the stack pointer. A function restores what it
 * must keep by plain moves, so whatever else it does to those registers does not matter. */
typedef struct {
    Course course;
    size_t bytes, effect_count;
    uintptr_t target;
    Effect effects[3];
} Instruction;

INLINE void add_effect(Instruction *instruction, EffectKind kind, unsigned subject, unsigned base,
                       int64_t offset) {
    instruction->effects[instruction->effect_count++] =
        (Effect){kind, (uint8_t)subject, (uint8_t)base, (int32_t)offset};
}

/* `code` holds three times LONGEST_INSTRUCTION bytes, and is a copy of what is at `address`. */
Instruction decode_instruction(const uint8_t *code, uintptr_t address);

#endif
