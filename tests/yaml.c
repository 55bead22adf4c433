// Lessons as people write them, rightly and wrongly.
#include "checker/course/lesson.h"
#include "tests/suites.h"

// Gives the inputs of a lesson's cases with a bar after each, or else its error.
static const char *load(const char *yaml)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Course) course = course_load(write_course(yaml, ""), &error);
    g_autoptr(Lesson) lesson =
        course ? lesson_load(course, course->exercises->pdata[0], LESSON_TO_GRADE, 0, &error)
               : NULL;
    g_autoptr(GString) inputs = g_string_new(lesson ? "" : error->message);
    for (unsigned i = 0; lesson && i < lesson->cases->len; i++)
        g_string_append_printf(
            inputs, "%s|",
            (const char *)g_bytes_get_data(((const Case *)lesson->cases->pdata[i])->input, NULL));
    return g_intern_string(inputs->str);
}

static void test_mistakes(void)
{
    static const char *const rows[][2] = {
        {"", "sum.yaml:1:1: the file is empty"},
        {"- a\n", "sum.yaml:1:1: this should be a mapping"},
        {"format: 2\n", "sum.yaml:1:9: this format needs a newer cufix"},
        {"format: 1\ntext: a\nexample: {}\n", "sum.yaml:1:1: `title` is missing"},
        {SUM_LESSON "hint: [a]\n",
         "sum.yaml:5:1: `hint` is not a key that belongs here. Did you mean `hints`?"},
        {SUM_LESSON "title: Again\n", "sum.yaml:5:1: `title` is given twice"},
        {SUM_LESSON "hints: a\n", "sum.yaml:5:8: this should be a list"},
        {SUM_LESSON "hints:\n  - try this: b\n",
         "sum.yaml:6:5: this should be text, not a mapping"},
        {SUM_LESSON "hints: [a,\n\tb: \"c\n", "sum.yaml:7:1: found unexpected end of stream"},
        {SUM_LESSON "explanation: caf\xe9 au lait\n",
         "sum.yaml:5:18: invalid trailing UTF-8 octet; save the file as UTF-8"},
        {SUM_LESSON "---\ntitle: b\n", "sum.yaml:6:1: a second YAML document"},
        {SUM_LESSON "starts_with: leek\n",
         "sum.yaml:5:14: `leek` is not a kind of finding. Did you mean `leak`?"},
        {SUM_LESSON "checks: [forbid: [cudaMaloc]]\n",
         "sum.yaml:5:19: `cudaMaloc` is not a runtime call"},
        {SUM_LESSON "checks: [computed_on_device: maybe]\n",
         "sum.yaml:5:30: this should be `true` or `false`"},
        {SUM_LESSON "checks: [{budget: {copies: 1}, cases: [exampel]}]\n",
         "`exampel` is not a case of this lesson. Did you mean `example`?"},
        {SUM_LESSON "cases: [{name: a, final: true}]\nchecks: [{budget: {}, cases: [a]}]\n",
         "a budget cannot name a final case"},
        {SUM_LESSON "checks: [{output: exact, cases: [example]}]\n", "goes with a `budget`"},
        {SUM_LESSON "checks: [{output: exact, forbid: []}]\n",
         "sum.yaml:5:10: each entry of `checks` should hold one check"},
        {SUM_LESSON "cases: [{name: a, repeat: 2}]\n", "sum.yaml:5:27: `repeat` needs `generate`"},
        {SUM_LESSON "cases: [{name: a, generate: [n: 9..1]}]\n",
         "sum.yaml:5:33: this range is empty"},
        {SUM_LESSON "cases: [{name: a, generate: [{count: m, ints: 1}]}]\n",
         "sum.yaml:5:38: `m` is not a number"},
        {SUM_LESSON "cases: [{name: a, generate: [{count: 3, ints: 1..2, distinct: true}]}]\n",
         "`distinct` needs `ints` with a range of at least 3"},
        {SUM_LESSON "cases: [{name: a, generate: [{count: 99999999, ints: 1}]}]\n",
         "must be from 0 to"},
        {SUM_LESSON "cases: [{name: a, input: !!binary AA*A}]\n", "5:26: `!!binary` takes base64"},
        {SUM_LESSON "cases: [{name: a, arguments: [!!binary QQ==]}]\n",
         "5:31: this should be text"},
        {SUM_LESSON "cases: [{name: a, input: !file a.bin}]\n", "does not know the tag `!file`"},
        {SUM_LESSON "cases: [&a {<<: *a}]\n", "nested too deeply"},
        {SUM_LESSON "hints: [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[", "nested too deeply"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        assert_contains(load(rows[i][0]), rows[i][1]);
}

static void test_ways_of_saving(void)
{
    const char *plain = SUM_LESSON
        "cases:\n  - name: a\n    input: |\n      1\n      é\n  - {name: b, input: \"1\\né\\n\"}\n";
    const char *inputs = "2 3 4|1\né\n|1\né\n|";
    g_assert_cmpstr(load(plain), ==, inputs);
    g_assert_cmpstr(load(replace_text(plain, "\n", "\r\n")), ==, inputs);
    g_assert_cmpstr(load(text_of("\xef\xbb\xbf# A comment\n---\n%s", plain)), ==, inputs);
    g_assert_cmpstr(
        load(SUM_LESSON
             "cases:\n  - &first {name: a, input: \"1\\né\\n\"}\n  - {<<: *first, name: b}\n"),
        ==, inputs);
}

static void test_generators(void)
{
    g_assert_cmpstr(load(SUM_LESSON "cases: [{name: a, repeat: 2, generate: [n: [1, 2], {rows: n, "
                                    "count: 2*n-1, ints: n+5}, end]}]"),
                    ==, "2 3 4|1\n6\nend\n|2\n7 7 7\n7 7 7\nend\n|");
    const char *yaml = SUM_LESSON "cases: [{name: a, repeat: 2, generate: [{count: 3, ints: -1..1, "
                                  "distinct: true}, {words: 4}, {floats: -1..0}]}]";
    const char *inputs = load(yaml);
    g_assert_true(
        g_regex_match_simple("^2 3 4\\|(?:(-?[01]) (?!\\1\\s)(-?[01]) "
                             "(?!\\1\\s|\\2\\s)-?[01]\n[a-z]{4}\n-?[01]\\.\\d\\d\n\\|){2}$",
                             inputs, 0, 0));
    g_assert_cmpstr(load(yaml), ==, inputs);
    g_auto(GStrv) each = g_strsplit(inputs, "|", -1);
    g_assert_cmpstr(each[1], !=, each[2]);
}

static void test_contents(void)
{
    write_text(scratch_path("course/lessons/course.yaml"),
               "format: 1\ntitle: T\nchapters:\n  - {id: one, lessons: [sum, lost]}\n");
    assert_contains(load(SUM_LESSON), "course.yaml:4:30: there is no lessons/one/lost.yaml");
    write_text(scratch_path("course/lessons/course.yaml"), "format: 1\ntitle: T\n");
    write_text(scratch_path("course/lessons/two/sum.yaml"), SUM_LESSON);
    assert_contains(load(SUM_LESSON), "two/sum.yaml has the same ID as");
}

static void test_mistake_is_no_verdict(void)
{
    const char *course = write_course(SUM_LESSON "check: []\n", "");
    g_autoptr(Result) result =
        CUFIX(NULL, "check", "sum", "--json", "--course", course, "--file", SUM_PROGRAM);
    assert_status(result, 2);
    g_assert_cmpstr(text_at(result, "verdict"), ==, "error");
    assert_contains(result->err, "sum.yaml:5:1:");
    write_course(SUM_LESSON, "int main() { return 3; }");
    g_autoptr(Result) unsolved =
        CUFIX(NULL, "check", "sum", "--json", "--course", course, "--file", SUM_PROGRAM);
    assert_status(unsolved, 2);
    assert_contains(text_at(unsolved, "summary"), "The lesson is at fault");
}

void add_yaml_tests(void)
{
    g_test_add_func("/yaml/mistakes", test_mistakes);
    g_test_add_func("/yaml/ways-of-saving", test_ways_of_saving);
    g_test_add_func("/yaml/generators", test_generators);
    g_test_add_func("/yaml/contents", test_contents);
    g_test_add_func("/yaml/mistake-is-no-verdict", test_mistake_is_no_verdict);
}
