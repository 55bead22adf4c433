#include "checker/simulator/exec/frame.h"

#include "checker/simulator/exec/decode.h"

static uint64_t warp_tag(const Warp *warp)
{
    return ((warp->block->window >> 32) * 37 + warp->index) & LOCAL_TAG_MASK;
}

uint64_t frame_view_address(const Warp *warp, const Frame *frame, uint32_t view)
{
    return WINDOW_LOCAL | warp_tag(warp) << LOCAL_WARP_SHIFT |
           (uint64_t)frame->serial << LOCAL_SERIAL_SHIFT | (uint64_t)view << LOCAL_VIEW_SHIFT |
           LOCAL_BIAS;
}

static Flow run_local_address(Warp *warp, const Op *op, uint32_t lanes)
{
    uint64_t base = frame_view_address(warp, warp->frame, op->address.view);
    uint64_t addresses[LANES];
    for (uint64_t lane = 0; lane < LANES; lane++)
        addresses[lane] = base | lane << LOCAL_LANE_SHIFT;
    warp_commit(warp, op->targets[0], addresses, lanes);
    return FLOW_NEXT;
}

static View *add_view(DecodedFunction *decoded, Area area, uint32_t start, uint32_t size)
{
    View *view = g_new(View, 1);
    *view = (View){.allocation = {.kind = MEMORY_LOCAL, .base = LOCAL_BIAS, .size = size},
                   .area = area,
                   .start = start};
    g_ptr_array_add(decoded->views, view);
    return view;
}

static void add_variables(Decoder *decoder, Area area)
{
    DecodedFunction *decoded = decoder->decoded;
    Trace *trace = decoded->module->simulator->trace;
    const char *file = line_table_get(&trace->lines, decoder->device_line).file;
    g_autoptr(GArray) locals = module_find_locals(decoded->module, decoded->function);
    for (unsigned i = 0; i < locals->len && decoded->views->len < MAX_VIEWS / 2; i++) {
        const LocalVariable *local = &g_array_index(locals, LocalVariable, i);
        if ((uint64_t)local->offset + local->size > area.param_slot.size)
            continue;
        View *view = add_view(decoded, area, local->offset, local->size);
        Allocation *variable = &view->allocation;
        if (local->file && local->size > local->element_size)
            view->scope = local->scope;
        variable->name = local->name;
        variable->element_size = local->element_size;
        variable->declared = line_table_add(&trace->lines, file, local->line);
    }
}

// The first view of an area is the whole of it.
static unsigned find_area(Decoder *decoder, const PtxSymbol *symbol)
{
    DecodedFunction *decoded = decoder->decoded;
    ParameterSlot param_slot = decode_param_slot(decoder, symbol);
    unsigned first = 0;
    for (; first < decoded->views->len; first++)
        if (((View *)decoded->views->pdata[first])->area.param_slot.offset == param_slot.offset)
            return first;
    Area area = {param_slot,
                 decode_reserve(decoder, (uint32_t)states_size((uint64_t)symbol->size * LANES)),
                 symbol->space == SPACE_PARAMETER};
    decoder->is_unsupported |= first >= MAX_VIEWS;
    if (decoder->is_unsupported)
        return 0;
    g_array_append_val(decoded->areas, area);
    add_view(decoded, area, 0, param_slot.size);
    if (decoder->device_line && g_str_has_prefix(symbol->name, "__local_depot") && first == 0)
        add_variables(decoder, area);
    return first;
}

Value decode_local_address(Decoder *decoder, const PtxSymbol *symbol)
{
    unsigned view = find_area(decoder, symbol);
    Value address = decode_temporary(decoder, WIDTH_64);
    Op *op = decode_emit(decoder, OP_LOCAL_ADDRESS, run_local_address, VALUES(address), NO_VALUES);
    op->address.view = view;
    op->varies = VARIES_BY_BLOCK | VARIES_BY_THREAD;
    return address;
}

uint64_t decode_local_offset(const Decoder *decoder, const PtxOperand *base, uint64_t offset)
{
    // nvcc keeps the address of a function's local memory in %SP and %SPL.
    const GPtrArray *views = decoder->decoded->views;
    for (unsigned i = 1; base->name && g_str_has_prefix(base->name, "%SP") && i < views->len; i++) {
        const View *view = views->pdata[i];
        if (view->allocation.name && offset - view->start < view->allocation.size)
            return ((uint64_t)i << LOCAL_VIEW_SHIFT) + offset - view->start;
    }
    return offset;
}

// The compiler leaves an instruction that has no line out of every scope, as when it fills an
// array.
bool view_is_in_scope(const DecodedFunction *decoded, const View *view, const Op *op)
{
    if (view->scope.after <= view->scope.first)
        return true;
    uint32_t position = decoded_position(decoded, op);
    return (position >= view->scope.first && position < view->scope.after) ||
           g_array_index(decoded->function->body, PtxInstruction, position).at[0].line == 0;
}

static bool is_in_scope(const Warp *warp, const Op *op, const Frame *owner, const View *view)
{
    for (const Frame *frame = warp->frame; frame != owner; frame = frame->caller)
        op = frame->call;
    return view_is_in_scope(owner->decoded, view, op);
}

bool frame_resolve(const Warp *warp, const Op *op, uint32_t lane, uint64_t address, Frame **frame,
                   View **view)
{
    unsigned index = address >> LOCAL_VIEW_SHIFT & (MAX_VIEWS - 1);
    *frame = warp->frame;
    while (*frame && (*frame)->serial != (address >> LOCAL_SERIAL_SHIFT & LOCAL_TAG_MASK))
        *frame = (*frame)->caller;
    if (!*frame || index >= (*frame)->decoded->views->len ||
        (address >> LOCAL_LANE_SHIFT) % LANES != lane ||
        (address >> LOCAL_WARP_SHIFT & LOCAL_TAG_MASK) != warp_tag(warp))
        return false;
    *view = (*frame)->decoded->views->pdata[index];
    return is_in_scope(warp, op, *frame, *view);
}

static uint16_t next_serial(Warp *warp, const Frame *caller)
{
    warp->serial = (warp->serial + 1) & LOCAL_TAG_MASK;
    for (const Frame *live = caller; live; live = live->caller)
        if (live->serial == warp->serial)
            return next_serial(warp, caller);
    return warp->serial;
}

// A register that may be read before it is set holds the fill, and makes the function a suspect.
static void fill_frame(Warp *warp, Frame *frame)
{
    const DecodedFunction *decoded = frame->decoded;
    Simulator *simulator = warp_simulator(warp);
    uint8_t fill = fill_byte(simulator->settings.fill, decoded->source);
    for (unsigned i = 0; i < decoded->areas->len; i++) {
        const Area *area = &g_array_index(decoded->areas, Area, i);
        size_t size = (size_t)area->param_slot.size * LANES;
        memset(frame->data + area->state,
               states_repeat(area->is_parameter ? BYTE_SENT : BYTE_UNWRITTEN), states_size(size));
        if (!area->is_parameter)
            memset(frame->data + area->param_slot.offset, fill, size);
    }
    for (unsigned i = 0; i < decoded->unset->len; i++) {
        const UnsetRegister *unset = &g_array_index(decoded->unset, UnsetRegister, i);
        Value home = decoded->homes[unset->symbol->index];
        if (!is_homeless(home))
            memset(frame->data + home.offset, fill, register_bytes(home.width));
        Problem problem = {.actor = warp_actor(warp, &(Op){.device_line = unset->device_line},
                                               first_lane(frame->lanes)),
                           .argument = NO_ARGUMENT};
        if (unset->device_line)
            trace_suspect(simulator->trace, problem, decoded->source);
    }
}

static Frame **spare_frames(Core *core, const DecodedFunction *decoded)
{
    uint32_t index = 2 * decoded->index + decoded->is_stepped;
    if (index >= core->spare_frames->len)
        g_ptr_array_set_size(core->spare_frames, (int)index + 1);
    return (Frame **)&core->spare_frames->pdata[index];
}

Frame *frame_obtain(Core *core, DecodedFunction *decoded)
{
    if (!decoded->has_run)
        decoded_prepare(decoded);
    Frame **spare = spare_frames(core, decoded);
    Frame *frame = *spare;
    if (frame)
        *spare = frame->caller;
    else
        frame = g_aligned_alloc0(1, sizeof *frame + decoded->frame_size, VECTOR_ALIGNMENT);
    *frame = (Frame){.decoded = decoded, .constants = decoded->constants, .scratch = core->scratch};
    return frame;
}

void frame_release(Core *core, Frame *frame)
{
    frame->caller = *spare_frames(core, frame->decoded);
    *spare_frames(core, frame->decoded) = frame;
}

void frame_enter(Warp *warp, Frame *frame, const Op *call, uint32_t lanes)
{
    Frame *caller = call ? warp->frame : NULL;
    frame->lanes = lanes;
    frame->serial = next_serial(warp, caller);
    if (caller) {
        frame->caller = caller;
        frame->call = call;
        frame->depth = caller->depth + 1;
        frame_trail(caller, call, frame->trail);
    }
    if (frame->decoded->areas->len > 0 || frame->decoded->unset->len > 0) {
        warp_select(warp, frame);
        fill_frame(warp, frame);
    }
    warp->groups[warp->group_count++] =
        (Group){.frame = frame, .op = frame->decoded->ops, .lanes = lanes};
}

unsigned frame_headers(const Frame *frame, const Op *op)
{
    unsigned headers = 0;
    for (; op && op->header; op = frame_step_out(&frame, op))
        headers |= op->header;
    return headers;
}
