# `make bench-jobs [PROFILES="FILE..."]`: `mpiprof jobs` on 10,000 profiles.
$(BUILD)/bench/spool: $(call objects,bench/spool.c tests/unit/batch_job.c tests/unit/simulator.c) \
		$(REPORT) $(BASE)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -Wl,--gc-sections $^ -lz -ldl -lm -pthread -o $@

test-browser: $(BUILD)/bench/spool

.PHONY: bench-jobs
bench-jobs: $(BUILD)/bench/spool all
	bench/jobs $(BUILD) $(PROFILES)
