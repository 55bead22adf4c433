// wgmma: a warpgroup's product of matrices in shared memory. Each warp makes its own 16 rows when
// it starts, and the operands count as being read until the group has been waited for.
#include "checker/simulator/exec/async/accumulators.h"
#include "checker/simulator/exec/async/async.h"
#include "checker/simulator/exec/matrix/collective.h"
#include "checker/simulator/exec/matrix/lineage.h"
#include "checker/simulator/exec/matrix/product.h"

enum { ROWS = 16, DEPTH_BYTES = 32, CORE_LINES = 8, MAX_PIECES = 512, PRODUCTS_PER_STEP = 32 };
enum { B_DESCRIPTOR, KEEPS, ACCUMULATORS }; // The sources. A or its descriptor comes last.

typedef struct {
    Collective collective;
    Product product;
    const Fragment *accumulator;
    const Fragment *held; // A, if it is in registers.
    bool is_transposed[2];
    const void *family;
} Wgmma;

typedef struct {
    uint32_t start;
    uint32_t leading; // The two strides, in bytes.
    uint32_t stride;
    unsigned base;
    unsigned swizzle; // As in a TensorMap.
} Descriptor;

// A, or B with its columns for lines.
typedef struct {
    Descriptor descriptor;
    bool is_transposed; // Its lines lie side by side, where otherwise each one's elements do.
    unsigned first_line;
    unsigned line_count;
    unsigned element_bytes;
    unsigned line_step; // In cells.
    unsigned depth_step;
} Operand;

static Descriptor read_descriptor(uint64_t bits)
{
#define FIELD(at) ((uint32_t)low_bits(bits >> (at), 14) << 4)
    return (Descriptor){FIELD(0), FIELD(16), FIELD(32), bits >> 49 & 7,
                        -(unsigned)(bits >> 62) % 4};
#undef FIELD
}

// Memory is in atoms: 8 rows that are each as wide as the swizzle. `row` counts those, and `at` is
// in bytes along them.
static uint32_t find_piece(const Operand *operand, unsigned row, unsigned at)
{
    const Descriptor *descriptor = &operand->descriptor;
    unsigned width = ASYNC_PIECE << descriptor->swizzle;
    bool are_swapped = operand->is_transposed && !descriptor->swizzle;
    uint32_t down = are_swapped ? descriptor->leading : descriptor->stride;
    uint32_t along = are_swapped ? descriptor->stride : descriptor->leading;
    return swizzle_address(descriptor->start + row / CORE_LINES * down + row % CORE_LINES * width +
                               at / width * along + at % width,
                           descriptor->swizzle, descriptor->base);
}

INLINE void unpack(const uint8_t *bytes, unsigned size, Cell *cells, size_t step)
{
    for (size_t i = 0; i < ASYNC_PIECE / size; i++)
        cells[i * step] = load_bytes(bytes + i * size, size);
}

// A descriptor has only the low bits of an address.
static uint64_t find_array(const Warp *warp, uint32_t start)
{
    const Allocation *array = module_find_shared(warp->block->grid->launch->kernel, start);
    return array ? warp->block->window + array->base - low_bits(array->base, SHARED_SPACE_BITS) : 0;
}

static unsigned row_bytes(const Operand *operand)
{
    return operand->is_transposed ? operand->line_count * operand->element_bytes : DEPTH_BYTES;
}

// Row by row, as they lie in memory. Returns how many there are.
INLINE uint32_t list_pieces(const Operand *operand, uint64_t base, uint64_t *addresses)
{
    unsigned size = operand->element_bytes;
    bool is_transposed = operand->is_transposed;
    unsigned rows = is_transposed ? DEPTH_BYTES / size : operand->line_count;
    uint32_t count = 0;
    for (unsigned row = 0; row < rows; row++)
        for (unsigned at = 0; at < row_bytes(operand); at += ASYNC_PIECE)
            addresses[count++] =
                base + (is_transposed ? find_piece(operand, row, operand->first_line * size + at)
                                      : find_piece(operand, operand->first_line + row, at));
    return count;
}

// From one cell of a piece to the next.
static size_t cell_step(const Operand *operand)
{
    return operand->is_transposed ? operand->line_step : operand->depth_step;
}

INLINE size_t first_cell(const Operand *operand, uint32_t piece)
{
    unsigned each = row_bytes(operand) / ASYNC_PIECE;
    return (size_t)(piece / each) *
               (operand->is_transposed ? operand->depth_step : operand->line_step) +
           piece % each * ASYNC_PIECE / operand->element_bytes * cell_step(operand);
}

VECTORISED static bool read_operand(Warp *warp, const Op *op, const Operand *operand,
                                    uint32_t serial, Cell *cells)
{
    uint64_t base = find_array(warp, operand->descriptor.start);
    if (!base)
        return collective_fault(warp, op, (Problem){.hardware = {MATRIX_DESCRIPTOR}},
                                STATUS_ILLEGAL_ADDRESS) != FLOW_STOP;
    unsigned size = operand->element_bytes;
    uint64_t addresses[MAX_PIECES];
    uint8_t *bytes[MAX_PIECES];
    uint32_t count = list_pieces(operand, base, addresses);
    AsyncAccess access = {warp_actor(warp, op, 0), ASYNC_PRODUCT, serial, .size = ASYNC_PIECE};
    if (!pieces_start(warp, op, 0, (Pieces){access, addresses, count, bytes}))
        return false;
    size_t step = cell_step(operand);
    static const uint8_t zeros[ASYNC_PIECE];
    for (uint32_t i = 0; i < count; i++) {
        const uint8_t *piece = bytes[i] ? bytes[i] : zeros;
        Cell *first = cells + first_cell(operand, i);
        if (size == 2)
            unpack(piece, 2, first, step);
        else
            unpack(piece, size, first, step);
    }
    return true;
}

static Operand describe_a(const Warp *warp, const Wgmma *how, uint64_t descriptor)
{
    return (Operand){read_descriptor(descriptor),
                     how->is_transposed[0],
                     warp->index % WARPGROUP_WARPS * ROWS,
                     ROWS,
                     element_facts[how->product.a].bits / CHAR_BIT,
                     how->product.shape.k,
                     1};
}

static Operand describe_b(const Wgmma *how, uint64_t descriptor)
{
    unsigned columns = how->product.shape.n;
    return (Operand){read_descriptor(descriptor),
                     how->is_transposed[1],
                     0,
                     columns,
                     element_facts[how->product.a].bits / CHAR_BIT,
                     1,
                     columns};
}

static void follow_operand(Trail *trail, const Warp *warp, Operand operand, NodeId *cells)
{
    uint64_t addresses[MAX_PIECES];
    size_t size = operand.element_bytes;
    uint32_t count = list_pieces(&operand, find_array(warp, operand.descriptor.start), addresses);
    for (uint32_t i = 0; i < count; i++) {
        NodeId marks[ASYNC_PIECE];
        trail_load(trail, 0, addresses[i], ASYNC_PIECE, marks);
        for (size_t j = 0; j < ASYNC_PIECE / size; j++)
            cells[first_cell(&operand, i) + j * cell_step(&operand)] =
                trail_combine(trail, marks + j * size, size);
    }
}

static void follow(Trail *trail, const Warp *warp, const Op *op, NodeId *const *operands)
{
    const Wgmma *how = (const Wgmma *)op->collective;
    Shape shape = how->product.shape;
    unsigned last = ACCUMULATORS + op->target_count;
    NodeId *const *sources = operands + op->target_count;
    g_autofree NodeId *a =
        g_new0(NodeId, (size_t)ROWS * shape.k + (size_t)(shape.k + ROWS) * shape.n);
    NodeId *b = a + (size_t)ROWS * shape.k, *c = b + (size_t)shape.k * shape.n;
    if (how->held)
        lineage_read(trail, how->held, sources + last, a);
    else
        follow_operand(trail, warp, describe_a(warp, how, warp_get(warp, op->sources[last], 0)), a);
    follow_operand(trail, warp, describe_b(how, warp_get(warp, op->sources[B_DESCRIPTOR], 0)), b);
    if (warp_get(warp, op->sources[KEEPS], 0))
        lineage_read(trail, how->accumulator, sources + ACCUMULATORS, c);
    lineage_multiply(trail, (Shape){ROWS, shape.n, shape.k}, a, b, c);
    lineage_write(how->accumulator, c, operands);
}

static Flow multiply(Warp *warp, const Op *op, void *const *operands)
{
    const Wgmma *how = (const Wgmma *)op->collective;
    Shape shape = how->product.shape;
    uint32_t threads = (uint32_t)dim3_volume(warp->block->grid->launch->block) -
                       warp->index / WARPGROUP_WARPS * WARPGROUP_WARPS * LANES;
    if (threads < WARPGROUP_WARPS * LANES)
        return collective_fault(warp, op,
                                (Problem){.hardware = {MATRIX_PARTIAL_WARPGROUP, threads}},
                                STATUS_ILLEGAL_INSTRUCTION);
    void *const *sources = operands + op->target_count;
    void *const *last = sources + ACCUMULATORS + op->target_count;
    const Operand in_memory[] = {
        describe_a(warp, how, how->held ? 0 : lane_get(*last, WIDTH_64, 0)),
        describe_b(how, lane_get(sources[B_DESCRIPTOR], WIDTH_64, 0))};
    uint32_t serial = warp_async(warp)->tracks[ASYNC_PRODUCT].issued++;
    g_autofree Cell *a = g_new(Cell, (size_t)ROWS * shape.k + (size_t)(shape.k + ROWS) * shape.n);
    Cell *b = a + (size_t)ROWS * shape.k, *c = b + (size_t)shape.k * shape.n;
    if (how->held)
        fragment_read(how->held, last, a);
    else if (!read_operand(warp, op, &in_memory[0], serial, a))
        return FLOW_STOP;
    if (!read_operand(warp, op, &in_memory[1], serial, b))
        return FLOW_STOP;
    if (lane_get(sources[KEEPS], WIDTH_PREDICATE, 0))
        fragment_read(how->accumulator, sources + ACCUMULATORS, c);
    else
        memset(c, 0, sizeof *c * ROWS * shape.n);
    product_run(&how->product, a, b, c);
    fragment_write(how->accumulator, c, operands);
    accumulators_start(warp, op, how->family, serial);
    async_wake(warp->block, WAIT_FOR_WARPGROUP);
    warp->steps += ROWS * shape.n * shape.k / PRODUCTS_PER_STEP;
    if (how->held)
        collective_show(warp, op, how->held, ROLE_A, how->product.a);
    collective_show(warp, op, how->accumulator, ROLE_C, how->product.d);
    warp_use(warp, FEATURE_TENSOR_CORES);
    return FLOW_NEXT;
}

// After the predicate come two signs, for reals, and then for 16 bits whether each is transposed.
static void read_options(Decoder *decoder, Wgmma *how)
{
    enum { FIRST_OPTION = 4 };
    const PtxInstruction *instruction = decoder->instruction;
    const PtxOperand *options = instruction->operands + FIRST_OPTION;
    if (instruction->count >= FIRST_OPTION + 2)
        how->product.negates = options[0].value != options[1].value;
    if (instruction->count > FIRST_OPTION + 2) {
        how->is_transposed[0] = options[2].value;
        how->is_transposed[1] = instruction->operands[instruction->count - 1].value;
    }
}

static bool read_product(const PtxInstruction *instruction, Product *product)
{
    Element types[3];
    if (mnemonic_elements(instruction->mnemonic, types, G_N_ELEMENTS(types)) != G_N_ELEMENTS(types))
        return false;
    *product = (Product){.a = types[1],
                         .b = types[2],
                         .c = types[0],
                         .d = types[0],
                         .saturates = ptx_has(instruction, "satfinite")};
    if (types[1] == ELEMENT_E4M3 || types[1] == ELEMENT_E5M2)
        product->summation = SUM_COARSELY;
    bool has_shape = mnemonic_shape(instruction->mnemonic, &product->shape);
    product->shape.m /= WARPGROUP_WARPS;
    return has_shape && product->shape.m == ROWS && product_is_valid(product) &&
           product->shape.k * element_facts[product->a].bits == DEPTH_BYTES * CHAR_BIT &&
           element_facts[product->a].bits % CHAR_BIT == 0 && product->a != ELEMENT_F64;
}

static void decode_product(Decoder *decoder)
{
    Wgmma how = {{multiply, follow}, .family = accumulators_family(decoder)};
    if ((decoder->is_unsupported |= !read_product(decoder->instruction, &how.product)))
        return;
    Value targets[MAX_FRAGMENT_REGISTERS];
    Value sources[ACCUMULATORS + 2 * MAX_FRAGMENT_REGISTERS] = {
        decode_source_at(decoder, 2, U64), decode_source_at(decoder, 3, PREDICATE)};
    unsigned count = collective_operands(decoder, 0, how.product.d, true, targets);
    memcpy(sources + ACCUMULATORS, targets, count * sizeof *targets);
    Value *last = sources + ACCUMULATORS + count;
    unsigned held = 1;
    if (decode_operand(decoder, 1)->kind == OPERAND_LIST) {
        held = collective_operands(decoder, 1, how.product.a, false, last);
        how.held = fragment_new(how.product.shape, ROLE_A, how.product.a, held);
        decoder->is_unsupported |= !how.held;
    } else {
        *last = decode_source_at(decoder, 1, U64);
        decoder->is_unsupported |= last->width != WIDTH_64;
    }
    how.accumulator = fragment_new(how.product.shape, ROLE_C, how.product.d, count);
    decoder->is_unsupported |= !how.accumulator || sources[B_DESCRIPTOR].width != WIDTH_64;
    if (decoder->is_unsupported)
        return;
    read_options(decoder, &how);
    collective_emit(decoder, &how, sizeof how, (Values){targets, count},
                    (Values){sources, ACCUMULATORS + count + held});
}

void decode_wgmma(Decoder *decoder)
{
    if (ptx_has(decoder->instruction, "mma_async")) {
        decode_product(decoder);
        return;
    }
    decode_meeting(decoder);
    if (!ptx_has(decoder->instruction, "fence"))
        decode_group_step(decoder, ASYNC_PRODUCT);
}
