// Odd arithmetic. PTX has neither signs nor variables, so the source decides which of it counts.
#include "checker/debuginfo/expressions.h"
#include "checker/diagnose/audit.h"
#include "checker/diagnose/children.h"

#include <inttypes.h>
#include <math.h>

enum { MAX_QUOTED = 48, LEAST_HASH_FACTOR = 1 << 13, FULL_COUNT = 1 << 24 };

static LexemeSpan code_of(Diagnosis *diagnosis, const OddNumber *number)
{
    return sources_code(diagnosis->sources, actor_line(diagnosis, &number->actor));
}

static const char *say_code(LexemeSpan code, const char *otherwise)
{
    const char *text = span_text(code);
    return *text && strlen(text) <= MAX_QUOTED ? say("`%s`", text) : otherwise;
}

static const char *say_real_type(unsigned bits)
{
    return bits == 64 ? "a double" : bits == 32 ? "a float" : "a half";
}

static const char *say_making(const OddNumber *number)
{
    const char *name = number->operation;
    const long double *operands = number->operands;
    if (!name)
        return number->operand_count == 1
                   ? say("%Lg as %s", operands[0], say_real_type(number->bits))
                   : say("a sum with %Lg * %Lg", operands[0], operands[1]);
    if (g_ascii_isdigit(*name))
        return say("1 / %Lg", operands[0]);
    if (g_ascii_ispunct(*name) && *name != '_')
        return say("%Lg %s %Lg", operands[0], name, operands[1]);
    return number->operand_count == 1 ? say("`%s(%Lg)`", name, operands[0])
                                      : say("`%s(%Lg, %Lg)`", name, operands[0], operands[1]);
}

static const char *say_stored(Diagnosis *diagnosis, const OddNumber *number)
{
    const Allocation *allocation = number->allocation;
    Name name = name_allocation(diagnosis, number->actor.site, allocation);
    const char *what = say_allocation(diagnosis, number->actor.site, allocation);
    return name.element_size && allocation->size > name.element_size
               ? say("element %" PRIu64 " of %s", number->offset / name.element_size, what)
               : what;
}

bool audit_expects_infinity(Diagnosis *diagnosis, DeviceLine line)
{
    const Lexemes *file = sources_file(diagnosis->sources, place_line(diagnosis, line).file);
    return lexeme_find(file->first, file->after,
                       "INFINITY infinity CUDART_INF CUDART_INF_F HUGE_VAL HUGE_VALF");
}

static Finding *describe_not_finite(Diagnosis *diagnosis, const OddNumber *number)
{
    bool is_nan = isnan(number->result);
    if (!is_nan && !number->is_stored_nan &&
        audit_expects_infinity(diagnosis, number->actor.device_line))
        return NULL;
    const char *fate = !number->allocation ? "That is then made an integer"
                       : number->is_stored_nan && !is_nan
                           ? say("That leads to a NaN in %s", say_stored(diagnosis, number))
                           : say("That reaches %s", say_stored(diagnosis, number));
    Finding *finding =
        blame(diagnosis, FINDING_NOT_FINITE, &number->actor,
              say("%s computes %s, and gets %s. %s.", say_actor(&number->actor), say_making(number),
                  is_nan               ? "NaN"
                  : number->result < 0 ? "minus infinity"
                                       : "infinity",
                  fate));
    relate(finding, actor_line(diagnosis, &number->other),
           number->allocation ? "it is stored here" : "it is made an integer here");
    return finding;
}

// A hash or a random generator multiplies by a large odd constant, and means to wrap.
static bool is_hash(LexemeSpan code)
{
    EACH_LEXEME (token, code) {
        uint64_t value = token->kind == LEXEME_NUMBER ? g_ascii_strtoull(token->text, NULL, 0) : 0;
        if ((value >= LEAST_HASH_FACTOR && value % 2 &&
             (lexeme_is(token - 1, "* *=") || lexeme_is(token + 1, "*"))) ||
            lexeme_is(token, "^ ^="))
            return true;
    }
    return false;
}

// The widest signed operation of the number's kind on its line. It is empty unless each one that
// could have been the instruction is signed.
static LexemeSpan find_signed_operation(LexemeSpan code, const OddNumber *number)
{
    bool is_atomic = g_ascii_isalpha(*number->operation);
    const char *signs = is_atomic ? "atomicAdd" : *number->operation == '*' ? "* *=" : "+ - += -=";
    LexemeSpan found = {0};
    EACH_LEXEME (token, code) {
        if (!lexeme_is(token, signs) || (!is_atomic && !token->is_binary))
            continue;
        LexemeSpan operation =
            is_atomic ? syntax_argument(syntax_call(token), 0) : expression_around(token);
        Arithmetic type = expression_type(operation);
        if (type.kind == ARITHMETIC_UNKNOWN ||
            (type.kind == ARITHMETIC_UNSIGNED && type.bits == number->bits))
            return (LexemeSpan){0};
        if (type.kind == ARITHMETIC_SIGNED && type.bits == number->bits &&
            operation.after - operation.first > found.after - found.first)
            found = operation;
    }
    return found;
}

static Finding *describe_overflow(Diagnosis *diagnosis, const OddNumber *number)
{
    LexemeSpan code = code_of(diagnosis, number);
    LexemeSpan operation = find_signed_operation(code, number);
    bool is_mask = *number->operation != '*' && span_find(operation, "<<");
    if (!operation.first || is_mask || is_hash(code))
        return NULL;
    bool is_atomic = g_ascii_isalpha(*number->operation);
    bool is_long = number->bits == 64;
    return blame(
        diagnosis, FINDING_SIGNED_OVERFLOW, &number->actor,
        say("%s computes %.0Lf %s %.0Lf in %s, which overflows %s and gives %.0Lf.%s",
            say_actor(&number->actor), number->operands[0], is_atomic ? "+" : number->operation,
            number->operands[1], is_atomic ? "`atomicAdd`" : say_code(operation, "this line"),
            is_long ? "64 bits" : "an `int`", number->result,
            is_long ? ""
            : is_atomic || span_find(operation, ASSIGNMENTS)
                ? " The total needs a type of 64 bits."
                : " Make an operand `long long` first: to convert the result is too late."));
}

// What a line adds to, or otherwise updates from its own value. It is empty if there is none.
static LexemeSpan find_accumulator(LexemeSpan code)
{
    LexemeSpan found = {0};
    EACH_LEXEME (token, code) {
        const Statement *statement = token->statement;
        if (statement->kind == STATEMENT_FOR && token->parent == statement->head)
            continue;
        if (lexeme_is(token, "atomicAdd"))
            return syntax_argument(syntax_call(token), 0);
        if (found.first || !lexeme_is(token, "= += -= *= ++") || !token->is_binary)
            continue;
        LexemeSpan target = expression_target(token);
        if (!lexeme_is(token, "=") ||
            uses_find_last((LexemeSpan){token, expression_around(token).after}, span_text(target),
                           NULL))
            found = target;
    }
    return found;
}

static void relate_accumulator(Finding *finding, LexemeSpan sum)
{
    const Lexeme *name = sum.first + lexeme_is(sum.first, "& *");
    relate(finding, lexeme_line(syntax_find_declarator(name, name->text)),
           say("`%s` is declared here", name->text));
}

static Finding *make_stall(SourceLine at, LexemeSpan sum, const OddNumber *number)
{
    sum.first += lexeme_is(sum.first, "&");
    Finding *finding = finding_new(
        FINDING_STALLED_SUM, at.file, at.line,
        "The sum in %s has stopped at %.10Lg: %s that large is too coarse "
        "for %Lg to change it. %s",
        say_code(sum, "this line"), number->operands[0], say_real_type(number->bits),
        number->operands[1],
        number->bits == 64 ? "Add up parts first." : "Use a wider type, or add up parts first.");
    relate_accumulator(finding, sum);
    return finding;
}

static Finding *describe_stall(Diagnosis *diagnosis, const OddNumber *number)
{
    LexemeSpan sum = find_accumulator(code_of(diagnosis, number));
    return sum.first ? make_stall(actor_line(diagnosis, &number->actor), sum, number) : NULL;
}

static bool is_increased(LexemeSpan use)
{
    const Statement *guard = statement_guard(use.first->statement);
    return guard && use.first->statement->kind == STATEMENT_SIMPLE && lexeme_is(use.after, "+= ++");
}

// So long a loop cannot be stepped through. But a kernel that is told of more than 2^24 things, and
// stores just that number from a float that it adds to, has stalled.
static Finding *check_full_count(Diagnosis *diagnosis, const BufferUse *use)
{
    const Actor *store = &use->stores.actor;
    bool is_told_more = false;
    for (uint32_t i = 0; i < store->launch->kernel->parameter_count; i++) {
        uint64_t count = audit_read_argument(store->launch, i);
        is_told_more |= count > FULL_COUNT && count < FULL_COUNT * (uint64_t)32;
    }
    LexemeSpan code = sources_code(diagnosis->sources, actor_line(diagnosis, store));
    const Statement *function =
        is_told_more && code.first != code.after ? statement_function(code.first) : NULL;
    const Lexeme *sum = function ? uses_find_last((LexemeSpan){function->span.first, code.first},
                                                  code.after[-2].text, is_increased)
                                 : NULL;
    return sum && expression_type((LexemeSpan){sum, sum + 1}).kind == ARITHMETIC_REAL
               ? make_stall(lexeme_line(sum), (LexemeSpan){sum, sum + 1},
                            &(OddNumber){.bits = 32, .operands = {FULL_COUNT, 1}})
               : NULL;
}

static bool has_cast(LexemeSpan code)
{
    EACH_LEXEME (token, code)
        if (lexeme_is(token, "static_cast") || (token->is_type && lexeme_is(token + 1, "( )")) ||
            g_str_has_prefix(token->text, "__float2") || g_str_has_prefix(token->text, "__double2"))
            return true;
    return false;
}

static bool is_added_to(LexemeSpan use)
{
    return lexeme_is(use.after, "[") && use.after->partner &&
           lexeme_is(use.after->partner + 1, "+=");
}

// The element that a line sets, if it is of a shared array in which the function later sums.
static LexemeSpan find_shared_term(LexemeSpan code)
{
    const Lexeme *sign = span_find(code, "=");
    LexemeSpan target = sign ? expression_target(sign) : (LexemeSpan){0};
    const Lexeme *array =
        sign && statement_function(sign) ? syntax_find_declarator(sign, target.first->text) : NULL;
    return array && use_has_specifier(array, "__shared__") &&
                   uses_find_last((LexemeSpan){sign, statement_function(sign)->span.after},
                                  array->text, is_added_to)
               ? target
               : (LexemeSpan){0};
}

static Finding *describe_truncation(Diagnosis *diagnosis, const OddNumber *number)
{
    LexemeSpan code = code_of(diagnosis, number);
    LexemeSpan sum = find_accumulator(code);
    sum = sum.first ? sum : find_shared_term(code);
    if (!sum.first || has_cast(code) || lexeme_is(sum.after, "*=") ||
        !arithmetic_is_integer(expression_type(sum)))
        return NULL;
    // The conversion may be that of an index or an argument, and not of the sum.
    LexemeSpan value = lexeme_is(sum.after, ",")
                           ? syntax_argument(sum.after->parent, 1)
                           : (LexemeSpan){sum.after + 1, expression_around(sum.after).after};
    if (arithmetic_is_integer(expression_type(value)))
        return NULL;
    const Lexeme *name = sum.first + lexeme_is(sum.first, "& *");
    SourceLine used = actor_line(diagnosis, &number->actor);
    SourceLine at = lexeme_line(syntax_find_declarator(name, name->text));
    at = at.line ? at : used;
    Finding *finding = finding_new(
        FINDING_INTEGER_SUM, at.file, at.line,
        "`%s` is an integer, but real numbers are gathered in it, so each step loses its "
        "fraction. In %s, %Lg becomes %.0Lf.",
        name->text, say_thread(&number->actor), number->operands[0], number->result);
    relate(finding, used, "the fraction is lost here");
    return finding;
}

static Finding *describe_own_lane(Diagnosis *diagnosis, const OddNumber *number)
{
    bool is_up = *number->operation == '-';
    Finding *finding =
        blame(diagnosis, FINDING_UNDEFINED_LANE, &number->actor,
              say("lane %.0Lf asks for lane %.0Lf, which is out of range, so it gets its own value "
                  "and adds that twice. "
                  "%s stores a sum made from it in %s, %s.",
                  number->operands[0], number->operands[0] + (is_up ? -1 : 1) * number->operands[1],
                  say("T%s", say_thread(&number->other) + 1), say_stored(diagnosis, number),
                  is_up ? "so such lanes must skip the addition"
                        : "though only the first lane's sum is right"));
    relate(finding, actor_line(diagnosis, &number->other), "the sum is stored here");
    return finding;
}

// Once a value is wrong, more of the same kind follow from it.
void audit_numbers(Diagnosis *diagnosis, GPtrArray *warnings)
{
    static Finding *(*const describers[])(Diagnosis *, const OddNumber *) = {
        [NUMBER_NOT_FINITE] = describe_not_finite,
        [NUMBER_OVERFLOW] = describe_overflow,
        [NUMBER_STALLED] = describe_stall,
        [NUMBER_TRUNCATED] = describe_truncation,
        [NUMBER_OWN_LANE] = describe_own_lane};
    const GArray *numbers = diagnosis->trace->audit->numbers;
    unsigned told = 0;
    for (unsigned i = 0; i < numbers->len; i++) {
        const OddNumber *number = &g_array_index(numbers, OddNumber, i);
        Finding *finding =
            told >> number->kind & 1 ? NULL : describers[number->kind](diagnosis, number);
        if (finding)
            relate_callers(diagnosis, finding, &number->actor);
        told |= (unsigned)(finding != NULL) << number->kind;
        audit_add(warnings, finding, number->actor.site);
    }
    const GArray *buffers = diagnosis->trace->audit->buffers;
    for (unsigned i = 0; i < buffers->len; i++) {
        const BufferUse *use = &g_array_index(buffers, BufferUse, i);
        if (use->has_full_count)
            audit_add(warnings, check_full_count(diagnosis, use), use->stores.actor.site);
    }
}
