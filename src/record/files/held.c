#include "record/files/held.h"

bool held_read(void *to, uintptr_t address, size_t bytes) {
    enum { LOWEST = 1 << 16, ADDRESS_BITS = 56 };
    return address >= LOWEST && !(address >> ADDRESS_BITS) && address % sizeof address == 0 &&
           peek(to, address, bytes) == bytes;
}

/* A register that the frame has not saved is still its caller's. */
static uintptr_t search_frame(Walk *walk, const WalkedFrame *frame, RecordTest *test) {
    uintptr_t found = 0, value;
    for (size_t i = 0; !found && i < KEPT_COUNT; i++)
        if (!place_is_register(frame->span->layout.kept[i], kept_registers[i]) &&
            walker_register(walk, frame, kept_registers[i], &value))
            found = test(frame->span->module, value);
    return found;
}

uintptr_t held_search(Walk *walk, const WalkedFrame *entry, RecordTest *test) {
    enum { MOST_FRAMES = 8 };
    size_t index = (size_t)(entry - walk->frames);
    uintptr_t found = 0;
    for (size_t i = 0; !found && i <= index && i < MOST_FRAMES; i++)
        if ((entry - i)->span->kind == SPAN_DESCRIBED)
            found = search_frame(walk, entry - i, test);
    return found;
}

uintptr_t held_as_argument(const Walk *walk, RecordTest *test) {
#if defined(__x86_64__)
    static const uint8_t arguments[] = {5, 4, 1, 2}; /* RDI, RSI, RDX and RCX */
#else
    static const uint8_t arguments[] = {0, 1, 2, 3};
#endif
    uintptr_t found = 0;
    for (size_t i = 0; !found && walk->has_registers && i < LENGTH(arguments); i++)
        found = test(walk->frames->span->module, walk->registers[arguments[i]]);
    return found;
}

uintptr_t held_in_slots(Walk *walk, const WalkedFrame *frame, RecordTest *test) {
    enum { MOST_SLOTS = 64 };
    uintptr_t found = 0, value, slot = frame->stack_pointer;
    for (int i = 0; !found && i < MOST_SLOTS && slot < frame[1].stack_pointer;
         i++, slot += sizeof slot)
        if (memory_read(&walk->memory, &value, slot, sizeof value))
            found = test(frame->span->module, value);
    return found;
}
