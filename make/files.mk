# Input and output: the long tests, which need FUSE, and the cost of its samples.
.PHONY: test-files bench-files
test-files: all
	$(BATS) tests/files

$(BUILD)/bench/files: bench/files.c
	@mkdir -p $(@D)
	$(firstword $(MPICC)) -O2 -g $< -o $@

# The recorder times its own work. All three have the same start-up, and as many samples.
bench-files: all $(BUILD)/bench/files
	@for kind in compute read format compute read format; do \
		MPIPROF_BANNER=none MPIPROF_OUTPUT=$(BUILD)/bench/files.xml \
			LD_PRELOAD=$(abspath $(FRONT)) $(BUILD)/bench/files $$kind; \
		sed -n "s/^<rank.* cost_ns=\"\([0-9]*\)...\".*/$$kind: \1 us in 2 s/p" $(BUILD)/bench/files.xml; \
		$(RM) $(BUILD)/bench/files.xml; done
