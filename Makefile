VERSION := 0.1.0
BUILD ?= build
# One spelling for each target, or the recorded dependencies on headers would not apply.
override BUILD := $(patsubst $(CURDIR)/%,%,$(abspath $(BUILD)))
CFLAGS ?= -O2 -g
PROJECT_CFLAGS := -std=gnu11 -D_GNU_SOURCE -DMPIPROF_VERSION='"$(VERSION)"' -Isrc -I$(BUILD)/gen \
	-Wall -Wextra -Wno-gnu-variable-sized-type-not-at-end -fPIC -fvisibility=hidden \
	-ffunction-sections -fdata-sections -MMD -MP $(if $(WERROR),-Werror)

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))

.DELETE_ON_ERROR:
.PHONY: all clean
all:

include make/dependencies.mk

# The report code is an archive, so each program takes only the parts that it uses.
REPORT := $(BUILD)/obj/libreport.a
REPORT_SOURCES := $(filter-out src/report/symbolizer/%,$(wildcard src/report/*.c src/report/*/*.c))
$(REPORT): $(call objects,$(REPORT_SOURCES))
	$(RM) $@
	$(AR) rcs $@ $^

$(BUILD)/obj/%.o: %.c | $(CHECKED)
	@mkdir -p $(@D)
	$(CC) $(PROJECT_CFLAGS) $(CPPFLAGS) $(CFLAGS) -c $< -o $@

all: $(REPORT)
include $(filter-out make/dependencies.mk,$(sort $(wildcard make/*.mk)))

clean:
	$(RM) -r $(BUILD)

-include $(shell find $(BUILD) -name '*.d' -type f 2>/dev/null)
