#include "checker/diagnose/inspection.h"

#include "checker/debuginfo/types.h"
#include "checker/diagnose/snapshot.h"
#include "checker/simulator/coverage.h"
#include "checker/trace/calls.h"

enum { FIRST_STEPS = 120, CALLS_BEFORE_FOCUS = 40, STEPS_AFTER_FOCUS = 20, MAPPED_LAUNCHES = 12 };

typedef struct {
    Stepper stepper;
    Diagnosis *diagnosis;
    Host *host;
    Simulator *simulator;
    Inspect what;
    uint64_t focus;
    json_t *steps;
    Shapes shapes;
    unsigned count;
    unsigned count_past_focus;
    unsigned launches;
    uint64_t last; // The serial of the last step.
} Inspection;

static bool is_near_focus(const Inspection *inspection, uint64_t moment)
{
    return inspection->focus &&
           moment + (inspection->what == INSPECT_STEPS ? CALLS_BEFORE_FOCUS : 0) >=
               inspection->focus;
}

static bool is_wanted(const Inspection *inspection, uint64_t moment)
{
    return is_near_focus(inspection, moment) ||
           (inspection->what == INSPECT_STEPS && inspection->count < FIRST_STEPS);
}

static void before(Stepper *stepper, CallSite *site)
{
    Inspection *inspection = (Inspection *)stepper;
    bool is_mapped = inspection->what == INSPECT_STEPS && is_wanted(inspection, site->serial) &&
                     (inspection->launches < MAPPED_LAUNCHES || site->serial == inspection->focus);
    simulator_restart_coverage(inspection->simulator, is_mapped);
}

// A buffer that the kernel could have written to, and never touched, is worth showing too.
static json_t *map_launch(Inspection *inspection, const Launch *launch)
{
    GPtrArray *coverage = simulator_coverage(inspection->simulator);
    for (uint32_t i = 0; i < launch->kernel->parameter_count; i++) {
        const KernelParameter *parameter = &launch->kernel->parameters[i];
        Allocation *target =
            memory_map_find(&inspection->diagnosis->trace->memory, launch_pointer(launch, i));
        Dwarf_Die *type = g_hash_table_lookup(inspection->shapes.types, target);
        if (type && !target->is_freed && (parameter->may_write || parameter->is_idle) &&
            !simulator_coverage_has_read(inspection->simulator, target))
            coverage_open(coverage, target, (uint32_t)MAX(type_size(type), 1));
    }
    inspection->launches++;
    return tallies_describe_launch(&inspection->shapes, launch, coverage,
                                   simulator_sights(inspection->simulator));
}

static void record(Inspection *inspection, CallSite *site, Launch *launch, Status status)
{
    Diagnosis *diagnosis = inspection->diagnosis;
    SourceLine at = diagnose_line(diagnosis, site);
    g_autofree char *file = at.file ? g_utf8_make_valid(at.file, -1) : NULL;
    bool is_mapped = launch && simulator_coverage(inspection->simulator);
    if (is_mapped)
        shapes_learn(&inspection->shapes, launch, simulator_coverage(inspection->simulator));
    json_t *boxes = snapshot_take(&inspection->shapes,
                                  &(Peek){diagnosis->trace, inspection->host, site, launch});
    json_array_append_new(
        inspection->steps,
        json_pack("{s:i, s:I, s:s?, s:i, s:s*, s:s*, s:o, s:o*}", "number", inspection->count,
                  "moment", (json_int_t)inspection->last, "file", file, "line", at.line, "call",
                  site && site->call != CALL_NONE ? site_name(site) : NULL, "failure",
                  status ? site_status_name(site, status) : NULL, "boxes", boxes, "launch",
                  is_mapped ? map_launch(inspection, launch) : NULL));
}

static bool after(Stepper *stepper, CallSite *site, Launch *launch, Status status)
{
    Inspection *inspection = (Inspection *)stepper;
    uint64_t moment = site ? site->serial : MOMENT_END;
    if (moment == inspection->last)
        return true;
    bool is_recorded = is_wanted(inspection, moment);
    inspection->last = moment;
    inspection->count++;
    if (is_recorded)
        record(inspection, site, launch, status);
    if (!inspection->focus)
        return inspection->count < FIRST_STEPS;
    inspection->count_past_focus += moment >= inspection->focus;
    return inspection->count_past_focus <=
           (inspection->what == INSPECT_STEPS ? STEPS_AFTER_FOCUS : 0);
}

Stepper *inspection_new(Diagnosis *diagnosis, Host *host, Simulator *simulator, Inspect what,
                        uint64_t focus, const GPtrArray *declared, json_t *steps)
{
    Inspection inspection = {
        {.before = before, .after = after},       diagnosis, host, simulator, what, focus, steps,
        .shapes = shapes_new(diagnosis, declared)};
    return g_memdup2(&inspection, sizeof inspection);
}
