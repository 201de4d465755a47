/* The bytes of a file or a pipe, unzipped if need be, and readable more than once. */
#ifndef MPIPROF_INPUT_H
#define MPIPROF_INPUT_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

typedef struct Input Input;

/* Takes over the descriptor. Without `keep_all`, a pipe can be rewound only near its start. */
Input *input_new(int descriptor, bool keep_all);
void input_free(Input *input);

/* Gives the number of bytes read, 0 at the end, or -1 on failure. */
ssize_t input_read(Input *input, void *buffer, size_t size);
bool input_rewind(Input *input);
const char *input_error(const Input *input);

#endif
