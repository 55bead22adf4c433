// mma.sync and wmma.mma: a warp's product of matrices that its lanes hold.
#include "checker/simulator/exec/matrix/collective.h"
#include "checker/simulator/exec/matrix/lineage.h"
#include "checker/simulator/exec/matrix/product.h"

#include <fenv.h>

enum { D, A, B, C, PARTS }; // The operands.
enum { MAX_WARP_CELLS = 1024, PRODUCTS_PER_STEP = 32 };

typedef struct {
    Collective collective;
    Product product;
    unsigned batch;
    const Fragment *fragments[PARTS];
} Mma;

static Flow multiply(Warp *warp, const Op *op, void *const *operands)
{
    const Mma *mma = (const Mma *)op->collective;
    Shape shape = mma->product.shape;
    Cell cells[PARTS][MAX_WARP_CELLS];
    void *const *registers = operands;
    for (int part = A; part < PARTS; part++) {
        registers += mma->fragments[part - 1]->register_count;
        fragment_read(mma->fragments[part], registers, cells[part]);
    }
    for (size_t i = 0; i < mma->batch; i++)
        product_run(&mma->product, cells[A] + i * shape.m * shape.k,
                    cells[B] + i * shape.k * shape.n, cells[C] + i * shape.m * shape.n);
    fragment_write(mma->fragments[D], cells[C], operands);
    warp->steps += mma->batch * shape.m * shape.n * shape.k / PRODUCTS_PER_STEP;
    collective_show(warp, op, mma->fragments[A], ROLE_A, mma->product.a);
    collective_show(warp, op, mma->fragments[B], ROLE_B, mma->product.b);
    collective_show(warp, op, mma->fragments[D], ROLE_C, mma->product.d);
    warp_use(warp, FEATURE_TENSOR_CORES);
    return FLOW_NEXT;
}

static void follow(Trail *trail, const Warp *warp G_GNUC_UNUSED, const Op *op,
                   NodeId *const *operands)
{
    const Mma *mma = (const Mma *)op->collective;
    Shape shape = mma->product.shape;
    NodeId cells[PARTS][MAX_WARP_CELLS];
    NodeId *const *registers = operands;
    for (int part = A; part < PARTS; part++) {
        registers += mma->fragments[part - 1]->register_count;
        lineage_read(trail, mma->fragments[part], registers, cells[part]);
    }
    for (size_t i = 0; i < mma->batch; i++)
        lineage_multiply(trail, shape, cells[A] + i * shape.m * shape.k,
                         cells[B] + i * shape.k * shape.n, cells[C] + i * shape.m * shape.n);
    lineage_write(mma->fragments[D], cells[C], operands);
}

// With .f16, wmma names only the types of D and C.
static bool read_product(const Decoder *decoder, Product *product)
{
    static const int roundings[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
    const PtxInstruction *instruction = decoder->instruction;
    Element types[PARTS];
    unsigned count = mnemonic_elements(instruction->mnemonic, types, PARTS);
    if (count == 2) {
        types[C] = types[A];
        types[A] = types[B] = ELEMENT_F16;
    } else if (count != PARTS) {
        return false;
    }
    *product = (Product){
        .a = types[A],
        .b = types[B],
        .c = types[C],
        .d = types[D],
        .rounding = roundings[1 + decode_choice(decoder, (const char *[]){"rz", "rm", "rp", NULL})],
        .saturates = ptx_has(instruction, "satfinite"),
        .uses_xor = ptx_has(instruction, "xor")};
    if (!mnemonic_shape(instruction->mnemonic, &product->shape))
        return false;
    if (types[A] == ELEMENT_E4M3 || types[A] == ELEMENT_E5M2)
        product->summation = SUM_AS_HALVES;
    else if (types[A] == ELEMENT_F16 && product->shape.k == 4)
        product->summation = SUM_ONE_BY_ONE;
    else if (types[A] == ELEMENT_TF32 && ptx_is(instruction, OPCODE_wmma))
        product->summation = SUM_IN_HALVES;
    return product_is_valid(product);
}

// Of the mnemonic's two layouts, the first is A's.
static bool is_by_row(const PtxMnemonic *mnemonic, int part)
{
    return part == D || part == C || strstr(mnemonic->text, part == A ? ".row.col" : ".col.row") ||
           strstr(mnemonic->text, ".row.row");
}

void decode_mma(Decoder *decoder)
{
    Mma mma = {.collective = {multiply, follow}};
    decoder->is_unsupported |= !read_product(decoder, &mma.product);
    mma.batch = mma.product.summation == SUM_ONE_BY_ONE ? 4 : 1;
    const Element elements[] = {mma.product.d, mma.product.a, mma.product.b, mma.product.c};
    Value values[PARTS * MAX_FRAGMENT_REGISTERS];
    unsigned total = 0;
    for (int part = D; part < PARTS && !decoder->is_unsupported; part++) {
        Role role = part == A ? ROLE_A : part == B ? ROLE_B : ROLE_C;
        unsigned count =
            collective_operands(decoder, (unsigned)part, elements[part], part == D, values + total);
        const Fragment *fragment = mma.fragments[part] =
            mma.batch > 1 ? fragment_new_quartered(role, elements[part],
                                                   is_by_row(decoder->instruction->mnemonic, part))
                          : fragment_new(mma.product.shape, role, elements[part], count);
        decoder->is_unsupported |=
            !fragment || fragment->register_count != count ||
            fragment->rows * fragment->columns > MAX_WARP_CELLS ||
            (mma.batch > 1 && mma.product.shape.m * mma.product.shape.n != 64);
        total += count;
    }
    if (decoder->is_unsupported)
        return;
    unsigned results = mma.fragments[D]->register_count;
    collective_emit(decoder, &mma, sizeof mma, (Values){values, results},
                    (Values){values + results, total - results});
}
