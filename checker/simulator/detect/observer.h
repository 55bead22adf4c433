// How detectors and counters watch a kernel. The executor only announces events; each observer is a
// file that fills in an Observer, and a row of OBSERVERS. Any of its functions may be NULL.
//
// Each of the host's cores has its own state of each observer, so an event needs no lock.
#pragma once

#include "checker/simulator/detect/async.h"
#include "checker/simulator/detect/pattern.h"
#include "checker/simulator/detect/sync.h"

// X(name): `name_observer` is defined in its own file. They hear of each event in this order.
#define OBSERVERS(X) \
    X(recorder)      \
    X(features)      \
    X(unknown)       \
    X(unwritten)     \
    X(screen)        \
    X(history)       \
    X(coherence)     \
    X(race)          \
    X(divergence)    \
    X(aliases)       \
    X(traffic)       \
    X(counters)      \
    X(usage)         \
    X(numbers)       \
    X(coverage)      \
    X(trail)         \
    X(rehearsal)     \
    X(sights)

typedef enum {
#define X(name) OBSERVER_##name,
    OBSERVERS(X)
#undef X
        OBSERVER_COUNT
} ObserverId;

typedef struct Simulator Simulator;
typedef struct Warp Warp;
typedef struct Op Op;

// Memory that one instruction is about to use.
typedef struct {
    const Launch *launch;
    Allocation *allocation;
    Storage *storage;
    AccessKind kind;
    unsigned flags; // As the accesses will have them, but ACCESS_DISCARDS looks at the callers too.
    uint32_t size;
} Target;

// A matrix that a warp's lanes give to a product.
typedef struct {
    Actor actor;
    const char *role; // These two last for ever.
    const char *type;
    unsigned rows;
    unsigned columns;
    const uint16_t *cells; // The place of each, by a lane's element and then by lane.
} HeldFragment;

// What one core did to global memory in a launch. The executor counts it, for no call's cost.
typedef struct {
    uint64_t lanes[ACCESS_KINDS];
    uint64_t bytes[ACCESS_KINDS];
} Totals;

typedef struct {
    // Without this, its state is the Simulator.
    void *(*create)(Simulator *simulator, unsigned core);
    // Says whether it takes part in a launch. Without this, it does.
    bool (*begin_launch)(void *state, Launch *launch);
    // Says whether it wants the accesses to a target, which it does without this. The answer is
    // remembered, but may be asked for again. An access that nobody wants costs far less.
    bool (*attach)(void *state, const Target *target);

    void (*begin_block)(void *state, uint64_t index);
    // A block that waits may step aside for others. Each event is of the block that last began or
    // resumed.
    void (*resume_block)(void *state, uint64_t index);
    void (*before_access)(void *state, const Access *access);
    void (*after_access)(void *state, const Access *access);
    // Without these, it hears of each warp's access in turn.
    void (*before_accesses)(void *state, const Accesses *accesses);
    void (*after_accesses)(void *state, const Accesses *accesses);
    // One lane has missed its allocation by so little that the kernel goes on.
    void (*overrun)(void *state, Actor actor, uint64_t address, uint32_t size);
    void (*branch)(void *state, Actor actor, bool is_divergent); // One that has a condition.
    void (*end_block)(void *state);
    void (*drop_block)(void *state, uint64_t index); // Its launch has stopped before it could end.

    void (*fence)(void *state, uint32_t warp, uint32_t lanes, Fence fence);
    // `first` is the earliest arrival since that barrier was last passed, which may be this one.
    // One that only joins the first in its wait for the whole block, by the same path, is left out.
    void (*arrive)(void *state, const BarrierArrival *arrival, const BarrierArrival *first);
    void (*pass_barrier)(void *state, const BarrierPass *pass);
    void (*sync_warp)(void *state, const WarpSync *sync);
    void (*hold_fragment)(void *state, const HeldFragment *held);
    void (*start_async)(void *state, const AsyncAccess *access);
    void (*await_groups)(void *state, const AsyncWait *wait);
    void (*gate)(void *state, const GateEvent *event);
    // A lane goes on from an exchange without having met the lanes of its mask.
    void (*miss_exchange)(void *state, Actor actor, uint32_t mask);

    // These three make it a stepping observer. exec/stepping.h is their manual.
    bool (*steps_block)(void *state, uint64_t index);
    void (*before_op)(void *state, const Warp *warp, const Op *op, uint32_t lanes);
    void (*after_op)(void *state, const Warp *warp, const Op *op, uint32_t lanes);

    // Another core joins a launch that the first has begun. It hears of this before begin_launch.
    void (*fork)(void *state, const void *first);
    // The blocks that have ended are known to keep clear of all that are to come.
    void (*forget_blocks)(void *state);
    // Moves what another core has seen of a launch into the first core's state.
    void (*merge)(void *state, void *other);
    // Only the first core hears of this.
    void (*end_launch)(void *state, Launch *launch, const Totals *totals);

    bool needs_one_core; // While it takes part, blocks run one by one.
    bool hears_changes;  // Without this, a write by several warps seems to change all its bytes.
} Observer;

#define X(name) extern const Observer name##_observer;
OBSERVERS(X)
#undef X

extern const Observer *const observer_table[OBSERVER_COUNT];

typedef uint32_t ObserverMask; // A bit for each ObserverId.

#define EVENT_INDEX(event) (offsetof(Observer, event) / sizeof(void (*)(void)))
enum { EVENT_COUNT = EVENT_INDEX(end_launch) + 1 };

// The observers of one core.
typedef struct {
    void *states[OBSERVER_COUNT];
    ObserverMask muted;                // These take part in no launch.
    ObserverMask active;               // In the current launch.
    ObserverMask hearing[EVENT_COUNT]; // Those of them that have each function.
    bool hears_branches;
    bool needs_one_core;
} Observers;

void observers_init(Observers *observers, Simulator *simulator, unsigned core);
void observers_begin_launch(Observers *observers, Launch *launch);
// Finds those that want the accesses to a target, before the bytes move and after.
void observers_attach(const Observers *observers, const Target *target, ObserverMask *before,
                      ObserverMask *after);
void observers_fork(const Observers *observers, const Observers *first);
void observers_merge(const Observers *observers, const Observers *other);

// Tells an event to all that take part in the launch.
#define NOTIFY(observers, event, ...)                                                      \
    do {                                                                                   \
        EACH_LANE (observer, (observers)->hearing[EVENT_INDEX(event)])                     \
            observer_table[observer]->event((observers)->states[observer], ##__VA_ARGS__); \
    } while (0)
