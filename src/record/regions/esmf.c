/* ESMF's component phases and trace regions. It reports them whether or not it is tracing. */
#include "base/log.h"
#include "record/regions/adopt.h"

#include <string.h>

static int (*get_base)(const void *component, void **base);
static const char *(*get_name)(const void *base);

void adopt_esmf(const void *library) {
    get_base =
        (__typeof__(get_base))library_symbol(library, "_ZNK5ESMCI4Comp7getBaseEPP9ESMC_Base");
    get_name = (__typeof__(get_name))library_symbol(library, "_ZNK9ESMC_Base16ESMC_BaseGetNameEv");
}

/* Phases get the names that they have in ESMF's own profile, such as "[ATM] Run 1". */
static void mark_phase(const void *component, int method, int phase, bool begins) {
    static const char *const methods[] = {NULL, "] Init ", "] Run ", "] Final "};
    void *base = NULL;
    if (method < 1 || method >= (int)LENGTH(methods) || !get_base || !get_name ||
        get_base(component, &base) != 0 || !base)
        return;
    char text[LONGEST_REGION_NAME + 1];
    JOIN(text, "[", get_name(base), methods[method], decimal(phase).text);
    RegionName name = region_name(text, strlen(text));
    if (begins)
        region_begin(&name);
    else
        region_end(&name, NESTED);
}

void hook_phase_enter(void *component, const int *method, const int *phase, int *status) {
    mark_phase(component, *method, *phase, true);
    HOOKED(phase_enter)(component, method, phase, status);
}

void hook_phase_exit(void *component, const int *method, const int *phase, int *status) {
    mark_phase(component, *method, *phase, false);
    HOOKED(phase_exit)(component, method, phase, status);
}

void hook_region_enter(const CxxString *name, int *status) {
    RegionName region = region_name(name->text, name->length);
    region_begin(&region);
    HOOKED(region_enter)(name, status);
}

void hook_region_exit(const CxxString *name, int *status) {
    RegionName region = region_name(name->text, name->length);
    region_end(&region, NESTED);
    HOOKED(region_exit)(name, status);
}
