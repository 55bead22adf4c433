// The rows of a buffer that has only a size, from the way in which a launch of two or three
// dimensions wrote it.
#pragma once

#include "checker/simulator/coverage.h"

// In the coverage's units. Each is zero if the writes show none.
typedef struct {
    uint64_t row;
    uint64_t plane;
} Strides;

Strides strides_infer(const Launch *launch, const Coverage *coverage);
