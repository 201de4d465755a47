#include "record/files/returning.h"

/* The bytes before the interrupted instruction. */
static bool read_code_before(const Walk *walk, void *code, size_t bytes) {
    if (!walk->count || !walk->frames[0].span)
        return false;
    Memory memory;
    object_read_code(walk->frames[0].span->module, &memory);
    return memory_read(&memory, code, walk->frames[0].address - 1 - bytes, bytes);
}

#if defined(__x86_64__)

#include <gnu/libc-version.h>
#include <sys/syscall.h>

enum { CODE_BYTES = 24, SYSCALL_BYTES = 2, MOVE_BYTES = 5, NO_NUMBER = -1 };

/* The result has taken the number's register, so it is read off the instruction that loaded it. In
 * the calls that came later to Linux, glibc may load an argument or two in between. */
static long number_in_code(const uint8_t *code) {
    enum { MOVE_TO_EAX = 0xb8, TO_R8D_INSTEAD = 0x41, FIRST_LATER_CALL = 256 };
    const uint8_t *end = code + CODE_BYTES - SYSCALL_BYTES;
    if (!memcmp(end - 2, "\x31\xc0", 2)) /* xor %eax, %eax */
        return SYS_read;
    for (const uint8_t *move = end - MOVE_BYTES; move > code; move--) {
        uint32_t number;
        memcpy(&number, move + 1, sizeof number);
        if (*move == MOVE_TO_EAX && move[-1] != TO_R8D_INSTEAD && number <= UINT16_MAX)
            return move + MOVE_BYTES == end || number >= FIRST_LATER_CALL ? (long)number
                                                                          : NO_NUMBER;
    }
    return NO_NUMBER;
}

/* From 2.41 on, glibc makes all calls that can be cancelled in one function, whose seventh argument
 * is the number. In a program with threads it goes through one more, which has no frame. */
static long number_on_stack(Walk *walk, const uint8_t *code) {
    static const char last_load[] = "\x4c\x8b\x4c\x24\x10"; /* mov 16(%rsp), %r9 */
    long number = NO_NUMBER;
    if (walk->count > 2 && memmem(code, CODE_BYTES, last_load, strlen(last_load)) &&
        strverscmp(gnu_get_libc_version(), "2.41") >= 0)
        memory_read(&walk->memory, &number, walk->frames[2].stack_pointer, sizeof number);
    return number;
}

/* The instruction leaves its return address in RCX. */
bool call_returning(const ucontext_t *context, Walk *walk, SystemCall *call) {
    const greg_t *registers = context->uc_mcontext.gregs;
    uint8_t code[CODE_BYTES];
    if (registers[REG_RCX] != registers[REG_RIP] || !read_code_before(walk, code, sizeof code) ||
        memcmp(code + sizeof code - SYSCALL_BYTES, "\x0f\x05", SYSCALL_BYTES) != 0)
        return false;
    long number = number_in_code(code);
    *call =
        (SystemCall){number == NO_NUMBER ? number_on_stack(walk, code) : number,
                     .arguments = {(uintptr_t)registers[REG_RDI], (uintptr_t)registers[REG_RSI]}};
    return true;
}

#else

/* Here the number is still in its register, and the result has taken the first argument's. */
bool call_returning(const ucontext_t *context, Walk *walk, SystemCall *call) {
    static const uint32_t supervisor_call = 0xd4000001;
    const mcontext_t *machine = &context->uc_mcontext;
    uint32_t instruction;
    if (!work_of_number((long)machine->regs[8]) ||
        !read_code_before(walk, &instruction, sizeof instruction))
        return false;
    *call =
        (SystemCall){(long)machine->regs[8], {0, machine->regs[1]}, .lost_first_argument = true};
    return instruction == supervisor_call;
}

#endif
