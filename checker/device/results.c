// Follows what kernels compute on its way to the host, and settles accounts when the program ends.
#include "checker/compile/imports.h"
#include "checker/device/backend.h"
#include "checker/trace/special.h"

enum { MAX_SEARCHED_BYTES = 1 << 20, MAX_FILE_BYTES = 1 << 28 };

static void keep_launch(Launch **holder, Launch *launch)
{
    launch_ref(launch);
    launch_unref(*holder);
    *holder = launch;
}

// Only the debug information can say whether an address in the program's own file is a vtable's.
static void suspect_objects(Trace *trace, Launch *launch, uint32_t index)
{
    const KernelParameter *parameter = &launch->kernel->parameters[index];
    for (uint32_t at = 0; at + sizeof(uint64_t) <= parameter->size; at += sizeof(uint64_t)) {
        uint64_t address = 0;
        memcpy(&address, launch->arguments + parameter->offset + at, sizeof address);
        for (unsigned i = 0; i < trace->objects->len; i++)
            if (address - g_array_index(trace->objects, LoadedObject, i).bias < MAX_FILE_BYTES)
                trace_report(trace, (Problem){.kind = PROBLEM_HOST_OBJECT,
                                              .actor = {.site = launch->site},
                                              .other = {.launch = launch},
                                              .argument = (int)index,
                                              .address = address});
    }
}

static void inspect_parameter(Device *device, Launch *launch, uint32_t index)
{
    const KernelParameter *parameter = &launch->kernel->parameters[index];
    const uint8_t *bytes = launch->arguments + parameter->offset;
    for (uint32_t at = 0; at + sizeof(uint64_t) <= parameter->size && parameter->may_write;
         at += sizeof(uint64_t)) {
        uint64_t address = 0;
        memcpy(&address, bytes + at, sizeof address);
        Allocation *target = memory_map_find(&device->trace->memory, address);
        if (target)
            target->is_output = true;
    }
    if (parameter->size == sizeof(uint32_t) &&
        memcmp(bytes, &(uint64_t){UNSET_POINTER}, parameter->size) == 0)
        trace_suspect(device->trace,
                      (Problem){.actor = {.site = launch->site},
                                .other = {.launch = launch},
                                .argument = (int)index},
                      SOURCE_HOST);
}

void results_before_launch(Device *device, Launch *launch)
{
    Runtime *runtime = device->runtime;
    keep_launch(&runtime->last_launch, launch);
    for (uint32_t i = 0; i < launch->kernel->parameter_count; i++) {
        inspect_parameter(device, launch, i);
        suspect_objects(device->trace, launch, i);
        if (!launch->kernel->parameters[i].is_idle)
            continue;
        Allocation *target = memory_map_find(&device->trace->memory, launch_pointer(launch, i));
        keep_launch(&runtime->idle_launch, launch);
        if (target && !g_hash_table_contains(runtime->idle_targets, target)) {
            Problem problem = {.kind = PROBLEM_IDLE_PARAMETER,
                               .other = {.launch = launch_ref(launch)},
                               .argument = (int)i,
                               .allocation = target};
            g_hash_table_insert(runtime->idle_targets, target, g_memdup2(&problem, sizeof problem));
        }
    }
}

static void report_if_idle(Device *device, CallSite *site, const Allocation *target)
{
    const Problem *idle = g_hash_table_lookup(device->runtime->idle_targets, target);
    if (idle && !target->stored) {
        Problem problem = *idle;
        problem.actor.site = site;
        trace_report(device->trace, problem);
    }
}

void results_after_download(Device *device, CallSite *site, Region source, const uint8_t *bytes)
{
    Allocation *from = source.allocation;
    report_if_idle(device, site, from);
    // A flag that a kernel could have set is a result too.
    device->runtime->has_result |= from->stored || from->is_output;
    site_replace(&device->runtime->last_download, site);
    // Device pointers that travel to the host are where a later crash starts.
    for (uint64_t at = 0; at + sizeof(uint64_t) <= MIN(source.size, MAX_SEARCHED_BYTES);
         at += sizeof(uint64_t)) {
        uint64_t value = 0;
        memcpy(&value, bytes + at, sizeof value);
        Allocation *target =
            is_in_arena(value) ? memory_map_find(&device->trace->memory, value) : NULL;
        if (target) {
            site_replace(&target->exported, site);
            target->linked =
                region_is_computed((Region){from, source.offset + at, 1}) ? from->stored : 0;
        }
    }
}

void results_before_upload(Device *device, CallSite *site, Allocation *to, bool is_fill)
{
    site_replace(&to->uploaded, site);
    if (to->stored && !is_fill) {
        site_replace(&device->runtime->overwriter, site);
        device->runtime->overwritten = to;
    }
}

static bool has_real_problem(const Trace *trace)
{
    for (unsigned i = 0; i < trace->problems.all->len; i++)
        if (!problem_is(trace->problems.all->pdata[i], PROBLEM_IS_SUSPICION))
            return true;
    return false;
}

// A program that only times its kernels has no use for their results.
static bool is_benchmark(const Device *device)
{
    Runtime *runtime = device->runtime;
    g_autofree char *program = build_path(runtime->build, BUILD_PROGRAM);
    return device->trace->first_use[CALL_cudaEventElapsedTime] ||
           (!runtime->last_download && !runtime->overwriter && imports_read_clock(program));
}

static void check_results_used(Device *device)
{
    Runtime *runtime = device->runtime;
    Trace *trace = device->trace;
    if (runtime->has_result || has_real_problem(trace) || !runtime->last_launch ||
        special_rule(SPECIAL_TIMED_ONLY, is_benchmark(device)))
        return;
    Problem problem = {.kind = PROBLEM_RESULT_UNUSED,
                       .actor = {.site = runtime->overwriter},
                       .other = {.site = runtime->last_download, .launch = runtime->last_launch},
                       .allocation = runtime->overwritten};
    for (unsigned i = 0; i < trace->memory.by_address->len && !runtime->overwritten; i++) {
        Allocation *allocation = trace->memory.by_address->pdata[i];
        // No copy can fetch what kernels leave on their own heap.
        if (allocation->stored && allocation->kind == MEMORY_HEAP)
            return;
        problem.allocation = allocation->stored ? allocation : problem.allocation;
    }
    if (problem.allocation && problem.allocation->writer)
        problem.other.launch = problem.allocation->writer;
    if (problem.allocation)
        trace_report(trace, problem);
}

void results_finish_work(Device *device)
{
    queue_run(device, device->queue->issued);
    Printout printout = simulator_printout(device->simulator);
    if (printout.output->len > 0)
        trace_report(device->trace,
                     (Problem){.kind = PROBLEM_OUTPUT_LOST, .actor = printout.printer});
    // The host reads managed memory unseen, so there the end of the run stands for the use.
    for (unsigned i = 0; i < device->trace->memory.by_address->len; i++) {
        const Allocation *allocation = device->trace->memory.by_address->pdata[i];
        if (allocation_is_host_visible(allocation))
            report_if_idle(device, NULL, allocation);
    }
    check_results_used(device);
    simulator_audit_rest(device->simulator);
}

void results_at_exit(Device *device)
{
    device->backend->finish(device);
    // After a kernel has crashed, nothing can be freed.
    const GPtrArray *all = device->trace->memory.by_address;
    for (unsigned i = 0; i < all->len && !device->sticky && !device->trace->has_crashed_kernel;
         i++) {
        Allocation *allocation = all->pdata[i];
        if (allocation->is_freed || allocation->name || allocation->is_misfreed ||
            allocation_is_unborn(allocation) || !memory_is(allocation->kind, MEMORY_IS_ALLOCATED))
            continue;
        Problem problem = {
            .kind = PROBLEM_LEAK,
            .actor = {.site = allocation->allocated, .device_line = allocation->declared},
            .allocation = allocation};
        trace_report(device->trace, problem)->leaked_bytes += allocation->size;
    }
}
