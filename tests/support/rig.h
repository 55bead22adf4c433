// Runs kernels from PTX text alone, in the test's own process: no compiler, program or monitor.
//
//     Rig *rig = rig_new(ptx, (SimulatorSettings){.cores = 4});
//     Allocation *out = rig_buffer(rig, NULL, 64 * sizeof(int));
//     rig_launch(rig, &(RigLaunch){"k", .grid = {2}, .block = {32}, .arguments = {out->base}});
//     const int *results = rig_bytes(out);
//
// What was found is in `rig->trace->problems.all`. An instruction is the user's only after a `.loc`
// that names a `.file`; any other counts as a library's, whose races are not reported.
#pragma once

#include "checker/simulator/contents.h"
#include "checker/trace/clock.h"

// Like a simulator, it is never freed, so a process that makes one is not checked for leaks.
typedef struct {
    Trace *trace;
    Simulator *simulator;
    Module *module; // NULL if the PTX was refused; `trace->refusal` says why.
    Clock *finished;
} Rig;

// A zero `fill`, `max_steps` or `cores` stands for the usual fill, a billion steps, or one core.
Rig *rig_new(const char *ptx, SimulatorSettings settings);

// Device memory that the host has sent `bytes` to. Without them, nothing has written to it.
Allocation *rig_buffer(Rig *rig, const void *bytes, uint64_t size);
const void *rig_bytes(Allocation *buffer);

enum { RIG_ARGUMENTS = 16 };

typedef struct {
    const char *kernel; // Its name in the PTX.
    Dim3 grid;          // In these two, a zero stands for one.
    Dim3 block;
    uint64_t shared;
    uint64_t arguments[RIG_ARGUMENTS]; // Each parameter takes as many low bytes as it has.
    bool is_cooperative;
    Dim3 cluster; // Zeros if it has none.
} RigLaunch;

// Runs a launch and waits for it. If simulator_status() then has a `redo_from`, a shortcut has
// failed, and only a new rig with that among its `cautions` gives the answer.
Status rig_launch(Rig *rig, const RigLaunch *wanted);

// The first problem of a kind, or NULL.
const Problem *rig_find_problem(const Rig *rig, ProblemKind kind);
