#include "runner/tui/view.h"

void view_state_refresh(ViewState *view_state)
{
    const Browser *browser = view_state->browser;
    if (browser) {
        view_state->report = browser->report;
        view_state->file = (CheckedFile){.name = browser->files[0], .text = browser->text};
        return;
    }
    const GPtrArray *attempt = view_state->tutor->attempt;
    view_state->report =
        view_state->tutor->choice.name ? view_state->tutor->tryout : view_state->tutor->report;
    const Exercise *exercise = tutor_exercise(view_state->tutor, view_state->tutor->current);
    view_state->file =
        (CheckedFile){exercise->names[0], attempt ? attempt_first_text(attempt) : NULL, attempt,
                      view_state->tutor->lesson, false};
}

void view_state_rewind(ViewState *view_state)
{
    view_state->step = view_state->launch = view_state->cell = 0;
    view_state->shown_step = -1;
    question_drop(&view_state->question);
    view_debug_close(view_state);
}

int view_state_first_line(const ViewState *view_state)
{
    for (unsigned i = 0; view_state->report && i < view_state->report->findings->len; i++) {
        const Finding *finding = view_state->report->findings->pdata[i];
        if (g_strcmp0(finding->file, view_state->file.name) == 0)
            return finding->line;
    }
    return 0;
}

const Report *view_state_await_report(const ViewState *view_state, Page *page)
{
    if (!view_state->report)
        page_put(page, ROLE_FAINT,
                 view_state->tutor->choice.name ? "Running this case."
                                                : "The first check is under way.");
    return view_state->report;
}

bool view_state_has_run(const ViewState *view_state)
{
    return view_state->report && view_state->report->has_run;
}

const Report *view_state_await_steps(const ViewState *view_state, Page *page)
{
    const Report *report = view_state_await_report(view_state, page);
    bool is_coming =
        view_state->tutor && (tutor_inspect(view_state->tutor) || view_state->tutor->job);
    if (!report || json_array_size(report->steps) > 0)
        return report;
    if (report->verdict == VERDICT_ERROR && !report->has_run)
        page_prose(page, ROLE_WARNING, report->summary);
    page_paragraph(page, 0);
    page_words(page, ROLE_FAINT,
               !report->has_run ? "There is nothing to show until the program runs."
               : is_coming      ? "Following the run."
                                : "The run has no steps to show.");
    return NULL;
}
