// What gaps.c, which judges a buffer's gaps, shares with gap_words.c, which tells of them.
#pragma once

#include "checker/diagnose/audit.h"
#include "checker/diagnose/subscripts.h"

typedef enum {
    CAUSE_INDEX,
    CAUSE_LOOP,
    CAUSE_GRID,
    CAUSE_GUARD,
    CAUSE_ARGUMENT,
    CAUSE_LAUNCHES
} Cause;

// One set of gaps, with the accesses that left them.
typedef struct {
    Diagnosis *diagnosis;
    const BufferUse *use;
    const BufferAccesses *accesses;
    const Gaps *gaps;
    const Launch *launch;
    Name name;
    uint64_t unit; // The bytes of an element.
    Subscript subscript;
    bool is_prefix; // Only the end is left out.
    uint64_t run;   // The elements before the first gap.
    bool is_uneven; // Some elements are touched more often than others.
    Cause cause;
} Shortfall;

// The threads of a whole grid along one axis.
uint64_t gaps_count_threads(const Launch *launch, unsigned axis);
bool gaps_lack_rows(const Shortfall *shortfall);

Finding *gaps_describe(const Shortfall *shortfall);
