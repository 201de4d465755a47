#include "pmpi/clauses/posting.h"

/* Room in the image, where a snapshot sees it; or NULL. */
static void *room_in_image(Recorder *own, size_t bytes) {
    ImageAwaited *old = own->awaited;
    if (LIKELY(old && bytes <= AWAITED_ROOM(old)))
        return old->handles;
    if (bytes > MOST_REQUESTS_IN_IMAGE * sizeof(MPI_Request))
        return NULL;
    KEEP_ERRNO;
    ImageAwaited head = {.thread = ref_of(&own->thread)};
    ImageAwaited *larger =
        store_add(RECORD_AWAITED, &head, sizeof head, sizeof head + 2 * bytes, SPARE);
    if (!larger)
        return NULL;
    if (old)
        old->thread = 0;
    own->awaited = larger;
    return larger->handles;
}

const MPI_Request *save_many(Recorder *own, int count, const MPI_Request *handles) {
    size_t bytes = (size_t)count * sizeof(MPI_Request);
    void *copy = room_in_image(own, bytes);
    if (!copy)
        copy = scratch_get(&own->handles, bytes);
    memcpy(own->thread.awaited, handles, IMAGE_AWAITED * sizeof(MPI_Request));
    if (copy)
        return memcpy(copy, handles, bytes);
    NOTE_ONCE("Memory ran out, and the bytes of some requests are missing.");
    return NULL;
}
