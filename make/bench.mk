# The cost of a call, and of whole runs of real programs.
# PEERS adds rows: make bench PEERS="ipm=LD_PRELOAD=/path/libipm.so"
TIMED = mpiprof=LD_PRELOAD=$(abspath $(BUILD))/lib/libmpiprof.so $(PEERS)

.PHONY: bench bench-applications
bench: all
	bench/calls/run $(TIMED)

bench-applications: all
	bench/applications/run $(TIMED)
