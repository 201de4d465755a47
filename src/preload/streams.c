/* Finds the job's log before the program can close or redirect its standard streams. */
#include "base/streams.h"

#include "preload/family.h"
#include "preload/lookup.h"

#include <pthread.h>

__attribute__((constructor)) static void note_streams(void) {
    KEEP_ERRNO;
    streams_note();
    pthread_atfork(NULL, NULL, streams_release);
    if (lookup_next(SIGN_OF_MPI))
        streams_keep();
}
