#include "pmpi/run/banner_output.h"

#include "base/log.h"
#include "base/streams.h"
#include "record/job/destination.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* So that the banner comes after what the program has printed. */
static void flush_program_output(void) {
    if (job_output() == STDOUT_FILENO && ftrylockfile(stdout) == 0) {
        fflush(stdout);
        funlockfile(stdout);
    }
}

/* The file may be a log, or shared among jobs, so nothing in it is replaced. */
static bool append_to(const char *pattern, const char *text, size_t length) {
    static Destination place;
    char path[2 * PATH_MAX];
    destination_find(&place, pattern, NULL);
    JOIN(path, place.directory, "/", place.file);
    errno = EPERM;
    int file = place.refused[0] ? -1
                                : open_with(place.privacy, path,
                                            O_WRONLY | O_CREAT | O_APPEND | O_NONBLOCK | O_NOCTTY);
    if (file < 0)
        return false;
    bool written = write_all(file, text, length);
    return close(file) == 0 && written;
}

void banner_send(const char *text, size_t length) {
    switch (streams->banner) {
    case BANNER_TO_STDERR:
        write_all(job_error(), text, length);
        break;
    case BANNER_TO_STDOUT:
        flush_program_output();
        write_all(job_output(), text, length);
        break;
    case BANNER_TO_FILE:
        if (append_to(streams->banner_file, text, length))
            break;
        SAY("cannot write the banner to ", streams->banner_file, ": ", strerror(errno));
        write_all(job_error(), text, length);
        break;
    case BANNER_TO_NOWHERE:
        break;
    }
}
