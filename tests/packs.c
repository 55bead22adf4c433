// Handing a course out.
#include "tests/suites.h"
#include "tests/support/class.h"

static void test_nothing_secret(void)
{
    assert_contains(must("cufix verify --backend sim --course $COURSE"), "2 of 2");
    must("cufix pack --course $COURSE && unzip -q pack.zip -d open");
    g_assert_cmpstr(must("cd open && find . -type f | LC_ALL=C sort | tr '\\n' ' '"), ==,
                    "./exercises/one/sum.cu ./exercises/two/twice-main.cu ./exercises/two/twice.cu "
                    "./lessons/course.yaml "
                    "./lessons/one/sum.recorded.json ./lessons/one/sum.yaml ./lessons/pack.json "
                    "./lessons/two/twice.recorded.json ./lessons/two/twice.yaml ");
    const char *all = must("unzip -p pack.zip");
    assert_contains(all, "one number");
    // No marked text, neither solution, nothing of the final case's input, and no generator.
    for (const char *const *secret =
             (const char *[]){"SECRET", "atomicAdd", "*= 2", "777001", "\"1000\\n", "generate",
                              "data-race", "base64", NULL};
         *secret; secret++)
        assert_lacks(all, *secret);
    assert_contains(must("cufix pack --course $COURSE --explanations >&2 && unzip -p pack.zip"),
                    "SECRET explanation");
}

static void expect_score(const char *id, Work kind, const char *score)
{
    hand_in("attempt.cu", work(kind));
    g_autoptr(Result) result =
        CUFIX(scratch(), "check", id, "--course", "pack.zip", "--file", "attempt.cu", "--json");
    g_assert_cmpstr(text_of("%d/%d", int_at(result, "score"), int_at(result, "max")), ==, score);
}

static void test_practice(void)
{
    must("cufix pack --course $COURSE");
    expect_score("sum", SUM_RIGHT, "4/4");
    expect_score("sum", SUM_RACY, "1/4");
    expect_score("sum", SUM_SHORT, "4/4");
    expect_score("twice", TWICE_RIGHT, "4/4");
    expect_score("twice", TWICE_WASTEFUL, "2/4");
    assert_contains(must("cufix lesson sum --course pack.zip"), "Add them up, all of them.");
    assert_contains(must("! cufix solution sum --course pack.zip 2>&1"), "has no solutions");
    assert_contains(must("mkdir -p in/a; ! cufix grade in --course pack.zip 2>&1"),
                    "is a student pack");
}

static void test_bytes_are_recorded(void)
{
    write_course(SUM_LESSON "cases: [{name: bytes, command: [printf, '\\0\\377a']}]\n",
                 "#include <stdio.h>\nint main() { for (int c; (c = getchar()) != EOF;) putchar(c "
                 "^ 128); }\n");
    must("cufix pack --course course && cufix check sum --course pack.zip --file "
         "course/lessons/one/sum.solution.cu");
    assert_contains(must("unzip -p pack.zip"), "\"base64\": \"AP9h\"");
}

#define COPY_BYTES                                                                            \
    "#include <stdio.h>\nint main() { FILE *f = fopen(\"in.bin\", \"rb\"); for (int c; (c = " \
    "fgetc(f)) != EOF || (c = getchar()) != EOF;) putchar(c); }\n"

static void test_binary(void)
{
    write_course("format: 1\ntitle: Cat\ntext: Copy.\nexample:\n  files: {in.bin: !!binary "
                 "AAEC/w==}\n  input: \"a\\0b\"\n  expect: !!binary |\n    AAEC\n    /2EAYg==\n"
                 "cases: [{name: more, files: {in.bin: !!binary /wA=}}]\nchecks: [output: exact]\n",
                 COPY_BYTES);
    must("cufix pack --course course; unzip -q pack.zip -d open");
    assert_contains(must("cat open/lessons/one/sum.recorded.json"), "\"base64\": \"/wA=\"");
    assert_contains(must("cat open/lessons/one/sum.yaml"), "!!binary AAEC/w==");
    assert_contains(must("cat open/lessons/one/sum.yaml"), "\"a\\0b\"");
    hand_in("wrong.cu", replace_text(COPY_BYTES, "putchar(c)", "putchar(c == 'b' ? 'c' : c)"));
    must("for course in course pack.zip; do cufix lesson sum --course $course >/dev/null; cufix "
         "check sum --course $course --file course/lessons/one/sum.solution.cu; if cufix check sum "
         "--course $course --file wrong.cu; then exit 1; fi; done");
}

static void test_path_is_not_a_file(void)
{
    write_course(SUM_LESSON "cases: [{name: a, files: {in.bin: all.bin}}]\n", work(SUM_RIGHT));
    hand_in("course/lessons/one/all.bin", "");
    assert_contains(must("! cufix verify --backend sim --course course 2>&1"),
                    "sum.yaml:5:35: the program gets the text `all.bin`");
}

static void test_new_with_binary_input(void)
{
    hand_in("fixed.cu", "#include <stdio.h>\nint main() { for (int c; (c = getchar()) != EOF;) "
                        "putchar(c); }\n");
    hand_in("bug.cu", "int main() {}\n");
    must("printf 'a\\0\\377' >in; cufix new --from bug.cu fixed.cu --input in || true");
    assert_contains(must("cat lessons/basics/bug.yaml"), "input: !!binary YQD/\n");
    must("cufix check bug --course . --file fixed.cu");
}

static void test_next_week(void)
{
    must("cp -r $COURSE course; cufix pack --course course one -o 1.zip; cufix pack --course "
         "course two -o 2.zip; cufix init w --course 1.zip");
    hand_in("w/one/sum.cu", work(SUM_RIGHT));
    must("rm 1.zip; cd w; cufix check sum");
    assert_contains(must("cd w; cufix update ../2.zip"), "Added `two/twice.cu`");
    must("echo // mended >>course/exercises/one/sum.cu; echo // mended "
         ">>course/exercises/two/twice.cu");
    // A browser may unpack a zip unasked, and a workspace may be moved.
    must("cufix pack --course course; unzip -q pack.zip -d open; mv w moved; cd moved; cufix "
         "update ../open; rm -r ../open ../course");
    g_assert_cmpstr(read_text(scratch_path("moved/one/sum.cu")), ==, work(SUM_RIGHT));
    assert_contains(read_text(scratch_path("moved/two/twice.cu")), "// mended");
    g_autoptr(Result) list = shell("cd moved; cufix list --json");
    g_assert_cmpstr(text_at(list, "exercises.0.state"), ==, "passed");
    g_assert_cmpstr(text_at(list, "exercises.1.id"), ==, "twice");
    assert_contains(must("cd moved; cufix list"), "Week one: sums");
}

static void test_bad_packs(void)
{
    ARCHIVE("out.zip", "lessons/pack.json", "{\"format\": 1}", "../escaped", "x");
    ARCHIVE("link.zip", "lessons", ">/tmp", "lessons/pack.json", "{\"format\": 1}");
    ARCHIVE("other.zip", "notes.txt", "x");
    ARCHIVE("newer.zip", "lessons/pack.json", "{\"format\": 99}");
    must("cufix pack --course $COURSE; head -c 700 pack.zip >cut.zip; mkdir tmp");
    static const char *const causes[][2] = {{"out", "lies outside the pack"},
                                            {"link", "is a link"},
                                            {"other", "is not a pack"},
                                            {"newer", "a newer cufix"},
                                            {"cut", "cut.zip"}};
    for (size_t i = 0; i < G_N_ELEMENTS(causes); i++)
        assert_contains(must(text_of("! TMPDIR=$PWD/tmp cufix update %s.zip 2>&1", causes[i][0])),
                        causes[i][1]);
    g_assert_cmpstr(must("ls -A tmp; test ! -e cufix-workspace"), ==, "");
}

static void test_submit(void)
{
    assert_contains(must("cufix init w --course $COURSE; cd w; ! cufix submit 2>&1"),
                    "nothing to hand in");
    hand_in("w/one/sum.cu", work(SUM_RIGHT));
    assert_contains(must("cd w; cufix submit"), "sum, which has not passed");
    g_assert_cmpstr(must("cd w; unzip -Z1 $(id -un).zip"), ==, "one/sum.cu\ntwo/twice.cu\n");
    g_assert_cmpstr(must("cd w; cufix submit one -o a.zip >&2; unzip -p a.zip"), ==,
                    work(SUM_RIGHT));
}

// setup.sh is not run, since it installs packages. This build stands in for the one that it makes.
static void test_gradescope(void)
{
    must("cufix pack --gradescope --course $COURSE; mkdir results; unzip -q autograder.zip -d "
         "source; "
         "tar -C source -xzf source/source.tar.gz cufix/Makefile cufix/scripts/setup "
         "cufix/runner/main.c; test -x source/setup.sh; "
         "ln -s $(dirname $(command -v cufix)) source/cufix/build; cp source/run_autograder .");
    assert_lacks(must("find source/course"), "solution");
    hand_in("submission/sum.cu", work(SUM_SHORT));
    g_autoptr(Result) result = shell("./run_autograder >&2; cat results/results.json");
    g_assert_cmpint(int_at(result, "score"), ==, 4);
    g_assert_cmpint(int_at(result, "tests.0.max_score"), ==, 6);
    g_assert_cmpstr(text_at(result, "tests.0.visibility"), ==, "after_published");
    assert_contains(text_at(result, "tests.0.output"), "1 of 5 cases fails");
    g_assert_cmpstr(text_at(result, "output"), ==,
                    "sum.cu: received, and it compiles\ntwice.cu: not found\n");
    must("rm -r results/*; ! CUFIX_NVCC=missing ./run_autograder; test ! -e results/results.json");
}

void add_packs_tests(void)
{
    g_test_add_func("/packs/nothing-secret", test_nothing_secret);
    g_test_add_func("/packs/practice", test_practice);
    g_test_add_func("/packs/bytes-are-recorded", test_bytes_are_recorded);
    g_test_add_func("/packs/binary", test_binary);
    g_test_add_func("/packs/path-is-not-a-file", test_path_is_not_a_file);
    g_test_add_func("/packs/new-with-binary-input", test_new_with_binary_input);
    g_test_add_func("/packs/next-week", test_next_week);
    g_test_add_func("/packs/bad-packs", test_bad_packs);
    g_test_add_func("/packs/submit", test_submit);
    g_test_add_func("/packs/gradescope", test_gradescope);
}
