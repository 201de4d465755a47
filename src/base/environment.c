#include "base/environment.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char **frozen;

/* The strings are copied too, since one that was given to putenv() may be freed. */
bool environment_freeze(void) {
    size_t count = 0, bytes = 0;
    for (; environ && environ[count]; count++)
        bytes += strlen(environ[count]) + 1;
    char **copy = calloc(1, (count + 1) * sizeof *copy + bytes);
    if (!copy)
        return false;
    char *text = (char *)(copy + count + 1), *end = text + bytes;
    for (size_t i = 0; i < count && text && environ[i]; i++) {
        char *start = text;
        text = memccpy(start, environ[i], '\0', (size_t)(end - start));
        copy[i] = text ? start : NULL;
    }
    __atomic_store_n(&frozen, copy, __ATOMIC_RELEASE);
    return true;
}

char *const *environment_entries(void) {
    char **copy = __atomic_load_n(&frozen, __ATOMIC_ACQUIRE);
    return copy ? copy : environ;
}

char *environment_value(const char *name) {
    size_t length = strlen(name);
    for (char *const *entry = environment_entries(); entry && *entry; entry++)
        if (!strncmp(*entry, name, length) && (*entry)[length] == '=')
            return *entry + length + 1;
    return NULL;
}
