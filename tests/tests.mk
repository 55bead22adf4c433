# ONLY=PATTERN picks tests by name, and EXCEPT=PATTERN leaves some out.

TEST_SUPPORT := $(call objects,$(wildcard tests/support/*.c))
TEST_PROGRAMS := $(BUILD)/cufix-tests $(BUILD)/cufix-corpus $(BUILD)/cufix-bench $(BUILD)/cufix-fuzz
C_FILES = $(shell find bench checker runner tests -name '*.[ch]' -not -path 'tests/programs/*' | sort)
# The shim is never sanitized, so both builds use one, and can share the programs that they compile.
SANITIZED := BUILD=$(BUILD)/sanitized CFLAGS='-O1 -g1' CPPFLAGS=-Werror OTHER_SHIM=$(BUILD)/libcufix-shim.so \
	SANITIZE='-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer'
# `make test` runs these with sanitizers alone. It runs /programs in both builds, since only the plain
# one has the simulator's SIMD loops.
SANITIZED_SUITES := authoring|board|checks|commands|compare|grading|groups|intake|marks|packs|lessons|mutator|properties|screen|source|views|wrong-results|yaml

.PHONY: test test-tools test-runs checkable sanitized lint check test-sanitized corpus verify mutants test-gpu test-toolkits test-root bench screen fuzz
# Many tests wait, for a timeout or a terminal, and the lint takes the time that they leave.
test: test-tools
	@$(MAKE) all $(TEST_PROGRAMS) sanitized CPPFLAGS=-Werror
	@cache=$$(mktemp -d); trap 'rm -rf "$$cache"' EXIT; \
		nice -n 19 $(MAKE) lint & trap 'kill $$!' INT TERM; \
		TEST_CACHE=$$cache XDG_CACHE_HOME=$$cache CUFIX_COMPILES_LIKE=$(abspath $(BUILD)/cufix) \
		$(MAKE) test-runs; status=$$?; wait $$! && exit $$status

test-runs:
	@$(MAKE) test-sanitized
	@$(MAKE) check EXCEPT='^/($(SANITIZED_SUITES))/'
	@$(MAKE) corpus
	@$(MAKE) verify

test-tools: setup
	@scripts/setup tests

checkable: all $(BUILD)/cufix-tests $(BUILD)/cufix-fuzz

check: checkable
	@scripts/test $(BUILD)/cufix-tests '$(ONLY)' '$(EXCEPT)'

sanitized: $(BUILD)/libcufix-shim.so
	@$(MAKE) checkable $(SANITIZED)

# One thread of guess-numbers.cu counts to 2^24, which this build cannot do in the time limit.
test-sanitized: sanitized
	@scripts/test $(BUILD)/sanitized/cufix-tests '^/(programs|$(SANITIZED_SUITES))/' guess-numbers

corpus: all $(BUILD)/cufix-corpus
	@$(BUILD)/cufix-corpus

verify: all
	@$(BUILD)/cufix verify --backend sim

mutants: all
	@$(BUILD)/cufix verify --backend sim --mutants $(ONLY)

test-gpu: setup all $(TEST_PROGRAMS)
	@$(BUILD)/cufix doctor --backend gpu
	@$(BUILD)/cufix verify --backend gpu
	@CUFIX_TEST_BACKEND=gpu scripts/test $(BUILD)/cufix-tests '^/(lessons|fixes|programs/instructions)'
	@CUFIX_TEST_BACKEND=gpu $(BUILD)/cufix-corpus

TOOLKITS ?= $(BUILD)/toolkits
test-toolkits: all $(BUILD)/cufix-corpus
	@scripts/test-toolkits $(BUILD) $(TOOLKITS) '$(ONLY)'

test-root:
	@scripts/test-root '$(ONLY)'

screen: all $(BUILD)/cufix-tests
	@CUFIX_RENEW_SCREEN=1 scripts/test $(BUILD)/cufix-tests /views/readme

bench: setup all $(BUILD)/cufix-bench
	@scripts/setup bench
	@$(BUILD)/cufix-bench $(ONLY)

SECONDS ?= 600
fuzz: libraries
	@scripts/setup fuzz
	@$(MAKE) $(BUILD)/fuzz/cufix-libfuzzer BUILD=$(BUILD)/fuzz CC=clang CFLAGS='-O1 -g' \
		SANITIZE='-fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all'
	@scripts/fuzz $(BUILD)/fuzz/cufix-libfuzzer $(SECONDS) '$(ONLY)'

lint: $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter %.c,$(C_FILES)))
	scripts/lint-layers
	@clang-format --dry-run --Werror $(C_FILES)
	shellcheck scripts/* .ci/run tests/support/slurm tests/support/far-cluster $(shell grep -rlE '^.(!/bin/sh| shellcheck)' packaging)

$(BUILD)/tidy/%.ok: %.c .clang-tidy $(filter %.h,$(C_FILES))
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(LANGUAGE) $(PACKAGE_FLAGS) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@mv $@.log $@

$(BUILD)/cufix-tests: $(call objects,$(wildcard tests/*.c) tests/fuzz/kernels.c) $(TEST_SUPPORT) $(BUILD)/libchecker.a
	@$(LINK)

$(BUILD)/cufix-bench: $(call objects,$(wildcard bench/*.c)) $(TEST_SUPPORT) $(BUILD)/libchecker.a
	@$(LINK)

FUZZ_TARGETS := $(call objects,$(filter-out %/seeded.c %/guided.c,$(wildcard tests/fuzz/*.c)) \
	tests/support/rig.c $(addprefix runner/classroom/,bundle.c names.c table.c)) $(BUILD)/libchecker.a
FUZZ_MOCKS := -Wl,--wrap=process_start,--wrap=wire_send,--wrap=wire_receive

$(BUILD)/cufix-fuzz: $(call objects,tests/fuzz/seeded.c) $(FUZZ_TARGETS)
	@$(LINK) $(FUZZ_MOCKS)

$(BUILD)/cufix-libfuzzer: $(call objects,tests/fuzz/guided.c) $(FUZZ_TARGETS)
	@$(LINK) $(FUZZ_MOCKS) -fsanitize=fuzzer

$(BUILD)/cufix-%: $(BUILD)/objects/tests/tools/%.o $(TEST_SUPPORT) $(BUILD)/libchecker.a
	@$(LINK)

.SECONDARY:
