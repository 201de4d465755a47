#include "base/streams.h"

#include "base/settings.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static Streams own;
Streams *streams = &own;

void streams_note(void) {
    if (streams->noted)
        return;
    KEEP_ERRNO;
    streams->output.original = descriptor_note(STDOUT_FILENO);
    streams->error.original = descriptor_note(STDERR_FILENO);
    streams->noted = true;
}

static int number_of(const Stream *stream) {
    streams_note();
    int number = descriptor_number(&stream->original);
    return number >= 0 ? number : descriptor_number(&stream->copy);
}

int job_output(void) { return number_of(&streams->output); }
int job_error(void) { return number_of(&streams->error); }

static void keep(Stream *stream) {
    int number = number_of(stream);
    if (number >= 0 && descriptor_number(&stream->copy) < 0 && !descriptors_are_scarce())
        stream->copy = descriptor_adopt(fcntl(number, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
}

/* Opened at the end of the run, the names under /dev could lead to a file of the program's. */
static BannerPlace place_named(const char *name) {
    if (!strcmp(name, "stderr") || !strcmp(name, "/dev/stderr"))
        return BANNER_TO_STDERR;
    if (!strcmp(name, "stdout") || !strcmp(name, "/dev/stdout"))
        return BANNER_TO_STDOUT;
    return !strcmp(name, "none") || !strcmp(name, "failures") ? BANNER_TO_NOWHERE : BANNER_TO_FILE;
}

void streams_keep(void) {
    KEEP_ERRNO;
    const char *name = setting_text(SETTING_BANNER);
    streams->banner = place_named(name);
    streams->is_silent = !strcmp(name, "none");
    if (streams->banner == BANNER_TO_FILE)
        snprintf(streams->banner_file, sizeof streams->banner_file, "%s", name);
    if (!streams->is_silent)
        keep(&streams->error);
    if (streams->banner == BANNER_TO_STDOUT)
        keep(&streams->output);
}

void streams_release(void) {
    KEEP_ERRNO;
    descriptor_close(&streams->output.copy);
    descriptor_close(&streams->error.copy);
}
