// The picture of memory, a step at a time.
#include "runner/text/steps.h"
#include "runner/tui/view.h"

static void write_view(ViewState *view_state, Page *page)
{
    const Report *report = view_state_await_steps(view_state, page);
    if (!report)
        return;
    int focus = (int)steps_find_focus(report);
    unsigned index =
        (unsigned)CLAMP(focus + view_state->step, 0, (int)json_array_size(report->steps) - 1);
    view_state->step = report->is_inspected ? (int)index - focus : view_state->step;
    g_autoptr(Page) picture = page_new(page->width);
    g_autoptr(Page) findings = page_new(page->width);
    picture->is_spoken = view_state->is_spoken;
    steps_write_heading(page, report, index, view_state->file);
    steps_write_picture(picture, report, index, (Highlight){0});
    steps_write_findings(findings, report, index, view_state->file);
    // The findings go below the picture, unless they would be out of sight there.
    bool is_tall = (int)(page->lines->len + picture->lines->len + MIN(findings->lines->len, 2)) >
                   view_state->rows;
    page_paste(page, is_tall ? findings : picture, page->lines->len, 0);
    page_paste(page, is_tall ? picture : findings, page->lines->len, 0);
}

static bool handle(ViewState *view_state, Action action)
{
    view_state->step = action == ACTION_FAULT ? 0
                                              : view_state->step + (action == ACTION_LATER) -
                                                    (action == ACTION_EARLIER);
    return action == ACTION_FAULT || action == ACTION_LATER || action == ACTION_EARLIER;
}

const View view_memory = {
    "Memory", write_view, handle, {ACTION_LATER}, .wants_source = view_state_has_run};
