// The simulated GPU's memory, and the account of its run.
#include "checker/simulator/simulator.h"

#include "checker/simulator/detect/usage.h"
#include "checker/simulator/exec/marks.h"
#include "checker/simulator/exec/warp.h"

#include <sys/mman.h>

// Allocations lie far apart, so that even a wild index seldom lands in another one. The gap is
// odd, so that an index which is off by a power of two does not either.
// As on a GPU, the low half of an address must not pass for an offset.
#define FIRST_ADDRESS (ARENA_BASE + (UINT64_C(64) << 30) + 0x5a430000)
enum { ALIGNMENT = 1 << 16, WIDE_GAP = 509 * ALIGNMENT };

Simulator *simulator_new(Trace *trace, SimulatorSettings settings, int arena_file)
{
    if (!settings.profile.capability)
        settings.profile = profile_generic(0);
    settings.device_count = CLAMP(settings.device_count, 1, MAX_DEVICES);
    settings.skips_optimiser |= g_getenv("CUFIX_SKIP_OPTIMISER") != NULL;
    settings.runs_repeats |= g_getenv("CUFIX_RUN_REPEATS") != NULL;
    Simulator *simulator = g_new(Simulator, 1);
    *simulator = (Simulator){.trace = trace,
                             .settings = settings,
                             .arena_file = arena_file,
                             .forgotten = clock_new(),
                             .screen.storages = g_ptr_array_new(),
                             .next_address = FIRST_ADDRESS,
                             .functions = g_ptr_array_new(),
                             .output = g_string_new(NULL),
                             .errors = g_string_new(NULL)};
    simulator_select_device(simulator, 0);
    origin_init(&simulator->origin, &trace->provenance);
    simulator->race = core_obtain(simulator, 0)->observers.states[OBSERVER_race];
    return simulator;
}

void simulator_select_device(Simulator *simulator, unsigned device)
{
    simulator->device = &simulator->devices[device];
    simulator->device->number = device;
}

uint32_t *simulator_peers(Simulator *simulator, unsigned device)
{
    return &simulator->devices[device].peers;
}

bool simulator_can_reach(const Simulator *simulator, unsigned device, const Allocation *allocation)
{
    return allocation->device == device || allocation_is_host_visible(allocation) ||
           allocation->granted >> device & 1 ||
           (!allocation->is_stream_ordered &&
            simulator->devices[device].peers >> allocation->device & 1);
}

static void count_bytes(Simulator *simulator, unsigned device, uint64_t change)
{
    simulator->used_bytes += change;
    simulator->devices[device].used_bytes += change;
}

static bool is_mapped(MemoryKind kind)
{
    return kind == MEMORY_MANAGED || kind == MEMORY_PINNED;
}

bool allocation_is_mapped(const Allocation *allocation)
{
    return allocation->storage && is_mapped(allocation->kind);
}

static bool has_room(Simulator *simulator, uint64_t size)
{
    uint64_t total = simulator->settings.profile.memory_bytes;
    if (size > total - MIN(simulator->device->used_bytes, total))
        return false;
    if (simulator->used_bytes + size > MAX_SIMULATED_BYTES)
        trace_refuse(simulator->trace, "more than %d GiB of device memory",
                     (int)(MAX_SIMULATED_BYTES >> 30));
    return simulator->used_bytes + size <= MAX_SIMULATED_BYTES;
}

uint64_t simulator_reserve(Simulator *simulator, uint64_t size, uint64_t alignment)
{
    uint64_t base = simulator->next_address + -simulator->next_address % alignment;
    if (size > ARENA_SIZE || !is_in_arena(base) || !is_in_arena(base + size + WIDE_GAP))
        return 0;
    bool is_roomy = base < ARENA_BASE + ARENA_SIZE / 2;
    simulator->next_address =
        base + (size / ALIGNMENT + 1) * ALIGNMENT + (is_roomy ? WIDE_GAP : ALIGNMENT);
    return base;
}

Allocation *simulator_allocate(Simulator *simulator, MemoryKind kind, uint64_t size)
{
    uint64_t base = has_room(simulator, size) ? simulator_reserve(simulator, size, ALIGNMENT) : 0;
    return base ? simulator_allocate_at(simulator, kind, base, size) : NULL;
}

Allocation *simulator_allocate_at(Simulator *simulator, MemoryKind kind, uint64_t base,
                                  uint64_t size)
{
    if (!has_room(simulator, size))
        return NULL;
    uint8_t *bytes = NULL;
    if (is_mapped(kind)) {
        bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, simulator->arena_file,
                     (off_t)(base - ARENA_BASE));
        if (bytes == MAP_FAILED)
            return NULL;
    }
    count_bytes(simulator, simulator->device->number, size);
    simulator->trace->totals.peak_bytes =
        MAX(simulator->trace->totals.peak_bytes, simulator->used_bytes);

    Allocation *allocation = g_new(Allocation, 1);
    *allocation =
        (Allocation){.kind = kind, .device = simulator->device->number, .base = base, .size = size};
    allocation->storage =
        storage_new(size, simulator->settings.fill, ++simulator->allocation_count, bytes);
    memory_map_add(&simulator->trace->memory, allocation);
    return allocation;
}

void simulator_release(Simulator *simulator, Allocation *allocation)
{
    if (!allocation->storage)
        return;
    trail_free(simulator->trail, allocation);
    usage_close(simulator->trace, allocation);
    if (is_mapped(allocation->kind)) {
        madvise(allocation->storage->bytes, allocation->size, MADV_REMOVE);
        munmap(allocation->storage->bytes, allocation->size);
    }
    if (allocation->kind != MEMORY_REGISTERED)
        count_bytes(simulator, allocation->device, -allocation->size);
    g_clear_pointer(&allocation->storage, storage_free);
}

void simulator_renew(Simulator *simulator, Allocation *allocation)
{
    simulator_release(simulator, allocation);
    count_bytes(simulator, allocation->device, allocation->size);
    allocation->storage = storage_new(allocation->size, simulator->settings.fill,
                                      ++simulator->allocation_count, NULL);
}

bool simulator_spend(Simulator *simulator, uint64_t steps)
{
    simulator->steps += steps;
    return simulator->steps <= simulator->settings.max_steps;
}

const SimulatorSettings *simulator_settings(const Simulator *simulator)
{
    return &simulator->settings;
}

SimulatorStatus simulator_status(const Simulator *simulator)
{
    return (SimulatorStatus){.steps = simulator->steps,
                             .kernel_nanoseconds = simulator->kernel_nanoseconds,
                             .used_bytes = simulator->used_bytes,
                             .device_bytes = simulator->device->used_bytes,
                             .allocation_count = simulator->allocation_count,
                             .most_cores = simulator->most_cores,
                             .redo_from = simulator->redo_from,
                             .redo_caution = simulator->redo_caution,
                             .is_halted = simulator->is_halted};
}

void simulator_halt(Simulator *simulator)
{
    simulator->is_halted = true;
}

uint64_t simulator_read_time(Simulator *simulator)
{
    return simulator_read_clock(simulator, simulator->steps);
}

void simulator_set_limits(Simulator *simulator, uint64_t heap_bytes, uint64_t stack_bytes)
{
    simulator->device->heap_limit = heap_bytes;
    simulator->device->stack_limit = stack_bytes;
}

void simulator_reset_heap(Simulator *simulator)
{
    simulator->device->heap_bytes = 0;
}

Printout simulator_printout(const Simulator *simulator)
{
    return (Printout){simulator->output, simulator->errors, simulator->printer};
}
