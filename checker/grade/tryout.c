// Runs an attempt on one case alone, which the learner has chosen or written. It is graded as a
// lesson that has only that case, and checks only what the run itself shows.
#include "checker/grade/debuggee.h"
#include "checker/grade/grading.h"
#include "checker/grade/why.h"

typedef enum { RIGHT_ANSWER_KNOWN, RIGHT_ANSWER_NOT_AT_HAND, RIGHT_ANSWER_REFUSED } RightAnswer;

static GArray *keep_checks_of_runs(const GArray *checks)
{
    GArray *kept = g_array_new(FALSE, FALSE, sizeof(Check));
    for (unsigned i = 0; i < checks->len; i++)
        if (check_type_is(g_array_index(checks, Check, i).type, CHECK_SCORES_CASES))
            g_array_append_val(kept, g_array_index(checks, Check, i));
    return g_array_append_vals(kept, &(Check){CHECK_COMPUTED_ON_DEVICE, .is_on = false}, 1);
}

// Gives a learner's own case the solution's exit status. What goes wrong there is never told, since
// that would quote the solution.
static RightAnswer ask_solution(const Lesson *lesson, Case *test)
{
    if (lesson->course->edition ||
        !g_file_test(lesson->exercise->solution_path, G_FILE_TEST_EXISTS))
        return RIGHT_ANSWER_NOT_AT_HAND;
    g_autoptr(Machine) machine = machine_open(BACKEND_SIM, NULL);
    g_autoptr(Build) solution = NULL;
    if (!machine || !answers_start(machine, lesson, &solution, NULL) ||
        !build_finish(solution, NULL) || !solution->is_built)
        return RIGHT_ANSWER_NOT_AT_HAND;
    RunSetup setup = answers_setup(solution, test);
    g_autoptr(Outcome) outcome = run_one(&setup, NULL);
    if (!outcome || outcome->refusal)
        return RIGHT_ANSWER_NOT_AT_HAND;
    test->status = outcome->exit;
    return score_is_lost(lesson, outcome) || outcome->signal ? RIGHT_ANSWER_REFUSED
                                                             : RIGHT_ANSWER_KNOWN;
}

static void conclude(Report *report, const Case *test, RightAnswer answer)
{
    static const char *const reasons[] = {
        [RIGHT_ANSWER_NOT_AT_HAND] = "There is no solution here to give the right answer.",
        [RIGHT_ANSWER_REFUSED] =
            "It has no right answer, since the course's solution fails on it."};
    CaseResult *result = report->cases->pdata[0];
    const char *what = test->is_own ? "your input" : "this case";
    if (!result->input)
        result->input = judge_describe_input(test);
    if (report->verdict == VERDICT_ERROR || !report->has_run)
        return;
    if (answer != RIGHT_ANSWER_KNOWN)
        report_conclude(report, report->verdict, "%s on %s. %s",
                        report->verdict == VERDICT_PASS ? "No mistake was found"
                                                        : "The program goes wrong",
                        what, reasons[answer]);
    else if (report->verdict != VERDICT_PASS)
        report_conclude(report, VERDICT_FAIL, "The program goes wrong on %s.", what);
    else if (report->exit != 0)
        report_conclude(report, VERDICT_PASS,
                        "On %s the program exits with status %d, as a right one does.", what,
                        report->exit);
    else
        report_conclude(report, VERDICT_PASS, "The answer is right on %s.", what);
}

Report *grade_tryout(Backend backend, const Lesson *lesson, const char *name,
                     const GPtrArray *attempt, const Case *chosen, Detail detail)
{
    g_autoptr(GPtrArray) cases = g_ptr_array_new_with_free_func(case_free);
    g_autoptr(GArray) checks = keep_checks_of_runs(lesson->checks);
    Case *test = case_copy(chosen);
    g_ptr_array_add(cases, test);
    Lesson narrowed = *lesson;
    narrowed.cases = cases;
    narrowed.checks = checks;
    narrowed.is_narrowed = true;
    processes_begin();
    RightAnswer answer = test->is_own ? ask_solution(&narrowed, test) : RIGHT_ANSWER_KNOWN;
    processes_end();
    narrowed.is_unanswered = answer != RIGHT_ANSWER_KNOWN;
    if (narrowed.is_unanswered)
        test->expected = g_bytes_new_static("", 0);
    Report *report = grade_exercise(backend, &narrowed, name, attempt, detail);
    report->is_tryout = true;
    conclude(report, test, answer);
    return report;
}

json_t *grade_ask_why(const Lesson *lesson, const char *name, const GPtrArray *attempt,
                      const Case *test, const char *element, GError **error)
{
    processes_begin();
    Debuggee *run = debuggee_open_case(lesson, name, attempt, test, error);
    json_t *why = run ? why_ask(&run->setup, element, run->arguments, error) : NULL;
    g_clear_pointer(&run, debuggee_free);
    processes_end();
    return why;
}
