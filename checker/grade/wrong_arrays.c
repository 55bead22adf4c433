// The `wrong-result` of a lesson that declares its function, from as small a case as will show it.
#include "checker/course/small_cases.h"
#include "checker/grade/compare.h"
#include "checker/grade/grading.h"
#include "checker/grade/shown.h"
#include "checker/grade/shrink.h"
#include "checker/grade/wrong_result.h"

// That the harness fetches elements which nothing wrote says neither which they are, nor why.
static bool is_gap(const Lesson *lesson, const Finding *finding)
{
    return finding->kind == FINDING_UNINITIALISED_VALUE && lesson_is_harness(lesson, finding->file);
}

// A gap is enough for an exercise that is as it was handed out.
bool wrong_arrays_are_unexplained(const Grading *grading)
{
    const Lesson *lesson = grading->lesson;
    const GPtrArray *findings = grading->report->findings;
    const Source *first = grading->setups[0].build->sources->pdata[0];
    bool is_begun = !files_has_content(lesson->exercise->exercise_path, first->text);
    for (unsigned i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        if (finding->is_error && !(is_begun && is_gap(lesson, finding)) &&
            finding->kind != FINDING_LEAK && finding->kind != FINDING_OVER_BUDGET)
            return false;
    }
    return true;
}

static GPtrArray *list_inputs(const Case *test)
{
    GPtrArray *inputs = case_arguments(test);
    for (unsigned i = inputs->len; i-- > 0;)
        if (!test->signature->parameters[i].is_input || test->signature->parameters[i].rank == 0)
            g_ptr_array_remove_index(inputs, i);
    return inputs;
}

// NULL also if the answer is right on the simulator, or is not whole.
static Finding *find_result(const Lesson *lesson, const RunSetup *setup, const Build *solution,
                            const Shrunk *run, GError **error)
{
    g_auto(WrongArray) wrong = {0};
    if (!compare_find_wrong_array(lesson->signature, run->test->expected, run->outcome->output,
                                  &wrong) ||
        !wrong.mask)
        return NULL;
    g_autoptr(GPtrArray) inputs = list_inputs(run->test);
    return wrong_result_find(&(Mismatch){.lesson = lesson,
                                         .test = run->test,
                                         .setup = setup,
                                         .solution = solution,
                                         .inputs = inputs,
                                         .actual = wrong.actual,
                                         .expected = wrong.expected,
                                         .mask = wrong.mask,
                                         .tolerance = wrong.tolerance},
                             error);
}

static void report_shrunk(Report *report, const Lesson *lesson, const Shrunk *run, Finding *finding)
{
    g_autoptr(GPtrArray) findings = findings_new();
    g_ptr_array_add(findings, finding);
    report_add_findings(report, findings, run->test->name);
    Difference difference =
        compare_outputs(lesson->comparison, run->test->expected, run->outcome->output);
    g_free(difference.reason);
    report->shrunk = g_new(CaseResult, 1);
    *report->shrunk = (CaseResult){.name = g_strdup(run->test->name),
                                   .verdict = VERDICT_FAIL,
                                   .reason = g_strdup(finding->message),
                                   .first_difference = difference.line,
                                   .printed = judge_describe_prints(run->outcome)};
    judge_describe_outputs(report->shrunk, run->test, run->test->expected, run->outcome->output);
}

bool wrong_arrays_blame(Grading *grading, unsigned index, const Build *solution, GBytes *answer,
                        Detail detail, Finding **finding, GError **error)
{
    const Lesson *lesson = grading->lesson;
    const Case *origin = lesson->cases->pdata[index];
    const Build *build = grading->setups[index].build;
    g_auto(Shrunk) run = {0};
    if (!lesson->is_narrowed &&
        !shrink_case(lesson, build, solution, origin, grading->report->findings, &run, error))
        return false;
    if (run.test && detail == DETAIL_FEEDBACK && !small_case_is_readable(run.test->name))
        shrunk_clear(&run);
    bool is_shrunk = run.test != NULL;
    run.test = is_shrunk ? run.test : case_copy(origin);
    run.test->expected = run.test->expected ? run.test->expected : g_bytes_ref(answer);
    RunSetup setup = shown_setup(lesson, build, run.test);
    if (!run.outcome && !(run.outcome = run_one(&setup, error)))
        return false;
    *finding = find_result(lesson, &setup, solution, &run, error);
    // One mistake is one finding.
    GPtrArray *findings = grading->report->findings;
    for (unsigned i = *finding ? findings->len : 0; i-- > 0;)
        if (is_gap(lesson, findings->pdata[i]))
            g_ptr_array_remove_index(findings, i);
    if (*finding && is_shrunk)
        report_shrunk(grading->report, lesson, &run, g_steal_pointer(finding));
    return true;
}
