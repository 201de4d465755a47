/* The end of a run whose ranks cannot reduce their profiles through MPI. Each node writes a last
 * snapshot, and the last node to finish merges them into the same XML and banner. */
#ifndef MPIPROF_FALLBACK_H
#define MPIPROF_FALLBACK_H

/* Once this rank's image is final. */
void fallback_finish(void);

/* After MPI_Finalize, where there is one, since most MPIs wait in it for all ranks. */
void fallback_deliver(void);

#endif
