# `make test-sanitizers`: real jobs, with the recorder under ASan, UBSan, TSan and Valgrind.
SANITIZER_FLAGS_address := -fsanitize=address,undefined -fno-sanitize-recover=all
SANITIZER_FLAGS_thread := -fsanitize=thread

.PHONY: test-sanitizers test-sanitizer-address test-sanitizer-thread test-valgrind
test-sanitizers: test-sanitizer-address test-sanitizer-thread test-valgrind

test-valgrind: all
	$(BATS) tests/valgrind

# The front library stays plain, since a sanitizer calls it while it is setting itself up.
test-sanitizer-address test-sanitizer-thread: test-sanitizer-%: all
	$(MAKE) BUILD=$(BUILD)/$* CFLAGS='-O1 -g $(SANITIZER_FLAGS_$*)' $(BUILD)/$*/lib/mpiprof/openmpi.so
	cd $(BUILD) && cp --parents bin/mpiprof lib/libmpiprof.so lib/mpiprof/symbolizer $*
	tests/sanitizers/run $* $(abspath $(BUILD))/$* $(BATS_FLAGS)
