# A rank with several threads is judged by those that do its communication.
load helpers

depends_on_timing

# The program's own clock says how long each rank was held up: see its source.
judged_as_one_thread() {
    rm -f ./*.xml
    OMP_WAIT_POLICY=passive launch 2 "$(program teams)" "$1" >held 2>log
    banner=$(mpiprof report "$(profile)")
    expected=$(awk '{ sum += $1 } END { print 50 * sum }' held)
    assert_between "$expected" 20 60
    in_mpi=$(sed -nE 's/^In MPI +([0-9.]+)%.*/\1/p' <<<"$banner")
    efficiency=$(sed -nE 's/.*parallel efficiency ([0-9]+)%.*/\1/p' <<<"$banner")
    assert_between "$(awk "BEGIN { print $in_mpi - $expected }")" -5 5
    assert_between "$(awk "BEGIN { print 100 - $efficiency - $expected }")" -5 5
}

@test "threads that only ask for their rank, communicate once or listen do not dilute waiting" {
    for mode in asking setup listener; do
        judged_as_one_thread $mode
    done
}

@test "threads that wait side by side count once, and those that take turns add up" {
    for mode in single master team; do
        judged_as_one_thread $mode
    done
    for thread in 0 1 2 3; do
        assert_value 20 "$(profile)" calls function=MPI_Sendrecv rank=0 thread=$thread
    done
}

@test "threads that take turns at point-to-point calls add up, also beside a listener" {
    judged_as_one_thread turns
    judged_as_one_thread relay
}
