// The commands that only show something.
#include "runner/debug/commands.h"
#include "runner/debug/constants.h"

enum { LISTED_LINES = 10, GRID_ROWS = 34, MOST_FRAMES = 100 };

static bool evaluate(Session *session, const char *text, TapeValue *value, GError **error)
{
    return *text ? session_evaluate(session, text, value, error)
                 : fail(error, "That needs an expression, such as `a[i]`");
}

static void write_value(Session *session, const char *name, TapeValue value, Digits digits)
{
    Viewpoint view = session_view(session);
    g_autofree char *text = words_value(&view, value, digits);
    page_start(session->out, 0);
    page_words(session->out, ROLE_CODE, name);
    page_words(session->out, ROLE_PLAIN, " = ");
    session->out->margin = 2;
    page_words(session->out, ROLE_PLAIN, text);
    page_words(session->out, ROLE_FAINT, g_str_equal(text, "?") ? " (nothing has written it)" : "");
    page_start(session->out, 0);
}

bool debug_print(Session *session, const char *rest, GError **error)
{
    Digits digits = DIGITS_ALL;
    if (*rest == '/') {
        rest++;
        g_autofree char *format = commands_take_word(&rest);
        if (strlen(format) != 1 || !strchr("xtdf", *format))
            return fail(error, "The formats are `/x` for hexadecimal, and `/t` for binary");
        digits = *format == 'x' ? DIGITS_HEX : *format == 't' ? DIGITS_BINARY : digits;
    }
    TapeValue value = {0};
    if (!evaluate(session, rest, &value, error))
        return false;
    g_autofree char *name =
        session->has_screen ? g_strdup(rest) : g_strdup_printf("$%u", ++session->print_count);
    write_value(session, name, value, digits);
    return true;
}

bool debug_whatis(Session *session, const char *rest, GError **error)
{
    TapeValue value = {0};
    if (!evaluate(session, rest, &value, error))
        return false;
    g_autofree char *type = words_type(session->tape, value.type);
    page_format(session->out, ROLE_PLAIN, "type = %s\n", type);
    return true;
}

bool debug_display(Session *session, const char *rest, GError **error)
{
    g_autofree char *expanded = constants_expand_checked(session, rest, error);
    TapeValue value = {0};
    if (!expanded)
        return false;
    g_ptr_array_add(session->displays, g_strdup(rest));
    g_autofree char *name = g_strdup_printf("%u: %s", session->displays->len, rest);
    if (!session->has_screen && session_evaluate(session, rest, &value, NULL))
        write_value(session, name, value, DIGITS_ALL);
    return true;
}

bool debug_undisplay(Session *session, const char *rest, GError **error)
{
    uint64_t number = 0;
    if (!commands_read_number(rest, 1, 0, &number, error))
        return false;
    if (number > session->displays->len)
        return fail(error, "There is no display %s", rest);
    g_ptr_array_remove_range(session->displays, number ? (unsigned)number - 1 : 0,
                             number ? 1 : session->displays->len);
    return true;
}

bool debug_lanes(Session *session, const char *rest, GError **error)
{
    g_autofree char *expanded = *rest ? constants_expand_checked(session, rest, error) : NULL;
    if (*rest && !expanded)
        return false;
    if (*rest)
        table_write_expression(session, session->out, rest);
    else
        table_write_variables(session, session->out, ALL_ROWS, true);
    if (session_step(session)->lanes != place_existing_lanes(session))
        session_say(session, ROLE_FAINT, "A thread in (parentheses) is inactive on this line.");
    return true;
}

// An element stands for its array, around that element.
bool debug_grid(Session *session, const char *rest, GError **error)
{
    unsigned before = session->out->lines->len;
    if (!*rest) {
        grids_write(session, session->out, GRID_ROWS);
        return session->out->lines->len > before ||
               fail(error, "This warp uses no array near here. Name one, as in `grid a`");
    }
    g_auto(GStrv) parts =
        g_regex_split_simple("(?:\\s*,\\s*|(?<=[\\w\\]])\\s+)(?=\\d+$)", rest, 0, 0);
    uint64_t columns = 0;
    TapeValue value = {0};
    if (!commands_read_number(parts[1] ? parts[1] : "", 1, 0, &columns, error) ||
        !evaluate(session, parts[0], &value, error))
        return false;
    g_autofree char *first = g_strdup_printf("(%s)[0]", parts[0]);
    if (tape_types(session->tape, value.type)->sort == SORT_POINTER &&
        !evaluate(session, first, &value, error))
        return false;
    Viewpoint view = session_view(session);
    g_auto(Named) array =
        tape_types(view.tape, value.type)->sort == SORT_ARRAY && !strchr(parts[0], '[')
            ? (Named){g_strdup(parts[0]), value}
            : naming_root(&view, value.span, NULL);
    if (!array.name || tape_types(view.tape, array.value.type)->sort != SORT_ARRAY)
        return fail(error, "`%s` is no array, and no element of one", parts[0]);
    if (columns)
        g_hash_table_insert(session->columns, g_strdup(array.name), GSIZE_TO_POINTER(columns));
    grid_write(session, session->out, &array, value.span.offset, GRID_ROWS);
    return true;
}

static void list_variables(Session *session, bool are_parameters)
{
    Viewpoint view = session_view(session);
    g_autoptr(GArray) variables = frame_list_variables(view.tape, view.frame);
    unsigned count = 0;
    for (unsigned i = 0; i < variables->len; i++) {
        uint32_t index = g_array_index(variables, uint32_t, i);
        const TapeVariable *variable = tape_variables(view.tape, index);
        TapeValue value = value_of_variable(&view, view.frame.call, index);
        if (variable->is_parameter != are_parameters || !value.type)
            continue;
        bool is_long = tape_types(view.tape, value.type)->sort == SORT_ARRAY;
        write_value(session, tape_texts(view.tape, variable->name), value,
                    is_long ? DIGITS_FEW : DIGITS_ALL);
        count++;
    }
    if (count == 0)
        session_say(session, ROLE_PLAIN, "No %s.", are_parameters ? "arguments" : "locals");
}

static bool info_locals(Session *session, const char *rest G_GNUC_UNUSED,
                        GError **error G_GNUC_UNUSED)
{
    list_variables(session, false);
    table_write_variables(session, session->out, ALL_ROWS, false);
    return true;
}

static bool info_args(Session *session, const char *rest G_GNUC_UNUSED,
                      GError **error G_GNUC_UNUSED)
{
    list_variables(session, true);
    return true;
}

static bool info_findings(Session *session, const char *rest G_GNUC_UNUSED,
                          GError **error G_GNUC_UNUSED)
{
    const GPtrArray *findings = session->report->findings;
    for (unsigned i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        page_start(session->out, 0);
        page_format(session->out, ROLE_PLAIN, "%-3u ", i + 1);
        page_hang(session->out);
        result_write_place(session->out, finding->is_error ? ROLE_BAD : ROLE_WARNING, finding->file,
                           finding->line, session->file);
        page_prose(session->out, ROLE_PLAIN, finding->message);
    }
    if (findings->len == 0)
        session_say(session, ROLE_PLAIN, "No findings.");
    return true;
}

static bool info_warps(Session *session, const char *rest G_GNUC_UNUSED,
                       GError **error G_GNUC_UNUSED)
{
    place_write_warps(session, session->out, false);
    place_write_lanes(session, session->out);
    page_put(session->out, ROLE_FAINT, ".\n");
    return true;
}

typedef struct {
    const char *names[8];
    DebugCommand *functions[8];
} Subjects;

bool debug_info(Session *session, const char *rest, GError **error)
{
    static const Subjects plain = {
        {"locals", "args", "breakpoints", "watchpoints", "findings", "stack", "cuda"},
        {info_locals, info_args, breakpoints_list, breakpoints_list, info_findings,
         debug_backtrace}};
    static const Subjects cuda = {
        {"warps", "threads", "lanes", "kernels", "blocks"},
        {info_warps, info_warps, debug_lanes, focus_list_launches, focus_list_launches}};
    for (const Subjects *subjects = &plain;; subjects = &cuda) {
        g_autofree char *word = commands_take_word(&rest);
        int index = commands_match(word, subjects->names, "a subject of `info`", error);
        if (index < 0 || subjects->functions[index])
            return index >= 0 && subjects->functions[index](session, "", error);
    }
}

static unsigned count_frames(const Session *session)
{
    const TapeStep *step = session_step(session);
    TapeFrame frame = {step->call, step->at};
    unsigned count = 1;
    while (frame_leave_for_caller(session->tape, &frame))
        count++;
    return count;
}

static void write_frame(Session *session, unsigned number)
{
    page_format(session->out, ROLE_PLAIN, "#%-2u ", number);
    page_hang(session->out);
    place_write_frame(session, session->out, number);
}

bool debug_backtrace(Session *session, const char *rest G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    unsigned count = count_frames(session);
    for (unsigned i = 0; i < MIN(count, MOST_FRAMES); i++)
        write_frame(session, i);
    TapeLine site = session_launch(session)->site;
    if (count > MOST_FRAMES)
        session_say(session, ROLE_FAINT, "There are %u more.", count - MOST_FRAMES);
    else if (site.line)
        session_say(session, ROLE_FAINT, "    launched at %s:%d",
                    tape_texts(session->tape, site.file), site.line);
    return true;
}

static bool choose_frame(Session *session, uint64_t number, GError **error)
{
    if (number >= count_frames(session))
        return fail(error, "There is no such frame. `backtrace` lists them");
    session->frame = (unsigned)number;
    session->listed = 0;
    write_frame(session, session->frame);
    TapeLine at = session_view(session).frame.at;
    if (!session->has_screen)
        place_write_source(session, session->out, tape_texts(session->tape, at.file), at.line,
                           at.line);
    return true;
}

bool debug_frame(Session *session, const char *rest, GError **error)
{
    uint64_t number = 0;
    return commands_read_number(rest, 0, session->frame, &number, error) &&
           choose_frame(session, number, error);
}

bool debug_up(Session *session, const char *rest G_GNUC_UNUSED, GError **error)
{
    return choose_frame(session, session->frame + 1, error);
}

bool debug_down(Session *session, const char *rest G_GNUC_UNUSED, GError **error)
{
    return choose_frame(session, (uint64_t)session->frame - 1, error);
}

bool debug_list(Session *session, const char *rest, GError **error)
{
    TapeLine here = session_view(session).frame.at;
    const char *file = !*rest && session->listed
                           ? session->listed_file
                           : g_intern_string(tape_texts(session->tape, here.file));
    Stop stop = {.line = here.line};
    uint64_t line = 0;
    if (g_ascii_string_to_unsigned(rest, 10, 1, INT32_MAX / 2, &line, NULL))
        stop.line = (int)line;
    else if (*rest && !breakpoints_locate(session, rest, &stop, &file, error))
        return false;
    int first =
        !*rest && session->listed ? session->listed + 1 : MAX(stop.line - LISTED_LINES / 2, 1);
    if (!session_source(session, file, first))
        return fail(error, "That is past the end of %s", file);
    session->listed = first + LISTED_LINES - 1;
    session->listed_file = file;
    place_write_source(session, session->out, file, first, session->listed);
    return true;
}
