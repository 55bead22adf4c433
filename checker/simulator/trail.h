// The trail of a run: a graph that leads from each byte of memory back to what it was made from,
// through registers, shared memory, exchanges, atomics, products, copies and earlier launches.
//
// Blocks are followed one operation at a time until the graph is full. Of the others it knows only
// what they wrote and whose results they read, which says what a second run should follow.
#pragma once

#include "checker/simulator/contents.h"

// Zero is none. A node's links all lead to smaller numbers.
typedef uint32_t NodeId;

typedef enum {
    NODE_COMPUTE,
    NODE_LAUNCH, // An argument, or a part of the launch's shape.
    NODE_BRANCH, // Only `control` leads to one.
    NODE_LOAD,
    NODE_EXCHANGE,
    // Each of the rest has a NodeAccess.
    NODE_STORE,
    NODE_ATOMIC,
    NODE_INPUT,     // A load of one element that the host sent.
    NODE_UNWRITTEN, // A load of what nothing had written.
    NODE_SENT, // The host sent it. To find its place then, add the NodeAccess's offset to its own.
    NODE_FILL,
    NODE_COPY,       // From one place on the device to another.
    NODE_LIBRARY,    // The trail ends at these two.
    NODE_UNFOLLOWED, // A block that was not followed, or not to its end, computed it.
} NodeKind;

typedef struct {
    union {
        NodeId from[2]; // The values that flowed into it.
        struct {
            NodeId outer;   // The branch that governs again once this one's paths have met,
            uint32_t until; // which is at the operation with this index.
        } branch;
    };
    NodeId steer;   // The address, the condition or the lane that chose among values.
    NodeId control; // The branch that let it happen.
    uint32_t detail;
    DeviceLine line;
    uint8_t kind;   // NodeKind
    bool has_input; // Some path through `from` leads to a NODE_INPUT or a NODE_SENT.
} Node;

// One block of one launch, or one call of the host's.
typedef struct {
    CallSite *site;
    Launch *launch; // NULL for a call.
    uint32_t launch_number;
    uint64_t block;
    uint64_t steps;
    GHashTable *sources; // The Authors whose results it read, or NULL.
} Author;

typedef struct {
    Allocation *allocation;
    uint64_t offset;
    union {
        uint64_t value;     // The first bytes of an input.
        NodeId overwritten; // By a store.
    };
    uint32_t author;
    uint16_t thread;
    uint16_t size; // For what the host sent: one if a copy did, and otherwise zero.
} NodeAccess;

// A block, as another run of the program will know it.
typedef struct {
    uint64_t launch_number;
    uint64_t block;
} BlockName;

typedef struct {
    uint32_t max_nodes;
    const GArray *blocks; // BlockName: the only ones to follow. NULL is all.
    bool keeps_script;    // For rehearsal.h.
    // The size of the elements that the host keeps in an allocation, or zero.
    uint32_t (*element_size)(void *data, const CallSite *site, Allocation *allocation);
    void (*before_free)(void *data, Allocation *allocation);
    void *data;
} TrailSettings;

typedef struct Trail Trail;

// Call this before any work has run. The trail lives as long as the simulator.
Trail *simulator_start_trail(Simulator *simulator, TrailSettings settings);

uint32_t trail_length(const Trail *trail);
const Node *trail_node(const Trail *trail, NodeId id);
const NodeAccess *trail_access(const Trail *trail, const Node *node); // NULL if it has none.
const Author *trail_author(const Trail *trail, const Node *node);

// Gives the node that last wrote each byte of a region, or zero where nothing has.
void trail_read_marks(Trail *trail, Region region, NodeId *marks);

// The blocks whose results may have reached some Authors, and those themselves, the latest first:
// as many as a trail of `max_nodes` is likely to hold, and at least one.
GArray *trail_choose_blocks(const GPtrArray *authors, uint32_t max_nodes);
