// The quick way to compile must give what plain nvcc does, and the cache must never be stale.
#include "checker/compile/build.h"
#include "tests/suites.h"

#include <sys/stat.h>

enum { UNTIL_CACHED_SECONDS = 3 };

static Build *build_file(const Toolkit *toolkit, const char *path, bool is_plain)
{
    g_autoptr(GError) error = NULL;
    Build *build = build_new(toolkit, NULL, 0);
    build->is_plain = is_plain;
    processes_begin();
    if (build_add_file(build, path, &error) && build_start(build, &error))
        build_finish(build, &error);
    processes_end();
    g_assert_no_error(error);
    g_assert_true(build->is_built);
    return build;
}

// Without what describes the source, and the module's own name.
static char *read_code(const Build *build)
{
    g_autofree char *path =
        build_path(build, text_of("%s.ptx", ((const Source *)build->sources->pdata[0])->stem));
    g_autoptr(GRegex) noise = g_regex_new(
        "\\s*(?s:\\.file\\s.*)|\\s*\\.loc\\s.*|\\b\\w*(?:_INTERNAL_|_GLOBAL__N_)\\w*|\\$\\d+|\\s+$",
        0, 0, NULL);
    return g_regex_replace(noise, read_text(path), -1, 0, "", 0, NULL);
}

static void test_same_code(const void *path)
{
    g_autoptr(Toolkit) toolkit = toolkit_find(NULL);
    g_autoptr(Build) quick = build_file(toolkit, path, false);
    g_autoptr(Build) plain = build_file(toolkit, path, true);
    g_autofree char *quick_code = read_code(quick);
    g_autofree char *plain_code = read_code(plain);
    g_assert_false(quick->is_plain);
    g_assert_true(plain->is_plain);
    assert_contains(plain_code, ".version");
    g_assert_cmpstr(quick_code, ==, plain_code);
}

static void expect_output(const char *output)
{
    g_autoptr(Result) result = CUFIX(scratch(), "explain", "main.cu", "-I", "include", "--json");
    g_assert_cmpstr(text_at(result, "program.stdout"), ==, output);
}

static void test_changed_header(void)
{

    write_text(scratch_path("main.cu"),
               "#include <stdio.h>\n#include \"word.h\"\nint main() { puts(WORD); }\n");
    write_text(scratch_path("include/word.h"), "#define WORD \"one\"\n");
    g_usleep((gulong)UNTIL_CACHED_SECONDS * G_USEC_PER_SEC);
    expect_output("one\n");
    result_free(COMMAND(scratch(), "sh", "-c", "echo '#define WORD \"two\"' >include/word.h"));
    expect_output("two\n");
    g_usleep((gulong)UNTIL_CACHED_SECONDS * G_USEC_PER_SEC);
    expect_output("two\n");
    write_text(scratch_path("word.h"), "#define WORD \"nearer\"\n");
    expect_output("nearer\n");
}

static void test_c_source_and_library(void)
{
    g_setenv("NVCC_PREPEND_FLAGS", " -DFROM_CONDA", FALSE);
    write_text(scratch_path("word.h"), "#define WORD \"one\"\n");
    write_text(scratch_path("twice.cu"),
               "int factor = 2;\nextern \"C\" int twice(int x) { return factor * x; }\n");
    write_text(scratch_path("host.c"),
               "#include <dlfcn.h>\n#include <stdio.h>\n#include \"word.h\"\n"
               "int main() { int (*class)(int) = dlsym(dlopen(\"./libtwice.so\", RTLD_NOW), "
               "\"twice\"); printf(WORD \" %d\", class(4)); }\n");
    g_usleep((gulong)UNTIL_CACHED_SECONDS * G_USEC_PER_SEC);
    g_autoptr(Toolkit) toolkit = toolkit_find(NULL);
    g_autoptr(Build) build = build_new(toolkit, NULL, 0);
    processes_begin();
    g_assert_true(build_add_file(build, scratch_path("host.c"), NULL) &&
                  build_add_file(build, scratch_path("twice.cu"), NULL) &&
                  build_start(build, NULL) && build_finish(build, NULL));
    processes_end();
    g_assert_true(build->is_built && !build->is_plain);
    for (const char *const *word = (const char *[]){"one", "two", NULL}; *word; word++) {
        g_autoptr(Result) result = CUFIX(scratch(), "explain", "host.c", "twice.cu", "--json");
        g_assert_cmpstr(text_at(result, "program.stdout"), ==, text_of("%s 8", *word));
        result_free(COMMAND(scratch(), "sh", "-c", "echo '#define WORD \"two\"' >word.h"));
    }
}

static void test_header_that_hides_the_systems(void)
{
    write_text(scratch_path("main.cu"), "#include <stdio.h>\nint main() { puts(WORD); }\n");
    write_text(scratch_path("include/ctype.h"), "#define WORD \"own\"\n#include_next <ctype.h>\n");
    expect_output("own\n");
}

static void test_changed_lesson(void)
{
    for (int expected = 7; expected <= 8; expected++) {
        const char *course = write_course(
            replace_text(SUM_LESSON, "\"}", text_of("\", expect: \"%d\"}", expected)), SUM_PROGRAM);
        for (int round = 0; round < 2; round++) {
            g_autoptr(Result) result =
                CUFIX(NULL, "check", "sum", "--course", course, "--file", SUM_PROGRAM);
            assert_status(result, expected != 7);
        }
    }
}

// The provided file is compiled once. It may change, may be warned of, and may include the other.
static void test_provided_part(void)
{
    static const char *const rows[][2] = {
        {"#include \"word.h\"\nint main() { puts(WORD); }", "one\n"},
        {"#include \"word.h\"\nint main() { puts(WORD); }", "two\n"},
        {"#include \"word.h\"\nint main() { puts(WORD WORD); }", "twotwo\n"},
        {"#include \"sum.cu\"\nint main() { printf(\"%d\", own()); }", "5"},
        {"int main() { printf(\"%d\", 1); return 0; printf(\"%d\", 1.5); }", "1"},
        {"__global__ void k(int *p) { *p = 1; }\nint main() { k<<<1, 1>>>(0); "
         "cudaDeviceSynchronize(); }",
         ""},
    };
    const char *course = write_course(
        "format: 1\ntitle: T\ntext: T\nexample: {expect: x}\nprovided: [main.cu, word.h]\n", "");
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        write_text(scratch_path("course/exercises/one/word.h"),
                   i ? "#define WORD \"two\"\n" : "#define WORD \"one\"\n");
        write_text(scratch_path("course/exercises/one/main.cu"),
                   text_of("#include <stdio.h>\n%s\n", rows[i][0]));
        for (int save = 0; save < 2; save++) {
            write_text(scratch_path("sum.cu"),
                       text_of("inline int own() { return 5; } // %d\n", save));
            g_autoptr(Result) result =
                CUFIX(scratch(), "check", "sum", "--json", "--course", course, "--file", "sum.cu");
            g_assert_cmpstr(text_at(result, "program.stdout"), ==, rows[i][1]);
            g_assert_cmpstr(text_at(result, "findings.0.file"), ==, i >= 4 ? "main.cu" : "");
        }
    }
}

static void test_nvcc_behind_a_script(void)
{
    g_autoptr(Toolkit) toolkit = toolkit_find(NULL);
    const char *script =
        write_text(scratch_path("tools/nvcc"),
                   text_of("#!/bin/sh\nexec $(echo %s | cat) \"$@\"\n", toolkit->real_nvcc));
    g_assert_cmpint(chmod(script, 0755), ==, 0);
    g_setenv("CUFIX_NVCC", script, TRUE);
    g_autoptr(Result) result =
        CUFIX(NULL, "check", "sum", "--course", write_course(SUM_LESSON, read_text(SUM_PROGRAM)),
              "--file", SUM_PROGRAM);
    assert_status(result, 0);
}

void add_compile_tests(void)
{
    g_test_add_func("/compile/nvcc-behind-a-script", test_nvcc_behind_a_script);
    add_file_tests("/compile/same-code", "tests/corpus/correct", ".cu", test_same_code);
    g_test_add_func("/compile/c-source-and-library", test_c_source_and_library);
    g_test_add_func("/compile/provided-part", test_provided_part);
    g_test_add_func("/compile/changed-header", test_changed_header);
    g_test_add_func("/compile/header-that-hides-the-systems", test_header_that_hides_the_systems);
    g_test_add_func("/compile/changed-lesson", test_changed_lesson);
}
