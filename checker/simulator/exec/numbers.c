#include "checker/simulator/exec/numbers.h"

// These count the operations of warps.
enum {
    RUN_OPERATIONS = 1 << 18,
    LAUNCH_OPERATIONS = 1 << 17, // After these, a launch has only its last blocks stepped.
    MOST_OPERATIONS = 1 << 20,   // The run ends here, unless it has a lead.
};
enum { LAST_BLOCKS = 2, BLOCKS_NEAR_LEAD = 2 };

static void *create(Simulator *simulator, unsigned core G_GNUC_UNUSED)
{
    Numbers *numbers = g_new0(Numbers, 1);
    numbers->simulator = simulator;
    numbers->tags = tags_new();
    numbers->origins = g_array_new(FALSE, FALSE, sizeof(OddNumber));
    numbers->stalls = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    return numbers;
}

static const AuditSettings *settings_of(const Numbers *numbers)
{
    return &numbers->simulator->trace->audit->settings;
}

static bool is_within(const Numbers *numbers, uint64_t operations)
{
    return numbers->heard < operations || settings_of(numbers)->level == AUDIT_LEAD;
}

static bool begin_launch(void *data, Launch *launch)
{
    Numbers *numbers = data;
    if (audit_level(numbers->simulator->trace->audit) < AUDIT_NUMBERS)
        return false;
    numbers->launch = launch;
    numbers->heard_before_launch = numbers->heard;
    g_hash_table_remove_all(numbers->stalls);
    return true;
}

// Most kernels give each block the part of a result that lies as far through as it does.
static bool is_near_lead(const Numbers *numbers, uint64_t index)
{
    Dim3 grid = numbers->launch->grid;
    uint64_t blocks = dim3_volume(grid);
    double reach = BLOCKS_NEAR_LEAD + (blocks > grid.x ? grid.x : 0);
    return settings_of(numbers)->level == AUDIT_LEAD &&
           fabs((double)index - settings_of(numbers)->lead * (double)blocks) <= reach;
}

static bool steps_block(void *data, uint64_t index)
{
    Numbers *numbers = data;
    return (numbers->heard < RUN_OPERATIONS &&
            numbers->heard - numbers->heard_before_launch < LAUNCH_OPERATIONS) ||
           is_near_lead(numbers, index) || index == 0 ||
           index + LAST_BLOCKS >= dim3_volume(numbers->launch->grid);
}

static void begin_block(void *data, uint64_t index G_GNUC_UNUSED)
{
    Numbers *numbers = data;
    g_hash_table_remove_all(numbers->tags);
    g_array_set_size(numbers->origins, 1);
    numbers->op = NULL;
}

OddNumber numbers_describe(const Numbers *numbers, NumberKind kind, uint32_t lane)
{
    static const char *const names[OPERATION_COUNT] = {
        [OPERATION_add] = "+",    [OPERATION_sub] = "-",       [OPERATION_mul] = "*",
        [OPERATION_div] = "/",    [OPERATION_rcp] = "1/",      [OPERATION_sqrt] = "sqrt",
        [OPERATION_lg2] = "log2", [OPERATION_rsqrt] = "rsqrt", [OPERATION_ex2] = "exp2"};
    const Op *op = numbers->op;
    Form form = op->compute.form;
    OddNumber number = {.kind = kind,
                        .actor = warp_actor(numbers->warp, op, lane),
                        .operation = names[op->compute.operation],
                        .bits = form.type.bits,
                        .operand_count = MIN(op->source_count, 2),
                        .result =
                            number_value(form.type, warp_get(numbers->warp, op->targets[0], lane))};
    for (unsigned i = 0; i < number.operand_count; i++)
        number.operands[i] = number_value(op_computes(op, OPERATION_cvt) ? form.from : form.type,
                                          numbers->operands[i][lane]);
    return number;
}

// Nothing but the audit is wanted of this run.
static void end_run(const Numbers *numbers)
{
    numbers->warp->block->grid->status = STATUS_LAUNCH_FAILURE;
    simulator_halt(numbers->simulator);
}

void numbers_report(Numbers *numbers, const OddNumber *number)
{
    audit_note_number(numbers->simulator->trace->audit, number);
    if (settings_of(numbers)->level == AUDIT_LEAD &&
        (number->kind == NUMBER_NOT_FINITE || number->kind == NUMBER_STALLED))
        end_run(numbers);
}

static void keep_operands(Numbers *numbers, unsigned first, uint32_t lanes)
{
    const Op *op = numbers->op;
    for (unsigned i = 0; i < MAX_COMPUTE_SOURCES && first + i < op->source_count; i++) {
        const void *values = warp_lanes(numbers->warp, op->sources[first + i]);
        EACH_LANE (lane, lanes)
            numbers->operands[i][lane] = lane_get(values, op->sources[first + i].width, lane);
    }
}

static void before_op(void *data, const Warp *warp, const Op *op, uint32_t lanes)
{
    Numbers *numbers = data;
    numbers->heard++;
    lanes = op->is_guarded ? warp_guarded(warp, op, lanes) : lanes;
    numbers->warp = warp;
    numbers->op = lanes && is_within(numbers, MOST_OPERATIONS) ? op : NULL;
    numbers->lanes = lanes;
    if (!is_within(numbers, MOST_OPERATIONS))
        end_run(numbers);
    if (!numbers->op)
        return;
    if (op->kind == OP_COMPUTE && op->compute.operation != OPERATION_mov)
        keep_operands(numbers, 0, lanes);
    else if (op->kind == OP_TRANSFER && op->transfer.flags & ACCESS_WRITES)
        keep_operands(numbers, TRANSFER_STORED, lanes);
    if (op->kind == OP_RETURN)
        spoilt_return(numbers, lanes);
    if (op->kind == OP_RETURN || op->kind == OP_PARAMETER_LOAD || op->kind == OP_PARAMETER_STORE)
        tags_follow_op(numbers->tags, warp, op, lanes);
    else if (op->kind == OP_EXCHANGE && exchange_is_shuffle(op->exchange.mode))
        spoilt_shuffle(numbers, lanes);
    else if (op->kind != OP_COMPUTE)
        for (unsigned i = 0; i < op->target_count; i++)
            tags_set(numbers->tags, warp, op->targets[i], lanes, &(LaneTags){0});
}

static void after_op(void *data, const Warp *warp, const Op *op, uint32_t lanes G_GNUC_UNUSED)
{
    Numbers *numbers = data;
    if (numbers->op && op->kind == OP_CALL)
        tags_follow_call(numbers->tags, warp, op, numbers->lanes);
    if (numbers->op && op->kind == OP_COMPUTE) {
        spoilt_compute(numbers, numbers->lanes);
        sums_compute(numbers, numbers->lanes);
    }
    numbers->op = NULL;
}

static void after_access(void *data, const Access *access)
{
    Numbers *numbers = data;
    if (!numbers->op || numbers->op->kind != OP_TRANSFER)
        return;
    spoilt_access(numbers, access);
    if (access->flags & ACCESS_ATOMIC && numbers->op->transfer.operation == OPERATION_add)
        sums_atomic(numbers, access);
}

// Warps run together only in blocks that are not stepped.
static void after_accesses(void *data G_GNUC_UNUSED, const Accesses *accesses G_GNUC_UNUSED)
{
}

const Observer numbers_observer = {.create = create,
                                   .begin_launch = begin_launch,
                                   .begin_block = begin_block,
                                   .after_access = after_access,
                                   .after_accesses = after_accesses,
                                   .steps_block = steps_block,
                                   .before_op = before_op,
                                   .after_op = after_op,
                                   .needs_one_core = true};
