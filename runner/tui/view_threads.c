// One launch at a time, with a cursor on its buffers' elements.
#include "runner/text/elements.h"
#include "runner/text/steps.h"
#include "runner/text/threads.h"
#include "runner/tui/view.h"

static const json_t *launch_at(const ViewState *view_state, int step)
{
    return json_object_get(json_array_get(view_state->report->steps, (size_t)step), "launch");
}

// The last that wrote an array that is wrong; or else the last one up to the first finding.
static int find_first_launch(const ViewState *view_state, const GArray *launches)
{
    const Finding *error = report_shown_error(view_state->report);
    const char *wrong = error && error->kind == FINDING_WRONG_RESULT
                            ? json_string_value(json_object_get(error->evidence, "array"))
                            : NULL;
    unsigned focus = steps_find_focus(view_state->report);
    int start = 0;
    for (int i = (int)launches->len - 1; i >= 0; i--) {
        unsigned step = g_array_index(launches, unsigned, i);
        if (wrong && (step <= focus || !error->moment) &&
            writers_has_written(launch_at(view_state, (int)step), wrong))
            return i;
        start = step <= focus ? MAX(start, i) : start;
    }
    return start;
}

// The step of the chosen launch, or -1.
static int choose_step(ViewState *view_state)
{
    g_autoptr(GArray) launches = threads_list_launches(view_state->report);
    if (launches->len == 0)
        return -1;
    int start = find_first_launch(view_state, launches);
    view_state->launch = CLAMP(start + view_state->launch, 0, (int)launches->len - 1) - start;
    return (int)g_array_index(launches, unsigned, start + view_state->launch);
}

// The cursor starts at the element that a finding says is wrong, or else at the first odd one.
static int find_start(const Report *report, const json_t *launch)
{
    int start = NO_CURSOR;
    for (unsigned i = 0; i < report->findings->len && start == NO_CURSOR; i++)
        if (report_shows(report, report->findings->pdata[i]))
            start =
                writers_find_wrong_cell(launch, ((Finding *)report->findings->pdata[i])->evidence);
    return start == NO_CURSOR ? writers_find_odd_cell(launch, NO_CURSOR) : start;
}

static int choose_cell(ViewState *view_state, const json_t *launch)
{
    int start = find_start(view_state->report, launch);
    view_state->cell =
        CLAMP(start + view_state->cell, 0, MAX(writers_count_cells(launch) - 1, 0)) - start;
    return start + view_state->cell;
}

static void write_view(ViewState *view_state, Page *page)
{
    const Report *report = view_state_await_steps(view_state, page);
    int step = report ? choose_step(view_state) : -1;
    view_state->shown_step = step;
    view_state->columns = page->width;
    if (step >= 0)
        threads_write_launch(page, report, (unsigned)step,
                             choose_cell(view_state, launch_at(view_state, step)), view_state->rows,
                             view_state->file);
    else if (report)
        page_put(page, ROLE_FAINT, report->is_inspected ? "No kernel ran." : "Following the run.");
}

// Past the last row there is no cell to go to, and the view scrolls instead.
static bool jump(ViewState *view_state, Action action)
{
    int step = view_state->report ? choose_step(view_state) : -1;
    if (step < 0)
        return false;
    const json_t *launch = launch_at(view_state, step);
    int from = choose_cell(view_state, launch);
    int to = action == ACTION_FAULT
                 ? writers_find_odd_cell(launch, from)
                 : writers_move(launch, from, keys_distance(action, 1), view_state->columns);
    view_state->cell += to - from;
    return to != from || action == ACTION_FAULT;
}

// Where a mark stands for several elements, one of them must be chosen first.
static bool ask_why(ViewState *view_state)
{
    const json_t *launch =
        view_state->shown_step >= 0 ? launch_at(view_state, view_state->shown_step) : NULL;
    const json_t *buffer = NULL;
    const json_t *cell =
        launch ? writers_cell(launch, choose_cell(view_state, launch), &buffer) : NULL;
    json_int_t element = json_long_member(cell, "element");
    bool is_single = json_long_member(buffer, "cell_elements") <= 1 &&
                     json_long_member(buffer, "cell_rows") <= 1;
    if (cell && (is_single || view_state->is_spoken))
        question_ask(view_state, buffer, element);
    else if (cell)
        question_offer(view_state, json_pack("[O]", buffer), 0, element);
    return cell != NULL;
}

static bool handle(ViewState *view_state, Action action)
{
    if (action == ACTION_WHY)
        return ask_why(view_state);
    bool is_handled = true;
    if (action == ACTION_FAULT || action == ACTION_UP || action == ACTION_DOWN) {
        is_handled = jump(view_state, action);
    } else if (action == ACTION_NEXT_LAUNCH || action == ACTION_LAST_LAUNCH) {
        view_state->launch += action == ACTION_NEXT_LAUNCH ? 1 : -1;
        view_state->cell = 0;
    } else if (action == ACTION_LATER || action == ACTION_EARLIER) {
        view_state->cell += action == ACTION_LATER ? 1 : -1;
    } else {
        is_handled = false;
    }
    view_state->follows_focus = is_handled;
    return is_handled;
}

const View view_threads = {"Threads",
                           write_view,
                           handle,
                           {ACTION_LATER, ACTION_NEXT_LAUNCH, ACTION_WHY},
                           view_state_has_run,
                           question_press,
                           question_write_status};
