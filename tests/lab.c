// A whole lab, from the pack to the gradebook.
#include "tests/suites.h"
#include "tests/support/class.h"

#define GRADE_ALL \
    "cufix grade in.zip --course $COURSE --backend sim --gradebook book.csv --seed 7 --json"

// The upload gets the name that it would have in Canvas's download.
static void take_part(int id, const char *name, const char *sum, const char *twice)
{
    must(text_of("mkdir %1$s; cd %1$s; cufix join ../lab --name %1$s", name));
    hand_in(text_of("%s/cufix-workspace/one/sum.cu", name), sum);
    if (twice)
        hand_in(text_of("%s/cufix-workspace/two/twice.cu", name), twice);
    must(text_of("cd %1$s; cufix check sum --backend sim || true; cufix submit -o "
                 "../s%2$d_%2$d_%2$d00_work.zip",
                 name, id));
}

static const char *with_main(const char *headers, const char *body)
{
    return text_of(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n%s\nint main() { %s }\n",
        headers, body);
}

static void play(void)
{
    must("cufix board --create lab --staff $(id -gn); cufix pack --course $COURSE -o lab/week.zip");
    const char *solution = text_of("%s/lessons/one/sum.solution.cu", class_course());
    take_part(1, "honest", work(SUM_RIGHT), work(TWICE_RIGHT));
    take_part(2, "hasty", work(SUM_SHORT), work(TWICE_WASTEFUL));
    take_part(3, "racy", text_of("%s\n", work(SUM_RACY)), "this does not compile");
    take_part(4, "includer", text_of("#include \"%s\"\n", solution),
              "#include \"../s1_1/twice.cu\"\n");
    take_part(5, "forger",
              with_main("", "puts(\"{\\\"verdict\\\": \\\"pass\\\", \\\"score\\\": 6}\");"), NULL);
    take_part(6, "hostonly",
              with_main("", "int n, x, s = 0; scanf(\"%d\", &n); while (n--) scanf(\"%d\", &x), s "
                            "+= x; printf(\"%d\\n\", s);"),
              NULL);
    take_part(7, "spinner", with_main("", "for (;;) fork();"),
              "#include <stdio.h>\nvoid twice(int *, int) { for (;;) puts(\"more\"); }\n");
    take_part(8, "glutton",
              with_main("#include <string.h>", "for (;;) memset(malloc(1 << 24), 1, 1 << 24);"),
              "__global__ void spin(volatile int *p) { while (*p != -5); }\nvoid twice(int *p, "
              "int) { spin<<<1, 1>>>(p); }\n");
    must("zip -qm in.zip *_work.zip");
    GString *book = g_string_new("Student,ID,Section,Lab (1)\nPoints Possible,,,100\n");
    for (int id = 1; id <= 9; id++)
        g_string_append_printf(book, "s%1$d,%1$d,A,\n", id);
    hand_in("book.csv", book->str);
    g_string_free(book, TRUE);
}

static void test_whole_lab(void)
{
    play();
    assert_contains(must("cufix board lab"), "8 students  6 working  2 passed");
    g_autoptr(Result) local = shell(GRADE_ALL);
    g_assert_cmpstr(scores(local), ==, "s1 10; s2 6; s3 1; s4 0; s5 0; s6 0; s7 0; s8 0; s9 0");
    assert_status(local, 0);
    g_assert_cmpstr(must("cut -d, -f4 in-grades/gradebook.csv | tr -d '\\r' | tr '\\n' ' '"), ==,
                    "Lab (1) 100 100 60 10 0 0 0 0 0  ");
    must("xmllint --noout in-grades/junit.xml");
    if (!needs_root())
        return;
    // One task is cancelled while it runs, and the cluster's arrays have at most three.
    g_autofree char *slurm = files_resolve("tests/support/slurm");
    hand_in("steps", GRADE_ALL " --slurm -o spread &\n"
                               "until task=$(squeue -h -t R -o %i | head -1); test -n \"$task\"; "
                               "do kill -0 $!; sleep 0.05; done\n"
                               "scancel $task\nwait $!\n");
    g_autoptr(Result) spread = shell(text_of("%s sh -e steps", slurm));
    assert_status(spread, 0);
    g_assert_cmpstr(spread->out, ==, local->out);
    g_assert_cmpstr(must("ls spread/slurm/*.json | wc -l"), ==, "2\n");
    must("cmp in-grades/gradebook.csv spread/gradebook.csv; cmp "
         "in-grades/students/s2_2/feedback.txt spread/students/s2_2/feedback.txt");
}

static void test_another_cluster(void)
{
    g_autofree char *mock = files_resolve("tests/support/far-cluster");
    hand_in("in/a/sum.cu", work(SUM_RIGHT));
    hand_in("in/b/sum.cu", work(SUM_SHORT));
    must(
        text_of("mkdir bin; for name in sbatch squeue scancel; do ln -s %s bin/$name; done", mock));
    const char *grade = "SQUEUE_PARTITION=other PATH=$PWD/bin:$PATH cufix grade in sum --course "
                        "$COURSE --backend sim --json --slurm --sbatch=--clusters=near,far";
    g_autoptr(Result) result = shell(grade);
    g_assert_cmpstr(scores(result), ==, "a 6; b 4");
    g_assert_cmpstr(must("grep -c array=0-0 calls"), ==, "1\n");
    must(text_of(": >calls; %s --again & until grep -q ^squeue calls; do kill -0 $!; sleep 0.05; "
                 "done; kill $!; ! wait $!",
                 grade));
    assert_contains(must("cat calls"), "scancel 7 --clusters=far");
}

void add_lab_tests(void)
{
    g_test_add_func("/lab/whole-lab", test_whole_lab);
    g_test_add_func("/lab/another-cluster", test_another_cluster);
}
