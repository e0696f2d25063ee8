# The npm package and the page. docs/browser.md has the manual.

WEB := $(BUILD)/web
PORT ?= 8000
# Debian's Emscripten finds its own JavaScript modules only so, if Node came from elsewhere.
EMCC ?= NODE_PATH=/usr/share/nodejs emcc

# What draws text is left out, and compat/web stands in for libepoxy and jansson.
WASM_SOURCES := $(filter-out compat/% $(addprefix src/picture/,canvas.c chart.c plot.c streamlines.c),$(LIBRARY_SOURCES)) \
	compat/context.c $(filter-out %/index.c %/flow.c %/checkup.c,$(call below,compat/web src/web))
WASM_LANGUAGE := $(LANGUAGE) -idirafter compat/web
WASM_FLAGS ?= -Oz -flto -mnontrapping-fptoint -msign-ext
WASM_SETTINGS := MODULARIZE ENVIRONMENT=worker FILESYSTEM=0 DYNAMIC_EXECUTION=0 TEXTDECODER=2 \
	MAX_WEBGL_VERSION=2 GL_POOL_TEMP_BUFFERS=0 \
	ALLOW_MEMORY_GROWTH TOTAL_STACK=8MB INITIAL_MEMORY=32MB MALLOC=emmalloc \
	EXPORTED_FUNCTIONS=_malloc,_free INCOMING_MODULE_JS_API=instantiateWasm,locateFile
# For clang-tidy.
WASM_TARGET = --target=wasm32-unknown-emscripten --sysroot=$(shell em-config CACHE)/sysroot $(WASM_LANGUAGE)

# The package has three modules, which differ in their list of commands. The linker keeps the code
# that those reach, but cannot tell which shaders.
MODULES := index flow checkup
SHADERS_checkup := $(filter-out glsl/tf/% glsl/prime/%,$(SHADERS))
SHADERS_index := $(filter-out %_ceiling.glsl glsl/prelude/ext% glsl/lbm/% glsl/vortices/% $(patsubst %,glsl/%.glsl,fft/butterfly fft/layers \
	matmul/extended prelude/complex live/legend),$(SHADERS_checkup))
SHADERS_flow := $(filter-out %_ceiling.glsl %/teaching.glsl,$(filter glsl/reduce/shrink.glsl \
	$(addprefix glsl/,grid/% lbm/% live/% prelude/% probe/% vortices/%),$(SHADERS)))
PACKAGE_SOURCES := $(wildcard src/web/package/*.ts)

.PHONY: npm-package site web bench-web

# In one call, since Emscripten takes longer to start than to compile a file.
$(MODULES:%=$(WEB)/%.wasm): $(WEB)/%.wasm: src/web/calls/%.c $(WASM_SOURCES) $(shell find compat src -name '*.h') \
		$(SHADERS) tools/embed-glsl packaging/web.mk | $(AFTER_DEPS)
	$(ANNOUNCE)mkdir -p $(@D)
	tools/embed-glsl --no-comments $(SHADERS_$*) >$(WEB)/$*-glsl.c
	$(EMCC) $(WASM_LANGUAGE) $(WASM_FLAGS) $(filter %.c,$^) $(WEB)/$*-glsl.c --no-entry $(WASM_SETTINGS:%=-s%) \
		-o $(WEB)/$*.js

$(NODE_MODULES): package-lock.json | $(AFTER_DEPS)
	npm ci --ignore-scripts --no-audit --no-fund --loglevel=error

$(WEB)/package/%.js: $(WEB)/%.wasm $(PACKAGE_SOURCES) tools/web/package.js $(NODE_MODULES)
	node tools/web/package.js $(WEB) $*

$(WEB)/package/index.d.ts: $(PACKAGE_SOURCES) $(NODE_MODULES)
	npx tsc -p src/web/package --noEmit false --declaration --emitDeclarationOnly --outDir $(@D)

npm-package: $(MODULES:%=$(WEB)/package/%.js) $(WEB)/package/index.d.ts

$(WEB)/site/index.html: $(MODULES:%=$(WEB)/package/%.js) $(wildcard tools/web/*.js) \
		$(shell find src/web/page docs examples -type f -not -name '*.pyc')
	PYTHON=$(PYTHON) node tools/web/site.js $(WEB)
site: npm-package $(WEB)/site/index.html

web: site
	echo "The page is in $(WEB)/site, and at http://localhost:$(PORT)/ until you press Ctrl-C."
	$(PYTHON) -m http.server $(PORT) --bind localhost --directory $(WEB)/site

bench-web: site
	cd tools/web/bench && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
	FRAGMILL_BUILD=$(BUILD) node tools/web/bench/run.js
