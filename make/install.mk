# Installing and packaging. No installed file holds the prefix, so it can be moved afterwards.
PREFIX ?= /usr/local
TARGET = $(DESTDIR)$(PREFIX)
MANUAL := $(BUILD)/share/man/man1/mpiprof.1
HEADERS := $(wildcard include/mpiprof.*)
ARCHIVE := $(BUILD)/mpiprof-$(VERSION).tar.gz

$(MANUAL): scripts/gen_manual.py $(BUILD)/bin/mpiprof packaging/mpiprof.1.in
	@mkdir -p $(@D)
	python3 $^ >$@

# The build directory serves as a prefix too.
all: $(HEADERS:%=$(BUILD)/%) $(BUILD)/bin/mpiprof_parse
$(BUILD)/include/%: include/%
	install -D -m644 $< $@
$(BUILD)/bin/mpiprof_parse: scripts/mpiprof_parse
	install -D $< $@

.PHONY: install uninstall dist deb
install: all $(MANUAL)
	install -D -t "$(TARGET)/bin" $(BUILD)/bin/mpiprof scripts/mpiprof_parse
	install -D -t "$(TARGET)/lib" $(BUILD)/lib/libmpiprof.so
	install -D -t "$(TARGET)/lib/mpiprof" $(BUILD)/lib/mpiprof/*.so $(SYMBOLIZER)
	for file in $(HEADERS); do install -D -m644 $$file "$(TARGET)/$$file" || exit; done
	install -D -m644 -t "$(TARGET)/share/man/man1" $(MANUAL)
	install -D -m644 packaging/completion.bash "$(TARGET)/share/bash-completion/completions/mpiprof"
	install -D -m644 packaging/modulefile "$(TARGET)/share/modulefiles/mpiprof/$(VERSION)"
	install -D -m644 -t "$(TARGET)/share/doc/mpiprof" $(wildcard *.md) LICENSE
	for file in $$(find docs examples -type f); do \
		install -D -m644 $$file "$(TARGET)/share/doc/mpiprof/$$file" || exit; done

uninstall:
	cd "$(TARGET)" && $(RM) -r lib/mpiprof share/doc/mpiprof share/modulefiles/mpiprof/$(VERSION) \
		bin/mpiprof bin/mpiprof_parse lib/libmpiprof.so $(HEADERS) share/man/man1/mpiprof.1 \
		share/bash-completion/completions/mpiprof

# Of the last commit, not of the working tree.
dist:
	@mkdir -p $(BUILD)
	git archive --prefix=mpiprof-$(VERSION)/ -o $(ARCHIVE) HEAD

deb: dist
	$(RM) -r $(BUILD)/deb
	mkdir $(BUILD)/deb
	tar -xf $(ARCHIVE) -C $(BUILD)/deb
	cd $(BUILD)/deb/mpiprof-$(VERSION) && env -u MAKEFLAGS -u BUILD dpkg-buildpackage -b --no-sign
