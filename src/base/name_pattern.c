#include "base/name_pattern.h"

#include "base/log.h"

#include <string.h>

#define PLAIN_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.+-"

static bool is_field(const char *at, const char *letters) {
    return at[0] == '%' && at[1] && strchr(letters, at[1]);
}

const char *pattern_find(const char *pattern, const char *letters) {
    for (; *pattern; pattern += 1 + is_field(pattern, "%"))
        if (is_field(pattern, letters))
            return pattern;
    return NULL;
}

bool pattern_expand(char *path, size_t size, const char *pattern, const char *end,
                    FieldValue *value) {
    bool fits = true;
    for (size_t used = strlen(path); fits && pattern < end; used += strlen(path + used)) {
        char plain[] = {*pattern, '\0'};
        const char *text = is_field(pattern, ALL_FIELDS) ? value(pattern[1]) : plain;
        fits = join(path + used, size - used, (const char *const[]){text, NULL});
        pattern += 1 + is_field(pattern, ALL_FIELDS "%");
    }
    return fits;
}

char *make_plain_name(char *name) {
    for (char *next = name; *next; next++)
        if (!strchr(PLAIN_CHARACTERS, *next) || (next == name && strchr(".-", *next)))
            *next = '_';
    return name;
}
