// Operations that the 32 lanes of a warp do as one. Lanes that come apart wait for the rest, even
// in separate calls, and it is a mistake if the rest never come.
#pragma once

#include "checker/simulator/exec/decode.h"
#include "checker/simulator/exec/marks.h"
#include "checker/simulator/exec/matrix/fragment.h"
#include "checker/simulator/exec/warp.h"

// `operands` points to the lanes of each target and then of each source. They may be the same.
typedef Flow CollectiveWork(Warp *warp, const Op *op, void *const *operands);

// The start of what an OP_COLLECTIVE points to.
struct Collective {
    CollectiveWork *work;
    // Does to a trail's marks what that does to values. NULL if no lane's result is another's.
    void (*follow)(Trail *trail, const Warp *warp, const Op *op, NodeId *const *operands);
};

// `how` starts with a Collective, and is copied.
Op *collective_emit(Decoder *decoder, const void *how, size_t size, Values targets, Values sources);

// Registers between braces, or one alone. Returns how many, which is zero if they are unfit.
unsigned collective_operands(Decoder *decoder, unsigned index, Element element, bool are_targets,
                             Value values[MAX_FRAGMENT_REGISTERS]);

void collective_show(Warp *warp, const Op *op, const Fragment *fragment, Role role,
                     Element element);

// Reports a mistake with a matrix, and stops the kernel.
Flow collective_fault(Warp *warp, const Op *op, Problem problem, Status status);
