/* symbolizer [DEBUG_PATH]...: answers the requests in the file that is its standard input and
 * output. See wire.h. */
#include "base/log.h"
#include "report/formats/symbolizer/symbolizer.h"
#include "report/formats/symbolizer/wire.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/prctl.h>

/* If something has to die, it is this process, and it leaves nothing behind. */
static void be_expendable(void) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    int score = open("/proc/self/oom_score_adj", O_WRONLY);
    write_all(score, "1000", strlen("1000"));
    close(score);
    prctl(PR_SET_DUMPABLE, 0);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGALRM, SIG_DFL);
    close(STDERR_FILENO); /* it is the file of answers too */
}

static void send_message(Message *message) {
    if (!write_all(STDOUT_FILENO, message->items, message->count))
        exit(EXIT_FAILURE);
    free(message->items);
}

static void put_symbol(void *answer, size_t place, uint32_t depth, FoundSymbol symbol) {
    put_word(answer, place);
    put_word(answer, depth);
    put_word(answer, symbol.line);
    put_string(answer, symbol.function);
    put_string(answer, symbol.file);
}

static void answer_next(Received *in, const char *const *debug_paths) {
    Message answer = {0};
    SymbolRequest request = {.debug_paths = debug_paths, .found = put_symbol, .context = &answer};
    request.path = take_string(in);
    request.build_id = take_string(in);
    request.started_at = take_word(in);
    request.patience_s = (unsigned)take_word(in);
    request.effort = (Effort)take_word(in);
    request.count = take_word(in);
    uint64_t *addresses = allocate(request.count, sizeof *addresses);
    for (size_t i = 0; i < request.count; i++)
        addresses[i] = take_word(in);
    request.addresses = addresses;
    alarm(request.patience_s);
    const char *trouble = symbolize(&request);
    put_word(&answer, WIRE_END);
    put_string(&answer, trouble ? trouble : "");
    send_message(&answer);
    free(addresses);
}

int main(int argc, char **argv) {
    (void)argc;
    be_expendable();
    Received in = receive(STDIN_FILENO, 0);
    if (!write_all(STDOUT_FILENO, WIRE_GREETING, sizeof WIRE_GREETING))
        exit(EXIT_FAILURE);
    /* The loader may have added a warning to the requests, so they are counted. */
    for (uint64_t left = take_word(&in); left && !in.is_short; left--)
        answer_next(&in, (const char *const *)argv + 1);
    free(in.start);
    return EXIT_SUCCESS;
}
