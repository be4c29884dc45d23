# What CI asks beyond `make test`. One check alone: make -f .ci/checks.mk tidy

OUT = build/ci
VENV ?= build/venv
STRICT = -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror
FILES := $(filter-out rbmvision.h,$(wildcard $(shell git ls-files --cached --others --exclude-standard)))
C_FILES = $(filter %.c %.h %.inc,$(FILES))
PYTHON_FILES = $(filter %.py,$(FILES))

all: sanitized aarch64 programs fast-math tidy headers twice parts format python

fresh:
	@mkdir -p $(OUT)
	$(MAKE) BUILD=$(OUT)/fresh WARNINGS='$(STRICT)' $(OUT)/fresh/amalgamated.h
	@cmp $(OUT)/fresh/amalgamated.h rbmvision.h || { echo 'rbmvision.h is stale: run make header'; exit 1; }

format:
	clang-format --dry-run --Werror $(C_FILES)

# src/ and tests/*.h are seen through the files that include them, and tests/main.c holds the library.
tidy: $(addprefix tidy/,$(filter %.c,$(C_FILES)))
tidy/%: fresh
	clang-tidy --quiet $* -- -std=c99 -I. -fno-caret-diagnostics \
	    $(if $(filter examples/%,$*),-DRBMVI_IMPLEMENTED) $(if $(filter tests/main.c,$*),,-DRBMV_NO_SIMD)

python:
	$(VENV)/bin/ruff check $(PYTHON_FILES)
	$(VENV)/bin/ruff format --check $(PYTHON_FILES)
	$(VENV)/bin/mypy $(PYTHON_FILES)

# Each part compiles alone. Intrinsics are slow to parse, so only the layer that wraps them sees them here.
ALONE = clang -std=c99 $(STRICT) -Wno-unused -Wno-empty-translation-unit -fsyntax-only -x c
parts:
	$(ALONE) $(filter src/simd/%.h,$(C_FILES))
	$(ALONE) -DRBMV_NO_SIMD $(filter-out src/simd/%,$(filter src/%.h,$(C_FILES)))

# `programs` has GCC compile it as C99.
gcc-c++11 = g++ -std=c++11 -x c++ -O1
clang-c99 = clang -std=c99 -x c -O0
clang-c++11 = clang++ -std=c++11 -x c++ -O0 -ffast-math
bare = gcc -std=c99 -x c -Os -DRBMV_NO_STDIO -DRBMV_NO_THREADS -DRBMV_NO_SIMD
armv7 = arm-linux-gnueabihf-gcc -std=c99 -x c -O0

headers: $(addprefix header/,gcc-c++11 clang-c99 clang-c++11 bare armv7)
header/%: fresh
	echo '#include "rbmvision.h"' | $($*) $(STRICT) -I. -DRBMV_IMPLEMENTATION -c -o $(OUT)/$*.o -

twice: fresh
	gcc -std=c99 $(STRICT) -O1 -DFIRST -c -o $(OUT)/first.o tests/builds/twice.c
	clang -std=c99 $(STRICT) -O1 -o $(OUT)/twice $(OUT)/first.o tests/builds/twice.c -lm -pthread
	$(OUT)/twice

programs: fresh
	$(MAKE) WARNINGS='$(STRICT)' all demo build/tests
	gcc -std=c99 $(STRICT) -fsyntax-only $(filter bench/%.c,$(C_FILES))

# The tests again, in another build. Only failures and the count are shown.
RETEST = $(MAKE) BUILD=$(OUT)/$@ LIBRARY=$(OUT)/$@/tests.o WARNINGS='$(STRICT)' $(1) test >$(OUT)/$@.log 2>&1; \
    status=$$?; grep -v '^ok' $(OUT)/$@.log | sed 's/^/$@: /'; exit $$status

# The two longest tests are left to `make test`, to keep CI short.
SKIPPED = -rbm_examples -exact_gradient

sanitized: fresh
	+$(call RETEST,CC=clang CFLAGS='-O1 -gline-tables-only -fsanitize=address -fsanitize=undefined -fno-sanitize-recover=all' \
	    ONLY='$(SKIPPED)')

# This flag lets the compiler reorder sums, so bits may depend on the number of threads.
fast-math: fresh
	+$(call RETEST,CFLAGS='-O2 -ffast-math' ONLY='$(SKIPPED) -any_threads')

aarch64: fresh
	+$(call RETEST,CC=aarch64-linux-gnu-gcc LDFLAGS=-static RUN=qemu-aarch64 ONLY='neon core/ image/ io/')

.PHONY: all fresh format tidy python parts headers twice programs sanitized fast-math aarch64
