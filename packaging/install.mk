# make install and uninstall take PREFIX, LIBDIR and DESTDIR. make dist packs the source.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
ROOT = $(DESTDIR)$(PREFIX)
LIBS_ROOT = $(DESTDIR)$(LIBDIR)
LIBRARY_NAMES := fragmill fragmill-mersenne
# The manual, and the files that it links to.
DOCUMENTS := README.md CHANGELOG.md LICENSE docs examples glsl src/include tests/promises/surface.txt \
	$(wildcard tests/*/README.md)
TARBALL := $(BUILD)/fragmill-$(VERSION).tar.gz

.PHONY: install uninstall dist

$(BUILD)/fragmill.1: $(PROGRAM) tools/make-man
	tools/make-man $(PROGRAM) >$@

# The loader finds a library in a system folder only through its cache, which only root may renew.
RENEW_LOADER_CACHE = [ -n "$(DESTDIR)" ] || [ "$$(id -u)" != 0 ] || ldconfig || true

install: all
	install -D $(PROGRAM) "$(ROOT)/bin/fragmill"
	install -D -m 644 -t "$(ROOT)/include/fragmill" src/include/fragmill/*.h
	set -e; for name in $(LIBRARY_NAMES); do \
		install -D -m 644 -t "$(LIBS_ROOT)" $(BUILD)/lib$$name.a $(BUILD)/lib$$name.so.$(VERSION); \
		ln -sf lib$$name.so.$(VERSION) "$(LIBS_ROOT)/lib$$name.so.0"; \
		ln -sf lib$$name.so.0 "$(LIBS_ROOT)/lib$$name.so"; \
		printf 'prefix=%s\nlibdir=%s\nincludedir=$${prefix}/include\n\nVersion: $(VERSION)\n' \
			"$(PREFIX)" "$(LIBDIR)" | sed '1,2s/ /\\ /g' | cat - packaging/$$name.pc.in | \
			install -D -m 644 /dev/stdin "$(LIBS_ROOT)/pkgconfig/$$name.pc"; \
	done
	install -D -m 644 -t "$(ROOT)/share/man/man1" $(BUILD)/fragmill.1
	install -D -m 644 packaging/fragmill.bash "$(ROOT)/share/bash-completion/completions/fragmill"
	mkdir -p "$(ROOT)/share/doc/fragmill"
	cp -R --parents $(DOCUMENTS) "$(ROOT)/share/doc/fragmill"
	chmod -R a+rX "$(ROOT)/share/doc/fragmill"
	$(RENEW_LOADER_CACHE)
	echo "Installed under $(ROOT)"

uninstall:
	$(RM) "$(ROOT)/bin/fragmill" "$(ROOT)/share/man/man1/fragmill.1" \
		"$(ROOT)/share/bash-completion/completions/fragmill" \
		$(foreach name,$(LIBRARY_NAMES),"$(LIBS_ROOT)/pkgconfig/$(name).pc" \
			$(foreach end,a so so.0 so.$(VERSION),"$(LIBS_ROOT)/lib$(name).$(end)"))
	$(RM) -r "$(ROOT)/include/fragmill" "$(ROOT)/share/doc/fragmill"
	$(RENEW_LOADER_CACHE)

dist:
	mkdir -p $(BUILD)
	tar -czf $(TARBALL) --sort=name --owner=0 --group=0 --exclude=__pycache__ \
		--transform 's,^,fragmill-$(VERSION)/,' Makefile README.md CHANGELOG.md LICENSE MANIFEST.in pyproject.toml \
		setup.cfg setup.py .ci .clang-format .clang-tidy .gitignore compat docs examples glsl packaging src tests tools
