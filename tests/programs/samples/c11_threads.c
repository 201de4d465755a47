/* A thread of thrd_create() computes for 0.3 s. */
#include "work.h"

#include <threads.h>

ROUTINE int chemistry(void *result) {
    use_cpu(0.3);
    return *(int *)result;
}

int main(int argc, char **argv) {
    thrd_t thread;
    int given = -7, result = 0;
    MPI_Init(&argc, &argv);
    CHECK(thrd_create(&thread, chemistry, &given) == thrd_success);
    CHECK(thrd_join(thread, &result) == thrd_success && result == given);
    MPI_Finalize();
}
