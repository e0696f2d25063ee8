# make deps demo    install what is needed, build, and multiply two matrices
# make test         the quick tests            make validate   the full-size ones
# make lint         every linter               make sanitize   the tests under ASan and UBSan
# make fuzz         the file readers under libFuzzer

BUILD ?= build
CFLAGS ?= -O2 -g
PYTHON ?= /usr/bin/python3
PYTEST_FLAGS ?= -n auto
FUZZ_SECONDS ?= 10

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wdouble-promotion -Wformat=2 -Wvla \
	-Wstrict-prototypes -Wmissing-prototypes -Wno-missing-field-initializers
LANGUAGE := -std=c11 -D_XOPEN_SOURCE=700 -D_FILE_OFFSET_BITS=64 -I. -Isrc -Isrc/include
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) -fPIC -fvisibility=hidden -MMD -MP $(CPPFLAGS) $(CFLAGS)
LIBRARY_LIBS := -lepoxy -ldl -lm -pthread
PROGRAM_LIBS := -ljansson -lcsv -lgmp -lz $(LIBRARY_LIBS)

SHADERS := $(sort $(wildcard glsl/*/*))
READER_SOURCES := $(wildcard src/io/npy*.c src/io/text*.c) src/io/host_array.c src/io/worktodo.c \
	src/io/tf_checkpoint.c src/io/mfaktc_ini.c src/mersenne/tf_range.c
PROGRAM_PARTS := $(wildcard src/io/*.c src/mersenne/*.c) \
	compat/lock_posix.c compat/process_posix.c compat/threads_posix.c
PROGRAM_SOURCES := $(wildcard src/cli/*.c) $(PROGRAM_PARTS)
LIBRARY_SOURCES := $(filter-out $(PROGRAM_SOURCES), \
	$(wildcard compat/*.c src/core/*.c src/ops/*.c src/ops/*/*.c))
TEST_SOURCES := $(wildcard tests/*/test_*.c)

LIBRARY := $(BUILD)/libfragmill.a
PROGRAM := $(BUILD)/fragmill
SMALL_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(wildcard examples/*.c) tests/oldgpu/probe.c)
TESTS := $(TEST_SOURCES:%.c=$(BUILD)/%)
FUZZERS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/fuzz/fuzz_*.c))

.PHONY: all deps demo test test-programs validate sanitize fuzz lint format clean
.SECONDARY:
.DELETE_ON_ERROR:

all: $(PROGRAM) $(LIBRARY)

# In `make -j deps demo`, nothing may be compiled before the packages are in.
AFTER_DEPS := $(filter deps,$(MAKECMDGOALS))

deps:
	tools/install-deps $(filter test validate sanitize fuzz lint,$(MAKECMDGOALS))

$(BUILD)/%.o: %.c | $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

$(BUILD)/glsl.c: $(SHADERS) $(wildcard glsl/*) tools/embed-glsl
	@mkdir -p $(@D)
	tools/embed-glsl $(SHADERS) >$@

$(BUILD)/glsl.o: $(BUILD)/glsl.c | $(AFTER_DEPS)
	$(COMPILE) -c $< -o $@

$(LIBRARY): $(LIBRARY_SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/glsl.o
	$(RM) $@
	$(AR) rcs $@ $^

$(PROGRAM): $(PROGRAM_SOURCES:%.c=$(BUILD)/%.o) $(LIBRARY)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(PROGRAM_LIBS) -o $@

$(SMALL_PROGRAMS): %: %.o $(LIBRARY)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBRARY_LIBS) -o $@

$(TESTS): %: %.o $(BUILD)/tests/support.o $(LIBRARY)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -lcmocka -pthread $(TEST_LIBS) $(LIBRARY_LIBS) -o $@
$(BUILD)/tests/ops/test_matmul: TEST_LIBS := -lopenblas
$(BUILD)/tests/mersenne/test_tf: $(filter $(BUILD)/src/mersenne/% %/threads_posix.o, \
	$(PROGRAM_PARTS:%.c=$(BUILD)/%.o))
$(BUILD)/tests/mersenne/test_tf: TEST_LIBS := $(LIBRARY) -lgmp
$(BUILD)/tests/core/test_pacing: TEST_LIBS := -Wl,--wrap=fm_os_seconds
$(BUILD)/tests/compat/test_guest_glx: TEST_LIBS := -lX11

demo: $(PROGRAM)
	$(PROGRAM) matmul examples/recipes.csv examples/prices.csv -o -

test-programs: $(PROGRAM) $(SMALL_PROGRAMS) $(TESTS)

test: test-programs
	FRAGMILL_BUILD=$(BUILD) $(PYTHON) -m pytest -m 'not full_size' $(PYTEST_FLAGS)

validate: test-programs
	FRAGMILL_BUILD=$(BUILD) $(PYTHON) -m pytest -m full_size $(PYTEST_FLAGS)

sanitize: | $(AFTER_DEPS)
	$(MAKE) test BUILD=$(BUILD)/sanitize \
		CFLAGS='-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all'

$(FUZZERS): $(BUILD)/%: %.c $(READER_SOURCES) src/core/error.c compat/os_posix.c \
		compat/process_posix.c $(wildcard src/io/*.h) | $(AFTER_DEPS)
	@mkdir -p $(@D)
	clang $(LANGUAGE) -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
		$(filter %.c,$^) -lcsv -lgmp -lz -lm -o $@

fuzz: $(FUZZERS)
	$(PYTHON) tests/fuzz/run.py $(FUZZ_SECONDS) $^

lint: test-programs
	LANGUAGE_FLAGS='$(LANGUAGE)' WARNING_FLAGS='$(WARNINGS)' tools/lint $(PROGRAM)

format:
	git ls-files -co --exclude-standard '*.[ch]' '*.cpp' | xargs clang-format -i

clean:
	$(RM) -r $(BUILD)

-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
