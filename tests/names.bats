#!/usr/bin/env bats
# Whatever bytes a program, a host or a region has in its name, every output shows them as text.
# shellcheck disable=SC2016 # the names hold a command that nothing may run

load helpers

# A formula, markup, both quotes, a shell command, a screen-clearing escape, a newline, a byte that
# is not UTF-8, and the end of a CDATA section.
TAIL=$'<i>"\'&;$(id)\e[2J\n\xff]]>'
SHOWN='<i>"'\''&;$(id)\x1b[2J\x0a\xff]]>'
ESCAPED='\&lt;i\&gt;\&quot;'\''\&amp;;$(id)\\x1b[2J\\x0a\\xff]]\&gt;' # for sed, into the XML

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    cp "$(program model)" "=P$TAIL"
    export MPIPROF_PCONTROL=ipm MPIPROF_TRACE=100
    local ranks
    for ranks in 1 2; do
        MPIPROF_OUTPUT=$ranks.xml launch "$ranks" "./=P$TAIL" steps=2 serial=20 "region==R</script>$TAIL" \
            >"banner$ranks.txt" 2>&1
    done
    MPIPROF_OUTPUT=died.xml run launch 2 "./=P$TAIL" steps=1 abort=1 "region==R</script>$TAIL"
    mpiprof merge died.xml.partial -o 3.xml
    # A test cannot rename the machine.
    sed -i "s|\(<node [^>]*name=\"\)[^\"]*|\1=H$ESCAPED|" [123].xml
}

setup() { cd "$BATS_FILE_TMPDIR" || return; }

# Valid UTF-8 with no control characters but the ends of lines.
assert_clean() {
    iconv -f UTF-8 -t UTF-8 "$1" >/dev/null
    ! LC_ALL=C grep -n $'[\x01-\x09\x0b-\x1f\x7f]' "$1" || fail "control characters in $1"
}

# shows EXPECTED ARGUMENT...: the command's output is clean and has that text; it stays in "out".
shows() {
    mpiprof "${@:2}" >out
    assert_clean out
    grep -qF -- "$1" out || fail "no '$1' in mpiprof ${*:2}: $(cat out)"
}

# Every string in the JSON on standard input, one a line.
json_strings() {
    python3 -c '
import json, sys
def walk(value):
    if isinstance(value, (list, dict)):
        for item in value.values() if isinstance(value, dict) else value:
            walk(item)
    elif isinstance(value, str):
        print(value)
walk(json.load(sys.stdin))'
}

@test "names stay text on a terminal" {
    assert_clean banner2.txt
    assert_contains "$(cat banner2.txt)" "=P$SHOWN"
    shows "=P$SHOWN" report 2.xml
    shows "=H<i>" report 2.xml --full
    shows "=R</script><i>" regions 2.xml
    shows MPI_Allreduce tree 2.xml --threshold 0
    shows MPI_Barrier status 3.xml --all
    shows "=H$SHOWN" table 2.xml --by node
    shows "=R</script>$SHOWN" diff 1.xml 2.xml --all
    shows "=R</script>$SHOWN" scaling 1.xml 2.xml
    shows "main;chemistry;MPI_Allreduce" export 2.xml --format folded
}

@test "names stay text in CSV, where none starts a formula" {
    local command
    for command in 'table 2.xml --by node,region' 'regions 2.xml' 'diff 1.xml 2.xml'; do
        # shellcheck disable=SC2086
        shows '=R</script>' $command --format csv
        python3 - "$SHOWN" <<'PYTHON'
import csv, sys
rows = list(csv.reader(open("out", newline="")))
assert len({len(row) for row in rows}) == 1, rows
assert any(cell.endswith(sys.argv[1]) for row in rows for cell in row), rows
assert not any(cell.startswith("=") for row in rows for cell in row), rows
PYTHON
    done
}

@test "names stay text in JSON and in the page" {
    shows 2J table 2.xml --by node,region --format json
    assert_contains "$(json_strings <out)" "=H$SHOWN"
    shows 2J export 2.xml --format perfetto
    assert_contains "$(json_strings <out)" "=R</script>$SHOWN"
    assert_contains "$(json_strings <out)" "rank 1 on =H$SHOWN"
    local file name
    for file in 2.xml 3.xml; do
        shows 2J html "$file" -o -
        assert_equal "$(grep -o '</script>' out | wc -l)" 2
        run -0 json_strings < <(sed -n 's|^<script id="data"[^>]*>\([^<]*\)</script>$|\1|p' out)
        for name in =P =H '=R</script>'; do
            assert_contains "$output" "$name$SHOWN"
        done
    done
}

@test "names stay text in XML, and those that ipm_parse gives to a shell are plain" {
    shows 2J merge 2.xml -o -
    xmllint --noout out
    sed "s|name=\"step\"|name=\"$ESCAPED\"|" 2.xml >outermost.xml
    shows 2J export outermost.xml --format ipm
    local name
    for name in '//cmdline/@realpath' //host '//region[2]/@label'; do
        [[ $(xmllint --xpath "string($name)" out) =~ ^[[:alnum:]_.-]*_i_[[:alnum:]_.-]*$ ]]
    done
    cp out ipm.xml
    shows "=P$SHOWN" report ipm.xml
}

@test "a file's name stays text in messages" {
    run -1 mpiprof html "$TAIL"
    assert_contains "$output" "$SHOWN"
    cp 2.xml "$TAIL.xml"
    shows "$SHOWN.html" html "$TAIL.xml"
    shows "$SHOWN" diff "$TAIL.xml" 2.xml
    shows "$SHOWN" scaling "$TAIL.xml" 1.xml
}
