#include "runner/text/contents.h"
#include "runner/tui/view.h"

static bool is_listed(const ViewState *view_state, unsigned index)
{
    Tutor *tutor = view_state->tutor;
    if (view_state->filter &&
        (tutor->states[index] == STATE_PASSED) != (view_state->filter == ACTION_ONLY_DONE))
        return false;
    const Exercise *exercise = tutor_exercise(tutor, index);
    g_autofree char *words =
        g_strjoin(" ", exercise->id, tutor_title(tutor, index), exercise->chapter_title, NULL);
    g_autofree char *folded = g_utf8_casefold(words, -1);
    g_autofree char *query = g_utf8_casefold(view_state->query->str, -1);
    return strstr(folded, query) != NULL;
}

static void move(ViewState *view_state, int steps)
{
    int direction = steps < 0 ? -1 : 1;
    for (int at = (int)view_state->selected + direction;
         steps != 0 && at >= 0 && at < (int)view_state->tutor->course->exercises->len;
         at += direction) {
        if (is_listed(view_state, (unsigned)at)) {
            view_state->selected = (unsigned)at;
            steps -= direction;
        }
    }
}

bool list_has_selection(ViewState *view_state)
{
    if (!is_listed(view_state, view_state->selected))
        move(view_state, -G_MAXINT);
    if (!is_listed(view_state, view_state->selected))
        move(view_state, 1);
    return is_listed(view_state, view_state->selected);
}

static void write_view(ViewState *view_state, Page *page)
{
    Tutor *tutor = view_state->tutor;
    const char *chapter = NULL;
    if (!list_has_selection(view_state))
        page_put(page, ROLE_FAINT, "No exercise matches.");
    for (unsigned i = 0; i < tutor->course->exercises->len; i++) {
        if (!is_listed(view_state, i))
            continue;
        contents_write_chapter(page, tutor_exercise(tutor, i), &chapter);
        contents_write_entry(page, tutor->course, tutor_exercise(tutor, i), tutor_title(tutor, i),
                             tutor->states[i], i == view_state->selected);
        page->focus = i == view_state->selected ? (int)page->lines->len - 1 : page->focus;
    }
}

void list_type(ViewState *view_state, unsigned key)
{
    GString *query = view_state->query;
    view_state->is_searching = key != '\n' && key != PRESS_ESCAPE;
    if (key == PRESS_ESCAPE)
        g_string_truncate(query, 0);
    else if (key == PRESS_BACKSPACE && query->len > 0)
        g_string_truncate(query, (size_t)(g_utf8_prev_char(query->str + query->len) - query->str));
    else if (key == PRESS_UP || key == PRESS_DOWN)
        move(view_state, key == PRESS_UP ? -1 : 1);
    else if (key < PRESS_UP && g_unichar_isprint(key))
        g_string_append_unichar(query, key);
}

static bool handle(ViewState *view_state, Action action)
{
    int steps = keys_distance(action, view_state->rows * 2 / 3);
    switch (action) {
    case ACTION_SEARCH:
        g_string_truncate(view_state->query, 0);
        view_state->is_searching = true;
        return true;
    case ACTION_ONLY_DONE:
    case ACTION_ONLY_PENDING:
        view_state->filter = view_state->filter == action ? ACTION_NONE : action;
        return true;
    default:
        move(view_state, steps);
        return steps != 0;
    }
}

const View view_list = {
    "Exercises", write_view, handle,
    .reminded = {ACTION_JUMP, ACTION_SEARCH, ACTION_ONLY_DONE, ACTION_ONLY_PENDING, ACTION_BACK}};
