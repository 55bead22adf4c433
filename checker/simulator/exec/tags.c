#include "checker/simulator/exec/tags.h"

Tags *tags_new(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, g_free);
}

static const LaneTags *get(Tags *tags, const void *holder)
{
    static const LaneTags none;
    const LaneTags *found = g_hash_table_size(tags) ? g_hash_table_lookup(tags, holder) : NULL;
    return found ? found : &none;
}

static void set(Tags *tags, const void *holder, uint32_t lanes, const LaneTags *given)
{
    LaneTags *own = g_hash_table_size(tags) ? g_hash_table_lookup(tags, holder) : NULL;
    if (!own && given->lanes & lanes)
        g_hash_table_insert(tags, (void *)holder, own = g_new0(LaneTags, 1));
    EACH_LANE (lane, own ? lanes & (own->lanes | given->lanes) : 0)
        lane_tags_put(own, lane, given->of[lane]);
    if (own && !own->lanes)
        g_hash_table_remove(tags, holder);
}

const LaneTags *tags_get(Tags *tags, const Warp *warp, Value value)
{
    return get(tags, warp_lanes(warp, value));
}

void tags_set(Tags *tags, const Warp *warp, Value value, uint32_t lanes, const LaneTags *given)
{
    if (!is_homeless(value))
        set(tags, warp_lanes(warp, value), lanes, given);
}

// All lanes' tags for a part of a parameter go by the address of the first lane's.
static void pass(Tags *tags, const Frame *to, const ParameterSlot *targets, const Frame *from,
                 const ParameterSlot *sources, unsigned count, uint32_t lanes)
{
    for (unsigned i = 0; i < count && g_hash_table_size(tags); i++)
        for (uint32_t at = 0; at < MIN(targets[i].size, sources[i].size); at += sizeof(uint16_t))
            set(tags, to->data + targets[i].offset + at, lanes,
                get(tags, from->data + sources[i].offset + at));
}

static const ParameterSlot *own_slots(const Frame *frame)
{
    return (const ParameterSlot *)frame->decoded->param_slots->data;
}

void tags_follow_op(Tags *tags, const Warp *warp, const Op *op, uint32_t lanes)
{
    const Frame *frame = warp->frame;
    if (op->kind == OP_RETURN) {
        pass(tags, frame->caller, frame->call->call.slots, frame, own_slots(frame),
             MIN(frame->call->call.result_count, frame->decoded->function->results->len), lanes);
        return;
    }
    const uint8_t *part = frame->data + op->parameter.slot.offset + op->parameter.offset;
    if (op->kind == OP_PARAMETER_LOAD)
        tags_set(tags, warp, op->targets[0], lanes, get(tags, part));
    else
        set(tags, part, lanes, tags_get(tags, warp, op->sources[0]));
}

void tags_follow_call(Tags *tags, const Warp *warp, const Op *op, uint32_t lanes)
{
    for (const Group *group = warp->groups; group < warp->groups + warp->group_count; group++) {
        const Frame *callee = group->frame;
        const PtxFunction *function = callee->decoded->function;
        if (callee->call == op && group->lanes & lanes)
            pass(tags, callee, own_slots(callee) + function->results->len, warp->frame,
                 op->call.slots + op->call.result_count,
                 MIN(function->parameters->len, op->call.argument_count), group->lanes & lanes);
    }
}

void tags_set_result(Tags *tags, const Frame *frame, uint32_t lanes, const LaneTags *given)
{
    set(tags, frame->data + own_slots(frame)->offset, lanes, given);
}

// A place in memory has the tags of one lane, the first.
void tags_follow_access(Tags *tags, const Warp *warp, const Op *op, const Access *access)
{
    unsigned count = op->transfer.element_count;
    for (unsigned i = 0; i < count && g_hash_table_size(tags); i++) {
        const uint8_t *bytes = access->storage->bytes + i * access->size / count;
        bool is_store = access->flags & ACCESS_WRITES;
        LaneTags moved = {0};
        if (is_store)
            moved = *tags_get(tags, warp, op->sources[TRANSFER_STORED + i]);
        EACH_LANE (lane, access->lanes) {
            const uint8_t *place = bytes + access_offset(access, lane);
            if (is_store)
                set(tags, place, 1, &(LaneTags){moved.of[lane] != 0, {moved.of[lane]}});
            else
                lane_tags_put(&moved, lane, get(tags, place)->of[0]);
        }
        if (!is_store)
            tags_set(tags, warp, op->targets[i], access->lanes, &moved);
    }
}
