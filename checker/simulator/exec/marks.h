// What the rest of the simulator tells a trail, beyond the events that every observer hears.
#pragma once

#include "checker/simulator/exec/op.h"
#include "checker/simulator/trail.h"

// Each of these does nothing if `trail` is NULL. A `from` with no allocation is the host's memory.
void trail_begin_work(Trail *trail, CallSite *site);
void trail_copy(Trail *trail, Region to, Region from);
void trail_overwrite(Trail *trail, Region to, NodeKind kind);
void trail_free(Trail *trail, Allocation *allocation);

// The trail, if it follows the operation that a warp is running; or else NULL.
Trail *trail_of_warp(const Warp *warp);

// These are for operations that move bytes in their own way. The addresses are generic, and known
// to be in bounds. To move from address zero is to write constants.
void trail_load(Trail *trail, uint32_t lane, uint64_t address, uint32_t size, NodeId *marks);
void trail_move(Trail *trail, uint32_t lane, uint64_t to, uint64_t from, uint32_t size,
                bool combines);
// One node for all of some marks, which stand for elements of a matrix.
NodeId trail_combine(Trail *trail, const NodeId *marks, size_t count);
