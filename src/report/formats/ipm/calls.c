/* What the functions that IPM 2.0 wraps do, since its logs give only their names. */
#include "report/formats/ipm/ipm.h"

#include <fnmatch.h>

enum { NONBLOCKING = TRAIT_NONBLOCKING, ROOTED = TRAIT_ROOTED };

/* The first match counts. */
static const struct {
    const char *pattern;
    IpmCall call;
} calls[] = {
    {"MPI_Init?(_thread)", {KIND_INIT, 0, IPM_NOTHING}},
    {"MPI_Finalize", {KIND_FINALIZE, 0, IPM_NOTHING}},
    {"MPI_@(Send|[SRB]send)", {KIND_SEND, 0, IPM_SENDS}},
    {"MPI_I?([srb])send", {KIND_POST, NONBLOCKING, IPM_SENDS}},
    {"MPI_Recv", {KIND_RECEIVE, 0, IPM_RECEIVES}},
    {"MPI_Irecv", {KIND_POST, NONBLOCKING, IPM_RECEIVES}},
    {"MPI_Sendrecv*", {KIND_RECEIVE, 0, IPM_SENDS}},
    {"MPI_Probe", {KIND_RECEIVE, 0, IPM_SIZE_ONLY}},
    {"MPI_@(*_init|Start*)", {KIND_POST, NONBLOCKING, IPM_NOTHING}},
    {"MPI_Waitsome", {KIND_WAIT, 0, IPM_NOTHING}},
    {"MPI_Wait*", {KIND_WAIT, 0, IPM_SIZE_ONLY}},
    {"MPI_@(Test*|Iprobe)", {KIND_POLL, 0, IPM_NOTHING}},
    {"MPI_Barrier", {KIND_BARRIER, 0, IPM_NOTHING}},
    {"MPI_@(Bcast|Gather*)", {KIND_COLLECTIVE, ROOTED, IPM_CONTRIBUTES}},
    {"MPI_I@(bcast|gather*)", {KIND_COLLECTIVE, ROOTED | NONBLOCKING, IPM_CONTRIBUTES}},
    {"MPI_Scatter*", {KIND_COLLECTIVE, ROOTED, IPM_OBTAINS}},
    {"MPI_Iscatter*", {KIND_COLLECTIVE, ROOTED | NONBLOCKING, IPM_OBTAINS}},
    {"MPI_All@(gather|toall)*", {KIND_COLLECTIVE, 0, IPM_CONTRIBUTES}},
    {"MPI_Iall@(gather|toall)*", {KIND_COLLECTIVE, NONBLOCKING, IPM_CONTRIBUTES}},
    {"MPI_Reduce", {KIND_REDUCTION, ROOTED, IPM_CONTRIBUTES}},
    {"MPI_Ireduce", {KIND_REDUCTION, ROOTED | NONBLOCKING, IPM_CONTRIBUTES}},
    {"MPI_@(Allreduce|Reduce_scatter*|Scan)", {KIND_REDUCTION, 0, IPM_CONTRIBUTES}},
    {"MPI_I@(allreduce|reduce_scatter*|scan)", {KIND_REDUCTION, NONBLOCKING, IPM_CONTRIBUTES}},
    {"MPI_Comm_@(dup|create|split|free)", {KIND_MANAGE, 0, IPM_NOTHING}},
    {"MPI_File_*write*", {KIND_IO, 0, IPM_CONTRIBUTES}},
    {"MPI_File_*read*", {KIND_IO, 0, IPM_OBTAINS}},
    {"MPI_File_*", {KIND_IO, 0, IPM_NOTHING}},
};

IpmCall ipm_call(const char *function) {
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++)
        if (!fnmatch(calls[i].pattern, function, FNM_EXTMATCH))
            return calls[i].call;
    return (IpmCall){KIND_LOCAL, 0, IPM_NOTHING};
}
