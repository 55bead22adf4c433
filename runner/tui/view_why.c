// The trail of the element that was asked about.
#include "runner/text/why.h"
#include "runner/tui/view.h"

static void write_view(ViewState *view_state, Page *page)
{
    const Question *question = &view_state->question;
    const Report *answer = question->answer;
    page_put(page, ROLE_STRONG, question->subject);
    if (question->step_number)
        page_format(page, ROLE_FAINT, "  after step %d", question->step_number);
    page_paragraph(page, 0);
    if (!answer)
        page_put(page, ROLE_FAINT, "Following its trail.");
    else if (answer->why)
        why_write(page, answer->why, view_state->file);
    else
        page_prose(page, ROLE_WARNING, answer->summary);
}

const View view_why = {"Why", write_view, NULL, {ACTION_BACK}, .wants_source = view_state_has_run};
