/* The bytes of a file or a pipe, unzipped if need be. */
#ifndef MPIPROF_INPUT_H
#define MPIPROF_INPUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

/* Past this, reading a file is worth more threads. */
enum { LARGE_FILE_BYTES = 1 << 20 };

uint64_t file_bytes(int descriptor); /* 0 for a pipe */

typedef struct Input Input;

Input *input_new(int descriptor); /* takes it over */
void input_free(Input *input);

/* Gives the number of bytes read, 0 at the end, or -1 on failure. */
ssize_t input_read(Input *input, void *buffer, size_t size);
/* The first rewind follows a look at the start, and works on a pipe too. */
bool input_rewind(Input *input);
const char *input_error(const Input *input);

#endif
