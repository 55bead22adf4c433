#include "checker/diagnose/subscripts.h"

#include "checker/debuginfo/expressions.h"

enum { MAX_FOLLOWED = 5 };

// Without a parameter's name, a store's subscript is the one that is assigned to.
Subscript subscript_find(Diagnosis *diagnosis, const Actor *actor, const Allocation *allocation)
{
    Subscript found = {place_line(diagnosis, actor->device_line), {0}};
    const Launch *launch = actor->launch;
    const char *name = NULL;
    for (uint32_t i = 0; !name && i < launch->kernel->parameter_count; i++)
        if (allocation_holds(allocation, launch_pointer(launch, i), 1))
            name = parameter_name(diagnosis, launch->kernel, (int)i);
    LexemeSpan code = sources_code(diagnosis->sources, found.at);
    const Lexeme *only = NULL;
    unsigned count = 0;
    EACH_LEXEME (open, code) {
        if (!lexeme_is(open, "[") || !open->partner ||
            (actor->is_write && !lexeme_is(open->partner + 1, ASSIGNMENTS)))
            continue;
        if (!g_strcmp0(open[-1].text, name))
            return (Subscript){found.at, lexeme_contents(open)};
        only = open;
        count++;
    }
    found.index = lexeme_contents(count == 1 ? only : NULL);
    return found;
}

static const Lexeme *find_setting(const Lexeme *name)
{
    const Lexeme *declarator = syntax_find_declarator(name, name->text);
    if (!declarator || !statement_function(declarator))
        return NULL;
    return use_is_definition((LexemeSpan){declarator, declarator + 1})
               ? declarator
               : uses_find_last((LexemeSpan){declarator, name}, name->text, use_is_definition);
}

typedef bool NameTest(const Lexeme *name, LexemeSpan code);

// Whether an expression is made from a variable that passes a test.
static bool depends_on(LexemeSpan expression, NameTest *test, LexemeSpan code, int depth)
{
    EACH_LEXEME (name, expression) {
        if (!syntax_is_plain_name(name))
            continue;
        const Lexeme *set = depth < MAX_FOLLOWED ? find_setting(name) : NULL;
        if (test(name, code) || (set && lexeme_is(set + 1, ASSIGNMENTS) &&
                                 depends_on((LexemeSpan){set + 2, expression_around(set + 1).after},
                                            test, code, depth + 1)))
            return true;
    }
    return false;
}

static bool is_changed_in(const Lexeme *name, LexemeSpan code)
{
    return uses_find_last(code, name->text, use_is_assignment);
}

static bool is_named_in(const Lexeme *name, LexemeSpan code)
{
    return uses_find_last(code, name->text, NULL);
}

static bool may_differ(const Lexeme *name, LexemeSpan function)
{
    return lexeme_is(name, "threadIdx blockIdx") || lexeme_is(name + 1, "[ ( . ->") ||
           (lexeme_is(name - 1, "*") && !name[-1].is_binary) || is_changed_in(name, function);
}

bool expression_is_uniform(LexemeSpan expression)
{
    const Statement *function = statement_function(expression.first);
    return function && function->name && use_has_specifier(function->name, "__global__") &&
           !depends_on(expression, may_differ, function->span, 0);
}

static const Statement *find_statement(Diagnosis *diagnosis, Subscript subscript)
{
    LexemeSpan code = sources_code(diagnosis->sources, subscript.at);
    return subscript.index.first      ? subscript.index.first->statement
           : code.first != code.after ? code.after[-1].statement
                                      : NULL;
}

const Lexeme *subscript_definition(Subscript subscript)
{
    const Lexeme *name = subscript.index.first;
    return name && name + 1 == subscript.index.after ? find_setting(name) : NULL;
}

const Statement *subscript_loop(Diagnosis *diagnosis, Subscript subscript)
{
    const Statement *outer = find_statement(diagnosis, subscript);
    while (outer && (outer = statement_guard(outer)))
        if (statement_is_loop(outer) && depends_on(subscript.index, is_changed_in, outer->span, 0))
            return outer;
    return NULL;
}

static bool holds_or_skips(const Statement *branch, const Statement *access)
{
    return span_holds(branch->span, access->span.first) ||
           (span_find(branch->span, "return continue break") &&
            span_holds(branch->parent->span, access->span.first));
}

const Statement *subscript_guard(Diagnosis *diagnosis, Subscript subscript)
{
    const Statement *access = find_statement(diagnosis, subscript);
    const Statement *function = access ? statement_function(access->span.first) : NULL;
    const Statement *nearest = NULL;
    for (const Lexeme *token = function ? access->span.first : NULL;
         token && token > function->span.first; token--) {
        const Statement *branch = token->statement;
        if (branch->kind != STATEMENT_IF || token != branch->head ||
            !holds_or_skips(branch, access))
            continue;
        if (depends_on(subscript.index, is_named_in, statement_condition(branch), 0))
            return branch;
        nearest = nearest ? nearest : branch;
    }
    return nearest;
}

// A variable that the body changes may carry the earlier rounds into the value.
const Statement *subscript_overwriting_loop(Diagnosis *diagnosis, Subscript subscript)
{
    const Lexeme *sign = subscript.index.first ? subscript.index.after + 1 : NULL;
    const Statement *loop = sign && lexeme_is(sign, "=") ? statement_guard(sign->statement) : NULL;
    if (!loop || loop->kind != STATEMENT_FOR || subscript_loop(diagnosis, subscript) == loop)
        return NULL;
    LexemeSpan body = {loop->head->partner, loop->span.after};
    LexemeSpan value = {sign + 1, expression_around(sign).after};
    EACH_LEXEME (token, body)
        if (token != sign && lexeme_is(token, ASSIGNMENTS " ++ -- __syncthreads") &&
            !syntax_is_declarator(token - 1))
            return NULL;
    return depends_on(value, is_changed_in, lexeme_contents(loop->head), 0) ? loop : NULL;
}
