#include "runner/text/teaching.h"
#include "runner/tui/view.h"

static void write_view(ViewState *view_state, Page *page)
{
    const Tutor *tutor = view_state->tutor;
    const Exercise *exercise = tutor_exercise(tutor, tutor->current);
    if (!tutor->lesson) {
        if (view_state_await_report(view_state, page))
            result_write_verdict(page, tutor->report);
        return;
    }
    g_autofree char *path = workspace_shown_path(tutor->workspace, exercise);
    teaching_write_lesson(page, tutor->lesson, path);
    teaching_write_hints(page, tutor->lesson, progress_hints(tutor->workspace, exercise));
}

const View view_lesson = {"Lesson", write_view, NULL, .reminded = {ACTION_NONE}};
