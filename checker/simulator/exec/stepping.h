// A stepping observer hears of each operation of the blocks that it asks for. It lives in
// exec/, since it reads registers.
//
// It sets `needs_one_core`, and its run sets SimulatorSettings.runs_repeats if no launch may be
// passed over. `steps_block` is asked before `begin_block`. A block that one of them wants runs a
// second decoding of each function, in which nothing is optimised and every register of the PTX has
// a home in the frame. The launch's other blocks run as usual.
//
// `before_op` and `after_op` get the lanes that have come to the operation, whatever its guard
// says (ask warp_guarded()), and `warp->frame` is its frame. Its accesses are announced between the
// two. After a call, the callee's frame is that of the warp's last group; after a return or an
// exit, the frame may have been released. An operation that may park has not always finished by
// `after_op`: the results of an exchange are there when `sync_warp` is announced.
#pragma once

#include "checker/simulator/exec/warp.h"
