#include "record/stacks/layout.h"

#define SYMBOL_SPACING (UINT64_C(1) << 40)

static uint64_t nearest_symbol(Symbolic value) {
    return (value + SYMBOL_SPACING / 2 - FIRST_SYMBOL) / SYMBOL_SPACING;
}

static Symbolic symbol(const Symbols *symbols, uint64_t number) {
    return FIRST_SYMBOL + number * SYMBOL_SPACING - symbols->lowered;
}

Symbolic symbol_of_register(const Symbols *symbols, unsigned number) {
    return symbol(symbols, number);
}

Symbolic symbol_of_word(Symbols *symbols, Symbolic address) {
    size_t i = 0;
    while (i < symbols->load_count && symbols->loaded_from[i] != address)
        i++;
    if (i == LENGTH(symbols->loaded_from) || !is_symbolic(address))
        return UNKNOWN_VALUE;
    if (i == symbols->load_count)
        symbols->loaded_from[symbols->load_count++] = address;
    return symbol(symbols, REGISTER_COUNT + i);
}

static Place sum_for(const Symbols *symbols, Symbolic value, Symbolic top) {
    uint64_t number = nearest_symbol(value);
    bool from_top = is_symbolic(top) && number == nearest_symbol(top);
    int64_t offset = (int64_t)(value - (from_top ? top : symbol(symbols, number)));
    if ((!from_top && number >= REGISTER_COUNT) || offset != (int32_t)offset)
        return (Place){0};
    return (Place){.offset = (int32_t)offset, PLACE_SUM, from_top ? TOP : (uint8_t)number};
}

static Place place_of(const Symbols *symbols, Symbolic value, Symbolic top) {
    uint64_t number = nearest_symbol(value);
    if (number - REGISTER_COUNT >= symbols->load_count)
        return sum_for(symbols, value, UNKNOWN_VALUE);
    Place slot = sum_for(symbols, symbols->loaded_from[number - REGISTER_COUNT], top);
    int64_t addend = (int64_t)(value - symbol(symbols, number));
    if (slot.kind == PLACE_LOST || addend != (int8_t)addend)
        return (Place){0};
    return (Place){slot.offset, PLACE_SLOT, slot.base, 0, (int8_t)addend};
}

FrameLayout layout_of(const Symbols *symbols, const Outcome *outcome) {
    FrameLayout layout = {.top = place_of(symbols, outcome->top, UNKNOWN_VALUE),
                          place_of(symbols, outcome->return_address, outcome->top)};
    for (size_t i = 0; i < KEPT_COUNT; i++)
        layout.kept[i] = place_of(symbols, outcome->kept[i], outcome->top);
    return layout;
}

/* Intel's compilers save registers at an offset from the frame pointer rounded down. A round symbol
 * is not moved by that, and one just below it is moved by a whole unit. */
static void find_alignment(Place *place, Place lowered, Place top) {
    if (place->offset == lowered.offset)
        return;
    int64_t unit = (int64_t)place->offset - lowered.offset + STACK_ALIGNMENT;
    if (place->base == TOP && top.kind == PLACE_SUM)
        *place = (Place){place->offset + top.offset, place->kind, top.base, 0, place->addend};
    if (unit > STACK_ALIGNMENT && !(unit & (unit - 1)) && place->base != TOP)
        place->cleared_bits = (uint8_t)__builtin_ctzll((uint64_t)unit);
    else
        *place = (Place){0};
}

void layout_find_alignments(FrameLayout *layout, const FrameLayout *lowered) {
    if (layout->top.offset != lowered->top.offset)
        layout->top = (Place){0};
    find_alignment(&layout->return_address, lowered->return_address, layout->top);
    for (size_t i = 0; i < KEPT_COUNT; i++)
        find_alignment(&layout->kept[i], lowered->kept[i], layout->top);
}
