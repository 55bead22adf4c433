// Who wrote each element of each buffer in one launch, also just outside its ends.
#pragma once

#include "checker/simulator/simulator.h"

enum { COVERAGE_MARGIN = 4096, MAX_COVERED_ELEMENTS = 1 << 22 };

typedef struct {
    uint32_t block;
    uint16_t thread;
    DeviceLine device_line;
} Writer;

typedef enum { COVER_MISSED, COVER_ONCE, COVER_ATOMIC, COVER_TWICE, COVER_OUTSIDE } Cover;

typedef struct {
    Writer first;
    Writer second; // Another thread, if there was one.
    uint8_t cover;
    bool is_read; // It lies outside, and was only read.
} Element;

typedef struct {
    Allocation *allocation;
    uint32_t unit; // Bytes in an element: the size of the first access.
    uint64_t count;
    Element *elements; // From -COVERAGE_MARGIN to as far past `count`.
} Coverage;

// Forgets all coverage so far, and says whether that of the launches to come is wanted.
void simulator_restart_coverage(Simulator *simulator, bool is_wanted);
// A list of Coverage since then, or NULL if it is not wanted.
GPtrArray *simulator_coverage(const Simulator *simulator);
bool simulator_coverage_has_read(const Simulator *simulator, const Allocation *allocation);
// Adds the buffer if need be. NULL if it is too large.
Coverage *coverage_open(GPtrArray *list, Allocation *allocation, uint32_t unit);
