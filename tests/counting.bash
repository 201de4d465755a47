# What the tests of counting share.
# shellcheck shell=bash

COUNTING=$TESTS/programs/counting
TRAFFIC=calls,messages_sent,bytes_sent,messages_received,bytes_received

# count RANKS SOURCE [ARGUMENT...]: runs a program from tests/programs/counting. One that needs
# more than the MPI has says so with a line that starts with "skip: ".
count() {
    local binary
    binary=$(program "$COUNTING/$2") || return
    launch "$1" "$binary" "${@:3}" >job.log 2>&1 || fail "status $?: $(cat job.log)" || return
    if grep -q '^skip: ' job.log; then
        skip "$(sed -n 's/^skip: //p' job.log | head -n 1)"
    fi
}

banner_text() { tr -s ' \n' ' ' <job.log; }

# Prints how many communicators have broadcasts, and in how many of those rows the two ranks differ.
broadcast_rows() {
    rows comm bytes_sent,bytes_received --where 'function=MPI_Bcast' --where 'function=MPI_Ibcast' |
        awk '{ uneven += $(NF - 1) != $NF } END { print NR, uneven }'
}

# rows KEYS COLUMNS [OPTION...]: the table's rows, sorted, with spaces between the fields.
rows() {
    "$MPIPROF" table "$(profile)" --by "$1" --columns "$2" --format csv "${@:3}" |
        tail -n +2 | tr -d '\r"' | tr , ' ' | LC_ALL=C sort
}

# expect KEYS [COLUMNS]: standard input holds every row of the functions that it names. KEYS starts
# with `function`; the columns are by default calls, messages and bytes sent, and those received.
expect() {
    local wanted filters
    wanted=$(awk '{ $1 = $1; print }' | LC_ALL=C sort)
    mapfile -t filters < <(awk '{ print "--where"; print "function=" $1 }' <<<"$wanted")
    diff -u --label expected <(echo "$wanted") --label actual \
        <(rows "$1" "${2:-$TRAFFIC}" "${filters[@]}")
}
