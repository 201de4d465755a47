/* Prints errno and the floating-point flags after calls that take the profiler's slow paths: the
 * first of each kind. 1 rank.
 * test-flags: -lm */
#include "cases.h"

#include <errno.h>
#include <fenv.h>

#define SHOW(call)                                                                                 \
    do {                                                                                           \
        feclearexcept(FE_ALL_EXCEPT);                                                              \
        errno = EDOM;                                                                              \
        call;                                                                                      \
        printf("seen: %s leaves %d and %d\n", #call, errno, fetestexcept(FE_ALL_EXCEPT));          \
    } while (0)

int main(int argc, char **argv) {
    MPI_Request requests[100];
    MPI_Datatype type;
    MPI_Comm ring;
    MPI_Init(&argc, &argv);
    SHOW(MPI_Comm_rank(WORLD, &rank));
    SHOW(type = type_of_size(5));
    SHOW(send_to_self(1, type));
    SHOW(MPI_Cart_create(WORLD, 1, (int[]){1}, (int[]){1}, 0, &ring));
    SHOW(MPI_Comm_set_name(ring, "ring"));
    SHOW(MPI_Neighbor_allgather(out, 1, type, in, 1, type, ring));
    SHOW(for (int i = 0; i < 100; i++)
             MPI_Send_init(out, 1, type, MPI_PROC_NULL, 0, ring, &requests[i]));
    SHOW(MPI_Startall(100, requests));
    SHOW(MPI_Waitall(100, requests, MPI_STATUSES_IGNORE));
    SHOW(for (int i = 0; i < 100; i++) MPI_Request_free(&requests[i]));
    SHOW(MPI_Type_free(&type));
    SHOW(MPI_Comm_free(&ring));
    return MPI_Finalize();
}
