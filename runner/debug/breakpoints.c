// Breakpoints and watchpoints.
#include "runner/debug/commands.h"
#include "runner/debug/constants.h"

static Breakpoint *point_at(const Session *session, unsigned index)
{
    return &g_array_index(session->breakpoints, Breakpoint, index);
}

static bool is_watchpoint(const Breakpoint *point)
{
    return point->stop.kind == STOP_WRITE || point->stop.kind == STOP_READ;
}

// A file may go by the end of its path.
static bool is_file(const char *path, const char *typed)
{
    size_t spare = strlen(path) - strlen(typed);
    return g_str_has_suffix(path, typed) && (spare == 0 || path[spare - 1] == '/');
}

bool breakpoints_locate(const Session *session, const char *text, Stop *stop, const char **file,
                        GError **error)
{
    const Tape *tape = session->tape;
    TapeLine here = session_view(session).frame.at;
    const char *colon = strrchr(text, ':');
    const char *last = colon ? colon + 1 : text;
    g_autofree char *typed =
        colon ? g_strndup(text, (size_t)(colon - text)) : g_strdup(tape_texts(tape, here.file));
    uint64_t line = (uint64_t)here.line;
    bool is_line = !*last || g_ascii_isdigit(*last);
    if (is_line && !commands_read_number(last, 1, line, &line, error))
        return false;
    *stop = (Stop){.kind = is_line ? STOP_LINE : STOP_FUNCTION, .name = g_intern_string(last)};
    const TapeLine *best = NULL;
    for (uint32_t i = 1; i < tape->lines->len; i++) {
        const TapeLine *at = tape_lines(tape, i);
        bool is_fit = is_line
                          ? is_file(tape_texts(tape, at->file), typed) && at->line >= (int)line
                          : stop_names_function(stop, frame_function(tape, (TapeFrame){0, *at}));
        best = is_fit && (!best || at->line < best->line) ? at : best;
    }
    if (!best)
        return is_line
                   ? fail(error,
                          "There is no device code at or after %s:%d, and host code cannot be "
                          "stepped",
                          typed, (int)line)
                   : fail(error, "`%s` is no kernel or device function of the program's own", text);
    *file = g_intern_string(tape_texts(tape, best->file));
    stop->line = best->line;
    stop->name = is_line ? *file : stop->name;
    return true;
}

static unsigned add(Session *session, Breakpoint point)
{
    point.number = ++session->breakpoint_count;
    g_array_append_val(session->breakpoints, point);
    return point.number;
}

static bool set_breakpoint(Session *session, const char *rest, bool is_temporary, GError **error)
{
    g_auto(GStrv) parts = g_regex_split_simple("(?:^|\\s)if\\b", rest, 0, 0);
    const char *condition = parts[0] && parts[1] ? g_strstrip(parts[1]) : NULL;
    Breakpoint point = {.is_temporary = is_temporary};
    g_autofree char *expanded = NULL;
    const char *file = NULL;
    if (!breakpoints_locate(session, parts[0] ? g_strstrip(parts[0]) : "", &point.stop, &file,
                            error) ||
        (condition && !(expanded = constants_expand_checked(session, condition, error))))
        return false;
    point.stop.condition = g_intern_string(expanded);
    point.subject = g_intern_string(condition);
    session_say(session, ROLE_PLAIN, "%s %u at %s:%d.",
                is_temporary ? "Temporary breakpoint" : "Breakpoint", add(session, point), file,
                point.stop.line);
    return true;
}

bool debug_break(Session *session, const char *rest, GError **error)
{
    return set_breakpoint(session, rest, false, error);
}

bool debug_tbreak(Session *session, const char *rest, GError **error)
{
    return set_breakpoint(session, rest, true, error);
}

bool breakpoints_find_place(Session *session, const char *text, TapeValue *value, GError **error)
{
    if (!*text)
        return fail(error, "That needs a variable or an element, such as `sum` or `c[17]`");
    return session_evaluate(session, text, value, error) &&
           (value->span.buffer ||
            fail(error, "`%s` is worked out, and stored nowhere. Name a variable or an element",
                 text));
}

static bool set_watchpoint(Session *session, const char *rest, StopKind kind, GError **error)
{
    TapeValue value = {0};
    rest += g_str_has_prefix(rest, "-l ") ? strlen("-l ") : 0;
    if (!breakpoints_find_place(session, rest, &value, error))
        return false;
    BufferKind home = tape_buffers(session->tape, value.span.buffer)->kind;
    if (home == BUFFER_ARGUMENTS || (kind == STOP_READ && home == BUFFER_LANES))
        return fail(error,
                    home == BUFFER_LANES ? "`%s` is the thread's own, and only reads of shared and "
                                           "global memory are followed"
                                         : "`%s` is an argument that the kernel never changes",
                    rest);
    // An index may mean another element later on, so it is worked out now.
    Viewpoint view = session_view(session);
    bool has_variable_index =
        g_regex_match_simple("\\[[^]]*[^]0-9]", rest, 0, 0) && !strchr(rest, '@');
    g_auto(Named) part = has_variable_index ? naming_part(&view, value.span, NULL) : (Named){0};
    Breakpoint point = {.stop = {.kind = kind, .place = place_of_span(session->tape, value.span)},
                        .subject = g_intern_string(part.name ? part.name : rest)};
    session_say(session, ROLE_PLAIN, "Watchpoint %u: `%s`%s.", add(session, point), point.subject,
                home == BUFFER_GLOBAL  ? ""
                : home == BUFFER_LANES ? ", in this thread"
                                       : ", in this block");
    return true;
}

bool debug_watch(Session *session, const char *rest, GError **error)
{
    return set_watchpoint(session, rest, STOP_WRITE, error);
}

bool debug_rwatch(Session *session, const char *rest, GError **error)
{
    return set_watchpoint(session, rest, STOP_READ, error);
}

typedef enum { CHANGE_DELETE, CHANGE_DISABLE, CHANGE_ENABLE } Change;

// Zero stands for all.
static bool change_one(Session *session, uint64_t number, Change change)
{
    bool is_found = number == 0;
    for (unsigned i = session->breakpoints->len; i-- > 0;) {
        if (number && point_at(session, i)->number != number)
            continue;
        is_found = true;
        point_at(session, i)->is_disabled = change == CHANGE_DISABLE;
        if (change == CHANGE_DELETE)
            g_array_remove_index(session->breakpoints, i);
    }
    return is_found;
}

static bool change_each(Session *session, const char *rest, Change change, GError **error)
{
    do {
        g_autofree char *word = commands_take_word(&rest);
        uint64_t number = 0;
        if (!commands_read_number(word, 1, 0, &number, error))
            return false;
        if (!change_one(session, number, change))
            return fail(error, "There is no breakpoint %s", word);
    } while (*rest);
    return true;
}

bool debug_delete(Session *session, const char *rest, GError **error)
{
    return change_each(session, rest, CHANGE_DELETE, error);
}

bool debug_disable(Session *session, const char *rest, GError **error)
{
    return change_each(session, rest, CHANGE_DISABLE, error);
}

bool debug_enable(Session *session, const char *rest, GError **error)
{
    return change_each(session, rest, CHANGE_ENABLE, error);
}

bool breakpoints_list(Session *session, const char *rest G_GNUC_UNUSED,
                      GError **error G_GNUC_UNUSED)
{
    for (unsigned i = 0; i < session->breakpoints->len; i++) {
        const Breakpoint *point = point_at(session, i);
        const Stop *stop = &point->stop;
        g_autofree char *where =
            is_watchpoint(point)
                ? g_strdup_printf("%s of `%s`", stop->kind == STOP_READ ? "reads" : "writes",
                                  point->subject)
            : stop->kind == STOP_LINE ? g_strdup_printf("%s:%d", stop->name, stop->line)
                                      : g_strdup_printf("`%s`", stop->name);
        session_say(session, ROLE_PLAIN, "%-3u %s%s%s%s%s, hit %u time%s", point->number, where,
                    stop->condition ? " if " : "", stop->condition ? point->subject : "",
                    point->is_temporary ? ", once" : "", point->is_disabled ? ", disabled" : "",
                    point->hits, point->hits == 1 ? "" : "s");
    }
    if (session->breakpoints->len == 0)
        session_say(session, ROLE_PLAIN, "No breakpoints or watchpoints.");
    return true;
}

void breakpoints_add_stops(const Session *session, GArray *stops, unsigned warp, uint32_t lanes)
{
    for (unsigned i = 0; i < session->breakpoints->len; i++) {
        Stop stop = point_at(session, i)->is_disabled ? (Stop){.kind = STOP_LINE}
                                                      : point_at(session, i)->stop;
        stop.warp = warp;
        stop.lanes = lanes;
        g_array_append_val(stops, stop);
    }
}

void breakpoints_note_hit(Session *session, unsigned index)
{
    Breakpoint *point = point_at(session, index);
    point->hits++;
    point->last_hit = tape_position(session->tape, session->step);
    session->chosen_lane = session->lane;
    if (is_watchpoint(point))
        session_say(session, ROLE_STRONG, "Watchpoint %u: this line is about to %s `%s`.",
                    point->number, point->stop.kind == STOP_READ ? "read" : "write",
                    point->subject);
    else
        session_say(session, ROLE_STRONG, "%s %u.",
                    point->is_temporary ? "Temporary breakpoint" : "Breakpoint", point->number);
    if (point->is_temporary)
        g_array_remove_index(session->breakpoints, index);
}

bool breakpoints_catch_up(Session *session)
{
    for (unsigned i = 0; i < session->breakpoints->len; i++) {
        const Breakpoint *point = point_at(session, i);
        Search search = session_search_block(session, false, &point->stop, 1);
        search.from.step--;
        bool is_noted =
            point->last_hit.turn == search.from.turn && point->last_hit.step == search.from.step;
        if (is_watchpoint(point) && !point->is_disabled && !is_noted &&
            search_tape(&search, session->tape).step == session->step &&
            session_seek(session, search, &(Answer){0}, NULL)) {
            breakpoints_note_hit(session, i);
            return true;
        }
    }
    return false;
}

void breakpoints_add_commands(const Session *session, GStrvBuilder *commands)
{
    for (unsigned i = 0; i < session->breakpoints->len; i++) {
        const Breakpoint *point = point_at(session, i);
        const Stop *stop = &point->stop;
        g_autofree char *line =
            stop->kind == STOP_LINE ? g_strdup_printf(":%d", stop->line) : g_strdup("");
        g_autofree char *command = g_strconcat(
            "break ", stop->name, line, stop->condition ? " if " : NULL, point->subject, NULL);
        if (!is_watchpoint(point) && !point->is_disabled && !point->is_temporary)
            g_strv_builder_add(commands, command);
    }
}
