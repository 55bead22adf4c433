// One input, tried in every way that the machine allows: on the simulator, again with other fills
// if unwritten memory was read, and on the GPU.
#pragma once

#include "checker/course/checks.h"
#include "checker/grade/machine.h"

typedef struct {
    Outcome *simulated; // NULL if an earlier trial met a limit, and this one was not made.
    Outcome *real;      // NULL if it did not run on a GPU.
    GPtrArray *findings;
} Trial;

// The outcome whose output counts.
const Outcome *trial_outcome(const Trial *trial);

// Gives a Trial for each setup. It fails if there is one that no back end can run.
// With `may_be_long`, a program that outlasts the simulator is at fault only if it makes no
// progress.
GPtrArray *trials_run(Machine *machine, const RunSetup *setups, unsigned count,
                      Comparison comparison, bool may_be_long, GError **error);

// unwritten.c. Turns those of an outcome's suspects that matter into findings.
bool unwritten_resolve(const RunSetup *setup, Outcome *outcome, GError **error);

// inspect.c. Adds to a report the picture of its first finding's step; or, if `is_full`, the steps
// around that and the counts.
bool inspect_run(const RunSetup *setup, bool is_full, Report *report, GError **error);
