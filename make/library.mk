# The front library, and a back end for each family of MPI among $(MPICC).
GENERATED := $(BUILD)/gen/function_list.h $(BUILD)/gen/wrappers.c
$(BUILD)/gen/function_list.h: wrappers.def scripts/gen_wrappers.py | $(CHECKED)
	@mkdir -p $(@D)
	python3 scripts/gen_wrappers.py $< $(@D)
$(BUILD)/gen/wrappers.c: $(BUILD)/gen/function_list.h ;

# Symbols are bound at load time, since signal handlers use them.
LINK_LIBRARY = $(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,--gc-sections,--as-needed,-z,now,-z,defs

FRONT := $(BUILD)/lib/libmpiprof.so
FRONT_OBJECTS := $(BUILD)/obj/src/preload/entries.o \
	$(call objects,$(wildcard src/preload/*.c) src/pmpi/functions.c src/pmpi/log.c)
$(FRONT_OBJECTS): | $(GENERATED)

$(BUILD)/obj/%.o: %.S
	@mkdir -p $(@D)
	$(CC) -I$(BUILD)/gen -MMD -MP -c $< -o $@

$(FRONT): $(FRONT_OBJECTS) $(call objects,src/report/settings.c)
	@mkdir -p $(@D)
	$(LINK_LIBRARY) -Wl,-z,nodelete $^ -ldl -pthread -o $@

all: $(FRONT)

RECORDER_SOURCES := $(wildcard src/pmpi/*.c src/pmpi/*/*.c) $(BUILD)/gen/wrappers.c

# Vectorising pairs of counters only adds instructions to the wrappers.
RECORDER_CFLAGS := -fno-plt -fno-tree-vectorize -fno-tree-slp-vectorize

# $(call backend,FAMILY,FLAGS)
define backend
FAMILIES += $(1)
MPI_CFLAGS_$(1) := $(2)
$$(BUILD)/obj/$(1)/%.o: %.c | $$(GENERATED)
	@mkdir -p $$(@D)
	$$(CC) $$(PROJECT_CFLAGS) $(2) $$(CPPFLAGS) $$(CFLAGS) $$(RECORDER_CFLAGS) -c $$< -o $$@

$$(BUILD)/lib/mpiprof/$(1).so: $$(RECORDER_SOURCES:%.c=$$(BUILD)/obj/$(1)/%.o) $$(REPORT)
	@mkdir -p $$(@D)
	$$(LINK_LIBRARY) $$^ -ldl -lm -pthread -o $$@

all: $$(BUILD)/lib/mpiprof/$(1).so
endef

# The first compiler wrapper of each family gives its header.
add_backend = $(if $(filter-out $(FAMILIES),$(firstword $(1))), \
	$(eval $(call backend,$(firstword $(1)),$(wordlist 2,99,$(1)))))
FAMILIES :=
$(foreach wrapper,$(MPICC),$(call add_backend,$(shell CC='$(CC)' scripts/describe-mpi $(wrapper))))
