/* For ranks that cannot yet talk through MPI: a hidden file, named after the job, in which one node
 * tells the others the profile's name, and rank 0 holds its roll call. Its path is node->signpost.
 */
#ifndef MPIPROF_SIGNPOST_H
#define MPIPROF_SIGNPOST_H

#include "record/job/node.h"

typedef enum { CALL_NOT_YET, CALL_OPEN, CALL_CLOSED } CallState;

typedef struct {
    char file[2 * (NAME_MAX + 1)]; /* from the signpost's directory */
    int32_t preloaded_ranks;
    uint32_t call;        /* CallState */
    uint64_t invitation;  /* a random number, so that no earlier run's answers count */
    uint64_t patience_ns; /* for which the roll call stays open */
    uint64_t checksum;
} Signpost;

/* Succeeds for one node of the job, which then writes. The others fail, with EEXIST. */
bool signpost_claim(void);
void signpost_point(Signpost *signpost); /* to node->xml */
bool signpost_write(Signpost signpost);

/* False unless it is there, and whole. A reader that may come before the writer creates it, since
 * NFS would remember for up to a minute that it was not there. */
bool signpost_read(Signpost *signpost, bool create);

/* Safe in a signal handler. */
void signpost_remove(void);

/* Paces the looks at a file, so that a long wait costs the file system few of them. Time in which
 * the process is stopped, or the file system is slow, does not count. */
typedef struct {
    uint64_t left_ns, nap_ns;
} Patience;

/* Gives the length of the next nap, or 0 if patience has run out. */
uint64_t patience_next(Patience *patience);

/* Takes that nap, and tells whether there was one. */
bool patience_nap(Patience *patience);

#endif
