/* Measures for how long any of a rank's threads is in MPI, where several may be at once.
 *
 * As a call ends, the calls that are still open show what the threads have done since the last such
 * end. So nothing happens at the start of a call, and nothing at all while there is one thread. */
#ifndef MPIPROF_OVERLAP_H
#define MPIPROF_OVERLAP_H

#include "record/recorder.h"

/* Before `added` joins the list of recorders. One thread at a time. */
void overlap_add_thread(Recorder *added);

/* For a thread that has an `overlap`, while the call is still open. */
void overlap_note_call(Recorder *own, Ticks started, Ticks time);

#endif
