// Fences, and the part that each access plays in the memory model.
#include "checker/simulator/exec/ordering.h"

#include "checker/simulator/exec/async/cluster.h"
#include "checker/simulator/exec/decode.h"
#include "checker/simulator/ptx/flow.h"
#include "checker/simulator/ptx/idioms.h"

// Without a scope of its own, an atomic holds for the device, as `membar.gl` does.
static MemoryScope scope_of(const PtxInstruction *instruction)
{
    return ptx_has(instruction, "cta")       ? SCOPE_BLOCK
           : ptx_has(instruction, "cluster") ? SCOPE_CLUSTER
           : ptx_has(instruction, "sys")     ? SCOPE_SYSTEM
                                             : SCOPE_DEVICE;
}

// Without clusters, each block is one by itself. With them, a cluster is taken for the device.
static MemoryScope settle_scope(const Launch *launch, MemoryScope scope)
{
    return scope != SCOPE_CLUSTER ? scope : cluster_size(launch) > 1 ? SCOPE_DEVICE : SCOPE_BLOCK;
}

static unsigned flags_of_scope(MemoryScope scope)
{
    return scope == SCOPE_BLOCK     ? 0
           : scope == SCOPE_CLUSTER ? ACCESS_CLUSTER
           : scope == SCOPE_DEVICE  ? ACCESS_ACROSS_BLOCKS
                                    : ACCESS_ACROSS_BLOCKS | ACCESS_SYSTEM;
}

unsigned ordering_settle_flags(const Launch *launch, unsigned flags)
{
    return flags & ACCESS_CLUSTER
               ? (flags & ~ACCESS_CLUSTER) | flags_of_scope(settle_scope(launch, SCOPE_CLUSTER))
               : flags;
}

static bool has_any(const Decoder *decoder, const char *const *modifiers)
{
    return decode_choice(decoder, modifiers) >= 0;
}

#define HAS_ANY(...) has_any(decoder, (const char *const[]){__VA_ARGS__, NULL})

// Zero for a weak access.
static unsigned find_semantics(const Decoder *decoder, unsigned access)
{
    bool is_atomic = access & ACCESS_ATOMIC;
    bool names_order = HAS_ANY("relaxed", "acquire", "release", "acq_rel");
    if (!is_atomic && !names_order && !HAS_ANY("volatile", "cv"))
        return 0;
    MemoryScope scope = is_atomic || names_order ? scope_of(decoder->instruction) : SCOPE_SYSTEM;
    return (is_atomic ? 0 : ACCESS_VOLATILE) | (names_order ? 0 : ACCESS_OLD_STYLE) |
           (HAS_ANY("acquire", "acq_rel") ? ACCESS_ACQUIRES : 0) |
           (HAS_ANY("release", "acq_rel") ? ACCESS_RELEASES : 0) | flags_of_scope(scope);
}

// A value that is returned may decide a loop in the caller.
static unsigned find_purpose_of_load(const Decoder *decoder, bool is_strong)
{
    const PtxFunction *function = decoder->decoded->function;
    const PtxInstruction *load = decoder->instruction;
    unsigned uses = idiom_uses(function, load);
    bool awaits = is_strong && (uses & USE_RETURNED || flow_decides_loop(function, load));
    bool tests = is_strong ? uses_only_compare(uses) : idiom_may_read_flag(function, load);
    return (awaits ? ACCESS_AWAITS : 0) | (tests ? ACCESS_TESTS : 0) |
           (idiom_is_peek(function, load) ? ACCESS_PEEK : 0);
}

unsigned decode_ordering(const Decoder *decoder, unsigned access)
{
    const PtxInstruction *instruction = decoder->instruction;
    unsigned flags = find_semantics(decoder, access);
    if (access & ACCESS_ATOMIC)
        return flags | (ptx_has_destination(instruction) ? 0 : ACCESS_REDUCES) |
               (HAS_ANY("add", "inc", "dec") ? ACCESS_COUNTS : 0) |
               (HAS_ANY("cas", "exch") ? ACCESS_SWAPS : 0) |
               (decode_passes_zero(decoder) ? ACCESS_ADDS_ZERO : 0) |
               (decode_discards_result(decoder) ? ACCESS_DISCARDS : 0);
    if (access & ACCESS_READS)
        return flags | find_purpose_of_load(decoder, flags != 0);
    return flags && idiom_is_update(decoder->decoded->function, instruction)
               ? flags | ACCESS_UPDATES
               : flags;
}

bool decode_discards_result(const Decoder *decoder)
{
    return idiom_uses(decoder->decoded->function, decoder->instruction) == 0;
}

bool decode_passes_zero(const Decoder *decoder)
{
    return idiom_passes_zero(decoder->decoded->function, decoder->instruction);
}

// The user's own operation that leads to one, or NULL.
static const Op *find_users_op(const Frame *frame, const Op *op)
{
    while (op && op->header)
        op = frame_step_out(&frame, op);
    return op;
}

bool ordering_discards_result(const Frame *frame, const Op *op)
{
    if (op->kind != OP_TRANSFER || op->transfer.flags & ACCESS_DISCARDS)
        return true;
    op = find_users_op(frame, op);
    return op && op->kind == OP_CALL && op->call.discards_result;
}

bool ordering_adds_zero(const Frame *frame, const Op *op)
{
    const Op *call = find_users_op(frame, op);
    return op->transfer.operation == OPERATION_add && call && call->kind == OP_CALL &&
           call->call.passes_zero;
}

void ordering_serve_stale(const Warp *warp, const Op *op, const Access *access, Mover *move)
{
    Access stale = *access;
    stale.storage = &(Storage){.bytes = access->storage->previous};
    stale.lanes = *access->stale_lanes;
    stale.follows = stale.repeats = *access->stale_lanes = 0;
    if (stale.storage->bytes && move)
        move(warp->bases, op, &stale);
}

// One lane at a time costs 32 times the steps, so it lasts only for the start of a long run.
uint32_t ordering_part_lanes(Warp *warp, const Op *op, uint32_t lanes)
{
    enum { PARTED_STEPS = 30000000 };
    if (warp->block->core->steps > PARTED_STEPS)
        return lanes;
    bool is_rising = warp_simulator(warp)->settings.reordering == REORDER_FIRST_THREAD_FIRST;
    uint32_t leader =
        1U << (is_rising ? first_lane(lanes) : LANES - 1 - (uint32_t)__builtin_clz(lanes));
    warp_park(warp, (Group){warp->frame, op, lanes & ~leader, GROUP_YIELDED, 0});
    return leader;
}

static Flow run_fence(Warp *warp, const Op *op, uint32_t lanes)
{
    Fence settled = op->fence;
    settled.scope = settle_scope(warp->block->grid->launch, settled.scope);
    NOTIFY(&warp->block->core->observers, fence, warp->index, lanes, settled);
    return FLOW_NEXT;
}

// A proxy fence orders one thread's ways of reaching memory, and no two threads.
void decode_fence(Decoder *decoder)
{
    const PtxInstruction *instruction = decoder->instruction;
    bool orders_threads = !ptx_has(instruction, "proxy");
    decode_emit(decoder, OP_FENCE, run_fence, NO_VALUES, NO_VALUES)->fence =
        (Fence){scope_of(instruction), orders_threads && !ptx_has(instruction, "release"),
                orders_threads && !ptx_has(instruction, "acquire"),
                (ptx_has(instruction, "async") && !ptx_has(instruction, "global")) ||
                    ptx_has(instruction, "async::generic")};
}
