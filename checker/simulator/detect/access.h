// The event that every detector observes: some lanes of one warp touched one allocation.
#pragma once

#include "checker/simulator/storage.h"
#include "checker/trace/trace.h"

#ifdef __SANITIZE_ADDRESS__ // That build is optimised too little to inline through a pointer.
#define INLINE static inline
#else
#define INLINE static inline __attribute__((always_inline))
#endif

// Compiled for each kind of vector unit, and chosen when the program starts.
#if defined(__x86_64__) && !defined(__SANITIZE_ADDRESS__) && !defined(__clang__) && __GNUC__ >= 12
#define VECTORISED \
    __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default"), flatten))
#elif defined(__x86_64__) && !defined(__SANITIZE_ADDRESS__) && !defined(__clang__)
#define VECTORISED __attribute__((target_clones("avx2", "default"), flatten))
#else
#define VECTORISED
#endif

enum { LANES = 32, MAX_WARPS = 32, MAX_ALIASES = 7 };
#define ALL_LANES UINT32_C(0xffffffff)

// Runs its body with `lane` set to each bit of a mask.
#define EACH_LANE(lane, mask)                                                \
    for (uint32_t rest_##lane = (mask), lane;                                \
         rest_##lane && (lane = (uint32_t)__builtin_ctz(rest_##lane), true); \
         rest_##lane &= rest_##lane - 1)

// Not every processor has an instruction for this, and most masks are full.
static inline uint32_t count_lanes(uint32_t lanes)
{
    if (lanes == ALL_LANES)
        return LANES;
    lanes -= lanes >> 1 & 0x55555555;
    lanes = (lanes & 0x33333333) + (lanes >> 2 & 0x33333333);
    return ((lanes + (lanes >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
}

static inline uint32_t first_lane(uint32_t lanes)
{
    return (uint32_t)__builtin_ctz(lanes);
}

enum {
    ACCESS_READS = 1 << 0,
    ACCESS_WRITES = 1 << 1,
    ACCESS_ATOMIC = 1 << 2,
    ACCESS_VOLATILE = 1 << 3, // A load or a store that is, or is relaxed, acquire or release.
    ACCESS_STRONG = ACCESS_ATOMIC | ACCESS_VOLATILE,
    ACCESS_LIBRARY = 1 << 4, // The instruction is not in the user's own code.

    // A strong access's part in the memory model.
    ACCESS_ACQUIRES = 1 << 5,
    ACCESS_RELEASES = 1 << 6,
    ACCESS_ACROSS_BLOCKS = 1 << 7, // Its scope is more than its block.
    ACCESS_SYSTEM = 1 << 8,        // Its scope includes the host.
    ACCESS_OLD_STYLE = 1 << 9,     // It names no order: it is `volatile`, or an atomic function.
    ACCESS_REDUCES = 1 << 10,      // An atomic with no result, which cannot acquire.
    ACCESS_COUNTS = 1 << 11,       // An atomic that adds.
    ACCESS_SWAPS = 1 << 12,        // An atomic that exchanges, or compares and swaps.

    // What it is for, from ptx/idioms.h.
    ACCESS_PEEK = 1 << 13,      // A load that an atomic compare follows.
    ACCESS_TESTS = 1 << 14,     // A load that may be the test of a flag.
    ACCESS_AWAITS = 1 << 15,    // A volatile load that may decide whether a loop ends.
    ACCESS_UPDATES = 1 << 16,   // A volatile store of a sum that the old value went into.
    ACCESS_DISCARDS = 1 << 17,  // An atomic whose result its own function does not use.
    ACCESS_ADDS_ZERO = 1 << 18, // An atomic that is known only to read, as atomicAdd(p, 0) does.

    ACCESS_TEXELS = 1 << 19, // It goes through a texture or a surface.
    ACCESS_FETCH = 1 << 20,  // The former.
    ACCESS_ASYNC = 1 << 21,  // It is the start of a copy, of which `start_async` tells more.

    // From ptx/fragments.h, in a module that has matrix instructions.
    ACCESS_FRAGMENT = 1 << 22,
    ACCESS_ACCUMULATOR = 1 << 23,
    ACCESS_CARRIES = 1 << 24,

    ACCESS_CLUSTER =
        1 << 25, // Its scope is a cluster. Observers never see this: see exec/ordering.h.
};

typedef enum { ACCESS_LOAD, ACCESS_STORE, ACCESS_RMW, ACCESS_KINDS } AccessKind;

INLINE AccessKind access_kind(unsigned flags)
{
    return flags & ACCESS_ATOMIC ? ACCESS_RMW : flags & ACCESS_WRITES ? ACCESS_STORE : ACCESS_LOAD;
}

typedef struct {
    Actor actor; // Its thread is the warp's first.
    // In a run that tries stale reads, observers add the lanes that are to get Storage.previous.
    uint32_t *stale_lanes;
    bool discards_result; // It is an atomic, and the program does not use what that returns.
    Allocation *allocation;
    Storage *storage;
    unsigned flags;
    uint32_t size; // For each lane.
    uint32_t lanes;
    uint32_t changed; // The lanes whose write changed the bytes.
    uint32_t follows; // The lanes whose bytes come straight after those of the lane before.
    uint32_t repeats; // The lanes whose bytes are those of the lane before.
    // From 1 to MAX_ALIASES if it goes through one of several `extern __shared__` arrays.
    unsigned alias;
    const char *alias_name;
    const uint32_t *stored; // Each lane's value, if it is a store of at most one word. Or NULL.
    uint64_t origin;        // The offset in the storage of the first lane's bytes.
    // The least of the distances, and the bytes from there to the end of the highest lane's. In
    // local memory, these leave out that each lane has a variable of its own.
    int64_t lowest;
    uint64_t span;
    _Alignas(
        64) int32_t distances[LANES]; // From the origin. Zero for a lane that is not among them.
} Access;

INLINE uint64_t access_offset(const Access *access, uint32_t lane)
{
    return access->origin + (uint64_t)access->distances[lane];
}

// A run is a lane and those that follow it. Most accesses are one or two runs.
INLINE uint32_t run_length(uint32_t follows, uint32_t lane)
{
    return 1 + (uint32_t)__builtin_ctzll(~((uint64_t)follows >> lane >> 1));
}

INLINE uint32_t access_run_length(const Access *access, uint32_t lane)
{
    return run_length(access->follows, lane);
}

// The first lanes of the runs that between them touch every byte of an access.
INLINE uint32_t find_runs(uint32_t lanes, uint32_t follows, uint32_t repeats)
{
    return lanes & ~follows & ~(repeats & ~(follows >> 1));
}

INLINE uint32_t access_runs(const Access *access)
{
    return find_runs(access->lanes, access->follows, access->repeats);
}

static inline Actor access_actor(const Access *access, uint32_t lane)
{
    Actor actor = access->actor;
    actor.thread += lane;
    actor.is_write = access->flags & ACCESS_WRITES;
    return actor;
}

// The bytes that some lanes touch. These are as in Access.
typedef struct {
    uint64_t origin;
    const int32_t *distances;
    uint32_t size;
    uint32_t lanes;
    uint32_t follows;
    uint32_t repeats;
} Places;

INLINE Places access_places(const Access *access)
{
    return (Places){access->origin, access->distances, access->size,
                    access->lanes,  access->follows,   access->repeats};
}
