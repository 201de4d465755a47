/* Two threads count under a lock, which ThreadSanitizer must still see.
 * test-flags: -fsanitize=thread -pthread */
#include <mpi.h>
#include <pthread.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int counter;

static void *count(void *unused) {
    pthread_mutex_lock(&lock);
    counter++;
    pthread_mutex_unlock(&lock);
    return unused;
}

static void *count_later(void *unused) {
    usleep(20000);
    return count(unused);
}

int main(int argc, char **argv) {
    pthread_t thread;
    MPI_Init(&argc, &argv);
    pthread_create(&thread, NULL, count_later, NULL);
    count(NULL);
    pthread_join(thread, NULL);
    MPI_Finalize();
    return counter != 2;
}
