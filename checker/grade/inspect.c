// Runs a program again to see its steps, and once more, optimised, to count what its lines cost.
#include "checker/grade/grade.h"
#include "checker/grade/trial.h"

bool inspect_is_telling(const Finding *finding)
{
    return finding && finding->moment && finding_kind_is(finding->kind, FINDING_SHOWS_MEMORY);
}

static bool take(const RunSetup *setup, Inspect what, json_t **result, GError **error)
{
    RunSetup watched = *setup;
    watched.inspect = what;
    g_autoptr(Outcome) outcome = run_one(&watched, error);
    if (outcome && !outcome->omissions && !(setup->gauge && outcome_is_slow(outcome))) {
        json_decref(*result);
        *result = json_incref(outcome->inspection);
    }
    return outcome != NULL;
}

bool inspect_run(const RunSetup *setup, bool is_full, Report *report, GError **error)
{
    const Finding *finding = report_shown_error(report);
    RunSetup watched = *setup;
    watched.focus = finding ? finding->moment : 0;
    if (!is_full)
        return !inspect_is_telling(finding) ||
               take(&watched, INSPECT_ONE_STEP, &report->steps, error);
    g_autoptr(Build) optimised = build_new_variant(setup->build, VARIANT_OPTIMISED);
    if (!build_start(optimised, error) || !take(&watched, INSPECT_STEPS, &report->steps, error) ||
        !build_finish(optimised, error))
        return false;
    watched.build = optimised;
    report->is_inspected = true;
    return !optimised->is_built || take(&watched, INSPECT_COUNTS, &report->counts, error);
}
