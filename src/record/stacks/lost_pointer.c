/* A frame pointer points at a record whose second word is the return address. Earlier calls have
 * left such words all over the frame, so a candidate must prove itself. */
#include "record/stacks/lost_pointer.h"

#include "record/stacks/deduce.h"

enum { ROOM_FOR_ARGUMENTS = 128, FARTHEST = 256 << 10 };

/* Spares most numbers, and pointers into the stack, a system call. */
static bool may_be_code(uintptr_t word, uintptr_t record) {
    enum { NEAR = 4096 };
    return word >> 16 && !(word >> 48) && word - record + NEAR > 2 * (uintptr_t)NEAR;
}

static bool leads_to_start(Walk *walk, WalkedFrame *frame, uintptr_t record) {
    frame->pointer = (Location){PLACE_SUM, record};
    walker_go(walk, frame, frame == walk->frames);
    return walk->count == IMAGE_MAX_FRAMES ||
           (!walk->cut && walk->frames[walk->count - 1].span->kind == SPAN_OUTERMOST);
}

/* A chain of dead frames joins the living ones by way of the function's true record. Recursion does
 * not look like that: there, each call of the function leads to a frame of it. */
static bool passes_true_record(Walk *walk, const WalkedFrame *frame) {
    uintptr_t function = frame->span->function;
    for (const WalkedFrame *each = frame + 2; each < walk->frames + walk->count; each++)
        if (each[-1].span->function != function &&
            code_callee(&walk->memory, each->address) == function)
            return true;
    return false;
}

static bool read_return_address(Walk *walk, uintptr_t record, uintptr_t *address) {
    bool read = memory_read(&walk->memory, address, record + sizeof record, sizeof *address);
    *address = plain_address(*address);
    return read;
}

/* A frame of fixed size has its record where the prologue put it, but for pushed arguments. */
static bool search_fixed_frame(Walk *walk, WalkedFrame *frame, uintptr_t lowest) {
    uintptr_t word = 0;
    for (uintptr_t record = lowest;
         record <= lowest + ROOM_FOR_ARGUMENTS && read_return_address(walk, record, &word);
         record += STACK_ALIGNMENT)
        if (may_be_code(word, record) && walker_is_return_address(walk, word) &&
            leads_to_start(walk, frame, record))
            return true;
    return false;
}

/* In any other, the call must name the function, and no second record may do as well. The record
 * is aligned even if the function aligns its stack only after its pushes. */
static bool search_varying_frame(Walk *walk, WalkedFrame *frame, uintptr_t lowest) {
    uintptr_t word = 0, found = 0, end = lowest + FARTHEST;
    lowest = (lowest + STACK_ALIGNMENT - 1) & -(uintptr_t)STACK_ALIGNMENT;
    for (uintptr_t record = lowest; record < end && read_return_address(walk, record, &word);
         record += STACK_ALIGNMENT) {
        if (!may_be_code(word, record) ||
            code_callee(&walk->memory, word) != frame->span->function ||
            !leads_to_start(walk, frame, record) || passes_true_record(walk, frame))
            continue;
        if (found)
            return false;
        found = record;
        uintptr_t top = walk->frames[walk->count - 1].stack_pointer;
        end = top < end ? top : end;
    }
    return found && leads_to_start(walk, frame, found);
}

void search_for_frame_pointer(Walk *walk) {
    size_t count = walk->count;
    WalkedFrame *frame = &walk->frames[count - 1];
    uintptr_t function = frame->span->function;
    uintptr_t lowest = frame->stack_pointer + deduce_pointer_height(&walk->memory, function);
    if (code_allocates(&walk->memory, function, frame->address - 1)
            ? search_varying_frame(walk, frame, lowest)
            : search_fixed_frame(walk, frame, lowest))
        return;
    walk->count = count;
    walk->cut = true;
    walk->out_of_room = false;
}
