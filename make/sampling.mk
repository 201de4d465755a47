# The sampler's long tests, and what it adds to a run. Both need an idle machine.
.PHONY: test-sampling bench-sampling
test-sampling: all
	$(BATS) tests/sampling

$(BUILD)/bench/sampling: bench/sampling.c $(BASE)
	@mkdir -p $(@D)
	$(firstword $(MPICC)) -O2 -g -D_GNU_SOURCE -Isrc $^ -o $@

bench-sampling: all $(BUILD)/bench/sampling
	@for rate in 0 100 0 100 0 100; do \
		printf 'MPIPROF_SAMPLE=%s: ' $$rate; \
		MPIPROF_SAMPLE=$$rate MPIPROF_BANNER=none MPIPROF_OUTPUT=$(BUILD)/bench/sampling.xml \
			LD_PRELOAD=$(abspath $(FRONT)) taskset -c 0 $(BUILD)/bench/sampling 10; done

$(BUILD)/bench/openmp: bench/openmp.c
	@mkdir -p $(@D)
	$(firstword $(MPICC)) -O2 -g -fopenmp $< -o $@

.PHONY: bench-openmp
bench-openmp: all $(BUILD)/bench/openmp
	@for round in 1 2 3; do for preload in '' $(abspath $(FRONT)); do \
		printf '%-8s' $${preload:+mpiprof}; \
		OMP_NUM_THREADS=2 OMPI_MCA_hwloc_base_binding_policy=none MPIPROF_BANNER=none \
			MPIPROF_OUTPUT=$(BUILD)/bench/openmp.xml LD_PRELOAD=$$preload $(BUILD)/bench/openmp; done; done
