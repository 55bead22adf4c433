// Evaluates as it parses, by precedence climbing.
#include "checker/tape/expression.h"

#include "checker/tape/arithmetic.h"

#include <inttypes.h>

enum { MAX_DEPTH = 100, MAX_NAME = 256 };

typedef struct {
    const Viewpoint *view;
    Tape *tape;
    const char *next;
    GError **error;
    bool has_failed;
    bool is_idle; // It only parses, as in the arm of `&&` that is not taken.
    bool checks_names;
    int depth;
} Parser;

#define NOTHING ((TapeValue){0})
#define INT TAPE_NUMBER(ELEMENT_INT32)

// Only the first complaint counts.
#define REFUSE(parser, ...) \
    ((parser)->has_failed = (parser)->has_failed || !fail((parser)->error, __VA_ARGS__), NOTHING)

static bool is_working(const Parser *parser)
{
    return !parser->has_failed && !parser->is_idle;
}

static TapeType type_of_value(const Parser *parser, TapeValue value)
{
    return *tape_types(parser->tape, value.type);
}

static bool accept(Parser *parser, const char *symbol)
{
    parser->next += strspn(parser->next, " \t");
    bool is_there = !parser->has_failed && g_str_has_prefix(parser->next, symbol);
    parser->next += is_there ? strlen(symbol) : 0;
    return is_there;
}

static TapeValue refuse_syntax(Parser *parser)
{
    return *parser->next
               ? REFUSE(parser, "A syntax error in the expression, near `%.20s`", parser->next)
               : REFUSE(parser, "The expression ends too soon");
}

static void expect(Parser *parser, const char *symbol)
{
    if (!accept(parser, symbol))
        refuse_syntax(parser);
}

static bool take_name(Parser *parser, char name[MAX_NAME])
{
    size_t length = 0;
    accept(parser, "");
    while (length + 1 < MAX_NAME &&
           (g_ascii_isalpha(*parser->next) || *parser->next == '_' || *parser->next & 0x80 ||
            (length > 0 && g_ascii_isdigit(*parser->next))))
        name[length++] = *parser->next++;
    name[length] = '\0';
    return length > 0;
}

// An array stands for the address of its first element.
static long double load(Parser *parser, TapeValue *value)
{
    TapeType type = type_of_value(parser, *value);
    long double number = 0;
    uint64_t address = 0;
    if (!is_working(parser))
        return 0;
    if (type.sort == SORT_ARRAY && value_address(parser->view, *value, &address)) {
        value->type = tape_derive_type(parser->tape, SORT_POINTER, type.target, 0);
        return address;
    }
    Presence presence = value_get(parser->tape, *value, &number);
    if (!type_is_scalar(&type))
        (void)REFUSE(parser, "The expression uses a whole struct or array as a number");
    else if (presence == BYTES_UNSET)
        (void)REFUSE(parser, "The expression uses a value that nothing has written yet");
    else if (presence == BYTES_MISSING)
        (void)REFUSE(parser, "The expression uses memory that was not recorded");
    return number;
}

static int64_t load_integer(Parser *parser, TapeValue value)
{
    long double number = load(parser, &value);
    if (type_is_real(tape_types(parser->tape, value.type)))
        (void)REFUSE(parser, "An index or a count must be a whole number");
    return parser->has_failed ? 0 : (int64_t)MIN(number, INT64_MAX);
}

static TapeValue follow(Parser *parser, TapeValue pointer, int64_t index)
{
    TapeType type = type_of_value(parser, pointer);
    uint64_t size = tape_types(parser->tape, type.target)->size;
    if (!is_working(parser))
        return NOTHING;
    if (type.sort == SORT_ARRAY && size && (uint64_t)index >= type.size / size)
        return REFUSE(parser, "Index %" PRId64 " is outside an array of %" PRIu64, index,
                      type.size / size);
    if (type.sort == SORT_ARRAY)
        return value_part(parser->tape, pointer, type.target, (uint64_t)index * size);
    if (type.sort != SORT_POINTER || !size)
        return REFUSE(parser, "Only an array, or a pointer to a known type, has elements");
    uint64_t start = (uint64_t)load(parser, &pointer);
    TapeSpan rest;
    TapeValue element = value_at(parser->view, type.target, start + (uint64_t)index * size);
    if (!element.type && memory_resolve(parser->tape, parser->view->frame.call, start, &rest))
        return REFUSE(parser,
                      "Index %" PRId64 " is outside the %" PRIu64 " elements that are there", index,
                      rest.size / size);
    return element.type ? element
                        : REFUSE(parser, "There is no device memory at 0x%" PRIx64,
                                 start + (uint64_t)index * size);
}

static TapeValue parse_number(Parser *parser)
{
    char *whole_end = NULL;
    char *real_end = NULL;
    uint64_t whole = g_ascii_strtoull(parser->next, &whole_end, 0);
    double real = g_ascii_strtod(parser->next, &real_end);
    parser->next = MAX(whole_end, real_end);
    if (real_end > whole_end) {
        bool is_single = g_ascii_tolower(*parser->next) == 'f';
        parser->next += is_single;
        return value_of_number(parser->tape,
                               TAPE_NUMBER(is_single ? ELEMENT_FLOAT : ELEMENT_DOUBLE), real);
    }
    bool is_signed = whole <= INT64_MAX;
    bool is_long = false;
    for (; *parser->next && strchr("uUlL", *parser->next); parser->next++) {
        is_signed &= g_ascii_tolower(*parser->next) != 'u';
        is_long |= g_ascii_tolower(*parser->next) == 'l';
    }
    ElementType element = ELEMENT_INT32;
    is_long |= whole > (is_signed ? INT32_MAX : UINT32_MAX);
    element_type_find(is_long ? sizeof(int64_t) : sizeof(int32_t), is_signed, false, &element);
    return value_of_number(parser->tape, TAPE_NUMBER(element), whole);
}

// An enumerator, if it is one; and whether the program has any variable or member of that name.
static TapeValue find_anywhere(const Tape *tape, const char *name, bool *is_known)
{
    for (uint32_t i = 1; i < tape->variables->len; i++)
        *is_known |= g_str_equal(tape_texts(tape, tape_variables(tape, i)->name), name);
    for (uint32_t i = 1; i < tape->members->len; i++) {
        const TapeMember *member = tape_members(tape, i);
        bool is_same = g_str_equal(tape_texts(tape, member->name), name);
        *is_known |= is_same;
        if (is_same && member->is_enumerator)
            return value_of_number(tape, member->type, (int64_t)member->offset);
    }
    return NOTHING;
}

static TapeValue parse_expression(Parser *parser, int precedence);

static TapeValue parse_primary(Parser *parser)
{
    char name[MAX_NAME];
    if (accept(parser, "(")) {
        TapeValue value = parse_expression(parser, 0);
        expect(parser, ")");
        return value;
    }
    const char *at = parser->next;
    if (g_ascii_isdigit(at[*at == '.']))
        return parse_number(parser);
    if (at[0] == '\'' && at[1] && at[2] == '\'') {
        parser->next += 3;
        return value_of_number(parser->tape, INT, at[1]);
    }
    if (!take_name(parser, name))
        return refuse_syntax(parser);
    if (parser->is_idle && !parser->checks_names)
        return NOTHING;
    bool is_known = false;
    TapeValue value = value_of_name(parser->view, name);
    value = value.type ? value : find_anywhere(parser->tape, name, &is_known);
    return value.type || (is_known && parser->checks_names)
               ? value
               : REFUSE(parser, "No symbol `%s` in the current context", name);
}

static TapeValue parse_member(Parser *parser, TapeValue whole)
{
    char name[MAX_NAME];
    if (!take_name(parser, name))
        return refuse_syntax(parser);
    if (type_of_value(parser, whole).sort == SORT_POINTER)
        whole = follow(parser, whole, 0);
    TapeValue member = value_of_member(parser->view, whole, name);
    return member.type || !is_working(parser) ? member
                                              : REFUSE(parser, "There is no member `%s`", name);
}

static TapeValue parse_postfix(Parser *parser)
{
    TapeValue value = parse_primary(parser);
    for (bool is_element = false;;) {
        if (accept(parser, "[")) {
            TapeType type = type_of_value(parser, value);
            if (is_element && is_working(parser) && type.sort != SORT_ARRAY &&
                type.sort != SORT_POINTER)
                return REFUSE(parser, "That array is not known to have so many axes. Count its "
                                      "elements from the first, as in `a[row * width + column]`");
            is_element = true;
            int64_t index = load_integer(parser, parse_expression(parser, 0));
            expect(parser, "]");
            value = follow(parser, value, index);
        } else if (accept(parser, ".") || accept(parser, "->")) {
            value = parse_member(parser, value);
            is_element = false;
        } else {
            return value;
        }
    }
}

static bool take_cast(Parser *parser, ElementType *element)
{
    const char *end = *parser->next == '(' ? strchr(parser->next, ')') : NULL;
    g_autofree char *name =
        end ? g_strndup(parser->next + 1, (size_t)(end - parser->next - 1)) : NULL;
    if (!name || !element_type_parse(g_strstrip(name), element))
        return false;
    parser->next = end + 1;
    return true;
}

static TapeValue parse_unary(Parser *parser)
{
    accept(parser, "");
    ElementType cast = ELEMENT_INT32;
    char symbol = take_cast(parser, &cast)                           ? '('
                  : *parser->next && strchr("+-!~*&", *parser->next) ? *parser->next++
                                                                     : '\0';
    if (!symbol)
        return parse_postfix(parser);
    TapeValue value = parse_expression(parser, INT_MAX);
    uint64_t address = 0;
    if (symbol == '*' || !is_working(parser))
        return follow(parser, value, 0);
    if (symbol == '&')
        return value_address(parser->view, value, &address)
                   ? value_of_number(parser->tape,
                                     tape_derive_type(parser->tape, SORT_POINTER, value.type, 0),
                                     address)
                   : REFUSE(parser, "That value is in a register, and has no address");
    long double number = load(parser, &value);
    return value_of_number(parser->tape,
                           symbol == '!'   ? TAPE_BOOL
                           : symbol == '(' ? TAPE_NUMBER(cast)
                                           : arithmetic_promote(parser->tape, value.type),
                           symbol == '!'   ? number == 0
                           : symbol == '-' ? -number
                           : symbol == '~' ? -number - 1
                                           : number);
}

static TapeValue apply(Parser *parser, Operator op, TapeValue left, TapeValue right)
{
    long double a = load(parser, &left);
    long double b = load(parser, &right);
    TapeValue result = NOTHING;
    if (is_working(parser))
        parser->has_failed = !arithmetic_apply(parser->tape, op, (Operand){left.type, a},
                                               (Operand){right.type, b}, &result, parser->error);
    return result;
}

static TapeValue repeat(Parser *parser, TapeValue first, int64_t count)
{
    uint64_t address = 0;
    if (!is_working(parser))
        return NOTHING;
    if (count < 1 || count > UINT32_MAX || !value_address(parser->view, first, &address))
        return REFUSE(parser, "`@` needs an element in memory, and a count, as in `a[0]@8`");
    TapeValue row =
        value_at(parser->view,
                 tape_derive_type(parser->tape, SORT_ARRAY, first.type, (uint64_t)count), address);
    return row.type ? row : REFUSE(parser, "There are not %" PRId64 " elements there", count);
}

static TapeValue parse_unless(Parser *parser, bool is_skipped, int precedence)
{
    bool was_idle = parser->is_idle;
    parser->is_idle |= is_skipped;
    TapeValue value = parse_expression(parser, precedence);
    parser->is_idle = was_idle;
    return value;
}

static TapeValue parse_right(Parser *parser, Operator op, TapeValue left)
{
    int precedence = operator_facts[op].precedence;
    if (op == OPERATOR_REPEAT)
        return repeat(parser, left, load_integer(parser, parse_expression(parser, precedence + 1)));
    if (op != OPERATOR_CHOICE && op > OPERATOR_BOTH)
        return apply(parser, op, left, parse_expression(parser, precedence + 1));
    bool holds = load(parser, &left) != 0;
    if (op == OPERATOR_CHOICE) {
        TapeValue first = parse_unless(parser, !holds, 0);
        expect(parser, ":");
        TapeValue second = parse_unless(parser, holds, precedence);
        return holds ? first : second;
    }
    bool is_settled = holds == (op == OPERATOR_EITHER);
    TapeValue right = parse_unless(parser, is_settled, precedence + 1);
    return value_of_number(parser->tape, TAPE_BOOL, is_settled ? holds : load(parser, &right) != 0);
}

static TapeValue parse_expression(Parser *parser, int precedence)
{
    if (parser->depth >= MAX_DEPTH)
        return REFUSE(parser, "The expression nests more than %d deep", MAX_DEPTH);
    parser->depth++;
    TapeValue value = parse_unary(parser);
    while (accept(parser, "") && *parser->next) {
        Operator op = 0;
        while (op < OPERATOR_COUNT && !g_str_has_prefix(parser->next, operator_facts[op].symbol))
            op++;
        if (op == OPERATOR_COUNT || operator_facts[op].precedence < precedence)
            break;
        parser->next += strlen(operator_facts[op].symbol);
        value = parse_right(parser, op, value);
    }
    parser->depth--;
    return value;
}

static bool parse_all(Parser parser, TapeValue *value)
{
    *value = parse_expression(&parser, 0);
    if (*parser.next == '=')
        (void)REFUSE(&parser, "A recorded run cannot be changed. To compare, write `==`");
    else if (*parser.next)
        refuse_syntax(&parser);
    return !parser.has_failed;
}

bool expression_evaluate(const Viewpoint *view, const char *text, TapeValue *value, GError **error)
{
    return parse_all((Parser){.view = view, .tape = view->tape, .next = text, .error = error},
                     value);
}

bool expression_holds(const Viewpoint *view, const char *text)
{
    TapeValue value;
    long double number = 0;
    return expression_evaluate(view, text, &value, NULL) &&
           value_get(view->tape, value, &number) == BYTES_KNOWN && number != 0;
}

bool expression_check(const Viewpoint *view, const char *text, GError **error)
{
    return parse_all((Parser){.view = view,
                              .tape = view->tape,
                              .next = text,
                              .error = error,
                              .is_idle = true,
                              .checks_names = true},
                     &(TapeValue){0});
}
