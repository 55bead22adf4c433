// What students and a machine's other users cannot read.
#include "tests/suites.h"
#include "tests/support/class.h"

// It passes the example, and otherwise prints its input, or makes a mistake that quotes it.
static const char spy[] =
    "#include <stdio.h>\nint main() {\n int n, x, *d; scanf(\"%d %d\", &n, &x);\n"
    " if (n > 99) { cudaMalloc(&d, 4); cudaMemset(d, 0, x); cudaFree(d); }\n"
    " printf(\"%d\\n\", n == 2 ? 7 : x + 1); fprintf(stderr, \"%d\\n\", x);\n}\n";

// Each secret input of `sum` has numbers of six digits, and so has its answer.
static void assert_no_final_case(const char *text)
{
    g_assert_false(g_regex_match_simple("\\d{6}|\\b1000\\b", text, 0, 0));
    assert_lacks(text, "SECRET");
}

static void test_final_cases_wait_for_release(void)
{
    hand_in("in/spy/sum.cu", spy);
    hand_in("in/short/sum.cu", work(SUM_SHORT));
    hand_in("in/idle/notes.txt", "");
    const char *handed_back =
        "cat in-grades/junit.xml $(find in-grades/students -type f ! -name sum.cu)";
    result_free(GRADE("in", "sum"));
    assert_no_final_case(must(handed_back));
    const char *feedback = must("cat in-grades/students/spy/feedback.txt");
    assert_contains(feedback, "line 4: The details would give away");
    assert_contains(feedback, "[out-of-bounds]");
    assert_contains(must("cat in-grades/students/spy/reports/sum.json"), "\"input\": \"1 5\"");
    assert_contains(must("cat in-grades/reports/spy/sum.json"), "777");

    result_free(GRADE("in", "sum", "--release-cases"));
    assert_contains(must("cat in-grades/students/short/feedback.txt"), "SECRET message");
    g_assert_cmpstr(must("cd in-grades/students; ls */final-cases.zip"), ==,
                    "short/final-cases.zip\nspy/final-cases.zip\n");
    result_free(GRADE("in", "sum"));
    assert_no_final_case(must(handed_back));
}

static void test_budget_does_not_quote_a_case(void)
{
    hand_in("in/a/twice.cu", work(TWICE_WASTEFUL));
    result_free(GRADE("in", "twice"));
    const char *numbers = "\\b[23]\\d\\b|\\b40\\b"; // How many there are in the generated case.
    const char *feedback = must("cat in-grades/students/a/feedback.txt");
    assert_contains(feedback, "[over-budget]");
    g_assert_false(g_regex_match_simple(numbers, feedback, 0, 0));
    g_assert_false(g_regex_match_simple(numbers, must("cat in-grades/students/a/reports/*"), 0, 0));
}

static void test_gradescope(void)
{
    hand_in("submission/sum.cu", spy);
    for (int is_released = 0; is_released <= 1; is_released++) {
        must(text_of("rm -rf source; cufix pack --gradescope %s --course $COURSE sum; mkdir -p "
                     "results; unzip -q autograder.zip -d source; mkdir source/cufix; ln -s "
                     "$(dirname $(command -v cufix)) source/cufix/build; sh source/run_autograder",
                     is_released ? "--release-cases" : ""));
        const char *results = must("cat results/results.json");
        assert_contains(results, "one number");
        if (is_released)
            assert_contains(results, "SECRET many");
        else
            assert_no_final_case(results);
    }
}

static const char *open_to(const char *who, const char *paths)
{
    return must(text_of("find %s -perm /%s=rwx", paths, who));
}

static void test_other_users(void)
{
    must("umask 022; cufix new c; cd c; cufix new second");
    g_assert_cmpstr(open_to("go", "c"), ==, "");
    must("umask 022; chmod -R go+rX c; cd c; cufix new third");
    g_assert_cmpstr(open_to("go", "c/lessons/basics/third.*"), ==, "");
    must("chmod 750 c/lessons; cd c; cufix new fourth");
    g_assert_cmpstr(must("stat -c %a c/lessons/basics/fourth.*"), ==, "640\n640\n");

    hand_in("in/a/sum.cu", work(SUM_RIGHT));
    must("umask 022; mkdir out; cufix grade in sum --course $COURSE --backend sim -o out; touch "
         "autograder.zip; cufix pack --gradescope --course $COURSE sum; cufix init w --course "
         "$COURSE; cp in/a/sum.cu w/one; cd w; cufix submit -o ../work.zip");
    g_assert_cmpstr(open_to("go", "out autograder.zip work.zip"), ==, "");
}

void add_secrets_tests(void)
{
    g_test_add_func("/secrets/final-cases-wait-for-release", test_final_cases_wait_for_release);
    g_test_add_func("/secrets/budget-does-not-quote-a-case", test_budget_does_not_quote_a_case);
    g_test_add_func("/secrets/gradescope", test_gradescope);
    g_test_add_func("/secrets/other-users", test_other_users);
}
