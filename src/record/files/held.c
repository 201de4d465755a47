#include "record/files/held.h"

bool held_read(void *to, uintptr_t address, size_t bytes) {
    enum { LOWEST = 1 << 16, ADDRESS_BITS = 56 };
    return address >= LOWEST && !(address >> ADDRESS_BITS) && address % sizeof address == 0 &&
           peek(to, address, bytes) == bytes;
}

/* A register that the frame has not saved is still its caller's. */
static bool read_saved(Walk *walk, const WalkedFrame *frame, size_t kept, uintptr_t *value) {
    return !place_is_register(frame->span->layout.kept[kept], kept_registers[kept]) &&
           walker_register(walk, frame, kept_registers[kept], value);
}

static bool is_changed(Walk *walk, const WalkedFrame *frame, size_t kept, uintptr_t value) {
    uintptr_t callers;
    return frame + 1 < walk->frames + walk->count &&
           walker_register(walk, frame + 1, kept_registers[kept], &callers) && callers != value;
}

/* Whether the interrupted function has begun to fill its registers, and not to give them back. */
static bool is_under_way(Walk *walk) {
    const WalkedFrame *frame = walk->frames;
    bool has_begun = false;
    uintptr_t value;
    for (size_t i = 0; walk->count > 1 && i < KEPT_COUNT; i++) {
        Place place = frame->span->layout.kept[i];
        if (place_is(place, PLACE_SLOT, TOP) &&
            frame[1].stack_pointer + (uintptr_t)place.offset < frame->stack_pointer)
            return false;
        has_begun |= read_saved(walk, frame, i, &value) && is_changed(walk, frame, i, value);
    }
    return has_begun;
}

static uintptr_t search_changed(Walk *walk, const WalkedFrame *frame, RecordTest *test) {
    uintptr_t found = 0, value;
    for (size_t i = 0; !found && frame->span->kind == SPAN_DESCRIBED && i < KEPT_COUNT; i++)
        if (read_saved(walk, frame, i, &value) && is_changed(walk, frame, i, value))
            found = test(frame->span->module, value);
    return found;
}

/* An entry keeps its record in a register, perhaps the same as its caller does. But such a register
 * may also be unused as yet, and hold another of the caller's. */
static uintptr_t search_for_only_one(Walk *walk, const WalkedFrame *entry, RecordTest *test) {
    uintptr_t only = 0, value;
    for (size_t i = 0; entry->span->kind == SPAN_DESCRIBED && i < KEPT_COUNT; i++) {
        uintptr_t found = read_saved(walk, entry, i, &value) ? test(entry->span->module, value) : 0;
        if (found && only && found != only)
            return 0;
        only = found ?: only;
    }
    return only && (entry != walk->frames || is_under_way(walk)) ? only : 0;
}

uintptr_t held_search(Walk *walk, const WalkedFrame *entry, RecordTest *test) {
    enum { MOST_FRAMES = 8 };
    size_t index = (size_t)(entry - walk->frames);
    uintptr_t found = 0;
    for (size_t i = 0; !found && i <= index && i < MOST_FRAMES; i++)
        found = search_changed(walk, entry - i, test);
    return found ?: search_for_only_one(walk, entry, test);
}

uintptr_t held_as_argument(const Walk *walk, size_t position, RecordTest *test) {
#if defined(__x86_64__)
    static const uint8_t arguments[] = {5, 4, 1, 2, 8}; /* RDI, RSI, RDX, RCX and R8 */
#else
    static const uint8_t arguments[] = {0, 1, 2, 3, 4};
#endif
    return walk->has_registers && position < LENGTH(arguments)
               ? test(walk->frames->span->module, walk->registers[arguments[position]])
               : 0;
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
