# Finds the MPIs and libraries. The Makefile reads this before any other rules.

# These goals install what they need, which has to happen before anything is looked for.
SETUP_GOALS := $(filter demo lint test test-% fuzz deb bench-applications bench-jobs bench-scale,$(MAKECMDGOALS))
DRY_RUN := $(findstring n,$(firstword -$(MAKEFLAGS)))

# Libraries outside the compiler's own directories (conda, Spack) also get a run path. Their
# headers come after those named with -I, since such a directory may hold another MPI's mpi.h.
PKG_CONFIG ?= pkg-config
pkg_config = $(sort $(shell for package in libunwind libdw libelf expat zlib; do \
	PKG_CONFIG_PATH='$(PKG_CONFIG_PATH)' $(PKG_CONFIG) $(1) $$package 2>/dev/null; done))
LIBRARY_DIRS := $(patsubst -L%,%,$(call pkg_config,--libs-only-L))
HEADER_DIRS := $(patsubst -I%,%,$(call pkg_config,--cflags-only-I))
override CPPFLAGS += $(addprefix -isystem ,$(HEADER_DIRS))
override LDFLAGS += $(foreach dir,$(LIBRARY_DIRS),-L$(dir) -Wl,-rpath,$(dir))

INSTALL_DEPS = CC='$(CC)' CPPFLAGS='$(CPPFLAGS)' MPICC='$(MPICC)' scripts/install-deps
ifneq ($(and $(SETUP_GOALS),$(if $(DRY_RUN),,run)),)
  ifneq ($(shell $(INSTALL_DEPS) $(SETUP_GOALS) && echo done),done)
    $(error cannot go on without these)
  endif
endif

ifeq ($(origin MPICC),undefined)
  MPICC := $(shell scripts/find-mpis)
endif

# Everything that is compiled waits for this, so that a missing package is named, not tripped over.
CHECKED := $(BUILD)/dependencies-found
$(CHECKED):
	@$(INSTALL_DEPS) --check
	@mkdir -p $(@D) && touch $@
