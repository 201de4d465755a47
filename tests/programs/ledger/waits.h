/* Completing requests, in each of the ways that MPI offers. */

static void complete_one(MPI_Request *request) {
    enum { WAIT, TEST, LOOK_THEN_WAIT } way = own(3);
    int done = 0;
    for (; way != WAIT && !done; sched_yield())
        if (way == TEST)
            CALL_WITH(UNCHECKED, MPI_Test, request, &done, some_statuses());
        else
            CALL_WITH(UNCHECKED, MPI_Request_get_status, *request, &done, some_statuses());
    if (way != TEST)
        CALL_WITH(UNCHECKED, MPI_Wait, request, some_statuses());
}

/* Completes some of the requests, or none. Returns true once no active one is left. */
static bool complete_some(int n, MPI_Request *requests) {
    int done = 0, index = 0, indices[8 * MOST_RANKS];
    switch (own(7)) {
    case 0:
        CALL_WITH(UNCHECKED, MPI_Waitall, n, requests, some_statuses());
        return true;
    case 1:
        CALL_WITH(UNCHECKED, MPI_Testall, n, requests, &done, some_statuses());
        return done;
    case 2:
        CALL_WITH(UNCHECKED, MPI_Waitany, n, requests, &index, some_statuses());
        return index == MPI_UNDEFINED;
    case 3:
        CALL_WITH(UNCHECKED, MPI_Testany, n, requests, &index, &done, some_statuses());
        return done && index == MPI_UNDEFINED;
    case 4:
        CALL_WITH(UNCHECKED, MPI_Waitsome, n, requests, &done, indices, some_statuses());
        return done == MPI_UNDEFINED;
    case 5:
        CALL_WITH(UNCHECKED, MPI_Testsome, n, requests, &done, indices, some_statuses());
        return done == MPI_UNDEFINED;
    default:
        if (n > 0)
            complete_one(&requests[own(n)]);
        return false;
    }
}

static void complete_all(int n, MPI_Request *requests) {
    while (!complete_some(n, requests))
        sched_yield();
}
