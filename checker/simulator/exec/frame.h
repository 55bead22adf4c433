// Local memory lives in frames. An address in it says whose it is, so that one which outlives its
// call, or reaches another thread, or leaves its variable, can be told from a good one.
#pragma once

#include "checker/simulator/exec/warp.h"

// From the top: the window, 12 bits for the warp, 12 for the call, 7 for the view, 5 for the lane
// and 24 for the offset, which starts from the middle of its range.
enum {
    LOCAL_WARP_SHIFT = 48,
    LOCAL_SERIAL_SHIFT = 36,
    LOCAL_VIEW_SHIFT = 29,
    LOCAL_LANE_SHIFT = 24,
    LOCAL_TAG_MASK = 0xfff,
    MAX_VIEWS = 128,
    LOCAL_BIAS = 1 << 23,
};

// Where a view begins, for lane zero.
uint64_t frame_view_address(const Warp *warp, const Frame *frame, uint32_t view);

// The frame and view that an address leads to. False if it is not this thread's, or no longer live.
bool frame_resolve(const Warp *warp, const Op *op, uint32_t lane, uint64_t address, Frame **frame,
                   View **view);

// Whether a function's operation may reach one of its variables.
bool view_is_in_scope(const DecodedFunction *decoded, const View *view, const Op *op);
