#!/usr/bin/env bats
# IPM's logs as input. The sample is made up, in the form that IPM 2.0.6 writes.
# shellcheck disable=SC2030,SC2031 # it does not follow $output into a function

load helpers

LOG=$TESTS/data/nested.ipm.xml

every_cell() { mpiprof table "$1" --by rank,node,region,function,partner,size --format csv; }

# assert_same COMMAND FILE: it succeeds, and prints for the file what it does for the sample.
assert_same() {
    "$1" "$2" >got
    "$1" "$LOG" >expected
    grep -q MPI_Send expected
    diff expected got
}

@test "a full log gives calls by partner, size and nested region" {
    assert_value 10240 "$LOG" bytes_sent rank=0 partner=1 region=step/halo function=MPI_Send
    assert_value 0.500000000 "$LOG" max_call_s function=MPI_Send
    assert_value 2 "$LOG" calls function=MPI_Send partner=proc_null
    assert_value 10 "$LOG" messages_sent function=MPI_Send
    assert_value 6 "$LOG" messages_received node=south region=input partner=0
    assert_value 4 "$LOG" messages_received node=south region=input partner=any
    assert_value 10240 "$LOG" bytes_received rank=1 # IPM gives the wait these bytes as well
    assert_value 4.75 "$LOG" time_s
}

@test "a terse log gives the same times, and each call once" {
    sed '/<hash/,/<\/hash>/d' "$LOG" >terse.xml
    by_function() { mpiprof table "$1" --by rank,region,function --columns calls,time_s --format csv; }
    assert_same by_function terse.xml
    assert_value '' terse.xml max_call_s function=MPI_Send
}

@test "what IPM does not record is absent, and what is left out is named" {
    assert_value '' "$LOG" wait_s function=MPI_Allreduce
    assert_value '' "$LOG" compute_before_s function=MPI_Allreduce
    assert_lacks "$(mpiprof merge "$LOG" -o /dev/stdout | grep 'of="sample_cells"')" " samples "
    run -0 mpiprof report "$LOG"
    assert_lacks "$output" "0 s in MPI_Init"
    assert_contains "$output" "Bytes are approximate"
    assert_contains "$output" "such as POSIX I/O"
}

@test "a time or a side of the traffic that IPM leaves out is absent, not 0" {
    mpiprof merge "$LOG" -o converted.xml
    for file in "$LOG" converted.xml; do
        assert_value '' "$file" time_s function=MPI_Init
        assert_value 1 "$file" calls function=MPI_Init
        assert_value '' "$file" bytes_received function=MPI_Allreduce
        assert_value 40 "$file" bytes_sent function=MPI_Allreduce
        assert_value 0 "$file" bytes_received function=MPI_Send
        [[ $(mpiprof report --full "$file" | grep '^MPI_Init  *1 ') =~ \ 1\ +n/a ]]
        [[ $(mpiprof regions "$file" --format csv | grep '^step,') == *,,,0 ]]
    done
}

report() { mpiprof report "$1" | tr -s ' \n' ' '; }

@test "detail that only some ranks have is labelled" {
    sed '/mpi_rank="1"/,$ { /<hent/d }' "$LOG" >mixed.xml
    assert_value 4.75 mixed.xml time_s
    assert_contains "$(report mixed.xml)" "Message size (some ranks only)"
    assert_contains "$(report mixed.xml)" "Only 1 of the 2 ranks log sizes and partners."
    sed '/mpi_rank="1"/,$ { /<func/d }' mixed.xml >bare.xml
    assert_contains "$(report bare.xml)" "Only 1 of the 2 ranks log their calls."
    assert_contains "$(report bare.xml)" "In MPI 23.8% of the run"
    assert_lacks "$(report "$LOG")" "Only "
}

@test "ranks with one command are one program, whatever its realpath" {
    sed '/mpi_rank="1"/,$ s|/home/ocean|/home/ocean.v2|' "$LOG" >linked.xml
    assert_lacks "$(report linked.xml)" "Group of ranks"
    assert_contains "$(report linked.xml)" "Load imbalance: rank 1"
    sed '/mpi_rank="1"/,$ s|ocean|ice|g' "$LOG" >coupled.xml
    assert_contains "$(report coupled.xml)" "Group of ranks"
}

# Rank 0 logs the whole run as ipm_noregion, as IPM has since 2017; rank 1 logs what is left.
@test "counters and flops are read, by region, and survive an export" {
    local log=$TESTS/data/counters.ipm.xml expected
    expected="rank,region,PAPI_TOT_INS,PAPI_TOT_CYC,flops 0,none,7,200,1000000000"
    expected+=" 0,step,9007199254740393,600,1000000000 0,step/solve,600,200,3000000000 1,none,,900, 1,step,,200,"
    run --separate-stderr mpiprof table "$log" --of counters --by rank,region --format csv \
        --columns PAPI_TOT_INS,PAPI_TOT_CYC,flops
    assert_equal "${lines[*]}" "$expected"
    assert_contains "$(report "$log")" "counts below zero"
    assert_contains "$(mpiprof regions "$log" --format json | grep step/solve)" '"flops": 3000000000'
    mpiprof export "$log" --format ipm -o again.xml
    run --separate-stderr mpiprof table again.xml --of counters --format csv --columns PAPI_TOT_CYC,flops
    assert_equal "${lines[*]}" "rank,PAPI_TOT_CYC,flops 0,1000,5000000000 1,1100,"
    assert_lacks "$(report "$LOG")" "IPM's counters"
    sed 's/> 600 </> 6x </' "$log" >bad.xml
    run -1 mpiprof report bad.xml
}

@test "a function has the kind that it has in our own profiles" {
    sed 's/MPI_Allreduce/MPI_Exscan/' "$LOG" >exscan.xml
    run -0 mpiprof table exscan.xml --by kind,function --columns calls --format csv
    assert_contains "$output" reduction,MPI_Exscan,
}

@test "every command takes a log" {
    local command
    for command in report regions status html 'export --format folded' 'export --format ipm'; do
        # shellcheck disable=SC2086
        mpiprof $command "$LOG" >/dev/null
    done
    mpiprof merge "$LOG" -o converted.xml
    assert_same every_cell converted.xml
    run -0 mpiprof diff "$LOG" converted.xml
    assert_contains "$output" "No change of weight"
}

@test "a log gives the same result however it was saved" {
    gzip <"$LOG" >zipped
    sed 's/$/\r/' "$LOG" >crlf
    printf '\357\273\277' | cat - "$LOG" >marked
    xmllint --format "$LOG" >indented
    printf '"0" >1 2 3</hent>\n' | cat "$LOG" - >overwritten
    local file
    for file in zipped crlf marked indented overwritten; do
        assert_same every_cell "$file"
    done
    assert_same every_cell - < <(gzip <"$LOG")
}

@test "the text that IPM does not escape is read as it was" {
    sed -e 's|-n 5 |-c "a<b \&\& é"\nend |; s|label="halo"|label="<"x">"|; s|ocean.ipm|R\&D|' \
        "$LOG" >raw.xml
    run ! xmllint --noout raw.xml
    run -0 mpiprof report raw.xml
    assert_contains "$output" './ocean -c "a<b && é"\x0aend'
    assert_value 10 raw.xml calls 'region=step/<"x">'
}

@test "a truncated log keeps its whole ranks, and says so" {
    head -n -5 "$LOG" >cut.xml
    run -0 mpiprof report cut.xml
    assert_contains "$output" "rank 1 (1 of 2), since the log is truncated"
    assert_contains "$output" "2 ranks on at least 1 node"
    assert_lacks "$output" "mpiprof status"
    run -0 mpiprof status cut.xml
    assert_contains "${lines[-1]}" "does not record where the ranks were"
    assert_value 3.75 cut.xml time_s
    head -n 10 "$LOG" >cut.xml
    run -1 mpiprof report cut.xml
    assert_contains "$output" "the file is truncated"
}

# refused SED-SCRIPT MESSAGE
refused() {
    sed "$1" "$LOG" >bad.xml
    run -1 bash -c 'ulimit -v 200000 -t 5; mpiprof report bad.xml'
    assert_contains "$output" "$2"
}

@test "damaged and absurd logs are refused in little memory, with the line and the cause" {
    refused 's/mpi_size="2"/mpi_size="2000000000"/' 'line 3: mpi_size="2000000000" is not'
    refused 's/mpi_rank="1"/mpi_rank="0"/' 'more than one job'
    refused 's/>1.2500e+00 /> 1,25 /' 'line 27: the total time of a <hent> is not a number'
    refused 's/count="6"/count="9000000000000000000"/' 'does not fit in 64 bits'
    refused 's/count="6"/count="99999999999999999999"/' 'is not a whole number'
    refused '/<task/,/<\/task>/d' 'no <task>'
    refused "8a $(printf '<region label="r">%.0s' {1..1000})" 'nested more than'
    refused '1a <!DOCTYPE x [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]>' 'document type'
}

@test "regions is one table with whole names, and a long one hides its small rows" {
    local long small
    long=$(printf 'long_name_%.0s' {1..20})
    sed "s/label=\"halo\"/label=\"$long\"/" "$LOG" >few.xml
    run -0 mpiprof regions few.xml
    assert_equal "${#lines[@]}" 4
    assert_contains "${lines[2]}" " $long "
    # 8 s of 10 on one rank of two: 40% of the run, and as much is lost to imbalance.
    assert_contains "$(tr -s ' ' <<<"${lines[1]}")" "step 5 8.00 s 1.00 40.0% 30.0% 40.0% 43.8% n/a"
    run -0 mpiprof regions few.xml --threshold 50
    assert_equal "${lines[2]}" "... and 2 regions under 50% of the run; --threshold 0 shows all"

    small=$(printf '<region label="r%d" nexits="1" wtime="0.01" id="9"></region>' {1..50})
    sed "/label=\"input\"/i $small" "$LOG" >many.xml
    run -0 mpiprof regions many.xml
    assert_contains "${lines[4]}" "and 50 regions under 1%"
    assert_equal "$(mpiprof regions many.xml --threshold 0 | wc -l)" 54
    assert_equal "$(mpiprof regions many.xml --format csv | wc -l)" 54
    run -2 mpiprof regions many.xml --threshold much
}

@test "the HTML report and the JSON have bytes received where the table has, and only there" {
    mpiprof html "$LOG" -o page.html
    mpiprof report "$LOG" --format json >report.json
    mpiprof table "$LOG" --by function --columns bytes_received --format json >table.json
    python3 - <<'END'
import json
page = open("page.html").read()
shown = json.JSONDecoder().raw_decode(page.split('"functions":', 1)[1])[0]
rows = [dict(zip(shown["fields"], row)) for row in shown["rows"]]
table = {row["function"]: row["bytes_received"] for row in json.load(open("table.json"))}
assert table["MPI_Send"] == 0 and table["MPI_Allreduce"] is None
assert {row["call"]: row["bytes_received"] for row in rows} == table
rows = json.load(open("report.json"))["functions"]
assert {row["function"]: row["bytes_received"] for row in rows} == table
END
}
