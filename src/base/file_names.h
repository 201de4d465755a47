/* A list of files' names that stays short, however many files there are. The recorder keeps one for
 * its rank, and the profile one for all ranks. Safe in a signal handler, if `keep` is.
 *
 * Names that differ only in their numbers are a family. When one grows too large, the number that
 * varies most gives way to a star in all of it: MERRA2.*.A3.nc4. Names with no such likeness end up
 * in one entry for their directory, or in one for all the rest. */
#ifndef MPIPROF_FILE_NAMES_H
#define MPIPROF_FILE_NAMES_H

#include "base/base.h"

enum {
    FILE_NAME_BYTES = 512,
    MOST_IN_FAMILY = 16,
    MOST_IN_DIRECTORY = 200, /* past this, it gets no new family */
    MOST_FILE_NAMES = 1000
};

#define OTHER_FILES "(other files)"

/* Bit n stands for a name's nth run of digits or stars, and the last bit for all later ones too. */
typedef uint64_t Numbers;

typedef struct {
    const char *text;
    uint32_t id, directory;
    uint64_t hash, family;
    Numbers stars;
} FileName;

typedef struct FileNames {
    /* Gives a lasting copy of the text, and sets its owner's number for it; or gives NULL. */
    const char *(*keep)(void *owner, const char *text, uint32_t *id);
    void *owner;
    size_t count;
    FileName names[MOST_FILE_NAMES + 1];
} FileNames;

/* Each gives the entry that stands for the name, or NULL. It is valid until the next addition. */
const FileName *file_names_find(const FileNames *list, const char *name);
const FileName *file_names_add(FileNames *list, const char *name);

/* Equal for the names and patterns of one family. */
uint64_t file_name_family(const char *name);

/* Makes `pattern` stand for a name of its family too. */
void file_name_widen(char pattern[FILE_NAME_BYTES], const char *name);

#endif
