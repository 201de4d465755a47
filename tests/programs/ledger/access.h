/* Steps of one-sided calls and of MPI-IO. */

enum { ACCESSES = 4, SLOT_INTS = BLOCK * MOST_EXTENT / 4 };

/* Calls the function, or its form that gives a request. */
#define ACCESS(Name, name, ...)                                                                    \
    (request ? EITHER(partner, MPI_R##name, __VA_ARGS__, window, request)                          \
             : EITHER(partner, MPI_##Name, __VA_ARGS__, window))

/* Each access has a slot of its own in the target's window. */
static void access_window(const Comm *comm, MPI_Win window, int number, MPI_Request *request) {
    int target = own(6) ? own(comm->size) : MPI_PROC_NULL;
    int partner = target == MPI_PROC_NULL ? NOBODY : comm->peers[target];
    const Type *type = &types[own(TYPES)];
    int count = 1 + own(BLOCK - 1), ints = count * type->ints, way = own(6);
    MPI_Aint slot = (MPI_Aint)(comm->rank * ACCESSES + number) * SLOT_INTS;
    MPI_Op op = own(2) ? MPI_REPLACE : MPI_NO_OP;
    long bytes = way < 4 ? bytes_of(count, type) : (long)sizeof(int);
    void *result = inbox[number];
    if (way == 0)
        ACCESS(Put, put, outbox, count, type->handle, target, slot, ints, MPI_INT);
    else if (way == 1)
        ACCESS(Accumulate, accumulate, outbox, count, type->handle, target, slot, ints, MPI_INT,
               MPI_REPLACE);
    else if (way == 2)
        ACCESS(Get, get, result, count, type->handle, target, slot, ints, MPI_INT);
    else if (way == 3)
        ACCESS(Get_accumulate, get_accumulate, outbox, ints, MPI_INT, result, ints, MPI_INT, target,
               slot, ints, MPI_INT, op);
    else if (way == 4)
        CALL_WITH(partner, MPI_Fetch_and_op, outbox, result, MPI_INT, target, slot, op, window);
    else
        CALL_WITH(partner, MPI_Compare_and_swap, outbox, outbox, result, MPI_INT, target, slot,
                  window);
    if (way < 2 || way == 5 || (way > 2 && op != MPI_NO_OP))
        sent(partner, way == 5 ? 2 * bytes : bytes);
    if (way >= 2)
        received(partner, bytes);
}

static void window_step(const Comm *comm) {
    MPI_Request requests[ACCESSES];
    MPI_Win window;
    int *base, passive = shared(2);
    CALL(MPI_Win_allocate, (MPI_Aint)sizeof(int) * comm->size * ACCESSES * SLOT_INTS, sizeof(int),
         MPI_INFO_NULL, comm->handle, &base, &window);
    if (passive)
        CALL(MPI_Win_lock_all, 0, window);
    else
        CALL(MPI_Win_fence, 0, window);
    for (int i = 0; i < ACCESSES; i++) {
        requests[i] = MPI_REQUEST_NULL;
        access_window(comm, window, i, passive && own(2) ? &requests[i] : NULL);
    }
    complete_all(ACCESSES, requests);
    if (passive)
        CALL(MPI_Win_unlock_all, window);
    else
        CALL(MPI_Win_fence, 0, window);
    CALL(MPI_Win_free, &window);
}

enum { FILE_WAYS = 14 };

/* The ways to `read` or `write` the `data` in `file`. */
#define USE_FILE(verb, way, data, ...)                                                             \
    ((way) == 0   ? EITHER(NONE, MPI_File_##verb, file, data, __VA_ARGS__, some_statuses())        \
     : (way) == 1 ? EITHER(NONE, MPI_File_##verb##_all, file, data, __VA_ARGS__, some_statuses())  \
     : (way) == 2                                                                                  \
         ? EITHER(NONE, MPI_File_##verb##_shared, file, data, __VA_ARGS__, some_statuses())        \
     : (way) == 3                                                                                  \
         ? EITHER(NONE, MPI_File_##verb##_ordered, file, data, __VA_ARGS__, some_statuses())       \
     : (way) == 4                                                                                  \
         ? EITHER(NONE, MPI_File_##verb##_at, file, at, data, __VA_ARGS__, some_statuses())        \
     : (way) == 5                                                                                  \
         ? EITHER(NONE, MPI_File_##verb##_at_all, file, at, data, __VA_ARGS__, some_statuses())    \
     : (way) == 6 ? EITHER(NONE, MPI_File_i##verb, file, data, __VA_ARGS__, &request)              \
     : (way) == 7 ? EITHER(NONE, MPI_File_i##verb##_all, file, data, __VA_ARGS__, &request)        \
     : (way) == 8 ? EITHER(NONE, MPI_File_i##verb##_shared, file, data, __VA_ARGS__, &request)     \
     : (way) == 9 ? EITHER(NONE, MPI_File_i##verb##_at, file, at, data, __VA_ARGS__, &request)     \
     : (way) == 10                                                                                 \
         ? EITHER(NONE, MPI_File_i##verb##_at_all, file, at, data, __VA_ARGS__, &request)          \
     : (way) == 11 ? EITHER(NONE, MPI_File_##verb##_all_begin, file, data, __VA_ARGS__)            \
     : (way) == 12 ? EITHER(NONE, MPI_File_##verb##_at_all_begin, file, at, data, __VA_ARGS__)     \
                   : EITHER(NONE, MPI_File_##verb##_ordered_begin, file, data, __VA_ARGS__))
#define END_SPLIT(verb, way, data)                                                                 \
    ((way) == 11   ? CALL(MPI_File_##verb##_all_end, file, data, some_statuses())                  \
     : (way) == 12 ? CALL(MPI_File_##verb##_at_all_end, file, data, some_statuses())               \
     : (way) == 13 ? CALL(MPI_File_##verb##_ordered_end, file, data, some_statuses())              \
                   : (void)0)

/* A split write counts at its beginning, and a split read at its end. */
static void use_file(MPI_File file, MPI_Offset at, bool write) {
    int way = shared(FILE_WAYS), count = own(BLOCK);
    const Type *type = &types[own(TYPES)];
    MPI_Request request = MPI_REQUEST_NULL;
    if (write) {
        USE_FILE(write, way, outbox, count, type->handle);
        sent(NONE, bytes_of(count, type));
        END_SPLIT(write, way, outbox);
    } else {
        USE_FILE(read, way, inbox, count, type->handle);
        END_SPLIT(read, way, inbox);
        received(NONE, bytes_of(count, type));
    }
    CALL_WITH(UNCHECKED, MPI_Wait, &request, some_statuses());
}

static void file_step(const Comm *comm) {
    enum { SHARE = BLOCK * MOST_EXTENT };
    char name[64];
    MPI_File file;
    snprintf(name, sizeof name, "data.%d.%d", shared(1 << 30), comm->peers[0]);
    CALL(MPI_File_open, comm->handle, name,
         MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
    CALL(MPI_File_set_size, file, (MPI_Offset)4 * SHARE * comm->size);
    CALL(MPI_Barrier, comm->handle);
    MPI_Offset at = (MPI_Offset)SHARE * comm->rank;
    CALL(MPI_File_seek, file, at, MPI_SEEK_SET);
    use_file(file, at, true);
    use_file(file, at, false);
    CALL(MPI_File_close, &file);
}
