#include "runner/debug/console.h"

#include "runner/debug/commands.h"
#include "runner/debug/link.h"

#include <poll.h>
#include <signal.h>
#include <unistd.h>

enum { MAX_LINE_BYTES = 1 << 16 };

// At a terminal and in the view, Ctrl-C ends a command and not the session.
static bool take_interrupt(void)
{
    sigset_t interrupt;
    sigemptyset(&interrupt);
    sigaddset(&interrupt, SIGINT);
    return sigtimedwait(&interrupt, NULL, &(struct timespec){0}) == SIGINT;
}

// NULL at the end of the input, or once a signal asks cufix to stop. Ctrl-C gives a comment.
static char *read_line(GString *unread, bool is_interactive, GError **error)
{
    const char *end = NULL;
    for (ssize_t count = 1;
         !processes_may_go_on(NULL) || !(end = memchr(unread->str, '\n', unread->len));) {
        char buffer[4096];
        if (is_interactive && take_interrupt())
            return g_strdup("#");
        if (count <= 0 || !processes_may_go_on(NULL) ||
            (unread->len > MAX_LINE_BYTES &&
             !fail(error, "a command is longer than %d bytes", MAX_LINE_BYTES)))
            return NULL;
        if (poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, PAUSE_MICROSECONDS / 1000) <= 0)
            continue;
        count = read(STDIN_FILENO, buffer, sizeof buffer);
        g_string_append_len(unread, count > 0 ? buffer : "\n", count > 0 ? count : unread->len > 0);
    }
    const char *start = unread->str + (g_str_has_prefix(unread->str, "\xef\xbb\xbf") ? 3 : 0);
    char *line = g_strndup(start, (size_t)(end - start));
    g_string_erase(unread, 0, end + 1 - unread->str);
    return line;
}

static void greet(Session *session, Page *page)
{
    unsigned count = session->report->findings->len;
    session->out = page;
    if (!session->has_screen)
        session_say(session, ROLE_FAINT, "The commands are gdb's, and `help` lists them.");
    if (!session->has_screen && session->debuggee->test)
        result_write_shown(page, session->debuggee->test->name);
    if (session->debuggee->lacks_input)
        session_say(session, ROLE_WARNING,
                    "The program's input is empty. `--input FILE` gives it one.");
    if (count > 0)
        session_say(session, ROLE_PLAIN, "This run has %u finding%s. `%s` goes to %s.", count,
                    count == 1 ? "" : "s", session->has_screen ? "f" : "finding",
                    count == 1 ? "it" : "each in turn");
    place_announce(session);
    session->out = NULL;
}

// From a pipe each command is echoed, so that the output reads as a session does.
static bool converse(Session *session, GError **error)
{
    bool is_terminal = isatty(STDIN_FILENO);
    g_autoptr(GString) unread = g_string_new(NULL);
    g_autoptr(Page) greeting = page_new_for(stdout);
    greet(session, greeting);
    page_print(greeting, stdout);
    while (!session->is_over) {
        fputs(is_terminal ? DEBUG_PROMPT : "", stdout);
        fflush(stdout);
        g_autofree char *line = read_line(unread, is_terminal, error);
        g_autoptr(Page) page = page_new_for(stdout);
        if (is_terminal && (!line || g_str_equal(line, "#")))
            putchar('\n');
        if (!line)
            return !*error;
        if (!is_terminal)
            page_format(page, ROLE_FAINT, DEBUG_PROMPT "%s\n", g_strchomp(line));
        commands_run(session, line, page);
        page_print(page, stdout);
        if (is_terminal)
            take_interrupt();
    }
    return true;
}

// What the line reads, and then the variables, the latest first.
static GStrv list_values(Session *session)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_autoptr(GArray) variables = frame_list_variables(session->tape, session_view(session).frame);
    effects_add_names(session, names);
    for (unsigned i = variables->len; i-- > 0;)
        g_strv_builder_add(
            names,
            tape_texts(session->tape,
                       tape_variables(session->tape, g_array_index(variables, uint32_t, i))->name));
    return g_strv_builder_end(names);
}

static GStrv list_setup(const Session *session)
{
    g_autoptr(GStrvBuilder) commands = g_strv_builder_new();
    breakpoints_add_commands(session, commands);
    for (unsigned i = 0; i < session->displays->len; i++) {
        g_autofree char *command = g_strconcat("display ", session->displays->pdata[i], NULL);
        g_strv_builder_add(commands, command);
    }
    return g_strv_builder_end(commands);
}

static bool serve(Session *session, GError **error)
{
    g_autoptr(GString) unread = g_string_new(NULL);
    g_autoptr(Page) said = NULL;
    for (;;) {
        g_autofree char *line = read_line(unread, true, error);
        g_autoptr(json_t) object = line ? json_loads(line, 0, NULL) : NULL;
        if (!line)
            return !*error;
        if (!object)
            continue;
        Request request = request_decode(object);
        bool is_first = !said;
        session->has_screen = request.rows > 0;
        if (request.command || is_first) {
            g_clear_pointer(&said, page_free);
            said = page_new(session->has_screen ? dashboard_data_columns(request.width)
                                                : request.width);
        }
        if (request.command)
            commands_run(session, request.command, said);
        else if (is_first)
            greet(session, said);
        take_interrupt();
        g_auto(Reply) reply = {page_new(request.width), list_values(session), list_setup(session),
                               session->is_over};
        if (session->has_screen)
            dashboard_write(session, said, reply.page, request.rows);
        else
            page_paste(reply.page, said, 0, 0);
        g_autofree char *encoded = reply_encode(&reply);
        fputs(encoded, stdout);
        fflush(stdout);
        session->is_over = false; // The view closes the link when it is done.
    }
}

// Takes the debuggee, and ends what its opening began.
static bool run(ConsoleKind kind, Debuggee *debuggee, const Report *report, CheckedFile file,
                GError **error)
{
    Session *session = debuggee ? session_new(debuggee, report, file, error) : NULL;
    bool is_done = session && (kind == CONSOLE_SERVED ? serve : converse)(session, error);
    g_clear_pointer(&session, session_free);
    g_clear_pointer(&debuggee, debuggee_free);
    processes_end();
    return is_done;
}

bool console_debug_program(ConsoleKind kind, const Program *program, const Report *report,
                           GError **error)
{
    processes_begin();
    return run(kind, debuggee_open_program(program, error), report,
               (CheckedFile){.name = program->files[0]}, error);
}

bool console_debug_case(ConsoleKind kind, CheckedFile file, const Case *test, const Report *report,
                        GError **error)
{
    processes_begin();
    return run(kind, debuggee_open_case(file.lesson, file.name, file.others, test, error), report,
               file, error);
}
