# `make bench-walks APPLICATION='PROGRAM ARGUMENT...'`: a sample's walk beside libunwind's.
APPLICATION ?= ectrans-benchmark-dp -t 159 -n 100 -l 30 -f 2 --vordiv

$(BUILD)/bench/walks.so: $(call objects,bench/walks.c) $(RECORD) $(BASE)
	@mkdir -p $(@D)
	$(LINK_LIBRARY) $^ -ldl -lrt -pthread -o $@

.PHONY: bench-walks
bench-walks: $(BUILD)/bench/walks.so
	env OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 LD_PRELOAD=$(abspath $<) $(APPLICATION) >/dev/null

# The program of tests/walks.bats.
$(BUILD)/unit/walks: $(addprefix $(BUILD)/obj/tests/walks/,walks.o kernel.o) $(RECORD) $(BASE)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -Wl,--gc-sections $^ -ldl -lrt -pthread -o $@

unit-tests: $(BUILD)/unit/walks
