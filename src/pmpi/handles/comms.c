#include "pmpi/handles/comms.h"

#include "record/table.h"

#include <pthread.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>

/* Past this many communicators with equal members, a record whose communicator was freed is used
 * again for one made at the same place, so that a loop cannot fill the memory. */
enum { DISTINCT_SIBLINGS = 32 };

/* Communicators first met in use, not when made, are counted apart: not all members meet them. */
enum { FIRST_LATE_ORDINAL = 1 << 30 };

/* The communicators with equal members. Members make them in the same order, so counting them
 * names each one alike on every rank, with no message. */
typedef struct Family {
    struct Family *next;
    Ref remote_group;
    bool late;
    uint64_t made;
} Family;

typedef struct Sibling {
    struct Sibling *older[2]; /* below it in the heap, once it is freed */
    struct Kin *kin;
    ImageComm *record;
} Sibling;

/* Those of a family that were made at one place. */
typedef struct Kin {
    const Family *family;
    Ref created_by;
    Sibling *freed; /* a skew heap, with the youngest on top */
} Kin;

typedef struct {
    Handle key;
    Sibling *sibling; /* NULL for a window or file */
    LiveComm comm;
} Registered;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *registry; /* a tree of Registered */
static Table kins = EMPTY_TABLE;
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

static Sibling *join_heaps(Sibling *one, Sibling *other) {
    Sibling *joined, **end = &joined;
    while (one && other) {
        Sibling *top = one->record->ordinal > other->record->ordinal ? one : other;
        other = top == one ? other : one;
        one = top->older[1];
        top->older[1] = top->older[0];
        *end = top;
        end = &top->older[0];
    }
    *end = one ? one : other;
    return joined;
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
    if (gone->sibling)
        gone->sibling->kin->freed = join_heaps(gone->sibling->kin->freed, gone->sibling);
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

static Family *family_of(Peers *members, Ref remote_group, bool late) {
    Family *family = members->families;
    while (family && (family->remote_group != remote_group || family->late != late))
        family = family->next;
    if (!family && (family = store_allocate(sizeof *family))) {
        *family = (Family){.next = members->families, .remote_group = remote_group, .late = late};
        members->families = family;
    }
    return family;
}

static bool is_kin(const void *item, const void *key) {
    const Kin *kin = item, *wanted = key;
    return kin->family == wanted->family && kin->created_by == wanted->created_by;
}

static Kin *kin_of(const Family *family, Ref created_by) {
    Kin wanted = {family, created_by, NULL};
    uint64_t hash = scatter(scatter((uintptr_t)family) + created_by);
    Kin *kin = table_find(&kins, hash, is_kin, &wanted);
    if (!kin && table_reserve(&kins) && (kin = store_allocate(sizeof *kin))) {
        *kin = wanted;
        table_add(&kins, hash, kin);
    }
    return kin;
}

/* Takes the youngest, which is the same on all ranks in whatever order they freed them. */
static Sibling *reuse_sibling(Kin *kin) {
    Sibling *reused = kin->freed;
    kin->freed = join_heaps(reused->older[0], reused->older[1]);
    reused->older[0] = reused->older[1] = NULL;
    reused->record->instances++;
    return reused;
}

static Sibling *claim_sibling(const LiveComm *comm, Ref created_by, bool late) {
    Ref remote_group = comm->inter ? ref_of(comm->peers->record) : 0;
    bool known = comm->members->record && comm->peers->record;
    Family *family = known ? family_of(comm->members, remote_group, late) : NULL;
    if (!family)
        return NULL;
    uint64_t older = family->made++;
    Kin *kin = kin_of(family, created_by);
    if (!kin)
        return NULL;
    if (older >= DISTINCT_SIBLINGS && kin->freed)
        return reuse_sibling(kin);
    ImageComm head = {.group = ref_of(comm->members->record),
                      .remote_group = remote_group,
                      .ordinal = (late ? FIRST_LATE_ORDINAL : 0) + older % FIRST_LATE_ORDINAL,
                      .created_by = created_by,
                      .instances = 1};
    Sibling *sibling = store_allocate(sizeof *sibling);
    ImageComm *record =
        sibling ? store_add(RECORD_COMM, &head, sizeof head, sizeof head, DETAIL) : NULL;
    if (!record) {
        store_release(sibling, sizeof *sibling);
        return NULL;
    }
    *sibling = (Sibling){.kin = kin, .record = record};
    return sibling;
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

static LiveComm *add_communicator(LiveComm comm, Ref created_by, bool late) {
    comm.ref = 0;
    comm.record = &no_record;
    Registered *added = add(COMM_KEY(comm.handle), &comm);
    if (!added)
        return &unknown_comm;
    added->sibling = claim_sibling(&comm, created_by, late);
    if (added->sibling) {
        added->comm.record = added->sibling->record;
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
    *comm = (LiveComm){.inter = inter, .handle = handle, .members = peers_of(group)};
    REAL(MPI_Comm_rank)(handle, &comm->rank);
    REAL(MPI_Comm_size)(handle, &comm->size);
    comm->peers = comm->members;
    comm->peer_count = comm->size;
    if (inter && REAL(MPI_Comm_remote_group)(handle, &group) == MPI_SUCCESS) {
        REAL(MPI_Comm_remote_size)(handle, &comm->peer_count);
        comm->peers = peers_of(group);
    }
    return true;
}

LiveComm *comms_create(MPI_Comm handle, const LiveComm *like, Ref created_by) {
    KEEP_ERRNO;
    LiveComm comm = like ? *like : unknown_comm;
    comm.handle = handle;
    if (!like && !ask_mpi(handle, &comm))
        return &unknown_comm;
    pthread_mutex_lock(&lock);
    LiveComm *added = add_communicator(comm, created_by, false);
    pthread_mutex_unlock(&lock);
    return added;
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
    LiveComm *comm = known ? &known->comm : fresh ? add_communicator(*fresh, 0, true) : NULL;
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
