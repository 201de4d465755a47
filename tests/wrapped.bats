#!/usr/bin/env bats
# Sites find their own way past a program's thin wrappers.

load helpers
load findings

@test "two causes behind one wrapper get a finding each, and are told apart without lines" {
    launch 2 "$(program wrapped -g0)" >job.log 2>&1
    assert_contains "$(findings)" "at MPI_Barrier (main after ocean); rank 0 arrives last"
    assert_contains "$(findings)" "at MPI_Barrier (main after ice); rank 1 arrives last"
    run -0 mpiprof table "$(profile)" --by site --where function=MPI_Allreduce --format csv
    assert_equal "$(sed -n 's/ (wrapped.*//p' <<<"$output" | sort | xargs)" "both_sums both_sums norm"
}
