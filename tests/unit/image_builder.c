#include "image_builder.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

enum { IMAGE_CAPACITY = 4 << 20 };

/* The stacks added since the latest image was made. */
static Index stacks;
static VEC(Ref) stack_refs;

ClockReading moment(uint64_t ns) {
    return (ClockReading){1000 + TICKS(ns), SECONDS(77) + ns, SECONDS(1700000000) + ns};
}

ImageHeader *new_image(int32_t rank, int32_t world_size, uint64_t wall_ns) {
    index_free(&stacks);
    stack_refs.count = 0;
    ImageHeader *image = reallocate(NULL, IMAGE_CAPACITY, 1);
    *image = (ImageHeader){.used = sizeof *image,
                           .rank = rank,
                           .world_size = world_size,
                           .flags = IMAGE_CYCLE_COUNTER,
                           .state = RANK_FINALIZED,
                           .started = moment(0),
                           .updated = moment(wall_ns)};
    ImageLayout *layout = add_record(image, RECORD_LAYOUT, sizeof *layout);
    Record head = layout->record;
    *layout = THIS_IMAGE_LAYOUT;
    layout->record = head;
    char host[32];
    snprintf(host, sizeof host, "node%d", rank / 4);
    add_fact(image, FACT_HOST, host);
    add_fact(image, FACT_PROGRAM, "model");
    add_fact(image, FACT_COMMAND, "./model input.nml");
    return image;
}

Image copied_at(const ImageHeader *image, uint64_t ns) {
    return (Image){image, image->used, moment(ns)};
}

void *add_record(ImageHeader *image, RecordType type, size_t bytes) {
    bytes = (bytes + IMAGE_ALIGNMENT - 1) / IMAGE_ALIGNMENT * IMAGE_ALIGNMENT;
    assert(image->used + bytes <= IMAGE_CAPACITY);
    Record *record = memset((char *)image + image->used, 0, bytes);
    *record = (Record){type, (uint32_t)bytes};
    image->used += bytes;
    return record;
}

Ref ref_of(const ImageHeader *image, const void *record) {
    return (Ref)((const char *)record - (const char *)image);
}

/* For the records that end with a text. */
static void *add_named(ImageHeader *image, RecordType type, size_t text_offset, const char *text) {
    size_t bytes = strlen(text) + 1;
    char *record = add_record(image, type, text_offset + bytes);
    memcpy(record + text_offset, text, bytes);
    return record;
}

void add_fact(ImageHeader *image, FactKind kind, const char *text) {
    ImageFact *fact = add_named(image, RECORD_FACT, offsetof(ImageFact, text), text);
    fact->kind = kind;
}

Ref add_module(ImageHeader *image, const char *path) {
    return ref_of(image, add_named(image, RECORD_MODULE, offsetof(ImageModule, path), path));
}

Ref add_function(ImageHeader *image, const char *name, FunctionKind kind, unsigned traits) {
    ImageFunction *function =
        add_named(image, RECORD_FUNCTION, offsetof(ImageFunction, name), name);
    function->kind = kind;
    function->traits = traits;
    return ref_of(image, function);
}

Ref add_stack(ImageHeader *image, Ref module, const uint64_t *offsets) {
    if (!*offsets)
        return 0;
    Ref caller = add_stack(image, module, offsets + 1);
    uint64_t key[] = {(uintptr_t)image, caller, module, *offsets};
    Id id = index_add(&stacks, key, sizeof key);
    if (id < stack_refs.count)
        return stack_refs.items[id];
    *VEC_ADD(stack_refs) = (Ref)image->used;
    ImageStack *stack = add_record(image, RECORD_STACK, sizeof *stack);
    stack->frame = (ImageFrame){.offset = *offsets, .module = module};
    stack->caller = caller;
    return ref_of(image, stack);
}

Ref add_path(ImageHeader *image, Ref function, Ref module, const uint64_t *offsets) {
    Ref stack = add_stack(image, module, offsets);
    ImagePath *path = add_record(image, RECORD_PATH, sizeof *path);
    path->function = function;
    path->stack = stack;
    return ref_of(image, path);
}

ImageComm *add_comm(ImageHeader *image, RankRun members, const char *name) {
    ImageGroup *group = add_record(image, RECORD_GROUP, sizeof *group + sizeof members);
    group->run_count = 1;
    group->runs[0] = members;
    ImageComm *comm = add_record(image, RECORD_COMM, sizeof *comm);
    comm->group = ref_of(image, group);
    comm->instances = 1;
    snprintf(comm->name, sizeof comm->name, "%s", name);
    return comm;
}

ImageRegion *add_region(ImageHeader *image, Ref parent, const char *name) {
    ImageRegion *region = add_named(image, RECORD_REGION, offsetof(ImageRegion, name), name);
    region->parent = parent;
    region->shortest = UINT64_MAX;
    return region;
}

ImageCell *add_cell(ImageHeader *image, ImageCellKey key, uint64_t calls, uint64_t each_ns) {
    ImageCell *cell = add_record(image, RECORD_CELL, sizeof *cell);
    cell->key = key;
    cell->calls = calls;
    cell->shortest = cell->longest = TICKS(each_ns);
    cell->time = calls * cell->longest;
    cell->time_squares = (TickSquares)cell->time * cell->longest;
    return cell;
}

ImageThread *add_thread(ImageHeader *image, ImageCellKey key, uint64_t entered_ns) {
    ImageThread *thread = add_record(image, RECORD_THREAD, sizeof *thread);
    thread->path = key.path;
    thread->comm = key.comm;
    thread->partner = key.partner;
    thread->tag = TAG_NONE;
    thread->entered = moment(entered_ns).ticks;
    return thread;
}
