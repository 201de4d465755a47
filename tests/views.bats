#!/usr/bin/env bats
# tree, html and export on real jobs. tests/browser/ looks inside the page.

load helpers

# record NAME RANKS PROGRAM [ARGUMENT...]
record() { MPIPROF_OUTPUT=$BATS_FILE_TMPDIR/$1.xml launch "${@:2}" >/dev/null 2>&1; }

setup_file() {
    export MPIPROF_PCONTROL=ipm
    local work=(steps=2 dynamics=200 serial=100)
    MPIPROF_TRACE=100 record base 2 "$(program model)" "${work[@]}"
    MPIPROF_SAMPLE=200 record sampled 2 "$(program culprits)" barrier steps=4 dynamics=100 chemistry=0 extra=150 late=1
    MPIPROF_SAMPLE=0 record single 1 "$(program model)" "${work[@]}"
    MPIPROF_TRACE=3 record slower 2 "$(program model)" "${work[@]}" extra=300
}

setup() {
    enter_workdir
    cp "$BATS_FILE_TMPDIR"/*.xml .
}

# tree_value FUNCTION COLUMN [OPTION...]: from the tree of the sampled run.
tree_value() {
    mpiprof tree sampled.xml --format json "${@:3}" | python3 -c '
import json, sys
print(*(row[sys.argv[2]] for row in json.load(sys.stdin) if row["function"] == sys.argv[1]))' "$1" "$2"
}

@test "the tree covers the whole run, with the spread of each routine" {
    # A busy machine stretches the routines, and gives them few samples.
    assert_between "$(tree_value dynamics mean_rank_s)" 0.15 1.2
    assert_between "$(tree_value chemistry max_rank_s)" 0.3 1.5
    assert_between "$(tree_value chemistry min_rank_s)" 0 0.15
    assert_equal "$(tree_value chemistry max_rank)" 1
    assert_equal "$(tree_value MPI_Barrier max_exclusive_rank)" 0
    assert_equal "$(tree_value MPI_Barrier calls)" 8
    run -0 mpiprof tree sampled.xml
    assert_contains "$output" "estimated from"
    grep -Eq '^ *~[0-9.]+% .* chemistry$' <<<"$output"
    grep -Eq '^ *[0-9.]+% .* 8 +MPI_Barrier$' <<<"$output"
}

@test "--of gives the MPI calls or the rest alone, in the tree and in folded stacks" {
    assert_equal "$(tree_value dynamics depth --of mpi)/$(tree_value dynamics depth --of compute)" /1
    assert_equal "$(tree_value MPI_Barrier calls --of mpi)/$(tree_value MPI_Barrier calls --of compute)" 8/
    run -0 mpiprof tree sampled.xml --of mpi --format csv
    assert_equal "${lines[0]}" \
        function,depth,calls,time_s,exclusive_s,wait_s,min_rank_s,min_rank,mean_rank_s,max_rank_s,max_rank
    run -0 mpiprof export sampled.xml --format folded
    assert_contains "$output" "main;barrier;MPI_Barrier "
    assert_between "$(awk '/^main;chemistry/ { sum += $NF } END { print sum / 1e9 }' <<<"$output")" 0.3 1.6
    run -0 mpiprof export sampled.xml --format folded --of mpi
    assert_contains "$output" "main;MPI_Init "
    assert_lacks "$output" chemistry
    run -2 mpiprof export sampled.xml --format folded --of compute --weight calls
}

@test "without samples the tree is that of the MPI calls, and --of says why" {
    mpiprof tree single.xml --of mpi >calls
    grep -q '^MPI time after MPI_Init' calls
    mpiprof tree single.xml 2>&1 | cmp - calls
    run -0 mpiprof tree single.xml --of all
    assert_contains "$output" "has no samples"
}

@test "folded stacks carry the table's figures" {
    run -0 mpiprof export base.xml --format folded --weight bytes
    assert_equal "$(sort <<<"$output")" "main;chemistry;MPI_Allreduce 32
main;dynamics;MPI_Sendrecv 32000"
    run -0 mpiprof export base.xml --format folded
    assert_value "$(awk '/MPI_Sendrecv/ { sum += $2 } END { printf "%.9f", sum / 1e9 }' <<<"$output")" \
        base.xml time_s function=MPI_Sendrecv
}

@test "the IPM export has the lines that ipm_parse looks for, and reads back" {
    mpiprof export base.xml --format ipm -o ipm.xml
    xmllint --noout ipm.xml
    assert_equal "$(grep -c '^<task ipm_version="2\.0\.[0-9]" .* >$' ipm.xml)" 2
    assert_equal "$(grep -o '^<region label="[^"]*' ipm.xml | cut -d'"' -f2 | xargs)" \
        "ipm_noregion step ipm_noregion step"
    run -1 grep -vE '^<hent .* >[0-9.]+ [0-9.]+ [0-9.]+</hent>$' <(grep '<hent' ipm.xml || echo none)
    assert_value 16000 ipm.xml bytes_sent rank=0 partner=1 function=MPI_Sendrecv region=step
    local calls seconds
    calls=$(value base.xml calls)
    seconds=$(value base.xml time_s function=MPI_Allreduce)
    assert_value "${calls:?}" ipm.xml calls
    assert_value "${seconds:?}" ipm.xml time_s function=MPI_Allreduce
}

@test "the Perfetto trace has each call inside its regions" {
    mpiprof export base.xml --format perfetto -o trace.json
    python3 - <<'PYTHON'
import json
events = [e for e in json.load(open("trace.json"))["traceEvents"] if e["ph"] == "X"]
calls = [e for e in events if e["name"] == "MPI_Allreduce"]
assert sorted(e["pid"] for e in calls) == [1, 1, 2, 2], calls
for call in calls:
    around = [e for e in events if e["tid"] == call["tid"] and e["cat"] == "region"
              and e["ts"] <= call["ts"] <= e["ts"] + e["dur"]]
    assert [e["name"] for e in around] == ["step", "chemistry"], around
    assert around[1]["dur"] >= 100000, around
    assert call["args"]["site"].startswith("chemistry (model.c:"), call
PYTHON
    assert_lacks "$(cat trace.json)" "cut short"
}

@test "a trace that was cut short says so, and a missing one names the setting" {
    run -0 --separate-stderr mpiprof export slower.xml --format perfetto
    assert_contains "$output" '"name":"trace cut short: '
    # shellcheck disable=SC2154
    assert_contains "$stderr" "the trace was cut short"
    run -1 mpiprof export single.xml --format perfetto -o trace.json
    assert_contains "$output" MPIPROF_TRACE
    [[ ! -e trace.json ]]
}

@test "html writes one page with no links, under the profile's name" {
    gzip base.xml
    run -0 "$ROOT/scripts/mpiprof_parse" -html base.xml.gz
    assert_equal "$output" base.html
    run -1 grep -E '(src|href)="[^d#]|url\(|@import' base.html
    mpiprof html - <base.xml.gz | cmp - base.html
    head -c -200 single.xml >cut.xml
    run -1 mpiprof html cut.xml
    [[ ! -e cut.html ]]
}

@test "html reads a long partial profile from a pipe" {
    local partial=$TESTS/profiles/version-1-partial.xml
    mpiprof html "$partial" -o file.html
    grep -q '"ending":{"causes":\["' file.html
    { head -2 "$partial" && head -c 20000000 /dev/zero | tr '\0' ' ' && tail -n +3 "$partial"; } |
        mpiprof html - >pipe.html
    cmp file.html pipe.html
}
