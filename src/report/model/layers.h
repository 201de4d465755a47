/* Tells the user's own code from MPI, from the layers that wrap MPI, and from language runtimes. */
#ifndef MPIPROF_LAYERS_H
#define MPIPROF_LAYERS_H

#include "report/model/profile.h"

/* The name of the jumps in a file's PLT. Their time is their caller's. */
#define LINKER_STUB "(linker stub)"

typedef struct Layers Layers;

/* Takes MPIPROF_SKIP both from the profile's settings and from the environment. */
Layers *layers_new(const Profile *profile);
void layers_free(Layers *layers);

/* Whether the file is a part of mpiprof. */
bool is_own_library(const char *path);

/* Whether it is the program or a library of its own, by its name alone. */
bool is_users_library(const char *path);

/* `symbol` is one of the frame's, or NULL if it has none. */
Layer layer_of(Layers *layers, const Frame *frame, const Symbol *symbol);

#endif
