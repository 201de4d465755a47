# Static checks of all code, tests included. Each lint-* goal can also be run alone.
CODE_DIRS := $(wildcard .ci bench debian examples include packaging scripts src tests)
code_named = $(shell find $(CODE_DIRS) -type f \( -false $(1:%=-o -name '*.%') \))
scripts_for = $(shell grep -rIlE -m1 '^\#!.*[ /]($(1))$$' $(CODE_DIRS))
C_FILES = $(call code_named,c h cpp)
SHELL_FILES = $(sort $(call code_named,sh bash bats) $(call scripts_for,sh|bash))
PYTHON_FILES = $(sort $(call code_named,py) $(call scripts_for,python3))

.PHONY: lint lint-format lint-tidy lint-shell lint-python lint-page lint-layers format
lint: lint-format lint-layers lint-tidy lint-shell lint-python lint-page

format:
	@clang-format -i $(C_FILES)

lint-format:
	@clang-format --dry-run --Werror $(C_FILES)

lint-layers: all
	@scripts/check_layers.py src $(BUILD)/obj/src

lint-shell:
	@shellcheck --external-sources $(SHELL_FILES)

# NODE_PATH lets Debian's ESLint run under a Node.js from elsewhere.
lint-page:
	@NODE_PATH=/usr/share/nodejs eslint --format unix $(call code_named,js)

# A Spack recipe can be type-checked only inside Spack.
lint-python:
	@flake8 $(PYTHON_FILES)
	@for file in $(filter-out tests/% packaging/%,$(PYTHON_FILES)); do \
		mypy --strict --no-warn-unused-ignores --no-error-summary \
			--cache-dir $(BUILD)/mypy $$file || exit; done

JNI = $(dir $(realpath $(shell command -v javac)))../include
FOREIGN_FLAGS = $(shell $(firstword $(MPICC)) -show; $(PKG_CONFIG) --cflags petsc hdf5-openmpi fuse3 python3) \
	-I$(shell $(PKG_CONFIG) --variable=prefix netcdf-mpi)/include -I$(JNI) -I$(JNI)/linux
TIDY_FLAGS = $(filter-out -M%,$(PROJECT_CFLAGS)) $(CPPFLAGS) -Iinclude \
	$(patsubst -I%,-isystem %,$(filter -I%,$(FOREIGN_FLAGS)))

# It needs the generated headers. Its count of what it left unsaid about system headers is noise.
lint-tidy: SHELL := bash -o pipefail
lint-tidy: all
	@printf '%s\n' $(filter %.c,$(C_FILES)) | \
		xargs -P "$$(nproc)" -I{} clang-tidy --quiet {} -- $(TIDY_FLAGS) 2>&1 | \
		sed '/^[0-9]* warnings\? generated/d'
