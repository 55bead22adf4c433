#include "runner/debug/constants.h"

#include "checker/compile/user_files.h"
#include "checker/tape/expression.h"
#include "runner/debug/panes.h"

enum { MAX_EXPANSIONS = 100 };

static bool is_variable(const Tape *tape, const char *name)
{
    for (uint32_t i = 1; i < tape->variables->len; i++)
        if (g_str_equal(tape_texts(tape, tape_variables(tape, i)->name), name))
            return true;
    return false;
}

static char *find_option(const Build *build, const char *name)
{
    g_autofree char *start = g_strconcat("-D", name, "=", NULL);
    for (unsigned i = build->flags->len; i-- > 0;)
        if (g_str_has_prefix(build->flags->pdata[i], start))
            return g_strdup((char *)build->flags->pdata[i] + strlen(start));
    return NULL;
}

// As in `constexpr int TILE = 16;`. It is cast to its type, if that is a number's plain name.
static char *find_constant(const Lexemes *code, const char *name)
{
    const Lexeme *found = NULL;
    for (const Lexeme *token = code->first; token < code->after; token++) {
        if (token->parent || !g_str_equal(token->text, name) || !lexeme_is(token + 1, "="))
            continue;
        if (found)
            return NULL;
        found = token;
    }
    const Lexeme *start = found;
    while (start && start > code->first && !lexeme_is(start - 1, "; }") &&
           start[-1].kind != LEXEME_EDGE)
        start--;
    const Lexeme *qualifier = found ? lexeme_find(start, found, "const constexpr") : NULL;
    if (!qualifier)
        return NULL;
    const Lexeme *end = found + 2;
    while (end < code->after && !lexeme_is(end, ", ;"))
        end = lexeme_next(end);
    bool is_cast = lexeme_is(qualifier + 1, "int unsigned float double") &&
                   !lexeme_is(qualifier + 2, "long short char");
    return g_strdup_printf("%s%s%s(%s)", is_cast ? "(" : "", is_cast ? qualifier[1].text : "",
                           is_cast ? ")" : "", span_text((LexemeSpan){found + 2, end}));
}

static char *find_definition(Session *session, const char *name)
{
    const Build *build = session->debuggee->build;
    const char *file =
        g_intern_string(tape_texts(session->tape, session_view(session).frame.at.file));
    char *option = find_option(build, name);
    if (option || is_variable(session->tape, name))
        return option;
    if (!session->model)
        session->model = sources_new(build_user_files(build));
    const GPtrArray *macros = sources_macros(session->model, &(Lexeme){.file = file, .text = name});
    if (macros)
        return macros->len == 1 ? g_strdup(span_text(lexeme_contents(macros->pdata[0]))) : NULL;
    return find_constant(sources_file(session->model, file), name);
}

static unsigned count_subscripts(const char *text)
{
    unsigned count = 0;
    for (int depth = 0; *text && (depth > 0 || *text == '[' || *text == ' '); text++) {
        count += depth == 0 && *text == '[';
        depth += (*text == '[') - (*text == ']');
    }
    return count;
}

// A macro's text is put in as it is, so that one without parentheses means what it does in the
// code. A flat array with several subscripts is given its rows.
char *constants_expand(Session *session, const char *expression)
{
    g_autoptr(GRegex) names = g_regex_new("(?<![\\w.']|->)[A-Za-z_]\\w*+(?!\\s*\\()", 0, 0, NULL);
    GString *text = g_string_new(expression);
    for (int start = 0, end = 0, count = 0; count < MAX_EXPANSIONS;) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match_full(names, text->str, -1, end, 0, &match, NULL) ||
            !g_match_info_fetch_pos(match, 0, &start, &end))
            break;
        g_autofree char *name = g_match_info_fetch(match, 0);
        g_autofree char *definition = find_definition(session, name);
        if (!definition)
            definition = shapes_fold(session, name, count_subscripts(text->str + end));
        if (!definition || !g_utf8_validate(definition, -1, NULL))
            continue;
        g_string_insert(g_string_erase(text, start, end - start), start, definition);
        end = start;
        count++;
    }
    return g_string_free(text, FALSE);
}

char *constants_expand_checked(Session *session, const char *expression, GError **error)
{
    g_autofree char *expanded = constants_expand(session, expression);
    Viewpoint view = session_view(session);
    return expression_check(&view, expanded, error) ? g_steal_pointer(&expanded) : NULL;
}
