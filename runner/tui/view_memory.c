// The picture of memory, a step at a time.
#include "runner/text/steps.h"
#include "runner/tui/view.h"

static void write_view(ViewState *view_state, Page *page)
{
    const Report *report = view_state_await_steps(view_state, page);
    const Question *question = &view_state->question;
    view_state->shown_step = -1;
    if (!report)
        return;
    int focus = (int)steps_find_focus(report);
    unsigned index =
        (unsigned)CLAMP(focus + view_state->step, 0, (int)json_array_size(report->steps) - 1);
    view_state->step = report->is_inspected ? (int)index - focus : view_state->step;
    view_state->shown_step = (int)index;
    g_autoptr(Page) picture = page_new(page->width);
    g_autoptr(Page) findings = page_new(page->width);
    picture->is_spoken = view_state->is_spoken;
    steps_write_heading(page, report, index, view_state->file);
    steps_write_picture(
        picture, report, index,
        (Highlight){json_array_get(question->buffers, question->buffer), question->element});
    steps_write_findings(findings, report, index, view_state->file);
    // The findings go below the picture, unless they would be out of sight there.
    bool is_tall = (int)(page->lines->len + picture->lines->len + MIN(findings->lines->len, 2)) >
                   view_state->rows;
    page_paste(page, is_tall ? findings : picture, page->lines->len, 0);
    page_paste(page, is_tall ? picture : findings, page->lines->len, 0);
}

// It starts at a buffer that the step's launch wrote, if there is one.
static void offer_elements(ViewState *view_state)
{
    const json_t *step = json_array_get(view_state->report->steps, (size_t)view_state->shown_step);
    const json_t *written =
        json_array_get(json_object_get(json_object_get(step, "launch"), "buffers"), 0);
    json_t *buffers = steps_list_buffers(step);
    unsigned first = 0;
    for (unsigned i = 0; i < json_array_size(buffers); i++)
        if (json_int_member(json_array_get(buffers, i), "allocation") ==
            json_int_member(written, "allocation"))
            first = i;
    question_offer(view_state, buffers, first, 0);
    view_state->follows_focus = true;
}

static bool handle(ViewState *view_state, Action action)
{
    if (action == ACTION_WHY && view_state->shown_step >= 0 && !view_state->is_spoken) {
        offer_elements(view_state);
        return true;
    }
    view_state->step = action == ACTION_FAULT ? 0
                                              : view_state->step + (action == ACTION_LATER) -
                                                    (action == ACTION_EARLIER);
    return action == ACTION_FAULT || action == ACTION_LATER || action == ACTION_EARLIER;
}

const View view_memory = {
    "Memory",       write_view,           handle, {ACTION_LATER, ACTION_WHY}, view_state_has_run,
    question_press, question_write_status};
