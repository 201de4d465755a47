# The cost of a region's begin and end, through each interface.
.PHONY: bench-regions
bench-regions: all
	@bench/regions $(BUILD)
