#include "report/formats/symbolizer_client.h"

#include "base/descriptor.h"
#include "base/log.h"
#include "base/spawn.h"
#include "report/formats/symbolizer/wire.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

/* It lies beside the back ends, and in ../lib/mpiprof from the tool. */
static char *symbolizer_path(void) {
    static const char inside_this_object = 0;
    Dl_info info;
    struct link_map *map = NULL;
    dladdr1(&inside_this_object, &info, (void **)&map, RTLD_DL_LINKMAP);
    bool is_library = map && *map->l_name;
    char *own = realpath(is_library ? map->l_name : "/proc/self/exe", NULL);
    char *path = format_text("%.*s%ssymbolizer", own ? (int)(basename(own) - own) : 0,
                             own ? own : "", is_library ? "" : "../lib/mpiprof/");
    free(own);
    return path;
}

static Message encode(const SymbolRequest *requests, size_t count) {
    Message message = {0};
    put_word(&message, count);
    for (const SymbolRequest *request = requests; request < requests + count; request++) {
        put_string(&message, request->path);
        put_string(&message, request->build_id);
        put_word(&message, request->started_at);
        put_word(&message, request->patience_s);
        put_word(&message, request->effort);
        put_word(&message, request->count);
        put_bytes(&message, request->addresses, request->count * sizeof *request->addresses);
    }
    return message;
}

/* Returns false if the answer is cut short or makes no sense. Only looks, unless `deliver`. */
static bool decode(Received *in, const SymbolRequest *request, bool deliver) {
    uint64_t last_place = WIRE_END, last_depth = 0;
    for (uint64_t place; (place = take_word(in)) != WIRE_END; last_place = place) {
        uint64_t depth = take_word(in);
        FoundSymbol symbol = {.line = (uint32_t)take_word(in)};
        symbol.function = take_string(in);
        symbol.file = take_string(in);
        if (place >= request->count || depth != (place == last_place ? last_depth + 1 : 0))
            return false;
        last_depth = depth;
        if (deliver)
            request->found(request->context, place, (uint32_t)depth, symbol);
    }
    const char *trouble = take_string(in);
    if (deliver && *trouble)
        request->failed(request->context, trouble);
    return !in->is_short;
}

static size_t deliver_answers(Received in, const SymbolRequest *requests, size_t count) {
    size_t answered = 0;
    for (Received ahead = in; answered < count && decode(&ahead, &requests[answered], false);)
        decode(&in, &requests[answered++], true);
    return answered;
}

static int run_on(int file, const char *const *debug_paths) {
    VEC(char *) command = {0};
    *VEC_ADD(command) = symbolizer_path();
    for (const char *const *path = debug_paths; path && *path; path++)
        *VEC_ADD(command) = (char *)*path;
    *VEC_ADD(command) = NULL;
    int status = spawn_and_wait(command.items, file);
    KEEP_ERRNO;
    free(command.items[0]);
    free(command.items);
    return status;
}

static SymbolizerRun never_started(const char *reason) {
    SymbolizerRun run = {.end = NEVER_STARTED};
    const char *cause = strstr(reason, "error while loading");
    reason = cause ? cause : reason;
    snprintf(run.reason, sizeof run.reason, "lib/mpiprof/symbolizer did not start%s%.*s",
             *reason ? ": " : "", (int)strcspn(reason, "\n"), reason);
    return run;
}

static SymbolizerRun read_outcome(Received in, int status, const SymbolRequest *requests,
                                  size_t count) {
    char *greeting =
        memmem(in.start, (size_t)(in.end - in.start), WIRE_GREETING, sizeof WIRE_GREETING);
    if (!greeting)
        return never_started(in.start);
    in.next = greeting + sizeof WIRE_GREETING;
    SymbolizerRun run = {.end = ALL_ANSWERED, .answered = deliver_answers(in, requests, count)};
    if (run.answered < count)
        run.end = WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM ? TIMED_OUT : CRASHED;
    return run;
}

SymbolizerRun symbolizer_ask(const SymbolRequest *requests, size_t count,
                             const char *const *debug_paths) {
    Message message = encode(requests, count);
    int file = anonymous_file("mpiprof-symbols");
    bool sent = file >= 0 && write_all(file, message.items, message.count);
    int status = sent ? run_on(file, debug_paths) : -1;
    SymbolizerRun run;
    if (status < 0) {
        run = never_started(strerror(errno));
    } else {
        Received in = receive(file, message.count);
        run = read_outcome(in, status, requests, count);
        free(in.start);
    }
    if (file >= 0)
        close(file);
    free(message.items);
    return run;
}
