# The front library, and a back end for each family of MPI among $(MPICC).

# Symbols are bound at load time, since signal handlers use them.
LINK_LIBRARY = $(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,--gc-sections,--as-needed,-z,now,-z,defs

FRONT := $(BUILD)/lib/libmpiprof.so
FRONT_OBJECTS := $(BUILD)/obj/src/preload/entries.o $(call objects,$(call sources_in,src/preload))

$(BUILD)/obj/%.o: %.S | $(GENERATED)
	@mkdir -p $(@D)
	$(CC) -I$(BUILD)/gen -MMD -MP -c $< -o $@

$(FRONT): $(FRONT_OBJECTS) $(BASE) src/preload/versions.map
	@mkdir -p $(@D)
	$(LINK_LIBRARY) -Wl,-z,nodelete,--version-script=$(filter %.map,$^) \
		$(filter-out %.map,$^) -ldl -pthread -o $@

all: $(FRONT)

PMPI_SOURCES := $(call sources_in,src/pmpi) $(BUILD)/gen/wrappers.c

# Vectorising pairs of counters only adds instructions to the wrappers.
RECORDER_CFLAGS := -fno-plt -fno-tree-vectorize -fno-tree-slp-vectorize
$(RECORD): PROJECT_CFLAGS += $(RECORDER_CFLAGS)

# $(call backend,FAMILY,FLAGS)
define backend
FAMILIES += $(1)
MPI_CFLAGS_$(1) := $(2)
$$(BUILD)/obj/$(1)/%.o: %.c | $$(GENERATED)
	@mkdir -p $$(@D)
	$$(CC) $$(PROJECT_CFLAGS) $(2) $$(CPPFLAGS) $$(CFLAGS) $$(RECORDER_CFLAGS) -c $$< -o $$@

$$(BUILD)/lib/mpiprof/$(1).so: $$(PMPI_SOURCES:%.c=$$(BUILD)/obj/$(1)/%.o) $$(RECORD) $$(REPORT) $$(BASE)
	@mkdir -p $$(@D)
	$$(LINK_LIBRARY) $$^ -ldl -lm -pthread -o $$@

all: $$(BUILD)/lib/mpiprof/$(1).so
endef

# The first compiler wrapper of each family gives its header.
add_backend = $(if $(filter-out $(FAMILIES),$(firstword $(1))), \
	$(eval $(call backend,$(firstword $(1)),$(wordlist 2,99,$(1)))))
FAMILIES :=
$(foreach wrapper,$(MPICC),$(call add_backend,$(shell CC='$(CC)' scripts/describe-mpi $(wrapper))))
