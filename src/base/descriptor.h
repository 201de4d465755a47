/* File descriptors of our own, in a table that belongs to the program. It may close any of them,
 * and open a file of its own under the same number. All of this is safe in a signal handler. */
#ifndef MPIPROF_DESCRIPTOR_H
#define MPIPROF_DESCRIPTOR_H

#include "base/base.h"

#include <sys/types.h>

/* A number, and the file that it stood for. All zeros is none. */
typedef struct {
    bool open;
    int number;
    dev_t device;
    ino_t inode;
} Descriptor;

/* Takes over what open() or its like has just returned, -1 included, to keep while the program
 * runs. It is moved out of the program's way and closed on exec. On failure it is closed, errno is
 * set, and the result is none. The move drops this process's locks on the file, so lock afterwards.
 * Not for an eventfd, timerfd or epoll: they all have one inode, so ours cannot be told apart. */
Descriptor descriptor_adopt(int opened);

/* What a number of the program's stands for now, or none. It stays the program's. */
Descriptor descriptor_note(int number);

/* The number, or -1 if it no longer stands for the same file. Ask before each use. Keeps errno. */
int descriptor_number(const Descriptor *descriptor);

/* Closes it if it is still ours, and makes it none. Returns false and sets errno if it was lost, or
 * if close() failed. */
bool descriptor_close(Descriptor *descriptor);

/* For a descriptor that is closed again at once, where descriptor_adopt() would be too much: moves
 * it off 0, 1 and 2, to which the program's other threads may print. Passes -1 on. */
int clear_of_standard_streams(int opened);

/* memfd_create(), which glibc has only since 2.27. It is closed on exec and clear of 0, 1 and 2. */
int anonymous_file(const char *name);

/* Whether `ulimit -n` is so low that the program may need every descriptor. Keep none then. */
bool descriptors_are_scarce(void);

#endif
