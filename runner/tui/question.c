#include "runner/text/elements.h"
#include "runner/text/steps.h"
#include "runner/tui/view.h"

void question_drop(Question *question)
{
    g_clear_pointer(&question->job, job_cancel);
    g_clear_pointer(&question->answer, report_free);
    json_decref(question->buffers);
    g_free(question->subject);
    *question = (Question){0};
}

// NULL if the view has none.
static const json_t *find_step(const ViewState *view_state)
{
    return view_state->report && view_state->shown_step >= 0
               ? json_array_get(view_state->report->steps, (size_t)view_state->shown_step)
               : NULL;
}

static void on_answered(Report *report, const char *remark G_GNUC_UNUSED, void *data)
{
    ViewState *view_state = data;
    view_state->question.job = NULL;
    view_state->question.answer = report;
    view_state->on_answered(view_state->face);
}

static void refuse(ViewState *view_state, const char *reason)
{
    Report *report = report_new();
    report_conclude(report, VERDICT_ERROR, "%s", reason);
    on_answered(report, "", view_state);
}

// It takes over `subject`. `element` is as `--why` takes it, or NULL if it lies outside.
static void ask(ViewState *view_state, char *subject, const char *element)
{
    Question *question = &view_state->question;
    const json_t *step = find_step(view_state);
    json_int_t moment = json_long_member(step, "moment");
    g_autofree char *timed = element && moment && moment != MOMENT_END
                                 ? g_strdup_printf("%s@%lld", element, moment)
                                 : g_strdup(element);
    question_drop(question);
    question->subject = subject;
    question->step_number = json_int_member(step, "number");
    if (!element)
        refuse(view_state, "It lies outside the buffer, so it has no value of its own.");
    else if (view_state->browser)
        question->job = browser_start(view_state->browser, "--why", timed, on_answered, view_state);
    else if (tutor_shown(view_state->tutor).name)
        question->job =
            tutor_start_on_shown(view_state->tutor, "--why", timed, on_answered, view_state);
    else
        refuse(view_state, "No case has run.");
}

void question_ask(ViewState *view_state, const json_t *buffer, json_int_t element)
{
    json_int_t size = json_long_member(buffer, "element_bytes");
    bool is_inside = element >= 0 && element < json_long_member(buffer, "elements");
    g_autofree char *place =
        is_inside ? g_strdup_printf("#%d+%lld:%lld", json_int_member(buffer, "allocation"),
                                    element * size, size)
                  : NULL;
    ask(view_state, element_name(buffer, element), place);
}

void question_ask_by_name(ViewState *view_state, const char *name)
{
    g_autoptr(json_t) buffers = steps_list_buffers(find_step(view_state));
    for (size_t i = 0; i < json_array_size(buffers); i++) {
        const json_t *buffer = json_array_get(buffers, i);
        const char *array = json_text_member(buffer, "array");
        json_int_t element = 0;
        if (*array && g_str_has_prefix(name, array) && name[strlen(array)] == '[' &&
            element_parse(buffer, name + strlen(array), &element)) {
            question_ask(view_state, buffer, element);
            return;
        }
    }
    ask(view_state, g_strdup(name), name);
}

void question_offer(ViewState *view_state, json_t *buffers, unsigned buffer, json_int_t element)
{
    Question *question = &view_state->question;
    question_drop(question);
    question->buffers = buffers;
    question->buffer = buffer;
    question->element = element;
    if (json_array_size(buffers) == 0)
        question_drop(question);
}

static void change_buffer(Question *question, int direction)
{
    int count = (int)json_array_size(question->buffers);
    question->buffer = (unsigned)(((int)question->buffer + direction + count) % count);
    question->element = 0;
}

// Up and down lead from row to row, and past the last to the next buffer.
static void move(Question *question, Action action)
{
    const json_t *buffer = json_array_get(question->buffers, question->buffer);
    int direction = keys_distance(action, 1);
    json_int_t last = json_long_member(buffer, "elements") - 1;
    json_int_t below = question->element + direction * json_long_member(buffer, "stride");
    *question->typed = '\0';
    if (action == ACTION_NEXT_BUFFER)
        change_buffer(question, 1);
    else if (action == ACTION_TOP || action == ACTION_BOTTOM)
        question->element = action == ACTION_TOP ? 0 : last;
    else if (direction && (below == question->element || below < 0 || below > last))
        change_buffer(question, direction);
    else
        question->element =
            CLAMP(below + (action == ACTION_LATER) - (action == ACTION_EARLIER), 0, last);
}

static void type(Question *question, unsigned key)
{
    size_t length = strlen(question->typed);
    if (key == PRESS_BACKSPACE && length > 0)
        question->typed[length - 1] = '\0';
    else if (key != PRESS_BACKSPACE && length + 1 < sizeof question->typed)
        memcpy(question->typed + length, (char[]){(char)key, '\0'}, 2);
    element_parse(json_array_get(question->buffers, question->buffer), question->typed,
                  &question->element);
}

static bool is_mistyped(const Question *question)
{
    return *question->typed && !element_parse(json_array_get(question->buffers, question->buffer),
                                              question->typed, &(json_int_t){0});
}

bool question_press(ViewState *view_state, unsigned key)
{
    Question *question = &view_state->question;
    g_autoptr(json_t) buffers = json_incref(question->buffers);
    if (!buffers)
        return false;
    Action action = keys_find(KEYS_PICKER, key);
    action = action ? action : keys_find(KEYS_BROWSER, key); // For the arrows.
    view_state->follows_focus = true;
    if ((key >= '0' && key <= '9') || key == ',' || key == PRESS_BACKSPACE)
        type(question, key);
    else if (action == ACTION_ASK && !is_mistyped(question))
        question_ask(view_state, json_array_get(buffers, question->buffer), question->element);
    else if (action == ACTION_CANCEL)
        question_drop(question);
    else if (action && action != ACTION_ASK)
        move(question, action);
    return true;
}

bool question_write_status(const ViewState *view_state, Page *page)
{
    const Question *question = &view_state->question;
    const json_t *buffer = json_array_get(question->buffers, question->buffer);
    if (!buffer)
        return false;
    g_autofree char *name = element_name(buffer, question->element);
    page_put(page, ROLE_PLAIN, "Why ");
    page_clip(page, ROLE_SELECTED, name, page->width / 2);
    page_put(page, ROLE_PLAIN, "?  ");
    g_autofree char *advice =
        *question->typed
            ? g_strconcat(question->typed, is_mistyped(question) ? "_ is no element." : "_", NULL)
            : g_strdup_printf("Use the arrows, or type %s.",
                              json_object_get(buffer, "shape") ? "row,column" : "an index");
    page_clip(page, ROLE_FAINT, advice, page->width - page->column);
    page_start(page, 0);
    keys_write_line(page, (Action[]){ACTION_ASK, ACTION_NEXT_BUFFER, ACTION_CANCEL, ACTION_NONE});
    return true;
}
