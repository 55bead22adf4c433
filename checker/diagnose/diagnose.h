// Puts the problems of a run into the program's own words.
#pragma once

#include "checker/compile/build.h"
#include "checker/report/suspect.h"
#include "checker/trace/trace.h"

typedef struct Diagnosis Diagnosis;

// Like the trace, a diagnosis lives as long as the monitor process.
Diagnosis *diagnosis_new(const Trace *trace, const Build *build);

// Adds the first cause of each thing that went wrong, in the order in which they happened.
void diagnose_problems(Diagnosis *diagnosis, GPtrArray *findings, GArray *suspects);

// What one problem would be reported as, if it stood alone; or NULL.
Finding *diagnose_problem(Diagnosis *diagnosis, const Problem *problem);

// The innermost of the user's lines on a stack. It is line zero if there is none.
SourceLine diagnose_line(Diagnosis *diagnosis, const CallSite *site);
SourceLine diagnose_device_line(const Diagnosis *diagnosis, DeviceLine line);
// Whether a stack has lines of the user's, and all of them are in these files.
bool diagnose_is_within(Diagnosis *diagnosis, const CallSite *site, const char *const *files);

// The best account of a value on the host that nothing wrote, when only the output shows it.
Finding *diagnose_host_value(const Build *build);
