#!/usr/bin/env bats
# Counts the profiler's file operations as jobs grow.

load ../helpers
load ../cluster

# A job that is slow to start or end polls more often and writes more snapshots, whatever its size.
assert_linear() {
    local few many
    depends_on_timing
    few=$(operations "$1" 16 | wc -l)
    empty_cluster
    many=$(operations "$1" 64 | wc -l)
    echo "# $1: $few operations at 16 nodes, $many at 64" >&3
    assert_between "$many" 64 $((5 * few))
}

@test "operations grow no faster than the nodes" { assert_linear roster-all; }
@test "nor do they when the snapshots are merged" { assert_linear roster-some; }
@test "nor when the ranks are invited" { assert_linear invitation-all; }
@test "nor when one of those never answers" { assert_linear invitation-some; }
