/* Takes the input as a file of XML: a profile, or one of IPM's logs. */
#include "base/text.h"
#include "exercise.h"
#include "report/formats/open.h"

#include <sys/mman.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static int file;
    if (!file)
        file = memfd_create("input", 0);
    fill_file(file, data, size);
    Profile *profile = profile_new();
    if (profile_open(profile, brief("/proc/self/fd/%d", file).text))
        exercise(profile);
    profile_free(profile);
    return 0;
}
