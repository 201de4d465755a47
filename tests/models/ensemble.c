/* Two members of 4 ranks, each with its own communicator. The last rank has all the lakes, so the
 * first member ends long before the second. Sleep stands for the work.
 * fixed: the second member's ranks share the lakes. twin: there are none. */
#include "comms.h"

#include <unistd.h>

enum { MEMBER_RANKS = 4 };

static double heat;

static void dynamics(void) {
    usleep(10000);
    heat /= 2;
}

static void lakes(int count) {
    usleep(count * 3000);
    heat += count;
}

static void member_sum(MPI_Comm member) {
    check(MPI_Allreduce(MPI_IN_PLACE, &heat, 1, MPI_DOUBLE, MPI_SUM, member));
}

int main(int argc, char **argv) {
    comm_start(argc, argv);
    MPI_Comm member;
    check(MPI_Comm_split(MPI_COMM_WORLD, rank / MEMBER_RANKS, rank, &member));
    int sharers = is_variant("fixed") ? MEMBER_RANKS : 1;
    int own_lakes = is_variant("twin") || rank < ranks - sharers ? 0 : ranks / sharers;
    for (int step = 0; step < 30; step++) {
        dynamics();
        lakes(own_lakes);
        member_sum(member);
    }
    comm_stop(heat);
}
