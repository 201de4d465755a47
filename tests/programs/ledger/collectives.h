/* Steps of one collective: blocking, nonblocking or persistent. Arguments that the standard calls
 * ignored are null where they may be. */
#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
#define PERSISTENT(Name) MPI_##Name##_init
#elif defined(OPEN_MPI)
#include <mpi-ext.h>
#define PERSISTENT(Name) MPIX_##Name##_init
#endif

/* Some persistent collectives never end in MPICH 4.0. */
#if defined(MPICH_NUMVERSION) && MPICH_NUMVERSION < 40100000
#define FORMS 2
#else
#define FORMS 3
#endif

enum { BLOCK = 12 }; /* counts are below this */

/* One direction's blocks, and the arguments that describe them. */
typedef struct {
    int n, partners[MOST_EDGES];
    long bytes[MOST_EDGES];
    int count, counts[MOST_EDGES], places[MOST_EDGES], offsets[MOST_EDGES];
    MPI_Aint addresses[MOST_EDGES];
    MPI_Datatype type, types[MOST_EDGES];
} Side;

typedef struct {
    const Comm *comm;
    const Type *type;
    int count, root, root_world;
    bool is_root, is_leaf, in_place;
    enum { BLOCKING, NONBLOCKING, PLANNED } form;
    MPI_Request request;
    Side out, in;
} Collective;

#define CALL_EXPANDED(function, ...) CALL(function, __VA_ARGS__)
#define RUN(Name, name, ...)                                                                       \
    (c->form == BLOCKING ? CALL(MPI_##Name, __VA_ARGS__)                                           \
     : c->form == NONBLOCKING                                                                      \
         ? CALL(MPI_I##name, __VA_ARGS__, &c->request)                                             \
         : CALL_EXPANDED(PERSISTENT(Name), __VA_ARGS__, MPI_INFO_NULL, &c->request))

static void add_block(Side *side, int partner, int count, const Type *type) {
    int i = side->n++;
    side->partners[i] = partner;
    side->bytes[i] = bytes_of(count, type);
    side->count = side->counts[i] = count;
    side->type = side->types[i] = type->handle;
    side->places[i] = i * BLOCK;
    side->addresses[i] = side->offsets[i] = i * BLOCK * MOST_EXTENT;
}

static const void *source_buffer(const Collective *c) {
    return c->in_place ? MPI_IN_PLACE : outbox;
}

static void barrier(Collective *c) { RUN(Barrier, barrier, c->comm->handle); }

static void broadcast(Collective *c) {
    if (c->is_root || c->is_leaf)
        add_block(c->is_root ? &c->out : &c->in, NONE, c->count, c->type);
    RUN(Bcast, bcast, inbox, c->count, c->type->handle, c->root, c->comm->handle);
}

static void reduce(Collective *c) {
    c->in_place &= c->is_root;
    if (c->is_leaf)
        add_block(&c->out, NONE, c->count, &types[0]);
    if (c->is_root)
        add_block(&c->in, NONE, c->count, &types[0]);
    RUN(Reduce, reduce, source_buffer(c), inbox, c->count, MPI_INT, MPI_BOR, c->root,
        c->comm->handle);
}

static void allreduce_or_scan(Collective *c) {
    int which = c->comm->inter ? 0 : shared(3);
    add_block(&c->out, NONE, c->count, &types[0]);
    if (which < 2 || c->comm->rank > 0)
        add_block(&c->in, NONE, c->count, &types[0]);
    if (which == 0)
        RUN(Allreduce, allreduce, source_buffer(c), inbox, c->count, MPI_INT, MPI_BOR,
            c->comm->handle);
    else if (which == 1)
        RUN(Scan, scan, source_buffer(c), inbox, c->count, MPI_INT, MPI_BOR, c->comm->handle);
    else
        RUN(Exscan, exscan, source_buffer(c), inbox, c->count, MPI_INT, MPI_BOR, c->comm->handle);
}

/* Both sides of an intercommunicator must have vectors of one length. */
static void reduce_scatter(Collective *c) {
    static int counts[MOST_RANKS];
    const Comm *comm = c->comm;
    int uneven = shared(2), total = 0;
    for (int i = 0; i < comm->size; i++)
        total += counts[i] =
            uneven && !comm->inter ? 1 + agreed(BLOCK, i, 0, 0) : (c->count + 1) * comm->peer_count;
    add_block(&c->out, NONE, total, &types[0]);
    add_block(&c->in, NONE, counts[comm->rank], &types[0]);
    if (uneven)
        RUN(Reduce_scatter, reduce_scatter, source_buffer(c), inbox, counts, MPI_INT, MPI_BOR,
            comm->handle);
    else
        RUN(Reduce_scatter_block, reduce_scatter_block, source_buffer(c), inbox, counts[0], MPI_INT,
            MPI_BOR, comm->handle);
}

static int share_of(const Collective *c, int world, bool uneven) {
    return uneven ? agreed(BLOCK, world, 0, 0) : c->count;
}

static void gather_or_scatter(Collective *c) {
    bool gather = shared(2), uneven = shared(2);
    Side *one = gather ? &c->out : &c->in, *all = gather ? &c->in : &c->out;
    if (c->is_leaf)
        add_block(one, c->root_world, share_of(c, me, uneven), c->type);
    for (int i = 0; c->is_root && i < c->comm->peer_count; i++)
        add_block(all, c->comm->peers[i], share_of(c, c->comm->peers[i], uneven), c->type);
    c->in_place &= c->is_root;
    int count = c->in_place ? 77 : one->count, *counts = c->is_root ? all->counts : NULL;
    MPI_Datatype type = c->in_place ? MPI_DATATYPE_NULL : one->type;
    void *buffer = c->in_place ? MPI_IN_PLACE : outbox;
    MPI_Comm comm = c->comm->handle;
    if (gather && uneven)
        RUN(Gatherv, gatherv, buffer, count, type, inbox, counts, all->places, all->type, c->root,
            comm);
    else if (gather)
        RUN(Gather, gather, buffer, count, type, inbox, c->count, all->type, c->root, comm);
    else if (uneven)
        RUN(Scatterv, scatterv, inbox, counts, all->places, all->type, buffer, count, type, c->root,
            comm);
    else
        RUN(Scatter, scatter, inbox, c->count, all->type, buffer, count, type, c->root, comm);
}

static void allgather(Collective *c) {
    static Side all;
    int uneven = shared(2), total = 0;
    all.n = 0;
    for (int i = 0; i < c->comm->peer_count; i++) {
        add_block(&all, NONE, share_of(c, c->comm->peers[i], uneven), c->type);
        total += all.count;
    }
    add_block(&c->out, NONE, share_of(c, me, uneven), c->type);
    add_block(&c->in, NONE, total, c->type);
    int count = c->in_place ? 77 : c->out.count;
    MPI_Datatype type = c->in_place ? MPI_DATATYPE_NULL : all.type;
    if (uneven)
        RUN(Allgatherv, allgatherv, source_buffer(c), count, type, inbox, all.counts, all.places,
            all.type, c->comm->handle);
    else
        RUN(Allgather, allgather, source_buffer(c), count, type, inbox, all.count, all.type,
            c->comm->handle);
}

typedef enum { EVEN, BY_COUNT, BY_TYPE, BY_SENDER } Variety;

/* MPICH 4.0 confuses the types of an MPI_Ialltoallw in place, so that has only one. */
static void add_pair(Collective *c, Side *side, int partner, Variety variety) {
    bool outward = side == &c->out;
    int from = outward ? me : partner, to = outward ? partner : me;
    int pair = c->in_place ? from + to : variety == BY_SENDER ? from : from * PARTNERS + to;
    add_block(side, partner, variety == EVEN ? c->count : agreed(BLOCK, pair, 0, 0),
              variety == BY_TYPE && !c->in_place ? &types[agreed(TYPES, pair, 0, 1)] : c->type);
}

static void alltoall(Collective *c) {
    static const Side ignored = {.count = 77, .counts = {77, 77}};
    Variety variety = shared(3);
    for (int i = 0; i < c->comm->peer_count; i++) {
        add_pair(c, &c->out, c->comm->peers[i], variety);
        add_pair(c, &c->in, c->comm->peers[i], variety);
    }
    const Side *out = c->in_place ? &ignored : &c->out, *in = &c->in;
    MPI_Datatype type = c->in_place ? MPI_DATATYPE_NULL : out->type;
    if (variety == EVEN)
        RUN(Alltoall, alltoall, source_buffer(c), out->count, type, inbox, in->count, in->type,
            c->comm->handle);
    else if (variety == BY_COUNT)
        RUN(Alltoallv, alltoallv, source_buffer(c), out->counts, out->places, type, inbox,
            in->counts, in->places, in->type, c->comm->handle);
    else
        RUN(Alltoallw, alltoallw, source_buffer(c), out->counts, out->offsets, out->types, inbox,
            in->counts, in->offsets, in->types, c->comm->handle);
}

static void neighbours(Collective *c) {
    const Comm *comm = c->comm;
    const Side *out = &c->out, *in = &c->in;
    Variety variety = shared(4);
    MPI_Datatype type = c->type->handle;
    c->in_place = false;
    for (int i = 0; i < comm->out.count; i++)
        add_pair(c, &c->out, comm->out.world[i], variety);
    for (int i = 0; i < comm->in.count; i++)
        add_pair(c, &c->in, comm->in.world[i], variety);
    if (variety == EVEN && shared(2))
        RUN(Neighbor_allgather, neighbor_allgather, outbox, c->count, type, inbox, c->count, type,
            comm->handle);
    else if (variety == EVEN)
        RUN(Neighbor_alltoall, neighbor_alltoall, outbox, c->count, type, inbox, c->count, type,
            comm->handle);
    else if (variety == BY_SENDER)
        RUN(Neighbor_allgatherv, neighbor_allgatherv, outbox, out->count, type, inbox, in->counts,
            in->places, type, comm->handle);
    else if (variety == BY_COUNT)
        RUN(Neighbor_alltoallv, neighbor_alltoallv, outbox, out->counts, out->places, type, inbox,
            in->counts, in->places, type, comm->handle);
    else
        RUN(Neighbor_alltoallw, neighbor_alltoallw, outbox, out->counts, out->addresses, out->types,
            inbox, in->counts, in->addresses, in->types, comm->handle);
}

static void choose_root(Collective *c) {
    const Comm *comm = c->comm;
    int number = shared(840);
    bool on_root_side = comm->first_side == shared(2);
    c->is_leaf = !comm->inter || !on_root_side;
    c->is_root = (!comm->inter || on_root_side) && number % comm->size == comm->rank;
    c->root = c->is_leaf ? number % comm->peer_count : c->is_root ? MPI_ROOT : MPI_PROC_NULL;
    c->root_world = comm->peers[number % comm->peer_count];
}

/* An empty block for a partner is no message. */
static void book_side(const Side *side, void (*book)(int partner, long bytes)) {
    for (int i = 0; i < side->n; i++)
        if (side->bytes[i] || side->partners[i] == NONE)
            book(side->partners[i], side->bytes[i]);
}

static void collective_step(const Comm *comm) {
    static void (*const kinds[])(Collective *) = {
        barrier,           broadcast,         reduce,    allreduce_or_scan, reduce_scatter,
        gather_or_scatter, gather_or_scatter, allgather, alltoall,          alltoall};
    Collective c = {.comm = comm, .out.type = MPI_DATATYPE_NULL, .in.type = MPI_DATATYPE_NULL};
    c.type = &types[shared(TYPES)];
    c.count = shared(BLOCK);
    c.in_place = shared(2) && !comm->inter;
    c.form = shared(FORMS);
    choose_root(&c);
    (comm->has_topology && shared(2) ? neighbours : kinds[shared(10)])(&c);
    for (int runs = c.form == PLANNED ? shared(3) : 1; runs > 0; runs--) {
        if (c.form == PLANNED)
            start(&c.request);
        book_side(&c.out, sent);
        book_side(&c.in, received);
        if (c.form != BLOCKING)
            complete_one(&c.request);
    }
    if (c.form == PLANNED)
        CALL(MPI_Request_free, &c.request);
}
