// Findings in an editor's error list.
#include "tests/suites.h"
#include "tests/support/class.h"

#define TASKS "cufix-workspace/.vscode/tasks.json"

// What VS Code would list for the default task of a set, with a file of that name open.
static const char *list_problems(const json_t *tasks, const char *name)
{
    const json_t *task = json_at(tasks, "tasks.0");
    const json_t *pattern = json_at(task, "problemMatcher.pattern");
    g_assert_true(json_is_true(json_at(task, "group.isDefault")));
    g_autoptr(GString) command = g_string_new(json_text_member(task, "command"));
    for (size_t i = 0; i < json_array_size(json_at(task, "args")); i++)
        g_string_append_printf(command, " %s",
                               json_string_value(json_at(task, text_of("args.%zu", i))));
    g_string_replace(command, "${workspaceFolder}", "$PWD", 0);
    g_string_replace(command, "${fileBasename}", name, 0);
    g_auto(GStrv) lines =
        g_strsplit(must(text_of("cd cufix-workspace; ! %s --backend sim", command->str)), "\n", -1);
    g_autoptr(GRegex) regex = g_regex_new(json_text_member(pattern, "regexp"), 0, 0, NULL);
    g_autoptr(GString) list = g_string_new(NULL);
    const char *form = text_of("\\%d \\%d \\%d \\%d; ", json_int_member(pattern, "file"),
                               json_int_member(pattern, "line"), json_int_member(pattern, "column"),
                               json_int_member(pattern, "severity"));
    for (char **line = lines; *line; line++) {
        g_autoptr(GMatchInfo) match = NULL;
        g_autofree char *entry = g_regex_match(regex, *line, 0, &match)
                                     ? g_match_info_expand_references(match, form, NULL)
                                     : g_strdup("");
        g_string_append(list, entry);
    }
    return text_of("%s", list->str);
}

static void test_task(void)
{
    must("cufix init");
    g_autoptr(json_t) tasks = json_loads(read_text(scratch_path(TASKS)), 0, NULL);
    const char *list = list_problems(tasks, "pointer-to-pointer.cu");
    assert_contains(list,
                    "pointer.cu 38 5 error; 02-two-memories/pointer-to-pointer.cu 20 5 note; ");
    assert_contains(list, "pointer.cu 33 11 note; ");
    assert_contains(list, "pointer.cu 34 35 warning; ");
    assert_contains(list_problems(tasks, "out-parameter.cu"),
                    "01-warm-up/out-parameter.cu 1 1 error");
}

static void test_older_workspace(void)
{
    static const char own[] = "{ // Mine.\n\"version\": \"2.0.0\"}\n";
    must("cufix init --course $COURSE; cd cufix-workspace; rm -r .vscode .cufix/has-tasks");
    hand_in(TASKS, own);
    must("cufix update");
    g_assert_cmpstr(read_text(scratch_path(TASKS)), ==, own);
    g_autoptr(json_t) project =
        json_loads(read_text(scratch_path("cufix-workspace/cufix.code-workspace")), 0, NULL);
    assert_contains(list_problems(json_at(project, "tasks"), "sum.cu"), "one/sum.cu 5 ");
    must("rm cufix-workspace/cufix.code-workspace; cufix update; ! ls cufix-workspace/cufix.*");
}

// The compiler's own copy of a line has no comments, no tabs and no macros.
static void test_columns(void)
{
    hand_in("my code/a.cu", "\ufeffint first = lost;\r\n"
                            "#define TWICE(x) (2 * (x))\r\n"
                            "\tint a = TWICE(1); /* gone */ int b = 1 + gone + a;\r\n"
                            "int c = 3 + TWICE(hidden) + 4;\r\n");
    const char *out = must("! cufix explain 'my code/a.cu' --format gcc --backend sim");
    assert_contains(out, "my code/a.cu:1:13: error: ");
    assert_contains(out, "\nmy code/a.cu:3:43: error: ");
    assert_contains(out, "\nmy code/a.cu:4:19: error: ");
    assert_contains(must("! cufix explain a.cu --format vim 2>&1"), "takes text or gcc");
}

static void test_project(void)
{
    hand_in("src/sum.cu", work(SUM_RACY));
    must("cd src; cufix run nvcc sum.cu -o sum");
    assert_contains(must("cd src; ! echo 2 3 4 | cufix run --format gcc --backend sim ./sum 2>&1"),
                    text_of("%s:5:5: error: ", scratch_path("src/sum.cu")));
}

void add_editors_tests(void)
{
    g_test_add_func("/editors/task", test_task);
    g_test_add_func("/editors/older-workspace", test_older_workspace);
    g_test_add_func("/editors/columns", test_columns);
    g_test_add_func("/editors/project", test_project);
}
