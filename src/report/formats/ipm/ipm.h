/* The logs of IPM, the Integrated Performance Monitor. */
#ifndef MPIPROF_IPM_H
#define MPIPROF_IPM_H

#include "report/model/profile.h"

#define IPM_ROOT "ipm_job_profile"

/* IPM's name for all that is outside regions. Its id is 0. */
#define IPM_NO_REGION "ipm_noregion"

/* The last 30 bits of a hash entry's key hold its partner, or one of these. */
enum { IPM_RANK_NULL = 0x3fffffff, IPM_RANK_ANY = 0x3ffffffd, IPM_KEY_DIGITS = 32 };

/* What the one size and one partner that IPM keeps for a call stand for. */
typedef enum {
    IPM_NOTHING,
    IPM_SIZE_ONLY, /* a wait or probe: the message is counted under another call */
    IPM_SENDS,
    IPM_RECEIVES,
    IPM_CONTRIBUTES, /* to a collective */
    IPM_OBTAINS      /* from a collective */
} IpmTraffic;

typedef struct {
    FunctionKind kind;
    unsigned traits; /* FunctionTrait */
    IpmTraffic traffic;
} IpmCall;

IpmCall ipm_call(const char *function);

/* Reads a whole log into an empty profile, and frees the stream. */
struct XmlStream;
bool ipm_read(Profile *profile, struct XmlStream *stream);

#endif
