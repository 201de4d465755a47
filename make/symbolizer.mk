# The plug-in that looks up names. It has its own copy of the allocators.
SYMBOLIZER := $(BUILD)/lib/mpiprof/symbolizer.so

$(SYMBOLIZER): $(call objects,$(SYMBOLIZER_SOURCES)) $(BASE)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,--gc-sections,--exclude-libs,ALL,-z,defs $^ \
		-ldw -lelf -lz -l:libstdc++.so.6 -o $@

all: $(SYMBOLIZER)
