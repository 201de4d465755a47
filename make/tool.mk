# The mpiprof tool.
TOOL := $(BUILD)/bin/mpiprof
TOOL_LIBS := -lelf -lexpat -lz -ldl -lm -pthread

$(TOOL): $(call objects,$(wildcard src/cli/*.c)) $(REPORT) $(BASE)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -Wl,--gc-sections $^ $(TOOL_LIBS) -o $@

all: $(TOOL)
