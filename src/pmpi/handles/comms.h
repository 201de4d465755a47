/* What is known of each communicator, by handle. A window or file has a copy of its own. */
#ifndef MPIPROF_COMMS_H
#define MPIPROF_COMMS_H

#include "pmpi/handles/comm_rows.h"
#include "record/recorder.h"

typedef struct {
    int sources, destinations;
    int ranks[]; /* the sources, then the destinations */
} Neighbours;

struct LiveComm {
    Peers *peers; /* whom its ranks name: the remote group of an intercommunicator */
    Ref ref;      /* 0 past the memory cap */
    ImageComm *record;
    int rank, size, peer_count;
    bool inter;
    MPI_Comm handle;
    Peers *members;
    Neighbours *neighbours;
    Lineage lineage;
};

/* Handles of different kinds may be equal as integers, so they carry their kind in the top bits. */
#define COMM_KEY(comm) HANDLE(comm)
#define WINDOW_KEY(window) (HANDLE(window) ^ (Handle)1 << 62)
#define FILE_KEY(file) (HANDLE(file) ^ (Handle)2 << 62)

INLINE CachedComm *comm_slot(Recorder *own, Handle key) {
    return &own->comms[scatter(key) >> (64 - COMM_CACHE_BITS)];
}

/* Never NULL. If `key` is new, it asks MPI about `comm`, unless that is null. */
LiveComm *comms_find(Recorder *own, Handle key, MPI_Comm comm);

INLINE LiveComm *comm_for(Recorder *own, Handle key, MPI_Comm comm) {
    const CachedComm *cached = comm_slot(own, key);
    bool known = __atomic_load_n(&cached->handle, __ATOMIC_RELAXED) == key;
    return LIKELY(known) ? cached->comm : comms_find(own, key, comm);
}

/* Registers a new communicator, made from `parent` unless that is NULL. Of the creation, give only
 * what the call knows: its tag, path and start. */
LiveComm *comms_create(MPI_Comm handle, const LiveComm *parent, Creation creation);
/* The same without asking MPI. */
void comms_duplicate(MPI_Comm handle, const LiveComm *parent, Creation creation);
void comms_copy(Handle key, const LiveComm *comm);
void comms_name(LiveComm *comm, const char *name);

/* Call before MPI frees it, since the handle may at once name another object. */
void comms_forget(Handle key);

/* NULL without memory. */
const Neighbours *comm_neighbours(LiveComm *comm);

#endif
