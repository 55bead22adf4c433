// Which branch governs each lane: the latest whose paths have not met again.
#include "checker/simulator/exec/trail/state.h"

#define NO_JOIN UINT32_MAX

// For each operation of a function. The index past the last stands for its end.
typedef struct Joins {
    uint32_t next; // The nearest operation that every path from it comes to.
    bool is_join;  // It is that, for some branch.
} Joins;

// The first operation that two share, among those that follow each for certain.
static uint32_t meet(const Joins *joins, uint32_t end, uint32_t a, uint32_t b, bool *seen)
{
    for (uint32_t at = a; at != end; at = joins[at].next)
        seen[at] = true;
    while (b != end && !seen[b])
        b = joins[b].next;
    for (uint32_t at = a; at != end; at = joins[at].next)
        seen[at] = false;
    return b;
}

static uint32_t find_next(const Joins *joins, const Op *ops, uint32_t end, uint32_t index,
                          bool *seen)
{
    const Op *op = &ops[index];
    uint32_t ways[] = {op_has(op, OP_LEAVES) && !op->is_guarded ? NO_JOIN : index + 1,
                       op->kind == OP_BRANCH   ? index + (uint32_t)op->branch.distance
                       : op_has(op, OP_LEAVES) ? end
                                               : NO_JOIN};
    for (unsigned i = 0; i < 2; i++)
        if (ways[i] != NO_JOIN && ways[i] != end && joins[ways[i]].next == NO_JOIN)
            ways[i] = NO_JOIN;
    return ways[0] == NO_JOIN || ways[1] == NO_JOIN ? MIN(ways[0], ways[1])
                                                    : meet(joins, end, ways[0], ways[1], seen);
}

// Post-dominators, by iteration to a fixed point.
static Joins *find_joins(const Op *ops)
{
    uint32_t end = 0;
    while (ops[end].kind != OP_NONE)
        end++;
    Joins *joins = g_new0(Joins, end + 1);
    g_autofree bool *seen = g_new0(bool, end + 1);
    for (uint32_t i = 0; i <= end; i++)
        joins[i] = (Joins){.next = NO_JOIN};
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (uint32_t i = end; i-- > 0;) {
            uint32_t next = find_next(joins, ops, end, i, seen);
            has_changed |= next != joins[i].next;
            joins[i].next = next;
        }
    }
    for (uint32_t i = 0; i < end; i++)
        if (ops[i].kind == OP_BRANCH && ops[i].is_guarded)
            joins[MIN(joins[i].next, end)].is_join = true;
    return joins;
}

static bool ends_at(const Trail *trail, NodeId control, uint32_t index)
{
    const Node *node = &trail->nodes[control];
    return control && node->kind == NODE_BRANCH && node->branch.until == index;
}

void control_enter_op(Trail *trail, uint32_t lanes)
{
    FrameMarks *frame = trail->marks;
    const Op *op = trail->op, *ops = frame->decoded->ops;
    if (!frame->joins && !(frame->joins = g_hash_table_lookup(trail->joins, frame->decoded)))
        g_hash_table_insert(trail->joins, (void *)frame->decoded,
                            (void *)(frame->joins = find_joins(ops)));
    uint32_t index = (uint32_t)(op - ops);
    // The branches of a function's callers end at indices of their own.
    uint32_t depth = (uint32_t)trail->frame->depth << 20;
    if (index == 0 && !trail->frame->caller)
        memset(frame->control, 0, sizeof frame->control);
    EACH_LANE (lane, frame->joins[index].is_join ? lanes : 0)
        while (ends_at(trail, frame->control[lane], depth + index))
            frame->control[lane] = trail->nodes[frame->control[lane]].branch.outer;
    EACH_LANE (lane, op->kind == OP_BRANCH && op->is_guarded ? lanes : 0) {
        Node draft = nodes_draft(trail, NODE_BRANCH, lane);
        draft.steer = registers_join(trail, op->guard, lane);
        draft.branch.until = depth + frame->joins[index].next;
        draft.branch.outer = ends_at(trail, draft.control, draft.branch.until)
                                 ? trail->nodes[draft.control].branch.outer
                                 : draft.control;
        frame->control[lane] = nodes_add(trail, draft);
    }
}
