// Mutation testing: tries every mutant of some lessons' solutions, on all cores.
#pragma once

#include "checker/grade/fate.h"
#include "checker/grade/mutate/mutants.h"

// A mutant of one of the solution's files, and what became of it.
typedef struct {
    Mutant mutant;
    const NamedText *file;
    int probe; // As the mutant's, among the lesson's trials.
    Fate fate;
    char *detail; // As from fate_find().
} MutantTrial;

typedef struct {
    Baseline *baseline;
    GArray *trials; // MutantTrial. Those in code that no case reaches stay untried.
    unsigned waiting;
} Mutation;

// A copy of some NamedText, with a mutant in one of them.
GPtrArray *mutant_attempt(const GPtrArray *files, const NamedText *changed, const Mutant *mutant);

// The machine must have no GPU. Call this between processes_begin() and processes_end().
Mutation *mutation_new(Machine *machine, const Course *course, const Exercise *exercise,
                       GError **error);
void mutation_free(Mutation *mutation);

typedef struct {
    void (*progress)(unsigned done, unsigned total);
    void (*finish)(const Mutation *mutation, void *data); // All its mutants have been tried.
    void *data;
} MutationObserver;

// Takes a list of Mutation. Fails if it is interrupted.
bool mutations_run(const GPtrArray *mutations, const MutationObserver *observer, GError **error);

// survivors.c. The lesson's entry in `verify --mutants --json`, which docs/lessons.md describes.
// Adds a sentence to `problems` for each stale mark, and each mutant that could not be judged.
json_t *survivors_describe(const Mutation *mutation, json_t *problems);
