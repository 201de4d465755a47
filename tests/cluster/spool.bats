#!/usr/bin/env bats
# More sorts of spool, and of things in a job's way, than tests/spool.bats has time for.
# shellcheck disable=SC2154

load ../helpers
load ../spool

@test "every sort of spool keeps its users apart, whatever their umask" {
    umask 000
    local kind layout
    for kind in "1777 root" "3773 $STAFF" "3777 $USERS" "3770 $USERS" "1770 $USERS"; do
        for layout in '' %u/ %d/%u/ %p.%j.xml; do
            find "$SPOOL" -mindepth 1 -delete
            chgrp "${kind#* }" "$SPOOL"
            chmod "0${kind% *}" "$SPOOL"
            run -0 job_of "$ANNE" "$SPOOL/$layout" normally
            run ! job_of "$BERT" "$SPOOL/$layout" abort
            assert_closed_to "$BERT" "$ANNE"
            assert_closed_to "$ANNE" "$BERT"
            assert_equal "$(mpiprof jobs "$SPOOL" --columns jobs --format csv | tail -1)" ends,2
        done
    done
}

@test "a link in place of the user's directory or file is not followed" {
    as "$ANNE" mkdir public
    echo kept | as "$ANNE" tee public/thesis
    as "$BERT" ln -s "$PWD/public" "$SPOOL/$ANNE"
    as "$BERT" ln -s "$PWD/public/thesis" "$SPOOL/run.xml"
    as "$BERT" ln -s "$PWD/public/thesis" "$SPOOL/banners"
    MPIPROF_BANNER=$SPOOL/banners run -0 job_of "$ANNE" "$SPOOL/%u/" normally
    run -0 job_of "$ANNE" "$SPOOL/$ANNE/" normally
    run -0 job_of "$ANNE" "$SPOOL/run.xml" normally
    assert_contains "$output" "another user has run.xml"
    assert_equal "$(find public -type f -size +0)" ""
    assert_equal "$(find "$SPOOL" -type f -user "$ANNE" | wc -l)" 3
}

@test "a name that another user takes while the job runs is left to them" {
    job_of "$ANNE" "$SPOOL" until-go >log 2>&1 &
    eventually test -e ready
    as "$BERT" ln -s "$PWD/stolen" "$SPOOL/ends.2.7.mpiprof.xml"
    touch go
    wait $!
    [[ ! -e stolen ]]
    assert_value 20 "$(find "$SPOOL" -type f -user "$ANNE")" calls function=MPI_Allreduce
}

@test "the signpost of ranks that meet through the spool is private too" {
    needs_mpi openmpi
    umask 000
    as "$ANNE" MPIPROF_OUTPUT="$SPOOL" "${MPIEXEC[@]}" --mca pmix_base_collect_data 0 \
        -n 1 env LD_PRELOAD="$SITE/lib/libmpiprof.so" "$SITE/bin/ends" until-go \
        : -n 1 "$SITE/bin/ends" until-go >log 2>&1 &
    eventually test -e ready
    eventually compgen -G "$SPOOL/.mpiprof-*"
    assert_closed_to "$BERT" "$ANNE"
    touch go
    wait $!
}

@test "a sticky directory of the group in which the user works is no spool" {
    chmod 3770 .
    umask 022
    run -0 job_of "$ANNE" out.xml normally
    assert_equal "$(stat -c %a out.xml)" 644
}

@test "nor is one in which the user works that is open to all, as for a container" {
    chmod 0777 .
    umask 022
    run -0 job_of "$ANNE" '' normally
    assert_equal "$(stat -c %a ./*.xml)" 644
}
