# The cost of a call. PEERS adds rows: make bench PEERS="ipm=LD_PRELOAD=/path/libipm.so"
.PHONY: bench
bench: all
	bench/calls/run mpiprof=LD_PRELOAD=$(abspath $(BUILD))/lib/libmpiprof.so $(PEERS)
