# The HTML report's page, which src/report/views/html/html.c embeds. Scripts run in the order listed.
PAGE_DIR := src/report/views/html/page
PAGE_SCRIPTS := $(patsubst %,$(PAGE_DIR)/%.js,dom units address data viewport plot columns heatmap table \
	ranks lists routines overview matrix sizes flame timeline details main)
PAGE := $(BUILD)/gen/page.html
PROJECT_CFLAGS += -DHTML_PAGE='"$(PAGE)"'

$(PAGE): $(PAGE_DIR)/page.html $(PAGE_DIR)/page.css $(PAGE_SCRIPTS)
	@mkdir -p $(@D)
	@sed -e '/<style>/r $(PAGE_DIR)/page.css' $(PAGE_SCRIPTS:%=-e '/<script type="module">/r %') $< >$@

$(patsubst %,$(BUILD)/%/src/report/views/html/html.o,obj sanitized fuzz/obj): $(PAGE)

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
