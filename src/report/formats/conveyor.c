#include "report/formats/conveyor.h"

#include "base/containers.h"

#include <pthread.h>
#include <stdlib.h>

struct Conveyor {
    Producer *produce;
    void *context;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed; /* only one of the two threads can be waiting */
    uint64_t filled, taken, given_back;
    bool is_over; /* for either thread */
};

static void unlock_and_tell(Conveyor *conveyor) {
    pthread_mutex_unlock(&conveyor->lock);
    pthread_cond_signal(&conveyor->changed);
}

static void end(Conveyor *conveyor) {
    pthread_mutex_lock(&conveyor->lock);
    conveyor->is_over = true;
    unlock_and_tell(conveyor);
}

static void *run(void *context) {
    Conveyor *conveyor = context;
    conveyor->produce(conveyor, conveyor->context);
    end(conveyor);
    return NULL;
}

Conveyor *conveyor_start(Producer *produce, void *context) {
    Conveyor *conveyor = allocate(1, sizeof *conveyor);
    *conveyor = (Conveyor){produce, context, .lock = PTHREAD_MUTEX_INITIALIZER,
                           .changed = PTHREAD_COND_INITIALIZER};
    if (pthread_create(&conveyor->thread, NULL, run, conveyor) != 0)
        out_of_memory();
    return conveyor;
}

int conveyor_free_slot(Conveyor *conveyor) {
    pthread_mutex_lock(&conveyor->lock);
    while (!conveyor->is_over && conveyor->filled - conveyor->given_back == CONVEYOR_SLOTS)
        pthread_cond_wait(&conveyor->changed, &conveyor->lock);
    int slot = conveyor->is_over ? NO_SLOT : (int)(conveyor->filled % CONVEYOR_SLOTS);
    pthread_mutex_unlock(&conveyor->lock);
    return slot;
}

void conveyor_pass_on(Conveyor *conveyor) {
    pthread_mutex_lock(&conveyor->lock);
    conveyor->filled++;
    unlock_and_tell(conveyor);
}

int conveyor_next(Conveyor *conveyor) {
    pthread_mutex_lock(&conveyor->lock);
    conveyor->given_back = conveyor->taken;
    while (!conveyor->is_over && conveyor->taken == conveyor->filled)
        pthread_cond_wait(&conveyor->changed, &conveyor->lock);
    int slot =
        conveyor->taken == conveyor->filled ? NO_SLOT : (int)(conveyor->taken++ % CONVEYOR_SLOTS);
    unlock_and_tell(conveyor);
    return slot;
}

void conveyor_stop(Conveyor *conveyor) {
    if (!conveyor)
        return;
    end(conveyor);
    pthread_join(conveyor->thread, NULL);
    free(conveyor);
}
