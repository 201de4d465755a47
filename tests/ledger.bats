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

# run_seed LAUNCH SEED
run_seed() {
    rm -f expected.* ./*.mpiprof.xml
    "$1" $((1 + $2 % 5)) "$LEDGER" "$2" "${LEDGER_STEPS:-400}" >"$1.log" 2>&1
}

# matches_ledger [KEYS]
matches_ledger() {
    diff -U0 --label ledger <(cat expected.* | fold_rows "$@") \
        --label profile <(rows function,rank,partner "$TRAFFIC" | fold_rows "$@")
}

setup() {
    enter_workdir
    LEDGER=$(program "$TESTS/programs/ledger/ledger.c")
}

# Every MPI has faults that some valid programs meet, also without the profiler.
@test "calls, messages and bytes match the ledger for each function, rank and partner" {
    local seed matched=0 passed_over=0
    for seed in ${LEDGER_SEEDS:-1 2 3 4 5}; do
        if run_seed launch "$seed"; then
            matches_ledger || fail "seed $seed differs"
            matched=$((matched + 1))
        elif run_seed launch_bare "$seed"; then
            fail "seed $seed fails only with the profiler: $(head -n 30 launch.log)"
        else
            echo "# this MPI fails seed $seed by itself" >&3
            passed_over=$((passed_over + 1))
        fi
    done
    ((matched > passed_over))
}

@test "the barriers of MPIPROF_SYNC change no count" {
    MPIPROF_SYNC=1 run_seed launch 7
    matches_ledger
    assert_between "$(value "$(profile)" sync_s)" 1e-9 1000
}

@test "partners past MPIPROF_PARTNERS fold, and each rank's totals stay exact" {
    MPIPROF_PARTNERS=1 run_seed launch 12
    matches_ledger 2
    assert_between "$(value "$(profile)" bytes_sent partner=folded)" 1 1e12
    assert_equal "$(rows rank,partner calls | grep -c '^0 [0-9]')" 1
}
