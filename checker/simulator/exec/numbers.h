// What the files of the stepping observer that audits arithmetic share. numbers.c chooses the
// blocks and hands out the operations, spoilt.c follows values that matter only if they are used,
// and sums.c has what is odd in itself.
#pragma once

#include "checker/simulator/exec/tags.h"
#include "checker/trace/audit.h"

typedef struct {
    Simulator *simulator;
    const Launch *launch;
    uint64_t heard; // Operations, in the whole run.
    uint64_t heard_before_launch;
    const Warp *warp; // These two are the operation that is running, or NULL.
    const Op *op;
    uint32_t lanes;
    uint64_t operands[MAX_COMPUTE_SOURCES][LANES]; // Its sources, as they were.
    Tags *tags;
    GArray *origins;    // The OddNumber that each tag stands for.
    GHashTable *stalls; // For sums.c.
} Numbers;

static inline long double number_value(PtxType type, uint64_t bits)
{
    if (is_real(type))
        return to_real(type, 0, bits);
    return (int64_t)extend((PtxType){TYPE_SIGNED, type.bits, false}, bits);
}

// What a computation does, in one lane, with the operands that it had.
OddNumber numbers_describe(const Numbers *numbers, NumberKind kind, uint32_t lane);
void numbers_report(Numbers *numbers, const OddNumber *number);

// spoilt.c. A shuffle and a return have yet to run, and the others have just done so.
void spoilt_compute(Numbers *numbers, uint32_t lanes);
void spoilt_shuffle(Numbers *numbers, uint32_t lanes);
void spoilt_return(Numbers *numbers, uint32_t lanes);
void spoilt_access(Numbers *numbers, const Access *access);

// sums.c. These have just run too.
void sums_compute(Numbers *numbers, uint32_t lanes);
void sums_atomic(Numbers *numbers, const Access *access);
