/* Sends the banner where MPIPROF_BANNER says. */
#ifndef MPIPROF_BANNER_OUTPUT_H
#define MPIPROF_BANNER_OUTPUT_H

#include <stddef.h>

/* In one write, which keeps it in one piece among the output of other ranks and jobs. */
void banner_send(const char *text, size_t length);

#endif
