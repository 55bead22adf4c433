#include "checker/course/formula.h"

#include "checker/trace/digest.h"

#include <errno.h>
#include <inttypes.h>

enum { MAX_BRACKETS = 32 };

#define MALFORMED "this should be a whole number such as `8` or `2*n`, or a range such as `1..n`"

typedef struct {
    const char *at;
    Names *names;
    unsigned depth;
    GError *error; // The first.
} Parser;

Names *names_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
}

void names_set(Names *names, const char *name, int64_t value)
{
    g_hash_table_insert(names, (char *)name, g_memdup2(&value, sizeof value));
}

static void expect(Parser *parser, bool condition, const char *complaint)
{
    if (!condition && !parser->error)
        fail(&parser->error, "%s", complaint);
}

static void expect_to_fit(Parser *parser, bool has_overflowed)
{
    expect(parser, !has_overflowed, "this comes to more than 64 bits can hold");
}

static bool take(Parser *parser, const char *sign)
{
    parser->at += strspn(parser->at, " ");
    bool is_there = g_str_has_prefix(parser->at, sign);
    parser->at += is_there ? strlen(sign) : 0;
    return is_there;
}

static int64_t read_name(Parser *parser)
{
    g_autofree char *name =
        g_strndup(parser->at, strspn(parser->at, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"));
    g_autofree char *complaint =
        g_strdup_printf("`%s` is not a number, or the name of an earlier value", name);
    const int64_t *value = g_hash_table_lookup(parser->names, name);
    expect(parser, value != NULL, *name ? complaint : "a number or a name is missing here");
    parser->at += strlen(name);
    return value ? *value : 0;
}

static int64_t read_sum(Parser *parser);

static int64_t read_factor(Parser *parser)
{
    if (parser->depth < MAX_BRACKETS && take(parser, "(")) {
        parser->depth++;
        int64_t sum = read_sum(parser);
        parser->depth--;
        expect(parser, take(parser, ")"), "a `)` is missing here");
        return sum;
    }
    char *end = NULL;
    errno = 0;
    int64_t number = g_ascii_strtoll(parser->at, &end, 10);
    if (end == parser->at)
        return read_name(parser);
    expect_to_fit(parser, errno == ERANGE);
    parser->at = end;
    return number;
}

static int64_t read_product(Parser *parser)
{
    int64_t product = read_factor(parser);
    for (bool divides; (divides = take(parser, "/")) || take(parser, "*");) {
        int64_t factor = read_factor(parser);
        expect(parser, !divides || factor > 0, "this divides by a number that is not positive");
        if (divides)
            product /= MAX(factor, 1);
        else
            expect_to_fit(parser, __builtin_mul_overflow(product, factor, &product));
    }
    return product;
}

static int64_t read_sum(Parser *parser)
{
    int64_t sum = read_product(parser);
    for (bool subtracts; (subtracts = take(parser, "-")) || take(parser, "+");) {
        int64_t term = read_product(parser);
        expect_to_fit(parser, subtracts ? __builtin_sub_overflow(sum, term, &sum)
                                        : __builtin_add_overflow(sum, term, &sum));
    }
    return sum;
}

bool formula_evaluate(const char *text, Names *names, Interval *interval, GError **error)
{
    Parser parser = {.at = text, .names = names};
    int64_t low = read_sum(&parser);
    int64_t high = take(&parser, "..") ? read_sum(&parser) : low;
    expect(&parser, !*parser.at, MALFORMED);
    if (!parser.error && low > high)
        fail(&parser.error, "this range is empty: it runs from %" PRId64 " to %" PRId64, low, high);
    *interval = parser.error ? (Interval){0} : (Interval){low, high};
    if (parser.error)
        g_propagate_error(error, parser.error);
    return !parser.error;
}

// This is not GLib's generator, whose sequence an environment variable can change.
int64_t interval_draw(Interval interval, uint64_t *state)
{
    uint64_t bits = digest_add(digest_add(++*state, 1), 2);
    uint64_t span = (uint64_t)interval.high - (uint64_t)interval.low + 1;
    return (int64_t)((uint64_t)interval.low + (span ? bits % span : bits));
}
