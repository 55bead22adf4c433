// `cufix new`, `cufix verify` and the schema, as an instructor meets them.
#include "checker/course/generate.h"
#include "checker/course/lesson.h"
#include "checker/trace/trace.h"
#include "checker/trace/uses.h"
#include "tests/suites.h"

static void test_new(void)
{
    const char *course = scratch_path("my course");
    g_autoptr(Result) started = CUFIX(scratch(), "new", "my course");
    assert_status(started, 0);
    g_autoptr(Result) added = CUFIX(course, "new", "more/second");
    assert_status(added, 0);
    write_text(scratch_path("my course/exercises/more/second.cu"), "mine");
    g_autoptr(Result) again = CUFIX(course, "new", "second");
    assert_status(again, 2);
    g_assert_cmpstr(read_text(scratch_path("my course/exercises/more/second.cu")), ==, "mine");
    g_autoptr(Result) listed = CUFIX(NULL, "list", "--course", course);
    assert_contains(listed->out, "second");
}

static void test_new_from_a_bug(void)
{
    write_text(scratch_path("fixed.cu"), read_text(SUM_PROGRAM));
    write_text(scratch_path("bug 1.cu"),
               replace_text(read_text(SUM_PROGRAM), "cudaMalloc(&d_sum, sizeof sum);", ""));
    write_text(scratch_path("in.txt"), "2\r\n3 4\r\n");
    g_autoptr(Result) made =
        CUFIX(scratch(), "new", "--from", "bug 1.cu", "fixed.cu", "--input", "in.txt");
    const char *lesson = read_text(scratch_path("lessons/basics/bug-1.yaml"));
    assert_status(made, 0);
    assert_contains(lesson, "starts_with: uninitialised-pointer");
    assert_contains(lesson, "expect: \"7\\n\"");
}

static void expect_complaint(const char *yaml, const char *solution, const char *complaint)
{
    const char *course = write_course(text_of(SUM_LESSON "%s", yaml), solution);
    g_autoptr(Result) result = CUFIX(NULL, "verify", "--json", "--course", course);
    assert_status(result, 1);
    assert_contains(result->out, complaint);
}

static void test_unsound_lessons(void)
{
    static const char *const rows[][2] = {
        {"checks: [computed_on_device: false]", "only prints the example's answer passes"},
        {"starts_with: leak", "should fail with `leak`, but fails with `wrong-output`"},
        {"cases: [{name: a, input: 1 1, expect: 2}]", "The solution does not pass"},
        {"wrong_fix: []", "Did you mean `wrong_fixes`?"},
        {"wrong_fixes: [{name: a, from: solution, replace: {values: numbers}}]",
         "The wrong fix `a` passes"},
        {"wrong_fixes: [{name: a, from: solution, replace: {scanf: scan}}]",
         "`a` does not compile"},
        {"wrong_fixes: [{name: a, replace: {absent: b}}]", "this text is not in the program"},
        {"wrong_fixes: [{name: a, replace: {'{}': '{ }'}, score: 1}]",
         "should earn 1 points, but earns 0"},
        {"alternatives: [{name: a, from: solution, replace: {'1, n>': '1, 1>'}}]",
         "The alternative `a` does not pass"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        expect_complaint(rows[i][0], read_text(SUM_PROGRAM), rows[i][1]);
}

static void test_floats_that_vary(void)
{
    const char *solution =
        "#include <stdio.h>\n__managed__ float sum;\n"
        "__global__ void add(int n) { atomicAdd(&sum, 1.0f / (blockIdx.x + n)); }\n"
        "int main() { int n; scanf(\"%d\", &n); add<<<500, 1>>>(n); cudaDeviceSynchronize(); "
        "printf(\"%.9f\\n\", sum); }\n";
    expect_complaint("cases: [{name: a, input: 7}]", solution, "Compare it with a `tolerance`");
    const char *course = write_course(
        SUM_LESSON "cases: [{name: a, input: 7}]\nchecks: [output: {tolerance: 0.001}]", solution);
    g_autoptr(Result) result = CUFIX(NULL, "verify", "--course", course);
    assert_status(result, 0);
}

static void test_strays(void)
{
    write_text(scratch_path("course/exercises/one/lost.cu"), "");
    expect_complaint("checks: [computed_on_device: true]", read_text(SUM_PROGRAM),
                     "exercises/one/lost.cu");
}

// `node` is an object with the names as its keys, or a list of them.
static void expect_names(const json_t *node, const char *const *names)
{
    g_assert_cmpuint(json_object_size(node) + json_array_size(node), ==,
                     g_strv_length((GStrv)names));
    for (unsigned i = 0; names[i]; i++)
        if (json_is_array(node))
            g_assert_cmpstr(json_string_value(json_array_get(node, i)), ==, names[i]);
        else
            g_assert_nonnull(json_object_get(node, names[i]));
}

static void test_schema(void)
{
    g_autoptr(json_t) schema =
        json_load_file("lessons/lesson.schema.json", JSON_REJECT_DUPLICATES, NULL);
    const char *features[USE_COUNT + 1] = {0};
    for (int use = CALL_COUNT; use < USE_COUNT; use++)
        features[use - CALL_COUNT] = use_name(use);
    expect_names(json_at(schema, "properties"), lesson_keys);
    expect_names(json_at(schema, "$defs.example.properties"), example_keys);
    expect_names(json_at(schema, "$defs.case.properties"), case_keys);
    expect_names(json_at(schema, "$defs.table.properties"), table_keys);
    expect_names(json_at(schema, "$defs.function.properties"), function_keys);
    expect_names(json_at(schema, "$defs.parameter.properties"), parameter_keys);
    expect_names(json_at(schema, "$defs.parameter.properties.type.enum"), parameter_types);
    expect_names(json_at(schema, "$defs.check.properties"), check_keys);
    expect_names(json_at(schema, "$defs.check.properties.budget.properties"),
                 measure_budget_names());
    expect_names(json_at(schema, "$defs.sample.properties"), sample_keys);
    expect_names(json_at(schema, "$defs.equivalent.properties"), equivalent_keys);
    expect_names(json_at(schema, "$defs.reason.enum"), reason_names);
    expect_names(json_at(schema, "$defs.uses.items.anyOf.0.enum"), features);
}

void add_authoring_tests(void)
{
    g_test_add_func("/authoring/new", test_new);
    g_test_add_func("/authoring/new-from-a-bug", test_new_from_a_bug);
    g_test_add_func("/authoring/unsound-lessons", test_unsound_lessons);
    g_test_add_func("/authoring/floats-that-vary", test_floats_that_vary);
    g_test_add_func("/authoring/strays", test_strays);
    g_test_add_func("/authoring/schema", test_schema);
}
