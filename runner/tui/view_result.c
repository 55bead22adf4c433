#include "checker/base/files.h"
#include "runner/text/changes.h"
#include "runner/text/teaching.h"
#include "runner/tui/view.h"

static void write_fixes(const Tutor *tutor, Page *page)
{
    const Exercise *exercise = tutor->lesson->exercise;
    g_autoptr(GPtrArray) originals = attempt_read(exercise, exercise->exercise_path, NULL);
    g_autoptr(GPtrArray) solutions = attempt_read_solution(exercise, NULL);
    for (unsigned i = 0; originals && solutions && tutor->attempt && i < originals->len; i++) {
        const NamedText *original = originals->pdata[i];
        const NamedText *yours = tutor->attempt->pdata[i];
        const NamedText *ours = solutions->pdata[i];
        if (g_bytes_equal(original->text, yours->text) && g_bytes_equal(original->text, ours->text))
            continue;
        if (originals->len > 1) {
            page_paragraph(page, 0);
            page_put(page, ROLE_CODE, original->name);
        }
        changes_write_pair(page, original->text, yours->text, ours->text);
    }
}

static void write_view(ViewState *view_state, Page *page)
{
    const Report *report = view_state_await_report(view_state, page);
    if (!report)
        return;
    if (report->verdict != VERDICT_FAIL || report->is_tryout)
        result_write_verdict(page, report);
    // What it printed is what the learner asked for, but it must not push a finding out of sight.
    bool leads_with_case = report->is_tryout && report->findings->len == 0;
    if (leads_with_case)
        result_write_cases(page, report);
    bool has_picture = inspect_is_telling(report_shown_error(report));
    result_write_findings(page, report, view_state->file, has_picture && !view_state->is_spoken);
    if (!view_state->tutor) {
        page_paragraph(page, 0);
        result_write_text(page, "printed", report->output, G_MAXINT16);
        return;
    }
    if (!leads_with_case)
        result_write_cases(page, report);
    if (!report->is_tryout && report->verdict == VERDICT_PASS && view_state->tutor->lesson) {
        teaching_write_explanation(page, view_state->tutor->lesson);
        write_fixes(view_state->tutor, page);
    }
}

static bool wants_source(const ViewState *view_state)
{
    const Report *report = view_state->report;
    return report && (report->verdict == VERDICT_FAIL || report->findings->len > 0);
}

const View view_result = {"Result", write_view, NULL, {ACTION_NONE}, .wants_source = wants_source};
