// Turns failed cases, failed checks and findings into points and a verdict.
#include "checker/grade/grading.h"

static const Check *check_at(const Lesson *lesson, unsigned index)
{
    return &g_array_index(lesson->checks, Check, index);
}

void score_prepare(Report *report, const Lesson *lesson)
{
    for (unsigned i = 0; i < lesson->cases->len; i++)
        report_add_case(report, ((const Case *)lesson->cases->pdata[i])->name,
                        ((const Case *)lesson->cases->pdata[i])->points);
    for (unsigned i = 0; i < lesson->checks->len; i++)
        if (check_at(lesson, i)->points > 0)
            report_add_case(report, check_at(lesson, i)->name, check_at(lesson, i)->points);
}

void grading_fail_case(Grading *grading, unsigned index, const Check *check, const char *reason)
{
    const Lesson *lesson = grading->lesson;
    const char *message = check && check->message
                              ? check->message
                              : ((const Case *)lesson->cases->pdata[index])->message;
    if (check && check->points > 0) {
        index = lesson->cases->len;
        for (const Check *other = check_at(lesson, 0); other < check; other++)
            index += other->points > 0;
    }
    CaseResult *result = grading->report->cases->pdata[index];
    if (grading->trials && index < lesson->cases->len && !result->printed)
        result->printed = judge_describe_prints(trial_outcome(grading->trials->pdata[index]));
    result->verdict = VERDICT_FAIL;
    if (!result->reason)
        result->reason = g_strjoin(" ", reason, message, NULL);
}

static const char *hidden_name(const Grading *grading, unsigned index)
{
    return index ? ((const Case *)grading->lesson->cases->pdata[index])->name : NULL;
}

void grading_add_finding(Grading *grading, unsigned index, const Check *check, Finding *finding)
{
    g_autoptr(GPtrArray) findings = findings_new();
    g_ptr_array_add(findings, finding);
    report_add_findings(grading->report, findings, hidden_name(grading, index));
    grading_fail_case(grading, index, check, finding->message);
}

static bool fails_case(const Lesson *lesson, const Finding *finding)
{
    return finding->is_error && lesson->costs[finding->kind] == COST_OF_CASES;
}

bool score_is_lost(const Lesson *lesson, const Outcome *outcome)
{
    bool is_so = outcome && outcome_is_slow(outcome);
    for (unsigned i = 0; outcome && i < outcome->findings->len; i++)
        is_so |= fails_case(lesson, outcome->findings->pdata[i]);
    return is_so;
}

void score_run(Grading *grading, unsigned index)
{
    const Trial *trial = grading->trials->pdata[index];
    ((CaseResult *)grading->report->cases->pdata[index])->verdict = VERDICT_PASS;
    if (!trial->simulated)
        grading_fail_case(grading, index, NULL,
                          "It was not run, since an earlier case met a limit.");
    for (unsigned i = 0; i < trial->findings->len; i++) {
        Finding *finding = trial->findings->pdata[i];
        finding->is_error &= grading->lesson->costs[finding->kind] != 0;
        if (fails_case(grading->lesson, finding))
            grading_fail_case(grading, index, NULL, finding->message);
    }
    if (trial->simulated && outcome_is_slow(trial_outcome(trial))) {
        g_autofree char *reason =
            g_strdup_printf("The program does not finish in the %u seconds that a case may take.",
                            grading->setups[index].limits.seconds);
        grading_fail_case(grading, index, NULL, reason);
    }
    report_add_findings(grading->report, trial->findings, hidden_name(grading, index));
}

// Each kind is paid for once.
static double find_penalty(const Grading *grading)
{
    bool is_paid[FINDING_KIND_COUNT] = {false};
    double penalty = 0;
    for (unsigned i = 0; i < grading->report->findings->len; i++) {
        const Finding *finding = grading->report->findings->pdata[i];
        penalty += finding->is_error && !is_paid[finding->kind]
                       ? MAX(grading->lesson->costs[finding->kind], 0)
                       : 0;
        is_paid[finding->kind] |= finding->is_error;
    }
    return penalty;
}

// A program that does nothing would be within any budget, so a check's points need every case.
void score_conclude(Grading *grading)
{
    Report *report = grading->report;
    unsigned count = grading->lesson->cases->len;
    unsigned failed = count - report_count_passed(report);
    for (unsigned i = count; i < report->cases->len; i++) {
        CaseResult *result = report->cases->pdata[i];
        if (!result->reason && failed > 0)
            result->reason = g_strdup("This counts only once every case passes.");
        result->verdict = result->reason ? VERDICT_FAIL : VERDICT_PASS;
    }
    report->penalty = find_penalty(grading);
    if (!report->has_run)
        report_conclude(report, VERDICT_FAIL, "The program does not compile.");
    else if (failed > 0)
        report_conclude(report, VERDICT_FAIL, "%u of %u %s.", failed, count,
                        failed == 1 ? "cases fails" : "cases fail");
    else if (report->penalty > 0 || report_count_passed(report) < report->cases->len)
        report_conclude(report, VERDICT_FAIL,
                        "The answers are right, but earn only %g of %g points.",
                        report_score(report), report_max(report));
    else
        report_conclude(report, VERDICT_PASS, "Every case passes.");
}
