/* Sees fatal signals first, while the program, its runtime and MPI keep their handlers. The front
 * library sends their sigaction() calls here, so it makes no difference who came first. */
#ifndef MPIPROF_SIGNALS_H
#define MPIPROF_SIGNALS_H

#include <signal.h>
#include <stdbool.h>

void signals_watch(void);
void signals_restore(void);
bool signals_sigaction(int signal, const struct sigaction *action, struct sigaction *old);
const char *signal_name(int signal);

#endif
