#include "pmpi/handles/comms.h"

#include <pthread.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    Handle key;
    CommRow *row; /* NULL for a window or file */
    LiveComm comm;
} Registered;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *registry; /* a tree of Registered */
static ImageComm no_record;
static LiveComm unknown_comm = {
    .peers = &unknown_peers, .record = &no_record, .members = &unknown_peers};

static int by_key(const void *a, const void *b) {
    Handle one = ((const Registered *)a)->key, other = ((const Registered *)b)->key;
    return (one > other) - (one < other);
}

static Registered *registered(Handle key) {
    Registered **found = tfind(&(Registered){.key = key}, &registry, by_key);
    return found ? *found : NULL;
}

/* Two handles with one slot may be used in turn, so each has a second choice. */
static CachedComm *second_slot(Recorder *own, Handle key) {
    return &own->comms[(comm_slot(own, key) - own->comms) ^ 1];
}

static bool holds(const CachedComm *cached, Handle key) {
    return __atomic_load_n(&cached->handle, __ATOMIC_RELAXED) == key;
}

static void evict(CachedComm *cached, Handle key) {
    if (holds(cached, key))
        __atomic_store_n(&cached->handle, NO_HANDLE, __ATOMIC_RELAXED);
}

static void forget(Handle key) {
    for (Recorder *each = recorders_first(); each; each = each->next) {
        evict(comm_slot(each, key), key);
        evict(second_slot(each, key), key);
    }
    Registered *gone = registered(key);
    if (!gone)
        return;
    tdelete(gone, &registry, by_key);
    if (gone->row)
        comm_row_release(gone->row);
    free(gone->comm.neighbours);
    free(gone);
}

void comms_forget(Handle key) {
    if (!recorders_first())
        return;
    KEEP_ERRNO;
    pthread_mutex_lock(&lock);
    forget(key);
    pthread_mutex_unlock(&lock);
}

static Registered *add(Handle key, const LiveComm *comm) {
    Registered *added = malloc(sizeof *added);
    forget(key);
    if (added) {
        *added = (Registered){.key = key, .comm = *comm};
        added->comm.neighbours = NULL;
        if (tsearch(added, &registry, by_key))
            return added;
    }
    free(added);
    NOTE_ONCE("Memory ran out, and the bytes of some collectives are missing.");
    return NULL;
}

static LiveComm *add_communicator(LiveComm comm, Creation creation) {
    comm.ref = 0;
    comm.record = &no_record;
    Registered *added = add(COMM_KEY(comm.handle), &comm);
    if (!added)
        return &unknown_comm;
    creation.members = comm.members;
    creation.remote = comm.inter ? comm.peers : NULL;
    added->row = comm_row_claim(&creation, &added->comm.lineage);
    if (added->row) {
        added->comm.record = comm_row_record(added->row);
        added->comm.ref = ref_of(added->comm.record);
    }
    return &added->comm;
}

static bool is_null(MPI_Comm handle) { return !HANDLE(handle) || handle == MPI_COMM_NULL; }

static bool ask_mpi(MPI_Comm handle, LiveComm *comm) {
    int inter;
    MPI_Group group;
    if (is_null(handle) || REAL(MPI_Comm_test_inter)(handle, &inter) != MPI_SUCCESS ||
        REAL(MPI_Comm_group)(handle, &group) != MPI_SUCCESS)
        return false;
    *comm = (LiveComm){.inter = inter, .handle = handle};
    REAL(MPI_Comm_rank)(handle, &comm->rank);
    REAL(MPI_Comm_size)(handle, &comm->size);
    comm->peers = comm->members = peers_of(group, comm->size);
    comm->peer_count = comm->size;
    if (inter && REAL(MPI_Comm_remote_group)(handle, &group) == MPI_SUCCESS) {
        REAL(MPI_Comm_remote_size)(handle, &comm->peer_count);
        comm->peers = peers_of(group, comm->peer_count);
    }
    return true;
}

/* The two sides of a new intercommunicator come from different parents. */
static bool all_come_from(const LiveComm *comm, const LiveComm *parent) {
    bool other_side_is_outside = comm->peers->evenly_spaced && comm->peers->first < 0;
    return parent && (!comm->inter || parent->inter || other_side_is_outside);
}

/* MPI_Intercomm_create reads the tags of its two leaders only, so the others may pass any. */
static bool all_know_tag(const LiveComm *comm, const LiveComm *parent) {
    return !parent || !comm->inter || (comm->size == 1 && comm->peer_count == 1);
}

static LiveComm *add_child(LiveComm comm, const LiveComm *parent, Creation creation) {
    if (!all_know_tag(&comm, parent))
        creation.tag = NO_TAG;
    if (all_come_from(&comm, parent))
        creation.parent = parent->lineage;
    pthread_mutex_lock(&lock);
    LiveComm *added = add_communicator(comm, creation);
    pthread_mutex_unlock(&lock);
    return added;
}

LiveComm *comms_create(MPI_Comm handle, const LiveComm *parent, Creation creation) {
    KEEP_ERRNO;
    LiveComm comm;
    return ask_mpi(handle, &comm) ? add_child(comm, parent, creation) : &unknown_comm;
}

void comms_duplicate(MPI_Comm handle, const LiveComm *parent, Creation creation) {
    KEEP_ERRNO;
    LiveComm comm = *parent;
    comm.handle = handle;
    add_child(comm, parent, creation);
}

void comms_copy(Handle key, const LiveComm *comm) {
    KEEP_ERRNO;
    pthread_mutex_lock(&lock);
    add(key, comm);
    pthread_mutex_unlock(&lock);
}

void comms_name(LiveComm *comm, const char *name) {
    if (comm->ref)
        snprintf(comm->record->name, sizeof comm->record->name, "%s", name);
}

/* With `fresh`, adds it unless another thread has just done so. */
static LiveComm *look_up(Handle key, const LiveComm *fresh) {
    pthread_mutex_lock(&lock);
    Registered *known = registered(key);
    LiveComm *comm = known   ? &known->comm
                     : fresh ? add_communicator(*fresh, (Creation){.unseen = true})
                             : NULL;
    pthread_mutex_unlock(&lock);
    return comm;
}

/* A handle that was not seen being made may be faulty. The error is then for the program's own
 * call to raise, so ours must not reach the handlers that take errors with no communicator. */
static bool ask_quietly(MPI_Comm handle, LiveComm *comm) {
    static pthread_mutex_t quiet = PTHREAD_MUTEX_INITIALIZER;
    const MPI_Comm owners[] = {MPI_COMM_WORLD, MPI_COMM_SELF};
    MPI_Errhandler handlers[LENGTH(owners)];
    if (is_null(handle) || !look_up(COMM_KEY(MPI_COMM_WORLD), NULL))
        return ask_mpi(handle, comm);
    pthread_mutex_lock(&quiet);
    for (size_t i = 0; i < LENGTH(owners); i++) {
        REAL(MPI_Comm_get_errhandler)(owners[i], &handlers[i]);
        REAL(MPI_Comm_set_errhandler)(owners[i], MPI_ERRORS_RETURN);
    }
    bool valid = ask_mpi(handle, comm);
    for (size_t i = 0; i < LENGTH(owners); i++) {
        REAL(MPI_Comm_set_errhandler)(owners[i], handlers[i]);
        REAL(MPI_Errhandler_free)(&handlers[i]);
    }
    pthread_mutex_unlock(&quiet);
    return valid;
}

LiveComm *comms_find(Recorder *own, Handle key, MPI_Comm handle) {
    CachedComm *cached = comm_slot(own, key), *second = second_slot(own, key);
    if (holds(second, key))
        return second->comm;
    KEEP_ERRNO;
    LiveComm fresh, *comm = look_up(key, NULL);
    if (!comm && ask_quietly(handle, &fresh))
        comm = look_up(key, &fresh);
    if (!comm)
        return &unknown_comm;
    /* A toss ends any round in which handles keep driving each other out. */
    if (!holds(cached, NO_HANDLE) && scatter(clock_now()) >> 63)
        cached = second;
    cached->comm = comm;
    __atomic_store_n(&cached->handle, key, __ATOMIC_RELAXED);
    return comm;
}
