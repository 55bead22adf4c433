# `make` builds, `make run` starts the tutorial, `make test` tests. Each first installs what is
# missing. docs/architecture.md lists the other targets.

BUILD ?= build
CFLAGS ?= -O2 -g
MAKEFLAGS += --no-print-directory $(if $(MAKELEVEL:0=),,-j$(shell nproc))
PKG_CONFIG ?= pkg-config

PACKAGES := glib-2.0 jansson libdw libelf libseccomp yaml-0.1 md4c ncursesw libarchive
# These are looked up on first use, which is after the libraries have been installed.
PACKAGE_FLAGS = $(eval PACKAGE_FLAGS := \
	$(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(PACKAGES))))$(PACKAGE_FLAGS)
PACKAGE_LIBS = $(shell $(PKG_CONFIG) --libs $(PACKAGES)) -lcsv -lm

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla
# The simulator's arithmetic must be exactly what its source says, on every processor.
LANGUAGE := -std=gnu11 -D_GNU_SOURCE -I. -ffp-contract=off -fno-math-errno -fwrapv -fsigned-char \
	-fopenmp-simd
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP
# `make dist` puts the libraries in lib/, beside the program. Symbols are bound at the start, or
# each child would bind them again.
LINK = $(CC) $(LDFLAGS) $(SANITIZE) $^ -o $@ $(PACKAGE_LIBS) -Wl,-z,now,--disable-new-dtags,-rpath,'$$ORIGIN/lib'

SHIM_SOURCES := $(wildcard checker/shim/*.c) checker/trace/wire.c
CHECKER_SOURCES := $(filter-out checker/shim/% checker/hook/%,$(shell find checker -name '*.c' | sort))
RUNNER_SOURCES := $(shell find runner -name '*.c' | sort)
objects = $(patsubst %.c,$(BUILD)/objects/%.o,$(1))
SHIM_OBJECTS := $(patsubst %.c,$(BUILD)/objects/shim/%.o,$(SHIM_SOURCES))
PRODUCT := $(BUILD)/cufix $(BUILD)/libcufix-shim.so $(BUILD)/libcufix-hook.so $(BUILD)/course \
	$(BUILD)/sample $(BUILD)/setup $(BUILD)/gradescope/source.tar.gz

.PHONY: all run setup libraries clean
all: $(PRODUCT)

run: setup all
	@$(BUILD)/cufix

libraries:
	@scripts/setup libraries

setup: libraries
	@scripts/setup nvcc

$(BUILD)/objects/%.o: %.c Makefile | libraries
	@mkdir -p $(@D)
	@echo "cc $<"
	@$(COMPILE) $(SANITIZE) $(PACKAGE_FLAGS) -c $< -o $@

$(BUILD)/objects/checker/simulator/%.o: override CFLAGS += $(if $(SANITIZE),,-O3)
# Loading two numbers at once stalls the processor, if they have just been stored one by one.
$(addprefix $(BUILD)/objects/checker/simulator/exec/,affine.o burst.o convoy_memory.o lockstep.o): \
	override CFLAGS += -fno-tree-slp-vectorize
# Nothing looks at floating-point exceptions, and most comparisons vectorise only without them.
$(BUILD)/objects/checker/simulator/exec/simd/%.o: override CFLAGS += -fno-trapping-math
$(BUILD)/objects/checker/simulator/exec/matrix/product.o: override CFLAGS += -fno-trapping-math

# The shim runs inside the learner's program, so it has no libraries and no sanitizer of its own.
$(BUILD)/objects/shim/%.o: %.c Makefile | libraries
	@mkdir -p $(@D)
	@echo "cc $<"
	@$(COMPILE) -fPIC -fvisibility=hidden -ftls-model=initial-exec -c $< -o $@

ifdef OTHER_SHIM
$(BUILD)/libcufix-shim.so: $(OTHER_SHIM)
	@mkdir -p $(@D)
	@ln -sfr $< $@
else
$(BUILD)/libcufix-shim.so: $(SHIM_OBJECTS)
	@$(CC) $(LDFLAGS) -shared -Wl,-z,now,-soname,$(@F) $^ -o $@ -ldl -pthread
endif

$(BUILD)/libcufix-hook.so: $(BUILD)/objects/shim/checker/hook/hook.o
	@$(CC) $(LDFLAGS) -shared $^ -o $@ -ldl

$(BUILD)/libchecker.a: $(call objects,$(CHECKER_SOURCES))
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/cufix: $(call objects,$(RUNNER_SOURCES)) $(BUILD)/libchecker.a
	@echo "ld $@"
	@$(LINK)

$(BUILD)/course:
	@mkdir -p $@
	@ln -sfnr lessons exercises $@

$(BUILD)/sample:
	@mkdir -p $(@D)
	@ln -sfnr runner/sample $@

$(BUILD)/setup:
	@mkdir -p $(@D)
	@ln -sfnr scripts/setup $@

# An autograder builds cufix from source, since its machine need not be like the instructor's.
$(BUILD)/gradescope/source.tar.gz: Makefile scripts/setup $(wildcard packaging/*.mk tests/*.mk) \
		$(shell find checker runner -name '*.[ch]') $(wildcard packaging/gradescope/*)
	@mkdir -p $(@D)
	@ln -sfr packaging/gradescope/* $(@D)
	@tar -czf $@ --owner=0 --group=0 --transform='s|^|cufix/|' $^

clean:
	rm -rf $(BUILD)

include packaging/packaging.mk
include tests/tests.mk
-include $(shell find $(BUILD)/objects -name '*.d' 2>/dev/null)
