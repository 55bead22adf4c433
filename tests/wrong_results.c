// The `wrong-result` finding: its patterns, its map, and the buffer that it blames.
#include "checker/grade/wrong_result.h"
#include "tests/suites.h"
#include "tests/support/class.h"
#include "tests/support/tmux.h"

// Rows end with `/`, and planes with `|`.
static NamedArray *read_array(const char *text, ElementType type)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    uint64_t planes = 1;
    uint64_t rows = 1;
    for (char *at = (char *)text; *(at += strspn(at, " "));) {
        uint8_t cell[sizeof(double)];
        planes += *at == '|';
        rows += *at == '|' || *at == '/';
        at += *at == '|' || *at == '/';
        element_write(type, cell, g_ascii_strtod(at, &at));
        g_byte_array_append(bytes, cell, element_size(type));
    }
    NamedArray array = {.name = "c", .type = type};
    if (planes > 1)
        array.shape[array.rank++] = planes;
    if (rows > 1)
        array.shape[array.rank++] = rows / planes;
    array.shape[array.rank++] = bytes->len / element_size(type) / rows;
    g_autoptr(GBytes) held = array.bytes = g_bytes_new(bytes->data, bytes->len);
    return array_copy(&array);
}

static Finding *describe(const NamedArray *actual, const NamedArray *expected)
{
    double tolerance = element_is_real(actual->type) ? 1e-4 : 0;
    g_autoptr(GBytes) mask = arrays_differ(actual, expected, tolerance);
    return wrong_result_describe(
        &(Mismatch){.actual = actual, .expected = expected, .mask = mask, .tolerance = tolerance});
}

static Finding *describe_texts(const char *actual, const char *expected)
{
    ElementType type = strchr(expected, '.') ? ELEMENT_FLOAT : ELEMENT_INT32;
    g_autoptr(NamedArray) got = read_array(actual, type);
    g_autoptr(NamedArray) wanted = read_array(expected, type);
    return describe(got, wanted);
}

// Each `x` is a wrong element, whose value follows no rule.
static Finding *describe_marks(const char *marks)
{
    g_autoptr(GString) actual = g_string_new(NULL);
    g_autoptr(GString) expected = g_string_new(NULL);
    for (int i = 0, wrong = 0; marks[i]; i++) {
        bool is_element = marks[i] == '.' || marks[i] == 'x';
        int error = marks[i] == 'x' ? (1000 + i * i) * (wrong++ % 2 ? 1 : -1) : 0;
        g_string_append(actual, is_element ? text_of("%d ", i + error) : text_of("%c", marks[i]));
        g_string_append(expected, is_element ? text_of("%d ", i) : text_of("%c", marks[i]));
    }
    return describe_texts(actual->str, expected->str);
}

static void test_places(void)
{
    static const char *const rows[][2] = {
        {"x.....", "the first element"},
        {".....x", "the last element"},
        {"..x...", ""},
        {"xxxxxx", ""},
        {".xxxxx", "all but the first element"},
        {"....xxxx", "everything from element 4 on"},
        {"....xx.x", ""},
        {"xxx.....", "the first 3 elements"},
        {"..xxx...", "elements 2 to 4"},
        {"x......x", "the first and the last element"},
        {".xxxxxx.", "all but the first and the last element"},
        {".x.x.x.x", "every second element, from element 1 on"},
        {"x.x.", ""},
        {".x.x.x..", ""},
        {"...x...x...x.", "the last element of every 4"},
        {".xxx.xxx.xxx", "all but the first element of every 4"},
        {"x...xx...xx...x", "the first and the last element of every 5"},
        {"..x/..x/..x", "the last column"},
        {"..x/..x/...", "the last column, in all but the last row"},
        {"xxx/.../...", "the first row"},
        {"...x/...x/xxxx", "the last column, and the last row"},
        {"xxxx/x..x/xxxx", "the border"},
        {"xxxx/x..x/xxx.", ""},
        {"..../.xx./.xx./....", "all but the border"},
        {"x../.x./..x", "the diagonal"},
        {".xx/x.x/xx.", "all but the diagonal"},
        {".../x../xx.", "everything below the diagonal"},
        {"..../..xx/xxxx", "everything from element 6 on, counted row by row"},
        {"../..|../..|xx/xx", "the last plane"},
        {"xxx/xxx/xxx|xxx/x.x/xxx|xxx/xxx/xxx", "the border"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(Finding) finding = describe_marks(rows[i][0]);
        g_test_message("%s", rows[i][0]);
        g_assert_cmpstr(json_text_member(finding->evidence, "pattern"), ==, rows[i][1]);
    }
}

static void test_values(void)
{
    static const char *const rows[][3] = {
        {"1 4 7/2 5 8/3 6 9", "1 2 3/4 5 6/7 8 9", "the array is transposed"},
        {"1 4 2/5 3 6", "1 2 3/4 5 6", "the array is transposed"},
        {"7 9 1 4", "4 1 9 7", "the array is reversed"},
        {"9 4", "4 9", ""},
        {"3 2 1/9 5 4", "1 2 3/4 5 9", "each row is reversed"},
        {"0 3 4 8 9", "3 4 8 9 14", "the values are shifted by one element towards the end"},
        {"4 8 9 0/5 7 2 0", "3 4 8 9/1 5 7 2", "the values are shifted by one column to the left"},
        {"0 0 0", "3 4 8", "they are all zero"},
        {"nan nan nan", "3. 4 8", "they are all nan"},
        {"5 6 10", "3 4 8", "each is 2 too large"},
        {"5 6 11", "3 4 8", ""},
        {"5 5 6", "3 3 4", ""},
        {"1 6 8 16", "1 3 4 8", "all but the first element; each is twice its right value"},
        {"-3 -4 8", "3 4 -8", "each has the wrong sign"},
        {"1 2 5", "3 6 15", "each is its right value divided by 3"},
        {"0.15 0.45 1.05", "0.1 0.3 0.7", "each is 1.5 times its right value"},
        {"1.0002 2.0003 3.0005", "1. 2 3", ""},
        {"1 7 3", "1.5 7.25 3.75", "each has lost its fraction"},
        {"8 3 9 4 1", "3 4 8 1 9", "they hold the right values in another order"},
        {"1 1 2 5 3 1 7 2", "2 9 4 8 7 6 9 5", "each is too small"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(Finding) finding = describe_texts(rows[i][0], rows[i][1]);
        g_test_message("%s", rows[i][0]);
        g_assert_cmpstr(json_text_member(finding->evidence, "pattern"), ==, rows[i][2]);
    }
    g_autoptr(Finding) finding = describe_texts("1 2/3 0.1", "1 2/3 1.0e30");
    g_assert_cmpstr(finding->message, ==,
                    "1 of the 4 elements of `c` is wrong: the last element. `c[1][1]` is 0.1 and "
                    "should be 1e+30.");
}

static void test_large_map(void)
{
    enum { ROWS = 1000, COLUMNS = 1001, LENGTH = ROWS * COLUMNS };
    uint8_t *bytes = g_malloc0(LENGTH);
    g_autoptr(GBytes) zeros = g_bytes_new(bytes, LENGTH);
    for (int i = 0; i < LENGTH; i++)
        bytes[i] = i % COLUMNS >= 984;
    g_autoptr(GBytes) ones = g_bytes_new_take(bytes, LENGTH);
    NamedArray actual = {"c", ELEMENT_UINT8, 2, {ROWS, COLUMNS}, .bytes = zeros};
    NamedArray expected = actual;
    expected.bytes = ones;
    g_autoptr(Finding) finding = describe(&actual, &expected);
    assert_contains(finding->message, "17000 of the 1001000 elements of `c` are wrong: everything "
                                      "from column 984 on; they are all zero.");
    g_assert_cmpint(json_integer_value(json_at(finding->evidence, "map.scale.1")), ==, 16);
    g_assert_cmpstr(json_string_value(json_at(finding->evidence, "map.planes.0.15")), ==,
                    ".............................................................+x");
}

#define COPIED_BACK "tests/mocks/copied_back.cu"
#define AS_TEXT "Line 1 of the output has"

// Each is a part of that program, and what is said of it.
static const char *const parts[][2] = {
    {"blocks", "24 of the 40 elements of `d_out` are wrong: everything from element 16 on, written "
               "by every block but the first; each is too large. `d_out[16]` is 273 and should be "
               "257."},
    {"grid",
     "from element 16 on (a block has 16 threads), which no thread wrote; they are all zero"},
    {"rows", "the last column, which no thread wrote"},
    {"pitched", "`d_rows` are wrong: the last row, which no thread wrote"},
    {"managed", "`both` is wrong: the last element, which no thread wrote. `both[39]` is 0 and"},
    {"symbol", "each is half its right value. `table[0][0]` is 0.25 and should be 0.5."},
    {"count", "`*d_count` is 7 and should be 8."},
    {"host", AS_TEXT " `2` where `1` should be. All that comes back from the device is right"},
    {"sums", AS_TEXT " `1953` where `2016` should be."},
    {"slots", AS_TEXT " `9` where `8` should be."},
    {"structure", AS_TEXT " `b` where `a` should be."},
};

static void write_lesson(const char *more)
{
    write_course(text_of("format: 1\ntitle: Parts\ntext: Mend them.\n"
                         "checks: [computed_on_device: false]\n%s",
                         more),
                 read_text(COPIED_BACK));
    write_text(scratch_path("sum.cu"), replace_text(read_text(COPIED_BACK), "FAULT 0", "FAULT 1"));
}

static void test_copied_back(void)
{
    g_autoptr(GString) cases = g_string_new("example: {arguments: [rows]}\ncases:\n");
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        g_string_append_printf(cases, "  - {name: %s, arguments: [%s]}\n", parts[i][0],
                               parts[i][0]);
    write_lesson(cases->str);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autoptr(Result) result = CUFIX(scratch(), "check", "sum", "--course", "course", "--file",
                                         "sum.cu", "--json", "--case", parts[i][0]);
        bool is_text = g_str_has_prefix(parts[i][1], AS_TEXT);
        assert_contains(text_at(result, "cases.0.reason"), parts[i][1]);
        g_assert_cmpstr(text_at(result, "findings.0.kind"), ==,
                        is_text && !g_str_equal(parts[i][0], "host") ? "" : "wrong-result");
        if (!g_str_equal(parts[i][0], "host"))
            assert_lacks(result->out, "what the host does");
    }
}

// The smallest failing case is final, and the next is not the first.
static void test_shown(void)
{
    write_lesson(
        "example: {arguments: [blocks]}\ncases:\n  - {name: secret, arguments: [grid], final: "
        "true}\n"
        "  - {name: larger, arguments: [pitched]}\n  - {name: small, arguments: [count], message: "
        "Count again.}\n");
    const char *check = "! cufix check sum --file sum.cu --course";
    const char *shown = must(text_of("%s course", check));
    assert_contains(shown, "`*d_count` is 7 and should be 8.");
    assert_contains(shown, "\nsmall\n  Count again.\n  input");
    assert_lacks(shown, "of the output has");
    must("cufix pack --course course");
    assert_lacks(must("unzip -p pack.zip '*.json'"), "d_count");
    assert_contains(must(text_of("%s pack.zip", check)), "`*d_count` is 7 and should be 8.");
    assert_lacks(must(text_of("%s course --early --json", check)), "wrong-result");
    assert_contains(
        must(text_of("%s pack.zip --case larger", check)),
        "  2 ?????      0  0  0  0  0     11 12 13 14 15\n  . right   ? never written\n");
    must("mkdir -p in/ann && cp sum.cu in/ann && cufix grade in --course course --disposable");
    const char *feedback = must("cat in-grades/students/ann/feedback.txt");
    assert_contains(feedback, "`*d_count` is 7 and should be 8.");
    assert_lacks(feedback, "secret");
}

// The tutorial's first look has no map, and its follow-up adds one.
static void test_tutorial(void)
{
    write_lesson("example: {arguments: [rows]}\n");
    must("cufix init w --course course && cp sum.cu w/one");
    const char *spoken = must("cd w; cufix --plain --backend sim </dev/null");
    assert_contains(spoken, "copies it back, is wrong at `d_out[0][4]`, `d_out[1][4]` and");
    assert_lacks(spoken, "....?");
    tmux_start("cd w; cufix --backend sim", 80, 24);
    tmux_await("fail");
    PRESS("2");
    tmux_await("1 ....?      6  7  8  9  0      6  7  8  9 10");
}

void add_wrong_results_tests(void)
{
    g_test_add_func("/wrong-results/tutorial", test_tutorial);
    g_test_add_func("/wrong-results/places", test_places);
    g_test_add_func("/wrong-results/values", test_values);
    g_test_add_func("/wrong-results/large-map", test_large_map);
    g_test_add_func("/wrong-results/copied-back", test_copied_back);
    g_test_add_func("/wrong-results/shown", test_shown);
}
