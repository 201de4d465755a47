/* Files in a spool: a directory in which users who need not trust each other all write. There, what
 * we make is closed to the others whatever the umask, and what they have made is never used.
 * All of this is safe in a signal handler. */
#ifndef MPIPROF_PRIVACY_H
#define MPIPROF_PRIVACY_H

#include "base/base.h"

#include <sys/stat.h>

typedef enum {
    PRIVACY_NONE,  /* the umask decides */
    PRIVACY_STAFF, /* the group that a setgid spool passes on may read too */
    PRIVACY_OWNER
} Privacy;

/* What files in this directory need. One that is sticky and open to all is always a spool. One that
 * is sticky and open to a group, or another's and open to all, is not if the user works there. */
Privacy privacy_in(const struct stat *directory, bool works_there);
/* The same where it is known to be a spool, or a user's part of one. */
Privacy privacy_in_spool(const struct stat *directory);

/* Whether something is there, and was made by another user than we, root or its directory's owner.
 * A link is not followed. A file with a second name counts too, since anyone may have given it. */
bool is_strangers(const char *path);

/* mkdir(), true on success. */
bool make_directory_with(Privacy privacy, const char *path);

/* open(), closed on exec and clear of the standard streams. A stranger's file gives EPERM. */
int open_with(Privacy privacy, const char *path, int flags);

#endif
