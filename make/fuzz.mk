# `make fuzz [FUZZ_SECONDS=N]`: libFuzzer on each reader, under ASan and UBSan.
FUZZ_SECONDS ?= 120
FUZZ := $(BUILD)/fuzz
FUZZ_FLAGS := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all
FUZZ_TARGETS := $(patsubst tests/fuzz/%.c,$(FUZZ)/%,$(wildcard tests/fuzz/fuzz_*.c))

$(FUZZ)/obj/%.o: %.c | $(GENERATED)
	@mkdir -p $(@D)
	clang $(PROJECT_CFLAGS) $(CPPFLAGS) $(FUZZ_FLAGS) -fsanitize=fuzzer-no-link -c $< -o $@

$(FUZZ_TARGETS): $(FUZZ)/%: $(patsubst %.c,$(FUZZ)/obj/%.o,tests/fuzz/%.c tests/fuzz/exercise.c $(BASE_SOURCES) $(REPORT_SOURCES))
	clang $(FUZZ_FLAGS) -fsanitize=fuzzer $(LDFLAGS) $^ -lexpat -lz -ldl -lm -pthread -o $@

.PHONY: fuzz
fuzz: all $(FUZZ_TARGETS)
	FUZZ_SECONDS=$(FUZZ_SECONDS) $(BATS) tests/fuzz
