#include "record/samples/on_files.h"

#include "base/containers.h"
#include "record/files/in_use.h"
#include "record/files/mapped.h"
#include "record/files/names.h"
#include "record/files/returning.h"

#include <sys/syscall.h>

/* Too large for a signal handler's stack. A thread gets it with its first sample on a file. */
typedef struct FileRoom {
    FilesSeen seen;
    uint64_t path_hash; /* of the path that `name` and `file` are for */
    Ref file;
    char name[FILE_NAME_BYTES], path[PATH_MAX];
} FileRoom;

static FileRoom watchers_room;

static FileRoom *room_of(SampledThread *thread) {
    if (!thread->file_room)
        thread->file_room = store_allocate_lasting(sizeof(FileRoom), SPARE);
    return thread->file_room;
}

static Ref file_in(FileRoom *room) {
    uint64_t hash = hash_bytes(room->path, strlen(room->path));
    if (room->file && room->path_hash == hash)
        return room->file;
    file_name_from_path(room->name, room->path);
    room->path_hash = hash;
    return room->file = file_named(room->name);
}

static bool needs_search(const SystemCall *call) {
    FileWork work = work_of_number(call->number);
    return call->lost_first_argument && (work == WORK_READ || work == WORK_WRITE);
}

void on_files_running(SampledThread *thread, const ucontext_t *context, Sample *sample) {
    if (!thread->walk)
        return;
    SystemCall call;
    bool is_in_kernel = call_returning(context, thread->walk, &call) && work_of_number(call.number);
    bool names_file = is_in_kernel && !needs_search(&call) && call.number != SYS_close;
    LibraryWork library = names_file ? (LibraryWork){0} : library_work(thread->walk);
    FileRoom *room = is_in_kernel || library.work ? room_of(thread) : NULL;
    if (!room)
        return;
    pid_t id = thread->times.id;
    FileWork work = is_in_kernel ? work_of_call(id, &call, room->path) : library.work;
    if (!work)
        return;
    if (!is_in_kernel || needs_search(&call))
        find_file_in_use(id, library.work ? &library : &(LibraryWork){.sort = FOR_STREAM},
                         &room->seen, room->path);
    else if (library.name)
        path_of_data_set(id, library.name, room->path);
    sample->activity = ACTIVITY_IO;
    sample->file = file_in(room) | work | FILE_WHILE_RUNNING;
}

FileWork on_files_look(pid_t id, const SystemCall *call, Walk *walk) {
    if (call->number < 0)
        return waits_for_mapped_file(id, watchers_room.path) ? WORK_READ : WORK_NONE;
    FileWork work = work_of_call(id, call, watchers_room.path);
    uintptr_t name = call->number == SYS_close ? library_file_name(walk) : 0;
    if (name)
        path_of_data_set(id, name, watchers_room.path);
    return work;
}

/* A thread that hangs is told with its very file, even where samples have only a pattern. */
static void post_name(SampledThread *thread, const char *name) {
    Ref *posted = &thread->times.file;
    if (!*posted)
        *posted = ref_of(store_add(RECORD_FILE, &(Record){0}, sizeof(Record),
                                   sizeof(ImageFile) + FILE_NAME_BYTES, SPARE));
    if (*posted)
        memcpy(((ImageFile *)record_at(*posted))->name, name, strlen(name) + 1);
}

Ref on_files_keep(SampledThread *thread, FileWork work) {
    if (!work)
        return 0;
    Ref file = file_in(&watchers_room);
    post_name(thread, watchers_room.name);
    return file | work;
}
