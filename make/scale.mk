# `make bench-scale [RANKS=N] [SAMPLE_CELLS=N]`: the end of a simulated job.
# The XML of 65,536 ranks takes 4 GB.
RANKS ?= 65536
SAMPLE_CELLS ?= 300

$(BUILD)/bench/scale: $(call objects,bench/scale.c tests/unit/image_builder.c) $(REPORT) $(BASE)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -Wl,--gc-sections $^ -ldl -lm -pthread -o $@

.PHONY: bench-scale
bench-scale: $(BUILD)/bench/scale all
	@trap '$(RM) $<.xml' EXIT; $< $(BUILD)/bin/mpiprof $<.xml $(RANKS) $(SAMPLE_CELLS)

# The end of a run for a program with 500 MB of debug information.
.PHONY: bench-symbols
bench-symbols: all
	bench/symbols
