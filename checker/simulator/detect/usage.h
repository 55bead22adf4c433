// Which parts of a buffer have been uploaded, read, written and copied out, over its whole life.
// usage.c marks them, and ../gaps.c sums them up for the audit once that life is over.
#pragma once

#include "checker/simulator/detect/access.h"
#include "checker/trace/audit.h"

typedef enum { MAP_READ, MAP_WRITTEN, MAP_UPLOADED, MAP_FETCHED, MAP_COUNT } UsageMap;

enum { MAP_WORD_BITS = 64, MAX_USAGE_LINES = 32 };

typedef struct {
    const Kernel *kernel;
    DeviceLine line;
} KernelLine;

// One direction of a buffer's traffic.
typedef struct {
    KernelLine lines[MAX_USAGE_LINES];
    unsigned line_count;
    uint32_t latest_launch; // By its number.
    uint64_t marked_words;  // So many of the map's first words are full. It may lag.
} UsageSide;

struct Usage {
    BufferUse facts;
    unsigned shift; // A bit of a map stands for `1 << shift` bytes.
    uint64_t units;
    uint64_t *maps[MAP_COUNT];
    UsageSide sides[MAP_WRITTEN + 1];
    uint64_t idle_atomics; // The latest in a row that changed nothing, by warps.
    uint64_t idle_offset;
    uint64_t words[];
};

static inline BufferAccesses *usage_accesses(Usage *usage, UsageMap map)
{
    return map == MAP_READ ? &usage->facts.loads : &usage->facts.stores;
}

// NULL if the run has no audit of buffers, or this kind of memory has none. Any core may call it.
Usage *usage_obtain(const Trace *trace, Allocation *allocation);
void usage_free(Usage *usage);
void usage_mark(Usage *usage, UsageMap map, uint64_t offset, uint64_t size);
uint64_t usage_count_bytes(const Usage *usage, UsageMap map);

// ../gaps.c. Call this before an allocation's storage goes.
void usage_close(Trace *trace, Allocation *allocation);
