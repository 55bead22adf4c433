// The calls that a recorded block makes, and their variables.
#include "checker/simulator/exec/frame.h"
#include "checker/simulator/exec/record/take.h"

// Shared memory has the numbers below these.
#define FIRST_STORE_ID (UINT64_C(1) << 32)

static const Area *find_depot(const DecodedFunction *decoded)
{
    for (unsigned i = 0; i < decoded->areas->len; i++)
        if (!g_array_index(decoded->areas, Area, i).is_parameter)
            return &g_array_index(decoded->areas, Area, i);
    return NULL;
}

Invocation *invocation_obtain(Take *take, const Frame *frame)
{
    Invocation *invocation = g_hash_table_lookup(take->invocations, frame);
    if (invocation)
        return invocation;
    const Chart *chart = atlas_chart(take->atlas, frame->decoded);
    invocation = g_malloc0(sizeof *invocation + chart->levels * sizeof *invocation->standings);
    invocation->frame = frame;
    invocation->chart = chart;
    if (frame->caller) {
        Invocation *caller = invocation->caller = invocation_obtain(take, frame->caller);
        invocation->site =
            caller->chart->spots[decoded_position(frame->caller->decoded, frame->call)].at;
        const TapeScope *scope = tape_scopes(take->tape, invocation->site.scope);
        invocation->depth =
            (uint16_t)(caller->depth + (invocation->site.line ? scope->level + 1 : 0));
    }
    invocation->serial = take->invocation_count++;
    size_t size = (size_t)chart->register_bytes * LANES;
    invocation->registers =
        (LaneStore){g_malloc0(size), g_malloc0(states_size(size)), chart->register_bytes};
    const Area *depot = find_depot(frame->decoded);
    if (depot)
        invocation->locals =
            (LaneStore){(uint8_t *)frame->data + depot->param_slot.offset,
                        (uint8_t *)frame->data + depot->state, depot->param_slot.size};
    g_hash_table_insert(take->invocations, (void *)frame, invocation);
    return invocation;
}

static void add_mappings(Take *take, const Warp *warp, const Frame *frame, TapeCall *call)
{
    const Area *depot = find_depot(frame->decoded);
    call->first_mapping = take->tape->mappings->len;
    for (unsigned i = 0; depot && i < frame->decoded->views->len; i++) {
        const View *view = frame->decoded->views->pdata[i];
        if (view->area.param_slot.offset == depot->param_slot.offset)
            tape_add(take->tape->mappings,
                     &(TapeMapping){frame_view_address(warp, frame, i), 1 << LOCAL_LANE_SHIFT,
                                    view->start, (uint32_t)view->allocation.size});
    }
    call->mapping_count = take->tape->mappings->len - call->first_mapping;
}

uint32_t invocation_row(Take *take, const Warp *warp, Invocation *invocation)
{
    if (!invocation || invocation->row)
        return invocation ? invocation->row : 0;
    uint64_t id = FIRST_STORE_ID + 2 * invocation->serial;
    TapeCall call = {.caller = invocation_row(take, warp, invocation->caller),
                     .site = invocation->site};
    call.registers = buffers_add_store(take, &invocation->registers, id);
    call.locals = buffers_add_store(take, &invocation->locals, id + 1);
    add_mappings(take, warp, invocation->frame, &call);
    // A kernel's own are as many on each tape, however short that is.
    if (invocation->caller)
        take->held_bytes +=
            sizeof call + 2 * sizeof(TapeBuffer) +
            (uint64_t)LANES * (invocation->registers.stride + invocation->locals.stride);
    return invocation->row = tape_add(take->tape->calls, &call);
}

void invocation_leave(Take *take, const Frame *frame, uint32_t lanes)
{
    Invocation *invocation = NULL;
    if (frame->lanes != lanes || !frame->caller ||
        !g_hash_table_steal_extended(take->invocations, frame, NULL, (void **)&invocation))
        return;
    LaneStore *locals = &invocation->locals;
    size_t size = (size_t)locals->stride * LANES;
    locals->bytes = g_memdup2(locals->bytes, size);
    locals->states = g_memdup2(locals->states, states_size(size));
    invocation->frame = NULL;
    g_ptr_array_add(take->ended, invocation);
    take->open.warp = NULL;
}

void invocation_free(void *data)
{
    Invocation *invocation = data;
    if (!invocation->frame) {
        g_free(invocation->locals.bytes);
        g_free(invocation->locals.states);
    }
    g_free(invocation->registers.bytes);
    g_free(invocation->registers.states);
    g_free(invocation);
}
