/* Which row of the profile a communicator counts in, such that all its members choose the same one
 * without a message. One caller at a time. */
#ifndef MPIPROF_COMM_ROWS_H
#define MPIPROF_COMM_ROWS_H

#include "pmpi/handles/peers.h"

/* Where a communicator comes from. It is the same on all its members. */
typedef struct {
    uint64_t own;  /* of this communicator alone */
    uint64_t line; /* what its children build on, and those of others in its row */
    uint32_t age;  /* the sum of its own and its ancestors' places among their siblings */
    uint32_t depth;
} Lineage;

/* The tag of a creating call that has one. Tags fall into a few bins, since a loop may use a new
 * one each time. */
typedef struct {
    uint64_t exact;
    uint32_t bin; /* 0 for none */
} CreationTag;

#define NO_TAG ((CreationTag){0})
CreationTag tag_of_number(int number);
CreationTag tag_of_text(const char *text);

typedef struct {
    Peers *members;
    const Peers *remote; /* NULL but for an intercommunicator */
    Lineage parent;      /* zeros if the members have none in common */
    CreationTag tag;
    Ref path;
    Ticks started; /* of the call that made it */
    bool unseen;   /* it was first met in use, which not all members need do */
} Creation;

typedef struct CommRow CommRow;

/* NULL past the memory cap. */
CommRow *comm_row_claim(const Creation *creation, Lineage *lineage);
void comm_row_release(CommRow *row);
ImageComm *comm_row_record(const CommRow *row);

#endif
