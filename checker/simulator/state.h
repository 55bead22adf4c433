// What a Simulator holds. Only code inside simulator/ sees this.
#pragma once

#include "checker/simulator/detect/origin.h"
#include "checker/simulator/detect/race.h"
#include "checker/simulator/detect/screen.h"
#include "checker/simulator/kernel_host.h"
#include "checker/simulator/sights.h"

typedef struct Core Core;
typedef struct Family Family;
typedef struct Repeats Repeats;

enum { MAX_BUFFERED_OUTPUT = 256 << 20 };

typedef struct {
    uint32_t number;
    uint32_t peers;
    uint64_t used_bytes;
    uint64_t heap_bytes; // In use by malloc in kernels.
    uint64_t heap_limit;
    uint64_t stack_limit; // For each thread.
    KernelHost host;
} SimulatedDevice;

struct Simulator {
    Trace *trace;
    SimulatorSettings settings;
    int arena_file;
    Core *cores[MAX_CORES];
    Race *race; // The first core's.
    Origin origin;
    Screen screen;
    struct Pause *pause;     // The running launch's, or NULL.
    Repeats *repeats;        // NULL until the first launch.
    GHashTable *accounts;    // For exec/pace.h. It is NULL at first, as is the next.
    GHashTable *known_calls; // For exec/unknown.h.
    int64_t work_ends; // By when paced work must end, or zero once it has left something undone.
    SimulatedDevice devices[MAX_DEVICES];
    SimulatedDevice *device; // The selected one.

    uint64_t next_address;
    uint64_t used_bytes; // Of all devices.
    uint32_t allocation_count;
    uint32_t launch_count;
    uint64_t steps;
    uint64_t clock_reads;
    uint64_t kernel_nanoseconds; // Of all cores.
    Clock *forgotten;            // The work whose accesses the race detector has dropped.
    uint32_t first_forgotten;    // The first such launch since the host last waited for them all.
    uint32_t redo_from;          // As in SimulatorStatus.
    Caution redo_caution;
    bool is_work_alone;     // Nothing is known to run beside the current work.
    bool is_work_awaited;   // The host is waiting for it, so nothing new can come beside it.
    const Clock *awaited;   // As simulator_expect_wait() sets it.
    unsigned running_cores; // Zero unless a launch is speculative.
    unsigned most_cores;
    bool is_halted; // A limit or a refusal has ended the run.

    GHashTable *counters; // Each of these two is NULL unless it is wanted.
    GPtrArray *coverage;
    GHashTable *covered_reads; // The Allocations that were read meanwhile.
    Sights sights;
    struct Recorder *recorder;       // NULL unless recorder.h has started one.
    struct Trail *trail;             // NULL unless trail.h makes one.
    struct Performance *performance; // NULL unless rehearsal.h is at work.

    // For exec/children.h.
    Family *family;         // NULL unless the running launch may have children.
    uint64_t child_handles; // How many streams and events kernels have created.
    GHashTable
        *child_objects; // The kernels and texts of the device runtime. NULL until it is called.

    GPtrArray *functions; // Every function whose address can be taken.
    GString *output;      // From printf, until the host collects it.
    GString *errors;      // From assert.
    bool is_printing;     // What printf reads for itself is not counted as the kernel's cost.
    Actor printer;        // The first kernel line that added to `output`.
};

// Halts the run, which must be made again with a caution from that launch on.
void simulator_redo(Simulator *simulator, Caution caution, uint32_t launch);
// Notes that the race detector will not remember all of the current work's accesses. `launch` is
// its number, or that of the next launch.
void simulator_forget_work(Simulator *simulator, uint32_t launch);

// The time, in steps, that the program is told when that many have been made.
static inline uint64_t simulator_read_clock(Simulator *simulator, uint64_t steps)
{
    enum { STEADY_TICK = 1000 };
    return simulator->settings.has_steady_clocks ? ++simulator->clock_reads * STEADY_TICK : steps;
}
