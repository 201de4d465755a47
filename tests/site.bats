#!/usr/bin/env bats
# The settings with which a centre leaves the profiler on for every job.
# shellcheck disable=SC2154

load helpers

@test "MPIPROF_OUTPUT fills in its fields, which stay in place, and the profile says whose it is" {
    cp "$(program barriers)" ./..odd
    local before after file fact
    before=$(date -u +%F)
    USER=../x SLURM_JOB_ID=/a/b SLURM_JOB_ACCOUNT='<climate>' SLURM_JOB_PARTITION=long SLURM_JOB_NAME=spin-up \
        run -0 limited mpiprof run -o 'out/%u/%d/%p/100%%u%-%j.xml' "${MPIEXEC[@]}" -n 1 ./..odd
    after=$(date -u +%F)
    file=$(find out -type f)
    [[ $file =~ ^out/$(id -un)/($before|$after)/_\.odd/100%u%-_a_b\.xml$ ]] || fail "$file"
    assert_lacks "$output" "no profile"
    assert_contains "$(tr -s ' \n' ' ' <<<"$output")" \
        "user $(id -un), account <climate>, partition long, job /a/b, name spin-up"
    for fact in "\"user\": \"$(id -un)\"" '"partition": "long"' '"job_name": "spin-up"'; do
        assert_contains "$(mpiprof report "$file" --format json)" "$fact"
    done
    assert_contains "$(mpiprof html "$file" -o -)" '"partition":"long","job_id":"/a/b"'
}

@test "a job under MPIPROF_MIN_TIME leaves nothing, however it ends" {
    export MPIPROF_MIN_TIME=1000 MPIPROF_OUTPUT=out/%u/
    run -0 launch 2 "$(program ends)" normally
    assert_equal "$output" ""
    run ! launch 1 "$(program ends)" _exit
    assert_lacks "$output" mpiprof:
    assert_equal "$(ls -A)" ""
}
