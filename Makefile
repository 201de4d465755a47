VERSION := 0.1.0
BUILD ?= build
# One spelling for each target, or the recorded dependencies on headers would not apply.
override BUILD := $(patsubst $(CURDIR)/%,%,$(abspath $(BUILD)))
CFLAGS ?= -O2 -g
PROJECT_CFLAGS := -std=gnu11 -D_GNU_SOURCE -DMPIPROF_VERSION='"$(VERSION)"' -Isrc -I$(BUILD)/gen \
	-Wall -Wextra -Wno-gnu-variable-sized-type-not-at-end -fPIC -fvisibility=hidden \
	-ffunction-sections -fdata-sections -MMD -MP $(if $(WERROR),-Werror)

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
sources_in = $(sort $(shell find $(1) -name '*.c'))

.DELETE_ON_ERROR:
.PHONY: all clean
all:

include make/dependencies.mk

# Each layer is an archive, so that a program takes only the parts that it uses.
BASE_SOURCES := $(call sources_in,src/base)
RECORD_SOURCES := $(call sources_in,src/record)
SYMBOLIZER_SOURCES := $(call sources_in,src/report/formats/symbolizer)
REPORT_SOURCES := $(filter-out $(SYMBOLIZER_SOURCES),$(call sources_in,src/report))
BASE := $(BUILD)/obj/libbase.a
RECORD := $(BUILD)/obj/librecord.a
REPORT := $(BUILD)/obj/libreport.a
$(BASE): $(call objects,$(BASE_SOURCES))
$(RECORD): $(call objects,$(RECORD_SOURCES))
$(REPORT): $(call objects,$(REPORT_SOURCES))

%.a:
	$(RM) $@
	$(AR) rcs $@ $^

GENERATED := $(BUILD)/gen/function_list.h $(BUILD)/gen/wrappers.c
$(BUILD)/gen/function_list.h: wrappers.def scripts/gen_wrappers.py | $(CHECKED)
	@mkdir -p $(@D)
	python3 scripts/gen_wrappers.py $< $(@D)
$(BUILD)/gen/wrappers.c: $(BUILD)/gen/function_list.h ;

# Sums that a profile stores are used only by the code that made them.
GENERATED += $(BUILD)/gen/analysis_edition.h
$(BUILD)/gen/analysis_edition.h: $(sort $(shell find src/base src/report/model src/report/analysis -name '*.[ch]'))
	@mkdir -p $(@D)
	@cat $^ | cksum | sed 's/\([0-9]*\).*/#define ANALYSIS_EDITION \1U/' >$@

$(BUILD)/obj/%.o: %.c | $(GENERATED)
	@mkdir -p $(@D)
	$(CC) $(PROJECT_CFLAGS) $(CPPFLAGS) $(CFLAGS) -c $< -o $@

include $(filter-out make/dependencies.mk,$(sort $(wildcard make/*.mk)))

clean:
	$(RM) -r $(BUILD)

-include $(shell find $(BUILD) -name '*.d' -type f 2>/dev/null)
