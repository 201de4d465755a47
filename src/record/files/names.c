#include "record/files/names.h"

#include "base/secrets.h"
#include "record/store.h"

#include <sched.h>
#include <string.h>

void file_name_from_path(char name[FILE_NAME_BYTES], const char *path) {
    static const char gap[] = "...";
    enum { LONGEST = FILE_NAME_BYTES - 64 }; /* what hides a secret may be longer than it */
    size_t length = strlen(path);
    char *start = name;
    if (length > LONGEST) {
        const char *end = path + length - LONGEST, *slash = strchr(end, '/');
        path = slash ? slash : end;
        start = mempcpy(name, gap, strlen(gap));
    }
    join_without_secrets(start, (size_t)(name + FILE_NAME_BYTES - start), path, strlen(path) + 1);
}

static const char *keep(void *unused, const char *text, uint32_t *id) {
    (void)unused;
    const ImageFile *file =
        store_add_text(RECORD_FILE, &(Record){0}, offsetof(ImageFile, name), text, SPARE);
    *id = ref_of(file);
    return file ? file->name : NULL;
}

/* The holder takes microseconds, unless it has lost its core. A sample then goes without a file. */
static bool take_turn(bool *is_taken) {
    enum { TRIES = 100 };
    for (int tries = 0; tries < TRIES; tries++) {
        if (!__atomic_exchange_n(is_taken, true, __ATOMIC_ACQUIRE))
            return true;
        sched_yield();
    }
    return false;
}

Ref file_named(const char *name) {
    static FileNames *list;
    static bool is_taken;
    if (!*name || !take_turn(&is_taken))
        return 0;
    if (!list && (list = store_allocate_lasting(sizeof *list, SPARE)))
        list->keep = keep;
    const FileName *entry = list ? file_names_add(list, name) : NULL;
    Ref file = entry ? entry->id : 0;
    __atomic_store_n(&is_taken, false, __ATOMIC_RELEASE);
    return file;
}
