#include "base/secret_names.h"

#include "base/base.h"

#include <fnmatch.h>
#include <string.h>
#include <strings.h>

/* Not <ctype.h>, which follows the program's locale. */
static bool is_lower(char letter) { return letter >= 'a' && letter <= 'z'; }
static bool is_capital(char letter) { return letter >= 'A' && letter <= 'Z'; }

typedef struct {
    char text[128];
} Words;

/* "--apiKey2" and "API_KEY" both become "_api_key". The end of a long name is kept. */
static Words words_of(Span name) {
    Words words = {"_"};
    size_t used = 1, most = sizeof words.text / 2 - 1;
    for (size_t i = name.length > most ? name.length - most : 0; i < name.length; i++) {
        char letter = name.start[i];
        bool is_letter = is_lower(letter) || is_capital(letter);
        bool is_hump = i && is_capital(letter) && is_lower(name.start[i - 1]);
        if ((!is_letter || is_hump) && words.text[used - 1] != '_')
            words.text[used++] = '_';
        if (is_letter)
            words.text[used++] = (char)(letter | ('a' - 'A'));
    }
    if (words.text[used - 1] == '_')
        words.text[used - 1] = '\0';
    return words;
}

static bool matches(const Words *words, const char *pattern) {
    return fnmatch(pattern, words->text, FNM_EXTMATCH) == 0;
}

static size_t count_in(Span span, const char *set) {
    size_t count = strspn(span.start, set);
    return count < span.length ? count : span.length;
}

/* A switch, or a number that is too short or too much a measure to be a code. */
static bool is_quantity(Span value) {
    static const char *const switches[] = {"true", "false", ".true.", ".false.", "yes",
                                           "no",   "on",    "off",    "none"};
    enum { LONGEST_COUNT = 5 };
    for (size_t i = 0; i < LENGTH(switches); i++)
        if (value.length == strlen(switches[i]) &&
            !strncasecmp(value.start, switches[i], value.length))
            return true;
    if (count_in(value, "0123456789") == value.length)
        return value.length <= LONGEST_COUNT;
    return count_in(value, "0123456789.,+-eEdD") == value.length;
}

/* Such as a field's name. */
static bool is_plain_word(Span value) {
    enum { LONGEST_CODE = 5, LONGEST_WORD = 24 };
    return value.length <= LONGEST_CODE ||
           (value.length <= LONGEST_WORD &&
            count_in(value, "abcdefghijklmnopqrstuvwxyz_,") == value.length);
}

static bool is_in_capitals(Span name) {
    for (size_t i = 0; i < name.length; i++)
        if (is_lower(name.start[i]))
            return false;
    return true;
}

#define ONLY_ABOUT_ONE                                                                             \
    "@(_no_*|_ask_*|_use_*|*_@(file|path|dir|env|stdin|prompt|length|len|size|type|name))"
#define SURELY "*@(password|passwd|passphrase|_secret|_secrets)?(_*)"
#define FILTER "*@(high|low|band|single|multi|first|second|last)_pass"
#define UNLESS_QUANTITY                                                                            \
    "*@(token|secret|_credential?(s)|_pass|_passcode|_pw|_auth|_authorization|_bearer|_cookie|"    \
    "@(api|access|secret|private|licen[cs]e|auth|account|encryption|signing|subscription|"         \
    "master|client|app|session)?(_)key?(_id))"

bool names_a_secret(Span name, Span value) {
    Words words = words_of(name);
    if (matches(&words, ONLY_ABOUT_ONE) || matches(&words, FILTER))
        return false;
    if (matches(&words, SURELY))
        return true;
    if (is_quantity(value))
        return false;
    if (matches(&words, "*_pwd"))
        return value.start[0] != '/';
    if (matches(&words, "*_user"))
        return memchr(value.start, ':', value.length);
    if (matches(&words, "*_@(key|sig|signature)") && !matches(&words, UNLESS_QUANTITY))
        return value.start[0] != '/' &&
               (!is_plain_word(value) || (is_in_capitals(name) && matches(&words, "*_key")));
    return matches(&words, UNLESS_QUANTITY);
}
