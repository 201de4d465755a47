# The Bats suites: see docs/development.md. `make test TESTS=tests/counting.bats` runs one file.
BATS = TEST_PREFIX=$(abspath $(BUILD)) bats $(BATS_FLAGS)
EVERY_MPI_TESTS := $(addprefix tests/,counting.bats corners.bats ledger.bats paths.bats endings.bats \
	stack_room.bats)
# These judge no shares of time, so two files can run at once. The longest come first.
UNTIMED_TESTS := $(patsubst %,tests/%.bats,endings nodes unit corners counting faults log loading \
	paths ledger site format large run table spool doctor generator ipm jobs layers names stack_room)

.PHONY: test test-mpich test-apps test-cluster test-scenarios test-packages test-mpis test-aarch64
test: all
ifdef TESTS
	$(BATS) $(TESTS)
else
	$(BATS) --jobs 2 --no-parallelize-within-files $(UNTIMED_TESTS); status=$$?; \
		$(BATS) $(filter-out $(UNTIMED_TESTS),$(sort $(wildcard tests/*.bats))) && exit $$status
endif

ifeq ($(MAKECMDGOALS),test)
  MAKEFLAGS += -j4
endif

.PHONY: test-ledger test-models
test-ledger: all
	LEDGER_SEEDS="$$(seq 100)" $(BATS) tests/ledger.bats

test-mpich: all
	TEST_MPI=mpich $(BATS) $(EVERY_MPI_TESTS) tests/nodes.bats

test-apps test-models test-packages test-scenarios: test-%: all
	$(BATS) tests/$*

# Jobs with faults mostly sleep until a deadline, so those tests run side by side.
CLUSTER_FAULTS := tests/cluster/faults.bats
test-cluster: all
	$(BATS) $(filter-out $(CLUSTER_FAULTS),$(sort $(wildcard tests/cluster/*.bats))); status=$$?; \
		$(BATS) --jobs 9 $(CLUSTER_FAULTS) && exit $$status

test-mpis:
	+tests/mpis/run $(abspath $(BUILD))/mpis $(EVERY_MPI_TESTS)

# The counting suites need a newer glibc or MPICH themselves.
.PHONY: test-old-glibc
test-old-glibc:
	+tests/mpis/old-glibc $(abspath $(BUILD))/old-glibc \
		$(addprefix tests/,log.bats paths.bats endings.bats stack_room.bats)

# The ranks and the library are arm64 code under qemu-user; the launcher, the tool and the
# symbolizer are native.
AARCH64 := $(abspath $(BUILD))/aarch64
AARCH64_LIBS := $(AARCH64)/sysroot/usr/lib/aarch64-linux-gnu
AARCH64_TOOLS := $(abspath tests/aarch64)

$(AARCH64)/sysroot:
	tests/aarch64/make-sysroot $@.part && mv $@.part $@

test-aarch64: export SYSROOT = $(AARCH64)/sysroot
test-aarch64: all $(AARCH64)/sysroot
	$(MAKE) all $(BUILD)/aarch64/unit/walks BUILD=$(AARCH64) \
		CC='aarch64-linux-gnu-gcc --sysroot=$(SYSROOT)' \
		AR=aarch64-linux-gnu-ar PKG_CONFIG=false MPICC=$(AARCH64_TOOLS)/mpicc \
		LDFLAGS='-L$(AARCH64_LIBS) -Wl,-rpath-link,$(AARCH64_LIBS)'
	cp $(SYMBOLIZER) $(AARCH64)/lib/mpiprof/
	AARCH64_BUILD=$(AARCH64) TEST_MPIEXEC=$(AARCH64_TOOLS)/mpiexec TEST_MPICC=$(AARCH64_TOOLS)/mpicc \
		TEST_MPICXX=$(AARCH64_TOOLS)/mpicxx TEST_MPIFC=$(AARCH64_TOOLS)/mpifort \
		$(BATS) $(EVERY_MPI_TESTS) tests/walks.bats
