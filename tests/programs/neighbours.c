/* neighbours ROUNDS: rank r sends r + 1 messages of 100 bytes to the next rank, the upper half of
 * the ranks from a routine of their own. Each then makes ROUNDS sends to nobody. */
/* test-flags: -O0 -rdynamic */
#include <mpi.h>
#include <stdlib.h>

static char data[100];

/* It has the name of one of zlib's functions. */
void crc32(void);
void crc32(void) { abort(); }

static void send_low(int to) { MPI_Send(data, sizeof data, MPI_CHAR, to, 0, MPI_COMM_WORLD); }

static void send_high(int to) { MPI_Send(data, sizeof data, MPI_CHAR, to, 1, MPI_COMM_WORLD); }

int main(int argc, char **argv) {
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    int previous = (rank + ranks - 1) % ranks;
    for (int i = 0; i <= rank; i++)
        (rank < ranks / 2 ? send_low : send_high)((rank + 1) % ranks);
    for (int i = 0; i <= previous; i++)
        MPI_Recv(data, sizeof data, MPI_CHAR, previous, MPI_ANY_TAG, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    for (int i = atoi(argv[1]); i > 0; i--)
        MPI_Ssend(data, 0, MPI_CHAR, MPI_PROC_NULL, 0, MPI_COMM_WORLD);
    MPI_Finalize();
}
