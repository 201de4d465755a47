#include "pmpi/clauses/completion.h"

#include "record/nesting.h"

uint64_t guessed_bytes(const Request *request) {
    NOTE_ONCE("This MPI has no status for MPI_Isendrecv, so the sizes posted count as received.");
    return request->image.bytes;
}

void fail_after_look(Recorder *own, Request *request) {
    if (!(request->booked & BOOKED_AT_LOOK))
        return;
    request->booked &= (uint8_t)~BOOKED_AT_LOOK;
    if (request->persistent && request->image.kind == REQUEST_RECEIVE)
        NOTE_ONCE("Some persistent receives failed after their bytes had been counted.");
    else
        request_take_back(own, request);
}

bool callback_begin(Call *call) {
    if (!nesting_in_callback(recorder))
        return false;
    call_clear(call, KIND_LOCAL);
    call->own = recorder;
    call->key.path = recorder->thread.path;
    call->started = clock_now();
    return true;
}

static int class_of(int code) {
    int class = MPI_ERR_OTHER;
    REAL(MPI_Error_class)(code, &class);
    return class;
}

/* Whether a call that completes one request has done so, with an error of that request's own. */
static bool is_the_failed_one(const Failure *failure, int index) {
    if (failure->statuses || !failure->indices)
        return false;
    int class = class_of(failure->result);
    return (class == MPI_ERR_TRUNCATE || class == MPI_ERR_OTHER || class == MPI_ERR_INTERN) &&
           *failure->indices == index;
}

/* MPI_Waitsome and MPI_Testsome of MPICH 5 put no error in the status of a persistent request.
 * Gives the place of the one that must have failed, or else -1. */
static int find_unmarked_failure(const Failure *failure) {
    int marked = 0, doubtful = 0, place = -1;
    for (int i = 0; i < *failure->done; i++) {
        if (failure->statuses[i].MPI_ERROR != MPI_SUCCESS) {
            marked++;
        } else if (failure->after[failure->indices[i]] != MPI_REQUEST_NULL) {
            doubtful++;
            place = i;
        }
    }
    if (!marked && doubtful == 1)
        return place;
    if (doubtful)
        NOTE_ONCE("MPI did not tell which persistent requests had failed, so the bytes of some "
                  "that did may be counted.");
    return -1;
}

void complete_failed(Recorder *own, Ticks when, const Failure *failure) {
    KEEP_ERRNO;
    Completed unused = NOTHING_COMPLETED;
    /* With MPI_ERR_IN_STATUS each status tells its own fate; otherwise only the handles do. */
    bool in_status = failure->statuses && class_of(failure->result) == MPI_ERR_IN_STATUS;
    int count = in_status && failure->done ? *failure->done : failure->count;
    int unmarked = PERSISTENT_ERRORS_GET_LOST && in_status && failure->done
                       ? find_unmarked_failure(failure)
                       : -1;
    for (int i = 0; i < count; i++) {
        int index = in_status && failure->indices ? failure->indices[i] : i;
        MPI_Request handle = failure->before[index];
        if (handle == MPI_REQUEST_NULL)
            continue;
        int error = in_status && i != unmarked ? failure->statuses[i].MPI_ERROR : MPI_ERR_OTHER;
        bool freed = failure->after[index] == MPI_REQUEST_NULL;
        bool ended =
            in_status ? class_of(error) != MPI_ERR_PENDING : is_the_failed_one(failure, index);
        if (!freed && !ended)
            continue;
        bool persistent = complete(own, handle, error == MPI_SUCCESS ? &failure->statuses[i] : NULL,
                                   when, TAKE_UNLESS_PERSISTENT, &unused);
        /* Open MPI frees a persistent request that fails. */
        if (persistent && freed)
            request_free(own, handle, when);
    }
}
