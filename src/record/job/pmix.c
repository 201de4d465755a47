#include "record/job/pmix.h"

#include "base/log.h"
#include "base/process.h"
#include "record/front.h"
#include "record/regions/adopt.h"

#include <stdlib.h>
#include <string.h>

#define KEY "mpiprof.rank"

/* The little that we need of the PMIx standard's ABI, which is the same since version 2. */
enum { PMIX_BOOL = 1, PMIX_UINT64 = 15, PMIX_GLOBAL = 3 };

typedef struct {
    char nspace[256];
    uint32_t rank;
} Process;

typedef struct {
    uint16_t type;
    union {
        bool flag;
        uint64_t number;
        char largest[24];
    } data;
} Value;

typedef struct {
    char key[512];
    uint32_t flags;
    Value value;
} Info;

typedef struct {
    Process publisher;
    char key[512];
    Value value;
} Published;

static struct {
    int (*put)(uint8_t scope, const char *key, Value *value);
    int (*get)(const Process *process, const char *key, const Info *info, size_t count,
               Value **value);
    int (*publish)(const Info *info, size_t count);
    int (*look_up)(Published *wanted, size_t count, const Info *info, size_t info_count);
    const char *(*version)(void);
} pmix;

static uint64_t (*value_to_put)(void);
static bool is_used;
static enum { NOWHERE, IN_EXCHANGE, PUBLISHED } kept;

static void *find_function(const void *library, const char *prefix, const char *name) {
    char whole[64];
    JOIN(whole, prefix, name);
    return front->find_from(library, whole);
}

static void find_functions(const void *library, const char *prefix) {
    pmix.put = find_function(library, prefix, "PMIx_Put");
    pmix.get = find_function(library, prefix, "PMIx_Get");
    pmix.publish = find_function(library, prefix, "PMIx_Publish");
    pmix.look_up = find_function(library, prefix, "PMIx_Lookup");
    pmix.version = find_function(library, prefix, "PMIx_Get_version");
}

void adopt_pmix(const void *library) { find_functions(library, ""); }
void adopt_pmix3x(const void *library) { find_functions(library, "OPAL_MCA_PMIX3X_"); }

static long first_number(const char *text) {
    return text ? strtol(text + strcspn(text, "0123456789"), NULL, 10) : 0;
}

static bool open_mpi_has_on(const char *parameter) {
    const bool *value = front->find(parameter);
    return value && *value;
}

/* In the background, Open MPI 5 brings a node only the values that it happens to ask for. */
static bool exchange_is_partial(void) {
    return open_mpi_has_on("opal_pmix_base_async_modex") && front->find("ompi_mpi_instance_init");
}

/* We must be able to ask for a value that may not be there. From version 5, PMIx denies values from
 * other nodes if told not to wait; and if it waits, Open MPI's own requests fail along with ours.
 */
static bool exchange_can_be_read(void) {
    long client = first_number(pmix.version()), server = first_number(getenv("PMIX_VERSION"));
    long ranks = first_number(getenv("OMPI_COMM_WORLD_SIZE"));
    return (ranks && ranks == first_number(getenv("OMPI_COMM_WORLD_LOCAL_SIZE"))) ||
           (client && client < 5 && server && server < 5 && !exchange_is_partial());
}

/* mpirun keeps published values in one list, which it searches for each request. srun has none. */
static bool may_publish(void) {
    enum { MOST_RANKS = 512 };
    long ranks = first_number(getenv("OMPI_COMM_WORLD_SIZE"));
    return ranks && ranks <= MOST_RANKS;
}

#define PUBLIC_KEY(key, rank) JOIN(key, KEY, ".", getenv("PMIX_NAMESPACE"), ".", decimal(rank).text)

/* Either way the value is in place before this rank enters MPI_Init's barrier. */
static void add_value(void) {
    if (!value_to_put || !pmix.get || !pmix.publish || !pmix.look_up || !pmix.version ||
        !getenv("PMIX_NAMESPACE"))
        return;
    is_used = true;
    Info info = {.value = {PMIX_UINT64, {.number = value_to_put()}}};
    if (exchange_can_be_read())
        kept = pmix.put(PMIX_GLOBAL, KEY, &info.value) == 0 ? IN_EXCHANGE : NOWHERE;
    else if (kept == NOWHERE && may_publish() && PUBLIC_KEY(info.key, launched_rank()))
        kept = pmix.publish(&info, 1) == 0 ? PUBLISHED : NOWHERE;
}

int hook_pmix_commit(void) {
    add_value();
    return HOOKED(pmix_commit)();
}

int hook_pmix3x_commit(void) {
    add_value();
    return HOOKED(pmix3x_commit)();
}

void pmix_put_on_commit(uint64_t (*value)(void)) { value_to_put = value; }

bool pmix_is_used(void) { return is_used; }

/* Open MPI can be told to fetch values only as it needs them, and then may not even wait for the
 * other ranks. With other MPIs we cannot tell. */
bool pmix_has_exchanged(void) {
    return kept != NOWHERE && open_mpi_has_on("opal_pmix_collect_all_data");
}

static uint64_t number_of(const Value *value) {
    return value->type == PMIX_UINT64 ? value->data.number : 0;
}

static uint64_t get_published(int rank) {
    Published wanted = {0};
    PUBLIC_KEY(wanted.key, rank);
    return pmix.look_up(&wanted, 1, NULL, 0) == 0 ? number_of(&wanted.value) : 0;
}

static uint64_t get_exchanged(int rank) {
    static const Info without_waiting = {"pmix.immediate", 0, {PMIX_BOOL, {.flag = true}}};
    Process process = {.rank = (uint32_t)rank};
    Value *value = NULL;
    JOIN(process.nspace, getenv("PMIX_NAMESPACE"));
    if (pmix.get(&process, KEY, &without_waiting, 1, &value) != 0 || !value)
        return 0;
    uint64_t number = number_of(value);
    free(value);
    return number;
}

uint64_t pmix_get(int rank) {
    return kept == PUBLISHED ? get_published(rank) : get_exchanged(rank);
}
