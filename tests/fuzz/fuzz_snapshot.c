/* Takes the input as a node's snapshot, which it keeps in the current directory. Names are not
 * looked up, since that would open whatever files the input names. */
#include "exercise.h"
#include "record/image.h"
#include "report/formats/image/snapshots.h"
#include "report/model/sites.h"

#include <fcntl.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static int file;
    if (!file)
        file = open("0+1" SNAPSHOT_SUFFIX, O_WRONLY | O_CREAT, 0600);
    fill_file(file, data, size);
    Profile *profile = profile_new();
    if (snapshots_read(profile, ".")) {
        profile_find_sites(profile);
        exercise(profile);
    }
    profile_free(profile);
    return 0;
}
