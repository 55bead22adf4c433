// Grades one exercise: compile, run each case, and let each check judge.
#include "checker/grade/compare.h"
#include "checker/grade/grading.h"
#include "checker/grade/shown.h"

static Judge *const judges[] = {
#define X(name, key, suffix, flags) judge_##suffix,
    CHECK_TYPES(X)
#undef X
};

static bool judge_checks(Grading *grading, GError **error)
{
    const GArray *checks = grading->lesson->checks;
    for (CheckType type = 0; type < G_N_ELEMENTS(judges); type++) {
        bool is_named = false;
        for (const Check *check = (Check *)checks->data;
             check < (Check *)checks->data + checks->len; check++) {
            is_named |= check->type == type;
            if (check->type == type && !judges[type](grading, check, error))
                return false;
        }
        if (!is_named && check_type_is(type, CHECK_IS_DEFAULT) &&
            !judges[type](grading, NULL, error))
            return false;
    }
    return true;
}

// Whether the simulator could run every case, and one of them went wrong.
static bool is_failing(const Grading *grading, const GPtrArray *trials)
{
    bool is_so = false;
    for (unsigned i = 0; i < trials->len; i++) {
        const Outcome *outcome = ((const Trial *)trials->pdata[i])->simulated;
        if (!outcome)
            break;
        if (outcome->refusal)
            return false;
        is_so |= !compare_agrees(grading->lesson->comparison, grading->setups[i].expected,
                                 outcome->output) ||
                 findings_have_error(outcome->findings);
    }
    return is_so;
}

static json_int_t count_printed(const json_t *provenance, json_int_t otherwise)
{
    const json_t *bytes = json_object_get(provenance, "printed_bytes");
    return bytes ? json_integer_value(bytes) : otherwise;
}

// Whether kernels print in a case whose output is wrong, and it is known that the solution's never
// do.
static bool has_debugging_prints(const Grading *grading, const GPtrArray *trials,
                                 const Build *solution)
{
    bool is_so = false;
    for (unsigned i = 0; i < trials->len && !grading->lesson->signature; i++) {
        const Outcome *outcome = ((const Trial *)trials->pdata[i])->simulated;
        is_so |= outcome && !outcome->refusal && count_printed(outcome->provenance, 0) > 0 &&
                 !compare_agrees(grading->lesson->comparison, grading->setups[i].expected,
                                 outcome->output);
    }
    g_autoptr(json_t) references =
        is_so && !grading->lesson->is_unanswered
            ? reference_collect(grading->lesson, solution, REFERENCE_WORK, NULL)
            : NULL;
    for (size_t i = 0; i < json_array_size(references); i++)
        is_so &=
            count_printed(json_object_get(json_array_get(references, i), "provenance"), 1) == 0;
    return is_so && references;
}

// A kernel may print the answer itself, so its prints are set aside only if that is not it. A GPU
// cannot keep them apart from the host's, so then the simulator's output counts.
static GPtrArray *simulate_cases(Grading *grading, const Build *solution, GError **error)
{
    unsigned count = grading->lesson->cases->len;
    g_autoptr(GPtrArray) trials = trials_simulate(grading->setups, count, false, error);
    if (!trials || !has_debugging_prints(grading, trials, solution))
        return g_steal_pointer(&trials);
    for (unsigned i = 0; i < count; i++)
        grading->setups[i].sets_prints_aside = grading->setups[i].expects_simulator = true;
    return trials_simulate(grading->setups, count, false, error);
}

static bool run_cases(Grading *grading, Build *solution, GError **error)
{
    Machine *machine = grading->machine;
    const Lesson *lesson = grading->lesson;
    g_autoptr(GPtrArray) answers = answers_collect(machine, lesson, solution, error);
    const Gpu *gpu = machine->gpu;
    for (unsigned i = 0; answers && i < answers->len; i++)
        grading->setups[i].expected = answers->pdata[i];
    g_autoptr(GPtrArray) trials = answers ? simulate_cases(grading, solution, error) : NULL;
    for (unsigned i = 0; trials && i < trials->len; i++)
        grading->setups[i].is_faulty =
            score_is_lost(lesson, ((Trial *)trials->pdata[i])->simulated);
    if (trials && gpu && grading->may_be_provisional && is_failing(grading, trials)) {
        grading->report->is_provisional = true;
        g_clear_pointer(&machine->gpu, gpu_free);
    }
    if (!trials || !trials_finish(machine, grading->setups, trials, lesson->comparison, error))
        return false;
    if (gpu && !machine->gpu) { // The answers must come from the same back end.
        g_ptr_array_unref(answers);
        if (!(answers = answers_collect(machine, lesson, solution, error)))
            return false;
    }
    grading->answers = answers;
    grading->trials = trials;
    trial_report_program(trials->pdata[0], grading->report);
    for (unsigned i = 0; i < trials->len; i++)
        score_run(grading, i);
    g_autoptr(GPtrArray) counted = g_ptr_array_new_with_free_func((GDestroyNotify)outcome_free);
    g_ptr_array_set_size(counted, (int)trials->len);
    grading->counted = counted;
    bool is_judged = lesson->is_unanswered || judge_checks(grading, error);
    grading->trials = NULL;
    return is_judged;
}

static bool judge(Grading *grading, const Build *build, Build *solution, GError **error)
{
    if (build->is_built && !run_cases(grading, solution, error))
        return false;
    report_add_compiler_findings(grading->report, build->findings);
    // The compiler can see a mistake in code that no case happens to expose.
    for (unsigned i = 0; findings_have_error(build->findings) && i < grading->lesson->cases->len;
         i++)
        grading_fail_case(grading, i, NULL,
                          build->is_built ? "The compiler found a mistake."
                                          : "The program does not compile.");
    score_conclude(grading);
    return true;
}

static bool show(const Lesson *lesson, const Build *build, Detail detail, Report *report,
                 GError **error)
{
    shown_choose(lesson, report);
    if (!build->is_built)
        return true;
    g_autoptr(Case) test = shown_open(lesson, report->shown_case, error);
    RunSetup setup = test ? shown_setup(lesson, build, test) : (RunSetup){0};
    return test && inspect_run(&setup, detail == DETAIL_FULL, report, error);
}

static bool examine(Machine *machine, const Lesson *lesson, const char *name,
                    const GPtrArray *attempt, Detail detail, Report *report, GError **error)
{
    g_autoptr(Build) build = answers_new_build(machine, lesson, name, attempt, error);
    g_autoptr(Build) solution = NULL;
    if (build) {
        build->is_submission = machine->is_for_class;
        build->is_edited = !machine->is_for_class;
    }
    if (!build || !machine_suit(machine, build, error) || !build_start(build, error) ||
        !answers_start(machine, lesson, &solution, error))
        return false;
    g_autoptr(Build) optimised = budgets_new_build(lesson, build);
    // While one core finishes the first build, another can make the second.
    bool is_worth_starting = optimised && build->process && processes_core_count() > 1;
    if ((is_worth_starting && !build_start(optimised, error)) || !build_finish(build, error))
        return false;
    g_autofree RunSetup *setups = g_new(RunSetup, lesson->cases->len);
    for (unsigned i = 0; i < lesson->cases->len; i++)
        setups[i] = shown_setup(lesson, build, lesson->cases->pdata[i]);
    Grading grading = {.machine = machine,
                       .lesson = lesson,
                       .report = report,
                       .may_be_provisional = detail == DETAIL_EARLY,
                       .solution = solution,
                       .optimised = optimised,
                       .setups = setups};
    g_autoptr(CacheKey) known = recall_key(machine, lesson, name, build, solution);
    if (!recall_report(known, report)) {
        if (!judge(&grading, build, solution, error))
            return false;
        g_autoptr(CacheKey) key = recall_key(machine, lesson, name, build, solution);
        report->may_vary = recall_may_vary(machine, build);
        recall_keep(key, report);
    }
    if (detail && !wrong_output_explain(&grading, solution, detail, error))
        return false;
    return detail < DETAIL_FINDING || show(lesson, build, detail, report, error);
}

// Without a machine, `trouble` says why there is none.
static Report *grade_on(Machine *machine, GError *trouble, const Lesson *lesson, const char *name,
                        const GPtrArray *attempt, Detail detail)
{
    g_autoptr(GError) error = trouble;
    Report *report = report_new();
    score_prepare(report, lesson);
    if (!machine || !examine(machine, lesson, name, attempt, detail, report, &error))
        report_conclude(report, VERDICT_ERROR, "%s", error->message);
    return report;
}

Report *grade_exercise(Backend backend, const Lesson *lesson, const char *name,
                       const GPtrArray *attempt, Detail detail)
{
    processes_begin();
    GError *error = NULL;
    g_autoptr(Machine) machine = machine_open(backend, &error);
    Report *report = grade_on(machine, error, lesson, name, attempt, detail);
    machine_describe(machine, backend, report);
    processes_end();
    return report;
}

Report *grade_submission(Machine *machine, const Lesson *lesson, const GPtrArray *attempt,
                         Detail detail)
{
    machine->is_for_class = true;
    Report *report = grade_on(machine, NULL, lesson, lesson->exercise->names[0], attempt, detail);
    machine_describe(machine, machine->asked, report);
    return report;
}
