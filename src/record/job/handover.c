#include "record/job/handover.h"

#include "base/clock.h"

#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { PATIENCE_S = 10 };

static Descriptor listener;
static bool is_listening; /* the watcher may stop that while another thread asks */

/* A message whose only cargo is a file descriptor. */
typedef struct {
    struct msghdr message;
    struct iovec data;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
    char byte;
} Parcel;

static struct cmsghdr *prepare_parcel(Parcel *parcel) {
    *parcel = (Parcel){.message = {.msg_iov = &parcel->data,
                                   .msg_iovlen = 1,
                                   .msg_control = parcel->control,
                                   .msg_controllen = sizeof parcel->control},
                       .data = {&parcel->byte, 1}};
    return (struct cmsghdr *)parcel->control;
}

static bool is_same_user(int connection) {
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
           peer.uid == geteuid();
}

int handover_socket(void) {
    return __atomic_load_n(&is_listening, __ATOMIC_ACQUIRE) ? descriptor_number(&listener) : -1;
}

void handover_stop(void) {
    Descriptor copy = listener;
    if (__atomic_exchange_n(&is_listening, false, __ATOMIC_ACQ_REL))
        descriptor_close(&copy);
}

void handover_serve(int file) {
    int connection =
        clear_of_standard_streams(accept4(handover_socket(), NULL, NULL, SOCK_CLOEXEC));
    if (connection < 0) {
        handover_stop();
        return;
    }
    if (is_same_user(connection)) {
        Parcel parcel;
        struct cmsghdr *cargo = prepare_parcel(&parcel);
        *cargo = (struct cmsghdr){CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS};
        memcpy(CMSG_DATA(cargo), &file, sizeof file);
        sendmsg(connection, &parcel.message, MSG_NOSIGNAL);
    }
    close(connection);
}

static Descriptor receive_file(int connection) {
    Parcel parcel;
    const struct cmsghdr *cargo = prepare_parcel(&parcel);
    ssize_t received;
    int file = -1;
    do
        received = recvmsg(connection, &parcel.message, MSG_CMSG_CLOEXEC);
    while (received < 0 && errno == EINTR);
    if (received == 1 && cargo->cmsg_type == SCM_RIGHTS)
        memcpy(&file, CMSG_DATA(cargo), sizeof file);
    return descriptor_adopt(file);
}

static Descriptor create_file(int bound_socket, bool (*prepare)(int file)) {
    listener = descriptor_adopt(bound_socket);
    is_listening = true;
    Descriptor file = descriptor_adopt(anonymous_file("mpiprof"));
    if (!file.open || !prepare(file.number) || listen(handover_socket(), SOMAXCONN) != 0) {
        descriptor_close(&file);
        handover_stop();
    }
    return file;
}

Descriptor handover_find(uint64_t key, bool (*prepare)(int file)) {
    struct sockaddr_un address = {AF_UNIX, ""};
    snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "mpiprof.%u.%llx", geteuid(),
             (unsigned long long)key);
    struct timeval patience = {PATIENCE_S, 0};
    for (uint64_t deadline = monotonic_ns() + PATIENCE_S * NS_PER_SECOND;
         monotonic_ns() < deadline;) {
        int link = clear_of_standard_streams(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
        if (link < 0)
            break;
        if (bind(link, (struct sockaddr *)&address, sizeof address) == 0)
            return create_file(link, prepare);
        bool taken = errno == EADDRINUSE;
        setsockopt(link, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
        setsockopt(link, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
        bool connected = taken && connect(link, (struct sockaddr *)&address, sizeof address) == 0;
        Descriptor file = connected && is_same_user(link) ? receive_file(link) : (Descriptor){0};
        close(link);
        if (connected || !taken)
            return file;
        sleep_ns(NS_PER_MS / 10); /* its owner is not listening yet */
    }
    return (Descriptor){0};
}
