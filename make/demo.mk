# Profiles the model in examples/. The program needs no flag or library of ours.
debian_openmpi = $(if $(filter /usr/bin/$(1),$(shell command -v $(1))),$(wildcard /usr/bin/$(1).openmpi))
MPIFC ?= $(or $(call debian_openmpi,mpifort),mpifort)
MPIEXEC ?= $(or $(call debian_openmpi,mpiexec),mpiexec)
DEMO_RANKS ?= $(shell [ "$$(nproc)" -ge 8 ] && echo 4 || echo 2)
DEMO := $(BUILD)/demo

# A newcomer wants the banner, not the compiler's lines.
ifeq ($(MAKECMDGOALS),demo)
  MAKEFLAGS += --silent -j4
  $(if $(wildcard $(BUILD)/bin/mpiprof),,$(info Building mpiprof, which takes a minute or two.))
endif

$(DEMO)/halo_model: examples/halo_model.f90
	@mkdir -p $(@D)
	cd $(@D) && $(MPIFC) -O2 -g $(abspath $<) -o $(@F)

# Open MPI refuses by default to run as root, or with fewer cores than ranks.
demo: export OMPI_ALLOW_RUN_AS_ROOT = 1
demo: export OMPI_ALLOW_RUN_AS_ROOT_CONFIRM = 1
demo: export OMPI_MCA_rmaps_base_oversubscribe = 1
demo: export OMPI_MCA_mpi_yield_when_idle = 1
demo: export PRTE_MCA_rmaps_default_mapping_policy = :oversubscribe

.PHONY: demo
demo: all $(DEMO)/halo_model
	@$(RM) $(DEMO)/*.mpiprof.xml
	@echo "Running: LD_PRELOAD=$(abspath $(BUILD))/lib/libmpiprof.so $(notdir $(MPIEXEC)) -n $(DEMO_RANKS) ./halo_model"
	cd $(DEMO) && LD_PRELOAD=$(abspath $(BUILD))/lib/libmpiprof.so $(MPIEXEC) -n $(DEMO_RANKS) ./halo_model
	@echo "Next: $(BUILD)/bin/mpiprof html" $(DEMO)/*.mpiprof.xml
