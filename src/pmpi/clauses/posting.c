#include "pmpi/clauses/posting.h"

const MPI_Request *save_many(Recorder *own, int count, const MPI_Request *handles) {
    size_t bytes = (size_t)count * sizeof(MPI_Request);
    void *copy = scratch_get(&own->handles, bytes);
    memcpy(own->thread.awaited, handles, IMAGE_AWAITED * sizeof(MPI_Request));
    if (copy)
        return memcpy(copy, handles, bytes);
    NOTE_ONCE("Memory ran out, and the bytes of some requests are missing.");
    return NULL;
}
