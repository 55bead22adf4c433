// Keeps, from launch to launch, which thread last wrote each element of the smaller buffers.
#pragma once

#include "checker/diagnose/strides.h"

typedef struct {
    uint32_t unit;  // Bytes in an element.
    uint8_t *flags; // For each, the flags of report/download.h.
    // These three are of the last launch.
    Strides strides;
    uint64_t block_threads;
    uint64_t grid_threads;
} Origins;

// A table of Origins by Allocation.
GHashTable *origins_new(void);
// `launch` is NULL if the coverage is not that of one launch alone.
void origins_note(GHashTable *table, const Coverage *coverage, const Launch *launch);
// Of the element that has a byte. `origins` may be NULL.
uint8_t origins_at(const Origins *origins, uint64_t offset);
