#include "base/settings.h"

#include "base/environment.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const Setting settings[SETTING_COUNT] = {
    [SETTING_OUTPUT] = {"MPIPROF_OUTPUT", "PATH", "", 0, 0,
                        "file or directory for the profile; %u is the user, %p the program, "
                        "%j the job id, %d the date"},
    [SETTING_BANNER] = {"MPIPROF_BANNER", "stderr|stdout|failures|none|FILE", "stderr", 0, 0,
                        "where the banner goes; with none, the job's log is untouched"},
    [SETTING_MIN_TIME] = {"MPIPROF_MIN_TIME", "SECONDS", "0", 0, 1000000,
                          "a job that ends sooner leaves no profile and no banner"},
    [SETTING_SKIP] = {"MPIPROF_SKIP", "PATTERN,...", "", 0, 0,
                      "more functions or libraries to pass over when choosing a call's site"},
    [SETTING_SAMPLE] = {"MPIPROF_SAMPLE", "RATE", "100", 0, 1000,
                        "samples a second of each thread's time outside MPI; 0 for none"},
    [SETTING_SYNC] = {"MPIPROF_SYNC", "0|1", "0", 0, 1,
                      "measure waiting exactly, with a barrier before each blocking collective"},
    [SETTING_STALL] = {"MPIPROF_STALL", "SECONDS", "1800", 0, 1000000,
                       "note in the log when a node completes nothing for this long; 0 for never"},
    [SETTING_SNAPSHOT] = {"MPIPROF_SNAPSHOT", "SECONDS", "300", 1, 1000000,
                          "longest time between a node's snapshots"},
    [SETTING_MEMORY] = {"MPIPROF_MEMORY", "MIB", "64", 1, 2048,
                        "cap on a rank's tables; past it, detail folds into an overflow row"},
    [SETTING_PARTNERS] = {"MPIPROF_PARTNERS", "COUNT", "1024", 1, INT32_MAX,
                          "partners that each rank tells apart; further ones fold into one"},
    [SETTING_PCONTROL] = {"MPIPROF_PCONTROL", "standard|ipm", "standard", 0, 0,
                          "ipm: MPI_Pcontrol(1, \"name\") and (-1, \"name\") mark a region"},
    [SETTING_COUNTERS] = {"MPIPROF_COUNTERS", "EVENT,...", "", 0, 0,
                          "events to count, as in cycles,instructions; the names are perf's"},
    [SETTING_TRACE] = {"MPIPROF_TRACE", "EVENTS", "0", 0, 10000000,
                       "keep a trace of each thread's first EVENTS calls and regions"},
    [SETTING_CHECK_PATHS] = {"MPIPROF_CHECK_PATHS", "0|1", "0", 0, 1,
                             "compare every call path with a plain libunwind walk (slow)"},
};

/* Whether `text` is one of the words in "first|second". A word in capitals stands for any text. */
static bool is_choice(const char *choices, const char *text) {
    for (const char *word = choices;; word++) {
        size_t length = strcspn(word, "|");
        if ((*word >= 'A' && *word <= 'Z') ||
            (length == strlen(text) && !strncmp(word, text, length)))
            return true;
        word += length;
        if (!*word)
            return false;
    }
}

static bool is_valid(const Setting *setting, const char *text) {
    if (strchr(setting->value, '|'))
        return is_choice(setting->value, text);
    if (!setting->most)
        return true;
    size_t digits = strspn(text, "0123456789");
    if (text[digits] || digits > 18)
        return false;
    uint64_t number = strtoull(text, NULL, 10);
    return number >= setting->least && number <= setting->most;
}

const char *setting_text(SettingId id) {
    char forwarded[64];
    snprintf(forwarded, sizeof forwarded, FORWARDED_PREFIX "%s", settings[id].name);
    const char *text =
        environment_value(environment_value(settings[id].name) ? settings[id].name : forwarded);
    return text && *text && is_valid(&settings[id], text) ? text : settings[id].fallback;
}

uint64_t setting_number(SettingId id) { return strtoull(setting_text(id), NULL, 10); }

static const Setting *find_setting(const char *name, size_t length) {
    for (const Setting *setting = settings; setting < settings + SETTING_COUNT; setting++)
        if (strlen(setting->name) == length && !strncmp(setting->name, name, length))
            return setting;
    return NULL;
}

static void describe_bad_value(const Setting *setting, char *sentence, size_t size) {
    if (setting->most > 1)
        snprintf(sentence, size, "%s must be a whole number from %llu to %llu; using %s",
                 setting->name, (unsigned long long)setting->least,
                 (unsigned long long)setting->most, setting->fallback);
    else
        snprintf(sentence, size, "%s must be %s; using %s", setting->name, setting->value,
                 setting->fallback);
}

void settings_check(void (*complain)(const char *sentence)) {
    for (char **entry = environ; entry && *entry; entry++) {
        size_t length = strcspn(*entry, "=");
        if (strncmp(*entry, "MPIPROF_", strlen("MPIPROF_")) != 0 || !(*entry)[length])
            continue;
        const char *text = *entry + length + 1;
        const Setting *setting = find_setting(*entry, length);
        char sentence[256];
        if (!setting)
            snprintf(sentence, sizeof sentence,
                     "%.*s is not a setting; `mpiprof --help` lists them", (int)length, *entry);
        else if (*text && !is_valid(setting, text))
            describe_bad_value(setting, sentence, sizeof sentence);
        else
            continue;
        complain(sentence);
    }
}
