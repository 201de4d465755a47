#include "report/formats/symbolizer/demangle.h"

#include "base/containers.h"

#include <ctype.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define LOWER_CASE_NAME "abcdefghijklmnopqrstuvwxyz0123456789_"

static bool starts_with(const char *text, const char *prefix) {
    return !strncmp(text, prefix, strlen(prefix));
}

static char *in_module(const char *module, size_t module_length, const char *routine,
                       size_t routine_length) {
    return format_text("%.*s%s%.*s", (int)module_length, module, module_length ? "::" : "",
                       (int)routine_length, routine);
}

/* gfortran's __MODULE_MOD_ROUTINE, where MODULE may be MODULE.SUBMODULE; IBM XL has _NMOD_. */
static char *from_gfortran(const char *symbol) {
    const char *mark = strstr(symbol, "MOD_");
    if (!starts_with(symbol, "__") || !mark)
        return NULL;
    const char *module = symbol + 2, *module_end = mark - (mark[-1] == 'N' ? 2 : 1);
    if (module_end <= module || *module_end != '_')
        return NULL;
    size_t length = (size_t)(module_end - module), to_submodule = strcspn(module, ".");
    const char *routine = mark + strlen("MOD_");
    return in_module(module, to_submodule < length ? to_submodule : length, routine,
                     strcspn(routine, ".@"));
}

/* The C++ runtime comes with every compiler. Loading it takes a millisecond, for which a job with
 * no C++ need not wait. */
static char *by_cxx_runtime(const char *name) {
    static char *(*demangler)(const char *name, char *buffer, size_t *length, int *status);
    void *runtime = demangler ? NULL : dlopen("libstdc++.so.6", RTLD_LAZY);
    if (runtime)
        demangler = dlsym(runtime, "__cxa_demangle");
    return demangler ? demangler(name, NULL, NULL, NULL) : NULL;
}

/* The bracket that the one at `close` closes, or else the start of the text. */
static char *opening_bracket(char *text, char *close, char open) {
    char *at = close;
    for (int depth = 1; depth && at > text;) {
        at--;
        depth += (*at == *close) - (*at == open);
    }
    return at;
}

/* Only a template's name has its return type in front, up to a space outside all brackets. */
static void drop_return_type(char *text) {
    char *at = text + strlen(text) - 1;
    if (at <= text || *at != '>' || strstr(text, "::operator "))
        return;
    at = opening_bracket(text, at, '<');
    char *operator_name = strstr(text, "operator");
    if (operator_name && operator_name < at && !memchr(operator_name, ':', at - operator_name))
        at = operator_name;
    for (; at > text && *at != ' '; at--)
        if (*at == '>' || *at == ')')
            at = opening_bracket(text, at, *at == '>' ? '<' : '(');
    if (*at == ' ')
        memmove(text, at + 1, strlen(at + 1) + 1);
}

static char *from_cxx(const char *name) {
    char *text = starts_with(name, "_Z") ? by_cxx_runtime(name) : NULL;
    for (char *tag, *end; text && (tag = strstr(text, "[abi:")) && (end = strchr(tag, ']'));)
        memmove(tag, end + 1, strlen(end + 1) + 1);
    char *parameters_end = text ? strrchr(text, ')') : NULL;
    if (parameters_end && !strchr(parameters_end, ':')) {
        *opening_bracket(text, parameters_end, '(') = '\0';
        drop_return_type(text);
    }
    return text;
}

/* LLVM Flang's _Q, then lower-case names that each follow a capital: M for the module, S for a
 * submodule, F for a host and P for the procedure. */
static char *from_flang(const char *name) {
    const char *procedure = strrchr(name, 'P');
    if (!starts_with(name, "_Q") || !procedure ||
        procedure[1 + strspn(procedure + 1, LOWER_CASE_NAME)])
        return NULL;
    size_t module_length = name[2] == 'M' ? strspn(name + 3, LOWER_CASE_NAME) : 0;
    return in_module(name + 3, module_length, procedure + 1, strlen(procedure + 1));
}

/* Cray's ROUTINE$MODULE_, with hosts in between, and $ck_L12_1 after it for a parallel region. */
static char *from_cray(char *name) {
    char *clone = strstr(name, "_$ck_");
    if (clone)
        clone[1] = '\0';
    const char *module = strrchr(name, '$');
    if (!module || module == name || name[strlen(name) - 1] != '_')
        return NULL;
    return in_module(module + 1, strlen(module) - 2, name, strcspn(name, "$"));
}

/* ROUTINE_, and Intel's MODULE_mp_ROUTINE_ and HOST_IP_ROUTINE_. NVHPC's MODULE_ROUTINE_ cannot be
 * split without debug information. */
static char *from_underscored(const char *name) {
    const char *end = name + strlen(name) - 1, *contained = strstr(name, "_IP_");
    const char *routine = contained ? contained + strlen("_IP_") : name;
    if (!islower((unsigned char)*name) || *end != '_' || routine[strspn(routine, LOWER_CASE_NAME)])
        return NULL;
    const char *mark = strstr(name, "_mp_");
    if (mark && !contained)
        routine = mark + strlen("_mp_");
    if (routine >= end)
        return NULL;
    return in_module(name, mark ? (size_t)(mark - name) : 0, routine, (size_t)(end - routine));
}

static char *from_main_program(const char *name) {
    bool is_main = !strcmp(name, "MAIN__") || !strcmp(name, "MAIN_") || !strcmp(name, "_QQmain");
    return is_main ? format_text("MAIN") : NULL;
}

char *demangle(const char *symbol) {
    /* A dot that comes first is no suffix: clang has functions named .omp_outlined. */
    char *name = format_text("%.*s", *symbol ? 1 + (int)strcspn(symbol + 1, ".@") : 0, symbol),
         *text;
    if (*name && ((text = from_cxx(name)) || (text = from_gfortran(symbol)) ||
                  (text = from_main_program(name)) || (text = from_flang(name)) ||
                  (text = from_cray(name)) || (text = from_underscored(name)))) {
        free(name);
        return text;
    }
    return name;
}
