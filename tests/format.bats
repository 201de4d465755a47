# The XML, and how the tool takes its input. Most tests read a profile that version 1 wrote: it must
# go on giving these numbers in every later release.
load helpers

setup() {
    enter_workdir
    cp "$TESTS/profiles/version-1.xml" good.xml
}

everything() { mpiprof table "$1" --by rank,path,function,partner,comm,region --format csv; }

# same_as_good FILE
same_as_good() { diff <(everything good.xml) <(everything "$1"); }

# refused FILE REASON: with one line and no result.
refused() {
    run -1 --separate-stderr mpiprof table "$1"
    assert_equal "$output" ""
    # shellcheck disable=SC2154
    assert_contains "$stderr" "mpiprof: $1: "
    assert_contains "$stderr" "$2"
    assert_lacks "$stderr" $'\n'
}

# refused_after SED_SCRIPT REASON
refused_after() {
    sed -E "$1" good.xml >bad.xml
    refused bad.xml "$2"
}

@test "profiles of format version 1 open" {
    assert_value 24 good.xml calls function=MPI_Send
    assert_value 8000 good.xml bytes_sent function=MPI_Send rank=3 partner=0
    assert_value 20000 good.xml bytes_received "path=main;dynamics;exchange" region=step/halo
    assert_value 2 good.xml calls "comm=physics (ranks 2-3)" function=MPI_Allreduce
    assert_contains "$(mpiprof report good.xml)" known_traffic.c:
    assert_contains "$(mpiprof status "$TESTS/profiles/version-1-partial.xml")" "MPI_Alltoall at"
}

# The CSV files are what the release that wrote the profiles gave. Columns added since come last.
# Column 13 is the estimate of waiting, which is made on reading: it may move by a microsecond.
@test "version 1 gives the figures that its own release gave, also once converted" {
    mpiprof merge good.xml -o converted.xml
    assert_contains "$(<converted.xml)" '<mpiprof version="3"'
    for file in good.xml converted.xml; do
        diff <(everything $file | cut -d, -f1-12,14-28) <(cut -d, -f1-12,14-28 "$TESTS/profiles/version-1.csv")
        paste <(everything $file | cut -d, -f13) <(cut -d, -f13 "$TESTS/profiles/version-1.csv") |
            awk '($1 - $2) ^ 2 > 1e-12 { exit 1 }'
    done
    mpiprof merge "$TESTS/profiles/version-1.partial" -o merged.xml
    for file in "$TESTS/profiles/version-1.partial" merged.xml; do
        diff <(mpiprof table "$file" --by rank,site,function,partner,region,size --format csv |
            cut -d, -f1-28) "$TESTS/profiles/version-1.partial.csv"
        assert_contains "$(mpiprof status "$file")" "Deadlock"
        assert_contains "$(mpiprof regions "$file" --format csv)" "step/halo,halo,1,20,"
    done
    assert_contains "$(mpiprof table good.xml --by thread)" "(absent)"
}

# stored_figures FILE: all but estimates, by keys that need no symbols.
stored_figures() {
    mpiprof table "$1" --by rank,thread,function,partner,region,size --format csv \
        --columns calls,time_s,min_call_s,max_call_s,compute_before_s,messages_sent,bytes_sent,bytes_received
    mpiprof table "$1" --of compute --by rank,thread,library,region --format csv \
        --columns time_s,samples,cpu_s
    mpiprof regions "$1" --format csv | cut -d, -f1-5
}

# assert_figures_kept VERSION: of its XML and its snapshots, which become xml.xml and partial.xml.
assert_figures_kept() {
    local kind file
    for kind in xml partial; do
        mpiprof merge "$TESTS/profiles/version-$1.$kind" -o $kind.xml
        for file in "$TESTS/profiles/version-$1.$kind" $kind.xml; do
            diff <(stored_figures "$file" | LC_ALL=C sort) "$TESTS/profiles/version-$1.$kind.csv"
        done
    done
}

# Rank 0 prints to a file in each step, and page faults are counted. In the snapshot, rank 1 hangs.
@test "version 3 gives the figures that its own release gave, also once converted" {
    assert_figures_kept 3
    assert_equal "$(mpiprof table xml.xml --of counters --by rank --columns page-faults --format csv |
        tr -d '\r' | xargs)" "rank,page-faults 0,54 1,34"
    assert_value 6218020 xml.xml bytes_written rank=0
    assert_contains "$(mpiprof status partial.xml | tr -s ' \n' ' ')" "on /opt/example/restart"
    # Its samples leave less than no idleness in the regions, which shortens the serial code.
    assert_contains "$(mpiprof report xml.xml | tr -s ' \n' ' ')" \
        "for 97% of the run a rank works on only one of its 2 threads: 97% in chemistry"
}

@test "version 3's compressed form, with its signs, holds the same profile" {
    mpiprof merge "$TESTS/profiles/version-3.xml" -o plain.xml
    mpiprof merge "$TESTS/profiles/version-3.xml.gz" -o unpacked.xml
    cmp plain.xml unpacked.xml
}

# The model has two OpenMP threads and sleeps in each step. In the snapshot, rank 1 hangs in read().
@test "version 2 gives the figures that its own release gave, also once converted" {
    assert_figures_kept 2
    assert_contains "$(mpiprof report xml.xml | tr -s ' \n' ' ')" \
        "chemistry (model.c:9) makes other ranks wait"
    assert_contains "$(mpiprof export xml.xml --format perfetto -o -)" '"site":"main (model.c:23)"'
    assert_contains "$(mpiprof status partial.xml)" "blocked in the system call read"
}

@test "threads that only asked for their rank do not dilute a profile of version 1" {
    run -0 mpiprof report "$TESTS/profiles/version-1-threads.xml"
    assert_contains "$output" "an estimated 44.8% is waiting"
    assert_contains "$output" "parallel efficiency 55%"
    run -0 mpiprof report --full "$TESTS/profiles/version-1-threads.xml"
    assert_between "$(awk '$1 == "teams.c:45" { sum += $3 } END { print sum }' <<<"$output")" 50 56
}

# Four threads a rank made reductions in a region, until those of rank 1 fell asleep for good.
@test "a killed team of version 1 gives the shares that its own release gave" {
    run -0 mpiprof report --full "$TESTS/profiles/version-1-team.xml"
    assert_contains "$output" "In MPI    48.9% of the run"
    assert_contains "$(grep -m1 '^team ' <<<"$output")" " 99.6% "
}

@test "columns are found by name, newer ones are passed over, and older profiles lack them" {
    mpiprof merge good.xml -o new.xml
    sed -E 's/(of="cells" names=")/\1joules /; /<cells/,/<\/cells/s/^[0-9]/-7 &/
        s/<rank id="0"/& watts="3"/; s/^<details>/<columns of="gpus" names="a b"\/>&/
        s/^<\/detail>/<gpus rows="1">1 2;<\/gpus>&/' new.xml >newer.xml
    same_as_good newer.xml
    assert_contains "$(mpiprof report newer.xml)" "quantities that this mpiprof does not know"
    sed -E '/of="cells"/s/ bytes_sent / unheard_of /' new.xml >older.xml
    mpiprof merge older.xml -o again.xml
    for file in older.xml again.xml; do
        run -0 mpiprof table $file --where function=send --columns calls,bytes_sent --format csv
        assert_equal "${lines[1]}" "MPI_Send,24,"
    done
    mv new.xml good.xml
    refused_after '/of="cells"/s/ comm / region /' "repeat"
    refused_after '/of="cells"/s/"path /"/' "lacks the column path"
    refused_after '/<columns of="cells"/d' "no <columns> names those of <cells>"
}

@test "a job's profile follows the schema, and its totals agree with the table" {
    MPIPROF_OUTPUT=new.xml MPIPROF_TRACE=100 MPIPROF_PCONTROL=ipm \
        launch 4 "$(program known_traffic)" $'<&"\e\xff'
    xmllint --noout --schema "$ROOT/docs/mpiprof.xsd" new.xml
    assert_equal "$(xmllint --xpath 'string(//total[@function="MPI_Send"]/@bytes_sent)' new.xml)" 32000
    assert_equal "$(xmllint --xpath 'sum(//total/@calls)' new.xml)" "$(value new.xml calls)"
    mpiprof merge new.xml -o again.xml
    cmp new.xml again.xml
}

@test "the docs give each row's numbers in the order of the file" {
    MPIPROF_OUTPUT=new.xml launch 1 "$(program barriers)"
    # shellcheck disable=SC2016
    sed -nE 's/^<columns of="(.*)" names="(.*)".*/| `\1` | `\2` |/p' new.xml >rows
    assert_equal "$(grep -cFxf rows "$ROOT/docs/format.md")" "$(grep -c '^<columns ' new.xml)"
}

@test "a file gives the same result however it was saved" {
    gzip <good.xml >zipped
    sed 's/$/\r/' good.xml >crlf
    { printf '\xef\xbb\xbf' && cat good.xml; } >bom
    iconv -t UTF-16 good.xml >wide
    xmllint --format good.xml | sed 's/^[0-9]/\t  &/' >indented
    tr '\n' ' ' <good.xml >one-line
    sed -E 's/^([0-9]+) /\1<!-- a\n1 -->\&#32;/' good.xml >commented
    for file in zipped crlf bom wide indented one-line commented; do
        same_as_good $file
    done
    diff <(everything good.xml) <(everything - <zipped)
    same_as_good <(cat zipped)
}

@test "what is not a whole profile is refused, with the cause" {
    refused nothing.xml "No such file"
    : >empty.xml
    refused empty.xml "the file is empty"
    head -c -300 good.xml >cut.xml
    refused cut.xml "truncated"
    for command in report tree regions "html -o -" "diff good.xml"; do
        read -ra words <<<"$command"
        run -1 --separate-stderr mpiprof "${words[@]}" cut.xml
        assert_equal "$output" ""
    done
    gzip <good.xml | head -c -4 >cut.gz
    refused cut.gz "truncated"
    refused "$MPIPROF" "not a profile"
    echo '<svg/>' >picture.xml
    refused picture.xml "its root element is <svg>"
    mkdir directory
    refused directory "no snapshots"
    refused_after 's/<mpiprof version="1"/<mpiprof version="4" more=""/' "use a newer mpiprof"
}

@test "damage that leaves the XML well-formed is noticed" {
    refused_after '/<cells/{n;d}' "is missing"
    refused_after '/<detail rank="2"/,/<\/detail>/d' "detail for 3 ranks"
    refused_after 's/<detail rank="2"/<detail rank="1"/' "unexpected detail"
    refused_after '/<rank id="3"/d' "only 3 of the 4 ranks"
    refused_after '/<stack id="1"/d' "<stack"
    refused_after 's/<stack id="0"/& caller="0"/' 'caller="0"'
    refused_after 's/count="4"/count="5"/' "not in the job"
    refused_after 's/kind="send"/kind="sending"/' 'kind="sending"'
    refused_after 's/ wall_ns=/ wall=/' "lacks the attribute wall_ns"
    refused_after 's/ ordinal=/ order=/' "unknown attribute"
    refused_after '/<cells/{n;s/^[0-9]+/9999/}' "path is not valid or out of range"
    refused_after '/<cells/{n;s/.*/0 -1 -1 4 0;/}' "partner is not valid"
    refused_after '/<cells/{n;s/.*/0 -1 -1 0 0 18446744073709551616;/}' "messages_sent is not valid"
    refused_after '/<cells/{n;s/.*/0 -1 -1 0 0 1.5;/}' "messages_sent is not valid"
    refused_after 's/<\/totals>/<\/total>/' "line $(grep -n '</totals>' good.xml | cut -d: -f1):"
}

@test "absurd files are refused in little memory" {
    ulimit -v 200000
    refused_after '2s/ranks="4"/ranks="4000000000"/' "limits"
    refused_after '2s/ranks="4"/ranks="4000000"/' "only 4 of"
    refused_after 's/<cells rows="[0-9]+"/<cells rows="2000000000"/' "from 0 to 16777216"
    refused_after 's/<cells rows="[0-9]+"/<cells rows="16000000"/' "is missing"
    refused_after '1a <!DOCTYPE mpiprof [<!ENTITY a "a"><!ENTITY b "&a;&a;">]>' "document type"
    # These never end.
    refused <(sed '/<totals/q' good.xml && yes '<total>') "nested more than"
    refused <(head -2 good.xml && printf '<note text="' && yes '>' 1) "longer than 8 MiB"
    refused <(sed '/<cells/q' good.xml && yes 1) "too long"
}

@test "a result that cannot be written is a failure, and leaves no file" {
    run -1 bash -c 'mpiprof table good.xml 1<good.xml'
    assert_contains "$output" "cannot write to standard output"
    run -1 bash -c 'ulimit -f 1; mpiprof merge good.xml -o copy.xml'
    assert_contains "$output" "cannot write copy.xml: File too large"
    head -c -300 good.xml >cut.xml
    run -1 mpiprof merge cut.xml -o copy.xml
    assert_equal "$(find . -name '*copy*')" ""
}

@test "writing to /dev/stdout keeps the log" {
    echo before >log
    mpiprof merge good.xml -o /dev/stdout >>log
    assert_equal "$(head -1 log)" before
    same_as_good <(tail -n +2 log)
}

@test "snapshots and their XML stand for each other, and merge joins them" {
    MPIPROF_OUTPUT=run.xml run ! launch 2 "$(program known_traffic)" abort
    [[ ! -e run.xml ]]
    run -0 --separate-stderr mpiprof table run.xml
    assert_contains "$stderr" "run.xml.partial is a partial profile"
    mpiprof merge run.xml.partial/
    xmllint --noout --schema "$ROOT/docs/mpiprof.xsd" run.xml
    diff <(everything run.xml) <(everything run.xml.partial)
    assert_value 6 run.xml calls function=MPI_Send rank=0

    cp good.xml run.xml
    run -1 mpiprof merge run.xml.partial
    cmp good.xml run.xml
    touch -d yesterday run.xml
    run -0 mpiprof table run.xml
    assert_contains "$output" "snapshots that are newer"
    rm run.xml.partial/*
    same_as_good run.xml.partial
}

@test "symbols names a stripped program's sites from the build with the same ID" {
    mkdir debug other
    cp "$(program known_traffic)" debug/
    cp "$(program barriers)" other/known_traffic
    strip -o model debug/known_traffic
    MPIPROF_OUTPUT=run.xml launch 2 ./model name
    assert_contains "$(mpiprof table run.xml --by site --where function=send)" model+0x
    cp run.xml before.xml
    run -1 mpiprof symbols run.xml other
    assert_contains "$output" "$(readelf -n model | sed -n 's/.*Build ID: //p')"
    cmp run.xml before.xml
    mpiprof symbols run.xml debug
    assert_value 10 run.xml calls function=send "path=main;dynamics;exchange" site=known_traffic.c
}

@test "mpiprof_parse takes ipm_parse's options, from a checkout and from a prefix" {
    mkdir bin
    cp "$ROOT/scripts/mpiprof_parse" "$MPIPROF" bin/
    ln -s "$ROOT/scripts/mpiprof_parse" linked
    mv good.xml 'a run.xml'
    diff <(PATH=/usr/bin:/bin bin/mpiprof_parse 'a run.xml') <(mpiprof report 'a run.xml')
    diff <(./linked -full 'a run.xml') <(mpiprof report --full 'a run.xml')
    bin/mpiprof_parse -html -o page.html 'a run.xml'
    assert_contains "$(<page.html)" MPI_Allreduce
    run -2 bin/mpiprof_parse
    run -1 bin/mpiprof_parse nothing.xml
}
