// A learner's own inputs, and the choice of the case that is shown.
#include "tests/suites.h"
#include "tests/support/class.h"
#include "tests/support/tmux.h"

#define CHECK "cufix check sum --backend sim "
#define OWN "cufix-workspace/one/sum.cu"

static void start_on(Work kind)
{
    must("cufix init --course $COURSE");
    hand_in(OWN, work(kind));
}

// This attempt is wrong only from 100 numbers on, as in the final case.
static void test_own(void)
{
    start_on(SUM_SHORT);
    must("cp cufix-workspace/.cufix/progress.json before; (echo 100; seq 100) >long");
    hand_in("short", "\ufeff2 7 8\r\n");
    const char *right = must(CHECK "--input short");
    assert_contains(right, "15\n");
    assert_contains(right, "The answer is right on your input.");
    const char *wrong = must("! " CHECK "--input long");
    assert_contains(wrong, "is 4950 and should be 5050");
    assert_contains(must(CHECK "--case 'one number' --steps"), "case: one number\n");
    must("cmp before cufix-workspace/.cufix/progress.json");

    hand_in("none", "0");
    const char *refused = must(CHECK "--input none || true");
    assert_contains(refused, "the course's solution fails on it");
    assert_lacks(refused, "solution.cu");
    assert_contains(must("! " CHECK "--input absent 2>&1"), "absent");

    const char *packed =
        must("cufix pack sum --course $COURSE && " CHECK "--course pack.zip --input long");
    assert_contains(packed, "4950\n");
    assert_contains(packed, "There is no solution here");
}

static void test_final_case(void)
{
    start_on(SUM_SHORT);
    const char *refusal = must("! " CHECK "--case 'SECRET many' --save-input 2>&1");
    assert_contains(refusal, "has no case");
    assert_lacks(must("! " CHECK "--case 'SECRET man' 2>&1"), "many");
    g_autoptr(Result) result =
        CUFIX(scratch(), "check", "sum", "--backend", "sim", "--steps", "--save-input", "--json");
    g_assert_cmpstr(text_at(result, "shown.case"), ==, "example");
    g_assert_cmpuint(json_array_size(json_at(result->json, "shown.choices")), ==, 4);
    g_assert_cmpstr(must("cat cufix-workspace/inputs/*"), ==, "2 3 4");
}

static void test_saving(void)
{
    static const char echo[] =
        "#include <stdio.h>\nint main(int n, char **words) { FILE *f = fopen(\"data\", \"r\"); "
        "for (int i = 1; i < n; i++) printf(\"<%s>\", words[i]); for (int c; (f && (c = fgetc(f)) "
        "!= EOF) || (c = getchar()) != EOF;) printf(\"%d \", c); }\n";
    write_course(SUM_LESSON "checks: [computed_on_device: false]\ncases:\n"
                            "  - {name: plain, input: \"7\\n\"}\n"
                            "  - {name: all, input: \"a\\r\\n\", arguments: [\"it's\", \"\", a b], "
                            "files: {data: x}}\n",
                 echo);
    must("cufix init --course course");
    hand_in(OWN, echo);
    hand_in("cufix-workspace/inputs/sum.txt", "mine");
    must("for case in plain all plain all; do " CHECK "--case $case --save-input; done");
    g_assert_cmpstr(must("cd cufix-workspace/inputs; LC_ALL=C ls; cat sum.txt sum.2.txt"), ==,
                    "sum\nsum.2.txt\nsum.txt\nmine7\n");
    assert_contains(must(CHECK "--input cufix-workspace/inputs/sum"),
                    "<it's><><a b>120 97 13 10\n");
}

// One row of threads, so that only the lesson can give the rows.
static void test_declared_rows(void)
{
    hand_in(
        "transpose.cu",
        "__global__ void copy(const int *in, int *out) { out[threadIdx.x] = in[threadIdx.x]; }\n"
        "void run_transpose(const int *in, int *out, int rows, int columns)\n"
        "{ copy<<<1, rows * columns>>>(in, out); }\n");
    hand_in("mine", "2 3  1 2 3  4 5 6");
    const char *out = must("! cufix check transpose.cu --backend sim --input mine --steps --why "
                           "'d_out[2][0]'");
    assert_contains(out, "out`  [3][2] x 4 bytes:  6 written");
    assert_contains(out, "`d_out[2][0]` is 5.");
}

static void test_screen(void)
{
    start_on(SUM_RACY);
    tmux_start("cufix --backend sim", 80, 24);
    tmux_await("Tab shows why");
    PRESS("4");
    assert_contains(tmux_await("1 block of 2 threads"), "─ case: example ");
    PRESS(">");
    assert_contains(tmux_await("1 block of 1 thread\n"), "─ case: one number ");
    PRESS("S");
    tmux_await("is saved as inputs/sum.txt");
    PRESS("2", "i");
    assert_contains(tmux_await("printed   │ 5\n"), "─ case: inputs/sum.txt ");
    hand_in("cufix-workspace/inputs/sum.txt", "3 10 20 30\n");
    PRESS("g");
    assert_contains(tmux_await("expected  │ 60\n"), "goes wrong on your input");
    assert_contains(tmux_screen(), "of 5 cases fail.");

    tmux_resize(160, 50);
    const char *wide = tmux_await("✗   5 ");
    assert_contains(wide, "  sum.cu  ");
    assert_contains(wide, "│ ✗ line 5: ");
    hand_in(OWN, work(SUM_RIGHT));
    assert_contains(tmux_await("How it works"), "─ case: example ");
}

static void test_plain(void)
{
    start_on(SUM_RACY);
    const char *out = must("printf 'cases\\ncase one numbr\\ncase one number\\nthreads\\nwhy\\nwhy "
                           "*d_sum\\n<\\ninput\\nq\\n' | "
                           "cufix --plain --backend sim");
    assert_contains(out, "example (shown)\none number\nsome 1\nsome 2\nThere is no case");
    assert_contains(out, "Did you mean `one number`?");
    assert_contains(out, "case: one number\nstep ");
    assert_contains(out, "d_sum[0]  after step 5\n");
    assert_contains(out, "`*d_sum` is 5.");
    assert_contains(out, "case: inputs/sum.txt\n");
    g_assert_cmpstr(read_text(scratch_path("cufix-workspace/inputs/sum.txt")), ==, "2 3 4");
}

void add_inputs_tests(void)
{
    g_test_add_func("/inputs/own", test_own);
    g_test_add_func("/inputs/final-case", test_final_case);
    g_test_add_func("/inputs/saving", test_saving);
    g_test_add_func("/inputs/declared-rows", test_declared_rows);
    g_test_add_func("/inputs/screen", test_screen);
    g_test_add_func("/inputs/plain", test_plain);
}
