#include "base/program_name.h"

#include "base/process.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    const char *word, *end;
} Words;

/* NULL after the last. */
static const char *next_word(Words *words) {
    if (words->word < words->end)
        words->word += strlen(words->word) + 1;
    return words->word < words->end ? words->word : NULL;
}

static bool is_one_of(const char *word, const char *const *list) {
    while (*list && strcmp(word, *list) != 0)
        list++;
    return *list;
}

/* `python -m mpi4py` and its like run what follows their own options. */
static const char *run_by_mpi4py(Words *words, const char *runner) {
    static const char *const with_value[] = {"-rc", "--rc", "-p", "-profile", "--profile", NULL};
    for (const char *word; (word = next_word(words));) {
        if (!strcmp(word, "-m"))
            return next_word(words);
        if (!strcmp(word, "-c") || !strcmp(word, "-"))
            return NULL;
        if (*word != '-')
            return word;
        if (is_one_of(word, with_value))
            next_word(words);
    }
    return runner;
}

static const char *module_to_run(Words *words, const char *module) {
    static const char *const runners[] = {"mpi4py", "mpi4py.run", "mpi4py.futures", NULL};
    return module && is_one_of(module, runners) ? run_by_mpi4py(words, module) : module;
}

const char *python_script(const char *start, const char *end) {
    Words words = {start, end};
    const char *word;
    while ((word = next_word(&words)) && word[0] == '-' && word[1]) {
        if (!strcmp(word, "--")) {
            word = next_word(&words);
            break;
        }
        if (!strcmp(word, "--check-hash-based-pycs"))
            next_word(&words);
        /* Letters may be run together, and the value of the last may follow at once. */
        const char *letter = word[1] == '-' ? NULL : strpbrk(word, "cmWX");
        if (!letter)
            continue;
        const char *value = letter[1] ? letter + 1 : next_word(&words);
        if (*letter == 'c' || *letter == 'm')
            return *letter == 'm' ? module_to_run(&words, value) : NULL;
    }
    return word && strcmp(word, "-") != 0 ? word : NULL;
}

bool is_python_program(const char *name) {
    static const char *const stems[] = {"python", "pypy", "platform-python"};
    for (size_t i = 0; i < LENGTH(stems); i++) {
        size_t length = strlen(stems[i]);
        if (!strncmp(name, stems[i], length) && strchr("23", name[length]))
            return true;
    }
    return false;
}

/* A directory runs by its __main__.py. */
static const char *last_telling_part(char *path) {
    for (char *slash; (slash = strrchr(path, '/')); *slash = '\0')
        if (slash[1] && strcmp(slash + 1, "__main__.py") != 0 && strcmp(slash + 1, ".") != 0)
            return slash + 1;
    return *path && *path != '.' ? path : NULL;
}

static const char *find_script(char *words, size_t size) {
    size_t length = read_small_file("/proc/self/cmdline", words, size);
    const char *last_zero = memrchr(words, '\0', length);
    const char *script = last_zero ? python_script(words, last_zero) : NULL;
    return script ? last_telling_part(words + (script - words)) : NULL;
}

ProgramName program_name(void) {
    char words[2 * PATH_MAX];
    const char *own = program_invocation_short_name;
    const char *script = is_python_program(own) ? find_script(words, sizeof words) : NULL;
    ProgramName name;
    snprintf(name.text, sizeof name.text, "%s", script ? script : own);
    return name;
}
