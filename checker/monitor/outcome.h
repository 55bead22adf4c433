// What became of a run, as its parent knows it.
#pragma once

#include "checker/report/suspect.h"
#include "checker/simulator/caution.h"
#include "checker/trace/questions.h"
#include "checker/trace/status.h"

typedef struct {
    int exit;   // -1 after a signal.
    int signal; // Zero after an exit.
    GBytes *output;
    GBytes *errors;
    GPtrArray *findings;
    GArray *suspects;    // Suspect
    GPtrArray *unjudged; // The findings that there was no time to confirm.
    json_t *omissions;   // As Report.sampled. NULL unless the simulator left some work out.
    json_t *uses;        // Where it first used each call and feature, by name.
    json_t *inspection;  // The steps or the counts, if the setup asked for them.
    json_t *audit;       // Its "warnings", and any "lead". See diagnose/audit.h. It may be NULL.
    json_t *totals;      // Of launches, copies and allocations, by their names in lessons.
    json_t *injected;    // Where the call that was made to fail is, if it was reached.
    char *written;       // A file that the user's program made, which went with its folder.
    char *refusal;       // What the simulator cannot run.
    bool is_too_big;     // The simulator's time ran out, and not the host's.
    double busy_seconds; // Of its time limit, as the host or the simulator used it.
    uint64_t steps;      // With an estimate for what was left out.
    int64_t duration;    // In microseconds of the gauge, if there is one.
    bool is_endless;     // It met the limit on output or memory in a loop that has no way out.
    bool was_halted;     // By the monitor, which then hangs up.
    bool has_crashed_kernel;
    bool could_hide_wait; // As in the trace.
    Questions questions;
    Status gpu_trouble;
    uint64_t decisions; // As in the trace.
    json_t *provenance; // As provenance_to_json() gives it.
    Cautions cautions;  // What the run turned out to need.
    uint32_t redo_from; // As in SimulatorStatus. Only run.c sees an outcome that has one.
    Caution redo_caution;
    uint64_t kernel_nanoseconds; // Of the simulator's cores.
    unsigned simulator_mib;      // Its peak.
    GPtrArray *case_batch;       // An Outcome for each case of a case batch that came to its end.
} Outcome;

// Fills in the rest from what the monitor printed, once `output` and `errors` are set. False if the
// monitor did not finish, or the program never started.
bool outcome_read(Outcome *outcome, GBytes *printed);

bool outcome_has(const Outcome *outcome, FindingKind kind);
// Whether its time ran out, with no sign of an endless loop. A warning says where it had got to.
bool outcome_is_slow(const Outcome *outcome);
// Whether it is slow, or has omissions.
bool outcome_is_partial(const Outcome *outcome);
// Lists its suspects as unjudged.
void outcome_leave_suspects(Outcome *outcome);
bool outcome_met_limit(const Outcome *outcome);
void outcome_free(Outcome *outcome);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outcome, outcome_free)
