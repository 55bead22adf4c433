// Runs on a GPU that others may be using too, in as few contexts as give the same results.
#pragma once

#include "checker/course/checks.h"
#include "checker/grade/machine.h"

// Gives an outcome for each setup, as run_all() does. `simulated` has the simulator's, or NULLs,
// and `comparison` says when two outputs agree. If the GPU turns out to be unusable, the machine
// gives it up.
GPtrArray *gpu_runs_make(Machine *machine, const RunSetup *setups, const GPtrArray *simulated,
                         Comparison comparison, GError **error);
