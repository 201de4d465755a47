/* Text and output that are safe in a signal handler and cannot harm the job. */
#ifndef MPIPROF_LOG_H
#define MPIPROF_LOG_H

#include "base/base.h"

#include <signal.h>

typedef struct {
    char text[24];
} Digits;

Digits decimal(int64_t number);

/* Joins strings into an array, and tells whether they fitted. */
#define JOIN(array, ...) join(array, sizeof(array), (const char *const[]){__VA_ARGS__, NULL})
bool join(char *buffer, size_t size, const char *const *parts);

/* Prints the strings as one line on the job's standard error, after "mpiprof: ". */
#define SAY(...) say((const char *const[]){"mpiprof: ", __VA_ARGS__, NULL})
void say(const char *const *parts);

/* With MPIPROF_BANNER=none, SAY() does nothing. With `failures` too, notices are not wanted: the
 * lines that tell of no failure. */
bool log_is_wanted(void);
bool notices_wanted(void);

bool write_all(int file, const void *data, size_t bytes);

/* Between these two, a closed pipe or a limit on file size fails a write and raises no signal. */
void shield_writes(sigset_t *previous);
void unshield_writes(const sigset_t *previous);

#endif
