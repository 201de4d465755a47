/* mpiprof symbols: names for a profile of a stripped program, from a debug build. */
#include "cli/cli.h"
#include "report/formats/symbols.h"
#include "report/model/sites.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* 0 for a bare address, 1 with a function's name, and 2 with a line too. */
static uint8_t knowledge(const Profile *profile, const Frame *frame) {
    return frame->symbol_count ? 1 + (profile->symbols.items[frame->first_symbol].line != 0) : 0;
}

/* Drops the job's note that `subject` got no names. */
static void drop_note(Profile *profile, const char *subject) {
    size_t kept = 0;
    VEC_EACH (note, profile->notes)
        if (!strstr(*note, NO_NAMES_NOTE) || !strstr(*note, subject))
            profile->notes.items[kept++] = *note;
    profile->notes.count = kept;
}

/* Returns how many frames gained a name or a line. */
static size_t add_symbols(Profile *profile, const char *const *debug_paths) {
    uint8_t *before = allocate(profile->frames.count, sizeof *before);
    for (Id id = 0; id < profile->frames.count; id++)
        before[id] = knowledge(profile, &profile->frames.items[id]);
    profile_resolve_symbols(profile, debug_paths);
    size_t gained = 0;
    for (Id id = 0; id < profile->frames.count; id++) {
        const Frame *frame = &profile->frames.items[id];
        if (knowledge(profile, frame) > before[id]) {
            drop_note(profile, profile->modules.items[frame->module].path);
            gained++;
        }
    }
    if (gained)
        drop_note(profile, "mpiprof symbols");
    free(before);
    return gained;
}

static _Noreturn void fail_for_want_of_names(const Profile *profile) {
    bool *listed = allocate(profile->modules.count, sizeof *listed);
    VEC_EACH (note, profile->notes)
        if (strstr(*note, NO_NAMES_NOTE))
            cli_warn("%s", *note);
    VEC_EACH (frame, profile->frames)
        if (frame->kind == FRAME_NATIVE && frame->module != NO_ID &&
            knowledge(profile, frame) < 2 &&
            profile->places.items[frame->first_place].layer > LAYER_MPI && !listed[frame->module]) {
            const Module *module = &profile->modules.items[frame->module];
            cli_warn("%s has %s%s", module->path, *module->build_id ? "build ID " : "no build ID",
                     module->build_id);
            listed[frame->module] = true;
        }
    free(listed);
    cli_fail("found no new names or lines: a debug file must have the build ID of what ran");
}

static int run(const Arguments *arguments) {
    const char *input = arguments->operands[0], *output = option_text(arguments, "output");
    char *const *debug_paths = arguments->operands + 1;
    for (char *const *path = debug_paths; *path; path++)
        if (access(*path, R_OK) != 0)
            cli_fail("%s: %s", *path, strerror(errno));
    Profile *profile = cli_open(input);
    if (!output && fnmatch("*.xml?(.gz)", profile->location, FNM_EXTMATCH) != 0)
        cli_usage_error("only a file named *.xml or *.xml.gz is updated in place; give -o FILE");
    size_t gained = add_symbols(profile, (const char *const *)debug_paths);
    if (!gained)
        fail_for_want_of_names(profile);
    profile_find_sites(profile);
    cli_save_profile(profile, output ? output : profile->location);
    cli_warn("added names or lines to %zu of %zu frames", gained, profile->frames.count);
    profile_free(profile);
    return EXIT_SUCCESS;
}

const Command command_symbols = {
    .name = "symbols",
    .usage = "FILE [DEBUG_FILE_OR_DIRECTORY]... [-o FILE]",
    .summary = "add names and lines from debug files with the same build IDs",
    .details = "It also looks again at the files that the job ran, if they are on this machine.\n",
    .options =
        (const Option[]){{"output", "FILE", "the new XML (default: update FILE itself)", 'o'}, {0}},
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .run = run,
};
