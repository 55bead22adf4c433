// The clues in the source: the host's lines behind a call, launches that never happened, the types
// that a value passed through, and macros.
#include "checker/diagnose/why/inquest.h"
#include "checker/trace/calls.h"

enum { MAX_DEFINITION_DEPTH = 3 };

static Clue fade(Clue clue, double factor, const char *note)
{
    return (Clue){clue.kind, clue.weight * factor, note ? note : clue.note};
}

// It is declared with a value, assigned to in whole or in part, or has its address taken.
static bool is_set_at(const Lexeme *name)
{
    const Lexeme *after = name + 1;
    while (lexeme_is(after, "[ . ->"))
        after = lexeme_opens(after) ? after->partner + 1 : after + 2;
    return syntax_is_declarator(name)
               ? lexeme_is(after, "= ( {")
               : lexeme_is(after, ASSIGNMENTS " ++ --") || lexeme_is(name - 1, "++ --") ||
                     (lexeme_is(name - 1, "&") && !name[-1].is_binary &&
                      !lexeme_is(name->parent ? name->parent - 1 : NULL, "cudaMalloc")) ||
                     lexeme_is(name->parent ? name->parent - 1 : NULL, "swap");
}

// The lines of its function that set the names in some code, and those behind them.
static void add_definitions(Inquest *inquest, LexemeSpan code, unsigned depth, Clue clue)
{
    Sources *sources = inquest->why->diagnosis->sources;
    EACH_LEXEME (name, code) {
        const Statement *function =
            syntax_is_plain_name(name) && !syntax_call(name) ? statement_function(name) : NULL;
        EACH_LEXEME (other, function ? function->span : (LexemeSpan){0}) {
            if (other->line == name->line || !g_str_equal(other->text, name->text) ||
                !syntax_is_plain_name(other) || !is_set_at(other))
                continue;
            bool allocates = span_find(other->statement->span, "malloc calloc new vector") &&
                             !other->statement->head;
            inquest_add(inquest, lexeme_line(other), fade(clue, allocates ? FADE * FADE : 1, NULL));
            if (clue.kind == CLUE_SOURCE && other->line < name->line)
                inquest_add(inquest, sources_guard(sources, lexeme_line(other)),
                            fade(clue, 1, say("it decides how often line %d runs", other->line)));
            if (depth < MAX_DEFINITION_DEPTH && (clue.kind != CLUE_CURE || clue.weight > 1))
                add_definitions(
                    inquest, sources_code(sources, lexeme_line(other)), depth + 1,
                    fade(clue, FADE, say("it sets a value that line %d uses", other->line)));
        }
    }
}

void clues_from_launch(Inquest *inquest, const CallSite *site, bool is_shape, int part, Clue clue)
{
    Diagnosis *diagnosis = inquest->why->diagnosis;
    SourceLine at = diagnose_line(diagnosis, site);
    const Lexeme *arguments = sources_call(diagnosis->sources, at, NULL);
    const Lexeme *open = arguments && is_shape ? arguments[-1].partner : arguments;
    clue.note =
        is_shape ? "it decides how many threads there are" : "it decides what the kernel is given";
    inquest_add(inquest, at, fade(clue, is_shape ? FADE : 1, NULL));
    add_definitions(inquest,
                    part == WHOLE_LIST ? lexeme_contents(open) : syntax_argument(open, part), 1,
                    fade(clue, is_shape ? 1 : FADE * FADE, NULL));
}

static void add_guard(Inquest *inquest, SourceLine at, Clue clue)
{
    Sources *sources = inquest->why->diagnosis->sources;
    SourceLine guard = sources_guard(sources, at);
    inquest_add(inquest, guard, fade(clue, 1, say("it decides how often line %d runs", at.line)));
    if (guard.line)
        add_definitions(inquest, sources_code(sources, guard), MAX_DEFINITION_DEPTH,
                        fade(clue, FADE, say("it sets a value that line %d uses", guard.line)));
}

void clues_from_call(Inquest *inquest, const CallSite *site, Clue clue)
{
    Diagnosis *diagnosis = inquest->why->diagnosis;
    const GArray *callers = site ? debug_lines(diagnosis->debug, site) : NULL;
    for (unsigned i = 0; callers && i < callers->len; i++) {
        SourceLine at = g_array_index(callers, SourceLine, i);
        inquest_add(inquest, at, clue);
        add_guard(inquest, at, clue);
        add_definitions(inquest, sources_code(diagnosis->sources, at), 1,
                        fade(clue, 0.95, say("it sets a value that line %d uses", at.line)));
        clue.weight *= FADE;
    }
}

static void add_skipped_launches(Inquest *inquest, double weight)
{
    const Why *why = inquest->why;
    const GPtrArray *files = why->diagnosis->build->sources;
    for (unsigned i = 0; i < files->len; i++) {
        const Lexemes *code =
            sources_file(why->diagnosis->sources, ((const Source *)files->pdata[i])->shown);
        EACH_LEXEME (token, ((LexemeSpan){code->first, code->after})) {
            bool has_run = !lexeme_is(token, "<<<");
            for (unsigned j = 0; j < why->launched->len && !has_run; j++)
                has_run = span_holds(sources_code(why->diagnosis->sources,
                                                  g_array_index(why->launched, SourceLine, j)),
                                     token);
            if (!has_run)
                add_guard(inquest, lexeme_line(token), (Clue){CLUE_SOURCE, weight, NULL});
        }
    }
}

// Whether a declaration has a type that holds less than the result's does, or than an `int`.
static bool is_narrow(const Lexeme *declarator, ElementType result)
{
    LexemeSpan words = {syntax_statement_start(declarator), declarator};
    bool is_wide = span_find(words, "long double int64_t uint64_t size_t");
    return !span_find(words, "*") &&
           (span_find(words, "char short int8_t uint8_t int16_t uint16_t bool half __half") ||
            (element_is_real(result) ? span_find(words, "int unsigned long") != NULL
                                     : span_find(words, "float") != NULL) ||
            (element_size(result) == sizeof(int64_t) && !is_wide &&
             span_find(words, "int unsigned float")));
}

// The variables that a line assigns to.
static void add_narrow_types(Inquest *inquest, SourceLine at, double weight)
{
    EACH_LEXEME (name, sources_code(inquest->why->diagnosis->sources, at)) {
        const Lexeme *declarator = syntax_is_plain_name(name) && is_set_at(name)
                                       ? syntax_find_declarator(name + 1, name->text)
                                       : NULL;
        if (declarator && is_narrow(declarator, inquest->why->request->array->type))
            inquest_add(inquest, lexeme_line(declarator),
                        (Clue){CLUE_SOURCE, weight,
                               say("the value passes through `%s`, whose type may not hold it",
                                   name->text)});
    }
}

// A macro with parameters holds code, which a change at one of its uses cannot mend.
static void add_macros(Inquest *inquest, double boost)
{
    Sources *sources = inquest->why->diagnosis->sources;
    for (unsigned i = 0, count = inquest->lines->len; i < count; i++) {
        Suspicion line = g_array_index(inquest->lines, Suspicion, i);
        double weight =
            line.clues[CLUE_TRAIL].weight + (line.clues[CLUE_CURE].weight > 0 ? 0.3 : boost / 2);
        EACH_LEXEME (name, line.is_exempt ? (LexemeSpan){0} : sources_code(sources, line.at)) {
            const GPtrArray *macros = name->line == line.at.line && name->kind == LEXEME_NAME
                                          ? sources_macros(sources, name)
                                          : NULL;
            if (macros)
                inquest_add(
                    inquest, lexeme_line(macros->pdata[macros->len - 1]),
                    (Clue){CLUE_SOURCE, weight * (syntax_call(name) ? 1 : 0.6),
                           say("it defines `%s`, which line %d uses", name->text, name->line)});
        }
    }
}

static bool lacks_whole_buffer(const Inquest *inquest)
{
    const Why *why = inquest->why;
    const Buffer *lacking =
        inquest->lacks_some ? ((const Item *)inquest->difference->missing->data)->buffer : NULL;
    for (NodeId id = 1; lacking && id < trail_length(why->trail); id++) {
        const Node *node = trail_node(why->trail, id);
        if (node->kind == NODE_INPUT &&
            trail_access(why->trail, node)->allocation == lacking->allocation)
            return false;
    }
    return lacking;
}

// No change to a kernel should make up for the wrong data, so this outranks even one that does.
static void add_altered_upload(Inquest *inquest, const CallSite *site)
{
    enum { CERTAIN = 8 };
    Diagnosis *diagnosis = inquest->why->diagnosis;
    SourceLine at = diagnose_line(diagnosis, site);
    const Lexeme *arguments = sources_call(diagnosis->sources, at, site_name(site));
    int source = call_argument(site->call, ARGUMENT_SOURCE);
    if (source != NO_ARGUMENT)
        add_definitions(
            inquest, syntax_argument(arguments, source), MAX_DEFINITION_DEPTH,
            (Clue){CLUE_SOURCE, CERTAIN,
                   say("it prepares what line %d sends, which is not the data that is needed",
                       at.line)});
}

static void add_call(Inquest *inquest, const Node *node, bool lacks_buffer, double boost)
{
    Why *why = inquest->why;
    const Author *author = trail_author(why->trail, node);
    bool is_guarded =
        sources_guard(why->diagnosis->sources, diagnose_line(why->diagnosis, author->site)).line;
    bool is_strange =
        node->kind == NODE_SENT &&
        buffers_find(why, author->site, trail_access(why->trail, node)->allocation, 0)->is_strange;
    Clue clue = {CLUE_SOURCE, 0.65, "it passes the value on"};
    if (node->kind == NODE_SENT && is_strange &&
        buffers_find(why, author->site, trail_access(why->trail, node)->allocation, 0)->is_altered)
        add_altered_upload(inquest, author->site);
    if (is_strange)
        clue = (Clue){CLUE_SOURCE, 0.85, "it may send other data than is needed"};
    else if (author->launch)
        clue = (Clue){CLUE_SOURCE, is_guarded || lacks_buffer || why->lacks_input ? 0.72 : 0.5,
                      "it decides what the kernel is given"};
    else if (node->kind == NODE_SENT && !node->steer)
        clue.weight = 0.3;
    clue.weight += boost;
    clues_from_call(inquest, author->site, clue);
}

void clues_from_source(Inquest *inquest, double boost)
{
    Why *why = inquest->why;
    bool lacks_buffer = lacks_whole_buffer(inquest);
    g_autoptr(GHashTable) met = g_hash_table_new(NULL, NULL);
    add_macros(inquest, boost);
    for (unsigned i = 0; i < why->walked->len; i++) {
        NodeId id = g_array_index(why->walked, NodeId, i);
        const Node *node = trail_node(why->trail, id);
        const CallSite *site = trail_author(why->trail, node)->site;
        if (why->reached[id] != REACH_FLOWS && node->kind != NODE_SENT)
            continue;
        if (node->line && node->has_input && g_hash_table_add(met, GUINT_TO_POINTER(node->line)) &&
            !inquest->lacks_some && !inquest->has_foreign)
            add_narrow_types(inquest, story_line(why, node), 0.85 + boost);
        if (node->kind == NODE_ATOMIC ||
            node->kind == NODE_EXCHANGE) // Another function may be meant.
            inquest_add(inquest, story_line(why, node),
                        (Clue){CLUE_SOURCE, 0.65 + boost, "it passes the value on"});
        if (site && g_hash_table_add(met, GSIZE_TO_POINTER(site_hash(site))))
            add_call(inquest, node, lacks_buffer, boost);
    }
    if (!inquest->has_foreign)
        add_skipped_launches(inquest, 0.8 + boost);
}
