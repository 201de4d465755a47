# The pages of `mpiprof html` and `mpiprof jobs`, which the tool embeds. Scripts run in the order listed.
PAGE_DIR := src/report/views/html/page
page_scripts = $(patsubst %,$(PAGE_DIR)/%.js,dom units address records frame viewport plot columns table $(1))
PAGE_SCRIPTS := $(call page_scripts,data heatmap \
	ranks lists routines teams overview files matrix sizes flame timeline hardware details main)
PAGE := $(BUILD)/gen/page.html
JOBS_PAGE := $(BUILD)/gen/jobs.html
PROJECT_CFLAGS += -DHTML_PAGE='"$(PAGE)"' -DJOBS_PAGE='"$(JOBS_PAGE)"'

$(PAGE): $(PAGE_SCRIPTS)
$(JOBS_PAGE): $(call page_scripts,jobs)
$(PAGE) $(JOBS_PAGE): $(PAGE_DIR)/page.html $(PAGE_DIR)/page.css
	@mkdir -p $(@D)
	@sed -e '/<style>/r $(PAGE_DIR)/page.css' \
		$(patsubst %,-e '/<script type="module">/r %',$(filter %.js,$^)) $< >$@

$(patsubst %,$(BUILD)/%/src/report/views/html/html.o,obj sanitized fuzz/obj): $(PAGE)
$(patsubst %,$(BUILD)/%/src/report/views/jobs/page.o,obj sanitized fuzz/obj): $(JOBS_PAGE)

TEST_BROWSERS ?= chromium firefox
BROWSER_MODULES := $(BUILD)/browser/node_modules

$(BROWSER_MODULES): tests/browser/package.json tests/browser/package-lock.json
	@mkdir -p $(@D)
	cp $^ $(@D)
	cd $(@D) && npm ci --silent --ignore-scripts && touch node_modules

.PHONY: test-browser
test-browser: all $(BROWSER_MODULES) $(BUILD)/bench/scale
	for browser in $(TEST_BROWSERS); do \
		TEST_BROWSER=$$browser NODE_PATH=$(abspath $(BROWSER_MODULES)) $(BATS) tests/browser || exit; done
