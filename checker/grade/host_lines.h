// Where to look when the device's results are right, and the output is not.
#pragma once

#include "checker/compile/build.h"
#include "checker/report/finding.h"

// Gives a finding up to four lines of the build's first source: what prints after the line that
// fetched the last result, the loops and tests around that, and what else comes between. False if
// there are none.
bool host_lines_blame(const Build *build, int fetched_at, Finding *finding);
