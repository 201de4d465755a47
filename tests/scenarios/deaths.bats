#!/usr/bin/env bats
# The endings that race, many times over.

load ../helpers
load ../endings

export TEST_REPEAT=${TEST_REPEAT:-20}

@test "threads die together on a lone rank" { threads_die_together 1; }

@test "threads die together while another rank waits" { threads_die_together 2; }

@test "an abort after signals that were survived" {
    dies "aborted with code 42" 2 "$(program ends)" MPI_Abort 42 survived-signals
}
