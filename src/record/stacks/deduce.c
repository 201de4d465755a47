#include "record/stacks/deduce.h"

#include "record/stacks/instructions.h"

enum { MOST_INSTRUCTIONS = 20000, ATTEMPTS = 6, LONGEST_SPAN = 2048, LONGEST_PROLOGUE = 200 };

typedef struct {
    Memory *memory;
    Symbolic registers[REGISTER_COUNT];
    Symbols symbols;
    size_t store_count;
    struct {
        Symbolic address, value;
    } stores[128];
    uint8_t branch_taken_before[256]; /* by hash of its address */
    uint64_t luck;
} Machine;

static Instruction fetch(Memory *memory, uintptr_t address) {
    uint8_t code[3 * LONGEST_INSTRUCTION] = {0};
    size_t readable = memory_read(memory, code, address, LONGEST_INSTRUCTION)
                          ? LONGEST_INSTRUCTION
                          : memory_peek(memory, code, address, LONGEST_INSTRUCTION);
    Instruction instruction = decode_instruction(code, address);
    return instruction.bytes <= readable ? instruction : (Instruction){.course = GOES_NOWHERE};
}

bool code_returns_from_signal(Memory *memory, uintptr_t address) {
    enum { BYTES = sizeof SIGNAL_RETURN - 1 };
    uintptr_t starts[] = {address, address + SYSTEM_CALL_BYTES - BYTES};
    char code[BYTES];
    for (size_t i = 0; i < LENGTH(starts); i++)
        if (memory_read(memory, code, starts[i], BYTES) && !memcmp(code, SIGNAL_RETURN, BYTES))
            return true;
    return false;
}

/* The same bytes may end several instructions. A direct call is the least likely by chance. */
static Instruction call_before(Memory *memory, uintptr_t address) {
    Instruction call = {.course = GOES_NOWHERE};
    for (size_t bytes = SHORTEST_CALL; bytes <= LONGEST_CALL && !call.target; bytes++) {
        Instruction instruction = fetch(memory, address - bytes);
        if (instruction.course == GOES_TO_CALLEE && instruction.bytes == bytes)
            call = instruction;
    }
    return call;
}

bool code_follows_call(Memory *memory, uintptr_t address) {
    return call_before(memory, address).course == GOES_TO_CALLEE;
}

uintptr_t code_callee(Memory *memory, uintptr_t address) {
    enum { LONGEST_STUB = 5 };
    uintptr_t callee = call_before(memory, address).target, at = callee;
    for (int i = 0; callee && i < LONGEST_STUB; i++) {
        Instruction instruction = fetch(memory, at);
        if (instruction.course == GOES_THROUGH_PLT)
            return peek(&callee, instruction.target, sizeof callee) == sizeof callee ? callee : 0;
        if (instruction.course != GOES_ON)
            break;
        at += instruction.bytes;
    }
    return callee;
}

bool code_allocates(Memory *memory, uintptr_t start, uintptr_t end) {
    for (int i = 0; start < end && i < MOST_INSTRUCTIONS; i++) {
        Instruction instruction = fetch(memory, start);
        Effect first = instruction.effects[0];
        if (!instruction.bytes || (instruction.effect_count && first.subject == STACK_POINTER &&
                                   first.kind == EFFECT_SPOIL))
            return true;
        start += instruction.bytes;
    }
    return start < end;
}

/* The first may only mark where indirect calls can land. */
bool code_starts_by_pushing(Memory *memory, uintptr_t start, uintptr_t end) {
    for (int count = 0; count < 2; count++) {
        Instruction instruction = fetch(memory, start);
        start += instruction.bytes;
        if (instruction.course != GOES_ON || start >= end)
            return false;
        for (size_t i = 0; i < instruction.effect_count; i++)
            if (instruction.effects[i].subject == STACK_POINTER &&
                instruction.effects[i].kind == EFFECT_SET)
                return true;
    }
    return false;
}

static void reset(Machine *machine) {
    machine->symbols.lowered = machine->symbols.load_count = machine->store_count = 0;
    for (unsigned i = 0; i < REGISTER_COUNT; i++)
        machine->registers[i] = symbol_of_register(&machine->symbols, i);
}

static size_t find_store(const Machine *machine, Symbolic address) {
    size_t i = 0;
    while (i < machine->store_count && machine->stores[i].address != address)
        i++;
    return i;
}

static Symbolic load(Machine *machine, Symbolic address) {
    size_t i = find_store(machine, address);
    return i < machine->store_count ? machine->stores[i].value
                                    : symbol_of_word(&machine->symbols, address);
}

static void store(Machine *machine, Symbolic address, Symbolic value) {
    size_t i = find_store(machine, address);
    if (i == LENGTH(machine->stores))
        return;
    machine->store_count += i == machine->store_count;
    machine->stores[i].address = address;
    machine->stores[i].value = value;
}

static void apply(Machine *machine, const Instruction *instruction) {
    for (size_t i = 0; i < instruction->effect_count; i++) {
        Effect effect = instruction->effects[i];
        Symbolic *subject = &machine->registers[effect.subject];
        Symbolic sum = machine->registers[effect.base] + (Symbolic)effect.offset;
        if (effect.kind == EFFECT_SET)
            *subject = sum;
        else if (effect.kind == EFFECT_LOAD)
            *subject = load(machine, sum);
        else if (effect.kind == EFFECT_SPOIL)
            *subject = UNKNOWN_VALUE;
        else if (effect.base == STACK_POINTER || effect.base == FRAME_POINTER)
            store(machine, sum, *subject);
    }
}

/* Forwards is the short way out. A branch that comes up again is in a loop, or led nowhere. */
static bool takes_branch(Machine *machine, uintptr_t address, uintptr_t target) {
    uint8_t *before = &machine->branch_taken_before[scatter(address) >> 56];
    machine->luck = scatter(machine->luck) + 1;
    bool taken = *before ? machine->luck >> 63 : target > address;
    *before = true;
    return taken;
}

static uintptr_t next_address(Machine *machine, const Instruction *instruction, uintptr_t address) {
    bool jumps = instruction->course == GOES_TO_TARGET ||
                 (instruction->course == GOES_EITHER_WAY &&
                  takes_branch(machine, address, instruction->target));
    return jumps ? instruction->target : address + instruction->bytes;
}

static FrameLayout layout_at_return(Machine *machine) {
    Outcome outcome = {.top = machine->registers[STACK_POINTER]};
#if defined(__x86_64__)
    outcome.return_address = load(machine, outcome.top);
    outcome.top += sizeof(uintptr_t);
#else
    outcome.return_address = machine->registers[LINK_REGISTER];
#endif
    for (size_t i = 0; i < KEPT_COUNT; i++)
        outcome.kept[i] = machine->registers[kept_registers[i]];
    return layout_of(&machine->symbols, &outcome);
}

/* Gives the kind of span that this way through the code shows. */
static SpanKind run_to_return(Machine *machine, uintptr_t address, int most, FrameLayout *layout) {
    reset(machine);
    for (int i = 0; i < most; i++) {
        Instruction instruction = fetch(machine->memory, address);
        Course course = instruction.course;
        if (course == GOES_NOWHERE)
            break;
        if (course == GOES_BACK || course == GOES_THROUGH_PLT || course == GOES_ANYWHERE) {
            FrameLayout found = layout_at_return(machine);
            if (found.top.kind == PLACE_LOST || found.return_address.kind == PLACE_LOST)
                break;
            *layout = found;
            return course == GOES_ANYWHERE ? SPAN_TAIL_CALL : SPAN_DEDUCED;
        }
        apply(machine, &instruction);
        address = next_address(machine, &instruction, address);
    }
    return SPAN_OPAQUE;
}

/* A register that is about to be saved may then be overwritten. */
static bool ends_span(const FrameLayout *layout, Effect effect) {
    bool needed = effect.subject == STACK_POINTER || effect.subject == layout->top.base ||
                  effect.subject == layout->return_address.base;
    for (size_t i = 0; i < KEPT_COUNT; i++)
        needed |= effect.subject == layout->kept[i].base;
    return needed;
}

static uintptr_t end_of_span(const FrameLayout *layout, Memory *memory, uintptr_t start) {
    for (uintptr_t address = start;;) {
        Instruction instruction = fetch(memory, address);
        bool last = (instruction.course != GOES_ON && instruction.course != GOES_EITHER_WAY) ||
                    address - start > LONGEST_SPAN;
        for (size_t i = 0; i < instruction.effect_count; i++)
            last |= ends_span(layout, instruction.effects[i]);
        if (last)
            return address + 1;
        address += instruction.bytes;
    }
}

void deduce_span(Span *span, Memory *memory, uintptr_t address) {
    Machine machine = {.memory = memory};
    char byte;
    /* Where there is no code, a stray call has just arrived. */
    if (!memory_read(memory, &byte, address, 1)) {
        reset(&machine);
        span->layout = layout_at_return(&machine);
        span->kind = SPAN_DEDUCED;
    }
    for (int i = 0; i < ATTEMPTS && span->kind != SPAN_DEDUCED; i++) {
        SpanKind kind = run_to_return(&machine, address, MOST_INSTRUCTIONS, &span->layout);
        span->kind = kind == SPAN_OPAQUE ? span->kind : kind;
    }
    if (span->kind != SPAN_OPAQUE && span->start == address)
        span->bytes = (uint32_t)(end_of_span(&span->layout, memory, address) - address);
}

void deduce_epilogue(Span *span, Memory *memory, uintptr_t address) {
    enum { LONGEST_EPILOGUE = 12 };
    Machine machine = {.memory = memory};
    SpanKind kind = run_to_return(&machine, address, LONGEST_EPILOGUE, &span->layout);
    if (kind == SPAN_OPAQUE)
        return;
    span->kind = kind;
    span->start = address;
    span->bytes = 1;
}

uintptr_t deduce_pointer_height(Memory *memory, uintptr_t function) {
    Machine machine = {.memory = memory};
    reset(&machine);
    Symbolic *registers = machine.registers, callers = registers[FRAME_POINTER];
    for (int i = 0; i < LONGEST_PROLOGUE; i++) {
        Instruction instruction = fetch(memory, function);
        if (instruction.course != GOES_ON && registers[FRAME_POINTER] != callers)
            break;
        Symbolic unaligned = registers[STACK_POINTER];
        apply(&machine, &instruction);
        if (!is_symbolic(registers[STACK_POINTER]))
            registers[STACK_POINTER] = unaligned;
        function += instruction.bytes;
    }
    uint64_t height = registers[FRAME_POINTER] - registers[STACK_POINTER];
    return height < INT32_MAX ? height : 0;
}
