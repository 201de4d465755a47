# mpiprof table, on a job whose traffic is known: see programs/known_traffic.c.
load helpers

HOSTILE=$'=cmd|"<b>,\e[2J\n\xff\xc3\xa9'

setup_file() {
    export RUN=$BATS_FILE_TMPDIR/run.xml
    MPIPROF_OUTPUT=$RUN MPIPROF_PCONTROL=ipm launch 4 "$(program known_traffic)" "$HOSTILE"
}

# rows KEYS COLUMNS [OPTION...]: as CSV without the headings, on one line.
rows() { mpiprof table "$RUN" --format csv --by "$1" --columns "$2" "${@:3}" | tail -n +2 | paste -sd' '; }

line_of() { grep -n "$1" "$TESTS/programs/known_traffic.c" | cut -d: -f1; }

@test "keys divide the calls and the traffic" {
    assert_equal "$(rows rank,partner messages_sent,bytes_sent --where function=MPI_Send)" \
        "0,1,6,8000 1,2,6,8000 2,3,6,8000 3,0,6,8000"
    assert_equal "$(rows size calls,mean_length --where function=MPI_Irecv)" \
        "512-1023 B,20,1000.000 2-4 KiB,4,3000.000"
    assert_equal "$(rows path calls --where kind=send --sort path)" \
        '"main;dynamics;exchange",20 "main;physics;exchange",4'
    assert_equal "$(rows partner calls,bytes_sent --where function=alltoall --where partner=2 --where partner=none)" \
        "2,0,64 none,4,0"
    assert_equal "$(rows site,posted_at calls --where kind=wait)" \
        "exchange (known_traffic.c:$(line_of MPI_Wait)),exchange (known_traffic.c:$(line_of MPI_Irecv)),24"
    assert_equal "$(rows node,partner_node bytes_sent --where kind=send)" "$(uname -n),$(uname -n),32000"
}

@test "--where takes short forms, lists and globs" {
    local where
    for where in site=exchange "site=known_traffic.c:$(line_of MPI_Send)" 'site=*.c' path=exchange \
        'path=main;*' 'region=step*' rank=0-2,3 comm=MPI_COMM_WORLD; do
        assert_equal "$(rows function calls --where function=send --where "$where")" MPI_Send,24
    done
    for where in region=halo region=step/halo size=1000 'path=dynamics;exchange'; do
        assert_equal "$(rows function calls --where function=send --where "$where")" MPI_Send,20
    done
    assert_equal "$(rows kind calls --where kind=reduction --where "comm=$HOSTILE")" reduction,4
    run -0 mpiprof table "$RUN" --where function=MPI_Sen
    assert_contains "$output" "no function matches 'MPI_Sen'"
}

@test "rows are sorted, and a cut is visible" {
    assert_equal "$(rows function bytes_sent --sort bytes_sent --top 2)" "MPI_Send,32000 MPI_Alltoall,256"
    mpiprof table "$RUN" --format csv --columns time_s | tail -n +2 | sort -c -s -t, -k2,2gr
    assert_contains "$(mpiprof table "$RUN" --by rank --top 1)" "... and 3 more"
}

# enlarged ROWS: the profile with more rows for each rank, of a partner, a size and a path.
enlarged() {
    awk -v more="$1" '/^<path / { paths++ }
        /^<cells/ { split($0, tag, "\""); print "<cells rows=\"" tag[2] + more "\">"
            for (i = 0; i < more; i++)
                print i % paths, -1, -1, int(i / paths) % 10 - 6, int(i / paths / 10) % 67, 0, 0, 0, 0, 1, i ";"
            next } 1' "$RUN"
}

@test "a table too large to hold has the same rows" {
    enlarged 15000 >large.xml
    local by=(--by "rank,path,function,partner,size" --columns "calls,percent" --format csv)
    mpiprof table large.xml "${by[@]}" --top 1000000 --sort rank >held
    (($(wc -l <held) > 32768))
    mpiprof table large.xml "${by[@]}" | cmp - held
    mpiprof table large.xml "${by[@]}" --sort percent | head -6 >top
    mpiprof table large.xml "${by[@]}" --sort percent --top 5 | cmp - top
    (($(wc -l <top) == 6))
}

@test "a long pipe is read again from a copy on disk" {
    enlarged 75000 >large.xml
    local by=(--by "rank,path,function,partner,size" --columns time_s --format csv)
    mpiprof table large.xml "${by[@]}" >from_file
    mpiprof table <(cat large.xml) "${by[@]}" | cmp - from_file
    TMPDIR=$PWD/none run -1 mpiprof table <(cat large.xml) "${by[@]}"
    assert_contains "$output" "TMPDIR moves it"
    TMPDIR=$PWD/none run -0 mpiprof table <(cat large.xml) --by rank --format csv # needs no copy
}

@test "the columns agree with each other, and CSV with JSON" {
    mpiprof table "$RUN" --by rank,function --format csv >ranks.csv
    mpiprof table "$RUN" --format json >functions.json
    python3 - <<'END'
import csv, json, math
ranks = list(csv.DictReader(open("ranks.csv")))
rows = {row["function"]: row for row in json.load(open("functions.json"))}
for name, row in rows.items():
    times = {int(r["rank"]): float(r["time_s"]) for r in ranks if r["function"] == name}
    assert math.isclose(sum(times.values()), row["time_s"]), name
    assert times[row["min_rank"]] == min(times.values()) == row["min_rank_s"], name
    assert times[row["max_rank"]] == max(times.values()) == row["max_rank_s"], name
    assert row["min_call_s"] - 1e-9 <= row["mean_call_s"] <= row["max_call_s"] + 1e-9, name
once = [float(r["time_s"]) for r in ranks if r["function"] == "MPI_Alltoall"]
spread = math.sqrt(sum((t - sum(once) / 4) ** 2 for t in once) / 4)
assert math.isclose(rows["MPI_Alltoall"]["stddev_call_s"], spread, rel_tol=1e-2, abs_tol=1e-6 + max(once) / 100)
assert math.isclose(rows["MPI_Send"]["bytes_per_s"], 32000 / rows["MPI_Send"]["time_s"])
assert rows["MPI_Irecv"]["bytes_per_s"] is None and rows["MPI_Send"]["sync_s"] is None
assert math.isclose(sum(row["percent"] for row in rows.values()), 100, abs_tol=0.02)
END
}

@test "a hostile name stays text in every format" {
    local format
    for format in text csv json; do
        mpiprof table "$RUN" --by comm,region --where rank=0 --where kind=reduction --format $format >out.$format
    done
    python3 - <<'END'
import csv, json
name = r'=cmd|"<b>,\x1b[2J\x0a\xff' + "\u00e9"
text, table, objects = (open("out." + file, encoding="utf-8") for file in ("text", "csv", "json"))
assert text.readlines()[1].startswith(f"{name} (ranks 0-1)  step/{name}  ")
assert list(csv.reader(table))[1][:2] == [f"'{name} (ranks 0-1)", f"step/{name}"]
assert [(row["comm"], row["region"]) for row in json.load(objects)] == [(f"{name} (ranks 0-1)", f"step/{name}")]
END
}

@test "what was not recorded is absent, and what was folded is shown" {
    sed '2s/>/ absent="partners waiting">/' "$RUN" >absent.xml
    assert_equal "$(mpiprof table absent.xml --by partner --columns wait_s --format json | tr -d ' \n')" \
        '[{"partner":null,"wait_s":null}]'
    sed -E 's/(<path id="[0-9]+" function="[0-9]+") stack="[0-9]+"( flags="cut")?/\1 flags="overflow"/; T; :rest; n; b rest' \
        "$RUN" >folded.xml
    assert_contains "$(mpiprof table folded.xml --by site)" "(overflow)"
    run -0 mpiprof table folded.xml --where site=exchange
    assert_contains "$output" "may belong here"
}

@test "a mistake in the command line is named, with status 2" {
    local mistake
    for mistake in --by=ranks --columns=seconds --sort=site --top=-1 --format=xml --where=rank --colour -x extra; do
        run -2 mpiprof table "$RUN" "$mistake"
        assert_contains "$output" "'${mistake#*=}'"
    done
    run -2 mpiprof tables
    run -2 mpiprof table
}

@test "the docs have every command, key and column that the help has" {
    local name names
    names=$({ mpiprof --help && mpiprof table --help; } | sed -nE 's/^  ([a-z_]+) .*/\1/p')
    assert_contains "$names" stddev_call_s
    for name in $names; do
        grep -q "^|[^|]*\`$name\`" "$ROOT/docs/tool.md" || fail "docs/tool.md lacks $name"
    done
}
