// Lessons that declare a function: their YAML, their harness, and how a wrong answer is shrunk.
#include "checker/course/lesson.h"
#include "tests/suites.h"
#include "tests/support/class.h"
#include "tests/support/gpu.h"

#define HEAD "format: 1\ntitle: T\ntext: T\nfunction:\n  name: run\n  parameters:\n"
#define OUT "    d_out: {type: int, shape: [n], role: output}\n"
#define N "    n: {type: int, values: 1..99}\n"
#define IN(more) "    d_in: {type: int, shape: [n], values: 0..9" more "}\n"
#define PLAIN HEAD IN("") OUT N

// Gives the inputs of a lesson's cases as text, with a bar after each; or else its error.
static const char *load(const char *yaml)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Course) course = course_load(write_course(yaml, ""), NULL);
    g_autoptr(Lesson) lesson =
        lesson_load(course, course->exercises->pdata[0], LESSON_TO_GRADE, 0, &error);
    g_autoptr(GString) inputs = g_string_new(lesson ? "" : error->message);
    for (unsigned i = 0; lesson && i < lesson->cases->len; i++) {
        const Case *test = lesson->cases->pdata[i];
        g_autoptr(Case) copy = case_copy(test);
        g_bytes_unref(copy->input);
        copy->input = case_input_text(test, SIZE_MAX);
        g_string_append_printf(inputs, "%s|", (const char *)g_bytes_get_data(copy->input, NULL));
        // What is drawn keeps to the ranges and patterns that text is held to.
        case_parse_input(copy, lesson->signature, &error);
        g_assert_no_error(error);
        g_assert_true(g_bytes_equal(copy->input, test->input));
    }
    return g_intern_string(inputs->str);
}

static void test_mistakes(void)
{
    static const char *const rows[][2] = {
        {HEAD N, "7:5: some array needs `role: output`"},
        {HEAD OUT "    n: {type: flaot, values: 1}\n",
         "8:15: `flaot` is not a type that a parameter can have. Did you mean `float`?"},
        {HEAD OUT "    n: {type: int}\n", "8:8: an input needs its `values`"},
        {HEAD OUT "    m: {type: int, values: 1}\n", "7:32: `n` is not a number"},
        {HEAD OUT "    n: {type: char, values: 1..200}\n",
         "8:29: the type `char` cannot hold all of `1..200`"},
        {HEAD OUT "    n: {type: int, values: 1, role: output}\n", "`role` is only for an array"},
        {HEAD OUT "    n x: {type: int, values: 1}\n", "8:5: this should be a name"},
        {HEAD OUT N N, "9:5: `n` is given twice"},
        {HEAD "    a: {type: int, shape: [1, 1, 1, 1], role: output}\n", "from 1 to 3 lengths"},
        {HEAD "    a: {type: int, shape: [1..4], role: output}\n", "7:28: a length is no range"},
        {HEAD "    a: {type: int, shape: (2, role: output}\n", "a `)` is missing"},
        {HEAD IN(", tolerance: 1") OUT N, "`tolerance` is only for an output"},
        {HEAD "    t: {type: int, shape: n, text: true}\n" OUT N, "a text has the type `char`"},
        {PLAIN "example: {input: 2 1}\n",
         "10:18: in this input, the numbers end where `d_in[1]` should come next"},
        {PLAIN "example: {input: \"2\\n1 10\"}\n",
         "line 2 has `10` for `d_in[1]`, which must be a whole number from 0 to 9"},
        {PLAIN "example: {input: 1 1.5}\n", "`1.5` for `d_in[0]`"},
        {PLAIN "example: {input: 1 1 1}\n", "after the last of the numbers"},
        {PLAIN "example: {input: 1 1, expect: x}\n", "10:31: in this answer, line 1 has `x`"},
        {PLAIN "example: {input: 1 1, arguments: [a]}\n", "has no use for `arguments`"},
        {PLAIN "example: {with: {n: 100}}\n", "10:21: the function's `n` has values from 1 to 99"},
        {PLAIN "example: {with: {d_out: 1}}\n", "`d_out` is not a key that belongs here"},
        {PLAIN "example: {with: {n: 1}, input: 1 1}\n", "cannot also have `input`"},
        {PLAIN "example: {}\nchecks: [output: tokens]\n", "not compared as text"},
        {HEAD IN(", pattern: distinct") OUT N "example: {with: {n: 11}}\n",
         "fewer than the 11 distinct"},
        {HEAD IN(", pattern: distinct") OUT N "example: {input: 2 4 4}\n",
         "no two values of `d_in`"},
        {HEAD IN(", pattern: ascending") OUT N "example: {input: 2 4 3}\n",
         "`d_in[1]` must be no less"},
        {HEAD IN(", pattern: offsets") OUT N "example: {input: 2 0 8}\n",
         "all the way from 0 to 9"},
        {HEAD OUT "    n: {type: int, values: 16777217}\nexample: {}\n",
         "limit of 16777216 elements"},
        {HEAD "    a: {type: double, shape: 9000000, role: output}\nexample: {}\n",
         "outputs would pass the limit of 64 MiB"},
        {HEAD OUT "    n: {type: int, values: 9000000}\nexample: {}\ncases: [name: a]\n",
         "answers together pass the limit"},
        {SUM_LESSON "cases: [{name: a, with: {n: 1}}]\n", "`with` is for a lesson that declares"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        assert_contains(load(rows[i][0]), rows[i][1]);
}

static void test_values(void)
{
    g_assert_cmpstr(load(PLAIN "example: {input: \"\\ufeff2\\r\\n 3\\t4\\r\\n\"}\n"
                               "cases: [{name: a, repeat: 2, with: {n: [1, 3], d_in: n}}]\n"),
                    ==, "2\n3 4\n|1\n1\n|3\n3 3 3\n|");
    g_assert_cmpstr(load(HEAD "    t: {type: char, shape: n, text: true}\n" OUT
                              "    k: {type: int, values: 0..5}\n" N
                              "example: {input: \"4 \\n 1 a\"}\n"),
                    ==, "4\n 1 a|");
    const char *drawn =
        load(HEAD "    a: {type: half, shape: [n, 2], values: -0.25..0.001}\n"
                  "    b: {type: uint64_t, shape: (n + 1) / 2, values: 0..9223372036854775807}\n"
                  "    c: {type: short, shape: n, values: 1..n, pattern: distinct}\n"
                  "    d: {type: double, shape: n, values: 1e-9..2e-9, pattern: ascending}\n"
                  "    e: {type: int, shape: n + 1, values: 0..m, pattern: offsets}\n" OUT N
                  "  sizes: {m: n..2*n}\nexample: {}\ncases: [{name: a, repeat: 20}]\n");
    g_assert_true(g_str_has_suffix(drawn, "\n|"));
}

static const char *mix(const char *old, const char *replacement)
{
    return hand_in("mix.cu", replace_text(read_text("tests/functions/lessons/c/mix.solution.cu"),
                                          old, replacement));
}

static Result *check_mix(const char *course, const char *path)
{
    return CUFIX(NULL, "check", "mix", "--json", "--backend", "sim", "--course", course, "--file",
                 path);
}

static void test_verify(void)
{
    g_autoptr(Result) result =
        CUFIX(NULL, "verify", "--backend", test_backend(), "--course", "tests/functions");
    assert_status(result, 0);
}

// It goes wrong only from the second block on, and prints everywhere.
static const char *mix_beyond_a_block(void)
{
    return mix("least[row] = best;",
               "least[row] = best + blockIdx.x; if (row == 0) printf(\"rows: %d\\n\", rows); }\n"
               "static struct Talker { Talker() { puts(\"before\"); fflush(stdout); } ~Talker() { "
               "puts(\"after\"); } } talker;\n"
               "void unused() {");
}

static void expect_shrunk(const char *course)
{
    g_autoptr(Result) result = check_mix(course, mix_beyond_a_block());
    g_assert_cmpstr(text_at(result, "cases.0.verdict"), ==, "pass");
    g_assert_cmpstr(text_at(result, "program.stdout"), ==, "0.5 -1.5\n-5000000000\n");
    g_assert_cmpstr(text_at(result, "cases.1.printed"), ==, "before\nrows: 70\nafter\n");
    g_assert_cmpstr(text_at(result, "findings.0.kind"), ==, "wrong-result");
    g_assert_cmpstr(text_at(result, "shrunk.name"), ==, "shrunk to rows=35 columns=4");
    g_assert_cmpstr(text_at(result, "shrunk.printed"), ==, "before\nrows: 35\nafter\n");
    assert_contains(text_at(result, "findings.0.message"), "`d_least[32]`");
    g_autoptr(Result) again =
        CUFIX(NULL, "check", "mix", "--json", "--backend", "sim", "--course", course, "--file",
              scratch_path("mix.cu"), "--case", text_at(result, "shrunk.name"));
    assert_status(again, 1);
    g_assert_cmpstr(text_at(again, "cases.0.input"), ==, text_at(result, "shrunk.input"));
}

static void test_shrinking(void)
{
    expect_shrunk("tests/functions");
    // Only large keys lose their high bits.
    g_autoptr(Result) cut =
        check_mix("tests/functions", mix("= best;", "= rows > 1 ? (int)best : best;"));
    assert_contains(text_at(cut, "shrunk.name"), "tall 1, cut to rows=3 columns=4");
    g_autoptr(Result) hidden =
        check_mix("tests/functions", mix("= best;", "= best + (columns > 700);"));
    assert_status(hidden, 1);
    g_assert_null(json_at(hidden->json, "shrunk"));
}

static void test_pack(void)
{
    const char *pack = scratch_path("pack.zip");
    g_autoptr(Result) packed =
        CUFIX(NULL, "pack", "--backend", "sim", "--course", "tests/functions", "-o", pack);
    assert_status(packed, 0);
    expect_shrunk(pack);
    assert_contains(must("cufix update pack.zip >&2; cat cufix-workspace/c/mix-main.cu"),
                    "run_mix(d_table, ");
}

static void test_stored_pack(void)
{
    expect_shrunk("tests/stored/2/functions.zip");
}

static void test_feedback(void)
{
    g_autofree char *course = files_resolve("tests/functions");
    hand_in("in/ann/mix.cu", read_text(mix_beyond_a_block()));
    hand_in("in/ann/mix-main.cu", "");
    must(text_of("cufix grade in --backend sim --course %s", course));
    const char *feedback = must("cat $(find in-grades -path '*feedback*' -type f)");
    assert_contains(feedback, "d_least[32]");
    assert_contains(feedback, "rows: 35");
    assert_lacks(feedback, "rows: 70");
    assert_lacks(feedback, "secret");
    assert_contains(must("cat in-grades/unmatched.csv"), "it is provided");
}

// As text, the harness is an ordinary program.
static void test_by_hand(void)
{
    g_autofree char *course = files_resolve("tests/functions");
    hand_in("in.txt", "\ufeff2 1 2\r\n1.25 3\r\n9 -4000000001\r\n");
    must(text_of("cufix init w --course %s && cp %s/lessons/c/mix.solution.cu w/c/mix.cu", course,
                 course));
    g_autoptr(Result) result =
        shell("cufix explain w/c/mix.cu w/c/mix-main.cu --backend sim --json < in.txt");
    assert_status(result, 0);
    g_assert_cmpstr(text_at(result, "program.stdout"), ==, "2.5\n6\n9 -4000000001\n");
    g_autoptr(Result) own = shell("cd w; cufix check mix --backend sim --json --input ../in.txt");
    assert_status(own, 0);
    g_assert_cmpstr(text_at(own, "program.stdout"), ==, text_at(result, "program.stdout"));
}

static void test_case_batch(void)
{
    install_gpu("-DCASE_BATCH_ONLY");
    const char *program =
        "#include <stdio.h>\n"
        "__global__ void add(const int *in, int *sum) { atomicAdd(sum, in[threadIdx.x]); }\n"
        "void run(const int *in, int n, int *sum) { printf(\"n is %d\", n); add<<<1, n>>>(in, "
        "sum); }\n";
    const char *course =
        write_course(HEAD IN("") N "    d_sum: {type: int, shape: 1, values: 0, role: both}\n"
                                   "example: {input: 2 3 4 0}\ncases: [{name: a, repeat: 2}]\n",
                     program);
    g_autoptr(Result) result = CUFIX(NULL, "check", "sum", "--json", "--course", course,
                                     "--backend", "gpu", "--file", hand_in("sum.cu", program));
    assert_status(result, 0);
    g_assert_cmpstr(text_at(result, "backend"), ==, "gpu");
    g_assert_cmpstr(text_at(result, "program.stdout"), ==, "7\n");
    assert_contains(text_at(result, "program.stderr"), "n is 2");
}

void add_functions_tests(void)
{
    g_test_add_func("/functions/mistakes", test_mistakes);
    g_test_add_func("/functions/values", test_values);
    g_test_add_func("/functions/verify", test_verify);
    g_test_add_func("/functions/shrinking", test_shrinking);
    g_test_add_func("/functions/pack", test_pack);
    g_test_add_func("/functions/stored-pack", test_stored_pack);
    g_test_add_func("/functions/feedback", test_feedback);
    g_test_add_func("/functions/by-hand", test_by_hand);
    g_test_add_func("/functions/case-batch", test_case_batch);
}
