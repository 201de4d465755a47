/* Types and messages past 4 GiB. 1 rank. MPI_Sendrecv and MPI_Bcast: 4,097 MiB each.
 * test-flags: -D_GNU_SOURCE */
#include "cases.h"

#include <sys/mman.h>
#include <unistd.h>

enum { MIB = 1 << 20, PIECES = 4097 };

/* The same small piece of memory, mapped again and again. */
static char *long_buffer(void) {
    int piece = memfd_create("piece", 0);
    char *buffer = mmap(NULL, (size_t)PIECES * MIB, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    int failed = ftruncate(piece, MIB);
    for (size_t i = 0; i < PIECES; i++)
        failed |= mmap(buffer + i * MIB, MIB, PROT_READ | PROT_WRITE,
                       MAP_SHARED | MAP_FIXED | MAP_POPULATE, piece, 0) == MAP_FAILED;
    assert(!failed);
    return buffer;
}

int main(int argc, char **argv) {
    char *buffer = long_buffer();
    MPI_Datatype whole;
    MPI_Init(&argc, &argv);
    MPI_Type_contiguous(PIECES, type_of_size(MIB), &whole);
    MPI_Type_commit(&whole);
    MPI_Bcast(buffer, 1, whole, 0, WORLD);
    MPI_Sendrecv(long_buffer(), 1, whole, 0, 0, buffer, 1, whole, 0, 0, WORLD, MPI_STATUS_IGNORE);
#if MPI_VERSION >= 4
    const MPI_Count bytes = (MPI_Count)PIECES * MIB;
    MPI_Bcast_c(buffer, bytes, MPI_BYTE, 0, WORLD);
    MPI_Gatherv_c(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, buffer, &bytes, &(MPI_Aint){0}, MPI_BYTE, 0,
                  WORLD);
    puts("used large counts");
#endif
    return MPI_Finalize();
}
