// Tries one mutant of a lesson's solution, on the simulator, and does no more than that takes.
#pragma once

#include "checker/grade/grade.h"

typedef enum {
    FATE_UNTRIED,
    FATE_KILLED,
    FATE_INVALID,   // It does not compile.
    FATE_SAME_CODE, // It passes, and compiles to what the solution does.
    FATE_SURVIVED,
    FATE_UNJUDGED,
} Fate;

// A lesson whose solution has been run.
typedef struct {
    Machine *machine;
    Lesson *lesson; // With its answers recorded.
    GPtrArray *solution;
    GArray *order; // The numbers of its cases, the smallest first.
    GStrv killers; // For each case, a digest of all that decides whether a program fails it.
    unsigned *time_divisors; // For each case. They leave a mutant many times the solution's steps.
    CacheKey *key;           // For what is known of its mutants, or NULL.
} Baseline;

Baseline *baseline_new(Machine *machine, const Course *course, const Exercise *exercise,
                       GError **error);
void baseline_free(Baseline *baseline);

// `detail` is set to one of `killers` if a case killed it, or to why it cannot be judged.
Fate fate_find(const Baseline *baseline, const GPtrArray *attempt, char **detail);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Baseline, baseline_free)
