#!/usr/bin/env bats
# Random valid MPI programs that keep their own ledger, against which the profile is checked.
#
#   LEDGER_SEEDS   the programs to run; seed N has 1 + N % 5 ranks
#   LEDGER_STEPS   the length of each

load helpers
load counting

# Sums rows of `function rank partner figures...`, with one row for all the partners of a wait or
# test. An argument of 2 sums all partners of every function.
fold_rows() {
    awk -v keys="${1:-3}" '
        keys < 3 || $1 ~ /^MPI_(Wait|Test|Improbe|Request_get_status)/ { $3 = "*" }
        { key = $1 " " $2 " " $3; seen[key]; for (i = 4; i <= 8; i++) sum[key, i] += $i }
        END { for (key in seen) printf "%s %d %d %d %d %d\n", key, sum[key, 4], sum[key, 5],
                  sum[key, 6], sum[key, 7], sum[key, 8] }' | LC_ALL=C sort
}

# check_seed SEED [KEYS]
check_seed() {
    rm -f expected.* ./*.mpiprof.xml
    launch $((1 + $1 % 5)) "$(program "$TESTS/programs/ledger/ledger.c")" "$1" "${LEDGER_STEPS:-400}" \
        >job.log 2>&1 || fail "seed $1 ended with status $?: $(head -n 30 job.log)" || return
    diff -U0 --label "ledger of seed $1" <(cat expected.* | fold_rows "${2:-}") \
        --label profile <(rows function,rank,partner "$TRAFFIC" | fold_rows "${2:-}")
}

@test "calls, messages and bytes match the ledger for each function, rank and partner" {
    local seed failed=()
    for seed in ${LEDGER_SEEDS:-1 2 3 4 5}; do
        check_seed "$seed" || failed+=("$seed")
    done
    assert_equal "${failed[*]}" ""
}

@test "the barriers of MPIPROF_SYNC change no count" {
    MPIPROF_SYNC=1 check_seed 7
    assert_between "$(value "$(profile)" sync_s)" 1e-9 1000
}

@test "partners past MPIPROF_PARTNERS fold, and each rank's totals stay exact" {
    MPIPROF_PARTNERS=1 check_seed 12 2
    assert_between "$(value "$(profile)" bytes_sent partner=folded)" 1 1e12
    assert_equal "$(rows rank,partner calls | grep -c '^0 [0-9]')" 1
}
