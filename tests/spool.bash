# A spool with two real users, ANNE and BERT, and a group of staff. They exist for one file of tests.
# shellcheck shell=bash disable=SC2034

ANNE=mpiprof-a$BATS_ROOT_PID BERT=mpiprof-b$BATS_ROOT_PID
USERS=mpiprof-u$BATS_ROOT_PID STAFF=mpiprof-s$BATS_ROOT_PID

# Bats's own directories, and perhaps the checkout, are closed to other users.
setup_file() {
    ((EUID == 0)) || return 0
    SITE=$(mktemp -d)
    export SITE
    groupadd "$USERS" && groupadd "$STAFF"
    useradd --no-create-home --no-log-init --gid "$USERS" "$ANNE"
    useradd --no-create-home --no-log-init --gid "$USERS" "$BERT"
    mkdir "$SITE/bin" "$SITE/lib"
    cp -r "$PRELOAD" "$PREFIX/lib/mpiprof" "$SITE/lib"
    cp "$MPIPROF" "$(program ends)" "$SITE/bin"
    chmod -R a+rX "$SITE"
}

teardown_file() {
    [[ -n ${SITE:-} ]] || return 0
    rm -rf "$SITE"
    userdel "$ANNE"
    userdel "$BERT"
    groupdel "$USERS"
    groupdel "$STAFF"
}

# Leaves the test in a directory that the users share as colleagues, beside the empty $SPOOL.
setup() {
    ((EUID == 0)) || skip "only root can create the two users"
    SPOOL=$SITE/$BATS_TEST_NUMBER/spool
    install -d -m 755 "${SPOOL%/*}"
    install -d -m 3777 -g "$STAFF" "$SPOOL"
    install -d -m 2775 -g "$USERS" "${SPOOL%/*}/work"
    cd "${SPOOL%/*}/work" || return
}

# as USER [VARIABLE=VALUE...] COMMAND...: with a $USER that must not be believed.
as() { limited setpriv --reuid="$1" --regid="$USERS" --clear-groups env HOME="$PWD" USER=../root "${@:2}"; }
as_staff() { limited setpriv --reuid=65534 --regid="$STAFF" --clear-groups "$@"; }

# job_of USER OUTPUT ENDING [LAUNCHER OPTION...]: a job of two ranks, with the id 7.
job_of() {
    as "$1" LD_PRELOAD="$SITE/lib/libmpiprof.so" MPIPROF_OUTPUT="$2" PBS_JOBID=7.server \
        "${MPIEXEC[@]}" "${@:4}" -n 2 "$SITE/bin/ends" "$3"
}

# assert_closed_to USER OWNER: the user can read, change and move nothing of the owner's in the spool.
assert_closed_to() {
    local path count=0
    while read -r path; do
        # shellcheck disable=SC2016
        ! as "$1" sh -c 'test -r "$0" || test -w "$0" || mv "$0" "$0.moved"' "$path" 2>/dev/null ||
            fail "$1 can get at $(ls -ld "$path")" || return
        count=$((count + 1))
    done < <(find "$SPOOL" -user "$2")
    ((count > 0)) || fail "$2 has nothing in the spool"
}
