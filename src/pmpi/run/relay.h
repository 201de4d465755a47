/* The reduction's messages, on a private communicator. Nothing here hangs when a rank fails.
 *
 * A rank without memory has `failed`. It still takes its part in each exchange, with empty
 * messages, and all give up together. A rank to which MPI gives an error *withdraws*, and starts
 * nothing more. It cannot count on MPI to say so, and leaves a mark, for which the others look once
 * they have waited a while. */
#ifndef MPIPROF_RELAY_H
#define MPIPROF_RELAY_H

#include "pmpi/real.h"
#include "report/model/parcel.h"

typedef struct {
    MPI_Comm comm;
    bool failed;
} Relay;

bool relay_meet(void); /* on MPI_COMM_WORLD */

bool relay_open(Relay *relay);
void relay_close(Relay *relay);

/* If so, a request that was given up may still use any buffer, so none may be changed or freed. */
bool relay_has_withdrawn(void);

/* Runs a step, unless the rank has failed. It fails if memory runs out. */
void relay_attempt(Relay *relay, void (*step)(void *context), void *context);

/* Returns once the message is being received, so that no rank has to buffer more than it asked
 * for. After a failure the message is empty. */
void relay_send(Relay *relay, int to, const void *data, size_t bytes);

/* Waits for the next message from a rank, and gives its length. */
size_t relay_await(Relay *relay, int from);

/* Receives that message. */
void relay_take(Relay *relay, int from, void *data, size_t bytes);

/* Both steps, replacing what `message` held. An empty message passes on its sender's failure. */
void relay_receive(Relay *relay, int from, Bytes *message);

/* Spreads any rank's failure to all. */
void relay_agree(Relay *relay);

/* Returns rank 0's `yes`, for which the others may have to wait for seconds. */
bool relay_await_root(Relay *relay, bool yes);

#endif
