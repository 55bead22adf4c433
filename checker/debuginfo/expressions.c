#include "checker/debuginfo/expressions.h"

#include "checker/debuginfo/uses.h"

#include <stdint.h>

enum { MAX_DEPTH = 12 };

typedef enum {
    LEVEL_END, // Of the expression.
    LEVEL_ASSIGNMENT,
    LEVEL_CHOICE,
    LEVEL_LOGIC,
    LEVEL_BITS,
    LEVEL_COMPARISON,
    LEVEL_SHIFT,
    LEVEL_SUM,
    LEVEL_PRODUCT,
    LEVEL_OPERAND,
} Level;

static const Arithmetic UNKNOWN = {ARITHMETIC_UNKNOWN, 0};
static const Arithmetic INT = {ARITHMETIC_SIGNED, 32};

static Level level_of(const Lexeme *token)
{
    static const char *const signs[] = {[LEVEL_ASSIGNMENT] = ASSIGNMENTS,
                                        [LEVEL_CHOICE] = "? :",
                                        [LEVEL_LOGIC] = "&& ||",
                                        [LEVEL_BITS] = "& | ^",
                                        [LEVEL_COMPARISON] = "< > <= >= == !=",
                                        [LEVEL_SHIFT] = "<< >>",
                                        [LEVEL_SUM] = "+ -",
                                        [LEVEL_PRODUCT] = "* / %"};
    if (token->kind == LEXEME_EDGE || token->kind == LEXEME_MACRO ||
        lexeme_is(token, ", ; { } return else do"))
        return LEVEL_END;
    for (Level level = LEVEL_ASSIGNMENT; token->is_binary && level < LEVEL_OPERAND; level++)
        if (lexeme_is(token, signs[level]))
            return level;
    return LEVEL_OPERAND;
}

static bool is_within(const Lexeme *token, const Lexeme *sign)
{
    return token->parent == sign->parent && token->statement == sign->statement;
}

LexemeSpan expression_around(const Lexeme *sign)
{
    Level level = level_of(sign);
    const Lexeme *first = sign, *after = sign + 1;
    while (first - 1 != sign->parent && is_within(lexeme_previous(first), sign) &&
           level_of(lexeme_previous(first)) >= level + (level == LEVEL_ASSIGNMENT))
        first = lexeme_previous(first);
    while (is_within(after, sign) && level_of(after) > level)
        after = lexeme_next(after);
    return (LexemeSpan){first, after};
}

LexemeSpan expression_target(const Lexeme *assignment)
{
    return (LexemeSpan){syntax_is_declarator(assignment - 1) ? assignment - 1
                                                             : expression_around(assignment).first,
                        assignment};
}

static Arithmetic convert(Arithmetic a, Arithmetic b)
{
    if (a.kind >= ARITHMETIC_REAL || b.kind >= ARITHMETIC_REAL || a.bits == b.bits)
        return a.kind >= b.kind ? a : b;
    return a.bits > b.bits ? a : b;
}

static Arithmetic find_type(LexemeSpan expression, int depth);

static LexemeSpan macro_body(const Lexeme *macro)
{
    return (LexemeSpan){macro + 1, macro->partner};
}

static bool declares_alias(LexemeSpan use)
{
    return (lexeme_is(use.after, ";") && lexeme_is(use.first->statement->span.first, "typedef")) ||
           lexeme_is(use.first - 1, "using");
}

static LexemeSpan whole_file(const Lexeme *token)
{
    const Statement *file = token->statement;
    while (file->parent)
        file = file->parent;
    return file->span;
}

// The type that some words spell.
static Arithmetic read_type(LexemeSpan words, int depth)
{
    bool is_long = span_find(words, "long int64_t ptrdiff_t ssize_t");
    if (span_find(words, "float double half __half float2 float3 float4 double2 double3 double4"))
        return (Arithmetic){ARITHMETIC_REAL, span_find(words, "double") ? 64 : 32};
    if (span_find(words, "size_t uint64_t uintptr_t ulong"))
        return (Arithmetic){ARITHMETIC_UNSIGNED, 64};
    if (span_find(words,
                  "bool char short uchar ushort int8_t int16_t uint8_t uint16_t uchar3 uchar4"))
        return INT;
    if (span_find(words, "unsigned uint uint32_t uint2 uint3 uint4 dim3"))
        return (Arithmetic){ARITHMETIC_UNSIGNED, is_long ? 64 : 32};
    if (is_long || span_find(words, "int signed int32_t int2 int3 int4"))
        return (Arithmetic){ARITHMETIC_SIGNED, is_long ? 64 : 32};
    EACH_LEXEME (word, words) {
        if (word->kind != LEXEME_NAME || depth >= MAX_DEPTH)
            continue;
        const Lexeme *macro = syntax_find_declarator(word, word->text);
        const Lexeme *alias =
            uses_find_last((LexemeSpan){whole_file(word).first, word->statement->span.first},
                           word->text, declares_alias);
        if (alias || (macro && macro->kind == LEXEME_MACRO))
            return read_type(alias ? alias->statement->span : macro_body(macro), depth + 1);
    }
    return UNKNOWN;
}

// The words before a declarator, or before the first of its list.
static LexemeSpan find_specifiers(const Lexeme *declarator)
{
    const Statement *statement = declarator->statement;
    if (statement->kind == STATEMENT_FUNCTION && declarator->parent == statement->head)
        return (LexemeSpan){
            syntax_argument(statement->head, syntax_argument_index(declarator)).first, declarator};
    const Lexeme *first = syntax_statement_start(declarator), *after = first;
    while (after < declarator && !syntax_is_declarator(after))
        after++;
    return (LexemeSpan){first, after};
}

static Arithmetic find_declared_type(const Lexeme *declarator, int depth)
{
    if (!declarator)
        return UNKNOWN;
    if (declarator->kind == LEXEME_MACRO)
        return find_type(macro_body(declarator), depth + 1);
    LexemeSpan words = find_specifiers(declarator);
    if (span_find(words, "auto") && lexeme_is(declarator + 1, "="))
        return find_type((LexemeSpan){declarator + 2, expression_around(declarator + 1).after},
                         depth + 1);
    return read_type(words, depth);
}

static bool declares_member(LexemeSpan use)
{
    return syntax_is_declarator(use.first) && !statement_function(use.first) && use.first->parent;
}

static Arithmetic find_literal_type(const char *text)
{
    bool is_hexadecimal = text[0] == '0' && g_ascii_tolower(text[1]) == 'x';
    if (strpbrk(text, is_hexadecimal ? "pP" : ".eE"))
        return (Arithmetic){ARITHMETIC_REAL, strpbrk(text, "fF") ? 32 : 64};
    uint64_t value = g_ascii_strtoull(text, NULL, 0);
    bool is_unsigned = strpbrk(text, "uU");
    bool is_long =
        strpbrk(text, "lL") || value > (is_unsigned || is_hexadecimal ? UINT32_MAX : INT32_MAX);
    is_unsigned |= value > (is_long ? INT64_MAX : INT32_MAX);
    return (Arithmetic){is_unsigned ? ARITHMETIC_UNSIGNED : ARITHMETIC_SIGNED, is_long ? 64 : 32};
}

// A name, with any subscripts, arguments and members.
static Arithmetic find_named_type(LexemeSpan operand, int depth)
{
    const Lexeme *name = operand.first, *member = NULL;
    while (lexeme_is(name + 1, "::"))
        name += 2;
    for (const Lexeme *token = name; token + 1 < operand.after; token = lexeme_next(token))
        member = lexeme_is(token, ". ->") ? token + 1 : member;
    const Lexeme *declared =
        member ? uses_find_last(whole_file(name), member->text, declares_member) : NULL;
    const Lexeme *open = syntax_call(name);
    if (declared || lexeme_is(member, "size"))
        return find_declared_type(declared, depth);
    if (lexeme_is(name, "threadIdx blockIdx blockDim gridDim"))
        return (Arithmetic){ARITHMETIC_UNSIGNED, 32};
    if (open && (name->is_type || lexeme_is(name, "static_cast")))
        return read_type((LexemeSpan){name, open}, depth);
    if (open && lexeme_is(name, "min max abs __ldg"))
        return find_type(syntax_argument(open, 0), depth + 1);
    if (open && g_str_has_prefix(name->text, "__shfl"))
        return find_type(syntax_argument(open, 1), depth + 1);
    return find_declared_type(syntax_find_declarator(name, name->text), depth);
}

static Arithmetic find_operand_type(LexemeSpan operand, int depth)
{
    while (operand.first < operand.after && lexeme_is(operand.first, "- + ~ * & ++ --"))
        operand.first++;
    const Lexeme *first = operand.first;
    if (first >= operand.after)
        return UNKNOWN;
    if (lexeme_is(first, "! warpSize") || first->kind == LEXEME_TEXT)
        return INT;
    if (lexeme_is(first, "sizeof"))
        return (Arithmetic){ARITHMETIC_UNSIGNED, 64};
    if (first->kind == LEXEME_NUMBER)
        return find_literal_type(first->text);
    if (!lexeme_is(first, "(") || !first->partner)
        return first->kind == LEXEME_NAME ? find_named_type(operand, depth) : UNKNOWN;
    return first->partner + 1 < operand.after && !lexeme_is(first->partner + 1, "[ . -> ++ --")
               ? read_type(lexeme_contents(first), depth)
               : find_type(lexeme_contents(first), depth + 1);
}

static Arithmetic find_type(LexemeSpan expression, int depth)
{
    Level least = LEVEL_OPERAND;
    for (const Lexeme *token = expression.first; token < expression.after;
         token = lexeme_next(token))
        least = MIN(least, level_of(token));
    if (depth >= MAX_DEPTH || least == LEVEL_END)
        return UNKNOWN;
    if (least == LEVEL_OPERAND)
        return find_operand_type(expression, depth);
    if (least == LEVEL_LOGIC || least == LEVEL_COMPARISON)
        return INT;
    Arithmetic type = INT;
    const Lexeme *start = expression.first;
    for (const Lexeme *token = start; token <= expression.after; token = lexeme_next(token)) {
        if (token < expression.after && level_of(token) != least)
            continue;
        if (!lexeme_is(token, "?"))
            type = convert(type, find_type((LexemeSpan){start, token}, depth + 1));
        if (token == expression.after || least == LEVEL_SHIFT)
            break;
        start = token + 1;
    }
    return type;
}

Arithmetic expression_type(LexemeSpan expression)
{
    return find_type(expression, 0);
}
