/* Programs ask whether MPI, or a newer function, is there: with weak symbols or with dlsym().
 * We export every name, yet they must get the answer that they would get without us. A function
 * that they find in MPI itself, they get by way of us. */
#ifndef MPIPROF_PROBES_H
#define MPIPROF_PROBES_H

/* Makes weak references null again where only we define the name, and leads references to a
 * variable, such as a common block /gstats/, back to it. */
void restore_references(void);

/* The function to go on to, for this call of dlsym(). The real one is reached by a jump, since
 * it goes by its return address. */
void *choose_dlsym(void *handle, const char *name, void *caller);

#endif
