// Looks into a wrong output that nothing else explains, once the verdict is in.
#include "checker/grade/copied_back.h"
#include "checker/grade/grading.h"
#include "checker/grade/host_lines.h"
#include "checker/grade/shown.h"

static uint64_t measure_case(const Case *test)
{
    uint64_t size = g_bytes_get_size(test->input);
    for (unsigned i = 0; i < test->files->len; i++)
        size += g_bytes_get_size(((const NamedText *)test->files->pdata[i])->text);
    for (char **argument = test->arguments; *argument; argument++)
        size += strlen(*argument);
    return size;
}

// The smallest that may be shown. A class's feedback withholds a generated case, so that comes
// last.
static int choose_case(const Grading *grading, Detail detail)
{
    const Lesson *lesson = grading->lesson;
    int chosen = -1;
    uint64_t least = UINT64_MAX;
    for (unsigned i = 0; i < lesson->cases->len; i++) {
        const Case *test = lesson->cases->pdata[i];
        uint64_t size =
            measure_case(test) + (detail == DETAIL_FEEDBACK && test->is_generated ? UINT32_MAX : 0);
        if (((const CaseResult *)grading->report->cases->pdata[i])->input &&
            shown_is_allowed(lesson, test) && size < least) {
            chosen = (int)i;
            least = size;
        }
    }
    return chosen;
}

static bool find_blame(Grading *grading, unsigned index, Build *solution, Detail detail,
                       Blame *blame, GError **error)
{
    const Lesson *lesson = grading->lesson;
    g_autoptr(GPtrArray) answers = answers_collect(grading->machine, lesson, solution, error);
    solution = solution && solution->is_built ? solution : NULL;
    if (answers && lesson->signature)
        return wrong_arrays_blame(grading, index, solution, answers->pdata[index], detail,
                                  &blame->finding, error);
    return answers &&
           copied_back_blame(lesson, lesson->cases->pdata[index], &grading->setups[index], solution,
                             answers->pdata[index], blame, error);
}

static const Check *find_output_check(const Lesson *lesson)
{
    for (unsigned i = 0; i < lesson->checks->len; i++)
        if (g_array_index(lesson->checks, Check, i).type == CHECK_OUTPUT)
            return &g_array_index(lesson->checks, Check, i);
    return NULL;
}

// Adds to the case's reason, which becomes a finding if there are lines to name.
static Finding *blame_host(const Build *build, int fetched_at, CaseResult *result)
{
    g_autofree char *reason = result->reason;
    result->reason = g_strconcat(reason,
                                 " All that comes back from the device is right, so the mistake is "
                                 "in what the host does with it.",
                                 NULL);
    g_autoptr(Finding) finding = finding_new(FINDING_WRONG_RESULT, NULL, 0, "%s", result->reason);
    return host_lines_blame(build, fetched_at, finding) ? g_steal_pointer(&finding) : NULL;
}

bool wrong_output_explain(Grading *grading, Build *solution, Detail detail, GError **error)
{
    Report *report = grading->report;
    bool is_unexplained = grading->lesson->signature ? wrong_arrays_are_unexplained(grading)
                                                     : !findings_have_error(report->findings);
    int chosen =
        report->verdict == VERDICT_FAIL && is_unexplained ? choose_case(grading, detail) : -1;
    report->awaits_detail = chosen >= 0 && detail == DETAIL_EARLY;
    if (chosen < 0 || report->awaits_detail)
        return true;
    unsigned index = (unsigned)chosen;
    CaseResult *result = report->cases->pdata[index];
    Blame blame = {0};
    // The verdict stands, whatever becomes of these further runs.
    if (!find_blame(grading, index, solution, detail, &blame, NULL))
        return processes_may_go_on(error);
    if (blame.finding && result->is_lucky) {
        g_autofree char *message = blame.finding->message;
        blame.finding->message = g_strconcat(message, LUCKY_GPU, NULL);
    }
    if (!blame.finding && blame.is_host_at_fault)
        blame.finding = blame_host(grading->setups[index].build, blame.fetched_at, result);
    if (blame.finding) {
        g_clear_pointer(&result->reason, g_free);
        grading_add_finding(grading, index, find_output_check(grading->lesson), blame.finding);
    }
    result->is_telling = blame.finding || blame.is_host_at_fault;
    return true;
}
