// Calls of libraries that are templates or inlined, so that only the source shows their arguments.
#include "checker/debuginfo/expressions.h"
#include "checker/diagnose/audit.h"
#include "checker/diagnose/subscripts.h"

#define PLAIN_OPERATIONS "plus maximum minimum multiplies"

// The start value's type is that of the sum. An operation of the user's own may count, and not add.
static Finding *check_start(const Lexeme *name, const Lexeme *open)
{
    int first = span_find(syntax_argument(open, 0), "device host seq par par_nosync") != NULL;
    int index = first + (lexeme_is(name, "reduce accumulate") ? 2 : 3);
    LexemeSpan start = syntax_argument(open, index), operation = syntax_argument(open, index + 1);
    bool is_real = lexeme_is(name, "transform_reduce")
                       ? span_find(operation, "float double") != NULL
                       : expression_type(syntax_argument(open, first)).kind == ARITHMETIC_REAL;
    if (!is_real || !arithmetic_is_integer(expression_type(start)) ||
        (operation.first != operation.after && !span_find(operation, PLAIN_OPERATIONS)))
        return NULL;
    return finding_new(FINDING_INTEGER_SUM, name->file, name->line,
                       "`%s` is given real numbers, but starts from the integer `%s`, so each step "
                       "loses its fraction. Start from a real number, such as `0.0f`.",
                       name->text, span_text(start));
}

// Threads may share a sequence if a product spaces their offsets out.
static Finding *check_seed(const Lexeme *name, const Lexeme *open)
{
    LexemeSpan offset = syntax_argument(open, 2), state = syntax_argument(open, 3);
    const Lexeme *set = subscript_definition((Subscript){.index = offset});
    bool is_same = expression_is_uniform(offset);
    LexemeSpan step = set ? set->statement->span : offset;
    if (state.first == state.after || !expression_is_uniform(syntax_argument(open, 0)) ||
        !expression_is_uniform(syntax_argument(open, 1)) ||
        (statement_guard(name->statement) && !span_find(state, "[ +")) ||
        !span_find(statement_function(name)->span, "threadIdx") ||
        (!is_same && (!span_find(step, "threadIdx") || span_find(offset, "* <<"))))
        return NULL;
    return finding_new(
        FINDING_SAME_SEQUENCE, name->file, name->line,
        "Every thread gives `curand_init` the same seed and sequence, so all draw "
        "the same numbers%s. Give each its own sequence, which is the second argument.",
        is_same ? "" : ", one step apart");
}

void audit_calls(Diagnosis *diagnosis, GPtrArray *warnings)
{
    const GPtrArray *sources = diagnosis->build->sources;
    for (unsigned i = 0; i < sources->len; i++)
        EACH_LEXEME (
            name, *sources_file(diagnosis->sources, ((const Source *)sources->pdata[i])->shown)) {
            bool is_reduction =
                lexeme_is(name - 1, "::") && lexeme_is(name - 2, "std thrust") &&
                lexeme_is(name, "reduce accumulate inner_product exclusive_scan transform_reduce");
            const Lexeme *open =
                is_reduction || lexeme_is(name, "curand_init") ? syntax_call(name) : NULL;
            if (open)
                audit_add(warnings, (is_reduction ? check_start : check_seed)(name, open), NULL);
        }
}
