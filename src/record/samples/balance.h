/* At the end of a run, makes each thread's samples add up to its measured time outside MPI. */
#ifndef MPIPROF_BALANCE_H
#define MPIPROF_BALANCE_H

/* No thread is being followed any more. */
void samples_balance(void);

#endif
