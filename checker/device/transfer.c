// Carries out a copy or a fill that copies.c has accepted, a row at a time.
#include "checker/device/queue.h"

enum { BYTES_PER_STEP = 32, HOST_ROW_STEPS = 400 };

uint64_t copy_span(const Copy *copy, const Side *side)
{
    unsigned __int128 span = (unsigned __int128)(copy->depth - 1) * side->slice +
                             (unsigned __int128)(copy->height - 1) * side->pitch + copy->width;
    return (uint64_t)MIN(span, UINT64_MAX);
}

static bool is_from_host(const Copy *copy)
{
    return !copy->is_fill && !copy->from.allocation;
}

// As opposed to memory that CUDA allocated.
static bool is_from_programs_memory(const Copy *copy)
{
    return is_from_host(copy) ||
           (!copy->is_fill && copy->from.allocation->kind == MEMORY_REGISTERED);
}

// What lies past the end of the source has been reported, and arrives as zeros.
static void fetch_source(Device *device, const Copy *copy, uint8_t *bytes, uint64_t size)
{
    uint64_t valid = MIN(copy->from.valid, size);
    valid = device_fetch(device, copy->from.address, bytes, valid) ? valid : 0;
    memset(bytes + valid, 0, size - valid);
}

void transfer_stage(Device *device, Copy *copy)
{
    if (!is_from_host(copy))
        return;
    uint64_t span = MIN(copy_span(copy, &copy->from), MAX_SIMULATED_BYTES);
    uint8_t *bytes = g_malloc(span);
    fetch_source(device, copy, bytes, span);
    copy->staged = g_bytes_new_take(bytes, span);
}

// One row at one end of a copy. Ordinary host memory has no allocation.
static Region find_row(const Copy *copy, const Side *side, uint64_t offset)
{
    Allocation *allocation = side->allocation;
    return (Region){allocation, allocation ? side->address - allocation->base + offset : offset,
                    copy->width};
}

static void note_download(Device *device, const Work *work, Region from, uint8_t *bytes)
{
    Allocation *source = from.allocation;
    uint64_t written = allocation_is_host_visible(source) ? from.size : region_find_unwritten(from);
    if (written < from.size) {
        Problem problem = {.actor = {.site = work->site},
                           .argument = work->copy.from.argument,
                           .allocation = source,
                           .address = source->base + from.offset + written,
                           .size = 1};
        trace_suspect(device->trace, problem, allocation_fill_source(source));
    }
    results_after_download(device, work->site, from, bytes);
    simulator_deliver(device->simulator, from, bytes);
}

static bool may_be_overtaken(const Device *device, const Copy *copy)
{
    return !copy->is_awaited || device->queue->pending.length > 0;
}

// NULL if the row is still in the program.
static const uint8_t *open_source(Device *device, const Copy *copy, Region from)
{
    if (from.allocation)
        return simulator_copy_out(device->simulator, from, may_be_overtaken(device, copy));
    return copy->staged ? (const uint8_t *)g_bytes_get_data(copy->staged, NULL) + from.offset
                        : NULL;
}

static void read_source(Device *device, const Copy *copy, const uint8_t *source, uint8_t *bytes)
{
    if (source)
        memmove(bytes, source, copy->width);
    else
        fetch_source(device, copy, bytes, copy->width);
}

static void copy_to_allocation(Device *device, const Work *work, const Copy *copy, Region to,
                               Region from)
{
    const uint8_t *source = open_source(device, copy, from);
    uint8_t *bytes = simulator_begin_copy_in(device->simulator, to, may_be_overtaken(device, copy));
    read_source(device, copy, source, bytes);
    if (!from.allocation)
        exposure_after_upload(device, work->site, bytes, to.size);
    else if (allocation_is_host_visible(to.allocation))
        note_download(device, work, from, bytes);
    simulator_end_copy_in(device->simulator, to, from);
}

// Bytes go to the host straight from the storage, unless they are to be altered on the way.
static void copy_to_host(Device *device, const Work *work, const Copy *copy, Region to, Region from)
{
    const uint8_t *source = open_source(device, copy, from);
    bool is_direct = from.allocation && !simulator_settings(device->simulator)->alteration;
    g_autofree uint8_t *buffer = is_direct ? NULL : g_malloc(to.size);
    uint8_t *bytes = is_direct ? region_bytes(from) : buffer;
    if (!is_direct)
        read_source(device, copy, source, bytes);
    if (from.allocation) {
        note_download(device, work, from, bytes);
        exposure_after_download(device, work->site, bytes, to.size);
    }
    if (to.offset < copy->to.valid)
        host_write(device->host, copy->to.address + to.offset, bytes,
                   MIN(to.size, copy->to.valid - to.offset));
}

// A fill is always of an allocation.
static void copy_row(Device *device, const Work *work, const Copy *copy, uint64_t to_offset,
                     uint64_t from_offset)
{
    Region to = find_row(copy, &copy->to, to_offset);
    Region from = find_row(copy, &copy->from, from_offset);
    simulator_audit_copy(device->simulator, work->site, to, from, copy->is_fill);
    if (copy->is_fill)
        simulator_fill(device->simulator, to, copy->value, may_be_overtaken(device, copy));
    else if (to.allocation)
        copy_to_allocation(device, work, copy, to, from);
    else
        copy_to_host(device, work, copy, to, from);
    simulator_spend(device->simulator,
                    copy->width / BYTES_PER_STEP + (to.allocation ? 1 : HOST_ROW_STEPS));
}

// Memory can be freed in stream order after a copy was accepted.
static bool is_still_there(Device *device, const Work *work, const Side *side)
{
    if (!side->allocation || side->allocation->storage)
        return true;
    Problem problem =
        device_describe_pointer(device, side->argument, side->address, 1, side == &work->copy.to);
    problem.actor.site = work->site;
    trace_report(device->trace, problem);
    return false;
}

static bool is_managed(const Allocation *allocation)
{
    return allocation && allocation->kind == MEMORY_MANAGED;
}

// These two tell those who follow where data goes.
static void begin_copy(Device *device, const Copy *copy)
{
    Allocation *to = copy->to.allocation;
    Allocation *from = copy->from.allocation;
    if (to && !copy->is_fill)
        to->holds_results = from && from->holds_results;
    if (to && from)
        simulator_note_read(device->simulator, from);
    exposure_before_work(device, to);
    exposure_before_work(device, from == to ? NULL : from);
    if (is_managed(from))
        migration_before_work(device, from);
}

// A copy to or from pinned memory has been counted as such.
static void end_copy(Device *device, const Copy *copy)
{
    Allocation *to = copy->to.allocation;
    Allocation *from = copy->from.allocation;
    exposure_after_work(device, to, from != NULL);
    exposure_after_work(device, from == to ? NULL : from, false);
    if (is_managed(from) && to && !allocation_is_pinned(to))
        migration_after_use(device, from, false);
    if (is_managed(to))
        migration_after_use(device, to, true);
}

void transfer_run(Device *device, const Work *work)
{
    Copy copy = work->copy;
    if (!is_still_there(device, work, &work->copy.to) ||
        !is_still_there(device, work, &work->copy.from))
        return;
    if (is_from_host(&copy) && copy_span(&copy, &copy.from) > MAX_SIMULATED_BYTES) {
        trace_refuse(device->trace, "a copy that spans more than its memory");
        return;
    }
    if (!work->copy.staged && copy.height * copy.depth > 1)
        transfer_stage(device, &copy);
    bool is_on_device[] = {copy.to.allocation && !allocation_is_pinned(copy.to.allocation),
                           copy.from.allocation && !allocation_is_pinned(copy.from.allocation)};
    if (!copy.is_fill && is_on_device[0] != is_on_device[1]) {
        device->trace->totals.copies++;
        device->trace->totals.copied_bytes += copy.width * copy.height * copy.depth;
    }
    if (copy.to.allocation && (copy.is_fill || is_from_programs_memory(&copy)))
        results_before_upload(device, work->site, copy.to.allocation, copy.is_fill);
    if (copy.to.allocation && copy.from.allocation && copy.from.allocation->stored)
        copy.to.allocation->stored = copy.from.allocation->stored;
    Stepper *stepper = device->runtime->stepper;
    if (stepper && stepper->before_copy)
        stepper->before_copy(stepper, work->site, &copy);
    begin_copy(device, &copy);
    for (uint64_t z = 0; z < copy.depth && simulator_spend(device->simulator, 0); z++)
        for (uint64_t y = 0; y < copy.height && simulator_spend(device->simulator, 0); y++)
            copy_row(device, work, &copy, z * copy.to.slice + y * copy.to.pitch,
                     z * copy.from.slice + y * copy.from.pitch);
    end_copy(device, &copy);
    if (!work->copy.staged)
        g_bytes_unref(copy.staged);
}
