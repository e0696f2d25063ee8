# make install and uninstall take PREFIX, LIBDIR and DESTDIR. make dist packs the source.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
ROOT = $(DESTDIR)$(PREFIX)
LIBS_ROOT = $(DESTDIR)$(LIBDIR)
TARBALL := $(BUILD)/fragmill-$(VERSION).tar.gz

.PHONY: install uninstall dist

$(BUILD)/fragmill.1: $(PROGRAM) tools/make-man
	tools/make-man $(PROGRAM) >$@

# The loader finds a library in a system folder only through its cache, which only root may renew.
RENEW_LOADER_CACHE = [ -n "$(DESTDIR)" ] || [ "$$(id -u)" != 0 ] || ldconfig || true

install: all
	install -D $(PROGRAM) "$(ROOT)/bin/fragmill"
	install -D -m 644 -t "$(ROOT)/include/fragmill" src/include/fragmill/*.h
	install -D -m 644 -t "$(LIBS_ROOT)" $(LIBRARY) $(SHARED_LIBRARY)
	ln -sf $(notdir $(SHARED_LIBRARY)) "$(LIBS_ROOT)/$(SONAME)"
	ln -sf $(SONAME) "$(LIBS_ROOT)/libfragmill.so"
	printf 'prefix=%s\nlibdir=%s\nincludedir=$${prefix}/include\n\nVersion: $(VERSION)\n' \
		"$(PREFIX)" "$(LIBDIR)" | sed '1,2s/ /\\ /g' | cat - packaging/fragmill.pc.in | \
		install -D -m 644 /dev/stdin "$(LIBS_ROOT)/pkgconfig/fragmill.pc"
	install -D -m 644 -t "$(ROOT)/share/man/man1" $(BUILD)/fragmill.1
	install -D -m 644 packaging/fragmill.bash "$(ROOT)/share/bash-completion/completions/fragmill"
	install -D -m 644 -t "$(ROOT)/share/doc/fragmill" README.md LICENSE
	install -D -m 644 -t "$(ROOT)/share/doc/fragmill/docs" $(wildcard docs/*.*)
	install -D -m 644 -t "$(ROOT)/share/doc/fragmill/docs/reports" $(wildcard docs/reports/*)
	cp -R docs/course "$(ROOT)/share/doc/fragmill/docs"
	install -D -m 644 -t "$(ROOT)/share/doc/fragmill/examples" $(wildcard examples/*.*)
	$(RENEW_LOADER_CACHE)

uninstall:
	$(RM) "$(ROOT)/bin/fragmill" "$(ROOT)/share/man/man1/fragmill.1" \
		"$(ROOT)/share/bash-completion/completions/fragmill" "$(LIBS_ROOT)/pkgconfig/fragmill.pc" \
		$(foreach name,$(notdir $(LIBRARY) $(SHARED_LIBRARY)) $(SONAME) libfragmill.so,"$(LIBS_ROOT)/$(name)")
	$(RM) -r "$(ROOT)/include/fragmill" "$(ROOT)/share/doc/fragmill"
	$(RENEW_LOADER_CACHE)

dist:
	@mkdir -p $(BUILD)
	tar -czf $(TARBALL) --sort=name --owner=0 --group=0 --exclude=__pycache__ \
		--transform 's,^,fragmill-$(VERSION)/,' Makefile README.md LICENSE setup.cfg .ci .clang-format \
		.clang-tidy .gitignore compat docs examples glsl packaging src tests tools
