# The lines of scripts in every version of CPython that the recorder knows.
.PHONY: test-python
test-python: all
	TEST_PREFIX=$(abspath $(BUILD)) tests/python/run $(abspath $(BUILD))/pythons
