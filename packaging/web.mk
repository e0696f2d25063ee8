# The npm package and the page. docs/browser.md has the manual.

WEB := $(BUILD)/web
PORT ?= 8000
# Debian's Emscripten finds its own JavaScript modules only so, if Node came from elsewhere.
EMCC ?= NODE_PATH=/usr/share/nodejs emcc

# What draws text or reads files is left out, and compat/web stands in for libepoxy and jansson.
WASM_SOURCES := $(filter-out compat/% $(addprefix src/picture/,canvas.c chart.c plot.c),$(LIBRARY_SOURCES)) \
	compat/context.c $(filter-out %/library.c %/checkup.c,$(call below,compat/web src/web))
WASM_LANGUAGE := $(LANGUAGE) -idirafter compat/web
# For clang-tidy.
WASM_TARGET = --target=wasm32-unknown-emscripten --sysroot=$(shell em-config CACHE)/sysroot $(WASM_LANGUAGE)
WASM_FLAGS ?= -Oz -flto -mnontrapping-fptoint -msign-ext

.PHONY: npm-package site web bench-web

$(WEB)/%.o: %.c | $(AFTER_DEPS)
	$(ANNOUNCE)mkdir -p $(@D)
	$(EMCC) $(WASM_LANGUAGE) $(WASM_FLAGS) -MMD -MP -c $< -o $@

# Two builds, which differ in their list of commands. The linker keeps what those reach, but cannot
# tell which shaders.
SHADERS_checkup := $(filter-out glsl/tf/% glsl/prime/%,$(SHADERS))
SHADERS_library := $(filter-out %_ceiling.glsl glsl/prelude/ext% $(patsubst %,glsl/%.glsl,fft/butterfly fft/layers \
	matmul/extended prelude/complex lbm/teaching live/legend),$(SHADERS_checkup))

$(WEB)/%-glsl.o: $(SHADERS) $(wildcard glsl/*) tools/embed-glsl | $(AFTER_DEPS)
	mkdir -p $(@D)
	tools/embed-glsl --no-comments $(SHADERS_$*) >$(@:.o=.c)
	$(EMCC) $(WASM_LANGUAGE) -c $(@:.o=.c) -o $@

$(WEB)/library.js $(WEB)/checkup.js: $(WEB)/%.js: $(WEB)/src/web/calls/%.o $(WEB)/%-glsl.o \
		$(WASM_SOURCES:%.c=$(WEB)/%.o) packaging/web.mk
	$(EMCC) $(WASM_FLAGS) $(filter %.o,$^) --no-entry -sMODULARIZE -sENVIRONMENT=worker -sFILESYSTEM=0 \
		-sMAX_WEBGL_VERSION=2 -sGL_POOL_TEMP_BUFFERS=0 -sGL_EXTENSIONS_IN_PREFIXED_FORMAT=0 \
		-sALLOW_MEMORY_GROWTH -sTOTAL_STACK=8MB -sINITIAL_MEMORY=32MB -sMALLOC=emmalloc \
		-sEXPORTED_FUNCTIONS=_malloc,_free -sTEXTDECODER=2 -sDYNAMIC_EXECUTION=0 \
		-sINCOMING_MODULE_JS_API=instantiateWasm,locateFile -o $@

$(NODE_MODULES): package-lock.json | $(AFTER_DEPS)
	npm ci --ignore-scripts --no-audit --no-fund --loglevel=error

$(WEB)/package/index.js: $(WEB)/library.js $(WEB)/checkup.js $(wildcard src/web/package/*.ts tools/web/package.js) $(NODE_MODULES)
	node tools/web/package.js $(WEB)
	npx tsc -p src/web/package --noEmit false --declaration --emitDeclarationOnly --outDir $(@D)
npm-package: $(WEB)/package/index.js

$(WEB)/site/index.html: $(WEB)/package/index.js \
		$(shell find src/web/page docs examples -type f -not -name '*.pyc') $(wildcard tools/web/*.js)
	PYTHON=$(PYTHON) node tools/web/site.js $(WEB)
site: $(WEB)/site/index.html

web: site
	echo "The page is in $(WEB)/site, and at http://localhost:$(PORT)/ until you press Ctrl-C."
	$(PYTHON) -m http.server $(PORT) --bind localhost --directory $(WEB)/site

bench-web: site
	cd tools/web/bench && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
	FRAGMILL_BUILD=$(BUILD) node tools/web/bench/run.js

-include $(shell find $(WEB) -name '*.d' 2>/dev/null)
