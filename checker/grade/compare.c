#include "checker/grade/compare.h"

#include "checker/base/unicode.h"

#include <math.h>

enum { QUOTED_LETTERS = 60, QUOTED_BEFORE = 20 };

GPtrArray *compare_split_lines(GBytes *output)
{
    size_t size = 0;
    const char *text = g_bytes_get_data(output, &size);
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) line = g_string_new(NULL);
    for (size_t at = 0; at <= size; at++) {
        if (at == size || text[at] == '\n') {
            g_ptr_array_add(lines, g_strdup(g_strchomp(line->str)));
            g_string_truncate(line, 0);
        } else if (text[at]) {
            g_string_append_c(line, text[at]);
        } else {
            g_string_append(line, "\\0");
        }
    }
    while (lines->len > 0 && !*(char *)lines->pdata[lines->len - 1])
        g_ptr_array_set_size(lines, (int)lines->len - 1);
    return lines;
}

static bool words_match(Comparison comparison, const char *expected, const char *actual)
{
    if (g_str_equal(expected, actual))
        return true;
    // A number may have a label before it, or a unit or a comma after it.
    size_t label = strcspn(expected, "-+." G_CSET_DIGITS);
    if (comparison.mode != COMPARE_NUMBERS || strncmp(expected, actual, label) != 0)
        return false;
    char *expected_end = NULL;
    char *actual_end = NULL;
    double wanted = g_ascii_strtod(expected + label, &expected_end);
    double got = g_ascii_strtod(actual + label, &actual_end);
    return expected_end > expected + label && actual_end > actual + label &&
           fabs(got - wanted) <= comparison.tolerance * MAX(1, fabs(wanted)) &&
           words_match(comparison, expected_end, actual_end);
}

// The words of some lines, and the line that each is on.
static GPtrArray *split_words(const GPtrArray *lines, GArray *numbers)
{
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < lines->len; i++) {
        for (const char *at = lines->pdata[i]; *(at += strspn(at, " \t"));
             at += strcspn(at, " \t")) {
            g_ptr_array_add(words, g_strndup(at, strcspn(at, " \t")));
            if (numbers)
                g_array_append_val(numbers, i);
        }
    }
    return words;
}

GPtrArray *compare_split_words(GBytes *output)
{
    g_autoptr(GPtrArray) lines = compare_split_lines(output);
    return split_words(lines, NULL);
}

static size_t count_same(const char *line, const char *other)
{
    size_t same = 0;
    while (other && line[same] && line[same] == other[same])
        same++;
    return same;
}

// Part of a line, starting a little before the place where it departs from another.
static char *quote(const char *line, const char *other)
{
    size_t same = count_same(line, other);
    size_t start = same < QUOTED_LETTERS - QUOTED_BEFORE ? 0 : same - QUOTED_BEFORE;
    g_autofree char *part =
        g_utf8_make_valid(line + start, (gssize)MIN(strlen(line + start), QUOTED_LETTERS));
    g_strdelimit(part, "`", '\'');
    return *line ? g_strdup_printf("`%s%s%s`", start ? "..." : "", part,
                                   strlen(line + start) > QUOTED_LETTERS ? "..." : "")
                 : g_strdup("an empty line");
}

// Names the character at which two texts part, if a reader could not see that they do.
static char *reveal(const char *expected, const char *actual)
{
    const char *next = NULL;
    for (; *expected && unicode_read(expected, &next) == unicode_read(actual, NULL);
         expected = next)
        unicode_read(actual, &actual);
    g_autofree char *printed = unicode_describe_lookalike(unicode_read(actual, NULL));
    g_autofree char *wanted = unicode_describe_lookalike(unicode_read(expected, NULL));
    if (printed || wanted)
        return g_strdup_printf(" The %s has %s.", printed ? "output" : "expected text",
                               printed ? printed : wanted);
    return g_strdup(*actual == '\t' && *expected == ' '   ? " The output has a tab for a space."
                    : *actual == ' ' && *expected == '\t' ? " The output has a space for a tab."
                                                          : "");
}

// The line that starts most like another.
static const char *find_nearest(const GPtrArray *lines, const char *line)
{
    const char *nearest = "";
    for (unsigned i = 0; i < lines->len; i++)
        if (count_same(lines->pdata[i], line) >= count_same(nearest, line))
            nearest = lines->pdata[i];
    return nearest;
}

static Difference describe(const char *expected, const char *actual, unsigned index)
{
    int line = (int)index + 1;
    g_autofree char *wanted = expected ? quote(expected, actual) : NULL;
    g_autofree char *got = actual ? quote(actual, expected) : NULL;
    if (!actual)
        return (Difference){g_strdup_printf("The output ends where %s should come next.", wanted),
                            line};
    if (!expected)
        return (Difference){
            g_strdup_printf("The output should have ended before %s on line %d.", got, line), line};
    g_autofree char *hidden = reveal(expected, actual);
    return (Difference){g_strdup_printf("Line %d of the output has %s where %s should be.%s", line,
                                        got, wanted, hidden),
                        line};
}

static const char *item(const GPtrArray *array, unsigned index)
{
    return index < array->len ? array->pdata[index] : NULL;
}

static Difference compare_in_order(Comparison comparison, const GPtrArray *expected,
                                   const GPtrArray *actual)
{
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(unsigned));
    g_autoptr(GPtrArray) wanted_words =
        comparison.mode == COMPARE_EXACT ? NULL : split_words(expected, NULL);
    g_autoptr(GPtrArray) got_words = wanted_words ? split_words(actual, numbers) : NULL;
    const GPtrArray *wanted = wanted_words ? wanted_words : expected;
    const GPtrArray *got = got_words ? got_words : actual;
    for (unsigned i = 0; i < MAX(wanted->len, got->len); i++)
        if (i >= MIN(wanted->len, got->len) ||
            !words_match(comparison, wanted->pdata[i], got->pdata[i]))
            return describe(item(wanted, i), item(got, i),
                            !got_words     ? i
                            : i < got->len ? g_array_index(numbers, unsigned, i)
                                           : actual->len);
    return (Difference){0};
}

static Difference compare_in_any_order(const GPtrArray *expected, const GPtrArray *actual)
{
    g_autoptr(GHashTable) owed = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < expected->len; i++)
        g_hash_table_insert(
            owed, expected->pdata[i],
            GSIZE_TO_POINTER(GPOINTER_TO_SIZE(g_hash_table_lookup(owed, expected->pdata[i])) + 1));
    for (unsigned i = 0; i < actual->len; i++) {
        size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(owed, actual->pdata[i]));
        if (count == 0) {
            g_autofree char *got = quote(actual->pdata[i], NULL);
            g_autofree char *hidden =
                reveal(find_nearest(expected, actual->pdata[i]), actual->pdata[i]);
            return (Difference){
                g_strdup_printf("Line %u of the output, %s, does not belong there.%s", i + 1, got,
                                hidden),
                (int)i + 1};
        }
        g_hash_table_insert(owed, actual->pdata[i], GSIZE_TO_POINTER(count - 1));
    }
    for (unsigned i = 0; i < expected->len; i++) {
        g_autofree char *wanted =
            g_hash_table_lookup(owed, expected->pdata[i]) ? quote(expected->pdata[i], NULL) : NULL;
        if (wanted)
            return (Difference){g_strdup_printf("The output lacks the line %s.", wanted),
                                (int)actual->len + 1};
    }
    return (Difference){0};
}

static Difference compare_lines(Comparison comparison, const GPtrArray *expected,
                                const GPtrArray *actual)
{
    return comparison.mode == COMPARE_ANY_ORDER ? compare_in_any_order(expected, actual)
                                                : compare_in_order(comparison, expected, actual);
}

static bool lines_match(Comparison comparison, char *expected, char *actual)
{
    Difference difference = compare_lines(comparison, &(GPtrArray){(void **)&expected, 1},
                                          &(GPtrArray){(void **)&actual, 1});
    g_free(difference.reason);
    return difference.line == 0;
}

// The first of the extra lines, if dropping those leaves the right output; otherwise zero.
static unsigned find_extra_lines(Comparison comparison, const GPtrArray *expected,
                                 const GPtrArray *actual)
{
    unsigned matched = 0;
    unsigned first = 0;
    for (unsigned i = 0; i < actual->len && expected->len > 0; i++) {
        if (matched < expected->len &&
            lines_match(comparison, expected->pdata[matched], actual->pdata[i]))
            matched++;
        else if (first == 0)
            first = i + 1;
    }
    return matched == expected->len ? first : 0;
}

Difference compare_outputs(Comparison comparison, GBytes *expected, GBytes *actual)
{
    if (g_bytes_equal(expected, actual))
        return (Difference){0};
    if (comparison.signature)
        return compare_arrays(comparison.signature, expected, actual);
    g_autoptr(GPtrArray) wanted = compare_split_lines(expected);
    g_autoptr(GPtrArray) got = compare_split_lines(actual);
    Difference difference = compare_lines(comparison, wanted, got);
    unsigned extra = difference.reason ? find_extra_lines(comparison, wanted, got) : 0;
    if (!difference.reason || (!extra && got->len > 0))
        return difference;
    g_free(difference.reason);
    if (!extra)
        return (Difference){g_strdup("The program printed nothing."), 1};
    g_autofree char *line = quote(got->pdata[extra - 1], NULL);
    return (Difference){
        g_strdup_printf(
            "The only difference is extra lines on stdout, starting with %s. Host code can "
            "print its debugging text to stderr, which is never graded.",
            line),
        (int)extra};
}

bool compare_has_extra_lines(Comparison comparison, GBytes *expected, GBytes *actual)
{
    g_autoptr(GPtrArray) wanted = compare_split_lines(expected);
    g_autoptr(GPtrArray) got = compare_split_lines(actual);
    return find_extra_lines(comparison, wanted, got) > 0;
}

bool compare_agrees(Comparison comparison, GBytes *expected, GBytes *actual)
{
    g_autofree char *reason = compare_outputs(comparison, expected, actual).reason;
    return !reason;
}
