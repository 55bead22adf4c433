#include "checker/monitor/child/monitor.h"

#include "checker/course/arguments.h"
#include "checker/diagnose/downloads.h"
#include "checker/diagnose/inspection.h"
#include "checker/diagnose/taping.h"
#include "checker/diagnose/why/why.h"
#include "checker/monitor/cards.h"
#include "checker/monitor/child/listener.h"
#include "checker/monitor/child/summary.h"
#include "checker/monitor/setup.h"
#include "checker/simulator/counts.h"
#include "checker/trace/audit.h"

#include <time.h>
#include <unistd.h>

enum { STEPS_PER_SECOND = 150000000 };

typedef struct {
    Diagnosis *diagnosis;
    const char *const *provided;
} Authors;

static bool is_provided(void *data, const CallSite *site)
{
    const Authors *authors = data;
    return diagnose_is_within(authors->diagnosis, site, authors->provided);
}

// Some steps take far longer than others, and a user asks for seconds. A lesson counts only steps,
// so that its verdict is the same on every machine.
static uint64_t allow_steps(const RunSetup *setup)
{
    uint64_t milliseconds = (uint64_t)setup->limits.seconds * 1000 / MAX(setup->time_divisor, 1);
    return setup->gauge && !setup->time_divisor ? INT64_MAX
                                                : milliseconds * (STEPS_PER_SECOND / 1000);
}

static double count_seconds(const RunSetup *setup, uint64_t steps)
{
    struct timespec used = {0};
    if (!setup->limits.total_mib)
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return MAX((double)steps / STEPS_PER_SECOND, (double)used.tv_sec + (double)used.tv_nsec / 1e9);
}

// It may be NULL. What it records goes into `seen`.
static Stepper *choose_stepper(const RunSetup *setup, Diagnosis *diagnosis, Host *host,
                               Simulator *simulator, json_t **seen)
{
    if (setup->inspect == INSPECT_DOWNLOADS)
        return downloads_new(diagnosis, simulator, setup->substitutes, *seen = json_object());
    *seen = json_array();
    return setup->inspect == INSPECT_ONE_STEP || setup->inspect == INSPECT_STEPS
               ? inspection_new(diagnosis, host, simulator, setup->inspect, setup->focus,
                                setup->signature
                                    ? arguments_from_input(setup->signature, setup->input, NULL)
                                    : NULL,
                                *seen)
               : NULL;
}

// In a case batch, this follows one case, and says where that ended if another may follow.
static json_t *follow_run(const RunSetup *setup)
{
    Trace *trace = trace_new();
    trace->settings.watches_host_heap = setup->watches_host_heap;
    trace->provenance.follows_input = setup->provided != NULL;
    trace->settings.sets_prints_aside = setup->sets_prints_aside;
    trace->settings.counts_migrations = setup->counts_migrations;
    trace->audit = setup->is_on_gpu ? NULL : audit_new(setup->audit);
    Host host = {.socket = LINK_FD};
    SimulatorSettings settings = {
        .profile = setup->profile ? *setup->profile : cards_profile(setup->build),
        .device_count =
            setup->device_count ? setup->device_count : setup->build->choices.cards.count,
        .fill = setup->fill,
        .alteration = setup->alteration,
        .max_steps = allow_steps(setup),
        .gauge = setup->gauge,
        .cautions = setup->cautions,
        .cores = processes_core_count(),
        .injection = setup->injection,
        .uses_alternative_schedule = setup->uses_alternative_schedule,
        .contracts_products = build_fuses(setup->build),
        .exposes_waits = setup->exposes_waits,
        .reordering = setup->reordering,
        .has_steady_clocks = setup->has_steady_clocks};
    Simulator *simulator = setup->is_on_gpu ? NULL : simulator_new(trace, settings, ARENA_FD);
    Diagnosis *diagnosis = diagnosis_new(trace, setup->build);
    Authors authors = {diagnosis, setup->provided};
    trace->settings.is_provided = setup->provided && *setup->provided ? is_provided : NULL;
    trace->settings.is_provided_data = &authors;
    GPtrArray *notices = findings_new();
    listener_attach(&host, diagnosis, trace->audit, notices);
    json_t *seen = NULL;
    Why *why =
        setup->inspect == INSPECT_WHY ? why_new(diagnosis, &host, simulator, setup->why) : NULL;
    Stepper *stepper =
        why ? why_stepper(why) : choose_stepper(setup, diagnosis, &host, simulator, &seen);
    GHashTable *counters =
        simulator && setup->inspect == INSPECT_COUNTS ? simulator_start_counts(simulator) : NULL;
    if (setup->search)
        taping_start(diagnosis, simulator, setup->search);
    device_serve(trace, &host, setup->build, simulator, stepper);
    const CaseEnd *end = &trace->case_end;
    bool goes_on = setup->case_batch_length > 0 && end->goes_on;
    if (!goes_on)
        close(LINK_FD);
    SimulatorStatus status = simulator ? simulator_status(simulator) : (SimulatorStatus){0};
    json_t *run = status.redo_from ? json_pack("{s:b, s:i, s:i}", "started", true, "redo_from",
                                               status.redo_from, "caution", status.redo_caution)
                                   : summary_of_findings(diagnosis, trace, notices);
    json_object_set_new(run, "kernel_nanoseconds",
                        json_integer((json_int_t)status.kernel_nanoseconds));
    json_object_set_new(run, "busy_seconds", json_real(count_seconds(setup, status.steps)));
    json_object_set_new(run, "steps", json_integer((json_int_t)status.steps));
    summary_add_facts(run, diagnosis, trace);
    json_object_set_new(run, "halted", json_boolean(!host.is_gone));
    json_object_set_new(run, "inspection",
                        setup->search              ? taping_finish(simulator)
                        : counters                 ? tallies_describe_counts(diagnosis, counters)
                        : why && !status.redo_from ? why_answer(why)
                                                   : seen);
    if (goes_on)
        json_object_set_new(run, "end",
                            json_pack("{s:i, s:I, s:I}", "exit", end->exit, "output",
                                      (json_int_t)end->output_bytes, "errors",
                                      (json_int_t)end->error_bytes));
    return run;
}

void monitor_main(void *data)
{
    const RunSetup *setup = data;
    json_t *case_batch = json_array();
    json_t *run = follow_run(setup);
    for (; json_object_get(run, "end") && json_array_size(case_batch) < setup->case_batch_length;
         run = follow_run(setup))
        json_array_append_new(case_batch, run);
    json_object_set_new(run, "case_batch", case_batch);
    json_dumpf(run, stdout, JSON_COMPACT);
}
