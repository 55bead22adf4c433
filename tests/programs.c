// Programs that say in their comments what must become of them. Those in programs/ go to
// `cufix explain`, and those in fixes/ID/ are attempts at the exercise ID.
//
//   // finds: KIND     a finding of that kind is at this line; there are no errors but these
//   // anywhere: KIND  the same, at any line or none
//   // relates         this line is among a finding's related lines
//   // prints: TEXT    the next line of the output
//   // says: TEXT      the report has this text, other than in what the program read or printed
//   // stderr: TEXT    the program's standard error has this text
//   // status: N       cufix's exit status, if the findings do not imply it
//   // rule: NAME      a special rule applies here; see checker/trace/special.h
//   // near miss: NAME it must not
//   // options: WORDS  for the command line, which runs in the file's folder
//   // part: WORD      the program is run once for each part, with WORD as its argument, and only
//                      the marks from here to the next part count
//
// Most use their buffers in odd ways, so only those named guess-* must mark the warnings of that.
#include "tests/suites.h"

#include <sched.h>

typedef struct {
    const Result *result;
    GString *output;
    unsigned errors;
    int status;
    unsigned guesses;
} Expectations;

static const char *marker(const char *line, const char *name)
{
    const char *found = strstr(line, text_of("// %s", name));
    return found ? found + strlen("// ") + strlen(name) : NULL;
}

// `kind` is NULL to look among related lines, and `line` is zero for any.
static const json_t *expect_finding(const Result *result, const char *kind, int line)
{
    const json_t *findings = json_at(result->json, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *finding = json_array_get(findings, i);
        if (kind ? g_str_equal(json_string_value(json_at(finding, "kind")), kind) &&
                       (!line || json_int_member(finding, "line") == line)
                 : finding_relates(finding, line))
            return finding;
    }
    g_error("no %s at line %d in:\n%.4000s", kind ? kind : "related note", line, result->out);
}

// What cufix says, apart from what it quotes of the program's input and output.
static const char *own_words(const Result *result)
{
    g_autoptr(json_t) words = json_deep_copy(result->json);
    json_object_del(words, "program");
    json_object_del(words, "steps");
    const json_t *cases = json_object_get(words, "cases");
    for (size_t i = 0; i < json_array_size(cases); i++)
        for (const char **key = (const char *[]){"input", "expected", "actual", NULL}; *key; key++)
            json_object_del(json_array_get(cases, i), *key);
    g_autofree char *text = json_dumps(words, 0);
    return text_of("%s", text);
}

static void expect_line(Expectations *expected, const char *text, int line)
{
    const char *kind =
        marker(text, "finds: ") ? marker(text, "finds: ") : marker(text, "anywhere: ");
    const json_t *finding =
        kind ? expect_finding(expected->result, kind, marker(text, "finds: ") ? line : 0) : NULL;
    expected->errors +=
        finding && g_str_equal(json_string_value(json_at(finding, "severity")), "error");
    FindingKind parsed;
    expected->guesses +=
        finding && finding_kind_parse(kind, &parsed) && finding_kind_is(parsed, FINDING_IS_GUESS);
    if (marker(text, "relates"))
        expect_finding(expected->result, NULL, line);
    if (marker(text, "prints: "))
        g_string_append_printf(expected->output, "%s\n", marker(text, "prints: "));
    if (marker(text, "says: "))
        assert_contains(own_words(expected->result), marker(text, "says: "));
    if (marker(text, "stderr: "))
        assert_contains(text_at(expected->result, "program.stderr"), marker(text, "stderr: "));
    if (marker(text, "status: "))
        expected->status = (int)g_ascii_strtoll(marker(text, "status: "), NULL, 10);
}

#ifndef __SANITIZE_ADDRESS__
// A finding's moment counts the samples of the host that came before it, and so depends on the
// load.
static char *describe_findings(const Result *result)
{
    json_t *findings = json_deep_copy(json_at(result->json, "findings"));
    for (size_t i = 0; i < json_array_size(findings); i++)
        json_object_del(json_array_get(findings, i), "moment");
    char *text = json_dumps(findings, JSON_ENCODE_ANY);
    json_decref(findings);
    return text;
}

// The build is in the cache by now, so this costs only the run.
static void expect_same_without_optimiser(const char *folder, GStrv arguments, const Result *usual,
                                          bool has_fixed_output)
{
    g_setenv("CUFIX_SKIP_OPTIMISER", "1", TRUE);
    g_autoptr(Result) plain = cufix_run(folder, NULL, (const char *const *)arguments);
    g_unsetenv("CUFIX_SKIP_OPTIMISER");
    assert_status(plain, usual->status);
    g_autofree char *wanted = describe_findings(usual);
    g_autofree char *found = describe_findings(plain);
    g_assert_cmpstr(found, ==, wanted);
    if (has_fixed_output)
        g_assert_cmpstr(text_at(plain, "program.stdout"), ==, text_at(usual, "program.stdout"));
}
#endif

// `part` is NULL if the program has none.
static void run_part(const char *path, const char *command, const char *part)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    const char *options = marker(read_text(path), "options: ");
    g_auto(GStrv) arguments = NULL;
    g_assert_true(
        g_shell_parse_argv(text_of("%s %s --json --backend %s %.*s%s%s", command, name,
                                   test_backend(), options ? (int)strcspn(options, "\n") : 0,
                                   options ? options : "", part ? " -- " : "", part ? part : ""),
                           NULL, &arguments, NULL));
    g_autoptr(Result) result = cufix_run(folder, NULL, (const char *const *)arguments);
    g_autoptr(GString) output = g_string_new(NULL);
    Expectations expected = {result, output, 0, -1, 0};
    g_auto(GStrv) lines = g_strsplit(read_text(path), "\n", -1);
    const char *current = NULL;
    for (int i = 0; lines[i]; i++) {
        current = marker(lines[i], "part: ") ? marker(lines[i], "part: ") : current;
        if (g_strcmp0(current, part) == 0)
            expect_line(&expected, lines[i], i + 1);
    }

    assert_status(result, expected.status >= 0 ? expected.status : expected.errors > 0);
    g_autoptr(GPtrArray) findings = findings_from_json(json_at(result->json, "findings"));
    for (unsigned i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        bool is_excused = !finding->is_error &&
                          (finding_kind_is(finding->kind, FINDING_IS_GUESS)
                               ? !strstr(path, "/guess-") || expected.guesses-- > 0
                               : result->status != 0 ||
                                     strstr(read_text(path), finding_kind_name(finding->kind)));
        if (!is_excused && expected.errors-- == 0)
            g_error("there are more findings than expected in:\n%.4000s", result->out);
    }
    if (output->len > 0)
        g_assert_cmpstr(text_at(result, "program.stdout"), ==, output->str);
#ifndef __SANITIZE_ADDRESS__
    if (g_str_equal(command, "explain") && g_str_equal(test_backend(), "sim") &&
        strstr(read_text(path), "__global__"))
        expect_same_without_optimiser(folder, arguments, result, output->len > 0);
#endif
}

static void run_annotated(const char *path, const char *command)
{
    const char *part = marker(read_text(path), "part: ");
    if (!part)
        run_part(path, command, NULL);
    for (; part; part = marker(part, "part: "))
        run_part(path, command, text_of("%.*s", (int)strcspn(part, "\n"), part));
}

static void test_program(const void *path)
{
    run_annotated(path, "explain");
}

static void test_fix(const void *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    run_annotated(path, text_of("check %s --file", strrchr(folder, '/') + 1));
}

// Float atomics show any change in the order of blocks.
static void test_same_on_one_core(void)
{
    const char *path =
        write_text(scratch_path("order.cu"), "#include <stdio.h>\n"
                                             "__device__ float total;\n"
                                             "__global__ void add() {\n"
                                             "    float sum = 0;\n"
                                             "    for (int i = 0; i < 300 + blockIdx.x % 7 * 200; "
                                             "i++) sum += 1.0f / (1 + i + blockIdx.x);\n"
                                             "    __syncthreads();\n"
                                             "    if (threadIdx.x == 0) atomicAdd(&total, sum);\n"
                                             "}\n"
                                             "int main() {\n"
                                             "    float sum;\n"
                                             "    add<<<600, 64>>>();\n"
                                             "    cudaMemcpyFromSymbol(&sum, total, sizeof sum);\n"
                                             "    printf(\"%a\\n\", sum);\n"
                                             "}\n");
    g_autofree char *cufix = files_shipped("cufix");
    g_autoptr(Result) all = CUFIX(NULL, "explain", path, "--json", "--backend", "sim");
    g_autoptr(Result) one = COMMAND(NULL, "taskset", "-c", text_of("%d", sched_getcpu()), cufix,
                                    "explain", path, "--json", "--backend", "sim");
    assert_status(all, 0);
    g_assert_cmpstr(all->out, ==, one->out);
}

void add_programs_tests(void)
{
    g_test_add_func("/programs/same-on-one-core", test_same_on_one_core);
    add_file_tests("/programs", "tests/programs", ".cu", test_program);
    add_file_tests("/programs", "tests/programs", ".c", test_program);
    g_auto(GStrv) ids = files_list("tests/fixes");
    for (char **id = ids; *id; id++)
        add_file_tests(text_of("/fixes/%s", *id), text_of("tests/fixes/%s", *id), ".cu", test_fix);
}
