#include "runner/tui/debugger.h"

#include <glib-unix.h>
#include <sys/socket.h>
#include <unistd.h>

enum { SLOW_MILLISECONDS = 200, MAX_PENDING = 64 };

static void free_when_done(Debugger *debugger)
{
    if (debugger->listener || debugger->open_count > 0)
        return;
    reply_clear(&debugger->reply);
    g_string_free(debugger->streams[0], TRUE);
    g_string_free(debugger->streams[1], TRUE);
    g_free(debugger->failure);
    g_free(debugger->case_name);
    g_free(debugger);
}

static void settle(Debugger *debugger, unsigned pending)
{
    debugger->pending = pending;
    debugger->is_slow &= pending > 0;
    if (pending == 0)
        g_clear_handle_id(&debugger->timer, g_source_remove);
}

static void count_end(Debugger *debugger)
{
    if (--debugger->open_count > 0 || !debugger->listener) {
        free_when_done(debugger);
        return;
    }
    const char *said = g_strstrip(debugger->streams[1]->str);
    said += g_str_has_prefix(said, "cufix: ") ? strlen("cufix: ") : 0;
    debugger->failure = g_strdup(*said ? said : "The debugger has stopped");
    debugger->failure[0] = g_ascii_toupper(debugger->failure[0]);
    settle(debugger, 0);
    debugger->listener(debugger->data, true);
}

static bool take_bytes(Debugger *debugger, int file, GString *stream)
{
    bool is_open = job_read(file, stream);
    if (!is_open)
        count_end(debugger);
    return is_open;
}

static gboolean on_output(int file, GIOCondition condition G_GNUC_UNUSED, void *data)
{
    Debugger *debugger = data;
    GString *stream = debugger->streams[0];
    if (!take_bytes(debugger, file, stream))
        return G_SOURCE_REMOVE;
    for (char *end; debugger->listener && (end = memchr(stream->str, '\n', stream->len));) {
        *end = '\0';
        Reply reply = reply_decode(stream->str);
        g_string_erase(stream, 0, end + 1 - stream->str);
        if (!reply.page)
            continue;
        reply_clear(&debugger->reply);
        debugger->reply = reply;
        settle(debugger, debugger->pending - (debugger->pending > 0));
        debugger->listener(debugger->data, true);
    }
    return G_SOURCE_CONTINUE;
}

static gboolean on_errors(int file, GIOCondition condition G_GNUC_UNUSED, void *debugger)
{
    return take_bytes(debugger, file, ((Debugger *)debugger)->streams[1]);
}

static void on_ended(GPid child G_GNUC_UNUSED, int status G_GNUC_UNUSED, void *debugger)
{
    ((Debugger *)debugger)->child = 0;
    count_end(debugger);
}

static GStrv list_arguments(Tutor *tutor, const Browser *browser)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    if (tutor) {
        ShownCase shown = tutor_shown(tutor);
        g_strv_builder_add_many(words, "debug", "--serve", "--course", tutor->course->folder,
                                tutor_exercise(tutor, tutor->current)->id,
                                shown.name ? shown.path ? "--input" : "--case" : NULL, shown.name,
                                NULL);
    } else {
        g_strv_builder_add_many(words, browser->command[0], "--serve", NULL);
        g_strv_builder_addv(words, (const char **)browser->command + 1);
    }
    return g_strv_builder_end(words);
}

// Requests go through a socket, which unlike a pipe can be written to without the risk of a signal.
Debugger *debugger_open(Tutor *tutor, const Browser *browser, DebuggerListener *listener,
                        void *data)
{
    Debugger *debugger = g_new(Debugger, 1);
    *debugger = (Debugger){.listener = listener,
                           .data = data,
                           .input = -1,
                           .case_name = tutor ? g_strdup(tutor_shown(tutor).name) : NULL,
                           .streams = {g_string_new(NULL), g_string_new(NULL)}};
    g_auto(GStrv) arguments = list_arguments(tutor, browser);
    g_autoptr(GError) error = NULL;
    int ends[2];
    int files[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        debugger->failure = g_strdup_printf("The debugger could not start: %s", g_strerror(errno));
        return debugger;
    }
    debugger->input = ends[0];
    if (job_spawn(tutor ? tutor->workspace : NULL, (const char *const *)arguments, ends[1],
                  &debugger->child, files, &error)) {
        debugger->open_count = 3;
        g_unix_fd_add(files[0], G_IO_IN | G_IO_HUP | G_IO_ERR, on_output, debugger);
        g_unix_fd_add(files[1], G_IO_IN | G_IO_HUP | G_IO_ERR, on_errors, debugger);
        g_child_watch_add(debugger->child, on_ended, debugger);
    } else {
        debugger->failure = g_strdup_printf("The debugger could not start: %s", error->message);
    }
    close(ends[1]);
    return debugger;
}

void debugger_close(Debugger *debugger)
{
    settle(debugger, 0);
    debugger->listener = NULL;
    if (debugger->input >= 0)
        close(debugger->input);
    if (debugger->child > 0)
        kill(debugger->child, SIGTERM);
    free_when_done(debugger);
}

static gboolean on_slow(void *data)
{
    Debugger *debugger = data;
    debugger->timer = 0;
    debugger->is_slow = true;
    debugger->listener(debugger->data, false);
    return G_SOURCE_REMOVE;
}

void debugger_send(Debugger *debugger, Request request)
{
    if (debugger->failure || debugger->pending >= MAX_PENDING)
        return;
    g_autofree char *line = request_encode(request);
    debugger->shape = (Request){NULL, request.width, request.rows};
    debugger->pending += send(debugger->input, line, strlen(line), MSG_NOSIGNAL) > 0;
    if (!debugger->timer && !debugger->is_slow)
        debugger->timer = g_timeout_add(SLOW_MILLISECONDS, on_slow, debugger);
}

// Before its first reply, the signal would end the session.
void debugger_interrupt(Debugger *debugger)
{
    if (debugger->child > 0 && debugger->pending > 0 && debugger->reply.page)
        kill(debugger->child, SIGINT);
}
