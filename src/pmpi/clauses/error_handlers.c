#include "pmpi/clauses/error_handlers.h"

#include <pthread.h>

/* No MPI passes more than four words. A handler gets nothing by which to tell it from another, so
 * each of the program's functions needs one of ours. */
typedef void ErrorHandler(void *object, void *code, ...);

#define FOUR_SLOTS(each, row) each(row, 0) each(row, 1) each(row, 2) each(row, 3)
#define SIXTEEN_SLOTS(each)                                                                        \
    FOUR_SLOTS(each, 0) FOUR_SLOTS(each, 1) FOUR_SLOTS(each, 2) FOUR_SLOTS(each, 3)

typedef struct {
    CALLBACK handler;
    CodePassing passing;
} Slot;

static Slot slots[16];

static __attribute__((noinline)) void run_handler(const Slot *slot, void *object, void *code,
                                                  void *third, void *fourth) {
    int error = slot->passing == CODE_BY_VALUE ? (int)(intptr_t)code : *(const int *)code;
    bool is_in_call = nesting_handler_begins();
    ((ErrorHandler *)slot->handler)(object, code, third, fourth);
    if (is_in_call)
        nesting_handler_returns(error);
}

#define AS_STAND_IN(row, column)                                                                   \
    static void stand_in_##row##column(void *object, void *code, void *third, void *fourth) {      \
        run_handler(&slots[4 * (row) + (column)], object, code, third, fourth);                    \
    }
SIXTEEN_SLOTS(AS_STAND_IN)

#define AS_ADDRESS(row, column) (CALLBACK) stand_in_##row##column,
static const CALLBACK stand_ins[LENGTH(slots)] = {SIXTEEN_SLOTS(AS_ADDRESS)};

CALLBACK handler_watched(CALLBACK handler, CodePassing passing) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (!handler)
        return NULL;
    nesting_expect_jumps();
    pthread_mutex_lock(&lock);
    size_t i = 0;
    while (i < LENGTH(slots) && slots[i].handler &&
           (slots[i].handler != handler || slots[i].passing != passing))
        i++;
    if (i < LENGTH(slots) && !slots[i].handler)
        slots[i] = (Slot){handler, passing};
    pthread_mutex_unlock(&lock);
    if (i < LENGTH(slots))
        return stand_ins[i];
    if (recorders_first())
        NOTE_ONCE("The program has over 16 functions that handle errors. What the later ones "
                  "do, and the failures that they hide, may be miscounted.");
    return handler;
}
