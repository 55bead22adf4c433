// One input, tried in every way that the machine allows: on the simulator, again with other fills
// if unwritten memory was read, and on the GPU.
#pragma once

#include "checker/course/checks.h"
#include "checker/grade/machine.h"

typedef struct {
    Outcome *simulated; // NULL if an earlier trial met a limit, and this one was not made.
    Outcome *real;      // NULL if it did not run on a GPU.
    GPtrArray *findings;
    bool may_be_long; // No lesson sets its time, so if that runs out it is not judged.
    const struct Signature *signature; // As in its setup.
} Trial;

// The outcome whose output counts.
const Outcome *trial_outcome(const Trial *trial);
// Gives a report that outcome's status and output.
void trial_report_program(const Trial *trial, Report *report);

// Gives a Trial for each setup, with only the simulator's outcome.
GPtrArray *trials_simulate(const RunSetup *setups, unsigned count, bool may_be_long,
                           GError **error);
// The same for one run that has been made already, which it takes over.
GPtrArray *trials_of_outcome(Outcome *outcome);
// Adds the GPU's outcomes, if the machine has one, and the findings of both. It fails if there is a
// trial that no back end can run. `comparison` says when two outputs agree.
bool trials_finish(Machine *machine, const RunSetup *setups, GPtrArray *trials,
                   Comparison comparison, GError **error);

// races.c and unwritten.c, in that order. Each turns those of each outcome's suspects that matter
// into findings. It passes over NULLs.
bool races_resolve(const RunSetup *setups, const GPtrArray *outcomes, GError **error);
bool unwritten_resolve(const RunSetup *setups, const GPtrArray *outcomes, GError **error);

// waits.c. Adds the waits between blocks that only another order of blocks shows. It passes over
// NULLs.
bool waits_expose(const RunSetup *setups, const GPtrArray *outcomes, GError **error);

// inspect.c. Adds to a report the picture of its first finding's step; or, if `is_full`, the steps
// around that and the counts.
bool inspect_run(const RunSetup *setup, bool is_full, Report *report, GError **error);
