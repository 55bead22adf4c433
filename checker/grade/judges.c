// The judges of the checks that need no file of their own.
#include "checker/course/arguments.h"
#include "checker/grade/compare.h"
#include "checker/grade/grading.h"
#include "checker/trace/uses.h"

// Numbers stop sooner, so that there is room to say how many more there are.
enum { EXCERPT_BYTES = 4096, NUMBERS_BYTES = 3072 };

static const Trial *trial_at(const Grading *grading, unsigned index)
{
    return grading->trials->pdata[index];
}

static CaseResult *result_at(const Grading *grading, unsigned index)
{
    return grading->report->cases->pdata[index];
}

static char *excerpt_output(const Case *test, GBytes *output)
{
    g_autoptr(GBytes) text = case_output_text(test, output, NUMBERS_BYTES);
    return report_excerpt(text, EXCERPT_BYTES);
}

char *judge_describe_input(const Case *test)
{
    GString *text = g_string_new(NULL);
    g_autofree char *arguments = g_strjoinv(" ", test->arguments);
    g_autoptr(GBytes) given = case_input_text(test, NUMBERS_BYTES);
    g_autofree char *input = report_excerpt(given, EXCERPT_BYTES);
    if (*arguments)
        g_string_append_printf(text, "(arguments: %s)\n", arguments);
    g_string_append(text, input);
    for (unsigned i = 0; i < test->files->len; i++) {
        const NamedText *file = test->files->pdata[i];
        g_autofree char *content = report_excerpt(file->text, EXCERPT_BYTES);
        g_string_append_printf(text, "(%s:)\n%s", file->name, content);
    }
    return g_string_free(text, FALSE);
}

void judge_describe_outputs(CaseResult *result, const Case *test, GBytes *expected, GBytes *actual)
{
    g_autoptr(GPtrArray) arguments = case_arguments(test);
    result->arguments =
        arguments ? arguments_to_json(test->signature, arguments, NUMBERS_BYTES) : NULL;
    result->input = judge_describe_input(test);
    result->expected = excerpt_output(test, expected);
    result->actual = excerpt_output(test, actual);
}

char *judge_describe_prints(const Outcome *outcome)
{
    return outcome && g_bytes_get_size(outcome->errors) > 0
               ? report_excerpt(outcome->errors, EXCERPT_BYTES)
               : NULL;
}

static bool is_right(const Grading *grading, unsigned index, const Outcome *outcome)
{
    return compare_agrees(grading->lesson->comparison, grading->answers->pdata[index],
                          outcome->output);
}

// A GPU's output counts, unless it is right by luck: the simulator agrees with it in the usual
// order, and not in another.
static bool choose_output(const Grading *grading, unsigned index, const Outcome **chosen,
                          GError **error)
{
    const Trial *trial = trial_at(grading, index);
    RunSetup setup = grading->setups[index];
    *chosen = trial_outcome(trial);
    if (!trial->real || !setup.uses_alternative_schedule || trial->simulated->refusal ||
        !is_right(grading, index, trial->real) || is_right(grading, index, trial->simulated))
        return true;
    setup.uses_alternative_schedule = false;
    g_autoptr(Outcome) usual = run_one(&setup, error);
    if (usual && is_right(grading, index, usual))
        *chosen = trial->simulated;
    return usual != NULL;
}

// For this judge and the next, `check` is NULL if the lesson has none of their type.
bool judge_output(Grading *grading, const Check *check, GError **error)
{
    for (unsigned i = 0; i < grading->trials->len; i++) {
        const Outcome *outcome = NULL;
        if (!choose_output(grading, i, &outcome, error))
            return false;
        if (!outcome || outcome_met_limit(outcome))
            continue;
        Difference difference = compare_outputs(grading->lesson->comparison,
                                                grading->answers->pdata[i], outcome->output);
        CaseResult *result = result_at(grading, i);
        if (difference.reason && !result->input) {
            judge_describe_outputs(result, grading->lesson->cases->pdata[i],
                                   grading->answers->pdata[i], outcome->output);
            result->first_difference = difference.line;
            result->is_lucky = outcome != trial_outcome(trial_at(grading, i));
            g_autofree char *reason =
                g_strconcat(difference.reason, result->is_lucky ? LUCKY_GPU : NULL, NULL);
            grading_fail_case(grading, i, check, reason);
        }
        g_free(difference.reason);
    }
    return true;
}

bool judge_exit_status(Grading *grading, const Check *check, GError **error G_GNUC_UNUSED)
{
    for (unsigned i = 0; i < grading->trials->len; i++) {
        const Outcome *outcome = trial_outcome(trial_at(grading, i));
        int status = ((const Case *)grading->lesson->cases->pdata[i])->status;
        if (!outcome ||
            (!outcome->signal && (outcome->exit == status || grading->lesson->accepts_any_status)))
            continue;
        g_autofree char *reason = outcome->signal
                                      ? g_strdup("The program crashes.")
                                      : g_strdup_printf("The program exits with status %d, not %d.",
                                                        outcome->exit, status);
        grading_fail_case(grading, i, check, reason);
    }
    return true;
}

bool judge_needs_simulator(const Grading *grading, const char *what, GError **error)
{
    for (unsigned i = 0; i < grading->trials->len; i++) {
        const Outcome *outcome = trial_at(grading, i)->simulated;
        if (outcome && outcome->refusal)
            return fail(error,
                        "This lesson checks %s, which needs the simulator, and that cannot run %s",
                        what, outcome->refusal);
    }
    return true;
}

static const json_t *find_use(const Trial *trial, const char *name)
{
    const json_t *at = trial->simulated ? json_object_get(trial->simulated->uses, name) : NULL;
    return at || !trial->real ? at : json_object_get(trial->real->uses, name);
}

static char *describe_use(const char *name)
{
    return g_strdup_printf(use_find(name) < CALL_COUNT ? "`%s`" : "%s",
                           use_description(use_find(name)));
}

static bool can_see_uses(const Grading *grading, const Check *check, GError **error)
{
    for (char **name = check->uses; *name; name++)
        if (use_find(*name) >= CALL_COUNT)
            return judge_needs_simulator(grading, "which features a program uses", error);
    return true;
}

bool judge_forbid(Grading *grading, const Check *check, GError **error)
{
    for (unsigned i = 0; i < grading->trials->len; i++) {
        for (char **name = check->uses; *name; name++) {
            const json_t *at = find_use(trial_at(grading, i), *name);
            g_autofree char *what = describe_use(*name);
            if (at)
                grading_add_finding(
                    grading, i, check,
                    finding_new(FINDING_FORBIDDEN, json_string_value(json_object_get(at, "file")),
                                json_int_member(at, "line"), "This lesson rules out %s.", what));
        }
    }
    return can_see_uses(grading, check, error);
}

// A small case may not need it, so one that does is enough.
bool judge_require(Grading *grading, const Check *check, GError **error)
{
    bool is_hopeless = report_count_passed(grading->report) == 0;
    for (char **name = check->uses; *name && !is_hopeless; name++) {
        bool is_used = false;
        g_autofree char *what = describe_use(*name);
        for (unsigned i = 0; i < grading->trials->len; i++)
            is_used |= find_use(trial_at(grading, i), *name) != NULL;
        for (unsigned i = 0; i < grading->trials->len && !is_used; i++)
            grading_add_finding(grading, i, check,
                                finding_new(FINDING_NOT_USED, NULL, 0,
                                            "This lesson needs the program to use %s.", what));
    }
    return can_see_uses(grading, check, error);
}

// Watching the heap slows a program, so only the cases that have passed are run again for it.
bool judge_frees_host_memory(Grading *grading, const Check *check, GError **error)
{
    if (!check->is_on || !judge_needs_simulator(grading, "that host memory is freed", error))
        return !check->is_on;
    for (unsigned i = 0; i < grading->trials->len; i++) {
        if (result_at(grading, i)->verdict != VERDICT_PASS ||
            trial_at(grading, i)->simulated->exit != 0)
            continue;
        RunSetup setup = grading->setups[i];
        setup.watches_host_heap = true;
        g_autoptr(Outcome) outcome = run_one(&setup, error);
        if (!outcome)
            return false;
        for (unsigned j = 0; j < outcome->findings->len; j++)
            if (((const Finding *)outcome->findings->pdata[j])->kind == FINDING_HOST_LEAK)
                grading_add_finding(grading, i, check, finding_copy(outcome->findings->pdata[j]));
    }
    return true;
}

bool judge_forbid_warning(Grading *grading, const Check *check, GError **error G_GNUC_UNUSED)
{
    const GPtrArray *findings = grading->setups[0].build->findings;
    for (unsigned i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        if (finding->kind != FINDING_COMPILER_WARNING || !strstr(finding->message, check->warning))
            continue;
        g_autofree char *reason = g_strdup_printf(
            "This lesson rules out the compiler's warning at line %d.", finding->line);
        for (unsigned j = 0; j < grading->trials->len; j++)
            grading_fail_case(grading, j, check, reason);
    }
    return true;
}
