/* What a profile says about the circumstances of the run. */
#ifndef MPIPROF_FACTS_H
#define MPIPROF_FACTS_H

/* `mpi_version` is the text of MPI_Get_library_version(), which this shortens in place. */
void facts_record(char *mpi_version);

/* For rank 0 alone, which spares the name service. */
void facts_record_user(void);

#endif
