/* The bytes that the program's threads read and write, from the kernel's counters for each thread.
 * The process's own counters would also have MPI's threads, ours, and every child that has ended.
 */
#ifndef MPIPROF_FILES_BYTES_H
#define MPIPROF_FILES_BYTES_H

#include "record/front.h"

void file_bytes_start(void); /* once MPI has started */
void file_bytes_pause(bool paused);
void file_bytes_stop(void);
void file_bytes_disown(void); /* in a forked child */

/* On a thread that begins or ends, after all else that we do about that. */
void file_bytes_thread_changed(ProgramThread *thread);

/* These two are safe in a signal handler. */

/* Brings the image up to date, but in a rank of many threads not at each call while it runs. */
void file_bytes_update(void);

/* What this thread has read and written together, since it began. */
uint64_t file_bytes_of_this_thread(void);

#endif
