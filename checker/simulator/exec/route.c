#include "checker/simulator/exec/route.h"

#include "checker/simulator/exec/async/cluster.h"
#include "checker/simulator/exec/children.h"
#include "checker/simulator/exec/frame.h"
#include "checker/simulator/exec/ordering.h"

static Extent find_shared(const Warp *warp, uint64_t address)
{
    const Block *block = warp->block;
    const Module *module = warp->frame->decoded->module;
    uint32_t rank = 0, slot = 0;
    if (!cluster_resolve(block, address, &rank, &slot) || slot == 0 ||
        slot >= module->shared->len || !cluster_is_reachable(block, rank))
        return (Extent){0};
    const Block *owner = rank == block->rank ? block : cluster_member(block, rank);
    Allocation *allocation = module->shared->pdata[slot];
    if (slot >= owner->shared->len)
        g_ptr_array_set_size(owner->shared, (int)slot + 1);
    Storage **storage = (Storage **)&owner->shared->pdata[slot];
    if (!*storage)
        *storage = storage_new(allocation->size, warp_simulator(warp)->settings.fill,
                               SOURCE_FIRST_SHARED + slot, NULL);
    (*storage)->block = owner->index;
    return (Extent){.allocation = allocation,
                    .storage = *storage,
                    .base = address >> SHARED_SHIFT << SHARED_SHIFT |
                            low_bits(allocation->base, SHARED_SHIFT)};
}

static Extent find_local(const Warp *warp, const Op *op, uint32_t lane, uint64_t address)
{
    Storage *storage = &warp->block->core->local;
    Frame *frame = NULL;
    View *view = NULL;
    if (!frame_resolve(warp, op, lane, address, &frame, &view))
        return (Extent){0};
    storage->bytes = frame->data + view->area.param_slot.offset;
    storage->states = frame->data + view->area.state;
    storage->source = frame->decoded->source;
    return (Extent){&view->allocation,
                    storage,
                    (address >> LOCAL_VIEW_SHIFT << LOCAL_VIEW_SHIFT) + LOCAL_BIAS,
                    UINT64_C(1) << LOCAL_LANE_SHIFT,
                    view->start,
                    view->area.param_slot.size};
}

// Memory that the kernel's device cannot reach has no storage.
static Extent find_global(const Simulator *simulator, uint64_t address)
{
    Allocation *allocation = memory_map_find(&simulator->trace->memory, address);
    if (!allocation)
        return (Extent){0};
    bool is_reachable = simulator_can_reach(simulator, simulator->device->number, allocation);
    return (Extent){.allocation = allocation,
                    .storage = is_reachable ? allocation->storage : NULL,
                    .base = allocation->base};
}

Extent route_find_extent(const Warp *warp, const Op *op, uint32_t lane, uint64_t address)
{
    if (WINDOW_OF(address) == WINDOW_SHARED)
        return find_shared(warp, address);
    if (WINDOW_OF(address) == WINDOW_LOCAL)
        return find_local(warp, op, lane, address);
    if (WINDOW_OF(address) != WINDOW_PARAMETERS)
        return find_global(warp_simulator(warp), address);
    Allocation *parameters = argument_buffer_find(warp->block->grid, address);
    parameters = parameters ? parameters : &warp->block->grid->parameters;
    return (Extent){
        .allocation = parameters, .storage = parameters->storage, .base = parameters->base};
}

// A library's atomic object may live anywhere.
static bool is_in_wrong_space(const Op *op, const Allocation *allocation, unsigned flags)
{
    MemoryKind kind = allocation->kind;
    return ((kind == MEMORY_CONSTANT || allocation->is_read_only) && flags & ACCESS_WRITES) ||
           (kind == MEMORY_ARRAY && !(flags & ACCESS_TEXELS)) ||
           (kind == MEMORY_LOCAL && flags & ACCESS_ATOMIC && op->header != HEADER_OTHER);
}

static void attach(Route *route, Warp *warp, const Op *op, uint32_t size, unsigned flags)
{
    Access *access = &route->access;
    Block *block = warp->block;
    access->actor = warp_actor(warp, op, 0);
    access->allocation = route->extent.allocation;
    access->storage = route->extent.storage;
    // Code that is inlined from a header has a line of the user's, but its temporaries are its own.
    bool is_library = !op->device_line || (access->allocation->kind == MEMORY_LOCAL &&
                                           op->header & (HEADER_GROUPS | HEADER_OTHER));
    access->flags =
        ordering_settle_flags(block->grid->launch, flags) | (is_library ? ACCESS_LIBRARY : 0) |
        (flags & ACCESS_COUNTS && ordering_adds_zero(warp->frame, op) ? ACCESS_ADDS_ZERO : 0);
    access->size = size;
    access->stale_lanes = &block->core->stale_lanes;
    access->lanes = 0;
    access->changed = op->kind != OP_TRANSFER && flags & ACCESS_WRITES ? ALL_LANES : 0;
    access->alias = op->kind == OP_TRANSFER ? op->transfer.alias : 0;
    access->alias_name = access->alias ? op->transfer.alias_name : NULL;
    Target target = {block->grid->launch, access->allocation, access->storage,
                     access_kind(flags),  access->flags,      size};
    if (flags & ACCESS_ATOMIC && op->kind == OP_TRANSFER && !warp->frame->caller &&
        ordering_discards_result(warp->frame, op))
        target.flags |= ACCESS_DISCARDS;
    observers_attach(&block->core->observers, &target, &route->before, &route->after);
    access->stored = NULL;
    route->shows_stored = target.kind == ACCESS_STORE && op->kind == OP_TRANSFER &&
                          op->transfer.element_count == 1 &&
                          op->sources[TRANSFER_STORED].width == WIDTH_32;
    route->is_global = memory_is(access->allocation->kind, MEMORY_IS_GLOBAL);
    route->tracks_changes = false;
    EACH_LANE (id, flags & ACCESS_WRITES ? route->after : 0)
        route->tracks_changes |= observer_table[id]->hears_changes;
    route->slopes.is_known = false;
    route->op = op;
    route->kind = target.kind;
    route->move = op->kind == OP_TRANSFER ? moves_choose(op) : (Movers){0};
    route->size = access->allocation->size;
    route->is_in_wrong_space = is_in_wrong_space(op, access->allocation, flags);
}

void route_fill_chunks(const Access *access)
{
    if (access->span <= CHUNK_BYTES)
        storage_prepare(access->storage, access->origin + (uint64_t)access->lowest, access->span);
    else
        EACH_LANE (lane, access->lanes)
            storage_prepare(access->storage, access_offset(access, lane), access->size);
}

bool route_map(Route *route, Warp *warp, const Op *op, uint32_t lane, uint64_t address,
               uint32_t size, unsigned flags)
{
    Extent extent = route_find_extent(warp, op, lane, address);
    if (!extent.storage)
        return false;
    const Block *block = warp->block;
    bool is_local = extent.lane_step != 0;
    // A local variable is somewhere else in each call, but nothing else about it changes.
    bool is_known = is_local && route->op == op && route->extent.allocation == extent.allocation &&
                    route->local_epoch == block->core->epoch;
    route->extent = extent;
    route->window_mask = WINDOW_OF(address) == WINDOW_SHARED ? UINT64_MAX : 0;
    route->extent.base -= block->window & route->window_mask;
    // A wrapper that is not inlined serves many of the user's atomics, which observers tell apart.
    bool is_wrapped = flags & ACCESS_COUNTS && op->header && !op->inlined_call;
    route->epoch = is_local || is_wrapped ? 0 : block->core->epoch;
    route->local_epoch = block->core->epoch;
    if (!is_known)
        attach(route, warp, op, size, flags);
    return true;
}

INLINE void find_links(Access *restrict access, uint32_t lanes)
{
    int32_t shifted[1 + LANES] = {0};
    memcpy(shifted + 1, access->distances, sizeof access->distances);
    uint32_t follows = 0;
    uint32_t repeats = 0;
    for (uint32_t lane = 0; lane < LANES; lane++) {
        uint32_t gap = (uint32_t)(access->distances[lane] - shifted[lane]);
        follows |= (uint32_t)(gap == access->size) << lane;
        repeats |= (uint32_t)(gap == 0) << lane;
    }
    access->follows = follows & lanes & lanes << 1;
    access->repeats = repeats & lanes & lanes << 1;
}

VECTORISED static void describe(Route *restrict route, uint32_t lanes,
                                const int32_t *restrict distances)
{
    Access *access = &route->access;
    uint32_t first = first_lane(lanes);
    uint32_t step = (uint32_t)route->extent.lane_step;
    uint32_t stride = (uint32_t)route->extent.lane_stride;
    int32_t lowest = 0;
    int32_t highest = 0;
    uint32_t bits = 0;
    for (uint32_t lane = 0; lane < LANES; lane++) {
        uint32_t rank = (lane - first) & -(lanes >> lane & 1);
        int32_t own = distances[lane] - (int32_t)(rank * step);
        lowest = MIN(lowest, own);
        highest = MAX(highest, own);
        bits |= (uint32_t)own;
        route->distances[lane] = distances[lane];
        access->distances[lane] = own + (int32_t)(rank * stride);
    }
    access->lanes = lanes;
    access->lowest = lowest;
    access->span = (uint64_t)((int64_t)highest - lowest) + access->size;
    find_links(access, lanes);
    route->is_aligned = (bits & (access->size - 1)) == 0;
    route->room = access->span <= route->size ? route->size - access->span + 1 : 0;
    route->runs = (uint32_t)__builtin_popcount(access_runs(access));
    route->steps = access_steps(route->runs);
    route->threads = route->is_global ? (uint32_t)__builtin_popcount(lanes) : 0;
}

void route_shape(Route *route, uint32_t lanes, const int32_t *distances)
{
    describe(route, lanes, distances);
}
