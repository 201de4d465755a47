#!/usr/bin/env bats
# What our thread costs the process, and what it reads about it.

load helpers

# added_kib FIELD PROGRAM: by how much the preload raises a field of /proc/self/status.
added_kib() {
    local bare profiled
    bare=$(launch_bare 1 "$2" "$1") && profiled=$(launch 1 "$2" "$1" | head -1) || return
    echo $((profiled - bare))
}

@test "our thread keeps no copy of the program's thread-local data" {
    assert_between "$(added_kib VmRSS "$(program footprint -DPRIVATE_MIB=64)")" -8000 8000
    assert_lacks "$(mpiprof report "$(profile)")" "no timeline"
    assert_between "$(launch 1 "$(program footprint -DPRIVATE_MIB=64)")" -32000 32000
}

@test "pthread_exit in main still ends the process, with its last thread" {
    local argument
    for argument in '' on-another-thread; do
        # shellcheck disable=SC2086
        TEST_TIMEOUT=5 launch_bare 1 "$(program last_thread)" $argument || skip "MPI keeps it alive"
        # shellcheck disable=SC2086
        MPIPROF_OUTPUT=out.xml TEST_TIMEOUT=30 run -0 launch 2 "$(program last_thread)" $argument
        assert_equal "$(grep -c 'exit handler, SIGTERM blocked: 0' <<<"$output")" 2
        assert_between "$(peak_kib out.xml)" 1000 1000000
        rm out.xml
    done
}

peak_kib() { echo $(($(grep -oPm1 '\bpeak_resident_bytes="\K\d+' "$1") / 1024)); }

@test "a user in 2,000 groups gets the right peak memory" {
    in_groups=(setpriv --groups "$(seq -s, 100001 102000)")
    "${in_groups[@]}" true || skip "cannot join groups"
    peak=$(launch 1 "${in_groups[@]}" "$(program footprint)" VmHWM | head -1)
    assert_between "$(peak_kib "$(profile)")" $((peak - 1000)) $((peak + 8000))
}

@test "under a limit on address space we reserve a few MiB, and no copy of thread-local data" {
    ulimit -v 8000000
    assert_between "$(added_kib VmSize "$(program footprint)")" 0 12000
    assert_between "$(added_kib VmSize "$(program footprint -DPRIVATE_MIB=64)")" 0 12000
}

@test "the overhead includes the time for which the job waited for its report" {
    launch 2 "$(program barriers)" 2>job.log
    local report_ns own_ns said_ns
    report_ns=$(xmllint --xpath 'string(//totals/@report_ns)' "$(profile)")
    own_ns=$(xmllint --xpath 'concat(//rank[1]/@cost_ns, "+", //rank[2]/@cost_ns)' "$(profile)")
    said_ns=$(mpiprof report "$(profile)" --format json |
        sed -nE 's/.*"overhead_s": \{"total": ([0-9]+)\.([0-9]{9}),.*/\1\2/p')
    assert_between "$report_ns" 100000 60000000000
    assert_equal "$((10#$said_ns))" "$((own_ns + 2 * report_ns))"
    assert_contains "$(mpiprof report "$(profile)")" "$(grep ^Overhead job.log)"
}
