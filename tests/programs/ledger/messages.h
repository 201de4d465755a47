/* Steps of point-to-point messages. */

enum { MOST_COUNT = 3000, MOST_REQUESTS = 8 * MOST_RANKS };

static char outbox[MOST_COUNT * MOST_EXTENT], inbox[MOST_REQUESTS][MOST_COUNT * MOST_EXTENT];

typedef enum { IRECV, RECV_INIT, RECV, PROBE, MRECV, IMRECV, RECEIVE_WAYS } ReceiveWay;

/* Both ends work out the same. The tag tells the sender, even to a wildcard receive. */
typedef struct {
    int rank, world; /* of the other end */
    int tag, count;
    const Type *type;
    ReceiveWay way;
} Message;

typedef struct {
    MPI_Comm comm;
    int count;
    MPI_Request requests[MOST_REQUESTS];
} Round;

static Message message(const Comm *comm, int rank, bool outward, int number) {
    int world = rank == MPI_PROC_NULL ? NOBODY : comm->peers[rank];
    int from = outward ? me : world, to = outward ? world : me, tag = 2 * from + number;
    int longest = agreed(8, tag, to, 1) ? 20 : MOST_COUNT;
    return (Message){rank,
                     world,
                     tag,
                     agreed(longest, tag, to, 2),
                     &types[agreed(TYPES, tag, to, 3)],
                     agreed(RECEIVE_WAYS, tag, to, 4)};
}

static MPI_Request *new_request(Round *round) { return &round->requests[round->count++]; }

static void start(MPI_Request *request) {
    if (own(2))
        CALL(MPI_Start, request);
    else
        CALL(MPI_Startall, 1, request);
}

static int some_source(const Message *m) {
    return m->world == NOBODY || own(2) ? m->rank : MPI_ANY_SOURCE;
}

/* Takes plain integers, with room to spare. */
static void receive(Round *round, Message m) {
    int source = some_source(&m), room = m.count * m.type->ints + own(9), found = 0;
    MPI_Request *request = new_request(round);
    void *buffer = inbox[request - round->requests];
    MPI_Comm comm = round->comm;
    MPI_Message matched;
    *request = MPI_REQUEST_NULL;
    switch (m.way) {
    case IRECV:
        EITHER(m.world, MPI_Irecv, buffer, room, MPI_INT, source, m.tag, comm, request);
        break;
    case RECV_INIT:
        EITHER(source == MPI_ANY_SOURCE ? WILDCARD : m.world, MPI_Recv_init, buffer, room, MPI_INT,
               source, m.tag, comm, request);
        start(request);
        break;
    case MRECV:
        CALL_WITH(m.world, MPI_Mprobe, source, m.tag, comm, &matched, some_statuses());
        EITHER(m.world, MPI_Mrecv, buffer, room, MPI_INT, &matched, some_statuses());
        break;
    case IMRECV:
        for (; !found; sched_yield())
            CALL_WITH(UNCHECKED, MPI_Improbe, source, m.tag, comm, &found, &matched,
                      some_statuses());
        EITHER(m.world, MPI_Imrecv, buffer, room, MPI_INT, &matched, request);
        break;
    default:
        if (m.way == PROBE)
            CALL_WITH(m.world, MPI_Probe, source, m.tag, comm, some_statuses());
        EITHER(m.world, MPI_Recv, buffer, room, MPI_INT, source, m.tag, comm, some_statuses());
    }
    received(m.world, bytes_of(m.count, m.type));
}

#define SEND(function, ...)                                                                        \
    EITHER(m.world, function, outbox, m.count, m.type->handle, m.rank, m.tag, __VA_ARGS__)
#define SEND_IN_SOME_FORM(Blocking, Immediate)                                                     \
    (form == 0   ? SEND(Immediate, round->comm, new_request(round))                                \
     : form == 1 ? SEND(Blocking##_init, round->comm, new_request(round))                          \
                 : SEND(Blocking, round->comm))

/* It may block, or use the ready mode, only if the receive is already posted. */
static void send(Round *round, Message m) {
    bool awaited = m.way <= RECV_INIT;
    int form = own(2 + awaited), mode = own(3 + awaited);
    if (mode == 0)
        SEND_IN_SOME_FORM(MPI_Send, MPI_Isend);
    else if (mode == 1)
        SEND_IN_SOME_FORM(MPI_Ssend, MPI_Issend);
    else if (mode == 2)
        SEND_IN_SOME_FORM(MPI_Bsend, MPI_Ibsend);
    else
        SEND_IN_SOME_FORM(MPI_Rsend, MPI_Irsend);
    if (form == 1)
        start(&round->requests[round->count - 1]);
    sent(m.world, bytes_of(m.count, m.type));
}

typedef enum { EARLY_RECEIVES, SENDS, LATE_RECEIVES } Phase;

/* Each rank has up to two messages for each peer, and for MPI_PROC_NULL. */
static void run_phase(Round *round, const Comm *comm, Phase phase) {
    for (int i = 0; i <= comm->peer_count; i++)
        for (int number = 0; number < 2; number++) {
            Message m =
                message(comm, i < comm->peer_count ? i : MPI_PROC_NULL, phase == SENDS, number);
            if (agreed(2, m.tag, phase == SENDS ? m.world : me, 5))
                continue;
            if (phase == SENDS)
                send(round, m);
            else if ((m.way <= RECV_INIT) == (phase == EARLY_RECEIVES))
                receive(round, m);
        }
}

static void post_and_cancel(Round *round) {
    MPI_Request *request = new_request(round);
    EITHER(WILDCARD, MPI_Irecv, inbox[request - round->requests], 5, MPI_INT, MPI_ANY_SOURCE, 888,
           round->comm, request);
    CALL(MPI_Cancel, request);
}

static void exchange_step(const Comm *comm) {
    Round round = {.comm = comm->handle};
    run_phase(&round, comm, EARLY_RECEIVES);
    if (own(3) == 0)
        post_and_cancel(&round);
    CALL(MPI_Barrier, comm->handle);
    run_phase(&round, comm, SENDS);
    run_phase(&round, comm, LATE_RECEIVES);
    complete_all(round.count, round.requests);
    for (int i = 0; i < round.count; i++)
        if (round.requests[i] != MPI_REQUEST_NULL)
            CALL(MPI_Request_free, &round.requests[i]);
}

/* Along a line or round a ring. */
static void shift_step(const Comm *comm) {
    int n = comm->size, ring = shared(2), replace = shared(2);
    int up = ring || comm->rank + 1 < n ? (comm->rank + 1) % n : MPI_PROC_NULL;
    int down = ring || comm->rank > 0 ? (comm->rank + n - 1) % n : MPI_PROC_NULL;
    Message out = message(comm, up, true, 0), in = message(comm, down, false, 0);
    if (replace) {
        in.count = out.count = shared(50);
        in.type = out.type = &types[shared(TYPES)];
        EITHER(in.world, MPI_Sendrecv_replace, inbox, in.count, in.type->handle, up, out.tag,
               some_source(&in), in.tag, comm->handle, some_statuses());
    } else {
        EITHER(in.world, MPI_Sendrecv, outbox, out.count, out.type->handle, up, out.tag, inbox,
               in.count + 1, in.type->handle, some_source(&in), in.tag, comm->handle,
               some_statuses());
    }
    sent(out.world, bytes_of(out.count, out.type));
    received(in.world, bytes_of(in.count, in.type));
}
