// Decodes a function when it is first called. An instruction that the simulator lacks becomes an
// operation that refuses the run, so that it matters only if it is reached.
#include "checker/simulator/exec/decode.h"
#include "checker/simulator/exec/optimise/liveness.h"
#include "checker/simulator/exec/optimise/optimise.h"
#include "checker/simulator/exec/warp.h"
#include "checker/simulator/ptx/arrays.h"
#include "checker/simulator/ptx/flow.h"
#include "checker/simulator/ptx/fragments.h"

DecodedFunction *decoded_new(Module *module, const PtxFunction *function)
{
    DecodedFunction *decoded = g_new0(DecodedFunction, 1);
    decoded->module = module;
    decoded->function = function;
    decoded->index = module->simulator->functions->len;
    decoded->source = SOURCE_FIRST_FUNCTION + decoded->index;
    return decoded;
}

DecodedFunction *decoded_stepped(DecodedFunction *decoded)
{
    if (!decoded->stepped) {
        decoded->stepped = g_new(DecodedFunction, 1);
        *decoded->stepped = (DecodedFunction){.module = decoded->module,
                                              .function = decoded->function,
                                              .source = decoded->source,
                                              .index = decoded->index,
                                              .is_stepped = true,
                                              .stack_bytes = decoded->stack_bytes};
    }
    return decoded->stepped;
}

uint32_t decoded_parameter_offset(const PtxFunction *kernel, const PtxSymbol *parameter)
{
    uint64_t offset = 0;
    for (unsigned i = 0; i < kernel->parameters->len; i++) {
        const PtxSymbol *symbol = kernel->parameters->pdata[i];
        offset += -offset % symbol->alignment;
        if (symbol == parameter)
            break;
        offset += symbol->size;
    }
    return (uint32_t)offset;
}

uint32_t decoded_position(const DecodedFunction *decoded, const Op *op)
{
    while (op->inlined_call)
        op = op->inlined_call;
    const GArray *body = decoded->function->body;
    return op->instruction ? (uint32_t)(op->instruction - (const PtxInstruction *)body->data)
                           : body->len;
}

static Flow run_unsupported(Warp *warp, const Op *op, uint32_t lanes G_GNUC_UNUSED)
{
    return warp_refuse(warp, op, "the PTX instruction", op->instruction->mnemonic->text);
}

// The upper half of a warp stays behind until the lower has to wait.
static Flow run_drift(Warp *warp, const Op *op, uint32_t lanes)
{
    uint32_t lower = lanes & UINT16_MAX;
    if (lower == 0 || lower == lanes)
        return FLOW_NEXT;
    warp_park(warp, (Group){warp->frame, op, lanes & ~lower, GROUP_YIELDED, 0});
    warp_park(warp, (Group){warp->frame, op + 1, lower, GROUP_READY, 0});
    return FLOW_MOVED;
}

// Atomics never race, so only another order can show that they count on lockstep. In unoptimised
// code each is a function of its own.
static bool may_drift(const DecodedFunction *decoded)
{
    const GArray *body = decoded->function->body;
    bool is_so = false;
    for (unsigned i = 0;
         i < body->len && decoded->module->simulator->settings.uses_alternative_schedule; i++) {
        is_so |= ptx_is(&g_array_index(body, PtxInstruction, i), OPCODE_atom);
    }
    return is_so && !decoded->function->is_kernel;
}

static uint8_t header_of(const Module *module, const PtxInstruction *instruction)
{
    const char *path =
        g_hash_table_lookup(module->ptx->files, GINT_TO_POINTER(instruction->at[0].file));
    if (module_file_name(module, instruction->at[0].file))
        return 0;
    return !path || strstr(path, "_intrinsics.h") ? HEADER_INTRINSICS
           : strstr(path, "/cooperative_groups")  ? HEADER_GROUPS
                                                  : HEADER_OTHER;
}

static void decode_body(Decoder *decoder)
{
    const GArray *body = decoder->decoded->function->body;
    Code *code = decoder->code;
    g_autofree uint32_t *starts = g_new(uint32_t, body->len + 1); // Each one's first operation.
    if (may_drift(decoder->decoded))
        decode_emit(decoder, OP_DRIFT, run_drift, NO_VALUES, NO_VALUES);
    uint8_t header = 0;
    for (unsigned i = 0; i < body->len; i++) {
        const PtxInstruction *instruction = decoder->instruction =
            &g_array_index(body, PtxInstruction, i);
        // Code that was inlined from a header keeps the line of the user's that came before it.
        DeviceLine device_line = module_device_line(decoder->decoded->module, instruction);
        decoder->device_line = device_line ? device_line : decoder->device_line;
        if (device_line)
            decoder->outer_line = module_outer_line(decoder->decoded->module, instruction);
        decoder->decoded->lines[i] = decoder->device_line;
        if (i == 0 || instruction->at[0].file != instruction[-1].at[0].file)
            header = header_of(decoder->decoded->module, instruction);
        starts[i] = code->ops->len;
        decode_instruction(decoder);
        if (decoder->is_unsupported) {
            g_array_set_size(code->ops, starts[i]);
            decode_emit(decoder, OP_STOP, run_unsupported, NO_VALUES, NO_VALUES);
        }
        for (unsigned op = starts[i]; op < code->ops->len; op++)
            code_op(code, op)->header = header;
    }
    starts[body->len] = code->ops->len;
    decoder->instruction = NULL;
    decode_return(decoder);
    EACH_OP (op, code)
        if (op->kind == OP_BRANCH)
            op->branch.target = starts[op->branch.target];
}

// Those that some path reads before anything sets them.
static void find_unset_registers(const Code *code)
{
    const DecodedFunction *decoded = code->decoded;
    g_autoptr(Graph) graph = graph_new(code);
    g_autoptr(Liveness) liveness = liveness_new(graph, true);
    for (unsigned i = 0; i < decoded->function->locals->len; i++) {
        if (!liveness_is_live_in(liveness, 0, decoded->homes[i]))
            continue;
        const PtxSymbol *symbol = decoded->function->locals->pdata[i];
        const PtxInstruction *use = flow_first_use(decoded->function, symbol);
        UnsetRegister unset = {symbol, use ? module_device_line(decoded->module, use) : 0};
        g_array_append_val(decoded->unset, unset);
    }
}

static void add_param_slots(Decoder *decoder, const GPtrArray *symbols)
{
    for (unsigned i = 0; i < symbols->len; i++) {
        ParameterSlot param_slot = decode_param_slot(decoder, symbols->pdata[i]);
        g_array_append_val(decoder->decoded->param_slots, param_slot);
    }
}

static void decode(DecodedFunction *decoded)
{
    const PtxFunction *function = decoded->function;
    decoded->homes = g_new0(Value, function->locals->len + 1);
    decoded->lines = g_new0(DeviceLine, function->body->len + 1);
    g_autoptr(Code) code = code_new(decoded);
    g_autofree const PtxSymbol **arrays = arrays_trace(function);
    Decoder decoder = {.decoded = decoded,
                       .code = code,
                       .arrays = arrays,
                       .homes = decoded->homes,
                       .carry = code_register(code, WIDTH_32)};
    decoded->param_slots = g_array_new(FALSE, FALSE, sizeof(ParameterSlot));
    decoded->areas = g_array_new(FALSE, FALSE, sizeof(Area));
    decoded->unset = g_array_new(FALSE, FALSE, sizeof(UnsetRegister));
    decoded->views = g_ptr_array_new();
    decoded->frame_size = VECTOR_ALIGNMENT;
    if (!function->is_kernel) {
        add_param_slots(&decoder, function->results);
        add_param_slots(&decoder, function->parameters);
    }
    if (decoded->module->ptx->has_matrices)
        fragments_survey(function);
    decode_body(&decoder);
    if (decoder.device_line)
        find_unset_registers(code);
    optimise_code(code);
}

bool decoded_decode(DecodedFunction *decoded)
{
    enum { MAX_NESTING = 100 };
    static int nesting;
    if (!decoded->ops && !decoded->is_being_decoded && nesting < MAX_NESTING) {
        decoded->is_being_decoded = true;
        nesting++;
        decode(decoded);
        nesting--;
    }
    return decoded->ops != NULL;
}

void decoded_prepare(DecodedFunction *decoded)
{
    static GMutex lock;
    g_mutex_lock(&lock);
    decoded_decode(decoded);
    for (unsigned i = 0; i < decoded->views->len && !decoded->has_run; i++) {
        Allocation *variable = &((View *)decoded->views->pdata[i])->allocation;
        if (variable->name)
            g_ptr_array_add(decoded->module->simulator->trace->exposed, variable);
    }
    decoded->has_run = true;
    g_mutex_unlock(&lock);
}
