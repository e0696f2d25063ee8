# make python puts the whole package in $(BUILD)/python, with both libraries in one file of its own.
# setup.py calls this too.

PACKAGE := $(BUILD)/python/fragmill
PACKAGE_FILES := $(patsubst src/python/fragmill/%,$(PACKAGE)/%, \
	$(shell find src/python/fragmill -name '*.py' -o -name '*.pyi' -o -name py.typed))

.PHONY: python
python: $(PACKAGE_FILES) $(addprefix $(PACKAGE)/,_ffi.py libfragmill.so elementwise.glsl)

$(PACKAGE)/%: src/python/fragmill/%
	install -D -m 644 $< $@

$(PACKAGE)/elementwise.glsl: glsl/tensor/elementwise.glsl
	install -D -m 644 $< $@

$(PACKAGE)/_ffi.py: src/python/make_ffi.py $(wildcard src/include/fragmill/*.h) | $(AFTER_DEPS)
	mkdir -p $(@D)
	$(PYTHON) $< src/include/fragmill $@ >/dev/null
	touch $@

$(PACKAGE)/libfragmill.so: $(LIBRARY_OBJECTS) $(MERSENNE_OBJECTS) packaging/exports
	mkdir -p $(@D)
	packaging/exports $(VERSION) $(filter %.o,$^) >$(BUILD)/python.map
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-z,defs,-Bsymbolic,--version-script=$(BUILD)/python.map \
		$(filter %.o,$^) -lgmp $(LIBRARY_LIBS) -o $@
