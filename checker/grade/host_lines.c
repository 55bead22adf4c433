#include "checker/grade/host_lines.h"

#include "checker/compile/user_files.h"
#include "checker/debuginfo/source.h"
#include "checker/debuginfo/uses.h"

enum { MAX_RELATED = 3 };

static void add_line(Finding *finding, SourceLine at, const char *note)
{
    if (!finding->line && at.line) {
        finding->file = g_strdup(at.file);
        finding->line = at.line;
    } else if (finding->related->len < MAX_RELATED) {
        finding_relate(finding, at.file, at.line, "%s", note);
    }
}

static bool prints(const Lexeme *token)
{
    return lexeme_is(token, "printf puts putchar cout") ||
           (lexeme_is(token, "fprintf fputs fputc fwrite") &&
            span_find(lexeme_contents(token + 1), "stdout"));
}

bool host_lines_blame(const Build *build, int fetched_at, Finding *finding)
{
    g_autoptr(Sources) sources = sources_new(build_user_files(build));
    SourceLine fetch = {((const Source *)build->sources->pdata[0])->shown, fetched_at};
    LexemeSpan code = sources_code(sources, fetch);
    if (!span_find(code, "<<< cudaMemcpyDeviceToHost cudaMemcpyDefault cudaMemcpyFromSymbol"))
        return false; // That line is in another file.
    LexemeSpan rest = {code.after, sources_file(sources, fetch.file)->after};
    EACH_LEXEME (token, rest) {
        if (!prints(token))
            continue;
        add_line(finding, lexeme_line(token), "it prints too");
        for (const Statement *guard = statement_guard(token->statement);
             guard && guard->span.first >= rest.first; guard = statement_guard(guard))
            add_line(finding, lexeme_line(guard->span.first), "it decides what is printed");
    }
    EACH_LEXEME (token, rest)
        if (lexeme_is(token, ASSIGNMENTS " if"))
            add_line(finding, lexeme_line(token), "it works with the results");
    return finding->line > 0;
}
