# The Bats suites. `make test TESTS=tests/counting.bats` runs one file.
TESTS ?= tests
BATS = TEST_PREFIX=$(abspath $(BUILD)) bats $(BATS_FLAGS)
EVERY_MPI_TESTS := $(addprefix tests/,counting.bats paths.bats endings.bats)

.PHONY: test test-mpich
test: all
	$(BATS) $(TESTS)

test-mpich: all
	TEST_MPI=mpich $(BATS) $(EVERY_MPI_TESTS)
