/* A node's cores, and which of them the job was given. Only the node's first rank looks. */
#ifndef MPIPROF_MACHINE_H
#define MPIPROF_MACHINE_H

/* Reads the environment, which only the program's own thread can do safely. */
void machine_start(void);

/* Reads the kernel's files. It must run on our own thread, whose affinity it tries out. */
void machine_survey(void);

void machine_update(void);

#endif
