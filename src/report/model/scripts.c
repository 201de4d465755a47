#include "report/model/scripts.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#define TOP_LEVEL "<module>"
#define FROZEN "<frozen "

/* Functions can share a line, as a lambda does with its maker. */
Id profile_script_frame(Profile *profile, Id module, const char *function, uint32_t line,
                        uint32_t into_function) {
    uint64_t offset = hash_bytes(function, strlen(function)) >> 32 << 32 | line;
    Id id = profile_frame(
        profile, (Frame){.kind = FRAME_PYTHON, module, offset, .into_function = into_function});
    Frame *frame = &profile->frames.items[id];
    if (!frame->symbol_count) {
        frame->first_symbol = (Id)profile->symbols.count;
        frame->symbol_count = 1;
        *VEC_ADD(profile->symbols) =
            (Symbol){profile_text(profile, function), profile->modules.items[module].path, line};
    }
    return id;
}

static bool has_scripts(const Profile *profile) {
    VEC_EACH (frame, profile->frames)
        if (frame_is_script(frame))
            return true;
    return false;
}

static const char *path_of(const Profile *profile, Id module) {
    return profile->modules.items[module].path;
}

static const char *function_of(const Profile *profile, const Frame *frame) {
    return profile->symbols.items[frame->first_symbol].function;
}

static bool fits(const char *pattern, const char *path) { return !fnmatch(pattern, path, 0); }

/* Where a file is installed. */
typedef struct {
    Layer layer;      /* LAYER_USER if it is not */
    const char *name; /* in its path, of the package or the lone module */
    size_t end;       /* of that name in the path */
} Package;

static const char *after_last(const char *path, const char *part) {
    const char *found = NULL;
    for (const char *next = path; (next = strstr(next, part)); next++)
        found = next + strlen(part);
    return found;
}

static Package package_of(const char *path) {
    const char *name = after_last(path, "/site-packages/") ?: after_last(path, "/dist-packages/");
    Layer layer = name ? LAYER_WRAPPER : LAYER_RUNTIME;
    if (!name && !strncmp(path, FROZEN, strlen(FROZEN)))
        name = path + strlen(FROZEN);
    const char *version = after_last(path, "/lib/python3") ?: after_last(path, "/lib64/python3");
    if (!name && version && version[strspn(version, ".0123456789td")] == '/')
        name = strchr(version, '/') + 1;
    return name ? (Package){layer, name, (size_t)(name - path) + strcspn(name, "/.>")}
                : (Package){LAYER_USER, NULL, 0};
}

/* A library that a package brings along, such as OpenBLAS, is better known by its own name. */
const char *scripts_library_name(Profile *profile, Id module) {
    const char *path = path_of(profile, module);
    Package package = package_of(path);
    if (!strcmp(path, "<python>"))
        return profile_text(profile, "Python itself");
    if (package.layer != LAYER_WRAPPER || fits("lib*.so*", basename(path)))
        return NULL;
    return profile_format(profile, "%.*s", (int)(path + package.end - package.name), package.name);
}

static bool is_binding(const char *path) { return fits("*/mpi4py/MPI.*", path); }

/* Of `python -m`, and of `python -m mpi4py`. */
static bool starts_scripts(const char *path) {
    return !strcmp(path, FROZEN "runpy>") || fits("*/lib*/python3*/runpy.py", path) ||
           fits("*/mpi4py/run.py", path) || fits("*/mpi4py/*__main__.py", path);
}

/* pip writes such a script for each of a package's commands. */
static bool is_command(const char *path) {
    const char *name = basename(path);
    return !strchr(name, '.') && after_last(path, "/bin/") == name;
}

typedef struct {
    bool is_script;
    bool is_main;   /* it was run, and not imported */
    bool is_driven; /* installed, and the user's script does little but start its package */
    bool is_in_main_package;
    bool is_under_script; /* native code that a script has called */
} ModuleUse;

static bool is_run(const Profile *profile, const Frame *frame, Id calling_module) {
    const char *path = path_of(profile, frame->module);
    bool is_top_level = !strcmp(function_of(profile, frame), TOP_LEVEL);
    if (starts_scripts(path) || calling_module == NO_ID)
        return !starts_scripts(path) && is_top_level;
    const char *caller = path_of(profile, calling_module);
    return is_top_level ? starts_scripts(caller)
                        : is_command(caller) && package_of(path).layer == LAYER_WRAPPER;
}

/* By module. The caller frees it. */
static ModuleUse *survey_modules(const Profile *profile) {
    ModuleUse *uses = allocate(profile->modules.count, sizeof *uses);
    Id *innermost_script = allocate(profile->stacks.count, sizeof *innermost_script);
    for (Id id = 0; id < profile->stacks.count; id++) {
        const Stack *stack = &profile->stacks.items[id];
        const Frame *frame = &profile->frames.items[stack->frame];
        Id calling = stack->caller == NO_ID ? NO_ID : innermost_script[stack->caller];
        innermost_script[id] = frame_is_script(frame) ? frame->module : calling;
        if (frame->module == NO_ID)
            continue;
        ModuleUse *use = &uses[frame->module];
        use->is_script |= frame_is_script(frame);
        use->is_under_script |= calling != NO_ID;
        use->is_main = use->is_main || (frame_is_script(frame) && is_run(profile, frame, calling));
    }
    free(innermost_script);
    return uses;
}

typedef struct {
    Index functions, lines;
    VEC(unsigned) function_counts; /* by line of the user's */
} Drivers;

static const Frame *frame_of(const Profile *profile, Id stack) {
    return &profile->frames.items[profile->stacks.items[stack].frame];
}

static bool is_users(const Profile *profile, const ModuleUse *uses, Id module) {
    const char *path = path_of(profile, module);
    return uses[module].is_main || (*path != '<' && !package_of(path).name);
}

/* The user's line that leads to `stack`; NO_ID if that is an import. */
static Id driving_stack(const Profile *profile, const ModuleUse *uses, Id stack) {
    for (; stack != NO_ID; stack = profile->stacks.items[stack].caller) {
        const Frame *frame = frame_of(profile, stack);
        if (frame_is_script(frame) && is_users(profile, uses, frame->module))
            return stack;
        if (frame_is_script(frame) && !strcmp(function_of(profile, frame), TOP_LEVEL))
            break;
    }
    return NO_ID;
}

/* `stack` ends in an installed script. Returns in how many of that package's functions the user's
 * line has so far been seen to call MPI. */
static unsigned count_driven(const Profile *profile, const ModuleUse *uses, Drivers *drivers,
                             Id stack) {
    Id driver = driving_stack(profile, uses, stack);
    if (driver == NO_ID)
        return 0;
    const char *own = path_of(profile, frame_of(profile, stack)->module);
    size_t length = package_of(own).end;
    Id line = profile->stacks.items[driver].frame;
    unsigned *count = VEC_FOR_KEY(drivers->function_counts, drivers->lines, line);
    for (; stack != driver; stack = profile->stacks.items[stack].caller) {
        const Frame *frame = frame_of(profile, stack);
        if (!frame_is_script(frame) ||
            strncmp(path_of(profile, frame->module), own, length + 1) != 0)
            continue;
        uintptr_t key[] = {line, frame->module, (uintptr_t)function_of(profile, frame)};
        Id known = index_count(&drivers->functions);
        *count += index_add(&drivers->functions, key, sizeof key) == known;
    }
    return *count;
}

/* To pass over a model that one line starts would leave the whole run with one site. A library
 * is called from more lines. */
static void find_driven_modules(const Profile *profile, ModuleUse *uses) {
    enum { MOST_IN_A_WRAPPER = 3, MOST_DRIVING_LINES = 3 };
    Drivers drivers = {0};
    VEC_EACH (stack, profile->stacks) {
        Id module = profile->frames.items[stack->frame].module;
        const Frame *caller = stack->caller == NO_ID ? NULL : frame_of(profile, stack->caller);
        if (module == NO_ID || !caller || !frame_is_script(caller) ||
            !is_binding(path_of(profile, module)))
            continue;
        const char *path = path_of(profile, caller->module);
        if (package_of(path).layer == LAYER_WRAPPER && !fits("*/mpi4py/*", path) &&
            count_driven(profile, uses, &drivers, stack->caller) > MOST_IN_A_WRAPPER)
            uses[caller->module].is_driven = true;
    }
    for (Id id = 0; id < profile->modules.count; id++)
        uses[id].is_driven &= index_count(&drivers.lines) <= MOST_DRIVING_LINES;
    index_free(&drivers.functions);
    index_free(&drivers.lines);
    free(drivers.function_counts.items);
}

/* A script may run thousands of generated files, so this takes linear time. */
static void find_main_packages(const Profile *profile, ModuleUse *uses) {
    Index packages = {0};
    for (Id id = 0; id < profile->modules.count; id++) {
        const char *path = path_of(profile, id);
        if ((uses[id].is_main || uses[id].is_driven) && package_of(path).name)
            index_add(&packages, path, package_of(path).end);
    }
    for (Id id = 0; id < profile->modules.count; id++) {
        const char *path = path_of(profile, id);
        uses[id].is_in_main_package = index_find(&packages, path, package_of(path).end) != NO_ID;
    }
    index_free(&packages);
}

/* As PREFIX/lib/libgeos.so came with PREFIX/bin/python, for the sake of some package. */
static bool came_with_interpreter(const Profile *profile, const char *path) {
    VEC_EACH (module, profile->modules) {
        const char *name = after_last(module->path, "/bin/python");
        size_t prefix = name ? (size_t)(name - module->path) - strlen("/bin/python") : 0;
        if (name && !strchr(name, '/') && !strncmp(path, module->path, prefix) &&
            !strncmp(path + prefix, "/lib", strlen("/lib")))
            return true;
    }
    return false;
}

/* Code that exec() was given, such as a dataclass's methods, has a name like "<string>". */
static Layer judge_script(const Profile *profile, const ModuleUse *uses, Id module) {
    const char *path = path_of(profile, module);
    if (starts_scripts(path))
        return LAYER_STARTUP;
    if (uses[module].is_main || uses[module].is_in_main_package)
        return LAYER_USER;
    if (!strcmp(basename(path), "mpiprof.py") || *path == '<')
        return LAYER_RUNTIME;
    bool is_mpi4py = fits("*/mpi4py/util/*", path) || fits("*/mpi4py/futures/*", path);
    return is_mpi4py ? LAYER_WRAPPER : package_of(path).layer;
}

static bool is_installed_library(const Profile *profile, const ModuleUse *uses, Id module) {
    const char *path = path_of(profile, module);
    if (package_of(path).name)
        return !uses[module].is_in_main_package;
    return uses[module].is_under_script && came_with_interpreter(profile, path);
}

void scripts_judge_modules(const Profile *profile, Layer *layers) {
    if (!has_scripts(profile))
        return;
    ModuleUse *uses = survey_modules(profile);
    find_driven_modules(profile, uses);
    find_main_packages(profile, uses);
    for (Id id = 0; id < profile->modules.count; id++) {
        if (uses[id].is_script) {
            Layer layer = judge_script(profile, uses, id);
            layers[id] = layer == LAYER_USER && layers[id] == LAYER_SKIPPED ? LAYER_SKIPPED : layer;
        } else if (is_binding(path_of(profile, id))) {
            layers[id] = LAYER_MPI; /* a binding, as Fortran's are */
        } else if (layers[id] >= LAYER_SKIPPED && is_installed_library(profile, uses, id)) {
            layers[id] = LAYER_RUNTIME;
        }
    }
    free(uses);
}

/* "numpy.norm" in a library. The user's own go by their file, as in "solver.run". */
static const char *qualified(Profile *profile, const Place *place, const char *path) {
    const char *name = place_is_own(place) ? NULL : package_of(path).name, *file = basename(path);
    if (!name) {
        name = file;
        if (!strncmp(file, "__init__.", strlen("__init__.")) && file > path)
            for (name--; name > path && name[-1] != '/';)
                name--;
    }
    return profile_format(profile, "%.*s.%s", (int)strcspn(name, *name == '<' ? "" : "/.>"), name,
                          place->routine);
}

static bool starts_threads(const char *path, const char *function) {
    const char *dot = strrchr(function, '.'), *name = dot ? dot + 1 : function;
    return (!strcmp(name, "run") || fits("_bootstrap*", name)) &&
           fits("*/lib*/python3*/threading.py", path);
}

void scripts_finish_places(Profile *profile) {
    if (!has_scripts(profile))
        return;
    ModuleUse *uses = survey_modules(profile);
    Index names = {0};
    VEC(Id) home_plus_one = {0}; /* by name: its module, or NO_ID if it is in several */
    VEC_EACH (place, profile->places) {
        const Frame *frame = &profile->frames.items[place->frame];
        if (frame->module == NO_ID) /* as Numba's code, which has no names and no starts */
            place->layer = LAYER_RUNTIME;
        if (!frame_is_script(frame))
            continue;
        place->routine = function_of(profile, frame);
        if (starts_threads(path_of(profile, frame->module), place->routine))
            place->layer = LAYER_STARTUP;
        Id *home = VEC_FOR_KEY(home_plus_one, names, place->routine);
        if (place_is_own(place))
            *home = !*home || *home == frame->module + 1 ? frame->module + 1 : NO_ID;
    }
    VEC_EACH (place, profile->places) {
        const Frame *frame = &profile->frames.items[place->frame];
        if (frame_is_script(frame) && !uses[frame->module].is_main && *place->routine != '(' &&
            (!place_is_own(place) || !strcmp(place->routine, TOP_LEVEL) ||
             *VEC_FOR_KEY(home_plus_one, names, place->routine) == NO_ID))
            place->routine = qualified(profile, place, path_of(profile, frame->module));
    }
    index_free(&names);
    free(home_plus_one.items);
    free(uses);
}
