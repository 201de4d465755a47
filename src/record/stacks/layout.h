/* Where a frame keeps what its caller needs, wherever the stack may be.
 *
 * A layout is found by stepping over a frame once with symbols in place of registers and memory.
 * A symbol is a number too large for an address, so offsets can be added to it as to any other. */
#ifndef MPIPROF_LAYOUT_H
#define MPIPROF_LAYOUT_H

#include "record/stacks/registers.h"

typedef enum {
    PLACE_LOST,
    PLACE_SUM, /* the value is base + offset */
    PLACE_SLOT /* it is the word at that address, plus `addend` */
} PlaceKind;

/* As a base: the frame's top, which is its caller's stack pointer. */
enum { TOP = REGISTER_COUNT };

typedef struct {
    int32_t offset;
    uint8_t kind;         /* PlaceKind */
    uint8_t base;         /* a register, or TOP */
    uint8_t cleared_bits; /* of the base, in a frame that aligns itself before it saves registers */
    int8_t addend;
} Place;

typedef struct {
    Place top, return_address, kept[KEPT_COUNT];
} FrameLayout;

INLINE bool place_is(Place place, PlaceKind kind, unsigned base) {
    return place.kind == kind && place.base == base && !place.cleared_bits && !place.addend;
}

INLINE bool place_is_register(Place place, unsigned number) {
    return place_is(place, PLACE_SUM, number) && !place.offset;
}

/* As nearly all frames are: the top is at a fixed distance from one of the two pointers, and the
 * return address and any saved frame pointer are at fixed distances from the top. */
INLINE bool layout_is_plain(const FrameLayout *layout) {
    bool saves_pointer = place_is(layout->kept[0], PLACE_SLOT, TOP);
    if (!place_is(layout->return_address, PLACE_SLOT, TOP))
        return false;
    if (place_is(layout->top, PLACE_SUM, FRAME_POINTER))
        return saves_pointer;
    return place_is(layout->top, PLACE_SUM, STACK_POINTER) &&
           (saves_pointer || place_is_register(layout->kept[0], FRAME_POINTER));
}

typedef uint64_t Symbolic;
#define UNKNOWN_VALUE ((Symbolic)0)

/* The registers have the first symbols, and the words read from memory have the rest. */
typedef struct {
    uint64_t lowered; /* by how much every symbol is below its round number */
    size_t load_count;
    Symbolic loaded_from[256];
} Symbols;

/* What the caller has once the frame is gone. */
typedef struct {
    Symbolic top, return_address, kept[KEPT_COUNT];
} Outcome;

#define FIRST_SYMBOL (UINT64_C(1) << 62)

INLINE bool is_symbolic(uint64_t value) { return (value + FIRST_SYMBOL / 2) / FIRST_SYMBOL == 1; }

Symbolic symbol_of_register(const Symbols *symbols, unsigned number);
Symbolic symbol_of_word(Symbols *symbols, Symbolic address);

FrameLayout layout_of(const Symbols *symbols, const Outcome *outcome);

/* Corrects the places that are not sums, given the layout found with symbols STACK_ALIGNMENT lower.
 */
enum { STACK_ALIGNMENT = 16 };
void layout_find_alignments(FrameLayout *layout, const FrameLayout *lowered);

#endif
