#!/usr/bin/env bats
# Planted causes of waiting behind many patterns of calls: `make test-scenarios`.

load ../helpers
load ../findings

PATTERNS=(barrier halo polling send_first even_odd nonblocking)

@test "a moving imbalance is charged to its routine, whatever calls follow" {
    local pattern
    for pattern in "${PATTERNS[@]}"; do
        plant 2 "$pattern" extra=40 steps=40
        assert_causes chemistry
        plant 4 "$pattern" extra=40 steps=40 by=1
        assert_causes chemistry
        assert_first "Moving load imbalance: chemistry"
    done
}

@test "so is a fixed one, and its rank is named" {
    local pattern
    for pattern in "${PATTERNS[@]}"; do
        plant 4 "$pattern" extra=40 late=2 by=1
        assert_causes chemistry
        assert_first ": chemistry" "; rank 2 "
    done
}

# Only a sample in a pass can show waiting. Its row has a span, which is the seventh number.
@test "a loop of probes in vain ends with the next barrier, and the later steps have passes too" {
    plant 1 probing setup=200 chemistry=0 dynamics=0 steps=300
    assert_between "$(xmllint --xpath 'string(//sample_cells)' "$(profile)" |
        awk '{ all += $2 } $7 + 0 { in_passes += $2 } END { print in_passes / all }')" 0.5 1
}

@test "serial work on a root, computing, asleep or blocked" {
    local by
    for by in 0 1 2; do
        plant 2 halo output=50 by=$by
        assert_causes write_output
        assert_contains "$(findings)" "Serial root: write_output"
    done
}

@test "the balanced twins get no finding" {
    local pattern
    for pattern in "${PATTERNS[@]}"; do
        plant 2 "$pattern"
        assert_nobody_blamed
    done
}
