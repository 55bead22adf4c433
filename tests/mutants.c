// Which mutants a source has, and `cufix verify --mutants` as an instructor meets it.
#include "checker/grade/mutate/mutants.h"
#include "checker/grade/mutate/quotes.h"
#include "tests/suites.h"

// Each mutant's whole text, between bars.
static const char *list_mutants(const char *source)
{
    g_autoptr(GArray) mutants = mutants_list(source);
    g_autoptr(GString) all = g_string_new("|");
    for (unsigned i = 0; i < mutants->len; i++) {
        g_autofree char *text = mutant_apply(&g_array_index(mutants, Mutant, i), source);
        g_string_append_printf(all, "%s|", text);
    }
    return text_of("%s", all->str);
}

static const char *in_function(const char *body)
{
    return text_of("void f(int *p, float v) { int n; int i; %s }", body);
}

static void test_changes(void)
{
    static const char *const rows[][2] = {
        {"p[i] = i < n;", "i <= n"},
        {"p[i] = n*i;", "n+i"},
        {"p[i] = n+-i;", "n- -i"},
        {"p[i] = n/ *p;", "n* *p"},
        {"p[i] += n;", "p[i] = n"},
        {"p[i] = 1'000u;", "= 999u"},
        {"p[i] = 0xffu;", "= 0xfeu"},
        {"v = 1.5e1f;", "= 30.0f"},
        {"p[i] = !n;", "= n;"},
        {"if (i < n) p[i] = n;", "if (true) p"},
        {"if (i < n && v) return;", "if ( v)"},
        {"if (v || i < n) return;", "if (v ) return"},
        {"if (v) i = n; else p[i] = n;", "else ;"},
        {"switch (n) { case 1: p[i] = n; }", "case 1: ;"},
        {"auto g = [=](int a) { p[a] = n; };", "(int a) { ; }"},
        {"p[threadIdx.x] = n;", "blockIdx.x"},
        {"int numARows, numAColumns; p[i] = numARows;", "= numAColumns"},
        {"int nrows; int ncols; p[i] = ncols;", "= nrows"},
        {"int tx; int ty; p[tx] = n;", "p[ty]"},
        {"int IMAGE_WIDTH; int IMAGE_HEIGHT; n = IMAGE_WIDTH;", "= IMAGE_HEIGHT"},
        {"int M, N, K; p[i] = M;", "= K"},
        {"while (i < n) g();", "(i + 1 < n)"},
        {"int sum = 0; sum += n;", "short sum"},
        {"long long sum;", "int sum"},
        {"memcpy(p, &n, sizeof(int));", "sizeof(short)"},
        {"k<<<(n + 255) / 256, 256>>>();", "n + 254"},
        {"k<<<(n + 255) / 256, 256>>>();", "/ 257"},
        {"k<<<(n + 255) / 256, 256>>>();", ", 255>>>"},
        {"int a[8]; g(a);", "a[7]"},
        {"int size = 8; g(malloc(size), size);", "size = 9"},
        {"int sum = 0; cudaMemcpy(p, &sum, n, kind);", "sum = 1"},
        {"int m = 5; if (v) scanf(\"%d\", &m);", "m = 4"},
        {"__shared__ int s[n]; dim3 b(16); k<<<(n + b.x - 1) / b.x, b>>>();", "b(15)"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        assert_contains(list_mutants(in_function(rows[i][0])), rows[i][1]);
    assert_contains(list_mutants("void k(int m, int n) { g(m); }"), "g(n)");
    assert_contains(list_mutants("#define AT(r) \\\r\n  (r * W)\r\n"), "(r + W)");
}

static void test_changes_not_made(void)
{
    static const char *const rows[][2] = {
        {"k<<<(n + 255) / 256, 256>>>();", "n + 256"},
        {"k<<<(n + 255) / 256, 256>>>();", "/ 255"},
        {"int blocks = (n + 255) / 256; k<<<blocks, 256>>>();", "* 256"},
        {"int a[8]; g(a);", "a[9]"},
        {"dim3 b(16); k<<<(n + b.x - 1) / b.x, b>>>();", "b(15)"},
        {"dim3 b(8, 8); k<<<dim3(n / b.x, i / b.y), b>>>();", "n / b.y"},
        {"int m = 0; scanf(\"%d\", &m);", "m = 1"},
        {"std::vector<int> a(n);", "<="},
        {"Point *q = (Point *)p;", "+"},
        {"std::cout << n;", ">>"},
        {"{ int rows; } int columns; n = columns;", "= rows"},
        {"int index; int outdex; n = index;", "= outdex"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        assert_lacks(list_mutants(in_function(rows[i][0])), rows[i][1]);
    const char *helper = "int up(int a, int b) { return (a + b - 1) / b; }\n"
                         "void f(int n) { k<<<up(n, 32), 32>>>(); }";
    assert_contains(list_mutants(helper), "up(n, 32), 31");
    assert_lacks(list_mutants(helper), "b + 1");
    g_assert_cmpstr(
        list_mutants("\xef\xbb\xbf#include <a/b-1.h>\n#if 1 + 2\n#pragma unroll 4\n#endif\n"
                     "// 1 + 2 \\\n 3\n/* 1\n + 2 */ char a = '1', *b = \"\\\" 1 + 2\","
                     "*c = R\"x(\")\" 1\n+ 2)x\";\n"),
        ==, "|");
}

// Whatever is cut off or unbalanced, nothing is read outside the source, and no line moves.
static void test_any_text(void)
{
    const char *whole = read_text("lessons/03-checking-errors/sticky-errors.solution.cu");
    for (size_t cut = 1; cut < strlen(whole); cut += 41) {
        g_autofree char *start = g_strndup(whole, cut);
        g_autofree char *end = g_strdup(whole + cut);
        for (const char *const *source = (const char *[]){start, end, NULL}; *source; source++) {
            g_autoptr(GArray) mutants = mutants_list(*source);
            g_auto(GStrv) lines = g_strsplit(*source, "\n", -1);
            for (unsigned i = 0; i < mutants->len; i++) {
                g_autofree char *text = mutant_apply(&g_array_index(mutants, Mutant, i), *source);
                g_auto(GStrv) changed = g_strsplit(text, "\n", -1);
                g_assert_cmpuint(g_strv_length(changed), ==, g_strv_length(lines));
            }
        }
    }
}

static const Mutant *find_mutant(const GArray *mutants, const char *source, const char *code,
                                 const char *becomes)
{
    Quote quote = quote_find(source, code);
    for (unsigned i = 0; quote.count == 1 && i < mutants->len; i++)
        if (quote_covers(quote, becomes, &g_array_index(mutants, Mutant, i), source))
            return &g_array_index(mutants, Mutant, i);
    return NULL;
}

static void test_quotes(void)
{
    const char *source = "void f() { if (i < // Why.\n n) g(i < nn); h(); }";
    g_autoptr(GArray) mutants = mutants_list(source);
    g_assert_nonnull(find_mutant(mutants, source, "i<n", "i <=n"));
    g_assert_nonnull(find_mutant(mutants, source, "h()", ""));
    g_assert_null(find_mutant(mutants, source, "i < n", "i > n"));
    g_assert_cmpuint(quote_find(source, "i <").count, ==, 2);
    g_assert_cmpuint(quote_find(source, "Why").count, ==, 0);
}

// Each rule holds for its idiom, and not where a better case could tell the difference.
static void test_idioms(void)
{
#define READ "for (i = 0; i < n; i++) scanf(\"%d\", &a[i]);"
#define WRITE "for (i = 0; i != n; i++) printf(\"%d%c\", a[i], i < n ? ' ' : '\\n');"
    static const struct {
        const char *body, *code, *becomes;
        Touch touch;
    } rows[] = {
        {READ, "i < n", "i <= n", TOUCHES_INPUT_END},
        {READ "scanf(\"%d\", &n);", "i < n", "i <= n", TOUCHES_LOGIC},
        {"while (more) { " READ " }", "i < n", "i <= n", TOUCHES_LOGIC},
        {WRITE, "i < n", "i <= n", TOUCHES_LAST_BLANK},
        {"while (more) " WRITE, "i < n", "i <= n", TOUCHES_LOGIC},
        {"printf(\"\\n\");", "printf(\"\\n\")", "", TOUCHES_LAST_BLANK},
        {"if (v) { printf(\"\\n\"); }", "printf(\"\\n\")", "", TOUCHES_LOGIC},
        {"cudaDeviceSynchronize(); cudaFree(p);", "cudaDeviceSynchronize()", "",
         TOUCHES_SPARE_WAIT},
        {"cudaDeviceSynchronize(); g(*p);", "cudaDeviceSynchronize()", "", TOUCHES_LOGIC},
        {"CHECK(cudaGetLastError());", "CHECK(cudaGetLastError())", "", TOUCHES_ERROR_CHECK},
        {"CHECK(cudaMemset(p, v, n));", "CHECK(cudaMemset(p, v, n))", "", TOUCHES_LOGIC},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        const char *source = text_of("int main() { %s }", rows[i].body);
        g_autoptr(GArray) mutants = mutants_list(source);
        const Mutant *mutant = find_mutant(mutants, source, rows[i].code, rows[i].becomes);
        g_test_message("%s", source);
        g_assert_nonnull(mutant);
        g_assert_cmpint(mutant->touch, ==, rows[i].touch);
    }
}

#define LAB                                                              \
    "format: 1\ntitle: Fill\ntext: Fill the table.\nprovided: [lab.h]\n" \
    "example: {input: 2 2}\ncases:\n  - {name: square, input: 3 3}\n"
#define OBLONGS "  - {name: tall, input: 3 1}\n  - {name: wide, input: 1 3}\n"
#define MARK \
    "equivalent:\n  - {code: 'rows > LARGEST', becomes: 'rows >= LARGEST', reason: SECRET}\n"

// It has few mutants, since each is compiled.
static const char *write_lab(const char *yaml)
{
    write_text(scratch_path("course/exercises/one/lab.h"),
               "#include <stdio.h>\n"
               "#define LARGEST 8\n"
               "__managed__ int table[64];\n"
               "__global__ void fill() { int i = blockIdx.x * blockDim.x + threadIdx.x; table[i] = "
               "i + 1; }\n"
               "void run(int rows, int columns);\n"
               "int main() {\n"
               "    int rows = 0, columns = 0;\n"
               "    scanf(\"%d %d\", &rows, &columns);\n"
               "    run(rows, columns);\n"
               "    cudaDeviceSynchronize();\n"
               "    for (int i = 0; i < 64; i++) printf(\"%d\\n\", table[i]);\n"
               "}\n");
    return write_course(yaml, "#include \"lab.h\"\n"
                              "#define UNUSED 0\n"
                              "void run(int rows, int columns)\n"
                              "{\n"
                              "    int height = rows > LARGEST ? LARGEST : rows;\n"
                              "    fill<<<height, columns>>>();\n"
                              "    if (cudaGetLastError() != cudaSuccess) abort();\n"
                              "}\n");
}

static Result *verify_lab(const char *yaml)
{
    return CUFIX(write_lab(yaml), "verify", "--mutants", "--lines=0", "--json", "--backend", "sim");
}

static void test_weak_cases(void)
{
    g_autoptr(Result) weak = verify_lab(LAB MARK);
    const json_t *found = json_at(weak->json, "mutants.sum.survivors");
    assert_status(weak, 1);
    g_assert_cmpuint(json_array_size(found), ==, 3);
    g_assert_cmpstr(text_at(weak, "mutants.sum.survivors.2.file"), ==,
                    "lessons/one/sum.solution.cu");
    g_assert_cmpint(int_at(weak, "mutants.sum.survivors.2.line"), ==, 6);
    g_assert_cmpstr(text_at(weak, "mutants.sum.survivors.2.becomes"), ==,
                    "fill<<<height, rows>>>();");
    g_assert_cmpstr(text_at(weak, "mutants.sum.marked.0.to"), ==, ">=");
    assert_contains(text_at(weak, "mutants.sum.excused.0.reason"), "the same code");
    assert_contains(text_at(weak, "mutants.sum.excused.1.reason"), "no case gets there");

    g_autoptr(Result) strong = verify_lab(LAB OBLONGS "  - {name: too tall, input: 9 1}\n" MARK);
    assert_status(strong, 0);
    g_assert_cmpint(int_at(strong, "mutants.sum.killed"), ==,
                    int_at(weak, "mutants.sum.killed") + 3);

    // What a case killed is not remembered once the case has gone.
    g_autoptr(Result) again = CUFIX(write_lab(LAB MARK), "verify", "--mutants", "--backend", "sim");
    assert_status(again, 1);
    assert_contains(again->out, "sum.solution.cu:6:20: It still passes with `rows` for `columns`");
    assert_contains(again->out, "Lines: a wrong result names the changed line in");
}

static void test_stale_marks(void)
{
    g_autoptr(Result) result = verify_lab(
        LAB OBLONGS "  - {name: too tall, input: 9 1}\n" MARK "  - {code: gone, reason: r}\n"
                    "  - {code: rows, reason: r}\n"
                    "  - {code: 'height, columns', becomes: 'height, rows', reason: r}\n"
                    "  - {code: 'height, columns', becomes: 'height, 5', reason: r}\n");
    assert_status(result, 1);
    assert_contains(text_at(result, "problems.sum.0"), "sum.yaml:13: The mark on `gone` is stale");
    assert_contains(text_at(result, "problems.sum.1"), "more than once");
    assert_contains(text_at(result, "problems.sum.2"), "does not pass");
    assert_contains(text_at(result, "problems.sum.3"), "no such mutant");
    g_autoptr(Result) bare = verify_lab(LAB "equivalent: [{code: rows}]");
    assert_status(bare, 1);
    assert_contains(text_at(bare, "problems.sum.0"), "`reason`");
}

static void test_unsound_lessons(void)
{
    g_autoptr(Result) weak = verify_lab(LAB MARK "starts_with: leak\n");
    assert_contains(text_at(weak, "problems.sum.0"), "should fail with `leak`");
    g_assert_cmpuint(json_array_size(json_at(weak->json, "mutants.sum.survivors")), ==, 3);
    // Every mutant of a solution that fails would seem to be killed.
    g_autoptr(Result) broken = verify_lab(LAB "  - {name: wrong, input: 1 1, expect: 0}\n" MARK);
    assert_status(broken, 1);
    g_assert_cmpuint(json_array_size(json_at(broken->json, "problems.sum")), ==, 1);
    g_assert_null(json_at(broken->json, "mutants.sum"));
}

static void test_marks_stay_secret(void)
{
    const char *course = write_lab(LAB MARK);
    g_autoptr(Result) packed = CUFIX(course, "pack", "--explanations", "--backend", "sim");
    g_autoptr(Result) opened = COMMAND(course, "unzip", "-p", "pack.zip");
    assert_status(packed, 0);
    assert_contains(opened->out, "Fill the table.");
    assert_lacks(opened->out, "SECRET");
    assert_lacks(opened->out, "rows > LARGEST");
}

void add_mutants_tests(void)
{
    g_test_add_func("/mutator/changes", test_changes);
    g_test_add_func("/mutator/changes-not-made", test_changes_not_made);
    g_test_add_func("/mutator/any-text", test_any_text);
    g_test_add_func("/mutator/quotes", test_quotes);
    g_test_add_func("/mutator/idioms", test_idioms);
    g_test_add_func("/mutants/weak-cases", test_weak_cases);
    g_test_add_func("/mutants/stale-marks", test_stale_marks);
    g_test_add_func("/mutants/unsound-lessons", test_unsound_lessons);
    g_test_add_func("/mutants/marks-stay-secret", test_marks_stay_secret);
}
