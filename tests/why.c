// Trails: what `--why` says an element was made from, and the lines that a wrong result names.
#include "tests/suites.h"
#include "tests/support/class.h"

#define STYLES "tests/why/styles.cu"

static int compare_texts(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static const char *sort_lines(const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    qsort(lines, g_strv_length(lines), sizeof *lines, compare_texts);
    g_autofree char *joined = g_strjoinv("\n", lines);
    return text_of("%s", joined);
}

static void expect_trail(const char *path, const char *part, const char *element, int line)
{
    g_autoptr(Result) result = CUFIX(NULL, "explain", "--json", "--backend", "sim",
                                     g_str_equal(path, STYLES) ? "-arch=sm_75" : "-arch=sm_90a",
                                     path, "--why", element, "--", part);
    assert_status(result, 0);
    const json_t *inputs = json_at(result->json, "why.inputs");
    g_autoptr(GString) told = g_string_new(NULL);
    g_string_printf(told, "%g\n", json_number_value(json_at(result->json, "why.value")));
    for (size_t i = 0; i < json_array_size(inputs); i++)
        g_string_append_printf(told, "%s %d\n", json_text_member(json_array_get(inputs, i), "name"),
                               json_int_member(json_array_get(inputs, i), "index"));
    g_assert_cmpstr(sort_lines(told->str), ==, sort_lines(text_at(result, "program.stdout")));
    g_assert_cmpint(int_at(result, "why.line"), ==, line);
    g_assert_false(json_is_true(json_at(result->json, "why.partial")));
}

static void test_program(const void *path)
{
    g_auto(GStrv) lines = g_strsplit(read_text(path), "\n", -1);
    unsigned count = 0;
    for (int i = 0; lines[i]; i++) {
        g_auto(GStrv) marks = g_strsplit(lines[i], "; // stores: ", 2);
        g_auto(GStrv) words = g_strsplit(marks[0] && marks[1] ? marks[1] : "", " ", -1);
        for (char **word = words; word[0] && word[1]; word += 2, count++)
            expect_trail(path, word[0], word[1], i + 1);
    }
    g_assert_cmpuint(count, >, 0);
}

static void test_words(void)
{
    static const char *const rows[][3] = {
        {"tiles", "d_c [ 37 ]",
         "`d_c[37]` is 198. It was written by thread (5, 2) of block (0, 0) in `multiply`"},
        {"tiles", "d_c[37]", "several threads wrote `right[0..7][5]`"},
        {"tiles", "d_a[3]", "`d_a[3]` is 4. It was sent by `cudaMemcpy`"},
        {"gather", "d_out[11]", "made from   `d_in[5]` (3)\n  chosen by   `d_at[11]` (5)\n"},
        {"members", "d_forces[2][1]", "`d_forces[2][1]` is 8."},
        {"tiles", "d_x[3]", "Did you mean `d_a`?"},
        {"tiles", "d_c[256]", "`d_c[256]` lies outside its buffer, which has 256 elements"},
        {"tiles", "d_c[2][3]", "`d_c` does not take 2 subscripts"},
        {"tiles", "d_c[n]", "a subscript must be a plain number"},
        {"members", "bodies[1].size", "`bodies[1]` has no member `size`"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(Result) result =
            CUFIX(NULL, "explain", "-arch=sm_75", STYLES, "--why", rows[i][1], "--", rows[i][0]);
        assert_contains(result->out, rows[i][2]);
    }
}

typedef struct {
    const char *lab, *right, *wrong;
    const char *says;
    bool is_first; // The wrong line is the finding's own.
} Mistake;

static const char *write_mistake(const Mistake *mistake, int *line)
{
    g_autofree char *top = g_get_current_dir();
    const char *source = read_text(
        g_strchomp((char *)must(text_of("echo %s/lessons/*/%s.solution.cu", top, mistake->lab))));
    *line = 1;
    for (const char *at = source; at < strstr(source, mistake->right); at++)
        *line += *at == '\n';
    return write_text(scratch_path("attempt.cu"),
                      replace_text(source, mistake->right, mistake->wrong));
}

static void expect_blame(const Mistake *mistake, const char *course)
{
    int line = 0;
    const char *path = write_mistake(mistake, &line);
    g_autoptr(Result) result = CUFIX(NULL, "check", mistake->lab, "--file", path, "--backend",
                                     test_backend(), "--json", course ? "--course" : NULL, course);
    const json_t *finding = json_at(result->json, "findings.0");
    g_assert_cmpstr(json_text_member(finding, "kind"), ==, "wrong-result");
    g_assert_cmpuint(json_array_size(json_object_get(finding, "related")), <=, 3);
    if (json_int_member(finding, "line") != line &&
        (mistake->is_first || !finding_relates(finding, line)))
        g_error("line %d is not named for `%s` in %s", line, mistake->wrong,
                json_dumps(finding, 0));
    g_autofree char *evidence = json_dumps(finding, 0);
    assert_contains(evidence, mistake->says);
}

static const Mistake mistakes[] = {
    {"tiled-multiply", "b[(start + y) * columns", "b[(start / TILE + y) * columns",
     "\"repeated\": \"`d_b[1..3][0]`\"", true},
    {"blur", "x >= width", "x >= width - 1", "the last column, which no thread wrote", true},
    {"halo", "for (int i = 0; i < n; i++)\n        printf",
     "for (int i = 1; i < n; i++)\n        printf", "it decides what is printed", false},
    {"lost-updates", "for (int i = 0; i < n; i++)", "for (int i = 0; i + 1 < n; i++)",
     "which is not the data that is needed", false},
    {"tiled-multiply", "b_tile[k][x];", "b_tile[x][k];", "\"missing\": \"`d_b[1..2][0]`\"", false},
    {"scan", "offsets[blockIdx.x - 1]", "offsets[blockIdx.x - 1] + out[i]", "\"mends\": true",
     false},
    {"reduction", "half > 0", "half > 1", "\"missing\": \"`d_values[1..5 by 2]`\"", false},
    {"reduction", "__shared__ long long", "__shared__ int", "`sums`, whose type may not hold it",
     true},
    {"reduction", "atomicAdd", "atomicExch", "it overwrites an earlier result", true},
    {"stencil", "left = steps;", "left = steps + 2;", "it decides how often line", false},
    {"convolution", "(2 * radius + 1) * sizeof", "2 * radius * sizeof",
     "it may send other data than is needed", true},
};

static void test_suspects(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++)
        expect_blame(&mistakes[i], NULL);
}

// The needs come from the recording, which has none of the solution's names.
static void test_pack(void)
{
    const char *pack = scratch_path("pack.zip");
    g_autoptr(Result) packed =
        CUFIX(NULL, "pack", "--backend", "sim", "-o", pack, "tiled-multiply");
    assert_status(packed, 0);
    assert_lacks(must("unzip -p pack.zip '*.recorded.json'"), "b_tile");
    expect_blame(&(Mistake){"tiled-multiply", "b_tile[k][x];", "b_tile[x][k];",
                            "\"foreign\": \"`d_b[0][1", false},
                 pack);
}

static void test_aim(void)
{
    g_autoptr(Result) result = CUFIX(NULL, "verify", "--course", "tests/functions", "--lines", "14",
                                     "--backend", "sim", "--json");
    const json_t *shots = json_at(result->json, "lines.mix");
    unsigned named = 0;
    for (size_t i = 0; i < json_array_size(shots); i++) {
        const json_t *shot = json_array_get(shots, i), *lines = json_object_get(shot, "lines");
        bool is_listed = false;
        for (size_t j = 0; j < json_array_size(lines); j++)
            is_listed |= json_equal(json_array_get(lines, j), json_object_get(shot, "line"));
        g_assert_cmpint(is_listed, ==, g_str_equal(json_text_member(shot, "outcome"), "named"));
        named += is_listed;
    }
    g_assert_cmpuint(named, >, 0);
}

void add_why_tests(void)
{
    add_file_tests("/why", "tests/why", ".cu", test_program);
    g_test_add_func("/why/words", test_words);
    g_test_add_func("/why/suspects", test_suspects);
    g_test_add_func("/why/aim", test_aim);
    g_test_add_func("/why/pack", test_pack);
}
