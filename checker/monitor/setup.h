// What a run is to be. The parent fills this in, and the monitor, which is forked, inherits it.
#pragma once

#include "checker/compile/build.h"
#include "checker/simulator/caution.h"
#include "checker/simulator/profile.h"
#include "checker/trace/audit_settings.h"
#include "checker/trace/fill.h"
#include "checker/trace/gauge.h"
#include "checker/trace/injection.h"
#include "checker/trace/inspect.h"
#include "checker/trace/provenance.h"
#include "checker/trace/reordering.h"

typedef struct {
    // With a gauge, these are on the clock. Otherwise they are of the processor, for host code, and
    // the simulator gets the steps of as many again.
    unsigned seconds;
    unsigned memory_mib; // Of host memory.
    uint64_t output_bytes;
    // These are zero for a program of the user's own, which may also start others.
    unsigned total_mib; // With the simulator's memory.
    unsigned files_mib;
} Limits;

enum { GPU_EXTRA_MIB = 4096 }; // For NVIDIA's libraries.

typedef struct {
    const Build *build;
    bool is_on_gpu;
    const DeviceProfile *profile; // The card to simulate. NULL is the one that the build is for.
    unsigned device_count;        // Of those. Zero is as many as the build is for.
    bool is_faulty; // It has failed on the simulator. It may hang a GPU, so gets less time there.
    GBytes *input;
    GBytes *expected;       // The right output, if that is known.
    bool expects_simulator; // That was recorded there, so a GPU's may differ in its last digits.
    const char *const *arguments;
    const char *folder; // The program can read this folder's files as if they were its own.
    const char *name;   // The program's, if it is not to be BUILD_PROGRAM.
    bool is_live;       // See grade/live.h. Its input is then the file `live_input`.
    int live_input;
    bool has_environment; // It gets the user's.
    Limits limits;
    unsigned time_divisor; // If not zero, it divides the simulator's steps, even with a gauge.
    Gauge *gauge;          // NULL for a lesson. Runs that share one must not overlap.
    bool forgives_leaks;   // They are warnings.
    Fill fill;
    Alteration alteration;
    const char *const *provided; // The names of a lesson's provided files. NULL for any other run.
    // The function that the lesson declares, or NULL. The output is then its answer, as
    // course/arguments.h says, and all that the program prints is among its errors.
    const struct Signature *signature;
    bool sets_prints_aside; // What kernels print on the simulator is no result, and goes among the
                            // errors.
    bool counts_migrations;
    Injection injection;
    bool uses_alternative_schedule;
    bool exposes_waits; // As in SimulatorSettings.
    Reordering reordering;
    bool has_steady_clocks; // Every clock shows only how often it has been read.
    bool watches_host_heap;
    const GPtrArray *files; // NamedText, to put in its folder. It may be NULL.
    AuditSettings audit;
    Inspect inspect;
    uint64_t focus;
    const struct Search *search;  // The debugger's, or NULL. Its answer is the inspection.
    const GPtrArray *substitutes; // As in diagnose/downloads.h.
    const struct WhyRequest *why;
    Cautions cautions; // As in SimulatorSettings.
    // If this is not zero, `arguments` and `files` are as CASE_BATCH_VARIABLE says.
    unsigned case_batch_length;
} RunSetup;
