#include "record/run/facts.h"

#include "base/batch.h"
#include "base/log.h"
#include "base/process.h"
#include "base/program_name.h"
#include "base/secrets.h"
#include "record/store.h"

#include <ctype.h>
#include <fnmatch.h>
#include <limits.h>
#include <sched.h>
#include <string.h>
#include <unistd.h>

/* The rest of the environment may hold secrets, and profiles are sent to colleagues. */
static const char *const kept_variables[] = {"MPIPROF_*",
                                             "OMP_NUM_THREADS",
                                             "OMP_PROC_BIND",
                                             "OMP_PLACES",
                                             "OMP_SCHEDULE",
                                             "OMP_STACKSIZE",
                                             "OMP_WAIT_POLICY",
                                             "GOMP_CPU_AFFINITY",
                                             "KMP_AFFINITY",
                                             "OMPI_MCA_pml",
                                             "OMPI_MCA_btl",
                                             "OMPI_MCA_mtl",
                                             "OMPI_MCA_osc",
                                             "OMPI_MCA_io",
                                             "OMPI_MCA_coll",
                                             "OMPI_MCA_coll_tuned_*",
                                             "OMPI_MCA_*_eager_limit",
                                             "OMPI_MCA_mpi_yield_when_idle",
                                             "MPICH_ASYNC_PROGRESS",
                                             "MPICH_RANK_REORDER_METHOD",
                                             "MPIR_CVAR_*_ALGORITHM",
                                             "I_MPI_FABRICS",
                                             "I_MPI_OFI_PROVIDER",
                                             "I_MPI_PIN",
                                             "I_MPI_PIN_DOMAIN",
                                             "I_MPI_ADJUST_*",
                                             "UCX_TLS",
                                             "UCX_NET_DEVICES",
                                             "FI_PROVIDER",
                                             "SLURM_JOB_NUM_NODES",
                                             "SLURM_NTASKS",
                                             "SLURM_NTASKS_PER_NODE",
                                             "SLURM_CPUS_PER_TASK"};

enum { LONGEST_FACT = 4096 };

static void record_words(FactKind kind, const char *words, size_t length) {
    char line[LONGEST_FACT];
    join_without_secrets(line, sizeof line, words, length);
    store_fact(kind, line);
}

static bool is_kept(const char *name) {
    for (size_t i = 0; i < LENGTH(kept_variables); i++)
        if (fnmatch(kept_variables[i], name, 0) == 0)
            return true;
    return is_batch_variable(name);
}

static void record_settings(void) {
    for (char **entry = environ; entry && *entry; entry++) {
        char name[128] = "";
        size_t length = strcspn(*entry, "=");
        memcpy(name, *entry, length < sizeof name ? length : 0);
        if (is_kept(name))
            record_words(FACT_SETTING, *entry, strlen(*entry));
    }
}

static void record_command(void) {
    char words[LONGEST_FACT];
    size_t length = read_small_file("/proc/self/cmdline", words, sizeof words - sizeof "...");
    /* Of a word that is cut, too little may be left to tell that it holds a secret. */
    if (length == sizeof words - sizeof "..." - 1) {
        char *end = memrchr(words, '\0', length), *cut = end ? end + 1 : words;
        length = (size_t)(stpcpy(cut, "...") - words);
    }
    record_words(FACT_COMMAND, words, length);
    store_fact(FACT_PROGRAM, program_name().text);
}

/* Keeps the name and version from the start of what may be a page of text. */
static void record_library(char *text) {
    char *out = text;
    for (const char *in = text; *in && *in != '\n' && *in != ','; in++)
        if (!isblank((unsigned char)*in))
            *out++ = *in;
        else if (out > text && out[-1] != ' ')
            *out++ = ' ';
    *out = '\0';
    store_fact(FACT_MPI_LIBRARY, text);
}

void facts_record(char *mpi_version) {
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host - 1);
    store_fact(FACT_HOST, host);
    record_command();
    record_library(mpi_version);
    record_settings();
    sched_getaffinity(0, sizeof image->cpus, (cpu_set_t *)(void *)&image->cpus);
}

void facts_record_user(void) {
    char entry[256];
    JOIN(entry, "USER=", own_user_name());
    store_fact(FACT_SETTING, entry);
}
