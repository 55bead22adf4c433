// Each file of tests adds its own.
#pragma once

#include "tests/support/support.h"

// clang-format off
#define SUITES(X) \
    X(authoring) X(functions) X(board) X(cards) X(checks) X(commands) X(compare) X(compile) X(halves) X(confinement) X(docs) X(gpu) X(lessons) X(mutants) \
    X(doctor) X(install) X(grading) X(intake) X(lab) X(manual) X(packs) X(case_batch) X(profiles) X(simulator) X(stored) X(programs) X(screen) X(views) X(yaml) \
    X(damage) X(disks) X(interruptions) X(kills) X(large) X(limits) X(loops) X(paths) X(following) X(probes) X(properties) \
    X(opcodes) X(optimiser) X(groups) X(layers) X(marks) X(screening) X(lockstep) X(secrets) X(source) X(layout) X(waits) X(special) X(races) X(litmus) X(trace) X(projects) X(inputs) X(editors) X(wrong_results) X(debugger) X(why)
// clang-format on

#define X(name) void add_##name##_tests(void);
SUITES(X)
#undef X

// A program that adds up its input on the device, and a lesson for it.
#define SUM_PROGRAM "tests/mocks/sum.cu"
#define SUM_LESSON "format: 1\ntitle: Sum\ntext: Add them up.\nexample: {input: \"2 3 4\"}\n"
