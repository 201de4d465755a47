/* Work in the streams of glibc and libstdc++, and the file that it is for. */
#ifndef MPIPROF_FILES_STDIO_STREAMS_H
#define MPIPROF_FILES_STDIO_STREAMS_H

#include "record/files/libraries.h"

/* `entry` is the frame of those libraries that the program has called. */
LibraryWork stdio_work(Walk *walk, const WalkedFrame *entry);

#endif
