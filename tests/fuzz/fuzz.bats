#!/usr/bin/env bats
# libFuzzer on each reader, from seeds that real jobs write. Run it with `make fuzz`.

load ../helpers

setup() {
    enter_workdir
    mkdir seeds
    export MPIPROF_PCONTROL=ipm MPIPROF_TRACE=4 MPIPROF_SAMPLE=1000
}

# fuzz TARGET CORPUS: the corpus, and any input that fails, stay in build/fuzz/.
fuzz() {
    local kept=$PREFIX/fuzz
    mkdir -p "$kept/corpus-$2"
    nice "$kept/fuzz_$1" -max_total_time="$FUZZ_SECONDS" -timeout=20 -rss_limit_mb=2560 \
        -artifact_prefix="$kept/" "$kept/corpus-$2" seeds 2>log || fail "$(tail -n 60 log)"
    echo "# $(tail -n 1 log)" >&3
}

write_snapshots() { run launch 2 "$(program model)" steps=2 abort=1; }

@test "the XML reader survives" {
    MPIPROF_OUTPUT=seeds/whole.xml launch 2 "$(program model)" steps=2
    write_snapshots
    mpiprof merge ./*.partial -o seeds/partial.xml
    MPIPROF_OUTPUT=seeds/threads.xml launch 2 "$(program teams)" team
    cp "$TESTS"/profiles/version-1*.xml seeds
    grep -q '<sample_cells' seeds/threads.xml
    fuzz document xml
}

@test "the IPM reader survives" {
    cp "$TESTS"/data/*.ipm.xml seeds
    fuzz document ipm
}

@test "the snapshot reader survives" {
    write_snapshots
    cp ./*.partial/*.snapshot "$TESTS"/profiles/*.partial/*.snapshot seeds
    fuzz snapshot snapshot
}
