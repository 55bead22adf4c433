#include "checker/simulator/exec/trail/script.h"

enum { MAX_SCRIPT_BYTES = 16 << 20, MAX_CUES = 4096 };

Script *script_new(void)
{
    Script script = {g_array_new(FALSE, FALSE, sizeof(Cue)),
                     .cues = g_array_new(FALSE, FALSE, sizeof(Cue))};
    return g_memdup2(&script, sizeof script);
}

static bool has_room(Script *script, uint64_t bytes)
{
    script->bytes += bytes;
    script->is_lost |= script->bytes > MAX_SCRIPT_BYTES || script->cues->len >= MAX_CUES;
    return !script->is_lost;
}

void script_add_allocation(Script *script, Allocation *allocation, bool has_contents)
{
    if (!script || !allocation->storage || !has_room(script, allocation->size))
        return;
    Cue start = {CUE_SEND, .to = region_whole(allocation)};
    start.bytes = has_contents ? g_memdup2(region_peek(start.to), allocation->size) : NULL;
    g_array_append_val(script->starts, start);
}

void script_add(Script *script, Cue cue)
{
    if (!script || !has_room(script, cue.to.size))
        return;
    if (cue.kind == CUE_SEND || cue.kind == CUE_FILL)
        cue.bytes = g_memdup2(region_peek(cue.to), cue.to.size);
    if (cue.launch)
        launch_ref(cue.launch);
    g_array_append_val(script->cues, cue);
}

void script_take_memory(const Script *script, Simulator *simulator)
{
    for (unsigned i = 0; i < script->starts->len; i++) {
        Allocation *allocation = g_array_index(script->starts, Cue, i).to.allocation;
        allocation->is_freed = false;
        allocation->storage = storage_new(allocation->size, simulator->settings.fill, 0, NULL);
    }
}

void script_reset_memory(const Script *script)
{
    for (unsigned i = 0; i < script->starts->len; i++) {
        const Cue *start = &g_array_index(script->starts, Cue, i);
        if (start->bytes)
            region_send(start->to, start->bytes);
        else
            memset(region_bytes(start->to), start->to.allocation->storage->fill, start->to.size);
    }
}

bool script_perform(const Cue *cue, Simulator *simulator)
{
    if (cue->kind == CUE_COPY)
        memmove(region_bytes(cue->to), region_peek(cue->from), cue->to.size);
    else if (cue->kind != CUE_LAUNCH)
        region_send(cue->to, cue->bytes);
    if (cue->kind != CUE_LAUNCH)
        return true;
    uint64_t reports = simulator->trace->problems.report_count;
    simulator_select_device(simulator, cue->device);
    simulator->is_halted = false;
    g_string_truncate(simulator->output, 0);
    return simulator_run(simulator, cue->launch) == STATUS_SUCCESS &&
           simulator->trace->problems.report_count == reports;
}
