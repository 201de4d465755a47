# What the tests of findings share. They run delays.c and culprits.c from tests/programs/.
# shellcheck shell=bash

# On a busy machine ranks really do wait for more than was injected.
depends_on_timing

# inject RANKS ARGUMENT...: leaves the log in job.log.
inject() { "${LAUNCH:-launch}" "$1" "$(program delays)" "${@:2}" >job.log 2>&1; }

# All findings, one to a line.
findings() {
    sed -n '/^Findings/,/^$/s/^.\{10\}//p' job.log | awk '
        NR > 1 && /^[^ ]/ && /^[1-5]\. / { print "" } { sub(/^ +/, " "); printf "%s", $0 }
        END { print "" }'
}

# assert_first PART...: the first finding has each part.
assert_first() {
    local part
    for part; do
        assert_contains "$(findings | head -n 1)" "$part" || return
    done
}

# place PATTERN: delays.c and the first line of it that has the pattern.
place() { echo "delays.c:$(grep -nF -m 1 "$1" "$TESTS/programs/delays.c" | cut -d: -f1)"; }

# assert_waiting [KEY=VALUE...]: within 10% of what the program injected.
assert_waiting() {
    local share
    share=$(awk -v wait="$(value "$(profile)" wait_s "$@")" '/^injected/ { print wait / $2 }' job.log)
    assert_between "$share" 0.9 1.1
}

assert_nobody_blamed() {
    [[ -n $(findings) ]] || fail "no findings in: $(cat job.log)" || return
    ! findings | grep -E 'imbalance|Late sender|Serial root|Slow node|take turns|another group'
}

# plant RANKS ARGUMENT...: runs culprits.c, built with no line information, into job.log.
plant() {
    rm -f ./*.xml
    launch "$1" "$(program culprits -g0)" "${@:2}" >job.log 2>&1
}

# assert_causes ROUTINE: it has at least 80% of the caused waiting, and that is most of all waiting.
assert_causes() {
    local own all
    read -r own all < <(mpiprof table "$(profile)" --of compute --by own_routine --columns caused_wait_s \
        --format csv | awk -F, -v name="$1" '{ all += $2 } $1 == name { own = $2 } END { print own + 0, all }')
    assert_between "$(awk "BEGIN { print $own / $all }")" 0.8 1
    assert_between "$(awk "BEGIN { print $all / $(value "$(profile)" wait_s) }")" 0.7 1.01
}
