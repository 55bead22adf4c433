#include "checker/grade/compare.h"

#include "tests/suites.h"

static void test_table(void)
{
    static const struct {
        CompareMode mode;
        const char *expected, *actual;
        const char *reason; // NULL if they match.
    } rows[] = {
        {COMPARE_EXACT, "a 1\nb\n", "a 1  \r\nb\n\n", NULL},
        {COMPARE_EXACT, "a 1\n", "a  1\n",
         "Line 1 of the output has `a  1` where `a 1` should be."},
        {COMPARE_EXACT, "a\nb\n", "a\n", "The output ends where `b` should come next."},
        {COMPARE_EXACT, "a\n", "", "The program printed nothing."},
        {COMPARE_EXACT, "", "a\n", "The output should have ended before `a` on line 1."},
        {COMPARE_EXACT, "a\nb\n", "a\ndebug\nb\n",
         "The only difference is extra lines on stdout, starting with `debug`."},
        {COMPARE_EXACT, "a: 4\n", "a:\u00a04\n", "The output has a no-break space (U+00A0) that"},
        {COMPARE_EXACT, "a: 4\n",
         "a:\xa0"
         "4\n",
         "The output has a no-break space (U+00A0) that"},
        {COMPARE_EXACT, "a\n", "a\u200b\n", "The output has an invisible character (U+200B)."},
        {COMPARE_EXACT, "\u00e9\u00a0\n", "\u00e9 .\n", "The expected text has a no-break space"},
        {COMPARE_EXACT, "a 1\n", "a\t1\n", "The output has a tab for a space."},
        {COMPARE_TOKENS, "a: 4\n", "a:\u00a04\n", "The output has a no-break space"},
        {COMPARE_NUMBERS, "-1\n", "\u22121\n", "(U+2212) that only looks like `-`."},
        {COMPARE_ANY_ORDER, "a b\nc d\n", "c\u202fd\na b\n", "has a no-break space (U+202F)"},
        {COMPARE_TOKENS, "1 2\n3\n", " 1\n2\t3", NULL},
        {COMPARE_TOKENS, "1 2\n3\n", "1 2\n3.0\n",
         "Line 2 of the output has `3.0` where `3` should be."},
        {COMPARE_ANY_ORDER, "a\nb\nb\n", "b\na\nb\n", NULL},
        {COMPARE_ANY_ORDER, "a\nb\nb\n", "b\na\na\n",
         "Line 3 of the output, `a`, does not belong there."},
        {COMPARE_ANY_ORDER, "a\nb\n", "b\n", "The output lacks the line `a`."},
        {COMPARE_NUMBERS, "x=1.000, 2000 0\n", "x=1.005, 2015 -0.001\n", NULL},
        {COMPARE_NUMBERS, "1.000\n", "1.020\n", "has `1.020` where `1.000` should be."},
        {COMPARE_NUMBERS, "1.000\n", "nan\n", "has `nan`"},
        {COMPARE_NUMBERS, "x=1\n", "y=1\n", "has `y=1`"},
        {COMPARE_NUMBERS, "1cm\n", "1km\n", "has `1km`"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(GBytes) expected = g_bytes_new(rows[i].expected, strlen(rows[i].expected));
        g_autoptr(GBytes) actual = g_bytes_new(rows[i].actual, strlen(rows[i].actual));
        g_autofree char *reason =
            compare_outputs((Comparison){rows[i].mode, 0.01, NULL}, expected, actual).reason;
        assert_contains(reason ? reason : "They match.",
                        rows[i].reason ? rows[i].reason : "They match.");
    }
}

static void test_nul_counts(void)
{
    g_autoptr(GBytes) expected = g_bytes_new("a\n", 2);
    g_autoptr(GBytes) actual = g_bytes_new("a\0b\n", 4);
    g_autofree char *reason = compare_outputs((Comparison){0}, expected, actual).reason;
    g_assert_nonnull(reason);
}

void add_compare_tests(void)
{
    g_test_add_func("/compare/table", test_table);
    g_test_add_func("/compare/nul-counts", test_nul_counts);
}
