#include "record/job/signpost.h"

#include "base/containers.h"
#include "base/log.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define CLAIM_SUFFIX ".claim"

static uint64_t checksum(const Signpost *signpost) {
    return hash_bytes(signpost, offsetof(Signpost, checksum)) ^ node->job;
}

bool signpost_claim(void) {
    char path[PATH_MAX];
    JOIN(path, node->signpost, CLAIM_SUFFIX);
    int file = open_with(node->privacy, path, O_WRONLY | O_CREAT | O_EXCL);
    if (file >= 0)
        close(file);
    return file >= 0;
}

static int open_signpost(int flags) { return open_with(node->privacy, node->signpost, flags); }

void signpost_point(Signpost *signpost) {
    JOIN(signpost->file, node->xml + (basename(node->signpost) - node->signpost));
}

bool signpost_write(Signpost signpost) {
    signpost.checksum = checksum(&signpost);
    int file = open_signpost(O_WRONLY | O_CREAT);
    if (file < 0)
        return false;
    sigset_t signals;
    shield_writes(&signals);
    bool whole = write_all(file, &signpost, sizeof signpost);
    unshield_writes(&signals);
    return close(file) == 0 && whole;
}

bool signpost_read(Signpost *signpost, bool create) {
    int file = open_signpost(O_RDONLY | (create ? O_CREAT : 0));
    if (file < 0)
        return false;
    bool whole = read(file, signpost, sizeof *signpost) == sizeof *signpost;
    close(file);
    return whole && signpost->checksum == checksum(signpost);
}

void signpost_remove(void) {
    char path[PATH_MAX];
    if (!node->signpost[0])
        return;
    unlink(node->signpost);
    JOIN(path, node->signpost, CLAIM_SUFFIX);
    unlink(path);
}

uint64_t patience_next(Patience *patience) {
    const uint64_t shortest = NS_PER_MS / 2, longest = NS_PER_SECOND / 4;
    uint64_t nap = patience->nap_ns + patience->nap_ns / 2;
    nap = nap < shortest ? shortest : nap > longest ? longest : nap;
    nap = nap < patience->left_ns ? nap : patience->left_ns;
    *patience = (Patience){patience->left_ns - nap, nap};
    return nap;
}

bool patience_nap(Patience *patience) {
    uint64_t nap = patience_next(patience);
    sleep_ns(nap);
    return nap;
}
