/* The roll call where the launcher gives no roster. Rank 0 invites the others on the signpost, for
 * a stated time. One rank of each node answers with a mark, which is its promise to listen on MPI
 * for well beyond that time. If rank 0 counts all ranks in time, it sends each of those a yes.
 *
 * So a file operation that fails, is slow or is stale can only make the answer no, for all. */
#ifndef MPIPROF_INVITATION_H
#define MPIPROF_INVITATION_H

#include "record/job/node.h"

/* For a rank whose node is named. */
Verdict call_by_invitation(void);

#endif
