// The copy is built up from nothing, so that whatever a report gains is secret until it is let in.
#include "runner/classroom/redact.h"

#include "checker/course/small_cases.h"

#define WITHHELD "The details would give away a case that has not been released."

static const Case *find_case(const Lesson *lesson, const char *name)
{
    for (unsigned i = 0; i < lesson->cases->len; i++)
        if (g_str_equal(((const Case *)lesson->cases->pdata[i])->name, name))
            return lesson->cases->pdata[i];
    return NULL;
}

static const Check *find_check(const Lesson *lesson, const char *name)
{
    for (unsigned i = 0; i < lesson->checks->len; i++)
        if (g_strcmp0(g_array_index(lesson->checks, Check, i).name, name) == 0)
            return &g_array_index(lesson->checks, Check, i);
    return NULL;
}

// A report that stands from an earlier run can have a case that the lesson has since lost.
static bool may_be_final(const Case *test)
{
    return !test || test->is_final;
}

// A pack has a generated case too, but for another seed.
static bool is_public(const Lesson *lesson, const char *name)
{
    const Case *test = find_case(lesson, name);
    return test ? !test->is_final && !test->is_generated : small_case_is_readable(name);
}

static char *name_for_student(const Report *report, const Lesson *lesson, const char *name)
{
    if (!may_be_final(find_case(lesson, name)))
        return g_strdup(name);
    unsigned number = 1;
    while (number < report->cases->len &&
           !g_str_equal(((const CaseResult *)report->cases->pdata[number - 1])->name, name))
        number++;
    return g_strdup_printf("case %u", number);
}

static void copy_findings(Report *copy, const Report *report, const Lesson *lesson)
{
    g_autoptr(GHashTable) told = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < report->findings->len; i++) {
        const Finding *finding = report->findings->pdata[i];
        if (!finding->case_name || is_public(lesson, finding->case_name)) {
            g_ptr_array_add(copy->findings, finding_copy(finding));
        } else if (g_hash_table_add(told, finding->case_name)) {
            Finding *bare = finding_new(finding->kind, finding->file, finding->line, WITHHELD);
            bare->is_error = finding->is_error;
            bare->case_name = name_for_student(report, lesson, finding->case_name);
            g_ptr_array_add(copy->findings, bare);
        }
    }
}

// A check's reason comes from whichever case broke it, and only a finding says which that was.
static char *explain_check(const Report *copy, const CaseResult *result, bool has_failed_case,
                           const Check *check)
{
    for (unsigned i = 0; i < copy->findings->len; i++)
        if (g_str_has_prefix(result->reason, ((const Finding *)copy->findings->pdata[i])->message))
            return g_strdup(result->reason);
    return has_failed_case ? g_strdup("This counts only once every case passes.")
                           : g_strjoin(" ", WITHHELD, check->message, NULL);
}

static void copy_details(CaseResult *own, const CaseResult *result)
{
    own->reason = g_strdup(result->reason);
    own->input = g_strdup(result->input);
    own->expected = g_strdup(result->expected);
    own->actual = g_strdup(result->actual);
    own->arguments = json_incref(result->arguments);
    own->printed = g_strdup(result->printed);
    own->first_difference = result->first_difference;
    own->is_telling = result->is_telling;
}

static void copy_cases(Report *copy, const Report *report, const Lesson *lesson)
{
    bool has_failed_case = false;
    for (unsigned i = 0; i < report->cases->len; i++) {
        const CaseResult *result = report->cases->pdata[i];
        const Case *test = find_case(lesson, result->name);
        const Check *check = test ? NULL : find_check(lesson, result->name);
        g_autofree char *name =
            check ? g_strdup(result->name) : name_for_student(report, lesson, result->name);
        CaseResult *own = report_add_case(copy, name, result->points);
        own->verdict = result->verdict;
        has_failed_case |= !check && result->verdict == VERDICT_FAIL;
        if (!result->reason)
            continue;
        if (check) {
            own->reason = explain_check(copy, result, has_failed_case, check);
        } else if (is_public(lesson, result->name)) {
            copy_details(own, result);
        } else {
            own->reason = g_strjoin(" ", "This case fails, and has not been released.",
                                    may_be_final(test) ? NULL : test->message, NULL);
        }
    }
}

Report *redact_report(const Report *report, const Lesson *lesson)
{
    Report *copy = report_new();
    copy->is_on_gpu = report->is_on_gpu;
    copy->device = g_strdup(report->device);
    // Why grading stopped can quote a case, or what the solution made of it.
    if (report->verdict == VERDICT_ERROR || !report->cases) {
        report_conclude(copy, report->verdict, "%s",
                        report->cases ? "This could not be graded. Your instructor can see why."
                                      : report->summary);
        return copy;
    }
    report_conclude(copy, report->verdict, "%s", report->summary);
    copy->backend_note = g_strdup(report->backend_note);
    copy->penalty = report->penalty;
    copy->has_run = report->has_run;
    copy->exit = report->exit;
    copy->signal = report->signal;
    copy->output = g_strdup(report->output);
    copy->errors = g_strdup(report->errors);
    copy_findings(copy, report, lesson);
    copy_cases(copy, report, lesson);
    if (report->shrunk && is_public(lesson, report->shrunk->name)) {
        copy->shrunk = g_new(CaseResult, 1);
        *copy->shrunk =
            (CaseResult){.name = g_strdup(report->shrunk->name), .verdict = VERDICT_FAIL};
        copy_details(copy->shrunk, report->shrunk);
    }
    return copy;
}
