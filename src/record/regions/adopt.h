/* The timers of other libraries, as regions. A hook marks the region and calls the library's own
 * function, so the library's report stays as it was. */
#ifndef MPIPROF_ADOPT_H
#define MPIPROF_ADOPT_H

#include "record/regions/regions.h"

/* See Backend. */
void *adopt(HookId hook, void *definition);

extern HIDDEN void *hooked[HOOK_COUNT];
#define HOOKED(name) ((__typeof__(hook_##name) *)hooked[HOOK_##name])

/* Each is called before its library's first hook, with an address in that library. */
void adopt_fiat(const void *library);
void adopt_petsc(const void *library);
void adopt_esmf(const void *library);
void adopt_pmix(const void *library);
void adopt_pmix3x(const void *library);

/* A symbol as the library itself sees it: a program may hold the copy of a variable that counts. */
void *library_symbol(const void *library, const char *name);

int hook_pmix_commit(void);
int hook_pmix3x_commit(void);

void hook_gstats(const int *number, const int *action);
void hook_gstats_label(const int *number, const char *type, const char *label, size_t type_length,
                       size_t label_length);

typedef int PetscCallback(int event, int unused, void *a, void *b, void *c, void *d);
int hook_stage_register(const char *name, int *stage);
int hook_stage_push(int stage);
int hook_stage_pop(void);
int hook_event_register(const char *name, int class_id, int *event);
int hook_event_mute(int event);
int hook_event_unmute(int event);
int hook_log_set(PetscCallback *begin, PetscCallback *end);
int hook_log_is_active(int *active);

/* How a std::string of libstdc++ begins. The hooked symbols name that type. */
typedef struct {
    const char *text;
    size_t length;
} CxxString;

void hook_phase_enter(void *component, const int *method, const int *phase, int *status);
void hook_phase_exit(void *component, const int *method, const int *phase, int *status);
void hook_region_enter(const CxxString *name, int *status);
void hook_region_exit(const CxxString *name, int *status);

#endif
