/* Works out whom each rank is waiting for. */
#ifndef MPIPROF_WAITS_H
#define MPIPROF_WAITS_H

#include "report/analysis/ending.h"
#include "report/analysis/status/graph.h"
#include "report/analysis/status/standstill.h"

/* A rank's part in the collectives of one communicator. */
typedef struct {
    int32_t rank;
    uint64_t entered;
    Id last_path;    /* NO_ID if it has entered none */
    bool is_waiting; /* in the last that it entered */
} Participant;

typedef struct {
    VEC(Participant) participants; /* in the order of their ranks; empty unless one is waiting */
    uint64_t least_entered;
    Id laggards, anyone; /* nodes that await those with `least_entered`, and any member; or 0 */
} CommWaits;

typedef struct {
    int32_t receiver, sender;
    Id comm;
} Channel;

typedef struct {
    const Standstill *job;
    Graph graph;      /* node r is rank r; those of communicators follow */
    CommWaits *comms; /* by Id */
    uint64_t settled_at;
    Index channels;         /* on which a rank awaits a message */
    VEC(int64_t) in_flight; /* for each: messages sent and not received */
} Waits;

/* Fails if the profile cannot be scanned. Free `waits` either way. */
bool waits_find(Waits *waits, const Standstill *job);
void waits_free(Waits *waits);

/* Nodes take their snapshots at different moments, and a healthy job is full of short waits. Only
 * what began before the earliest snapshot, and so holds in all of them, is evidence. */
bool is_settled(const Waits *waits, int32_t rank, uint64_t for_ns);

int64_t messages_in_flight(const Waits *waits, Channel channel);

#endif
