# The program that looks up names.
SYMBOLIZER := $(BUILD)/lib/mpiprof/symbolizer

$(SYMBOLIZER): $(call objects,$(SYMBOLIZER_SOURCES)) $(BASE)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -Wl,--gc-sections $^ -ldw -lelf -lz -ldl -pthread -o $@

all: $(SYMBOLIZER)
