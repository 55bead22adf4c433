// What the executor does for the memory model, beyond announcing events.
#pragma once

#include "checker/simulator/exec/moves.h"
#include "checker/simulator/exec/warp.h"

// An access's flags, with the scope that a cluster has in a launch.
unsigned ordering_settle_flags(const Launch *launch, unsigned flags);

// Whether the user's code ignores what an atomic returns, through whatever wrappers.
bool ordering_discards_result(const Frame *frame, const Op *op);
// Whether an atomic adds a zero that the user's code spells out, through whatever wrappers.
bool ordering_adds_zero(const Frame *frame, const Op *op);

// These serve the runs of trace/reordering.h.

// Makes a read again, from the bytes as they were, for the lanes that observers have named.
void ordering_serve_stale(const Warp *warp, const Op *op, const Access *access, Mover *move);
// Gives the one lane that is to go on from an operation. The others wait for the warp's next turn.
uint32_t ordering_part_lanes(Warp *warp, const Op *op, uint32_t lanes);
