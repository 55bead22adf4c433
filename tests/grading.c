// What `cufix grade` makes, and how a run is taken up again.
#include "tests/suites.h"
#include "tests/support/class.h"

#include <unistd.h>

static const char *result_file(const char *name)
{
    return read_text(scratch_path(text_of("in-grades/%s", name)));
}

static void test_canvas_gradebook(void)
{
    hand_in("in/fullone_11_1_sum.cu", work(SUM_RIGHT));
    hand_in("in/parttwo_LATE_12_2_sum.cu", work(SUM_SHORT));
    hand_in("in/excusedfour_14_3_sum.cu", work(SUM_RIGHT));
    hand_in("in/fullone_99_4_sum.cu", work(SUM_RACY));
    const char *book = "\xef\xbb\xbfStudent,ID,SIS User ID,SIS Login ID,Section,Lab 1 (71),Lab 2 "
                       "(72),Current Score\r\n"
                       ",,,,,Manual Posting,,\r\n"
                       "    Points Possible,,,,,5.00,\"2,000.00\",(read only)\r\n"
                       "\"Full, One\",11,s11,one,A,3.00,FULL,60\r\n"
                       "\"Part, Two\",12,s12,two,A,,PART,\r\n"
                       "\"Absent, Three\",13,s13,three,A,-1,,\r\n"
                       "\"Excused, Four\",14,s14,four,A,,EX,\r\n";
    hand_in("book.csv", replace_text(replace_text(book, "FULL", ""), "PART", ""));
    g_autoptr(Result) unsure = GRADE("in", "sum", "--gradebook", "book.csv");
    assert_status(unsure, 2);
    assert_contains(unsure->err, "`Lab 1 (71)`, `Lab 2 (72)`");
    g_autoptr(Result) result = GRADE("in", "sum", "--gradebook", "book.csv", "--column", "Lab 2");
    assert_status(result, 0);
    g_assert_cmpstr(result_file("gradebook.csv"), ==,
                    replace_text(replace_text(book, "FULL", "2000"), "PART", "1333.33"));
    hand_in("in/parttwo_LATE_12_2_sum.cu", work(SUM_RACY));
    must("rm book.csv; cufix grade in --student 'Part, Two'; grep -q 'two,A,,333.33,' "
         "in-grades/gradebook.csv");
    assert_contains(result->out, "matches an exercise: 1\n  Absent, Three");
    assert_contains(result->out, "one row of the roster: 1\n  fullone");
    assert_contains(result_file("grades.csv"), "\"Part, Two\",12,graded,late,1,6,1\r\n");
    assert_contains(result_file("grades.csv"), "\"Absent, Three\",13,missing,,0,6,0\r\n");
}

static void test_moodle_gradebooks(void)
{
    hand_in("in/Élève Un_21_assignsubmission_file/sum.cu", work(SUM_SHORT));
    const char *sheet = "Identifier;Full name;Status;Grade;Maximum Grade;Last modified "
                        "(grade);Feedback comments\r\n"
                        "Participant 21;Élève Un;Submitted;GRADE;\"100,00\";-;- well done\r\n"
                        "Participant 22;Élève Un;No submission;;\"100,00\";-;\r\n";
    hand_in("book.csv", replace_text(sheet, "GRADE", ""));
    result_free(GRADE("in", "sum", "--gradebook", "book.csv"));
    g_assert_cmpstr(result_file("gradebook.csv"), ==, replace_text(sheet, "GRADE", "\"66,67\""));
    const char *export = "First name,Last name,ID number,Email address,Assignment: Lab 1 "
                         "(Real)\r\nEleve,Un,21x,un@example.org,GRADE\r\n";
    hand_in("book.csv", replace_text(export, "GRADE", "-"));
    must("rm -r in-grades");
    result_free(GRADE("in", "sum", "--gradebook", "book.csv"));
    g_assert_cmpstr(result_file("gradebook.csv"), ==, replace_text(export, "GRADE", "4"));
}

static void test_roster(void)
{
    must("mkdir -p in/first 'in/Twin Name' in/visitor");
    hand_in("roster.csv", "Autumn term\n\nName\tEmail\nFirst Student\tfirst@example.org\nTwin "
                          "Name\ta@example.org\nTwin Name\tb@example.org\n");
    g_autoptr(Result) result = GRADE("in", "sum", "--roster", "roster.csv");
    assert_contains(result->out, "one row of the roster: 2\n  Twin Name; visitor");
    assert_contains(result->out, "First Student");
    hand_in("roster.csv", "name\n\xe9\n");
    g_autoptr(Result) latin = GRADE("in", "sum", "--roster", "roster.csv");
    assert_contains(latin->err, "is not UTF-8");
}

static void test_logins_match_exactly(void)
{
    hand_in("in/ab/sum.cu", work(SUM_RIGHT));
    hand_in("in/A.B/sum.cu", work(SUM_SHORT));
    ARCHIVE("in/ab (1).zip", "sum.cu", work(SUM_RACY));
    hand_in("roster.csv", "name,login\nPlain,ab\nDotted,a.b\nNumbered,ab1\n");
    g_autoptr(Result) result = GRADE("in", "sum", "--roster", "roster.csv", "--json");
    g_assert_cmpstr(scores(result), ==, "ab (1) 1; Dotted 4; Numbered 0; Plain 6");
    g_autoptr(Result) changed =
        shell("echo AB1,,3,On paper. >>in-grades/overrides.csv; cufix grade in sum --json");
    g_assert_cmpstr(scores(changed), ==, "ab (1) 1; Dotted 4; Numbered 3; Plain 6");
}

static void test_results_are_not_mixed(void)
{
    hand_in("in/a/sum.cu", work(SUM_RIGHT));
    hand_in("in/b/sum.cu", work(SUM_SHORT));
    hand_in("book.csv", "name,One,Two\na,,\nb,,\n");
    must("cp -r $COURSE course; cufix grade in one --course course --backend sim --gradebook "
         "book.csv --column One");
    assert_contains(must("! cufix grade in 2>&1"), "results of other exercises");
    assert_contains(must("! cufix grade in one --gradebook book.csv --column Two 2>&1"),
                    "holds the results for `One`");
    assert_contains(must("! cufix grade in --student a --seed 5 2>&1"), "one seed");
    assert_contains(must("! cufix grade in/a one --as c -o in-grades 2>&1"),
                    "students/a was graded before");
    g_autoptr(Result) result =
        shell("echo '# reworded' >>course/lessons/one/sum.yaml; cufix grade in --student b --json");
    g_assert_cmpstr(scores(result), ==, "a 6; b 4");
}

static void test_text_stays_text(void)
{
    const char *name = "=cmd|'<b>&\"\x1b[2J";
    hand_in(text_of("in/%s/sum.cu", name),
            "#include <stdio.h>\nint main() { "
            "printf(\"]]></failure>\\x1b[2J\\xff\\xef\\xbf\\xbf\\1\"); }\n");
    hand_in(text_of("in/%s/@SUM(A1).cu", name), "");
    hand_in("in/fine/sum.cu", work(SUM_RIGHT));
    g_autoptr(Result) result = GRADE("in", "sum");
    assert_lacks(result->out, "\x1b");
    assert_contains(result_file("grades.csv"), "\n\"'=cmd|'<b>&\"\"");
    assert_lacks(result_file("unmatched.csv"), "\"=cmd");
    assert_lacks(must("cat in-grades/students/*/feedback.txt"), "\x1b");
    g_assert_cmpstr(must("xmllint --xpath 'concat(count(//testcase), count(//failure), "
                         "//testsuite/@failures, //testsuite/@name)' in-grades/junit.xml"),
                    ==, "211=cmd|'<b>&\"\xef\xbf\xbd[2J\n");
}

static const char *stamps(const char *student)
{
    return must(text_of("stat -c %%y in-grades/reports/%s/*", student));
}

static void test_regrade_and_overrides(void)
{
    hand_in("in/a/sum.cu", work(SUM_RACY));
    hand_in("in/b/sum.cu", work(SUM_SHORT));
    g_autoptr(Result) first = GRADE("in", "--json");
    g_assert_cmpstr(scores(first), ==, "a 1; b 4");
    const char *before = stamps("b");
    must("printf 'b,sum,5.5,Nearly.\\r\\n' >>in-grades/overrides.csv");
    hand_in("in/a/sum.cu", work(SUM_RIGHT));
    g_autoptr(Result) second = GRADE("in", "--json", "--student", "a");
    g_assert_cmpstr(scores(second), ==, "a 6; b 5.5");
    g_assert_cmpint(int_at(second, "seed"), ==, int_at(first, "seed"));
    g_assert_cmpstr(stamps("b"), ==, before);
    assert_contains(result_file("students/b/feedback.txt"),
                    "Your instructor set these points. Nearly.");
    must("rm in/a/sum.cu");
    g_autoptr(Result) third = GRADE("in", "--json", "--again");
    g_assert_cmpstr(scores(third), ==, "a 0; b 5.5");
    g_assert_cmpstr(stamps("b"), !=, before);
    g_autoptr(Result) other = GRADE("in", "twice");
    assert_contains(other->err, "results of other exercises");
    g_autoptr(Result) fresh = GRADE("in", "--json", "-o", "elsewhere");
    g_assert_cmpint(int_at(fresh, "seed"), !=, int_at(first, "seed"));
    must("printf 'c,sum,1\\n' >>in-grades/overrides.csv");
    g_autoptr(Result) mistaken = GRADE("in");
    assert_contains(mistaken->err, "overrides.csv, row 3: there is no student `c`");
}

static void test_resume_after_kill(void)
{
    for (int i = 0; i < 8; i++)
        hand_in(text_of("in/s%d/sum.cu", i), work(SUM_RIGHT));
    must("TMPDIR=$PWD cufix grade in sum -j1 --backend sim --course $COURSE & "
         "until test -e in-grades/reports/s1/sum.json; do kill -0 $!; sleep 0.02; done; "
         "kill -9 $!; test ! -e in-grades/grades.csv");
    const char *before = stamps("s0");
    g_autoptr(Result) result = GRADE("in", "sum", "--json");
    g_assert_cmpstr(scores(result), ==, "s0 6; s1 6; s2 6; s3 6; s4 6; s5 6; s6 6; s7 6");
    g_assert_cmpstr(stamps("s0"), ==, before);
}

// The test kills the program, as a machine that is short of memory would.
static void test_fault_is_no_zero(void)
{
    const char *name = text_of("victim%d", getpid());
    hand_in("in/a/sum.cu",
            replace_text(replace_text(work(SUM_RIGHT), "#include",
                                      "#include <sys/prctl.h>\n#include <unistd.h>\n#include"),
                         "int n = 0,",
                         text_of("prctl(PR_SET_NAME, \"%s\"); usleep(500000); int n = 0,", name)));
    g_autoptr(Result) result =
        shell(text_of("cufix grade in sum --json --backend sim --course $COURSE & "
                      "until found=$(grep -lsx %s /proc/[0-9]*/comm || true); test -n \"$found\"; "
                      "do kill -0 $!; sleep 0.02; done; "
                      "kill -9 $(echo \"$found\" | cut -d/ -f3); wait $!",
                      name));
    g_assert_cmpstr(scores(result), ==, "a ?");
    assert_status(result, 2);
    assert_contains(result_file("grades.csv"), "a,,error,,,6,error\r\n");
    assert_contains(result_file("junit.xml"), "<error ");
    g_autoptr(Result) again = GRADE("in", "sum", "--json");
    g_assert_cmpstr(scores(again), ==, "a 6");
}

static void test_feedback_reproduces(void)
{
    hand_in("in/a/sum.cu", work(SUM_SHORT));
    hand_in("in/a/twice.cu", work(TWICE_WASTEFUL));
    g_autoptr(Result) result = GRADE("in", "--release-cases");
    assert_contains(result->out, "1  over-budget in twice");
    const char *feedback = result_file("students/a/feedback.txt");
    assert_contains(feedback, "a: 6 of 10 points");
    const char *again = must("cp -r in-grades/students/a home; rm -r in-grades; cd home; grep '^  "
                             "  cufix ' feedback.txt | sh || true");
    const char *expected = strstr(feedback, "  expected");
    assert_contains(again, text_of("%.*s", (int)strcspn(expected, "\n"), expected));
    assert_contains(again, "[over-budget]");
}

void add_grading_tests(void)
{
    g_test_add_func("/grading/canvas-gradebook", test_canvas_gradebook);
    g_test_add_func("/grading/moodle-gradebooks", test_moodle_gradebooks);
    g_test_add_func("/grading/roster", test_roster);
    g_test_add_func("/grading/logins-match-exactly", test_logins_match_exactly);
    g_test_add_func("/grading/results-are-not-mixed", test_results_are_not_mixed);
    g_test_add_func("/grading/text-stays-text", test_text_stays_text);
    g_test_add_func("/grading/regrade-and-overrides", test_regrade_and_overrides);
    g_test_add_func("/grading/resume-after-kill", test_resume_after_kill);
    g_test_add_func("/grading/fault-is-no-zero", test_fault_is_no_zero);
    g_test_add_func("/grading/feedback-reproduces", test_feedback_reproduces);
}
