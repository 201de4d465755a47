/* ledger SEED STEPS: runs a random valid MPI program on up to 8 ranks. Each rank writes to
 * expected.RANK what its profile should hold: for each function and partner, the calls, the
 * messages and bytes sent, and those received. */
#include "book.h"

#include "waits.h"

#include "objects.h"

#include "messages.h"

#include "collectives.h"

#include "access.h"

/* The first type and the first communicator are never replaced. */
static void replace_comm(void) {
    Comm *old = &comms[1 + shared(COMMS - 1)];
    Comm made = derive(&comms[shared(2) ? 0 : shared(COMMS)]);
    free_comm(old);
    *old = made;
}

/* Open MPI 4 can fail to make windows on two halves at once. */
static void take_step(void) {
    int what = shared(20);
    const Comm *comm = &comms[shared(COMMS)];
    if (what < 2)
        replace_type(&types[1 + shared(TYPES - 1)]);
    else if (what < 5)
        replace_comm();
    else if (comm->handle == MPI_COMM_NULL)
        return;
    else if (what < 9)
        exchange_step(comm);
    else if (what < 17 || comm->inter)
        collective_step(comm);
    else if (what == 17 && comm->size == comms[0].size)
        window_step(comm);
    else if (what == 18)
        file_step(comm);
    else
        shift_step(comm);
}

int main(int argc, char **argv) {
    static char attached[1 << 24];
    CALL(MPI_Init, &argc, &argv);
    CALL(MPI_Comm_rank, MPI_COMM_WORLD, &me);
    CALL(MPI_Buffer_attach, attached, sizeof attached);
    for (int i = 0; i < TYPES; i++)
        types[i] = (Type){MPI_INT, 1};
    for (int i = 0; i < COMMS; i++)
        comms[i].handle = i ? MPI_COMM_NULL : MPI_COMM_WORLD;
    meet_peers(&comms[0]);
    for (int step = 0; step < strtol(argv[2], NULL, 10); step++) {
        begin_step((int)strtol(argv[1], NULL, 10), step);
        take_step();
    }
    for (int i = 1; i < COMMS; i++)
        free_comm(&comms[i]);
    called("MPI_Finalize", NONE, MPI_Finalize());
    write_ledger();
    return 0;
}
