/* The MPIPROF_* variables. This one table feeds the recorder, the help and the docs. */
#ifndef MPIPROF_SETTINGS_H
#define MPIPROF_SETTINGS_H

#include <stdint.h>

typedef enum {
    SETTING_OUTPUT,
    SETTING_BANNER,
    SETTING_MIN_TIME,
    SETTING_SKIP,
    SETTING_SAMPLE,
    SETTING_SYNC,
    SETTING_STALL,
    SETTING_SNAPSHOT,
    SETTING_MEMORY,
    SETTING_PARTNERS,
    SETTING_PCONTROL,
    SETTING_COUNTERS,
    SETTING_TRACE,
    SETTING_CHECK_PATHS,
    SETTING_COUNT
} SettingId;

typedef struct {
    const char *name;
    const char *value; /* what it takes, for the help */
    const char *fallback;
    uint64_t least, most; /* of a number; both 0 for text */
    const char *help;
} Setting;

/* Open MPI passes only variables with this prefix to other nodes, so the launcher makes copies. */
#define FORWARDED_PREFIX "OMPI_"

extern const Setting settings[SETTING_COUNT];

/* The value from the environment, or the default if it is unset or not valid. */
const char *setting_text(SettingId id);
uint64_t setting_number(SettingId id);

/* Calls `complain` with a sentence for each MPIPROF_* variable that is unknown or not valid. */
void settings_check(void (*complain)(const char *sentence));

#endif
