/* The frames of Python scripts. Their module is the source file, and their one symbol comes from
 * the interpreter. */
#ifndef MPIPROF_SCRIPTS_H
#define MPIPROF_SCRIPTS_H

#include "report/model/profile.h"

static inline bool frame_is_script(const Frame *frame) {
    return frame->kind == FRAME_PYTHON && frame->module != NO_ID && frame->symbol_count;
}

/* Finds the frame, and adds it with its symbol if it is new. `into_function` counts lines, with 1
 * for the function's first statement. */
Id profile_script_frame(Profile *profile, Id module, const char *function, uint32_t line,
                        uint32_t into_function);

/* "numpy" for a script or an extension in that package, and the like; or else NULL. */
const char *scripts_library_name(Profile *profile, Id module);

/* In a profile with scripts, tells the user's own from installed packages and Python's library.
 * `layers` is by module, and holds what is known of each as a library. */
void scripts_judge_modules(const Profile *profile, Layer *layers);

/* Routines go by their names alone, so this puts the package or the file before a name that may be
 * another's too. It also marks where threads start, and passes over generated code. The places must
 * have their layers. */
void scripts_finish_places(Profile *profile);

#endif
