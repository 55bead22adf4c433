// Shuffles, votes, matches and __syncwarp. Each lane offers a value and a mask, and waits until the
// living lanes of that mask have done the same, from whatever instruction.
#include "checker/simulator/exec/decode.h"
#include "checker/simulator/exec/warp.h"

enum { EXCHANGE_STEPS = LANES / 2 };

static bool is_vote(ExchangeMode mode)
{
    return mode == VOTE_ALL || mode == VOTE_ANY || mode == VOTE_UNIFORM || mode == VOTE_BALLOT;
}

// The lane that a shuffle names, or -1 if that is out of range.
INLINE int32_t find_source(ExchangeMode mode, int32_t own, uint32_t named, uint32_t bounds)
{
    int32_t operand = named % LANES;
    int32_t segment = (bounds >> 8) % LANES;
    int32_t limit = (own & segment) | ((int32_t)(bounds % LANES) & ~segment);
    int32_t source = mode == SHUFFLE_UP          ? own - operand
                     : mode == SHUFFLE_DOWN      ? own + operand
                     : mode == SHUFFLE_BUTTERFLY ? own ^ operand
                                                 : (own & segment) | (operand & ~segment);
    return (mode == SHUFFLE_UP ? source >= limit : source <= limit) ? source : -1;
}

static int32_t find_named_source(const Warp *warp, const Op *op, uint32_t lane)
{
    return find_source(op->exchange.mode, (int32_t)lane,
                       (uint32_t)warp_get(warp, op->sources[EXCHANGE_LANE], lane),
                       (uint32_t)warp_get(warp, op->sources[EXCHANGE_CLAMP], lane));
}

uint32_t exchange_source_lane(const Warp *warp, const Op *op, uint32_t lane)
{
    int32_t source = find_named_source(warp, op, lane);
    return source >= 0 ? (uint32_t)source : lane;
}

static uint64_t shuffle(Warp *warp, const Op *op, uint32_t lane, uint32_t members)
{
    int32_t source = find_named_source(warp, op, lane);
    warp_put(warp, op->targets[1], lane, source >= 0);
    source = source >= 0 ? source : (int32_t)lane;
    if (members >> source & 1)
        return warp->offered[source];

    // The value is undefined, which matters only if it is used.
    Simulator *simulator = warp_simulator(warp);
    Problem problem = {.actor = warp_actor(warp, op, lane), .argument = NO_ARGUMENT};
    trace_suspect(simulator->trace, problem, SOURCE_SHUFFLE);
    return fill_byte(simulator->settings.fill, SOURCE_SHUFFLE) * UINT64_C(0x01010101);
}

static uint32_t lanes_offering(const Warp *warp, uint32_t members, uint64_t value)
{
    uint32_t matching = 0;
    EACH_LANE (lane, members)
        matching |= (uint32_t)(warp->offered[lane] == value) << lane;
    return matching;
}

static uint32_t count_votes(ExchangeMode mode, uint32_t ayes, uint32_t members)
{
    return mode == VOTE_ALL       ? ayes == members
           : mode == VOTE_ANY     ? ayes != 0
           : mode == VOTE_UNIFORM ? ayes == members || ayes == 0
                                  : ayes;
}

static uint64_t find_result(Warp *warp, const Op *op, uint32_t lane, uint32_t members)
{
    ExchangeMode mode = op->exchange.mode;
    if (exchange_is_shuffle(mode))
        return shuffle(warp, op, lane, members);
    if (is_vote(mode))
        return count_votes(mode, lanes_offering(warp, members, 1), members);
    uint32_t matching = lanes_offering(warp, members, warp->offered[lane]);
    uint64_t total = warp->offered[lane];
    switch (mode) {
    case MATCH_ALL:
        warp_put(warp, op->targets[1], lane, matching == members);
        return matching == members ? members : 0;
    case ELECT:
        warp_put(warp, op->targets[1], lane, lane == first_lane(members));
        return first_lane(members);
    case REDUCE:
        EACH_LANE (other, members & ~(1U << lane))
            total = operation_semantics(op->exchange.operation)(PLAIN(op->exchange.type), total,
                                                                warp->offered[other], 0, 0);
        return total;
    default:
        return matching;
    }
}

// A library is trusted to know what its own shuffles and votes do.
static bool is_memory_barrier(const Frame *frame, const Op *op)
{
    return op->exchange.mode == SYNC_ONLY || frame_headers(frame, op) & ~HEADER_INTRINSICS;
}

static void complete(Warp *warp, uint32_t members)
{
    Frame *running = warp->frame;
    Group groups[LANES];
    unsigned count = warp->group_count;
    memcpy(groups, warp->groups, count * sizeof *groups);
    warp->group_count = 0;
    bool orders_memory = false;
    for (Group *group = groups; group < groups + count; group++) {
        uint32_t lanes = group->state == GROUP_AT_EXCHANGE ? group->lanes & members : 0;
        warp_select(warp, group->frame);
        orders_memory |= lanes && is_memory_barrier(group->frame, group->op);
        EACH_LANE (lane, group->op->exchange.mode == SYNC_ONLY ? 0 : lanes)
            warp_put(warp, group->op->targets[0], lane,
                     find_result(warp, group->op, lane, members));
        warp_park(warp, (Group){.frame = group->frame, .op = group->op + 1, .lanes = lanes});
        group->lanes &= ~lanes;
        warp_park(warp, *group);
    }
    warp->frame = running;
    NOTIFY(&warp->block->core->observers, sync_warp,
           &(WarpSync){warp->index, members, warp->alive, orders_memory});
}

static void announce_stuck(Warp *warp, uint32_t lane)
{
    for (const Group *group = warp->groups; group < warp->groups + warp->group_count; group++) {
        warp_select(warp, group->frame);
        if (group->lanes >> lane & 1)
            NOTIFY(&warp->block->core->observers, miss_exchange, warp_actor(warp, group->op, lane),
                   warp->masks[lane]);
    }
}

bool exchange_settle(Warp *warp, bool is_stuck)
{
    uint32_t waiting = 0;
    for (unsigned i = 0; i < warp->group_count; i++)
        waiting |= warp->groups[i].state == GROUP_AT_EXCHANGE ? warp->groups[i].lanes : 0;
    bool has_released = false;
    while (waiting) {
        uint32_t first = first_lane(waiting);
        uint32_t wanted = warp->masks[first] & warp->alive;
        uint32_t members = 0;
        EACH_LANE (lane, waiting)
            members |= (uint32_t)((warp->masks[lane] & warp->alive) == wanted) << lane;
        waiting &= ~members;
        if (members != wanted && !is_stuck)
            continue;
        if (members != wanted)
            announce_stuck(warp, first);
        complete(warp, members);
        has_released = true;
    }
    return has_released;
}

// Fails, and does nothing, if any lane's source is not among them.
INLINE bool shuffle_together(const Warp *warp, const Op *op, uint32_t lanes, ExchangeMode mode)
{
    const uint32_t *offered = warp_lanes(warp, op->sources[EXCHANGE_OFFER]);
    const uint32_t *named = warp_lanes(warp, op->sources[EXCHANGE_LANE]);
    const uint32_t *bounds = warp_lanes(warp, op->sources[EXCHANGE_CLAMP]);
    uint32_t sources[LANES];
    uint32_t in_range = 0;
    uint32_t needed = 0;
    for (uint32_t lane = 0; lane < LANES; lane++) {
        int32_t source = find_source(mode, (int32_t)lane, named[lane], bounds[lane]);
        sources[lane] = source >= 0 ? (uint32_t)source : lane;
        in_range |= (uint32_t)(source >= 0) << lane;
        needed |= (lanes >> lane & 1) << sources[lane];
    }
    if (needed & ~lanes)
        return false;
    _Alignas(VECTOR_ALIGNMENT) uint32_t values[LANES];
    for (uint32_t lane = 0; lane < LANES; lane++)
        values[lane] = offered[sources[lane]];
    warp_commit(warp, op->targets[0], values, lanes);
    warp_commit(warp, op->targets[1], &in_range, lanes);
    return true;
}

// The usual case, in which no lane has to wait: one mask, all of whose living lanes are here.
VECTORISED static bool exchange_together(const Warp *warp, const Op *op, uint32_t lanes)
{
    const uint32_t *masks = warp_lanes(warp, op->sources[EXCHANGE_MASK]);
    uint32_t differences = 0;
    for (uint32_t lane = 0; lane < LANES; lane++)
        differences |= ((masks[lane] & warp->alive) ^ lanes) & -(lanes >> lane & 1);
    ExchangeMode mode = op->exchange.mode;
    if (differences)
        return false;
    if (is_vote(mode)) {
        uint32_t ayes = *(const uint32_t *)warp_lanes(warp, op->sources[EXCHANGE_OFFER]) & lanes;
        warp_broadcast(warp, op->targets[0], count_votes(mode, ayes, lanes), lanes);
        return true;
    }
    return mode == SHUFFLE_UP          ? shuffle_together(warp, op, lanes, SHUFFLE_UP)
           : mode == SHUFFLE_DOWN      ? shuffle_together(warp, op, lanes, SHUFFLE_DOWN)
           : mode == SHUFFLE_BUTTERFLY ? shuffle_together(warp, op, lanes, SHUFFLE_BUTTERFLY)
           : mode == SHUFFLE_INDEX     ? shuffle_together(warp, op, lanes, SHUFFLE_INDEX)
                                       : mode == SYNC_ONLY;
}

VECTORISED static void permute(const Convoy *convoy, const Op *op, uint32_t named, uint32_t bounds)
{
    uint32_t sources[LANES];
    uint32_t in_range = 0;
    for (uint32_t lane = 0; lane < LANES; lane++) {
        int32_t source = find_source(op->exchange.mode, (int32_t)lane, named, bounds);
        sources[lane] = source >= 0 ? (uint32_t)source : lane;
        in_range |= (uint32_t)(source >= 0) << lane;
    }
    Registers offers = convoy_registers(convoy, op->sources[EXCHANGE_OFFER]);
    Registers results = convoy_registers(convoy, op->targets[0]);
    Registers successes = convoy_registers(convoy, op->targets[1]);
    EACH_LANE (warp, convoy->warps) {
        uint32_t offered[LANES];
        memcpy(offered, registers_of(offers, warp), sizeof offered);
        uint32_t *values = registers_of(results, warp);
#pragma GCC unroll 8
        for (uint32_t lane = 0; lane < LANES; lane++)
            values[lane] = offered[sources[lane]];
        *(uint32_t *)registers_of(successes, warp) = in_range;
    }
}

void exchange_shuffle_all(Block *block, const Convoy *convoy, const Op *op, uint32_t named,
                          uint32_t bounds)
{
    permute(convoy, op, named, bounds);
    warp_use(block->warps, FEATURE_SHUFFLES);
    block->warps->steps += EXCHANGE_STEPS * count_lanes(convoy->warps);
    bool orders_memory = is_memory_barrier(block->warps->kernel_frame, op);
    EACH_LANE (warp, convoy->warps)
        NOTIFY(&block->core->observers, sync_warp,
               &(WarpSync){warp, ALL_LANES, ALL_LANES, orders_memory});
}

static Flow run_exchange(Warp *warp, const Op *op, uint32_t lanes)
{
    warp->steps += EXCHANGE_STEPS;
    if (op->exchange.mode < ELECT)
        warp_use(warp, FEATURE_SHUFFLES);
    if (op->exchange.is_regular && exchange_together(warp, op, lanes)) {
        NOTIFY(&warp->block->core->observers, sync_warp,
               &(WarpSync){warp->index, lanes, warp->alive, is_memory_barrier(warp->frame, op)});
        return FLOW_NEXT;
    }
    EACH_LANE (lane, lanes) {
        uint32_t mask = op->exchange.has_mask
                            ? (uint32_t)warp_get(warp, op->sources[EXCHANGE_MASK], lane)
                            : lanes;
        if (!(mask >> lane & 1)) {
            NOTIFY(&warp->block->core->observers, miss_exchange, warp_actor(warp, op, lane), mask);
            mask = 1U << lane;
        }
        warp->masks[lane] = mask;
        warp->offered[lane] = warp_get(warp, op->sources[EXCHANGE_OFFER], lane);
    }
    warp_park(warp, (Group){warp->frame, op, lanes, GROUP_AT_EXCHANGE, 0});
    exchange_settle(warp, false);
    return FLOW_MOVED;
}

// The operands are the result, the values, and last the mask, which older instructions lack.
static Op *emit_exchange(Decoder *decoder, int first_mode, const char *const *modes, PtxType type,
                         unsigned value_count)
{
    int choice = decode_choice(decoder, modes);
    bool has_mask = ptx_has(decoder->instruction, "sync");
    Value sources[EXCHANGE_MASK + 1] = {0};
    Value targets[2] = {0};
    for (unsigned i = 0; i < value_count; i++)
        sources[i] = decode_source_at(decoder, i + 1, type);
    if (has_mask)
        sources[EXCHANGE_MASK] = decode_source_at(decoder, decoder->instruction->count - 1, U32);
    if (value_count > 0)
        decode_pair(decoder, targets);
    Op *op = decode_emit(decoder, OP_EXCHANGE, run_exchange, (Values){targets, value_count ? 2 : 0},
                         (Values){sources, G_N_ELEMENTS(sources)});
    bool is_regular = has_mask && sources[EXCHANGE_MASK].width == WIDTH_32;
    for (unsigned i = 0; i < value_count; i++)
        is_regular &= sources[i].width == width_of(type);
    if (first_mode == SHUFFLE_UP)
        is_regular &= targets[0].width == WIDTH_32 && targets[1].width == WIDTH_PREDICATE;
    op->exchange = (ExchangeOp){(ExchangeMode)(first_mode + choice), has_mask, is_regular, type,
                                OPERATION_NONE};
    decoder->is_unsupported |= choice < 0;
    return op;
}

void decode_shuffle(Decoder *decoder)
{
    emit_exchange(decoder, SHUFFLE_UP, (const char *[]){"up", "down", "bfly", "idx", NULL}, U32, 3);
}

void decode_vote(Decoder *decoder)
{
    emit_exchange(decoder, VOTE_ALL, (const char *[]){"all", "any", "uni", "ballot", NULL},
                  PREDICATE, 1);
}

void decode_match(Decoder *decoder)
{
    emit_exchange(decoder, MATCH_ALL, (const char *[]){"all", "any", NULL},
                  decode_form(decoder).type, 1);
}

void decode_redux(Decoder *decoder)
{
    Op *op = emit_exchange(decoder, REDUCE, (const char *[]){"sync", NULL},
                           decode_form(decoder).type, 1);
    op->exchange.operation = decode_named_operation(decoder);
    decoder->is_unsupported |= !op->exchange.operation;
}

void decode_elect(Decoder *decoder)
{
    Value sources[EXCHANGE_MASK + 1] = {[EXCHANGE_MASK] = decode_source_at(decoder, 1, U32)};
    Value targets[2];
    decode_pair(decoder, targets);
    decode_emit(decoder, OP_EXCHANGE, run_exchange, (Values){targets, 2},
                (Values){sources, G_N_ELEMENTS(sources)})
        ->exchange = (ExchangeOp){ELECT, true, false, U32, OPERATION_NONE};
}

void decode_warp_barrier(Decoder *decoder)
{
    emit_exchange(decoder, SYNC_ONLY, (const char *[]){"sync", NULL}, U32, 0);
}

// Lanes that take the same path need not run together.
static Flow run_activemask(Warp *warp, const Op *op, uint32_t lanes)
{
    const uint32_t even = UINT32_C(0x55555555);
    bool is_apart = warp_simulator(warp)->settings.uses_alternative_schedule;
    EACH_LANE (lane, lanes)
        warp_put(warp, op->targets[0], lane, is_apart ? lanes & even << lane % 2 : lanes);
    return FLOW_NEXT;
}

void decode_activemask(Decoder *decoder)
{
    Value target = decode_target_at(decoder, 0);
    decode_emit(decoder, OP_ACTIVE_MASK, run_activemask, VALUES(target), NO_VALUES);
}
