// Moves matrices between memory and a warp: wmma.load, wmma.store, ldmatrix, stmatrix and
// movmatrix.
//
// Each lane moves a piece of a line with an ordinary transfer, so every check applies. The lanes
// meet before and after that, which orders their accesses, and there swap elements into their
// places.
#include "checker/simulator/exec/matrix/collective.h"

enum {
    PIECE_BYTES = 16,
    MAX_PIECES = 2,
    MAX_TILE_BYTES = MAX_PIECES * LANES * PIECE_BYTES,
    SIDE = 8,
    SWAP_STEPS = 16
};

// Each unit of the targets, taken end to end, comes from some unit of the sources.
typedef struct {
    Collective collective;
    unsigned unit_bytes;
    unsigned distinct; // Of the targets. The rest repeat them.
    uint16_t origins[MAX_TILE_BYTES];
} Swap;

// The targets are the lanes that have a piece, and then the address of each piece.
typedef struct {
    Collective collective;
    unsigned piece_bytes;
    unsigned piece_count;
    unsigned line_bytes;
    unsigned element_bits; // That a stride counts.
} Spread;

enum { SPREAD_ADDRESS, SPREAD_STRIDE }; // Its sources. ldmatrix has none.

static Flow meet(Warp *warp, const Op *op G_GNUC_UNUSED, void *const *operands G_GNUC_UNUSED)
{
    NOTIFY(&warp->block->core->observers, sync_warp,
           &(WarpSync){warp->index, ALL_LANES, ALL_LANES, true});
    return FLOW_NEXT;
}

INLINE void gather_units(const Swap *how, const uint8_t *from, uint8_t *to, size_t size,
                         size_t unit)
{
    size_t count = size / unit;
#pragma GCC unroll 16
    for (size_t i = 0; i < count; i++)
        memcpy(to + i * unit, from + how->origins[i], unit);
}

VECTORISED static Flow swap(Warp *warp, const Op *op, void *const *operands)
{
    const Swap *how = (const Swap *)op->collective;
    enum { ROW = LANES * WIDTH_32 };
    size_t rows = op->targets->width / WIDTH_32;
    uint8_t from[2 * MAX_TILE_BYTES], to[MAX_TILE_BYTES];
    for (size_t i = 0; i < op->source_count * rows; i++)
        memcpy(from + i * ROW, (uint8_t *)operands[op->target_count + i / rows] + i % rows * ROW,
               ROW);
    size_t size = how->distinct * rows * ROW;
    if (how->unit_bytes == 1)
        gather_units(how, from, to, size, 1);
    else if (how->unit_bytes == 2)
        gather_units(how, from, to, size, 2);
    else
        gather_units(how, from, to, size, WIDTH_32);
    for (size_t i = 0, at = 0; i < op->target_count * rows;
         i++, at = at + ROW < size ? at + ROW : 0)
        memcpy((uint8_t *)operands[i / rows] + i % rows * ROW, to + at, ROW);
    warp->steps += SWAP_STEPS;
    return meet(warp, op, operands);
}

static void follow_swap(Trail *trail G_GNUC_UNUSED, const Warp *warp G_GNUC_UNUSED, const Op *op,
                        NodeId *const *operands)
{
    const Swap *how = (const Swap *)op->collective;
    size_t each = register_bytes(op->targets->width);
    NodeId to[MAX_TILE_BYTES];
    for (size_t i = 0; i < how->distinct * each; i++) {
        size_t origin = how->origins[i / how->unit_bytes] + i % how->unit_bytes;
        to[i] = operands[op->target_count + origin / each][origin % each];
    }
    for (size_t i = 0; i < op->target_count; i++)
        memcpy(operands[i], to + i % how->distinct * each, each * sizeof *to);
}

static bool is_uniform(const void *lanes, unsigned width)
{
    return memcmp(lanes, (const uint8_t *)lanes + width, (size_t)width * (LANES - 1)) == 0;
}

static Flow refuse_tile(Warp *warp, const Op *op, uint64_t address, HardwareFacts facts)
{
    if (ptx_has(op->instruction, "shared"))
        address = (uint32_t)address + warp->block->window;
    Extent extent = route_find_extent(warp, op, 0, address);
    return collective_fault(
        warp, op,
        (Problem){.allocation = extent.allocation,
                  .address =
                      extent.allocation ? address - extent.base + extent.allocation->base : 0,
                  .hardware = facts},
        facts.fault == MATRIX_LANES_DIFFER ? STATUS_ILLEGAL_INSTRUCTION : STATUS_MISALIGNED);
}

static Flow spread(Warp *warp, const Op *op, void *const *operands)
{
    const Spread *how = (const Spread *)op->collective;
    *(uint32_t *)operands[0] = (uint32_t)low_bits(ALL_LANES, how->piece_count);
    if (op->source_count == 0)
        return meet(warp, op, operands);
    void *const *sources = operands + op->target_count;
    unsigned width = op->sources[SPREAD_ADDRESS].width;
    uint64_t address = lane_get(sources[SPREAD_ADDRESS], width, 0);
    uint64_t stride = lane_get(sources[SPREAD_STRIDE], WIDTH_32, 0);
    unsigned unit = how->piece_bytes * CHAR_BIT / how->element_bits;
    if (!is_uniform(sources[SPREAD_ADDRESS], width) ||
        !is_uniform(sources[SPREAD_STRIDE], WIDTH_32))
        return refuse_tile(warp, op, address, (HardwareFacts){.fault = MATRIX_LANES_DIFFER});
    if (stride % unit != 0)
        return refuse_tile(warp, op, address,
                           (HardwareFacts){MATRIX_STRIDE, stride, .needed = unit});
    if (address % how->piece_bytes != 0)
        return refuse_tile(warp, op, address,
                           (HardwareFacts){MATRIX_ALIGNMENT, 0, .needed = how->piece_bytes});
    unsigned shift = (unsigned)__builtin_ctz(how->line_bytes / how->piece_bytes);
    uint64_t pitch = stride / unit * how->piece_bytes;
    for (unsigned pass = 1; pass < op->target_count; pass++)
        for (unsigned lane = 0, piece = (pass - 1) * LANES; lane < LANES; lane++, piece++)
            lane_put(operands[pass], WIDTH_64, lane,
                     address + (piece >> shift) * pitch +
                         low_bits(piece, shift) * how->piece_bytes);
    return meet(warp, op, operands);
}

// A matrix in a warp's registers, and the same as it lies in memory.
typedef struct {
    const Fragment *held;
    Value registers[MAX_FRAGMENT_REGISTERS];
    const Fragment *stored;
    Spread spread;
    bool is_store;
} Tile;

// Where a lane's element lies, among a fragment's registers end to end. An element of 4 bits goes
// with its neighbour.
static unsigned find_byte(const Fragment *fragment, unsigned index)
{
    unsigned width = MAX(fragment->bits / CHAR_BIT, WIDTH_32);
    unsigned at = index / LANES * fragment->bits / CHAR_BIT;
    return (at / width * LANES + index % LANES) * width + at % width;
}

static void emit_swap(Decoder *decoder, const Fragment *from, const Value *sources,
                      const Fragment *to, const Value *targets)
{
    unsigned size = MAX(to->bits / CHAR_BIT, 1);
    unsigned total = to->distinct * LANES * to->bits / CHAR_BIT;
    uint16_t places[MAX_TILE_BYTES] = {0}, bytes[MAX_TILE_BYTES] = {0};
    decoder->is_unsupported |= total > MAX_TILE_BYTES || to->distinct * LANES > MAX_TILE_BYTES ||
                               from->distinct * LANES > MAX_TILE_BYTES ||
                               from->register_count * LANES * sources->width > 2 * MAX_TILE_BYTES;
    if (decoder->is_unsupported)
        return;
    for (unsigned i = 0; i < from->distinct * LANES; i++)
        places[from->cells[i]] = (uint16_t)find_byte(from, i);
    for (unsigned i = 0; i < to->distinct * LANES * size; i++)
        bytes[find_byte(to, i / size) + i % size] =
            (uint16_t)(places[to->cells[i / size]] + i % size);
    Swap how = {{swap, follow_swap}, WIDTH_32, .distinct = total / (LANES * targets->width)};
    for (unsigned i = 0; i < total; i++)
        while (bytes[i] != bytes[i - i % how.unit_bytes] + i % how.unit_bytes)
            how.unit_bytes /= 2;
    for (unsigned i = 0; i < total; i += how.unit_bytes)
        how.origins[i / how.unit_bytes] = bytes[i];
    collective_emit(decoder, &how, sizeof how, (Values){targets, to->register_count},
                    (Values){sources, from->register_count});
}

// `sources` are those of a Spread. Without any, each lane gives its own piece's `address`.
static void emit_tile(Decoder *decoder, const Tile *tile, Value address, Values sources)
{
    unsigned width = tile->held->bits == 64 ? WIDTH_64 : WIDTH_32;
    unsigned each = tile->spread.piece_bytes / width;
    unsigned passes = tile->stored->register_count / each;
    Value words[MAX_PIECES * MAX_ELEMENTS];
    Value targets[1 + MAX_PIECES] = {decode_cleared_predicate(decoder), address};
    for (unsigned i = 0; i < tile->stored->register_count; i++)
        words[i] = decode_temporary(decoder, width);
    for (unsigned i = 1; i <= passes && sources.count > 0; i++)
        targets[i] = decode_temporary(decoder, WIDTH_64);
    bool is_partial = tile->spread.piece_count < LANES;
    for (unsigned i = 0; i < tile->stored->register_count && is_partial && !tile->is_store; i++)
        emit_move(decoder, words[i], decode_constant(decoder, 0, width));
    if (tile->is_store)
        emit_swap(decoder, tile->held, tile->registers, tile->stored, words);
    collective_emit(decoder, &tile->spread, sizeof tile->spread,
                    (Values){targets, sources.count ? 1 + passes : 1}, sources);
    for (size_t i = 0; i < passes; i++) {
        Op *op =
            emit_words(decoder, targets[1 + i], (Values){words + i * each, each}, tile->is_store);
        op->transfer.is_shared = decode_is_shared(decoder);
        if (is_partial)
            decode_set_guard(op, targets[0]);
    }
    if (tile->is_store)
        collective_emit(decoder, &(Collective){.work = meet}, sizeof(Collective), NO_VALUES,
                        NO_VALUES);
    else
        emit_swap(decoder, tile->stored, words, tile->held, tile->registers);
}

static void decode_fragment_move(Decoder *decoder, bool is_store)
{
    const PtxInstruction *instruction = decoder->instruction;
    Element element = ELEMENT_F16;
    Shape shape = {0};
    decoder->is_unsupported |= mnemonic_elements(instruction->mnemonic, &element, 1) != 1 ||
                               !mnemonic_shape(instruction->mnemonic, &shape);
    Tile tile = {.is_store = is_store};
    unsigned count = collective_operands(decoder, is_store, element, !is_store, tile.registers);
    Role role = ptx_has(instruction, "a") ? ROLE_A : ptx_has(instruction, "b") ? ROLE_B : ROLE_C;
    const Fragment *held = tile.held = fragment_new(shape, role, element, count);
    bool is_by_row = ptx_has(instruction, "row");
    unsigned line_bytes =
        held ? (is_by_row ? held->columns : held->rows) * held->bits / CHAR_BIT : 0;
    unsigned bytes = held ? held->rows * held->columns * held->bits / CHAR_BIT : 0;
    decoder->is_unsupported |= line_bytes < PIECE_BYTES / 2 || line_bytes & (line_bytes - 1) ||
                               bytes > MAX_PIECES * LANES * MIN(line_bytes, PIECE_BYTES);
    if (decoder->is_unsupported)
        return;
    unsigned piece_bytes = MIN(line_bytes, PIECE_BYTES);
    unsigned bits = element == ELEMENT_B1 ? 1 : held->bits;
    tile.spread = (Spread){{.work = spread}, piece_bytes, bytes / piece_bytes, line_bytes, bits};
    tile.stored = fragment_new_in_memory(held, is_by_row, piece_bytes);
    Value address = decode_whole_address(decoder, decode_operand(decoder, !is_store));
    Value stride = instruction->count > 2
                       ? decode_source_at(decoder, 2, U32)
                       : decode_constant(decoder, line_bytes * CHAR_BIT / bits, WIDTH_32);
    decoder->is_unsupported |= stride.width != WIDTH_32;
    emit_tile(decoder, &tile, address, VALUES(address, stride));
}

void decode_wmma(Decoder *decoder)
{
    if (ptx_has(decoder->instruction, "mma"))
        decode_mma(decoder);
    else
        decode_fragment_move(decoder, ptx_has(decoder->instruction, "store"));
}

// Some matrices of 8 by 8, one above another. Each is a register of an accumulator of halves.
static Fragment *stack_squares(unsigned count, bool is_transposed)
{
    Fragment *fragment = fragment_new((Shape){SIDE * count, SIDE, 0}, ROLE_C, ELEMENT_B16, count);
    for (unsigned i = 0; fragment && is_transposed && i < fragment->distinct * LANES; i++) {
        unsigned cell = fragment->cells[i];
        unsigned within = cell % (SIDE * SIDE);
        fragment->cells[i] = (uint16_t)(cell - within + within % SIDE * SIDE + within / SIDE);
    }
    return fragment;
}

void decode_square_move(Decoder *decoder)
{
    const PtxInstruction *instruction = decoder->instruction;
    Tile tile = {.is_store = ptx_is(instruction, OPCODE_stmatrix)};
    unsigned count =
        collective_operands(decoder, tile.is_store, ELEMENT_B16, !tile.is_store, tile.registers);
    decoder->is_unsupported |= (count != 1 && count != 2 && count != MAX_ELEMENTS) ||
                               instruction->mnemonic->types[0].bits != 16;
    if (decoder->is_unsupported)
        return;
    tile.held = stack_squares(count, ptx_has(instruction, "trans"));
    tile.stored = fragment_new_in_memory(tile.held, true, PIECE_BYTES);
    tile.spread = (Spread){{.work = spread}, PIECE_BYTES, .piece_count = count * SIDE};
    emit_tile(decoder, &tile,
              decode_whole_address(decoder, decode_operand(decoder, !tile.is_store)), NO_VALUES);
}

void decode_movmatrix(Decoder *decoder)
{
    Value target[MAX_FRAGMENT_REGISTERS], source[MAX_FRAGMENT_REGISTERS];
    if (collective_operands(decoder, 1, ELEMENT_B16, false, source) &&
        collective_operands(decoder, 0, ELEMENT_B16, true, target))
        emit_swap(decoder, stack_squares(1, false), source, stack_squares(1, true), target);
}
