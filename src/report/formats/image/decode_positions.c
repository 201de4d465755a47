/* Where a rank was when its image was copied, and what it was waiting for. */
#include "report/formats/image/decoder.h"

#include <string.h>

static int32_t decode_tag(int32_t tag) { return tag >= TAG_ANY ? tag : TAG_NONE; }

/* A thread that tested in vain and then went on to compute is not polling. It is, as long as its
 * run of empty polls is longer than the silence since the last of them. */
static bool is_polling(const Decoder *decoder, const ImageThread *thread, FunctionKind kind) {
    if (!thread->polling_since || (kind != KIND_POLL && kind != KIND_LOCAL))
        return false;
    return thread->entered || decode_age(decoder, thread->left) <=
                                  decode_span(decoder, thread->polling_since, thread->left);
}

typedef struct {
    Index handles;
    Index threads; /* the Refs of those that wait for requests */
} Awaited;

static void add_handles(const ImageThread *thread, const uint64_t *packed, size_t count,
                        Awaited *awaited) {
    if (thread->handle_bytes != sizeof(uint32_t) && thread->handle_bytes != sizeof(uint64_t))
        return;
    for (size_t i = 0; i < count; i++) {
        uint32_t narrow;
        memcpy(&narrow, (const char *)packed + i * sizeof narrow, sizeof narrow);
        uint64_t handle = thread->handle_bytes == sizeof narrow ? narrow : packed[i];
        index_add(&awaited->handles, &handle, sizeof handle);
    }
}

static void add_awaited(const Decoder *decoder, const ImageThread *thread, Awaited *awaited) {
    Ref ref = decoder_ref(decoder, thread);
    index_add(&awaited->threads, &ref, sizeof ref);
    add_handles(thread, thread->awaited,
                thread->awaited_count < IMAGE_AWAITED ? thread->awaited_count : IMAGE_AWAITED,
                awaited);
}

static void add_long_wait(const Decoder *decoder, const ImageAwaited *all, Awaited *awaited) {
    if (index_find(&awaited->threads, &all->thread, sizeof all->thread) == NO_ID)
        return;
    const ImageThread *thread = (const void *)((const char *)decoder->header + all->thread);
    size_t count = thread->awaited_count;
    if (count > IMAGE_AWAITED && count * thread->handle_bytes <= AWAITED_ROOM(all))
        add_handles(thread, all->handles, count, awaited);
}

static void decode_position(Decoder *decoder, const ImageThread *thread, Awaited *awaited,
                            RankDetail *detail) {
    Id path = thread->ended ? NO_ID : decode_path(decoder, thread->path);
    if (path == NO_ID)
        return;
    FunctionKind kind = path_leaf(decoder->profile, path)->kind;
    ThreadState state = is_polling(decoder, thread, kind) ? THREAD_POLLING
                        : thread->entered                 ? THREAD_IN_CALL
                                                          : THREAD_OUTSIDE;
    Ticks since[] = {[THREAD_OUTSIDE] = thread->left,
                     [THREAD_IN_CALL] = thread->entered,
                     [THREAD_POLLING] = thread->polling_since};
    *VEC_ADD(detail->positions) = (Position){state,
                                             decode_age(decoder, since[state]),
                                             path,
                                             decode_comm(decoder, thread->comm),
                                             decode_partner(decoder, thread->partner),
                                             decode_tag(thread->tag),
                                             decode_thread(decoder, decoder_ref(decoder, thread))};
    /* A probe takes no requests: the handles are then those of some earlier call. */
    bool probes = path_leaf(decoder->profile, path)->traits & TRAIT_PROBES;
    if (state == THREAD_POLLING ? !probes : state == THREAD_IN_CALL && kind == KIND_WAIT)
        add_awaited(decoder, thread, awaited);
}

static void decode_request(Decoder *decoder, const ImageRequest *request, const Index *awaited,
                           RankDetail *detail) {
    bool is_pending =
        request->active && request->kind != REQUEST_UNUSED && request->kind <= REQUEST_OTHER;
    Id path = is_pending ? decode_path(decoder, request->key.path) : NO_ID;
    if (path == NO_ID)
        return;
    *VEC_ADD(detail->pending) =
        (PendingRequest){request->kind,
                         index_find(awaited, &request->handle, sizeof request->handle) != NO_ID,
                         path,
                         decode_comm(decoder, request->key.comm),
                         decode_partner(decoder, request->key.partner),
                         decode_tag(request->tag),
                         decode_age(decoder, request->posted)};
}

void decode_positions(Decoder *decoder, RankDetail *detail) {
    Awaited awaited = {0};
    DECODER_EACH (ImageThread, thread, decoder, RECORD_THREAD)
        decode_position(decoder, thread, &awaited, detail);
    DECODER_EACH (ImageAwaited, all, decoder, RECORD_AWAITED)
        add_long_wait(decoder, all, &awaited);
    DECODER_EACH (ImageRequest, request, decoder, RECORD_REQUEST)
        decode_request(decoder, request, &awaited.handles, detail);
    index_free(&awaited.handles);
    index_free(&awaited.threads);
    DECODER_EACH (ImageComm, comm, decoder, RECORD_COMM) {
        Id id = comm->collectives ? decode_comm(decoder, decoder_ref(decoder, comm)) : NO_ID;
        if (id != NO_ID)
            *VEC_ADD(detail->collectives) = (CollectiveCount){
                id, decode_path(decoder, comm->last_collective), comm->collectives};
    }
}
