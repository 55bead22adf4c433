// Lays placed operations out for the executor.
#include "checker/simulator/exec/optimise/optimise.h"
#include "checker/simulator/exec/simd.h"

// This bounds the stack, in a build whose compiler does not turn tail calls into jumps.
enum { MAX_CHAIN = 64 };

// A parameter slot that holds one value is laid out as a register is.
static void lower_parameter(Code *code, Op *op)
{
    bool is_store = op->kind == OP_PARAMETER_STORE;
    Value value = is_store ? op->sources[0] : op->targets[0];
    Value slot = {op->parameter.slot.offset, value.width, BANK_FRAME, NO_SLOT};
    if (op->parameter.slot.size == value.width && ptx_type_bytes(op->parameter.type) == value.width)
        code_set_move(code, op, is_store ? slot : value, is_store ? value : slot);
}

static void finish_op(Code *code, Op *op)
{
    bool is_parameter = op->kind == OP_PARAMETER_LOAD || op->kind == OP_PARAMETER_STORE;
    if (is_parameter && !code->decoded->is_stepped)
        lower_parameter(code, op);
    if (op->kind == OP_TRANSFER)
        op->transfer.address.has_uniform_base = op->sources[TRANSFER_BASE].bank == BANK_CONSTANTS &&
                                                op->sources[TRANSFER_BASE].width == WIDTH_64;
    SimdChoice choice = op->kind == OP_COMPUTE ? simd_find(op) : (SimdChoice){0};
    op->simd = choice.loop;
    if (op->simd)
        op->compute.convoy_loop = choice.convoy_loop;
    op->dispatch = op->kind == OP_BRANCH ? (op->is_guarded ? DISPATCH_CHOICE : DISPATCH_JUMP)
                   : op->is_guarded || op->kind == OP_SPECIAL_WITH_EFFECT ? DISPATCH_CAREFULLY
                   : code->decoded->is_stepped                            ? DISPATCH_CAREFULLY
                   : op->simd                                             ? DISPATCH_SIMD
                                                                          : DISPATCH_HANDLER;
}

static const Op *skip_chain(const Op *op)
{
    while (op->is_chained)
        op++;
    return op->dispatch == DISPATCH_SIMD ? op + 1 : op;
}

// Where the arms of an `if` meet, with or without an `else`, if all that they do is compute.
static const Op *find_join(const Op *branch)
{
    const Op *target = branch + branch->branch.distance;
    const Op *end = skip_chain(branch + 1);
    if (end == target)
        return target;
    bool has_else = end + 1 == target && end->dispatch == DISPATCH_JUMP &&
                    target->dispatch == DISPATCH_SIMD &&
                    end + end->branch.distance == skip_chain(target);
    return has_else ? skip_chain(target) : branch;
}

// Finishes some operations, and packs their operands together. `is_label` is NULL in a prologue.
static Op *lay_out(Code *code, GArray *array, const bool *is_label)
{
    Op *ops = g_new0(Op, array->len + 1); // The last is an OP_NONE.
    size_t operand_count = 1;
    Op total = {.dispatch = DISPATCH_CAREFULLY};
    for (uint32_t i = 0; i < array->len; i++) {
        Op *op = &g_array_index(array, Op, i);
        finish_op(code, op);
        ops[i] = *op;
        ops[i].weight = total.weight;
        ops[i].lane_weight = total.lane_weight;
        op_take_weight(&total, op);
        if (op->kind == OP_BRANCH)
            ops[i].branch.distance = (int32_t)(op->branch.target - i);
        operand_count += op->target_count + op->source_count;
        if (i % MAX_CHAIN != 0 && !(is_label && is_label[i]))
            ops[i - 1].is_chained =
                op[-1].dispatch == DISPATCH_SIMD && op->dispatch == DISPATCH_SIMD;
    }
    ops[array->len] = total;
    for (Op *op = ops; op < ops + array->len; op++)
        if (op->dispatch == DISPATCH_CHOICE && op->branch.distance > 0 &&
            !code->decoded->is_stepped)
            op->branch.join = (int32_t)(find_join(op) - op);
    Value *operands = ops[array->len].targets = g_new(Value, operand_count);
    for (Op *op = ops; op < ops + array->len; op++) {
        op->targets =
            memcpy(operands, op->targets, (op->target_count + op->source_count) * sizeof(Value));
        op->sources = op->targets + op->target_count;
        operands = op->sources + op->source_count;
    }
    return ops;
}

void link_code(Code *code)
{
    DecodedFunction *decoded = code->decoded;
    code_remove(code_op(code, 0));
    code_settle(code);
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        decoded->prologues[stage] = lay_out(code, code->prologues[stage], NULL);
    g_autofree bool *is_label = code_find_labels(code);
    if (decoded->function->is_kernel)
        choose_slots(code);
    Op *ops = lay_out(code, code->ops, is_label);
    for (uint32_t i = 0; i < code->ops->len && decoded->function->is_kernel; i++)
        mark_slots(decoded, &ops[i]);
    decoded->constant_size = code->constants->len;
    decoded->constants = g_aligned_alloc(1, decoded->constant_size, VECTOR_ALIGNMENT);
    memcpy(decoded->constants, code->constants->data, decoded->constant_size);
    decoded->ops = ops;
}
