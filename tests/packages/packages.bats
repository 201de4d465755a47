#!/usr/bin/env bats
# Each way of getting mpiprof, built from the last commit, with its sources then removed.
# Everything is done as an ordinary user: nobody, if the tests run as root.

load ../helpers

setup() {
    # Bats's own directories are closed to other users.
    home=$(mktemp -d)
    chmod 777 "$home"
    cd "$home" || return
    cp "$(program barriers)" .
    cp "$(MPICC=mpicc.mpich program barriers)" barriers-mpich
    version=$(mpiprof --version | cut -d' ' -f2)
}

teardown() { rm -rf "$home"; }

as_user() {
    local become=()
    ((EUID != 0)) || become=(setpriv --reuid=65534 --regid=65534 --clear-groups)
    TEST_TIMEOUT=600 limited "${become[@]}" env -i HOME="$home" PATH=/usr/bin:/bin "$@"
}

unpack_archive() {
    project_make dist BUILD="$home"
    as_user tar -xf "mpiprof-$version.tar.gz"
}

# assert_main_job PREFIX: the plain command on both of Debian's MPIs, and then the parser script.
assert_main_job() {
    as_user LD_PRELOAD="$1/lib/libmpiprof.so" mpiexec.openmpi --oversubscribe -n 2 ./barriers 2>log
    assert_contains "$(cat log)" barriers.c:7
    run -0 as_user "$1/bin/mpiprof_parse" -full "$(profile)"
    assert_contains "$output" MPI_Barrier

    as_user "$1/bin/mpiprof" run -o mpich.xml mpiexec.mpich -n 2 ./barriers-mpich
    MPIPROF=$1/bin/mpiprof assert_value 6 mpich.xml calls function=MPI_Barrier
}

@test "the archive of make dist" {
    unpack_archive
    as_user make -s -j2 -C "mpiprof-$version" install PREFIX="$home/first"
    rm -r "mpiprof-$version"
    mv first prefix
    assert_main_job "$home/prefix"
}

@test "a git clone, built with clang and loaded as a module" {
    git clone --quiet --no-hardlinks "$ROOT" clone
    chmod -R a+rwX clone
    as_user make -s -j2 -C clone install CC=clang PREFIX="$home/prefix"
    rm -rf clone
    assert_main_job "$home/prefix"

    mkdir modules
    ln -s "$home/prefix/share/modulefiles/mpiprof" modules/
    run -0 as_user bash -ec 'source /usr/share/modules/init/bash
        module use modules && module load mpiprof
        LD_PRELOAD=libmpiprof.so MPIPROF_OUTPUT=module.xml mpiexec.mpich -n 2 ./barriers-mpich
        mpiprof report module.xml'
    assert_contains "$output" barriers.c:7
}

@test "the Debian package" {
    unpack_archive
    as_user env -C "mpiprof-$version" dpkg-buildpackage -b --no-sign
    rm -r "mpiprof-$version"
    package=$(echo "mpiprof_${version}_"*.deb)
    assert_contains "$(dpkg-deb --field "$package" Depends)" libdw1
    as_user dpkg-deb --extract "$package" root
    assert_main_job "$home/root/usr"
}
