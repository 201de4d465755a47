#include "base/batch.h"

#include "base/environment.h"
#include "base/log.h"

#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_SOURCES = 5 };

const char *const batch_fact_names[] = {"user", "account", "partition", "job_id", "job_name"};

/* Slurm, PBS, LSF and Flux; and the names under which the facts of IPM's logs are kept. */
static const char *const variables[BATCH_FACT_COUNT][MOST_SOURCES] = {
    [BATCH_USER] = {"USER"},
    [BATCH_ACCOUNT] = {"SLURM_JOB_ACCOUNT", "PBS_ACCOUNT", "LSB_PROJECT_NAME", "IPM_ACCOUNT"},
    [BATCH_PARTITION] = {"SLURM_JOB_PARTITION", "PBS_QUEUE", "LSB_QUEUE"},
    [BATCH_JOB_ID] = {"SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID", "FLUX_JOB_ID", "IPM_JOB_ID"},
    [BATCH_JOB_NAME] = {"SLURM_JOB_NAME", "PBS_JOBNAME", "LSB_JOBNAME", "FLUX_JOB_NAME"},
};

const char *entry_value(const char *const *entries, size_t count, const char *name) {
    size_t length = strlen(name);
    for (size_t i = 0; i < count; i++)
        if (!strncmp(entries[i], name, length) && entries[i][length] == '=' &&
            entries[i][length + 1])
            return entries[i] + length + 1;
    return NULL;
}

const char *batch_fact(const char *const *entries, size_t count, BatchFact fact) {
    const char *value = NULL;
    for (size_t source = 0; !value && source < MOST_SOURCES && variables[fact][source]; source++)
        value = entry_value(entries, count, variables[fact][source]);
    return value;
}

const char *own_job_id(void) {
    char *const *entries = environment_entries();
    size_t count = 0;
    while (entries && entries[count])
        count++;
    return batch_fact((const char *const *)entries, count, BATCH_JOB_ID);
}

bool is_batch_variable(const char *name) {
    for (BatchFact fact = BATCH_USER + 1; fact < BATCH_FACT_COUNT; fact++)
        for (size_t source = 0; source < MOST_SOURCES && variables[fact][source]; source++)
            if (!strcmp(name, variables[fact][source]))
                return true;
    return false;
}

static const char *look_up_user(const char *number) {
    static char room[4096];
    const char *slurm_number = environment_value("SLURM_JOB_UID"),
               *slurm_name = environment_value("SLURM_JOB_USER");
    if (slurm_number && slurm_name && *slurm_name && !strcmp(slurm_number, number))
        return slurm_name;
    struct passwd entry, *found = NULL;
    getpwuid_r(geteuid(), &entry, room, sizeof room, &found);
    return found ? entry.pw_name : number;
}

const char *own_user_name(void) {
    static char name[128];
    if (!name[0])
        JOIN(name, look_up_user(decimal(geteuid()).text));
    return name;
}
