// Answers one of the debugger's searches: records the blocks that could have a hit, searches each
// tape as it fills, and halts the run once the answer is known.
#pragma once

#include "checker/report/finding.h"
#include "checker/simulator/simulator.h"
#include "checker/tape/search.h"

// What only the host's debug information can tell.
typedef struct {
    void *data;
    Finding *(*describe)(void *data, const Problem *problem); // It may give NULL.
    SourceLine (*locate)(void *data, const CallSite *site);
    // Sets the `name` and the `type` of a buffer, as far as they are known at a site.
    void (*name)(void *data, const CallSite *site, const Allocation *allocation, Tape *tape,
                 TapeBuffer *buffer);
} RecorderGuide;

// Call this before the first launch.
void simulator_start_recorder(Simulator *simulator, const Search *search, RecorderGuide guide);
// Gives the packed tape that goes with the answer.
GBytes *simulator_finish_recorder(Simulator *simulator, Answer *answer);
