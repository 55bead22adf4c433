// The hidden checks that a lesson can ask for. grade/ has a judge for each type.
#pragma once

#include "checker/course/reader.h"
#include "checker/trace/injection.h"
#include "checker/trace/measures.h"

enum {
    CHECK_IS_DEFAULT = 1 << 0,   // It is made even if the lesson does not name it.
    CHECK_SCORES_CASES = 1 << 1, // It earns the points of each case, and can have none of its own.
};

// Checks are made in this order, since later ones look at what earlier ones found.
// X(name here, key in lessons, suffix of its functions, flags)
#define CHECK_TYPES(X)                                                                \
    X(OUTPUT, "output", output, CHECK_IS_DEFAULT | CHECK_SCORES_CASES)                \
    X(EXIT_STATUS, "exit_status", exit_status, CHECK_IS_DEFAULT | CHECK_SCORES_CASES) \
    X(FORBID, "forbid", forbid, 0)                                                    \
    X(REQUIRE, "require", require, 0)                                                 \
    X(COMPUTED_ON_DEVICE, "computed_on_device", computed_on_device, CHECK_IS_DEFAULT) \
    X(FREES_HOST_MEMORY, "frees_host_memory", frees_host_memory, 0)                   \
    X(FORBID_WARNING, "forbid_warning", forbid_warning, 0)                            \
    X(INJECT, "inject_failure", inject_failure, 0)                                    \
    X(BUDGET, "budget", budget, 0)

typedef enum {
#define X(name, key, suffix, flags) CHECK_##name,
    CHECK_TYPES(X)
#undef X
} CheckType;

typedef enum { COMPARE_EXACT, COMPARE_TOKENS, COMPARE_ANY_ORDER, COMPARE_NUMBERS } CompareMode;

typedef struct {
    CompareMode mode;
    double tolerance;
    const struct Signature *signature; // If this is not NULL, its arrays are compared instead.
} Comparison;

extern const char *const check_keys[];

typedef struct {
    CheckType type;
    bool is_on;
    char *message; // The instructor's own words, if any.
    Comparison comparison;
    char *name;          // Of a check that has points.
    double points;       // If it has any, it is scored by itself, and fails no case.
    GStrv uses;          // Names of calls and features.
    char *warning;       // Part of a compiler's message.
    Injection injection; // Its number is zero for each in turn.
    GStrv cases;         // The names of those that a budget is measured on, if it gives any.
    double ratios[MEASURE_COUNT]; // To the solution's counts. Negative where there is no limit.
} Check;

// Whether a type has a flag of its table.
bool check_type_is(CheckType type, unsigned flag);

// An array of Check.
GArray *checks_read(Reader *reader, Node *list);
