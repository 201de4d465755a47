#include "record/job/marks.h"

#include "base/descriptor.h"
#include "base/log.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define MARK_NAME(...) ".", decimal((int64_t)node->job).text, ".", __VA_ARGS__, MARK_SUFFIX
#define RUNNING "running"

typedef void EntryVisitor(int directory, const char *name, void *context);

static int open_directory(int parent, const char *path) {
    return clear_of_standard_streams(openat(parent, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC));
}

/* Not opendir(), which allocates memory. */
static void each_entry(int parent, const char *path, EntryVisitor *visit, void *context) {
    _Alignas(struct dirent64) char entries[4096];
    int directory = open_directory(parent, path);
    if (directory < 0)
        return;
    for (long bytes; (bytes = syscall(SYS_getdents64, directory, entries, sizeof entries)) > 0;)
        for (const char *next = entries; next < entries + bytes;) {
            const struct dirent64 *entry = (const void *)next;
            visit(directory, entry->d_name, context);
            next += entry->d_reclen;
        }
    close(directory);
}

static bool create_empty(const char *path) {
    int file = open_with(node->privacy, path, O_WRONLY | O_CREAT | O_EXCL);
    if (file >= 0)
        close(file);
    return file >= 0;
}

bool mark_set(const char *name) {
    char path[PATH_MAX];
    errno = ENAMETOOLONG;
    return JOIN(path, node->directory, "/", MARK_NAME(name)) && create_empty(path);
}

/* Opening the directory makes NFS forget which names it did not find there. */
bool mark_is_set(const char *name) {
    char file[NAME_MAX + 1];
    int directory = open_directory(AT_FDCWD, node->directory);
    if (directory < 0)
        return false;
    bool found = JOIN(file, MARK_NAME(name)) && faccessat(directory, file, F_OK, 0) == 0;
    close(directory);
    return found;
}

bool output_first_to(bool *flag, const char *mark) {
    return node_first_to(flag) && (node_holds_job() || mark_set(mark) || errno != EEXIST);
}

bool tally_post(const char *name, int32_t speaker, uint32_t ranks) {
    char whole[NAME_MAX + 1];
    JOIN(whole, name, ".", decimal(speaker).text, "+", decimal(ranks).text);
    return mark_set(whole) || errno == EEXIST;
}

typedef struct {
    char prefix[NAME_MAX + 1];
    TallyVisitor *visit;
    void *context;
} Tally;

static void visit_if_in_tally(int directory, const char *name, void *context) {
    const Tally *tally = context;
    size_t length = strlen(tally->prefix);
    char *rest;
    (void)directory;
    if (strncmp(name, tally->prefix, length) != 0)
        return;
    long speaker = strtol(name + length, &rest, 10);
    if (*rest == '+' && speaker >= 0 && speaker < node->world_size)
        tally->visit(tally->context, (int32_t)speaker, (uint32_t)strtoul(rest + 1, NULL, 10));
}

void tally_read(const char *name, TallyVisitor *visit, void *context) {
    Tally tally = {.visit = visit, .context = context};
    JOIN(tally.prefix, ".", decimal((int64_t)node->job).text, ".", name, ".");
    each_entry(AT_FDCWD, node->directory, visit_if_in_tally, &tally);
}

/* The list of nodes is the start of the path, up to the last slash. */
static char *own_place_in_list(char (*path)[PATH_MAX]) {
    JOIN(*path, node->directory, "/", MARK_NAME(RUNNING), "/", decimal(node->seats[0].rank).text);
    return strrchr(*path, '/');
}

void marks_enlist(void) {
    char path[PATH_MAX], *slash = own_place_in_list(&path);
    if (!node_first_to(&node->enlisted) || create_empty(path))
        return;
    *slash = '\0';
    make_directory_with(node->privacy ? PRIVACY_OWNER : PRIVACY_NONE, path);
    *slash = '/';
    create_empty(path);
}

Leaving marks_leave(void) {
    char path[PATH_MAX], *slash = own_place_in_list(&path);
    if (unlink(path) != 0)
        return CANNOT_TELL;
    *slash = '\0';
    if (rmdir(path) == 0)
        return WAS_LAST;
    return errno == ENOTEMPTY || errno == EEXIST || errno == ENOENT ? OTHERS_REMAIN : CANNOT_TELL;
}

static void remove_file(int directory, const char *name, void *unused) {
    (void)unused;
    unlinkat(directory, name, 0);
}

static void remove_if_chosen(int directory, const char *name, void *own) {
    char *rest;
    uint64_t job = strtoull(name + (name[0] == '.'), &rest, 10);
    bool is_ours = *rest == '.' && (strstr(rest, SNAPSHOT_SUFFIX) || strstr(rest, MARK_SUFFIX));
    if (!is_ours || (job == node->job) != *(bool *)own || unlinkat(directory, name, 0) == 0 ||
        !strstr(rest, RUNNING))
        return;
    each_entry(directory, name, remove_file, NULL);
    unlinkat(directory, name, AT_REMOVEDIR);
}

void remove_job_files(const char *directory, bool own) {
    each_entry(AT_FDCWD, directory, remove_if_chosen, &own);
}
