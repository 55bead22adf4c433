// The lines that led to a finding: where the variables in an index, a size or a launch were set.
#include "checker/diagnose/children.h"

enum { MAX_DEFINITIONS = 2 };

// Where the variable that a token names was last set, or else defined as a constant; or NULL.
static const Lexeme *find_definition(Sources *sources, const Lexeme *name)
{
    const Lexeme *declarator = syntax_find_declarator(name, name->text);
    const Lexeme *first = syntax_scope(sources_file(sources, name->file), name).first;
    LexemeSpan before = {declarator ? MAX(declarator, first) : first,
                         sources_code(sources, lexeme_line(name)).first};
    const Lexeme *set = uses_find_last(before, name->text, use_is_definition);
    if (set || !declarator || declarator >= first)
        return set;
    return use_has_specifier(declarator, "const constexpr") && lexeme_is(declarator + 1, "=")
               ? declarator
               : NULL;
}

// `is_wanted` may be NULL.
static void relate_names(Diagnosis *diagnosis, Finding *finding, LexemeSpan code,
                         bool (*is_wanted)(const Lexeme *name))
{
    unsigned before = finding->related->len;
    const Lexeme *macro = NULL;
    EACH_LEXEME (name, code) {
        if (finding->related->len >= before + MAX_DEFINITIONS || !syntax_is_plain_name(name) ||
            (is_wanted && !is_wanted(name)))
            continue;
        const GPtrArray *macros = sources_macros(diagnosis->sources, name);
        if (!macros)
            relate(finding, lexeme_line(find_definition(diagnosis->sources, name)),
                   say("`%s` is set here", name->text));
        else if (!macro && !syntax_call(name))
            macro = macros->pdata[macros->len - 1];
    }
    // A constant is a lead only where a size or a mask is wrong, and no variable can be to blame.
    if (macro && finding->related->len == before && finding->kind != FINDING_DATA_RACE &&
        finding->kind != FINDING_UNINITIALISED_VALUE)
        relate(finding, lexeme_line(macro), say("`%s` is defined here", macro->text));
}

void relate_definitions(Diagnosis *diagnosis, Finding *finding, LexemeSpan code)
{
    relate_names(diagnosis, finding, code, NULL);
}

SourceLine find_use(Diagnosis *diagnosis, Name name, SourceLine until, UseTest *test)
{
    if (!name.declared.line || g_strcmp0(name.declared.file, until.file) != 0)
        return (SourceLine){0};
    LexemeSpan code = sources_range(diagnosis->sources, name.declared, until.line);
    return lexeme_line(uses_find_last(code, name.text, test));
}

// Whether a `*` applies to what starts at a token, with or without a cast between.
static bool is_dereferenced(const Lexeme *first)
{
    const Lexeme *before = lexeme_previous(first);
    before -= lexeme_is(before, "(") && lexeme_opens(before) && before->partner < first;
    return lexeme_is(before, "*") && !before->is_binary;
}

// As are `a` and `i` in `a[i]` and in `*(a + i)`.
static bool is_in_address(const Lexeme *name)
{
    for (const Lexeme *open = name->parent; open && !open->opens_block; open = open->parent)
        if (lexeme_is(open, "[") || is_dereferenced(open))
            return true;
    return lexeme_is(name + 1, "[") || is_dereferenced(name);
}

void relate_subscripts(Diagnosis *diagnosis, Finding *finding, SourceLine at)
{
    relate_names(diagnosis, finding, sources_code(diagnosis->sources, at), is_in_address);
}

static bool is_in_mask(const Lexeme *name)
{
    static const char takers[] =
        "__syncwarp __shfl_sync __shfl_up_sync __shfl_down_sync __shfl_xor_sync __all_sync "
        "__any_sync __uni_sync __ballot_sync __match_any_sync __match_all_sync __reduce_add_sync "
        "__reduce_min_sync __reduce_max_sync __reduce_and_sync __reduce_or_sync __reduce_xor_sync";
    for (const Lexeme *part = name; part->parent && !part->parent->opens_block; part = part->parent)
        if (lexeme_is(part->parent - 1, takers))
            return syntax_argument_index(part) == 0;
    return false;
}

void relate_mask(Diagnosis *diagnosis, Finding *finding, SourceLine at)
{
    relate_names(diagnosis, finding, sources_code(diagnosis->sources, at), is_in_mask);
}

void relate_index(Diagnosis *diagnosis, Finding *finding)
{
    SourceLine at = finding_line(finding);
    relate_subscripts(diagnosis, finding, at);
    relate(finding, sources_guard(diagnosis->sources, at), "this line lets that access happen");
}

void relate_size(Diagnosis *diagnosis, Finding *finding, const CallSite *site)
{
    static const ArgumentRole roles[] = {ARGUMENT_BYTES, ARGUMENT_ROWS};
    SourceLine at = diagnose_line(diagnosis, site);
    for (size_t i = 0; site && i < G_N_ELEMENTS(roles); i++) {
        int argument = call_argument(site->call, roles[i]);
        if (argument != NO_ARGUMENT)
            relate_definitions(
                diagnosis, finding,
                syntax_argument(sources_call(diagnosis->sources, at, site_name(site)), argument));
    }
}

// In `dim3 grid(blocks)` the variable only passes another's value on.
SourceLine find_grid_line(Diagnosis *diagnosis, const Launch *launch)
{
    SourceLine at = {0};
    const Lexeme *arguments =
        sources_call(diagnosis->sources, launch_line(diagnosis, launch), NULL);
    LexemeSpan grid = syntax_argument(arguments ? arguments[-1].partner : NULL, 0);
    for (int i = 0; i < MAX_DEFINITIONS && grid.first && grid.first + 1 == grid.after; i++) {
        const Lexeme *set = syntax_is_plain_name(grid.first)
                                ? find_definition(diagnosis->sources, grid.first)
                                : NULL;
        at = set ? lexeme_line(set) : at;
        grid = lexeme_contents(set ? set + 1 : NULL);
    }
    return at;
}

void relate_shape(Diagnosis *diagnosis, Finding *finding, const Launch *launch)
{
    const Lexeme *arguments =
        sources_call(diagnosis->sources, launch_line(diagnosis, launch), NULL);
    if (arguments)
        relate_definitions(diagnosis, finding, lexeme_contents(arguments[-1].partner));
}
