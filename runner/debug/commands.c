#include "runner/debug/commands.h"

#include "checker/base/spelling.h"

static const struct {
    DebugCommand *run;
    const char *aliases;
    const char *usage;
    bool repeats;
    const char *help;
} commands[] = {
#define X(function, name, ...) {debug_##function, __VA_ARGS__},
    DEBUG_COMMANDS(X)
#undef X
};

static const char *const names[] = {
#define X(function, name, ...) name,
    DEBUG_COMMANDS(X)
#undef X
        NULL};

int commands_match(const char *word, const char *const *choices, const char *what, GError **error)
{
    g_autoptr(GString) begun = g_string_new(NULL);
    int found = -1;
    int count = 0;
    for (int i = 0; choices[i]; i++) {
        if (g_str_equal(choices[i], word))
            return i;
        if (*word && g_str_has_prefix(choices[i], word)) {
            g_string_append_printf(begun, "%s`%s`", count++ ? ", " : "", choices[i]);
            found = i;
        }
    }
    g_autofree char *advice = spelling_advise(word, choices);
    if (count > 1)
        fail(error, "`%s` could be any of %s", word, begun->str);
    else if (count == 0 && !*word)
        fail(error, "That needs %s, such as `%s`", what, choices[0]);
    else if (count == 0)
        fail(error, "`%s` is not %s.%s%s", word, what, *advice ? " " : "", advice);
    return count == 1 ? found : -1;
}

static int find_command(const char *word, GError **error)
{
    static const char *const changers[] = {"set", "call", "jump", "return", NULL};
    if (g_str_equal(word, "x")) {
        fail(
            error,
            "There is no `x` here. `print a[0]@4` shows four elements, and `grid a` a whole array");
        return -1;
    }
    if (g_strv_contains(changers, word)) {
        fail(error, "There is no `%s` here: the run is a recording, so nothing can be changed",
             word);
        return -1;
    }
    for (int i = 0; names[i]; i++) {
        g_auto(GStrv) aliases = g_strsplit(commands[i].aliases, " ", -1);
        if (g_strv_contains((const char *const *)aliases, word))
            return i;
    }
    return commands_match(word, names, "a command that `help` lists", error);
}

char *commands_take_word(const char **text)
{
    size_t length = 0;
    while (g_ascii_isalpha((*text)[length]) ||
           (length && (*text)[length] == '-' && g_ascii_isalpha((*text)[length + 1])))
        length++;
    length = length ? length : strcspn(*text, " \t");
    char *word = g_strndup(*text, length);
    *text += length + strspn(*text + length, " \t");
    return word;
}

bool commands_read_number(const char *text, uint64_t least, uint64_t otherwise, uint64_t *number,
                          GError **error)
{
    *number = otherwise;
    return !*text || g_ascii_string_to_unsigned(text, 10, least, INT32_MAX, number, NULL) ||
           fail(error, "`%s` is not a whole number from %u up", text, (unsigned)least);
}

static void write_help(Page *page, int index)
{
    enum { HELP_COLUMN = 22 };
    page_start(page, 0);
    page_put(page, ROLE_TITLE, names[index]);
    if (*commands[index].aliases)
        page_format(page, ROLE_CODE, " %.*s", (int)strcspn(commands[index].aliases, " "),
                    commands[index].aliases);
    page_fill(page, ROLE_PLAIN, " ", HELP_COLUMN);
    page_hang(page);
    page_words(page, ROLE_PLAIN, commands[index].help);
}

bool debug_help(Session *session, const char *rest, GError **error)
{
    int only = *rest ? find_command(rest, error) : 0;
    for (int i = 0; !*rest && names[i]; i++)
        write_help(session->out, i);
    if (*rest && only >= 0)
        session_say(session, ROLE_PLAIN, "`%s%s%s`\n%s.", names[only],
                    *commands[only].usage ? " " : "", commands[only].usage, commands[only].help);
    else if (!*rest)
        session_say(session, ROLE_FAINT,
                    "`help COMMAND` shows what it takes. An empty line repeats a move.");
    return only >= 0;
}

bool debug_quit(Session *session, const char *rest G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    return session->is_over = true;
}

static bool run(Session *session, const char *line, GError **error)
{
    const char *rest = line;
    g_autofree char *word = commands_take_word(&rest);
    int index = find_command(word, error);
    g_clear_pointer(&session->repeated, g_free);
    if (index < 0)
        return false;
    if (*rest && !*commands[index].usage)
        return fail(error, "`%s` takes nothing after it", names[index]);
    if (commands[index].repeats)
        session->repeated = g_strdup(commands[index].run == debug_list ? word : line);
    return commands[index].run(session, rest, error);
}

void commands_run(Session *session, const char *line, Page *out)
{
    g_autofree char *typed = g_strstrip(g_utf8_make_valid(line, -1));
    g_autofree char *command = g_strdup(*typed ? typed : session->repeated);
    g_autoptr(GError) error = NULL;
    session->out = out;
    if (command && *command != '#' && !run(session, command, &error)) {
        char interrupted[] = "Interrupted";
        char *message = processes_may_go_on(NULL) ? error->message : interrupted;
        message[0] = g_ascii_toupper(message[0]);
        bool is_closed = *message && strchr(".?", message[strlen(message) - 1]);
        session_say(session, ROLE_WARNING, "%s%s", message, is_closed ? "" : ".");
    }
    session->out = NULL;
}
