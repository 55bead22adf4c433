// The simulated GPU: its memory, its code, and the running of a kernel. device/ decides what runs
// when. Like the trace, it lives as long as the monitor process.
//
// It is opaque. Code outside this folder, other than tests, includes only these headers of it:
//
//   simulator.h  makes one, allocates, loads code and runs kernels
//   caution.h    the shortcuts that a run goes without
//   contents.h   reads and writes what allocations hold
//   work.h       orders work and the host, so that races between them are found
//   counts.h     what each line of a kernel costs
//   coverage.h   who wrote each element
//   sights.h     who holds each element of a matrix, and what is in flight
//   trail.h      what each value was made from
//   rehearsal.h  tries small changes to the work that a trail has seen
//   recorder.h   records blocks for the debugger
//   profile.h    which GPU it stands for
//   pause.h      sets aside a launch that waits
//   kernel_host.h  what kernels ask of the runtime
#pragma once

#include "checker/debuginfo/user_files.h"
#include "checker/simulator/caution.h"
#include "checker/simulator/profile.h"
#include "checker/trace/fill.h"
#include "checker/trace/gauge.h"
#include "checker/trace/injection.h"
#include "checker/trace/reordering.h"
#include "checker/trace/trace.h"

#include <elfutils/libdw.h>

// The simulator's own limits, whatever the profile.
#define MAX_SIMULATED_BYTES (UINT64_C(8) << 30)
enum {
    MAX_COOPERATIVE_BLOCKS = 512,
    // These bound the record of a run, which keeps something of each.
    MAX_RUN_ALLOCATIONS = 4000000,
    MAX_RUN_STREAMS = 20000,
    MAX_RUN_STACKS_MIB = 1024,
};

typedef struct {
    DeviceProfile profile; // If it is zero, the oldest generic one.
    unsigned device_count; // They are all alike. Zero stands for one.
    Fill fill;
    Alteration alteration;
    uint64_t max_steps; // A step is one instruction of one warp.
    Gauge *gauge; // If not NULL, work that does not fit in its time is left out. See exec/pace.h.
    Cautions cautions;
    unsigned cores;
    Injection injection;
    // It makes other choices where CUDA leaves them open: blocks and warps take their turns in the
    // opposite order, lanes drift apart, and pitches are wider.
    bool uses_alternative_schedule;
    Reordering reordering;
    bool has_steady_clocks;  // They show only how often they have been read.
    bool skips_optimiser;    // For tests, which can also set CUFIX_SKIP_OPTIMISER.
    bool contracts_products; // Into fused multiply-adds, where PTX allows it.
    bool runs_repeats;       // The same, or CUFIX_RUN_REPEATS. See exec/repeats.h.
    // Launches that could hide a wait between blocks start those in the opposite order.
    bool exposes_waits;
} SimulatorSettings;

typedef struct Simulator Simulator;
typedef struct Module Module;

// Some of the bytes of an allocation.
typedef struct {
    Allocation *allocation;
    uint64_t offset;
    uint64_t size;
} Region;

static inline Region region_whole(Allocation *allocation)
{
    return (Region){allocation, 0, allocation->size};
}

// Managed and pinned memory is mapped from `arena_file`, which the program maps too.
Simulator *simulator_new(Trace *trace, SimulatorSettings settings, int arena_file);
const SimulatorSettings *simulator_settings(const Simulator *simulator);

// How the run stands.
typedef struct {
    uint64_t steps;
    uint64_t kernel_nanoseconds; // Of the host's processors, all together.
    uint64_t used_bytes;
    uint64_t device_bytes;     // The selected device's part of those.
    uint32_t allocation_count; // Freed ones too.
    unsigned most_cores;       // That any launch has run on speculatively.
    // If not zero, the run must be made again with `redo_caution` from the launch of this number.
    uint32_t redo_from;
    Caution redo_caution;
    bool is_halted; // A limit, a refusal or a `redo_from` has ended the run.
} SimulatorStatus;

SimulatorStatus simulator_status(const Simulator *simulator);
void simulator_halt(Simulator *simulator);
// The time, in steps, as the program is told it.
uint64_t simulator_read_time(Simulator *simulator);

// Allocations, limits and launches are those of the selected device, which at first is device 0.
void simulator_select_device(Simulator *simulator, unsigned device);
// The devices whose memory one's kernels can use, as a mask. It may be changed between launches.
uint32_t *simulator_peers(Simulator *simulator, unsigned device);
bool simulator_can_reach(const Simulator *simulator, unsigned device, const Allocation *allocation);

// Sets how much `malloc` in kernels may hand out, and the size of each thread's stack.
void simulator_set_limits(Simulator *simulator, uint64_t heap_bytes, uint64_t stack_bytes);
// Makes the whole heap free again. The caller releases what was allocated from it.
void simulator_reset_heap(Simulator *simulator);

// What kernels have written and the host has not collected. To collect it, empty the strings.
typedef struct {
    GString *output; // From printf.
    GString *errors; // From assert.
    Actor printer;   // The first kernel line that added to `output`.
} Printout;

Printout simulator_printout(const Simulator *simulator);

// NULL if the device is out of memory; or after a refusal, if only the simulator is. Addresses are
// never used twice.
Allocation *simulator_allocate(Simulator *simulator, MemoryKind kind, uint64_t size);
// The same in two steps. The first gives addresses, or zero if there are not enough left. What the
// second overlaps is taken out of the map.
uint64_t simulator_reserve(Simulator *simulator, uint64_t size, uint64_t alignment);
Allocation *simulator_allocate_at(Simulator *simulator, MemoryKind kind, uint64_t base,
                                  uint64_t size);
// Gives back the storage. The caller retires the allocation.
void simulator_release(Simulator *simulator, Allocation *allocation);

// Whether it has storage that lies in the arena file, where the program sees the very same bytes.
bool allocation_is_mapped(const Allocation *allocation);

// Gives device memory fresh storage at the same address, whether or not it has been released.
void simulator_renew(Simulator *simulator, Allocation *allocation);

// Counts work other than instructions, and says whether the run may go on.
bool simulator_spend(Simulator *simulator, uint64_t steps);

// The device code of one translation unit. Only `ptx` is needed.
typedef struct {
    const char *ptx; // It need not outlast the loading.
    Dwarf *dwarf;    // The cubin's. It has local variables, the shapes of arrays, and stack sizes.
    UserFiles files; // If it is zero, every file is the user's, and none can be read.
    const char *ptx_name; // If not NULL, lines are those of the PTX itself, as a file of this name.
} ProgramImage;

// Parses an image and allocates its variables. NULL after a refusal.
Module *module_load(Simulator *simulator, const ProgramImage *image);
// The same for one or more units of relocatable device code, which share their public functions and
// variables. A function that none of them defines is refused when it is called.
Module *module_link(Simulator *simulator, const ProgramImage *images, unsigned count);
// Puts every variable back to its first value.
void module_reset(Module *module);
bool module_find_kernel(Module *module, const char *name, Kernel *kernel);
Allocation *module_find_variable(const Module *module, const char *name);
// The names that those two know, as the PTX has them. They are interned.
GPtrArray *module_list_kernels(const Module *module);
GPtrArray *module_list_variables(const Module *module);
// Gives up one of its variables for another device's copy of it. No kernel may have run yet.
void module_share_variable(Module *module, Allocation *own, Allocation *shared);

// Runs a kernel to its end, or to a fault, whose status it returns.
Status simulator_run(Simulator *simulator, Launch *launch);
