/* The types and communicators in use, which steps replace so that MPI reuses their handles. */

enum { TYPES = 4, COMMS = 5, MOST_EXTENT = 64, MOST_EDGES = MOST_RANKS };

/* All types are made of integers. */
typedef struct {
    MPI_Datatype handle;
    int ints;
} Type;

typedef struct {
    int count, world[MOST_EDGES];
} Edges;

typedef struct {
    MPI_Comm handle;
    int rank, size, peer_count;
    int peers[MOST_RANKS]; /* as world ranks; the remote group of an intercommunicator */
    bool inter, first_side, has_topology;
    Edges in, out;
} Comm;

static Type types[TYPES];
static Comm comms[COMMS];

static long bytes_of(int count, const Type *type) { return (long)sizeof(int) * count * type->ints; }

static void replace_type(Type *type) {
    int blocks = 1 + shared(3), length = 1 + shared(4);
    if (type->handle != MPI_INT)
        CALL(MPI_Type_free, &type->handle);
    type->ints = blocks * length;
    if (shared(2))
        CALL(MPI_Type_contiguous, type->ints, MPI_INT, &type->handle);
    else
        CALL(MPI_Type_vector, blocks, length, length + 1, MPI_INT, &type->handle);
    CALL(MPI_Type_commit, &type->handle);
}

/* The members tell each other their world ranks, so this does not depend on MPI's groups. */
static void meet_peers(Comm *comm) {
    CALL(MPI_Comm_rank, comm->handle, &comm->rank);
    CALL(MPI_Comm_size, comm->handle, &comm->size);
    comm->peer_count = comm->size;
    if (comm->inter)
        CALL(MPI_Comm_remote_size, comm->handle, &comm->peer_count);
    CALL(MPI_Allgather, &me, 1, MPI_INT, comm->peers, 1, MPI_INT, comm->handle);
    sent(NONE, sizeof me);
    received(NONE, comm->peer_count * (long)sizeof me);
}

static Comm duplicate(const Comm *parent) {
    Comm comm = *parent;
    MPI_Request request;
    if (shared(2)) {
        CALL(MPI_Comm_dup, parent->handle, &comm.handle);
    } else {
        CALL(MPI_Comm_idup, parent->handle, &comm.handle, &request);
        CALL_WITH(UNCHECKED, MPI_Wait, &request, some_statuses());
    }
    return comm;
}

static Comm split(const Comm *parent) {
    Comm comm = {.inter = parent->inter, .first_side = parent->first_side};
    int colours = 1 + shared(2);
    CALL(MPI_Comm_split, parent->handle, own(8) ? own(colours) : MPI_UNDEFINED, own(100),
         &comm.handle);
    return comm;
}

static Comm subset(const Comm *parent) {
    Comm comm = {.handle = MPI_COMM_NULL};
    int ranks[MOST_RANKS], count = 0, turn = shared(parent->size);
    bool member = false;
    for (int i = 0; i < parent->size; i++)
        if (i == 0 || shared(4)) {
            ranks[count] = (turn + parent->size - i) % parent->size;
            member |= ranks[count++] == parent->rank;
        }
    MPI_Group all, some;
    CALL(MPI_Comm_group, parent->handle, &all);
    CALL(MPI_Group_incl, all, count, ranks, &some);
    if (shared(2))
        CALL(MPI_Comm_create, parent->handle, some, &comm.handle);
    else if (member)
        CALL(MPI_Comm_create_group, parent->handle, some, 0, &comm.handle);
    CALL(MPI_Group_free, &some);
    CALL(MPI_Group_free, &all);
    return comm;
}

static void add_edge(Edges *edges, int world) { edges->world[edges->count++] = world; }

/* A line or a ring. With two dimensions, Open MPI 4 can crash in MPI_File_open. */
static Comm grid(const Comm *parent) {
    Comm comm = {.has_topology = true};
    int n = parent->size, periodic = shared(2);
    CALL(MPI_Cart_create, parent->handle, 1, &n, &periodic, 0, &comm.handle);
    for (int rank = parent->rank - 1; rank <= parent->rank + 1; rank += 2)
        add_edge(&comm.in,
                 periodic || (rank >= 0 && rank < n) ? parent->peers[(rank + n) % n] : NOBODY);
    comm.out = comm.in;
    return comm;
}

static Comm star(const Comm *parent) {
    Comm comm = {.has_topology = true};
    int n = parent->size, index[MOST_RANKS], edges[2 * MOST_RANKS] = {0};
    for (int i = 0; i < n; i++) {
        index[i] = n - 1 + i;
        edges[i] = (i + 1) % n;
        if ((parent->rank == 0) != (i == 0))
            add_edge(&comm.in, parent->peers[i]);
    }
    CALL(MPI_Graph_create, parent->handle, n, index, edges, 0, &comm.handle);
    comm.out = comm.in;
    return comm;
}

static Comm directed_graph(const Comm *parent) {
    Comm comm = {.has_topology = true};
    int sources[MOST_RANKS] = {0}, targets[MOST_RANKS] = {0}, weights[MOST_RANKS] = {0};
    for (int i = parent->size - 1; i >= 0; i--) {
        sources[comm.in.count] = targets[comm.out.count] = i;
        if (agreed(2, i, parent->rank, 0))
            add_edge(&comm.in, parent->peers[i]);
        if (agreed(2, parent->rank, i, 0))
            add_edge(&comm.out, parent->peers[i]);
    }
    CALL(MPI_Dist_graph_create_adjacent, parent->handle, comm.in.count, sources, weights,
         comm.out.count, targets, weights, MPI_INFO_NULL, 0, &comm.handle);
    return comm;
}

static Comm two_sides(const Comm *parent) {
    int cut = 1 + shared(parent->size - 1);
    Comm comm = {.inter = true, .first_side = parent->rank < cut};
    MPI_Comm side;
    CALL(MPI_Comm_split, parent->handle, comm.first_side, 0, &side);
    CALL(MPI_Intercomm_create, side, 0, parent->handle, comm.first_side ? cut : 0, 999,
         &comm.handle);
    CALL(MPI_Comm_free, &side);
    return comm;
}

static Comm merge_sides(const Comm *parent) {
    Comm comm = {0};
    CALL(MPI_Intercomm_merge, parent->handle, parent->first_side, &comm.handle);
    return comm;
}

static Comm derive(const Comm *parent) {
    static Comm (*const from_inter[])(const Comm *) = {duplicate, split, merge_sides};
    static Comm (*const from_intra[])(const Comm *) = {duplicate,      split, subset,    grid,
                                                       directed_graph, star,  two_sides, two_sides};
    if (parent->handle == MPI_COMM_NULL)
        return *parent;
    Comm comm = parent->inter ? from_inter[shared(3)](parent)
                              : from_intra[shared(parent->size > 1 ? 8 : 5)](parent);
    if (comm.handle != MPI_COMM_NULL)
        meet_peers(&comm);
    return comm;
}

static void free_comm(Comm *comm) {
    if (comm->handle != MPI_COMM_NULL)
        CALL(MPI_Comm_free, &comm->handle);
}
