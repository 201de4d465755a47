#include "record/files/hdf5.h"

#include "record/files/held.h"

/* How the library's records of an open file, and of its driver, begin. */
typedef struct {
    uintptr_t given_name, actual_name; /* the second is that of a link's target */
    uintptr_t shared[2];               /* up to 1.10, another name comes first */
} File;

typedef struct {
    int64_t id;
    uintptr_t class;
} Driver;

/* An id has its type in its highest byte. A driver's class begins with its name, which from 1.14 on
 * follows two numbers. */
static bool has_driver(const LoadedModule *library, uintptr_t shared) {
    enum { TYPE_SHIFT = 56, MOST_TYPES = 16 };
    uintptr_t address, class[2];
    Driver driver;
    return held_read(&address, shared, sizeof address) &&
           held_read(&driver, address, sizeof driver) && driver.id >> TYPE_SHIFT > 0 &&
           driver.id >> TYPE_SHIFT < MOST_TYPES && held_read(class, driver.class, sizeof class) &&
           (object_spans(library, class[0]) || object_spans(library, class[1]));
}

/* The record of a data set or a group begins with its file, and that of a transfer or a handle with
 * its data set. */
static uintptr_t name_at(const LoadedModule *library, uintptr_t address) {
    enum { MOST_STEPS = 3 };
    File file;
    for (int step = 0; step < MOST_STEPS && held_read(&file, address, sizeof file); step++) {
        if (file.given_name && file.actual_name &&
            (has_driver(library, file.shared[0]) || has_driver(library, file.shared[1])))
            return file.actual_name;
        address = file.given_name;
    }
    return 0;
}

uintptr_t hdf5_name(Walk *walk, const WalkedFrame *entry) {
    return held_search(walk, entry, name_at);
}
