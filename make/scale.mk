# `make bench-scale [RANKS=N] [CP2K_RANKS=N]`: the end of two simulated jobs.
# The profile of 65,536 ranks takes over 1 GB.
RANKS ?= 65536
CP2K_RANKS ?= 2048

$(BUILD)/bench/scale: $(call objects,$(wildcard bench/scale/*.c) tests/unit/image_builder.c) $(REPORT) $(BASE)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -Wl,--gc-sections $^ -lz -ldl -lm -pthread -o $@

.PHONY: bench-scale
bench-scale: $(BUILD)/bench/scale all
	@bench/scale/run $(BUILD) $(RANKS) $(CP2K_RANKS)

# The end of a run for a program with 500 MB of debug information.
.PHONY: bench-symbols
bench-symbols: all
	bench/symbols
