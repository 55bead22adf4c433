#include "checker/debuginfo/columns.h"

static LexemeSpan find_line(const Lexemes *code, int line)
{
    LexemeSpan span = {code->first, code->first};
    while (span.first < code->after && (span.first->line < line || span.first->kind == LEXEME_EDGE))
        span.first++;
    for (span.after = span.first; span.after < code->after && span.after->line == line;)
        span.after++;
    return span;
}

static int column_of(const char *source, const Lexeme *token)
{
    const char *start = source + token->start;
    while (start > source && start[-1] != '\n')
        start--;
    start += start == source && g_str_has_prefix(source, "\ufeff") ? strlen("\ufeff") : 0;
    return (int)(source + token->start - start) + 1;
}

// How many tokens two spans share at their starts, or else at their ends.
static ptrdiff_t count_common(LexemeSpan one, LexemeSpan other, bool is_at_end)
{
    ptrdiff_t limit = MIN(one.after - one.first, other.after - other.first);
    ptrdiff_t count = 0;
    while (count < limit &&
           !g_strcmp0((is_at_end ? one.after - 1 - count : one.first + count)->text,
                      (is_at_end ? other.after - 1 - count : other.first + count)->text))
        count++;
    return count;
}

static const Lexeme *find_text(LexemeSpan line, const char *text)
{
    g_autoptr(Lexemes) code = lexemes_new(text, NULL);
    LexemeSpan sought = {code->first, code->after};
    bool has_name = false;
    EACH_LEXEME (token, sought)
        has_name |= token->kind == LEXEME_NAME;
    EACH_LEXEME (token, line)
        if (has_name && count_common((LexemeSpan){token, line.after}, sought, false) ==
                            sought.after - sought.first)
            return token;
    return NULL;
}

int column_of_message(const char *source, const Lexemes *code, int line, const char *message)
{
    LexemeSpan span = find_line(code, line);
    g_auto(GStrv) parts = g_strsplit(message, "`", -1);
    const Lexeme *token = NULL;
    for (unsigned i = 0; parts[i] && !token; i++)
        token = i % 2 ? find_text(span, parts[i]) : NULL;
    return span.first == span.after ? 1 : column_of(source, token ? token : span.first);
}

// Between the tokens that the two lines share, it is in a macro: at the same name, if that is
// there.
int column_of_caret(const char *source, const Lexemes *code, int line, const char *quoted,
                    size_t caret)
{
    g_autoptr(Lexemes) copy = lexemes_new(quoted, NULL);
    LexemeSpan theirs = {copy->first, copy->after};
    LexemeSpan ours = find_line(code, line);
    if (ours.first == ours.after)
        return 0;
    const Lexeme *marked = theirs.first;
    while (marked + 1 < theirs.after && marked->end <= caret)
        marked++;
    ptrdiff_t before = count_common(ours, theirs, false);
    const Lexeme *named = marked->kind == LEXEME_NAME
                              ? lexeme_find(ours.first + before, ours.after, marked->text)
                              : NULL;
    const Lexeme *token = marked - theirs.first < before ? ours.first + (marked - theirs.first)
                          : theirs.after - marked <= count_common(ours, theirs, true)
                              ? ours.after - (theirs.after - marked)
                          : named ? named
                                  : ours.first + before;
    return column_of(source, MIN(token, ours.after - 1));
}
