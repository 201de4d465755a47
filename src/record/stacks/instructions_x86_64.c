#include "record/stacks/instructions.h"

#if defined(__x86_64__)

#include <string.h>

/* What follows each opcode. `m`: an operand byte, with any index and displacement. `b`, `w`, `d`:
 * a constant of 1, 2 or 4 bytes; `z`: of 2 or 4; `v`: of 2, 4 or 8; `e`: of 3; `q`: of 8. Capitals
 * have both. `t`, `T`: as B and Z for a test, and as `m` otherwise. `x`: no such opcode. */
static const char first_map[] = "mmmmbzxxmmmmbzxxmmmmbzxxmmmmbzxxmmmmbzxxmmmmbzxxmmmmbzxxmmmmbzxx"
                                "xxxxxxxxxxxxxxxx................xxxmxxxxzZbB....bbbbbbbbbbbbbbbb"
                                "BZxBmmmmmmmmmmmm..........x.....qqqq....bz......bbbbbbbbvvvvvvvv"
                                "BBw.xxBZe.xxxbxxmmmmxxx.mmmmmmmmbbbbbbbbddxb....xxxxx.tT......mm";
static const char second_map[] = "mmmmx.....xxxm.Bmmmmmmmmmmmmmmmmmmmmxxxxmmmmmmmm......x.xxxxxxxx"
                                 "mmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmBBBBmmm.mmmmmmmm"
                                 "ddddddddddddddddmmmmmmmmmmmmmmmm...mBmxx...mBmmmmmmmmmmmmxBmmmmm"
                                 "mmBmBBBm........mmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmx";

enum { REX_B = 1, REX_X = 2, REX_R = 4, REX_W = 8, OPERAND_SIZE = 0x66 };
enum { BY_INDEX = REGISTER_COUNT, BY_ADDRESS }; /* in place of a base register */

typedef struct {
    const uint8_t *next;
    unsigned rex, map, opcode;
    bool narrow, vector, in_memory;
    unsigned variant;       /* the middle of the operand byte */
    unsigned subject, base; /* the register that it names, and the other operand or its base */
    int64_t displacement, constant;
} Fields;

static unsigned register_number(unsigned low_bits, bool extended) {
    static const uint8_t numbers[] = {0, 2, 1, 3, STACK_POINTER, FRAME_POINTER, 4, 5};
    return extended ? 8 + (low_bits & 7) : numbers[low_bits & 7];
}

static int64_t take_number(Fields *fields, size_t bytes) {
    uint64_t value = 0;
    memcpy(&value, fields->next, bytes);
    fields->next += bytes;
    return bytes ? (int64_t)(value << (64 - 8 * bytes)) >> (64 - 8 * bytes) : 0;
}

static void take_opcode(Fields *fields) {
    static const char prefixes[] = "\x66\x67\xf2\xf3\xf0\x2e\x36\x3e\x26\x64\x65";
    const uint8_t *at = fields->next;
    for (; at - fields->next < LONGEST_INSTRUCTION && *at && strchr(prefixes, *at); at++)
        fields->narrow |= *at == OPERAND_SIZE;
    if (*at >> 4 == 4)
        fields->rex = *at++;
    size_t vector_bytes = *at == 0xc5 ? 2 : *at == 0xc4 ? 3 : *at == 0x62 ? 4 : 0;
    fields->vector = vector_bytes;
    if (vector_bytes) {
        fields->map = vector_bytes == 2 ? 1 : at[1] & 7;
        at += vector_bytes;
    } else if (*at == 0x0f) {
        fields->map = at[1] == 0x38 ? 2 : at[1] == 0x3a ? 3 : 1;
        at += fields->map == 1 ? 1 : 2;
    }
    fields->opcode = *at;
    fields->next = at + 1;
}

static void take_operands(Fields *fields) {
    enum { HAS_INDEX = 4, NO_INDEX = 4, NO_BASE = 5 };
    unsigned byte = *fields->next++, mode = byte >> 6, base = byte & 7;
    unsigned unusual = mode == 0 && base == NO_BASE ? BY_ADDRESS : 0;
    fields->variant = byte >> 3 & 7;
    fields->subject = register_number(fields->variant, fields->rex & REX_R);
    fields->in_memory = mode != 3;
    if (fields->in_memory && base == HAS_INDEX) {
        unsigned index = *fields->next++;
        base = index & 7;
        if ((index >> 3 & 7) != NO_INDEX || fields->rex & REX_X || (mode == 0 && base == NO_BASE))
            unusual = BY_INDEX;
    }
    fields->base = unusual ? unusual : register_number(base, fields->rex & REX_B);
    bool long_displacement = mode == 2 || (mode == 0 && base == NO_BASE);
    fields->displacement = take_number(fields, long_displacement ? 4 : mode == 1);
}

static size_t constant_bytes(const Fields *fields, int form) {
    size_t usual = fields->narrow && !(fields->rex & REX_W) ? 2 : 4;
    switch (form) {
    case 'b':
    case 'B':
        return 1;
    case 'w':
        return 2;
    case 'e':
        return 3;
    case 'd':
        return 4;
    case 'q':
        return 8;
    case 'z':
    case 'Z':
        return usual;
    case 'v':
        return fields->rex & REX_W ? 8 : usual;
    case 't':
        return fields->variant < 2;
    case 'T':
        return fields->variant < 2 ? usual : 0;
    default:
        return 0;
    }
}

static bool take_fields(Fields *fields) {
    take_opcode(fields);
    int form = fields->map == 0   ? first_map[fields->opcode]
               : fields->map == 1 ? second_map[fields->opcode]
               : fields->map == 3 ? 'B'
                                  : 'm';
    if (form == 'm' || form == 'B' || form == 'Z' || form == 't' || form == 'T')
        take_operands(fields);
    fields->constant = take_number(fields, constant_bytes(fields, form));
    return form != 'x';
}

static void find_course(const Fields *fields, Instruction *instruction, uintptr_t next) {
    unsigned opcode = fields->map << 8 | fields->opcode;
    instruction->target = next + (uintptr_t)fields->constant;
    if (opcode >> 4 == 0x7 || opcode >> 4 == 0x18 || (opcode >= 0xe0 && opcode <= 0xe3)) {
        instruction->course = GOES_EITHER_WAY;
    } else if (opcode == 0xe9 || opcode == 0xeb) {
        instruction->course = GOES_TO_TARGET;
    } else if (opcode == 0xe8) {
        instruction->course = GOES_TO_CALLEE;
    } else if (opcode == 0xc3) {
        instruction->course = GOES_BACK;
    } else if (opcode == 0xff && fields->variant == 2) {
        instruction->course = GOES_TO_CALLEE;
        instruction->target = 0;
    } else if (opcode == 0xff && fields->variant == 4 && fields->base == BY_ADDRESS) {
        instruction->course = GOES_THROUGH_PLT;
        instruction->target = next + (uintptr_t)fields->displacement;
    } else if (opcode == 0xff && fields->variant == 4) {
        instruction->course = GOES_ANYWHERE;
    } else if (opcode == 0xc2 || opcode == 0xc8 ||
               (opcode == 0xff && (fields->variant == 3 || fields->variant == 5))) {
        instruction->course = GOES_NOWHERE;
    }
}

static void move_stack(Instruction *instruction, int64_t bytes) {
    add_effect(instruction, EFFECT_SET, STACK_POINTER, STACK_POINTER, bytes);
}

static void pop_into(Instruction *instruction, unsigned subject) {
    add_effect(instruction, EFFECT_LOAD, subject, STACK_POINTER, 0);
    move_stack(instruction, subject == STACK_POINTER ? 0 : 8);
}

static void find_pushes_and_pops(const Fields *fields, Instruction *instruction) {
    unsigned opcode = fields->opcode, named = register_number(opcode, fields->rex & REX_B);
    if (opcode >> 3 == 0x50 >> 3) {
        add_effect(instruction, EFFECT_STORE, named, STACK_POINTER, -8);
        move_stack(instruction, -8);
    } else if (opcode >> 3 == 0x58 >> 3) {
        pop_into(instruction, named);
    } else if (opcode == 0xc9) { /* leave */
        add_effect(instruction, EFFECT_SET, STACK_POINTER, FRAME_POINTER, 0);
        pop_into(instruction, FRAME_POINTER);
    } else if (opcode == 0x68 || opcode == 0x6a || opcode == 0x9c ||
               (opcode == 0xff && fields->variant == 6)) {
        move_stack(instruction, -8);
    } else if (opcode == 0x8f || opcode == 0x9d) {
        move_stack(instruction, 8);
    }
}

static void find_moves(const Fields *fields, Instruction *instruction) {
    enum { STORE = 0x89, LOAD = 0x8b, LEA = 0x8d };
    unsigned subject = fields->subject, base = fields->base, opcode = fields->opcode;
    if (opcode == STORE && !fields->in_memory)
        add_effect(instruction, EFFECT_SET, base, subject, 0);
    else if (opcode == STORE && base < REGISTER_COUNT)
        add_effect(instruction, EFFECT_STORE, subject, base, fields->displacement);
    else if ((opcode == LOAD || opcode == LEA) && base >= REGISTER_COUNT)
        add_effect(instruction, EFFECT_SPOIL, subject, 0, 0);
    else if (opcode == LOAD || opcode == LEA)
        add_effect(instruction, opcode == LOAD && fields->in_memory ? EFFECT_LOAD : EFFECT_SET,
                   subject, base, fields->displacement);
}

static void find_stack_arithmetic(const Fields *fields, Instruction *instruction) {
    enum { ADD = 0, SUBTRACT = 5, COMPARE = 7 };
    unsigned opcode = fields->opcode;
    bool with_constant = opcode == 0x81 || opcode == 0x83;
    bool with_register = opcode < 0x40 && (opcode & 5) == 1;
    unsigned operation = with_constant ? fields->variant : opcode >> 3;
    bool on_stack_pointer = with_register && opcode & 2
                                ? fields->subject == STACK_POINTER
                                : !fields->in_memory && fields->base == STACK_POINTER;
    if (!on_stack_pointer || operation == COMPARE)
        return;
    if (with_constant && (operation == ADD || operation == SUBTRACT))
        move_stack(instruction, operation == ADD ? fields->constant : -fields->constant);
    else if (with_constant || with_register)
        add_effect(instruction, EFFECT_SPOIL, STACK_POINTER, 0, 0);
}

Instruction decode_instruction(const uint8_t *code, uintptr_t address) {
    Fields fields = {.next = code};
    Instruction instruction = {.course = take_fields(&fields) ? GOES_ON : GOES_NOWHERE};
    instruction.bytes = (size_t)(fields.next - code);
    if (instruction.course == GOES_NOWHERE || fields.vector)
        return instruction;
    find_course(&fields, &instruction, address + instruction.bytes);
    if (fields.map == 0)
        find_pushes_and_pops(&fields, &instruction);
    if (fields.map == 0 && fields.rex & REX_W) {
        find_moves(&fields, &instruction);
        find_stack_arithmetic(&fields, &instruction);
    }
    return instruction;
}

#endif
