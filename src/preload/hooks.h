/* Where the entries of hook_list.h lead: to the back end for a library that we know, and
 * otherwise to the definition that the caller would have reached without us. */
#ifndef MPIPROF_HOOKS_H
#define MPIPROF_HOOKS_H

#include "preload/backend.h"

void *hook_resolve(HookId hook, void *caller);

/* Where mpiprof_mark(), the one function behind the regions API, leads. */
void *mark_resolve(void);

/* Has all of them resolved anew, since a back end has come. */
void hooks_forget(void);

/* The same for those that a library's going may have changed: resolving takes the loader's lock. */
void hooks_forget_unloaded(void);

/* HOOK_COUNT for any other name. */
HookId hook_named(const char *name);

/* Whether dlsym() on behalf of `caller` may give our entry in place of the real definition. */
bool hook_stands_in(HookId hook, void *caller);

#endif
