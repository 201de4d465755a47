#include "report/analysis/sums/code_tree.h"

#include "report/model/sites.h"

#include <stdlib.h>

CodeTree code_tree_new(const Profile *profile) {
    CodeTree tree = {profile, .of_caller = allocate(profile->stacks.count, sizeof(Id)),
                     .of_path = allocate(profile->paths.count, sizeof(Id))};
    index_add(&tree.known, "", 0);
    *VEC_ADD(tree.nodes) = (Code){NO_ID, NO_ID, false};
    return tree;
}

void code_tree_free(CodeTree *tree) {
    free(tree->nodes.items);
    free(tree->of_caller);
    free(tree->of_path);
    index_free(&tree->known);
}

static Id child_of(CodeTree *tree, Id parent, Id place, uint64_t identity) {
    uint64_t key[] = {parent, identity};
    Id id = index_add(&tree->known, key, sizeof key);
    if (id == tree->nodes.count) {
        bool is_line = parent != CODE_ROOT && !tree->nodes.items[parent].is_line;
        *VEC_ADD(tree->nodes) = (Code){parent, place, is_line};
    }
    return id;
}

/* Without line information, calls are still told apart by their addresses. Samples are not. */
static Id add_frame(CodeTree *tree, Id code, Id id, bool is_caller) {
    const Profile *profile = tree->profile;
    const Frame *frame = &profile->frames.items[id];
    for (Id at = frame->first_place + frame_place_count(frame); at-- > frame->first_place;) {
        const Place *place = &profile->places.items[at];
        uint32_t line = place->symbol == NO_ID ? 0 : profile->symbols.items[place->symbol].line;
        bool is_end = !is_caller && at == frame->first_place;
        code = child_of(tree, code, at, (uintptr_t)place->routine);
        code = child_of(tree, code, at,
                        is_end ? 2 * (uint64_t)line : 2 * (line ? line : frame->offset) + 1);
    }
    return code;
}

static Id code_of_caller(CodeTree *tree, Id caller) {
    const Stack *stacks = tree->profile->stacks.items;
    VEC(Id) unknown = {0};
    for (; caller != NO_ID && tree->of_caller[caller] == CODE_ROOT; caller = stacks[caller].caller)
        *VEC_ADD(unknown) = caller;
    Id code = caller == NO_ID ? CODE_ROOT : tree->of_caller[caller];
    while (unknown.count--) {
        caller = unknown.items[unknown.count];
        code = tree->of_caller[caller] = add_frame(tree, code, stacks[caller].frame, true);
    }
    free(unknown.items);
    return code;
}

Id code_of_path(CodeTree *tree, Id path) {
    if (tree->of_path[path] != CODE_ROOT)
        return tree->of_path[path];
    Id id = tree->profile->paths.items[path].stack;
    if (id == NO_ID)
        return tree->of_path[path] = child_of(tree, child_of(tree, CODE_ROOT, NO_ID, 0), NO_ID, 0);
    const Stack *stack = &tree->profile->stacks.items[id];
    return tree->of_path[path] =
               add_frame(tree, code_of_caller(tree, stack->caller), stack->frame, false);
}

const Place *own_place(const CodeTree *tree, Id code) {
    Id id = tree->nodes.items[code].place;
    const Place *place = id == NO_ID ? NULL : &tree->profile->places.items[id];
    return place && place_is_own(place) ? place : NULL;
}

const char *callee_towards(const CodeTree *code, Id node, const char *caller) {
    const char *callee = NULL;
    for (; node != CODE_ROOT; node = code->nodes.items[node].parent) {
        const Place *place = own_place(code, node);
        if (place && place->routine == caller)
            return callee;
        callee = place ? place->routine : callee;
    }
    return NULL;
}

Id own_routine_of(const CodeTree *code, Id node) {
    while (node != CODE_ROOT && (code->nodes.items[node].is_line || !own_place(code, node)))
        node = code->nodes.items[node].parent;
    return node;
}
