// Which `extern __shared__` array an address in a function is made from.
#pragma once

#include "checker/simulator/ptx/ptx.h"

// The first that the function names, or NULL.
const PtxSymbol *arrays_find_first(const PtxFunction *function);

// The array behind each register, by index: NULL for one that is made from none, or from several.
// The result is NULL unless the function names more than one.
const PtxSymbol **arrays_trace(const PtxFunction *function);

// `origins` is from arrays_trace().
const PtxSymbol *arrays_find_origin(const PtxSymbol **origins, const PtxOperand *operand);
