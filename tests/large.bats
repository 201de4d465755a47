#!/usr/bin/env bats
# Jobs whose profile several ranks write, and compressed profiles.

load helpers

# With 25 ranks there are four scribes, one of them two steps from rank 0. The trace makes it large.
setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    PBS_JOBID=7 MPIPROF_TRACE=30000 launch 25 "$(program neighbours)" 25000 2>banner
    export LARGE=$PWD/neighbours.25.7.mpiprof.xml
}

# gzip_members FILE: the number of those that hold text.
gzip_members() {
    python3 -c 'import sys, zlib
rest, count = open(sys.argv[1], "rb").read(), 0
while rest:
    member = zlib.decompressobj(31)
    count += bool(member.decompress(rest))
    rest = member.unused_data
print(count)' "$1"
}

@test "each scribe compresses its own part, between the tables and the totals" {
    assert_equal "$(gzip_members "$LARGE.gz")" 6
}

@test "a large profile is compressed, and is XML with every rank's figures" {
    assert_equal "$(cd "$BATS_FILE_TMPDIR" && echo ./*.mpiprof*)" "./${LARGE##*/}.gz"
    zcat "$LARGE.gz" >plain.xml
    xmllint --huge --noout --schema "$ROOT/docs/mpiprof.xsd" plain.xml
    grep -q '<total function="MPI_Send" calls="325" ' plain.xml
    assert_equal "$(mpiprof table plain.xml --by rank,partner,site --where function=MPI_Send \
        --columns calls,bytes_sent --format csv | sed '1d; s/ (.*)//' | sort -n)" \
        "$(for rank in {0..24}; do
            site=$( ((rank < 12)) && echo low || echo high)
            echo "$rank,$(((rank + 1) % 25)),send_$site,$((rank + 1)),$((100 * (rank + 1)))"
        done)"
}

@test "the job's banner, that from the stored sums and that from a scan are the same" {
    assert_equal "$(mpiprof report "$LARGE.gz")" "$(grep -v '^mpiprof: ' "$BATS_FILE_TMPDIR/banner")"
    assert_equal "$(mpiprof report --full - <"$LARGE.gz")" "$(zcat "$LARGE.gz" | mpiprof report --full -)"
}

@test "stored sums do not hide that a file is damaged or cut short" {
    cp "$LARGE.gz" spoilt.xml.gz
    printf 'harm' | dd of=spoilt.xml.gz bs=1 seek=1000000 conv=notrunc status=none
    run -1 mpiprof table spoilt.xml.gz
    run -1 mpiprof report spoilt.xml.gz
    assert_contains "$output" spoilt.xml.gz
    for bytes in -1 -100 -1000000; do
        head -c $bytes "$LARGE.gz" >short.xml.gz
        run -1 mpiprof report short.xml.gz
        assert_contains "$output" truncated
    done
}

@test "commands find a profile with or without .gz" {
    assert_contains "$("$ROOT/scripts/mpiprof_parse" "$LARGE")" "$LARGE.gz"
    assert_value 325 "$LARGE.partial" calls function=MPI_Send
    assert_equal "$(mpiprof jobs "$LARGE")" "$(mpiprof jobs "$LARGE.gz")"
    cp "$TESTS/profiles/version-2.xml" plain.xml
    assert_equal "$(mpiprof report plain.xml.gz)" "$(mpiprof report plain.xml)"
}

@test "a name that ends in .gz is compressed and loses nothing, though the program has a crc32()" {
    MPIPROF_OUTPUT=small.xml.gz launch 2 "$(program neighbours)" 3
    assert_equal "$(ls -A)" small.xml.gz
    zgrep -q '^+1 .* \* \* \* ' small.xml.gz
    mpiprof merge small.xml.gz -o plain.xml
    run -1 grep '^[+~]' plain.xml
    mpiprof merge plain.xml -o again.xml.gz
    cmp <(zcat small.xml.gz) <(zcat again.xml.gz)
}

@test "without zlib the profile is whole, and says that it is not compressed" {
    mkdir ../broken
    echo "not a library" >../broken/libz.so.1
    # The MPI may need zlib itself. A preload serves it, but not our namespace.
    local zlib
    zlib=$(ldd "$MPIPROF" | grep -oP 'libz\.so\.1 => \K\S+')
    MPIPROF_OUTPUT=job.xml.gz run -0 launch 2 env LD_PRELOAD="$PRELOAD:$zlib" \
        LD_LIBRARY_PATH="$PWD/../broken" "$(program neighbours)" 3
    assert_contains "$output" "could not load zlib"
    xmllint --noout - <job.xml.gz
    assert_value 3 job.xml.gz calls function=MPI_Send
    run -1 grep libz <(readelf -d "$PREFIX"/lib/mpiprof/*.so)
}
