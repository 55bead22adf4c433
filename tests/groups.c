// Whose work a submission is: each member of a group, and never a stranger with the same number.
#include "tests/suites.h"
#include "tests/support/class.h"

#define WORKSHEET                                                                \
    "Identifier,Full name,Status,Group,Grade,Maximum grade\n"                    \
    "Participant 11,Bo Berg,Submitted for grading,R&D_2,,60.00\n"                \
    "Participant 12,Al Aho,Submitted for grading - 5 mins late,Team A,,60.00\n"  \
    "Participant 13,Cy Cole,Submitted for grading - 5 mins late,Team A,,60.00\n" \
    "Participant 14,Di Dorn,Submitted for grading,Default group,,60.00\n"        \
    "Participant 15,Ed Eck,No submission,Team E,,60.00\n"

#define CANVAS_BOOK                                                                          \
    "Student,ID,SIS Login ID,Section,Lab (7)\nPoints Possible,,,,60\n\"Aho, Al\",11,al,A,\n" \
    "\"Berg, Bo\",12,bo,A,\n\"Cole, Cy\",13,cy,A,\n\"Dorn, Di\",14,di,A,\n"

// A column of the filled gradebook, counting from its end, with a bar after each cell.
static const char *column(int from_end)
{
    return must(text_of("tr -d '\\r' <in-grades/gradebook.csv | awk -F, 'NR > 1 { printf \"%%s|\", "
                        "$(NF - %d) }'",
                        from_end));
}

static void expect_worksheet(const char *worksheet, const char *expected)
{
    hand_in("book.csv", worksheet);
    g_autoptr(Result) result = GRADE("in", "sum", "--gradebook", "book.csv");
    assert_status(result, 0);
    assert_lacks(result->out, "Not matched");
    g_assert_cmpstr(column(1), ==, expected);
}

static void test_moodle_folders(void)
{
    hand_in("in/Team A_11_assignsubmission_file/sum.cu", work(SUM_RIGHT));
    hand_in("in/Ramp;D 2_12_assignsubmission_file/sum.cu", work(SUM_SHORT));
    hand_in("in/Default group_assignsubmission_file/sum.cu", work(SUM_RACY));
    expect_worksheet(WORKSHEET, "40|60|60|10||");
    g_assert_cmpstr(must("ls in-grades/reports | wc -l"), ==, "3\n");
    assert_contains(must("cat 'in-grades/students/Cy Cole_13/feedback.txt'"),
                    "Cy Cole: 6 of 6 points\nThis is the work of your group, Team A.\nThis was "
                    "handed in 5 mins late.");
    must("cmp in/Team*/sum.cu 'in-grades/students/Cy Cole_13/sum.cu'");

    must("printf 'Team A,sum,5\\n13,sum,3,Did little.\\n' >>in-grades/overrides.csv");
    hand_in("in/Ramp;D 2_12_assignsubmission_file/sum.cu", work(SUM_RIGHT));
    g_autoptr(Result) result = GRADE("in", "--student", "11", "--json");
    g_assert_cmpstr(scores(result), ==, "Al Aho 5; Bo Berg 6; Cy Cole 3; Di Dorn 1; Ed Eck 0");
    g_assert_cmpstr(text_at(result, "students.0.group"), ==, "Team A");
    g_assert_cmpstr(must("cd in-grades/students; grep -rl 'Did little' . | cut -d/ -f2 | uniq"), ==,
                    "Cy Cole_13\n");
}

static void test_moodle_files_and_blind_marking(void)
{
    hand_in("in/Team A_11_assignsubmission_file_sum.cu", work(SUM_RIGHT));
    hand_in("in/Default group_assignsubmission_file_sum.cu", work(SUM_RACY));
    expect_worksheet(WORKSHEET, "|60|60|10||");
    expect_worksheet("Identifier,Group,Grade,Maximum grade\nParticipant 11,Default "
                     "group,,60\nParticipant 12,Team A,,60\n",
                     "10|60|");
}

static void test_moodle_copy_for_each_member(void)
{
    hand_in("in/Team A-Al Aho_12_assignsubmission_file_/sum.cu", work(SUM_RIGHT));
    hand_in("in/Team A-Participant_13_assignsubmission_file_/sum.cu", work(SUM_RIGHT));
    hand_in("in/Ramp;D 2-Bo Berg_11_assignsubmission_file_/sum.cu", work(SUM_SHORT));
    expect_worksheet(WORKSHEET, "40|60|60|||");
    hand_in("roster.csv", "First name,Last name\nAl,Aho\nBo,Berg\n");
    g_autoptr(Result) result = GRADE("in", "sum", "--roster", "roster.csv", "--json");
    g_assert_cmpstr(scores(result), ==, "Al Aho 6; Bo Berg 4; Team A-Participant 6");
    assert_contains(result->err, "Moodle's download has drafts too");
}

static void test_number_needs_its_name(void)
{
    hand_in("in/Team A_11_assignsubmission_file/sum.cu", work(SUM_RIGHT));
    hand_in("in/Bo Berg_11_assignsubmission_file/sum.cu", work(SUM_SHORT));
    hand_in("in/Bo Berg_12_assignsubmission_file/sum.cu", work(SUM_RIGHT));
    hand_in("in/colecy_13_5_sum.cu", work(SUM_RIGHT));
    hand_in("book.csv", "Identifier,Full name,Grade,Maximum grade\nParticipant 11,Bo "
                        "Berg,,60\nParticipant 12,Al Aho,,60\nParticipant 13,Cy Cole,,60\n");
    g_autoptr(Result) result = GRADE("in", "sum", "--gradebook", "book.csv");
    g_assert_cmpstr(column(1), ==, "40|||");
    assert_contains(result->out, "one row of the roster: 3");
    assert_contains(result->out, "Bo Berg (the number 12 is that of Al Aho)");
}

static void test_canvas(void)
{
    hand_in("in/teama_LATE_11_5_sum.cu", work(SUM_RIGHT));
    hand_in("in/team_2_14_6_sum.cu", work(SUM_SHORT));
    hand_in("book.csv", CANVAS_BOOK);
    g_autoptr(Result) unknown = GRADE("in", "sum", "--gradebook", "book.csv");
    g_assert_cmpstr(column(0), ==, "60|||||");
    assert_contains(unknown->out, "`--groups FILE.csv`");
    const char *groups =
        "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id\n"
        "Al Aho,11,,al,A,Team A,14\nBo Berg,12,,bo,A,Team_2,11\n"
        "Cy Cole,13,,cy,A,Team A,14\nDi Dorn,14,,di,A,Team_2,11\n";
    hand_in("groups.csv", groups);
    result_free(GRADE("in", "sum", "--groups", "groups.csv"));
    g_assert_cmpstr(column(0), ==, "60|60|40|60|40|");
    g_autoptr(Result) again = shell("rm groups.csv; cufix grade in --student cy --json");
    g_assert_cmpstr(scores(again), ==, "Aho, Al 6; Berg, Bo 4; Cole, Cy 6; Dorn, Di 4");
    g_assert_true(json_is_true(json_at(again->json, "students.2.late")));

    hand_in("groups.csv", replace_text(groups, "al,A,Team A", "al,A,Team C"));
    result_free(GRADE("in", "sum", "--groups", "groups.csv"));
    g_assert_cmpstr(column(0), ==, "60||40||40|");
    hand_in("groups.csv", "name,group\nNo One,Team A\n");
    g_autoptr(Result) wrong = GRADE("in", "sum", "--groups", "groups.csv");
    assert_contains(wrong->err, "groups.csv, row 2: `No One` does not fit");
}

static void test_folders(void)
{
    hand_in("in/team-1.1/sum.cu", work(SUM_RIGHT));
    ARCHIVE("in/team-11.zip", "sum.cu", work(SUM_SHORT));
    hand_in("in/di/sum.cu", work(SUM_RACY));
    hand_in("book.csv", "name,login,team,Lab\nTwin,a,team-1.1,\nTwin,b,team-11,\nCy,cy,team-1.1,\n"
                        "Di,di,team-1.1,\n");
    g_autoptr(Result) result = GRADE("in", "sum", "--gradebook", "book.csv", "--column", "Lab");
    g_assert_cmpstr(column(0), ==, "6|4|6||");
    assert_contains(result->out, "Di (in team-1.1, and in another submission)");
    g_assert_cmpstr(must("head -qn1 in-grades/students/Twin*/feedback.txt | sort"), ==,
                    "Twin: 4 of 6 points\nTwin: 6 of 6 points\n");
}

static void test_names_agree(void)
{
    static const char *const names[][2] = {{"delacruzmaria", "Maria de la Cruz"},
                                           {"smithjohnjr", "John Smith, Jr."},
                                           {"mllerjrg", "Müller, Jörg"},
                                           {"oleeann", "Ann Marie O'Lee"},
                                           {"王小明", "小明 王"},
                                           {"ann", "Ann Lee"},
                                           {"annleeandbo", "Ann Lee"},
                                           {"studenta", "Student B"}};
    g_autoptr(GString) book = g_string_new("Student,ID,SIS Login ID,Section\n");
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        hand_in(text_of("in/%s_%zu_text.html", names[i][0], i), "");
        g_string_append_printf(book, "\"%s\",%zu,,A\n", names[i][1], i);
    }
    hand_in("book.csv", book->str);
    result_free(GRADE("in", "sum", "--roster", "book.csv"));
    g_assert_cmpstr(must("grep mismatch in-grades/grades.json | cut -d'\"' -f4"), ==,
                    "ann\nannleeandbo\nstudenta\n");
}

void add_groups_tests(void)
{
    g_test_add_func("/groups/moodle-folders", test_moodle_folders);
    g_test_add_func("/groups/moodle-files-and-blind-marking", test_moodle_files_and_blind_marking);
    g_test_add_func("/groups/moodle-copy-for-each-member", test_moodle_copy_for_each_member);
    g_test_add_func("/groups/number-needs-its-name", test_number_needs_its_name);
    g_test_add_func("/groups/canvas", test_canvas);
    g_test_add_func("/groups/folders", test_folders);
    g_test_add_func("/groups/names-agree", test_names_agree);
}
