#include "record/job/pmi.h"

#include "base/log.h"
#include "base/process.h"

#include <netinet/in.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define KEY_FIELD " key=mpiprof-"

enum { LONGEST_LINE = 1024, LONGEST_NAME = 256, FOR_EVER = -1 };

static int hydra = -1;
static bool has_put;
static char job_name[LONGEST_NAME], line[LONGEST_LINE];

static int number_in(const char *variable) {
    const char *text = getenv(variable);
    return text && *text ? (int)strtol(text, NULL, 10) : -1;
}

/* Sends `line`, and replaces it with the reply. */
static bool converse(int launcher, int patience_ms) {
    size_t length = strlen(line), used = 0;
    if (send(launcher, line, length, MSG_NOSIGNAL) != (ssize_t)length)
        return false;
    while (!used || line[used - 1] != '\n') {
        int ready = poll(&(struct pollfd){.fd = launcher, .events = POLLIN}, 1, patience_ms);
        ssize_t got = ready > 0 ? recv(launcher, line + used, sizeof line - 1 - used, 0) : ready;
        if (got > 0)
            used += (size_t)got;
        else if (got == 0 || (errno != EINTR && errno != EAGAIN))
            return false;
    }
    line[used] = '\0';
    return true;
}

static const char *replied(const char *field) {
    const char *found = strstr(line, field);
    return found ? found + strlen(field) : "";
}

static bool ask_job_name(int launcher, int patience_ms) {
    JOIN(line, "cmd=get_my_kvsname\n");
    if (!converse(launcher, patience_ms))
        return false;
    JOIN(job_name, replied(" kvsname="));
    job_name[strcspn(job_name, " \n")] = '\0';
    return job_name[0];
}

/* Slurm and Hydra start each other, and pass each other's variables on. So the process at the other
 * end decides, unless a PID namespace hides it. */
static bool is_slurm(int launcher) {
    struct ucred peer;
    socklen_t size = sizeof peer;
    char path[64], name[32];
    if (getsockopt(launcher, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
        JOIN(path, "/proc/", decimal(peer.pid).text, "/comm") &&
        read_small_file(path, name, sizeof name))
        return !strcmp(name, "slurmstepd\n");
    return getenv("PMI_JOBID");
}

void pmi_put(uint64_t value) {
    int launcher = number_in("PMI_FD");
    if (launcher < 0 || !getenv("MPI_LOCALNRANKS") || number_in("PMI_SIZE") < 2 ||
        is_slurm(launcher))
        return;
    /* MPI will greet it again. Hydra's first greeting on a node clears the keys. */
    JOIN(line, "cmd=init pmi_version=1 pmi_subversion=1\n");
    if (!converse(launcher, FOR_EVER) || !ask_job_name(launcher, FOR_EVER))
        return;
    hydra = launcher;
    JOIN(line, "cmd=put kvsname=", job_name, KEY_FIELD, decimal(number_in("PMI_RANK")).text,
         " value=", decimal((int64_t)value).text, "\n");
    has_put = converse(hydra, FOR_EVER) && replied(" rc=")[0] == '0';
}

/* An MPI that was built for another launcher ignores Hydra, which takes a rank that has spoken to
 * it, and ends without a farewell, for one that has crashed. */
void pmi_check_use(int world_size) {
    if (hydra < 0 || world_size == number_in("PMI_SIZE"))
        return;
    JOIN(line, "cmd=finalize\n");
    converse(hydra, FOR_EVER);
    hydra = -1;
    has_put = false;
}

/* MPI_Init has been through Hydra's barrier, which hands all keys to all nodes. */
bool pmi_has_exchanged(void) { return has_put; }

uint64_t pmi_get(int rank) {
    JOIN(line, "cmd=get kvsname=", job_name, KEY_FIELD, decimal(rank).text, "\n");
    return converse(hydra, FOR_EVER) ? strtoull(replied(" value="), NULL, 10) : 0;
}

/* With PMI_PORT=HOST:PORT, MPI has made the connection itself. */
static int connection_to(const char *address) {
    enum { MOST_DESCRIPTORS = 1024 };
    const char *colon = strrchr(address, ':');
    long port = colon ? strtol(colon + 1, NULL, 10) : -1;
    for (int file = 0; file < MOST_DESCRIPTORS; file++) {
        struct sockaddr_in6 peer = {0}; /* has its family and port where sockaddr_in does */
        socklen_t size = sizeof peer;
        if (getpeername(file, (struct sockaddr *)&peer, &size) == 0 &&
            (peer.sin6_family == AF_INET || peer.sin6_family == AF_INET6) &&
            ntohs(peer.sin6_port) == port)
            return file;
    }
    return -1;
}

/* The servers of Slurm, PALS and Flux may be speaking PMI-2, and have variables that say as much.
 */
static int plain_launcher(void) {
    int launcher = number_in("PMI_FD");
    const char *address = getenv("PMI_PORT");
    if (launcher < 0)
        return address ? connection_to(address) : -1;
    return is_slurm(launcher) || getenv("PALS_APID") || getenv("FLUX_JOB_ID") ? -1 : launcher;
}

const char *pmi_job_name(void) {
    enum { PATIENCE_MS = 30000 };
    int launcher = job_name[0] ? -1 : plain_launcher();
    return job_name[0] || (launcher >= 0 && ask_job_name(launcher, PATIENCE_MS)) ? job_name : NULL;
}
