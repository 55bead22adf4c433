// The full-screen face of the tutorial: which view is shown, how far it is scrolled, and what each
// key does.
#include "runner/text/listing.h"
#include "runner/tui/frame.h"
#include "runner/tui/terminal.h"

static const View *const tabs[] = {
#define X(name) &view_##name,
    TABS(X)
#undef X
        NULL};

enum { TAB_COUNT = G_N_ELEMENTS(tabs) - 1, FOCUS_MARGIN = 3, SEEK_FOCUS = -1 };

// The source gets what the evidence can spare.
enum { EVIDENCE_COLUMNS = 82, MIN_SOURCE_COLUMNS = 48, MAX_SOURCE_COLUMNS = 108, GAP_COLUMNS = 3 };

typedef struct {
    ViewState view_state;
    GMainLoop *loop;
    unsigned first_tab; // A report that is being browsed has no lesson.
    unsigned tab;
    const View *overlay; // The list, the help or a trail, over the tab.
    int scroll[TAB_COUNT + 1];
    int doomed; // The exercise that will be reset if the learner agrees, or -1.
} Screen;

static const View *shown_view(const Screen *screen)
{
    return screen->overlay ? screen->overlay : tabs[screen->tab];
}

static int *shown_scroll(Screen *screen)
{
    return &screen->scroll[screen->overlay ? TAB_COUNT : screen->tab];
}

static void settle_scroll(Screen *screen, const Page *page)
{
    int *scroll = shown_scroll(screen);
    int rows = screen->view_state.rows;
    int margin = MIN(FOCUS_MARGIN, (rows - 1) / 2);
    screen->view_state.follows_focus |=
        *scroll == SEEK_FOCUS && shown_view(screen) == &view_threads;
    if (*scroll == SEEK_FOCUS)
        *scroll = page->focus - rows * 2 / 3;
    if (screen->view_state.follows_focus)
        *scroll = page->focus + 1 - rows;
    screen->view_state.follows_focus = false;
    if (screen->overlay == &view_list)
        *scroll = CLAMP(*scroll, page->focus + margin + 1 - rows, page->focus - margin);
    *scroll = MAX(MIN(*scroll, (int)page->lines->len - rows), 0);
}

// The columns that the source takes, with the gap beside it; or zero.
static int measure_source(const Screen *screen, int width)
{
    const View *view = shown_view(screen);
    int spare = MIN(width - EVIDENCE_COLUMNS - GAP_COLUMNS, MIN(width / 2, MAX_SOURCE_COLUMNS));
    bool is_wanted = view->wants_source && view->wants_source(&screen->view_state);
    return is_wanted && spare >= MIN_SOURCE_COLUMNS ? spare + GAP_COLUMNS : 0;
}

static void draw_source(Screen *screen, const Page *evidence, int columns)
{
    int rows = screen->view_state.rows;
    g_autoptr(Page) source = page_new(columns - GAP_COLUMNS);
    g_autoptr(Page) border = page_new(GAP_COLUMNS);
    listing_write(source, evidence, *shown_scroll(screen), screen->view_state.file, rows);
    for (int i = 0; i < rows; i++)
        page_format(border, ROLE_FAINT, " %s\n", glyph(GLYPH_BAR));
    int first = MAX(MIN(source->focus - rows / 2, (int)source->lines->len - rows), 0);
    terminal_draw(source, first, rows, FRAME_TOP_ROWS, 1);
    terminal_draw(border, 0, rows, FRAME_TOP_ROWS, 1 + source->width);
}

// A trail lies over its tab for as long as there is a question.
static void follow_question(Screen *screen)
{
    bool is_asked = screen->view_state.question.subject != NULL;
    if (screen->overlay != (is_asked ? NULL : &view_why))
        return;
    screen->overlay = is_asked ? &view_why : NULL;
    screen->scroll[TAB_COUNT] = 0;
}

static void draw(void *data)
{
    Screen *screen = data;
    int rows = 0;
    int columns = 0;
    terminal_size(&rows, &columns);
    follow_question(screen);
    view_state_refresh(&screen->view_state);
    screen->view_state.rows = MAX(rows - FRAME_TOP_ROWS - FRAME_BOTTOM_ROWS, 1);
    int source_columns = measure_source(screen, columns - 2);
    g_autoptr(Page) body = page_new(columns - 2 - source_columns);
    g_autoptr(Page) top = page_new(columns - 2);
    g_autoptr(Page) bottom = page_new(columns - 2);
    shown_view(screen)->write(&screen->view_state, body);
    settle_scroll(screen, body);
    int scroll = *shown_scroll(screen);
    g_autofree char *question =
        screen->doomed < 0
            ? NULL
            : g_strdup_printf(
                  "Reset `%s`? Your version is kept as a backup. (y/n)",
                  tutor_exercise(screen->view_state.tutor, (unsigned)screen->doomed)->id);
    Frame frame = {&screen->view_state,
                   tabs + screen->first_tab,
                   shown_view(screen),
                   question,
                   scroll,
                   (int)body->lines->len - scroll - screen->view_state.rows};
    frame_write_top(&frame, top);
    frame_write_bottom(&frame, bottom);
    terminal_clear();
    terminal_draw(top, 0, FRAME_TOP_ROWS, 0, 1);
    if (source_columns > 0)
        draw_source(screen, body, source_columns);
    terminal_draw(body, scroll, screen->view_state.rows, FRAME_TOP_ROWS, 1 + source_columns);
    terminal_draw(bottom, 0, FRAME_BOTTOM_ROWS, FRAME_TOP_ROWS + screen->view_state.rows, 1);
    terminal_show();
}

static void show_tab(Screen *screen, const View *view)
{
    screen->overlay = NULL;
    for (unsigned i = 0; i < TAB_COUNT; i++)
        screen->tab = tabs[i] == view ? i : screen->tab;
}

static void rewind_views(Screen *screen)
{
    for (unsigned i = 0; i < TAB_COUNT; i++)
        screen->scroll[i] = tabs[i] == &view_lesson ? screen->scroll[i] : SEEK_FOCUS;
    view_state_rewind(&screen->view_state);
    follow_question(screen);
}

static void on_event(Tutor *tutor, Event event)
{
    Screen *screen = tutor->face;
    if (event == EVENT_OPENED || event == EVENT_CHECKED || event == EVENT_SHOWN ||
        event == EVENT_TRIED)
        rewind_views(screen);
    if (event == EVENT_OPENED) {
        show_tab(screen, &view_lesson);
        *shown_scroll(screen) = 0;
    }
    if (event == EVENT_SHOWN && shown_view(screen) == &view_lesson)
        show_tab(screen, &view_result);
    bool has_passed =
        event == EVENT_CHECKED && tutor->report->verdict == VERDICT_PASS && !tutor->choice.name;
    if (event == EVENT_CHECKED && tutor->was_saved && !screen->overlay &&
        (has_passed || tabs[screen->tab] == &view_lesson))
        show_tab(screen, &view_result);
    draw(screen);
}

static void toggle_overlay(Screen *screen, const View *view)
{
    screen->overlay = screen->overlay == view ? NULL : view;
    screen->scroll[TAB_COUNT] = 0;
    screen->view_state.selected = screen->view_state.tutor ? screen->view_state.tutor->current : 0;
    screen->view_state.filter = ACTION_NONE;
    g_string_truncate(screen->view_state.query, 0);
}

static void move(Screen *screen, Action action)
{
    int *scroll = shown_scroll(screen);
    *scroll = CLAMP(*scroll + keys_distance(action, screen->view_state.rows - 2), 0, G_MAXINT / 2);
}

static void act(Screen *screen, Action action)
{
    ViewState *view_state = &screen->view_state;
    Tutor *tutor = view_state->tutor;
    bool has_selection = screen->overlay == &view_list && list_has_selection(view_state);
    if (tutor && tutor_act(tutor, action))
        return;
    switch (action) {
    case ACTION_RUN:
        browser_rerun(view_state->browser);
        break;
    case ACTION_OWN_INPUT:
        if (tutor && tutor->choice.path)
            terminal_lend();
        tutor_edit_input(tutor);
        break;
    case ACTION_RESET:
        screen->doomed = tutor ? (int)tutor->current : -1;
        break;
    case ACTION_RESET_SELECTED:
        screen->doomed = has_selection ? (int)view_state->selected : -1;
        break;
    case ACTION_LIST:
        toggle_overlay(screen, &view_list);
        break;
    case ACTION_HELP:
        toggle_overlay(screen, &view_help);
        break;
    case ACTION_WHY:
        if (tutor && (shown_view(screen) == &view_memory || shown_view(screen) == &view_threads))
            tutor_notify(tutor,
                         tutor_is_busy(tutor)
                             ? "The run was still being followed. Press `w` again once it is drawn."
                             : "There is no element here to ask about.");
        else if (tutor)
            tutor_notify(tutor, "`w` asks about an element in the Memory or the Threads view.");
        break;
    case ACTION_BACK:
        if (screen->overlay == &view_why)
            question_drop(&view_state->question);
        screen->overlay = NULL;
        break;
    case ACTION_NEXT_VIEW:
        screen->tab = screen->tab + 1 < TAB_COUNT ? screen->tab + 1 : screen->first_tab;
        break;
    case ACTION_LAST_VIEW:
        screen->tab = (screen->tab > screen->first_tab ? screen->tab : TAB_COUNT) - 1;
        break;
    case ACTION_QUIT:
        g_main_loop_quit(screen->loop);
        break;
    case ACTION_HINT:
        tutor_hint(tutor);
        show_tab(screen, &view_lesson);
        move(screen, ACTION_BOTTOM);
        break;
    case ACTION_EDIT:
        terminal_lend();
        tutor_edit(tutor, view_state_first_line(view_state));
        break;
    case ACTION_JUMP:
        if (has_selection)
            tutor_open(tutor, view_state->selected);
        break;
    default:
        move(screen, action);
    }
}

static void press(void *data, unsigned key)
{
    Screen *screen = data;
    ViewState *view_state = &screen->view_state;
    const View *view = shown_view(screen);
    Action action = keys_find(screen->overlay     ? KEYS_LIST
                              : view_state->tutor ? KEYS_EXERCISE
                                                  : KEYS_BROWSER,
                              key);
    int doomed = screen->doomed;
    screen->doomed = -1;
    if (view_state->tutor)
        g_clear_pointer(&view_state->tutor->notice, g_free);
    if (doomed >= 0 && (key == 'y' || key == 'Y'))
        tutor_reset(view_state->tutor, (unsigned)doomed);
    else if (doomed >= 0 || key == PRESS_REDRAW || (view->press && view->press(view_state, key)))
        return;
    else if (view_state->is_searching)
        list_type(view_state, key);
    else if (!screen->overlay && key >= '1' && key < '1' + TAB_COUNT - screen->first_tab)
        screen->tab = key - '1' + screen->first_tab;
    else if (action && !(view->handle && view->handle(view_state, action)))
        act(screen, action);
}

static void on_debugged(void *data, bool has_new_reply)
{
    Screen *screen = data;
    if (shown_view(screen) != &view_debug)
        return;
    *shown_scroll(screen) = has_new_reply ? 0 : *shown_scroll(screen);
    if (screen->view_state.debugger->reply.is_over)
        g_main_loop_quit(screen->loop);
    draw(screen);
}

static bool run(Screen *screen, GError **error)
{
    g_autoptr(GString) command = g_string_new(NULL);
    g_autoptr(GPtrArray) history = g_ptr_array_new_with_free_func(g_free);
    screen->view_state.command_line = (CommandLine){.text = command, .history = history};
    screen->view_state.on_debugged = on_debugged;
    screen->view_state.on_answered = draw;
    screen->view_state.face = screen;
    g_autoptr(GString) query = g_string_new(NULL);
    screen->view_state.query = query;
    screen->doomed = -1;
    if (!terminal_open((TerminalUser){screen->loop, press, draw, screen}, error))
        return false;
    if (screen->view_state.tutor) {
        tutor_run(screen->view_state.tutor);
    } else {
        draw(screen);
        loop_run(screen->loop);
    }
    view_state_rewind(&screen->view_state);
    g_strfreev(screen->view_state.debug_setup);
    terminal_close();
    return true;
}

bool screen_run(Tutor *tutor, GError **error)
{
    Screen screen = {.view_state = {.tutor = tutor}, .loop = tutor->loop};
    tutor->listener = on_event;
    tutor->face = &screen;
    tutor->can_amend = true;
    return run(&screen, error);
}

static void on_browsed(Browser *browser, bool has_new_report)
{
    Screen *screen = browser->face;
    if (has_new_report)
        rewind_views(screen);
    if (has_new_report && !browser->report->has_run)
        show_tab(screen, &view_result);
    draw(screen);
}

bool screen_browse(Browser *browser, bool starts_debugging, GError **error)
{
    g_autoptr(GMainLoop) loop = g_main_loop_new(NULL, FALSE);
    Screen screen = {.view_state = {.browser = browser}, .loop = loop, .first_tab = 1};
    browser->listener = on_browsed;
    browser->face = &screen;
    show_tab(&screen, !browser->report->has_run ? &view_result
                      : starts_debugging        ? &view_debug
                                                : &view_memory);
    browser_open(browser);
    bool has_run = run(&screen, error);
    browser_close(browser);
    return has_run;
}
