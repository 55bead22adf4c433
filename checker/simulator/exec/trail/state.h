// What the files that make a trail share. Every byte of a register or of memory has a mark: the
// node that its value comes from. A predicate has one mark for each lane.
#pragma once

#include "checker/simulator/exec/marks.h"
#include "checker/simulator/exec/stepping.h"
#include "checker/simulator/exec/trail/script.h"

enum { MAX_LANE_BYTES = MAX_ELEMENTS * WIDTH_64 };

// The marks of one call.
typedef struct {
    const DecodedFunction *decoded;
    const struct Joins *joins;
    NodeId control[LANES];
    NodeId marks[]; // Laid out as the frame is.
} FrameMarks;

// What one lane has brought to a shuffle or a vote that has yet to complete.
typedef struct {
    const Op *op;
    FrameMarks *frame;
    Node node; // All of the result but where it comes from.
    uint32_t source;
    NodeId offered[WIDTH_64];
} Offer;

typedef struct {
    uint32_t lanes;
    Offer offers[LANES];
} Offers;

struct Trail {
    Simulator *simulator;
    TrailSettings settings;
    Script *script; // NULL unless the settings ask for one.
    Node *nodes;
    uint32_t length;
    GArray *accesses;
    GPtrArray *authors;
    GHashTable *wanted;  // BlockName, or NULL.
    GHashTable *running; // Authors' numbers, by their blocks' BlockName.
    GHashTable *memory;  // Marks, by Allocation; or for shared memory, by Storage.
    GPtrArray *shared;   // The keys of the second kind.
    GPtrArray *visible;  // The allocations among them that the host can write to unseen.
    GHashTable *frames;  // FrameMarks, by Frame.
    GHashTable *joins;   // By DecodedFunction.
    GHashTable *offers;  // For each block that has some, an Offers for each warp.

    // Of the work that is running.
    CallSite *site;
    Launch *launch;
    uint32_t author;
    NodeId unfollowed; // Stands for all that the author did unseen. Zero until it is needed.
    uint64_t first_step;

    // Of the operation that is running. `op` is NULL between them, and in other blocks.
    const Warp *warp;
    const Op *op;
    const Frame *frame;
    FrameMarks *marks;
    uint32_t lanes;
    DeviceLine line;
    uint8_t loaded_bytes[LANES];
    NodeId loaded[LANES][MAX_LANE_BYTES];
};

// nodes.c

bool nodes_are_full(const Trail *trail);
// Each gives the node that stands for what is unfollowed once the graph is full; but the second has
// some more room for global memory, so that a result's writer is still known.
NodeId nodes_add(Trail *trail, Node node);
NodeId nodes_add_access(Trail *trail, Node node, NodeAccess place);
NodeId nodes_unfollowed(Trail *trail);
// Makes the site of the current work, or a block of its launch, the author of what follows.
void nodes_begin_author(Trail *trail, Launch *launch, uint64_t block);
void nodes_resume_author(Trail *trail, uint32_t author);

// A node of the running operation, for one lane.
static inline Node nodes_draft(const Trail *trail, NodeKind kind, uint32_t lane)
{
    return (Node){.control = trail->marks->control[lane], .line = trail->line, .kind = kind};
}

// Adds a node to those that flow into a draft.
void nodes_feed(Trail *trail, Node *draft, NodeId id);
// A draft that adds nothing to its only source is that source.
NodeId nodes_finish(Trail *trail, Node draft);
// One node for all of some marks.
NodeId nodes_join(Trail *trail, uint32_t lane, const NodeId *marks, size_t count);

// marks.c. A Region of shared memory needs its `storage`; for any other that is NULL.

void marks_get(Trail *trail, Region region, const Storage *storage, NodeId *marks);
void marks_set(Trail *trail, Region region, const Storage *storage, const NodeId *marks);
void marks_fill(Trail *trail, Region region, const Storage *storage, NodeId mark);
bool marks_hold_results(Trail *trail, Allocation *allocation); // A kernel has written to it.
uint32_t marks_element_size(Trail *trail, Allocation *allocation);
// The host may write to managed and mapped memory between these two.
void marks_end_launch(Trail *trail);
void marks_begin_launch(Trail *trail);

// registers.c

FrameMarks *registers_of_frame(Trail *trail, const Frame *frame);
void registers_feed(Trail *trail, Node *draft, Value value, uint32_t lane);
NodeId registers_join(Trail *trail, Value value, uint32_t lane);
void registers_mark(const Trail *trail, Value target, uint32_t lane, NodeId mark);
// Marks the results of the running operation, before and after it has run.
void registers_before_op(Trail *trail);
void registers_after_op(Trail *trail);
void registers_complete_exchange(Trail *trail, const WarpSync *sync);

static inline unsigned value_marks(Value value)
{
    return MAX(value.width, 1);
}

static inline bool has_marks(Value value)
{
    return value.bank == BANK_FRAME && !is_homeless(value);
}

// One lane's marks. NULL for a constant.
static inline NodeId *marks_in(FrameMarks *frame, Value value, uint32_t lane)
{
    return has_marks(value) ? frame->marks + value.offset + (size_t)lane * value_marks(value)
                            : NULL;
}

static inline NodeId *registers_marks(const Trail *trail, Value value, uint32_t lane)
{
    return marks_in(trail->marks, value, lane);
}

// compute.c
void compute_mark(Trail *trail);

// accesses.c
void accesses_before(Trail *trail, const Access *access);
void accesses_after(Trail *trail, const Access *access);

// control.c. Brings each lane's `control` up to date for the running operation.
void control_enter_op(Trail *trail, uint32_t lanes);
