#include "cli/profile_search.h"

#include "base/privacy.h"
#include "cli/cli.h"
#include "record/job/marks.h"
#include "report/formats/open.h"
#include "report/formats/sink.h"

#include <fnmatch.h>
#include <fts.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    ProfileSearch *search;
    FTS *tree;
    const char *root;
    char *real_root;
    bool is_in_centres_spool;
} Walk;

static bool is_named(const FTSENT *entry, const char *pattern) {
    return !fnmatch(pattern, entry->fts_name, 0);
}

static bool is_named_as_file(const FTSENT *entry) {
    return !entry->fts_level || is_named(entry, "*.xml") || is_named(entry, "*.xml" GZIP_SUFFIX);
}

static void pass_over(Walk *walk, const FTSENT *entry, const char *reason) {
    *VEC_ADD(walk->search->problems) = format_text("%s: %s", entry->fts_path, reason);
}

/* No link to a directory is followed, so only a link itself has to be resolved. */
static bool is_new(Walk *walk, const FTSENT *entry) {
    const char *below = entry->fts_path + strlen(walk->root);
    below += strspn(below, "/");
    char *real = entry->fts_info == FTS_SL ? realpath(entry->fts_path, NULL) : NULL;
    real = real ? real : format_text("%s%s%s", walk->real_root, *below ? "/" : "", below);
    size_t known = index_count(&walk->search->real_paths);
    bool is_first = index_add(&walk->search->real_paths, real, strlen(real)) == known;
    free(real);
    return is_first;
}

static bool has_unzipped_sibling(const char *path) {
    if (!is_gzip_name(path))
        return false;
    char *sibling = format_text("%.*s", (int)(strlen(path) - strlen(GZIP_SUFFIX)), path);
    bool exists = access(sibling, F_OK) == 0;
    free(sibling);
    return exists;
}

/* Only a spool with a group of staff counts here: most work is somewhere below an open /scratch. */
static bool is_in_centres_spool(const char *real_path) {
    char *path = format_text("%s", real_path);
    struct stat status;
    bool is_in = false;
    for (char *slash; !is_in && (slash = strrchr(path, '/'));) {
        *slash = '\0';
        is_in = stat(path, &status) == 0 && status.st_mode & S_ISGID && privacy_in(&status, false);
    }
    free(path);
    return is_in;
}

static bool is_in_spool(const Walk *walk, const FTSENT *entry) {
    while ((entry = entry->fts_parent)->fts_level >= FTS_ROOTLEVEL)
        if (privacy_in(entry->fts_statp, false))
            return true;
    return walk->is_in_centres_spool;
}

/* What we or root have put in a spool may well be a copy of another user's. */
static const char *owner_in_spool(Walk *walk, const FTSENT *entry) {
    struct stat status;
    if (!is_in_spool(walk, entry) || stat(entry->fts_path, &status) != 0 || !status.st_uid ||
        status.st_uid == geteuid())
        return NULL;
    ProfileSearch *search = walk->search;
    Id id = index_add(&search->users, &status.st_uid, sizeof status.st_uid);
    if (id == search->user_names.count) {
        const struct passwd *user = getpwuid(status.st_uid);
        *VEC_ADD(search->user_names) = user ? format_text("%s", user->pw_name) : NULL;
    }
    return search->user_names.items[id];
}

static void take(Walk *walk, const FTSENT *entry, bool may_be_double) {
    if (is_new(walk, entry))
        *VEC_ADD(walk->search->profiles) = (FoundProfile){
            format_text("%s", entry->fts_path), may_be_double, owner_in_spool(walk, entry)};
}

/* A job that has only just begun, or is still too short to keep, has no snapshots yet. */
static void take_snapshots(Walk *walk, const FTSENT *entry) {
    if (access(entry->fts_path, R_OK | X_OK) != 0)
        pass_over(walk, entry, strerror(errno));
    else if (holds_snapshots(entry->fts_path))
        take(walk, entry, true);
    else if (holds_file(entry->fts_path, ".*." UNSAVED_MARK MARK_SUFFIX))
        pass_over(walk, entry,
                  "the job could not write its profile; the disk or quota may be full");
}

static void visit_directory(Walk *walk, FTSENT *entry) {
    bool is_snapshots = is_named(entry, "*" PARTIAL_SUFFIX) ||
                        (!entry->fts_level && holds_snapshots(entry->fts_path));
    if (is_snapshots)
        take_snapshots(walk, entry);
    if (is_snapshots || !is_new(walk, entry))
        fts_set(walk->tree, entry, FTS_SKIP);
}

/* In a spool, one user's link could lead the search through the whole file system. */
static void visit_other(Walk *walk, const FTSENT *entry) {
    struct stat target = *entry->fts_statp;
    if (S_ISLNK(target.st_mode) && stat(entry->fts_path, &target) != 0) {
        if (is_named_as_file(entry) || errno == ELOOP)
            pass_over(walk, entry, strerror(errno));
    } else if (S_ISDIR(target.st_mode) && is_named(entry, "*" PARTIAL_SUFFIX)) {
        take_snapshots(walk, entry);
    } else if (S_ISDIR(target.st_mode)) {
        pass_over(walk, entry, "a link to a directory is searched only if it is named");
    } else if (is_named_as_file(entry) && !S_ISREG(target.st_mode)) {
        pass_over(walk, entry, "not a regular file");
    } else if (is_named_as_file(entry)) {
        take(walk, entry, has_unzipped_sibling(entry->fts_path));
    }
}

/* Our own hidden files are unfinished, and a hidden directory is often the file system's backup. */
static void visit(Walk *walk, FTSENT *entry) {
    int kind = entry->fts_info;
    if (entry->fts_level && entry->fts_name[0] == '.')
        fts_set(walk->tree, entry, FTS_SKIP);
    else if (kind == FTS_D)
        visit_directory(walk, entry);
    else if (kind == FTS_DNR || kind == FTS_ERR || kind == FTS_NS) {
        if (entry->fts_errno != ENOENT) /* a job has just tidied up */
            pass_over(walk, entry, strerror(entry->fts_errno));
    } else if (kind != FTS_DP && kind != FTS_DC)
        visit_other(walk, entry);
}

bool search_for_profiles(ProfileSearch *search, char *name) {
    Walk walk = {search, .root = name, .real_root = realpath(name, NULL)};
    if (!walk.real_root)
        return false;
    walk.is_in_centres_spool = is_in_centres_spool(walk.real_root);
    walk.tree = fts_open((char *[]){name, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
    if (!walk.tree)
        out_of_memory();
    for (FTSENT *entry; (entry = fts_read(walk.tree));) {
        visit(&walk, entry);
        progress_count("profiles found", search->profiles.count);
    }
    fts_close(walk.tree);
    free(walk.real_root);
    return true;
}

void profile_search_free(ProfileSearch *search) {
    VEC_EACH (profile, search->profiles)
        free(profile->path);
    free(search->profiles.items);
    free(search->problems.items);
    index_free(&search->real_paths);
    VEC_EACH (name, search->user_names)
        free(*name);
    free(search->user_names.items);
    index_free(&search->users);
}
