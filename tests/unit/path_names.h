#ifndef MPIPROF_PATH_NAMES_H
#define MPIPROF_PATH_NAMES_H

#include "check.h"
#include "report/model/sites.h"

/* `expected` has the names of the path's routines, outermost first, with semicolons between. */
static inline void check_path_names(Profile *profile, Id path, const char *expected) {
    Names names = {0};
    char joined[256] = "", *end = joined;
    path_names(profile, path, &names);
    VEC_EACH (name, names)
        end += sprintf(end, end == joined ? "%s" : ";%s", *name);
    CHECK_TEXT(joined, expected);
    free(names.items);
}

#endif
