// Has the simulator answer one of the debugger's searches, with the host's names and lines.
#pragma once

#include "checker/diagnose/diagnose.h"
#include "checker/simulator/recorder.h"

void taping_start(Diagnosis *diagnosis, Simulator *simulator, const Search *search);
// The `answer` and its `tape`, in base 64.
json_t *taping_finish(Simulator *simulator);
