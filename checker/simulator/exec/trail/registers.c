// The marks of registers, and what each kind of operation does to them.
#include "checker/simulator/exec/matrix/collective.h"
#include "checker/simulator/exec/trail/state.h"

FrameMarks *registers_of_frame(Trail *trail, const Frame *frame)
{
    FrameMarks *marks = g_hash_table_lookup(trail->frames, frame);
    if (!marks || marks->decoded != frame->decoded) {
        marks = g_malloc0(sizeof *marks + frame->decoded->frame_size * sizeof(NodeId));
        marks->decoded = frame->decoded;
        g_hash_table_insert(trail->frames, (void *)frame, marks);
    }
    return marks;
}

void registers_feed(Trail *trail, Node *draft, Value value, uint32_t lane)
{
    const NodeId *marks = registers_marks(trail, value, lane);
    for (unsigned i = 0; marks && i < value_marks(value); i++)
        nodes_feed(trail, draft, marks[i]);
}

NodeId registers_join(Trail *trail, Value value, uint32_t lane)
{
    const NodeId *marks = registers_marks(trail, value, lane);
    return marks ? nodes_join(trail, lane, marks, value_marks(value)) : 0;
}

void registers_mark(const Trail *trail, Value target, uint32_t lane, NodeId mark)
{
    NodeId *marks = registers_marks(trail, target, lane);
    for (unsigned i = 0; marks && i < value_marks(target); i++)
        marks[i] = mark;
}

static void mark_targets(const Trail *trail, uint32_t lane, NodeId mark)
{
    for (unsigned i = 0; i < trail->op->target_count; i++)
        registers_mark(trail, trail->op->targets[i], lane, mark);
}

// A value that is narrower than its register leaves the rest without a mark.
static void put_value(const Trail *trail, Value target, uint32_t lane, const NodeId *marks,
                      unsigned size)
{
    NodeId *held = registers_marks(trail, target, lane);
    for (unsigned i = 0; held && i < value_marks(target); i++)
        held[i] = i < size ? marks[i] : 0;
}

static NodeId *slot_marks(FrameMarks *frame, ParameterSlot slot, uint32_t lane)
{
    return frame->marks + slot.offset + (size_t)lane * slot.size;
}

static void move_parameter(Trail *trail, uint32_t lane)
{
    const Op *op = trail->op;
    NodeId *slot = slot_marks(trail->marks, op->parameter.slot, lane) + op->parameter.offset;
    unsigned size = ptx_type_bytes(op->parameter.type);
    if (op->kind == OP_PARAMETER_LOAD) {
        put_value(trail, op->targets[0], lane, slot, size);
        return;
    }
    const NodeId *held = registers_marks(trail, op->sources[0], lane);
    for (unsigned i = 0; i < size; i++) {
        Node draft = nodes_draft(trail, NODE_COMPUTE, lane);
        nodes_feed(trail, &draft, held && i < value_marks(op->sources[0]) ? held[i] : 0);
        slot[i] = draft.from[0] || !held ? nodes_finish(trail, draft) : 0;
    }
}

static void pass(FrameMarks *to, const ParameterSlot *targets, FrameMarks *from,
                 const ParameterSlot *sources, unsigned count, uint32_t lanes)
{
    for (unsigned i = 0; i < count; i++)
        EACH_LANE (lane, lanes)
            memcpy(slot_marks(to, targets[i], lane), slot_marks(from, sources[i], lane),
                   MIN(targets[i].size, sources[i].size) * sizeof(NodeId));
}

static void pass_results(Trail *trail)
{
    const Frame *frame = trail->frame;
    const CallOp *call = &frame->call->call;
    pass(registers_of_frame(trail, frame->caller), call->slots, trail->marks,
         (ParameterSlot *)frame->decoded->param_slots->data,
         MIN(call->result_count, frame->decoded->function->results->len), trail->lanes);
}

// A call through pointers may have entered several functions.
static void pass_arguments(Trail *trail)
{
    const Warp *warp = trail->warp;
    const CallOp *call = &trail->op->call;
    for (const Group *group = warp->groups; group < warp->groups + warp->group_count; group++) {
        if (group->frame->caller != trail->frame || !(group->lanes & trail->lanes))
            continue;
        const DecodedFunction *callee = group->frame->decoded;
        FrameMarks *marks = registers_of_frame(trail, group->frame);
        memcpy(marks->control, trail->marks->control, sizeof marks->control);
        pass(marks,
             &g_array_index(callee->param_slots, ParameterSlot, callee->function->results->len),
             trail->marks, call->slots + call->result_count,
             MIN(callee->function->parameters->len, call->argument_count), group->lanes);
    }
}

static void mark_builtin(Trail *trail, uint32_t lane)
{
    const CallOp *call = &trail->op->call;
    Node draft = nodes_draft(trail, NODE_COMPUTE, lane);
    for (unsigned i = call->result_count; i < call->result_count + call->argument_count; i++)
        for (uint32_t at = 0; at < call->slots[i].size; at++)
            nodes_feed(trail, &draft, slot_marks(trail->marks, call->slots[i], lane)[at]);
    NodeId result = nodes_finish(trail, draft);
    for (unsigned i = 0; i < call->result_count; i++)
        for (uint32_t at = 0; at < call->slots[i].size; at++)
            slot_marks(trail->marks, call->slots[i], lane)[at] = result;
}

static Offers *find_offers(Trail *trail, uint32_t warp)
{
    void *key = GUINT_TO_POINTER(trail->author);
    Offers *offers = g_hash_table_lookup(trail->offers, key);
    if (!offers)
        g_hash_table_insert(trail->offers, key, offers = g_new0(Offers, MAX_WARPS));
    return &offers[warp];
}

static void offer(Trail *trail, uint32_t lane)
{
    const Op *op = trail->op;
    Offers *offers = find_offers(trail, trail->warp->index);
    Offer *own = &offers->offers[lane];
    *own = (Offer){op, trail->marks, .node = nodes_draft(trail, NODE_EXCHANGE, lane)};
    offers->lanes |= 1U << lane;
    if (exchange_is_shuffle(op->exchange.mode)) {
        own->node.steer = registers_join(trail, op->sources[EXCHANGE_LANE], lane);
        own->source = exchange_source_lane(trail->warp, op, lane);
    }
    const NodeId *held = registers_marks(trail, op->sources[EXCHANGE_OFFER], lane);
    if (held)
        memcpy(own->offered, held, value_marks(op->sources[EXCHANGE_OFFER]) * sizeof *held);
}

void registers_complete_exchange(Trail *trail, const WarpSync *sync)
{
    if (!g_hash_table_contains(trail->offers, GUINT_TO_POINTER(trail->author)))
        return;
    Offers *offers = find_offers(trail, sync->warp);
    uint32_t members = offers->lanes & sync->lanes;
    offers->lanes &= ~members;
    NodeId pooled = 0;
    EACH_LANE (lane, members) {
        const Offer *own = &offers->offers[lane];
        bool is_shuffle = exchange_is_shuffle(own->op->exchange.mode);
        Node draft = own->node;
        EACH_LANE (other, is_shuffle || pooled ? 0 : members)
            for (unsigned i = 0; i < WIDTH_64; i++)
                nodes_feed(trail, &draft, offers->offers[other].offered[i]);
        pooled = is_shuffle || pooled ? pooled : nodes_add(trail, draft);
        NodeId *result = marks_in(own->frame, own->op->targets[0], lane);
        for (unsigned i = 0; result && i < value_marks(own->op->targets[0]); i++) {
            draft = own->node;
            if (is_shuffle && members >> own->source & 1)
                nodes_feed(trail, &draft, offers->offers[own->source].offered[i]);
            result[i] = is_shuffle ? nodes_add(trail, draft) : pooled;
        }
    }
}

static void mark_collective(Trail *trail)
{
    const Op *op = trail->op;
    NodeId *operands[2 * UINT8_MAX];
    static NodeId constants[WIDTH_64 * LANES];
    for (unsigned i = 0; i < op->target_count + op->source_count; i++) {
        operands[i] = registers_marks(trail, op->targets[i], 0);
        operands[i] = operands[i] ? operands[i] : constants;
    }
    op->collective->follow(trail, trail->warp, op, operands);
    memset(constants, 0, sizeof constants);
}

static void mark_lane_before(Trail *trail, uint32_t lane)
{
    const Op *op = trail->op;
    switch (op->kind) {
    case OP_ARGUMENT:
    case OP_SPECIAL:
        mark_targets(
            trail, lane,
            nodes_add(trail, nodes_draft(trail, op->varies ? NODE_COMPUTE : NODE_LAUNCH, lane)));
        break;
    case OP_PARAMETER_LOAD:
    case OP_PARAMETER_STORE:
        move_parameter(trail, lane);
        break;
    case OP_BUILTIN:
        mark_builtin(trail, lane);
        break;
    case OP_EXCHANGE:
        if (op->target_count > 0)
            offer(trail, lane);
        break;
    default:
        trail->loaded_bytes[lane] = 0;
    }
}

static bool follows_itself(const Trail *trail)
{
    return trail->op->kind == OP_COLLECTIVE && trail->op->collective->follow &&
           trail->lanes == ALL_LANES;
}

void registers_before_op(Trail *trail)
{
    if (trail->op->kind == OP_RETURN)
        pass_results(trail);
    else if (trail->op->kind == OP_COMPUTE)
        compute_mark(trail);
    else if (follows_itself(trail))
        mark_collective(trail);
    else
        EACH_LANE (lane, trail->lanes)
            mark_lane_before(trail, lane);
}

// Any other operation's results come from all that it has read, in memory or else in registers.
static void mark_lane_after(Trail *trail, uint32_t lane)
{
    const Op *op = trail->op;
    const NodeId *loaded = trail->loaded[lane];
    unsigned count = trail->loaded_bytes[lane];
    unsigned unit = op->kind == OP_TRANSFER ? ptx_type_bytes(op->transfer.type) : WIDTH_32;
    if (op->kind == OP_TRANSFER || op->kind == OP_ASYNC) {
        for (unsigned i = 0, at = 0; i < op->target_count; i++, at += unit)
            put_value(trail, op->targets[i], lane, loaded + at,
                      at < count ? MIN(unit, count - at) : 0);
        return;
    }
    Node draft = nodes_draft(trail, NODE_COMPUTE, lane);
    for (unsigned i = 0; i < count; i++)
        nodes_feed(trail, &draft, loaded[i]);
    for (unsigned i = 0; count == 0 && i < op->source_count; i++)
        registers_feed(trail, &draft, op->sources[i], lane);
    bool needs_others =
        op->kind == OP_BARRIER || (op->kind == OP_COLLECTIVE && op->collective->follow);
    mark_targets(trail, lane, needs_others ? nodes_unfollowed(trail) : nodes_finish(trail, draft));
}

void registers_after_op(Trail *trail)
{
    const Op *op = trail->op;
    bool is_marked = op->kind == OP_COMPUTE || op->kind == OP_ARGUMENT || op->kind == OP_SPECIAL ||
                     op->kind == OP_PARAMETER_LOAD || op->kind == OP_EXCHANGE;
    if (op->kind == OP_CALL)
        pass_arguments(trail);
    else if (op->target_count > 0 && !is_marked && !follows_itself(trail))
        EACH_LANE (lane, trail->lanes)
            mark_lane_after(trail, lane);
}
