/* Clauses for the communicator, window or file of a call, and for making and freeing objects. */
#ifndef MPIPROF_CLAUSES_OBJECTS_H
#define MPIPROF_CLAUSES_OBJECTS_H

#include "pmpi/call.h"
#include "pmpi/handles/types.h"
#include "record/nesting.h"

INLINE void call_uses(Call *call, Handle key, MPI_Comm comm) {
    call->comm = comm_for(call->own, key, comm);
    call->peers = call->comm->peers;
    call->key.comm = call->comm->ref;
}

INLINE void before_on(Call *call, MPI_Comm comm) { call_uses(call, COMM_KEY(comm), comm); }
INLINE void before_on_window(Call *call, MPI_Win window) { call_uses(call, WINDOW_KEY(window), 0); }
INLINE void before_on_file(Call *call, MPI_File file) { call_uses(call, FILE_KEY(file), 0); }

INLINE Creation creation_by(const Call *call, CreationTag tag) {
    return (Creation){.tag = tag, .path = call->key.path, .started = call->started};
}

INLINE void after_creates(Call *call, const MPI_Comm *comm) {
    comms_create(*comm, call->comm, creation_by(call, NO_TAG));
}

INLINE void after_creates_by_tag(Call *call, const MPI_Comm *comm, int tag) {
    comms_create(*comm, call->comm, creation_by(call, tag_of_number(tag)));
}

INLINE void after_creates_by_text(Call *call, const MPI_Comm *comm, const char *text) {
    comms_create(*comm, NULL, creation_by(call, tag_of_text(text)));
}

/* MPI may not be asked about the result of MPI_Comm_idup yet, and need not be. */
INLINE void after_duplicates(Call *call, const MPI_Comm *comm) {
    comms_duplicate(*comm, call->comm, creation_by(call, NO_TAG));
}

INLINE void after_names(Call *call, const char *name) { comms_name(call->comm, name); }

INLINE void after_opens_window(Call *call, const MPI_Win *window) {
    comms_copy(WINDOW_KEY(*window), call->comm);
}

INLINE void after_opens_file(Call *call, const MPI_File *file) {
    comms_copy(FILE_KEY(*file), call->comm);
}

/* MPI and the program's callbacks free objects too, in calls that are not recorded. */
#define DEFINE_FREES(object, Type, KEY)                                                            \
    INLINE void nested_frees_##object(const Type *handle) {                                        \
        if (handle)                                                                                \
            comms_forget(KEY(*handle));                                                            \
    }                                                                                              \
    INLINE void before_frees_##object(Call *call, const Type *handle) {                            \
        if (handle)                                                                                \
            call_uses(call, KEY(*handle), 0);                                                      \
        nested_frees_##object(handle);                                                             \
    }
DEFINE_FREES(comm, MPI_Comm, COMM_KEY)
DEFINE_FREES(window, MPI_Win, WINDOW_KEY)
DEFINE_FREES(file, MPI_File, FILE_KEY)

INLINE void nested_frees_type(const MPI_Datatype *type) {
    if (type)
        type_forget(*type);
}
#define before_frees_type(call, type) nested_frees_type(type)

#define after_calls_back(call) nesting_expect_request_callbacks()

#endif
