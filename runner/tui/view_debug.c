// The debugger. Each of its keys stands for a command, or for the start of one.
#include "runner/tui/view.h"

enum { MAX_TYPED_BYTES = 1000 };

// A command that ends with a space is put on the command line, to be finished.
static const struct {
    Action action;
    const char *command;
} commands[] = {
    {ACTION_DEBUG_NEXT, "next"},
    {ACTION_DEBUG_LAST, "reverse-next"},
    {ACTION_DEBUG_STEP, "step"},
    {ACTION_DEBUG_STEP_BACK, "reverse-step"},
    {ACTION_DEBUG_CONTINUE, "continue"},
    {ACTION_DEBUG_RETURN, "reverse-continue"},
    {ACTION_DEBUG_FINISH, "finish"},
    {ACTION_DEBUG_BARRIER, "barrier"},
    {ACTION_DEBUG_FINDING, "finding"},
    {ACTION_DEBUG_NEXT_LANE, "cuda lane +1"},
    {ACTION_DEBUG_LAST_LANE, "cuda lane -1"},
    {ACTION_DEBUG_NEXT_WARP, "cuda warp +1"},
    {ACTION_DEBUG_LAST_WARP, "cuda warp -1"},
    {ACTION_DEBUG_NEXT_BLOCK, "cuda block +1"},
    {ACTION_DEBUG_LAST_BLOCK, "cuda block -1"},
    {ACTION_DEBUG_THREAD, "cuda thread "},
    {ACTION_DEBUG_ORIGIN, "origin "},
    {ACTION_DEBUG_PRINT, "print "},
    {ACTION_DEBUG_BREAK, "break "},
    {ACTION_DEBUG_WATCH, "watch "},
    {ACTION_DEBUG_COMMAND, " "},
    {ACTION_DEBUG_REPEAT, ""},
};

void view_debug_close(ViewState *view_state)
{
    Debugger *debugger = view_state->debugger;
    if (debugger && debugger->reply.setup) {
        g_strfreev(view_state->debug_setup);
        view_state->debug_setup = g_steal_pointer(&debugger->reply.setup);
    }
    g_clear_pointer(&view_state->debugger, debugger_close);
    view_state->command_line.is_open = false;
}

// Breakpoints and displays outlast a save.
static void start(ViewState *view_state, Request shape)
{
    const char *file = g_intern_string(view_state->file.name);
    view_state->debugger = debugger_open(view_state->tutor, view_state->browser,
                                         view_state->on_debugged, view_state->face);
    debugger_send(view_state->debugger, shape);
    for (char **command = view_state->debug_setup;
         file == view_state->debugged_file && command && *command; command++)
        view_debug_send(view_state, *command);
    g_clear_pointer(&view_state->debug_setup, g_strfreev);
    view_state->debugged_file = file;
}

static void write_view(ViewState *view_state, Page *page)
{
    const Report *report = view_state_await_report(view_state, page);
    if (report && !report->has_run)
        page_words(page, ROLE_FAINT, "There is nothing to step through until the program runs.");
    if (!report || !report->has_run)
        return;
    if (view_state->debugger && view_state->tutor &&
        g_strcmp0(view_state->debugger->case_name, tutor_shown(view_state->tutor).name) != 0)
        view_debug_close(view_state);
    Request shape = {NULL, page->width, view_state->is_spoken ? 0 : view_state->rows};
    if (!view_state->debugger)
        start(view_state, shape);
    Debugger *debugger = view_state->debugger;
    if (debugger->shape.width != shape.width || debugger->shape.rows != shape.rows)
        debugger_send(debugger, shape);
    if (debugger->failure) {
        page_prose(page, ROLE_WARNING, debugger->failure);
        page_put(page, ROLE_WARNING, g_str_has_suffix(debugger->failure, ".") ? "" : ".");
    } else if (debugger->reply.page) {
        page_paste(page, debugger->reply.page, 0, 0);
    } else if (!view_state->is_spoken) {
        page_put(page, ROLE_FAINT, "Starting the debugger.");
    }
}

void view_debug_send(ViewState *view_state, const char *command)
{
    Request request = view_state->debugger->shape;
    request.command = command;
    debugger_send(view_state->debugger, request);
}

// Tab puts each value in turn after the command's first word.
static void offer_value(CommandLine *line, GStrv values)
{
    unsigned count = values ? g_strv_length(values) : 0;
    size_t length = strcspn(line->text->str, " ");
    if (count > 0 && length > 0)
        g_string_append_printf(g_string_truncate(line->text, length), " %s",
                               values[line->offered++ % count]);
}

static void recall(CommandLine *line, int direction)
{
    line->recalled = (unsigned)CLAMP((int)line->recalled + direction, 0, (int)line->history->len);
    g_string_assign(line->text, line->recalled < line->history->len
                                    ? line->history->pdata[line->recalled]
                                    : "");
}

static void type(ViewState *view_state, unsigned key)
{
    CommandLine *line = &view_state->command_line;
    GString *text = line->text;
    line->is_open = key != '\n' && key != PRESS_ESCAPE && (key != PRESS_BACKSPACE || text->len > 0);
    if (key == '\n' && text->len > 0)
        g_ptr_array_add(line->history, g_strdup(text->str));
    if (key == '\n')
        view_debug_send(view_state, text->str);
    else if (key == '\t')
        offer_value(line, view_state->debugger->reply.values);
    else if (key == PRESS_UP || key == PRESS_DOWN)
        recall(line, key == PRESS_UP ? -1 : 1);
    else if (key == PRESS_BACKSPACE && text->len > 0)
        g_string_truncate(text, (size_t)(g_utf8_prev_char(text->str + text->len) - text->str));
    else if (key == ('U' & 0x1f))
        g_string_truncate(text, 0);
    else if (key < PRESS_UP && g_unichar_isprint(key) && text->len < MAX_TYPED_BYTES)
        g_string_append_unichar(text, key);
}

static bool press(ViewState *view_state, unsigned key)
{
    CommandLine *line = &view_state->command_line;
    Action action = keys_find(KEYS_DEBUG, key);
    if (!view_state->debugger || view_state->debugger->failure)
        return action != ACTION_NONE;
    if (line->is_open) {
        type(view_state, key);
        return true;
    }
    if (action == ACTION_DEBUG_INTERRUPT)
        debugger_interrupt(view_state->debugger);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        const char *command = commands[i].command;
        if (commands[i].action == action && g_str_has_suffix(command, " ")) {
            g_string_assign(line->text, command + (*command == ' '));
            *line = (CommandLine){line->text, line->history, true, line->history->len, 0};
        } else if (commands[i].action == action) {
            view_debug_send(view_state, command);
        }
    }
    return action != ACTION_NONE;
}

static bool write_status(const ViewState *view_state, Page *page)
{
    const CommandLine *line = &view_state->command_line;
    const Debugger *debugger = view_state->debugger;
    if (debugger && line->is_open) {
        const char *shown = line->text->str;
        while (*shown && text_width(shown) + text_width(DEBUG_PROMPT) >= page->width)
            shown = g_utf8_next_char(shown);
        page_put(page, ROLE_FAINT, DEBUG_PROMPT);
        page_format(page, ROLE_STRONG, "%s_\n", shown);
        page_prose(page, ROLE_FAINT,
                   "`Enter` run  `Tab` a value of this line  `Up` earlier commands  `Esc` cancel");
        return true;
    }
    if (debugger && debugger->is_slow && debugger->reply.page)
        page_format(page, ROLE_FAINT, "%s running the program; Esc stops that", glyph(GLYPH_MORE));
    return debugger && debugger->is_slow && debugger->reply.page;
}

const View view_debug = {"Debug",
                         write_view,
                         NULL,
                         .reminded = {ACTION_DEBUG_NEXT, ACTION_DEBUG_STEP, ACTION_DEBUG_CONTINUE,
                                      ACTION_DEBUG_ORIGIN, ACTION_DEBUG_COMMAND},
                         .press = press,
                         .write_status = write_status};
