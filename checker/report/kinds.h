// Every kind of finding. docs/findings.md has an entry for each, and a test holds it to that.
#pragma once

enum {
    FINDING_MAY_COST = 1 << 0,      // A lesson can set its price, in place of failing the case.
    FINDING_SHOWS_MEMORY = 1 << 1,  // It comes with a picture of memory.
    FINDING_SHOWS_THREADS = 1 << 2, // The Threads view has it with its launch.
    FINDING_IS_LIMIT = 1 << 3,      // The run met a limit, or on a GPU would hang until it did.
    FINDING_IS_GUESS = 1 << 6,      // It warns of what is legal but seldom meant.
};

// X(name here, name in reports and lessons, flags)
// clang-format off
#define FINDING_KINDS(X) \
    X(COMPILE_ERROR, "compile-error", 0) \
    X(COMPILER_WARNING, "compiler-warning", 0) \
    X(UNINITIALISED_POINTER, "uninitialised-pointer", FINDING_MAY_COST | FINDING_SHOWS_MEMORY) \
    X(NULL_POINTER, "null-pointer", FINDING_MAY_COST | FINDING_SHOWS_MEMORY) \
    X(WILD_POINTER, "wild-pointer", FINDING_MAY_COST | FINDING_SHOWS_MEMORY) \
    X(HOST_POINTER_ON_DEVICE, "host-pointer-on-device", FINDING_MAY_COST | FINDING_SHOWS_MEMORY) \
    X(DEVICE_POINTER_ON_HOST, "device-pointer-on-host", FINDING_MAY_COST | FINDING_SHOWS_MEMORY) \
    X(KERNEL_ASSIGNS_PARAMETER, "kernel-assigns-parameter", FINDING_MAY_COST | FINDING_SHOWS_MEMORY) \
    X(HOST_FUNCTION_ON_DEVICE, "host-function-on-device", FINDING_MAY_COST | FINDING_SHOWS_MEMORY) \
    X(DANGLING_POINTER, "dangling-pointer", FINDING_MAY_COST | FINDING_SHOWS_MEMORY) \
    X(SYMBOL_MISUSE, "symbol-misuse", FINDING_MAY_COST | FINDING_SHOWS_MEMORY) \
    X(OUT_OF_BOUNDS, "out-of-bounds", FINDING_MAY_COST | FINDING_SHOWS_MEMORY) \
    X(MISALIGNED, "misaligned-access", FINDING_MAY_COST | FINDING_SHOWS_MEMORY) \
    X(USE_AFTER_FREE, "use-after-free", FINDING_MAY_COST | FINDING_SHOWS_MEMORY) \
    X(DOUBLE_FREE, "double-free", FINDING_MAY_COST | FINDING_SHOWS_MEMORY) \
    X(INVALID_FREE, "invalid-free", FINDING_MAY_COST | FINDING_SHOWS_MEMORY) \
    X(LEAK, "leak", FINDING_MAY_COST | FINDING_SHOWS_MEMORY) \
    X(UNINITIALISED_VALUE, "uninitialised-value", FINDING_MAY_COST | FINDING_SHOWS_MEMORY) \
    X(WRONG_SPACE, "wrong-memory-space", FINDING_MAY_COST | FINDING_SHOWS_MEMORY) \
    X(WRONG_TEXTURE, "wrong-texture", FINDING_MAY_COST) \
    X(OVERLAPPING_ARRAYS, "overlapping-arrays", FINDING_MAY_COST | FINDING_SHOWS_MEMORY) \
    X(DIVISION_BY_ZERO, "division-by-zero", FINDING_MAY_COST | FINDING_SHOWS_MEMORY) \
    X(WRONG_DIRECTION, "wrong-direction", FINDING_MAY_COST | FINDING_SHOWS_MEMORY) \
    X(WRONG_DEVICE, "wrong-device", FINDING_MAY_COST) \
    X(OVERLAPPING_COPY, "overlapping-copy", FINDING_MAY_COST) \
    X(INVALID_LAUNCH, "invalid-launch", FINDING_MAY_COST) \
    X(FAILED_CALL, "failed-call", FINDING_MAY_COST) \
    X(STALE_GRAPH, "stale-graph", FINDING_MAY_COST) \
    X(INVALID_FORMAT, "invalid-format", FINDING_MAY_COST) \
    X(RESULT_NOT_COPIED, "result-not-copied", FINDING_MAY_COST) \
    X(OUTPUT_LOST, "device-output-lost", FINDING_MAY_COST) \
    X(DATA_RACE, "data-race", FINDING_MAY_COST | FINDING_SHOWS_THREADS) \
    X(STREAM_RACE, "stream-race", FINDING_MAY_COST | FINDING_SHOWS_THREADS) \
    X(MISSING_SYNCHRONISATION, "missing-synchronisation", FINDING_MAY_COST | FINDING_SHOWS_THREADS) \
    X(DIVERGENT_BARRIER, "divergent-barrier", FINDING_MAY_COST | FINDING_SHOWS_THREADS) \
    X(WRONG_MASK, "wrong-mask", FINDING_MAY_COST | FINDING_SHOWS_THREADS) \
    X(PARTIAL_WARP, "partial-warp", FINDING_MAY_COST | FINDING_SHOWS_THREADS) \
    X(MISSING_WAIT, "missing-wait", FINDING_MAY_COST | FINDING_SHOWS_THREADS) \
    X(MISSING_PROXY_FENCE, "missing-proxy-fence", FINDING_MAY_COST | FINDING_SHOWS_THREADS) \
    X(WRONG_MBARRIER, "wrong-mbarrier", FINDING_MAY_COST | FINDING_SHOWS_THREADS | FINDING_IS_LIMIT) \
    X(ABSENT_BLOCK, "absent-block", FINDING_MAY_COST | FINDING_SHOWS_THREADS) \
    X(INVALID_COPY, "invalid-copy", FINDING_MAY_COST) \
    X(DEADLOCK, "deadlock", FINDING_MAY_COST | FINDING_SHOWS_THREADS | FINDING_IS_LIMIT) \
    X(DEVICE_ASSERT, "device-assert", 0) \
    X(STACK_OVERFLOW, "stack-overflow", 0) \
    X(CRASH, "crash", 0) \
    X(TIME_LIMIT, "time-limit", FINDING_IS_LIMIT) \
    X(OUTPUT_LIMIT, "output-limit", FINDING_IS_LIMIT) \
    X(MEMORY_LIMIT, "memory-limit", FINDING_IS_LIMIT) \
    X(SANDBOX, "sandbox", 0) \
    X(NEEDS_GPU, "needs-gpu", 0) \
    X(WRONG_RESULT, "wrong-result", 0) \
    X(FORBIDDEN, "forbidden", 0) \
    X(NOT_USED, "required", 0) \
    X(OVER_BUDGET, "over-budget", 0) \
    X(MISHANDLED_FAILURE, "mishandled-failure", 0) \
    X(HOST_LEAK, "host-leak", 0) \
    X(NOT_ON_DEVICE, "not-computed-on-device", 0) \
    X(PARTLY_WRITTEN, "partly-written", FINDING_IS_GUESS) \
    X(WRITTEN_TWICE, "written-twice", FINDING_IS_GUESS) \
    X(PARTLY_READ, "partly-read", FINDING_IS_GUESS) \
    X(NOT_FINITE, "not-finite", FINDING_IS_GUESS) \
    X(SIGNED_OVERFLOW, "signed-overflow", FINDING_IS_GUESS) \
    X(STALLED_SUM, "stalled-sum", FINDING_IS_GUESS) \
    X(INTEGER_SUM, "integer-sum", FINDING_IS_GUESS) \
    X(UNDEFINED_LANE, "undefined-lane", FINDING_IS_GUESS) \
    X(SAME_SEQUENCE, "same-sequence", FINDING_IS_GUESS) \
    X(EARLY_TIMER, "early-timer", FINDING_IS_GUESS) \
    X(BACKENDS_DIFFER, "backends-differ", 0)
// clang-format on

typedef enum {
#define X(name, key, flags) FINDING_##name,
    FINDING_KINDS(X)
#undef X
        FINDING_KIND_COUNT,
} FindingKind;
