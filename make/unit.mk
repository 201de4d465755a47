# Unit and property tests: each tests/unit/test_*.c is a program, built with the other C files in
# that folder and with a copy of the report code that runs under ASan and UBSan.
SANITIZED := $(BUILD)/sanitized
SANITIZE := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
sanitized = $(patsubst %.c,$(SANITIZED)/%.o,$(1))

UNIT_SOURCES := $(wildcard tests/unit/test_*.c)
UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/unit/%,$(UNIT_SOURCES))
UNIT_SUPPORT := $(filter-out $(UNIT_SOURCES),$(wildcard tests/unit/*.c))

$(SANITIZED)/%.o: %.c | $(GENERATED)
	@mkdir -p $(@D)
	$(CC) $(PROJECT_CFLAGS) $(CPPFLAGS) $(SANITIZE) -c $< -o $@

$(SANITIZED)/libreport.a: $(call sanitized,$(BASE_SOURCES) $(REPORT_SOURCES) $(UNIT_SUPPORT))

$(UNIT_TESTS): $(BUILD)/unit/%: $(SANITIZED)/tests/unit/%.o $(SANITIZED)/libreport.a
	@mkdir -p $(@D)
	$(CC) $(SANITIZE) $(LDFLAGS) -Wl,--gc-sections $^ -lexpat -lz -ldl -lm -pthread -o $@

.PHONY: unit-tests
unit-tests: $(UNIT_TESTS)
test: unit-tests
