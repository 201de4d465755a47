/* Keeps passwords and tokens out of what is recorded: profiles are sent to colleagues. */
#ifndef MPIPROF_SECRETS_H
#define MPIPROF_SECRETS_H

#include <stddef.h>

/* Takes `length` bytes of words that each end in a zero, as in /proc/self/cmdline, and joins them
 * with spaces into `line`, which is cut to fit. Whatever looks like a secret becomes "***". */
void join_without_secrets(char *line, size_t size, const char *words, size_t length);

#endif
