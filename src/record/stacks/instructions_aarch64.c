#include "record/stacks/instructions.h"

#if defined(__aarch64__)

#include <string.h>

enum { ZERO_REGISTER = 31 };

static unsigned bits(uint32_t word, unsigned lowest, unsigned count) {
    return word >> lowest & ((1U << count) - 1);
}

static int64_t signed_bits(uint32_t word, unsigned lowest, unsigned count) {
    return (int64_t)((uint64_t)bits(word, lowest, count) << (64 - count)) >> (64 - count);
}

static void go(Instruction *instruction, Course course, uintptr_t address, int64_t words) {
    instruction->course = course;
    instruction->target = address + (uintptr_t)(4 * words);
}

static void find_course(uint32_t word, Instruction *instruction, uintptr_t address) {
    if ((word & 0x7c000000) == 0x14000000) /* b, bl */
        go(instruction, word >> 31 ? GOES_TO_CALLEE : GOES_TO_TARGET, address,
           signed_bits(word, 0, 26));
    else if ((word & 0xff000000) == 0x54000000 || (word & 0x7e000000) == 0x34000000) /* b.c, cbz */
        go(instruction, GOES_EITHER_WAY, address, signed_bits(word, 5, 19));
    else if ((word & 0x7e000000) == 0x36000000) /* tbz */
        go(instruction, GOES_EITHER_WAY, address, signed_bits(word, 5, 14));
    else if ((word & 0xfefff000) == 0xd63f0000) /* blr */
        instruction->course = GOES_TO_CALLEE;
    else if (word == 0xd65f03c0 || (word & 0xfffffbff) == 0xd65f0bff) /* ret, retaa */
        instruction->course = GOES_BACK;
    else if (word == 0xd61f0200 || word == 0xd61f0220) /* br x16, br x17: also tail calls */
        instruction->course = GOES_THROUGH_PLT;
    else if ((word & 0xfe000000) == 0xd6000000 || (word & 0xffe00000) == 0xd4200000 ||
             word >> 16 == 0) /* any other jump to a register, brk, udf */
        instruction->course = GOES_NOWHERE;
    if (instruction->course == GOES_TO_CALLEE)
        add_effect(instruction, EFFECT_SPOIL, LINK_REGISTER, 0, 0);
}

static void find_arithmetic(uint32_t word, Instruction *instruction) {
    unsigned subject = bits(word, 0, 5), base = bits(word, 5, 5), other = bits(word, 16, 5);
    if ((word & 0xbf800000) == 0x91000000) { /* add or sub, with a constant */
        int64_t constant = (int64_t)bits(word, 10, 12) << 12 * bits(word, 22, 1);
        add_effect(instruction, EFFECT_SET, subject, base,
                   bits(word, 30, 1) ? -constant : constant);
    } else if ((word & 0xffe0ffe0) == 0xaa0003e0) { /* mov */
        if (subject != ZERO_REGISTER && other != ZERO_REGISTER)
            add_effect(instruction, EFFECT_SET, subject, other, 0);
    } else if (subject == STACK_POINTER &&
               ((word & 0xbfe00000) == 0x8b200000 || (word & 0xff800000) == 0x92000000 ||
                (word & 0xffa0f800) == 0x04205000)) { /* add or sub a register; and; addvl */
        add_effect(instruction, EFFECT_SPOIL, STACK_POINTER, 0, 0);
    }
}

typedef enum { AFTER = 1, OFFSET = 2, BEFORE = 3 } Indexing;

/* Loads or stores `count` whole general registers, and moves the base if it is indexed. */
static void transfer(uint32_t word, Instruction *instruction, size_t count, int64_t offset,
                     unsigned indexing) {
    unsigned base = bits(word, 5, 5), subjects[] = {bits(word, 0, 5), bits(word, 10, 5)};
    for (size_t i = 0; i < count; i++)
        if (subjects[i] != ZERO_REGISTER)
            add_effect(instruction, bits(word, 22, 1) ? EFFECT_LOAD : EFFECT_STORE, subjects[i],
                       base, (indexing == AFTER ? 0 : offset) + 8 * (int64_t)i);
    if (indexing == AFTER || indexing == BEFORE)
        add_effect(instruction, EFFECT_SET, base, base, offset);
}

static void find_transfers(uint32_t word, Instruction *instruction) {
    unsigned size = bits(word, 30, 2);
    bool vector = bits(word, 26, 1), whole = !vector && size == 3 && !bits(word, 23, 1);
    if ((word & 0x3a000000) == 0x28000000) /* a pair */
        transfer(word, instruction, !vector && size == 2 ? 2 : 0,
                 signed_bits(word, 15, 7) * (4 << (vector ? size : size / 2)), bits(word, 23, 2));
    else if ((word & 0x3b200000) == 0x38000000)
        transfer(word, instruction, whole, signed_bits(word, 12, 9), bits(word, 10, 2));
    else if ((word & 0x3b000000) == 0x39000000)
        transfer(word, instruction, whole, 8 * (int64_t)bits(word, 10, 12), OFFSET);
}

Instruction decode_instruction(const uint8_t *code, uintptr_t address) {
    uint32_t word;
    memcpy(&word, code, sizeof word);
    Instruction instruction = {.course = GOES_ON, .bytes = sizeof word};
    find_course(word, &instruction, address);
    find_arithmetic(word, &instruction);
    find_transfers(word, &instruction);
    return instruction;
}

#endif
