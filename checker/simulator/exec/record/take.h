// The recording of one block, tape after tape.
#pragma once

#include "checker/simulator/exec/record/chart.h"
#include "checker/simulator/exec/warp.h"
#include "checker/simulator/recorder.h"

// Each lane's variables of one call, with states as in states.h.
typedef struct {
    uint8_t *bytes;
    uint8_t *states;
    uint32_t stride;
} LaneStore;

// Where a buffer's bytes are. One of the two is set.
typedef struct {
    const Allocation *allocation;
    const LaneStore *store;
} Backing;

// Where a lane is in one function: at which line, and in which inlined call.
typedef struct {
    uint32_t owner;
    int line;
} Standing;

typedef struct Invocation {
    const Frame *frame; // NULL once it has ended.
    const Chart *chart;
    struct Invocation *caller;
    TapeLine site;
    uint64_t serial;
    uint16_t depth;
    uint32_t parked; // The lanes that have yet to get the results of an operation.
    uint32_t row;    // In the tape's `calls`, or zero.
    LaneStore registers;
    LaneStore locals;            // They are the frame's own until it ends.
    Standing standings[][LANES]; // By level.
} Invocation;

// What the next operation may be added to.
typedef struct {
    const Warp *warp; // NULL if it needs a new step.
    const Frame *frame;
    Standing standing;
    bool is_prologue;
    Invocation *invocation;
} OpenStep;

typedef struct Take Take;
struct Take {
    Atlas *atlas;
    const Launch *launch;
    TapeHead head;
    // Called when `tape` is complete. It may read the tape, and move its memory.
    void (*review)(Take *take);
    void *reviewer;

    Tape *tape;   // NULL if the block is not being recorded.
    Block *block; // NULL until its first operation.
    OpenStep open;
    uint32_t phase;
    uint64_t write_count; // For writer.c.
    uint64_t invocation_count;
    uint64_t held_bytes;     // By the tape's invocations.
    GHashTable *invocations; // The live ones, by frame.
    GPtrArray *ended;
    GHashTable *visits;
    GArray *backings;    // For each buffer.
    GHashTable *buffers; // By allocation.
};

// take.c. The first five members must be set.
void take_start(Take *take);
void take_before_op(Take *take, const Warp *warp, const Op *op, uint32_t lanes);
void take_after_op(Take *take, const Warp *warp, const Op *op, uint32_t lanes);
// Notes that a finding arose in a thread's latest step.
void take_blame(Take *take, const Actor *actor, const Finding *finding);
void take_finish(Take *take); // Reviews the last tape.
void take_stop(Take *take);

// invocations.c
Invocation *invocation_obtain(Take *take, const Frame *frame);
// Puts it and its callers on the tape.
uint32_t invocation_row(Take *take, const Warp *warp, Invocation *invocation);
// Some lanes are about to leave a frame.
void invocation_leave(Take *take, const Frame *frame, uint32_t lanes);
void invocation_free(void *invocation);

// buffers.c
void buffers_start_tape(Take *take);
uint32_t buffers_add_store(Take *take, const LaneStore *store, uint64_t id);
// Call these before the bytes change.
void buffers_log_access(Take *take, const Access *access);
void buffers_log_variable(Take *take, const Invocation *invocation, const TapeVariable *variable,
                          uint32_t lanes);
// Adds the buffers that an expression could name, though the tape's steps do not touch them.
void buffers_add_surroundings(Take *take, uint64_t wanted);
// Names the buffers, and fetches as much of them as is worth sending.
void buffers_fill(Take *take, const RecorderGuide *guide, uint64_t wanted);

// What stands for a global allocation in a Place.
static inline uint64_t storage_id(const Storage *storage)
{
    return storage->source;
}
