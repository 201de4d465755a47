/* The names of files, in the image. Safe in a signal handler. */
#ifndef MPIPROF_FILES_NAMES_H
#define MPIPROF_FILES_NAMES_H

#include "base/file_names.h"
#include "record/image.h"

/* Copies a path with no secrets in it, and with only its end if it is long. */
void file_name_from_path(char name[FILE_NAME_BYTES], const char *path);

/* The ImageFile that stands for such a name, which may be a pattern; or 0. */
Ref file_named(const char *name);

#endif
