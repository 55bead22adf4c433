// The warnings of what is legal but seldom meant, which only a user's own program gets.
#pragma once

#include "checker/monitor/run.h"

// Adds those of a run with AUDIT_BUFFERS, and of a second one that follows its arithmetic, if that
// is cheap or a result asks for it. A report with an error gets none, since they may be its echoes.
bool warnings_add(const RunSetup *setup, const Outcome *first, GPtrArray *findings, GError **error);

// A sentence on what to try next, if a run with no error has a caveat; or else NULL.
char *warnings_advise(const Outcome *first, const GPtrArray *findings);
