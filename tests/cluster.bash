# Jobs on the imitation cluster of programs/mock_cluster.c, where any file operation can go wrong.
# shellcheck shell=bash

# on_cluster SHAPE RANKS [ARGUMENT]: runs programs/mingle.c, with its output in ../out and ../log.
# A SHAPE has a word from each pair: roster or invitation, for how the ranks find each other; all,
# or some for a last rank without the preload.
on_cluster() {
    local options=() ranks=$2 bare=() mingle mock
    mingle=$(program mingle) && mock=$(program mock_cluster) || return
    if [[ $1 == invitation* ]]; then
        [[ $MPI_KIND == openmpi ]] && options=(--mca pmix_base_collect_data 0) || options=(-pmi-port)
    fi
    if [[ $1 == *some ]]; then
        ranks=$(($2 - 1))
        bare=(: -n 1 "$mingle" "${@:3}")
    fi
    mkdir -p ../spare
    limited "${MPIEXEC[@]}" "${options[@]}" -n "$ranks" env LD_PRELOAD="$PRELOAD:$mock" \
        HOME="$BATS_TEST_TMPDIR/spare" TMPDIR="$BATS_TEST_TMPDIR/spare" "$mingle" "${@:3}" \
        "${bare[@]}" >../out 2>../log
}

# whole_ranks PROFILE: those that have the figures of a finished run of mingle.
whole_ranks() {
    mpiprof table "$1" --by rank,function --columns calls --format csv 2>/dev/null | tr -d '\r' |
        awk -F, '$2 == "MPI_Allreduce" && $3 == 10 { sums[$1] = 1 } $2 == "MPI_Finalize" { ends[$1] = 1 }
            END { for (rank in sums) if (rank in ends) print rank }' | sort -n | xargs
}

empty_cluster() { find . ../spare -mindepth 1 -delete; }

# assert_unharmed SHAPE RANKS: the job ran as without us, and a profile is whole or a line says why not.
assert_unharmed() {
    local status=0 expected xml fault="$1 with '${MOCK_FAULT:-}${MOCK_MPI_FAULT:-}${MOCK_MEMORY_FAULT:-}'"
    expected=$(seq 0 $(($2 - 1)) | xargs)
    [[ $1 == *all ]] || expected=${expected% *}
    mkdir -p ../spare && empty_cluster
    on_cluster "$@" || status=$?
    [[ $status == 0 && $(<../out) == mingled ]] ||
        fail "$fault: status $status: $(cat ../out ../log)" || return
    for xml in ./*.xml ../spare/*.xml; do
        [[ $(whole_ranks "$xml") != "$expected" ]] || return 0
    done
    grep -q '^mpiprof: .*\(mpiprof merge\|cannot write\)' ../log ||
        fail "$fault: figures were lost without a word: $(ls -AR . && cat ../log)"
}

# operations SHAPE RANKS: lists "RANK NUMBER" for each file operation of a job with no fault.
operations() {
    rm -f ../operations
    MOCK_LOG=$BATS_TEST_TMPDIR/operations on_cluster "$@" || fail "$(cat ../log)" || return
    awk '{ print $1, ++count[$1] }' ../operations
}

# try_faults SHAPE COUNT KIND...: that many of all the ways to spoil one operation, chosen by
# FAULT_SEED. Five ranks are on three nodes.
try_faults() {
    local faults fault
    export MOCK_NODE_RANKS=2
    faults=$(operations "$1" 5 | sort -n | awk -v kinds="${*:3}" -v seed="${FAULT_SEED:-1}" '
        BEGIN { srand(seed); split(kinds, kind) }
        { for (k in kind) print rand(), $0, kind[k] }' | sort -n | head -n "$2" | cut -d' ' -f2-)
    [[ -n $faults ]] || fail "the job made no file operation" || return
    while read -r fault; do
        MOCK_FAULT=$fault assert_unharmed "$1" 5 || return
    done <<<"$faults"
}
