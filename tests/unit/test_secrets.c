/* Secrets are hidden, and a model's arguments are left as they are. */
#include "base/secrets.h"
#include "check.h"

/* In `command`, a bar ends each word but the last. */
static const char *recorded(const char *command) {
    static char line[512];
    size_t length = strlen(command) + 1;
    char *words = strdup(command);
    for (char *bar = words; (bar = strchr(bar, '|'));)
        *bar++ = '\0';
    join_without_secrets(line, sizeof line, words, length);
    free(words);
    return line;
}

static void test_secrets_are_hidden(void) {
    static const char *const cases[][2] = {
        {"m|--password=a b&c=d|-n|4", "m --password=*** -n 4"},
        {"m|--password|1234|in.nml", "m --password *** in.nml"},
        {"m|--password|-x9!", "m --password ***"},
        {"m|--token|abc|-api_key|abc|--apikey=abc", "m --token *** -api_key *** --apikey=***"},
        {"m|KEY=abc|CDSAPI_KEY=1:ab|PGPASSWORD=x y", "m KEY=*** CDSAPI_KEY=*** PGPASSWORD=***"},
        {"m|AWS_SECRET_ACCESS_KEY=a/b+c|SECRET_KEY_BASE=1",
         "m AWS_SECRET_ACCESS_KEY=*** SECRET_KEY_BASE=***"},
        {"m|--key=hunter2|--pass|word|--pwd=x", "m --key=*** --pass *** --pwd=***"},
        {"m|-Ddb.authToken=abc|--set=password=x", "m -Ddb.authToken=*** --set=password=***"},
        {"lmp|-var|password|x|-var|n|2", "lmp -var password *** -var n 2"},
        {"m|https://ann:p@ss@host/a@b", "m https://***@host/a@b"},
        {"m|--in=s3://id:a/b@bucket/t.nc|ftp://tok@h", "m --in=s3://***@bucket/t.nc ftp://***@h"},
        {"m|--db=ann:pw@host/db|--user|ann:pw", "m --db=***@host/db --user ***"},
        {"m|https://h/t.nc?v=2&access_token=ab&sig=aB3%2Fxy&n=1",
         "m https://h/t.nc?v=2&access_token=***&sig=***&n=1"},
        {"m|host=h password='a b' port=1", "m host=h password='***' port=1"},
        {"m|Server=h;Password=a;b;Port=1", "m Server=h;Password=***;Port=1"},
        {"m|{\"n\": 1, \"token\": \"ab\"}", "m {\"n\": 1, \"token\": \"***\"}"},
        {"m|-H|Authorization: Basic YTpi|-x|Bearer ab", "m -H Authorization: *** -x Bearer ***"},
        {"sh|-c|get --token ab && run", "sh -c get --token *** && run"},
        {"m|ghp_0123456789abcdefghijABCDEFGHIJ012345|--id=AKIAABCDEFGH23456789", "m *** --id=***"},
        {"m|eyJhbGciOiJub25lIn0.eyJzdWIiOiJhbm4ifQ.c2ln|sk-abcDEF0123456789abcDEF01", "m *** ***"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        CHECK_TEXT(recorded(cases[i][0]), cases[i][1]);
}

static void test_ordinary_arguments_are_kept(void) {
    static const char *const cases[] = {
        "./wrf.exe|-ksp_type|cg|-log_view|:out.txt:ascii|--dt=0.5||-t|79",
        "m|--pass|2|npass=3|--high-pass|hann|--bypass=ocean|--passive=tracers|--compass|north",
        "m|--key|temperature|--sort-key=time|--key=t2m|--keys=a1,b2,c3|--keyframe=10|monkey=Abc123",
        "m|--max-tokens=512|--tokenizer|bert|--token-length=8|--author|Ann|sig=0.995|KEY=3",
        "m|--password-file|pw.txt|--key-file=id.pem|--no-password|in.nml|--use-token|in.nml",
        "m|--token|--verbose|--password|-n|PWD=/home/ann|--user|ann|--auth=none",
        "m|https://host:8080/a@b/t.nc?time=0:10|ann@host:/data|2020-01-01T00:00:00|0:10@2",
        "m|ASIA_MONSOON_2020_RUN|hf_sensible_heat_flux_202001010000.nc|sk-ocean-run-with-long-name",
        "m|secret|input.nml|/data/token/t.nc|secretion=0.3|mod::key|password=",
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char *expected = strdup(cases[i]);
        for (char *bar = expected; (bar = strchr(bar, '|'));)
            *bar = ' ';
        CHECK_TEXT(recorded(cases[i]), expected);
        free(expected);
    }
}

static void test_a_password_is_hidden_among_any_words(void) {
    static const char *const pieces[] = {"|", "|",  "=", ":", "://", "@",   "\"", "'",     " ",
                                         "-", "--", "&", "a", "1",   "key", "/",  "token", "eyJ"};
    Random random = {check_seed()};
    for (int round = 0; round < 5000; round++) {
        char command[256] = "", *end = command;
        for (uint64_t i = random_below(&random, 16); i > 0; i--)
            end = stpcpy(end, pieces[random_below(&random, sizeof pieces / sizeof *pieces)]);
        stpcpy(end, "|--password=hunter2");
        CHECK(!strstr(recorded(command), "hunter2"));
    }
}

int main(void) {
    test_secrets_are_hidden();
    test_ordinary_arguments_are_kept();
    test_a_password_is_hidden_among_any_words();
    return 0;
}
