#include "checker/course/generate.h"

#include "checker/course/formula.h"
#include "checker/trace/digest.h"

#include <inttypes.h>

enum { MAX_COUNT = 16 << 20, DEFAULT_DECIMALS = 2 };

const char *const table_keys[] = {"count", "rows",     "ints",     "floats",
                                  "words", "decimals", "distinct", NULL};

typedef struct {
    Reader *reader;
    uint64_t state;
    unsigned round;
    Names *values;
    GString *text;
} Generator;

static int64_t draw(Generator *generator, Interval range)
{
    return interval_draw(range, &generator->state);
}

// A number, or LOW..HIGH, or a list of those from which each repeat takes the next.
static Interval read_range(Generator *generator, Node *node)
{
    Reader *reader = generator->reader;
    const char *text = reader_text(reader, reader_take_turn(reader, node, generator->round));
    g_autoptr(GError) error = NULL;
    Interval range = {0};
    if (!formula_evaluate(text ? text : "", generator->values, &range, &error))
        reader_fail(reader, node, "%s", error->message);
    return reader_is_sound(reader) ? range : (Interval){0};
}

static int64_t read_count(Generator *generator, Node *node)
{
    int64_t count = node ? draw(generator, read_range(generator, node)) : 1;
    if (count < 0 || count > MAX_COUNT)
        reader_fail(generator->reader, node, "this comes to %" PRId64 ", and must be from 0 to %d",
                    count, MAX_COUNT);
    return reader_is_sound(generator->reader) ? count : 0;
}

static void add_word(Generator *generator, int64_t length)
{
    for (int64_t i = 0; i < MIN(length, MAX_COUNT); i++)
        g_string_append_c(generator->text, (char)draw(generator, (Interval){'a', 'z'}));
}

static void add_real(Generator *generator, Interval range, int decimals)
{
    int64_t scale = 1;
    for (int i = 0; i < decimals; i++)
        scale *= 10;
    int64_t scaled = draw(generator, (Interval){range.low * scale, range.high * scale});
    g_string_append_printf(generator->text, "%s%" PRId64 ".%0*" PRId64, scaled < 0 ? "-" : "",
                           ABS(scaled) / scale, decimals, ABS(scaled) % scale);
}

static int64_t draw_unused(Generator *generator, Interval range, GHashTable *used)
{
    int64_t value = draw(generator, range);
    while (used && !g_hash_table_add(used, GSIZE_TO_POINTER(value)))
        value = draw(generator, range);
    return value;
}

static void add_table(Generator *generator, Node *step)
{
    Reader *reader = generator->reader;
    reader_expect_keys(reader, step, table_keys);
    Node *floats = reader_find(reader, step, "floats");
    Node *words = reader_find(reader, step, "words");
    Node *ints = reader_find(reader, step, "ints");
    if ((floats != NULL) + (words != NULL) + (ints != NULL) != 1)
        reader_fail(reader, step, "this step needs exactly one of `ints`, `floats` and `words`");
    Interval range = read_range(generator, floats ? floats : words ? words : ints);
    int64_t rows = read_count(generator, reader_find(reader, step, "rows"));
    int64_t count = read_count(generator, reader_find(reader, step, "count"));
    int decimals =
        (int)reader_integer(reader, reader_find(reader, step, "decimals"), 1, 9, DEFAULT_DECIMALS);
    g_autoptr(GHashTable) used = reader_boolean(reader, reader_find(reader, step, "distinct"))
                                     ? g_hash_table_new(NULL, NULL)
                                     : NULL;
    if (used &&
        (!ints || (uint64_t)range.high - (uint64_t)range.low < (uint64_t)MAX(rows * count, 1) - 1))
        reader_fail(reader, step,
                    "`distinct` needs `ints` with a range of at least %" PRId64 " values",
                    rows * count);

    for (int64_t i = 0; i < rows * count && reader_is_sound(reader); i++) {
        if (floats)
            add_real(generator, range, decimals);
        else if (words)
            add_word(generator, draw(generator, range));
        else
            g_string_append_printf(generator->text, "%" PRId64,
                                   draw_unused(generator, range, used));
        g_string_append_c(generator->text, (i + 1) % count ? ' ' : '\n');
        // Each value that is to come takes at least its separator.
        if (generator->text->len + (uint64_t)(rows * count - i - 1) > MAX_INPUT_BYTES)
            reader_fail(reader, step, "this input is larger than the limit of %d MiB",
                        MAX_INPUT_BYTES >> 20);
    }
}

static void add_step(Generator *generator, Node *step)
{
    Reader *reader = generator->reader;
    const char *name =
        node_is_mapping(step) ? reader_text(reader, reader_only_key(reader, step)) : NULL;
    if (!node_is_mapping(step)) {
        g_string_append_printf(generator->text, "%s\n", reader_text(reader, step));
    } else if (!name || g_strv_contains((const char *[]){"ints", "floats", "words", NULL}, name)) {
        add_table(generator, step);
    } else {
        int64_t value = draw(generator, read_range(generator, reader_find(reader, step, name)));
        names_set(generator->values, name, value);
        g_string_append_printf(generator->text, "%" PRId64 "\n", value);
    }
}

GBytes *generate_input(Reader *reader, Node *steps, uint32_t seed, unsigned round)
{
    g_autoptr(Names) values = names_new();
    Generator generator = {reader, digest_add(seed, (uint64_t)round << 32), round, values,
                           g_string_new(NULL)};
    for (unsigned i = 0; i < reader_length(reader, steps); i++)
        add_step(&generator, reader_item(reader, steps, i));
    return g_string_free_to_bytes(generator.text);
}
