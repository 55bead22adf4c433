#include "tests/support/rig.h"

#include "checker/simulator/work.h"
#include "checker/trace/calls.h"

enum { USUAL_STEPS = 1000000000, HEAP_BYTES = 8 << 20, STACK_BYTES = 1024, NO_ARENA = -1 };

static bool has_made_rig;

// LeakSanitizer asks this at exit.
int __lsan_is_turned_off(void); // NOLINT(bugprone-reserved-identifier)
int __lsan_is_turned_off(void)  // NOLINT(bugprone-reserved-identifier)
{
    return has_made_rig;
}

Rig *rig_new(const char *ptx, SimulatorSettings settings)
{
    has_made_rig = true;
    if (settings.fill.byte == 0 && settings.fill.source == 0)
        settings.fill.byte = UNSET_BYTE;
    settings.max_steps = settings.max_steps ? settings.max_steps : USUAL_STEPS;
    settings.cores = MAX(settings.cores, 1);
    Rig *rig = g_new(Rig, 1);
    rig->trace = trace_new();
    rig->simulator = simulator_new(rig->trace, settings, NO_ARENA);
    rig->finished = clock_new();
    simulator_set_limits(rig->simulator, HEAP_BYTES, STACK_BYTES);
    rig->module = module_load(rig->simulator, &(ProgramImage){.ptx = ptx});
    return rig;
}

Allocation *rig_buffer(Rig *rig, const void *bytes, uint64_t size)
{
    Allocation *buffer = simulator_allocate(rig->simulator, MEMORY_DEVICE, size);
    g_assert_nonnull(buffer);
    if (bytes)
        region_send(region_whole(buffer), bytes);
    return buffer;
}

const void *rig_bytes(Allocation *buffer)
{
    return region_bytes(region_whole(buffer));
}

static Dim3 fill_in(Dim3 size)
{
    return (Dim3){MAX(size.x, 1), MAX(size.y, 1), MAX(size.z, 1)};
}

static Launch *make_launch(Rig *rig, const RigLaunch *wanted)
{
    Kernel *kernel = g_new0(Kernel, 1);
    if (!rig->module || !module_find_kernel(rig->module, wanted->kernel, kernel))
        g_error("no kernel `%s`: %s", wanted->kernel, rig->trace->refusal ?: "it is not defined");
    g_autoptr(CallSite) site = site_new(&(Message){.kind = MESSAGE_CALL,
                                                   .size = sizeof(StackHeader),
                                                   .word = {CALL_cudaLaunchKernel}},
                                        g_new0(StackHeader, 1));
    Launch *launch = launch_new(site, kernel);
    launch->grid = fill_in(wanted->grid);
    launch->block = fill_in(wanted->block);
    launch->cluster = wanted->cluster;
    launch->is_cooperative = wanted->is_cooperative;
    launch->shared = wanted->shared;
    for (uint32_t i = 0; i < MIN(kernel->parameter_count, RIG_ARGUMENTS); i++)
        memcpy(launch->arguments + kernel->parameters[i].offset, &wanted->arguments[i],
               MIN(kernel->parameters[i].size, sizeof(uint64_t)));
    return launch;
}

Status rig_launch(Rig *rig, const RigLaunch *wanted)
{
    Launch *launch = make_launch(rig, wanted);
    uint32_t serial = clock_get(rig->finished, 0) + 1;
    simulator_begin_work(rig->simulator, (Actor){.site = launch->site, .launch = launch}, 0, serial,
                         rig->finished, true);
    Status status = simulator_run(rig->simulator, launch);
    clock_raise(rig->finished, 0, serial);
    simulator_host_waited(rig->simulator, rig->finished, true);
    launch_unref(launch);
    return status;
}

const Problem *rig_find_problem(const Rig *rig, ProblemKind kind)
{
    for (unsigned i = 0; i < rig->trace->problems.all->len; i++)
        if (((const Problem *)rig->trace->problems.all->pdata[i])->kind == kind)
            return rig->trace->problems.all->pdata[i];
    return NULL;
}
