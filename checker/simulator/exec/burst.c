// Moves words between some registers and the same place in each lane's copy of a local variable.
#include "checker/simulator/exec/addresses.h"
#include "checker/simulator/exec/async/accumulators.h"
#include "checker/simulator/exec/frame.h"
#include "checker/simulator/exec/memory.h"

// As the transfers that it was made from.
static Flow move_each(Warp *warp, const Op *op, uint32_t lanes)
{
    Flow flow = FLOW_NEXT;
    Op single = *op;
    Value sources[TRANSFER_STORED + 1];
    memcpy(sources, op->sources, TRANSFER_STORED * sizeof *sources);
    single.kind = OP_TRANSFER;
    single.transfer.element_count = 1;
    single.sources = sources;
    single.target_count = op->target_count > 0;
    uint64_t addresses[LANES];
    expand_addresses(addresses, warp, op);
    for (unsigned i = 0; i < op->transfer.element_count && flow == FLOW_NEXT; i++) {
        single.targets = op->targets + i;
        sources[TRANSFER_STORED] = op->target_count ? NO_HOME : op->sources[TRANSFER_STORED + i];
        flow = memory_transfer_at(warp, &single, lanes, addresses);
        for (unsigned lane = 0; lane < LANES; lane++)
            addresses[lane] += WIDTH_32;
    }
    return flow;
}

// Each word has a byte of states. A load asks whether all are written.
INLINE bool visit_states(uint8_t *states, uint64_t stride, unsigned count, bool is_store)
{
    g_assert(count > 0);
    uint64_t all = UINT64_MAX;
#pragma GCC unroll 4
    for (size_t lane = 0; lane < LANES; lane++, states += stride / STATES_PER_BYTE) {
        uint64_t own = UINT64_MAX << (count * CHAR_BIT - 1) << 1, found = 0;
        if (is_store)
            memset(states, ALL_COMPUTED, count);
        else
            memcpy(&found, states, count);
        all &= is_store ? UINT64_MAX : own | found;
    }
    return (~all & ALL_SENT * (UINT64_MAX / UINT8_MAX)) == 0;
}

INLINE bool visit_words(uint8_t *states, uint64_t stride, unsigned count, bool is_store)
{
    return count == MAX_BURST_WORDS ? visit_states(states, stride, MAX_BURST_WORDS, is_store)
           : count == 1             ? visit_states(states, stride, 1, is_store)
           : count == 2             ? visit_states(states, stride, 2, is_store)
           : count == 4             ? visit_states(states, stride, 4, is_store)
                                    : visit_states(states, stride, count, is_store);
}

INLINE void move_lanes(uint8_t *restrict lanes, uint8_t *restrict bytes, uint64_t stride,
                       size_t width, bool is_store)
{
#pragma GCC unroll 8
    for (size_t lane = 0; lane < LANES; lane++, bytes += stride, lanes += width)
        memcpy(is_store ? bytes : lanes, is_store ? lanes : bytes, width);
}

typedef uint32_t Words __attribute__((vector_size(MAX_BURST_WORDS * WIDTH_32)));

#ifdef __clang__
#define SHUFFLE __builtin_shufflevector
#else // GCC 11 has only this.
#define SHUFFLE(left, right, ...) __builtin_shuffle(left, right, (Words){__VA_ARGS__})
#endif

// Three perfect shuffles turn a square's rows into its columns.
INLINE void transpose(Words *rows)
{
    enum { HALF = MAX_BURST_WORDS / 2 };
#pragma GCC unroll 3
    for (int round = 0; round < 3; round++) {
        Words old[MAX_BURST_WORDS];
        memcpy(old, rows, sizeof old);
#pragma GCC unroll 4
        for (size_t i = 0; i < HALF; i++) {
            rows[2 * i] = SHUFFLE(old[i], old[i + HALF], 0, 8, 1, 9, 2, 10, 3, 11);
            rows[2 * i + 1] = SHUFFLE(old[i], old[i + HALF], 4, 12, 5, 13, 6, 14, 7, 15);
        }
    }
}

// Moves the longest burst, for as many lanes at a time as it has words.
INLINE void move_squares(Warp *warp, const Value *values, uint8_t *bytes, uint64_t stride,
                         bool is_store)
{
    for (size_t lane = 0; lane < LANES; lane += MAX_BURST_WORDS) {
        Words rows[MAX_BURST_WORDS];
#define OF_REGISTER(i) ((uint8_t *)warp_lanes(warp, values[i]) + lane * WIDTH_32)
#define OF_LANE(i) (bytes + (lane + (i)) * stride)
#pragma GCC unroll 8
        for (size_t i = 0; i < MAX_BURST_WORDS; i++)
            memcpy(&rows[i], is_store ? OF_REGISTER(i) : OF_LANE(i), sizeof *rows);
        transpose(rows);
#pragma GCC unroll 8
        for (size_t i = 0; i < MAX_BURST_WORDS; i++)
            memcpy(is_store ? OF_LANE(i) : OF_REGISTER(i), &rows[i], sizeof *rows);
#undef OF_REGISTER
#undef OF_LANE
    }
}

INLINE bool move_all(Warp *warp, const Op *op, const Extent *extent, uint64_t offset, bool is_store)
{
    unsigned width = ptx_type_bytes(op->transfer.type), count = op->transfer.element_count;
    const Value *values = is_store ? op->sources + TRANSFER_STORED : op->targets;
    for (unsigned i = 0; i < count; i++)
        if (values[i].width != width)
            return false;
    bool is_trusted = !is_store && !op->device_line && !(op->transfer.flags & ACCESS_FRAGMENT);
    if (!is_trusted && !visit_words(extent->storage->states + offset / STATES_PER_BYTE,
                                    extent->lane_stride, count * width / WIDTH_32, is_store))
        return false;
    if (count == MAX_BURST_WORDS) {
        move_squares(warp, values, extent->storage->bytes + offset, extent->lane_stride, is_store);
        return true;
    }
    for (size_t i = 0; i < count; i++) {
        uint8_t *bytes = extent->storage->bytes + offset + i * width;
        if (width == WIDTH_32)
            move_lanes(warp_lanes(warp, values[i]), bytes, extent->lane_stride, WIDTH_32, is_store);
        else
            move_lanes(warp_lanes(warp, values[i]), bytes, extent->lane_stride, WIDTH_64, is_store);
    }
    return true;
}

VECTORISED bool memory_try_local(Warp *warp, const Op *op)
{
    uint64_t addresses[LANES];
    expand_addresses(addresses, warp, op);
    uint64_t differences = 0;
    for (uint64_t lane = 0; lane < LANES; lane++)
        differences |= addresses[lane] - addresses[0] - (lane << LOCAL_LANE_SHIFT);
    unsigned width = ptx_type_bytes(op->transfer.type);
    if (differences || WINDOW_OF(addresses[0]) != WINDOW_LOCAL || warp->block->core->watch ||
        warp->block->steppers || width < WIDTH_32 ||
        width * op->transfer.element_count > MAX_BURST_WORDS * WIDTH_32 ||
        op->transfer.flags & ACCESS_STRONG)
        return false;
    Extent extent = route_find_extent(warp, op, 0, addresses[0]);
    bool is_store = op->target_count == 0;
    uint32_t size = width * op->transfer.element_count;
    uint32_t alignment = op->kind == OP_BURST ? width : size;
    uint64_t within = addresses[0] - extent.base, offset = extent.start + within;
    if (!extent.storage || within > extent.allocation->size ||
        within + size > extent.allocation->size || addresses[0] & (alignment - 1) ||
        (offset | extent.lane_stride) % WIDTH_32 != 0 ||
        (is_store && !extent.allocation->stored && warp->block->index == 0 && op->device_line) ||
        !(is_store ? move_all(warp, op, &extent, offset, true)
                   : move_all(warp, op, &extent, offset, false)))
        return false;
    for (uint32_t at = 0; warp->accumulators && at < size; at += alignment)
        accumulators_observe(warp, op, ALL_LANES, &extent, offset + at);
    return true;
}

Flow memory_burst(Warp *warp, const Op *op, uint32_t lanes)
{
    if (lanes != ALL_LANES || !memory_try_local(warp, op))
        return move_each(warp, op, lanes);
    warp->steps += op->transfer.element_count * ACCESS_STEPS;
    return FLOW_NEXT;
}
