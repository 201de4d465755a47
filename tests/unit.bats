#!/usr/bin/env bats
# Runs the programs that `make unit-tests` builds from tests/unit/.

load helpers

@test "unit and property tests pass under ASan and UBSan" {
    local source
    for source in "$TESTS"/unit/test_*.c; do
        limited "$ROOT/build/unit/$(basename "$source" .c)"
    done
}
