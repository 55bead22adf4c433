// Arithmetic that loses something at once: its upper bits, its addends, or a fraction.
#include "checker/simulator/exec/numbers.h"

// A sum has stalled once so many addends in a row are lost, if they come to so many of the least
// steps that it could take.
enum { LEAST_LOST_ADDENDS = 64, LEAST_LOST_STEPS = 16, MAX_REMEMBERED = 1 << 16 };

typedef struct {
    double sum;
    double lost;
    uint64_t count;
} Stall;

static int count_digits(PtxType type)
{
    return type.bits == 64 ? 53 : type.bits == 32 ? 24 : type.kind == TYPE_BFLOAT ? 8 : 11;
}

// `key` tells this sum from others.
static void note_lost(Numbers *numbers, uint64_t key, PtxType type, double sum, double addend,
                      uint32_t lane)
{
    if (sum == 0 || addend == 0 || !isfinite(sum))
        return;
    if (g_hash_table_size(numbers->stalls) >= MAX_REMEMBERED)
        g_hash_table_remove_all(numbers->stalls);
    Stall *stall = g_hash_table_lookup(numbers->stalls, GSIZE_TO_POINTER(key));
    if (!stall)
        g_hash_table_insert(numbers->stalls, GSIZE_TO_POINTER(key), stall = g_new0(Stall, 1));
    if (stall->sum != sum)
        *stall = (Stall){.sum = sum};
    stall->lost += addend;
    if (++stall->count >= LEAST_LOST_ADDENDS &&
        fabs(stall->lost) >= ldexp(LEAST_LOST_STEPS, ilogb(sum) + 1 - count_digits(type)))
        numbers_report(numbers, &(OddNumber){.kind = NUMBER_STALLED,
                                             .actor = warp_actor(numbers->warp, numbers->op, lane),
                                             .bits = type.bits,
                                             .operands = {sum, addend}});
}

static void check_real_sum(Numbers *numbers, uint32_t lanes)
{
    const Op *op = numbers->op;
    PtxType type = op->compute.form.type;
    bool has_product = op->source_count == 3;
    EACH_LANE (lane, lanes) {
        uint64_t result = warp_get(numbers->warp, op->targets[0], lane);
        unsigned kept =
            has_product ? 2 : low_bits(result ^ numbers->operands[0][lane], type.bits) != 0;
        if (low_bits(result ^ numbers->operands[kept][lane], type.bits))
            continue;
        double addend = to_real(type, 0, numbers->operands[kept == 0][lane]) *
                        (has_product ? to_real(type, 0, numbers->operands[1][lane]) : 1);
        Actor actor = warp_actor(numbers->warp, op, lane);
        note_lost(numbers, digest_add(digest_add((uintptr_t)op, actor.block), actor.thread), type,
                  to_real(type, 0, result), addend, lane);
    }
}

static bool overflows(Operation operation, unsigned bits, uint64_t left, uint64_t right)
{
    PtxType type = {TYPE_SIGNED, (uint8_t)bits, false};
    __int128 a = exact(type, left), b = exact(type, right);
    __int128 result = operation == OPERATION_mul   ? a * b
                      : operation == OPERATION_sub ? a - b
                                                   : a + b;
    return result != exact(type, (uint64_t)result);
}

static void check_integers(Numbers *numbers, uint32_t lanes)
{
    const Op *op = numbers->op;
    Form form = op->compute.form;
    if (!op->device_line || op->header || form.flags || form.type.bits < 32 ||
        op->targets[0].width != width_of(form.type))
        return;
    EACH_LANE (lane, lanes)
        if (overflows(op->compute.operation, form.type.bits, numbers->operands[0][lane],
                      numbers->operands[1][lane])) {
            OddNumber number = numbers_describe(numbers, NUMBER_OVERFLOW, lane);
            numbers_report(numbers, &number);
            return;
        }
}

static void check_conversion(Numbers *numbers, uint32_t lanes)
{
    Form form = numbers->op->compute.form;
    if (!is_real(form.from) || is_real(form.type) || !(form.flags & FORM_RZI))
        return;
    EACH_LANE (lane, lanes) {
        double real = to_real(form.from, 0, numbers->operands[0][lane]);
        if (isfinite(real) && real != trunc(real)) {
            OddNumber number = numbers_describe(numbers, NUMBER_TRUNCATED, lane);
            numbers_report(numbers, &number);
            return;
        }
    }
}

void sums_compute(Numbers *numbers, uint32_t lanes)
{
    Operation operation = numbers->op->compute.operation;
    PtxType type = numbers->op->compute.form.type;
    bool is_sum = operation == OPERATION_add || operation == OPERATION_sub;
    if (type.is_packed)
        return;
    if (operation == OPERATION_cvt)
        check_conversion(numbers, lanes);
    else if (is_real(type) && (is_sum || operation == OPERATION_mad))
        check_real_sum(numbers, lanes);
    else if (!is_real(type) && (is_sum || operation == OPERATION_mul))
        check_integers(numbers, lanes);
}

void sums_atomic(Numbers *numbers, const Access *access)
{
    const Op *op = numbers->op;
    PtxType type = op->transfer.type;
    EACH_LANE (lane, type.is_packed ? 0 : access->lanes) {
        uint64_t old = warp_get(numbers->warp, op->targets[0], lane);
        uint64_t added = numbers->operands[0][lane];
        if (is_real(type) && !has_lane(access->changed, lane))
            note_lost(numbers, access->allocation->base + access_offset(access, lane), type,
                      to_real(type, 0, old), to_real(type, 0, added), lane);
        if (is_real(type) || !overflows(OPERATION_add, type.bits, old, added))
            continue;
        numbers_report(
            numbers, &(OddNumber){.kind = NUMBER_OVERFLOW,
                                  .actor = warp_actor(numbers->warp, op, lane),
                                  .operation = "atomicAdd",
                                  .bits = type.bits,
                                  .operands = {number_value(type, old), number_value(type, added)},
                                  .result = number_value(type, old + added)});
        return;
    }
}
