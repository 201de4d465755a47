#include "pmpi/clauses/completion.h"

uint64_t unreported_bytes(const Request *request) {
    if (request->image.bytes)
        NOTE_ONCE("This MPI gave no size for some MPI_Isendrecv; the size posted was counted.");
    return request->image.bytes;
}

const MPI_Request *save_many(Recorder *own, int count, const MPI_Request *handles) {
    size_t bytes = (size_t)count * sizeof(MPI_Request);
    void *copy = scratch_get(&own->handles, bytes);
    memcpy(own->thread.awaited, handles, IMAGE_AWAITED * sizeof(MPI_Request));
    if (copy)
        return memcpy(copy, handles, bytes);
    NOTE_ONCE("Memory ran out, and the bytes of some requests are missing.");
    return NULL;
}

static int class_of(int code) {
    int class = MPI_ERR_OTHER;
    REAL(MPI_Error_class)(code, &class);
    return class;
}

void complete_failed(Recorder *own, Ticks when, const Failure *failure) {
    KEEP_ERRNO;
    Completed unused = NOTHING_COMPLETED;
    /* With MPI_ERR_IN_STATUS each status tells its own fate; otherwise only the handles do. */
    bool in_status = failure->statuses && class_of(failure->result) == MPI_ERR_IN_STATUS;
    int count = in_status && failure->done ? *failure->done : failure->count;
    for (int i = 0; i < count; i++) {
        int index = in_status && failure->indices ? failure->indices[i] : i;
        int error = in_status ? failure->statuses[i].MPI_ERROR : MPI_ERR_OTHER;
        bool ended = in_status ? error == MPI_SUCCESS || class_of(error) != MPI_ERR_PENDING
                               : failure->after[index] == MPI_REQUEST_NULL;
        if (ended)
            complete(own, failure->before[index],
                     error == MPI_SUCCESS ? &failure->statuses[i] : NULL, when,
                     TAKE_UNLESS_PERSISTENT, &unused);
    }
}
