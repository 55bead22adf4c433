// The line-by-line face of the tutorial. It only ever adds lines, and takes each command as a line.
#include "checker/base/spelling.h"
#include "runner/text/print.h"
#include "runner/text/teaching.h"
#include "runner/tui/view.h"

#include <glib-unix.h>
#include <unistd.h>

static const View *const views[] = {
#define X(name) &view_##name,
    TABS(X)
#undef X
    & view_list};

typedef struct {
    ViewState view_state;
    GString *typed;
    const View *view; // The last that was printed.
    bool has_input_ended;
} Plain;

static void print_view(Plain *plain, const View *view)
{
    g_autoptr(Page) page = page_new_for(stdout);
    page->is_spoken = true;
    view_state_refresh(&plain->view_state);
    if (view != &view_why) { // Commands go on in the view that it was asked from.
        plain->view = view;
        plain->view_state.shown_step = -1;
    }
    plain->view_state.selected = plain->view_state.tutor->current;
    page->width = view == &view_list ? MIN(page->width, 100) : page->width;
    page_put(page, ROLE_PLAIN, "\n");
    const Tutor *tutor = plain->view_state.tutor;
    if (view != &view_lesson && view != &view_list && (view != &view_result || tutor->choice.name))
        result_write_shown(page, tutor_shown(tutor).name);
    page_start(page, 0);
    view->write(&plain->view_state, page);
    page_print(page, stdout);
}

static void print_commands(void)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(views) - 1; i++)
        g_string_append_printf(names, "%c%s, ", g_ascii_tolower(views[i]->name[0]),
                               views[i]->name + 1);
    print_prose(stdout, ROLE_FAINT,
                "\nSave the file to check it, or type a command and Enter: n (next), h (hint), e "
                "(edit), l (list), s (skip), "
                "r (run), c (check all), x (reset), q (quit), %sor an exercise's ID. After memory "
                "or threads: back, on, up, down, fault, launch. `why ELEMENT` says what an element "
                "was made from. `cases` lists the cases, and `case NAME` "
                "shows one; i (input) runs an input of your own, and S (save) makes one of a case.",
                names->str);
}

static void print_cases(const Tutor *tutor)
{
    g_auto(GStrv) names = tutor_list_cases(tutor);
    for (char **name = names; *name; name++)
        print_prose(stdout, ROLE_PLAIN, "%s%s", *name,
                    g_strcmp0(*name, tutor_shown(tutor).name) == 0 ? " (shown)" : "");
}

static void choose_case(Tutor *tutor, const char *name)
{
    g_auto(GStrv) names = tutor_list_cases(tutor);
    g_autofree char *advice = spelling_advise(name, (const char *const *)names);
    if (!tutor_choose(tutor, name))
        tutor_notify(tutor, "There is no case `%s`. %s", name, advice);
}

static void print_hint(const Tutor *tutor)
{
    g_autoptr(Page) page = page_new_for(stdout);
    if (tutor->lesson)
        teaching_write_hints(page, tutor->lesson,
                             progress_hints(tutor->workspace, tutor->lesson->exercise));
    page_print(page, stdout);
}

static void act(Plain *plain, Action action)
{
    Tutor *tutor = plain->view_state.tutor;
    if (tutor_act(tutor, action))
        return;
    switch (action) {
    case ACTION_RESET:
        tutor_reset(tutor, tutor->current);
        break;
    case ACTION_EDIT:
        tutor_edit(tutor, view_state_first_line(&plain->view_state));
        break;
    case ACTION_OWN_INPUT:
        tutor_edit_input(tutor);
        break;
    case ACTION_LIST:
        print_view(plain, &view_list);
        break;
    case ACTION_QUIT:
        g_main_loop_quit(tutor->loop);
        break;
    case ACTION_HINT:
        tutor_hint(tutor);
        print_hint(tutor);
        break;
    default:
        if (!action || plain->view == &view_list || !plain->view->handle ||
            !plain->view->handle(&plain->view_state, action))
            print_commands();
        else if (action != ACTION_WHY)
            print_view(plain, plain->view);
    }
}

static void obey(Plain *plain, const char *command)
{
    Tutor *tutor = plain->view_state.tutor;
    for (size_t i = 0; i < G_N_ELEMENTS(views); i++) {
        if (g_ascii_strcasecmp(command, views[i]->name) == 0) {
            print_view(plain, views[i]);
            return;
        }
    }
    for (unsigned i = 0; i < tutor->course->exercises->len; i++) {
        if (g_str_equal(command, tutor_exercise(tutor, i)->id)) {
            tutor_open(tutor, i);
            return;
        }
    }
    if (g_str_equal(command, "cases"))
        print_cases(tutor);
    else if (g_str_has_prefix(command, "case "))
        choose_case(tutor, command + strlen("case "));
    else if (g_str_has_prefix(command, "why "))
        question_ask_by_name(&plain->view_state, command + strlen("why "));
    else
        act(plain, keys_find_word(command));
}

// Commands wait for the check before them, so a script gets the same result as a person.
static void obey_typed(Plain *plain)
{
    Tutor *tutor = plain->view_state.tutor;
    while (!tutor_is_busy(tutor) && !plain->view_state.question.job &&
           !(plain->view_state.debugger && plain->view_state.debugger->pending) &&
           g_main_loop_is_running(tutor->loop)) {
        const char *end = memchr(plain->typed->str, '\n', plain->typed->len);
        if (!end && plain->has_input_ended)
            g_main_loop_quit(tutor->loop);
        if (!end)
            return;
        g_autofree char *command = g_strndup(plain->typed->str, (size_t)(end - plain->typed->str));
        bool needs_steps = g_ascii_strcasecmp(g_strstrip(command), view_memory.name) == 0 ||
                           g_ascii_strcasecmp(command, view_threads.name) == 0;
        if (needs_steps && tutor_inspect(tutor))
            return;
        g_string_erase(plain->typed, 0, end + 1 - plain->typed->str);
        view_state_refresh(&plain->view_state);
        if (plain->view_state.debugger)
            view_debug_send(&plain->view_state, command);
        else if (*command)
            obey(plain, command);
    }
}

static gboolean on_idle(void *plain)
{
    obey_typed(plain);
    return G_SOURCE_REMOVE;
}

static void on_answered(void *plain)
{
    print_view(plain, &view_why);
    g_idle_add(on_idle, plain);
}

// While there is a debugger, it gets the lines that are typed.
static void on_debugged(void *data, bool has_new_reply)
{
    Plain *plain = data;
    const Debugger *debugger = plain->view_state.debugger;
    if (!has_new_reply)
        return;
    if (debugger->failure)
        print_prose(stdout, ROLE_WARNING, "%s", debugger->failure);
    else
        page_print(debugger->reply.page, stdout);
    if (debugger->failure || debugger->reply.is_over) {
        view_debug_close(&plain->view_state);
        print_prose(stdout, ROLE_FAINT,
                    "The debugger is closed, and the tutorial's commands are back.");
    } else if (isatty(STDIN_FILENO) && !debugger->pending) {
        fputs(DEBUG_PROMPT, stdout);
    }
    fflush(stdout);
    g_idle_add(on_idle, plain);
}

static void on_event(Tutor *tutor, Event event)
{
    Plain *plain = tutor->face;
    if (event == EVENT_OPENED) {
        print_prose(stdout, ROLE_STRONG, "\nExercise %u of %u, %s. %u have passed.",
                    tutor->current + 1, tutor->course->exercises->len,
                    tutor_exercise(tutor, tutor->current)->id, tutor_count_passed(tutor));
        print_view(plain, &view_lesson);
    } else if (event == EVENT_CHECKED) {
        view_state_rewind(&plain->view_state);
        if (!tutor->choice.name)
            print_view(plain, &view_result);
        print_prose(stdout, verdict_role(tutor->report->verdict), "\nVerdict on the %s: %s. %s",
                    result_backend(tutor->report), verdict_name(tutor->report->verdict),
                    tutor->report->summary);
        if (!tutor->was_saved)
            print_commands();
    } else if (event == EVENT_TRIED || (event == EVENT_SHOWN && !tutor->choice.name)) {
        view_state_rewind(&plain->view_state);
        print_view(plain, &view_result);
    } else if (event == EVENT_NOTICE) {
        print_prose(stdout, ROLE_WARNING, "%s", tutor->notice);
    }
    g_idle_add(on_idle, plain);
}

static gboolean on_input(int file, GIOCondition condition G_GNUC_UNUSED, void *data)
{
    Plain *plain = data;
    char buffer[1024];
    ssize_t count = read(file, buffer, sizeof buffer);
    plain->has_input_ended = count <= 0;
    g_string_append_len(plain->typed, count > 0 ? buffer : "\n", MAX(count, 1));
    obey_typed(plain);
    return !plain->has_input_ended;
}

bool plain_run(Tutor *tutor)
{
    g_autoptr(GString) query = g_string_new(NULL);
    g_autoptr(GString) typed = g_string_new(NULL);
    Plain plain = {
        .view_state = {.tutor = tutor, .is_spoken = true, .rows = G_MAXINT, .query = query},
        .typed = typed};
    plain.view_state.on_debugged = on_debugged;
    plain.view_state.on_answered = on_answered;
    plain.view_state.face = &plain;
    tutor->listener = on_event;
    tutor->face = &plain;
    g_unix_fd_add(STDIN_FILENO, G_IO_IN | G_IO_HUP | G_IO_ERR | G_IO_NVAL, on_input, &plain);
    tutor_run(tutor);
    view_state_rewind(&plain.view_state);
    g_strfreev(plain.view_state.debug_setup);
    return true;
}
