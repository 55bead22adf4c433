// The record of one run: its allocations, what it used, and the problems that were seen in it.
//
// A trace lives as long as the monitor process that owns it, and is never freed.
#pragma once

#include "checker/trace/digest.h"
#include "checker/trace/features.h"
#include "checker/trace/measures.h"
#include "checker/trace/omission.h"
#include "checker/trace/problem_log.h"
#include "checker/trace/provenance.h"
#include "checker/trace/questions.h"

typedef struct {
    const char *path;
    uint64_t bias;
} LoadedObject;

// A source that the program has supplied while it runs.
typedef struct {
    GBytes *bytes; // Followed by a NUL.
    CallSite *site;
    bool is_ptx;
} SuppliedText;

// Addresses that cuMemAddressReserve has given.
typedef struct {
    uint64_t base;
    uint64_t size;
    CallSite *made;
    bool is_freed;
} Reservation;

// What to record besides problems. It is set before the run starts.
typedef struct {
    bool watches_host_heap;
    bool sets_prints_aside; // As in RunSetup.
    bool counts_migrations; // As copies. See device/migration.c.
    // Whether a call came from provided code alone. It is NULL if no code is provided.
    bool (*is_provided)(void *data, const CallSite *site);
    void *is_provided_data;
    const char *scratch; // A folder that the monitor can write in, or NULL.
} TraceSettings;

// How one case of a case batch ended.
typedef struct {
    bool goes_on; // Another case may follow. If not, the rest is zero.
    int exit;
    uint64_t output_bytes; // Written so far, by all the cases.
    uint64_t error_bytes;
} CaseEnd;

typedef struct {
    TraceSettings settings;

    // What addresses and line numbers refer to.
    MemoryMap memory;
    GArray *objects; // LoadedObject
    GArray *reservations;
    LineTable lines;
    GHashTable *texts;  // SuppliedText, by the name that lines give it.
    GPtrArray *exposed; // The shared and local variables that have an address.
    GHashTable *arrays; // These two have each Array by its handle.
    GHashTable *mipmaps;
    GPtrArray *textures;       // And surfaces. See texture_find().
    uint64_t last_texture_end; // The serial of the latest call that destroyed one.

    // What went wrong.
    ProblemLog problems;
    _Atomic bool is_speculative;         // Several cores are running, so a problem is not recorded.
    _Atomic bool has_unrecorded_problem; // There has been one all the same.
    CallSite *injected;                  // The call that was made to fail.
    bool has_failed_call;                // After one, unwritten memory is most likely an echo.
    bool has_crashed_kernel;

    // What the program did.
    CallSite **first_use; // Of each Call.
    CallSite *empty_copy; // The latest.
    CallSite *first_feature_use[FEATURE_COUNT];
    Counts totals;
    Questions questions;
    Provenance provenance;
    struct Audit *audit;      // See audit.h. It is NULL in a lesson.
    CallSite *first_exposure; // See device/exposure.c.
    uint64_t decisions;       // A digest of the branches that kernels took.
    bool could_hide_wait;     // In another order, some block might have waited for one not started.

    // What there was no time for. See simulator/exec/pace.h and unknown.h.
    GPtrArray *omissions;
    bool is_sampled;          // There is one, or is about to be.
    bool has_shown_unknown;   // Unknown values may have reached the host, or any allocation.
    _Atomic bool is_doubtful; // They may be the cause of whatever goes wrong now.

    // How the run ended.
    CaseEnd case_end;
    char *refusal;      // Why the run cannot be judged.
    CallSite *refused;  // The call that it is about, or NULL.
    Status gpu_trouble; // A failure that is the machine's, not the program's.
} Trace;

Trace *trace_new(void);

// Adds a problem, or counts it with an earlier one from the same lines. Returns the stored one.
// If it is not stored, the result is a copy with a count of zero, which nothing will read.
Problem *trace_report(Trace *trace, Problem problem);
// Reports a use of a value that nothing wrote, and that came from `source`: see trace/fill.h.
void trace_suspect(Trace *trace, Problem problem, uint32_t source);
void trace_use_first(Trace *trace, CallSite **first, CallSite *site);

static inline void trace_use_call(Trace *trace, CallSite *site)
{
    if (!trace->first_use[site->call])
        trace_use_first(trace, &trace->first_use[site->call], site);
}

static inline void trace_use(Trace *trace, Feature feature, CallSite *site)
{
    if (!trace->first_feature_use[feature])
        trace_use_first(trace, &trace->first_feature_use[feature], site);
}

static inline void trace_show_unknown(Trace *trace)
{
    trace->has_shown_unknown = true;
    trace->is_doubtful = true;
}

// NULL if an address is in none.
Reservation *trace_find_reservation(const Trace *trace, uint64_t address);

// Whether the program has made a call that has any of some CALL_ flags.
bool trace_has_called(const Trace *trace, unsigned flags);

// Records that the run cannot be judged. The first reason is kept.
void trace_refuse(Trace *trace, const char *format, ...) G_GNUC_PRINTF(2, 3);
// The same for a call of the program's. `condition`, which may be NULL, follows its name.
void trace_refuse_call(Trace *trace, CallSite *site, const char *name, const char *condition);
