#include "base/secrets.h"

#include "base/base.h"
#include "base/secret_names.h"

#include <string.h>
#include <strings.h>

#define DIGITS "0123456789"
#define CAPITALS "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define LOWER_CASE "abcdefghijklmnopqrstuvwxyz"
#define ALPHANUMERIC DIGITS CAPITALS LOWER_CASE
#define NAME ALPHANUMERIC "_.-"
#define BLANKS " \t\n"
#define QUOTES "\"'"

static const Span nothing;

static bool is_in(const char *set, char letter) { return letter && strchr(set, letter); }

static bool starts_with(const char *text, const char *start) {
    return !strncmp(text, start, strlen(start));
}

/* Whether the token holds a run of letters and digits such as no word or file name does. */
static bool has_random_run(Span token) {
    enum { SHORTEST_RUN = 12 };
    for (const char *at = token.start; at < token.start + token.length; at++) {
        size_t run = strspn(at, ALPHANUMERIC);
        if (run >= SHORTEST_RUN && strspn(at, DIGITS) < run && strspn(at, LOWER_CASE) < run)
            return true;
        at += run;
    }
    return false;
}

/* A token that its issuer has marked with a prefix. */
static Span marked_token(const char *at) {
    static const struct {
        const char *prefix;
        size_t shortest;
    } kinds[] = {{"ghp_", 20},     {"gho_", 20},        {"ghu_", 20},  {"ghs_", 20},  {"ghr_", 20},
                 {"glpat-", 20},   {"github_pat_", 30}, {"xoxb-", 20}, {"xoxp-", 20}, {"sk-", 23},
                 {"sk_live_", 20}, {"sk_test_", 20},    {"AIza", 39},  {"ya29.", 30}, {"pypi-", 50},
                 {"npm_", 40},     {"hf_", 33},         {"eyJ", 30}};
    enum { AWS_KEY_LENGTH = 20 };
    Span token = {at, strspn(at, NAME)};
    if ((starts_with(at, "AKIA") || starts_with(at, "ASIA")) && token.length == AWS_KEY_LENGTH &&
        strspn(at, CAPITALS DIGITS) == AWS_KEY_LENGTH)
        return token;
    if (starts_with(at, "-----BEGIN") && strstr(at, "PRIVATE KEY"))
        return (Span){at, strlen(at)};
    for (size_t i = 0; i < LENGTH(kinds); i++)
        if (starts_with(at, kinds[i].prefix) && token.length >= kinds[i].shortest &&
            (starts_with(at, "gh") || has_random_run(token)))
            return token;
    return nothing;
}

/* USER:PASSWORD@ or TOKEN@ in a URL, and the first also before a bare host. */
static Span credentials(const char *at, bool in_url) {
    size_t user = strcspn(at, in_url ? ":/@" BLANKS : ":/@=" BLANKS);
    if (!in_url && (at[user] != ':' || at[user + 1] == '/'))
        return nothing;
    const char *after_port = at + user + 1 + (at[user] ? strspn(at + user + 1, DIGITS) : 0);
    const char *host = memrchr(at, '@', strcspn(at, "/" BLANKS));
    /* People do not always escape a slash in a password. */
    if (!host && in_url && at[user] == ':' && *after_port != '/')
        host = memchr(at, '@', strcspn(at, BLANKS));
    if (!host || (!in_url && !is_in(CAPITALS LOWER_CASE, host[1]) && !strchr(host, '.')))
        return nothing;
    return (Span){at, (size_t)(host - at)};
}

/* A value within a longer word ends at its closing quote, a blank, or the next NAME= of a list. */
static Span value_at(const char *at) {
    if (is_in(QUOTES, *at))
        return (Span){at + 1, (size_t)(strchrnul(at + 1, *at) - (at + 1))};
    const char *end = at;
    while (*end && !is_in(BLANKS, *end) &&
           !(is_in("&;,", *end) && end[1 + strspn(end + 1, NAME)] == '='))
        end++;
    return (Span){at, (size_t)(end - at)};
}

static bool is_option(const char *word) {
    return word[0] == '-' && (word[1] == '-' || !word[strspn(word, LOWER_CASE "_-")]);
}

static Span whole(const char *text) { return (Span){text, strlen(text)}; }

/* The value in NAME=VALUE, "NAME": "VALUE", NAME: VALUE or --NAME VALUE. */
static Span value_of(Span name, bool starts_word) {
    const char *after = name.start + name.length;
    bool quoted = is_in(QUOTES, *after), option = name.start[0] == '-';
    const char *sign = after + quoted + strspn(after + quoted, BLANKS);
    const char *value = *sign ? sign + 1 + strspn(sign + 1, BLANKS) : sign;
    if (*sign == '=' && starts_word && sign == after && (option || !strchr(value, '=')))
        return whole(sign + 1);
    if (*sign == '=')
        return value_at(value);
    if (*sign == ':' && !is_in(":/", sign[1]))
        return starts_word && !quoted ? whole(value) : value_at(value);
    bool is_bearer = name.length == strlen("Bearer") && !strncasecmp(name.start, "Bearer", 6);
    return (option || is_bearer) && sign > after && !is_option(sign) ? value_at(sign) : nothing;
}

/* The secret that the name at `at` is, or that it introduces. */
static Span secret_at(const char *word, const char *at) {
    Span name = {at, strspn(at, NAME)}, value = value_of(name, at == word);
    bool in_url = at >= word + 3 && starts_with(at - 3, "://");
    Span found = credentials(at, in_url);
    if (found.length)
        return found;
    found = marked_token(at);
    if (found.length)
        return found;
    return value.length && names_a_secret(name, value) ? value : nothing;
}

typedef struct {
    char *next, *last;
} Line;

static void add(Line *line, const char *text, size_t length) {
    size_t room = (size_t)(line->last - line->next);
    line->next = mempcpy(line->next, text, length < room ? length : room);
}

static void add_word(Line *line, const char *word) {
    for (const char *at = word; *at;) {
        size_t name = strspn(at, NAME);
        Span secret = name ? secret_at(word, at) : nothing;
        const char *next = secret.length ? secret.start : at + (name ? name : 1);
        add(line, at, (size_t)(next - at));
        if (secret.length)
            add(line, "***", 3);
        at = next + secret.length;
    }
}

/* --password VALUE, and -var password VALUE. */
static bool is_secret_value(const char *earlier, const char *previous, const char *word) {
    bool is_name = previous[0] == '-' || (earlier[0] == '-' && !strchr(earlier, '='));
    return is_name && !previous[strspn(previous, NAME)] && *word && !is_option(word) &&
           names_a_secret(whole(previous), whole(word));
}

void join_without_secrets(char *text, size_t size, const char *words, size_t length) {
    Line line = {text, text + size - 1};
    const char *earlier = "", *previous = "";
    for (const char *word = words; word < words + length; word += strlen(word) + 1) {
        if (word > words)
            add(&line, " ", 1);
        bool secret = is_secret_value(earlier, previous, word);
        add_word(&line, secret ? "***" : word);
        earlier = previous;
        previous = secret ? "" : word;
    }
    *line.next = '\0';
}
