// Branches, calls, returns and exits.
#include "checker/debuginfo/demangle.h"
#include "checker/simulator/exec/async/cluster.h"
#include "checker/simulator/exec/decode.h"
#include "checker/simulator/exec/livelock.h"

enum { MAX_CALL_DEPTH = 4000 };

void decode_branch(Decoder *decoder)
{
    const PtxSymbol *label = decode_operand(decoder, 0)->symbol;
    decoder->is_unsupported |= !label || label->space != SPACE_LABEL;
    const PtxInstruction *body = (const PtxInstruction *)decoder->decoded->function->body->data;
    if (decoder->is_unsupported || body + label->index == decoder->instruction + 1)
        return;
    Op *op = decode_emit(decoder, OP_BRANCH, NULL, NO_VALUES, NO_VALUES);
    op->branch = (BranchOp){.target = label->index,
                            .decision = op->is_choice && op->device_line ? label->index + 1 : 0};
}

// Copies parameter slots from one frame to another, for some lanes.
static void pass(Frame *to, const ParameterSlot *targets, const Frame *from,
                 const ParameterSlot *sources, unsigned count, uint32_t lanes)
{
    for (unsigned i = 0; i < count; i++) {
        uint8_t *target = to->data + targets[i].offset;
        const uint8_t *source = from->data + sources[i].offset;
        size_t size = MIN(targets[i].size, sources[i].size);
        if (lanes == to->lanes && targets[i].size == sources[i].size) {
            memcpy(target, source, size * LANES);
            continue;
        }
        EACH_LANE (lane, lanes)
            memcpy(target + (size_t)lane * targets[i].size, source + (size_t)lane * sources[i].size,
                   size);
    }
}

static Flow stop_kernel(Warp *warp, const Op *op, uint32_t lanes, Problem problem, Status status)
{
    problem.actor = warp_actor(warp, op, first_lane(lanes));
    warp_report(warp, problem);
    return warp_fault(warp, status);
}

static const DecodedFunction *kernel_function(const Warp *warp)
{
    return warp->block->grid->launch->kernel->code;
}

// The driver gives a kernel the stack that it needs, unless recursion hides how much that is.
// Returns what the call would need, if that is too much. Calls beside the recursion are passed
// over, since an optimised build has few of them.
static uint64_t find_overflow(const Warp *warp, const DecodedFunction *callee)
{
    if (!kernel_function(warp)->has_unknown_stack)
        return 0;
    uint64_t limit = warp_simulator(warp)->device->stack_limit;
    uint64_t needed = callee->stack_bytes;
    bool is_to_blame = needed > limit;
    for (const Frame *frame = warp->frame; frame; frame = frame->caller) {
        needed += frame->decoded->stack_bytes;
        is_to_blame |= frame->decoded == callee;
    }
    return is_to_blame && needed > limit ? needed : 0;
}

static Flow enter(Warp *warp, const Op *op, DecodedFunction *callee, uint32_t lanes)
{
    Frame *caller = warp->frame;
    const PtxFunction *function = callee->function;
    if (G_UNLIKELY(caller->decoded->is_stepped))
        callee = decoded_stepped(callee);
    if (!function->is_defined)
        return warp_refuse(warp, op, "the device function", demangle(function->symbol->name));
    uint64_t needed = find_overflow(warp, callee);
    if (needed) {
        Problem problem = {.kind = PROBLEM_STACK_OVERFLOW,
                           .stack = {.depth = (int)caller->depth + 1,
                                     .kernel_bytes = kernel_function(warp)->stack_bytes,
                                     .needed_bytes = needed,
                                     .limit_bytes = warp_simulator(warp)->device->stack_limit}};
        return stop_kernel(warp, op, lanes, problem, STATUS_ILLEGAL_ADDRESS);
    }
    if (caller->depth >= MAX_CALL_DEPTH)
        return warp_refuse(warp, op, "calls that nest more than 4,000 deep, in",
                           demangle(function->symbol->name));
    Frame *frame = frame_obtain(warp->block->core, callee);
    frame_enter(warp, frame, op, lanes);
    unsigned results = function->results->len;
    pass(frame, &g_array_index(callee->param_slots, ParameterSlot, results), caller,
         op->call.slots + op->call.result_count,
         MIN(function->parameters->len, op->call.argument_count), lanes);
    warp_select(warp, caller);
    warp->steps += CALL_STEPS;
    return FLOW_MOVED;
}

static Flow run_call(Warp *warp, const Op *op, uint32_t lanes)
{
    return enter(warp, op, op->call.callee, lanes);
}

static Flow run_indirect_call(Warp *warp, const Op *op, uint32_t lanes)
{
    warp_use(warp, FEATURE_INDIRECT);
    while (lanes) {
        uint64_t address = warp_get(warp, op->sources[0], first_lane(lanes));
        DecodedFunction *callee = module_function_at(warp_simulator(warp), address);
        if (!callee || callee->function->is_kernel) {
            Problem problem = {.kind = PROBLEM_BAD_FUNCTION,
                               .actor = warp_actor(warp, op, first_lane(lanes)),
                               .address = address};
            problem.pointer = memory_map_classify(&warp_simulator(warp)->trace->memory, address, 1,
                                                  &problem.allocation);
            warp_report(warp, problem);
            return warp_fault(warp, STATUS_INVALID_PC);
        }
        uint32_t together = 0;
        EACH_LANE (lane, lanes)
            together |= (uint32_t)(warp_get(warp, op->sources[0], lane) == address) << lane;
        if (enter(warp, op, callee, together) == FLOW_STOP)
            return FLOW_STOP;
        lanes &= ~together;
    }
    return FLOW_MOVED;
}

static unsigned add_param_slots(Decoder *decoder, unsigned *position, GArray *param_slots)
{
    const PtxInstruction *instruction = decoder->instruction;
    if (*position >= instruction->count || instruction->operands[*position].kind != OPERAND_LIST)
        return 0;
    const PtxOperand *list = &instruction->operands[(*position)++];
    for (unsigned i = 0; i < list->count; i++) {
        const PtxSymbol *symbol = list->items[i].symbol;
        decoder->is_unsupported |= !symbol || symbol->space != SPACE_PARAMETER;
        ParameterSlot param_slot =
            decoder->is_unsupported ? (ParameterSlot){0} : decode_param_slot(decoder, symbol);
        g_array_append_val(param_slots, param_slot);
    }
    return list->count;
}

void decode_call(Decoder *decoder)
{
    const Module *module = decoder->decoded->module;
    GArray *param_slots = g_array_new(FALSE, FALSE, sizeof(ParameterSlot));
    unsigned position = 0;
    unsigned results = add_param_slots(decoder, &position, param_slots);
    const PtxOperand *target = decode_operand(decoder, position++);
    unsigned arguments = add_param_slots(decoder, &position, param_slots);

    const PtxFunction *function = target->symbol ? target->symbol->function : NULL;
    decoder->is_unsupported |= function && function->is_kernel;
    int builtin = function && !function->is_defined ? builtin_find(target->name) : -1;
    Op *op = builtin >= 0 ? decode_emit(decoder, OP_BUILTIN, builtin_run, NO_VALUES, NO_VALUES)
             : function   ? decode_emit(decoder, OP_CALL, run_call, NO_VALUES, NO_VALUES)
                          : decode_emit(decoder, OP_CALL, run_indirect_call, NO_VALUES,
                                        VALUES(decode_source(decoder, target, U64)));
    op->call = (CallOp){
        function ? module_function_at(module->simulator, module_address(module, target->symbol))
                 : NULL,
        (ParameterSlot *)g_array_free(param_slots, FALSE),
        (uint16_t)results,
        (uint16_t)arguments,
        (uint8_t)builtin,
        decoder->device_line && decode_discards_result(decoder),
        decode_passes_zero(decoder)};
}

// A kernel's own frame stays with its warp.
static void frame_leave(Core *core, Frame *frame, uint32_t lanes)
{
    frame->lanes &= ~lanes;
    if (frame->lanes == 0 && frame->caller)
        frame_release(core, frame);
}

static Flow run_exit(Warp *warp, const Op *op G_GNUC_UNUSED, uint32_t lanes)
{
    for (Frame *frame = warp->frame, *caller = NULL; frame; frame = caller) {
        caller = frame->caller;
        frame_leave(warp->block->core, frame, lanes);
    }
    warp->alive &= ~lanes;
    warp->block->alive -= count_lanes(lanes);
    if (warp->group_count > 0) {
        exchange_settle(warp, false);
        collective_settle(warp, false);
    }
    if (G_UNLIKELY(warp->block->cluster))
        cluster_settle(warp->block);
    if (warp->block->open_barriers)
        barrier_settle(warp->block);
    return FLOW_MOVED;
}

static Flow run_return(Warp *warp, const Op *op G_GNUC_UNUSED, uint32_t lanes)
{
    Frame *frame = warp->frame;
    const Op *call = frame->call;
    if (warp->block->core->watch)
        livelock_observe_return(warp, lanes);
    pass(frame->caller, call->call.slots, frame, (ParameterSlot *)frame->decoded->param_slots->data,
         MIN(call->call.result_count, frame->decoded->function->results->len), lanes);
    warp_park(warp, (Group){.frame = frame->caller, .op = call + 1, .lanes = lanes});
    frame_leave(warp->block->core, frame, lanes);
    return FLOW_MOVED;
}

void decode_return(Decoder *decoder)
{
    if (decoder->decoded->function->is_kernel)
        decode_exit(decoder);
    else
        decode_emit(decoder, OP_RETURN, run_return, NO_VALUES, NO_VALUES);
}

void decode_exit(Decoder *decoder)
{
    decode_emit(decoder, OP_EXIT, run_exit, NO_VALUES, NO_VALUES);
}

static Flow run_trap(Warp *warp, const Op *op, uint32_t lanes)
{
    bool lacks_grid = warp->has_named_grid && !warp->block->grid->workspace &&
                      frame_headers(warp->frame, op) & HEADER_GROUPS;
    return stop_kernel(warp, op, lanes,
                       (Problem){.kind = lacks_grid ? PROBLEM_GRID_SYNC : PROBLEM_TRAP},
                       STATUS_LAUNCH_FAILURE);
}

void decode_trap(Decoder *decoder)
{
    decode_emit(decoder, OP_STOP, run_trap, NO_VALUES, NO_VALUES);
}
