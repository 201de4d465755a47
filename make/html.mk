# The HTML report's page, which src/report/html/html.c embeds. Scripts run in the order listed.
PAGE_DIR := src/report/html/page
PAGE_SCRIPTS := $(patsubst %,$(PAGE_DIR)/%.js,dom units data plot columns heatmap table \
	ranks lists overview matrix sizes flame timeline details main)
PAGE := $(BUILD)/gen/page.html
PROJECT_CFLAGS += -DHTML_PAGE='"$(PAGE)"'

$(PAGE): $(PAGE_DIR)/page.html $(PAGE_DIR)/page.css $(PAGE_SCRIPTS)
	@mkdir -p $(@D)
	@sed -e '/<style>/r $(PAGE_DIR)/page.css' $(PAGE_SCRIPTS:%=-e '/<script type="module">/r %') $< >$@

$(BUILD)/obj/src/report/html/html.o $(BUILD)/sanitized/src/report/html/html.o: $(PAGE)
