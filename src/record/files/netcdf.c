#include "record/files/netcdf.h"

#include "record/files/held.h"

/* How the library's record of an open data set begins. */
typedef struct {
    int32_t id, inner_id;
    uintptr_t methods, data, name;
} DataSet;

/* A data set's id leaves its low bits to the groups in it. */
static uintptr_t name_at(const LoadedModule *library, uintptr_t address) {
    enum { GROUP_IDS = 1 << 16 };
    DataSet set;
    bool is_one = held_read(&set, address, sizeof set) && set.id > 0 && set.id % GROUP_IDS == 0 &&
                  object_spans(library, set.methods);
    return is_one ? set.name : 0;
}

/* Each of the library's entries looks the record up into a variable of its own. Their frames are
 * small, which leaves little room for what earlier calls have left on the stack. */
uintptr_t netcdf_name(Walk *walk, const WalkedFrame *entry) {
    enum { MOST_FRAMES = 3, MOST_FRAME_BYTES = 256 };
    const LoadedModule *library = entry->span->module;
    uintptr_t found = 0, address;
    if (entry + 1 == walk->frames + walk->count)
        return 0;
    for (const WalkedFrame *frame = entry;
         !found && frame > walk->frames && entry - frame < MOST_FRAMES; frame--) {
        uintptr_t end = frame[1].stack_pointer;
        if (end - frame->stack_pointer > MOST_FRAME_BYTES)
            break;
        for (uintptr_t slot = frame->stack_pointer; slot < end; slot += sizeof slot) {
            uintptr_t name = memory_read(&walk->memory, &address, slot, sizeof address)
                                 ? name_at(library, address)
                                 : 0;
            if (name && found && name != found)
                return 0;
            found = name ? name : found;
        }
    }
    return found;
}
