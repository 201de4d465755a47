#!/usr/bin/env bats
# A shared spool keeps its users apart. tests/cluster/spool.bats has more sorts of spool.
# shellcheck disable=SC2154

load helpers
load spool

@test "two users' jobs, finished or not, are closed to each other and open to the staff" {
    umask 077
    MPIPROF_BANNER=$SPOOL/%u/banners run -0 job_of "$ANNE" "$SPOOL/%u/%d/" normally
    umask 000
    run ! job_of "$BERT" "$SPOOL" abort
    assert_closed_to "$BERT" "$ANNE"
    assert_closed_to "$ANNE" "$BERT"
    assert_contains "$(as_staff cat "$SPOOL/$ANNE/banners" | tr -s ' \n' ' ')" "user $ANNE"
    as "$BERT" "$SITE/bin/mpiprof" merge "$SPOOL/ends.2.7.mpiprof.xml.partial"
    assert_closed_to "$ANNE" "$BERT"

    run -0 as_staff "$SITE/bin/mpiprof" jobs "$SPOOL" --by user --sort user --columns jobs,partial --format csv
    assert_equal "$output" "user,jobs,partial"$'\n'"$ANNE,1,0"$'\n'"$BERT,1,1"
    run -0 --separate-stderr as "$ANNE" "$SITE/bin/mpiprof" jobs "$SPOOL" --by user --columns jobs --format csv
    assert_equal "$output" "user,jobs"$'\n'"$ANNE,1"

    as "$ANNE" sed -i "s/USER=$ANNE/USER=$BERT/" "$SPOOL/$ANNE"/*/*.xml
    local place
    for place in "$SPOOL" "$SPOOL/$ANNE"/2*; do
        run -0 as_staff "$SITE/bin/mpiprof" jobs "$place" --where user="$ANNE"
        assert_contains "$output" "1 profile in a spool names another user than the file's owner"
    done
}

@test "what another user has put in the way is not used, and the profile still reaches the spool" {
    as "$BERT" mkdir -m 777 "$SPOOL/$ANNE" "$SPOOL/ends.2.7.mpiprof.xml.partial" theirs
    as "$BERT" ln -s "$PWD/theirs/profile" "$SPOOL/ends.2.7-2.mpiprof.xml"
    as "$BERT" install -m 666 /dev/null "$SPOOL/banners"
    MPIPROF_BANNER=$SPOOL/banners run -0 job_of "$ANNE" "$SPOOL/%u/" normally
    assert_contains "$output" "cannot write in $SPOOL/$ANNE: it is another user's"
    assert_contains "$output" "cannot write the banner"
    assert_equal "$(find "$SPOOL" theirs -user "$ANNE" -o -type f -size +0)" "$SPOOL/ends.2.7-3.mpiprof.xml"
    assert_closed_to "$BERT" "$ANNE"
}

@test "in a directory of the user's group, the umask decides" {
    umask 002
    run -0 job_of "$ANNE" runs/ normally
    assert_equal "$(stat -c %a runs runs/* | xargs)" "2775 664"
}
