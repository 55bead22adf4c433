// Bulk copies and reductions, of a range or of a tensor's box, and st.async and red.async.
#include "checker/simulator/exec/async/async.h"
#include "checker/simulator/exec/async/cluster.h"
#include "checker/simulator/exec/marks.h"
#include "checker/simulator/exec/memory.h"

enum { MAX_BULK_BYTES = 1 << 20 };
// The sources. A tensor's map stands for its side, and its corner comes in place of the size.
enum { SHARED, OTHER, BARRIER, BLOCKS, SIZE };

static bool plan_range(Warp *warp, const Op *op, uint32_t lane, uint64_t shared, uint64_t other,
                       BulkPlan *plan)
{
    uint32_t size = (uint32_t)warp_get(warp, op->sources[SIZE], lane);
    if (size % ASYNC_PIECE != 0 || size > MAX_BULK_BYTES)
        return async_fault(warp, op, lane, shared,
                           (HardwareFacts){COPY_SIZE, size, .needed = ASYNC_PIECE}) != FLOW_STOP;
    if ((shared | other) % ASYNC_PIECE != 0)
        return async_fault(warp, op, lane, shared % ASYNC_PIECE ? shared : other,
                           (HardwareFacts){COPY_ALIGNMENT, 0, .needed = ASYNC_PIECE}) != FLOW_STOP;
    for (uint32_t at = 0; at < size; at += ASYNC_PIECE)
        g_array_append_vals(plan->moves, &(Move){shared + at, other + at, 0, ASYNC_PIECE}, 1);
    plan->type = op->async.type;
    return true;
}

static void round_to_tf32(uint8_t *bytes)
{
    for (uint8_t *at = bytes; at < bytes + ASYNC_PIECE; at += WIDTH_32)
        store_bytes(at, WIDTH_32, eval_tf32((Form){0}, load_bytes(at, WIDTH_32), 0, 0, 0));
}

// Reads or writes the global side of each piece. An element at a time, where a piece is cut short.
static bool visit_global(Warp *warp, const Op *op, uint32_t lane, const BulkPlan *plan,
                         Parcel *parcels, unsigned flags)
{
    unsigned element = ptx_type_bytes(plan->type);
    for (unsigned i = 0; i < plan->moves->len; i++) {
        const Move *move = &g_array_index(plan->moves, Move, i);
        unsigned size = move->end - move->first == ASYNC_PIECE && !(flags & ACCESS_ATOMIC)
                            ? ASYNC_PIECE
                            : element;
        for (unsigned at = move->first; at < move->end; at += size) {
            uint8_t *bytes = NULL;
            if (!memory_reach(warp, op, lane, move->other + at, size, flags, &bytes))
                return false;
            Parcel part = {bytes, .size = (uint8_t)size, .operation = op->async.operation,
                           .type = plan->type};
            if (bytes && flags & ACCESS_WRITES) {
                memcpy(part.bytes, parcels[i].bytes + at, size);
                parcel_land(&part);
            } else if (bytes) {
                memcpy(parcels[i].bytes + at, bytes, size);
            }
        }
    }
    return true;
}

// Starts an access to one side of each piece, in the block of some rank. A read fills the parcels,
// and a write addresses them.
static bool visit_shared(Warp *warp, const Op *op, uint32_t lane, const BulkPlan *plan,
                         AsyncAccess access, Parcel *parcels, uint64_t shift, bool is_other)
{
    uint32_t count = plan->moves->len;
    g_autofree uint64_t *addresses = g_new(uint64_t, count + 1);
    g_autofree uint8_t **bytes = g_new(uint8_t *, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        const Move *move = &g_array_index(plan->moves, Move, i);
        addresses[i] = (is_other ? move->other : move->shared) + shift;
    }
    if (!pieces_start(warp, op, lane, (Pieces){access, addresses, count, bytes}))
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (access.actor.is_write)
            parcels[i].to = bytes[i];
        else if (bytes[i])
            memcpy(parcels[i].bytes, bytes[i], access.size);
    return true;
}

// Tells a trail of the copy. `shift` leads to the shared memory of the block that it is for.
static void follow(const Warp *warp, const Op *op, uint32_t lane, const BulkPlan *plan,
                   uint64_t shift)
{
    Trail *trail = trail_of_warp(warp);
    for (unsigned i = 0; trail && i < plan->moves->len; i++) {
        const Move *move = &g_array_index(plan->moves, Move, i);
        uint64_t shared = move->shared + shift + move->first, other = move->other + move->first;
        bool is_load = op->async.kind == ASYNC_LOAD;
        if (is_load && move->end - move->first < ASYNC_PIECE)
            trail_move(trail, lane, move->shared + shift, 0, ASYNC_PIECE, false);
        trail_move(trail, lane, is_load ? shared : other, is_load ? other : shared,
                   move->end - move->first, op->async.operation);
    }
}

static AsyncAccess describe(Warp *warp, const Op *op, uint32_t lane, uint32_t size, bool is_write)
{
    AsyncAccess access = {warp_actor(warp, op, lane), ASYNC_STORE, .size = size,
                          .is_reduction = is_write && op->async.operation};
    access.actor.is_write = is_write;
    return access;
}

// Sends the parcels to each block that the copy is for.
static bool deliver(Warp *warp, const Op *op, uint32_t lane, const BulkPlan *plan, Parcel *parcels)
{
    uint64_t shared = pieces_address(warp, op->sources[SHARED], lane);
    uint32_t ranks =
        op->async.is_multicast ? (uint16_t)warp_get(warp, op->sources[BLOCKS], lane) : 1;
    EACH_LANE (rank, ranks) {
        uint64_t barrier = pieces_address(warp, op->sources[BARRIER], lane);
        uint64_t there = shared;
        if (op->async.is_multicast && (!cluster_map(warp, op, lane, &barrier, rank) ||
                                       !cluster_map(warp, op, lane, &there, rank)))
            return false;
        Mbarrier *mbarrier = mbarrier_find(warp, op, lane, barrier);
        if (!mbarrier)
            return false;
        AsyncAccess access = describe(warp, op, lane, parcels->size, true);
        mbarrier_describe(mbarrier, &access);
        AsyncAccess reading = access;
        reading.actor.is_write = reading.is_reduction = false;
        if ((op->async.is_from_shared &&
             !visit_shared(warp, op, lane, plan, reading, parcels, 0, true)) ||
            !visit_shared(warp, op, lane, plan, access, parcels, there - shared, false))
            return false;
        follow(warp, op, lane, plan, there - shared);
        mbarrier_add_parcels(warp, op, lane, mbarrier, parcels, plan->moves->len);
    }
    return warp->block->grid->status == STATUS_SUCCESS;
}

static bool carry_out(Warp *warp, const Op *op, uint32_t lane, const BulkPlan *plan)
{
    const AsyncOp *how = &op->async;
    g_autofree Parcel *parcels = g_new(Parcel, plan->moves->len + 1);
    for (unsigned i = 0; i <= plan->moves->len; i++) {
        parcels[i] = (Parcel){.size = ASYNC_PIECE, .operation = how->operation, .type = plan->type};
        memcpy(parcels[i].bytes, plan->fill, ASYNC_PIECE);
    }
    if (how->kind == ASYNC_LOAD) {
        if (!how->is_from_shared && !visit_global(warp, op, lane, plan, parcels, ACCESS_READS))
            return false;
        for (unsigned i = 0; plan->rounds && i < plan->moves->len; i++)
            round_to_tf32(parcels[i].bytes);
        return deliver(warp, op, lane, plan, parcels);
    }
    enum {
        REDUCTION =
            ACCESS_READS | ACCESS_ATOMIC | ACCESS_REDUCES | ACCESS_DISCARDS | ACCESS_ACROSS_BLOCKS
    };
    AsyncAccess access = describe(warp, op, lane, ASYNC_PIECE, false);
    access.serial = warp_async(warp)->tracks[ASYNC_STORE].issued++;
    follow(warp, op, lane, plan, 0);
    return visit_shared(warp, op, lane, plan, access, parcels, 0, false) &&
           visit_global(warp, op, lane, plan, parcels,
                        ACCESS_WRITES | (how->operation ? REDUCTION : 0));
}

static Flow run_bulk(Warp *warp, const Op *op, uint32_t lanes)
{
    warp_use(warp, FEATURE_ASYNC_COPIES);
    EACH_LANE (lane, lanes) {
        g_autoptr(GArray) moves = g_array_new(FALSE, FALSE, sizeof(Move));
        BulkPlan plan = {.moves = moves};
        uint64_t shared = pieces_address(warp, op->sources[SHARED], lane);
        uint64_t other = pieces_address(warp, op->sources[OTHER], lane);
        if (!op->async.is_from_shared && !op->async.count &&
            (WINDOW_OF(other) == WINDOW_SHARED || WINDOW_OF(other) == WINDOW_LOCAL))
            return async_fault(warp, op, lane, other, (HardwareFacts){.fault = COPY_NOT_GLOBAL});
        if (!(op->async.count
                  ? tensor_plan(warp, op, lane, shared, other, op->sources + SIZE, &plan)
                  : plan_range(warp, op, lane, shared, other, &plan)) ||
            !carry_out(warp, op, lane, &plan))
            return FLOW_STOP;
    }
    return FLOW_NEXT;
}

// The state spaces are the destination's and then the source's.
static bool is_space_shared(const PtxInstruction *instruction, unsigned position)
{
    for (const char **modifier = instruction->mnemonic->modifiers; *modifier; modifier++)
        if ((g_str_has_prefix(*modifier, "shared") || g_str_equal(*modifier, "global")) &&
            position-- == 0)
            return **modifier == 's';
    return false;
}

static void decode_corner(Decoder *decoder, const PtxOperand *tensor, Value *sources, AsyncOp *how)
{
    const PtxOperand *corner = tensor->count == 2 ? &tensor->items[1] : NULL;
    how->count = corner && corner->kind == OPERAND_LIST ? corner->count : corner != NULL;
    decoder->is_unsupported |= how->count == 0 || how->count > MAX_TENSOR_RANK;
    if (decoder->is_unsupported)
        return;
    sources[OTHER] = decode_source(decoder, tensor->items, U64);
    for (unsigned i = 0; i < how->count; i++)
        sources[SIZE + i] = decode_source(decoder, corner->count ? &corner->items[i] : corner, U32);
}

void decode_bulk(Decoder *decoder)
{
    const PtxInstruction *instruction = decoder->instruction;
    bool is_load = is_space_shared(instruction, 0);
    bool is_tensor = ptx_has(instruction, "tensor");
    bool reduces = ptx_has(instruction, "reduce");
    AsyncOp how = {is_load ? ASYNC_LOAD : ASYNC_STORE,
                   .is_from_shared = is_load && is_space_shared(instruction, 1),
                   .is_multicast = ptx_has(instruction, "multicast::cluster"),
                   .operation = reduces ? decode_named_operation(decoder) : OPERATION_NONE,
                   .type = reduces ? instruction->mnemonic->types[0] : U32};
    Value sources[SIZE + MAX_TENSOR_RANK] = {
        decode_shared_address(decoder, decode_operand(decoder, !is_load), true)};
    const PtxOperand *other = decode_operand(decoder, is_load);
    if (is_tensor) {
        decode_corner(decoder, other, sources, &how);
    } else {
        sources[OTHER] = decode_shared_address(decoder, other, how.is_from_shared);
        sources[SIZE] = decode_source_at(decoder, 2, U32);
    }
    unsigned next = is_tensor ? 2 : 3;
    sources[BARRIER] = is_load ? decode_shared_address(decoder, decode_operand(decoder, next), true)
                               : sources[SHARED];
    sources[BLOCKS] = how.is_multicast ? decode_source_at(decoder, next + 1, U32) : sources[SHARED];
    decoder->is_unsupported |=
        (reduces && (!how.operation || (!is_tensor && !ptx_type_bytes(how.type)))) ||
        (!how.is_from_shared && sources[OTHER].width != WIDTH_64);
    if (!decoder->is_unsupported)
        decode_emit(decoder, OP_ASYNC, run_bulk, NO_VALUES,
                    (Values){sources, SIZE + MAX(how.count, 1)})
            ->async = how;
}

// Its values come in place of the size.
static Flow run_send(Warp *warp, const Op *op, uint32_t lanes)
{
    unsigned size = ptx_type_bytes(op->async.type);
    EACH_LANE (lane, lanes) {
        Parcel parcel = {.size = (uint8_t)(size * op->async.count),
                         .operation = op->async.operation,
                         .type = op->async.type};
        for (size_t i = 0; i < op->async.count; i++)
            store_bytes(parcel.bytes + i * size, size, warp_get(warp, op->sources[SIZE + i], lane));
        g_autoptr(GArray) moves = g_array_new(FALSE, FALSE, sizeof(Move));
        g_array_append_vals(moves,
                            &(Move){.shared = pieces_address(warp, op->sources[SHARED], lane)}, 1);
        if (!deliver(warp, op, lane, &(BulkPlan){.moves = moves}, &parcel))
            return FLOW_STOP;
    }
    return FLOW_NEXT;
}

void decode_send(Decoder *decoder)
{
    const PtxInstruction *instruction = decoder->instruction;
    bool is_shared = decode_is_shared(decoder);
    Value address = decode_shared_address(decoder, decode_operand(decoder, 0), is_shared);
    Value sources[SIZE + MAX_ELEMENTS] = {
        address, address, decode_shared_address(decoder, decode_operand(decoder, 2), is_shared),
        address};
    AsyncOp how = {ASYNC_LOAD, .count = decode_elements(decoder, true, sources + SIZE),
                   .operation = ptx_is(instruction, OPCODE_red) ? decode_named_operation(decoder)
                                                                : OPERATION_NONE,
                   .type = instruction->mnemonic->types[0]};
    unsigned size = how.count * ptx_type_bytes(how.type);
    decoder->is_unsupported |= !ptx_has(instruction, "mbarrier::complete_tx::bytes") ||
                               size < WIDTH_32 || size > ASYNC_PIECE;
    decode_emit(decoder, OP_ASYNC, run_send, NO_VALUES, (Values){sources, SIZE + how.count})
        ->async = how;
}
