/* What libgfortran is doing. Names cannot tell: Linux distributions strip them, its entries leave
 * by tail calls, and formatted and unformatted statements have the same ones. */
#ifndef MPIPROF_FILES_GFORTRAN_H
#define MPIPROF_FILES_GFORTRAN_H

#include "record/files/libraries.h"

/* `entry` is the library's outermost frame in the walk of an interrupted thread. */
LibraryWork gfortran_work(Walk *walk, const WalkedFrame *entry);

#endif
