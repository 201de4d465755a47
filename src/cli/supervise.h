/* Runs a command so that, seen from outside, this process behaves as the command does. */
#ifndef MPIPROF_SUPERVISE_H
#define MPIPROF_SUPERVISE_H

/* As in the shell. */
enum { EXIT_NOT_EXECUTABLE = 126, EXIT_NOT_FOUND = 127 };

/* Runs it with signals passed on, and returns its status as waitpid() gives it. */
int supervise(char *const *command);

/* Ends this process with that exit status, or by that signal. */
_Noreturn void end_likewise(int wait_status);

#endif
