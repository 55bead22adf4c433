// No mark is replaced, rescaled or changed without a word.
#include "tests/suites.h"
#include "tests/support/class.h"

static const char *filled(void)
{
    return must("tr -d '\\r' <in-grades/gradebook.csv");
}

static void test_moodle_statuses(void)
{
    for (int i = 1; i <= 5; i++)
        hand_in(text_of("in/S %1$d_%1$d_assignsubmission_file/sum.cu", i), work(SUM_RIGHT));
    hand_in(
        "book.csv",
        "Identifier,Full name,Status,Grade,Maximum grade\n"
        "Participant 1,S 1,Submitted for grading - 1 day 2 hours late - Graded,,100.00\n"
        "Participant 2,S 2,Submitted for grading - Graded,55.00,100.00\n"
        "Participant 3,S 3,Draft (not submitted) - 3 mins late,,100.00\n"
        "Participant 4,S 4,Reopened,,100.00\n"
        "Participant 5,S 5,Submitted for grading - Extension granted until: 9 May,100.00,100.00\n");
    const char *grades = "cut -d, -f4 in-grades/gradebook.csv | tr '\\n' '|'";
    g_autoptr(Result) result = GRADE("in", "sum", "--gradebook", "book.csv");
    g_assert_cmpstr(must(grades), ==, "Grade|100|55.00|||100.00|");
    assert_contains(result->out, "no points taken off: 1\n  S 1 (1 day 2 hours)");
    assert_contains(result->out, "another mark: 1\n  S 2: 55.00, and cufix gives 100");
    assert_contains(result->out, "are not graded: 2\n  S 3; S 4");
    assert_contains(must("cat in-grades/grades.csv"), "S 1,1,graded,late,6,6,6\r\n");
    assert_contains(must("cat in-grades/grades.csv"), "S 3,3,draft,,0,6,0\r\n");
    assert_contains(must("cat in-grades/students/*_3/feedback.txt"), "still a draft");
    must("test ! -e in-grades/reports/*_3");

    g_autoptr(Result) forced = GRADE("in", "sum", "--drafts", "--overwrite", "--json");
    g_assert_cmpstr(text_at(forced, "students.1.gradebook.had"), ==, "55.00");
    assert_contains(forced->err, "were replaced: 1\n  S 2: 55.00, now 100");
    result_free(GRADE("in", "--student", "1"));
    g_assert_cmpstr(must(grades), ==, "Grade|100|100|100|100|100.00|");
}

// The instructor imports the marks, changes one by hand, exports them again and regrades.
static void test_own_marks_are_renewed(void)
{
    hand_in("in/ahoal_1_1_sum.cu", work(SUM_SHORT));
    hand_in("in/bergbo_2_2_sum.cu", work(SUM_SHORT));
    const char *book = "Student,ID,Section,Lab (7)\nPoints Possible,,,10\nAl Aho,1,A,%s\nBo "
                       "Berg,2,A,%s\n";
    hand_in("book.csv", replace_text(book, "%s", ""));
    result_free(GRADE("in", "sum", "--gradebook", "book.csv"));
    hand_in("book.csv", replace_text(filled(), "2,A,6.67", "2,A,8.00"));
    hand_in("in/ahoal_1_1_sum.cu", work(SUM_RIGHT));
    g_autoptr(Result) result = GRADE("in", "sum", "--gradebook", "book.csv");
    assert_contains(filled(), "Al Aho,1,A,10\nBo Berg,2,A,8.00\n");
    assert_contains(result->out, "were replaced: 1\n  Al Aho: 6.67, now 10");
    assert_contains(result->out, "another mark: 1\n  Bo Berg: 8.00, and cufix gives 6.67");
}

static void test_out_of(void)
{
    hand_in("in/a/sum.cu", work(SUM_SHORT));
    hand_in("book.csv", "Username,Assignment: Lab (Real)\na,-\n");
    g_autoptr(Result) plain = GRADE("in", "sum", "--gradebook", "book.csv");
    assert_contains(plain->out, "does not say what the assignment is worth");
    assert_contains(filled(), "a,4\n");
    result_free(GRADE("in", "sum", "--out-of", "30"));
    result_free(GRADE("in", "sum"));
    assert_contains(filled(), "a,20\n");
}

static void test_changes_are_listed(void)
{
    hand_in("in/a/sum.cu", work(SUM_SHORT));
    hand_in("in/b/sum.cu", work(SUM_RIGHT));
    hand_in("roster.csv", "name,login\nAl,a\nBo,b\nCy,c\n");
    g_autoptr(Result) first = GRADE("in", "--roster", "roster.csv");
    assert_lacks(first->out, "changed");
    hand_in("in/a/sum.cu", work(SUM_RIGHT));
    hand_in("in/c/sum.cu", work(SUM_SHORT));
    g_autoptr(Result) second = GRADE("in");
    assert_contains(second->out, "since the last run: 2\n  Al: 4 of 10, now 6 of 10 (`sum`)\n"
                                 "  Cy: 0 of 10, now 4 of 10 (`sum`)\n");
    g_autoptr(Result) third = GRADE("in");
    assert_contains(third->out, "No mark has changed");
    g_assert_cmpstr(must("cut -d, -f2- in-grades/changes.csv | head -3"), ==,
                    "name,id,exercise,before,after\r\nAl,,,4 of 10,6 of 10\r\n"
                    "Al,,sum,4 of 6,6 of 6\r\n");
}

static void test_override_keeps_its_meaning(void)
{
    const char *grade = "cufix grade in sum --course course --backend sim --json";
    must("cp -r $COURSE course; mkdir -p in/a in/b");
    must(grade);
    must("echo 'a,sum,6' >>in-grades/overrides.csv");
    must(grade);
    must("echo 'b,,3' >>in-grades/overrides.csv; sed -i 's/points: 2/points: 4/' "
         "course/lessons/one/sum.yaml");
    for (int tries = 0; tries < 2; tries++)
        assert_contains(must(text_of("! %s 2>&1", grade)),
                        "gives a 6 for `sum`, which was out of 6 and is now out of 8");
    must("sed -i 's/a,sum,6/& of 6/' in-grades/overrides.csv");
    assert_contains(must(text_of("! %s 2>&1", grade)), "gives b 3 for the total");
    must("sed -i 's/b,,3/& of 8/' in-grades/overrides.csv");
    g_autoptr(Result) result = shell(grade);
    g_assert_cmpstr(scores(result), ==, "a 8; b 3");
    assert_contains(result->err, "a: 6 of 6, now 8 of 8");
}

static void test_as_a_spreadsheet_saves(void)
{
    hand_in("in/leeann_1_1_sum.cu", work(SUM_SHORT));
    hand_in("book.csv", "Student,ID,Section,Lab (7)\nPoints Possible,,,1.20E+01\nAnn\u00a0Lee,1,A,"
                        "\u00a0\nTotal,,,\n");
    result_free(GRADE("in", "sum", "--gradebook", "book.csv"));
    must("echo 'Ann Lee,Sum,5' >>in-grades/overrides.csv");
    g_autoptr(Result) result = GRADE("in", "sum", "--json");
    g_assert_cmpstr(scores(result), ==, "Ann Lee 5");
    assert_contains(filled(), ",1,A,10\nTotal,,,\n");
}

void add_marks_tests(void)
{
    g_test_add_func("/marks/moodle-statuses", test_moodle_statuses);
    g_test_add_func("/marks/own-marks-are-renewed", test_own_marks_are_renewed);
    g_test_add_func("/marks/out-of", test_out_of);
    g_test_add_func("/marks/as-a-spreadsheet-saves", test_as_a_spreadsheet_saves);
    g_test_add_func("/marks/changes-are-listed", test_changes_are_listed);
    g_test_add_func("/marks/override-keeps-its-meaning", test_override_keeps_its_meaning);
}
