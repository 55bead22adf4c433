#include "checker/compile/adopt.h"
#include "checker/compile/imports.h"
#include "checker/grade/grading.h"
#include "checker/grade/live.h"
#include "checker/grade/needs.h"
#include "checker/grade/shortfall.h"
#include "checker/grade/warnings.h"
#include "checker/grade/why.h"
#include "checker/monitor/timekeeper.h"

#include <unistd.h>

enum { PROGRAM_MEMORY_MIB = 8192, PROGRAM_OUTPUT_BYTES = 256 << 20 };

// By default, a build that has been slow shortens the runs, so that the answer comes within a
// minute.
enum { BUILD_AND_RUN_SECONDS = 48, LEAST_DEFAULT_SECONDS = 5 };

typedef struct {
    const Program *program;
    const Gauge *gauge;
} Display;

static bool add_sources(Build *build, const Program *program, GError **error)
{
    build->choices.is_as_typed = true;
    for (const char *const *folder = program->includes; folder && *folder; folder++)
        build_add_include(build, *folder);
    for (const char *const *definition = program->defines; definition && *definition; definition++)
        if (!build_add_define(build, *definition, error))
            return false;
    for (const char *const *option = program->options; option && *option; option++)
        if (!build_add_option(build, *option, error))
            return false;
    for (const char *const *file = program->files; *file; file++)
        if (!build_add_file(build, *file, error))
            return false;
    return build->sources->len > 0 || fail(error, "none of the files is a source");
}

// Input is read whole beforehand, so that the program can be run on it more than once.
static GBytes *take_input(const Program *program, const Build *build, GError **error)
{
    g_autofree char *path = build_path(build, BUILD_PROGRAM);
    if (program->input)
        return g_bytes_ref(program->input);
    if (lseek(STDIN_FILENO, 0, SEEK_CUR) < 0 && !imports_read_input(path))
        return g_bytes_new_static("", 0);
    program->announce_reading();
    return processes_read(STDIN_FILENO, MAX_PROGRAM_INPUT_BYTES, error);
}

static void conclude(Report *report)
{
    unsigned errors = 0;
    for (unsigned i = 0; i < report->findings->len; i++)
        errors += ((const Finding *)report->findings->pdata[i])->is_error;
    if (!report->has_run)
        report_conclude(report, VERDICT_FAIL, "The program does not compile.");
    else if (errors > 0)
        report_conclude(report, VERDICT_FAIL, "%u %s found.", errors,
                        errors == 1 ? "mistake" : "mistakes");
    else if (report->exit != 0)
        report_conclude(report, VERDICT_FAIL,
                        "No mistake was found, but the program exits with status %d.",
                        report->exit);
    else if (report->findings->len > 0)
        report_conclude(report, VERDICT_PASS, "No error was found, but %u %s a look.",
                        report->findings->len,
                        report->findings->len == 1 ? "warning needs" : "warnings need");
    else
        report_conclude(report, VERDICT_PASS, "No mistake was found in this run.");
}

bool program_build(Machine *machine, Build *build, const Program *program, GError **error)
{
    build->is_edited = true;
    return (program->built ? build_adopt(build, program->built, error)
                           : add_sources(build, program, error)) &&
           build_choose_cards(build, program->cards, error) &&
           machine_suit(machine, build, error) &&
           (program->built || (build_start(build, error) && build_finish(build, error)));
}

// A GPU runs the device code that the user's own command would make, since its output is shown.
static GPtrArray *run_confined(Machine *machine, RunSetup *setup, const Program *program,
                               GError **error)
{
    if (!(setup->input = take_input(program, setup->build, error)))
        return NULL;
    g_autoptr(Build) typed = machine->gpu && !setup->build->choices.is_device_debug
                                 ? build_new_variant(setup->build, VARIANT_AS_TYPED)
                                 : NULL;
    if (typed && !build_start(typed, error))
        return NULL;
    int64_t kept_for_gpu = machine->gpu ? setup->gauge->length / 3 : 0;
    setup->gauge->length -= kept_for_gpu;
    g_autoptr(GPtrArray) trials = trials_simulate(setup, 1, true, error);
    setup->gauge->length += kept_for_gpu;
    if (!trials || (typed && !build_finish(typed, error)))
        return NULL;
    setup->is_faulty = findings_have_error(((Trial *)trials->pdata[0])->simulated->findings);
    RunSetup real = *setup;
    real.build = typed && typed->is_built ? typed : setup->build;
    return trials_finish(machine, &real, trials, (Comparison){0}, error) ? g_steal_pointer(&trials)
                                                                         : NULL;
}

// `trials` is NULL if the program has not run.
static bool try_other_devices(const RunSetup *setup, const GPtrArray *trials, Need *need,
                              GError **error)
{
    if (!setup->build->is_built)
        return needs_find_for_build(setup->build, need, error);
    Trial *trial = trials && setup->input ? trials->pdata[0] : NULL;
    return !trial || (needs_find_for_run(setup, trial->simulated, need, error) &&
                      (need->finding || needs_try_two_devices(setup, trial, error)));
}

// Whatever else went wrong on the simulator may have come of the need. A GPU may have met it.
static void conclude_needy(Machine *machine, const Trial *trial, Need *need, Report *report)
{
    bool is_met = trial && trial->real && needs_went_further(trial->simulated, trial->real);
    if (trial)
        trial_report_program(trial, report);
    if (is_met) {
        report_add_findings(report, trial->real->findings, NULL);
        machine->note = g_strdup_printf("The program gave up on the simulator, so only the GPU's "
                                        "own checks were made. Add %s for the rest.",
                                        need->options);
        conclude(report);
    } else {
        g_ptr_array_add(report->findings, g_steal_pointer(&need->finding));
        report_conclude(report, VERDICT_ERROR, "The program was not judged. Run it again with %s.",
                        need->options);
    }
}

static void add_note_of_files(Machine *machine, const Outcome *outcome)
{
    if (!outcome->written)
        return;
    g_autofree char *before = machine->note;
    machine->note = g_strdup_printf("%s%sThe files that the program wrote, such as `%s`, were "
                                    "discarded. Add `--live` to keep them.",
                                    before ? before : "", before ? " " : "", outcome->written);
}

RunSetup program_setup(const Program *program, const Build *build, const char *folder,
                       unsigned seconds)
{
    return (RunSetup){.build = build,
                      .arguments = program->arguments,
                      .folder = folder,
                      .name = program->name,
                      .has_environment = program->is_live,
                      .limits = {.seconds = seconds,
                                 .memory_mib = PROGRAM_MEMORY_MIB,
                                 .output_bytes = PROGRAM_OUTPUT_BYTES},
                      .forgives_leaks = true,
                      .audit = {.level = AUDIT_BUFFERS},
                      .fill = {UNSET_BYTE, 0}};
}

static void add_advice(const Trial *trial, Report *report)
{
    g_autofree char *advice = trial && !findings_have_error(report->findings)
                                  ? warnings_advise(trial->simulated, report->findings)
                                  : NULL;
    g_autofree char *summary = g_strdup(report->summary);
    if (advice)
        report_conclude(report, report->verdict, "%s %s", summary, advice);
}

static bool examine_build(Machine *machine, const Program *program, const Build *build,
                          Gauge *gauge, Report *report, GError **error)
{
    g_autofree char *folder = g_get_current_dir();
    RunSetup setup =
        program_setup(program, build, folder, (unsigned)(gauge->length / G_USEC_PER_SEC));
    setup.gauge = gauge;
    g_autoptr(GPtrArray) trials = !build->is_built ? NULL
                                  : program->is_live
                                      ? live_run(machine, &setup, error)
                                      : run_confined(machine, &setup, program, error);
    g_autoptr(GBytes) input = setup.input;
    if (input && program->kept_input)
        *program->kept_input = g_bytes_ref(input);
    const char *stale = program->built ? adopt_find_stale_source(build) : NULL;
    if (stale && !machine->note)
        machine->note =
            g_strdup_printf("%s has changed since the program was built. Build it again.", stale);
    g_auto(Need) need = {0};
    if (!try_other_devices(&setup, trials, &need, error))
        return false;
    if (need.finding) {
        conclude_needy(machine, trials ? trials->pdata[0] : NULL, &need, report);
        return true;
    }
    const Trial *trial = trials ? trials->pdata[0] : NULL;
    if (trial && !warnings_add(&setup, trial->simulated, trial->findings, error))
        return false;
    setup.audit.level = AUDIT_NOTHING;
    if (trial) {
        trial_report_program(trial, report);
        report_add_findings(report, trial->findings, NULL);
        if (trial->real && trial->simulated->refusal)
            machine->note = g_strdup_printf("The simulator cannot run %s, so only the GPU's own "
                                            "checks were made from there on.",
                                            trial->simulated->refusal);
        else if (trial->real && outcome_is_slow(trial->simulated))
            machine->note = g_strdup(
                "The simulator's time ran out, so only the GPU's own checks "
                "were made from there on. Give it a smaller input or a longer `--time-limit`.");
        add_note_of_files(machine, trial_outcome(trial));
    }
    report_add_compiler_findings(report, build->findings);
    if (!trial || !shortfall_report(trial, setup.limits.seconds, report)) {
        conclude(report);
        add_advice(trial, report);
    }
    if (trial && program->why && !(report->why = why_ask(&setup, program->why, NULL, error)))
        return false;
    if (!trial || !input || !program->detail)
        return trial || !build->is_built;
    bool is_full = program->detail == DETAIL_FULL;
    if (!trial->simulated->omissions && timekeeper_has_time_for(&setup, trial->simulated))
        return inspect_run(&setup, is_full, report, error);
    if (is_full && !machine->note)
        machine->note =
            g_strdup("There was no time to run the program again for its steps. Give it "
                     "a smaller input or a longer `--time-limit`.");
    return true;
}

static unsigned allow_seconds(const Program *program, int64_t build_microseconds)
{
    int64_t left = BUILD_AND_RUN_SECONDS - build_microseconds / G_USEC_PER_SEC;
    return program->seconds ? program->seconds
                            : (unsigned)CLAMP(left, LEAST_DEFAULT_SECONDS, DEFAULT_PROGRAM_SECONDS);
}

static void show_progress(void *data)
{
    const Display *display = data;
    display->program->show_progress(display->gauge, display->program->is_live);
}

static bool examine(Machine *machine, const Program *program, Report *report, GError **error)
{
    int64_t began = g_get_monotonic_time();
    g_autoptr(Build) build = machine_new_build(machine, NULL);
    if (!program_build(machine, build, program, error))
        return false;
    g_autoptr(Gauge) gauge =
        gauge_new(allow_seconds(program, g_get_monotonic_time() - began), error);
    if (!gauge)
        return false;
    Display display = {program, gauge};
    processes_set_ticker(program->show_progress ? show_progress : NULL, &display);
    bool is_done = examine_build(machine, program, build, gauge, report, error);
    processes_set_ticker(NULL, NULL);
    if (program->show_progress)
        program->show_progress(NULL, program->is_live);
    return is_done;
}

Report *grade_program(Backend backend, const Program *program)
{
    processes_begin();
    Report *report = report_new();
    g_autoptr(GError) error = NULL;
    g_autoptr(Machine) machine = machine_open(backend, &error);
    if (!machine || !examine(machine, program, report, &error))
        report_conclude(report, VERDICT_ERROR, "%s", error->message);
    machine_describe(machine, backend, report);
    processes_end();
    return report;
}
