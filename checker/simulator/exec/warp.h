// A running kernel: its grid, blocks, warps, and the groups of lanes that run together.
//
// Lanes that have taken different paths form separate groups. The group that is furthest behind
// runs first, so groups meet again where their paths do. A group that spins gives way to the
// others, as on a GPU with independent thread scheduling.
#pragma once

#include "checker/simulator/detect/observer.h"
#include "checker/simulator/exec/affine.h"
#include "checker/simulator/exec/route.h"

// One call, made by one or more lanes together.
struct Frame {
    DecodedFunction *decoded;
    uint8_t *constants;
    uint8_t *scratch; // The core's, but that a kernel has some for each warp.
    Frame *caller;
    const Op *call;
    uint32_t lanes; // Those that have not left it.
    uint16_t depth;
    uint16_t serial;
    DeviceLine trail[MAX_CALLERS + 1]; // The user's lines that led here, innermost first.
    _Alignas(VECTOR_ALIGNMENT) uint8_t data[];
};

typedef enum {
    GROUP_READY,
    GROUP_YIELDED,
    GROUP_AT_BARRIER,
    GROUP_AT_EXCHANGE,
    GROUP_AT_COLLECTIVE,
    GROUP_WAITING, // See async/async.h. Its `barrier` is the key.
} GroupState;

typedef struct {
    Frame *frame;
    const Op *op;
    uint32_t lanes;
    GroupState state;
    uint32_t barrier;
} Group;

typedef struct Brood Brood;
typedef struct Cluster Cluster;
typedef struct BlockAsync BlockAsync;
typedef struct Accumulators Accumulators;
typedef struct Account Account;

// How a launch stands against the clock. See pace.h, and for `is_doubtful` unknown.h.
typedef struct {
    Account *account; // NULL if the run has no gauge.
    int64_t began;
    int64_t allowed;
    int64_t first_ended; // When the first block did, or zero.
    uint64_t first_step;
    _Atomic uint64_t blocks_run;
    _Atomic DeviceLine stopped_at;
    _Atomic bool is_cut;
    _Atomic bool has_lost_block; // A speculative one was given up.
    bool is_doubtful;
} Pace;

typedef struct {
    Launch *launch;
    Brood *brood; // NULL until a thread calls the device runtime.
    Cluster *newest_cluster;
    Simulator *simulator;
    Allocation parameters;
    uint64_t workspace;              // What a cooperative launch synchronises through.
    struct Speculation *speculation; // NULL while blocks run one by one.
    _Atomic Status status;
    _Atomic bool is_singular; // It has used or changed more than memory, as a clock or the heap.
    uint64_t entered_at;      // In nanoseconds of the processor.
    Pace pace;
} Grid;

// What livelock.h makes of a block that does not end.
typedef enum {
    PROGRESS_UNKNOWN,
    PROGRESS_STEADY,  // Some loop's exit depends on a value that keeps changing.
    PROGRESS_WAITING, // All threads circle, and only another block or the host could free them.
    PROGRESS_NONE,
} Progress;

typedef struct Watch Watch;

// What one of the host's cores needs to run blocks.
struct Core {
    unsigned index;
    uint32_t stale_lanes; // Of the access that is being made.
    Observers observers;
    Totals totals;
    GPtrArray *spare_frames; // A list for each function.
    uint64_t steps;          // The first core's go on from the simulator's.
    uint64_t changed_at;     // The step at which memory last changed.
    uint64_t decisions;
    uint64_t ordered_at; // The step of the current block's first atomic on global memory, or zero.
    uint64_t batch;
    uint64_t paced_at;     // The step at which pace.h last looked at the clock.
    uint64_t sampled_runs; // For sampling.h.
    bool is_sampling;
    uint64_t ended_at; // The step at which a block last ended.
    Watch *watch;      // NULL between livelock.h's windows.
    GHashTable *loops; // Those that it has met.
    unsigned window_count;
    Progress progress;
    Actor circler;
    Allocation *awaited; // The global memory that the latest window last saw a loop poll, or NULL.
    Actor poller;
    bool polls_host;
    Allocation *polled;   // The global memory that a warp last read again and again, or NULL.
    bool needs_order;     // The kernel has done something that depends on the order of blocks.
    Storage local;        // Stands in for the storage of local memory, which has none of its own.
    uint64_t epoch;       // Advancing it makes every route stale.
    const void *block;    // The one that the routes were found for.
    uintptr_t prefetched; // For convoy_memory.c, as is the next.
    const Pattern *prefetched_pattern;
    struct Patterns *patterns; // NULL until it runs blocks in lockstep.
    Route routes[ROUTE_COUNT];
    _Alignas(VECTOR_ALIGNMENT) uint8_t scratch[SCRATCH_BYTES];
};

typedef struct {
    BarrierArrival first;
    uint32_t arrived; // Threads.
    uint32_t waiting; // Those of them that have not gone on.
    uint32_t warps;   // A bit for each that they belong to.
    uint32_t lanes[MAX_WARPS];
    uint32_t votes;
} Barrier;

typedef struct {
    Grid *grid;
    Core *core;
    uint64_t index;
    Dim3 position;
    uint64_t window;    // Its shared memory, among generic addresses.
    GPtrArray *shared;  // Storage, by slot.
    uint8_t *constants; // The kernel's, with what its prologues add.
    uint8_t *frames;    // The kernel's frame and scratch space, for each warp.
    size_t frame_stride;
    Warp *warps;
    ThreadIndices *threads; // For each warp.
    uint32_t warp_count;
    uint32_t alive; // Threads.
    bool is_polling;
    uint32_t open_barriers; // A bit for each at which a thread has arrived.
    Barrier barriers[MAX_BARRIERS];
    BlockAsync *async; // These two are usually NULL.
    Cluster *cluster;
    uint32_t rank;
    bool has_accumulators; // Some warp of it has.

    ObserverMask steppers; // Those that want this block.
    bool uses_lockstep;
    bool is_intact;    // Its warps are as the start of a block leaves them, but for their groups.
    bool lacks_groups; // It has just started, and left that to lockstep.
    Convoy convoy;     // Of all its threads.
    Affines affines;
    struct KeptFork *forks;
    BarrierPass whole_pass; // The latest that all its living threads made in lockstep.
} Block;

struct Warp {
    Block *block;
    Frame *frame; // Of the running group.
    Frame *kernel_frame;
    uint8_t *bases[BANKS];
    uint32_t index;
    uint32_t alive;
    uint32_t steps; // In this turn.
    uint32_t polls; // Reads in this turn that found what the one before had.
    uint64_t polled[4];
    uint16_t serial;
    bool has_named_grid;        // It has called this_grid().
    Accumulators *accumulators; // NULL until it has run a wgmma.
    unsigned group_count;
    Group groups[LANES];
    uint32_t masks[LANES]; // What each lane brought to a shuffle or a vote.
    uint64_t offered[LANES];
};

INLINE void warp_select(Warp *warp, Frame *frame)
{
    warp->frame = frame;
    warp->bases[BANK_FRAME] = frame->data;
    warp->bases[BANK_CONSTANTS] = frame->constants;
    warp->bases[BANK_SCRATCH] = frame->scratch;
}

INLINE bool group_can_run(const Group *group)
{
    return group->state == GROUP_READY || group->state == GROUP_YIELDED;
}

// Puts some lanes among the warp's groups, with any others that can run from the same point.
INLINE void warp_park(Warp *warp, Group group)
{
    if (group.lanes == 0)
        return;
    Group *end = warp->groups + warp->group_count;
    for (Group *other = warp->groups; other < end && group_can_run(&group); other++) {
        if (other->op == group.op && other->frame == group.frame && group_can_run(other)) {
            other->lanes |= group.lanes;
            if (group.state == GROUP_READY)
                other->state = GROUP_READY;
            return;
        }
    }
    *end = group;
    warp->group_count++;
}

INLINE void *warp_lanes(const Warp *warp, Value value)
{
    return warp->bases[value.bank] + value.offset;
}

INLINE uint64_t warp_get(const Warp *warp, Value value, unsigned lane)
{
    return lane_get(warp_lanes(warp, value), value.width, lane);
}

INLINE void warp_put(const Warp *warp, Value value, unsigned lane, uint64_t bits)
{
    lane_put(warp_lanes(warp, value), value.width, lane, bits);
}

// Those of `lanes` for which an operation's guard holds. For a branch, they take it.
INLINE uint32_t warp_guarded(const Warp *warp, const Op *op, uint32_t lanes)
{
    return lanes & (*(const uint32_t *)warp_lanes(warp, op->guard) ^ op->guard_flip);
}

INLINE Simulator *warp_simulator(const Warp *warp)
{
    return warp->block->grid->simulator;
}

// The user's lines that lead to an operation, innermost first, starting with its own if it has one.
INLINE void frame_trail(const Frame *frame, const Op *op, DeviceLine trail[MAX_CALLERS + 1])
{
    memcpy(trail, frame->trail, sizeof frame->trail);
    if (!op->inlined_call && !op->outer_line) {
        if (op->device_line) {
            trail[0] = op->device_line;
            memcpy(trail + 1, frame->trail, MAX_CALLERS * sizeof *trail);
        }
        return;
    }
    unsigned count = 0;
    for (; op && count <= MAX_CALLERS; op = op->inlined_call) {
        if (op->device_line)
            trail[count++] = op->device_line;
        if (op->outer_line && count <= MAX_CALLERS)
            trail[count++] = op->outer_line;
    }
    for (unsigned i = count; i <= MAX_CALLERS; i++)
        trail[i] = frame->trail[i - count];
}

INLINE Actor warp_actor(const Warp *warp, const Op *op, uint32_t lane)
{
    const Block *block = warp->block;
    DeviceLine trail[MAX_CALLERS + 1];
    frame_trail(warp->frame, op, trail);
    return (Actor){.site = block->grid->launch->site,
                   .launch = block->grid->launch,
                   .block = block->index,
                   .thread = warp->index * LANES + lane,
                   .device_line = trail[0],
                   .callers = {trail[1], trail[2], trail[3]}};
}

// What a guarded branch adds to Core.decisions. One that no lane takes counts too: it may be all
// that tells how often a loop ran.
INLINE uint64_t branch_decision(const Op *op, uint32_t taken)
{
    return op->branch.decision ? digest_add(op->branch.decision, (uint64_t)taken << 32) : 0;
}

INLINE void warp_use(const Warp *warp, Feature feature)
{
    trace_use(warp_simulator(warp)->trace, feature, warp->block->grid->launch->site);
}

// block.c
Core *core_obtain(Simulator *simulator, unsigned index);
Block *block_new(Grid *grid, Core *core);
void block_free(void *block);
void block_start(Block *block, uint64_t index);
uint64_t block_window(const Grid *grid, uint64_t index);
// Gives each warp one turn, and says whether any could move.
bool block_run(Block *block);
// Ends the waits that can time out; or else, if no lane can run, one for lanes that never come.
// Says whether there was any.
bool block_give_up_waits(Block *block, bool is_stuck);

// warp.c
// Writes the active lanes of a result. `values` has all 32.
void warp_commit(const Warp *warp, Value target, const void *values, uint32_t lanes);
void warp_broadcast(const Warp *warp, Value target, uint64_t value, uint32_t lanes);
void warp_run_prologue(Warp *warp, Stage stage);

Problem *warp_report(Warp *warp, Problem problem);
Flow warp_fault(Warp *warp, Status status);
Flow warp_refuse(Warp *warp, const Op *op, const char *what, const char *name);

// dispatch.c. Gives each warp one turn, and says whether any lane could run.
bool dispatch_warps(Block *block);

// frame.c
Frame *frame_obtain(Core *core, DecodedFunction *decoded);
void frame_release(Core *core, Frame *frame);
// Makes some lanes ready to run a frame's function. `call` is NULL for the kernel.
void frame_enter(Warp *warp, Frame *frame, const Op *call, uint32_t lanes);

// The call that led to an operation, or NULL. `*frame` becomes that call's.
INLINE const Op *frame_step_out(const Frame **frame, const Op *op)
{
    if (op->inlined_call)
        return op->inlined_call;
    op = (*frame)->call;
    *frame = (*frame)->caller;
    return op;
}

// All the HEADER_ flags on the way from the user's own code to an operation.
unsigned frame_headers(const Frame *frame, const Op *op);

// barrier.c. Call this after a thread exits, since a barrier does not wait for the dead.
void barrier_settle(Block *block);
// All of a block's living threads have come to one operation. False if they must still run it.
bool barrier_pass_together(Block *block, const Op *op);

// exchange.c. Completes the shuffles and votes whose lanes have all come, or else, if `is_stuck`,
// reports one and completes it anyway. Says whether any lanes were released.
bool exchange_settle(Warp *warp, bool is_stuck);
// The lane whose value a shuffle gives to one.
uint32_t exchange_source_lane(const Warp *warp, const Op *op, uint32_t lane);
// A regular shuffle by full warps, whose lanes all have these operands and a full mask.
void exchange_shuffle_all(Block *block, const Convoy *convoy, const Op *op, uint32_t named,
                          uint32_t bounds);

// matrix/collective.c. The same for the instructions of a whole warp, but that it stops the kernel.
bool collective_settle(Warp *warp, bool is_stuck);

// builtins.c. Negative if the simulator lacks that function.
int builtin_find(const char *name);
Handler builtin_run;
