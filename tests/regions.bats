#!/usr/bin/env bats
# Regions through the API and MPI_Pcontrol, and the trace. tests/apps has the adopted timers.
# shellcheck disable=SC2154

load helpers
load regions

@test "regions nest, merge by name over ranks, and hold their MPI calls and flops" {
    run -0 launch 3 "$(program regions)" nested
    assert_contains "$output" halo
    assert_regions entries,ranks,mpi_calls,bytes_sent,flops,misnested <<END
step|9|3|27|1809|99|0
step/halo|18|3|18|1800|90|0
step/output|3|1|0|0|0|0
step/output/halo|3|1|0|0|0|0
step/physics|6|2|0|0|0|0
step/physics/halo|6|2|0|0|0|0
END
    assert_value 600 "$(profile)" bytes_sent 'region=step/halo' rank=1
    assert_value 4809 "$(profile)" bytes_sent function=MPI_Sendrecv
}

@test "each thread has its own regions, and loses no entry" {
    run -0 launch 2 "$(program regions)" threads
    assert_lacks "$output" "threads of a rank called MPI"
    assert_regions entries,flops,misnested <<END
main|2|0|0
worker|16000|16000|0
worker/task|16000|16000|0
END
}

@test "a suspended region leaves out the time and calls in between" {
    launch 1 "$(program regions)" suspended
    assert_regions entries,bytes_sent,misnested <<END
whole|1|111|0
whole/gap|1|10|0
whole/timer|1|101|0
END
    assert_between "$(region_value 'whole/gap' inclusive_s)" 0.05 100
    most=$(region_value whole inclusive_s | awk '{ print $1 - 0.05 }')
    assert_between "$(region_value 'whole/timer' inclusive_s)" 0.04 "$most"
    assert_between "$(region_value 'whole/timer' shortest_entry_s)" 0.04 "$most"
}

@test "misnested regions are closed and reported" {
    run -0 launch 1 "$(program regions)" misnested
    assert_contains "$output" misnested
    assert_regions entries,misnested <<END
outer|1|0
outer/forgotten|1|1
never begun|0|1
never suspended|0|1
fine|1|0
never ended|1|1
END
}

@test "regions past the greatest depth count as the one around them" {
    run -0 launch 1 "$(program regions)" deep
    assert_contains "$output" "64 deep"
    region_rows depth,entries,bytes_sent,misnested |
        diff - <({ seq -f '%g|1|1|0' 0 63; echo '0|1|10|0'; } | LC_ALL=C sort)
}

@test "deep recursion, or a begin in a loop with no end, leaves other regions right" {
    launch 1 "$(program regions)" recursive
    assert_regions bytes_sent,misnested --flat <<<$'around|1|0\nagain|1|0\nafter|10|0'
    rm ./*.xml
    launch 1 "$(program regions)" leaky
    assert_regions bytes_sent,misnested --depth 1 <<<$'loop|1000|0\nafter|10|0'
    assert_between "$(region_value leak misnested --flat)" 1 1000
}

@test "regions past the greatest number count as the one around them" {
    run -0 launch 1 "$(program regions)" many
    assert_contains "$output" "too many regions"
    assert_equal "$(region_rows region | wc -l)" 4096
    assert_regions bytes_sent,misnested --depth 1 <<<'all|5000|0'
}

@test "names are any text, and long ones are cut between characters" {
    names=('<a href="x">&amp;</a>' "it's, 100% \$(true);" 'Größe 温度' ' ')
    launch 1 "$(program regions)" names "${names[@]}" "$(printf 'é%.0s' {1..200})" '' $'\xff\n\e[2J' 2>log
    assert_lacks "$(cat log)" $'\e'
    mpiprof regions "$(profile)" --format json | python3 -c '
import json, sys
names = [row["name"] for row in json.load(sys.stdin) if row["entries"] == 1]
assert len(names) == 7 and set(names) > {*sys.argv[1:], "é" * 127}, names' "${names[@]}"
}

@test "regions that are open at MPI_Init count from then, and none counts after the run" {
    launch 2 "$(program regions)" early
    assert_regions entries,bytes_sent,misnested <<END
program|2|22|0
program/start|2|0|0
program/resting|2|20|0
END
    assert_between "$(region_value program inclusive_percent)" 0 100
}

# bats test_tags=unsanitized
@test "CPU time and the growth of peak memory go to the regions that cause them" {
    depends_on_timing
    launch 1 "$(program regions)" usage
    assert_between "$(region_value busy cpu_s)" 0.04 0.06
    assert_between "$(region_value asleep cpu_s)" 0 0.005
    assert_between "$(region_value growing peak_growth_bytes)" 6e7 7.2e7
    assert_between "$(region_value busy peak_growth_bytes)" 0 4e6
}

@test "a crash keeps the regions, the open one included" {
    run ! launch 1 "$(program regions)" crash
    run -0 mpiprof regions ./*.mpiprof.xml* --format csv
    assert_contains "$output" done,done,0,1,
    assert_between "$(awk -F, '$1 == "fatal" { print $5 }' <<<"$output")" 0.02 100
}

@test "the Fortran module marks regions, and does nothing without the profiler" {
    launch_bare 1 "$(program marks)"
    launch 1 "$(program marks)"
    assert_regions entries,mpi_calls,flops,misnested <<<'solver|1|2|5000000021|0'
}

@test "the Python module marks regions, and does nothing without the profiler" {
    [[ -z ${TEST_MPI:-} ]] || skip "mpi4py is built for the default MPI"
    script=(env PYTHONPATH="$ROOT/include" /usr/bin/python3 -B "$TESTS/programs/marks.py")
    launch_bare 1 "${script[@]}"
    launch 1 "${script[@]}"
    assert_equal "$(region_rows region,entries,flops,misnested)" 'solver|1|5000000021|0'
    assert_value 2 "$(profile)" calls region=solver function=MPI_Barrier
}

@test "the header is clean C99 and C++, and needs neither MPI nor the profiler" {
    printf '#include <mpiprof.h>\nint main(void) { mpiprof_begin("a"); return !!dlerror(); }\n' >plain.c
    for compiler in 'cc -std=c99' 'c++ -x c++'; do
        $compiler -Wall -Wextra -pedantic -Werror -I"$ROOT/include" plain.c -ldl
        ./a.out
        run -0 env LD_PRELOAD="$PRELOAD" ./a.out
        assert_equal "$output" ''
    done
}

@test "a function or variable that only shares a name with an adopted timer is unharmed" {
    cc -fPIC -shared "$TESTS/programs/namesakes/library.c" -o libnamesake.so
    "$MPICC" "$TESTS/programs/namesakes/linked.c" "$PWD/libnamesake.so" -ldl
    run -0 launch 1 ./a.out
    assert_contains "$output" 'results 106.5 106.5 100, probes 0 0 0'
    assert_equal "$(region_rows region)" ''
}

@test "plug-ins that each define such a name reach their own" {
    for factor in 2 3; do
        cc -fPIC -shared -DFACTOR=$factor "$TESTS/programs/namesakes/plugin.c" -o $factor.so
    done
    cc "$TESTS/programs/namesakes/loader.c" -ldl
    run -0 env LD_PRELOAD="$PRELOAD" ./a.out ./2.so ./3.so
    assert_equal "$output" '15 22 15 22 22 15 22 15 '
}

@test "MPI_Pcontrol: a pause leaves out what starts in it, and what it made works afterwards" {
    run -0 launch 2 "$(program pcontrol)" pause
    assert_contains "$output" "MPI_Pcontrol paused recording"
    file=$(profile)
    assert_value 16 "$file" bytes_sent function=MPI_Sendrecv
    assert_value 100 "$file" bytes_sent function=MPI_Send
    assert_value 2 "$file" calls function=MPI_Irecv
    assert_value 40 "$file" bytes_received function=MPI_Irecv
    assert_value 2 "$file" calls function=MPI_Wait
    assert_value 2 "$file" calls function=MPI_Startall
    assert_value '' "$file" calls function=MPI_Comm_dup
    assert_value 307 "$file" bytes_sent 'comm=*copy*' rank=0 partner=1
    assert_value 307 "$file" bytes_received 'comm=*copy*' rank=0 partner=1
    assert_regions entries <<<$'across|2\nacross/within|0'
    assert_between "$(region_value across inclusive_percent)" 0 100
}

@test "MPI_Pcontrol: a run that ends in a pause still has its profile" {
    launch 2 "$(program pcontrol)" stay-paused
    assert_value 2 "$(profile)" calls function=MPI_Finalize
}

@test "MPI_Pcontrol(2) writes a snapshot" {
    run ! launch 2 "$(program pcontrol)" flush
    assert_value 5 ./*.mpiprof.xml* calls function=MPI_Sendrecv rank=0
}

@test "MPI_Pcontrol: IPM's form gets a hint, and with the setting marks regions" {
    run -0 launch 2 "$(program pcontrol)" ipm
    assert_contains "$output" MPIPROF_PCONTROL=ipm
    assert_value 22 "$(profile)" bytes_sent function=MPI_Sendrecv
    assert_equal "$(region_rows region)" ''
    rm ./*.xml

    MPIPROF_PCONTROL=ipm run -0 launch 2 "$(program pcontrol)" ipm
    assert_contains "$output" "no name that could be read"
    assert_regions entries,bytes_sent,misnested <<<$'outer|2|22|0\nouter/inner|2|20|0'
}

# Prints how many slices of the trace have each of the names, and whether they nest.
count_slices() {
    mpiprof export "$(profile)" --format perfetto --output trace.json
    python3 - "$@" <<END
import json, sys
slices = [e for e in json.load(open("trace.json"))["traceEvents"] if e["ph"] == "X"]
def within(a, b):
    return a["pid"] == b["pid"] and b["ts"] <= a["ts"] <= b["ts"] + b["dur"]
steps = [e for e in slices if e["name"] == "step"]
nest = all(any(within(e, step) for step in steps) for e in slices if e["name"] == "halo")
print(*(sum(e["name"] == name for e in slices) for name in sys.argv[1:]), nest)
END
}

@test "the trace holds every region and call, or says where it was cut" {
    MPIPROF_TRACE=1000 launch 2 "$(program regions)" nested
    run -0 count_slices step halo MPI_Sendrecv
    assert_equal "${lines[-1]}" '6 18 20 True'
    assert_lacks "$output$(cat trace.json)" cut
    rm ./*.xml trace.json

    # Three calls start the program, and a step has eight events.
    MPIPROF_TRACE=11 launch 2 "$(program regions)" nested
    run -0 count_slices step halo MPI_Sendrecv
    assert_equal "${lines[-1]}" '2 6 6 True'
    assert_contains "$(cat trace.json)" cut
    assert_equal "$(region_value step entries)" 6
}
