/* Tells from a stack whether a thread is in a shared library for input and output. Code that is
 * linked into the program is known only by its names, later: see report/model/file_code.h. */
#ifndef MPIPROF_FILES_LIBRARIES_H
#define MPIPROF_FILES_LIBRARIES_H

#include "base/file_work.h"
#include "record/stacks/walker.h"

/* The sort of file that the library is working for. */
typedef enum {
    FOR_NO_FILE,
    FOR_STREAM,  /* which it reads or writes in order; or a standard stream */
    FOR_UNIT,    /* the same, and no standard stream */
    FOR_OUTPUT,  /* standard output, unless the program has given its unit a file */
    FOR_DATA_SET /* of netCDF or HDF5 */
} FileSort;

typedef struct {
    FileWork work;
    FileSort sort;
    /* What the library's own records tell of the file, if anything. */
    bool has_descriptor;
    int descriptor;
    uintptr_t name; /* its address */
} LibraryWork;

/* For the walk of an interrupted thread, in its signal handler. */
LibraryWork library_work(Walk *walk);

/* LibraryWork.name alone, for the walk of a blocked thread too. */
uintptr_t library_file_name(Walk *walk);

#endif
