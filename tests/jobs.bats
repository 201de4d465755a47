#!/usr/bin/env bats
# mpiprof jobs over a directory with every sort of profile. tests/unit/test_jobs.c has its claims.
# shellcheck disable=SC2154

load helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    mkdir -p spool/old
    SLURM_JOB_ID=41 SLURM_JOB_ACCOUNT='=<sea>' MPIPROF_OUTPUT=spool/new/ \
        launch 2 "$(program model)" steps=2 serial=20 2>/dev/null
    gzip <spool/new/model.2.41.mpiprof.xml >spool/zipped.xml.gz
    cp -r "$TESTS"/profiles/version-{1.xml,1.partial,2.xml} spool/old
    sed 's/username="unknown"/username="ida"/' "$TESTS/data/nested.ipm.xml" >spool/old/ocean.ipm.xml
}

setup() {
    enter_workdir
    cp -r "$BATS_FILE_TMPDIR/spool" .
}

csv() { mpiprof jobs "$@" --format csv | tail -n +2 | xargs -d '\n'; }

@test "each job's sums are those of its table" {
    # Its stored sums no longer hold.
    sed '/^<rank /s/ wall_ns="[0-9]*/&0/' spool/new/*.xml >spool/edited.xml
    python3 - <<'PYTHON'
import json, subprocess
def tool(*words):
    return json.loads(subprocess.check_output(["mpiprof", *words, "--format", "json"]))
jobs = tool("jobs", "spool", "--by", "job")["rows"]
assert len(jobs) == 7, jobs
for job in jobs:
    rows, report = tool("table", job["job"]), tool("report", job["job"])
    for column in "calls", "time_s", "wait_s", "messages_sent", "bytes_sent", "bytes_received":
        values = [row[column] for row in rows if row[column] is not None]
        assert abs(job[column] - sum(values)) < 1e-10 if values else job[column] is None, (job, column)
    assert abs(3600 * job["rank_hours"] - report["wall_s"]["total"]) < 1e-5, job
    if job["mean_cores"] == job["mean_ranks"] and report["balance"]["parallel_percent"]:
        assert abs(job["efficiency_percent"] - report["balance"]["parallel_percent"]) < 1, job
PYTHON
}

@test "what a log lacks is absent, and a share is of the jobs that record it" {
    assert_equal "$(csv spool --where user=ida --by user,account,date \
        --columns jobs,core_hours,wait,io,idle,wait_s)" "ida,,2023-11-14,1,0.005555556,,,,"
    assert_equal "$(csv spool/new spool/old/ocean.ipm.xml --by partition --columns wait_percent)" \
        "$(csv spool/new --by partition --columns wait_percent)"
    assert_contains "$(mpiprof jobs spool)" "1 does not record waiting"
}

@test "jobs are chosen by keys and dates, and sorted" {
    assert_equal "$(csv spool --where job=41 --by job_id,account --columns jobs)" "41,'=<sea>,2"
    assert_equal "$(csv spool --where 'node=no*' --where node=south --where program=ocean --by node \
        --columns rank_hours)" "north,0.002777778 south,0.002777778"
    assert_equal "$(csv spool --since 2023-11-14 --until 2023-11-14 --columns jobs)" ocean,1
    assert_equal "$(csv spool --until 2023-11-14T22:13 --columns jobs)" ""
    assert_lacks "$(csv spool --since 2023-11-15)" ocean
    assert_equal "$(csv spool --by job --where 'job=version-*.xml' --sort job --top 1 --columns jobs)" \
        spool/old/version-1.xml,1
    assert_equal "$(csv spool --top 1 --columns jobs)" ocean,1
    run -0 mpiprof jobs spool --where user=nobody --format json
    assert_contains "$output" "no user matches 'nobody'"
    local mistake
    for mistake in --by=rank --columns=x --sort=node --since=2023-02-30 --where=user --of=x; do
        run -2 mpiprof jobs spool "$mistake"
    done
}

@test "no run counts twice, and snapshots count beside an older run's profile" {
    mpiprof merge spool/old/version-1.partial -o spool/merged.xml
    gzip --keep spool/old/version-2.xml
    ln -s old/version-1.xml spool/latest.xml
    assert_equal "$(csv spool spool/old ./spool/new/* --by partition --columns jobs,partial)" ,6,1
    mv spool/old/version-1.partial spool/old/version-1.xml.partial
    rm spool/merged.xml
    assert_equal "$(csv spool --by partition --columns jobs,partial)" ,6,1
}

@test "a note tells of copies" {
    assert_lacks "$(mpiprof jobs spool/old spool/new)" cop
    assert_contains "$(mpiprof jobs spool)" "1 profile is a copy of another, and counts again"
}

@test "each thing that cannot be read costs one line" {
    local whole
    whole=$(csv spool)
    head -c -20 spool/new/*.xml >spool/cut.xml
    head -c 900 spool/zipped.xml.gz >spool/cut.xml.gz
    sed 's/^<details>/<detailz>/' spool/new/*.xml >spool/$'\e[2J'.xml
    mpiprof merge spool/old/version-2.xml -o spool/spoilt.xml.gz
    printf harm | dd of=spool/spoilt.xml.gz bs=1 seek=500 conv=notrunc status=none
    : >spool/empty.xml
    mkfifo spool/fifo.xml spool/other
    ln -s loop spool/loop
    ln -s .. spool/old/up
    mkdir spool/bad.partial spool/starting.partial
    echo junk >spool/bad.partial/1.0.snapshot
    run -0 --separate-stderr csv spool
    assert_equal "$output" "$whole"
    assert_equal "${#stderr_lines[@]}" 9
    assert_contains "$stderr" 'spool/\x1b[2J.xml'
    run -1 mpiprof jobs spool/starting.partial
    run -1 mpiprof jobs spool nowhere -o page.html
    [[ ! -e page.html ]]
}

@test "the page is one file, in which names stay text" {
    mpiprof jobs spool -o page.html
    assert_equal "$(grep -o '</script>' page.html | wc -l)" 2
    assert_lacks "$(<page.html)" '<sea>'
    sed -n 's|^<script id="data"[^>]*>||; /^{/,/<\/script>/{s|</script>||; p}' page.html | python3 -c '
import json, sys
assert ["=<sea>", 2] in [row[:2] for row in json.load(sys.stdin)["tables"][2]["rows"]]'
}
