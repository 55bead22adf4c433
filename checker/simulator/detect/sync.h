// The events by which threads synchronise, as observers hear of them.
#pragma once

#include "checker/simulator/detect/access.h"

enum { MAX_BARRIERS = 16 }; // In a block.

// The threads for which a fence or a strong access holds. Observers never see a cluster's.
typedef enum { SCOPE_BLOCK, SCOPE_CLUSTER, SCOPE_DEVICE, SCOPE_SYSTEM } MemoryScope;

static inline bool scope_spans_blocks(MemoryScope scope)
{
    return scope != SCOPE_BLOCK;
}

// A plain access counts as one for the device.
static inline MemoryScope access_scope(unsigned flags)
{
    return flags & ACCESS_SYSTEM                                      ? SCOPE_SYSTEM
           : flags & ACCESS_STRONG && !(flags & ACCESS_ACROSS_BLOCKS) ? SCOPE_BLOCK
                                                                      : SCOPE_DEVICE;
}

typedef struct {
    MemoryScope scope;
    bool acquires;
    bool releases;
    bool is_for_async_proxy;
} Fence;

// Some lanes of one warp reach one of the block's barriers.
typedef struct {
    Actor actor; // The first of them.
    uint32_t lanes;
    uint32_t number;
    uint32_t expected;        // Threads, or zero for the whole block.
    uint64_t path;            // Names the calls and the instruction by which they came.
    bool is_aligned;          // Every thread must come by the same path.
    bool is_for_every_thread; // And none may have left the kernel before it.
} BarrierArrival;

// A barrier lets its threads go on.
typedef struct {
    const BarrierArrival *first;
    uint32_t exited_threads;
    bool is_whole; // Every living thread of the block waited at it.
    uint32_t warp_count;
    uint32_t alive[MAX_WARPS];   // Lanes.
    uint32_t waiting[MAX_WARPS]; // Lanes that only arrived are not among them.
} BarrierPass;

// Lanes meet in a shuffle, a vote or __syncwarp.
typedef struct {
    uint32_t warp;
    uint32_t lanes;
    uint32_t alive;
    bool orders_memory; // A shuffle or a vote only makes the lanes wait.
} WarpSync;
