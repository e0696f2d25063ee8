# make dist-windows cross-builds a zip for 32-bit Windows, from XP on. With BITS=64, one for 64-bit.

BITS ?= 32
MINGW := $(if $(filter 64,$(BITS)),x86_64,i686)-w64-mingw32
WINDOWS := $(BUILD)/windows$(filter 64,$(BITS))
WINDOWS_NAME := fragmill-$(VERSION)-win$(BITS)
WINDOWS_FLAGS := -D_WIN32_WINNT=0x0501 -DPSAPI_VERSION=1 -D__USE_MINGW_ANSI_STDIO=1
THIRD_PARTY := $(WINDOWS)/libraries
DLL_HEADERS := $(filter-out %/mersenne.h,$(wildcard src/include/fragmill/*.h))
STAGE := $(WINDOWS)/$(WINDOWS_NAME)

.PHONY: dist-windows

$(THIRD_PARTY)/done: packaging/windows-libraries | $(AFTER_DEPS)
	packaging/windows-libraries $(MINGW) $(THIRD_PARTY) '$(WINDOWS_FLAGS)'
	touch $@

# Windows has no hidden symbols, so the DLL is given the list of the public ones.
$(BUILD)/fragmill.dll: $(LIBRARY_OBJECTS)
	{ echo EXPORTS; sed -n 's/^FM_API [^(]*\b\(fm_[a-z_0-9]*\)(.*/\1/p' $(DLL_HEADERS); } \
		>$(BUILD)/fragmill.def
	$(CC) $(CFLAGS) $(LDFLAGS) -shared $^ $(BUILD)/fragmill.def $(LIBRARY_LIBS) \
		-Wl,--out-implib,$(BUILD)/libfragmill.dll.a -o $@

# mingw's own isnan and isfinite would set off -Wfloat-conversion.
dist-windows: $(THIRD_PARTY)/done
	$(MAKE) $(WINDOWS)/fragmill.exe $(WINDOWS)/fragmill.dll BUILD=$(WINDOWS) EXE=.exe \
		CC=$(MINGW)-gcc AR=$(MINGW)-ar SYSTEM=windows CONTEXTS=wgl CFLAGS='-O2 -Werror -Wno-float-conversion' \
		CPPFLAGS='$(WINDOWS_FLAGS) -isystem $(THIRD_PARTY)/include -DEPOXY_PUBLIC=extern' \
		LDFLAGS='-s -static-libgcc -Wl,--stack,8388608 -L$(THIRD_PARTY)/lib' \
		LIBRARY_LIBS='-lepoxy -ljansson -l:libwinpthread.a -lopengl32 -lgdi32 -lpsapi' WINDOW=glfw WINDOW_LIBS=-lglfw3
	$(RM) -r $(STAGE) $(BUILD)/$(WINDOWS_NAME).zip
	install -D -t $(STAGE) $(WINDOWS)/fragmill.exe $(WINDOWS)/fragmill.dll $(THIRD_PARTY)/bin/*.dll
	install -D -m 644 -t $(STAGE)/lib $(WINDOWS)/libfragmill.dll.a $(WINDOWS)/fragmill.def
	install -D -m 644 -t $(STAGE)/include/fragmill $(DLL_HEADERS)
	cp -R --parents $(DOCUMENTS) $(STAGE)
	cp -R $(THIRD_PARTY)/licences $(STAGE)
	cp LICENSE $(STAGE)/licences/fragmill.txt
	cd $(WINDOWS) && zip -qr ../$(WINDOWS_NAME).zip $(WINDOWS_NAME)
