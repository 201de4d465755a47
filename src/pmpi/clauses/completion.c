#include "pmpi/clauses/completion.h"

#include "record/nesting.h"

uint64_t guessed_bytes(const Request *request) {
    NOTE_ONCE("This MPI has no status for MPI_Isendrecv, so the sizes posted count as received.");
    return request->image.bytes;
}

bool callback_begin(Call *call) {
    if (!nesting_in_callback(recorder))
        return false;
    *call = (Call){.own = recorder, .started = clock_now()};
    return true;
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
        MPI_Request handle = failure->before[index];
        if (handle == MPI_REQUEST_NULL)
            continue;
        int error = in_status ? failure->statuses[i].MPI_ERROR : MPI_ERR_OTHER;
        bool freed = failure->after[index] == MPI_REQUEST_NULL;
        if (!freed && (!in_status || class_of(error) == MPI_ERR_PENDING))
            continue;
        bool persistent = complete(own, handle, error == MPI_SUCCESS ? &failure->statuses[i] : NULL,
                                   when, TAKE_UNLESS_PERSISTENT, &unused);
        /* Open MPI frees a persistent request that fails. */
        if (persistent && freed)
            request_free(own, handle, when);
    }
}
